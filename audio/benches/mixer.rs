//! A second of a busy game's sound, so that the multiple of real time is one over the time shown.

use std::hint::black_box;

use criterion::Criterion;
use glam::{Quat, Vec3};
use wirework_audio::{Listener, Mix, Mixer, Play, Preset, Recipe, Room, Sound, Tone};

const RATE: usize = 48_000;
const FRAMES_A_SECOND: usize = 60;
const VOICES: usize = 64;

/// Each voice circles the listener within earshot, at its own pitch between 0.7 and 1.5.
fn tone(voice: usize, seconds: f32, brightness: f32) -> Tone {
    let share = voice as f32 / VOICES as f32;
    let turn = Quat::from_rotation_y(voice as f32 + seconds * (1.0 - 0.7 * share));
    let radius = 3.0 + 40.0 * share;
    Tone {
        volume: 0.5,
        pitch: 0.7 + 0.8 * (voice as f32 * 0.618).fract(),
        brightness,
        position: Some(turn * Vec3::X * radius),
        velocity: turn * Vec3::NEG_Z * radius * (1.0 - 0.7 * share),
        ..Tone::default()
    }
}

fn mix(criterion: &mut Criterion, name: &str, sounds: &[Sound], brightness: f32) {
    let mut mixer = Mixer::offline(RATE as u32);
    mixer.set_mix(Mix { room: Room::Cathedral, ..Mix::default() });
    let voices = Vec::from_iter((0..VOICES).map(|voice| {
        let play = Play { tone: tone(voice, 0.0, brightness), looped: true, ..Play::default() };
        mixer.play(&sounds[voice % sounds.len()], play)
    }));
    let (mut output, mut frame) = ([0.0; 2 * RATE / FRAMES_A_SECOND], 0);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            for _ in 0..FRAMES_A_SECOND {
                frame += 1;
                let seconds = frame as f32 / FRAMES_A_SECOND as f32;
                let (position, velocity) = (Vec3::X * seconds.sin() * 8.0, Vec3::X * seconds.cos() * 8.0);
                mixer.set_listeners(&[Listener { position, velocity, ..Listener::default() }]);
                for (index, &voice) in voices.iter().enumerate() {
                    mixer.change(voice, tone(index, seconds, brightness));
                }
                mixer.render(black_box(&mut output));
            }
        });
    });
    assert!(voices.iter().all(|&voice| mixer.is_playing(voice)));
}

fn main() {
    let mut criterion = Criterion::default().sample_size(30).configure_from_args();
    let made = |preset| Sound::made(&Recipe::of(preset));
    let sounds = Vec::from_iter(Preset::ALL[..16].iter().copied().map(made));
    mix(&mut criterion, "64 voices", &sounds, 1.0);
    mix(&mut criterion, "64 muffled voices", &sounds, 0.5);
    criterion.bench_function("make a coin", |bencher| bencher.iter(|| made(Preset::Coin)));
    criterion.bench_function("make calm music", |bencher| bencher.iter(|| made(Preset::CalmMusic)));
    criterion.final_summary();
}
