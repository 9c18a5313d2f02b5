//! The physics scenes, as plain arrays. Units are metres, kilograms and seconds, and +Y is up.

use crate::random::{Random, difference, length};

/// Half the side of the cube in which crates are scattered and rays start, in metres.
const FIELD_HALF_SIDE: f32 = 30.0;

/// A cube with sides of 1 m, at rest.
#[derive(Clone, Copy, Debug)]
pub struct Crate {
    /// Its centre.
    pub position: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// In kg/m³, which is also its mass in kg.
    pub density: f32,
    /// Whether it is a static body.
    pub fixed: bool,
}

impl Crate {
    /// Half of each side.
    pub const HALF_EXTENT: f32 = 0.5;

    /// A dynamic crate as dense as water, unturned.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, rotation: [0.0, 0.0, 0.0, 1.0], density: 1000.0, fixed: false }
    }
}

/// A static box whose top is at y = 0.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// Its centre.
    pub position: [f32; 3],
    /// Half of its size along each axis.
    pub half_extents: [f32; 3],
}

/// A ray of [`Ray::LENGTH`].
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: [f32; 3],
    /// A unit vector.
    pub direction: [f32; 3],
}

impl Ray {
    /// How far every ray reaches.
    pub const LENGTH: f32 = 100.0;

    /// Rays in random directions from random points among the crates of a [`Scene::scattered`]. None starts inside a
    /// crate, as engines disagree on whether that is a hit.
    pub fn scattered(count: usize, scene: &Scene, seed: u64) -> Vec<Self> {
        // The scene's own stream would start the first ray at the centre of the first crate.
        let mut random = Random::new(!seed);
        let corner = length([Crate::HALF_EXTENT; 3]);
        let is_clear =
            |ray: &Self| scene.crates.iter().all(|it| length(difference(it.position, ray.origin)) > corner);
        std::iter::repeat_with(|| Self { origin: random.in_cube(FIELD_HALF_SIDE), direction: random.unit() })
            .filter(is_clear)
            .take(count)
            .collect()
    }
}

/// Everything in a physics world. Nothing bounces, is damped or falls asleep.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The floor, if there is one.
    pub floor: Option<Floor>,
    /// The crates.
    pub crates: Vec<Crate>,
    /// How many threads step it, counting the one that calls.
    pub threads: usize,
}

impl Scene {
    /// In m/s².
    pub const GRAVITY: [f32; 3] = [0.0, -9.81, 0.0];
    /// The friction coefficient of every body.
    pub const FRICTION: f32 = 0.6;
    /// The length of a step, in seconds.
    pub const STEP: f32 = 1.0 / 60.0;

    /// A grid of randomly turned crates, 1.5 m apart and the lowest at y = 2, about to fall into a pile.
    pub fn pile([wide, high, deep]: [usize; 3], seed: u64) -> Self {
        let mut random = Random::new(seed);
        let positions = (0..high).flat_map(|level| layer([wide, deep], 1.5, 2.0 + 1.5 * level as f32));
        Self::on_floor(positions.map(|position| Crate { rotation: random.unit(), ..Crate::at(position) }))
    }

    /// Square layers at rest, sides touching. The top crate is the last.
    pub fn pyramid(layers: usize) -> Self {
        let positions = (0..layers).flat_map(|level| layer([layers - level; 2], 1.0, 0.5 + level as f32));
        Self::on_floor(positions.map(Crate::at))
    }

    /// One column at rest. The top crate is the last.
    pub fn tower(height: usize) -> Self {
        Self::on_floor((0..height).map(|level| Crate::at([0.0, 0.5 + level as f32, 0.0])))
    }

    /// A tower of two whose lower crate is `ratio` times lighter than the upper.
    pub fn heavy_on_light(ratio: f32) -> Self {
        let mut scene = Self::tower(2);
        scene.crates[0].density /= ratio;
        scene
    }

    /// Static crates, placed and turned at random in a 60 m cube, with no floor.
    pub fn scattered(count: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let place =
            |_| Crate { rotation: random.unit(), fixed: true, ..Crate::at(random.in_cube(FIELD_HALF_SIDE)) };
        Self { floor: None, crates: (0..count).map(place).collect(), threads: 1 }
    }

    pub(crate) fn on_floor(crates: impl Iterator<Item = Crate>) -> Self {
        // Wide enough to catch what the largest pile throws out.
        let floor = Floor { position: [0.0, -1.0, 0.0], half_extents: [100.0, 1.0, 100.0] };
        Self { floor: Some(floor), crates: crates.collect(), threads: 1 }
    }
}

/// The points of a level grid, centred on the Y axis.
fn layer([wide, deep]: [usize; 2], spacing: f32, y: f32) -> impl Iterator<Item = [f32; 3]> {
    let centred = move |index: usize, count: usize| (index as f32 - (count - 1) as f32 / 2.0) * spacing;
    (0..wide * deep).map(move |index| [centred(index % wide, wide), y, centred(index / wide, deep)])
}
