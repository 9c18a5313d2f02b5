//! The scene builder that every test shares.

use std::hash::{DefaultHasher, Hasher};
use std::ops::{Deref, DerefMut};

use fastrand::Rng;
use glam::{Quat, Vec3, Vec4};
use wirework_physics::{
    BodyDef, BodyId, BodyView, BrokenJoint, Compound, ContactEvent, ContactKind, HeightField, Hull, JointDef,
    JointId, JointKind, JointSettings, Mesh, Motion, Part, Pose, Settings, Shape, World,
};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const G: f32 = 9.81;

/// A world that numbers its bodies from 0, logs its events, and is validated after every run.
#[derive(Clone)]
pub(crate) struct Scene {
    pub world: World,
    pub log: Vec<ContactEvent>,
    pub broken: Vec<BrokenJoint>,
    /// What each body was added as, by number.
    pub shapes: Vec<Shape>,
}

impl Scene {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { world: World::new(settings), log: Vec::new(), broken: Vec::new(), shapes: Vec::new() }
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
        self.shapes.push(def.shape.clone());
        self.world.add(&BodyDef { user: self.shapes.len() as u64 - 1, ..def }).unwrap()
    }

    /// Joins two bodies as they stand, with both frames at `at` in the world.
    pub(crate) fn join(
        &mut self,
        body: BodyId,
        other: Option<BodyId>,
        at: Pose,
        settings: JointSettings,
    ) -> JointId {
        let frames = [Some(body), other].map(|id| id.map_or(at, |id| self.get(id).pose().relative(at)));
        self.world
            .add_joint(&JointDef { body, other, settings: JointSettings { frames, ..settings } })
            .unwrap()
    }

    /// A rope from a body's origin to another's, or to `end` in the world.
    pub(crate) fn rope(&mut self, body: BodyId, other: Option<BodyId>, end: Vec3, length: f32) -> JointId {
        let frames = [Pose::default(), Pose::at(end)];
        let settings = JointSettings { frames, limits: Some([0.0, length]), ..joint(JointKind::Distance) };
        self.world.add_joint(&JointDef { body, other, settings }).unwrap()
    }

    pub(crate) fn change(&mut self, id: JointId, change: impl FnOnce(&mut JointSettings)) {
        let mut settings = *self.joint(id).unwrap().settings;
        change(&mut settings);
        self.set_joint(id, &settings).unwrap();
    }

    /// Of movement and of height.
    pub(crate) fn energy(&self) -> f32 {
        let gravity = self.settings().gravity;
        self.bodies().map(|it| it.kinetic_energy() - it.mass() * gravity.dot(it.centre_of_mass())).sum()
    }

    /// Replaces the world with what its bytes give.
    pub(crate) fn go_through_bytes(&mut self) {
        self.world = postcard::from_bytes(&postcard::to_stdvec(&self.world).unwrap()).unwrap();
        self.world.restore(|user| self.shapes.get(user as usize).cloned()).unwrap();
    }

    pub(crate) fn tower(&mut self, height: usize) -> Vec<BodyId> {
        (0..height).map(|level| self.put(cube(0.0, 0.5 + level as f32, 0.0))).collect()
    }

    pub(crate) fn tick(&mut self) {
        self.world.step(DT);
        self.log.extend(self.world.events());
        self.broken.extend(self.world.broken_joints());
    }

    pub(crate) fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.tick());
        self.world.validate().unwrap();
    }

    pub(crate) fn get(&self, id: BodyId) -> BodyView<'_> {
        self.world.body(id).unwrap()
    }

    pub(crate) fn position(&self, id: BodyId) -> Vec3 {
        self.get(id).centre_of_mass()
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

pub(crate) fn random_hull(rng: &mut Rng, radius: f32) -> Shape {
    let points: Vec<_> =
        (0..rng.usize(10..40)).map(|_| random_vector(rng, 1.0).normalize() * radius).collect();
    Shape::Hull(Hull::new(&points).unwrap())
}

/// Any of the six shapes, a hull, or a compound of those.
pub(crate) fn random_body(rng: &mut Rng) -> Shape {
    let convex = |rng: &mut Rng| if rng.u8(0..4) == 0 { random_hull(rng, 0.6) } else { random_solid(rng) };
    let part = |rng: &mut Rng| {
        let pose = Pose { position: random_vector(rng, 0.35), ..random_pose(rng, 0.0) };
        Part { pose, ..Part::new(convex(rng)) }
    };
    match rng.u8(0..6) {
        0 => Shape::Compound(Compound::new([part(rng), part(rng)]).unwrap()),
        _ => convex(rng),
    }
}

pub(crate) fn fixed(shape: Shape) -> BodyDef {
    BodyDef { shape, motion: Motion::Static, ..BodyDef::default() }
}

/// Ground of `cells` by `cells` squares of `side` metres, as a height field and as a mesh.
pub(crate) fn grounds(cells: usize, side: f32, height: impl Fn(f32, f32) -> f32) -> [Shape; 2] {
    let at = |index: usize| (index as f32 - cells as f32 / 2.0) * side;
    let heights = (0..(cells + 1) * (cells + 1)).map(|i| height(at(i % (cells + 1)), at(i / (cells + 1))));
    let field = HeightField::new(cells + 1, heights.collect()).unwrap().scaled(Vec3::new(side, 1.0, side));
    let mesh = soup(field.triangles());
    [Shape::HeightField(field), mesh]
}

/// A mesh in which no two triangles name the same point.
pub(crate) fn soup(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Shape {
    let points: Vec<Vec3> = triangles.into_iter().flatten().collect();
    let triangles: Vec<_> = (0..points.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Shape::Mesh(Mesh::new(&points, &triangles).unwrap())
}

pub(crate) fn joint(kind: JointKind) -> JointSettings {
    JointSettings { kind, ..JointSettings::default() }
}

pub(crate) const BALL: JointKind = JointKind::Ball { swing: None };

/// A frame whose X is along `axis`.
pub(crate) fn frame(position: Vec3, axis: Vec3) -> Pose {
    Pose { position, rotation: Quat::from_rotation_arc(Vec3::X, axis) }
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
