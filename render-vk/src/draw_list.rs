//! Culls a frame's instances, and gathers those that are left into instanced draws.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec3, Vec4};

use crate::cascades::{CASCADES, Cascades};
use crate::{Camera, Instance, MeshId, Pattern, Result};

/// A smoother surface would shrink the sun's highlight to less than a pixel.
const LEAST_ROUGHNESS: f32 = 0.08;
/// The bits for the camera's view, after those of the cascades: of what is opaque, and of what is not.
pub(crate) const SEEN: u8 = 1 << CASCADES;
pub(crate) const FAINT: u8 = SEEN << 1;

/// `Instance` in `mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct InstanceData {
    /// The top three rows of its transform, less the camera's position.
    pub(crate) rows: [Vec4; 3],
    pub(crate) color: [f32; 4],
    pub(crate) finish: [f32; 4],
}

/// A box, which may be turned and sheared, as an offset from the camera.
pub(crate) struct Bounds {
    pub(crate) centre: Vec3,
    half_edges: Mat3,
}

impl Bounds {
    /// How far the box reaches from its centre, as a dot product with `direction`.
    pub(crate) fn reach(&self, direction: Vec3) -> f32 {
        self.half_edges.mul_transpose_vec3(direction).abs().element_sum()
    }
}

/// The camera's view and those of the cascades.
pub(crate) struct Sight<'a> {
    pub(crate) eye: Vec3,
    inwards: [Vec4; 4],
    cascades: &'a Cascades,
}

impl<'a> Sight<'a> {
    pub(crate) fn new(camera: &Camera, aspect: f32, cascades: &'a Cascades) -> Self {
        let clip = camera.clip_from_offset(aspect);
        let [x, y, w] = [0, 1, 3].map(|row| clip.row(row));
        Self { eye: camera.position, inwards: [w + x, w - x, w + y, w - y], cascades }
    }

    /// For a box with a transform: a bit for each cascade that it is in, and [`SEEN`] or [`FAINT`]; and the square of its distance.
    pub(crate) fn views(&self, transform: Mat4, (low, high): (Vec3, Vec3), opacity: f32) -> (u8, f32) {
        let centre = transform.transform_point3((low + high) / 2.0) - self.eye;
        let half_edges = Mat3::from_mat4(transform) * Mat3::from_diagonal((high - low) / 2.0);
        let bounds = Bounds { centre, half_edges };
        let seen = self
            .inwards
            .iter()
            .all(|&side| centre.extend(1.0).dot(side) + bounds.reach(side.truncate()) > 0.0);
        let sight = match opacity {
            opacity if !seen || opacity <= 0.0 => 0,
            opacity if opacity < 1.0 => FAINT,
            _ => SEEN,
        };
        (self.cascades.touched_by(&bounds) | sight, centre.length_squared())
    }
}

/// What instances must share to be drawn together. Sorting by it puts grid floors last, where
/// whatever stands on them has already hidden part of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub(crate) pattern: Pattern,
    pub(crate) mesh: MeshId,
    pub(crate) mirrored: bool,
}

pub(crate) struct Batch {
    pub(crate) kind: Kind,
    pub(crate) instances: Range<u32>,
}

struct Survivor {
    kind: Kind,
    distance: f32,
    index: usize,
    /// A bit for each cascade, and [`SEEN`] or [`FAINT`].
    views: u8,
}

/// It is kept from frame to frame only for its allocations.
#[derive(Default)]
pub(crate) struct DrawList {
    pub(crate) instances: Vec<InstanceData>,
    pub(crate) seen: Vec<Batch>,
    /// Each instance that is see-through, from far to near, with its opacity and the square of its distance.
    pub(crate) faint: Vec<(Batch, f32, f32)>,
    pub(crate) casters: [Vec<Batch>; CASCADES],
    survivors: Vec<Survivor>,
}

