//! Each format, and files that are not as they should be.
//!
//! The `tone` fixtures are 0.25 s of a 440 Hz sine at half scale, in mono at 44.1 kHz, encoded by ffmpeg.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use wirework_audio::{Facts, Mixer, Play, Sound, Tone, describe, write_wav};

use crate::signal::*;

const FRAMES: usize = 11_025;
const M4A: &[u8] = include_bytes!("fixtures/tone.m4a");
const MP3: &[u8] = include_bytes!("fixtures/tone.mp3");
const OGG: &[u8] = include_bytes!("fixtures/tone.ogg");
const FLAC: &[u8] = include_bytes!("fixtures/tone.flac");
const ADTS: &[u8] = include_bytes!("fixtures/tone.aac");

fn refusal(bytes: impl Into<Arc<[u8]>>) -> String {
    let bytes = bytes.into();
    let error = Sound::decode(bytes.clone()).unwrap_err().to_string();
    assert_eq!(describe(bytes, true).unwrap_err().to_string(), error);
    assert_eq!(error.lines().count(), 1);
    error
}

fn place(bytes: &[u8], mark: &[u8]) -> usize {
    bytes.windows(mark.len()).position(|window| window == mark).unwrap()
}

/// The MP4 fixture as iTunes writes it, with its delay and length in a tag and no edit list.
fn tagged_m4a() -> Vec<u8> {
    let boxed = |name: &[u8], body: &[u8]| [&(body.len() as u32 + 8).to_be_bytes(), name, body].concat();
    let value = boxed(b"data", b"\0\0\0\x01\0\0\0\0 00000000 00000400 000000EF 0000000000002B11");
    let tag = [boxed(b"mean", b"\0\0\0\0com.apple.iTunes"), boxed(b"name", b"\0\0\0\0iTunSMPB"), value];
    let list = [vec![0; 4], boxed(b"ilst", &boxed(b"----", &tag.concat()))].concat();
    let mut movie = M4A[place(M4A, b"moov") + 4..place(M4A, b"udta") - 4].to_vec();
    let edits = place(&movie, b"edts");
    movie[edits..][..4].copy_from_slice(b"free");
    movie.extend(boxed(b"udta", &boxed(b"meta", &list)));
    [&M4A[..place(M4A, b"moov") - 4], &boxed(b"moov", &movie)].concat()
}

#[test]
fn each_format_gives_the_tone_with_no_delay_or_padding_and_so_loops() {
    let pcm = wav(44_100, 1, wave(440.0, 44_100, FRAMES).map(|sample| sample / 2.0));
    let tagged = [b"ID3\x04\0\0\0\0\x01\x00", &[0; 128][..], MP3].concat();
    let files = [(&pcm[..], "WAV"), (OGG, "Ogg Vorbis"), (FLAC, "FLAC"), (MP3, "MP3"), (&tagged, "MP3")];
    for (bytes, format) in files.into_iter().chain([(M4A, "AAC"), (&tagged_m4a(), "AAC")]) {
        let facts = Facts { frames: FRAMES as u64, channels: 1, sample_rate: 44_100, format };
        assert_eq!([true, false].map(|whole| describe(bytes.into(), whole).unwrap()), [facts; 2]);
        let mut mixer = Mixer::offline(48_000);
        mixer.play(&Sound::decode(bytes.into()).unwrap(), looped(Tone::default()));
        let heard = left(&mut mixer, DELAY + 30_000).split_off(DELAY);
        let ideal = wave(440.0, RATE, 30_000).map(|sample| sample / 2.0 * FRAC_1_SQRT_2);
        let error = Vec::from_iter(heard.iter().zip(ideal).map(|(heard, ideal)| heard - ideal));
        assert!(rms(&error) < 0.02 && peak(&error) < 0.15, "{format}: {} {}", rms(&error), peak(&error));
    }
}

#[test]
fn files_that_give_no_length_are_counted() {
    // The first frame of the MP3 holds only its length and delay.
    let first_sound = place(MP3, b"Info") + place(&MP3[place(MP3, b"Info")..], b"\xff\xfb");
    let mut piped = wav(44_100, 1, wave(440.0, 44_100, FRAMES)).to_vec();
    [4, 40].into_iter().for_each(|size| piped[size..][..4].fill(0xff));
    for (bytes, frames) in [(&piped[..], FRAMES as u64), (ADTS, 12 * 1024), (&MP3[first_sound..], 11 * 1152)]
    {
        assert_eq!([true, false].map(|whole| describe(bytes.into(), whole).unwrap().frames), [frames; 2]);
        let heard = alone(&Sound::decode(bytes.into()).unwrap(), Play::default(), 10_000);
        assert_near(frequency(&heard[3000..]), 440.0, 0.5);
    }
}

#[test]
fn surround_is_mixed_down_to_its_own_sides() {
    let heard = |channel: usize| {
        let bytes = wav(RATE, 6, (0..6000).map(|index| if index % 6 == channel { 0.5 } else { 0.0 }));
        assert_eq!(describe(bytes.clone(), false).unwrap().channels, 6);
        let mut mixer = mixer();
        mixer.play(&Sound::decode(bytes).unwrap(), Play::default());
        render(&mut mixer, 500).map(|side| (side[499] * 100.0).round())
    };
    // Left, right, centre, the subwoofer, and the rear pair.
    let expected = [[35.0, 0.0], [0.0, 35.0], [25.0, 25.0], [0.0, 0.0], [25.0, 0.0], [0.0, 25.0]];
    assert_eq!([0, 1, 2, 3, 4, 5].map(heard), expected);
}

