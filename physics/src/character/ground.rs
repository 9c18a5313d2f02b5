//! What a character can stand on.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Character;
use crate::query::{Feeler, Found};
use crate::{BodyId, World};

/// A cast starts this many metres inside the capsule, so that it can tell how far a foot has sunk.
const RUN_UP: f32 = 0.05;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ground {
    pub body: BodyId,
    pub point: Vec3,
    /// Towards the capsule.
    pub normal: Vec3,
    /// That of the surface which is walked on. On the edge of a step, it is that of the tread.
    pub surface: Vec3,
}

impl Ground {
    pub(super) fn is_sound(self) -> bool {
        self.point.is_finite()
            && self.normal.is_normalized()
            && self.surface.is_normalized()
            && self.surface.y > 0.0
    }

    /// A level velocity turned to lie in the surface, with its speed and its heading kept.
    pub(super) fn along(self, level: Vec3) -> Vec3 {
        let climbing = level.with_y(-level.dot(self.surface) / self.surface.y);
        if climbing.y == 0.0 { level } else { climbing.normalize_or_zero() * level.length() }
    }

    /// The reverse, for the part of a velocity that lies in the surface.
    pub(super) fn levelled(self, velocity: Vec3) -> Vec3 {
        let within = velocity.reject_from_normalized(self.surface);
        if within.y == 0.0 { within } else { within.with_y(0.0).normalize_or_zero() * within.length() }
    }
}

/// A character's way of looking at what is round it.
#[derive(Clone, Copy)]
pub(super) struct Feet<'a> {
    feeler: Feeler<'a>,
    character: &'a Character,
    /// The middles of its capsule's ends.
    foot: Vec3,
    head: Vec3,
    /// The cosine of its steepest slope.
    flat_enough: f32,
}

impl<'a> Feet<'a> {
    pub(super) fn of(world: &'a World, slot: u32, character: &'a Character) -> Self {
        let ([foot, head], flat_enough) =
            (character.ends(&world.bodies[slot]), libm::cosf(character.settings.steepest_slope));
        Self { feeler: Feeler { world, slot }, character, foot, head, flat_enough }
    }

    pub(super) fn is_steep(self, normal: Vec3) -> bool {
        normal.y < self.flat_enough
    }

    /// What the lower end of the capsule would run into.
    pub(super) fn ahead(self, direction: Vec3, reach: f32) -> Option<Found> {
        self.feeler.ball(self.character.radius, self.foot, direction, reach)
    }

    pub(super) fn has_headroom(self, metres: f32) -> bool {
        self.feeler.ball(self.character.radius, self.head, Vec3::Y, metres).is_none()
    }

    /// Whether nothing is in the upper part of the capsule that crouching would avoid.
    pub(super) fn fits_standing(self) -> bool {
        self.feeler
            .ball(self.character.radius, self.foot, Vec3::Y, self.head.y - self.foot.y - RUN_UP)
            .is_none()
    }

    /// What is first under it, whatever that is, and how far.
    pub(super) fn below(self, reach: f32) -> Option<(Found, f32)> {
        let found = self.feeler.ball(
            self.character.radius,
            self.foot + Vec3::Y * RUN_UP,
            Vec3::NEG_Y,
            reach + RUN_UP,
        )?;
        Some((found, found.distance - RUN_UP))
    }

    pub(super) fn ground_at(self, found: &Found, surface: Vec3) -> Ground {
        Ground {
            body: self.feeler.world.bodies.id(found.slot),
            point: found.point,
            normal: found.normal,
            surface,
        }
    }

    /// The ground that a hit on the foot is, if it is a gentle slope or the edge of one.
    fn standing_on(self, found: &Found) -> Option<Ground> {
        /// The cosine of the angle within which an edge is as good as level.
        const LEVEL: f32 = 0.99999;
        let other = &self.feeler.world.bodies[found.slot];
        // What is lighter than the character is kicked along, not climbed.
        let is_loose = other.inverse_mass > self.feeler.world.bodies[self.feeler.slot].inverse_mass;
        let top = || self.feeler.surface(found, Vec3::Y).filter(|&top| !self.is_steep(top));
        match self.is_steep(found.normal) {
            true if is_loose || found.normal.y <= 0.0 => None,
            true => top(),
            false if found.normal.y > LEVEL => Some(found.normal),
            false => top().filter(|top| top.y > found.normal.y).or(Some(found.normal)),
        }
        .map(|surface| self.ground_at(found, surface))
    }

