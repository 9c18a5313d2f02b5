//! Whether one entity can see another: lines of sight, the cone, and how well lit a place is.

use wirework_ecs::{Entity, Transform, Vec3};
use wirework_physics::{BodyView, Filter};

use super::Senses;
use crate::features::animation::Limp;
use crate::features::bodies::{Body, entity_of};
use crate::features::characters::Character;
use crate::features::frame::{Frame, Setting};
use crate::features::hiding::Hidden;
use crate::features::hierarchy::upwards;
use crate::features::looks::{Light, LightKind, Sky, SkyKind};
use crate::stage::Stage;

/// Someone who is in sight is followed by this factor further, and wider, so that sight does not flicker at its limit.
const HOLD: f32 = 1.3;

/// One who looks.
pub(super) struct Watcher<'a> {
    pub entity: Entity,
    pub senses: &'a Senses,
    pub eyes: Vec3,
    ahead: Vec3,
}

/// One who may be seen or heard.
#[derive(Clone, Copy)]
pub(super) struct Quarry {
    pub entity: Entity,
    pub frame: Frame,
    pub is_crouched: bool,
    /// On the ground, in m/s.
    pub speed: f32,
    /// Once it has been needed.
    light: Option<f32>,
}

impl Setting<'_> {
    /// Whether a body hides what is behind it, from all but some entities and what belongs to them. Characters hide nothing.
    pub(super) fn is_screen(self, body: BodyView<'_>, own: [Entity; 2]) -> bool {
        let entity = entity_of(body.user());
        self.world.get::<Character>(entity).is_none()
            && self.world.get::<Body>(entity).is_none_or(|it| it.blocks_sight)
            && !upwards(self.world, entity).any(|it| own.contains(&it))
            && !own.iter().any(|&it| upwards(self.world, it).any(|above| above == entity))
    }

    /// How far an entity sees along a direction, up to some metres.
    pub(super) fn view_along(self, watcher: Entity, eyes: Vec3, way: Vec3, metres: f32) -> f32 {
        let is_screen = |body: BodyView<'_>| self.is_screen(body, [watcher; 2]);
        self.bodies
            .physics
            .cast_ray(eyes, way, metres, Filter::only(&is_screen))
            .map_or(metres, |it| it.distance)
    }
}

impl Stage {
    /// Whether it is neither limp nor hidden.
    pub(crate) fn is_about(&self, entity: Entity) -> bool {
        self.world.get::<Limp>(entity).is_none() && !Hidden::covers(&self.world, entity)
    }

