//! The component that the player looks through.

use wirework_ecs::{Entity, Vec3, World, component, reflect_enum};

use crate::features::players::Player;

reflect_enum! {
    /// How a camera moves.
    pub enum CameraKind {
        /// Third person: round what it follows, as the player turns the view. With nothing to follow, it turns where it stands.
        Orbit = "orbit",
        /// Behind what it follows, swinging round as that turns: for cars.
        Follow = "follow",
        /// As `orbit`, but close and to one side, for aiming.
        Shoulder = "shoulder",
        /// At the angle that it was placed at. The player can pan and zoom, but not turn.
        TopDown = "top_down",
        /// In the head of what it follows, which is then not drawn.
        FirstPerson = "first_person",
        /// Wherever the player moves it.
        Fly = "fly",
        /// It stays where it is, and looks at what it follows.
        Fixed = "fixed",
    }
}

component! {
    /// The player's eye, which looks along the entity's -Z. The controls graph can turn it further.
    #[derive(Copy)]
    pub struct Camera {
        /// Whether it is in use. Of several that are, the first in the level wins. Players who each have their own get a split screen.
        active: bool = true,
        /// How it moves.
        kind: CameraKind = CameraKind::Orbit,
        /// An entity to go with. The camera then keeps its rotation, but not its position.
        follow: Entity = Entity::NONE => only_if("kind=orbit|follow|shoulder|top_down|first_person|fixed"),
        /// How far behind that entity it stays, in metres.
        distance: f32 = 6.0 => range(0.0, 10_000.0).only_if("orthographic kind=orbit|follow|shoulder|top_down"),
        /// The point that it looks at, from that entity's middle.
        offset: Vec3 = Vec3::ZERO => only_if("kind=orbit|follow|shoulder|top_down|fixed"),
        /// How far to the right of that entity it is, in metres. An `orbit` camera is so only while it aims.
        side: f32 = 0.8 => range(-100.0, 100.0).only_if("kind=orbit|shoulder"),
        /// How far round that entity it is, in degrees: 180 looks at its face.
        angle: f32 = 0.0 => range(-360.0, 360.0).only_if("kind=follow"),
        /// How far above that entity's middle its eyes are, in metres.
        eye_height: f32 = 0.7 => range(-100.0, 100.0).only_if("kind=first_person"),
        /// The angle from the bottom of the picture to its top, in degrees.
        field_of_view: f32 = 50.0 => range(1.0, 170.0),
        /// How many degrees wider that gets in a sprint, or at a vehicle's top speed.
        wider_at_speed: f32 = 8.0 => range(0.0, 90.0).only_if("kind=orbit|follow|shoulder|first_person"),
        /// Whether things are the same size however far they are: the size that they would have at its `distance`.
        orthographic: bool = false,
        /// How many seconds it lags behind what it follows. `follow` and `shoulder` lag only up and down.
        smoothing: f32 = 0.1 => range(0.0, 10.0).only_if("kind=orbit|follow|shoulder|top_down|fixed"),
        /// How many seconds it lags as it swings round.
        swing: f32 = 0.25 => range(0.0, 10.0).only_if("kind=follow"),
        /// It looks at where that entity will be in this many seconds.
        look_ahead: f32 = 0.0 => range(0.0, 10.0).only_if("kind=orbit|follow|top_down|fixed"),
        /// How near the player can zoom, as a share of its distance.
        nearest: f32 = 0.4 => range(0.01, 1.0).only_if("kind=orbit|follow|shoulder|top_down"),
        /// How far the player can zoom, as a factor on its distance.
        farthest: f32 = 2.5 => range(1.0, 100.0).only_if("kind=orbit|follow|shoulder|top_down"),
        /// Whatever hides that entity is drawn see-through. For what is no longer than this many metres, that is all; with
        /// 0, nothing is.
        see_through: f32 = 8.0 => range(0.0, 100_000.0).only_if("kind=orbit|follow|shoulder|top_down|fixed"),
        /// How many degrees it rises, at most, to see over something longer.
        lift: f32 = 45.0 => range(0.0, 90.0).only_if("kind=orbit|follow|shoulder"),
        /// Whether it comes nearer when that is not enough, and to stay above the ground.
        pulls_in: bool = true => only_if("kind=orbit|follow|shoulder"),
        /// How far the head bobs with each step, in metres.
        bob: f32 = 0.03 => range(0.0, 1.0).only_if("kind=first_person"),
        /// How far it dips on landing from a jump, in metres.
        landing_dip: f32 = 0.12 => range(0.0, 2.0).only_if("kind=first_person"),
        /// How many degrees it leans when walking sideways.
        lean: f32 = 1.0 => range(0.0, 45.0).only_if("kind=first_person"),
        /// Whether it is down the sights, or for one that stands off, over the shoulder. A `weapon` sets this.
        aiming: bool = false => only_if("kind=orbit|shoulder|first_person"),
        /// How many times larger things then look. The view turns as much more slowly.
        aim_zoom: f32 = 1.5 => range(1.0, 50.0).only_if("kind=orbit|shoulder|first_person"),
        /// The share of its distance that it then keeps.
        aim_distance: f32 = 0.5 => range(0.0, 1.0).only_if("kind=orbit|shoulder"),
        /// How many seconds it takes to get there.
        aim_seconds: f32 = 0.18 => range(0.0, 10.0).only_if("kind=orbit|shoulder|first_person"),
        /// A factor on every shake. 0 turns them off.
        shake: f32 = 1.0 => range(0.0, 10.0),
        /// How many seconds the view takes to glide here from another camera. 0 is a cut.
        blend: f32 = 0.6 => range(0.0, 100.0),
        /// Whether the pointer is hidden and held, so that the mouse can turn the view without end. Esc frees it.
        captures_pointer: bool = false,
        /// Whether the pointer is drawn as a crosshair.
        crosshair: bool = false,
    }
}

impl Camera {
    /// The one that a player looks through: that player's own, or else one that is nobody's, or else any.
    pub(crate) fn active(world: &World, player: u8) -> Option<(Entity, &Camera)> {
        let rank = |&(entity, camera): &(Entity, &Camera)| {
            let own = camera.player(world, entity);
            (own != player.max(1), own != 0, entity)
        };
        world.query::<(Entity, &Camera)>().filter(|(_, camera)| camera.active).min_by_key(rank)
    }

    /// How far it is to be down the sights, from 0 to 1.
    pub(super) fn wanted_aim(&self) -> f32 {
        f32::from(
            self.aiming
                && matches!(self.kind, CameraKind::Orbit | CameraKind::Shoulder | CameraKind::FirstPerson),
        )
    }

    /// The player whose it is, or whose what it follows is; or 0.
    pub(super) fn player(&self, world: &World, entity: Entity) -> u8 {
        Some(Player::of(world, entity))
            .filter(|&own| own != 0)
            .unwrap_or_else(|| Player::of(world, self.follow))
    }
}

impl CameraKind {
    /// Whether it stands off from what it follows, by its distance.
    pub(super) fn stands_off(self) -> bool {
        matches!(self, Self::Orbit | Self::Follow | Self::Shoulder | Self::TopDown)
    }
}
