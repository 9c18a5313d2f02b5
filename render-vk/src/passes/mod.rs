//! The passes of a frame, in order: the `world`, `resolve`, `sprites`, the `lens`, and then `lines` and the `overlay` in the
//! finished picture.
//!
//! Whatever can fail happens in `prepare`, before a window's image is acquired; `record` only writes commands.

mod instances;
mod lens;
mod lines;
mod overlay;
mod resolve;
mod sky;
mod splats;
mod sprites;
mod surfaces;
mod surroundings;
mod tools;
mod world;

use std::rc::Rc;

use ash::vk;

use self::lens::LensPass;
use self::lines::LinePass;
use self::overlay::OverlayPass;
use self::resolve::ResolvePass;
use self::sprites::SpritePass;
use self::tools::PREPARED;
pub(crate) use self::tools::{Preparing, Recording};
use self::world::{Eye, WorldPass};
use crate::frame::Pixels;
use crate::gpu::{ImageRef, Layouts, Pipeline, PipelineDesc, Start, shader};
use crate::probes::Probes;
use crate::resources::StoredPicture;
use crate::scene::grid::Paint;
use crate::{Error, Frame, Quality, Result};

/// Where a prepared frame's scene goes.
pub(crate) struct SceneView {
    area: Pixels,
    /// Whether the last scene will do.
    is_kept: bool,
}

pub(crate) struct Passes {
    world: WorldPass,
    resolve: ResolvePass,
    sprites: SpritePass,
    lens: LensPass,
    upscale: Pipeline,
    lines: LinePass,
    overlay: OverlayPass,
    probes: Probes,
    /// The revision and the viewport's size of the scene that the targets hold, if that is final.
    kept: Option<(u64, [u32; 2])>,
    /// Whether the last scene had all its pictures, and probes and splats that were up to date.
    pub(crate) is_settled: bool,
}

impl Passes {
    /// `format` is that of the finished picture.
    pub(crate) fn new(layouts: &Layouts, quality: Quality, format: vk::Format) -> Result<Self> {
        let upscale = PipelineDesc {
            shader: shader!("upscale", quality),
            color: Some((c"fragment", format)),
            ..Default::default()
        };
        Ok(Self {
            world: WorldPass::new(layouts)?,
            resolve: ResolvePass::default(),
            sprites: SpritePass::new(layouts)?,
            lens: LensPass::default(),
            upscale: Pipeline::new(layouts, upscale)?,
            lines: LinePass::new(layouts, quality, format)?,
            overlay: OverlayPass::new(layouts, format)?,
            probes: Probes::default(),
            kept: None,
            is_settled: true,
        })
    }

