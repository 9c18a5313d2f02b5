//! Plain picture data, and the generators that make it: meshes and their basic shapes, images and
//! PNG files, surface textures, text shaped into glyphs, and models with their skeletons and clips. Nothing here needs a GPU.
//!
//! ```
//! use wirework_assets::{Color, Image, Mesh};
//!
//! let (low, high) = Mesh::capsule(0.5, 2.0).bounds();
//! assert!((high.y - low.y - 2.0).abs() < 1e-5);
//!
//! let image = Image::from_fn([2, 2], |_, _| Color::hex(0xff8000).to_srgb8());
//! assert_eq!(image.pixel(1, 1), [255, 128, 0, 255]);
//! ```

// A tick reads these three, so they keep to what is deterministic.
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod built_in;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod model;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod skeleton;

mod color;
mod file_name;
mod image;
mod mesh;
mod shapes;
mod source;
mod text;
pub mod texture;
mod triangles;
mod words;

pub use crate::color::Color;
pub use crate::file_name::{escaped_name, readable_name, unescaped_name};
pub use crate::image::{Image, ImageError};
pub use crate::mesh::{Mesh, MeshError, Simpler, Vertex};
pub use crate::source::{
    Source, decode_text, normalize_text, read_bytes, read_text, read_text_bytes, remove_unfinished_writes,
    write_file,
};
pub use crate::text::{Align, Font, Glyph, GlyphAtlas, TextLayout, Typesetter, is_font};
pub use crate::words::{capitalized, sentence};