    pub(super) fn watcher<'a>(&self, entity: Entity, senses: &'a Senses) -> Option<Watcher<'a>> {
        let (frame, place) = self.frame(entity).zip(self.world.world_transform(entity))?;
        (senses.on && self.is_about(entity)).then(|| Watcher {
            entity,
            senses,
            eyes: frame.eyes,
            ahead: place.rotation * Vec3::NEG_Z,
        })
    }

    pub(super) fn quarry(&self, entity: Entity) -> Option<Quarry> {
        let (frame, view) =
            (self.frame(entity).filter(|_| self.is_about(entity))?, self.character_view(entity));
        let speed = view.filter(|it| it.ground.is_some()).map_or(0.0, |it| it.own_velocity.length());
        Some(Quarry {
            entity,
            frame,
            is_crouched: view.is_some_and(|it| it.heights[1] < it.heights[0]),
            speed,
            light: None,
        })
    }

    /// Whether there is a line of sight between two points, which some entities are no obstacle to.
    pub(crate) fn is_open_between(&self, [from, to]: [Vec3; 2], own: [Entity; 2]) -> bool {
        let is_screen = |body: BodyView<'_>| self.setting().is_screen(body, own);
        self.bodies
            .physics
            .cast_ray(from, to - from, from.distance(to) - 0.01, Filter::only(&is_screen))
            .is_none()
    }

    /// How far off someone is that is in view, as a share of how far it could be seen; and 0 in the close ring.
    pub(super) fn glimpse(&self, watcher: &Watcher<'_>, quarry: &mut Quarry, is_held: bool) -> Option<f32> {
        let (senses, frame, hold) = (watcher.senses, quarry.frame, if is_held { HOLD } else { 1.0 });
        let nearest = frame.feet.with_y(watcher.eyes.y.clamp(frame.feet.y, frame.feet.y + frame.height));
        let (way, distance) = (nearest - watcher.eyes).normalize_and_length();
        let mut share = 0.0;
        if distance > senses.close * hold {
            let mut range = senses.range * hold * if quarry.is_crouched { senses.if_crouched } else { 1.0 };
            // A character turns its head after one that it has in sight.
            let angle = if is_held && self.world.get::<Character>(watcher.entity).is_some() {
                360.0
            } else {
                senses.angle * hold
            };
            let half = (angle / 2.0).min(180.0).to_radians();
            if distance > range || way.dot(watcher.ahead) < libm::cosf(half) - 1e-6 {
                return None;
            } else if distance > range * senses.in_dark {
                let light = *quarry.light.get_or_insert_with(|| self.light_at(frame.middle(), quarry.entity));
                range *= senses.in_dark + (1.0 - senses.in_dark) * light;
            }
            share = Some(distance / range).filter(|&it| it <= 1.0)?;
        }
        let head = frame.feet + Vec3::Y * (0.9 * frame.height);
        let is_open = |point| self.is_open_between([watcher.eyes, point], [watcher.entity, quarry.entity]);
        (is_open(head) || is_open(frame.middle())).then_some(share)
    }

    /// How well lit a point is, from 0 to 1, by the sky and by lamps. An entity that is there casts no shadow on it.
    pub(super) fn light_at(&self, point: Vec3, own: Entity) -> f32 {
        /// A lamp's light counts for this many times the sun's, as eyes are used to the night.
        const ADAPTATION: f32 = 2.0;
        let mut light = Sky::of(&self.world).map_or(1.0, |it| it.1.daylight());
        for (entity, lamp) in self.world.query::<(Entity, &Light)>().filter(|it| it.1.on) {
            let Some(place) = self.world.world_transform(entity).filter(|_| light < 1.0) else { continue };
            let (from, strength) = lamp.falling_on(point, place);
            if strength > 0.005
                && !Hidden::covers(&self.world, entity)
                && (!lamp.shadows || self.is_open_between([point, from], [own, entity]))
            {
                light += ADAPTATION * strength;
            }
        }
        light.min(1.0)
    }
}

impl Sky {
    /// From 0 at night to 1 by day.
    fn daylight(&self) -> f32 {
        let sun = (5.0 * self.sun().y + 0.5).clamp(0.0, 1.0);
        let around = if self.kind == SkyKind::Atmosphere { 0.0 } else { self.brightness };
        (sun * (self.sunlight + around + f32::from(self.kind == SkyKind::Atmosphere))).min(1.0)
    }
}

impl Light {
    /// Where it shines from, and how bright it makes a point, shadows aside.
    fn falling_on(&self, point: Vec3, place: Transform) -> (Vec3, f32) {
        let from = place.transform_point(self.offset);
        let (way, distance) = (point - from).normalize_and_length();
        let (share, mut strength) =
            (distance / self.range, self.brightness / (distance * distance).max(0.25));
        strength *= (1.0 - share * share).max(0.0);
        if self.kind == LightKind::Spot && strength > 0.0 {
            let [outer, inner] =
                [1.0, 1.0 - self.softness].map(|it| libm::cosf((it * self.angle / 2.0).to_radians()));
            strength *=
                ((way.dot(place.rotation * Vec3::NEG_Z) - outer) / (inner - outer).max(1e-4)).clamp(0.0, 1.0);
        }
        (from, strength)
    }
}
