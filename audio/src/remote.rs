//! A mixer on the device's thread, and its remote control on the game's.

use cpal::{FromSample, Sample};
use rtrb::{Consumer, Producer, RingBuffer};

use crate::listener::Listener;
use crate::mixer::Mixer;
use crate::sound::Sound;
use crate::voice::Play;

/// How many commands may wait for the device: many times what a game sends between two callbacks.
const QUEUE_LENGTH: usize = 2048;
/// How many frames are mixed at a time, whatever the device asks for.
const BLOCK_FRAMES: usize = 256;

enum Command {
    Play(Sound, Play),
    SetListener(Listener),
}

pub(crate) fn connect(sample_rate: u32, channels: u16) -> (Remote, Callback) {
    let (sender, receiver) = RingBuffer::new(QUEUE_LENGTH);
    let callback = Callback { commands: receiver, mixer: Mixer::new(sample_rate), channels: channels.into() };
    (Remote { commands: sender, lent: Vec::new() }, callback)
}

/// The game's end. A full queue means that the device has stalled or gone, and then commands are dropped.
pub(crate) struct Remote {
    commands: Producer<Command>,
    /// A clone of each sound that the callback may hold, so that the callback never drops the last one.
    lent: Vec<Sound>,
}

impl Remote {
    pub(crate) fn play(&mut self, sound: &Sound, play: Play) {
        self.lent.retain(Sound::has_clones);
        if !self.lent.iter().any(|lent| lent.is_clone_of(sound)) {
            self.lent.push(sound.clone());
        }
        let _ = self.commands.push(Command::Play(sound.clone(), play));
    }

    pub(crate) fn set_listener(&mut self, listener: Listener) {
        let _ = self.commands.push(Command::SetListener(listener));
    }
}

/// The device's end, which never locks, allocates or frees.
pub(crate) struct Callback {
    commands: Consumer<Command>,
    mixer: Mixer,
    channels: usize,
}

impl Callback {
    /// Fills a device's buffer. One channel gets both sides; of more than two, the front pair is used.
    pub(crate) fn fill<T: Sample + FromSample<f32>>(&mut self, buffer: &mut [T]) {
        self.take_commands();
        buffer.fill(T::EQUILIBRIUM);
        let mut stereo = [[0.0; 2]; BLOCK_FRAMES];
        for block in buffer.chunks_mut(BLOCK_FRAMES * self.channels) {
            let stereo = &mut stereo[..block.len() / self.channels];
            self.mixer.render(stereo.as_flattened_mut());
            for (frame, &[left, right]) in block.chunks_mut(self.channels).zip(&*stereo) {
                match frame.first_chunk_mut() {
                    Some(front) => *front = [left, right].map(T::from_sample),
                    None => frame[0] = T::from_sample((left + right) / 2.0),
                }
            }
        }
    }

    fn take_commands(&mut self) {
        // Only those already waiting, so that a busy sender cannot keep the device here.
        for _ in 0..self.commands.slots() {
            match self.commands.pop() {
                Ok(Command::Play(sound, play)) => self.mixer.play(&sound, play),
                Ok(Command::SetListener(listener)) => self.mixer.set_listener(listener),
                Err(_) => break,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    const FRAMES: usize = 1000;

    fn heard<T: Sample + FromSample<f32>>(channels: u16) -> Vec<T> {
        let (mut remote, mut callback) = connect(44_100, channels);
        remote.play(&Sound::impact(1), Play { position: Some(Vec3::X), ..Play::default() });
        let mut buffer = vec![T::from_sample(0.5); FRAMES * usize::from(channels)];
        callback.fill(&mut buffer);
        buffer
    }

    #[test]
    fn any_channel_count_and_format_gets_the_same_mix() {
        let (stereo, mono, surround) = (heard::<f32>(2), heard::<i16>(1), heard::<u8>(6));
        assert!(crate::sound::peak(&stereo) > 0.5);
        for frame in 0..FRAMES {
            let (left, right) = (stereo[2 * frame], stereo[2 * frame + 1]);
            assert!((f32::from(mono[frame]) / 32768.0 - (left + right) / 2.0).abs() < 1e-4);
            assert_eq!(surround[6 * frame..][..6], [left.to_sample(), right.to_sample(), 128, 128, 128, 128]);
        }
    }

    #[test]
    fn the_callback_neither_allocates_nor_frees() {
        let (mut remote, mut callback) = connect(48_000, 2);
        let mut buffer = [0.0_f32; 64];
        for round in 0..100 {
            // Ever louder sounds that the game lets go of at once: they are stolen, refused, limited and end.
            for _ in 0..if round < 10 { 100 } else { 0 } {
                let volume = 1.0 + round as f32;
                remote.play(&Sound::new(48_000, &[0.5; 1000]), Play { volume, ..Play::default() });
            }
            remote.set_listener(Listener { position: Vec3::X * round as f32, ..Listener::default() });
            let heap = allocation_counter::measure(|| callback.fill(&mut buffer));
            assert_eq!((heap.count_total, heap.count_current), (0, 0), "in round {round}");
        }
        remote.play(&Sound::new(48_000, &[]), Play::default());
        assert_eq!(remote.lent.len(), 1, "the game's end frees the sounds that have ended");
    }

    #[test]
    fn a_stalled_device_drops_commands_and_recovers() {
        let (mut remote, mut callback) = connect(48_000, 2);
        let sound = Sound::new(48_000, &[0.5; 100]);
        (0..2 * QUEUE_LENGTH).for_each(|_| remote.play(&sound, Play { volume: 0.0, ..Play::default() }));
        let mut buffer = [0.0_f32; 2 * FRAMES];
        callback.fill(&mut buffer);
        remote.play(&sound, Play::default());
        callback.fill(&mut buffer);
        assert!(crate::sound::peak(&buffer) > 0.3);
    }
}
