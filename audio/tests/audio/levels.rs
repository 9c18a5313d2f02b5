//! Buses, the limiter, and numbers out of bounds.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};
use wirework_audio::{Bus, Listener, Mix, Mixer, Play, Preset, Recipe, Room, Sound, Tone};

use crate::signal::*;

fn knock(variation: u32) -> Sound {
    Sound::made(&Recipe { variation, ..Recipe::of(Preset::Impact) })
}

#[test]
fn each_bus_has_its_volume_and_the_master_has_all() {
    let mut mixer = mixer();
    let buses = [(Bus::Effects, 100.0, 0.2), (Bus::Music, 150.0, 0.6), (Bus::Ambience, 200.0, 0.0)];
    for (bus, frequency, _) in buses {
        mixer.play(&sine(frequency), Play { bus, ..looped(volume(0.3)) });
    }
    let mut heard = left(&mut mixer, 1111);
    mixer.set_mix(Mix { master: 0.5, effects: 0.2, music: 0.6, ambience: 0.0, ..Mix::default() });
    heard.extend(left(&mut mixer, 1000));
    assert_below(largest_jump(&slopes(&heard[500..])), 0.002);
    let heard = settled(&mut mixer);
    for (_, frequency, volume) in buses {
        assert_near(amplitude(&heard, frequency), 0.3 * 0.5 * volume * FRAC_1_SQRT_2, 1e-5);
    }
    mixer.set_mix(Mix { master: 0.0, ..Mix::default() });
    assert_eq!(peak(&settled(&mut mixer)), 0.0);
}

#[test]
fn the_limiter_turns_a_loud_tone_down_without_distorting_it_and_recovers() {
    for frequency in [50.0, 1000.0] {
        let mut mixer = mixer();
        let voice = mixer.play(&sine(frequency), looped(volume(16.0)));
        let heard = left(&mut mixer, RATE / 2);
        assert_near(peak(&heard), CEILING, 1e-5);
        // Clipping would leave a third harmonic of 0.37.
        assert_near(amplitude(&heard[4800..], frequency), CEILING, 1e-3);
        assert_near(amplitude(&heard[4800..], 3.0 * frequency), 0.0, 1e-4);

        mixer.change(voice, volume(1.0));
        render(&mut mixer, RATE);
        assert_near(peak(&left(&mut mixer, 4800)), FRAC_1_SQRT_2, 1e-3);
    }
}

/// A hundred knocks in a hall within a fifth of a second, rendered `block` frames at a time.
fn avalanche(volume: f32, block: usize) -> Vec<f32> {
    let (sounds, mut mixer) = (Vec::from_iter((0..8).map(knock)), mixer());
    mixer.set_mix(Mix { room: Room::Hall, ..Mix::default() });
    let mut output = vec![0.0; RATE];
    for (tick, samples) in output.chunks_mut(2 * 800).enumerate() {
        mixer.set_listeners(&[Listener { position: Vec3::X * tick as f32 * 0.1, ..Listener::default() }]);
        for index in (0..100).filter(|index| index % 12 == tick) {
            let place = at(Vec3::new(index as f32 * 0.1 - 5.0, 0.0, -4.0));
            mixer.play(&sounds[index % 8], once(Tone { volume, pitch: 0.8 + index as f32 * 0.004, ..place }));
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
    let sounding = limited.iter().zip(&quiet).filter(|(_, quiet)| quiet.abs() > 1e-4);
    assert_below(largest_jump(&Vec::from_iter(sounding.map(|(a, b)| a / (b * 64.0)))), 0.02);
}

#[test]
fn block_size_does_not_change_a_sample() {
    assert!(avalanche(1.0, 800) == avalanche(1.0, 37));
}

#[test]
fn bad_numbers_leave_the_mix_alone() {
    let sound = knock(1);
    let mix = |bad_numbers: &[f32]| {
        let mut mixer = mixer();
        let voice = mixer.play(&sound, once(at(Vec3::X)));
        for &bad in bad_numbers {
            let (vector, good) = (Vec3::splat(bad), Tone::default());
            for tone in
                [volume(bad), at(vector), Tone { pitch: bad, ..good }, Tone { velocity: vector, ..good }]
            {
                let refused = mixer.play(&sound, once(tone));
                assert!(!mixer.is_playing(refused));
                mixer.change(voice, tone);
            }
            mixer.set_mix(Mix { master: bad, ..Mix::default() });
            mixer.set_listeners(&[Listener { position: vector, ..Listener::default() }]);
            mixer.set_listeners(&[Listener { rotation: Quat::from_array([bad; 4]), ..Listener::default() }]);
            mixer.set_listeners(&[Listener { rotation: Quat::from_array([0.0; 4]), ..Listener::default() }]);
            mixer.play(&sound, once(volume(-1.0)));
            let lost = mixer.play(&sound, Play { fade_in: bad, ..once(at(Vec3::MAX)) });
            mixer.stop(lost, bad);
        }
        render(&mut mixer, 1000)
    };
    assert!(mix(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]) == mix(&[]));
}

#[test]
fn extreme_numbers_are_held_to_the_limits() {
    let sound = sine(50.0);
    for (rate, pitch) in [(0, 0.0), (0, f32::MAX), (48_000, -1.0), (48_000, f32::MAX), (u32::MAX, 1.0)] {
        for room in Room::ALL {
            let mut mixer = Mixer::offline(rate);
            mixer.set_mix(Mix { room, echo: f32::MAX, master: f32::MAX, ..Mix::default() });
            mixer.play(&sound, looped(Tone { volume: f32::MAX, pitch, ..Tone::default() }));
            assert!((0.8..CEILING + 1e-6).contains(&peak(&render(&mut mixer, 4000).concat())));
        }
    }
}
