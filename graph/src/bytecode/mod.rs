//! The instruction set.
//!
//! There are two banks of registers. A plain one is an untagged word, in which any bits are safe. A held one owns a
//! value. An [`Instruction`] is twelve bytes, and works on plain registers; all else is an [`Operation`].

mod listing;
mod operands;

use wirework_ecs::{FieldId, Text, Type, Value};

use self::listing::Line;
pub use self::listing::Listed;
pub(crate) use self::listing::word_text;
use self::operands::operands;
pub(crate) use self::operands::{
    Address, Column, Held, HeldColumn, NodeKind, Operand, OperationId, Part, Reg, RoutineId, StateId, Width,
};
use crate::environment::{EventId, GlobalId};

operands! {
    #[derive(Copy)]
    enum Instruction {
        Load { to: Reg, bits: u32 }
        Move { to: Reg, from: Reg }
        Move3 { to: Reg, from: Reg }
        /// Faults unless a float is finite. It guards every store of one.
        CheckFinite { value: Reg }
        CheckFinite3 { value: Reg }

        AddInt { to: Reg, a: Reg, b: Reg }
        AddIntConstant { to: Reg, a: Reg, b: i32 }
        SubtractInt { to: Reg, a: Reg, b: Reg }
        MultiplyInt { to: Reg, a: Reg, b: Reg }
        RemainderInt { to: Reg, a: Reg, b: Reg }
        NegateInt { to: Reg, from: Reg }
        IntToFloat { to: Reg, from: Reg }
        Add { to: Reg, a: Reg, b: Reg }
        Subtract { to: Reg, a: Reg, b: Reg }
        Multiply { to: Reg, a: Reg, b: Reg }
        Divide { to: Reg, a: Reg, b: Reg }
        Remainder { to: Reg, a: Reg, b: Reg }
        Min { to: Reg, a: Reg, b: Reg }
        Max { to: Reg, a: Reg, b: Reg }
        Negate { to: Reg, from: Reg }
        Abs { to: Reg, from: Reg }
        Sqrt { to: Reg, from: Reg }

        Add3 { to: Reg, a: Reg, b: Reg }
        Subtract3 { to: Reg, a: Reg, b: Reg }
        /// The vector `a` times the float `b`.
        Scale3 { to: Reg, a: Reg, b: Reg }
        Scale3Constant { to: Reg, a: Reg, b: u32 }
        /// `a + b * by`. If `checked`, it also does a `CheckFinite3`.
        AddScaled3 { to: Reg, a: Reg, b: Reg, by: Reg, checked: bool }
        /// The same by a global, as in `position += velocity * dt`.
        Advance3 { to: Reg, a: Reg, b: Reg, by: GlobalId, checked: bool }
        Dot3 { to: Reg, a: Reg, b: Reg }
        Length3 { to: Reg, from: Reg }
        /// A vector's direction, times a constant.
        Normalize3 { to: Reg, from: Reg, length: u32 }
        Compose { to: Reg, a: Reg, b: Reg }
        Rotate { to: Reg, a: Reg, b: Reg }

        Not { to: Reg, from: Reg }
        And { to: Reg, a: Reg, b: Reg }
        EqualBits { to: Reg, a: Reg, b: Reg }
        Equal { to: Reg, a: Reg, b: Reg }
        LessInt { to: Reg, a: Reg, b: Reg }
        AtMostInt { to: Reg, a: Reg, b: Reg }
        Less { to: Reg, a: Reg, b: Reg }
        AtMost { to: Reg, a: Reg, b: Reg }

        /// This, and those that get a global or a field, may write any of the four registers from `to`.
        Owner { to: Reg }
        GetVariable { to: Reg, column: Column, width: Width }
        SetVariable { column: Column, from: Reg, width: Width }
        GetGlobal { to: Reg, global: GlobalId, width: Width }
        SetGlobal { global: GlobalId, from: Reg, width: Width }
        GetField { to: Reg, entity: Reg, field: FieldId, width: Width }
        SetField { entity: Reg, field: FieldId, from: Reg, width: Width }
        /// A field of `self`. Knowing that is what lets a handler be batched.
        GetOwnField { to: Reg, field: FieldId, width: Width }
        SetOwnField { field: FieldId, from: Reg, width: Width }

        Jump { to: Address }
        JumpIf { condition: Reg, to: Address }
        JumpUnless { condition: Reg, to: Address }
        JumpUnlessLess { a: Reg, b: Reg, to: Address }
        /// `b` is a constant float, and in `JumpUnlessBelow` a constant int.
        JumpUnlessAbove { a: Reg, b: u32, to: Address }
        /// `JumpUnlessAbove`, on the squared length of the vector `a`.
        JumpUnlessLonger { a: Reg, b: u32, to: Address }
        JumpUnlessLessInt { a: Reg, b: Reg, to: Address }
        JumpUnlessBelow { a: Reg, b: i32, to: Address }
        /// Counts one pass of a loop. It is the only instruction that a jump may go back to.
        Pass {}
        /// Calls a function of this program that never waits. Its registers start at `window` and `held`: first its
        /// outputs, and then its inputs. `entry` is where its code starts, and `work` what the call counts as.
        Invoke { entry: u32, window: Reg, held: Held, work: u16 }
        Return {}
        /// Ends the run, with all its branches.
        End {}
        Do { operation: OperationId }
    }
}

