//! Breaks a posed model into instances.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3, Mat2, Mat4, Vec2, Vec3, Vec4};
use wirework_assets::Color;
use wirework_assets::model::{Model, Pose, Topology};

use super::grid::{Geometry, Kind, Paint};
use super::{Detail, InstanceData, Piece, Scene, rows_of};
use crate::bounds::Bounds;
use crate::resources::StoredPrimitive;
use crate::{Error, Material, ModelId, Pattern, Renderer, Result};

/// A morph target with less weight than this is left out.
const SLIGHT: f32 = 1e-4;

/// How one part of a model is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// From the model's space to the world's.
    pub place: Affine3,
    /// It multiplies the part's colour.
    pub tint: Color,
    /// What takes the place of its own material, without any pattern.
    pub material: Option<Material>,
    /// Below 1, what is behind shows through; at 0 only its shadow is seen.
    pub opacity: f32,
    /// How much is spent on it.
    pub detail: Detail,
    /// Below 1, it hides and is hidden as though it were only this share as far from the camera. It looks no larger.
    pub nearness: f32,
}

impl Look {
    /// As it was made.
    pub fn at(place: Affine3) -> Look {
        Look {
            place,
            tint: Color::WHITE,
            material: None,
            opacity: 1.0,
            detail: Detail::default(),
            nearness: 1.0,
        }
    }

    fn over(&self, material: Material) -> Material {
        let color = Color { rgb: material.color.rgb * self.tint.rgb, ..material.color };
        Material { color, opacity: material.opacity * self.opacity, ..material }
    }
}

/// The joints and morph weights of the models that have any, as `poses` in `model.wgsl` has them.
#[derive(Default)]
pub(crate) struct Poses {
    pub(crate) all: Vec<Vec<Vec4>>,
    /// By key: its place among those.
    places: BTreeMap<u32, u32>,
    free: Vec<u32>,
}

impl Poses {
    pub(super) fn forget(&mut self, key: u32) {
        if let Some(place) = self.places.remove(&key) {
            self.all[place as usize].clear();
            self.free.push(place);
        }
    }

    /// An empty one.
    fn begin(&mut self, key: u32) -> (u32, &mut Vec<Vec4>) {
        self.forget(key);
        let place = self.free.pop().unwrap_or(self.all.len() as u32);
        self.all.resize_with(self.all.len().max(place as usize + 1), Vec::new);
        self.places.insert(key, place);
        (place, &mut self.all[place as usize])
    }
}

fn add_rows(all: &mut Vec<Vec4>, rows: impl Iterator<Item = Vec4>) -> Range<usize> {
    let first = all.len();
    all.extend(rows);
    first..all.len()
}

/// The box that holds a primitive however it is bent, and whether its skin mirrors it.
fn bent_bounds(stored: &StoredPrimitive, joints: &[Vec4], morphs: &[Vec4]) -> (Bounds, bool) {
    let reach = |it: &Vec4| it.y.abs() * stored.reaches.get(it.x as usize).unwrap_or(&0.0);
    let rest = Bounds {
        half: stored.mesh.bounds.half + morphs.iter().map(reach).sum::<f32>(),
        ..stored.mesh.bounds
    };
    let joints = stored.joints.iter().filter_map(|&joint| joints.as_chunks::<3>().0.get(usize::from(joint)));
    let bent = joints.map(|&[x, y, z]| {
        let joint = Affine3::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose());
        (rest.moved(&joint), joint.matrix3.determinant() < 0.0)
    });
    bent.reduce(|(whole, mirrors), (other, _)| (whole.with(other), mirrors)).unwrap_or((rest, false))
}

