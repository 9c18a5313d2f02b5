//! Turns a game's cues and state into sound, for a device or for a file.

mod lasting;
mod shelf;

use std::collections::BTreeMap;
use std::path::Path;

use wirework_audio::{Hold, Listener, Mix, Mixer, Play, Room, Sound, Tone, VoiceId, write_wav};
use wirework_ecs::{Entity, Text, Transform, Vec2};
use wirework_sim::{Area, Cue, CueKind, Hush, Media, Session, Simulation, SoundSettings, TICKS_PER_SECOND};

use self::lasting::{Lasting, Source};
use self::shelf::Shelf;
use crate::Error;

const SAMPLE_RATE: u32 = 48_000;
/// What menus play. A game's own sound of this name takes its place.
const MENU_SOUND: &str = "click";

/// One playing of a sound that a cue has started.
struct Shot {
    name: Text,
    source: Entity,
    follows: Entity,
    tone: Tone,
    voice: VoiceId,
}

/// Who listens, and where things are.
struct Ears<'a> {
    listeners: Vec<Listener>,
    simulation: &'a Simulation,
    place: &'a dyn Fn(Entity) -> Option<Transform>,
}

impl Ears<'_> {
    fn at(&self, entity: Entity, tone: Tone) -> Tone {
        Tone {
            position: (self.place)(entity).map(|it| it.position).or(tone.position),
            velocity: self.simulation.velocity_of(entity),
            ..tone
        }
    }
}

fn tone_of(it: &SoundSettings) -> Tone {
    Tone {
        volume: it.volume,
        near: it.near,
        far: it.far,
        pan: it.pan,
        doppler: it.doppler,
        ..Tone::default()
    }
}

pub(crate) struct Sounds {
    mixer: Mixer,
    shelf: Shelf,
    shots: Vec<Shot>,
    lasting: BTreeMap<Source, Lasting>,
    engine: Option<Sound>,
    tyres: Option<Sound>,
}

impl Sounds {
    pub(crate) fn new(mixer: Mixer) -> Sounds {
        Sounds {
            mixer,
            shelf: Shelf::default(),
            shots: Vec::new(),
            lasting: BTreeMap::new(),
            engine: None,
            tyres: None,
        }
    }

