//! What a card says that it is: its title, icon, tone and description.

use lucide_icons::Icon;
use wirework_graph::Role;
use wirework_graph::model::{Flow, Fork, Kind, Manner, NodeId, Operator, Policy, pin};

use crate::commands::is_made_up;
use crate::phrase::Target;
use crate::port::Slot;
use crate::sheet::Sheet;
use crate::style::{Tone, category_icon, titled};

const USUAL: Manner = Manner { policy: Policy::Overlap, while_paused: false };

/// The nodes that are part of the language: kind, text, title, synonyms and description.
pub(crate) const BUILT_IN: [(Kind, &str, &str, &str, &str); 24] = [
    (
        Kind::When(USUAL),
        "when _ {}",
        "When",
        "condition becomes true watch",
        "Runs each time that a condition becomes true.",
    ),
    (
        Kind::Every(USUAL),
        "every 1 {}",
        "Every",
        "timer interval repeat seconds",
        "Runs again and again, so many seconds apart.",
    ),
    (
        Kind::Fork(Fork::Race, 2),
        "race {} or {}",
        "Race",
        "first any timeout parallel",
        "Runs branches side by side. When one ends, it cancels the others and goes on.",
    ),
    (
        Kind::Fork(Fork::Choose, 2),
        "choose { answer(\"Yes\") } or { answer(\"No\") }",
        "Choose",
        "dialogue choice options answers menu select",
        "Starts every branch, and follows the one whose first step ends first. Begin each with an Answer, and the player chooses.",
    ),
    (
        Kind::Fork(Fork::All, 2),
        "all {} and {}",
        "All",
        "parallel together sync join",
        "Runs branches side by side, and goes on when all have ended.",
    ),
    (Kind::Return, "return", "Return", "result output function", "Ends the function, and gives its outputs."),
    (
        Kind::Local(None),
        "loose { var local = 0 }",
        "Local variable",
        "var temporary counter",
        "A variable of this run alone, which the steps after it can read and set.",
    ),
    (Kind::Map(1), "[_: _]", "Map", "dictionary table make", "A map from its keys to its items."),
    (
        Kind::If,
        "if _ {}",
        "If",
        "branch condition when else",
        "Goes one way if a condition holds, and the other way if not.",
    ),
    (
        Kind::Loop,
        "loop {}",
        "Loop",
        "repeat forever always",
        "Runs its steps again and again, until a Break. Put a Wait in it.",
    ),
    (
        Kind::While,
        "while _ {}",
        "While",
        "repeat until loop",
        "Runs its steps again and again, for as long as a condition holds.",
    ),
    (
        Kind::ForEach,
        "for item in _ {}",
        "For each",
        "loop every iterate",
        "Runs its steps once for each item of a list.",
    ),
    (
        Kind::ForRange,
        "for number in 0..10 {}",
        "Count",
        "for loop repeat times range",
        "Runs its steps for each whole number from `from` up to just before `to`.",
    ),
    (Kind::Break, "break", "Break", "exit leave", "Leaves the loop that it is in."),
    (
        Kind::Continue,
        "continue",
        "Continue",
        "skip next",
        "Goes on with the next pass of the loop that it is in.",
    ),
    (Kind::Stop, "stop", "Stop", "end abort", "Ends this run of the handler."),
    (
        Kind::Let,
        "let kept = _",
        "Let",
        "keep local variable remember store",
        "Keeps a value as it is now, under a name, for the steps after it.",
    ),
    (Kind::Assign(None), "_ = _", "Set", "assign change store", "Changes a variable or a field."),
    (
        Kind::Select,
        "if _ then _ else _",
        "Choose",
        "select ternary either pick",
        "Gives one of two values, by a condition.",
    ),
    (
        Kind::Value,
        "_",
        "Value",
        "constant literal number def formula",
        "A value or a formula on a card of its own, which can be named and read in several places.",
    ),
    (Kind::Not, "not _", "Not", "opposite invert", "True for false, and false for true."),
    (Kind::Negate, "-_", "Negate", "negative minus reverse", "The negative of a number or a vector."),
    (
        Kind::Index,
        "_[0]",
        "Item",
        "index element array",
        "One item of a map, or of a list, whose first is at 0.",
    ),
    (Kind::List(2), "[_, _]", "List", "array make", "A list of its inputs."),
];

pub(crate) struct Face {
    pub title: String,
    pub icon: Icon,
    pub tone: Tone,
}

pub(crate) fn assignment_title(operator: Option<Operator>, target: &str) -> String {
    let verb = match operator {
        None => "Set",
        Some(Operator::Add) => "Add to",
        Some(Operator::Subtract) => "Subtract from",
        Some(Operator::Multiply) => "Multiply",
        Some(Operator::Divide) => "Divide",
        Some(_) => "Wrap",
    };
    format!("{verb} {target}").trim_end().to_owned()
}

