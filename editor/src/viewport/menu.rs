//! What a click of the right button opens.

use glam::{Vec2, Vec3};
use imgui::Ui;
use wirework_ecs::Entity;

use super::gesture::select;
use super::sight::Sight;
use crate::hierarchy::{add_menu, entity_menu, submenu};
use crate::request::Request;
use crate::theme::Icon;
use crate::widgets::menu_item;

const POPUP: &str = "menu";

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
        if let Some(_menu) = submenu(ui, "viewport/menu/add", Icon::Plus, "Add here") {
            add_menu(ui, scene, &|| self.point, None, selected, requests);
        }
        let label = if selected.is_empty() { "Frame everything" } else { "Frame" };
        let frames = menu_item(ui, "viewport/menu/frame", Icon::Focus, label, "F");
        if !selected.is_empty() {
            ui.separator();
            entity_menu(ui, scene, selected, requests);
        }
        if ui.is_key_pressed(imgui::Key::Escape) {
            ui.close_current_popup();
        }
        frames
    }
}
