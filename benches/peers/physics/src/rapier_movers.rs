//! Rapier's character controller and its ray-cast vehicle.

use rapier3d::control::{DynamicRayCastVehicleController, KinematicCharacterController, WheelTuning};
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle, SharedShape, Vector,
};
use wirework_cases::{Car, Driving, Physics, Scene, Walker, Walking};

use crate::rapier::Rapier;

/// Kinematic capsules, moved by the default controller, which does not climb steps.
pub struct Walkers {
    world: PhysicsWorld,
    capsule: SharedShape,
    /// Each with the speed at which it falls.
    bodies: Vec<(RigidBodyHandle, f32)>,
}

impl Walking for Walkers {
    fn new(scene: &Scene, starts: &[[f32; 3]]) -> Self {
        let (mut world, capsule) =
            (Rapier::new(scene).world, SharedShape::capsule_y(Walker::HALF_HEIGHT, Walker::RADIUS));
        let insert = |start: &[f32; 3]| {
            let body = RigidBodyBuilder::kinematic_position_based().translation((*start).into());
            (world.insert(body, ColliderBuilder::new(capsule.clone())).0, 0.0)
        };
        let bodies = starts.iter().map(insert).collect();
        // Queries see nothing before a step.
        world.step();
        Self { world, capsule, bodies }
    }

    fn step(&mut self, velocities: &[[f32; 3]]) {
        let controller = KinematicCharacterController::default();
        for ((handle, fall), velocity) in self.bodies.iter_mut().zip(velocities) {
            *fall += Scene::GRAVITY[1] * Scene::STEP;
            let (pose, wish) =
                (*self.world.bodies[*handle].position(), Vector::from(*velocity).with_y(*fall) * Scene::STEP);
            let queries =
                self.world.query_pipeline_with_filter(QueryFilter::default().exclude_rigid_body(*handle));
            let moved = controller.move_shape(Scene::STEP, &queries, &*self.capsule, &pose, wish, |_| ());
            if moved.grounded {
                *fall = 0.0;
            }
            self.world.bodies[*handle].set_next_kinematic_translation(pose.translation + moved.translation);
        }
        self.world.step();
    }

    fn position(&self, index: usize) -> [f32; 3] {
        self.world.bodies[self.bodies[index].0].translation().into()
    }
}

pub struct Cars {
    world: PhysicsWorld,
    cars: Vec<DynamicRayCastVehicleController>,
}

impl Driving for Cars {
    fn new(points: &[[f32; 3]], triangles: &[[u32; 3]], starts: &[[f32; 3]]) -> Self {
        /// In metres: how long a spring is, and how far the car's weight presses it in.
        const LENGTH: f32 = 0.25;
        const SAG: f32 = 0.1;
        let mut world = PhysicsWorld::new();
        world.gravity = Scene::GRAVITY.into();
        world.integration_parameters.dt = Scene::STEP;
        let ground =
            ColliderBuilder::trimesh(points.iter().map(|&it| it.into()).collect(), triangles.to_vec());
        world.insert(RigidBodyBuilder::fixed(), ground.expect("the ground has triangles"));
        let tuning = WheelTuning {
            suspension_stiffness: -Scene::GRAVITY[1] / 4.0 / SAG,
            suspension_compression: 2.5,
            suspension_damping: 2.5,
            ..WheelTuning::default()
        };
        let insert = |start: &[f32; 3]| {
            let ([x, y, z], body) =
                (Car::HALF_EXTENTS, RigidBodyBuilder::dynamic().translation((*start).into()));
            let chassis =
                world.insert(body.can_sleep(false), ColliderBuilder::cuboid(x, y, z).mass(Car::MASS)).0;
            let mut car = DynamicRayCastVehicleController::new(chassis);
            for middle in Car::WHEELS {
                let top = Vector::from(middle) + Vector::Y * (LENGTH - SAG);
                car.add_wheel(top, -Vector::Y, Vector::X, LENGTH, Car::WHEEL_RADIUS, &tuning);
            }
            car.wheels_mut()[..2].iter_mut().for_each(|wheel| wheel.steering = Car::STEERING);
            car
        };
        let cars = starts.iter().map(insert).collect();
        world.step();
        Self { world, cars }
    }

    fn step(&mut self) {
        /// In m/s², at full throttle.
        const ACCELERATION: f32 = 5.0;
        let PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut self.world;
        for car in &mut self.cars {
            let force = Car::throttle(bodies[car.chassis].linvel().length()) * ACCELERATION * Car::MASS / 4.0;
            car.wheels_mut().iter_mut().for_each(|wheel| wheel.engine_force = force);
            let filter = QueryFilter::default().exclude_rigid_body(car.chassis);
            car.update_vehicle(
                Scene::STEP,
                broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter),
            );
        }
        self.world.step();
    }

    fn position(&self, index: usize) -> [f32; 3] {
        self.world.bodies[self.cars[index].chassis].translation().into()
    }
}
