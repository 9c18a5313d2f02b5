//! The cases for a game's logic: graphs, scripts, and Rust itself.

use crate::random::Random;
use crate::sample::{Evidence, Sample, timed};

/// Something that runs the naive recursive Fibonacci function.
pub trait Recursion {
    /// Compiles the function. Not timed.
    fn new() -> Self;
    /// Its value for `n`.
    fn fibonacci(&mut self, n: i32) -> i32;
}

/// Entities that steer toward a target. In each tick of `dt`, each does
/// `v += normalize(target - p) * 20 * dt`; if `v` is longer than 5 it is shortened to that; and `p += v * dt`.
pub trait Steering {
    /// The length of a tick, in seconds.
    const DT: f32 = 1.0 / 60.0;

    /// Entities at rest at these positions. Not timed.
    fn new(positions: &[[f32; 3]], target: [f32; 3]) -> Self;
    /// Runs one tick for all of them.
    fn tick(&mut self);
    /// Where they are. Not timed.
    fn positions(&mut self) -> Vec<[f32; 3]>;
}

pub(crate) fn fibonacci<R: Recursion>(n: i32) -> Result<Sample, String> {
    const RUNS: usize = 5;

    let (mut engine, wanted) = (R::new(), (0..n).fold((0, 1), |(a, b), _| (b, a + b)).0);
    Sample::best_of(RUNS, || {
        let mut found = 0;
        let time = timed(|| found = engine.fibonacci(n));
        if found == wanted {
            Ok(Sample { laps: vec![time], evidence: Vec::new() })
        } else {
            Err(format!("it gave {found}, not {wanted}"))
        }
    })
}

/// The entities start all round the target, so that they reach their top speed, pass the target and turn back at
/// different times, and the branch goes both ways.
pub(crate) fn steer<S: Steering>(entities: usize, seed: u64) -> Result<Sample, String> {
    const TICKS: usize = 300;
    const TARGET: [f32; 3] = [3.0, 4.0, 5.0];

    let mut random = Random::new(seed);
    let starts: Vec<[f32; 3]> = (0..entities).map(|_| random.in_cube(30.0)).collect();
    let mut engine = S::new(&starts, TARGET);
    let laps = (0..TICKS).map(|_| timed(|| engine.tick()) / entities as f64).collect();
    let ends = engine.positions();
    let mean_distance = |points: &[[f32; 3]]| {
        let distance = |point: &[f32; 3]| {
            point.iter().zip(TARGET).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt()
        };
        points.iter().map(distance).sum::<f64>() / entities as f64
    };
    let (before, after) = (mean_distance(&starts), mean_distance(&ends));
    if ends.len() != entities || after.is_nan() || after > before / 2.0 {
        return Err(format!("{} entities are {after} m from the target, from {before} m", ends.len()));
    }
    Ok(Sample { laps, evidence: vec![Evidence::new("the mean distance from the target", after, 0.001)] })
}
