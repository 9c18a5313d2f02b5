//! The registers and calls of the run in hand.

use std::ops::{Index, IndexMut};

use wirework_ecs::{Bits, Plain, Value};

use super::Seat;
use super::strands::{Activation, Saved};
use super::trouble::{MAX_STACK, Trouble, mistyped};
use crate::bytecode::{Held, Reg, Slot, Typed};
use crate::library::Refusal;
use crate::program::Routine;

/// What a held register has before it is written.
pub(super) const NOTHING: Value = Value::Bool(false);

/// The words that a routine can see: every register, and the rest of a value that starts at the last.
pub(super) type Window = [u32; WINDOW];
const WINDOW: usize = (1 << 16) + 16;

/// It has room for a window at any base, so that reading a register needs neither a check nor `unsafe`. Pages that are
/// never touched cost nothing.
pub(super) type Stack = [u32; MAX_STACK as usize + WINDOW];

/// Where a routine is, in its code and on the two stacks.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Cursor {
    /// The next instruction.
    pub at: u32,
    pub base: u32,
    pub held_base: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Caller {
    pub cursor: Cursor,
    /// Whether it may be of another program or instance than its callee, which are then on [`Frame::afar`].
    pub is_far: bool,
}

#[derive(Default)]
pub(super) struct Frame {
    stack: Option<Box<Stack>>,
    pub held: Vec<Value>,
    /// How many of those may have been written since it was cleared.
    reached: usize,
    /// What was last taken up from waiting, whose memory is used again when a run is put aside.
    pub spare: Vec<Activation>,
    pub callers: Vec<Caller>,
    pub afar: Vec<(u32, Seat)>,
    /// The base of a suspended run's innermost routine. With no such run, nothing on the stack matters.
    pub suspended_at: Option<u32>,
}

impl Clone for Frame {
    fn clone(&self) -> Frame {
        let Some((stack, base)) = self.stack.as_ref().zip(self.suspended_at) else { return Frame::default() };
        let (mut copy, used) = (new_stack(), ..base as usize + WINDOW);
        copy[used].copy_from_slice(&stack[used]);
        Frame {
            stack: Some(copy),
            held: self.held.clone(),
            callers: self.callers.clone(),
            afar: self.afar.clone(),
            spare: Vec::new(),
            ..*self
        }
    }
}

/// The remainder changes nothing, but shows the compiler that the window is on the stack.
#[inline(always)]
pub(super) fn window(stack: &mut Stack, base: u32) -> &mut Window {
    stack[(base % MAX_STACK) as usize..].first_chunk_mut().expect("every base has a window")
}

#[cold]
fn new_stack() -> Box<Stack> {
    vec![0; size_of::<Stack>() / size_of::<u32>()].try_into().expect("that is its length")
}

impl Frame {
    #[inline]
    pub(super) fn parts(&mut self) -> (&mut Stack, &mut Vec<Caller>) {
        (self.stack.get_or_insert_with(new_stack), &mut self.callers)
    }

    /// Forgets the run before. What it left in plain registers is never read.
    #[inline]
    pub(super) fn clear(&mut self) {
        let written = self.held[..std::mem::take(&mut self.reached)].iter_mut();
        written.filter(|it| !matches!(it, Value::Bool(false))).for_each(|it| *it = NOTHING);
        self.callers.clear();
        self.afar.clear();
    }

    /// A copy of all of a routine's registers.
    pub(super) fn copy(&self, cursor: Cursor, routine: &Routine) -> Saved {
        let words = self.stack.iter().flat_map(|stack| &stack[cursor.base as usize..]);
        let held = self.held.iter().skip(cursor.held_base as usize);
        Saved {
            words: words.take(routine.plain.temporaries.into()).copied().collect(),
            held: held.take(routine.held.temporaries.into()).cloned().collect(),
        }
    }

    /// Writes the first so many plain and held registers of a copy to a routine's.
    pub(super) fn paste(&mut self, cursor: Cursor, copy: &Saved, [plain, held]: [u16; 2], most_held: usize) {
        let registers = self.registers(cursor, most_held);
        registers.words.iter_mut().zip(&copy.words).take(plain.into()).for_each(|(to, word)| *to = *word);
        registers
            .held
            .iter_mut()
            .zip(&copy.held)
            .take(held.into())
            .for_each(|(to, value)| to.clone_from(value));
    }

    /// A routine's registers, with at least `held` held ones.
    #[inline]
    pub(super) fn registers(&mut self, cursor: Cursor, held: usize) -> Registers<'_> {
        let base = cursor.held_base as usize;
        self.reached = self.reached.max(base + held);
        if self.held.len() < base + held {
            self.held.resize(base + held, NOTHING);
        }
        Registers {
            words: window(self.stack.get_or_insert_with(new_stack), cursor.base),
            held: &mut self.held[base..self.reached],
        }
    }
}

/// One routine's registers.
pub(crate) struct Registers<'a> {
    pub words: &'a mut Window,
    pub held: &'a mut [Value],
}

impl Registers<'_> {
    #[inline]
    pub(crate) fn reborrow(&mut self) -> Registers<'_> {
        Registers { words: self.words, held: self.held }
    }

    /// Blanks what a wait would save before it has been written, so that no trace of other runs is in the state.
    pub(super) fn blank(&mut self, routine: &Routine) {
        self.words[routine.plain.inputs.into()..routine.plain.kept.into()].fill(0);
        self.held[routine.held.inputs.into()..routine.held.kept.into()].fill(NOTHING);
    }

    #[inline]
    pub(super) fn get<T: Plain>(&self, first: Reg) -> T {
        T::from_bits(Bits(std::array::from_fn(|word| self.words[first.index() + word])))
    }

    /// `None` if a bool or an enum is out of range.
    #[inline]
    pub(crate) fn value(&self, typed: &Typed) -> Option<Value> {
        match typed.slot {
            Slot::Plain(first) => Value::from_bits(
                &typed.ty,
                Bits(std::array::from_fn(|word| self.words[first.index() + word])),
            ),
            Slot::Held(register) => Some(self[register].clone()),
        }
    }

    /// A value that is fit to be kept or shown.
    pub(crate) fn finite(&self, typed: &Typed) -> Result<Value, Refusal> {
        Some(self.value(typed).ok_or_else(mistyped)?)
            .filter(is_finite)
            .ok_or_else(|| Trouble::NotFinite.into_refusal())
    }

    #[inline]
    pub(crate) fn put(&mut self, typed: &Typed, value: Value) {
        match typed.slot {
            Slot::Plain(first) => {
                let Bits(words) = value.to_bits().unwrap_or_default();
                (0..typed.ty.words()).for_each(|word| self.words[first.index() + word] = words[word]);
            }
            Slot::Held(register) => self[register] = value,
        }
    }
}

impl Index<Held> for Registers<'_> {
    type Output = Value;

    #[inline]
    fn index(&self, register: Held) -> &Value {
        &self.held[register.index()]
    }
}

impl IndexMut<Held> for Registers<'_> {
    #[inline]
    fn index_mut(&mut self, register: Held) -> &mut Value {
        &mut self.held[register.index()]
    }
}

/// Whether a plain value has only finite floats. What is inside any other was checked as it was put there.
#[inline]
pub(crate) fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(x) => x.is_finite(),
        Value::Vec2(v) => v.is_finite(),
        Value::Vec3(v) => v.is_finite(),
        Value::Rotation(q) => q.is_finite(),
        Value::Color(c) => [c.r, c.g, c.b, c.a].iter().all(|x| x.is_finite()),
        _ => true,
    }
}
