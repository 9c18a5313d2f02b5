//! Joints, solved together.
//!
//! The awake ones are sorted into trees, and each tree is solved exactly, so a chain does not stretch however heavy its
//! load. A joint with the world or a kinematic body is a leaf, so a bridge is a tree too. Only a joint that closes a ring
//! of dynamic bodies has to go in another tree, and trees that share bodies take turns.

mod link;
mod row;
mod system;
mod tie;

use std::ops::Range;

use self::link::Link;
use self::row::Pass;
use self::system::System;
use self::tie::Tie;
use super::SUBSTEPS;
use super::motion::{Motions, Tables};
use crate::body::Bodies;
use crate::error::{MAX_PUSH, WORLD_LIMIT};
use crate::joint::{JointState, Joints};
use crate::slot_set::SlotSet;

/// The link of a body that has none.
const NO_LINK: u32 = u32::MAX;

struct Tree {
    ties: Range<usize>,
    members: Range<usize>,
    is_factored: bool,
}

/// Buffers, with no state between steps.
#[derive(Default)]
pub(super) struct JointSolver {
    h: f32,
    /// The world is first.
    links: Vec<Link>,
    /// By link, and the reverse.
    slots: Vec<u32>,
    link_of: Vec<u32>,
    ties: Vec<Tie>,
    trees: Vec<Tree>,
    /// The links of each tree.
    members: Vec<usize>,
    /// The joints that are in a tree, and the links that are in one of this round.
    taken: SlotSet,
    reached: SlotSet,
}

impl JointSolver {
    pub(super) fn is_idle(&self) -> bool {
        self.ties.is_empty()
    }

    pub(super) fn load(&mut self, joints: &Joints, bodies: &Bodies, motions: &Motions, h: f32) {
        self.slots.drain(..).skip(1).for_each(|slot| self.link_of[slot as usize] = NO_LINK);
        self.ties.clear();
        if joints.is_empty() {
            return;
        }
        self.h = h;
        self.link_of.resize(self.link_of.len().max(bodies.slot_count()), NO_LINK);
        self.links.clear();
        self.links.push(Link::WORLD);
        self.slots.push(NO_LINK);
        self.trees.clear();
        self.members.clear();
        self.taken.clear();
        for slot in
            bodies.awake.iter().filter(|&slot| !joints.of(slot).is_empty() && bodies[slot].is_dynamic())
        {
            self.link(Some(slot), bodies, motions);
        }
        let movable = self.links.len();
        for round in 0.. {
            let before = self.ties.len();
            self.reached.clear();
            (1..movable).for_each(|root| self.grow(root, joints, bodies, motions));
            self.ties[before..].iter_mut().for_each(|tie| tie.closes_ring = round > 0);
            if self.ties.len() == before {
                break;
            }
        }
    }

    fn link(&mut self, slot: Option<u32>, bodies: &Bodies, motions: &Motions) -> usize {
        let Some(slot) = slot else { return 0 };
        if self.link_of[slot as usize] == NO_LINK {
            self.link_of[slot as usize] = self.links.len() as u32;
            self.links.push(Link::new(&bodies[slot], motions.row(slot, bodies)));
            self.slots.push(slot);
        }
        self.link_of[slot as usize] as usize
    }

    /// Makes a tree of all the joints that can be reached from `root`, and are in no tree yet.
    fn grow(&mut self, root: usize, joints: &Joints, bodies: &Bodies, motions: &Motions) {
        if !self.reached.insert(root as u32) {
            return;
        }
        let (first_tie, first_member) = (self.ties.len(), self.members.len());
        self.members.push(root);
        for next in first_member.. {
            let Some(&parent) = self.members.get(next) else { break };
            let own_joints =
                if self.links[parent].is_movable() { joints.of(self.slots[parent]) } else { &[] };
            for &slot in own_joints {
                let joint = &joints.slots[slot as usize];
                let child = self.link(joint.across(self.slots[parent]), bodies, motions);
                if self.taken.contains(slot)
                    || self.links[child].is_movable() && !self.reached.insert(child as u32)
                {
                    continue;
                }
                self.taken.insert(slot);
                self.members.push(child);
                let (ends, side) =
                    ([Some(joint.body), joint.other], usize::from(joint.body != self.slots[parent]));
                let frames = [0, 1].map(|i| {
                    ends[i].map_or(joint.settings.frames[i], |body| {
                        joint.settings.frames[i].moved(-bodies[body].centre)
                    })
                });
                let links = if side == 0 { [parent, child] } else { [child, parent] };
                let mut tie = Tie::new(slot, joint.settings, &joint.state, links, frames);
                tie.parent = side;
                self.ties.push(tie);
            }
        }
        if self.ties.len() == first_tie {
            return self.members.truncate(first_member);
        }
        self.ties[first_tie..].reverse();
        self.trees.push(Tree {
            ties: first_tie..self.ties.len(),
            members: first_member..self.members.len(),
            is_factored: false,
        });
    }

