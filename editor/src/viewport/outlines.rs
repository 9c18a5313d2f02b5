//! The lines that trace a shape, a lamp's reach or a camera's view.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use wirework_ecs::{Entity, Transform};
use wirework_project::Scene;
use wirework_render_vk::{Color, Line};
use wirework_sim::{Collider, Light, LightKind, Shape, ShapeKind};

/// The straight pieces of a whole circle.
const SEGMENTS: usize = 32;
/// How far from the eye the triangles of a mesh or a height field are traced, in metres.
const REACH: f32 = 60.0;
const SQUARE: [[f32; 2]; 4] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
/// The width over the height of the picture that a camera is shown with.
const PICTURE_ASPECT: f32 = 16.0 / 9.0;

#[derive(Clone, Copy)]
pub(super) struct Ink {
    pub color: Color,
    /// In pixels.
    pub width: f32,
    /// How much of it shows behind a surface.
    pub hidden: f32,
}

/// Draws in the space of one entity, without its scale.
pub(super) struct Pen<'a> {
    lines: &'a mut Vec<Line>,
    place: Transform,
    ink: Ink,
}

impl<'a> Pen<'a> {
    pub(super) fn new(lines: &'a mut Vec<Line>, place: Transform, ink: Ink) -> Pen<'a> {
        Pen { lines, place, ink }
    }

    fn line(&mut self, from: Vec3, to: Vec3) {
        self.in_world([from, to].map(|end| self.place.position + self.place.rotation * end));
    }

    fn in_world(&mut self, ends: [Vec3; 2]) {
        let Ink { color, width, hidden } = self.ink;
        self.lines.push(Line { ends, colors: [color; 2], width, hidden });
    }

    fn polygon(&mut self, corners: &[Vec3]) {
        corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&from, &to)| self.line(from, to));
    }

    /// `segments` of the circle about `centre` that starts at `first`, and is at `second` a quarter-turn on.
    fn arc(&mut self, centre: Vec3, [first, second]: [Vec3; 2], segments: usize) {
        let at = |segment: usize| {
            let (sin, cos) = (TAU * segment as f32 / SEGMENTS as f32).sin_cos();
            centre + first * cos + second * sin
        };
        (0..segments).for_each(|segment| self.line(at(segment), at(segment + 1)));
    }

    fn rim(&mut self, y: f32, radius: f32) {
        self.arc(Vec3::Y * y, [Vec3::X * radius, Vec3::Z * radius], SEGMENTS);
    }

    /// A polygon of the YZ plane, drawn out to `half` on each side.
    fn prism(&mut self, half: Vec3, corners: &[[f32; 2]]) {
        let end = |x| corners.iter().map(|&[y, z]| Vec3::new(x, y, z) * half).collect::<Vec<_>>();
        let (left, right) = (end(-1.0), end(1.0));
        self.polygon(&left);
        self.polygon(&right);
        left.into_iter().zip(right).for_each(|(from, to)| self.line(from, to));
    }

    /// A shape's edges, and where it is round, its outline as seen from `eye`.
    pub(super) fn shape(&mut self, shape: &Shape, eye: Vec3) {
        let (half, eye_in_world) = (shape.extent(self.place.scale) / 2.0, eye);
        let (radius, eye) = (half.x, self.place.rotation.conjugate() * (eye - self.place.position));
        match shape.kind {
            ShapeKind::Box | ShapeKind::Plane => self.prism(half, &SQUARE),
            ShapeKind::Ramp => self.prism(half, &[[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0]]),
            ShapeKind::Sphere => self.ball(Vec3::ZERO, radius, eye, None),
            ShapeKind::Capsule => {
                let top = Vec3::Y * (half.y - radius);
                self.ball(top, radius, eye, Some(Vec3::Y));
                self.ball(-top, radius, eye, Some(Vec3::NEG_Y));
                tangents(radius, eye).for_each(|side| self.line(side * radius - top, side * radius + top));
            }
            ShapeKind::Cylinder => {
                let top = Vec3::Y * half.y;
                self.rim(half.y, radius);
                self.rim(-half.y, radius);
                tangents(radius, eye).for_each(|side| self.line(side * radius - top, side * radius + top));
            }
            ShapeKind::Cone => {
                let tip = Vec3::Y * half.y;
                self.rim(-half.y, radius);
                // The cone, carried on both ways, has this radius at the height of the eye.
                let level = radius * (half.y - eye.y) / (2.0 * half.y);
                tangents(level, eye).for_each(|side| self.line(side * radius - tip, tip));
            }
            ShapeKind::Hull => shape.trace(self.place, eye_in_world, REACH, &mut |ends| self.in_world(ends)),
            // Their triangles would hide them.
            ShapeKind::Mesh | ShapeKind::HeightField => {
                let [low, high] = shape
                    .sculpture()
                    .map(|it| it.bounds())
                    .unwrap_or_default()
                    .map(|corner| corner * 2.0 * half);
                self.box_between([low, high]);
            }
        }
    }

    pub(super) fn box_between(&mut self, [low, high]: [Vec3; 2]) {
        let position = self.place.position + self.place.rotation * low.midpoint(high);
        Pen { lines: self.lines, place: Transform { position, ..self.place }, ink: self.ink }
            .prism((high - low) / 2.0, &SQUARE);
    }

    /// A ball, as a circle about each axis.
    pub(super) fn globe(&mut self, radius: f32) {
        let circles = [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]];
        circles.into_iter().for_each(|axes| self.arc(Vec3::ZERO, axes.map(|axis| axis * radius), SEGMENTS));
    }

    /// How far a lamp reaches.
    pub(super) fn light(&mut self, light: &Light) {
        let mut pen = Pen::new(
            self.lines,
            Transform { position: self.place.transform_point(light.offset), ..self.place },
            self.ink,
        );
        if light.kind == LightKind::Point {
            return pen.globe(light.range);
        }
        let (out, along) = (light.angle.to_radians() / 2.0).sin_cos();
        let (centre, radius) = (Vec3::NEG_Z * along * light.range, out * light.range);
        pen.arc(centre, [Vec3::X * radius, Vec3::Y * radius], SEGMENTS);
        [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
            .into_iter()
            .for_each(|side| pen.line(Vec3::ZERO, centre + side * radius));
    }

    /// What an entity collides as.
    pub(super) fn collider(&mut self, scene: &Scene, entity: Entity, eye: Vec3) {
        Collider::trace(scene.world(), scene.models(), entity, eye, REACH, &mut |ends| self.in_world(ends));
    }

    /// The circle along which the eye's rays graze a ball, or only its part on one `side`.
    fn ball(&mut self, centre: Vec3, radius: f32, eye: Vec3, side: Option<Vec3>) {
        let (towards, distance) = (eye - centre).normalize_and_length();
        let sine = (radius / distance).min(1.0);
        let (middle, reach) = (centre + towards * radius * sine, radius * (1.0 - sine * sine).sqrt());
        let up = side.unwrap_or(Vec3::Y).reject_from_normalized(towards).normalize_or(Vec3::X);
        // How much of the circle's height lies beyond the ball's middle, on that side.
        let beyond = side.map_or(1.0, |side| {
            ((middle - centre).dot(side) / (reach * up.dot(side)).max(1e-6)).clamp(-1.0, 1.0)
        });
        let half_angle = (-beyond).acos();
        let at = |step: usize| {
            let (sin, cos) = (half_angle * (2.0 * step as f32 / SEGMENTS as f32 - 1.0)).sin_cos();
            middle + (up * cos + up.cross(towards) * sin) * reach
        };
        (0..SEGMENTS).for_each(|step| self.line(at(step), at(step + 1)));
    }

    /// What a camera with this field of view in degrees sees, as far as `depth`, with a gable to mark its top.
    pub(super) fn frustum(&mut self, field_of_view: f32, depth: f32) {
        let slope = (field_of_view.clamp(1.0, 170.0).to_radians() / 2.0).tan();
        let at =
            |x: f32, y: f32| Vec3::new(x * slope * PICTURE_ASPECT, y * slope, -1.0) * depth / slope.max(1.0);
        let corners = [at(-1.0, -1.0), at(1.0, -1.0), at(1.0, 1.0), at(-1.0, 1.0)];
        self.polygon(&corners);
        corners.into_iter().for_each(|corner| self.line(Vec3::ZERO, corner));
        self.polygon(&[at(-0.25, 1.1), at(0.25, 1.1), at(0.0, 1.5)]);
    }
}