#[test]
fn samples_that_are_not_numbers_never_reach_the_mix() {
    let sound = mono(RATE, [f32::NAN, f32::INFINITY, 1e30, -1e30, 1e-40, 0.5]);
    assert_eq!(sound.outline(6), [0.0, 0.0, 4.0, 4.0, 0.0, 0.5]);
    assert_near(peak(&alone(&sound, Play::default(), 500)), CEILING, 1e-5);
}

#[test]
fn a_refusal_names_its_cause() {
    let compressed = |tag| {
        let mut bytes = wav(RATE, 1, [0.0; 8]).to_vec();
        bytes[20] = tag;
        bytes
    };
    for (bytes, cause) in [
        (&b""[..], "is empty"),
        (&wav(RATE, 1, []), "is empty"),
        (b"\xff\xfea\0 \0n\0o\0t\0e\0", "not a sound"),
        (b"RIFF\0\0\0\0WEBPVP8 ", "not a sound"),
        (include_bytes!("fixtures/tone.opus"), "Opus is not supported; convert"),
        (include_bytes!("fixtures/alac.m4a"), "Apple Lossless is not"),
        (b"FORM\0\0\0\0AIFFCOMM", "AIFF is not"),
        (&compressed(0x11), "ADPCM is not"),
        (&compressed(0x31), "compressed WAV (format 0x31) is not"),
        (&wav(1, 1, [0.0]), "a rate of 1 Hz, and must have 4000 to 384000"),
        (&wav(RATE, 0, [0.0]), "0 channels, and must have 1 to 8"),
        (&wav(RATE, 300, [0.0; 300]), "300 channels, and must have 1 to 8"),
    ] {
        assert!(refusal(bytes).contains(cause), "{} does not say {cause}", refusal(bytes));
    }
    for bytes in [&wav(RATE, 1, [0.0; 1000]), OGG, FLAC, MP3, M4A] {
        for kept in [30, bytes.len() / 2, bytes.len() - 300] {
            assert_eq!(refusal(&bytes[..kept]), "the sound is cut off before its end", "{:?}", &bytes[..8]);
        }
    }
}

#[test]
fn only_a_whole_description_finds_late_damage() {
    let mut bytes = FLAC.to_vec();
    bytes[FLAC.len() - 200] ^= 0x55;
    assert!(describe(bytes.clone().into(), false).is_ok() && describe(bytes.into(), true).is_err());
}

/// Mends each page's checksum, so that damage gets as far as the Vorbis decoder.
fn reseal_ogg(bytes: &mut [u8]) {
    let starts =
        Vec::from_iter((0..OGG.len()).filter(|&at| OGG[at..].starts_with(b"OggS")).chain([OGG.len()]));
    for &[start, end] in starts.array_windows() {
        bytes[start + 22..][..4].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum =
            bytes[start..end].iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, shift));
        bytes[start + 22..][..4].copy_from_slice(&sum.to_le_bytes());
    }
}

#[test]
fn damaged_files_are_played_or_refused() {
    let mut random = fastrand::Rng::with_seed(11);
    for original in [&wav(RATE, 2, wave(440.0, RATE, 200)), OGG, FLAC, MP3, M4A, &tagged_m4a(), ADTS] {
        let (mut played, mut mixer) = (0, mixer());
        for _ in 0..200 {
            let mut bytes = original.to_vec();
            for _ in 0..random.usize(1..4) {
                // Headers are where a byte does the most harm.
                let reach = if random.bool() { 64 } else { bytes.len() };
                bytes[random.usize(..reach)] = [0, 0xff, random.u8(..)][random.usize(..3)];
            }
            if original == OGG {
                reseal_ogg(&mut bytes);
            }
            match Sound::decode(bytes.into()) {
                Ok(sound) => {
                    played += 1;
                    assert!(sound.outline(1).iter().all(|&peak| peak <= 4.0));
                    let voice = mixer.play(&sound, Play::default());
                    render(&mut mixer, 256);
                    mixer.stop(voice, 0.0);
                }
                Err(error) => assert_eq!(error.to_string().lines().count(), 1),
            }
        }
        assert!((1..200).contains(&played), "{played} of {:?} played", &original[..8]);
    }
}

#[test]
fn written_samples_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.wav");
    write_wav(&path, 44_100, &[0.0, 0.5, -1.0, 2.0]).unwrap();
    let mut reader = hound::WavReader::open(path).unwrap();
    assert_eq!((reader.spec().channels, reader.spec().sample_rate), (2, 44_100));
    let samples: Vec<i16> = reader.samples().map(Result::unwrap).collect();
    assert_eq!(samples, [0, 16384, i16::MIN, i16::MAX]);
}

#[test]
fn errors_in_writing_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, rate, count) in [("missing/out.wav", 48_000, 2), ("rate.wav", 0, 2), ("odd.wav", 48_000, 3)] {
        let error = write_wav(&folder.path().join(name), rate, &vec![0.0; count]).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}
