//! Vehicles: dynamic bodies on sprung wheels.
//!
//! Before each step [`driving`] turns the pedals into forces and [`sweeping`] finds the ground under each wheel. The solver
//! then has springs and tyres act in each substep, beside the contacts.

mod balance;
mod def;
mod driving;
mod engine;
mod layout;
mod sweeping;
pub(crate) mod tyre;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::def::{Drive, Pedals, VehicleSettings, VehicleView, Wheel, WheelView};
use self::engine::Engine;
use self::layout::Mount;
use crate::body::Body;
use crate::error::{check, ensure, require};
use crate::{BodyId, Error, World};

/// What all the wheels' spin adds to a vehicle's mass, as a share.
const WHEEL_SHARE: f32 = 0.05;
/// The force that slows a tyre on a road, as a share of its load.
const ROLLING: f32 = 0.015;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vehicle {
    settings: VehicleSettings,
    pub corners: Vec<Corner>,
    engine: Engine,
    pedals: Pedals,
    /// Where the steering wheel has got to, from -1 to 1.
    steering: f32,
    speed: f32,
    /// In seconds: how long it has been stuck, how long it has been overturned, and how much is left of righting it.
    stuck: f32,
    overturned: f32,
    righting: f32,
    /// It has been put somewhere, and its wheels have yet to match the ground.
    is_lost: bool,
}

/// A wheel with its spring.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Corner {
    mount: Mount,
    pub state: WheelView,
    ground: Option<BodyId>,
    /// Those of the last substep: along the spring, forwards, and to the right.
    pub impulses: Vec3,
}

impl Vehicle {
    fn fit(&mut self, body: &Body) {
        self.corners.resize_with(self.settings.wheels.len(), Corner::default);
        layout::mount(&self.settings, body.centre, &mut self.corners);
        self.engine.size(&self.settings);
    }

    pub(crate) fn release_pedals(&mut self) {
        self.pedals = Pedals::default();
    }

    /// Its body has been defined afresh. Returns whether that can still be a vehicle.
    pub(crate) fn refit(&mut self, body: &Body) -> bool {
        can_drive(body).map(|()| self.fit(body)).is_ok()
    }

    /// Its body has been put somewhere.
    pub(crate) fn arrive(&mut self) {
        (self.is_lost, self.stuck, self.overturned, self.righting) = (true, 0.0, 0.0, 0.0);
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Error> {
        self.settings.check()?;
        check_pedals(self.pedals)?;
        let is_sound = |Corner { mount, state: it, impulses, .. }: &Corner| {
            let sum =
                it.raised + it.steering + it.angle + it.speed + it.load + it.slip + impulses.element_sum();
            sum.is_finite() && mount.is_sound(self.corners.len())
        };
        ensure(
            can_drive(body).is_ok()
                && self.corners.len() == self.settings.wheels.len()
                && self.corners.iter().all(is_sound)
                && self.engine.is_sound(&self.settings)
                && (self.steering + self.speed + self.stuck + self.overturned + self.righting).is_finite(),
            "a vehicle does not fit its body",
        )
    }
}

fn can_drive(body: &Body) -> Result<(), Error> {
    require(body.is_dynamic() && !body.trigger, "a vehicle's body must be dynamic, and no trigger")
}

fn check_pedals(Pedals { throttle, steering, brake, .. }: Pedals) -> Result<(), Error> {
    check("the throttle", throttle, -1.0..=1.0)?;
    check("the steering", steering, -1.0..=1.0)?;
    check("the brake", brake, 0.0..=1.0)
}

impl World {
    /// Makes a dynamic body a vehicle, or changes how one drives. Its shape should not hold its wheels.
    pub fn set_vehicle(&mut self, id: BodyId, settings: &VehicleSettings) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        settings.check()?;
        can_drive(&self.bodies[slot])?;
        require(!self.characters.contains_key(&slot), "a character cannot be a vehicle too")?;
        let vehicle =
            self.vehicles.entry(slot).or_insert_with(|| Vehicle { is_lost: true, ..Vehicle::default() });
        if vehicle.settings != *settings {
            vehicle.settings.clone_from(settings);
            vehicle.fit(&self.bodies[slot]);
            self.wake(slot);
        }
        Ok(())
    }

