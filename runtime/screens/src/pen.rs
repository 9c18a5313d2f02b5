//! Collects marks. Everything is laid out from left to right, and mirrored here for a language that is read the other way.

use glam::Vec2;
use wirework_assets::{Align, Color, TextLayout, Typesetter};

use crate::{Area, Side};

/// The window for which sizes are given, in pixels. Everything is scaled so that one of this shape fits.
const REFERENCE: Vec2 = Vec2::new(960.0, 720.0);
/// No smaller than this, or a quarter of a split screen could not be read.
const LEAST_SCALE: f32 = 0.6;
/// Between anything and the window's edge.
const MARGIN: f32 = 20.0;

/// The colours and corners of every page and card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Of titles, bars and whatever has the focus.
    pub accent: Color,
    /// Of what is behind words.
    pub plate: Color,
    /// Of words.
    pub ink: Color,
    /// Of the line round a plate.
    pub border: Color,
    /// The radius of a plate's corners.
    pub corners: f32,
    /// A factor on every size.
    pub scale: f32,
    /// Whether the language is read from the right.
    pub is_mirrored: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            accent: Color::hex(0xffd45e),
            plate: Color::hex(0x10161f).with_alpha(0.98),
            ink: Color::WHITE,
            border: Color::WHITE.with_alpha(0.03),
            corners: 12.0,
            scale: 1.0,
            is_mirrored: false,
        }
    }
}

/// Something to paint, in pixels.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Mark {
    /// A rounded rectangle: filled, or a line of some width just inside it.
    Plate { area: Area, radius: f32, outline: Option<f32>, color: Color },
    /// A line with round ends.
    Line { ends: [Vec2; 2], width: f32, color: Color },
    /// A convex polygon, whose corners go clockwise.
    Polygon(Vec<Vec2>, Color),
    /// Text that hangs from a point.
    Text { text: String, at: Vec2, layout: TextLayout, color: Color, has_shadow: bool },
    /// A picture, by name, as large as fits.
    Picture { name: String, area: Area, tint: Color },
    /// What follows is kept within this.
    Clip(Area),
}

/// Lays things out in one part of a window.
pub struct Pen<'a> {
    typesetter: &'a mut Typesetter,
    pub(crate) style: Style,
    pub(crate) area: Area,
    pub(crate) scale: f32,
    /// Twice the x of the line in which what is drawn is mirrored.
    mirror: Option<f32>,
    pub(crate) has_shadow: bool,
    /// Where the cards so far are, but for those that were placed by hand.
    pub(crate) taken: Vec<Area>,
    pub(crate) marks: Vec<Mark>,
}

impl<'a> Pen<'a> {
    /// One that has drawn nothing.
    pub fn new(typesetter: &'a mut Typesetter, style: Style, area: Area) -> Pen<'a> {
        let scale = Pen::scale_in(area) * style.scale;
        Pen {
            typesetter,
            style,
            area,
            scale,
            mirror: None,
            has_shadow: false,
            taken: Vec::new(),
            marks: vec![Mark::Clip(area)],
        }
    }

    /// How many pixels of a part of a window make one of a window 720 high.
    pub fn scale_in(area: Area) -> f32 {
        (area.size() / REFERENCE).min_element().max(LEAST_SCALE)
    }

    /// All that it has drawn.
    pub fn finish(self) -> Vec<Mark> {
        self.marks
    }

    /// Where pages and cards may be.
    pub(crate) fn room(&self) -> Area {
        self.area.shrunk(Vec2::splat(MARGIN * self.scale))
    }

    /// What is drawn from now on is inside this, or with `None` is never mirrored.
    pub(crate) fn enter(&mut self, frame: Option<Area>) {
        self.mirror = frame.filter(|_| self.style.is_mirrored).map(|it| it.min.x + it.max.x);
    }

    pub(crate) fn point(&self, point: Vec2) -> Vec2 {
        self.mirror.map_or(point, |twice| point.with_x(twice - point.x))
    }

    pub(crate) fn placed(&self, area: Area) -> Area {
        let [a, b] = [area.min, area.max].map(|it| self.point(it));
        Area { min: a.min(b), max: a.max(b) }
    }

    pub(crate) fn fill(&mut self, area: Area, radius: f32, color: Color) {
        self.plate(area, radius, None, color);
    }

    pub(crate) fn plate(&mut self, area: Area, radius: f32, outline: Option<f32>, color: Color) {
        let Area { min, max } = self.placed(area);
        let outline = outline.map(|width| (width * self.scale).round().max(1.0));
        self.marks.push(Mark::Plate {
            area: Area { min: min.round(), max: max.round() },
            radius: radius * self.scale,
            outline,
            color,
        });
    }

    /// The style's plate, with its border.
    pub(crate) fn backing(&mut self, area: Area, opacity: f32) {
        let Style { plate, border, corners, .. } = self.style;
        self.fill(area, corners, plate.with_alpha(plate.alpha * opacity));
        self.plate(area, corners, Some(1.5), border);
    }

    pub(crate) fn line(&mut self, ends: [Vec2; 2], width: f32, color: Color) {
        self.marks.push(Mark::Line { ends: ends.map(|it| self.point(it)), width: width * self.scale, color });
    }

    pub(crate) fn picture(&mut self, name: &str, area: Area, tint: Color) {
        self.marks.push(Mark::Picture { name: name.to_owned(), area: self.placed(area), tint });
    }

    pub(crate) fn measure(&mut self, text: &str, size: f32, wrap: Option<f32>) -> Vec2 {
        match text {
            "" => Vec2::ZERO,
            _ => self
                .typesetter
                .measure(text, &TextLayout { size: size * self.scale, align: Align::Left, wrap }),
        }
    }

    /// Writes in an area, half way down it, breaking lines at its width.
    pub(crate) fn write(&mut self, text: &str, area: Area, size: f32, side: Side, color: Color) {
        // A text that was measured with no limit has to fit in the width that it then had.
        let wrap = Some(area.size().x + 1.0);
        let top = area.middle().y - self.measure(text, size, wrap).y / 2.0;
        let (x, aligns) = match side {
            Side::Start => (area.min.x, [Align::Left, Align::Right]),
            Side::Middle => (area.middle().x, [Align::Center; 2]),
            Side::End => (area.max.x, [Align::Right, Align::Left]),
        };
        let layout =
            TextLayout { size: size * self.scale, align: aligns[usize::from(self.mirror.is_some())], wrap };
        let mark = Mark::Text {
            text: text.to_owned(),
            at: self.point(Vec2::new(x, top)),
            layout,
            color,
            has_shadow: self.has_shadow,
        };
        self.marks.extend((!text.is_empty()).then_some(mark));
    }

    /// The plate's colour with some of the ink's, as the eye judges it.
    pub(crate) fn shade(&self, ink: f32) -> Color {
        let [plate, words] = [self.style.plate, self.style.ink].map(|it| it.rgb.map(f32::sqrt));
        Color { rgb: plate.lerp(words, ink).powf(2.0), alpha: 1.0 }
    }
}
