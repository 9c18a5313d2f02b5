//! Box3D, with its default world and the four substeps that it recommends.

use boxddd_sys::ffi::*;
use wirework_cases::{Crate, Physics, Ray, Scene};

const SUBSTEPS: i32 = 4;

/// Its world lives as long as the process, which runs one case.
pub struct Box3d {
    world: b3WorldId,
    crates: Vec<b3BodyId>,
    filter: b3QueryFilter,
}

fn vector([x, y, z]: [f32; 3]) -> b3Vec3 {
    b3Vec3 { x, y, z }
}

fn add(world: b3WorldId, body: &Crate, [x, y, z]: [f32; 3]) -> b3BodyId {
    let [i, j, k, s] = body.rotation;
    // SAFETY: the world is live, and Box3D copies the definitions and the hull.
    unsafe {
        let mut def = b3DefaultBodyDef();
        (def.position, def.rotation) = (vector(body.position), b3Quat { v: vector([i, j, k]), s });
        def.type_ = if body.fixed { b3BodyType_b3_staticBody } else { b3BodyType_b3_dynamicBody };
        let (id, mut shape, hull) = (b3CreateBody(world, &def), b3DefaultShapeDef(), b3MakeBoxHull(x, y, z));
        (shape.density, shape.baseMaterial.friction) = (body.density, Scene::FRICTION);
        b3CreateHullShape(id, &shape, (&raw const hull).cast());
        id
    }
}

impl Physics for Box3d {
    fn new(scene: &Scene) -> Self {
        // SAFETY: the definition starts from Box3D's default, as it requires.
        let (world, filter) = unsafe {
            let mut def = b3DefaultWorldDef();
            (def.gravity, def.enableSleep) = (vector(Scene::GRAVITY), false);
            def.workerCount = scene.threads as u32;
            (b3CreateWorld(&def), b3DefaultQueryFilter())
        };
        if let Some(floor) = scene.floor {
            add(world, &Crate { fixed: true, ..Crate::at(floor.position) }, floor.half_extents);
        }
        let crates = scene.crates.iter().map(|body| add(world, body, [Crate::HALF_EXTENT; 3])).collect();
        // SAFETY: the world is live.
        unsafe { b3World_RebuildStaticTree(world) };
        Self { world, crates, filter }
    }

    fn step(&mut self) {
        // SAFETY: the world is live.
        unsafe { b3World_Step(self.world, Scene::STEP, SUBSTEPS) }
    }

    fn position(&self, index: usize) -> [f32; 3] {
        // SAFETY: no body is ever destroyed.
        let b3Vec3 { x, y, z } = unsafe { b3Body_GetPosition(self.crates[index]) };
        [x, y, z]
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f32> {
        let (origin, way) = (vector(ray.origin), vector(ray.direction.map(|x| x * Ray::LENGTH)));
        // SAFETY: the world is live.
        let found = unsafe { b3World_CastRayClosest(self.world, origin, way, self.filter) };
        found.hit.then_some(found.fraction * Ray::LENGTH)
    }
}
