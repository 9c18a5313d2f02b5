//! What each node of a library is called, takes and gives.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Text, Type, Value};

use crate::compile::Inline;
use crate::diagnostic::{is_among, suggest};
use crate::model::{Kind, pin};

/// All that is known of a node but its code. It gives the text form, the type check and the reference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    /// Its name in text. Several declarations may share one, if their pins differ only in type.
    pub name: Text,
    /// The group that it is listed under.
    #[serde(skip)]
    pub category: &'static str,
    /// What it does.
    #[serde(skip)]
    pub description: String,
    /// Other words that a user may try for it, with spaces between.
    #[serde(skip)]
    pub synonyms: &'static str,
    /// Steps or a formula that show it in use, where its signature alone would not.
    #[serde(skip)]
    pub example: &'static str,
    /// The inputs whose text a player gets to see, with spaces between.
    #[serde(skip)]
    pub shows: &'static str,
    /// How it takes part in the flow.
    pub role: Role,
    /// Its data inputs.
    pub inputs: Vec<Pin>,
    /// How many leading inputs canonical text leaves unnamed.
    pub unnamed: usize,
    /// Its data outputs. A lone one is called `result`.
    pub outputs: Vec<Pin>,
    /// The components, with spaces between, that are all that a pure node reads beside its inputs. `None` if it may
    /// read anything, which keeps its handlers from being batched.
    #[serde(skip)]
    pub reads: Option<&'static str>,
    /// The input that names an asset whose [parameters](crate::Environment::set_parameters) are further inputs.
    #[serde(skip)]
    pub parameters: &'static str,
}

/// The setters are what the attributes of [`nodes!`](crate::nodes) call.
impl Declaration {
    /// A node with no pins.
    pub fn new(name: impl Into<Text>, category: &'static str, role: Role) -> Declaration {
        let (description, synonyms, example, inputs, unnamed, outputs, reads, parameters) =
            Default::default();
        let name = name.into();
        Declaration {
            name,
            category,
            description,
            synonyms,
            example,
            shows: "",
            role,
            inputs,
            unnamed,
            outputs,
            reads,
            parameters,
        }
    }

    /// Adds a line to the description.
    pub fn doc(self, line: &str) -> Declaration {
        Declaration { description: format!("{} {}", self.description, line.trim()).trim().to_owned(), ..self }
    }

    /// Sets the synonyms.
    pub fn also(self, synonyms: &'static str) -> Declaration {
        Declaration { synonyms, ..self }
    }

    /// Sets the example.
    pub fn example(self, example: &'static str) -> Declaration {
        Declaration { example, ..self }
    }

    /// Sets [`shows`](Declaration::shows).
    pub fn shows(self, shows: &'static str) -> Declaration {
        Declaration { shows, ..self }
    }

    /// Promises that the node's outputs follow from its inputs and these components alone.
    pub fn reads(self, components: &'static str) -> Declaration {
        Declaration { reads: Some(components), ..self }
    }

    /// Names the input whose asset has parameters.
    pub fn parameters(self, parameters: &'static str) -> Declaration {
        Declaration { parameters, ..self }
    }
}

/// How a node takes part in the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// It has no flow pins, and is evaluated once for each step that reads it.
    Pure,
    /// Like a pure node, but it remembers something from one evaluation to the next.
    Latch,
    /// It runs when flow reaches it.
    Step,
    /// A step that holds its run. Its code runs again each tick, for as long as it asks to.
    Lasting,
    /// A function that changes nothing, or a record: it can be read as a pure node, or run as a step.
    Either,
}

impl Role {
    /// Whether the node must be in the flow.
    pub fn is_step(self) -> bool {
        matches!(self, Role::Step | Role::Lasting)
    }
}

/// A data pin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pin {
    /// The name that wires use.
    pub name: Text,
    /// What it carries.
    pub ty: PinType,
    /// What an input has when it is empty.
    pub fallback: Fallback,
    /// Whether it takes a variable or a field, which the node changes. Only a first input can.
    pub is_changed: bool,
}

