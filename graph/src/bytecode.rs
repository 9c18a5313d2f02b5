//! The instruction set: one table, from which the enum and the verifier's check of operands derive.
//!
//! There are two banks of registers. A plain one is sixteen untagged bytes, and holds anything from a
//! bool to a rotation; any bits are safe in it. A held one owns a text or a list.

use serde::{Deserialize, Serialize};
use wirework_ecs::FieldId;

use crate::environment::{EventId, GlobalId};
use crate::verify::{Bounds, Operand};

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident($int:ty) < $bound:ident;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) struct $name(pub $int);

        impl $name {
            #[inline]
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Operand for $name {
            fn is_within(&self, bounds: &Bounds) -> bool {
                self.index() < bounds.$bound
            }
        }
    )+};
}

indices! {
    /// A plain register.
    Reg(u16) < registers;
    /// A held register.
    Held(u16) < held_registers;
    /// One of the four words of a plain register.
    Lane(u8) < lanes;
    /// A column of plain variables.
    Column(u16) < columns;
    /// A column of held variables.
    HeldColumn(u16) < held_columns;
    /// A place in the handler's code.
    Address(u32) < code;
    /// One of the program's plain constants.
    Constant(u32) < constants;
    /// One of the program's held constants.
    HeldConstant(u32) < held_constants;
    /// One of the program's types.
    TypeIndex(u32) < types;
    /// One of the handler's calls of a library node.
    CallIndex(u32) < calls;
    /// One of the handler's lists of held registers.
    GatherIndex(u32) < gathers;
}

/// A register of either bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Slot {
    Plain(Reg),
    Held(Held),
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($operand:ident: $ty:ty),* })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) enum Instruction {
            $($(#[$doc])* $name { $($operand: $ty),* },)+
        }

        impl Operand for Instruction {
            fn is_within(&self, bounds: &Bounds) -> bool {
                match self {
                    $(Instruction::$name { $($operand),* } => true $(&& $operand.is_within(bounds))*,)+
                }
            }
        }
    };
}

instructions! {
    Load { to: Reg, constant: Constant }
    LoadHeld { to: Held, constant: HeldConstant }
    Move { to: Reg, from: Reg }
    MoveHeld { to: Held, from: Held }
    /// Tags a plain value with its type, to go in a list, a text or an event.
    Hold { to: Held, from: Reg, ty: TypeIndex }
    Release { to: Reg, from: Held }
    Owner { to: Reg }

    GetVariable { to: Reg, column: Column }
    SetVariable { column: Column, from: Reg }
    GetHeldVariable { to: Held, column: HeldColumn }
    SetHeldVariable { column: HeldColumn, from: Held }
    GetGlobal { to: Reg, global: GlobalId }
    SetGlobal { global: GlobalId, from: Reg }
    GetHeldGlobal { to: Held, global: GlobalId }
    SetHeldGlobal { global: GlobalId, from: Held }
    GetField { to: Reg, entity: Reg, field: FieldId }
    SetField { entity: Reg, field: FieldId, from: Reg }
    GetHeldField { to: Held, entity: Reg, field: FieldId }
    SetHeldField { entity: Reg, field: FieldId, from: Held }
    GetLane { to: Reg, from: Reg, lane: Lane }
    SetLane { to: Reg, lane: Lane, from: Reg }
    GetItem { to: Held, list: Held, index: Reg }
    SetItem { list: Held, index: Reg, from: Held }
    /// Faults unless all four words are finite floats. It guards every store of one.
    CheckFinite { value: Reg }

    AddInt { to: Reg, a: Reg, b: Reg }
    SubtractInt { to: Reg, a: Reg, b: Reg }
    MultiplyInt { to: Reg, a: Reg, b: Reg }
    RemainderInt { to: Reg, a: Reg, b: Reg }
    NegateInt { to: Reg, from: Reg }
    IntToFloat { to: Reg, from: Reg }
    /// Word by word, so this and the next few serve floats and vectors alike.
    Add { to: Reg, a: Reg, b: Reg }
    Subtract { to: Reg, a: Reg, b: Reg }
    Multiply { to: Reg, a: Reg, b: Reg }
    Negate { to: Reg, from: Reg }
    /// Every word of `a` times the float `b`.
    Scale { to: Reg, a: Reg, b: Reg }
    /// Every word of `a` over the float `b`.
    Divide { to: Reg, a: Reg, b: Reg }
    Remainder { to: Reg, a: Reg, b: Reg }
    Compose { to: Reg, a: Reg, b: Reg }
    Rotate { to: Reg, a: Reg, b: Reg }

    Not { to: Reg, from: Reg }
    EqualBits { to: Reg, a: Reg, b: Reg }
    EqualFloats { to: Reg, a: Reg, b: Reg }
    EqualHeld { to: Reg, a: Held, b: Held }
    LessInt { to: Reg, a: Reg, b: Reg }
    AtMostInt { to: Reg, a: Reg, b: Reg }
    Less { to: Reg, a: Reg, b: Reg }
    AtMost { to: Reg, a: Reg, b: Reg }

    MakeList { to: Held, items: GatherIndex }
    /// Joins the values, each as it shows.
    MakeText { to: Held, pieces: GatherIndex }
    Count { to: Reg, list: Held }

    Jump { to: Address }
    JumpIf { condition: Reg, to: Address }
    JumpUnless { condition: Reg, to: Address }
    /// Counts one pass of a loop. It is the only instruction that a jump may go back to.
    Pass {}
    Call { call: CallIndex }
    /// The first value gathered is the recipient, unless `everyone`.
    Send { event: EventId, everyone: bool, values: GatherIndex }
    Wait { seconds: Reg }
    End {}
}

impl Instruction {
    pub(crate) fn jump_target(&mut self) -> Option<&mut Address> {
        match self {
            Instruction::Jump { to }
            | Instruction::JumpIf { to, .. }
            | Instruction::JumpUnless { to, .. } => Some(to),
            _ => None,
        }
    }
}
