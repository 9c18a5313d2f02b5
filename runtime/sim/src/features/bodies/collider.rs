//! The component that says what an entity collides as.

use wirework_ecs::{Quat, Vec3, component, reflect_enum};

use crate::features::shapes::{Shape, ShapeKind, Solid};

reflect_enum! {
    /// What a collider is like.
    pub enum ColliderKind {
        /// The entity's Shape, or else the triangles of its Model.
        Shape = "shape",
        /// The convex skin round that, which for a mesh is much quicker.
        Hull = "hull",
        /// A box.
        Box = "box",
        /// A ball.
        Sphere = "sphere",
        /// An upright pill.
        Capsule = "capsule",
        /// An upright drum.
        Cylinder = "cylinder",
    }
}

component! {
    /// What an entity collides as, in place of its Shape or its Model. On a child that has no Body, it makes that child a part of the
    /// nearest Body above it. A file gives the kind and size together: `shape = 1` or `capsule = [0.8, 1.8, 0.8]`.
    pub struct Collider {
        /// What it is like.
        kind: ColliderKind = ColliderKind::Shape,
        /// Its whole width, height and depth in metres; for `shape` and `hull`, factors on those of the Shape.
        size: Vec3 = Vec3::ONE => keyed_by("kind").range(0.001, 100_000.0),
        /// Where its middle is, from the entity's.
        offset: Vec3 = Vec3::ZERO,
        /// How it is turned on the entity.
        rotation: Quat = Quat::IDENTITY,
        /// A factor on its Body's density, as for the head of a hammer.
        weight: f32 = 1.0 => range(0.001, 1000.0),
    }
}

impl Collider {
    /// What it is under an entity's scale, unless it is of a Shape that the entity lacks.
    pub(crate) fn solid(&self, shape: Option<&Shape>, scale: Vec3) -> Option<Solid> {
        let of_kind = |kind: ShapeKind| Solid { kind, extent: kind.extent(self.size * scale), key: 0 };
        Some(match self.kind {
            ColliderKind::Shape | ColliderKind::Hull => match shape?.solid(self.size * scale) {
                solid if solid.key != 0 && self.kind == ColliderKind::Hull => {
                    Solid { kind: ShapeKind::Hull, ..solid }
                }
                solid => solid,
            },
            ColliderKind::Box => of_kind(ShapeKind::Box),
            ColliderKind::Sphere => of_kind(ShapeKind::Sphere),
            ColliderKind::Capsule => of_kind(ShapeKind::Capsule),
            ColliderKind::Cylinder => of_kind(ShapeKind::Cylinder),
        })
    }
}
