//! An immediate-mode builder of 2D triangles.

mod shapes;
mod strokes;
mod text;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wirework_assets::{Color, Typesetter};

pub use self::text::TextStyle;
use crate::{Error, Rect, Result, TextureId};

/// A corner of a 2D triangle, laid out as Dear ImGui's is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct CanvasVertex {
    /// In pixels from the picture's top left.
    pub position: Vec2,
    /// From 0 to 1 across the texture.
    pub uv: Vec2,
    /// sRGB and opacity, by which the texture is multiplied.
    pub color: [u8; 4],
}

/// Triangles that can be drawn together.
pub(crate) struct Run {
    pub(crate) indices: Range<u32>,
    pub(crate) clip: Option<Rect>,
    /// `None` is the glyph atlas, whose coordinates are in texels.
    pub(crate) texture: Option<TextureId>,
}

/// Shapes, text and images, drawn in the order given, in pixels from the picture's top left.
///
/// Keep one and [`clear`](Self::clear) it each frame: it remembers the glyphs that it has drawn.
#[derive(Default)]
pub struct Canvas {
    pub(crate) vertices: Vec<CanvasVertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) runs: Vec<Run>,
    pub(crate) typesetter: Typesetter,
    /// How many runs lie under the scene.
    pub(crate) under_scene: usize,
    clip: Option<Rect>,
}

impl Canvas {
    /// An empty canvas.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes all that was drawn, and the clip rectangle.
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.runs.clear();
        self.under_scene = 0;
        self.typesetter.release_glyphs();
        self.clip = None;
    }

    /// Keeps what is drawn from now on inside a rectangle, or with `None` lets it go anywhere.
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        self.clip = clip;
    }

    /// Puts the frame's 3D scene here in the order: over what has been drawn, and under what follows. Without
    /// this it is under everything.
    pub fn scene(&mut self) {
        self.under_scene = self.runs.len();
    }

    /// Stretches a texture over a rectangle, multiplied by `tint`.
    pub fn image(&mut self, rect: Rect, texture: TextureId, tint: Color) {
        self.quad(rect, Rect::new(0.0, 0.0, 1.0, 1.0), Some(texture), tint.to_srgb8());
    }

    /// Adds triangles made elsewhere, three indices to each. They may wind either way.
    pub fn triangles(
        &mut self,
        vertices: &[CanvasVertex],
        indices: &[u32],
        texture: TextureId,
    ) -> Result<()> {
        if !indices.len().is_multiple_of(3) || indices.iter().any(|&index| index as usize >= vertices.len()) {
            return Err(Error::Invalid("a 2D triangle needs three indices, each of a vertex that was given"));
        }
        self.add(vertices.iter().copied(), indices.iter().copied(), Some(texture));
        Ok(())
    }

    fn quad(&mut self, rect: Rect, uv: Rect, texture: Option<TextureId>, color: [u8; 4]) {
        let corner = |share: Vec2| CanvasVertex {
            position: rect.min + (rect.max - rect.min) * share,
            uv: uv.min + (uv.max - uv.min) * share,
            color,
        };
        self.add([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner), [0, 2, 1, 1, 2, 3], texture);
    }

    /// `indices` count from the first of `vertices`.
    fn add(
        &mut self,
        vertices: impl IntoIterator<Item = CanvasVertex>,
        indices: impl IntoIterator<Item = u32>,
        texture: Option<TextureId>,
    ) {
        let (first_vertex, start) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.vertices.extend(vertices);
        self.indices.extend(indices.into_iter().map(|index| first_vertex + index));
        let end = self.indices.len() as u32;
        match self.runs[self.under_scene..].last_mut() {
            Some(run) if run.texture == texture && run.clip == self.clip => run.indices.end = end,
            _ => self.runs.push(Run { indices: start..end, clip: self.clip, texture }),
        }
    }
}
