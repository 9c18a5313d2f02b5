//! Puts splats in order, from far to near. It goes by distance and not by depth, so turning the camera changes nothing.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3, Vec3};

/// Distances are told apart in this many steps, which are even in their logarithms. Each slice has an equal number of them.
const STEPS: usize = 1 << 16;
pub(crate) const SLICES: usize = 1 << 10;

/// What an order is of: an eye, and the middles of some sets of splats, each in its place.
#[derive(Clone, Default)]
pub(crate) struct Question {
    pub(crate) eye: Vec3,
    pub(crate) sets: Vec<(Arc<[Vec3]>, Affine3)>,
}

#[derive(Default)]
pub(crate) struct Order {
    pub(crate) question: Question,
    /// Each set's own places, one set after another.
    pub(crate) indices: Vec<u32>,
    /// By set: where each slice begins among those, and where the last ends.
    starts: Vec<Vec<u32>>,
    /// The bits of the greatest squared distance, and the steps for each unit of those.
    farthest: u32,
    scale: f32,
}

impl Question {
    pub(crate) fn has_the_splats_of(&self, other: &Question) -> bool {
        self.sets.iter().map(|it| it.0.as_ptr()).eq(other.sets.iter().map(|it| it.0.as_ptr()))
    }

    pub(crate) fn is_the_same_as(&self, other: &Question) -> bool {
        self.has_the_splats_of(other)
            && self.eye == other.eye
            && self.sets.iter().map(|it| it.1).eq(other.sets.iter().map(|it| it.1))
    }

    pub(crate) fn count(&self) -> usize {
        self.sets.iter().map(|it| it.0.len()).sum()
    }

    /// A counting sort.
    pub(crate) fn answer(self) -> Order {
        let mut keys: Vec<u32> = Vec::with_capacity(self.count());
        for (middles, place) in &self.sets {
            let place = Affine3 { translation: place.translation - self.eye, ..*place };
            keys.extend(middles.iter().map(|&it| key(place.transform_point3(it))));
        }
        let (nearest, farthest) =
            keys.iter().fold((u32::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        let scale = (STEPS - 1) as f32 / farthest.saturating_sub(nearest).max(1) as f32;
        let mut order =
            Order { indices: vec![0; keys.len()], starts: Vec::new(), farthest, scale, question: self };
        keys.iter_mut().for_each(|key| *key = order.step(*key).min(STEPS - 1) as u32);
        let mut next = 0;
        for (middles, _) in &order.question.sets {
            let (steps, mut places) = (&keys[next as usize..][..middles.len()], vec![0; STEPS + 1]);
            steps.iter().for_each(|&step| places[step as usize] += 1);
            for place in &mut places {
                next += std::mem::replace(place, next);
            }
            order.starts.push(places.iter().copied().step_by(STEPS / SLICES).collect());
            for (index, &step) in (0..).zip(steps) {
                order.indices[places[step as usize] as usize] = index;
                places[step as usize] += 1;
            }
        }
        order
    }
}

/// It grows with the length of an offset.
fn key(offset: Vec3) -> u32 {
    offset.length_squared().max(1e-4).to_bits()
}

impl Order {
    fn step(&self, key: u32) -> usize {
        (self.farthest.saturating_sub(key) as f32 * self.scale) as usize
    }

    /// How many slices are behind a point.
    pub(crate) fn slices_behind(&self, point: Vec3) -> usize {
        (self.step(key(point - self.question.eye)) / (STEPS / SLICES)).min(SLICES)
    }

    /// The draws of some slices: each is a set, and its part of the indices. Sets that overlap take turns, some thousands of times at most.
    pub(crate) fn draws(&self, slices: Range<usize>) -> Vec<(usize, Range<u32>)> {
        let (stride, mut draws) = (self.starts.len() / 4 + 1, Vec::<(usize, Range<u32>)>::new());
        for from in slices.clone().step_by(stride) {
            let parts = self.starts.iter().map(|it| it[from]..it[(from + stride).min(slices.end)]);
            for (set, part) in parts.enumerate().filter(|it| !it.1.is_empty()) {
                match draws.last_mut() {
                    Some(last) if last.0 == set => last.1.end = part.end,
                    _ => draws.push((set, part)),
                }
            }
        }
        draws
    }
}
