//! Particles. Only each one's birth is kept: where it is at any time follows from that, so none is stepped.

use std::collections::{BTreeMap, VecDeque};
use std::f32::consts::TAU;

use glam::{FloatExt, Quat, Vec2, Vec3, Vec4};
use wirework_assets::Color;
use wirework_ecs::{Entity, Transform};
use wirework_render_vk::{Figure, Form, Sprite};
use wirework_sim::{Hidden, Looks, Particles, Simulation};

use super::Sketch;
use crate::scenery::linear;

/// How many may be alive in one layer of an emitter, and in all. Past that, no more are born.
const MOST_EACH: usize = 10_000;
const MOST: usize = 50_000;
/// In a world that is not being played, an emitter that only bursts does so after each this many seconds.
const REHEARSAL: f64 = 3.0;

#[derive(Clone, Copy)]
struct Birth {
    time: f64,
    position: Vec3,
    rotation: Quat,
    seed: u32,
}

/// The particles of one layer, from the oldest.
struct Cloud {
    settings: Particles,
    births: VecDeque<Birth>,
    /// The part of a particle that it has yet to give off.
    owed: f64,
}

struct Emitter {
    settings: Particles,
    place: Transform,
    clouds: Vec<Cloud>,
}

#[derive(Default)]
pub(super) struct Emitters {
    running: BTreeMap<Entity, Emitter>,
    /// Those of bursts, and of emitters that have stopped.
    loose: Vec<Cloud>,
    alive: usize,
}

fn scattered(seed: u32) -> u32 {
    let bits = (seed ^ (seed >> 16)).wrapping_mul(0x21f0_aaad);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x735a_2d97);
    bits ^ (bits >> 15)
}

/// The value a share of the way through some that are evenly spread.
fn along(values: &[Vec4], share: f32) -> Vec4 {
    let at = share * (values.len().max(1) - 1) as f32;
    let value = |index: usize| values.get(index).or(values.last()).copied().unwrap_or(Vec4::ONE);
    value(at as usize).lerp(value(at as usize + 1), at.fract())
}

impl Cloud {
    fn of(settings: Particles) -> Cloud {
        Cloud { settings, births: VecDeque::new(), owed: 0.0 }
    }

    fn rate(&self) -> f64 {
        f64::from(self.settings.rate * self.settings.amount).min(MOST_EACH as f64 / self.life())
    }

    /// The longest that one lives.
    fn life(&self) -> f64 {
        f64::from(self.settings.life).max(0.001)
    }

    fn burst(&mut self, place: Transform, time: f64, seed: u32, room: usize) {
        let count =
            ((self.settings.count as f32 * self.settings.amount).ceil() as usize).min(MOST_EACH).min(room);
        let birth = |nth: usize| Birth {
            time,
            position: place.position,
            rotation: place.rotation,
            seed: scattered(seed).wrapping_add(nth as u32),
        };
        self.births.extend((0..count).map(birth));
    }

    /// Gives it the particles that it would have by now, had it always stood at a place.
    fn warm(&mut self, place: Transform, now: f64, seed: u32, room: usize) {
        let (rate, Transform { position, rotation, .. }) = (self.rate(), place);
        let numbers = (((now - self.life()) * rate).floor() as i64 + 1..=(now * rate).floor() as i64)
            .take(room.min(MOST_EACH));
        self.births.extend(numbers.map(|nth| Birth {
            time: nth as f64 / rate,
            position,
            rotation,
            seed: scattered(seed).wrapping_add(nth as u32),
        }));
    }

    /// Gives off those of one tick, along the way that their emitter has come in it.
    fn emit(&mut self, [from, to]: [Transform; 2], [before, now]: [f64; 2], seed: u32, room: usize) {
        let (due, owed) = (self.rate().max(0.0) * (now - before), self.owed);
        self.owed = (owed + due).fract();
        self.births.extend((1..=((owed + due) as usize).min(room)).map(|nth| {
            let share = (nth as f64 - owed) / due;
            let (time, position) =
                (before + (now - before) * share, from.position.lerp(to.position, share as f32));
            Birth {
                time,
                position,
                rotation: to.rotation,
                seed: scattered(seed ^ (now * 1e3) as u32).wrapping_add(nth as u32),
            }
        }));
    }

    fn bury(&mut self, now: f64) {
        let life = self.life();
        self.births.drain(..self.births.partition_point(|it| now - it.time > life));
    }

