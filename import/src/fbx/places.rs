//! An FBX model's transform, with its pivots and its ways of inheriting scale, as one node or two.
//!
//! In FBX it is `T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹`, which is still a scale, a rotation and
//! a translation. A model that takes none of its parent's scale, or takes it along its own axes, gets a node above it
//! that undoes that scale, if the scale is ever uneven.

use std::collections::BTreeMap;

use glam::{Affine3, Mat3, Quat, Vec3};
use wirework_assets::model::{Node, Trs};

use super::objects::{Objects, ROOT, name_of};
use super::tree::Record;
use crate::Outcome;
use crate::job::Job;

/// The properties that a take can move, with their defaults.
pub(super) const MOVED: [(&str, Vec3); 3] =
    [("Lcl Translation", Vec3::ZERO), ("Lcl Rotation", Vec3::ZERO), ("Lcl Scaling", Vec3::ONE)];
/// For each `RotationOrder`, the axes in the order in which they turn.
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];

#[derive(Clone, Copy, PartialEq)]
enum Inherits {
    /// The scales above it apply along its own axes.
    Turned,
    Wholly,
    /// The same as `Turned`, without its parent's own.
    Unscaled,
}

pub(super) struct Place<'a> {
    pub id: i64,
    pub record: &'a Record,
    pub node: u32,
    /// The node above it that undoes a scale.
    pub undoer: Option<u32>,
    /// Its place among these.
    pub parent: Option<usize>,
    /// As in [`MOVED`].
    pub rest: [Vec3; 3],
    inherits: Inherits,
    order: [usize; 3],
    before: Quat,
    after: Quat,
    /// The offset and the pivot of its rotation, and those of its scale.
    pivots: [Vec3; 4],
}

/// Each after its parent.
pub(super) struct Places<'a> {
    pub all: Vec<Place<'a>>,
    by_id: BTreeMap<i64, usize>,
}

fn euler(degrees: Vec3, order: [usize; 3]) -> Quat {
    let about = |axis: usize| Quat::from_axis_angle(Vec3::AXES[axis], degrees[axis].to_radians());
    about(order[2]) * about(order[1]) * about(order[0])
}

fn is_even(scale: Vec3) -> bool {
    scale.max_element() - scale.min_element() <= 1e-4 * scale.abs().max_element()
}

fn undone(scale: Vec3) -> Vec3 {
    scale.map(|it| if it.abs() > 1e-9 { it.recip() } else { 1.0 })
}

/// From the file's axes and unit to metres with +Y up.
fn world(objects: &Objects<'_>) -> Outcome<Trs> {
    let axis = |(name, usual): (&str, f32)| {
        let sign = objects.setting(&format!("{name}Sign")).unwrap_or(1.0);
        Vec3::AXES[(objects.setting(name).unwrap_or(usual) as usize).min(2)] * 1_f32.copysign(sign)
    };
    let [right, up, front] = [("CoordAxis", 0.0), ("UpAxis", 1.0), ("FrontAxis", 2.0)].map(axis);
    let (axes, metres) = (
        Mat3::from_cols(right, up, front).transpose(),
        objects.setting("UnitScaleFactor").unwrap_or(1.0) / 100.0,
    );
    if axes.determinant() == 0.0 || !(metres.is_normal() && metres > 0.0) {
        return Err("its axes or its unit, in `GlobalSettings`, are damaged".to_owned());
    }
    let mirror = axes.determinant();
    Ok(Trs {
        rotation: Quat::from_mat3(&(axes * mirror)),
        scale: Vec3::splat(metres * mirror),
        ..Trs::default()
    })
}

