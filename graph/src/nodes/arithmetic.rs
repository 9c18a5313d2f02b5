//! The maths that is common enough to be instructions. Like operators, these let numbers that are not finite through.

use wirework_ecs::{Type, Vec2, Vec3};

use crate::bytecode::{Instruction as I, Reg, Slot, Typed};
use crate::compile::{Code, Inline};
use crate::declaration;
use crate::library::Library;

/// Declares nodes, each with what writes its instructions.
macro_rules! formulas {
    ($library:ident, $category:literal; $($(#[$key:ident = $value:literal])+ $name:ident $inputs:tt -> $result:ty => $write:expr;)+) => {$(
        $library.add_inline(declaration!($category; $(#[$key = $value])+ Pure $name $inputs -> $result).reads(""), Inline::Formula($write));
    )+};
}

pub(super) fn add<H>(library: &mut Library<H>) {
    formulas! { library, "Numbers";
        /// A number without its sign.
        abs(x: f32) -> f32 => |code, x| unary(code, |to, from| I::Abs { to, from }, &x[0], Type::Float);
        /// The smaller of two numbers.
        min(a: f32, b: f32) -> f32 => |code, x| binary(code, |to, a, b| I::Min { to, a, b }, &x[0], &x[1]);
        /// The larger of two numbers.
        max(a: f32, b: f32) -> f32 => |code, x| binary(code, |to, a, b| I::Max { to, a, b }, &x[0], &x[1]);
        /// A number, kept between two others.
        clamp(x: f32, least: f32, most: f32) -> f32 => |code, x| {
            let enough = binary(code, |to, a, b| I::Max { to, a, b }, &x[0], &x[1]);
            binary(code, |to, a, b| I::Min { to, a, b }, &enough, &x[2])
        };
        /// The square root.
        sqrt(x: f32) -> f32 => |code, x| unary(code, |to, from| I::Sqrt { to, from }, &x[0], Type::Float);
        /// What lies a fraction of the way from one value to another.
        #[also = "mix blend"]
        lerp(from: f32, to: f32, fraction: f32) -> f32 => lerp;
    }
    formulas! { library, "Vectors";
        /// A vector of two numbers.
        vec2(x: f32, y: f32) -> Vec2 => |code, parts| vector(code, parts, &Type::Vec2);
        /// A vector of three numbers: right, up and back.
        #[also = "vector3 vector"]
        vec3(x: f32, y: f32, z: f32) -> Vec3 => |code, parts| vector(code, parts, &Type::Vec3);
        /// A vector's direction, with a length of 1. Zero stays zero.
        normalize(vector: Vec3) -> Vec3 => |code, x| unary(code, |to, from| I::Normalize3 { to, from, length: 1.0_f32.to_bits() }, &x[0], Type::Vec3);
    }
    macro_rules! for_each_size {
        ($($vector:ty),+) => {$(
            formulas! { library, "Vectors";
                /// How long a vector is.
                #[also = "magnitude"]
                length(vector: $vector) -> f32 => |code, x| length(code, &x[0]);
                /// How far apart two points are.
                distance(a: $vector, b: $vector) -> f32 => |code, x| {
                    let apart = binary(code, |to, a, b| I::Subtract { to, a, b }, &x[0], &x[1]);
                    length(code, &apart)
                };
                /// The dot product: how far two vectors point the same way.
                dot(a: $vector, b: $vector) -> f32 => |code, x| dot(code, &x[0], &x[1]);
                /// What lies a fraction of the way from one value to another.
                lerp(from: $vector, to: $vector, fraction: f32) -> $vector => lerp;
            }
        )+};
    }
    for_each_size!(Vec3, Vec2);
}

fn unary(code: &mut Code, instruction: fn(Reg, Reg) -> I, from: &Typed, ty: Type) -> Typed {
    let result = code.temporary(&ty);
    code.emit(instruction(result.reg(), from.reg()));
    result
}

fn binary(code: &mut Code, instruction: fn(Reg, Reg, Reg) -> I, a: &Typed, b: &Typed) -> Typed {
    let result = code.temporary(&a.ty);
    code.combine(instruction, &result, a, b);
    result
}

fn part(vector: &Typed, word: usize) -> Typed {
    Typed { slot: Slot::Plain(vector.reg().plus(word)), ty: Type::Float }
}

fn vector(code: &mut Code, parts: &[Typed], ty: &Type) -> Typed {
    // Parts that were worked out one after another are a vector already.
    if parts[0].reg().0 >= Code::TEMPORARY
        && parts.iter().enumerate().all(|(word, it)| it.slot == part(&parts[0], word).slot)
    {
        return Typed { slot: parts[0].slot, ty: ty.clone() };
    }
    let result = code.temporary(ty);
    parts.iter().enumerate().rev().for_each(|(word, from)| code.give(&part(&result, word), from));
    result
}

fn lerp(code: &mut Code, inputs: &[Typed]) -> Typed {
    let whole = binary(code, |to, a, b| I::Subtract { to, a, b }, &inputs[1], &inputs[0]);
    let share = binary(code, |to, a, b| I::Multiply { to, a, b }, &whole, &inputs[2]);
    binary(code, |to, a, b| I::Add { to, a, b }, &inputs[0], &share)
}

fn dot(code: &mut Code, a: &Typed, b: &Typed) -> Typed {
    if a.ty == Type::Vec3 {
        let result = code.temporary(&Type::Float);
        code.emit(I::Dot3 { to: result.reg(), a: a.reg(), b: b.reg() });
        return result;
    }
    let products = binary(code, |to, a, b| I::Multiply { to, a, b }, a, b);
    binary(code, |to, a, b| I::Add { to, a, b }, &part(&products, 0), &part(&products, 1))
}

fn length(code: &mut Code, vector: &Typed) -> Typed {
    if vector.ty == Type::Vec3 {
        return unary(code, |to, from| I::Length3 { to, from }, vector, Type::Float);
    }
    let square = dot(code, vector, vector);
    unary(code, |to, from| I::Sqrt { to, from }, &square, Type::Float)
}