/// The level directions from the Y axis to where lines from `eye` touch a circle about it, if they can.
fn tangents(radius: f32, eye: Vec3) -> impl Iterator<Item = Vec3> {
    let (towards, distance) = Vec2::new(eye.x, eye.z).normalize_and_length();
    let angle = (radius / distance).acos();
    let sides = [angle, -angle].map(|angle| Vec2::from_angle(angle).rotate(towards));
    sides.into_iter().filter(|side| side.is_finite()).map(|side| Vec3::new(side.x, 0.0, side.y))
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    #[test]
    fn every_line_of_a_convex_outline_lies_on_the_shape() {
        let place = Transform {
            position: Vec3::X,
            rotation: Quat::from_rotation_z(0.5),
            scale: Vec3::new(1.0, 2.0, 1.5),
        };
        for &kind in
            ShapeKind::ALL.iter().filter(|kind| !matches!(kind, ShapeKind::Mesh | ShapeKind::HeightField))
        {
            let (shape, mut lines) = (Shape { kind, ..Shape::default() }, Vec::new());
            let ink = Ink { color: Color::WHITE, width: 1.0, hidden: 0.0 };
            Pen::new(&mut lines, place, ink).shape(&shape, Vec3::new(4.0, 3.0, 5.0));
            assert!(lines.len() >= 9);
            // Every shape holds this point, and the straight way to it from anywhere outside crosses the surface.
            let inside = place.transform_point(Vec3::new(0.0, -0.002, -0.1));
            for end in lines.iter().flat_map(|line| line.ends) {
                let outwards = (end - inside).normalize();
                let (distance, _) = shape.cast_ray(place, end + outwards, -outwards).unwrap();
                assert!((distance - 1.0).abs() < 0.005, "{kind:?}: {end} is {distance} from the surface");
            }
        }
    }
}
