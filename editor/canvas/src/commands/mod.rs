//! All that can be done to a sheet. Each command makes a new sheet, and leaves the old one as it was.

mod extracting;
mod fragments;
mod inlining;
mod moving;
mod signature;
mod states;
mod typing;
mod upkeep;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use wirework_graph::model::{Kind, NodeId};

pub(crate) use self::fragments::fragment;
pub use self::moving::Alignment;
pub use self::signature::{Amendment, PinChange, Side};
pub(crate) use self::upkeep::is_made_up;
use crate::layout::Frame;
use crate::phrase::Feed;
use crate::port::{End, Port, Selection, Slot, cards_in};
use crate::sheet::Sheet;

/// One undoable change.
#[derive(Clone, Debug)]
pub enum Command {
    /// Adds the nodes of some `.wire` text: handlers and declarations, steps, or a formula.
    Insert {
        /// The text.
        text: String,
        /// Where they go.
        at: Vec2,
        /// A port to wire them to.
        from: Option<Port>,
    },
    /// Adds a variable, a parameter, a function or a state, as in `var hits = 0`, wherever there is room.
    Declare(String),
    /// Joins two ports, given in either order, in place of any wire that one of them cannot keep.
    /// Between states, it adds a transition.
    Connect(Port, Port),
    /// Takes the wire that ends at an input to another.
    Rewire(Slot, Port),
    /// Removes a port's wires.
    Cut(Port),
    /// Puts what a user typed on an input; nothing empties it.
    Fill(Slot, String),
    /// Changes a formula card's text, or what an assignment sets.
    Retype(NodeId, String),
    /// Gives a node another kind of the same family: an operator, a list's length, a policy or a variable's type.
    Reshape(NodeId, Kind),
    /// Names a node's result.
    Name(NodeId, String),
    /// Sets a node's comment.
    Comment(NodeId, String),
    /// Sets the graph's description.
    Describe(String),
    /// Removes pieces. The flow closes over a step that is taken out of it.
    Delete(Selection),
    /// Copies pieces, with the wires that come in to them.
    Duplicate(Selection),
    /// Moves pieces, and with `onto` puts the one card among them into that wire.
    Move {
        /// The pieces.
        selection: Selection,
        /// How far.
        by: Vec2,
        /// The wire that it was dropped on.
        onto: Option<End>,
    },
    /// Lines cards up.
    Align(Selection, Alignment),
    /// Arranges cards by their wiring; with none, the whole graph.
    Tidy(Selection),
    /// Gives each part of the formulas on some cards a card of its own.
    Expand(Selection),
    /// Writes the values that lead in to some cards on those cards, as formulas.
    Collapse(Selection),
    /// Has a card with many inputs show them all, or again only those that are in use.
    Fold(NodeId),
    /// Shows a wire as the name of its source, or as a wire again.
    Link(Slot, bool),
    /// Leads a wire through a point.
    Bend(End, Vec2),
    /// Changes a frame, or with `None` adds one.
    Frame(Option<usize>, Frame),
    /// Takes one branch out of a `race` or an `all`. Its steps are left loose.
    DropBranch(NodeId, u8),
    /// Changes a function's inputs or outputs, and this graph's calls of it.
    Amend(NodeId, Amendment),
    /// Moves cards into a new function of this name, and leaves a call in their place.
    MakeFunction(Selection, String),
    /// Puts a copy of a function's nodes in the place of a call.
    Inline(NodeId),
    /// Makes a state the one that its level starts in.
    MakeFirst(NodeId),
    /// Moves the handlers and states that some cards belong to into a state, or with `None` to the top.
    MoveToLevel(Selection, Option<NodeId>),
}

/// What a command made.
pub struct Changed {
    /// The sheet now. Its nodes have the identities that they had.
    pub sheet: Sheet,
    /// What was done, for the history: `Add Wait`.
    pub label: String,
    /// The pieces that are new.
    pub made: Selection,
    /// Some of the cards that were changed, and are still there.
    pub touched: Vec<NodeId>,
}

/// Why a command cannot be done, as a sentence or two for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A command under way.
struct Change<'a> {
    old: &'a Sheet,
    sheet: Sheet,
    /// Nodes that have just been typed, and the wires that their names may mean.
    typed: Vec<NodeId>,
    feeds: Vec<Feed>,
    fresh: BTreeSet<NodeId>,
    /// Nodes that are to have cards, wherever there is room.
    carded: BTreeSet<NodeId>,
    wishes: BTreeMap<NodeId, Vec2>,
    made: Selection,
    touched: Vec<NodeId>,
    /// Whether calls already have the pins of a function that the vocabulary does not yet know to have changed.
    keeps_pin_names: bool,
}

impl Change<'_> {
    fn new(old: &Sheet) -> Change<'_> {
        let (typed, feeds, fresh, carded, wishes, made, touched, keeps_pin_names) = Default::default();
        Change {
            old,
            sheet: old.clone(),
            typed,
            feeds,
            fresh,
            carded,
            wishes,
            made,
            touched,
            keeps_pin_names,
        }
    }
}

