//! Puts a page in the window, and its items on the page.

use glam::Vec2;
use wirework_assets::Color;

use crate::{Area, Cursor, Id, Item, Kind, Mark, Page, Pen, Side};

/// Inside a page's edge, and between its items.
const PADDING: f32 = 22.0;
const GAP: f32 = 8.0;
/// The side of the cross that closes a page, which is large enough for a finger.
const CROSS: f32 = 40.0;
const TOOLTIP: f32 = 17.0;

/// Where an item has been put.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    /// Which.
    pub id: Id,
    /// Where, though it may be scrolled out of sight.
    pub area: Area,
    pub(crate) takes_focus: bool,
    pub(crate) is_enabled: bool,
    pub(crate) grip: Grip,
}

/// What the pointer does to an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Press,
    /// From the first x to the second.
    Slide([f32; 2]),
    /// Backwards in this area, and else forwards.
    Nudge(Area),
}

/// A page as it has been laid out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Laid {
    /// All of it.
    pub frame: Area,
    /// Each item, in order.
    pub spots: Vec<Spot>,
    /// The one that has the focus.
    pub focus: Option<Id>,
    /// Its cross.
    pub cross: Option<Area>,
    /// The part of it in which items show.
    pub window: Area,
    /// How far they are scrolled, and can be, in pixels.
    pub(crate) scroll: [f32; 2],
    pub(crate) is_mirrored: bool,
}

