//! Parents and children, and the world's space and an entity's own.

use wirework_ecs::{Entity, List, Quat, Text, Transform, Vec3, World};
use wirework_graph::{Call, Optional, Refusal, from_angles, nodes};

use super::names::{EntityName, Name};
use crate::engine::Engine;
use crate::stage::Stage;

/// How many parents an entity may have above it.
pub(crate) const MAX_DEPTH: usize = 1000;

/// An entity, its parent, and so on.
pub(crate) fn upwards(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&child| world.parent(child))
}

/// The rotation whose -Z is along a direction, with its top upwards.
pub(super) fn facing(direction: Vec3) -> Quat {
    let level = direction.with_y(0.0).length();
    let yaw = if level > 0.0 { libm::atan2f(-direction.x, -direction.z) } else { 0.0 };
    from_angles(Vec3::new(libm::atan2f(direction.y, level), yaw, 0.0).map(f32::to_degrees))
}

impl Stage {
    /// Where an entity is in the world.
    pub(crate) fn placement(&self, entity: Entity) -> Result<Transform, Refusal> {
        self.world.world_transform(entity).ok_or_else(|| self.lacks(entity, "Transform"))
    }

    /// An entity's own Transform, and where in the world the space is that it is relative to.
    pub(super) fn frames(&self, entity: Entity) -> Result<(Transform, Transform), Refusal> {
        let own = self.world.get::<Transform>(entity).ok_or_else(|| self.lacks(entity, "Transform"))?;
        let outer = self.world.parent(entity).and_then(|parent| self.world.world_transform(parent));
        Ok((*own, outer.unwrap_or_default()))
    }

    pub(super) fn set_transform(&mut self, entity: Entity, to: Transform) -> Result<(), Refusal> {
        if !(to.position.is_finite() && to.rotation.is_finite() && to.scale.is_finite()) {
            return Err(Refusal("the result is not a finite number".to_owned()));
        }
        self.world.insert(entity, to);
        Ok(())
    }

    /// Sets an entity's position or rotation in the world, and leaves the rest exactly as it is.
    pub(crate) fn put(
        &mut self,
        entity: Entity,
        at: Option<Vec3>,
        turned: Option<Quat>,
    ) -> Result<(), Refusal> {
        let (own, outer) = self.frames(entity)?;
        let position = at.map_or(own.position, |at| outer.inverse_transform_point(at));
        let rotation = turned.map_or(own.rotation, |turned| outer.rotation.conjugate() * turned);
        self.set_transform(entity, Transform { position, rotation, ..own })
    }
}

/// Whether an entity can be given children.
pub(crate) fn check_parent(call: &mut Call<'_, Stage>, parent: Entity) -> Result<(), Refusal> {
    if !call.host.world.contains(parent) {
        return Err(Refusal("the parent has been destroyed".to_owned()));
    }
    let depth = upwards(&call.host.world, parent).count();
    if depth > MAX_DEPTH {
        return Err(Refusal(format!("parents can be at most {MAX_DEPTH} deep")));
    }
    call.spend(depth)
}

