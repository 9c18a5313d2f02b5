//! Before a step: where each character sets out for.

use glam::{Quat, Vec3};

use super::ground::{Feet, Ground};
use super::{Character, Report};
use crate::World;
use crate::error::{MAX_SPEED, limited};
use crate::solver::SUBSTEPS;

const EARTH: f32 = 9.81;
/// A push that takes it away from the ground faster than this many m/s throws it into the air.
const THROWN: f32 = 1.0;
/// Ground with less friction than this is slippery.
const FULL_GRIP: f32 = 0.3;

impl World {
    pub(crate) fn start_strides(&mut self, dt: f32) {
        self.each_character(|world, slot, character| {
            character.last_step = Report::default();
            if world.rouse(slot, character) {
                world.crouch_or_stand(slot, character);
                world.set_out(slot, character, dt);
            }
        });
    }

    /// Wakes a character that has something to do, and returns whether it is awake.
    fn rouse(&mut self, slot: u32, character: &Character) -> bool {
        let (Character { stride, jump, settings, .. }, is_awake) =
            (character, self.bodies.awake.contains(slot));
        let is_shaken = |ground: Ground| self.bodies.has_stirred(ground.body);
        let is_busy = stride.velocity != Vec3::ZERO
            || jump.wanted.is_some()
            || character.stunned > 0.0
            || character.stoop > 0.0 && !settings.crouching
            || angle_to(self.bodies[slot].place.rotation, stride.facing) != 0.0;
        if is_busy || !is_awake && character.ground.is_some_and(is_shaken) {
            self.wake(slot);
            return true;
        }
        is_awake
    }

    fn crouch_or_stand(&mut self, slot: u32, character: &mut Character) {
        let Character { radius, half_height, stoop, settings, is_lost, .. } = *character;
        if !(settings.crouching || is_lost || stoop > 0.0) {
            return;
        }
        let (feet, lowest) = (
            Feet::of(self, slot, character),
            ((1.0 - settings.crouch_height) * (half_height + radius)).min(half_height),
        );
        let wanted = match stoop > 0.0 {
            _ if settings.crouching => lowest,
            true if !feet.has_headroom(2.0 * stoop) => stoop,
            false if half_height > 0.0 && !feet.fits_standing() && feet.ground(0.1).is_some() => lowest,
            _ => 0.0,
        };
        if wanted != stoop {
            let body = &mut self.bodies[slot];
            body.become_capsule(radius, half_height - wanted, body.centre + Vec3::Y * (stoop - wanted));
            character.stoop = wanted;
            self.arrive(slot);
        }
    }

    fn set_out(&mut self, slot: u32, character: &mut Character, dt: f32) {
        let gravity = self.settings.gravity * self.bodies[slot].gravity_scale;
        let mut own = self.bodies[slot].velocity - character.carried;
        let hover_gap = self.keep_or_find_ground(slot, character, &mut own, gravity);
        let spin = self.follow_ground(slot, character, &mut own, dt);
        let level = match character.ground {
            Some(ground) if hover_gap.is_none() => ground.levelled(own),
            _ => own.with_y(0.0),
        };
        let level = self.steered(slot, character, level, dt);
        let (mut velocity, mut pull) =
            (level.with_y(own.y.max(-character.settings.fastest_fall - gravity.y * dt)), gravity);
        match (character.ground, hover_gap) {
            (Some(ground), Some(gap)) => {
                (velocity.y, pull) = (
                    hover(own.y, ground.along(level).y, character.settings.hover_height - gap, dt),
                    Vec3::ZERO,
                );
            }
            (Some(ground), None) => {
                let (level, rise) = self.clear_way(slot, character, ground, level, dt);
                if rise > 0.0 {
                    self.raise(slot, character, rise);
                }
                // Its weight presses straight into the ground, so that it does not slide.
                let into = if level == Vec3::ZERO { ground.normal } else { ground.surface };
                (velocity, pull) = (ground.along(level), gravity.project_onto_normalized(into));
            }
            (None, _) => {}
        }
        if character.leap(&mut velocity, gravity.y, dt) {
            pull = gravity;
        }
        let body = &mut self.bodies[slot];
        let most = if character.stunned > 0.0 { 0.0 } else { character.settings.turn_speed * dt };
        let turn = angle_to(body.place.rotation, character.stride.facing).clamp(-most, most) + spin * dt;
        if turn != 0.0 {
            body.place.rotation = (Quat::from_rotation_y(turn) * body.place.rotation).normalize();
        }
        body.set_velocities(limited(velocity + character.carried, MAX_SPEED), Vec3::ZERO);
        (character.last_step.velocity, character.last_step.force) = (Some(body.velocity), body.force);
        body.force += (pull - gravity) / body.inverse_mass;
        character.stunned = (character.stunned - dt).max(0.0);
    }

