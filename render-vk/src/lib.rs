//! Wirework's Vulkan renderer. It is handed a [`Frame`] (a camera, a sky, mesh instances, models and a 2D
//! [`Canvas`]) and draws it to a window or to an image, by the same path. It knows nothing of
//! entities, games or any window library. `docs/rendering.md` describes the passes.
//!
//! ```
//! use glam::{Mat4, Vec2};
//! use wirework_assets::{Color, Mesh};
//! use wirework_render_vk::{Canvas, Frame, Instance, Material, Options, Pattern, Renderer, TextStyle};
//!
//! let mut renderer = Renderer::offscreen([320, 180], Options::default())?;
//! let mesh = renderer.add_mesh(&Mesh::cube())?;
//! let material = Material { color: Color::hex(0xc08a4a), pattern: Pattern::Crate, ..Material::default() };
//! let instances = [Instance { mesh, transform: Mat4::IDENTITY, material, seed: 0 }];
//! let mut hud = Canvas::new();
//! hud.text("Score 3", Vec2::new(8.0, 8.0), &TextStyle::default());
//!
//! let picture = renderer.capture(&Frame { instances: &instances, overlay: Some(&hud), ..Frame::default() })?;
//! assert_eq!(picture.size(), [320, 180]);
//! # Ok::<(), wirework_render_vk::Error>(())
//! ```

mod canvas;
mod cascades;
mod draw_list;
mod error;
mod frame;
mod gpu;
mod models;
mod options;
mod passes;
mod renderer;
mod resources;
mod sky;
mod statistics;
mod view;

pub use wirework_assets::{Align, Color};

pub use crate::canvas::{Canvas, CanvasVertex, TextStyle};
pub use crate::error::{Error, Result};
pub use crate::frame::{Camera, Frame, Instance, Line, Material, Pattern, Rect};
pub use crate::gpu::Validation;
pub use crate::models::{Look, Models};
pub use crate::options::{Options, Quality};
pub use crate::renderer::Renderer;
pub use crate::resources::{MeshId, ModelId, TextureId};
pub use crate::sky::Sky;
pub use crate::statistics::Statistics;
