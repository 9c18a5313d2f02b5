//! Making a function of some cards.

use std::collections::BTreeSet;

use wirework_graph::model::{Flow, Graph, Item, Kind, Node, NodeId, Source, pin};
use wirework_graph::{Role, is_name};

use super::typing::not_a_name;
use super::{Change, Refusal, is_made_up};
use crate::port::{Piece, Selection, Slot, cards_in};
use crate::sheet::Sheet;

/// An output that is read across the edge of the selection, and so becomes a pin.
struct Crossing {
    source: (NodeId, String),
    readers: Vec<Slot>,
    name: String,
    ty: String,
}

/// What a selection would be as a function.
struct Extract {
    nodes: BTreeSet<NodeId>,
    /// Its first step, the flow outputs by which it is left, and where they lead. A formula has none.
    entry: Option<NodeId>,
    ends: Vec<(NodeId, Flow)>,
    next: Option<NodeId>,
    inputs: Vec<Crossing>,
    outputs: Vec<Crossing>,
}

/// The steps that flow reaches from `first` along the outputs that `follows` allows.
pub(super) fn walk(
    graph: &Graph,
    first: Option<NodeId>,
    follows: impl Fn(NodeId, Flow, NodeId) -> bool,
) -> BTreeSet<NodeId> {
    let (mut seen, mut stack) = (BTreeSet::new(), Vec::from_iter(first));
    while let Some(id) = stack.pop() {
        if seen.insert(id) {
            stack.extend(
                graph[id].flows().iter().filter(|&&(flow, to)| follows(id, flow, to)).map(|&(_, to)| to),
            );
        }
    }
    seen
}

/// Whether a flow output goes on in the same run of steps, and not into a loop's body or a branch of a `race`.
pub(super) fn goes_on(graph: &Graph, id: NodeId, flow: Flow) -> bool {
    flow == Flow::Next || graph[id].kind == Kind::If
}

fn refuse<T>(why: &str) -> Result<T, Refusal> {
    Err(Refusal(why.to_owned()))
}

impl Sheet {
    /// Why the selected cards cannot be made into a function, if they cannot.
    pub fn can_make_function(&self, selection: &Selection) -> Result<(), Refusal> {
        self.extract(selection).map(drop)
    }

    fn extract(&self, selection: &Selection) -> Result<Extract, Refusal> {
        let graph = &self.graph;
        let mut cards: BTreeSet<NodeId> =
            cards_in(selection).filter(|&id| !graph[id].kind.is_root()).collect();
        for id in cards.clone() {
            let inner = graph[id].flows().iter().filter(|&&(flow, _)| !goes_on(graph, id, flow));
            cards.extend(inner.flat_map(|&(_, first)| walk(graph, Some(first), |_, _, _| true)));
        }
        if cards.is_empty() {
            return refuse("Select some steps, or some values.");
        } else if cards
            .iter()
            .any(|&id| self.index.head(id) != cards.first().and_then(|&first| self.index.head(first)))
        {
            return refuse("A function is made from one handler or function. Select cards of only one.");
        }
        let mut nodes: BTreeSet<NodeId> = cards.iter().flat_map(|&id| self.nested(id)).collect();
        // A value that only they read goes with them, so that it is still worked out when it was.
        while let Some(value) = nodes.iter().flat_map(|&id| graph[id].sources()).find(|from| {
            !nodes.contains(from)
                && !self.index.steps.contains(from)
                && self.index.head(*from) != Some(*from)
                && self.index.readers(*from).iter().all(|slot| nodes.contains(&slot.0))
        }) {
            nodes.insert(value);
        }
        let steps: Vec<NodeId> = nodes.iter().copied().filter(|&id| self.is_step(id)).collect();
        let (inputs, outputs) = self.crossings(&nodes, steps.is_empty())?;
        let mut extract = Extract { nodes, entry: None, ends: Vec::new(), next: None, inputs, outputs };
        if !steps.is_empty() {
            self.find_ends(&steps, &mut extract)?;
        } else if extract
            .nodes
            .iter()
            .any(|&id| self.declaration(id).is_some_and(|it| it.role == Role::Latch))
        {
            return refuse(
                "Once and Cooldown change what they remember, so their function has to be a step. Select the step that reads this too.",
            );
        }
        Ok(extract)
    }