    /// The ground within `reach` metres under it, and how far down that is.
    pub(super) fn ground(self, reach: f32) -> Option<(Ground, f32)> {
        /// The cosine of the slope of the capsule's foot up to which it can catch a ledge from the air.
        const CATCH: f32 = 0.5;
        let (Character { radius, settings, stride, ground: before, .. }, (found, gap)) =
            (self.character, self.below(reach)?);
        let floor = |within: f32| {
            let floor = self.feeler.ray(self.foot, Vec3::NEG_Y, radius / self.flat_enough + within)?;
            (!self.is_steep(floor.normal) && floor.distance - radius / floor.normal.y <= within)
                .then_some(floor)
        };
        let is_climbing =
            stride.velocity.dot(found.normal) < 0.0 && (before.is_some() || found.normal.y > CATCH);
        // Far out on an edge it stays only if that is a stair.
        let holds = |it: &Ground| {
            !self.is_steep(it.normal) || is_climbing || floor(settings.step_height + radius / 2.0).is_some()
        };
        // A steep bank that it leans on hides the floor from the cast.
        let beside = || floor(gap.max(0.0) + RUN_UP).map(|floor| self.ground_at(&floor, floor.normal));
        Some((self.standing_on(&found).filter(holds).or_else(beside)?, gap))
    }

    /// How far it has to be raised to get `travel` on from `ground`, if that is onto something that it can step on.
    pub(super) fn step(self, ground: Ground, travel: Vec3) -> Option<f32> {
        /// In metres. A step that is exactly as high as the limit is within it.
        const SLACK: f32 = 0.005;
        let highest = self.character.settings.step_height + SLACK;
        let above = highest + RUN_UP;
        let found = self.feeler.ball(
            self.character.radius,
            self.foot + travel + Vec3::Y * above,
            Vec3::NEG_Y,
            above,
        )?;
        let (rise, is_low) =
            (above - found.distance, found.point.y - ground.point.y - travel.y.max(0.0) <= highest);
        let is_step = is_low || !self.is_steep(found.normal) && rise <= travel.length();
        // It must arrive clear of the step, or the solver would take its speed.
        let clear = rise + (SLACK / found.normal.y.max(0.1));
        (rise > 1e-4 && is_step && self.standing_on(&found).is_some() && self.has_headroom(clear))
            .then_some(clear)
    }

    /// Each thing that it was up against in the last step: its slot, its normal, and the impulse that it gave.
    pub(super) fn presses(self) -> impl Iterator<Item = (u32, Vec3, f32)> + use<'a> {
        let Feeler { world, slot } = self.feeler;
        world.contacts.edges(slot).iter().flat_map(move |edge| {
            let pair = &world.contacts.pairs[edge.contact as usize];
            let (turn, sign) = (
                world.bodies[pair.bodies[0]].place.rotation,
                if pair.bodies[0] == slot { -1.0 } else { 1.0 },
            );
            let pressing = world
                .contacts
                .manifolds_of(edge.contact)
                .filter(move |it| pair.solid && pair.touching && it.count > 0);
            pressing.map(move |it| (edge.other, turn * it.normal * sign, it.impulses.iter().sum()))
        })
    }

    /// The ground that steep slopes make between them, if they hold it up.
    pub(super) fn wedge(self) -> Option<Ground> {
        /// The cosine of the angle from the vertical within which their pushes are in balance with its weight.
        const UPRIGHT: f32 = 0.94;
        let slopes = || self.presses().filter(|&(_, normal, impulse)| normal.y > -0.01 && impulse > 0.0);
        let together = slopes().map(|(_, normal, impulse)| normal * impulse).sum::<Vec3>().try_normalize()?;
        let (slot, ..) = slopes().nth(1).filter(|_| together.y > UPRIGHT)?;
        let point = self.foot - Vec3::Y * self.character.radius;
        Some(Ground { body: self.feeler.world.bodies.id(slot), point, normal: Vec3::Y, surface: Vec3::Y })
    }
}
