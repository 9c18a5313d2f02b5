//! The game, played in the viewport's window, or in a small picture while another tab hides that.

mod pair;
mod run;
mod variables;

use glam::Vec2;
use imgui::{Key, MouseButton, Ui};
use winit::event::WindowEvent;
use winit::window::Window;
use wirework_ecs::Entity;
use wirework_player::{Between, Desk, Showing, camera};
use wirework_project::Project;
use wirework_render_vk::{self as render, Canvas, Frame, Rect, Renderer};
use wirework_sim::debug::{Debugger, Vantage};
use wirework_sim::{Cue, DeviceEvent, Storage, TICKS_PER_SECOND, Viewpoint};

use self::pair::Pair;
pub(crate) use self::run::{Opening, Script, Unplayable};
use self::run::{Run, Stale};
use self::variables::show_variables;
use crate::bars::{Action, Mode};
use crate::debug::Order;
use crate::keyboard::{self, Shortcut};
use crate::landmark::{landmark, landmark_at};
use crate::theme::{self, Icon, Rgba, px};
use crate::viewport::{Onlooker, chrome};
use crate::widgets::{button, elided, icon_button, icon_toggle, labelled, tooltip};
use crate::{internals, paint};

#[derive(Default)]
pub(crate) struct Play {
    run: Option<Run>,
    /// It plays in place of a run.
    pub pair: Pair,
    showing: Showing,
    desk: Desk,
    onlooker: Onlooker,
    /// How the game was last shown, if it was.
    shown: Option<Shown>,
    /// Whether the small picture was the last thing to be clicked.
    is_inset_chosen: bool,
    /// Whether the game has been given input since it last lost the keyboard.
    listening: bool,
    /// Whether the user has been told that there is no sound.
    has_said_silent: bool,
    /// Whether the last Esc went to the game, to close a screen or free the pointer, and so does not stop it.
    has_taken_escape: bool,
}

#[derive(Clone, Copy)]
struct Shown {
    area: Rect,
    hovered: bool,
    focused: bool,
}

impl Play {
    pub(crate) fn mode(&self) -> Mode {
        self.debugger()
            .map(|it| if it.halt().is_some() { Mode::Paused } else { Mode::Playing })
            .or(self.pair.mode())
            .unwrap_or(Mode::Editing)
    }

    pub(crate) fn debugger(&self) -> Option<&Debugger> {
        self.run.as_ref().map(|run| &run.debugger)
    }

    pub(crate) fn debugger_mut(&mut self) -> Option<&mut Debugger> {
        self.run.as_mut().map(|run| &mut run.debugger)
    }

    /// What the play that is under way has its input from.
    pub(crate) fn script(&self) -> Script {
        self.run.as_ref().map(|run| run.script.clone()).unwrap_or_default()
    }

    /// Plays from the beginning of the level in a file. Returns why there will be no sound, the first time.
    pub(crate) fn start(
        &mut self,
        project: &Project,
        level: Option<&str>,
        script: Script,
        opening: &Opening,
        storage: Storage,
    ) -> Result<Option<String>, Unplayable> {
        let run = self.run.insert(Run::start(project, level, script, opening, storage)?);
        (self.shown, self.listening) = (None, false);
        self.pair.stop();
        self.desk.allow_capture();
        let silent = run
            .playback
            .open_speakers()
            .err()
            .filter(|_| !std::mem::replace(&mut self.has_said_silent, true));
        Ok(silent.map(|error| format!("Playing silently: {error}")))
    }

    pub(crate) fn stop(&mut self) {
        (self.run, self.shown) = (None, None);
        self.pair.stop();
    }

    /// An expression's value in the game that is playing, if one is.
    pub(crate) fn value(&mut self, expression: &str) -> Option<String> {
        self.debugger_mut()?.evaluate(expression, Vantage::Entity(Entity::NONE)).ok()
    }

    /// Has the project's text take over the game, if it has changed and can. Says whether it has.
    pub(crate) fn follow(&mut self, project: &Project) -> bool {
        self.run.as_mut().is_some_and(|run| run.follow(project))
    }

