//! The Rust form of a list field.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::{Reflect, Stored, Type, Value};

/// A list of `T` that shares its items with its clones, and with its [`Value`], until one is changed.
#[repr(transparent)]
pub struct List<T>(Arc<Vec<Value>>, PhantomData<fn() -> T>);

impl<T: Reflect> List<T> {
    /// An empty list.
    pub fn new() -> Self {
        Self(Arc::default(), PhantomData)
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The item at `index`.
    pub fn get(&self, index: usize) -> Option<T> {
        T::from_value(self.0.get(index)?)
    }

    /// The items in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> {
        self.0.iter().filter_map(T::from_value)
    }

    /// Adds an item at the end.
    pub fn push(&mut self, item: T) {
        Arc::make_mut(&mut self.0).push(item.to_value());
    }
}

impl<T: Reflect> Reflect for List<T> {
    fn ty() -> Type {
        Type::list(T::ty())
    }

    fn to_value(&self) -> Value {
        Value::List(self.0.clone())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().all(|item| T::from_value(item).is_some()).then(|| Self(items.clone(), PhantomData))
    }
}

// SAFETY: it is transparent over `Arc<Vec<Value>>`, the form of every list, and is valid whatever the items.
unsafe impl<T: Stored> Stored for List<T> {}

impl<T: Reflect> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Arc::new(items.into_iter().map(|item| item.to_value()).collect()), PhantomData)
    }
}

impl<T: Reflect> Default for List<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Reflect + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<T: Reflect + serde::Serialize> serde::Serialize for List<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<T>>().serialize(serializer)
    }
}

impl<'de, T: Reflect + serde::Deserialize<'de>> serde::Deserialize<'de> for List<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<T>::deserialize(deserializer)?.into_iter().collect())
    }
}
