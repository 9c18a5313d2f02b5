//! What each instruction of arithmetic means. One entity's registers and a block's both go through this, so they agree.

use wirework_ecs::{Quat, Vec3};

use super::trouble::Trouble;
use crate::bytecode::{Address, Instruction, Reg};

/// Plain registers, each of which has a word for every entity that is being run.
pub(super) trait Words {
    /// Sets `to`, and the registers after it, to what `work` makes of the registers `from`.
    fn map<const I: usize, const O: usize>(
        &mut self,
        to: Reg,
        from: [Reg; I],
        work: impl Fn([u32; I]) -> [u32; O],
    );

    /// Whether a register passes a test for any entity.
    fn any(&self, register: Reg, test: impl Fn(u32) -> bool) -> bool;

    /// Sends to an address the entities whose registers fail a test.
    fn jump_unless<const I: usize>(&mut self, to: Address, from: [Reg; I], test: impl Fn([u32; I]) -> bool);

    #[inline(always)]
    fn floats<const I: usize, const O: usize>(
        &mut self,
        to: Reg,
        from: [Reg; I],
        work: impl Fn([f32; I]) -> [f32; O],
    ) {
        self.map(
            to,
            from,
            #[inline(always)]
            |words| each(work(each(words, f32::from_bits)), f32::to_bits),
        );
    }

    #[inline(always)]
    fn ints<const I: usize>(&mut self, to: Reg, from: [Reg; I], work: impl Fn([i32; I]) -> i32) {
        self.map(
            to,
            from,
            #[inline(always)]
            |words| [work(each(words, u32::cast_signed)).cast_unsigned()],
        );
    }

    #[inline(always)]
    fn compare(&mut self, to: Reg, a: Reg, b: Reg, holds: impl Fn(f32, f32) -> bool) {
        self.map(
            to,
            [a, b],
            #[inline(always)]
            |[a, b]| [holds(f32::from_bits(a), f32::from_bits(b)).into()],
        );
    }
}

/// `array::map`, which is not always inlined.
#[inline(always)]
pub(super) fn each<T: Copy, U: Copy + Default, const N: usize>(
    items: [T; N],
    convert: impl Fn(T) -> U,
) -> [U; N] {
    let mut converted = [U::default(); N];
    for index in 0..N {
        converted[index] = convert(items[index]);
    }
    converted
}

/// The registers of one value, and then those of another that starts at word `split`.
#[inline(always)]
fn spread<const N: usize>(a: Reg, split: usize, b: Reg) -> [Reg; N] {
    let mut registers = [a; N];
    for (word, register) in registers.iter_mut().enumerate() {
        *register = if word < split { a.plus(word) } else { b.plus(word - split) };
    }
    registers
}

