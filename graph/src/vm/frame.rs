//! The registers of the run in hand.

use std::ops::{Index, IndexMut};

use wirework_ecs::{Bits, Plain, Value};

use crate::bytecode::{Held, Reg, Slot};
use crate::program::Handler;

/// What a held register has before it is written.
pub(super) const NOTHING: Value = Value::Bool(false);

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Frame {
    plain: Vec<Bits>,
    held: Vec<Value>,
}

impl Frame {
    /// Makes the frame a handler's size, with no trace of the run before.
    #[inline]
    pub(super) fn reset(&mut self, handler: &Handler) {
        self.plain.clear();
        self.plain.resize(handler.registers.into(), Bits::default());
        self.held.clear();
        self.held.resize(handler.held_registers.into(), NOTHING);
    }

    /// Only the registers that a handler keeps across a wait.
    pub(super) fn save(&self, handler: &Handler) -> Frame {
        let mut saved = Frame::default();
        for &slot in &handler.kept {
            match slot {
                Slot::Plain(register) => saved.plain.push(self[register]),
                Slot::Held(register) => saved.held.push(self[register].clone()),
            }
        }
        saved
    }

    pub(super) fn restore(&mut self, handler: &Handler, saved: Frame) {
        self.reset(handler);
        let (mut plain, mut held) = (saved.plain.into_iter(), saved.held.into_iter());
        for &slot in &handler.kept {
            match slot {
                Slot::Plain(register) => self[register] = plain.next().unwrap_or_default(),
                Slot::Held(register) => self[register] = held.next().unwrap_or(NOTHING),
            }
        }
    }

    #[inline]
    pub(crate) fn put(&mut self, slot: Slot, value: Value) {
        match slot {
            Slot::Plain(register) => self[register] = value.to_bits().unwrap_or_default(),
            Slot::Held(register) => self[register] = value,
        }
    }

    #[inline]
    pub(super) fn get<T: Plain>(&self, register: Reg) -> T {
        T::from_bits(self[register])
    }

    #[inline]
    pub(super) fn set<T: Plain>(&mut self, register: Reg, value: T) {
        self[register] = value.to_bits();
    }

    #[inline]
    pub(super) fn floats(&self, register: Reg) -> [f32; 4] {
        self[register].0.map(f32::from_bits)
    }

    /// Sets `to` to `combine` of each word of `a` and the same word of `b`.
    #[inline]
    pub(super) fn combine(&mut self, to: Reg, a: [f32; 4], b: [f32; 4], combine: impl Fn(f32, f32) -> f32) {
        self[to] = Bits(std::array::from_fn(|lane| combine(a[lane], b[lane]).to_bits()));
    }
}

macro_rules! banks {
    ($($register:ty => $bank:ident: $value:ty),+) => {$(
        impl Index<$register> for Frame {
            type Output = $value;

            #[inline]
            fn index(&self, register: $register) -> &$value {
                &self.$bank[register.index()]
            }
        }

        impl IndexMut<$register> for Frame {
            #[inline]
            fn index_mut(&mut self, register: $register) -> &mut $value {
                &mut self.$bank[register.index()]
            }
        }
    )+};
}

banks!(Reg => plain: Bits, Held => held: Value);
