//! The solids that entities are drawn as, and collide as.

use wirework_ecs::{Color, Transform, Vec3, component, reflect_enum};
use wirework_physics::{self as physics, Pose};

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
        /// Its whole width, height and depth in metres, before the entity's scale.
        size: Vec3 = Vec3::ONE => keyed_by("kind").range(0.001, 100_000.0),
        /// Its colour, which tints its pattern. Shapes are opaque.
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

impl ShapeKind {
    /// The collider of a solid of this kind and [`Shape::extent`].
    pub(crate) fn collider(self, extent: Vec3) -> physics::Shape {
        let half = extent / 2.0;
        match self {
            Self::Box | Self::Plane => physics::Shape::Box { half_extents: half },
            Self::Sphere => physics::Shape::Sphere { radius: half.x },
            Self::Capsule => physics::Shape::Capsule { radius: half.x, half_height: half.y - half.x },
            Self::Cylinder => physics::Shape::Cylinder { radius: half.x, half_height: half.y },
            Self::Cone => physics::Shape::Cone { radius: half.x, half_height: half.y },
            Self::Ramp => physics::Shape::Ramp { half_extents: half },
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
            ShapeKind::Box | ShapeKind::Ramp | ShapeKind::Plane => [false; 3],
        };
        let changed = (0..3).find(|&axis| tied[axis] && size[axis] != self.size[axis]);
        changed.map_or(size, |axis| Vec3::select(tied.into(), Vec3::splat(size[axis]), size))
    }

    /// The size of the box that just holds the solid, under an entity's scale. Round shapes stay round,
    /// so that what is drawn is what collides.
    pub fn extent(&self, scale: Vec3) -> Vec3 {
        let size = (self.size * scale).abs();
        match self.kind {
            ShapeKind::Box | ShapeKind::Ramp => size,
            ShapeKind::Plane => size.with_y(PLANE_THICKNESS),
            ShapeKind::Cylinder | ShapeKind::Cone => Vec3::splat(size.x.max(size.z)).with_y(size.y),
            ShapeKind::Sphere => Vec3::splat(size.max_element()),
            ShapeKind::Capsule => {
                let width = size.x.max(size.z);
                Vec3::new(width, size.y.max(width), width)
            }
        }
    }

    /// How far along the unit `direction` a ray first meets the solid of an entity that is at `transform` in the
    /// world, and the normal there. A ray that starts inside meets it at once.
    pub fn cast_ray(&self, transform: Transform, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        let (collider, rotation) = (self.kind.collider(self.extent(transform.scale)), transform.rotation);
        let position = transform.position + rotation * collider.centre_of_mass();
        collider.cast_ray(Pose { position, rotation }, origin, direction)
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Shape>();
}