    /// Says what a vehicle's driver does in the next step.
    pub fn drive(&mut self, id: BodyId, pedals: Pedals) -> Result<(), Error> {
        check_pedals(pedals)?;
        let vehicle = self.vehicles.get_mut(&self.bodies.slot(id)?);
        vehicle.map(|it| it.pedals = pedals).ok_or(Error::Unfit("the body is no vehicle"))
    }

    /// The vehicle, if the body is one.
    pub fn vehicle(&self, id: BodyId) -> Option<VehicleView> {
        /// How many times its best slip a tyre has when it slides fully.
        const FULL_SLIDE: f32 = 3.0;
        let Vehicle { corners, engine, speed, stuck, .. } = self.vehicle_of(id)?;
        let slip = corners.iter().map(|it| it.state.slip).fold(0.0, f32::max);
        Some(VehicleView {
            speed: *speed,
            revs: engine.revs,
            gear: if engine.is_reversing { -1 } else { engine.gear as i32 + 1 },
            slip: ((slip - 1.0) / (FULL_SLIDE - 1.0)).clamp(0.0, 1.0),
            wheels_down: corners.iter().filter(|it| it.ground.is_some()).count() as u32,
            stuck: *stuck,
        })
    }

    /// Its wheels, in the order of its settings.
    pub fn wheels(&self, id: BodyId) -> impl Iterator<Item = WheelView> {
        self.vehicle_of(id).into_iter().flat_map(|vehicle| &vehicle.corners).map(|corner| corner.state)
    }

    /// The steering with which a vehicle would follow a curve that bends right by so many radians a metre, if it did not slip.
    pub fn steering_for(&self, id: BodyId, curvature: f32) -> Option<f32> {
        let vehicle = self.vehicle_of(id)?;
        Some(libm::atanf(curvature * vehicle.wheelbase()) / vehicle.steering_lock().max(1e-3))
    }

    fn vehicle_of(&self, id: BodyId) -> Option<&Vehicle> {
        self.vehicles.get(&self.bodies.slot(id).ok()?)
    }

    /// Readies each vehicle that is awake for the solver.
    pub(crate) fn ready_vehicles(&mut self, dt: f32) {
        let (mut vehicles, mut wheels) =
            (std::mem::take(&mut self.vehicles), std::mem::take(&mut self.scratch.solver.wheels));
        wheels.clear();
        for (&slot, vehicle) in &mut vehicles {
            if self.rouse_vehicle(slot, vehicle) {
                self.keep_balance(slot, vehicle, dt);
                let first = wheels.tyres.len();
                self.sweep_wheels(slot, vehicle, &mut wheels.tyres, dt);
                self.work_pedals(slot, vehicle, &mut wheels.tyres[first..], dt);
                wheels.end_vehicle(slot);
            }
        }
        (self.vehicles, self.scratch.solver.wheels) = (vehicles, wheels);
        self.wake_queued();
    }

    /// Wakes a vehicle that is driven or whose ground has stirred, and returns whether it is awake.
    fn rouse_vehicle(&mut self, slot: u32, vehicle: &mut Vehicle) -> bool {
        let is_awake = self.bodies.awake.contains(slot);
        let is_shaken = |ground: BodyId| self.bodies.has_stirred(ground);
        let is_busy = vehicle.pedals.throttle != 0.0
            || vehicle.pedals.steering != vehicle.steering
            || vehicle.overturned > 0.0;
        if is_busy || !is_awake && vehicle.corners.iter().filter_map(|it| it.ground).any(is_shaken) {
            self.wake(slot);
            return true;
        }
        if !is_awake {
            (vehicle.speed, vehicle.engine.revs) = (0.0, 0.0);
        }
        is_awake
    }
}

/// A vehicle's right, up and forward in the world.
fn axes(rotation: glam::Quat, forward: Vec3) -> [Vec3; 3] {
    let (up, forward) = (rotation * Vec3::Y, rotation * forward);
    [forward.cross(up), up, forward]
}
