//! Draws Gaussian splats among a scene's see-through surfaces, and then gives the depth buffer their firm middles.

use std::ops::Range;
use std::thread::JoinHandle;

use ash::vk::PrimitiveTopology;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Vec2, Vec3, Vec4};

use super::surfaces::SLOTS;
use super::{PREPARED, Preparing, Recording};
use crate::camera::PARALLEL_RANGE;
use crate::gpu::{Blend, Layouts, PerFrame, Pipeline, PipelineDesc, StreamBuffer, shader};
use crate::scene::rows_of;
use crate::splat_order::{Order, Question};
use crate::{Camera, ModelId, Result, Scene};

/// More than this many are put in order on another thread, while frames go on with the last order.
const FEW: usize = 100_000;

/// `Cloud` in `splats.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    place: [Vec4; 3],
    tint: Vec4,
    half_size: [Vec2; 2],
}

pub(super) struct SplatPass {
    /// For their colours, and for their depth.
    pipelines: Option<[Pipeline; 2]>,
    /// Each with the number of the order that it holds.
    indices: PerFrame<(StreamBuffer, u64)>,
    pub(super) order: Order,
    orders: u64,
    next: Option<JoinHandle<Order>>,
    clouds: Vec<(ModelId, Constants)>,
    /// Whether the order is that of the last frame that was prepared.
    pub(super) is_settled: bool,
}

impl SplatPass {
    pub(super) fn new(layouts: &Layouts) -> Result<SplatPass> {
        let indices = PerFrame::new(|| Ok((StreamBuffer::new(layouts.device())?, 0)))?;
        Ok(SplatPass {
            pipelines: None,
            indices,
            order: Order::default(),
            orders: 0,
            next: None,
            clouds: Vec::new(),
            is_settled: true,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.clouds.is_empty()
    }

    pub(super) fn prepare(
        &mut self,
        gpu: &Preparing<'_>,
        scene: Option<&Scene>,
        (camera, size): (&Camera, [u32; 2]),
        is_final: bool,
    ) -> Result<()> {
        let back = camera.parallel.map_or(Vec3::ZERO, |_| camera.rotation * Vec3::NEG_Z * PARALLEL_RANGE[0]);
        let (mut question, half_size) = (
            Question { eye: camera.position + back, sets: Vec::new() },
            Vec2::from(size.map(|it| it as f32)) / 2.0,
        );
        self.clouds.clear();
        for &(id, look) in scene.iter().flat_map(|it| it.clouds.values()) {
            let Some(stored) = &gpu.resources.model(id)?.splats else { continue };
            if stored.bounds.moved(&look.place).distance(camera.position) <= look.detail.draw_distance {
                let place =
                    rows_of(&Affine3 { translation: look.place.translation - camera.position, ..look.place });
                self.clouds.push((
                    id,
                    Constants { place, tint: look.tint.rgb.extend(look.opacity), half_size: [half_size; 2] },
                ));
                question.sets.push((stored.middles.clone(), look.place));
            }
        }
        self.sort(question, is_final);
        if self.pipelines.is_none() && !self.is_empty() {
            self.pipelines =
                Some([pipeline(gpu, c"vertex", Blend::Veil)?, pipeline(gpu, c"core", Blend::Unseen)?]);
        }
        let (buffer, held) = self.indices.get_mut(gpu.queue.slot());
        if *held != self.orders {
            buffer.fill(&self.order.indices)?;
            *held = self.orders;
        }
        Ok(())
    }

    fn sort(&mut self, question: Question, is_final: bool) {
        let done = self.next.take_if(|it| it.is_finished()).and_then(|it| it.join().ok());
        let mut new = done.filter(|it| it.question.has_the_splats_of(&question));
        let last = &new.as_ref().unwrap_or(&self.order).question;
        self.is_settled = last.is_the_same_as(&question);
        if !self.is_settled && (is_final || question.count() <= FEW || !last.has_the_splats_of(&question)) {
            (new, self.next, self.is_settled) = (Some(question.answer()), None, true);
        } else if !self.is_settled && self.next.is_none() {
            self.next = Some(std::thread::spawn(|| question.answer()));
        }
        if let Some(order) = new {
            (self.order, self.orders) = (order, self.orders + 1);
        }
    }

    /// Some [slices](crate::splat_order::SLICES) of them.
    pub(super) fn record(&self, gpu: &Recording<'_>, slices: Range<usize>) {
        self.draw(gpu, 0, self.order.draws(slices));
    }

    pub(super) fn record_depth(&self, gpu: &Recording<'_>) {
        let mut end = 0;
        let parts = self.order.question.sets.iter().map(|it| {
            end..{
                end += it.0.len() as u32;
                end
            }
        });
        self.draw(gpu, 1, parts.enumerate().collect());
    }

    fn draw(&self, gpu: &Recording<'_>, pipeline: usize, draws: Vec<(usize, Range<u32>)>) {
        let &Recording { commands, layouts, resources, slot } = gpu;
        let Some(pipelines) = self.pipelines.as_ref().filter(|_| !draws.is_empty()) else { return };
        commands.pipeline(&pipelines[pipeline]);
        commands.draw_backs(true);
        commands.vertices(0, self.indices.get(slot).0.buffer());
        for (cloud, part) in draws {
            let (id, constants) = &self.clouds[cloud];
            commands.bind_surface(
                layouts,
                1,
                &resources.model(*id).expect(PREPARED).splats.as_ref().expect(PREPARED).binding,
            );
            commands.constants(layouts, constants);
            commands.quads(1, part);
        }
    }
}

fn pipeline(gpu: &Preparing<'_>, vertex: &std::ffi::CStr, blend: Blend) -> Result<Pipeline> {
    let budget = gpu.quality.budget();
    let desc = PipelineDesc {
        shader: shader!("splats", gpu.quality),
        extras: None,
        vertex: Some(vertex),
        color: Some((c"fragment", budget.format)),
        streams: &[SLOTS],
        depth: true,
        blend,
        samples: budget.samples,
        surface: Some(PrimitiveTopology::TRIANGLE_LIST),
    };
    Pipeline::new(gpu.layouts, desc)
}
