//! Runs one handler for one instance.

use std::sync::Arc;

use wirework_ecs::{AccessError, Bits, Entity, FieldId, Quat, Type, Value, Vec3};

use super::queue::Run;
use super::timers::Waiting;
use super::{Frame, Host, Machine, Recipient, TICKS_PER_SECOND};
use crate::bytecode::{Held, Instruction, Reg};
use crate::environment::EventId;
use crate::library::{Call, Library, Refusal};
use crate::program::Handler;
use crate::show::show_into;
use crate::verify::Linked;

/// How many loop passes one handler may make in one tick, over all its instances. Sharing the count keeps
/// an endless loop on a thousand entities as cheap as on one.
const MAX_PASSES: u32 = 2_000_000;
/// How many runs may wait at once.
const MAX_WAITING: usize = 1_000_000;
/// The most items in a list, counting those of the lists in it.
const MAX_ITEMS: usize = 1_000_000;
/// The longest text that a graph can build, in bytes.
const MAX_TEXT: usize = 1 << 16;

pub(super) enum Exit {
    /// It finished, or now waits.
    Ended,
    Suspended,
}

impl Machine {
    #[inline]
    pub(super) fn execute<H: Host, const COUNTED: bool>(
        &mut self,
        linked: &Linked,
        library: &Library<H>,
        host: &mut H,
        run: &mut Run,
        frame: &mut Frame,
        steps: &mut u64,
    ) -> Result<Exit, Refusal> {
        use Instruction as I;
        let seat = run.seat;
        let program = &linked.programs[seat.program as usize];
        let handler = &program.handlers[run.handler as usize];
        loop {
            if COUNTED && handler.steps[run.at as usize].is_some() {
                let Some(left) = steps.checked_sub(1) else { return Ok(Exit::Suspended) };
                *steps = left;
            }
            let instruction = handler.code[run.at as usize];
            run.at += 1;
            match instruction {
                I::Load { to, constant } => frame[to] = program.constants[constant.index()],
                I::LoadHeld { to, constant } => frame[to] = program.held_constants[constant.index()].clone(),
                I::Move { to, from } => frame[to] = frame[from],
                I::MoveHeld { to, from } => frame[to] = frame[from].clone(),
                I::Hold { to, from, ty } => {
                    frame[to] =
                        Value::from_bits(&program.types[ty.index()], frame[from]).ok_or_else(mistyped)?
                }
                I::Release { to, from } => frame[to] = frame[from].to_bits().ok_or_else(mistyped)?,
                I::Owner { to } => frame.set(to, self.owner(seat)),

                I::GetVariable { to, column } => frame[to] = *self.plain_variable(seat, column),
                I::SetVariable { column, from } => *self.plain_variable(seat, column) = frame[from],
                I::GetHeldVariable { to, column } => {
                    frame[to] = self.instances.table(seat).held[column.index()][seat.row()].clone()
                }
                I::SetHeldVariable { column, from } => {
                    self.instances.table_mut(seat).held[column.index()][seat.row()] = frame[from].clone()
                }
                I::GetGlobal { to, global } => frame[to] = self.globals[global.0 as usize],
                I::SetGlobal { global, from } => self.globals[global.0 as usize] = frame[from],
                I::GetHeldGlobal { to, global } => frame[to] = self.held_globals[global.0 as usize].clone(),
                I::SetHeldGlobal { global, from } => {
                    self.held_globals[global.0 as usize] = frame[from].clone()
                }
                I::GetField { to, entity, field } => {
                    let entity = frame.get(entity);
                    frame[to] = host
                        .world()
                        .field_bits(entity, field)
                        .map_err(|error| unreachable_field(host, entity, field, error))?;
                }
                I::SetField { entity, field, from } => {
                    let entity = frame.get(entity);
                    host.world_mut()
                        .set_field_bits(entity, field, frame[from])
                        .map_err(|error| unreachable_field(host, entity, field, error))?;
                }
                I::GetHeldField { to, entity, field } => {
                    let entity = frame.get(entity);
                    frame[to] = host
                        .world()
                        .field(entity, field)
                        .map_err(|error| unreachable_field(host, entity, field, error))?;
                }
                I::SetHeldField { entity, field, from } => {
                    let entity = frame.get(entity);
                    host.world_mut()
                        .set_field(entity, field, &frame[from])
                        .map_err(|error| unreachable_field(host, entity, field, error))?;
                }
                I::GetLane { to, from, lane } => frame[to] = Bits([frame[from].0[lane.index()], 0, 0, 0]),
                I::SetLane { to, lane, from } => frame[to].0[lane.index()] = frame[from].0[0],
                I::GetItem { to, list, index } => {
                    let items = items(&frame[list])?;
                    frame[to] = items[position(items, frame.get(index))?].clone();
                }
                I::SetItem { list, index, from } => set_item(frame, list, index, from)?,
                I::CheckFinite { value } => {
                    if !frame.floats(value).iter().all(|x| x.is_finite()) {
                        return refuse("the value is not a finite number");
                    }
                }

                I::AddInt { to, a, b } => frame.set(to, frame.get::<i32>(a).wrapping_add(frame.get(b))),
                I::SubtractInt { to, a, b } => frame.set(to, frame.get::<i32>(a).wrapping_sub(frame.get(b))),
                I::MultiplyInt { to, a, b } => frame.set(to, frame.get::<i32>(a).wrapping_mul(frame.get(b))),
                I::RemainderInt { to, a, b } => {
                    frame.set(to, frame.get::<i32>(a).wrapping_rem_euclid(divisor(frame.get(b))?))
                }
                I::NegateInt { to, from } => frame.set(to, frame.get::<i32>(from).wrapping_neg()),
                I::IntToFloat { to, from } => frame.set(to, frame.get::<i32>(from) as f32),
                I::Add { to, a, b } => frame.combine(to, frame.floats(a), frame.floats(b), |a, b| a + b),
                I::Subtract { to, a, b } => frame.combine(to, frame.floats(a), frame.floats(b), |a, b| a - b),
                I::Multiply { to, a, b } => frame.combine(to, frame.floats(a), frame.floats(b), |a, b| a * b),
                I::Negate { to, from } => frame.combine(to, [0.0; 4], frame.floats(from), |a, b| a - b),
                I::Scale { to, a, b } => frame.combine(to, frame.floats(a), [frame.get(b); 4], |a, b| a * b),
                I::Divide { to, a, b } => {
                    frame.combine(to, frame.floats(a), [divisor(frame.get(b))?; 4], |a, b| a / b)
                }
                I::Remainder { to, a, b } => frame.set(to, remainder(frame.get(a), divisor(frame.get(b))?)),
                I::Compose { to, a, b } => {
                    frame.set(to, (frame.get::<Quat>(a) * frame.get::<Quat>(b)).normalize())
                }
                I::Rotate { to, a, b } => frame.set(to, frame.get::<Quat>(a) * frame.get::<Vec3>(b)),

                I::Not { to, from } => frame.set(to, !frame.get::<bool>(from)),
                I::EqualBits { to, a, b } => frame.set(to, frame[a] == frame[b]),
                I::EqualFloats { to, a, b } => frame.set(to, frame.floats(a) == frame.floats(b)),
                I::EqualHeld { to, a, b } => frame.set(to, frame[a] == frame[b]),
                I::LessInt { to, a, b } => frame.set(to, frame.get::<i32>(a) < frame.get(b)),
                I::AtMostInt { to, a, b } => frame.set(to, frame.get::<i32>(a) <= frame.get(b)),
                I::Less { to, a, b } => frame.set(to, frame.get::<f32>(a) < frame.get(b)),
                I::AtMost { to, a, b } => frame.set(to, frame.get::<f32>(a) <= frame.get(b)),

                I::MakeList { to, items } => {
                    frame[to] =
                        not_too_large(Value::List(Arc::new(gather(frame, &handler.gathers[items.index()]))))?
                }
                I::MakeText { to, pieces } => {
                    frame[to] = make_text(host, frame, &handler.gathers[pieces.index()])?
                }
                I::Count { to, list } => frame.set(to, items(&frame[list])?.len() as i32),

                I::Jump { to } => run.at = to.0,
                I::JumpIf { condition, to } if frame.get(condition) => run.at = to.0,
                I::JumpUnless { condition, to } if !frame.get::<bool>(condition) => run.at = to.0,
                I::JumpIf { .. } | I::JumpUnless { .. } => {}
                I::Pass {} => self.count_pass(run)?,
                I::Call { call } => {
                    let site = &handler.calls[call.index()];
                    let native = library
                        .natives
                        .get(site.declaration as usize)
                        .copied()
                        .flatten()
                        .ok_or_else(mistyped)?;
                    native(&mut Call { host, machine: self, frame, site, seat })?;
                }
                I::Send { event, everyone, values } => {
                    self.send_gathered(event, everyone, gather(frame, &handler.gathers[values.index()]))?
                }
                I::Wait { seconds } => return self.wait(run, handler, frame, frame.get(seconds)),
                I::End {} => return Ok(Exit::Ended),
            }
        }
    }