    /// Gives the game what is meant for it: keys while it has the focus, and clicks on its picture while it plays.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) {
        self.pair.window_event(event);
        let (Some(run), Some(shown)) = (&mut self.run, self.shown) else { return };
        let (is_playing, is_captured) = (run.debugger.is_playing(), self.desk.is_captured());
        self.desk.translate(event, shown.area, |event| {
            let is_meant = match event {
                DeviceEvent::MouseButton(_, true) | DeviceEvent::Wheel(_) => {
                    (shown.hovered || is_captured) && is_playing
                }
                DeviceEvent::PointerAt(_) => (shown.hovered || shown.focused) && is_playing,
                // Otherwise the view would jump by all that the mouse did during a pause.
                DeviceEvent::MouseMoved(_) => shown.focused && is_playing,
                DeviceEvent::Key(wirework_sim::Key::Escape, true) => {
                    let is_in_menu = run.debugger.session().needs_pointer() && is_playing;
                    self.has_taken_escape = is_in_menu || is_captured;
                    is_in_menu && shown.focused
                }
                DeviceEvent::Key(_, true) | DeviceEvent::Text(_) => shown.focused,
                DeviceEvent::Touch(_, Some(at)) => {
                    at.min_element() >= 0.0 && at.max_element() <= 1.0 && is_playing
                }
                _ => true,
            };
            if is_meant {
                run.debugger.device_event(event);
            }
        });
    }

    /// Holds the pointer while the game has the keyboard and its camera asks. Returns whether it does.
    pub(crate) fn capture(&mut self, window: &Window) -> bool {
        let is_wanted = |run: &Run| run.debugger.is_playing() && run.debugger.session().captures_pointer();
        self.desk.capture(
            window,
            self.shown.is_some_and(|shown| shown.focused) && self.run.as_ref().is_some_and(is_wanted),
        );
        self.pair.capture(window) || self.desk.is_captured()
    }

    pub(crate) fn device_event(&mut self, event: &winit::event::DeviceEvent) {
        self.pair.device_event(event);
        self.desk.translate_motion(event, |event| {
            self.run.iter_mut().for_each(|run| run.debugger.device_event(event))
        });
    }

    /// Comes first in each step: the game goes on even while another tab hides it.
    pub(crate) fn advance(&mut self, ui: &Ui, observe: &mut dyn FnMut(&Cue)) {
        self.pair.advance(ui.io().delta_time.into(), observe);
        let focused = self.shown.take().is_some_and(|shown| shown.focused);
        let Some(Run { debugger, playback, .. }) = &mut self.run else { return };
        if std::mem::replace(&mut self.listening, focused) && !focused {
            [DeviceEvent::FocusLost, DeviceEvent::PadLost]
                .into_iter()
                .for_each(|event| debugger.device_event(event));
        }
        playback.poll_pads(|pad, event| {
            if focused || event == DeviceEvent::PadLost {
                debugger.pad_event(pad, event);
            }
        });
        if debugger.halt().is_none() {
            paint::again();
        }
        if debugger.is_playing() {
            self.onlooker.reset();
        }
        self.run.iter_mut().for_each(|run| run.advance(ui.io().delta_time, observe));
        self.run.take_if(|run| run.playback.has_quit());
    }

    /// `inspected` is the entity to put a ring on.
    pub(crate) fn show(&mut self, ui: &Ui, inspected: Entity, actions: &mut Vec<Action>) {
        let Some(run) = &mut self.run else { return self.pair.show(ui, actions) };
        let focused = keyboard::focused(ui) && !internals::any_popup_is_open(ui);
        let fill = theme::mix(theme::PANEL, run.color(), 0.14);
        let Some(area) = chrome::bar(ui, fill, || {
            show_bar(ui, run, [focused, self.desk.is_captured()], &mut self.showing.diagrams, actions)
        }) else {
            return;
        };
        self.picture(ui, area, focused, inspected, actions);
        let Some(run) = &mut self.run else { return };
        internals::clipped(ui, area, || {
            show_variables(ui, area, &mut run.debugger);
            if run.debugger.halt().is_some() {
                chrome::hints(
                    ui,
                    area,
                    &[("Click", "inspect"), ("Drag", "orbit"), ("Right-drag", "fly"), ("Wheel", "zoom")],
                );
            }
        });
    }

    /// Shows the game across a panel, unless the viewport shows it.
    pub(crate) fn show_inset(&mut self, ui: &Ui, inspected: Entity, actions: &mut Vec<Action>) {
        let (min, room) = (Vec2::from(ui.cursor_screen_pos()).round(), Vec2::from(ui.content_region_avail()));
        let size = Vec2::new(room.x, (room.x * 9.0 / 16.0).min(room.y * 0.4)).floor();
        if self.run.is_none() || self.shown.is_some() || size.min_element() < px(40.0) {
            return;
        }
        let (area, has_keyboard) =
            (Rect { min, max: min + size }, keyboard::focused(ui) && !internals::any_popup_is_open(ui));
        self.picture(ui, area, self.is_inset_chosen && has_keyboard, inspected, actions);
        landmark_at(area, "debug/picture");
        if ui.is_mouse_clicked(MouseButton::Left) {
            self.is_inset_chosen = ui.is_item_hovered();
        }
        if (!self.is_inset_chosen || !has_keyboard) && self.debugger().is_some_and(|it| it.halt().is_none()) {
            internals::clipped(ui, area, || {
                chrome::hints(ui, area, &[("Click", "to give the game the keyboard")])
            });
        }
    }

    fn picture(&mut self, ui: &Ui, area: Rect, focused: bool, inspected: Entity, actions: &mut Vec<Action>) {
        let Some(run) = &mut self.run else { return };
        run.debugger.set_size(area.max - area.min);
        chrome::picture(ui, area);
        let (hovered, viewpoint) = (ui.is_item_hovered(), run.viewpoint());
        self.shown = Some(Shown { area, hovered, focused });
        if focused {
            keyboard::claim(ui);
            actions.extend(
                (Shortcut::key(Key::Escape).struck(ui) && !self.has_taken_escape).then_some(Action::Stop),
            );
            self.showing.diagrams.physics ^= Shortcut::key(Key::F3).struck(ui);
            self.showing.diagrams.enemies ^= Shortcut::key(Key::F4).struck(ui);
        }
        let session = run.debugger.session();
        if run.debugger.halt().is_some() {
            let picked = self.onlooker.steer(ui, camera(viewpoint), area, session.simulation());
            actions.extend(picked.map(|entity| Action::Debug(Order::Inspect(entity))));
        } else if hovered && viewpoint.crosshair && !viewpoint.captures_pointer && !session.needs_pointer()
            || self.desk.is_captured()
        {
            ui.set_mouse_cursor(None);
        }
        let place =
            session.simulation().world().contains(inspected).then(|| run.playback.place(session, inspected));
        let ring =
            place.flatten().and_then(|place| self.onlooker.project(camera(viewpoint), area, place.position));
        internals::clipped(ui, area, || {
            let (list, min, max) =
                (ui.get_window_draw_list(), (area.min + px(1.0)).to_array(), (area.max - px(1.0)).to_array());
            list.add_rect(min, max, run.color()).thickness(px(3.0)).build();
            let Some(ring) = ring else { return };
            for (color, width) in [(theme::APP, 4.0), (theme::SELECTION, 2.0)] {
                list.add_circle(ring.to_array(), px(11.0), color).thickness(px(width)).build();
            }
        });
    }

    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        let (Some(run @ Run { debugger, playback, .. }), Some(shown)) = (&self.run, self.shown) else {
            return self.pair.prepare(renderer);
        };
        let session = debugger.session();
        let between = Between {
            place: &|entity| playback.place(session, entity),
            share: playback.share(),
            flourishes: playback.flourishes(),
        };
        let onlooker = self.onlooker.has_moved().then(|| self.onlooker.camera(camera(run.viewpoint())));
        self.showing.prepare(renderer, session, between, shown.area, onlooker)
    }

    pub(crate) fn forget_renderer(&mut self) {
        self.showing = Showing::default();
        self.pair.forget_renderer();
    }

    /// Paints the HUD.
    pub(crate) fn paint(&self, canvas: &mut Canvas) {
        if self.run.is_some() && self.shown.is_some() {
            self.showing.paint(canvas);
        }
        self.pair.paint(canvas);
    }

    /// What the renderer is to draw at the viewport's mark, if the game is in view.
    pub(crate) fn frame(&self) -> Option<Frame<'_>> {
        self.run.as_ref().and(self.shown).and(self.showing.frame()).or_else(|| self.pair.frame())
    }

    /// Why the game is not running what the user has written, if it is not.
    pub(crate) fn staleness(&self) -> Option<String> {
        self.run.as_ref()?.staleness()
    }
}

