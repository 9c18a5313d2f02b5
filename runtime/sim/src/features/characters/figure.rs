//! How a character is drawn: gliding over steps, sinking into a crouch, leaning with the ground, and wobbling.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Quat, Transform, Vec3, component};
use wirework_physics::CharacterView;

use super::Character;
use crate::features::easing::{Spring, share_closed};

/// In rad/s, of the spring that takes up a step.
const GLIDE: f32 = 26.0;
/// In seconds.
const CROUCH_LAG: f32 = 0.06;
const LEAN_LAG: f32 = 0.1;
/// In rad/s, of the spring that a jump stretches and a landing squashes; and the fall, in m/s, that squashes it fully.
const SQUASH: f32 = 16.0;
const HARD_LANDING: f32 = 9.0;

component! {
    /// Brings a Character of plain shapes to life: it bobs as it walks, leans the way that it goes, and stretches and squashes
    /// as it jumps and lands. Only its looks move.
    pub struct Wobble {
        /// How high it bobs, in metres.
        bob: f32 = 0.08 => range(0.0, 10.0),
        /// The metres from one bob to the next.
        step: f32 = 1.2 => range(0.01, 100.0),
        /// How far it leans at its walking speed, in degrees.
        lean: f32 = 9.0 => range(-45.0, 45.0),
        /// The share of its height that a hard landing takes.
        squash: f32 = 0.25 => range(0.0, 0.8),
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Figure {
    /// How far above its capsule it is drawn.
    float: Spring,
    /// Its height, as a share.
    stature: f32,
    up: Vec3,
    /// The share of a bob that has gone, and how high that has it.
    step: f32,
    bob: f32,
    /// How much taller than its stature it is, as a share.
    stretch: Spring,
}

impl Default for Figure {
    fn default() -> Figure {
        Figure {
            float: Spring::default(),
            stature: 1.0,
            up: Vec3::Y,
            step: 0.0,
            bob: 0.0,
            stretch: Spring::default(),
        }
    }
}

impl Figure {
    pub(super) fn follow(
        &mut self,
        character: &Character,
        wobble: Option<&Wobble>,
        view: &CharacterView,
        dt: f32,
    ) {
        let most = if character.smooths_steps { character.step_height.max(0.1) } else { 0.0 };
        self.float.value -= view.stepped;
        self.float.settle(GLIDE, dt);
        self.float.value = self.float.value.min(most).max(-most);
        self.stature += (view.heights[1] / view.heights[0] - self.stature) * share_closed(CROUCH_LAG, dt);
        let up =
            view.ground.map_or(Vec3::Y, |ground| Vec3::Y.lerp(ground.normal, character.tilt.clamp(0.0, 1.0)));
        let up = up + self.wobble(character, wobble, view, dt);
        self.up = self.up.lerp(up, share_closed(LEAN_LAG, dt)).normalize_or(Vec3::Y);
    }

    /// Gives how far aside that takes its top, for each metre of its height.
    fn wobble(
        &mut self,
        character: &Character,
        wobble: Option<&Wobble>,
        view: &CharacterView,
        dt: f32,
    ) -> Vec3 {
        self.stretch.settle(SQUASH, dt);
        let Some(wobble) = wobble else {
            self.bob = 0.0;
            return Vec3::ZERO;
        };
        let level = view.own_velocity.with_y(0.0);
        let going = (level / character.speed.max(0.1)).clamp_length_max(1.5);
        self.step = (self.step + level.length() * dt / wobble.step.max(0.01)).fract();
        let height =
            4.0 * self.step * (1.0 - self.step) * going.length().min(1.0) * f32::from(view.ground.is_some());
        self.bob += (wobble.bob * height - self.bob) * share_closed(CROUCH_LAG / 3.0, dt);
        // A spring that is given this speed from rest goes just so far.
        let kick = std::f32::consts::E * SQUASH * wobble.squash.clamp(0.0, 0.8);
        self.stretch.speed += kick
            * (view.jumped.map_or(0.0, |_| 0.6) - view.landed.map_or(0.0, |it| (it / HARD_LANDING).min(1.0)));
        going * libm::tanf(wobble.lean.clamp(-45.0, 45.0).to_radians())
    }

    /// Where a part of it is drawn. `feet` is the point of the world under it. A part whose clips crouch is not squashed for that.
    pub(crate) fn draw(&self, part: Transform, feet: Vec3, crouches_by_clip: bool) -> Transform {
        let (lean, stretch) =
            (Quat::from_rotation_arc(Vec3::Y, self.up), (1.0 + self.stretch.value).max(0.1));
        let (tall, wide) =
            (if crouches_by_clip { stretch } else { stretch * self.stature }, stretch.sqrt().recip());
        let upright = (part.rotation.conjugate() * Vec3::Y).abs();
        Transform {
            position: feet
                + Vec3::Y * (self.float.value + self.bob)
                + lean * ((part.position - feet) * Vec3::new(wide, tall, wide)),
            rotation: lean * part.rotation,
            scale: part.scale * (upright * upright * (tall - wide) + wide),
        }
    }
}
