//! Which entity a name means: within a file, through the prefabs that it places, and to `find`.

use std::collections::BTreeMap;
use std::ops::Range;

use wirework_ecs::Text;
use wirework_graph::choose;
use wirework_sim::{Attachment, Blueprint, BlueprintFile, Draft, Part};

use super::tree::Item;
use super::{Role, Search};
use crate::edit::Symbol;
use crate::kind::{FileKind, short_name, without_ending};

/// The entity at a path of a file, as it is declared: for a copy's child, that is in the prefab.
pub(super) fn declaration(draft: &Draft, file: &str, path: &str) -> Symbol {
    let part = parts(draft, file).iter().find(|part| *part.path == *path);
    let (file, name) = part.map_or((file, path), |part| origin(draft, file, part));
    Symbol::Entity(file.to_owned(), name.to_owned())
}

fn parts<'a>(draft: &'a Draft, file: &str) -> &'a [Part] {
    draft.blueprints().find(|found| *found.file == *file).map_or(&[], parts_of)
}

fn parts_of(file: &BlueprintFile) -> &[Part] {
    file.blueprint.as_ref().map_or(&[], |blueprint| &blueprint.parts)
}

/// The file and the key that give a part its name.
fn origin<'a>(draft: &'a Draft, file: &'a str, part: &'a Part) -> (&'a str, &'a str) {
    match part.copied.filter(|_| part.keys.len() > 1) {
        Some(copied) => {
            let prefab = &draft.prefabs[copied.prefab];
            origin(draft, &prefab.file, &parts_of(prefab)[copied.part])
        }
        None => (file, &part.path),
    }
}

/// The paths of one file that lead to an entity or through it, each with where its name is in the path.
#[derive(Default)]
pub(super) struct Paths(BTreeMap<Text, Range<usize>>);

impl Paths {
    pub(super) fn to(symbol: &Symbol, draft: &Draft, file: &str) -> Paths {
        let Symbol::Entity(home, name) = symbol else { return Paths::default() };
        let parts = parts(draft, file);
        let is_it = |part: &&Part| origin(draft, file, part) == (home.as_str(), name.as_str());
        let ends: BTreeMap<&[Text], usize> =
            parts.iter().filter(is_it).map(|part| (&part.keys[..], part.path.len())).collect();
        let through = parts.iter().filter_map(|part| {
            let end = (1..=part.keys.len()).find_map(|count| ends.get(&part.keys[..count]))?;
            Some((part.path.clone(), end - name.len()..*end))
        });
        Paths(through.collect())
    }

    pub(super) fn part_of(&self, path: &str) -> Option<Range<usize>> {
        self.0.get(&Text::from(path)).cloned()
    }

    pub(super) fn ends_in_it(&self, keys: &[&str]) -> bool {
        let path = keys.join("/");
        self.part_of(&path).is_some_and(|part| part.end == path.len())
    }
}

impl<'a> Search<'a> {
    /// How `find("name")` in `file` stands to the entity of that name in `home`.
    pub(super) fn role_of_find(&self, file: &str, home: &str, name: &str) -> Option<Role> {
        let declares = |other: &&BlueprintFile| {
            *other.file != *home
                && parts_of(other).iter().any(|part| part.keys.len() == 1 && *part.path == *name)
        };
        let rivals: Vec<&str> = self.draft.blueprints().filter(declares).map(|other| &*other.file).collect();
        if rivals.is_empty() {
            return Some(Role::Refers);
        }
        // A level's own entity is found before any copy of a prefab, and a prefab may be spawned anywhere.
        let is_level = |file: &str| FileKind::of(file) == FileKind::Level;
        let levels = self.levels_running(file);
        let (finds_it, finds_another) = if is_level(home) {
            (levels.contains(&home), levels.iter().any(|level| rivals.contains(level)))
        } else {
            let taken = levels.iter().filter(|level| rivals.contains(level)).count();
            (taken < levels.len(), taken > 0 || !rivals.iter().all(|rival| is_level(rival)))
        };
        finds_it.then_some(if finds_another { Role::Shared } else { Role::Refers })
    }

