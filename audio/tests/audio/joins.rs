//! Starts, stops, loops and cross-fades, of clips and of streams.

use std::f32::consts::FRAC_1_SQRT_2;

use wirework_audio::{Bus, Play, Sound, Tone};

use crate::signal::*;

/// A low rate makes a long sound of few samples.
const LOW_RATE: usize = 8000;
/// Lengths of a clip and of a stream, in which [`slow_wave`] has whole cycles.
const LENGTHS: [usize; 2] = [LOW_RATE, 16 * LOW_RATE];

/// At this pitch such a sound is played frame for frame.
fn unchanged() -> Tone {
    Tone { pitch: (RATE / LOW_RATE) as f32, ..Tone::default() }
}

/// A wave that moves by at most 0.013 a frame, from `skip` frames into its cycle of 500.
fn slow_wave(skip: usize, frames: usize) -> Sound {
    let sound = mono(LOW_RATE, wave(16.0, LOW_RATE, skip + frames).skip(skip));
    assert_eq!(sound.outline(1).is_empty(), frames > 15 * LOW_RATE, "only long sounds are streamed");
    sound
}

#[test]
fn a_sound_cut_at_its_peaks_starts_and_ends_without_a_click() {
    for frames in LENGTHS {
        let mut mixer = mixer();
        let voice = mixer.play(&slow_wave(125, frames), once(unchanged()));
        let mut heard = left(&mut mixer, frames);
        assert!(mixer.is_playing(voice));
        heard.extend(left(&mut mixer, 1000));
        assert!(!mixer.is_playing(voice));
        assert_below(largest_jump(&heard), 0.02);
        assert_near(heard[DELAY + frames - 1], FRAC_1_SQRT_2, 1e-3);
        assert_eq!(peak(&heard[frames + 500..]), 0.0);
    }
}

#[test]
fn a_sharp_attack_is_kept() {
    let snap = [0.9, -0.8, 0.6, -0.3, 0.1, 0.0, 0.0];
    let heard = alone(&mono(RATE, snap), Play::default(), 200);
    assert_eq!(heard[..7], snap.map(|sample| sample * FRAC_1_SQRT_2));
    assert_eq!(peak(&heard[7..]), 0.0);
}

#[test]
fn a_seamless_loop_has_no_gap_at_any_pitch() {
    for (frames, speed) in LENGTHS.into_iter().flat_map(|frames| [(frames, 1.0), (frames, 2.5)]) {
        let (tone, length) = (
            Tone { pitch: unchanged().pitch * speed, ..unchanged() },
            (2.2 / speed * frames as f32) as usize,
        );
        let heard = alone(&slow_wave(125, frames), looped(tone), length);
        let ideal = wave(96.0 * f64::from(speed), RATE, usize::MAX).skip((125.0 / speed) as usize);
        let error = heard.iter().zip(ideal).skip(200).map(|(heard, ideal)| heard - ideal * FRAC_1_SQRT_2);
        assert_below(peak(&Vec::from_iter(error)), 1e-3);
    }
}

#[test]
fn a_loop_whose_ends_do_not_meet_does_not_click() {
    for frames in LENGTHS {
        let heard = alone(&slow_wave(125, frames + 250), looped(unchanged()), 2 * frames + 2000);
        assert_below(largest_jump(&heard), 0.03);
        assert!(peak(&heard[2 * frames + 1000..]) > 0.7);
    }
}

#[test]
fn a_stop_with_no_fade_is_quick_and_does_not_click() {
    let mut mixer = mixer();
    let voice = mixer.play(&level(), looped(Tone::default()));
    render(&mut mixer, 1000);
    mixer.stop(voice, 0.0);
    let heard = left(&mut mixer, 1000);
    assert_below(largest_jump(&heard), 0.004);
    assert!(heard[0] > 0.7 && peak(&heard[720..]) == 0.0 && !mixer.is_playing(voice));
}

#[test]
fn a_cross_fade_keeps_the_power() {
    let (mut mixer, music) = (mixer(), Play { bus: Bus::Music, ..looped(volume(0.5)) });
    let old = mixer.play(&sine(400.0), music);
    render(&mut mixer, 1000);
    mixer.stop(old, 1.0);
    mixer.play(&sine(700.0), Play { fade_in: 1.0, ..music });
    let heard = left(&mut mixer, RATE * 6 / 5);
    heard.chunks(2400).for_each(|stretch| assert_near(rms(stretch), 0.25, 0.002));
    let middle = &heard[RATE / 2 - 1000..][..2400];
    assert_near(amplitude(middle, 400.0), 0.25, 0.005);
    assert_near(amplitude(middle, 700.0), 0.25, 0.005);
    assert_near(amplitude(&heard[RATE + 4800..], 400.0), 0.0, 1e-6);
    assert!(!mixer.is_playing(old));
}

#[test]
fn a_loop_out_of_earshot_keeps_its_time() {
    for frames in LENGTHS {
        let sound = slow_wave(0, frames);
        let mut mixer = mixer();
        let voice = mixer.play(&sound, looped(Tone { volume: 0.0, ..unchanged() }));
        assert_eq!(peak(&left(&mut mixer, 70_000 + DELAY)), 0.0);
        mixer.change(voice, unchanged());
        let heard = settled(&mut mixer);
        assert!(
            heard == alone(&sound, looped(unchanged()), 70_000 + SETTLE + heard.len())[70_000 + SETTLE..]
        );
    }
}
