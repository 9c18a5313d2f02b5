//! Draws the lit meshes, then the sky behind them, and then what is see-through, in linear light.

use std::collections::btree_map::{BTreeMap, Entry};
use std::mem::offset_of;

use ash::vk::{Format, VertexInputRate};
use glam::Mat4;
use wirework_assets::{Image, Vertex, texture};

use super::models::{ModelPass, Role};
use super::{PREPARED, Preparing, Recording};
use crate::draw_list::{Batch, DrawList, InstanceData};
use crate::gpu::{
    Blend, Buffer, DEPTH_FORMAT, Layouts, Pipeline, PipelineDesc, Sampling, Use, VertexStream, shader,
};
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

/// One for each kind of pattern.
struct MeshPipelines {
    plain: Pipeline,
    textured: Pipeline,
    grid: Pipeline,
}

pub(super) struct ScenePass {
    opaque: MeshPipelines,
    /// They are made when they are first needed.
    faint: Option<MeshPipelines>,
    sky: Pipeline,
    quality: Quality,
    light: Option<Texture>,
    depth: Option<Texture>,
    clouds: Option<Texture>,
    /// Each is generated when it is first seen. `None` is a pattern that needs no texture.
    patterns: BTreeMap<Pattern, Option<PatternTexture>>,
}

/// The scene's samples and format. Fast quality tone maps as it shades, which spares a software driver a slow format.
pub(super) fn target(quality: Quality) -> (u32, Format) {
    quality.pick((1, Format::R8G8B8A8_UNORM), (4, Format::R16G16B16A16_SFLOAT))
}

impl MeshPipelines {
    fn new(layouts: &Layouts, quality: Quality, blend: Blend) -> Result<Self> {
        let ((samples, format), shader) =
            (target(quality), quality.pick(shader!("mesh_fast"), shader!("mesh_full")));
        let pipeline = |fragment| {
            Pipeline::new(
                layouts,
                PipelineDesc {
                    shader,
                    color: Some((fragment, format)),
                    streams: STREAMS,
                    depth: true,
                    blend,
                    samples,
                    model: None,
                },
            )
        };
        Ok(Self { plain: pipeline(c"plain")?, textured: pipeline(c"textured")?, grid: pipeline(c"grid")? })
    }
}

impl ScenePass {
    pub(super) fn new(layouts: &Layouts, quality: Quality) -> Result<Self> {
        let ((samples, format), shader) =
            (target(quality), quality.pick(shader!("sky_fast"), shader!("sky_full")));
        let sky = PipelineDesc {
            shader,
            color: Some((c"fragment", format)),
            depth: true,
            samples,
            ..Default::default()
        };
        Ok(Self {
            opaque: MeshPipelines::new(layouts, quality, Blend::Replace)?,
            faint: None,
            sky: Pipeline::new(layouts, sky)?,
            quality,
            light: None,
            depth: None,
            clouds: None,
            patterns: BTreeMap::new(),
        })
    }

    pub(super) fn prepare(&mut self, gpu: &mut Preparing<'_>, size: [u32; 2], list: &DrawList) -> Result<()> {
        let (samples, format) = target(self.quality);
        gpu.fit_target(&mut self.light, size, format, samples)?;
        gpu.fit_target(&mut self.depth, size, DEPTH_FORMAT, samples)?;
        if self.faint.is_none() && !list.faint.is_empty() {
            self.faint = Some(MeshPipelines::new(gpu.layouts, self.quality, Blend::Fade)?);
        }
        if self.clouds.is_none() {
            self.clouds = Some(upload_data(gpu, &texture::clouds())?);
        }
        for pattern in
            list.seen.iter().chain(list.faint.iter().map(|(batch, ..)| batch)).map(|batch| batch.kind.pattern)
        {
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

    /// The view and the shadows must be bound.
    pub(super) fn record(
        &self,
        gpu: &Recording<'_>,
        (list, instances): (&DrawList, &Buffer),
        models: &ModelPass,
    ) {
        let (commands, [light, depth]) = (gpu.commands, self.targets().map(|target| target.resource.get()));
        commands.discard(light, Use::Sampled, Use::ColorTarget);
        commands.discard(depth, Use::Sampled, Use::DepthTarget);
        commands.pass(Some(light), Some(depth), false, || {
            models.list.seen.iter().for_each(|batch| models.draw(gpu, Role::Opaque, batch, Mat4::IDENTITY));
            commands.vertices(1, instances);
            list.seen.iter().for_each(|batch| self.draw(gpu, batch, None));
            commands.pipeline(&self.sky);
            commands.mirror(false);
            commands.bind(gpu.layouts, 2, self.clouds.as_ref().expect(PREPARED));
            commands.cover_viewport();
            let mut pieces = models.list.faint.iter().peekable();
            let mut draw_pieces_beyond = |distance: f32| {
                while let Some((batch, _)) = pieces.next_if(|it| it.1 >= distance) {
                    models.draw(gpu, Role::Faint, batch, Mat4::IDENTITY);
                }
            };
            for (batch, opacity, distance) in &list.faint {
                draw_pieces_beyond(*distance);
                commands.vertices(1, instances);
                self.draw(gpu, batch, Some(*opacity));
            }
            draw_pieces_beyond(0.0);
        });
        commands.transition(light, Use::ColorTarget, Use::Sampled);
        commands.transition(depth, Use::DepthTarget, Use::Sampled);
    }

    fn draw(&self, gpu: &Recording<'_>, batch: &Batch, opacity: Option<f32>) {
        let pipelines = if opacity.is_some() { self.faint.as_ref().expect(PREPARED) } else { &self.opaque };
        let (commands, mesh) = (gpu.commands, gpu.resources.mesh(batch.kind.mesh).expect(PREPARED));
        let (pipeline, repeats) = match &self.patterns[&batch.kind.pattern] {
            Some(pattern) => {
                commands.bind(gpu.layouts, 2, &pattern.texture);
                (&pipelines.textured, pattern.repeats)
            }
            None if batch.kind.pattern == Pattern::Grid => (&pipelines.grid, 0.0),
            None => (&pipelines.plain, 0.0),
        };
        commands.pipeline(pipeline);
        opacity.into_iter().for_each(|opacity| commands.opacity(opacity));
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
