//! Draws the arrows between states.

use glam::Vec2;
use wirework_render_vk::Color;

use super::Painter;
use crate::area::Area;
use crate::arrow::{Arrow, INSET};
use crate::hit::Hit;
use crate::port::Piece;
use crate::style;

const HEAD: Vec2 = Vec2::new(12.0, 5.5);

impl Painter<'_> {
    /// Lines go first, so that none crosses a label.
    pub(super) fn arrows(&mut self) {
        let sheet = self.sheet;
        let course = |arrow: &Arrow| {
            arrow.course(arrow.states.map(|id| sheet.cards[&id].rect.moved(self.offset(Piece::Card(id)))))
        };
        let courses: Vec<_> = sheet.arrows.iter().map(course).collect();
        for (arrow, course) in sheet.arrows.iter().zip(&courses) {
            let is_selected =
                arrow.labels.iter().any(|&(go, _)| self.gestures.selection.contains(&Piece::Arrow(go)));
            self.line(
                &course.points,
                Color::hex(if is_selected { style::SELECTED } else { style::TRANSITION }),
            );
        }
        for (arrow, course) in sheet.arrows.iter().zip(&courses) {
            for ((go, words), &plate) in arrow.labels.iter().zip(&course.plates) {
                let edge = match Piece::Arrow(*go) {
                    piece if self.gestures.selection.contains(&piece) => style::SELECTED,
                    piece if self.gestures.hover == Hit::Piece(piece.clone()) => style::TRANSITION,
                    _ => style::BORDER,
                };
                let (shown, radius) = (self.rect(plate), 5.0 * self.zoom);
                self.canvas.rect(shown.grown(self.scale.round()), radius, Color::hex(edge));
                self.canvas.rect(shown, radius, Color::hex(style::FIELD));
                words.labels.iter().for_each(|label| self.label(label, plate.min + INSET));
            }
        }
    }

    fn line(&mut self, points: &[Vec2], color: Color) {
        let Some(&tip) = points.last() else { return };
        let Some(neck) = points.iter().rposition(|point| point.distance(tip) >= HEAD.x) else { return };
        let way = (tip - points[neck]).normalize_or_zero();
        let base = tip - way * HEAD.x;
        let shaft: Vec<Vec2> =
            points[..=neck].iter().chain([&(base + way)]).map(|&point| self.point(point)).collect();
        let head =
            [tip, base + way.perp() * HEAD.y, base - way.perp() * HEAD.y].map(|point| self.point(point));
        self.canvas.path(&shaft, (2.0 * self.zoom).max(0.8), color);
        self.canvas.polygon(&head, color);
    }
}
