//! Text that imgui cannot show: letters that its font lacks, those that join or are read from the right, and a game's own fonts.
//! The renderer's 2D pass sets it, as it does in a game.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec2;
use imgui::{StyleVar, Ui};
use wirework_render_vk::{Align, Canvas, Rect, TextStyle};

use crate::internals;
use crate::paint::{self, Layer};
use crate::theme::{self, Rgba, px};

/// The size of letters that match imgui's, and the height of a line for each pixel of that.
const BODY: f32 = 14.0;
const LINE: f32 = 1.25;
/// Hebrew, Arabic and their neighbours; and the first of the letters of East Asia, which are as wide as they are high.
const READ_FROM_THE_RIGHT: RangeInclusive<char> = '\u{590}'..='\u{8ff}';
const FIRST_SQUARE: char = '\u{2e80}';

struct Words {
    text: String,
    at: Vec2,
    style: TextStyle,
    font: Option<Arc<[u8]>>,
}

thread_local! {
    /// The number of the last frame that had any, and what that had.
    static SHOWN: RefCell<(i32, Vec<Words>)> = const { RefCell::new((0, Vec::new())) };
    static FONT: RefCell<Option<Arc<[u8]>>> = const { RefCell::new(None) };
}

/// Whether a text has a letter that imgui would show as `?`.
pub(crate) fn needs_shaping(text: &str) -> bool {
    !text.chars().all(|letter| letter.is_ascii() || theme::has_letter(letter))
}

/// Sets what is shaped within `show` in the font that a file holds.
pub(crate) fn with_font(font: Option<Arc<[u8]>>, show: impl FnOnce()) {
    let outer = FONT.replace(font);
    show();
    FONT.set(outer);
}

/// Draws one line in a rectangle, from the side that it is read from.
pub(crate) fn shaped(ui: &Ui, rect: Rect, text: &str, color: Rgba) {
    shaped_as(ui, rect, text, color, (BODY, side_of(text)));
}

/// The same with a size, before scaling, and an alignment of the caller's.
pub(crate) fn shaped_as(ui: &Ui, rect: Rect, text: &str, color: Rgba, (size, align): (f32, Align)) {
    let style = TextStyle { size: px(size), color: theme::on_canvas(color), align, ..TextStyle::default() };
    set(ui, rect, rect.min.y.midpoint(rect.max.y) - style.size * LINE / 2.0, text, style);
}

/// A widget with a whole text, broken at a width.
pub(crate) fn shaped_block(ui: &Ui, text: &str, width: f32) {
    // Only the 2D pass can measure it, and that comes later, so this leaves room for wide letters.
    let length = |line: &str| {
        line.chars().map(|it| if it < FIRST_SQUARE { 0.62 } else { 1.1 }).sum::<f32>() * px(BODY)
    };
    let lines: f32 = text.split('\n').map(|line| (length(line) / width).ceil().max(1.0)).sum();
    ui.dummy([width, lines * px(BODY) * LINE + px(4.0)]);
    let rect = Rect { min: ui.item_rect_min().into(), max: ui.item_rect_max().into() };
    let (color, align) = (theme::on_canvas(theme::TEXT), side_of(text));
    set(
        ui,
        rect,
        rect.min.y,
        text,
        TextStyle { size: px(BODY), color, align, wrap: Some(width), shadow: None },
    );
}

fn side_of(text: &str) -> Align {
    let first = text.chars().find(|it| it.is_alphabetic());
    if first.is_some_and(|it| READ_FROM_THE_RIGHT.contains(&it)) { Align::Right } else { Align::Left }
}

fn set(ui: &Ui, rect: Rect, top: f32, text: &str, style: TextStyle) {
    let x = match style.align {
        Align::Left => rect.min.x,
        Align::Center => rect.min.x.midpoint(rect.max.x),
        Align::Right => rect.max.x,
    };
    let words =
        Words { text: text.to_owned(), at: Vec2::new(x, top), style, font: FONT.with_borrow(Clone::clone) };
    let number = SHOWN.with_borrow_mut(|(frame, all)| {
        if std::mem::replace(frame, ui.frame_count()) != ui.frame_count() {
            all.clear();
        }
        all.push(words);
        all.len() - 1
    });
    paint::mark(ui, Layer::Shaped(number), rect);
}

/// Shows the text of the last widget, a field: over it, or on a plate below it while it is being typed in.
pub(super) fn shape_field(ui: &Ui, text: &str) {
    let (min, max, inset) = (Vec2::from(ui.item_rect_min()), Vec2::from(ui.item_rect_max()), px(8.0));
    if !ui.is_item_active() {
        let rect = Rect { min: min + Vec2::X * inset, max: max - Vec2::X * inset };
        return shaped(ui, rect, text, theme::unless_greyed(ui, theme::TEXT));
    }
    let _padding = ui.push_style_var(StyleVar::WindowPadding([inset; 2]));
    internals::place_next_window(ui, [min.x, max.y + px(2.0)], [0.0; 2]);
    ui.tooltip(|| {
        ui.is_window_appearing().then(paint::again);
        shaped_block(ui, text, (max.x - min.x - 2.0 * inset).max(px(BODY)));
    });
}

/// Paints at a [`Layer::Shaped`].
pub(crate) fn paint_shaped(number: usize, canvas: &mut Canvas) {
    SHOWN.with_borrow(|(_, all)| {
        let Some(Words { text, at, style, font }) = all.get(number) else { return };
        canvas.use_font(font.as_ref());
        canvas.text(text, *at, style);
        canvas.use_font(None);
    });
}
