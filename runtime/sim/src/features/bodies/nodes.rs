//! The nodes that push bodies, read them, and say what they pass through. Each sees what graphs have changed earlier in the tick.

use wirework_ecs::{Entity, List, Reflect, Vec3};
use wirework_graph::{Host, Library, Optional, Refusal, nodes};
use wirework_physics::{Blast, BodyId, BodyView, Filter, Motion};

use super::{Body, Collider, LayerName, entity_of, sync};
use crate::features::names::{GroupName, Groups};
use crate::features::shapes::Shape;
use crate::stage::Stage;

impl Stage {
    /// An entity's body, or `None` while it is hidden or has shrunk away.
    pub(super) fn body(&mut self, entity: Entity) -> Result<Option<(BodyId, BodyView<'_>)>, Refusal> {
        sync(self);
        match self.bodies.id(entity).and_then(|id| Some((id, self.bodies.physics.body(id)?))) {
            None if self.world.get::<Body>(entity).is_none() => Err(self.lacks(entity, "Body")),
            None if self.world.get::<Shape>(entity).is_none()
                && self.world.get::<Collider>(entity).is_none()
                && self.world.children(entity).is_empty() =>
            {
                Err(self.lacks(entity, "Shape"))
            }
            found => Ok(found),
        }
    }

    fn dynamic_body(&mut self, entity: Entity) -> Result<Option<BodyId>, Refusal> {
        match self.body(entity)? {
            Some((_, body)) if body.motion() != Motion::Dynamic => Err(Refusal(format!(
                "`{}` is not dynamic; move it by setting its Transform",
                self.name_of(entity)
            ))),
            found => Ok(found.map(|(id, _)| id)),
        }
    }

    /// Puts an item in one of the lists of an entity's Body, or takes it out.
    fn list_on_body<T: Reflect + PartialEq>(
        &mut self,
        entity: Entity,
        list: fn(&mut Body) -> &mut List<T>,
        item: T,
        is_in: bool,
    ) -> Result<(), Refusal> {
        let mut body = self.world.get::<Body>(entity).ok_or_else(|| self.lacks(entity, "Body"))?.clone();
        let list = list(&mut body);
        if list.iter().any(|other| other == item) != is_in {
            let others: Vec<T> = list.iter().filter(|other| *other != item).collect();
            *list = others.into_iter().chain(is_in.then_some(item)).collect();
            self.world.insert(entity, body);
        }
        Ok(())
    }

    /// What an entity touched when the physics last moved. Without a body, that is nothing.
    fn touching(&mut self, entity: Entity) -> impl Iterator<Item = Entity> {
        sync(self);
        let found = self.bodies.id(entity).into_iter().flat_map(|id| self.bodies.physics.touching(id));
        found
            .map(entity_of)
            .chain(self.bodies.remembered_by(entity).filter(|&other| self.world.contains(other)))
    }
}

