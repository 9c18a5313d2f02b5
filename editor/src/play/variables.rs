//! The game's variables, over its picture.

use glam::Vec2;
use imgui::Ui;
use wirework_ecs::Entity;
use wirework_render_vk::Rect;
use wirework_sim::debug::Debugger;

use crate::landmark::landmark_at;
use crate::theme::{self, Font, px};
use crate::viewport::chrome;
use crate::widgets::elided;

const MOST_VARIABLES: usize = 24;
/// The widest that a variable's name and its value are shown, in pixels before scaling.
const WIDEST: [f32; 2] = [120.0, 170.0];

/// At the bottom left, which a game's own labels use least.
pub(super) fn show_variables(ui: &Ui, area: Rect, debugger: &mut Debugger) {
    let game = debugger.inspect(Entity::NONE).into_iter().filter(|group| group.title == "game");
    let readings = game.flat_map(|group| group.readings).filter(|it| !it.name.starts_with('_'));
    let variables: Vec<(String, String)> = readings.map(|it| (it.name, it.value)).collect();
    let _font = theme::font(ui, Font::Small);
    let (line, padding) = (ui.text_line_height() + px(2.0), Vec2::new(px(9.0), px(5.0)));
    let fitting = ((area.max.y - area.min.y) / 2.0 / line) as usize;
    let listed = &variables[..fitting.min(variables.len()).min(MOST_VARIABLES)];
    let cell =
        |text: &str, column: usize| elided(ui, &text.replace('\n', " "), px(WIDEST[column])).into_owned();
    let mut rows: Vec<[String; 2]> =
        listed.iter().map(|(name, value)| [cell(name, 0), cell(value, 1)]).collect();
    let left_out = variables.len() - listed.len();
    rows.extend((left_out > 0).then(|| [format!("and {left_out} more"), String::new()]));
    if rows.is_empty() {
        return;
    }
    let widths = [0, 1]
        .map(|column| rows.iter().map(|row| ui.calc_text_size(&row[column])[0]).fold(px(16.0), f32::max));
    let size = Vec2::new(widths[0] + px(12.0) + widths[1], line * rows.len() as f32) + 2.0 * padding;
    // It stays above a line of help along the bottom.
    let min =
        (Vec2::new(area.min.x, area.max.y - size.y) + Vec2::new(px(chrome::MARGIN + 3.0), -px(48.0))).round();
    let list = ui.get_window_draw_list();
    list.add_rect(min.to_array(), (min + size).to_array(), chrome::PLATE)
        .filled(true)
        .rounding(px(theme::ROUNDING))
        .build();
    for (index, [name, value]) in rows.iter().enumerate() {
        let at = min + padding + Vec2::Y * (line * index as f32 + px(1.0));
        list.add_text(at.to_array(), theme::DIM, name);
        list.add_text(
            [(min.x + size.x - padding.x - ui.calc_text_size(value)[0]).round(), at.y],
            theme::TEXT,
            value,
        );
        if let Some((name, value)) = listed.get(index) {
            let rect = Rect { min: at, max: at + Vec2::new(size.x - 2.0 * padding.x, line) };
            landmark_at(rect, format_args!("play/variable/{name}={value}"));
        }
    }
}
