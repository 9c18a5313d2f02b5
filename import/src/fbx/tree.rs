//! An FBX file as it is stored: records with values, and records within.

use glam::Vec3;

use crate::job::text_of;

/// Real files go about six deep.
pub(super) const DEEPEST: usize = 64;

#[derive(Debug)]
pub(super) enum Value {
    Integer(i64),
    Real(f64),
    /// Text too, which need not be UTF-8.
    Bytes(Vec<u8>),
    Integers(Vec<i64>),
    Reals(Vec<f32>),
}

#[derive(Debug, Default)]
pub(super) struct Record {
    pub name: String,
    pub values: Vec<Value>,
    pub children: Vec<Record>,
}

/// A value that is not there, or is of another kind, reads as zero or as empty.
impl Record {
    pub(super) fn child(&self, name: &str) -> Option<&Record> {
        self.children.iter().find(|child| child.name == name)
    }

    pub(super) fn all(&self, name: &str) -> impl Iterator<Item = &Record> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn integer(&self, place: usize) -> i64 {
        match self.values.get(place) {
            Some(&Value::Integer(integer)) => integer,
            _ => self.real(place) as i64,
        }
    }

    pub(super) fn real(&self, place: usize) -> f32 {
        match self.values.get(place) {
            Some(&Value::Integer(integer)) => integer as f32,
            Some(&Value::Real(real)) => real as f32,
            _ => 0.0,
        }
    }

    pub(super) fn bytes(&self, place: usize) -> &[u8] {
        if let Some(Value::Bytes(bytes)) = self.values.get(place) { bytes } else { &[] }
    }

    pub(super) fn text(&self, place: usize) -> String {
        text_of(self.bytes(place)).into_owned()
    }

    /// The text of a record within it.
    pub(super) fn text_of(&self, child: &str) -> String {
        self.child(child).map(|it| it.text(0)).unwrap_or_default()
    }

    /// The array of a record within it.
    pub(super) fn integers(&self, child: &str) -> &[i64] {
        if let Some(Value::Integers(all)) = self.child(child).and_then(|it| it.values.first()) {
            all
        } else {
            &[]
        }
    }

    /// Text files do not say which arrays are whole numbers.
    pub(super) fn reals(&self, child: &str) -> std::borrow::Cow<'_, [f32]> {
        match self.child(child).and_then(|it| it.values.first()) {
            Some(Value::Reals(all)) => all.into(),
            _ => self.integers(child).iter().map(|&it| it as f32).collect(),
        }
    }

    /// A property, whose own values start at 4. The path that some tools put before its name does not count.
    pub(super) fn property(&self, name: &str) -> Option<&Record> {
        self.child("Properties70")?.children.iter().find(|it| is_called(it.bytes(0), name))
    }

    pub(super) fn number(&self, property: &str) -> Option<f32> {
        Some(self.property(property)?.real(4))
    }

    pub(super) fn vector(&self, property: &str) -> Option<Vec3> {
        self.property(property).map(|it| Vec3::new(it.real(4), it.real(5), it.real(6)))
    }
}

pub(super) fn is_called(property: &[u8], name: &str) -> bool {
    property.strip_suffix(name.as_bytes()).is_some_and(|path| path.is_empty() || path.ends_with(b"|"))
}
