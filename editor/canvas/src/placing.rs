//! Finds room on the sheet: for sections that arrange themselves, and for new cards among those placed by hand.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use wirework_graph::model::{Kind, NodeId};
use wirework_render_vk::Rect;

use crate::area::{Area, clear_below};
use crate::arrange::{Arrangement, arrange};
use crate::layout::members;
use crate::port::{Piece, Port};
use crate::sheet::Sheet;
use crate::style::{GAP, HEADER, LEADING, SECTION_GAP};

/// The shape of the window that a whole graph is packed to suit.
const ASPECT: f32 = 16.0 / 9.0;
/// The width at which the row of variables breaks, unless the handlers are wider.
const SHELF_WIDTH: f32 = 900.0;

/// Cards that have no place yet.
#[derive(Default)]
pub(crate) struct Newcomers {
    pub cards: BTreeSet<NodeId>,
    /// Where some of them, with all that they lead to, were asked for: the top left corner.
    pub wishes: BTreeMap<NodeId, Vec2>,
    /// Where the first cards of tidy sections were.
    pub anchors: BTreeMap<NodeId, Vec2>,
}

impl Sheet {
    pub(crate) fn place(&mut self, mut new: Newcomers) {
        let (mut anchored, mut homeless) = (Vec::new(), Vec::new());
        for section in
            self.index.sections.iter().filter(|section| self.layout.tidy.contains(&section.item.node()))
        {
            let first = section.item.node();
            if !self.cards.contains_key(&first) {
                continue;
            }
            let arrangement =
                arrange(self, first, &members(section).filter(|&id| self.is_card(id)).collect());
            match new.anchors.get(&first) {
                Some(&anchor) => anchored.push((anchor - arrangement.rects[&first].min, arrangement)),
                None => homeless.push((first, arrangement)),
            }
        }
        // One that has grown pushes those below it down.
        anchored.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let mut taken: Vec<Rect> = Vec::new();
        for (mut offset, arrangement) in anchored {
            let bounds = arrangement.bounds().moved(offset);
            let touches = |other: &Rect| {
                other.overlaps(bounds)
                    && arrangement.rects.values().any(|rect| rect.moved(offset).overlaps(*other))
            };
            if taken.iter().any(touches) {
                offset += clear_below(bounds, taken.iter().copied(), SECTION_GAP / 2.0).min - bounds.min;
            }
            taken.extend(arrangement.rects.values().map(|rect| rect.moved(offset)));
            self.settle_at(arrangement, offset, &mut new.cards);
        }
        let waiting: BTreeSet<NodeId> =
            homeless.iter().flat_map(|(_, arrangement)| arrangement.rects.keys().copied()).collect();
        let by_hand: Vec<NodeId> =
            new.wishes.keys().copied().chain(self.index.sections.iter().flat_map(members)).collect();
        for &id in by_hand.iter().filter(|id| !waiting.contains(id)) {
            self.place_beside_neighbour(id, &mut new);
        }
        self.pack(homeless, &mut new.cards);
    }

    /// Arranges the sections that start at `heads` with the cards that they have, `in_place` or packed afresh. Those
    /// whose cards and links are what they would choose for themselves go on arranging themselves.
    pub(crate) fn rearrange(&mut self, heads: &BTreeSet<NodeId>, in_place: bool) {
        if heads.is_empty() {
            return;
        }
        let Sheet { layout, index, cards: in_view, .. } = self;
        layout.tidy.extend(heads);
        let is_free = |id: NodeId| {
            index.head(id).is_some_and(|head| layout.tidy.contains(&head) && in_view.contains_key(&head))
        };
        let cards = layout.spots.keys().copied().filter(|&id| is_free(id)).collect();
        layout.bends.retain(|end, _| !is_free(end.node()));
        let anchors = layout.tidy.iter().filter(|_| in_place).map(|id| (*id, layout.spots[id])).collect();
        self.place(Newcomers { cards, anchors, ..Newcomers::default() });
        self.trace();
        self.push_down_what_is_under(heads);

        let mut chosen = self.clone();
        chosen.lay_out(BTreeSet::new());
        let (own, theirs) = (&self.layout, &chosen.layout);
        let cards = self.index.keys.keys().copied().filter(|&id| self.is_card(id) != chosen.is_card(id));
        let links = own.links.symmetric_difference(&theirs.links).map(|slot| slot.0);
        let by_hand = cards.chain(links).chain(own.expanded.difference(&theirs.expanded).copied());
        let by_hand: BTreeSet<NodeId> = by_hand.filter_map(|id| self.index.head(id)).collect();
        self.layout.tidy.retain(|head| !by_hand.contains(head));
        self.trace();
    }

