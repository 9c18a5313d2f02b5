//! Runs each instruction for a whole block of instances.
//!
//! Jumps only go forward, so one pass through the code serves every lane: those that jump sit out until it gets there.

use wirework_ecs::{Bits, Entity, Plain, World};

use super::plan::Plan;
use crate::bytecode::{Address, Instruction, OperationId, Reg};
use crate::environment::GlobalId;
use crate::program::Program;
use crate::vm::arithmetic::{Word, Words, compute, each};
use crate::vm::frame::Cursor;
use crate::vm::operations::Effect;
use crate::vm::trouble::Trouble;

/// How many instances a block has: enough to make light of an instruction's dispatch, and few enough for a handler's
/// registers to stay in the first cache.
pub(super) const LANES: usize = 64;

/// A word for each instance. As a mask, each is all ones or zero.
pub(super) type Lanes = [u32; LANES];

const NONE: Lanes = [0; LANES];

/// A call that is under way.
#[derive(Clone)]
struct Inlined {
    program: u32,
    cursor: Cursor,
    /// How many of the lanes that sit out are the caller's.
    floor: usize,
    returned: Lanes,
}

#[derive(Clone)]
pub(in crate::vm) struct Block {
    words: Vec<u32>,
    pub(super) active: Lanes,
    /// The lanes that sit out, by the address that they wait at, nearest last within each call.
    waiting: Vec<(u32, Lanes)>,
    calls: Vec<Inlined>,
    pub(super) program: u32,
    pub(super) cursor: Cursor,
    /// The calls of functions, over all lanes.
    pub(super) work: u32,
    /// What each lane has asked for.
    pub(super) effects: Vec<(usize, Effect)>,
    /// Room to list the plain registers that an operation reads and writes.
    pub(super) inputs: Vec<(Reg, usize)>,
    pub(super) outputs: Vec<(Reg, usize)>,
}

impl Default for Block {
    fn default() -> Block {
        let (words, waiting, calls, program, cursor, work, effects, inputs, outputs) = Default::default();
        Block { words, active: NONE, waiting, calls, program, cursor, work, effects, inputs, outputs }
    }
}

/// What a block's instructions reach beside their registers.
pub(super) struct Reach<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub owners: &'a [Entity],
    pub globals: &'a [Bits],
    pub world: &'a World,
}

pub(super) enum Stop {
    Operation(OperationId),
    /// The code in hand is another program's now.
    Moved,
    End,
    /// A lane would fault, or would see another's writes. The block has to be run singly.
    Failed,
}

/// Registers that start on a line of the cache.
fn aligned(words: &mut [u32]) -> &mut [Lanes] {
    let skip = words.as_ptr().addr().wrapping_neg() % 64 / size_of::<u32>();
    words[skip..].as_chunks_mut().0
}

#[inline(always)]
fn each_lane(make: impl Fn(usize) -> u32) -> Lanes {
    let mut lanes = NONE;
    for (lane, word) in lanes.iter_mut().enumerate() {
        *word = make(lane);
    }
    lanes
}

#[inline(always)]
fn is_empty(mask: &Lanes) -> bool {
    mask.iter().fold(0, |any, lane| any | lane) == 0
}

#[inline(always)]
fn is_whole(mask: &Lanes) -> bool {
    mask.iter().fold(u32::MAX, |all, lane| all & lane) != 0
}

impl Block {
    pub(super) fn begin(&mut self, plan: &Plan, program: u32, at: u32) {
        let length = (plan.registers + 1) * LANES;
        if self.words.len() < length {
            self.words.resize(length, 0);
        }
        (self.program, self.cursor, self.work) = (program, Cursor { at, ..Cursor::default() }, 0);
        self.waiting.clear();
        self.calls.clear();
        self.effects.clear();
    }

    #[inline(always)]
    pub(super) fn registers(&mut self) -> &mut [Lanes] {
        aligned(&mut self.words)
    }

