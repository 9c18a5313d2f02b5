//! The physics as lines: what each body collides as, whether it sleeps, where it presses, its joints and its wheels.

use wirework_ecs::{Color, Entity, Quat, Vec3};
use wirework_physics::{BodyView, Motion, Pose, Shape};

use crate::features::lines::DebugLine;
use crate::features::vehicles::{FoundWheel, Vehicle, wheel_pose};
use crate::simulation::Simulation;

const AWAKE: Color = Color::rgb(0.49, 1.0, 0.54);
const ASLEEP: Color = Color::rgb(0.35, 0.5, 1.0);
const KINEMATIC: Color = Color::rgb(0.85, 0.55, 1.0);
const STATIC: Color = Color { a: 0.45, ..Color::rgb(0.85, 0.87, 0.9) };
const TRIGGER: Color = Color::rgb(0.25, 0.88, 0.91);
const CONTACT: Color = Color::rgb(1.0, 0.25, 0.2);
/// How far from the eye triangles are drawn, and how long a contact's normal is, in metres.
const REACH: f32 = 40.0;
const NORMAL: f32 = 0.2;
/// About how many lines of bodies there may be, and how many contacts. The nearest bodies come first.
const MOST: usize = 20_000;

fn color(body: &BodyView<'_>) -> Color {
    match body.motion() {
        _ if body.is_trigger() => TRIGGER,
        Motion::Static => STATIC,
        Motion::Kinematic => KINEMATIC,
        Motion::Dynamic if body.is_asleep() => ASLEEP,
        Motion::Dynamic => AWAKE,
    }
}

impl Simulation {
    /// Lines that show the physics as it is seen from `eye`.
    pub fn physics_lines(&self, eye: Vec3) -> Vec<DebugLine> {
        let (physics, mut lines) = (&self.stage.bodies.physics, Vec::new());
        let mut bodies: Vec<BodyView<'_>> = physics.bodies().collect();
        bodies.sort_by_cached_key(|body| body.centre_of_mass().distance_squared(eye).to_bits());
        for body in bodies {
            if lines.len() < MOST {
                body.shape().trace(body.shape_pose(), eye, REACH, &mut |ends| {
                    lines.extend((lines.len() < 2 * MOST).then(|| DebugLine::new(ends, color(&body))));
                });
            }
        }
        let contacts =
            physics.contact_points().filter(|(point, _)| point.distance(eye) < 2.0 * REACH).take(MOST);
        lines.extend(contacts.map(|(point, normal)| {
            DebugLine::new([point - normal * (NORMAL / 2.0), point + normal * (NORMAL / 2.0)], CONTACT)
        }));
        self.stage.bodies.joints.trace(physics, &mut lines);
        self.stage.bodies.movers.keys().for_each(|&mover| _ = self.trace_wheels(mover, &mut lines));
        lines
    }

    /// Each is in the colour of a contact while it bears a load.
    fn trace_wheels(&self, vehicle: Entity, lines: &mut Vec<DebugLine>) -> Option<()> {
        let (bodies, id) = (&self.stage.bodies, self.stage.bodies.id(vehicle)?);
        let (car, forward) =
            (bodies.physics.body(id)?.pose(), self.world().get::<Vehicle>(vehicle)?.forward());
        for (FoundWheel { wheel, .. }, state) in bodies.wheels(vehicle).iter().zip(bodies.physics.wheels(id))
        {
            let Pose { position, rotation } = wheel_pose(wheel, state, car, forward);
            let pose = Pose {
                position,
                rotation: rotation * car.rotation * Quat::from_rotation_arc(Vec3::Y, forward.cross(Vec3::Y)),
            };
            let (tyre, color) = (
                Shape::Cylinder { radius: wheel.radius, half_height: wheel.width / 2.0 },
                if state.load > 0.0 { CONTACT } else { AWAKE },
            );
            tyre.trace(pose, position, REACH, &mut |ends| lines.push(DebugLine::new(ends, color)));
        }
        Some(())
    }
}
