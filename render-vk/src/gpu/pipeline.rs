//! Graphics pipelines.

use ash::vk;

use super::Layouts;
use super::owned::Owned;
use crate::Result;

/// The SPIR-V that `build.rs` made under this name, for a quality.
macro_rules! shader {
    ($name:literal, $quality:expr) => {
        match $quality {
            $crate::Quality::Low => {
                include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_low.spv")).as_slice()
            }
            _ => include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_full.spv")).as_slice(),
        }
    };
}
pub(crate) use shader;

/// One vertex buffer. Shader locations are numbered in order, through all of a pipeline's streams.
#[derive(Clone, Copy)]
pub(crate) struct VertexStream {
    pub(crate) stride: usize,
    pub(crate) rate: vk::VertexInputRate,
    /// Each one's format and offset.
    pub(crate) attributes: &'static [(vk::Format, usize)],
}

/// What becomes of what the target holds. Only `Replace` and `Unseen` write depth.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Blend {
    #[default]
    Replace,
    /// The output has its opacity multiplied in, and is laid over it.
    Over,
    /// The same, but the target's last channel is no opacity, and only fades.
    Veil,
    /// The output is taken from it.
    Subtract,
    /// It stays as it is.
    Unseen,
}

/// Some of the parts of a shader that it can be made without, as `extras.wgsl` has them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extras {
    pub(crate) fog: bool,
    pub(crate) probes: bool,
    pub(crate) mirrors: bool,
    pub(crate) lamps: bool,
    pub(crate) lamp_shadows: bool,
}

impl Extras {
    /// The word that says that a shader has them all. naga writes no specialization constants, so this stands in for one.
    const WORD: u32 = 0x5ec0_de1f;

    fn word(self) -> u32 {
        let bits = [self.lamp_shadows, self.lamps, self.mirrors, self.probes, self.fog];
        bits.into_iter().fold(Extras::WORD >> bits.len(), |word, bit| word << 1 | u32::from(bit))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PipelineDesc<'a> {
    pub(crate) shader: &'a [u8],
    /// With `None` it has them all.
    pub(crate) extras: Option<Extras>,
    /// The vertex stage's name, unless that is `vertex`.
    pub(crate) vertex: Option<&'a std::ffi::CStr>,
    /// The fragment stage's name and its target's format, which is undefined if it only discards; `None` to write only depth.
    pub(crate) color: Option<(&'a std::ffi::CStr, vk::Format)>,
    pub(crate) streams: &'a [VertexStream],
    /// Whether there is a depth buffer, in which nearer is greater.
    pub(crate) depth: bool,
    pub(crate) blend: Blend,
    /// 0 is taken as 1.
    pub(crate) samples: u32,
    /// With this it has the layout for surfaces, draws such primitives, and culls as `Commands::draw_backs` says.
    pub(crate) surface: Option<vk::PrimitiveTopology>,
}

pub(crate) struct Pipeline {
    pub(super) raw: Owned<vk::Pipeline>,
}

impl Pipeline {
    pub(crate) fn new(layouts: &Layouts, desc: PipelineDesc<'_>) -> Result<Self> {
        let chosen = |word: u32| desc.extras.filter(|_| word == Extras::WORD).map_or(word, Extras::word);
        let words: Vec<u32> =
            desc.shader.as_chunks().0.iter().map(|&word| chosen(u32::from_le_bytes(word))).collect();
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: naga validated the shader when it compiled it, and only the value of a constant has changed.
        let module = unsafe { Owned::<vk::ShaderModule>::new(layouts.device(), &info) }?;
        let stage = vk::PipelineShaderStageCreateInfo::default().module(module.handle);
        let mut stages =
            vec![stage.stage(vk::ShaderStageFlags::VERTEX).name(desc.vertex.unwrap_or(c"vertex"))];
        stages.extend(desc.color.map(|(name, _)| stage.stage(vk::ShaderStageFlags::FRAGMENT).name(name)));

        let (bindings, attributes) = vertex_layout(desc.streams);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(desc.surface.unwrap_or(vk::PrimitiveTopology::TRIANGLE_LIST));
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(desc.samples.max(1)));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(desc.depth)
            .depth_write_enable(desc.depth && matches!(desc.blend, Blend::Replace | Blend::Unseen))
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let format = desc.color.map(|it| it.1).filter(|&format| format != vk::Format::UNDEFINED);
        let blending = format.map(|_| blending(desc.blend));
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(blending.as_slice());
        let mut states =
            vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR, vk::DynamicState::FRONT_FACE];
        states.extend(desc.surface.map(|_| vk::DynamicState::CULL_MODE));
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let mut targets = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(format.as_slice())
            .depth_attachment_format(if desc.depth { super::DEPTH_FORMAT } else { vk::Format::UNDEFINED });
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(desc.surface.map_or(layouts.pipeline.handle, |_| layouts.surface_pipeline.handle))
            .push_next(&mut targets);
        // SAFETY: Every shader is written for its layout, and `desc` matches its inputs and outputs.
        Ok(Self { raw: unsafe { Owned::new(layouts.device(), &info) }? })
    }
}

fn vertex_layout(
    streams: &[VertexStream],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stream) in (0..).zip(streams) {
        let (stride, input_rate) = (stream.stride as u32, stream.rate);
        bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
        for &(format, offset) in stream.attributes {
            let (location, offset) = (attributes.len() as u32, offset as u32);
            attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
        }
    }
    (bindings, attributes)
}

fn blending(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let (new, old) = (vk::BlendFactor::ONE, vk::BlendFactor::ONE_MINUS_SRC_ALPHA);
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(blend != Blend::Replace)
        .src_color_blend_factor(new)
        .dst_color_blend_factor(old)
        .color_blend_op(if blend == Blend::Subtract {
            vk::BlendOp::REVERSE_SUBTRACT
        } else {
            vk::BlendOp::ADD
        })
        .src_alpha_blend_factor(if blend == Blend::Over { new } else { vk::BlendFactor::ZERO })
        .dst_alpha_blend_factor(old)
        .color_write_mask(if blend == Blend::Unseen {
            vk::ColorComponentFlags::empty()
        } else {
            vk::ColorComponentFlags::RGBA
        })
}
