//! Culls a frame's pieces of models, and gathers those that are left into instanced draws.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Mat4, Vec3, Vec4};
use wirework_assets::model::Topology;

use super::stored::StoredPrimitive;
use super::{Look, Models, Piece, rows_of};
use crate::cascades::CASCADES;
use crate::draw_list::{FAINT, SEEN, Sight};
use crate::resources::Resources;
use crate::{ModelId, Result};

/// `Piece` in `deform.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct PieceData {
    rows: [Vec4; 3],
    color: Vec4,
    finish: Vec4,
    posing: [u32; 4],
    nearness: Vec4,
}

/// What pieces must share to be drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub(crate) model: ModelId,
    pub(crate) material: usize,
    pub(crate) primitive: usize,
    pub(crate) mirrored: bool,
}

pub(crate) type Batch = (Kind, Range<u32>);

struct Survivor {
    kind: Kind,
    distance: f32,
    data: PieceData,
    views: u8,
}

/// It is kept from frame to frame only for its allocations.
#[derive(Default)]
pub(crate) struct ModelList {
    pub(crate) pieces: Vec<PieceData>,
    pub(crate) seen: Vec<Batch>,
    /// Each piece that is see-through, from far to near, with the square of its distance.
    pub(crate) faint: Vec<(Batch, f32)>,
    pub(crate) casters: [Vec<Batch>; CASCADES],
    survivors: Vec<Survivor>,
}

impl Models {
    /// The box that holds a piece however it is bent, in the space that its look places; and whether its skin mirrors it.
    fn bounds(&self, piece: &Piece, stored: &StoredPrimitive) -> ((Vec3, Vec3), bool) {
        let rows = |range: &Range<u32>| &self.rows[range.start as usize..range.end as usize];
        let reach = |it: &Vec4| it.y.abs() * stored.reaches.get(it.x as usize).unwrap_or(&0.0);
        let ((low, high), grown) = (stored.mesh.bounds, rows(&piece.morphs).iter().map(reach).sum::<f32>());
        let (centre, half) = ((low + high) / 2.0, (high - low) / 2.0 + grown);
        let joints = stored
            .joints
            .iter()
            .filter_map(|&joint| rows(&piece.joints).as_chunks::<3>().0.get(usize::from(joint)));
        let bent = joints.map(|&[x, y, z]| {
            let joint = Affine3::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose());
            let (centre, half) = (joint.transform_point3(centre), joint.matrix3.abs() * half);
            ((centre - half, centre + half), joint.matrix3.determinant() < 0.0)
        });
        let whole = bent.reduce(|(a, mirrors), (b, _)| ((a.0.min(b.0), a.1.max(b.1)), mirrors));
        whole.unwrap_or(((centre - half, centre + half), false))
    }
}

fn pack(Piece { look, joints, morphs, .. }: &Piece, eye: Vec3) -> PieceData {
    let Look { place, tint, material, opacity, .. } = *look;
    PieceData {
        rows: rows_of(place, eye),
        color: (tint.rgb * material.map_or(Vec3::ONE, |it| it.color.rgb)).extend(opacity.min(1.0)),
        finish: material
            .map_or(Vec4::new(1.0, 1.0, 0.0, 1.0), |it| Vec4::new(it.metallic, it.roughness, it.glow, 0.0)),
        posing: [joints.start, joints.end, morphs.start, morphs.end],
        nearness: Vec4::splat(look.nearness),
    }
}

impl ModelList {
    pub(crate) fn build(&mut self, models: &Models, sight: &Sight<'_>, resources: &Resources) -> Result<()> {
        self.survivors.clear();
        for piece in models.pieces.iter().filter(|piece| piece.look.place.is_finite()) {
            let (model, look) = (resources.model(piece.model)?, &piece.look);
            let stored = model
                .primitives
                .get(piece.primitive)
                .ok_or(crate::Error::Invalid("a model was given another's name"))?;
            let material = if look.material.is_some() { model.materials.len() - 1 } else { stored.material };
            let ((bounds, mirrors), blends) =
                (models.bounds(piece, stored), model.materials[material].blends);
            let casts = look.casts_shadow && !blends && stored.topology == Topology::Triangles;
            let (views, distance) = sight.views(
                look.place.into(),
                bounds,
                if blends { look.opacity.min(0.5) } else { look.opacity },
            );
            let views = if casts { views } else { views & (SEEN | FAINT) };
            if views != 0 {
                let mirrored = mirrors != (look.place.matrix3.determinant() < 0.0);
                let kind = Kind { model: piece.model, material, primitive: piece.primitive, mirrored };
                self.survivors.push(Survivor { kind, distance, data: pack(piece, sight.eye), views });
            }
        }
        self.survivors.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.distance.total_cmp(&b.distance)));
        self.gather();
        Ok(())
    }

    fn gather(&mut self) {
        self.pieces.clear();
        let mut add = |survivor: &Survivor| {
            self.pieces.push(survivor.data);
            (survivor.kind, self.pieces.len() as u32 - 1..self.pieces.len() as u32)
        };
        for (view, batches) in self.casters.iter_mut().chain([&mut self.seen]).enumerate() {
            batches.clear();
            batches.extend(self.survivors.iter().filter(|it| it.views & (1 << view) != 0).map(&mut add));
            batches.dedup_by(|next, kept| {
                kept.1.end += u32::from(next.0 == kept.0);
                next.0 == kept.0
            });
        }
        self.faint.clear();
        self.faint.extend(
            self.survivors.iter().filter(|it| it.views & FAINT != 0).map(|it| (add(it), it.distance)),
        );
        self.faint.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
}
