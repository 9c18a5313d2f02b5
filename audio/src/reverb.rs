//! A room's reverb: a feedback delay network of sixteen lines.
//!
//! Two stages of short delays first scatter each sound into 256 echoes. They have no feedback, so unlike
//! all-pass filters they have no pitch to ring at. Every line is at least a block long, so a whole block goes
//! through each step at once.

use std::f32::consts::TAU;

use crate::block::{BLOCK, Block, Pace, QUICK_FADE, Ramp, Stereo, flushed, peak};
use crate::mix::{Hold, Mix, Room};

const LINES: usize = 16;
/// Undoes the gain of [`scatter`]: one over the root of the number of lines.
const SCATTER_SCALE: f32 = 0.25;
/// Each line's length as a share of the longest. They are uneven, so that echoes do not coincide.
const LENGTHS: [f32; LINES] = [
    0.337, 0.613, 0.419, 0.811, 0.367, 0.701, 0.523, 0.947, 0.457, 0.877, 0.389, 0.653, 0.569, 1.0, 0.487,
    0.757,
];
/// The longest delay of each scattering stage, as a share of the longest line.
const STAGES: [f32; 2] = [0.09, 0.31];
/// The lines that are inverted before each stage, as bits, so that one stage does not undo another.
const FLIPS: [u16; 2] = [0x6b1c, 0x2d97];
/// The same for the output. A plain sum would undo the last scatter, and leave only two lines to be heard.
const OUTPUT_FLIPS: u16 = 0x6ac0;
/// Where [`Shape::treble`] is measured, in Hz.
const TREBLE: f32 = 5000.0;
/// How long one room takes to give way to another, and that one to come in, in seconds.
const ROOM_FADE: f32 = 0.15;
/// An input below this, -140 dB, is silence.
const FAINT: f32 = 1e-7;
/// After this many decay times of silence the tail is 120 dB down, and the reverb sleeps. So it costs nothing
/// while idle, and never decays into denormals.
const DECAYS_TO_SLEEP: f32 = 2.0;

#[derive(Clone, Copy)]
struct Shape {
    /// The longest line, in seconds.
    size: f32,
    /// The time to fall by 60 dB, in seconds.
    decay: f32,
    /// The decay time of the treble, as a share of that.
    treble: f32,
}

const LARGEST: Shape = Shape { size: 0.19, decay: 5.5, treble: 0.35 };

fn shape(room: Room) -> Option<Shape> {
    match room {
        Room::None => None,
        Room::Small => Some(Shape { size: 0.035, decay: 0.5, treble: 0.55 }),
        Room::Hall => Some(Shape { size: 0.095, decay: 1.8, treble: 0.5 }),
        Room::Cave => Some(Shape { size: 0.16, decay: 3.2, treble: 0.22 }),
        Room::Cathedral => Some(LARGEST),
    }
}

pub(crate) struct Reverb {
    room: Room,
    stages: [[Delay; LINES]; 2],
    lines: [Delay; LINES],
    /// Each line's loss: a one-pole filter's weights on its input and on its last output, and that output.
    feeds: [f32; LINES],
    poles: [f32; LINES],
    states: [f32; LINES],
    /// The gain that gives every room's tail the same energy.
    input_gain: f32,
    /// Closes for a pause or a change of room.
    gate: f32,
    echo: f32,
    /// Seconds until it sleeps.
    awake: f32,
}

impl Reverb {
    pub(crate) fn new(pace: Pace) -> Self {
        // Room for the largest shape, so that a change of room allocates nothing.
        let delay = |share: f32| Delay::with_room_for(frames(share * LARGEST.size, pace) + BLOCK);
        Self {
            room: Room::None,
            stages: STAGES.map(|share| [share; LINES].map(delay)),
            lines: LENGTHS.map(delay),
            feeds: [0.0; LINES],
            poles: [0.0; LINES],
            states: [0.0; LINES],
            input_gain: 0.0,
            gate: 1.0,
            echo: 0.0,
            awake: 0.0,
        }
    }

    /// Adds the reverb of `input` to `output`.
    pub(crate) fn process(&mut self, mix: &Mix, pace: Pace, input: &Stereo, output: &mut Stereo) {
        let paused = mix.hold != Hold::Nothing;
        let sounding = peak(input.as_flattened()) > FAINT;
        if self.awake <= 0.0 || self.gate == 0.0 {
            let Some(shape) = shape(mix.room).filter(|_| sounding && !paused && mix.echo > 0.0) else {
                // With nothing sounding, the next sound may come in whole.
                (self.awake, self.gate) = (0.0, (!sounding && !paused).into());
                return;
            };
            (self.room, self.echo) = (mix.room, mix.echo);
            self.empty_and_tune(shape, pace);
        }
        let ring = shape(self.room).map_or(0.0, |shape| DECAYS_TO_SLEEP * shape.decay);
        self.awake = if sounding { ring } else { self.awake - pace.seconds };
        let open = !paused && self.room == mix.room;
        let gate = pace.swing(&mut self.gate, open, if paused { QUICK_FADE } else { ROOM_FADE });
        let level = pace.glide(&mut self.echo, mix.echo).times(gate);

        let entering = self.diffuse(input, gate);
        let mut ringing = self.read_lines();
        for (line, (entering, ringing)) in entering.iter().zip(&ringing).enumerate() {
            let sign = if OUTPUT_FLIPS >> line & 1 == 1 { -1.0 } else { 1.0 };
            let leaving = std::array::from_fn(|frame| (entering[frame] + ringing[frame]) * sign);
            level.add(&leaving, &mut output[line % 2]);
        }
        scatter(&mut ringing);
        for ((line, ringing), entering) in self.lines.iter_mut().zip(&mut ringing).zip(&entering) {
            ringing
                .iter_mut()
                .zip(entering)
                .for_each(|(ringing, new)| *ringing = *ringing * SCATTER_SCALE + new);
            line.exchange(ringing);
        }
    }

