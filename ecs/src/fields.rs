//! Plain fields as registers, for an interpreter. No entity can move meanwhile, so where one is can be remembered.

#![allow(unsafe_code)]

use crate::archetype::Archetype;
use crate::form::Form;
use crate::registry::Place;
use crate::slots::{Location, Slots};
use crate::{AccessError, Bits, Entity, FieldId, Stamp, World};

/// The plain fields of a world's entities, with a short way to those of one: the focus.
pub struct Fields<'w> {
    archetypes: &'w mut [Archetype],
    slots: &'w Slots,
    places: &'w [Place],
    now: Stamp,
    focus: Option<Location>,
}

impl World {
    /// Lends out the plain fields. The focus need not be alive.
    #[inline(always)]
    pub fn fields(&mut self, focus: Entity) -> Fields<'_> {
        Fields {
            archetypes: &mut self.archetypes.list,
            slots: &self.slots,
            places: self.registry.all_places(),
            now: self.clock.now(),
            focus: self.slots.locate(focus),
        }
    }
}

/// # Safety
/// `row` is one of the archetype's, and `place` is of the registry that made it.
#[inline(always)]
pub(crate) unsafe fn read_bits(
    archetype: &Archetype,
    row: usize,
    place: Option<&Place>,
) -> Result<Bits, AccessError> {
    let place = place.ok_or(AccessError::Missing)?;
    let field = archetype.field(place, row).ok_or(AccessError::Missing)?;
    // SAFETY: it is a field of that row.
    unsafe { place.form.read_bits(field) }.ok_or(AccessError::WrongType)
}

impl Fields<'_> {
    /// Moves the focus.
    #[inline(always)]
    pub fn focus(&mut self, entity: Entity) {
        self.focus = self.slots.locate(entity);
    }

    /// Reads a field. One that is not plain is of the wrong type.
    #[inline(always)]
    pub fn get(&self, entity: Entity, id: FieldId) -> Result<Bits, AccessError> {
        let Location { archetype, row } = self.slots.locate(entity).ok_or(AccessError::Dead)?;
        // SAFETY: it is a living entity's row.
        unsafe { read_bits(&self.archetypes[archetype as usize], row, Place::among(self.places, id)) }
    }

    /// Writes a field, ignoring the words that its type does not use.
    ///
    /// Any bits are safe: a bool or an enum out of range is of the wrong type.
    #[inline(always)]
    pub fn set(&mut self, entity: Entity, id: FieldId, bits: Bits) -> Result<(), AccessError> {
        let Location { archetype, row } = self.slots.locate(entity).ok_or(AccessError::Dead)?;
        let place = Place::among(self.places, id).ok_or(AccessError::Missing)?;
        let archetype = &mut self.archetypes[archetype as usize];
        let field = archetype.field(place, row).ok_or(AccessError::Missing)?;
        // SAFETY: the slot names a row, `field` is one of that row's, and the borrow is exclusive.
        unsafe {
            if !place.form.write_bits(field, bits) {
                return Err(AccessError::WrongType);
            }
            archetype.touch(place.component, row, self.now);
        }
        Ok(())
    }

    /// Reads the focus's field of three words, which is the commonest kind. If not, [`Fields::get`] says why.
    #[inline(always)]
    pub fn vector(&self, id: FieldId) -> Option<[u32; 3]> {
        let (_, field) = self.find_vector(id)?;
        // One place in an interpreter reads from many columns, which hides from the processor that it goes along each.
        // SAFETY: every x86-64 has SSE, and a prefetch cannot fault, whatever the address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
                field.wrapping_byte_add(192).cast(),
            );
        }
        // SAFETY: it is a field of the focus's row, and has three words.
        Some(unsafe { field.read_unaligned() })
    }

    /// Writes what [`Fields::vector`] reads, and says whether it did.
    #[inline(always)]
    pub fn set_vector(&mut self, id: FieldId, words: [u32; 3]) -> bool {
        let Some((Location { archetype, row }, field)) = self.find_vector(id) else { return false };
        // SAFETY: `field` is three words of the focus's row that may hold anything, its archetype has the id's
        // component, and the borrow is exclusive.
        unsafe {
            self.archetypes.get_unchecked_mut(archetype as usize).touch(id.component(), row, self.now);
            field.write_unaligned(words);
        }
        true
    }

    #[inline(always)]
    fn find_vector(&self, id: FieldId) -> Option<(Location, *mut [u32; 3])> {
        let (focus, place) =
            (self.focus?, Place::among(self.places, id).filter(|it| it.form == Form::Words3)?);
        // SAFETY: a living entity's slot names an archetype.
        let data = unsafe { self.archetypes.get_unchecked(focus.archetype as usize) }.data(id.component())?;
        Some((focus, data.as_ptr().wrapping_add(focus.row * place.stride + place.offset).cast()))
    }
}
