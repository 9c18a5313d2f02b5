//! Rust types that have a [`Type`].

#![allow(unsafe_code)]

use glam::{Quat, Vec2, Vec3};

use crate::{Color, Entity, Text, Type, Value};

/// A Rust type that converts to and from a [`Value`].
pub trait Reflect: Clone + 'static {
    /// The type of the values.
    fn ty() -> Type;
    /// This as a value.
    fn to_value(&self) -> Value;
    /// What `value` holds, if it is of this type.
    fn from_value(value: &Value) -> Option<Self>;
}

/// A [`Reflect`] type that can be a component's field, because the world knows its form in memory.
///
/// # Safety
///
/// `Self` must have the layout and valid values of the type for which this crate implements the trait with
/// the same `ty()`, or of a `u32` below the number of variants if that is an enum.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a component",
    note = "fields are bool, i32, f32, Vec2, Vec3, Quat, Color, Text, Entity, List<T> or a `reflect_enum!`"
)]
pub unsafe trait Stored: Reflect + Send + Sync {}

macro_rules! reflect {
    ($($ty:ty => $variant:ident),*) => {$(
        impl Reflect for $ty {
            fn ty() -> Type {
                Type::$variant
            }

            #[inline]
            fn to_value(&self) -> Value {
                Value::$variant(self.clone())
            }

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant(value) => Some(value.clone()),
                    _ => None,
                }
            }
        }

        // SAFETY: these are the very types by which the forms are defined.
        unsafe impl Stored for $ty {}
    )*};
}

reflect!(
    bool => Bool, i32 => Int, f32 => Float, Vec2 => Vec2, Vec3 => Vec3, Quat => Rotation, Color => Color,
    Text => Text, Entity => Entity
);

/// Declares an enum that can be a component's field. Each variant gives the name that users see.
///
/// The enum is `Copy`, `Eq`, serde and [`Reflect`], and has `ALL` and `name()`.
///
/// ```
/// use wirework_ecs::{Reflect, Value, reflect_enum};
///
/// reflect_enum! {
///     /// Who moves a body.
///     pub enum Motion {
///         /// Nobody.
///         Static = "static",
///         /// A graph.
///         Kinematic = "kinematic",
///     }
/// }
///
/// assert_eq!(Motion::Kinematic.to_value(), Value::Enum(1));
/// assert_eq!(Motion::Kinematic.name(), "kinematic");
/// assert_eq!(Motion::ty().to_string(), "Motion");
/// ```
#[macro_export]
macro_rules! reflect_enum {
    (
        $(#[$attribute:meta])*
        $vis:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $text:literal),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        $vis enum $name {
            $($(#[$variant_attribute])* $variant),+
        }

        impl $name {
            /// Every variant, in order.
            $vis const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name that users see.
            $vis const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),+
                }
            }
        }

        impl $crate::Reflect for $name {
            fn ty() -> $crate::Type {
                static TYPE: ::std::sync::LazyLock<$crate::Type> = ::std::sync::LazyLock::new(|| {
                    $crate::Type::Enum(::std::sync::Arc::new($crate::EnumType {
                        name: stringify!($name).into(),
                        variants: $name::ALL.iter().map(|variant| variant.name().into()).collect(),
                    }))
                });
                TYPE.clone()
            }

            fn to_value(&self) -> $crate::Value {
                $crate::Value::Enum(*self as u32)
            }

            fn from_value(value: &$crate::Value) -> ::std::option::Option<Self> {
                match value {
                    $crate::Value::Enum(index) => Self::ALL.get(*index as usize).copied(),
                    _ => None,
                }
            }
        }

        #[allow(unsafe_code)]
        // SAFETY: it is `repr(u32)` with no explicit discriminants, and `ty` lists every variant.
        unsafe impl $crate::Stored for $name {}

        impl $crate::__private::serde::Serialize for $name {
            fn serialize<S>(&self, serializer: S) -> ::std::result::Result<S::Ok, S::Error>
            where
                S: $crate::__private::serde::Serializer,
            {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for $name {
            fn deserialize<D>(deserializer: D) -> ::std::result::Result<Self, D::Error>
            where
                D: $crate::__private::serde::Deserializer<'de>,
            {
                use $crate::__private::serde::{Deserialize, de::Error};
                let name: ::std::string::String = Deserialize::deserialize(deserializer)?;
                let found = Self::ALL.iter().find(|variant| variant.name() == name);
                found.copied().ok_or_else(|| Error::unknown_variant(&name, &[$($text),+]))
            }
        }
    };
}
