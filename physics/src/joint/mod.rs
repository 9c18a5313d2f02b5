//! Joints, and the calls that make, change and read them.

mod def;
mod store;

use serde::{Deserialize, Serialize};

pub use self::def::{JointDef, JointKind, JointSettings, Motor};
pub use self::store::JointId;
pub(crate) use self::store::{Joint, JointState, Joints, MAX_ROWS, Regime};
use crate::error::{WORLD_LIMIT, check, require};
use crate::{Error, Pose, World};

/// A joint's state, for reading. All but its frames and settings are as the last step that moved it left them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointView<'a> {
    /// What it was given.
    pub settings: &'a JointSettings,
    /// Where its two frames are in the world.
    pub frames: [Pose; 2],
    /// See [`JointKind`].
    pub position: f32,
    /// How fast that changes.
    pub speed: f32,
    /// What it bore on average, in N.
    pub force: f32,
    /// In N·m.
    pub torque: f32,
}

/// A joint that has broken, and so is gone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// Its user value.
    pub user: u64,
    /// The force that it would have had to bear, in N.
    pub force: f32,
}

impl World {
    /// Adds a joint, and wakes its bodies. It goes when either of them does.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<JointId, Error> {
        let (body, other) =
            (self.bodies.slot(def.body)?, def.other.map(|other| self.bodies.slot(other)).transpose()?);
        require(other != Some(body), "a body cannot be joined to itself")?;
        let slot = self.joints.insert(body, other, def.settings.checked()?);
        self.measure_joint(slot);
        self.joint_has_changed(slot);
        Ok(self.joints.id(slot))
    }

    /// Changes a joint, and wakes its bodies if that is a change.
    pub fn set_joint(&mut self, id: JointId, settings: &JointSettings) -> Result<(), Error> {
        let (slot, new) = (self.joints.slot(id)?, settings.checked()?);
        let Joint { settings, state, .. } = &mut self.joints.slots[slot as usize];
        let old = std::mem::replace(settings, new);
        if (old.kind, old.frames) != (new.kind, new.frames) {
            *state = JointState::default();
            self.measure_joint(slot);
        } else if (old.motor, old.friction) != (new.motor, new.friction) {
            // All the strength of a motor that was weak could be far too much now.
            let spent = state.regimes.iter_mut().filter(|it| matches!(it, Regime::Pushing | Regime::Pulling));
            spent.for_each(|regime| *regime = Regime::Driven);
        }
        if old != new {
            self.joint_has_changed(slot);
        }
        Ok(())
    }

    /// Has a hinge count its turns so that it is as near `position` as can be. It does not move.
    pub fn wind_joint(&mut self, id: JointId, position: f32) -> Result<(), Error> {
        check("a joint's position", position, -WORLD_LIMIT..=WORLD_LIMIT)?;
        let slot = self.joints.slot(id)?;
        self.joints.slots[slot as usize].state.position = position;
        self.measure_joint(slot);
        Ok(())
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joints.slot(id).map(|slot| self.drop_joint(slot))
    }

    /// The joint, unless it is gone.
    pub fn joint(&self, id: JointId) -> Option<JointView<'_>> {
        self.joints.slot(id).ok().map(|slot| self.view_joint(slot))
    }

    /// The joints that broke in the last step.
    pub fn broken_joints(&self) -> &[BrokenJoint] {
        &self.broken_joints
    }

    fn view_joint(&self, slot: u32) -> JointView<'_> {
        let Joint {
            body, other, ref settings, state: JointState { position, speed, force, torque, .. }, ..
        } = self.joints.slots[slot as usize];
        let outer = other.map_or(Pose::default(), |other| self.bodies[other].origin());
        let frames = [self.bodies[body].origin().place(settings.frames[0]), outer.place(settings.frames[1])];
        JointView { settings, frames, position, speed, force, torque }
    }

    fn measure_joint(&mut self, slot: u32) {
        let JointView { settings, frames: [own, other], position, .. } = self.view_joint(slot);
        self.joints.slots[slot as usize].state.position =
            settings.kind.position(other.relative(own), position);
    }

    pub(crate) fn drop_joint(&mut self, slot: u32) {
        self.joints.remove(slot);
        self.joint_has_changed(slot);
    }

    fn joint_has_changed(&mut self, slot: u32) {
        let joint = &self.joints.slots[slot as usize];
        for body in joint.bodies() {
            if self.bodies[body].is_dynamic() {
                self.wake(body);
            }
        }
        // The one with fewer contacts, as the other may be the floor.
        if let Some(body) =
            self.joints.slots[slot as usize].bodies().min_by_key(|&body| self.contacts.edges(body).len())
        {
            self.refilter(body);
        }
    }

    /// Removes the joints that the solver has broken, and keeps awake what motors drive, however slowly.
    pub(crate) fn tend_joints(&mut self) {
        while let Some(slot) = self.joints.driving.pop() {
            self.joints.slots[slot as usize].bodies().for_each(|body| self.bodies[body].rest_time = 0.0);
        }
        self.joints.broken.sort_unstable_by(|a, b| b.cmp(a));
        while let Some(slot) = self.joints.broken.pop() {
            let Joint { settings, state, .. } = &self.joints.slots[slot as usize];
            self.broken_joints.push(BrokenJoint { user: settings.user, force: state.force });
            self.drop_joint(slot);
        }
    }
}

impl JointKind {
    /// The position of a joint whose own frame is at `relative` in the other. Of a hinge's, it is the nearest to `last`.
    pub(crate) fn position(self, relative: Pose, last: f32) -> f32 {
        let twist = |near: f32| {
            let angle = 2.0 * libm::atan2f(relative.rotation.x, relative.rotation.w);
            angle + ((near - angle) / std::f32::consts::TAU).round() * std::f32::consts::TAU
        };
        match self {
            Self::Fixed => 0.0,
            Self::Hinge => twist(last),
            Self::Slider => relative.position.x,
            Self::Ball { .. } => twist(0.0),
            Self::Distance => relative.position.length(),
        }
    }
}
