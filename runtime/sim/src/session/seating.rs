//! Which player each device is.

use crate::features::players::MAX_PLAYERS;

/// The keyboard, the mouse and the touch screen together; or one gamepad, by any number that tells it from the others.
pub(super) type Gear = Option<u32>;

/// By player: the device. In a game for several, the first to be pressed is the first player's, and each further one joins as the next.
#[derive(Default)]
pub(super) struct Seating([Option<Gear>; MAX_PLAYERS as usize]);

impl Seating {
    pub(super) fn player(&self, gear: Gear) -> Option<u8> {
        self.0.iter().zip(1..).find(|it| *it.0 == Some(gear)).map(|it| it.1)
    }

    pub(super) fn gear(&self, player: u8) -> Option<Gear> {
        *self.0.get(usize::from(player).checked_sub(1)?)?
    }

    /// Gives a device the first seat that has none, and that of a player whose gamepad has gone before any other.
    pub(super) fn seat(&mut self, gear: Gear, playing: impl Iterator<Item = u8>, most: u8) -> Option<u8> {
        let player = playing.chain(1..=most).find(|&player| self.gear(player).is_none())?;
        self.0[usize::from(player) - 1] = Some(gear);
        Some(player)
    }

    pub(super) fn unseat(&mut self, player: u8) {
        self.0[usize::from(player) - 1] = None;
    }
}
