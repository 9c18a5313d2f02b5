//! Changing a function's inputs and outputs, and every call along with them.

use wirework_graph::model::{Flow, Kind, Node, NodeId, Source, pin};
use wirework_graph::{PinType, is_name};

use super::typing::not_a_name;
use super::{Change, Refusal};
use crate::port::{End, Slot};
use crate::sheet::Sheet;

/// One side of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What it takes.
    Input,
    /// What it gives.
    Output,
}

/// A change to one of a function's pins.
#[derive(Clone, Debug)]
pub struct Amendment {
    /// Which list it is in.
    pub side: Side,
    /// Its name now.
    pub pin: String,
    /// What happens to it.
    pub change: PinChange,
}

/// What can happen to a function's pin. Types are as they are written.
#[derive(Clone, Debug)]
pub enum PinChange {
    /// It is added after the others, with this type.
    Add(String),
    /// It gets this name.
    Rename(String),
    /// It gets this type.
    Retype(String),
    /// It changes places with the one before it.
    Raise,
    /// It goes, with its wires.
    Remove,
}

impl Sheet {
    /// This graph after another's function, which it calls as `call`, is amended; `None` if it has no such call.
    /// The vocabulary must still have the function as it was.
    pub fn follow_amendment(&self, call: &str, amendment: &Amendment) -> Option<Sheet> {
        let mut change = Change::new(self);
        change.amend_calls(call, amendment);
        (!change.touched.is_empty()).then(|| change.finish().sheet)
    }

    /// Whether a new function of this name would clash with one that there is, or take over calls of a node.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.graph.functions().any(|(taken, _)| taken == name)
            || self.words.catalog.find(name).is_some()
                && self
                    .graph
                    .nodes()
                    .any(|(_, node)| matches!(&node.kind, Kind::Call(called) if called == name))
    }

    fn check_pin_name(
        &self,
        head: NodeId,
        side: Side,
        pins: &[(String, String)],
        name: &str,
    ) -> Result<(), Refusal> {
        let is_inside = |id: NodeId| self.index.head(id) == Some(head);
        let means_it = |node: &Node| {
            node.name.as_deref() == Some(name) || matches!(&node.kind, Kind::Get(read) if read == name)
        };
        let is_taken = name == pin::SELF
            || pins.iter().any(|(taken, _)| taken == name)
            || side == Side::Input
                && self.graph.nodes().any(|(id, node)| {
                    is_inside(id) && means_it(node) && (node.name.is_some() || self.is_declared(name))
                });
        match () {
            _ if !is_name(name) => Err(not_a_name(name)),
            _ if is_taken => Err(Refusal(format!("`{name}` already means something in this function."))),
            _ => Ok(()),
        }
    }
}

