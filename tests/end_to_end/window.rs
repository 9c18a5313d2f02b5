//! The real window, on a display of its own, driven by xdotool, under Vulkan's validation.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::pictures::{PYRAMID, WHOLE, is_gold, is_wood, share};
use crate::program::{PROGRAM, Ran, Scratch};

/// Long enough for a software driver on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    game: Running,
    _server: Running,
    display: String,
    window: String,
}

impl Desktop {
    fn start(scratch: &Scratch, arguments: &str) -> Desktop {
        let flags = "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset".split(' ');
        let mut server = Running(
            Command::new("Xvfb")
                .args(flags)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let mut command = scratch.command(PROGRAM, arguments);
        // ALSA then knows no device, so the game has to play on silently.
        scratch.write("asound.conf", "");
        command
            .env("DISPLAY", &display)
            .env("ALSA_CONFIG_PATH", "asound.conf")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut desktop = Desktop {
            game: Running(command.spawn().unwrap()),
            _server: server,
            display,
            window: String::new(),
        };
        desktop.window = desktop.wait("a window", |desktop| {
            let found = desktop.tool("xdotool", "search --onlyvisible --name ^game$").stdout;
            Some(String::from_utf8(found).unwrap().trim().to_owned()).filter(|window| !window.is_empty())
        });
        desktop.xdotool("windowfocus --sync WINDOW");
        desktop
    }

    fn tool(&self, program: &str, arguments: &str) -> std::process::Output {
        let arguments = arguments.replace("WINDOW", &self.window);
        Command::new(program)
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("the tool is installed")
    }

    fn xdotool(&self, arguments: &str) {
        Ran::from(self.tool("xdotool", arguments)).ok();
    }

    fn wait<T>(&mut self, what: &str, mut ready: impl FnMut(&mut Desktop) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let ended = self.game.0.try_wait().unwrap().is_some();
            if let Some(found) = ready(self) {
                return found;
            }
            assert!(!ended, "the game ended before {what}: {:?}", self.output());
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    fn wait_to_see(&mut self, what: &str, shows: impl Fn(&RgbImage) -> bool) {
        self.wait(what, |desktop| {
            let picture = image::load_from_memory(
                &desktop.tool("import", "-silent -window WINDOW -quality 10 png:-").stdout,
            )
            .ok()?;
            shows(&picture.to_rgb8()).then_some(())
        });
    }

    fn output(&mut self) -> Ran {
        let (mut out, mut err) = (String::new(), String::new());
        self.game.0.stdout.as_mut().unwrap().read_to_string(&mut out).unwrap();
        self.game.0.stderr.as_mut().unwrap().read_to_string(&mut err).unwrap();
        Ran { status: self.game.0.wait().unwrap().code(), out, err }
    }

    fn quit(mut self) -> Ran {
        self.xdotool("windowfocus --sync WINDOW key Escape");
        self.wait("it to quit", |desktop| desktop.game.0.try_wait().unwrap());
        self.output()
    }
}

fn stacked(picture: &RgbImage) -> bool {
    share(picture, PYRAMID, is_wood) > 0.9
}

#[test]
fn crates_survives_resizing_and_hiding_is_won_with_the_mouse_and_replays_headless() {
    let scratch = Scratch::with("crates");
    let mut desktop = Desktop::start(&scratch, "run game --record a.replay");
    desktop.wait_to_see("the stacks", stacked);

    for size in ["1 1", "900 300", "33 700"] {
        desktop.xdotool(&format!("windowsize WINDOW {size} sleep 0.3"));
    }
    desktop.xdotool("windowunmap --sync WINDOW sleep 0.5 windowmap --sync WINDOW windowsize WINDOW 640 360");
    desktop.wait_to_see("the stacks in a smaller window", |picture| {
        picture.dimensions() == (640, 360) && stacked(picture)
    });

    for (x, y) in [
        (189, 155),
        (406, 144),
        (288, 198),
        (352, 198),
        (83, 234),
        (141, 223),
        (493, 205),
        (544, 209),
        (320, 209),
    ] {
        desktop.xdotool(&format!("mousemove --window WINDOW {x} {y} click 1 sleep 0.6"));
    }
    desktop.wait_to_see("the win", |picture| share(picture, WHOLE, is_gold) > 0.001);

    let ran = desktop.quit();
    assert!(ran.err.starts_with("note: playing silently") && ran.err.lines().count() == 1, "{}", ran.err);
    let out = ran.ok();
    assert!(out.starts_with("the game is won\ntick "), "{out}");
    assert_eq!(scratch.run("run game --headless --replay a.replay").ok(), out);
}