    fn sketch(&self, looks: &Looks, now: f64, sketch: &mut Sketch) {
        let (it, tint) = (&self.settings, linear(self.settings.tint));
        let colors: Vec<Vec4> = it
            .colors
            .iter()
            .map(linear)
            .map(|it| (it.rgb * tint.rgb).extend(it.alpha * tint.alpha))
            .collect();
        let sizes: Vec<Vec4> = it.sizes.iter().map(|size| Vec4::splat(size * it.scale)).collect();
        let (figure, frames) = (
            sketch.figure(looks, &it.picture, it.shape),
            Vec2::new(it.columns.max(1) as f32, it.rows.max(1) as f32),
        );
        let (lowest, drag, fall) =
            (it.spread.to_radians().cos(), it.drag.max(0.01), Vec3::NEG_Y * it.gravity * it.scale);
        for birth in &self.births {
            let mut bits = birth.seed;
            let mut random = || {
                bits = scattered(bits.wrapping_add(0x9e37_79b9));
                (bits >> 8) as f32 / (1 << 24) as f32
            };
            let [life, speed, size] = [(); 3].map(|()| 1.0 - it.variation * random());
            let age = (now - birth.time) as f32;
            let share = age / (it.life * life);
            if !(0.0..1.0).contains(&share) {
                continue;
            }
            let (up, round) = (1.0.lerp(lowest, random()), Vec2::from_angle(TAU * random()));
            let level = round * (1.0 - up * up).max(0.0).sqrt();
            let first = birth.rotation * Vec3::new(level.x, up, level.y) * (it.speed * it.scale * speed);
            let start = birth.position
                + birth.rotation * ((Vec3::new(random(), random(), random()) - 0.5) * it.area * it.scale);
            // Under gravity and a drag that goes with its speed.
            let slowed = -(-drag * age).exp_m1() / drag;
            let (position, size) =
                (start + first * slowed + fall * (age - slowed) / drag, along(&sizes, share).x * size);
            let form = if it.stretch > 0.0 {
                let velocity = first * (1.0 - drag * slowed) + fall * slowed;
                let tail = velocity * it.stretch + velocity.normalize_or(Vec3::Y) * size;
                Form::Strip { ends: [position - tail, position], tangents: [tail; 2], widths: [size; 2] }
            } else {
                let angle = if it.spin > 0.0 {
                    TAU * random() + (2.0 * random() - 1.0) * it.spin.to_radians() * age
                } else {
                    0.0
                };
                Form::Facing { position, size, angle }
            };
            let figure = match figure {
                Figure::Picture(index, _) => {
                    let frame = (share * frames.element_product()).floor();
                    let cell = Vec2::new(frame % frames.x, (frame / frames.x).floor());
                    Figure::Picture(index, [cell / frames, (cell + 1.0) / frames])
                }
                shape => shape,
            };
            let color = along(&colors, share);
            sketch.sprites.push(Sprite {
                form,
                figure,
                colors: [Color { rgb: color.truncate(), alpha: color.w }; 2],
                glow: it.glow,
            });
        }
    }
}

impl Emitters {
    pub(super) fn still<'a>(
        all: impl Iterator<Item = (Entity, &'a Particles, Transform)>,
        now: f64,
    ) -> Emitters {
        let mut emitters = Emitters::default();
        for (entity, settings, place) in all.filter(|it| it.1.on) {
            // A little way in, so that there is something to see while time stands still.
            let rehearsed = ((now + 0.15) / REHEARSAL).floor() * REHEARSAL - 0.15;
            let emitter = emitters.start(entity, settings, place, rehearsed, Some(now));
            emitters.loose.extend(emitter.clouds);
        }
        emitters
    }

    fn room(&self) -> usize {
        MOST.saturating_sub(self.alive)
    }

    /// Its layers that have no rate burst at a time. With `warm`, the others have been running until then.
    fn start(
        &mut self,
        entity: Entity,
        settings: &Particles,
        place: Transform,
        time: f64,
        warm: Option<f64>,
    ) -> Emitter {
        let mut clouds: Vec<Cloud> = settings.layers().into_iter().map(Cloud::of).collect();
        for (seed, cloud) in (entity.index() << 3..).zip(&mut clouds) {
            match warm {
                _ if cloud.settings.rate <= 0.0 => {
                    cloud.burst(place, time, seed ^ (time * 1e3) as u32, self.room())
                }
                Some(now) => cloud.warm(place, now, seed, self.room()),
                None => {}
            }
            self.alive += cloud.births.len();
        }
        Emitter { settings: settings.clone(), place, clouds }
    }

    /// Takes in a tick that ended `now`. With no time `before` it, the level has just begun, and its fires are already burning.
    pub(super) fn follow(&mut self, simulation: &Simulation, before: Option<f64>, now: f64) {
        let (world, mut stopped) = (simulation.world(), std::mem::take(&mut self.running));
        for (entity, settings) in
            world.query::<(Entity, &Particles)>().filter(|it| it.1.on && !Hidden::covers(world, it.0))
        {
            let Some(place) = simulation.drawn(entity) else { continue };
            let known =
                stopped.extract_if(entity..=entity, |_, it| it.settings.preset == settings.preset).next();
            let mut emitter = known.map_or_else(
                || {
                    self.start(
                        entity,
                        settings,
                        place,
                        before.unwrap_or(now),
                        before.is_none().then_some(now),
                    )
                },
                |it| it.1,
            );
            if emitter.settings != *settings {
                emitter.settings = settings.clone();
                emitter
                    .clouds
                    .iter_mut()
                    .zip(settings.layers())
                    .for_each(|(cloud, layer)| cloud.settings = layer);
            }
            for (seed, cloud) in (entity.index() << 3..).zip(&mut emitter.clouds) {
                let had = cloud.births.len();
                cloud.emit([emitter.place, place], [before.unwrap_or(now), now], seed, self.room());
                self.alive += cloud.births.len() - had;
            }
            self.running.insert(entity, Emitter { place, ..emitter });
        }
        self.loose.extend(stopped.into_values().flat_map(|it| it.clouds));
        self.alive = 0;
        for cloud in self.running.values_mut().flat_map(|it| &mut it.clouds).chain(&mut self.loose) {
            cloud.bury(before.unwrap_or(now));
            self.alive += cloud.births.len();
        }
        self.loose.retain(|it| !it.births.is_empty());
    }

    pub(super) fn burst(&mut self, settings: &Particles, place: Transform, time: f64, seed: u32) {
        for (nth, layer) in (0..).zip(settings.layers()) {
            let mut cloud = Cloud::of(layer);
            cloud.burst(place, time, scattered(seed) ^ nth, self.room());
            self.alive += cloud.births.len();
            self.loose.extend((!cloud.births.is_empty()).then_some(cloud));
        }
    }

    pub(super) fn sketch(&self, looks: &Looks, now: f64, sketch: &mut Sketch) {
        self.running
            .values()
            .flat_map(|it| &it.clouds)
            .chain(&self.loose)
            .for_each(|cloud| cloud.sketch(looks, now, sketch));
    }
}
