//! Looking around a level, and selecting and placing its entities.

use glam::{Vec2, Vec3};
use wirework_ecs::Transform;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::{Project, Scene};
use wirework_sim::Engine;

const LEVEL: &str = "levels/main.toml";
const FILES: [(&str, &str); 4] = [
    ("game.toml", "format = 1\nname = \"Test\"\nstart = \"main\"\n"),
    ("graphs/spin.wire", "on start {}\n"),
    (
        LEVEL,
        r##"[entities.floor]
Transform = { position = [0, -0.5, 0] }
Shape = { box = [600, 1, 600] }

[entities.crate]
Transform = { position = [-3, 0.5, 0] }
Shape = { box = 1, color = "#2040c0" }

[entities.ball]
Transform = { position = [0, 0.5, 2] }
Shape = { sphere = 1 }

[entities.marker]
Transform = { position = [0, 2, -3] }

[entities.lamp]
prefab = "prefabs/lamp.toml"
Transform = { position = [4, 1, 0], rotation = [0, 90, 0], scale = 2 }
"##,
    ),
    (
        "prefabs/lamp.toml",
        "[entities.post]\nShape = { cylinder = [0.3, 1, 0.3] }\n\n\
         [entities.globe]\nparent = \"post\"\nTransform = { position = [0, 1, 0] }\nShape = { sphere = 0.5 }\n",
    ),
];

fn open() -> Rig {
    Rig::editing(Project::in_memory(
        Engine::new().into(),
        FILES.map(|(name, text)| (name.to_owned(), text.to_owned())),
    ))
}

fn selected(rig: &Rig) -> Vec<&str> {
    rig.landmarks().iter().filter_map(|(name, _)| name.strip_prefix("viewport/selected/")).collect()
}

fn place(rig: &Rig, name: &str) -> Option<Transform> {
    let scene = Scene::new(rig.project(), LEVEL);
    Some(scene.world_transform(scene.find(name)?))
}

fn at(rig: &Rig, entity: &str) -> Vec2 {
    rig.at(&format!("viewport/entity/{entity}"))
}

fn click(rig: &mut Rig, entity: &str) {
    rig.click_at(at(rig, entity), MouseButton::Left, 1);
}

fn holding(rig: &mut Rig, key: Key, act: impl FnOnce(&mut Rig)) {
    rig.key(key, true);
    act(rig);
    rig.key(key, false);
}

/// Leaves the button down.
fn pull(rig: &mut Rig, button: MouseButton, from: Vec2, by: Vec2) {
    rig.click_at(from, button, 0);
    rig.button(button, true);
    rig.move_to(from + by);
}

fn drag_handle(rig: &mut Rig, handle: &str, by: Vec2) {
    let from = rig.at(&format!("viewport/gizmo/{handle}"));
    rig.drag(from, from + by);
}

/// A pixel that shows only the floor.
fn bare(rig: &Rig) -> Vec2 {
    rig.rect("viewport/picture").max - Vec2::new(120.0, 70.0)
}

#[test]
fn clicks_select_shapes_icons_copies_and_then_their_parts() {
    let mut rig = open();
    rig.move_to(at(&rig, "crate"));
    assert!(rig.sees("viewport/hover/crate"));
    click(&mut rig, "crate");
    holding(&mut rig, Key::ModShift, |rig| click(rig, "marker"));
    assert_eq!(selected(&rig), ["crate", "marker"]);
    holding(&mut rig, Key::ModCtrl, |rig| click(rig, "crate"));
    assert_eq!(selected(&rig), ["marker"]);

    for expected in ["lamp", "lamp/globe"] {
        click(&mut rig, "lamp/globe");
        assert_eq!(selected(&rig), [expected]);
    }
    rig.press(&[Key::Escape]);
    assert!(selected(&rig).is_empty());

    let picture = rig.rect("viewport/picture");
    holding(&mut rig, Key::ModShift, |rig| rig.drag(picture.min + 9.0, picture.max - 9.0));
    assert_eq!(selected(&rig), ["crate", "ball", "marker", "lamp"]);
    assert!(!rig.project().has_unsaved_work());
}

