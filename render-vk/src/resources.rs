//! Meshes, models and textures on the device. Their data is copied at the start of the next frame, so
//! adding one never waits for the device.

use ash::vk;
use glam::Vec3;
use wirework_assets::model::Model;
use wirework_assets::{Image, Mesh};

use crate::gpu::{Binding, Buffer, Commands, GpuImage, ImageDesc, ImageRef, Layouts, Queue, Sampling};
use crate::models::stored::StoredModel;
use crate::{Error, Result};

const NO_MESH: Error = Error::Invalid("a mesh was removed, or belongs to another renderer");
const NO_MODEL: Error = Error::Invalid("a model was removed, or belongs to another renderer");
const NO_TEXTURE: Error = Error::Invalid("a texture was removed, or belongs to another renderer");

/// Names a mesh in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(crate) u32);

/// Names a model in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(u32);

/// Names a texture in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureId(u32);

pub(crate) type Texture = Binding<GpuImage>;

pub(crate) struct GpuMesh {
    vertices: Buffer,
    indices: Buffer,
    index_count: u32,
    pub(crate) bounds: (Vec3, Vec3),
    pub(crate) bevel: f32,
}

impl GpuMesh {
    pub(crate) fn draw(&self, commands: &Commands, instances: std::ops::Range<u32>) {
        commands.vertices(0, &self.vertices);
        commands.indices(&self.indices);
        commands.draw(0..self.index_count, instances);
    }
}

enum Destination {
    Buffer(vk::Buffer),
    Image(ImageRef),
}

/// Names are never reused, so a stale one is always caught.
#[derive(Default)]
pub(crate) struct Resources {
    meshes: Vec<Option<GpuMesh>>,
    models: Vec<Option<StoredModel>>,
    textures: Vec<Option<Texture>>,
    uploads: Vec<(Buffer, Destination)>,
}

impl Resources {
    pub(crate) fn mesh(&self, id: MeshId) -> Result<&GpuMesh> {
        self.meshes.get(id.0 as usize).and_then(Option::as_ref).ok_or(NO_MESH)
    }

    pub(crate) fn texture(&self, id: TextureId) -> Result<&Texture> {
        self.textures.get(id.0 as usize).and_then(Option::as_ref).ok_or(NO_TEXTURE)
    }

    pub(crate) fn add_mesh(&mut self, layouts: &Layouts, mesh: &Mesh) -> Result<MeshId> {
        mesh.check()?;
        let stored =
            self.upload_mesh(layouts, bytemuck::cast_slice(&mesh.vertices), &mesh.indices, mesh.bounds())?;
        self.meshes.push(Some(GpuMesh { bevel: mesh.bevel.max(0.0), ..stored }));
        Ok(MeshId(self.meshes.len() as u32 - 1))
    }

    pub(crate) fn model(&self, id: ModelId) -> Result<&StoredModel> {
        self.models.get(id.0 as usize).and_then(Option::as_ref).ok_or(NO_MODEL)
    }

    pub(crate) fn add_model(&mut self, layouts: &Layouts, model: &Model) -> Result<ModelId> {
        model.check().map_err(Error::Model)?;
        let waiting = self.uploads.len();
        // What a failure drops must not be copied to.
        let stored = self.store_model(layouts, model).inspect_err(|_| self.uploads.truncate(waiting))?;
        self.models.push(Some(stored));
        Ok(ModelId(self.models.len() as u32 - 1))
    }

    pub(crate) fn remove_model(&mut self, queue: &mut Queue, id: ModelId) -> Result<()> {
        queue.retire(self.models.get_mut(id.0 as usize).and_then(Option::take).ok_or(NO_MODEL)?);
        Ok(())
    }

    pub(crate) fn upload_mesh(
        &mut self,
        layouts: &Layouts,
        vertices: &[u8],
        indices: &[u32],
        bounds: (Vec3, Vec3),
    ) -> Result<GpuMesh> {
        let (index_count, waiting) = (indices.len() as u32, self.uploads.len());
        let vertices = self.upload_buffer(layouts, vertices, vk::BufferUsageFlags::VERTEX_BUFFER)?;
        let indices =
            self.upload_buffer(layouts, bytemuck::cast_slice(indices), vk::BufferUsageFlags::INDEX_BUFFER);
        let indices = indices.inspect_err(|_| self.uploads.truncate(waiting))?;
        Ok(GpuMesh { vertices, indices, index_count, bounds, bevel: 0.0 })
    }

