//! Lanes in SSE2, AVX2 and AVX-512 registers.
//!
//! The types are private, and only [`run`] names them, after checking the processor. So wherever one of
//! their methods runs, its instructions exist. No intrinsic used here touches memory.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};

use super::{Kernel, Lanes, Row, Wide};

#[inline]
pub(super) fn supports(lanes: Lanes) -> bool {
    match lanes {
        Lanes::Avx512 => is_x86_feature_detected!("avx512f"),
        Lanes::Avx2 => is_x86_feature_detected!("avx2"),
        _ => true,
    }
}

#[inline]
pub(super) fn run<K: Kernel>(lanes: Lanes, kernel: K) -> K::Output {
    #[target_feature(enable = "avx512f")]
    fn avx512<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }
    #[target_feature(enable = "avx2")]
    fn avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }
    #[inline(never)]
    fn sse2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Sse2>()
    }
    match lanes {
        // SAFETY: the guard has found the feature that the function enables.
        Lanes::Avx512 if supports(lanes) => unsafe { avx512(kernel) },
        // SAFETY: likewise.
        Lanes::Avx2 if supports(lanes) => unsafe { avx2(kernel) },
        _ => sse2(kernel),
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Sse2(__m128);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx512(__m512);

/// Calls intrinsics of the instruction set that `Self` stands for.
macro_rules! checked {
    ($intrinsics:expr) => {
        // SAFETY: `run` found this instruction set before it named `Self`.
        unsafe { $intrinsics }
    };
}

macro_rules! operators {
    ($type:ident: $($name:ident $method:ident $intrinsic:ident),*) => {$(
        impl $name for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(checked!($intrinsic(self.0, other.0)))
            }
        }
    )*};
}
operators!(Sse2: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);
operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx512: Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps);

/// What differs between the types only by an intrinsic's name.
///
/// A register is a run of quads, and shuffles within a quad are the cheap ones. So rows `i`, `i + 4`, ..
/// are first split into a register of low halves and one of high halves, and 4x4 transposes do the rest.
macro_rules! shared_methods {
    ($splat:ident $sqrt:ident $min:ident $max:ident $low:ident $high:ident $shuffle:ident) => {
        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(checked!($splat(value)))
        }

        #[inline(always)]
        fn sqrt(self) -> Self {
            Self(checked!($sqrt(self.0)))
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            Self(checked!($min(self.0, other.0)))
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            Self(checked!($max(self.0, other.0)))
        }

        #[inline(always)]
        fn gather<'a>(row: impl Fn(usize) -> &'a Row) -> [Self; 8] {
            let ([a, e], [b, f]) = (Self::split(&row, 0), Self::split(&row, 1));
            let ([c, g], [d, h]) = (Self::split(&row, 2), Self::split(&row, 3));
            let [a, b, c, d] = transpose!($low $high $shuffle, a b c d);
            let [e, f, g, h] = transpose!($low $high $shuffle, e f g h);
            [a, b, c, d, e, f, g, h]
        }

        #[inline(always)]
        fn scatter([a, b, c, d, e, f, g, h]: [Self; 8], mut put: impl FnMut(usize, Row)) {
            let [a, b, c, d] = transpose!($low $high $shuffle, a b c d);
            let [e, f, g, h] = transpose!($low $high $shuffle, e f g h);
            Self::join(a, e, &mut put, 0);
            Self::join(b, f, &mut put, 1);
            Self::join(c, g, &mut put, 2);
            Self::join(d, h, &mut put, 3);
        }
    };
}

macro_rules! transpose {
    ($low:ident $high:ident $shuffle:ident, $a:ident $b:ident $c:ident $d:ident) => {
        checked!({
            let (p, q, r, s) = ($low($a.0, $b.0), $low($c.0, $d.0), $high($a.0, $b.0), $high($c.0, $d.0));
            let (first, second) = (Self($shuffle::<0x44>(p, q)), Self($shuffle::<0xEE>(p, q)));
            [first, second, Self($shuffle::<0x44>(r, s)), Self($shuffle::<0xEE>(r, s))]
        })
    };
}

impl Sse2 {
    #[inline(always)]
    fn split<'a>(row: &impl Fn(usize) -> &'a Row, i: usize) -> [Self; 2] {
        cast(*row(i))
    }

    #[inline(always)]
    fn join(low: Self, high: Self, put: &mut impl FnMut(usize, Row), i: usize) {
        put(i, cast([low, high]));
    }
}

