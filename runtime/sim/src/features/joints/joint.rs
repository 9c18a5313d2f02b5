//! The component that joins a body to another, or to the world.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Color, Entity, Quat, Transform, Vec3, component, reflect_enum};
use wirework_physics::{self as physics, JointSettings, Pose};

reflect_enum! {
    /// What a joint lets its body do.
    pub enum JointKind {
        /// Turn about the axis, as a door does. Its position is that angle.
        Hinge = "hinge",
        /// Turn any way about the anchor, as a link of a chain does. Its position is its twist about the axis.
        Ball = "ball",
        /// Nothing: the two are welded.
        Fixed = "fixed",
        /// Move along the axis, as a drawer does. Its position is how far.
        Slider = "slider",
        /// Anything, but go farther than the length. Its position is the distance between its ends.
        Rope = "rope",
        /// Anything, while it is pulled or pushed back to the length. Its position is as a rope's.
        Spring = "spring",
    }
}

reflect_enum! {
    /// What drives a joint.
    pub enum Motor {
        /// Nothing.
        Off = "off",
        /// It keeps up the speed.
        Speed = "speed",
        /// It goes to the target at the speed, and holds it.
        Target = "target",
        /// A spring pulls it to the target.
        Spring = "spring",
    }
}

component! {
    /// Holds a body to another, or to the world. On a child that has no Body, it holds the nearest Body above it, which can
    /// so have many. Positions are in degrees or metres, from how the two stood when they were joined.
    #[derive(Serialize, Deserialize)]
    pub struct Joint {
        /// What it lets its body do.
        kind: JointKind = JointKind::Hinge,
        /// What it holds its body to. With none, or one that is no part of a body, that is the world.
        to: Entity = Entity::NONE,
        /// Where it is, in this entity's own space.
        anchor: Vec3 = Vec3::ZERO,
        /// What it turns about or slides along, in this entity's own space.
        axis: Vec3 = Vec3::Y => only_if("kind=hinge|slider|ball"),
        /// Where its other end is: in the space of `to`; or with none, the point of the world that starts here in this entity's.
        other_anchor: Vec3 = Vec3::ZERO => only_if("kind=rope|spring"),
        /// In metres. If it is 0 when the two are joined, it becomes the distance between its ends.
        length: f32 = 0.0 => range(0.0, 100_000.0).only_if("kind=rope|spring"),
        /// Whether its position stays from `min` to `max`.
        limited: bool = false => only_if("kind=hinge|slider|ball|spring"),
        /// Its least position.
        min: f32 = 0.0 => range(-100_000.0, 100_000.0).only_if("limited"),
        /// Its greatest position.
        max: f32 = 90.0 => range(-100_000.0, 100_000.0).only_if("limited"),
        /// How far its axis can lean, in degrees. 180 is no limit. While its twist is limited or has a motor, 150 is the most.
        swing: f32 = 180.0 => range(0.0, 180.0).only_if("kind=ball"),
        /// What drives it. On a rope it is a winch, which changes the length.
        motor: Motor = Motor::Off => only_if("kind=hinge|slider|ball|rope"),
        /// The position that its motor makes for.
        target: f32 = 0.0 => range(-100_000.0, 100_000.0).only_if("motor=target|spring"),
        /// Its motor's speed, in degrees or metres a second. With 0, it goes to a target at 90 degrees or 1 m a second.
        speed: f32 = 0.0 => range(-25_000.0, 25_000.0).only_if("motor=speed|target"),
        /// The most that its motor uses, in newtons or newton metres.
        strength: f32 = 100_000.0 => range(0.0, 1e12).only_if("motor=speed|target"),
        /// How stiff its spring is: how many times a second the two bodies would swing on it.
        frequency: f32 = 1.0 => range(0.001, 1000.0).only_if("kind=spring motor=spring"),
        /// How soon that swinging dies: at 1 it just fails to overshoot.
        damping: f32 = 0.2 => range(0.0, 100.0).only_if("kind=spring motor=spring"),
        /// How hard it is to move while it has no motor, in newtons or newton metres.
        friction: f32 = 0.0 => range(0.0, 1e12).only_if("kind=hinge|slider|ball").only_if("motor=off"),
        /// The pull that breaks it, in newtons: a kilogram weighs 9.81. 0 is never.
        breaking_force: f32 = 0.0 => range(0.0, 1e12),
        /// The same for twisting and bending, in newton metres.
        breaking_torque: f32 = 0.0 => range(0.0, 1e12).only_if("kind=hinge|slider|ball|fixed"),
        /// Whether it holds nothing. Turning this off joins the two again, as they then stand.
        broken: bool = false,
        /// Whether the two bodies still collide. Those on a rope or a spring always do.
        collides: bool = false => only_if("kind=hinge|slider|ball|fixed"),
        /// How thick it is drawn, in metres. 0 is not at all.
        thickness: f32 = 0.05 => range(0.0, 100.0).only_if("kind=rope|spring"),
        /// Its colour.
        color: Color = Color::rgb(0.55, 0.45, 0.32) => only_if("kind=rope|spring"),
    }
}

