//! Keeps the physics world and the entities in step.
//!
//! Change stamps only say where to look. Whether anything happens is decided by comparing an entity with
//! what its link last saw, so a restored world, in which everything looks changed, behaves the same.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{ComponentId, Entity, List, Registry, Stamp, Text, Transform, Vec3, World};
use wirework_physics::{self as physics, BodyDef, BodyId, Pose, Settings};

use super::obstacles::Obstacles;
use super::pieces::{Makings, Piece};
use super::role::{Role, embody};
use super::saved::Meeting;
use super::{Body, Collider, Layers, Motion, entity_of, user_of};
use crate::features::animation::Limp;
use crate::features::characters::{Character, Figure};
use crate::features::hiding::Hidden;
use crate::features::joints::{Joint, Joints};
use crate::features::land::{Building, Lands, Levelling, Scatter, Terrain, Water};
use crate::features::looks::Looks;
use crate::features::models::{Model, ModelPart, Models, Shown};
use crate::features::names::Groups;
use crate::features::shapes::{Shape, pose_of};
use crate::features::vehicles::{FoundWheel, Vehicle, corner_wheels, find_wheels};
use crate::game::Names;

/// What a body is made from.
#[derive(Serialize, Deserialize)]
struct Recipe {
    body: Body,
    groups: List<Text>,
    pieces: Vec<Piece>,
    role: Role,
}

/// An entity's body.
#[derive(Clone, Serialize, Deserialize)]
struct Link {
    entity: Entity,
    /// `None` if the physics refused it.
    id: Option<BodyId>,
    recipe: Arc<Recipe>,
    pose: Pose,
}

/// What the physics has refused: whose it was, whether it was a `body`, a `character`, a `vehicle` or a `joint`, and why.
pub(crate) type Refused = (Entity, &'static str, physics::Error);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub physics: physics::World,
    pub joints: Joints,
    pub(super) layers: Arc<Layers>,
    #[serde(skip)]
    models: Arc<Models>,
    #[serde(skip)]
    looks: Arc<Looks>,
    /// By entity index.
    links: Vec<Option<Link>>,
    /// The body that each child is a part of.
    parts: BTreeMap<Entity, Entity>,
    /// The characters and vehicles, and the wheels that each vehicle had when its body was made.
    pub movers: BTreeMap<Entity, Figure>,
    wheels: BTreeMap<Entity, Vec<FoundWheel>>,
    /// What touched what in a game that has been loaded, until the physics has had a step to find that out again.
    pub(super) remembered: BTreeSet<Meeting>,
    pub(super) obstacles: Obstacles,
    #[serde(skip)]
    seen: Stamp,
    /// Those to look at next, beside what the stamps show.
    #[serde(skip)]
    changed: Vec<Entity>,
    #[serde(skip)]
    moved: Vec<Entity>,
    #[serde(skip)]
    pieces: Vec<Piece>,
    /// Whether any entity has gained or lost a body since the joints were last looked at.
    #[serde(skip)]
    has_new_cast: bool,
}

/// The components whose loss can change a body or a joint. A log of losses has one reader, and that of `Groups` is the index of
/// groups; but a body that loses them arrives in another archetype, which stamps it.
fn watched(world: &World) -> impl Iterator<Item = ComponentId> + use<> {
    let all = world.registry();
    [all.id::<Body>(), all.id::<Shape>(), all.id::<Transform>(), all.id::<Collider>(), all.id::<Joint>()]
        .into_iter()
        .chain([
            all.id::<Character>(),
            all.id::<Vehicle>(),
            all.id::<Model>(),
            all.id::<Building>(),
            all.id::<ModelPart>(),
            all.id::<Limp>(),
        ])
        .flatten()
}

/// The components that land is made from. A change to one may change that of another entity.
fn of_land(world: &World) -> impl Iterator<Item = ComponentId> + use<> {
    let all = world.registry();
    [all.id::<Terrain>(), all.id::<Levelling>(), all.id::<Water>(), all.id::<Scatter>()].into_iter().flatten()
}

impl Bodies {
    pub(crate) fn new(world: &mut World, gravity: Vec3, names: &Names) -> Bodies {
        Bodies::with(world, gravity, names.layers.clone(), names.models.clone(), names.looks.clone())
    }

