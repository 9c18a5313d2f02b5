//! The system's devices, through cpal.

use std::sync::atomic::Ordering;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    Device, DeviceId, ErrorKind, FromSample, I24, SampleFormat, SizedSample, Stream, StreamConfig, U24,
};

use super::Host;
use super::callback::Callback;
use crate::block::SAMPLE_RATES;

pub(crate) struct System;

impl Host for System {
    type Stream = Stream;
    type Id = DeviceId;
    const RETRY: Duration = Duration::from_secs(1);
    /// Longer than a wireless headset takes to wake.
    const STALL: Duration = Duration::from_secs(3);

    fn default_id(&self) -> Option<DeviceId> {
        quieten_alsa();
        cpal::default_host().default_output_device()?.id().ok()
    }

    /// Uses the device's own rate, channel count and sample format.
    fn open(&self, mut callback: Callback) -> Result<Stream, String> {
        quieten_alsa();
        let device = cpal::default_host().default_output_device().ok_or("there is none")?;
        let config = device.default_output_config().map_err(|error| error.to_string())?;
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
            other => return Err(format!("its sample format, {other}, is not supported")),
        };
        if !SAMPLE_RATES.contains(&config.sample_rate()) {
            return Err(format!("its rate, {} Hz, is not supported", config.sample_rate()));
        }
        callback.suit(config.sample_rate(), config.channels());
        let stream = build(&device, config.into(), callback).map_err(|error| error.to_string())?;
        stream.play().map_err(|error| error.to_string())?;
        Ok(stream)
    }
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut callback: Callback,
) -> Result<Stream, cpal::Error> {
    let health = callback.health.clone();
    let on_error = move |error: cpal::Error| {
        // cpal plays on after these by itself.
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            health.failed.store(true, Ordering::Relaxed);
        }
    };
    // ALSA also prints from the device's own thread, which only a callback reaches. Diverting that allocates, so
    // it takes a first call of its own, which is silent and has no deadline to miss.
    let mut is_ready = !cfg!(target_os = "linux");
    let on_data = move |buffer: &mut [T], _: &_| {
        if std::mem::replace(&mut is_ready, true) {
            callback.fill(buffer);
        } else {
            quieten_alsa();
            buffer.fill(T::EQUILIBRIUM);
        }
    };
    device.build_output_stream(config, on_data, on_error, None)
}

/// ALSA explains a missing card in many lines on standard error. This diverts them, for this thread, and drops
/// those that were diverted before.
fn quieten_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
