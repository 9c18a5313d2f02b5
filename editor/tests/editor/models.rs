//! The Assets panel, files that are dropped on the window, and models in the Inspector.

use std::time::{Duration, Instant};

use tempfile::TempDir;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const LEVEL: &str = "levels/main.toml";
/// An upright square, 2 m or 200 m across.
const WALL: &str = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nf 1 2 3 4\n";
const GIANT: &str = "v -100 0 0\nv 100 0 0\nv 100 200 0\nv -100 200 0\nf 1 2 3 4\n";

pub(crate) fn open(level: &str) -> (TempDir, Rig) {
    let folder = TempDir::new().unwrap();
    for (name, text) in [
        ("game/game.toml", "format = 1\nname = 'Test'\nstart = 'main'\n"),
        ("game/levels/main.toml", level),
        ("kit/wall.obj", WALL),
        ("kit/giant.obj", GIANT),
        ("cut.fbx", "Kaydara FBX"),
    ] {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut rig = Rig::editing(
        Project::open(Engine::new().into(), &folder.path().join("game"), &folder.path().join("state"))
            .unwrap(),
    );
    rig.resize([1600, 1400], 1.0);
    (folder, rig)
}

#[track_caller]
pub(crate) fn wait_for(rig: &mut Rig, start: &str) {
    let began = Instant::now();
    while !rig.landmarks().iter().any(|(name, _)| name.starts_with(start)) {
        assert!(
            began.elapsed() < Duration::from_secs(30),
            "`{start}` never came: {:?}",
            rig.landmarks().iter().map(|it| &it.0).collect::<Vec<_>>()
        );
        std::thread::sleep(Duration::from_millis(2));
        rig.wait(1);
    }
    rig.wait(4);
}

pub(crate) fn text(rig: &Rig, file: &str) -> String {
    rig.project().text(file).map_or(String::new(), |it| it.to_string())
}

#[test]
fn a_dropped_model_comes_into_the_level_and_one_at_fault_is_named() {
    let (folder, mut rig) = open("");
    rig.drop_file(&folder.path().join("kit/wall.obj"));
    wait_for(&mut rig, "inspector/Model/file");
    assert!(
        text(&rig, LEVEL).contains("Model = { file = \"assets/wall.obj\" }")
            && rig.sees("assets/assets/wall.obj/2 triangles")
    );
    rig.drop_file(&folder.path().join("cut.fbx"));
    wait_for(&mut rig, "toast/cut.fbx cannot be imported: it is cut off");

    rig.drop_file(&folder.path().join("kit/giant.obj"));
    wait_for(&mut rig, "units/yes");
    rig.click("units/yes");
    wait_for(&mut rig, "hierarchy/entity/giant");
    assert_eq!(text(&rig, "assets/giant.obj.toml"), "scale = 0.01\n");
}

#[test]
fn a_folder_is_imported_and_its_models_are_searched_placed_renamed_and_removed() {
    let (folder, mut rig) = open("");
    rig.click("tab/Assets");
    rig.click("assets/import");
    rig.fill("browser/path", folder.path().join("kit").to_str().unwrap());
    rig.click("browser/yes");
    wait_for(&mut rig, "assets/assets/kit/wall.obj/2 triangles");
    rig.fill("assets/search", "kit WALL");
    assert!(!rig.sees("assets/models/car") && text(&rig, LEVEL).is_empty());
    rig.drag(rig.at("assets/assets/kit/wall.obj"), rig.at("panel/Viewport"));
    wait_for(&mut rig, "hierarchy/entity/wall");
    assert!(
        rig.landmarks()
            .iter()
            .any(|(name, _)| name.starts_with("assets/assets/kit/wall.obj/") && name.ends_with("· 1 use"))
    );

    rig.right_click("assets/assets/kit/wall.obj");
    rig.click("assets/menu/rename");
    rig.type_text("fence");
    rig.press(&[Key::Enter]);
    wait_for(&mut rig, "assets/assets/kit/fence.obj/2 triangles");
    assert!(
        std::fs::read_to_string(folder.path().join("game").join(LEVEL))
            .unwrap()
            .contains("assets/kit/fence.obj")
    );

    rig.click("assets/remove unused");
    assert!(rig.sees("remove/assets/kit/giant.obj") && !rig.sees("remove/assets/kit/fence.obj"));
    rig.click("remove/yes");
    assert!(!rig.sees("assets/assets/kit/giant.obj"));
    rig.press(&[Key::ModCtrl, Key::Z]);
    wait_for(&mut rig, "assets/assets/kit/giant.obj");
}

#[test]
fn tiles_get_pictures_and_a_click_in_the_viewport_finds_a_model() {
    let (_folder, mut rig) =
        open("[entities.keg]\nTransform = { position = [0, -0.5, 0] }\nModel = { file = 'models/barrel' }\n");
    rig.click_at(rig.at("panel/Viewport"), MouseButton::Left, 1);
    assert!(rig.sees("inspector/Model/file"));
    rig.click("tab/Assets");
    rig.fill("assets/search", "cone");
    let (at, began) = (rig.at("assets/models/cone/built in · unused") + glam::Vec2::Y * 12.0, Instant::now());
    while !matches!(rig.capture().unwrap().pixel(at.x as u32, at.y as u32), [150..=255, 0..150, 0..90, _]) {
        assert!(began.elapsed() < Duration::from_secs(60), "the cone has no picture");
    }
}

#[test]
fn a_clip_is_previewed_cut_marked_and_chosen_and_a_part_is_given_its_own_entity() {
    let (_folder, mut rig) = open("[entities.ann]\nModel = {}\nAnimator = {}\n");
    rig.click("hierarchy/entity/ann");
    let view = |rig: &mut Rig| {
        let (picture, at) = (rig.capture().unwrap(), rig.at("panel/Viewport"));
        (0..40)
            .flat_map(|x| (0..40).map(move |y| (at.x as u32 - 200 + 10 * x, at.y as u32 - 200 + 10 * y)))
            .map(|(x, y)| picture.pixel(x, y))
            .collect::<Vec<_>>()
    };
    let standing = view(&mut rig);
    rig.click("inspector/clips/preview");
    rig.type_text("collapse");
    rig.press(&[Key::Enter]);
    rig.click("inspector/clips/time");
    assert!(view(&mut rig) != standing && !rig.project().has_unsaved_work());

    rig.click("inspector/clips/cut");
    rig.fill("inspector/clips/name", "slump");
    rig.fill("inspector/clips/from", "0.25");
    rig.click("inspector/clips/mark");
    rig.fill("inspector/clips/mark/0", "thud");
    let settings = text(&rig, "assets/models/person.toml");
    assert!(
        settings.starts_with("[clips.slump]\nof = \"collapse\"\nfrom = 0.25\n")
            && settings.contains("thud = 0"),
        "{settings}"
    );

    rig.click("inspector/Animator/idle");
    rig.type_text("slump");
    rig.press(&[Key::Enter]);
    rig.click("inspector/file/part");
    rig.click("choice/jacket");
    assert!(
        text(&rig, LEVEL).ends_with(
            "idle = \"slump\" }\n\n[entities.jacket]\nparent = \"ann\"\nModelPart = { part = \"jacket\" }\n"
        ),
        "{}",
        text(&rig, LEVEL)
    );
    assert!(rig.project().loaded().problems.is_empty());
}

#[test]
fn a_capture_keeps_its_origin_and_comes_with_the_collider_beside_it() {
    let (folder, mut rig) = open("");
    let splat = [[0.0_f32, 1.0, 0.0, 0.2, 0.2, 0.2].map(f32::to_le_bytes).as_flattened(), &[255; 8]].concat();
    std::fs::create_dir_all(folder.path().join("game/assets")).unwrap();
    std::fs::write(folder.path().join("game/assets/Collider.obj"), WALL).unwrap();
    std::fs::write(folder.path().join("hall.splat"), splat).unwrap();
    rig.drop_file(&folder.path().join("hall.splat"));
    wait_for(&mut rig, "hierarchy/entity/hall");
    let level = text(&rig, LEVEL);
    assert!(
        level.contains(
            "Model = { file = \"assets/Collider.obj\", visible = false }\nBody = { motion = \"static\" }"
        ),
        "{level}"
    );
    wait_for(&mut rig, "status/no problems");
}