    /// Goes into a function, which starts at `cursor`.
    #[inline(always)]
    pub(super) fn call(&mut self, program: u32, cursor: Cursor, work: u16) {
        let lanes: u32 = self.active.iter().map(|lane| lane & 1).sum();
        self.work = self.work.saturating_add(lanes * u32::from(work));
        self.calls.push(Inlined {
            program: self.program,
            cursor: self.cursor,
            floor: self.waiting.len(),
            returned: NONE,
        });
        (self.program, self.cursor) = (program, cursor);
    }

    /// Runs until an operation, or until every lane has ended.
    #[inline(always)]
    pub(super) fn run(&mut self, reach: &Reach<'_>) -> Stop {
        let program = self.program;
        loop {
            let floor = self.calls.last().map_or(0, |call| call.floor);
            let mut until = self.waiting[floor..].last().map_or(u32::MAX, |&(at, _)| at);
            if is_empty(&self.active) {
                if until == u32::MAX {
                    let Some(call) = self.calls.pop() else { return Stop::End };
                    (self.program, self.cursor, self.active) = (call.program, call.cursor, call.returned);
                    if self.program != program {
                        return Stop::Moved;
                    }
                    continue;
                }
                self.cursor.at = until;
            }
            if self.cursor.at == until
                && let Some((_, back)) = self.waiting.pop()
            {
                self.active = each_lane(|lane| self.active[lane] | back[lane]);
                until = self.waiting[floor..].last().map_or(u32::MAX, |&(at, _)| at);
            }
            if let Some(stop) = self.stretch(reach, floor, until) {
                return stop;
            }
        }
    }

    /// Runs the active lanes until they change.
    #[inline(always)]
    fn stretch(&mut self, reach: &Reach<'_>, floor: usize, until: u32) -> Option<Stop> {
        let (registers, active) = (aligned(&mut self.words), &self.active);
        let mut lanes = Masked {
            registers,
            base: self.cursor.base as usize,
            active,
            is_whole: is_whole(active),
            jumped: None,
            reach,
        };
        while self.cursor.at < until {
            let instruction = &reach.program.code[self.cursor.at as usize];
            self.cursor.at += 1;
            match compute(instruction, &mut lanes) {
                Ok(()) => {}
                Err(Left::Undone(Instruction::Invoke { entry, window, held, work })) => {
                    let (base, held_base) =
                        (self.cursor.base + u32::from(window.0), self.cursor.held_base + u32::from(held.0));
                    self.call(self.program, Cursor { at: entry, base, held_base }, work);
                    return None;
                }
                Err(Left::Undone(ending @ (Instruction::Return {} | Instruction::End {}))) => {
                    if let Some(call) = self.calls.last_mut().filter(|_| ending == Instruction::Return {}) {
                        call.returned = each_lane(|lane| call.returned[lane] | self.active[lane]);
                    }
                    self.active = NONE;
                    return None;
                }
                Err(Left::Undone(Instruction::Do { operation })) => return Some(Stop::Operation(operation)),
                Err(_) => return Some(Stop::Failed),
            }
            if let Some((to, taken)) = lanes.jumped {
                self.active = each_lane(|lane| self.active[lane] & !taken[lane]);
                let place = floor + self.waiting[floor..].partition_point(|&(at, _)| at > to);
                match self.waiting.get_mut(place).filter(|(at, _)| *at == to) {
                    Some((_, others)) => *others = each_lane(|lane| others[lane] | taken[lane]),
                    None => self.waiting.insert(place, (to, taken)),
                }
                return None;
            }
        }
        None
    }
}

/// A block's registers, of which only the active lanes are written.
struct Masked<'a> {
    registers: &'a mut [Lanes],
    base: usize,
    active: &'a Lanes,
    is_whole: bool,
    jumped: Option<(u32, Lanes)>,
    reach: &'a Reach<'a>,
}

/// Why a stretch ends early.
enum Left {
    /// An instruction that is the block's to do, or to fail on.
    Undone(Instruction),
    Failed,
}

impl From<Trouble> for Left {
    fn from(_: Trouble) -> Left {
        Left::Failed
    }
}

