//! The names that a formula typed at some place can use, and turning them into wires.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wirework_graph::PinType;
use wirework_graph::model::{Item, Kind, NodeId, Source, pin};

use crate::phrase::Feed;
use crate::port::Slot;
use crate::sheet::Sheet;

impl Sheet {
    /// The outputs that a node can read by name: those of the steps that lead to it, nearest first, the named values
    /// of its handler, the graph's own, and those of other handlers that would mean the same here.
    pub(crate) fn scope(&self, id: NodeId) -> BTreeMap<String, (NodeId, String)> {
        let mut names = BTreeMap::new();
        let mut offer = |name: &str, from: NodeId, output: &str| {
            _ = names.entry(name.to_owned()).or_insert((from, output.to_owned()))
        };
        let earlier = |step: NodeId| self.index.before(step).iter().map(|&(before, _)| before);
        let (mut queue, mut seen) =
            (VecDeque::from_iter(self.index.step_of(id).into_iter().flat_map(earlier)), BTreeSet::new());
        while let Some(step) = queue.pop_front() {
            if !seen.insert(step) {
                continue;
            }
            queue.extend(earlier(step));
            self.graph[step].name.iter().for_each(|name| offer(name, step, pin::RESULT));
            if let Kind::Function { inputs, .. } = &self.graph[step].kind {
                inputs.iter().for_each(|(name, _)| offer(name, step, name));
            }
            if let Kind::Event { outputs: listed, .. } = &self.graph[step].kind {
                listed.iter().rev().for_each(|(pin, name)| offer(name, step, pin));
                // As in the text, an output that the handler has not asked for hides no variable.
                for (pin, _) in self.outputs(step).iter().filter(|(pin, _)| !self.is_declared(pin)) {
                    offer(pin, step, pin);
                }
            }
        }
        let own = self.index.section(id).into_iter().flat_map(|section| section.values.iter().copied());
        let shared =
            self.graph.items.iter().filter(|item| matches!(item, Item::Def(_))).map(|item| item.node());
        let others = self.index.sections.iter().flat_map(|section| section.values.iter().copied());
        let is_named = |value: &NodeId| self.graph.get(*value).is_some_and(|node| node.name.is_some());
        let others = others.filter(|value| {
            is_named(value)
                && !self.reads_steps(*value)
                && self.graph[*value].name.as_deref().is_some_and(|name| !self.is_declared(name))
        });
        for value in
            own.chain(shared).filter(is_named).chain(others).filter(|&value| !self.leads(value, id, false))
        {
            self.graph[value].name.iter().for_each(|name| offer(name, value, pin::RESULT));
        }
        names
    }

    /// Whether a node is, or depends on, an event or a step.
    pub(crate) fn reads_steps(&self, id: NodeId) -> bool {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![id]);
        while let Some(id) = stack.pop() {
            stack.extend(seen.insert(id).then(|| self.graph[id].sources()).into_iter().flatten());
        }
        !seen.is_disjoint(&self.index.steps)
    }

    /// Whether a name is a variable, or something that every graph has.
    pub(crate) fn is_declared(&self, name: &str) -> bool {
        ["self", "none"].into_iter().chain(self.words.environment.first_names()).any(|taken| taken == name)
            || name == "state" && self.graph.states().next().is_some()
            || self.graph.items.iter().any(|item| self.graph[item.node()].kind.declares() == Some(name))
    }

    /// Turns the reads of names among `nodes` into wires, where a name is one of `feeds` or is in scope. Variables are
    /// hidden only if the nodes have just been `typed`. Returns the inputs that were wired to something in scope.
    pub(crate) fn bind(&mut self, nodes: &[NodeId], feeds: &[Feed], typed: bool) -> Vec<Slot> {
        let mut wired = Vec::new();
        for &id in nodes {
            let Some(Kind::Get(name)) = self.graph.get(id).map(|node| node.kind.clone()) else { continue };
            let readers = self.index.readers(id).to_vec();
            if (!typed && self.is_declared(&name))
                || readers
                    .iter()
                    .any(|slot| matches!(self.wanted(slot), Some(PinType::Event | PinType::State)))
            {
                continue;
            }
            let feed = feeds.iter().find(|feed| feed.name.split('.').next() == Some(&name));
            let fed = feed.map(|feed| {
                if feed.name == name { feed.source.clone() } else { (feed.source.0, pin::RESULT.to_owned()) }
            });
            let Some((from, output)) = fed.or_else(|| self.scope(id).remove(&name)) else { continue };
            let slots = self.stand_in_for(id, readers, from, output);
            match feed {
                Some(feed) if feed.is_link => self.layout.links.extend(slots),
                Some(_) => {}
                None => wired.extend(slots),
            }
        }
        wired
    }

    /// Wires a node's readers to an output instead, and removes it; one with a name stays, and passes the wire on.
    fn stand_in_for(&mut self, id: NodeId, readers: Vec<Slot>, from: NodeId, output: String) -> Vec<Slot> {
        if readers.is_empty() || self.graph[id].name.is_some() {
            self.graph[id].kind = Kind::Value;
            self.graph[id].set_input(pin::VALUE, Source::Wire(from, output));
            return vec![Slot(id, pin::VALUE.to_owned())];
        }
        self.graph.remove(id);
        let mut slots = Vec::new();
        for slot in readers {
            // `ray.point` is an output of `ray`, and not a field of its result.
            match self.graph[slot.0].kind.clone() {
                Kind::Field(field)
                    if matches!(self.graph[from].kind, Kind::Call(_))
                        && self.output_type(from, &field).is_some() =>
                {
                    slots.extend(self.stand_in_for(slot.0, self.index.readers(slot.0).to_vec(), from, field));
                }
                _ => {
                    self.graph[slot.0].set_input(&slot.1, Source::Wire(from, output.clone()));
                    slots.push(slot);
                }
            }
        }
        slots
    }
}
