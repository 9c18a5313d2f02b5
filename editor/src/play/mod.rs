//! The game, played in the viewport's window.

mod run;

use glam::Vec2;
use imgui::{Key, Ui};
use winit::event::WindowEvent;
use wirework_player::{Desk, Scenery, camera, draw_hud};
use wirework_project::Project;
use wirework_render_vk::{self as render, Canvas, Frame, Rect, Renderer};
use wirework_sim::{Cue, DeviceEvent, TICKS_PER_SECOND, Viewpoint};

use self::run::Run;
pub(crate) use self::run::Unplayable;
use crate::bars::{Action, Mode};
use crate::keyboard::{self, Shortcut};
use crate::landmark::{landmark, landmark_at};
use crate::theme::{self, Font, Icon, px};
use crate::viewport::chrome;
use crate::widgets::{button, elided, icon_button, labelled, tooltip};
use crate::{internals, paint};

/// The widest that a variable's name and its value are shown, in pixels before scaling.
const WIDEST: [f32; 2] = [120.0, 170.0];

#[derive(Default)]
pub(crate) struct Play {
    run: Option<Run>,
    scenery: Scenery,
    desk: Desk,
    /// How the game was last shown, if it was.
    shown: Option<Shown>,
    /// Whether the game has been given input since it last lost the keyboard.
    listening: bool,
    /// Whether the user has been told that there is no sound.
    has_said_silent: bool,
}

#[derive(Clone, Copy)]
struct Shown {
    area: Rect,
    hovered: bool,
    focused: bool,
}

impl Play {
    pub(crate) fn mode(&self) -> Mode {
        self.run.as_ref().map_or(Mode::Editing, |run| if run.paused { Mode::Paused } else { Mode::Playing })
    }

    /// Plays from the beginning of the level in a file. Returns why there will be no sound, the first time.
    pub(crate) fn start(
        &mut self,
        project: &Project,
        level: Option<&str>,
    ) -> Result<Option<String>, Unplayable> {
        let run = self.run.insert(Run::start(project, level)?);
        (self.shown, self.listening) = (None, false);
        let silent = run
            .playback
            .open_speakers()
            .err()
            .filter(|_| !std::mem::replace(&mut self.has_said_silent, true));
        Ok(silent.map(|error| format!("Playing silently: {error}")))
    }

    pub(crate) fn stop(&mut self) {
        (self.run, self.shown) = (None, None);
    }

    /// An expression's value in the game that is playing, if one is.
    pub(crate) fn value(&mut self, expression: &str) -> Option<String> {
        Some(self.run.as_mut()?.session.simulation_mut().evaluate(expression).ok()?.to_string())
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.run.iter_mut().for_each(|run| run.paused = paused);
    }

    pub(crate) fn step(&mut self, observe: &mut dyn FnMut(&Cue)) {
        self.run.iter_mut().for_each(|run| run.step(observe));
    }

    /// Gives the game what is meant for it: keys while it has the focus, and clicks on its picture.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) {
        let (Some(run), Some(shown)) = (&mut self.run, self.shown) else { return };
        self.desk.translate(event, shown.area, |event| {
            let is_meant = match event {
                DeviceEvent::MouseButton(_, true) | DeviceEvent::Wheel(_) => shown.hovered,
                DeviceEvent::PointerAt(_) => shown.hovered || shown.focused,
                // Otherwise the view would jump by all that the mouse did during a pause.
                DeviceEvent::MouseMoved(_) => shown.focused && !run.paused,
                DeviceEvent::Key(_, true) => shown.focused,
                _ => true,
            };
            if is_meant {
                run.session.device_event(event);
            }
        });
    }

    /// Comes first in each step: the game goes on even while another tab hides it.
    pub(crate) fn advance(&mut self, ui: &Ui, observe: &mut dyn FnMut(&Cue)) {
        let focused = self.shown.take().is_some_and(|shown| shown.focused);
        let Some(Run { session, playback, paused, .. }) = &mut self.run else { return };
        if std::mem::replace(&mut self.listening, focused) && !focused {
            [DeviceEvent::FocusLost, DeviceEvent::PadLost]
                .into_iter()
                .for_each(|event| session.device_event(event));
        }
        playback.poll_pads(|event| {
            if focused {
                session.device_event(event);
            }
        });
        if !*paused {
            paint::again();
        }
        self.run.iter_mut().for_each(|run| run.advance(ui.io().delta_time, observe));
        self.run.take_if(|run| run.playback.has_quit());
    }

    pub(crate) fn show(&mut self, ui: &Ui, project: &Project, actions: &mut Vec<Action>) {
        let Some(run) = &mut self.run else { return };
        let color = if run.paused { theme::WARNING } else { theme::GOOD };
        let focused = keyboard::focused(ui) && !internals::any_popup_is_open(ui);
        let bar = || show_bar(ui, run, run.is_stale(project), focused, actions);
        let Some(area) = chrome::bar(ui, theme::mix(theme::PANEL, color, 0.14), bar) else { return };
        run.session.set_aspect((area.max.x - area.min.x) / (area.max.y - area.min.y));
        chrome::picture(ui, area);
        let hovered = ui.is_item_hovered();
        self.shown = Some(Shown { area, hovered, focused });
        if focused {
            keyboard::claim(ui);
            actions.extend(Shortcut::key(Key::Escape).struck(ui).then_some(Action::Stop));
        }
        if hovered && !run.paused && viewpoint(run).crosshair {
            ui.set_mouse_cursor(None);
        }
        internals::clipped(ui, area, || {
            show_variables(ui, area, run);
            let (min, max) = ((area.min + px(1.0)).to_array(), (area.max - px(1.0)).to_array());
            ui.get_window_draw_list().add_rect(min, max, color).thickness(px(3.0)).build();
        });
    }

    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        let (Some(Run { session, playback, .. }), Some(_)) = (&self.run, self.shown) else { return Ok(()) };
        self.scenery.gather_lines(session.simulation().lines());
        self.scenery.gather(renderer, session.simulation().world(), |entity| playback.place(session, entity))
    }

    /// Paints the HUD.
    pub(crate) fn paint(&self, canvas: &mut Canvas) {
        if let (Some(run), Some(shown)) = (&self.run, self.shown) {
            draw_hud(canvas, &run.session, viewpoint(run).crosshair, shown.area);
        }
    }

    /// What the renderer is to draw at the viewport's mark, if the game is in view.
    pub(crate) fn frame(&self) -> Option<Frame<'_>> {
        let (camera, viewport) = (camera(viewpoint(self.run.as_ref()?)), Some(self.shown?.area));
        let (instances, lines) = (self.scenery.instances(), self.scenery.lines());
        Some(Frame { camera, viewport, instances, lines, ..Frame::default() })
    }
}

