//! Characters: upright capsules that walk.
//!
//! A character is a dynamic body without friction, so the solver slides it along walls, and has it push and be pushed by
//! mass. Before each step [`stride`] gives it a velocity along the ground, and lifts it by whatever step is ahead. After
//! the step [`landing`] sets it down again. Up is +Y.

mod def;
mod ground;
mod landing;
mod stride;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::def::{CharacterSettings, CharacterView, Footing, Stride};
use self::ground::Ground;
use crate::body::Body;
use crate::error::{MAX_SPEED, check, check_vector, ensure, limited, require};
use crate::step::bounds;
use crate::{BodyId, Error, Locks, Pose, Shape, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Character {
    settings: CharacterSettings,
    radius: f32,
    /// Half the straight part of its capsule when it stands, and how much less that is now.
    half_height: f32,
    stoop: f32,
    stride: Stride,
    jump: Jump,
    /// For how many more seconds it is out of control.
    stunned: f32,
    ground: Option<Ground>,
    /// It has been put somewhere, and has yet to look for the ground.
    is_lost: bool,
    /// The part of its velocity that it has from its ground, or from the last that it had.
    carried: Vec3,
    last_step: Report,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Jump {
    /// For how many more seconds one is wanted, and one is allowed off the ground.
    wanted: Option<f32>,
    grace: f32,
    extras_used: u32,
    /// It is going up in a jump that can be ended early, and whether that has been asked for.
    is_rising: bool,
    is_ended: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Report {
    /// Its velocity as the step began, unless it was asleep.
    velocity: Option<Vec3>,
    /// The force that acted on it before its own was added.
    force: Vec3,
    stepped: f32,
    jumped: Option<u32>,
    landed: Option<f32>,
}

impl Character {
    /// Makes the body a capsule that holds its shape and stands on its lowest point.
    fn fit(&mut self, body: &mut Body) {
        let bounds = body.shape.bounds(Pose::at(body.centre));
        let half = bounds.half();
        self.radius = half.x.max(half.z).min(half.y);
        (self.half_height, self.stoop, self.is_lost) = (half.y - self.radius, 0.0, true);
        body.become_capsule(self.radius, self.half_height, Vec3::Y * bounds.centre().y);
        (body.locks.turning, body.angular_velocity) = (Locks::UPRIGHT.turning, Vec3::ZERO);
        (body.friction, body.rolling_resistance) = (0.0, 0.0);
        stand_upright(body);
    }

    /// The middles of the round ends of its capsule: the lower, and the upper.
    fn ends(&self, body: &Body) -> [Vec3; 2] {
        [-1.0, 1.0].map(|side| body.place.position + Vec3::Y * (side * (self.half_height - self.stoop)))
    }

    pub(crate) fn forget_stride(&mut self) {
        self.stride = Stride::default();
    }

    /// Its body has been defined afresh. Returns whether that can still be a character.
    pub(crate) fn refit(&mut self, body: &mut Body) -> bool {
        can_walk(body).is_ok() && {
            self.fit(body);
            true
        }
    }

    /// Its body has been put somewhere, which was at `from`.
    pub(crate) fn arrive(&mut self, body: &mut Body, from: Vec3) {
        stand_upright(body);
        self.is_lost |= body.place.position != from;
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Error> {
        self.settings.check()?;
        let Self { radius, half_height, stoop, stride, jump, stunned, ground, carried, last_step, .. } =
            *self;
        let is_its_shape = body.shape == Shape::Capsule { radius, half_height: half_height - stoop };
        let vectors = [
            stride.velocity,
            stride.facing,
            carried,
            last_step.force,
            last_step.velocity.unwrap_or_default(),
        ];
        let is_finite =
            (vectors.into_iter().sum::<Vec3>() + jump.wanted.unwrap_or(0.0) + jump.grace + stunned)
                .is_finite();
        ensure(
            can_walk(body).is_ok() && is_its_shape && is_finite && ground.is_none_or(Ground::is_sound),
            "a character does not fit its body",
        )
    }
}

fn can_walk(body: &Body) -> Result<(), Error> {
    require(body.is_dynamic() && !body.trigger, "a character's body must be dynamic, and no trigger")
}

fn stand_upright(body: &mut Body) {
    let (origin, [x, y, z, w]) = (body.origin().position, body.place.rotation.to_array());
    if (x, z) != (0.0, 0.0) {
        let yaw = glam::Vec2::new(y, w).normalize_or(glam::Vec2::Y);
        body.set_pose(Pose {
            position: origin + body.centre,
            rotation: Quat::from_xyzw(0.0, yaw.x, 0.0, yaw.y),
        });
    }
}

impl World {
    /// Makes a dynamic body a character, or changes how one moves. It becomes an upright capsule, as tall as its shape and
    /// as wide, unless that is wider than it is tall.
    pub fn set_character(&mut self, id: BodyId, settings: &CharacterSettings) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        settings.check()?;
        can_walk(&self.bodies[slot])?;
        require(!self.vehicles.contains_key(&slot), "a vehicle cannot be a character too")?;
        match self.characters.get_mut(&slot) {
            Some(character) if character.settings == *settings => {}
            Some(character) => {
                character.settings = *settings;
                self.wake(slot);
            }
            None => {
                let mut character = Character { settings: *settings, ..Character::default() };
                character.fit(&mut self.bodies[slot]);
                self.characters.insert(slot, character);
                self.arrive(slot);
            }
        }
        Ok(())
    }

    /// Says what a character does in the next step. Without this, it stands still.
    pub fn walk(&mut self, id: BodyId, Stride { velocity, facing }: Stride) -> Result<(), Error> {
        check_vector("the walking velocity", velocity, MAX_SPEED)?;
        check_vector("the direction to face", facing, f32::MAX)?;
        self.character_mut(id)?.stride =
            Stride { velocity: velocity.with_y(0.0), facing: facing.with_y(0.0).normalize_or_zero() };
        Ok(())
    }

    /// Has a character jump in the next step, or as soon as it can within its grace.
    pub fn jump(&mut self, id: BodyId) -> Result<(), Error> {
        let Character { jump, settings, .. } = self.character_mut(id)?;
        (jump.wanted, jump.is_ended) = (Some(settings.grace_before_landing), false);
        Ok(())
    }

    /// Cuts short the jump that a character is rising in, or is about to make.
    pub fn end_jump(&mut self, id: BodyId) -> Result<(), Error> {
        self.character_mut(id).map(|character| character.jump.is_ended = true)
    }

    /// Throws a character at a velocity against its ground, and takes its control away for some seconds.
    pub fn knock_back(&mut self, id: BodyId, velocity: Vec3, seconds: f32) -> Result<(), Error> {
        check_vector("velocity", velocity, MAX_SPEED)?;
        check("the time without control", seconds, 0.0..=1000.0)?;
        let character = self.character_mut(id)?;
        (character.stunned, character.jump.is_rising) = (seconds, false);
        let carried = character.carried;
        self.set_velocity(id, limited(carried + velocity, MAX_SPEED))
    }

    /// The character, if the body is one.
    pub fn character(&self, id: BodyId) -> Option<CharacterView> {
        let slot = self.bodies.slot(id).ok()?;
        let (it, body) = (self.characters.get(&slot)?, &self.bodies[slot]);
        let footing =
            |ground: Ground| Some(Footing { user: self.body(ground.body)?.user(), normal: ground.surface });
        let [standing, now] = [0.0, it.stoop].map(|stoop| 2.0 * (it.radius + it.half_height - stoop));
        Some(CharacterView {
            ground: it.ground.and_then(footing),
            own_velocity: body.velocity - it.carried,
            feet: body.centre.y - now / 2.0,
            heights: [standing, now],
            stepped: it.last_step.stepped,
            jumped: it.last_step.jumped,
            landed: it.last_step.landed,
        })
    }

    fn character_mut(&mut self, id: BodyId) -> Result<&mut Character, Error> {
        self.characters.get_mut(&self.bodies.slot(id)?).ok_or(Error::Unfit("the body is no character"))
    }

    /// Visits each character, with the world free to change.
    fn each_character(&mut self, mut visit: impl FnMut(&mut Self, u32, &mut Character)) {
        let mut characters = std::mem::take(&mut self.characters);
        characters.iter_mut().for_each(|(&slot, character)| visit(self, slot, character));
        self.characters = characters;
    }

    /// Raises a character at once, or lowers it.
    fn raise(&mut self, slot: u32, character: &mut Character, by: f32) {
        let body = &mut self.bodies[slot];
        body.place.position.y = (body.place.position.y + by).clamp(-crate::WORLD_LIMIT, crate::WORLD_LIMIT);
        body.odometer += f64::from(by.abs());
        character.last_step.stepped += by;
        self.broad_phase.cover(slot, bounds(body), Vec3::ZERO);
    }
}