    pub(crate) fn with(
        world: &mut World,
        gravity: Vec3,
        layers: Arc<Layers>,
        models: Arc<Models>,
        looks: Arc<Looks>,
    ) -> Bodies {
        watched(world).chain(of_land(world)).for_each(|component| world.watch_removals(component));
        let mut physics = physics::World::new(Settings { gravity, ..Settings::default() });
        layers.apart().for_each(|[a, b]| _ = physics.set_layers_meet(a, b, false));
        let (joints, links, parts, movers, wheels, remembered, seen, changed, moved, pieces, has_new_cast) =
            Default::default();
        Bodies {
            physics,
            joints,
            layers,
            models,
            looks,
            links,
            parts,
            movers,
            wheels,
            remembered,
            obstacles: Obstacles::default(),
            seen,
            changed,
            moved,
            pieces,
            has_new_cast,
        }
    }

    /// Readies bodies from a snapshot for the world that was restored with them.
    pub(crate) fn restored(&mut self, world: &World, names: &Names) -> Result<(), physics::Error> {
        (self.seen, self.models, self.looks) = (Stamp::default(), names.models.clone(), names.looks.clone());
        self.physics.restore(|user| {
            let link = self.links.get(entity_of(user).index() as usize)?.as_ref()?;
            Makings::of(world, names).assemble(link.entity, &link.recipe.pieces).ok()
        })
    }

    fn link(&self, entity: Entity) -> Option<&Link> {
        self.links.get(entity.index() as usize)?.as_ref().filter(|link| link.entity == entity)
    }

    pub(crate) fn id(&self, entity: Entity) -> Option<BodyId> {
        self.link(entity)?.id
    }

    /// Whether an entity's body, as it was last made, is one that walkers heed.
    pub(super) fn blocks_paths(&self, entity: Entity) -> bool {
        self.link(entity).is_some_and(|link| {
            link.recipe.body.blocks_paths && !matches!(link.recipe.role, Role::Character { .. })
        })
    }

    /// More than the index of any entity that has a body.
    pub(super) fn slots(&self) -> usize {
        self.links.len()
    }

    /// The entity of an index, if it has a body that is not static.
    pub(super) fn movable_at(&self, index: usize) -> Option<Entity> {
        self.links[index]
            .as_ref()
            .filter(|link| link.recipe.body.motion != Motion::Static)
            .map(|link| link.entity)
    }

    pub(crate) fn wheels(&self, entity: Entity) -> &[FoundWheel] {
        self.wheels.get(&entity).map_or(&[], Vec::as_slice)
    }

    /// If the entity has just been moved, it then gets a new body, at rest and touching nothing.
    pub(crate) fn drop_body(&mut self, entity: Entity) -> Result<(), physics::Error> {
        self.lift_obstacle(entity);
        let gone = self
            .links
            .get_mut(entity.index() as usize)
            .and_then(|link| link.take_if(|link| link.entity == entity));
        let Some(Link { id, recipe, .. }) = gone else { return Ok(()) };
        self.forget_parts(entity, &recipe);
        self.movers.remove(&entity);
        self.wheels.remove(&entity);
        self.has_new_cast = true;
        id.map_or(Ok(()), |id| self.physics.remove(id))
    }

    fn forget_parts(&mut self, entity: Entity, recipe: &Recipe) {
        for piece in recipe.pieces.iter().filter(|piece| piece.entity != entity) {
            if self.parts.get(&piece.entity) == Some(&entity) {
                self.parts.remove(&piece.entity);
            }
        }
    }

    /// Each entity that has a body.
    pub(super) fn all(&self) -> impl Iterator<Item = (Entity, BodyId)> {
        self.links.iter().flatten().filter_map(|link| Some((link.entity, link.id?)))
    }

