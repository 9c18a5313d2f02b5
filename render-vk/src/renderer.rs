//! The renderer's public face, and the one path that a frame takes to a window or an image.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use ash::vk;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use wirework_assets::model::Model;
use wirework_assets::{Image, Mesh};

use crate::bounds::Bounds;
use crate::gpu::{
    self, Buffer, Commands, Device, GpuImage, ImageDesc, ImageRef, Layouts, Queue, Sampling, Swapchain, Use,
    Vulkan,
};
use crate::passes::{Passes, Preparing, Recording, SceneView};
use crate::resources::{GpuMesh, Resources};
use crate::{
    Error, Frame, MeshId, ModelId, Options, Quality, Result, Statistics, Surface, SurfaceId, TextureId,
    Validation,
};

/// Draws frames to a window, or offscreen.
pub struct Renderer {
    device: Arc<Device>,
    layouts: Layouts,
    queue: Queue,
    pub(crate) resources: Resources,
    passes: Passes,
    quality: Quality,
    size: [u32; 2],
    format: vk::Format,
    swapchain: Option<Swapchain>,
    /// Takes the place of a window's image when there is none, and for captures.
    offscreen: Option<GpuImage>,
}

impl Renderer {
    /// Draws to a window whose inside is `size` pixels. The renderer keeps `window`, so pass a shared
    /// handle such as an `Arc` of it.
    pub fn for_window(
        window: impl HasWindowHandle + HasDisplayHandle + 'static,
        size: [u32; 2],
        options: Options,
    ) -> Result<Self> {
        let vulkan = Vulkan::new(options.wants_validation(), Some(&window))?;
        let surface = gpu::Surface::new(&vulkan, Box::new(window))?;
        let device = Device::new(vulkan, Some(&surface))?;
        let swapchain = Swapchain::new(&device, surface, options.vsync)?;
        let quality = options.quality.unwrap_or(device.suited_quality());
        Self::new(device, Some(swapchain), size, quality)
    }

    /// Draws pictures of `size` pixels, with no window or display.
    pub fn offscreen(size: [u32; 2], options: Options) -> Result<Self> {
        let device = Device::new(Vulkan::new(options.wants_validation(), None)?, None)?;
        Self::new(device, None, size, options.quality.unwrap_or(Quality::High))
    }

    fn new(
        device: Arc<Device>,
        swapchain: Option<Swapchain>,
        size: [u32; 2],
        quality: Quality,
    ) -> Result<Self> {
        let format = swapchain.as_ref().map_or(vk::Format::R8G8B8A8_SRGB, |swapchain| swapchain.format);
        let layouts = Layouts::new(&device)?;
        let (queue, passes) = (Queue::new(&device)?, Passes::new(&layouts, quality, format)?);
        let resources = Resources::new();
        Ok(Self {
            device,
            layouts,
            queue,
            resources,
            passes,
            quality,
            size,
            format,
            swapchain,
            offscreen: None,
        })
    }

    /// The name of the device that draws.
    pub fn device_name(&self) -> &str {
        &self.device.name
    }

    /// The quality that was asked for, or chosen.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Changes that, or with `None` takes the one that suits the device.
    pub fn set_quality(&mut self, quality: Option<Quality>) -> Result<()> {
        let quality = quality.unwrap_or(self.device.suited_quality());
        if quality != self.quality {
            let passes = Passes::new(&self.layouts, quality, self.format)?;
            self.queue.retire(std::mem::replace(&mut self.passes, passes));
            self.resources.pictures.empty_rows();
            self.quality = quality;
        }
        Ok(())
    }

    /// Has the next frame wait for all the pictures that it needs, as the first of a level should.
    pub fn hurry(&mut self) {
        self.resources.uploads.is_hurried = true;
    }

    /// Whether the last frame was final. Until one is, textures are still arriving or probes are out of date, and a program that
    /// draws only when something changes should draw again.
    pub fn is_settled(&self) -> bool {
        self.passes.is_settled
    }

    /// Waits until the device has drawn every frame, after which the statistics are of the last.
    pub fn finish(&mut self) -> Result<()> {
        self.queue.finish()
    }

    /// The validation layer's messages, or `None` if validation is off.
    pub fn validation(&self) -> Option<Validation> {
        self.device.vulkan.validation.clone()
    }

    /// The picture's width and height in pixels, as last given.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Sets the size of later frames. While either side is zero, [`draw`](Self::draw) does nothing.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }

