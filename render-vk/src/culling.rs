//! Finds what each view of a frame draws, and at which level of detail, and gathers that into instanced draws.

use std::ops::Range;

use glam::Vec3;

use crate::bounds::{Bounds, Overlap, Volume};
use crate::resources::{LEVELS, Resources};
use crate::scene::grid::{Chunk, Kind, Presence};
use crate::{Result, Scene};

/// In a scene with no more instances than this, each is tried against each view. Past it, only those in near chunks are.
const FEW: usize = 3000;
/// A chunk is near within this many metres.
const NEAR: f32 = 20.0;

/// One draw.
pub(crate) struct Batch {
    pub(crate) kind: Kind,
    pub(crate) level: usize,
    /// Its part of [`Lists::slots`].
    pub(crate) instances: Range<u32>,
}

/// The draws of all a frame's views. It is kept from frame to frame only for its allocations.
#[derive(Default)]
pub(crate) struct Lists {
    pub(crate) slots: Vec<u32>,
    pub(crate) batches: Vec<Batch>,
    /// That of each see-through instance, in order.
    pub(crate) middles: Vec<Vec3>,
    /// By level: the instances of the kind that is being gathered that were tried singly, each with its distance; and the
    /// chunks that are taken whole.
    singles: [Vec<(f32, u32)>; LEVELS],
    wholes: [Vec<(f32, usize)>; LEVELS],
}

/// A chunk that is within the draw distance.
struct Nearby<'a> {
    chunk: &'a Chunk,
    distance: f32,
    draw_distance: f32,
    /// For each simpler level: the distance from which it will do, in half diagonals of an instance.
    simpler_from: [f32; LEVELS - 1],
}

impl Nearby<'_> {
    fn level(&self, distance: f32, half_diagonal: f32) -> usize {
        self.simpler_from.iter().take_while(|&&from| distance > from * half_diagonal).count()
    }
}

/// What a view draws.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// What is opaque, from near to far, so that the depth test spares the shading of what is behind.
    Solid,
    /// What casts the sun's shadow, but for what is wholly in a volume.
    Sunlit(Option<Volume>),
    /// What casts a shadow within some metres of a lamp.
    Lamplit(Vec3, f32),
}

/// A scene from one eye, which decides the detail in every view, so that a thing and its shadow have the same shape.
pub(crate) struct Survey<'a> {
    chunks: Vec<Nearby<'a>>,
    bounds: &'a [Bounds],
    eye: Vec3,
    /// The distance that gives an orthographic view its size.
    parallel: Option<f32>,
    is_small: bool,
}

impl<'a> Survey<'a> {
    /// A simpler mesh will do where it strays by less than `tolerance` radians.
    pub(crate) fn new(
        scene: &'a Scene,
        resources: &Resources,
        (eye, parallel): (Vec3, Option<f32>),
        draw_distance: f32,
        tolerance: f32,
    ) -> Result<Survey<'a>> {
        let mut chunks = Vec::new();
        for chunk in scene.grid.chunks() {
            let (kind, distance) = (&chunk.kind, chunk.bounds.distance(eye));
            let draw_distance = draw_distance.min(f32::from_bits(kind.draw_distance));
            if distance <= draw_distance {
                let (levels, scale) = (
                    &resources.geometry(kind.geometry)?.levels,
                    2.0 * f32::from_bits(kind.fineness) / tolerance,
                );
                let simpler_from = std::array::from_fn(|level| {
                    levels.get(level + 1).map_or(f32::INFINITY, |it| it.1 * scale)
                });
                chunks.push(Nearby { chunk, distance, draw_distance, simpler_from });
            }
        }
        Ok(Survey { chunks, bounds: &scene.grid.bounds, eye, parallel, is_small: scene.instances() <= FEW })
    }

    /// Calls `take` with the level, the distance and the slot of each of a chunk's instances that is near enough and `is_in`.
    fn sift(&self, it: &Nearby<'_>, is_in: impl Fn(Bounds) -> bool, mut take: impl FnMut(usize, f32, u32)) {
        for &slot in &it.chunk.slots {
            let bounds = self.bounds[slot as usize];
            if is_in(bounds)
                && let distance = bounds.distance(self.eye)
                && distance <= it.draw_distance
            {
                take(it.level(self.parallel.unwrap_or(distance), bounds.half.length()), distance, slot);
            }
        }
    }
}

