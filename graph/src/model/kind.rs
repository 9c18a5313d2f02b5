//! What nodes do, and the flow outputs that they have.

use super::Operator;

/// What a node does.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Declares a value that each instance keeps. Its first value is the input `value`.
    Variable {
        /// The name that graphs read it by.
        name: String,
        /// Its type as written; without one it has the type of its first value.
        ty: Option<String>,
        /// Whether a level may set it: `param`, not `var`.
        parameter: bool,
    },
    /// Declares a named action of the controls graph, fed by the input `value`.
    Action(String),
    /// Starts a handler.
    Event {
        /// One word, or two for an event about something: `pressed jump`.
        name: String,
        /// The outputs that the text names, as (pin, name).
        outputs: Vec<(String, String)>,
        /// How it runs.
        manner: Manner,
    },
    /// Starts a handler that runs each time `condition` becomes true.
    When(Manner),
    /// Starts a handler that runs every so many `seconds`.
    Every(Manner),
    /// Starts a function. The function's inputs are this node's outputs, and its own inputs hold their defaults.
    Function {
        /// What calls name it by.
        name: String,
        /// Each input's name, and its type as written.
        inputs: Vec<(String, String)>,
        /// Likewise. A lone one may be called `result`, and then needs no name in the text.
        outputs: Vec<(String, String)>,
    },
    /// A state. The items that are [`within`](super::Node::within) it are active only while it is.
    State(String),
    /// A node of the library, a record or a function, by name: `wait`, or `health.hurt` for a function of the graph
    /// `health`. It need not exist.
    Call(String),
    /// Goes on at [`Flow::Body`] if `condition` holds, else at [`Flow::Next`].
    If,
    /// Runs its body until a `break`.
    Loop,
    /// Runs its body while `condition` holds.
    While,
    /// Runs its body for each item of `list`.
    ForEach,
    /// Runs its body for each whole number from `from` up to but not including `to`.
    ForRange,
    /// Runs this many branches side by side.
    Fork(Fork, u8),
    /// Ends a function. It has an input for each of the function's outputs.
    Return,
    /// Ends the run, and changes to the state of this name.
    Go(String),
    /// Leaves the innermost loop.
    Break,
    /// Ends this pass of the innermost loop.
    Continue,
    /// Ends the run.
    Stop,
    /// Keeps `value` as it is at this step.
    Let,
    /// Declares a variable of this run, which starts as `value`. It may have a type as written.
    Local(Option<String>),
    /// Sets `target` to `value`, or combines the two with an operator.
    Assign(Option<Operator>),
    /// Passes `value` through, to give it a name.
    Value,
    /// Reads a variable, or a name that the game provides.
    Get(String),
    /// Reads a component, field or part of `of`.
    Field(String),
    /// Reads the item of `list`, or of a map, at `index`.
    Index,
    /// The negative of `value`.
    Negate,
    /// The opposite of `value`.
    Not,
    /// Combines `a` and `b`.
    Binary(Operator),
    /// `a` if `condition` holds, else `b`.
    Select,
    /// A list of this many numbered inputs.
    List(usize),
    /// A map of this many entries, whose keys and items are numbered inputs in turn.
    Map(usize),
    /// These pieces of text, with a numbered input between each two.
    Format(Vec<String>),
}

impl Kind {
    /// The most branches of a fork.
    pub const MAX_BRANCHES: u8 = 64;
    /// How deeply states may nest.
    pub const MAX_STATE_NESTING: usize = 16;

    /// The flow outputs that a node of this kind has when it is a step.
    pub fn flows(&self) -> Vec<Flow> {
        match self {
            Kind::Call(_) | Kind::Let | Kind::Local(_) | Kind::Assign(_) => vec![Flow::Next],
            Kind::Fork(_, count) => (0..*count).map(Flow::Branch).chain([Flow::Next]).collect(),
            kind if kind.starts_flow() => vec![Flow::Next],
            kind if kind.is_loop() || *kind == Kind::If => vec![Flow::Body, Flow::Next],
            _ => Vec::new(),
        }
    }

