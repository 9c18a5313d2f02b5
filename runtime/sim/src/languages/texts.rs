//! Finds the texts that a player can come to see.
//!
//! One that is given straight to a node or a field that shows it is sure. One that goes into a variable, a list or a function may be
//! shown later, so it counts too, unless it is the name of something.

use std::collections::BTreeSet;

use wirework_ecs::{Color, Text, Type, Value};
use wirework_graph::model::{Graph, Kind, Literal, NodeId, Source, pin};
use wirework_graph::{Catalog, Phrasing, PinType, parse_expression};
use wirework_screens::Phrase;

use crate::features::names::Name;
use crate::features::spawning::{Attachment, Blueprint};
use crate::game::Game;
use crate::interface;
use crate::pack::Reach;

/// A text that a player can see, as it was written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerText {
    /// Its words and gaps.
    pub phrase: Phrase,
    /// The first file that has it; or none, if it is one of the engine's own.
    pub file: Option<Text>,
}

struct Search<'a> {
    game: &'a Game,
    catalog: &'a Catalog,
    /// Those of assets, choices, actions and the rows of tables.
    names: BTreeSet<Text>,
    file: Option<Text>,
    found: Vec<PlayerText>,
    seen: BTreeSet<Vec<String>>,
}

impl Game {
    /// Every text that a player can see, once: the game's own by file, and then the engine's.
    pub fn texts(&self) -> Vec<PlayerText> {
        let (environment, catalog) = (&self.names.environment, self.names.engine.nodes.catalog());
        let mut search = Search {
            game: self,
            catalog,
            names: names(self),
            file: Some("game.toml".into()),
            found: Vec::new(),
            seen: BTreeSet::new(),
        };
        search.add(Phrase::plain(&self.name), true);
        search.attachments(&self.graphs);
        for global in environment.globals() {
            let table = global.path.strip_prefix("tables.").map(|name| format!("tables/{name}.toml"));
            search.file = Some(table.as_deref().unwrap_or("game.toml").into());
            search.value(&global.first, &global.ty, false);
        }
        let levels =
            self.level_order.iter().map(|name| (format!("levels/{name}.toml").into(), &self.levels[name]));
        for (file, blueprint) in self.prefabs.iter().map(|(file, it)| (file.clone(), it)).chain(levels) {
            search.file = Some(file);
            search.blueprint(blueprint);
        }
        for program in
            Reach::from_anywhere(self).programs.into_iter().filter(|&it| it < environment.graphs().len())
        {
            let program = &self.linked.programs()[program];
            search.file = Some(program.path().clone());
            program.source().into_iter().for_each(|graph| search.graph(graph));
        }
        search.file = Some("controls.wire".into());
        let actions = self.names.bindings.0.iter().filter(|it| !it.action.is_empty());
        actions.for_each(|binding| search.add(Phrase::plain(&binding.label()), true));
        search.file = None;
        interface::own_words(self).for_each(|phrase| search.add(phrase, true));
        search.found
    }
}

fn names(game: &Game) -> BTreeSet<Text> {
    let (environment, mut all) = (&game.names.environment, BTreeSet::new());
    for ty in environment
        .types()
        .chain(environment.registry().iter().flat_map(|(_, it)| &it.fields).map(|it| it.ty.clone()))
    {
        match ty {
            Type::Asset(kind) => all.extend(environment.assets(&kind).iter().cloned()),
            Type::Enum(choices) => all.extend(choices.variants.iter().cloned()),
            _ => {}
        }
    }
    for global in environment.globals() {
        if let (Type::Map(types), Value::Map(rows)) = (&global.ty, &global.first)
            && matches!(&types[1], Type::Record(row) if row.fields.iter().any(|(column, _)| column == "label"))
        {
            all.extend(
                rows.iter()
                    .filter_map(|it| if let Value::Text(name) = it { Some(name.clone()) } else { None }),
            );
        }
    }
    all
}

