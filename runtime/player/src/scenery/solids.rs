//! The meshes that shapes are drawn as.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use wirework_assets::Mesh;
use wirework_ecs::Vec3;
use wirework_render_vk::{self as render, MeshId, Renderer};
use wirework_sim::{Shape, ShapeKind};

/// Capsules whose height, in widths, agrees to one part in this many share a mesh. It keeps a capsule that
/// grows from making a mesh each frame, and stretches a cap by less than the eye can see.
const CAPSULE_STEPS: f32 = 32.0;
/// A mesh is lit as smooth where its faces meet at less than this many radians.
const CREASE: f32 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Solid {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Ramp,
    /// By the logarithm of its height in widths, in steps.
    Capsule(i32),
    /// By its key.
    Sculpture(u64),
}

/// Each mesh is made when it is first needed. A sculpture's is freed once nothing holds it.
#[derive(Default)]
pub(super) struct Solids(BTreeMap<Solid, Rc<MeshId>>);

impl Solids {
    /// The mesh for a shape under an entity's scale, unless its numbers make none; and the scale that gives it its size.
    pub(super) fn of(
        &mut self,
        renderer: &mut Renderer,
        shape: &Shape,
        scale: Vec3,
    ) -> render::Result<Option<(Rc<MeshId>, Vec3)>> {
        let Some((solid, scale)) = Solid::of(shape, shape.extent(scale)) else { return Ok(None) };
        let mesh = match self.0.entry(solid) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(renderer.add_mesh(&solid.mesh(shape))?.into()),
        };
        Ok(Some((mesh.clone(), scale)))
    }

    pub(super) fn sweep(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        let mut unused = self.0.extract_if(Solid::Sculpture(0).., |_, mesh| Rc::strong_count(mesh) == 1);
        unused.try_for_each(|(_, mesh)| renderer.remove_mesh(*mesh))
    }
}

impl Solid {
    /// The mesh for a shape, unless its numbers make none, and the scale that gives it that extent.
    fn of(shape: &Shape, extent: Vec3) -> Option<(Solid, Vec3)> {
        Some(match shape.kind {
            ShapeKind::Box | ShapeKind::Plane => (Solid::Cube, extent),
            ShapeKind::Sphere => (Solid::Sphere, extent / 2.0),
            ShapeKind::Cylinder => (Solid::Cylinder, extent),
            ShapeKind::Cone => (Solid::Cone, extent),
            ShapeKind::Ramp => (Solid::Ramp, extent),
            ShapeKind::Capsule => {
                let step = ((extent.y / extent.x).clamp(1.0, 1000.0).ln() * CAPSULE_STEPS).round() as i32;
                (Solid::Capsule(step), extent.with_y(extent.y / capsule_height(step)))
            }
            ShapeKind::Hull | ShapeKind::Mesh | ShapeKind::HeightField => {
                (Solid::Sculpture(shape.sculpture().filter(|it| it.fault().is_none())?.key()), extent)
            }
        })
    }

    /// `shape` is one that it is of.
    fn mesh(self, shape: &Shape) -> Mesh {
        let triangles = || shape.sculpture().map(|it| it.triangles()).unwrap_or_default();
        match self {
            Solid::Cube => Mesh::cube(),
            Solid::Sphere => Mesh::sphere(),
            Solid::Cylinder => Mesh::cylinder(),
            Solid::Cone => Mesh::cone(),
            Solid::Ramp => Mesh::ramp(),
            Solid::Capsule(step) => Mesh::capsule(0.5, capsule_height(step)),
            Solid::Sculpture(_) if shape.kind == ShapeKind::HeightField => Mesh::ground(&triangles()),
            Solid::Sculpture(_) => {
                Mesh::from_triangles(&triangles(), if shape.kind == ShapeKind::Hull { 0.02 } else { CREASE })
            }
        }
    }
}

fn capsule_height(step: i32) -> f32 {
    (step as f32 / CAPSULE_STEPS).exp()
}