pub(crate) fn event_title(name: &str) -> String {
    match name.split_once(' ') {
        Some((what, action)) => format!("On {action} {what}"),
        None => format!("On {}", name.replace('_', " ")),
    }
}

impl Sheet {
    pub(crate) fn face(&self, id: NodeId) -> Face {
        let node = &self.graph[id];
        let built_in = || self.built_in(id).map_or("Value", |found| found.2).to_owned();
        let (title, icon, tone) = match &node.kind {
            Kind::Event { name, .. } => (event_title(name), Icon::Zap, Tone::Event),
            Kind::Action(name) => (format!("Action {name}"), Icon::Gamepad2, Tone::Event),
            Kind::Variable { name, parameter: true, .. } => {
                (name.clone(), Icon::SlidersHorizontal, Tone::Variable)
            }
            Kind::Variable { name, .. } => (name.clone(), Icon::Variable, Tone::Variable),
            Kind::When(_) => (built_in(), Icon::Eye, Tone::Event),
            Kind::Every(_) => (built_in(), Icon::AlarmClock, Tone::Event),
            Kind::Function { name, .. } => (format!("Function {name}"), Icon::SquareFunction, Tone::Function),
            Kind::Return => (built_in(), Icon::CornerDownLeft, Tone::Function),
            Kind::State(name) => (name.clone(), Icon::Workflow, Tone::State),
            Kind::Go(name) => (format!("Go to {name}"), Icon::LogIn, Tone::State),
            Kind::Fork(..) => (built_in(), Icon::GitFork, Tone::Branch),
            Kind::Local(_) => {
                (format!("Local {}", node.name.as_deref().unwrap_or_default()), Icon::Variable, Tone::Store)
            }
            Kind::Call(name) => {
                let icon = self.declaration(id).map_or(Icon::CircleQuestionMark, |found| match found.role {
                    Role::Lasting => Icon::Timer,
                    _ if name == "send" => Icon::Send,
                    _ => category_icon(found.category),
                });
                let title = name
                    .split_once('.')
                    .map_or_else(|| titled(name), |(graph, name)| format!("{} ({graph})", titled(name)));
                (title, icon, if self.is_step(id) { Tone::Step } else { Tone::Value })
            }
            Kind::Assign(operator) => {
                let target = match self.target(id) {
                    Target::Field(_, path) | Target::Written(path) => path,
                    Target::Wired => String::new(),
                };
                (assignment_title(*operator, &target), Icon::PenLine, Tone::Store)
            }
            Kind::Let => {
                (format!("Let {}", node.name.as_deref().unwrap_or_default()), Icon::Bookmark, Tone::Store)
            }
            Kind::If => (built_in(), Icon::Split, Tone::Branch),
            kind if kind.is_loop() => (built_in(), Icon::Repeat, Tone::Branch),
            kind if kind.is_statement() => (built_in(), Icon::CircleStop, Tone::Branch),
            Kind::Binary(operator) if operator.symbol() == operator.name() => {
                (titled(operator.name()), Icon::Sigma, Tone::Value)
            }
            Kind::Binary(operator) => {
                (format!("{}  {}", titled(operator.name()), operator.symbol()), Icon::Sigma, Tone::Value)
            }
            Kind::Get(name) => (name.clone(), Icon::Variable, Tone::Value),
            Kind::Field(name) => (format!(".{name}"), Icon::Puzzle, Tone::Value),
            Kind::Format(pieces) => (format!("\"{}\"", pieces.join("{}")), Icon::Type, Tone::Value),
            _ => (built_in(), Icon::Sigma, Tone::Value),
        };
        Face { title, icon, tone }
    }

    fn built_in(
        &self,
        id: NodeId,
    ) -> Option<&'static (Kind, &'static str, &'static str, &'static str, &'static str)> {
        static TABLE: [(Kind, &str, &str, &str, &str); BUILT_IN.len()] = BUILT_IN;
        TABLE.iter().find(|(kind, ..)| match (kind, &self.graph[id].kind) {
            (Kind::Fork(one, _), Kind::Fork(other, _)) => one == other,
            (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
        })
    }

    /// A card's title.
    pub fn title(&self, id: NodeId) -> String {
        if self.is_formula(id) { self.node_phrase(id).text } else { self.face(id).title }
    }

