//! The objects of an FBX file, and how they are connected.

use std::collections::BTreeMap;

use super::tree::Record;
use crate::Outcome;

/// The scene's own root, to which the topmost models are connected.
pub(super) const ROOT: i64 = 0;

/// An object that is connected to another, or to one of its properties.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    pub id: i64,
    pub record: &'a Record,
    pub property: &'a [u8],
}

pub(super) struct Objects<'a> {
    pub root: &'a Record,
    /// In the file's order.
    pub all: &'a [Record],
    /// By object: what is connected to it, in the file's order, and what it is connected to.
    inward: BTreeMap<i64, Vec<Link<'a>>>,
    outward: BTreeMap<i64, Vec<Link<'a>>>,
}

/// An object's name, without its class.
pub(super) fn name_of(object: &Record) -> String {
    let text = object.text(1);
    let name = text.split_once("\0\u{1}").map(|it| it.0).or_else(|| text.split_once("::").map(|it| it.1));
    name.unwrap_or(&text).to_owned()
}

impl<'a> Objects<'a> {
    pub(super) fn of(root: &'a Record) -> Outcome<Objects<'a>> {
        let all = &root.child("Objects").ok_or("it has no `Objects`, so it is damaged or cut off")?.children;
        let by_id: BTreeMap<i64, &Record> =
            all.iter().map(|it| (it.integer(0), it)).chain([(ROOT, root)]).collect();
        let mut objects = Objects { root, all, inward: BTreeMap::new(), outward: BTreeMap::new() };
        for connection in root.all("Connections").flat_map(|it| &it.children) {
            let (from, to, property) = (connection.integer(1), connection.integer(2), connection.bytes(3));
            if let Some((&source, &target)) = by_id.get(&from).zip(by_id.get(&to)) {
                objects.inward.entry(to).or_default().push(Link { id: from, record: source, property });
                objects.outward.entry(from).or_default().push(Link { id: to, record: target, property });
            }
        }
        Ok(objects)
    }

    /// The objects of a kind, such as `Model`, that are connected to one.
    pub(super) fn under(&self, id: i64, kind: &'static str) -> impl DoubleEndedIterator<Item = Link<'a>> {
        self.inward.get(&id).into_iter().flatten().copied().filter(move |link| link.record.name == kind)
    }

    /// The same, of one sort of that kind, such as the `Deformer`s that are a `Skin`.
    pub(super) fn sort_under(
        &self,
        id: i64,
        kind: &'static str,
        sort: &'static str,
    ) -> impl Iterator<Item = Link<'a>> {
        self.under(id, kind).filter(move |link| link.record.bytes(2) == sort.as_bytes())
    }

    /// What an object is connected to.
    pub(super) fn over(&self, id: i64) -> impl Iterator<Item = Link<'a>> {
        self.outward.get(&id).into_iter().flatten().copied()
    }

    pub(super) fn setting(&self, name: &str) -> Option<f32> {
        self.root.child("GlobalSettings")?.number(name)
    }

    pub(super) fn is_from_blender(&self) -> bool {
        self.root.child("FBXHeaderExtension").is_some_and(|it| it.text_of("Creator").contains("Blender"))
    }
}
