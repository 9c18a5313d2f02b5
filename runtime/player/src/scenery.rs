//! Turns a world's shapes into instances for the renderer.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use wirework_assets::{Color, Mesh};
use wirework_ecs::{Entity, Mat4, Transform, Vec3, World};
use wirework_render_vk::{self as render, Camera, Instance, Line, Material, MeshId, Renderer};
use wirework_sim::{DebugLine, Hidden, Pattern, Shape, ShapeKind, Viewpoint};

/// Capsules whose height, in widths, agrees to one part in this many share a mesh. It keeps a capsule that
/// grows from making a mesh each frame, and stretches a cap by less than the eye can see.
const CAPSULE_STEPS: f32 = 32.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Solid {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Ramp,
    /// By the logarithm of its height in widths, in steps.
    Capsule(i32),
}

/// The instances that show a world. It adds meshes to a renderer as they are needed, so use it with only one.
#[derive(Default)]
pub struct Scenery {
    meshes: BTreeMap<Solid, MeshId>,
    instances: Vec<Instance>,
    lines: Vec<Line>,
}

impl Scenery {
    /// Makes the instances anew, with each entity where `place` says.
    pub fn gather(
        &mut self,
        renderer: &mut Renderer,
        world: &World,
        place: impl Fn(Entity) -> Option<Transform>,
    ) -> render::Result<()> {
        self.instances.clear();
        for (entity, shape) in world.query::<(Entity, &Shape)>() {
            if let Some(transform) = place(entity).filter(|_| shape.visible && !Hidden::covers(world, entity))
            {
                let (solid, scale) = Solid::of(shape.kind, shape.extent(transform.scale));
                let mesh = match self.meshes.entry(solid) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => *entry.insert(renderer.add_mesh(&solid.mesh())?),
                };
                let transform =
                    Mat4::from_scale_rotation_translation(scale, transform.rotation, transform.position);
                self.instances.push(Instance {
                    mesh,
                    transform,
                    material: material(shape),
                    seed: entity.index(),
                });
            }
        }
        Ok(())
    }

    /// Makes the lines anew. They show faintly through whatever is in front of them.
    pub fn gather_lines(&mut self, lines: &[DebugLine]) {
        let line =
            |it: &DebugLine| Line { ends: it.ends, colors: [linear(it.color); 2], width: 2.0, hidden: 0.3 };
        self.lines.clear();
        self.lines.extend(lines.iter().map(line));
    }

    /// The lines that were last gathered.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The instances that were last gathered.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }
}

impl Solid {
    /// The mesh for a kind of shape, and the scale that gives it that extent.
    fn of(kind: ShapeKind, extent: Vec3) -> (Solid, Vec3) {
        match kind {
            ShapeKind::Box | ShapeKind::Plane => (Solid::Cube, extent),
            ShapeKind::Sphere => (Solid::Sphere, extent / 2.0),
            ShapeKind::Cylinder => (Solid::Cylinder, extent),
            ShapeKind::Cone => (Solid::Cone, extent),
            ShapeKind::Ramp => (Solid::Ramp, extent),
            ShapeKind::Capsule => {
                let step = ((extent.y / extent.x).clamp(1.0, 1000.0).ln() * CAPSULE_STEPS).round() as i32;
                (Solid::Capsule(step), extent.with_y(extent.y / capsule_height(step)))
            }
        }
    }

    fn mesh(self) -> Mesh {
        match self {
            Solid::Cube => Mesh::cube(),
            Solid::Sphere => Mesh::sphere(),
            Solid::Cylinder => Mesh::cylinder(),
            Solid::Cone => Mesh::cone(),
            Solid::Ramp => Mesh::ramp(),
            Solid::Capsule(step) => Mesh::capsule(0.5, capsule_height(step)),
        }
    }
}

fn capsule_height(step: i32) -> f32 {
    (step as f32 / CAPSULE_STEPS).exp()
}

/// The renderer's camera for a game's view.
pub fn camera(Viewpoint { position, rotation, field_of_view, .. }: Viewpoint) -> Camera {
    Camera { position, rotation, vertical_fov: field_of_view.to_radians(), ..Camera::default() }
}

pub(crate) fn linear(color: wirework_ecs::Color) -> Color {
    Color { alpha: color.a, ..Color::srgb(color.r, color.g, color.b) }
}

fn material(shape: &Shape) -> Material {
    let pattern = match shape.pattern {
        Pattern::Plain => render::Pattern::Plain,
        Pattern::Crate => render::Pattern::Crate,
        Pattern::Stone => render::Pattern::Stone,
        Pattern::Bricks => render::Pattern::Bricks,
        Pattern::Grid => render::Pattern::Grid,
    };
    Material {
        color: linear(shape.color),
        metallic: shape.metallic,
        roughness: shape.roughness,
        glow: shape.glow,
        pattern,
    }
}
