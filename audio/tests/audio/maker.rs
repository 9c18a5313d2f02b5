//! Every preset, variation and tweak.

use wirework_audio::{Play, Preset, Recipe, Sound, Wave};

use crate::signal::*;

fn loops(preset: Preset) -> bool {
    preset as usize >= Preset::Wind as usize
}

fn frames(sound: &Sound) -> usize {
    (sound.seconds() * RATE as f32).round() as usize
}

fn heard(recipe: Recipe) -> Vec<f32> {
    let sound = Sound::made(&recipe);
    alone(&sound, Play::default(), frames(&sound))
}

/// Loops are shortened, to save time.
fn brief(preset: Preset) -> Recipe {
    Recipe { length: if loops(preset) { 0.125 } else { 1.0 }, ..Recipe::of(preset) }
}

/// Rises with the frequencies in a sound.
fn sharpness(samples: &[f32]) -> f32 {
    rms(&slopes(samples)) / rms(samples)
}

/// The size of the difference, where 1.4 is that of unrelated sounds.
fn difference(a: &[f32], b: &[f32]) -> f32 {
    rms(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b))) / rms(a)
}

/// Returns one pass of the loop.
#[track_caller]
fn assert_seamless(sound: &Sound, name: &str) -> Vec<f32> {
    let length = frames(sound);
    let mut mixer = mixer();
    mixer.play(sound, looped(volume(1.0)));
    let [mut twice, right] = render(&mut mixer, DELAY + length + 1200).map(|mut side| side.split_off(DELAY));
    // The mixer hides a step by an offset on the first samples, so they would not be the sound's own.
    let gain = if twice == right { std::f32::consts::FRAC_1_SQRT_2 } else { 1.0 };
    let first = twice[length].abs().max(right[length].abs());
    assert!(first == sound.outline(length)[0] * gain, "{name} needs a bridge");
    let bends = slopes(&slopes(&twice[length - 1200..length + 1200]));
    let (seam, around) = (peak(&bends[1196..1202]), peak(&bends[..1196]).max(peak(&bends[1202..])));
    assert!(seam <= 1.5 * around, "{name} clicks at its seam");
    twice.truncate(length);
    twice
}

#[test]
fn presets_are_listed_in_order_under_their_own_names() {
    for (index, preset) in Preset::ALL.into_iter().enumerate() {
        assert_eq!(preset as usize, index);
        assert_eq!(preset.name().replace('_', ""), format!("{preset:?}").to_lowercase());
    }
}

#[test]
fn effects_are_equally_loud_and_leave_no_offset() {
    for preset in Preset::ALL.into_iter().filter(|&preset| !loops(preset)) {
        for variation in [0, 1, u32::MAX] {
            let mut samples = heard(Recipe { variation, ..Recipe::of(preset) });
            let name = format!("{preset:?} {variation}");
            assert!(peak(&samples[samples.len() - 10..]) < 0.002, "{name} is cut off");
            assert!(samples.iter().sum::<f32>().abs() < 0.001 * samples.len() as f32, "{name} has an offset");
            samples.extend([0.0; 4800]);
            let loudest = samples.windows(4800).step_by(480).map(rms).fold(0.0, f32::max);
            assert!((0.065..0.18).contains(&loudest) && peak(&samples) < 0.57, "{name} is at {loudest}");
        }
    }
}

#[test]
fn loops_are_seamless_and_lie_under_the_effects() {
    for preset in Preset::ALL.into_iter().filter(|&preset| loops(preset)) {
        let (sound, name) = (Sound::made(&Recipe::of(preset)), preset.name());
        let samples = assert_seamless(&sound, name);
        assert!((0.025..0.06).contains(&rms(&samples)), "{name} is at {}", rms(&samples));
        assert!(samples.iter().sum::<f32>().abs() < 1e-4 * samples.len() as f32, "{name} has an offset");
        assert!(!name.ends_with("music") || (12.0..=25.0).contains(&sound.seconds()));
        let tweaked =
            Recipe { variation: 3, pitch: 1.13, slide: 0.7, wobble: 0.4, brightness: -0.5, ..brief(preset) };
        assert_seamless(&Sound::made(&tweaked), name);
    }
}

