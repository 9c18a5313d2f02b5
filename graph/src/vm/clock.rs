//! The game's time, which can be slowed, hurried and paused, and real time, which is the count of ticks.

use serde::{Deserialize, Serialize};

use super::Machine;

/// How many ticks make a second.
pub const TICKS_PER_SECOND: u32 = 60;
/// The units of time in one tick. Time is a whole number of them, so that it never drifts or loses digits.
const TICK: u64 = 1 << 16;

/// It is part of the saved game's format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Clock {
    pub ticks: u64,
    pub game: u64,
    /// As graphs have asked. Changes hold from the next tick, so that a tick is at one pace throughout.
    speed: f32,
    is_paused: bool,
    /// How far game time has moved in this tick.
    step: u32,
    pub was_paused: bool,
    /// The host says before each tick.
    #[serde(skip)]
    is_held: bool,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock {
            ticks: 0,
            game: 0,
            speed: 1.0,
            is_paused: false,
            step: TICK as u32,
            was_paused: false,
            is_held: false,
        }
    }
}

impl Clock {
    pub(super) fn advance(&mut self) {
        self.was_paused = self.is_paused || self.is_held;
        self.step = if self.was_paused { 0 } else { (self.speed * TICK as f32).round() as u32 };
        (self.ticks, self.game) = (self.ticks + 1, self.game + u64::from(self.step));
    }

    pub(super) fn read(&self, is_real: bool) -> u64 {
        if is_real { self.ticks * TICK } else { self.game }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.ticks < 1 << 40 && self.game < 1 << 62 && (0.0..=Machine::MAX_SPEED).contains(&self.speed)
    }
}

/// Some seconds in the units of time, to the nearest whole tick.
pub(crate) fn span_of(seconds: f32) -> u64 {
    ((f64::from(seconds) * f64::from(TICKS_PER_SECOND)).round() as u64).saturating_mul(TICK)
}

/// The reverse.
pub(super) fn seconds_of(span: u64) -> f32 {
    (span as f64 / (TICK * u64::from(TICKS_PER_SECOND)) as f64) as f32
}

impl Machine {
    /// The fastest that game time can go, as a multiple of real time.
    pub const MAX_SPEED: f32 = 10.0;

    /// How many ticks have begun.
    pub fn now(&self) -> u64 {
        self.clock.ticks
    }

    /// The game's time, in seconds.
    pub fn time(&self) -> f64 {
        self.clock.game as f64 / (TICK * u64::from(TICKS_PER_SECOND)) as f64
    }

    /// How fast game time goes in this tick: 1 is real time, and 0 is standing still.
    pub fn pace(&self) -> f32 {
        self.clock.step as f32 / TICK as f32
    }

    /// The speed that was last set.
    pub fn speed(&self) -> f32 {
        self.clock.speed
    }

    /// Sets how fast game time goes from the next tick, from 0 to [`MAX_SPEED`](Machine::MAX_SPEED).
    pub fn set_speed(&mut self, speed: f32) {
        self.clock.speed = if speed > 0.0 { speed.min(Self::MAX_SPEED) } else { 0.0 };
    }

    /// Whether the game was last paused, rather than resumed.
    pub fn is_paused(&self) -> bool {
        self.clock.is_paused
    }

    /// From the next tick, stops game time and keeps the host's events from all handlers but those that ask; or undoes that.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.clock.is_paused = is_paused;
    }

    /// Has the next tick be a paused one, whatever graphs have asked, or not. It is no part of the machine's state.
    pub fn set_held(&mut self, is_held: bool) {
        self.clock.is_held = is_held;
    }

    /// The time of the handler in hand, which is real if it runs while paused.
    pub(crate) fn clock(&self) -> u64 {
        self.clock.read(self.is_real_time)
    }
}
