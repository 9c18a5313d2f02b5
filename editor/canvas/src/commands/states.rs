//! Changing a state machine, and keeping each node on its level.

use std::collections::{BTreeMap, BTreeSet};

use wirework_graph::PinType;
use wirework_graph::model::{Flow, Kind, Manner, Node, NodeId};

use super::{Change, Refusal};
use crate::layout::members;
use crate::port::{Piece, Selection, cards_in};
use crate::sheet::Sheet;

impl Sheet {
    /// The nodes of some cards: those that are written on them, and all that is in the states among them.
    pub(super) fn nodes_of(&self, cards: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        let mut seen = BTreeSet::new();
        let whole = |id| {
            self.nested(id)
                .into_iter()
                .chain(self.is_state(id).then(|| self.contents(id)).into_iter().flatten())
        };
        cards.flat_map(whole).filter(|&id| seen.insert(id)).collect()
    }

    /// The items of some cards that can be moved to another level.
    pub fn movable_items(&self, selection: &Selection) -> BTreeSet<NodeId> {
        let heads = cards_in(selection).filter_map(|id| self.index.head(id));
        heads.filter(|&head| self.graph[head].kind.can_be_in_state()).collect()
    }

    /// What goes when some pieces are deleted: a state's contents and the handlers that only go to it, and an arrow's `go`.
    pub(super) fn with_dependants(&self, selection: &Selection) -> Selection {
        let states: Vec<NodeId> = cards_in(selection).filter(|&id| self.is_state(id)).collect();
        let mut nodes: Vec<NodeId> = states.iter().flat_map(|&state| self.contents(state)).collect();
        for transition in &self.transitions {
            let is_chosen = selection.contains(&Piece::Arrow(transition.go));
            match self.bare_handler(transition.go).and_then(|head| self.index.section(head)) {
                Some(section) if is_chosen || transition.to.iter().any(|to| states.contains(to)) => {
                    let is_own = |id: &NodeId| {
                        self.index
                            .readers(*id)
                            .iter()
                            .all(|slot| self.index.head(slot.0) == Some(section.item.node()))
                    };
                    nodes.extend(members(section).filter(is_own));
                }
                _ => nodes.extend(is_chosen.then_some(transition.go)),
            }
        }
        nodes
            .into_iter()
            .filter(|&id| self.is_card(id))
            .map(Piece::Card)
            .chain(selection.iter().cloned())
            .collect()
    }
}

impl Change<'_> {
    /// A node that has become an item stays on its level, and a new one joins the level in view.
    pub(super) fn keep_levels(&mut self) {
        let Change { old, sheet, .. } = self;
        let items: BTreeSet<NodeId> = old.graph.items.iter().map(|item| item.node()).collect();
        for id in sheet.graph.nodes().map(|(id, _)| id).filter(|id| !items.contains(id)).collect::<Vec<_>>() {
            let (level, node) = (
                if old.graph.get(id).is_some() { old.level_of(id) } else { old.level() },
                &mut sheet.graph[id],
            );
            node.within = node.within.or(level).filter(|_| node.kind.can_be_in_state());
        }
    }

    pub(super) fn check_nesting(&mut self) -> Result<(), Refusal> {
        self.keep_levels();
        let graph = &self.sheet.graph;
        match graph.states().any(|(_, state)| graph.states_around(state).count() >= Kind::MAX_STATE_NESTING) {
            true => Err(Refusal(format!("States nest at most {} deep.", Kind::MAX_STATE_NESTING))),
            false => Ok(()),
        }
    }

    /// Gives a state a `when` that goes to another.
    pub(super) fn add_transition(&mut self, from: NodeId, to: NodeId) {
        let graph = &mut self.sheet.graph;
        let Kind::State(name) = graph[to].kind.clone() else { return };
        let (when, go) =
            (graph.add(Node::new(Kind::When(Manner::default()))), graph.add(Node::new(Kind::Go(name))));
        graph[when].set_flow(Flow::Next, Some(go));
        graph[when].within = Some(from);
        self.sheet.layout.tidy.insert(when);
        self.made.insert(Piece::Arrow(go));
        self.touched.push(from);
    }

    pub(super) fn make_first(&mut self, state: NodeId) {
        let graph = &mut self.sheet.graph;
        let first =
            graph.states().map(|(_, id)| id).find(|&other| graph[other].within == graph[state].within);
        let place = |id: Option<NodeId>| graph.items.iter().position(|item| Some(item.node()) == id);
        if let Some((to, from)) = place(first).zip(place(Some(state))).filter(|(to, from)| to < from) {
            graph.items[to..=from].rotate_right(1);
        }
        self.touched.push(state);
    }

    pub(super) fn move_to_level(
        &mut self,
        selection: &Selection,
        level: Option<NodeId>,
    ) -> Result<(), Refusal> {
        let (old, heads) = (self.old, self.old.movable_items(selection));
        if old.path_to(level).iter().any(|state| heads.contains(state)) {
            return Err(Refusal("A state cannot be inside itself.".to_owned()));
        }
        let graph = &mut self.sheet.graph;
        // Last, so that none of them takes the place of a first state.
        graph.items.sort_by_key(|item| heads.contains(&item.node()));
        for &head in &heads {
            graph[head].within = level;
            self.sheet.layout.spots.remove(&head);
            self.sheet.layout.tidy.insert(head);
            self.touched.push(head);
        }
        self.check_nesting()
    }

    /// Renames the copied states and functions whose names are taken, along with their uses among the copies.
    pub(super) fn tell_apart(&mut self, copies: &BTreeMap<NodeId, NodeId>) {
        let old = self.old;
        for &id in copies.values() {
            let (name, is_state) = match &self.sheet.graph[id].kind {
                Kind::State(name) if old.graph.states().any(|(taken, _)| taken == name) => {
                    (name.clone(), true)
                }
                Kind::Function { name, .. } if old.is_called(name) => (name.clone(), false),
                _ => continue,
            };
            let new = self.sheet.unused_name(&name);
            let graph = &mut self.sheet.graph;
            let names_state = |id: &NodeId| {
                let first = if let Kind::Call(call) = &graph[*id].kind {
                    old.catalog().find(call).and_then(|it| it.inputs.first())
                } else {
                    None
                };
                first.is_some_and(|pin| pin.ty == PinType::State)
            };
            let tests: BTreeSet<NodeId> =
                copies.values().copied().filter(names_state).flat_map(|id| graph[id].sources()).collect();
            for &copy in copies.values() {
                let own = match &mut graph[copy].kind {
                    Kind::State(own) | Kind::Function { name: own, .. } if copy == id => own,
                    Kind::Go(own) if is_state => own,
                    Kind::Get(own) if is_state && tests.contains(&copy) => own,
                    Kind::Call(own) if !is_state => own,
                    _ => continue,
                };
                if *own == name {
                    own.clone_from(&new);
                }
            }
        }
    }
}
