//! Skies, materials, pictures and lamps, worked with the mouse.

use wirework_assets::Image;
use wirework_editor::Key;

use crate::models::{open, text, wait_for};

const LEVEL: &str = "levels/main.toml";
const BOXES: &str =
    "[entities.a]\nShape = {}\n\n[entities.b]\nTransform = { position = [3, 0, 0] }\nShape = {}\n";

#[test]
fn a_sky_is_chosen_from_the_level_and_lamps_and_particles_are_added() {
    let (_folder, mut rig) = open(BOXES);
    let brightness = |image: Image| image.bytes().iter().map(|&it| u64::from(it)).sum::<u64>();
    rig.resize([1280, 720], 1.0);
    let day = brightness(rig.capture().unwrap());
    rig.click("inspector/sky/night");
    assert!(brightness(rig.capture().unwrap()) < day * 9 / 10);
    rig.resize([1600, 1400], 1.0);
    rig.click("inspector/sky/edit");
    rig.fill("inspector/Sky/hour", "7");
    assert!(text(&rig, LEVEL).contains("Sky = { hour = 7, clouds = 0.3 }"));

    for what in ["spot", "fire"] {
        ["hierarchy/add", "add/looks", &format!("add/{what}")].into_iter().for_each(|it| rig.click(it));
    }
    assert!(text(&rig, LEVEL).contains("Light = { kind = \"spot\"") && !rig.sees("inspector/Particles/rate"));
    assert!(rig.sees("hierarchy/entity/fire") && rig.sees("inspector/Light/flicker"));
    rig.click("inspector/Particles/customise");
    assert!(text(&rig, LEVEL).contains("shape = \"flame\"") && rig.sees("inspector/Particles/rate"));
}

#[test]
fn a_texture_is_made_and_shared_and_dragged_on_to_another_entity() {
    let (_folder, mut rig) = open(BOXES);
    ["hierarchy/entity/a", "inspector/add", "component/Material", "inspector/texture/planks"]
        .into_iter()
        .for_each(|it| rig.click(it));
    assert!(
        rig.sees("inspector/Material/first_color")
            && !rig.sees("inspector/Material/color_map")
            && !rig.sees("inspector/Shape/color")
    );
    rig.click("inspector/Material/share");
    rig.press(&[Key::Enter]);
    assert!(text(&rig, "materials/a.toml").contains("texture = \"planks\""));
    ["tab/Assets", "assets/shelf/Materials"].into_iter().for_each(|it| rig.click(it));
    rig.drag(rig.at("assets/materials/a.toml"), rig.at("viewport/entity/b"));
    rig.fill("inspector/Material/count", "3");
    assert!(text(&rig, LEVEL).ends_with("Material = { file = \"materials/a.toml\", count = 3 }\n"));
    rig.click("inspector/Material/apply");
    assert!(text(&rig, "materials/a.toml").contains("count = 3") && !text(&rig, LEVEL).contains("count"));
}

#[test]
fn dropped_pictures_cover_an_entity_as_a_set_or_become_the_sky() {
    let (folder, mut rig) = open(BOXES);
    std::fs::create_dir(folder.path().join("rock")).unwrap();
    for name in ["rock_diff", "rock_nor_gl", "sky"] {
        Image::from_fn([16, 8], |_, _| [128, 128, 255, 255])
            .save_png(folder.path().join(format!("rock/{name}.png")))
            .unwrap();
    }
    rig.drop_file(&folder.path().join("rock"));
    wait_for(&mut rig, "assets/assets/rock/sky.png/16 × 8");
    rig.drag(rig.at("assets/assets/rock/rock_nor_gl.png"), rig.at("viewport/entity/a"));
    assert!(
        text(&rig, LEVEL).contains(
            "color_map = \"assets/rock/rock_diff.png\", normal_map = \"assets/rock/rock_nor_gl.png\""
        )
    );
    rig.drag(rig.at("assets/assets/rock/sky.png"), rig.at("viewport/entity/a").with_y(130.0));
    assert!(text(&rig, LEVEL).contains("Sky = { kind = \"picture\", picture = \"assets/rock/sky.png\""));
    rig.drag(rig.at("assets/assets/rock/rock_diff.png"), rig.at("hierarchy/entity/sky"));
    assert!(text(&rig, LEVEL).contains("picture = \"assets/rock/rock_diff.png\""));
}
