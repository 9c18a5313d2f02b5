//! What can be done to entities from a menu or a shortcut, in the hierarchy and in the viewport.

use imgui::{Key, Ui};
use wirework_ecs::{Entity, Vec3, World};
use wirework_project::{Edit, NewEntity, NewLand, Place, Placeless, Refusal, Scene, Symbol, Way, short_name};
use wirework_sim::{
    Body, Building, BuildingKind, Camera, Character, Collider, Hidden, Joint, Label, Landform, LightKind,
    Model, ModelPart, ParticlePreset, Screen, Shape, ShapeKind, Vehicle, Widget,
};

use super::presets::{Preset, Presets, meter_icon, widget_icon};
use crate::inspector::component_icon;
use crate::keyboard::{Command, Shortcut};
use crate::landmark::landmark;
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, Rgba};
use crate::widgets::{choice_list, labelled, menu_item, tooltip};

/// Each way that an entity can move among its siblings, with its icon, its name and its keys.
const WAYS: [(Way, Icon, &str, &str, Shortcut); 2] = [
    (Way::Up, Icon::ArrowUp, "Move up", "Ctrl+Up", Shortcut::ctrl(Key::UpArrow)),
    (Way::Down, Icon::ArrowDown, "Move down", "Ctrl+Down", Shortcut::ctrl(Key::DownArrow)),
];

fn shape_icon(kind: ShapeKind) -> Icon {
    match kind {
        ShapeKind::Box => Icon::Box,
        ShapeKind::Sphere => Icon::Circle,
        ShapeKind::Capsule => Icon::Pill,
        ShapeKind::Cylinder => Icon::Cylinder,
        ShapeKind::Cone => Icon::Cone,
        ShapeKind::Ramp => Icon::TriangleRight,
        ShapeKind::Plane => Icon::Square,
        ShapeKind::Hull => Icon::Gem,
        ShapeKind::Mesh => Icon::Pyramid,
        ShapeKind::HeightField => Icon::Mountain,
    }
}

/// What an entity is. All that comes from a prefab is in the accent colour.
pub(crate) fn entity_icon(scene: &Scene, entity: Entity) -> (Icon, Rgba) {
    let (world, copy) = (scene.world(), scene.copy_of(entity));
    let icon = match world.get::<Shape>(entity) {
        _ if copy.is_some_and(|(root, _)| root == entity) => Icon::Package,
        _ if world.get::<Camera>(entity).is_some() => Icon::Video,
        _ if world.get::<Character>(entity).is_some() => Icon::PersonStanding,
        _ if world.get::<Vehicle>(entity).is_some() => Icon::Car,
        _ if world.get::<Building>(entity).is_some() => Icon::House,
        _ if world.get::<Model>(entity).is_some() => Icon::Rabbit,
        _ if world.get::<ModelPart>(entity).is_some() => {
            if world.get::<Hidden>(entity).is_some() {
                Icon::EyeOff
            } else {
                Icon::Component
            }
        }
        Some(shape) if !shape.visible && world.get::<Body>(entity).is_some_and(|body| body.trigger) => {
            Icon::SquareDashed
        }
        Some(shape) => shape_icon(shape.kind),
        None if world.get::<Joint>(entity).is_some() => Icon::Link,
        None if world.get::<Collider>(entity).is_some() => Icon::Scan,
        None => looks_icon(world, entity).unwrap_or(Icon::Locate),
    };
    (icon, if copy.is_some() { theme::ACCENT } else { theme::DIM })
}

