//! Finding entities: by name, by group, and by where they are.

mod directory;
mod grid;

use wirework_ecs::{Entity, List, Vec3, World};
use wirework_graph::{Call, Optional, Refusal, nodes};

use self::directory::Directory;
use self::grid::{CELL, Grid};
use super::attaching::GraphName;
use super::camera::Camera;
use super::hiding::Hidden;
use super::models::Shown;
use super::names::{EntityName, GroupName, Groups, Name};
use super::shapes::Shape;
use super::vehicles::Vehicle;
use crate::engine::Engine;
use crate::features::players::Player;
use crate::stage::Stage;

/// A group of up to this many is gone through; a larger one is looked for in the grid.
const SMALL_GROUP: usize = 64;
/// Looking at an entity costs about as much as going through this many items of a list.
const COST: usize = 4;

/// What makes finding quick.
#[derive(Clone, Default)]
pub(crate) struct Indexes {
    names: Directory<Name>,
    groups: Directory<Groups>,
    grid: Grid,
}

impl Indexes {
    pub(crate) fn new(world: &mut World) -> Indexes {
        for id in [world.registry().id::<Name>(), world.registry().id::<Groups>()].into_iter().flatten() {
            world.watch_removals(id);
        }
        Indexes::default()
    }

    /// Empties the world's logs of removals, which would otherwise grow until something was looked for.
    pub(crate) fn refresh(&mut self, world: &mut World) {
        self.names.refresh(world);
        self.groups.refresh(world);
    }
}

impl Stage {
    pub(super) fn named(&mut self, name: &str) -> Option<Entity> {
        self.indexes.names.refresh(&mut self.world);
        self.indexes.names.entities(name).first().copied()
    }

    pub(crate) fn members(&mut self, group: &GroupName) -> List<Entity> {
        self.indexes.groups.refresh(&mut self.world);
        self.indexes.groups.list(&group.0)
    }

    /// What `find_player` gives.
    fn player(&mut self, near: Entity, number: Option<i32>) -> Entity {
        self.indexes.names.refresh(&mut self.world);
        self.known_player(near, number)
    }

    /// The same, by the names as they were when the index was last brought up to date.
    fn known_player(&self, near: Entity, number: Option<i32>) -> Entity {
        let followed = || Some(Camera::active(&self.world, 1)?.1.follow);
        let others = || self.indexes.names.entities("player").first().copied().or_else(followed);
        let found = Player::nearest(&self.world, near, number);
        let player =
            found.or_else(|| others().filter(|_| number.is_none_or(|it| it == 1))).unwrap_or_default();
        Vehicle::ridden_by(&self.world, player).unwrap_or(player)
    }

    /// The entity of each player that has one. The indexes must be up to date, as they are between ticks.
    pub(crate) fn players(&self) -> Vec<Entity> {
        let all =
            (1..=self.game.about.seats).map(|number| self.known_player(Entity::NONE, Some(number.into())));
        all.filter(|&it| self.world.contains(it)).collect()
    }
}

/// What `nearest` and `in_range` look for.
struct Search {
    point: Vec3,
    /// The entity at that point, which is passed over with its descendants.
    seeker: Entity,
    group: Optional<GroupName>,
    graph: Optional<GraphName>,
}

impl Search {
    fn from_entity(
        stage: &Stage,
        seeker: Entity,
        group: Optional<GroupName>,
        graph: Optional<GraphName>,
    ) -> Result<Search, Refusal> {
        Ok(Search { point: stage.placement(seeker)?.position, seeker, group, graph })
    }

    fn from_point(
        _: &Stage,
        point: Vec3,
        group: Optional<GroupName>,
        graph: Optional<GraphName>,
    ) -> Result<Search, Refusal> {
        Ok(Search { point, seeker: Entity::NONE, group, graph })
    }

