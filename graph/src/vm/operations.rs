//! The operations that leave a run where it is: held values, library nodes, and what is queued.

use std::sync::Arc;

use wirework_ecs::{Bits, Entity, Type, Value};

use super::containers::{MAX_TEXT, item, too_long};
use super::frame::Registers;
use super::queue::Letter;
use super::run::{Code, Run};
use super::tasks::Task;
use super::trouble::{Trouble, mistyped};
use super::{Host, Machine, Recipient, Seat};
use crate::bytecode::{CallSite, Memory, Operation, Typed};
use crate::library::{Call, Library, Refusal};
use crate::show::show_into;

/// What a run asks to have done after it. A batch keeps these until it is sure to succeed.
#[derive(Clone)]
pub(super) enum Effect {
    /// With the seconds that it is held back for.
    Send(Letter, Option<f32>),
    Destroy(Entity),
    Task(Task),
}

impl Machine {
    pub(super) fn operate<H: Host>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        operation: &Operation,
        run: &Run,
        registers: &mut Registers<'_>,
    ) -> Result<(), Refusal> {
        use Operation as O;
        let seat = run.seat;
        let values = |registers: &Registers<'_>, items: &[Typed]| {
            items.iter().map(|item| registers.finite(item)).collect::<Result<Vec<_>, _>>()
        };
        match operation {
            O::Constant { to, value } => registers[*to] = value.clone(),
            O::Copy { to, from } => registers.put(to, registers.finite(from)?),
            O::GetHeldVariable { to, column } => registers[*to] = self.instances.held(seat, *column)?.clone(),
            O::GetHeldGlobal { to, global } => registers[*to] = self.held_globals[global.0 as usize].clone(),
            O::GetPersonal { to, global } => registers
                .put(to, host.personal(*global, self.owner(seat)).unwrap_or_else(|| self.global(*global))),
            &O::GetHeldField { to, entity, field } => {
                let entity = registers.get(entity);
                registers[to] = host
                    .world()
                    .field(entity, field)
                    .map_err(|error| Trouble::Field(entity, field, error).explain(host))?;
            }
            &O::SetHeldField { entity, field, from } => {
                let entity = registers.get(entity);
                let set = host.world_mut().set_field(entity, field, &registers[from]);
                set.map_err(|error| Trouble::Field(entity, field, error).explain(host))?;
            }
            O::GetForeign { to, of, variable } => {
                let other = self.other(code, host, of, registers)?;
                let value = self.variable_at(other, *variable as usize);
                registers.put(to, value.ok_or_else(mistyped)?);
            }
            O::SetForeign { of, variable, from } => {
                let other = self.other(code, host, of, registers)?;
                let variable =
                    code.program(other.program).variables.get(*variable as usize).ok_or_else(mistyped)?;
                self.instances.table_mut(other).set(other.row(), variable, registers.finite(from)?);
            }
            O::GetItem { to, of, key, otherwise } => {
                let found = item(&registers[*of], key, otherwise.as_ref(), registers, host)?.clone();
                registers.put(to, found);
            }
            O::SetItem { target, from } => self.set_item(operation, target, from, seat, registers)?,
            O::Change { target, call } => {
                self.change(code.library, (operation, target, call), seat, registers, host)?
            }
            O::EqualHeld { to, a, b } => {
                self.spend_on_all(&registers[*a])?;
                registers.words[to.index()] = (registers[*a] == registers[*b]).into();
            }
            O::Make { to, items } => {
                let items = values(registers, items)?;
                self.spend_on(items.len())?;
                let made = match to.ty {
                    Type::Record(_) => Value::Record(Arc::new(items)),
                    Type::Map(_) => {
                        Value::map(items.as_chunks().0.iter().map(|[key, item]| (key.clone(), item.clone())))
                    }
                    _ => Value::List(Arc::new(items)),
                };
                self.check_size(&made)?;
                registers.put(to, made);
            }
            O::MakeText { to, pieces } => {
                let mut text = String::new();
                for piece in pieces {
                    show_into(
                        &mut text,
                        &registers.finite(piece)?,
                        &piece.ty,
                        &|entity| host.name_of(entity),
                        MAX_TEXT,
                    );
                    if text.len() > MAX_TEXT {
                        return Err(too_long());
                    }
                }
                self.spend_on(text.len())?;
                registers[*to] = Value::Text(text.into());
            }
            O::Count { to, list } => {
                let Value::List(items) = &registers[*list] else { return Err(mistyped()) };
                registers.words[to.index()] = items.len() as u32;
            }
            O::Call { call } => self.call(code.library, host, call, seat, registers)?,
            O::Receive { values } => {
                for (place, to) in values {
                    registers.put(to, self.arguments.get(*place as usize).ok_or_else(mistyped)?.clone());
                }
            }
            _ => self.apply(self.effect(operation, run, registers)?)?,
        }
        Ok(())
    }

    pub(super) fn call<H>(
        &mut self,
        library: &Library<H>,
        host: &mut H,
        site: &CallSite,
        seat: Seat,
        registers: &mut Registers<'_>,
    ) -> Result<(), Refusal> {
        let native = library.natives.get(site.node.index()).copied().flatten().ok_or_else(mistyped)?;
        let (mut memory, mut is_again) = (Bits::default(), false);
        match site.memory {
            Memory::None(()) => {}
            Memory::Instance(column) => memory = self.instances.table(seat).bits(seat.row(), column, 4),
            Memory::Run(goes_on) => is_again = std::mem::take(&mut registers.words[goes_on.index()]) != 0,
        }
        let mut call =
            Call { host, machine: self, registers: registers.reborrow(), site, seat, memory, is_again };
        native(&mut call)?;
        if let (Memory::Instance(column), memory) = (site.memory, call.memory)
            && !self.is_aside
        {
            self.instances.table_mut(seat).set_bits(seat.row(), column, 4, memory);
        }
        Ok(())
    }

    pub(super) fn effect(
        &self,
        operation: &Operation,
        run: &Run,
        registers: &Registers<'_>,
    ) -> Result<Effect, Refusal> {
        // Another program's states and routines are not this instance's.
        let own = Some(run.seat).filter(|seat| {
            seat.program == run.program && (seat.program as usize) < self.linked.programs.len()
        });
        Ok(match *operation {
            Operation::Send { event, ref to, after, ref values } => {
                let entity =
                    |value: &Value| if let Value::Entity(entity) = value { Some(*entity) } else { None };
                let to = match to.as_ref().map(|to| registers.finite(to)).transpose()? {
                    None => Recipient::Everyone,
                    Some(Value::List(list)) => Recipient::Entities(list.iter().filter_map(entity).collect()),
                    Some(one) => Recipient::Entity(entity(&one).ok_or_else(mistyped)?),
                };
                let after = after.map(|after| registers.get::<f32>(after));
                if after.is_some_and(|after| !after.is_finite()) {
                    return Err(Refusal("the input `after` is not a finite number".to_owned()));
                }
                let values = values.iter().map(|value| registers.finite(value)).collect::<Result<_, _>>()?;
                let sender = (run.program, run.cursor.at - 1, self.owner(run.seat));
                Effect::Send(Letter { event, to, values, sender, from: self.instances.id(run.seat) }, after)
            }
            Operation::Destroy { entity } => Effect::Destroy(registers.get(entity)),
            Operation::Go { state } => Effect::Task(Task::Go(own.ok_or_else(mistyped)?, state)),
            Operation::Fire { routine } => Effect::Task(Task::Fire(own.ok_or_else(mistyped)?, routine.0)),
            _ => return Err(mistyped()),
        })
    }

    /// How many runs an effect counts as, against the tick's limit.
    pub(super) fn cost(&self, effect: &Effect) -> usize {
        if let Effect::Send(letter, _) = effect { self.audience(letter.event, &letter.to) } else { 1 }
    }

    pub(super) fn apply(&mut self, effect: Effect) -> Result<(), Refusal> {
        match effect {
            Effect::Send(Letter { event, to, values, .. }, None) => self.send(event, to, values),
            Effect::Send(letter, Some(seconds)) => self.send_later(letter, seconds),
            Effect::Destroy(entity) => self.destroy(entity),
            Effect::Task(task) => {
                self.count_queued(1, "do two states go to each other as they are entered?")?;
                self.afterwards.push(task);
                Ok(())
            }
        }
    }
}
