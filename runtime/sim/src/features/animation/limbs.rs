//! The capsules and joints that a ragdoll is made of, fitted to a model's own skin.

use std::sync::OnceLock;

use wirework_assets::skeleton::{Bone, Humanoid, Side};
use wirework_ecs::Vec3;

use crate::features::models::Rig;

/// A limb is as thick as this share of its skin's points reach.
const GIRTH: f32 = 0.6;
/// And at least this share of a leg's length.
const THINNEST: f32 = 0.06;

/// How a limb hangs on the one above it, in degrees.
#[derive(Clone, Copy)]
pub(super) enum Bend {
    /// It leans so far, and twists so far each way.
    Ball(f32, f32),
    /// It folds from straight, to the front or to the back.
    Hinge { is_forward: bool },
}

/// Each limb's bone, its share of the mass, and how it bends.
const LIMBS: [(Bone, f32, Bend); 11] = [
    (Bone::Hips, 0.2, Bend::Ball(0.0, 0.0)),
    (Bone::Chest, 0.22, Bend::Ball(30.0, 20.0)),
    (Bone::Head, 0.08, Bend::Ball(40.0, 45.0)),
    (Bone::Arm(Side::Left), 0.04, Bend::Ball(90.0, 45.0)),
    (Bone::Forearm(Side::Left), 0.035, Bend::Hinge { is_forward: true }),
    (Bone::Arm(Side::Right), 0.04, Bend::Ball(90.0, 45.0)),
    (Bone::Forearm(Side::Right), 0.035, Bend::Hinge { is_forward: true }),
    (Bone::Thigh(Side::Left), 0.11, Bend::Ball(65.0, 25.0)),
    (Bone::Shin(Side::Left), 0.065, Bend::Hinge { is_forward: false }),
    (Bone::Thigh(Side::Right), 0.11, Bend::Ball(65.0, 25.0)),
    (Bone::Shin(Side::Right), 0.065, Bend::Hinge { is_forward: false }),
];

/// A capsule, in its model's space at rest.
pub(super) struct LimbShape {
    /// Its bone's place among the body's members.
    pub member: usize,
    /// The place of the limb that it hangs on.
    pub parent: Option<usize>,
    pub middle: Vec3,
    pub axis: Vec3,
    pub length: f32,
    pub radius: f32,
    pub mass: f32,
    pub bend: Bend,
}

/// They are worked out when a rig first goes limp.
#[derive(Default)]
pub(crate) struct LimbShapes(OnceLock<Vec<LimbShape>>);

impl Rig {
    /// The hips are first. A model with no body has none.
    pub(super) fn limb_shapes(&self) -> &[LimbShape] {
        self.limbs.0.get_or_init(|| self.body.as_ref().map(|body| self.fit_limbs(body)).unwrap_or_default())
    }

    fn fit_limbs(&self, body: &Humanoid) -> Vec<LimbShape> {
        let place = |bone: Bone| body.members.iter().position(|it| it.bone == bone);
        let limbs: Vec<_> =
            LIMBS.iter().filter_map(|&(bone, mass, bend)| Some((place(bone)?, mass, bend))).collect();
        let limb_of = |member: Option<usize>| {
            std::iter::successors(member, |&it| body.members[it].parent)
                .find_map(|it| limbs.iter().position(|limb| limb.0 == it))
        };
        let (model, mut clouds) = (self.model(), vec![Vec::new(); limbs.len()]);
        let member_of = |node: usize| {
            model.upwards(node).find_map(|it| body.members.iter().position(|member| member.node == it))
        };
        let by_node: Vec<Option<usize>> =
            (0..model.nodes.len()).map(|node| limb_of(member_of(node))).collect();
        // Beside a skin, what is only hung on a bone is a sword or a hat.
        for drawn in model.drawn().filter(|it| model.skins.is_empty() || model.nodes[it.0].skin.is_some()) {
            let joints = model.nodes[drawn.0].skin.map(|skin| &model.skins[skin as usize].joints);
            self.rest.points(model, drawn, &mut |points| {
                for (&point, corner) in points.iter().zip(&model.primitives[drawn.1].corners) {
                    let node = joints.map_or(drawn.0, |it| it[usize::from(corner.joints[0])].0 as usize);
                    by_node[node].into_iter().for_each(|limb| clouds[limb].push(point));
                }
            });
        }
        let shape = |(&(index, mass, bend), mut cloud): (&(usize, f32, Bend), Vec<Vec3>)| {
            let member = &body.members[index];
            let is_trunk = matches!(member.bone, Bone::Hips | Bone::Chest | Bone::Head);
            let axis = if is_trunk { Vec3::Y } else { (member.tip - member.root).normalize_or(Vec3::NEG_Y) };
            cloud.extend([member.root].into_iter().chain((cloud.is_empty()).then_some(member.tip)));
            let mean = if is_trunk { cloud.iter().sum::<Vec3>() / cloud.len() as f32 } else { member.root };
            let along = cloud.iter().map(|it| (it - mean).dot(axis));
            let (low, high) = (along.clone().fold(0.0, f32::min), along.fold(0.0, f32::max));
            let mut girths: Vec<f32> =
                cloud.iter().map(|it| (it - mean).reject_from_normalized(axis).length()).collect();
            girths.sort_by(f32::total_cmp);
            let radius = girths[(girths.len() as f32 * GIRTH) as usize].max(THINNEST * body.leg_length());
            let (middle, length) = (mean + axis * (low + high) / 2.0, (high - low).max(2.0 * radius));
            LimbShape {
                member: index,
                parent: limb_of(member.parent),
                middle,
                axis,
                length,
                radius,
                mass,
                bend,
            }
        };
        limbs.iter().zip(clouds).map(shape).collect()
    }
}
