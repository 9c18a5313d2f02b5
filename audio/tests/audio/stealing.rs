//! Which sound gives way when voices run out.

use glam::Vec3;
use wirework_audio::{Mix, Mixer, Play, Preset, Recipe, Sound, Tone};

use crate::signal::*;

fn with_voices(voices: usize) -> Mixer {
    let mut mixer = mixer();
    mixer.set_mix(Mix { voices, ..Mix::default() });
    mixer
}

/// Plays each as a loop of its own pitch on three voices, and returns the places of those that are then heard.
fn survivors(plays: &[(i32, Tone)]) -> Vec<usize> {
    let (mut mixer, frequency) = (with_voices(3), |index: usize| 300.0 + 200.0 * index as f64);
    let voices = Vec::from_iter(plays.iter().enumerate().map(|(index, &(priority, tone))| {
        render(&mut mixer, 200);
        mixer.play(&sine(frequency(index)), Play { priority, ..looped(tone) })
    }));
    let heard = settled(&mut mixer);
    let playing = Vec::from_iter((0..plays.len()).filter(|&index| mixer.is_playing(voices[index])));
    for (index, (_, tone)) in plays.iter().enumerate().filter(|(_, (_, tone))| tone.position.is_none()) {
        let expected = if playing.contains(&index) { tone.volume / 2.0_f32.sqrt() } else { 0.0 };
        assert_near(amplitude(&heard, frequency(index)), expected, 1e-4);
    }
    playing
}

#[test]
fn the_lowest_priority_goes_first_then_the_quietest_then_the_oldest() {
    let (quiet, loud) = (volume(0.05), volume(0.2));
    assert_eq!(survivors(&[(0, quiet), (-1, loud), (0, loud), (0, quiet)]), [0, 2, 3]);
    assert_eq!(survivors(&[(0, loud), (0, loud), (0, quiet), (0, loud)]), [0, 1, 3]);
    assert_eq!(survivors(&[(1, quiet), (0, loud), (0, loud), (0, loud)]), [0, 2, 3]);
    assert_eq!(survivors(&[(0, quiet), (0, quiet), (0, quiet), (-1, loud)]), [0, 1, 2]);
}

#[test]
fn a_loop_out_of_earshot_goes_first_and_takes_from_no_equal() {
    let (near, distant) = (volume(0.01), at(Vec3::X * 100.0));
    assert_eq!(survivors(&[(0, near), (0, distant), (0, near), (0, near)]), [0, 2, 3]);
    assert_eq!(survivors(&[(0, near), (0, near), (0, near), (0, distant)]), [0, 1, 2]);
}

#[test]
fn a_sound_that_has_died_away_or_is_stopping_goes_before_a_quiet_one() {
    let mut mixer = with_voices(3);
    let quiet = mixer.play(&level(), looped(volume(0.02)));
    let knock = mixer.play(&Sound::made(&Recipe::of(Preset::Impact)), Play::default());
    let stopping = mixer.play(&level(), Play { priority: 5, ..looped(volume(0.5)) });
    mixer.stop(stopping, 10.0);
    render(&mut mixer, RATE / 4);
    for expected in [[true, true, false], [true, false, false]] {
        mixer.play(&level(), looped(volume(0.1)));
        render(&mut mixer, 700);
        assert_eq!([quiet, knock, stopping].map(|voice| mixer.is_playing(voice)), expected);
    }
}

#[test]
fn the_limit_is_64_and_moves_between_1_and_128() {
    let (mut mixer, level) = (mixer(), level());
    for (limit, expected) in [(64, 64), (1000, 128), (10, 10), (0, 1)] {
        if limit != 64 {
            mixer.set_mix(Mix { voices: limit, ..Mix::default() });
        }
        (0..200).for_each(|_| _ = mixer.play(&level, looped(volume(0.005))));
        assert_near(left(&mut mixer, 1000)[999] * 2.0_f32.sqrt() / 0.005, expected as f32, 0.01);
    }
}

#[test]
fn stealing_does_not_click_however_fast_it_goes() {
    let (mut mixer, level) = (mixer(), level());
    (0..64).for_each(|_| _ = mixer.play(&level, looped(volume(0.01))));
    render(&mut mixer, 1000);
    // Each thief is louder than the last, but silent until long after the test.
    let late = mono(RATE, [vec![0.0; 10_000], vec![1.0]].concat());
    let mut heard = Vec::new();
    for round in 1..=200 {
        (0..8).for_each(|_| _ = mixer.play(&late, once(volume(0.01 + round as f32 * 0.01))));
        heard.extend(left(&mut mixer, 6));
    }
    assert!(heard[0] > 0.45 && heard[1199] == 0.0);
    assert!(largest_jump(&heard) < 0.002, "a voice cut off would jump by 0.007");
}
