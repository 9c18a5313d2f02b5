//! Makes one instruction of several, where a temporary would be written only to be read at once. The result is always
//! the same, bit for bit.

use super::{Code, Label, TEMPORARY};
use crate::bytecode::{Instruction, Reg, Slot, Typed, Width};

impl Code {
    /// Copies a value that is not read again, if possible by having the instruction that made it write to `to`.
    pub(crate) fn give(&mut self, to: &Typed, from: &Typed) {
        use Instruction as I;
        let made = match (self.code[self.fence..].last_mut(), from.ty.words()) {
            (
                Some(I::Load { to, .. } | I::Move { to, .. } | I::GetVariable { to, width: Width(1), .. }),
                1,
            )
            | (
                Some(
                    I::AddInt { to, .. }
                    | I::AddIntConstant { to, .. }
                    | I::SubtractInt { to, .. }
                    | I::MultiplyInt { to, .. },
                ),
                1,
            )
            | (
                Some(
                    I::Add { to, .. }
                    | I::Subtract { to, .. }
                    | I::Multiply { to, .. }
                    | I::Divide { to, .. },
                ),
                1,
            )
            | (
                Some(
                    I::Add3 { to, .. }
                    | I::Subtract3 { to, .. }
                    | I::Scale3 { to, .. }
                    | I::Scale3Constant { to, .. }
                    | I::AddScaled3 { to, .. }
                    | I::Advance3 { to, .. }
                    | I::Normalize3 { to, .. },
                ),
                3,
            ) => Some(to),
            _ => None,
        };
        match (made, to.slot) {
            (Some(made), Slot::Plain(to)) if Slot::Plain(*made) == from.slot && made.0 >= TEMPORARY => {
                *made = to
            }
            _ => self.copy(to, from),
        }
    }

    /// Takes back the last instruction, if `wanted` finds in it the making of a temporary that only the next one reads.
    fn take_back<T>(&mut self, register: Reg, wanted: impl Fn(Instruction) -> Option<(Reg, T)>) -> Option<T> {
        let (_, found) = wanted(*self.code[self.fence..].last()?)
            .filter(|(made, _)| *made == register && made.0 >= TEMPORARY)?;
        self.code.pop();
        self.origins.pop();
        self.step_begins = self.steps.pop().flatten();
        Some(found)
    }

    /// The word that has just been loaded into a register, which then is not.
    pub(in crate::compile) fn take_constant(&mut self, register: Reg) -> Option<i32> {
        self.take_back(register, |last| {
            if let Instruction::Load { to, bits } = last { Some((to, bits.cast_signed())) } else { None }
        })
    }

    /// Jumps on a condition that is not read again.
    pub(in crate::compile) fn jump_unless(&mut self, condition: Reg, to: Label) {
        let compared = self.take_back(condition, |last| match last {
            Instruction::Less { to, a, b } => Some((to, (false, a, b))),
            Instruction::LessInt { to, a, b } => Some((to, (true, a, b))),
            _ => None,
        });
        let jump = match (compared, to.into()) {
            (Some((true, a, b)), to)
                if a != b
                    && let Some(b) = self.take_constant(b) =>
            {
                Instruction::JumpUnlessBelow { a, b, to }
            }
            (Some((true, a, b)), to) => Instruction::JumpUnlessLessInt { a, b, to },
            (Some((false, a, b)), to)
                if a != b
                    && let Some(least) = self.take_constant(a) =>
            {
                let measured = self.take_back(b, |last| {
                    if let Instruction::Length3 { to, from } = last { Some((to, from)) } else { None }
                });
                match measured {
                    Some(a) => {
                        let b = greatest_square(f32::from_bits(least.cast_unsigned())).to_bits();
                        Instruction::JumpUnlessLonger { a, b, to }
                    }
                    None => Instruction::JumpUnlessAbove { a: b, b: least.cast_unsigned(), to },
                }
            }
            (Some((false, a, b)), to) => Instruction::JumpUnlessLess { a, b, to },
            (None, to) => Instruction::JumpUnless { condition, to },
        };
        self.emit(jump);
    }