    /// Moves each section that was placed by hand, and that one of `heads` now covers, down to free room.
    fn push_down_what_is_under(&mut self, heads: &BTreeSet<NodeId>) {
        let firsts = self.index.sections.iter().map(|section| section.item.node());
        for first in firsts
            .filter(|first| !self.layout.tidy.contains(first) && self.cards.contains_key(first))
            .collect::<Vec<_>>()
        {
            let own: BTreeSet<NodeId> = self
                .index
                .section(first)
                .into_iter()
                .flat_map(members)
                .filter(|&id| self.is_card(id))
                .collect();
            let is_covered = self.cards.iter().any(|(&id, card)| {
                self.index.head(id).is_some_and(|head| heads.contains(&head))
                    && own.iter().any(|under| self.cards[under].rect.overlaps(card.rect))
            });
            let pieces = self.carried(&own.iter().copied().map(Piece::Card).collect());
            if let Some(bounds) = self.bounds_of(&pieces).filter(|_| is_covered) {
                let free = clear_below(bounds, self.placed(&own), SECTION_GAP / 2.0);
                self.shift(&pieces, free.min - bounds.min);
            }
        }
    }

    fn settle_at(&mut self, arrangement: Arrangement, offset: Vec2, unplaced: &mut BTreeSet<NodeId>) {
        let offset = offset.round();
        for (id, rect) in arrangement.rects {
            self.set_spot(id, rect.min + offset);
            unplaced.remove(&id);
        }
        for (end, points) in arrangement.bends {
            self.layout.bends.insert(end, points.into_iter().map(|point| (point + offset).round()).collect());
        }
    }

    fn placed<'a>(&'a self, unplaced: &'a BTreeSet<NodeId>) -> impl Iterator<Item = Rect> + 'a {
        self.cards.iter().filter(|(id, _)| !unplaced.contains(id)).map(|(_, card)| card.rect)
    }

    fn place_beside_neighbour(&mut self, id: NodeId, new: &mut Newcomers) {
        if !new.cards.contains(&id) {
            return;
        }
        let arrangement = arrange(self, id, &new.cards);
        let size = arrangement.bounds().size();
        let pin = |port: Port| {
            self.card_of(port.node())
                .filter(|card| !new.cards.contains(card) && self.cards.contains_key(card))
                .map(|card| {
                    let card = &self.cards[&card];
                    (card.rect, card.rect.min + card.socket(&port).map_or(Vec2::ZERO, |socket| socket.at))
                })
        };
        let after = self.index.before(id).iter().find_map(|&(from, flow)| pin(Port::Exit(from, flow)));
        let read_by = self.index.readers(id).iter().find_map(|slot| pin(Port::Input(slot.clone())));
        let corner = match (new.wishes.get(&id), after, read_by) {
            (Some(&wish), ..) => wish,
            (_, Some((_, exit)), _) => exit + Vec2::new(GAP, -HEADER / 2.0),
            (_, _, Some((reader, input))) => Vec2::new(
                reader.min.x - GAP - size.x,
                (input.y - HEADER / 2.0).max(reader.min.y + HEADER + 4.0),
            ),
            _ => Rect::around(self.placed(&new.cards))
                .map_or(Vec2::ZERO, |all| Vec2::new(all.min.x, all.max.y + SECTION_GAP)),
        };
        let wanted = Rect::at(corner, size);
        let onward: Vec<NodeId> =
            arrangement.rects.keys().flat_map(|&id| self.graph[id].successors()).collect();
        for next in onward.into_iter().filter(|next| !new.cards.contains(next)) {
            self.push_along(next, wanted);
        }
        let free = clear_below(wanted, self.placed(&new.cards), LEADING / 2.0);
        self.settle_at(arrangement, free.min, &mut new.cards);
    }

    /// Moves a step, with all that follows it and their values, right until it is past `rect`, if it is in its row.
    pub(crate) fn push_along(&mut self, step: NodeId, rect: Rect) {
        let Some(card) = self.cards.get(&step).map(|card| card.rect) else { return };
        let by = rect.max.x + GAP - card.min.x;
        if by <= GAP / 2.0
            || card.max.x < rect.min.x - GAP
            || card.min.y > rect.max.y + GAP
            || card.max.y < rect.min.y - GAP
        {
            return;
        }
        let (head, mut moved, mut stack) = (self.index.head(step), BTreeSet::new(), vec![step]);
        while let Some(id) = stack.pop() {
            if self.index.head(id) == head && moved.insert(Piece::Card(id)) {
                let values = self
                    .wired_inputs(id)
                    .map(|(_, from, _)| from)
                    .filter(|from| !self.index.steps.contains(from));
                stack.extend(values.chain(self.graph[id].successors()));
            }
        }
        self.layout.tidy.retain(|&first| Some(first) != head);
        self.shift(&self.carried(&moved), Vec2::X * by);
    }

