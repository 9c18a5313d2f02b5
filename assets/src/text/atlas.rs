//! Packs glyph pictures into one image, in shelves.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use cosmic_text::{CacheKey, SwashContent, SwashImage};
use glam::Vec2;

const WIDTH: u32 = 2048;
/// Every Vulkan device takes an image this high.
const MAX_HEIGHT: u32 = 4096;
/// Empty texels between glyphs, so that filtering never picks up a neighbour.
const GAP: u32 = 1;
/// The side of the opaque square in the top left corner.
const SOLID_SIDE: u32 = 2;

/// A glyph's rectangle on screen and in the atlas, in whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its top left corner on screen.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Its top left corner in the atlas.
    pub texel: Vec2,
}

/// Coverage of glyphs, one byte a texel. It grows downwards, so a glyph keeps its place. Glyphs
/// that do not fit in 2048 by 4096 texels are left out until the atlas is emptied.
pub struct GlyphAtlas {
    coverage: Vec<u8>,
    /// Positions are from the pen. `None` is a glyph with nothing to draw.
    glyphs: HashMap<CacheKey, Option<Glyph>>,
    /// The next free corner on the last shelf.
    cursor: [u32; 2],
    revision: u64,
}

impl Default for GlyphAtlas {
    fn default() -> Self {
        let solid = |at: u32| if at % WIDTH < SOLID_SIDE { 255 } else { 0 };
        Self {
            coverage: (0..WIDTH * SOLID_SIDE).map(solid).collect(),
            glyphs: HashMap::new(),
            cursor: [SOLID_SIDE + GAP, 0],
            revision: next_revision(),
        }
    }
}

impl GlyphAtlas {
    /// A point that is always fully covered, so that plain shapes and text can be drawn together.
    pub const SOLID: Vec2 = Vec2::splat(SOLID_SIDE as f32 / 2.0);

    /// Width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        [WIDTH, self.coverage.len() as u32 / WIDTH]
    }

    /// The texels, in rows from the top.
    pub fn coverage(&self) -> &[u8] {
        &self.coverage
    }

    /// Changes whenever the texels do, and is never shared by two atlases.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn empty_if_crowded(&mut self) {
        if self.size()[1] > MAX_HEIGHT / 2 {
            *self = Self::default();
        }
    }

    pub(super) fn find_or_add(
        &mut self,
        key: CacheKey,
        rasterise: impl FnOnce() -> Option<SwashImage>,
    ) -> Option<Glyph> {
        if let Some(&known) = self.glyphs.get(&key) {
            return known;
        }
        let glyph = rasterise().and_then(|picture| self.add(&picture));
        self.glyphs.insert(key, glyph);
        glyph
    }

    fn add(&mut self, picture: &SwashImage) -> Option<Glyph> {
        let (width, height) = (picture.placement.width, picture.placement.height);
        let [x, y] = if self.cursor[0] + width <= WIDTH { self.cursor } else { [0, self.size()[1] + GAP] };
        if picture.data.is_empty()
            || picture.content != SwashContent::Mask
            || width > WIDTH
            || y + height > MAX_HEIGHT
        {
            return None;
        }
        self.coverage.resize((self.size()[1].max(y + height) * WIDTH) as usize, 0);
        for (row, texels) in (y..y + height).zip(picture.data.chunks_exact(width as usize)) {
            self.coverage[(row * WIDTH + x) as usize..][..texels.len()].copy_from_slice(texels);
        }
        self.cursor = [x + width + GAP, y];
        self.revision = next_revision();
        Some(Glyph {
            position: Vec2::new(picture.placement.left as f32, -picture.placement.top as f32),
            size: Vec2::new(width as f32, height as f32),
            texel: Vec2::new(x as f32, y as f32),
        })
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