    #[inline]
    fn count_pass(&mut self, run: &Run) -> Result<(), Refusal> {
        let passes = &mut self.passes[run.seat.program as usize][run.handler as usize];
        if *passes == MAX_PASSES {
            return refuse(&format!(
                "this loop was stopped after {MAX_PASSES} passes in one tick; give it a way to end, or a `wait` inside"
            ));
        }
        *passes += 1;
        Ok(())
    }

    fn send_gathered(
        &mut self,
        event: EventId,
        everyone: bool,
        mut values: Vec<Value>,
    ) -> Result<(), Refusal> {
        let entity = |value: &Value| if let Value::Entity(entity) = value { Some(*entity) } else { None };
        let to = match (!everyone && !values.is_empty()).then(|| values.remove(0)) {
            None => Recipient::Everyone,
            Some(Value::List(list)) => Recipient::Entities(list.iter().filter_map(entity).collect()),
            Some(one) => Recipient::Entity(entity(&one).ok_or_else(mistyped)?),
        };
        self.send(event, to, values)
    }

    /// A wait lasts the nearest whole number of ticks, and at least one.
    fn wait(&mut self, run: &Run, handler: &Handler, frame: &Frame, seconds: f32) -> Result<Exit, Refusal> {
        if !seconds.is_finite() {
            return refuse("the input `seconds` is not a finite number");
        } else if self.timers.len() >= MAX_WAITING {
            return refuse(&format!(
                "{MAX_WAITING} runs are waiting already; `ignore_while_running` keeps a handler to one"
            ));
        }
        let ticks = ((f64::from(seconds) * f64::from(TICKS_PER_SECOND)).round() as u64).max(1);
        let instance = self.instances.table(run.seat).ids[run.seat.row()];
        self.timers
            .add(ticks, Waiting { instance, handler: run.handler, at: run.at, saved: frame.save(handler) });
        Ok(Exit::Ended)
    }
}

