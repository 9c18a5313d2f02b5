//! Shapes text into positioned glyphs, which are rasterised at the size they are shown.

mod atlas;
mod faces;
mod font;

use std::sync::Arc;

use cosmic_text::{Buffer, CacheKey, CacheKeyFlags, Metrics, Shaping, SwashCache, fontdb};
use glam::Vec2;

pub use self::atlas::{Glyph, GlyphAtlas};
use self::faces::Faces;
pub use self::faces::is_font;
pub use self::font::Font;
use crate::{Color, Image};

/// The distance between baselines, as a multiple of the text's size.
const LINE_SPACING: f32 = 1.25;
/// The sizes that are drawn, in pixels. The largest leaves room for a sentence in the atlas.
const SIZES: std::ops::RangeInclusive<f32> = 1.0..=512.0;

/// Which point of each line lies on the text's anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// How text is broken into lines and placed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextLayout {
    /// The font's size in pixels, held within 1 to 512. A line is 1.25 times as high.
    pub size: f32,
    /// How each line lies against the anchor.
    pub align: Align,
    /// The width in pixels at which lines are broken, between words where that is possible.
    pub wrap: Option<f32>,
}

/// Sets text in a game's font or the built-in one, Inter SemiBold, which covers Latin, Greek and Cyrillic. Other letters come
/// from the system's fonts.
pub struct Typesetter {
    fonts: Faces,
    buffer: Buffer,
    rasteriser: SwashCache,
    atlas: GlyphAtlas,
    /// The files of the [`Font`]s used so far.
    loaded: Vec<(&'static [u8], fontdb::ID)>,
}

impl Default for Typesetter {
    fn default() -> Self {
        Self {
            fonts: Faces::new(),
            buffer: Buffer::new_empty(Metrics::relative(16.0, LINE_SPACING)),
            rasteriser: SwashCache::new(),
            atlas: GlyphAtlas::default(),
            loaded: Vec::new(),
        }
    }
}

impl Typesetter {
    /// Sets later text in the font that a file holds, or with `None` in the built-in one.
    pub fn use_font(&mut self, file: Option<&Arc<[u8]>>) {
        self.fonts.choose(file);
    }

    /// The width of the widest line and the height of all the lines, in pixels.
    pub fn measure(&mut self, text: &str, layout: &TextLayout) -> Vec2 {
        self.shape(text, layout);
        let corners =
            self.buffer.layout_runs().map(|line| Vec2::new(line.line_w, line.line_top + line.line_height));
        corners.fold(Vec2::ZERO, Vec2::max)
    }

    /// The visible glyphs of `text`, whose first line hangs from `anchor`, added to the atlas as needed.
    pub fn set(&mut self, text: &str, anchor: Vec2, layout: &TextLayout) -> Vec<Glyph> {
        // Further out than this nothing is seen, and pixel positions could overflow.
        if !anchor.abs().cmplt(Vec2::splat(1e6)).all() {
            return Vec::new();
        }
        self.shape(text, layout);
        let share = match layout.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let mut glyphs = Vec::new();
        for line in self.buffer.layout_runs() {
            let origin = (anchor + Vec2::new(-line.line_w * share, line.line_y)).round();
            for glyph in line.glyphs {
                let placed = glyph.physical(origin.into(), 1.0);
                let rasterise =
                    || self.rasteriser.get_image_uncached(&mut self.fonts.system, placed.cache_key);
                if let Some(glyph) = self.atlas.find_or_add(placed.cache_key, rasterise) {
                    let pen = Vec2::new(placed.x as f32, placed.y as f32);
                    glyphs.push(Glyph { position: glyph.position + pen, ..glyph });
                }
            }
        }
        glyphs
    }

