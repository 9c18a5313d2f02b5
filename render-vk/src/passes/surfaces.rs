//! Draws batches of meshes and models, for any view.

use std::collections::btree_map::{BTreeMap, Entry};
use std::mem::offset_of;
use std::ops::Range;

use ash::vk::{Format, PrimitiveTopology, VertexInputRate};
use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use wirework_assets::Vertex;
use wirework_assets::model::{Corner, Topology};

use super::{PREPARED, Preparing, Recording};
use crate::culling::Lists;
use crate::frame::Pixels;
use crate::gpu::{
    Blend, Extras, Layouts, PerFrame, Pipeline, PipelineDesc, StreamBuffer, VertexStream, shader,
};
use crate::resources::{Resources, Stage};
use crate::scene::grid::{Geometry, Kind};
use crate::{Blending, Result};

const VEC2: Format = Format::R32G32_SFLOAT;
const VEC3: Format = Format::R32G32B32_SFLOAT;
const VEC4: Format = Format::R32G32B32A32_SFLOAT;
pub(super) const SLOTS: VertexStream =
    VertexStream { stride: 4, rate: VertexInputRate::INSTANCE, attributes: &[(Format::R32_UINT, 0)] };
const VERTICES: VertexStream = VertexStream {
    stride: size_of::<Vertex>(),
    rate: VertexInputRate::VERTEX,
    attributes: &[
        (VEC3, offset_of!(Vertex, position)),
        (VEC3, offset_of!(Vertex, normal)),
        (VEC3, offset_of!(Vertex, tangent)),
        (VEC2, offset_of!(Vertex, uv)),
        (VEC2, offset_of!(Vertex, uv_size)),
    ],
};
const CORNERS: VertexStream = VertexStream {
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
};

/// `Batch` in `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    clip_from_offset: Mat4,
    first_delta_and_corners: [u32; 2],
    bevel: f32,
    sway: f32,
}

/// What batches are drawn as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Caster,
    Solid,
    SeeThrough,
}

/// Some batches as one projection shows them, in a part of a target.
#[derive(Clone)]
pub(super) struct Drawing {
    pub(super) role: Role,
    pub(super) clip: Mat4,
    pub(super) area: Pixels,
    pub(super) batches: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    /// A model's, or `None` for a mesh.
    topology: Option<Topology>,
    stage: Stage,
    /// `None` for a shadow.
    blend: Option<Blend>,
    extras: Option<Extras>,
}

pub(super) struct Surfaces {
    pub(super) lists: Lists,
    /// Each is made when it is first needed.
    pipelines: BTreeMap<Variant, Pipeline>,
    slots: PerFrame<StreamBuffer>,
    extras: Option<Extras>,
}

fn pipeline(gpu: &Preparing<'_>, Variant { topology, stage, blend, extras }: Variant) -> Result<Pipeline> {
    let (budget, is_bare_caster) = (gpu.quality.budget(), blend.is_none() && stage != Stage::Cut);
    let (shader, vertices) = match topology {
        Some(_) => (shader!("model", gpu.quality), CORNERS),
        None if is_bare_caster => {
            (shader!("mesh", gpu.quality), VertexStream { attributes: &[(VEC3, 0)], ..VERTICES })
        }
        None => (shader!("mesh", gpu.quality), VERTICES),
    };
    let name =
        [c"plain", c"colored", c"bumpy", c"mapped", c"cut", c"patterned", c"grid", c"ground", c"water"]
            [stage as usize];
    let desc = PipelineDesc {
        shader,
        extras,
        vertex: is_bare_caster.then_some(c"caster"),
        color: blend.map_or((!is_bare_caster).then_some((c"cut_shadow", Format::UNDEFINED)), |_| {
            Some((name, budget.format))
        }),
        streams: &[SLOTS, vertices],
        depth: true,
        blend: blend.unwrap_or_default(),
        samples: blend.map_or(1, |_| budget.samples),
        surface: Some(match topology {
            None | Some(Topology::Triangles) => PrimitiveTopology::TRIANGLE_LIST,
            Some(Topology::Lines) => PrimitiveTopology::LINE_LIST,
            Some(Topology::Points) => PrimitiveTopology::POINT_LIST,
        }),
    };
    Pipeline::new(gpu.layouts, desc)
}

