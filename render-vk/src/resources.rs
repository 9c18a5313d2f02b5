//! Meshes and textures on the device. Their data is copied at the start of the next frame, so
//! adding one never waits for the device.

use ash::vk;
use glam::Vec3;
use wirework_assets::{Image, Mesh};

use crate::gpu::{Binding, Buffer, Commands, GpuImage, ImageDesc, ImageRef, Layouts, Queue, Sampling};
use crate::{Error, Result};

const NO_MESH: Error = Error::Invalid("a mesh was removed, or belongs to another renderer");
const NO_TEXTURE: Error = Error::Invalid("a texture was removed, or belongs to another renderer");

/// Names a mesh in the renderer that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub(crate) u32);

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
        let stage = |bytes: &[u8], usage| -> Result<_> {
            let buffer = Buffer::resident(layouts.device(), bytes.len(), usage)?;
            Ok(((Buffer::staging(layouts.device(), bytes)?, Destination::Buffer(buffer.handle())), buffer))
        };
        let (first, vertices) =
            stage(bytemuck::cast_slice(&mesh.vertices), vk::BufferUsageFlags::VERTEX_BUFFER)?;
        let (second, indices) =
            stage(bytemuck::cast_slice(&mesh.indices), vk::BufferUsageFlags::INDEX_BUFFER)?;
        self.uploads.extend([first, second]);
        let (index_count, bevel) = (mesh.indices.len() as u32, mesh.bevel.max(0.0));
        self.meshes.push(Some(GpuMesh { vertices, indices, index_count, bounds: mesh.bounds(), bevel }));
        Ok(MeshId(self.meshes.len() as u32 - 1))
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

    /// A texture for the caller to keep, and to retire rather than drop. All but a single-channel
    /// one, which is a mask that is drawn at its own size, get mipmaps.
    pub(crate) fn upload(
        &mut self,
        layouts: &Layouts,
        size: [u32; 2],
        format: vk::Format,
        bytes: &[u8],
        sampling: Sampling,
    ) -> Result<Texture> {
        use vk::ImageUsageFlags as Usage;
        let levels = if format == vk::Format::R8_UNORM { 1 } else { size[0].max(size[1]).max(1).ilog2() + 1 };
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let image = GpuImage::new(layouts.device(), ImageDesc { size, format, usage, samples: 1, levels })?;
        let texture = layouts.texture(image, sampling)?;
        self.uploads
            .push((Buffer::staging(layouts.device(), bytes)?, Destination::Image(texture.resource.get())));
        Ok(texture)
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
        let reads = vk::AccessFlags2::VERTEX_ATTRIBUTE_READ | vk::AccessFlags2::INDEX_READ;
        commands.finish_copies(vk::PipelineStageFlags2::VERTEX_INPUT, reads);
        queue.retire(std::mem::take(&mut self.uploads));
    }
}
