//! A sheet shows one level of its graph at a time: the top, or the inside of a state.

use std::collections::BTreeMap;

use glam::Vec2;
use wirework_graph::model::{Kind, NodeId};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::card::Card;
use crate::layout::Frame;
use crate::placing::{Newcomers, columns};
use crate::port::End;
use crate::sheet::Sheet;
use crate::style::{FRAME_TITLE, GRID};

/// The state that things are in, or `None` for the top.
pub(crate) type Level = Option<NodeId>;

impl Sheet {
    /// The state whose inside is in view.
    pub fn level(&self) -> Option<NodeId> {
        self.layout.level
    }

    /// The state that a node is in.
    pub fn level_of(&self, id: NodeId) -> Option<NodeId> {
        self.graph.get(self.index.head(id)?)?.within
    }

    /// Shows the inside of a state, or with `None` the top of the graph.
    pub fn look_into(&mut self, state: Option<NodeId>) {
        self.turn_to(state.filter(|&state| self.is_state(state)));
        self.trace();
    }

    /// Shows what another reading of this graph showed, even if that state has been renamed since.
    pub fn look_as(&mut self, other: &Sheet) {
        let [now, then] = [&*self, other].map(|sheet| sheet.graph.states().collect::<Vec<_>>());
        let Some(place) = then.iter().position(|&(_, id)| Some(id) == other.level()) else {
            return self.look_into(None);
        };
        let named = now.iter().find(|(name, _)| *name == then[place].0);
        let state = named.or(now.get(place).filter(|_| now.len() == then.len())).map(|&(_, id)| id);
        self.look_into(state);
    }

    /// A state and those around it, outermost first.
    pub fn path_to(&self, level: Option<NodeId>) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = level
            .into_iter()
            .flat_map(|state| [state].into_iter().chain(self.graph.states_around(state)))
            .collect();
        path.reverse();
        path
    }

    pub(crate) fn is_state(&self, id: NodeId) -> bool {
        self.graph.get(id).is_some_and(|node| matches!(node.kind, Kind::State(_)))
    }

    /// Whether a wire belongs to the level in view.
    pub(crate) fn is_in_view(&self, end: &End) -> bool {
        self.level_of(end.node()) == self.level()
    }

    /// The nodes that are in a state, at any depth.
    pub(crate) fn contents(&self, state: NodeId) -> Vec<NodeId> {
        let sections = self.index.sections.iter();
        let inside =
            sections.filter(|it| self.graph.states_around(it.item.node()).any(|outer| outer == state));
        inside.flat_map(crate::layout::members).collect()
    }

    fn turn_to(&mut self, level: Level) {
        self.out_of_view.insert(self.layout.level, std::mem::take(&mut self.cards));
        self.cards = self.out_of_view.remove(&level).unwrap_or_default();
        self.layout.turn_to(level);
    }

    /// Shares out the cards, which are all in `cards`, and finds room for the new ones of each level.
    pub(crate) fn place_levels(&mut self, new: Newcomers) {
        let (view, mut levels) = (self.level(), BTreeMap::<Level, BTreeMap<NodeId, Card>>::new());
        for (id, card) in std::mem::take(&mut self.cards) {
            levels.entry(self.level_of(id)).or_default().insert(id, card);
        }
        self.cards = levels.remove(&view).unwrap_or_default();
        let order: Vec<Level> = levels.keys().copied().chain([view]).collect();
        self.out_of_view = levels;
        for level in order {
            self.turn_to(level);
            let here = |places: &BTreeMap<NodeId, Vec2>| {
                self.cards.keys().filter_map(|id| Some((*id, *places.get(id)?))).collect()
            };
            let cards = self.cards.keys().copied().filter(|id| new.cards.contains(id)).collect();
            self.place(Newcomers { cards, wishes: here(&new.wishes), anchors: here(&new.anchors) });
            self.trace();
        }
        if view.is_some_and(|state| !self.is_state(state)) {
            self.look_into(None);
        }
    }

    /// Every level on one board, with each state's inside in a frame. It is only for drawing.
    pub(crate) fn unfolded(&self) -> Sheet {
        let look = |level: Level| {
            let mut sheet = self.clone();
            sheet.look_into(level);
            sheet
        };
        let (mut whole, mut insides) = (look(None), Vec::new());
        for (_, state) in self.graph.states() {
            let inside = look(Some(state));
            if !inside.cards.is_empty() {
                let room = Rect { min: inside.bounds().min - Vec2::Y * FRAME_TITLE, ..inside.bounds() };
                insides.push((room.grown(2.0 * GRID), inside));
            }
        }
        let sizes: Vec<Vec2> =
            [whole.bounds().size()].into_iter().chain(insides.iter().map(|(room, _)| room.size())).collect();
        let origin = whole.bounds().min;
        for ((room, inside), corner) in insides.into_iter().zip(columns(&sizes).into_iter().skip(1)) {
            let (by, path) = (origin + corner - room.min, inside.path_to(inside.level()));
            let names: Vec<String> = path.into_iter().map(|state| self.title(state)).collect();
            whole.take_in(inside, by);
            whole
                .layout
                .frames
                .push(Frame { rect: room.moved(by), title: format!("In {}", names.join(" / ")) });
        }
        whole
    }

    fn take_in(&mut self, other: Sheet, by: Vec2) {
        self.bounds = Rect::around([self.bounds, other.bounds.moved(by).grown(2.0 * GRID + FRAME_TITLE)])
            .unwrap_or(self.bounds);
        self.cards.extend(
            other.cards.into_iter().map(|(id, card)| (id, Card { rect: card.rect.moved(by), ..card })),
        );
        self.layout.frames.extend(
            other.layout.frames.into_iter().map(|frame| Frame { rect: frame.rect.moved(by), ..frame }),
        );
        self.arrows.extend(other.arrows);
        self.wires.extend(other.wires.into_iter().map(|mut wire| {
            wire.knots
                .iter_mut()
                .map(|knot| &mut knot.0)
                .chain(&mut wire.bends)
                .for_each(|point| *point += by);
            wire.bounds = wire.bounds.moved(by);
            wire
        }));
    }
}
