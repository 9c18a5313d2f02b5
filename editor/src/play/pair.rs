//! A game played online by two, side by side, over a network that is as bad as the user likes.

use glam::Vec2;
use imgui::{Key, MouseButton, StyleColor, Ui};
use winit::event::WindowEvent;
use winit::window::Window;
use wirework_player::{Between, Desk, Playback, Showing};
use wirework_project::Project;
use wirework_render_vk::{self as render, Canvas, Color, Frame, Rect, Renderer, TextureId};
use wirework_sim::{Cue, DeviceEvent, Meeting, PretendNetwork, Session, Storage, TICKS_PER_SECOND, Wish};

use super::run::{Opening, Script, Unplayable, begin, refused};
use crate::bars::{Action, Mode};
use crate::keyboard::{self, Shortcut};
use crate::landmark::{landmark, landmark_at};
use crate::theme::{self, Icon, px};
use crate::viewport::chrome;
use crate::widgets::{elided, icon_button, tooltip};
use crate::{internals, paint};

struct Machine {
    session: Session,
    playback: Playback,
}

pub(crate) struct Pair {
    /// The host's and the guest's, or none.
    machines: Vec<Machine>,
    network: PretendNetwork,
    /// In milliseconds there and back, and in percent.
    delay: i32,
    loss: i32,
    pub is_paused: bool,
    /// Which machine has the keyboard and the mouse. The other has the gamepads.
    chosen: usize,
    /// Where each was last shown, and whether the window had the focus and the chosen one the pointer.
    shown: Option<([Rect; 2], bool, bool)>,
    desk: Desk,
    showings: [Showing; 2],
    /// The guest's view, which is drawn aside.
    picture: Option<TextureId>,
}

impl Default for Pair {
    fn default() -> Pair {
        let (machines, network, is_paused, chosen, shown, desk, showings, picture) = Default::default();
        Pair { machines, network, delay: 100, loss: 2, is_paused, chosen, shown, desk, showings, picture }
    }
}

impl Pair {
    pub(crate) fn mode(&self) -> Option<Mode> {
        self.machines.first().map(|_| if self.is_paused { Mode::Paused } else { Mode::Playing })
    }

    pub(crate) fn start(
        &mut self,
        project: &Project,
        level: Option<&str>,
        opening: &Opening,
    ) -> Result<(), Unplayable> {
        self.stop();
        self.network = PretendNetwork::default();
        let (mut machines, opening) =
            (Vec::new(), Opening { language: opening.language.clone(), has_title: false });
        for wish in [Wish::Host(Meeting::default(), 2), Wish::Join(Meeting::default())] {
            let session = begin(project, level, &Script::Devices, &opening, Storage::in_memory())?;
            let mut session = session.with_network(self.network.clone());
            session.grant(&wish).map_err(|it| refused(it.to_string()))?;
            machines.push(Machine { playback: Playback::new(&session), session });
        }
        // An ordinary play says why there is no sound.
        _ = machines[0].playback.open_speakers();
        self.desk.allow_capture();
        (self.machines, self.is_paused, self.chosen) = (machines, false, 0);
        Ok(())
    }

    pub(super) fn stop(&mut self) {
        (self.machines, self.shown) = (Vec::new(), None);
    }

    pub(super) fn window_event(&mut self, event: &WindowEvent) {
        let Some(((areas, focused, hovered), machine)) = self.shown.zip(self.machines.get_mut(self.chosen))
        else {
            return;
        };
        let is_captured = self.desk.is_captured();
        self.desk.translate(event, areas[self.chosen], |event| {
            let is_meant = match event {
                DeviceEvent::MouseButton(_, true) | DeviceEvent::Wheel(_) => hovered || is_captured,
                DeviceEvent::Key(_, true) | DeviceEvent::Text(_) | DeviceEvent::MouseMoved(_) => focused,
                _ => true,
            };
            is_meant.then(|| machine.session.device_event(event));
        });
    }

    pub(super) fn device_event(&mut self, event: &winit::event::DeviceEvent) {
        let Some(machine) = self.machines.get_mut(self.chosen) else { return };
        self.desk.translate_motion(event, |event| machine.session.device_event(event));
    }

    pub(super) fn capture(&mut self, window: &Window) -> bool {
        let is_asked = self.machines.get(self.chosen).is_some_and(|it| it.session.captures_pointer());
        self.desk.capture(window, is_asked && !self.is_paused && self.shown.is_some_and(|it| it.1));
        self.desk.is_captured()
    }

    /// Only the host's cues are observed, as the guest's are the same.
    pub(super) fn advance(&mut self, seconds: f64, observe: &mut dyn FnMut(&Cue)) {
        let is_focused = self.shown.take().is_some_and(|it| it.1);
        let ([host, guest], false) = (&mut self.machines[..], self.is_paused) else { return };
        let (with_keys, with_pads) = if self.chosen == 0 {
            (&mut host.session, &mut guest.session)
        } else {
            (&mut guest.session, &mut host.session)
        };
        host.playback.poll_pads(|pad, event| with_pads.pad_event(pad, event));
        (!is_focused).then(|| with_keys.device_event(DeviceEvent::FocusLost));
        self.network.set_weather(self.delay as f32 / 1000.0, self.loss as f32 / 100.0);
        // Messages go at their own rate, however slowly the editor draws.
        let (seconds, pieces) = (seconds.min(0.25), (seconds.min(0.25) * 60.0).ceil().max(1.0));
        for _ in 0..pieces as u32 {
            self.network.pass(seconds / pieces);
            host.playback.advance(&mut host.session, seconds / pieces, u64::MAX, observe);
            guest.playback.advance(&mut guest.session, seconds / pieces, u64::MAX, &mut |_| ());
        }
        paint::again();
        (host.playback.has_quit() || guest.playback.has_quit()).then(|| self.stop());
    }

