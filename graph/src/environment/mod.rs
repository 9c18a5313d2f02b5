//! What a game lets its graphs see: events, variables, components and the names of its assets.

mod spelling;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Registry, Text, Type, Value};

pub use self::spelling::choose;
use crate::catalog::{Catalog, Declaration, Fallback, Pin, PinType, Role};
use crate::interface::Interface;
use crate::model::pin;

/// The help for a type that cannot be a key.
pub(crate) const KEY_TYPES: &str = "a map's keys are ints, bools, texts, entities or choices";

/// An event, by its place in the [`Environment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventId(pub(crate) u32);

impl EventId {
    /// `start`, which every environment has.
    pub(crate) const START: EventId = EventId(0);
}

/// A game-wide value, by its place in the [`Environment`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GlobalId(pub(crate) u32);

/// Something that a handler can listen for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    /// What follows `on`.
    pub name: Text,
    /// When it happens.
    #[serde(skip)]
    pub description: Text,
    /// The values that come with it.
    pub outputs: Vec<(Text, Type)>,
    /// Whether graphs may `send` it.
    pub sendable: bool,
}

/// A value that every graph can read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Global {
    /// One name, or two with a point between: `time`, `game.score`.
    pub path: Text,
    /// What it holds.
    #[serde(skip)]
    pub description: Text,
    /// Its type.
    pub ty: Type,
    /// What it starts as.
    pub first: Value,
    /// Whether graphs may set it.
    pub writable: bool,
    /// Whether it never changes, so that it is no part of the game's state.
    pub constant: bool,
    /// Whether the [host](crate::Host::personal) may have another value of it for the entity that a graph is on.
    #[serde(skip)]
    pub personal: bool,
}

