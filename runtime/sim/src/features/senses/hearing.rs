//! Noises, and who hears them.

use wirework_ecs::{Entity, Reflect, Transform, Value, Vec3, reflect_enum};
use wirework_graph::{Machine, Recipient};
use wirework_physics::{BodyView, Filter};

use super::Senses;
use super::component::Mind;
use super::sight::Watcher;
use crate::features::sort_by_key;
use crate::stage::Stage;

/// The share of its range that a noise keeps through each wall.
const MUFFLING: f32 = 0.5;
/// The least seconds between two alerts that one entity hears.
const ALERTS: f32 = 1.0;
/// No eyes are taken to be more metres than this from their entity's origin.
const TALLEST: f32 = 5.0;

reflect_enum! {
    /// What has been heard.
    pub enum NoiseKind {
        /// A bell, a bottle, a door.
        Noise = "noise",
        /// Someone walking or running.
        Footsteps = "footsteps",
        /// A weapon.
        Shot = "shot",
        /// One guard calling the others.
        Alert = "alert",
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Din {
    pub from: Vec3,
    /// How far it carries in the open, in metres.
    pub range: f32,
    pub kind: NoiseKind,
    /// Who made it, or none; and the place that it tells of.
    pub by: Entity,
    pub about: Vec3,
}

impl Stage {
    /// Has a watcher take in a noise, if it carries so far. Returns whether it did.
    pub(super) fn listen(
        &self,
        watcher: &Watcher<'_>,
        mind: &mut Mind,
        din: Din,
        machine: &mut Machine,
    ) -> bool {
        let (distance, mut range) = (watcher.eyes.distance(din.from), din.range * watcher.senses.hearing);
        if distance >= range || din.by == watcher.entity {
            return false;
        }
        let is_wall = |body: BodyView<'_>| self.setting().is_screen(body, [watcher.entity, din.by]);
        // A noise on the ground or on a wall is not behind that.
        let walls = self.bodies.physics.cast_ray_through(
            watcher.eyes,
            din.from - watcher.eyes,
            distance - 0.3,
            Filter::only(&is_wall),
        );
        walls.iter().for_each(|_| range *= MUFFLING);
        if distance < range {
            mind.note(if self.looks_for(watcher.senses, din.by) { din.by } else { Entity::NONE }, din.about);
            let values = vec![
                Value::Entity(watcher.entity),
                Value::Vec3(din.about),
                din.kind.to_value(),
                Value::Entity(din.by),
            ];
            machine.post(self.game.wires.senses.heard, Recipient::Entity(watcher.entity), values);
        }
        distance < range
    }

    /// Has all that are near enough hear a noise. Returns how many have Senses.
    pub(crate) fn make_noise(&mut self, din: Din, machine: &mut Machine) -> usize {
        let mut minds = std::mem::take(&mut self.play.minds);
        let (mut all, mut count) = (Vec::new(), 0);
        for (entity, senses, own) in
            self.world.query::<(Entity, &Senses, &Transform)>().filter(|_| din.range > 0.0)
        {
            let is_near = own.position.distance(din.from) < din.range * senses.hearing + TALLEST;
            // Guards who all see someone at once would otherwise each be called by all the others.
            let is_called = || din.kind == NoiseKind::Alert && minds.of(entity).has_been_called();
            if (is_near || self.world.parent(entity).is_some()) && !is_called() {
                all.push((entity, senses));
            }
            count += 1;
        }
        sort_by_key(&mut all, |it| it.0.index().into());
        for watcher in all.into_iter().filter_map(|(entity, senses)| self.watcher(entity, senses)) {
            let mut mind = minds.of(watcher.entity);
            if self.listen(&watcher, &mut mind, din, machine) {
                mind.lulls[1] = if din.kind == NoiseKind::Alert { ALERTS } else { mind.lulls[1] };
                minds.set(mind);
            }
        }
        self.play.minds = minds;
        count
    }
}
