//! One import: the model so far, and what all the formats' readers share.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_assets::model::{Clip, Model, Node, Primitive, Slot};
use xxhash_rust::xxh3::xxh3_64;

use crate::folder::{Folder, ending};
use crate::{ENDINGS, Outcome, fbx, gltf, obj, splats, stl, surfaces};

/// How many bytes an import may make in all. A few bytes of a file can claim any number.
const BUDGET: usize = 1 << 30;
const MOST_WARNINGS: usize = 50;
pub(crate) const LFS_POINTER: &str = "it is only a Git LFS pointer; fetch the file with `git lfs pull`";

/// A file that a model named, with the hash of what was found for it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lookup {
    pub typed: String,
    pub hash: Option<u64>,
}

pub(crate) struct Job<'a> {
    pub model: Model,
    pub warnings: Vec<String>,
    pub lookups: Vec<Lookup>,
    pub largest_texture: u32,
    /// By the hash of its file: the place of each picture that could be read.
    pub pictures: BTreeMap<u64, Option<u32>>,
    folder: &'a Folder,
    spent: usize,
    progress: &'a dyn Fn(f32),
}

/// Text from a tool that may not have written UTF-8.
pub(crate) fn text_of(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}

impl<'a> Job<'a> {
    pub(crate) fn run(
        folder: &'a Folder,
        bytes: &[u8],
        largest_texture: u32,
        progress: &'a dyn Fn(f32),
    ) -> Outcome<Self> {
        let (model, warnings, lookups, pictures) = Default::default();
        let largest_texture = largest_texture.clamp(1, Model::LARGEST_PICTURE);
        let mut job =
            Job { model, warnings, lookups, largest_texture, pictures, folder, spent: bytes.len(), progress };
        job.report(0.0);
        match ending(folder.name()).as_str() {
            _ if bytes.is_empty() => Err("it is empty".to_owned()),
            _ if bytes.starts_with(b"version https://git-lfs") => Err(LFS_POINTER.to_owned()),
            _ if crate::is_picture(folder.name()) => {
                return job.add_lone_picture(folder.name(), bytes).map(|()| job);
            }
            "glb" | "gltf" => gltf::read(&mut job, bytes),
            "fbx" => fbx::read(&mut job, bytes),
            "obj" => obj::read(&mut job, &text_of(bytes)),
            "stl" => stl::read(&mut job, bytes),
            "spz" => splats::spz::read(&mut job, bytes),
            "ply" => splats::ply::read(&mut job, bytes),
            "splat" => splats::read(&mut job, bytes),
            other => Err(format!(
                "Wirework cannot import `.{other}` files; export it as one of .{}",
                ENDINGS.join(", .")
            )),
        }?;
        job.finish()?;
        Ok(job)
    }

    fn finish(&mut self) -> Outcome<()> {
        self.drop_unused_pictures();
        self.model.check()?;
        if self.model.primitives.is_empty()
            && self.model.splats.is_empty()
            && self.model.clips.iter().all(|clip| clip.is_empty())
        {
            return Err("it has nothing to draw, and no animation".to_owned());
        }
        self.model.primitives.iter_mut().for_each(crate::simplifying::add_levels);
        Ok(())
    }

    fn drop_unused_pictures(&mut self) {
        let (mut old, mut places) = (std::mem::take(&mut self.model.pictures), BTreeMap::new());
        for texture in self.model.materials.iter_mut().flat_map(|it| &mut it.textures).flatten() {
            texture.picture = *places.entry(texture.picture).or_insert_with(|| {
                self.model.pictures.push(std::mem::take(&mut old[texture.picture as usize]));
                self.model.pictures.len() as u32 - 1
            });
        }
    }

    /// Says what share of the work is done.
    pub(crate) fn report(&self, done: f32) {
        (self.progress)(done);
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Comes before making `count` things of some `bytes` each.
    pub(crate) fn spend(&mut self, count: usize, bytes: usize) -> Outcome<()> {
        self.spent = self.spent.saturating_add(count.saturating_mul(bytes));
        if self.spent > BUDGET {
            return Err(format!(
                "it would take over {} MB to import, so it is damaged or too large",
                BUDGET >> 20
            ));
        }
        Ok(())
    }

    /// The bytes of a file that the model names.
    pub(crate) fn fetch(&mut self, typed: &str) -> Outcome<Vec<u8>> {
        let found = self
            .folder
            .find(typed)
            .ok_or_else(|| "it is missing, or is outside the model's folder".to_owned());
        let bytes = found.and_then(|name| self.folder.read(&name));
        let lookup = Lookup { typed: typed.to_owned(), hash: bytes.as_deref().ok().map(xxh3_64) };
        if !self.lookups.contains(&lookup) {
            self.lookups.push(lookup);
        }
        // A name that leads nowhere still takes time to look for.
        self.spend(1, bytes.as_ref().map_or(0, Vec::len).max(1 << 16))?;
        bytes
    }

    /// It has to follow its parent, or the last of what is below its elder sibling.
    pub(crate) fn add_node(&mut self, node: Node) -> Outcome<u32> {
        if self.model.nodes.len() == Model::MOST_NODES {
            return Err(format!("it has over {} nodes", Model::MOST_NODES));
        }
        self.spend(1, node.name.len())?;
        self.model.nodes.push(node);
        Ok(self.model.nodes.len() as u32 - 1)
    }

    /// Its indices must be within its corners. It is given tangents if it lacks them and has a normal map.
    pub(crate) fn add_primitive(&mut self, mut primitive: Primitive, has_tangents: bool) -> Outcome<()> {
        let material = primitive.material.and_then(|index| self.model.materials.get(index as usize));
        if let Some(map) =
            material.and_then(|it| it.textures[Slot::Normal as usize]).filter(|_| !has_tangents)
        {
            surfaces::add_tangents(self, &mut primitive, usize::from(map.second_uvs))?;
        }
        self.model.primitives.extend((!primitive.indices.is_empty()).then_some(primitive));
        Ok(())
    }

    /// Blender puts the name of the armature before that of a clip, which is left off. A name that is taken gets a number.
    pub(crate) fn add_clip(&mut self, mut clip: Clip) -> Outcome<()> {
        self.spend(self.model.clips.len(), 64)?;
        let own =
            clip.name.rsplit('|').map(str::trim).find(|part| !part.is_empty()).unwrap_or("clip").to_owned();
        let is_free = |name: &String| self.model.clips.iter().all(|it| !it.name.eq_ignore_ascii_case(name));
        let numbered = (self.model.clips.len() + 1..).map(|number| format!("{own}_{number}"));
        clip.name = [own.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        if clip.duration > Model::LONGEST_CLIP {
            return Err(format!("the clip `{}` lasts over {} seconds", clip.name, Model::LONGEST_CLIP));
        }
        self.model.clips.push(Arc::new(clip));
        Ok(())
    }
}
