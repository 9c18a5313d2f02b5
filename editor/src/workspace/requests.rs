//! Carrying out what the panels, the menus and the shortcuts ask.

use imgui::Ui;
use wirework_ecs::Entity;
use wirework_project::{Edit, FileKind, Place, Refusal};
use wirework_sim::debug::{Debugger, Motion};

use super::Workspace;
use crate::bars::{self, Action, Mode};
use crate::debug::Order;
use crate::dock::Panel;
use crate::files::Naming;
use crate::hierarchy::edit_and_select;
use crate::play::{Script, Unplayable};
use crate::preferences::Preferences;
use crate::prompt::Prompt;
use crate::request::Request;
use crate::toasts::Tone;

const LOCKED: &str = "Levels and prefabs cannot be changed while the game plays. Stop it first (F5).";

impl Workspace {
    pub(super) fn carry_out(&mut self, request: Request) {
        match request {
            Request::Edit(edit) => self.apply(edit),
            Request::Notice(text) => self.toasts.say(Tone::Notice, text),
            Request::Done(text) => self.toasts.say(Tone::Saved, text),
            Request::ChooseAssets => self.arrivals.browse(),
            Request::PlaceModel(model, ground) => {
                let in_view = || Some(self.viewport.ground(self.scene.as_ref()?));
                self.arrivals.place(model, ground.or_else(in_view).unwrap_or_default());
            }
            Request::Cover(file) => self.cover(&file),
            Request::EditSound(file) => self.edit_sound(file),
            Request::ShowIn(code) => self.opening.language = code,
            Request::Translate(code) => self.languages.open(&code),
            Request::TakeMaterial(model, index) => self.take_material(&model, index),
            Request::ChooseIcon => self.shipping.choose_icon(&self.project),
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
                (self.selection, self.sound) = (names, None);
                self.inspect_selection();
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
            Request::Debug(order) => self.order(order),
            Request::Settle(file, how) => self.project.settle(&file, how),
        }
    }

    fn cover(&mut self, file: &str) {
        let Some(scene) = &self.scene else { return };
        let (entities, mut requests) = (scene.find_all(&self.selection), Vec::new());
        let made = match FileKind::of(file) {
            FileKind::Font => scene.set_font(file),
            _ if entities.is_empty() => {
                Err(Refusal("First select what it is to go on, or drag it on to that.".to_owned()))
            }
            kind if kind.is_sound() => scene.give_sound(&entities, file),
            _ => scene.cover(&entities, file),
        };
        edit_and_select(made, &mut requests);
        requests.into_iter().for_each(|request| self.carry_out(request));
    }

    fn take_material(&mut self, model: &str, index: usize) {
        let material = self.project.material_of_model(model, index);
        self.follow_files();
        let Some(scene) = &self.scene else { return };
        let made = material.and_then(|it| {
            scene.set_component("Change the material of", &scene.find_all(&self.selection), |_| it.clone())
        });
        self.carry_out(made.into());
    }

    pub(super) fn act(&mut self, ui: &Ui, action: Action, preferences: &mut Preferences) {
        match action {
            Action::Save => drop(self.save()),
            // A drag is made into a step when it ends, from the text as it was when it began.
            Action::Undo | Action::Redo if ui.is_any_mouse_down() => {}
            Action::Undo => self.go_to_step(self.project.history().done().saturating_sub(1)),
            Action::Redo => self.go_to_step(self.project.history().done() + 1),
            Action::Leave(destination) => self.leave(destination),
            Action::Play | Action::Pause if self.play.is_online() => self.play.toggle_pause(),
            Action::PlayOnline => {
                let started = self.play.start_online(&self.project, self.level.as_deref(), &self.opening);
                self.show_start(started);
            }
            Action::Play if self.mode() == Mode::Paused => {
                self.order(Order::Go(Motion::Continue));
                // Whoever has a graph in front of them wants to see it run.
                if self.graphs.focused().is_none() {
                    self.dock.open(Panel::Viewport);
                }
            }
            Action::Play => self.start_playing(Script::Devices),
            Action::Restart => self.start_playing(self.play.script()),
            Action::Pause => self.play.debugger_mut().into_iter().for_each(Debugger::pause),
            Action::Debug(order) => self.order(order),
            Action::Stop => self.play.stop(),
            Action::Import => self.arrivals.browse(),
            Action::Ship(product) => self.shipping.open(product),
            Action::StartShipping => {
                if !self.project.has_unsaved_work() || self.save() {
                    self.shipping.start(&self.project);
                }
            }
            Action::ToggleSaves => self.plays_with_saves ^= true,
            Action::ToggleTitle => self.opening.has_title ^= true,
            Action::ShowIn(code) => self.carry_out(Request::ShowIn(code)),
            Action::DeleteSaves => self.is_asking_to_delete_saves = true,
            Action::OpenControls => self.reveal(Place::File(self.project.controls_name().to_owned())),
            Action::OpenLanguages => {
                let all = self.project.languages();
                self.languages.open(&all.get(1).unwrap_or(&all[0]).code);
            }
            Action::Open(panel) => self.dock.open(panel),
            Action::Close(panel) => self.dock.close(panel),
            Action::TogglePanels => self.dock.centre_alone ^= true,
            Action::ResetLayout => self.dock.reset(),
            Action::Zoom(step) => preferences.step_zoom(step),
            Action::Quality(quality) => preferences.quality = quality,
            Action::ListShortcuts => self.listing_shortcuts = true,
            Action::CloseMenus => crate::internals::close_menus(ui),
        }
    }

    pub(super) fn start_playing(&mut self, script: Script) {
        let started = self.play.start(
            &self.project,
            self.level.as_deref(),
            script,
            &self.opening,
            self.storage_for_play(),
        );
        self.show_start(started);
    }

    fn show_start(&mut self, started: Result<Option<String>, Unplayable>) {
        crate::hearing::stop();
        match started {
            Ok(note) => {
                self.play
                    .debugger_mut()
                    .into_iter()
                    .for_each(|debugger| self.breakpoints.arm(debugger, true));
                (self.debug.inspected, self.debug.single, self.debug.call) = (Entity::NONE, None, 0);
                self.console.begin_play(&self.project);
                note.into_iter().for_each(|note| self.console.notice(note));
                self.dock.open(Panel::Viewport);
            }
            Err(Unplayable { reason, place }) => {
                // An error that has a place is already among the console's problems.
                if place.is_some() {
                    self.console.show_problems();
                } else {
                    self.console.notice(reason.clone());
                }
                self.toasts.say(Tone::Failure, reason);
                self.dock.open(Panel::Console);
                place.into_iter().for_each(|place| self.reveal(place));
            }
        }
    }

    /// Says something that stays true after its toast has gone, so the console keeps it.
    pub(super) fn notify(&mut self, tone: Tone, text: String) {
        self.console.notice(text.clone());
        self.toasts.say(tone, text);
    }

    fn is_locked(&self, file: &str) -> bool {
        self.mode() != Mode::Editing && matches!(FileKind::of(file), FileKind::Level | FileKind::Prefab)
    }

    fn apply(&mut self, edit: Edit) {
        if edit.files.iter().any(|(file, _)| self.is_locked(file)) {
            return self.toasts.say(Tone::Notice, LOCKED.to_owned());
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
            return self.toasts.say(Tone::Notice, LOCKED.to_owned());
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
}
