//! A limit on how often something may happen.

use std::time::Instant;

pub(crate) struct Allowance {
    /// How much it gains in a second, and the most that it saves up.
    rate: f32,
    most: f32,
    left: f32,
    last: Instant,
}

impl Allowance {
    pub(crate) fn new(rate: f32, most: f32) -> Allowance {
        Allowance { rate, most, left: most, last: Instant::now() }
    }

    /// Says whether there was that much.
    pub(crate) fn spend(&mut self, amount: f32, now: Instant) -> bool {
        let seconds = now.saturating_duration_since(std::mem::replace(&mut self.last, now)).as_secs_f32();
        self.left = (self.left + self.rate * seconds).min(self.most);
        let is_enough = self.left >= amount;
        self.left -= if is_enough { amount } else { 0.0 };
        is_enough
    }
}