    /// Adds, changes, moves and removes bodies and joints to match the entities, and returns what the physics refused.
    pub(crate) fn sync(&mut self, world: &mut World) -> Vec<Refused> {
        let (mut changed, mut refused) = (std::mem::take(&mut self.changed), Vec::new());
        let first_mover = changed.len();
        changed.extend(world.changed::<Character>(self.seen).map(|(entity, _)| entity));
        changed.extend(world.changed::<Vehicle>(self.seen).map(|(entity, _)| entity));
        changed.extend(world.changed::<ModelPart>(self.seen).map(|(entity, _)| entity));
        changed.extend(world.changed::<Terrain>(self.seen).map(|(entity, _)| entity));
        changed.extend(world.changed::<Building>(self.seen).map(|(entity, _)| entity));
        changed.extend(world.changed::<Water>(self.seen).map(|(entity, _)| entity));
        changed.extend(world.changed::<Scatter>(self.seen).map(|(entity, _)| entity));
        changed[first_mover..].sort_unstable();
        changed[first_mover..].iter().for_each(|&entity| embody(world, entity));
        let since = std::mem::replace(&mut self.seen, world.stamp());
        let carried = changed.len();
        watched(world).for_each(|component| changed.extend(world.take_removed(component)));
        self.has_new_cast |= changed.len() > carried;
        for component in [Registry::id::<Body>, Registry::id::<Collider>, Registry::id::<ModelPart>]
            .map(|id| id(world.registry()))
            .into_iter()
            .flatten()
        {
            world.moved_with(component, since, &mut self.moved);
            changed.append(&mut self.moved);
        }
        changed.extend(world.changed::<Body>(since).map(|(entity, _)| entity));
        changed.extend(world.changed::<Shape>(since).map(|(entity, _)| entity));
        changed.extend(world.changed::<Collider>(since).map(|(entity, _)| entity));
        changed.extend(world.changed::<Groups>(since).map(|(entity, _)| entity));
        changed.extend(world.changed::<Limp>(since).map(|(entity, _)| entity));
        for entity in world
            .changed::<Model>(since)
            .map(|it| it.0)
            .chain(world.changed::<Building>(since).map(|it| it.0))
        {
            let parts = Shown::of(world, &self.models, entity).map(|it| it.parts(world)).unwrap_or_default();
            changed.extend(parts.iter().map(|part| part.0).chain([entity]));
        }
        self.add_land(world, since, &mut changed);
        for index in 0..changed.len() {
            // A body has to hear of a part that has come or gone, and of a child that has taken parts from it or left it some.
            let entity = changed[index];
            let is_news = || match world.get::<Body>(entity) {
                Some(_) => self.link(entity).is_none(),
                None => {
                    world.get::<Collider>(entity).is_some()
                        || world.get::<ModelPart>(entity).is_some()
                        || Shown::is_on(world, entity)
                        || self.link(entity).is_some()
                        || !world.children(entity).is_empty()
                }
            };
            changed.extend(
                world.parent(entity).filter(|_| is_news()).and_then(|parent| Body::holder(world, parent)),
            );
            changed.extend(self.parts.get(&entity));
        }
        // A slot's old occupant sorts before its new one, and so is gone in time.
        changed.sort_unstable();
        changed.dedup();
        for entity in changed.drain(..) {
            refused.extend(self.sync_one(world, entity).err().map(|error| (entity, "body", error)));
            refused.extend(self.tune(world, entity).err());
        }
        self.changed = changed;
        let (links, has_new_cast) = (&self.links, std::mem::take(&mut self.has_new_cast));
        let body_of = |entity: Entity| {
            links.get(entity.index() as usize)?.as_ref().filter(|link| link.entity == entity)?.id
        };
        self.joints.sync(world, (!has_new_cast).then_some(since), &body_of, &mut self.physics, &mut refused);
        refused
    }

    /// Adds every terrain and scatter to what has `changed`, if anything that they are made from may have.
    fn add_land(&mut self, world: &mut World, since: Stamp, changed: &mut Vec<Entity>) {
        let before = changed.len();
        of_land(world).for_each(|component| changed.extend(world.take_removed(component)));
        if world.query::<&Terrain>().next().is_none() && world.query::<&Scatter>().next().is_none() {
            return;
        }
        world
            .registry()
            .id::<Levelling>()
            .into_iter()
            .for_each(|it| world.moved_with(it, since, &mut self.moved));
        changed.append(&mut self.moved);
        changed.extend(world.changed::<Levelling>(since).map(|(entity, _)| entity));
        let counts = |&it: &Entity| Lands::is_on(world, it) || world.get::<Levelling>(it).is_some();
        if changed.len() > before || changed.iter().any(counts) {
            changed.extend(world.query::<(Entity, &Terrain)>().map(|it| it.0));
            changed.extend(world.query::<(Entity, &Scatter)>().map(|it| it.0));
        }
    }

