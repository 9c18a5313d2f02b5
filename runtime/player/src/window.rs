//! The window and the main loop.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anstream::eprintln;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{ModifiersState, NamedKey};
use winit::window::{Fullscreen, Icon, Window, WindowId};
use wirework_assets::Image;
use wirework_render_vk::{Options, Quality, Renderer};
use wirework_sim::{Cue, CueKind, DeviceEvent, Key, Session, TICKS_PER_SECOND, WindowState};

use crate::command::QualityWish;
use crate::picture::Picture;
use crate::remembered::WindowSettings;
use crate::{Between, Desk, Error, Playback};

/// The least time between frames. It matters where nothing else paces them, as in a minimised window.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);

/// How a game's window opens, and for how long.
#[derive(Default)]
pub struct WindowSetup {
    /// Its icon.
    pub icon: Option<Image>,
    /// Where its settings are remembered. With `None`, they are not.
    pub folder: Option<PathBuf>,
    /// Whether it fills the screen, in place of what is remembered.
    pub fullscreen: Option<bool>,
    /// Likewise, whether it waits for the screen's refresh.
    pub vsync: Option<bool>,
    /// Likewise, its quality.
    pub quality: Option<QualityWish>,
    /// The tick after which it closes.
    pub last_tick: Option<u64>,
}

/// Plays a game in a window until the window is closed, a graph quits, the last tick has run or `stop` is set.
/// `observe` is shown every cue. With no sound device the game is silent, and a line on standard error says so.
pub fn play(
    session: &mut Session,
    setup: WindowSetup,
    stop: &AtomicBool,
    observe: &mut dyn FnMut(&Cue),
) -> Result<(), Error> {
    let event_loop = EventLoop::new().map_err(window_error)?;
    let mut playback = Playback::new(session);
    if let Err(error) = playback.open_speakers() {
        eprintln!("note: playing silently: {error}");
    }
    let read = setup.folder.as_deref().map(WindowSettings::read).transpose();
    let remembered = read.inspect_err(|cause| eprintln!("note: the window opens as at first. {cause}"));
    let remembered = remembered.ok().flatten().unwrap_or_default();
    let mut settings = remembered;
    (settings.fullscreen, settings.vsync) =
        (setup.fullscreen.or(settings.fullscreen), setup.vsync.unwrap_or(settings.vsync));
    settings.quality = setup.quality.unwrap_or(settings.quality);
    let mut player = Player {
        session,
        observe,
        stop,
        setup,
        settings,
        remembered,
        screen: None,
        desk: Desk::default(),
        modifiers: ModifiersState::empty(),
        playback,
        has_been_played: false,
        last_frame: Instant::now(),
        last_loss: None,
        result: Ok(()),
    };
    event_loop.run_app(&mut player).map_err(window_error)?;
    player.remember();
    player.result
}

/// winit puts the place in its own source before the cause.
fn window_error(error: impl std::error::Error) -> Error {
    let text = error.to_string();
    let cause = text
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*text, |(_, cause)| cause);
    Error::Window(cause.to_owned())
}

/// A window's size, made smaller in proportion if it is larger than the screen, with room to spare for its frame.
fn fitted(size: [u32; 2], screen: [u32; 2]) -> [u32; 2] {
    let scale = (0..2).map(|side| screen[side] as f32 / size[side] as f32).fold(1.0, f32::min);
    // Some systems give a screen no size.
    if scale == 1.0 || scale == 0.0 {
        size
    } else {
        size.map(|side| (side as f32 * scale * 0.9).ceil() as u32)
    }
}

struct Screen {
    window: Arc<Window>,
    picture: Picture,
    cursor_hidden: bool,
}

struct Player<'a> {
    session: &'a mut Session,
    observe: &'a mut dyn FnMut(&Cue),
    stop: &'a AtomicBool,
    setup: WindowSetup,
    settings: WindowSettings,
    /// The settings as the disk has them.
    remembered: WindowSettings,
    screen: Option<Screen>,
    desk: Desk,
    modifiers: ModifiersState,
    playback: Playback,
    /// Whether a key or a button has been used since the window opened or changed.
    has_been_played: bool,
    last_frame: Instant,
    /// When the graphics device was last lost.
    last_loss: Option<Instant>,
    result: Result<(), Error>,
}

