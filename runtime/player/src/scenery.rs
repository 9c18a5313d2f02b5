//! Turns a world's shapes, ropes and springs into instances for the renderer, and gathers its `figures` with them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use wirework_assets::{Color, Mesh};
use wirework_ecs::{Entity, Mat4, Quat, Transform, Vec3, World};
use wirework_render_vk::{self as render, Camera, Frame, Instance, Line, Material, MeshId, Renderer};
use wirework_sim::{
    DebugLine, Hidden, Joint, JointKind, Models, Pattern, Shape, ShapeKind, Simulation, Viewpoint,
};

use crate::cords;
use crate::fading::Fading;
use crate::figures::{Figures, Posing, Preview};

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

/// The instances that show a world. It adds meshes to a renderer as they are needed, so use it with only one.
#[derive(Default)]
pub struct Scenery {
    /// Each with whether the last gathering used it.
    meshes: BTreeMap<Solid, (MeshId, bool)>,
    instances: Vec<Instance>,
    lines: Vec<Line>,
    fading: Fading,
    figures: Figures,
}

impl Scenery {
    /// Makes the instances of a world that is not being played, with each entity where `place` says.
    pub fn gather(
        &mut self,
        renderer: &mut Renderer,
        (world, models): (&World, &Models),
        place: impl Fn(Entity) -> Option<Transform>,
        preview: Option<Preview<'_>>,
    ) -> render::Result<()> {
        self.fading.begin(None, 0);
        self.figures.gather(renderer, (world, models), &place, Posing::Still(preview), &mut self.fading)?;
        self.gather_all(renderer, world, &place, &|_| None)
    }

    /// The same for a game, a `share` of the way through its last tick, with its lines, which show faintly through what is in front of them. What hides the subject of
    /// `viewpoint` is see-through. With `physics_from`, the lines also show the physics as it is seen from that point.
    pub fn gather_game(
        &mut self,
        renderer: &mut Renderer,
        simulation: &Simulation,
        (place, share): (impl Fn(Entity) -> Option<Transform>, f32),
        viewpoint: Option<Viewpoint>,
        physics_from: Option<Vec3>,
    ) -> render::Result<()> {
        self.fading.begin(viewpoint, simulation.ticks());
        let line = |it: &DebugLine, width: f32| Line {
            ends: it.ends,
            colors: [linear(it.color); 2],
            width,
            hidden: 0.3,
        };
        self.lines.clear();
        self.lines.extend(
            physics_from.into_iter().flat_map(|eye| simulation.physics_lines(eye)).map(|it| line(&it, 1.5)),
        );
        self.lines.extend(simulation.lines().iter().map(|it| line(it, 2.0)));
        let (shown, posing) = (
            (simulation.world(), simulation.game().names().models()),
            Posing::Played(simulation, share, viewpoint),
        );
        self.figures.gather(renderer, shown, &place, posing, &mut self.fading)?;
        self.gather_all(renderer, simulation.world(), &place, &|entity| simulation.fixed_end_of(entity))
    }

    fn gather_all(
        &mut self,
        renderer: &mut Renderer,
        world: &World,
        place: &impl Fn(Entity) -> Option<Transform>,
        fixed_end_of: &dyn Fn(Entity) -> Option<Vec3>,
    ) -> render::Result<()> {
        self.instances.clear();
        self.meshes.values_mut().for_each(|(_, is_used)| *is_used = false);
        for (entity, shape) in world.query::<(Entity, &Shape)>() {
            if let Some(transform) = place(entity).filter(|_| shape.visible && !Hidden::covers(world, entity))
                && let Some((solid, scale)) = Solid::of(shape, shape.extent(transform.scale))
            {
                let (mesh, opacity) = (
                    self.mesh(renderer, solid, shape)?,
                    self.fading.opacity_of_shape(world, entity, shape, transform),
                );
                let transform =
                    Mat4::from_scale_rotation_translation(scale, transform.rotation, transform.position);
                self.instances.push(Instance {
                    mesh,
                    transform,
                    material: Material { opacity, ..material(shape) },
                    seed: entity.index(),
                });
            }
        }
        for (entity, joint) in
            world.query::<(Entity, &Joint)>().filter(|(_, it)| it.spans() && !it.broken && it.thickness > 0.0)
        {
            let is_shown = ![entity, joint.to].into_iter().any(|end| Hidden::covers(world, end));
            if let Some([near, far]) = joint.ends(entity, place).filter(|_| is_shown) {
                self.gather_cord(renderer, joint, [near, fixed_end_of(entity).unwrap_or(far)])?;
            }
        }
        let is_stale = |solid: &Solid, &mut (_, is_used): &mut (MeshId, bool)| {
            !is_used && matches!(solid, Solid::Sculpture(_))
        };
        self.meshes.extract_if(.., is_stale).try_for_each(|(_, (mesh, _))| renderer.remove_mesh(mesh))
    }

    fn gather_cord(&mut self, renderer: &mut Renderer, joint: &Joint, ends: [Vec3; 2]) -> render::Result<()> {
        let (points, roughness) = match joint.kind {
            JointKind::Spring => (cords::spring(ends, joint.thickness), 0.4),
            _ => (cords::rope(ends, joint.length), 0.9),
        };
        let looks = Shape { color: joint.color, roughness, ..Shape::default() };
        let (mesh, material) = (self.mesh(renderer, Solid::Cylinder, &looks)?, material(&looks));
        self.instances.extend(points.windows(2).filter_map(|piece| {
            let along = piece[1] - piece[0];
            // The overlap fills the outside of each bend.
            let scale = Vec3::splat(joint.thickness).with_y(along.length() + joint.thickness / 3.0);
            let rotation = Quat::from_rotation_arc(Vec3::Y, along.try_normalize()?);
            Some(Instance {
                mesh,
                transform: Mat4::from_scale_rotation_translation(scale, rotation, piece[0] + along / 2.0),
                material,
                seed: 0,
            })
        }));
        Ok(())
    }

    fn mesh(&mut self, renderer: &mut Renderer, solid: Solid, shape: &Shape) -> render::Result<MeshId> {
        let (mesh, is_used) = match self.meshes.entry(solid) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert((renderer.add_mesh(&solid.mesh(shape))?, true)),
        };
        *is_used = true;
        Ok(*mesh)
    }

    /// What was last gathered, as a camera sees it.
    pub fn frame(&self, camera: Camera) -> Frame<'_> {
        Frame {
            camera,
            instances: &self.instances,
            models: Some(&self.figures.gathered),
            lines: &self.lines,
            ..Frame::default()
        }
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

/// The renderer's camera for a game's view.
pub fn camera(Viewpoint { position, rotation, field_of_view, parallel, .. }: Viewpoint) -> Camera {
    Camera { position, rotation, vertical_fov: field_of_view.to_radians(), parallel, ..Camera::default() }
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
        opacity: 1.0,
    }
}