    fn show_bar(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        let restarts = icon_button(
            ui,
            "play/restart",
            Icon::RotateCcw,
            "Play again from the start, with your changes",
            "",
        );
        actions.extend(restarts.then_some(Action::PlayOnline));
        let _grabs = [StyleColor::SliderGrab, StyleColor::SliderGrabActive]
            .map(|it| ui.push_style_color(it, theme::faded(theme::ACCENT, 0.45)));
        for (name, value, most, format, help) in [
            (
                "delay",
                &mut self.delay,
                500,
                "Delay %d ms",
                "The time to the other player and back, give or take a quarter",
            ),
            ("loss", &mut self.loss, 30, "Loss %d%%", "The share of packets that is lost, each way"),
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
        ui.text_colored(theme::DIM, elided(ui, words, ui.content_region_avail()[0] - px(8.0)));
    }

    pub(super) fn show(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        let focused = keyboard::focused(ui) && !internals::any_popup_is_open(ui);
        let Some(whole) =
            chrome::bar(ui, theme::mix(theme::PANEL, theme::GOOD, 0.14), || self.show_bar(ui, actions))
        else {
            return;
        };
        chrome::picture(ui, whole);
        let (foot, middle) =
            (whole.max.y - ui.frame_height().round(), ((whole.min.x + whole.max.x) / 2.0).round());
        let areas = [[whole.min.x, middle - 1.0], [middle + 1.0, whole.max.x]]
            .map(|[left, right]| Rect { min: Vec2::new(left, whole.min.y), max: Vec2::new(right, foot) });
        if areas[0].min.cmpge(areas[0].max - 1.0).any() {
            return;
        }
        let pointed = ui.is_item_hovered().then_some(usize::from(ui.io().mouse_pos[0] > middle));
        if let Some(other) = pointed.filter(|&it| it != self.chosen && ui.is_mouse_clicked(MouseButton::Left))
        {
            self.machines[std::mem::replace(&mut self.chosen, other)]
                .session
                .device_event(DeviceEvent::FocusLost);
        }
        focused.then(|| keyboard::claim(ui));
        let is_free = !self.desk.is_captured() && self.machines.iter().all(|it| !it.session.needs_pointer());
        actions.extend((focused && is_free && Shortcut::key(Key::Escape).struck(ui)).then_some(Action::Stop));
        self.shown = Some((areas, focused, pointed == Some(self.chosen)));
        for (nth, (Machine { session, .. }, area)) in self.machines.iter_mut().zip(areas).enumerate() {
            session.set_size(area.max - area.min);
            let (role, color) = (
                ["Host", "Guest"][nth],
                if nth == self.chosen && focused { theme::GOOD } else { theme::DIM },
            );
            let words = session.standing().map_or(format!("{role}, not online"), |it| {
                format!(
                    "{role}  ·  keys {} ms late  ·  {} ticks redone  ·  waited {:.1} s",
                    u32::from(it.delay) * 1000 / TICKS_PER_SECOND,
                    it.repeated,
                    it.stalled
                )
            });
            let below = Rect {
                min: Vec2::new(area.min.x - 1.0, foot),
                max: Vec2::new(area.max.x + 1.0, whole.max.y),
            };
            internals::clipped(ui, whole, || {
                let (list, text) =
                    (ui.get_window_draw_list(), elided(ui, &words, area.max.x - area.min.x - px(16.0)));
                list.add_rect(below.min.to_array(), below.max.to_array(), theme::PANEL).filled(true).build();
                list.add_rect((area.min + px(1.0)).to_array(), (area.max - px(1.0)).to_array(), color)
                    .thickness(px(2.0))
                    .build();
                list.add_text(
                    [
                        area.min.x + px(8.0),
                        (foot + (ui.frame_height() - ui.text_line_height()) / 2.0).round(),
                    ],
                    color,
                    text,
                );
            });
            if let Some(standing) = session.standing().filter(|it| it.waiting.is_none()) {
                landmark_at(area, format_args!("online/player/{}", standing.player));
            }
        }
    }

    pub(super) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        let Some((areas, ..)) = self.shown else { return Ok(()) };
        for ((Machine { session, playback }, showing), area) in
            self.machines.iter().zip(&mut self.showings).zip(areas)
        {
            let between = Between {
                place: &|entity| playback.place(session, entity),
                share: playback.share(),
                flourishes: playback.flourishes(),
            };
            showing.prepare(renderer, session, between, area, None)?;
        }
        if let Some(frame) = self.showings[1].frame() {
            let size = (areas[1].max - areas[1].min).as_uvec2();
            self.picture =
                Some(renderer.draw_aside(&Frame { viewport: None, ..frame }, size.into(), self.picture)?);
        }
        Ok(())
    }

    pub(super) fn forget_renderer(&mut self) {
        (self.showings, self.picture) = Default::default();
    }

    pub(super) fn paint(&self, canvas: &mut Canvas) {
        if let Some(((areas, ..), picture)) = self.shown.zip(self.picture) {
            canvas.image(areas[1], picture, Color::WHITE);
            self.showings.iter().for_each(|it| it.paint(canvas));
        }
    }

    pub(super) fn frame(&self) -> Option<Frame<'_>> {
        self.shown.and(self.showings[0].frame())
    }
}
