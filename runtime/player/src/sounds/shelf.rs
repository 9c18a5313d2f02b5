//! A game's sounds, made or decoded when each is first played.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_audio::{self as audio, Preset, Recipe, Sound, Wave};
use wirework_sim::{Bus, Media, SoundSettings};

/// What decides a sound's samples: its recipe, or the bytes of its file.
#[derive(Clone)]
enum Making {
    Made(Recipe),
    Decoded(Arc<[u8]>),
}

#[derive(Default)]
pub(super) struct Shelf {
    /// By name and take. An edit replaces what it changes.
    sounds: BTreeMap<(String, u32), (Making, Option<Sound>)>,
}

pub(super) fn bus(settings: &SoundSettings) -> audio::Bus {
    match settings.chosen_bus() {
        Bus::Music => audio::Bus::Music,
        Bus::Ambience => audio::Bus::Ambience,
        Bus::Auto | Bus::Effects => audio::Bus::Effects,
    }
}

fn recipe(it: &SoundSettings, take: u32) -> Recipe {
    Recipe {
        preset: Preset::ALL[it.kind as usize],
        variation: (it.variation as u32).wrapping_add(take),
        wave: (it.wave as usize).checked_sub(1).map(|place| Wave::ALL[place]),
        pitch: it.pitch,
        slide: it.slide,
        length: it.length,
        brightness: it.brightness,
        wobble: it.wobble,
    }
}

impl Shelf {
    /// One of a sound's takes, which `turn` picks; and the factor on its speed that its settings ask for.
    pub(super) fn get(
        &mut self,
        name: &str,
        settings: &SoundSettings,
        media: &Media,
        turn: u32,
    ) -> Option<(Sound, f32)> {
        let (take, making, speed) = match settings.file.is_empty() {
            true => {
                let take = turn % settings.takes.clamp(1, 8) as u32;
                (take, Making::Made(recipe(settings, take)), 1.0)
            }
            false => (0, Making::Decoded(media.file(&settings.file)?.clone().ok()?), settings.pitch),
        };
        let key = (name.to_owned(), take);
        let is_kept = match (self.sounds.get(&key), &making) {
            (Some((Making::Made(before), _)), Making::Made(now)) => before == now,
            (Some((Making::Decoded(before), _)), Making::Decoded(now)) => {
                Arc::ptr_eq(before, now) || before == now
            }
            _ => false,
        };
        if !is_kept {
            let sound = match &making {
                Making::Made(recipe) => Some(Sound::made(recipe)),
                Making::Decoded(bytes) => Sound::decode(bytes.clone())
                    .inspect_err(|cause| {
                        anstream::eprintln!("note: {} is not played: {cause}", settings.file)
                    })
                    .ok(),
            };
            self.sounds.insert(key.clone(), (making, sound));
        }
        Some((self.sounds[&key].1.clone()?, speed))
    }
}

#[test]
fn the_games_choices_are_the_mixers() {
    assert!(wirework_sim::SoundKind::ALL.iter().map(|it| it.name()).eq(Preset::ALL.map(Preset::name)));
    let debug = |it: &dyn std::fmt::Debug| format!("{it:?}");
    assert_eq!(debug(&&wirework_sim::Wave::ALL[1..]), debug(&Wave::ALL));
    assert_eq!(debug(&wirework_sim::Room::ALL), debug(&audio::Room::ALL));
}