impl Scene {
    /// Has a key stand for a model, which the renderer knows as `id`, in a settled pose. `look` is asked about each node and
    /// primitive that [are drawn](Model::drawn), and gives `None` for what is to be left out.
    pub fn set_model(
        &mut self,
        renderer: &Renderer,
        key: u32,
        (id, model, pose): (ModelId, &Model, &Pose),
        mut look: impl FnMut(usize, usize) -> Option<Look>,
    ) -> Result<()> {
        let (stored, (own_pose, rows)) = (renderer.resources.model(id)?, self.poses.begin(key));
        let mut last_skin: Option<(u32, Range<usize>)> = None;
        self.pieces.clear();
        for (index, place) in model.drawn() {
            let (Some(look), node) = (look(index, place), &model.nodes[index]) else { continue };
            let primitive =
                stored.primitives.get(place).ok_or(Error::Invalid("a model was given another's name"))?;
            if let Some(skin) = node.skin.filter(|&skin| last_skin.as_ref().is_none_or(|it| it.0 != skin)) {
                last_skin =
                    Some((skin, add_rows(rows, pose.joints(model, skin).flat_map(|joint| rows_of(&joint)))));
            }
            let weights = pose.weights[node.weights.start as usize..].iter().take(primitive.reaches.len());
            let counted = weights.enumerate().filter(|(_, weight)| weight.abs() > SLIGHT);
            let morphs =
                add_rows(rows, counted.map(|(place, &weight)| Vec4::new(place as f32, weight, 0.0, 0.0)));
            let (joints, own) = match node.skin.and(last_skin.clone()) {
                Some((_, joints)) => (joints, look.place),
                None => (0..0, look.place * pose.places[index]),
            };
            let paint = match look.material.map(|it| it.surface) {
                None => (Paint::Own(primitive.material as u32), Some(&stored.materials[primitive.material])),
                Some(None) => (Paint::Pattern(Pattern::Plain), None),
                Some(Some(id)) => (Paint::Surface(id), Some(renderer.resources.surface(id)?)),
            };
            let mut material = look.over(look.material.unwrap_or_else(untouched));
            if paint.1.is_some_and(|it| it.by_size) {
                let metres = primitive.uv_size * own.matrix3.determinant().abs().cbrt();
                material.laying.matrix2 *= Mat2::from_diagonal(Vec2::splat(metres));
            }
            let (bounds, mirrored) = bent_bounds(primitive, &rows[joints.clone()], &rows[morphs.clone()]);
            let detail = Detail {
                casts_shadow: look.detail.casts_shadow && primitive.topology == Topology::Triangles,
                ..look.detail
            };
            let kind = Kind {
                mirrored,
                ..Kind::of(Geometry::Primitive(id, place as u32), paint, material.opacity, detail)
            };
            let data = InstanceData {
                nearness: look.nearness,
                pose: own_pose * u32::from(!joints.is_empty() || !morphs.is_empty()),
                posing: [joints.start, joints.end, morphs.start, morphs.end].map(|it| it as u32),
                ..InstanceData::of(&material, look.material.is_none().into())
            };
            self.pieces.extend(node.placings().iter().map(|&copy| Piece {
                kind,
                bounds,
                place: own * copy,
                data,
            }));
        }
        if rows.is_empty() {
            self.poses.forget(key);
        }
        self.take_pieces(key);
        Ok(())
    }

    /// Has a key stand for a model's splats too, in place of any that it did. They take a look's place, tint, opacity and draw distance.
    pub fn set_splats(&mut self, renderer: &Renderer, key: u32, id: ModelId, look: Look) -> Result<()> {
        match renderer.resources.model(id)?.splats {
            Some(_) if look.place.is_finite() => self.clouds.insert(key, (id, look)),
            _ => self.clouds.remove(&key),
        };
        Ok(())
    }

    /// Has a key stand for primitives of models, each by its place in its model, and neither skinned nor morphed. A look's material may
    /// have the pattern of ground or of water, and leaves the corners' colours.
    pub fn set_primitives(
        &mut self,
        renderer: &Renderer,
        key: u32,
        all: &mut dyn Iterator<Item = (ModelId, usize, Look)>,
    ) -> Result<()> {
        self.pieces.clear();
        for (id, place, look) in all {
            let stored = renderer.resources.model(id)?;
            let primitive =
                stored.primitives.get(place).ok_or(Error::Invalid("a model has no such primitive"))?;
            let paint = match look.material.map(|it| it.pattern) {
                None => (Paint::Own(primitive.material as u32), Some(&stored.materials[primitive.material])),
                Some(pattern @ (Pattern::Ground | Pattern::Water)) => (Paint::Pattern(pattern), None),
                Some(_) => (Paint::Pattern(Pattern::Plain), None),
            };
            let material = look.over(look.material.unwrap_or_else(untouched));
            self.pieces.push(Piece {
                kind: Kind::of(Geometry::Primitive(id, place as u32), paint, material.opacity, look.detail),
                bounds: primitive.mesh.bounds,
                place: look.place,
                data: InstanceData::of(&material, 1.0),
            });
        }
        self.poses.forget(key);
        self.take_pieces(key);
        Ok(())
    }
}

/// What leaves a model's own material as it is.
fn untouched() -> Material {
    Material { color: Color::WHITE, metallic: 1.0, roughness: 1.0, glow: 1.0, ..Material::default() }
}

impl crate::Lamp {
    /// Those of a model that is in a pose at a place. They cast no shadows.
    pub fn of_model(model: &Model, pose: &Pose, place: Affine3) -> impl Iterator<Item = Self> {
        model.lights.iter().map(move |light| {
            let own = place * pose.places[light.node as usize];
            let (position, direction) = (own.translation, -own.matrix3.z_axis.normalize_or(Vec3::Z));
            Self {
                position,
                direction,
                color: light.color,
                range: light.range,
                cone: light.cone,
                casts_shadows: false,
            }
        })
    }
}
