//! The Inspector panel: the selected entities, or else the level's own settings.

mod advice;
mod behaviours;
mod chosen;
mod clips;
mod components;
mod graphs;
mod groups;
mod looks;
mod model;
mod prefab;
mod row;
mod sound;

use imgui::{StyleVar, Ui};
use wirework_ecs::{ComponentId, Entity, Registry, Transform, Type, Value};
use wirework_project::{Holder, Placeless, Project, Scene, Symbol, short_name};
use wirework_sim::{Building, Model, Shown};

use self::chosen::Chosen;
use self::clips::ClipPlayer;
pub(crate) use self::components::icon as component_icon;
use self::components::{Preview, offer_components, show_component};
pub(crate) use self::graphs::show_graphs;
use self::looks::Looks;
use self::row::{Deriving, Done, Row};
pub(crate) use self::row::{Naming, title};
pub(crate) use self::sound::show_sound;
use crate::assets::Thumbnails;
use crate::hierarchy::entity_icon;
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    button, elided, empty_state, file_icon, heading, hint, icon_button, labelled, section, text_field,
};

/// The space between rows, before scaling.
pub(crate) const ROW_GAP: f32 = 3.0;

#[derive(Default)]
pub(crate) struct Inspector {
    chosen: Chosen,
    typed_group: String,
    is_previewing: bool,
    clips: ClipPlayer,
}

impl Inspector {
    /// The moment of a clip that the selected entity is to be shown at.
    pub(crate) fn preview(&self, scene: &Scene) -> Option<wirework_player::Preview<'_>> {
        self.clips.preview(scene)
    }

    /// A value that is being dragged is previewed in the scene's world.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        project: &Project,
        scene: Option<&mut Scene>,
        selection: &[String],
        thumbnails: &mut Thumbnails,
        requests: &mut Vec<Request>,
    ) {
        let Some(scene) = scene.filter(|scene| scene.is_readable()) else {
            return empty_state(ui, Icon::SlidersHorizontal, "What you select in a level is shown here.");
        };
        self.chosen.update(scene, selection);
        self.clips.follow(selection);
        if !self.is_previewing {
            self.chosen.follow_drag(scene);
        }
        let _id = ui.push_id_usize(self.chosen.serial);
        let mut preview = None;
        if self.chosen.entities.is_empty() {
            show_level(ui, project, scene, thumbnails, requests);
        } else {
            preview = self.show_entities(ui, project, scene, thumbnails, requests);
        }
        if std::mem::replace(&mut self.is_previewing, preview.is_some()) {
            scene.end_preview();
        }
        if let Some((component, field, values)) = preview {
            values.iter().for_each(|(entity, value)| scene.preview_field(*entity, component, field, value));
        }
    }

    fn show_entities(
        &mut self,
        ui: &Ui,
        project: &Project,
        scene: &Scene,
        thumbnails: &mut Thumbnails,
        requests: &mut Vec<Request>,
    ) -> Option<Preview> {
        let (chosen, mut preview) = (&self.chosen, None);
        show_name(ui, project, scene, chosen, requests);
        let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(ROW_GAP)]));
        if let Some((copy, overrides)) = &chosen.copy {
            prefab::show_copy(ui, scene, *copy, overrides, requests);
        }
        groups::show_groups(ui, scene, chosen, &mut self.typed_group, requests);
        let is_nowhere = |&entity: &Entity| {
            Placeless::is(scene.world(), entity) && scene.world().get(entity) == Some(&Transform::IDENTITY)
        };
        let has_place = chosen.components.len() == 1 || !chosen.entities.iter().all(is_nowhere);
        let components = chosen.components.iter().filter(|it| has_place || it.id != ComponentId::TRANSFORM);
        for (index, shared) in components.enumerate() {
            ui.dummy([0.0, 0.0]);
            preview = show_component(ui, project, scene, chosen, shared, thumbnails, requests).or(preview);
            if let (&[entity], true) = (
                &chosen.entities[..],
                [Registry::id::<Model>, Registry::id::<Building>]
                    .map(|id| id(scene.world().registry()))
                    .contains(&Some(shared.id)),
            ) && let Some(shown) = Shown::of(scene.world(), scene.models(), entity)
            {
                model::show_file(ui, project, scene, &shown, requests);
                if shown.rig.model().splats.is_empty() && !shown.model.file.is_empty() {
                    self.clips.show(ui, project, scene, &shown, requests);
                }
            }
            if index == 0 {
                ui.dummy([0.0, 0.0]);
                show_graphs(
                    ui,
                    "inspector",
                    project,
                    Holder::Entities(scene, &chosen.entities),
                    &chosen.overrides,
                    requests,
                );
            }
        }
        ui.dummy([0.0, px(2.0)]);
        let adds = button(ui, "inspector/add component", &labelled(Icon::Plus, "Add a component"));
        offer_components(ui, "foot", adds, scene, chosen, requests);
        if let &[entity] = &chosen.entities[..]
            && scene.copy_of(entity).is_none()
            && button(ui, "inspector/foot/make prefab", &labelled(Icon::PackagePlus, "Make a prefab"))
        {
            requests.push(Request::Ask(Question::Prefab(scene.name(entity).to_owned())));
        }
        preview
    }
}

