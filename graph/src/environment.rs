//! What a game lets its graphs see: events, variables, components and the names of its assets.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Registry, Text, Type, Value};

use crate::catalog::Catalog;
use crate::diagnostic::{is_among, nearest, suggest};
use crate::model::Policy;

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
#[derive(Clone, Debug)]
pub struct Event {
    /// What follows `on`.
    pub name: Text,
    /// When it happens.
    pub description: Text,
    /// The values that come with it.
    pub outputs: Vec<(Text, Type)>,
    /// Whether graphs may `send` it.
    pub sendable: bool,
}

/// A value that every graph can read.
#[derive(Clone, Debug)]
pub struct Global {
    /// One name, or two with a point between: `time`, `game.score`.
    pub path: Text,
    /// What it holds.
    pub description: Text,
    /// Its type.
    pub ty: Type,
    /// What it starts as.
    pub first: Value,
    /// Whether graphs may set it.
    pub writable: bool,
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
    assets: BTreeMap<Text, Option<Vec<Text>>>,
    /// Nodes that only other graphs have, with where that is and what to do instead.
    pub(crate) elsewhere: BTreeMap<&'static str, [&'static str; 2]>,
    /// The help for words that users try after `on`, and that are no event here.
    pub(crate) event_hints: Vec<(&'static str, &'static str)>,
    /// Other words that users try for an event, by its name.
    event_synonyms: BTreeMap<Text, &'static str>,
    has_actions: bool,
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
    /// How deeply lists of lists may nest.
    pub(crate) const MAX_LIST_NESTING: usize = 16;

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
            elsewhere,
            event_hints,
            event_synonyms,
            has_actions: false,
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
        self.elsewhere.extend(catalog.names().map(|name| (name, [place, help])));
    }

    /// Gives the `help` for handlers of an unknown event that starts with one of these `words`.
    pub fn add_event_hint(&mut self, words: &'static str, help: &'static str) {
        self.event_hints.push((words, help));
    }

    /// Adds an event.
    pub fn add_event(&mut self, event: Event) -> EventId {
        self.events.push(event);
        EventId(self.events.len() as u32 - 1)
    }

    /// Adds a first name for dotted globals, such as `game`, with the `help` for adding one, which may be empty.
    pub fn add_scope(&mut self, name: &str, help: &'static str) {
        if !self.is_scope(name) {
            self.scopes.push((name.into(), help));
        }
    }

    /// Adds a value that graphs can read and set.
    pub fn add_variable(&mut self, path: &str, ty: Type, first: Value) -> GlobalId {
        self.add_global(Global { path: path.into(), description: Text::default(), ty, first, writable: true })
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
        })
    }

    fn add_global(&mut self, global: Global) -> GlobalId {
        if let Some((scope, _)) = global.path.split_once('.') {
            self.add_scope(scope, "");
        }
        self.globals.push(global);
        GlobalId(self.globals.len() as u32 - 1)
    }

    /// Makes a kind of asset a type. If its `names` are known, they are checked wherever one is written.
    pub fn set_assets(&mut self, kind: &str, names: Option<Vec<Text>>) {
        self.assets.insert(kind.into(), names);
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
        self.assets.get(kind).and_then(Option::as_deref).unwrap_or_default()
    }

    /// The types that are written as one word.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        Self::TYPES.into_iter().chain(self.assets.keys().cloned().map(Type::Asset))
    }

    /// The event of that name.
    pub fn event(&self, name: &str) -> Option<(EventId, &Event)> {
        let index = self.events.iter().position(|event| *event.name == *name)?;
        Some((EventId(index as u32), &self.events[index]))
    }

    /// The help for an event's name that is not here.
    pub(crate) fn suggest_event(&self, typed: &str) -> String {
        let (first, second) = typed.split_once(' ').unwrap_or((typed, ""));
        let names = || self.events.iter().map(|event| event.name.as_str());
        let subjects = names().filter_map(|name| name.strip_prefix(first)?.strip_prefix(' '));
        let meant: Vec<&str> = names().filter(|name| is_among(first, self.event_synonyms(name))).collect();
        match (nearest(second, subjects), self.event_hints.iter().find(|(words, _)| is_among(first, words))) {
            _ if self.event(first).is_some() => suggest(second, Policy::WORDS.map(|(_, word)| word)),
            (Some(subject), _) if !second.is_empty() => format!("did you mean `{first} {subject}`?"),
            _ if !meant.is_empty() => format!("did you mean `{}`?", meant.join("`, or `")),
            (_, Some((_, help))) => (*help).to_owned(),
            _ => suggest(typed, names()),
        }
    }

    /// The global with that path.
    pub fn global(&self, path: &str) -> Option<(GlobalId, &Global)> {
        let index = self.globals.iter().position(|global| *global.path == *path)?;
        Some((GlobalId(index as u32), &self.globals[index]))
    }

    pub(crate) fn is_scope(&self, name: &str) -> bool {
        self.scopes.iter().any(|(scope, _)| **scope == *name)
    }

    /// The help for a name that is not under a scope.
    pub(crate) fn suggest_within(&self, scope: &str, typed: &str) -> String {
        let inside =
            || self.globals.iter().filter_map(|global| global.path.strip_prefix(scope)?.strip_prefix('.'));
        match self.scopes.iter().find(|(name, help)| **name == *scope && !help.is_empty()) {
            Some((_, help)) if nearest(typed, inside()).is_none() => (*help).to_owned(),
            _ => suggest(typed, inside()),
        }
    }

    /// The names that a graph can start a path with.
    pub fn first_names(&self) -> impl Iterator<Item = &str> {
        let undotted = self.globals.iter().map(|global| &*global.path).filter(|path| !path.contains('.'));
        undotted.chain(self.scopes.iter().map(|(scope, _)| &**scope))
    }

    /// The type that is written `name`, or else a suggestion.
    pub fn parse_type(&self, name: &str) -> Result<Type, String> {
        let (mut inner, mut lists) = (name.trim(), 0);
        while let Some(item) = inner.strip_prefix("list<").and_then(|rest| rest.strip_suffix('>')) {
            (inner, lists) = (item.trim(), lists + 1);
            if lists > Self::MAX_LIST_NESTING {
                return Err(format!("lists nest at most {} deep", Self::MAX_LIST_NESTING));
            }
        }
        let item = self.types().find(|ty| ty.to_string() == inner);
        let item = item.ok_or_else(|| {
            suggest(inner, self.types().map(|ty| ty.to_string()).chain(["list<int>".to_owned()]))
        })?;
        Ok((0..lists).fold(item, |ty, _| Type::list(ty)))
    }

    /// Whether `text` is one of the choices, or known assets, of a type.
    pub(crate) fn names(&self, text: &str, ty: &Type) -> bool {
        matches!(ty, Type::Enum(_) | Type::Asset(_))
            && self.spell(text, ty).is_some_and(|spelt| spelt.is_ok())
    }

    /// The colour, choice or asset that `text` spells where a `ty` is wanted, or else a cause and a
    /// suggestion. `None` if text spells no such type. Letter case, and the way slashes lean, do not matter.
    pub fn spell(&self, text: &str, ty: &Type) -> Option<Result<Value, (String, String)>> {
        let place = |names: &[Text]| {
            choose(text, names).ok_or_else(|| {
                (
                    match spaced(&ty.to_string()).as_str() {
                        "name" => format!("there is no entity called `{text}`"),
                        kind => format!("there is no {kind} `{text}`"),
                    },
                    suggest(text, names.iter().map(Text::as_str)),
                )
            })
        };
        Some(match ty {
            Type::Text => Ok(Value::Text(text.into())),
            Type::Color => wirework_ecs::Color::from_hex(text.trim()).map(Value::Color).ok_or_else(|| {
                (
                    format!("`{text}` is not a colour"),
                    "write red, green and blue in hex: \"#ff8800\"".to_owned(),
                )
            }),
            Type::Enum(choices) => place(&choices.variants).map(|index| Value::Enum(index as u32)),
            Type::Asset(kind) => match self.assets.get(kind) {
                Some(Some(names)) => place(names).map(|index| Value::Text(names[index].clone())),
                _ => Ok(Value::Text(text.into())),
            },
            _ => return None,
        })
    }
}

/// The place of the name that `typed` means: itself, or else the only one that differs from it in nothing but
/// letter case, outer spaces and the way its slashes lean.
pub fn choose(typed: &str, names: &[Text]) -> Option<usize> {
    let fold = |name: &str| name.trim().to_lowercase().replace('\\', "/");
    names.iter().position(|name| **name == *typed).or_else(|| {
        let typed = fold(typed);
        let mut alike = (0..names.len()).filter(|&index| fold(&names[index]) == typed);
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// `PadButton` as `pad button`.
fn spaced(name: &str) -> String {
    let words =
        name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain(c.to_lowercase()));
    words.collect::<String>().trim_start().to_owned()
}