/// The names that a graph can use beside its own and the library's.
#[derive(Clone)]
pub struct Environment {
    registry: Arc<Registry>,
    events: Vec<Event>,
    globals: Vec<Global>,
    /// The first names of dotted globals, which exist even while nothing is under them.
    /// Each has the help for a name that is not under it.
    scopes: Vec<(Text, &'static str)>,
    pub(crate) assets: BTreeMap<Text, Option<Vec<Text>>>,
    /// Names to offer for kinds whose names are not checked.
    offered: BTreeMap<Text, Vec<Text>>,
    /// Nodes that only other graphs have, with where that is and what to do instead.
    pub(crate) elsewhere: BTreeMap<Text, [&'static str; 2]>,
    /// The help for words that users try after `on`, and that are no event here.
    pub(crate) event_hints: Vec<(&'static str, &'static str)>,
    /// Other words that users try for an event, by its name.
    event_synonyms: BTreeMap<Text, &'static str>,
    pub(crate) overheard: Vec<EventId>,
    has_actions: bool,
    /// The game's own enums and records, each with the value that a variable of it starts as.
    pub(crate) own_types: Vec<(Type, Value)>,
    /// Enums of the host's nodes and events.
    choices: Vec<Type>,
    /// The nodes that make records.
    pub(crate) records: Vec<Declaration>,
    /// By kind of asset and name.
    parameters: BTreeMap<(Text, Text), Vec<(Text, Type)>>,
    pub(crate) graphs: Arc<Vec<Interface>>,
    /// Where to find each name among those above. Several graphs may have one.
    pub(crate) graph_places: BTreeMap<Text, Vec<usize>>,
    event_places: BTreeMap<Text, EventId>,
    global_places: BTreeMap<Text, GlobalId>,
}

impl Environment {
    /// The built-in types that are written as one word.
    const TYPES: [Type; 9] = [
        Type::Bool,
        Type::Int,
        Type::Float,
        Type::Vec2,
        Type::Vec3,
        Type::Rotation,
        Type::Color,
        Type::Text,
        Type::Entity,
    ];
    /// How deeply lists, maps and records may nest.
    pub const MAX_NESTING: usize = 16;

    /// An environment with these components and the event `start`.
    pub fn new(registry: Arc<Registry>) -> Environment {
        let description =
            "Once, before anything else in this graph: when the level starts, or its entity is spawned.";
        let start = Event {
            name: "start".into(),
            description: description.into(),
            outputs: Vec::new(),
            sendable: false,
        };
        let (globals, scopes, assets, elsewhere, event_hints, event_synonyms) = Default::default();
        Environment {
            registry,
            events: vec![start],
            globals,
            scopes,
            assets,
            offered: BTreeMap::new(),
            elsewhere,
            event_hints,
            event_synonyms,
            overheard: Vec::new(),
            has_actions: false,
            own_types: Vec::new(),
            choices: Vec::new(),
            records: Vec::new(),
            parameters: BTreeMap::new(),
            graphs: Arc::default(),
            graph_places: BTreeMap::new(),
            event_places: BTreeMap::from([("start".into(), EventId::START)]),
            global_places: BTreeMap::new(),
        }
    }

    /// Lets graphs declare actions, as the controls graph does.
    pub fn allow_actions(&mut self) {
        self.has_actions = true;
    }

    /// Whether graphs may declare actions.
    pub fn has_actions(&self) -> bool {
        self.has_actions
    }

    /// Lists other `words` that users try for an event, with spaces between.
    pub fn add_event_synonyms(&mut self, event: &str, words: &'static str) {
        self.event_synonyms.insert(event.into(), words);
    }

    /// The other words for an event, with spaces between.
    pub fn event_synonyms(&self, event: &str) -> &'static str {
        self.event_synonyms.get(event).copied().unwrap_or_default()
    }

    /// Lets the checker say of `catalog`'s nodes that they can be used only in another `place`, with this `help`.
    pub fn know_of(&mut self, catalog: &Catalog, place: &'static str, help: &'static str) {
        self.elsewhere.extend(catalog.names().map(|name| (name.into(), [place, help])));
    }

    /// Gives the `help` for handlers of an unknown event that starts with one of these `words`.
    pub fn add_event_hint(&mut self, words: &'static str, help: &'static str) {
        self.event_hints.push((words, help));
    }

    /// Adds an event.
    pub fn add_event(&mut self, event: Event) -> EventId {
        let id = EventId(self.events.len() as u32);
        self.event_places.entry(event.name.clone()).or_insert(id);
        self.events.push(event);
        id
    }

    /// Has an event also reach the graphs that are on no entity, whoever it is sent to.
    pub fn let_level_overhear(&mut self, event: EventId) {
        self.overheard.push(event);
    }

    /// Adds a first name for dotted globals, such as `game`, with the `help` for adding one, which may be empty.
    pub fn add_scope(&mut self, name: &str, help: &'static str) {
        if !self.is_scope(name) {
            self.scopes.push((name.into(), help));
        }
    }

    /// Adds a value that graphs can read and set.
    pub fn add_variable(&mut self, path: &str, ty: Type, first: Value) -> GlobalId {
        self.add_global(Global {
            path: path.into(),
            description: Text::default(),
            ty,
            first,
            writable: true,
            constant: false,
            personal: false,
        })
    }

    /// Adds a value that the host sets and graphs read.
    pub fn add_reading(&mut self, path: &str, ty: Type, description: &str) -> GlobalId {
        let first = ty.default_value();
        self.add_global(Global {
            path: path.into(),
            description: description.into(),
            ty,
            first,
            writable: false,
            constant: false,
            personal: false,
        })
    }

    /// Makes a reading [personal](Global::personal). No handler that reads it is batched.
    pub fn make_personal(&mut self, reading: GlobalId) {
        self.globals[reading.0 as usize].personal = true;
    }

    /// Adds a value that never changes.
    pub fn add_constant(&mut self, path: &str, ty: Type, first: Value) -> GlobalId {
        self.add_global(Global {
            path: path.into(),
            description: Text::default(),
            ty,
            first,
            writable: false,
            constant: true,
            personal: false,
        })
    }

    /// Adds an enum or a record, with the value that it has unless told otherwise. A record's name also becomes the
    /// node that makes one.
    pub fn add_type(&mut self, ty: Type, default: Value) {
        if let (Type::Record(record), Value::Record(values)) = (&ty, &default) {
            let field = |((name, ty), value): (&(Text, Type), &Value)| Pin {
                fallback: Fallback::Value(value.clone()),
                ..Pin::new(name, PinType::Is(ty.clone()))
            };
            self.records.push(Declaration {
                inputs: record.fields.iter().zip(values.iter()).map(field).collect(),
                outputs: vec![Pin::new(pin::RESULT, PinType::Is(ty.clone()))],
                ..Declaration::new(record.name.clone(), "Records", Role::Either)
                    .doc("Makes one of the game's own records.")
            });
        }
        self.own_types.push((ty, default));
    }

    /// The value that a variable of a type has unless told otherwise.
    pub fn default_of(&self, ty: &Type) -> Value {
        self.own_types
            .iter()
            .find(|(own, _)| own == ty)
            .map_or_else(|| ty.default_value(), |(_, value)| value.clone())
    }

    /// Says which values can be given to one asset, by a node that [takes them](Declaration::parameters).
    pub fn set_parameters(&mut self, kind: &str, name: &str, parameters: Vec<(Text, Type)>) {
        self.parameters.insert((kind.into(), name.into()), parameters);
    }

    /// The parameters of the asset that `typed` spells.
    pub(crate) fn parameters(&self, kind: &Text, typed: &str) -> &[(Text, Type)] {
        let names = self.assets(kind);
        let found =
            choose(typed, names).and_then(|index| self.parameters.get(&(kind.clone(), names[index].clone())));
        found.map_or(&[], Vec::as_slice)
    }

    /// What the game's graphs offer one another, once they are [declared](Environment::declare_graphs).
    pub fn graphs(&self) -> &[Interface] {
        &self.graphs
    }

    /// The graphs that a name means, with their places. Should there be several, it is ambiguous.
    pub(crate) fn graphs_named<'a>(&'a self, name: &str) -> impl Iterator<Item = (usize, &'a Interface)> {
        self.graph_places.get(name).into_iter().flatten().map(|&place| (place, &self.graphs[place]))
    }

