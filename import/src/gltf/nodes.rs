//! A glTF file's default scene: its nodes, with their copies, lights and skins.

use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_4, PI};
use std::ops::Range;

use glam::{Affine3, Mat4, Quat, Vec3, Vec4};
use gltf::json;
use serde_json::Value;
use wirework_assets::model::{Light, Node, Skin, Trs};

use super::buffers::Data;
use super::{extension, item, materials, meshes, nth, number, numbers, whole};
use crate::Outcome;
use crate::job::Job;

const LIGHTS: &str = "KHR_lights_punctual";
/// The candelas of a lamp that makes white as bright, a metre away, as the sun does.
const CANDELAS: f32 = 683.0 * PI;
/// A lamp that gives no range reaches to where it is this bright.
const FAINTEST: f32 = 0.004;

struct Reader<'a> {
    data: &'a Data<'a>,
    /// By node of the file: its place in the model.
    places: Vec<Option<u32>>,
    meshes: BTreeMap<usize, Range<u32>>,
}

/// Gives each node's place in the model, if it has one.
pub(super) fn read(job: &mut Job<'_>, data: &Data<'_>) -> Outcome<Vec<Option<u32>>> {
    let (root, mut parents) = (data.root, vec![None; data.root.nodes.len()]);
    for (parent, child) in root
        .nodes
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.children.iter().flatten().map(move |it| (at, *it)))
    {
        item(&root.nodes, child, "node")?;
        if parents[child.value()].replace(parent).is_some() {
            return Err(format!("node {} has two parents", child.value()));
        }
    }
    let mut reader = Reader { data, places: vec![None; root.nodes.len()], meshes: BTreeMap::new() };
    let tops: Vec<usize> =
        match root.scene.map(|it| item(&root.scenes, it, "scene")).transpose()?.or(root.scenes.first()) {
            Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
            None => (0..parents.len()).filter(|&node| parents[node].is_none()).collect(),
        };
    tops.into_iter().try_for_each(|top| reader.tree(job, top, true))?;
    // Some tools leave a skeleton out of the scene.
    for joint in root.skins.iter().flat_map(|skin| &skin.joints) {
        if nth(&reader.places, joint.value(), "node")?.is_none() {
            let above = std::iter::successors(Some(joint.value()), |&node| parents[node]).take(parents.len());
            reader.tree(job, above.last().unwrap_or(0), false)?;
        }
    }
    root.skins.iter().try_for_each(|skin| reader.skin(job, skin))?;
    Ok(reader.places)
}

fn rest(node: &json::Node) -> Trs {
    let turn = |rotation: Vec4| Quat::from_vec4(rotation.normalize_or(Vec4::W));
    let Some(matrix) = node.matrix.map(|it| Mat4::from_cols_array(&it)) else {
        let (translation, scale) =
            (node.translation.unwrap_or_default().into(), node.scale.unwrap_or([1.0; 3]).into());
        return Trs { translation, rotation: turn(node.rotation.unwrap_or_default().0.into()), scale };
    };
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Trs { translation, rotation: turn(rotation.into()), scale }
}

