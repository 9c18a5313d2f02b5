//! Vehicles: their component, their event and their nodes.

mod boarding;
mod model_wheels;
mod noise;
mod pilot;
mod vehicle;
mod wheels;

use wirework_ecs::{Entity, List, Type, Value, Vec3};
use wirework_graph::{Environment, EventId, Machine, Optional, Recipient, Refusal, nodes};
use wirework_physics::{BodyId, ContactKind, Pedals, VehicleView};

pub use self::noise::Noise;
use self::pilot::{MOST_POINTS, Pilot};
pub(crate) use self::vehicle::KMH;
pub use self::vehicle::{DrivenWheels, FrontSide, Vehicle};
pub(crate) use self::wheels::{FoundWheel, corner_wheels, find_wheels, is_loose_wheel, is_wheel, wheel_pose};
use super::bodies::{self, entity_of};
use super::hierarchy::check_parent;
use crate::engine::{Engine, add_news};
use crate::stage::Stage;

/// An engine's revolutions a minute at idle, and at its limit.
const REVS: [f32; 2] = [900.0, 7000.0];

pub(crate) fn declare_crashed(environment: &mut Environment) -> EventId {
    let description = "A vehicle has hit something at its `crash_speed` or more. `speed` is in km/h. It and the level hear this.";
    let outputs =
        [("who", Type::Entity), ("other", Type::Entity), ("speed", Type::Float), ("point", Type::Vec3)];
    add_news(environment, "crashed", description, &outputs)
}

/// Queues the crashes of the last step.
pub(super) fn after_step(stage: &mut Stage, machine: &mut Machine) {
    noise::sound_knocks(stage);
    for contact in
        stage.bodies.physics.events().iter().filter(|it| it.kind == ContactKind::Began && !it.trigger)
    {
        let ([first, second], speed) = (contact.users.map(entity_of), contact.speed * KMH);
        for (own, other) in [(first, second), (second, first)] {
            if stage.world.get::<Vehicle>(own).is_some_and(|it| speed >= it.crash_speed) {
                let values = vec![
                    Value::Entity(own),
                    Value::Entity(other),
                    Value::Float(speed),
                    Value::Vec3(contact.point),
                ];
                machine.post(stage.game.wires.crashed, Recipient::Entity(own), values);
            }
        }
    }
}

impl Stage {
    pub(crate) fn vehicle_view(&self, entity: Entity) -> Option<VehicleView> {
        self.bodies.physics.vehicle(self.bodies.id(entity)?)
    }

    /// An entity's vehicle, or `None` while it is hidden or its Body is not dynamic.
    pub(super) fn vehicle(&mut self, entity: Entity) -> Result<Option<(BodyId, VehicleView)>, Refusal> {
        self.world.get::<Vehicle>(entity).ok_or_else(|| self.lacks(entity, "Vehicle"))?;
        bodies::sync(self);
        Ok(self.bodies.id(entity).zip(self.vehicle_view(entity)))
    }