impl Run {
    fn viewpoint(&self) -> Viewpoint {
        self.playback.viewpoint(self.debugger.session())
    }

    fn color(&self) -> Rgba {
        match () {
            _ if self.debugger.halt().is_some() => theme::WARNING,
            _ if self.debugger.is_in_past() || self.debugger.searching().is_some() => theme::ACCENT,
            _ => theme::GOOD,
        }
    }

    fn staleness(&self) -> Option<String> {
        Some(match &self.stale {
            Some(Stale::HasErrors) => "Your changes have errors, so the game runs on as it was.".to_owned(),
            Some(Stale::NeedsRestart(cause)) => format!("Your changes wait: {}.", cause.replace('`', "")),
            None if self.debugger.plays_latest() => return None,
            None => "This is before your last change. Go on from here to play it again with the change."
                .to_owned(),
        })
    }
}

fn show_bar(
    ui: &Ui,
    run: &mut Run,
    [focused, is_captured]: [bool; 2],
    diagrams: &mut wirework_player::Diagrams,
    actions: &mut Vec<Action>,
) {
    let restart = match run.stale {
        Some(Stale::NeedsRestart(_)) => button(ui, "play/restart", &labelled(Icon::RotateCcw, "Restart")),
        _ => icon_button(ui, "play/restart", Icon::RotateCcw, "Play again from the start", ""),
    };
    actions.extend(restart.then_some(Action::Restart));
    ui.same_line();
    let help = "Show the physics: bodies in green, or blue while asleep; contacts in red; joints in yellow, with their limits";
    diagrams.physics ^= icon_toggle(ui, "play/physics", Icon::Atom, diagrams.physics, help, "F3");
    ui.same_line();
    let help =
        "Show where walkers can go in blue and their routes in green, and the cones and rings of Senses";
    diagrams.enemies ^= icon_toggle(ui, "play/enemies", Icon::Footprints, diagrams.enemies, help, "F4");
    ui.same_line();
    if icon_button(
        ui,
        "play/menu",
        Icon::Menu,
        "Open the game's pause menu, as Esc does in its own window",
        "",
    ) {
        run.debugger.interrupt();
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
