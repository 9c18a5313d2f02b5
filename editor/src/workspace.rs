//! The open game with its panels. This is the one place that knows them all: it gives each what it shows, and then
//! carries out what they ask.

use imgui::Ui;
use winit::event::WindowEvent;
use wirework_project::{Edit, FileKind, Place, Project, Scene, Symbol, short_name};
use wirework_render_vk::{self as render, Canvas, Frame, Rect, Renderer};

use crate::bars::{self, Action, Destination, Mode, TopBar};
use crate::dock::{Arrangement, Dock, Panel};
use crate::files::{ConflictDialog, FilesPanel, Naming, Renamed, TextTabs};
use crate::game::show_game;
use crate::graph::Graphs;
use crate::hierarchy::Hierarchy;
use crate::inspector::Inspector;
use crate::levels::show_levels;
use crate::paint::{self, Layer};
use crate::play::{Play, Unplayable};
use crate::preferences::Preferences;
use crate::prompt::Prompt;
use crate::reports::{Console, HistoryPanel, UsesPanel};
use crate::request::Request;
use crate::theme::px;
use crate::toasts::{Toasts, Tone};
use crate::viewport::Viewport;
use crate::widgets::{Answer, dialog, dialog_buttons, file_icon, hint, labelled};
use crate::{help, internals, keyboard};

/// How many unsaved files the question about them names.
const FILES_NAMED: usize = 6;
const NO_FOCUS: &str = "First click on what that should act on: an entity, a node or a file.";
const LOCKED: &str = "Levels and prefabs cannot be changed while the game plays. Stop it first (F5).";

pub(crate) struct Workspace {
    pub project: Project,
    /// The level or prefab that the viewport and the hierarchy show.
    scene: Option<Scene>,
    /// The level that was open last: where a prefab leads back to, and what is played.
    level: Option<String>,
    /// Its selected entities, by name.
    selection: Vec<String>,
    /// The project's files when they were last looked at, and its revision then.
    known_files: (Vec<String>, u64),
    dock: Dock,
    toasts: Toasts,
    viewport: Viewport,
    play: Play,
    hierarchy: Hierarchy,
    inspector: Inspector,
    prompt: Option<Prompt>,
    files: FilesPanel,
    graphs: Graphs,
    texts: TextTabs,
    console: Console,
    uses: UsesPanel,
    history: HistoryPanel,
    naming: Option<Naming>,
    conflict: ConflictDialog,
    /// Where the user wants to go, until unsaved work has been asked about.
    leaving: Option<Destination>,
    listing_shortcuts: bool,
}

impl Workspace {
    pub(crate) fn new(project: Project, arrangement: Arrangement) -> Workspace {
        Workspace {
            scene: first_level(&project).map(|file| Scene::new(&project, &file)),
            level: first_level(&project),
            selection: Vec::new(),
            known_files: (project.names().map(str::to_owned).collect(), project.revision()),
            dock: Dock::new(arrangement),
            toasts: Toasts::default(),
            viewport: Viewport::default(),
            play: Play::default(),
            hierarchy: Hierarchy::default(),
            inspector: Inspector::default(),
            prompt: None,
            files: FilesPanel::default(),
            graphs: Graphs::default(),
            texts: TextTabs::default(),
            console: Console::default(),
            uses: UsesPanel::default(),
            history: HistoryPanel::default(),
            naming: None,
            conflict: ConflictDialog::default(),
            leaving: None,
            listing_shortcuts: false,
            project,
        }
    }

    /// The game's name, with a star if it has unsaved work.
    pub(crate) fn title(&self) -> String {
        format!("{}{}", game_name(&self.project), if self.project.has_unsaved_work() { " *" } else { "" })
    }

    pub(crate) fn arrangement(&self) -> &Arrangement {
        &self.dock.arrangement
    }

    pub(crate) fn leave(&mut self, destination: Destination) {
        self.leaving = Some(destination);
        paint::again();
    }

    fn mode(&self) -> Mode {
        self.play.mode()
    }

