//! One playing of a sound.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::sync::Arc;

use glam::Vec2;

use crate::block::{BLOCK, Pace, QUICK_FADE, Ramp, SILENCE, Stereo, flushed};
use crate::bridge::BRIDGE;
use crate::clip::Clip;
use crate::listener::{Audience, Heard};
use crate::mix::{Bus, Mix};
use crate::muffler::Muffler;
use crate::play::{Play, Tone, VoiceId};
use crate::resample::{FRAME, Kernels, LONGEST_REACH, LONGEST_WINDOW, Sums, TOP_SPEED};
use crate::sound::{Data, Sound};
use crate::stream::{self, Feed, Stream};

/// What all voices follow.
pub(crate) struct Setting {
    pub(crate) pace: Pace,
    pub(crate) audience: Audience,
    pub(crate) mix: Mix,
}

/// Where one voice after another does its work.
pub(crate) struct Scratch {
    kernels: &'static Kernels,
    windows: [[f32; LONGEST_WINDOW]; 2],
    sums: Sums,
    sides: Stereo,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self {
            kernels: Kernels::shared(),
            windows: [[0.0; LONGEST_WINDOW]; 2],
            sums: Sums::NEW,
            sides: SILENCE,
        }
    }
}

enum Source {
    Clip(Arc<Clip>),
    Stream(Stream),
}

/// The values that glide.
#[derive(Clone, Copy, Default)]
struct Levels {
    gains: [f32; 2],
    pitch: f32,
    brightness: f32,
    /// 1 keeps a stereo sound's sides apart, and 0 folds them into a point.
    width: f32,
}

pub(crate) struct Voice {
    pub(crate) id: VoiceId,
    pub(crate) play: Play,
    source: Source,
    sample_rate: u32,
    stereo: bool,
    /// How far it has come, counting through every pass of a loop: whole frames, and [`FRAME`]ths of one.
    frame: i64,
    fraction: u64,
    levels: Levels,
    /// How far it has faded in, from 0 to 1. The gain is a quarter of a sine of this, which keeps the power of a
    /// cross-fade even.
    fade: f32,
    /// The seconds that a whole fade would take, once it is stopped.
    fade_out: Option<f32>,
    /// Closes while it is held, or its stream runs dry.
    gate: f32,
    muffler: Muffler,
}

impl Voice {
    /// A streamed sound also gives the feed that must be kept full for it.
    pub(crate) fn new(id: VoiceId, sound: &Sound, play: Play) -> (Self, Option<Feed>) {
        let (source, feed) = match &sound.data {
            Data::Clip(clip) => (Source::Clip(clip.clone()), None),
            Data::Encoded(bytes) => {
                let (feed, stream) = stream::connect(bytes.clone(), play.looped);
                (Source::Stream(stream), Some(feed))
            }
        };
        let voice = Self {
            id,
            play,
            source,
            sample_rate: sound.sample_rate,
            stereo: sound.stereo,
            frame: 0,
            fraction: 0,
            levels: Levels::default(),
            fade: if play.fade_in > 0.0 { 0.0 } else { 1.0 },
            fade_out: None,
            gate: 0.0,
            muffler: Muffler::default(),
        };
        (voice, feed)
    }

    /// Fades out from wherever it is. A second stop can only hasten the first.
    pub(crate) fn stop(&mut self, seconds: f32) {
        let whole = seconds.max(QUICK_FADE) / self.fade;
        self.fade_out = Some(self.fade_out.map_or(whole, |earlier| earlier.min(whole)));
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.fade_out.is_some()
    }

    pub(crate) fn has_ended(&self) -> bool {
        let end = match &self.source {
            Source::Clip(clip) => (!self.play.looped).then(|| (clip.frames() + BRIDGE) as i64),
            Source::Stream(stream) => stream.end(),
        };
        // The spare bridge lets the filters ring out.
        end.is_some_and(|end| self.frame >= end + BRIDGE as i64)
            || self.is_stopping() && (self.fade == 0.0 || self.gate == 0.0)
    }

    /// Whether it reaches the room's reverb.
    pub(crate) fn is_in_room(&self) -> bool {
        self.play.bus != Bus::Music && !self.play.plays_in_pause
    }

    /// The loudest that it will yet be from where it is, so a sound that swells is not taken for a quiet one.
    pub(crate) fn loudness(&self, audience: &Audience) -> f32 {
        let peak = match &self.source {
            Source::Clip(clip) => clip.peak_from(if self.play.looped { 0 } else { self.frame as usize }),
            Source::Stream(_) => 1.0,
        };
        self.heard(audience).gains.length() * self.play.tone.volume * peak
    }

