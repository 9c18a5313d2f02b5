//! Skeletons read as bodies: which node is which bone, one body's clips on another, and how a clip moves over the ground.

mod finding;
mod names;
mod retarget;
mod stride;

use glam::{Quat, Vec3};

pub use self::names::words;
pub use self::retarget::retarget;
pub use self::stride::Stride;
use crate::model::{Model, Pose};

/// A body's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Right,
}

/// A part of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Bone {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    Arm(Side),
    Forearm(Side),
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
    Toes(Side),
    /// Which one, from the thumb, and which of its joints, from the hand.
    Finger(Side, u8, u8),
}

/// A bone, and how it stands at rest in its model's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Which it is.
    pub bone: Bone,
    /// Its place in the model.
    pub node: usize,
    /// Where it starts.
    pub root: Vec3,
    /// Where it ends.
    pub tip: Vec3,
    /// How it is turned.
    pub turn: Quat,
    /// The place among the members of the bone that it hangs on.
    pub parent: Option<usize>,
    /// Whether its node is not below that one's, as with a foot that a rig leads the leg by.
    is_loose: bool,
}

/// A skeleton that has hips, two arms and two legs, and stands upright.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid {
    /// Each after the one that it hangs on. The hips are first.
    pub members: Vec<Member>,
    /// The level axis that it faces along.
    pub front: Vec3,
}

impl Side {
    /// Left, and then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];
}

impl Bone {
    /// What users call it, such as `left_hand`. A finger goes by its node's name.
    pub fn name(self) -> Option<String> {
        Some(self.name_in_parts()?.concat())
    }

    /// Whether that is a name, in any letter case.
    pub fn is_called(self, name: &str) -> bool {
        self.name_in_parts().is_some_and(|[side, own]| {
            name.split_at_checked(side.len())
                .is_some_and(|it| it.0.eq_ignore_ascii_case(side) && it.1.eq_ignore_ascii_case(own))
        })
    }

    fn name_in_parts(self) -> Option<[&'static str; 2]> {
        let (side, name) = match self {
            Bone::Hips => (None, "hips"),
            Bone::Spine => (None, "spine"),
            Bone::Chest => (None, "chest"),
            Bone::Neck => (None, "neck"),
            Bone::Head => (None, "head"),
            Bone::Shoulder(side) => (Some(side), "shoulder"),
            Bone::Arm(side) => (Some(side), "arm"),
            Bone::Forearm(side) => (Some(side), "forearm"),
            Bone::Hand(side) => (Some(side), "hand"),
            Bone::Thigh(side) => (Some(side), "thigh"),
            Bone::Shin(side) => (Some(side), "shin"),
            Bone::Foot(side) => (Some(side), "foot"),
            Bone::Toes(side) => (Some(side), "toes"),
            Bone::Finger(..) => return None,
        };
        Some([side.map_or("", |side| ["left_", "right_"][side as usize]), name])
    }
}

impl Member {
    /// How a pose has turned it from its rest, about the model's axes.
    pub fn change(&self, model: &Model, pose: &Pose) -> Quat {
        pose.turn(model, self.node) * self.turn.conjugate()
    }

    /// Where a pose has its tip.
    pub fn tip_in(&self, model: &Model, pose: &Pose) -> Vec3 {
        pose.position(self.node) + self.change(model, pose) * (self.tip - self.root)
    }
}

impl Humanoid {
    /// One of its bones, if it has that.
    pub fn get(&self, bone: Bone) -> Option<&Member> {
        self.members.iter().find(|member| member.bone == bone)
    }

    /// A thigh and its shin.
    pub fn leg(&self, side: Side) -> [&Member; 2] {
        [Bone::Thigh(side), Bone::Shin(side)].map(|bone| self.get(bone).expect("a humanoid has legs"))
    }

    /// From hip to ankle, when straight.
    pub fn leg_length(&self) -> f32 {
        self.leg(Side::Left).iter().map(|it| it.root.distance(it.tip)).sum()
    }

    /// Where a pose has an ankle.
    pub fn ankle(&self, model: &Model, pose: &Pose, side: Side) -> Vec3 {
        match self.get(Bone::Foot(side)) {
            Some(foot) => pose.position(foot.node),
            None => self.leg(side)[1].tip_in(model, pose),
        }
    }

    /// Turns each bone from its rest as `change` says, and puts the hips at a point. A bone that is given no change goes with
    /// the one above it.
    pub fn arrange(
        &self,
        model: &Model,
        pose: &mut Pose,
        hips: Vec3,
        change: impl Fn(usize) -> Option<Quat>,
    ) {
        pose.set_position(model, self.members[0].node, hips);
        for (index, member) in self.members.iter().enumerate() {
            let above = member.parent.filter(|_| member.is_loose).map(|parent| &self.members[parent]);
            let carried = above.map(|above| above.change(model, pose));
            if let Some((above, carried)) = above.zip(carried) {
                let point = pose.position(above.node) + carried * (member.root - above.root);
                pose.set_position(model, member.node, point);
            }
            if let Some(change) = change(index).or(carried) {
                pose.set_turn(model, member.node, change * member.turn);
            }
        }
    }

    /// Bends a leg so that its ankle is at a point, and turns its foot further by `tilt`.
    pub fn plant(&self, model: &Model, pose: &mut Pose, side: Side, ankle: Vec3, tilt: Quat) {
        let ([thigh, shin], foot) = (self.leg(side), self.get(Bone::Foot(side)));
        let (turn, bend) = (foot.map(|it| pose.turn(model, it.node)), thigh.change(model, pose) * self.front);
        let end = shin.tip_in(model, pose);
        let reached = pose.reach(model, [thigh.node, shin.node], end, ankle, bend);
        if let Some((foot, turn)) = foot.zip(turn) {
            if foot.is_loose {
                pose.set_position(model, foot.node, reached);
            }
            pose.set_turn(model, foot.node, tilt * turn);
        }
    }
}
