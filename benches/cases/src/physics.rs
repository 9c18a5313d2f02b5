//! The physics and quality cases.

use std::hint::black_box;
use std::time::Instant;

use crate::random::{difference, length};
use crate::sample::{Evidence, Sample, timed};
use crate::scene::{Crate, Ray, Scene};

/// A physics engine with its default solver settings.
pub trait Physics {
    /// Whether this build of it is the one for that many threads.
    fn runs_on(_threads: usize) -> bool {
        true
    }
    /// Builds the scene with [`Scene::GRAVITY`] and [`Scene::FRICTION`], no bounce, no damping and sleeping
    /// off. Not timed.
    fn new(scene: &Scene) -> Self;
    /// Advances by [`Scene::STEP`].
    fn step(&mut self);
    /// The centre of `scene.crates[index]`. Not timed.
    fn position(&self, index: usize) -> [f32; 3];
    /// The distance to the closest hit within [`Ray::LENGTH`]. The world has been stepped once.
    fn cast_ray(&self, ray: &Ray) -> Option<f32>;
}

/// The median speed under which a pile counts as at rest, in m/s.
const REST_SPEED: f32 = 0.05;
/// A stack has come to rest if no crate is faster than this, in m/s, in any of [`STILL_STEPS`] further steps.
const STILL_SPEED: f32 = 0.01;
const STILL_STEPS: usize = 60;
/// How far a crate may be pressed into the floor, in metres.
const FLOOR_DEPTH: f32 = 0.1;
/// How far the mean heights of two engines' piles may differ, as a fraction. Piles are chaotic: one
/// engine's piles of 100 differ by 20% between seeds.
const PILE_TOLERANCE: f64 = 0.3;
/// How far the top of a pyramid may move before it counts as fallen, in metres.
const PYRAMID_DRIFT: f32 = 0.1;
/// How far ray results may differ, as a fraction: a ray that grazes an edge can go either way.
const RAY_TOLERANCE: f64 = 5e-4;

#[derive(Clone, Copy)]
pub(crate) enum PhysicsWork {
    /// The time of a step as a pile falls. `settles` is whether it has time to come to rest.
    Pile { size: [usize; 3], steps: usize, settles: bool, threads: usize },
    /// The time of a step of a pyramid at rest.
    Pyramid { layers: usize, steps: usize },
    /// The time of a ray.
    Rays { crates: usize, rays: usize },
    /// How far the top of a tower sinks.
    TowerSink { height: usize, steps: usize },
    /// How far a heavy crate sinks into a light one.
    HeavyOverlap { ratio: f32, steps: usize },
    /// How far the top of a pyramid ends from where it began.
    PyramidDrift { layers: usize, steps: usize },
}

impl PhysicsWork {
    pub(crate) fn threads(self) -> usize {
        if let Self::Pile { threads, .. } = self { threads } else { 1 }
    }

    pub(crate) fn run<P: Physics>(self, seed: u64) -> Result<Sample, String> {
        match self {
            Self::Pile { size, steps, settles, threads } => {
                pile::<P>(&Scene { threads, ..Scene::pile(size, seed) }, steps, settles)
            }
            Self::Pyramid { layers, steps } => {
                let stack = Stack::stand::<P>(Scene::pyramid(layers), steps)?;
                let drift = length(stack.top_shift);
                if drift > PYRAMID_DRIFT {
                    return Err(format!("the top of the pyramid moved {drift} m"));
                }
                Ok(Sample { laps: stack.laps, evidence: Vec::new() })
            }
            Self::Rays { crates, rays } => {
                let scene = Scene::scattered(crates, seed);
                cast_rays::<P>(&scene, &Ray::scattered(rays, &scene, seed))
            }
            Self::TowerSink { height, steps } => {
                Ok(Stack::stand::<P>(Scene::tower(height), steps)?.measure(|stack| stack.top_shift[1]))
            }
            Self::HeavyOverlap { ratio, steps } => {
                let stack = Stack::stand::<P>(Scene::heavy_on_light(ratio), steps)?;
                Ok(stack.measure(|Stack { ends, .. }| 2.0 * Crate::HALF_EXTENT - (ends[1][1] - ends[0][1])))
            }
            Self::PyramidDrift { layers, steps } => {
                Ok(Stack::stand::<P>(Scene::pyramid(layers), steps)?.measure(|stack| length(stack.top_shift)))
            }
        }
    }
}

fn pile<P: Physics>(scene: &Scene, steps: usize, settles: bool) -> Result<Sample, String> {
    let count = scene.crates.len();
    let mut world = P::new(scene);
    let laps = time_steps(&mut world, steps, scene.threads);
    let ends = positions_above_floor(&world, count)?;
    check_landed(ends.iter().map(|end| end[1]).fold(f32::INFINITY, f32::min))?;

    world.step();
    // The median, as in any engine a pile that has settled may still be shedding a few crates.
    let mut moved: Vec<f32> =
        (0..count).map(|index| length(difference(world.position(index), ends[index]))).collect();
    moved.sort_by(f32::total_cmp);
    let speed = moved[count / 2] / Scene::STEP;
    if settles && (speed.is_nan() || speed > REST_SPEED) {
        return Err(format!("the pile is not at rest: its median speed is {speed} m/s"));
    }
    let height = ends.iter().map(|end| f64::from(end[1])).sum::<f64>() / count as f64;
    Ok(Sample { laps, evidence: vec![Evidence::new("the pile's mean height", height, PILE_TOLERANCE)] })
}

/// What became of a scene that began at rest.
struct Stack {
    laps: Vec<f64>,
    ends: Vec<[f32; 3]>,
    top_shift: [f32; 3],
    is_still: bool,
}

