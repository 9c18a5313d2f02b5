//! The commands that change only the layout.

use std::collections::BTreeSet;

use glam::Vec2;
use wirework_graph::model::{Kind, NodeId, Notes};
use wirework_render_vk::Rect;

use super::{Change, Refusal};
use crate::area::Area;
use crate::layout::{Frame, members};
use crate::port::{End, Piece, Selection, cards_in};
use crate::sheet::Sheet;
use crate::style::{FRAME_TITLE, GRID};

/// How cards are lined up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// By their left sides.
    Left,
    /// By their right sides.
    Right,
    /// By their tops, which straightens the flow.
    Top,
    /// By their bottoms.
    Bottom,
    /// With even gaps from left to right.
    SpreadAcross,
    /// With even gaps from top to bottom.
    SpreadDown,
}

impl Sheet {
    /// Pieces, and what moves with them: all that is in their frames, and the bends of the wires among them.
    pub(crate) fn carried(&self, selection: &Selection) -> Selection {
        let mut all = selection.clone();
        for (_, frame) in self
            .layout
            .frames
            .iter()
            .enumerate()
            .filter(|&(index, _)| selection.contains(&Piece::Frame(index)))
        {
            all.extend(self.pieces_where(|rect| frame.rect.holds(rect.min) && frame.rect.holds(rect.max)));
        }
        let among: Vec<_> = self
            .wires
            .iter()
            .filter(|wire| {
                !wire.bends.is_empty() && wire.cards.iter().all(|&id| all.contains(&Piece::Card(id)))
            })
            .collect();
        all.extend(
            among
                .into_iter()
                .flat_map(|wire| (0..wire.bends.len()).map(|index| Piece::Bend(wire.end.clone(), index))),
        );
        all
    }

    /// The pieces whose rectangles pass a test.
    pub fn pieces_where(&self, test: impl Fn(Rect) -> bool) -> Selection {
        let cards = self.cards.iter().map(|(&id, card)| (Piece::Card(id), card.rect));
        let frames =
            self.layout.frames.iter().enumerate().map(|(index, frame)| (Piece::Frame(index), frame.rect));
        let bends =
            self.layout.bends.iter().filter(|(end, _)| self.is_in_view(end)).flat_map(|(end, points)| {
                points.iter().enumerate().map(|(index, &point)| {
                    (Piece::Bend(end.clone(), index), Rect::at(point, Vec2::ZERO).grown(1.0))
                })
            });
        cards.chain(frames).chain(bends).filter(|&(_, rect)| test(rect)).map(|(piece, _)| piece).collect()
    }

    pub(crate) fn shift(&mut self, pieces: &Selection, by: Vec2) {
        let by = by.round();
        for piece in pieces {
            match piece {
                Piece::Card(id) => self.set_spot(*id, self.layout.spots[id] + by),
                Piece::Arrow(_) => {}
                Piece::Frame(index) => {
                    self.layout.frames[*index].rect = self.layout.frames[*index].rect.moved(by)
                }
                Piece::Bend(end, index) => {
                    self.layout
                        .bends
                        .get_mut(end)
                        .and_then(|points| points.get_mut(*index))
                        .into_iter()
                        .for_each(|point| *point += by);
                }
            }
        }
    }

    /// A frame with this title, round some pieces or, with none, at a point.
    pub fn frame_around(&self, selection: &Selection, at: Vec2, title: &str) -> Frame {
        let room = |inner: Rect| Rect { min: inner.min - Vec2::Y * FRAME_TITLE, ..inner }.grown(2.0 * GRID);
        Frame {
            rect: self.bounds_of(selection).map_or(Rect::at(at, Vec2::new(280.0, 120.0)), room),
            title: title.to_owned(),
        }
    }

    /// Grows the frames that are as they were on the `old` sheet, to keep the cards that they held there, except those
    /// that the user has `taken` elsewhere. New values of those cards, and steps put between them, are kept too.
    pub(super) fn grow_frames(&mut self, old: &Sheet, taken: &Selection) {
        for index in 0..self.layout.frames.len() {
            let frame = self.layout.frames[index].clone();
            let holds = |rect: Rect| frame.rect.holds(rect.min) && frame.rect.holds(rect.max);
            if !old.layout.frames.contains(&frame) {
                continue;
            }
            let mut held: BTreeSet<NodeId> =
                cards_in(&(&old.pieces_where(holds) - taken)).filter(|&id| self.is_card(id)).collect();
            let joined = |next: &dyn Fn(NodeId) -> Vec<NodeId>| {
                let (mut found, mut stack) = (BTreeSet::new(), Vec::from_iter(held.iter().copied()));
                while let Some(id) = stack.pop() {
                    let is_new = |&id: &NodeId| old.index.head(id) != self.index.head(id) && found.insert(id);
                    stack.extend(next(id).into_iter().filter(is_new));
                }
                found
            };
            let after = joined(&|id| self.graph[id].successors().collect());
            let before = joined(&|id| self.index.before(id).iter().map(|&(from, _)| from).collect());
            held.extend(&after & &before);
            let is_new_value = |id: NodeId| {
                !old.is_card(id) && self.index.step_of(id).is_some_and(|step| held.contains(&step))
            };
            let kept = self
                .cards
                .iter()
                .filter(|&(&id, card)| (held.contains(&id) || is_new_value(id)) && !holds(card.rect));
            let outside: Selection = kept.map(|(&id, _)| Piece::Card(id)).collect();
            if outside.is_empty() {
                continue;
            }
            let Rect { min, max } = self.frame_around(&outside, Vec2::ZERO, "").rect;
            let grown =
                Frame { rect: Rect { min: min.min(frame.rect.min), max: max.max(frame.rect.max) }, ..frame };
            if !self.layout.frames.contains(&grown) {
                self.layout.frames[index] = grown;
                self.trace();
            }
        }
    }

