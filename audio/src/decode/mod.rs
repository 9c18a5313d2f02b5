//! Reads sound files, through symphonia.

mod codec;
mod container;
mod downmix;
mod mp4;

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::packet::Packet;

use self::container::Container;
use crate::block::SAMPLE_RATES;
use crate::error::Error;

/// Up to 7.1.
const CHANNELS: RangeInclusive<usize> = 1..=8;
/// Bounds the time that checking a file takes, since a few bytes can hold a great deal of silence.
const MOST_HOURS: u64 = 4;

/// What a sound file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Facts {
    /// Its length, without an encoder's delay and padding.
    pub frames: u64,
    /// As in the file, before any are mixed down.
    pub channels: u16,
    /// In Hz.
    pub sample_rate: u32,
    /// "WAV", "Ogg Vorbis", "MP3", "FLAC" or "AAC".
    pub format: &'static str,
}

/// Tells what a sound file holds. With `whole`, all of it is decoded and counted, which finds damage anywhere.
/// Without, only the first packet is.
pub fn describe(bytes: Arc<[u8]>, whole: bool) -> Result<Facts, Error> {
    let mut decoder = Decoder::open(bytes)?;
    while decoder.next()?.is_some() && whole {}
    Ok(Facts { frames: if whole { decoder.given } else { decoder.facts.frames }, ..decoder.facts })
}

/// One pass through a file, as mono or stereo. It gives exactly the frames that it promises, or an error.
pub(crate) struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    facts: Facts,
    /// Frames of the encoder's delay that are still to be dropped, where symphonia does not do it.
    delay: u64,
    given: u64,
    planes: Vec<Vec<f32>>,
}

impl Decoder {
    pub(crate) fn open(bytes: Arc<[u8]>) -> Result<Self, Error> {
        guarded(|| Self::read_header(&Container::of(bytes)?))
    }

    pub(crate) fn frames(&self) -> u64 {
        self.facts.frames
    }

    pub(crate) fn sample_rate(&self) -> u32 {
        self.facts.sample_rate
    }

    pub(crate) fn is_stereo(&self) -> bool {
        self.facts.channels > 1
    }

    /// Some more frames of each channel, or `None` at the end.
    pub(crate) fn next(&mut self) -> Result<Option<&mut [Vec<f32>]>, Error> {
        while self.given < self.facts.frames {
            if guarded(|| self.decode_packet())? > 0 {
                return Ok(Some(&mut self.planes));
            }
        }
        Ok(None)
    }

    fn read_header(container: &Container) -> Result<Self, Error> {
        let reader = container.reader()?;
        let track = reader.first_track(TrackType::Audio).ok_or(Error::NotSound)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let (codec, format) = codec::open(parameters.ok_or(Error::NotSound)?)?;
        let sample_rate = codec.codec_params().sample_rate.unwrap_or(0);
        let channels = codec.codec_params().channels.as_ref().map_or(0, |channels| channels.count());
        check_limits(sample_rate, channels)?;

        // Some files do not say how long they are, but their packets can be counted without decoding them.
        let stored = match track.num_frames.filter(|&frames| frames > 0) {
            Some(frames) => frames,
            None => {
                let (mut reader, mut ticks) = (container.reader()?, 0_u64);
                while let Ok(Some(packet)) = next_packet(&mut *reader, track.id) {
                    ticks = ticks.saturating_add(packet.dur.get());
                }
                track.time_base.map_or(ticks, |base| {
                    let scale = u64::from(base.numer.get()) * u64::from(sample_rate);
                    ticks.saturating_mul(scale) / u64::from(base.denom.get())
                })
            }
        };
        let kept = container.kept_frames(stored, sample_rate);
        let frames = kept.end.saturating_sub(kept.start);
        if frames == 0 {
            return Err(Error::Empty);
        }
        if frames > MOST_HOURS * 3600 * u64::from(sample_rate) {
            return Err(Error::Limit(format!("a length of over {MOST_HOURS} hours, which is the most")));
        }
        let facts = Facts { frames, channels: channels as u16, sample_rate, format };
        Ok(Self { track: track.id, reader, codec, facts, delay: kept.start, given: 0, planes: Vec::new() })
    }

    /// Decodes into `planes`, and returns how many frames they hold.
    fn decode_packet(&mut self) -> Result<usize, Error> {
        let packet = next_packet(&mut *self.reader, self.track)?.ok_or(Error::CutOff)?;
        let decoded = self.codec.decode(&packet).map_err(|fault| match fault {
            Fault::IoError(_) => Error::Damaged("a packet is too short".into()),
            fault => explain(fault),
        })?;
        let spec = decoded.spec();
        if spec.rate() != self.facts.sample_rate
            || spec.channels().count() != usize::from(self.facts.channels)
        {
            return Err(Error::Damaged("its rate or channels change part of the way through".into()));
        }
        decoded.copy_to_vecs_planar(&mut self.planes);
        downmix::to_playable(&mut self.planes, spec.channels());

        let dropped = self.delay.min(decoded.frames() as u64);
        let kept = (decoded.frames() as u64 - dropped).min(self.facts.frames - self.given);
        for plane in &mut self.planes {
            plane.drain(..dropped as usize);
            plane.truncate(kept as usize);
        }
        self.delay -= dropped;
        self.given += kept;
        Ok(kept as usize)
    }
}

fn next_packet(reader: &mut dyn FormatReader, track: u32) -> Result<Option<Packet>, Error> {
    loop {
        match reader.next_packet().map_err(explain)? {
            Some(packet) if packet.track_id != track => {}
            packet => return Ok(packet),
        }
    }
}

fn check_limits(sample_rate: u32, channels: usize) -> Result<(), Error> {
    if !SAMPLE_RATES.contains(&sample_rate) {
        let (least, most) = SAMPLE_RATES.into_inner();
        return Err(Error::Limit(format!("a rate of {sample_rate} Hz, and must have {least} to {most}")));
    }
    if !CHANNELS.contains(&channels) {
        let (least, most) = CHANNELS.into_inner();
        return Err(Error::Limit(format!("{channels} channels, and must have {least} to {most}")));
    }
    Ok(())
}

fn explain(fault: Fault) -> Error {
    match fault {
        // The bytes are in memory, so a read fails only at their end.
        Fault::IoError(_) => Error::CutOff,
        Fault::DecodeError(cause) | Fault::LimitError(cause) => Error::Damaged(cause.into()),
        Fault::Unsupported(what) => Error::Unsupported(format!("this kind of file ({what})")),
        Fault::ResetRequired => Error::Unsupported("a chain of sounds in one file".into()),
        other => Error::Damaged(other.to_string()),
    }
}

/// Turns a panic in symphonia into an error.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::Damaged("its decoder gave up".into())))
}
