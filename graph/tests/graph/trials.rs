//! Runs a random test on one seed after another.
//!
//! By default each test has a fixed count of seeds. `WIREWORK_FUZZ_SECONDS` makes it go on for that long instead, and
//! `WIREWORK_FUZZ_SEED` says which seed is the first.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

/// In a long run, a seed that has the processor for this long is taken to hang. A short run reads no clock.
const PATIENCE: Duration = Duration::from_secs(60);

fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|value| value.parse().unwrap_or_else(|_| panic!("{name} is no whole number")))
}

/// Names the seed of a case that panics.
struct Trial(u64);

impl Drop for Trial {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("to see this again, set WIREWORK_FUZZ_SEED={}", self.0);
        }
    }
}

fn watch_for_hangs(seeds: &Receiver<u64>) {
    let (mut seed, mut began) = (0, ProcessTime::now());
    while began.elapsed() < PATIENCE {
        match seeds.recv_timeout(Duration::from_secs(1)) {
            Ok(next) => (seed, began) = (next, ProcessTime::now()),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    eprintln!("the case of WIREWORK_FUZZ_SEED={seed} hangs");
    std::process::exit(1);
}

/// Gives how many seeds were tried.
pub(crate) fn for_seeds(count: u64, mut case: impl FnMut(u64)) -> u64 {
    let first = setting("WIREWORK_FUZZ_SEED").unwrap_or(0);
    let end = setting("WIREWORK_FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let (progress, seeds) = channel();
    if end.is_some() {
        std::thread::spawn(move || watch_for_hangs(&seeds));
    }
    let mut tried = 0;
    while tried < count || end.is_some_and(|end| Instant::now() < end) {
        let trial = Trial(first + tried);
        _ = progress.send(trial.0);
        case(trial.0);
        tried += 1;
    }
    tried
}
