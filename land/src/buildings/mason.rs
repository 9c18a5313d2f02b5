//! Makes a model of six-sided blocks, whose textures are laid by metres and so run on from one to the next.

use glam::{Vec2, Vec3};
use wirework_assets::model::{Corner, Model, Node, Primitive};

use super::Plan;
use super::stuffs::{Stuff, furnish};

/// A block's corners are numbered by three bits: one for each of X, Y and Z. Its faces are -X, +X, -Y, +Y, -Z and +Z.
const FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

pub(super) struct Mason {
    model: Model,
    /// Each with its primitives, in the order that they were first named.
    parts: Vec<(String, Vec<Primitive>)>,
    current: usize,
}

impl Mason {
    pub(super) fn new(plan: &Plan) -> Mason {
        Mason { model: furnish(plan), parts: Vec::new(), current: 0 }
    }

    /// Has the blocks that follow be in the part of a name.
    pub(super) fn part(&mut self, name: &str) {
        self.current = self.parts.iter().position(|it| it.0 == name).unwrap_or(self.parts.len());
        if self.current == self.parts.len() {
            self.parts.push((name.to_owned(), Vec::new()));
        }
    }

    /// A box between two corners, given as its ends along X, Y and Z.
    pub(super) fn cuboid(&mut self, stuff: Stuff, [x, y, z]: [[f32; 2]; 3]) {
        self.block(|_| stuff, |[a, b, c]| Vec3::new(x[a], y[b], z[c]));
    }

    /// `stuff` is asked about each face's normal. `corner` is given 0 or 1 for each of three axes; some corners may coincide.
    pub(super) fn block(&mut self, stuff: impl Fn(Vec3) -> Stuff, corner: impl Fn([usize; 3]) -> Vec3) {
        let corners: [Vec3; 8] = std::array::from_fn(|bits| corner([bits & 1, bits >> 1 & 1, bits >> 2]));
        let (faces, middle) =
            (FACES.map(|face| face.map(|it| corners[it])), corners.iter().sum::<Vec3>() / 8.0);
        let area = |[a, b, c, d]: [Vec3; 4]| (c - a).cross(d - b);
        let volume: f32 = faces.iter().map(|&face| area(face).dot(face[0] - middle)).sum();
        for mut face in faces.into_iter().filter(|&face| volume.abs() > 1e-5 && area(face).length() > 1e-6) {
            if volume < 0.0 {
                face.reverse();
            }
            let normal = area(face).normalize();
            self.face(stuff(normal), face, normal);
        }
    }

    fn face(&mut self, stuff: Stuff, face: [Vec3; 4], normal: Vec3) {
        let (primitives, material) = (&mut self.parts[self.current].1, Some(stuff as u32));
        let place = primitives.iter().position(|it| it.material == material).unwrap_or(primitives.len());
        primitives
            .resize_with(primitives.len().max(place + 1), || Primitive { material, ..Primitive::default() });
        let (Primitive { corners, indices, .. }, across) =
            (&mut primitives[place], Vec3::Y.cross(normal).normalize_or(Vec3::X));
        let (first, up) = (corners.len() as u32, normal.cross(across));
        corners.extend(face.map(|point| Corner {
            normal,
            tangent: across.extend(1.0).into(),
            uvs: [Vec2::new(point.dot(across), -point.dot(up)); 2],
            ..Corner::at(point)
        }));
        let has_area = |&[a, b, c]: &[usize; 3]| (face[b] - face[a]).cross(face[c] - face[a]).length() > 1e-7;
        indices.extend(
            [[0, 1, 2], [0, 2, 3]].into_iter().filter(has_area).flatten().map(|it| first + it as u32),
        );
    }

    pub(super) fn finish(self) -> Model {
        let Mason { mut model, parts, .. } = self;
        for (name, primitives) in parts.into_iter().filter(|it| !it.1.is_empty()) {
            let first = model.primitives.len() as u32;
            model.primitives.extend(primitives);
            model.nodes.push(Node {
                name,
                primitives: first..model.primitives.len() as u32,
                ..Node::default()
            });
        }
        model
    }
}
