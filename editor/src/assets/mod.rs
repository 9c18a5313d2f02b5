//! The Assets panel: the game's models and the built-in ones, as pictures to drag into a level.

mod arrivals;
mod removal;
mod thumbnails;

use std::collections::BTreeMap;

use glam::Vec2;
use imgui::{Key, ListClipper, MouseButton, StyleVar, Ui};
use wirework_assets::model::Import;
use wirework_project::{Project, Symbol, short_name};
use wirework_render_vk::Rect;
use wirework_ship::size_in_words;
use wirework_sim::Models;

pub(crate) use self::arrivals::{Arrivals, mend_units, units_in_words};
use self::removal::Removal;
pub(crate) use self::thumbnails::Thumbnails;
use crate::bars::counted;
use crate::dragged::{Dragged, drag_source};
use crate::keyboard::{self, Command, Shortcut};
use crate::landmark::{landmark, landmark_at};
use crate::request::Request;
use crate::theme::{self, Icon, Rgba, px};
use crate::widgets::{
    button, elided, empty_state, icon_button, labelled, matches, menu_item, popup, search_box, tooltip,
};

/// A tile's least width and its height, and the side of its picture, before scaling.
const TILE: Vec2 = Vec2::new(196.0, 72.0);
const PICTURE: f32 = 64.0;

