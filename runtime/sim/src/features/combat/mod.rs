//! Attacks: shots, blows and blasts, and the event that tells their victims.

mod aiming;
mod blow;

use wirework_ecs::{Entity, List, Text, Vec3};
use wirework_graph::{Optional, Refusal, nodes};
use wirework_physics::{BodyView, Filter, Hit, Motion};

use self::aiming::scattered;
pub(crate) use self::blow::declare_struck;
use self::blow::{Attack, AttackKind, Blow};
use super::bodies::{self, entity_of, unit};
use super::names::GroupName;
use super::sort_by_key;
use crate::engine::Engine;
use crate::stage::Stage;

/// How many pellets one shot can have.
const MOST_PELLETS: i32 = 1000;

impl Stage {
    /// The nearest point of each body that an attack can hurt within some metres, with no wall between, nearest first.
    fn exposed(&self, attack: &Attack, reach: f32, spares_attacker: bool) -> Vec<Hit> {
        let physics = &self.bodies.physics;
        let is_meant = |body: BodyView<'_>| {
            let entity = entity_of(body.user());
            attack.can_hurt(self, entity) && !(spares_attacker && self.is_own(attack.by, entity))
        };
        let is_open = |hit: &Hit| {
            let is_wall = |body: BodyView<'_>| {
                body.motion() != Motion::Dynamic
                    && body.id() != hit.body
                    && !self.is_own(attack.by, entity_of(body.user()))
            };
            // From the far end, and not quite all the way, so that a blast on a wall or the ground is not taken to be in it.
            let is_clear = |to: Vec3| {
                physics
                    .cast_ray(to, attack.from - to, to.distance(attack.from) - 0.05, Filter::only(&is_wall))
                    .is_none()
            };
            is_clear(hit.point + hit.normal * 0.02)
                || physics.body(hit.body).is_some_and(|it| is_clear(it.centre_of_mass()))
        };
        let mut hits = physics.near(attack.from, reach, Filter::only(&is_meant));
        hits.retain(is_open);
        // The bits of distances are in their order.
        sort_by_key(&mut hits, |it| it.distance.max(0.0).to_bits().into());
        hits
    }

    /// What one pellet hurts, and where it stops.
    fn pellet(&self, attack: &Attack, way: Vec3, range: f32, pierces: bool) -> Option<(Hit, bool)> {
        let is_met = |body: BodyView<'_>| {
            let entity = entity_of(body.user());
            !self.is_own(attack.by, entity) && (!pierces || attack.can_hurt(self, entity))
        };
        let hit = self.bodies.physics.cast_ray(attack.from, way, range, Filter::only(&is_met))?;
        Some((hit, attack.can_hurt(self, entity_of(hit.user))))
    }

    /// Where an attack starts: a point that is given, or else the attacker's eyes.
    fn source(&mut self, attacker: Entity, given: Optional<Vec3>) -> Result<Vec3, Refusal> {
        bodies::sync(self);
        given.0.map_or_else(|| Ok(self.frame_of(attacker)?.eyes), Ok)
    }
}

