//! The mixer, judged by the samples that it renders.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};
use std::f64::consts::TAU;

use glam::{Quat, Vec3};

use super::*;
use crate::limiter::{CEILING, LOOK_AHEAD};
use crate::sound::peak;

const RATE: u32 = 48_000;
const DELAY: usize = (LOOK_AHEAD * RATE as f32).round() as usize;

fn wave(frequency: f64, rate: u32, frame: usize) -> f32 {
    (TAU * frequency * frame as f64 / f64::from(rate)).sin() as f32
}

/// A second of a sine at full scale.
fn tone(frequency: f64) -> Sound {
    Sound::new(RATE, &(0..RATE as usize).map(|frame| wave(frequency, RATE, frame)).collect::<Vec<_>>())
}

/// A second at full scale, which shows a voice's gains directly.
fn level() -> Sound {
    Sound::new(RATE, &vec![1.0; RATE as usize])
}

fn at(position: Vec3) -> Play {
    Play { position: Some(position), ..Play::default() }
}

fn volume(volume: f32) -> Play {
    Play { volume, ..Play::default() }
}

/// The left and right channels of the next frames.
fn render(mixer: &mut Mixer, frames: usize) -> [Vec<f32>; 2] {
    let mut output = vec![f32::NAN; 2 * frames];
    mixer.render(&mut output);
    assert!(output.iter().all(|sample| sample.is_finite()));
    [0, 1].map(|channel| output.iter().skip(channel).step_by(2).copied().collect())
}

fn gains(listener: Listener, position: Vec3) -> [f32; 2] {
    let mut mixer = Mixer::new(RATE);
    mixer.play(&level(), Play { volume: 0.5, ..at(position) });
    mixer.set_listener(listener);
    render(&mut mixer, DELAY + 1).map(|channel| channel[DELAY] * 2.0)
}

fn largest_jump(samples: &[f32]) -> f32 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

