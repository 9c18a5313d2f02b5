//! Guards, and the lines that show where they can go and what they see.

use wirework_editor::{Key, Rig};

use crate::physics::open;

const YARD: &str = "[entities]
floor = { Transform.position = [0, -0.5, 0], Shape = { box = [12, 1, 12], color = '#202020' }, Body.motion = 'static' }
camera = { Transform = { position = [0, 14, 10], rotation = [-55, 0, 0] }, Camera = {} }
";

/// How many pixels of the viewport are the mesh's blue, and the yellow of a close ring.
fn lines(rig: &mut Rig) -> [usize; 2] {
    rig.wait(3);
    let (view, image) = (rig.rect("panel/Viewport"), rig.capture().unwrap());
    let [low, high] = [view.min + 130.0, view.max - 130.0].map(|it| it.as_uvec2());
    let pixels = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y)));
    let pixels: Vec<[u8; 4]> = pixels.map(|(x, y)| image.pixel(x, y)).collect();
    let kinds: [fn(&&[u8; 4]) -> bool; 2] =
        [|it| it[2] > 200 && it[0] < 70, |it| it[0] > 220 && it[1] > 190 && it[2] < 120];
    kinds.map(|is| pixels.iter().filter(is).count())
}

#[test]
fn a_guard_is_added_and_its_senses_and_ground_are_drawn_in_the_editor_and_in_play() {
    let mut rig = open(YARD);
    rig.resize([1280, 900], 1.0);
    let bare = lines(&mut rig);
    let are_more = |rig: &mut Rig| {
        let found = lines(rig);
        [0, 1].map(|kind| found[kind] > bare[kind] + 60)
    };
    ["hierarchy/add", "add/guard"].into_iter().for_each(|it| rig.click(it));
    assert!(rig.project().text("levels/main.toml").unwrap().contains("behaviours/guard.wire"));
    assert_eq!(are_more(&mut rig), [false, true]);
    rig.click("viewport/walkable");
    assert_eq!(are_more(&mut rig), [true, true]);

    rig.press(&[Key::F5]);
    assert_eq!(are_more(&mut rig), [false, false]);
    rig.click("play/enemies");
    assert_eq!(are_more(&mut rig), [true, true]);
}

#[test]
fn components_and_behaviours_are_found_by_typing() {
    let mut rig = open(YARD);
    ["hierarchy/entity/floor", "inspector/add"].into_iter().for_each(|it| rig.click(it));
    let offered = |rig: &Rig| {
        ["component/Senses", "component/Animator", "behaviour/guard", "behaviour/collectible"]
            .map(|it| rig.sees(it))
    };
    assert!(offered(&rig)[1]);
    rig.type_text("senses");
    assert_eq!(offered(&rig), [true, false, true, false]);
    rig.click("component/Senses");
    assert!(rig.project().text("levels/main.toml").unwrap().contains("Senses"));
    for (typed, added) in [("door", "behaviours/door.wire"), ("anim", "Animator")] {
        rig.click("inspector/add");
        rig.type_text(typed);
        rig.press(&[Key::Enter]);
        assert!(rig.project().text("levels/main.toml").unwrap().contains(added), "{typed}");
    }
}

#[test]
fn the_view_goes_to_a_camera_and_a_camera_to_the_view() {
    let mut rig = open(YARD);
    let level = |rig: &Rig| rig.project().text("levels/main.toml").unwrap().to_string();
    ["hierarchy/entity/camera", "viewport/camera here"].into_iter().for_each(|it| rig.click(it));
    assert!(!level(&rig).contains("[0, 14, 10]"));
    rig.press(&[Key::ModCtrl, Key::Z]);
    rig.click("viewport/from camera");
    rig.wait(60);
    rig.click("viewport/camera here");
    assert_eq!(level(&rig), YARD);
}

#[test]
fn a_new_action_can_be_a_click() {
    let mut rig = open(YARD);
    rig.click("toolbar/controls");
    rig.fill("graph/new action", "build");
    rig.click("entry/left");
    assert!(rig.project().text("controls.wire").unwrap().contains("action build = mouse_button(\"left\")"));
}