#[test]
fn a_drag_is_previewed_and_is_one_step_unless_it_is_cancelled() {
    let mut rig = open();
    click(&mut rig, "crate");
    let (before, handle) = (at(&rig, "crate"), rig.at("viewport/gizmo/y"));
    pull(&mut rig, MouseButton::Left, handle, Vec2::Y * -60.0);
    assert!(at(&rig, "crate").y < before.y - 40.0 && !rig.project().has_unsaved_work());
    rig.press(&[Key::Escape]);
    rig.button(MouseButton::Left, false);
    assert!(at(&rig, "crate") == before && !rig.project().has_unsaved_work() && selected(&rig) == ["crate"]);

    holding(&mut rig, Key::ModCtrl, |rig| drag_handle(rig, "y", Vec2::new(25.0, -60.0)));
    let moved = place(&rig, "crate").unwrap().position;
    assert!(moved.y > 1.0 && moved.y % 0.5 == 0.0 && moved.with_y(0.0) == Vec3::X * -3.0, "{moved}");
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert!(at(&rig, "crate") == before && !rig.project().has_unsaved_work());
}

#[test]
fn several_entities_turn_and_scale_about_their_middle_and_a_child_moves_in_the_world() {
    let mut rig = open();
    click(&mut rig, "crate");
    holding(&mut rig, Key::ModShift, |rig| click(rig, "ball"));
    let pair = |rig: &Rig| ["crate", "ball"].map(|name| place(rig, name).unwrap());
    let [a, b] = pair(&rig).map(|place| place.position);
    rig.press(&[Key::R]);
    drag_handle(&mut rig, "y", Vec2::X * 50.0);
    rig.press(&[Key::S]);
    drag_handle(&mut rig, "free", Vec2::X * 96.0);
    let [first, second] = pair(&rig);
    assert!(first.position.midpoint(second.position).abs_diff_eq(a.midpoint(b), 1e-3));
    assert!((second.position - first.position).abs_diff_eq(first.rotation * (b - a) * 2.0, 0.01));
    assert!(first.rotation.to_scaled_axis().y > 0.3 && second.scale == Vec3::splat(2.0));

    rig.press(&[Key::G]);
    (0..2).for_each(|_| click(&mut rig, "lamp/globe"));
    drag_handle(&mut rig, "x", Vec2::X * -50.0);
    let globe = place(&rig, "lamp/globe").unwrap().position;
    assert!(globe.x < 3.5 && globe.with_x(0.0).abs_diff_eq(Vec3::Y * 3.0, 1e-3), "{globe}");
    assert_eq!(rig.project().history().done(), 3);
}

#[test]
fn snapping_follows_the_steps_that_are_set_and_local_axes_follow_the_entity() {
    let mut rig = open();
    click(&mut rig, "lamp");
    rig.click("viewport/steps");
    rig.fill("viewport/steps/metres", "2");
    rig.press(&[Key::Escape]);
    rig.click("viewport/space");
    drag_handle(&mut rig, "z", Vec2::new(75.0, 25.0));
    assert_eq!(place(&rig, "lamp").unwrap().position, Vec3::new(6.0, 1.0, 0.0));
}

#[test]
fn the_camera_orbits_pans_flies_and_frames_without_selecting_or_editing() {
    let mut rig = open();
    let (before, by) = (at(&rig, "ball"), Vec2::new(40.0, -20.0));
    pull(&mut rig, MouseButton::Middle, before, by);
    rig.button(MouseButton::Middle, false);
    assert!(at(&rig, "ball").distance(before + by) < 4.0);

    let apart = |rig: &Rig| at(rig, "ball") - at(rig, "crate");
    let before = apart(&rig);
    rig.drag(bare(&rig), bare(&rig) - Vec2::X * 60.0);
    assert!(apart(&rig).distance(before) > 15.0);

    let (before, pointer) = (apart(&rig).length(), bare(&rig));
    pull(&mut rig, MouseButton::Right, pointer, Vec2::ZERO);
    holding(&mut rig, Key::S, |rig| rig.wait(60));
    rig.button(MouseButton::Right, false);
    assert!(apart(&rig).length() < 0.8 * before && !rig.sees("viewport/menu/frame"));
    assert!(selected(&rig).is_empty() && !rig.project().has_unsaved_work());

    click(&mut rig, "lamp");
    assert!(rig.sees("viewport/gizmo/xz"), "flying backwards did not choose another tool");
    rig.click_at(at(&rig, "crate"), MouseButton::Left, 2);
    rig.wait(30);
    assert!(at(&rig, "crate").distance(rig.at("viewport/picture")) < 40.0);
    rig.press(&[Key::F]);
    rig.wait(30);
    rig.click("viewport/compass/+Y");
    rig.wait(30);
    assert!(at(&rig, "crate").distance(rig.at("viewport/picture")) < 2.0 && !rig.sees("viewport/gizmo/y"));
}

