//! One cycle of each wave, summed from only the harmonics that fit.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use super::recipe::Wave;

const BITS: u32 = 11;
const LENGTH: usize = 1 << BITS;
/// The highest harmonic of each table of a wave.
const HARMONICS: [usize; 13] = [1, 2, 3, 5, 7, 9, 13, 19, 27, 39, 55, 79, 111];

/// A cycle, and its first sample again.
pub(super) struct Wavetable([f32; LENGTH + 1]);

impl Wavetable {
    /// The richest table of `wave` with no more than `harmonics`. Each is made when it is first needed.
    pub(super) fn of(wave: Wave, harmonics: f32) -> &'static Self {
        static TABLES: [[OnceLock<Box<Wavetable>>; HARMONICS.len()]; Wave::ALL.len()] =
            [const { [const { OnceLock::new() }; HARMONICS.len()] }; Wave::ALL.len()];
        let fitting = HARMONICS.iter().rposition(|&highest| highest as f32 <= harmonics);
        let index = fitting.filter(|_| wave != Wave::Sine).unwrap_or(0);
        TABLES[wave as usize][index].get_or_init(|| Box::new(Self::sum(wave, HARMONICS[index])))
    }

    fn sum(wave: Wave, highest: usize) -> Self {
        if wave == Wave::Sine {
            return Self(std::array::from_fn(|index| {
                libm::sinf(TAU * (index % LENGTH) as f32 / LENGTH as f32)
            }));
        }
        let (Self(sine), mut table) = (Self::of(Wave::Sine, 1.0), [0.0; LENGTH + 1]);
        for harmonic in 1..=highest {
            let inverse = 1.0 / harmonic as f32;
            let strength = match (wave, harmonic % 4) {
                (Wave::Saw, _) | (Wave::Square, 1 | 3) => inverse,
                (Wave::Triangle, 1) => inverse * inverse,
                (Wave::Triangle, 3) => -inverse * inverse,
                _ => continue,
            };
            for (index, sample) in table.iter_mut().enumerate() {
                *sample += strength * sine[index * harmonic % LENGTH];
            }
        }
        Self(table)
    }

    /// A whole cycle of `phase` is 2³².
    pub(super) fn at(&self, phase: u32) -> f32 {
        let index = (phase >> (32 - BITS)) as usize;
        let way = (phase % (1 << (32 - BITS))) as f32 / (1 << (32 - BITS)) as f32;
        self.0[index] + (self.0[index + 1] - self.0[index]) * way
    }
}