/// The icon of the first component that an entity has of those that are seen or heard with no shape.
pub(crate) fn looks_icon(world: &World, entity: Entity) -> Option<Icon> {
    let has = |name: &&str| world.registry().find(name).is_some_and(|id| world.has(entity, id));
    let first = |names: &[&str]| names.iter().copied().find(has).map(component_icon);
    let label = |it: &Label| if it.in_world { Icon::Signpost } else { meter_icon(it.meter) };
    first(&[
        "Terrain",
        "Water",
        "Scatter",
        "Screen",
        "Sky",
        "Effects",
        "Particles",
        "Light",
        "Probe",
        "Decal",
        "Beam",
        "Trail",
    ])
    .or_else(|| world.get::<Widget>(entity).map(|it| widget_icon(it.kind)))
    .or_else(|| world.get::<Label>(entity).map(label))
    .or_else(|| first(&["Speaker", "Soundscape", "Menus", "Theme"]))
}

/// Makes an edit, and selects what it has made or changed.
pub(crate) fn edit_and_select(made: Result<Edit, Refusal>, requests: &mut Vec<Request>) {
    let names = match &made {
        Ok(Edit { place: Place::Entities(_, names), .. }) => Some(Request::Select(names.clone())),
        _ => None,
    };
    requests.extend([made.into()].into_iter().chain(names));
}

