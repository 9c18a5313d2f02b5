//! Keeps a sheet in step with a graph's two files in the project, whichever of them changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use wirework_canvas::{Amendment, Changed, Command, Refusal, Sheet, Vocabulary};
use wirework_graph::model::Kind;
use wirework_graph::{Diagnostic, Interface};
use wirework_project::{Edit, FileKind, Place, Project};

use crate::reports::Fault;

pub(super) struct Document {
    pub file: String,
    /// The graph as it last could be read.
    pub sheet: Option<Sheet>,
    /// Whether it is one of the engine's behaviours, which cannot be changed.
    pub is_built_in: bool,
    /// Why the text cannot be read now.
    pub error: Option<Diagnostic>,
    /// The graph's and the layout's text that the sheet stands for.
    texts: Option<[Arc<str>; 2]>,
    /// The sheet before a run of typing in the text, so that what is half typed loses no card its place.
    before_typing: Option<Sheet>,
    /// Whether the sheet's cards may be marked with faults.
    is_marked: bool,
}

impl Document {
    pub(super) fn new(file: &str) -> Document {
        Document {
            file: file.to_owned(),
            sheet: None,
            is_built_in: false,
            error: None,
            texts: None,
            before_typing: None,
            is_marked: false,
        }
    }

    fn texts_in(&self, project: &Project) -> [Arc<str>; 2] {
        [&self.file, &project.layout_name(&self.file)].map(|name| {
            project.text(name).cloned().or_else(|| built_in(project, name).map(Arc::from)).unwrap_or_default()
        })
    }

    /// Why nothing can be done to it, if that is so.
    pub(super) fn check_changeable(&self) -> Result<(), Refusal> {
        match self.is_built_in {
            true => {
                Err(Refusal("This behaviour is built in. Make your own copy of it to change it.".to_owned()))
            }
            false => Ok(()),
        }
    }

    /// The sheet, unless it is out of date because the text has errors.
    pub(super) fn editable(&self) -> Option<&Sheet> {
        self.sheet.as_ref().filter(|_| self.error.is_none())
    }

    /// Returns the sheet that was replaced, if the files have changed in a way that the sheet did not.
    pub(super) fn sync(&mut self, project: &Project, words: Arc<Vocabulary>) -> Option<Sheet> {
        let now = self.texts_in(project);
        self.is_built_in = built_in(project, &self.file).is_some();
        let same = |was: &[Arc<str>; 2], which: usize| {
            Arc::ptr_eq(&was[which], &now[which]) || was[which] == now[which]
        };
        let mut replaced = None;
        match self.texts.replace(now.clone()) {
            Some(was) if same(&was, 0) && same(&was, 1) => {}
            was => {
                let only_the_graph = was.is_some_and(|was| same(&was, 1)) && !now[1].is_empty();
                let read = match &self.sheet {
                    Some(sheet) if only_the_graph => sheet.follow(&now[0]),
                    _ => Sheet::read(words.clone(), &now[0], &now[1]),
                };
                (replaced, self.before_typing) = (self.take(read), None);
            }
        }
        if let Some(sheet) = self.sheet.as_mut().filter(|sheet| !Arc::ptr_eq(sheet.vocabulary(), &words)) {
            sheet.set_vocabulary(words);
        }
        let read = project.loaded().draft.graphs.iter().find(|graph| *graph.file == *self.file);
        self.sheet.iter_mut().for_each(|sheet| sheet.set_verdicts(read.map_or(&[], |graph| &graph.verdicts)));
        replaced
    }