/// The amplitude of one frequency.
fn amplitude(samples: &[f32], frequency: f64) -> f32 {
    let terms = samples.iter().enumerate().map(|(frame, &sample)| {
        let (sin, cos) = (TAU * frequency * frame as f64 / f64::from(RATE)).sin_cos();
        glam::DVec2::new(sin, cos) * f64::from(sample)
    });
    (2.0 * terms.sum::<glam::DVec2>().length() / samples.len() as f64) as f32
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[test]
fn an_impact_is_heard_within_four_milliseconds_and_ends_in_silence() {
    for rate in [22_050, 44_100, 48_000, 96_000] {
        let mut mixer = Mixer::new(rate);
        assert_eq!(peak(&render(&mut mixer, 1234)[0]), 0.0);
        mixer.play(&Sound::impact(3), Play::default());
        let [left, right] = render(&mut mixer, rate as usize / 3);
        let onset = left.iter().position(|sample| sample.abs() > 0.02).unwrap();
        assert_near(onset as f32 / rate as f32, 0.0035, 0.0005);
        assert_eq!(left, right);
        assert!(mixer.voices.is_empty());
        assert_eq!(peak(&render(&mut mixer, 1000)[0]), 0.0);
    }
}

#[test]
fn panning_follows_the_direction_and_keeps_the_power() {
    let heard = |degrees: i32| {
        let direction = Quat::from_rotation_y(-(degrees as f32).to_radians()) * Vec3::NEG_Z;
        gains(Listener::default(), direction * 10.0)
    };
    for degrees in (0..360).step_by(15) {
        let [left, right] = heard(degrees);
        assert_near(left * left + right * right, 0.5, 1e-4);
        assert_near(left, heard(-degrees)[1], 1e-4);
    }
    let balance = [0, 30, 60, 90].map(|degrees| heard(degrees)[1] / heard(degrees)[0]);
    assert!(balance.is_sorted() && balance[0] == 1.0 && balance[3] > 4.0, "{balance:?}");
}

#[test]
fn sounds_are_placed_relative_to_the_listener() {
    let facing_minus_x =
        Listener { position: Vec3::new(5.0, 2.0, 7.0), rotation: Quat::from_rotation_y(FRAC_PI_2) };
    let [left, right] = gains(facing_minus_x, facing_minus_x.position + Vec3::NEG_Z * 3.0);
    let expected = gains(Listener::default(), Vec3::X * 3.0);
    assert_near(left, expected[0], 1e-5);
    assert_near(right, expected[1], 1e-5);
    assert_eq!(gains(facing_minus_x, facing_minus_x.position), [FRAC_1_SQRT_2; 2]);
}

#[test]
fn level_falls_with_distance_and_is_still_clear_at_25_metres() {
    let decibels =
        |metres: f32| 20.0 * (gains(Listener::default(), Vec3::NEG_Z * metres)[0] / FRAC_1_SQRT_2).log10();
    assert_near(decibels(1.0), 0.0, 0.1);
    assert_near(decibels(10.0), -3.0, 0.1);
    assert_near(decibels(25.0), -8.6, 0.1);
    assert_near(decibels(200.0) - decibels(100.0), -6.0, 0.1);
}

#[test]
fn pitch_and_rate_conversion_give_a_clean_tone() {
    for (rate, pitch) in [(48_000, 0.5), (48_000, 1.37), (44_100, 1.0), (96_000, 2.0)] {
        let mut mixer = Mixer::new(rate);
        mixer.play(&tone(1000.0), Play { pitch, ..Play::default() });
        render(&mut mixer, (LOOK_AHEAD * rate as f32).round() as usize);
        let [left, _] = render(&mut mixer, 10_000);
        for (frame, &sample) in left.iter().enumerate().skip(4) {
            // Straight-line interpolation would be out by 1.5e-3.
            assert_near(sample, wave(1000.0 * f64::from(pitch), rate, frame) * FRAC_1_SQRT_2, 1e-4);
        }
    }
}

#[test]
fn turning_round_does_not_click() {
    let mut mixer = Mixer::new(RATE);
    mixer.play(&level(), Play { volume: 0.8, ..at(Vec3::X) });
    render(&mut mixer, 1000);
    mixer.set_listener(Listener { rotation: Quat::from_rotation_y(PI), ..Listener::default() });
    let [left, right] = render(&mut mixer, 1000);
    assert!(left[0] < 0.2 && left[999] > 0.7 && right[999] < 0.2);
    assert!(largest_jump(&left) < 0.002 && largest_jump(&right) < 0.002);
}

#[test]
fn the_quietest_sound_gives_way() {
    let (quiet, crowd, loud, faint) = (tone(300.0), tone(500.0), tone(700.0), tone(900.0));
    for frames_between in [0, 100] {
        let mut mixer = Mixer::new(RATE);
        for index in 0..MAX_VOICES {
            let (sound, gain) = if index == 20 { (&quiet, 0.005) } else { (&crowd, 0.01) };
            mixer.play(sound, volume(gain));
        }
        render(&mut mixer, frames_between);
        mixer.play(&loud, volume(0.1));
        mixer.play(&faint, volume(0.008));
        render(&mut mixer, 1000);
        let [left, _] = render(&mut mixer, 4800);
        for (frequency, expected) in [(300.0, 0.0), (500.0, 0.63), (700.0, 0.1), (900.0, 0.0)] {
            assert_near(amplitude(&left, frequency), expected * FRAC_1_SQRT_2, 1e-4);
        }
    }
}

#[test]
fn a_loud_sound_that_has_died_away_gives_way_before_a_quiet_one_that_has_not() {
    let mut mixer = Mixer::new(RATE);
    let steady = level();
    mixer.play(&Sound::impact(1), volume(0.5));
    (1..MAX_VOICES).for_each(|_| mixer.play(&steady, volume(0.01)));
    render(&mut mixer, RATE as usize / 4);
    mixer.play(&steady, volume(0.02));
    assert_near(render(&mut mixer, 1000)[0][999], 0.65 * FRAC_1_SQRT_2, 1e-5);
}

#[test]
fn stealing_does_not_click_however_fast_it_goes() {
    let mut mixer = Mixer::new(RATE);
    let steady = level();
    (0..MAX_VOICES).for_each(|_| mixer.play(&steady, volume(0.01)));
    render(&mut mixer, 1000);
    // Each thief is louder than the last, but silent until long after the test.
    let late = Sound::new(RATE, &[vec![0.0; 10_000], vec![1.0]].concat());
    let mut left = Vec::new();
    for round in 1..=1000 {
        (0..8).for_each(|_| mixer.play(&late, volume(0.01 + round as f32 * 0.01)));
        left.extend(&render(&mut mixer, 1)[0]);
    }
    assert!(left[0] > 0.45 && left[999] == 0.0);
    assert!(largest_jump(&left) < 0.002, "a voice cut off would jump by 0.007");
}

#[test]
fn the_limiter_turns_a_loud_tone_down_without_distorting_it_and_recovers() {
    for frequency in [50.0, 1000.0] {
        let mut mixer = Mixer::new(RATE);
        let tone = tone(frequency);
        mixer.play(&tone, volume(16.0));
        let [left, _] = render(&mut mixer, RATE as usize);
        assert_near(peak(&left), CEILING, 1e-5);
        // Clipping would leave a third harmonic of 0.37.
        assert_near(amplitude(&left[4800..], frequency), CEILING, 1e-3);
        assert_near(amplitude(&left[4800..], 3.0 * frequency), 0.0, 1e-4);

        render(&mut mixer, RATE as usize);
        mixer.play(&tone, volume(1.0));
        assert_near(peak(&render(&mut mixer, 4800)[0]), FRAC_1_SQRT_2, 1e-3);
    }
}

/// A hundred impacts within a fifth of a second, rendered `block` frames at a time.
fn avalanche(gain: f32, block: usize) -> Vec<f32> {
    let sounds: Vec<_> = (0..8).map(Sound::impact).collect();
    let mut mixer = Mixer::new(RATE);
    let mut output = vec![0.0; RATE as usize];
    for (tick, samples) in output.chunks_mut(2 * 800).enumerate() {
        mixer.set_listener(Listener { position: Vec3::X * tick as f32 * 0.1, ..Listener::default() });
        for index in (0..100).filter(|index| index % 12 == tick) {
            let position = Some(Vec3::new(index as f32 * 0.1 - 5.0, 0.0, -4.0));
            mixer
                .play(&sounds[index % 8], Play { volume: gain, pitch: 0.8 + index as f32 * 0.004, position });
        }
        samples.chunks_mut(2 * block).for_each(|samples| mixer.render(samples));
    }
    output
}

#[test]
fn a_hundred_crates_neither_clip_nor_turn_harsh() {
    let (limited, quiet) = (avalanche(1.0, 800), avalanche(1.0 / 64.0, 800));
    assert!(peak(&quiet) < CEILING && peak(&quiet) * 64.0 > 2.0);
    assert_near(peak(&limited), CEILING, 1e-5);
    // Harshness is a gain that moves as fast as the waveform. It must also be the same on both sides.
    let sounding = limited.iter().zip(&quiet).filter(|(_, quiet)| quiet.abs() > 1e-6);
    let gain: Vec<_> = sounding.map(|(limited, quiet)| limited / (quiet * 64.0)).collect();
    assert!(largest_jump(&gain) < 0.01, "{}", largest_jump(&gain));
}

#[test]
fn block_size_does_not_change_a_sample() {
    assert!(avalanche(1.0, 800) == avalanche(1.0, 37));
}

#[test]
fn bad_numbers_leave_the_mix_alone() {
    let sound = Sound::impact(1);
    let mix = |spoil: &dyn Fn(&mut Mixer)| {
        let mut mixer = Mixer::new(RATE);
        mixer.play(&sound, at(Vec3::X));
        spoil(&mut mixer);
        render(&mut mixer, 1000)
    };
    let spoiled = mix(&|mixer| {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            mixer.play(&sound, volume(bad));
            mixer.play(&sound, Play { pitch: bad, ..Play::default() });
            mixer.play(&sound, at(Vec3::splat(bad)));
            mixer.set_listener(Listener { position: Vec3::splat(bad), ..Listener::default() });
            mixer.set_listener(Listener { rotation: Quat::from_array([bad; 4]), ..Listener::default() });
        }
        mixer.play(&sound, volume(-1.0));
        mixer.play(&sound, at(Vec3::splat(f32::MAX)));
        mixer.set_listener(Listener { rotation: Quat::from_array([0.0; 4]), ..Listener::default() });
    });
    assert!(spoiled == mix(&|_| {}));
}

#[test]
fn extreme_numbers_are_held_to_the_limits() {
    let sound = Sound::impact(1);
    for (rate, pitch) in [(0, 0.0), (RATE, -1.0), (RATE, f32::MAX), (u32::MAX, 1.0)] {
        let mut mixer = Mixer::new(rate);
        mixer.play(&sound, Play { volume: f32::MAX, pitch, position: None });
        assert_near(peak(&render(&mut mixer, 10_000)[0]), CEILING, 1e-5);
    }
}
