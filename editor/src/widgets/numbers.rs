//! Numbers and vectors: drag one to slide it, or click to type.

use imgui::{Drag, MouseButton, MouseCursor, StyleVar, Ui};
use wirework_ecs::{Value, Vec3};
use wirework_graph::{from_angles, to_angles};

use super::Edited;
use super::fields::{Touch, drafted, focus_ring};
use crate::internals;
use crate::landmark::landmark;
use crate::theme::{self, Rgba, px};

/// How far a pixel of dragging moves a number, and an angle in degrees.
const SPEED: f32 = 0.02;
const ANGLE_SPEED: f32 = 0.5;
/// A range no wider than this is crossed in `CROSSING` pixels, and is shown as a bar.
const NARROW_RANGE: f32 = 200.0;
const CROSSING: f32 = 200.0;
/// A large number changes by this share of itself for each pixel.
const GROWTH: f32 = 0.004;

pub(super) fn int(ui: &Ui, value: &Value, range: Option<(f32, f32)>) -> Option<Edited> {
    drafted(ui, value, |draft| {
        let Value::Int(number) = draft else { return Touch::default() };
        let (least, most) = range.map_or((i32::MIN, i32::MAX), |(least, most)| (least as i32, most as i32));
        let speed = (GROWTH * (*number as f32).abs()).max(0.1);
        let changed = Drag::new("##int").range(least, most).speed(speed / theme::scale()).build(ui, number);
        decorate(ui);
        Touch::default().and(ui, changed)
    })
}

pub(super) fn float(ui: &Ui, value: &Value, range: Option<(f32, f32)>) -> Option<Edited> {
    let narrow = range.filter(|(least, most)| most - least <= NARROW_RANGE);
    drafted(ui, value, |draft| {
        let Value::Float(number) = draft else { return Touch::default() };
        let speed =
            narrow.map_or(SPEED.max(GROWTH * number.abs()), |(least, most)| (most - least) / CROSSING);
        let changed = slide(ui, "##float", number, speed, range);
        if let Some((least, most)) = narrow {
            let ([left, _], [right, bottom]) = (ui.item_rect_min(), ui.item_rect_max());
            let (left, share) = (left + px(4.0), ((*number - least) / (most - least)).clamp(0.0, 1.0));
            let end = left + (right - px(4.0) - left) * share;
            bar(ui, [left, bottom - px(2.0)], [end, bottom], theme::mix(theme::CHOSEN, theme::ACCENT, 0.6));
        }
        Touch::default().and(ui, changed)
    })
}

/// The parts' landmarks are `name/x` and so on.
pub(super) fn vector(ui: &Ui, name: &str, value: &Value, speed: f32) -> Option<Edited> {
    drafted(ui, value, |draft| {
        let parts: &mut [f32] = match draft {
            Value::Vec2(vector) => AsMut::<[f32; 2]>::as_mut(vector),
            Value::Vec3(vector) => AsMut::<[f32; 3]>::as_mut(vector),
            _ => return Touch::default(),
        };
        let (gap, count) = (px(3.0), parts.len() as f32);
        let width = ((ui.calc_item_width() - gap * (count - 1.0)) / count).floor();
        let _padding = ui.push_style_var(StyleVar::FramePadding([px(5.0), px(4.0)]));
        let mut touch = Touch::default();
        for (axis, (part, label)) in parts.iter_mut().zip(["##x", "##y", "##z"]).enumerate() {
            if axis > 0 {
                ui.same_line_with_spacing(0.0, gap);
            }
            ui.set_next_item_width(width);
            let changed = slide(ui, label, part, speed, None);
            touch = touch.and(ui, changed);
            landmark(ui, format_args!("{name}/{}", &label[2..]));
            let ([left, top], [_, bottom]) = (ui.item_rect_min(), ui.item_rect_max());
            bar(ui, [left, top + px(5.0)], [left + px(2.0), bottom - px(5.0)], theme::AXES[axis]);
        }
        touch
    })
}

pub(super) fn plain_vector(ui: &Ui, name: &str, value: &Value) -> Option<Edited> {
    vector(ui, name, value, SPEED)
}

/// The draft is in degrees, so that the three numbers do not jump while one passes a right angle.
pub(super) fn rotation(ui: &Ui, name: &str, value: &Value) -> Option<Edited> {
    let Value::Rotation(rotation) = value else { return vector(ui, name, value, ANGLE_SPEED) };
    let degrees = (to_angles(*rotation) * 100.0).round() / 100.0 + Vec3::ZERO;
    let edited = vector(ui, name, &Value::Vec3(degrees), ANGLE_SPEED)?;
    Some(edited.map(|degrees| match degrees {
        Value::Vec3(degrees) => Value::Rotation(from_angles(degrees)),
        other => other,
    }))
}

fn slide(ui: &Ui, label: &str, number: &mut f32, speed: f32, range: Option<(f32, f32)>) -> bool {
    // imgui rounds a dragged number as it is shown; a typed one keeps all its digits.
    let dragging = ui.is_mouse_down(MouseButton::Left) && internals::is_active(ui, label);
    let format = match (dragging, speed) {
        (false, _) if !internals::is_active(ui, label) => fitting_format(ui, *number),
        (false, _) => "%.6g",
        (true, ANGLE_SPEED..) => "%.0f",
        (true, _) => "%.2f",
    };
    let (least, most) = range.unwrap_or((f32::MIN, f32::MAX));
    let mut slid = *number;
    let drag = Drag::new(label).range(least, most).speed(speed / theme::scale()).display_format(format);
    let changed = drag.build(ui, &mut slid);
    decorate(ui);
    if changed {
        // Adding zero turns -0 into 0.
        *number = slid + 0.0;
    }
    changed
}

/// Leaves out the decimals that the next field has no room for.
fn fitting_format(ui: &Ui, number: f32) -> &'static str {
    let fits = |text: String| ui.calc_text_size(text)[0] <= ui.calc_item_width() - px(7.0);
    if fits(number.to_string()) {
        return if number.abs() < 1e6 { "%.6g" } else { "%.0f" };
    }
    let decimals = (1..=4).rev().find(|&decimals| fits(format!("{number:.decimals$}")));
    ["%.0f", "%.1f", "%.2f", "%.3f", "%.4f"][decimals.unwrap_or(0)]
}

fn decorate(ui: &Ui) {
    focus_ring(ui);
    if ui.is_item_hovered() && !ui.io().want_text_input {
        ui.set_mouse_cursor(Some(MouseCursor::ResizeEW));
    }
}

fn bar(ui: &Ui, min: [f32; 2], max: [f32; 2], color: Rgba) {
    ui.get_window_draw_list().add_rect(min, max, color).filled(true).build();
}
