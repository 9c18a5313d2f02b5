//! The passes of a frame, in order: shadows, the scene, occlusion, the finish, lines and the overlay.
//!
//! Whatever can fail happens in `prepare`, before a window's image is acquired; `record` only
//! writes commands.

mod finish;
mod lines;
mod models;
mod occlusion;
mod overlay;
mod scene;
mod shadow;

use ash::vk;

use self::finish::FinishPass;
use self::lines::LinePass;
use self::models::ModelPass;
use self::occlusion::OcclusionPass;
use self::overlay::OverlayPass;
use self::scene::ScenePass;
use self::shadow::ShadowPass;
use crate::cascades::Cascades;
use crate::draw_list::{DrawList, Sight};
use crate::frame::Pixels;
use crate::gpu::{
    Binding, Buffer, Commands, GpuImage, ImageDesc, ImageRef, Layouts, PerFrame, Queue, Sampling,
    StreamBuffer,
};
use crate::resources::{Resources, Texture};
use crate::view::ViewUniform;
use crate::{Error, Frame, Models, Quality, Result};

/// What a pass may use while it prepares.
pub(crate) struct Preparing<'a> {
    pub(crate) layouts: &'a Layouts,
    pub(crate) resources: &'a mut Resources,
    pub(crate) queue: &'a mut Queue,
}

impl Preparing<'_> {
    /// Makes `target` anew unless it is already of `size`.
    fn fit_target(
        &mut self,
        target: &mut Option<Texture>,
        size: [u32; 2],
        format: vk::Format,
        samples: u32,
    ) -> Result<()> {
        if target.as_ref().is_none_or(|target| target.resource.get().size != size) {
            let image = GpuImage::new(self.layouts.device(), ImageDesc::target(size, format, samples))?;
            self.queue.retire(target.replace(self.layouts.texture(image, Sampling::Clamped)?));
        }
        Ok(())
    }
}

/// What a pass may use while it records.
pub(crate) struct Recording<'a> {
    pub(crate) layouts: &'a Layouts,
    pub(crate) resources: &'a Resources,
    pub(crate) commands: &'a Commands,
    pub(crate) slot: usize,
}

/// Where a prepared frame's scene goes, and how it is shadowed.
pub(crate) struct SceneView {
    area: Pixels,
    /// `None` if the last scene will do.
    cascades: Option<Cascades>,
}

pub(crate) struct Passes {
    shadow: ShadowPass,
    scene: ScenePass,
    models: ModelPass,
    occlusion: Option<OcclusionPass>,
    finish: FinishPass,
    lines: LinePass,
    overlay: OverlayPass,
    /// The revision and the viewport's size of the scene that the targets hold.
    kept: Option<(u64, [u32; 2])>,
    quality: Quality,
    list: DrawList,
    instances: PerFrame<StreamBuffer>,
    views: PerFrame<Binding<Buffer>>,
}

impl Passes {
    /// `format` is that of the finished picture.
    pub(crate) fn new(layouts: &Layouts, quality: Quality, format: vk::Format) -> Result<Self> {
        Ok(Self {
            shadow: ShadowPass::new(layouts, quality)?,
            scene: ScenePass::new(layouts, quality)?,
            models: ModelPass::new(layouts, quality)?,
            occlusion: (quality == Quality::Full).then(|| OcclusionPass::new(layouts)).transpose()?,
            finish: FinishPass::new(layouts, quality, format)?,
            overlay: OverlayPass::new(layouts, format)?,
            lines: LinePass::new(layouts, quality, format)?,
            kept: None,
            quality,
            list: DrawList::default(),
            instances: PerFrame::new(|| StreamBuffer::new(layouts.device()))?,
            views: PerFrame::new(|| layouts.uniform(size_of::<ViewUniform>()))?,
        })
    }