    /// Whether it runs branches side by side.
    pub fn is_fork(&self) -> bool {
        matches!(self, Kind::Fork(..))
    }

    /// Whether it runs its body again and again.
    pub fn is_loop(&self) -> bool {
        matches!(self, Kind::Loop | Kind::While | Kind::ForEach | Kind::ForRange)
    }

    /// Whether flow never goes on from it.
    pub fn is_exit(&self) -> bool {
        matches!(self, Kind::Break | Kind::Continue | Kind::Stop | Kind::Return | Kind::Go(_))
    }

    /// Whether it is a step whatever the library says.
    pub fn is_statement(&self) -> bool {
        self.is_loop()
            || self.is_exit()
            || matches!(self, Kind::If | Kind::Let | Kind::Local(_) | Kind::Assign(_) | Kind::Fork(..))
    }

    /// The name of the variable or action that it declares.
    pub fn declares(&self) -> Option<&str> {
        if let Kind::Variable { name, .. } | Kind::Action(name) = self { Some(name) } else { None }
    }

    /// Whether it is an item of its own, which nothing leads to.
    pub fn is_root(&self) -> bool {
        self.starts_flow() || matches!(self, Kind::Variable { .. } | Kind::Action(_) | Kind::State(_))
    }

    /// Whether it is the head of a handler or a function.
    pub fn starts_flow(&self) -> bool {
        self.manner().is_some() || matches!(self, Kind::Function { .. })
    }

    /// Whether its item can be in a state.
    pub fn can_be_in_state(&self) -> bool {
        !matches!(self, Kind::Variable { .. } | Kind::Action(_) | Kind::Function { .. })
    }

    /// How it runs, if it is the head of a handler.
    pub fn manner(&self) -> Option<Manner> {
        if let Kind::Event { manner, .. } | Kind::When(manner) | Kind::Every(manner) = self {
            Some(*manner)
        } else {
            None
        }
    }

    /// This kind with another manner, if it has one.
    pub fn with_manner(mut self, new: Manner) -> Kind {
        if let Kind::Event { manner, .. } | Kind::When(manner) | Kind::Every(manner) = &mut self {
            *manner = new;
        }
        self
    }
}

/// How branches that run side by side come to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fork {
    /// When one ends, the others are cancelled and flow goes on.
    Race,
    /// Flow goes on when all have ended.
    All,
    /// When one is past its first step, the others are cancelled. Flow goes on when it has ended.
    Choose,
}

impl Fork {
    /// Every one.
    pub const ALL: [Fork; 3] = [Fork::Race, Fork::All, Fork::Choose];

    /// The word that opens it in text, and the one between its branches.
    pub fn words(self) -> [&'static str; 2] {
        match self {
            Fork::Race => ["race", "or"],
            Fork::All => ["all", "and"],
            Fork::Choose => ["choose", "or"],
        }
    }
}

/// A flow output. Flow that meets an unwired one ends the innermost loop's pass or branch, or else the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    /// A branch's true side, or a loop's body.
    Body,
    /// One of the branches of a fork, from 0.
    Branch(u8),
    /// What follows a step or a finished loop; a branch's false side.
    Next,
}

/// How a handler runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Manner {
    /// What a second event does while it waits.
    pub policy: Policy,
    /// Whether it runs while the game is paused. Its waits are then in real time, whatever the game's speed.
    pub while_paused: bool,
}

impl Manner {
    pub(crate) const WHILE_PAUSED: &str = "even_while_paused";

    /// Every word that can follow a handler's event.
    pub(crate) fn words() -> impl Iterator<Item = &'static str> {
        Policy::WORDS.into_iter().map(|(_, word)| word).chain([Self::WHILE_PAUSED])
    }
}

/// What a second event does while its handler is still waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Policy {
    /// It starts another run beside the first.
    #[default]
    Overlap,
    /// It is dropped.
    Ignore,
    /// It cancels the waiting run and starts again.
    Restart,
}

impl Policy {
    pub(crate) const WORDS: [(Policy, &str); 2] =
        [(Policy::Ignore, "ignore_while_running"), (Policy::Restart, "restart_if_running")];
}
