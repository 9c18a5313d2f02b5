//! Sculpting and painting a terrain.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use imgui::Ui;
use wirework_ecs::{Entity, List, Text, Type, Value};
use wirework_project::Scene;
use wirework_sim::{Brush, Plot, Stroke, Terrain};

use super::sight::Sight;
use super::toolbar::divider;
use crate::inspector::title;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{Edited, Hints, icon_toggle, picker, tooltip, value};

const SCULPTING: [(Brush, Icon, &str); 4] = [
    (Brush::Raise, Icon::ArrowUpFromLine, "Raise. Shift lowers"),
    (Brush::Lower, Icon::ArrowDownFromLine, "Lower. Shift raises"),
    (Brush::Smooth, Icon::Spline, "Smooth"),
    (Brush::Flatten, Icon::Minus, "Flatten to the height where the stroke begins"),
];
/// At full strength, a stroke raises the ground by this share of the brush's radius.
const STEEPEST: f32 = 0.5;
/// A stroke gains a point each time that it has gone this share of its radius.
const PACE: f32 = 0.25;

pub(super) struct Brushes {
    /// Whether dragging over a selected terrain uses one.
    pub is_on: bool,
    brush: Brush,
    /// What the paint brush last had.
    paint: Brush,
    radius: f32,
    /// From 0 to 1: for sculpting, and for painting.
    strengths: [f32; 2],
}

impl Default for Brushes {
    fn default() -> Brushes {
        Brushes { is_on: false, brush: Brush::Raise, paint: Brush::Path, radius: 8.0, strengths: [0.5, 1.0] }
    }
}

impl Brushes {
    fn paints(&self) -> bool {
        self.brush == self.paint
    }

    /// The row that chooses one, and its numbers.
    pub(super) fn show(&mut self, ui: &Ui) {
        for (brush, icon, tip) in
            SCULPTING.into_iter().chain([(self.paint, Icon::PaintRoller, "Paint. Shift rubs paint off")])
        {
            let name = if brush == self.paint { "paint" } else { brush.name() };
            if icon_toggle(ui, &format!("brush/{name}"), icon, self.brush == brush, tip, "") {
                self.brush = brush;
            }
            ui.same_line_with_spacing(0.0, px(2.0));
        }
        let paints = || Brush::ALL.iter().copied().filter(|it| it.layer().is_some() || *it == Brush::Erase);
        ui.set_next_item_width(px(116.0));
        if let Some(name) = picker(ui, "brush/layer", &title(self.paint.name()), || {
            paints().map(|it| title(it.name())).collect()
        }) {
            self.paint = paints().find(|it| title(it.name()) == name).unwrap_or(self.paint);
            self.brush = self.paint;
        }
        let (which, is_flat) = (usize::from(self.paints()), self.brush == Brush::Flatten);
        for (number, name, range, tip, is_idle) in [
            (&mut self.radius, "Radius", (0.25, 500.0), "In metres. [ and ] change it", false),
            (&mut self.strengths[which], "Strength", (0.01, 1.0), "How much one stroke does", is_flat),
        ] {
            divider(ui);
            let _idle = ui.begin_disabled(is_idle);
            ui.align_text_to_frame_padding();
            ui.text_colored(theme::DIM, name);
            ui.same_line();
            ui.set_next_item_width(px(64.0));
            let hints = Hints { range: Some(range), ..Hints::default() };
            if let Some(Edited::Changing(Value::Float(new)) | Edited::Finished(Value::Float(new))) = value(
                ui,
                &format!("brush/{}", name.to_lowercase()),
                &Type::Float,
                &Value::Float(*number),
                hints,
            ) {
                *number = new.clamp(range.0, range.1);
            }
            tooltip(ui, tip, "");
        }
    }

    pub(super) fn resize(&mut self, factor: f32) {
        self.radius = ((self.radius * factor * 20.0).round() / 20.0).clamp(0.25, 500.0);
    }

