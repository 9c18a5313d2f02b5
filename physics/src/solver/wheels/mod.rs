//! Springs and tyres, in each substep.

mod tyre;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

pub(crate) use self::tyre::{Patch, Spring, Tyre};
use super::motion::{Aligned, Motions, Tables};
use crate::body::Bodies;
use crate::vehicle::Vehicle;

/// How many vehicles take turns, wheel by wheel. Each wheel waits for the one before it, and the processor can work on
/// another vehicle's meanwhile.
const ABREAST: usize = 4;

/// A linear and an angular quantity.
type Twist = (Vec3, Vec3);

/// Buffers, with no state between steps.
#[derive(Default)]
pub(crate) struct Wheels {
    pub tyres: Vec<Tyre>,
    /// Each vehicle's slot, row and tyres.
    vehicles: Vec<(u32, usize, Range<usize>)>,
}

impl Wheels {
    pub(crate) fn clear(&mut self) {
        self.tyres.clear();
        self.vehicles.clear();
    }

    /// The tyres since the last call are this vehicle's.
    pub(crate) fn end_vehicle(&mut self, slot: u32) {
        let first = self.vehicles.last().map_or(0, |(.., tyres)| tyres.end);
        self.vehicles.push((slot, 0, first..self.tyres.len()));
    }

    pub(super) fn is_idle(&self) -> bool {
        self.vehicles.is_empty()
    }

    pub(super) fn load(&mut self, bodies: &Bodies, motions: &Motions, h: f32) {
        for (slot, row, tyres) in &mut self.vehicles {
            *row = motions.row(*slot, bodies) as usize;
            let (body, inertia) = (&bodies[*slot], bodies[*slot].world_inverse_inertia());
            self.tyres[tyres.clone()]
                .iter_mut()
                .for_each(|tyre| tyre.prepare((body, &inertia), bodies, motions, h));
        }
    }

    pub(super) fn solve(&mut self, tables: &mut Tables<'_>, h: f32) {
        for group in self.vehicles.chunks(ABREAST) {
            // Each one's velocity before its wheels, and with them.
            let (mut before, mut now, mut most) =
                ([Twist::default(); ABREAST], [Twist::default(); ABREAST], 0);
            for (lane, (_, row, tyres)) in group.iter().enumerate() {
                before[lane] = tables.velocity[*row].vectors();
                let (mut twist, travel) = (before[lane], tables.travel[*row].vectors());
                self.tyres[tyres.clone()]
                    .iter_mut()
                    .for_each(|tyre| tyre.begin(travel, &mut twist, tables, h));
                (now[lane], most) = (twist, most.max(tyres.len()));
            }
            for index in 0..most {
                for ((.., tyres), twist) in
                    group.iter().zip(&mut now).filter(|((.., tyres), _)| index < tyres.len())
                {
                    let across = self.tyres[tyres.start + self.tyres[tyres.start + index].across()].raised();
                    self.tyres[tyres.start + index].solve(across, twist, tables, h);
                }
            }
            for (lane, (_, row, _)) in group.iter().enumerate() {
                push_from_outside(tables, *row, (now[lane].0 - before[lane].0, now[lane].1 - before[lane].1));
            }
        }
    }

    pub(super) fn store(&self, vehicles: &mut BTreeMap<u32, Vehicle>, motions: &Motions, h: f32) {
        for (slot, row, tyres) in &self.vehicles {
            let (corners, travel) = (
                vehicles.get_mut(slot).into_iter().flat_map(|it| &mut it.corners),
                motions.travel(*row as u32),
            );
            corners
                .zip(&self.tyres[tyres.clone()])
                .for_each(|(corner, tyre)| tyre.store(corner, travel, motions, h));
        }
    }
}

/// Changes a body's velocity as a force would, so that the next substep does not take it for the work of contacts.
#[inline]
fn push_from_outside(tables: &mut Tables<'_>, row: usize, (linear, angular): Twist) {
    let change = Aligned::new(linear, 0.0, angular, 0.0);
    for table in [&mut tables.velocity, &mut tables.untouched] {
        table[row].0.iter_mut().zip(change.0).for_each(|(sum, change)| *sum += change);
    }
}
