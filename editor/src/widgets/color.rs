//! A colour's field, and its picker. imgui's own picker is two large gradients, which show the wrong colours when
//! they are blended in linear light.

use std::cell::Cell;

use glam::{Vec2, Vec3};
use imgui::{ColorEditFlags, Key, Ui};
use wirework_ecs::{Color, Value};

use super::fields::{Touch, drafted, text_editor};
use super::picker::hang_popup;
use super::{Edited, tooltip};
use crate::internals;
use crate::landmark::landmark;
use crate::theme::{self, Rgba, px};

/// The picker's width, before scaling.
const WIDTH: f32 = 236.0;
/// How many small gradients make up one across. A multiple of six puts each pure hue on an edge.
const CELLS: usize = 24;

thread_local! {
    /// The hue, saturation and value last picked. A grey has no hue of its own, and black no saturation.
    static PICKED: Cell<Vec3> = const { Cell::new(Vec3::ZERO) };
}

/// A swatch that opens a picker, and the colour as `#rrggbb`. Their landmarks are `name/swatch` and `name/hex`.
pub(super) fn color(ui: &Ui, name: &str, value: &Value) -> Option<Edited> {
    let &Value::Color(color) = value else { return None };
    let (width, swatch, corner) = (ui.calc_item_width(), px(40.0), ui.cursor_screen_pos());
    let flags =
        ColorEditFlags::NO_TOOLTIP | ColorEditFlags::NO_DRAG_DROP | ColorEditFlags::ALPHA_PREVIEW_HALF;
    let button = ui.color_button_config("##swatch", [color.r, color.g, color.b, color.a]).flags(flags);
    if button.size([swatch, ui.frame_height()]).build() {
        ui.open_popup("picker");
    }
    landmark(ui, format_args!("{name}/swatch"));
    ui.same_line_with_spacing(0.0, px(3.0));
    ui.set_next_item_width(width - swatch - px(3.0));
    let typed = text_editor(ui, &Value::Text(color.to_hex().into()), "#rrggbb").map(|edited| {
        edited.map(|text| {
            let Value::Text(text) = text else { return value.clone() };
            Value::Color(
                Color::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).unwrap_or(color),
            )
        })
    });
    landmark(ui, format_args!("{name}/hex"));
    if !internals::popup_is_open(ui, "picker") {
        return typed;
    }
    hang_popup(ui, corner, px(WIDTH));
    let Some(_popup) = ui.begin_popup("picker") else { return typed };
    if ui.is_key_pressed(Key::Escape) || ui.is_key_pressed(Key::Enter) {
        ui.close_current_popup();
    }
    let picked = drafted(ui, value, |draft| match draft {
        Value::Color(color) => picker(ui, color),
        _ => Touch::default(),
    });
    picked.or(typed)
}

fn picker(ui: &Ui, color: &mut Color) -> Touch {
    let rgb = Vec3::new(color.r, color.g, color.b);
    let remembered = Some(PICKED.get()).filter(|&picked| to_rgb(picked).abs_diff_eq(rgb, 1.0 / 255.0));
    let (mut hsv, mut opacity) = (remembered.unwrap_or_else(|| to_hsv(rgb)), color.a);
    let opaque = |hsv| to_rgb(hsv).extend(1.0).to_array();

    let mut held = false;
    let shades = |at: Vec2| opaque(Vec3::new(hsv.x, at.x, 1.0 - at.y));
    if let Some(at) = pad(ui, "color/shade", px(150.0), Vec2::new(hsv.y, 1.0 - hsv.z), CELLS, shades) {
        (hsv.y, hsv.z, held) = (at.x, 1.0 - at.y, true);
    }
    let hues = |at: Vec2| opaque(Vec3::new(at.x, 1.0, 1.0));
    if let Some(at) = pad(ui, "color/hue", px(14.0), Vec2::new(hsv.x, 0.5), 1, hues) {
        (hsv.x, held) = (at.x, true);
    }
    let opacities = |at: Vec2| theme::mix(theme::APP, opaque(hsv), at.x);
    if let Some(at) = pad(ui, "color/opacity", px(14.0), Vec2::new(opacity, 0.5), 1, opacities) {
        (opacity, held) = (at.x, true);
    }
    tooltip(ui, "Opacity", "");
    if held {
        PICKED.set(hsv);
        let [r, g, b] = to_rgb(hsv).to_array();
        *color = Color { r, g, b, a: opacity };
    }
    Touch { changed: held, held }
}

/// A field of colours with a ring at `chosen`. While it is held, gives the pointer's place in it, from 0 to 1.
fn pad(
    ui: &Ui,
    name: &str,
    height: f32,
    chosen: Vec2,
    rows: usize,
    color_at: impl Fn(Vec2) -> Rgba,
) -> Option<Vec2> {
    let (min, size) =
        (Vec2::from(ui.cursor_screen_pos()), Vec2::new(ui.content_region_avail()[0].max(1.0), height));
    ui.invisible_button(name, size.to_array());
    landmark(ui, name);
    let (list, cell) = (ui.get_window_draw_list(), 1.0 / Vec2::new(CELLS as f32, rows as f32));
    let on_screen = |at: Vec2| (min + size * at).round().to_array();
    for index in 0..CELLS * rows {
        let first = Vec2::new((index % CELLS) as f32, (index / CELLS) as f32) * cell;
        let [a, b, c, d] =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| color_at(first + corner * cell));
        list.add_rect_filled_multicolor(on_screen(first), on_screen(first + cell), a, b, c, d);
    }
    for (radius, color) in [(px(7.0), theme::APP), (px(6.0), theme::TEXT), (px(4.0), color_at(chosen))] {
        list.add_circle(on_screen(chosen), radius, color).filled(true).build();
    }
    ui.is_item_active().then(|| ((Vec2::from(ui.io().mouse_pos) - min) / size).clamp(Vec2::ZERO, Vec2::ONE))
}

/// From hue, saturation and value, each from 0 to 1.
fn to_rgb(hsv: Vec3) -> Vec3 {
    let sixths = (Vec3::new(0.0, 4.0, 2.0) + hsv.x * 6.0) % 6.0;
    let pure = ((sixths - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
    Vec3::ONE.lerp(pure, hsv.y) * hsv.z
}

fn to_hsv(rgb: Vec3) -> Vec3 {
    let (value, spread) = (rgb.max_element(), rgb.max_element() - rgb.min_element());
    if spread <= 0.0 {
        return Vec3::new(0.0, 0.0, value);
    }
    let strongest = rgb.max_position();
    let sixths = 2.0 * strongest as f32 + (rgb[(strongest + 1) % 3] - rgb[(strongest + 2) % 3]) / spread;
    Vec3::new(sixths.rem_euclid(6.0) / 6.0, spread / value, value)
}

#[test]
fn a_colour_is_the_same_after_being_taken_apart() {
    for index in 0..216 {
        let rgb = Vec3::new((index % 6) as f32, (index / 6 % 6) as f32, (index / 36) as f32) / 5.0;
        assert!(to_rgb(to_hsv(rgb)).abs_diff_eq(rgb, 1e-5), "{rgb}");
    }
}
