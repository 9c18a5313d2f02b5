//! The program in a real window, on a display of its own, driven by xdotool, under Vulkan's validation.
//!
//! The editor's widgets are found by their landmarks. Each method that names one waits for it to be in view, and each
//! that gives the editor input returns once the editor has drawn the result.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::program::{PROGRAM, Ran, Scratch};

/// Long enough for a software driver on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);
/// How long a landmark may take to come, once the editor has caught up.
const SHORT_PATIENCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(30);
/// Longer than a double click.
const BETWEEN_CLICKS: Duration = Duration::from_millis(400);

/// In pixels from the window's top left.
pub(crate) type Point = [i32; 2];

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Desktop {
    program: Running,
    _server: Running,
    display: String,
    window: String,
    folder: PathBuf,
    /// How often Pause has been pressed. The editor counts too, so this tells when it has caught up.
    pauses: usize,
    last_click: Point,
}

impl Desktop {
    /// Runs the program on a screen of `size`, and waits for a window whose title matches a pattern.
    pub(crate) fn start(scratch: &Scratch, arguments: &str, size: [u32; 2], title: &str) -> Desktop {
        Desktop::start_command(scratch, scratch.command(PROGRAM, arguments), size, title)
    }

    /// The same for any program. The window may be that of another that it starts, and leaves behind.
    pub(crate) fn start_command(
        scratch: &Scratch,
        mut command: Command,
        size: [u32; 2],
        title: &str,
    ) -> Desktop {
        let flags = format!("-displayfd 1 -screen 0 {}x{}x24 -nolisten tcp -noreset", size[0], size[1]);
        let mut server = Command::new("Xvfb");
        server.args(flags.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(server.spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let (display, folder) = (format!(":{number}"), scratch.path("desktop"));
        // ALSA then knows no device, so a game has to play on silently.
        scratch.write("desktop/asound.conf", "");
        scratch.write("desktop/landmarks", "");
        command
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("ALSA_CONFIG_PATH", folder.join("asound.conf"))
            .env("WIREWORK_LANDMARKS", folder.join("landmarks"))
            .stdout(std::fs::File::create(folder.join("out")).unwrap())
            .stderr(std::fs::File::create(folder.join("err")).unwrap());
        let program = Running(command.spawn().unwrap());
        let mut desktop = Desktop {
            program,
            _server: server,
            display,
            window: String::new(),
            folder,
            pauses: 0,
            last_click: [-1; 2],
        };
        desktop.turn_to(title);
        desktop
    }

    /// Waits for a window whose title matches a pattern, even once the program has ended.
    pub(crate) fn turn_to(&mut self, title: &str) {
        let (mut deadline, search) =
            (Instant::now() + PATIENCE, ["search", "--onlyvisible", "--name", title]);
        self.window.clear();
        while self.window.is_empty() {
            if self.has_ended() {
                deadline = deadline.min(Instant::now() + SHORT_PATIENCE);
            }
            assert!(Instant::now() < deadline, "no window is called `{title}`: {}", self.read("err"));
            std::thread::sleep(POLL);
            self.window = String::from_utf8(self.tool("xdotool", &search).stdout).unwrap().trim().to_owned();
        }
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// Presses a key, and waits for the window to go.
    pub(crate) fn close_with(&self, key: &str) {
        self.xdotool(&format!("key {key}"));
        let deadline = Instant::now() + SHORT_PATIENCE;
        while self.tool("xdotool", &["getwindowname", &self.window]).status.success() {
            assert!(Instant::now() < deadline, "{key} does not close the window");
            std::thread::sleep(POLL);
        }
    }

    /// Sends the program a signal, such as `ABRT`.
    pub(crate) fn signal(&self, name: &str) {
        Ran::from(self.tool("sh", &["-c", &format!("kill -{name} {}", self.program.0.id())])).ok();
    }

    /// Opens the editor, which fills the screen. `arguments` is empty for the chooser, or such as `edit game`.
    pub(crate) fn editor(scratch: &Scratch, arguments: &str, size: [u32; 2]) -> Desktop {
        let mut desktop = Desktop::start(scratch, arguments, size, "Wirework$");
        desktop.catch_up();
        desktop
    }

    fn tool(&self, program: &str, arguments: &[&str]) -> Output {
        Command::new(program)
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect("the tool is installed")
    }

    /// Runs xdotool's commands, in which `WINDOW` stands for the window, and waits for nothing.
    pub(crate) fn xdotool(&self, commands: &str) {
        let commands = commands.replace("WINDOW", &self.window);
        Ran::from(self.tool("xdotool", &commands.split(' ').collect::<Vec<_>>())).ok();
    }

    #[track_caller]
    pub(crate) fn wait<T>(&mut self, what: &str, ready: impl FnMut(&mut Desktop) -> Option<T>) -> T {
        self.wait_at_most(PATIENCE, what, ready)
    }

    #[track_caller]
    fn wait_at_most<T>(
        &mut self,
        patience: Duration,
        what: &str,
        mut ready: impl FnMut(&mut Desktop) -> Option<T>,
    ) -> T {
        let start = Instant::now();
        loop {
            let ended = self.has_ended();
            if let Some(found) = ready(self) {
                return found;
            }
            assert!(!ended, "the program ended before {what}: {:?}", self.output());
            assert!(start.elapsed() < patience, "gave up waiting for {what}; in view are {:?}", self.names());
            std::thread::sleep(POLL);
        }
    }

    fn has_ended(&mut self) -> bool {
        self.program.0.try_wait().unwrap().is_some()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.join(name)).unwrap()
    }

    fn output(&mut self) -> Ran {
        Ran { status: self.program.0.wait().unwrap().code(), out: self.read("out"), err: self.read("err") }
    }

    /// Waits for the program to end by itself.
    pub(crate) fn ended(mut self) -> Ran {
        self.wait("it to end", |desktop| desktop.has_ended().then_some(()));
        self.output()
    }

    /// Quits a game from its pause menu. A first try may only put away the screen that ends it.
    pub(crate) fn quit(mut self) -> Ran {
        self.wait("it to quit", |desktop| {
            desktop.xdotool("key Escape Up Return sleep 0.3");
            desktop.has_ended().then_some(())
        });
        self.output()
    }

    /// Waits until a game has logged a line.
    #[track_caller]
    pub(crate) fn wait_to_read(&mut self, line: &str) {
        self.wait(line, |desktop| desktop.read("out").lines().any(|it| it == line).then_some(()));
    }

    /// Ends the program with SIGKILL.
    pub(crate) fn kill(self) {}

    pub(crate) fn title(&self) -> String {
        Ran::from(self.tool("xdotool", &["getwindowname", &self.window])).ok().trim().to_owned()
    }

    /// What the window shows, unless it is hidden.
    pub(crate) fn picture(&self) -> Option<RgbImage> {
        let png =
            self.tool("import", &["-silent", "-window", &self.window, "-quality", "10", "png:-"]).stdout;
        Some(image::load_from_memory(&png).ok()?.to_rgb8())
    }

    /// Saves a picture for the manual, if `WIREWORK_PICTURES` names a folder.
    pub(crate) fn illustrate(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("WIREWORK_PICTURES") {
            std::thread::sleep(Duration::from_secs(1));
            self.picture().unwrap().save(PathBuf::from(folder).join(format!("{name}.png"))).unwrap();
        }
    }

    #[track_caller]
    pub(crate) fn wait_to_see(&mut self, what: &str, shows: impl Fn(&RgbImage) -> bool) {
        self.wait(what, |desktop| desktop.picture().filter(&shows));
    }

    /// Waits until the editor has taken all the input so far, and drawn the result.
    #[track_caller]
    pub(crate) fn catch_up(&mut self) {
        self.xdotool("key Pause");
        self.pauses += 1;
        let heading = format!("{} pauses\n", self.pauses);
        self.wait("the editor to catch up", |desktop| {
            desktop.read("landmarks").starts_with(&heading).then_some(())
        });
    }

    /// Each landmark in view, with its top left and bottom right corners.
    pub(crate) fn landmarks(&self) -> Vec<(String, [Point; 2])> {
        let landmark = |line: &str| {
            let parts: Vec<&str> = line.splitn(5, ' ').collect();
            let [left, top, right, bottom] = std::array::from_fn(|edge| parts[edge].parse().unwrap());
            (parts[4].to_owned(), [[left, top], [right, bottom]])
        };
        self.read("landmarks").lines().skip(1).map(landmark).collect()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.landmarks().into_iter().map(|(name, _)| name).collect()
    }

    pub(crate) fn sees(&self, landmark: &str) -> bool {
        self.names().iter().any(|name| name == landmark)
    }

    /// Waits for a landmark, and gives its corners.
    #[track_caller]
    pub(crate) fn find(&mut self, landmark: &str) -> [Point; 2] {
        let found =
            |desktop: &mut Desktop| desktop.landmarks().into_iter().rfind(|(name, _)| name == landmark);
        self.wait_at_most(SHORT_PATIENCE, &format!("`{landmark}`"), found).1
    }

    /// Waits for a landmark, and gives its middle.
    #[track_caller]
    pub(crate) fn at(&mut self, landmark: &str) -> Point {
        let [[left, top], [right, bottom]] = self.find(landmark);
        [left.midpoint(right), top.midpoint(bottom)]
    }

    /// Runs xdotool's commands, and waits for the editor to catch up.
    #[track_caller]
    pub(crate) fn input(&mut self, commands: &str) {
        self.xdotool(commands);
        self.catch_up();
    }

    /// Moves to a point and does something with the buttons, such as `click 3` or `click --repeat 2 --delay 20 1`.
    #[track_caller]
    pub(crate) fn use_mouse(&mut self, [x, y]: Point, commands: &str) {
        let [last_x, last_y] = std::mem::replace(&mut self.last_click, [x, y]);
        if (x - last_x).abs().max((y - last_y).abs()) < 10 {
            std::thread::sleep(BETWEEN_CLICKS);
        }
        self.input(&format!("mousemove --window WINDOW {x} {y} {commands}"));
    }

    #[track_caller]
    pub(crate) fn click(&mut self, landmark: &str) {
        let point = self.at(landmark);
        self.use_mouse(point, "click 1");
    }

    #[track_caller]
    pub(crate) fn double_click(&mut self, landmark: &str) {
        let point = self.at(landmark);
        self.use_mouse(point, "mousedown 1 mouseup 1 mousedown 1 mouseup 1");
    }

    #[track_caller]
    pub(crate) fn drag(&mut self, from: Point, [x, y]: Point) {
        self.use_mouse(from, "mousedown 1");
        self.input(&format!("mousemove --window WINDOW {} {}", from[0].midpoint(x), from[1].midpoint(y)));
        self.input(&format!("mousemove --window WINDOW {x} {y} mouseup 1"));
    }

    /// Presses keys as xdotool names them, such as `ctrl+a Delete`, with no pause between them.
    #[track_caller]
    pub(crate) fn press(&mut self, keys: &str) {
        self.input(&format!("key --delay 0 {keys}"));
    }

    #[track_caller]
    pub(crate) fn type_text(&mut self, text: &str) {
        Ran::from(self.tool("xdotool", &["type", "--delay", "2", "--", text])).ok();
        self.catch_up();
    }

    /// Clicks a field, types over what it holds, and presses Enter.
    #[track_caller]
    pub(crate) fn fill(&mut self, landmark: &str, text: &str) {
        self.click(landmark);
        self.press("ctrl+a");
        self.type_text(text);
        self.press("Return");
    }
}
