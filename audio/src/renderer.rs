//! The device's end of a mixer, which never locks, allocates or frees.
//!
//! A voice is made on the game's thread, comes here in a box, and goes back in it to be freed.

use std::time::{Duration, Instant};

use rtrb::{Consumer, Producer};

use crate::block::{BLOCK, Pace, QUICK_FADE, SILENCE};
use crate::limiter::Limiter;
use crate::listener::Audience;
use crate::mix::{Bus, MOST_VOICES, Mix};
use crate::play::{Tone, VoiceId};
use crate::reverb::Reverb;
use crate::voice::{Scratch, Setting, Voice};

/// An effect that has waited this long for a device is dropped, since what it went with is over.
const STALE: Duration = Duration::from_millis(500);

pub(crate) enum Command {
    /// With the time that it was sent, if the mixer is on a device.
    Play(Box<Voice>, Option<Instant>),
    Change(VoiceId, Tone),
    Stop(VoiceId, f32),
    Listen(Audience),
    Mix(Mix),
}

#[expect(clippy::vec_box, reason = "taking a voice out of its box would free the box")]
pub(crate) struct Renderer {
    commands: Consumer<Command>,
    /// It has room for every voice that the game's end lets out.
    ended: Producer<Box<Voice>>,
    setting: Setting,
    voices: Vec<Box<Voice>>,
    /// Voices that have given way and are fading out. They do not count towards the limit.
    stolen: Vec<Box<Voice>>,
    scratch: Scratch,
    reverb: Reverb,
    limiter: Limiter,
    /// The master volume as it glides. Before the first block there is nothing to glide from.
    master: Option<f32>,
    /// The latest block, and how much of it has been given out.
    block: [[f32; 2]; BLOCK],
    given: usize,
}

impl Renderer {
    pub(crate) fn new(sample_rate: u32, commands: Consumer<Command>, ended: Producer<Box<Voice>>) -> Self {
        let pace = Pace::new(sample_rate);
        Self {
            commands,
            ended,
            setting: Setting { pace, audience: Audience::default(), mix: Mix::default() },
            voices: Vec::with_capacity(MOST_VOICES),
            stolen: Vec::with_capacity(MOST_VOICES),
            scratch: Scratch::new(),
            reverb: Reverb::new(pace),
            limiter: Limiter::new(pace.sample_rate),
            master: None,
            block: [[0.0; 2]; BLOCK],
            given: BLOCK,
        }
    }

    /// Gets ready for another device, on which what is playing fades in. This allocates.
    pub(crate) fn restart(&mut self, sample_rate: u32) {
        let pace = Pace::new(sample_rate);
        if pace.sample_rate != self.setting.pace.sample_rate {
            self.reverb = Reverb::new(pace);
        }
        self.reverb.silence();
        (self.setting.pace, self.limiter, self.given) = (pace, Limiter::new(pace.sample_rate), BLOCK);
        self.master = (!self.voices.is_empty()).then_some(0.0);
    }

    pub(crate) fn render(&mut self, mut frames: &mut [[f32; 2]]) {
        while !frames.is_empty() {
            if self.given == BLOCK {
                self.mix_block();
            }
            let (now, later) = frames.split_at_mut(frames.len().min(BLOCK - self.given));
            now.copy_from_slice(&self.block[self.given..][..now.len()]);
            self.given += now.len();
            frames = later;
        }
    }

    /// Lets about `time` go by unheard, and returns how much did.
    pub(crate) fn pass(&mut self, time: Duration) -> Duration {
        self.take_commands();
        let block = Duration::from_secs_f32(self.setting.pace.seconds);
        let blocks = time.div_duration_f32(block) as u32;
        for voice in self.voices.iter_mut().chain(&mut self.stolen) {
            (0..blocks).for_each(|_| voice.advance(&self.setting, &mut self.scratch, None));
        }
        self.send_back_ended();
        block * blocks
    }

    pub(crate) fn take_commands(&mut self) {
        // Only those already waiting, so that a busy sender cannot keep the device here.
        for _ in 0..self.commands.slots() {
            match self.commands.pop() {
                Ok(Command::Play(voice, sent)) => self.admit(voice, sent),
                Ok(Command::Change(id, tone)) => self.with_voice(id, |voice| voice.play.tone = tone),
                Ok(Command::Stop(id, seconds)) => self.with_voice(id, |voice| voice.stop(seconds)),
                Ok(Command::Listen(audience)) => self.setting.audience = audience,
                Ok(Command::Mix(mix)) => self.setting.mix = mix,
                Err(_) => break,
            }
        }
        while self.voices.len() > self.setting.mix.voices && self.steal(|_| true) {}
    }

    fn mix_block(&mut self) {
        self.take_commands();
        let (mut in_room, mut all) = (SILENCE, SILENCE);
        for voice in self.voices.iter_mut().chain(&mut self.stolen) {
            let output = if voice.is_in_room() { &mut in_room } else { &mut all };
            voice.advance(&self.setting, &mut self.scratch, Some(output));
        }
        self.send_back_ended();

        let Setting { pace, mix, .. } = &self.setting;
        self.reverb.process(mix, *pace, &in_room, &mut all);
        let master = pace.glide(self.master.get_or_insert(mix.master), mix.master);
        for (frame, output) in self.block.iter_mut().enumerate() {
            *output = [0, 1].map(|side| (all[side][frame] + in_room[side][frame]) * master.at(frame));
        }
        self.limiter.process(&mut self.block);
        self.given = 0;
    }

    fn with_voice(&mut self, id: VoiceId, change: impl FnOnce(&mut Voice)) {
        if let Some(voice) = self.voices.iter_mut().find(|voice| voice.id == id) {
            change(voice);
        }
    }

    fn admit(&mut self, voice: Box<Voice>, sent: Option<Instant>) {
        let lasts = voice.play.looped || voice.play.bus == Bus::Music;
        let is_stale = !lasts && sent.is_some_and(|sent| sent.elapsed() > STALE);
        let (priority, is_heard) = (voice.play.priority, voice.loudness(&self.setting.audience) > 0.0);
        let outranks = |other: i32| other < priority || other == priority && is_heard;
        if !is_stale && (self.voices.len() < self.setting.mix.voices || self.steal(outranks)) {
            self.voices.push(voice);
        } else {
            let _ = self.ended.push(voice);
        }
    }

    /// Fades out the voice that matters least, if its priority `may_go`, and returns whether one went.
    fn steal(&mut self, may_go: impl Fn(i32) -> bool) -> bool {
        // Floats that are not negative are in the order of their bits.
        let worth = |voice: &Voice| {
            let loudness = voice.loudness(&self.setting.audience).abs().to_bits();
            (!voice.is_stopping(), voice.play.priority, loudness, voice.id)
        };
        let least = self.voices.iter().enumerate().min_by_key(|(_, voice)| worth(voice));
        let Some((index, victim)) = least else { return false };
        // With no room to fade, the new sound is lost instead: in such a din that is not heard, but a click
        // would be.
        if !(victim.is_stopping() || may_go(victim.play.priority)) || self.stolen.len() == MOST_VOICES {
            return false;
        }
        let mut victim = self.voices.remove(index);
        victim.stop(QUICK_FADE);
        if victim.has_ended() {
            let _ = self.ended.push(victim);
        } else {
            self.stolen.push(victim);
        }
        true
    }

    fn send_back_ended(&mut self) {
        for voices in [&mut self.voices, &mut self.stolen] {
            for voice in voices.extract_if(.., |voice| voice.has_ended()) {
                let _ = self.ended.push(voice);
            }
        }
    }
}
