//! One plain field of many entities at once, as an array for each of its words.

#![allow(unsafe_code)]

use crate::form::Form;
use crate::slots::Location;
use crate::stamp::BLOCK_ROWS;
use crate::{AccessError, Bits, Entity, FieldId, World};

impl World {
    /// Reads a field of up to `N` entities into `words`, which has an array for each word of its type.
    #[inline(always)]
    pub fn gather<const N: usize>(
        &self,
        entities: &[Entity],
        id: FieldId,
        words: &mut [[u32; N]],
    ) -> Result<(), AccessError> {
        let entities = &entities[..entities.len().min(N)];
        if let Some((_, first, stride)) = self.run_of(entities, id, words.len()) {
            // SAFETY: `run_of` vouches for as many words as there are arrays, in each entity's row.
            let word = |lane: usize, word: usize| unsafe {
                first.add(lane * stride).cast::<u32>().add(word).read_unaligned()
            };
            match words {
                [x, y, z] => {
                    (0..entities.len()).for_each(|at| [x[at], y[at], z[at]] = [0, 1, 2].map(|k| word(at, k)))
                }
                _ => words
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(to, k)| (0..entities.len()).for_each(|at| to[at] = word(at, k))),
            }
            return Ok(());
        }
        for (lane, &entity) in entities.iter().enumerate() {
            words.iter_mut().zip(self.field_bits(entity, id)?.0).for_each(|(to, word)| to[lane] = word);
        }
        Ok(())
    }

    /// Writes what [`World::gather`] reads, to those of the entities whose lane of `chosen` is not zero.
    #[inline(always)]
    pub fn scatter<const N: usize>(
        &mut self,
        entities: &[Entity],
        id: FieldId,
        words: &[[u32; N]],
        chosen: &[u32; N],
    ) -> Result<(), AccessError> {
        let entities = &entities[..entities.len().min(N)];
        let all = chosen[..entities.len()].iter().map(|&lane| u32::from(lane == 0)).sum::<u32>() == 0;
        if let Some((location, first, stride)) = self.run_of(entities, id, words.len()).filter(|_| all) {
            // SAFETY: `run_of` vouches for these words, any values of which are valid, and the borrow is exclusive.
            let put = |lane: usize, k: usize, word: u32| unsafe {
                first.add(lane * stride).cast::<u32>().add(k).write_unaligned(word)
            };
            match words {
                [x, y, z] => (0..entities.len())
                    .for_each(|at| _ = [put(at, 0, x[at]), put(at, 1, y[at]), put(at, 2, z[at])]),
                _ => words
                    .iter()
                    .zip(0..)
                    .for_each(|(from, k)| (0..entities.len()).for_each(|at| put(at, k, from[at]))),
            }
            let (archetype, last) =
                (&mut self.archetypes.list[location.archetype as usize], location.row + entities.len() - 1);
            for row in (location.row..last).step_by(BLOCK_ROWS).chain([last]) {
                // SAFETY: the archetype has the component, and these are the entities' rows.
                unsafe { archetype.touch(id.component(), row, self.clock.now()) };
            }
            return Ok(());
        }
        for (lane, &entity) in entities.iter().enumerate().filter(|&(lane, _)| chosen[lane] != 0) {
            self.set_field_bits(
                entity,
                id,
                Bits(std::array::from_fn(|k| words.get(k).map_or(0, |from| from[lane]))),
            )?;
        }
        Ok(())
    }

    /// If the entities fill consecutive rows, and the field is just so many words: where the first entity is, the
    /// address of its field, and the bytes from one row to the next.
    #[inline(always)]
    fn run_of(&self, entities: &[Entity], id: FieldId, words: usize) -> Option<(Location, *mut u8, usize)> {
        let (location, place) = (self.slots.locate(*entities.first()?)?, self.registry.place(id)?);
        let archetype = &self.archetypes.list[location.archetype as usize];
        let form =
            [Form::Words1, Form::Words2, Form::Words3, Form::Words4].get(words.checked_sub(1)?).copied()?;
        let rows = archetype.entities().get(location.row..location.row + entities.len())?;
        let differ = |(a, b): (&Entity, &Entity)| (a.index() ^ b.index()) | (a.generation() ^ b.generation());
        let same = rows.iter().zip(entities).map(differ).fold(0, |any, bits| any | bits) == 0;
        Some((
            location,
            archetype.field(place, location.row).filter(|_| same && form == place.form)?,
            place.stride,
        ))
    }
}
