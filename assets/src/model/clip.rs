//! Keyframes, and the values between them.

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::packed::as_bytes;
use super::pose::mix_turns;
use super::{Model, Node, Pose};

/// Keys that differ by less than this share of their size are one.
const ALIKE: f32 = 1e-6;
/// Rotations whose dot product is above this are near enough to be mixed in a straight line.
const NEAR: f32 = 0.995;

/// What a track moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    /// Three numbers a key.
    Translation,
    /// A quaternion.
    Rotation,
    /// Three numbers.
    Scale,
    /// One for each morph target.
    Weights,
}

/// How a track goes from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    /// At once.
    Step,
    /// Evenly.
    Linear,
    /// On a curve. Each key is a slope in, a value and a slope out.
    Cubic,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// Its place in the model.
    pub node: u32,
    /// What of it is moved.
    pub property: Property,
    /// How.
    pub interpolation: Interpolation,
    /// Key after key.
    #[serde(with = "as_bytes")]
    pub values: Vec<f32>,
}

/// Tracks whose keys are at the same times, so that one search serves them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Timeline {
    #[serde(with = "as_bytes")]
    times: Vec<f32>,
    tracks: Vec<Track>,
}

/// An animation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// It is unique in its model.
    pub name: String,
    /// Where it begins on its file's own timeline, in seconds. Every other time is counted from there.
    pub start: f32,
    /// In seconds.
    pub duration: f32,
    /// Moments that have names.
    pub marks: Vec<(String, f32)>,
    timelines: Vec<Timeline>,
}

impl Property {
    /// How many numbers one of its values is.
    pub fn width(self, node: &Node) -> usize {
        match self {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => node.weights.len(),
        }
    }
}

impl Interpolation {
    /// How many values a key has.
    pub fn parts(self) -> usize {
        if self == Interpolation::Cubic { 3 } else { 1 }
    }
}

/// Where a moment is among some keys.
#[derive(Clone, Copy)]
struct Between {
    keys: [usize; 2],
    share: f32,
    seconds: f32,
}

impl Track {
    /// `N` numbers of its value, from the one at `first`.
    #[inline(always)]
    fn at<const N: usize>(
        &self,
        Between { keys, share, seconds }: Between,
        width: usize,
        first: usize,
    ) -> [f32; N] {
        let value =
            |place: usize| *self.values[place * width + first..].first_chunk::<N>().expect("it was checked");
        match self.interpolation {
            Interpolation::Step => value(keys[0]),
            Interpolation::Linear => {
                let (from, to) = (value(keys[0]), value(keys[1]));
                std::array::from_fn(|it| from[it] + (to[it] - from[it]) * share)
            }
            Interpolation::Cubic => {
                let (from, out) = (value(3 * keys[0] + 1), value(3 * keys[0] + 2));
                let (inward, to, left) = (value(3 * keys[1]), value(3 * keys[1] + 1), 1.0 - share);
                let (eased, lean) = (share * share * (3.0 - 2.0 * share), seconds * share * left);
                std::array::from_fn(|it| {
                    from[it] + (to[it] - from[it]) * eased + lean * (out[it] * left - inward[it] * share)
                })
            }
        }
    }

    #[inline]
    fn turn_at(&self, between: Between) -> Quat {
        if self.interpolation != Interpolation::Linear {
            return Quat::from_vec4(Vec4::from(self.at(between, 4, 0)).normalize_or(Vec4::W));
        }
        let key = |place: usize| Quat::from_slice(&self.values[4 * place..]);
        let (from, to) = (key(between.keys[0]), key(between.keys[1]));
        if from.dot(to).abs() > NEAR {
            mix_turns(from, to, between.share)
        } else {
            from.slerp(to, between.share)
        }
    }
}

impl Clip {
    /// One that moves nothing yet.
    pub fn new(name: impl Into<String>, duration: f32) -> Clip {
        Clip { name: name.into(), duration, ..Clip::default() }
    }

    /// Adds a track of one of a model's nodes, which has a key for each of the `times`. One that stands still is kept as
    /// one key, and left out if that is the node's rest.
    pub fn add(&mut self, model: &Model, mut times: &[f32], mut track: Track) {
        let node = &model.nodes[track.node as usize];
        let (width, is_cubic) = (track.property.width(node), track.interpolation == Interpolation::Cubic);
        if width == 0 || times.is_empty() {
            return;
        }
        if track.property == Property::Rotation && !is_cubic {
            let keys = track.values.as_chunks_mut::<4>().0.iter_mut();
            keys.for_each(|key| *key = Vec4::from(*key).normalize_or(Vec4::W).into());
        }
        let are_alike = |a: &[f32], b: &[f32]| {
            let size = a.iter().fold(0.0, |most: f32, it| most.max(it.abs()));
            a.iter().zip(b).all(|(a, b)| (a - b).abs() <= ALIKE * size)
        };
        if !is_cubic && track.values.chunks(width).all(|key| are_alike(key, &track.values)) {
            let rest: &[f32] = match track.property {
                Property::Translation => node.rest.translation.as_ref(),
                Property::Rotation => node.rest.rotation.as_ref(),
                Property::Scale => node.rest.scale.as_ref(),
                Property::Weights => &model.weights[node.weights.start as usize..node.weights.end as usize],
            };
            if are_alike(rest, &track.values) {
                return;
            }
            (times, track.interpolation) = (&[0.0], Interpolation::Step);
            track.values.truncate(width);
        }
        // Only the last few, so that a clip whose tracks all differ is made in good time.
        match self.timelines.iter_mut().rev().take(16).find(|it| it.times == times) {
            Some(timeline) => timeline.tracks.push(track),
            None => self.timelines.push(Timeline { times: times.to_vec(), tracks: vec![track] }),
        }
    }

    /// Each track, with the times of its keys.
    pub fn tracks(&self) -> impl Iterator<Item = (&[f32], &Track)> {
        self.timelines.iter().flat_map(|it| it.tracks.iter().map(|track| (&it.times[..], track)))
    }

    /// Whether it moves nothing, as the take that many tools write unasked.
    pub fn is_empty(&self) -> bool {
        self.timelines.is_empty()
    }

    /// Sets what it moves to how that is at a time. Before its first key and after its last, a track stands still.
    pub(super) fn apply(&self, model: &Model, time: f32, pose: &mut Pose) {
        for Timeline { times, tracks } in &self.timelines {
            let next = times.partition_point(|&key| key <= time);
            let keys = [next.saturating_sub(1), next.min(times.len().saturating_sub(1))];
            let Some((from, to)) = times.get(keys[0]).zip(times.get(keys[1])) else { continue };
            let seconds = to - from;
            let between =
                Between { keys, seconds, share: if seconds > 0.0 { (time - from) / seconds } else { 0.0 } };
            for track in tracks {
                let local = &mut pose.locals[track.node as usize];
                match track.property {
                    Property::Translation => local.translation = Vec3::from(track.at(between, 3, 0)),
                    Property::Rotation => local.rotation = track.turn_at(between),
                    Property::Scale => local.scale = Vec3::from(track.at(between, 3, 0)),
                    Property::Weights => {
                        let own = model.nodes[track.node as usize].weights.clone();
                        for (first, place) in own.clone().enumerate() {
                            [pose.weights[place as usize]] = track.at(between, own.len(), first);
                        }
                    }
                }
            }
        }
    }
}
