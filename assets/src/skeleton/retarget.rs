//! Carries a clip from the model that it was made for to another.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::names::bare;
use super::{Bone, Humanoid, Member, Side};
use crate::model::{Clip, Interpolation, Model, Pose, Property, Track};

/// How many keys a second a carried clip has, and the most that it has in all.
const RATE: f32 = 30.0;
const MOST_KEYS: usize = 20_000;
/// Two bodies whose bones all stand within this share of a leg's length are one.
const ALIKE: f32 = 0.01;

/// A model, with its body if it has one.
type Wearer<'a> = (&'a Model, Option<&'a Humanoid>);

/// A clip of one model for another: bone by bone between two different bodies, and otherwise by the names of the nodes.
/// It is `None` if the two have no node in common that the clip moves.
pub fn retarget(clip: &Clip, from: Wearer<'_>, to: Wearer<'_>) -> Option<Clip> {
    let are_alike = |a: &Humanoid, b: &Humanoid| {
        let is_same = |(own, other): (&Member, &Member)| {
            bare(&from.0.nodes[own.node].name) == bare(&to.0.nodes[other.node].name)
                && own.root.distance(other.root) < ALIKE * a.leg_length()
                && own.turn.dot(other.turn).abs() > 1.0 - ALIKE * ALIKE
                && (from.0.nodes[own.node].rest.translation)
                    .abs_diff_eq(to.0.nodes[other.node].rest.translation, ALIKE * a.leg_length())
        };
        a.members.len() == b.members.len() && a.members.iter().zip(&b.members).all(is_same)
    };
    let mut carried = Clip::new(clip.name.clone(), clip.duration);
    (carried.start, carried.marks) = (clip.start, clip.marks.clone());
    match from.1.zip(to.1).filter(|(a, b)| !are_alike(a, b)) {
        Some((a, b)) => by_bones(clip, (from.0, a), (to.0, b), &mut carried),
        None => by_names(clip, from.0, to.0, &mut carried)?,
    }
    Some(carried)
}

fn by_names(clip: &Clip, from: &Model, to: &Model, carried: &mut Clip) -> Option<()> {
    let named = to.nodes.iter().enumerate().rev().filter(|(_, node)| !node.name.is_empty());
    let places: BTreeMap<&str, usize> = named.map(|(index, node)| (bare(&node.name), index)).collect();
    let mut is_shared = None;
    for (times, track) in clip.tracks() {
        let own = &from.nodes[track.node as usize];
        let fits = |node: &&usize| track.property.width(&to.nodes[**node]) == track.property.width(own);
        if let Some(&node) = places.get(bare(&own.name)).filter(fits) {
            carried.add(to, times, Track { node: node as u32, ..track.clone() });
            is_shared = Some(());
        }
    }
    is_shared
}

/// For each of the target's bones, what turns it to lie as the source's does at rest: an A pose into a T pose, say. The
/// trunk and the feet are taken to stand alike in both.
fn alignments(source: &Humanoid, target: &Humanoid, facing: Quat) -> Vec<Quat> {
    let mut turns: Vec<Quat> = Vec::new();
    for member in &target.members {
        let above = member.parent.map_or(Quat::IDENTITY, |parent| turns[parent]);
        let way = |it: &Member| (it.tip - it.root).try_normalize();
        let aligned =
            || Some(Quat::from_rotation_arc(above * way(member)?, facing * way(source.get(member.bone)?)?));
        turns.push(match member.bone {
            Bone::Arm(_) | Bone::Forearm(_) | Bone::Thigh(_) | Bone::Shin(_) => {
                aligned().unwrap_or_default() * above
            }
            Bone::Hand(_) | Bone::Finger(..) => above,
            _ => Quat::IDENTITY,
        });
    }
    turns
}