#[test]
fn every_tweak_acts_on_every_preset() {
    for preset in Preset::ALL {
        let (recipe, name) = (brief(preset), preset.name());
        let plain = heard(recipe);
        assert!(plain == heard(recipe), "{name} is not the same each time");
        let wave = Some(if name.ends_with("_music") { Wave::Noise } else { Wave::Square });
        let wave = if matches!(preset, Preset::Coin | Preset::PowerUp) { Some(Wave::Sine) } else { wave };
        for other in
            [Recipe { variation: 1, ..recipe }, Recipe { wave, ..recipe }, Recipe { wobble: 1.0, ..recipe }]
        {
            assert!(difference(&plain, &heard(other)) > 0.2, "{other:?} changes little");
        }
        let sharper = |other: Recipe| sharpness(&heard(other)) / sharpness(&plain);
        let late = |samples: &[f32]| sharpness(&samples[samples.len() / 5..]);
        let changes = [
            sharper(Recipe { pitch: 2.0, ..recipe }),
            late(&heard(Recipe { slide: 2.0, ..recipe })) / late(&plain),
            sharper(Recipe { brightness: 1.0, ..recipe }),
            1.0 / sharper(Recipe { brightness: -1.0, ..recipe }),
        ];
        assert!(changes.iter().all(|&change| change > 1.05), "{name}: {changes:?}");
        let longer = Sound::made(&Recipe { length: 1.5 * recipe.length, ..recipe });
        assert_near(frames(&longer) as f32 / plain.len() as f32, 1.5, 0.01);
    }
}

#[test]
fn wild_tweaks_still_give_a_sound() {
    for preset in [Preset::Click, Preset::Creak, Preset::Hum] {
        for wild in [f32::NAN, f32::MAX, f32::MIN] {
            let recipe = Recipe { pitch: wild, slide: wild, brightness: wild, wobble: wild, ..brief(preset) };
            for wave in Wave::ALL {
                let samples = heard(Recipe { wave: Some(wave), length: 0.0, ..recipe });
                assert!(peak(&samples) > 0.01, "{recipe:?} as {wave:?}");
            }
        }
    }
}

#[test]
fn a_high_saw_has_only_its_own_harmonics() {
    // The beep becomes 3,300 Hz, whose eighth and later harmonics would fold back between the others.
    let samples =
        heard(Recipe { wave: Some(Wave::Saw), pitch: 3.75, length: 4.0, ..Recipe::of(Preset::Beep) });
    let strength =
        |frequency| amplitude(&samples[4800..14_400], frequency) / amplitude(&samples[4800..14_400], 3300.0);
    assert_near(strength(9900.0), 1.0 / 3.0, 0.02);
    (8..15).for_each(|harmonic| assert_below(strength(48_000.0 - 3300.0 * f64::from(harmonic)), 1e-3));
}

#[test]
fn a_car_fires_a_hundred_times_a_second_and_its_tyres_squeal() {
    let (engine, tyres) =
        (assert_seamless(&Sound::engine(), "engine"), assert_seamless(&Sound::tyres(), "tyres"));
    for firing in [100.0, 200.0, 400.0] {
        assert!(amplitude(&engine, firing) > 10.0 * amplitude(&engine, firing + 10.0));
    }
    assert!(sharpness(&tyres) > 2.0 * sharpness(&engine));
    assert_near(rms(&engine), rms(&tyres), 0.03);
}

#[test]
fn an_outline_is_the_peak_of_each_stretch() {
    let sound = mono(RATE, [0.1, -0.5, 0.0, 0.0, 0.25, 0.2]);
    assert_eq!(sound.outline(3), [0.5, 0.0, 0.25]);
    assert_eq!(sound.outline(12)[..4], [0.1, 0.1, 0.5, 0.5]);
    assert_eq!(sound.outline(0), []);
}