    pub(crate) fn upload_buffer(
        &mut self,
        layouts: &Layouts,
        bytes: &[u8],
        usage: vk::BufferUsageFlags,
    ) -> Result<Buffer> {
        let buffer = Buffer::resident(layouts.device(), bytes.len(), usage)?;
        self.uploads.push((Buffer::staging(layouts.device(), bytes)?, Destination::Buffer(buffer.handle())));
        Ok(buffer)
    }

    pub(crate) fn remove_mesh(&mut self, queue: &mut Queue, id: MeshId) -> Result<()> {
        queue.retire(self.meshes.get_mut(id.0 as usize).and_then(Option::take).ok_or(NO_MESH)?);
        Ok(())
    }

    pub(crate) fn add_texture(&mut self, layouts: &Layouts, image: &Image) -> Result<TextureId> {
        let texture = self.upload_picture(layouts, image)?;
        self.textures.push(Some(texture));
        Ok(TextureId(self.textures.len() as u32 - 1))
    }

    pub(crate) fn add_mask(
        &mut self,
        layouts: &Layouts,
        size: [u32; 2],
        coverage: &[u8],
    ) -> Result<TextureId> {
        if coverage.len() as u64 != u64::from(size[0]) * u64::from(size[1]) {
            return Err(Error::Invalid("a mask takes one byte a pixel"));
        }
        let texture = self.upload(layouts, size, vk::Format::R8_UNORM, coverage, Sampling::Clamped)?;
        self.textures.push(Some(texture));
        Ok(TextureId(self.textures.len() as u32 - 1))
    }

    /// Replaces a texture, or with no `image` removes it.
    pub(crate) fn replace_texture(
        &mut self,
        layouts: &Layouts,
        queue: &mut Queue,
        id: TextureId,
        image: Option<&Image>,
    ) -> Result<()> {
        self.texture(id)?;
        let new = image.map(|image| self.upload_picture(layouts, image)).transpose()?;
        queue.retire(std::mem::replace(&mut self.textures[id.0 as usize], new));
        Ok(())
    }

    fn upload_picture(&mut self, layouts: &Layouts, image: &Image) -> Result<Texture> {
        self.upload(layouts, image.size(), vk::Format::R8G8B8A8_SRGB, image.bytes(), Sampling::Clamped)
    }

    /// A texture for the caller to keep, and to retire rather than drop.
    pub(crate) fn upload(
        &mut self,
        layouts: &Layouts,
        size: [u32; 2],
        format: vk::Format,
        bytes: &[u8],
        sampling: Sampling,
    ) -> Result<Texture> {
        let image = self.upload_image(layouts, size, format, bytes)?;
        layouts.texture(image, sampling).inspect_err(|_| _ = self.uploads.pop())
    }

    /// All but a single-channel image, which is a mask that is drawn at its own size, get mipmaps.
    pub(crate) fn upload_image(
        &mut self,
        layouts: &Layouts,
        size: [u32; 2],
        format: vk::Format,
        bytes: &[u8],
    ) -> Result<GpuImage> {
        use vk::ImageUsageFlags as Usage;
        let levels = if format == vk::Format::R8_UNORM { 1 } else { size[0].max(size[1]).max(1).ilog2() + 1 };
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let image = GpuImage::new(layouts.device(), ImageDesc { size, format, usage, samples: 1, levels })?;
        self.uploads.push((Buffer::staging(layouts.device(), bytes)?, Destination::Image(image.get())));
        Ok(image)
    }

    pub(crate) fn record_uploads(&mut self, commands: &Commands, queue: &mut Queue) {
        if self.uploads.is_empty() {
            return;
        }
        for (source, destination) in &self.uploads {
            match *destination {
                Destination::Buffer(buffer) => commands.copy_buffer(source, buffer),
                Destination::Image(image) => commands.fill_texture(source, image),
            }
        }
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let reads = Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ | Access::SHADER_READ;
        commands.finish_copies(Stage::VERTEX_INPUT | Stage::VERTEX_SHADER, reads);
        queue.retire(std::mem::take(&mut self.uploads));
    }
}
