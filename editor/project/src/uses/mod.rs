//! Finding every use of a name, and changing them all.
//!
//! A [`Search`] goes through the files and notes each [`Mention`]: `graphs` knows where they are in `.wire` text, with
//! `members` for what one graph uses of another,
//! and `tables` in TOML, which `tree` reads. `entities` says which entity a name means. `rename` checks a new
//! name, and `splice` writes it over each mention, so that nothing else in a file changes.

mod behaviours;
mod data;
mod entities;
mod graphs;
mod members;
mod models;
mod prompts;
mod rename;
mod splice;
mod tables;
mod tree;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use wirework_assets::model::AssetKind;
use wirework_assets::read_text_bytes;
use wirework_ecs::{Text, Type};
use wirework_graph::{Environment, Interface, choose};
use wirework_sim::Draft;

use crate::edit::{Place, Refusal, Symbol};
use crate::kind::{FileKind, name_in_fields, short_name};
use crate::project::Project;

/// One place where a name is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// What to show.
    pub place: Place,
    /// Counted from 1.
    pub line: usize,
    /// That line, without its indent.
    pub text: String,
    /// How it stands to the thing that is named.
    pub role: Role,
}

/// How a [`Use`] stands to the thing that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It gives the thing its name.
    Declares,
    /// It means this thing.
    Refers,
    /// It finds another entity of the same name too, so a rename leaves it as it is.
    Shared,
}

struct Mention {
    place: Place,
    span: Range<usize>,
    spelling: Spelling,
    role: Role,
}

/// How a name is written at a mention.
enum Spelling {
    /// As it is.
    Bare,
    /// As a text of a graph, with its quotes.
    WireText,
    /// A graph's file, as other graphs call it, in this other way.
    GraphName(Box<Spelling>),
    /// As the word that this makes of a file's name.
    MadeBy(fn(&str) -> Text),
    /// As a TOML key.
    Key,
    /// Within a TOML string that has this value, at these places in it.
    Within(String, Vec<(Range<usize>, Spelling)>),
}

struct Search<'a> {
    project: &'a Project,
    draft: &'a Draft,
    symbol: Symbol,
    /// In order of file.
    found: Vec<Mention>,
    /// The files that may use the name, but cannot be understood.
    obstacles: Vec<String>,
}

impl Symbol {
    /// What it is called now, as the user would type it.
    pub fn name(&self) -> &str {
        match self {
            Symbol::File(file) => short_name(file),
            Symbol::GraphVariable(_, name)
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
            | Symbol::Field(_, name) => name,
        }
    }

    /// What a sentence calls its kind.
    pub fn noun(&self) -> &'static str {
        match self {
            Symbol::GraphVariable(..) | Symbol::GameVariable(_) => "variable",
            Symbol::Function(..) => "function",
            Symbol::State(..) => "state",
            Symbol::Event(_) => "event",
            Symbol::Action(_) => "action",
            Symbol::Entity(..) => "entity",
            Symbol::Group(_) => "group",
            Symbol::Layer(_) => "layer",
            Symbol::Component(_) => "component",
            Symbol::Field(..) | Symbol::RecordField(..) => "field",
            Symbol::Type(_) => "type",
            Symbol::Choice(..) => "choice",
            Symbol::Column(..) => "column",
            Symbol::Row(..) => "row",
            Symbol::File(file) => FileKind::of(file).noun(),
        }
    }
}

impl Project {
    /// Every place where something is declared or used, by file and line.
    pub fn uses(&self, symbol: &Symbol) -> Vec<Use> {
        let search = Search::run(self, symbol);
        let mut uses = Vec::new();
        for mentions in search.by_file() {
            let text = self.text(mentions[0].place.file()).map_or("", |text| text);
            let (mut line, mut counted) = (1, 0);
            for Mention { place, span, role, .. } in mentions {
                line += text[std::mem::replace(&mut counted, span.start)..span.start].matches('\n').count();
                let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
                let text = text[start..].lines().next().unwrap_or_default().trim().to_owned();
                let place = match place {
                    Place::File(file) => Place::Line(file.clone(), line),
                    place => place.clone(),
                };
                uses.push(Use { place, line, text, role: *role });
            }
        }
        uses
    }

    /// The files that use something, unless one that may do so cannot be understood.
    pub(crate) fn users_of(&self, symbol: &Symbol) -> Result<BTreeSet<String>, Refusal> {
        let search = Search::run(self, symbol);
        search.check_understood()?;
        Ok(search.found.iter().map(|mention| mention.place.file().to_owned()).collect())
    }
}

