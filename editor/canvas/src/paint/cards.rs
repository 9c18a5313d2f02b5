//! Draws a card, its pins and fields, and what is written around it.

use glam::Vec2;
use lucide_icons::Icon;
use wirework_graph::Severity;
use wirework_graph::model::NodeId;
use wirework_render_vk::{Color, Rect};

use super::{Painter, mix};
use crate::area::Area;
use crate::card::{Card, Socket};
use crate::gestures::Drag;
use crate::hit::Hit;
use crate::lettering::{Label, Paragraph, Weight};
use crate::port::{Piece, Port};
use crate::style::{self, CORNER, PIN_RADIUS, Shape, Tone};

impl Painter<'_> {
    pub(super) fn card(&mut self, id: NodeId, card: &Card) {
        let rect = card.rect.moved(self.offset(Piece::Card(id)));
        if !rect.overlaps(self.seen) {
            return;
        }
        self.halo(id, rect);
        let (shown, header) =
            (self.rect(rect), self.rect(Rect::at(rect.min, rect.size().with_y(card.header))));
        let (edge, width) = match card.problem.as_ref().map(|problem| problem.severity) {
            _ if self.gestures.selection.contains(&Piece::Card(id)) => (style::SELECTED, 2.0),
            _ if card.tone == Tone::State
                && matches!(&self.gestures.drag, Some(Drag::Wire { over: Some((port, Ok(()))), .. }) if port.node() == id) =>
            {
                (style::TRANSITION, 2.0)
            }
            Some(Severity::Error) => (style::ERROR, 2.0),
            _ if self.gestures.hover.card() == Some(id) => (style::DIM, 1.0),
            _ => (style::BORDER, 1.0),
        };
        let tone = mix(card.tone.color(), style::CARD, if card.is_loose { 0.55 } else { 0.0 });
        if !self.fine {
            if width > 1.0 {
                self.canvas.block(shown.grown(self.scale.round()), Color::hex(edge));
            }
            self.canvas.block(shown, Color::hex(style::BORDER));
            return self.canvas.block(header, tone);
        }
        let (radius, width) = (CORNER * self.zoom, (width * self.scale).round());
        self.canvas.rect(shown.grown(width), radius + width, Color::hex(edge));
        if header != shown {
            self.canvas.rect(shown, radius, Color::hex(style::CARD));
            self.canvas.block(Rect { min: header.min.with_y(header.centre().y.round()), ..header }, tone);
        }
        self.canvas.rect(header, radius, tone);
        for socket in &card.sockets {
            self.field(id, socket, rect.min);
            self.socket(socket, rect.min);
        }
        card.labels.iter().for_each(|label| self.label(label, rect.min));
    }

    fn field(&mut self, card: NodeId, socket: &Socket, corner: Vec2) {
        let (Some(field), Port::Input(slot)) = (&socket.field, &socket.port) else { return };
        let is_hovered =
            matches!(&self.gestures.hover, Hit::Field(id, hovered) if *id == card && hovered == slot);
        let (rect, radius) = (self.rect(field.rect.moved(corner)), 4.0 * self.zoom);
        self.canvas.rect(
            rect,
            radius,
            Color::hex(if is_hovered { style::FIELD_HOVER } else { style::FIELD }),
        );
        if field.check.is_some() {
            self.canvas.rect_outline(rect, radius, (1.5 * self.zoom).max(1.0), Color::hex(style::LABEL));
        }
        if field.is_missing {
            self.canvas.rect_outline(rect, radius, self.scale, mix(style::FIELD, style::ERROR, 0.7));
        }
        if let Some(color) = field.swatch {
            let swatch = Rect::at(corner + field.rect.min + 3.0, Vec2::new(18.0, 14.0));
            self.canvas.rect(self.rect(swatch), radius / 2.0, Color::srgb(color.r, color.g, color.b));
        }
    }

    /// A pin is solid once it has a wire. While a wire is dragged, those that cannot take it fade.
    fn socket(&mut self, socket: &Socket, corner: Vec2) {
        let (fits, is_aimed_at) = match &self.gestures.drag {
            Some(Drag::Wire { from, over, fitting, .. }) => (
                *from == socket.port || fitting.contains(&socket.port),
                matches!(over, Some((port, Ok(()))) if *port == socket.port),
            ),
            _ => (true, matches!(&self.gestures.hover, Hit::Port(_, port) if *port == socket.port)),
        };
        let (at, radius) =
            (self.point(corner + socket.at), PIN_RADIUS * self.zoom * if is_aimed_at { 1.4 } else { 1.0 });
        self.pin(socket, at, radius, mix(socket.color, style::CARD, if fits { 0.0 } else { 0.8 }));
        if !socket.is_wired && !is_aimed_at && radius > 2.5 {
            self.pin(socket, at, radius - 1.6 * self.zoom, Color::hex(style::FIELD));
        }
    }

    fn pin(&mut self, socket: &Socket, at: Vec2, radius: f32, color: Color) {
        let corners: &[[f32; 2]] = match socket.shape {
            Shape::Circle => return self.canvas.circle(at, radius, color),
            Shape::Hidden => return,
            Shape::Arrow => &[[-1.0, -1.2], [0.1, -1.2], [1.3, 0.0], [0.1, 1.2], [-1.0, 1.2]],
            Shape::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Shape::Diamond => &[[0.0, -1.25], [1.25, 0.0], [0.0, 1.25], [-1.25, 0.0]],
            Shape::Hexagon => {
                &[[0.0, -1.15], [1.0, -0.58], [1.0, 0.58], [0.0, 1.15], [-1.0, 0.58], [-1.0, -0.58]]
            }
            Shape::Triangle => &[[0.0, -1.3], [1.25, 0.9], [-1.25, 0.9]],
            Shape::Bars => &[[-0.65, -1.4], [0.65, -1.4], [0.65, 1.4], [-0.65, 1.4]],
        };
        let axis = if socket.facing.y > 0.0 { Vec2::Y } else { Vec2::X };
        let points: [Vec2; 6] = std::array::from_fn(|index| {
            at + axis.rotate(Vec2::from(corners[index % corners.len()])) * radius
        });
        self.canvas.polygon(&points[..corners.len()], color);
    }

    /// What is written outside a card: its problem or, from far out, the name of its handler.
    pub(super) fn annotation(&mut self, id: NodeId, card: &Card) {
        let rect = card.rect.moved(self.offset(Piece::Card(id)));
        if !rect.grown(style::GAP).overlaps(self.seen) {
            return;
        }
        if !self.fine
            && matches!(card.tone, Tone::Event | Tone::Function | Tone::State)
            && !self.sheet.is_step(id)
            && self.zoom / self.scale > 0.2
        {
            let pen = self.point(rect.min) - Vec2::Y * 3.0 * self.scale;
            return self.canvas.label(
                &card.labels[1].text,
                Weight::Bold.font(),
                10.0 * self.scale,
                pen,
                Color::hex(style::LABEL),
            );
        }
        if let Some((mark, label)) = self.sheet.batching_mark(id) {
            let color = if self.gestures.hover == Hit::Batching(id) { style::INK } else { label.color };
            self.label(&Label { color, ..label }, mark.min + self.offset(Piece::Card(id)));
        }
        let Some(problem) = card.problem.as_ref().filter(|_| self.fine) else { return };
        let (color, icon) = if problem.severity == Severity::Error {
            (style::ERROR, Icon::CircleAlert)
        } else {
            (style::WARNING, Icon::TriangleAlert)
        };
        let runs = [Label::new(problem.message.replace('`', ""), Weight::Plain, style::SMALL_TEXT, color)];
        let text = Paragraph::new(&runs, rect.size().x.max(190.0) - 28.0, 3);
        let plate = Rect::at(Vec2::new(rect.min.x, rect.max.y + 7.0), text.size + Vec2::new(30.0, 4.0));
        self.canvas.rect(self.rect(plate), 4.0 * self.zoom, mix(style::BACKGROUND, color, 0.14));
        self.label(
            &Label::new(char::from(icon), Weight::Icons, 12.0, color),
            plate.min + Vec2::new(6.0, 10.5),
        );
        text.labels.iter().for_each(|label| self.label(label, plate.min + Vec2::new(23.0, 2.0)));
    }
}