impl Masked<'_> {
    #[inline(always)]
    fn get(&self, register: Reg) -> &Lanes {
        &self.registers[self.base + register.index()]
    }

    #[inline(always)]
    fn all<const I: usize>(&self, registers: [Word; I]) -> [&Lanes; I] {
        let mut all = [&NONE; I];
        for (lanes, (first, word)) in all.iter_mut().zip(registers) {
            *lanes = self.get(first.plus(word));
        }
        all
    }

    #[inline(always)]
    fn write(&mut self, place: usize, words: &Lanes) {
        let (to, active) = (&mut self.registers[place], self.active);
        *to = if self.is_whole {
            *words
        } else {
            each_lane(|lane| words[lane] & active[lane] | to[lane] & !active[lane])
        };
    }

    #[inline(always)]
    fn copy(&mut self, to: usize, from: usize, width: usize) {
        for word in 0..width {
            self.write(to + word, &{ self.registers[from + word] });
        }
    }

    /// Does an instruction that reads or writes a variable or a field.
    #[inline(always)]
    fn access(
        &mut self,
        instruction: Instruction,
        Reach { plan, owners, globals, world, .. }: &Reach<'_>,
    ) -> Option<()> {
        use Instruction as I;
        let base = self.base;
        match instruction {
            I::Owner { to } => {
                for word in 0..2 {
                    self.write(
                        base + to.index() + word,
                        &each_lane(|lane| owners.get(lane).map_or(0, |owner| owner.to_bits().0[word])),
                    );
                }
            }
            I::GetVariable { to, column, width } => {
                self.copy(base + to.index(), plan.first_column + column.index(), width.index())
            }
            I::SetVariable { column, from, width } => {
                self.copy(plan.first_column + column.index(), base + from.index(), width.index())
            }
            I::GetGlobal { to, global, width } => {
                for word in 0..width.index() {
                    self.write(base + to.index() + word, &[globals[global.0 as usize].0[word]; LANES]);
                }
            }
            I::GetOwnField { to, field, .. } => {
                plan.field(field).map(|field| self.copy(base + to.index(), field.first, field.width))?
            }
            I::SetOwnField { field, from, .. } => {
                let field = plan.field(field)?;
                self.copy(field.first, base + from.index(), field.width);
                self.write(field.first + field.width, &[u32::MAX; LANES]);
            }
            I::GetField { to, entity, field, width } => {
                let (is_written, mut last) = (plan.field(field).is_some_and(|field| field.is_written), None);
                for lane in (0..LANES).filter(|&lane| self.active[lane] != 0) {
                    let entity = Entity::new(self.get(entity)[lane], self.get(entity.plus(1))[lane]);
                    let bits = match last {
                        Some((same, bits)) if same == entity => bits,
                        _ if is_written && owners.contains(&entity) => return None,
                        _ => world.field_bits(entity, field).ok()?,
                    };
                    last = Some((entity, bits));
                    (0..width.index())
                        .for_each(|word| self.registers[base + to.index() + word][lane] = bits.0[word]);
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl Words for Masked<'_> {
    type Stop = Left;

    #[inline(always)]
    fn other(&mut self, instruction: Instruction) -> Result<(), Left> {
        self.access(instruction, self.reach).ok_or(Left::Undone(instruction))
    }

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
        let (from, mut made) = (self.all(from), [NONE; O]);
        for lane in 0..LANES {
            let words = work(each(from, |lanes| lanes[lane]));
            for (made, word) in made.iter_mut().zip(words) {
                made[lane] = word;
            }
        }
        for (word, made) in made.iter().enumerate() {
            self.write(self.base + to.index() + word, made);
        }
    }

    #[inline(always)]
    fn any<const I: usize>(&self, from: [Word; I], test: impl Fn([u32; I]) -> bool) -> bool {
        let from = self.all(from);
        !is_empty(&each_lane(
            |lane| if test(each(from, |lanes| lanes[lane])) { self.active[lane] } else { 0 },
        ))
    }

    #[inline(always)]
    fn jump_unless<const I: usize>(&mut self, to: Address, from: [Word; I], test: impl Fn([u32; I]) -> bool) {
        let from = self.all(from);
        let taken =
            each_lane(|lane| if test(each(from, |lanes| lanes[lane])) { 0 } else { self.active[lane] });
        if !is_empty(&taken) {
            self.jumped = Some((to.0, taken));
        }
    }
}
