//! Where walkers can go and what watchers see, as lines: in a game that is being played, and in a level that is being edited.

use wirework_ecs::{Component, Entity, Text, Transform, Vec3, World};

use super::bodies::Bodies;
use super::characters::Character;
use super::frame::Setting;
use super::lines::DebugLine;
use super::names::{GroupName, Groups, Name, in_name_order};
use super::navigation::Build;
use super::senses::{Minds, Senses};
use super::sort_by_key;
use crate::game::Names;
use crate::simulation::Simulation;

impl Setting<'_> {
    /// That of the first of some entities that is a character, or else of one that is not likely to be the player.
    fn shown_build(self, first: &[Entity]) -> Build {
        let mut others: Vec<Entity> = self.world.query::<(Entity, &Character)>().map(|it| it.0).collect();
        others.retain(|&it| self.world.get::<Name>(it).is_none_or(|name| name.text != "player"));
        sort_by_key(&mut others, |&it| {
            u64::from(self.world.get::<Senses>(it).is_none()) << 32 | u64::from(it.index())
        });
        self.first_build(first.iter().copied().chain(others))
    }
}

impl Simulation {
    /// Lines that show a mesh round `eye`, every route, and every entity's Senses.
    pub fn enemy_lines(&self, eye: Vec3) -> Vec<DebugLine> {
        let (setting, play, mut lines) = (self.stage.setting(), &self.stage.play, Vec::new());
        setting.trace_mesh(
            setting.shown_build(&play.trips.walkers().min().into_iter().collect::<Vec<_>>()),
            eye,
            &mut lines,
        );
        setting.trace_trips(&play.trips, &mut lines);
        self.world()
            .query::<(Entity, &Senses)>()
            .for_each(|it| setting.trace_senses(it.0, &play.minds, &mut lines));
        lines
    }
}

/// A level that is not being played, with its bodies in place, so that an editor can draw what they mean for walkers and watchers.
pub struct Tableau {
    world: World,
    bodies: Bodies,
}

impl Tableau {
    /// It keeps a copy of the world, whose entities have the same handles.
    pub fn of(world: &World, names: &Names) -> Tableau {
        let mut world = world.clone();
        let mut bodies = Bodies::new(&mut world, Vec3::ZERO, names);
        // What the physics refuses is reported where the level is checked.
        bodies.sync(&mut world);
        bodies.survey(0);
        Tableau { world, bodies }
    }

    /// Takes over what is being dragged in the world that it was made of: places, and Senses.
    pub fn catch_up(&mut self, world: &World) {
        self.copy::<Senses>(world);
        for entity in self.copy::<Transform>(world) {
            // A kinematic body would otherwise wait for a step of the physics.
            _ = self.bodies.drop_body(entity);
        }
        self.bodies.sync(&mut self.world);
    }

    fn copy<T: Component + Clone + PartialEq>(&mut self, from: &World) -> Vec<Entity> {
        let differs =
            |(entity, it): &(Entity, &T)| self.world.get::<T>(*entity).is_some_and(|own| own != *it);
        let changed: Vec<(Entity, &T)> = from.query::<(Entity, &T)>().filter(differs).collect();
        changed.iter().for_each(|&(entity, it)| _ = self.world.insert(entity, it.clone()));
        changed.into_iter().map(|it| it.0).collect()
    }

    fn setting(&self) -> Setting<'_> {
        Setting { world: &self.world, bodies: &self.bodies }
    }

    /// Adds the mesh round a point: that of the first of some entities that is a character, or else one that it chooses.
    pub fn trace_mesh(&mut self, near: Vec3, walkers: &[Entity], lines: &mut Vec<DebugLine>) {
        let build = self.setting().shown_build(walkers);
        self.bodies.prepare_mesh(build, near);
        self.setting().trace_mesh(build, near, lines);
    }

    /// Adds an entity's cone and rings, if it has Senses.
    pub fn trace_senses(&self, watcher: Entity, lines: &mut Vec<DebugLine>) {
        self.setting().trace_senses(watcher, &Minds::default(), lines);
    }

    /// Adds the way that a walker would go round the members of a group, with what cannot be walked in red.
    pub fn trace_round(&mut self, walker: Entity, group: &Text, lines: &mut Vec<DebugLine>) {
        let members =
            self.world.query::<(Entity, &Groups)>().filter(|it| it.1.has(&GroupName(group.clone())));
        let posts = in_name_order(&self.world, members.map(|it| it.0).collect());
        let stops = std::iter::once(&walker).chain(&posts).chain(posts.first());
        let points: Vec<Vec3> = stops.filter_map(|&it| Some(self.setting().frame(it)?.feet)).collect();
        let build = self.setting().first_build(std::iter::once(walker));
        self.bodies.trace_way(build, &points, lines);
    }
}
