//! Things struck and scraped. A struck body rings as a sum of decaying sines, one for each of its modes, and
//! the contact itself adds a short burst of noise. The numbers are in the units of [`Layer`].

use std::f32::consts::PI;
use std::ops::Range;

use super::layer::{Layer, Purpose, Score, burst, noise, ping, tone};
use super::random::Random;
use super::recipe::Wave;

/// The length of a knock. By then the slowest mode has fallen by about 50 dB.
const KNOCK: f32 = 0.32;
/// The lowest mode of a crate's panel.
const FUNDAMENTAL: Range<f32> = 190.0..270.0;
/// Each mode's frequency, as a multiple of the fundamental, and its strength. The first is the air in the box.
/// The rest are inharmonic, as a panel's are, and strong enough around 1 kHz to carry on small speakers.
const CRATE_MODES: [(f32, f32); 14] = [
    (0.56, 0.45),
    (1.0, 0.9),
    (1.47, 0.8),
    (2.09, 1.0),
    (2.76, 0.9),
    (3.41, 0.85),
    (4.23, 0.8),
    (5.4, 0.7),
    (6.62, 0.6),
    (8.1, 0.5),
    (9.87, 0.42),
    (12.2, 0.34),
    (15.1, 0.26),
    (18.6, 0.18),
];
/// How far each mode may stray from its ratio, as a factor: no two planks are alike.
const DETUNE: Range<f32> = 0.95..1.05;
/// How hard each mode is driven, which depends on where the blow lands.
const DRIVE: Range<f32> = 0.45..1.0;
/// The loss factor η: a mode decays at π η f a second. This, more than pitch, tells wood from metal or glass.
const LOSS: Range<f32> = 0.02..0.03;
/// What the joints and the ground take from every mode, a second. It keeps the low ones from booming.
const MOUNT_DECAY: f32 = 14.0;
/// A mode is dropped once it has fallen by this many nepers, which is 87 dB.
const INAUDIBLE: f32 = 10.0;
/// A bell's partials: the ratio to its note, the strength, and the seconds that it rings. The minor third is
/// what makes it a bell, and the close pairs beat.
const BELL_MODES: [(f32, f32, f32); 10] = [
    (0.5, 0.5, 2.8),
    (1.0, 0.8, 2.4),
    (1.004, 0.3, 2.4),
    (1.19, 0.6, 1.9),
    (1.5, 0.25, 1.3),
    (2.0, 1.0, 1.6),
    (2.007, 0.3, 1.6),
    (3.01, 0.45, 0.9),
    (4.16, 0.3, 0.55),
    (5.43, 0.2, 0.3),
];

pub(super) fn impact(random: &mut Random) -> Score {
    let (fundamental, loss) = (random.within(FUNDAMENTAL), random.within(LOSS));
    let modes = CRATE_MODES.map(|(ratio, strength)| {
        let frequency = fundamental * ratio * random.within(DETUNE);
        let decay = PI * loss * frequency + MOUNT_DECAY;
        let seconds = KNOCK.min(INAUDIBLE / decay);
        // Mixed signs keep the modes from piling into one spike that would take all the headroom.
        let level = (strength * random.within(DRIVE)).copysign(random.within(-1.0..1.0));
        ping(frequency, seconds).fall(decay * seconds).level(level)
    });
    let layers = modes.into_iter().chain([burst(1800.0, 0.6, 0.021)]).map(|layer| layer.attack(0.0004));
    Score { purpose: Purpose::Effect, seconds: KNOCK, layers: layers.collect(), echo: None }
}

pub(super) fn footstep(random: &mut Random) -> Score {
    let toe = 0.055 * random.vary(0.4);
    let layers = [
        ping(135.0, 0.1).glide(0.6).attack(0.003),
        burst(420.0, 1.5, 0.11).attack(0.003).level(0.9),
        burst(760.0, 1.3, 0.1).at(toe).attack(0.006).level(0.4),
        burst(2600.0, 1.0, 0.14).attack(0.01).unsteady(300.0, 0.9, 0.0).level(0.16),
    ];
    Score::effect(layers, random)
}

pub(super) fn land(random: &mut Random) -> Score {
    let layers = [
        tone(Wave::Triangle, 130.0, 0.25).glide(0.4).fall(5.0).attack(0.002).level(1.3),
        burst(320.0, 1.3, 0.22).glide(0.5).attack(0.002),
        burst(1700.0, 0.9, 0.26).at(0.01).attack(0.01).unsteady(200.0, 0.9, 0.0).level(0.18),
    ];
    Score::effect(layers, random)
}

pub(super) fn bell(random: &mut Random) -> Score {
    let modes = BELL_MODES
        .map(|(ratio, level, seconds)| ping(520.0 * ratio, seconds).level(level * random.vary(0.6)));
    Score::effect(modes.into_iter().chain([burst(3200.0, 1.0, 0.02).level(0.6)]), random)
}

/// Wood that sticks and slips, faster and then slower. Each slip rings the same few modes.
pub(super) fn creak(random: &mut Random) -> Score {
    const SECONDS: f32 = 0.85;
    let modes = [(430.0, 1.0), (790.0, 0.9), (1370.0, 0.7), (2350.0, 0.35)]
        .map(|(at, level)| (at * random.vary(0.15), level));
    let (mut layers, mut time, fastest) = (Vec::new(), 0.0, 105.0 * random.vary(0.4));
    while time < SECONDS {
        let way = time / SECONDS;
        let push = libm::sinf(PI * way * way.sqrt());
        let force = (0.35 + 0.65 * push) * random.within(0.7..1.0);
        let slip =
            |(frequency, level): (f32, f32)| ping(frequency * (1.0 + 0.15 * way), 0.028).level(level * force);
        layers.extend(modes.map(|mode| slip(mode).at(time).attack(0.0003)));
        time += random.spread(0.06) / (24.0 + fastest * push);
    }
    Score::effect(layers, random)
}

pub(super) fn grind(random: &mut Random) -> Score {
    let drag = |frequency, q| noise(frequency, q, 1.4).swell(0.1, 0.25);
    let mut layers = vec![
        drag(105.0, 2.5).unsteady(17.0, 0.6, 0.15),
        drag(340.0, 2.5).unsteady(45.0, 0.9, 0.2).level(0.65),
        drag(1250.0, 1.4).unsteady(110.0, 1.0, 0.3).level(0.25),
    ];
    for _ in 0..30 {
        let grit = burst(1600.0 * random.spread(1.0), 3.0, 0.025);
        layers.push(grit.at(random.within(0.05..1.2)).level(random.within(0.2..0.7)));
    }
    Score::effect(layers, random)
}

pub(super) fn crash(random: &mut Random) -> Score {
    let mut layers: Vec<Layer> = vec![
        ping(110.0, 0.35).glide(0.45).level(1.8),
        burst(750.0, 0.7, 0.45).unsteady(90.0, 0.8, 0.3).level(1.3),
        burst(4200.0, 0.9, 0.6).unsteady(140.0, 0.9, 0.2).level(0.35),
    ];
    // The panel that is hit, and two that rattle after it.
    for (start, force) in [(0.0, 0.5), (random.within(0.07..0.13), 0.3), (random.within(0.2..0.32), 0.15)] {
        for _ in 0..7 {
            let mode = ping(1050.0 * random.spread(1.7), random.within(0.2..0.55));
            layers.push(mode.at(start).level(force * random.pick(&[-1.0, -0.6, 0.6, 1.0])));
        }
    }
    Score::effect(layers, random)
}