impl<'a> Place<'a> {
    fn of(id: i64, record: &'a Record, parent: Option<usize>) -> Place<'a> {
        let vector = |name: &str| record.vector(name).unwrap_or_default();
        let is_active = record.number("RotationActive").is_some_and(|it| it != 0.0);
        let turn = |name: &str| if is_active { euler(vector(name), ORDERS[0]) } else { Quat::IDENTITY };
        let order =
            record.number("RotationOrder").filter(|_| is_active).and_then(|it| ORDERS.get(it as usize));
        Place {
            id,
            record,
            node: 0,
            undoer: None,
            parent,
            rest: MOVED.map(|(name, usual)| record.vector(name).unwrap_or(usual)),
            inherits: match record.number("InheritType").unwrap_or(0.0) as i32 {
                0 => Inherits::Turned,
                2 => Inherits::Unscaled,
                _ => Inherits::Wholly,
            },
            order: *order.unwrap_or(&ORDERS[0]),
            before: turn("PreRotation"),
            after: turn("PostRotation").conjugate(),
            pivots: ["RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot"].map(vector),
        }
    }

    /// What moves its mesh, and not its children.
    pub(super) fn geometric(&self) -> Affine3 {
        let vector = |name: &str| self.record.vector(name).unwrap_or_default();
        let (scale, turn) =
            (self.record.vector("GeometricScaling").unwrap_or(Vec3::ONE), vector("GeometricRotation"));
        Affine3::from_scale_rotation_translation(
            scale,
            euler(turn, ORDERS[0]),
            vector("GeometricTranslation"),
        )
    }

    pub(super) fn follows_scale(&self) -> bool {
        self.inherits == Inherits::Unscaled || self.undoer.is_some()
    }

    /// For some values of [`MOVED`], and its parent's own scale and whole scale: its undoer's place, its own, and its two scales.
    pub(super) fn stand(
        &self,
        [moved, turned, scale]: [Vec3; 3],
        [own, whole]: [Vec3; 2],
    ) -> ([Trs; 2], [Vec3; 2]) {
        let [turn_offset, turn_pivot, scale_offset, scale_pivot] = self.pivots;
        let rotation = (self.before * euler(turned, self.order) * self.after).normalize();
        let inner = scale_offset + scale_pivot - scale * scale_pivot - turn_pivot;
        let translation = moved + turn_offset + turn_pivot + rotation * inner;
        let kept = if self.inherits == Inherits::Unscaled { undone(own) } else { Vec3::ONE };
        let places = match self.undoer {
            Some(_) => [
                Trs { scale: undone(whole), ..Trs::at(translation) },
                Trs { rotation, scale: scale * whole * kept, ..Trs::default() },
            ],
            None => [Trs::default(), Trs { translation, rotation, scale: scale * kept }],
        };
        (places, [scale, scale * whole * kept])
    }
}

/// Whether any take gives a model a scale that is uneven.
fn is_stretched(objects: &Objects<'_>, id: i64) -> bool {
    objects.under(id, "AnimationCurveNode").filter(|it| it.property == MOVED[2].0.as_bytes()).any(|node| {
        let keys: Vec<_> =
            objects.under(node.id, "AnimationCurve").map(|it| it.record.reals("KeyValueFloat")).collect();
        let differ = |a: &[f32], b: &[f32]| {
            a.len() != b.len() || a.iter().zip(b).any(|(&a, &b)| !is_even(Vec3::new(a, b, b)))
        };
        (1..3).contains(&keys.len()) || keys.windows(2).any(|pair| differ(&pair[0], &pair[1]))
    })
}

impl<'a> Places<'a> {
    /// Adds a node for the file, and below that those of its models.
    pub(super) fn read(job: &mut Job<'_>, objects: &Objects<'a>) -> Outcome<Places<'a>> {
        let top = job.add_node(Node { rest: world(objects)?, ..Node::default() })?;
        let mut places = Places { all: Vec::new(), by_id: BTreeMap::new() };
        // By place: its two scales, and whether it or anything above it is ever uneven.
        let mut scales: Vec<([Vec3; 2], bool)> = Vec::new();
        let below = |id: i64, parent| {
            objects.under(id, "Model").rev().filter(|it| it.property.is_empty()).map(move |it| (it, parent))
        };
        let mut waiting: Vec<_> = below(ROOT, None).collect();
        while let Some((link, parent)) = waiting.pop() {
            if places.by_id.contains_key(&link.id) {
                continue;
            }
            let mut place = Place::of(link.id, link.record, parent);
            let (outer, is_uneven) = parent.map_or(([Vec3::ONE; 2], false), |it| scales[it]);
            let mut above = Some(parent.map_or(top, |it| places.all[it].node));
            place.undoer =
                (is_uneven && place.inherits != Inherits::Wholly).then_some(job.model.nodes.len() as u32);
            let ([undoing, rest], own) = place.stand(place.rest, outer);
            if place.undoer.is_some() {
                above = Some(job.add_node(Node { parent: above, rest: undoing, ..Node::default() })?);
            }
            place.node =
                job.add_node(Node { name: name_of(link.record), parent: above, rest, ..Node::default() })?;
            scales.push((own, is_uneven || !is_even(own[0]) || is_stretched(objects, link.id)));
            waiting.extend(below(link.id, Some(places.all.len())));
            places.by_id.insert(link.id, places.all.len());
            places.all.push(place);
        }
        Ok(places)
    }

    pub(super) fn find(&self, id: i64) -> Option<usize> {
        self.by_id.get(&id).copied()
    }
}