    /// Forgets the tail.
    pub(crate) fn silence(&mut self) {
        self.awake = 0.0;
    }

    fn empty_and_tune(&mut self, shape: Shape, pace: Pace) {
        for (stage, (delays, share)) in self.stages.iter_mut().zip(STAGES).enumerate() {
            for (line, delay) in delays.iter_mut().enumerate() {
                // One delay in each sixteenth of the stage, at an uneven place in it.
                let place =
                    (line as f32 + (LENGTHS[(line + 5 * stage) % LINES] * 37.0).fract()) / LINES as f32;
                delay.reset(frames(place * share * shape.size, pace).max(1));
            }
        }
        let cosine = libm::cosf(TAU * (TREBLE / pace.sample_rate as f32).min(0.5));
        let mut kept_energy = 0.0;
        for (line, share) in LENGTHS.into_iter().enumerate() {
            let length = frames(share * shape.size, pace).max(BLOCK + line);
            self.lines[line].reset(length);
            let gain = |decay: f32| libm::exp10f(-3.0 * length as f32 / pace.sample_rate as f32 / decay);
            let (bass, treble) = (gain(shape.decay), gain(shape.decay * shape.treble));
            // The pole p for which (1 - p)² / (1 - 2 p cos ω + p²) is the treble's further loss of power.
            let power = (treble / bass) * (treble / bass);
            let half_sum = (1.0 - power * cosine) / (1.0 - power);
            self.poles[line] = half_sum - (half_sum * half_sum - 1.0).sqrt();
            self.feeds[line] = bass * (1.0 - self.poles[line]);
            kept_energy += bass * bass / LINES as f32;
        }
        self.states = [0.0; LINES];
        // Each side feeds half of the lines, and each stage's scatter has a gain to undo.
        self.input_gain = ((1.0 - kept_energy) * 2.0 / LINES as f32).sqrt() * SCATTER_SCALE * SCATTER_SCALE;
    }

    fn diffuse(&mut self, input: &Stereo, gate: Ramp) -> [Block; LINES] {
        let mut input = *input;
        let gain = gate.times(Ramp { from: self.input_gain, to: self.input_gain });
        input.iter_mut().for_each(|side| gain.scale(side));
        let mut blocks = std::array::from_fn(|line| input[line % 2]);
        for (delays, flips) in self.stages.iter_mut().zip(FLIPS) {
            for (line, (delay, block)) in delays.iter_mut().zip(&mut blocks).enumerate() {
                delay.exchange(block);
                if flips >> line & 1 == 1 {
                    block.iter_mut().for_each(|sample| *sample = -*sample);
                }
            }
            scatter(&mut blocks);
        }
        blocks
    }

    /// What leaves each line, after its loss.
    fn read_lines(&mut self) -> [Block; LINES] {
        let mut blocks = self.lines.each_ref().map(Delay::due);
        let mut states = self.states;
        // Frame by frame across the lines, since each filter waits on its own last output.
        for frame in 0..BLOCK {
            for (line, block) in blocks.iter_mut().enumerate() {
                states[line] = states[line] * self.poles[line] + block[frame] * self.feeds[line];
                block[frame] = states[line];
            }
        }
        self.states = states.map(flushed);
        blocks
    }
}

fn frames(seconds: f32, pace: Pace) -> usize {
    (seconds * pace.sample_rate as f32) as usize
}

/// A Hadamard transform: each line gets an equal part of every other.
fn scatter(blocks: &mut [Block; LINES]) {
    for span in [1, 2, 4, 8] {
        for group in blocks.chunks_exact_mut(2 * span) {
            let (low, high) = group.split_at_mut(span);
            for (low, high) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
}

struct Delay {
    ring: Vec<f32>,
    oldest: usize,
}

impl Delay {
    fn with_room_for(frames: usize) -> Self {
        Self { ring: vec![0.0; frames + LINES], oldest: 0 }
    }

    fn reset(&mut self, frames: usize) {
        self.ring.clear();
        self.ring.resize(frames, 0.0);
        self.oldest = 0;
    }

    /// The block that will come out next.
    fn due(&self) -> Block {
        let mut block = [0.0; BLOCK];
        let (early, late) = block.split_at_mut(BLOCK.min(self.ring.len() - self.oldest));
        early.copy_from_slice(&self.ring[self.oldest..][..early.len()]);
        late.copy_from_slice(&self.ring[..late.len()]);
        block
    }

    /// Takes in `block`, and leaves in it what comes out.
    fn exchange(&mut self, mut block: &mut [f32]) {
        while !block.is_empty() {
            let (now, later) = block.split_at_mut(block.len().min(self.ring.len() - self.oldest));
            now.swap_with_slice(&mut self.ring[self.oldest..][..now.len()]);
            self.oldest = (self.oldest + now.len()) % self.ring.len();
            block = later;
        }
    }
}
