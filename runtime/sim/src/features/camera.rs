//! Where the player looks from.

use wirework_ecs::{Entity, Quat, Transform, Vec2, Vec3, World, component};
use wirework_graph::{from_angles, to_angles};

use crate::engine::Engine;

component! {
    /// The player's eye, which looks along the entity's -Z. The controls graph can turn it further.
    pub struct Camera {
        /// Whether it is in use. Of several that are, the first in the level wins.
        active: bool = true,
        /// The angle from the bottom of the picture to its top, in degrees.
        field_of_view: f32 = 50.0 => range(1.0, 170.0),
        /// An entity to stay behind and look at. The camera then keeps its rotation, but not its position.
        follow: Entity = Entity::NONE,
        /// How far behind that entity it stays, in metres.
        distance: f32 = 6.0 => range(0.0, 10_000.0),
        /// The point that it looks at, from that entity's middle.
        offset: Vec3 = Vec3::ZERO,
        /// Whether the pointer is drawn as a crosshair.
        crosshair: bool = false,
    }
}

impl Camera {
    /// The one that is in use.
    pub(super) fn active(world: &World) -> Option<(Entity, &Camera)> {
        world
            .query::<(Entity, &Camera)>()
            .filter(|(_, camera)| camera.active)
            .min_by_key(|&(entity, _)| entity)
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Camera>();
}

/// The view at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Where the eye is.
    pub position: Vec3,
    /// It looks along this rotation's -Z.
    pub rotation: Quat,
    /// The angle from the bottom of the picture to its top, in degrees.
    pub field_of_view: f32,
    /// Whether the pointer is drawn as a crosshair.
    pub crosshair: bool,
}

impl Viewpoint {
    /// The active camera, `turned` by some yaw and pitch. A level without one is seen from above its middle.
    pub(crate) fn of(world: &World, turned: Vec2, place: impl Fn(Entity) -> Option<Transform>) -> Viewpoint {
        let active = Camera::active(world);
        let (placed, camera) =
            match active.and_then(|(entity, camera)| Some((place(entity)?, camera.clone()))) {
                Some(found) => found,
                None => (
                    Transform {
                        rotation: from_angles(Vec3::X * -20.0),
                        ..Transform::at(Vec3::new(0.0, 5.0, 12.0))
                    },
                    Camera::default(),
                ),
            };
        let rotation =
            (from_angles(Vec3::Y * turned.x) * placed.rotation * from_angles(Vec3::X * turned.y)).normalize();
        let behind =
            |followed: Transform| followed.position + camera.offset + rotation * Vec3::Z * camera.distance;
        let position = place(camera.follow).map_or(placed.position, behind);
        Viewpoint {
            position,
            rotation,
            field_of_view: camera.field_of_view.clamp(1.0, 170.0),
            crosshair: camera.crosshair,
        }
    }

    /// The view of the world as the last tick left it.
    pub(crate) fn at_rest(world: &World, turned: Vec2) -> Viewpoint {
        Viewpoint::of(world, turned, |entity| world.world_transform(entity))
    }

    /// Yaw and pitch, in degrees.
    pub(crate) fn angles(&self) -> Vec2 {
        let degrees = to_angles(self.rotation);
        Vec2::new(degrees.y, degrees.x)
    }

    /// How far the picture reaches right and down, one metre ahead.
    fn spread(&self, aspect: f32) -> Vec2 {
        Vec2::new(aspect, -1.0) * libm::tanf(self.field_of_view.to_radians() / 2.0)
    }

    /// The direction of the line through a point of the picture.
    pub(crate) fn through(&self, pointer: Vec2, aspect: f32) -> Vec3 {
        (self.rotation * ((pointer * 2.0 - 1.0) * self.spread(aspect)).extend(-1.0)).normalize()
    }

    /// The inverse of [`Viewpoint::through`].
    pub(crate) fn pointer_at(&self, direction: Vec3, aspect: f32) -> Vec2 {
        let ahead = self.rotation.inverse() * direction;
        (ahead.truncate() / -ahead.z / self.spread(aspect) + 1.0) / 2.0
    }
}
