//! What goes on sounding for as long as the game's state says so: speakers, music, ambience, engines and tyres.

use wirework_audio::{Bus, Play, Sound, Tone, VoiceId};
use wirework_ecs::{Entity, Text};
use wirework_sim::{Hidden, Simulation, Soundscape, Speaker};

use super::{Ears, Sounds, shelf, tone_of};

/// In seconds: how long one that has lost its voice waits before it asks again.
const RETRY: f32 = 0.5;
/// It is started this much before it can be heard, as a factor on its range, so that it does not come and go at the edge.
const EARSHOT: [f32; 2] = [1.1, 1.3];
/// The pitch of [`Sound::engine`] at idle and at the limit, and its volume and brightness with the throttle up and down.
const REVS: [f32; 2] = [0.32, 2.1];
const ENGINE_VOLUME: [f32; 2] = [0.4, 0.85];
const ENGINE_BRIGHTNESS: [f32; 2] = [0.45, 1.0];
/// In seconds: how an engine's sound lags behind its pedal.
const THROTTLE_LAG: f32 = 0.08;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Music,
    Ambience,
    Speaker(Entity),
    Engine(Entity),
    Tyres(Entity),
}

pub(super) struct Lasting {
    name: Text,
    voice: VoiceId,
    fade: f32,
    /// The seconds since it was started.
    age: f32,
    throttle: f32,
    is_wanted: bool,
}

fn mix([from, to]: [f32; 2], share: f32) -> f32 {
    from + (to - from) * share
}

impl Sounds {
    /// Starts, moves and stops each, after some seconds.
    pub(super) fn keep_up(
        &mut self,
        simulation: &Simulation,
        scape: &Soundscape,
        ears: &Ears<'_>,
        seconds: f32,
    ) {
        self.lasting.values_mut().for_each(|it| (it.is_wanted, it.age) = (false, it.age + seconds));
        let (world, media) = (simulation.world(), simulation.game().names().media());
        for (source, name, bus) in
            [(Source::Music, &scape.music, Bus::Music), (Source::Ambience, &scape.ambience, Bus::Ambience)]
        {
            self.lasting.get_mut(&source).into_iter().for_each(|it| it.fade = scape.fade);
            if let Some(settings) = media.sound(name) {
                let play = Play {
                    tone: tone_of(&settings),
                    bus,
                    priority: i32::MAX,
                    looped: true,
                    fade_in: scape.fade,
                    ..Play::default()
                };
                let sound = self.shelf.get(name, &settings, media, 0);
                self.sustain(source, name, play, sound);
            }
        }
        for (entity, speaker) in
            world.query::<(Entity, &Speaker)>().filter(|it| it.1.on && !Hidden::covers(world, it.0))
        {
            let Some(settings) = media.sound(&speaker.sound) else { continue };
            let (own, source) = (tone_of(&settings), Source::Speaker(entity));
            let far = if speaker.range > 0.0 { speaker.range } else { own.far };
            let tone = Tone {
                volume: own.volume * speaker.volume,
                pitch: speaker.pitch,
                far,
                near: own.near.min(far / 4.0),
                ..own
            };
            let tone = if speaker.everywhere { tone } else { ears.at(entity, tone) };
            if !speaker.repeats || self.is_in_earshot(source, &tone, ears) {
                let fade_in = if speaker.repeats { speaker.fade } else { 0.0 };
                let play = Play {
                    tone,
                    bus: shelf::bus(&settings),
                    priority: settings.priority,
                    looped: speaker.repeats,
                    fade_in,
                    ..Play::default()
                };
                let sound = self.shelf.get(&speaker.sound, &settings, media, entity.index());
                self.sustain(source, &speaker.sound, play, sound);
                self.lasting.get_mut(&source).into_iter().for_each(|it| it.fade = speaker.fade);
            }
        }
        self.drive(simulation, ears, seconds);
        self.lasting.retain(|_, it| {
            if !it.is_wanted {
                self.mixer.stop(it.voice, it.fade);
            }
            it.is_wanted
        });
    }

    fn is_in_earshot(&self, source: Source, tone: &Tone, ears: &Ears<'_>) -> bool {
        let range = tone.far * EARSHOT[usize::from(self.lasting.contains_key(&source))];
        tone.position.is_none_or(|at| ears.listeners.iter().any(|it| it.position.distance(at) < range))
    }

    fn drive(&mut self, simulation: &Simulation, ears: &Ears<'_>, seconds: f32) {
        for (noise, vehicle) in simulation.noises() {
            let (engine, tyres) = (Source::Engine(noise.entity), Source::Tyres(noise.entity));
            let placed = ears.at(noise.entity, Tone { near: 8.0, far: 140.0, ..Tone::default() });
            let play = |tone| Play { tone, looped: true, fade_in: 0.1, priority: 1, ..Play::default() };
            if let Some(pedal) = noise
                .throttle
                .filter(|_| vehicle.engine_volume > 0.0 && self.is_in_earshot(engine, &placed, ears))
            {
                let before = self.lasting.get(&engine).map_or(0.0, |it| it.throttle);
                let throttle = mix([pedal.min(1.0), before], (-seconds / THROTTLE_LAG).exp());
                let (volume, pitch) = (
                    vehicle.engine_volume * mix(ENGINE_VOLUME, throttle),
                    vehicle.engine_pitch * mix(REVS, noise.revs),
                );
                let (tone, sound) = (
                    Tone { volume, pitch, brightness: mix(ENGINE_BRIGHTNESS, throttle), ..placed },
                    self.engine.get_or_insert_with(Sound::engine).clone(),
                );
                self.sustain(engine, &Text::default(), play(tone), Some((sound, 1.0)));
                self.lasting.get_mut(&engine).into_iter().for_each(|it| it.throttle = throttle);
            }
            if noise.screech * vehicle.tyre_volume > 0.02 && self.is_in_earshot(tyres, &placed, ears) {
                let tone = Tone {
                    volume: noise.screech * vehicle.tyre_volume * 0.7,
                    pitch: mix([0.9, 1.1], noise.screech),
                    ..placed
                };
                let sound = self.tyres.get_or_insert_with(Sound::tyres).clone();
                self.sustain(tyres, &Text::default(), play(tone), Some((sound, 1.0)));
            }
        }
    }

    /// Keeps a source playing. If it played another sound, it fades from that.
    fn sustain(&mut self, source: Source, name: &Text, mut play: Play, sound: Option<(Sound, f32)>) {
        let Some((sound, speed)) = sound else { return };
        play.tone.pitch *= speed;
        match self.lasting.get_mut(&source) {
            Some(it)
                if it.name == *name
                    && (!play.looped || it.age < RETRY || self.mixer.is_playing(it.voice)) =>
            {
                it.is_wanted = true;
                self.mixer.change(it.voice, play.tone);
            }
            before => {
                before.into_iter().for_each(|it| self.mixer.stop(it.voice, it.fade));
                let voice = self.mixer.play(&sound, play);
                self.lasting.insert(
                    source,
                    Lasting {
                        name: name.clone(),
                        voice,
                        fade: play.fade_in,
                        age: 0.0,
                        throttle: 0.0,
                        is_wanted: true,
                    },
                );
            }
        }
    }
}
