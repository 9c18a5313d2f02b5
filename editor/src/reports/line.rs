//! A long list of one-line reports.

use std::fmt::Display;

use imgui::{ListClipper, StyleVar, Ui};

use crate::landmark::landmark;
use crate::theme::{self, Font, Icon, Rgba, px};
use crate::widgets::{draw_marked, elided, tooltip, unmarked};

/// A line's height, before scaling.
const HEIGHT: f32 = 22.0;
/// The most of a line's width that its place may take.
const PLACE_SHARE: f32 = 0.42;
/// No more of a text than this many characters is measured or shown.
const LONGEST: usize = 600;

pub(crate) struct Line<'a> {
    pub icon: (Icon, Rgba),
    pub text: &'a str,
    pub font: Font,
    pub color: Rgba,
    /// Dim words after the text, as far as they fit.
    pub aside: &'a str,
    /// At the right.
    pub place: &'a str,
    pub chosen: bool,
}

impl<'a> Line<'a> {
    pub(crate) fn new(icon: Icon, color: Rgba, text: &'a str) -> Line<'a> {
        Line {
            icon: (icon, color),
            text,
            font: Font::Body,
            color: theme::TEXT,
            aside: "",
            place: "",
            chosen: false,
        }
    }

    /// The height of each line of [`lines`].
    pub(crate) fn height() -> f32 {
        px(HEIGHT)
    }

    /// True when clicked. What does not fit is in its tooltip.
    pub(crate) fn show(&self, ui: &Ui, name: impl Display) -> bool {
        let ([left, top], width) = (ui.cursor_screen_pos(), ui.content_region_avail()[0].max(1.0));
        let clicked = ui.invisible_button("line", [width, Line::height()]);
        landmark(ui, name);
        let [text, aside] =
            [self.text, self.aside].map(|text| text.chars().take(LONGEST).collect::<String>());
        let (list, y) =
            (ui.get_window_draw_list(), top + ((Line::height() - ui.text_line_height()) / 2.0).floor());
        if let Some(fill) =
            self.chosen.then_some(theme::CHOSEN).or(ui.is_item_hovered().then_some(theme::HOVER))
        {
            list.add_rect([left, top], ui.item_rect_max(), fill)
                .filled(true)
                .rounding(px(theme::ROUNDING))
                .build();
        }
        list.add_text([left + px(6.0), y], self.icon.1, self.icon.0.unicode().to_string());
        let place = elided(ui, self.place, width * PLACE_SHARE);
        let right = left + width - px(6.0) - ui.calc_text_size(&place)[0];
        list.add_text([right, y], theme::DIM, &place);

        let (mut x, mut is_whole) = (left + px(28.0), place == self.place);
        for (part, font, color) in [(&text, self.font, self.color), (&aside, Font::Body, theme::DIM)] {
            let (_font, room, flat) = (theme::font(ui, font), right - px(12.0) - x, part.replace('\n', " "));
            let shown = if room > px(24.0) { elided(ui, &flat, room) } else { "".into() };
            draw_marked(ui, &list, [x, y], color, &shown);
            x += ui.calc_text_size(unmarked(&shown))[0] + px(12.0);
            is_whole &= shown == **part;
        }
        drop(list);
        if !is_whole && ui.is_item_hovered() {
            let parts = [&text, &aside, self.place].into_iter().filter(|part| !part.is_empty());
            tooltip(ui, &parts.collect::<Vec<_>>().join("\n"), "");
        }
        clicked
    }
}

/// Calls `line` for each of `count` [`Line`]s that is in view.
pub(crate) fn lines(ui: &Ui, count: usize, mut line: impl FnMut(usize)) {
    let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), 0.0]));
    for index in ListClipper::new(count as i32).items_height(Line::height()).begin(ui).iter() {
        let _id = ui.push_id_int(index);
        line(index as usize);
    }
}
