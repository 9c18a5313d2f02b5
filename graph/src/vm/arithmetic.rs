//! What each instruction of arithmetic means. One entity's registers and a block's both go through this, so they agree.

use wirework_ecs::{Quat, Vec3};

use super::trouble::Trouble;
use crate::bytecode::{Address, Instruction, Reg};
use crate::environment::GlobalId;

/// One word of a value, by the value's first register.
pub(super) type Word = (Reg, usize);

/// Plain registers, each of which has a word for every entity that is being run.
pub(super) trait Words {
    /// Why they stop.
    type Stop: From<Trouble>;

    /// Does an instruction that needs more than registers.
    fn other(&mut self, instruction: Instruction) -> Result<(), Self::Stop>;

    /// The first word of a global.
    fn global(&self, global: GlobalId) -> u32;

    /// Sets `to`, and the registers after it, to what `work` makes of the registers `from`.
    fn map<const I: usize, const O: usize>(
        &mut self,
        to: Reg,
        from: [Word; I],
        work: impl Fn([u32; I]) -> [u32; O],
    );

    /// Whether registers pass a test for any entity.
    fn any<const I: usize>(&self, from: [Word; I], test: impl Fn([u32; I]) -> bool) -> bool;

    /// Sends to an address the entities whose registers fail a test.
    fn jump_unless<const I: usize>(&mut self, to: Address, from: [Word; I], test: impl Fn([u32; I]) -> bool);