impl Stack {
    fn stand<P: Physics>(mut scene: Scene, steps: usize) -> Result<Self, String> {
        let top = scene.crates.len() - 1;
        // An engine that did nothing would hold any stack perfectly, so one more crate has to fall nearby.
        scene.crates.push(Crate::at([50.0, 1.5, 50.0]));
        let mut world = P::new(&scene);
        let laps = time_steps(&mut world, steps, 1);
        let ends = positions_above_floor(&world, scene.crates.len())?;
        check_landed(ends[top + 1][1])?;
        let mut last = ends.clone();
        let is_still = (0..STILL_STEPS).all(|_| {
            world.step();
            last.iter_mut().enumerate().all(|(index, last)| {
                let now = world.position(index);
                length(difference(now, std::mem::replace(last, now))) < STILL_SPEED * Scene::STEP
            })
        });
        Ok(Self { laps, top_shift: difference(ends[top], scene.crates[top].position), ends, is_still })
    }

    /// A distance in metres, which is infinite for a stack that has not come to rest.
    fn measure(&self, distance: impl Fn(&Self) -> f32) -> Sample {
        let metres = if self.is_still { distance(self).abs() } else { f32::INFINITY };
        Sample { laps: vec![metres.into()], evidence: Vec::new() }
    }
}

fn cast_rays<P: Physics>(scene: &Scene, rays: &[Ray]) -> Result<Sample, String> {
    const PASSES: usize = 3;
    const RAYS_A_LAP: usize = 1000;

    let mut world = P::new(scene);
    world.step();
    Sample::best_of(PASSES, || {
        let (mut hits, mut total) = (0_u32, 0.0);
        let mut cast = |ray| {
            if let Some(distance) = world.cast_ray(black_box(ray)) {
                hits += 1;
                total += f64::from(distance);
            }
        };
        let laps =
            rays.chunks(RAYS_A_LAP).map(|lap| timed(|| lap.iter().for_each(&mut cast)) / lap.len() as f64);
        let laps = laps.collect();
        let evidence = vec![
            Evidence::new("the hit count", hits.into(), RAY_TOLERANCE),
            Evidence::new("the sum of hit distances", total, RAY_TOLERANCE),
        ];
        Ok(Sample { laps, evidence })
    })
}

/// Several threads are timed by the wall clock, as it is the wait that they shorten.
fn time_steps(world: &mut impl Physics, steps: usize, threads: usize) -> Vec<f64> {
    let lap = |_| {
        let start = Instant::now();
        let worked = timed(|| world.step());
        if threads > 1 { start.elapsed().as_secs_f64() } else { worked }
    };
    (0..steps).map(lap).collect()
}

fn positions_above_floor(world: &impl Physics, count: usize) -> Result<Vec<[f32; 3]>, String> {
    let check = |index| {
        let position = world.position(index);
        if position.iter().all(|x| x.is_finite()) && position[1] >= Crate::HALF_EXTENT - FLOOR_DEPTH {
            Ok(position)
        } else {
            Err(format!("crate {index} is not above the floor: it ended at {position:?}"))
        }
    };
    (0..count).map(check).collect()
}

fn check_landed(height: f32) -> Result<(), String> {
    if height > Crate::HALF_EXTENT + FLOOR_DEPTH {
        return Err(format!("a falling crate never landed: it ended at a height of {height} m"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lowers every crate by `FALL` centimetres a step, down to a height of `STOP` centimetres, while it
    /// slides by `SLIDE`.
    struct Cheat<const FALL: i32, const STOP: i32, const SLIDE: i32>(Vec<[f32; 3]>);

    impl<const FALL: i32, const STOP: i32, const SLIDE: i32> Physics for Cheat<FALL, STOP, SLIDE> {
        fn new(scene: &Scene) -> Self {
            Self(scene.crates.iter().map(|body| body.position).collect())
        }

        fn step(&mut self) {
            for [x, y, _] in &mut self.0 {
                *x += SLIDE as f32 / 100.0;
                *y = (*y - FALL as f32 / 100.0).max(STOP as f32 / 100.0);
            }
        }

        fn position(&self, index: usize) -> [f32; 3] {
            self.0[index]
        }

        fn cast_ray(&self, _: &Ray) -> Option<f32> {
            None
        }
    }

    const PILE: PhysicsWork = PhysicsWork::Pile { size: [2, 2, 2], steps: 100, settles: true, threads: 1 };
    const PYRAMID: PhysicsWork = PhysicsWork::Pyramid { layers: 3, steps: 100 };

    #[test]
    fn a_world_that_stands_still_is_refused() {
        for work in [PILE, PYRAMID, PhysicsWork::TowerSink { height: 3, steps: 100 }] {
            assert!(work.run::<Cheat<0, 50, 0>>(1).unwrap_err().contains("never landed"));
        }
    }

    #[test]
    fn a_pile_must_rest_above_the_floor() {
        assert_eq!(PILE.run::<Cheat<10, 50, 0>>(1).unwrap().laps.len(), 100);
        assert!(PILE.run::<Cheat<10, 0, 0>>(1).unwrap_err().contains("not above the floor"));
        assert!(PILE.run::<Cheat<10, 50, 1>>(1).unwrap_err().contains("not at rest"));
    }

    #[test]
    fn a_fallen_stack_shows() {
        assert!(PYRAMID.run::<Cheat<10, 50, 0>>(1).unwrap_err().contains("moved 2 m"));
        let tower = PhysicsWork::TowerSink { height: 4, steps: 100 };
        assert_eq!(tower.run::<Cheat<10, 50, 0>>(1).unwrap().figure(), 3.0);
        assert_eq!(tower.run::<Cheat<10, 50, 1>>(1).unwrap().figure(), f64::INFINITY);
    }
}
