//! Wirework's Vulkan renderer. It is handed a [`Frame`] (a camera, a sky, a [`Scene`] of meshes and models, lamps, sprites and a
//! 2D [`Canvas`]) and draws it to a window or to an image, by the same path. It knows nothing of entities, games or any window
//! library. `docs/rendering.md` describes the passes.
//!
//! ```
//! use glam::{Mat4, Vec2};
//! use wirework_assets::{Color, Mesh};
//! use wirework_render_vk::{Canvas, Frame, Instance, Material, Options, Pattern, Renderer, Scene, TextStyle};
//!
//! let mut renderer = Renderer::offscreen([320, 180], Options::default())?;
//! let mesh = renderer.add_mesh(&Mesh::cube())?;
//! let material = Material { color: Color::hex(0xc08a4a), pattern: Pattern::Crate, ..Material::default() };
//! let mut scene = Scene::default();
//! scene.set(&renderer, 0, &[Instance { mesh, transform: Mat4::IDENTITY, material, seed: 0, detail: Default::default() }])?;
//! let mut hud = Canvas::new();
//! hud.text("Score 3", Vec2::new(8.0, 8.0), &TextStyle::default());
//!
//! let picture = renderer.capture(&Frame { scene: Some(&scene), overlay: Some(&hud), ..Frame::default() })?;
//! assert_eq!(picture.size(), [320, 180]);
//! # Ok::<(), wirework_render_vk::Error>(())
//! ```

mod bounds;
mod camera;
mod canvas;
mod cascades;
mod cube;
mod culling;
mod effects;
mod error;
mod frame;
mod gpu;
mod lamps;
mod material;
mod options;
mod passes;
mod probes;
mod renderer;
mod resources;
mod scene;
mod sky;
mod splat_order;
mod sprites;
mod statistics;
mod view;

pub use wirework_assets::{Align, Color};

pub use crate::camera::Camera;
pub use crate::canvas::{Canvas, CanvasVertex, TextStyle};
pub use crate::effects::{Bloom, Effects, Focus, Grade, Occlusion};
pub use crate::error::{Error, Result};
pub use crate::frame::{Frame, Line, Rect};
pub use crate::gpu::Validation;
pub use crate::lamps::Lamp;
pub use crate::material::{Blending, Map, Material, Pattern, Surface};
pub use crate::options::{Options, Quality};
pub use crate::probes::Probe;
pub use crate::renderer::Renderer;
pub use crate::resources::{MeshId, ModelId, SurfaceId, TextureId};
pub use crate::scene::{Detail, Instance, Look, Scene};
pub use crate::sky::{Backdrop, Fog, Sky};
pub use crate::sprites::{Decal, Figure, Form, Sprite};
pub use crate::statistics::Statistics;
