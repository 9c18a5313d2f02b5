//! Runs each case on every engine in turn, and prints the table.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::case::{CASES, Case};
use crate::sample::Sample;

/// What to compare, and how carefully.
pub struct Comparison {
    /// The program that [serves](crate::serve) Wirework's engines.
    pub ours: PathBuf,
    /// The programs that serve the peers. Peers that cannot share a build each have their own.
    pub peers: Vec<PathBuf>,
    /// Only cases whose names start with this are run.
    pub prefix: String,
    /// How many times a timed case is run on each seed, of which the best counts.
    pub rounds: NonZeroU32,
    /// How many seeds a random case averages.
    pub seeds: NonZeroU32,
}

/// Prints a row for each case on standard output, and progress on standard error. A case that fails has no
/// row, and fails the whole once the others have run.
pub fn compare(comparison: &Comparison) -> Result<(), String> {
    let cases: Vec<_> = CASES.iter().filter(|case| case.name.starts_with(&comparison.prefix)).collect();
    if cases.is_empty() {
        let names: Vec<_> = CASES.iter().map(|case| case.name).collect();
        return Err(format!("no case starts with `{}`; there are {}", comparison.prefix, names.join(", ")));
    }
    let mut failed = Vec::new();
    for case in cases {
        match row(comparison, case) {
            Ok(row) => println!("{row}"),
            Err(cause) => {
                eprintln!("{}: FAILED: {cause}", case.name);
                failed.push(case.name);
            }
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", "))) }
}

fn row(comparison: &Comparison, case: &Case) -> Result<String, String> {
    let mut sides = Side::all_in(&comparison.ours, case)?;
    if sides.len() != 1 {
        return Err(format!(
            "{} holds {} engines for this case, not one",
            comparison.ours.display(),
            sides.len()
        ));
    }
    for program in &comparison.peers {
        sides.extend(Side::all_in(program, case)?);
    }

    let seeds = if case.is_random() { comparison.seeds.get() } else { 1 };
    let rounds = if case.is_timed() { comparison.rounds.get() } else { 1 };
    let mut figures = vec![0.0; sides.len()];
    for seed in 1..=seeds {
        for (figure, best) in figures.iter_mut().zip(best_samples(&sides, case, seed, rounds)?) {
            *figure += best.figure() / f64::from(seeds);
        }
    }

    let all = sides
        .iter()
        .zip(&figures)
        .map(|(side, &figure)| format!("{} {}", side.engine, case.unit.show(figure)));
    eprintln!("{}, in all: {}", case.name, all.collect::<Vec<_>>().join(", "));
    let peers = sides.iter().zip(&figures).skip(1);
    let (peer, &theirs) = peers.min_by(|a, b| a.1.total_cmp(b.1)).ok_or("no peer runs this case")?;
    let (ours, unit) = (figures[0], case.unit);
    if !(ours.is_finite() && theirs.is_finite()) {
        return Err(format!("Wirework: {}; the best peer: {}", unit.show(ours), unit.show(theirs)));
    }
    Ok(format!(
        "{}\t{}\t{}\t{}\t{:.2}",
        case.name,
        unit.show(ours),
        peer.engine,
        unit.show(theirs),
        ours / theirs
    ))
}

/// The best sample of each side on one seed. Sides take turns, so a slow spell of the machine falls on all.
fn best_samples(sides: &[Side], case: &Case, seed: u32, rounds: u32) -> Result<Vec<Sample>, String> {
    let round = |number: u32| -> Result<Vec<Sample>, String> {
        let samples = sides.iter().map(|side| side.run(case, seed)).collect::<Result<Vec<_>, _>>()?;
        let mut shown = Vec::new();
        for (side, sample) in sides.iter().zip(&samples) {
            samples[0].check_against(sample).map_err(|cause| {
                format!("{} and {} did different work on seed {seed}: {cause}", sides[0].engine, side.engine)
            })?;
            shown.push(format!("{} {}", side.engine, case.unit.show(sample.figure())));
        }
        eprintln!("{}, seed {seed}, round {number} of {rounds}: {}", case.name, shown.join(", "));
        Ok(samples)
    };
    let mut best = round(1)?;
    for number in 2..=rounds {
        best.iter_mut().zip(round(number)?).for_each(|(best, again)| best.keep_best(&again));
    }
    Ok(best)
}

/// One engine in one program. Each run is a new process, so that none inherits another's heap.
struct Side<'a> {
    program: &'a Path,
    engine: String,
}

impl<'a> Side<'a> {
    fn all_in(program: &'a Path, case: &Case) -> Result<Vec<Self>, String> {
        Ok(ask(program, &[case.name])?
            .lines()
            .map(|engine| Self { program, engine: engine.into() })
            .collect())
    }

    fn run(&self, case: &Case, seed: u32) -> Result<Sample, String> {
        ask(self.program, &[case.name, &self.engine, &seed.to_string()])
            .and_then(|text| text.parse())
            .map_err(|cause| format!("{} on seed {seed}: {cause}", self.engine))
    }
}

fn ask(program: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(program).args(arguments).output();
    let output = output.map_err(|error| format!("cannot run {}: {error}", program.display()))?;
    if !output.status.success() {
        return Err(format!("{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
