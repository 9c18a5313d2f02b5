//! The open game with its panels. This is the one place that knows them all: it gives each what it shows, and then
//! carries out what they ask.

mod debugging;
mod places;
mod requests;
mod saved_games;
mod saving;

use std::path::PathBuf;

use imgui::Ui;
use winit::event::WindowEvent;
use wirework_assets::capitalized;
use wirework_project::{Place, Project, Scene, short_name};
use wirework_render_vk::{self as render, Canvas, Frame, Renderer};

use self::places::first_level;
use crate::assets::{Arrivals, AssetsPanel, Thumbnails};
use crate::bars::{self, Action, Destination, Mode, TopBar};
use crate::debug::{Breakpoints, DebugPanel, Overlay, Overview, Profiler, TracePanel};
use crate::dock::{Arrangement, Dock, Panel};
use crate::files::{ConflictDialog, FilesPanel, Naming, TextTabs};
use crate::game::show_game;
use crate::graph::Graphs;
use crate::grid::GridTabs;
use crate::hearing::Hearing;
use crate::hierarchy::Hierarchy;
use crate::inspector::{Inspector, show_sound};
use crate::languages::{LanguagesTab, Translations};
use crate::levels::show_levels;
use crate::paint::{self, Layer};
use crate::play::{Opening, Play};
use crate::preferences::Preferences;
use crate::prompt::Prompt;
use crate::reports::{Console, HistoryPanel, UsesPanel};
use crate::request::Request;
use crate::shipping::Shipping;
use crate::theme::px;
use crate::toasts::{Toasts, Tone};
use crate::viewport::Viewport;
use crate::widgets::{file_icon, hint, labelled};
use crate::{help, internals, keyboard};

const NO_FOCUS: &str = "First click on what that should act on: an entity, a node or a file.";

pub(crate) struct Workspace {
    pub project: Project,
    /// The level or prefab that the viewport and the hierarchy show.
    scene: Option<Scene>,
    /// The level that was open last: where a prefab leads back to, and what is played.
    level: Option<String>,
    /// The scene's selected entities, by name.
    selection: Vec<String>,
    /// The file of the sound that the Inspector shows in place of those.
    sound: Option<String>,
    hearing: Hearing,
    /// The project's files when they were last looked at, and its revision then.
    known_files: (Vec<String>, u64),
    dock: Dock,
    toasts: Toasts,
    viewport: Viewport,
    play: Play,
    opening: Opening,
    breakpoints: Breakpoints,
    debug: DebugPanel,
    trace: TracePanel,
    profiler: Profiler,
    overview: Overview,
    hierarchy: Hierarchy,
    inspector: Inspector,
    prompt: Option<Prompt>,
    files: FilesPanel,
    assets: AssetsPanel,
    thumbnails: Thumbnails,
    arrivals: Arrivals,
    graphs: Graphs,
    texts: TextTabs,
    grids: GridTabs,
    languages: LanguagesTab,
    translations: Translations,
    console: Console,
    uses: UsesPanel,
    history: HistoryPanel,
    naming: Option<Naming>,
    conflict: ConflictDialog,
    shipping: Shipping,
    /// Where the game of a name keeps its saved games.
    saves_folder: fn(&str) -> Option<PathBuf>,
    is_asking_to_delete_saves: bool,
    plays_with_saves: bool,
    /// Where the user wants to go, until unsaved work has been asked about.
    leaving: Option<Destination>,
    listing_shortcuts: bool,
}

impl Workspace {
    pub(crate) fn new(
        project: Project,
        arrangement: Arrangement,
        saves_folder: fn(&str) -> Option<PathBuf>,
    ) -> Workspace {
        Workspace {
            scene: first_level(&project).map(|file| Scene::new(&project, &file)),
            level: first_level(&project),
            selection: Vec::new(),
            sound: None,
            hearing: Hearing::default(),
            known_files: (project.names().map(str::to_owned).collect(), project.revision()),
            dock: Dock::new(arrangement),
            toasts: Toasts::default(),
            viewport: Viewport::default(),
            play: Play::default(),
            opening: Opening::default(),
            breakpoints: Breakpoints::default(),
            debug: DebugPanel::default(),
            trace: TracePanel::default(),
            profiler: Profiler::default(),
            overview: Overview::default(),
            hierarchy: Hierarchy::default(),
            inspector: Inspector::default(),
            prompt: None,
            files: FilesPanel::default(),
            assets: AssetsPanel::default(),
            thumbnails: Thumbnails::default(),
            arrivals: Arrivals::default(),
            graphs: Graphs::default(),
            texts: TextTabs::default(),
            grids: GridTabs::default(),
            languages: LanguagesTab::default(),
            translations: Translations::default(),
            console: Console::default(),
            uses: UsesPanel::default(),
            history: HistoryPanel::default(),
            naming: None,
            conflict: ConflictDialog::default(),
            shipping: Shipping::new(&project),
            saves_folder,
            is_asking_to_delete_saves: false,
            plays_with_saves: true,
            leaving: None,
            listing_shortcuts: false,
            project,
        }
    }