pub(super) fn install(engine: &mut Engine) {
    aiming::install(&mut engine.nodes);
    let library = &mut engine.nodes;
    nodes! { library, "Combat", call;
        /// Fires a shot that hits at once, from an attacker's eyes or `from` a point. Each of its `pellets` goes its own way in a cone `spread` degrees wide, and does the
        /// `damage` and gives the `push`, in kilogram metres a second. It `hurts` a group, or `only` one entity, or else anything; what else is in the way stops it, unless it
        /// `pierces`. It gives what the first pellet met, and the `ends` of them all.
        #[also = "hitscan fire gun bullet shotgun apply_point_damage laser"]
        #[example = "shoot(self, forward(rotation_of(self)))"]
        Step shoot(attacker: Entity, direction: Vec3; from: Optional<Vec3>, range: f32 = 100.0, damage: i32 = 1, push: f32 = 20.0, spread: f32 = 0.0, stays_level: bool = false,
            pellets: i32 = 1, hurts: Optional<GroupName>, only: Entity = Entity::NONE, pierces: bool = false, weapon: Text = Text::default())
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, ends: List<Vec3>)
        {
            if !(1..=MOST_PELLETS).contains(&pellets) {
                return Err(Refusal(format!("a shot has from 1 to {MOST_PELLETS} pellets, not {pellets}")));
            }
            let (direction, from) = (unit(direction)?, call.host.source(attacker, from)?);
            let attack = Attack { by: attacker, weapon, kind: AttackKind::Shot, from, hurts, only };
            let (mut first, mut ends, mut blows) = (None, Vec::new(), Vec::new());
            for _ in 0..pellets {
                let way = scattered(call, direction, spread, stays_level);
                let met = call.host.pellet(&attack, way, range, pierces);
                ends.push(met.map_or(from + way * range, |it| it.0.point));
                first.get_or_insert(met.map(|it| it.0));
                blows.extend(met.filter(|it| it.1).map(|(hit, _)| Blow { body: entity_of(hit.user), point: hit.point, amount: damage, push: way * push }));
            }
            call.spend(20 * ends.len())?;
            attack.land(call, &blows)?;
            let (entity, normal) = first.flatten().map_or((Entity::NONE, -direction), |it| (call.host.victim(entity_of(it.user)), it.normal));
            (entity != Entity::NONE, entity, ends[0], normal, ends.into_iter().collect())
        }
        /// Swings at what is within `reach` metres of an attacker, in an arc some degrees wide round a `direction`, or else its front. It hits the nearest, or `everyone`, and gives
        /// those that it hit. It hits what is static only if there is nothing else, and nothing behind a wall.
        #[also = "melee punch sword slash kick swing"]
        #[example = "strike(self, reach: 2)"]
        Step strike(attacker: Entity; direction: Optional<Vec3>, reach: f32 = 1.8, angle: f32 = 100.0, damage: i32 = 1, push: f32 = 150.0, everyone: bool = false,
            hurts: Optional<GroupName>, only: Entity = Entity::NONE, weapon: Text = Text::default()) -> List<Entity>
        {
            bodies::sync(call.host);
            let (frame, ahead) = (call.host.frame_of(attacker)?, call.host.placement(attacker)?.rotation * Vec3::NEG_Z);
            let ahead = unit(direction.0.unwrap_or(ahead))?.with_y(0.0).normalize_or(ahead);
            let attack = Attack { by: attacker, weapon, kind: AttackKind::Melee, from: frame.eyes.midpoint(frame.middle()), hurts, only };
            let (mut hits, least) = (call.host.exposed(&attack, reach, true), libm::cosf((angle.clamp(0.0, 360.0) / 2.0).to_radians()));
            let way = |hit: &Hit| (hit.point - attack.from).with_y(0.0);
            // The ground under its feet is on no side of it.
            hits.retain(|hit| hit.distance == 0.0 || way(hit).length() > 0.01 && way(hit).normalize().dot(ahead) >= least - 1e-6);
            let is_loose = |hit: &Hit| call.host.bodies.physics.body(hit.body).is_some_and(|it| it.motion() != Motion::Static);
            let nearest = hits.iter().find(|it| is_loose(it)).or(hits.first()).map(|it| it.body);
            let blow = |hit: &Hit| Blow { body: entity_of(hit.user), point: hit.point, amount: damage, push: way(hit).normalize_or(ahead) * push };
            let blows: Vec<Blow> = hits.iter().filter(|it| everyone || Some(it.body) == nearest).map(blow).collect();
            attack.land(call, &blows)?.into_iter().collect()
        }
        /// Hurts and throws all within a `radius` that no wall shelters, and gives those that it hit. `damage` and `push` are for one at the centre, and fade to 1 and to nothing
        /// at the edge. It spares the entity that it is `by` unless `hurts_attacker`.
        #[also = "explosion grenade splash area_damage apply_radial_damage"]
        #[example = "blast(position_of(self), radius: 4, damage: 3)"]
        Step blast(at: Vec3; radius: f32 = 4.0, damage: i32 = 3, push: f32 = 400.0, by: Optional<Entity>, hurts_attacker: bool = false,
            hurts: Optional<GroupName>, only: Entity = Entity::NONE, weapon: Text = Text::default()) -> List<Entity>
        {
            /// In m/s: the most that anything light gains.
            const FASTEST: f32 = 15.0;
            bodies::sync(call.host);
            let attack = Attack { by: by.0.unwrap_or(call.owner()), weapon, kind: AttackKind::Blast, from: at, hurts, only };
            let blow = |hit: &Hit| {
                let (body, share) = (call.host.bodies.physics.body(hit.body)?, (1.0 - hit.distance / radius.max(1e-3)).max(0.0));
                let (point, amount) = (body.centre_of_mass(), ((damage as f32 * share).ceil() as i32).max(damage.min(1)));
                let push = (point - at).normalize_or(Vec3::Y) * share * push.min(FASTEST * body.mass());
                Some(Blow { body: entity_of(hit.user), point: if body.mass() > 0.0 { point } else { hit.point }, amount, push })
            };
            let blows: Vec<Blow> = call.host.exposed(&attack, radius, !hurts_attacker).iter().filter_map(blow).collect();
            attack.land(call, &blows)?.into_iter().collect()
        }
        /// Has one entity be `struck`, for an attack that a graph has worked out itself. It comes `from` where this graph's entity is, unless a point is given.
        #[also = "apply_damage deal_damage hurt hit"]
        #[example = "land_hit(find_player(), damage: 2)"]
        Step land_hit(victim: Entity; damage: i32 = 1, by: Optional<Entity>, kind: AttackKind = AttackKind::Melee, weapon: Text = Text::default(),
            from: Optional<Vec3>, point: Optional<Vec3>, push: f32 = 0.0, hurts: Optional<GroupName>, only: Entity = Entity::NONE)
        {
            bodies::sync(call.host);
            let point = point.0.unwrap_or(call.host.frame_of(victim)?.middle());
            let from = from.0.or(call.host.frame(call.owner()).map(|it| it.middle())).unwrap_or(point);
            let attack = Attack { by: by.0.unwrap_or(call.owner()), weapon, kind, from, hurts, only };
            if attack.can_hurt(call.host, victim) {
                attack.land(call, &[Blow { body: victim, point, amount: damage, push: (point - from).normalize_or_zero() * push }])?;
            }
        }
    }
}
