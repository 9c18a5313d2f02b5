//! The types that operators take, and the instructions that they become.

use wirework_ecs::Type;

use super::value::is_floats;
use super::{Code, Compiler, article};
use crate::bytecode::{Instruction, Operation, Reg, Typed};
use crate::model::{Literal, NodeId, Operator, Source, pin};

macro_rules! binary {
    ($name:ident) => {
        |to, a, b| Instruction::$name { to, a, b }
    };
}

type Binary = fn(Reg, Reg, Reg) -> Instruction;

impl Compiler<'_> {
    pub(super) fn negate(&mut self, id: NodeId) -> Option<Typed> {
        let value = self.read(id, pin::VALUE, None)?;
        let result = self.code.temporary(&value.ty);
        match value.ty {
            Type::Int => self.code.emit(Instruction::NegateInt { to: result.reg(), from: value.reg() }),
            Type::Float | Type::Vec2 | Type::Vec3 => (0..value.ty.words()).for_each(|word| {
                self.code
                    .emit(Instruction::Negate { to: result.reg().plus(word), from: value.reg().plus(word) })
            }),
            ty => {
                return self.error(
                    id,
                    format!("{} has no negative", article(&ty)),
                    "`-` takes a number or a vector; `not` takes a bool",
                );
            }
        }
        Some(result)
    }

    pub(super) fn not(&mut self, id: NodeId) -> Option<Typed> {
        let value = self.read_as(id, pin::VALUE, &Type::Bool)?;
        let result = self.code.temporary(&Type::Bool);
        self.code.emit(Instruction::Not { to: result.reg(), from: value.reg() });
        Some(result)
    }

    pub(super) fn binary(&mut self, id: NodeId, operator: Operator) -> Option<Typed> {
        if matches!(operator, Operator::And | Operator::Or) {
            return self.logic(id, operator);
        }
        // The other side says what a literal means: `motion == "static"`.
        let spelt = matches!(
            self.graph[id].input(pin::A).map(|input| &input.source),
            Some(Source::Literal(Literal::Text(_)))
        );
        let [first, second] = if spelt { [pin::B, pin::A] } else { [pin::A, pin::B] };
        let first = self.read(id, first, None);
        let wanted = first.as_ref().map(|first| {
            if matches!(first.ty, Type::Vec2 | Type::Vec3) { Type::Float } else { first.ty.clone() }
        });
        let second = self.read(id, second, wanted.as_ref());
        let (a, b) = if spelt { (second?, first?) } else { (first?, second?) };
        self.operate(id, operator, a, b)
    }

    /// The right side is evaluated only if it decides the answer.
    fn logic(&mut self, id: NodeId, operator: Operator) -> Option<Typed> {
        let (result, decided) = (self.code.temporary(&Type::Bool), self.code.label());
        let a = self.read_as(id, pin::A, &Type::Bool);
        if let Some(a) = &a {
            self.code.give(&result, a);
            let (condition, to) = (result.reg(), decided.into());
            self.code.emit(if operator == Operator::And {
                Instruction::JumpUnless { condition, to }
            } else {
                Instruction::JumpIf { condition, to }
            });
        }
        let b = self.perhaps(|compiler| compiler.read_as(id, pin::B, &Type::Bool));
        self.code.give(&result, &b?);
        self.code.place(decided);
        a.map(|_| result)
    }

    /// Compiles code that may not run, whose values later code therefore cannot share.
    fn perhaps(&mut self, inside: impl FnOnce(&mut Self) -> Option<Typed>) -> Option<Typed> {
        let before = self.learnt.len();
        let value = inside(self);
        self.forget_since(before);
        value
    }

    pub(super) fn select(&mut self, id: NodeId, wanted: Option<&Type>) -> Option<Typed> {
        // Whole numbers stay whole, as another reader may need them so.
        let wanted = wanted.filter(|&ty| *ty != Type::Float);
        let [otherwise, chose_a, done] = [(); 3].map(|()| self.code.label());
        let condition = self.read_as(id, pin::CONDITION, &Type::Bool)?.reg();
        self.code.jump_unless(condition, otherwise);
        let a = self.perhaps(|compiler| compiler.read(id, pin::A, wanted))?;
        // The first side is copied last, when the second has settled the result's type.
        self.code.emit(Instruction::Jump { to: chose_a.into() });
        self.code.place(otherwise);
        let b = self.perhaps(|compiler| compiler.read(id, pin::B, Some(&a.ty)))?;
        let result =
            self.code.temporary(if a.ty == Type::Int && b.ty == Type::Float { &b.ty } else { &a.ty });
        let b = self.convert(id, pin::B, b, &result.ty)?;
        self.code.give(&result, &b);
        self.code.emit(Instruction::Jump { to: done.into() });
        self.code.place(chose_a);
        let a = self.convert(id, pin::A, a, &result.ty)?;
        self.code.copy(&result, &a);
        self.code.place(done);
        Some(result)
    }

    /// Any operator but `and` and `or`.
    pub(super) fn operate(&mut self, id: NodeId, operator: Operator, a: Typed, b: Typed) -> Option<Typed> {
        let names = [&a.ty, &b.ty].map(article);
        let whole = a.ty == Type::Int && b.ty == Type::Int && operator != Operator::Divide;
        let (a, b) = if whole { (a, b) } else { (self.widen(a), self.widen(b)) };
        if matches!(operator, Operator::Equal | Operator::NotEqual) && a.ty == b.ty {
            return Some(self.equality(operator, &a, &b));
        }
        let swapped = matches!(operator, Operator::Greater | Operator::GreaterOrEqual)
            || (operator == Operator::Multiply && a.ty == Type::Float && b.ty != Type::Float);
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        let Some((instruction, ty)) = instruction(operator, &a.ty, &b.ty) else {
            let help = match (&a.ty, &b.ty) {
                (Type::Text, _) | (_, Type::Text) if operator == Operator::Add => {
                    "join text with gaps: \"{a}{b}\""
                }
                (Type::Text, _) | (_, Type::Text) => "a number is written without quotes",
                (Type::Vec2 | Type::Vec3, Type::Float) | (Type::Float, Type::Vec2 | Type::Vec3) => {
                    "use one part of the vector, such as `.x`, or its `length(...)`"
                }
                (Type::Bool, Type::Bool) => "join conditions with `and` or `or`",
                _ => "make both sides numbers, or both vectors",
            };
            return self.error(
                id,
                format!("`{}` cannot combine {} and {}", operator.symbol(), names[0], names[1]),
                help,
            );
        };
        let result = self.code.temporary(&ty);
        let is_sum = whole && matches!(operator, Operator::Add | Operator::Subtract) && a.slot != b.slot;
        match is_sum.then(|| self.code.take_constant(b.reg())).flatten() {
            Some(b) => {
                let b = if operator == Operator::Add { b } else { b.wrapping_neg() };
                self.code.emit(Instruction::AddIntConstant { to: result.reg(), a: a.reg(), b });
            }
            None => self.code.combine(instruction, &result, &a, &b),
        }
        Some(result)
    }

    fn equality(&mut self, operator: Operator, a: &Typed, b: &Typed) -> Typed {
        let result = self.code.temporary(&Type::Bool);
        let to = result.reg();
        let equal: Binary = if is_floats(&a.ty) { binary!(Equal) } else { binary!(EqualBits) };
        match a.ty.words() {
            0 => self.code.operate(Operation::EqualHeld { to, a: a.held(), b: b.held() }),
            _ => self.code.emit(equal(to, a.reg(), b.reg())),
        }
        for word in 1..a.ty.words() {
            let also = self.code.register();
            self.code.emit(equal(also, a.reg().plus(word), b.reg().plus(word)));
            self.code.emit(Instruction::And { to, a: to, b: also });
        }
        if operator == Operator::NotEqual {
            self.code.emit(Instruction::Not { to, from: to });
        }
        result
    }
}

