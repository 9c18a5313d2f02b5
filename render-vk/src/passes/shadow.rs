//! Draws what casts a shadow into the four quarters of the sun's depth map.

use ash::vk::{Format, VertexInputRate};
use wirework_assets::Vertex;

use super::models::{ModelPass, Role};
use super::{PREPARED, Recording};
use crate::cascades::{CASCADES, Cascades};
use crate::draw_list::{Batch, InstanceData};
use crate::frame::Pixels;
use crate::gpu::{
    Buffer, DEPTH_FORMAT, GpuImage, ImageDesc, Layouts, Pipeline, PipelineDesc, Sampling, Use, VertexStream,
    shader,
};
use crate::resources::Texture;
use crate::{Quality, Result};

const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const STREAMS: &[VertexStream] = &[
    VertexStream {
        stride: size_of::<Vertex>(),
        rate: VertexInputRate::VERTEX,
        attributes: &[(Format::R32G32B32_SFLOAT, 0)],
    },
    VertexStream {
        stride: size_of::<InstanceData>(),
        rate: VertexInputRate::INSTANCE,
        attributes: &[(VEC4, 0), (VEC4, 16), (VEC4, 32)],
    },
];

pub(super) struct ShadowPass {
    pipeline: Pipeline,
    map: Texture,
}

impl ShadowPass {
    pub(super) fn new(layouts: &Layouts, quality: Quality) -> Result<Self> {
        let desc =
            PipelineDesc { shader: shader!("caster"), streams: STREAMS, depth: true, ..Default::default() };
        let map = ImageDesc::target([2 * quality.pick(768, 2048); 2], DEPTH_FORMAT, 1);
        let map = layouts.texture(GpuImage::new(layouts.device(), map)?, Sampling::Shadow)?;
        Ok(Self { pipeline: Pipeline::new(layouts, desc)?, map })
    }

    pub(super) fn cascade_texels(&self) -> u32 {
        self.map.resource.get().size[0] / 2
    }

    /// Returns the map, ready to sample.
    pub(super) fn record(
        &self,
        gpu: &Recording<'_>,
        cascades: &Cascades,
        (casters, instances): (&[Vec<Batch>; CASCADES], &Buffer),
        models: &ModelPass,
    ) -> &Texture {
        let (commands, map, side) = (gpu.commands, self.map.resource.get(), self.cascade_texels());
        commands.discard(map, Use::Sampled, Use::DepthTarget);
        commands.pass(None, Some(map), true, || {
            for (index, batches) in (0..).zip(casters) {
                let clip = cascades.clip_from_offset(index as usize);
                commands.pipeline(&self.pipeline);
                commands.vertices(1, instances);
                commands.viewport(Pixels { origin: [index % 2 * side, index / 2 * side], size: [side; 2] });
                commands.constants(gpu.layouts, &clip);
                for batch in batches {
                    commands.mirror(batch.kind.mirrored);
                    gpu.resources
                        .mesh(batch.kind.mesh)
                        .expect(PREPARED)
                        .draw(commands, batch.instances.clone());
                }
                models.list.casters[index as usize]
                    .iter()
                    .for_each(|it| models.draw(gpu, Role::Caster, it, clip));
            }
        });
        commands.transition(map, Use::DepthTarget, Use::Sampled);
        &self.map
    }
}
