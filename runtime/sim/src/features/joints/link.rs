//! Keeps the physics' joints in step with the entities, in the way that bodies are.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Stamp, Vec3, World};
use wirework_physics::{self as physics, BodyId, JointDef, JointId, JointSettings, JointView, Pose};

use super::Joint;
use crate::features::bodies::{Body, Refused, user_of};
use crate::features::hiding::Hidden;
use crate::features::shapes::pose_of;

/// An entity's body, if it has one now.
type BodyOf<'a> = &'a dyn Fn(Entity) -> Option<BodyId>;

/// How two bodies were joined. It outlasts their being hidden, and is what a saved game keeps.
#[derive(Clone, Serialize, Deserialize)]
struct Fitting {
    /// The entity whose body it holds, and the other if that is not the world.
    holder: Entity,
    other: Option<Entity>,
    /// On each of those.
    frames: [Pose; 2],
}

#[derive(Clone, Serialize, Deserialize)]
struct Link {
    made_from: Joint,
    fitting: Fitting,
    /// It is stale while a body is missing, and `None` if the physics refused it.
    id: Option<JointId>,
    is_refused: bool,
    /// What a hinge is to count its turns from, once it is made.
    wound: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedJoint {
    entity: Entity,
    /// A hash of what would have had it fitted afresh.
    fit: u64,
    fitting: Fitting,
    position: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Joints {
    links: BTreeMap<Entity, Link>,
    /// Those that cannot be fitted yet. They are looked at every time, as anything could let them be.
    waiting: BTreeSet<Entity>,
    winches: BTreeSet<Entity>,
}

fn fit_of(joint: &Joint) -> u64 {
    let bytes = postcard::to_stdvec(&(joint.kind, joint.to, joint.anchor, joint.axis, joint.other_anchor));
    xxhash_rust::xxh3::xxh3_64(&bytes.expect("plain data always serialises"))
}

impl Fitting {
    /// As the two stand now, if both have bodies; and how far apart its ends are.
    fn new(world: &World, entity: Entity, joint: &Joint, body_of: BodyOf<'_>) -> Option<(Fitting, f32)> {
        let (holder, other) = (Body::holder(world, entity)?, Body::holder(world, joint.to));
        let frames = joint.frames(world.world_transform(entity)?, world.world_transform(joint.to));
        let on = |body: Entity, frame: Pose| {
            body_of(body).and(world.world_transform(body)).map(|at| pose_of(at).relative(frame))
        };
        let placed = [on(holder, frames[0])?, other.map_or(Some(frames[1]), |other| on(other, frames[1]))?];
        Some((Fitting { holder, other, frames: placed }, frames[0].position.distance(frames[1].position)))
    }
}

impl Link {
    fn settings(&self, entity: Entity) -> JointSettings {
        JointSettings { frames: self.fitting.frames, user: user_of(entity), ..self.made_from.settings() }
    }

    fn undo(&mut self, physics: &mut physics::World) {
        if let Some(id) = self.id.take() {
            self.wound = physics.joint(id).map_or(self.wound, |joint| joint.position);
            _ = physics.remove_joint(id);
        }
    }
}

impl Joints {
    /// Looks at the joints that have changed `since` a stamp, or with none, at all of them.
    pub(crate) fn sync(
        &mut self,
        world: &mut World,
        since: Option<Stamp>,
        body_of: BodyOf<'_>,
        physics: &mut physics::World,
        refused: &mut Vec<Refused>,
    ) {
        let mut changed = Vec::new();
        if let Some((component, since)) = world.registry().id::<Joint>().zip(since) {
            world.moved_with(component, since, &mut changed);
        }
        changed.extend(world.changed::<Joint>(since.unwrap_or_default()).map(|(entity, _)| entity));
        changed.extend(self.links.keys().take_while(|_| since.is_none()).chain(&self.waiting));
        changed.sort_unstable();
        changed.dedup();
        for entity in changed {
            refused.extend(
                self.sync_one(world, entity, body_of, physics).err().map(|error| (entity, "joint", error)),
            );
        }
    }

    fn sync_one(
        &mut self,
        world: &mut World,
        entity: Entity,
        body_of: BodyOf<'_>,
        physics: &mut physics::World,
    ) -> Result<(), physics::Error> {
        let joint = world
            .get::<Joint>(entity)
            .filter(|it| !it.broken && (it.to == Entity::NONE || world.contains(it.to)));
        let still_fits = |link: &Link| {
            joint.is_some_and(|joint| joint.is_fitted_like(&link.made_from))
                && Body::holder(world, entity) == Some(link.fitting.holder)
                && link.fitting.other.is_none_or(|other| world.get::<Body>(other).is_some())
        };
        if !self.links.get(&entity).is_none_or(still_fits) {
            self.links.remove(&entity).iter_mut().for_each(|link| link.undo(physics));
        }
        self.waiting.remove(&entity);
        self.winches.remove(&entity);
        let Some(mut joint) = joint.cloned() else { return Ok(()) };
        self.winches.extend(joint.is_winch().then_some(entity));
        if !self.links.contains_key(&entity) {
            let Some((fitting, span)) = Fitting::new(world, entity, &joint, body_of) else {
                self.waiting.insert(entity);
                return Ok(());
            };
            if joint.spans() && joint.length == 0.0 {
                joint.length = span;
                world.insert(entity, joint.clone());
            }
            self.links.insert(
                entity,
                Link { made_from: joint.clone(), fitting, id: None, is_refused: false, wound: 0.0 },
            );
        }
        let link = self.links.get_mut(&entity).expect("it has just been made");
        let has_changed = link.made_from != joint;
        if has_changed {
            (link.made_from, link.is_refused) = (joint, false);
        }
        let other = link.fitting.other.map_or(Some(None), |other| body_of(other).map(Some));
        let bodies = body_of(link.fitting.holder)
            .zip(other)
            .filter(|_| !link.is_refused && !Hidden::covers(world, entity));
        let outcome = match (bodies, link.id.filter(|&id| physics.joint(id).is_some())) {
            (None, _) => {
                link.undo(physics);
                Ok(())
            }
            (Some(_), Some(id)) if has_changed => physics.set_joint(id, &link.settings(entity)),
            (Some(_), Some(_)) => Ok(()),
            (Some((body, other)), None) => {
                let made = physics.add_joint(&JointDef { body, other, settings: link.settings(entity) });
                made.and_then(|id| {
                    physics.wind_joint(
                        *link.id.insert(id),
                        link.wound.clamp(-physics::WORLD_LIMIT, physics::WORLD_LIMIT),
                    )
                })
            }
        };
        outcome.inspect_err(|_| {
            link.undo(physics);
            link.is_refused = true;
        })
    }

    /// An entity's joint, while it holds anything.
    pub(super) fn view<'a>(&self, entity: Entity, physics: &'a physics::World) -> Option<JointView<'a>> {
        physics.joint(self.links.get(&entity)?.id?)
    }

