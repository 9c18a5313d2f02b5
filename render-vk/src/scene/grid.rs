//! A loose grid of a scene's instances, so that a view takes or leaves many at a time.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use crate::bounds::Bounds;
use crate::{MeshId, ModelId, Pattern, SurfaceId};

/// The side of a cell, in metres.
const CELL: f32 = 16.0;

/// Whose triangles an instance has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Geometry {
    Primitive(ModelId, u32),
    Mesh(MeshId),
}

/// Whose textures it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Paint {
    Pattern(Pattern),
    /// One of its model's materials.
    Own(u32),
    Surface(SurfaceId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Solid,
    SeeThrough,
    Unseen,
}

/// What the instances of a chunk share. Its order is that of drawing, and puts together what can be drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    /// Larger than a cell, as floors are. They come last, when what stands on them has already hidden part of them.
    pub(crate) is_large: bool,
    pub(crate) geometry: Geometry,
    pub(crate) mirrored: bool,
    /// The bits of its [`Detail::sway`](super::Detail::sway).
    pub(crate) sway: u32,
    /// Whether its paint cuts holes, and so matters to its shadow.
    pub(crate) cuts: bool,
    pub(crate) paint: Paint,
    pub(crate) presence: Presence,
    pub(crate) casts_shadow: bool,
    /// The bits of its [`Detail`](super::Detail)'s numbers.
    pub(crate) draw_distance: u32,
    pub(crate) fineness: u32,
}

/// The instances of one kind whose middles are in one cell.
pub(crate) struct Chunk {
    pub(crate) kind: Kind,
    cell: IVec3,
    /// It holds all that have been in it.
    pub(crate) bounds: Bounds,
    /// The square of half the diagonal of the largest of those.
    pub(crate) largest: f32,
    pub(crate) slots: Vec<u32>,
}

/// Where an instance is in the grid.
#[derive(Clone, Copy, Default)]
pub(super) struct Berth {
    chunk: u32,
    place: u32,
}

#[derive(Default)]
pub(crate) struct Grid {
    chunks: Vec<Chunk>,
    order: BTreeMap<(Kind, [i32; 3]), u32>,
    free: Vec<u32>,
    /// By slot.
    berths: Vec<Option<Berth>>,
    pub(crate) bounds: Vec<Bounds>,
}

impl Grid {
    /// In the order of their kinds.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.order.values().map(|&index| &self.chunks[index as usize])
    }

    #[inline]
    pub(super) fn kind_of(&self, slot: u32) -> Option<Kind> {
        Some(self.chunks[self.berths[slot as usize]?.chunk as usize].kind)
    }

    /// Puts an instance in, or moves it. Whether it is large follows from its bounds.
    #[inline]
    pub(super) fn put(&mut self, slot: u32, kind: Kind, bounds: Bounds) {
        let kind = Kind { is_large: bounds.half.max_element() > CELL, ..kind };
        // Shifted, so that the ground is in the middle of a cell, and that truncating rounds down.
        let cell = (if kind.is_large { Vec3::ZERO } else { bounds.centre / CELL + 65_536.5 }).as_ivec3();
        if self.berths.len() <= slot as usize {
            self.berths.resize(slot as usize + 1, None);
            self.bounds.resize(slot as usize + 1, bounds);
        }
        let stays = |it: &Berth| {
            (self.chunks[it.chunk as usize].cell, self.chunks[it.chunk as usize].kind) == (cell, kind)
        };
        let berth =
            self.berths[slot as usize].filter(stays).unwrap_or_else(|| self.enter(slot, kind, cell, bounds));
        let chunk = &mut self.chunks[berth.chunk as usize];
        if !chunk.bounds.holds(bounds) {
            chunk.bounds = chunk.bounds.with(bounds);
        }
        chunk.largest = chunk.largest.max(bounds.half.length_squared());
        self.bounds[slot as usize] = bounds;
    }

    fn enter(&mut self, slot: u32, kind: Kind, cell: IVec3, bounds: Bounds) -> Berth {
        self.take_out(slot);
        let chunk = *self.order.entry((kind, cell.into())).or_insert_with(|| {
            let (chunk, index) =
                (Chunk { kind, cell, bounds, largest: 0.0, slots: Vec::new() }, self.free.pop());
            match index {
                Some(index) => self.chunks[index as usize] = chunk,
                None => self.chunks.push(chunk),
            }
            index.unwrap_or(self.chunks.len() as u32 - 1)
        });
        let slots = &mut self.chunks[chunk as usize].slots;
        slots.push(slot);
        *self.berths[slot as usize].insert(Berth { chunk, place: slots.len() as u32 - 1 })
    }

    pub(super) fn take_out(&mut self, slot: u32) {
        let Some(berth) = self.berths[slot as usize].take() else { return };
        let chunk = &mut self.chunks[berth.chunk as usize];
        chunk.slots.swap_remove(berth.place as usize);
        if let Some(&moved) = chunk.slots.get(berth.place as usize) {
            self.berths[moved as usize] = Some(berth);
        } else if chunk.slots.is_empty() {
            self.free.extend(self.order.remove(&(chunk.kind, chunk.cell.into())));
        }
    }
}
