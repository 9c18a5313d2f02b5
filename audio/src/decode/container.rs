//! Tells a kind of file by its first bytes, and opens its packets.

use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use symphonia::core::formats::{FormatOptions, FormatReader};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::default::formats::{AdtsReader, FlacReader, IsoMp4Reader, MpaReader, OggReader, WavReader};

use super::{check_limits, explain, mp4};
use crate::error::Error;

/// Marks of kinds of sound that are not read, looked for in the first [`HEAD`] bytes.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"OpusHead", "Opus"),
    (b"Speex   ", "Speex"),
    (b"AIFF", "AIFF"),
    (b"AIFC", "AIFF"),
    (b"caff", "Core Audio Format"),
    (b"MThd", "MIDI"),
    (b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (b"\x30\x26\xb2\x75", "WMA"),
];
const HEAD: usize = 40;

#[derive(Clone, Copy)]
enum Kind {
    /// With the frames that the file has room for.
    Wav(u64),
    Ogg,
    Flac,
    Mp3,
    Adts,
    Mp4,
}

/// A file without its leading tags.
#[derive(Clone)]
pub(super) struct Container {
    kind: Kind,
    bytes: Arc<[u8]>,
    start: usize,
}

impl AsRef<[u8]> for Container {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl Container {
    pub(super) fn of(bytes: Arc<[u8]>) -> Result<Self, Error> {
        if bytes.is_empty() {
            return Err(Error::Empty);
        }
        let start = tags_length(&bytes);
        let body = bytes.get(start..).filter(|body| !body.is_empty()).ok_or(Error::CutOff)?;
        let foreign = FOREIGN.iter().find(|(mark, _)| find(&body[..body.len().min(HEAD)], mark).is_some());
        let kind = match (body, foreign) {
            ([b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..], _) => check_wav(body)?,
            ([b'f', b'L', b'a', b'C', ..], _) => Kind::Flac,
            ([_, _, _, _, b'f', b't', b'y', b'p', ..], _) => mp4::check_whole(body).map(|()| Kind::Mp4)?,
            (_, Some((_, name))) => return Err(Error::Unsupported((*name).into())),
            ([b'O', b'g', b'g', b'S', ..], _) => check_ogg(body)?,
            ([0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..], _) => Kind::Adts,
            // 0xfe would be layer I, but is far more often the mark of UTF-16 text.
            ([0xff, 0xe0..=0xfd, ..], _) => Kind::Mp3,
            // Taggers leave padding before the first frame.
            _ if start > 0 => Kind::Mp3,
            _ => return Err(Error::NotSound),
        };
        Ok(Self { kind, bytes, start })
    }

    pub(super) fn reader(&self) -> Result<Box<dyn FormatReader>, Error> {
        let cursor = Cursor::new(self.clone());
        // Where it can seek, symphonia guesses the length of these two from the bit rate, and stops there.
        let source: Box<dyn MediaSource> = match self.kind {
            Kind::Mp3 | Kind::Adts => Box::new(ReadOnlySource::new(cursor)),
            _ => Box::new(cursor),
        };
        let (source, options) =
            (MediaSourceStream::new(source, Default::default()), FormatOptions::default());
        Ok(match self.kind {
            Kind::Wav(_) => Box::new(WavReader::try_new(source, options).map_err(explain)?),
            Kind::Ogg => Box::new(OggReader::try_new(source, options).map_err(explain)?),
            Kind::Flac => Box::new(FlacReader::try_new(source, options).map_err(explain)?),
            Kind::Mp3 => Box::new(MpaReader::try_new(source, options).map_err(explain)?),
            Kind::Adts => Box::new(AdtsReader::try_new(source, options).map_err(explain)?),
            Kind::Mp4 => Box::new(IsoMp4Reader::try_new(source, options).map_err(explain)?),
        })
    }

    /// Which of the `stored` frames are the sound. symphonia itself trims all but MP4.
    pub(super) fn kept_frames(&self, stored: u64, sample_rate: u32) -> Range<u64> {
        match self.kind {
            Kind::Wav(room) => 0..stored.min(room),
            Kind::Mp4 => mp4::kept_frames(self.as_ref(), stored, sample_rate).unwrap_or(0..stored),
            _ => 0..stored,
        }
    }
}

pub(super) fn find(bytes: &[u8], mark: &[u8]) -> Option<usize> {
    bytes.windows(mark.len()).position(|window| window == mark)
}

/// The length of the ID3 tags at the start. Each counts its bytes in four digits of seven bits.
fn tags_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&[b'I', b'D', b'3', _, _, flags, a, b, c, d, ..]) = bytes.get(length..) {
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        length +=
            10 + footer + [a, b, c, d].iter().fold(0, |sum, digit| sum << 7 | usize::from(digit & 0x7f));
    }
    length
}

/// Finds the faults that symphonia would report late or in its own terms.
fn check_wav(file: &[u8]) -> Result<Kind, Error> {
    let (mut rest, mut frame_size) = (&file[12..], 1);
    while let Some((&[n, a, m, e, size @ ..], body)) = rest.split_first_chunk::<8>() {
        let size = u32::from_le_bytes(size);
        match (&[n, a, m, e], body) {
            (b"fmt ", &[t0, t1, c0, c1, r0, r1, r2, r3, _, _, _, _, f0, f1, ..]) => {
                frame_size = u16::from_le_bytes([f0, f1]).max(1);
                match u16::from_le_bytes([t0, t1]) {
                    // Integers, floats, A-law, µ-law, and the extensible header.
                    1 | 3 | 6 | 7 | 0xfffe => {}
                    2 | 0x11 => return Err(Error::Unsupported("ADPCM".into())),
                    tag => return Err(Error::Unsupported(format!("compressed WAV (format {tag:#x})"))),
                }
                check_limits(u32::from_le_bytes([r0, r1, r2, r3]), u16::from_le_bytes([c0, c1]).into())?;
            }
            // A program that writes to a pipe cannot go back to fill in the size.
            (b"data", _) if size == u32::MAX || size as usize <= body.len() => {
                return Ok(Kind::Wav(body.len() as u64 / u64::from(frame_size)));
            }
            _ => {}
        }
        rest = body.get((size as usize).next_multiple_of(2)..).unwrap_or_default();
    }
    Err(Error::CutOff)
}

/// An Ogg file takes its length from its last page, so only a broken page shows that it is cut off.
fn check_ogg(file: &[u8]) -> Result<Kind, Error> {
    let mut rest = file;
    while !rest.is_empty() && b"OggS".starts_with(&rest[..rest.len().min(4)]) {
        let (header, body) = rest.split_first_chunk::<27>().ok_or(Error::CutOff)?;
        let (sizes, body) = body.split_at_checked(header[26].into()).ok_or(Error::CutOff)?;
        rest = body.get(sizes.iter().map(|&size| usize::from(size)).sum()..).ok_or(Error::CutOff)?;
    }
    Ok(Kind::Ogg)
}
