//! The scene builder that every test shares.

use std::hash::{DefaultHasher, Hasher};
use std::ops::{Deref, DerefMut};

use fastrand::Rng;
use glam::{Quat, Vec3, Vec4};
use wirework_physics::{
    BodyDef, BodyId, BodyView, ContactEvent, ContactKind, Motion, Pose, Settings, Shape, World,
};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const G: f32 = 9.81;

/// A world that numbers its bodies from 0, logs its events, and is validated after every run.
#[derive(Clone)]
pub(crate) struct Scene {
    pub world: World,
    pub log: Vec<ContactEvent>,
    added: u64,
}

impl Scene {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { world: World::new(settings), log: Vec::new(), added: 0 }
    }

    pub(crate) fn weightless() -> Self {
        Self::new(Settings { gravity: Vec3::ZERO, sleeping: false })
    }

    pub(crate) fn on_floor() -> Self {
        Self::new(Settings::default()).with(floor())
    }

    pub(crate) fn sleepless() -> Self {
        Self::new(Settings { sleeping: false, ..Settings::default() })
    }

    pub(crate) fn with(mut self, def: BodyDef) -> Self {
        self.put(def);
        self
    }

    pub(crate) fn put(&mut self, def: BodyDef) -> BodyId {
        self.added += 1;
        self.world.add(&BodyDef { user: self.added - 1, ..def }).unwrap()
    }

    pub(crate) fn tower(&mut self, height: usize) -> Vec<BodyId> {
        (0..height).map(|level| self.put(cube(0.0, 0.5 + level as f32, 0.0))).collect()
    }

    pub(crate) fn tick(&mut self) {
        self.world.step(DT);
        self.log.extend(self.world.events());
    }

    pub(crate) fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.tick());
        self.world.validate().unwrap();
    }

    pub(crate) fn get(&self, id: BodyId) -> BodyView<'_> {
        self.world.body(id).unwrap()
    }

    pub(crate) fn position(&self, id: BodyId) -> Vec3 {
        self.get(id).pose().position
    }

    /// What has happened between two bodies, by number.
    pub(crate) fn history(&self, users: [u64; 2]) -> Vec<ContactKind> {
        self.log.iter().filter(|event| event.users == users).map(|event| event.kind).collect()
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.world.hash_into(&mut hasher);
        hasher.finish()
    }
}

impl Deref for Scene {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Scene {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// 1 m thick, with its top at y = 0.
pub(crate) fn floor() -> BodyDef {
    slab(Vec3::new(100.0, 0.5, 100.0), Vec3::new(0.0, -0.5, 0.0))
}

pub(crate) fn slab(half_extents: Vec3, position: Vec3) -> BodyDef {
    BodyDef {
        shape: Shape::Box { half_extents },
        motion: Motion::Static,
        pose: Pose::at(position),
        ..BodyDef::default()
    }
}

pub(crate) fn cube(x: f32, y: f32, z: f32) -> BodyDef {
    BodyDef { pose: Pose::at(Vec3::new(x, y, z)), ..BodyDef::default() }
}

pub(crate) fn ball(radius: f32, x: f32, y: f32, z: f32) -> BodyDef {
    BodyDef { shape: Shape::Sphere { radius }, ..cube(x, y, z) }
}

/// 2 m from tip to tip.
pub(crate) fn capsule(x: f32, y: f32, z: f32) -> BodyDef {
    BodyDef { shape: Shape::Capsule { radius: 0.3, half_height: 0.7 }, ..cube(x, y, z) }
}

/// `def`, with the whole of space turned about the Z axis.
pub(crate) fn tilted(def: BodyDef, degrees: f32) -> BodyDef {
    let turn = Quat::from_rotation_z(degrees.to_radians());
    BodyDef { pose: Pose { position: turn * def.pose.position, rotation: turn * def.pose.rotation }, ..def }
}

pub(crate) fn random_vector(rng: &mut Rng, limit: f32) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * limit
}

pub(crate) fn random_pose(rng: &mut Rng, spread: f32) -> Pose {
    let rotation = Quat::from_vec4((Vec4::new(rng.f32(), rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize());
    Pose { position: random_vector(rng, spread) + Vec3::Y * (spread + 1.0), rotation }
}

pub(crate) fn random_shape(rng: &mut Rng) -> Shape {
    let size = random_vector(rng, 0.25) + 0.45;
    match rng.u8(0..4) {
        0 => Shape::Sphere { radius: size.x },
        1 => Shape::Capsule { radius: size.x * 0.6, half_height: size.y },
        _ => Shape::Box { half_extents: size },
    }
}

/// Any of the six shapes.
pub(crate) fn random_solid(rng: &mut Rng) -> Shape {
    let size = random_vector(rng, 0.2) + 0.5;
    match rng.u8(0..5) {
        0 => Shape::Cylinder { radius: size.x, half_height: size.y },
        1 => Shape::Cone { radius: size.x, half_height: size.y },
        2 => Shape::Ramp { half_extents: size },
        _ => random_shape(rng),
    }
}

#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Within the 2% that the textbook cases are held to.
#[track_caller]
pub(crate) fn assert_agrees(actual: f32, expected: f32) {
    assert_near(actual, expected, 0.02 * expected.abs());
}
