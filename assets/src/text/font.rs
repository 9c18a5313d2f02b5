//! Fonts for short labels, which are set a character at a time. That leaves out kerning and joining, and in
//! return widths add up, scale exactly, and cost no shaping.

use cosmic_text::skrifa::prelude::{FontRef, LocationRef, MetadataProvider, Size};

/// A font file, and the widths of its characters.
pub struct Font {
    pub(super) data: &'static [u8],
    face: FontRef<'static>,
    ascii: Vec<(u16, f32)>,
}

impl Font {
    /// Reads a TrueType or OpenType file; `None` if it is neither.
    pub fn new(data: &'static [u8]) -> Option<Font> {
        let mut font = Font { data, face: FontRef::new(data).ok()?, ascii: Vec::new() };
        font.ascii = ('\0'..='\x7f').map(|c| font.glyph(c)).collect();
        Some(font)
    }

    /// Inter SemiBold.
    pub fn built_in() -> Font {
        Font::new(ttf_inter::REGULAR).expect("the built-in font is a font")
    }

    /// The width of a line whose size is 1.
    pub fn width(&self, text: &str) -> f32 {
        text.chars().map(|c| self.glyph(c).1).sum()
    }

    /// A character's glyph, and how far it moves the pen when the size is 1.
    pub(super) fn glyph(&self, c: char) -> (u16, f32) {
        self.ascii.get(c as usize).copied().unwrap_or_else(|| {
            let glyph = self.face.charmap().map(c).unwrap_or_default();
            let advance =
                self.face.glyph_metrics(Size::new(1000.0), LocationRef::default()).advance_width(glyph);
            (glyph.to_u32() as u16, advance.unwrap_or_default() / 1000.0)
        })
    }
}
