//! What no real device can be made to do on demand, with one that the test calls by hand.

use std::sync::{Arc, Mutex};

use cpal::{FromSample, Sample};
use glam::Vec3;

use super::*;
use crate::block::peak;
use crate::remote::Remote;
use crate::renderer::Command;
use crate::{Hold, Mix, Play, Room, Sound, Tone};

fn looped() -> Play {
    Play { looped: true, ..Play::default() }
}

fn level(frames: usize) -> Sound {
    Sound::from_samples(48_000, vec![vec![0.5; frames]])
}

/// Sixteen seconds of a constant 0.5, which is long enough to be streamed.
fn long_level() -> Sound {
    let mut file = std::io::Cursor::new(Vec::new());
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    (0..16 * 8000).for_each(|_| writer.write_sample(1_i16 << 14).unwrap());
    writer.finalize().unwrap();
    Sound::decode(file.into_inner().into()).unwrap()
}

fn connect(channels: u16) -> (Remote, Callback) {
    let (remote, renderer) = Remote::connect(44_100);
    let (mut callback, ..) = Callback::lend(renderer);
    callback.suit(48_000, channels);
    (remote, callback)
}

fn left(callback: &mut Callback, frames: usize) -> Vec<f32> {
    let mut buffer = vec![0.0; 2 * frames];
    callback.fill(&mut buffer);
    buffer.into_iter().step_by(2).collect()
}

#[test]
fn any_channel_count_and_format_gets_the_same_mix() {
    fn heard<T: Sample + FromSample<f32>>(channels: u16) -> Vec<T> {
        let (mut remote, mut callback) = connect(channels);
        remote.play(
            &level(500),
            Play { tone: Tone { position: Some(Vec3::X), ..Tone::default() }, ..Play::default() },
            false,
        );
        let mut buffer = vec![T::from_sample(0.5); 1000 * usize::from(channels)];
        callback.fill(&mut buffer);
        buffer
    }
    let (stereo, mono, surround) = (heard::<f32>(2), heard::<i16>(1), heard::<u8>(6));
    assert!(peak(&stereo) > 0.4);
    for (frame, [left, right]) in stereo.as_chunks().0.iter().enumerate() {
        assert!((f32::from(mono[frame]) / 32768.0 - (left + right) / 2.0).abs() < 1e-4);
        assert_eq!(surround[6 * frame..][..6], [left.to_sample(), right.to_sample(), 128, 128, 128, 128]);
    }
}

#[test]
fn the_callback_neither_allocates_nor_frees() {
    let ((mut remote, mut callback), long) = (connect(2), long_level());
    let (mut buffer, mut feeds, mut voices) = ([0.0_f32; 2048], Vec::new(), Vec::new());
    for round in 0..200 {
        // Sounds that the game lets go of at once: they are stolen, refused, limited, held, stopped and end.
        for index in 0..if round % 10 == 0 && round < 100 { 150 } else { 0 } {
            let tone =
                Tone { volume: 1.0 + round as f32, pitch: 16.0 / (1 + index % 20) as f32, ..Tone::default() };
            let sound = if index % 60 == 0 { long.clone() } else { level(3000) };
            let (voice, feed) =
                remote.play(&sound, Play { tone, priority: -index % 3, ..Play::default() }, true);
            voices.push(voice);
            feeds.extend(feed);
        }
        feeds.retain_mut(|feed| feed.top_up());
        remote.send(Command::Stop(voices[round], 0.01));
        remote.send(Command::Change(voices[voices.len() - 1], Tone { brightness: 0.5, ..Tone::default() }));
        let hold = if round % 17 == 16 { Hold::Everything } else { Hold::Nothing };
        let voices = if round % 30 < 20 { 128 } else { 16 };
        remote.send(Command::Mix(Mix { room: Room::ALL[round / 12 % 5], hold, voices, ..Mix::default() }));
        let heap = allocation_counter::measure(|| callback.fill(&mut buffer));
        assert_eq!((heap.count_total, heap.count_current), (0, 0), "in round {round}");
    }
    remote.tend();
    assert!(
        voices.iter().filter(|&&voice| remote.is_playing(voice)).count() < 5,
        "voices come back to be freed"
    );
}

