//! The components of the selected entities, laid out from their declarations alone.

use std::cell::RefCell;

use imgui::{Key, Ui};
use wirework_ecs::{ComponentId, Entity, Value};
use wirework_project::{Holder, Override, Project, Scene, Table};
use wirework_sim::{Material, Shape, Shown};

use super::advice::show_advice;
use super::behaviours::{behaviour_line, offered_behaviours};
use super::chosen::{Chosen, Shared, only};
use super::looks::{Looks, SHAPE_LOOKS};
use super::row::{Deriving, Done, Naming, Row, widest_label};
use crate::assets::Thumbnails;
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::Icon;
use crate::widgets::{hint, list_popup, matches, menu_item, search_box, section, section_button, tooltip};

/// Values for a field of some entities, to show before they are made an edit.
pub(super) type Preview = (ComponentId, usize, Vec<(Entity, Value)>);

pub(crate) fn icon(component: &str) -> Icon {
    match component {
        "Transform" => Icon::Move3d,
        "Shape" => Icon::Shapes,
        "Model" => Icon::Rabbit,
        "ModelPart" => Icon::Component,
        "Animator" => Icon::Clapperboard,
        "Socket" => Icon::Bone,
        "Held" => Icon::Hand,
        "Wobble" => Icon::Waves,
        "Body" => Icon::Weight,
        "Collider" => Icon::Scan,
        "Joint" => Icon::Link,
        "Character" => Icon::PersonStanding,
        "Terrain" => Icon::Mountain,
        "Building" => Icon::House,
        "Preload" => Icon::Hourglass,
        "Levelling" => Icon::LandPlot,
        "Water" => Icon::Droplets,
        "Scatter" => Icon::Trees,
        "Senses" => Icon::ScanEye,
        "Vehicle" => Icon::Car,
        "Camera" => Icon::Video,
        "Label" => Icon::Type,
        "Hidden" => Icon::EyeOff,
        "Sky" => Icon::SunMoon,
        "Effects" => Icon::Aperture,
        "Light" => Icon::Lightbulb,
        "Probe" => Icon::Orbit,
        "Material" => Icon::Palette,
        "Detail" => Icon::Gauge,
        "Particles" => Icon::Sparkles,
        "Trail" => Icon::Wind,
        "Beam" => Icon::Zap,
        "Decal" => Icon::Stamp,
        "Screen" => Icon::AppWindow,
        "Widget" => Icon::SquareMousePointer,
        "Menus" => Icon::SquareMenu,
        "Theme" => Icon::SwatchBook,
        "Speaker" => Icon::Volume2,
        "Soundscape" => Icon::Music,
        "Player" => Icon::Gamepad2,
        _ => Icon::Puzzle,
    }
}

/// A field's `new` value for one entity. A round shape stays round.
fn as_meant(
    scene: &Scene,
    entity: Entity,
    (id, index): (ComponentId, usize),
    new: &dyn Fn(&Value) -> Value,
) -> Option<Value> {
    let (old, world) = (scene.field(entity, id, index)?, scene.world());
    let shape = world.get::<Shape>(entity).filter(|_| world.registry().id::<Shape>() == Some(id));
    Some(match (new(&old), old, shape) {
        (Value::Vec3(new), Value::Vec3(size), Some(shape)) => {
            Value::Vec3(Shape { size, ..shape.clone() }.resized(new))
        }
        (new, ..) => new,
    })
}

