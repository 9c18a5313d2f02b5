//! What instructions name, and one way to go through all of it, which relocation, verification and listings share.

use serde::{Deserialize, Serialize};
use wirework_ecs::{FieldId, Text, Type, Value};

use super::listing::{Line, value_text, word_text};
use crate::environment::{EventId, GlobalId};

pub(crate) trait Operand {
    fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>));
    /// Adds it to a line of a listing.
    fn list(&self, line: &mut Line<'_>);
}

macro_rules! parts {
    ($($(#[$doc:meta])* $name:ident($int:ty);)+ ; $($other:ident),+) => {
        pub(crate) enum Part<'a> {
            $($name(&'a mut $name),)+
            $($other(&'a mut $other),)+
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
            pub(crate) struct $name(pub $int);

            impl $name {
                #[inline(always)]
                pub(crate) fn index(self) -> usize {
                    self.0 as usize
                }
            }
        )+
        parts!(@visit $($name)+ $($other)+);
    };
    (@visit $($name:ident)+) => {$(
        impl Operand for $name {
            fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
                visitor(Part::$name(self));
            }

            fn list(&self, line: &mut Line<'_>) {
                line.part(Part::$name(&mut { *self }));
            }
        }
    )+};
}

parts! {
    /// A plain register, which is one word. A vector, a rotation or an entity takes several in a row.
    Reg(u16);
    /// A register that owns a text, a list, a map or a record.
    Held(u16);
    /// How many words a plain value has.
    Width(u8);
    /// A column of words, with a row for each instance.
    Column(u16);
    /// A column of held values.
    HeldColumn(u16);
    /// A place in the routine's own code.
    Address(u32);
    /// One of the program's routines.
    RoutineId(u32);
    /// One of the program's states.
    StateId(u32);
    /// One of the program's operations.
    OperationId(u32);
    /// A node's place in the catalog.
    NodeKind(u32);
    ; GlobalId, EventId, FieldId
}

impl Reg {
    #[inline(always)]
    pub(crate) fn plus(self, words: usize) -> Reg {
        Reg(self.0.wrapping_add(words as u16))
    }
}

impl Width {
    pub(crate) fn of(ty: &Type) -> Width {
        Width(ty.words() as u8)
    }
}

/// Declares a type whose operands are those of its fields.
macro_rules! operands {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(crate) struct $name { $($(#[$doc])* pub $field: $ty),+ }

        impl Operand for $name {
            fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
                $(self.$field.visit(visitor);)+
            }

            fn list(&self, line: &mut Line<'_>) {
                line.grouped(|line| { $(self.$field.list(line);)+ });
            }
        }
    };
    ($(#[$meta:meta])* enum $name:ident { $($(#[$doc:meta])* $variant:ident { $($field:ident: $ty:ty),* })+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(crate) enum $name { $($(#[$doc])* $variant { $($field: $ty),* },)+ }

        impl $name {
            /// The name of every variant.
            #[allow(dead_code)]
            pub(crate) const NAMES: &[&str] = &[$(stringify!($variant)),+];

            #[allow(dead_code)]
            pub(crate) fn name(&self) -> &'static str {
                match self { $($name::$variant { .. } => stringify!($variant),)+ }
            }
        }

        impl Operand for $name {
            fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
                match self { $($name::$variant { $($field),* } => { $($field.visit(visitor);)* })+ }
            }

            fn list(&self, line: &mut Line<'_>) {
                match self { $($name::$variant { $($field),* } => { $($field.list(line);)* })+ }
            }
        }
    };
    ($(#[$meta:meta])* choice $name:ident { $($(#[$doc:meta])* $variant:ident($ty:ty)),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub(crate) enum $name { $($(#[$doc])* $variant($ty),)+ }

        impl Operand for $name {
            fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
                match self { $($name::$variant(inner) => inner.visit(visitor),)+ }
            }

            fn list(&self, line: &mut Line<'_>) {
                match self { $($name::$variant(inner) => inner.list(line),)+ }
            }
        }
    };
}
pub(super) use operands;

macro_rules! opaque {
    ($($ty:ty: $text:expr),+) => {$(
        impl Operand for $ty {
            fn visit(&mut self, _: &mut dyn FnMut(Part<'_>)) {}

            fn list(&self, line: &mut Line<'_>) {
                line.word(&($text)(self));
            }
        }
    )+};
}

opaque!(
    (): |_| "",
    bool: |&checked: &bool| if checked { "checked" } else { "" },
    u16: u16::to_string,
    u32: |&bits: &u32| word_text(bits),
    i32: i32::to_string,
    Text: Text::to_string,
    Type: Type::to_string,
    Value: value_text
);

impl<T: Operand> Operand for Option<T> {
    fn list(&self, line: &mut Line<'_>) {
        match self {
            Some(inner) => inner.list(line),
            None => line.word("_"),
        }
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
        self.iter_mut().for_each(|inner| inner.visit(visitor));
    }
}

impl<T: Operand> Operand for Vec<T> {
    fn list(&self, line: &mut Line<'_>) {
        line.grouped(|line| self.iter().for_each(|inner| inner.list(line)));
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
        self.iter_mut().for_each(|inner| inner.visit(visitor));
    }
}

impl<A: Operand, B: Operand> Operand for (A, B) {
    fn list(&self, line: &mut Line<'_>) {
        self.0.list(line);
        self.1.list(line);
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
        self.0.visit(visitor);
        self.1.visit(visitor);
    }
}
