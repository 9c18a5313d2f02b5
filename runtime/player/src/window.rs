//! The window and the main loop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};
use wirework_render_vk::{Options, Renderer};
use wirework_sim::{Cue, DeviceEvent, Key, Session, TICKS_PER_SECOND};

use crate::picture::Picture;
use crate::{Desk, Error, Playback};

/// The least time between frames. It matters where nothing else paces them, as in a minimised window.
const SHORTEST_FRAME: Duration = Duration::from_millis(2);

/// Plays a game in a window until the window is closed, a graph quits, `last_tick` has run or `stop` is set.
/// `observe` is shown every cue. With no sound device the game is silent, and a line on standard error says so.
pub fn play(
    session: &mut Session,
    last_tick: Option<u64>,
    stop: &AtomicBool,
    observe: &mut dyn FnMut(&Cue),
) -> Result<(), Error> {
    let event_loop = EventLoop::new().map_err(window_error)?;
    let mut playback = Playback::new(session);
    if let Err(error) = playback.open_speakers() {
        eprintln!("note: playing silently: {error}");
    }
    let mut player = Player {
        session,
        observe,
        stop,
        last_tick: last_tick.unwrap_or(u64::MAX),
        screen: None,
        desk: Desk::default(),
        playback,
        last_frame: Instant::now(),
        result: Ok(()),
    };
    event_loop.run_app(&mut player).map_err(window_error)?;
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

struct Screen {
    window: Arc<Window>,
    picture: Picture,
    cursor_hidden: bool,
}

struct Player<'a> {
    session: &'a mut Session,
    observe: &'a mut dyn FnMut(&Cue),
    stop: &'a AtomicBool,
    last_tick: u64,
    screen: Option<Screen>,
    desk: Desk,
    playback: Playback,
    last_frame: Instant,
    result: Result<(), Error>,
}

impl Player<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = Window::default_attributes()
            .with_title(self.session.simulation().game().name())
            .with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(event_loop.create_window(attributes).map_err(window_error)?);
        let renderer = Renderer::for_window(window.clone(), window.inner_size().into(), Options::default())?;
        self.screen = Some(Screen { window, picture: Picture::new(renderer), cursor_hidden: false });
        self.last_frame = Instant::now();
        Ok(())
    }

    /// Runs the ticks that are due, and returns whether the game goes on.
    fn advance(&mut self) -> bool {
        self.playback.poll_pads(|event| self.session.device_event(event));
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let ticks_remain = self.session.simulation().ticks() < self.last_tick;
        let mut diagnostics = self.screen.as_mut().map(|screen| &mut screen.picture.diagnostics);
        self.playback.advance(self.session, elapsed.as_secs_f64(), self.last_tick, &mut |cue| {
            diagnostics.iter_mut().for_each(|it| it.hear(cue));
            (self.observe)(cue);
        });
        diagnostics.into_iter().for_each(|it| it.note_frame(elapsed, now.elapsed()));
        ticks_remain && !self.playback.has_quit()
    }

    fn draw(&mut self) -> Result<(), Error> {
        let started = self.session.simulation().has_started();
        let Some(screen) = self.screen.as_mut().filter(|_| started) else { return Ok(()) };
        let place = |entity| self.playback.place(self.session, entity);
        let ((), viewpoint) = screen.picture.render(self.session, place, Renderer::draw)?;
        if std::mem::replace(&mut screen.cursor_hidden, viewpoint.crosshair) != viewpoint.crosshair {
            screen.window.set_cursor_visible(!viewpoint.crosshair);
        }
        Ok(())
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
        let Some(screen) = self.screen.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let area = screen.picture.area();
        self.session.set_aspect(area.max.x / area.max.y);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => screen.picture.renderer.resize(size.into()),
            WindowEvent::RedrawRequested => {
                if self.advance() {
                    let drawn = self.draw();
                    self.stop_unless_ok(event_loop, drawn);
                } else {
                    event_loop.exit();
                }
            }
            _ => self.desk.translate(&event, area, |event| {
                screen.picture.diagnostics.is_shown ^= event == DeviceEvent::Key(Key::F1, true);
                self.session.device_event(event);
            }),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.stop.load(Ordering::Relaxed) {
            event_loop.exit();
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