    /// The terrain that it would work on, and the point of that which is at a pixel.
    fn aim<'a>(&self, sight: Sight<'a>, pixel: Vec2) -> Option<(&'a Plot, Vec3)> {
        let plot = sight.survey.selected_plot().filter(|_| self.is_on)?;
        Some((plot, point_on(plot, sight, pixel)?))
    }

    /// The stroke that a press at a pixel begins, if that is on the terrain.
    pub(super) fn begin(&self, sight: Sight<'_>, pixel: Vec2, is_reversed: bool) -> Option<Brushing> {
        let ((plot, point), strength) = (self.aim(sight, pixel)?, self.strengths[usize::from(self.paints())]);
        let (own, metres) = (plot.within(point), strength * STEEPEST * self.radius);
        let (brush, amount) = match (self.brush, is_reversed) {
            (Brush::Raise, false) | (Brush::Lower, true) => (Brush::Raise, metres),
            (Brush::Raise | Brush::Lower, _) => (Brush::Lower, metres),
            (Brush::Flatten, _) => (Brush::Flatten, own.y),
            (_, true) if self.paints() => (Brush::Erase, strength),
            (brush, _) => (brush, strength),
        };
        let before = sight.scene.world().get::<Terrain>(plot.entity)?.strokes.clone();
        Some(Brushing {
            plot: plot.clone(),
            before,
            shown: 0,
            stroke: Stroke { brush, radius: self.radius, amount, points: vec![own.xz()] },
        })
    }

    /// Draws its reach on the ground that is under the pointer, and says whether there is any.
    pub(super) fn paint_ring(&self, ui: &Ui, sight: Sight<'_>, brushing: Option<&Brushing>) -> bool {
        let pixel = Vec2::from(ui.io().mouse_pos);
        let Some((plot, mut middle)) = self.aim(sight, pixel) else { return false };
        middle = brushing.and_then(|it| point_on(&it.plot, sight, pixel)).unwrap_or(middle);
        for (share, color, width) in [
            (1.0, theme::faded(theme::APP, 0.6), 4.0),
            (1.0, theme::SELECTION, 2.0),
            (0.45, theme::faded(theme::SELECTION, 0.6), 1.0),
        ] {
            let point = |nth: u32| {
                let level = middle
                    + Vec2::from_angle(TAU * nth as f32 / 64.0).extend(0.0).xzy() * (share * self.radius);
                sight.lens.project(plot.surface_at(level).map_or(level, |it| it.0)).map(<[f32; 2]>::from)
            };
            ui.get_window_draw_list()
                .add_polyline((0..=64).filter_map(point).collect::<Vec<_>>(), color)
                .thickness(px(width))
                .build();
        }
        true
    }
}

fn point_on(plot: &Plot, sight: Sight<'_>, pixel: Vec2) -> Option<Vec3> {
    let ray = sight.lens.ray(pixel);
    Some(ray.at(plot.cast_ray(ray.origin, ray.direction)?))
}

/// A stroke that is being made.
pub(super) struct Brushing {
    /// As it was before. The pointer goes by that, or a stroke would chase the ground that it moves.
    plot: Plot,
    before: List<Text>,
    stroke: Stroke,
    /// How many of its points have been previewed.
    shown: usize,
}

impl Brushing {
    /// Takes it on to a pixel, and gives what to preview if that is new.
    pub(super) fn follow(&mut self, sight: Sight<'_>, pixel: Vec2) -> Option<(Entity, List<Text>)> {
        let Stroke { radius, points, .. } = &mut self.stroke;
        let point = point_on(&self.plot, sight, pixel).map(|it| self.plot.within(it).xz());
        points.extend(
            point.filter(|it| points.last().is_some_and(|last| last.distance(*it) >= PACE * *radius)),
        );
        (std::mem::replace(&mut self.shown, points.len()) < points.len())
            .then(|| (self.plot.entity, self.strokes()))
    }

    fn strokes(&self) -> List<Text> {
        self.before.iter().chain([self.stroke.to_string().into()]).collect()
    }

    pub(super) fn finish(&self, scene: &Scene) -> Request {
        let verb = if SCULPTING.iter().any(|it| it.0 == self.stroke.brush) { "Sculpt" } else { "Paint" };
        scene.set_strokes(self.plot.entity, self.strokes(), verb).into()
    }
}
