//! A game played online by two, side by side, over a network that is as bad as the user likes.

use glam::Vec2;
use imgui::{MouseButton, StyleColor, Ui};
use wirework_player::{Diagrams, Playback, Showing};
use wirework_project::Project;
use wirework_render_vk::{self as render, Canvas, Color, Frame, Rect, Renderer, TextureId};
use wirework_sim::{
    Cue, DeviceEvent, LONGEST_FRAME, Meeting, PretendNetwork, Session, Storage, TICKS_PER_SECOND, Wish,
};

use super::bar::show_switches;
use super::input::Shown;
use super::run::{Opening, Script, Unplayable, begin, between, refused};
use crate::bars::Action;
use crate::internals;
use crate::landmark::{landmark, landmark_at};
use crate::theme::{self, Icon, Rgba, px};
use crate::viewport::chrome;
use crate::widgets::{elided, icon_button, tooltip};

/// How bad the network is: in milliseconds there and back, and in percent.
#[derive(Clone, Copy)]
pub(super) struct Weather {
    delay: i32,
    loss: i32,
}

/// The guest's view, which is drawn to a texture.
#[derive(Default)]
pub(super) struct Aside {
    showing: Showing,
    picture: Option<TextureId>,
}

struct Machine {
    session: Session,
    playback: Playback,
    /// Where it was last shown.
    area: Rect,
}

pub(super) struct Pair {
    /// The host's and the guest's.
    machines: [Machine; 2],
    network: PretendNetwork,
    pub is_paused: bool,
    /// Which machine has the keyboard and the mouse. The other has the gamepads.
    chosen: usize,
}

impl Default for Weather {
    fn default() -> Weather {
        Weather { delay: 100, loss: 2 }
    }
}

impl Pair {
    pub(super) fn start(
        project: &Project,
        level: Option<&str>,
        opening: &Opening,
    ) -> Result<Pair, Unplayable> {
        let (network, opening) =
            (PretendNetwork::default(), Opening { language: opening.language.clone(), has_title: false });
        let machine = |wish: Wish| {
            let session = begin(project, level, &Script::Devices, &opening, Storage::in_memory())?;
            let mut session = session.with_network(network.clone());
            session.grant(&wish).map_err(|it| refused(it.to_string()))?;
            Ok(Machine {
                playback: Playback::new(&session),
                session,
                area: Rect { min: Vec2::ZERO, max: Vec2::ONE },
            })
        };
        let machines =
            [machine(Wish::Host(Meeting::default(), 2))?, machine(Wish::Join(Meeting::default()))?];
        Ok(Pair { machines, network, is_paused: false, chosen: 0 })
    }

    /// Only the host is heard, as the guest's sounds are the same.
    pub(super) fn heard(&mut self) -> &mut Playback {
        &mut self.machines[0].playback
    }

    pub(super) fn chosen(&self) -> &Session {
        &self.machines[self.chosen].session
    }

    pub(super) fn device_event(&mut self, event: DeviceEvent) {
        self.machines[self.chosen].session.device_event(event);
    }

    pub(super) fn has_quit(&self) -> bool {
        self.machines.iter().any(|it| it.playback.has_quit())
    }

    /// Only the host's cues are observed.
    pub(super) fn advance(&mut self, seconds: f64, weather: Weather, observe: &mut dyn FnMut(&Cue)) {
        let ([host, guest], false) = (&mut self.machines, self.is_paused) else { return };
        let with_pads = if self.chosen == 0 { &mut guest.session } else { &mut host.session };
        host.playback.poll_pads(|pad, event| with_pads.pad_event(pad, event));
        self.network.set_weather(weather.delay as f32 / 1000.0, weather.loss as f32 / 100.0);
        // Messages go at their own rate, however slowly the editor draws.
        let seconds = seconds.min(LONGEST_FRAME);
        let pieces = (seconds * f64::from(TICKS_PER_SECOND)).ceil().max(1.0);
        for _ in 0..pieces as u32 {
            self.network.pass(seconds / pieces);
            host.playback.advance(&mut host.session, seconds / pieces, u64::MAX, observe);
            guest.playback.advance(&mut guest.session, seconds / pieces, u64::MAX, &mut |_| ());
        }
    }

