//! What a node's code works with.

use wirework_ecs::{Bits, Entity, Plain, Text, Type, Value};

use super::{Argument, Refusal};
use crate::bytecode::{CallSite, Memory, Slot};
use crate::vm::{Machine, Registers, Seat, is_finite, mistyped, span_of};

/// The words that a lasting node keeps: whether it goes on, the times at which it began and last ran, and two values.
pub(crate) const LASTING_WORDS: u16 = 13;
const BEGAN: usize = 1;
const LAST_RAN: usize = 3;
const VALUES: usize = 5;

/// What a node's code works with.
pub struct Call<'a, H> {
    /// The game.
    pub host: &'a mut H,
    /// The VM, to attach graphs and queue events.
    pub machine: &'a mut Machine,
    pub(crate) registers: Registers<'a>,
    pub(crate) site: &'a CallSite,
    pub(crate) seat: Seat,
    pub(crate) memory: Bits,
    /// Whether a lasting node is being run again.
    pub(crate) is_again: bool,
}

impl<H> Call<'_, H> {
    /// The entity whose graph is running; none for a level's or the game's.
    pub fn owner(&self) -> Entity {
        self.machine.owner(self.seat)
    }

    /// The next number of this instance's own seeded stream.
    pub fn random(&mut self) -> u64 {
        self.machine.random(self.seat)
    }

    /// Counts going through so many items or bytes against the handler's limit of work.
    pub fn spend(&mut self, items: usize) -> Result<(), Refusal> {
        self.machine.spend_on(items)
    }

    /// What a [`Role::Latch`](crate::Role) node remembers, for this place in this instance. It starts as zero.
    pub fn memory(&mut self) -> &mut Bits {
        &mut self.memory
    }

    /// The values that were given to the [parameters](crate::Declaration::parameters) of the node's asset, by name.
    pub fn parameters(&self) -> Result<Vec<(Text, Value)>, Refusal> {
        self.site
            .parameters
            .iter()
            .map(|(name, value)| Ok((name.clone(), self.registers.finite(value)?)))
            .collect()
    }

    /// Reads an input, by its place in the declaration. A number that is not finite is refused.
    #[inline]
    pub fn input<T: Argument>(&self, index: usize, name: &str) -> Result<T, Refusal> {
        let given = self.site.inputs.get(index).and_then(Option::as_ref).filter(|_| T::IS_READ);
        let value = given.and_then(|input| self.registers.value(input));
        if value.as_ref().is_some_and(|value| !is_finite(value)) {
            return Err(Refusal(format!("the input `{name}` is not a finite number")));
        }
        T::read(value).ok_or_else(|| Refusal(format!("the input `{name}` has no usable value")))
    }

    /// The type of what is on an input.
    pub fn input_type(&self, index: usize) -> Option<&Type> {
        Some(&self.site.inputs.get(index)?.as_ref()?.ty)
    }

    /// Writes an output, by its place in the declaration.
    #[inline]
    pub fn output(&mut self, index: usize, value: impl Argument) -> Result<(), Refusal> {
        let (value, to) = value.write().zip(self.site.outputs.get(index)).ok_or_else(mistyped)?;
        if !is_finite(&value) {
            return Err(Refusal("the result is not a finite number".to_owned()));
        } else if matches!(to.slot, Slot::Held(_)) {
            self.machine.check_size(&value)?;
        }
        self.registers.put(to, value);
        Ok(())
    }

    /// The value of the [`Changed`](crate::Changed) input. It must be left with the type that it has.
    pub fn changed(&mut self) -> Result<&mut Value, Refusal> {
        match self.site.inputs.first() {
            Some(Some(input)) if let Slot::Held(register) = input.slot => Ok(&mut self.registers[register]),
            _ => Err(mistyped()),
        }
    }

    /// The items of a [`Changed`](crate::Changed) list, or the keys and items of a map.
    pub fn changed_items(&mut self) -> Result<&mut Vec<Value>, Refusal> {
        match self.site.inputs.first() {
            Some(Some(input)) if let Slot::Held(register) = input.slot => {
                self.machine.own_items(&mut self.registers[register])
            }
            _ => Err(mistyped()),
        }
    }

    fn lasting(&mut self) -> Result<&mut [u32], Refusal> {
        let Memory::Run(first) = self.site.memory else {
            return Err(Refusal("only a lasting node can go on".to_owned()));
        };
        Ok(&mut self.registers.words[first.index()..][..LASTING_WORDS.into()])
    }

    /// Whether a lasting node is only beginning.
    pub fn is_first(&self) -> bool {
        !self.is_again
    }

    /// Has a [`Role::Lasting`](crate::Role) node run again in the next tick. Unless it asks, it is done.
    pub fn go_on(&mut self) -> Result<(), Refusal> {
        self.lasting()?[0] = 1;
        Ok(())
    }

    /// How far a lasting node was through `seconds` when it last ran, and is now, from 0 to 1. It goes on until the
    /// second is 1, which takes as long as `wait` does. With no time to take, they are 0 and 1 at once.
    pub fn progress(&mut self, seconds: f32) -> Result<[f32; 2], Refusal> {
        let (now, is_again, span) = (self.machine.clock(), self.is_again, span_of(seconds));
        let (words, halves) = (self.lasting()?, [now as u32, (now >> 32) as u32]);
        if !is_again {
            words[BEGAN..VALUES].copy_from_slice([halves; 2].as_flattened());
        }
        let [began, last] = [BEGAN, LAST_RAN].map(|at| u64::from(words[at]) | u64::from(words[at + 1]) << 32);
        words[LAST_RAN..VALUES].copy_from_slice(&halves);
        words[0] = (now.saturating_sub(began) < span).into();
        let fraction = |time: u64| (time.saturating_sub(began) as f64 / span as f64).min(1.0) as f32;
        Ok(if span == 0 { [0.0, 1.0] } else { [last, now].map(fraction) })
    }

    /// What `value` was when a lasting node began. It can remember two such things, in the `place`s 0 and 1.
    pub fn at_first<T: Plain>(&mut self, place: usize, value: T) -> Result<T, Refusal> {
        let is_again = self.is_again;
        let words = self.lasting()?[VALUES..].as_chunks_mut::<4>().0.get_mut(place).ok_or_else(mistyped)?;
        if !is_again {
            *words = value.to_bits().0;
        }
        Ok(T::from_bits(Bits(*words)))
    }
}
