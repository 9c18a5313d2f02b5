//! Joints: their component, their event and their nodes.

mod drawing;
mod joint;
mod link;

use wirework_ecs::{Entity, Transform, Type, Value, Vec3};
use wirework_graph::{Environment, EventId, Host, Machine, Optional, Recipient, Refusal, nodes};
use wirework_physics::JointView;

pub use self::joint::{Joint, JointKind, Motor};
pub(crate) use self::link::{Joints, SavedJoint};
use super::bodies::{self, Body};
use super::hierarchy::check_parent;
use super::names::Name;
use crate::engine::{Engine, add_event};
use crate::simulation::Simulation;
use crate::stage::Stage;

pub(crate) fn declare_broke(environment: &mut Environment) -> EventId {
    let description = "A joint has borne more than it can, and is now `broken`. Its entity and both its bodies hear this. `other` is the body \
        at its far end, and `force` is in newtons.";
    add_event(
        environment,
        "joint_broke",
        description,
        &[("joint", Type::Entity), ("other", Type::Entity), ("force", Type::Float)],
    )
}

pub(super) fn report_break(stage: &mut Stage, machine: &mut Machine, entity: Entity, force: f32) {
    let Some([holder, other]) = stage.bodies.joints.held(entity) else { return };
    stage.world.get_mut::<Joint>(entity).into_iter().for_each(|joint| joint.broken = true);
    let hearers =
        [(entity, other), (if holder == entity { Entity::NONE } else { holder }, other), (other, holder)];
    for (hearer, far) in hearers.into_iter().filter(|&(hearer, _)| hearer != Entity::NONE) {
        let values = vec![Value::Entity(entity), Value::Entity(far), Value::Float(force)];
        machine.post(stage.game.wires.joint_broke, Recipient::Entity(hearer), values);
    }
}

impl Simulation {
    /// The point of the world that an entity's joint holds it to, if that is not a body's.
    pub fn fixed_end_of(&self, entity: Entity) -> Option<Vec3> {
        self.stage.bodies.joints.fixed_end(entity)
    }
}

impl Stage {
    fn joint(&self, entity: Entity) -> Result<Joint, Refusal> {
        self.world.get::<Joint>(entity).cloned().ok_or_else(|| self.lacks(entity, "Joint"))
    }

    /// Something of an entity's joint, with its unit; zero while it holds nothing.
    fn read_joint(&mut self, entity: Entity, read: fn(&JointView<'_>, f32) -> f32) -> Result<f32, Refusal> {
        let unit = self.joint(entity)?.unit();
        bodies::sync(self);
        Ok(self.bodies.joints.view(entity, &self.bodies.physics).map_or(0.0, |view| read(&view, unit)))
    }

    fn drive(
        &mut self,
        entity: Entity,
        strength: Option<f32>,
        set: impl FnOnce(Joint) -> Joint,
    ) -> Result<(), Refusal> {
        let joint = self.joint(entity)?;
        if !joint.can_have(Motor::Speed) {
            let instead = if joint.spans() { "; set its `length` instead" } else { "" };
            return Err(Refusal(format!(
                "the joint of `{}` is of a kind that has no motor{instead}",
                self.name_of(entity)
            )));
        }
        self.world.insert(entity, set(Joint { strength: strength.unwrap_or(joint.strength), ..joint }));
        Ok(())
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Joint>();
    let library = &mut engine.nodes;
    nodes! { library, "Joints", call;
        /// Joins a body to another as they stand, or with no `to`, to the world. It gives a new child of the body that has the
        /// Joint: set its fields to change it, and destroy it to let go. `at`, `axis` and `other_end` are in the world. Without
        /// them it is at the body's middle, and a rope or a spring ends at the middle of `to`.
        #[also = "join attach weld connect hinge constraint grab tie glue"]
        #[example = "add_joint(self, kind: \"rope\", other_end: position_of(self) + vec3(0, 3, 0))"]
        Step add_joint(entity: Entity; to: Entity = Entity::NONE, kind: JointKind = JointKind::Fixed, at: Optional<Vec3>, axis: Vec3 = Vec3::Y,
            other_end: Optional<Vec3>, breaking_force: f32 = 0.0) -> Entity
        {
            call.host.check_alive(entity)?;
            check_parent(call, entity)?;
            let stage = &mut *call.host;
            let holder = Body::holder(&stage.world, entity).ok_or_else(|| stage.lacks(entity, "Body"))?;
            let (place, other) = (stage.placement(entity)?, (to != Entity::NONE).then(|| stage.placement(to)).transpose()?);
            if Body::holder(&stage.world, to) == Some(holder) {
                return Err(Refusal("a body cannot be joined to itself".to_owned()));
            }
            let at = at.0.unwrap_or(place.position);
            let end = other_end.0.unwrap_or(other.map_or(at, |other| other.position));
            let (axis, other_anchor) = (place.rotation.conjugate() * axis, other.unwrap_or(Transform { position: at, ..place }).inverse_transform_point(end));
            let joint = Joint { kind, to, axis, other_anchor, breaking_force, ..Joint::default() };
            let child = stage.add_entity(Transform::at(place.inverse_transform_point(at)))?;
            stage.world.insert(child, Name { text: "joint".into() });
            stage.world.insert(child, joint);
            stage.world.set_parent(child, Some(entity))?;
            bodies::sync(stage);
            child
        }
        /// Has a joint let go. It is then `broken`, with no event.
        #[also = "detach cut release unjoin break_constraint"]
        Step break_joint(joint: Entity) {
            let whole = call.host.joint(joint)?;
            call.host.world.insert(joint, Joint { broken: true, ..whole });
        }
        /// Has a joint's motor keep up a speed, in degrees or metres a second. A rope winds in if that is negative.
        #[also = "winch set_motor angular_drive wheel"]
        Step run_motor(joint: Entity, speed: f32; strength: Optional<f32>) {
            call.host.drive(joint, strength.0, |joint| Joint { motor: Motor::Speed, speed, ..joint })?
        }
        /// Has a joint's motor go to a position, in degrees or metres, and hold it. It does not wait.
        #[also = "servo set_motor_target open_door"]
        Step run_motor_to(joint: Entity, target: f32; speed: Optional<f32>, strength: Optional<f32>) {
            call.host.drive(joint, strength.0, |joint| Joint { motor: Motor::Target, target, speed: speed.0.unwrap_or(joint.speed), ..joint })?
        }
        /// Turns a joint's motor off, so that it moves freely.
        Step stop_motor(joint: Entity) { call.host.drive(joint, None, |joint| Joint { motor: Motor::Off, ..joint })? }
        /// A joint's angle in degrees, how far it has slid, or how far apart its ends are.
        #[also = "hinge_angle get_current_swing rope_length"]
        Pure joint_position(joint: Entity) -> f32 { call.host.read_joint(joint, |view, unit| view.position / unit)? }
        /// How much that changes in a second.
        Pure joint_speed(joint: Entity) -> f32 { call.host.read_joint(joint, |view, unit| view.speed / unit)? }
        /// The pull that a joint bears, in newtons.
        #[also = "tension get_constraint_force"]
        Pure joint_force(joint: Entity) -> f32 { call.host.read_joint(joint, |view, _| view.force)? }
        /// The twisting and bending that a joint bears, in newton metres.
        Pure joint_torque(joint: Entity) -> f32 { call.host.read_joint(joint, |view, _| view.torque)? }
    }
}
