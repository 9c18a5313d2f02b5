//! cpal's real output, through ALSA.
//!
//! ALSA takes its configuration from the environment, which cannot safely be changed in a process with threads.
//! So each test runs itself again as a child, which opens the device, and judges what that child left behind.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use glam::{Quat, Vec3};
use wirework_audio::{Listener, Mixer, Output, Play, Sound};

const CHILD: &str = "WIREWORK_AUDIO_TEST_CHILD";
const CAPTURE: &str = "out.raw";

fn is_child() -> bool {
    env::var_os(CHILD).is_some()
}

/// Runs `test` in `folder` under an ALSA configuration, and returns its standard error.
fn run_child(test: &str, folder: &Path, configuration: &str) -> String {
    let path = folder.join("alsa.conf");
    fs::write(&path, configuration).unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([test, "--exact", "--nocapture"])
        .current_dir(folder)
        .env(CHILD, "1")
        .env("ALSA_CONFIG_PATH", path)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{errors}");
    errors
}

/// The file device takes samples as fast as they come, so time is told by the file's length.
fn wait_for_more_output(bytes: u64) {
    let length = || fs::metadata(CAPTURE).map_or(0, |file| file.len());
    let (wanted, start) = (length() + bytes, Instant::now());
    while length() < wanted {
        assert!(start.elapsed() < Duration::from_secs(60), "the device has stopped");
        thread::sleep(Duration::from_millis(1));
    }
}

fn without_silent_ends(samples: &[f32]) -> &[[f32; 2]] {
    let (frames, _) = samples.as_chunks();
    let sounds = |frame: &[f32; 2]| *frame != [0.0; 2];
    let first = frames.iter().position(sounds).expect("there is only silence");
    &frames[first..=frames.iter().rposition(sounds).unwrap()]
}

#[test]
fn the_device_gets_exactly_what_a_mixer_renders() {
    let listener = Listener { position: Vec3::Y, rotation: Quat::from_rotation_y(0.5) };
    let play = Play { volume: 0.9, pitch: 1.1, position: Some(Vec3::new(3.0, 0.0, -6.0)) };
    if is_child() {
        let mut output = Output::open().unwrap();
        output.set_listener(listener);
        output.play(&Sound::impact(5), play);
        // Ten seconds of sound, which is more than the knock and every buffer on its way.
        return wait_for_more_output(4_000_000);
    }

    let folder = tempfile::tempdir().unwrap();
    let device =
        format!(r#"pcm.!default {{ type file; slave.pcm {{ type null }}; file "{CAPTURE}"; format "raw" }}"#);
    assert_eq!(run_child("the_device_gets_exactly_what_a_mixer_renders", folder.path(), &device), "");
    // This device takes any format, of which cpal prefers stereo floats at 48 kHz.
    let bytes = fs::read(folder.path().join(CAPTURE)).unwrap();
    let captured: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();

    let mut mixer = Mixer::new(48_000);
    mixer.set_listener(listener);
    mixer.play(&Sound::impact(5), play);
    let mut rendered = vec![0.0; 48_000];
    mixer.render(&mut rendered);
    assert!(without_silent_ends(&captured) == without_silent_ends(&rendered));
}

#[test]
fn with_no_device_there_is_one_line_of_error_and_no_noise() {
    if is_child() {
        return eprintln!("{}", Output::open().err().expect("there is no device to open"));
    }
    let folder = tempfile::tempdir().unwrap();
    let errors = run_child("with_no_device_there_is_one_line_of_error_and_no_noise", folder.path(), "");
    assert!(errors.starts_with("cannot open a sound device: ") && errors.lines().count() == 1, "{errors}");
}
