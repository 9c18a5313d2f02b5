//! The Edit menu's commands on the selected entities, and the viewport's own menu.

use glam::{Vec2, Vec3};
use imgui::Ui;
use wirework_ecs::Entity;
use wirework_project::{Edit, NewEntity, Place, Refusal, Scene, Symbol, short_name};

use super::gesture::select;
use super::sight::Sight;
use crate::keyboard::Command;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::Icon;
use crate::widgets::{labelled, menu_item};

const POPUP: &str = "menu";

/// Makes an edit, and selects what it has made or changed.
pub(super) fn edit_and_select(made: Result<Edit, Refusal>, requests: &mut Vec<Request>) {
    let names = match &made {
        Ok(Edit { place: Place::Entities(_, names), .. }) => Some(Request::Select(names.clone())),
        _ => None,
    };
    requests.extend([made.into()].into_iter().chain(names));
}

pub(super) fn carry_out(
    ui: &Ui,
    command: Command,
    scene: &Scene,
    selected: &[Entity],
    requests: &mut Vec<Request>,
) {
    match (command, selected) {
        (Command::SelectAll, _) => {
            requests.push(select(scene, scene.entities().filter(|&it| !scene.is_inherited(it))))
        }
        (Command::Paste, _) => {
            edit_and_select(scene.paste(&ui.clipboard_text().unwrap_or_default()), requests)
        }
        (_, []) => {}
        (Command::Copy | Command::Cut, _) => match scene.copy(selected) {
            Ok(text) => {
                ui.set_clipboard_text(text);
                requests.extend((command == Command::Cut).then(|| scene.delete(selected).into()));
            }
            Err(refusal) => requests.push(Err(refusal).into()),
        },
        (Command::Duplicate, _) => edit_and_select(scene.duplicate(selected), requests),
        (Command::Delete, _) => requests.push(scene.delete(selected).into()),
        (Command::Rename, [.., last]) => {
            requests
                .push(Request::Rename(Symbol::Entity(scene.file().to_owned(), scene.name(*last).to_owned())));
        }
    }
}

/// What a click of the right button opens.
#[derive(Default)]
pub(super) struct Menu {
    /// The point that was clicked.
    point: Vec3,
}

impl Menu {
    pub(super) fn open(
        &mut self,
        ui: &Ui,
        sight: Sight<'_>,
        icons: &[(Entity, Vec2)],
        requests: &mut Vec<Request>,
    ) {
        let pixel = Vec2::from(ui.io().mouse_pos);
        self.point = (sight.point_at(pixel) * 100.0).round() / 100.0;
        // A click on the ground is for adding there, and leaves the selection alone.
        let under = sight.entity_at(icons, pixel).filter(|&under| sight.stands_out(under));
        let unselected = under.filter(|under| !sight.survey.family.contains(under));
        requests.extend(unselected.map(|under| select(sight.scene, [sight.meant(under, false)])));
        ui.open_popup(POPUP);
    }

    /// Returns whether the user wants the selection framed.
    pub(super) fn show(&self, ui: &Ui, sight: Sight<'_>, requests: &mut Vec<Request>) -> bool {
        let Some(_popup) = ui.begin_popup(POPUP) else { return false };
        let (scene, selected) = (sight.scene, &sight.survey.selected);
        let adding = ui.begin_menu(labelled(Icon::Plus, "Add here"));
        if adding.is_none() {
            landmark(ui, "viewport/menu/add");
        }
        for (name, what) in adding.iter().flat_map(|_| NewEntity::shapes()) {
            if menu_item(ui, &format!("viewport/menu/add/{name}"), Icon::Box, &name, "") {
                edit_and_select(scene.add(&what, self.point, None), requests);
            }
        }
        drop(adding);
        ui.separator();
        let greyed = ui.begin_disabled(selected.is_empty());
        let frames = menu_item(ui, "viewport/menu/frame", Icon::Focus, "Frame", "F");
        for (command, label, keys, _) in Command::ALL {
            let icon = match command {
                Command::Copy => Icon::Copy,
                Command::Duplicate => Icon::CopyPlus,
                Command::Delete => Icon::Trash2,
                Command::Rename => Icon::Pencil,
                _ => continue,
            };
            if menu_item(ui, &format!("viewport/menu/{}", label.to_lowercase()), icon, label, keys) {
                carry_out(ui, command, scene, selected, requests);
            }
        }
        greyed.end();
        if let Some((_, prefab)) = selected.last().and_then(|&entity| scene.copy_of(entity))
            && menu_item(
                ui,
                "viewport/menu/prefab",
                Icon::Package,
                &format!("Open the prefab {}", short_name(prefab)),
                "",
            )
        {
            requests.push(Request::Reveal(Place::File(prefab.to_owned())));
        }
        if ui.is_key_pressed(imgui::Key::Escape) {
            ui.close_current_popup();
        }
        frames
    }
}