    fn sync_one(&mut self, world: &World, entity: Entity) -> Result<(), physics::Error> {
        let is_ragdoll = || {
            world
                .get::<Limp>(entity)
                .and_then(|_| Shown::within(world, &self.models, entity))
                .is_some_and(|it| it.rig.is_humanoid())
        };
        let body = world.get::<Body>(entity).filter(|_| !Hidden::covers(world, entity) && !is_ragdoll());
        let Some((body, transform)) = body.and_then(|body| Some((body, world.world_transform(entity)?)))
        else {
            return self.drop_body(entity);
        };
        Makings { world, models: &self.models, looks: &self.looks }.find_pieces(
            entity,
            transform.scale,
            &mut self.pieces,
        );
        if self.pieces.is_empty() {
            return self.drop_body(entity);
        }
        let (groups, pose) = (world.get::<Groups>(entity).map(|it| &it.names), pose_of(transform));
        let Some(link) = self.link(entity) else { return self.remake(world, entity, body, pose) };
        let (id, has_moved, old) = (link.id, link.pose != pose, &link.recipe);
        let passes_alike =
            old.body == *body && groups.map_or(old.groups.is_empty(), |groups| old.groups == *groups);
        if old.pieces != self.pieces
            || old.role != Role::of(world, entity, body)
            || !passes_alike && !old.body.is_built_like(body)
        {
            return self.remake(world, entity, body, pose);
        }
        let Some(id) = id else {
            return if has_moved || !passes_alike { self.remake(world, entity, body, pose) } else { Ok(()) };
        };
        if !passes_alike {
            self.lift_obstacle(entity);
            let recipe = self.keep(world, entity, body, Some(id), pose);
            self.physics.set_passing(id, &body.passing(&recipe.groups, &self.layers))?;
            self.set_down_obstacle(entity);
        }
        if !has_moved {
            return Ok(());
        }
        remember(&mut self.links, entity, pose);
        if body.motion == Motion::Kinematic {
            return self.physics.move_to(id, pose);
        }
        self.lift_obstacle(entity);
        let moved = self.physics.teleport(id, pose);
        self.set_down_obstacle(entity);
        moved
    }

    fn tune(&mut self, world: &World, entity: Entity) -> Result<(), Refused> {
        let Some((id, role)) = self.link(entity).and_then(|link| Some((link.id?, link.recipe.role))) else {
            return Ok(());
        };
        let (wheels, what) =
            self.wheels.get(&entity).map_or((&[][..], "character"), |wheels| (wheels, "vehicle"));
        role.tune((world, entity), (&mut self.physics, id), wheels).map_err(|error| (entity, what, error))
    }

    /// Makes an entity's body afresh from `self.pieces`. One that the physics refuses is gone.
    fn remake(
        &mut self,
        world: &World,
        entity: Entity,
        body: &Body,
        pose: Pose,
    ) -> Result<(), physics::Error> {
        let (old, old_role) =
            (self.id(entity), self.link(entity).map(|link| discriminant(&link.recipe.role)));
        self.lift_obstacle(entity);
        let recipe = self.keep(world, entity, body, None, pose);
        let made = Makings { world, models: &self.models, looks: &self.looks }
            .assemble(entity, &recipe.pieces)
            .and_then(|shape| {
                self.cast(world, entity, recipe.role, &shape);
                let def = BodyDef {
                    shape,
                    pose,
                    passing: body.passing(&recipe.groups, &self.layers),
                    user: user_of(entity),
                    ..recipe.role.shapes(body.def())
                };
                let Some(old) = old.and_then(|id| self.physics.body(id)) else {
                    return self.physics.add(&def);
                };
                let keeps_moving = body.motion == Motion::Dynamic;
                let (velocity, angular_velocity) =
                    if keeps_moving { (old.velocity(), old.angular_velocity()) } else { Default::default() };
                let (id, def) = (old.id(), BodyDef { velocity, angular_velocity, ..def });
                // A body that is redefined stays a character or a vehicle.
                if old_role == Some(discriminant(&recipe.role)) {
                    self.physics.redefine(id, &def).map(|()| id)
                } else {
                    self.physics.add(&def)
                }
            });
        let id = made.as_ref().ok().copied();
        self.links[entity.index() as usize].iter_mut().for_each(|link| link.id = id);
        self.set_down_obstacle(entity);
        if id != old {
            self.has_new_cast = true;
            old.map(|old| self.physics.remove(old)).transpose()?;
        }
        made.map(drop)
    }

