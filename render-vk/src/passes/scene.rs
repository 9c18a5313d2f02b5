//! Draws the lit meshes, and then the sky behind them, in linear light.

use std::collections::BTreeMap;
use std::mem::offset_of;

use ash::vk::{self, Format, VertexInputRate};
use wirework_assets::{Image, Vertex, texture};

use super::{PREPARED, Preparing, Recording};
use crate::draw_list::{Batch, InstanceData};
use crate::gpu::{
    DEPTH_FORMAT, GpuImage, ImageDesc, Layouts, Pipeline, PipelineDesc, Sampling, Use, VertexStream, shader,
};
use crate::resources::Texture;
use crate::{Pattern, Quality, Result};

const LIGHT_FORMAT: Format = Format::R16G16B16A16_SFLOAT;

const VEC2: Format = Format::R32G32_SFLOAT;
const VEC3: Format = Format::R32G32B32_SFLOAT;
const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const STREAMS: &[VertexStream] = &[
    VertexStream {
        stride: size_of::<Vertex>(),
        rate: VertexInputRate::VERTEX,
        attributes: &[
            (VEC3, offset_of!(Vertex, position)),
            (VEC3, offset_of!(Vertex, normal)),
            (VEC3, offset_of!(Vertex, tangent)),
            (VEC2, offset_of!(Vertex, uv)),
            (VEC2, offset_of!(Vertex, uv_size)),
        ],
    },
    VertexStream {
        stride: size_of::<InstanceData>(),
        rate: VertexInputRate::INSTANCE,
        attributes: &[
            (VEC4, 0),
            (VEC4, 16),
            (VEC4, 32),
            (VEC3, offset_of!(InstanceData, color)),
            (VEC4, offset_of!(InstanceData, finish)),
        ],
    },
];

struct Targets {
    light: Texture,
    depth: GpuImage,
}

struct PatternTexture {
    texture: Texture,
    /// In a metre; 0 if it is stretched over each face.
    repeats: f32,
}

pub(super) struct ScenePass {
    plain: Pipeline,
    textured: Pipeline,
    grid: Pipeline,
    sky: Pipeline,
    samples: u32,
    targets: Option<Targets>,
    clouds: Option<Texture>,
    /// Each is generated when it is first seen. `None` is a pattern that needs no texture.
    patterns: BTreeMap<Pattern, Option<PatternTexture>>,
}

impl ScenePass {
    pub(super) fn new(layouts: &Layouts, quality: Quality) -> Result<Self> {
        let samples = quality.samples();
        let pipeline = |shader, fragment, streams| {
            let color = Some((fragment, LIGHT_FORMAT));
            Pipeline::new(
                layouts,
                PipelineDesc { shader, color, streams, depth: true, blend: false, samples },
            )
        };
        let mesh = quality.pick(shader!("mesh_fast"), shader!("mesh_full"));
        Ok(Self {
            plain: pipeline(mesh, c"plain", STREAMS)?,
            textured: pipeline(mesh, c"textured", STREAMS)?,
            grid: pipeline(mesh, c"grid", STREAMS)?,
            sky: pipeline(shader!("sky"), c"fragment", &[])?,
            samples,
            targets: None,
            clouds: None,
            patterns: BTreeMap::new(),
        })
    }

    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        size: [u32; 2],
        batches: &[Batch],
    ) -> Result<()> {
        if self.targets.as_ref().is_none_or(|targets| targets.depth.get().size != size) {
            let target =
                |format| GpuImage::new(gpu.layouts.device(), ImageDesc::target(size, format, self.samples));
            let light = gpu.layouts.texture(target(LIGHT_FORMAT)?, Sampling::Clamped)?;
            gpu.queue.retire(self.targets.replace(Targets { light, depth: target(DEPTH_FORMAT)? }));
        }
        if self.clouds.is_none() {
            self.clouds = Some(upload_data(gpu, &texture::clouds(), Sampling::Tiled)?);
        }
        for pattern in batches.iter().map(|batch| batch.kind.pattern) {
            if !self.patterns.contains_key(&pattern) {
                self.patterns.insert(pattern, generate(gpu, pattern)?);
            }
        }
        Ok(())
    }

    /// Returns the scene's light, ready to sample. The view, the shadows and the instances must be bound.
    pub(super) fn record(&self, gpu: &Recording<'_>, batches: &[Batch]) -> &Texture {
        let (commands, targets) = (gpu.commands, self.targets.as_ref().expect(PREPARED));
        let (light, depth) = (targets.light.resource.get(), targets.depth.get());
        commands.discard(light, Use::Sampled, Use::ColorTarget);
        commands.discard(depth, Use::DepthTarget, Use::DepthTarget);
        commands.pass(Some(light), Some(depth), false, || {
            batches.iter().for_each(|batch| self.draw(gpu, batch));
            commands.pipeline(&self.sky);
            commands.mirror(false);
            commands.bind(gpu.layouts, 2, self.clouds.as_ref().expect(PREPARED));
            commands.cover_viewport();
        });
        commands.transition(light, Use::ColorTarget, Use::Sampled);
        &targets.light
    }

    fn draw(&self, gpu: &Recording<'_>, batch: &Batch) {
        let (commands, mesh) = (gpu.commands, gpu.resources.mesh(batch.kind.mesh).expect(PREPARED));
        let (pipeline, repeats) = match &self.patterns[&batch.kind.pattern] {
            Some(pattern) => {
                commands.bind(gpu.layouts, 2, &pattern.texture);
                (&self.textured, pattern.repeats)
            }
            None if batch.kind.pattern == Pattern::Grid => (&self.grid, 0.0),
            None => (&self.plain, 0.0),
        };
        commands.pipeline(pipeline);
        commands.mirror(batch.kind.mirrored);
        commands.constants(gpu.layouts, &[mesh.bevel, repeats]);
        mesh.draw(commands, batch.instances.clone());
    }
}

fn generate(gpu: &mut Preparing<'_>, pattern: Pattern) -> Result<Option<PatternTexture>> {
    let surface = match pattern {
        Pattern::Plain | Pattern::Grid => return Ok(None),
        Pattern::Crate => texture::wooden_crate(),
        Pattern::Stone => texture::stone(),
        Pattern::Bricks => texture::bricks(),
    };
    let texture = upload_data(gpu, &surface.texels, Sampling::Tiled)?;
    Ok(Some(PatternTexture { texture, repeats: surface.tile_size.map_or(0.0, f32::recip) }))
}

fn upload_data(gpu: &mut Preparing<'_>, image: &Image, sampling: Sampling) -> Result<Texture> {
    gpu.resources.upload(gpu.layouts, image.size(), vk::Format::R8G8B8A8_UNORM, image.bytes(), sampling)
}
