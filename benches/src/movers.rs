//! Wirework's characters and vehicles, with the settings that games get except that nothing sleeps.

use glam::Vec3;
use wirework_cases::{Car, Driving, Physics, Scene, Walker, Walking};
use wirework_physics::{
    BodyDef, BodyId, CharacterSettings, Mesh, Motion, Pedals, Pose, Settings, Shape, Stride, VehicleSettings,
    Wheel, World,
};

use crate::physics::Wirework;

const SOUND: &str = "scenes are within the world's limits";

/// Characters, or cars.
pub struct Movers {
    world: World,
    bodies: Vec<BodyId>,
}

impl Movers {
    fn of(mut world: World, starts: &[[f32; 3]], def: &BodyDef) -> Self {
        let add = |&start: &[f32; 3]| {
            world.add(&BodyDef { pose: Pose::at(start.into()), ..def.clone() }).expect(SOUND)
        };
        let bodies = starts.iter().map(add).collect();
        Self { world, bodies }
    }

    fn middle(&self, index: usize) -> [f32; 3] {
        self.world.body(self.bodies[index]).expect(SOUND).pose().position.into()
    }
}

impl Walking for Movers {
    fn new(scene: &Scene, starts: &[[f32; 3]]) -> Self {
        let shape = Shape::Capsule { radius: Walker::RADIUS, half_height: Walker::HALF_HEIGHT };
        let mut all = Self::of(
            Wirework::new(scene).world,
            starts,
            &BodyDef { shape, mass: Some(80.0), ..BodyDef::default() },
        );
        all.bodies
            .iter()
            .for_each(|&id| all.world.set_character(id, &CharacterSettings::default()).expect(SOUND));
        all
    }

    fn step(&mut self, velocities: &[[f32; 3]]) {
        for (&id, &velocity) in self.bodies.iter().zip(velocities) {
            self.world.walk(id, Stride { velocity: velocity.into(), facing: velocity.into() }).expect(SOUND);
        }
        self.world.step(Scene::STEP);
    }

    fn position(&self, index: usize) -> [f32; 3] {
        self.middle(index)
    }
}

impl Driving for Movers {
    fn new(points: &[[f32; 3]], triangles: &[[u32; 3]], starts: &[[f32; 3]]) -> Self {
        let mut world = World::new(Settings { gravity: Scene::GRAVITY.into(), sleeping: false });
        let ground =
            Mesh::new(&points.iter().map(|&it| Vec3::from(it)).collect::<Vec<_>>(), triangles).expect(SOUND);
        world
            .add(&BodyDef { shape: Shape::Mesh(ground), motion: Motion::Static, ..BodyDef::default() })
            .expect(SOUND);
        let shape = Shape::Box { half_extents: Car::HALF_EXTENTS.into() };
        let mut all =
            Self::of(world, starts, &BodyDef { shape, mass: Some(Car::MASS), ..BodyDef::default() });
        let wheels = Car::WHEELS.map(|middle| Wheel {
            position: middle.into(),
            radius: Car::WHEEL_RADIUS,
            width: 0.25,
        });
        let settings = VehicleSettings {
            wheels: wheels.into(),
            steering: Car::STEERING,
            steering_at_speed: 1.0,
            ..VehicleSettings::default()
        };
        all.bodies.iter().for_each(|&id| all.world.set_vehicle(id, &settings).expect(SOUND));
        all
    }

    fn step(&mut self) {
        for &id in &self.bodies {
            let throttle = Car::throttle(self.world.body(id).expect(SOUND).velocity().length());
            self.world.drive(id, Pedals { throttle, steering: -1.0, ..Pedals::default() }).expect(SOUND);
        }
        self.world.step(Scene::STEP);
    }

    fn position(&self, index: usize) -> [f32; 3] {
        self.middle(index)
    }
}
