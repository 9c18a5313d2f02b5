//! The solids that entities are drawn as, and collide as.

mod samples;
mod sculpture;

use wirework_ecs::{Color, List, Transform, Vec3, component, reflect_enum};
use wirework_physics::{self as physics, Pose};

pub use self::sculpture::Sculpture;
use crate::engine::Engine;

/// How thick a plane is, in metres: enough to stop what falls on it, and to be seen from its edge.
const PLANE_THICKNESS: f32 = 0.02;

reflect_enum! {
    /// A kind of solid.
    pub enum ShapeKind {
        /// A box of the shape's size.
        Box = "box",
        /// A ball as wide as the largest of the three sizes. It stays round at any scale.
        Sphere = "sphere",
        /// An upright pill, as tall as the size's Y and as wide as the larger of its X and Z.
        Capsule = "capsule",
        /// An upright drum, as tall as the size's Y and as wide as the larger of its X and Z.
        Cylinder = "cylinder",
        /// A cone with its tip upwards, sized as a cylinder is.
        Cone = "cone",
        /// A wedge of the shape's size, which rises towards -Z.
        Ramp = "ramp",
        /// A level sheet of the size's X and Z. It is always 2 cm thick.
        Plane = "plane",
        /// The convex skin round its `points`. With none, it is a rock.
        Hull = "hull",
        /// Its `faces`, which join its `points`. With none, it is a bowl.
        Mesh = "mesh",
        /// Ground of the size's X and Z, with its `heights`. With none, it is low hills.
        HeightField = "height_field",
    }
}

reflect_enum! {
    /// The detail on a surface.
    pub enum Pattern {
        /// None.
        Plain = "plain",
        /// A wooden crate's planks and frame.
        Crate = "crate",
        /// Blocks of stone.
        Stone = "stone",
        /// Bricks.
        Bricks = "bricks",
        /// Lines a metre apart, for floors.
        Grid = "grid",
    }
}

component! {
    /// A solid that is drawn. With a Body it also collides. A file gives the kind and size together:
    /// `box = [4, 3, 0.3]`, `sphere = 0.6` or `capsule = [0.8, 1.8, 0.8]`.
    pub struct Shape {
        /// Which solid.
        kind: ShapeKind = ShapeKind::Box,
        /// Its whole width, height and depth in metres, before the entity's scale. Points and heights are multiplied by it.
        size: Vec3 = Vec3::ONE => keyed_by("kind").range(0.001, 100_000.0),
        /// The corners of a hull or a mesh.
        points: List<Vec3> = List::new() => only_if("kind=hull|mesh"),
        /// A mesh's faces: each is three or more corners of a flat, convex outline, by their places among the points, from 0.
        faces: List<List<i32>> = List::new() => only_if("kind=mesh"),
        /// A height field's rows, from -Z to +Z. Each has its heights from -X to +X.
        heights: List<List<f32>> = List::new() => only_if("kind=height_field"),
        /// Its colour, which tints its pattern. With an opacity, as in "#80ff8060", it is see-through. A Material takes its place.
        color: Color = Color::rgb(0.75, 0.75, 0.75),
        /// The detail on its surface.
        pattern: Pattern = Pattern::Plain,
        /// 0 for paint, wood or stone; 1 for bare metal.
        metallic: f32 = 0.0 => range(0.0, 1.0),
        /// 0 is a mirror, and 1 is chalk.
        roughness: f32 = 0.7 => range(0.0, 1.0),
        /// The light that it gives off. At 1 it is as bright as in full sun.
        glow: f32 = 0.0 => range(0.0, 100.0),
        /// Whether it is drawn. It collides either way.
        visible: bool = true,
    }
}

/// What a shape collides as, in a form that is quick to compare and to keep.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Solid {
    pub kind: ShapeKind,
    /// See [`Shape::extent`].
    pub extent: Vec3,
    /// That of its [`Sculpture`], or zero.
    pub key: u64,
}

