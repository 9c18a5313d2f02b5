//! `game.toml`: the game's name, its variables and constants, its events, its layers and its own components.

use std::collections::BTreeMap;

use wirework_ecs::{FieldInfo, Registry, Text};
use wirework_graph::{Environment, Event, choose, suggest};

use super::document::{Document, entries, one_or_many};
use super::values::Values;
use crate::features::bodies::Layers;
use crate::features::players::MAX_PLAYERS;
use crate::game::{About, Names};
use crate::languages::is_language_code;

/// The version of the text formats: `game.toml`, levels, prefabs, scenarios and graphs.
const FORMAT: i64 = 1;
/// What an entity's table holds beside components.
pub(super) const ENTITY_KEYS: [&str; 6] = ["prefab", "parent", "groups", "graphs", "children", "without"];

pub(super) struct Settings<'a>(pub &'a Document<'a>);

impl Settings<'_> {
    /// Whether this Wirework can read the game at all.
    pub(super) fn check_format(&self) -> Option<()> {
        let document = self.0;
        document.only_keys(
            &document.root,
            "a game",
            &[
                "format",
                "name",
                "version",
                "icon",
                "fullscreen",
                "language",
                "players",
                "start",
                "levels",
                "graphs",
                "enums",
                "records",
                "variables",
                "constants",
                "events",
                "components",
                "layers",
            ],
        );
        let Some(node) = document.root.get("format") else {
            return document.error(
                0..0,
                "the game does not say which format it is in",
                format!("add the line `format = {FORMAT}` at the top"),
            );
        };
        match document.whole::<i64>(node)? {
            FORMAT => Some(()),
            found => {
                let help = if found > FORMAT {
                    "open it with a newer Wirework".to_owned()
                } else {
                    format!("write `format = {FORMAT}`")
                };
                document.error(
                    node.span(),
                    format!("the game is in format {found}, and this Wirework reads format {FORMAT}"),
                    help,
                )
            }
        }
    }

    pub(super) fn name(&self) -> Option<Text> {
        match self.0.root.get("name") {
            Some(node) => self.0.text(node).map(Text::from),
            None => self.0.error(
                0..0,
                "the game has no name",
                "add a line such as `name = \"My game\"` above the first `[table]`",
            ),
        }
    }

    pub(super) fn about(&self) -> About {
        let (document, usual) = (self.0, About::default());
        let text = |key: &str| {
            Some(Text::from(document.text(document.root.get(key)?)?.trim())).filter(|it| !it.is_empty())
        };
        let language = document.root.get("language").and_then(|node| match document.text(node)?.trim() {
            code if is_language_code(code) => Some(code.into()),
            other => document.error(
                node.span(),
                format!("`{other}` is not a language's code"),
                "write one such as \"en\" or \"pt-BR\"",
            ),
        });
        let players = document.root.get("players").and_then(|node| match document.whole::<i64>(node)? {
            count if (1..=MAX_PLAYERS.into()).contains(&count) => Some(count as u8),
            _ => document.error(
                node.span(),
                "`players` is out of range",
                format!("keep it from 1 to {MAX_PLAYERS}"),
            ),
        });
        About {
            language: language.unwrap_or(usual.language),
            players: players.unwrap_or(usual.players),
            seats: players.unwrap_or(usual.seats),
            version: text("version").unwrap_or(usual.version),
            icon: text("icon"),
            fullscreen: document
                .root
                .get("fullscreen")
                .and_then(|node| document.truth(node))
                .unwrap_or(usual.fullscreen),
        }
    }

    pub(super) fn start(&self, names: &Names) -> Option<Text> {
        let Some(node) = self.0.root.get("start") else {
            let help = format!(
                "add a line such as `start = \"{}\"` above the first `[table]`",
                names.levels.first().map_or("main", Text::as_str)
            );
            return self.0.error(0..0, "the game does not say which level it starts in", help);
        };
        self.0.level(node, names)
    }

    /// The levels that are put in an order.
    pub(super) fn listed_levels(&self, names: &Names) -> Vec<Text> {
        let listed = self.0.root.get("levels").map(one_or_many).unwrap_or_default();
        listed.iter().filter_map(|node| self.0.level(node, names)).collect()
    }

    /// Each key is a layer, and its value lists those that it passes through.
    pub(super) fn layers(&self) -> Layers {
        let (document, mut layers) = (self.0, Layers::default());
        let mut listed = Vec::new();
        for (key, node) in document.section(&document.root, "layers") {
            let twin = choose(key.get_ref(), layers.names()).map(|index| layers.names()[index].clone());
            match (document.name_in(key), twin) {
                (Some(name), Some(twin)) if *twin != *name => document.error(
                    key.span(),
                    format!("there is already a layer `{twin}`"),
                    "choose another name",
                ),
                (Some(name), _) if layers.add(name) => {
                    listed.push((name, node));
                    None::<()>
                }
                (Some(_), _) => document.error(
                    key.span(),
                    format!("a game can have {} layers, with `default`", Layers::MOST),
                    "use groups, of which there can be any number",
                ),
                (None, _) => None,
            };
        }
        for (name, node) in
            listed.into_iter().flat_map(|(name, node)| one_or_many(node).iter().map(move |node| (name, node)))
        {
            let Some(other) = document.text(node) else { continue };
            match choose(other, layers.names()) {
                Some(index) => layers.part(name, &layers.names()[index].clone()),
                None => {
                    _ = document.error::<()>(
                        node.span(),
                        format!("there is no layer `{other}`"),
                        suggest(other, layers.names()),
                    )
                }
            }
        }
        layers
    }

    /// Adds the game's own components. `types` knows the kinds of asset.
    pub(super) fn declare_components(&self, registry: &mut Registry, types: &Environment) {
        let document = self.0;
        let values = Values { document, environment: types, entities: &BTreeMap::new() };
        for (key, node) in document.section(&document.root, "components") {
            let fields = document.table(node).map(entries).unwrap_or_default().into_iter().filter_map(
                |(key, node)| {
                    let (name, (ty, default)) = (document.name_in(key)?, values.declared(node)?);
                    Some(FieldInfo::new(name, ty, default))
                },
            );
            let fields: Vec<FieldInfo> = fields.collect();
            match document.name_in(key) {
                Some(name) if ENTITY_KEYS.contains(&name) => document.error(
                    key.span(),
                    format!("`{name}` already means something in an entity"),
                    "choose another name",
                ),
                Some(name) => registry.declare(name, "", fields).map_or_else(
                    |error| document.error(key.span(), error.to_string(), "choose another name"),
                    Some,
                ),
                None => None,
            };
        }
    }

    pub(super) fn declare_values_and_events(&self, environment: &mut Environment) {
        let document = self.0;
        let types = environment.clone();
        let values = Values { document, environment: &types, entities: &BTreeMap::new() };
        for (key, node) in document.section(&document.root, "variables") {
            if let (Some(name), Some((ty, first))) = (document.name_in(key), values.declared(node)) {
                environment.add_variable(&format!("game.{name}"), ty, first);
            }
        }
        for (key, node) in document.section(&document.root, "constants") {
            let (Some(name), Some((ty, value))) = (document.name_in(key), values.declared(node)) else {
                continue;
            };
            let path = format!("game.{name}");
            if environment.global(&path).is_some() {
                document.error::<()>(
                    key.span(),
                    format!("`{name}` is also a variable"),
                    "rename one of the two",
                );
            } else {
                environment.add_constant(&path, ty, value);
            }
        }
        for (key, node) in document.section(&document.root, "events") {
            let outputs = document.table(node).map(entries).unwrap_or_default().into_iter().filter_map(
                |(key, node)| match document.name_in(key)? {
                    name @ ("event" | "to" | "after") => document.error(
                        key.span(),
                        format!("`{name}` is already an input of `send`"),
                        "choose another name",
                    ),
                    name if !node.get_ref().is_str() => document.error(
                        node.span(),
                        format!("`{name}` is under an event, where a type such as \"int\" is wanted"),
                        "write its type in quotes; or if it is a variable, move it under `[variables]`",
                    ),
                    name => Some((Text::from(name), values.type_named(node)?)),
                },
            );
            let outputs = outputs.collect();
            match document.name_in(key) {
                Some(name)
                    if ["pressed", "released"].contains(&name)
                        || types.events().iter().any(|event| *event.name == *name) =>
                {
                    document.error::<()>(
                        key.span(),
                        format!("the engine already has an event `{name}`"),
                        "choose another name",
                    );
                }
                Some(name) => {
                    _ = environment.add_event(Event {
                        name: name.into(),
                        description: Text::default(),
                        outputs,
                        sendable: true,
                    })
                }
                None => {}
            }
        }
    }
}
