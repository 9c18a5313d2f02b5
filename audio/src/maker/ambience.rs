//! Loops of the sound of a place: beds of noise, and events scattered over them. The numbers are in the units
//! of [`Layer`].

use super::layer::{Layer, Purpose, Score, burst, noise, ping, tone};
use super::random::Random;
use super::recipe::Wave;

/// A band of noise whose length [`Score::bed`] sets.
fn band(frequency: f32, q: f32) -> Layer {
    noise(frequency, q, 0.0)
}

/// Adds `count` events, one at a random time in each equal share of the loop, from random directions.
fn scatter(score: &mut Score, count: usize, random: &mut Random, event: impl Fn(&mut Random) -> Vec<Layer>) {
    for index in 0..count {
        let start = (index as f32 + random.within(0.0..0.9)) * score.seconds / count as f32;
        let pan = random.within(-0.8..0.8);
        score.layers.extend(event(random).into_iter().map(|layer| layer.at(start + layer.start).pan(pan)));
    }
}

pub(super) fn wind(random: &mut Random) -> Score {
    let (mut score, pitch) = (Score::looped(Purpose::Ambience, 12.0), random.vary(0.3));
    score.bed(band(260.0 * pitch, 1.6).unsteady(0.5, 0.45, 0.35));
    scatter(&mut score, 4, random, |random| {
        let (seconds, centre) = (random.within(3.0..4.5), 600.0 * pitch * random.spread(0.4));
        let gust = |frequency, q| noise(frequency, q, seconds).swell(seconds / 2.0, seconds / 2.0);
        vec![
            gust(centre, 3.5).unsteady(1.1, 0.4, 0.25).level(0.9),
            gust(1.5 * centre, 35.0).unsteady(0.9, 0.5, 0.15).level(0.3),
        ]
    });
    score
}

pub(super) fn rain(random: &mut Random) -> Score {
    let (mut score, pitch) = (Score::looped(Purpose::Ambience, 8.0), random.vary(0.3));
    score.bed(band(3600.0 * pitch, 0.7).unsteady(0.7, 0.12, 0.08));
    score.bed(band(700.0 * pitch, 0.6).level(0.5).keep_wave());
    scatter(&mut score, 700, random, |random| {
        let nearness = random.within(0.2..1.0);
        vec![
            burst(2800.0 * pitch * random.spread(1.2), 4.0, 0.016)
                .level(7.0 * nearness * nearness * nearness),
        ]
    });
    score
}

pub(super) fn hum(random: &mut Random) -> Score {
    let (mut score, mains) = (Score::looped(Purpose::Ambience, 6.0), 60.0 * random.vary(0.3));
    let steady = |wave, frequency| tone(wave, frequency, 0.0);
    score.drone(steady(Wave::Saw, mains).top(1500.0).level(0.6).unsteady(0.8, 0.1, 0.0));
    // A little apart, so that they beat.
    score.drone(steady(Wave::Triangle, 2.0 * mains + 0.33).pan(-0.5).level(0.6 * random.vary(0.5)));
    score.drone(steady(Wave::Sine, 3.0 * mains - 0.5).pan(0.5).level(0.35 * random.vary(0.5)));
    score.bed(band(9.0 * mains, 1.2).level(0.06).keep_wave());
    score
}

pub(super) fn fire(random: &mut Random) -> Score {
    let (mut score, pitch) = (Score::looped(Purpose::Ambience, 9.0), random.vary(0.3));
    score.bed(band(150.0 * pitch, 1.3).unsteady(5.0, 0.5, 0.25));
    score.bed(band(3000.0 * pitch, 0.7).unsteady(14.0, 0.8, 0.1).level(0.1).keep_wave());
    scatter(&mut score, 55, random, |random| {
        let force = random.within(0.3..1.0);
        let snap = |_| {
            let layer = burst(2400.0 * pitch * random.spread(1.2), 1.8, random.within(0.005..0.025));
            layer
                .at(random.within(0.0..0.14))
                .attack(0.0003)
                .level(7.0 * force * force * random.within(0.2..1.0))
        };
        (0..3).map(snap).collect()
    });
    score
}

pub(super) fn drips(random: &mut Random) -> Score {
    let (mut score, pitch) = (Score::looped(Purpose::Ambience, 11.0), random.vary(0.3));
    score.echo = Some(0.19);
    score.bed(band(170.0 * pitch, 2.0).unsteady(0.4, 0.3, 0.1).level(0.025).keep_wave());
    scatter(&mut score, 15, random, |random| {
        let frequency = pitch * random.pick(&[720.0, 980.0, 1330.0, 1750.0]) * random.spread(0.08);
        let level = random.within(0.35..1.0);
        vec![
            ping(frequency, 0.13).glide(random.within(1.6..2.3)).level(level),
            burst(3.0 * frequency, 1.5, 0.006).level(0.3 * level),
            burst(1.25 * frequency, 14.0, 0.9).attack(0.03).level(0.07 * level),
        ]
    });
    score
}

pub(super) fn birds(random: &mut Random) -> Score {
    let (mut score, pitch) = (Score::looped(Purpose::Ambience, 14.0), random.vary(0.2));
    score.bed(band(900.0 * pitch, 0.7).unsteady(0.4, 0.4, 0.2).level(0.03).keep_wave());
    scatter(&mut score, 10, random, |random| {
        // The first call's pitch, each call's glide and length, how many there are, and the step between them.
        let songs = [
            (4300.0, 0.62, 0.07, 5, 1.0),
            (2300.0, 1.5, 0.12, 3, 1.04),
            (3700.0, 1.2, 0.03, 13, 0.985),
            (2900.0, 0.96, 0.24, 2, 0.82),
        ];
        let (first, glide, seconds, calls, step) = random.pick(&songs);
        let (mut frequency, level) = (first * pitch * random.spread(0.15), random.within(0.3..1.0));
        let call = |index| {
            frequency *= step * random.spread(0.02);
            let whistle = tone(Wave::Sine, frequency, seconds).glide(glide).unsteady(70.0, 0.3, 0.025);
            whistle.at(index as f32 * seconds * 1.6).swell(0.3 * seconds, 0.5 * seconds).level(level)
        };
        (0..calls).map(call).collect()
    });
    score
}

pub(super) fn waves(random: &mut Random) -> Score {
    let (mut score, pitch) = (Score::looped(Purpose::Ambience, 14.0), random.vary(0.3));
    score.bed(band(230.0 * pitch, 0.9).unsteady(0.3, 0.3, 0.15).level(0.3));
    for (wave, side) in [(0.0, -0.6), (7.0, 0.6)] {
        let (start, size) = (wave + random.within(0.0..1.2), random.within(0.75..1.0));
        // It gathers, breaks, and drains away across the listener.
        score.layers.extend([
            noise(220.0 * pitch, 1.0, 3.0).at(start).glide(3.0).swell(2.4, 0.6).level(0.7 * size).pan(side),
            noise(950.0 * pitch, 0.6, 4.0)
                .at(start + 2.0)
                .glide(0.6)
                .fall(2.5)
                .swell(0.6, 2.0)
                .level(1.6 * size),
            noise(2600.0 * pitch, 0.8, 5.0)
                .at(start + 2.3)
                .glide(1.6)
                .fall(2.0)
                .swell(1.0, 2.5)
                .level(0.7)
                .pan(-side),
        ]);
    }
    score
}
