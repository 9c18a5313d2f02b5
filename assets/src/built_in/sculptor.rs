//! Makes flat-shaded solids by joining rings of points.

use std::f32::consts::TAU;

use glam::{Affine3, Quat, Vec2, Vec3};

use crate::Color;
use crate::model::{Corner, Material, Model, Node, Primitive, Trs};

/// An outline, and the two joints that it follows with the share of the second.
#[derive(Clone)]
pub(super) struct Ring {
    pub points: Vec<Vec3>,
    joints: (u16, u16, f32),
}

impl Ring {
    fn of(points: impl IntoIterator<Item = Vec3>) -> Ring {
        Ring { points: points.into_iter().collect(), joints: (0, 0, 0.0) }
    }

    /// A level rectangle, with a share of its shorter half side cut off each corner.
    pub(super) fn slab([x, y, z]: [f32; 3], [wide, deep]: [f32; 2], cut: f32) -> Ring {
        let cut = cut * wide.min(deep);
        let corner = |[across, along]: [f32; 2]| {
            let pair = [Vec2::new(wide, deep - cut), Vec2::new(wide - cut, deep)];
            let pair = if across == along { pair } else { [pair[1], pair[0]] };
            pair.map(|it| Vec3::new(x + it.x * across, y, z + it.y * along))
        };
        Ring::of([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].into_iter().flat_map(corner))
    }

    /// The same, standing across Z: half as wide as `wide`, and from one height to another.
    pub(super) fn frame([x, z]: [f32; 2], wide: f32, [low, high]: [f32; 2], cut: f32) -> Ring {
        let level = Ring::slab([x, z, (low + high) / 2.0], [wide, (high - low) / 2.0], cut);
        Ring::of(level.points.iter().map(|it| Vec3::new(it.x, it.z, it.y)))
    }

    /// A level circle about the Y axis.
    pub(super) fn round(y: f32, radius: f32, sides: usize) -> Ring {
        let point = |side: usize| Vec2::from_angle(TAU * side as f32 / sides as f32) * radius;
        Ring::of((0..sides).map(point).map(|it| Vec3::new(it.x, y, it.y)))
    }

    pub(super) fn on(self, joint: usize) -> Ring {
        self.between(joint, joint, 0.0)
    }

    pub(super) fn between(self, first: usize, second: usize, share: f32) -> Ring {
        Ring { joints: (first as u16, second as u16, share), ..self }
    }
}

