//! Which way an attack goes.

use wirework_ecs::{Entity, Quat, Vec3, reflect_enum};
use wirework_graph::{Call, Library, Optional, Refusal, nodes};
use wirework_physics::{BodyView, Filter};

use crate::features::bodies::{self, entity_of};
use crate::features::names::GroupName;
use crate::features::players::Player;
use crate::input::PlayerInput;
use crate::stage::Stage;

reflect_enum! {
    /// What an attack is aimed with.
    pub enum AimBy {
        /// At what is under the crosshair: the middle of the picture while the pointer is captured, and otherwise the pointer.
        Camera = "camera",
        /// The way that the camera looks, but level: for third person.
        Level = "level",
        /// Level, towards the pointer: for a view from above.
        Pointer = "pointer",
        /// The way that the attacker faces.
        Facing = "facing",
        /// At the nearest of a group that is in range and in the open, and with none, as `level`.
        LockOn = "lock_on",
    }
}

/// A direction turned by chance, anywhere in a cone some degrees wide. One that is level, as it is in games that are aimed so, stays level.
pub(super) fn scattered(
    call: &mut Call<'_, Stage>,
    direction: Vec3,
    degrees: f32,
    stays_level: bool,
) -> Vec3 {
    if degrees <= 0.0 {
        return direction;
    }
    let [off, round] = [(); 2].map(|()| (call.random() >> 40) as f32 / (1 << 24) as f32);
    let half = degrees.min(360.0).to_radians() / 2.0;
    if stays_level {
        return Quat::from_rotation_y(half * (2.0 * off - 1.0)) * direction;
    }
    let axis =
        Quat::from_axis_angle(direction, std::f32::consts::TAU * round) * direction.any_orthonormal_vector();
    Quat::from_axis_angle(axis, half * off.sqrt()) * direction
}

impl Stage {
    /// The way from a point to an entity, or to where that will be when something of some speed gets there.
    fn lead(&self, from: Vec3, target: Entity, speed: f32) -> Result<Vec3, Refusal> {
        let frame = self.frame_of(target)?;
        let body = self.bodies.id(target).and_then(|id| self.bodies.physics.body(id)).filter(|_| speed > 0.0);
        let (chest, velocity) = (frame.feet + Vec3::Y * (0.6 * frame.height), body.map(|it| it.velocity()));
        let ahead =
            |at: Vec3, _| chest + velocity.map_or(Vec3::ZERO, |it| it * (from.distance(at) / speed).min(3.0));
        Ok((0..3).fold(chest, ahead) - from)
    }

    fn locked_on(&mut self, attacker: Entity, eyes: Vec3, group: &GroupName, range: f32) -> Option<Entity> {
        let (mut nearest, mut best) = (range, None);
        for entity in self.members(group).iter().filter(|&it| it != attacker) {
            let Some(middle) = self.frame(entity).filter(|_| self.is_about(entity)).map(|it| it.middle())
            else {
                continue;
            };
            if eyes.distance(middle) < nearest && self.is_open_between([eyes, middle], [attacker, entity]) {
                (nearest, best) = (eyes.distance(middle), Some(entity));
            }
        }
        best
    }

    /// Where an attack starts, and its way, which may have any length.
    fn aim_by(&self, attacker: Entity, by: AimBy, range: f32) -> Result<(Vec3, Vec3), Refusal> {
        let (frame, input) =
            (self.frame_of(attacker)?, &self.play.seat(Player::of(&self.world, attacker)).input);
        let (eye, ray, chest) = (input.aim_from, input.aim_direction, frame.eyes.lerp(frame.middle(), 0.5));
        Ok(match by {
            AimBy::Camera if eye.distance(frame.eyes) < frame.height / 2.0 => (eye, ray),
            AimBy::Camera => {
                // Nothing between the camera and the attacker is aimed at.
                let start = eye + ray * (frame.eyes - eye).dot(ray).max(0.0) * f32::from(ray.y > -0.6);
                let is_other = |body: BodyView<'_>| !self.is_own(attacker, entity_of(body.user()));
                let reach = range + start.distance(frame.eyes);
                let hit = self.bodies.physics.cast_ray(start, ray, reach, Filter::only(&is_other));
                (frame.eyes, hit.map_or(start + ray * reach, |it| it.point) - frame.eyes)
            }
            AimBy::Pointer if (chest.y - eye.y) * ray.y > 0.0 => {
                (chest, (eye + ray * ((chest.y - eye.y) / ray.y) - chest).with_y(0.0))
            }
            AimBy::Pointer => (chest, ray.with_y(0.0)),
            AimBy::Level | AimBy::LockOn => (
                chest,
                Quat::from_rotation_y((f32::from(input.view[0]) / PlayerInput::PER_DEGREE).to_radians())
                    * Vec3::NEG_Z,
            ),
            AimBy::Facing => (chest, self.placement(attacker)?.rotation * Vec3::NEG_Z),
        })
    }

    fn or_ahead(&self, attacker: Entity, way: Vec3) -> Result<Vec3, Refusal> {
        Ok(way.normalize_or(self.placement(attacker)?.rotation * Vec3::NEG_Z))
    }
}

pub(super) fn install(library: &mut Library<Stage>) {
    nodes! { library, "Combat", call;
        /// Where a player's attack starts and which way it goes, `by` the camera, the pointer, its facing or lock-on. That locks on to one of
        /// the `targets` in `range`, and gives it as `target`.
        #[also = "auto_aim lock_on crosshair aim_direction"]
        #[example = "take_aim(self).direction"]
        Pure take_aim(attacker: Entity; by: AimBy = AimBy::Camera, targets: Optional<GroupName>, range: f32 = 100.0) => (from: Vec3, direction: Vec3, target: Entity) {
            call.spend(100)?;
            bodies::sync(call.host);
            let (from, way) = call.host.aim_by(attacker, by, range)?;
            let target = targets.0.filter(|_| by == AimBy::LockOn).and_then(|group| call.host.locked_on(attacker, from, &group, range));
            let way = target.map_or(Ok(way), |it| call.host.lead(from, it, 0.0))?;
            (from, call.host.or_ahead(attacker, way)?, target.unwrap_or_default())
        }
        /// The same from an attacker's eyes to an entity. For something that flies at a `speed`, it aims at where that will be.
        #[also = "lead_target predict intercept turret"]
        #[example = "aim_at(self, find_player()).direction"]
        Pure aim_at(attacker: Entity, target: Entity; speed: f32 = 0.0) => (from: Vec3, direction: Vec3) {
            bodies::sync(call.host);
            let from = call.host.frame_of(attacker)?.eyes;
            (from, call.host.or_ahead(attacker, call.host.lead(from, target, speed)?)?)
        }
        /// A direction turned by chance, anywhere in a cone that is some degrees wide; or if it `stays_level`, only to the sides.
        #[also = "spread inaccuracy random_unit_vector_in_cone"]
        #[example = "let way = scatter(vec3(0, 0, -1), 10)"]
        Step scatter(direction: Vec3, degrees: f32; stays_level: bool = false) -> Vec3 {
            scattered(call, super::unit(direction)?, degrees, stays_level)
        }
    }
}
