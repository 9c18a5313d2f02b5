//! The meshes and models of a scene, which are kept from frame to frame. `grid` sorts them by kind and place, and `models` breaks
//! a model into instances.

pub(crate) mod grid;
mod models;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Mat4, Vec2, Vec3, Vec4};

use self::grid::{Geometry, Grid, Kind, Paint, Presence};
pub use self::models::Look;
use crate::bounds::Bounds;
use crate::effects::within;
use crate::resources::StoredSurface;
use crate::{Camera, Material, MeshId, ModelId, Renderer, Result};

/// How many instances are sent to the device together when one of them has changed.
pub(crate) const BLOCK: usize = 32;
/// What is held is looked for within this many metres of the camera.
const ARMS_REACH: f32 = 2.0;
const NONE: u32 = u32::MAX;

/// One copy of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Its shape.
    pub mesh: MeshId,
    /// From the mesh's space to the world's. It may scale unevenly, or mirror. An instance whose
    /// transform is not finite is left out.
    pub transform: Mat4,
    /// Its surface.
    pub material: Material,
    /// Varies a textured pattern a little. Keep it the same for an object from frame to frame.
    pub seed: u32,
    /// How much is spent on it.
    pub detail: Detail,
}

/// How much is spent on an instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// From further than this many metres it is not drawn, and has no shadow.
    pub draw_distance: f32,
    /// A factor on the distances at which simpler meshes take its place.
    pub fineness: f32,
    /// Whether it has a shadow. What its surface blends never has.
    pub casts_shadow: bool,
    /// How many metres a model bends for each of its height, in a [wind](crate::Sky::wind) of 1.
    pub sway: f32,
}

impl Default for Detail {
    fn default() -> Detail {
        Detail { draw_distance: f32::INFINITY, fineness: 1.0, casts_shadow: true, sway: 0.0 }
    }
}

/// `Instance` in `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct InstanceData {
    rows: [Vec4; 3],
    color: Vec4,
    finish: Vec4,
    axes: Vec4,
    shift: Vec2,
    nearness: f32,
    pose: u32,
    posing: [u32; 4],
}

/// An instance of either sort, on its way in.
struct Piece {
    kind: Kind,
    /// Before it is placed.
    bounds: Bounds,
    place: Affine3,
    data: InstanceData,
}

#[derive(Clone, Copy)]
struct Slot {
    key: u32,
    /// The next of the same key.
    next: u32,
    /// Before it is placed.
    bounds: Bounds,
}

/// The meshes and models of a scene, each group under a key. The device keeps a copy and is sent only what changes, so what
/// stands still costs next to nothing. Keys are small numbers: it takes four bytes for each up to the highest.
pub struct Scene {
    /// What tells it from every other.
    pub(crate) number: u64,
    pub(crate) data: Vec<InstanceData>,
    /// How many changes there have been, and how many there had been at the last to each block of the data.
    pub(crate) changes: u64,
    pub(crate) written: Vec<u64>,
    pub(crate) grid: Grid,
    pub(crate) poses: models::Poses,
    /// By key: a model whose splats are drawn.
    pub(crate) clouds: BTreeMap<u32, (ModelId, Look)>,
    slots: Vec<Slot>,
    free: Vec<u32>,
    /// By key: its first slot.
    firsts: Vec<u32>,
    /// Kept for its allocation.
    pieces: Vec<Piece>,
}

impl Default for Scene {
    fn default() -> Scene {
        static SCENES: AtomicU64 = AtomicU64::new(0);
        let (data, changes, written, grid, poses, slots, free, firsts, pieces) = Default::default();
        Scene {
            number: SCENES.fetch_add(1, Ordering::Relaxed),
            data,
            changes,
            written,
            grid,
            poses,
            clouds: BTreeMap::new(),
            slots,
            free,
            firsts,
            pieces,
        }
    }
}

/// The top three rows of a transform.
#[inline]
pub(crate) fn rows_of(place: &Affine3) -> [Vec4; 3] {
    [0, 1, 2].map(|row| place.matrix3.row(row).extend(place.translation[row]))
}

impl Kind {
    fn of(
        geometry: Geometry,
        (paint, surface): (Paint, Option<&StoredSurface>),
        opacity: f32,
        detail: Detail,
    ) -> Kind {
        let blends = surface.is_some_and(StoredSurface::blends);
        Kind {
            is_large: false,
            geometry,
            mirrored: false,
            sway: within(detail.sway, 0.0, 1.0).to_bits(),
            cuts: surface.is_some_and(StoredSurface::cuts),
            paint,
            presence: match opacity {
                1.0.. if !blends => Presence::Solid,
                opacity if opacity > 0.0 => Presence::SeeThrough,
                _ => Presence::Unseen,
            },
            casts_shadow: detail.casts_shadow && !blends,
            draw_distance: within(detail.draw_distance, 0.0, f32::MAX).to_bits(),
            fineness: within(detail.fineness, 0.01, f32::MAX).to_bits(),
        }
    }
}

impl InstanceData {
    /// It is nowhere yet.
    fn of(material: &Material, last: f32) -> InstanceData {
        let Material { color, metallic, roughness, glow, laying, opacity, .. } = *material;
        InstanceData {
            color: color.rgb.extend(opacity).map(|channel| within(channel, 0.0, 1.0)),
            finish: Vec4::new(
                within(metallic, 0.0, 1.0),
                within(roughness, 0.0, 1.0),
                within(glow, 0.0, 1e4),
                last,
            ),
            axes: laying.matrix2.to_cols_array().into(),
            shift: laying.translation,
            nearness: 1.0,
            ..Zeroable::zeroed()
        }
    }
}