/// What a pin carries. A node's lists, maps, items and keys all agree: the first of its inputs settles their types.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PinType {
    /// One type.
    Is(Type),
    /// Any value, as the text that it shows as.
    Shown,
    /// A list of anything.
    AnyList,
    /// A map of anything.
    AnyMap,
    /// An item of the node's list or map.
    Item,
    /// A key of the node's map.
    Key,
    /// A list of those.
    Keys,
    /// The name of an event.
    Event,
    /// The name of one of the graph's states.
    State,
    /// An entity, or a list of them.
    Entities,
}

impl PinType {
    /// Whether a value of this type can be wired to it, as far as the pin alone can say.
    pub fn admits(&self, ty: &Type) -> bool {
        match (ty, self) {
            (_, PinType::Is(wanted)) => ty == wanted || (*ty == Type::Int && *wanted == Type::Float),
            (Type::List(item), PinType::Entities) => **item == Type::Entity,
            (_, PinType::Key) => ty.is_key(),
            (_, PinType::Shown | PinType::Item)
            | (Type::List(_), PinType::AnyList | PinType::Keys)
            | (Type::Map(_), PinType::AnyMap)
            | (Type::Entity, PinType::Entities) => true,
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
            PinType::AnyMap => "map",
            PinType::Item => "item",
            PinType::Key => "key",
            PinType::Keys => "list<key>",
            PinType::Event => "event",
            PinType::State => "state",
            PinType::Entities => "entity or list<entity>",
        })
    }
}

/// What an empty input has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// By declaration: how the compiler makes instructions of it, if it has no code of its own.
    pub(crate) inline: Vec<Option<Inline>>,
    by_name: BTreeMap<Text, Vec<usize>>,
}

impl Catalog {
    pub(crate) fn add(&mut self, declaration: Declaration, inline: Option<Inline>) {
        self.by_name.entry(declaration.name.clone()).or_default().push(self.declarations.len());
        self.declarations.push(declaration);
        self.inline.push(inline);
    }

    /// The catalog as a graph sees it whose functions have these names. They hide nodes, so that a node that the
    /// engine gains never changes a game.
    pub fn without<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Cow<'_, Catalog> {
        let mut catalog = Cow::Borrowed(self);
        for name in names.into_iter().filter(|&name| self.by_name.contains_key(name)) {
            catalog.to_mut().by_name.remove(name);
        }
        catalog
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

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(Text::as_str)
    }

    /// The help for a node's name that is not here.
    pub(crate) fn suggest(&self, typed: &str) -> String {
        match self.meant(typed).take(3).collect::<Vec<_>>()[..] {
            [] => suggest(typed, self.names()),
            ref meant => format!("did you mean `{}`?", meant.join("`, or `")),
        }
    }

    /// The nodes that have a word among their synonyms.
    pub(crate) fn meant(&self, typed: &str) -> impl Iterator<Item = &str> {
        self.declarations.iter().filter(move |it| is_among(typed, it.synonyms)).map(|it| it.name.as_str())
    }

    /// A pure node that needs one input, which it `takes`, and that gives a `result` if one is asked for.
    pub(crate) fn converter(&self, takes: impl Fn(&Type) -> bool, result: Option<&Type>) -> Option<&str> {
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
            .map(|found| found.name.as_str())
    }

    /// The pin that a call's unnamed input fills.
    pub(crate) fn input_at(&self, node: &str, index: usize) -> String {
        let declared = self.find(node).and_then(|declaration| declaration.inputs.get(index));
        declared.map_or_else(|| pin::numbered(index), |input| input.name.to_string())
    }

    /// Whether this is a call of a step, or of a node that nobody knows.
    pub fn may_be_step(&self, kind: &Kind) -> bool {
        matches!(kind, Kind::Call(name) if self.find(name).is_none_or(|found| found.role.is_step()))
    }
}
