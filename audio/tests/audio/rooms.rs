//! Reverb, and the pause that silences it.

use std::f32::consts::FRAC_1_SQRT_2;

use wirework_audio::{Bus, Hold, Mix, Mixer, Play, Room, Sound, Tone};

use crate::signal::*;

/// 20 ms of noise, with its treble smoothed away.
fn thump() -> Sound {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..1000).map(|_| random.f32() - 0.5));
    mono(RATE, noise.windows(40).map(|window| window.iter().sum::<f32>() / 10.0))
}

fn in_room(room: Room) -> Mixer {
    let mut mixer = mixer();
    mixer.set_mix(Mix { room, echo: 1.0, ..Mix::default() });
    mixer
}

#[test]
fn each_room_rings_for_its_time_about_as_loudly_and_then_is_silent() {
    let dry = rms(&alone(&thump(), Play::default(), RATE));
    for (room, seconds) in [(Room::Small, 0.5), (Room::Hall, 1.8), (Room::Cave, 3.2), (Room::Cathedral, 5.5)]
    {
        let (mut mixer, frames) = (in_room(room), (seconds * RATE as f32) as usize);
        mixer.play(&thump(), Play::default());
        let [heard, right] = render(&mut mixer, frames);
        let quarter = |index: usize| &heard[index * frames / 4..][..frames / 4];
        assert_near(decibels(rms(quarter(1)) / rms(quarter(3))), 30.0, 3.0);
        assert_near(decibels(rms(&heard) * seconds.sqrt() / dry), 3.0, 2.5);
        // A tail that flutters has peaks far above its mean, and a narrow one is alike on both sides.
        let (left, right) = (&heard[frames / 4..][..4800], &right[frames / 4..][..4800]);
        assert_below(peak(left) / rms(left), 6.0);
        let likeness =
            left.iter().zip(right).map(|(a, b)| a * b).sum::<f32>() / 4800.0 / rms(left) / rms(right);
        assert_below(likeness.abs(), 0.35);
        assert_eq!(peak(&self::left(&mut mixer, frames + 4800)[frames + 2400..]), 0.0);
    }
}

#[test]
fn no_pitch_stands_out_of_a_tail() {
    for room in [Room::Small, Room::Hall, Room::Cave, Room::Cathedral] {
        let mut mixer = in_room(room);
        mixer.play(&mono(RATE, [0.0, 1.0, 0.0]), Play::default());
        let tail = left(&mut mixer, RATE / 2).split_off(RATE / 4);
        let spectrum = Vec::from_iter((0..200).map(|bin| amplitude(&tail, 400.0 + 4.0 * f64::from(bin))));
        // The highest of as many bins of noise is about 2.5 times their mean.
        assert_below(peak(&spectrum) / rms(&spectrum), 3.5);
    }
}

#[test]
fn only_effects_and_ambience_ring_and_echo_sets_how_much() {
    let tail = |room, echo, play| {
        let mut mixer = mixer();
        mixer.set_mix(Mix { room, echo, ..Mix::default() });
        mixer.play(&thump(), play);
        rms(&settled(&mut mixer))
    };
    let (effect, on) = (Play::default(), |bus| Play { bus, ..Play::default() });
    let full = tail(Room::Hall, 1.0, effect);
    assert!(full > 0.001);
    assert_eq!(tail(Room::Hall, 1.0, on(Bus::Ambience)), full);
    assert_near(tail(Room::Hall, 0.25, effect) / full, 0.25, 1e-3);
    assert_eq!(tail(Room::Hall, 1.0, on(Bus::Music)), 0.0);
    assert_eq!(tail(Room::Hall, 1.0, Play { plays_in_pause: true, ..effect }), 0.0);
    assert_eq!(tail(Room::None, 1.0, effect), 0.0);
}

#[test]
fn a_change_of_room_or_a_pause_does_not_click() {
    let mut mixer = mixer();
    mixer.play(&sine(100.0), Play { fade_in: 0.1, ..looped(volume(0.3)) });
    let mut heard = left(&mut mixer, 7777);
    let playing = [Room::Cave, Room::Small, Room::None, Room::Hall].map(|room| (room, Hold::Nothing));
    for (room, hold) in
        playing.into_iter().chain([(Room::Hall, Hold::Everything), (Room::Small, Hold::Nothing)])
    {
        mixer.set_mix(Mix { room, hold, echo: 1.0, ..Mix::default() });
        heard.extend(left(&mut mixer, 20_111));
    }
    // A tail cut off would bend the waveform by about 0.2.
    assert_below(largest_jump(&slopes(&heard)), 0.003);
}

#[test]
fn a_pause_is_exactly_silent_but_for_what_it_spares() {
    let mut mixer = in_room(Room::Cathedral);
    let hold = |mixer: &mut Mixer, hold| {
        mixer.set_mix(Mix { room: Room::Cathedral, hold, ..Mix::default() });
        render(mixer, 800);
    };
    for (bus, frequency) in [(Bus::Effects, 300.0), (Bus::Music, 500.0), (Bus::Ambience, 700.0)] {
        mixer.play(&sine(frequency), Play { bus, ..looped(volume(0.2)) });
    }
    render(&mut mixer, RATE / 2);
    hold(&mut mixer, Hold::AllButMusic);
    let heard = left(&mut mixer, 4800);
    assert_near(amplitude(&heard, 500.0), 0.2 * FRAC_1_SQRT_2, 1e-5);
    assert_near(rms(&heard), 0.1, 1e-5);

    hold(&mut mixer, Hold::Everything);
    mixer.play(&sine(900.0), Play::default());
    assert_eq!(peak(&render(&mut mixer, 4800).concat()), 0.0);
    mixer.play(&sine(900.0), Play { plays_in_pause: true, ..Play::default() });
    let heard = left(&mut mixer, 9600);
    assert!(peak(&heard) > 0.7 && peak(&heard[5500..]) == 0.0);
}

#[test]
fn a_held_sound_goes_on_from_its_place_and_a_stopped_one_ends() {
    // A clip and a stream whose level tells the time.
    for (rate, seconds) in [(RATE, 1), (4000, 16)] {
        let (mut mixer, frames) = (mixer(), rate * seconds);
        let clock = mono(rate, (0..frames).map(|frame| frame as f32 / rate as f32).map(f32::fract));
        mixer.play(&clock, once(Tone::default()));
        let stopped = mixer.play(&level(), looped(volume(0.0)));
        let before = left(&mut mixer, RATE / 2)[RATE / 2 - 1];
        mixer.set_mix(Mix { hold: Hold::Everything, ..Mix::default() });
        render(&mut mixer, 2 * RATE);
        mixer.stop(stopped, 5.0);
        render(&mut mixer, 200);
        assert!(!mixer.is_playing(stopped));
        mixer.set_mix(Mix::default());
        let after = left(&mut mixer, RATE / 10)[RATE / 10 - 1];
        // A tenth of a second, and the fade into the pause.
        assert_near((after - before) / FRAC_1_SQRT_2, 0.108, 0.004);
    }
}
