//! Turns the state of a game into a frame for the renderer.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use wirework_assets::{Color, Image, Mesh};
use wirework_ecs::{Entity, Mat4, Transform, Vec3};
use wirework_render_vk::{
    self as render, Camera, Canvas, Frame, Instance, Material, MeshId, Options, Renderer,
};
use wirework_sim::{Pattern, Session, Shape, ShapeKind, Viewpoint};

use crate::Error;
use crate::hud;

/// Capsules whose height, in widths, agrees to one part in this many share a mesh. It keeps a capsule that
/// grows from making a mesh each frame, and stretches a cap by less than the eye can see.
const CAPSULE_STEPS: f32 = 32.0;

/// Draws a game as it stands, with no window.
pub fn screenshot(session: &Session, size: [u32; 2]) -> Result<Image, Error> {
    let mut picture = Picture::new(Renderer::offscreen(size, Options::default())?)?;
    let world = session.simulation().world();
    let (image, _) = picture.render(session, |entity| world.world_transform(entity), Renderer::capture)?;
    Ok(image)
}

pub(crate) fn linear(color: wirework_ecs::Color) -> Color {
    Color { alpha: color.a, ..Color::srgb(color.r, color.g, color.b) }
}

pub(crate) struct Picture {
    pub renderer: Renderer,
    cube: MeshId,
    sphere: MeshId,
    /// By the logarithm of their height in widths, in steps.
    capsules: BTreeMap<i32, MeshId>,
    instances: Vec<Instance>,
    hud: Canvas,
}

impl Picture {
    pub(crate) fn new(mut renderer: Renderer) -> Result<Picture, Error> {
        let (cube, sphere) = (renderer.add_mesh(&Mesh::cube())?, renderer.add_mesh(&Mesh::sphere())?);
        Ok(Picture {
            renderer,
            cube,
            sphere,
            capsules: BTreeMap::new(),
            instances: Vec::new(),
            hud: Canvas::new(),
        })
    }

    /// Describes the frame, with each entity where `place` says, and hands it to `output`.
    pub(crate) fn render<T>(
        &mut self,
        session: &Session,
        place: impl Fn(Entity) -> Option<Transform>,
        output: impl FnOnce(&mut Renderer, &Frame<'_>) -> render::Result<T>,
    ) -> Result<(T, Viewpoint), Error> {
        self.instances.clear();
        for (entity, shape) in session.simulation().world().query::<(Entity, &Shape)>() {
            if let Some(transform) = place(entity).filter(|_| shape.visible) {
                let (mesh, scale) = self.mesh(shape.kind, shape.extent(transform.scale))?;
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
        let viewpoint = session.viewpoint(place);
        hud::draw(&mut self.hud, session, viewpoint.crosshair, self.renderer.size());
        let Viewpoint { position, rotation, field_of_view, .. } = viewpoint;
        let camera =
            Camera { position, rotation, vertical_fov: field_of_view.to_radians(), ..Camera::default() };
        let result = output(
            &mut self.renderer,
            &Frame { camera, instances: &self.instances, overlay: Some(&self.hud), ..Frame::default() },
        )?;
        match self.renderer.validation().map(|validation| validation.take_messages()) {
            Some(messages) if !messages.is_empty() => Err(Error::Validation(messages)),
            _ => Ok((result, viewpoint)),
        }
    }

    /// The mesh for a solid, and the scale that gives it that extent.
    fn mesh(&mut self, kind: ShapeKind, extent: Vec3) -> Result<(MeshId, Vec3), Error> {
        Ok(match kind {
            ShapeKind::Box => (self.cube, extent),
            ShapeKind::Sphere => (self.sphere, extent / 2.0),
            ShapeKind::Capsule => {
                let step = ((extent.y / extent.x).clamp(1.0, 1000.0).ln() * CAPSULE_STEPS).round() as i32;
                let height = (step as f32 / CAPSULE_STEPS).exp();
                let mesh = match self.capsules.entry(step) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        *entry.insert(self.renderer.add_mesh(&Mesh::capsule(0.5, height))?)
                    }
                };
                (mesh, extent.with_y(extent.y / height))
            }
        })
    }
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
