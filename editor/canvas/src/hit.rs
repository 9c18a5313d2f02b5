//! What is under the pointer.

use glam::Vec2;
use wirework_graph::model::NodeId;
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::card::Field;
use crate::port::{End, Piece, Port, Slot};
use crate::sheet::Sheet;
use crate::style::{FRAME_TITLE, ROW};

/// How near a wire the pointer must be, in pixels of the view.
const WIRE_REACH: f32 = 6.0;
/// Below this zoom, pins and fields are too small to aim at, and a card is one thing.
pub(crate) const FINE_ZOOM: f32 = 0.35;

/// Something on a sheet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Hit {
    /// Nothing.
    #[default]
    Blank,
    /// A pin, and the card that it is on.
    Port(NodeId, Port),
    /// The value on an input, and the card that it is on.
    Field(NodeId, Slot),
    /// A card, a frame's title, a bend or an arrow.
    Piece(Piece),
    /// The corner by which a frame is resized.
    Corner(usize),
    /// A wire.
    Wire(End),
    /// The word above a handler that says whether it is batched.
    Batching(NodeId),
    /// The corner of a card where its breakpoint is, or would be.
    Dot(NodeId),
    /// The row by which a card with many inputs shows more of them, or fewer.
    Fold(NodeId),
}

impl Hit {
    /// The card that was hit, anywhere on it.
    pub fn card(&self) -> Option<NodeId> {
        if let Hit::Port(card, _) | Hit::Field(card, _) | Hit::Fold(card) | Hit::Piece(Piece::Card(card)) =
            self
        {
            Some(*card)
        } else {
            None
        }
    }
}

impl Sheet {
    /// The topmost thing at a point, in a view of this zoom.
    pub fn hit(&self, point: Vec2, zoom: f32) -> Hit {
        if let Some((id, _)) = self.dot_places().find(|(_, place)| zoom >= FINE_ZOOM && place.holds(point)) {
            return Hit::Dot(id);
        }
        for (&id, card) in self.cards.iter().rev().filter(|(_, card)| card.rect.grown(ROW / 2.0).holds(point))
        {
            let within = point - card.rect.min;
            for socket in card.sockets.iter().filter(|_| zoom >= FINE_ZOOM) {
                match (&socket.port, &socket.field) {
                    (Port::Input(slot), Some(field)) if field.rect.holds(within) => {
                        return Hit::Field(id, slot.clone());
                    }
                    (port, _) if (within - socket.at).abs().max_element() <= ROW / 2.0 => {
                        return Hit::Port(id, port.clone());
                    }
                    _ => {}
                }
            }
            if zoom >= FINE_ZOOM && card.fold.is_some_and(|row| row.holds(within)) {
                return Hit::Fold(id);
            } else if card.rect.holds(point) {
                return Hit::Piece(Piece::Card(id));
            }
        }
        let reach = WIRE_REACH / zoom;
        if let Some(go) = self.arrow_at(point, reach) {
            return Hit::Piece(Piece::Arrow(go));
        } else if let Some((head, _)) = self.batching_marks().find(|(_, mark)| mark.holds(point)) {
            return Hit::Batching(head);
        }
        for (end, points) in self.layout.bends.iter().filter(|(end, _)| self.is_in_view(end)) {
            if let Some(index) = points.iter().position(|bend| bend.distance(point) <= 1.5 * reach) {
                return Hit::Piece(Piece::Bend(end.clone(), index));
            }
        }
        if let Some(end) = self.wires_near(point, reach).next() {
            return Hit::Wire(end.clone());
        }
        for (index, frame) in self.layout.frames.iter().enumerate().rev() {
            if frame.rect.max.distance(point) <= 3.0 * reach {
                return Hit::Corner(index);
            } else if Rect::at(frame.rect.min, frame.rect.size().with_y(FRAME_TITLE)).holds(point) {
                return Hit::Piece(Piece::Frame(index));
            }
        }
        Hit::Blank
    }

    pub(crate) fn wires_near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = &End> {
        let near = self.wires.iter().filter(move |wire| {
            !wire.is_link && wire.bounds.grown(reach).holds(point) && wire.nearest(point).0 <= reach
        });
        near.map(|wire| &wire.end)
    }

    /// Where an input's value is written on the sheet, unless a wire takes its place.
    pub fn field(&self, slot: &Slot) -> Option<(Rect, &Field)> {
        let card = self.cards.get(&self.card_of(slot.0)?)?;
        let field = card.socket(&Port::Input(slot.clone()))?.field.as_ref()?;
        Some((field.rect.moved(card.rect.min), field))
    }

    /// Where a port is, and which way its wire leaves.
    pub fn place_of(&self, port: &Port) -> Option<(Vec2, Vec2)> {
        let card = self.cards.get(&self.card_of(port.node())?)?;
        card.socket(port).map(|socket| (card.rect.min + socket.at, socket.facing))
    }
}
