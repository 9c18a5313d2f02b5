//! Finds a body among a model's nodes: its limbs by their names, and its trunk by where they meet.

use glam::Vec3;

use super::names::Reading;
use super::{Bone, Humanoid, Member, Side};
use crate::model::{Model, Pose};

/// A model with more nodes is a scene, and is not searched.
const MOST_NODES: usize = 3000;
/// How nearly the line from the hips to the arms must be upright. That of an animal on four legs is not.
const UPRIGHT: f32 = 0.6;

struct Search<'a> {
    model: &'a Model,
    names: Vec<Reading>,
    /// Whether each node bends a skin.
    bends: Vec<bool>,
    /// Each bone, with its node and the place here of the bone that it hangs on.
    found: Vec<(Bone, usize, Option<usize>)>,
}

impl Search<'_> {
    /// The first below `top`, or with none anywhere, that is `wanted`: one that bends a skin if any does.
    fn first(&self, top: Option<usize>, wanted: impl Fn(usize, &Reading) -> bool) -> Option<usize> {
        let among = top.map_or(0..self.names.len(), |top| top + 1..self.model.subtree(top).end);
        let fitting = among.filter(|&node| wanted(node, &self.names[node]));
        fitting.min_by_key(|&node| (!self.bends[node], !self.model.nodes[node].primitives.is_empty()))
    }

    /// The first below `top` that says one of the `words`, or else the next that says `limb`.
    fn next(&self, top: usize, side: Side, words: &[&str], limb: &str) -> Option<usize> {
        let saying = |words: &[&str]| self.first(Some(top), |_, it| it.side == Some(side) && it.says(words));
        saying(words).or_else(|| saying(&[limb]))
    }

    /// The two long bones of a limb.
    fn limb(&self, side: Side, uppers: &[&str], lowers: &[&str]) -> Option<[usize; 2]> {
        let lower = |upper: usize| self.next(upper, side, lowers, uppers[0]);
        let starts = |words: &[&str]| {
            self.first(None, |node, it| it.side == Some(side) && it.says(words) && lower(node).is_some())
        };
        // Some rigs call the upper arm the shoulder, and the thigh the hip.
        let upper = starts(&uppers[..2]).or_else(|| starts(&uppers[2..]))?;
        Some([upper, lower(upper)?])
    }

    fn meeting(&self, first: usize, second: usize) -> Option<usize> {
        self.model.upwards(first).find(|&above| self.model.subtree(above).contains(&second))
    }

    /// Gives the place of the bone; or if it has no node of its own, that of its parent.
    fn add(&mut self, bone: Bone, node: Option<usize>, parent: usize) -> usize {
        let Some(node) = node.filter(|node| self.found.iter().all(|it| it.1 != *node)) else { return parent };
        self.found.push((bone, node, Some(parent)));
        self.found.len() - 1
    }

    fn body(&mut self) -> Option<()> {
        let arm = |side| {
            self.limb(side, &["arm", "bicep", "shoulder"], &["forearm", "lowerarm", "armlower", "elbow"])
        };
        let leg = |side| {
            self.limb(side, &["leg", "thigh", "hip"], &["calf", "shin", "lowerleg", "leglower", "knee"])
        };
        let (arms, legs) = ([arm(Side::Left)?, arm(Side::Right)?], [leg(Side::Left)?, leg(Side::Right)?]);
        let chest = self.meeting(arms[0][0], arms[1][0])?;
        let hips = self.meeting(self.meeting(legs[0][0], legs[1][0])?, chest)?;
        // 3ds Max hangs the shoulders on the neck.
        let chest = self.model.upwards(chest).find(|&it| it == hips || !self.names[it].says(&["neck"]))?;
        let back: Vec<usize> = self.model.upwards(chest).skip(1).take_while(|&it| it > hips).collect();
        let spine = back.iter().rev().copied().find(|&it| !self.names[it].says(&["hip", "pelvis"]));
        let neck = self.first(Some(chest), |_, it| it.says(&["neck"]));
        let head = self.first(Some(chest), |_, it| it.says(&["head"]));
        // In Blender's Rigify the spine goes on to the head.
        let onward = |&top: &usize| self.first(Some(top), |_, it| it.says(&["spine"]));
        let (neck, top) = (neck.or(onward(&chest)), std::iter::successors(onward(&chest), onward).last());
        let head = head.or_else(|| self.first(Some(neck?), |_, it| it.says(&["neck"]))).or(top);

        self.found.push((Bone::Hips, hips, None));
        let spine = self.add(Bone::Spine, spine, 0);
        let trunk = self.add(Bone::Chest, Some(chest), spine);
        let neck = self.add(Bone::Neck, neck, trunk);
        self.add(Bone::Head, head, neck);
        for (side, ([upper, lower], [thigh, shin])) in Side::BOTH.into_iter().zip(arms.into_iter().zip(legs))
        {
            let shoulder = self.model.upwards(upper).nth(1).filter(|&it| self.names[it].side == Some(side));
            let hand = self.first(Some(lower), |_, it| it.says(&["hand"]) && it.finger().is_none());
            let hand = hand.or_else(|| self.next(lower, side, &["wrist"], "arm"));
            let chain = [
                (Bone::Shoulder(side), shoulder),
                (Bone::Arm(side), Some(upper)),
                (Bone::Forearm(side), Some(lower)),
            ];
            let wrist = chain
                .into_iter()
                .chain([(Bone::Hand(side), hand)])
                .fold(trunk, |above, it| self.add(it.0, it.1, above));
            for finger in 0..5 {
                let next = |&top: &usize| self.first(Some(top), |_, it| it.finger() == Some(finger));
                let joints: Vec<usize> = std::iter::successors(next(&lower), next).take(3).collect();
                (0..).zip(joints).fold(wrist, |above, (joint, it)| {
                    self.add(Bone::Finger(side, finger, joint), Some(it), above)
                });
            }
            let loose = || {
                self.first(None, |node, it| it.side == Some(side) && it.says(&["foot"]) && self.bends[node])
            };
            let foot = self.next(shin, side, &["foot", "ankle"], "leg").or_else(loose);
            let toes = foot.and_then(|foot| self.next(foot, side, &["toe", "ball"], "leg"));
            let chain =
                [(Bone::Thigh(side), Some(thigh)), (Bone::Shin(side), Some(shin)), (Bone::Foot(side), foot)];
            chain
                .into_iter()
                .chain([(Bone::Toes(side), toes)])
                .fold(0, |above, it| self.add(it.0, it.1, above));
        }
        Some(())
    }

    /// Where the next bone starts; or failing that, amid its node's children, or onward from the bone above.
    fn tip(&self, rest: &Pose, index: usize) -> Vec3 {
        let (bone, node, parent) = self.found[index];
        let middle = |bone| matches!(bone, Bone::Finger(_, 2, _));
        let is_next = |it: &&(Bone, usize, Option<usize>)| {
            it.2 == Some(index)
                && (middle(it.0) || matches!(bone, Bone::Finger(..)) || !matches!(it.0, Bone::Finger(..)))
        };
        let is_child = |it: &usize| {
            self.model.nodes[*it].parent == Some(node as u32) && self.model.nodes[*it].primitives.is_empty()
        };
        let children: Vec<Vec3> =
            self.model.subtree(node).filter(is_child).map(|it| rest.position(it)).collect();
        let root = rest.position(node);
        match self.found.iter().find(is_next) {
            Some(next) => rest.position(next.1),
            None if !children.is_empty() => children.iter().sum::<Vec3>() / children.len() as f32,
            None => root + (root - parent.map_or(root, |it| rest.position(self.found[it].1))),
        }
    }
}

