//! What one run of a case yields, and its text form between programs.

use std::fmt;
use std::str::FromStr;

use cpu_time::ProcessTime;

/// Runs `work` and returns the processor time it took, in seconds. Unlike the wall clock, that leaves out
/// the turns of other programs, and it counts any thread that an engine starts.
pub(crate) fn timed(work: impl FnOnce()) -> f64 {
    let start = ProcessTime::now();
    work();
    start.elapsed().as_secs_f64()
}

/// One run of a case on one engine.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    /// The figure of each part of the run, in seconds or metres. A lap does the same work in every run of an
    /// engine on a seed.
    pub(crate) laps: Vec<f64>,
    /// What shows that two engines did the same work.
    pub(crate) evidence: Vec<Evidence>,
}

/// A number on which engines must agree.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Evidence {
    name: String,
    value: f64,
    /// How far two engines may differ, as a fraction of the larger value.
    tolerance: f64,
}

impl Evidence {
    pub(crate) fn new(name: &str, value: f64, tolerance: f64) -> Self {
        Self { name: name.to_owned(), value, tolerance }
    }
}

impl Sample {
    /// The best of `runs` runs.
    pub(crate) fn best_of(
        runs: usize,
        mut run: impl FnMut() -> Result<Self, String>,
    ) -> Result<Self, String> {
        let mut best = run()?;
        for _ in 1..runs {
            best.keep_best(&run()?);
        }
        Ok(best)
    }

    /// The mean lap.
    pub(crate) fn figure(&self) -> f64 {
        self.laps.iter().sum::<f64>() / self.laps.len() as f64
    }

    /// Keeps the better of each lap. A disturbance then has to strike the same lap of every run to count.
    pub(crate) fn keep_best(&mut self, again: &Self) {
        for (lap, other) in self.laps.iter_mut().zip(&again.laps) {
            *lap = lap.min(*other);
        }
    }

    /// Fails unless both samples are of the same work.
    pub(crate) fn check_against(&self, other: &Self) -> Result<(), String> {
        if (self.laps.len(), self.evidence.len()) != (other.laps.len(), other.evidence.len()) {
            return Err("the programs were built from different cases".into());
        }
        for (a, b) in self.evidence.iter().zip(&other.evidence) {
            let agree = (a.value - b.value).abs() <= a.tolerance * a.value.abs().max(b.value.abs());
            if !agree {
                return Err(format!("{} is {} against {}", a.name, a.value, b.value));
            }
        }
        Ok(())
    }
}

/// The laps on the first line, then a line for each piece of evidence.
impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.laps.iter().map(f64::to_string).collect::<Vec<_>>().join("\t"))?;
        self.evidence.iter().try_for_each(|e| writeln!(f, "{}\t{}\t{}", e.name, e.value, e.tolerance))
    }
}

impl FromStr for Sample {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |word: &str| word.parse().map_err(|_| format!("`{word}` in a sample is not a number"));
        let evidence = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [name, value, tolerance] => Ok(Evidence::new(name, number(value)?, number(tolerance)?)),
            _ => Err(format!("`{line}` in a sample is not a name, a value and a tolerance")),
        };
        let mut lines = text.lines();
        Ok(Self {
            laps: lines.next().unwrap_or_default().split('\t').map(number).collect::<Result<_, _>>()?,
            evidence: lines.map(evidence).collect::<Result<_, _>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(laps: &[f64], hits: f64) -> Sample {
        Sample { laps: laps.to_vec(), evidence: vec![Evidence::new("the hit count", hits, 0.01)] }
    }

    #[test]
    fn survives_its_text_form() {
        let sample = sample(&[1.0 / 3.0, 2.5e-9], 7.0);
        assert_eq!(sample.to_string().parse(), Ok(sample));
        assert!("".parse::<Sample>().is_err());
    }

    #[test]
    fn the_figure_is_the_mean_of_the_best_laps() {
        let mut best = sample(&[1.0, 9.0], 0.0);
        best.keep_best(&sample(&[8.0, 3.0], 0.0));
        assert_eq!(best.figure(), 2.0);
    }

    #[test]
    fn different_work_is_refused() {
        let ours = sample(&[1.0], 1000.0);
        assert_eq!(ours.check_against(&sample(&[2.0], 1005.0)), Ok(()));
        assert_eq!(
            ours.check_against(&sample(&[2.0], 900.0)),
            Err("the hit count is 1000 against 900".into())
        );
        assert!(ours.check_against(&sample(&[2.0], f64::NAN)).is_err());
        assert!(ours.check_against(&sample(&[2.0, 2.0], 1000.0)).is_err());
    }
}
