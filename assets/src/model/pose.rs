//! Where a model's nodes are at one moment.

use std::ops::Range;

use glam::{Affine3, Quat, Vec3};

use super::{Clip, Model, Trs};

/// Where a model's nodes are at one moment. Pass the same model to every call, or [`reset`](Pose::reset) it for another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// By node, from its parent.
    pub locals: Vec<Trs>,
    /// As in [`Model::weights`].
    pub weights: Vec<f32>,
    /// By node, in the model's space, as they were when it was last [settled](Pose::settle).
    pub places: Vec<Affine3>,
}

/// A share of the short way from one rotation to another, in a straight line.
#[inline(always)]
pub(super) fn mix_turns(from: Quat, to: Quat, share: f32) -> Quat {
    let mixed = from * (1.0 - share) + to * share.copysign(from.dot(to));
    mixed * mixed.length_recip()
}

impl Pose {
    /// A model at rest, settled.
    pub fn rest(model: &Model) -> Pose {
        let mut pose = Pose::default();
        pose.reset(model);
        pose.settle(model);
        pose
    }

    /// Puts it at rest.
    pub fn reset(&mut self, model: &Model) {
        self.locals.clear();
        self.locals.extend(model.nodes.iter().map(|node| node.rest));
        self.weights.clone_from(&model.weights);
    }

    /// Makes it what a clip gives some seconds after its start.
    pub fn sample(&mut self, model: &Model, clip: &Clip, time: f32) {
        self.reset(model);
        clip.apply(model, time, self);
    }

    /// Takes some nodes a share of the way to another pose.
    pub fn blend(&mut self, model: &Model, other: &Pose, share: f32, nodes: Range<usize>) {
        for (own, other) in self.locals[nodes.clone()].iter_mut().zip(&other.locals[nodes.clone()]) {
            own.translation += (other.translation - own.translation) * share;
            own.rotation = mix_turns(own.rotation, other.rotation, share);
            own.scale += (other.scale - own.scale) * share;
        }
        if !self.weights.is_empty() {
            for place in model.nodes[nodes].iter().flat_map(|node| node.weights.clone()).map(|it| it as usize)
            {
                self.weights[place] += (other.weights[place] - self.weights[place]) * share;
            }
        }
    }

    /// Works out the places from the locals.
    pub fn settle(&mut self, model: &Model) {
        self.places.resize(model.nodes.len(), Affine3::IDENTITY);
        self.settle_some(model, 0..model.nodes.len());
    }

    fn settle_some(&mut self, model: &Model, nodes: Range<usize>) {
        for index in nodes {
            let own = self.locals[index].affine();
            self.places[index] = model.nodes[index].parent.map_or(own, |it| self.places[it as usize] * own);
        }
    }

    /// Where a node is in the model's space.
    pub fn position(&self, node: usize) -> Vec3 {
        self.places[node].translation
    }

    /// How a node is turned in the model's space.
    pub fn turn(&self, model: &Model, node: usize) -> Quat {
        model.upwards(node).fold(Quat::IDENTITY, |below, above| self.locals[above].rotation * below)
    }

    /// Turns a node so, with all that is below it.
    pub fn set_turn(&mut self, model: &Model, node: usize, turn: Quat) {
        let outer = model.nodes[node].parent.map_or(Quat::IDENTITY, |it| self.turn(model, it as usize));
        self.locals[node].rotation = (outer.conjugate() * turn).normalize();
        self.settle_some(model, model.subtree(node));
    }

    /// Turns it further, about the model's axes.
    pub fn turn_by(&mut self, model: &Model, node: usize, turn: Quat) {
        self.set_turn(model, node, turn * self.turn(model, node));
    }

    /// Puts a node at a point of the model's space, with all that is below it.
    pub fn set_position(&mut self, model: &Model, node: usize, point: Vec3) {
        let outer = model.nodes[node].parent.map_or(Affine3::IDENTITY, |it| self.places[it as usize]);
        let local = outer.inverse().transform_point3(point);
        if local.is_finite() {
            self.locals[node].translation = local;
            self.settle_some(model, model.subtree(node));
        }
    }

