//! Adding land, and its brushes.

use glam::Vec2;
use wirework_editor::{Key, MouseButton, Rig};

use crate::physics::open;

fn level(rig: &Rig) -> String {
    rig.project().text("levels/main.toml").unwrap().to_string()
}

fn add(rig: &mut Rig, what: &str) {
    ["hierarchy/add", "add/land", &format!("add/{what}")].into_iter().for_each(|it| rig.click(it));
}

#[test]
fn each_kind_of_land_is_added_with_no_problem() {
    let mut rig = open("");
    for what in ["valley", "water"].into_iter().chain(wirework_project::NewLand::PLANTS) {
        add(&mut rig, what);
        assert!(
            rig.sees(&format!("hierarchy/entity/{what}")) && !rig.sees("inspector/Scatter/advice"),
            "{what}"
        );
    }
    assert!(
        rig.sees("status/no problems")
            && level(&rig).contains("parent = \"valley\"\nTransform = { position = [0, -1.3, 0] }\nWater")
    );
    rig.fill("inspector/Scatter/spacing", "30");
    assert!(rig.sees("inspector/Scatter/advice"));
}

#[test]
fn a_stroke_shows_as_it_is_made_is_one_step_to_undo_and_can_be_cancelled() {
    let mut rig =
        open("[entities.land]\nTerrain = { size = 60, height = 0, cells = 64, path = '#ff0000' }\n");
    rig.resize([1000, 700], 1.0);
    ["hierarchy/entity/land", "viewport/brush", "brush/paint"].into_iter().for_each(|it| rig.click(it));
    let (before, middle) = (level(&rig), rig.at("viewport/picture") + Vec2::Y * 50.0);
    let is_red = |rig: &mut Rig| {
        let [red, green, ..] = rig.capture().unwrap().pixel(middle.x as u32 - 20, middle.y as u32 + 3);
        red > green.saturating_add(60)
    };
    let draw = |rig: &mut Rig| {
        rig.click_at(middle - Vec2::X * 60.0, MouseButton::Left, 0);
        rig.button(MouseButton::Left, true);
        (-1..=2).for_each(|nth| rig.move_to(middle + Vec2::X * 40.0 * nth as f32));
    };
    assert!(!is_red(&mut rig));
    draw(&mut rig);
    assert!(is_red(&mut rig) && level(&rig) == before);
    rig.press(&[Key::Escape]);
    rig.button(MouseButton::Left, false);
    assert!(!is_red(&mut rig) && level(&rig) == before);

    let mut texts = Vec::new();
    for brush in ["paint", "raise", "flatten", "smooth", "lower"] {
        rig.click(&format!("brush/{brush}"));
        draw(&mut rig);
        rig.button(MouseButton::Left, false);
        texts.push(level(&rig));
    }
    let lines: Vec<&str> =
        texts[4].lines().filter_map(|it| it.strip_prefix("  \"")?.split(' ').next()).collect();
    assert_eq!(lines, ["path", "raise", "flatten", "smooth", "lower"], "{}", texts[4]);
    for text in texts[..4].iter().rev() {
        rig.press(&[Key::ModCtrl, Key::Z]);
        assert_eq!(level(&rig), *text);
    }
    assert!(is_red(&mut rig));
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert!(!is_red(&mut rig) && level(&rig) == before);
}

#[test]
fn an_island_buries_nobody_and_is_sized_by_dragging_but_not_by_scale() {
    let mut rig = open("[entities.walker]\nTransform.position = [0, 1, 0]\nShape = {}\nBody = {}\n");
    add(&mut rig, "island");
    assert!(rig.sees("status/no problems"));
    let size = rig.at("inspector/Terrain/size");
    rig.move_to(size);
    rig.button(MouseButton::Left, true);
    (1..=4).for_each(|nth| rig.move_to(size - Vec2::X * 25.0 * nth as f32));
    rig.button(MouseButton::Left, false);
    let text = level(&rig);
    let size: f32 = text.split("size = ").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    assert!((100.0..170.0).contains(&size), "{text}");
    rig.press(&[Key::ModCtrl, Key::Z]);
    rig.fill("inspector/Transform/scale/x", "3");
    assert!(!rig.sees("status/no problems"));
}

#[test]
fn each_building_is_added_with_no_problem_and_is_changed_and_taken_apart_in_the_inspector() {
    let mut rig = open("");
    for what in ["hut", "shop", "tower", "house"] {
        ["hierarchy/add", "add/building", &format!("add/{what}")].into_iter().for_each(|it| rig.click(it));
        assert!(rig.sees(&format!("hierarchy/entity/{what}")) && rig.sees("status/no problems"), "{what}");
    }
    rig.fill("inspector/Building/width", "4");
    assert!(level(&rig).contains("width = 4") && !rig.sees("status/no problems"));
    assert!(rig.sees("inspector/file/hide part") && !rig.sees("inspector/file"));
}
