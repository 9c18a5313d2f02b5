//! A model as a game has it: imported, sized and turned by its settings, and read for its body, its wheels and its clips.

use std::sync::Arc;

use glam::Affine3;
use wirework_assets::model::{self, Imported, Pose};
use wirework_assets::skeleton::{Bone, Humanoid, Side, words};
use wirework_ecs::{Text, Vec3};

use super::clips::{Clip, Clips, FIELDS, Purpose};
use super::solid::Solids;
use super::{BONE, CLIP, ModelSettings, PART};
use crate::features::animation::LimbShapes;
use crate::features::vehicles::is_wheel;

/// Of a model's longest side, in metres.
const LIKELY_SIZES: std::ops::RangeInclusive<f32> = 0.05..=50.0;
/// The usual mistakes, each with the scale that mends it.
const UNITS: [(&str, f32); 4] =
    [("centimetres", 0.01), ("millimetres", 0.001), ("hundreds of metres", 100.0), ("kilometres", 1000.0)];

/// A model as a game has it.
pub struct Rig {
    imported: Arc<Imported>,
    settings: Arc<ModelSettings>,
    lenders: Vec<(Text, Arc<Imported>)>,
    pub(crate) rest: Pose,
    pub(crate) body: Option<Humanoid>,
    pub(crate) clips: Clips,
    /// What its settings do to it. All that follows is after that.
    pub(crate) base: Affine3,
    pub(super) bounds: [Vec3; 2],
    /// The level axis that it faces along, if it is a person or a car.
    pub(super) front: Option<Vec3>,
    /// Each node that is drawn as a wheel or a part of one, with its lowest and highest corners.
    pub(crate) wheels: Vec<(usize, [Vec3; 2])>,
    pub(super) solids: Solids,
    pub(crate) limbs: LimbShapes,
}

/// The box that holds another, once that is moved.
pub(crate) fn moved_box([low, high]: [Vec3; 2], by: Affine3) -> [Vec3; 2] {
    let (middle, half) = (by.transform_point3((low + high) / 2.0), by.matrix3.abs() * ((high - low) / 2.0));
    [middle - half, middle + half]
}

fn level_axis(way: Vec3) -> Option<Vec3> {
    way.with_y(0.0).try_normalize().map(|it| Vec3::AXES[it.abs().max_position()] * it.signum())
}

impl Rig {
    /// The kinds of asset that name something in a model.
    pub const KINDS: [&str; 3] = [CLIP, BONE, PART];

    /// With no settings.
    pub(crate) fn of(imported: Imported) -> Rig {
        Rig::new(imported.into(), Arc::default(), Vec::new())
    }

    pub(super) fn new(
        imported: Arc<Imported>,
        settings: Arc<ModelSettings>,
        lenders: Vec<(Text, Arc<Imported>)>,
    ) -> Rig {
        let model = &*imported.model;
        let (rest, body) = (Pose::rest(model), Humanoid::of(model));
        let base = Affine3::from_scale_rotation_translation(
            Vec3::splat(settings.scale),
            settings.rotation,
            Vec3::ZERO,
        );
        let mut rig = Rig {
            clips: Clips::new((model, body.as_ref()), &settings, &lenders),
            bounds: rest.whole_bounds(model).map_or_else(Default::default, |it| moved_box(it, base)),
            front: body.as_ref().and_then(|it| level_axis(settings.rotation * it.front)),
            wheels: Vec::new(),
            solids: Solids::default(),
            limbs: LimbShapes::default(),
            imported,
            settings,
            lenders,
            rest,
            body,
            base,
        };
        rig.wheels = rig.find_wheels();
        rig.front = rig.front.or_else(|| rig.front_by_wheels());
        rig
    }

