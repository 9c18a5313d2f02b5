//! As much of a game as can be read while it has errors, which is what an editor shows.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_ecs::{ComponentId, Text, Type, Value};
use wirework_graph::Verdict;

use crate::derived::Field;
use crate::features::spawning::{Attachment, Blueprint};
use crate::files::{Memory, level_name};
use crate::game::{About, Names};

/// A game's files as they were understood. It comes from the same reading as the [`Game`](crate::Game).
pub struct Draft {
    /// What its graphs can see. Without a readable `game.toml`, that is only what every game has.
    pub names: Names,
    /// The name in `game.toml`.
    pub name: Option<Text>,
    /// Its version, its icon and how its window opens.
    pub about: About,
    /// The name of the level that it starts in.
    pub start: Option<Text>,
    /// The graphs that `game.toml` attaches to the game itself.
    pub own_graphs: Vec<Attachment>,
    /// Those that `game.toml` lists, and then the rest by name.
    pub levels: Vec<BlueprintFile>,
    /// By name.
    pub prefabs: Vec<BlueprintFile>,
    /// The game's own by name, and then the built-in behaviours.
    pub graphs: Vec<GraphFile>,
    /// The data tables that can be read, by name.
    pub tables: Vec<TableFile>,
    pub(crate) formula_errors: BTreeMap<(Field, Text), String>,
    pub(crate) memory: Memory,
}

/// A level or a prefab.
#[derive(Clone)]
pub struct BlueprintFile {
    /// Its file.
    pub file: Text,
    /// What it holds, unless it is not TOML.
    pub blueprint: Option<Arc<Blueprint>>,
}

/// A data table.
pub struct TableFile {
    /// Its file.
    pub file: Text,
    /// What follows `tables.` in a graph.
    pub name: Text,
    /// The record that has a field for each column.
    pub row: Type,
    /// The row whose cells are all left out.
    pub defaults: Value,
    /// Whether graphs find a row by its name, and not by its place.
    pub has_names: bool,
    /// Each row's name, if it has one, and its record, in file order.
    pub rows: Vec<(Text, Value)>,
}

/// What is needed of a graph to attach it.
#[derive(Default)]
pub struct GraphFile {
    /// Its file.
    pub file: Text,
    /// The `##` lines that open it.
    pub description: Text,
    /// Those that have a type, in file order.
    pub parameters: Vec<Parameter>,
    /// Whether it is one of the engine's [behaviours](crate::Engine::behaviours), and so has no file in the game.
    pub is_built_in: bool,
    /// Which of its handlers are batched, unless it has errors.
    pub verdicts: Vec<Verdict>,
}

/// A `param` of a graph.
pub struct Parameter {
    /// Its place among the graph's variables, by which an [`Attachment`] gives it a value.
    pub index: usize,
    /// Its name.
    pub name: Text,
    /// The `##` lines above it.
    pub description: Text,
    /// Its type.
    pub ty: Type,
    /// What it is when it is given no value, unless the graph works that out as it starts.
    pub default: Option<Value>,
    /// For one that names where players come in, as a portal's `at` does: the place among the parameters of the one that names the level.
    pub within: Option<usize>,
}

impl Draft {
    /// What is wrong with a formula of a field, which is named by its component and its place there.
    pub fn formula_error(&self, field: (ComponentId, usize), formula: &Text) -> Option<&str> {
        self.formula_errors.get(&(field, formula.clone())).map(String::as_str)
    }

    /// The level that has a name.
    pub fn level(&self, name: &str) -> Option<&BlueprintFile> {
        self.levels.iter().find(|it| it.level_name() == name)
    }

    /// The levels, and then the prefabs.
    pub fn blueprints(&self) -> impl Iterator<Item = &BlueprintFile> {
        self.levels.iter().chain(&self.prefabs)
    }
}

impl BlueprintFile {
    /// What a level is called: `main` for `levels/main.toml`.
    pub fn level_name(&self) -> &str {
        level_name(&self.file)
    }
}
