//! The groups of the selected entities, as a row of chips.

use imgui::{Key, MouseButton, StyleColor, StyleVar, Ui};
use wirework_project::{Scene, Symbol};

use super::chosen::Chosen;
use crate::dragged::{Dragged, drag_source};
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    elided, icon_button, list_popup, literal, matches, menu_item, popup, property, tooltip,
};

/// How many of the game's groups are offered at once.
const OFFERED: usize = 8;

/// `typed` is the name being typed for another group.
pub(super) fn show_groups(
    ui: &Ui,
    scene: &Scene,
    chosen: &Chosen,
    typed: &mut String,
    requests: &mut Vec<Request>,
) {
    property(ui, "Groups", "Names by which graphs find many entities at once, such as coins or enemies");
    let (left, width) = (ui.cursor_screen_pos()[0], ui.calc_item_width());
    let place = |wide: f32, is_first: bool| {
        if !is_first && ui.item_rect_max()[0] + px(3.0) + wide <= left + width {
            ui.same_line_with_spacing(0.0, px(3.0));
        } else if !is_first {
            ui.set_cursor_screen_pos([left, ui.cursor_screen_pos()[1]]);
        }
    };
    for (index, (group, has_all)) in chosen.groups.iter().enumerate() {
        let label = elided(ui, group, width - px(16.0));
        place(ui.calc_text_size(&label)[0] + px(16.0), index == 0);
        let _id = ui.push_id(group.as_str());
        let look = (
            ui.push_style_var(StyleVar::FrameRounding(ui.frame_height() / 2.0)),
            ui.push_style_color(StyleColor::Button, if *has_all { theme::CHOSEN } else { theme::RAISED }),
        );
        let clicked = ui.button(format!("{}###chip", literal(&label)));
        drop(look);
        landmark(ui, format_args!("inspector/group/{group}"));
        if clicked || ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right) {
            ui.open_popup("menu");
        }
        drag_source(ui, || Dragged::Group(group.to_string()));
        tooltip(
            ui,
            if *has_all {
                "Drag it into a graph, or click for more"
            } else {
                "Only some of the selection is in it"
            },
            "",
        );
    }
    place(ui.frame_height(), chosen.groups.is_empty());
    if icon_button(ui, "inspector/add group", Icon::Plus, "Put it in a group", "") {
        typed.clear();
        ui.open_popup("group");
    }
    offer_groups(ui, scene, chosen, typed, requests);
    for (group, has_all) in &chosen.groups {
        let _id = ui.push_id(group.as_str());
        let Some(_menu) = popup(ui, "menu") else { continue };
        if !has_all && menu_item(ui, "group/join", Icon::Plus, "Put them all in it", "") {
            requests.push(scene.set_in_group(&chosen.entities, group, true).into());
        }
        if menu_item(ui, "group/leave", Icon::X, "Leave the group", "") {
            requests.push(scene.set_in_group(&chosen.entities, group, false).into());
        }
        if menu_item(ui, "group/select", Icon::Boxes, "Select its members", "") {
            let members = scene.entities().filter(|&entity| scene.groups(entity).contains(group));
            requests.push(Request::Select(members.map(|entity| scene.name(entity).to_owned()).collect()));
        }
        if menu_item(ui, "group/rename", Icon::Pencil, "Rename everywhere…", "") {
            requests.push(Request::Rename(Symbol::Group(group.to_string())));
        }
        if menu_item(ui, "group/uses", Icon::Search, "Find uses", "") {
            requests.push(Request::FindUses(Symbol::Group(group.to_string())));
        }
    }
}

fn offer_groups(ui: &Ui, scene: &Scene, chosen: &Chosen, typed: &mut String, requests: &mut Vec<Request>) {
    let Some(_list) = list_popup(ui, "group") else { return };
    if ui.is_window_appearing() {
        ui.set_keyboard_focus_here();
    }
    ui.set_next_item_width(-1.0);
    ui.input_text("##group", typed).hint("Type a group, then Enter").build();
    landmark(ui, "group/name");
    let mut picked = (ui.is_key_pressed(Key::Enter) && !typed.trim().is_empty()).then(|| typed.clone());
    let known = scene.draft().names.environment().assets("group").iter();
    let free =
        known.filter(|&group| matches(typed, group) && !chosen.groups.contains(&(group.clone(), true)));
    for group in free.take(OFFERED) {
        if menu_item(ui, &format!("choice/{group}"), Icon::Tags, group, "") {
            picked = Some(group.to_string());
        }
    }
    if let Some(group) = picked {
        requests.push(scene.set_in_group(&chosen.entities, &group, true).into());
        ui.close_current_popup();
    }
}