    /// Gives how the chosen machine is shown, if there is room for both.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        focused: bool,
        weather: &mut Weather,
        diagrams: &mut Diagrams,
        actions: &mut Vec<Action>,
    ) -> Option<Shown> {
        let (fill, chosen) =
            (theme::mix(theme::PANEL, theme::GOOD, 0.14), &mut self.machines[self.chosen].session);
        let whole = chrome::bar(ui, fill, || show_bar(ui, chosen, weather, diagrams, actions))?;
        chrome::picture(ui, whole);
        let (foot, middle) =
            (whole.max.y - ui.frame_height().round(), ((whole.min.x + whole.max.x) / 2.0).round());
        let areas = [[whole.min.x, middle - 1.0], [middle + 1.0, whole.max.x]]
            .map(|[left, right]| Rect { min: Vec2::new(left, whole.min.y), max: Vec2::new(right, foot) });
        if areas[0].min.cmpge(areas[0].max - 1.0).any() {
            return None;
        }
        let pointed = ui.is_item_hovered().then_some(usize::from(ui.io().mouse_pos[0] > middle));
        if let Some(other) = pointed.filter(|&it| it != self.chosen && ui.is_mouse_clicked(MouseButton::Left))
        {
            // They swap devices, so each lets go of what it held.
            self.device_event(DeviceEvent::FocusLost);
            self.machines[other].session.device_event(DeviceEvent::PadLost);
            self.chosen = other;
        }
        for (nth, (machine, area)) in self.machines.iter_mut().zip(areas).enumerate() {
            machine.area = area;
            machine.session.set_size(area.max - area.min);
            let color = if nth == self.chosen && focused { theme::GOOD } else { theme::DIM };
            internals::clipped(ui, whole, || {
                machine.show_frame(ui, ["Host", "Guest"][nth], color, whole.max.y)
            });
        }
        Some(Shown { area: areas[self.chosen], hovered: pointed == Some(self.chosen), focused })
    }

    pub(super) fn prepare(
        &self,
        renderer: &mut Renderer,
        host: &mut Showing,
        guest: &mut Aside,
    ) -> render::Result<()> {
        guest.showing.diagrams = host.diagrams;
        for (Machine { session, playback, area }, showing) in
            self.machines.iter().zip([host, &mut guest.showing])
        {
            between(session, playback, |it| showing.prepare(renderer, session, it, *area, None))?;
        }
        if let Some(frame) = guest.showing.frame() {
            let Rect { min, max } = self.machines[1].area;
            let frame = Frame { viewport: None, ..frame };
            guest.picture =
                Some(renderer.draw_aside(&frame, (max - min).as_uvec2().into(), guest.picture)?);
        }
        Ok(())
    }

    pub(super) fn paint_guest(&self, canvas: &mut Canvas, guest: &Aside) {
        if let Some(picture) = guest.picture {
            canvas.image(self.machines[1].area, picture, Color::WHITE);
            guest.showing.paint(canvas);
        }
    }
}

impl Machine {
    /// A border, and under that down to `bottom`, how its connection is doing.
    fn show_frame(&self, ui: &Ui, role: &str, color: Rgba, bottom: f32) {
        let (Rect { min, max }, standing) = (self.area, self.session.standing());
        let words = standing.map_or(format!("{role}, not online"), |it| {
            let late = u32::from(it.delay) * 1000 / TICKS_PER_SECOND;
            format!(
                "{role}  ·  keys {late} ms late  ·  {} ticks redone  ·  waited {:.1} s",
                it.repeated, it.stalled
            )
        });
        let (list, text) = (ui.get_window_draw_list(), elided(ui, &words, max.x - min.x - px(16.0)));
        list.add_rect([min.x - 1.0, max.y], [max.x + 1.0, bottom], theme::PANEL).filled(true).build();
        list.add_rect((min + px(1.0)).to_array(), (max - px(1.0)).to_array(), color)
            .thickness(px(2.0))
            .build();
        let top = (max.y + (ui.frame_height() - ui.text_line_height()) / 2.0).round();
        list.add_text([min.x + px(8.0), top], color, text);
        if let Some(standing) = standing.filter(|it| it.waiting.is_none()) {
            landmark_at(self.area, format_args!("online/player/{}", standing.player));
            if self.session.needs_pointer() {
                landmark_at(self.area, format_args!("online/in a menu/{}", standing.player));
            }
        }
    }
}

fn show_bar(
    ui: &Ui,
    chosen: &mut Session,
    weather: &mut Weather,
    diagrams: &mut Diagrams,
    actions: &mut Vec<Action>,
) {
    let restart = "Play again from the start, with your changes";
    actions
        .extend(icon_button(ui, "play/restart", Icon::RotateCcw, restart, "").then_some(Action::PlayOnline));
    if show_switches(ui, diagrams) {
        chosen.open_pause_menu();
    }
    let _grabs = [StyleColor::SliderGrab, StyleColor::SliderGrabActive]
        .map(|it| ui.push_style_color(it, theme::faded(theme::ACCENT, 0.45)));
    let delay = "The time to the other player and back, give or take a quarter";
    for (name, value, most, format, help) in [
        ("delay", &mut weather.delay, 500, "Delay %d ms", delay),
        ("loss", &mut weather.loss, 30, "Loss %d%%", "The share of packets that is lost, each way"),
    ] {
        ui.same_line();
        ui.set_next_item_width(px(130.0));
        ui.slider_config(format!("##{name}"), 0, most)
            .display_format(format)
            .flags(imgui::SliderFlags::NO_INPUT)
            .build(value);
        tooltip(ui, help, "");
        landmark(ui, format_args!("online/{name}"));
    }
    ui.same_line();
    let words = "Click a picture to give it the keyboard. A gamepad plays the other.";
    let fitted = elided(ui, words, ui.content_region_avail()[0] - px(8.0));
    ui.text_colored(theme::DIM, &fitted);
    if fitted != words {
        tooltip(ui, words, "");
    }
}