fn viewpoint(run: &Run) -> Viewpoint {
    run.session.viewpoint(|entity| run.playback.place(&run.session, entity))
}

fn show_bar(ui: &Ui, run: &Run, is_stale: bool, focused: bool, actions: &mut Vec<Action>) {
    let step = icon_button(ui, "play/step", Icon::StepForward, "Pause, and run one tick", "F7");
    actions.extend(step.then_some(Action::Step));
    ui.same_line();
    let restart = match is_stale {
        true => button(ui, "play/restart", &labelled(Icon::RotateCcw, "Restart")),
        false => icon_button(ui, "play/restart", Icon::RotateCcw, "Play again from the start", ""),
    };
    actions.extend(restart.then_some(Action::Restart));
    ui.same_line();
    let clock = match run.paused {
        true => format!("Paused at tick {}", run.ticks()),
        false => format!("{} s", run.ticks() / u64::from(TICKS_PER_SECOND)),
    };
    let (name, color, words) = match (is_stale, focused) {
        (true, _) => ("play/stale", theme::WARNING, "Your changes take effect at the next Play."),
        (_, true) => ("play/focused", theme::DIM, "The game has the keyboard. Esc stops it."),
        (_, false) => ("play/unfocused", theme::TEXT, "Click the picture to give the game the keyboard."),
    };
    let right = ui.content_region_max()[0] - ui.calc_text_size(&clock)[0] - px(10.0);
    ui.text_colored(color, elided(ui, words, right - ui.cursor_pos()[0] - px(8.0)));
    tooltip(ui, words, "");
    landmark(ui, name);
    ui.same_line_with_pos(right);
    ui.text_colored(theme::TEXT, clock);
    landmark(ui, format_args!("play/tick/{}", run.ticks()));
}

/// At the bottom left, which a game's own labels use least.
fn show_variables(ui: &Ui, area: Rect, run: &Run) {
    let _font = theme::font(ui, Font::Small);
    let (line, padding) = (ui.text_line_height() + px(2.0), Vec2::new(px(9.0), px(5.0)));
    let fitting = ((area.max.y - area.min.y) / 2.0 / line) as usize;
    let listed = &run.variables[..fitting.min(run.variables.len())];
    let cell =
        |text: &str, column: usize| elided(ui, &text.replace('\n', " "), px(WIDEST[column])).into_owned();
    let mut rows: Vec<[String; 2]> =
        listed.iter().map(|(name, value)| [cell(name, 0), cell(value, 1)]).collect();
    let left_out = run.unlisted + run.variables.len() - listed.len();
    rows.extend((left_out > 0).then(|| [format!("and {left_out} more"), String::new()]));
    if rows.is_empty() {
        return;
    }
    let widths = [0, 1]
        .map(|column| rows.iter().map(|row| ui.calc_text_size(&row[column])[0]).fold(px(16.0), f32::max));
    let size = Vec2::new(widths[0] + px(12.0) + widths[1], line * rows.len() as f32) + 2.0 * padding;
    // It stays above a line of help along the bottom.
    let min =
        (Vec2::new(area.min.x, area.max.y - size.y) + Vec2::new(px(chrome::MARGIN + 3.0), -px(48.0))).round();
    let list = ui.get_window_draw_list();
    list.add_rect(min.to_array(), (min + size).to_array(), chrome::PLATE)
        .filled(true)
        .rounding(px(theme::ROUNDING))
        .build();
    for (index, [name, value]) in rows.iter().enumerate() {
        let at = min + padding + Vec2::Y * (line * index as f32 + px(1.0));
        list.add_text(at.to_array(), theme::DIM, name);
        list.add_text(
            [(min.x + size.x - padding.x - ui.calc_text_size(value)[0]).round(), at.y],
            theme::TEXT,
            value,
        );
        if let Some((name, value)) = listed.get(index) {
            let rect = Rect { min: at, max: at + Vec2::new(size.x - 2.0 * padding.x, line) };
            landmark_at(rect, format_args!("play/variable/{name}={value}"));
        }
    }
}
