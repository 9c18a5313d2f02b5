//! How each type lies in memory, and the only code that touches a field through a raw pointer.
//!
//! Components declared in Rust and in data use the same forms, so one path copies, drops and reflects both.

#![allow(unsafe_code)]

use std::alloc::Layout;
use std::sync::Arc;

use crate::{Bits, Text, Type, Value};

/// The form of lists, records and maps.
type Items = Arc<Vec<Value>>;

/// The form of a field in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// So many 32-bit words, any values of which are valid.
    Words1,
    Words2,
    Words3,
    Words4,
    Bool,
    /// A `u32` below this number of variants.
    Enum(u32),
    Text,
    Items,
}

impl Form {
    pub(crate) fn of(ty: &Type) -> Self {
        match ty {
            Type::Int | Type::Float => Self::Words1,
            Type::Vec2 | Type::Entity => Self::Words2,
            Type::Vec3 => Self::Words3,
            Type::Rotation | Type::Color => Self::Words4,
            Type::Bool => Self::Bool,
            Type::Enum(ty) => Self::Enum(ty.variants.len().try_into().unwrap_or(u32::MAX)),
            Type::Text | Type::Asset(_) => Self::Text,
            Type::List(_) | Type::Record(_) | Type::Map(_) => Self::Items,
        }
    }

    pub(crate) fn layout(self) -> Layout {
        match self {
            Self::Words1 | Self::Enum(_) => Layout::new::<u32>(),
            Self::Words2 => Layout::new::<[u32; 2]>(),
            Self::Words3 => Layout::new::<[u32; 3]>(),
            Self::Words4 => Layout::new::<[u32; 4]>(),
            Self::Bool => Layout::new::<bool>(),
            Self::Text => Layout::new::<Text>(),
            Self::Items => Layout::new::<Items>(),
        }
    }

    /// Whether a field holds a counted reference, so that copying its bytes does not clone it.
    pub(crate) fn is_counted(self) -> bool {
        matches!(self, Self::Text | Self::Items)
    }

    /// Reads a field, if it is plain.
    ///
    /// # Safety
    /// `field` points to a valid field of this form.
    #[inline(always)]
    pub(crate) unsafe fn read_bits(self, field: *const u8) -> Option<Bits> {
        // SAFETY: each arm reads only as much as its form holds. Reads are unaligned as a struct may be packed.
        unsafe {
            let word = |i: usize| field.cast::<u32>().add(i).read_unaligned();
            Some(Bits(match self {
                Self::Words1 | Self::Enum(_) => [word(0), 0, 0, 0],
                Self::Words2 => [word(0), word(1), 0, 0],
                Self::Words3 => [word(0), word(1), word(2), 0],
                Self::Words4 => [word(0), word(1), word(2), word(3)],
                Self::Bool => [field.read().into(), 0, 0, 0],
                Self::Text | Self::Items => return None,
            }))
        }
    }

    /// Writes a plain field. Returns false, having written nothing, if `bits` are no value of this form.
    ///
    /// # Safety
    /// `field` points to a field of this form that nothing else is using.
    #[inline(always)]
    #[must_use]
    pub(crate) unsafe fn write_bits(self, field: *mut u8, Bits([x, y, z, w]): Bits) -> bool {
        // SAFETY: each arm writes only as much as its form holds, and the guards keep bools and enums valid.
        unsafe {
            match self {
                Self::Words1 => field.cast::<u32>().write_unaligned(x),
                Self::Words2 => field.cast::<[u32; 2]>().write_unaligned([x, y]),
                Self::Words3 => field.cast::<[u32; 3]>().write_unaligned([x, y, z]),
                Self::Words4 => field.cast::<[u32; 4]>().write_unaligned([x, y, z, w]),
                Self::Bool if x <= 1 => field.write(x as u8),
                Self::Enum(variants) if x < variants => field.cast::<u32>().write_unaligned(x),
                _ => return false,
            }
        }
        true
    }

    /// Reads a field.
    ///
    /// # Safety
    /// `field` points to a valid field of this form, which is the form of `ty`.
    pub(crate) unsafe fn read(self, field: *const u8, ty: &Type) -> Value {
        // SAFETY: the form says what `field` points to.
        unsafe {
            match (self, ty) {
                (Self::Text, _) => Value::Text((*field.cast::<Text>()).clone()),
                (Self::Items, Type::List(_)) => Value::List((*field.cast::<Items>()).clone()),
                (Self::Items, Type::Map(_)) => Value::Map((*field.cast::<Items>()).clone()),
                (Self::Items, _) => Value::Record((*field.cast::<Items>()).clone()),
                _ => self
                    .read_bits(field)
                    .and_then(|bits| Value::from_bits(ty, bits))
                    .expect("a plain field holds a value of its type"),
            }
        }
    }

    /// Replaces a field with a value that the field's type admits.
    ///
    /// # Safety
    /// `field` points to a valid field of this form that nothing else is using.
    pub(crate) unsafe fn write(self, field: *mut u8, value: &Value) {
        // SAFETY: the form says what `field` points to.
        unsafe {
            match (self, value) {
                (Self::Text, Value::Text(text)) => *field.cast::<Text>() = text.clone(),
                (Self::Items, Value::List(items) | Value::Record(items) | Value::Map(items)) => {
                    *field.cast::<Items>() = items.clone();
                }
                _ => {
                    let written = value.to_bits().is_some_and(|bits| self.write_bits(field, bits));
                    assert!(written, "{value:?} does not have the form {self:?}");
                }
            }
        }
    }

    /// Makes a zeroed field valid. Zero is already valid for every plain form.
    ///
    /// # Safety
    /// `field` points to room for a field of this form.
    pub(crate) unsafe fn initialize(self, field: *mut u8) {
        // SAFETY: the form says what there is room for.
        unsafe {
            match self {
                Self::Text => field.cast::<Text>().write(Text::default()),
                Self::Items => field.cast::<Items>().write(Items::default()),
                _ => {}
            }
        }
    }

    /// Counts one more reference, for a copy of this field's bytes.
    ///
    /// # Safety
    /// `field` points to a valid field of this form.
    pub(crate) unsafe fn retain(self, field: *const u8) {
        // SAFETY: the form says what `field` points to.
        unsafe {
            match self {
                Self::Text => std::mem::forget((*field.cast::<Text>()).clone()),
                Self::Items => std::mem::forget((*field.cast::<Items>()).clone()),
                _ => {}
            }
        }
    }

    /// Drops a field.
    ///
    /// # Safety
    /// `field` points to a valid field of this form, which is not used again.
    pub(crate) unsafe fn release(self, field: *mut u8) {
        // SAFETY: the form says what `field` points to.
        unsafe {
            match self {
                Self::Text => field.cast::<Text>().drop_in_place(),
                Self::Items => field.cast::<Items>().drop_in_place(),
                _ => {}
            }
        }
    }
}