#[cold]
fn refuse<T>(message: &str) -> Result<T, Refusal> {
    Err(Refusal(message.to_owned()))
}

/// Only bytecode that the compiler did not write can meet this.
#[cold]
fn mistyped() -> Refusal {
    Refusal("a value is not of the type that this step was compiled for".to_owned())
}

#[inline]
fn divisor<T: PartialEq + Default>(value: T) -> Result<T, Refusal> {
    if value == T::default() { refuse("this divides by zero") } else { Ok(value) }
}

/// For a tiny negative `a`, `rem_euclid` rounds up to `b` itself.
fn remainder(a: f32, b: f32) -> f32 {
    a.rem_euclid(b) % b
}

#[cold]
fn unreachable_field<H: Host>(host: &H, entity: Entity, field: FieldId, error: AccessError) -> Refusal {
    let registry = host.world().registry();
    let component = &registry.info(field.component()).name;
    let field = registry.field_info(field).map(|field| field.name.as_str()).unwrap_or_default();
    Refusal(match error {
        AccessError::Dead if entity == Entity::NONE => {
            format!("there is no `{component}.{field}`, as the entity is none")
        }
        AccessError::Dead => format!("there is no `{component}.{field}`, as the entity has been destroyed"),
        AccessError::Missing => format!("`{}` has no `{component}`", host.name_of(entity)),
        AccessError::WrongType => return mistyped(),
    })
}

fn items(list: &Value) -> Result<&[Value], Refusal> {
    if let Value::List(items) = list { Ok(items) } else { Err(mistyped()) }
}

fn position(items: &[Value], index: i32) -> Result<usize, Refusal> {
    let found = usize::try_from(index).ok().filter(|&index| index < items.len());
    found.ok_or_else(|| {
        Refusal(format!("there is no item {index} in a list of {}; the first is item 0", items.len()))
    })
}

fn set_item(frame: &mut Frame, list: Held, index: Reg, from: Held) -> Result<(), Refusal> {
    let (position, item) = (position(items(&frame[list])?, frame.get(index))?, frame[from].clone());
    let nested = matches!(item, Value::List(_));
    if let Value::List(items) = &mut frame[list] {
        Arc::make_mut(items)[position] = item;
    }
    if nested { not_too_large(frame[list].clone()).map(drop) } else { Ok(()) }
}

/// Lists share their items, so one that is cheap to build could be endless to compare, hash or save.
fn not_too_large(list: Value) -> Result<Value, Refusal> {
    fn room_after(value: &Value, room: usize) -> Option<usize> {
        let Value::List(items) = value else { return Some(room) };
        let room = room.checked_sub(items.len())?;
        if matches!(items.first(), Some(Value::List(_))) {
            items.iter().try_fold(room, |room, item| room_after(item, room))
        } else {
            Some(room)
        }
    }
    match room_after(&list, MAX_ITEMS) {
        Some(_) => Ok(list),
        None => {
            refuse(&format!("this list has more than {MAX_ITEMS} items, counting those of the lists in it"))
        }
    }
}

fn gather(frame: &Frame, registers: &[(Held, Type)]) -> Vec<Value> {
    registers.iter().map(|&(register, _)| frame[register].clone()).collect()
}

fn make_text<H: Host>(host: &H, frame: &Frame, pieces: &[(Held, Type)]) -> Result<Value, Refusal> {
    let mut text = String::new();
    for (register, ty) in pieces {
        show_into(&mut text, &frame[*register], ty, &|entity| host.name_of(entity), MAX_TEXT);
        if text.len() > MAX_TEXT {
            return refuse(&format!("this text is longer than the limit of {MAX_TEXT} bytes"));
        }
    }
    Ok(Value::Text(text.into()))
}
