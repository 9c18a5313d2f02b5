//! A line of typing at the top of a popup, with a list under it that the arrow keys move through.

use imgui::{
    HistoryDirection, InputTextCallback, InputTextCallbackHandler, Key, StyleVar, TextCallbackData, Ui,
};
use wirework_canvas::Completion;

use crate::landmark::landmark;
use crate::theme::{self, Rgba, px};
use crate::widgets::elided;
use crate::{internals, paint};

#[derive(Default)]
pub(super) struct Line {
    pub text: String,
    /// In bytes.
    pub cursor: usize,
    /// Whether anything has been typed.
    pub is_touched: bool,
    /// Whether the field has to be told where the cursor is, once it has the keyboard.
    placing: bool,
}

/// What happened in a line during a frame.
#[derive(Default)]
pub(super) struct Typed {
    pub changed: bool,
    pub entered: bool,
    pub cancelled: bool,
    /// Rows down, or up.
    pub moved: isize,
}

struct Handler<'a> {
    cursor: &'a mut usize,
    placing: &'a mut bool,
    moved: &'a mut isize,
    /// From where to the cursor Tab writes what.
    completion: Option<(usize, &'a str)>,
}

impl InputTextCallbackHandler for Handler<'_> {
    fn on_always(&mut self, mut data: TextCallbackData) {
        if std::mem::take(self.placing) {
            data.set_cursor_pos(*self.cursor);
            data.clear_selection();
        }
        *self.cursor = data.cursor_pos();
    }

    fn on_history(&mut self, direction: HistoryDirection, _: TextCallbackData) {
        *self.moved = if direction == HistoryDirection::Up { -1 } else { 1 };
    }

    fn on_completion(&mut self, mut data: TextCallbackData) {
        if let Some((from, text)) = self.completion
            && let Some(old) = data.str().get(from..data.cursor_pos())
        {
            data.remove_chars(from, old.chars().count());
            data.insert_chars(from, text);
            data.set_cursor_pos(from + text.len());
            data.clear_selection();
            *self.cursor = from + text.len();
        }
    }
}

impl Line {
    /// All of the text starts out selected.
    pub(super) fn new(text: String) -> Line {
        Line { cursor: text.len(), text, ..Line::default() }
    }

    pub(super) fn before_cursor(&self) -> &str {
        self.text.get(..self.cursor).unwrap_or(&self.text)
    }

    /// Writes a suggestion in. The field must not have the keyboard, or be about to close.
    pub(super) fn accept(&mut self, completion: &Completion, row: usize) {
        let (text, end) = (&completion.suggestions[row].text, self.before_cursor().len());
        let (from, end) =
            if self.is_touched { (completion.from.min(end), end) } else { (0, self.text.len()) };
        self.text.replace_range(from..end, text);
        (self.cursor, self.is_touched, self.placing) = (from + text.len(), true, true);
    }

    /// Tab writes `completion`. The field keeps the keyboard for as long as the popup is open.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        name: &str,
        hint: &str,
        completion: Option<(usize, &str)>,
    ) -> Typed {
        let (mut typed, before) = (Typed::default(), (self.text.clone(), self.cursor));
        if !internals::is_active(ui, "##line") {
            // imgui takes a frame or two to give a field the keyboard, and a quick typist does not wait.
            let early = internals::typed_characters(ui);
            if !early.is_empty() {
                self.text = if self.is_touched { self.text.clone() + &early } else { early };
                self.cursor = self.text.len();
            }
            self.placing = self.is_touched || self.text != before.0;
            if !ui.is_any_mouse_down() {
                ui.set_keyboard_focus_here();
                paint::again();
            }
        }
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        let handler = Handler {
            cursor: &mut self.cursor,
            placing: &mut self.placing,
            moved: &mut typed.moved,
            completion,
        };
        let callbacks =
            InputTextCallback::ALWAYS | InputTextCallback::HISTORY | InputTextCallback::COMPLETION;
        ui.input_text("##line", &mut self.text).hint(hint).callback(callbacks, handler).build();
        landmark(ui, name);
        typed.entered =
            [Key::Enter, Key::KeypadEnter].into_iter().any(|key| ui.is_key_pressed_no_repeat(key))
                && !ui.is_window_appearing();
        typed.cancelled = ui.is_key_pressed_no_repeat(Key::Escape);
        self.is_touched |= self.text != before.0;
        typed.changed = self.is_touched && (self.text != before.0 || self.cursor != before.1);
        typed
    }
}

