//! What is on the device: meshes, `models`, `surfaces`, their `pictures`, and the overlay's textures. `uploads` copies them there
//! at the start of later frames, so adding one never waits for the device.

mod meshes;
mod models;
mod pictures;
mod surfaces;
mod uploads;

use std::collections::BTreeMap;

use ash::vk::Format;
use wirework_assets::Image;

pub(crate) use self::meshes::{GpuMesh, LEVELS};
pub(crate) use self::models::{StoredModel, StoredPrimitive};
pub(crate) use self::pictures::{Pictures, StoredPicture};
pub(crate) use self::surfaces::{Stage, StoredSurface};
pub(crate) use self::uploads::Uploads;
use crate::gpu::{Binding, GpuImage, Layouts, Queue, Sampling};
use crate::scene::grid::{Geometry, Kind, Paint};
use crate::{Error, Pattern, Result};

/// Names a mesh in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(crate) u32);

/// Names a model in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub(crate) u32);

/// Names a surface in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SurfaceId(pub(crate) u32);

/// Names a texture in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(pub(crate) u32);

pub(crate) type Texture = Binding<GpuImage>;

/// Things of one sort, by number. Numbers are never used again, so a stale one is always caught.
pub(crate) struct Shelf<T> {
    all: Vec<Option<Box<T>>>,
    missing: &'static str,
}

impl<T: 'static> Shelf<T> {
    fn new(missing: &'static str) -> Self {
        Shelf { all: Vec::new(), missing }
    }

    pub(crate) fn add(&mut self, item: T) -> u32 {
        self.all.push(Some(item.into()));
        self.all.len() as u32 - 1
    }

    fn get(&self, number: u32) -> Result<&T> {
        self.all.get(number as usize).and_then(Option::as_deref).ok_or(Error::Invalid(self.missing))
    }

    /// Frees one, once the frames that use it have finished, and puts any other in its place.
    pub(crate) fn replace(&mut self, queue: &mut Queue, number: u32, new: Option<T>) -> Result<()> {
        self.get(number)?;
        queue.retire(std::mem::replace(&mut self.all[number as usize], new.map(Box::new)));
        Ok(())
    }
}

pub(crate) struct Resources {
    pub(crate) meshes: Shelf<GpuMesh>,
    pub(crate) models: Shelf<StoredModel>,
    pub(crate) surfaces: Shelf<StoredSurface>,
    pub(crate) textures: Shelf<Texture>,
    pub(crate) pictures: Pictures,
    pub(crate) uploads: Uploads,
    /// Each is generated when it is first seen.
    patterns: BTreeMap<Pattern, StoredSurface>,
}

impl Resources {
    pub(crate) fn new() -> Resources {
        Resources {
            meshes: Shelf::new("a mesh was removed, or belongs to another renderer"),
            models: Shelf::new("a model was removed, or belongs to another renderer"),
            surfaces: Shelf::new("a surface was removed, or belongs to another renderer"),
            textures: Shelf::new("a texture was removed, or belongs to another renderer"),
            pictures: Pictures::default(),
            uploads: Uploads::default(),
            patterns: BTreeMap::new(),
        }
    }

    pub(crate) fn mesh(&self, id: MeshId) -> Result<&GpuMesh> {
        self.meshes.get(id.0)
    }

    pub(crate) fn model(&self, id: ModelId) -> Result<&StoredModel> {
        self.models.get(id.0)
    }

    pub(crate) fn surface(&self, id: SurfaceId) -> Result<&StoredSurface> {
        self.surfaces.get(id.0)
    }

    pub(crate) fn texture(&self, id: TextureId) -> Result<&Texture> {
        self.textures.get(id.0)
    }

    pub(crate) fn geometry(&self, geometry: Geometry) -> Result<&GpuMesh> {
        match geometry {
            Geometry::Mesh(id) => self.mesh(id),
            Geometry::Primitive(id, place) => Ok(&self.model(id)?.primitives[place as usize].mesh),
        }
    }

    /// A pattern must have been [made](Resources::make_pattern).
    pub(crate) fn surface_of(&self, kind: &Kind) -> Result<&StoredSurface> {
        match (kind.paint, kind.geometry) {
            (Paint::Surface(id), _) => self.surface(id),
            (Paint::Own(place), Geometry::Primitive(id, _)) => Ok(&self.model(id)?.materials[place as usize]),
            (Paint::Pattern(pattern), _) => Ok(&self.patterns[&pattern]),
            (Paint::Own(_), Geometry::Mesh(_)) => Err(Error::Invalid("a mesh has no materials of its own")),
        }
    }

    /// A texture for the overlay.
    pub(crate) fn upload_image(&mut self, layouts: &Layouts, image: &Image) -> Result<Texture> {
        self.uploads.texture(layouts, image.size(), Format::R8G8B8A8_SRGB, image.bytes(), Sampling::Clamped)
    }
}
