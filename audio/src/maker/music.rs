//! Composes eight bars that loop: held chords, a bass, a broken chord and a melody.
//!
//! Pitches are degrees of the mood's scale, counted from its key note, and times are quavers, eight to a bar.

use super::layer::{Layer, Purpose, Score, burst, note, ping, tone};
use super::random::Random;
use super::recipe::Wave;

const BARS: usize = 8;
const QUAVERS: usize = 8;
const MAJOR: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
const MINOR: [i32; 7] = [0, 2, 3, 5, 7, 8, 10];
const DORIAN: [i32; 7] = [0, 2, 3, 5, 7, 9, 10];
/// The melody keeps between these degrees, an octave above the chords.
const LOWEST: i32 = 4;
const HIGHEST: i32 = 13;
/// A lower bass note is played an octave up, since few loudspeakers give it. In Hz.
const DEEPEST: f32 = 54.0;

/// In a pattern each character is a quaver: `x` or a digit starts a note, `-` holds it, and `.` is a rest.
pub(super) struct Mood {
    /// Crotchets a minute.
    tempo: f32,
    /// The MIDI note of degree 0.
    key: i32,
    scale: [i32; 7],
    /// The root of each bar's chord. None is the scale's diminished one.
    progressions: [[i32; BARS]; 3],
    /// Two bars of the melody's rhythm.
    rhythms: [&'static str; 4],
    /// A bar each of the bass and the broken chord. A digit is that many degrees above the root.
    bass: &'static str,
    broken: &'static str,
    /// A bar of soft drums: `0` is low, and `1` is a shaker.
    drums: &'static str,
    lead: Wave,
    /// The partial that gives the lead's attack its colour, as a ratio.
    chime: f32,
    /// How long the lead rings past its note, in seconds.
    ring: f32,
}

pub(super) const CALM: Mood = Mood {
    tempo: 84.0,
    key: 60,
    scale: MAJOR,
    progressions: [[0, 5, 3, 4, 0, 2, 3, 4], [0, 3, 0, 4, 5, 3, 1, 4], [0, 2, 3, 0, 5, 1, 3, 3]],
    rhythms: ["x--x--x-x-----..", "x---x-x-x---x---", "..x-x-x-x-----..", "x-----xxx---x-.."],
    bass: "0-----4-",
    broken: "0-4-7-4-",
    drums: "........",
    lead: Wave::Sine,
    chime: 2.0,
    ring: 0.7,
};

pub(super) const BRIGHT: Mood = Mood {
    tempo: 116.0,
    key: 62,
    scale: MAJOR,
    progressions: [[0, 3, 4, 0, 5, 3, 1, 4], [0, 4, 5, 3, 0, 4, 3, 4], [0, 0, 3, 4, 2, 5, 3, 4]],
    rhythms: ["x-xxx-x-x--xx-..", "xx-xx-x-x-x-x-..", "x--x--x-xxx-x---", ".xxxx-x-x-xx--.."],
    bass: "0-.04-0.",
    broken: ".2.4.2.7",
    drums: "0.1.0.11",
    lead: Wave::Triangle,
    chime: 4.0,
    ring: 0.2,
};

pub(super) const TENSE: Mood = Mood {
    tempo: 108.0,
    key: 55,
    scale: MINOR,
    progressions: [[0, 0, 5, 5, 3, 3, 4, 4], [0, 0, 6, 5, 0, 0, 3, 4], [0, 5, 0, 6, 0, 5, 3, 4]],
    rhythms: ["x-----x-x-------", "....x--xx-----..", "x--x--x-----....", "x-------..x-x---"],
    bass: "00000070",
    broken: "4.04.04.",
    drums: "0..0..1.",
    lead: Wave::Saw,
    chime: 2.0,
    ring: 0.3,
};

pub(super) const MYSTERY: Mood = Mood {
    tempo: 80.0,
    key: 62,
    scale: DORIAN,
    progressions: [[0, 3, 0, 3, 2, 6, 4, 1], [0, 1, 0, 6, 0, 3, 2, 4], [0, 0, 4, 3, 0, 2, 1, 3]],
    rhythms: ["x--x----x-------", "..x-x---....x---", "x-----x-..x-----", "x-x-----x---...."],
    bass: "0-------",
    broken: "0--4--8-",
    drums: "........",
    lead: Wave::Sine,
    chime: 3.01,
    ring: 1.4,
};

struct Piece<'a> {
    mood: &'a Mood,
    key: i32,
    roots: [i32; BARS],
    /// In seconds.
    quaver: f32,
}

pub(super) fn compose(mood: &Mood, random: &mut Random) -> Score {
    let (key, roots) = (mood.key + random.choose(&[0, -3, -2, -1, 1, 2]), random.choose(&mood.progressions));
    let piece = Piece { mood, key, roots, quaver: 30.0 / mood.tempo };
    let mut score = Score::looped(Purpose::Music, (BARS * QUAVERS) as f32 * piece.quaver);
    score.echo = Some(3.0 * piece.quaver);
    (0..BARS).for_each(|bar| piece.accompany(bar, &mut score.layers, random));
    piece.sing(&mut score.layers, random);
    score
}

