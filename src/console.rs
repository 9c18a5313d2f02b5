//! What a game says on the terminal.

use std::collections::BTreeMap;

use anstream::{eprintln, println};
use wirework_sim::{Cue, CueKind, Problem};

use crate::Failure;

/// Prints problems to standard error.
pub(crate) fn report(problems: impl IntoIterator<Item = impl std::borrow::Borrow<Problem>>) -> Failure {
    problems.into_iter().for_each(|problem| eprintln!("{}\n", problem.borrow()));
    Failure::Reported
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Prints log lines to standard output, and the first fault of each place to standard error.
#[derive(Default)]
pub(crate) struct Console {
    faults: BTreeMap<String, u64>,
}

impl Console {
    pub(crate) fn show(&mut self, cue: &Cue) {
        match &cue.kind {
            CueKind::Log(line) => println!("{line}"),
            CueKind::Fault { place, owner, message, count } => {
                let total = self.faults.entry(place.clone()).or_default();
                if std::mem::replace(total, *total + count) == 0 {
                    let owner = owner.as_ref().map(|name| format!(", on `{name}`")).unwrap_or_default();
                    eprintln!("fault at tick {}: {message}\n --> {place}{owner}\n", cue.tick);
                }
            }
            CueKind::Cancelled(words) => println!("{words}"),
            _ => {}
        }
    }

    /// Says which faults came again, and returns whether there were none at all.
    pub(crate) fn finish(self) -> bool {
        for (place, count) in self.faults.iter().filter(|&(_, &count)| count > 1) {
            eprintln!("note: {place} faulted {count} times");
        }
        self.faults.is_empty()
    }
}
