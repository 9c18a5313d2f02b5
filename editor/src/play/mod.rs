//! The game, played in the viewport's window, or in a small picture while another tab hides that.

mod bar;
mod input;
mod pair;
mod run;
mod variables;

use glam::Vec2;
use imgui::{Key, MouseButton, Ui};
use winit::event::WindowEvent;
use winit::window::Window;
use wirework_ecs::Entity;
use wirework_player::{Showing, camera};
use wirework_project::Project;
use wirework_render_vk::{self as render, Canvas, Frame, Rect, Renderer};
use wirework_sim::debug::{Debugger, Vantage};
use wirework_sim::{Cue, DeviceEvent, Session, Storage};

use self::bar::show_bar;
use self::input::{Input, Shown};
use self::pair::{Aside, Pair, Weather};
pub(crate) use self::run::{Opening, Script, Unplayable};
use self::run::{Run, between};
use self::variables::show_variables;
use crate::bars::{Action, Mode};
use crate::debug::Order;
use crate::keyboard::{self, Shortcut};
use crate::landmark::landmark_at;
use crate::theme::{self, px};
use crate::viewport::{Onlooker, chrome};
use crate::{internals, paint};

enum Playing {
    Alone(Box<Run>),
    Online(Box<Pair>),
}

#[derive(Default)]
pub(crate) struct Play {
    playing: Option<Playing>,
    showing: Showing,
    /// What outlasts a play online: the means to draw its guest, and how bad its network is.
    aside: Aside,
    weather: Weather,
    input: Input,
    onlooker: Onlooker,
    /// How the game was last shown, if it was.
    shown: Option<Shown>,
    /// Whether the small picture was the last thing to be clicked.
    is_inset_chosen: bool,
    /// Whether the game has been given input since it last lost the keyboard.
    listening: bool,
    /// Whether the user has been told that there is no sound.
    has_said_silent: bool,
}

impl Playing {
    fn run(&self) -> Option<&Run> {
        if let Playing::Alone(run) = self { Some(run) } else { None }
    }

    fn run_mut(&mut self) -> Option<&mut Run> {
        if let Playing::Alone(run) = self { Some(run) } else { None }
    }

    /// The one that has the keyboard and the mouse.
    fn session(&self) -> &Session {
        match self {
            Playing::Alone(run) => run.debugger.session(),
            Playing::Online(pair) => pair.chosen(),
        }
    }

    fn device_event(&mut self, event: DeviceEvent) {
        match self {
            Playing::Alone(run) => run.debugger.device_event(event),
            Playing::Online(pair) => pair.device_event(event),
        }
    }

    /// Whether it goes by the clock.
    fn is_playing(&self) -> bool {
        match self {
            Playing::Alone(run) => run.debugger.is_playing(),
            Playing::Online(pair) => !pair.is_paused,
        }
    }
}

impl Play {
    pub(crate) fn mode(&self) -> Mode {
        match &self.playing {
            None => Mode::Editing,
            Some(Playing::Alone(run)) if run.debugger.halt().is_some() => Mode::Paused,
            Some(Playing::Online(pair)) if pair.is_paused => Mode::Paused,
            Some(_) => Mode::Playing,
        }
    }

    pub(crate) fn is_online(&self) -> bool {
        matches!(self.playing, Some(Playing::Online(_)))
    }

    /// Pauses a play online, or has it go on. Any other is paused through its debugger.
    pub(crate) fn toggle_pause(&mut self) {
        if let Some(Playing::Online(pair)) = &mut self.playing {
            pair.is_paused ^= true;
        }
    }

    fn run(&self) -> Option<&Run> {
        self.playing.as_ref()?.run()
    }

    pub(crate) fn debugger(&self) -> Option<&Debugger> {
        self.run().map(|run| &run.debugger)
    }

    pub(crate) fn debugger_mut(&mut self) -> Option<&mut Debugger> {
        Some(&mut self.playing.as_mut()?.run_mut()?.debugger)
    }

