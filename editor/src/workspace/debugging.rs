//! Carrying out what is asked of the debugger, and following it to where it stops.

use imgui::Ui;
use wirework_assets::write_file;
use wirework_ecs::Entity;
use wirework_project::{Edit, Place};
use wirework_sim::debug::{Halt, Motion, Watching};

use super::Workspace;
use crate::debug::{Order, REPLAYS, place_of};
use crate::dock::Panel;
use crate::paint;
use crate::toasts::Tone;

/// A game with more graphs than this is traced only while the trace is in view, as tracing keeps them from being batched.
const MOST_ALWAYS_TRACED: usize = 2_000;

/// The first of `play`, `play_2` and so on that is not taken.
fn unused(is_taken: impl Fn(&str) -> bool) -> String {
    let names = (1..).map(|number| if number == 1 { "play".to_owned() } else { format!("play_{number}") });
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}

impl Workspace {
    /// Gives the debugger the edits, the breakpoints and the open graphs, runs the game, and shows where it stops.
    pub(super) fn advance_play(&mut self, ui: &Ui) {
        self.breakpoints.follow(&self.project);
        if self.play.follow(&self.project) {
            self.console.follow_edit(&self.project);
        }
        let ((is_timed, times_nodes), is_trace_shown) =
            (self.profiler.begin_step(), std::mem::take(&mut self.trace.was_shown));
        let Some(debugger) = self.play.debugger_mut() else {
            return self.play.advance(ui, &mut |cue| self.console.hear(cue));
        };
        self.breakpoints.arm(debugger, false);
        // The profiler is to see the game as it runs for a player.
        let is_plain = is_timed && !times_nodes;
        let files = self
            .graphs
            .open_files()
            .filter(|_| !is_plain || debugger.halt().is_some())
            .map(Into::into)
            .collect();
        let traces = is_trace_shown || !is_plain && debugger.graphs_running() <= MOST_ALWAYS_TRACED;
        debugger.set_clock(is_timed.then_some(wirework_player::clock));
        if debugger.searching().is_none() {
            debugger.watch(Watching { files, entity: self.debug.single, traces, times_nodes });
        }
        let was_going = debugger.halt().is_none();
        self.play.advance(ui, &mut |cue| self.console.hear(cue));
        if was_going && self.play.debugger().is_some_and(|it| it.halt().is_some()) {
            self.show_stop();
        }
    }

    /// Brings the node that the game has stopped at into view, with the Debug panel.
    fn show_stop(&mut self) {
        let Some(debugger) = self.play.debugger() else { return };
        let node = match debugger.halt() {
            Some(Halt::State(_, state, _)) => Some(state.clone()),
            _ => debugger.call_stack().next().map(|call| call.step),
        };
        let has_news = node.is_some() || !matches!(debugger.halt(), Some(Halt::Arrived | Halt::Paused));
        self.debug.call = 0;
        // A derived field's level would hide the game, and has no node to show.
        if let Some(place @ Place::Nodes(..)) = node.as_ref().map(place_of) {
            self.graphs.follow_run(place);
        }
        if has_news {
            self.dock.bring_forward(Panel::Debug);
        }
        paint::again();
    }

    pub(super) fn order(&mut self, order: Order) {
        paint::again();
        match order {
            Order::ToggleBreakpoint(file, key) => self.breakpoints.toggle(&self.project, &file, &key),
            Order::ToggleFaults => self.breakpoints.toggle_faults(),
            Order::Open(script) => self.start_playing(script),
            Order::Single(entity) => self.debug.single = entity,
            Order::Inspect(entity) => {
                self.debug.inspected = entity;
                self.dock.bring_forward(Panel::Debug);
            }
            Order::Watch(expression, reader) => {
                self.debug.watch(expression, reader);
                self.dock.bring_forward(Panel::Debug);
            }
            order => {
                if let Err(cause) = self.command(order) {
                    self.toasts.say(Tone::Notice, cause);
                }
            }
        }
    }

    /// Carries out an order that needs a game to be playing.
    fn command(&mut self, order: Order) -> Result<(), String> {
        let lack = if self.play.is_online() {
            "A game that is online cannot be stepped through."
        } else {
            "Play the game first (F5)."
        };
        let debugger = self.play.debugger_mut().ok_or(lack)?;
        let refused = |error: wirework_sim::Error| format!("That cannot be done: {error}");
        match order {
            Order::Go(motion) => debugger.go(motion),
            Order::Back => debugger.back(1),
            Order::Reverse => debugger.reverse(),
            Order::Goto(moment, node) => {
                debugger.goto(moment);
                self.debug.call = 0;
                if let Some(node) = node {
                    self.reveal(place_of(&node));
                    self.dock.bring_forward(Panel::Debug);
                }
                return Ok(());
            }
            Order::TakeOver => {
                debugger.take_over();
                debugger.go(Motion::Continue);
                self.dock.open(Panel::Viewport);
            }
            Order::Assign(text, vantage) => {
                return debugger.assign(&text, vantage).map(drop).map_err(refused);
            }
            Order::FindChange(text, reader) => {
                debugger.find_change(&text, self.debug.vantage(&reader, debugger)).map_err(refused)?
            }
            Order::SaveReplay | Order::SaveScenario => return self.save_play(order == Order::SaveReplay),
            _ => {}
        }
        if self.play.debugger().is_some_and(|it| it.halt().is_some()) {
            self.show_stop();
        }
        Ok(())
    }

    fn save_play(&mut self, as_replay: bool) -> Result<(), String> {
        let Some(debugger) = self.play.debugger_mut() else { return Ok(()) };
        let warning = if debugger.is_edited() {
            " It has your input but not your changes, so it may end otherwise."
        } else {
            ""
        };
        let file = if as_replay {
            let folder = self.project.folder().ok_or("This game has no folder to save a replay in.")?;
            let file = |name: &str| format!("{REPLAYS}/{name}.replay");
            let file = file(&unused(|name| folder.join(file(name)).exists()));
            let written = std::fs::create_dir_all(folder.join(REPLAYS))
                .and_then(|()| write_file(&folder.join(&file), &debugger.replay().to_bytes()));
            written.map(|()| file.clone()).map_err(|error| format!("{file} cannot be written: {error}."))?
        } else {
            let file = |name: &str| format!("tests/{name}.toml");
            let file =
                file(&unused(|name| self.project.names().any(|it| it.eq_ignore_ascii_case(&file(name)))));
            let files = vec![(file.clone(), Some(debugger.scenario()))];
            self.project.apply(Edit {
                label: "Save the play as a test".to_owned(),
                place: Place::File(file.clone()),
                files,
                joins: false,
                moves: Vec::new(),
            });
            file
        };
        let unsaved = if as_replay { "" } else { ", which Ctrl+S saves" };
        self.notify(Tone::Notice, format!("The play up to here is in {file}{unsaved}.{warning}"));
        Ok(())
    }

    /// Shows the live values of an entity that has been selected by name, while the game plays.
    pub(super) fn inspect_selection(&mut self) {
        let name = self.selection.first().and_then(|path| path.rsplit('/').next());
        if let Some(debugger) = self.play.debugger() {
            self.order(Order::Inspect(
                name.and_then(|name| debugger.entity_named(name)).unwrap_or(Entity::NONE),
            ));
        }
    }
}