impl Sheet {
    /// Does a command.
    pub fn apply(&self, command: Command) -> Result<Changed, Refusal> {
        let mut change = Change::new(self);
        let label = self.label(&command);
        let taken = match &command {
            Command::Move { selection, .. } | Command::Align(selection, _) => self.carried(selection),
            _ => Selection::new(),
        };
        match command {
            Command::Insert { text, at, from } => change.insert(&text, Some(at), from)?,
            Command::Declare(text) => change.insert(&text, None, None)?,
            Command::Connect(a, b) => change.connect(&a, &b)?,
            Command::Rewire(slot, to) => change.rewire(&slot, &to)?,
            Command::Cut(port) => change.cut(&port),
            Command::Fill(slot, text) => change.fill(&slot, &text)?,
            Command::Retype(id, text) => change.retype(id, &text)?,
            Command::Reshape(id, kind) => change.reshape(id, kind),
            Command::Name(id, name) => change.name(id, name.trim())?,
            Command::Comment(id, text) => change.comment(id, &text),
            Command::Describe(text) => change.describe(&text),
            Command::Delete(selection) => change.delete(&self.with_dependants(&selection)),
            Command::Duplicate(selection) => change.duplicate(&selection),
            Command::Move { selection, by, onto } => change.drag(&selection, by, onto)?,
            Command::Align(selection, alignment) => change.align(&selection, alignment),
            Command::Tidy(selection) => change.tidy(&selection),
            Command::Expand(selection) => change.expand(&selection),
            Command::Collapse(selection) => change.collapse(&selection),
            Command::Fold(id) => change.fold(id),
            Command::Link(slot, named) => change.link(&slot, named),
            Command::Bend(end, at) => change.bend(end, at),
            Command::Frame(index, frame) => change.frame(index, frame),
            Command::DropBranch(id, branch) => change.drop_branch(id, branch),
            Command::Amend(head, amendment) => change.amend(head, &amendment)?,
            Command::MakeFunction(selection, name) => change.make_function(&selection, &name)?,
            Command::Inline(call) => change.inline(call)?,
            Command::MakeFirst(state) => change.make_first(state),
            Command::MoveToLevel(selection, level) => change.move_to_level(&selection, level)?,
        }
        let mut changed = change.finish();
        changed.sheet.grow_frames(self, &taken);
        changed.label = label.unwrap_or_else(|| format!("Add {}", changed.sheet.called(&changed.made)));
        Ok(changed)
    }

    /// `None` for a command that is named after what it makes.
    fn label(&self, command: &Command) -> Option<String> {
        let card = |id: NodeId| self.card_of(id).map(|card| self.title(card)).unwrap_or_default();
        Some(match command {
            Command::Insert { .. } | Command::Declare(_) | Command::Frame(None, _) => return None,
            Command::Connect(a, b) if self.is_state(a.node()) => {
                format!("Lead {} to {}", card(a.node()), card(b.node()))
            }
            Command::Connect(a, b) => format!("Wire {} to {}", card(a.node()), card(b.node())),
            Command::Rewire(_, to) => format!("Move a wire to {}", card(to.node())),
            Command::Cut(port) => format!("Unwire {}", card(port.node())),
            Command::Fill(Slot(id, _), _)
            | Command::Retype(id, _)
            | Command::Reshape(id, _)
            | Command::DropBranch(id, _)
            | Command::Amend(id, _) => {
                format!("Change {}", card(*id))
            }
            Command::Name(id, _) => format!("Name {}", card(*id)),
            Command::Comment(id, _) => format!("Comment on {}", card(*id)),
            Command::Describe(_) => "Describe the graph".to_owned(),
            Command::Delete(selection) => format!("Delete {}", self.called(selection)),
            Command::Duplicate(selection) => format!("Duplicate {}", self.called(selection)),
            Command::Move { selection, .. } => format!("Move {}", self.called(selection)),
            Command::Align(selection, _) => format!("Align {}", self.called(selection)),
            Command::Tidy(selection) if selection.is_empty() => "Tidy the graph".to_owned(),
            Command::Tidy(selection) => format!("Tidy {}", self.called(selection)),
            Command::Expand(selection) => format!("Expand {}", self.called(selection)),
            Command::Collapse(selection) => format!("Collapse {}", self.called(selection)),
            Command::Fold(id) => format!("Show more or fewer inputs of {}", card(*id)),
            Command::Link(_, true) => "Show a wire as a name".to_owned(),
            Command::Link(_, false) => "Show a name as a wire".to_owned(),
            Command::Bend(..) => "Add a reroute".to_owned(),
            Command::MakeFunction(_, name) => format!("Make the function {name}"),
            Command::Inline(call) => format!("Expand {}", card(*call)),
            Command::MakeFirst(state) => format!("Make {} first", card(*state)),
            Command::MoveToLevel(selection, level) => {
                format!("Move {} to {}", self.called(selection), level.map_or("the top".to_owned(), card))
            }
            Command::Frame(..) => "Change a frame".to_owned(),
        })
    }

    fn called(&self, selection: &Selection) -> String {
        match cards_in(selection).collect::<Vec<_>>()[..] {
            [id] => self.title(id),
            [] if selection.iter().any(|piece| matches!(piece, crate::port::Piece::Frame(_))) => {
                "a frame".to_owned()
            }
            [] if matches!(selection.last(), Some(crate::port::Piece::Arrow(_))) => "a transition".to_owned(),
            [] => "a reroute".to_owned(),
            ref many => format!("{} nodes", many.len()),
        }
    }
}
