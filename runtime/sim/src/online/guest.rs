//! A machine that sends its own input to the host, and follows the ticks that the host has settled.

use std::collections::VecDeque;

use wirework_graph::TICKS_PER_SECOND;

use super::frames::{Frame, Sample};
use super::messages::{Batch, HASHED, Hello, Message, Outbox, Receipt};
use super::timeline::Timeline;
use super::{Link, LinkEvent, MOST_GUESSED};
use crate::simulation::Simulation;
use crate::snapshot::Snapshot;

const MALFORMED: &str = "the host sent a message that makes no sense";
/// How many ticks are caught up in one frame, and the most that may be waiting for that.
const CATCHING_UP: usize = 240;
const MOST_WAITING: usize = 3600;
/// The most ticks that the host is taken to be ahead or behind.
const LONGEST_LAG: i64 = 60;
/// No game is played for this many ticks, and sums of them fit.
const LAST_TICK: u64 = 1 << 48;

#[derive(Default)]
pub(crate) struct Guest {
    epoch: u32,
    /// Those that the host has settled, from the tick after the timeline's.
    frames: VecDeque<Frame>,
    has_gap: bool,
    outbox: Outbox,
    /// The tick that the host was last known to be showing, and the seconds since that was heard.
    host: (u64, f32),
    /// The bytes that had gone each way as the game went on, and the seconds since.
    meter: ([u64; 2], f32),
}

impl Guest {
    /// Takes in what has come in some seconds. It fails with the reason that the game is over for it.
    pub(crate) fn hear(
        &mut self,
        link: &mut dyn Link,
        timeline: &mut Timeline,
        seconds: f32,
    ) -> Result<(), String> {
        self.host.1 += seconds;
        let bytes = link.traffic(0);
        self.meter = if timeline.standing.waiting.is_some() {
            (bytes, 0.0)
        } else {
            (self.meter.0, self.meter.1 + seconds)
        };
        if bytes[0] > self.meter.0[0] {
            timeline.standing.traffic =
                [0, 1].map(|way| (bytes[way].saturating_sub(self.meter.0[way]) as f32 / self.meter.1) as u32);
        }
        while let Some(event) = link.poll() {
            match event {
                LinkEvent::Connected(host) => {
                    link.send(host, Message::Hello(Hello::of(timeline.settled.game())).to_bytes(), true)
                }
                LinkEvent::Message(_, bytes) => self.read(&bytes, timeline)?,
                LinkEvent::Failed(reason) | LinkEvent::Closed(_, reason) => return Err(reason),
                LinkEvent::Listening(_) => {}
            }
        }
        Ok(())
    }

    fn read(&mut self, bytes: &[u8], timeline: &mut Timeline) -> Result<(), String> {
        match Message::read(bytes).ok_or(MALFORMED)? {
            Message::Waiting(counts) => timeline.standing.waiting.iter_mut().for_each(|it| *it = counts),
            Message::State { player, epoch, samples, snapshot } => {
                let game = timeline.settled.game().clone();
                let fits = (2..=game.about.seats).contains(&player)
                    && samples.len() == timeline.samples.len()
                    && samples.iter().all(|it| it.fits(timeline.actions()));
                let settled = Snapshot::from_packed_bytes(snapshot)
                    .and_then(|it| Simulation::restore(game, it))
                    .map_err(|it| it.to_string())?;
                (fits && settled.ticks() < LAST_TICK).then_some(()).ok_or(MALFORMED)?;
                if timeline.standing.player == 0 {
                    timeline.note(format!("joined as player {player}, at tick {}", settled.ticks()));
                }
                timeline.replace(settled, samples);
                (timeline.standing.player, self.epoch, self.has_gap) = (player, epoch, false);
                self.frames.clear();
            }
            Message::Ticks { batch, shown, delay } if batch.epoch == self.epoch && self.epoch > 0 => {
                self.take_in(&batch, timeline).filter(|()| shown < LAST_TICK).ok_or(MALFORMED)?;
                (timeline.standing.waiting, timeline.standing.delay) = (None, delay.min(MOST_GUESSED as u8));
                if shown >= self.host.0 {
                    self.host = (shown, 0.0);
                }
            }
            Message::Ticks { .. } => {}
            _ => return Err(MALFORMED.to_owned()),
        }
        Ok(())
    }

    /// Each frame is told from the one before, so those that it has are read too, only to be passed over.
    fn take_in(&mut self, batch: &Batch<'_>, timeline: &Timeline) -> Option<()> {
        (batch.receipt.until < LAST_TICK && self.frames.len() < MOST_WAITING).then_some(())?;
        self.outbox.hear(batch.receipt);
        self.has_gap = batch.first > self.newest(timeline) + 1;
        let (mut bytes, mut tick) = (batch.frames, batch.first);
        while !self.has_gap && !bytes.is_empty() {
            let before = self.frames.back().map_or(&timeline.samples, |it| &it.samples);
            let is_new = tick > self.newest(timeline);
            let own = if is_new { timeline.own.get(&tick).map(|it| &it.samples[0]) } else { before.first() };
            let frame = Frame::take(&mut bytes, before, own.map(|it| (timeline.seat(), it)))?;
            self.frames.extend(is_new.then_some(frame));
            tick += 1;
        }
        Some(())
    }

    /// The last tick whose frame it has.
    pub(crate) fn newest(&self, timeline: &Timeline) -> u64 {
        timeline.tick() + self.frames.len() as u64
    }

    /// Settles what it can, up to the tick that is shown; or if that is far behind, past it.
    pub(crate) fn settle(
        &mut self,
        link: &mut dyn Link,
        timeline: &mut Timeline,
        shown: u64,
        last_tick: u64,
    ) {
        let until = if self.newest(timeline) > shown.saturating_add(MOST_GUESSED) {
            last_tick
        } else {
            shown.min(last_tick)
        };
        for _ in 0..CATCHING_UP {
            let Some(frame) = self.frames.pop_front_if(|_| timeline.tick() < until) else { break };
            timeline.settle(frame);
            if timeline.tick().is_multiple_of(HASHED) {
                link.send(
                    0,
                    Message::Hash { epoch: self.epoch, tick: timeline.tick(), hash: timeline.settled.hash() }
                        .to_bytes(),
                    true,
                );
            }
        }
    }

    /// How many ticks the host is ahead of one that is shown here.
    pub(crate) fn lag(&self, link: &dyn Link, shown: u64) -> f32 {
        (self.host.0 as i64 - shown as i64).clamp(-LONGEST_LAG, LONGEST_LAG) as f32
            + (self.host.1.min(0.25) + link.round_trip(0) / 2.0) * TICKS_PER_SECOND as f32
    }

    pub(crate) fn tell(&mut self, link: &mut dyn Link, timeline: &Timeline) {
        if self.epoch > 0 {
            let idle = [Sample::idle(timeline.actions())];
            let bytes = |tick: u64, is_first: bool| {
                let before =
                    timeline.own.get(&(tick - 1)).filter(|_| !is_first).map_or(&idle[..], |it| &it.samples);
                timeline.own[&tick].to_bytes(before, None)
            };
            self.outbox.receipt.until = self.outbox.receipt.until.max(timeline.tick());
            let (first, frames) = self.outbox.batch(timeline.newest_own(), bytes);
            let receipt = Receipt { until: self.newest(timeline), has_gap: self.has_gap };
            link.send(
                0,
                Message::Inputs(Batch { epoch: self.epoch, receipt, first, frames: &frames }).to_bytes(),
                false,
            );
        }
    }
}