/// A material's name, colour, roughness, metal and glow.
pub(super) struct Paint(pub &'static str, pub u32, pub f32, pub f32, pub f32);

pub(super) struct Sculptor {
    pub model: Model,
    /// What is done to the rings that follow.
    pub place: Affine3,
}

impl Sculptor {
    pub(super) fn new(paints: &[Paint]) -> Sculptor {
        let material = |&Paint(name, color, roughness, metallic, glow): &Paint| {
            let rgb = Color::hex(color).rgb;
            let (name, color, emissive) = (name.to_owned(), rgb.extend(1.0), rgb * glow);
            Material { name, color, roughness, metallic, emissive, ..Material::default() }
        };
        let model = Model { materials: paints.iter().map(material).collect(), ..Model::default() };
        Sculptor { model, place: Affine3::IDENTITY }
    }

    /// Begins a node, which draws the solids that follow.
    pub(super) fn node(&mut self, name: &str, parent: Option<usize>, at: Vec3) {
        let (next, parent) = (self.model.primitives.len() as u32, parent.map(|it| it as u32));
        let (name, rest) = (name.to_owned(), Trs::at(at));
        self.model.nodes.push(Node { name, parent, rest, primitives: next..next, ..Node::default() });
    }

    /// Has what follows turned by some degrees about X, Y and Z, and then moved.
    pub(super) fn put(&mut self, at: [f32; 3], degrees: [f32; 3]) {
        self.place = Affine3::from_rotation_translation(turn(degrees), at.into());
    }

    /// A solid through some rings of equally many points, closed at both ends.
    pub(super) fn loft(&mut self, paint: &str, rings: &[Ring]) {
        let corners = |ring: &Ring| -> Vec<Corner> {
            let (first, second, share) = ring.joints;
            let corner = |&point: &Vec3| {
                let mut corner = Corner::at(self.place.transform_point3(point));
                corner.bind(&mut [(first, 1.0 - share), (second, share)]);
                corner
            };
            ring.points.iter().map(corner).collect()
        };
        let (rings, count): (Vec<Vec<Corner>>, _) =
            (rings.iter().map(corners).collect(), rings[0].points.len());
        let mut faces = vec![rings[0].iter().rev().copied().collect(), rings[rings.len() - 1].clone()];
        for (pair, side) in rings.windows(2).flat_map(|pair| (0..count).map(move |side| (pair, side))) {
            let next = (side + 1) % count;
            faces.push(vec![pair[0][side], pair[0][next], pair[1][next], pair[1][side]]);
        }
        let area = |face: &Vec<Corner>| -> Vec3 {
            let spoke = |it: &Corner| it.position - face[0].position;
            face.windows(2).map(|edge| spoke(&edge[0]).cross(spoke(&edge[1]))).sum()
        };
        let is_inside_out = faces.iter().map(|face| area(face).dot(face[0].position)).sum::<f32>() < 0.0;
        let primitive = self.primitive(paint);
        for mut face in faces {
            if is_inside_out {
                face.reverse();
            }
            let (Some(normal), first) = (area(&face).try_normalize(), primitive.corners.len() as u32) else {
                continue;
            };
            primitive
                .indices
                .extend((2..face.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
            primitive.corners.extend(face.into_iter().map(|corner| Corner { normal, ..corner }));
        }
    }

    /// A thin triangle that stands on the origin and is seen from both sides. It is lit as level ground is, so that grass blends with that.
    pub(super) fn blade(&mut self, paint: &str, half_width: f32, height: f32) {
        let corner = |(point, shade): (Vec3, u16)| Corner {
            normal: Vec3::Y,
            color: [shade, shade, shade, u16::MAX],
            ..Corner::at(self.place.transform_point3(point))
        };
        let corners = [
            (Vec3::Z * half_width, 36_000),
            (Vec3::NEG_Z * half_width, 36_000),
            (Vec3::Y * height, u16::MAX),
        ]
        .map(corner);
        let primitive = self.primitive(paint);
        let first = primitive.corners.len() as u32;
        primitive.indices.extend([0, 1, 2, 1, 0, 2].map(|it| first + it));
        primitive.corners.extend(corners);
    }

    /// A box with its edges cut, by its middle and half its size.
    pub(super) fn block(&mut self, paint: &str, [x, y, z]: [f32; 3], half: [f32; 3], joint: usize) {
        let ([wide, tall, deep], cut) = (half, 0.3 * Vec3::from(half).min_element());
        let ring = |(y, inset): (f32, f32)| {
            Ring::slab([x, y, z], [wide - inset, deep - inset], cut / wide.min(deep)).on(joint)
        };
        self.loft(
            paint,
            &[(y - tall, cut), (y - tall + cut, 0.0), (y + tall - cut, 0.0), (y + tall, cut)].map(ring),
        );
    }

    /// A solid that is turned about Y, through some heights and radii.
    pub(super) fn lathe(&mut self, paint: &str, sides: usize, profile: &[(f32, f32)]) {
        self.loft(
            paint,
            &profile.iter().map(|&(y, radius)| Ring::round(y, radius, sides)).collect::<Vec<_>>(),
        );
    }

    fn primitive(&mut self, paint: &str) -> &mut Primitive {
        let Model { nodes, primitives, materials, .. } = &mut self.model;
        let material = Some(materials.iter().position(|it| it.name == paint).expect("it was listed") as u32);
        let own = &mut nodes.last_mut().expect("a node was begun").primitives;
        let place =
            own.clone().find(|&it| primitives[it as usize].material == material).unwrap_or_else(|| {
                primitives.push(Primitive { material, ..Primitive::default() });
                own.end += 1;
                own.end - 1
            });
        &mut primitives[place as usize]
    }
}

/// By degrees about Z, then X, then Y.
pub(super) fn turn(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z)
}
