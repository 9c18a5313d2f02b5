//! Resampling and brightness.

use std::f32::consts::FRAC_1_SQRT_2;

use wirework_audio::Tone;

use crate::signal::*;

fn pitched(pitch: f32) -> Tone {
    Tone { pitch, ..Tone::default() }
}

#[test]
fn pitch_and_rate_give_a_clean_tone() {
    for (rate, pitch) in
        [(48_000, 0.5), (48_000, 1.37), (44_100, 1.0), (8000, 1.0), (96_000, 2.1), (48_000, 11.3)]
    {
        let heard = alone(&mono(rate, wave(1000.0, rate, rate / 10)), looped(pitched(pitch)), 20_000);
        let ideal = wave(1000.0 * f64::from(pitch), RATE, 20_000).map(|sample| sample * FRAC_1_SQRT_2);
        let error = Vec::from_iter(heard.iter().zip(ideal).map(|(heard, ideal)| heard - ideal).skip(100));
        assert!(decibels(rms(&error) / 0.5) < -55.0, "{rate} Hz at {pitch}: {}", decibels(rms(&error) / 0.5));
    }
}

#[test]
fn what_is_pitched_above_hearing_does_not_fold_back() {
    let mut worst = f32::MIN;
    for pitch in [1.3, 1.55, 1.8, 2.07, 2.6, 3.3, 5.0, 8.3, 16.0] {
        // Each of these would come back at 19 kHz or below.
        for raised in [29_000.0, 31_000.0, 36_000.0, 45_000.0, 70_000.0] {
            let frequency = (raised / f64::from(pitch) / 10.0).ceil() * 10.0;
            if frequency < 23_000.0 {
                worst = worst
                    .max(decibels(rms(&alone(&sine(frequency), looped(pitched(pitch)), 3000)[500..]) / 0.5));
            }
        }
    }
    println!("the loudest alias is at {worst} dB");
    assert_below(worst, -60.0);
}

#[test]
fn treble_survives_a_change_of_rate() {
    let heard = alone(&mono(44_100, wave(14_000.0, 44_100, 4410)), looped(Tone::default()), 9600);
    assert_near(decibels(amplitude(&heard, 14_000.0) / FRAC_1_SQRT_2), 0.0, 0.1);
}

#[test]
fn brightness_takes_the_treble_and_leaves_the_bass() {
    let heard = |frequency, brightness| {
        let tone = Tone { brightness, ..Tone::default() };
        decibels(rms(&alone(&sine(frequency), looped(tone), 9600)[4800..]) / 0.5)
    };
    let treble = [0.0, 0.3, 0.6, 0.99, 1.0].map(|brightness| heard(4000.0, brightness));
    assert!(treble.is_sorted() && treble[0] < -40.0 && treble[2] < -5.0 && treble[3] > -0.3, "{treble:?}");
    // Two poles at 250 Hz each take 3 dB there.
    assert_near(heard(250.0, 0.0), -6.02, 0.02);
    assert_near(heard(50.0, 0.0), 0.0, 0.5);
}

#[test]
fn a_change_every_frame_makes_no_zipper() {
    let mut mixer = mixer();
    let voice = mixer.play(&sine(100.0), looped(volume(0.0)));
    let mut heard = Vec::new();
    for frame in 0..=30 {
        let way = frame as f32 / 30.0;
        mixer.change(
            voice,
            Tone { volume: way, pitch: 1.0 + way, brightness: 0.7 + 0.4 * way, ..Tone::default() },
        );
        heard.extend(left(&mut mixer, 800));
    }
    // The tone itself bends by 0.0005 a frame, and a step in volume would by 0.02.
    assert_below(largest_jump(&slopes(&heard)), 0.003);
    assert_near(frequency(&settled(&mut mixer)), 200.0, 0.01);
}
