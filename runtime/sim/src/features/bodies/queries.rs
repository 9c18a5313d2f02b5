//! The nodes that ask what is where. Each sees what graphs have changed earlier in the tick.

use wirework_ecs::{Entity, List, Quat, Vec3};
use wirework_graph::{Call, Host, Library, Optional, Refusal, nodes};
use wirework_physics::{self as physics, BodyView, Filter, Hit, Pose};

use super::pieces::Makings;
use super::{Body, LayerName, Motion, entity_of, sync};
use crate::features::hierarchy::upwards;
use crate::features::names::{GroupName, Groups};
use crate::features::shapes::pose_of;
use crate::stage::Stage;

/// The cosine of the steepest slope that `move_and_slide` calls ground.
const GROUND: f32 = 0.7;
/// What a cast or an overlap of a shape counts as, in steps.
const SHAPE_COST: usize = 20;

/// Whether it hit, the entity, the point, the normal, the distance, and the part.
type Outputs = (bool, Entity, Vec3, Vec3, f32, Entity);

/// The inputs that say which bodies a node sees.
struct Sight {
    ignore: Entity,
    group: Optional<GroupName>,
    layer: Optional<LayerName>,
    as_layer: Optional<LayerName>,
    triggers: bool,
}

impl Sight {
    fn ask<T>(self, stage: &mut Stage, ask: impl FnOnce(&physics::World, Filter<'_>) -> T) -> T {
        sync(stage);
        let (bodies, Sight { ignore, group, layer, as_layer, triggers }) = (&stage.bodies, self);
        let on = layer.0.map_or(u32::MAX, |name| 1 << bodies.layers.number(&name.0));
        let met =
            as_layer.0.map_or(u32::MAX, |name| bodies.physics.layers_met_by(bodies.layers.number(&name.0)));
        let accepts = |body: BodyView<'_>| {
            let entity = entity_of(body.user());
            entity != ignore
                && group
                    .0
                    .as_ref()
                    .is_none_or(|group| stage.world.get::<Groups>(entity).is_some_and(|it| it.has(group)))
        };
        ask(&bodies.physics, Filter { layers: on & met, triggers, accepts: Some(&accepts) })
    }

    fn cast(
        self,
        call: &mut Call<'_, Stage>,
        shape: &physics::Shape,
        from: Pose,
        direction: Vec3,
        distance: f32,
    ) -> Result<Outputs, Refusal> {
        call.spend(SHAPE_COST)?;
        let direction = unit(direction)?;
        let hit = self
            .ask(call.host, |physics, filter| physics.cast_shape(shape, from, direction, distance, filter))?;
        Ok(outputs(hit, from.position + direction * distance, distance))
    }

    fn overlap(
        self,
        call: &mut Call<'_, Stage>,
        shape: &physics::Shape,
        at: Pose,
    ) -> Result<List<Entity>, Refusal> {
        let mut hits = self.ask(call.host, |physics, filter| physics.overlapping(shape, at, filter))?;
        hits.sort_by_key(|hit| entity_of(hit.user));
        call.spend(SHAPE_COST + hits.len())?;
        Ok(entities(&hits))
    }
}

pub(crate) fn unit(direction: Vec3) -> Result<Vec3, Refusal> {
    direction.try_normalize().ok_or_else(|| Refusal("the input `direction` has no length".to_owned()))
}

fn outputs(hit: Option<Hit>, end: Vec3, distance: f32) -> Outputs {
    match hit {
        Some(hit) => (true, entity_of(hit.user), hit.point, hit.normal, hit.distance, entity_of(hit.part)),
        None => (false, Entity::NONE, end, Vec3::ZERO, distance, Entity::NONE),
    }
}

fn entities(hits: &[Hit]) -> List<Entity> {
    hits.iter().map(|hit| entity_of(hit.user)).collect()
}