impl Joint {
    /// Whether it has two ends, in place of one anchor.
    pub fn spans(&self) -> bool {
        matches!(self.kind, JointKind::Rope | JointKind::Spring)
    }

    /// Its two frames in the world, for an entity at `own` and a `to` at `other`.
    pub(super) fn frames(&self, own: Transform, other: Option<Transform>) -> [Pose; 2] {
        let rotation = own.rotation * Quat::from_rotation_arc(Vec3::X, self.axis.normalize_or(Vec3::Y));
        let near = Pose { position: own.transform_point(self.anchor), rotation };
        [
            near,
            if self.spans() {
                Pose::at(other.unwrap_or(own).transform_point(self.other_anchor))
            } else {
                near
            },
        ]
    }

    /// Where its two ends would be in the world if it were made with each entity where `place` says.
    pub fn ends(&self, entity: Entity, place: impl Fn(Entity) -> Option<Transform>) -> Option<[Vec3; 2]> {
        let other = if self.to == Entity::NONE { None } else { Some(place(self.to)?) };
        Some(self.frames(place(entity)?, other).map(|frame| frame.position))
    }

    /// Whether two differ only in what can change without joining the bodies afresh.
    pub(super) fn is_fitted_like(&self, other: &Joint) -> bool {
        let fit = |it: &Joint| (it.kind, it.to, it.anchor, it.axis, it.other_anchor);
        fit(self) == fit(other)
    }

    /// One of its positions or speeds, in radians or metres.
    pub(super) fn unit(&self) -> f32 {
        if matches!(self.kind, JointKind::Hinge | JointKind::Ball) { 1_f32.to_radians() } else { 1.0 }
    }

    /// The speed at which it goes to its target.
    fn approach(&self) -> f32 {
        match (self.speed.abs(), self.kind) {
            (0.0, JointKind::Hinge | JointKind::Ball) => 90.0,
            (0.0, _) => 1.0,
            (speed, _) => speed,
        }
    }

    pub(crate) fn can_have(&self, motor: Motor) -> bool {
        !matches!(
            (self.kind, motor),
            (JointKind::Fixed | JointKind::Spring, _) | (JointKind::Rope, Motor::Spring)
        )
    }

    pub(super) fn is_winch(&self) -> bool {
        self.kind == JointKind::Rope && matches!(self.motor, Motor::Speed | Motor::Target)
    }

    /// A winch's length after some seconds in which it bears a `force`.
    pub(super) fn wound(&self, seconds: f32, force: f32) -> f32 {
        let (length, most) = (self.length.max(0.0), self.approach() * seconds);
        let change = if self.motor == Motor::Speed {
            self.speed * seconds
        } else {
            (self.target - length).max(-most).min(most)
        };
        if change < 0.0 && force > self.strength {
            length
        } else {
            (length + change).clamp(0.0, physics::WORLD_LIMIT)
        }
    }

    /// With no frames or name yet.
    pub(super) fn settings(&self) -> JointSettings {
        let (unit, length) = (self.unit(), self.length.max(0.0));
        let spring = |position| physics::Motor::Spring {
            position,
            frequency: self.frequency,
            damping_ratio: self.damping,
        };
        let (limits, speed) = (self.limited.then_some([self.min * unit, self.max * unit]), self.speed * unit);
        let motor = match self.motor {
            Motor::Off => physics::Motor::Off,
            Motor::Speed => physics::Motor::Speed { speed, strength: self.strength },
            Motor::Target => physics::Motor::Target {
                position: self.target * unit,
                speed: self.approach() * unit,
                strength: self.strength,
            },
            Motor::Spring => spring(self.target * unit),
        };
        let (kind, limits, motor) = match self.kind {
            JointKind::Hinge => (physics::JointKind::Hinge, limits, motor),
            JointKind::Slider => (physics::JointKind::Slider, limits, motor),
            JointKind::Ball => (
                physics::JointKind::Ball { swing: (self.swing < 180.0).then_some(self.swing * unit) },
                limits,
                motor,
            ),
            JointKind::Fixed => (physics::JointKind::Fixed, None, physics::Motor::Off),
            JointKind::Rope => (physics::JointKind::Distance, Some([-1.0, length]), physics::Motor::Off),
            JointKind::Spring => (physics::JointKind::Distance, limits, spring(length)),
        };
        JointSettings {
            kind,
            limits,
            motor,
            friction: if self.spans() { 0.0 } else { self.friction },
            breaking_force: (self.breaking_force != 0.0).then_some(self.breaking_force),
            breaking_torque: (self.breaking_torque != 0.0).then_some(self.breaking_torque),
            collides: self.collides || self.spans(),
            ..JointSettings::default()
        }
    }
}
