//! Lists, maps and records: finding their items, changing them where they are, and their limits.
//!
//! They are values that share their items until one is changed. A change copies nothing unless they are still shared.

use std::sync::Arc;

use wirework_ecs::Value;

use super::frame::{NOTHING, Registers};
use super::trouble::{ITEMS_PER_WORK, Trouble, mistyped};
use super::{Host, Machine, Seat};
use crate::bytecode::{CallSite, Key, Operand, Operation, Part, Root, Slot, Target, Typed};
use crate::library::{Library, Refusal};
use crate::show::show;

/// The most items in a list, a map or a record, counting those of the ones in it. As they share their items, one that
/// is cheap to build could otherwise be endless to compare, hash or save.
pub(crate) const MAX_ITEMS: usize = 1_000_000;
/// The longest text that a graph can build, in bytes.
pub(crate) const MAX_TEXT: usize = 1 << 16;

/// Comparing this many bytes of text is like looking at one item.
const BYTES_PER_ITEM: usize = 16;
/// How many items a tick may copy before copying counts as work. Whether a list is shared, and so has to be copied for a
/// change, also depends on whether a snapshot has been taken, and that must not move the point at which a limit is met.
const FREE_COPIES: usize = 4 * MAX_ITEMS;
/// No type nests this deeply, so only bytecode that the compiler did not write can make a value that does.
const MAX_LEVELS: usize = 64;

pub(crate) fn too_long() -> Refusal {
    Refusal(format!("this text is longer than the limit of {MAX_TEXT} bytes"))
}

pub(crate) fn too_many() -> Refusal {
    Refusal(format!("this list has more than {MAX_ITEMS} items, counting those of the lists in it"))
}

/// Where a key is among a map's keys and items, or else where it would go.
pub(crate) fn seek(entries: &[Value], key: &Value) -> Result<usize, usize> {
    let found = entries.as_chunks::<2>().0.binary_search_by(|[other, _]| other.key_order(key));
    found.map(|entry| 2 * entry).map_err(|entry| 2 * entry)
}

/// An item's place in a list of `length`.
pub(crate) fn position(length: usize, index: i32) -> Result<usize, Refusal> {
    let found = usize::try_from(index).ok().filter(|&index| index < length);
    found.ok_or_else(|| {
        Refusal(match length.checked_sub(1) {
            Some(last) => format!("there is no item {index}: the list's items are 0 to {last}"),
            None => format!("there is no item {index}, as the list is empty"),
        })
    })
}

fn inside(value: &Value) -> Option<&Arc<Vec<Value>>> {
    if let Value::List(items) | Value::Record(items) | Value::Map(items) = value { Some(items) } else { None }
}

/// An item's place in a container; or for a key that a map lacks, the key and where it would go.
fn locate(
    of: &Value,
    key: &Key,
    registers: &Registers<'_>,
) -> Result<Result<usize, (Value, usize)>, Refusal> {
    let items = inside(of).ok_or_else(mistyped)?;
    Ok(match *key {
        Key::Index(index) => Ok(position(items.len(), registers.get(index))?),
        Key::Field(index) => {
            Ok(Some(index as usize).filter(|&index| index < items.len()).ok_or_else(mistyped)?)
        }
        Key::Entry(ref key) => {
            let key = registers.finite(key)?;
            seek(items, &key).map(|at| at + 1).map_err(|at| (key, at))
        }
    })
}

pub(super) fn item<'a>(
    of: &'a Value,
    key: &Key,
    otherwise: Option<&'a Value>,
    registers: &Registers<'_>,
    host: &impl Host,
) -> Result<&'a Value, Refusal> {
    match (locate(of, key, registers)?, key) {
        (Ok(at), _) => Ok(&inside(of).ok_or_else(mistyped)?[at]),
        (Err((missing, _)), Key::Entry(key)) => otherwise.ok_or_else(|| {
            let key = show(&missing, &key.ty, &|entity| host.name_of(entity));
            Refusal(format!("the map has no key `{key}`; test for it with `has_key`, or use `get`"))
        }),
        _ => Err(mistyped()),
    }
}

/// How many items a value has, all the way down, and how many of them had to be looked at. Past the limit, it stops.
fn measure(value: &Value, looked: &mut usize) -> usize {
    measure_at(0, value, looked)
}

fn measure_at(level: usize, value: &Value, looked: &mut usize) -> usize {
    /// Whether all values of this one's type have as many items.
    fn is_fixed(value: &Value) -> bool {
        match value {
            Value::Record(fields) => fields.iter().all(is_fixed),
            _ => inside(value).is_none(),
        }
    }

    let Some(items) = inside(value) else { return 0 };
    if level == MAX_LEVELS {
        return MAX_ITEMS + 1;
    }
    let count = if matches!(value, Value::Map(_)) { items.len() / 2 } else { items.len() };
    if let Some(last) = items.last().filter(|last| !matches!(value, Value::Record(_)) && is_fixed(last)) {
        return count.saturating_mul(measure_at(level + 1, last, looked).saturating_add(1));
    }
    let mut total = count;
    for item in items.iter() {
        *looked += 1;
        total = total.saturating_add(measure_at(level + 1, item, looked));
        if total > MAX_ITEMS {
            break;
        }
    }
    total
}

impl Machine {
    #[inline]
    pub(crate) fn spend_on(&mut self, items: usize) -> Result<(), Refusal> {
        let left =
            u32::try_from(items / ITEMS_PER_WORK).ok().and_then(|work| self.work_left.checked_sub(work));
        self.work_left = left.unwrap_or(0);
        left.map(drop).ok_or_else(|| Trouble::TooManyItems.into_refusal())
    }

