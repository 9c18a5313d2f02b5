//! Bars, hearts, key caps, crosshairs, and the stick and buttons of a touch screen.

use glam::Vec2;
use wirework_assets::Color;

use crate::{Area, Mark, Pen, Side};

/// More hearts than this could not be counted at a glance.
pub(crate) const MOST_HEARTS: u32 = 40;
/// From one heart to the next, as a share of their size.
const HEART_PITCH: f32 = 1.2;

/// What marks the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crosshair {
    /// Whether it has a dot.
    pub has_dot: bool,
    /// Whether it has a ring.
    pub has_ring: bool,
    /// Whether it has four arms.
    pub has_arms: bool,
    /// From its middle to its edge.
    pub radius: f32,
    /// Of its lines.
    pub thickness: f32,
    /// Its colour.
    pub color: Color,
}

impl Pen<'_> {
    /// It has a dark edge, so that it shows against anything.
    pub fn crosshair(&mut self, at: Vec2, it: Crosshair) {
        self.enter(None);
        for (edge, color) in [(1.5, Color::hex(0x10161f).with_alpha(0.95 * it.color.alpha)), (0.0, it.color)]
        {
            let width = it.thickness + 2.0 * edge;
            if it.has_ring {
                self.disc(at, (it.radius + edge) * self.scale, Some(width), color);
            }
            if it.has_dot {
                self.disc(at, (0.9 * it.thickness + edge) * self.scale, None, color);
            }
            for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().filter(|_| it.has_arms) {
                self.line([0.4, 1.0].map(|out| at + arm * out * it.radius * self.scale), width, color);
            }
        }
    }

    /// A round button for a thumb, of some pixels' radius.
    pub fn thumb_button(&mut self, at: Vec2, radius: f32, text: &str, is_down: bool) {
        self.enter(None);
        let [plate, ink] =
            if is_down { [self.style.accent, self.shade(0.0)] } else { [self.style.plate, self.style.ink] };
        self.disc(at, radius, None, plate.with_alpha(0.7));
        self.disc(at, radius, Some(2.0), self.style.ink.with_alpha(0.35));
        let (room, size) = (Vec2::splat(1.7 * radius), 17.0);
        let longest = text.split(' ').map(|word| self.measure(word, size, None).x).fold(1.0, f32::max);
        self.write(text, Area::around(at, room), size * (room.x / longest).min(1.0), Side::Middle, ink);
    }

    /// A stick for a thumb, which is pushed from -1 to 1, right and down.
    pub fn thumb_stick(&mut self, at: Vec2, radius: f32, pushed: Vec2) {
        self.thumb_button(at, radius, "", false);
        self.disc(at + pushed * radius * 0.6, radius * 0.42, None, self.style.ink.with_alpha(0.5));
    }

    pub(crate) fn disc(&mut self, at: Vec2, radius: f32, outline: Option<f32>, color: Color) {
        let (area, outline) =
            (Area::around(self.point(at), Vec2::splat(2.0 * radius)), outline.map(|it| it * self.scale));
        self.marks.push(Mark::Plate { area, radius, outline, color });
    }

    pub(crate) fn bar(&mut self, area: Area, share: f32, color: Color) {
        let radius = self.style.corners.min(area.size().y / self.scale / 2.0);
        self.fill(area, radius, self.shade(0.2));
        if share > 0.0 {
            self.fill(area.split((area.size().x * share.min(1.0)).max(2.0))[0], radius, color);
        }
    }

    pub(crate) fn hearts_size(&self, most: u32, size: f32) -> Vec2 {
        Vec2::new((most.clamp(1, MOST_HEARTS) - 1) as f32 * HEART_PITCH + 1.0, 1.0) * size * self.scale
    }

    /// From the start of an area, and smaller if they would not fit. A part of one is a smaller one.
    pub(crate) fn hearts(&mut self, area: Area, (value, most): (f32, u32), size: f32, color: Color) {
        let size = size * self.scale * (area.size().x / self.hearts_size(most, size).x).min(1.0);
        for nth in 0..most.min(MOST_HEARTS) {
            let at =
                self.point(Vec2::new(area.min.x + (nth as f32 * HEART_PITCH + 0.5) * size, area.middle().y));
            let full = (value - nth as f32).clamp(0.0, 1.0);
            for (size, color) in
                [(size, self.shade(0.22)), (size * full.sqrt(), color)].into_iter().filter(|it| it.0 > 0.0)
            {
                // A square on its corner, with a disc on each of its upper sides.
                let (half, middle) = (0.414 * size, at + Vec2::Y * 0.04 * size);
                let corners = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].map(|it| middle + it * half);
                self.marks.push(Mark::Polygon(corners.into(), color));
                for side in [corners[1], corners[3]] {
                    let area =
                        Area::around(corners[0].midpoint(side), Vec2::splat(half * std::f32::consts::SQRT_2));
                    self.marks.push(Mark::Plate { area, radius: half, outline: None, color });
                }
            }
        }
    }

    /// An arrowhead that points along the page, by 1 or -1.
    pub(crate) fn chevron(&mut self, at: Vec2, way: f32, color: Color) {
        for up in [-1.0, 1.0] {
            self.line(
                [Vec2::new(3.0 * way, 0.0), Vec2::new(-3.0 * way, 6.0 * up)].map(|it| at + it * self.scale),
                2.5,
                color,
            );
        }
    }
}
