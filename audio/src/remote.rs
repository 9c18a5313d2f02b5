//! The game's side of the lock-free queues to and from a renderer.

use std::collections::VecDeque;
use std::time::Instant;

use rtrb::{Consumer, Producer, RingBuffer};

use crate::play::{LONGEST_FADE, Play, VoiceId};
use crate::renderer::{Command, Renderer};
use crate::sound::Sound;
use crate::stream::Feed;
use crate::voice::Voice;

/// How many commands may wait for the device: many times what a game sends between two callbacks.
const QUEUE_LENGTH: usize = 2048;
/// How many voices may be playing, or on their way to or from the device.
const MOST_OUT: usize = 1024;

pub(crate) struct Remote {
    commands: Producer<Command>,
    /// Commands for which the queue had no room, because the device has stalled. Only the latest of each
    /// setting is kept, so this is bounded, and yet no stop is lost.
    backlog: VecDeque<Command>,
    ended: Consumer<Box<Voice>>,
    /// The voices that have not come back, in order.
    out: Vec<VoiceId>,
    played: u64,
}

impl Remote {
    pub(crate) fn connect(sample_rate: u32) -> (Self, Box<Renderer>) {
        let ((commands, orders), (returns, ended)) =
            (RingBuffer::new(QUEUE_LENGTH), RingBuffer::new(MOST_OUT));
        let remote = Self { commands, backlog: VecDeque::new(), ended, out: Vec::new(), played: 0 };
        (remote, Box::new(Renderer::new(sample_rate, orders, returns)))
    }

    pub(crate) fn play(&mut self, sound: &Sound, play: Play, in_real_time: bool) -> (VoiceId, Option<Feed>) {
        self.played += 1;
        let id = VoiceId(self.played);
        let Some(tone) = play.tone.checked().filter(|_| self.out.len() < MOST_OUT) else { return (id, None) };
        let play = Play { tone, fade_in: play.fade_in.clamp(0.0, LONGEST_FADE), ..play };
        let (voice, feed) = Voice::new(id, sound, play);
        self.out.push(id);
        self.send(Command::Play(Box::new(voice), in_real_time.then(Instant::now)));
        (id, feed)
    }

    pub(crate) fn is_playing(&self, voice: VoiceId) -> bool {
        self.out.binary_search(&voice).is_ok()
    }

    pub(crate) fn send(&mut self, command: Command) {
        self.backlog.retain(|earlier| match (earlier, &command) {
            (Command::Change(a, _), Command::Change(b, _)) | (Command::Stop(a, _), Command::Stop(b, _)) => {
                a != b
            }
            (Command::Listen(_), Command::Listen(_)) | (Command::Mix(_), Command::Mix(_)) => false,
            _ => true,
        });
        self.backlog.push_back(command);
        self.tend();
    }

    pub(crate) fn tend(&mut self) {
        for command in self.backlog.drain(..self.commands.slots().min(self.backlog.len())) {
            let _ = self.commands.push(command);
        }
        while let Ok(voice) = self.ended.pop() {
            self.out.retain(|&id| id != voice.id);
        }
    }
}