impl<'a> Search<'a> {
    fn run(project: &'a Project, symbol: &Symbol) -> Search<'a> {
        let draft = &*project.loaded().draft;
        let symbol = match symbol {
            Symbol::Entity(file, path) => entities::declaration(draft, file, path),
            Symbol::GraphVariable(file, name) if graphs::is_action(project, file, name) => {
                Symbol::Action(name.clone())
            }
            symbol => symbol.clone(),
        };
        let mut search = Search { project, draft, symbol, found: Vec::new(), obstacles: Vec::new() };
        for file in project.names() {
            if search.concerns(file) {
                search.file(file);
            }
        }
        search
    }

    fn file(&mut self, file: &str) {
        let Some(text) = self.project.text(file) else {
            let bytes = self.project.folder().and_then(|folder| read_text_bytes(&folder.join(file)).ok());
            if bytes.is_none_or(|bytes| self.is_spelt_in(&String::from_utf8_lossy(&bytes).replace('\0', "")))
            {
                self.obstacles.push(file.to_owned());
            }
            return;
        };
        let (first, is_spelt) = (self.found.len(), self.is_spelt_in(text));
        let understood = match FileKind::of(file) {
            // An escape can spell anything.
            _ if !is_spelt && !text.contains('\\') => true,
            FileKind::Graph | FileKind::Controls => self.graph(file, text),
            _ => self.table(file, text),
        };
        self.found[first..].sort_by_key(|mention| mention.span.start);
        if is_spelt && !understood {
            self.obstacles.push(file.to_owned());
        }
    }

    /// Whether a file is of a kind that could use the symbol.
    fn concerns(&self, file: &str) -> bool {
        use FileKind::*;
        match (FileKind::of(file), &self.symbol) {
            (Layout | Model | Picture | SoundFile | Font | Other, _) => false,
            (Sound, symbol) => matches!(symbol, Symbol::File(file) if FileKind::of(file) == SoundFile),
            (Language, Symbol::File(file)) => FileKind::of(file) == Font,
            (Language, symbol) => matches!(symbol, Symbol::Action(_)),
            (Material, symbol) => matches!(symbol, Symbol::File(file) if FileKind::of(file) == Picture),
            (ModelSettings, symbol) => matches!(symbol, Symbol::File(file) if FileKind::of(file) == Model),
            (
                Graph | Controls | Scenario,
                Symbol::GraphVariable(graph, _) | Symbol::Function(graph, _) | Symbol::State(graph, _),
            ) => {
                let is_named = |text: &Arc<str>| {
                    text.to_lowercase().contains(&Interface::name_of(graph).to_lowercase())
                        || text.contains("spawn")
                };
                file == graph
                    || FileKind::of(file) != Controls
                        && FileKind::of(graph) != Controls
                        && self.project.text(file).is_none_or(is_named)
            }
            (Level | Prefab, symbol) => !matches!(symbol, Symbol::Event(_)),
            (_, Symbol::Function(..) | Symbol::State(..)) => false,
            (Controls, symbol) => matches!(symbol, Symbol::Action(_)),
            _ => true,
        }
    }

    /// Whether a text holds the name as a word of its own, in any letter case.
    fn is_spelt_in(&self, text: &str) -> bool {
        let name = self.symbol.name().rsplit('/').next().unwrap_or_default().to_lowercase();
        let (text, in_word) = (text.to_lowercase(), |c: char| c.is_alphanumeric() || c == '_');
        let of_rows = self.type_name().map_or_else(|| name.clone(), |(ty, _)| ty.to_lowercase());
        [of_rows, name.replace([' ', '-'], "_"), name].iter().any(|name| {
            text.match_indices(name).any(|(at, _)| {
                !text[..at].ends_with(in_word) && !text[at + name.len()..].starts_with(in_word)
            })
        })
    }

    fn by_file(&self) -> impl Iterator<Item = &[Mention]> {
        self.found.chunk_by(|a, b| a.place.file() == b.place.file())
    }

    fn environment(&self) -> &'a Environment {
        self.draft.names.environment()
    }

    /// What other graphs call the graph in a file.
    fn name_of_graph(&self, file: &str) -> Option<&'a str> {
        self.environment().graphs().iter().find(|graph| graph.path == file).map(|graph| graph.name.as_str())
    }

    /// Whether the game takes a text, where an asset of this kind is wanted, to mean `name`.
    fn means(&self, text: &str, kind: &str, name: &str) -> bool {
        text == name || is_chosen(text, self.environment().assets(kind), name)
    }

    /// How a text in `file`, where a `ty` is wanted, stands to the symbol, if it names it at all.
    fn role_of_asset(&self, file: &str, text: &str, ty: &Type) -> Option<Role> {
        let Type::Asset(kind) = ty else { return self.is_choice(text, ty).then_some(Role::Refers) };
        let means = |name: &str| self.means(text, kind, name);
        match (kind.as_str(), &self.symbol) {
            ("group", Symbol::Group(name))
            | ("layer", Symbol::Layer(name))
            | ("action", Symbol::Action(name))
            | ("prefab" | "model" | "material" | "picture" | "table" | "font", Symbol::File(name))
            | ("component", Symbol::Component(name))
                if means(name) =>
            {
                Some(Role::Refers)
            }
            ("sound", Symbol::File(sound))
                if FileKind::of(sound).is_sound() && means(name_in_fields(sound)) =>
            {
                Some(Role::Refers)
            }
            ("sound_file", Symbol::File(sound)) => {
                let files: Vec<Text> = self.draft.names.media().files(AssetKind::Sound).cloned().collect();
                is_chosen(text, &files, sound).then_some(Role::Refers)
            }
            ("graph", Symbol::File(graph)) if self.name_of_graph(graph).is_some_and(means) => {
                Some(Role::Refers)
            }
            ("variable", Symbol::GameVariable(name)) if means(name) => Some(Role::Refers),
            ("level", Symbol::File(level)) if self.level_named(text) == Some(level) => Some(Role::Refers),
            ("name", Symbol::Entity(home, name)) if means(name) => self.role_of_find(file, home, name),
            _ => None,
        }
    }
}

impl Spelling {
    /// This spelling, for a text where a `ty` is wanted.
    fn for_type(self, ty: &Type) -> Spelling {
        if *ty == Type::Asset("graph".into()) { Spelling::GraphName(Box::new(self)) } else { self }
    }
}

/// Whether the game takes `typed` to mean this one of `names`.
fn is_chosen(typed: &str, names: &[Text], name: &str) -> bool {
    choose(typed, names).is_some_and(|index| *names[index] == *name)
}