    /// Plays or stops what a cue asks for, if anything.
    pub(crate) fn hear(&mut self, cue: &Cue, session: &Session) {
        let (name, at, follows, volume, pitch) = match cue.kind {
            CueKind::Sound { ref name, at, follows, volume, pitch } => {
                (name.clone(), at, follows, volume, pitch)
            }
            CueKind::MenuSound { volume, pitch } => (MENU_SOUND.into(), None, Entity::NONE, volume, pitch),
            CueKind::StopSound { ref name, fade } => return self.stop(fade, |shot| shot.name == *name),
            CueKind::Restarted => return self.stop(0.1, |shot| shot.name != MENU_SOUND),
            _ => return,
        };
        let (simulation, media) = (session.simulation(), session.simulation().game().names().media());
        // The same cue sounds the same each time that it is played.
        let dice = (cue.tick << 16 ^ u64::from(cue.ordinal)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let Some(settings) = media.sound(&name) else { return };
        let Some((sound, speed)) = self.shelf.get(&name, &settings, media, (dice >> 32) as u32 % 840) else {
            return;
        };
        if !settings.overlaps {
            self.stop(0.0, |shot| shot.name == name && shot.source == cue.source);
        }
        let stray = 1.0 + settings.vary_pitch * ((dice >> 40) as f32 / (1 << 23) as f32 - 1.0);
        let tone = Tone {
            volume: settings.volume * volume,
            pitch: speed * pitch * stray,
            position: at,
            ..tone_of(&settings)
        };
        let plays_in_pause = matches!(cue.kind, CueKind::MenuSound { .. })
            || simulation.is_still()
            || session.hush() == Hush::World;
        let voice = self.mixer.play(
            &sound,
            Play {
                tone,
                bus: shelf::bus(&settings),
                priority: settings.priority,
                plays_in_pause,
                ..Play::default()
            },
        );
        self.shots.push(Shot { name, source: cue.source, follows, tone, voice });
    }

    fn stop(&mut self, fade: f32, is_meant: impl Fn(&Shot) -> bool) {
        self.shots.extract_if(.., |shot| is_meant(shot)).for_each(|shot| self.mixer.stop(shot.voice, fade));
    }

    /// Follows the game at a frame that comes some seconds after the last, and a `share` of the way through its tick.
    pub(crate) fn follow(
        &mut self,
        session: &Session,
        (share, place): (f32, &dyn Fn(Entity) -> Option<Transform>),
        seconds: f32,
        hush: Hush,
    ) {
        let (simulation, own) = (session.simulation(), session.preferences());
        let listener = |it: wirework_sim::View| Listener {
            position: it.viewpoint.position,
            rotation: it.viewpoint.rotation,
            velocity: simulation.velocity_of(it.viewpoint.subject),
        };
        let ears = Ears {
            listeners: session.views(Area::of(Vec2::ONE), share, place).into_iter().map(listener).collect(),
            simulation,
            place,
        };
        let scape = simulation.soundscape();
        self.mixer.tend();
        self.mixer.set_listeners(&ears.listeners);
        // The square of a slider's share is about what the ear expects of it.
        self.mixer.set_mix(Mix {
            master: if own.mute { 0.0 } else { scape.volume * own.volume.powi(2) },
            effects: scape.effects_volume * own.effects.powi(2),
            music: scape.music_volume * own.music.powi(2),
            ambience: scape.ambience_volume * own.ambience.powi(2),
            room: Room::ALL[scape.room as usize],
            echo: scape.echo,
            voices: scape.voices.max(1) as usize,
            hold: [Hold::Nothing, Hold::AllButMusic, Hold::Everything][hush as usize],
        });
        self.shots.retain(|shot| self.mixer.is_playing(shot.voice));
        for shot in self.shots.iter_mut().filter(|it| it.follows != Entity::NONE) {
            shot.tone = ears.at(shot.follows, shot.tone);
            self.mixer.change(shot.voice, shot.tone);
        }
        self.keep_up(simulation, &scape, &ears, seconds);
    }
}

/// The sound of a game, rendered tick by tick with no device.
pub struct Soundtrack {
    sounds: Sounds,
    samples: Vec<f32>,
}

impl Soundtrack {
    /// Adds one tick's length of sound, starting what that tick's cues ask for.
    pub fn add_tick(&mut self, session: &Session, cues: &[Cue]) {
        cues.iter().for_each(|cue| self.sounds.hear(cue, session));
        self.sounds.follow(
            session,
            (1.0, &|entity| session.simulation().drawn(entity)),
            (TICKS_PER_SECOND as f32).recip(),
            session.hush(),
        );
        let start = self.samples.len();
        self.samples.resize(start + 2 * (SAMPLE_RATE / TICKS_PER_SECOND) as usize, 0.0);
        self.sounds.mixer.render(&mut self.samples[start..]);
    }

    /// Left and right in turn, 48,000 times a second.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Writes it as a stereo WAV file.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Ok(write_wav(path, SAMPLE_RATE, &self.samples)?)
    }
}

impl Default for Soundtrack {
    fn default() -> Soundtrack {
        Soundtrack { sounds: Sounds::new(Mixer::offline(SAMPLE_RATE)), samples: Vec::new() }
    }
}

/// Plays one sound at a time with no game running, as an editor does.
#[derive(Default)]
pub struct Audition {
    shelf: Shelf,
    /// The device is opened for the first.
    mixer: Option<Mixer>,
    voice: Option<VoiceId>,
}

impl Audition {
    /// A sound's length in seconds, and its peak in each of so many stretches.
    pub fn outline(
        &mut self,
        settings: &SoundSettings,
        media: &Media,
        columns: usize,
    ) -> Option<(f32, Vec<f32>)> {
        let (sound, speed) = self.shelf.get("", settings, media, 0)?;
        Some((sound.seconds() / speed, sound.outline(columns)))
    }

    /// Plays a sound in place of the last. An error says why nothing will be heard, the first time.
    pub fn play(&mut self, settings: &SoundSettings, media: &Media) -> Result<(), Error> {
        self.stop();
        let (mixer, failure) = self.mixer.take().map_or_else(Mixer::on_device, |mixer| (mixer, None));
        let mixer = self.mixer.insert(mixer);
        if let Some((sound, pitch)) = self.shelf.get("", settings, media, 0) {
            self.voice = Some(
                mixer.play(&sound, Play { tone: Tone { pitch, ..tone_of(settings) }, ..Play::default() }),
            );
        }
        failure.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Stops it.
    pub fn stop(&mut self) {
        self.mixer
            .as_mut()
            .zip(self.voice.take())
            .into_iter()
            .for_each(|(mixer, voice)| mixer.stop(voice, 0.03));
    }

    /// Whether it is still playing.
    pub fn is_playing(&mut self) -> bool {
        self.mixer.as_mut().zip(self.voice).is_some_and(|(mixer, voice)| {
            mixer.tend();
            mixer.is_playing(voice)
        })
    }
}
