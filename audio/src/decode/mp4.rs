//! Finds an encoder's delay and padding in an MP4 file, which symphonia leaves in the sound.

use std::ops::Range;

use super::container::find;
use crate::error::Error;

/// Each whole box in `bytes`, as its name and body.
fn boxes(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let (header, size) = match number(bytes, 0, 4)? {
            0 => (8, bytes.len()),
            1 => (16, usize::try_from(number(bytes, 8, 8)?).ok()?),
            size => (8, size as usize),
        };
        let found = (bytes.get(4..8)?, bytes.get(header..size)?);
        bytes = &bytes[size..];
        Some(found)
    })
}

fn inside<'a>(bytes: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter().try_fold(bytes, |bytes, wanted| Some(boxes(bytes).find(|(name, _)| name == wanted)?.1))
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(bytes.get(at..at + width)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

/// The bytes in a time, by the version of the box.
fn time_width(body: &[u8]) -> usize {
    if body.first() == Some(&1) { 8 } else { 4 }
}

/// Ticks a second, from the header of a movie or of a track's media.
fn time_scale(header: &[u8]) -> Option<u64> {
    number(header, 4 + 2 * time_width(header), 4).filter(|&scale| scale > 0)
}

pub(super) fn check_whole(file: &[u8]) -> Result<(), Error> {
    inside(file, &[b"moov"]).and(inside(file, &[b"mdat"])).map(drop).ok_or(Error::CutOff)
}

/// Which of the `stored` frames are the sound, if the file says.
pub(super) fn kept_frames(file: &[u8], stored: u64, sample_rate: u32) -> Option<Range<u64>> {
    let movie = inside(file, &[b"moov"])?;
    let kept = from_itunes_tag(movie).or_else(|| from_edit_list(movie, stored, sample_rate.into()))?;
    Some(kept.start..kept.end.min(stored))
}

/// The tag is text: a zero, the delay, the padding and the length, in hexadecimal.
fn from_itunes_tag(movie: &[u8]) -> Option<Range<u64>> {
    let tags = inside(movie, &[b"udta"])?;
    let text = inside(&tags[find(tags, b"iTunSMPB")? + 8..], &[b"data"])?.get(8..)?;
    let mut fields =
        str::from_utf8(text).ok()?.split_whitespace().map(|field| u64::from_str_radix(field, 16));
    let (delay, length) = (fields.nth(1)?.ok()?, fields.nth(1)?.ok()?);
    (length > 0).then_some(delay..delay.saturating_add(length))
}

fn from_edit_list(movie: &[u8], stored: u64, sample_rate: u64) -> Option<Range<u64>> {
    let is_sound =
        |track| inside(track, &[b"mdia", b"hdlr"]).and_then(|body| body.get(8..12)) == Some(b"soun");
    let (_, track) = boxes(movie).find(|&(name, track)| name == b"trak" && is_sound(track))?;
    let edits = inside(track, &[b"edts", b"elst"])?;
    let width = time_width(edits);
    // An edit whose start is negative is a wait before the sound.
    let edit = edits.get(8..)?.chunks_exact(2 * width + 4).find(|edit| edit[width] < 0x80)?;
    let movie_scale = time_scale(inside(movie, &[b"mvhd"])?)?;
    let media_scale = time_scale(inside(track, &[b"mdia", b"mdhd"])?)?;
    let start = number(edit, width, width)?.checked_mul(sample_rate)? / media_scale;
    let length = number(edit, 0, width)?.checked_mul(sample_rate)? / movie_scale;
    let end = start.checked_add(length)?;
    // The movie's ticks may be as coarse as milliseconds. Within one of them, the track's own end is the truth.
    Some(start..if length == 0 || end.abs_diff(stored) < sample_rate / movie_scale { stored } else { end })
}
