//! The editor's window and its main loop, which sleeps until something happens.

use std::collections::VecDeque;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use imgui_winit_support::{HiDpiMode, WinitPlatform};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{DeviceEvent, DeviceId, Event, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};
use wirework_render_vk::{Options, Renderer};

use crate::editor::{Editor, Setup};
use crate::{Error, paint};

/// The steps that follow a click or a key: a popup opens in one, takes the keyboard in the next, and then listens.
pub(crate) const STEPS_AFTER_PRESS: usize = 4;
/// The steps that follow a move: a drag begins in one, and finds its target in the next.
pub(crate) const STEPS_AFTER_MOVE: usize = 2;
/// The time between the steps of one frame.
pub(crate) const MOMENT: Duration = Duration::from_micros(10);
/// Input that comes during a slow frame is taken to have come no later than this after its start. Otherwise a double
/// click would be two clicks, and a tapped key a held one.
const LONGEST_LAG: Duration = Duration::from_millis(40);
/// The least time between frames, where the display does not pace them.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// Opens the editor on a game, or on the chooser, and returns when it is closed.
pub fn run(setup: Setup, game: Option<&Path>) -> Result<(), Error> {
    let project =
        game.map(|game| setup.open(game)).transpose().map_err(|problem| Error::Game(Box::new(problem)))?;
    let event_loop = EventLoop::new().map_err(window_error)?;
    let mut editor = Editor::new(setup, project);
    let landmarks = std::env::var_os("WIREWORK_LANDMARKS").map(PathBuf::from);
    editor.records_landmarks = landmarks.is_some();
    if let Ok(clipboard) = arboard::Clipboard::new() {
        editor.context().set_clipboard_backend(Clipboard(clipboard));
    }
    let mut app = App {
        platform: WinitPlatform::new(editor.context()),
        editor,
        screen: None,
        waiting: VecDeque::new(),
        last_frame: Instant::now()..Instant::now(),
        due: None,
        title: String::new(),
        landmarks,
        pauses: 0,
        is_captured: false,
        last_loss: None,
        result: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(window_error)?;
    app.result
}

/// winit puts the place in its own source before the cause.
fn window_error(error: impl std::error::Error) -> Error {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    Error::Window(cause.map_or(&*text, |(_, cause)| cause).trim_end_matches('.').to_owned())
}

struct Clipboard(arboard::Clipboard);

impl imgui::ClipboardBackend for Clipboard {
    fn get(&mut self) -> Option<String> {
        self.0.get_text().ok().map(|text| text.replace('\0', ""))
    }

    fn set(&mut self, text: &str) {
        if let Err(error) = self.0.set_text(text) {
            eprintln!("note: nothing was copied: {error}");
        }
    }
}

struct App {
    editor: Editor,
    platform: WinitPlatform,
    screen: Option<(Arc<Window>, Renderer)>,
    /// Input that no step has seen yet.
    waiting: VecDeque<WindowEvent>,
    last_frame: std::ops::Range<Instant>,
    /// When the next frame is wanted.
    due: Option<Instant>,
    title: String,
    /// The file to write them to.
    landmarks: Option<PathBuf>,
    /// How often the Pause key has been pressed. A test presses it to learn when all before it has been seen.
    pauses: usize,
    /// Whether a game holds the pointer.
    is_captured: bool,
    /// When the graphics device was last lost.
    last_loss: Option<Instant>,
    result: Result<(), Error>,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let size = monitor.map_or(PhysicalSize::new(1280, 720), |monitor| {
            let roomy: PhysicalSize<u32> = LogicalSize::new(1920, 1080).to_physical(monitor.scale_factor());
            PhysicalSize::new(roomy.width.min(monitor.size().width), roomy.height.min(monitor.size().height))
        });
        self.title = self.editor.title();
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(size)
            .with_min_inner_size(LogicalSize::new(640, 400))
            .with_maximized(true);
        let window = Arc::new(event_loop.create_window(attributes).map_err(window_error)?);
        // imgui works in physical pixels; the theme does the scaling.
        self.platform.attach_window(self.editor.context().io_mut(), &window, HiDpiMode::Locked(1.0));
        self.draw_to(window)
    }

    fn draw_to(&mut self, window: Arc<Window>) -> Result<(), Error> {
        let renderer = Renderer::for_window(window.clone(), window.inner_size().into(), Options::default())?;
        self.screen = Some((window, renderer));
        self.due = Some(Instant::now());
        Ok(())
    }

    /// Takes all waiting input, in order, and draws once. Steps are cheap, so however slow drawing is, each press
    /// meets the editor as the press before it left it.
    fn frame(&mut self, window: &Window) -> Result<(), Error> {
        let start = Instant::now();
        let mut elapsed = start - self.last_frame.start;
        if self.waiting.iter().any(|it| is_press(it) && !is_repeat(it)) {
            elapsed = (start - self.last_frame.end)
                + (self.last_frame.end - self.last_frame.start).min(LONGEST_LAG);
        }
        let size = window.inner_size().into();
        self.editor.resize(size, window.scale_factor() as f32);
        loop {
            for _ in 0..self.feed(window) {
                // Only the last step's wish counts: the steps themselves are the frames that earlier ones asked for.
                paint::take_again();
                let platform = &mut self.platform;
                self.editor
                    .step(std::mem::replace(&mut elapsed, MOMENT), |ui| platform.prepare_render(ui, window));
            }
            if self.waiting.is_empty() || self.editor.has_quit() {
                break;
            }
        }
        self.is_captured = self.editor.workspace.as_mut().is_some_and(|it| it.play().capture(window));
        let title = self.editor.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        let Some((_, renderer)) = self.screen.as_mut().filter(|_| !self.editor.has_quit()) else {
            return Ok(());
        };
        renderer.resize(size);
        match self.editor.draw(renderer, Renderer::draw) {
            Err(error) if error.is_worth_another_try(&mut self.last_loss) => {
                self.editor.forget_renderer(&error);
                return self.screen.take().map(|it| it.0).map_or(Ok(()), |window| self.draw_to(window));
            }
            drawn => drawn?,
        };
        let messages = renderer.validation().map(|validation| validation.take_messages()).unwrap_or_default();
        if !messages.is_empty() {
            return Err(Error::Validation(messages));
        }
        self.last_frame = start..Instant::now();
        self.due = paint::take_again().map(|wait| start + wait);
        self.write_landmarks()
    }

    /// Gives the editor one press, or else all the moves before the next. Returns how many steps should follow.
    fn feed(&mut self, window: &Window) -> usize {
        let moves = self.waiting.iter().take_while(|event| !is_press(event)).count();
        let (count, steps) = match (moves, self.waiting.len()) {
            (_, 0) => (0, 1),
            (0, _) => (1, STEPS_AFTER_PRESS),
            _ => (moves, STEPS_AFTER_MOVE),
        };
        for event in self.waiting.drain(..count) {
            if let Some(workspace) = &mut self.editor.workspace {
                workspace.window_event(&event);
            }
            let io = self.editor.context().io_mut();
            match &event {
                // While the game holds the pointer, the mouse is its alone, and Esc only frees it.
                WindowEvent::CursorMoved { .. } | WindowEvent::MouseWheel { .. } if self.is_captured => {
                    continue;
                }
                WindowEvent::MouseInput { state, .. } if self.is_captured && state.is_pressed() => continue,
                WindowEvent::KeyboardInput { event, .. }
                    if self.is_captured && event.physical_key == KeyCode::Escape =>
                {
                    continue;
                }
                // A key that is already down when the window gains the focus was meant for another window.
                WindowEvent::KeyboardInput { event, is_synthetic: true, .. } if event.state.is_pressed() => {
                    continue;
                }
                WindowEvent::KeyboardInput { event, .. } => {
                    self.pauses +=
                        usize::from(event.physical_key == KeyCode::Pause && event.state.is_pressed());
                    foreign_letter(event)
                        .into_iter()
                        .for_each(|key| io.add_key_event(key, event.state.is_pressed()));
                }
                WindowEvent::CursorLeft { .. } if !io.mouse_down.contains(&true) => {
                    io.add_mouse_pos_event([f32::MIN; 2])
                }
                _ => {}
            }
            self.platform.handle_event(
                io,
                window,
                &Event::<()>::WindowEvent { window_id: window.id(), event },
            );
        }
        steps
    }

    /// The first line has the count of pauses. Each other has a rectangle's four edges, and then its name.
    fn write_landmarks(&self) -> Result<(), Error> {
        let Some(path) = &self.landmarks else { return Ok(()) };
        let mut text = format!("{} pauses\n", self.pauses);
        for (name, rect) in &self.editor.landmarks {
            let (min, max) = (rect.min.as_ivec2(), rect.max.as_ivec2());
            let _ = writeln!(text, "{} {} {} {} {}", min.x, min.y, max.x, max.y, name.replace('\n', " "));
        }
        // Whole or not at all, but with no wait for the disk.
        let draft = path.with_added_extension("new");
        let written = std::fs::write(&draft, text).and_then(|()| std::fs::rename(&draft, path));
        written.map_err(|cause| Error::Landmarks(path.clone(), cause))
    }

    fn stop_unless_ok(&mut self, event_loop: &ActiveEventLoop, result: Result<(), Error>) {
        if result.is_err() && self.result.is_ok() {
            self.result = result;
            event_loop.exit();
        }
    }
}