/// Carries out one of the Edit menu's commands.
pub(crate) fn carry_out(
    ui: &Ui,
    command: Command,
    scene: &Scene,
    selected: &[Entity],
    requests: &mut Vec<Request>,
) {
    match (command, selected) {
        (Command::SelectAll, _) => {
            let own = scene.entities().filter(|&entity| !scene.is_inherited(entity));
            requests.push(Request::Select(own.map(|entity| scene.name(entity).to_owned()).collect()));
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
        (Command::Rename, &[.., last]) if scene.is_inherited(last) => {
            let name = scene.name(last);
            requests
                .push(Request::Notice(format!("`{name}` has its name from its prefab. Rename it there.")));
        }
        (Command::Rename, &[.., last]) => requests.push(Request::Rename(symbol(scene, last))),
    }
}

/// Moves the selection among its siblings if the keys for that were just pressed, and says whether they were.
pub(crate) fn reorder_by_keys(
    ui: &Ui,
    scene: &Scene,
    selected: &[Entity],
    requests: &mut Vec<Request>,
) -> bool {
    let way = WAYS.into_iter().find(|(.., keys)| keys.pressed(ui)).map(|it| it.0);
    requests.extend(way.filter(|_| !selected.is_empty()).map(|way| scene.reorder(selected, way).into()));
    way.is_some()
}

fn symbol(scene: &Scene, entity: Entity) -> Symbol {
    Symbol::Entity(scene.file().to_owned(), scene.name(entity).to_owned())
}

/// The lines of a menu of things to add. Their landmarks are `add/box`, `add/prefabs/coin.toml` and so on. A widget goes
/// by its `parent`, or else by the last that is `selected`.
pub(crate) fn add_menu(
    ui: &Ui,
    scene: &Scene,
    ground: &dyn Fn() -> Vec3,
    parent: Option<Entity>,
    selected: &[Entity],
    requests: &mut Vec<Request>,
) {
    let (world, near) = (scene.world(), parent.or(selected.last().copied()));
    let mut presets = Presets { ui, scene, taken: None };
    let placed = match parent.filter(|&it| Placeless::is(world, it) && Screen::holding(world, it).is_some()) {
        Some(_) => {
            presets.widgets(near);
            None
        }
        None => offer_entities(ui, scene, || presets.submenus(near)),
    };
    match placed.map(Preset::Placed).or(presets.taken) {
        Some(Preset::Placed(NewEntity::Model(model))) if parent.is_none() => {
            requests.push(Request::PlaceModel(model, Some(ground())))
        }
        Some(Preset::Placed(what)) => edit_and_select(scene.add(&what, ground(), parent), requests),
        Some(Preset::Placeless(what)) => {
            let near = if matches!(what, Placeless::Widget(_)) { near } else { parent };
            edit_and_select(scene.add_placeless(&what, near), requests)
        }
        None => {}
    }
}

fn offer_entities(ui: &Ui, scene: &Scene, more_submenus: impl FnOnce()) -> Option<NewEntity> {
    let mut taken = None;
    let mut offer = |name: &str, icon: Icon, label: &str, tip: &str, what: NewEntity| {
        if menu_item(ui, &format!("add/{name}"), icon, label, "") {
            taken = Some(what);
        }
        tooltip(ui, tip, "");
    };
    for (name, what) in NewEntity::shapes() {
        let NewEntity::Shape(kind) = what else { continue };
        offer(&name, shape_icon(kind), &crate::inspector::title(&name), "", what);
    }
    ui.separator();
    offer(
        "trigger",
        Icon::SquareDashed,
        "Trigger",
        "An unseen box whose graphs hear what enters it",
        NewEntity::Trigger,
    );
    offer(
        "portal",
        Icon::DoorOpen,
        "Portal",
        "It carries the player to a place in another level, with no pause",
        NewEntity::Portal,
    );
    offer(
        "character",
        Icon::PersonStanding,
        "Character",
        "Someone who walks and jumps, once a graph or a behaviour steers it",
        NewEntity::Character,
    );
    offer(
        "guard",
        Icon::Swords,
        "Guard",
        "An enemy that sees, hears, chases and attacks. Give it a route to patrol",
        NewEntity::Guard,
    );
    offer(
        "car",
        Icon::Car,
        "Car",
        "A vehicle on four wheels, which the behaviour Driver lets the player drive",
        NewEntity::Car,
    );
    offer("camera", Icon::Video, "Camera", "What the player looks through", NewEntity::Camera);
    offer("empty", Icon::Locate, "Empty", "Only a place, to hang entities or graphs on", NewEntity::Empty);
    if let Some(_menu) = submenu(ui, "add/looks", Icon::Lightbulb, "Light and effects") {
        for (name, icon, tip, what) in [
            ("light", Icon::Lightbulb, "A lamp that shines all round", NewEntity::Light(LightKind::Point)),
            ("spot", Icon::Flashlight, "A lamp that shines in a cone", NewEntity::Light(LightKind::Spot)),
            (
                "probe",
                Icon::Orbit,
                "A box that lights a room by what is in it, in place of the sky",
                NewEntity::Probe,
            ),
            (
                "fire",
                Icon::Flame,
                "Particles, and a flickering light",
                NewEntity::Particles(ParticlePreset::Fire),
            ),
            ("smoke", Icon::Cloud, "Particles", NewEntity::Particles(ParticlePreset::Smoke)),
            ("sparks", Icon::Sparkles, "Particles", NewEntity::Particles(ParticlePreset::Sparks)),
            ("decal", Icon::Stamp, "A picture that lies on whatever is under it", NewEntity::Decal),
            (
                "sky",
                Icon::SunMoon,
                "The time of day, fog, and effects such as bloom",
                NewEntity::Sky(Box::default()),
            ),
        ] {
            offer(name, icon, &crate::inspector::title(name), tip, what);
        }
    }
    if let Some(_menu) = submenu(ui, "add/land", Icon::Mountain, "Land") {
        for &kind in Landform::ALL {
            let label = if kind == Landform::Picture {
                "From a picture".to_owned()
            } else {
                crate::inspector::title(kind.name())
            };
            offer(
                kind.name(),
                Icon::Mountain,
                &label,
                "A terrain, which you can sculpt and paint",
                NewEntity::Land(NewLand::Terrain(kind)),
            );
        }
        ui.separator();
        offer(
            "water",
            Icon::Droplets,
            "Water",
            "A pond or a lake, which is a trigger",
            NewEntity::Land(NewLand::Water),
        );
        for name in NewLand::PLANTS {
            offer(
                name,
                Icon::Trees,
                &crate::inspector::title(name),
                "Many, scattered over the terrain",
                NewEntity::Land(NewLand::Plants(name)),
            );
        }
    }
    if let Some(_menu) = submenu(ui, "add/building", Icon::House, "Building") {
        for &kind in BuildingKind::ALL {
            let (label, tip) =
                (crate::inspector::title(kind.name()), "Made from settings. It levels the terrain under it");
            offer(kind.name(), Icon::House, &label, tip, NewEntity::Building(kind));
        }
    }
    more_submenus();
    let mut model = None;
    if let Some(_menu) = submenu(ui, "add/models", Icon::Rabbit, "Model") {
        ui.dummy([theme::px(240.0), 0.0]);
        model = choice_list(ui, "", &scene.models().names().map(ToString::to_string).collect::<Vec<_>>())
            .map(NewEntity::Model);
    }
    let prefabs: Vec<&str> = scene.draft().prefabs.iter().map(|prefab| prefab.file.as_str()).collect();
    if prefabs.iter().all(|file| *file == scene.file()) {
        return taken.or(model);
    }
    ui.separator();
    // A few are quicker to reach without a menu of their own.
    let inner = (prefabs.len() > 4).then(|| submenu(ui, "add/prefabs", Icon::Package, "Prefab"));
    for file in prefabs.into_iter().filter(|file| *file != scene.file() && !matches!(inner, Some(None))) {
        offer(
            file,
            Icon::Package,
            short_name(file),
            "A linked copy of this prefab",
            NewEntity::Prefab(file.to_owned()),
        );
    }
    taken.or(model)
}

pub(crate) fn submenu<'ui>(
    ui: &'ui Ui,
    name: &str,
    icon: Icon,
    label: &str,
) -> Option<imgui::MenuToken<'ui>> {
    let spacing = ui.push_style_var(imgui::StyleVar::ItemSpacing([theme::px(10.0), theme::px(8.0)]));
    let menu = ui.begin_menu(labelled(icon, label));
    spacing.pop();
    if menu.is_none() {
        landmark(ui, name);
    }
    menu
}