impl Solid {
    /// `shape` is the one that it is of, if it has a key.
    pub(crate) fn collider(self, shape: Option<&Shape>) -> Result<physics::Shape, physics::Error> {
        let half = self.extent / 2.0;
        Ok(match self.kind {
            ShapeKind::Box | ShapeKind::Plane => physics::Shape::Box { half_extents: half },
            ShapeKind::Sphere => physics::Shape::Sphere { radius: half.x },
            ShapeKind::Capsule => physics::Shape::Capsule { radius: half.x, half_height: half.y - half.x },
            ShapeKind::Cylinder => physics::Shape::Cylinder { radius: half.x, half_height: half.y },
            ShapeKind::Cone => physics::Shape::Cone { radius: half.x, half_height: half.y },
            ShapeKind::Ramp => physics::Shape::Ramp { half_extents: half },
            ShapeKind::Hull | ShapeKind::Mesh | ShapeKind::HeightField => {
                let sculpture =
                    shape.and_then(Shape::sculpture).ok_or(physics::Error::Damaged("a shape is gone"))?;
                sculpture.collider(self.extent, self.kind == ShapeKind::Hull)?
            }
        })
    }
}

impl ShapeKind {
    /// The size of the box that just holds a solid of this kind that is given a `size`. Round shapes stay round,
    /// so that what is drawn is what collides.
    pub(crate) fn extent(self, size: Vec3) -> Vec3 {
        let size = size.abs();
        match self {
            Self::Box | Self::Ramp | Self::Hull | Self::Mesh | Self::HeightField => size,
            Self::Plane => size.with_y(PLANE_THICKNESS),
            Self::Cylinder | Self::Cone => Vec3::splat(size.x.max(size.z)).with_y(size.y),
            Self::Sphere => Vec3::splat(size.max_element()),
            Self::Capsule => {
                let width = size.x.max(size.z);
                Vec3::new(width, size.y.max(width), width)
            }
        }
    }
}

impl Shape {
    /// The size that is meant when `size` is typed over this one's. The sides that a round shape keeps equal follow the
    /// one that changed, as the largest would otherwise hide it.
    pub fn resized(&self, size: Vec3) -> Vec3 {
        let tied = match self.kind {
            ShapeKind::Sphere => [true; 3],
            ShapeKind::Capsule | ShapeKind::Cylinder | ShapeKind::Cone => [true, false, true],
            _ => [false; 3],
        };
        let changed = (0..3).find(|&axis| tied[axis] && size[axis] != self.size[axis]);
        changed.map_or(size, |axis| Vec3::select(tied.into(), Vec3::splat(size[axis]), size))
    }

    /// The size of the box that just holds the solid, under an entity's scale; or what a [`Sculpture`] is multiplied by.
    pub fn extent(&self, scale: Vec3) -> Vec3 {
        self.kind.extent(self.size * scale)
    }

    /// Half the size of a box about its middle that holds it, under an entity's scale.
    pub fn reach(&self, scale: Vec3) -> Vec3 {
        self.extent(scale)
            * self.sculpture().map_or(Vec3::splat(0.5), |it| it.bounds()[1].max(-it.bounds()[0]))
    }

    pub(crate) fn solid(&self, scale: Vec3) -> Solid {
        Solid { kind: self.kind, extent: self.extent(scale), key: self.key().unwrap_or(0) }
    }

    /// Hands `draw` the ends of lines on its surface, for an entity that is at `transform`. Of a mesh or a height field,
    /// it draws those within about `reach` metres of `eye`.
    pub fn trace(&self, transform: Transform, eye: Vec3, reach: f32, draw: &mut dyn FnMut([Vec3; 2])) {
        if let Ok(collider) = self.solid(transform.scale).collider(Some(self)) {
            collider.trace(pose_of(transform), eye, reach, draw);
        }
    }

    /// How far along the unit `direction` a ray first meets the solid of an entity that is at `transform` in the
    /// world, and the normal there. A ray that starts inside meets it at once.
    pub fn cast_ray(&self, transform: Transform, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        self.solid(transform.scale).collider(Some(self)).ok()?.cast_ray(pose_of(transform), origin, direction)
    }
}

pub(crate) fn pose_of(transform: Transform) -> Pose {
    Pose { position: transform.position, rotation: transform.rotation }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Shape>();
}
