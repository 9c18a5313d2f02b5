//! How a clip moves over the ground, measured from its hips and feet.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::{Humanoid, Side};
use crate::model::{Clip, Model, Pose, Property};

/// A clip is looked at this many times a second, within these counts.
const RATE: f32 = 120.0;
const SAMPLES: [usize; 2] = [48, 1200];
/// A clip that ends this share of a leg from where it began is one that travels.
const TRAVELS: f32 = 0.15;
/// A foot is on the ground in this lowest share of its rise.
const PLANTED: f32 = 0.15;

/// How a clip moves over the ground, in its model's space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stride {
    /// How far it has gone at even times from its start to its end. It is empty for a clip that stays where it is.
    path: Vec<Vec3>,
    /// The velocity at which a planted foot would stand still, or zero if none is planted and moves.
    pub velocity: Vec3,
    /// How many times it sets the left foot down: 1 at least.
    pub cycles: f32,
    /// The share of a cycle at which that foot is amid its time on the ground.
    pub phase: f32,
}

impl Stride {
    /// Measures some seconds of a clip.
    pub fn of(model: &Model, body: Option<&Humanoid>, clip: &Clip, seconds: Range<f32>) -> Stride {
        let (duration, still) = (seconds.end - seconds.start, Stride { cycles: 1.0, ..Stride::default() });
        // Without a body, the highest node that is moved and has all the joints of a skin below it carries the rest.
        let carries = |node: &usize| {
            let below = model.subtree(*node);
            model.skins.first().is_some_and(|it| {
                it.joints.iter().all(|it| it.0 as usize <= *node || below.contains(&(it.0 as usize)))
            })
        };
        let moved =
            clip.tracks().filter(|(times, it)| it.property == Property::Translation && times.len() > 1);
        let root = body
            .map(|it| it.members[0].node)
            .or_else(|| moved.map(|it| it.1.node as usize).min().filter(carries));
        let Some(root) = root.filter(|_| duration > 0.0) else { return still };

        let (count, mut pose) = (((duration * RATE) as usize).clamp(SAMPLES[0], SAMPLES[1]), Pose::default());
        let sample = |index: usize| {
            pose.sample(model, clip, seconds.start + duration * index as f32 / count as f32);
            pose.settle(model);
            (
                pose.position(root),
                Side::BOTH.map(|side| body.map_or(Vec3::ZERO, |it| it.ankle(model, &pose, side))),
            )
        };
        let (roots, feet): (Vec<Vec3>, Vec<[Vec3; 2]>) = (0..=count).map(sample).unzip();
        let (travel, leg) =
            ((roots[count] - roots[0]).with_y(0.0), body.map_or(roots[0].y.abs(), Humanoid::leg_length));
        let travels = travel.is_finite() && travel.length() > TRAVELS * leg;
        let path = roots.iter().filter(|_| travels).map(|it| (it - roots[0]).with_y(0.0)).collect();

        let planted = |foot: usize| {
            let heights = feet.iter().map(|it| it[foot].y);
            let (low, high) = (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
            let is_down = |index: usize| feet[index][foot].y <= low + PLANTED * (high - low);
            (0..count).filter(|&index| is_down(index) && is_down(index + 1)).collect::<Vec<usize>>()
        };
        let slide = |foot: usize, index: usize| (feet[index][foot] - feet[index + 1][foot]).with_y(0.0);
        let slides: Vec<Vec3> =
            (0..2).flat_map(|foot| planted(foot).into_iter().map(move |it| slide(foot, it))).collect();
        let way = slides.iter().sum::<Vec3>().normalize_or_zero();
        let mut speeds: Vec<f32> = slides.iter().map(|it| it.dot(way) * count as f32 / duration).collect();
        speeds.sort_by(f32::total_cmp);
        let velocity =
            if travels { travel / duration } else { way * speeds.get(speeds.len() / 2).unwrap_or(&0.0) };
        let velocity =
            if velocity.is_finite() && velocity.length() > TRAVELS * leg { velocity } else { Vec3::ZERO };

        // The left foot's lead over the right swings once a cycle, and falls fastest while that foot bears the weight.
        let wave = |cycles: usize| {
            let part = |(index, feet): (usize, &[Vec3; 2])| {
                Vec2::from_angle(TAU * (cycles * index) as f32 / count as f32)
                    * (feet[0] - feet[1]).dot(velocity)
            };
            feet[..count].iter().enumerate().map(part).sum::<Vec2>()
        };
        let strongest =
            (1..=6).rev().max_by(|&a, &b| wave(a).length().total_cmp(&wave(b).length())).unwrap_or(1);
        let phase = wave(strongest).try_normalize().map_or(0.0, |it| it.to_angle() / TAU + 0.25);
        Stride { path, velocity, cycles: strongest as f32, phase }
    }

    /// How far it has gone at a share of its length.
    pub fn travel(&self, share: f32) -> Vec3 {
        let Some(last) = self.path.len().checked_sub(1) else { return Vec3::ZERO };
        let place = share.clamp(0.0, 1.0) * last as f32;
        self.path[place as usize].lerp(self.path[last.min(place as usize + 1)], place - place.floor())
    }
}
