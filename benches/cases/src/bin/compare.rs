//! The command behind `./dev peers`, which builds the programs and names them.

use std::num::NonZeroU32;
use std::process::ExitCode;

use wirework_cases::{Comparison, compare};

const USAGE: &str = "usage: compare OURS --peer PROGRAM... [PREFIX] [--rounds N] [--seeds N]";
const THREE: NonZeroU32 = NonZeroU32::new(3).unwrap();

fn main() -> ExitCode {
    let (cause, status) = match parse(std::env::args().skip(1)).map(|comparison| compare(&comparison)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(cause)) => (cause, 1),
        Err(cause) => (format!("{cause}\n{USAGE}"), 2),
    };
    eprintln!("{cause}");
    ExitCode::from(status)
}

fn parse(mut words: impl Iterator<Item = String>) -> Result<Comparison, String> {
    let ours = words.next().ok_or("Wirework's program is not named")?.into();
    let mut comparison =
        Comparison { ours, peers: Vec::new(), prefix: String::new(), rounds: THREE, seeds: THREE };
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or(format!("{word} needs a value"));
        let count = |text: String| text.parse().map_err(|_| format!("{word} takes 1 or more, not `{text}`"));
        match word.as_str() {
            "--peer" => comparison.peers.push(value()?.into()),
            "--rounds" => comparison.rounds = count(value()?)?,
            "--seeds" => comparison.seeds = count(value()?)?,
            _ if !word.starts_with('-') && comparison.prefix.is_empty() => comparison.prefix = word,
            _ => return Err(format!("unexpected `{word}`")),
        }
    }
    Ok(comparison)
}