impl Humanoid {
    /// The body in a model, if it has one whose bones are named as Mixamo, Blender, 3ds Max or Unreal name them.
    pub fn of(model: &Model) -> Option<Humanoid> {
        (model.nodes.len() <= MOST_NODES).then_some(())?;
        let mut bends = vec![false; model.nodes.len()];
        model.skins.iter().flat_map(|skin| &skin.joints).for_each(|joint| bends[joint.0 as usize] = true);
        let names = model.nodes.iter().map(|node| Reading::of(&node.name)).collect();
        let (mut search, rest) = (Search { model, names, bends, found: Vec::new() }, Pose::rest(model));
        search.body()?;
        let member = |(index, &(bone, node, parent)): (usize, &(Bone, usize, Option<usize>))| Member {
            bone,
            node,
            parent,
            root: rest.position(node),
            tip: search.tip(&rest, index),
            turn: rest.turn(model, node),
            is_loose: parent.is_some_and(|it| !model.subtree(search.found[it].1).contains(&node)),
        };
        let body =
            Humanoid { members: search.found.iter().enumerate().map(member).collect(), front: Vec3::Z };
        let pair = |bone: fn(Side) -> Bone| {
            Some([body.get(bone(Side::Left))?.root, body.get(bone(Side::Right))?.root])
        };
        let (arms, thighs) = (pair(Bone::Arm)?, pair(Bone::Thigh)?);
        let up = (arms[0] + arms[1] - thighs[0] - thighs[1]).try_normalize()?;
        let front = (thighs[0] - thighs[1] + arms[0] - arms[1]).cross(Vec3::Y).try_normalize()?;
        let front = Vec3::AXES[front.abs().max_position()] * front.signum();
        let has_legs = body.get(Bone::Shin(Side::Left)).and(body.get(Bone::Shin(Side::Right))).is_some();
        (up.y > UPRIGHT && has_legs && body.leg_length().is_normal()).then_some(Humanoid { front, ..body })
    }
}
