//! The grid on the ground, which keeps a useful size at any zoom.

use glam::Vec3;
use wirework_render_vk::{Color, Line};

use super::orbit::Orbit;
use crate::theme;

/// How many fine squares it reaches from its middle.
const REACH: i32 = 40;
/// The opacity of fine lines, of every tenth, and of the world's axes.
const OPACITIES: [f32; 3] = [0.2, 0.45, 0.9];

pub(super) fn draw(lines: &mut Vec<Line>, orbit: &Orbit) {
    // The fine lines are a metre apart from 4 to 40 m away, and fade as the next size takes over.
    let scale = (orbit.distance.max(orbit.eye().y.abs()) / 4.0).log10();
    let (step, fading) = (10_f32.powf(scale.floor()), scale - scale.floor());
    let radius = REACH as f32 * step * (0.4 + 1.6 * fading);
    let fine = OPACITIES[0] * (1.0 - fading * fading);
    let coarse = OPACITIES[1] + (OPACITIES[0] - OPACITIES[1]) * fading * fading;
    let middle = orbit.pivot.with_y(0.0);
    for (along, across) in [(0, 2), (2, 0)] {
        let [first, last] = [-radius, radius].map(|side| ((middle[across] + side) / step) as i64);
        for number in first..=last {
            let centre = middle + Vec3::AXES[across] * (number as f32 * step - middle[across]);
            let out = (centre.distance(middle) / radius).min(1.0);
            let (color, width) = match number {
                0 => (theme::on_canvas(theme::faded(theme::AXES[along], OPACITIES[2])), 1.5),
                _ => (Color::BLACK.with_alpha(if number % 10 == 0 { coarse } else { fine }), 1.0),
            };
            let colors = [color.with_alpha(color.alpha * (1.0 - out)), color.with_alpha(0.0)];
            let half = Vec3::AXES[along] * radius * (1.0 - out * out).sqrt();
            let width = width * theme::scale();
            lines.extend([half, -half].map(|way| Line {
                ends: [centre, centre + way],
                colors,
                width,
                hidden: 0.0,
            }));
        }
    }
}
