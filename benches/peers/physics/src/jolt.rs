//! Jolt, with its default physics settings and one collision step.

use std::ffi::c_void;
use std::ptr::null;

use oxijolt_sys::*;
use wirework_cases::{Crate, Physics, Ray, Scene};

/// Both its object layers and its broad-phase layers.
const STILL: u8 = 0;
const MOVING: u8 = 1;
/// Room for the largest pile.
const MOST_PAIRS: u32 = 1 << 17;
const SCRATCH_BYTES: u32 = 256 << 20;

/// All that it points to lives as long as the process, which runs one case.
pub struct Jolt {
    system: *mut JPH_PhysicsSystem,
    jobs: *mut JPH_JobSystem,
    scratch: *mut JPH_TempAllocator,
    rays: *const JPH_NarrowPhaseQuery,
    crates: Vec<JPH_BodyID>,
}

fn vector([x, y, z]: [f32; 3]) -> JPH_Vec3 {
    JPH_Vec3 { x, y, z }
}

/// # Safety
/// `job` and `argument` are a job of Jolt's that has not been run.
unsafe extern "C" fn run_job(_: *mut c_void, job: JPH_JobFunction, argument: *mut c_void) {
    // SAFETY: as the caller promises.
    job.into_iter().for_each(|job| unsafe { job(argument) });
}

/// # Safety
/// As [`run_job`], for `count` arguments.
unsafe extern "C" fn run_jobs(
    context: *mut c_void,
    job: JPH_JobFunction,
    arguments: *mut *mut c_void,
    count: u32,
) {
    // SAFETY: as the caller promises.
    (0..count as usize).for_each(|index| unsafe { run_job(context, job, *arguments.add(index)) });
}

/// The thread that steps works too. Jolt's pool cannot be asked for no others, so one thread runs each job at once.
///
/// # Safety
/// Jolt has been initialised.
unsafe fn job_system(threads: usize) -> *mut JPH_JobSystem {
    // SAFETY: zero is null or "the default" in every other field, and Jolt copies the configuration.
    unsafe {
        if threads > 1 {
            let others = threads as i32 - 1;
            JPH_JobSystemThreadPool_Create(&JobSystemThreadPoolConfig {
                numThreads: others,
                ..std::mem::zeroed()
            })
        } else {
            JPH_JobSystemCallback_Create(&JPH_JobSystemConfig {
                queueJob: Some(run_job),
                queueJobs: Some(run_jobs),
                maxConcurrency: 1,
                ..std::mem::zeroed()
            })
        }
    }
}

/// # Safety
/// Jolt has been initialised.
unsafe fn physics_system(bodies: usize) -> *mut JPH_PhysicsSystem {
    // SAFETY: the system takes over the three tables, each of which has just been made.
    unsafe {
        let (pairs, layers) =
            (JPH_ObjectLayerPairFilterTable_Create(2), JPH_BroadPhaseLayerInterfaceTable_Create(2, 2));
        for layer in [STILL, MOVING] {
            JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, layer.into(), MOVING.into());
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(layers, layer.into(), layer);
        }
        JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: bodies as u32,
            maxBodyPairs: MOST_PAIRS,
            maxContactConstraints: MOST_PAIRS,
            broadPhaseLayerInterface: layers,
            objectLayerPairFilter: pairs,
            objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(layers, 2, pairs, 2),
            ..std::mem::zeroed()
        })
    }
}

impl Jolt {
    fn add(&self, body: &Crate, half_extents: [f32; 3]) -> JPH_BodyID {
        let ([x, y, z, w], position) = (body.rotation, vector(body.position));
        let (motion, layer) =
            if body.fixed { (JPH_MotionType_Static, STILL) } else { (JPH_MotionType_Dynamic, MOVING) };
        // SAFETY: the system is live. The body keeps its own reference to the shape, and copies the settings.
        unsafe {
            let shape = JPH_BoxShape_Create(&vector(half_extents), JPH_DEFAULT_CONVEX_RADIUS as f32);
            JPH_ConvexShape_SetDensity(shape.cast(), body.density);
            let rotation = JPH_Quat { x, y, z, w };
            let settings =
                JPH_BodyCreationSettings_Create3(shape.cast(), &position, &rotation, motion, layer.into());
            JPH_BodyCreationSettings_SetFriction(settings, Scene::FRICTION);
            JPH_BodyCreationSettings_SetLinearDamping(settings, 0.0);
            JPH_BodyCreationSettings_SetAngularDamping(settings, 0.0);
            JPH_BodyCreationSettings_SetAllowSleeping(settings, false);
            let bodies = JPH_PhysicsSystem_GetBodyInterface(self.system);
            let id = JPH_BodyInterface_CreateAndAddBody(bodies, settings, JPH_Activation_Activate);
            JPH_BodyCreationSettings_Destroy(settings);
            JPH_Shape_Destroy(shape.cast());
            id
        }
    }
}

impl Physics for Jolt {
    fn new(scene: &Scene) -> Self {
        // SAFETY: Jolt is initialised first, on the one thread that there is so far.
        let mut jolt = unsafe {
            assert!(JPH_Init());
            let system = physics_system(scene.crates.len() + 1);
            JPH_PhysicsSystem_SetGravity(system, &vector(Scene::GRAVITY));
            Self {
                system,
                jobs: job_system(scene.threads),
                scratch: JPH_TempAllocator_Create(SCRATCH_BYTES),
                rays: JPH_PhysicsSystem_GetNarrowPhaseQueryNoLock(system),
                crates: Vec::new(),
            }
        };
        if let Some(floor) = scene.floor {
            jolt.add(&Crate { fixed: true, ..Crate::at(floor.position) }, floor.half_extents);
        }
        jolt.crates = scene.crates.iter().map(|body| jolt.add(body, [Crate::HALF_EXTENT; 3])).collect();
        // SAFETY: the system is live.
        unsafe { JPH_PhysicsSystem_OptimizeBroadPhase(jolt.system) };
        jolt
    }

    fn step(&mut self) {
        // SAFETY: all three are live.
        let outcome =
            unsafe { JPH_PhysicsSystem_Update2(self.system, Scene::STEP, 1, self.scratch, self.jobs) };
        assert_eq!(outcome, JPH_PhysicsUpdateError_None, "Jolt ran out of room, and dropped contacts");
    }

    fn position(&self, index: usize) -> [f32; 3] {
        let mut at = vector([0.0; 3]);
        // SAFETY: the system is live, and no body is ever destroyed.
        unsafe {
            JPH_BodyInterface_GetPosition(
                JPH_PhysicsSystem_GetBodyInterface(self.system),
                self.crates[index],
                &mut at,
            );
        }
        [at.x, at.y, at.z]
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f32> {
        let (origin, way) = (vector(ray.origin), vector(ray.direction.map(|x| x * Ray::LENGTH)));
        let mut found = JPH_RayCastResult { bodyID: 0, fraction: 0.0, subShapeID2: 0 };
        // SAFETY: the query is the live system's, and a null filter lets everything through.
        let hit = unsafe {
            JPH_NarrowPhaseQuery_CastRay(self.rays, &origin, &way, &mut found, null(), null(), null())
        };
        hit.then_some(found.fraction * Ray::LENGTH)
    }
}