    /// Sets text as [`set`](Self::set) does, and paints it on an image with no GPU.
    pub fn paint(&mut self, image: &mut Image, text: &str, anchor: Vec2, layout: &TextLayout, color: Color) {
        let (glyphs, color) = (self.set(text, anchor, layout), color.to_srgb8());
        let (coverage, stride) = (self.atlas.coverage(), self.atlas.size()[0] as i64);
        for Glyph { position, size, texel } in glyphs {
            let [position, size, texel] = [position, size, texel].map(|it| it.as_i64vec2());
            for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
                let covered = coverage[((texel.y + y) * stride + texel.x + x) as usize];
                image.blend([position.x + x, position.y + y], color, covered);
            }
        }
    }

    /// Appends the visible glyphs of one line, whose baseline starts at `pen`.
    pub fn label(&mut self, text: &str, font: &Font, size: f32, mut pen: Vec2, glyphs: &mut Vec<Glyph>) {
        if !SIZES.contains(&size) || !pen.abs().cmplt(Vec2::splat(1e6)).all() {
            return;
        }
        let known = self.loaded.iter().find(|(data, _)| std::ptr::eq(*data, font.data)).map(|&(_, id)| id);
        let id = known.unwrap_or_else(|| {
            let id =
                self.fonts.system.db_mut().load_font_source(fontdb::Source::Binary(Arc::new(font.data)))[0];
            self.loaded.push((font.data, id));
            id
        });
        // Half pixels, so that a zoom meets the same pictures again. The pen keeps to the true size.
        let pictured = (size * 2.0).round() / 2.0;
        for (glyph, advance) in text.chars().map(|c| font.glyph(c)) {
            let (weight, flags) = (fontdb::Weight::NORMAL, CacheKeyFlags::DISABLE_HINTING);
            let (key, x, y) = CacheKey::new(id, glyph, pictured, (pen.x, pen.y.round()), weight, flags);
            let rasterise = || self.rasteriser.get_image_uncached(&mut self.fonts.system, key);
            let found = self.atlas.find_or_add(key, rasterise);
            let corner = Vec2::new(x as f32, y as f32);
            glyphs.extend(found.map(|glyph| Glyph { position: glyph.position + corner, ..glyph }));
            pen.x += advance * size;
        }
    }

    /// The pictures of the glyphs set so far.
    pub fn atlas(&self) -> &GlyphAtlas {
        &self.atlas
    }

    /// Says that no glyph set so far is still in use, so that a crowded atlas can be emptied.
    pub fn release_glyphs(&mut self) {
        self.atlas.empty_if_crowded();
    }

