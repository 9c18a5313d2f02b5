//! The physics as lines: what each body collides as, whether it sleeps, where it presses, and its joints.

use wirework_ecs::{Color, Vec3};
use wirework_physics::{BodyView, Motion};

use crate::features::lines::DebugLine;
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
                body.shape().trace(body.pose(), eye, REACH, &mut |ends| {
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
        lines
    }
}