    fn press(&mut self, entity: Entity, id: BodyId, pedals: Pedals) -> Result<(), Refusal> {
        self.throttles.push((entity, pedals.throttle.abs()));
        let is_held = self.world.get::<Vehicle>(entity).is_some_and(|it| it.held);
        let pedals = if is_held {
            Pedals { steering: pedals.steering, brake: 1.0, ..Pedals::default() }
        } else {
            pedals
        };
        Ok(self.bodies.physics.drive(id, pedals)?)
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Vehicle>();
    let library = &mut engine.nodes;
    nodes! { library, "Vehicles", call;
        /// Works a vehicle's pedals and its steering for this tick; call it every tick to go on. `throttle` is from -1 to 1,
        /// and against the way that it is going it brakes first. `steering` is from -1 for left to 1 for right. Left alone,
        /// it coasts and then parks.
        #[also = "accelerate steer set_throttle_input car engine_force"]
        #[example = "drive(self, throttle: 1, steering: 0.3)"]
        Step drive(vehicle: Entity; throttle: f32 = 0.0, steering: f32 = 0.0, brake: f32 = 0.0, handbrake: bool = false) {
            if let Some((id, _)) = call.host.vehicle(vehicle)? {
                let [throttle, steering] = [throttle, steering].map(|it| it.clamp(-1.0, 1.0));
                call.host.press(vehicle, id, Pedals { throttle, steering, brake: brake.clamp(0.0, 1.0), handbrake })?;
            }
        }
        /// Drives a vehicle to a point, and waits until it is `within` some metres. It brakes in time for the corners at the
        /// points that come `then`, and for a stop at the last. `effort` is the share of its speed and grip that it uses. It
        /// steers round other vehicles and backs up when it is stuck, but finds no way round walls.
        #[also = "ai_driver waypoint follow_route autopilot"]
        #[example = "drive_to(self, vec3(0, 0, -40), then: [vec3(40, 0, -40)])"]
        Lasting drive_to(vehicle: Entity, point: Vec3; then: Optional<List<Vec3>>, effort: f32 = 0.9, within: f32 = 5.0) {
            let is_alive = call.host.world.contains(vehicle);
            if call.at_first(1, is_alive)? && !is_alive {
                return Ok(());
            }
            let (found, here) = (call.host.vehicle(vehicle)?, call.host.placement(vehicle)?.position);
            let further = then.0.unwrap_or_default();
            let route: Vec<Vec3> = [call.at_first(0, here)?, point].into_iter().chain(further.iter().take(MOST_POINTS)).collect();
            let (Some((id, _)), Some(own)) = (found, call.host.world.get::<Vehicle>(vehicle)) else { return call.go_on() };
            let (effort, within) = (effort.clamp(0.01, 2.0), within.max(0.5));
            let pilot = Pilot { physics: &call.host.bodies.physics, id, vehicle: own, route: &route, effort, within };
            if let Some(pedals) = pilot.pedals() {
                call.host.press(vehicle, id, pedals)?;
                call.go_on()?;
            }
        }
        /// A vehicle's `speed` in km/h, which is below zero backwards; its engine's `revs` a minute; its `gear`, which is -1 in
        /// reverse; how much its tyres `slip`, from 0 to 1; how many `wheels_down` it has; and for how many seconds it has
        /// been `stuck` with its throttle pressed.
        #[also = "speedometer rpm get_forward_speed get_current_gear skid dashboard"]
        Pure gauges(vehicle: Entity) => (speed: f32, revs: f32, gear: i32, slip: f32, wheels_down: i32, stuck: f32) {
            call.host.vehicle(vehicle)?.map_or((0.0, 0.0, 1, 0.0, 0, 0.0), |(_, it)| {
                (it.speed * KMH, REVS[0] + (REVS[1] - REVS[0]) * it.revs, it.gear, it.slip, it.wheels_down as i32, it.stuck)
            })
        }
        /// Hides a person in a vehicle, unless it has a driver, and says whether it did. A camera that follows the person then
        /// follows the vehicle, and if it was the player, the vehicle now is.
        #[also = "enter_vehicle board mount possess"]
        Step get_in(person: Entity, vehicle: Entity) -> bool {
            check_parent(call, vehicle)?;
            call.host.get_in(person, vehicle)?
        }
        /// Stands a person beside the vehicle that it is in, if there is room, and says whether there was.
        #[also = "exit_vehicle leave dismount unpossess"]
        Step get_out(person: Entity) -> bool { call.host.get_out(person)? }
        /// The vehicle that a person has got into, or none.
        #[also = "is_driving current_vehicle"]
        #[reads = "Vehicle"]
        Pure vehicle_of(person: Entity) -> Entity { Vehicle::ridden_by(&call.host.world, person).unwrap_or_default() }
    }
}
