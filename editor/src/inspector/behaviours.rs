//! The built-in behaviours, which are offered beside components.

use imgui::Ui;
use wirework_graph::Interface;
use wirework_project::{Holder, Project};
use wirework_sim::GraphFile;

use super::title;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{draw_marked, icon_button, matches, tooltip, wrapped};

pub(super) const ICON: Icon = Icon::Blocks;

/// Those that the holder lacks and a search finds, with their names. Where the game has its own copy of one, that is offered.
pub(super) fn offered_behaviours<'a>(holder: Holder<'a>, search: &str) -> Vec<(String, &'a GraphFile)> {
    let (graphs, attached) = (&holder.draft().graphs, holder.graphs());
    let names = graphs.iter().filter(|graph| graph.is_built_in).map(|graph| Interface::name_of(&graph.file));
    let offered = names.filter_map(|name| {
        let index = graphs.iter().position(|graph| Interface::name_of(&graph.file) == name)?;
        let is_found = matches(search, &format!("{name} {}", graphs[index].description));
        (is_found && attached.iter().all(|it| it.graph != index)).then(|| (name.to_string(), &graphs[index]))
    });
    offered.collect()
}

/// A line of a menu: a name over the first sentence of its description. True when clicked.
pub(super) fn behaviour_line(ui: &Ui, name: &str, graph: &GraphFile) -> bool {
    let ([left, top], width, indent) = (ui.cursor_screen_pos(), ui.content_region_avail()[0], px(22.0));
    let sentence = graph.description.split_inclusive(". ").next().unwrap_or_default();
    let (lines, pitch) = (wrapped(ui, sentence, width - indent), ui.text_line_height());
    let _id = ui.push_id(name);
    let clicked = ui.invisible_button("line", [width.max(1.0), (1 + lines.len()) as f32 * pitch + px(4.0)]);
    landmark(ui, format_args!("behaviour/{name}"));
    {
        let (list, y) = (ui.get_window_draw_list(), top + px(2.0));
        if ui.is_item_hovered() {
            let (from, [right, bottom]) = ([left - px(4.0), top], ui.item_rect_max());
            list.add_rect(from, [right + px(4.0), bottom], theme::HOVER)
                .filled(true)
                .rounding(px(theme::ROUNDING))
                .build();
        }
        list.add_text([left, y], theme::ACCENT, ICON.unicode().to_string());
        let whose = if graph.is_built_in { "" } else { " (this game's)" };
        list.add_text([left + indent, y], theme::TEXT, title(name) + whose);
        draw_marked(ui, &list, [left + indent, y + pitch], theme::DIM, &lines.join("\n"));
    }
    tooltip(ui, graph.description[sentence.len()..].trim(), "");
    clicked
}

/// The button that gives the game its own copy of a behaviour, and opens that.
pub(super) fn copy_button(
    ui: &Ui,
    name: &str,
    project: &Project,
    graph: &GraphFile,
    requests: &mut Vec<Request>,
) {
    let tip = "Make my own copy\nIt goes in `graphs`, where you can change it, and is used wherever this is.";
    if icon_button(ui, name, Icon::CopyPlus, tip, "") {
        let made = project.copy_behaviour(&graph.file);
        let opens = made.as_ref().ok().map(|edit| Request::Reveal(edit.place.clone()));
        requests.extend([made.into()].into_iter().chain(opens));
    }
}
