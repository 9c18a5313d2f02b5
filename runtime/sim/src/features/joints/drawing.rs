//! Joints as lines: where each is, its axis, and its limits.

use std::f32::consts::{PI, TAU};

use wirework_ecs::{Color, Entity, Vec3, World};
use wirework_physics::{self as physics, JointKind, JointSettings, Pose};

use super::{Joint, Joints};
use crate::features::lines::DebugLine;

const JOINT: Color = Color::rgb(1.0, 0.85, 0.2);
const LIMIT: Color = Color::rgb(1.0, 0.35, 0.8);
/// The radius of what is drawn, in metres.
const SIZE: f32 = 0.6;
/// The straight pieces of a whole circle.
const SEGMENTS: f32 = 32.0;

struct Pen<'a> {
    lines: &'a mut Vec<DebugLine>,
    frame: Pose,
    color: Color,
}

impl Pen<'_> {
    fn line(&mut self, from: Vec3, to: Vec3) {
        self.lines.push(DebugLine::new([from, to].map(|end| self.frame.point(end)), self.color));
    }

    fn cross(&mut self, at: Vec3) {
        Vec3::AXES.into_iter().for_each(|axis| self.line(at - axis * (SIZE / 5.0), at + axis * (SIZE / 5.0)));
    }

    /// Round the X axis at `x`, from the unit `zero`.
    fn arc(&mut self, x: f32, radius: f32, zero: Vec3, [from, to]: [f32; 2]) {
        let (span, at) = ((to - from).min(TAU), |angle: f32| Vec3::X * x + turned(zero, angle) * radius);
        let count = (SEGMENTS * span / TAU).ceil().max(1.0);
        (0..count as u32).for_each(|nth| {
            self.line(at(from + span * nth as f32 / count), at(from + span * (nth + 1) as f32 / count))
        });
    }
}

fn turned(zero: Vec3, angle: f32) -> Vec3 {
    zero * libm::cosf(angle) + Vec3::X.cross(zero) * libm::sinf(angle)
}

/// `frames` are in the world. `settings.frames[0]` says which way its body lies from it, and angles are drawn from there.
fn trace(settings: &JointSettings, [own, other]: [Pose; 2], lines: &mut Vec<DebugLine>) {
    let zero = settings.frames[0].relative(Pose::default()).position.with_x(0.0);
    let zero = if zero.length() > 1e-3 { zero.normalize() } else { Vec3::Y };
    let mut pen = Pen { lines, frame: own, color: JOINT };
    pen.cross(Vec3::ZERO);
    match settings.kind {
        JointKind::Hinge | JointKind::Ball { .. } => {
            pen.line(Vec3::X * if settings.kind == JointKind::Hinge { -SIZE } else { 0.0 }, Vec3::X * SIZE);
            settings.limits.into_iter().for_each(|_| pen.line(Vec3::ZERO, zero * 1.2 * SIZE));
            (pen.frame, pen.color) = (other, LIMIT);
            match settings.limits {
                Some(limits) => {
                    pen.arc(0.0, SIZE, zero, limits);
                    limits.into_iter().for_each(|limit| pen.line(Vec3::ZERO, turned(zero, limit) * SIZE));
                }
                None if settings.kind == JointKind::Hinge => pen.arc(0.0, SIZE / 3.0, zero, [-PI, PI]),
                None => {}
            }
            if let JointKind::Ball { swing: Some(swing) } = settings.kind {
                let (radius, x) = (SIZE * libm::sinf(swing), SIZE * libm::cosf(swing));
                pen.arc(x, radius, zero, [-PI, PI]);
                (0..4).for_each(|nth| {
                    pen.line(Vec3::ZERO, Vec3::X * x + turned(zero, nth as f32 * PI / 2.0) * radius)
                });
            }
        }
        JointKind::Slider => {
            (pen.frame, pen.color) = (other, LIMIT);
            let [least, most] = settings.limits.unwrap_or([-2.0 * SIZE, 2.0 * SIZE]);
            pen.line(Vec3::X * least, Vec3::X * most);
            settings
                .limits
                .into_iter()
                .flatten()
                .for_each(|limit| pen.arc(limit, SIZE / 3.0, zero, [-PI, PI]));
        }
        JointKind::Distance => {
            let (way, distance) = (own.position - other.position).normalize_and_length();
            pen.frame = Pose {
                position: other.position,
                rotation: wirework_ecs::Quat::from_rotation_arc(Vec3::X, way),
            };
            pen.cross(Vec3::ZERO);
            pen.line(Vec3::ZERO, Vec3::X * distance);
            pen.color = LIMIT;
            let limits = settings.limits.into_iter().flatten().filter(|&limit| limit > 0.0);
            limits.for_each(|limit| pen.arc(limit, SIZE / 3.0, Vec3::Y, [-PI, PI]));
        }
        _ => (0..3).for_each(|axis| {
            pen.line(Vec3::AXES[axis] * (SIZE / 5.0), Vec3::AXES[(axis + 1) % 3] * (SIZE / 5.0))
        }),
    }
}

impl Joints {
    pub(crate) fn trace(&self, physics: &physics::World, lines: &mut Vec<DebugLine>) {
        self.all(physics).for_each(|joint| trace(joint.settings, joint.frames, lines));
    }
}

impl Joint {
    /// Adds the lines of an entity's joint as it would be made now, in a world that is not being played.
    pub fn trace(&self, world: &World, entity: Entity, lines: &mut Vec<DebugLine>) {
        let Some(own) = world.world_transform(entity).filter(|_| !self.broken) else { return };
        let frames = self.frames(own, world.world_transform(self.to));
        let body = crate::Body::holder(world, entity)
            .and_then(|holder| world.world_transform(holder))
            .unwrap_or(own);
        let length =
            if self.length == 0.0 { frames[0].position.distance(frames[1].position) } else { self.length };
        let settings = Joint { length, ..self.clone() }.settings();
        let on_body = crate::features::shapes::pose_of(body).relative(frames[0]);
        trace(&JointSettings { frames: [on_body; 2], ..settings }, frames, lines);
    }
}
