//! Making and cutting wires, and deleting nodes.

use wirework_graph::PinType;
use wirework_graph::model::{Flow, Kind, NodeId, Source, pin};

use super::{Change, Refusal};
use crate::port::{End, Piece, Port, Selection, Slot, cards_in};
use crate::sheet::Sheet;

impl Sheet {
    /// The inputs that one pin stands for: a formula has one pin for an output that it reads in several places.
    fn alike(&self, slot: &Slot) -> Vec<Slot> {
        let card = self.card_of(slot.0).filter(|&card| self.is_formula(card));
        let feed = card
            .and_then(|card| self.node_phrase(card).feeds.into_iter().find(|feed| feed.slots.contains(slot)));
        feed.map_or_else(|| vec![slot.clone()], |feed| feed.slots)
    }

    /// The flow output by which a step that is put into a wire goes on.
    fn way_on(&self, id: NodeId) -> Option<Flow> {
        let kind = &self.graph[id].kind;
        if *kind == Kind::If { Some(Flow::Body) } else { kind.flows().last().copied() }
    }

    /// The port of a node that a wire from `other` is most likely meant for.
    pub(crate) fn mate(&self, id: NodeId, other: &Port) -> Option<Port> {
        let fits = |port: &Port| self.can_connect(port, other).is_ok();
        match other {
            Port::Exit(..) => (self.is_step(id) || self.is_state(id)).then_some(Port::Entry(id)).filter(fits),
            Port::Entry(_) if self.is_step(id) || self.graph[id].kind.is_root() => {
                self.way_on(id).map(|flow| Port::Exit(id, flow)).filter(fits)
            }
            Port::Entry(_) => None,
            Port::Input(_) => self.outputs(id).into_iter().map(|(pin, _)| Port::Output(id, pin)).find(fits),
            Port::Output(..) => {
                let shown = match self.is_formula(id) {
                    true => self.nested(id).into_iter().flat_map(|inner| self.rows(inner)).collect(),
                    false => self.rows(id),
                };
                // Best is a pin that is waiting for just such a value, and worst one that takes anything.
                let rank = |slot: &Slot| {
                    let is_self = |from: NodeId| {
                        matches!(&self.graph[from].kind, Kind::Get(name) if name == "self")
                            && !self.is_card(from)
                    };
                    let filled = match self.source(slot) {
                        Some((from, _)) if is_self(from) => false,
                        Some((from, _)) if self.is_card(from) || self.is_formula(id) => return None,
                        _ => self.graph[slot.0].input(&slot.1).is_some(),
                    };
                    let wanted = self.wanted(slot);
                    (!matches!(wanted, Some(PinType::Event | PinType::State)) && slot.1 != pin::TARGET)
                        .then_some((filled, wanted == Some(PinType::Shown)))
                };
                let ranked = shown.into_iter().filter_map(|slot| Some((rank(&slot)?, Port::Input(slot))));
                ranked.filter(|(_, port)| fits(port)).min_by_key(|&(rank, _)| rank).map(|(_, port)| port)
            }
        }
    }

    /// The two wires that put an unwired card into a wire, if it fits there.
    pub(crate) fn splice(&self, id: NodeId, end: &End) -> Option<[[Port; 2]; 2]> {
        let wire = self.wires.iter().find(|wire| wire.end == *end && !wire.cards.contains(&id))?;
        let is_free = match end {
            End::Exit(..) => {
                self.index.before(id).is_empty() && self.graph[id].flow(self.way_on(id)?).is_none()
            }
            End::Input(_) => self.index.readers(id).is_empty() && !self.is_step(id),
        };
        let [from, to] = wire.ports.clone();
        is_free.then(|| Some([[self.mate(id, &from)?, from], [self.mate(id, &to)?, to]]))?
    }
}

