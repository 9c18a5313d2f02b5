//! The Rust types that nodes' pins can have.

use std::marker::PhantomData;
use std::sync::Arc;

use wirework_ecs::{Reflect, Text, Value};

use crate::catalog::{Fallback, Pin, PinType};

/// A Rust type that a node's pin can have.
pub trait Argument: Sized {
    /// Whether [`read`](Argument::read) wants the pin's value.
    const IS_READ: bool = true;

    /// A pin of this type.
    fn pin(name: &str) -> Pin;
    /// The argument for what is on an input.
    fn read(value: Option<Value>) -> Option<Self>;
    /// What an output gives.
    fn write(self) -> Option<Value>;
}

impl<T: Reflect> Argument for T {
    fn pin(name: &str) -> Pin {
        Pin::new(name, PinType::Is(T::ty()))
    }

    #[inline]
    fn read(value: Option<Value>) -> Option<T> {
        T::from_value(&value?)
    }

    #[inline]
    fn write(self) -> Option<Value> {
        Some(self.to_value())
    }
}

macro_rules! open_types {
    ($($(#[$doc:meta])* $name:ident($inner:ty) $(in $variant:path)?;)+) => {$(
        $(#[$doc])*
        pub struct $name(pub $inner);

        impl Argument for $name {
            fn pin(name: &str) -> Pin {
                Pin::new(name, PinType::$name)
            }

            fn read(value: Option<Value>) -> Option<$name> {
                let value = value?;
                $(let $variant(value) = value else { return None };)?
                Some($name(value))
            }

            fn write(self) -> Option<Value> {
                let value = self.0;
                $(let value = $variant(value);)?
                Some(value)
            }
        }
    )+};
}

open_types! {
    /// An input that takes any value, as the text that it shows as.
    Shown(Text) in Value::Text;
    /// A list of anything.
    AnyList(Arc<Vec<Value>>) in Value::List;
    /// A map of anything: its keys and items in turn.
    AnyMap(Arc<Vec<Value>>) in Value::Map;
    /// An item of the node's list or map.
    Item(Value);
    /// A key of the node's map.
    Key(Value);
    /// A list of the keys of the node's map.
    Keys(Arc<Vec<Value>>) in Value::List;
}

/// An input that may be left empty.
pub struct Optional<T>(pub Option<T>);

impl<T: Argument> Argument for Optional<T> {
    fn pin(name: &str) -> Pin {
        Pin { fallback: Fallback::Optional, ..T::pin(name) }
    }

    fn read(value: Option<Value>) -> Option<Optional<T>> {
        if value.is_some() { T::read(value).map(|value| Optional(Some(value))) } else { Some(Optional(None)) }
    }

    fn write(self) -> Option<Value> {
        self.0?.write()
    }
}

/// A first input that takes a variable or a field, which the code changes through [`Call::changed`](crate::Call::changed).
pub struct Changed<T>(PhantomData<T>);

impl<T: Argument> Argument for Changed<T> {
    /// A copy of a list would make the change copy it again.
    const IS_READ: bool = false;

    fn pin(name: &str) -> Pin {
        Pin { is_changed: true, ..T::pin(name) }
    }

    fn read(_: Option<Value>) -> Option<Changed<T>> {
        Some(Changed(PhantomData))
    }

    fn write(self) -> Option<Value> {
        None
    }
}

impl Pin {
    /// An output, or an input that must be filled.
    pub fn new(name: &str, ty: PinType) -> Pin {
        Pin { name: name.into(), ty, fallback: Fallback::Required, is_changed: false }
    }

    /// This input, having `value` when it is empty.
    pub fn or(self, value: impl Reflect) -> Pin {
        Pin { fallback: Fallback::Value(value.to_value()), ..self }
    }
}
