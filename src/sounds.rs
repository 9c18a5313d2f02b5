//! `wirework inspect`, of a sound file.

use std::path::Path;

use anstream::println;
use serde_json::json;
use wirework_assets::read_bytes;
use wirework_audio::{Facts, describe};
use wirework_import::LARGEST_FILE;

use crate::Failure;

pub(crate) fn inspect(path: &Path, json: bool) -> Result<(), Failure> {
    let bytes = read_bytes(path, LARGEST_FILE).map_err(Failure::at(path))?;
    let Facts { frames, channels, sample_rate, format, .. } =
        describe(bytes.into(), true).map_err(Failure::at(path))?;
    let seconds = frames as f64 / f64::from(sample_rate);
    if json {
        println!(
            "{:#}",
            json!({ "frames": frames, "channels": channels, "sample_rate": sample_rate, "seconds": seconds, "format": format })
        );
    } else {
        println!(
            "{seconds:.3} s of {format}: {frames} frames of {}, at {sample_rate} Hz",
            crate::counted(channels.into(), "channel")
        );
    }
    Ok(())
}
