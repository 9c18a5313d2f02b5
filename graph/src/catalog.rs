//! What each node of a library is called, takes and gives.

use std::collections::BTreeMap;
use std::fmt;

use wirework_ecs::{Type, Value};

use crate::diagnostic::{is_among, suggest};
use crate::model::{Kind, pin};

/// All that is known of a node but its code. It gives the text form, the type check and the reference.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// Its name in text. Several declarations may share one, if their pins differ only in type.
    pub name: &'static str,
    /// The group that it is listed under.
    pub category: &'static str,
    /// What it does.
    pub description: String,
    /// Other words that a user may try for it, with spaces between.
    pub synonyms: &'static str,
    /// How it takes part in the flow.
    pub role: Role,
    /// Its data inputs.
    pub inputs: Vec<Pin>,
    /// How many leading inputs canonical text leaves unnamed.
    pub unnamed: usize,
    /// Its data outputs. A lone one is called `result`.
    pub outputs: Vec<Pin>,
}

/// How a node takes part in the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It has no flow pins, and is evaluated once for each step that reads it.
    Pure,
    /// Like a pure node, but it remembers something from one evaluation to the next.
    Latch,
    /// It runs when flow reaches it.
    Step,
    /// A step that holds its run for `seconds`.
    Wait,
    /// A step that queues an event, and takes that event's values as further inputs.
    Send,
}

impl Role {
    /// Whether the node has flow pins.
    pub fn is_step(self) -> bool {
        !matches!(self, Role::Pure | Role::Latch)
    }
}

/// A data pin.
#[derive(Clone, Debug)]
pub struct Pin {
    /// The name that wires use.
    pub name: &'static str,
    /// What it carries.
    pub ty: PinType,
    /// What an input has when it is empty.
    pub fallback: Fallback,
}

/// What a pin carries.
#[derive(Clone, Debug, PartialEq)]
pub enum PinType {
    /// One type.
    Is(Type),
    /// Any value, as the text that it shows as.
    Shown,
    /// A list of anything.
    AnyList,
    /// The name of one of the game's own events.
    Event,
    /// An entity, or a list of them.
    Entities,
}

impl PinType {
    /// Whether a value of this type can be wired to it.
    pub fn admits(&self, ty: &Type) -> bool {
        match (ty, self) {
            (_, PinType::Is(wanted)) => ty == wanted || (*ty == Type::Int && *wanted == Type::Float),
            (Type::List(item), PinType::Entities) => **item == Type::Entity,
            (_, PinType::Shown) | (Type::List(_), PinType::AnyList) | (Type::Entity, PinType::Entities) => {
                true
            }
            _ => false,
        }
    }
}

impl fmt::Display for PinType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            PinType::Is(ty) => return ty.fmt(f),
            PinType::Shown => "any",
            PinType::AnyList => "list",
            PinType::Event => "event",
            PinType::Entities => "entity or list<entity>",
        })
    }
}

/// What an empty input has.
#[derive(Clone, Debug, PartialEq)]
pub enum Fallback {
    /// Nothing: it must be filled.
    Required,
    /// Nothing, and the node does without.
    Optional,
    /// This value.
    Value(Value),
}

/// The declarations of a library.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    declarations: Vec<Declaration>,
    by_name: BTreeMap<&'static str, Vec<usize>>,
}

impl Catalog {
    pub(crate) fn add(&mut self, declaration: Declaration) {
        self.by_name.entry(declaration.name).or_default().push(self.declarations.len());
        self.declarations.push(declaration);
    }

    /// Every declaration, in the order in which they were added.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// The first declaration of that name.
    pub fn find(&self, name: &str) -> Option<&Declaration> {
        self.overloads(name).first().map(|&index| &self.declarations[index])
    }

    /// Every declaration of that name.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Declaration> + use<'_> {
        self.overloads(name).iter().map(|&index| &self.declarations[index])
    }

    pub(crate) fn overloads(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.by_name.keys().copied()
    }

    /// The help for a node's name that is not here.
    pub(crate) fn suggest(&self, typed: &str) -> String {
        let meant = self.declarations.iter().find(|declaration| is_among(typed, declaration.synonyms));
        suggest(meant.map_or(typed, |meant| meant.name), self.names())
    }

    /// A pure node that needs one input, which it `takes`, and that gives a `result` if one is asked for.
    pub(crate) fn converter(
        &self,
        takes: impl Fn(&Type) -> bool,
        result: Option<&Type>,
    ) -> Option<&'static str> {
        let fits = |declaration: &&Declaration| match (&declaration.inputs[..], &declaration.outputs[..]) {
            ([Pin { ty: PinType::Is(from), .. }], [Pin { ty: PinType::Is(to), .. }]) => {
                takes(from) && result.is_none_or(|result| result == to)
            }
            _ => false,
        };
        self.declarations
            .iter()
            .filter(|declaration| declaration.role == Role::Pure)
            .find(fits)
            .map(|found| found.name)
    }

    /// The pin that a call's unnamed input fills.
    pub(crate) fn input_at(&self, node: &str, index: usize) -> String {
        let declared = self.find(node).and_then(|declaration| declaration.inputs.get(index));
        declared.map_or_else(|| pin::numbered(index), |input| input.name.to_owned())
    }

    /// Whether this is a call of a step, or of a node that nobody knows.
    pub fn may_be_step(&self, kind: &Kind) -> bool {
        matches!(kind, Kind::Call(name) if self.find(name).is_none_or(|found| found.role.is_step()))
    }
}