    /// Fills the next frame's buffers, and gives `None` if the viewport is empty. Probes that are due are caught first, in frames
    /// of their own. With `is_final`, nothing is left for later frames.
    pub(crate) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        frame: &Frame<'_>,
        size: [u32; 2],
        is_final: bool,
    ) -> Result<Option<SceneView>> {
        if let Some(fault) = frame.camera.fault().or_else(|| frame.sky.fault()) {
            return Err(Error::Invalid(fault));
        }
        let area = frame.viewport.map_or(Some(Pixels::all(size)), |viewport| viewport.pixels(size));
        let view = area.map(|area| SceneView {
            area,
            is_kept: frame.revision.is_some_and(|it| self.kept == Some((it, area.size))),
        });
        self.is_settled = true;
        if let Some(SceneView { area, is_kept: false }) = view {
            self.kept = None;
            self.prepare_scene(gpu, frame, gpu.quality.scene_size(area.size), is_final)?;
        }
        if let Some(canvas) = frame.overlay {
            self.overlay.prepare(gpu, canvas)?;
        }
        if let Some(area) = area {
            self.lines.prepare(gpu, frame.lines, &frame.camera, area.size)?;
        }
        Ok(view)
    }

    fn prepare_scene(
        &mut self,
        gpu: &mut Preparing<'_>,
        frame: &Frame<'_>,
        size: [u32; 2],
        is_final: bool,
    ) -> Result<()> {
        let (pictures, sky_has_arrived) = store_pictures(gpu, frame, is_final)?;
        for (probe, row) in
            self.probes.take_due(frame, (!is_final).then_some(gpu.quality.budget().probe_rest))
        {
            self.world
                .prepare(gpu, frame, Eye::Probe(probe, row), sky_has_arrived)
                .inspect_err(|_| self.probes.doubt())?;
            let commands = gpu.queue.begin()?;
            gpu.resources.uploads.record(&commands, gpu.queue);
            self.world.record_probe(
                &Recording {
                    layouts: gpu.layouts,
                    resources: gpu.resources,
                    commands: &commands,
                    slot: gpu.queue.slot(),
                },
                row,
            );
            gpu.queue.submit(commands, None)?;
            gpu.queue.wait_for_slot()?;
        }
        if !gpu.resources.uploads.are_done() {
            self.probes.doubt();
        }
        self.is_settled = gpu.resources.uploads.are_done() && self.probes.are_fresh(frame);
        self.world.prepare(gpu, frame, Eye::Camera(size, &self.probes.packed(frame)), sky_has_arrived)?;
        self.world.splats.prepare(gpu, frame.scene, (&frame.camera, size), is_final)?;
        self.is_settled &= self.world.splats.is_settled;
        self.resolve.prepare(gpu, size, frame.effects.occlusion)?;
        self.sprites.prepare(gpu, frame, size[0] as f32 / size[1] as f32, pictures)?;
        self.lens.prepare(gpu, size, frame)
    }

    /// Draws a prepared frame into `target`, which must be ready as a colour target.
    pub(crate) fn record(
        &mut self,
        gpu: &Recording<'_>,
        frame: &Frame<'_>,
        view: Option<&SceneView>,
        target: ImageRef,
    ) {
        if let Some(view) = view.filter(|view| !view.is_kept) {
            self.world.record(gpu);
            let film = &self.world.film;
            self.resolve.record(gpu, film);
            self.sprites.record(gpu, self.resolve.scene(film), film.depth.get());
            self.lens.record(gpu, self.resolve.scene(film), film.depth.get());
            self.kept = frame.revision.filter(|_| self.is_settled).map(|revision| (revision, view.area.size));
        }
        let (under, over) =
            frame.overlay.map(|canvas| canvas.runs.split_at(canvas.under_scene)).unwrap_or_default();
        let start = if view.is_some_and(|view| view.area.size == target.size) {
            Start::Unknown
        } else {
            Start::Black
        };
        gpu.commands.pass(Some((target, start)), None, || {
            self.overlay.record(gpu, under, target.size);
            if let Some(view) = view {
                gpu.commands.viewport(view.area);
                gpu.cover(&self.upscale, &[self.lens.finished(self.resolve.scene(&self.world.film))], &0_u32);
                self.lines.record(gpu, self.world.film.depth.get());
            }
            self.overlay.record(gpu, over, target.size);
        });
        gpu.commands.end_part("finish and overlay");
    }
}

/// Stores all the pictures that a frame needs, and sends some or `all` of those that wait. It gives the frame's own, and whether
/// the sky has what it needs.
fn store_pictures(
    gpu: &mut Preparing<'_>,
    frame: &Frame<'_>,
    all: bool,
) -> Result<(Vec<Rc<StoredPicture>>, bool)> {
    let resources = &mut *gpu.resources;
    resources.pictures.sweep(gpu.queue);
    for chunk in frame.scene.iter().flat_map(|scene| scene.grid.chunks()) {
        if let Paint::Pattern(pattern) = chunk.kind.paint {
            resources.make_pattern(gpu.layouts, pattern)?;
        }
    }
    let mut store =
        |picture| resources.pictures.get(gpu.layouts, &mut resources.uploads, Some(picture), true);
    let sky = frame.sky.panorama().map(&mut store).transpose()?;
    let own = frame.pictures.iter().map(store).collect::<Result<_>>()?;
    resources.uploads.advance(gpu.layouts, all)?;
    Ok((own, sky.is_none_or(|it| resources.uploads.has_arrived(it.ticket))))
}