#[derive(Default)]
pub(crate) struct AssetsPanel {
    pub thumbnails: Thumbnails,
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
        self.search.clear();
    }

    pub(crate) fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        if button(ui, "assets/import", &labelled(Icon::Import, "Import…")) {
            requests.push(Request::ChooseModels);
        }
        tooltip(
            ui,
            "Copy a model, or a folder of them, into the game. Dropping it on the window does the same",
            "",
        );
        ui.same_line();
        ui.set_next_item_width((ui.content_region_avail()[0] - ui.frame_height() - px(6.0)).min(px(260.0)));
        search_box(ui, "assets/search", &mut self.search, "Search models");
        ui.same_line();
        if icon_button(
            ui,
            "assets/remove unused",
            Icon::BrushCleaning,
            "Remove the models that nothing uses…",
            "",
        ) {
            self.removal = Removal::of_unused(project, requests);
        }
        if std::mem::replace(&mut self.uses.1, project.revision()) != project.revision() {
            self.uses.0.clear();
        }
        let command = keyboard::command(ui);
        if let Some(model) = self.chosen.clone().filter(|it| project.models().settings(it).is_some()) {
            command.into_iter().for_each(|command| self.carry_out(command, &model, project, requests));
            if keyboard::focused(ui) && Shortcut::key(Key::Enter).pressed(ui) {
                requests.push(Request::PlaceModel(model, None));
            }
        }
        if let Some(_tiles) = ui.child_window("tiles").begin() {
            self.tiles(ui, project, requests);
        }
        self.removal.take_if(|removal| removal.show(ui, project, requests));
    }

    fn carry_out(&mut self, command: Command, model: &str, project: &Project, requests: &mut Vec<Request>) {
        match command {
            Command::Rename => requests.push(Request::Rename(Symbol::File(model.to_owned()))),
            Command::Delete if !Models::is_built_in(model) => {
                self.removal = Some(Removal::of(project, model))
            }
            _ => {}
        }
    }

    fn tiles(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        let mut found: Vec<&str> =
            project.models().names().map(|it| it.as_str()).filter(|it| matches(&self.search, it)).collect();
        found.sort_by_cached_key(|it| it.to_lowercase());
        if found.is_empty() {
            return empty_state(ui, Icon::Search, "No model has that in its name.");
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
                ui.invisible_button("tile", size);
                landmark(ui, format_args!("assets/{model}"));
                let is_asked = ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right);
                if ui.is_item_activated() || is_asked {
                    (self.chosen, opens) = (Some(model.to_string()), is_asked);
                }
                if ui.is_item_hovered() && ui.is_mouse_double_clicked(MouseButton::Left) {
                    requests.push(Request::PlaceModel(model.to_string(), None));
                }
                let tip = self.paint(ui, project, model);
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

    /// Draws a tile over the last widget, and gives its tooltip.
    fn paint(&mut self, ui: &Ui, project: &Project, model: &str) -> String {
        let (min, max) = (Vec2::from(ui.item_rect_min()), Vec2::from(ui.item_rect_max()));
        let inset = px((TILE.y - PICTURE) / 2.0);
        let picture = Rect::new(min.x + inset, min.y + inset, px(PICTURE), px(PICTURE));
        let uses = *self
            .uses
            .0
            .entry(model.to_owned())
            .or_insert_with(|| project.uses(&Symbol::File(model.to_owned())).len());
        let ((state, color), tip) = state(project, model);
        let size = project.size_of_model(model).map_or("built in".to_owned(), size_in_words);
        let facts =
            format!("{size} · {}", if uses == 0 { "unused".to_owned() } else { counted(uses, "use") });
        {
            let list = ui.get_window_draw_list();
            let chosen = (self.chosen.as_deref() == Some(model)).then_some(theme::CHOSEN);
            if let Some(fill) = chosen.or(ui.is_item_hovered().then_some(theme::HOVER)) {
                list.add_rect(min.to_array(), max.to_array(), fill)
                    .filled(true)
                    .rounding(px(theme::ROUNDING))
                    .build();
            }
            list.add_rect(picture.min.to_array(), picture.max.to_array(), theme::APP).filled(true).build();
            list.add_text(
                (picture.min.midpoint(picture.max) - px(8.0)).to_array(),
                theme::DIM,
                Icon::Rabbit.unicode().to_string(),
            );
            let left = picture.max.x + px(8.0);
            for (line, (words, color)) in
                [(short_name(model), theme::TEXT), (&state, color), (&facts, theme::DIM)]
                    .into_iter()
                    .enumerate()
            {
                list.add_text(
                    [left, min.y + px(7.0 + 20.0 * line as f32)],
                    color,
                    elided(ui, words, max.x - left - px(4.0)),
                );
                landmark_at(picture, format_args!("assets/{model}/{words}"));
            }
        }
        project.models().get(model).into_iter().for_each(|rig| self.thumbnails.show(ui, model, rig, picture));
        format!("{model}\n{tip}")
    }

    fn menu(&mut self, ui: &Ui, project: &Project, model: &str, requests: &mut Vec<Request>) {
        if menu_item(ui, "assets/menu/place", Icon::Plus, "Add to the level", "Enter") {
            requests.push(Request::PlaceModel(model.to_owned(), None));
        }
        if let Some((units, scale)) = project.models().get(model).and_then(|it| it.likely_units())
            && menu_item(ui, "assets/menu/units", Icon::Ruler, &format!("Take it to be in {units}"), "")
        {
            requests.push(mend_units(project, model, scale).into());
        }
        if menu_item(ui, "assets/menu/uses", Icon::Search, "Find uses", "") {
            requests.push(Request::FindUses(Symbol::File(model.to_owned())));
        }
        let _greyed = ui.begin_disabled(Models::is_built_in(model));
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

/// How a model stands in a few words with their colour, and at length.
fn state(project: &Project, model: &str) -> ((String, Rgba), String) {
    let short = |icon: Icon, words: &str, color: Rgba| (format!("{} {words}", icon.unicode()), color);
    match (project.models().import(model), project.models().get(model)) {
        (Some(Import::Failed(cause)), _) => (
            short(Icon::CircleAlert, "Not imported", theme::ERROR),
            format!("It cannot be imported: {cause}"),
        ),
        (Some(Import::Done(imported)), Some(rig)) => {
            let ([low, high], triangles) =
                (rig.bounds(), counted(rig.model().triangles() as usize, "triangle"));
            let (size, warnings) = (high - low, [&imported.warnings[..], rig.faults()].concat());
            let facts = format!(
                "{:.2} × {:.2} × {:.2} m, {triangles}, {}",
                size.x,
                size.y,
                size.z,
                counted(rig.clips().len(), "clip")
            );
            match units_in_words(rig) {
                _ if !warnings.is_empty() => (
                    short(Icon::TriangleAlert, &counted(warnings.len(), "warning"), theme::WARNING),
                    format!("{facts}\n{}", warnings.join("\n")),
                ),
                Some(doubt) => (
                    short(Icon::Ruler, "Wrong units?", theme::WARNING),
                    format!("{doubt} Right-click to mend that."),
                ),
                None if rig.clips().is_empty() => ((triangles, theme::DIM), facts),
                None => ((counted(rig.clips().len(), "clip"), theme::DIM), facts),
            }
        }
        _ => (("Importing…".to_owned(), theme::ACCENT), "It is being imported".to_owned()),
    }
}