#[test]
fn a_stream_that_runs_dry_fades_out_and_in_again() {
    let (mut remote, mut callback) = connect(2);
    let play = Play { tone: Tone { pitch: 12.0, ..Tone::default() }, ..looped() };
    let mut feed = remote.play(&long_level(), play, false).1.unwrap();
    let mut heard = left(&mut callback, 1000);
    assert_eq!(peak(&heard), 0.0);
    for _ in 0..2 {
        feed.top_up();
        let more = left(&mut callback, 40_000);
        assert!(more[20_000] > 0.35 && peak(&more[35_000..]) == 0.0);
        heard.extend(more);
    }
    assert!(heard.array_windows().all(|[a, b]| (a - b).abs() < 0.01));
}

#[test]
fn a_stalled_device_loses_no_stop_and_plays_no_stale_effect() {
    let (mut remote, mut callback) = connect(2);
    let (stopped, _) = remote.play(&level(1000), looped(), true);
    let (kept, _) =
        remote.play(&level(1000), Play { tone: Tone { volume: 0.1, ..Tone::default() }, ..looped() }, true);
    (0..2000).for_each(|_| _ = remote.play(&level(48_000), Play::default(), true));
    (0..5000).for_each(|_| remote.send(Command::Mix(Mix::default())));
    remote.send(Command::Stop(stopped, 0.0));
    thread::sleep(Duration::from_millis(550));
    assert!(peak(&left(&mut callback, 1000)) < 0.4);
    remote.tend();
    assert!(left(&mut callback, 1000)[999] < 0.04);
    remote.tend();
    assert!(!remote.is_playing(stopped) && remote.is_playing(kept));
}

/// The default device is known by its rate.
#[derive(Clone, Default)]
struct Fake {
    default: Arc<Mutex<Option<u32>>>,
    open: Arc<Mutex<Option<(u32, Callback)>>>,
    openings: Arc<Mutex<usize>>,
}

struct FakeStream(Fake);

impl Drop for FakeStream {
    fn drop(&mut self) {
        *self.0.open.lock().unwrap() = None;
    }
}

impl Host for Fake {
    type Stream = FakeStream;
    type Id = u32;
    const RETRY: Duration = Duration::from_millis(30);
    const STALL: Duration = Duration::from_millis(400);

    fn default_id(&self) -> Option<u32> {
        *self.default.lock().unwrap()
    }

    fn open(&self, mut callback: Callback) -> Result<FakeStream, String> {
        let rate = self.default_id().ok_or("there is none")?;
        callback.suit(rate, 2);
        *self.open.lock().unwrap() = Some((rate, callback));
        *self.openings.lock().unwrap() += 1;
        Ok(FakeStream(self.clone()))
    }
}

fn wait_for<T>(mut outcome: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(outcome) = outcome() {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(20), "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_loop_follows_the_default_device_at_its_pitch_and_outlives_a_stall() {
    let (host, (mut remote, renderer)) = (Fake::default(), Remote::connect(48_000));
    let (follower, error) = Follower::start(host.clone(), renderer);
    assert_eq!(error.unwrap().to_string(), "cannot open a sound device: there is none");
    let hundred_hertz = (0..480).map(|frame| libm::sinf(std::f32::consts::TAU * frame as f32 / 480.0));
    remote.play(&Sound::from_samples(48_000, vec![hundred_hertz.collect()]), looped(), true);
    // The old device is kept busy, so that only the change of default can close it.
    let cycles_a_second = |wanted| {
        let second = wait_for(|| {
            let mut open = host.open.lock().unwrap();
            let (rate, callback) = open.as_mut()?;
            Some(left(callback, *rate as usize)).filter(|_| *rate == wanted)
        });
        second.array_windows().filter(|[a, b]| *a < 0.0 && *b >= 0.0).count()
    };
    for rate in [22_050, 44_100] {
        *host.default.lock().unwrap() = Some(rate);
        assert!(cycles_a_second(rate).abs_diff(100) <= 1);
    }
    let before = *host.openings.lock().unwrap();
    wait_for(|| (*host.openings.lock().unwrap() > before).then_some(()));
    assert!(cycles_a_second(44_100).abs_diff(100) <= 1);
    drop(follower);
    wait_for(|| host.open.lock().unwrap().is_none().then_some(()));
}