    /// Moves on by a block, which is added to `output` if there is one.
    pub(crate) fn advance(&mut self, setting: &Setting, scratch: &mut Scratch, output: Option<&mut Stereo>) {
        let (pace, target) = (setting.pace, self.target(setting));
        let is_new = (self.frame, self.fraction) == (0, 0);
        if is_new {
            self.levels = target;
        }
        let gains = [0, 1].map(|side| pace.glide(&mut self.levels.gains[side], target.gains[side]));
        let width = pace.glide(&mut self.levels.width, target.width);
        pace.glide(&mut self.levels.brightness, target.brightness);
        let pitch = pace.glide(&mut self.levels.pitch, target.pitch).to;
        let speed = f64::from(pitch) * f64::from(self.sample_rate) / f64::from(pace.sample_rate);
        let stride = (speed.min(TOP_SPEED.into()) * FRAME as f64) as u64;

        let held = setting.mix.holds(self.play.bus) && !self.play.plays_in_pause;
        let open = !held && self.is_fed(pace, stride);
        if is_new && open {
            self.gate = 1.0;
        }
        let gate = pace.swing(&mut self.gate, open, QUICK_FADE);
        if gate == Ramp::ZERO {
            return;
        }
        let envelope = gate.times(self.next_fade(pace));
        if let Some(output) = output.filter(|_| gains != [Ramp::ZERO; 2]) {
            let apart = self.stereo && width != Ramp::ZERO;
            self.resample(scratch, stride, apart);
            self.muffler.process(&mut scratch.sides[..=usize::from(apart)], self.levels.brightness, pace);
            if apart && width.from.min(width.to) < 1.0 {
                narrow(&mut scratch.sides, width);
            }
            for (side, output) in output.iter_mut().enumerate() {
                gains[side].times(envelope).add(&scratch.sides[if apart { side } else { 0 }], output);
            }
        }
        let moved = self.fraction + stride * BLOCK as u64;
        (self.frame, self.fraction) = (self.frame + (moved / FRAME) as i64, moved % FRAME);
        if let Source::Stream(stream) = &mut self.source {
            stream.release(self.frame);
        }
    }

    fn heard(&self, audience: &Audience) -> Heard {
        let everywhere =
            Heard { gains: Vec2::splat(if self.stereo { 1.0 } else { FRAC_1_SQRT_2 }), shift: 1.0 };
        self.play.tone.position.map_or(everywhere, |position| audience.hear(&self.play.tone, position))
    }

    fn target(&self, setting: &Setting) -> Levels {
        let Tone { volume, pitch, brightness, position, .. } = self.play.tone;
        let Heard { gains, shift } = self.heard(&setting.audience);
        let gains = (gains * volume * setting.mix.volume(self.play.bus)).to_array().map(flushed);
        Levels { gains, pitch: pitch * shift, brightness, width: position.is_none().into() }
    }

    /// Whether there are frames enough to fade out on, should no more come.
    fn is_fed(&self, pace: Pace, stride: u64) -> bool {
        let Source::Stream(stream) = &self.source else { return true };
        let blocks = (QUICK_FADE / pace.seconds) as u64 + 2;
        stream
            .has_reached(self.frame + (blocks * BLOCK as u64 * stride / FRAME) as i64 + LONGEST_REACH as i64)
    }

    fn next_fade(&mut self, pace: Pace) -> Ramp {
        let seconds = self.fade_out.unwrap_or(self.play.fade_in.max(QUICK_FADE));
        let Ramp { from, to } = pace.swing(&mut self.fade, self.fade_out.is_none(), seconds);
        let gain = |fade: f32| if fade == 1.0 { 1.0 } else { libm::sinf(fade * FRAC_PI_2) };
        Ramp { from: gain(from), to: gain(to) }
    }

    /// Fills the first of the scratch's sides, or with `apart` both.
    fn resample(&mut self, scratch: &mut Scratch, stride: u64, apart: bool) {
        let kernel = scratch.kernels.for_speed(stride as f32 / FRAME as f32);
        let (first, length) = (self.frame - kernel.lead() as i64, kernel.window(self.fraction, stride));
        if let Source::Clip(clip) = &self.source
            && !self.stereo
            && let Some(window) = clip.lend(first, self.play.looped, length)
        {
            return kernel.resample(window, self.fraction, stride, &mut scratch.sums, &mut scratch.sides[0]);
        }
        let mut windows = scratch.windows.each_mut().map(|window| &mut window[..length]);
        for (channel, window) in windows[..=usize::from(self.stereo)].iter_mut().enumerate() {
            match &mut self.source {
                Source::Clip(clip) => clip.read(channel, first, self.play.looped, window),
                Source::Stream(stream) => stream.read(channel, first, window),
            }
        }
        if self.stereo && !apart {
            let [left, right] = &mut windows;
            left.iter_mut().zip(&**right).for_each(|(left, right)| *left = (*left + right) / 2.0);
        }
        for (window, side) in windows[..=usize::from(apart)].iter().zip(&mut scratch.sides) {
            kernel.resample(window, self.fraction, stride, &mut scratch.sums, side);
        }
    }
}

fn narrow([left, right]: &mut Stereo, width: Ramp) {
    for (frame, (left, right)) in left.iter_mut().zip(right).enumerate() {
        let (middle, side) = ((*left + *right) / 2.0, (*left - *right) / 2.0 * width.at(frame));
        (*left, *right) = (middle + side, middle - side);
    }
}