/// How surely a pose is on the ground, from 0 to 1: its hips are low, or not high while its trunk is level. Their height
/// then comes of how thick the body is, which its legs' length says nothing of.
fn grounding(model: &Model, body: &Humanoid, pose: &Pose) -> f32 {
    let (hips, between) =
        (&body.members[0], |[from, to]: [f32; 2], at: f32| ((at - from) / (to - from)).clamp(0.0, 1.0));
    let dropped = (hips.root.y - pose.position(hips.node).y) / body.leg_length();
    let level = 1.0 - (hips.change(model, pose) * Vec3::Y).y.abs();
    between([0.25, 0.5], dropped).max(between([0.3, 0.7], level) * between([-0.2, 0.0], dropped))
}

/// The height of a body's lowest part but for its arms, as far as its bones tell.
fn clearance(body: &Humanoid, pose: &Pose) -> f32 {
    let sole = |bone: Bone| match bone {
        Bone::Foot(_) | Bone::Toes(_) => Some(0.0),
        Bone::Thigh(_) | Bone::Shin(_) => Some(0.04),
        Bone::Hips | Bone::Spine | Bone::Chest | Bone::Neck | Bone::Head => Some(0.1),
        _ => None,
    };
    let heights = body
        .members
        .iter()
        .filter_map(|it| Some(pose.position(it.node).y - sole(it.bone)? * body.leg_length()));
    heights.fold(f32::INFINITY, f32::min)
}

/// Each bone makes the turn that its fellow has made from rest. The hips go as far in legs' lengths.
fn by_bones(
    clip: &Clip,
    (from, source): (&Model, &Humanoid),
    (to, target): (&Model, &Humanoid),
    carried: &mut Clip,
) {
    let yaw = |body: &Humanoid| Quat::from_rotation_y(libm::atan2f(body.front.x, body.front.z));
    let facing = yaw(target) * yaw(source).conjugate();
    let (aligned, size) = (alignments(source, target, facing), target.leg_length() / source.leg_length());
    let (mut played, mut worn) = (Pose::rest(from), Pose::rest(to));
    let ankles =
        |pose: &Pose| Side::BOTH.iter().map(|&side| target.ankle(to, pose, side).y).sum::<f32>() / 2.0;
    let stood = ankles(&worn);
    target.arrange(to, &mut worn, target.members[0].root, |index| Some(aligned[index]));
    let hips = target.members[0].root + Vec3::Y * (stood - ankles(&worn));

    let floor = clearance(target, &Pose::rest(to));

    let last = ((clip.duration * RATE).round() as usize).clamp(1, MOST_KEYS);
    let times: Vec<f32> = (0..=last).map(|key| clip.duration * key as f32 / last as f32).collect();
    let mut keys = vec![[Vec::new(), Vec::new()]; target.members.len()];
    for &time in &times {
        played.sample(from, clip, time);
        played.settle(from);
        worn.reset(to);
        worn.settle(to);
        let travel = facing * (played.position(source.members[0].node) - source.members[0].root) * size;
        let turn = |index: usize| {
            let change = source.get(target.members[index].bone)?.change(from, &played);
            Some(facing * change * facing.conjugate() * aligned[index])
        };
        target.arrange(to, &mut worn, hips + travel, turn);
        let sunk = grounding(from, source, &played) * (clearance(target, &worn) - floor);
        if sunk != 0.0 {
            target.arrange(to, &mut worn, hips + travel - Vec3::Y * sunk, turn);
        }
        for ([places, turns], member) in keys.iter_mut().zip(&target.members) {
            places.extend(worn.locals[member.node].translation.to_array());
            turns.extend(worn.locals[member.node].rotation.to_array());
        }
    }
    for (values, member) in keys.into_iter().zip(&target.members) {
        for (values, property) in values.into_iter().zip([Property::Translation, Property::Rotation]) {
            let track =
                Track { node: member.node as u32, property, interpolation: Interpolation::Linear, values };
            carried.add(to, &times, track);
        }
    }
}
