//! Giving a game its own copy of a built-in behaviour.

use wirework_graph::Interface;

use super::Search;
use crate::{Edit, FileKind, Place, Project, Refusal, Symbol};

impl Project {
    /// Puts a behaviour in `graphs/` under the same name, and attaches that wherever the behaviour is. Graphs that use it
    /// by name then mean the copy. The edit's place is the new file.
    pub fn copy_behaviour(&self, path: &str) -> Result<Edit, Refusal> {
        let behaviour = self.engine().behaviours.iter().find(|behaviour| behaviour.path == path);
        let behaviour = behaviour.ok_or_else(|| Refusal(format!("{path} is not a built-in behaviour.")))?;
        let name = Interface::name_of(path);
        if let Some(own) = self.names_of(FileKind::Graph).find(|own| Interface::name_of(own) == name) {
            return Err(Refusal(format!("The game already has {own}. Rename that first.")));
        }
        let (file, search) =
            (self.new_file_name(FileKind::Graph, &name)?, Search::run(self, &Symbol::File(path.to_owned())));
        search.check_understood()?;
        let mut files = search.respelt(&file)?;
        files.insert(file.clone(), Some(behaviour.text.to_owned()));
        let label = format!("Copy behaviour {name}");
        Ok(Edit {
            label,
            place: Place::File(file),
            files: files.into_iter().collect(),
            joins: false,
            moves: Vec::new(),
        })
    }
}
