//! A car's loops. The numbers are in the units of [`Layer`](super::layer::Layer).

use super::layer::{Purpose, Score, burst, noise, ping, tone};
use super::random::Random;
use super::recipe::Wave;

/// Four cylinders at 3,000 rpm, each firing every other turn.
const FIRINGS_A_SECOND: f32 = 100.0;
const FIRINGS: usize = 200;
/// No two cylinders are equally strong, which gives the growl below the firing note.
const CYLINDERS: [f32; 4] = [1.0, 0.72, 0.9, 0.6];
/// What each firing rings in the exhaust: a frequency, its length and its level.
const EXHAUST: [(f32, f32, f32); 4] =
    [(190.0, 0.04, 1.0), (410.0, 0.025, 0.8), (860.0, 0.014, 0.55), (1650.0, 0.008, 0.3)];

pub(super) fn engine(random: &mut Random) -> Score {
    let mut score = Score::looped(Purpose::Machine, FIRINGS as f32 / FIRINGS_A_SECOND);
    score.drone(tone(Wave::Saw, FIRINGS_A_SECOND, 0.0).top(2000.0).level(0.4).unsteady(9.0, 0.15, 0.0));
    for firing in 0..FIRINGS {
        let (start, force) = (firing as f32 / FIRINGS_A_SECOND, CYLINDERS[firing % 4] * random.spread(0.2));
        let rings = EXHAUST.map(|(frequency, seconds, level)| {
            ping(frequency * random.spread(0.03), seconds).level(level * force)
        });
        let puff = burst(1900.0, 0.7, 0.014).level(0.3 * force);
        score.layers.extend(rings.into_iter().chain([puff]).map(|layer| layer.at(start)));
    }
    score
}

pub(super) fn tyres() -> Score {
    let mut score = Score::looped(Purpose::Machine, 3.0);
    // Two tyres squeal, each at its own unsteady pitch, over the scrub of the road.
    for (frequency, level) in [(880.0, 1.0), (1130.0, 0.7)] {
        score
            .drone(tone(Wave::Saw, frequency, 0.0).top(4000.0).level(0.6 * level).unsteady(38.0, 0.5, 0.035));
        score.bed(noise(frequency, 22.0, 0.0).level(0.6 * level).unsteady(6.0, 0.4, 0.05));
    }
    score.bed(noise(1700.0, 0.8, 0.0).level(0.3).unsteady(50.0, 0.4, 0.0));
    score
}