impl Lists {
    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        self.batches.clear();
    }

    /// Adds the draws of a view, and gives their places among the batches.
    pub(crate) fn add(&mut self, survey: &Survey<'_>, volume: &Volume, wanted: Wanted) -> Range<usize> {
        let (first, is_seen) = (self.batches.len(), matches!(wanted, Wanted::Solid));
        let overlap = |bounds: Bounds| match (wanted, volume.overlap(bounds)) {
            (Wanted::Lamplit(lamp, range), overlap)
                if overlap == Overlap::None || bounds.distance(lamp) > range =>
            {
                Overlap::None
            }
            (Wanted::Lamplit(..), _) => Overlap::Some,
            (Wanted::Sunlit(Some(finer)), overlap @ (Overlap::Some | Overlap::All)) => {
                match finer.overlap(bounds) {
                    Overlap::All => Overlap::None,
                    Overlap::Some => Overlap::Some,
                    Overlap::None => overlap,
                }
            }
            (_, overlap) => overlap,
        };
        let drawn_as = |it: &Nearby<'_>| {
            let kind = &it.chunk.kind;
            (kind.geometry, kind.mirrored, kind.sway, (is_seen || kind.cuts).then_some(kind.paint))
        };
        let mut next = 0;
        for run in survey.chunks.chunk_by(|a, b| drawn_as(a) == drawn_as(b)) {
            for (index, it) in (next..).zip(run) {
                let Chunk { kind, bounds, largest, .. } = it.chunk;
                let counts = if is_seen { kind.presence == Presence::Solid } else { kind.casts_shadow };
                let found = if counts { overlap(*bounds) } else { Overlap::None };
                let is_near =
                    it.distance < NEAR && (found == Overlap::Some || it.simpler_from[0].is_finite());
                let is_cut_off = it.distance + 2.0 * bounds.half.length() > it.draw_distance;
                if found == Overlap::None {
                    continue;
                } else if survey.is_small
                    || is_near
                    || is_cut_off
                    || kind.is_large
                    || matches!(wanted, Wanted::Lamplit(..))
                {
                    let is_in = |bounds| found == Overlap::All || overlap(bounds) != Overlap::None;
                    survey
                        .sift(it, is_in, |level, distance, slot| self.singles[level].push((distance, slot)));
                } else {
                    self.wholes[it.level(survey.parallel.unwrap_or(it.distance), largest.sqrt())]
                        .push((it.distance, index));
                }
            }
            next += run.len();
            (0..LEVELS).for_each(|level| self.end_batch(survey, run[0].chunk.kind, level, is_seen));
        }
        first..self.batches.len()
    }

    fn end_batch(&mut self, survey: &Survey<'_>, kind: Kind, level: usize, is_sorted: bool) {
        let (singles, wholes, first) =
            (&mut self.singles[level], &mut self.wholes[level], self.slots.len() as u32);
        if singles.is_empty() && wholes.is_empty() {
            return;
        }
        if is_sorted {
            singles.sort_unstable_by_key(|it| (it.0.to_bits(), it.1));
            wholes.sort_unstable_by_key(|it| (it.0.to_bits(), it.1));
        }
        self.slots.extend(singles.drain(..).map(|it| it.1));
        wholes.drain(..).for_each(|it| self.slots.extend_from_slice(&survey.chunks[it.1].chunk.slots));
        self.batches.push(Batch { kind, level, instances: first..self.slots.len() as u32 });
    }

    /// The same for what is see-through, from far to near by its middles.
    /// Unless it `joins` them, each is a batch of its own.
    pub(crate) fn add_see_through(
        &mut self,
        survey: &Survey<'_>,
        volume: &Volume,
        joins: bool,
    ) -> Range<usize> {
        let (first, mut found) = (self.batches.len(), Vec::new());
        let is_in = |bounds| volume.overlap(bounds) != Overlap::None;
        for it in survey
            .chunks
            .iter()
            .filter(|it| it.chunk.kind.presence == Presence::SeeThrough && is_in(it.chunk.bounds))
        {
            let middle = |slot: u32| survey.bounds[slot as usize].centre.distance_squared(survey.eye);
            survey.sift(it, is_in, |level, _, slot| found.push((middle(slot), slot, it.chunk.kind, level)));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.middles = found.iter().map(|it| survey.bounds[it.1 as usize].centre).collect();
        for (_, slot, kind, level) in found {
            let at = self.slots.len() as u32;
            self.slots.push(slot);
            match self.batches[first..].last_mut() {
                Some(last) if joins && (last.kind, last.level) == (kind, level) => last.instances.end += 1,
                _ => self.batches.push(Batch { kind, level, instances: at..at + 1 }),
            }
        }
        first..self.batches.len()
    }
}