    fn find_ends(&self, steps: &[NodeId], extract: &mut Extract) -> Result<(), Refusal> {
        let (graph, nodes) = (&self.graph, &extract.nodes);
        let is_entry = |id: &NodeId| {
            self.index.before(*id).is_empty()
                || self.index.before(*id).iter().any(|(from, _)| !nodes.contains(from))
        };
        let [entry] = steps.iter().copied().filter(is_entry).collect::<Vec<_>>()[..] else {
            return refuse("A function has one way in. Select steps that follow one another.");
        };
        let unlooped = walk(graph, Some(entry), |id, flow, to| {
            nodes.contains(&to) && (flow == Flow::Next || !graph[id].kind.is_loop())
        });
        for &id in steps {
            match graph[id].kind {
                Kind::Go(_) => return refuse("A function cannot go to a state. Leave the Go out."),
                Kind::Return => {
                    return refuse("A Return would end the new function instead of this one. Leave it out.");
                }
                Kind::Break | Kind::Continue if unlooped.contains(&id) => {
                    return refuse("A Break or a Continue needs its loop. Select that too.");
                }
                _ => {}
            }
        }
        let trunk = walk(graph, Some(entry), |id, flow, to| nodes.contains(&to) && goes_on(graph, id, flow));
        let ways =
            trunk.into_iter().flat_map(|id| graph[id].kind.flows().into_iter().map(move |flow| (id, flow)));
        let leaves = |&(id, flow): &(NodeId, Flow)| {
            goes_on(graph, id, flow) && graph[id].flow(flow).is_none_or(|to| !nodes.contains(&to))
        };
        extract.ends = ways.filter(leaves).collect();
        let onward: BTreeSet<Option<NodeId>> =
            extract.ends.iter().map(|&(id, flow)| graph[id].flow(flow)).collect();
        if onward.len() > 1 {
            return refuse(
                "These steps go on to different places, and a call goes on to one. Select each branch up to where they meet.",
            );
        }
        (extract.entry, extract.next) = (Some(entry), onward.first().copied().flatten());
        Ok(())
    }

    /// The wires into some nodes, and out of them. A formula also gives the values that nothing reads.
    fn crossings(
        &self,
        nodes: &BTreeSet<NodeId>,
        is_formula: bool,
    ) -> Result<(Vec<Crossing>, Vec<Crossing>), Refusal> {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        let is_shared = |id: NodeId| self.graph.items.contains(&Item::Def(id)) && !self.reads_steps(id);
        for id in self.index.sections.iter().flat_map(crate::layout::members) {
            for slot in self.graph[id].inputs.iter().map(|input| Slot(id, input.pin.clone())) {
                let Some((from, output)) = self.source(&slot) else { continue };
                match (nodes.contains(&from), nodes.contains(&id)) {
                    (false, true) if !is_shared(from) => {
                        self.cross(&mut inputs, (from, output), Some(slot))?
                    }
                    (true, false) => self.cross(&mut outputs, (from, output), Some(slot))?,
                    _ => {}
                }
            }
            if is_formula && nodes.contains(&id) && self.index.readers(id).is_empty() {
                for (output, _) in self.outputs(id) {
                    self.cross(&mut outputs, (id, &output), None)?;
                }
            }
        }
        if inputs.iter().any(|input| nodes.iter().any(|&id| self.leads(input.source.0, id, false))) {
            return refuse("A value between these cards is left out. Select it too.");
        }
        if let [only] = &mut outputs[..] {
            pin::RESULT.clone_into(&mut only.name);
        }
        Ok((inputs, outputs))
    }

