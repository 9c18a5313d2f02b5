//! The machine that settles each tick's input. It keeps a `visitor` for each guest.

mod visitor;

use std::collections::{BTreeMap, VecDeque};

use wirework_graph::TICKS_PER_SECOND;

pub(crate) use self::visitor::LONGEST_FRAME;
use self::visitor::Visitor;
use super::frames::{Frame, Sample};
use super::messages::{Batch, HASHED, Hello, MOST_BYTES, Message};
use super::timeline::Timeline;
use super::{Link, LinkEvent, MOST_GUESSED};
use crate::choice::Choice;
use crate::input::Command;

/// How many settled ticks are kept for guests who are behind.
const KEPT: usize = 30 * TICKS_PER_SECOND as usize;
pub(super) const MALFORMED: &str = "a message made no sense";

/// A settled tick.
struct Entry {
    frame: Frame,
    /// By seat: whether that is what its guest sent for this tick.
    are_as_sent: Vec<bool>,
    hash: Option<u64>,
}

pub(crate) struct Host {
    visitors: BTreeMap<u64, Visitor>,
    /// The last is that of the timeline's tick.
    history: VecDeque<Entry>,
    /// How many it waits for.
    pub wanted: u8,
    /// The tick of a mismatch that has not been reported.
    pub mismatch: Option<u64>,
}

impl Host {
    pub(crate) fn new(timeline: &Timeline, wanted: u8) -> Host {
        let frame = Frame { samples: timeline.samples.clone(), commands: Vec::new() };
        Host {
            visitors: BTreeMap::new(),
            history: [Entry { frame, are_as_sent: Vec::new(), hash: None }].into(),
            wanted,
            mismatch: None,
        }
    }

    /// Takes in what has come in some seconds. It fails only if the link cannot be opened.
    pub(crate) fn hear(
        &mut self,
        link: &mut dyn Link,
        timeline: &mut Timeline,
        seconds: f32,
    ) -> Result<(), String> {
        let mut leaving: Vec<(u64, String)> = Vec::new();
        while let Some(event) = link.poll() {
            match event {
                LinkEvent::Failed(cause) => return Err(cause),
                LinkEvent::Listening(name) => {
                    timeline.note(format!("hosting at {name}"));
                    timeline.standing.reached_at = name;
                }
                LinkEvent::Connected(peer) => _ = self.visitors.insert(peer, Visitor::default()),
                LinkEvent::Message(peer, _) if leaving.iter().any(|it| it.0 == peer) => {}
                LinkEvent::Message(peer, bytes) => {
                    leaving.extend(self.read(peer, &bytes, link, timeline).err().map(|it| (peer, it)))
                }
                LinkEvent::Closed(peer, reason) => leaving.push((peer, reason)),
            }
        }
        for (&peer, visitor) in &mut self.visitors {
            let is_lost = visitor.player > 0
                && visitor.outbox.receipt.until + (KEPT as u64) < timeline.tick() + 2 * MOST_GUESSED;
            let fault = visitor.pass_time(seconds).or(is_lost.then_some("the guest fell too far behind"));
            leaving.extend(fault.map(|it| (peer, it.to_owned())));
        }
        for (peer, reason) in leaving {
            link.close(peer, &reason);
            match self.visitors.remove(&peer).map(|it| it.player) {
                Some(0) => timeline.announce(format!("a guest was turned away: {reason}")),
                Some(player) => timeline.announce(format!("player {player} has left: {reason}")),
                None => {}
            }
        }
        let here = 1 + self.visitors.values().filter(|it| it.has_joined).count() as u8;
        if timeline.standing.waiting.is_some() && !timeline.standing.reached_at.is_empty() {
            timeline.standing.waiting = (here < self.wanted).then_some([here, self.wanted]);
        }
        Ok(())
    }

    /// It fails with the reason for sending the peer away.
    fn read(
        &mut self,
        peer: u64,
        bytes: &[u8],
        link: &mut dyn Link,
        timeline: &mut Timeline,
    ) -> Result<(), String> {
        let game = timeline.settled.game().clone();
        let seat = (2..=game.about.seats).find(|&seat| self.visitors.values().all(|it| it.player != seat));
        let Some(visitor) = self.visitors.get_mut(&peer) else { return Ok(()) };
        match (Message::read(bytes).ok_or(MALFORMED)?, visitor.player) {
            (Message::Hello(hello), 0) => {
                hello.difference(&Hello::of(&game)).map_or(Ok(()), Err)?;
                visitor.player = seat.ok_or(format!("the game is full: it is for {}", game.about.seats))?;
                visitor.send_state(peer, link, timeline)
            }
            (Message::Inputs(batch), 1..) => {
                let was_here = visitor.has_joined;
                visitor.read(&batch, timeline)?;
                if visitor.has_joined && !was_here {
                    timeline.announce(format!("player {} has joined", visitor.player));
                }
                Ok(())
            }
            (Message::Hash { epoch, tick, hash }, 1..) => {
                let own = Host::entry(&self.history, timeline, tick)
                    .and_then(|it| it.hash)
                    .filter(|_| epoch == visitor.epoch);
                if own.is_none_or(|own| own == hash) {
                    return Ok(());
                }
                visitor.note_mismatch()?;
                (self.mismatch, timeline.standing.mismatches) =
                    (Some(tick), timeline.standing.mismatches + 1);
                timeline.note(format!(
                    "the game of player {} differed from the host's at tick {tick}, and is put right",
                    visitor.player
                ));
                visitor.send_state(peer, link, timeline)
            }
            _ => Err(MALFORMED.to_owned()),
        }
    }

