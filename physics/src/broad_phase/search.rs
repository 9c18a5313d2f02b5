//! Walking the tree, with a node's children in lanes.

use glam::Vec3;

use super::Bounds;
use super::tree::{FAN, LEAF, MAX_DEPTH, Node, Tree};
use crate::lanes::{Kernel, Lanes, Wide};
use crate::slot_set::bits;

const STACK: usize = FAN * MAX_DEPTH;

impl Tree {
    pub(super) fn overlapping(&self, lanes: Lanes, bounds: Bounds, found: &mut Vec<u32>) {
        if !self.nodes.is_empty() {
            for_nodes(lanes).run(Overlapping { nodes: &self.nodes, bounds, found });
        }
    }

    pub(super) fn cast_ray(
        &self,
        lanes: Lanes,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        test: impl FnMut(u32) -> f32,
    ) {
        if !self.nodes.is_empty() {
            for_nodes(lanes).run(AlongRay { nodes: &self.nodes, origin, direction, reach, test });
        }
    }
}

/// A node fills eight lanes and no more.
fn for_nodes(lanes: Lanes) -> Lanes {
    lanes.min(Lanes::Avx2)
}

struct Overlapping<'a> {
    nodes: &'a [Node],
    bounds: Bounds,
    found: &'a mut Vec<u32>,
}

impl Kernel for Overlapping<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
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
                    self.found.push(child & !LEAF);
                }
            }
        }
    }
}

struct AlongRay<'a, T> {
    nodes: &'a [Node],
    origin: Vec3,
    direction: Vec3,
    reach: f32,
    test: T,
}

impl<T: FnMut(u32) -> f32> Kernel for AlongRay<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(mut self) {
        let slope = self.direction.recip();
        let backwards = slope.to_array().map(|slope| 3 * usize::from(slope < 0.0));
        let (mut stack, mut height) = ([(0, 0.0); STACK], 1);
        while height > 0 {
            height -= 1;
            let (child, entry) = stack[height];
            if entry > self.reach {
                continue;
            }
            if child & LEAF != 0 {
                self.reach = (self.test)(child & !LEAF);
                continue;
            }
            let node = &self.nodes[child as usize];
            let (mut hits, mut entries) = (0, [0.0; FAN]);
            for first in (0..FAN).step_by(F::WIDTH) {
                let (mut enter, mut leave) = (F::zero(), F::splat(self.reach));
                for axis in 0..3 {
                    let (origin, slope) = (F::splat(self.origin[axis]), F::splat(slope[axis]));
                    let near = F::load(&node.planes[axis + backwards[axis]][first..]);
                    let far = F::load(&node.planes[axis + 3 - backwards[axis]][first..]);
                    // A ray that lies in a plane gives NaN, which `max` and `min` drop from this side.
                    enter = ((near - origin) * slope).max(enter);
                    leave = ((far - origin) * slope).min(leave);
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