    /// Marks the cards of those faults that are in this graph.
    pub(super) fn mark(&mut self, faults: &[Fault<'_>]) {
        let own = faults.iter().filter_map(|fault| {
            fault.node.filter(|(file, _)| *file == self.file).map(|(_, key)| (key, fault.message))
        });
        let own: Vec<_> = own.collect();
        if std::mem::replace(&mut self.is_marked, !own.is_empty()) || self.is_marked {
            self.sheet.iter_mut().for_each(|sheet| sheet.mark_faults(&own));
        }
    }

    fn take(&mut self, read: Result<Sheet, Vec<Diagnostic>>) -> Option<Sheet> {
        self.error = read.as_ref().err().and_then(|errors| errors.first().cloned());
        let mut sheet = read.ok()?;
        self.sheet.iter().for_each(|old| sheet.look_as(old));
        self.sheet.replace(sheet)
    }

    /// Adds the layout to an edit that was typed in the text, and returns the sheet that was replaced.
    pub(super) fn typed(&mut self, project: &Project, edit: &mut Edit) -> Option<Sheet> {
        let (text, [_, mut layout]) = (edit.files.first()?.1.clone()?, self.texts_in(project));
        if layout.is_empty() {
            return None;
        }
        let read = self.before_typing.get_or_insert(self.sheet.clone()?).follow(&text);
        if let Some(written) = read.as_ref().ok().and_then(Sheet::layout_text) {
            layout = written.as_str().into();
            edit.files.push((project.layout_name(&self.file), Some(written)));
        }
        self.texts = Some([text.into(), layout]);
        self.take(read)
    }

    /// Does a command to the sheet. Returns the edit that does it to the files, and what it made.
    pub(super) fn run(
        &mut self,
        project: &Project,
        command: Command,
    ) -> Result<(Edit, wirework_canvas::Selection), Refusal> {
        let old = self.editable().ok_or_else(|| Refusal("Mend the graph's text first.".to_owned()))?;
        let moves = matches!(command, Command::Move { .. } | Command::Align(..));
        self.check_changeable()?;
        let amended = match &command {
            Command::Amend(head, amendment) if let Kind::Function { name, .. } = &old.graph()[*head].kind => {
                Some((format!("{}.{name}", Interface::name_of(&self.file)), amendment.clone()))
            }
            _ => None,
        };
        let Changed { mut sheet, label, made, touched } = old.apply(command)?;
        let mut callers = Vec::new();
        if let Some((call, amendment)) = amended.filter(|_| FileKind::of(&self.file) == FileKind::Graph) {
            callers = self.amend_callers(project, old.vocabulary(), &call, &amendment)?;
            sheet = sheet.follow_amendment(&call, &amendment).unwrap_or(sheet);
        }
        let [_, mut layout] = self.texts_in(project);
        let mut files = vec![(self.file.clone(), Some(sheet.text().to_owned()))];
        // A graph that arranges itself needs no layout file.
        if let Some(written) =
            sheet.layout_text().filter(|_| moves || !layout.is_empty() || !sheet.arranges_itself())
        {
            layout = written.as_str().into();
            files.push((project.layout_name(&self.file), Some(written)));
        }
        files.extend(callers);
        let ids = || touched.iter().copied().chain(wirework_canvas::cards_in(&made));
        let keys: BTreeSet<&str> = ids().flat_map(|id| [old.key(id), sheet.key(id)]).flatten().collect();
        let place = Place::Nodes(self.file.clone(), keys.into_iter().map(str::to_owned).collect());
        self.texts = Some([sheet.text().into(), layout]);
        (self.sheet, self.before_typing) = (Some(sheet), None);
        Ok((Edit { label, place, files, joins: false, moves: Vec::new() }, made))
    }

    /// The new texts of the other graphs that call one of this graph's functions, and of their layouts.
    fn amend_callers(
        &self,
        project: &Project,
        words: &Arc<Vocabulary>,
        call: &str,
        amendment: &Amendment,
    ) -> Result<Vec<(String, Option<String>)>, Refusal> {
        let mut files = Vec::new();
        for file in project.names_of(FileKind::Graph).filter(|file| *file != self.file) {
            let [text, layout] = Document::new(file).texts_in(project);
            if !call.split('.').all(|word| text.contains(word)) {
                continue;
            }
            let sheet = Sheet::read(words.clone(), &text, &layout).map_err(|_| {
                Refusal(format!("{file} may call `{call}`, but cannot be understood. Mend that file first."))
            })?;
            if let Some(sheet) = sheet.follow_amendment(call, amendment) {
                files.push((file.to_owned(), Some(sheet.text().to_owned())));
                files.extend(
                    sheet
                        .layout_text()
                        .filter(|_| !layout.is_empty())
                        .map(|text| (project.layout_name(file), Some(text))),
                );
            }
        }
        Ok(files)
    }
}

/// The text of the engine's behaviour with this path, unless the game has such a file.
fn built_in(project: &Project, file: &str) -> Option<&'static str> {
    let found = project.engine().behaviours.iter().find(|behaviour| behaviour.path == file);
    found.filter(|_| project.text(file).is_none()).map(|behaviour| behaviour.text)
}
