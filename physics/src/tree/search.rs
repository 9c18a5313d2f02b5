//! Walking the tree, with a node's children in lanes.

use glam::Vec3;

use super::{Bounds, FAN, LEAF, MAX_DEPTH, Node, Tree};
use crate::Pose;
use crate::lanes::{Kernel, Lanes, Wide};
use crate::slot_set::bits;

const STACK: usize = FAN * MAX_DEPTH;

/// A ray, or the path of a box along one.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    pub origin: Vec3,
    pub direction: Vec3,
    /// Half the size of the box.
    pub half: Vec3,
    /// How far it goes, in lengths of `direction`.
    pub reach: f32,
}

impl Beam {
    /// As a shape that has been stretched by `scale` saw it before.
    #[inline]
    pub(crate) fn shrunk(self, scale: Vec3) -> Self {
        Self {
            origin: self.origin / scale,
            direction: self.direction / scale,
            half: self.half / scale,
            ..self
        }
    }

    /// A beam in the frame of `pose` that holds this one.
    #[inline(always)]
    pub(crate) fn seen_from(self, pose: Pose) -> Self {
        let back = pose.rotation.conjugate();
        let half =
            if self.half == Vec3::ZERO { self.half } else { glam::Mat3::from_quat(back).abs() * self.half };
        Self { origin: back * (self.origin - pose.position), direction: back * self.direction, half, ..self }
    }
}

impl Tree {
    pub(crate) fn overlapping(&self, lanes: Lanes, bounds: Bounds, visit: impl FnMut(u32)) {
        if !self.nodes.is_empty() {
            for_nodes(lanes).run(Overlapping { nodes: &self.nodes, bounds, visit });
        }
    }

    /// Offers `test` each item whose box the beam enters, and how far along that is, nearer ones mostly first.
    /// `test` returns the new reach.
    pub(crate) fn along(&self, lanes: Lanes, beam: Beam, test: impl FnMut(u32, f32) -> f32) {
        if !self.nodes.is_empty() {
            for_nodes(lanes).run(Along { nodes: &self.nodes, beam, test });
        }
    }
}

/// A node fills eight lanes and no more.
fn for_nodes(lanes: Lanes) -> Lanes {
    lanes.min(Lanes::Avx2)
}

struct Overlapping<'a, V> {
    nodes: &'a [Node],
    bounds: Bounds,
    visit: V,
}

impl<V: FnMut(u32)> Kernel for Overlapping<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(mut self) {
        let (mut stack, mut height) = ([0; STACK], 1);
        while height > 0 {
            height -= 1;
            let node = &self.nodes[stack[height] as usize];
            let mut hits = 0;
            for first in (0..FAN).step_by(F::WIDTH) {
                let mut inside = u32::MAX;
                for axis in 0..3 {
                    inside &= F::load(&node.planes[axis][first..]).at_most(F::splat(self.bounds.max[axis]));
                    inside &=
                        F::splat(self.bounds.min[axis]).at_most(F::load(&node.planes[axis + 3][first..]));
                }
                hits |= inside << first;
            }
            for index in bits(hits.into()) {
                let child = node.children[index as usize % FAN];
                if child & LEAF == 0 {
                    stack[height] = child;
                    height += 1;
                } else {
                    (self.visit)(child & !LEAF);
                }
            }
        }
    }
}

struct Along<'a, T> {
    nodes: &'a [Node],
    beam: Beam,
    test: T,
}

impl<T: FnMut(u32, f32) -> f32> Kernel for Along<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(mut self) {
        let Beam { origin, direction, half, mut reach } = self.beam;
        let (slope, lead) = (direction.recip(), half.copysign(direction));
        let (front, back) = (origin + lead, origin - lead);
        let backwards = slope.to_array().map(|slope| 3 * usize::from(slope < 0.0));
        let (mut stack, mut height) = ([(0, 0.0); STACK], 1);
        while height > 0 {
            height -= 1;
            let (child, entry) = stack[height];
            if entry > reach {
                continue;
            }
            if child & LEAF != 0 {
                reach = (self.test)(child & !LEAF, entry);
                continue;
            }
            let node = &self.nodes[child as usize];
            let (mut hits, mut entries) = (0, [0.0; FAN]);
            for first in (0..FAN).step_by(F::WIDTH) {
                let (mut enter, mut leave) = (F::zero(), F::splat(reach));
                for axis in 0..3 {
                    let slope = F::splat(slope[axis]);
                    let near = F::load(&node.planes[axis + backwards[axis]][first..]);
                    let far = F::load(&node.planes[axis + 3 - backwards[axis]][first..]);
                    // A ray that lies in a plane gives NaN, which `max` and `min` drop from this side.
                    enter = ((near - F::splat(front[axis])) * slope).max(enter);
                    leave = ((far - F::splat(back[axis])) * slope).min(leave);
                }
                hits |= enter.at_most(leave) << first;
                entries[first..first + F::WIDTH].copy_from_slice(enter.lanes());
            }
            // Nearest on top, so that an early hit prunes the rest.
            let base = height;
            for index in bits(hits.into()) {
                let next = (node.children[index as usize % FAN], entries[index as usize % FAN]);
                let mut at = height;
                while at > base && stack[at - 1].1 < next.1 {
                    stack[at] = stack[at - 1];
                    at -= 1;
                }
                stack[at] = next;
                height += 1;
            }
        }
    }
}
