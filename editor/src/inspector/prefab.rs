//! The part of the inspector that says how a copy differs from its prefab.

use imgui::{StyleColor, Ui};
use wirework_ecs::Entity;
use wirework_project::{Override, Place, Scene, short_name};
use wirework_sim::Groups;

use super::row::title;
use crate::bars::counted;
use crate::hierarchy::edit_and_select;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{button, icon_button, labelled, list_popup, list_row_beside, property, tooltip};

pub(super) fn show_copy(
    ui: &Ui,
    scene: &Scene,
    copy: Entity,
    overrides: &[(Entity, Override)],
    requests: &mut Vec<Request>,
) {
    let Some((_, file)) = scene.copy_of(copy) else { return };
    property(ui, "Prefab", "This is a linked copy: it follows its prefab, except where you change it.");
    let (left, width) = (ui.cursor_pos()[0], ui.calc_item_width());
    if list_row_beside(
        ui,
        "inspector/prefab/open",
        (Icon::Package, theme::ACCENT),
        short_name(file),
        "",
        false,
        1,
    ) {
        requests.push(Request::Reveal(Place::File(file.to_owned())));
    }
    tooltip(ui, &format!("Open {file}, to change every copy"), "");
    ui.same_line_with_spacing(0.0, 0.0);
    if icon_button(
        ui,
        "inspector/prefab/unlink",
        Icon::Unlink,
        "Unlink: make this copy an ordinary entity",
        "",
    ) {
        edit_and_select(scene.unlink(&[copy]), requests);
    }
    // They are listed in a popup, so that no row moves when a value becomes one.
    property(
        ui,
        "Overrides",
        "How this copy and its children differ from the prefab. Its name, position and rotation are always its own.",
    );
    if overrides.is_empty() {
        ui.set_cursor_pos([left + px(6.0), ui.cursor_pos()[1]]);
        return ui.text_colored(theme::DIM, "None");
    }
    let side = ui.frame_height();
    let color = ui.push_style_color(StyleColor::Button, theme::CHOSEN);
    let label = format!("{} {}###list", counted(overrides.len(), "change"), Icon::ChevronDown.unicode());
    if ui.button_with_size(label, [width - 2.0 * side - px(3.0), side]) {
        ui.open_popup("overrides");
    }
    color.pop();
    landmark(ui, "inspector/overrides");
    ui.same_line_with_spacing(0.0, px(3.0));
    if icon_button(
        ui,
        "inspector/prefab/apply",
        Icon::Upload,
        "Apply all: give them to the prefab, and so to every copy",
        "",
    ) {
        requests.push(scene.apply(overrides).into());
    }
    ui.same_line_with_spacing(0.0, 0.0);
    if icon_button(
        ui,
        "inspector/prefab/revert",
        Icon::Undo2,
        "Revert all: make this copy just like the prefab",
        "",
    ) {
        requests.push(scene.revert(overrides).into());
    }
    if let Some(_list) = list_popup(ui, "overrides") {
        list_overrides(ui, scene, copy, overrides, requests);
    }
}

fn list_overrides(
    ui: &Ui,
    scene: &Scene,
    copy: Entity,
    overrides: &[(Entity, Override)],
    requests: &mut Vec<Request>,
) {
    for (index, &(entity, what)) in overrides.iter().enumerate() {
        let (name, (icon, words)) = (format!("overrides/{index}"), describe(scene, entity, what));
        let child = scene.part(entity).keys.last().filter(|_| entity != copy).map_or("", |key| key.as_str());
        if list_row_beside(ui, &name, (icon, theme::ACCENT), &words, child, false, 2) {
            requests.push(Request::Select(vec![scene.name(entity).to_owned()]));
        }
        tooltip(ui, &format!("{words}, of {}", scene.name(entity)), "");
        ui.same_line_with_spacing(0.0, 0.0);
        if icon_button(
            ui,
            &format!("{name}/apply"),
            Icon::Upload,
            "Apply: give this to the prefab, and so to every copy",
            "",
        ) {
            requests.push(scene.apply(&[(entity, what)]).into());
        }
        ui.same_line_with_spacing(0.0, 0.0);
        if icon_button(
            ui,
            &format!("{name}/revert"),
            Icon::Undo2,
            "Revert: make this as the prefab has it",
            "",
        ) {
            requests.push(scene.revert(&[(entity, what)]).into());
        }
    }
    if button(ui, "overrides/apply", &labelled(Icon::Upload, "Apply all")) {
        requests.push(scene.apply(overrides).into());
    }
    tooltip(ui, "Gives these changes to the prefab, and so to every copy in every level", "");
    ui.same_line_with_spacing(0.0, px(4.0));
    if button(ui, "overrides/revert", &labelled(Icon::Undo2, "Revert all")) {
        requests.push(scene.revert(overrides).into());
    }
    tooltip(ui, "Throws these changes away. The copy keeps its name, position and rotation.", "");
}

fn describe(scene: &Scene, entity: Entity, what: Override) -> (Icon, String) {
    let (registry, graphs, part) = (scene.world().registry(), &scene.draft().graphs, scene.part(entity));
    let presence = |is_there: bool, name: &str| match is_there {
        true => (Icon::Plus, format!("{name} added")),
        false => (Icon::Minus, format!("{name} removed")),
    };
    match what {
        Override::Field(id, _) if Some(id) == registry.id::<Groups>() => (Icon::Pencil, "Groups".to_owned()),
        Override::Field(id, field) => {
            let info = registry.info(id);
            (Icon::Pencil, format!("{} {}", info.name, info.fields[field].name.replace('_', " ")))
        }
        Override::Component(id) => presence(part.components.contains_key(&id), &registry.info(id).name),
        Override::Parameter(which, index) => {
            let graph = &graphs[which.graph];
            let name =
                graph.parameters.iter().find(|parameter| parameter.index == index).map_or("", |it| &it.name);
            (Icon::Pencil, format!("{} {}", title(short_name(&graph.file)), name.replace('_', " ")))
        }
        Override::Graph(which) => {
            let uses = part.graphs.iter().filter(|graph| graph.program == which.graph).count();
            presence(uses > which.nth, &format!("Graph {}", short_name(&graphs[which.graph].file)))
        }
    }
}
