//! Chooses which nodes get cards, and which wires are shown as names.

use std::collections::BTreeSet;

use glam::Vec2;
use wirework_ecs::Type;
use wirework_graph::PinType;
use wirework_graph::model::{Flow, Item, Kind, NodeId, Notes, Source};

use crate::port::Slot;
use crate::sheet::Sheet;

/// A call that is longer than this many characters reads better as a card, with its pins named.
const LONG_CALL: usize = 40;

impl Sheet {
    /// Gives every node that needs a card a spot, and returns those that are still to be placed. Cards and links
    /// are chosen afresh for the `fresh` nodes; all others keep theirs.
    pub(crate) fn plan(&mut self, fresh: &BTreeSet<NodeId>) -> BTreeSet<NodeId> {
        let had: BTreeSet<NodeId> = self.layout.spots.keys().copied().collect();
        let items: BTreeSet<NodeId> = self.graph.items.iter().map(|item| item.node()).collect();
        let needy = self.graph.nodes().filter(|&(id, node)| {
            let plain = node.name.is_none() && node.notes == Notes::default() && node.kind != Kind::Value;
            !plain || items.contains(&id) || self.is_step(id) || self.index.readers(id).len() != 1
        });
        for id in needy.map(|(id, _)| id).collect::<Vec<_>>() {
            self.give_card(id);
        }
        // No wire can be drawn from one level to another.
        let slots =
            self.graph.nodes().flat_map(|(id, _)| self.index.readers(id).iter().map(move |slot| (id, slot)));
        let far = slots.filter(|&(from, slot)| self.level_of(from) != self.level_of(slot.0));
        let far: Vec<Slot> = far.map(|(_, slot)| slot.clone()).collect();
        self.layout.links.extend(far);
        let cards: Vec<NodeId> = self.layout.spots.keys().copied().collect();
        for &card in &cards {
            self.choose_links(card, fresh);
            for id in self.nested(card).into_iter().skip(1).rev() {
                if fresh.contains(&id) && self.deserves_card(id) {
                    self.give_card(id);
                }
            }
        }
        // A wire needs a pin to end at, so a formula that has one cannot stay written on its reader.
        let mut pending: Vec<NodeId> = self.layout.spots.keys().copied().collect();
        while let Some(card) = pending.pop() {
            for slot in if self.is_formula(card) { Vec::new() } else { self.rows(card) } {
                if let Some((from, _)) = self.source(&slot).filter(|&(from, _)| !self.is_card(from))
                    && self.node_phrase(from).has_wires()
                {
                    self.give_card(from);
                    pending.push(from);
                }
            }
        }
        self.layout.spots.keys().copied().filter(|id| !had.contains(id)).collect()
    }

    pub(crate) fn give_card(&mut self, id: NodeId) {
        self.layout.spots.entry(id).or_insert(Vec2::ZERO);
    }

    /// A wire is drawn if it is short: from the step just before, or from a value that this step is the first to
    /// read. A formula with any longer one names all that come from steps.
    fn choose_links(&mut self, card: NodeId, fresh: &BTreeSet<NodeId>) {
        let step = self.index.step_of(card);
        let is_short = |from: NodeId| match step {
            Some(step) if self.index.steps.contains(&from) => {
                let kind = &self.graph[from].kind;
                self.index.before(step) == [(from, Flow::Next)]
                    && !kind.is_loop()
                    && !matches!(kind, Kind::Local(_))
            }
            _ => {
                let is_shared =
                    self.index.section(from).is_some_and(|section| section.item == Item::Def(from));
                !is_shared
                    && self.index.head(from) == self.index.head(card)
                    && self.index.step_of(from) == step
            }
        };
        let phrases = match self.is_formula(card) {
            true => vec![self.node_phrase(card)],
            false => self.graph[card]
                .inputs
                .iter()
                .map(|input| self.input_phrase(&Slot(card, input.pin.clone())))
                .collect(),
        };
        let mut links = Vec::new();
        for phrase in phrases {
            let from_step = |from: NodeId| self.index.steps.contains(&from);
            let any_long =
                phrase.feeds.iter().any(|feed| from_step(feed.source.0) && !is_short(feed.source.0));
            let long = phrase
                .feeds
                .into_iter()
                .filter(|feed| !is_short(feed.source.0) || (any_long && from_step(feed.source.0)));
            links.extend(long.flat_map(|feed| feed.slots).filter(|slot| fresh.contains(&slot.0)));
        }
        self.layout.links.extend(links);
    }

    /// Calls with a key or a button to pick, long calls, and those that other cards lead in to.
    fn deserves_card(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        let picks = || {
            let typed =
                |name: &str| node.input(name).is_none_or(|input| matches!(input.source, Source::Literal(_)));
            self.inputs(id)
                .iter()
                .any(|pin| matches!(pin.ty, Some(PinType::Is(Type::Enum(_)))) && typed(&pin.name))
        };
        let fed = || {
            node.sources().any(|from| {
                self.is_card(from) && self.graph[from].name.is_none() && !self.index.steps.contains(&from)
            })
        };
        let long = || self.node_phrase(id).text.chars().count() > LONG_CALL;
        match &node.kind {
            Kind::Call(name) if name.starts_with("vec") => false,
            Kind::Call(_) => picks() || fed() || long(),
            Kind::Select | Kind::Map(_) => fed() || long(),
            _ => false,
        }
    }
}
