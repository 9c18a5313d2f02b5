//! What a host and a guest say to each other, and how ticks get across though packets are lost.

use serde::{Deserialize, Serialize};

use super::frames::Sample;
use crate::game::Game;

/// The version of these messages.
const PROTOCOL: u32 = 1;
/// The seconds between one side's batches.
pub(crate) const PERIOD: f32 = 1.0 / 30.0;
/// The bytes of frames in a batch: while it has fewer than the first, earlier ones are repeated; and it never has more than the second.
const USUAL_BYTES: usize = 80;
pub(super) const MOST_BYTES: usize = 1000;
/// Hashes are compared at every so many ticks.
pub(super) const HASHED: u64 = 30;

#[derive(Serialize, Deserialize)]
pub(super) enum Message<'a> {
    /// A guest's first. Every version has to be able to read it.
    Hello(#[serde(borrow)] Hello<'a>),
    /// How many are there, and how many the game waits for.
    Waiting([u8; 2]),
    /// The game after a settled tick, with that tick's samples. Each that a guest is sent begins another `epoch`.
    State { player: u8, epoch: u32, samples: Vec<Sample>, snapshot: &'a [u8] },
    /// That of a guest's game.
    Hash { epoch: u32, tick: u64, hash: u64 },
    /// A guest's own frames. The first is told from an idle sample.
    Inputs(Batch<'a>),
    /// Settled frames, with the tick that the host is showing and the delay that it asks for.
    Ticks { batch: Batch<'a>, shown: u64, delay: u8 },
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Hello<'a> {
    protocol: u32,
    engine: &'a str,
    game: &'a str,
    version: &'a str,
    fingerprint: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Batch<'a> {
    pub epoch: u32,
    pub receipt: Receipt,
    /// The tick of the first of its frames.
    pub first: u64,
    pub frames: &'a [u8],
}

/// What one side has had of the other's frames.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// It needs none up to this tick.
    pub until: u64,
    /// Whether the next is lost.
    pub has_gap: bool,
}

impl<'a> Message<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Option<Message<'a>> {
        postcard::take_from_bytes(bytes).ok().filter(|it| it.1.is_empty()).map(|it| it.0)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("plain data always serialises")
    }
}

impl<'a> Hello<'a> {
    pub(super) fn of(game: &'a Game) -> Hello<'a> {
        Hello {
            protocol: PROTOCOL,
            engine: env!("CARGO_PKG_VERSION"),
            game: &game.name,
            version: &game.about.version,
            fingerprint: game.fingerprint,
        }
    }

    /// Why one who says this cannot join a host who would say that, in words that both can read.
    pub(super) fn difference(&self, host: &Hello<'_>) -> Option<String> {
        let plain = |text: &str| text.chars().filter(|it| !it.is_control()).take(60).collect::<String>();
        let both = |what: &str, host: &str, guest: &str| {
            format!("the host has {what} `{host}`, and the guest has `{}`", plain(guest))
        };
        Some(match () {
            _ if self.game != host.game => both("the game", host.game, self.game),
            _ if self.version != host.version => both("version", host.version, self.version),
            _ if (self.protocol, self.engine) != (host.protocol, host.engine) => {
                both("Wirework", host.engine, self.engine)
            }
            _ if self != host => format!("both have `{}` {}, but its files differ", host.game, host.version),
            _ => return None,
        })
    }
}

/// What one side knows of how its frames are getting across.
#[derive(Default)]
pub(super) struct Outbox {
    pub receipt: Receipt,
    /// The newest tick that has gone.
    sent: u64,
}

impl Outbox {
    /// For one who has all up to a tick.
    pub(super) fn after(tick: u64) -> Outbox {
        Outbox { receipt: Receipt { until: tick, has_gap: false }, sent: tick }
    }

    /// Receipts may overtake one another.
    pub(super) fn hear(&mut self, receipt: Receipt) {
        if receipt.until >= self.receipt.until {
            self.receipt = receipt;
        }
    }

    /// The first tick of the next batch, and its frames: those that have not gone, after as many earlier ones as are cheap, so
    /// that a lost packet is seldom missed. `bytes` gives a tick's frame, as the first of a batch or not.
    pub(super) fn batch(&mut self, newest: u64, bytes: impl Fn(u64, bool) -> Vec<u8>) -> (u64, Vec<u8>) {
        let oldest = self.receipt.until + 1;
        let mut first = if self.receipt.has_gap { oldest } else { (self.sent + 1).max(oldest) };
        let mut length: usize = (first..=newest).take(MOST_BYTES).map(|tick| bytes(tick, false).len()).sum();
        while first > oldest && first <= newest + 1 {
            length += bytes(first - 1, false).len();
            if length > USUAL_BYTES {
                break;
            }
            first -= 1;
        }
        let mut all = Vec::new();
        for (tick, frame) in (first..=newest).map(|tick| (tick, bytes(tick, tick == first))) {
            if all.len() + frame.len() > MOST_BYTES {
                break;
            }
            all.extend(frame);
            self.sent = self.sent.max(tick);
        }
        (first, all)
    }
}
