//! Which part of a sheet is in view.

use glam::Vec2;
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::paint::{MINIMAP, minimap};
use crate::sheet::Sheet;

const ZOOMS: std::ops::RangeInclusive<f32> = 0.03..=2.5;
/// The time in which a glide covers about two thirds of what is left of it, in seconds.
const GLIDE: f32 = 0.045;
/// What is kept clear round something that is brought into view, in pixels.
const MARGIN: f32 = 28.0;

/// A sheet's place in a view. A point of the view is in pixels from its top left, before any DPI scale.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The view's width and height.
    pub size: Vec2,
    /// Where the sheet's origin is in the view, and the zoom: now, and at the end of the glide.
    now: (Vec2, f32),
    goal: (Vec2, f32),
}

impl Camera {
    /// A view of this size, at a zoom of 1.
    pub fn new(size: Vec2) -> Camera {
        Camera { size, now: (Vec2::ZERO, 1.0), goal: (Vec2::ZERO, 1.0) }
    }

    /// Pixels of the view for each of the sheet.
    pub fn zoom(&self) -> f32 {
        self.now.1
    }

    /// Where a point of the sheet is in the view.
    pub fn to_view(&self, point: Vec2) -> Vec2 {
        point * self.now.1 + self.now.0
    }

    /// The point of the sheet under a point of the view.
    pub fn to_sheet(&self, point: Vec2) -> Vec2 {
        (point - self.now.0) / self.now.1
    }

    /// The part of the sheet that is in view.
    pub fn seen(&self) -> Rect {
        Rect { min: self.to_sheet(Vec2::ZERO), max: self.to_sheet(self.size) }
    }

    /// Slides the sheet, at once.
    pub fn pan(&mut self, by: Vec2) {
        (self.now.0, self.goal.0) = (self.now.0 + by, self.goal.0 + by);
    }

    /// Glides to a zoom, keeping what is under a point of the view there.
    pub fn zoom_by(&mut self, factor: f32, about: Vec2) {
        let zoom = (self.goal.1 * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
        self.goal = (about - self.to_sheet(about) * zoom, zoom);
    }

    /// Glides to show all of a rectangle, at a zoom of at most `closest`.
    pub fn fit(&mut self, rect: Rect, closest: f32) {
        let room = (self.size - 2.0 * MARGIN).max(self.size / 2.0);
        let zoom = (room / rect.size().max(Vec2::ONE)).min_element().clamp(1e-4, closest);
        self.goal = ((self.size / 2.0 - rect.centre() * zoom).round(), zoom);
    }

    /// Shows a sheet, at once. Of one that is too large to read, it shows the diagram of the states, or else the top left.
    pub fn open_on(&mut self, sheet: &Sheet) {
        const READABLE: f32 = 0.75;
        self.fit(sheet.bounds(), 1.0);
        if let Some(diagram) = sheet.diagram().filter(|_| self.goal.1 < READABLE) {
            self.fit(diagram, 1.0);
            // It is under the minimap, as far as that leaves room for a notice at the foot.
            let spare = self.size.y - diagram.size().y * self.goal.1 - 2.0 * MARGIN;
            self.goal.0.y = (spare.clamp(MARGIN, MINIMAP.y + MARGIN) - diagram.min.y * self.goal.1).round();
        } else {
            let zoom = self.goal.1.max(READABLE);
            self.goal = ((MARGIN - sheet.bounds().min * zoom).round(), zoom);
        }
        self.now = self.goal;
    }

    /// Glides no further than it must to bring a rectangle into view.
    pub fn reveal(&mut self, rect: Rect) {
        let (offset, zoom) = self.goal;
        let shown = Rect { min: rect.min * zoom + offset, max: rect.max * zoom + offset }.grown(MARGIN);
        if shown.size().cmpgt(self.size).any() {
            self.fit(rect, zoom);
        } else {
            self.goal.0 += ((-shown.min).max(Vec2::ZERO) + (self.size - shown.max).min(Vec2::ZERO)).round();
        }
    }

    /// The same, but on a large sheet puts it in the middle, unless it is well clear of the edges and the minimap.
    pub fn show(&mut self, sheet: &Sheet, rect: Rect) {
        let (offset, zoom) = self.goal;
        let shown = Rect { min: rect.min * zoom + offset, max: rect.max * zoom + offset };
        let is_under_map = shown.max.x > self.size.x - MINIMAP.x - MARGIN && shown.min.y < MINIMAP.y + MARGIN;
        let is_at_edge =
            shown.min.min_element() < 0.0 || (self.size - shown.max).min_element() < 3.0 * MARGIN;
        if minimap(sheet, self).is_some() && (is_under_map || is_at_edge) {
            self.goal.0 += (self.size / 2.0 - shown.centre()).round();
        }
        self.reveal(rect);
    }

    /// Lets time pass, and says whether the view is still gliding.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let share = 1.0 - (-seconds / GLIDE).exp();
        self.now = (self.now.0.lerp(self.goal.0, share), self.now.1 + (self.goal.1 - self.now.1) * share);
        let gliding =
            self.now.0.distance(self.goal.0) > 0.5 || (self.now.1 / self.goal.1 - 1.0).abs() > 0.002;
        if !gliding {
            self.now = self.goal;
        }
        gliding
    }
}