    /// A node that is most of the model's height is no wheel, though the whole car be called a four-wheeler.
    fn find_wheels(&self) -> Vec<(usize, [Vec3; 2])> {
        let (model, mut are_wheels) = (self.model(), Vec::<bool>::new());
        let wheel = |(index, node): (usize, &model::Node)| {
            let is_whole = model.subtree(index).len() == model.nodes.len();
            let named = is_wheel(&node.name).filter(|_| !is_whole);
            are_wheels.push(named.unwrap_or(node.parent.is_some_and(|parent| are_wheels[parent as usize])));
            (are_wheels[index] && node.skin.is_none()).then_some(())?;
            let [low, high] = moved_box(
                self.rest.bounds(model, node.primitives.clone().map(|it| (index, it as usize)))?,
                self.base,
            );
            (high.y - low.y < 0.9 * (self.bounds[1] - self.bounds[0]).y).then_some((index, [low, high]))
        };
        model.nodes.iter().enumerate().filter_map(wheel).collect()
    }

    /// From its rear wheels to its front ones, if their names tell them apart, and otherwise along its length.
    fn front_by_wheels(&self) -> Option<Vec3> {
        let middle = |wanted: &[&str]| {
            let is_called = |node: usize| {
                words(&self.model().nodes[node].name).iter().any(|it| wanted.contains(&it.as_str()))
            };
            let called: Vec<Vec3> =
                self.wheels.iter().filter(|it| is_called(it.0)).map(|it| it.1[0].midpoint(it.1[1])).collect();
            called.iter().sum::<Vec3>() / called.len() as f32
        };
        let named = middle(&["front", "fl", "fr", "lf", "rf"])
            - middle(&["back", "rear", "bl", "br", "rl", "rr", "lr", "lb", "rb"]);
        level_axis(named).or(level_axis(self.bounds[1] - self.bounds[0])).filter(|_| self.wheels.len() > 1)
    }

    pub(super) fn is_made_of(
        &self,
        own: &Arc<Imported>,
        settings: &ModelSettings,
        lenders: &[(Text, Arc<Imported>)],
    ) -> bool {
        let are_lent_alike =
            self.lenders.iter().map(|it| Arc::as_ptr(&it.1)).eq(lenders.iter().map(|it| Arc::as_ptr(&it.1)));
        Arc::ptr_eq(&self.imported, own) && *self.settings == *settings && are_lent_alike
    }

    pub(super) fn has_the_shape_of(&self, other: &Rig) -> bool {
        (self.imported.digest, self.base) == (other.imported.digest, other.base)
    }

    pub(super) fn digest(&self) -> u64 {
        self.imported.digest
    }

    /// The model as it was imported.
    pub fn model(&self) -> &Arc<model::Model> {
        &self.imported.model
    }

    /// The lowest and highest corners of the box that holds it at rest, with its settings.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// The same for any pose.
    pub fn bounds_in(&self, pose: &Pose) -> [Vec3; 2] {
        pose.whole_bounds(self.model()).map_or_else(Default::default, |it| moved_box(it, self.base))
    }

    /// If it has not been given a scale, and is too large or too small to be in metres: the name of the units that bring
    /// it nearest to a person's size, and the scale that would mend it.
    pub fn likely_units(&self) -> Option<(&'static str, f32)> {
        let size = (self.bounds[1] - self.bounds[0]).max_element();
        let is_place = !self.model().splats.is_empty();
        (self.settings.scale == 1.0 && size > 0.0 && !is_place && !LIKELY_SIZES.contains(&size))
            .then_some(())?;
        let misfit = |units: &(&str, f32)| (size * units.1 / 2.0).max(2.0 / (size * units.1));
        UNITS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
    }

    /// What its settings do to it.
    pub fn base(&self) -> Affine3 {
        self.base
    }

    /// The level axis that it faces along, if it is a person or a car.
    pub fn front(&self) -> Option<Vec3> {
        self.front
    }

    /// Whether its skeleton is that of a person.
    pub fn is_humanoid(&self) -> bool {
        self.body.is_some()
    }

    /// Whether it has wheels to drive on.
    pub fn is_car(&self) -> bool {
        self.wheels.len() > 1
    }

