//! What ticks leave to be seen, and that is no part of the game: `particles`, `ribbons` (trails and skid marks), beams, rings,
//! flashes and decals. It follows the game's time, so it slows and stops with it.

mod particles;
mod ribbons;
mod sketch;

use std::collections::{BTreeMap, VecDeque};

use wirework_ecs::{Entity, Transform, Vec3};
use wirework_render_vk::Lamp;
use wirework_sim::{Beam, Cue, CueKind, Decal, Flourish, Light, ParticlePreset, Particles, Simulation};

use self::particles::Emitters;
use self::ribbons::Ribbons;
pub(crate) use self::sketch::Sketch;
use crate::scenery::{Moment, lighting};

/// How many decals that graphs have left stay, and how many beams, rings and flashes show at once.
const MOST_DECALS: usize = 256;
const MOST_FLEETING: usize = 2048;
/// A decal fades over its last seconds.
const DECAL_FADE: f32 = 2.0;

/// The particles, trails, marks and flashes of one play of a game. Give it each tick.
#[derive(Default)]
pub struct Flourishes {
    /// The game's time after the last tick but one, and after the last; unless it has seen no tick of this level.
    times: Option<[f64; 2]>,
    emitters: Emitters,
    ribbons: Ribbons,
    /// Each with when it began.
    fleeting: VecDeque<(f64, Flourish)>,
    decals: VecDeque<(f64, Flourish)>,
    /// How often each probe has been asked to look round again.
    captures: BTreeMap<Entity, u64>,
}

fn seconds_of(flourish: &Flourish) -> f32 {
    match *flourish {
        Flourish::Flash { seconds, .. }
        | Flourish::Beam { seconds, .. }
        | Flourish::Ring { seconds, .. }
        | Flourish::Decal { seconds, .. } => seconds,
        _ => 0.0,
    }
}

impl Flourishes {
    /// Those of a world that is not being played, as if its emitters had long stood where they are.
    pub(crate) fn still(moment: &Moment<'_>) -> Flourishes {
        Flourishes {
            emitters: Emitters::still(moment.shown::<Particles>(), moment.time),
            ..Flourishes::default()
        }
    }

    /// Takes in a tick, with its cues. After a jump in time or a change of level it starts afresh.
    pub fn after_tick(&mut self, simulation: &Simulation, cues: &[Cue]) {
        /// No tick is longer than this many of the game's seconds.
        const JUMP: f64 = 2.0;
        let (now, is_new) = (simulation.time(), cues.iter().any(|it| it.kind == CueKind::Restarted));
        if is_new
            || !simulation.has_started()
            || self.times.is_some_and(|[_, last]| !(0.0..JUMP).contains(&(now - last)))
        {
            *self = Flourishes::default();
        }
        if !simulation.has_started() {
            return;
        }
        let before = self.times.map(|[_, last]| last);
        self.times = Some([before.unwrap_or(now), now]);
        self.emitters.follow(simulation, before, now);
        self.ribbons.follow(simulation, now, &mut self.emitters);
        for cue in cues {
            if let CueKind::Flourish(flourish) = &cue.kind {
                self.begin(
                    flourish,
                    before.unwrap_or(now),
                    (cue.tick as u32).wrapping_mul(4099) ^ cue.ordinal,
                );
            }
        }
        for (list, most) in [(&mut self.fleeting, MOST_FLEETING), (&mut self.decals, MOST_DECALS)] {
            list.retain(|(began, it)| before.unwrap_or(now) - began < f64::from(seconds_of(it)));
            list.drain(..list.len().saturating_sub(most));
        }
    }

    fn begin(&mut self, flourish: &Flourish, time: f64, seed: u32) {
        match flourish {
            Flourish::Burst(particles, place) => {
                self.emitters.burst(particles, *place, time, seed);
                if particles.preset == ParticlePreset::Explosion {
                    let (scale, at) = (particles.scale, place.position + Vec3::Y * particles.scale);
                    let light = Light {
                        brightness: 50.0 * scale * scale,
                        range: 12.0 * scale,
                        shadows: false,
                        ..Light::default()
                    };
                    self.fleeting.push_back((time, Flourish::Flash { at, light, seconds: 0.4 }));
                }
            }
            Flourish::Capture(probe) => *self.captures.entry(*probe).or_default() += 1,
            Flourish::Decal { .. } => self.decals.push_back((time, flourish.clone())),
            _ => self.fleeting.push_back((time, flourish.clone())),
        }
    }

    /// The game's time a share of the way through its last tick.
    pub(crate) fn time_at(&self, simulation: &Simulation, share: f32) -> f64 {
        let times = self.times.filter(|it| it[1] == simulation.time());
        times.map_or(simulation.time(), |[before, now]| before + (now - before) * f64::from(share))
    }

    pub(crate) fn captures_of(&self, probe: Entity) -> u64 {
        self.captures.get(&probe).copied().unwrap_or(0)
    }

    /// Puts all that there is at a moment in a sketch, with the world's own beams and decals; and adds its flashes to the lamps.
    pub(crate) fn sketch(&self, moment: &Moment<'_>, sketch: &mut Sketch, lamps: &mut Vec<Lamp>) {
        let looks = moment.names.looks();
        sketch.clear();
        moment.shown::<Decal>().for_each(|(_, decal, place)| sketch.decal(looks, decal, place, 1.0));
        for (_, beam, place) in moment.shown::<Beam>().filter(|it| it.1.on) {
            let ahead = place.position + place.rotation * Vec3::NEG_Z * beam.length;
            sketch.beam(beam, [place.position, (moment.place)(beam.to).map_or(ahead, |it| it.position)], 1.0);
        }
        self.ribbons.sketch(moment, sketch);
        self.emitters.sketch(looks, moment.time, sketch);
        for (began, flourish) in self.decals.iter().chain(&self.fleeting) {
            let (age, seconds) = ((moment.time - began) as f32, seconds_of(flourish));
            let left = 1.0 - age / seconds;
            match *flourish {
                _ if !(0.0..seconds).contains(&age) => {}
                Flourish::Flash { at, ref light, .. } => lamps.push(lighting::lamp(
                    &Light { brightness: light.brightness * left * left, ..light.clone() },
                    Transform::at(at),
                    0,
                    0.0,
                )),
                Flourish::Beam { ends, ref beam, .. } => sketch.beam(beam, ends, left),
                Flourish::Ring { at, normal, radius, color, .. } => {
                    sketch.ring(at, normal, radius * (1.0 - left * left), color, left)
                }
                Flourish::Decal { ref decal, place, on, .. } => {
                    if let Some(outer) = on.map_or(Some(Transform::IDENTITY), moment.place) {
                        sketch.decal(
                            looks,
                            decal,
                            place.then(Transform { scale: Vec3::ONE, ..outer }),
                            ((seconds - age) / DECAL_FADE.min(seconds / 2.0)).min(1.0),
                        );
                    }
                }
                _ => {}
            }
        }
    }
}
