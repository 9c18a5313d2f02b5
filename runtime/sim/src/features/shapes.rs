//! The solids that entities are drawn as, and collide as.

use wirework_ecs::{Color, Vec3, component, reflect_enum};

use crate::engine::Engine;

reflect_enum! {
    /// A kind of solid.
    pub enum ShapeKind {
        /// A box of the shape's size.
        Box = "box",
        /// A ball as wide as the largest of the three sizes. It stays round at any scale.
        Sphere = "sphere",
        /// An upright pill, as tall as the size's Y and as wide as the larger of its X and Z.
        Capsule = "capsule",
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

impl Shape {
    /// The size of the box that just holds the solid, under an entity's scale. Spheres and capsules stay round,
    /// so that what is drawn is what collides.
    pub fn extent(&self, scale: Vec3) -> Vec3 {
        let size = (self.size * scale).abs();
        match self.kind {
            ShapeKind::Box => size,
            ShapeKind::Sphere => Vec3::splat(size.max_element()),
            ShapeKind::Capsule => {
                let width = size.x.max(size.z);
                Vec3::new(width, size.y.max(width), width)
            }
        }
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Shape>();
}
