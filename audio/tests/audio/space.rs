//! Pan, distance and the Doppler shift.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use wirework_audio::{Listener, Sound, Tone};

use crate::signal::*;

fn gains(listeners: &[Listener], tone: Tone) -> [f32; 2] {
    let mut mixer = mixer();
    mixer.play(&level(), looped(Tone { volume: 0.5, ..tone }));
    mixer.set_listeners(listeners);
    render(&mut mixer, 500).map(|channel| channel[499] * 2.0)
}

#[test]
fn panning_follows_the_direction_and_keeps_the_power() {
    let heard = |degrees: i32, pan| {
        let direction = Quat::from_rotation_y(-(degrees as f32).to_radians()) * Vec3::NEG_Z;
        gains(&[], Tone { pan, ..at(direction * 4.0) })
    };
    for degrees in (0..360).step_by(30) {
        let [left, right] = heard(degrees, 1.0);
        assert_near(left * left + right * right, 1.0, 1e-4);
        assert_near(left, heard(-degrees, 1.0)[1], 1e-4);
    }
    let balance = [(0, 1.0), (90, 0.0), (90, 0.3), (30, 1.0), (60, 1.0), (90, 1.0)]
        .map(|(degrees, pan)| heard(degrees, pan))
        .map(|[left, right]| right / left);
    assert!(balance.is_sorted() && balance[1] == 1.0 && balance[2] > 1.2 && balance[5] > 4.0, "{balance:?}");
}

#[test]
fn the_nearest_listener_hears_a_sound_in_its_own_frame() {
    let position = Vec3::new(50.0, 2.0, 7.0);
    let facing_minus_x =
        Listener { position, rotation: Quat::from_rotation_y(FRAC_PI_2), ..Listener::default() };
    let both = [Listener::default(), facing_minus_x];
    let to_the_right = gains(&[], at(Vec3::X * 3.0));
    assert_eq!(gains(&both, at(Vec3::X * 3.0)), to_the_right);
    let [left, right] = gains(&both, at(position + Vec3::NEG_Z * 3.0));
    assert_near(left, to_the_right[0], 1e-5);
    assert_near(right, to_the_right[1], 1e-5);
    assert_eq!(gains(&both, at(position)), [FRAC_1_SQRT_2; 2]);
}

#[test]
fn level_is_full_within_near_falls_with_distance_and_is_gone_at_far() {
    for (near, far) in [(5.0, 80.0), (0.5, 12.0)] {
        let heard =
            |metres: f32| gains(&[], Tone { near, far, ..at(Vec3::NEG_Z * metres) })[0] / FRAC_1_SQRT_2;
        assert_near(heard(near), 1.0, 1e-6);
        assert_near(heard(2.0 * near), 0.5, 0.005);
        assert_near(heard(4.0 * near), 0.25, 0.005);
        assert!(heard(0.98 * far) > 0.0 && heard(0.98 * far) < 0.001);
        assert_eq!(heard(far), 0.0);
    }
}

#[test]
fn stereo_is_kept_everywhere_and_folded_at_a_place_without_a_click() {
    let only_left = Sound::decode(wav(RATE, 2, [[0.5, 0.0]; 1000].concat())).unwrap();
    let mut mixer = mixer();
    let voice = mixer.play(&only_left, looped(Tone::default()));
    assert_eq!(render(&mut mixer, 500).map(|side| side[499]), [0.5, 0.0]);
    mixer.change(voice, at(Vec3::NEG_Z));
    for side in render(&mut mixer, SETTLE) {
        assert_below(largest_jump(&side), 0.001);
        assert_near(side[SETTLE - 1], 0.25 * FRAC_1_SQRT_2, 1e-6);
    }
}

#[test]
fn turning_round_does_not_click() {
    let mut mixer = mixer();
    mixer.play(&level(), looped(Tone { volume: 0.8, ..at(Vec3::X) }));
    render(&mut mixer, 1000);
    mixer.set_listeners(&[Listener { rotation: Quat::from_rotation_y(PI), ..Listener::default() }]);
    let [left, right] = render(&mut mixer, 4000);
    assert!(left[0] < 0.2 && left[3999] > 0.7 && right[3999] < 0.2);
    assert_below(largest_jump(&left).max(largest_jump(&right)), 0.001);
}

#[test]
fn motion_shifts_the_pitch_within_an_octave() {
    // Speeds are towards +Z, and the sound is ahead, at -Z.
    let heard = |source: f32, listener: f32, doppler| {
        let mut mixer = mixer();
        mixer.set_listeners(&[Listener { velocity: Vec3::Z * listener, ..Listener::default() }]);
        mixer.play(&sine(1000.0), looped(Tone { velocity: Vec3::Z * source, doppler, ..at(Vec3::Z * -9.0) }));
        frequency(&settled(&mut mixer))
    };
    assert_near(heard(34.3, 0.0, 1.0), 1000.0 / 0.9, 0.1);
    assert_near(heard(-34.3, 0.0, 1.0), 1000.0 / 1.1, 0.1);
    assert_near(heard(0.0, -34.3, 1.0), 1100.0, 0.1);
    assert_near(heard(0.0, -34.3, 0.5), 1050.0, 0.1);
    assert_near(heard(30.0, 30.0, 1.0), 1000.0, 0.1);
    assert_near(heard(f32::MAX, f32::MIN, f32::MAX), 2000.0, 0.1);
}