pub(super) fn install(library: &mut Library<Stage>) {
    nodes! { library, "Physics", call;
        /// Gives a body a push, in kilogram metres a second. A push `at` a point off its middle also spins it.
        /// Only a dynamic body gives way.
        #[also = "push add_impulse kick"]
        Step apply_impulse(entity: Entity, impulse: Vec3; at: Optional<Vec3>) {
            if let Some((id, _)) = call.host.body(entity)? {
                call.host.bodies.physics.apply_impulse(id, impulse, at.0)?;
            }
        }
        /// Pushes a dynamic body steadily through this tick, in newtons; call it every tick to go on. A force `at` a point off
        /// its middle also turns it.
        #[also = "add_force thrust wind"]
        #[example = "apply_force(self, vec3(0, mass_of(self) * 9.81, 0))"]
        Step apply_force(entity: Entity, force: Vec3; at: Optional<Vec3>) {
            if let Some((id, _)) = call.host.body(entity)? {
                call.host.bodies.physics.apply_force(id, force, at.0)?;
            }
        }
        /// Twists a dynamic body steadily through this tick, about each of the world's axes, in newton metres.
        #[also = "add_torque twist"]
        Step apply_torque(entity: Entity, torque: Vec3) {
            if let Some((id, _)) = call.host.body(entity)? {
                call.host.bodies.physics.apply_torque(id, torque)?;
            }
        }
        /// Twists a dynamic body at once, about each of the world's axes, in newton metre seconds.
        #[also = "add_angular_impulse apply_torque_impulse"]
        Step apply_spin_impulse(entity: Entity, impulse: Vec3) {
            if let Some((id, _)) = call.host.body(entity)? {
                call.host.bodies.physics.apply_angular_impulse(id, impulse)?;
            }
        }
        /// Throws dynamic bodies away from a point, and gives those that it threw. `speed` is what one at the centre gains,
        /// and it fades to nothing at the `radius`. One of more kilograms than `heaviest` gains less, and one whose middle is
        /// behind a static body is `sheltered`.
        #[also = "explosion blast bomb add_radial_impulse"]
        Step explode(at: Vec3; radius: f32 = 5.0, speed: f32 = 12.0, heaviest: f32 = 1000.0, sheltered: bool = true, ignore: Entity = Entity::NONE) -> List<Entity> {
            /// In metres, so that a blast on a wall or the ground is not taken to be in it.
            const CLEARANCE: f32 = 0.05;
            sync(call.host);
            let (physics, blast) = (&mut call.host.bodies.physics, Blast { centre: at, radius, speed, heaviest });
            let is_wall = |body: BodyView<'_>| body.motion() == Motion::Static;
            let is_open = |body: BodyView<'_>| {
                let (from, way) = (body.centre_of_mass(), at - body.centre_of_mass());
                let walls = physics.cast_ray(from, way, way.length() - CLEARANCE, Filter::only(&is_wall));
                entity_of(body.user()) != ignore && body.motion() == Motion::Dynamic && !(sheltered && walls.is_some())
            };
            let reached: Vec<BodyId> = physics.near(at, radius, Filter::only(&is_open)).iter().map(|hit| hit.body).collect();
            let thrown = physics.explode(blast, Filter::only(&|body| reached.binary_search(&body.id()).is_ok()))?;
            let mut all: Vec<Entity> = thrown.into_iter().filter_map(|id| Some(entity_of(physics.body(id)?.user()))).collect();
            call.spend(all.len())?;
            all.sort_unstable();
            all.into_iter().collect()
        }
        /// Has a body pass through another as if it were not there, or with `passes` off, no longer.
        #[also = "ignore_collision add_collision_exception ignore_actor"]
        Step pass_through(entity: Entity, other: Entity; passes: bool = true) {
            call.host.list_on_body(entity, |body| &mut body.passes_through, other, passes)?
        }
        /// The same for all the members of a group, whoever they come to be.
        #[also = "ignore_group collision_mask"]
        Step pass_through_group(entity: Entity, group: GroupName; passes: bool = true) {
            call.host.list_on_body(entity, |body| &mut body.passes_groups, group.0, passes)?
        }
        /// Says whether the bodies of two layers collide, for the rest of this level.
        #[also = "collision_matrix ignore_layer_collision set_collision_response"]
        Step set_layers_collide(a: LayerName, b: LayerName; collide: bool = true) {
            let [a, b] = call.host.bodies.layers.pair(&a.0, &b.0);
            call.host.bodies.physics.set_layers_meet(a, b, collide)?
        }
        /// Whether the bodies of two layers collide.
        Pure layers_collide(a: LayerName, b: LayerName) -> bool {
            let [a, b] = call.host.bodies.layers.pair(&a.0, &b.0);
            call.host.bodies.physics.layers_met_by(a) >> b & 1 == 1
        }
        /// Sets how fast a dynamic body moves, in metres a second.
        Step set_velocity(entity: Entity, velocity: Vec3) {
            if let Some(id) = call.host.dynamic_body(entity)? {
                call.host.bodies.physics.set_velocity(id, velocity)?;
            }
        }
        /// Sets how fast a dynamic body turns about each of the world's axes, in degrees a second.
        Step set_spin(entity: Entity, spin: Vec3) {
            if let Some(id) = call.host.dynamic_body(entity)? {
                call.host.bodies.physics.set_angular_velocity(id, spin.map(f32::to_radians))?;
            }
        }
        /// How fast a body moves, in metres a second.
        Pure velocity_of(entity: Entity) -> Vec3 { call.host.body(entity)?.map_or(Vec3::ZERO, |(_, body)| body.velocity()) }
        /// How fast a body turns about each of the world's axes, in degrees a second.
        Pure spin_of(entity: Entity) -> Vec3 {
            call.host.body(entity)?.map_or(Vec3::ZERO, |(_, body)| body.angular_velocity().map(f32::to_degrees))
        }
        /// How fast the point of a body moves that is `at` a point of the world, in metres a second.
        #[also = "get_point_velocity"]
        Pure velocity_at(entity: Entity, at: Vec3) -> Vec3 { call.host.body(entity)?.map_or(Vec3::ZERO, |(_, body)| body.velocity_at(at)) }
        /// The point of the world about which a body's mass is balanced.
        #[also = "center_of_mass"]
        Pure centre_of_mass(entity: Entity) -> Vec3 {
            let middle = call.host.placement(entity)?.position;
            call.host.body(entity)?.map_or(middle, |(_, body)| body.centre_of_mass())
        }
        /// A dynamic body's mass in kilograms; 0 for any other.
        Pure mass_of(entity: Entity) -> f32 {
            call.host.body(entity)?.filter(|(_, body)| body.motion() == Motion::Dynamic).map_or(0.0, |(_, body)| body.mass())
        }
        /// Whether a body has come to rest, and costs nothing until something disturbs it.
        Pure is_asleep(entity: Entity) -> bool { call.host.body(entity)?.is_none_or(|(_, body)| body.is_asleep()) }
        /// All that a body touches, or that is in a trigger; or only those of a group.
        #[also = "overlapping contacts get_overlapping_actors get_overlapping_bodies get_colliding_bodies"]
        Pure touching(entity: Entity, group: Optional<GroupName>) -> List<Entity> {
            let mut all: Vec<Entity> = call.host.touching(entity).collect();
            call.spend(all.len())?;
            let is_in = |other, group| call.host.world.get::<Groups>(other).is_some_and(|groups| groups.has(group));
            all.retain(|&other| group.0.as_ref().is_none_or(|group| is_in(other, group)));
            all.sort_unstable();
            all.into_iter().collect()
        }
        /// Whether two bodies touch, or one is in the other's trigger.
        #[also = "overlaps_body is_overlapping_actor is_colliding"]
        Pure is_touching(a: Entity, b: Entity) -> bool {
            let mut looked_at = 0;
            let touches = call.host.touching(a).inspect(|_| looked_at += 1).any(|other| other == b);
            call.spend(looked_at)?;
            touches
        }
    }
}