/// Does an instruction that needs nothing but registers, and says whether it was one.
#[inline(always)]
pub(super) fn compute(instruction: Instruction, words: &mut impl Words) -> Result<bool, Trouble> {
    use Instruction as I;
    let (float, int) = (f32::from_bits, u32::cast_signed);
    let refuse = |found: bool, trouble| if found { Err(trouble) } else { Ok(()) };
    match instruction {
        I::Load { to, bits } => words.map(to, [], |[]| [bits]),
        I::Move { to, from } => words.map(to, [from], |word| word),
        I::Move3 { to, from } => words.map(to, spread::<3>(from, 3, from), |vector| vector),
        I::CheckFinite { value, width } => {
            for word in 0..width.index() {
                refuse(words.any(value.plus(word), |x| !float(x).is_finite()), Trouble::NotFinite)?;
            }
        }

        I::AddInt { to, a, b } => words.ints(to, [a, b], |[a, b]| a.wrapping_add(b)),
        I::AddIntConstant { to, a, b } => words.ints(to, [a], |[a]| a.wrapping_add(b)),
        I::SubtractInt { to, a, b } => words.ints(to, [a, b], |[a, b]| a.wrapping_sub(b)),
        I::MultiplyInt { to, a, b } => words.ints(to, [a, b], |[a, b]| a.wrapping_mul(b)),
        I::RemainderInt { to, a, b } => {
            refuse(words.any(b, |b| b == 0), Trouble::DivisionByZero)?;
            words.ints(to, [a, b], |[a, b]| a.checked_rem_euclid(b).unwrap_or(0));
        }
        I::NegateInt { to, from } => words.ints(to, [from], |[x]| x.wrapping_neg()),
        I::IntToFloat { to, from } => words.map(to, [from], |[x]| [(int(x) as f32).to_bits()]),
        I::Add { to, a, b } => words.floats(to, [a, b], |[a, b]| [a + b]),
        I::Subtract { to, a, b } => words.floats(to, [a, b], |[a, b]| [a - b]),
        I::Multiply { to, a, b } => words.floats(to, [a, b], |[a, b]| [a * b]),
        I::Divide { to, a, b } => {
            refuse(words.any(b, |b| float(b) == 0.0), Trouble::DivisionByZero)?;
            words.floats(to, [a, b], |[a, b]| [a / b]);
        }
        I::Remainder { to, a, b } => {
            refuse(words.any(b, |b| float(b) == 0.0), Trouble::DivisionByZero)?;
            words.floats(to, [a, b], |[a, b]| [remainder(a, b)]);
        }
        // `f32::min` may give either zero for 0 and -0, so it could differ between builds.
        I::Min { to, a, b } => words.floats(to, [a, b], |[a, b]| [if b < a { b } else { a }]),
        I::Max { to, a, b } => words.floats(to, [a, b], |[a, b]| [if b > a { b } else { a }]),
        I::Negate { to, from } => words.floats(to, [from], |[x]| [0.0 - x]),
        I::Abs { to, from } => words.floats(to, [from], |[x]| [x.abs()]),
        I::Sqrt { to, from } => {
            refuse(words.any(from, |x| float(x) < 0.0), Trouble::NegativeRoot)?;
            words.floats(to, [from], |[x]| [x.sqrt()]);
        }

        I::Add3 { to, a, b } => words.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x + u, y + v, z + w]),
        I::Subtract3 { to, a, b } => {
            words.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x - u, y - v, z - w])
        }
        I::Scale3 { to, a, b } => words.floats(to, spread(a, 3, b), |[x, y, z, by]| [x * by, y * by, z * by]),
        I::Dot3 { to, a, b } => {
            words.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x * u + y * v + z * w])
        }
        I::Length3 { to, from } => {
            words.floats(to, spread(from, 3, from), |[x, y, z]| [(x * x + y * y + z * z).sqrt()])
        }
        I::Normalize3 { to, from } => words.floats(
            to,
            spread(from, 3, from),
            #[inline(always)]
            |[x, y, z]| {
                let by = 1.0 / (x * x + y * y + z * z).sqrt();
                let is_usable = (by > 0.0) & (by < f32::INFINITY);
                each([x, y, z], |part| if is_usable { part * by } else { 0.0 })
            },
        ),
        I::Compose { to, a, b } => words.floats(to, spread(a, 4, b), compose),
        I::Rotate { to, a, b } => words.floats(to, spread(a, 4, b), rotate),

        I::Not { to, from } => words.map(to, [from], |[x]| [(x == 0).into()]),
        I::And { to, a, b } => words.map(to, [a, b], |[a, b]| [a & b]),
        I::EqualBits { to, a, b } => words.map(to, [a, b], |[a, b]| [(a == b).into()]),
        I::Equal { to, a, b } => words.compare(to, a, b, |a, b| a == b),
        I::LessInt { to, a, b } => words.ints(to, [a, b], |[a, b]| (a < b).into()),
        I::AtMostInt { to, a, b } => words.ints(to, [a, b], |[a, b]| (a <= b).into()),
        I::Less { to, a, b } => words.compare(to, a, b, |a, b| a < b),
        I::AtMost { to, a, b } => words.compare(to, a, b, |a, b| a <= b),

        I::Jump { to } => words.jump_unless(to, [], |[]| false),
        I::JumpIf { condition, to } => words.jump_unless(to, [condition], |[x]| x == 0),
        I::JumpUnless { condition, to } => words.jump_unless(to, [condition], |[x]| x != 0),
        I::JumpUnlessLess { a, b, to } => words.jump_unless(to, [a, b], |[a, b]| float(a) < float(b)),
        I::JumpUnlessLessInt { a, b, to } => words.jump_unless(to, [a, b], |[a, b]| int(a) < int(b)),
        I::JumpUnlessBelow { a, b, to } => words.jump_unless(to, [a], |[a]| int(a) < b),
        _ => return Ok(false),
    }
    Ok(true)
}

/// For a tiny negative `a`, `rem_euclid` rounds up to `b` itself.
#[inline(never)]
fn remainder(a: f32, b: f32) -> f32 {
    a.rem_euclid(b) % b
}

#[inline(never)]
fn compose([x, y, z, w, other @ ..]: [f32; 8]) -> [f32; 4] {
    (Quat::from_xyzw(x, y, z, w) * Quat::from_array(other)).normalize().to_array()
}

#[inline(never)]
fn rotate([x, y, z, w, vector @ ..]: [f32; 7]) -> [f32; 3] {
    (Quat::from_xyzw(x, y, z, w) * Vec3::from_array(vector)).to_array()
}