impl Code {
    /// Combines floats or vectors word by word, with one instruction where there is such. A float `b` goes with every word.
    pub(crate) fn combine(
        &mut self,
        instruction: fn(Reg, Reg, Reg) -> Instruction,
        result: &Typed,
        a: &Typed,
        b: &Typed,
    ) {
        let (to, first, second) = (result.reg(), a.reg(), b.reg());
        match (instruction(to, first, second), &a.ty, &b.ty) {
            (Instruction::Add { to, a, b }, Type::Vec3, _) => self.add_vectors(to, a, b),
            (Instruction::Subtract { to, a, b }, Type::Vec3, _) => {
                self.emit(Instruction::Subtract3 { to, a, b })
            }
            (Instruction::Multiply { to, a, b }, Type::Vec3, Type::Float) => self.scale(to, a, b),
            (_, Type::Vec2 | Type::Vec3, _) => (0..a.ty.words()).for_each(|word| {
                self.emit(instruction(to.plus(word), first.plus(word), second.plus(word % b.ty.words())))
            }),
            (whole, ..) => self.emit(whole),
        }
    }
}

impl Operator {
    /// Whether it can combine values of these types.
    pub fn combines(self, a: &Type, b: &Type) -> bool {
        let widened = |ty: &Type| if *ty == Type::Int { Type::Float } else { ty.clone() };
        let (a, b) = (widened(a), widened(b));
        match self {
            Operator::And | Operator::Or => a == Type::Bool && b == Type::Bool,
            Operator::Equal | Operator::NotEqual => a == b,
            Operator::Multiply if a == Type::Float => instruction(self, &b, &a).is_some(),
            _ => instruction(self, &a, &b).is_some(),
        }
    }
}

/// The instruction and the result's type. The sides of `>` and `>=` have been swapped.
fn instruction(operator: Operator, a: &Type, b: &Type) -> Option<(Binary, Type)> {
    use Operator::*;
    use Type::{Float, Int, Rotation, Vec2, Vec3};
    let instruction: Binary = match (operator, a, b) {
        (Less | Greater, Int, Int) => return Some((binary!(LessInt), Type::Bool)),
        (Less | Greater, Float, Float) => return Some((binary!(Less), Type::Bool)),
        (LessOrEqual | GreaterOrEqual, Int, Int) => return Some((binary!(AtMostInt), Type::Bool)),
        (LessOrEqual | GreaterOrEqual, Float, Float) => return Some((binary!(AtMost), Type::Bool)),
        (Multiply, Rotation, Vec3) => return Some((binary!(Rotate), Vec3)),
        (Multiply, Rotation, Rotation) => binary!(Compose),
        (Add, Int, Int) => binary!(AddInt),
        (Subtract, Int, Int) => binary!(SubtractInt),
        (Multiply, Int, Int) => binary!(MultiplyInt),
        (Remainder, Int, Int) => binary!(RemainderInt),
        (Remainder, Float, Float) => binary!(Remainder),
        (Multiply, Vec2 | Vec3, Float) => binary!(Multiply),
        (Divide, Float | Vec2 | Vec3, Float) => binary!(Divide),
        (Add, Float | Vec2 | Vec3, _) if a == b => binary!(Add),
        (Subtract, Float | Vec2 | Vec3, _) if a == b => binary!(Subtract),
        (Multiply, Float | Vec2 | Vec3, _) if a == b => binary!(Multiply),
        _ => return None,
    };
    Some((instruction, a.clone()))
}