    /// What the play that is under way has its input from.
    pub(crate) fn script(&self) -> Script {
        self.run().map(|run| run.script.clone()).unwrap_or_default()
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
        let mut run = Run::start(project, level, script, opening, storage)?;
        self.stop();
        let silent = run.playback.open_speakers().err();
        Ok(self.begin(Playing::Alone(run.into()), silent.map(|it| it.to_string())))
    }

    /// The same, as a host and a guest.
    pub(crate) fn start_online(
        &mut self,
        project: &Project,
        level: Option<&str>,
        opening: &Opening,
    ) -> Result<Option<String>, Unplayable> {
        let mut pair = Pair::start(project, level, opening)?;
        self.stop();
        let silent = pair.heard().open_speakers().err();
        Ok(self.begin(Playing::Online(pair.into()), silent.map(|it| it.to_string())))
    }

    fn begin(&mut self, playing: Playing, silent: Option<String>) -> Option<String> {
        (self.playing, self.listening) = (Some(playing), false);
        self.input.desk.allow_capture();
        let silent = silent.filter(|_| !std::mem::replace(&mut self.has_said_silent, true));
        silent.map(|error| format!("Playing silently: {error}"))
    }

    pub(crate) fn stop(&mut self) {
        (self.playing, self.shown) = (None, None);
    }

    /// An expression's value in the game that is playing, if one is.
    pub(crate) fn value(&mut self, expression: &str) -> Option<String> {
        self.debugger_mut()?.evaluate(expression, Vantage::Entity(Entity::NONE)).ok()
    }

    /// Has the project's text take over the game, if it has changed and can. Says whether it has.
    pub(crate) fn follow(&mut self, project: &Project) -> bool {
        self.playing.as_mut().and_then(Playing::run_mut).is_some_and(|run| run.follow(project))
    }