    /// Whether a node could be written in its reader's formula.
    fn can_nest(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        let plain = node.name.is_none() && node.notes == Notes::default() && node.kind != Kind::Value;
        plain && !node.kind.is_root() && !self.is_step(id) && self.index.readers(id).len() == 1
    }

    /// The nodes that expanding a card would give cards, or rows. A path such as `game.score` stays whole.
    pub fn expandable(&self, id: NodeId) -> Vec<NodeId> {
        let is_path = |inner: &NodeId| matches!(self.graph[*inner].kind, Kind::Get(_) | Kind::Field(_));
        self.nested(id)
            .into_iter()
            .filter(|inner| !is_path(inner) && (*inner != id || self.is_formula(id)))
            .collect()
    }

    /// The cards that collapsing a card would write on it or, if there are none, the card itself.
    pub fn collapsible(&self, id: NodeId) -> Vec<NodeId> {
        let (mut found, mut done) = (vec![id], 0);
        while let Some(&reader) = found.get(done) {
            found.extend(self.graph[reader].sources().filter(|&from| from != id && self.can_nest(from)));
            done += 1;
        }
        found.retain(|&inner| self.is_card(inner) && (inner != id || self.layout.expanded.contains(&id)));
        if found.is_empty() && self.can_nest(id) && !self.node_phrase(id).has_wires() {
            vec![id]
        } else {
            found
        }
    }
}

