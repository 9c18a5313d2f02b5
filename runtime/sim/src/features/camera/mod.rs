//! Where the player looks from.
//!
//! All but the component is outside the tick and the snapshot. A [`Rig`] moves on once a tick and is drawn between ticks as
//! entities are, so that a camera and what it follows never disagree, at any frame rate. The player's [`Look`] is added
//! to that in each frame.

mod clearance;
mod component;
mod look;
mod rig;
mod shot;
mod viewpoint;

use wirework_ecs::{Entity, Vec2};
use wirework_graph::{Optional, nodes};

pub use self::component::{Camera, CameraKind};
pub(crate) use self::look::Look;
pub(crate) use self::rig::Rig;
pub use self::viewpoint::Viewpoint;
use crate::cue::CueKind;
use crate::engine::Engine;

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Camera>();
    let library = &mut engine.nodes;
    nodes! { library, "Camera", call;
        /// Makes a camera the only active one, but for those of other players. The view glides there in that camera's `blend` seconds.
        #[also = "set_view_target_with_blend make_current cut_to blend"]
        Step switch_camera(camera: Entity) {
            let world = &call.host.world;
            let player = world.get::<Camera>(camera).ok_or_else(|| call.host.lacks(camera, "Camera"))?.player(world, camera);
            let is_rival = |(entity, it): &(Entity, &Camera)| call.host.game.about.seats == 1 || player == 0 || [0, player].contains(&it.player(world, *entity));
            let all: Vec<Entity> = world.query::<(Entity, &Camera)>().filter(is_rival).map(|(entity, _)| entity).collect();
            for entity in all {
                call.host.world.get_mut::<Camera>(entity).into_iter().for_each(|it| it.active = entity == camera);
            }
        }
        /// The camera that is in use, or none.
        #[also = "get_camera main_camera current_camera"]
        #[reads = "Camera Player Vehicle"]
        Pure active_camera(; player: Optional<i32>) -> Entity { Camera::active(&call.host.world, super::players::meant(call, player)?).map_or(Entity::NONE, |(entity, _)| entity) }
        /// Shakes the view by some degrees, less and less over some seconds. It does not change the aim.
        #[also = "screen_shake start_camera_shake quake"]
        Step shake_camera(; strength: f32 = 1.5, seconds: f32 = 0.4) { call.host.cue(call.owner(), CueKind::Shake { strength, seconds })? }
        /// Kicks the view and the aim by some degrees, from where they settle again.
        #[also = "kick punch_view"]
        Step recoil(; up: f32 = 2.0, right: f32 = 0.0) { call.host.cue(call.owner(), CueKind::Recoil(Vec2::new(right, up)))? }
    }
}