    /// The pass before bodies move.
    pub(super) fn solve(&mut self, tables: &mut Tables<'_>) {
        let h = f64::from(self.h);
        self.links.iter_mut().for_each(|link| link.begin(tables));
        for tie in &mut self.ties {
            tie.place(&self.links, h);
            tie.start_warm(&mut self.links);
            tie.stiffen(&mut self.links, h);
        }
        self.links.iter_mut().for_each(Link::reset_damper);
        self.trees.iter_mut().for_each(|tree| tree.is_factored = false);
        self.pass(tables, Pass { h, corrects: true });
    }

    /// The pass after. It keeps the Jacobians, and so the factors, of the one before.
    pub(super) fn relax(&mut self, tables: &mut Tables<'_>) {
        let h = f64::from(self.h);
        for link in &mut self.links {
            link.read(tables);
            link.advance(tables, self.h);
        }
        for tie in &mut self.ties {
            let [own, other] = tie.links.map(|link| &self.links[link].velocity);
            tie.rows_mut().iter_mut().for_each(|row| row.position += row.speed(own, other) * h);
        }
        self.pass(tables, Pass { h, corrects: false });
        for tie in self.ties.iter_mut().filter(|tie| !tie.is_broken) {
            let load = tie.load();
            (0..2).for_each(|i| tie.borne[i] += load[i]);
        }
    }

    fn pass(&mut self, tables: &mut Tables<'_>, pass: Pass) {
        let mut is_sane = true;
        for Tree { ties, members, is_factored } in &mut self.trees {
            let (ties, members) = (&mut self.ties[ties.clone()], &self.members[members.clone()]);
            // An earlier tree may have changed a damper.
            *is_factored &= !ties[0].closes_ring;
            is_sane &= System { ties, members, links: &mut self.links }.solve(
                pass,
                pass.h * SUBSTEPS as f64,
                is_factored,
            );
        }
        if !is_sane {
            self.give_up(tables);
        }
        self.links.iter().for_each(|link| link.write(tables));
    }

    /// Undoes this pass for every joint that is tied, however remotely, to an absurd result, and has them start cold.
    #[cold]
    fn give_up(&mut self, tables: &Tables<'_>) {
        self.reached.clear();
        (0..self.links.len())
            .filter(|&link| !self.links[link].is_sane())
            .for_each(|link| _ = self.reached.insert(link as u32));
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            for Tree { ties, members, .. } in &self.trees {
                let movable =
                    self.members[members.clone()].iter().filter(|&&link| self.links[link].is_movable());
                if movable.clone().any(|&link| self.reached.contains(link as u32)) {
                    movable.for_each(|&link| has_spread |= self.reached.insert(link as u32));
                    self.ties[ties.clone()]
                        .iter_mut()
                        .flat_map(Tie::rows_mut)
                        .for_each(|row| row.impulse = 0.0);
                }
            }
        }
        self.reached.iter().for_each(|link| self.links[link as usize].read(tables));
    }

    /// Comes after the last substep.
    pub(super) fn finish(&mut self, tables: &mut Tables<'_>) {
        self.links.iter().for_each(|link| link.finish(tables));
        self.ties.iter_mut().for_each(|tie| tie.remeasure(&self.links, self.h.into()));
    }

    pub(super) fn store(&self, joints: &mut Joints) {
        let (dt, narrowed) =
            (f64::from(self.h) * SUBSTEPS as f64, |it: f64| (it as f32).clamp(-MAX_PUSH, MAX_PUSH));
        for tie in &self.ties {
            let [own, other] = tie.links.map(|link| &self.links[link].velocity);
            joints.slots[tie.slot as usize].state = JointState {
                impulses: tie.rows.map(|row| narrowed(row.impulse)),
                regimes: tie.rows.map(|row| row.regime),
                position: tie.position,
                speed: narrowed(tie.rows[0].speed(own, other)) + tie.settings.reel,
                force: narrowed(tie.borne[0] / dt),
                torque: narrowed(tie.borne[1] / dt),
            };
            let limits = joints.slots[tie.slot as usize].settings.limits.iter_mut().flatten();
            limits.for_each(|limit| *limit = (*limit + tie.reeled as f32).clamp(-WORLD_LIMIT, WORLD_LIMIT));
            if tie.is_broken {
                joints.broken.push(tie.slot);
            } else if tie.is_driving() {
                joints.driving.push(tie.slot);
            }
        }
    }
}