    /// What a card does, in a sentence or two.
    pub fn description(&self, id: NodeId) -> &str {
        match &self.graph[id].kind {
            Kind::Call(_) => self.declaration(id).map_or("", |found| &found.description),
            Kind::Function { .. } => {
                "A function. Its inputs come out of this card, and the Inspector changes them."
            }
            Kind::State(_) => {
                "A state. Double-click it to see its handlers. Drag from its pin to another state to add a transition."
            }
            Kind::Go(_) => "Ends this run, and changes to a state.",
            Kind::Event { name, .. } if name == "enter" => "As this state is entered.",
            Kind::Event { name, .. } if name == "exit" => "As this state is left.",
            Kind::Event { name, .. } => {
                self.words.environment.event(name).map_or("", |(_, event)| &event.description)
            }
            Kind::Action(_) => "What the game's graphs hear of the devices that are wired to it.",
            Kind::Variable { parameter: true, .. } => {
                "A parameter: each entity that has this graph can give it a value of its own."
            }
            Kind::Variable { .. } => "A variable: each entity that has this graph keeps its own.",
            _ if self.is_formula(id) => "A formula. Double-click it to change it.",
            _ => self.built_in(id).map_or("", |found| found.4),
        }
    }

    /// What is written beside an input of a card.
    pub(crate) fn input_label(&self, card: NodeId, slot: &Slot) -> String {
        let label = match (&self.graph[card].kind, slot.1.as_str()) {
            (Kind::Assign(_), pin::OF) | (Kind::Call(_), pin::SELF) => "of",
            (Kind::Call(_), _) if self.is_changed(slot) => "changes",
            (Kind::Function { .. }, name) => return name.to_owned(),
            (Kind::Map(_), number) => {
                if number.ends_with(['1', '3', '5', '7', '9']) {
                    "key"
                } else {
                    "item"
                }
            }
            (Kind::Return, pin::RESULT) | (Kind::When(_), _) => "",
            (Kind::Assign(None), pin::VALUE) => "to",
            (Kind::Assign(Some(Operator::Add | Operator::Subtract)), pin::VALUE) => "amount",
            (Kind::Assign(Some(_)), pin::VALUE) => "by",
            (Kind::Select, pin::A) => "if true",
            (Kind::Select, pin::B) => "if false",
            (Kind::Variable { parameter: true, .. }, _) => "default",
            (Kind::Variable { .. } | Kind::Local(_), _) => "starts as",
            (Kind::If | Kind::While | Kind::Let | Kind::Value | Kind::Action(_), _) => "",
            (_, name) => name,
        };
        label.replace('_', " ")
    }

    pub(crate) fn exit_label(&self, id: NodeId, flow: Flow) -> String {
        let label = match (&self.graph[id].kind, flow) {
            (Kind::If, Flow::Body) => "true",
            (Kind::If, Flow::Next) => "false",
            (Kind::Loop | Kind::While, Flow::Body) => "repeat",
            (_, Flow::Body) => "each time",
            (_, Flow::Branch(index)) => return format!("branch {}", index + 1),
            (_, Flow::Next) => "",
        };
        label.to_owned()
    }

    /// What a card says at its foot: how a handler runs, if that is not the usual, or what a function gives.
    pub(crate) fn remark(&self, id: NodeId) -> Option<String> {
        let lines: Vec<String> =
            match &self.graph[id].kind {
                Kind::Function { outputs, .. } => outputs
                    .iter()
                    .map(|(name, ty)| {
                        if name == pin::RESULT {
                            format!("Gives {ty}")
                        } else {
                            format!("Gives {name}: {ty}")
                        }
                    })
                    .collect(),
                kind => {
                    let Manner { policy, while_paused } = kind.manner()?;
                    let again = match policy {
                        Policy::Ignore => Some("Ignored while running"),
                        Policy::Restart => Some("Restarts if running"),
                        Policy::Overlap => None,
                    };
                    again
                        .into_iter()
                        .chain(while_paused.then_some("Even while paused"))
                        .map(str::to_owned)
                        .collect()
                }
            };
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The name that the user gave a node's result. It is empty if there is none, or the text made one up.
    pub fn given_name(&self, id: NodeId) -> &str {
        self.graph[id].name.as_deref().filter(|name| !is_made_up(name)).unwrap_or_default()
    }

    /// A node's comment, without its marks.
    pub fn comment(&self, id: NodeId) -> String {
        let notes = &self.graph[id].notes;
        uncommented(notes.above.iter().chain(&notes.beside))
    }

    /// The comment that opens the file and describes the graph, without its marks.
    pub fn about(&self) -> String {
        uncommented(&self.graph.header)
    }
}

fn uncommented<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    let lines = lines.into_iter().filter(|line| !line.is_empty());
    lines.map(|line| line.trim_start_matches('#').trim()).collect::<Vec<_>>().join("\n")
}
