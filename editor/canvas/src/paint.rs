//! Draws a sheet. The further out the view is, the less of each card is drawn, so the work stays about the same.

mod arrows;
mod cards;
mod live;

use glam::Vec2;
use wirework_assets::Image;
use wirework_graph::Severity;
use wirework_graph::model::NodeId;
use wirework_render_vk::{Canvas, Color, Frame, Options, Rect, Renderer};

use crate::area::Area;
use crate::camera::Camera;
use crate::gestures::{Drag, Gestures};
use crate::hit::{FINE_ZOOM, Hit};
use crate::lettering::{Label, Paragraph, Weight};
use crate::port::{End, Piece, Selection};
use crate::sheet::Sheet;
use crate::style::{self, CORNER, FRAME_TITLE, GRID, PIN_RADIUS};
use crate::wire::{Knot, Wire, sample, segments};

/// Smaller letters than this, in pixels, are not drawn.
const LEGIBLE: f32 = 4.5;
pub(crate) const MINIMAP: Vec2 = Vec2::new(150.0, 96.0);

/// Where the minimap is in the view, and its zoom; `None` while the sheet is all in view, or so nearly that the
/// map would hide more than it shows.
pub(crate) fn minimap(sheet: &Sheet, camera: &Camera) -> Option<(Rect, f32)> {
    let (bounds, seen) = (sheet.bounds(), camera.seen().grown(0.3 * camera.size.y / camera.zoom()));
    let all_seen = sheet.cards.is_empty() || seen.holds(bounds.min) && seen.holds(bounds.max);
    let needed = !all_seen && camera.size.cmpgt(Vec2::new(3.0, 2.0) * MINIMAP).all();
    needed.then(|| {
        (
            Rect::at(Vec2::new(camera.size.x - MINIMAP.x - 10.0, 10.0), MINIMAP),
            ((MINIMAP - 12.0) / bounds.size()).min_element().min(0.2),
        )
    })
}

/// Draws a sheet in a view whose top left corner is at `corner` on the canvas, with `scale` pixels of the canvas
/// for each of the view.
pub fn paint(
    canvas: &mut Canvas,
    sheet: &Sheet,
    camera: &Camera,
    gestures: &Gestures,
    corner: Vec2,
    scale: f32,
) {
    let (moving, by) = match &gestures.drag {
        Some(Drag::Move { carried, by, .. }) => (carried, *by),
        _ => (&Selection::new(), Vec2::ZERO),
    };
    let (origin, zoom) = ((corner + camera.to_view(Vec2::ZERO) * scale).round(), camera.zoom() * scale);
    let (seen, fine) = (camera.seen().grown(2.0 * PIN_RADIUS), camera.zoom() >= FINE_ZOOM);
    let mut painter =
        Painter { canvas, sheet, gestures, moving, by, origin, zoom, scale, seen, fine, points: Vec::new() };
    painter.grid(Rect::at(corner, camera.size * scale));
    painter.frames();
    sheet.heading.iter().for_each(|label| painter.label(label, Vec2::ZERO));
    sheet.wires.iter().for_each(|wire| painter.wire(wire));
    painter.arrows();
    let cards = || sheet.cards.iter().map(|(&id, card)| (id, card));
    let (carried, still): (Vec<_>, Vec<_>) = cards().partition(|&(id, _)| moving.contains(&Piece::Card(id)));
    still.into_iter().chain(carried).for_each(|(id, card)| painter.card(id, card));
    cards().for_each(|(id, card)| painter.annotation(id, card));
    cards().for_each(|(id, card)| painter.marks(id, card));
    painter.gesture();
    if let Some((map, zoom)) = minimap(sheet, camera) {
        painter.minimap(
            Rect { min: corner + map.min * scale, max: corner + map.max * scale },
            zoom * scale,
            camera.seen(),
        );
    }
}

/// Draws all of a sheet, with the inside of each state beside it, with no window. A picture with states grows
/// past `size`, in that shape, if it must to be read.
pub fn picture(sheet: &Sheet, size: [u32; 2]) -> wirework_render_vk::Result<Image> {
    const CLOSEST: f32 = 1.5;
    const READABLE: f32 = 0.8;
    const LONGEST_SIDE: f32 = 4096.0;
    let (sheet, mut size) = (&sheet.unfolded(), size);
    if sheet.graph.states().next().is_some() {
        let asked = glam::UVec2::from(size).as_vec2();
        let growth =
            (sheet.bounds().size() * READABLE / asked).max_element().min(LONGEST_SIDE / asked.max_element());
        size = (asked * growth.max(1.0)).round().as_uvec2().into();
    }
    let (mut canvas, mut camera) = (Canvas::new(), Camera::new(glam::UVec2::from(size).as_vec2()));
    camera.fit(sheet.bounds(), CLOSEST);
    camera.advance(f32::INFINITY);
    paint(&mut canvas, sheet, &camera, &Gestures::default(), Vec2::ZERO, 1.0);
    let frame =
        Frame { viewport: Some(Rect::new(0.0, 0.0, 0.0, 0.0)), overlay: Some(&canvas), ..Frame::default() };
    Renderer::offscreen(size, Options::default())?.capture(&frame)
}