    /// Its own clips, those that it borrows, and those that are cut from them.
    pub fn clips(&self) -> &[Clip] {
        &self.clips.all
    }

    /// The one of a name, in any letter case.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.find(name)
    }

    /// What its settings ask for that cannot be done.
    pub fn faults(&self) -> &[String] {
        &self.clips.faults
    }

    /// Gives it the pose that a clip has some seconds after its start, or with no clip, that of its rest.
    pub fn pose(&self, clip: Option<&Clip>, time: f32, pose: &mut Pose) {
        match clip {
            Some(clip) => clip.sample(self, time, pose),
            None => pose.reset(self.model()),
        }
        pose.settle(self.model());
    }

    /// The node that a name means: a bone of its body, such as `left_hand`, or else the node of that name.
    pub(crate) fn bone(&self, name: &str) -> Option<usize> {
        let member = self.body.iter().flat_map(|it| &it.members).find(|it| it.bone.is_called(name));
        member
            .map(|it| it.node)
            .or_else(|| self.wrist(Side::BOTH.into_iter().find(|&side| Bone::Hand(side).is_called(name))?))
            .or_else(|| self.model().nodes.iter().position(|it| it.name.eq_ignore_ascii_case(name)))
    }

    /// For a body whose fingers grow from its forearm: the one that starts nearest to the end of that.
    fn wrist(&self, side: Side) -> Option<usize> {
        let (model, forearm) = (self.model(), self.body.as_ref()?.get(Bone::Forearm(side))?);
        let children =
            model.subtree(forearm.node).filter(|&it| model.nodes[it].parent == Some(forearm.node as u32));
        let off = |node: &usize| self.rest.position(*node).distance(forearm.tip);
        children.min_by(|a, b| off(a).total_cmp(&off(b)))
    }

    /// The clip that a field of an Animator stands for while it is empty, if any clip's name suits it.
    pub fn clip_for(&self, field: &str) -> Option<&Clip> {
        self.clips.chosen("", Purpose::Idle, FIELDS.iter().position(|it| *it == field)?)
    }

    /// Every name that a bone can be given by.
    pub(crate) fn bone_names(&self) -> Vec<String> {
        let own = self.body.iter().flat_map(|it| &it.members).filter_map(|it| it.bone.name());
        distinct(own.chain(self.model().nodes.iter().map(|it| it.name.clone())))
    }

    /// Every name that a part can be given by: those of the nodes that draw anything, and of their materials.
    pub fn part_names(&self) -> Vec<String> {
        let model = self.model();
        let materials = model.drawn().filter_map(|(_, primitive)| Some(&model.material_of(primitive)?.name));
        let mut draws = vec![false; model.nodes.len()];
        model.drawn().flat_map(|(node, _)| model.upwards(node)).for_each(|node| draws[node] = true);
        distinct(
            model.nodes.iter().zip(draws).filter(|it| it.1).map(|it| &it.0.name).chain(materials).cloned(),
        )
    }

    /// Its names of one of [the kinds that a model holds](Rig::KINDS), and none of any other.
    pub fn names_of(&self, kind: &str) -> Vec<String> {
        match kind {
            CLIP => self.clips().iter().map(|it| it.name.to_string()).collect(),
            BONE => self.bone_names(),
            PART => self.part_names(),
            _ => Vec::new(),
        }
    }

    /// Whether a node's primitive is in the part of a name.
    pub fn is_in_part(&self, part: &str, (node, primitive): (usize, usize)) -> bool {
        let (model, is_it) =
            (self.model(), |name: &String| !part.is_empty() && name.eq_ignore_ascii_case(part));
        model.material_of(primitive).is_some_and(|it| is_it(&it.name))
            || model.upwards(node).any(|it| is_it(&model.nodes[it].name))
    }
}

pub(super) fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::from([String::new()]);
    names.filter(|name| seen.insert(name.to_lowercase())).collect()
}
