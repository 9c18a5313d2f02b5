//! The open game: its files' text, the history of that text, and what is derived from it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use wirework_assets::{Source, normalize_text};
use wirework_graph::Catalog;
use wirework_sim::{Draft, Engine, Game, Loaded, Scenario};

use crate::edit::{Edit, Place};
use crate::history::{Change, Content, History, Side, Step};
use crate::kind::{CONTROLS, FileKind, LAYOUT, SETTINGS, is_in_game, is_text};
use crate::saving::Disk;

/// A game that is open for editing.
pub struct Project {
    engine: Arc<Engine>,
    pub(crate) files: BTreeMap<String, File>,
    pub(crate) history: History,
    /// `None` for a game that is only in memory.
    pub(crate) disk: Option<Disk>,
    pub(crate) notices: Vec<String>,
    dirty: BTreeSet<String>,
    revision: u64,
    loaded: OnceCell<Loaded>,
    /// The last reading that is out of date, which the next can start from.
    earlier: Option<Arc<Draft>>,
}

/// What is known of one name. It stays when its file is deleted, which can be undone.
#[derive(Default)]
pub(crate) struct File {
    /// What the editor has.
    pub text: Content,
    /// What the disk had when it was last read or written.
    pub saved: Content,
    /// What `text` and `saved` both started from, if each has changed in its own way.
    pub conflict: Option<Content>,
    /// Why the file on disk is left alone, if it is.
    pub closed: Option<Closed>,
}

pub(crate) enum Closed {
    NotText,
    Unreadable(Arc<io::Error>),
}

impl Project {
    /// A game that has no folder, from files as (name, text). Saving it writes nothing.
    pub fn in_memory(engine: Arc<Engine>, files: impl IntoIterator<Item = (String, String)>) -> Project {
        let files = files.into_iter().map(|(name, text)| {
            let text: Content = Some(normalize_text(text).into());
            (name, File { saved: text.clone(), text, ..File::default() })
        });
        Project {
            engine,
            files: files.collect(),
            history: History::default(),
            disk: None,
            notices: Vec::new(),
            dirty: BTreeSet::new(),
            revision: 0,
            loaded: OnceCell::new(),
            earlier: None,
        }
    }

    /// The components and nodes that the game is made of.
    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    /// The game's folder, unless it is only in memory.
    pub fn folder(&self) -> Option<&Path> {
        self.disk.as_ref().map(|disk| disk.folder.root())
    }

