//! Models in a frame. `stored` keeps one on the device, and `list` culls and batches a frame's pieces of them.

pub(crate) mod list;
pub(crate) mod stored;

use std::ops::Range;

use glam::{Affine3, Mat4, Vec3, Vec4};
use wirework_assets::Color;
use wirework_assets::model::{Light, Model, Pose};

use crate::{Material, ModelId};

/// A morph target with less weight than this is left out.
const SLIGHT: f32 = 1e-4;

/// How one part of a model is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// From the model's space to the world's.
    pub place: Affine3,
    /// It multiplies the part's colour.
    pub tint: Color,
    /// What takes the place of its own material, without any pattern or opacity.
    pub material: Option<Material>,
    /// Below 1, what is behind shows through; at 0 only its shadow is seen.
    pub opacity: f32,
    /// Whether it has a shadow. What its material blends never has.
    pub casts_shadow: bool,
    /// Below 1, it hides and is hidden as though it were only this share as far from the camera. It looks no larger.
    pub nearness: f32,
}

impl Look {
    /// As it was made.
    pub fn at(place: Affine3) -> Look {
        Look { place, tint: Color::WHITE, material: None, opacity: 1.0, casts_shadow: true, nearness: 1.0 }
    }
}

/// One copy of a primitive.
pub(crate) struct Piece {
    model: ModelId,
    primitive: usize,
    look: Look,
    /// Its parts of [`Models::rows`].
    joints: Range<u32>,
    morphs: Range<u32>,
}

/// The models of a frame, each in its pose. Clear it and fill it again, to keep its memory.
#[derive(Default)]
pub struct Models {
    pieces: Vec<Piece>,
    /// `poses` in `deform.wgsl`.
    pub(crate) rows: Vec<Vec4>,
    /// Each with where it is, and the way that it shines.
    pub(crate) lights: Vec<(Light, Vec3, Vec3)>,
}

impl Models {
    /// Empties it.
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.rows.clear();
        self.lights.clear();
    }

    /// Adds a model, which the renderer knows as `id`, in a settled pose. `look` is asked about each node and primitive
    /// that [are drawn](Model::drawn), and gives `None` for what is to be left out.
    pub fn add(
        &mut self,
        id: ModelId,
        model: &Model,
        pose: &Pose,
        mut look: impl FnMut(usize, usize) -> Option<Look>,
    ) {
        let mut last_skin: Option<(u32, Range<u32>)> = None;
        for (index, primitive) in model.drawn() {
            let (Some(look), node) = (look(index, primitive), &model.nodes[index]) else { continue };
            if let Some(skin) = node.skin.filter(|&skin| last_skin.as_ref().is_none_or(|it| it.0 != skin)) {
                let rows = pose.joints(model, skin).flat_map(|joint| rows_of(joint, Vec3::ZERO));
                last_skin = Some((skin, self.add_rows(rows)));
            }
            let weights = pose.weights[node.weights.start as usize..]
                .iter()
                .take(model.primitives[primitive].morphs.len());
            let counted = weights.enumerate().filter(|(_, weight)| weight.abs() > SLIGHT);
            let morphs =
                self.add_rows(counted.map(|(place, &weight)| Vec4::new(place as f32, weight, 0.0, 0.0)));
            let (joints, own) = match node.skin.and(last_skin.clone()) {
                Some((_, joints)) => (joints, look.place),
                None => (0..0, look.place * pose.places[index]),
            };
            self.pieces.extend(node.placings().iter().map(|&copy| Piece {
                model: id,
                primitive,
                look: Look { place: own * copy, ..look },
                joints: joints.clone(),
                morphs: morphs.clone(),
            }));
        }
    }

    /// Adds the lamps of a model that is at a `place`. The 16 that are nearest to the camera give light, and cast no shadows.
    pub fn add_lights(&mut self, model: &Model, pose: &Pose, place: Affine3) {
        self.lights.extend(model.lights.iter().map(|&light| {
            let own = place * pose.places[light.node as usize];
            (light, own.translation, -own.matrix3.z_axis.normalize_or(Vec3::Z))
        }));
    }

    fn add_rows(&mut self, rows: impl Iterator<Item = Vec4>) -> Range<u32> {
        let first = self.rows.len() as u32;
        self.rows.extend(rows);
        first..self.rows.len() as u32
    }
}

/// The top three rows of a transform, less a point.
fn rows_of(place: Affine3, eye: Vec3) -> [Vec4; 3] {
    let rows = Mat4::from(Affine3 { translation: place.translation - eye, ..place }).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}