impl Search<'_> {
    fn add(&mut self, phrase: Phrase, is_sure: bool) {
        let words = phrase.pieces.concat();
        // A behaviour names actions that this game may not have.
        let is_of_behaviour = || {
            self.file.as_ref().is_some_and(|it| it.starts_with("behaviours/"))
                && words.chars().all(|it| it.is_ascii_lowercase())
        };
        let is_name = || {
            phrase.gaps.is_empty()
                && (self.names.contains(words.as_str())
                    || words.starts_with("assets/")
                    || Color::from_hex(&words).is_some()
                    || is_of_behaviour())
        };
        if words.chars().any(char::is_alphabetic)
            && (is_sure || !is_name())
            && self.seen.insert(phrase.pieces.clone())
        {
            self.found.push(PlayerText { phrase, file: self.file.clone() });
        }
    }

    fn value(&mut self, value: &Value, ty: &Type, is_sure: bool) {
        match (value, ty) {
            (Value::Text(text), Type::Text) => self.add(Phrase::plain(text), is_sure),
            (Value::List(items), Type::List(item)) => items.iter().for_each(|it| self.value(it, item, false)),
            (Value::Map(items), Type::Map(types)) => {
                items.iter().zip(types.iter().cycle()).for_each(|(it, ty)| self.value(it, ty, false))
            }
            (Value::Record(values), Type::Record(record)) => {
                values.iter().zip(&record.fields).for_each(|(it, (_, ty))| self.value(it, ty, false))
            }
            _ => {}
        }
    }

    fn attachments(&mut self, all: &[Attachment]) {
        for Attachment { program, given } in all {
            let variables = self.game.linked.programs()[*program].variables();
            given.iter().for_each(|(place, value)| self.value(value, &variables[*place].ty, false));
        }
    }

    fn blueprint(&mut self, blueprint: &Blueprint) {
        let registry = self.game.names.environment.registry();
        self.attachments(&blueprint.graphs);
        for part in &blueprint.parts {
            for (&id, values) in part.components.iter().filter(|it| Some(*it.0) != registry.id::<Name>()) {
                values
                    .iter()
                    .zip(&registry.info(id).fields)
                    .for_each(|(it, field)| self.value(it, &field.ty, true));
            }
            for ((id, field), formula) in &part.formulas {
                let ty = &registry.info(*id).fields[*field].ty;
                let is_text = *ty == Type::Text || *ty == Type::list(Type::Text);
                parse_expression(formula, self.catalog)
                    .into_iter()
                    .filter(|_| is_text)
                    .for_each(|it| self.graph(&it));
            }
            self.attachments(&part.graphs);
        }
    }

    fn graph(&mut self, graph: &Graph) {
        // From each input that keeps or shows a value, back through the nodes that pass one on.
        let mut left: Vec<(NodeId, &Source, bool)> = Vec::new();
        for (id, node) in graph.nodes() {
            for input in &node.inputs {
                let is_sure = match &node.kind {
                    Kind::Call(name) if let Some(declared) = self.catalog.find(name) => {
                        let keeps = declared
                            .inputs
                            .iter()
                            .find(|it| *it.name == *input.pin)
                            .is_none_or(|it| matches!(it.ty, PinType::Item | PinType::Key));
                        if declared.shows.split(' ').any(|it| it == input.pin) {
                            Some(true)
                        } else {
                            keeps.then_some(false)
                        }
                    }
                    Kind::Call(_)
                    | Kind::Variable { .. }
                    | Kind::Action(_)
                    | Kind::Function { .. }
                    | Kind::Return
                    | Kind::Let
                    | Kind::Local(_)
                    | Kind::Assign(_)
                    | Kind::ForEach => Some(false),
                    _ => None,
                };
                left.extend(is_sure.map(|is_sure| (id, &input.source, is_sure)));
            }
        }
        left.sort_by_key(|(id, ..)| std::cmp::Reverse(graph[*id].span.start));
        let mut passed = BTreeSet::new();
        while let Some((_, source, is_sure)) = left.pop() {
            match source {
                Source::Literal(Literal::Text(text)) => self.add(Phrase::plain(text), is_sure),
                &Source::Wire(from, _) if passed.insert((from, is_sure)) => {
                    if let Kind::Format(pieces) = &graph[from].kind {
                        self.add(self.phrase(graph, from, pieces), true);
                    }
                    if matches!(
                        graph[from].kind,
                        Kind::Format(_)
                            | Kind::Select
                            | Kind::Value
                            | Kind::List(_)
                            | Kind::Map(_)
                            | Kind::Index
                    ) {
                        left.extend(graph[from].inputs.iter().rev().map(|it| (from, &it.source, is_sure)));
                    }
                }
                _ => {}
            }
        }
    }

    /// A gap is called what is written in it, unless that is long or has quotes, and then by its number.
    fn phrase(&self, graph: &Graph, id: NodeId, pieces: &[String]) -> Phrase {
        let name = |reader: NodeId, pin: &str| match &graph[reader].input(pin)?.source {
            Source::Wire(from, _) if !graph[*from].kind.is_root() && graph[*from].name.is_some() => {
                graph[*from].name.clone()
            }
            Source::Wire(from, output) if graph[*from].kind.is_root() => Some(output.clone()),
            _ => None,
        };
        let mut phrasing = Phrasing { graph, catalog: self.catalog, name };
        let gap = |nth: usize| {
            Some(phrasing.input(id, &pin::numbered(nth)))
                .filter(|it| it.len() <= 32 && !it.contains(['"', '{', '}']))
        };
        let gaps = (0..pieces.len().saturating_sub(1))
            .map(gap)
            .zip(1..)
            .map(|(gap, number): (_, usize)| gap.unwrap_or_else(|| number.to_string()));
        Phrase { gaps: gaps.collect(), pieces: pieces.to_vec() }
    }
}
