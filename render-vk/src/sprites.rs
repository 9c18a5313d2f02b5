//! Flat pictures in the world: particles, trails, beams and marks; and decals, which wrap on to what is there.

use glam::{Affine3, Vec2, Vec3, Vec4};
use wirework_assets::Color;
use wirework_assets::texture::SpriteShape;

use crate::Camera;
use crate::bounds::Volume;

/// What a sprite or a decal shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    /// A built-in shape.
    Shape(SpriteShape),
    /// One of [`Frame::pictures`](crate::Frame::pictures), between two corners that go from 0 to 1 from its top left.
    Picture(usize, [Vec2; 2]),
}

/// Where a sprite is. Its picture's left is at its first end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A square that faces the camera.
    Facing {
        /// Its middle.
        position: Vec3,
        /// Its side, in metres.
        size: f32,
        /// How far it is turned, in radians.
        angle: f32,
    },
    /// A strip that turns about its length to face the camera. Two that share an end, its tangent and its width join up.
    Strip {
        /// Where it starts and ends.
        ends: [Vec3; 2],
        /// The way that it goes at each.
        tangents: [Vec3; 2],
        /// In metres.
        widths: [f32; 2],
    },
    /// A strip that stays as it is put, and may lie on a surface: its ends, and from each to one of its edges.
    Flat([Vec3; 2], [Vec3; 2]),
}

/// A flat, see-through picture. It is drawn over every surface that is not in front of it, and over all that are see-through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Where it is. One with a number that is not finite is left out.
    pub form: Form,
    /// What it shows.
    pub figure: Figure,
    /// Its colour and opacity at each end.
    pub colors: [Color; 2],
    /// With 0 it is lit as smoke is, and hides what is behind. With more it adds that many times its colour as light.
    pub glow: f32,
}

/// A picture that is laid on the surfaces within a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    /// What takes a cube of 1 m to that box. The picture is cast along its -Y, with its top towards -Z.
    pub place: Affine3,
    /// What it shows.
    pub figure: Figure,
    /// Its colour and opacity.
    pub color: Color,
    /// 0 is a mirror, and 1 is chalk.
    pub roughness: f32,
    /// Light given off, as a multiple of its colour.
    pub glow: f32,
}

/// `Sprite` in `sprites.wgsl`, and `Decal` in `decals.wgsl`.
pub(crate) type SpriteData = [Vec4; 7];
pub(crate) type DecalData = [Vec4; 6];

/// How far in front of a surface a flat sprite counts as being, in metres at the camera.
const LIFT: f32 = 0.04;
/// How much a glowing flame hides of what is behind it. Light alone would be pale by day, and white where flames overlap.
const FLAME_COVER: f32 = 0.75;

impl Figure {
    pub(crate) fn picture(self) -> Option<usize> {
        if let Figure::Picture(index, _) = self { Some(index) } else { None }
    }

    fn corners(self) -> Vec4 {
        let [low, high] = match self {
            Figure::Shape(shape) => shape.corners(),
            Figure::Picture(_, corners) => corners,
        };
        Vec4::new(low.x, low.y, high.x, high.y)
    }
}

impl Sprite {
    /// If it is in view and within the draw distance: how far back it is in the order of drawing, and its data.
    pub(crate) fn pack(
        &self,
        camera: &Camera,
        view: &Volume,
        draw_distance: f32,
    ) -> Option<(f32, SpriteData)> {
        let [right, up, forward] = [Vec3::X, Vec3::Y, Vec3::NEG_Z].map(|axis| camera.rotation * axis);
        let (ends, sides, softness) = match self.form {
            Form::Facing { position, size, angle } => {
                let turn = Vec2::from_angle(angle) * size / 2.0;
                let along = right * turn.x + up * turn.y;
                ([position - along, position + along], [up * turn.x - right * turn.y; 2], size * 0.25)
            }
            Form::Strip { ends, tangents, widths } => {
                let ray = |end: Vec3| camera.parallel.map_or(end - camera.position, |_| forward);
                let sides = [0, 1]
                    .map(|end| tangents[end].cross(ray(ends[end])).normalize_or(up) * widths[end] / 2.0);
                (ends, sides, widths[0].max(widths[1]) * 0.25)
            }
            Form::Flat(ends, sides) => (ends, sides, 0.0),
        };
        let (middle, is_flat) = (ends[0].midpoint(ends[1]), matches!(self.form, Form::Flat(..)));
        let radius = middle.distance(ends[0]) + sides[0].length().max(sides[1].length());
        let is_seen =
            view.touches_ball(middle, radius) && middle.distance(camera.position) - radius <= draw_distance;
        let ([start, end], is_lit) = (ends.map(|it| it - camera.position), f32::from(self.glow <= 0.0));
        let colors = self.colors.map(|it| (it.rgb * (self.glow.max(0.0) + is_lit)).extend(it.alpha.min(1.0)));
        let is_flame = matches!(self.figure, Figure::Shape(SpriteShape::Flame));
        let data = [
            (start + sides[0]).extend(softness.max(0.01)),
            (start - sides[0]).extend(LIFT * f32::from(is_flat)),
            (end + sides[1]).extend(is_lit.max(FLAME_COVER * f32::from(is_flame))),
            (end - sides[1]).extend(is_lit),
            colors[0],
            colors[1],
            self.figure.corners(),
        ];
        // What lies on the ground is under all that floats.
        let order = if is_flat { f32::MAX } else { (middle - camera.position).dot(forward) };
        (is_seen && colors[0].w + colors[1].w > 0.0 && data.iter().sum::<Vec4>().is_finite())
            .then_some((order, data))
    }
}

impl Decal {
    /// Its data, if it is in view.
    pub(crate) fn pack(&self, camera: &Camera, view: &Volume) -> Option<DecalData> {
        let (centre, axes) = (self.place.translation, self.place.matrix3 / 2.0);
        let data = [
            (centre - camera.position).extend(0.0),
            axes.x_axis.extend(self.roughness),
            axes.z_axis.extend(self.glow.max(0.0)),
            axes.y_axis.extend(0.0),
            self.color.rgb.extend(self.color.alpha.min(1.0)),
            self.figure.corners(),
        ];
        let is_seen = view.touches_ball(centre, (axes.abs() * Vec3::ONE).length());
        (is_seen && axes.determinant().is_normal() && data.iter().sum::<Vec4>().is_finite()).then_some(data)
    }
}