    /// Gives the game what is meant for it.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) {
        if let (Some(playing), Some(shown)) = (&mut self.playing, self.shown) {
            self.input.window_event(event, playing, shown);
        }
    }

    /// Holds the pointer while the game has the keyboard and its camera asks. Returns whether it does.
    pub(crate) fn capture(&mut self, window: &Window) -> bool {
        self.input.capture(window, self.playing.as_ref().filter(|_| self.shown.is_some_and(|it| it.focused)))
    }

    pub(crate) fn device_event(&mut self, event: &winit::event::DeviceEvent) {
        let Some(playing) = &mut self.playing else { return };
        self.input.desk.translate_motion(event, |event| playing.device_event(event));
    }

    /// Comes first in each step: the game goes on even while another tab hides it.
    pub(crate) fn advance(&mut self, ui: &Ui, observe: &mut dyn FnMut(&Cue)) {
        let (focused, seconds) = (self.shown.take().is_some_and(|shown| shown.focused), ui.io().delta_time);
        if self.mode() == Mode::Playing {
            paint::again();
        }
        let Some(playing) = &mut self.playing else { return };
        if std::mem::replace(&mut self.listening, focused) && !focused {
            [DeviceEvent::FocusLost, DeviceEvent::PadLost]
                .into_iter()
                .for_each(|it| playing.device_event(it));
        }
        let has_quit = match playing {
            Playing::Alone(run) => {
                let Run { debugger, playback, .. } = &mut **run;
                playback.poll_pads(|pad, event| {
                    if focused || event == DeviceEvent::PadLost {
                        debugger.pad_event(pad, event);
                    }
                });
                if debugger.is_playing() {
                    self.onlooker.reset();
                }
                run.advance(seconds, observe);
                run.playback.has_quit()
            }
            Playing::Online(pair) => {
                pair.advance(seconds.into(), self.weather, observe);
                pair.has_quit()
            }
        };
        self.playing.take_if(|_| has_quit);
    }

    /// `inspected` is the entity to put a ring on.
    pub(crate) fn show(&mut self, ui: &Ui, inspected: Entity, actions: &mut Vec<Action>) {
        let focused = keyboard::focused(ui) && !internals::any_popup_is_open(ui);
        let run = match &mut self.playing {
            Some(Playing::Alone(run)) => run,
            Some(Playing::Online(pair)) => {
                self.shown = pair.show(ui, focused, &mut self.weather, &mut self.showing.diagrams, actions);
                return self.take_keyboard(ui, actions);
            }
            None => return,
        };
        let fill = theme::mix(theme::PANEL, run.color(), 0.14);
        let Some(area) = chrome::bar(ui, fill, || {
            show_bar(ui, run, [focused, self.input.desk.is_captured()], &mut self.showing.diagrams, actions)
        }) else {
            return;
        };
        self.picture(ui, area, focused, inspected, actions);
        let Some(Playing::Alone(run)) = &mut self.playing else { return };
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
        if self.run().is_none() || self.shown.is_some() || size.min_element() < px(40.0) {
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

    /// While its picture has the focus, keys are the game's, but F3 and F4 switch the diagrams and Esc stops it.
    fn take_keyboard(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        if self.shown.is_some_and(|it| it.focused) {
            keyboard::claim(ui);
            self.showing.diagrams.physics ^= Shortcut::key(Key::F3).struck(ui);
            self.showing.diagrams.enemies ^= Shortcut::key(Key::F4).struck(ui);
            let stops = Shortcut::key(Key::Escape).struck(ui) && !self.input.has_taken_escape;
            actions.extend(stops.then_some(Action::Stop));
        }
    }

    fn picture(&mut self, ui: &Ui, area: Rect, focused: bool, inspected: Entity, actions: &mut Vec<Action>) {
        chrome::picture(ui, area);
        let hovered = ui.is_item_hovered();
        self.shown = Some(Shown { area, hovered, focused });
        self.take_keyboard(ui, actions);
        let Some(Playing::Alone(run)) = &mut self.playing else { return };
        run.debugger.set_size(area.max - area.min);
        let viewpoint = run.viewpoint();
        let session = run.debugger.session();
        if run.debugger.halt().is_some() {
            let picked = self.onlooker.steer(ui, camera(viewpoint), area, session.simulation());
            actions.extend(picked.map(|entity| Action::Debug(Order::Inspect(entity))));
        } else if hovered && viewpoint.crosshair && !viewpoint.captures_pointer && !session.needs_pointer()
            || self.input.desk.is_captured()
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
        match self.playing.as_ref().zip(self.shown) {
            Some((Playing::Alone(run), shown)) => {
                let own = || self.onlooker.camera(camera(run.viewpoint()));
                let (session, onlooker) = (run.debugger.session(), self.onlooker.has_moved().then(own));
                between(session, &run.playback, |it| {
                    self.showing.prepare(renderer, session, it, shown.area, onlooker)
                })
            }
            Some((Playing::Online(pair), _)) => pair.prepare(renderer, &mut self.showing, &mut self.aside),
            None => Ok(()),
        }
    }

    pub(crate) fn forget_renderer(&mut self) {
        (self.showing, self.aside) = Default::default();
    }

    /// Paints the HUD.
    pub(crate) fn paint(&self, canvas: &mut Canvas) {
        let Some(playing) = self.playing.as_ref().filter(|_| self.shown.is_some()) else { return };
        self.showing.paint(canvas);
        if let Playing::Online(pair) = playing {
            pair.paint_guest(canvas, &self.aside);
        }
    }

    /// What the renderer is to draw at the viewport's mark, if the game is in view.
    pub(crate) fn frame(&self) -> Option<Frame<'_>> {
        self.playing.as_ref().and(self.shown).and(self.showing.frame())
    }

    /// Why the game is not running what the user has written, if it is not.
    pub(crate) fn staleness(&self) -> Option<String> {
        self.run()?.staleness()
    }
}