impl Pen<'_> {
    /// Draws a page.
    pub fn page(&mut self, page: &Page, cursor: &Cursor) -> Laid {
        let (room, scale, items) = (self.room(), self.scale, page.all_items());
        let width = page.width.map_or(room.size().x, |it| (it * scale).min(room.size().x));
        let (inner, cross) = (width - 2.0 * PADDING * scale, CROSS * scale * f32::from(page.has_cross));
        let title = self.measure(&page.title, page.title_size, Some(inner - 2.0 * cross)).y.max(cross * 0.7);
        let head = if title > 0.0 && !page.items.is_empty() { title + 1.5 * GAP * scale } else { title };
        let content = self.grid_height(&page.items, 1, inner);
        let height =
            page.width.map_or(f32::MAX, |_| head + content + 2.0 * PADDING * scale).min(room.size().y);
        let frame = room.holding(Vec2::new(width, height), page.place);
        let inside = frame.shrunk(Vec2::splat(PADDING * scale));
        let window = Area { min: inside.min + Vec2::Y * head, ..inside };
        let most = (content - window.size().y).round().max(0.0);

        let usable = || items.iter().filter(|it| it.takes_focus());
        let first = || usable().find(|it| it.is_enabled).or(usable().next()).filter(|_| page.takes_focus);
        // When the last of a list is taken, the focus stays at its end.
        let kept =
            cursor.focus.and_then(|id| usable().find(|it| it.id == id).or(usable().rfind(|it| it.id < id)));
        let focused = kept.or_else(first).copied();
        let mut laid = Laid {
            frame,
            window,
            focus: focused.map(|it| it.id),
            scroll: [cursor.scroll.clamp(0.0, most), most],
            is_mirrored: self.style.is_mirrored,
            ..Laid::default()
        };

        self.enter(None);
        if page.dims > 0.0 {
            self.fill(self.area, 0.0, Color::BLACK.with_alpha(page.dims));
        }
        self.enter(Some(frame));
        self.has_shadow = !page.has_plate;
        if page.has_plate {
            self.backing(frame, 1.0);
        }
        let heading = Area::at(inside.min, Vec2::new(inner, title));
        let beside_cross = if page.title_side == Side::Middle {
            heading.shrunk(Vec2::X * cross)
        } else {
            heading.split(inner - cross)[0]
        };
        self.write(
            &page.title,
            beside_cross,
            page.title_size,
            page.title_side,
            page.title_color.unwrap_or(self.style.accent),
        );
        if page.has_cross {
            let middle = Vec2::new(inside.max.x - cross * 0.25, heading.middle().y);
            for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|it| it * 7.0 * scale) {
                self.line([middle - arm, middle + arm], 2.5, self.shade(0.7));
            }
            laid.cross = Some(self.placed(Area::around(middle, Vec2::splat(cross))));
        }
        if most > 0.0 {
            let (track, shown) = (
                Area::at(
                    Vec2::new(inside.max.x + 8.0 * scale, window.min.y),
                    Vec2::new(5.0 * scale, window.size().y),
                ),
                window.size().y / content,
            );
            self.fill(
                track.holding(track.size() * Vec2::new(1.0, shown), Vec2::Y * laid.scroll[0] / most),
                3.0,
                self.shade(0.4),
            );
            self.marks.push(Mark::Clip(window));
        }
        self.grid(
            &page.items,
            1,
            Area::at(window.min - Vec2::Y * laid.scroll[0], Vec2::new(inner, content)),
            &mut laid,
        );
        self.marks.push(Mark::Clip(self.area));
        let hovered = items.iter().copied().find(|it| Some(it.id) == cursor.hover && !it.tooltip.is_empty());
        if let Some(item) = hovered.or(focused).filter(|it| !it.tooltip.is_empty()) {
            self.tooltip(&item.tooltip, frame);
        }
        laid
    }

    /// It lies under its page, or over it, so that it never hides an item. Only a page that leaves no room has it inside.
    fn tooltip(&mut self, text: &str, frame: Area) {
        let (padding, gap, room) = (Vec2::new(14.0, 9.0) * self.scale, GAP * self.scale, self.room());
        let size = self.measure(text, TOOLTIP, Some(frame.size().x - 2.0 * padding.x)) + 2.0 * padding;
        let tops = [frame.max.y + gap, frame.min.y - gap - size.y];
        let top = tops
            .into_iter()
            .find(|top| (room.min.y..room.max.y - size.y).contains(top))
            .unwrap_or(self.area.max.y - size.y - gap);
        let area = Area::at(Vec2::new(frame.middle().x - size.x / 2.0, top), size);
        self.has_shadow = false;
        self.backing(area, 1.0);
        self.write(text, area.shrunk(padding), TOOLTIP, Side::Middle, self.shade(0.85));
    }

    fn cell_width(&self, columns: usize, width: f32) -> f32 {
        (width - GAP * self.scale * (columns - 1) as f32) / columns as f32
    }

    fn row_height(&mut self, row: &[Item], width: f32) -> f32 {
        row.iter().map(|item| self.height(item, width)).fold(0.0, f32::max)
    }

    pub(crate) fn grid_height(&mut self, items: &[Item], columns: usize, width: f32) -> f32 {
        let (width, gap) = (self.cell_width(columns.max(1), width), GAP * self.scale);
        (items.chunks(columns.max(1)).map(|row| self.row_height(row, width) + gap).sum::<f32>() - gap)
            .max(0.0)
    }

    fn grid(&mut self, items: &[Item], columns: usize, area: Area, laid: &mut Laid) {
        let (width, gap, mut top) =
            (self.cell_width(columns.max(1), area.size().x), GAP * self.scale, area.min.y);
        for row in items.chunks(columns.max(1)) {
            let height = self.row_height(row, width);
            for (column, item) in row.iter().enumerate() {
                let cell = Area::at(
                    Vec2::new(area.min.x + column as f32 * (width + gap), top),
                    Vec2::new(width, height),
                );
                let (place, drawn) = (laid.spots.len(), self.marks.len());
                let spot = Spot {
                    id: item.id,
                    area: self.placed(cell),
                    takes_focus: item.takes_focus(),
                    is_enabled: item.is_enabled,
                    grip: Grip::Press,
                };
                laid.spots.push(spot);
                match &item.kind {
                    Kind::Grid { columns, items } => self.grid(items, *columns, cell, laid),
                    _ => {
                        laid.spots[place].grip =
                            self.item(item, cell, item.takes_focus() && laid.focus == Some(item.id))
                    }
                }
                if !cell.overlaps(laid.window) {
                    self.marks.truncate(drawn);
                }
            }
            top += height + gap;
        }
    }
}
