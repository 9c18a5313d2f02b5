//! Niantic's SPZ. Versions 2 and 3 are gzipped whole, and version 4 has a Zstandard stream for each attribute.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Read;

use glam::{Quat, Vec3, Vec4};
use wirework_assets::model::Splat;

use super::{check_count, color, keep};
use crate::Outcome;
use crate::job::Job;

const CUT_OFF: &str = "it is cut off";
/// What a colour's coefficients were multiplied by.
const COLOR_SCALE: f32 = 0.15;

fn take(source: &mut dyn Read, length: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    match source.take(length as u64).read_to_end(&mut bytes) {
        Ok(read) if read == length => Ok(bytes),
        Ok(_) => Err(CUT_OFF.to_owned()),
        Err(error) => Err(format!("it is cut off or damaged: {error}")),
    }
}

fn word(bytes: &[u8], at: usize) -> Outcome<usize> {
    Ok(u32::from_le_bytes(*bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or(CUT_OFF)?) as usize)
}

pub(crate) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<()> {
    let mut source: Box<dyn Read> = match bytes {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::GzDecoder::new(bytes)),
        _ => Box::new(bytes),
    };
    let header = take(&mut source, 16)?;
    let version = match word(&header, 4)? {
        _ if !header.starts_with(b"NGSP") => return Err("it does not begin as an SPZ file does".to_owned()),
        version @ 2..=4 => version,
        other => return Err(format!("it is of SPZ version {other}, and Wirework reads 2 to 4")),
    };
    let (count, turn) = (check_count(word(&header, 8)?)?, if version == 2 { 3 } else { 4 });
    let mut streams = Vec::new();
    // Version 4's table has two 64-bit lengths for each stream, packed and not. The streams follow it.
    let table = if version == 4 { word(bytes, 16)? } else { 0 };
    let mut start = table + 16 * usize::from(header[15]);
    for (nth, length) in [9, 1, 3, 3, turn].map(|each| each * count).into_iter().enumerate() {
        if version == 4 {
            let packed = bytes.get(start..start + word(bytes, table + 16 * nth)?).ok_or(CUT_OFF)?;
            source = Box::new(
                ruzstd::StreamingDecoder::new(packed).map_err(|error| format!("it is damaged: {error}"))?,
            );
            start += packed.len();
        }
        streams.push(take(&mut source, length)?);
        job.report(nth as f32 / 5.0);
    }
    let three = |stream: usize, nth: usize| {
        Vec3::from([0, 1, 2].map(|axis| f32::from(streams[stream][3 * nth + axis])))
    };
    let (fixed, unit) = (streams[0].as_chunks::<3>().0, 0.5_f32.powi(header[13].into()));
    let splat = |nth: usize| {
        let position = [0, 1, 2]
            .map(|axis| fixed[3 * nth + axis])
            .map(|[a, b, c]| (i32::from_le_bytes([0, a, b, c]) >> 8) as f32);
        let rotation = match version {
            2 => completed((three(4, nth) / 127.5 - 1.0).extend(0.0), 3),
            _ => smallest_three(u32::from_le_bytes(streams[4].as_chunks().0[nth])),
        };
        let color = color((three(2, nth) / 255.0 - 0.5) / COLOR_SCALE, f32::from(streams[1][nth]) / 255.0);
        Splat::new(Vec3::from(position) * unit, rotation, (three(3, nth) / 16.0 - 10.0).exp(), color)
    };
    keep(job, (0..count).map(splat).collect());
    Ok(())
}

/// Gives the part that is missing what makes the length 1.
fn completed(mut parts: Vec4, missing: usize) -> Quat {
    parts[missing] = (1.0 - parts.length_squared()).max(0.0).sqrt();
    Quat::from_vec4(parts)
}

/// The top two bits say which part is left out. Each of the others is a sign and nine bits, with the last lowest.
fn smallest_three(bits: u32) -> Quat {
    let (largest, mut parts) = ((bits >> 30) as usize, Vec4::ZERO);
    for (part, field) in (0..4).filter(|&it| it != largest).zip([bits >> 20, bits >> 10, bits]) {
        parts[part] =
            (field & 511) as f32 / 511.0 * if field & 512 == 0 { FRAC_1_SQRT_2 } else { -FRAC_1_SQRT_2 };
    }
    completed(parts, largest)
}