/// The nearest descendant of a name, and how many were looked at.
fn descendant(world: &World, top: Entity, name: &Text) -> (Entity, usize) {
    let is_meant = |&entity: &Entity| world.get::<Name>(entity).is_some_and(|it| it.text == *name);
    let (mut level, mut count) = (std::borrow::Cow::Borrowed(world.children(top)), 0);
    while !level.is_empty() {
        count += level.len();
        if let Some(found) = level.iter().copied().find(is_meant) {
            return (found, count);
        }
        level = level.iter().flat_map(|&entity| world.children(entity)).copied().collect();
    }
    (Entity::NONE, count)
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// The entity that an entity is a child of, or none.
        #[also = "get_parent owner"]
        #[reads = ""]
        Pure parent_of(entity: Entity) -> Entity { call.host.world.parent(entity).unwrap_or_default() }
        /// An entity's children, oldest first.
        #[also = "get_children get_attached_actors"]
        #[reads = ""]
        Pure children_of(entity: Entity) -> List<Entity> {
            call.spend(call.host.world.children(entity).len())?;
            call.host.world.children(entity).iter().copied().collect()
        }
        /// An entity's child of that name, or else its grandchild and so on, or none.
        #[also = "get_child get_node"]
        #[reads = "Name"]
        Pure find_child(entity: Entity, name: EntityName) -> Entity {
            let (found, looked_at) = descendant(&call.host.world, entity, &name.0);
            call.spend(looked_at)?;
            found
        }
        /// Makes an entity the child of another, or with `none`, of nothing. It stays where it is in the world; or without
        /// `keep_place` it keeps its Transform, and so jumps.
        #[also = "reparent attach detach add_child attach_actor_to_actor carry"]
        Step set_parent(entity: Entity, parent: Entity; keep_place: bool = true) {
            let (before, parent) = (call.host.placement(entity)?, Some(parent).filter(|&it| it != Entity::NONE));
            if parent != call.host.world.parent(entity) {
                parent.map(|parent| check_parent(call, parent)).transpose()?;
                call.host.world.set_parent(entity, parent)?;
                if keep_place {
                    let outer = call.host.frames(entity)?.1;
                    call.host.set_transform(entity, before.relative_to(outer))?;
                }
            }
        }
    }
    nodes! { library, "Places", call;
        /// Where an entity is in the world, whatever its parents.
        #[also = "global_position get_actor_location world_position"]
        #[reads = "Transform"]
        Pure position_of(entity: Entity) -> Vec3 { call.host.placement(entity)?.position }
        /// How an entity is turned in the world, whatever its parents.
        #[also = "global_rotation get_actor_rotation world_rotation"]
        #[reads = "Transform"]
        Pure rotation_of(entity: Entity) -> Quat { call.host.placement(entity)?.rotation }
        /// How far apart two entities are, in metres.
        #[also = "distance_to get_distance_to"]
        #[reads = "Transform"]
        Pure distance_between(a: Entity, b: Entity) -> f32 {
            call.host.placement(a)?.position.distance(call.host.placement(b)?.position)
        }
        /// Where in the world a point of an entity's own space is.
        #[also = "to_global transform_location transform_point"]
        #[example = "let two_metres_ahead = to_world(self, vec3(0, 0, -2))"]
        #[reads = "Transform"]
        Pure to_world(entity: Entity, point: Vec3) -> Vec3 { call.host.placement(entity)?.transform_point(point) }
        /// Where in an entity's own space a point of the world is.
        #[also = "inverse_transform_location inverse_transform_point relative"]
        #[reads = "Transform"]
        Pure to_local(entity: Entity, point: Vec3) -> Vec3 { call.host.placement(entity)?.inverse_transform_point(point) }
        /// Puts an entity at a point of the world, whatever its parents.
        #[also = "teleport set_actor_location set_global_position place"]
        Step set_position(entity: Entity, position: Vec3) { call.host.put(entity, Some(position), None)? }
        /// Turns an entity to a rotation in the world, whatever its parents.
        #[also = "set_actor_rotation set_global_rotation"]
        Step set_rotation(entity: Entity, rotation: Quat) { call.host.put(entity, None, Some(rotation))? }
        /// Turns an entity toward a point of the world: at once, or by at most some `degrees`. Unless it may `tilt`, it
        /// stays upright.
        #[also = "look_at aim point_at"]
        #[example = "face(self, vec3(0, 0, 0), degrees: 180 * dt)"]
        Step face(entity: Entity, point: Vec3; degrees: Optional<f32>, tilt: bool = false) {
            let Transform { position, rotation, .. } = call.host.placement(entity)?;
            let direction = if tilt { point - position } else { (point - position).with_y(0.0) };
            if direction != Vec3::ZERO {
                let wanted = facing(direction);
                let turned = degrees.0.map_or(wanted, |most| rotation.rotate_towards(wanted, most.to_radians()).normalize());
                call.host.put(entity, None, Some(turned))?;
            }
        }
    }
}
