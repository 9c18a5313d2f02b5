//! What a host knows of one guest, none of which it takes on trust.

use std::collections::{BTreeMap, VecDeque};

use super::MALFORMED;
use crate::choice::{Choice, Use};
use crate::input::Command;
use crate::online::frames::{Frame, Sample};
use crate::online::messages::{Batch, Message, Outbox, Receipt};
use crate::online::timeline::Timeline;
use crate::online::{Link, MOST_GUESSED};

/// In seconds: the most that the game waits for one guest, and how much of that comes back in each. Past it, the guest's last input stands in.
const PATIENCE: f32 = 0.6;
const FORGIVENESS: f32 = 0.15;
/// After these seconds of silence its player lets go of everything, and after these it is gone.
const LETTING_GO: f32 = 1.0;
const SILENCE: f32 = 20.0;
/// How many ticks past the settled one it may send input for.
const FURTHEST: u64 = 10 * MOST_GUESSED;
/// The bytes that its frames may take: one of them; each, on average; and over that, for a while.
pub(crate) const LONGEST_FRAME: usize = 600;
const USUAL_FRAME: usize = 60;
const MOST_EXCESS: usize = 6000;
/// How many times it may need putting right, and in how many seconds one of those is forgotten.
const MOST_MISMATCHES: f32 = 3.0;
const FORGETTING: f32 = 20.0;

#[derive(Default)]
pub(super) struct Visitor {
    /// 0 until it has said who it is.
    pub player: u8,
    /// How many states it has been sent; and whether it has taken the last, and any.
    pub epoch: u32,
    pub has_epoch: bool,
    pub has_joined: bool,
    pub outbox: Outbox,
    /// Its frames for ticks that are not settled; the newest tick that it has sent; and the sample that stands in for one that is missing.
    frames: BTreeMap<u64, Frame>,
    newest: u64,
    latest: Option<Sample>,
    /// Its choices that came after their ticks.
    late: VecDeque<Command>,
    /// Whether ticks wait for its input, and the seconds that are held against it.
    is_awaited: bool,
    waited: f32,
    silence: f32,
    excess: usize,
    mismatches: f32,
}

impl Command {
    /// Whether a guest who is some player may give it. Whatever concerns the whole game is the host's to choose.
    pub(crate) fn is_allowed_for(&self, guest: u8) -> bool {
        match self {
            Command::Choice { choice: Choice::Use(_, Use::Set(value)), .. } if !value.is_finite() => false,
            Command::Choice { player, choice } => {
                *player == guest
                    && matches!(
                        choice,
                        Choice::Click | Choice::Continue | Choice::Answer(_) | Choice::Use(..)
                    )
            }
            _ => false,
        }
    }
}

impl Visitor {
    /// Gives the reason for sending it away, if there is one.
    pub(super) fn pass_time(&mut self, seconds: f32) -> Option<&'static str> {
        self.silence += seconds;
        self.waited = (self.waited - FORGIVENESS * seconds).max(0.0);
        self.mismatches = (self.mismatches - seconds / FORGETTING).max(0.0);
        (self.silence > SILENCE).then_some("the guest stopped answering")
    }

    pub(super) fn note_mismatch(&mut self) -> Result<(), &'static str> {
        self.mismatches += 1.0;
        if self.mismatches > MOST_MISMATCHES {
            Err("the guest's game keeps differing from the host's")
        } else {
            Ok(())
        }
    }

    pub(super) fn send_state(
        &mut self,
        peer: u64,
        link: &mut dyn Link,
        timeline: &Timeline,
    ) -> Result<(), String> {
        let snapshot =
            timeline.settled.snapshot().and_then(|it| it.to_packed_bytes()).map_err(|it| it.to_string())?;
        (self.epoch, self.has_epoch, self.is_awaited) = (self.epoch + 1, false, false);
        self.outbox = Outbox::after(timeline.tick());
        self.latest.get_or_insert_with(|| Sample::idle(timeline.actions()));
        let state = Message::State {
            player: self.player,
            epoch: self.epoch,
            samples: timeline.samples.clone(),
            snapshot: &snapshot,
        };
        link.send(peer, state.to_bytes(), true);
        Ok(())
    }

    pub(super) fn read(&mut self, batch: &Batch<'_>, timeline: &Timeline) -> Result<(), &'static str> {
        let (settled, mut bytes, mut before) =
            (timeline.tick(), batch.frames, vec![Sample::idle(timeline.actions())]);
        (batch.epoch <= self.epoch && batch.receipt.until <= settled && batch.first <= settled + FURTHEST)
            .then_some(())
            .ok_or(MALFORMED)?;
        if batch.epoch == self.epoch {
            (self.has_epoch, self.has_joined) = (true, true);
            self.outbox.hear(batch.receipt);
        }
        for tick in batch.first.. {
            let length = bytes.len();
            if length == 0 {
                break;
            }
            let frame = Frame::take(&mut bytes, &before, None)
                .filter(|_| tick <= settled + FURTHEST)
                .ok_or(MALFORMED)?;
            if !frame.commands.iter().all(|it| it.is_allowed_for(self.player)) {
                return Err("the guest gave input that is not its own player's");
            }
            before.clone_from(&frame.samples);
            if tick > self.newest || tick > settled && !self.frames.contains_key(&tick) {
                self.add(tick, frame, length - bytes.len(), settled)?;
            }
        }
        let is_in_step = timeline.standing.waiting.is_some() || self.newest + MOST_GUESSED > settled;
        self.is_awaited |= self.has_epoch && is_in_step && self.waited < PATIENCE / 2.0;
        self.silence = 0.0;
        Ok(())
    }

    fn add(&mut self, tick: u64, frame: Frame, bytes: usize, settled: u64) -> Result<(), &'static str> {
        self.excess = (self.excess + bytes).saturating_sub(USUAL_FRAME);
        if bytes > LONGEST_FRAME || self.excess > MOST_EXCESS {
            return Err("the guest sent too much input");
        }
        self.newest = self.newest.max(tick);
        if tick > settled {
            self.frames.insert(tick, frame);
        } else {
            self.latest = frame.samples.into_iter().next();
            self.late.extend(frame.commands);
        }
        Ok(())
    }

    pub(super) fn receipt(&self, timeline: &Timeline) -> Receipt {
        // One whose input comes too late is still to send it.
        let start = timeline.tick().min(self.newest);
        let until = start + (start + 1..).take_while(|it| self.frames.contains_key(it)).count() as u64;
        Receipt { until, has_gap: until < self.newest }
    }

    pub(super) fn holds_up(&self, tick: u64) -> bool {
        self.is_awaited && !self.frames.contains_key(&tick)
    }

    pub(super) fn blame(&mut self, seconds: f32) {
        self.waited += seconds;
        self.is_awaited = self.waited < PATIENCE;
    }

    /// Its sample for a tick, and whether that is the one it sent. It adds its choices.
    pub(super) fn take(&mut self, tick: u64, commands: &mut Vec<Command>) -> (Sample, bool) {
        let (frame, is_silent) = (self.frames.remove(&tick), self.silence > LETTING_GO);
        let is_as_sent = frame.is_some();
        commands.extend(self.late.pop_front());
        if let Some(frame) = frame {
            self.latest = frame.samples.into_iter().next();
            commands.extend(frame.commands);
        }
        let sample = self.latest.clone().expect("one who has joined was sent a state");
        (if is_silent && !is_as_sent { sample.released() } else { sample }, is_as_sent)
    }
}