    fn shape(&mut self, text: &str, layout: &TextLayout) {
        // Quarter pixels, so that text whose size is animated meets the same glyphs again.
        let size = (layout.size.max(*SIZES.start()).min(*SIZES.end()) * 4.0).round() / 4.0;
        let attributes = self.fonts.attributes().cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        self.buffer.set_metrics_and_size(Metrics::relative(size, LINE_SPACING), layout.wrap, None);
        self.buffer.set_text(text, &attributes, Shaping::Advanced, Some(cosmic_text::Align::Left));
        self.buffer.shape_until_scroll(&mut self.fonts.system, false);
        let lacks_letters =
            self.buffer.layout_runs().flat_map(|line| line.glyphs).any(|glyph| glyph.glyph_id == 0);
        if lacks_letters && self.fonts.add_system_fonts() {
            self.shape(text, layout);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: TextLayout = TextLayout { size: 20.0, align: Align::Left, wrap: None };

    #[test]
    fn wrapping_keeps_within_the_width_and_adds_lines() {
        let mut typesetter = Typesetter::default();
        let text = "Knock every crate off its stand";
        let line = typesetter.measure(text, &PLAIN);
        assert!(line.x > 250.0 && line.y == 25.0, "{line}");
        let wrapped = typesetter.measure(text, &TextLayout { wrap: Some(130.0), ..PLAIN });
        assert!(wrapped.x <= 130.0 && wrapped.y == 75.0, "{wrapped}");
    }

    #[test]
    fn alignment_moves_a_line_by_its_width() {
        let mut typesetter = Typesetter::default();
        let width = typesetter.measure("Score", &PLAIN).x;
        let mut left =
            |align| typesetter.set("Score", Vec2::ZERO, &TextLayout { align, ..PLAIN })[0].position.x;
        assert!((left(Align::Left) - left(Align::Center) - width / 2.0).abs() <= 0.5);
        assert!((left(Align::Left) - left(Align::Right) - width).abs() <= 0.5);
    }

    #[test]
    fn accents_are_drawn_and_combine() {
        let mut typesetter = Typesetter::default();
        let mut set = |text| typesetter.set(text, Vec2::ZERO, &PLAIN);
        assert!(set("é")[0].size.y > set("e")[0].size.y);
        assert_eq!(set("e\u{301}"), set("é"));
    }

    /// It needs a font with Arabic on the system, such as DejaVu Sans.
    #[test]
    fn arabic_is_joined_and_runs_from_the_right_in_a_font_of_the_systems() {
        let (mut typesetter, layout) =
            (Typesetter::default(), TextLayout { size: 40.0, align: Align::Left, wrap: None });
        let [joined, alone] = ["ببب", "ب"].map(|text| typesetter.measure(text, &layout).x);
        assert!(joined < 2.5 * alone, "{joined} {alone}");
        // The first of these letters is narrow and tall, and the second is wide.
        let mut glyphs = typesetter.set("اب", Vec2::ZERO, &layout);
        glyphs.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        assert!(glyphs[0].size.x > 2.0 * glyphs[1].size.x);
    }

    #[test]
    fn a_games_own_font_takes_the_place_of_the_built_in_one_until_it_is_put_away() {
        let mut system = fontdb::Database::new();
        system.load_system_fonts();
        let even = system.faces().find(|it| it.monospaced).expect("the system has a monospaced font").id;
        let file: Arc<[u8]> = system.with_face_data(even, |bytes, _| bytes.into()).unwrap();
        let (mut typesetter, layout) =
            (Typesetter::default(), TextLayout { size: 40.0, align: Align::Left, wrap: None });
        let is_even = [Some(&file), None].map(|file| {
            typesetter.use_font(file);
            typesetter.measure("iii", &layout) == typesetter.measure("WWW", &layout)
        });
        assert_eq!((is_even, is_font(&file), is_font(b"words")), ([true, false], true, false));
    }

    #[test]
    fn the_atlas_changes_only_for_new_glyphs_and_recovers_from_filling() {
        let mut typesetter = Typesetter::default();
        typesetter.set("abc", Vec2::ZERO, &PLAIN);
        let revision = typesetter.atlas().revision();
        typesetter.set("abc", Vec2::ONE, &PLAIN);
        assert_eq!(typesetter.atlas().revision(), revision);
        for size in 480..512 {
            typesetter.release_glyphs();
            let glyphs = typesetter.set("MWQ@", Vec2::ZERO, &TextLayout { size: size as f32, ..PLAIN });
            assert_eq!(glyphs.len(), 4);
        }
    }

    #[test]
    fn a_label_ends_where_its_width_says_at_any_size() {
        let (mut typesetter, font) = (Typesetter::default(), Font::built_in());
        for size in [7.3, 13.0, 40.0] {
            let mut glyphs = Vec::new();
            typesetter.label("Größe H", &font, size, Vec2::ZERO, &mut glyphs);
            assert_eq!(glyphs.len(), 6);
            let short = font.width("Größe H") * size - glyphs[5].position.x - glyphs[5].size.x;
            assert!((-1.0..size * 0.1).contains(&short), "{short} at {size}");
        }
    }

    #[test]
    fn absurd_numbers_do_not_panic() {
        let mut typesetter = Typesetter::default();
        for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
            let layout = TextLayout { size: bad, wrap: Some(bad), ..PLAIN };
            assert!(typesetter.measure("a b", &layout).is_finite());
            assert!(typesetter.set("a b", Vec2::splat(bad), &layout).len() <= 2);
        }
    }
}
