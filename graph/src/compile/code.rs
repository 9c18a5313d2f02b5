//! One handler's instructions, jump labels and registers, while they are being written.

use wirework_ecs::Type;

use super::Typed;
use crate::bytecode::{Address, Held, Instruction, Reg, Slot};
use crate::model::Policy;
use crate::program::{Handler, Trigger};

/// The most instructions in one handler.
const MAX_CODE: usize = 1 << 20;

/// A place that jumps go to. Until the handler is finished, an [`Address`] holds one of these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);

impl From<Label> for Address {
    fn from(label: Label) -> Address {
        Address(label.0)
    }
}

pub(super) struct Code {
    pub handler: Handler,
    /// The node that new instructions belong to.
    pub origin: u32,
    labels: Vec<Address>,
    step_begins: Option<u32>,
    /// Temporaries that this step uses, and those that earlier steps gave back.
    busy: Vec<Slot>,
    free: Vec<Reg>,
    free_held: Vec<Held>,
    overflowed: bool,
}

impl Code {
    pub(super) fn new(trigger: Trigger, policy: Policy) -> Code {
        let (arguments, kept, code, origins, steps, calls, gathers) = Default::default();
        let handler = Handler {
            trigger,
            policy,
            registers: 0,
            held_registers: 0,
            arguments,
            kept,
            code,
            origins,
            steps,
            calls,
            gathers,
        };
        let (labels, busy, free, free_held) = Default::default();
        Code { handler, origin: 0, labels, step_begins: None, busy, free, free_held, overflowed: false }
    }

    /// Whether a limit has been passed, so that compiling on is a waste.
    pub(super) fn is_full(&self) -> bool {
        self.overflowed || self.handler.code.len() > MAX_CODE
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.handler.code.push(instruction);
        self.handler.origins.push(self.origin);
        self.handler.steps.push(self.step_begins.take());
    }

    /// Marks the next instruction as a step's first, and frees the last step's temporaries.
    pub(super) fn begin_step(&mut self) {
        self.step_begins = Some(self.origin);
        for slot in self.busy.drain(..) {
            match slot {
                Slot::Plain(register) => self.free.push(register),
                Slot::Held(register) => self.free_held.push(register),
            }
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(Address(0));
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn place(&mut self, label: Label) {
        self.labels[label.0 as usize] = Address(self.handler.code.len() as u32);
    }

    /// Takes the next number from a 16-bit counter.
    pub(super) fn count(&mut self, counter: &mut u16) -> u16 {
        take_next(counter, &mut self.overflowed)
    }

    fn fresh(&mut self, plain: bool) -> u16 {
        let counter = if plain { &mut self.handler.registers } else { &mut self.handler.held_registers };
        take_next(counter, &mut self.overflowed)
    }

    /// A plain register until the end of this step.
    pub(super) fn register(&mut self) -> Reg {
        let register = self.free.pop().unwrap_or_else(|| Reg(self.fresh(true)));
        self.busy.push(Slot::Plain(register));
        register
    }

    /// A held register until the end of this step.
    pub(super) fn held(&mut self) -> Held {
        let register = self.free_held.pop().unwrap_or_else(|| Held(self.fresh(false)));
        self.busy.push(Slot::Held(register));
        register
    }

    pub(super) fn temporary(&mut self, ty: &Type) -> Typed {
        let slot = if ty.is_plain() { Slot::Plain(self.register()) } else { Slot::Held(self.held()) };
        Typed { slot, ty: ty.clone() }
    }

    /// A register that lasts as long as the run, across waits.
    pub(super) fn kept(&mut self, ty: &Type) -> Typed {
        let index = self.fresh(ty.is_plain());
        let slot = if ty.is_plain() { Slot::Plain(Reg(index)) } else { Slot::Held(Held(index)) };
        self.handler.kept.push(slot);
        Typed { slot, ty: ty.clone() }
    }

    pub(super) fn copy(&mut self, to: &Typed, from: &Typed) {
        self.emit(match to.slot {
            Slot::Plain(to) => Instruction::Move { to, from: from.reg() },
            Slot::Held(to) => Instruction::MoveHeld { to, from: from.held() },
        });
    }

    /// The handler with its jumps resolved, unless it passed a limit.
    pub(super) fn finish(mut self) -> Option<Handler> {
        for target in self.handler.code.iter_mut().filter_map(Instruction::jump_target) {
            *target = self.labels[target.index()];
        }
        (!self.is_full()).then_some(self.handler)
    }
}

fn take_next(counter: &mut u16, overflowed: &mut bool) -> u16 {
    *overflowed |= *counter == u16::MAX;
    std::mem::replace(counter, counter.saturating_add(1))
}

impl Typed {
    pub(super) fn reg(&self) -> Reg {
        let Slot::Plain(register) = self.slot else { unreachable!("{} was checked to be plain", self.ty) };
        register
    }

    pub(super) fn held(&self) -> Held {
        let Slot::Held(register) = self.slot else { unreachable!("{} was checked to be held", self.ty) };
        register
    }
}