fn is_press(event: &WindowEvent) -> bool {
    matches!(
        event,
        WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. } | WindowEvent::Focused(_)
    )
}

/// A key that is held down repeats in every frame, and would keep time from passing.
fn is_repeat(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::KeyboardInput { event, .. } if event.repeat)
}

/// The Latin letter in the place of a key that has a Greek or Cyrillic one, so that shortcuts work with any layout.
fn foreign_letter(event: &KeyEvent) -> Option<imgui::Key> {
    macro_rules! letters {
        ($($code:ident $key:ident)+) => {
            match event.physical_key {
                $(PhysicalKey::Code(KeyCode::$code) => Some(imgui::Key::$key),)+
                _ => None,
            }
        };
    }
    event.logical_key.to_text().filter(|text| !text.is_ascii())?;
    letters!(KeyA A KeyC C KeyD D KeyE E KeyF F KeyG G KeyN N KeyO O KeyQ Q KeyR R KeyS S KeyV V KeyW W KeyX X KeyY Y KeyZ Z)
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open(event_loop);
            self.stop_unless_ok(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, _)) = self.screen.as_ref().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let drawn = self.frame(&window.clone());
                return self.stop_unless_ok(event_loop, drawn);
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Moved(_) | WindowEvent::AxisMotion { .. } => return,
            WindowEvent::CloseRequested => {
                self.editor.ask_to_quit();
                self.waiting.push_back(event);
            }
            _ => self.waiting.push_back(event),
        }
        self.due = Some(Instant::now());
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.editor.workspace.iter_mut().for_each(|it| it.play().device_event(&event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.editor.has_quit() {
            return event_loop.exit();
        }
        let now = Instant::now();
        let (changed, chores) = self.editor.tend(now);
        if changed {
            self.due = Some(now);
        }
        let due = self.due.map(|due| due.max(self.last_frame.start + SHORTEST_FRAME));
        if let Some((window, _)) = self.screen.as_ref().filter(|_| due.is_some_and(|due| due <= now)) {
            window.request_redraw();
        }
        let next = due.filter(|&due| due > now).into_iter().chain(chores).min();
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The renderer's surface must go before the display's connection does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
