//! Rapier, with its default integration parameters.

use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, Pose, QueryFilter, RigidBodyBuilder, RigidBodyHandle, Rotation, Vector,
};
use wirework_cases::{Crate, Physics, Ray, Scene};

pub struct Rapier {
    pub world: PhysicsWorld,
    crates: Vec<RigidBodyHandle>,
}

fn cuboid([x, y, z]: [f32; 3]) -> ColliderBuilder {
    ColliderBuilder::cuboid(x, y, z).friction(Scene::FRICTION)
}

impl Physics for Rapier {
    fn runs_on(threads: usize) -> bool {
        (threads > 1) == cfg!(feature = "threaded-rapier")
    }

    fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        #[cfg(feature = "threaded-rapier")]
        world.configure_thread_pool(scene.threads).expect("the machine can start threads");
        world.gravity = Scene::GRAVITY.into();
        world.integration_parameters.dt = Scene::STEP;
        if let Some(floor) = scene.floor {
            world.insert(
                RigidBodyBuilder::fixed().translation(floor.position.into()),
                cuboid(floor.half_extents),
            );
        }
        let insert = |body: &Crate| {
            let builder = if body.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
            let pose = Pose::from_parts(body.position.into(), Rotation::from_array(body.rotation));
            let collider = cuboid([Crate::HALF_EXTENT; 3]).density(body.density);
            world.insert(builder.pose(pose).can_sleep(false), collider).0
        };
        let crates = scene.crates.iter().map(insert).collect();
        Self { world, crates }
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn position(&self, index: usize) -> [f32; 3] {
        self.world.bodies[self.crates[index]].translation().into()
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f32> {
        let ray = rapier3d::prelude::Ray::new(Vector::from(ray.origin), Vector::from(ray.direction));
        self.world.cast_ray(&ray, Ray::LENGTH, true, QueryFilter::default()).map(|(_, distance)| distance)
    }
}