impl Stage {
    /// Asks about an entity's own solid, where it is, with a filter for what could stop it. It need have no Body.
    fn with_own_solid<T>(
        &mut self,
        entity: Entity,
        ask: impl FnOnce(&physics::World, &physics::Shape, Pose, Filter<'_>) -> Result<T, physics::Error>,
    ) -> Result<T, Refusal> {
        sync(self);
        let (place, Stage { world, bodies, .. }) = (self.placement(entity)?, &*self);
        let own = bodies.id(entity).and_then(|id| bodies.physics.body(id));
        let shape = match own {
            Some(body) => body.shape().clone(),
            None => {
                let (makings, mut pieces) = (Makings::of(world, &self.game.names), Vec::new());
                makings.find_pieces(entity, place.scale, &mut pieces);
                if pieces.is_empty() {
                    return Err(Refusal(format!(
                        "`{}` has no `Shape`, `Model` or `Collider`",
                        self.name_of(entity)
                    )));
                }
                makings.assemble(entity, &pieces)?
            }
        };
        let holder = Body::holder(world, entity).and_then(|holder| bodies.id(holder));
        let accepts = |other: BodyView<'_>| {
            holder.is_none_or(|own| own != other.id() && !bodies.physics.pass_through(own, other.id()))
                && upwards(world, entity_of(other.user())).all(|above| above != entity)
        };
        let layers = if holder.is_some() { u32::MAX } else { bodies.physics.layers_met_by(0) };
        // A character's capsule need not be round its origin.
        let offset = own.map_or(Vec3::ZERO, |body| body.shape_pose().position - body.pose().position);
        let pose = Pose { position: place.position + offset, ..pose_of(place) };
        Ok(ask(&bodies.physics, &shape, pose, Filter { layers, ..Filter::only(&accepts) })?)
    }
}

