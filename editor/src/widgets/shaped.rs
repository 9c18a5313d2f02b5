//! Text that imgui cannot show: letters that its font lacks, those that join or are read from the right, and a game's own fonts.
//! The renderer's 2D pass sets it, as it does in a game.

use std::cell::RefCell;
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
    let starts_right =
        text.chars().find(|it| it.is_alphabetic()).is_some_and(|it| ('\u{590}'..='\u{8ff}').contains(&it));
    shaped_as(ui, rect, text, color, (BODY, if starts_right { Align::Right } else { Align::Left }));
}

/// The same with a size, before scaling, and an alignment of the caller's.
pub(crate) fn shaped_as(ui: &Ui, rect: Rect, text: &str, color: Rgba, (size, align): (f32, Align)) {
    let (middle, size) = (rect.min.midpoint(rect.max), px(size));
    let x = match align {
        Align::Left => rect.min.x,
        Align::Center => middle.x,
        Align::Right => rect.max.x,
    };
    let style = TextStyle { size, color: theme::on_canvas(color), align, ..TextStyle::default() };
    let font = FONT.with_borrow(Clone::clone);
    let words = Words { text: text.to_owned(), at: Vec2::new(x, middle.y - size * LINE / 2.0), style, font };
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
    let (min, max, inset) =
        (Vec2::from(ui.item_rect_min()), Vec2::from(ui.item_rect_max()), Vec2::X * px(8.0));
    if !ui.is_item_active() {
        return shaped(
            ui,
            Rect { min: min + inset, max: max - inset },
            text,
            theme::unless_greyed(ui, theme::TEXT),
        );
    }
    let _padding = ui.push_style_var(StyleVar::WindowPadding(inset.to_array()));
    internals::place_next_window(ui, [min.x, max.y + px(2.0)], [0.0; 2]);
    ui.tooltip(|| {
        ui.is_window_appearing().then(paint::again);
        ui.dummy([max.x - min.x - 2.0 * inset.x, px(32.0)]);
        shaped(
            ui,
            Rect { min: ui.item_rect_min().into(), max: ui.item_rect_max().into() },
            text,
            theme::TEXT,
        );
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