impl DrawList {
    /// `mesh_bounds` gives a mesh's lowest and highest corners.
    pub(crate) fn build(
        &mut self,
        instances: &[Instance],
        sight: &Sight<'_>,
        mesh_bounds: impl Fn(MeshId) -> Result<(Vec3, Vec3)>,
    ) -> Result<()> {
        self.survivors.clear();
        for (index, instance) in instances.iter().enumerate().filter(|(_, it)| it.transform.is_finite()) {
            let Instance { mesh, transform, material, .. } = *instance;
            let (views, distance) = sight.views(transform, mesh_bounds(mesh)?, material.opacity);
            if views != 0 {
                let mirrored = Mat3::from_mat4(transform).determinant() < 0.0;
                let kind = Kind { pattern: material.pattern, mesh, mirrored };
                self.survivors.push(Survivor { kind, distance, index, views });
            }
        }
        // Nearest first, so that the depth test spares the shading of what is behind.
        self.survivors.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.distance.total_cmp(&b.distance)));
        self.gather(instances, sight.eye);
        Ok(())
    }

    fn gather(&mut self, instances: &[Instance], eye: Vec3) {
        self.instances.clear();
        for (view, batches) in self.casters.iter_mut().chain([&mut self.seen]).enumerate() {
            batches.clear();
            for survivor in self.survivors.iter().filter(|survivor| survivor.views & (1 << view) != 0) {
                let at = self.instances.len() as u32;
                self.instances.push(pack(&instances[survivor.index], eye));
                match batches.last_mut() {
                    Some(batch) if batch.kind == survivor.kind => batch.instances.end += 1,
                    _ => batches.push(Batch { kind: survivor.kind, instances: at..at + 1 }),
                }
            }
        }
        self.faint.clear();
        self.survivors.retain(|survivor| survivor.views & FAINT != 0);
        self.survivors.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        for &Survivor { kind, index, distance, .. } in &self.survivors {
            let at = self.instances.len() as u32;
            self.instances.push(pack(&instances[index], eye));
            self.faint.push((
                Batch { kind, instances: at..at + 1 },
                instances[index].material.opacity,
                distance,
            ));
        }
    }
}

fn pack(instance: &Instance, eye: Vec3) -> InstanceData {
    let Instance { transform, material, seed, .. } = instance;
    // Unlike `clamp`, this turns NaN into `low`.
    let within = |value: f32, low: f32, high: f32| value.max(low).min(high);
    let scattered = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9);
    let random = ((scattered ^ (scattered >> 15)).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / (1 << 24) as f32;
    InstanceData {
        rows: [0, 1, 2].map(|row| transform.row(row) - Vec4::W * eye[row]),
        color: material.color.rgb.extend(1.0).to_array().map(|channel| within(channel, 0.0, 1.0)),
        finish: [
            within(material.metallic, 0.0, 1.0),
            within(material.roughness, LEAST_ROUGHNESS, 1.0),
            within(material.glow, 0.0, f32::MAX),
            random,
        ],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Material;

    /// Unit cubes, under a sun straight overhead, for a camera at the origin that looks along -Z.
    fn list(places: impl IntoIterator<Item = Vec3>) -> DrawList {
        let camera = Camera { position: Vec3::ZERO, ..Camera::default() };
        let cube = |at| Instance {
            mesh: MeshId(0),
            transform: Mat4::from_translation(at),
            material: Material::default(),
            seed: 0,
        };
        let instances: Vec<_> = places.into_iter().map(cube).collect();
        let (mut list, cascades) = (DrawList::default(), Cascades::fit(&camera, 1.0, Vec3::Y, 1024));
        list.build(&instances, &Sight::new(&camera, 1.0, &cascades), |_| {
            Ok((Vec3::splat(-0.5), Vec3::splat(0.5)))
        })
        .unwrap();
        list
    }

    #[test]
    fn each_view_keeps_only_what_it_needs() {
        for (place, seen, casts) in [
            (Vec3::new(0.0, 0.0, -3.0), 1, [1, 0, 0, 0]),
            (Vec3::new(0.0, 50.0, -10.0), 0, [0, 1, 0, 0]),
            (Vec3::new(0.0, 0.0, -900.0), 1, [0; 4]),
            (Vec3::new(0.0, 0.0, 90.0), 0, [0; 4]),
            (Vec3::new(5.2, 0.0, -10.0), 1, [0, 1, 0, 0]),
            (Vec3::new(5.6, 0.0, -10.0), 0, [0, 1, 0, 0]),
            (Vec3::new(3.6, 0.0, -3.0), 0, [1, 1, 0, 0]),
            (Vec3::NAN, 0, [0; 4]),
        ] {
            let list = list([place]);
            assert_eq!(
                (list.seen.len(), list.casters.map(|batches| batches.len())),
                (seen, casts),
                "{place}"
            );
        }
    }

    #[test]
    fn alike_instances_are_one_draw_from_near_to_far() {
        let list = list((1..=1000).rev().map(|step| Vec3::NEG_Z * step as f32));
        let [Batch { instances, .. }] = &list.seen[..] else { panic!("{} draws", list.seen.len()) };
        assert_eq!(instances.len(), 1000);
        assert!(list.instances[instances.start as usize..].is_sorted_by_key(|data| -data.rows[2].w));
    }
}
