//! Messages and descriptions, in which names stand between backticks. Those are drawn in a colour instead.

use std::borrow::Cow;

use imgui::{DrawListMut, StyleColor, Ui};

use super::wrapped;
use crate::theme::{self, Rgba};

/// What a name's colour is mixed from, with that of the words round it.
const NAME: Rgba = theme::hex(0xb5d2ff);

/// A backtick with no partner is only a backtick, unless the text has been cut short.
fn has_marks(text: &str) -> bool {
    let count = text.matches('`').count();
    count > 0 && (count.is_multiple_of(2) || text.ends_with('…'))
}

/// The letters of a text that are drawn.
pub(crate) fn unmarked(text: &str) -> Cow<'_, str> {
    if has_marks(text) { text.replace('`', "").into() } else { text.into() }
}

/// Draws lines of text from their top left corner.
pub(crate) fn draw_marked(ui: &Ui, list: &DrawListMut<'_>, [left, mut y]: [f32; 2], color: Rgba, text: &str) {
    if !has_marks(text) {
        return list.add_text([left, y], color, text);
    }
    let (colors, mut in_name) = ([color, theme::faded(theme::mix(color, NAME, 0.85), color[3])], false);
    for line in text.lines() {
        let mut x = left;
        for (index, run) in line.split('`').enumerate() {
            in_name ^= index > 0;
            list.add_text([x, y], colors[usize::from(in_name)], run);
            x += ui.calc_text_size(run)[0];
        }
        y += ui.text_line_height();
    }
}

/// A text as a widget, broken into lines that fit a width.
pub(crate) fn marked(ui: &Ui, color: Rgba, text: &str, width: f32) {
    if !has_marks(text) {
        let _color = ui.push_style_color(StyleColor::Text, color);
        let _wrap = ui.push_text_wrap_pos_with_pos(ui.cursor_pos()[0] + width.max(1.0));
        return ui.text(text);
    }
    let lines: Vec<String> = text.lines().map(|line| wrapped(ui, line, width).join("\n")).collect();
    let (text, color) = (lines.join("\n"), theme::faded(color, ui.clone_style().alpha));
    draw_marked(ui, &ui.get_window_draw_list(), ui.cursor_screen_pos(), color, &text);
    ui.dummy(ui.calc_text_size(unmarked(&text)));
}

#[cfg(test)]
mod tests {
    use super::unmarked;

    #[test]
    fn backticks_round_names_are_not_drawn_and_a_lone_one_is() {
        assert_eq!(unmarked("`game` has no `score`"), "game has no score");
        assert_eq!(unmarked("there is no `sco…"), "there is no sco…");
        assert_eq!(unmarked("press ` to talk"), "press ` to talk");
    }
}
