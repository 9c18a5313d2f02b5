//! The bar above a game that is played in the debugger.

use imgui::Ui;
use wirework_player::Diagrams;
use wirework_sim::TICKS_PER_SECOND;

use super::run::{Run, Stale};
use crate::bars::Action;
use crate::landmark::landmark;
use crate::theme::{self, Icon, Rgba, px};
use crate::widgets::{button, elided, icon_button, icon_toggle, labelled, tooltip};

impl Run {
    pub(super) fn color(&self) -> Rgba {
        match () {
            _ if self.debugger.halt().is_some() => theme::WARNING,
            _ if self.debugger.is_in_past() || self.debugger.searching().is_some() => theme::ACCENT,
            _ => theme::GOOD,
        }
    }

    pub(super) fn staleness(&self) -> Option<String> {
        Some(match &self.stale {
            Some(Stale::HasErrors) => "Your changes have errors, so the game runs on as it was.".to_owned(),
            Some(Stale::NeedsRestart(cause)) => format!("Your changes wait: {}.", cause.replace('`', "")),
            None if self.debugger.plays_latest() => return None,
            None => "This is before your last change. Go on from here to play it again with the change."
                .to_owned(),
        })
    }
}

/// What every play has after its restart button. Gives whether the pause menu is asked for.
pub(super) fn show_switches(ui: &Ui, diagrams: &mut Diagrams) -> bool {
    ui.same_line();
    let help = "Show the physics: bodies in green, or blue while asleep; contacts in red; joints in yellow, with their limits";
    diagrams.physics ^= icon_toggle(ui, "play/physics", Icon::Atom, diagrams.physics, help, "F3");
    ui.same_line();
    let help =
        "Show where walkers can go in blue and their routes in green, and the cones and rings of Senses";
    diagrams.enemies ^= icon_toggle(ui, "play/enemies", Icon::Footprints, diagrams.enemies, help, "F4");
    ui.same_line();
    icon_button(ui, "play/menu", Icon::Menu, "Open the game's pause menu, as Esc does in its own window", "")
}

pub(super) fn show_bar(
    ui: &Ui,
    run: &mut Run,
    [focused, is_captured]: [bool; 2],
    diagrams: &mut Diagrams,
    actions: &mut Vec<Action>,
) {
    let restart = match run.stale {
        Some(Stale::NeedsRestart(_)) => button(ui, "play/restart", &labelled(Icon::RotateCcw, "Restart")),
        _ => icon_button(ui, "play/restart", Icon::RotateCcw, "Play again from the start", ""),
    };
    actions.extend(restart.then_some(Action::Restart));
    if show_switches(ui, diagrams) {
        run.debugger.open_pause_menu();
    }
    ui.same_line();
    let (debugger, ticks) = (&run.debugger, run.debugger.session().simulation().ticks());
    let clock = match debugger.halt() {
        Some(_) => format!("Paused at tick {ticks}"),
        None => format!("{} s", ticks / u64::from(TICKS_PER_SECOND)),
    };
    let (name, color, words) = match run.staleness() {
        Some(words) => ("play/stale", theme::WARNING, words),
        None if debugger.is_scripted() => {
            ("play/replaying", theme::TEXT, "The recorded input plays from here.".to_owned())
        }
        None if is_captured => {
            ("play/captured", theme::DIM, "The game has the mouse. Esc gives it back.".to_owned())
        }
        None if focused => {
            ("play/focused", theme::DIM, "The game has the keyboard. Esc stops it.".to_owned())
        }
        None => {
            ("play/unfocused", theme::TEXT, "Click the picture to give the game the keyboard.".to_owned())
        }
    };
    let right = ui.content_region_max()[0] - ui.calc_text_size(&clock)[0] - px(10.0);
    let room = right - ui.cursor_pos()[0] - px(8.0);
    ui.text_colored(color, elided(ui, &words, room));
    if elided(ui, &words, room) != words {
        tooltip(ui, &words, "");
    }
    landmark(ui, name);
    ui.same_line_with_pos(right);
    ui.text_colored(theme::TEXT, clock);
    landmark(ui, format_args!("play/tick/{ticks}"));
    landmark(ui, format_args!("play/language/{}", debugger.session().language().code));
    debugger.session().needs_pointer().then(|| landmark(ui, "play/in a menu"));
}
