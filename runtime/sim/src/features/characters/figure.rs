//! How a character is drawn: gliding over steps, sinking into a crouch, and leaning with the ground.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Quat, Transform, Vec3};
use wirework_physics::CharacterView;

use super::Character;
use crate::features::easing::{Spring, share_closed};

/// In rad/s, of the spring that takes up a step.
const GLIDE: f32 = 26.0;
/// In seconds.
const CROUCH_LAG: f32 = 0.06;
const LEAN_LAG: f32 = 0.1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Figure {
    /// How far above its capsule it is drawn.
    float: Spring,
    /// Its height, as a share.
    stature: f32,
    up: Vec3,
}

impl Default for Figure {
    fn default() -> Figure {
        Figure { float: Spring::default(), stature: 1.0, up: Vec3::Y }
    }
}

impl Figure {
    pub(super) fn follow(&mut self, character: &Character, view: &CharacterView, dt: f32) {
        let most = if character.smooths_steps { character.step_height.max(0.1) } else { 0.0 };
        self.float.value -= view.stepped;
        self.float.settle(GLIDE, dt);
        self.float.value = self.float.value.min(most).max(-most);
        self.stature += (view.heights[1] / view.heights[0] - self.stature) * share_closed(CROUCH_LAG, dt);
        let up =
            view.ground.map_or(Vec3::Y, |ground| Vec3::Y.lerp(ground.normal, character.tilt.clamp(0.0, 1.0)));
        self.up = self.up.lerp(up, share_closed(LEAN_LAG, dt)).normalize_or(Vec3::Y);
    }

    /// Where a part of it is drawn. `feet` is the point of the world under it.
    pub(crate) fn draw(&self, part: Transform, feet: Vec3) -> Transform {
        let (lean, squash) = (Quat::from_rotation_arc(Vec3::Y, self.up), Vec3::ONE.with_y(self.stature));
        let upright = (part.rotation.conjugate() * Vec3::Y).abs();
        Transform {
            position: feet + Vec3::Y * self.float.value + lean * ((part.position - feet) * squash),
            rotation: lean * part.rotation,
            scale: part.scale * (Vec3::ONE - upright * upright * (1.0 - self.stature)),
        }
    }
}