impl Scene {
    /// Has a key stand for these instances, in place of whatever it did.
    pub fn set(&mut self, renderer: &Renderer, key: u32, instances: &[Instance]) -> Result<()> {
        self.pieces.clear();
        for Instance { mesh, transform, material, seed, detail } in instances {
            let surface = material.surface.map(|id| renderer.resources.surface(id)).transpose()?;
            let paint = material.surface.map_or(Paint::Pattern(material.pattern), Paint::Surface);
            let scattered = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9);
            let random =
                ((scattered ^ (scattered >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32;
            self.pieces.push(Piece {
                kind: Kind::of(Geometry::Mesh(*mesh), (paint, surface), material.opacity, *detail),
                bounds: renderer.resources.mesh(*mesh)?.bounds,
                place: Affine3::from_mat4(*transform),
                data: InstanceData::of(material, random),
            });
        }
        self.poses.forget(key);
        self.take_pieces(key);
        Ok(())
    }

    /// Has a key stand for nothing.
    pub fn remove(&mut self, key: u32) {
        self.clouds.remove(&key);
        self.pieces.clear();
        self.poses.forget(key);
        self.take_pieces(key);
    }

    /// Gives a new transform to the one instance of a mesh that a key stands for, which is quicker than setting it. It says
    /// whether there was just one, and the transform is finite.
    #[inline]
    pub fn move_to(&mut self, key: u32, place: &Affine3) -> bool {
        let slot = self
            .firsts
            .get(key as usize)
            .copied()
            .filter(|&slot| slot != NONE && self.slots[slot as usize].next == NONE);
        let Some((slot, kind)) = slot.and_then(|slot| Some((slot, self.grid.kind_of(slot)?))) else {
            return false;
        };
        let (rows, bounds) = (rows_of(place), self.slots[slot as usize].bounds.moved(place));
        let can_move =
            matches!(kind.geometry, Geometry::Mesh(_)) && (bounds.centre + bounds.half).is_finite();
        if can_move && self.data[slot as usize].rows != rows {
            self.data[slot as usize].rows = rows;
            self.touch(slot);
            self.grid.put(slot, Kind { mirrored: place.matrix3.determinant() < 0.0, ..kind }, bounds);
        }
        can_move
    }

    /// At least every key with an instance that a line between two points passes through, perhaps more than once.
    pub fn keys_along(&self, ends: [Vec3; 2]) -> impl Iterator<Item = u32> {
        let slots = self
            .grid
            .chunks()
            .filter(move |chunk| chunk.bounds.is_crossed_by(ends))
            .flat_map(|chunk| &chunk.slots);
        slots
            .filter(move |&&slot| self.grid.bounds[slot as usize].is_crossed_by(ends))
            .map(|&slot| self.slots[slot as usize].key)
    }

    /// How many instances it has, counting each piece of a model.
    pub fn instances(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// The most metres ahead that the depth of anything [held](Look::nearness) stands for; 0 if nothing is.
    pub(crate) fn held_depth(&self, camera: &Camera) -> f32 {
        let (eye, forward) = (camera.position, camera.rotation.normalize() * Vec3::NEG_Z);
        let near = self.grid.chunks().filter(|chunk| {
            matches!(chunk.kind.geometry, Geometry::Primitive(..)) && chunk.bounds.distance(eye) < ARMS_REACH
        });
        let depths = near.flat_map(|chunk| &chunk.slots).filter_map(|&slot| {
            let (bounds, nearness) = (self.grid.bounds[slot as usize], self.data[slot as usize].nearness);
            let farthest = (bounds.centre - eye).dot(forward) + bounds.half.dot(forward.abs());
            // The extra hundredth keeps its far side clear of rounding.
            (nearness < 1.0 && bounds.distance(eye) < ARMS_REACH).then_some(farthest * nearness * 1.01)
        });
        depths.fold(0.0, f32::max)
    }

    #[inline]
    fn touch(&mut self, slot: u32) {
        self.changes += 1;
        self.written[slot as usize / BLOCK] = self.changes;
    }

    /// Has a key stand for the waiting pieces, in the slots that it had as far as they go.
    fn take_pieces(&mut self, key: u32) {
        if self.firsts.len() <= key as usize {
            self.firsts.resize(key as usize + 1, NONE);
        }
        let (pieces, mut last) = (std::mem::take(&mut self.pieces), None);
        let mut old = std::mem::replace(&mut self.firsts[key as usize], NONE);
        for &Piece { kind, bounds, ref place, data } in pieces.iter().filter(|it| it.place.is_finite()) {
            let slot = if old == NONE { self.vacant() } else { old };
            old = std::mem::replace(&mut self.slots[slot as usize], Slot { key, next: NONE, bounds }).next;
            *last
                .replace(slot)
                .map_or(&mut self.firsts[key as usize], |last| &mut self.slots[last as usize].next) = slot;
            let data = InstanceData { rows: rows_of(place), ..data };
            if std::mem::replace(&mut self.data[slot as usize], data) != data {
                self.touch(slot);
            }
            let mirrored = kind.mirrored != (place.matrix3.determinant() < 0.0);
            self.grid.put(slot, Kind { mirrored, ..kind }, bounds.moved(place));
        }
        while old != NONE {
            self.grid.take_out(old);
            self.free.push(old);
            old = std::mem::replace(&mut self.slots[old as usize].next, NONE);
        }
        self.pieces = pieces;
    }

    fn vacant(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { key: NONE, next: NONE, bounds: Bounds::default() });
            self.data.push(Zeroable::zeroed());
            self.written.resize(self.data.len().div_ceil(BLOCK), 0);
            self.slots.len() as u32 - 1
        })
    }
}