pub(super) fn show_component(
    ui: &Ui,
    project: &Project,
    scene: &Scene,
    chosen: &Chosen,
    &Shared { id, ref fields }: &Shared,
    thumbnails: &mut Thumbnails,
    requests: &mut Vec<Request>,
) -> Option<Preview> {
    let info = scene.world().registry().info(id);
    let name = format!("inspector/{}", info.name);
    let open = section(ui, &name, icon(&info.name), &info.name);
    tooltip(ui, &info.doc, "");
    if !project.engine().components.contains(id)
        && section_button(ui, &format!("{name}/add field"), Icon::Plus, "Add a field to this component", 1)
    {
        requests.push(Request::Ask(Question::Declaration(Table::Component(info.name.to_string()))));
    }
    if scene.is_optional(id)
        && section_button(ui, &format!("{name}/remove"), Icon::X, "Remove this component", 0)
    {
        requests.push(scene.remove_component(&chosen.entities, id).into());
    }
    if open && fields.is_empty() {
        hint(
            ui,
            if project.engine().components.contains(id) {
                &info.doc
            } else {
                "It has no fields yet. Add one with +."
            },
        );
    }
    if open {
        Looks { ui, scene, thumbnails, requests }.show_for(id, &chosen.entities);
    }
    let is_covered =
        info.name == "Shape" && chosen.entities.iter().all(|&it| scene.world().get::<Material>(it).is_some());
    let whose =
        if ["Socket", "ModelPart"].contains(&info.name.as_str()) { Shown::above } else { Shown::within };
    let rig = chosen.entities.last().and_then(|&last| Some(whose(scene.world(), scene.models(), last)?.rig));
    let rig = rig.as_deref();
    let mut preview = None;
    let settled = |index: usize| {
        let is_derived = chosen.entities.last().is_some_and(|&last| scene.formula(last, id, index).is_some());
        (!fields[index].1 && !is_derived).then_some(&fields[index].0)
    };
    let widest_label = widest_label(ui, info.fields.iter().map(|field| field.name.as_str()));
    for (index, (field, (value, is_mixed))) in info.fields.iter().zip(fields).enumerate().filter(|_| open) {
        let overrides = only(&chosen.overrides, Override::Field(id, index));
        let formula = chosen.entities.last().and_then(|&last| scene.formula(last, id, index));
        let usual =
            chosen.entities.last().map_or(field.default.clone(), |&last| scene.usual_field(last, id, index));
        let is_default = *value == usual && formula.is_none();
        let is_idle = (is_default || info.name == "Material" && field.name != "opacity" && formula.is_none())
            && !is_mixed
            && overrides.is_empty();
        if is_idle && !info.matters(field, settled)
            || info.name == "Terrain" && field.name == "strokes"
            || is_covered && SHAPE_LOOKS.contains(&field.name.as_str())
        {
            continue;
        }
        let row = Row {
            name: &format!("{name}/{}", field.name),
            label: &field.name,
            widest_label,
            help: &field.doc,
            ty: &field.ty,
            range: field.range,
            value,
            is_mixed: *is_mixed,
            is_default,
            is_override: !overrides.is_empty(),
            deriving: formula.map_or(Deriving::NotYet, |text| Deriving::By {
                text,
                error: scene.draft().formula_error((id, index), text),
                has_value: project.loaded().game.is_some(),
            }),
        };
        let each = |new: &dyn Fn(&Value) -> Value| -> Vec<(Entity, Value)> {
            chosen
                .entities
                .iter()
                .filter_map(|&entity| Some((entity, as_meant(scene, entity, (id, index), new)?)))
                .collect()
        };
        let made = match row.show(ui, Naming { rig, ..Naming::of(scene.draft(), Some(scene)) }) {
            Some(Done::Changed(change)) if change.is_finished => {
                scene.set_field(id, index, &each(&|own| change.on(own)))
            }
            Some(Done::Changed(change)) => {
                preview = Some((id, index, each(&|own| change.on(own))));
                continue;
            }
            Some(Done::Reset) => scene.set_field(id, index, &each(&|_| usual.clone())),
            Some(Done::Derive(typed)) => scene.set_formula(id, index, &chosen.entities, typed.as_deref()),
            Some(Done::StopDeriving) => scene.drop_formula(id, index, &chosen.entities),
            Some(Done::Apply) => scene.apply(&overrides),
            Some(Done::Revert) => scene.revert(&overrides),
            None => continue,
        };
        requests.push(made.into());
    }
    if let (&[entity], true) = (&chosen.entities[..], open) {
        show_advice(ui, project, scene, entity, &info.name, requests);
    }
    preview
}

thread_local! {
    /// What has been typed in the open menu of components.
    static SEARCH: RefCell<String> = const { RefCell::new(String::new()) };
}

/// A menu at the last widget, of the components and behaviours that not all of the entities have.
pub(super) fn offer_components(
    ui: &Ui,
    name: &str,
    opens: bool,
    scene: &Scene,
    chosen: &Chosen,
    requests: &mut Vec<Request>,
) {
    if opens {
        ui.open_popup(name);
    }
    let Some(_menu) = list_popup(ui, name) else { return };
    let mut search = if ui.is_window_appearing() { String::new() } else { SEARCH.take() };
    if ui.is_window_appearing() {
        ui.set_keyboard_focus_here();
    }
    ui.set_next_item_width(-f32::MIN_POSITIVE);
    search_box(ui, "component/search", &mut search, "Search");
    let is_offered =
        |id: ComponentId| scene.is_optional(id) && chosen.components.iter().all(|shared| shared.id != id);
    ui.columns(2, "components", false);
    let mut offered: Vec<_> = scene
        .world()
        .registry()
        .iter()
        .filter(|it| is_offered(it.0) && matches(&search, &it.1.name))
        .collect();
    offered.sort_by_key(|it| &it.1.name);
    let holder = Holder::Entities(scene, &chosen.entities);
    let behaviours = offered_behaviours(holder, &search);
    // Enter takes the shortest name that has what was typed, or else the only offer.
    let names = offered.iter().map(|it| it.1.name.as_str()).chain(behaviours.iter().map(|it| it.0.as_str()));
    let is_alone = offered.len() + behaviours.len() == 1;
    let entered = names
        .filter(|it| !search.trim().is_empty() && (is_alone || matches(&search, it)))
        .min_by_key(|it| it.len())
        .filter(|_| ui.is_key_pressed_no_repeat(Key::Enter));
    for &(id, info) in &offered {
        if menu_item(ui, &format!("component/{}", info.name), icon(&info.name), &info.name, "")
            || entered == Some(&info.name)
        {
            requests.push(scene.add_component(&chosen.entities, id).into());
            ui.close_current_popup();
        }
        tooltip(ui, &info.doc, "");
        ui.next_column();
    }
    ui.columns(1, "rest", false);
    if menu_item(ui, "component/new", Icon::Plus, "Declare a new component…", "") {
        requests.push(Request::Ask(Question::Component(chosen.names.clone())));
    }
    ui.separator();
    hint(ui, "Behaviours");
    for (name, graph) in &behaviours {
        if behaviour_line(ui, name, graph) || entered == Some(name) {
            requests.push(holder.attach(&graph.file).into());
            ui.close_current_popup();
        }
    }
    SEARCH.set(search);
}