/// Each note of a pattern: its quaver, its length, and its digit.
fn notes(pattern: &str) -> impl Iterator<Item = (usize, usize, i32)> {
    pattern.char_indices().filter(|(_, mark)| mark.is_alphanumeric()).map(|(at, mark)| {
        let held = pattern[at + 1..].chars().take_while(|&mark| mark == '-').count();
        (at, 1 + held, mark.to_digit(10).unwrap_or(0) as i32)
    })
}

impl Piece<'_> {
    fn frequency(&self, degree: i32) -> f32 {
        note(self.key + 12 * degree.div_euclid(7) + self.mood.scale[degree.rem_euclid(7) as usize])
    }

    fn seconds(&self, quavers: usize) -> f32 {
        quavers as f32 * self.quaver
    }

    fn accompany(&self, bar: usize, layers: &mut Vec<Layer>, random: &mut Random) {
        let start = |quaver| self.seconds(bar * QUAVERS + quaver);
        // Each note is folded into one octave, so that the parts move by little from chord to chord.
        let fold = |degree: i32| (degree + 3).rem_euclid(7) - 3;
        let (root, overlap) = (fold(self.roots[bar]), self.seconds(1));
        for (above, pan) in [(0, -0.6), (2, 0.6), (4, 0.0)] {
            let held = tone(Wave::Saw, self.frequency(fold(root + above)), self.seconds(QUAVERS) + overlap);
            layers
                .push(held.at(start(0)).top(1100.0).swell(2.0 * overlap, 1.5 * overlap).level(0.13).pan(pan));
        }
        for (at, length, above) in notes(self.mood.bass) {
            let octaves_down = if self.frequency(root - 14) < DEEPEST { 1 } else { 2 };
            let pluck =
                tone(Wave::Triangle, self.frequency(root + above - 7 * octaves_down), self.seconds(length));
            layers.push(pluck.at(start(at)).top(900.0).attack(0.012).fall(1.3).level(0.55).keep_wave());
        }
        for (at, length, above) in notes(self.mood.broken) {
            let pluck = tone(Wave::Triangle, self.frequency(root + above), self.seconds(length + 1));
            let pan = if above % 4 == 0 { -0.5 } else { 0.5 };
            layers
                .push(pluck.at(start(at)).attack(0.005).fall(4.0).level(0.26 * random.spread(0.2)).pan(pan));
        }
        for (at, _, drum) in notes(self.mood.drums) {
            let low = ping(120.0, 0.18).glide(0.4).attack(0.003).level(0.7);
            let shaker = burst(6500.0, 1.5, 0.08).attack(0.006).level(0.1).pan(0.3);
            layers.push(if drum == 0 { low } else { shaker }.at(start(at)).keep_wave());
        }
    }

    /// Four phrases of two bars: a motif, the motif over other chords, a contrast, and the motif coming to rest.
    fn sing(&self, layers: &mut Vec<Layer>, random: &mut Random) {
        let mut phrase = || {
            let rhythm = random.pick(&self.mood.rhythms);
            let first = random.pick(&[7, 9, 11]);
            (first, Vec::from_iter(notes(rhythm).map(|note| (note, random.pick(&[-2, -1, -1, 1, 1, 2])))))
        };
        let (motif, contrast) = (phrase(), phrase());
        for (index, (first, phrase)) in [&motif, &motif, &contrast, &motif].into_iter().enumerate() {
            let mut degree = *first;
            for (count, &((at, length, _), step)) in phrase.iter().enumerate() {
                let quaver = index * 2 * QUAVERS + at;
                let step = if (LOWEST..=HIGHEST).contains(&(degree + step)) { step } else { -step };
                // Only short notes off the beat may pass outside the chord.
                let chord: &[i32] = match (index == 3 && count + 1 == phrase.len(), length > 1 || at % 4 == 0)
                {
                    (true, _) => &[0],
                    (false, true) => &[0, 2, 4],
                    (false, false) => &[0, 1, 2, 4, 5],
                };
                let root = self.roots[quaver / QUAVERS];
                let fitting = (LOWEST..=HIGHEST).filter(|it| chord.contains(&(it - root).rem_euclid(7)));
                degree =
                    fitting.min_by_key(|&it| ((it - degree - step).abs(), it == degree)).unwrap_or(degree);
                layers.extend(self.lead(degree, length, random).map(|layer| layer.at(self.seconds(quaver))));
            }
        }
    }

    fn lead(&self, degree: i32, length: usize, random: &mut Random) -> [Layer; 2] {
        let (frequency, level) = (self.frequency(degree), 0.5 * random.spread(0.15));
        let seconds = self.seconds(length) + self.mood.ring;
        [
            tone(self.mood.lead, frequency, seconds)
                .top(2500.0)
                .attack(0.008)
                .fall(3.0)
                .level(level)
                .pan(0.15),
            ping(frequency * self.mood.chime, seconds / 2.0).attack(0.004).level(0.25 * level).keep_wave(),
        ]
    }
}
