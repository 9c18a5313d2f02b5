//! Getting into a vehicle and out of it.

use wirework_ecs::{Entity, Quat, Transform, Vec3};
use wirework_graph::{Host, Refusal};
use wirework_physics::{BodyView, Filter, Pose};

use super::Vehicle;
use crate::features::bodies::{self, Makings};
use crate::features::hiding::Hidden;
use crate::stage::Stage;

impl Stage {
    pub(super) fn get_in(&mut self, person: Entity, vehicle: Entity) -> Result<bool, Refusal> {
        let (own, seat) = (self.placement(person)?, self.placement(vehicle)?);
        let driver = self.world.get::<Vehicle>(vehicle).ok_or_else(|| self.lacks(vehicle, "Vehicle"))?.driver;
        if Vehicle::ridden_by(&self.world, driver) == Some(vehicle)
            || Vehicle::ridden_by(&self.world, person).is_some()
        {
            return Ok(false);
        }
        self.world.set_parent(person, Some(vehicle))?;
        self.set_transform(person, Transform { scale: own.scale, ..seat }.relative_to(seat))?;
        self.world.insert(person, Hidden {});
        self.world.get_mut::<Vehicle>(vehicle).into_iter().for_each(|it| it.driver = person);
        Ok(true)
    }

    pub(super) fn get_out(&mut self, person: Entity) -> Result<bool, Refusal> {
        let scale = self.placement(person)?.scale;
        let Some(vehicle) = Vehicle::ridden_by(&self.world, person) else {
            return Err(Refusal(format!("`{}` is in no vehicle", self.name_of(person))));
        };
        bodies::sync(self);
        let Some(Pose { position, rotation }) = self.room_beside(vehicle, person, scale) else {
            return Ok(false);
        };
        self.world.set_parent(person, None)?;
        self.set_transform(person, Transform { position, rotation, scale })?;
        self.world.remove::<Hidden>(person);
        self.world.get_mut::<Vehicle>(vehicle).into_iter().for_each(|it| it.driver = Entity::NONE);
        Ok(true)
    }

    /// Where a person can stand: to the vehicle's left, or else to its right, behind it, or on top.
    fn room_beside(&self, vehicle: Entity, person: Entity, scale: Vec3) -> Option<Pose> {
        /// In metres: between the two, and under the feet.
        const GAP: f32 = 0.15;
        let (physics, id) = (&self.bodies.physics, self.bodies.id(vehicle)?);
        let (car, forward) = (physics.body(id)?, self.world.get::<Vehicle>(vehicle)?.forward());
        let (solid, [low, high]) =
            (Makings::of(&self.world, &self.game.names).solid_of(person, scale), car.shape().corners());
        let [feet, head] = solid.as_ref().map_or([Vec3::ZERO; 2], |it| it.corners());
        let (middle, heading) = (car.pose().point((low + high) / 2.0), car.pose().rotation * forward);
        let (rotation, is_other) =
            (Quat::from_rotation_y(libm::atan2f(-heading.x, -heading.z)), |it: BodyView<'_>| it.id() != id);
        let clear_of_car =
            |way: Vec3| (car.pose().rotation.conjugate() * way).abs().dot(high - low) / 2.0 + GAP;
        let spot = |way: Vec3| {
            let (way, girth) = (
                rotation * way,
                if way == Vec3::Y { 0.0 } else { (head - feet).with_y(0.0).max_element() / 2.0 },
            );
            let beside = middle + way * (clear_of_car(way) + girth);
            let ground = physics.cast_ray(
                beside + Vec3::Y * GAP,
                Vec3::NEG_Y,
                2.0 * (high - low).y + 1.0,
                Filter::SOLID,
            );
            let pose =
                Pose { position: ground.map_or(beside, |it| it.point) + Vec3::Y * (GAP - feet.y), rotation };
            let is_walled_off =
                physics.cast_ray(middle, way, middle.distance(beside), Filter::only(&is_other)).is_some();
            let is_taken = solid.as_ref().is_some_and(|it| {
                physics.overlapping(it, pose, Filter::SOLID).is_ok_and(|all| !all.is_empty())
            });
            (!is_walled_off && !is_taken).then_some(pose)
        };
        [Vec3::NEG_X, Vec3::X, Vec3::Z, Vec3::Y].into_iter().find_map(spot)
    }
}