    /// Lets go of ground that is gone or that it is leaving, and looks for new where it has to. Returns how high a
    /// hovering character is.
    fn keep_or_find_ground(
        &self,
        slot: u32,
        character: &mut Character,
        own: &mut Vec3,
        gravity: Vec3,
    ) -> Option<f32> {
        /// How far down a flier looks, in metres.
        const FLYING_REACH: f32 = 200.0;
        let (height, is_lost) = (character.settings.hover_height, std::mem::take(&mut character.is_lost));
        let mut gap = None;
        if height > 0.0 {
            let (feet, reach) = (
                Feet::of(self, slot, character),
                if gravity.y < 0.0 { 1.5 * height + 0.3 } else { FLYING_REACH },
            );
            let found = feet.below(reach).filter(|_| !character.jump.is_rising);
            let surface = |normal: Vec3| if feet.is_steep(normal) { Vec3::Y } else { normal };
            (character.ground, gap) =
                found.map(|(found, gap)| (feet.ground_at(&found, surface(found.normal)), gap)).unzip();
        } else if is_lost {
            character.ground = Feet::of(self, slot, character).ground(0.02).map(|(ground, _)| ground);
        }
        let under = character.ground.and_then(|ground| Some((ground, self.body(ground.body)?)));
        if let Some((ground, body)) = under.filter(|_| is_lost) {
            *own +=
                std::mem::replace(&mut character.carried, body.velocity_at(ground.point)) - character.carried;
        }
        if character.ground.is_some()
            && under.is_none_or(|(ground, _)| gap.is_none() && own.dot(ground.surface) > THROWN)
        {
            (character.ground, character.jump.grace) = (None, 0.0);
        }
        gap
    }

    /// Takes on the velocity of its ground, and returns how fast that turns it.
    fn follow_ground(&self, slot: u32, character: &mut Character, own: &mut Vec3, dt: f32) -> f32 {
        let Some(ground) = character.ground else {
            own.y += std::mem::take(&mut character.carried.y);
            return 0.0;
        };
        let under = &self.bodies[ground.body.slot()];
        let point = if under.is_dynamic() { ground.point } else { character.ends(&self.bodies[slot])[0] };
        (character.carried, character.jump.extras_used) = (under.carries(point, dt), 0);
        if under.is_dynamic() { 0.0 } else { under.angular_velocity.y }
    }

    /// Its level velocity, brought as near to what it wants as its feet and its strength allow.
    fn steered(&self, slot: u32, character: &Character, level: Vec3, dt: f32) -> Vec3 {
        /// The share of its braking that it has while it is stunned, and of its air control while it wants nothing.
        const SKIDDING: f32 = 0.15;
        const COASTING: f32 = 0.5;
        let Character { settings, stride, ground, .. } = character;
        let wish = if character.stunned > 0.0 { Vec3::ZERO } else { stride.velocity };
        let grip = |ground: Ground| (self.bodies[ground.body.slot()].friction / FULL_GRIP).clamp(0.03, 1.0);
        let rate = match ground.map(grip) {
            Some(grip) if character.stunned > 0.0 => settings.braking * grip * SKIDDING,
            Some(grip) if wish.dot(level) < level.length_squared() => settings.braking * grip,
            Some(grip) => settings.acceleration * grip,
            None if character.stunned > 0.0 => 0.0,
            None => {
                settings.acceleration * settings.air_control * if wish == Vec3::ZERO { COASTING } else { 1.0 }
            }
        };
        let (mut change, feet) =
            ((wish - level).clamp_length_max(rate * dt), Feet::of(self, slot, character));
        for (other, normal, _) in feet.presses().filter(|&(_, normal, _)| feet.is_steep(normal)) {
            let most = match self.bodies[other].is_dynamic() {
                true => settings.push_strength * EARTH * dt,
                // Or it would run up a cliff.
                false if ground.is_none() && normal.y > 0.01 => 0.0,
                false => continue,
            };
            let away = normal.with_y(0.0).normalize_or_zero();
            change += away * (-change.dot(away) - most).max(0.0);
        }
        level + change
    }

