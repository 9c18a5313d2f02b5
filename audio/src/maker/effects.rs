//! Effects that are signals, or made of air and water. The numbers are the sounds themselves, in the units of
//! [`Layer`](super::layer::Layer).

use super::layer::{Score, burst, noise, note, ping, tone};
use super::random::Random;
use super::recipe::Wave::{Saw, Sine, Square, Triangle};

pub(super) fn jump(random: &mut Random) -> Score {
    let rise = 2.6 * random.vary(0.4);
    let chirp = |wave| tone(wave, 250.0, 0.2).glide(rise).fall(1.5).attack(0.004);
    Score::effect([chirp(Triangle), chirp(Square).top(5000.0).level(0.5)], random)
}

pub(super) fn coin(random: &mut Random) -> Score {
    let (low, high) = (note(84), note(84 + random.choose(&[7, 5, 4, 9, 12])));
    let layers = [
        tone(Square, low, 0.07).level(0.7),
        tone(Square, high, 0.4).at(0.06).fall(5.0),
        ping(2.0 * high, 0.3).at(0.06).level(0.3),
    ];
    Score::effect(layers, random)
}

pub(super) fn shoot(random: &mut Random) -> Score {
    let layers = [
        tone(Saw, 1400.0, 0.2).glide(0.12 * random.vary(0.7)).top(16_000.0).fall(3.0),
        burst(3000.0, 0.7, 0.08).glide(0.4).level(0.7),
        ping(190.0, 0.12).glide(0.4).level(0.8),
    ];
    Score::effect(layers, random)
}

pub(super) fn hit(random: &mut Random) -> Score {
    let layers = [
        tone(Square, 260.0, 0.17).glide(0.3 * random.vary(0.4)).top(3000.0).fall(3.5),
        burst(1500.0, 0.8, 0.14).glide(0.3).level(0.9),
    ];
    Score::effect(layers, random)
}

pub(super) fn explosion(random: &mut Random) -> Score {
    let layers = [
        burst(2200.0, 0.6, 0.25).glide(0.3).level(0.6),
        noise(520.0, 0.9, 1.3).glide(0.18).fall(5.0).unsteady(35.0, 0.6, 0.2),
        noise(110.0, 1.4, 1.6).glide(0.45).fall(4.0).attack(0.01).unsteady(12.0, 0.4, 0.1),
        ping(95.0, 0.6).glide(0.35).level(1.3),
    ];
    Score::effect(layers, random)
}

pub(super) fn power_up(random: &mut Random) -> Score {
    let chord = random.choose(&[[0, 4, 7], [0, 5, 7], [0, 2, 7], [0, 4, 9]]);
    let climb = (0..7).map(|step| {
        let frequency = note(67 + chord[step % 3] + 12 * (step / 3) as i32);
        tone(Square, frequency, if step == 6 { 0.35 } else { 0.1 }).at(step as f32 * 0.055).fall(2.5)
    });
    Score::effect(climb.chain([tone(Triangle, note(55), 0.5).glide(2.0).fall(1.0).level(0.4)]), random)
}

pub(super) fn click(random: &mut Random) -> Score {
    let layers = [
        tone(Triangle, 1500.0, 0.05).glide(0.75).fall(4.0),
        ping(620.0 * random.vary(0.3), 0.06).level(0.6),
        burst(4200.0, 1.2, 0.012).level(0.35),
    ];
    Score::effect(layers, random)
}

pub(super) fn whoosh(random: &mut Random) -> Score {
    let layers = [
        noise(350.0, 2.5, 0.28).glide(4.5 * random.vary(0.3)).fall(-2.5).swell(0.15, 0.1).level(0.15),
        noise(1500.0, 2.5, 0.32).at(0.17).glide(0.3).fall(3.0).swell(0.07, 0.15),
    ];
    Score::effect(layers, random)
}

pub(super) fn splash(random: &mut Random) -> Score {
    let mut layers = vec![
        ping(170.0, 0.16).glide(2.2).level(0.9),
        burst(1300.0, 0.8, 0.2).attack(0.004),
        noise(3400.0, 0.9, 0.75)
            .at(0.03)
            .glide(0.6)
            .fall(4.5)
            .attack(0.04)
            .unsteady(60.0, 0.7, 0.2)
            .level(0.8),
    ];
    // A bubble rises in pitch as it nears the surface.
    for _ in 0..22 {
        let start = random.within(0.05..0.65);
        let bubble = ping(950.0 * random.spread(1.2), random.within(0.04..0.09)).glide(1.7);
        layers.push(bubble.at(start).level(0.7 * (0.75 - start)));
    }
    Score::effect(layers, random)
}

pub(super) fn beep(random: &mut Random) -> Score {
    let held = |wave, frequency| tone(wave, frequency, 0.15).swell(0.004, 0.03);
    Score::effect([held(Triangle, 880.0), held(Sine, 1760.0).level(0.25 * random.vary(1.0))], random)
}

pub(super) fn win(random: &mut Random) -> Score {
    let run = random.choose(&[[0, 4, 7, 12, 7], [-5, 0, 4, 7, 11], [0, 2, 4, 7, 9], [7, 4, 7, 9, 11]]);
    let brass = |step: i32, seconds| tone(Saw, note(72 + step), seconds).top(5000.0).attack(0.008);
    let run = (0..).zip(run).map(|(beat, step)| brass(step, 0.15).at(beat as f32 * 0.11).fall(1.2));
    let chord = [(12, 0.8), (7, 0.4), (4, 0.4), (-12, 0.45)]
        .map(|(step, level)| brass(step, 1.0).at(0.58).fall(3.0).level(level));
    Score::effect(run.chain(chord), random)
}

pub(super) fn lose(random: &mut Random) -> Score {
    let steps = random.choose(&[[7, 6, 5, 4], [7, 5, 3, 0], [8, 7, 3, 0], [12, 7, 3, -1]]);
    let notes = (0..).zip(steps).flat_map(|(beat, step)| {
        let (seconds, sag) = if beat == 3 { (0.85, 0.92) } else { (0.27, 1.0) };
        let sigh =
            |wave, number| tone(wave, note(number), seconds).at(beat as f32 * 0.26).glide(sag).fall(1.5);
        [sigh(Saw, 57 + step).top(2600.0).attack(0.02), sigh(Triangle, 45 + step).level(0.6)]
    });
    Score::effect(notes, random)
}