    /// Is given each of the window's events, just before the step that imgui sees it in.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) {
        keyboard::hear(event);
        self.play.window_event(event);
    }

    /// Shows everything once. Returns where to go, when the game is to be closed.
    pub(crate) fn show(&mut self, ui: &Ui, preferences: &mut Preferences) -> Option<Destination> {
        self.follow_files();
        self.play.advance(ui, &mut |cue| self.console.hear(cue));
        let (mut actions, mut requests, mode) =
            (Vec::from_iter(bars::shortcut(ui, self.mode())), Vec::new(), self.mode());
        // What is being typed is part of the work that is saved, played or asked about.
        if !actions.is_empty() || self.leaving.is_some() && !internals::any_popup_is_open(ui) {
            internals::leave_field(ui);
        }
        TopBar { project: &self.project, dock: &self.dock, recent: &preferences.recent, mode }
            .show(ui, &mut actions);
        self.dock.begin(ui, px(bars::TOP), ui.io().display_size[1] - px(bars::BOTTOM));
        self.show_panels(ui, &mut requests, &mut actions);
        self.dock.end(ui);
        let renamed = Naming::show(&mut self.naming, ui, &self.project, &mut requests);
        self.prompt.take_if(|prompt| prompt.show(ui, &self.project, self.scene.as_ref(), &mut requests));
        self.conflict.show(ui, &self.project, &mut requests);
        bars::status_bar(ui, &self.project, mode, &mut actions);
        self.listing_shortcuts = self.listing_shortcuts && help::list_shortcuts(ui);
        self.toasts.show(ui, self.dock.foot());

        if keyboard::command_was_lost(ui) {
            self.toasts.say(Tone::Notice, NO_FOCUS.to_owned());
        }
        requests.extend(self.project.take_notices().into_iter().map(Request::Notice));
        if !requests.is_empty() || !actions.is_empty() {
            paint::again();
        }
        let revision = self.project.revision();
        requests.into_iter().for_each(|request| self.carry_out(request));
        if let Some(renamed) = renamed.filter(|_| self.project.revision() != revision) {
            self.follow_rename(renamed);
        }
        actions.into_iter().for_each(|action| self.act(ui, action, preferences));
        self.ask_before_leaving(ui)
    }

    fn show_viewport(&mut self, ui: &Ui, requests: &mut Vec<Request>, actions: &mut Vec<Action>) {
        let Workspace { project, dock, scene, selection, level, viewport, play, .. } = self;
        let file =
            if play.mode() == Mode::Editing { scene.as_ref().map(Scene::file) } else { level.as_deref() };
        let title = file.map_or("No level".to_owned(), |file| labelled(file_icon(file), short_name(file)));
        let unsaved = file.is_some_and(|file| project.is_dirty(file));
        viewport.begin_step(scene.as_mut());
        dock.viewport(ui, &title, unsaved, || match play.mode() {
            Mode::Editing => viewport.show(ui, scene.as_mut(), selection, level.as_deref(), requests),
            Mode::Playing | Mode::Paused => play.show(ui, project, actions),
        });
    }

    fn show_panels(&mut self, ui: &Ui, requests: &mut Vec<Request>, actions: &mut Vec<Action>) {
        self.show_viewport(ui, requests, actions);
        let Workspace { project, dock, .. } = self;
        self.graphs.show(ui, dock.centre(), project, requests);
        self.texts.show(ui, dock.centre(), project, requests);
        let is_playing = self.play.mode() != Mode::Editing;
        dock.panel(ui, Panel::Hierarchy, || {
            let scene = self.scene.as_ref();
            let ground = || scene.map(|scene| self.viewport.ground(scene)).unwrap_or_default();
            self.hierarchy.show(ui, scene, &self.selection, &ground, requests);
        });
        dock.panel(ui, Panel::Files, || self.files.show(ui, project, requests));
        dock.panel(ui, Panel::Levels, || show_levels(ui, project, self.level.as_deref(), requests));
        dock.panel(ui, Panel::Inspector, || {
            if self.graphs.focused().is_some() {
                return self.graphs.show_details(ui, project, requests);
            }
            is_playing.then(|| hint(ui, "This is how the level starts. Stop the game to change it."));
            let _locked = ui.begin_disabled(is_playing);
            self.inspector.show(ui, project, self.scene.as_mut(), &self.selection, requests);
        });
        dock.panel(ui, Panel::Game, || show_game(ui, project, &mut |value| self.play.value(value), requests));
        dock.panel(ui, Panel::Console, || self.console.show(ui, project, requests));
        dock.panel(ui, Panel::Uses, || self.uses.show(ui, project, requests));
        dock.panel(ui, Panel::History, || self.history.show(ui, project.history(), requests));
    }

    /// Comes before painting: meshes are made here, and the scene's instances listed.
    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        self.play.prepare(renderer)?;
        self.scene.iter().try_for_each(|scene| self.viewport.prepare(renderer, scene))
    }

    /// Paints at a panel's mark. `clip` is already set on the canvas.
    pub(crate) fn paint(&mut self, layer: Layer, canvas: &mut Canvas, _clip: Rect) {
        match layer {
            Layer::Viewport => {
                canvas.scene();
                self.play.paint(canvas);
            }
            Layer::Graph(number) => self.graphs.paint(number, canvas),
            Layer::Template(_) => {}
        }
    }

    /// What is drawn at the viewport's mark, if that is in view.
    pub(crate) fn scene(&self) -> Option<Frame<'_>> {
        self.play.frame().or_else(|| self.viewport.frame())
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Edit(edit) => self.apply(edit),
            Request::Notice(text) => self.notify(Tone::Notice, text),
            Request::Reveal(place) => {
                let names_entities = matches!(place, Place::Entities(..));
                self.reveal(place);
                if names_entities {
                    self.viewport.reveal(true);
                }
            }
            Request::Select(names) => {
                if !names.is_empty() && names != self.selection {
                    self.dock.raise(Panel::Inspector);
                }
                self.selection = names;
                self.graphs.unfocus();
            }
            Request::Rename(symbol) => self.naming = Some(Naming::rename(symbol)),
            Request::Ask(question) => {
                self.prompt = Some(Prompt::new(question, &self.project, self.scene.as_ref()))
            }
            Request::FindUses(symbol) => {
                self.uses.find(symbol);
                self.dock.open(Panel::Uses);
            }
            Request::NewFile(kind, folder) => self.naming = Some(Naming::new_file(kind, folder)),
            Request::OpenText(file) => self.texts.open(&file, None),
            Request::GoToStep(done) => self.go_to_step(done),
            Request::Settle(file, how) => self.project.settle(&file, how),
        }
    }

    fn act(&mut self, ui: &Ui, action: Action, preferences: &mut Preferences) {
        match action {
            Action::Save => drop(self.save()),
            // A drag is made into a step when it ends, from the text as it was when it began.
            Action::Undo | Action::Redo if ui.is_any_mouse_down() => {}
            Action::Undo => self.go_to_step(self.project.history().done().saturating_sub(1)),
            Action::Redo => self.go_to_step(self.project.history().done() + 1),
            Action::Leave(destination) => self.leave(destination),
            Action::Play if self.mode() == Mode::Paused => {
                self.play.set_paused(false);
                self.dock.open(Panel::Viewport);
            }
            Action::Play | Action::Restart => self.start_playing(),
            Action::Pause => self.play.set_paused(true),
            Action::Step => self.play.step(&mut |cue| self.console.hear(cue)),
            Action::Stop => self.play.stop(),
            Action::OpenControls => self.reveal(Place::File(self.project.controls_name().to_owned())),
            Action::Open(panel) => self.dock.open(panel),
            Action::Close(panel) => self.dock.close(panel),
            Action::TogglePanels => self.dock.centre_alone ^= true,
            Action::ResetLayout => self.dock.reset(),
            Action::Zoom(step) => preferences.step_zoom(step),
            Action::ListShortcuts => self.listing_shortcuts = true,
        }
    }

    fn start_playing(&mut self) {
        match self.play.start(&self.project, self.level.as_deref()) {
            Ok(note) => {
                self.console.begin_play();
                note.into_iter().for_each(|note| self.console.notice(note));
                self.dock.open(Panel::Viewport);
            }
            Err(Unplayable { reason, place }) => {
                self.notify(Tone::Failure, reason);
                self.dock.open(Panel::Console);
                place.into_iter().for_each(|place| self.reveal(place));
            }
        }
    }

    fn notify(&mut self, tone: Tone, text: String) {
        self.console.notice(text.clone());
        self.toasts.say(tone, text);
    }

    fn is_locked(&self, file: &str) -> bool {
        self.mode() != Mode::Editing && matches!(FileKind::of(file), FileKind::Level | FileKind::Prefab)
    }

    fn apply(&mut self, edit: Edit) {
        if edit.files.iter().any(|(file, _)| self.is_locked(file)) {
            return self.notify(Tone::Notice, LOCKED.to_owned());
        }
        self.project.apply(edit);
        self.follow_files();
    }

    /// Undoes or redoes until this many steps are in effect, and shows the last that it passed.
    fn go_to_step(&mut self, done: usize) {
        let history = self.project.history();
        let (undoing, count) = (done < history.done(), done.abs_diff(history.done()));
        let mut passed = history.steps().skip(done.min(history.done())).take(count);
        if passed.any(|(_, place)| self.is_locked(place.file())) {
            drop(passed);
            return self.notify(Tone::Notice, LOCKED.to_owned());
        }
        drop(passed);
        let Some((label, place)) = self.project.go_to_step(done) else { return };
        self.follow_files();
        let (tone, verb) = if undoing { (Tone::Undone, "Undid") } else { (Tone::Redone, "Redid") };
        let others = if count > 1 {
            format!(", and {}", bars::counted(count - 1, "other step"))
        } else {
            String::new()
        };
        self.toasts.say(tone, format!("{verb}: {label}{others}"));
        // A step that made its file leaves nothing to show.
        if self.project.text(place.file()).is_some() {
            self.reveal(place);
        }
    }

    /// Opens the place's file in the panel that edits it, and brings what it names into view.
    fn reveal(&mut self, place: Place) {
        let (file, loaded) = (place.file(), self.project.loaded());
        let is_broken = self.project.text(file).is_none()
            || loaded.draft.blueprints().any(|found| *found.file == *file && found.blueprint.is_none())
            || FileKind::of(file) == FileKind::Settings && loaded.names.is_none();
        let line = if let Place::Line(_, line) = place { Some(line) } else { None };
        match (FileKind::of(place.file()), &place) {
            (kind, _)
                if is_broken && (kind != FileKind::Controls || self.project.read_error(file).is_some()) =>
            {
                self.texts.open(file, line)
            }
            (FileKind::Graph | FileKind::Controls | FileKind::Layout, _) => self.graphs.reveal(place.clone()),
            (FileKind::Level | FileKind::Prefab, Place::File(file) | Place::Entities(file, _)) => {
                if self.scene.as_ref().map(Scene::file) != Some(file) {
                    self.open_scene(Some(file.clone()));
                    self.selection.clear();
                }
                if let Place::Entities(_, names) = &place {
                    self.selection.clone_from(names);
                    self.viewport.reveal(false);
                    self.dock.raise(Panel::Inspector);
                }
                self.dock.open(Panel::Viewport);
            }
            (FileKind::Settings, Place::File(_)) => self.dock.open(Panel::Game),
            _ => self.texts.open(file, line),
        }
    }

    /// Keeps what is selected or listed when it has been given another name.
    fn follow_rename(&mut self, Renamed(old, new): Renamed) {
        if let Symbol::Entity(file, path) = &old
            && self.scene.as_ref().map(Scene::file) == Some(file)
        {
            let above = path.rfind('/').map_or("", |end| &path[..=end]);
            let renamed = self.selection.iter_mut().filter(|selected| *selected == path);
            renamed.for_each(|selected| *selected = format!("{above}{}", new.name()));
        }
        if let Symbol::File(file) = &new {
            self.files.choose(file);
        }
        self.uses.follow(&old, new);
    }

    /// Keeps what is open in step with files that are renamed or deleted, whether here, by an undo or outside.
    fn follow_files(&mut self) {
        if self.known_files.1 == self.project.revision() {
            return;
        }
        let now: Vec<String> = self.project.names().map(str::to_owned).collect();
        let before = std::mem::replace(&mut self.known_files, (now.clone(), self.project.revision())).0;
        for gone in before.iter().filter(|name| now.binary_search(name).is_err()) {
            // A file that comes as another of its kind goes is that one, renamed.
            let successor = now
                .iter()
                .find(|name| FileKind::of(name) == FileKind::of(gone) && before.binary_search(name).is_err());
            self.graphs.follow_file(gone, successor);
            if self.level.as_ref() == Some(gone) {
                self.level = successor.cloned();
            }
            if self.scene.as_ref().map(Scene::file) == Some(gone) {
                self.open_scene(successor.cloned());
                if successor.is_none() {
                    self.selection.clear();
                }
            }
        }
        self.level = self.level.take().or_else(|| first_level(&self.project));
        match &mut self.scene {
            Some(scene) => drop(scene.refresh(&self.project)),
            None => self.open_scene(self.level.clone()),
        }
    }

    fn open_scene(&mut self, file: Option<String>) {
        self.scene = file.as_ref().map(|file| Scene::new(&self.project, file));
        self.level = file.filter(|file| FileKind::of(file) == FileKind::Level).or(self.level.take());
    }

    /// Returns whether everything is now saved.
    fn save(&mut self) -> bool {
        let count = self.project.dirty_names().count();
        let saved = self.project.save();
        self.conflict.insist();
        match &saved {
            Ok(()) if count == 0 => self.toasts.say(Tone::Saved, "Everything is saved".to_owned()),
            Ok(()) => self.toasts.say(Tone::Saved, format!("Saved {}", bars::counted(count, "file"))),
            Err(error) => self.notify(Tone::Failure, error.to_string()),
        }
        saved.is_ok()
    }

    fn ask_before_leaving(&mut self, ui: &Ui) -> Option<Destination> {
        self.leaving.as_ref()?;
        if !self.project.has_unsaved_work() {
            return self.leaving.take();
        }
        let title = format!("Save your changes to {}?", game_name(&self.project));
        let answer = dialog(ui, "unsaved", &title, 420.0, || {
            let unsaved: Vec<&str> = self.project.dirty_names().collect();
            for file in unsaved.iter().take(FILES_NAMED) {
                hint(ui, &labelled(file_icon(file), file));
            }
            if unsaved.len() > FILES_NAMED {
                hint(ui, &format!("and {} more", unsaved.len() - FILES_NAMED));
            }
            dialog_buttons(ui, "unsaved", "Save", Some("Don't save"), true)
        })?;
        let destination = self.leaving.take();
        match answer {
            Answer::Yes => destination.filter(|_| self.save()),
            Answer::No => destination.inspect(|_| self.project.discard_unsaved_work()),
            Answer::Cancel => None,
        }
    }
}

fn game_name(project: &Project) -> String {
    let folder = || Some(project.folder()?.file_name()?.to_string_lossy().into_owned());
    project
        .loaded()
        .draft
        .name
        .as_ref()
        .map(ToString::to_string)
        .or_else(folder)
        .unwrap_or_else(|| "Game".to_owned())
}

/// The level that the game starts in, or else any.
fn first_level(project: &Project) -> Option<String> {
    let start = project.loaded().draft.start.as_deref();
    let levels = || project.names_of(FileKind::Level);
    levels().find(|file| Some(short_name(file)) == start).or_else(|| levels().next()).map(str::to_owned)
}