impl Change<'_> {
    pub(super) fn amend(&mut self, head: NodeId, amendment: &Amendment) -> Result<(), Refusal> {
        let (old, Amendment { side, pin, change }) = (self.old, amendment);
        let Kind::Function { name, inputs, outputs } = &mut self.sheet.graph[head].kind else {
            return Ok(());
        };
        let (name, pins) = (name.clone(), if *side == Side::Input { inputs } else { outputs });
        let place = pins
            .iter()
            .position(|(listed, _)| listed == pin)
            .ok_or_else(|| Refusal(format!("`{name}` has no `{pin}`.")));
        let typed = |ty: &str| {
            old.words
                .environment
                .parse_type(ty)
                .map_err(|help| Refusal(format!("`{ty}` is not a type; {help}")))
        };
        let mut spoils_default = false;
        match change {
            PinChange::Add(ty) => {
                old.check_pin_name(head, *side, pins, pin)?;
                pins.push((pin.clone(), typed(ty)?.to_string()));
            }
            PinChange::Rename(new) => {
                old.check_pin_name(head, *side, pins, new)?;
                pins[place?].0.clone_from(new);
            }
            PinChange::Retype(ty) => {
                let (ty, place) = (typed(ty)?, place?);
                spoils_default =
                    old.written_type(&pins[place].1).is_none_or(|was| !PinType::Is(ty.clone()).admits(&was));
                pins[place].1 = ty.to_string();
            }
            PinChange::Raise => {
                let place = place?;
                pins.swap(place.saturating_sub(1), place);
            }
            PinChange::Remove => _ = pins.remove(place?),
        }
        if let (Side::Input, PinChange::Add(_), last) = (side, change, pins.len().saturating_sub(1)) {
            // A value that was one too many for a call is now this input's.
            for (id, call) in old.graph.nodes().filter(|(_, node)| node.kind == Kind::Call(name.clone())) {
                let spare = pin::numbered(last);
                if call.input(&spare).is_some() {
                    self.amend_input(id, &spare, &PinChange::Rename(pin.clone()));
                }
            }
        }
        let steps = old.index.section(head).map_or(&[][..], |section| &section.steps);
        let returns: Vec<NodeId> =
            steps.iter().copied().filter(|&id| old.graph[id].kind == Kind::Return).collect();
        match (side, change) {
            (Side::Input, PinChange::Retype(_)) if spoils_default => self.empty(&Slot(head, pin.clone())),
            // The function may have been reading this name already, to no avail.
            (Side::Input, PinChange::Add(_)) => self.typed.extend(
                old.index
                    .section(head)
                    .into_iter()
                    .flat_map(|it| &it.values)
                    .filter(|&&id| old.graph[id].kind == Kind::Get(pin.clone())),
            ),
            (Side::Input, _) => {
                self.amend_input(head, pin, change);
                self.amend_output(head, pin, change);
            }
            (Side::Output, PinChange::Add(_)) if returns.is_empty() => self.end_with_return(head),
            (Side::Output, _) => returns.into_iter().for_each(|id| self.amend_input(id, pin, change)),
        }
        self.amend_calls(&name, amendment);
        self.touched = vec![head];
        Ok(())
    }

    fn end_with_return(&mut self, head: NodeId) {
        let graph = &mut self.sheet.graph;
        let last = std::iter::successors(Some(head), |&id| graph[id].flow(Flow::Next))
            .take(self.old.index.keys.len())
            .last()
            .unwrap_or(head);
        if graph[last].kind.flows().contains(&Flow::Next) && graph[last].flow(Flow::Next).is_none() {
            let end = graph.add(Node::new(Kind::Return));
            graph[last].set_flow(Flow::Next, Some(end));
        }
    }

    fn amend_calls(&mut self, name: &str, Amendment { side, pin, change }: &Amendment) {
        self.keeps_pin_names = true;
        let old = self.old;
        for (id, _) in
            old.graph.nodes().filter(|(_, node)| matches!(&node.kind, Kind::Call(called) if called == name))
        {
            self.touched.push(id);
            match side {
                // It may have been written on the pin of another call.
                _ if self.sheet.graph.get(id).is_none() => {}
                Side::Input => self.amend_input(id, pin, change),
                Side::Output => self.amend_output(id, pin, change),
            }
        }
    }

    fn amend_input(&mut self, id: NodeId, pin: &str, change: &PinChange) {
        let slot = Slot(id, pin.to_owned());
        match change {
            PinChange::Remove => {
                self.empty(&slot);
                self.sheet.graph[id].unnamed.retain(|name| name != pin);
            }
            PinChange::Rename(new) => {
                let (node, layout, renamed) =
                    (&mut self.sheet.graph[id], &mut self.sheet.layout, Slot(id, new.clone()));
                let names = node.inputs.iter_mut().map(|input| &mut input.pin).chain(&mut node.unnamed);
                names.filter(|name| *name == pin).for_each(|name| name.clone_from(new));
                if layout.links.remove(&slot) {
                    layout.links.insert(renamed.clone());
                }
                if let Some(bends) = layout.bends.remove(&End::Input(slot)) {
                    layout.bends.insert(End::Input(renamed), bends);
                }
            }
            PinChange::Raise => {
                let unnamed = &mut self.sheet.graph[id].unnamed;
                match unnamed.iter().position(|name| name == pin) {
                    Some(place) => unnamed.swap(place.saturating_sub(1), place),
                    None => unnamed.clear(),
                }
            }
            PinChange::Add(_) | PinChange::Retype(_) => {}
        }
    }

    fn amend_output(&mut self, id: NodeId, pin: &str, change: &PinChange) {
        let readers =
            self.sheet.graph.nodes().flat_map(|(reader, node)| {
                node.inputs.iter().map(move |input| Slot(reader, input.pin.clone()))
            });
        for slot in readers.filter(|slot| self.sheet.source(slot) == Some((id, pin))).collect::<Vec<_>>() {
            match change {
                PinChange::Remove if self.sheet.graph.get(slot.0).is_some() => self.empty(&slot),
                PinChange::Rename(new) => {
                    let inputs =
                        self.sheet.graph[slot.0].inputs.iter_mut().filter(|input| input.pin == slot.1);
                    inputs.for_each(|input| input.source = Source::Wire(id, new.clone()));
                }
                _ => {}
            }
        }
    }
}
