//! The inner loop: runs one instance's instructions until it meets an operation, or the run ends.

use wirework_ecs::{Bits, Entity, FieldId, Fields, Plain};

use super::arithmetic::{Word, Words, compute, each};
use super::frame::{Caller, Cursor, Frame, Window, window};
use super::instances::Table;
use super::tasks::Sweep;
use super::trouble::{MAX_DEPTH, MAX_STACK, PASS_WORK, Trouble};
use super::watcher::{Gate, Next, Subject};
use crate::bytecode::{Address, Held, Instruction, OperationId, Reg};
use crate::environment::GlobalId;
use crate::program::Program;

/// All that instructions reach beside their registers.
pub(super) struct Reach<'a> {
    pub program: &'a Program,
    pub table: &'a mut Table,
    pub row: usize,
    pub sweep: &'a mut Sweep,
    pub straight_to: Option<u32>,
    pub globals: &'a mut [Bits],
    /// Its focus is the instance's entity.
    pub fields: Fields<'a>,
    /// How much work the handler has left.
    pub work: &'a mut u32,
    /// The program's place among the game's, and who is asked before each instruction of a watched run.
    pub index: u32,
    pub gate: &'a mut dyn Gate,
}

pub(super) enum Stop {
    Operation(OperationId),
    /// A function has returned to a caller that is far.
    Returned,
    End,
    /// The gate is shut.
    Suspended,
    Trouble(Trouble),
}

/// Why one routine's instructions do not simply go on.
enum Leap {
    Call { entry: u32, window: Reg, held: Held },
    Return,
    Stop(Stop),
}

impl From<Trouble> for Leap {
    fn from(trouble: Trouble) -> Leap {
        Leap::Stop(Stop::Trouble(trouble))
    }
}

/// If `WATCHED`, it stops before an instruction that the gate does not admit.
#[inline(never)]
pub(super) fn interpret<const WATCHED: bool>(
    reach: &mut Reach<'_>,
    frame: &mut Frame,
    cursor: &mut Cursor,
) -> Stop {
    let (code, steps) = (&reach.program.code[..], &reach.program.steps[..]);
    let ((stack, callers), Cursor { at, mut base, mut held_base }) = (frame.parts(), *cursor);
    let mut at = at as usize;
    let stop = loop {
        let mut run = Single { words: window(stack, base), at, reach };
        let leap = loop {
            if WATCHED && !run.reach.admits(run.at, steps[run.at], callers.len()) {
                break Leap::Stop(Stop::Suspended);
            }
            // Each copy has a jump of its own through the table of instructions, which is then easier to foresee.
            let done = if WATCHED { run.one(code) } else { run.one_and_call(code) };
            if let Err(leap) = done {
                break leap;
            } else if !WATCHED && let Err(leap) = run.one_and_call(code) {
                break leap;
            }
        };
        at = run.at;
        match leap {
            Leap::Call { entry, window, held } => {
                let inner = (entry as usize, base + u32::from(window.0), held_base + u32::from(held.0));
                if callers.len() >= MAX_DEPTH || (inner.1 | inner.2) >= MAX_STACK {
                    break Stop::Trouble(Trouble::TooDeep);
                }
                callers.push(Caller { cursor: Cursor { at: at as u32, base, held_base }, is_far: false });
                (at, base, held_base) = inner;
            }
            Leap::Return => {
                let Some(Caller { cursor, is_far }) = callers.pop() else { break Stop::End };
                (at, base, held_base) = (cursor.at as usize, cursor.base, cursor.held_base);
                if is_far {
                    break Stop::Returned;
                }
            }
            Leap::Stop(Stop::End)
                if callers.is_empty()
                    && let Some(start) = reach.next_row() =>
            {
                at = start
            }
            Leap::Stop(stop) => break stop,
        }
    };
    *cursor = Cursor { at: at as u32, base, held_base };
    stop
}

impl Reach<'_> {
    fn admits(&mut self, at: usize, step: Option<u32>, depth: usize) -> bool {
        let subject = Subject { instance: self.table.ids[self.row], owner: self.table.owners[self.row] };
        self.gate.admits(&Next { program: self.index, at: at as u32, step, depth, subject })
    }

    /// Moves on to the next instance of the sweep, if that needs no more than running, and gives where its code starts.
    #[inline(always)]
    fn next_row(&mut self) -> Option<usize> {
        let (sweep, row) = (&mut *self.sweep, self.row + 1);
        let start = self
            .straight_to
            .filter(|_| row < sweep.singly_until as usize && self.table.ids[row] < sweep.before)?;
        (self.row, sweep.rows.start) = (row, row as u32 + 1);
        self.fields.focus(self.table.owners[row]);
        Some(start as usize)
    }
}

struct Single<'a, 'r> {
    words: &'a mut Window,
    at: usize,
    reach: &'a mut Reach<'r>,
}

impl Single<'_, '_> {
    #[inline(always)]
    fn one(&mut self, code: &[Instruction]) -> Result<(), Leap> {
        let instruction = &code[self.at];
        self.at += 1;
        compute(instruction, self)
    }

    /// Also does a call or a return that follows, as processors foresee a test better than a jump through a table.
    #[inline(always)]
    fn one_and_call(&mut self, code: &[Instruction]) -> Result<(), Leap> {
        self.one(code)?;
        let leap = match code[self.at] {
            Instruction::Invoke { entry, window, held, work } => self.call(entry, window, held, work.into()),
            Instruction::Return {} => Leap::Return,
            _ => return Ok(()),
        };
        self.at += 1;
        Err(leap)
    }

