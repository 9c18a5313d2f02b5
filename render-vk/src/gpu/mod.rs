//! A thin layer over Vulkan, and the only `unsafe` code in the crate.
//!
//! Each object is destroyed when it is dropped, and keeps its device alive until then. The rest of
//! the crate keeps two rules, on which the safety comments here rely and which the tests check
//! with the validation layer:
//!
//! - **The lifetime rule.** Nothing that a submitted frame uses is dropped or written before that
//!   frame has finished. It lives as long as the renderer, belongs to the frame's slot, or is
//!   handed to [`Queue::retire`].
//! - **The recording rule.** Commands are recorded in a valid order, with matching objects.
#![allow(unsafe_code)]

mod buffer;
mod commands;
mod descriptors;
mod device;
mod image;
mod instance;
mod owned;
mod pipeline;
mod queue;
mod swapchain;
mod timer;
mod validation;

pub(crate) use self::buffer::{Buffer, StreamBuffer};
pub(crate) use self::commands::{Commands, Start, Use};
pub(crate) use self::descriptors::{Binding, Held, Layouts, MAPS, Sampling, Set};
pub(crate) use self::device::{DEPTH_FORMAT, Device};
pub(crate) use self::image::{GpuImage, ImageDesc, ImageRef};
pub(crate) use self::instance::{Surface, Vulkan};
pub(crate) use self::pipeline::{Blend, Extras, Pipeline, PipelineDesc, VertexStream, shader};
pub(crate) use self::queue::{PerFrame, Queue};
pub(crate) use self::swapchain::Swapchain;
pub use self::validation::Validation;
