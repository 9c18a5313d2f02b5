//! How long each graph takes. It is measured between tasks, so that handlers stay batched.

use std::time::Duration;

use super::Machine;

#[derive(Clone)]
pub(super) struct Stopwatch {
    clock: fn() -> Duration,
    /// The program that is being timed, and since when.
    running: Option<(u32, Duration)>,
    spent: Vec<Duration>,
}

impl Machine {
    /// Times each program by a clock that never goes back, or with `None` does not. Nothing else depends on the clock.
    pub fn set_clock(&mut self, clock: Option<fn() -> Duration>) {
        let spent = || vec![Duration::ZERO; self.linked.programs.len()];
        self.stopwatch = clock.map(|clock| Box::new(Stopwatch { clock, running: None, spent: spent() }));
    }

    /// The time that each program has taken since the clock was set.
    pub fn times(&self) -> &[Duration] {
        self.stopwatch.as_ref().map_or(&[], |stopwatch| &stopwatch.spent)
    }

    /// Charges the time from now on to a program, or to none.
    #[inline]
    pub(super) fn charge(&mut self, program: Option<u32>) {
        if let Some(stopwatch) = &mut self.stopwatch
            && stopwatch.running.map(|(running, _)| running) != program
        {
            let now = (stopwatch.clock)();
            if let Some((before, since)) = stopwatch.running {
                stopwatch.spent[before as usize] += now.saturating_sub(since);
            }
            stopwatch.running = program.map(|program| (program, now));
        }
    }
}