    /// Bends a limb of two nodes so that its `end` comes as near as it can to `target`, and gives where that is. Its
    /// middle goes the way that it already points, and when it is straight, towards `bend`.
    pub fn reach(
        &mut self,
        model: &Model,
        [upper, lower]: [usize; 2],
        end: Vec3,
        target: Vec3,
        bend: Vec3,
    ) -> Vec3 {
        let (top, middle) = (self.position(upper), self.position(lower));
        let (first, second) = (top.distance(middle), middle.distance(end));
        let (Some(was), Some(way)) = ((end - top).try_normalize(), (target - top).try_normalize()) else {
            return end;
        };
        let span =
            target.distance(top).min((first + second) * 0.9999).max((first - second).abs() * 1.01 + 1e-5);
        let along = (first * first - second * second + span * span) / (2.0 * span);
        let swing = Quat::from_rotation_arc(was, way);
        let aside = swing * (middle - top).reject_from_normalized(was) + bend * 0.05 * first;
        let aside = aside.reject_from_normalized(way).normalize_or_zero();
        let knee = top + way * along + aside * (first * first - along * along).max(0.0).sqrt();
        let arc =
            |from: Vec3, to: Vec3| Quat::from_rotation_arc(from.normalize_or(way), to.normalize_or(way));
        let turn = arc(swing * (middle - top), knee - top) * swing;
        self.turn_by(model, upper, turn);
        self.turn_by(model, lower, arc(turn * (end - middle), top + way * span - knee));
        top + way * span
    }

    /// For each joint of a skin, what takes a corner to where the joint would have it.
    pub fn joints<'a>(&'a self, model: &'a Model, skin: u32) -> impl Iterator<Item = Affine3> + 'a {
        model.skins[skin as usize].joints.iter().map(|(node, inward)| self.places[*node as usize] * *inward)
    }

    /// Hands `take` the corners of a node's primitive, morphed and skinned, in the model's space: once for each copy.
    pub fn points(&self, model: &Model, (node, primitive): (usize, usize), take: &mut dyn FnMut(&[Vec3])) {
        let (place, node, primitive) = (self.places[node], &model.nodes[node], &model.primitives[primitive]);
        let mut points: Vec<Vec3> = primitive.corners.iter().map(|corner| corner.position).collect();
        for (morph, &weight) in primitive.morphs.iter().zip(&self.weights[node.weights.start as usize..]) {
            points.iter_mut().zip(&morph.deltas).for_each(|(point, delta)| *point += delta.position * weight);
        }
        let Some(skin) = node.skin else {
            return node.placings().iter().map(|&copy| place * copy).for_each(|place| {
                take(&points.iter().map(|&point| place.transform_point3(point)).collect::<Vec<_>>())
            });
        };
        let joints: Vec<Affine3> = self.joints(model, skin).collect();
        for (point, corner) in points.iter_mut().zip(&primitive.corners) {
            let pull = |(&joint, weight): (&u16, u16)| {
                joints[usize::from(joint)].transform_point3(*point) * (f32::from(weight) / 65535.0)
            };
            *point = corner.joints.iter().zip(corner.weights).map(pull).sum();
        }
        take(&points);
    }

    /// The [bounds](Pose::bounds) of all that a model draws, or else of its splats.
    pub fn whole_bounds(&self, model: &Model) -> Option<[Vec3; 2]> {
        self.bounds(model, model.drawn()).or_else(|| super::Splat::bounds(&model.splats))
    }

    /// The lowest and highest corners of the box that holds some of [what is drawn](Model::drawn), if that is anything.
    pub fn bounds(
        &self,
        model: &Model,
        drawn: impl IntoIterator<Item = (usize, usize)>,
    ) -> Option<[Vec3; 2]> {
        let [mut low, mut high] = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        for it in drawn {
            self.points(model, it, &mut |points| {
                for point in model.primitives[it.1].indices.iter().map(|&index| points[index as usize]) {
                    (low, high) = (low.min(point), high.max(point));
                }
            });
        }
        (high - low).is_finite().then_some([low, high])
    }
}
