//! Giving something a new name everywhere, or saying why that cannot be done.

use std::collections::BTreeMap;
use std::mem::discriminant;

use wirework_assets::normalize_text;
use wirework_graph::model::{Graph, Item, Kind};
use wirework_graph::{choose, is_name, parse};

use super::splice::{rekey, splice};
use super::{Role, Search};
use crate::edit::{Edit, Place, Refusal, Symbol};
use crate::kind::{FileKind, name_in_fields, short_name};
use crate::project::Project;
use crate::sounds::is_built_in;

/// What an entity's table holds beside components.
const ENTITY_KEYS: [&str; 6] = ["prefab", "parent", "groups", "graphs", "children", "without"];

type Files = BTreeMap<String, Option<String>>;

impl Project {
    /// Renames something and every use of it, as one step. A file's `new` name is without its folder and ending.
    pub fn rename(&self, symbol: &Symbol, new: &str) -> Result<Edit, Refusal> {
        let search = Search::run(self, symbol);
        let (symbol, new) = (&search.symbol, normalize_text(new.trim().to_owned()));
        search.check_understood()?;
        if let Symbol::File(old) = symbol
            && FileKind::of(old).is_imported()
        {
            return search.rename_model(old, &new);
        }
        if let Symbol::File(old) = symbol
            && is_built_in(old)
        {
            return Err(Refusal(format!(
                "`{}` is the name of a built-in sound, by which behaviours and menus play it. Duplicate it, and rename the copy.",
                short_name(old)
            )));
        }
        let mut place = search.home()?;
        let label = format!("Rename {} to {new}", symbol.name());
        let mut files = Files::new();
        match symbol {
            _ if new == symbol.name() => {}
            Symbol::File(old) => {
                let file = self.free_name(FileKind::of(old), &new, Some(old))?;
                search.check_graph_name(&file)?;
                search.check_table_name(&file)?;
                if is_built_in(&file) {
                    return Err(Refusal(format!("There is already a built-in sound called `{new}`.")));
                } else if FileKind::of(old) == FileKind::Language {
                    self.free_code(short_name(&file), Some(old))?;
                }
                files = search.respelt(name_in_fields(&file))?;
                for (from, to) in
                    [(self.layout_name(old), self.layout_name(&file)), (old.clone(), file.clone())]
                {
                    if let Some(text) = self.text(&from) {
                        let text = files.insert(from, None).flatten().unwrap_or_else(|| text.to_string());
                        files.insert(to, Some(text));
                    }
                }
                place = Place::File(file);
            }
            _ => {
                search.check_name(&new)?;
                files = search.respelt(&new)?;
                if let Symbol::Entity(file, old) = symbol {
                    // It has one of these after an undo, and the other after a redo.
                    place = Place::Entities(file.clone(), vec![new, old.clone()]);
                }
            }
        }
        Ok(Edit { label, place, files: files.into_iter().collect(), joins: false, moves: Vec::new() })
    }
}

impl Symbol {
    /// The same thing under another name; for a file, that is its whole name in the game.
    #[must_use]
    pub fn renamed(&self, new: &str) -> Symbol {
        let mut renamed = self.clone();
        let (Symbol::GraphVariable(_, name)
        | Symbol::Function(_, name)
        | Symbol::State(_, name)
        | Symbol::GameVariable(name)
        | Symbol::Event(name)
        | Symbol::Action(name)
        | Symbol::Entity(_, name)
        | Symbol::Group(name)
        | Symbol::Layer(name)
        | Symbol::Component(name)
        | Symbol::Type(name)
        | Symbol::RecordField(_, name)
        | Symbol::Choice(_, name)
        | Symbol::Column(_, name)
        | Symbol::Row(_, name)
        | Symbol::Field(_, name)
        | Symbol::File(name)) = &mut renamed;
        new.clone_into(name);
        renamed
    }
}

