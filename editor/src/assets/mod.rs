//! The Assets panel: the game's models, materials, pictures, sounds and fonts, as tiles to drag into a level.

mod arrivals;
mod media;
mod removal;
mod sounds;
mod thumbnails;
mod tile;

use std::collections::BTreeMap;

use imgui::{Key, ListClipper, MouseButton, StyleColor, StyleVar, Ui};
use wirework_project::{FileKind, Project, Symbol, name_in_fields};
use wirework_sim::Models;

pub(crate) use self::arrivals::{Arrivals, mend_units, units_in_words};
use self::removal::Removal;
pub(crate) use self::thumbnails::{Subject, Thumbnails};
use self::tile::{TILE, Tile};
use crate::dragged::{Dragged, drag_source};
use crate::keyboard::{self, Command, Shortcut};
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    button, empty_state, icon_button, labelled, matches, menu_item, popup, search_box, tooltip,
};

/// Each kind that it shows, with its icon, its name, and what to say while there is none.
const SHELVES: [(FileKind, Icon, &str, &str); 5] = [
    (FileKind::Model, Icon::Rabbit, "Models", ""),
    (
        FileKind::Material,
        Icon::Palette,
        "Materials",
        "No material is shared yet. Give an entity a Material, and press Share in the Inspector.",
    ),
    (FileKind::Picture, Icon::Image, "Pictures", "Import textures and skies, or drop them on the window."),
    (FileKind::Sound, Icon::Volume2, "Sounds", ""),
    (
        FileKind::Font,
        Icon::CaseSensitive,
        "Fonts",
        "Import a TrueType or OpenType font, or drop it on the window.",
    ),
];

/// In a panel that is narrower than this before scaling, only the chosen shelf has its name on its button.
const ROOM_FOR_NAMES: f32 = 900.0;

#[derive(Default)]
pub(crate) struct AssetsPanel {
    /// Its place among the `SHELVES`.
    shelf: usize,
    search: String,
    chosen: Option<String>,
    /// Whether to scroll to that.
    reveals: bool,
    /// How many uses each model that has been in view has, and the project's revision then.
    uses: (BTreeMap<String, usize>, u64),
    removal: Option<Removal>,
}

