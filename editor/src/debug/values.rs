//! Rows of live values, each of which can be changed, and followed back to whatever last changed it.

use imgui::Ui;
use wirework_graph::Interface;
use wirework_sim::debug::{Group, Reading};

use super::{Order, Reader};
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, px};
use crate::widgets::{elided, icon_button, property, text_field, tooltip};

pub(super) const WHAT_CHANGED: &str = "What changed this?";

/// Words that fill a width, as high as a field.
pub(super) fn plain_value(ui: &Ui, color: Rgba, value: &str, width: f32) {
    let ([left, top], shown) = (ui.cursor_screen_pos(), elided(ui, value, width - px(8.0)));
    ui.dummy([width, ui.frame_height()]);
    ui.get_window_draw_list().add_text([left + px(8.0), top + px(4.0)], color, &shown);
    tooltip(ui, if shown == value { "" } else { value }, "");
}

pub(super) fn show_group(ui: &Ui, Group { title, vantage, readings }: &Group, requests: &mut Vec<Request>) {
    let title = if title.ends_with(".wire") { Interface::name_of(title) } else { title.clone() };
    let font = theme::font(ui, Font::Small);
    ui.text_colored(theme::ACCENT, &*title);
    font.pop();
    for Reading { name, expression, value, source } in readings {
        let mark = format!("debug/{title}/{name}");
        property(ui, name, "");
        let width = (ui.content_region_avail()[0] - ui.frame_height() - px(2.0)).max(1.0);
        ui.set_next_item_width(width);
        match source {
            Some(source) => {
                let typed = text_field(ui, &mark, source, "");
                requests.extend(
                    typed.map(|typed| {
                        Request::Debug(Order::Assign(format!("{expression} = {typed}"), *vantage))
                    }),
                );
            }
            None => plain_value(ui, theme::TEXT, value, width),
        }
        landmark(ui, format_args!("{mark}={value}"));
        if title != "locals" {
            ui.same_line_with_spacing(0.0, px(2.0));
            if icon_button(ui, &format!("{mark}/changed"), Icon::History, WHAT_CHANGED, "") {
                requests.push(Request::Debug(Order::FindChange(expression.clone(), Reader::At(*vantage))));
            }
        }
    }
}
