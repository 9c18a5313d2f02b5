//! The inner loop: runs one instance's instructions until it meets an operation, or the run ends.

use wirework_ecs::{Bits, Entity, Plain, World};

use super::arithmetic::{Words, compute, each};
use super::frame::{Caller, Cursor, Frame, Window, window};
use super::instances::Table;
use super::trouble::{MAX_DEPTH, MAX_STACK, PASS_WORK, Trouble};
use crate::bytecode::{Address, Instruction, OperationId, Reg, Width};
use crate::program::Program;

/// All that instructions reach beside their registers.
pub(super) struct Reach<'a> {
    pub program: &'a Program,
    pub table: &'a mut Table,
    pub row: usize,
    pub globals: &'a mut [Bits],
    pub world: &'a mut World,
    /// How much work the handler has left.
    pub work: &'a mut u32,
    pub steps: &'a mut u64,
}

pub(super) enum Stop {
    Operation(OperationId),
    /// A function has returned to a caller that is far.
    Returned,
    End,
    /// The steps ran out.
    Suspended,
    Trouble(Trouble),
}

struct Single<'a> {
    words: &'a mut Window,
    at: usize,
}

impl Words for Single<'_> {
    #[inline(always)]
    fn map<const I: usize, const O: usize>(
        &mut self,
        to: Reg,
        from: [Reg; I],
        work: impl Fn([u32; I]) -> [u32; O],
    ) {
        let made = work(each(from, |register| self.words[register.index()]));
        // Word by word: a load that is wider than the stores before it has to wait for them.
        for (word, made) in made.into_iter().enumerate() {
            self.words[to.plus(word).index()] = made;
        }
    }

    #[inline(always)]
    fn any(&self, register: Reg, test: impl Fn(u32) -> bool) -> bool {
        test(self.words[register.index()])
    }

    #[inline(always)]
    fn jump_unless<const I: usize>(&mut self, to: Address, from: [Reg; I], test: impl Fn([u32; I]) -> bool) {
        if !test(each(from, |register| self.words[register.index()])) {
            // A conditional move would make the next instruction wait for this test.
            std::hint::cold_path();
            self.at = to.index();
        }
    }
}

impl Single<'_> {
    #[inline(always)]
    fn bits(&self, first: Reg, width: Width) -> Bits {
        Bits(each(
            [0, 1, 2, 3],
            |word| if word < width.index() { self.words[first.plus(word).index()] } else { 0 },
        ))
    }

    #[inline(always)]
    fn set(&mut self, first: Reg, width: Width, Bits(words): Bits) {
        for (word, bits) in words.into_iter().enumerate() {
            if word < width.index() {
                self.words[first.plus(word).index()] = bits;
            }
        }
    }
}

/// With `COUNTED`, it takes each step off `steps`, and stops before one for which none is left.
#[inline(never)]
pub(super) fn interpret<const COUNTED: bool>(
    reach: &mut Reach<'_>,
    frame: &mut Frame,
    cursor: &mut Cursor,
) -> Stop {
    use Instruction as I;
    let code = &reach.program.code[..];
    let mut run = Single { words: window(&mut frame.words, cursor.base), at: cursor.at as usize };
    let stop = loop {
        if COUNTED && reach.program.steps[run.at].is_some() {
            let Some(left) = reach.steps.checked_sub(1) else { break Stop::Suspended };
            *reach.steps = left;
        }
        let instruction = &code[run.at];
        run.at += 1;
        match *instruction {
            I::Pass {} => {
                let Some(left) = reach.work.checked_sub(PASS_WORK) else {
                    break Stop::Trouble(Trouble::TooManyPasses);
                };
                *reach.work = left;
            }
            I::Invoke { entry, window: first, held } => {
                let Some(left) = reach.work.checked_sub(1) else {
                    break Stop::Trouble(Trouble::TooManyCalls);
                };
                let (base, held_base) =
                    (cursor.base + u32::from(first.0), cursor.held_base + u32::from(held.0));
                if frame.callers.len() >= MAX_DEPTH || (base | held_base) >= MAX_STACK {
                    break Stop::Trouble(Trouble::TooDeep);
                }
                frame.callers.push(Caller { cursor: Cursor { at: run.at as u32, ..*cursor }, is_far: false });
                (*reach.work, cursor.base, cursor.held_base) = (left, base, held_base);
                run = Single { words: window(&mut frame.words, base), at: entry as usize };
            }
            I::Return {} => {
                let Some(caller) = frame.callers.pop() else { break Stop::End };
                (cursor.base, cursor.held_base) = (caller.cursor.base, caller.cursor.held_base);
                run = Single {
                    words: window(&mut frame.words, caller.cursor.base),
                    at: caller.cursor.at as usize,
                };
                if caller.is_far {
                    break Stop::Returned;
                }
            }
            I::End {} => break Stop::End,
            I::Do { operation } => break Stop::Operation(operation),
            _ => match compute(*instruction, &mut run) {
                Ok(true) => {}
                Ok(false) if let Err(trouble) = access(*instruction, &mut run, reach) => {
                    break Stop::Trouble(trouble);
                }
                Ok(false) => {}
                Err(trouble) => break Stop::Trouble(trouble),
            },
        }
    };
    cursor.at = run.at as u32;
    stop
}

/// Does an instruction that reads or writes a variable or a field.
#[inline(always)]
fn access(instruction: Instruction, run: &mut Single<'_>, reach: &mut Reach<'_>) -> Result<(), Trouble> {
    use Instruction as I;
    let Reach { table, row, globals, world, .. } = reach;
    let entity_in = |run: &Single<'_>, first| Entity::from_bits(run.bits(first, Width(2)));
    let get = |world: &World, entity, field| {
        world.field_bits(entity, field).map_err(|error| Trouble::Field(entity, field, error))
    };
    let set = |world: &mut World, entity, field, bits| {
        world.set_field_bits(entity, field, bits).map_err(|error| Trouble::Field(entity, field, error))
    };
    match instruction {
        I::Owner { to } => run.set(to, Width(2), table.owners[*row].to_bits()),
        I::GetVariable { to, column, width } => {
            let columns =
                table.words.get(column.index()..column.index() + width.index()).ok_or(Trouble::Mistyped)?;
            columns
                .iter()
                .enumerate()
                .for_each(|(word, column)| run.words[to.plus(word).index()] = column[*row]);
        }
        I::SetVariable { column, from, width } => {
            let columns = table
                .words
                .get_mut(column.index()..column.index() + width.index())
                .ok_or(Trouble::Mistyped)?;
            columns
                .iter_mut()
                .enumerate()
                .for_each(|(word, column)| column[*row] = run.words[from.plus(word).index()]);
        }
        I::GetGlobal { to, global, width } => run.set(to, width, globals[global.0 as usize]),
        I::SetGlobal { global, from, width } => globals[global.0 as usize] = run.bits(from, width),
        I::GetField { to, entity, field, width } => {
            run.set(to, width, get(world, entity_in(run, entity), field)?)
        }
        I::GetOwnField { to, field, width } => run.set(to, width, get(world, table.owners[*row], field)?),
        I::SetField { entity, field, from, width } => {
            set(world, entity_in(run, entity), field, run.bits(from, width))?
        }
        I::SetOwnField { field, from, width } => {
            set(world, table.owners[*row], field, run.bits(from, width))?
        }
        _ => {}
    }
    Ok(())
}