/// The name, and what can be done with the whole entity.
fn show_name(ui: &Ui, project: &Project, scene: &Scene, chosen: &Chosen, requests: &mut Vec<Request>) {
    let (side, right) = (ui.frame_height(), ui.cursor_pos()[0] + ui.content_region_avail()[0]);
    let one = chosen.entities.first().copied().filter(|_| chosen.entities.len() == 1);
    let own = one.filter(|&entity| !scene.is_inherited(entity));
    let (icon, color) = one.map_or((Icon::Boxes, theme::DIM), |entity| entity_icon(scene, entity));
    ui.align_text_to_frame_padding();
    ui.text_colored(color, icon.unicode().to_string());
    ui.same_line();
    let end = right - side * if own.is_some() { 2.0 } else { 1.0 };
    let width = end - ui.cursor_pos()[0] - px(4.0);
    if let Some(name) = own.map(|entity| scene.name(entity)) {
        ui.set_next_item_width(width);
        if let Some(typed) = text_field(ui, "inspector/name", name, "Name") {
            let made = project.rename(&Symbol::Entity(scene.file().to_owned(), name.to_owned()), &typed);
            let selects = made.is_ok().then(|| Request::Select(vec![typed.trim().to_owned()]));
            requests.extend([made.into()].into_iter().chain(selects));
        }
    } else {
        let words =
            one.map_or_else(|| format!("{} entities", chosen.entities.len()), |it| scene.name(it).to_owned());
        heading(ui, &elided(ui, &words, width - px(8.0)));
    }
    ui.same_line();
    ui.set_cursor_pos([end, ui.cursor_pos()[1]]);
    if let Some(entity) = own {
        if icon_button(ui, "inspector/make prefab", Icon::PackagePlus, "Make a prefab of it", "") {
            requests.push(Request::Ask(Question::Prefab(scene.name(entity).to_owned())));
        }
        ui.same_line_with_spacing(0.0, 0.0);
    }
    let adds = icon_button(ui, "inspector/add", Icon::Plus, "Add a component or a behaviour", "");
    offer_components(ui, "head", adds, scene, chosen, requests);
}

fn show_level(
    ui: &Ui,
    project: &Project,
    scene: &Scene,
    thumbnails: &mut Thumbnails,
    requests: &mut Vec<Request>,
) {
    let (file, width) = (scene.file(), ui.content_region_avail()[0]);
    let noun = if scene.is_prefab() { "Prefab" } else { "Level" };
    ui.align_text_to_frame_padding();
    heading(
        ui,
        &labelled(file_icon(file), &elided(ui, &format!("{noun} {}", short_name(file)), width - px(36.0))),
    );
    if scene.is_prefab() {
        return hint(
            ui,
            "Select one of its entities. What you change here changes in every copy that has no value of its own.",
        );
    }
    let close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(ROW_GAP)]));
    let gravity = Value::Vec3(scene.blueprint().gravity);
    let row = Row {
        widest_label: 0.0,
        name: "inspector/gravity",
        label: "gravity",
        help: "How fast things fall, in metres a second each second.",
        ty: &Type::Vec3,
        range: None,
        value: &gravity,
        is_mixed: false,
        is_default: gravity == Value::Vec3(wirework_sim::Blueprint::GRAVITY),
        is_override: false,
        deriving: Deriving::Never,
    };
    match row.show(ui, Naming::of(scene.draft(), Some(scene))) {
        Some(Done::Changed(change))
            if let (true, Value::Vec3(new)) = (change.is_finished, change.on(&gravity)) =>
        {
            requests.push(scene.set_gravity(new).into());
        }
        Some(Done::Reset) => requests.push(scene.set_gravity(wirework_sim::Blueprint::GRAVITY).into()),
        _ => {}
    }
    ui.dummy([0.0, 0.0]);
    show_graphs(ui, "inspector", project, Holder::Level(scene), &[], requests);
    ui.dummy([0.0, 0.0]);
    if section(ui, "inspector/sky", Icon::SunMoon, "Sky") {
        Looks { ui, scene, thumbnails, requests }.show_for_level();
    }
    close.pop();
    empty_state(
        ui,
        Icon::MousePointerClick,
        "Select an entity in the viewport or the hierarchy to change it here.",
    );
}
