//! The parts of a sheet that can be pointed at.

use std::collections::BTreeSet;

use wirework_graph::model::{Flow, NodeId};

/// An input of a node, by its pin. The node may be deep in a formula, and have no card of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub NodeId, pub String);

/// Where a wire can start or end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port {
    /// Where flow comes in to a step.
    Entry(NodeId),
    /// Where flow leaves an event or a step. From a state, it makes a transition to the entry of another.
    Exit(NodeId, Flow),
    /// Where a value comes in.
    Input(Slot),
    /// Where a value leaves.
    Output(NodeId, String),
}

impl Port {
    /// The node that it belongs to.
    pub fn node(&self) -> NodeId {
        let (Port::Entry(id) | Port::Exit(id, _) | Port::Input(Slot(id, _)) | Port::Output(id, _)) = self;
        *id
    }

    /// Whether wires leave it, rather than arrive.
    pub fn gives(&self) -> bool {
        matches!(self, Port::Exit(..) | Port::Output(..))
    }

    /// Whether it carries flow, rather than a value.
    pub fn is_flow(&self) -> bool {
        matches!(self, Port::Entry(_) | Port::Exit(..))
    }

    /// The one wire that it can have, unless it can have many.
    pub fn end(&self) -> Option<End> {
        match self {
            Port::Exit(id, flow) => Some(End::Exit(*id, *flow)),
            Port::Input(slot) => Some(End::Input(slot.clone())),
            _ => None,
        }
    }
}

/// A wire, by the end that no other wire shares.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    /// A flow wire, by where it starts.
    Exit(NodeId, Flow),
    /// A data wire, by where it arrives.
    Input(Slot),
}

impl End {
    /// The port that it is.
    pub fn port(self) -> Port {
        match self {
            End::Exit(id, flow) => Port::Exit(id, flow),
            End::Input(slot) => Port::Input(slot),
        }
    }

    pub(crate) fn node(&self) -> NodeId {
        let (End::Exit(id, _) | End::Input(Slot(id, _))) = self;
        *id
    }

    pub(crate) fn on(&self, id: NodeId) -> End {
        match self {
            End::Exit(_, flow) => End::Exit(id, *flow),
            End::Input(Slot(_, pin)) => End::Input(Slot(id, pin.clone())),
        }
    }
}

/// Something that can be selected and moved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    /// A node's card.
    Card(NodeId),
    /// A frame, by its place among the sheet's.
    Frame(usize),
    /// A point that a wire is led through, by its place along the wire.
    Bend(End, usize),
    /// A transition between two states, by its `go`.
    Arrow(NodeId),
}

/// What is selected.
pub type Selection = BTreeSet<Piece>;

/// The nodes whose cards are selected.
pub fn cards_in(selection: &Selection) -> impl Iterator<Item = NodeId> {
    selection.iter().filter_map(|piece| if let Piece::Card(id) = piece { Some(*id) } else { None })
}
