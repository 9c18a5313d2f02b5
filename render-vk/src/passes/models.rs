//! Draws batches of models, for the shadow pass and the scene's.

use std::collections::btree_map::{BTreeMap, Entry};
use std::mem::offset_of;

use ash::vk::{Format, PrimitiveTopology, VertexInputRate};
use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use wirework_assets::model::{Corner, Topology};

use super::scene::target;
use super::{PREPARED, Preparing, Recording};
use crate::draw_list::Sight;
use crate::gpu::{
    Binding, Blend, Buffer, Layouts, PerFrame, Pipeline, PipelineDesc, StreamBuffer, VertexStream, shader,
};
use crate::models::list::{Batch, Kind, ModelList, PieceData};
use crate::models::stored::Stage;
use crate::resources::Resources;
use crate::{Models, Quality, Result};

const VEC3: Format = Format::R32G32B32_SFLOAT;
const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const STREAMS: &[VertexStream] = &[
    VertexStream {
        stride: size_of::<Corner>(),
        rate: VertexInputRate::VERTEX,
        attributes: &[
            (VEC3, offset_of!(Corner, position)),
            (VEC3, offset_of!(Corner, normal)),
            (VEC4, offset_of!(Corner, tangent)),
            (VEC4, offset_of!(Corner, uvs)),
            (Format::R16G16B16A16_UNORM, offset_of!(Corner, color)),
            (Format::R16G16B16A16_UINT, offset_of!(Corner, joints)),
            (Format::R16G16B16A16_UNORM, offset_of!(Corner, weights)),
        ],
    },
    VertexStream {
        stride: size_of::<PieceData>(),
        rate: VertexInputRate::INSTANCE,
        attributes: &[
            (VEC4, 0),
            (VEC4, 16),
            (VEC4, 32),
            (VEC4, 48),
            (VEC4, 64),
            (Format::R32G32B32A32_UINT, 80),
            (VEC4, 96),
        ],
    },
];

/// `Batch` in `deform.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    clip_from_offset: Mat4,
    first_delta_and_corners: [u32; 2],
    padding: [u32; 2],
}

/// What a batch is drawn as.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Caster,
    Opaque,
    Faint,
}

type Variant = (Role, Stage, Topology);

pub(super) struct ModelPass {
    pub(super) list: ModelList,
    quality: Quality,
    /// Each is made when it is first needed.
    pipelines: BTreeMap<Variant, Pipeline>,
    pieces: PerFrame<StreamBuffer>,
    poses: PerFrame<Binding<Buffer>>,
}

fn variant(resources: &Resources, role: Role, kind: Kind) -> Variant {
    let model = resources.model(kind.model).expect(PREPARED);
    let stage =
        Some(model.materials[kind.material].stage).filter(|&it| role != Role::Caster || it == Stage::Cut);
    (role, stage.unwrap_or(Stage::Plain), model.primitives[kind.primitive].topology)
}

fn pipeline(layouts: &Layouts, quality: Quality, (role, stage, topology): Variant) -> Result<Pipeline> {
    let ((samples, format), name) =
        (target(quality), [c"plain", c"colored", c"mapped", c"cut"][stage as usize]);
    let model = Some(match topology {
        Topology::Triangles => PrimitiveTopology::TRIANGLE_LIST,
        Topology::Lines => PrimitiveTopology::LINE_LIST,
        Topology::Points => PrimitiveTopology::POINT_LIST,
    });
    let desc = PipelineDesc { streams: STREAMS, depth: true, model, ..Default::default() };
    let lit = PipelineDesc {
        shader: quality.pick(shader!("model_fast"), shader!("model_full")),
        color: Some((name, format)),
        samples,
        ..desc
    };
    let cut = (stage == Stage::Cut).then_some((name, Format::UNDEFINED));
    Pipeline::new(
        layouts,
        match role {
            Role::Caster => PipelineDesc { shader: shader!("model_caster"), color: cut, ..desc },
            Role::Opaque => lit,
            Role::Faint => PipelineDesc { blend: Blend::Glass, ..lit },
        },
    )
}

impl ModelPass {
    pub(super) fn new(layouts: &Layouts, quality: Quality) -> Result<Self> {
        let (pieces, poses) = (
            PerFrame::new(|| StreamBuffer::new(layouts.device()))?,
            PerFrame::new(|| layouts.storage(4096))?,
        );
        Ok(Self { list: ModelList::default(), quality, pipelines: BTreeMap::new(), pieces, poses })
    }

    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        models: &Models,
        sight: &Sight<'_>,
    ) -> Result<()> {
        self.list.build(models, sight, gpu.resources)?;
        self.pieces.get_mut(gpu.queue.slot()).fill(&self.list.pieces)?;
        let (poses, rows) =
            (self.poses.get_mut(gpu.queue.slot()), bytemuck::cast_slice::<_, u8>(&models.rows));
        if rows.len() > poses.resource.len {
            *poses = gpu.layouts.storage(rows.len().next_power_of_two())?;
        }
        poses.resource.write(rows);
        let ModelList { seen, faint, casters, .. } = &self.list;
        let batches =
            seen.iter().map(|it| (Role::Opaque, it)).chain(faint.iter().map(|it| (Role::Faint, &it.0)));
        for (role, (kind, _)) in batches.chain(casters.iter().flatten().map(|it| (Role::Caster, it))) {
            let variant = variant(gpu.resources, role, *kind);
            if let Entry::Vacant(entry) = self.pipelines.entry(variant) {
                entry.insert(pipeline(gpu.layouts, self.quality, variant)?);
            }
        }
        Ok(())
    }

    /// For the scene, the view and the shadows must be bound. It leaves its own pieces bound as the instances.
    pub(super) fn draw(
        &self,
        gpu: &Recording<'_>,
        role: Role,
        (kind, pieces): &Batch,
        clip_from_offset: Mat4,
    ) {
        let (commands, model) = (gpu.commands, gpu.resources.model(kind.model).expect(PREPARED));
        let (primitive, material) = (&model.primitives[kind.primitive], &model.materials[kind.material]);
        commands.pipeline(&self.pipelines[&variant(gpu.resources, role, *kind)]);
        commands.bind_model(gpu.layouts, &material.binding, self.poses.get(gpu.slot));
        commands.vertices(1, self.pieces.get(gpu.slot).buffer());
        commands.mirror(kind.mirrored);
        commands.draw_backs(material.double_sided || role == Role::Caster);
        let first_delta_and_corners = primitive.first_delta_and_corners;
        commands.constants(
            gpu.layouts,
            &Constants { clip_from_offset, first_delta_and_corners, padding: [0; 2] },
        );
        primitive.mesh.draw(commands, pieces.clone());
    }
}