    /// Moves whatever a card has grown over out of its way.
    pub(crate) fn make_room(&mut self, id: NodeId) {
        let rect = self.cards[&id].rect;
        for next in
            self.graph[id].successors().filter(|next| self.cards.contains_key(next)).collect::<Vec<_>>()
        {
            if self.cards[&next].rect.min.x > rect.min.x + GAP * 2.0
                && self.cards[&next].rect.grown(LEADING).overlaps(rect)
            {
                self.push_along(next, rect);
            }
        }
        let is_free =
            |other: NodeId| self.index.head(other).is_some_and(|head| !self.layout.tidy.contains(&head));
        let covered = self
            .cards
            .iter()
            .filter(|&(&other, card)| other != id && card.rect.overlaps(rect) && is_free(other));
        for other in covered.map(|(&other, _)| other).collect::<Vec<_>>() {
            let free =
                clear_below(self.cards[&other].rect, self.placed(&BTreeSet::from([other])), LEADING / 2.0);
            self.set_spot(other, free.min);
        }
    }

    /// Puts variables in rows, and the states and other sections in columns under them, in the order of the file.
    fn pack(&mut self, sections: Vec<(NodeId, Arrangement)>, unplaced: &mut BTreeSet<NodeId>) {
        let is_variable = |id: NodeId| matches!(self.graph[id].kind, Kind::Variable { .. });
        let last_variable = self
            .cards
            .iter()
            .filter(|&(id, _)| is_variable(*id) && !unplaced.contains(id))
            .map(|(_, card)| card.rect)
            .next_back();
        let (variables, others): (Vec<_>, Vec<_>) =
            sections.into_iter().partition(|&(id, _)| is_variable(id));
        let (states, mut others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|&(id, _)| self.is_state(id));
        let states: Vec<NodeId> = states.into_iter().map(|(id, _)| id).collect();
        others.splice(..0, states.first().map(|&first| (first, self.arrange_states(&states))));
        let there = Rect::around(self.placed(unplaced));
        let corners =
            columns(&others.iter().map(|(_, arrangement)| arrangement.bounds().size()).collect::<Vec<_>>());
        let origin = there.map_or(Vec2::ZERO, |there| Vec2::new(there.min.x, there.max.y + SECTION_GAP));
        for ((_, arrangement), corner) in others.into_iter().zip(corners) {
            self.settle_at(arrangement, origin + corner, unplaced);
        }
        let below = Rect::around(self.placed(unplaced)).unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0));
        let (mut shelf, mut next, mut height) = (Vec::new(), Vec2::ZERO, 0.0_f32);
        for (_, arrangement) in variables {
            let size = arrangement.bounds().size();
            if next.x > 0.0 && next.x + size.x > below.size().x.max(SHELF_WIDTH) {
                next = Vec2::new(0.0, height + LEADING);
            }
            shelf.push((arrangement, next));
            (next.x, height) = (next.x + size.x + 2.0 * LEADING, height.max(next.y + size.y));
        }
        let beside = last_variable.map(|last| {
            Rect::at(Vec2::new(last.max.x + 2.0 * LEADING, last.min.y), Vec2::new(next.x, height))
        });
        let beside = beside.filter(|&room| self.placed(unplaced).all(|card| !card.overlaps(room)));
        let origin = beside.map_or(below.min - Vec2::Y * (height + SECTION_GAP), |room| room.min);
        for (arrangement, corner) in shelf {
            self.settle_at(arrangement, origin + corner, unplaced);
        }
    }
}

/// Corners for blocks, in however many columns lets them all be seen at the largest zoom.
pub(crate) fn columns(sizes: &[Vec2]) -> Vec<Vec2> {
    let total: f32 = sizes.iter().map(|size| size.y + SECTION_GAP).sum();
    let attempt = |halves: usize| {
        let (mut corners, mut next, mut extent) = (Vec::new(), Vec2::ZERO, Vec2::ZERO);
        for size in sizes {
            if next.y > 0.0 && next.y + size.y / 2.0 > 2.0 * total / halves as f32 {
                next = Vec2::new(extent.x + SECTION_GAP * 1.5, 0.0);
            }
            corners.push(next);
            extent = extent.max(next + *size);
            next.y += size.y + SECTION_GAP;
        }
        // What fits a small window whole gains nothing from more columns.
        (extent.x.max(extent.y * ASPECT).max(SHELF_WIDTH), corners)
    };
    (2..=2 * sizes.len().isqrt() + 3).map(attempt).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}
