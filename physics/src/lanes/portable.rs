//! Lanes as plain arrays: the definition that the other types must match.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Kernel, Row, Wide};

#[inline(never)]
pub(super) fn run<const N: usize, K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Array<N>>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Array<const N: usize>([f32; N]);

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<const N: usize> $name for Array<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..N {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<const N: usize> Wide for Array<N> {
    const WIDTH: usize = N;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; N])
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.map(f32::sqrt))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        other.if_above(self, self, other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.if_above(other, self, other)
    }

    #[inline(always)]
    fn if_above(self, limit: Self, yes: Self, mut no: Self) -> Self {
        for lane in 0..N {
            no.0[lane] = if self.0[lane] > limit.0[lane] { yes.0[lane] } else { no.0[lane] };
        }
        no
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> u32 {
        (0..N).map(|lane| u32::from(self.0[lane] <= limit.0[lane]) << lane).sum()
    }

    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Row) -> [Self; 8] {
        let mut columns = [Self::zero(); 8];
        for lane in 0..N {
            for (column, &value) in columns.iter_mut().zip(row(lane)) {
                column.0[lane] = value;
            }
        }
        columns
    }

    #[inline(always)]
    fn scatter(columns: [Self; 8], mut put: impl FnMut(usize, Row)) {
        for lane in 0..N {
            put(lane, from_fn(|column| columns[column].0[lane]));
        }
    }
}
