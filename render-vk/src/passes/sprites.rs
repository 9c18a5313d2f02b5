//! Draws decals, and then sprites from far to near, over the resolved scene.

use std::ops::Range;
use std::rc::Rc;

use ash::vk::{Format, VertexInputRate};
use bytemuck::Pod;
use glam::Vec4;
use wirework_assets::texture::sprite_sheet;

use super::tools::{Stages, Target};
use super::{PREPARED, Preparing, Recording};
use crate::bounds::Volume;
use crate::gpu::{Blend, Layouts, PerFrame, PipelineDesc, Start, StreamBuffer, VertexStream, shader};
use crate::resources::{StoredPicture, Texture};
use crate::{Error, Figure, Frame, Result};

const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const ATTRIBUTES: &[(Format, usize)] =
    &[(VEC4, 0), (VEC4, 16), (VEC4, 32), (VEC4, 48), (VEC4, 64), (VEC4, 80), (VEC4, 96)];

/// The decals, or the sprites.
struct Layer {
    stages: Stages,
    data: PerFrame<StreamBuffer>,
    /// Those that follow one another and share a picture, or else the sheet of shapes.
    runs: Vec<(Option<usize>, Range<u32>)>,
    /// How many quads each is.
    quads: u32,
}

pub(super) struct SpritePass {
    layers: [Layer; 2],
    sheet: Option<Texture>,
    pictures: Vec<Rc<StoredPicture>>,
}

impl Layer {
    fn fill<const N: usize>(
        &mut self,
        gpu: &Preparing<'_>,
        shader: &[u8],
        items: impl Iterator<Item = (Figure, [Vec4; N])>,
    ) -> Result<()>
    where
        [Vec4; N]: Pod,
    {
        let mut data = Vec::new();
        self.runs.clear();
        for (at, (figure, item)) in (0..).zip(items) {
            match self.runs.last_mut() {
                Some((picture, run)) if *picture == figure.picture() => run.end += 1,
                _ => self.runs.push((figure.picture(), at..at + 1)),
            }
            data.push(item);
        }
        if !data.is_empty() {
            let streams = &[VertexStream {
                stride: size_of::<[Vec4; N]>(),
                rate: VertexInputRate::INSTANCE,
                attributes: &ATTRIBUTES[..N],
            }];
            let desc = PipelineDesc { shader, streams, blend: Blend::Over, ..Default::default() };
            self.stages.need(gpu, c"fragment", gpu.quality.budget().format, desc)?;
        }
        self.data.get_mut(gpu.queue.slot()).fill(&data)
    }
}

impl SpritePass {
    pub(super) fn new(layouts: &Layouts) -> Result<SpritePass> {
        let layer = |quads: u32| -> Result<Layer> {
            Ok(Layer {
                stages: Stages::default(),
                data: PerFrame::new(|| StreamBuffer::new(layouts.device()))?,
                runs: Vec::new(),
                quads,
            })
        };
        Ok(SpritePass { layers: [layer(6)?, layer(1)?], sheet: None, pictures: Vec::new() })
    }

    /// `pictures` are the frame's. What shows one that has not arrived is left out.
    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        frame: &Frame<'_>,
        aspect: f32,
        pictures: Vec<Rc<StoredPicture>>,
    ) -> Result<()> {
        let mut figures =
            frame.sprites.iter().map(|it| it.figure).chain(frame.decals.iter().map(|it| it.figure));
        if figures.any(|it| it.picture().is_some_and(|index| index >= pictures.len())) {
            return Err(Error::Invalid("a sprite or a decal names a picture that the frame does not have"));
        }
        let (camera, uploads) = (&frame.camera, &gpu.resources.uploads);
        let view = Volume::of(camera.clip_from_offset(aspect), camera.position, 1.0);
        let can_show =
            |figure: Figure| figure.picture().is_none_or(|index| uploads.has_arrived(pictures[index].ticket));
        let decals = frame
            .decals
            .iter()
            .filter(|it| can_show(it.figure))
            .filter_map(|it| Some((it.figure, it.pack(camera, &view)?)));
        self.layers[0].fill(gpu, shader!("decals", gpu.quality), decals)?;
        let sprites: Vec<_> = frame
            .sprites
            .iter()
            .filter(|it| can_show(it.figure))
            .filter_map(|it| Some((it.figure, it.pack(camera, &view, frame.sky.draw_distance)?)))
            .collect();
        let mut order: Vec<(f32, usize)> = sprites.iter().map(|it| -it.1.0).zip(0..).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.layers[1].fill(
            gpu,
            shader!("sprites", gpu.quality),
            order.iter().map(|&(_, at)| (sprites[at].0, sprites[at].1.1)),
        )?;
        if self.sheet.is_none() && self.layers.iter().any(|it| !it.runs.is_empty()) {
            self.sheet = Some(gpu.resources.upload_image(gpu.layouts, &sprite_sheet())?);
        }
        self.pictures = pictures;
        Ok(())
    }

    pub(super) fn record(&self, gpu: &Recording<'_>, scene: &Target, depth: &Texture) {
        let (commands, layers) = (gpu.commands, self.layers.iter().filter(|it| !it.runs.is_empty()));
        if layers.clone().next().is_none() {
            return;
        }
        gpu.draw_into(scene, Start::Kept, || {
            for layer in layers {
                commands.pipeline(layer.stages.get(c"fragment"));
                commands.bind(gpu.layouts, 1, depth);
                commands.vertices(0, layer.data.get(gpu.slot).buffer());
                for (picture, run) in &layer.runs {
                    commands.bind(
                        gpu.layouts,
                        2,
                        picture.map_or(self.sheet.as_ref().expect(PREPARED), |it| &self.pictures[it].texture),
                    );
                    commands.quads(layer.quads, run.clone());
                }
            }
        });
        commands.end_part("decals and particles");
    }
}