impl Search<'_> {
    pub(super) fn check_understood(&self) -> Result<(), Refusal> {
        // The settings say which fields hold entities, groups and prefabs.
        let settings = self.project.settings_name();
        let is_typed =
            matches!(self.symbol, Symbol::Entity(..) | Symbol::Group(_) | Symbol::Layer(_) | Symbol::File(_));
        let (file, why) = match self.obstacles.first() {
            Some(file) => (file.as_str(), format!("may use `{}`", self.symbol.name())),
            None if is_typed && self.project.loaded().names.is_none() => {
                (settings, "says where names can be used".to_owned())
            }
            None => return Ok(()),
        };
        Err(Refusal(format!("{file} {why}, but cannot be understood. Mend that file first.")))
    }

    /// Where the symbol is declared.
    fn home(&self) -> Result<Place, Refusal> {
        if let Symbol::File(file) = &self.symbol {
            return self.project.text_to_change(file).map(|_| Place::File(file.clone()));
        }
        match self.found.iter().find(|mention| mention.role == Role::Declares).map(|mention| &mention.place) {
            Some(Place::Nodes(file, _)) => Ok(Place::File(file.clone())),
            Some(place) => Ok(place.clone()),
            None => {
                let (noun, name) = (self.symbol.noun(), self.symbol.name());
                Err(Refusal(format!("This game declares no {noun} `{name}`, so it cannot be renamed.")))
            }
        }
    }

    fn check_name(&self, new: &str) -> Result<(), Refusal> {
        let (noun, is_word) = (
            self.symbol.noun(),
            !matches!(
                self.symbol,
                Symbol::Entity(..) | Symbol::Group(_) | Symbol::Choice(..) | Symbol::Row(..)
            ),
        );
        if new.is_empty() {
            return Err(Refusal(format!("The {noun} needs a name.")));
        } else if is_word && !is_name(new) {
            return Err(Refusal(match is_name(&format!("{new}_")) {
                true => format!("`{new}` is a word of the graph language. Choose another name."),
                false => {
                    "Graphs need a name of letters, digits and `_` that starts with a letter.".to_owned()
                }
            }));
        } else if new.contains(char::is_control) {
            return Err(Refusal("A name cannot hold a tab or a line break.".to_owned()));
        }
        let namesake = Search::run(self.project, &self.symbol.renamed(new));
        let reason = match namesake.found.iter().find(|mention| mention.role == Role::Declares) {
            Some(mention) => {
                Some(format!("`{new}` is taken by another {noun}, in {}.", mention.place.file()))
            }
            None => self.why_reserved(new, &namesake),
        };
        reason.map_or(Ok(()), |reason| Err(Refusal(reason)))
    }

    fn why_reserved(&self, new: &str, namesake: &Search<'_>) -> Option<String> {
        let environment = self.environment();
        match &self.symbol {
            Symbol::GraphVariable(graph, _) => self.why_not_in_graph(graph, new),
            Symbol::Function(file, _) => {
                let graph = parse(self.project.text(file)?, self.project.catalog(file)).ok()?;
                let is_called =
                    graph.nodes().any(|(_, node)| matches!(&node.kind, Kind::Call(name) if name == new));
                is_called
                    .then(|| format!("{file} already calls a node `{new}`, which this function would hide."))
            }
            Symbol::Action(_) => self.why_not_in_graph(self.project.controls_name(), new),
            Symbol::Event(_)
                if ["pressed", "released"].contains(&new) || environment.event(new).is_some() =>
            {
                Some(format!("The engine already has an event `{new}`."))
            }
            Symbol::Component(_)
                if ENTITY_KEYS.contains(&new) || environment.registry().find(new).is_some() =>
            {
                Some(format!("`{new}` already means something in every entity."))
            }
            Symbol::Layer(old) => {
                let names = self.project.layers().names();
                let twin = choose(new, names).map(|index| &names[index]).filter(|twin| ***twin != **old);
                twin.map(|twin| format!("There is already a layer `{twin}`."))
            }
            Symbol::Entity(..) if new.contains('/') => Some("An entity's name cannot hold `/`.".to_owned()),
            Symbol::Entity(..) => {
                let mut mentions = self.found.iter().chain(&namesake.found);
                let is_found = mentions.any(|mention| matches!(mention.place, Place::Nodes(..)));
                let file = self.file_with_namesake(new, is_found)?;
                Some(format!("{file} has another `{new}` through a prefab, and the two would be confused."))
            }
            _ => self.why_not_in_data(new),
        }
    }

    fn why_not_in_graph(&self, file: &str, new: &str) -> Option<String> {
        let names = &self.draft.names;
        let environment = match FileKind::of(file) {
            FileKind::Controls => names.control_environment(),
            _ => names.environment(),
        };
        if environment.first_names().chain(["self", "none"]).any(|taken| taken == new) {
            return Some(format!("`{new}` already means something in every graph."));
        }
        let graph = parse(self.project.text(file)?, self.project.catalog(file)).ok()?;
        graph.items.iter().find_map(|&item| match (item, &graph[item.node()]) {
            (_, node) if node.kind.declares() == Some(new) => Some(format!("`{new}` is taken in {file}.")),
            (Item::Def(_), node) if node.name.as_deref() == Some(new) => {
                Some(format!("`{new}` is the name of a value in {file}."))
            }
            (_, node) => {
                let is_it = node.kind.declares() == Some(self.symbol.name());
                let is_parameter = matches!(node.kind, Kind::Variable { parameter: true, .. });
                (is_it && is_parameter && new == "use").then(|| {
                    "A parameter cannot be called `use`: levels name their graphs with it.".to_owned()
                })
            }
        })
    }

    /// The files that change when each mention is written as `new`, with their layouts.
    pub(super) fn respelt(&self, new: &str) -> Result<Files, Refusal> {
        let (project, mut files) = (self.project, Files::new());
        for mentions in self.by_file() {
            let file = mentions[0].place.file();
            let old = project.text_to_change(file)?;
            let places = mentions.iter().filter(|mention| mention.role != Role::Shared);
            let text = splice(old, places.map(|mention| (&mention.span, &mention.spelling)).collect(), new);
            if matches!(FileKind::of(file), FileKind::Graph | FileKind::Controls) {
                let (mut before, mut after) =
                    match [old, &text].map(|text| parse(text, project.catalog(file))) {
                        [Ok(before), Ok(after)] if is_wired_alike(&before, &after) => (before, after),
                        _ => {
                            return Err(Refusal(format!(
                                "`{new}` already means something else where {file} uses this."
                            )));
                        }
                    };
                let layout = project.layout_name(file);
                if let Some(text) = project.text(&layout) {
                    [&mut before, &mut after]
                        .into_iter()
                        .for_each(|graph| graph.resolve_calls(project.catalog(file), self.environment()));
                    files.insert(layout, Some(rekey(text, &before, &after)));
                }
            }
            files.insert(file.to_owned(), Some(text));
        }
        files.retain(|file, text| project.text(file).map(|old| &**old) != text.as_deref());
        Ok(files)
    }
}

/// A name that a `let` or a node's output has captured is read as a wire, and so loses its node.
fn is_wired_alike(before: &Graph, after: &Graph) -> bool {
    let shape = |graph: &Graph| -> Vec<_> {
        graph.nodes().map(|(id, node)| (id, discriminant(&node.kind), node.kind.manner())).collect()
    };
    shape(before) == shape(after)
}