impl Surfaces {
    pub(super) fn new(layouts: &Layouts) -> Result<Surfaces> {
        let slots = PerFrame::new(|| StreamBuffer::new(layouts.device()))?;
        Ok(Surfaces { lists: Lists::default(), pipelines: BTreeMap::new(), slots, extras: None })
    }

    fn variant(&self, resources: &Resources, role: Role, kind: &Kind) -> Result<Variant> {
        let surface = resources.surface_of(kind)?;
        let is_textured =
            resources.uploads.has_arrived(surface.ticket) && (role != Role::Caster || kind.cuts);
        Ok(Variant {
            topology: match kind.geometry {
                Geometry::Primitive(id, place) => {
                    Some(resources.model(id)?.primitives[place as usize].topology)
                }
                Geometry::Mesh(_) => None,
            },
            stage: if is_textured { surface.stage } else { Stage::Plain },
            blend: match role {
                Role::Caster => None,
                Role::Solid => Some(Blend::Replace),
                Role::SeeThrough if surface.blending == Blending::Subtractive => Some(Blend::Subtract),
                Role::SeeThrough => Some(Blend::Veil),
            },
            extras: self.extras.filter(|_| role != Role::Caster),
        })
    }

    /// It comes once the lists are whole. A software driver is spared the extras that the frame lacks; any other is spared making
    /// pipelines when one comes into view.
    pub(super) fn prepare<'a>(
        &mut self,
        gpu: &mut Preparing<'_>,
        drawings: impl Iterator<Item = &'a Drawing>,
        extras: Extras,
    ) -> Result<()> {
        self.extras = gpu.layouts.device().is_software.then_some(extras);
        for drawing in drawings {
            for batch in &self.lists.batches[drawing.batches.clone()] {
                let variant = self.variant(gpu.resources, drawing.role, &batch.kind)?;
                if let Entry::Vacant(entry) = self.pipelines.entry(variant) {
                    entry.insert(pipeline(gpu, variant)?);
                }
            }
        }
        self.slots.get_mut(gpu.queue.slot()).fill(&self.lists.slots)
    }

    pub(super) fn record(&self, gpu: &Recording<'_>, &Drawing { role, clip, area, ref batches }: &Drawing) {
        let (&Recording { commands, resources, layouts, .. }, mut bound) = (gpu, None);
        commands.viewport(area);
        commands.vertices(0, self.slots.get(gpu.slot).buffer());
        for batch in &self.lists.batches[batches.clone()] {
            let (kind, variant) = (&batch.kind, self.variant(resources, role, &batch.kind).expect(PREPARED));
            let (mesh, surface) = (
                resources.geometry(kind.geometry).expect(PREPARED),
                resources.surface_of(kind).expect(PREPARED),
            );
            if bound.replace(variant) != Some(variant) {
                commands.pipeline(&self.pipelines[&variant]);
            }
            let mut constants = Constants {
                clip_from_offset: clip,
                bevel: mesh.bevel,
                sway: f32::from_bits(kind.sway),
                ..Zeroable::zeroed()
            };
            if let Geometry::Primitive(id, place) = kind.geometry {
                let model = resources.model(id).expect(PREPARED);
                constants.first_delta_and_corners = model.primitives[place as usize].first_delta_and_corners;
                commands.bind_surface(layouts, 1, &model.deltas);
            }
            commands.bind_surface(layouts, 2, &surface.binding);
            commands.constants(layouts, &constants);
            commands.mirror(kind.mirrored);
            // A model may be open at the back. A mesh is not, and so lets out the light of a lamp that is inside it.
            commands.draw_backs(if role == Role::Caster {
                variant.topology.is_some() || kind.cuts
            } else {
                surface.double_sided
            });
            mesh.draw(commands, batch.level, batch.instances.clone());
        }
    }
}
