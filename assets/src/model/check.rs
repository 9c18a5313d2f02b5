//! What has to hold of a model before anything may pose or draw it.

use glam::Affine3;

use super::packed::MOST_PIXELS;
use super::{Clip, Model, Node, Primitive, Splat, Topology};

/// With every copy counted.
const MOST_PIECES: u64 = 1_000_000;
const MOST_DRAWN_CORNERS: u64 = 200_000_000;
/// They fit the buffer that every device allows.
const MOST_DELTAS: usize = 5_000_000;
/// No number may be larger, so that no product of a few is infinite.
const LARGEST: f32 = 1e12;

fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

fn are_sane(numbers: &[f32]) -> bool {
    numbers.iter().fold(true, |all, number| all & (number.abs() <= LARGEST))
}

fn is_sane(matrix: &Affine3) -> bool {
    are_sane(&matrix.to_cols_array())
}

impl Model {
    /// How many nodes a model may have.
    pub const MOST_NODES: usize = 100_000;
    /// How deep they may be.
    pub const DEEPEST: usize = 500;
    /// The longest side that a picture may have, in pixels.
    pub const LARGEST_PICTURE: u32 = 8192;
    /// How many seconds a clip may last.
    pub const LONGEST_CLIP: f32 = 3600.0;

    /// Checks that every index names something, every number is finite and nothing is past a limit; or says what is not so.
    pub fn check(&self) -> Result<(), String> {
        require(self.nodes.len() <= Self::MOST_NODES, || format!("it has over {} nodes", Self::MOST_NODES))?;
        require(self.pixels() <= MOST_PIXELS, || format!("its textures have over {MOST_PIXELS} pixels"))?;
        require(self.splats.len() <= Splat::MOST, || format!("it has over {} splats", Splat::MOST))?;
        require(self.splats.iter().all(|it| are_sane(it.position.as_ref())), || {
            "a splat is at no finite place".to_owned()
        })?;
        for picture in &self.pictures {
            let [width, height] = picture.size.map(|side| side as usize);
            let fits = picture.size.iter().all(|side| (1..=Self::LARGEST_PICTURE).contains(side));
            require(fits && picture.pixels.len() == width * height * 4, || {
                "a texture is damaged".to_owned()
            })?;
        }
        for it in &self.materials {
            let is_whole = it.textures.iter().flatten().all(|it| (it.picture as usize) < self.pictures.len());
            let numbers =
                [it.color.element_sum(), it.emissive.element_sum(), it.metallic, it.roughness, it.bumps];
            require(is_whole && are_sane(&numbers), || format!("the material `{}` is damaged", it.name))?;
        }
        for skin in &self.skins {
            let is_whole = skin.joints.iter().all(|it| (it.0 as usize) < self.nodes.len() && is_sane(&it.1));
            require(is_whole, || format!("the skin `{}` has a damaged joint", skin.name))?;
        }
        let is_lit = |it: &super::Light| (it.node as usize) < self.nodes.len() && are_sane(it.color.as_ref());
        require(self.lights.iter().all(is_lit), || "a light is damaged".to_owned())?;
        require(are_sane(&self.weights), || "the weight of a morph target is not a number".to_owned())?;
        let deltas: usize = self.primitives.iter().flat_map(|it| &it.morphs).map(|it| it.deltas.len()).sum();
        require(deltas <= MOST_DELTAS, || {
            format!("its morph targets have over {MOST_DELTAS} vertices in all")
        })?;
        let joints = self.primitives.iter().enumerate().map(|(index, it)| {
            self.check_primitive(it).map_err(|cause| {
                let user = self.nodes.iter().find(|node| node.primitives.contains(&(index as u32)));
                format!("the mesh of `{}` {cause}", user.map_or("", |node| &node.name))
            })
        });
        self.check_nodes(&joints.collect::<Result<Vec<usize>, String>>()?)?;
        self.clips.iter().try_for_each(|clip| {
            require(self.fits(clip), || format!("the clip `{}` has keys that are damaged", clip.name))
        })
    }