    /// The game's name, with a star if it has unsaved work.
    pub(crate) fn title(&self) -> String {
        format!("{}{}", game_name(&self.project), if self.project.has_unsaved_work() { " *" } else { "" })
    }

    pub(crate) fn name(&self) -> String {
        game_name(&self.project)
    }

    /// After the chooser has hidden every panel, brings the tab that was in use to the front again.
    pub(crate) fn come_back(&mut self) {
        match self.graphs.focused().map(str::to_owned) {
            Some(file) => self.graphs.reveal(Place::File(file)),
            None => self.dock.open(Panel::Viewport),
        }
        paint::again();
    }

    pub(crate) fn arrangement(&self) -> &Arrangement {
        &self.dock.arrangement
    }

    pub(crate) fn leave(&mut self, destination: Destination) {
        (self.leaving, self.listing_shortcuts) = (Some(destination), false);
        paint::again();
    }

    fn mode(&self) -> Mode {
        self.play.mode()
    }

    /// Is given each of the window's events, just before the step that imgui sees it in.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) {
        if let WindowEvent::DroppedFile(path) = event {
            self.arrivals.take(path);
        }
        keyboard::hear(event);
        self.play.window_event(event);
    }

    pub(crate) fn play(&mut self) -> &mut Play {
        &mut self.play
    }

    /// Shows everything once. Returns where to go, when the game is to be closed.
    pub(crate) fn show(&mut self, ui: &Ui, preferences: &mut Preferences) -> Option<Destination> {
        let mut requests = Vec::new();
        for failure in self.arrivals.advance(&mut self.project, &mut requests) {
            self.notify(Tone::Failure, failure);
        }
        self.follow_files();
        self.advance_play(ui);
        let (mut actions, mode) = (Vec::from_iter(bars::shortcut(ui, self.mode())), self.mode());
        // What is being typed is part of the work that is saved, played or asked about.
        if !actions.is_empty() || self.leaving.is_some() && !internals::any_popup_is_open(ui) {
            internals::leave_field(ui);
        }
        let stops_at_faults = self.breakpoints.stops_at_faults();
        TopBar {
            project: &self.project,
            dock: &self.dock,
            recent: &preferences.recent,
            mode,
            can_step: self.play.debugger().is_some(),
            stops_at_faults,
            plays_with_saves: self.plays_with_saves,
            opening: &self.opening,
            quality: preferences.quality,
        }
        .show(ui, &mut actions);
        self.dock.begin(ui, px(bars::TOP), ui.io().display_size[1] - px(bars::BOTTOM));
        self.show_panels(ui, &mut requests, &mut actions);
        self.dock.end(ui);
        let renamed = Naming::show(&mut self.naming, ui, &self.project, &mut requests);
        self.prompt.take_if(|prompt| prompt.show(ui, &self.project, self.scene.as_ref(), &mut requests));
        self.arrivals.show(ui, &self.project, self.scene.as_ref(), &mut requests);
        self.conflict.show(ui, &self.project, &mut requests);
        self.shipping.show(ui, &self.project, &mut requests, &mut actions);
        self.ask_to_delete_saves(ui);
        bars::status_bar(
            ui,
            &self.project,
            self.console.faults(&self.project).count(),
            self.arrivals.progress(&self.project),
            self.play.debugger(),
            &mut actions,
        );
        self.listing_shortcuts = self.listing_shortcuts && help::list_shortcuts(ui);
        self.toasts.show(ui, self.dock.foot());

        if keyboard::command_was_lost(ui) {
            self.toasts.say(Tone::Notice, NO_FOCUS.to_owned());
        }
        self.project.take_notices().into_iter().for_each(|notice| self.notify(Tone::Notice, notice));
        if !requests.is_empty() || !actions.is_empty() {
            paint::again();
        }
        let revision = self.project.revision();
        requests.into_iter().for_each(|request| self.carry_out(request));
        if let Some(renamed) = renamed.filter(|_| self.project.revision() != revision) {
            self.follow_rename(renamed);
        }
        actions.into_iter().for_each(|action| self.act(ui, action, preferences));
        if let Some(failure) = self.hearing.advance(ui, &self.project) {
            self.notify(Tone::Notice, failure);
        }
        self.ask_before_leaving(ui)
    }

    fn show_viewport(&mut self, ui: &Ui, requests: &mut Vec<Request>, actions: &mut Vec<Action>) {
        let Workspace { project, dock, scene, selection, level, viewport, play, opening, debug, .. } = self;
        let file =
            if play.mode() == Mode::Editing { scene.as_ref().map(Scene::file) } else { level.as_deref() };
        let title = file.map_or("No level".to_owned(), |file| labelled(file_icon(file), short_name(file)));
        let unsaved = file.is_some_and(|file| project.is_dirty(file));
        viewport.begin_step(scene.as_mut());
        dock.viewport(ui, &title, unsaved, || match play.mode() {
            Mode::Editing => {
                viewport.show(ui, scene.as_mut(), selection, level.as_deref(), &opening.language, requests)
            }
            Mode::Playing | Mode::Paused => play.show(ui, debug.inspected, actions),
        });
    }

    fn show_panels(&mut self, ui: &Ui, requests: &mut Vec<Request>, actions: &mut Vec<Action>) {
        self.show_viewport(ui, requests, actions);
        let Workspace { project, dock, .. } = self;
        let faults: Vec<_> = self.console.faults(project).collect();
        let (breakpoints, debugger) = (&self.breakpoints, self.play.debugger());
        let overlay = Overlay { breakpoints, debugger, single: self.debug.single, heat: &self.profiler.heat };
        self.graphs.show(ui, dock.centre(), project, (&faults, overlay), requests);
        self.texts.show(ui, dock.centre(), project, requests);
        self.grids.show(ui, dock.centre(), project, requests);
        self.languages.show(ui, dock.centre(), project, &mut self.translations, requests);
        let is_playing = self.play.mode() != Mode::Editing;
        dock.panel(ui, Panel::Hierarchy, || {
            let scene = self.scene.as_ref();
            let ground = || scene.map(|scene| self.viewport.ground(scene)).unwrap_or_default();
            self.hierarchy.show(ui, scene, &self.selection, &ground, requests);
        });
        dock.panel(ui, Panel::Files, || self.files.show(ui, project, requests));
        dock.panel(ui, Panel::Levels, || show_levels(ui, project, self.level.as_deref(), requests));
        dock.panel(ui, Panel::Inspector, || {
            if let Some(file) = &self.sound {
                return show_sound(ui, project, file, &mut self.hearing, requests);
            } else if self.graphs.focused().is_some() {
                return self.graphs.show_details(ui, project, requests);
            }
            is_playing.then(|| hint(ui, "This is how the level starts. Stop the game to change it."));
            let _locked = ui.begin_disabled(is_playing);
            self.inspector.show(
                ui,
                project,
                self.scene.as_mut(),
                &self.selection,
                &mut self.thumbnails,
                requests,
            );
        });
        dock.panel(ui, Panel::Game, || {
            show_game(ui, project, &mut |value| self.play.value(value), &mut self.translations, requests)
        });
        dock.panel(ui, Panel::Debug, || {
            self.play.show_inset(ui, self.debug.inspected, actions);
            let staleness = self.play.staleness();
            self.debug.show(ui, self.play.debugger_mut(), staleness, &mut self.breakpoints, requests);
        });
        dock.panel(ui, Panel::Console, || self.console.show(ui, project, requests));
        dock.panel(ui, Panel::Assets, || self.assets.show(ui, project, &mut self.thumbnails, requests));
        dock.panel(ui, Panel::Trace, || self.trace.show(ui, self.play.debugger(), requests));
        dock.panel(ui, Panel::Profiler, || self.profiler.show(ui, self.play.debugger_mut(), requests));
        dock.panel(ui, Panel::Overview, || self.overview.show(ui, project, requests));
        dock.panel(ui, Panel::Uses, || self.uses.show(ui, project, requests));
        dock.panel(ui, Panel::History, || self.history.show(ui, project.history(), requests));
    }

    /// Comes before painting: meshes are made here, and the scene's instances listed.
    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        self.profiler.prepare(renderer);
        self.thumbnails.prepare(renderer)?;
        self.play.prepare(renderer)?;
        self.scene
            .iter()
            .try_for_each(|scene| self.viewport.prepare(renderer, scene, self.inspector.preview(scene)))
    }

    /// Keeps unsaved work safe, and lets go of all that a renderer had whose device is lost.
    pub(crate) fn forget_renderer(&mut self, cause: &render::Error) {
        self.project.autosave();
        self.thumbnails = Thumbnails::default();
        self.play.forget_renderer();
        self.viewport.forget_renderer();
        self.notify(
            Tone::Failure,
            format!("{}. Drawing has started again, and no work is lost.", capitalized(&cause.to_string())),
        );
    }

    /// Paints at a panel's mark. The clip is already set on the canvas.
    pub(crate) fn paint(&mut self, layer: Layer, canvas: &mut Canvas) {
        match layer {
            Layer::Viewport => {
                canvas.scene();
                self.play.paint(canvas);
                self.viewport.paint(canvas);
            }
            Layer::Graph(number) => self.graphs.paint(number, canvas),
            Layer::Thumbnail(number) => self.thumbnails.paint(number, canvas),
            Layer::Template(_) | Layer::Shaped(_) => {}
        }
    }

    /// What is drawn at the viewport's mark, if that is in view.
    pub(crate) fn scene(&self) -> Option<Frame<'_>> {
        self.play.frame().or_else(|| self.viewport.frame())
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