    /// Every file, in order: layouts, assets and files that cannot be read too.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let there = self.files.iter().filter(|(_, file)| file.text.is_some() || file.closed.is_some());
        there.map(|(name, _)| name.as_str())
    }

    /// The files of one kind, in order.
    pub fn names_of(&self, kind: FileKind) -> impl Iterator<Item = &str> {
        self.names().filter(move |name| FileKind::of(name) == kind)
    }

    /// `game.toml`, in the letter case that this game gives it.
    pub fn settings_name(&self) -> &str {
        self.names_of(FileKind::Settings).last().unwrap_or(SETTINGS)
    }

    /// `controls.wire`, in the letter case that this game gives it. The file need not exist.
    pub fn controls_name(&self) -> &str {
        self.names_of(FileKind::Controls).last().unwrap_or(CONTROLS)
    }

    /// The name of a graph's layout file, which need not exist.
    pub fn layout_name(&self, graph: &str) -> String {
        let name = format!("{graph}{LAYOUT}");
        let is_it = |found: &&str| found.starts_with(graph) && found.eq_ignore_ascii_case(&name);
        self.names().filter(is_it).last().map(str::to_owned).unwrap_or(name)
    }

    /// The nodes that a graph's file is written in.
    pub fn catalog(&self, graph: &str) -> &Catalog {
        match FileKind::of(graph) {
            FileKind::Controls => self.engine.control_catalog(),
            _ => self.engine.nodes.catalog(),
        }
    }

    /// A file's text, with `\n` ending its lines and its accents composed. The `Arc` changes only when the
    /// text does. `None` if there is no such file, or it is not text, or it cannot be read.
    pub fn text(&self, name: &str) -> Option<&Arc<str>> {
        self.files.get(name).filter(|file| file.closed.is_none())?.text.as_ref()
    }

    /// Why a file of text cannot be read, if it cannot.
    pub fn read_error(&self, name: &str) -> Option<&io::Error> {
        match self.files.get(name)?.closed.as_ref()? {
            Closed::Unreadable(error) => Some(error),
            Closed::NotText => None,
        }
    }

    /// A number that changes whenever any file does, or comes, or goes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The game as its present text gives it. The problems include those of its scenarios, and their paths
    /// are the files' names in the game.
    pub fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let source = self.source();
            let mut loaded = match &self.earlier {
                Some(earlier) => Game::reload(self.engine.clone(), &source, earlier),
                None => Game::load(self.engine.clone(), &source),
            };
            let scenarios = loaded.names.iter().flat_map(|names| Scenario::all(&source, names));
            loaded.problems.extend(scenarios.filter_map(|(_, scenario)| scenario.err()).flatten());
            loaded
        })
    }

    /// The present text, as the game reads it.
    pub fn source(&self) -> Source {
        Source::already_read(self.files.iter().filter_map(|(name, file)| match &file.closed {
            Some(Closed::Unreadable(error)) => Some((name.clone(), Err(error.clone()))),
            Some(Closed::NotText) => None,
            None => Some((name.clone(), Ok(file.text.clone()?))),
        }))
        .with_importer(self.disk.as_ref().map(|disk| Arc::new(disk.models.clone()) as _))
    }

    /// Whether a file differs from what is saved.
    pub fn is_dirty(&self, name: &str) -> bool {
        self.dirty.contains(name)
    }

    /// The files that saving would write or delete.
    pub fn dirty_names(&self) -> impl Iterator<Item = &str> {
        self.dirty.iter().map(String::as_str)
    }

    /// Whether any file differs from what is saved.
    pub fn has_unsaved_work(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// The steps that can be undone and redone.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// What the user should be told, since this was last asked: of recovery, outside changes and so on.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// Makes an edit, as one step. One that changes nothing is no step. One that would replace a file that
    /// was never read, or reach outside the game, is dropped whole, with a notice.
    pub fn apply(&mut self, edit: Edit) {
        let Edit { label, place, mut files, joins, moves } = edit;
        // A graph can do without its layout.
        files.retain(|(name, _)| FileKind::of(name) != FileKind::Layout || self.read_error(name).is_none());
        if let Some(reason) = files.iter().find_map(|(name, _)| self.why_untouchable(name)) {
            return self.notices.push(format!("{label} was not done: {reason}."));
        }
        let texts =
            files.into_iter().map(|(name, text)| (name, text.map(|text| normalize_text(text).into())));
        if moves.is_empty() {
            return self.record(label, place, texts.collect(), joins);
        }
        if self.move_assets(&label, &moves, Side::After) {
            let changes = self.write(texts.collect(), BTreeMap::new());
            self.history.push(Step { label, place, changes, moves }, false);
            self.save_after_moving();
        }
    }

    /// Makes the next edit a step of its own, even if it asks to join the last: a run of typing is over.
    pub fn end_step(&mut self) {
        self.history.seal();
    }

    /// Takes back the last step, and gives its label and place.
    pub fn undo(&mut self) -> Option<(String, Place)> {
        self.travel(Side::Before)
    }

    /// Makes the last undone step again, and gives its label and place.
    pub fn redo(&mut self) -> Option<(String, Place)> {
        self.travel(Side::After)
    }

    /// Undoes or redoes until this many steps are in effect, and gives the last one that it passed.
    pub fn go_to_step(&mut self, done: usize) -> Option<(String, Place)> {
        let side = if done < self.history.done() { Side::Before } else { Side::After };
        (0..done.abs_diff(self.history.done())).map_while(|_| self.travel(side)).last()
    }

    fn why_untouchable(&self, name: &str) -> Option<String> {
        if let Some(error) = self.read_error(name) {
            Some(format!("{name} cannot be read ({error}), so it is left as it is"))
        } else {
            (!is_in_game(name) || !is_text(name)).then(|| format!("{name} is not a text file of this game"))
        }
    }

    pub(crate) fn record(
        &mut self,
        label: String,
        place: Place,
        mut texts: BTreeMap<String, Content>,
        joins: bool,
    ) {
        texts.retain(|name, text| self.content(name) != text.as_deref());
        if texts.is_empty() {
            return;
        }
        let mut before: BTreeMap<String, Content> = BTreeMap::new();
        let joined = joins.then(|| self.history.reopen(&label, &place)).flatten();
        for change in joined.into_iter().flat_map(|step| step.changes) {
            before.insert(change.file.clone(), change.toward(Side::Before, self.content(&change.file)));
        }
        let changes = self.write(texts, before);
        if !changes.is_empty() {
            self.history.push(Step { label, place, changes, moves: Vec::new() }, joins);
        }
    }

    /// Gives files their texts, and gives the changes from what they were, or from what `before` says.
    fn write(
        &mut self,
        texts: BTreeMap<String, Content>,
        mut before: BTreeMap<String, Content>,
    ) -> Vec<Change> {
        self.note_moves(&texts);
        for (name, text) in texts {
            let old = self.alter(&name, |file| std::mem::replace(&mut file.text, text));
            before.entry(name).or_insert(old);
        }
        before.retain(|name, old| self.content(name) != old.as_deref());
        before
            .iter()
            .map(|(name, old)| Change::between(name.clone(), old.as_deref(), self.content(name)))
            .collect()
    }

    /// A file that comes as another of its kind goes is that one renamed, and keeps its encoding.
    fn note_moves(&mut self, texts: &BTreeMap<String, Content>) {
        let came: Vec<&String> = texts.keys().filter(|name| self.content(name).is_none()).collect();
        let Some(disk) = &mut self.disk else { return };
        for new in came {
            let went =
                |(old, text): &(&String, &Content)| text.is_none() && FileKind::of(old) == FileKind::of(new);
            if let Some((old, _)) = texts.iter().find(went) {
                disk.folder.inherit(old, new);
            }
        }
    }

    fn travel(&mut self, side: Side) -> Option<(String, Place)> {
        self.history.seal();
        let step = self.history.next(side)?;
        let texts = step.changes.iter().map(|change| {
            (change.file.clone(), change.toward(side, self.files[&change.file].text.as_deref()))
        });
        let (texts, told) = (texts.collect::<Vec<_>>(), (step.label.clone(), step.place.clone()));
        let moves = step.moves.clone();
        (moves.is_empty() || self.move_assets(&told.0, &moves, side)).then_some(())?;
        self.history.travel(side);
        for (name, text) in texts {
            self.alter(&name, |file| file.text = text);
        }
        if !moves.is_empty() {
            self.save_after_moving();
        }
        Some(told)
    }

    fn content(&self, name: &str) -> Option<&str> {
        self.files.get(name)?.text.as_deref()
    }

    /// The only way in which a file changes, so that what is derived from it keeps in step.
    pub(crate) fn alter<T>(&mut self, name: &str, change: impl FnOnce(&mut File) -> T) -> T {
        let file = self.files.entry(name.to_owned()).or_default();
        let (text, was_closed) = (file.text.clone(), file.closed.is_some());
        let result = change(file);
        if file.text == file.saved {
            file.conflict = None;
            self.dirty.remove(name);
        } else {
            self.dirty.insert(name.to_owned());
        }
        if file.text != text || was_closed || file.closed.is_some() {
            self.revision += 1;
            if !matches!(FileKind::of(name), FileKind::Layout | FileKind::Other) {
                self.forget_reading();
            }
        }
        result
    }

    /// Takes in the models that have been imported, or have come or gone, and says whether there were any. Call it often
    /// while [`Project::importing`] gives anything.
    pub fn take_imports(&mut self) -> bool {
        let has_news = self.disk.as_ref().is_some_and(|disk| disk.models.take_news());
        if has_news {
            self.revision += 1;
            self.forget_reading();
        }
        has_news
    }

    fn forget_reading(&mut self) {
        self.earlier = self.loaded.take().map(|loaded| loaded.draft).or(self.earlier.take());
    }
}
