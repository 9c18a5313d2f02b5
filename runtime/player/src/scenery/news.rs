//! Finds the entities that may look otherwise than in the last frame. What stands still costs nothing.

use wirework_ecs::{Component, Entity, Follower, Stamp, World};
use wirework_sim::{
    Animator, Building, Collider, Detail, Material, Model, ModelPart, Names, Shape, Simulation,
};

#[derive(Default)]
pub(super) struct News {
    /// Those that have come or gone, or of which anything but the place may have changed. Some come twice.
    pub changed: Vec<Entity>,
    /// Those that may be in another place.
    pub moved: Vec<Entity>,
    /// Those that moved in the last tick, and so move in every frame until the next; and which tick that was.
    moving: Vec<Entity>,
    tick: u64,
    follower: Follower,
    /// What the world's models and pictures were.
    names: Option<Names>,
}

impl News {
    /// With a simulation, entities are drawn between its ticks.
    pub(super) fn catch_up(&mut self, world: &World, names: &Names, simulation: Option<&Simulation>) {
        if !self.names.as_ref().is_some_and(|old| std::ptr::eq(old.models(), names.models())) {
            self.names = Some(names.clone());
            self.changed.extend(world.query::<Entity>());
        }
        let since = self.follower.catch_up(world, &mut self.changed);
        self.add_written::<Detail>(world, since);
        self.add_descendants(world);
        self.add_written::<Shape>(world, since);
        self.add_written::<Material>(world, since);
        self.add_written::<Model>(world, since);
        self.add_written::<Building>(world, since);
        self.add_written::<ModelPart>(world, since);
        self.add_written::<Animator>(world, since);
        // A model may be fitted to one.
        self.changed.extend(
            world.changed::<Collider>(since).map(|it| it.0).filter(|&it| world.get::<Model>(it).is_some()),
        );

        world.moved(since, &mut self.moved);
        let tick = simulation.map_or(0, Simulation::ticks);
        if std::mem::replace(&mut self.tick, tick) == tick && self.moved.is_empty() {
            self.moved.extend(&self.moving);
        } else if let Some(simulation) = simulation {
            simulation.posed(&mut self.moved);
            let stopped =
                (self.moving != self.moved).then(|| std::mem::replace(&mut self.moving, self.moved.clone()));
            self.moved.extend(stopped.into_iter().flatten());
        }
    }

    fn add_written<T: Component>(&mut self, world: &World, since: Stamp) {
        self.changed.extend(world.changed::<T>(since).map(|it| it.0));
    }

    /// What is hidden, or given a Detail, takes all below it along.
    fn add_descendants(&mut self, world: &World) {
        self.changed.sort_unstable();
        self.changed.dedup();
        let (own, mut next) = (self.changed.len(), 0);
        while let Some(&parent) = self.changed.get(next) {
            for child in world.children(parent) {
                if self.changed[..own].binary_search(child).is_err() {
                    self.changed.push(*child);
                }
            }
            next += 1;
        }
    }
}