    /// Counts going through all of a value.
    pub(crate) fn spend_on_all(&mut self, value: &Value) -> Result<(), Refusal> {
        match value {
            Value::Text(text) => self.spend_on(text.len() / BYTES_PER_ITEM),
            _ => {
                let items = inside(value).map_or(&[][..], |items| items);
                self.spend_on(items.len())?;
                items
                    .iter()
                    .filter(|item| item.to_bits().is_none())
                    .try_for_each(|item| self.spend_on_all(item))
            }
        }
    }

    pub(crate) fn check_size(&mut self, value: &Value) -> Result<(), Refusal> {
        let mut looked = 0;
        match value {
            Value::Text(text) if text.len() > MAX_TEXT => Err(too_long()),
            _ if measure(value, &mut looked) > MAX_ITEMS => Err(too_many()),
            _ => self.spend_on(looked),
        }
    }

    /// A container's items, to change.
    pub(crate) fn own_items<'a>(&mut self, value: &'a mut Value) -> Result<&'a mut Vec<Value>, Refusal> {
        let (Value::List(items) | Value::Record(items) | Value::Map(items)) = value else {
            return Err(mistyped());
        };
        if Arc::strong_count(items) > 1 {
            self.copied = self.copied.saturating_add(items.len());
            self.spend_on(if self.copied > FREE_COPIES { items.len() } else { 0 })?;
        }
        Ok(Arc::make_mut(items))
    }

    fn root<'a>(
        &'a mut self,
        root: Root,
        seat: Seat,
        registers: &'a mut Registers<'_>,
    ) -> Result<&'a mut Value, Refusal> {
        match root {
            Root::Register(register) => Ok(&mut registers[register]),
            Root::Variable(column) => self.instances.held(seat, column),
            Root::Global(global) => Ok(&mut self.held_globals[global.0 as usize]),
        }
    }

    /// Lends a target's value to `work`. Whatever that does, the value goes back; if it has grown past the limit, it
    /// goes back empty, so that no state is ever too large.
    fn with_target(
        &mut self,
        (operation, target): (&Operation, &Target),
        seat: Seat,
        registers: &mut Registers<'_>,
        work: impl FnOnce(&mut Machine, &mut Registers<'_>, &mut Value) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut whole = std::mem::replace(self.root(target.root, seat, registers)?, NOTHING);
        if inside(&whole).is_some_and(|items| Arc::strong_count(items) > 1) {
            drop_stale_copies(operation, target, registers);
        }
        let mut part = Ok(&mut whole);
        for (key, new) in &target.path {
            part = part.and_then(|of| {
                let (place, items) = (locate(of, key, registers)?, self.own_items(of)?);
                let (key, at) = match place {
                    Ok(at) => return Ok(&mut items[at]),
                    Err(missing) => missing,
                };
                self.spend_on((items.len() - at) / 8)?;
                items.splice(at..at, [key, new.clone().ok_or_else(mistyped)?]);
                Ok(&mut items[at + 1])
            });
        }
        let done = part.and_then(|part| work(self, registers, part));
        let mut looked = 0;
        let is_too_large = measure(&whole, &mut looked) > MAX_ITEMS;
        *self.root(target.root, seat, registers)? = if is_too_large {
            Some(emptied(&whole)).filter(|rest| measure(rest, &mut 0) <= MAX_ITEMS).unwrap_or(NOTHING)
        } else {
            whole
        };
        done.and(if is_too_large { Err(too_many()) } else { self.spend_on(looked) })
    }

    pub(super) fn set_item(
        &mut self,
        operation: &Operation,
        target: &Target,
        from: &Typed,
        seat: Seat,
        registers: &mut Registers<'_>,
    ) -> Result<(), Refusal> {
        let value = registers.finite(from)?;
        if target.path.is_empty() {
            return self.root(target.root, seat, registers).map(|root| *root = value);
        }
        self.with_target((operation, target), seat, registers, |_, _, part| {
            *part = value;
            Ok(())
        })
    }

    pub(super) fn change<H>(
        &mut self,
        library: &Library<H>,
        (operation, target, site): (&Operation, &Target, &CallSite),
        seat: Seat,
        registers: &mut Registers<'_>,
        host: &mut H,
    ) -> Result<(), Refusal> {
        let Some(&Some(Typed { slot: Slot::Held(lent), .. })) = site.inputs.first() else {
            return Err(mistyped());
        };
        registers[lent] = NOTHING;
        self.with_target((operation, target), seat, registers, |machine, registers, part| {
            std::mem::swap(part, &mut registers[lent]);
            let done = machine.call(library, host, site, seat, registers);
            std::mem::swap(part, &mut registers[lent]);
            done
        })
    }
}

/// The same value with nothing in its lists and maps.
fn emptied(value: &Value) -> Value {
    match value {
        Value::List(_) => Value::List(Arc::default()),
        Value::Map(_) => Value::Map(Arc::default()),
        Value::Record(fields) => Value::Record(Arc::new(fields.iter().map(emptied).collect())),
        _ => value.clone(),
    }
}

/// Reading a list leaves a copy of it in a temporary, for which the next change would copy every item.
fn drop_stale_copies(operation: &Operation, target: &Target, registers: &mut Registers<'_>) {
    let mut operands = Vec::new();
    let mut operation = operation.clone();
    if let Operation::SetItem { target, .. } | Operation::Change { target, .. } = &mut operation {
        target.temporaries.0 = u16::MAX;
    }
    operation.visit(&mut |part| {
        operands.extend(if let Part::Held(register) = part { Some(register.index()) } else { None })
    });
    for (index, register) in registers.held.iter_mut().enumerate().skip(target.temporaries.index()) {
        if !operands.contains(&index) {
            *register = NOTHING;
        }
    }
}
