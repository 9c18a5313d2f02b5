//! Trails behind entities, and the marks that tyres leave.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use wirework_assets::Color;
use wirework_assets::texture::SpriteShape;
use wirework_ecs::{Entity, Transform};
use wirework_render_vk::{Figure, Form, Sprite};
use wirework_sim::{Hidden, ParticlePreset, Particles, Simulation, Skid, Trail};

use super::Sketch;
use super::particles::Emitters;
use crate::scenery::{Moment, linear};

/// In one tick, an entity that has gone further than this many metres has been put there, and leaves nothing on the way.
const LEAP: f32 = 5.0;
/// A skid mark is laid in pieces of this many metres. So many stay, for so many seconds.
const SKID_PIECE: f32 = 0.4;
const MOST_SKIDS: usize = 4000;
const SKID_LIFE: f32 = 20.0;
/// The opacity of the blackest, and how black one must be for its tyre to smoke.
const BLACKEST: f32 = 0.6;
const SMOKING: f32 = 0.6;
/// It makes dust thin and grey.
const SMOKE: wirework_ecs::Color = wirework_ecs::Color { r: 0.85, g: 0.92, b: 1.0, a: 0.35 };

/// Each point with when it was reached, from the oldest.
type Path = VecDeque<(f64, Vec3)>;

/// One end of a piece of skid mark: its middle, the way from there to its edge, and how black it is.
type Tread = (Vec3, Vec3, f32);

#[derive(Default)]
pub(super) struct Ribbons {
    trails: BTreeMap<Entity, (Trail, Path)>,
    /// Those whose entities have stopped leaving them.
    loose: Vec<(Trail, Path)>,
    /// Where each sliding tyre's mark has got to.
    treads: BTreeMap<(Entity, usize), Tread>,
    skids: VecDeque<(f64, [Tread; 2])>,
}

impl Ribbons {
    pub(super) fn follow(&mut self, simulation: &Simulation, now: f64, emitters: &mut Emitters) {
        let (world, mut ended) = (simulation.world(), std::mem::take(&mut self.trails));
        for (entity, trail) in
            world.query::<(Entity, &Trail)>().filter(|it| it.1.on && !Hidden::covers(world, it.0))
        {
            let Some(Transform { position, .. }) = simulation.drawn(entity) else { continue };
            let goes_on = |_: &Entity, it: &mut (Trail, Path)| {
                it.1.back().is_none_or(|last| last.1.distance(position) < LEAP)
            };
            let mut path =
                ended.extract_if(entity..=entity, goes_on).next().map(|it| it.1.1).unwrap_or_default();
            path.extend(path.back().is_none_or(|last| last.1 != position).then_some((now, position)));
            self.trails.insert(entity, (trail.clone(), path));
        }
        self.loose.extend(ended.into_values());
        for (trail, path) in self.trails.values_mut().chain(&mut self.loose) {
            path.drain(..path.partition_point(|it| now - it.0 > f64::from(trail.life)).saturating_sub(1));
        }
        self.loose.retain(|it| it.1.len() > 1);

        let before = std::mem::take(&mut self.treads);
        simulation.skids(|skid| self.lay(skid, before.get(&skid.wheel).copied(), now, emitters));
        let old = self.skids.partition_point(|it| now - it.0 > f64::from(SKID_LIFE));
        self.skids.drain(..old.max(self.skids.len().saturating_sub(MOST_SKIDS)));
    }

    fn lay(
        &mut self,
        Skid { wheel, point, up, width, strength, .. }: Skid,
        last: Option<Tread>,
        now: f64,
        emitters: &mut Emitters,
    ) {
        let mut tread = last.filter(|it| it.0.distance(point) < LEAP).unwrap_or((point, Vec3::ZERO, 0.0));
        if tread.0.distance(point) >= SKID_PIECE {
            let side = (point - tread.0).cross(up).normalize_or_zero() * width * 0.65;
            let first = (tread.0, if tread.1 == Vec3::ZERO { side } else { tread.1 }, tread.2);
            tread = (point, side, strength);
            self.skids.push_back((now, [first, tread]));
            if strength > SMOKING && self.skids.len() % 3 == wheel.1 % 3 {
                let smoke = Particles {
                    preset: ParticlePreset::Dust,
                    amount: 0.1,
                    scale: 8.0 * width,
                    tint: SMOKE,
                    ..Particles::default()
                };
                emitters.burst(
                    &smoke,
                    Transform::at(point + up * width),
                    now,
                    (now * 1e3) as u32 ^ (wheel.1 as u32) << 24,
                );
            }
        }
        self.treads.insert(wheel, tread);
    }

    pub(super) fn sketch(&self, moment: &Moment<'_>, sketch: &mut Sketch) {
        let figure = Figure::Shape(SpriteShape::Band);
        sketch.sprites.extend(self.skids.iter().filter(|it| it.0 <= moment.time).map(|&(laid, ends)| {
            let left = ((SKID_LIFE - (moment.time - laid) as f32) / (SKID_LIFE / 3.0)).clamp(0.0, 1.0);
            let colors = ends.map(|it| Color::linear(0.012, 0.012, 0.012).with_alpha(BLACKEST * it.2 * left));
            Sprite { form: Form::Flat(ends.map(|it| it.0), ends.map(|it| it.1)), figure, colors, glow: 0.0 }
        }));
        let running = self.trails.iter().map(|(&entity, it)| (it, (moment.place)(entity)));
        for ((trail, path), head) in running.chain(self.loose.iter().map(|it| (it, None))) {
            let passed = path.iter().filter(|it| it.0 <= moment.time).copied();
            let mut points: Vec<(f64, Vec3)> =
                passed.chain(head.map(|it| (moment.time, it.position))).collect();
            points.dedup_by(|next, last| next.1.distance(last.1) < 1e-3);
            let [young, old] = [trail.color, trail.end_color].map(linear);
            sketch.sprites.extend((1..points.len()).map(|nth| {
                let pair = [nth - 1, nth];
                let ages = pair.map(|at| ((moment.time - points[at].0) as f32 / trail.life).min(1.0));
                let tangents =
                    pair.map(|at| points[(at + 1).min(points.len() - 1)].1 - points[at.saturating_sub(1)].1);
                let colors = ages.map(|age| Color {
                    rgb: young.rgb.lerp(old.rgb, age),
                    alpha: young.alpha + (old.alpha - young.alpha) * age,
                });
                let form = Form::Strip {
                    ends: pair.map(|at| points[at].1),
                    tangents,
                    widths: ages.map(|age| trail.width * (1.0 - age)),
                };
                Sprite { form, figure, colors, glow: trail.glow }
            }));
        }
    }
}
