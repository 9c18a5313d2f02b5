//! Text on a canvas.

use glam::Vec2;
use wirework_assets::{Align, Color, Font, TextLayout};

use super::Canvas;
use crate::Rect;

/// How far a shadow falls, as a share of the text's size.
const SHADOW_DROP: f32 = 0.06;

/// How text looks. The default is white and 20 pixels, on one line from the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The font's size in pixels, held within 1 to 512. A line is 1.25 times as high.
    pub size: f32,
    /// The letters' colour.
    pub color: Color,
    /// Which point of each line lies below the anchor.
    pub align: Align,
    /// The width in pixels at which lines are broken.
    pub wrap: Option<f32>,
    /// The colour of a shadow below the letters, which keeps them legible over a scene.
    pub shadow: Option<Color>,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { size: 20.0, color: Color::WHITE, align: Align::Left, wrap: None, shadow: None }
    }
}

impl TextStyle {
    fn layout(&self) -> TextLayout {
        TextLayout { size: self.size, align: self.align, wrap: self.wrap }
    }
}

impl Canvas {
    /// Sets later [`text`](Self::text) in the font that a file holds, or with `None` in the built-in one.
    pub fn use_font(&mut self, file: Option<&std::sync::Arc<[u8]>>) {
        self.typesetter.use_font(file);
    }

    /// Draws text with the top of its first line at `anchor`, on whole pixels so that it is crisp.
    pub fn text(&mut self, text: &str, anchor: Vec2, style: &TextStyle) {
        let glyphs = self.typesetter.set(text, anchor, &style.layout());
        let drop = (style.size * SHADOW_DROP).max(1.0);
        let shadow = style.shadow.map(|color| (Vec2::new(drop / 2.0, drop).round(), color));
        for (offset, color) in shadow.into_iter().chain([(Vec2::ZERO, style.color)]) {
            let color = color.to_srgb8();
            for glyph in &glyphs {
                let at = |min: Vec2| Rect { min, max: min + glyph.size };
                self.quad(at(glyph.position + offset), at(glyph.texel), None, color);
            }
        }
    }

    /// Draws one line with its baseline starting at `pen`. It is many times quicker than [`text`](Self::text).
    pub fn label(&mut self, text: &str, font: &Font, size: f32, pen: Vec2, color: Color) {
        let (mut glyphs, color) = (Vec::with_capacity(text.len()), color.to_srgb8());
        self.typesetter.label(text, font, size, pen, &mut glyphs);
        for glyph in glyphs {
            let at = |min: Vec2| Rect { min, max: min + glyph.size };
            self.quad(at(glyph.position), at(glyph.texel), None, color);
        }
    }

    /// The width and height in pixels that [`text`](Self::text) would take.
    pub fn measure(&mut self, text: &str, style: &TextStyle) -> Vec2 {
        self.typesetter.measure(text, &style.layout())
    }
}
