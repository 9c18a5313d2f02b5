//! Models, in the one form that every file format is imported to: metres, +Y up, and materials as in glTF.

mod check;
mod clip;
mod material;
mod packed;
mod picture;
mod pose;
mod primitive;
mod splat;

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3, Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::clip::{Clip, Interpolation, Property, Track};
pub use self::material::{Alpha, Material, Slot, Texture, Wrap};
pub(crate) use self::packed::as_bytes;
pub use self::picture::{Layout, Picture, SharedPicture};
pub use self::pose::Pose;
pub use self::primitive::{Corner, Delta, Morph, Primitive, Topology};
pub use self::splat::Splat;

/// A tree of nodes, with what they draw and the clips that move them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Each is followed at once by all that are below it.
    pub nodes: Vec<Node>,
    /// What nodes draw. Many may share one.
    pub primitives: Vec<Primitive>,
    /// Those of the file, used or not.
    pub materials: Vec<Material>,
    /// The images of their textures.
    pub pictures: Vec<Picture>,
    /// Sets of nodes that bend primitives.
    pub skins: Vec<Skin>,
    /// Those of the file, empty ones too.
    pub clips: Vec<Arc<Clip>>,
    /// Lamps on its nodes.
    pub lights: Vec<Light>,
    /// The weight of each node's morph targets at rest.
    pub weights: Vec<f32>,
    /// What it is made of, if it is a capture. They are on no node.
    #[serde(with = "as_bytes")]
    pub splats: Vec<Splat>,
}

/// A place in a model: a bone, a part, or only a parent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// An earlier node.
    pub parent: Option<u32>,
    /// Where it is on that when no clip moves it.
    pub rest: Trs,
    /// What it draws.
    pub primitives: Range<u32>,
    /// What bends that. The node's own place then counts for nothing.
    pub skin: Option<u32>,
    /// Its part of [`Model::weights`]: one for each morph target of its primitives.
    pub weights: Range<u32>,
    /// With any, it is drawn once at each of these, from the node.
    pub copies: Vec<Affine3>,
}

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trs {
    /// In metres.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along its own axes.
    pub scale: Vec3,
}

/// The nodes that [`Corner::joints`] count among.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// It may be empty.
    pub name: String,
    /// Each node, with what takes a corner into its space.
    pub joints: Vec<(u32, Affine3)>,
}

/// A lamp, which shines along its node's -Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// Where it is.
    pub node: u32,
    /// How bright it makes a white surface that faces it a metre away, where full sun is about 1.
    pub color: Vec3,
    /// Beyond this many metres it gives no light. With none, it is as far off as the sun, and nowhere weaker.
    pub range: Option<f32>,
    /// The cosines of the angles from its axis at which it starts to fade, and is gone.
    pub cone: Option<[f32; 2]>,
}

/// A model as an [`Importer`] made it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Imported {
    /// The model.
    pub model: Arc<Model>,
    /// A hash of the files that it was made from.
    pub digest: u64,
    /// What was left out of it, such as a texture that is missing.
    pub warnings: Vec<String>,
    /// The other files that it was made from, by their names in the game.
    pub needs: Vec<String>,
}

/// How the import of a file stands.
#[derive(Clone, Debug)]
pub enum Import {
    /// It is done.
    Done(Arc<Imported>),
    /// It cannot be done, for this cause.
    Failed(String),
    /// It goes on in the background.
    Pending,
}

/// What a file in a game's `assets` is, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is its own name")]
pub enum AssetKind {
    Model,
    Picture,
    Sound,
    Font,
}

/// Turns a game's files into models. It is handed in, so that a shipped game carries none.
pub trait Importer: std::fmt::Debug + Send + Sync {
    /// The names of the game's files of one kind, in order.
    fn names(&self, kind: AssetKind) -> Vec<String>;
    /// The bytes of a sound or a font, or else why it cannot be used.
    fn bytes(&self, name: &str) -> Result<Arc<[u8]>, String>;
    /// A model or an image, with no side of a texture longer than `largest_texture` pixels. An image is a model that has only a picture.
    fn import(&self, name: &str, largest_texture: u32) -> Import;
}

impl Default for Trs {
    fn default() -> Trs {
        Trs::at(Vec3::ZERO)
    }
}

impl Trs {
    /// Neither turned nor scaled.
    pub const fn at(translation: Vec3) -> Trs {
        Trs { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The same as a matrix.
    #[inline]
    pub fn affine(&self) -> Affine3 {
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Node {
    /// Where it is drawn, from itself.
    pub fn placings(&self) -> &[Affine3] {
        if self.copies.is_empty() || self.skin.is_some() { &[Affine3::IDENTITY] } else { &self.copies }
    }
}

impl Model {
    /// The longest side that a texture keeps, in pixels, unless its model's settings say otherwise.
    pub const LARGEST_TEXTURE: u32 = 2048;

    /// A node and all that are below it.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        let is_below = |it: &&Node| it.parent.is_some_and(|parent| parent as usize >= node);
        node..node + 1 + self.nodes[node + 1..].iter().take_while(is_below).count()
    }

    /// A node, its parent, and so on.
    pub fn upwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&child| self.nodes[child].parent.map(|it| it as usize))
    }

    /// Each node and primitive that are drawn together.
    pub fn drawn(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(index, node)| node.primitives.clone().map(move |it| (index, it as usize)))
    }

    /// A primitive's material, unless it has the default one.
    pub fn material_of(&self, primitive: usize) -> Option<&Material> {
        self.primitives[primitive].material.map(|index| &self.materials[index as usize])
    }

    /// How many it has of what it is made of, and what one of those is called.
    pub fn amount(&self) -> (usize, &'static str) {
        if self.splats.is_empty() {
            (self.triangles() as usize, "triangle")
        } else {
            (self.splats.len(), "splat")
        }
    }

    /// How many triangles are drawn, counting each copy.
    pub fn triangles(&self) -> u64 {
        let count = |(node, primitive): (usize, usize)| {
            self.nodes[node].placings().len() as u64 * self.primitives[primitive].triangles().len() as u64
        };
        self.drawn().map(count).sum()
    }
}
