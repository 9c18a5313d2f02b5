//! The file of the selected entity's model: its settings, and its parts.

use imgui::Ui;
use wirework_ecs::{Reflect, Type, Value};
use wirework_project::{NewEntity, Project, Scene, short_name};
use wirework_sim::Shown;

use super::Naming;
use crate::assets::{mend_units, units_in_words};
use crate::hierarchy::edit_and_select;
use crate::request::Request;
use crate::theme::{self, Icon};
use crate::widgets::{
    button, choice_list, folded_section, hint, labelled, list_popup, marked, picker, property, tooltip,
};

const TEXTURE_SIDES: [u32; 6] = [256, 512, 1024, 2048, 4096, 8192];

pub(super) fn show_file(
    ui: &Ui,
    project: &Project,
    scene: &Scene,
    shown: &Shown<'_>,
    requests: &mut Vec<Request>,
) {
    let (model, naming) = (&*shown.model.file, Naming::of(scene.draft(), None));
    if let Some((doubt, (units, scale))) = units_in_words(&shown.rig).zip(shown.rig.likely_units()) {
        marked(ui, theme::WARNING, &doubt, ui.content_region_avail()[0]);
        if button(ui, "inspector/file/units", &labelled(Icon::Ruler, &format!("Take it to be in {units}"))) {
            requests.push(mend_units(project, model, scale).into());
        }
    }
    let (parts, add) = (
        || shown.rig.part_names(),
        |what: NewEntity| scene.add(&what, Default::default(), Some(shown.entity)),
    );
    let tip = "Adds a child that gives one part its own colour, or its own role in physics";
    if let Some(part) = offer(ui, "inspector/file/part", (Icon::Paintbrush, "Change a part…"), tip, parts) {
        edit_and_select(add(NewEntity::Part(part)), requests);
    }
    ui.same_line();
    let tip = "Adds a child that takes one part away. Delete that child to have it back";
    if let Some(part) = offer(ui, "inspector/file/hide part", (Icon::EyeOff, "Hide…"), tip, parts) {
        requests.push(add(NewEntity::HiddenPart(part)).into());
    }
    let Some(settings) = project.models().settings(model) else { return };
    ui.dummy([0.0, 0.0]);
    if !folded_section(ui, "inspector/file", Icon::FileCog, &format!("Every {}", short_name(model))) {
        return;
    }
    hint(ui, "These are kept beside the model, and change it wherever it is shown.");
    property(ui, "Scale", "A factor on its size, which mends wrong units.");
    if let Some(Value::Float(scale)) =
        naming.finished(ui, "inspector/file/scale", &Type::Float, &settings.scale.to_value())
    {
        requests
            .push(project.change_model(model, "Scale every", |it| it.scale = scale.clamp(1e-6, 1e6)).into());
    }
    property(ui, "Rotation", "It stands up a model that lies on its side.");
    if let Some(Value::Rotation(turn)) =
        naming.finished(ui, "inspector/file/rotation", &Type::Rotation, &settings.rotation.to_value())
    {
        requests.push(project.change_model(model, "Turn every", |it| it.rotation = turn).into());
    }
    property(ui, "Textures", "The longest side that its textures keep, in pixels.");
    let sides = || TEXTURE_SIDES.map(|it| it.to_string()).into();
    if let Some(Ok(side)) =
        picker(ui, "inspector/file/textures", &settings.largest_texture.to_string(), sides)
            .map(|it| it.parse())
    {
        requests
            .push(project.change_model(model, "Size the textures of", |it| it.largest_texture = side).into());
    }
}

/// A button that opens a list of names, and gives the one that is taken.
pub(super) fn offer(
    ui: &Ui,
    name: &str,
    (icon, label): (Icon, &str),
    tip: &str,
    choices: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    if button(ui, name, &labelled(icon, label)) {
        ui.open_popup(name);
    }
    tooltip(ui, tip, "");
    let _list = list_popup(ui, name)?;
    ui.dummy([theme::px(340.0), 0.0]);
    choice_list(ui, "", &choices())
}
