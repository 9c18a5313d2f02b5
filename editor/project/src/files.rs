//! Making, copying and deleting whole files.

use wirework_assets::normalize_text;

use crate::edit::{Edit, Place, Refusal};
use crate::kind::{FileKind, check_portable, short_name, without_ending};
use crate::project::Project;

const NEW_SCENARIO: &str = "steps = [\n  { at = 1, expect = \"time >= 1\" },\n]\n";

impl Project {
    /// The name in the game for a new graph, level, prefab or scenario that the user calls `typed`:
    /// `doors/gate` gives `graphs/doors/gate.wire`. It is refused if it is taken, or any system would not
    /// take it.
    pub fn new_file_name(&self, kind: FileKind, typed: &str) -> Result<String, Refusal> {
        self.free_name(kind, typed, None)
    }

    /// As [`Project::new_file_name`], but with a number added if the name is taken: `gate_2`.
    pub fn numbered_file_name(&self, kind: FileKind, typed: &str) -> Result<String, Refusal> {
        let numbered = |(_, number): &(&str, &str)| number.parse::<u32>().is_ok();
        let stem = typed.rsplit_once('_').filter(numbered).map_or(typed, |(stem, _)| stem);
        self.new_file_name(kind, typed).or_else(|refusal| {
            let mut numbers = 2..self.names().count() + 3;
            numbers
                .find_map(|number| self.new_file_name(kind, &format!("{stem}_{number}")).ok())
                .ok_or(refusal)
        })
    }

    /// `leaving` is a file that is being renamed, whose own name is free.
    pub(crate) fn free_name(
        &self,
        kind: FileKind,
        typed: &str,
        leaving: Option<&str>,
    ) -> Result<String, Refusal> {
        let (folder, ending) =
            kind.home().ok_or_else(|| Refusal(format!("The name of a {} is fixed.", kind.noun())))?;
        let typed = normalize_text(typed.trim().replace('\\', "/"));
        let inside = typed.split_once('/').filter(|(first, _)| first.eq_ignore_ascii_case(folder));
        let inside = inside.map_or(typed.as_str(), |(_, rest)| rest);
        let stem = without_ending(inside, ending).unwrap_or(inside);
        if stem.is_empty() {
            return Err(Refusal(format!("The {} needs a name.", kind.noun())));
        }
        stem.split('/').try_for_each(check_portable)?;

        // Folders that are there already keep their letter case, as some systems cannot tell two apart.
        let mut name = String::new();
        for part in format!("{folder}/{stem}{ending}").split_inclusive('/') {
            name += part;
            let wanted = name.to_lowercase();
            let same = |start: &&str| start.to_lowercase() == wanted;
            for other in self.names().filter(|other| Some(*other) != leaving || part.ends_with('/')) {
                if other.to_lowercase() == wanted.trim_end_matches('/') {
                    return Err(Refusal(format!("There is already a file called {other}.")));
                } else if let Some(start) =
                    other.get(..name.len()).filter(same).filter(|_| part.ends_with('/'))
                {
                    name = start.to_owned();
                }
            }
        }
        Ok(name)
    }

    /// Makes a graph that does nothing yet.
    pub fn new_graph(&self, typed: &str) -> Result<Edit, Refusal> {
        self.new_file(FileKind::Graph, typed, "on start {\n}\n")
    }

    /// Makes a scenario with one step to start from.
    pub fn new_scenario(&self, typed: &str) -> Result<Edit, Refusal> {
        self.new_file(FileKind::Scenario, typed, NEW_SCENARIO)
    }

    pub(crate) fn new_file(&self, kind: FileKind, typed: &str, text: &str) -> Result<Edit, Refusal> {
        let name = self.new_file_name(kind, typed)?;
        Ok(file_edit("Add", &name, vec![(name.clone(), Some(text.to_owned()))]))
    }

    /// Copies a graph with its layout, or a level, a prefab or a scenario, under the next free number.
    pub fn duplicate_file(&self, name: &str) -> Result<Edit, Refusal> {
        let (kind, text) = (FileKind::of(name), self.text_to_change(name)?);
        let copy = self.numbered_file_name(kind, short_name(name))?;
        let mut files = vec![(copy.clone(), Some(text.to_owned()))];
        if let Some(layout) = self.text(&self.layout_name(name)) {
            files.push((self.layout_name(&copy), Some(layout.to_string())));
        }
        Ok(Edit { place: Place::File(copy), ..file_edit("Duplicate", name, files) })
    }

    /// Deletes a file, and a graph's layout with it. What uses the file is left to show as a problem.
    pub fn delete_file(&self, name: &str) -> Result<Edit, Refusal> {
        self.text_to_change(name)?;
        if FileKind::of(name) == FileKind::Settings {
            return Err(Refusal(format!("A game cannot do without {name}.")));
        }
        let layout = Some(self.layout_name(name)).filter(|layout| self.text(layout).is_some());
        let files = [name.to_owned()].into_iter().chain(layout).map(|name| (name, None));
        Ok(file_edit("Delete", name, files.collect()))
    }

    /// A file's text, or why it has none that could be edited.
    pub fn text_to_change(&self, name: &str) -> Result<&str, Refusal> {
        self.text(name).map(|text| &**text).ok_or_else(|| {
            Refusal(match self.read_error(name) {
                Some(error) => format!("{name} cannot be read ({error}), so it is left as it is."),
                None if self.names().any(|other| other == name) => format!("{name} is not a text file."),
                None => format!("There is no file {name}."),
            })
        })
    }
}

fn file_edit(verb: &str, name: &str, files: Vec<(String, Option<String>)>) -> Edit {
    let label = format!("{verb} {} {}", FileKind::of(name).noun(), short_name(name));
    Edit { label, place: Place::File(name.to_owned()), files, joins: false, moves: Vec::new() }
}
