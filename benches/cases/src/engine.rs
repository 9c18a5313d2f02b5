//! An engine under test, and the command line through which its program is driven.

use std::process::ExitCode;

use crate::case::{CASES, Work};
use crate::ecs::{Ecs, EcsWork};
use crate::movers::{Driving, Walking, drive, walk};
use crate::physics::{Physics, PhysicsWork};
use crate::sample::Sample;
use crate::script::{Recursion, Steering, fibonacci, steer};

/// An engine, ready to run the cases of its kind.
pub struct Engine {
    name: &'static str,
    runner: Runner,
}

enum Runner {
    Physics { run: fn(PhysicsWork, u64) -> Result<Sample, String>, runs_on: fn(usize) -> bool },
    Walk(fn(usize, u64) -> Result<Sample, String>),
    Drive(fn(usize) -> Result<Sample, String>),
    Ecs(fn(EcsWork, u64) -> Result<Sample, String>),
    Fibonacci(fn(i32) -> Result<Sample, String>),
    Steer { run: fn(usize, u64) -> Result<Sample, String>, is_interpreted: bool },
}

/// One case on one engine, waiting for its seed.
type Job = Box<dyn Fn(u64) -> Result<Sample, String>>;

impl Engine {
    /// Enters `P` for the `physics/` and `quality/` cases.
    pub fn physics<P: Physics>(name: &'static str) -> Self {
        Self { name, runner: Runner::Physics { run: PhysicsWork::run::<P>, runs_on: P::runs_on } }
    }

    /// Enters `W` for `movers/characters-500`.
    pub fn walking<W: Walking>(name: &'static str) -> Self {
        Self { name, runner: Runner::Walk(walk::<W>) }
    }

    /// Enters `D` for `movers/cars-100`.
    pub fn driving<D: Driving>(name: &'static str) -> Self {
        Self { name, runner: Runner::Drive(drive::<D>) }
    }

    /// Enters `E` for the `ecs/` cases.
    pub fn ecs<E: Ecs>(name: &'static str) -> Self {
        Self { name, runner: Runner::Ecs(EcsWork::run::<E>) }
    }

    /// Enters `R` for `vm/fib-30`.
    pub fn recursion<R: Recursion>(name: &'static str) -> Self {
        Self { name, runner: Runner::Fibonacci(fibonacci::<R>) }
    }

    /// Enters `S` for `vm/steer-single`.
    pub fn steering_singly<S: Steering>(name: &'static str) -> Self {
        Self { name, runner: Runner::Steer { run: steer::<S>, is_interpreted: true } }
    }

    /// Enters `S` for `vm/steer-batched`.
    pub fn steering<S: Steering>(name: &'static str) -> Self {
        Self { name, runner: Runner::Steer { run: steer::<S>, is_interpreted: false } }
    }

    /// `None` if `work` is for another kind of engine.
    fn job(&self, work: Work) -> Option<Job> {
        match (&self.runner, work) {
            (&Runner::Physics { run, runs_on }, Work::Physics(work)) if runs_on(work.threads()) => {
                Some(Box::new(move |seed| run(work, seed)))
            }
            (&Runner::Walk(run), Work::Walk(count)) => Some(Box::new(move |seed| run(count, seed))),
            (&Runner::Drive(run), Work::Drive(count)) => Some(Box::new(move |_| run(count))),
            (&Runner::Ecs(run), Work::Ecs(work)) => Some(Box::new(move |seed| run(work, seed))),
            (&Runner::Fibonacci(run), Work::Fibonacci(n)) => Some(Box::new(move |_| run(n))),
            (&Runner::Steer { run, is_interpreted }, Work::Steer { entities, is_interpreted: wanted })
                if is_interpreted == wanted =>
            {
                Some(Box::new(move |seed| run(entities, seed)))
            }
            _ => None,
        }
    }
}

/// The `main` of a program that holds engines. `PROGRAM CASE` lists the engines that can run a case, and
/// `PROGRAM CASE ENGINE SEED` runs it once and prints the sample.
pub fn serve(engines: &[Engine]) -> ExitCode {
    match answer(engines, &std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(text) => {
            print!("{text}");
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

fn answer(engines: &[Engine], arguments: &[String]) -> Result<String, String> {
    const USAGE: &str = "expected CASE [ENGINE SEED]; `./dev peers` runs whole comparisons";

    let (name, rest) = arguments.split_first().ok_or(USAGE)?;
    let case = CASES.iter().find(|case| case.name == name).ok_or(format!("there is no case `{name}`"))?;
    let mut able = engines.iter().filter_map(|engine| Some((engine.name, engine.job(case.work)?)));
    match rest {
        [] => Ok(able.map(|(engine, _)| format!("{engine}\n")).collect()),
        [wanted, seed] => {
            let seed = seed.parse().map_err(|_| format!("the seed `{seed}` is not a whole number"))?;
            let (_, job) =
                able.find(|(engine, _)| engine == wanted).ok_or(format!("`{wanted}` cannot run {name}"))?;
            Ok(job(seed)?.to_string())
        }
        _ => Err(USAGE.into()),
    }
}
