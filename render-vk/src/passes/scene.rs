//! Draws the lit meshes, and then the sky behind them, in linear light.

use std::collections::btree_map::{BTreeMap, Entry};
use std::mem::offset_of;

use ash::vk::{Format, VertexInputRate};
use wirework_assets::{Image, Vertex, texture};

use super::{PREPARED, Preparing, Recording};
use crate::draw_list::{Batch, InstanceData};
use crate::gpu::{DEPTH_FORMAT, Layouts, Pipeline, PipelineDesc, Sampling, Use, VertexStream, shader};
use crate::resources::Texture;
use crate::{Pattern, Quality, Result};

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
    format: Format,
    light: Option<Texture>,
    depth: Option<Texture>,
    clouds: Option<Texture>,
    /// Each is generated when it is first seen. `None` is a pattern that needs no texture.
    patterns: BTreeMap<Pattern, Option<PatternTexture>>,
}

impl ScenePass {
    pub(super) fn new(layouts: &Layouts, quality: Quality) -> Result<Self> {
        // Fast quality tone maps as it shades, which spares a software driver a slow format.
        let (samples, format) = quality.pick((1, Format::R8G8B8A8_UNORM), (4, Format::R16G16B16A16_SFLOAT));
        let pipeline = |shader, fragment, streams| {
            let color = Some((fragment, format));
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
            sky: pipeline(quality.pick(shader!("sky_fast"), shader!("sky_full")), c"fragment", &[])?,
            samples,
            format,
            light: None,
            depth: None,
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
        gpu.fit_target(&mut self.light, size, self.format, self.samples)?;
        gpu.fit_target(&mut self.depth, size, DEPTH_FORMAT, self.samples)?;
        if self.clouds.is_none() {
            self.clouds = Some(upload_data(gpu, &texture::clouds())?);
        }
        for pattern in batches.iter().map(|batch| batch.kind.pattern) {
            if let Entry::Vacant(entry) = self.patterns.entry(pattern) {
                entry.insert(generate(gpu, pattern)?);
            }
        }
        Ok(())
    }

    /// The scene's light and depth, which can be sampled once they have been recorded.
    pub(super) fn targets(&self) -> [&Texture; 2] {
        [&self.light, &self.depth].map(|target| target.as_ref().expect(PREPARED))
    }

    /// The view, shadows and instances must be bound.
    pub(super) fn record(&self, gpu: &Recording<'_>, batches: &[Batch]) {
        let (commands, [light, depth]) = (gpu.commands, self.targets().map(|target| target.resource.get()));
        commands.discard(light, Use::Sampled, Use::ColorTarget);
        commands.discard(depth, Use::Sampled, Use::DepthTarget);
        commands.pass(Some(light), Some(depth), false, || {
            batches.iter().for_each(|batch| self.draw(gpu, batch));
            commands.pipeline(&self.sky);
            commands.mirror(false);
            commands.bind(gpu.layouts, 2, self.clouds.as_ref().expect(PREPARED));
            commands.cover_viewport();
        });
        commands.transition(light, Use::ColorTarget, Use::Sampled);
        commands.transition(depth, Use::DepthTarget, Use::Sampled);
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
    let texture = upload_data(gpu, &surface.texels)?;
    Ok(Some(PatternTexture { texture, repeats: surface.tile_size.map_or(0.0, f32::recip) }))
}

fn upload_data(gpu: &mut Preparing<'_>, image: &Image) -> Result<Texture> {
    gpu.resources.upload(gpu.layouts, image.size(), Format::R8G8B8A8_UNORM, image.bytes(), Sampling::Tiled)
}