    /// A vector times a float, neither of which is read again.
    pub(in crate::compile) fn scale(&mut self, to: Reg, a: Reg, b: Reg) {
        let Some(by) =
            (!(a.0..a.0 + 3).contains(&b.0)).then(|| self.take_constant(b)).flatten().map(i32::cast_unsigned)
        else {
            return self.emit(Instruction::Scale3 { to, a, b });
        };
        let direction = self.take_back(a, |last| match last {
            Instruction::Normalize3 { to, from, length } if length == 1.0_f32.to_bits() => Some((to, from)),
            _ => None,
        });
        self.emit(direction.map_or(Instruction::Scale3Constant { to, a, b: by }, |from| {
            Instruction::Normalize3 { to, from, length: by }
        }));
    }

    /// The sum of two vectors, of which the second is not read again.
    pub(in crate::compile) fn add_vectors(&mut self, to: Reg, a: Reg, b: Reg) {
        // In `position += velocity * dt`, the position is read after the product is made.
        let is_own = self.origins.last() == Some(&self.origin);
        let reading = self.take_back(a, |last| match last {
            Instruction::GetOwnField { to, .. } | Instruction::GetVariable { to, .. } if is_own => {
                Some((to, last))
            }
            _ => None,
        });
        let scaled = self.take_back(b, |last| match last {
            Instruction::Scale3 { to, a: vector, b: by } if a != b => Some((to, (vector, by))),
            _ => None,
        });
        let global = scaled.filter(|&(_, by)| !(a.0..a.0 + 3).contains(&by.0)).and_then(|(_, by)| {
            self.take_back(by, |last| match last {
                Instruction::GetGlobal { to, global, width: Width(1) } => Some((to, global)),
                _ => None,
            })
        });
        reading.into_iter().for_each(|reading| self.emit(reading));
        self.emit(match (scaled, global) {
            (Some((b, _)), Some(by)) => Instruction::Advance3 { to, a, b, by, checked: false },
            (Some((b, by)), None) => Instruction::AddScaled3 { to, a, b, by, checked: false },
            (None, _) => Instruction::Add3 { to, a, b },
        });
    }

    /// Faults unless a vector is finite.
    pub(in crate::compile) fn check_vector(&mut self, vector: Reg) {
        /// No part of a direction is near twice its length, even where squaring loses a tiny one.
        const SAFE_LENGTH: f32 = f32::MAX / 4.0;
        match self.code[self.fence..].last_mut() {
            Some(Instruction::Normalize3 { to, length, .. })
                if *to == vector && f32::from_bits(*length).abs() < SAFE_LENGTH => {}
            Some(Instruction::AddScaled3 { to, checked, .. } | Instruction::Advance3 { to, checked, .. })
                if *to == vector =>
            {
                // Only the check can fault, so the whole is the checking node's.
                *checked = true;
                self.origins.pop();
                self.origins.push(self.origin);
                self.set_fence();
            }
            _ => self.emit(Instruction::CheckFinite3 { value: vector }),
        }
    }
}

/// The greatest number whose root is not above `root`. Roots are rounded exactly, so they keep their squares' order.
fn greatest_square(root: f32) -> f32 {
    if root < 0.0 {
        return root;
    }
    let mut square = root * root;
    while square.sqrt() > root {
        square = square.next_down();
    }
    while square < f32::INFINITY && square.next_up().sqrt() <= root {
        square = square.next_up();
    }
    square
}

#[cfg(test)]
mod tests {
    use super::greatest_square;

    #[test]
    fn comparing_squares_agrees_with_comparing_roots_at_the_very_edge() {
        let edges = [0.0, -0.0, 1.0, 5.0, -2.0, f32::MAX, f32::MIN_POSITIVE, f32::INFINITY, f32::NAN];
        for root in (0..f32::MAX.to_bits()).step_by(99_991).map(f32::from_bits).chain(edges) {
            let edge = greatest_square(root);
            for square in
                [edge.next_down().abs(), edge.abs(), edge.next_up().abs(), 0.0, f32::INFINITY, f32::NAN]
            {
                assert_eq!(square > edge, square.sqrt() > root, "{square} against {root}");
            }
        }
    }
}