pub(super) fn install(library: &mut Library<Stage>) {
    nodes! { library, "Queries", call;
        /// The first body along a line. With no hit, `point` and `distance` are those of the line's end. It never sees
        /// `ignore`, and sees only those in a `group`, on a `layer`, or that a body would hit `as_layer`, if those are given.
        #[also = "trace line_trace"]
        Pure raycast(; from: Vec3, direction: Vec3, distance: f32 = 100.0, ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, distance: f32, part: Entity)
        {
            let direction = unit(direction)?;
            let hit = Sight { ignore, group, layer, as_layer, triggers }.ask(call.host, |physics, filter| physics.cast_ray(from, direction, distance, filter));
            outputs(hit, from + direction * distance, distance)
        }
        /// Every body along a line, from near to far. It sees what `raycast` would.
        #[also = "multi_line_trace pierce"]
        Pure raycast_all(; from: Vec3, direction: Vec3, distance: f32 = 100.0, ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            -> List<Entity>
        {
            let direction = unit(direction)?;
            let hits = Sight { ignore, group, layer, as_layer, triggers }.ask(call.host, |physics, filter| physics.cast_ray_through(from, direction, distance, filter));
            call.spend(hits.len())?;
            entities(&hits)
        }
        /// The first body that a ball would run into along a line. `distance` is how far its middle gets. It sees what
        /// `raycast` would, but for what it is leaving or only sliding along.
        #[also = "sphere_trace shape_cast sweep"]
        Pure sphere_cast(; from: Vec3, direction: Vec3, radius: f32 = 0.5, distance: f32 = 100.0,
            ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, distance: f32, part: Entity)
        {
            Sight { ignore, group, layer, as_layer, triggers }.cast(call, &physics::Shape::Sphere { radius }, Pose::at(from), direction, distance)?
        }
        /// The same for a box.
        #[also = "box_trace shape_cast sweep"]
        Pure box_cast(; from: Vec3, direction: Vec3, size: Vec3 = Vec3::ONE, rotation: Quat = Quat::IDENTITY, distance: f32 = 100.0,
            ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, distance: f32, part: Entity)
        {
            let (shape, from) = (physics::Shape::Box { half_extents: size / 2.0 }, Pose { position: from, rotation });
            Sight { ignore, group, layer, as_layer, triggers }.cast(call, &shape, from, direction, distance)?
        }
        /// The first body that an entity's own solid would run into, if it went from where it is. It does not move.
        #[also = "sweep_test test_move capsule_cast"]
        Pure shape_cast(entity: Entity; direction: Vec3, distance: f32 = 100.0)
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, distance: f32, part: Entity)
        {
            call.spend(SHAPE_COST)?;
            let (direction, from) = (unit(direction)?, call.host.placement(entity)?.position);
            let hit = call.host.with_own_solid(entity, |physics, shape, pose, filter| physics.cast_shape(shape, pose, direction, distance, filter))?;
            outputs(hit, from + direction * distance, distance)
        }
        /// The bodies that reach into a ball. It sees what `raycast` would.
        #[also = "sphere_overlap_actors bodies_in_radius"]
        Pure overlap_sphere(at: Vec3; radius: f32 = 1.0, ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            -> List<Entity>
        {
            Sight { ignore, group, layer, as_layer, triggers }.overlap(call, &physics::Shape::Sphere { radius }, Pose::at(at))?
        }
        /// The bodies that reach into a box. It sees what `raycast` would.
        #[also = "box_overlap_actors"]
        Pure overlap_box(at: Vec3; size: Vec3 = Vec3::ONE, rotation: Quat = Quat::IDENTITY,
            ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            -> List<Entity>
        {
            Sight { ignore, group, layer, as_layer, triggers }.overlap(call, &physics::Shape::Box { half_extents: size / 2.0 }, Pose { position: at, rotation })?
        }
        /// The point of any body that is nearest to a point, within a `distance`. It sees what `raycast` would.
        #[also = "closest_point project_point"]
        Pure nearest_point(to: Vec3; distance: f32 = 100.0, ignore: Entity = Entity::NONE, group: Optional<GroupName>, layer: Optional<LayerName>, as_layer: Optional<LayerName>, triggers: bool = false)
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, distance: f32, part: Entity)
        {
            call.spend(SHAPE_COST)?;
            outputs(Sight { ignore, group, layer, as_layer, triggers }.ask(call.host, |physics, filter| physics.nearest_point(to, distance, filter)), to, distance)
        }
        /// Moves an entity `by` some metres, as far as it can go and then along what is in its way. It needs only a Shape or a
        /// Collider, and pushes nothing. `other` and `normal` are those of the first thing that it met, and `on_ground` says
        /// whether any was less steep than 45 degrees. It does not slide down those.
        #[also = "collide_and_slide move_and_collide character_move"]
        #[example = "move_and_slide(self, vec3(3, -5, 0) * dt)"]
        Step move_and_slide(entity: Entity, by: Vec3) => (hit: bool, on_ground: bool, other: Entity, normal: Vec3, moved: Vec3) {
            call.spend(5 * SHAPE_COST)?;
            if call.host.world.get::<Body>(entity).is_some_and(|body| body.motion == Motion::Dynamic) {
                return Err(Refusal(format!("`{}` is dynamic; make its Body kinematic, or use `set_velocity`", call.host.name_of(entity))));
            }
            let from = call.host.placement(entity)?.position;
            // Falling comes second and ends on the ground, so that it neither drags the entity down a slope nor holds it back.
            let (fall, is_ground) = (Vec3::Y * by.y.min(0.0), |normal: Vec3| normal.y > GROUND);
            let (end, hits) = call.host.with_own_solid(entity, |physics, shape, pose, filter| {
                let across = physics.slide(shape, pose, by - fall, |_| false, filter)?;
                let down = physics.slide(shape, Pose { position: across.position, ..pose }, fall, is_ground, filter)?;
                Ok((down.position, [across.hits, down.hits].concat()))
            })?;
            call.host.put(entity, Some(end), None)?;
            let (hit, other, _, normal, ..) = outputs(hits.first().copied(), from, 0.0);
            (hit, hits.iter().any(|hit| is_ground(hit.normal)), other, normal, end - from)
        }
    }
}
