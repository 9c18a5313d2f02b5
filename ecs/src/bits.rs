//! The untagged form of plain values.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Color, Entity};

/// A plain value without its type: one register of the graph VM.
///
/// Unused words are zero. A bool is 0 or 1, an enum is its variant's index, and an entity is its index and
/// then its generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C, align(16))]
pub struct Bits(pub [u32; 4]);

/// A Rust type that fits in [`Bits`].
///
/// `f32` has inherent methods with these names, so call them as `Plain::to_bits(x)` on a float.
pub trait Plain: Copy {
    /// The register that holds this.
    fn to_bits(self) -> Bits;
    /// What a register of this type holds. Unused words are ignored.
    fn from_bits(bits: Bits) -> Self;
}

macro_rules! plain {
    ($($ty:ty: |$value:ident| $to:expr, |$words:pat_param| $from:expr;)*) => {$(
        impl Plain for $ty {
            #[inline]
            fn to_bits(self) -> Bits {
                let $value = self;
                Bits($to)
            }

            #[inline]
            fn from_bits(Bits($words): Bits) -> Self {
                $from
            }
        }
    )*};
}

#[inline]
fn float(word: u32) -> f32 {
    f32::from_bits(word)
}

plain! {
    bool: |v| [v.into(), 0, 0, 0], |[x, ..]| x != 0;
    i32: |v| [v.cast_unsigned(), 0, 0, 0], |[x, ..]| x.cast_signed();
    f32: |v| [v.to_bits(), 0, 0, 0], |[x, ..]| float(x);
    Vec2: |v| [v.x.to_bits(), v.y.to_bits(), 0, 0], |[x, y, ..]| Vec2::new(float(x), float(y));
    Vec3: |v| [v.x.to_bits(), v.y.to_bits(), v.z.to_bits(), 0],
        |[x, y, z, _]| Vec3::new(float(x), float(y), float(z));
    Quat: |v| [v.x.to_bits(), v.y.to_bits(), v.z.to_bits(), v.w.to_bits()],
        |[x, y, z, w]| Quat::from_xyzw(float(x), float(y), float(z), float(w));
    Color: |v| [v.r.to_bits(), v.g.to_bits(), v.b.to_bits(), v.a.to_bits()],
        |[r, g, b, a]| Color { r: float(r), g: float(g), b: float(b), a: float(a) };
    Entity: |v| [v.index(), v.generation(), 0, 0], |[index, generation, ..]| Entity::new(index, generation);
}
