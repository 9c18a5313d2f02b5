//! The `movers/` cases: characters that walk, and cars that drive.

use std::f32::consts::TAU;

use crate::random::{Random, difference, length};
use crate::sample::{Evidence, Sample, timed};
use crate::scene::{Crate, Scene};

const STEPS: usize = 600;

/// A physics engine's character controller.
pub trait Walking {
    /// Builds the scene, with an upright [`Walker`] at each of `starts`. Not timed.
    fn new(scene: &Scene, starts: &[[f32; 3]]) -> Self;
    /// Has each walk at a level velocity, against the scene and the others, and advances by [`Scene::STEP`].
    fn step(&mut self, velocities: &[[f32; 3]]);
    /// The middle of one of them. Not timed.
    fn position(&self, index: usize) -> [f32; 3];
}

/// A capsule.
pub struct Walker;

impl Walker {
    /// In metres.
    pub const RADIUS: f32 = 0.4;
    /// Half the length of its straight part, in metres.
    pub const HALF_HEIGHT: f32 = 0.5;
    /// In m/s.
    const SPEED: f32 = 4.0;
}

/// A physics engine's vehicle.
pub trait Driving {
    /// Builds static ground, with a [`Car`] that faces -Z at each of `starts`. Not timed.
    fn new(points: &[[f32; 3]], triangles: &[[u32; 3]], starts: &[[f32; 3]]) -> Self;
    /// Steers each to the left by [`Car::STEERING`] at [`Car::throttle`], and advances by [`Scene::STEP`].
    fn step(&mut self);
    /// The middle of one of them. Not timed.
    fn position(&self, index: usize) -> [f32; 3];
}

/// A box on four driven wheels.
pub struct Car;

impl Car {
    /// In metres.
    pub const HALF_EXTENTS: [f32; 3] = [0.9, 0.35, 2.1];
    /// In kilograms.
    pub const MASS: f32 = 1200.0;
    /// The wheels' middles at rest, front ones first.
    pub const WHEELS: [[f32; 3]; 4] =
        [[-0.8, -0.3, -1.3], [0.8, -0.3, -1.3], [-0.8, -0.3, 1.3], [0.8, -0.3, 1.3]];
    /// In metres.
    pub const WHEEL_RADIUS: f32 = 0.33;
    /// The angle of the front wheels, in radians.
    pub const STEERING: f32 = 0.22;

    /// From 0 to 1: what holds a car near 8 m/s.
    pub fn throttle(speed: f32) -> f32 {
        (8.0 - speed).clamp(0.0, 1.0)
    }
}

/// The time of a step of `count` walkers, each going round among as many crates, which are too high to step onto.
pub(crate) fn walk<W: Walking>(count: usize, seed: u64) -> Result<Sample, String> {
    const SPACING: f32 = 4.0;
    let (mut random, side) = (Random::new(seed), (count as f32).sqrt().ceil() as usize);
    let cell =
        |index: usize| [index % side, index / side].map(|it| (it as f32 - side as f32 / 2.0) * SPACING);
    let scene = Scene::on_floor((0..count).map(cell).map(|[x, z]| {
        let ([dx, dz], [sine, cosine]) = (random.in_cube(0.7), random.unit());
        Crate { rotation: [0.0, sine, 0.0, cosine], fixed: true, ..Crate::at([x + dx, 0.5, z + dz]) }
    }));
    let middle = Walker::RADIUS + Walker::HALF_HEIGHT;
    let starts: Vec<_> =
        (0..count).map(cell).map(|[x, z]| [x + SPACING / 2.0, middle + 0.02, z + SPACING / 2.0]).collect();
    // Each has a heading, and a rate at which that turns.
    let courses: Vec<[f32; 2]> = (0..count).map(|_| random.in_cube(1.0)).collect();
    let (mut world, mut trail) = (W::new(&scene, &starts), Trail::from(starts));
    let laps = (0..STEPS).map(|step| {
        let velocity = |[heading, turn]: &[f32; 2]| {
            let (sine, cosine) = (heading * TAU + turn * step as f32 * Scene::STEP).sin_cos();
            [sine * Walker::SPEED, 0.0, cosine * Walker::SPEED]
        };
        let velocities: Vec<_> = courses.iter().map(velocity).collect();
        let lap = timed(|| world.step(&velocities));
        trail.follow(|index| world.position(index));
        lap
    });
    let laps = laps.collect();
    match trail.ends.iter().find(|end| !(middle - 0.1..middle + 2.0).contains(&end[1])) {
        Some(end) => Err(format!("a character has ended at {end:?}")),
        None => {
            Ok(Sample { laps, evidence: vec![Evidence::new("the mean distance walked", trail.mean(), 0.15)] })
        }
    }
}

/// The time of a step of `count` cars, each circling on its own part of a mesh of low hills.
pub(crate) fn drive<D: Driving>(count: usize) -> Result<Sample, String> {
    const SPACING: f32 = 40.0;
    const CELL: f32 = 2.0;
    let side = (count as f32).sqrt().ceil() as usize;
    let (rows, height) = (((side + 1) as f32 * SPACING / CELL) as u32 + 1, |x: f32, z: f32| {
        0.3 * (x / 7.0).sin() * (z / 9.0).cos()
    });
    let at = |x: f32, z: f32, above: f32| [x, height(x, z) + above, z];
    let points: Vec<_> =
        (0..rows * rows).map(|it| at((it % rows) as f32 * CELL, (it / rows) as f32 * CELL, 0.0)).collect();
    let corners = (0..rows * (rows - 1)).filter(|it| it % rows != rows - 1);
    let triangles: Vec<_> =
        corners.flat_map(|it| [[it, it + rows, it + 1], [it + 1, it + rows, it + rows + 1]]).collect();
    let starts: Vec<_> = (0..count)
        .map(|it| at((it % side + 1) as f32 * SPACING, (it / side + 1) as f32 * SPACING, 0.75))
        .collect();
    let (mut world, mut trail) = (D::new(&points, &triangles, &starts), Trail::from(starts.clone()));
    let laps = (0..STEPS).map(|_| {
        let lap = timed(|| world.step());
        trail.follow(|index| world.position(index));
        lap
    });
    let laps = laps.collect();
    let is_astray = |&(end, start): &(&[f32; 3], &[f32; 3])| {
        !(0.45..0.85).contains(&(end[1] - height(end[0], end[2])))
            || length(difference(*end, *start)) > 0.75 * SPACING
    };
    match trail.ends.iter().zip(&starts).find(is_astray) {
        Some((end, start)) => {
            Err(format!("the car from {start:?} is off its wheels or its circle, at {end:?}"))
        }
        None => {
            Ok(Sample { laps, evidence: vec![Evidence::new("the mean distance driven", trail.mean(), 0.15)] })
        }
    }
}

/// Where things have got to, and how far they have gone in all.
struct Trail {
    ends: Vec<[f32; 3]>,
    distance: f64,
}

impl Trail {
    fn from(ends: Vec<[f32; 3]>) -> Self {
        Self { ends, distance: 0.0 }
    }

    fn follow(&mut self, position: impl Fn(usize) -> [f32; 3]) {
        for (index, end) in self.ends.iter_mut().enumerate() {
            let before = std::mem::replace(end, position(index));
            self.distance += f64::from(length(difference(*end, before)));
        }
    }

    fn mean(&self) -> f64 {
        self.distance / self.ends.len() as f64
    }
}