struct Painter<'a> {
    canvas: &'a mut Canvas,
    sheet: &'a Sheet,
    gestures: &'a Gestures,
    /// What is being dragged, and how far.
    moving: &'a Selection,
    by: Vec2,
    /// Where the sheet's origin is on the canvas, and the canvas's pixels for each of the sheet's and of the view's.
    origin: Vec2,
    zoom: f32,
    scale: f32,
    seen: Rect,
    fine: bool,
    points: Vec<Vec2>,
}

/// `share` of the way from one colour to another.
fn blend(from: u32, to: u32, share: f32) -> u32 {
    let [from, to] = [from, to].map(u32::to_be_bytes);
    u32::from_be_bytes(std::array::from_fn(|part| {
        (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share) as u8
    }))
}

fn mix(from: u32, to: u32, share: f32) -> Color {
    Color::hex(blend(from, to, share))
}

impl Painter<'_> {
    fn point(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.zoom
    }

    /// On whole pixels, so that edges are sharp.
    fn rect(&self, rect: Rect) -> Rect {
        Rect { min: self.point(rect.min).round(), max: self.point(rect.max).round() }
    }

    fn offset(&self, piece: Piece) -> Vec2 {
        if self.moving.contains(&piece) { self.by } else { Vec2::ZERO }
    }

    fn label(&mut self, label: &Label, corner: Vec2) {
        let size = label.size * self.zoom;
        if size >= LEGIBLE {
            let drop = if label.weight == Weight::Icons { 0.5 } else { 0.36 };
            let pen = self.point(corner + label.at) + Vec2::Y * size * drop;
            self.canvas.label(&label.text, label.weight.font(), size, pen, Color::hex(label.color));
        }
    }

    fn grid(&mut self, view: Rect) {
        self.canvas.block(view, Color::hex(style::BACKGROUND));
        let mut pitch = 4.0 * GRID * self.zoom;
        while pitch < 22.0 * self.scale {
            pitch *= 4.0;
        }
        let (first, color) = (
            view.min + (self.origin - view.min).rem_euclid(Vec2::splat(pitch)),
            Color::hex(style::GRID_LINE),
        );
        let lines = |first: f32, last: f32| {
            (0..).map(move |line| (first + line as f32 * pitch).floor()).take_while(move |&at| at < last)
        };
        lines(first.x, view.max.x)
            .for_each(|x| self.canvas.block(Rect::new(x, view.min.y, 1.0, view.size().y), color));
        lines(first.y, view.max.y)
            .for_each(|y| self.canvas.block(Rect::new(view.min.x, y, view.size().x, 1.0), color));
    }

    fn frames(&mut self) {
        for (index, frame) in self.sheet.frames().iter().enumerate() {
            let mut rect = frame.rect.moved(self.offset(Piece::Frame(index)));
            if matches!(self.gestures.drag, Some(Drag::Resize(resized)) if resized == index) {
                rect.max = self.gestures.pointer.max(rect.min + FRAME_TITLE);
            }
            if !rect.overlaps(self.seen) {
                continue;
            }
            let (shown, radius) = (self.rect(rect), CORNER * self.zoom);
            let is_selected = self.gestures.selection.contains(&Piece::Frame(index));
            self.canvas.rect(shown, radius, Color::hex(style::ACCENT).with_alpha(0.02));
            self.canvas.rect_outline(
                shown,
                radius,
                self.scale,
                if is_selected {
                    Color::hex(style::SELECTED)
                } else {
                    mix(style::BACKGROUND, style::ACCENT, 0.4)
                },
            );
            let title = Paragraph::new(
                &[Label::new(&frame.title, Weight::Bold, 15.0, 0xa9c7f7)],
                rect.size().x - 28.0,
                (rect.size().y / style::LINE - 1.0).max(1.0) as usize,
            );
            title.labels.iter().for_each(|label| self.label(label, rect.min + Vec2::new(14.0, 9.0)));
            let grip = if self.gestures.hover == Hit::Corner(index) { style::INK } else { style::DIM };
            let corner = shown.max - 5.0 * self.zoom;
            self.canvas.line(
                corner - Vec2::X * 8.0 * self.zoom,
                corner - Vec2::Y * 8.0 * self.zoom,
                self.scale,
                Color::hex(grip),
            );
        }
    }

    fn wire(&mut self, wire: &Wire) {
        let gestures = self.gestures;
        let is_pointed_at = |id: &NodeId| {
            gestures.hover.card() == Some(*id)
                || (gestures.selection.len() == 1 && gestures.selection.contains(&Piece::Card(*id)))
        };
        let is_lifted = matches!((&gestures.drag, &wire.end), (Some(Drag::Wire { lifted: Some(lifted), .. }), End::Input(slot)) if lifted == slot);
        if is_lifted
            || (wire.is_link && !wire.cards.iter().any(is_pointed_at))
            || (self.moving.is_empty() && !wire.bounds.grown(2.0).overlaps(self.seen))
        {
            return;
        }
        let knots = [0, 1].map(|side| {
            (wire.knots[side].0 + self.offset(Piece::Card(wire.cards[side])), wire.knots[side].1)
        });
        let bend = |index| Piece::Bend(wire.end.clone(), index);
        let bends: Vec<Vec2> =
            wire.bends.iter().enumerate().map(|(index, &point)| point + self.offset(bend(index))).collect();
        let is_target =
            matches!(&gestures.drag, Some(Drag::Move { onto: Some(end), .. }) if *end == wire.end);
        let is_hovered = matches!(&gestures.hover, Hit::Wire(end) if *end == wire.end);
        let glow = self.glow(wire);
        let color = if is_target { style::SELECTED } else { blend(wire.color, style::LIVE, glow) };
        let width =
            if wire.ports[0].is_flow() { 2.6 } else { 1.7 } + if is_target || is_hovered { 1.5 } else { 0.0 };
        self.curve(knots, &bends, width, color, wire.is_link);
        if glow > 0.0 {
            self.beads(glow);
        }
        for (index, &point) in bends.iter().enumerate().filter(|_| self.fine) {
            let color = if gestures.selection.contains(&bend(index)) { style::SELECTED } else { color };
            let radius = if gestures.hover == Hit::Piece(bend(index)) { 5.5 } else { 3.5 };
            self.canvas.circle(self.point(point), radius * self.zoom, Color::hex(color));
        }
    }

    fn curve(&mut self, knots: [Knot; 2], bends: &[Vec2], width: f32, color: u32, dashed: bool) {
        self.points.clear();
        self.points.push(self.point(knots[0].0));
        for curve in segments(knots, bends) {
            let curve = curve.map(|point| self.point(point));
            let length =
                curve[0].distance(curve[1]) + curve[1].distance(curve[2]) + curve[2].distance(curve[3]);
            let is_straight = curve.iter().all(|point| (point.y - curve[0].y).abs() < 0.5);
            let steps = if dashed {
                length / (5.0 * self.scale)
            } else if is_straight {
                1.0
            } else {
                length.sqrt() * if self.fine { 1.5 } else { 0.7 }
            };
            sample(curve, (steps.ceil() as usize).clamp(1, if dashed { 400 } else { 48 }), &mut self.points);
        }
        let (width, color) = ((width * self.zoom).max(0.6), Color::hex(color));
        if dashed {
            self.points.as_chunks::<2>().0.iter().for_each(|dash| self.canvas.path(dash, width * 0.8, color));
        } else {
            self.canvas.path(&self.points, width, color);
        }
    }

    fn gesture(&mut self) {
        let gestures = self.gestures;
        let (from, to, refused) = match (&gestures.drag, &gestures.dangling) {
            (Some(Drag::Box(_)), _) => {
                let (rect, color) = (self.rect(gestures.marquee()), Color::hex(style::ACCENT));
                self.canvas.block(rect, color.with_alpha(0.04));
                return self.canvas.rect_outline(rect, 0.0, self.scale, color);
            }
            (Some(Drag::Wire { from, over, .. }), _) => {
                let snapped = over
                    .as_ref()
                    .filter(|(_, fits)| fits.is_ok())
                    .and_then(|(port, _)| self.sheet.place_of(port));
                (from, snapped.map_or(gestures.pointer, |(at, _)| at), gestures.objection().is_some())
            }
            (_, Some((from, to))) => (from, *to, false),
            _ => return,
        };
        let Some(card) = self.sheet.card_of(from.node()).map(|card| &self.sheet.cards[&card]) else { return };
        let Some(socket) = card.socket(from) else { return };
        let at = card.rect.min + socket.at;
        let knots =
            if from.gives() { [(at, socket.facing), (to, Vec2::X)] } else { [(to, Vec2::X), (at, Vec2::X)] };
        self.curve(
            knots,
            &[],
            if from.is_flow() { 2.6 } else { 2.0 },
            if refused { style::ERROR } else { socket.color },
            refused,
        );
    }

    fn minimap(&mut self, map: Rect, zoom: f32, seen: Rect) {
        self.canvas.rect(map.grown(self.scale), 6.0 * self.scale, Color::hex(style::BORDER));
        self.canvas.rect(map, 5.0 * self.scale, Color::hex(style::FIELD));
        let origin = map.centre() - self.sheet.bounds().centre() * zoom;
        let shrunk = |rect: Rect| Rect::at(origin + rect.min * zoom, (rect.size() * zoom).max(Vec2::ONE));
        for card in self.sheet.cards.values() {
            let is_wrong = card.problem.as_ref().is_some_and(|problem| problem.severity == Severity::Error);
            self.canvas.block(
                shrunk(card.rect),
                Color::hex(if is_wrong { style::ERROR } else { card.tone.color() }),
            );
        }
        let Rect { min, max } = shrunk(seen);
        let window = Rect { min: min.clamp(map.min, map.max - 4.0), max: max.clamp(map.min + 4.0, map.max) };
        self.canvas.rect_outline(window, 3.0 * self.scale, self.scale, Color::hex(style::LABEL));
    }
}