    fn cross(
        &self,
        found: &mut Vec<Crossing>,
        (from, output): (NodeId, &str),
        reader: Option<Slot>,
    ) -> Result<(), Refusal> {
        let named = self.output_name(from, output).filter(|name| !name.contains('.') && !is_made_up(name));
        let stem =
            named.unwrap_or_else(|| if output == pin::RESULT { pin::VALUE } else { output }.to_owned());
        if reader.as_ref().is_some_and(|slot| self.changes_through(slot)) {
            return Err(Refusal(format!(
                "`{stem}` is set on the other side of the selection's edge, and a function only passes values. Select all that uses it."
            )));
        }
        if let Some(known) = found.iter_mut().find(|known| known.source.0 == from && known.source.1 == output)
        {
            known.readers.extend(reader);
            return Ok(());
        }
        let ty = self
            .output_type(from, output)
            .map(|ty| ty.to_string())
            .filter(|ty| self.written_type(ty).is_some());
        let ty = ty.ok_or_else(|| {
            Refusal(format!("The type of `{stem}` is not known. Mend the errors around it first."))
        })?;
        let mut names = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem}_{count}")));
        let name = names
            .find(|name| !self.is_declared(name) && found.iter().all(|other| other.name != *name))
            .unwrap_or(stem);
        found.push(Crossing {
            source: (from, output.to_owned()),
            readers: reader.into_iter().collect(),
            name,
            ty,
        });
        Ok(())
    }

    /// Whether what is wired to an input is changed through it: set, or a part of it set. An entity's fields are not parts.
    fn changes_through(&self, slot: &Slot) -> bool {
        let mut slots = vec![slot];
        for _ in 0..self.index.keys.len() {
            let Some(slot) = slots.pop() else { break };
            if self.is_changed(slot) {
                return true;
            }
            let is_part = match self.graph[slot.0].kind {
                Kind::Field(_) => self.given_type(slot) != Some(wirework_ecs::Type::Entity),
                Kind::Index => slot.1 == pin::LIST,
                ref kind => *kind == Kind::Value,
            };
            slots.extend(self.index.readers(slot.0).iter().filter(|_| is_part));
        }
        false
    }
}

impl Change<'_> {
    pub(super) fn make_function(&mut self, selection: &Selection, name: &str) -> Result<(), Refusal> {
        let old = self.old;
        let Extract { nodes, entry, ends, next, inputs, outputs } = old.extract(selection)?;
        if !is_name(name) {
            return Err(not_a_name(name));
        } else if old.is_called(name) {
            return Err(Refusal(format!("`{name}` already means something in this graph.")));
        }
        let (graph, listed) = (&mut self.sheet.graph, |pins: &[Crossing]| {
            pins.iter().map(|it| (it.name.clone(), it.ty.clone())).collect()
        });
        let head = graph.add(Node::new(Kind::Function {
            name: name.to_owned(),
            inputs: listed(&inputs),
            outputs: listed(&outputs),
        }));
        let call = graph.add(Node::new(Kind::Call(name.to_owned())));
        let end = (!outputs.is_empty()).then(|| graph.add(Node::new(Kind::Return)));
        graph[head].set_flow(Flow::Next, entry.or(end));
        ends.into_iter().for_each(|(id, flow)| graph[id].set_flow(flow, end));
        graph[call].set_flow(Flow::Next, next);
        for &(from, flow) in entry.iter().flat_map(|&entry| old.index.before(entry)) {
            graph[from].set_flow(flow, Some(call));
        }
        graph[call].label = entry.and_then(|entry| graph[entry].label.take());
        for Crossing { source: (from, output), readers, name, .. } in inputs {
            readers
                .iter()
                .for_each(|slot| graph[slot.0].set_input(&slot.1, Source::Wire(head, name.clone())));
            graph[call].set_input(&name, Source::Wire(from, output));
            graph[call].unnamed.push(name);
        }
        for Crossing { source: (from, output), readers, name, .. } in outputs {
            readers
                .iter()
                .for_each(|slot| graph[slot.0].set_input(&slot.1, Source::Wire(call, name.clone())));
            if name == pin::RESULT {
                graph[call].name = old.graph[from].name.clone().filter(|name| !is_made_up(name));
            }
            self.fresh.extend(readers.iter().map(|slot| slot.0));
            end.into_iter().for_each(|end| graph[end].set_input(&name, Source::Wire(from, output.clone())));
        }
        if let Some(place) = graph.items.iter().position(|item| nodes.contains(&item.node())) {
            graph.items[place] = if entry.is_some() { Item::Loose(call) } else { Item::Def(call) };
            graph.items.retain(|item| !nodes.contains(&item.node()));
        }
        let first = entry.or(cards_in(selection).find(|id| nodes.contains(id)));
        // A section that arranges itself also chooses which of its values have cards.
        let is_placed = |id: &NodeId| {
            old.index.head(*id).is_none_or(|head| head == *id || !old.layout.tidy.contains(&head))
        };
        self.wishes.extend(
            first.filter(is_placed).and_then(|id| old.cards.get(&id)).map(|card| (call, card.rect.min)),
        );
        self.sheet.layout.retain(|id| !nodes.contains(&id));
        self.sheet.layout.tidy.insert(head);
        self.fresh.insert(call);
        self.made.insert(Piece::Card(call));
        Ok(())
    }
}
