//! Wirework's sound. A [`Sound`] is decoded from a file's bytes or made from a [`Recipe`]. A [`Mixer`] plays
//! sounds at places around its [`Listener`]s, either on the system's default device or offline, into samples
//! that [`write_wav`] can save.
//!
//! ```
//! use glam::Vec3;
//! use wirework_audio::{Mixer, Play, Preset, Recipe, Sound, Tone};
//!
//! let coin = Sound::made(&Recipe::of(Preset::Coin));
//! let mut mixer = Mixer::offline(48_000);
//! let tone = Tone { position: Some(Vec3::new(2.0, 0.0, -4.0)), ..Tone::default() };
//! mixer.play(&coin, Play { tone, ..Play::default() });
//! let mut one_tick = [0.0; 2 * 800];
//! mixer.render(&mut one_tick);
//! assert!(one_tick.iter().any(|sample| sample.abs() > 0.05));
//! ```

mod block;
mod bridge;
mod clip;
mod decode;
mod device;
mod error;
mod limiter;
mod listener;
mod maker;
mod mix;
mod mixer;
mod muffler;
mod play;
mod remote;
mod renderer;
mod resample;
mod reverb;
mod sound;
mod stream;
mod voice;
mod wav;

pub use decode::{Facts, describe};
pub use error::Error;
pub use listener::Listener;
pub use maker::{Preset, Recipe, Wave};
pub use mix::{Bus, Hold, Mix, Room};
pub use mixer::Mixer;
pub use play::{Play, Tone, VoiceId};
pub use sound::Sound;
pub use wav::write_wav;