    pub(crate) fn add_global(&mut self, global: Global) -> GlobalId {
        if let Some((scope, _)) = global.path.split_once('.') {
            self.add_scope(scope, "");
        }
        let id = GlobalId(self.globals.len() as u32);
        self.global_places.entry(global.path.clone()).or_insert(id);
        self.globals.push(global);
        id
    }

    /// Makes a kind of asset a type. If its `names` are known, they are checked wherever one is written.
    pub fn set_assets(&mut self, kind: &str, names: Option<Vec<Text>>) {
        self.assets.insert(kind.into(), names);
    }

    /// Gives some of the names of a kind whose names are not checked, for an editor to offer.
    pub fn offer_assets(&mut self, kind: &str, names: Vec<Text>) {
        self.offered.insert(kind.into(), names);
    }

    /// The components.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// Every event.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Every global.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// The names of a kind of asset, as far as they are known.
    pub fn assets(&self, kind: &str) -> &[Text] {
        self.assets.get(kind).and_then(Option::as_ref).or(self.offered.get(kind)).map_or(&[], Vec::as_slice)
    }

    /// The types that are written as one word.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        let own = self.own_types.iter().map(|(ty, _)| ty.clone());
        Self::TYPES.into_iter().chain(own).chain(self.assets.keys().cloned().map(Type::Asset))
    }

    /// The event of that name.
    pub fn event(&self, name: &str) -> Option<(EventId, &Event)> {
        self.event_places.get(name).map(|&id| (id, &self.events[id.0 as usize]))
    }

    /// The global with that path.
    pub fn global(&self, path: &str) -> Option<(GlobalId, &Global)> {
        self.global_places.get(path).map(|&id| (id, &self.globals[id.0 as usize]))
    }

    pub(crate) fn is_scope(&self, name: &str) -> bool {
        self.scopes.iter().any(|(scope, _)| **scope == *name)
    }

    /// The names that a graph can start a path with.
    pub fn first_names(&self) -> impl Iterator<Item = &str> {
        let undotted = self.globals.iter().map(|global| &*global.path).filter(|path| !path.contains('.'));
        undotted.chain(self.scopes.iter().map(|(scope, _)| &**scope))
    }
}
