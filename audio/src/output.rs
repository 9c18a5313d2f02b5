//! The sound device.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, I24, SampleFormat, SizedSample, Stream, StreamConfig, U24};

use crate::error::Error;
use crate::listener::Listener;
use crate::remote::{self, Callback, Remote};
use crate::sound::Sound;
use crate::voice::Play;

/// A [`Mixer`](crate::Mixer) playing on the system's default device, until it is dropped.
///
/// No call waits for the device. If the device goes away, calls have no effect.
pub struct Output {
    // First, so that the callback has stopped before the remote lets go of its sounds.
    _stream: Stream,
    remote: Remote,
}

impl Output {
    /// Opens the default device, at its own rate, channel count and sample format.
    pub fn open() -> Result<Self, Error> {
        // ALSA explains a missing card in many lines on standard error. This diverts them, for this thread.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();
        Self::start().map_err(|error| Error::Device(error.to_string()))
    }

    /// See [`Mixer::play`](crate::Mixer::play).
    pub fn play(&mut self, sound: &Sound, play: Play) {
        self.remote.play(sound, play);
    }

    /// See [`Mixer::set_listener`](crate::Mixer::set_listener).
    pub fn set_listener(&mut self, listener: Listener) {
        self.remote.set_listener(listener);
    }

    fn start() -> Result<Self, cpal::Error> {
        let device = cpal::default_host().default_output_device();
        let device =
            device.ok_or(cpal::Error::with_message(ErrorKind::DeviceNotAvailable, "there is none"))?;
        let config = device.default_output_config()?;
        let build = match config.sample_format() {
            SampleFormat::F32 => build::<f32>,
            SampleFormat::F64 => build::<f64>,
            SampleFormat::I8 => build::<i8>,
            SampleFormat::I16 => build::<i16>,
            SampleFormat::I24 => build::<I24>,
            SampleFormat::I32 => build::<i32>,
            SampleFormat::U8 => build::<u8>,
            SampleFormat::U16 => build::<u16>,
            SampleFormat::U24 => build::<U24>,
            SampleFormat::U32 => build::<u32>,
            other => {
                let cause = format!("its sample format, {other}, is not supported");
                return Err(cpal::Error::with_message(ErrorKind::UnsupportedConfig, cause));
            }
        };
        let (remote, callback) = remote::connect(config.sample_rate(), config.channels());
        let stream = build(&device, config.into(), callback)?;
        stream.play()?;
        Ok(Self { _stream: stream, remote })
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut callback: Callback,
) -> Result<Stream, cpal::Error> {
    // cpal recovers from an underrun by itself, and after anything worse the game plays on in silence.
    device.build_output_stream(config, move |buffer: &mut [T], _| callback.fill(buffer), |_| {}, None)
}
