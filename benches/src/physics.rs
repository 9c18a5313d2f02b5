//! Wirework's physics, with the settings that games get except that nothing sleeps.

use glam::{Quat, Vec3};
use wirework_cases::{Crate, Physics, Ray, Scene};
use wirework_physics::{BodyDef, BodyId, Filter, Motion, Pose, Settings, Shape, Threads, World};

/// A [`Scene`] in a [`World`].
#[derive(Clone)]
pub struct Wirework {
    pub(crate) world: World,
    crates: Vec<BodyId>,
}

fn block(half_extents: [f32; 3], position: [f32; 3], rotation: Quat) -> BodyDef {
    BodyDef {
        shape: Shape::Box { half_extents: half_extents.into() },
        pose: Pose { position: position.into(), rotation },
        friction: Scene::FRICTION,
        ..BodyDef::default()
    }
}

impl Physics for Wirework {
    fn new(scene: &Scene) -> Self {
        let mut world = World::new(Settings { gravity: Scene::GRAVITY.into(), sleeping: false });
        world.set_threads(Threads::new(scene.threads.try_into().expect("a scene has a thread")));
        let mut add = |def| world.add(&def).expect("scenes are within the world's limits");
        if let Some(floor) = scene.floor {
            add(BodyDef {
                motion: Motion::Static,
                ..block(floor.half_extents, floor.position, Quat::IDENTITY)
            });
        }
        let define = |body: &Crate| BodyDef {
            motion: if body.fixed { Motion::Static } else { Motion::Dynamic },
            density: body.density,
            ..block([Crate::HALF_EXTENT; 3], body.position, Quat::from_array(body.rotation))
        };
        let crates = scene.crates.iter().map(define).map(add).collect();
        Self { world, crates }
    }

    fn step(&mut self) {
        self.world.step(Scene::STEP);
    }

    fn position(&self, index: usize) -> [f32; 3] {
        self.world.body(self.crates[index]).expect("no crate is removed").pose().position.into()
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f32> {
        let (origin, direction) = (Vec3::from(ray.origin), Vec3::from(ray.direction));
        self.world.cast_ray(origin, direction, Ray::LENGTH, Filter::SOLID).map(|hit| hit.distance)
    }
}
