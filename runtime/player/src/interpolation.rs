//! Where things are between two ticks, and on their way to where a correction has put them.

use wirework_ecs::{Entity, Quat, Stamp, Transform, Vec3, World};
use wirework_sim::Simulation;

/// The share of a correction that is still to be made after each tick.
const LEFT: f32 = 0.85;
/// A correction of more metres than this is a leap, and is made at once.
const LEAP: f32 = 4.0;

#[derive(Clone, Copy)]
struct Track {
    entity: Entity,
    before: Transform,
    now: Transform,
    /// How far `now` is from where the entity truly is, and how it is turned from that.
    error: (Vec3, Quat),
}

const NO_ERROR: (Vec3, Quat) = (Vec3::ZERO, Quat::IDENTITY);

impl Track {
    /// A tick on, with less of its error.
    fn step(self, true_place: Transform) -> Track {
        let (off, turn) = (self.error.0 * LEFT, Quat::IDENTITY.lerp(self.error.1, LEFT));
        if off.length() < 1e-3 && turn.xyz().length() < 1e-3 {
            return Track { now: true_place, error: NO_ERROR, ..self };
        }
        Track {
            now: Transform {
                position: true_place.position + off,
                rotation: turn * true_place.rotation,
                ..true_place
            },
            error: (off, turn),
            ..self
        }
    }
}

/// Each entity's place in the world after the last two ticks. What stands still costs nothing to keep.
#[derive(Default)]
pub(crate) struct Interpolation {
    /// By entity index.
    tracks: Vec<Option<Track>>,
    moved: Vec<Entity>,
    seen: Stamp,
}

impl Interpolation {
    pub(crate) fn after_tick(&mut self, simulation: &Simulation) {
        self.follow(simulation.world(), |posed| simulation.posed(posed), |entity| simulation.drawn(entity));
    }

    /// Takes in a simulation that has taken the place of the last, at the same tick. Nothing moves until the next.
    pub(crate) fn after_correction(&mut self, simulation: &Simulation) {
        self.correct(simulation.world(), |it| it.after_tick(simulation));
    }

    fn correct(&mut self, world: &World, follow: impl FnOnce(&mut Interpolation)) {
        let old = std::mem::take(self).tracks;
        follow(self);
        for (track, old) in self.tracks.iter_mut().zip(old).filter_map(|(new, old)| new.as_mut().zip(old)) {
            let error =
                (old.now.position - track.now.position, old.now.rotation * track.now.rotation.conjugate());
            if old.entity == track.entity && world.contains(old.entity) && error.0.length() < LEAP {
                *track = Track { error, ..old };
            }
        }
    }

    /// `posed` adds the entities for which `drawn` may have changed though their Transforms have not.
    fn follow(
        &mut self,
        world: &World,
        posed: impl FnOnce(&mut Vec<Entity>),
        drawn: impl Fn(Entity) -> Option<Transform>,
    ) {
        let mut erring = Vec::new();
        for entity in self.moved.drain(..) {
            if let Some(Some(track)) = self.tracks.get_mut(entity.index() as usize) {
                track.before = track.now;
                erring.extend((track.error != NO_ERROR && world.contains(entity)).then_some(entity));
            }
        }
        world.moved(self.seen, &mut self.moved);
        posed(&mut self.moved);
        if !erring.is_empty() {
            self.moved.append(&mut erring);
            self.moved.sort_unstable();
            self.moved.dedup();
        }
        self.seen = world.stamp();
        for &entity in &self.moved {
            let index = entity.index() as usize;
            self.tracks.resize(self.tracks.len().max(index + 1), None);
            let old = self.tracks[index].filter(|track| track.entity == entity);
            self.tracks[index] = drawn(entity).map(|now| {
                old.map_or(Track { entity, before: now, now, error: NO_ERROR }, |it| it.step(now))
            });
        }
    }

    /// Where a living entity is, `fraction` of the way from the last tick but one to the last.
    pub(crate) fn place(&self, world: &World, entity: Entity, fraction: f32) -> Option<Transform> {
        let track = self.tracks.get(entity.index() as usize).copied().flatten();
        let Track { before, now, .. } =
            track.filter(|track| track.entity == entity && world.contains(entity))?;
        if before == now {
            return Some(now);
        }
        Some(Transform {
            position: before.position.lerp(now.position, fraction),
            rotation: before.rotation.lerp(now.rotation, fraction),
            scale: before.scale.lerp(now.scale, fraction),
        })
    }
}

#[cfg(test)]
mod tests {
    use wirework_ecs::{Registry, Vec3};

    use super::*;

    #[test]
    fn things_are_drawn_between_ticks_rest_where_they_stopped_and_appear_where_they_are() {
        let mut world = World::new(Registry::new().into());
        let mut interpolation = Interpolation::default();
        let tick = |it: &mut Interpolation, world: &World| {
            it.follow(world, |_| (), |entity| world.world_transform(entity))
        };
        let [parent, child] = [0.0, 10.0].map(|x| world.spawn((Transform::at(Vec3::X * x),)));
        world.set_parent(child, Some(parent)).unwrap();
        tick(&mut interpolation, &world);
        let x = |interpolation: &Interpolation, world: &World, entity| {
            interpolation.place(world, entity, 0.25).map(|at| at.position.x)
        };

        world.get_mut::<Transform>(parent).unwrap().position.x = 4.0;
        tick(&mut interpolation, &world);
        assert_eq!([parent, child].map(|entity| x(&interpolation, &world, entity)), [Some(1.0), Some(11.0)]);

        tick(&mut interpolation, &world);
        assert_eq!(x(&interpolation, &world, parent), Some(4.0));

        world.despawn(child);
        assert_eq!(x(&interpolation, &world, child), None);
        let heir = world.spawn((Transform::at(Vec3::X * -8.0),));
        tick(&mut interpolation, &world);
        assert_eq!((heir.index(), x(&interpolation, &world, heir)), (child.index(), Some(-8.0)));
    }

    #[test]
    fn a_correction_is_glided_to_unless_it_is_a_leap() {
        let (mut world, mut interpolation) = (World::new(Registry::new().into()), Interpolation::default());
        let tick = |it: &mut Interpolation, world: &World| {
            it.follow(world, |_| (), |entity| world.world_transform(entity))
        };
        let all = [(); 2].map(|()| world.spawn((Transform::IDENTITY,)));
        tick(&mut interpolation, &world);
        std::iter::zip(all, [1.0, 50.0])
            .for_each(|(it, x)| world.get_mut::<Transform>(it).unwrap().position.x = x);
        interpolation.correct(&world, |it| tick(it, &world));
        let mut seen = Vec::new();
        for _ in 0..60 {
            seen.push(all.map(|it| interpolation.place(&world, it, 1.0).unwrap().position.x));
            tick(&mut interpolation, &world);
        }
        assert_eq!([seen[0], seen[59]], [[0.0, 50.0], [1.0, 50.0]]);
        assert!(seen.windows(2).all(|it| (0.0..0.16).contains(&(it[1][0] - it[0][0]))) && seen[20][0] > 0.95);
    }
}