operands! {
    enum Operation {
        Constant { to: Held, value: Value }
        /// Copies a value, and tags or untags it if it changes banks.
        Copy { to: Typed, from: Typed }
        GetHeldVariable { to: Held, column: HeldColumn }
        GetHeldGlobal { to: Held, global: GlobalId }
        /// A reading, as the host has it for the graph's entity.
        GetPersonal { to: Typed, global: GlobalId }
        GetHeldField { to: Held, entity: Reg, field: FieldId }
        SetHeldField { entity: Reg, field: FieldId, from: Held }
        /// A variable of another graph, by its place among that graph's.
        GetForeign { to: Typed, of: Whose, variable: u32 }
        SetForeign { of: Whose, variable: u32, from: Typed }
        /// A map that lacks the key gives `otherwise`, if there is such.
        GetItem { to: Typed, of: Held, key: Key, otherwise: Option<Value> }
        SetItem { target: Target, from: Typed }
        /// Calls a node with `target` lent to the register of its first input.
        Change { target: Target, call: CallSite }
        EqualHeld { to: Reg, a: Held, b: Held }
        /// A list, a record or a map, as the type of `to` says.
        Make { to: Typed, items: Vec<Typed> }
        /// Joins the values, each as it shows.
        MakeText { to: Held, pieces: Vec<Typed> }
        Count { to: Reg, list: Held }

        Call { call: CallSite }
        /// Calls any function: by its place in `program`, or else in this one. It runs for `of`, or else for this instance.
        InvokeFar { program: Option<u32>, function: u32, of: Option<Whose>, window: Reg, held: Held }
        /// Takes values of the event in hand, by their places.
        Receive { values: Vec<(u32, Typed)> }
        Send { event: EventId, to: Option<Typed>, after: Option<Reg>, values: Vec<Typed> }
        Destroy { entity: Reg }
        Go { state: StateId }
        /// Has a `when` or an `every` run its steps.
        Fire { routine: RoutineId }

        /// With no time, until the next tick.
        Wait { seconds: Option<Reg> }
        WaitFor { event: EventId }
        /// Goes on as the first branch, and readies the others.
        Fork { others: Vec<Address> }
        /// Cancels the other branches of the innermost fork, and goes on without it.
        Leave {}
        /// Ends this branch. The last to arrive goes on.
        Arrive {}
    }
}

operands! {
    /// A register of either bank.
    #[derive(Copy)]
    choice Slot { Plain(Reg), Held(Held) }
}

/// A value in a register.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Typed {
    pub slot: Slot,
    pub ty: Type,
}

impl Operand for Typed {
    fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
        self.slot.visit(visitor);
    }

    fn list(&self, line: &mut Line<'_>) {
        self.slot.list(line);
        line.suffix(&format!(":{}", self.ty));
    }
}

operands! {
    /// An instance of another graph: the one on an entity, or else the one on the level or the game.
    struct Whose { program: u32, entity: Option<Reg> }
}

operands! {
    /// A way into a list, a record or a map.
    choice Key { Index(Reg), Field(u32), Entry(Typed) }
}

operands! {
    /// Where a held value is kept.
    #[derive(Copy)]
    choice Root { Register(Held), Variable(HeldColumn), Global(GlobalId) }
}

operands! {
    /// A held value, or a part of one, that is changed where it is.
    struct Target {
        root: Root,
        /// Each key, with what a map that lacks it gets.
        path: Vec<(Key, Option<Value>)>,
        /// The first of the routine's temporaries. Those that are not operands may hold stale copies of the root.
        temporaries: Held,
    }
}

operands! {
    /// What a node keeps from one call to the next.
    #[derive(Copy)]
    choice Memory {
        None(()),
        /// Four words of the instance, for a latch.
        Instance(Column),
        /// Registers of the run, for a lasting node.
        Run(Reg),
    }
}

operands! {
    /// One call of a library node.
    struct CallSite {
        node: NodeKind,
        /// By which linking checks that the catalog is the same.
        name: Text,
        inputs: Vec<Option<Typed>>,
        parameters: Vec<(Text, Typed)>,
        outputs: Vec<Typed>,
        memory: Memory,
    }
}

impl Typed {
    pub(crate) fn reg(&self) -> Reg {
        let Slot::Plain(register) = self.slot else { unreachable!("{} was checked to be plain", self.ty) };
        register
    }

    pub(crate) fn held(&self) -> Held {
        let Slot::Held(register) = self.slot else { unreachable!("{} was checked to be held", self.ty) };
        register
    }
}
