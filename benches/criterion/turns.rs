//! Times two things that take turns step by step, so that the machine's moods fall on both alike.

use cpu_time::ThreadTime;

const STEPS: usize = 600;
const ROUNDS: usize = 6;

fn seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The milliseconds of each step of each of two things, at its best of some rounds.
pub(crate) fn take_turns<T>(make: impl Fn() -> T, steps: [fn(&mut T); 2], check: fn(&T)) -> [Vec<f64>; 2] {
    let mut best = vec![[f64::INFINITY; 2]; STEPS];
    for round in 0..ROUNDS {
        let mut both = make();
        for times in &mut best {
            for side in [round % 2, 1 - round % 2] {
                times[side] = times[side].min(seconds(|| steps[side](&mut both)));
            }
        }
        check(&both);
    }
    [0, 1].map(|side| best.iter().map(|times| times[side] * 1e3).collect())
}

pub(crate) fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}