impl Reader<'_> {
    fn tree(&mut self, job: &mut Job<'_>, top: usize, is_drawn: bool) -> Outcome<()> {
        let mut waiting = vec![(top, None)];
        while let Some((index, parent)) = waiting.pop() {
            let it = nth(&self.data.root.nodes, index, "node")?;
            if self.places[index].is_some() {
                return Err(format!("node {index} is in its scene twice, or is its own parent"));
            }
            let mut node =
                Node { name: it.name.clone().unwrap_or_default(), parent, rest: rest(it), ..Node::default() };
            if is_drawn {
                let name =
                    if node.name.is_empty() { format!("node {index}") } else { format!("`{}`", node.name) };
                self.furnish(job, it, &mut node)
                    .map_err(|cause| format!("in the mesh of {name}, {cause}"))?;
            }
            let place = job.add_node(node)?;
            let light = whole(&extension!(it, LIGHTS)["light"]).filter(|_| is_drawn);
            job.model
                .lights
                .extend(light.map(|light| lamp(place, &extension!(self.data.root, LIGHTS)["lights"][light])));
            self.places[index] = Some(place);
            waiting.extend(it.children.iter().flatten().rev().map(|child| (child.value(), Some(place))));
        }
        Ok(())
    }

    fn furnish(&mut self, job: &mut Job<'_>, it: &json::Node, node: &mut Node) -> Outcome<()> {
        let (Some(index), root) = (it.mesh, self.data.root) else { return Ok(()) };
        let mesh = item(&root.meshes, index, "mesh")?;
        if !self.meshes.contains_key(&index.value()) {
            job.report(
                materials::SHARE
                    + (1.0 - materials::SHARE) * self.meshes.len() as f32 / root.meshes.len() as f32,
            );
            self.meshes.insert(index.value(), meshes::read(job, self.data, mesh)?);
        }
        node.primitives = self.meshes[&index.value()].clone();
        if node.name.is_empty() {
            node.name = mesh.name.clone().unwrap_or_default();
        }
        job.spend(mesh.primitives.len(), 64)?;
        let is_bound =
            |it: &json::mesh::Primitive| it.attributes.keys().any(|key| key.to_string() == "JOINTS_0");
        let skin = it.skin.filter(|_| mesh.primitives.iter().any(is_bound));
        node.skin =
            skin.map(|skin| item(&root.skins, skin, "skin").map(|_| skin.value() as u32)).transpose()?;
        let count =
            mesh.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0);
        let (first, given) = (job.model.weights.len(), it.weights.as_ref().or(mesh.weights.as_ref()));
        job.spend(count, 4)?;
        job.model.weights.extend((0..count).map(|place| given.and_then(|it| it.get(place)).unwrap_or(&0.0)));
        node.weights = first as u32..(first + count) as u32;
        node.copies = self.copies(job, &extension!(it, "EXT_mesh_gpu_instancing")["attributes"])?;
        Ok(())
    }

    fn copies(&self, job: &mut Job<'_>, attributes: &Value) -> Outcome<Vec<Affine3>> {
        let mut read = |name: &str, width: usize| {
            whole(&attributes[name])
                .map_or(Ok(Default::default()), |it| self.data.floats(job, it, [width; 2]))
        };
        let (places, turns, sizes) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
        let count = places.each().len().max(turns.each().len()).max(sizes.each().len());
        job.spend(count, size_of::<Affine3>())?;
        let copy = |index: usize| {
            Affine3::from_scale_rotation_translation(
                sizes.each().nth(index).map_or(Vec3::ONE, Vec3::from_slice),
                Quat::from_vec4(
                    turns.each().nth(index).map_or(Vec4::W, Vec4::from_slice).normalize_or(Vec4::W),
                ),
                places.each().nth(index).map_or(Vec3::ZERO, Vec3::from_slice),
            )
        };
        Ok((0..count).map(copy).collect())
    }

    fn skin(&self, job: &mut Job<'_>, skin: &json::Skin) -> Outcome<()> {
        let matrices =
            skin.inverse_bind_matrices.map(|it| self.data.floats(job, it.value(), [16; 2])).transpose()?;
        let joint = |(place, node): (usize, &json::Index<json::Node>)| {
            let matrix = matrices
                .as_ref()
                .map_or(Some(Mat4::IDENTITY), |it| it.each().nth(place).map(Mat4::from_cols_slice));
            let matrix = matrix.ok_or("a skin has more joints than matrices")?;
            Ok((
                self.places[node.value()].ok_or("a skin's joints go round in a circle")?,
                Affine3::from_mat4(matrix),
            ))
        };
        let joints = skin.joints.iter().enumerate().map(joint).collect::<Outcome<_>>()?;
        job.model.skins.push(Skin { name: skin.name.clone().unwrap_or_default(), joints });
        Ok(())
    }
}

fn lamp(node: u32, it: &Value) -> Light {
    let color = Vec3::from(numbers(&it["color"], 1.0)) * number(&it["intensity"], 1.0) / CANDELAS;
    let cosine = |key: &str, missing: f32| glam::Vec2::from_angle(number(&it["spot"][key], missing)).x;
    Light {
        node,
        color,
        range: (it["type"] != "directional")
            .then(|| number(&it["range"], (color.max_element() / FAINTEST).sqrt())),
        cone: (it["type"] == "spot")
            .then(|| [cosine("innerConeAngle", 0.0), cosine("outerConeAngle", FRAC_PI_4)]),
    }
}