/// The lines of a menu about the selected entities. Their landmarks are `entity/rename` and so on.
pub(crate) fn entity_menu(ui: &Ui, scene: &Scene, selected: &[Entity], requests: &mut Vec<Request>) {
    let Some(&last) = selected.last() else { return };
    let is_own = !scene.is_inherited(last);
    for (command, label, keys, _) in Command::ALL.into_iter().filter(|it| it.0 != Command::SelectAll) {
        if menu_item(ui, &format!("entity/{}", label.to_lowercase()), command.icon(), label, keys) {
            carry_out(ui, command, scene, selected, requests);
        }
    }
    ui.separator();
    for (way, icon, label, keys, _) in WAYS {
        let _greyed = ui.begin_disabled(!scene.can_reorder(selected, way));
        if menu_item(ui, &format!("entity/{}", label.to_lowercase()), icon, label, keys) {
            requests.push(scene.reorder(selected, way).into());
        }
    }
    ui.separator();
    if is_own && selected.len() == 1 {
        if menu_item(ui, "entity/make prefab", Icon::PackagePlus, "Make a prefab…", "") {
            requests.push(Request::Ask(Question::Prefab(scene.name(last).to_owned())));
        }
        tooltip(ui, "Keeps it and its children in a file, to place or spawn linked copies of", "");
    }
    if let Some((_, prefab)) = scene.copy_of(last) {
        if menu_item(
            ui,
            "entity/open prefab",
            Icon::PackageOpen,
            &format!("Open the prefab {}", short_name(prefab)),
            "",
        ) {
            requests.push(Request::Reveal(Place::File(prefab.to_owned())));
        }
        if menu_item(ui, "entity/unlink", Icon::Unlink, "Unlink from the prefab", "") {
            edit_and_select(scene.unlink(selected), requests);
        }
    }
    if is_own && menu_item(ui, "entity/uses", Icon::Search, "Find uses", "") {
        requests.push(Request::FindUses(symbol(scene, last)));
    }
}