    /// Gives each winch the length that it will have after the `seconds` that are about to be stepped.
    pub(crate) fn wind(&mut self, world: &mut World, physics: &mut physics::World, seconds: f32) {
        for &entity in &self.winches {
            let Some((link, id)) = self.links.get_mut(&entity).and_then(|link| link.id.map(|id| (link, id)))
            else {
                continue;
            };
            let Some(view) = physics.joint(id) else { continue };
            let length = link.made_from.wound(seconds, view.force);
            let reel = ((length - link.made_from.length.max(0.0)) / seconds)
                .clamp(-physics::MAX_SPEED, physics::MAX_SPEED);
            if (reel != 0.0 || view.settings.reel != 0.0)
                && physics.set_joint(id, &JointSettings { reel, ..link.settings(entity) }).is_ok()
            {
                link.made_from.length = length;
                world.insert(entity, link.made_from.clone());
            }
        }
    }

    /// The point of the world that an entity's joint holds it to, if that is not a body's.
    pub(super) fn fixed_end(&self, entity: Entity) -> Option<Vec3> {
        self.links
            .get(&entity)
            .filter(|link| link.fitting.other.is_none())
            .map(|link| link.fitting.frames[1].position)
    }

    /// The entities of the two bodies that an entity's joint holds.
    pub(super) fn held(&self, entity: Entity) -> Option<[Entity; 2]> {
        self.links
            .get(&entity)
            .map(|Link { fitting, .. }| [fitting.holder, fitting.other.unwrap_or(Entity::NONE)])
    }

    pub(super) fn all<'a>(&'a self, physics: &'a physics::World) -> impl Iterator<Item = JointView<'a>> {
        self.links.values().filter_map(|link| physics.joint(link.id?))
    }

    pub(crate) fn save(&self, physics: &physics::World) -> Vec<SavedJoint> {
        let saved = |(&entity, link): (&Entity, &Link)| {
            let position = self.view(entity, physics).map_or(link.wound, |joint| joint.position);
            SavedJoint { entity, fit: fit_of(&link.made_from), fitting: link.fitting.clone(), position }
        };
        self.links.iter().map(saved).collect()
    }

    /// A joint that an update has fitted another way is made afresh.
    pub(crate) fn load(&mut self, saved: &[SavedJoint], world: &World) {
        for SavedJoint { entity, fit, fitting, position } in saved {
            if let Some(joint) = world.get::<Joint>(*entity).filter(|joint| fit_of(joint) == *fit) {
                let link = Link {
                    made_from: joint.clone(),
                    fitting: fitting.clone(),
                    id: None,
                    is_refused: false,
                    wound: *position,
                };
                self.links.insert(*entity, link);
            }
        }
    }
}