    /// Has a window's later frames wait for the display's refresh, or not.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.swapchain.iter_mut().for_each(|swapchain| swapchain.set_vsync(vsync));
    }

    /// Has the device time each pass of later frames, or not.
    pub fn time_passes(&mut self, is_timed: bool) {
        self.queue.is_timed = is_timed;
    }

    /// What drawing has cost lately.
    pub fn statistics(&self) -> Statistics {
        Statistics { bytes: self.device.allocated_bytes(), ..self.queue.statistics.clone() }
    }

    /// Copies a mesh to the device.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<MeshId> {
        mesh.check()?;
        let (vertices, bounds) = (bytemuck::cast_slice(&mesh.vertices), Bounds::between(mesh.bounds()));
        let mut stored = GpuMesh::new(
            &self.layouts,
            &mut self.resources.uploads,
            vertices,
            (&mesh.indices, &mesh.simpler),
            bounds,
        )?;
        stored.bevel = mesh.bevel.max(0.0);
        Ok(MeshId(self.resources.meshes.add(stored)))
    }

    /// Frees a mesh, once the frames that use it have finished.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<()> {
        self.resources.meshes.replace(&mut self.queue, id.0, None)
    }

    /// Copies a model's meshes to the device, and over the next frames its textures.
    pub fn add_model(&mut self, model: &Arc<Model>) -> Result<ModelId> {
        let stored = self.resources.store_model(&self.layouts, model)?;
        Ok(ModelId(self.resources.models.add(stored)))
    }

    /// Frees a model, once the frames that use it have finished.
    pub fn remove_model(&mut self, id: ModelId) -> Result<()> {
        self.resources.models.replace(&mut self.queue, id.0, None)
    }

    /// Copies a surface's pictures to the device over the next frames, unless they are there already.
    pub fn add_surface(&mut self, surface: &Surface) -> Result<SurfaceId> {
        let stored = self.resources.store_surface(&self.layouts, surface)?;
        Ok(SurfaceId(self.resources.surfaces.add(stored)))
    }

    /// Frees a surface, once the frames that use it have finished. Its pictures stay for as long as anything has a copy of them.
    pub fn remove_surface(&mut self, id: SurfaceId) -> Result<()> {
        self.resources.surfaces.replace(&mut self.queue, id.0, None)
    }

    /// Copies an image to the device, for a [`Canvas`](crate::Canvas) to draw.
    pub fn add_texture(&mut self, image: &Image) -> Result<TextureId> {
        let texture = self.resources.upload_image(&self.layouts, image)?;
        Ok(TextureId(self.resources.textures.add(texture)))
    }

    /// Adds a white texture with no mipmaps, such as a font's, from one byte of opacity a pixel.
    pub fn add_mask(&mut self, size: [u32; 2], coverage: &[u8]) -> Result<TextureId> {
        if coverage.len() as u64 != u64::from(size[0]) * u64::from(size[1]) {
            return Err(Error::Invalid("a mask takes one byte a pixel"));
        }
        let texture = self.resources.uploads.texture(
            &self.layouts,
            size,
            vk::Format::R8_UNORM,
            coverage,
            Sampling::Clamped,
        )?;
        Ok(TextureId(self.resources.textures.add(texture)))
    }

    /// Gives a texture a new image, of any size, from the next frame on.
    pub fn update_texture(&mut self, id: TextureId, image: &Image) -> Result<()> {
        self.resources.texture(id)?;
        let texture = self.resources.upload_image(&self.layouts, image)?;
        self.resources.textures.replace(&mut self.queue, id.0, Some(texture))
    }

    /// Frees a texture, once the frames that use it have finished.
    pub fn remove_texture(&mut self, id: TextureId) -> Result<()> {
        self.resources.textures.replace(&mut self.queue, id.0, None)
    }

    /// Starts drawing a frame, and shows it in the window if there is one. It waits only if two frames
    /// are unfinished. A frame for which the window has no place, as when it is minimised, is dropped.
    pub fn draw(&mut self, frame: &Frame<'_>) -> Result<()> {
        if self.size.contains(&0) {
            return Ok(());
        }
        let Some(mut swapchain) = self.swapchain.take() else {
            let commands = self.record_offscreen(frame, false)?.0;
            return self.queue.submit(commands, None);
        };
        let outcome = self.present(&mut swapchain, frame);
        self.swapchain = Some(swapchain);
        outcome
    }

    /// Draws a [final](Self::is_settled) frame, waits for it, and returns the picture. A window is left as it is.
    pub fn capture(&mut self, frame: &Frame<'_>) -> Result<Image> {
        self.device.check_size(self.size)?;
        let pixels = Buffer::readback(&self.device, self.size[0] as usize * self.size[1] as usize * 4)?;
        let (commands, image) = self.record_offscreen(frame, true)?;
        commands.read_back(image, &pixels);
        self.queue.submit(commands, None)?;
        self.device.wait_idle()?;
        let mut bytes = pixels.read().to_vec();
        if self.format == vk::Format::B8G8R8A8_SRGB {
            bytes.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(Image::new(self.size, bytes).expect("the buffer was made for this size"))
    }

    /// Draws a frame of some size into a texture, for the canvas of a later frame to show. Give the last such texture to have it used
    /// again. Frames that are all of one size share their working pictures.
    pub fn draw_aside(
        &mut self,
        frame: &Frame<'_>,
        size: [u32; 2],
        again: Option<TextureId>,
    ) -> Result<TextureId> {
        let id = match again {
            Some(id) if self.resources.texture(id)?.resource.get().size == size => id,
            _ => {
                let image = GpuImage::new(&self.device, ImageDesc::target(size, self.format, 1))?;
                again.map(|id| self.remove_texture(id)).transpose()?;
                TextureId(self.resources.textures.add(self.layouts.texture(image, Sampling::Clamped)?))
            }
        };
        let (target, view) = (
            self.resources.texture(id)?.resource.get(),
            self.prepare(frame, size, self.swapchain.is_none())?,
        );
        let commands = self.record(frame, view, target, Use::Sampled)?;
        self.queue.submit(commands, None).map(|()| id)
    }

    fn present(&mut self, swapchain: &mut Swapchain, frame: &Frame<'_>) -> Result<()> {
        lose_device_if_asked()?;
        let Some(size) = swapchain.fit(self.size)? else { return Ok(()) };
        let view = self.prepare(frame, size, false)?;
        let Some(target) = swapchain.acquire(&mut self.queue)? else { return Ok(()) };
        let commands = self.record(frame, view, target.image, Use::Present)?;
        self.queue.submit(commands, Some(&target))?;
        swapchain.present(target)
    }

    fn record_offscreen(&mut self, frame: &Frame<'_>, is_final: bool) -> Result<(Commands, ImageRef)> {
        let target = match self.offscreen.as_ref().map(GpuImage::get) {
            Some(image) if image.size == self.size => image,
            _ => {
                let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
                let image = GpuImage::new(
                    &self.device,
                    ImageDesc { usage, ..ImageDesc::target(self.size, self.format, 1) },
                )?;
                self.queue.retire(self.offscreen.take());
                self.offscreen.insert(image).get()
            }
        };
        let view = self.prepare(frame, self.size, is_final)?;
        Ok((self.record(frame, view, target, Use::CopySource)?, target))
    }

    fn prepare(&mut self, frame: &Frame<'_>, size: [u32; 2], is_final: bool) -> Result<Option<SceneView>> {
        self.queue.wait_for_slot()?;
        let (start, quality) = (Instant::now(), self.quality);
        let mut gpu = Preparing {
            layouts: &self.layouts,
            resources: &mut self.resources,
            queue: &mut self.queue,
            quality,
        };
        let view = self.passes.prepare(&mut gpu, frame, size, is_final);
        self.queue.statistics.recording = start.elapsed();
        view
    }

    /// `purpose` is what the target is used for between frames.
    fn record(
        &mut self,
        frame: &Frame<'_>,
        view: Option<SceneView>,
        target: ImageRef,
        purpose: Use,
    ) -> Result<Commands> {
        let (start, commands) = (Instant::now(), self.queue.begin()?);
        self.resources.uploads.record(&commands, &mut self.queue);
        let slot = self.queue.slot();
        let gpu = Recording { layouts: &self.layouts, resources: &self.resources, commands: &commands, slot };
        commands.discard(target, purpose, Use::ColorTarget);
        self.passes.record(&gpu, frame, view.as_ref(), target);
        commands.transition(target, Use::ColorTarget, purpose);
        self.queue.statistics.recording += start.elapsed();
        Ok(commands)
    }
}

/// With `WIREWORK_LOSE_DEVICE=N`, the Nth frame that the process gives to a window finds the device lost. No driver can be made to
/// lose one, and programs have to be tried against it.
fn lose_device_if_asked() -> Result<()> {
    static FRAMES: AtomicU64 = AtomicU64::new(1);
    static LOST_AT: std::sync::LazyLock<Option<u64>> =
        std::sync::LazyLock::new(|| std::env::var("WIREWORK_LOSE_DEVICE").ok()?.parse().ok());
    if *LOST_AT == Some(FRAMES.fetch_add(1, Ordering::Relaxed)) { Err(Error::DeviceLost) } else { Ok(()) }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // This fails only if the device is lost, and then nothing is in use either.
        let _ = self.device.wait_idle();
    }
}