impl Wide for Sse2 {
    const WIDTH: usize = 4;

    shared_methods!(_mm_set1_ps _mm_sqrt_ps _mm_min_ps _mm_max_ps _mm_unpacklo_ps _mm_unpackhi_ps _mm_shuffle_ps);

    #[inline(always)]
    fn if_above(self, limit: Self, yes: Self, no: Self) -> Self {
        let mask = checked!(_mm_cmpgt_ps(self.0, limit.0));
        Self(checked!(_mm_or_ps(_mm_and_ps(mask, yes.0), _mm_andnot_ps(mask, no.0))))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> u32 {
        checked!(_mm_movemask_ps(_mm_cmple_ps(self.0, limit.0))) as u32
    }
}

impl Avx2 {
    #[inline(always)]
    fn swap_quads(a: __m256, b: __m256) -> [__m256; 2] {
        checked!([_mm256_permute2f128_ps::<0x20>(a, b), _mm256_permute2f128_ps::<0x31>(a, b)])
    }

    #[inline(always)]
    fn split<'a>(row: &impl Fn(usize) -> &'a Row, i: usize) -> [Self; 2] {
        let [low, high] = Self::swap_quads(cast(*row(i)), cast(*row(i + 4)));
        [Self(low), Self(high)]
    }

    #[inline(always)]
    fn join(low: Self, high: Self, put: &mut impl FnMut(usize, Row), i: usize) {
        let [first, second] = Self::swap_quads(low.0, high.0);
        put(i, cast(first));
        put(i + 4, cast(second));
    }
}

impl Wide for Avx2 {
    const WIDTH: usize = 8;

    shared_methods!(
        _mm256_set1_ps _mm256_sqrt_ps _mm256_min_ps _mm256_max_ps
        _mm256_unpacklo_ps _mm256_unpackhi_ps _mm256_shuffle_ps
    );

    #[inline(always)]
    fn if_above(self, limit: Self, yes: Self, no: Self) -> Self {
        Self(checked!(_mm256_blendv_ps(no.0, yes.0, _mm256_cmp_ps::<_CMP_GT_OQ>(self.0, limit.0))))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> u32 {
        checked!(_mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, limit.0))) as u32
    }
}

impl Avx512 {
    #[inline(always)]
    fn pair(first: &Row, second: &Row) -> __m512 {
        checked!(_mm512_castpd_ps(_mm512_insertf64x4::<1>(
            _mm512_castpd256_pd512(cast(*first)),
            cast(*second)
        )))
    }

    #[inline(always)]
    fn split<'a>(row: &impl Fn(usize) -> &'a Row, i: usize) -> [Self; 2] {
        let (a, b) = (Self::pair(row(i), row(i + 4)), Self::pair(row(i + 8), row(i + 12)));
        checked!([Self(_mm512_shuffle_f32x4::<0x88>(a, b)), Self(_mm512_shuffle_f32x4::<0xDD>(a, b))])
    }

    #[inline(always)]
    fn join(low: Self, high: Self, put: &mut impl FnMut(usize, Row), i: usize) {
        const ORDER: [[u64; 8]; 2] = [[0, 1, 8, 9, 2, 3, 10, 11], [4, 5, 12, 13, 6, 7, 14, 15]];
        for (order, i) in [(ORDER[0], i), (ORDER[1], i + 8)] {
            let rows = checked!(_mm512_permutex2var_pd(cast(low), cast(order), cast(high)));
            put(i, cast(checked!(_mm512_castpd512_pd256(rows))));
            put(i + 4, cast(checked!(_mm512_extractf64x4_pd::<1>(rows))));
        }
    }
}

impl Wide for Avx512 {
    const WIDTH: usize = 16;

    shared_methods!(
        _mm512_set1_ps _mm512_sqrt_ps _mm512_min_ps _mm512_max_ps
        _mm512_unpacklo_ps _mm512_unpackhi_ps _mm512_shuffle_ps
    );

    #[inline(always)]
    fn if_above(self, limit: Self, yes: Self, no: Self) -> Self {
        Self(checked!(_mm512_mask_blend_ps(_mm512_cmp_ps_mask::<_CMP_GT_OQ>(self.0, limit.0), no.0, yes.0)))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> u32 {
        checked!(_mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, limit.0)).into()
    }
}