#[test]
fn entities_are_duplicated_copied_pasted_added_and_deleted() {
    let mut rig = open();
    click(&mut rig, "crate");
    rig.press(&[Key::ModCtrl, Key::D]);
    assert_eq!(selected(&rig), ["crate_2"]);
    rig.press(&[Key::ModCtrl, Key::C]);
    rig.press(&[Key::Delete]);
    assert_eq!(place(&rig, "crate_2"), None);
    rig.press(&[Key::ModCtrl, Key::V]);
    assert_eq!(place(&rig, "crate_2"), place(&rig, "crate"));

    let pointer = bare(&rig) - Vec2::new(300.0, 0.0);
    rig.click_at(pointer, MouseButton::Right, 1);
    rig.click("viewport/menu/add");
    rig.click("add/cone");
    assert!(place(&rig, "cone").unwrap().position.y == 0.5 && at(&rig, "cone").distance(pointer) < 40.0);
    rig.press(&[Key::ModCtrl, Key::A]);
    assert_eq!(selected(&rig).len(), 7);
}

#[test]
fn what_is_added_stands_on_free_ground_in_view() {
    let mut rig = open();
    let mut taken = vec![Vec3::new(-3.0, 0.5, 0.0), Vec3::new(0.0, 0.5, 2.0)];
    for name in ["box", "box_2", "box_3", "box_4"] {
        rig.click("hierarchy/add");
        rig.click("add/box");
        let position = place(&rig, name).unwrap().position;
        assert!(position.y == 0.5 && rig.sees(&format!("viewport/entity/{name}")), "{position}");
        assert!(taken.iter().all(|&other| (other - position).abs().max_element() >= 1.0), "{position}");
        taken.push(position);
    }
}

#[test]
fn a_dropped_prefab_stands_on_the_surface_and_a_dropped_graph_is_attached() {
    let mut rig = open();
    rig.drag(rig.at("files/graphs/spin.wire"), at(&rig, "ball"));
    let scene = Scene::new(rig.project(), LEVEL);
    assert_eq!(scene.part(scene.find("ball").unwrap()).graphs.len(), 1);

    rig.drag(rig.at("files/prefabs/lamp.toml"), at(&rig, "crate") - Vec2::Y * 14.0);
    let placed = place(&rig, "lamp_2").unwrap().position;
    assert!(placed.y == 1.5 && placed.with_y(0.0).distance(Vec3::X * -3.0) < 0.7, "{placed}");
    assert_eq!(selected(&rig), ["lamp_2"]);
}

#[test]
fn a_prefab_is_shown_alone_and_its_level_is_found_as_it_was_left() {
    let mut rig = open();
    rig.drag(bare(&rig), bare(&rig) - 50.0);
    let before = at(&rig, "crate");
    rig.click_at(at(&rig, "lamp"), MouseButton::Right, 1);
    rig.click("entity/open prefab");
    assert!(rig.sees("viewport/entity/globe") && !rig.sees("viewport/entity/crate"));
    rig.click("viewport/back");
    assert_eq!(at(&rig, "crate"), before);
}

#[test]
fn the_picture_follows_a_drag_and_an_undo() {
    let mut rig = open();
    let pixel = (at(&rig, "crate") + Vec2::new(-9.0, 5.0)).as_uvec2();
    let is_blue = |rig: &mut Rig| {
        let [red, _, blue, _] = rig.capture().unwrap().pixel(pixel.x, pixel.y);
        i32::from(blue) > i32::from(red) + 70
    };
    assert!(is_blue(&mut rig));
    click(&mut rig, "crate");
    let handle = rig.at("viewport/gizmo/x");
    pull(&mut rig, MouseButton::Left, handle, Vec2::X * 120.0);
    assert!(!is_blue(&mut rig));
    rig.button(MouseButton::Left, false);
    rig.press(&[Key::ModCtrl, Key::Z]);
    rig.press(&[Key::Escape]);
    assert!(is_blue(&mut rig));
}

#[test]
fn the_inspector_follows_a_drag_of_the_gizmo_and_goes_back_when_it_is_cancelled() {
    let mut rig = open();
    rig.click("viewport/entity/crate");
    let number = |rig: &mut Rig| {
        let (field, image) = (rig.rect("inspector/Transform/position/x"), rig.capture().unwrap());
        let middle = field.min.midpoint(field.max).y as u32;
        Vec::from_iter((field.min.x as u32..field.max.x as u32).map(|x| image.pixel(x, middle)))
    };
    let (before, grip) = (number(&mut rig), rig.at("viewport/gizmo/x"));
    rig.click_at(grip, MouseButton::Left, 0);
    rig.button(MouseButton::Left, true);
    rig.move_to(grip + Vec2::X * 60.0);
    assert_ne!(number(&mut rig), before);
    rig.press(&[Key::Escape]);
    assert_eq!(number(&mut rig), before);
}