    /// Looks along this step's path. Returns the level velocity that does not ride up anything too steep, and how far it
    /// has to be raised for a step.
    fn clear_way(
        &self,
        slot: u32,
        character: &Character,
        ground: Ground,
        mut level: Vec3,
        dt: f32,
    ) -> (Vec3, f32) {
        /// How many metres past an edge it looks, however slowly it goes.
        const TOEHOLD: f32 = 0.02;
        let feet = Feet::of(self, slot, character);
        for _ in 0..3 {
            let (direction, length) = (ground.along(level) * dt).normalize_and_length();
            let Some(found) = (length > 1e-5).then(|| feet.ahead(direction, 0.999 * length)).flatten() else {
                break;
            };
            if let Some(rise) = feet.step(ground, direction * length.max(found.distance + TOEHOLD)) {
                return (level, rise);
            }
            // The solver deals with walls, and with what can be pushed.
            let is_solvers = match self.bodies[found.slot].is_dynamic() {
                true => character.settings.push_strength > 0.0,
                false => found.normal.y < 0.01,
            };
            if is_solvers {
                break;
            }
            let away = found.normal.with_y(0.0).normalize_or_zero();
            level -= away * (level.dot(away).min(0.0) * (1.0 - found.distance / length));
        }
        (level, 0.0)
    }
}

impl Character {
    /// Starts a jump if one is due, or cuts one short. Returns whether it started one.
    fn leap(&mut self, velocity: &mut Vec3, gravity: f32, dt: f32) -> bool {
        let Self { jump, settings, ground, .. } = self;
        if ground.is_some() {
            jump.grace = settings.grace_after_edge;
        }
        let is_free = ground.is_some() || jump.grace > 0.0;
        let leaps = jump.wanted.is_some()
            && self.stunned == 0.0
            && (is_free || jump.extras_used < settings.extra_jumps);
        jump.wanted = jump.wanted.map(|left| left - dt).filter(|&left| left > 0.0 && !leaps);
        jump.grace =
            if leaps { 0.0 } else { (jump.grace - if ground.is_some() { 0.0 } else { dt }).max(0.0) };
        if leaps {
            let pull = if gravity < 0.0 { -gravity } else { EARTH };
            // Each substep pulls before it moves, which costs half a substep's speed.
            let speed = (2.0 * pull * settings.jump_height).sqrt() + pull * dt / (2 * SUBSTEPS) as f32;
            velocity.y = speed + if ground.take().is_some() { velocity.y.max(0.0) } else { 0.0 };
            jump.extras_used += u32::from(!is_free);
            (jump.is_rising, self.last_step.jumped) = (true, Some(jump.extras_used));
        }
        if jump.is_rising && jump.is_ended && velocity.y > 0.0 {
            (velocity.y, jump.is_rising) = (velocity.y * settings.early_release, false);
        }
        jump.is_rising &= velocity.y > 0.0;
        leaps
    }
}

/// The upward speed with which a critically damped spring makes up a `shortfall` in height over ground that `rises`.
fn hover(speed: f32, rises: f32, shortfall: f32, dt: f32) -> f32 {
    /// In rad/s.
    const STIFFNESS: f32 = 7.0;
    let phase = STIFFNESS * dt;
    rises + (speed - rises + STIFFNESS * phase * shortfall.max(-1.0)) / (1.0 + phase * (2.0 + phase))
}

/// How far an upright body has to turn to the left to face along a level direction.
fn angle_to(rotation: Quat, facing: Vec3) -> f32 {
    /// In radians.
    const NEAR_ENOUGH: f32 = 1e-4;
    if facing == Vec3::ZERO {
        return 0.0;
    }
    let forward = rotation * Vec3::NEG_Z;
    let angle = libm::atan2f(forward.cross(facing).y, forward.dot(facing));
    if angle.abs() < NEAR_ENOUGH { 0.0 } else { angle }
}