impl Change<'_> {
    pub(super) fn connect(&mut self, a: &Port, b: &Port) -> Result<(), Refusal> {
        self.sheet.can_connect(a, b)?;
        if self.sheet.is_state(a.node()) {
            let (from, to) = if a.gives() { (a, b) } else { (b, a) };
            self.add_transition(from.node(), to.node());
            return Ok(());
        }
        self.disturb(a.node());
        self.disturb(b.node());
        match if a.gives() { (a, b) } else { (b, a) } {
            (&Port::Exit(from, flow), &Port::Entry(to)) => self.lead(from, flow, Some(to)),
            (Port::Output(from, output), Port::Input(slot)) => {
                for slot in self.sheet.alike(slot) {
                    self.empty(&slot);
                    self.sheet.graph[slot.0].set_input(&slot.1, Source::Wire(*from, output.clone()));
                    self.sheet
                        .layout
                        .links
                        .extend(matches!(self.sheet.graph[*from].kind, Kind::Local(_)).then_some(slot));
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn lead(&mut self, from: NodeId, flow: Flow, to: Option<NodeId>) {
        self.sheet.graph[from].flow(flow).into_iter().for_each(|was| self.disturb(was));
        self.disturb(from);
        self.sheet.graph[from].set_flow(flow, to);
        self.sheet.layout.bends.remove(&End::Exit(from, flow));
    }

    /// Empties an input. A formula that was written there goes; a card that was wired there stays.
    pub(super) fn empty(&mut self, slot: &Slot) {
        if let Some((from, _)) = self.sheet.source(slot).filter(|&(from, _)| !self.sheet.is_card(from)) {
            self.remove(from);
        }
        self.sheet.graph[slot.0].inputs.retain(|input| input.pin != slot.1);
        self.sheet.layout.links.remove(slot);
        self.sheet.layout.bends.remove(&End::Input(slot.clone()));
    }

    /// Removes a node, and all that is written in it.
    pub(super) fn remove(&mut self, id: NodeId) {
        for inner in self.sheet.nested(id) {
            self.sheet.graph.remove(inner);
        }
    }

    pub(super) fn rewire(&mut self, slot: &Slot, to: &Port) -> Result<(), Refusal> {
        let Some((from, output)) = self.old.source(slot) else { return Ok(()) };
        self.cut(&Port::Input(slot.clone()));
        self.connect(&Port::Output(from, output.to_owned()), to)
    }

    pub(super) fn cut(&mut self, port: &Port) {
        let (old, id) = (self.old, port.node());
        self.disturb(id);
        let slots = match port {
            Port::Exit(_, flow) => return self.lead(id, *flow, None),
            Port::Entry(_) => {
                return old.index.before(id).iter().for_each(|&(from, flow)| self.lead(from, flow, None));
            }
            Port::Input(slot) => old.alike(slot),
            Port::Output(_, pin) => old
                .index
                .readers(id)
                .iter()
                .filter(|slot| old.source(slot) == Some((id, pin)))
                .cloned()
                .collect(),
        };
        for slot in slots {
            self.disturb(slot.0);
            self.empty(&slot);
        }
    }

    pub(super) fn delete(&mut self, selection: &Selection) {
        let old = self.old;
        let doomed = |id: &NodeId| selection.contains(&Piece::Card(*id));
        for id in cards_in(selection) {
            let onward = std::iter::successors(Some(id), |&id| {
                old.graph[id].flow(Flow::Next).or(old.graph[id].flow(old.way_on(id)?))
            });
            let next = onward.take(selection.len() + 1).find(|id| !doomed(id));
            for &(from, flow) in old.index.before(id).iter().filter(|(from, _)| !doomed(from)) {
                self.lead(from, flow, next);
            }
            old.index.readers(id).iter().for_each(|slot| self.disturb(slot.0));
            self.disturb(id);
        }
        cards_in(selection).flat_map(|id| old.nested(id)).for_each(|id| _ = self.sheet.graph.remove(id));
        for piece in selection.iter().rev() {
            match piece {
                Piece::Card(_) | Piece::Arrow(_) => {}
                Piece::Frame(index) => _ = self.sheet.layout.frames.remove(*index),
                Piece::Bend(end, index) => {
                    self.disturb(end.node());
                    self.sheet.layout.bends.get_mut(end).map(|points| points.remove(*index));
                }
            }
        }
    }

    pub(super) fn drop_branch(&mut self, id: NodeId, branch: u8) {
        let node = &self.old.graph[id];
        let Kind::Fork(fork, count @ 2..) = node.kind else { return };
        let fewer = Kind::Fork(fork, count - 1);
        (branch.min(count - 1)..count)
            .for_each(|at| self.lead(id, Flow::Branch(at), node.flow(Flow::Branch(at + 1))));
        self.sheet.graph[id].kind = fewer;
    }

    pub(super) fn link(&mut self, slot: &Slot, named: bool) {
        let old = self.old;
        let feeds = match old.card_of(slot.0) {
            Some(card) if old.is_formula(card) && !named => {
                old.node_phrase(card).feeds.into_iter().flat_map(|feed| feed.slots).collect()
            }
            _ if named => old.alike(slot),
            _ => old.input_phrase(slot).feeds.into_iter().flat_map(|feed| feed.slots).collect(),
        };
        self.disturb(slot.0);
        for slot in feeds {
            match old.source(&slot) {
                Some((from, output)) if named => {
                    if old.output_name(from, output).is_none() {
                        let stem = if let Kind::Call(name) = &old.graph[from].kind {
                            format!("the_{}", name.replace('.', "_"))
                        } else {
                            pin::VALUE.to_owned()
                        };
                        self.sheet.graph[from].name = Some(old.unused_name(&stem));
                    }
                    self.sheet.layout.links.insert(slot);
                }
                _ => _ = self.sheet.layout.links.remove(&slot),
            }
        }
    }
}