impl Change<'_> {
    /// A section that moves as a whole goes on arranging itself.
    fn shift(&mut self, pieces: &Selection, by: Vec2) {
        let old = self.old;
        let nodes = pieces.iter().filter_map(|piece| match piece {
            Piece::Card(id) => Some(*id),
            Piece::Bend(end, _) => Some(end.node()),
            Piece::Frame(_) | Piece::Arrow(_) => None,
        });
        for head in nodes.filter_map(|id| old.index.head(id)).collect::<BTreeSet<_>>() {
            if old
                .index
                .section(head)
                .into_iter()
                .flat_map(members)
                .any(|id| old.is_card(id) && !pieces.contains(&Piece::Card(id)))
            {
                self.sheet.layout.tidy.remove(&head);
            }
        }
        self.touched.extend(cards_in(pieces));
        self.sheet.shift(pieces, by);
    }

    pub(super) fn drag(&mut self, selection: &Selection, by: Vec2, onto: Option<End>) -> Result<(), Refusal> {
        self.shift(&self.old.carried(selection), by);
        let Some((id, end)) = cards_in(selection).next().zip(onto) else { return Ok(()) };
        let wires = self
            .old
            .splice(id, &end)
            .ok_or_else(|| Refusal("That node does not fit into that wire.".to_owned()))?;
        for [a, b] in &wires {
            self.connect(a, b)?;
        }
        if matches!(end, End::Exit(..)) {
            self.sheet.push_along(wires[1][1].node(), self.sheet.cards[&id].rect);
        }
        Ok(())
    }

    pub(super) fn align(&mut self, selection: &Selection, alignment: Alignment) {
        let mut cards: Vec<(NodeId, Rect)> =
            cards_in(selection).map(|id| (id, self.old.cards[&id].rect)).collect();
        let Some(all) = Rect::around(cards.iter().map(|&(_, rect)| rect)) else { return };
        let axis = if matches!(alignment, Alignment::Left | Alignment::Right | Alignment::SpreadAcross) {
            Vec2::X
        } else {
            Vec2::Y
        };
        cards.sort_by(|a, b| a.1.min.dot(axis).total_cmp(&b.1.min.dot(axis)));
        let spare = all.size() - cards.iter().map(|(_, rect)| rect.size()).sum::<Vec2>();
        let (gap, mut next) = ((spare / (cards.len() - 1).max(1) as f32).max(Vec2::splat(GRID)), all.min);
        for (id, rect) in cards {
            let by = match alignment {
                Alignment::Left | Alignment::Top => all.min - rect.min,
                Alignment::Right | Alignment::Bottom => all.max - rect.max,
                Alignment::SpreadAcross | Alignment::SpreadDown => next - rect.min,
            };
            next += rect.size() + gap;
            self.shift(&Selection::from([Piece::Card(id)]), by * axis);
        }
    }

    pub(super) fn tidy(&mut self, selection: &Selection) {
        let (old, chosen) = (self.old, self.old.carried(selection));
        if selection.is_empty() {
            return self.tidy_all();
        }
        let mut whole = BTreeSet::new();
        for section in &old.index.sections {
            let (picked, left): (Vec<NodeId>, Vec<NodeId>) = members(section)
                .filter(|&id| old.is_card(id))
                .partition(|&id| chosen.contains(&Piece::Card(id)));
            let Some(was) = Rect::around(picked.iter().map(|id| old.cards[id].rect)) else { continue };
            if left.is_empty() {
                whole.insert(section.item.node());
                self.touched.extend(picked);
                continue;
            }
            self.disturb(picked[0]);
            self.wishes.insert(picked[0], was.min);
            self.carded.extend(picked);
        }
        self.sheet.rearrange(&whole, true);
        self.sheet.layout.spots.retain(|id, _| !self.carded.contains(id));
        self.sheet.layout.bends.retain(|end, _| !self.carded.contains(&end.node()));
    }

    /// Frames close round the cards that they held.
    fn tidy_all(&mut self) {
        let old = self.old;
        self.sheet.layout.frames.clear();
        let here =
            old.graph.items.iter().map(|item| item.node()).filter(|&id| old.level_of(id) == old.level());
        self.sheet.rearrange(&here.collect(), false);
        for (index, frame) in old.layout.frames.iter().enumerate() {
            let held: Selection =
                cards_in(&old.carried(&[Piece::Frame(index)].into())).map(Piece::Card).collect();
            let aside = Frame {
                rect: Rect::at(
                    self.sheet.bounds().max.with_y(frame.rect.min.y) + Vec2::X * 4.0 * GRID,
                    frame.rect.size(),
                ),
                ..frame.clone()
            };
            let refitted = if self.sheet.bounds_of(&held).is_some() {
                self.sheet.frame_around(&held, Vec2::ZERO, &frame.title)
            } else {
                aside
            };
            self.frame(None, refitted);
            self.made.clear();
        }
    }

    /// A section that arranged itself, or is all selected, is arranged again with its new cards.
    pub(super) fn expand(&mut self, selection: &Selection) {
        let old = self.old;
        for id in cards_in(selection).flat_map(|card| old.expandable(card)) {
            self.disturb(id);
            self.sheet.layout.expanded.extend(old.can_be_formula(id).then_some(id));
            self.carded.insert(id);
            self.made.insert(Piece::Card(id));
        }
        let is_chosen = |id: NodeId| !old.is_card(id) || selection.contains(&Piece::Card(id));
        let mut heads: BTreeSet<NodeId> = self.carded.iter().filter_map(|&id| old.index.head(id)).collect();
        heads.retain(|&head| {
            old.layout.tidy.contains(&head)
                || old.index.section(head).into_iter().flat_map(members).all(is_chosen)
        });
        self.sheet.lay_out_with(BTreeSet::new(), &self.carded, Default::default());
        self.sheet.rearrange(&heads, true);
    }

    pub(super) fn collapse(&mut self, selection: &Selection) {
        for card in cards_in(selection) {
            for id in self.old.collapsible(card) {
                self.disturb(id);
                if !(self.sheet.layout.expanded.remove(&id) && id == card) {
                    self.sheet.layout.spots.remove(&id);
                }
            }
        }
    }

    pub(super) fn fold(&mut self, id: NodeId) {
        self.disturb(id);
        if !self.sheet.layout.expanded.remove(&id) {
            self.sheet.layout.expanded.insert(id);
        }
    }

    pub(super) fn bend(&mut self, end: End, at: Vec2) {
        let Some(wire) = self.old.wires.iter().find(|wire| wire.end == end) else { return };
        let index = wire.nearest(at).1;
        self.disturb(end.node());
        self.sheet.layout.bends.entry(end.clone()).or_default().insert(index, at.round());
        self.made.insert(Piece::Bend(end, index));
    }

    pub(super) fn frame(&mut self, index: Option<usize>, Frame { rect, title }: Frame) {
        let rect = Rect::at(rect.min.round(), rect.size().round().max(Vec2::new(96.0, FRAME_TITLE + 2.0)));
        let (frame, frames) = (
            Frame { rect, title: title.split_whitespace().collect::<Vec<_>>().join(" ") },
            &mut self.sheet.layout.frames,
        );
        match index {
            // The file cannot tell two that are alike apart.
            _ if frames.contains(&frame) => {}
            Some(index) => frames[index] = frame,
            None => {
                self.made.insert(Piece::Frame(frames.len()));
                frames.push(frame);
            }
        }
    }
}
