//! Batched execution: the same bytecode, with each instruction run for a block of a graph's instances.
//!
//! A block works on copies of its variables and fields, and changes nothing until every lane has ended. If anything is
//! amiss, such as a fault, the copies are dropped and its instances are run singly. So the result is always the same.

mod block;
mod plan;

pub(super) use self::block::Block;
use self::block::{LANES, Reach, Stop};
pub(crate) use self::plan::Plan;
pub use self::plan::{Obstacle, Verdict};
use super::frame::{Cursor, Frame, Registers};
use super::queue::MAX_QUEUED;
use super::run::{Code, Run};
use super::trouble::MAX_WORK;
use super::{Host, Machine, Seat};
use crate::bytecode::{Operation, Reg, Slot, Typed};

/// Fewer instances than this are quicker one at a time.
const FEWEST: usize = 8;

/// When handlers are batched. It changes the speed and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Batching {
    /// Wherever that is possible and quicker.
    #[default]
    Auto,
    /// The same, with only the instructions that every processor of this kind has.
    Portable,
    /// Nowhere.
    Never,
}

/// The plain registers among some operands, as their first and their count.
fn plain<'a>(operands: impl IntoIterator<Item = &'a Typed>) -> impl Iterator<Item = (Reg, usize)> {
    operands.into_iter().filter_map(|typed| {
        if let Slot::Plain(first) = typed.slot { Some((first, typed.ty.words())) } else { None }
    })
}

impl Machine {
    /// Chooses when handlers are batched.
    pub fn set_batching(&mut self, batching: Batching) {
        self.batching = batching;
    }

    /// How many runs of handlers have been done in batches.
    pub fn batched_runs(&self) -> u64 {
        self.batched_runs
    }

    /// Tries to run the next rows of the sweep in hand as a block, and says whether it did.
    #[inline(never)]
    pub(super) fn batch<H: Host>(&mut self, code: &Code<'_, H>, host: &mut H, frame: &mut Frame) -> bool {
        let (program, rows) = (self.sweep.program as usize, self.sweep.rows.clone());
        let has_twins = |plan: &Plan| {
            self.instances.tables[program].twins > 0 && plan.fields.iter().any(|field| field.is_written)
        };
        let plan = code.linked.plans[program][self.sweep.routine as usize].as_ref();
        let Some(plan) =
            plan.filter(|plan| rows.len() >= FEWEST && self.batching != Batching::Never && !has_twins(plan))
        else {
            self.sweep.singly_until = rows.end;
            return false;
        };
        let (end, mut block) =
            (rows.end.min(rows.start + LANES as u32), self.block.take().unwrap_or_default());
        let is_done = self.run_block_widely(code, host, frame, plan, &mut block, end).is_some();
        self.block = Some(block);
        *if is_done { &mut self.sweep.rows.start } else { &mut self.sweep.singly_until } = end;
        is_done
    }

