//! How high each kind of item is, and how it looks.

use glam::Vec2;
use wirework_assets::Color;

use crate::cards::heart;
use crate::layout::Grip;
use crate::{Area, Item, Kind, Pen, Side, Tile};

/// Round the words of anything that is pressed.
const INSET: Vec2 = Vec2::new(14.0, 9.0);
/// The share of a line that its label has, where a slider, a choice or a field has the rest.
const LABEL: f32 = 0.42;
const SWITCH: Vec2 = Vec2::new(46.0, 24.0);
/// The size of a tile's words, as a share of its item's.
const TILE_WORDS: f32 = 0.78;
/// A tile is square up to this height.
const TALLEST_TILE: f32 = 132.0;

impl Pen<'_> {
    pub(crate) fn height(&mut self, item: &Item, width: f32) -> f32 {
        let (scale, inset) = (self.scale, INSET * self.scale);
        let mut words = |text: &str, width: f32| {
            self.measure(text, item.size, Some(width + 1.0)).y.max(1.25 * item.size * scale)
        };
        let inner = width - 2.0 * inset.x;
        match &item.kind {
            Kind::Text if item.text.is_empty() => 0.0,
            Kind::Text => words(&item.text, width),
            Kind::Image { height, .. } | Kind::Space(height) => height * scale,
            Kind::Button => words(&item.text, inner) + 2.0 * inset.y,
            Kind::Toggle(_) => words(&item.text, inner - SWITCH.x * scale) + 2.0 * inset.y,
            Kind::Slider { .. } | Kind::Choice(_) | Kind::Field(_) => {
                words(&item.text, inner * LABEL) + 2.0 * inset.y
            }
            Kind::Bar { .. } | Kind::Hearts { .. } => words(&item.text, width * LABEL) + inset.y,
            Kind::Tile(Tile { is_line: true, .. }) => words(&item.text, inner * 0.6) + 2.0 * inset.y,
            Kind::Tile(_) | Kind::Slot => width.min(TALLEST_TILE * scale),
            Kind::Grid { columns, items } => self.grid_height(items, *columns, width),
        }
    }

    pub(crate) fn item(&mut self, item: &Item, area: Area, has_focus: bool) -> Grip {
        let had_shadow = self.has_shadow;
        self.has_shadow &= !item.takes_focus();
        let grip =
            if item.takes_focus() { self.control(item, area, has_focus) } else { self.exhibit(item, area) };
        self.has_shadow = had_shadow;
        grip
    }

    /// Writes an item's label, and gives the rest of its line.
    fn label(&mut self, item: &Item, line: Area, ink: Color) -> Area {
        let [label, rest] = line.split(if item.text.is_empty() { 0.0 } else { line.size().x * LABEL });
        self.write(&item.text, label, item.size, Side::Start, ink);
        rest
    }

    /// Writes a figure at the end of a line, and gives a track of some height in the rest.
    fn track(&mut self, item: &Item, line: Area, shown: &str, height: f32, ink: Color) -> Area {
        let width = self.measure(shown, item.size * 0.85, None).x.max(2.6 * item.size * self.scale)
            + 10.0 * self.scale;
        let [track, figure] = line.split(line.size().x - if shown.is_empty() { 0.0 } else { width });
        self.write(shown, figure, item.size * 0.85, Side::End, ink);
        Area::around(track.middle(), track.size().with_y(height * self.scale))
    }

    fn exhibit(&mut self, item: &Item, area: Area) -> Grip {
        let ink = if item.is_enabled { self.style.ink } else { self.shade(0.45) };
        match &item.kind {
            Kind::Text => self.write(&item.text, area, item.size, item.side, item.color.unwrap_or(ink)),
            Kind::Image { picture, .. } => self.picture(picture, area, item.color.unwrap_or(Color::WHITE)),
            Kind::Bar { share, shown } => {
                let rest = self.label(item, area, ink);
                let track = self.track(item, rest, shown, item.size * 0.7, ink);
                self.bar(track, *share, item.color.unwrap_or(self.style.accent));
            }
            Kind::Hearts { value, most } => {
                let rest = self.label(item, area, ink);
                self.hearts(rest, (*value, *most), item.size * 1.2, item.color.unwrap_or(heart()));
            }
            Kind::Slot => self.fill(area, self.style.corners * 0.66, self.shade(0.07)),
            _ => {}
        }
        Grip::Press
    }

    fn control(&mut self, item: &Item, area: Area, has_focus: bool) -> Grip {
        // A key has little room round its letter.
        let inset = (INSET * self.scale).min(area.size() * Vec2::new(0.1, 1.0));
        let (scale, radius, inside) = (self.scale, self.style.corners * 0.66, area.shrunk(inset));
        let accent = if item.is_enabled { item.color.unwrap_or(self.style.accent) } else { self.shade(0.4) };
        let is_lit = has_focus && item.is_enabled && item.kind == Kind::Button;
        let (plate, ink) = match () {
            _ if is_lit => (accent, self.shade(0.0)),
            _ if !item.is_enabled => (self.shade(0.05), self.shade(0.4)),
            _ => (self.shade(if has_focus { 0.15 } else { 0.1 }), self.style.ink),
        };
        self.fill(area, radius, plate);
        if has_focus && !is_lit {
            self.plate(area, radius, Some(2.0), accent);
        }
        match &item.kind {
            &Kind::Toggle(is_on) => {
                let [label, rest] = inside.split(inside.size().x - SWITCH.x * scale);
                self.write(&item.text, label, item.size, Side::Start, ink);
                self.fill(
                    Area::around(rest.middle(), SWITCH * scale),
                    SWITCH.y,
                    if is_on { accent } else { self.shade(0.28) },
                );
                let along = (SWITCH.x - SWITCH.y) * scale * if is_on { 0.5 } else { -0.5 };
                self.disc(
                    rest.middle() + Vec2::X * along,
                    (SWITCH.y / 2.0 - 3.0) * scale,
                    None,
                    if is_on { self.shade(0.0) } else { ink },
                );
            }
            Kind::Slider { share, shown } => {
                let rest = self.label(item, inside, ink).shrunk(Vec2::X * 4.0 * scale);
                let track = self.track(item, rest, shown, 6.0, ink);
                self.bar(track, *share, accent);
                self.disc(
                    track.holding(Vec2::ZERO, Vec2::new(share.clamp(0.0, 1.0), 0.5)).min,
                    9.0 * scale,
                    None,
                    ink,
                );
                return Grip::Slide([track.min, track.max].map(|it| self.point(it).x));
            }
            Kind::Choice(chosen) => {
                let rest = self.label(item, inside, ink);
                self.write(chosen, rest, item.size, Side::Middle, accent);
                self.chevron(Vec2::new(rest.min.x + 8.0 * scale, rest.middle().y), -1.0, ink);
                self.chevron(Vec2::new(rest.max.x - 8.0 * scale, rest.middle().y), 1.0, ink);
                let back = Area {
                    min: area.min.with_x(rest.min.x - INSET.x * scale),
                    max: area.max.with_x(rest.middle().x),
                };
                return Grip::Nudge(self.placed(back));
            }
            Kind::Field(typed) => {
                let rest = self.label(item, inside, ink);
                self.field(typed, rest, item.size, [ink, accent], has_focus && item.is_enabled);
            }
            Kind::Tile(tile) if tile.is_line => self.tile_as_line(item, tile, inside, [ink, accent]),
            Kind::Tile(tile) => self.tile(item, tile, area.shrunk(Vec2::splat(7.0 * scale)), [ink, accent]),
            _ => self.write(
                &item.text,
                inside,
                item.size,
                item.side,
                item.color.filter(|_| !is_lit && item.is_enabled).unwrap_or(ink),
            ),
        }
        Grip::Press
    }

    /// What does not fit is left off the start, as the caret is always at the end.
    fn field(&mut self, mut typed: &str, area: Area, size: f32, [ink, accent]: [Color; 2], has_caret: bool) {
        self.fill(area.shrunk(Vec2::new(-8.0, -4.0) * self.scale), self.style.corners * 0.4, self.shade(0.0));
        while self.measure(typed, size, None).x > area.size().x.max(0.0) {
            typed = &typed[typed.ceil_char_boundary(1)..];
        }
        self.write(typed, area, size, Side::Start, ink);
        if has_caret {
            let end =
                Vec2::new(area.min.x + self.measure(typed, size, None).x + 2.0 * self.scale, area.middle().y);
            self.line([-0.5, 0.5].map(|it| end + Vec2::Y * it * size * self.scale), 2.0, accent);
        }
    }

    fn tile(&mut self, item: &Item, tile: &Tile, area: Area, [ink, accent]: [Color; 2]) {
        let size = item.size * TILE_WORDS;
        let longest = item.text.split(' ').map(|word| self.measure(word, size, None).x).fold(1.0, f32::max);
        let fitted = size * (area.size().x / longest).min(1.0);
        let height = self.measure(&item.text, fitted, Some(area.size().x + 1.0)).y;
        let name =
            if tile.picture.is_empty() { area } else { area.holding(area.size().with_y(height), Vec2::Y) };
        if !tile.picture.is_empty() {
            self.picture(&tile.picture, Area { max: area.max.with_y(name.min.y), ..area }, tint(item));
        }
        self.write(&item.text, name, fitted, Side::Middle, ink);
        let top = area.holding(area.size().with_y(1.25 * size * self.scale), Vec2::ZERO);
        self.write(&tile.note, top, size, Side::Start, accent);
        self.write(&count(tile), top, size, Side::End, ink);
    }

    fn tile_as_line(&mut self, item: &Item, tile: &Tile, line: Area, [ink, accent]: [Color; 2]) {
        let side = if tile.picture.is_empty() { 0.0 } else { 1.9 * item.size * self.scale };
        let [picture, rest] = line.split(side);
        if side > 0.0 {
            self.picture(
                &tile.picture,
                picture.shrunk(Vec2::new(0.0, -4.0 * self.scale)).split(side * 0.85)[0],
                tint(item),
            );
        }
        let note = self.measure(&tile.note, item.size, None).x + 8.0 * self.scale;
        let [name, end] = rest.split(rest.size().x - note);
        self.write(format!("{} {}", item.text, count(tile)).trim_end(), name, item.size, Side::Start, ink);
        self.write(&tile.note, end, item.size, Side::End, accent);
    }
}

fn count(tile: &Tile) -> String {
    if tile.count > 1 { format!("×{}", tile.count) } else { String::new() }
}

fn tint(item: &Item) -> Color {
    Color::WHITE.with_alpha(if item.is_enabled { 1.0 } else { 0.25 })
}