/// One row of a list under a line.
pub(super) struct Row<'a> {
    pub icon: Option<(char, Rgba)>,
    pub label: &'a str,
    pub detail: (&'a str, Rgba),
}

/// Shows `count` rows in room for `shown`. Returns the one that was clicked; one that the pointer moves on to is lit.
pub(super) fn rows<'a>(
    ui: &Ui,
    name: &str,
    [count, shown]: [usize; 2],
    lit: &mut Option<usize>,
    scroll: bool,
    row: impl Fn(usize) -> Row<'a>,
) -> Option<usize> {
    let (height, mut clicked) = (ui.frame_height(), None);
    let _spacing = ui.push_style_var(StyleVar::ItemSpacing([0.0, 0.0]));
    let _rows = ui.child_window("rows").size([0.0, height * shown as f32]).begin()?;
    if scroll {
        let top = lit.unwrap_or(0) as f32 * height;
        ui.set_scroll_y(ui.scroll_y().clamp(top - height * (shown - 1) as f32, top));
        paint::again();
    }
    for index in imgui::ListClipper::new(count as i32).items_height(height).begin(ui).iter() {
        let (_id, index) = (ui.push_id_int(index), index as usize);
        let Row { icon, label, detail } = row(index);
        let ([left, top], width) = (ui.cursor_screen_pos(), ui.content_region_avail()[0]);
        if ui.invisible_button("row", [width.max(1.0), height]) {
            clicked = Some(index);
        }
        landmark(ui, format_args!("{name}/{label}"));
        if ui.is_item_hovered_with_flags(imgui::ItemHoveredFlags::ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM)
            && ui.io().mouse_delta != [0.0; 2]
        {
            *lit = Some(index);
            paint::again();
        }
        let (list, y) = (ui.get_window_draw_list(), top + (height - ui.text_line_height()) / 2.0);
        if *lit == Some(index) {
            list.add_rect([left, top], [left + width, top + height], theme::CHOSEN)
                .rounding(px(theme::ROUNDING))
                .filled(true)
                .build();
        }
        let (indent, detail_width) =
            (px(if icon.is_some() { 30.0 } else { 8.0 }), ui.calc_text_size(detail.0)[0] + px(8.0));
        icon.into_iter()
            .for_each(|(icon, color)| list.add_text([left + px(7.0), y], color, icon.to_string()));
        list.add_text(
            [left + indent, y],
            theme::TEXT,
            elided(ui, label, width - indent - detail_width - px(8.0)),
        );
        list.add_text([left + width - detail_width, y], detail.1, detail.0);
    }
    clicked
}

/// Opens a popup of some width at a point, or as near as keeps `height` of it on the screen.
pub(super) fn popup<'ui>(
    ui: &'ui Ui,
    name: &str,
    opened: &mut bool,
    at: glam::Vec2,
    [width, height]: [f32; 2],
) -> Option<imgui::PopupToken<'ui>> {
    if !std::mem::replace(opened, true) {
        ui.open_popup(name);
    }
    let screen = glam::Vec2::from(ui.io().display_size);
    let corner = at.min(screen - glam::Vec2::new(width, height) - px(8.0)).max(glam::Vec2::splat(px(4.0)));
    internals::place_next_window(ui, corner.round().to_array(), [0.0, 0.0]);
    internals::limit_next_window(ui, [width, 0.0], [width, screen.y]);
    ui.begin_popup(name)
}
