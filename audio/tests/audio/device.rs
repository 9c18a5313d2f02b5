//! cpal's real output, through ALSA.
//!
//! ALSA takes its configuration from the environment, which cannot safely be changed in a process with threads.
//! So each test runs itself again as a child, which opens the device.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::Read;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, thread};

use glam::{Quat, Vec3};
use wirework_audio::{Listener, Mixer, Play, Preset, Recipe, Sound, Tone};

use crate::signal::*;

const CHILD: &str = "WIREWORK_AUDIO_TEST_CHILD";
const CONFIGURATION: &str = "alsa.conf";
/// A device that writes to a named pipe, and so plays only as fast as the test reads, and fails when the test
/// stops reading. It takes any format, of which cpal prefers stereo floats at 48 kHz.
const DEVICE: &str = r#"pcm.!default { type file; slave.pcm { type null }; file "pipe"; format "raw" }"#;

/// In a child, also sees that a device which never plays fails the test, and does not hang it.
fn is_child() -> bool {
    let give_up = || {
        thread::sleep(Duration::from_secs(60));
        process::exit(1)
    };
    env::var_os(CHILD).map(|_| thread::spawn(give_up)).is_some()
}

/// Runs `test` with no device, and returns its standard error.
fn run_child(test: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(CONFIGURATION);
    fs::write(&path, "").unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([&format!("device::{test}"), "--exact", "--nocapture"])
        .current_dir(folder.path())
        .env(CHILD, "1")
        .env("ALSA_CONFIG_PATH", path)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{errors}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "there is no test {test}");
    errors
}

/// Adds the device to ALSA's configuration, and opens the far end of its pipe.
fn plug_in() -> File {
    assert!(Command::new("mkfifo").arg("pipe").status().unwrap().success());
    // Opened for writing too, so as not to wait for the device.
    let pipe = File::options().read(true).write(true).open("pipe").unwrap();
    configure(DEVICE);
    pipe
}

fn unplug(pipe: File) {
    configure("");
    fs::remove_file("pipe").unwrap();
    drop(pipe);
}

/// ALSA reads its configuration again when that is another file.
fn configure(text: &str) {
    // The old file is kept, so that the next cannot take its number.
    let old = tempfile::tempdir_in(".").unwrap().keep();
    fs::hard_link(CONFIGURATION, old.join(CONFIGURATION)).unwrap();
    fs::write("next", text).unwrap();
    fs::rename("next", CONFIGURATION).unwrap();
}

/// The left channel, from the first sound on.
fn listen(pipe: &mut File, frames: usize) -> Vec<f32> {
    let mut pipe = std::io::BufReader::new(pipe);
    let next = || {
        let mut frame = [0; 8];
        pipe.read_exact(&mut frame).unwrap();
        f32::from_ne_bytes(frame.as_chunks().0[0])
    };
    std::iter::repeat_with(next).skip_while(|&sample| sample == 0.0).take(frames).collect()
}

#[test]
fn the_device_gets_exactly_what_an_offline_mixer_renders() {
    if !is_child() {
        return assert_eq!(run_child("the_device_gets_exactly_what_an_offline_mixer_renders"), "");
    }
    let knock = Sound::made(&Recipe::of(Preset::Impact));
    let start = |mixer: &mut Mixer| {
        mixer.set_listeners(&[Listener { rotation: Quat::from_rotation_y(0.5), ..Listener::default() }]);
        mixer.play(&knock, once(Tone { pitch: 1.1, ..at(Vec3::new(3.0, 0.0, -6.0)) }))
    };
    let mut offline = mixer();
    start(&mut offline);
    let rendered = Vec::from_iter(left(&mut offline, RATE).into_iter().skip_while(|&sample| sample == 0.0));

    let mut pipe = plug_in();
    let (mut mixer, _) = Mixer::on_device();
    let voice = start(&mut mixer);
    assert!(mixer.is_playing(voice));
    assert!(listen(&mut pipe, rendered.len()) == rendered);
    mixer.tend();
    assert!(!mixer.is_playing(voice));
    leave_open(mixer, pipe);
}

/// Leaves the device to the end of the process, since it is waiting for the pipe to be read.
fn leave_open(mixer: Mixer, pipe: File) {
    std::mem::forget((mixer, pipe));
}

#[test]
fn a_device_that_comes_goes_and_comes_again_is_followed() {
    if !is_child() {
        return assert_eq!(run_child("a_device_that_comes_goes_and_comes_again_is_followed"), "");
    }
    let (mut mixer, error) = Mixer::on_device();
    assert!(error.is_some());
    let music = mixer.play(&mono(4000, wave(300.0, 4000, 16 * 4000)), looped(volume(0.5)));
    let effect = sine(1000.0);
    for round in 0..2 {
        let missed = Vec::from_iter((0..20).map(|_| mixer.play(&effect, Play::default())));
        while missed.iter().any(|&voice| mixer.is_playing(voice)) {
            thread::sleep(Duration::from_millis(5));
            mixer.tend();
        }
        let mut pipe = plug_in();
        let heard = listen(&mut pipe, 9600);
        assert_below(largest_jump(&heard), 0.02);
        assert_near(amplitude(&heard[4800..], 300.0), 0.354, 0.005);
        assert!(mixer.is_playing(music));
        if round == 1 {
            return leave_open(mixer, pipe);
        }
        unplug(pipe);
    }
}

#[test]
fn with_no_device_there_is_one_line_of_error_and_no_noise() {
    if is_child() {
        return eprintln!("{}", Mixer::on_device().1.expect("there is no device to open"));
    }
    let errors = run_child("with_no_device_there_is_one_line_of_error_and_no_noise");
    assert!(errors.starts_with("cannot open a sound device: ") && errors.lines().count() == 1, "{errors}");
}