    fn entry<'a>(history: &'a VecDeque<Entry>, timeline: &Timeline, tick: u64) -> Option<&'a Entry> {
        history.get(
            history
                .len()
                .checked_sub(usize::try_from(timeline.tick().checked_sub(tick)?).ok()?.checked_add(1)?)?,
        )
    }

    /// Whether the next tick can be settled.
    pub(crate) fn is_ready(&self, timeline: &Timeline) -> bool {
        timeline.own.contains_key(&(timeline.tick() + 1))
            && !self.visitors.values().any(|it| it.holds_up(timeline.tick() + 1))
    }

    /// Tells it that the game has waited some seconds. It does not wait long for any one guest.
    pub(crate) fn blame(&mut self, timeline: &Timeline, seconds: f32) {
        self.visitors
            .values_mut()
            .filter(|it| it.holds_up(timeline.tick() + 1))
            .for_each(|it| it.blame(seconds));
    }

    /// Settles the next tick, in which some `commands` come first, and gives its frame.
    pub(crate) fn settle(
        &mut self,
        link: &mut dyn Link,
        timeline: &mut Timeline,
        mut commands: Vec<Command>,
    ) -> &Frame {
        let (tick, play) = (timeline.tick() + 1, &timeline.settled.stage.play);
        let mut own = timeline.own[&tick].clone();
        commands.extend(play.is_interrupted.then_some(Command::Choice { player: 1, choice: Choice::Resume }));
        let (mut samples, mut are_as_sent) = (own.samples, vec![false]);
        for player in 2..=timeline.settled.game().about.seats {
            let visitor = self.visitors.values_mut().find(|it| it.player == player && it.has_joined);
            if visitor.is_some() != play.seat(player).is_taken {
                commands.push(Command::Choice {
                    player,
                    choice: if visitor.is_some() { Choice::Join } else { Choice::Leave },
                });
            }
            let (sample, is_as_sent) = visitor
                .map_or((Sample::idle(timeline.actions()), false), |it| it.take(tick, &mut own.commands));
            samples.push(sample);
            are_as_sent.push(is_as_sent);
        }
        commands.extend(own.commands);
        let frame = Frame { samples, commands };
        // One that loads a saved game fits no packet, so the guests are sent what came of it.
        let is_bulky = frame.to_bytes(&timeline.samples, None).len() > MOST_BYTES;
        timeline.settle(frame.clone());
        for (&peer, visitor) in self.visitors.iter_mut().filter(|it| is_bulky && it.1.player > 0) {
            visitor.send_state(peer, link, timeline).unwrap_or_else(|cause| link.close(peer, &cause));
        }
        self.history.drain(..self.history.len().saturating_sub(KEPT));
        let hash =
            (tick.is_multiple_of(HASHED) && !self.visitors.is_empty()).then(|| timeline.settled.hash());
        &self.history.push_back_mut(Entry { frame, are_as_sent, hash }).frame
    }

    /// Tells each guest what it lacks.
    pub(crate) fn tell(&mut self, link: &mut dyn Link, timeline: &mut Timeline, shown: u64) {
        // A guess spans the way to the host and back, and a batch each way. The delay keeps that well within the most.
        let worst = self.visitors.keys().map(|&peer| link.round_trip(peer)).fold(0.0, f32::max)
            * TICKS_PER_SECOND as f32;
        let wanted = (worst - 5.0).clamp(1.0, 10.0);
        if (wanted - f32::from(timeline.standing.delay)).abs() > 0.9 {
            timeline.standing.delay = wanted.round() as u8;
        }
        for (&peer, visitor) in self.visitors.iter_mut().filter(|it| it.1.has_epoch) {
            let (entry, seat) =
                (|tick| Host::entry(&self.history, timeline, tick), usize::from(visitor.player) - 1);
            let bytes = |tick: u64, _| match entry(tick - 1).zip(entry(tick)) {
                Some((before, it)) => {
                    it.frame.to_bytes(&before.frame.samples, Some(seat).filter(|&seat| it.are_as_sent[seat]))
                }
                None => vec![0; MOST_BYTES + 1],
            };
            let (first, frames) = visitor.outbox.batch(timeline.tick(), bytes);
            let batch =
                Batch { epoch: visitor.epoch, receipt: visitor.receipt(timeline), first, frames: &frames };
            let message = timeline
                .standing
                .waiting
                .map_or(Message::Ticks { batch, shown, delay: timeline.standing.delay }, Message::Waiting);
            link.send(peer, message.to_bytes(), false);
        }
    }

    /// Whether every guest has all that is settled.
    pub(crate) fn has_told_all(&self, timeline: &Timeline) -> bool {
        self.visitors.values().all(|it| it.has_epoch && it.outbox.receipt.until >= timeline.tick())
    }

    pub(crate) fn dismiss(&mut self, link: &mut dyn Link, reason: &str) {
        std::mem::take(&mut self.visitors).into_keys().for_each(|peer| link.close(peer, reason));
    }
}