impl Player<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let WindowSettings { size, maximized, .. } = self.settings;
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|it| it.size().to_logical::<u32>(it.scale_factor()).into());
        let [width, height] = room.map_or(size, |room| fitted(size, room));
        let icon = self
            .setup
            .icon
            .as_ref()
            .and_then(|it| Icon::from_rgba(it.bytes().to_vec(), it.size()[0], it.size()[1]).ok());
        let attributes = Window::default_attributes()
            .with_title(self.session.simulation().game().name())
            .with_window_icon(icon)
            .with_inner_size(LogicalSize::new(width, height))
            .with_maximized(maximized)
            .with_fullscreen(self.fullscreen());
        self.draw_to(Arc::new(event_loop.create_window(attributes).map_err(window_error)?))
    }

    fn draw_to(&mut self, window: Arc<Window>) -> Result<(), Error> {
        let options =
            Options { vsync: self.settings.vsync, quality: self.settings.quality, ..Options::default() };
        let renderer = Renderer::for_window(window.clone(), window.inner_size().into(), options)?;
        self.screen = Some(Screen { window, picture: Picture::new(renderer), cursor_hidden: false });
        self.last_frame = Instant::now();
        Ok(())
    }

    fn fullscreen(&self) -> Option<Fullscreen> {
        let is_on = self.settings.fullscreen.unwrap_or(self.session.simulation().game().about().fullscreen);
        is_on.then_some(Fullscreen::Borderless(None))
    }

    /// Does what a cue asks of the window, if anything.
    fn obey(&mut self, cue: &CueKind) {
        match *cue {
            CueKind::Fullscreen(on) => {
                self.has_been_played = false;
                self.settings.fullscreen = Some(on.unwrap_or(self.fullscreen().is_none()));
                self.screen.iter().for_each(|screen| screen.window.set_fullscreen(self.fullscreen()));
            }
            CueKind::Vsync(on) => {
                self.settings.vsync = on.unwrap_or(!self.settings.vsync);
                self.screen
                    .iter_mut()
                    .for_each(|screen| screen.picture.renderer.set_vsync(self.settings.vsync));
            }
            CueKind::Quality(quality) => {
                self.settings.quality = (quality as usize).checked_sub(1).map(|place| Quality::ALL[place])
            }
            _ => return,
        }
        self.remember();
    }

    fn resized(&mut self, size: PhysicalSize<u32>) {
        let is_full = self.fullscreen().is_some();
        let Some(Screen { window, picture, .. }) = &mut self.screen else { return };
        picture.renderer.resize(size.into());
        // A minimised window may have no size, and one that is leaving the full screen still has the screen's.
        let fills_screen = window.current_monitor().is_some_and(|monitor| monitor.size() == size);
        if !is_full && !fills_screen && size.width > 0 && size.height > 0 {
            self.settings.maximized = window.is_maximized();
            if !self.settings.maximized {
                self.settings.size = size.to_logical::<u32>(window.scale_factor()).into();
            }
        }
    }

    fn remember(&mut self) {
        if let Some(folder) = self.setup.folder.as_deref().filter(|_| self.settings != self.remembered) {
            self.remembered = self.settings;
            if let Err(error) = self.settings.write(folder) {
                eprintln!("note: the window's settings cannot be kept in {}: {error}", folder.display());
            }
        }
    }

    /// F11, or Alt and Enter.
    fn asks_for_fullscreen(&self, key: &KeyEvent) -> bool {
        let is_it = key.logical_key == NamedKey::F11
            || key.logical_key == NamedKey::Enter && self.modifiers.alt_key();
        is_it && key.state.is_pressed() && !key.repeat
    }

    /// Runs the ticks that are due, and returns whether the game goes on.
    fn advance(&mut self) -> bool {
        self.playback.poll_pads(|pad, event| {
            if event == DeviceEvent::PadLost && self.session.is_using_pad(0, pad) {
                self.session.interrupt();
            }
            self.session.pad_event(pad, event);
        });
        let quality = wirework_sim::Quality::ALL[self.settings.quality.map_or(0, |it| it as usize + 1)];
        self.session.set_window(WindowState {
            fullscreen: self.fullscreen().is_some(),
            vsync: self.settings.vsync,
            quality,
        });
        let (now, last_tick) = (Instant::now(), self.setup.last_tick.unwrap_or(u64::MAX));
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let (ticks_remain, mut wishes) = (!self.session.has_reached(last_tick), Vec::new());
        let mut diagnostics = self.screen.as_mut().map(|screen| &mut screen.picture.diagnostics);
        self.playback.advance(self.session, elapsed.as_secs_f64(), last_tick, &mut |cue| {
            diagnostics.iter_mut().for_each(|it| it.hear(cue));
            wishes.extend(
                matches!(cue.kind, CueKind::Fullscreen(_) | CueKind::Vsync(_) | CueKind::Quality(_))
                    .then(|| cue.kind.clone()),
            );
            (self.observe)(cue);
        });
        diagnostics.into_iter().for_each(|it| it.note_frame(elapsed, now.elapsed()));
        wishes.iter().for_each(|wish| self.obey(wish));
        ticks_remain && !self.playback.has_quit()
    }

    fn draw(&mut self) -> Result<(), Error> {
        let started = self.session.simulation().has_started()
            || self.session.standing().is_some_and(|it| it.waiting.is_some());
        let Some(screen) = self.screen.as_mut().filter(|_| started) else { return Ok(()) };
        let place = |entity| self.playback.place(self.session, entity);
        let viewpoint = self.playback.viewpoint(self.session);
        let between =
            Between { place: &place, share: self.playback.share(), flourishes: self.playback.flourishes() };
        screen.picture.renderer.set_quality(self.settings.quality)?;
        screen.picture.render(self.session, between, Renderer::draw)?;
        let (was_captured, is_hidden) = (
            self.desk.is_captured(),
            viewpoint.crosshair && !viewpoint.captures_pointer && !self.session.needs_pointer(),
        );
        self.desk.capture(&screen.window, self.session.captures_pointer());
        if std::mem::replace(&mut screen.cursor_hidden, is_hidden) != is_hidden
            || was_captured != self.desk.is_captured()
        {
            screen.window.set_cursor_visible(!is_hidden && !self.desk.is_captured());
        }
        Ok(())
    }

    /// The game goes on with a new renderer after its device is lost, unless that keeps happening.
    fn recover(&mut self, drawn: Result<(), Error>) -> Result<(), Error> {
        match drawn {
            Err(Error::Renderer(error)) if error.is_worth_another_try(&mut self.last_loss) => {
                eprintln!("note: {error}; drawing starts again");
                self.screen.take().map(|it| it.window).map_or(Ok(()), |window| self.draw_to(window))
            }
            other => other,
        }
    }

    fn close(&mut self, event_loop: &ActiveEventLoop) {
        self.session.close();
        self.session.take_cues().iter().for_each(&mut *self.observe);
        event_loop.exit();
    }

    fn stop_unless_ok(&mut self, event_loop: &ActiveEventLoop, result: Result<(), Error>) {
        if result.is_err() && self.result.is_ok() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Player<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open(event_loop);
            self.stop_unless_ok(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_ref().filter(|_| !event_loop.exiting()) else { return };
        let area = screen.picture.area();
        self.session.set_size(area.max);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close(event_loop),
            WindowEvent::Resized(size) => self.resized(size),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. }
                if self.asks_for_fullscreen(event) =>
            {
                self.obey(&CueKind::Fullscreen(None))
            }
            WindowEvent::RedrawRequested => {
                if self.advance() {
                    let drawn = self.draw();
                    let drawn = self.recover(drawn);
                    self.stop_unless_ok(event_loop, drawn);
                } else {
                    event_loop.exit();
                }
            }
            _ => self.desk.translate(&event, area, |event| {
                if let Some(screen) = &mut self.screen {
                    screen.picture.diagnostics.is_shown ^= event == DeviceEvent::Key(Key::F1, true);
                    screen.picture.showing.diagrams.physics ^= event == DeviceEvent::Key(Key::F3, true);
                    screen.picture.showing.diagrams.enemies ^= event == DeviceEvent::Key(Key::F4, true);
                }
                self.session.device_event(event);
                // A window may begin without the focus, and going to the full screen takes it away for a moment.
                if event == DeviceEvent::FocusLost && self.has_been_played && self.setup.last_tick.is_none() {
                    self.session.interrupt();
                }
                self.has_been_played |= matches!(event, DeviceEvent::Key(..) | DeviceEvent::MouseButton(..));
            }),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: winit::event::DeviceEvent) {
        self.desk.translate_motion(&event, |event| self.session.device_event(event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.stop.load(Ordering::Relaxed) && !event_loop.exiting() {
            self.close(event_loop);
        }
        let (now, due) = (Instant::now(), self.last_frame + SHORTEST_FRAME);
        if let Some(screen) = self.screen.as_ref().filter(|_| now >= due) {
            screen.window.request_redraw();
        }
        // A hidden window may get no redraw; asking again once a tick is enough to notice when it does.
        let next = if now >= due { now + Duration::from_secs(1) / TICKS_PER_SECOND } else { due };
        event_loop.set_control_flow(ControlFlow::WaitUntil(next));
    }

    /// The renderer's surface must go before the display's connection does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_window_that_was_on_a_larger_screen_fits_this_one() {
        assert_eq!(super::fitted([2560, 1440], [1280, 1024]), [1152, 648]);
        assert_eq!(super::fitted([800, 600], [1280, 1024]), [800, 600]);
        assert_eq!(super::fitted([800, 600], [0, 0]), [800, 600]);
    }
}