    #[inline(always)]
    fn floats<const I: usize, const O: usize>(
        &mut self,
        to: Reg,
        from: [Word; I],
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
    fn ints<const I: usize>(&mut self, to: Reg, from: [Word; I], work: impl Fn([i32; I]) -> i32) {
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
            words([a, b]),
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

#[inline(always)]
fn words<const N: usize>(registers: [Reg; N]) -> [Word; N] {
    each(registers, |register| (register, 0))
}

/// The words of one value, and then those of another that starts at word `split`.
#[inline(always)]
fn spread<const N: usize>(a: Reg, split: usize, b: Reg) -> [Word; N] {
    let mut words = [(a, 0); N];
    for (place, word) in words.iter_mut().enumerate() {
        *word = if place < split { (a, place) } else { (b, place - split) };
    }
    words
}

/// Does an instruction. It is one `match`, with the others' arms inlined into it, so that there is one jump to each.
#[inline(always)]
pub(super) fn compute<W: Words>(instruction: &Instruction, run: &mut W) -> Result<(), W::Stop> {
    use Instruction as I;
    let (float, int) = (f32::from_bits, u32::cast_signed);
    let refuse = |found: bool, trouble| if found { Err(trouble) } else { Ok(()) };
    match *instruction {
        I::Load { to, bits } => run.map(to, [], |[]| [bits]),
        I::Move { to, from } => run.map(to, words([from]), |word| word),
        I::Move3 { to, from } => run.map(to, spread::<3>(from, 3, from), |vector| vector),
        I::CheckFinite { value } => {
            refuse(run.any(words([value]), |[x]| !float(x).is_finite()), Trouble::NotFinite)?
        }
        I::CheckFinite3 { value } => refuse(is_amiss(run, value), Trouble::NotFinite)?,

        I::AddInt { to, a, b } => run.ints(to, words([a, b]), |[a, b]| a.wrapping_add(b)),
        I::AddIntConstant { to, a, b } => run.ints(to, words([a]), |[a]| a.wrapping_add(b)),
        I::SubtractInt { to, a, b } => run.ints(to, words([a, b]), |[a, b]| a.wrapping_sub(b)),
        I::MultiplyInt { to, a, b } => run.ints(to, words([a, b]), |[a, b]| a.wrapping_mul(b)),
        I::RemainderInt { to, a, b } => {
            refuse(run.any(words([b]), |[b]| b == 0), Trouble::DivisionByZero)?;
            run.ints(to, words([a, b]), |[a, b]| a.checked_rem_euclid(b).unwrap_or(0));
        }
        I::NegateInt { to, from } => run.ints(to, words([from]), |[x]| x.wrapping_neg()),
        I::IntToFloat { to, from } => run.map(to, words([from]), |[x]| [(int(x) as f32).to_bits()]),
        I::Add { to, a, b } => run.floats(to, words([a, b]), |[a, b]| [a + b]),
        I::Subtract { to, a, b } => run.floats(to, words([a, b]), |[a, b]| [a - b]),
        I::Multiply { to, a, b } => run.floats(to, words([a, b]), |[a, b]| [a * b]),
        I::Divide { to, a, b } => {
            refuse(run.any(words([b]), |[b]| float(b) == 0.0), Trouble::DivisionByZero)?;
            run.floats(to, words([a, b]), |[a, b]| [a / b]);
        }
        I::Remainder { to, a, b } => {
            refuse(run.any(words([b]), |[b]| float(b) == 0.0), Trouble::DivisionByZero)?;
            run.floats(to, words([a, b]), |[a, b]| [remainder(a, b)]);
        }
        // `f32::min` may give either zero for 0 and -0, so it could differ between builds.
        I::Min { to, a, b } => run.floats(to, words([a, b]), |[a, b]| [if b < a { b } else { a }]),
        I::Max { to, a, b } => run.floats(to, words([a, b]), |[a, b]| [if b > a { b } else { a }]),
        I::Negate { to, from } => run.floats(to, words([from]), |[x]| [0.0 - x]),
        I::Abs { to, from } => run.floats(to, words([from]), |[x]| [x.abs()]),
        I::Sqrt { to, from } => {
            refuse(run.any(words([from]), |[x]| float(x) < 0.0), Trouble::NegativeRoot)?;
            run.floats(to, words([from]), |[x]| [x.sqrt()]);
        }

        I::Add3 { to, a, b } => run.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x + u, y + v, z + w]),
        I::Subtract3 { to, a, b } => {
            run.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x - u, y - v, z - w])
        }
        I::Scale3 { to, a, b } => run.floats(to, spread(a, 3, b), |[x, y, z, by]| [x * by, y * by, z * by]),
        I::Scale3Constant { to, a, b } => {
            run.floats(to, spread(a, 3, a), |[x, y, z]| each([x, y, z], |part| part * float(b)))
        }
        I::AddScaled3 { to, a, b, by, checked } => {
            let mut from = spread(a, 3, b);
            from[6] = (by, 0);
            run.floats(to, from, |[x, y, z, u, v, w, by]| [x + u * by, y + v * by, z + w * by]);
            refuse(checked && is_amiss(run, to), Trouble::NotFinite)?
        }
        I::Advance3 { to, a, b, by, checked } => {
            let by = float(run.global(by));
            run.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x + u * by, y + v * by, z + w * by]);
            refuse(checked && is_amiss(run, to), Trouble::NotFinite)?
        }
        I::Dot3 { to, a, b } => run.floats(to, spread(a, 3, b), |[x, y, z, u, v, w]| [x * u + y * v + z * w]),
        I::Length3 { to, from } => run.floats(to, spread(from, 3, from), |vector| [squared(vector).sqrt()]),
        I::Normalize3 { to, from, length: scale } => run.floats(
            to,
            spread(from, 3, from),
            #[inline(always)]
            |[x, y, z]| {
                let length = squared([x, y, z]).sqrt();
                let by = 1.0 / length;
                // Neither zero nor infinite, nor NaN of either sign.
                if length.to_bits().wrapping_sub(1) < f32::MAX.to_bits() {
                    each([x, y, z], |part| part * by * float(scale))
                } else {
                    std::hint::cold_path();
                    [0.0 * float(scale); 3]
                }
            },
        ),
        I::Compose { to, a, b } => run.floats(to, spread(a, 4, b), compose),
        I::Rotate { to, a, b } => run.floats(to, spread(a, 4, b), rotate),

        I::Not { to, from } => run.map(to, words([from]), |[x]| [(x == 0).into()]),
        I::And { to, a, b } => run.map(to, words([a, b]), |[a, b]| [a & b]),
        I::EqualBits { to, a, b } => run.map(to, words([a, b]), |[a, b]| [(a == b).into()]),
        I::Equal { to, a, b } => run.compare(to, a, b, |a, b| a == b),
        I::LessInt { to, a, b } => run.ints(to, words([a, b]), |[a, b]| (a < b).into()),
        I::AtMostInt { to, a, b } => run.ints(to, words([a, b]), |[a, b]| (a <= b).into()),
        I::Less { to, a, b } => run.compare(to, a, b, |a, b| a < b),
        I::AtMost { to, a, b } => run.compare(to, a, b, |a, b| a <= b),

        I::Jump { to } => run.jump_unless(to, [], |[]| false),
        I::JumpIf { condition, to } => run.jump_unless(to, words([condition]), |[x]| x == 0),
        I::JumpUnless { condition, to } => run.jump_unless(to, words([condition]), |[x]| x != 0),
        I::JumpUnlessLess { a, b, to } => run.jump_unless(to, words([a, b]), |[a, b]| float(a) < float(b)),
        I::JumpUnlessAbove { a, b, to } => run.jump_unless(to, words([a]), |[a]| float(a) > float(b)),
        I::JumpUnlessLonger { a, b, to } => {
            run.jump_unless(to, spread(a, 3, a), |vector| squared(each(vector, float)) > float(b))
        }
        I::JumpUnlessLessInt { a, b, to } => run.jump_unless(to, words([a, b]), |[a, b]| int(a) < int(b)),
        I::JumpUnlessBelow { a, b, to } => run.jump_unless(to, words([a]), |[a]| int(a) < b),

        I::Owner { to } => run.other(I::Owner { to })?,
        I::GetVariable { to, column, width } => run.other(I::GetVariable { to, column, width })?,
        I::SetVariable { column, from, width } => run.other(I::SetVariable { column, from, width })?,
        I::GetGlobal { to, global, width } => run.other(I::GetGlobal { to, global, width })?,
        I::SetGlobal { global, from, width } => run.other(I::SetGlobal { global, from, width })?,
        I::GetField { to, entity, field, width } => run.other(I::GetField { to, entity, field, width })?,
        I::SetField { entity, field, from, width } => {
            run.other(I::SetField { entity, field, from, width })?
        }
        I::GetOwnField { to, field, width } => run.other(I::GetOwnField { to, field, width })?,
        I::SetOwnField { field, from, width } => run.other(I::SetOwnField { field, from, width })?,
        I::Pass {} => run.other(I::Pass {})?,
        I::Invoke { entry, window, held, work } => run.other(I::Invoke { entry, window, held, work })?,
        I::Return {} => run.other(I::Return {})?,
        I::End {} => run.other(I::End {})?,
        I::Do { operation } => run.other(I::Do { operation })?,
    }
    Ok(())
}

#[inline(always)]
fn squared([x, y, z]: [f32; 3]) -> f32 {
    x * x + y * y + z * z
}

/// Whether any entity's vector is not finite.
#[inline(always)]
fn is_amiss(run: &impl Words, vector: Reg) -> bool {
    const EXPONENT: u32 = f32::INFINITY.to_bits();
    run.any(spread::<3>(vector, 3, vector), |words| {
        let [x, y, z] = each(words, |word| word & EXPONENT);
        x.max(y).max(z) == EXPONENT
    })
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
