//! Lane types: one arithmetic at several widths, chosen at run time.
//!
//! Every operation here is a correctly rounded IEEE operation on each lane alone, so a [`Kernel`] computes
//! the same bits whichever type it runs on.

mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;

pub(crate) use vector::{Rotation, Symmetric, Vector};

/// An instruction set to compute with. The choice changes speed and never a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lanes {
    /// One lane of plain arithmetic.
    Scalar,
    /// Four lanes of plain arithmetic, for the compiler to vectorise on any processor.
    Portable,
    /// Four lanes, on x86-64.
    Sse2,
    /// Eight lanes, on x86-64.
    Avx2,
    /// Sixteen lanes, on x86-64.
    Avx512,
}

impl Lanes {
    const ALL: [Self; 5] = [Self::Scalar, Self::Portable, Self::Sse2, Self::Avx2, Self::Avx512];

    /// Those that this processor runs, slowest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|lanes| lanes.is_available()).collect()
    }

    /// The fastest that this processor runs.
    pub fn best() -> Self {
        Self::Avx512.or_narrower()
    }

    /// How many contacts are solved at once.
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Portable | Self::Sse2 => 4,
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }

    pub(crate) fn or_narrower(self) -> Self {
        Self::ALL.into_iter().rfind(|&lanes| lanes <= self && lanes.is_available()).unwrap_or(Self::Scalar)
    }

    fn is_available(self) -> bool {
        match self {
            Self::Scalar | Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            _ => x86::supports(self),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }

    /// Runs `kernel` on these lanes, or on portable ones if the processor lacks them.
    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Scalar => portable::run::<1, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Sse2 | Self::Avx2 | Self::Avx512 if x86::supports(self) => x86::run(self, kernel),
            _ => portable::run::<4, K>(kernel),
        }
    }
}

impl Default for Lanes {
    fn default() -> Self {
        Self::best()
    }
}

/// A computation written once for every width.
///
/// `run` and all that it calls on lanes must be `#[inline(always)]`, and do no lane arithmetic in closures:
/// only code inlined into the dispatcher is compiled for the wider instruction set.
pub(crate) trait Kernel {
    type Output;
    fn run<F: Wide>(self) -> Self::Output;
}

/// Eight numbers about one body or contact: the unit that is transposed into lanes.
pub(crate) type Row = [f32; 8];

/// `WIDTH` floats.
pub(crate) trait Wide:
    Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const WIDTH: usize;

    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    /// `if self < other { self } else { other }`, which fixes the result for NaN and signed zeros.
    fn min(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`.
    fn max(self, other: Self) -> Self;
    /// `if self > limit { yes } else { no }`.
    fn if_above(self, limit: Self, yes: Self, no: Self) -> Self;
    /// Bit `i` is set where lane `i` has `self <= limit`.
    fn at_most(self, limit: Self) -> u32;
    /// Transposes the row of each lane into eight columns.
    fn gather<'a>(row: impl Fn(usize) -> &'a Row) -> [Self; 8];
    /// The reverse of `gather`. Lanes are handed over in no stated order.
    fn scatter(columns: [Self; 8], put: impl FnMut(usize, Row));

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// The first `WIDTH` of `values`.
    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::WIDTH]))
    }

    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// `1 / self`, or zero where nothing can move.
    #[inline(always)]
    fn recip_or_zero(self) -> Self {
        self.if_above(Self::splat(f32::MIN_POSITIVE), Self::splat(1.0) / self, Self::zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation on every pair of `VALUES`, as bits, after a trip through `gather` and `scatter`.
    struct Table;
    const VALUES: Row = [0.0, -0.0, 1.0, -3.7, 1e-40, 0.1, 3e38, f32::INFINITY];

    impl Kernel for Table {
        type Output = Vec<[Option<u32>; 8]>;

        fn run<F: Wide>(self) -> Self::Output {
            let rows: Vec<Row> =
                (0..64).map(|i| [VALUES[i / 8], 2.0, 3.0, 4.0, 5.0, VALUES[i % 8], i as f32, 7.0]).collect();
            let mut table = vec![[None; 8]; 64];
            for (rows, table) in rows.chunks(F::WIDTH).zip(table.chunks_mut(F::WIDTH)) {
                let [a, c, d, e, f, b, g, h] = F::gather(|lane| &rows[lane]);
                let chosen = a.if_above(b, c * d + e, f * g - h);
                let columns = [a + b, a - b, a * b, a / b, a.sqrt(), a.min(b), a.max(b), chosen];
                F::scatter(columns, |lane, row| {
                    table[lane] = row.map(|x| (!x.is_nan()).then(|| x.to_bits()))
                });
                for (lane, row) in rows.iter().enumerate() {
                    assert_eq!(a.at_most(b) >> lane & 1 == 1, row[0] <= row[5]);
                }
            }
            table
        }
    }

    #[test]
    fn every_width_computes_the_same_bits() {
        for lanes in Lanes::ALL {
            assert_eq!(lanes.run(Table), Lanes::Scalar.run(Table), "{lanes:?}");
        }
    }
}
