//! Other people's sounds, against headers that are read here without symphonia.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use wirework_audio::{Sound, describe};

fn big(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

fn little(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

fn from<'a>(bytes: &'a [u8], mark: &[u8]) -> Option<&'a [u8]> {
    Some(&bytes[bytes.windows(mark.len()).position(|window| window == mark)?..])
}

/// Walks the frames of MPEG-1 layer III. A first one that is a tag holds the encoder's delay and padding.
fn mp3_length(mut bytes: &[u8]) -> (u64, u64) {
    if bytes.starts_with(b"ID3") {
        bytes = &bytes[10 + bytes[6..10].iter().fold(0, |sum, &digit| sum << 7 | usize::from(digit))..];
    }
    let tag = from(&bytes[..40], b"Info").or(from(&bytes[..40], b"Xing")).map(|tag| &bytes[40 - tag.len()..]);
    let (mut frames, mut rate) = (0, 0);
    while let &[0xff, 0xfa | 0xfb, speeds, ..] = bytes {
        let kilobits =
            [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320][usize::from(speeds >> 4)];
        rate = [44_100, 48_000, 32_000][usize::from(speeds >> 2 & 3)];
        bytes = &bytes[144_000 * kilobits / rate + usize::from(speeds >> 1 & 1)..];
        frames += 1152;
    }
    let trims = tag.map(|tag| big(&tag[141..144]));
    (frames - trims.map_or(0, |trims| 1152 + (trims >> 12) + (trims & 0xfff)), rate as u64)
}

/// The frames and the rate, if it is a sound.
fn header(extension: &str, bytes: &[u8]) -> Option<(u64, u64)> {
    Some(match extension {
        "wav" => {
            let (format, data) = (from(bytes, b"fmt ").unwrap(), from(bytes, b"data").unwrap());
            (little(&data[4..8]) / little(&format[20..22]), little(&format[12..16]))
        }
        "flac" => (big(&bytes[21..26]) & 0xf_ffff_ffff, big(&bytes[18..21]) >> 4),
        "ogg" => {
            let last_page = bytes.windows(4).rposition(|window| window == b"OggS").unwrap();
            (little(&bytes[last_page + 6..][..8]), little(&from(bytes, b"\x01vorbis").unwrap()[12..16]))
        }
        "mp3" => mp3_length(bytes),
        "" | "txt" | "md" => return None,
        other => panic!("no header is read for .{other}"),
    })
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn every_sound_decodes_to_the_length_that_its_header_gives() {
    let corpus =
        PathBuf::from(std::env::var_os("WIREWORK_CORPUS").expect("WIREWORK_CORPUS names the corpus"));
    let list = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut sounds = 0;
    for path in list(corpus.join("audio")).flat_map(list) {
        let bytes: Arc<[u8]> = fs::read(&path).unwrap().into();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let Some((frames, rate)) = header(&extension, &bytes) else { continue };
        for whole in [true, false] {
            let facts = describe(bytes.clone(), whole).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            assert_eq!((facts.frames, facts.sample_rate.into()), (frames, rate), "{path:?}");
        }
        assert_eq!(Sound::decode(bytes).unwrap().seconds(), frames as f32 / rate as f32, "{path:?}");
        sounds += 1;
    }
    assert!(sounds >= 26, "only {sounds} sounds were found");
}