impl AssetsPanel {
    pub(crate) fn choose(&mut self, model: &str) {
        (self.chosen, self.reveals) = (Some(model.to_owned()), true);
        let kind = if FileKind::of(model).is_sound() { FileKind::Sound } else { FileKind::of(model) };
        self.shelf = SHELVES.iter().position(|it| it.0 == kind).unwrap_or(self.shelf);
        self.search.clear();
    }

    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        project: &Project,
        thumbnails: &mut Thumbnails,
        requests: &mut Vec<Request>,
    ) {
        let has_room = ui.content_region_avail()[0] >= px(ROOM_FOR_NAMES);
        if button(ui, "assets/import", &labelled(Icon::Import, "Import…")) {
            requests.push(Request::ChooseAssets);
        }
        tooltip(
            ui,
            "Copy a model, a picture, a sound, a font or a folder of them into the game. Dropping it on the window does the same",
            "",
        );
        for (index, (_, icon, name, _)) in SHELVES.into_iter().enumerate() {
            ui.same_line();
            let _lit = ui.push_style_color(
                StyleColor::Button,
                if index == self.shelf { theme::CHOSEN } else { theme::CLEAR },
            );
            let is_named = has_room || index == self.shelf;
            let label = if is_named { labelled(icon, name) } else { icon.unicode().to_string() };
            if button(ui, &format!("assets/shelf/{name}"), &label) {
                (self.shelf, self.chosen) = (index, None);
            }
            tooltip(ui, if is_named { "" } else { name }, "");
        }
        if SHELVES[self.shelf].0 == FileKind::Sound {
            ui.same_line();
            sounds::offer_new(ui, project, requests);
        }
        ui.same_line();
        ui.set_next_item_width((ui.content_region_avail()[0] - ui.frame_height() - px(6.0)).min(px(260.0)));
        search_box(ui, "assets/search", &mut self.search, "Search");
        if SHELVES[self.shelf].0 == FileKind::Model {
            ui.same_line();
            let tip = "Remove the models that nothing uses…";
            if icon_button(ui, "assets/remove unused", Icon::BrushCleaning, tip, "") {
                self.removal = Removal::of_unused(project, requests);
            }
        }
        if std::mem::replace(&mut self.uses.1, project.revision()) != project.revision() {
            self.uses.0.clear();
        }
        let command = keyboard::command(ui);
        if let Some(model) = self
            .chosen
            .clone()
            .filter(|it| is_built_in(project, it) || project.names().any(|name| name == it))
        {
            command.into_iter().for_each(|command| self.carry_out(command, &model, project, requests));
            if keyboard::focused(ui) && Shortcut::key(Key::Enter).pressed(ui) {
                requests.push(taking(model));
            }
        }
        if let Some(_tiles) = ui.child_window("tiles").begin() {
            self.tiles(ui, project, thumbnails, requests);
        }
        self.removal.take_if(|removal| removal.show(ui, project, requests));
    }

    fn carry_out(&mut self, command: Command, model: &str, project: &Project, requests: &mut Vec<Request>) {
        match command {
            Command::Rename => requests.push(Request::Rename(Symbol::File(model.to_owned()))),
            Command::Duplicate if FileKind::of(model).is_sound() => {
                requests.extend(Request::new_file(project.copy_sound(model)))
            }
            Command::Delete if !is_built_in(project, model) => {
                self.removal = Some(Removal::of(project, model))
            }
            _ => {}
        }
    }

    fn tiles(
        &mut self,
        ui: &Ui,
        project: &Project,
        thumbnails: &mut Thumbnails,
        requests: &mut Vec<Request>,
    ) {
        let (kind, icon, _, when_empty) = SHELVES[self.shelf];
        let sounds = if kind == FileKind::Sound { project.sounds() } else { Vec::new() };
        let mut found: Vec<&str> = match kind {
            FileKind::Sound => sounds.iter().map(String::as_str).collect(),
            FileKind::Model => project.models().names().map(|it| it.as_str()).collect(),
            _ => project.names_of(kind).collect(),
        };
        if found.is_empty() {
            return empty_state(ui, icon, when_empty);
        }
        found.retain(|it| matches(&self.search, name_in_fields(it)));
        // Sounds come with the game's own first, and the built-in ones by their sort.
        if kind != FileKind::Sound {
            found.sort_by_cached_key(|it| it.to_lowercase());
        }
        if found.is_empty() {
            return empty_state(ui, Icon::Search, &format!("No {} has that in its name.", kind.noun()));
        }
        let (room, _close) =
            (ui.content_region_avail()[0], ui.push_style_var(StyleVar::ItemSpacing([0.0; 2])));
        let columns = ((room / px(TILE.x)) as usize).max(1);
        let size = [(room / columns as f32).floor().max(1.0), px(TILE.y)];
        if let Some(at) = found
            .iter()
            .position(|it| self.chosen.as_deref() == Some(it))
            .filter(|_| std::mem::take(&mut self.reveals))
        {
            ui.set_scroll_y((at / columns) as f32 * size[1]);
        }
        let mut opens = false;
        for row in
            ListClipper::new(found.len().div_ceil(columns) as i32).items_height(size[1]).begin(ui).iter()
        {
            for (column, model) in found.iter().skip(row as usize * columns).take(columns).enumerate() {
                (column > 0).then(|| ui.same_line());
                let _id = ui.push_id(model);
                if ui.invisible_button("tile", size) && kind == FileKind::Sound {
                    sounds::take_click(ui, model);
                }
                landmark(ui, format_args!("assets/{model}"));
                let is_asked = ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right);
                if ui.is_item_activated() || is_asked {
                    (self.chosen, opens) = (Some(model.to_string()), is_asked);
                }
                if ui.is_item_hovered() && ui.is_mouse_double_clicked(MouseButton::Left) {
                    requests.push(taking(model.to_string()));
                }
                let count = || project.uses(&Symbol::File(model.to_string())).len();
                let uses = *self.uses.0.entry(model.to_string()).or_insert_with(count);
                let tip = Tile { file: model, uses, is_chosen: self.chosen.as_deref() == Some(model) }
                    .paint(ui, project, thumbnails);
                drag_source(ui, || Dragged::File(model.to_string()));
                tooltip(ui, &tip, "");
            }
        }
        drop(_close);
        if opens {
            ui.open_popup("menu");
        }
        if let (Some(_menu), Some(model)) = (popup(ui, "menu"), self.chosen.clone()) {
            self.menu(ui, project, &model, requests);
        }
    }

    fn menu(&mut self, ui: &Ui, project: &Project, model: &str, requests: &mut Vec<Request>) {
        let (icon, words) = match FileKind::of(model) {
            FileKind::Model => (Icon::Plus, "Add to the level"),
            FileKind::Font => (Icon::SwatchBook, "Use in this level"),
            kind if kind.is_sound() => (Icon::SlidersHorizontal, "Open in the sound maker"),
            _ => (Icon::Plus, "Put on the selection"),
        };
        if menu_item(ui, "assets/menu/place", icon, words, "Enter") {
            requests.push(taking(model.to_owned()));
        }
        if FileKind::of(model).is_sound() {
            if menu_item(ui, "assets/menu/give", Icon::Volume2, "Give to the selection", "") {
                requests.push(Request::Cover(model.to_owned()));
            }
            if menu_item(ui, "assets/menu/duplicate", Icon::CopyPlus, "Duplicate", "Ctrl+D") {
                self.carry_out(Command::Duplicate, model, project, requests);
            }
        }
        if let Some((units, scale)) = project.models().get(model).and_then(|it| it.likely_units())
            && menu_item(ui, "assets/menu/units", Icon::Ruler, &format!("Take it to be in {units}"), "")
        {
            requests.push(mend_units(project, model, scale).into());
        }
        if menu_item(ui, "assets/menu/uses", Icon::Search, "Find uses", "") {
            requests.push(Request::FindUses(Symbol::File(model.to_owned())));
        }
        let _greyed = ui.begin_disabled(is_built_in(project, model));
        for (command, name, icon, label, keys) in [
            (Command::Rename, "rename", Icon::Pencil, "Rename…", "F2"),
            (Command::Delete, "remove", Icon::Trash2, "Remove…", "Delete"),
        ] {
            if menu_item(ui, &format!("assets/menu/{name}"), icon, label, keys) {
                self.carry_out(command, model, project, requests);
            }
        }
    }
}

/// What a double click on a tile does.
fn taking(file: String) -> Request {
    match FileKind::of(&file) {
        FileKind::Model => Request::PlaceModel(file, None),
        kind if kind.is_sound() => Request::EditSound(Some(file)),
        _ => Request::Cover(file),
    }
}

fn is_built_in(project: &Project, file: &str) -> bool {
    Models::is_built_in(file) || project.is_built_in_sound(file)
}