    /// How a text that names where players come into a level stands to the symbol.
    pub(super) fn role_of_arrival(&self, level: &str, text: &str) -> Option<Role> {
        let (Symbol::Entity(home, name), level) = (&self.symbol, self.level_named(level)?) else {
            return None;
        };
        let is_it = |part: &Part| origin(self.draft, level, part) == (home.as_str(), name.as_str());
        // A level's own entities come first, and so are found before those of its copies.
        let found =
            parts(self.draft, level).iter().find(|part| part.keys.last().is_some_and(|it| **it == **name))?;
        (is_it(found) && self.means(text, "name", name)).then_some(Role::Refers)
    }

    /// The levels in which what a file says may come to be run.
    fn levels_running(&self, file: &str) -> Vec<&'a str> {
        let draft = self.draft;
        let levels = |keep: &dyn Fn(&BlueprintFile) -> bool| -> Vec<&'a str> {
            draft.levels.iter().filter(|level| keep(level)).map(|level| &*level.file).collect()
        };
        let program = draft.graphs.iter().position(|graph| *graph.file == *file);
        let among = |graphs: &[Attachment]| graphs.iter().any(|graph| Some(graph.program) == program);
        let runs = |all: &Blueprint| among(&all.graphs) || all.parts.iter().any(|part| among(&part.graphs));
        let attaches = |found: &BlueprintFile| found.blueprint.as_deref().is_some_and(runs);
        let some = match FileKind::of(file) {
            FileKind::Level => levels(&|level| *level.file == *file),
            FileKind::Scenario => {
                let root = self.project.text(file).and_then(|text| Item::parse(text)).unwrap_or_default();
                let typed = root.get("level").as_str().or(draft.start.as_deref());
                typed.and_then(|typed| self.level_named(typed)).into_iter().collect()
            }
            _ if among(&draft.own_graphs) || draft.prefabs.iter().any(attaches) => Vec::new(),
            _ => levels(&attaches),
        };
        if some.is_empty() { levels(&|_| true) } else { some }
    }

    /// The file of the level that a user means by a name, or by a file's name.
    pub(super) fn level_named(&self, typed: &str) -> Option<&'a str> {
        let typed = typed.trim().replace('\\', "/");
        let file = format!("{}.toml", without_ending(&typed, ".toml").unwrap_or(&typed));
        let name = if FileKind::of(&file) == FileKind::Level {
            short_name(&file)
        } else {
            file.strip_suffix(".toml")?
        };
        let names: Vec<Text> = self.draft.levels.iter().map(|level| level.level_name().into()).collect();
        Some(&self.draft.levels[choose(name, &names)?].file)
    }

    /// A file in which the entity would stand beside another that is called `new`: as children of one copy,
    /// or, if `anywhere`, at any depth.
    pub(super) fn file_with_namesake(&self, new: &str, anywhere: bool) -> Option<&'a str> {
        let Symbol::Entity(home, name) = &self.symbol else { return None };
        let clashes = |file: &&BlueprintFile| {
            let parts = parts_of(file);
            let root = parts.first().filter(|_| FileKind::of(&file.file) == FileKind::Prefab);
            // To a copy, the children of a prefab's root are one list, wherever they come from.
            let above = |part: &Part| -> Vec<Text> {
                let keys = &part.keys[..part.keys.len() - 1];
                root.and_then(|root| keys.strip_prefix(&root.keys[..])).unwrap_or(keys).to_vec()
            };
            let is_it = |part: &&Part| origin(self.draft, &file.file, part) == (home.as_str(), name.as_str());
            let places: Vec<Vec<Text>> = parts.iter().filter(is_it).map(above).collect();
            let mut namesakes = parts.iter().filter(|part| part.keys.last().is_some_and(|key| **key == *new));
            !places.is_empty() && namesakes.any(|part| anywhere || places.contains(&above(part)))
        };
        self.draft.blueprints().find(clashes).map(|file| &*file.file)
    }
}
