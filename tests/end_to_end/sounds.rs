//! What comes out of a running game, and what `inspect` says of a sound file.

use std::fs::File;
use std::io::Read;
use std::process::Command;
use std::sync::mpsc::{Receiver, sync_channel};

use crate::desktop::Desktop;
use crate::program::Scratch;

/// Gives ALSA a device that writes to a pipe, and sends how loud each side is in each tenth of a second.
fn plug_in(scratch: &Scratch) -> Receiver<[f32; 2]> {
    let pipe = scratch.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    scratch.write(
        "next",
        format!("pcm.!default {{ type file; slave.pcm {{ type null }}; file {pipe:?}; format \"raw\" }}"),
    );
    // ALSA reads its configuration again when that is another file.
    std::fs::rename(scratch.path("next"), scratch.path("desktop/asound.conf")).unwrap();
    let (sender, receiver) = sync_channel(0);
    std::thread::spawn(move || {
        let (mut pipe, mut tenth) = (File::open(pipe).unwrap(), vec![0; 4800 * 8]);
        while pipe.read_exact(&mut tenth).is_ok() {
            let samples = tenth.as_chunks().0;
            _ = sender.send([0, 1].map(|side| {
                samples[side..].iter().step_by(2).map(|it| f32::from_ne_bytes(*it).abs()).fold(0.0, f32::max)
            }));
        }
    });
    receiver
}

#[test]
fn a_running_game_is_heard_through_cpal_on_a_device_that_comes_late_and_is_silent_in_a_pause() {
    let scratch = Scratch::new();
    scratch.write("game/game.toml", "format = 1\nname = 'game'\nstart = 'main'");
    scratch.write("game/graphs/main.wire", "on start { log(\"begun\") }");
    let radio = "[entities.radio]\nTransform = { position = [4, 0, 0] }\nSpeaker = {}";
    scratch.write(
        "game/levels/main.toml",
        format!("graphs = 'graphs/main.wire'\n[entities.eye]\nCamera = {{}}\n{radio}"),
    );
    let mut desktop = Desktop::start(&scratch, "run game --title off", [320, 200], "^game$");
    desktop.wait_to_read("begun");
    let peaks = plug_in(&scratch);
    let is_on_the_right = |[left, right]: [f32; 2]| left > 0.0 && right > 2.0 * left && right > 0.05;
    desktop.wait("the radio", |_| peaks.try_recv().ok().filter(|&it| is_on_the_right(it)));
    desktop.xdotool("key Escape");
    desktop.wait("silence", |_| peaks.try_recv().ok().filter(|&it| it == [0.0; 2]));
    assert!(peaks.iter().take(10).all(|it| it == [0.0; 2]));
    desktop.xdotool("key Escape");
    desktop.wait("the radio again", |_| peaks.try_recv().ok().filter(|&it| is_on_the_right(it)));
    drop(peaks);
    desktop.quit().ok();
}

#[test]
fn a_sound_file_is_described_played_from_a_shipped_game_and_named_when_it_is_broken() {
    let scratch = Scratch::with("empty");
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 22_050,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    scratch.write("game/assets/Été tone.WAV", "");
    let mut file = hound::WavWriter::create(scratch.path("game/assets/Été tone.WAV"), spec).unwrap();
    (0..11_025).for_each(|at| file.write_sample(((at as f32 / 10.0).sin() * 16_000.0) as i16).unwrap());
    file.finalize().unwrap();
    std::fs::copy(scratch.path("game/assets/Été tone.WAV"), scratch.path("a.wav")).unwrap();
    let facts: serde_json::Value = serde_json::from_str(&scratch.run("inspect a.wav --json").ok()).unwrap();
    assert_eq!([&facts["frames"], &facts["channels"], &facts["sample_rate"]], [11_025, 1, 22_050]);

    scratch.write("game/graphs/rules.wire", "on start { play_sound(\"assets/Été tone.WAV\") }");
    scratch.ship("out").ok();
    scratch.run_shipped("out/game", "--headless --ticks 60 --sound heard.wav").ok();
    let heard: Vec<i16> =
        hound::WavReader::open(scratch.path("heard.wav")).unwrap().samples().map(Result::unwrap).collect();
    let seconds = heard.iter().rposition(|it| it.abs() > 1000).unwrap() as f32 / 96_000.0;
    assert!((seconds - 0.5).abs() < 0.03, "{seconds}");

    scratch.write("game/assets/Été tone.WAV", "RIFF, and then nothing of use");
    let err = scratch.run("check game").fails(1);
    assert!(err.contains("game/assets/Été tone.WAV") && err.contains("is not a sound"), "{err}");
}