    /// Gives how many joints it needs.
    fn check_primitive(&self, it: &Primitive) -> Result<usize, String> {
        let each =
            [Topology::Points, Topology::Lines].iter().take_while(|&&kind| kind != it.topology).count();
        let (count, highest) = (it.corners.len(), it.indices.iter().fold(0, |most, &index| most.max(index)));
        require(!it.indices.is_empty() && it.indices.len().is_multiple_of(each + 1), || {
            "is cut off".to_owned()
        })?;
        require((highest as usize) < count, || format!("uses vertex {highest}, and has only {count}"))?;
        let is_whole = |it: &crate::Simpler| {
            it.indices.len().is_multiple_of(3) && it.indices.iter().all(|&index| (index as usize) < count)
        };
        require(it.simpler.iter().all(is_whole), || "has a damaged level of detail".to_owned())?;
        let numbers = |corner| &bytemuck::cast_ref::<_, [f32; 20]>(corner)[..14];
        let is_finite = it.corners.iter().all(|corner| are_sane(numbers(corner)))
            && it.morphs.iter().all(|morph| are_sane(bytemuck::cast_slice(&morph.deltas)));
        require(is_finite, || "holds a number that is not finite, or is far too large".to_owned())?;
        let is_whole = it.morphs.iter().all(|morph| morph.deltas.len() == count);
        require(is_whole, || "has a morph target of another length".to_owned())?;
        let has_material = it.material.is_none_or(|index| (index as usize) < self.materials.len());
        require(has_material, || "names a material that is not there".to_owned())?;
        Ok(it.corners.iter().flat_map(|corner| corner.joints).max().map_or(0, usize::from) + 1)
    }

    fn check_nodes(&self, joints: &[usize]) -> Result<(), String> {
        let (mut above, mut pieces, mut corners) = (Vec::new(), 0, 0);
        for (index, node) in (0..).zip(&self.nodes) {
            let Node { name, parent, rest, primitives, skin, weights, copies } = node;
            while above.pop_if(|last| Some(*last) != *parent).is_some() {}
            require(above.last() == parent.as_ref(), || format!("the node `{name}` is out of order"))?;
            above.push(index);
            require(above.len() <= Self::DEEPEST, || format!("its nodes are over {} deep", Self::DEEPEST))?;
            let is_placed =
                rest.rotation.is_normalized() && is_sane(&rest.affine()) && copies.iter().all(is_sane);
            require(is_placed, || format!("the place of the node `{name}` is not a finite number"))?;
            let damaged = || format!("the node `{name}` names what is not there");
            let range = primitives.start as usize..primitives.end as usize;
            let drawn = self.primitives.get(range.clone()).ok_or_else(damaged)?;
            self.weights.get(weights.start as usize..weights.end as usize).ok_or_else(damaged)?;
            require(drawn.iter().all(|it| it.morphs.len() <= weights.len()), damaged)?;
            if let Some(skin) = skin {
                let has = self.skins.get(*skin as usize).ok_or_else(damaged)?.joints.len();
                let is_bound = joints[range].iter().all(|&needed| needed <= has);
                require(is_bound, || format!("the mesh of `{name}` follows a joint that its skin lacks"))?;
            }
            pieces += (node.placings().len() * drawn.len()) as u64;
            let size =
                |it: &Primitive| (it.corners.len() * (1 + it.morphs.len())).max(it.indices.len() / 3) as u64;
            corners += node.placings().len() as u64 * drawn.iter().map(size).sum::<u64>();
            require(pieces <= MOST_PIECES && corners <= MOST_DRAWN_CORNERS, || {
                format!("it draws over {MOST_PIECES} pieces, or {MOST_DRAWN_CORNERS} vertices")
            })?;
        }
        Ok(())
    }

    fn fits(&self, clip: &Clip) -> bool {
        (0.0..=Self::LONGEST_CLIP).contains(&clip.duration)
            && are_sane(&[clip.start])
            && clip.tracks().all(|(times, track)| {
                let width = self.nodes.get(track.node as usize).map(|node| track.property.width(node));
                !times.is_empty()
                    && are_sane(times)
                    && times.is_sorted()
                    && are_sane(&track.values)
                    && width.is_some_and(|it| {
                        track.values.len() == times.len() * it * track.interpolation.parts()
                    })
            })
    }
}
