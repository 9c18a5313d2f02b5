//! The widget that shows which way the world's axes point, and looks along one when it is clicked.

use glam::{Vec2, Vec3};
use imgui::Ui;

use super::lens::{Lens, around};
use crate::landmark::landmark_at;
use crate::theme::{self, Font, px};

/// In pixels before scaling: from its middle to an axis's knob, and the knob's radius.
const ARM: f32 = 28.0;
const KNOB: f32 = 9.0;
const NAMES: [&str; 3] = ["X", "Y", "Z"];

fn middle(lens: &Lens) -> Vec2 {
    Vec2::new(lens.area.max.x, lens.area.min.y) + Vec2::new(-1.0, 1.0) * px(ARM + KNOB + 12.0)
}

/// Each end of each axis with its pixel, from far to near.
fn knobs(lens: &Lens) -> impl DoubleEndedIterator<Item = (Vec3, Vec2)> {
    let seen = |side: Vec3| lens.camera.rotation.conjugate() * side;
    let mut sides = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    sides.sort_by(|&a, &b| seen(a).z.total_cmp(&seen(b).z));
    sides
        .into_iter()
        .map(move |side| (side, middle(lens) + seen(side).truncate() * Vec2::new(1.0, -1.0) * px(ARM)))
}

/// The side to look from, for a click at a pixel. A click on the side that is looked from goes round to the other.
pub(super) fn side_at(lens: &Lens, pixel: Vec2) -> Option<Vec3> {
    let (side, _) = knobs(lens).rfind(|(_, at)| at.distance(pixel) <= px(KNOB + 1.0))?;
    Some(if side.dot(lens.forward()) < -0.999 { -side } else { side })
}

/// What a click does, in words.
pub(super) fn describe(side: Vec3) -> String {
    let words = [["the right", "the left"], ["above", "below"], ["behind", "the front"]];
    format!("Look from {}", words[side.abs().max_position()][usize::from(side.element_sum() < 0.0)])
}

pub(super) fn paint(ui: &Ui, lens: &Lens, pointer: Option<Vec2>) {
    let (list, middle, _font) = (ui.get_window_draw_list(), middle(lens), theme::font(ui, Font::Small));
    list.add_circle(middle.to_array(), px(ARM + KNOB + 3.0), theme::faded(theme::APP, 0.6))
        .filled(true)
        .build();
    for (side, at) in knobs(lens) {
        let (axis, positive) = (side.abs().max_position(), side.element_sum() > 0.0);
        let lit = pointer.is_some_and(|pointer| pointer.distance(at) <= px(KNOB + 1.0));
        let color = theme::mix(theme::AXES[axis], theme::TEXT, if lit { 0.5 } else { 0.0 });
        if positive {
            list.add_line(middle.to_array(), at.to_array(), color).thickness(px(2.0)).build();
            list.add_circle(at.to_array(), px(KNOB), color).filled(true).build();
            let corner = at - Vec2::from(ui.calc_text_size(NAMES[axis])) / 2.0;
            list.add_text(corner.round().to_array(), theme::APP, NAMES[axis]);
        } else {
            list.add_circle(at.to_array(), px(KNOB - 3.0), theme::mix(theme::APP, color, 0.35))
                .filled(true)
                .build();
            list.add_circle(at.to_array(), px(KNOB - 3.0), color).build();
        }
        let sign = if positive { '+' } else { '-' };
        landmark_at(around(at, px(KNOB)), format_args!("viewport/compass/{sign}{}", NAMES[axis]));
    }
}
