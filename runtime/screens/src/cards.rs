//! The HUD: words, bars and hearts that keep to a side of the window, or hang over a point.

use glam::Vec2;
use wirework_assets::Color;

use crate::{Area, Pen, Side};

/// Between cards at one anchor.
const GAP: f32 = 8.0;
/// A caption's size, and a bar's length and height, as shares of the size of the text.
const CAPTION: f32 = 0.4;
const BAR: Vec2 = Vec2::new(7.5, 0.6);
const LEAST_CAPTION: f32 = 13.0;

/// A number as a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gauge {
    /// It is filled to this share.
    Bar(f32),
    /// So many are full, out of a most.
    Hearts(f32, u32),
}

/// Lines that are laid out together, perhaps on a plate. Sizes are in pixels of a window 720 high.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// A small line at the top.
    pub caption: String,
    /// The main one.
    pub text: String,
    /// The name of a key or a button, which is drawn as one before that.
    pub cap: String,
    /// It comes last.
    pub gauge: Option<Gauge>,
    /// The height of the text's letters.
    pub size: f32,
    /// Of the gauge if it has one, and else of the words; in place of the style's.
    pub color: Option<Color>,
    /// Whether it is on a plate.
    pub has_plate: bool,
    /// The part of the window that it keeps to, from (0, 0) at the top left to (1, 1).
    pub anchor: Vec2,
    /// The point of the window that it stands on instead, in pixels.
    pub above: Option<Vec2>,
    /// How far it is moved from either. With neither this nor a point, it makes way for the cards before it.
    pub offset: Vec2,
}

impl Pen<'_> {
    /// Keeps later cards off a part of the window.
    pub fn keep_clear(&mut self, area: Area) {
        self.taken.push(area);
    }

    /// Draws a card, and says where, unless it has nothing to show.
    pub fn card(&mut self, card: &Card) -> Option<Area> {
        let (scale, small) = (self.scale, (card.size * CAPTION).max(LEAST_CAPTION.min(card.size)));
        let padding =
            (Vec2::new(0.4, 0.2) * card.size + Vec2::new(6.0, 4.0)) * scale * f32::from(card.has_plate);
        let cap = Some(self.measure(&card.cap, card.size * 0.75, None)).filter(|_| !card.cap.is_empty());
        let cap = cap.map_or(Vec2::ZERO, |it| {
            Vec2::new(it.x + 0.7 * card.size * scale, 0.0).max(Vec2::splat(1.25 * card.size * scale))
        });
        let (indent, wrap) = (cap.x + cap.y * 0.35, self.room().size().x - 2.0 * padding.x);
        let caption = self.measure(&card.caption, small, Some(wrap));
        let text = (self.measure(&card.text, card.size, Some(wrap - indent)) + Vec2::X * indent).max(cap);
        let gauge = card.gauge.map_or(Vec2::ZERO, |gauge| match gauge {
            Gauge::Bar(_) => BAR * card.size * scale,
            Gauge::Hearts(_, most) => self.hearts_size(most, card.size),
        });
        if text == Vec2::ZERO && card.gauge.is_none() {
            return None;
        }
        let rest = if card.gauge.is_some() { 0.3 * card.size * scale } else { 0.0 };
        let content = Vec2::new(caption.x.max(text.x).max(gauge.x), caption.y + text.y + gauge.y + rest);
        let frame = self.place(card, content + 2.0 * padding);

        self.enter(Some(frame));
        self.has_shadow = !card.has_plate;
        if card.has_plate {
            self.backing(frame, 0.9);
        }
        // A card keeps to its own side of the window in any language.
        let along = if card.above.is_some() {
            0.5
        } else if self.style.is_mirrored {
            1.0 - card.anchor.x
        } else {
            card.anchor.x
        };
        let (side, inside) =
            ([Side::Start, Side::Middle, Side::End][(along * 2.0) as usize % 3], frame.shrunk(padding));
        let line =
            |top: f32, size: Vec2| Area::at(inside.min + Vec2::new((content.x - size.x) * along, top), size);
        let ink = card.color.filter(|_| card.gauge.is_none()).unwrap_or(self.style.ink);
        self.write(&card.caption, line(0.0, caption), small, side, ink.with_alpha(ink.alpha * 0.8));
        let [key, words] = line(caption.y, text).split(indent);
        if cap != Vec2::ZERO {
            let key = key.holding(cap, Vec2::new(0.0, 0.5));
            self.fill(key, self.style.corners.min(6.0), self.style.accent);
            self.write(&card.cap, key, card.size * 0.75, Side::Middle, self.shade(0.0));
        }
        self.write(&card.text, words, card.size, side, ink);
        let place = line(caption.y + text.y + rest / 2.0, gauge);
        match card.gauge {
            Some(Gauge::Bar(share)) => self.bar(place, share, card.color.unwrap_or(self.style.accent)),
            Some(Gauge::Hearts(value, most)) => {
                self.hearts(place, (value, most), card.size, card.color.unwrap_or(heart()))
            }
            None => {}
        }
        Some(frame)
    }

    fn place(&mut self, card: &Card, size: Vec2) -> Area {
        let offset = card.offset * self.scale;
        if let Some(point) = card.above {
            return Area::at(point + offset - size * Vec2::new(0.5, 1.0), size);
        }
        let mut frame = Area::at(self.room().holding(size, card.anchor).min + offset, size);
        if offset == Vec2::ZERO {
            // It goes beyond those that are in its way, away from the edge.
            for _ in 0..self.taken.len() {
                let Some(other) = self.taken.iter().find(|other| other.overlaps(frame)) else { break };
                let gap = GAP * self.scale;
                let top = if card.anchor.y == 1.0 { other.min.y - gap - size.y } else { other.max.y + gap };
                frame = Area::at(frame.min.with_y(top), size);
            }
            self.taken.push(frame);
        }
        frame
    }
}

pub(crate) fn heart() -> Color {
    Color::hex(0xff5a64)
}
