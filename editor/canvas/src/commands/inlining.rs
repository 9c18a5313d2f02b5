//! Putting a copy of a function's nodes in the place of a call.

use std::collections::{BTreeMap, BTreeSet};

use wirework_ecs::Type;
use wirework_graph::model::{Flow, Item, Kind, Literal, Node, NodeId, Source, pin};

use super::extracting::{goes_on, walk};
use super::fragments::transplant;
use super::{Change, Refusal, is_made_up};
use crate::layout::members;
use crate::port::{Piece, Slot};

/// A call that is being replaced.
struct Inlining {
    call: NodeId,
    head: NodeId,
    /// The function's nodes, and their copies.
    copies: BTreeMap<NodeId, NodeId>,
    /// The steps that go before the copies.
    prelude: Vec<NodeId>,
}

impl Change<'_> {
    pub(super) fn inline(&mut self, call: NodeId) -> Result<(), Refusal> {
        let (old, refuse) = (self.old, |why: &str| Err(Refusal(why.to_owned())));
        let Some((head, section)) = old.callee(call).and_then(|head| Some((head, old.index.section(head)?)))
        else {
            return refuse("Only a function of this graph can be expanded.");
        };
        let first = old.graph[head].flow(Flow::Next);
        let trunk = walk(&old.graph, first, |id, flow, _| goes_on(&old.graph, id, flow));
        let returns: Vec<NodeId> =
            section.steps.iter().copied().filter(|&id| old.graph[id].kind == Kind::Return).collect();
        if returns.iter().any(|id| !trunk.contains(id)) {
            return refuse(
                "This function returns from inside a loop or a branch of a Race or an All, which only a function can.",
            );
        } else if walk(&old.graph, first, |_, _, _| true).len() != section.steps.len() {
            return refuse("This function shares steps with another part of the graph.");
        } else if !old.is_step(call) && (returns.len() != 1 || section.steps.len() != 1) {
            return refuse("This function has steps, and a formula cannot. Call it as a step first.");
        } else if old
            .inputs(call)
            .iter()
            .any(|it| old.graph[call].input(&it.name).or(old.graph[head].input(&it.name)).is_none())
        {
            return refuse("Give each of the call's inputs a value first.");
        }
        let ids: Vec<NodeId> = members(section).collect();
        let copies = transplant(&old.graph, &ids, &mut self.sheet.graph, |_, from, output| {
            Some(Source::Wire(from, output.to_owned()))
        });
        let mut inlining = Inlining { call, head, copies, prelude: Vec::new() };
        self.pass_inputs(&mut inlining);
        let ends =
            trunk.iter().flat_map(|&id| old.graph[id].kind.flows().into_iter().map(move |flow| (id, flow)));
        for (id, flow) in
            ends.filter(|&(id, flow)| goes_on(&old.graph, id, flow) && old.graph[id].flow(flow).is_none())
        {
            self.sheet.graph[inlining.copies[&id]].set_flow(flow, old.graph[call].flow(Flow::Next));
        }
        self.take_outputs(&mut inlining, &returns);
        self.splice_in(inlining, first.is_none());
        Ok(())
    }

    fn named_step(&mut self, kind: Kind, name: &str, value: Option<Source>) -> NodeId {
        let mut node = Node::new(kind);
        node.name = Some(name.to_owned());
        value.into_iter().for_each(|value| node.set_input(pin::VALUE, value));
        self.sheet.graph.add(node)
    }

    fn rewire_readers(&mut self, output: (NodeId, &str), source: Option<&Source>) {
        let slots = self
            .sheet
            .graph
            .nodes()
            .flat_map(|(id, node)| node.inputs.iter().map(move |input| Slot(id, input.pin.clone())));
        for Slot(id, pin) in slots.filter(|slot| self.sheet.source(slot) == Some(output)).collect::<Vec<_>>()
        {
            let inputs = &mut self.sheet.graph[id].inputs;
            inputs.retain(|input| input.pin != pin || source.is_some());
            inputs
                .iter_mut()
                .filter(|input| input.pin == pin)
                .zip(source)
                .for_each(|(input, source)| input.source = source.clone());
            self.fresh.insert(id);
        }
    }

    /// A call works its inputs out once, so a step keeps each that could change.
    fn pass_inputs(&mut self, inlining: &mut Inlining) {
        let (old, call, copy) = (self.old, inlining.call, inlining.copies[&inlining.head]);
        for (name, ty) in old.outputs(inlining.head) {
            let owner = if old.graph[call].input(&name).is_some() { call } else { copy };
            let Some(place) = self.sheet.graph[owner].inputs.iter().position(|input| input.pin == name)
            else {
                continue;
            };
            let given = old.given_type(&Slot(if owner == call { call } else { inlining.head }, name.clone()));
            let source = match self.sheet.graph[owner].inputs.remove(place).source {
                Source::Literal(Literal::Int(whole)) if ty == Some(Type::Float) => {
                    Source::Literal(Literal::Float(whole as f32))
                }
                source if !old.is_step(call) => source,
                source @ Source::Literal(_) if given == ty => source,
                Source::Wire(from, output)
                    if given == ty
                        && old.index.steps.contains(&from)
                        && !matches!(old.graph[from].kind, Kind::Local(_)) =>
                {
                    Source::Wire(from, output)
                }
                source => {
                    let kind = if given == ty { Kind::Let } else { Kind::Local(ty.map(|ty| ty.to_string())) };
                    inlining.prelude.push(self.named_step(kind, &name, Some(source)));
                    Source::result(inlining.prelude[inlining.prelude.len() - 1])
                }
            };
            self.rewire_readers((copy, &name), Some(&source));
        }
    }

    /// Each Return becomes steps that keep the outputs that are read, in variables if there are several Returns.
    fn take_outputs(&mut self, inlining: &mut Inlining, returns: &[NodeId]) {
        let (old, call) = (self.old, inlining.call);
        let mut read = old.outputs(call);
        read.retain(|(pin, _)| {
            !old.is_step(call)
                || old.index.readers(call).iter().any(|slot| old.source(slot) == Some((call, pin)))
        });
        let name = |pin: &str| {
            old.graph[call]
                .name
                .clone()
                .filter(|name| pin == pin::RESULT && !is_made_up(name))
                .unwrap_or(pin.to_owned())
        };
        let mut variables = BTreeMap::new();
        for (pin, ty) in read.iter().filter(|_| returns.len() > 1) {
            let variable = self.named_step(Kind::Local(ty.as_ref().map(Type::to_string)), &name(pin), None);
            self.rewire_readers((call, pin), Some(&Source::result(variable)));
            inlining.prelude.push(variable);
            variables.insert(pin, variable);
        }
        for end in returns.iter().map(|id| inlining.copies[id]) {
            let mut next = old.graph[call].flow(Flow::Next);
            for (pin, _) in read.iter().rev() {
                let value = self.sheet.graph[end].input(pin).map(|input| input.source.clone());
                self.sheet.graph[end].inputs.retain(|input| input.pin != *pin);
                let step = match variables.get(pin) {
                    _ if !old.is_step(call) => {
                        self.rewire_readers((call, pin), value.as_ref());
                        continue;
                    }
                    Some(&variable) => {
                        let mut set = Node::new(Kind::Assign(None));
                        set.set_input(pin::TARGET, Source::result(variable));
                        value.into_iter().for_each(|value| set.set_input(pin::VALUE, value));
                        self.sheet.graph.add(set)
                    }
                    None => {
                        let kept = self.named_step(Kind::Let, &name(pin), value);
                        self.rewire_readers((call, pin), Some(&Source::result(kept)));
                        kept
                    }
                };
                self.sheet.graph[step].set_flow(Flow::Next, next.replace(step));
            }
            self.redirect(end, next);
        }
    }

    /// Leads all the flow that reaches a step to another instead.
    fn redirect(&mut self, from: NodeId, to: Option<NodeId>) {
        let graph = &mut self.sheet.graph;
        let ways =
            graph.nodes().flat_map(|(id, node)| node.flows().iter().map(move |&(flow, to)| (id, flow, to)));
        for (id, flow, _) in ways.filter(|&(.., to)| to == from).collect::<Vec<_>>() {
            graph[id].set_flow(flow, to);
        }
    }

    fn splice_in(&mut self, Inlining { call, head, copies, prelude }: Inlining, is_empty: bool) {
        let old = self.old;
        let mut first = if is_empty {
            old.graph[call].flow(Flow::Next)
        } else {
            self.sheet.graph[copies[&head]].flow(Flow::Next)
        };
        for &step in prelude.iter().rev() {
            self.sheet.graph[step].set_flow(Flow::Next, first.replace(step));
        }
        self.redirect(call, first);
        let (graph, is_new) = (&mut self.sheet.graph, |id: &NodeId| old.graph.get(*id).is_none());
        let gone = copies
            .iter()
            .filter(|&(&id, _)| id == head || old.graph[id].kind == Kind::Return)
            .map(|(_, &copy)| copy);
        let mut unread: Vec<NodeId> = gone
            .chain([call])
            .filter_map(|id| graph.remove(id))
            .flat_map(|node| node.sources().collect::<Vec<_>>())
            .collect();
        // What only the call or a Return read goes too, unless it has a card of its own.
        while let Some(id) = unread.pop() {
            let is_step = |node: &Node| {
                node.kind.is_statement()
                    || graph.nodes().any(|(_, other)| other.successors().any(|to| to == id))
                    || Some(id) == first
            };
            if (is_new(&id) || !old.is_card(id))
                && graph.get(id).is_some_and(|node| !is_step(node))
                && graph.nodes().all(|(_, node)| node.sources().all(|from| from != id))
            {
                unread.extend(graph.remove(id).iter().flat_map(Node::sources));
            }
        }
        if old.is_step(call) && old.index.before(call).is_empty() {
            graph.items.extend(first.map(Item::Loose));
        }
        let new: Vec<NodeId> = graph.nodes().map(|(id, _)| id).filter(is_new).collect();
        let neighbours = old.index.section(call).into_iter().flat_map(members).filter(|&id| id != call);
        let mut taken: BTreeSet<String> = neighbours.filter_map(|id| old.graph[id].name.clone()).collect();
        taken.extend(old.scope(call).into_keys());
        for &id in &new {
            if let Some(name) = self.sheet.graph[id]
                .name
                .clone()
                .filter(|name| !taken.insert(name.clone()) || old.is_declared(name))
            {
                self.sheet.graph[id].name = Some(self.sheet.unused_name(&name));
            }
        }
        self.wishes.extend(
            first.filter(is_new).zip(old.cards.get(&call)).map(|(first, card)| (first, card.rect.min)),
        );
        self.made.extend(new.iter().copied().map(Piece::Card));
        self.touched.extend(old.index.readers(call).iter().map(|slot| slot.0));
        self.fresh.extend(new);
    }
}
