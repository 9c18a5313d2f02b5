//! What the shelf of sounds has that the others do not: making one, and hearing one.

use imgui::Ui;
use wirework_project::{Project, name_in_fields};
use wirework_sim::{Bus, SoundKind, SoundSettings};

use super::tile::TILE;
use crate::hearing;
use crate::hierarchy::submenu;
use crate::inspector::title;
use crate::request::Request;
use crate::theme::{Icon, px};
use crate::widgets::{button, labelled, menu_item, popup_below, tooltip};

/// The icon of the sounds that play on a bus, and what one of them is called.
pub(super) fn sort_of(bus: Bus) -> (Icon, &'static str) {
    match bus {
        Bus::Music => (Icon::Music, "music"),
        Bus::Ambience => (Icon::Wind, "ambience"),
        Bus::Auto | Bus::Effects => (Icon::AudioLines, "effect"),
    }
}

/// A button with a menu of the kinds that a new sound can start as.
pub(super) fn offer_new(ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
    if button(ui, "assets/new sound", &labelled(Icon::Plus, "New sound")) {
        ui.open_popup("new sound");
    }
    tooltip(ui, "Make a sound of the game's own. It needs no file", "");
    let Some(_menu) = popup_below(ui, "new sound") else { return };
    for bus in [Bus::Effects, Bus::Ambience, Bus::Music] {
        let (icon, sort) = sort_of(bus);
        let Some(_kinds) = submenu(ui, &format!("new sound/{sort}"), icon, &title(sort)) else { continue };
        for &kind in SoundKind::ALL.iter().filter(|&&kind| SoundSettings::built_in(kind).chosen_bus() == bus)
        {
            if menu_item(ui, &format!("new sound/{}", kind.name()), icon, &title(kind.name()), "") {
                let made = project.new_sound(kind);
                made.iter().for_each(|edit| hearing::play(name_in_fields(edit.place.file())));
                requests.extend(Request::new_file(made));
            }
        }
    }
}

/// A click on the last widget, a tile, plays its sound again. One on its picture also stops it.
pub(super) fn take_click(ui: &Ui, file: &str) {
    let is_on_picture = ui.io().mouse_pos[0] < ui.item_rect_min()[0] + px(TILE.y);
    if is_on_picture { hearing::toggle(name_in_fields(file)) } else { hearing::play(name_in_fields(file)) }
}