    /// Fills the next frame's buffers. Returns `None` if the viewport is empty.
    pub(crate) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        frame: &Frame<'_>,
        size: [u32; 2],
    ) -> Result<Option<SceneView>> {
        if let Some(fault) = frame.camera.fault().or_else(|| frame.sky.fault()) {
            return Err(Error::Invalid(fault));
        }
        gpu.queue.wait_for_slot()?;
        if let Some(canvas) = frame.overlay {
            self.overlay.prepare(gpu, canvas)?;
        }
        let Some(area) = frame.viewport.map_or(Some(Pixels::all(size)), |viewport| viewport.pixels(size))
        else {
            return Ok(None);
        };
        self.lines.prepare(gpu, frame.lines, &frame.camera, area.size)?;
        if frame.revision.is_some_and(|revision| self.kept == Some((revision, area.size))) {
            return Ok(Some(SceneView { area, cascades: None }));
        }
        self.kept = None;
        let cascades = self.prepare_scene(gpu, frame, area.size)?;
        Ok(Some(SceneView { area, cascades: Some(cascades) }))
    }

    fn prepare_scene(
        &mut self,
        gpu: &mut Preparing<'_>,
        frame: &Frame<'_>,
        size: [u32; 2],
    ) -> Result<Cascades> {
        let (camera, aspect, slot) = (&frame.camera, size[0] as f32 / size[1] as f32, gpu.queue.slot());
        let cascades = Cascades::fit(camera, aspect, frame.sky.sun(), self.shadow.cascade_texels());
        let (sight, none) = (Sight::new(camera, aspect, &cascades), Models::default());
        let models = frame.models.unwrap_or(&none);
        self.list.build(frame.instances, &sight, |id| Ok(gpu.resources.mesh(id)?.bounds))?;
        self.models.prepare(gpu, models, &sight)?;
        self.instances.get_mut(slot).fill(&self.list.instances)?;
        let uniform = ViewUniform::new(camera, aspect, &frame.sky, &cascades, models);
        self.views.get_mut(slot).resource.write(bytemuck::bytes_of(&uniform));
        let scene_size = self.quality.scene_size(size);
        self.scene.prepare(gpu, scene_size, &self.list)?;
        if let Some(occlusion) = &mut self.occlusion {
            occlusion.prepare(gpu, scene_size)?;
        }
        Ok(cascades)
    }

    /// Draws a prepared frame into `target`, which must be ready as a colour target.
    pub(crate) fn record(
        &mut self,
        gpu: &Recording<'_>,
        frame: &Frame<'_>,
        view: Option<&SceneView>,
        target: ImageRef,
    ) {
        if let Some(SceneView { area, cascades: Some(cascades) }) = view {
            self.record_scene(gpu, cascades);
            self.kept = frame.revision.map(|revision| (revision, area.size));
        }
        let (under, over) =
            frame.overlay.map(|canvas| canvas.runs.split_at(canvas.under_scene)).unwrap_or_default();
        let covered = view.is_some_and(|view| view.area.size == target.size);
        gpu.commands.pass(Some(target), None, !covered, || {
            self.overlay.record(gpu, under, target.size);
            if let Some(view) = view {
                let [light, depth] = self.scene.targets();
                gpu.commands.bind(gpu.layouts, 1, light);
                if let Some(occlusion) = &self.occlusion {
                    gpu.commands.bind(gpu.layouts, 2, occlusion.target());
                }
                self.finish.record(gpu, view.area);
                self.lines.record(gpu, depth);
            }
            self.overlay.record(gpu, over, target.size);
        });
        gpu.commands.end_part("finish and overlay");
    }

    fn record_scene(&self, gpu: &Recording<'_>, cascades: &Cascades) {
        let instances = self.instances.get(gpu.slot).buffer();
        let shadows = self.shadow.record(gpu, cascades, (&self.list.casters, instances), &self.models);
        gpu.commands.end_part("shadows");
        gpu.commands.bind(gpu.layouts, 0, self.views.get(gpu.slot));
        gpu.commands.bind(gpu.layouts, 1, shadows);
        self.scene.record(gpu, (&self.list, instances), &self.models);
        gpu.commands.end_part("scene");
        if let Some(occlusion) = &self.occlusion {
            occlusion.record(gpu, self.scene.targets()[1]);
            gpu.commands.end_part("occlusion");
        }
    }
}

/// What `record` says if it misses something that `prepare` made or checked.
const PREPARED: &str = "the frame was prepared";
