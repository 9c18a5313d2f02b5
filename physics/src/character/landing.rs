//! After a step: where each character has ended up.

use glam::Vec3;

use super::Character;
use super::ground::{Feet, Ground};
use crate::World;
use crate::error::{MAX_SPEED, limited};

/// Within this many metres of the ground it has landed, and within the second it needs no setting down.
const TOUCHDOWN: f32 = 0.004;
const SETTLED: f32 = 0.0008;
/// What leaves a surface faster than this many m/s is only brushing it.
const LEAVING: f32 = 0.5;

impl World {
    pub(crate) fn finish_strides(&mut self, dt: f32) {
        self.each_character(|world, slot, character| {
            if character.last_step.velocity.is_some() {
                world.bodies[slot].force = character.last_step.force;
            }
            if world.bodies.awake.contains(slot) && character.settings.hover_height == 0.0 {
                match character.ground {
                    Some(ground) => world.stay_down(slot, character, ground, dt),
                    None => world.come_down(slot, character, dt),
                }
            }
        });
    }

    /// Keeps it on the ground over a crest or down a step.
    fn stay_down(&mut self, slot: u32, character: &mut Character, before: Ground, dt: f32) {
        /// In metres, for one that has no step height.
        const LEAST: f32 = 0.05;
        let (settings, level) =
            (&character.settings, before.levelled(self.bodies[slot].velocity - character.carried));
        // From going up the steepest slope to going down it.
        let crest = 2.0 * level.length() * dt * libm::sinf(settings.steepest_slope);
        let (feet, reach) = (
            Feet::of(self, slot, character),
            settings.step_height.max(crest).max(LEAST) + character.last_step.stepped,
        );
        let found = feet.ground(reach).or_else(|| Some((feet.wedge()?, 0.0)));
        character.ground = None;
        if let Some((ground, gap)) = found {
            let is_same = ground.body == before.body && !self.bodies[ground.body.slot()].is_dynamic();
            let carried = if is_same { character.carried } else { self.velocity_under(ground) };
            // Onto ground that moves in another way, it keeps its speed through the world.
            let slip = if ground.body == before.body { Vec3::ZERO } else { character.carried - carried };
            self.stand(slot, character, (ground, gap), level + slip.with_y(0.0), carried);
        }
    }

    fn come_down(&mut self, slot: u32, character: &mut Character, dt: f32) {
        let (feet, velocity) = (Feet::of(self, slot, character), self.bodies[slot].velocity);
        let Some((ground, gap)) = feet.ground(TOUCHDOWN).or_else(|| Some((feet.wedge()?, 0.0))) else {
            return;
        };
        let carried = self.velocity_under(ground);
        if (velocity - carried).dot(ground.normal).max((velocity - carried).dot(ground.surface)) > LEAVING {
            return;
        }
        let falling = character.last_step.velocity.unwrap_or(velocity);
        let pull = self.settings.gravity.y * self.bodies[slot].gravity_scale * dt;
        character.last_step.landed = Some((carried.y - falling.y - pull).max(0.0));
        character.jump.is_rising = false;
        // A slope without friction has turned its fall into a slide, which feet would not.
        let kept = if ground.normal.y < 0.9999 { falling } else { velocity };
        self.stand(slot, character, (ground, gap), (kept - carried).with_y(0.0), carried);
    }

    fn velocity_under(&self, ground: Ground) -> Vec3 {
        self.bodies.view(ground.body.slot()).velocity_at(ground.point)
    }

    fn stand(
        &mut self,
        slot: u32,
        character: &mut Character,
        (ground, gap): (Ground, f32),
        level: Vec3,
        carried: Vec3,
    ) {
        if gap > SETTLED {
            self.raise(slot, character, -gap);
        }
        (character.ground, character.carried) = (Some(ground), carried);
        self.bodies[slot].set_velocities(limited(ground.along(level) + carried, MAX_SPEED), Vec3::ZERO);
    }
}
