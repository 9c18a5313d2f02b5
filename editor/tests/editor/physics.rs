//! Layers in the Game panel, and joints and colliders in the Inspector.

use wirework_editor::{Key, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const SETTINGS: &str = "format = 1\nname = 'Test'\nstart = 'main'\n";
const LEVEL: &str = "levels/main.toml";

pub(crate) fn open(level: &str) -> Rig {
    let files =
        [("game.toml", SETTINGS), (LEVEL, level)].map(|(name, text)| (name.to_owned(), text.to_owned()));
    let mut rig = Rig::editing(Project::in_memory(Engine::new().into(), files));
    rig.resize([1400, 1500], 1.0);
    rig
}

#[test]
fn layers_are_added_and_parted_in_a_matrix() {
    let mut rig = open("");
    rig.click("tab/Game");
    for name in ["debris", "player"] {
        rig.click("game/add layer");
        rig.type_text(name);
        rig.press(&[Key::Enter]);
    }
    ["player/debris", "debris/debris", "player/default", "player/default"]
        .iter()
        .for_each(|cell| rig.click(&format!("game/layer/{cell}")));
    let written = "\n[layers]\ndebris = [\"debris\"]\nplayer = [\"debris\"]\n";
    assert_eq!(**rig.project().text("game.toml").unwrap(), format!("{SETTINGS}{written}"));
}

#[test]
fn a_joint_frees_its_body_and_shows_only_the_fields_that_matter() {
    let mut rig = open("[entities.door]\nShape = {}\nBody = { motion = 'static' }\n");
    rig.click("hierarchy/entity/door");
    rig.click("inspector/add");
    rig.click("component/Joint");
    assert!(rig.project().text(LEVEL).unwrap().ends_with("Body = {}\nJoint = {}\n"));
    let shown =
        |rig: &Rig| ["axis", "min", "length"].map(|field| rig.sees(&format!("inspector/Joint/{field}")));
    assert_eq!(shown(&rig), [true, false, false]);
    rig.click("inspector/Joint/limited");
    assert_eq!(shown(&rig), [true, true, false]);
    rig.click("inspector/Joint/kind");
    rig.click("choice/spring");
    assert_eq!(shown(&rig), [false, true, true]);
}

#[test]
fn a_character_and_a_car_are_added_ready_to_move_and_a_shape_can_become_one() {
    let mut rig = open("[entities.robot]\nShape = {}\nBody = { motion = 'static' }\n");
    rig.click("hierarchy/entity/robot");
    rig.click("inspector/add");
    rig.click("component/Character");
    assert!(rig.project().text(LEVEL).unwrap().ends_with("Body = {}\nCharacter = {}\n"));
    for (what, field) in [("character", "Character/jump_height"), ("car", "Vehicle/top_speed")] {
        rig.click("hierarchy/add");
        rig.click(&format!("add/{what}"));
        assert!(rig.sees(&format!("inspector/{field}")));
    }
    assert!(
        rig.project().text(LEVEL).unwrap().ends_with("Model = { file = \"models/car\" }\nVehicle = {}\n")
    );
    assert!(rig.project().loaded().problems.is_empty());
}

#[test]
fn a_camera_shows_only_the_fields_of_its_kind() {
    let mut rig = open("[entities.eye]\nCamera = {}\n");
    rig.click("hierarchy/entity/eye");
    let shown =
        |rig: &Rig| ["distance", "bob", "swing"].map(|field| rig.sees(&format!("inspector/Camera/{field}")));
    assert_eq!(shown(&rig), [true, false, false]);
    rig.click("inspector/Camera/kind");
    rig.click("choice/first_person");
    assert_eq!(shown(&rig), [false, true, false]);
}
