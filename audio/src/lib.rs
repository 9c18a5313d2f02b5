//! Wirework's sound. A [`Mixer`] turns [`Sound`]s, played at places around a [`Listener`], into stereo samples,
//! and needs no device. An [`Output`] runs the same mixer on the system's default device, and [`write_wav`]
//! saves what a mixer rendered.
//!
//! ```
//! use glam::Vec3;
//! use wirework_audio::{Mixer, Play, Sound};
//!
//! let mut mixer = Mixer::new(48_000);
//! mixer.play(&Sound::impact(7), Play { position: Some(Vec3::new(4.0, 0.0, -10.0)), ..Play::default() });
//! let mut one_tick = [0.0; 2 * 800];
//! mixer.render(&mut one_tick);
//! assert!(one_tick.iter().any(|sample| sample.abs() > 0.1));
//! ```

mod error;
mod impact;
mod limiter;
mod listener;
mod mixer;
mod output;
mod remote;
mod sound;
mod voice;
mod wav;

pub use error::Error;
pub use listener::Listener;
pub use mixer::Mixer;
pub use output::Output;
pub use sound::Sound;
pub use voice::Play;
pub use wav::write_wav;