    /// Four words, of which a value may use fewer.
    #[inline(always)]
    fn bits(&self, first: Reg) -> Bits {
        Bits(each([0, 1, 2, 3], |word| self.words[first.index() + word]))
    }

    /// Writes all four words. What is read goes to the newest temporary, and the registers after that are free.
    #[inline(always)]
    fn set_newest(&mut self, first: Reg, Bits(words): Bits) {
        let first = first.index();
        (0..4).for_each(|word| self.words[first + word] = words[word]);
    }

    #[inline(always)]
    fn owner(&self) -> Entity {
        self.reach.table.owners[self.reach.row]
    }

    #[inline(always)]
    fn get_field(&mut self, to: Reg, entity: Entity, field: FieldId) -> Result<(), Trouble> {
        let bits =
            self.reach.fields.get(entity, field).map_err(|error| Trouble::Field(entity, field, error))?;
        self.set_newest(to, bits);
        Ok(())
    }

    #[inline(always)]
    fn set_field(&mut self, entity: Entity, field: FieldId, from: Reg) -> Result<(), Trouble> {
        let bits = self.bits(from);
        self.reach.fields.set(entity, field, bits).map_err(|error| Trouble::Field(entity, field, error))
    }

    #[inline(always)]
    fn spend(&mut self, work: u32, otherwise: Trouble) -> Result<(), Trouble> {
        *self.reach.work = self.reach.work.checked_sub(work).ok_or(otherwise)?;
        Ok(())
    }

    #[inline(always)]
    fn call(&mut self, entry: u32, window: Reg, held: Held, work: u32) -> Leap {
        self.spend(work, Trouble::TooManyCalls).map_or_else(Leap::from, |()| Leap::Call {
            entry,
            window,
            held,
        })
    }
}

impl Words for Single<'_, '_> {
    type Stop = Leap;

    #[inline(always)]
    fn global(&self, global: GlobalId) -> u32 {
        self.reach.globals[global.0 as usize].0[0]
    }

    #[inline(always)]
    fn map<const I: usize, const O: usize>(
        &mut self,
        to: Reg,
        from: [Word; I],
        work: impl Fn([u32; I]) -> [u32; O],
    ) {
        let (made, to) = (work(each(from, |(first, word)| self.words[first.index() + word])), to.index());
        (0..O).for_each(|word| self.words[to + word] = made[word]);
    }

    #[inline(always)]
    fn any<const I: usize>(&self, from: [Word; I], test: impl Fn([u32; I]) -> bool) -> bool {
        test(each(from, |(first, word)| self.words[first.index() + word]))
    }

    #[inline(always)]
    fn jump_unless<const I: usize>(&mut self, to: Address, from: [Word; I], test: impl Fn([u32; I]) -> bool) {
        if !self.any(from, test) {
            // A conditional move would make the next instruction wait for this test.
            std::hint::cold_path();
            self.at = to.index();
        }
    }

    #[inline(always)]
    fn other(&mut self, instruction: Instruction) -> Result<(), Leap> {
        use Instruction as I;
        match instruction {
            I::Owner { to } => self.set_newest(to, self.owner().to_bits()),
            I::GetVariable { to, column, width } => {
                let (to, Reach { table, row, .. }) = (to.index(), &*self.reach);
                let columns = table
                    .words
                    .get(column.index()..column.index() + width.index())
                    .ok_or(Trouble::Mistyped)?;
                self.words[to..].iter_mut().zip(columns).for_each(|(word, column)| *word = column[*row]);
            }
            I::SetVariable { column, from, width } => {
                let (from, Reach { table, row, .. }) = (from.index(), &mut *self.reach);
                let columns = table
                    .words
                    .get_mut(column.index()..column.index() + width.index())
                    .ok_or(Trouble::Mistyped)?;
                self.words[from..].iter().zip(columns).for_each(|(word, column)| column[*row] = *word);
            }
            I::GetGlobal { to, global, .. } => self.set_newest(to, self.reach.globals[global.0 as usize]),
            I::SetGlobal { global, from, width } => {
                let Bits(words) = self.bits(from);
                self.reach.globals[global.0 as usize] =
                    Bits(each([0, 1, 2, 3], |word| if word < width.index() { words[word] } else { 0 }));
            }
            I::GetField { to, entity, field, .. } => {
                self.get_field(to, Entity::from_bits(self.bits(entity)), field)?
            }
            I::GetOwnField { to, field, .. } => match self.reach.fields.vector(field) {
                Some(words) => self.words[to.index()..][..3].copy_from_slice(&words),
                None => self.get_field(to, self.owner(), field)?,
            },
            I::SetField { entity, field, from, .. } => {
                self.set_field(Entity::from_bits(self.bits(entity)), field, from)?
            }
            I::SetOwnField { field, from, .. } => {
                if !self
                    .reach
                    .fields
                    .set_vector(field, each([0, 1, 2], |word| self.words[from.index() + word]))
                {
                    self.set_field(self.owner(), field, from)?
                }
            }

            I::Pass {} => self.spend(PASS_WORK, Trouble::TooManyPasses)?,
            I::Invoke { entry, window, held, work } => {
                return Err(self.call(entry, window, held, work.into()));
            }
            I::Return {} => return Err(Leap::Return),
            I::Do { operation } => return Err(Leap::Stop(Stop::Operation(operation))),
            _ => return Err(Leap::Stop(Stop::End)),
        }
        Ok(())
    }
}