    /// Notes whether an entity that collides as `shape` is a character or a vehicle, and finds a vehicle's wheels.
    fn cast(&mut self, world: &World, entity: Entity, role: Role, shape: &physics::Shape) {
        self.wheels.remove(&entity);
        if role == Role::Plain {
            self.movers.remove(&entity);
            return;
        }
        self.movers.entry(entity).or_default();
        if let Role::Vehicle { .. } = role {
            let found = find_wheels(
                world,
                &self.models,
                entity,
                world.world_transform(entity).unwrap_or_default().scale,
            );
            self.wheels.insert(entity, if found.len() < 3 { corner_wheels(shape.corners()) } else { found });
        }
    }

    /// Notes that an entity is now as `body` and `self.pieces` say.
    fn keep(
        &mut self,
        world: &World,
        entity: Entity,
        body: &Body,
        id: Option<BodyId>,
        pose: Pose,
    ) -> Arc<Recipe> {
        let groups = world.get::<Groups>(entity).map(|it| it.names.clone()).unwrap_or_default();
        let (recipe, index) = (
            Arc::new(Recipe {
                body: body.clone(),
                groups,
                pieces: self.pieces.clone(),
                role: Role::of(world, entity, body),
            }),
            entity.index() as usize,
        );
        self.links.resize(self.links.len().max(index + 1), None);
        if let Some(old) = self.links[index].replace(Link { entity, id, recipe: recipe.clone(), pose }) {
            self.forget_parts(entity, &old.recipe);
        }
        self.parts.extend(
            recipe.pieces.iter().filter(|piece| piece.entity != entity).map(|piece| (piece.entity, entity)),
        );
        recipe
    }

    /// Has each kinematic body go a `share` of its way in the next step, so that it is as fast in each step of a tick.
    pub(super) fn aim_part_way(&mut self, share: f32) {
        for link in self.links.iter().flatten().filter(|link| link.recipe.body.motion == Motion::Kinematic) {
            let Some((id, from)) = link.id.and_then(|id| Some((id, self.physics.body(id)?.pose()))) else {
                continue;
            };
            let to = link.pose;
            if from != to {
                let between = Pose {
                    position: from.position.lerp(to.position, share),
                    rotation: from.rotation.slerp(to.rotation, share),
                };
                // A pose that the physics refuses has been reported already.
                _ = self.physics.move_to(id, if share < 1.0 { between } else { to });
            }
        }
    }

    /// Copies the bodies that have moved in a step to their entities. Nothing else has changed since the last `sync`, so
    /// the next need look only at the bodies that hang from these.
    pub(super) fn write_back(&mut self, world: &mut World) {
        let mut children = Vec::new();
        for (entity, pose) in self.physics.moved().map(|(user, pose)| (entity_of(user), pose)) {
            self.moved.extend_from_slice(world.children(entity));
            if world.parent(entity).is_some() {
                children.push((
                    std::iter::successors(Some(entity), |&child| world.parent(child)).count(),
                    entity,
                    pose,
                ));
            } else if let Some(transform) = world.get_mut::<Transform>(entity) {
                (transform.position, transform.rotation) = (pose.position, pose.rotation);
                remember(&mut self.links, entity, pose);
            }
        }
        // A child's Transform is relative to its parent's, so parents go first.
        children.sort_by_key(|&(depth, entity, _)| (depth, entity));
        for (_, entity, pose) in children {
            let outer =
                world.parent(entity).and_then(|parent| world.world_transform(parent)).unwrap_or_default();
            let local = Transform { position: pose.position, rotation: pose.rotation, scale: Vec3::ONE }
                .relative_to(outer);
            if let Some(transform) = world.get_mut::<Transform>(entity) {
                (transform.position, transform.rotation) = (local.position, local.rotation);
            }
            // What reads back differs from `pose` by rounding, which must not look like a teleport.
            remember(&mut self.links, entity, world.world_transform(entity).map_or(pose, pose_of));
        }
        while let Some(below) = self.moved.pop() {
            self.moved.extend_from_slice(world.children(below));
            self.changed.extend(world.get::<Body>(below).map(|_| below));
        }
        self.seen = world.stamp();
    }
}

fn remember(links: &mut [Option<Link>], entity: Entity, pose: Pose) {
    if let Some(Some(link)) = links.get_mut(entity.index() as usize) {
        link.pose = pose;
    }
}