    /// The compiler neither reorders nor fuses float arithmetic, so every width gives the same results.
    #[allow(unsafe_code)]
    fn run_block_widely<H: Host>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        frame: &mut Frame,
        plan: &Plan,
        block: &mut Block,
        end: u32,
    ) -> Option<()> {
        #[inline(never)]
        fn portable(block: &mut Block, reach: &Reach<'_>) -> Stop {
            block.run(reach)
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn avx2(block: &mut Block, reach: &Reach<'_>) -> Stop {
            block.run(reach)
        }

        let run: fn(&mut Block, &Reach<'_>) -> Stop = match self.batching {
            #[cfg(target_arch = "x86_64")]
            Batching::Auto if is_x86_feature_detected!("avx2") => {
                // SAFETY: the processor has AVX2.
                |block, reach| unsafe { avx2(block, reach) }
            }
            _ => portable,
        };
        let rows = self.sweep.rows.start as usize..end as usize;
        let count = self.load_block(code, host, plan, block, rows.clone())?;
        frame.clear();
        loop {
            let (program, owners) = (
                code.program(block.program),
                &self.instances.tables[self.sweep.program as usize].owners[rows.clone()],
            );
            match run(block, &Reach { program, plan, owners, globals: &self.globals, world: host.world() }) {
                Stop::Operation(operation) => {
                    self.operate_on_block(code, host, &program.operations[operation.index()], frame, block)?
                }
                Stop::Moved => {}
                Stop::End => break,
                Stop::Failed => return None,
            }
        }
        self.commit_block(host, plan, block, rows)?;
        self.batched_runs += u64::from(count);
        Some(())
    }

    /// Gives how many of the rows are to run.
    fn load_block<H: Host>(
        &mut self,
        code: &Code<'_, H>,
        host: &H,
        plan: &Plan,
        block: &mut Block,
        rows: std::ops::Range<usize>,
    ) -> Option<u32> {
        let (index, before) = (self.sweep.program, self.sweep.before);
        let (program, table) = (code.program(index), &self.instances.tables[index as usize]);
        let routine = &program.routines[self.sweep.routine as usize];
        block.begin(plan, index, routine.code.start);
        block.active = [0; LANES];
        if routine.state.is_none() && before >= self.instances.next {
            block.active[..rows.len()].fill(u32::MAX);
        } else {
            for (lane, row) in block.active.iter_mut().zip(rows.clone()) {
                *lane = if self.admits(program, routine, Seat { program: index, row: row as u32 }, before) {
                    u32::MAX
                } else {
                    0
                };
            }
        }
        let (count, registers) = (block.active.iter().map(|lane| lane & 1).sum(), block.registers());
        Some(()).filter(|()| count as usize >= FEWEST)?;
        for &(column, _) in &plan.columns {
            registers[plan.first_column + column][..rows.len()]
                .copy_from_slice(&table.words[column][rows.clone()]);
        }
        for field in &plan.fields {
            host.world()
                .gather(&table.owners[rows.clone()], field.id, &mut registers[field.first..][..field.width])
                .ok()?;
            registers[field.first + field.width] = [0; LANES];
        }
        Some(count)
    }

    /// Does an operation for each active lane in turn, in the registers of a single run.
    fn operate_on_block<H: Host>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        operation: &Operation,
        frame: &mut Frame,
        block: &mut Block,
    ) -> Option<()> {
        let (cursor, active, first_row) = (block.cursor, block.active, self.sweep.rows.start);
        block.work = block.work.saturating_add(active.iter().map(|lane| lane & 1).sum());
        let seat = |lane: usize| Seat { program: self.sweep.program, row: first_row + lane as u32 };
        let mut run = Run { program: block.program, cursor, ..Run::new(seat(0), self.sweep.routine, 0) };
        let (mut inputs, mut outputs) =
            (std::mem::take(&mut block.inputs), std::mem::take(&mut block.outputs));
        inputs.clear();
        outputs.clear();
        match *operation {
            Operation::InvokeFar { program, function, window, held, .. } => {
                let program = program.unwrap_or(block.program);
                let (base, held_base) =
                    (cursor.base + u32::from(window.0), cursor.held_base + u32::from(held.0));
                let callee = &code.program(program).routines[function as usize];
                block.call(program, Cursor { at: callee.code.start, base, held_base }, callee.work());
                (block.inputs, block.outputs) = (inputs, outputs);
                return Some(());
            }
            Operation::Call { ref call } => {
                inputs.extend(plain(
                    call.inputs.iter().flatten().chain(call.parameters.iter().map(|(_, value)| value)),
                ));
                outputs.extend(plain(&call.outputs));
            }
            Operation::Receive { ref values } => outputs.extend(plain(values.iter().map(|(_, to)| to))),
            Operation::Send { ref to, after, ref values, .. } => {
                inputs.extend(plain(to.iter().chain(values)).chain(after.map(|after| (after, 1))))
            }
            Operation::Destroy { entity } => inputs.push((entity, 2)),
            _ => {}
        }
        let is_effect = matches!(
            operation,
            Operation::Send { .. }
                | Operation::Destroy { .. }
                | Operation::Go { .. }
                | Operation::Fire { .. }
        );
        let words = |&(first, count): &(Reg, usize)| first.index()..first.index() + count;
        let (mut registers, mut is_stale): (Registers<'_>, _) =
            (frame.registers(cursor, code.most_held()), true);
        self.work_left = MAX_WORK;
        for lane in (0..LANES).filter(|&lane| active[lane] != 0) {
            run.seat.row = first_row + lane as u32;
            let lanes = &mut block.registers()[cursor.base as usize..];
            for word in inputs.iter().flat_map(words) {
                is_stale |=
                    std::mem::replace(&mut registers.words[word], lanes[word][lane]) != lanes[word][lane];
            }
            if is_effect {
                block.effects.push((lane, self.effect(operation, &run, &registers).ok()?));
                continue;
            }
            // A pure node whose inputs are those of the lane before need not run again.
            if std::mem::take(&mut is_stale) {
                self.operate(code, host, operation, &run, &mut registers).ok()?;
            }
            outputs.iter().flat_map(words).for_each(|word| lanes[word][lane] = registers.words[word]);
        }
        (block.inputs, block.outputs) = (inputs, outputs);
        (self.work_left == MAX_WORK).then_some(())
    }

    /// Makes a block's changes, unless they would pass a limit.
    fn commit_block(
        &mut self,
        host: &mut impl Host,
        plan: &Plan,
        block: &mut Block,
        rows: std::ops::Range<usize>,
    ) -> Option<()> {
        let (program, routine) = (self.sweep.program as usize, self.sweep.routine as usize);
        let work = Some(self.work_done[program][routine].saturating_add(block.work))
            .filter(|&work| work <= MAX_WORK)?;
        if !block.effects.is_empty() {
            let cost: usize = block.effects.iter().map(|(_, effect)| self.cost(effect)).sum();
            self.check_room(block.effects.len())
                .ok()
                .filter(|()| self.queued.saturating_add(cost) <= MAX_QUEUED)?;
        }
        self.work_done[program][routine] = work;
        let (table, registers) = (&mut self.instances.tables[program], block.registers());
        for &(column, _) in plan.columns.iter().filter(|(_, is_written)| *is_written) {
            table.words[column][rows.clone()]
                .copy_from_slice(&registers[plan.first_column + column][..rows.len()]);
        }
        for field in plan.fields.iter().filter(|field| field.is_written) {
            let (words, chosen) =
                (&registers[field.first..][..field.width], &registers[field.first + field.width]);
            // The fields were read, so only bytecode that the compiler did not write can fail here.
            _ = host.world_mut().scatter(&table.owners[rows.clone()], field.id, words, chosen);
        }
        // Sorting allocates, and they are in order already unless several nodes made them.
        if !block.effects.is_sorted_by_key(|&(lane, _)| lane) {
            block.effects.sort_by_key(|&(lane, _)| lane);
        }
        // There is room for them all.
        block.effects.drain(..).for_each(|(_, effect)| _ = self.apply(effect));
        Some(())
    }
}