    /// Calls `found` with each match within `range`, and its distance squared. Says how many entities it looked at.
    fn run(
        &self,
        call: &mut Call<'_, Stage>,
        range: f32,
        mut found: impl FnMut(f32, Entity),
    ) -> Result<usize, Refusal> {
        let program = self.graph.0.as_ref().map(|graph| call.host.program_of(graph)).transpose()?;
        let Stage { world, indexes: Indexes { groups, grid, .. }, .. } = &mut *call.host;
        groups.refresh(world);
        let members = self.group.0.as_ref().map(|group| groups.entities(&group.0));
        let mut consider = |entity: Entity, position: Vec3| {
            let square = position.distance_squared(self.point);
            let is_meant = || match (members, program) {
                (None, None) => world.get::<Shape>(entity).is_some() || Shown::is_on(world, entity),
                _ => {
                    members.is_none_or(|members| members.contains(&entity))
                        && program.is_none_or(|it| call.machine.instances_on(entity).any(|(on, _)| on == it))
                }
            };
            let is_passed_over = || {
                std::iter::successors(Some(entity), |&child| world.parent(child))
                    .any(|above| above == self.seeker || world.get::<Hidden>(above).is_some())
            };
            if square <= range * range && is_meant() && !is_passed_over() {
                found(square, entity);
            }
        };
        let looked_at = match members {
            Some(members) if members.len() <= SMALL_GROUP => {
                let placed = members.iter().filter_map(|&it| Some((it, world.world_transform(it)?.position)));
                placed.for_each(|(entity, position)| consider(entity, position));
                members.len()
            }
            _ => {
                grid.refresh(world);
                grid.around(world, self.point, range, consider)
            }
        };
        call.spend(COST * looked_at)?;
        Ok(looked_at)
    }

    fn is_of_small_group(&self, stage: &mut Stage) -> bool {
        stage.indexes.groups.refresh(&mut stage.world);
        self.group.0.as_ref().is_some_and(|it| stage.indexes.groups.entities(&it.0).len() <= SMALL_GROUP)
    }

    fn nearest(&self, call: &mut Call<'_, Stage>, within: Optional<f32>) -> Result<Entity, Refusal> {
        let within = within.0.map_or(f32::INFINITY, |within| within.max(0.0));
        let mut range = if self.is_of_small_group(call.host) { within } else { within.min(CELL / 2.0) };
        loop {
            let mut best: Option<(f32, Entity)> = None;
            let looked_at = self.run(call, range, |square, entity| {
                best = best.filter(|&best| best < (square, entity)).or(Some((square, entity)));
            })?;
            if best.is_some() || range == within {
                return Ok(best.map_or(Entity::NONE, |(_, entity)| entity));
            }
            // Once most of the world is in range, there is nothing to save by going on in steps.
            range = if 2 * looked_at >= call.host.world.len() { within } else { within.min(3.0 * range) };
        }
    }

    fn in_range(&self, call: &mut Call<'_, Stage>, range: f32) -> Result<List<Entity>, Refusal> {
        let mut all = Vec::new();
        self.run(call, range.max(0.0), |square, entity| all.push((square, entity)))?;
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(all.into_iter().map(|(_, entity)| entity).collect())
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// The entity of that name, or none.
        #[also = "get get_node lookup get_actor"]
        #[reads = "Name"]
        Pure find(name: EntityName) -> Entity { call.host.named(&name.0).unwrap_or_default() }
        /// The entity that has a `Player`: that of some number, or the nearest to this graph's. With none, it is the one that is called
        /// `player`, or else the one that the camera follows. While that is in a vehicle, it is the vehicle.
        #[also = "get_player_character get_player_pawn hero"]
        #[reads = "Name Camera Vehicle Player Transform"]
        Pure find_player(; number: Optional<i32>) -> Entity { call.host.player(call.owner(), number.0) }
        /// Every entity in a group.
        #[also = "tag tagged get_nodes_in_group get_all_actors_with_tag"]
        #[reads = "Groups"]
        Pure group(group: GroupName) -> List<Entity> {
            let members = call.host.members(&group);
            call.spend(members.len())?;
            members
        }
    }
    macro_rules! searches {
        ($($from:ty => $search:expr;)+) => {$(
            nodes! { library, "Entities", call;
                /// What is nearest to an entity or a point, or none: of a `group`, or with a `graph`, or else of all that
                /// have a Shape or a Model. It passes over what is hidden, and the entity itself with its children.
                #[also = "closest find_nearest_actor"]
                #[example = "log(nearest(self, within: 10))"]
                #[reads = "Transform Groups"]
                Pure nearest(from: $from, group: Optional<GroupName>; within: Optional<f32>, graph: Optional<GraphName>) -> Entity {
                    $search(call.host, from, group, graph)?.nearest(call, within)?
                }
                /// All that `nearest` could give within some metres, nearest first.
                #[also = "near nearby around radius sphere_overlap_actors intersect_shape"]
                #[example = "for other in in_range(self, 3) {\n  log(other)\n}"]
                #[reads = "Transform Groups"]
                Pure in_range(from: $from, range: f32; group: Optional<GroupName>, graph: Optional<GraphName>) -> List<Entity> {
                    $search(call.host, from, group, graph)?.in_range(call, range)?
                }
            }
        )+};
    }
    searches! {
        Entity => Search::from_entity;
        Vec3 => Search::from_point;
    }
}
