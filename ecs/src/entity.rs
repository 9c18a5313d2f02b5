//! The handle by which an entity is known.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A slot in a world, and which of the slot's successive occupants is meant.
///
/// A handle that outlives its entity is harmless: the world treats it as dead even once the slot is reused.
/// Handles order by index, then by generation.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Entity {
    index: u32,
    generation: u32,
}

impl Entity {
    /// No entity. It is never alive, because generations start at 1.
    pub const NONE: Self = Self::new(0, 0);

    /// The handle with these parts, which need not be alive in any world.
    #[inline]
    pub const fn new(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    /// The slot. Slots are dense and reused, so this suits an index into a side table.
    #[inline]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Which occupant of the slot this is, counting from 1.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE { f.pad("none") } else { write!(f, "{}v{}", self.index, self.generation) }
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entity({self})")
    }
}
