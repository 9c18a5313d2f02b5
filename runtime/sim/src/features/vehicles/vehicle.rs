//! The component that makes an entity drive.

use wirework_ecs::{Entity, Vec3, World, component, reflect_enum};
use wirework_physics::{self as physics, VehicleSettings, Wheel};

/// How many km/h make a metre a second.
pub(crate) const KMH: f32 = 3.6;

reflect_enum! {
    /// Which wheels an engine turns.
    pub enum DrivenWheels {
        /// All of them, which is the easiest to drive.
        All = "all",
        /// Those in front. It runs wide under power.
        Front = "front",
        /// Those behind. Without traction control, it swings its tail under power.
        Rear = "rear",
    }
}

reflect_enum! {
    /// The side of an entity that is its front.
    pub enum FrontSide {
        /// Its -Z, which is forward everywhere else.
        MinusZ = "minus_z",
        /// Its +Z.
        PlusZ = "plus_z",
        /// Its -X.
        MinusX = "minus_x",
        /// Its +X.
        PlusX = "plus_x",
    }
}

component! {
    /// Makes an entity a car. Its wheels are the nodes of its Model, or the entities below it, that are called wheel, tyre, tire or rim; without those it gets
    /// four unseen ones. It needs no Body; one that it has must be dynamic, and gives it its layer and its mass, which is
    /// otherwise 1,200 kg.
    pub struct Vehicle {
        /// In km/h.
        top_speed: f32 = 180.0 => range(1.0, 1000.0),
        /// The seconds that it takes from rest to 100 km/h, or to nine tenths of its top speed if that is less.
        time_to_100: f32 = 6.0 => range(0.1, 1000.0),
        /// The seconds that it takes to stop from 100 km/h, if its tyres allow.
        stopping_time: f32 = 3.0 => range(0.1, 1000.0),
        /// In km/h. It is never more than its top speed.
        reverse_speed: f32 = 36.0 => range(0.0, 1000.0),
        /// How many forward gears it has. It changes them by itself.
        gears: i32 = 5 => range(1.0, 12.0),
        /// Which wheels the engine turns.
        driven_wheels: DrivenWheels = DrivenWheels::All,
        /// How far its wheels steer at a standstill, in degrees.
        steering: f32 = 34.0 => range(0.0, 70.0),
        /// The share of that which is left at top speed.
        steering_at_speed: f32 = 0.15 => range(0.01, 1.0),
        /// How well its tyres hold: 1 on a road, and more for racing. The ground's friction counts too.
        grip: f32 = 1.0 => range(0.01, 10.0),
        /// The share of that which the rear tyres keep under the handbrake.
        handbrake_grip: f32 = 0.6 => range(0.01, 1.0),
        /// Whether its brakes stop short of locking the wheels, so that it still steers.
        abs: bool = true,
        /// Whether its engine stops short of spinning them.
        traction_control: bool = true,
        /// How far a wheel can move up and down in all, in metres.
        travel: f32 = 0.24 => range(0.001, 10.0),
        /// How many times a second it would bounce: 1 is a limousine, and 3 a racing car.
        firmness: f32 = 1.6 => range(0.2, 10.0),
        /// How little it leans in corners.
        flatness: f32 = 0.5 => range(0.0, 1.0),
        /// How strongly it levels itself in the air.
        air_levelling: f32 = 0.5 => range(0.0, 1.0),
        /// Whether it gets back on its wheels from its side or its roof.
        rights_itself: bool = true,
        /// Which way it was made to face.
        front: FrontSide = FrontSide::MinusZ,
        /// The least speed at which a hit is a crash, in km/h.
        crash_speed: f32 = 20.0 => range(0.0, 1000.0),
        /// Whether its tyres mark the ground, and smoke, where they slide.
        skid_marks: bool = true,
        /// How loud its engine is, while someone drives it.
        engine_volume: f32 = 1.0 => range(0.0, 4.0),
        /// A factor on the pitch of that: low for a lorry, high for a kart.
        engine_pitch: f32 = 1.0 => range(0.25, 4.0),
        /// How loud its tyres are as they slide.
        tyre_volume: f32 = 1.0 => range(0.0, 4.0),
        /// How loud it is as it hits things.
        crash_volume: f32 = 1.0 => range(0.0, 4.0),
        /// Whether its brakes are on whatever its driver does, as on a starting line.
        held: bool = false,
        /// Who has got in. `get_in` and `get_out` set it.
        driver: Entity = Entity::NONE,
    }
}

impl Vehicle {
    /// In kilograms, unless its Body says.
    pub(crate) const MASS: f32 = 1200.0;
    /// That of the Body that it is given if it has none, so that it glances off walls.
    pub(crate) const FRICTION: f32 = 0.15;

    /// In its entity's own space.
    pub(crate) fn forward(&self) -> Vec3 {
        [Vec3::NEG_Z, Vec3::Z, Vec3::NEG_X, Vec3::X][self.front as usize]
    }

    /// About the least `time_to_100` and `stopping_time` that its tyres allow on a road.
    pub(crate) fn least_times(&self) -> [f32; 2] {
        self.settings(Vec::new()).least_times()
    }

    /// The vehicle that an entity has got into.
    pub(crate) fn ridden_by(world: &World, entity: Entity) -> Option<Entity> {
        world
            .parent(entity)
            .filter(|&parent| world.get::<Vehicle>(parent).is_some_and(|it| it.driver == entity))
    }

    pub(crate) fn settings(&self, wheels: Vec<Wheel>) -> VehicleSettings {
        VehicleSettings {
            wheels,
            forward: self.forward(),
            top_speed: self.top_speed / KMH,
            time_to_100: self.time_to_100,
            stopping_time: self.stopping_time,
            reverse_speed: self.reverse_speed.min(self.top_speed) / KMH,
            gears: self.gears.max(0) as u32,
            drive: match self.driven_wheels {
                DrivenWheels::All => physics::Drive::All,
                DrivenWheels::Front => physics::Drive::Front,
                DrivenWheels::Rear => physics::Drive::Rear,
            },
            steering: self.steering.to_radians(),
            steering_at_speed: self.steering_at_speed,
            grip: self.grip,
            handbrake_grip: self.handbrake_grip,
            abs: self.abs,
            traction_control: self.traction_control,
            travel: self.travel,
            firmness: self.firmness,
            flatness: self.flatness,
            air_levelling: self.air_levelling,
            rights_itself: self.rights_itself,
        }
    }
}
