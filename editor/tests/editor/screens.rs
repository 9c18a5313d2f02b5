//! Screens, menus and the HUD: adding them, and their preview in the viewport.

use glam::Vec2;
use wirework_assets::Image;
use wirework_editor::{Key, MouseButton, Rig};

use crate::models::{open, text, wait_for};

const LEVEL: &str = "levels/main.toml";

pub(crate) fn click(rig: &mut Rig, landmarks: &[&str]) {
    landmarks.iter().for_each(|landmark| rig.click(landmark));
}

fn has_gizmo(rig: &Rig) -> bool {
    rig.landmarks().iter().any(|(name, _)| name.starts_with("viewport/gizmo/"))
}

#[test]
fn a_screen_is_built_in_its_preview_where_a_click_selects_a_widget() {
    let (_folder, mut rig) = open("");
    click(&mut rig, &["hierarchy/add", "add/screens", "add/screen"]);
    assert!(rig.sees("viewport/text/Title") && rig.sees("inspector/Screen/advice"));
    assert!(!has_gizmo(&rig) && !rig.sees("viewport/entity/screen") && !rig.sees("inspector/Transform"));
    click(&mut rig, &["hierarchy/add", "add/screens", "add/widget/slider"]);
    assert!(rig.sees("inspector/Widget/most") && !rig.sees("inspector/Widget/does"));
    rig.fill("inspector/Widget/text", "100% ##loud");
    assert!(rig.sees("viewport/text/100% ##loud"));

    rig.click("viewport/flat/screen_close");
    assert!(rig.sees("viewport/selected/screen_close") && rig.sees("inspector/Widget/does"));
    let is_close_first =
        |rig: &Rig| rig.at("viewport/flat/screen_close").y < rig.at("viewport/flat/slider").y;
    assert!(!is_close_first(&rig));
    rig.press(&[Key::ModCtrl, Key::UpArrow]);
    assert!(is_close_first(&rig));
    rig.right_click("hierarchy/entity/screen_close");
    rig.click("entity/move down");
    assert!(!is_close_first(&rig));
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert!(is_close_first(&rig));

    rig.click("inspector/Widget/visible");
    assert!(rig.sees("viewport/unseen") && !rig.sees("viewport/flat/screen_close"));
    rig.click("viewport/preview");
    assert!(!rig.sees("viewport/flat/screen"));
}

#[test]
fn a_preview_is_drawn_and_follows_a_drag_before_that_is_a_step() {
    let (_folder, mut rig) = open(
        "[entities.note]\nScreen = { title = 'Note', dims = 0 }\n[entities.theme]\nTheme = { plate = '#ff0000' }\n",
    );
    rig.resize([1000, 640], 1.0);
    rig.click("hierarchy/entity/note");
    let (before, picture) = (rig.rect("viewport/flat/note"), rig.capture().unwrap());
    let inside = (before.min + Vec2::new(30.0, 6.0)).as_uvec2();
    assert_eq!(picture.bytes()[4 * (inside.y * 1000 + inside.x) as usize..][..3], [255, 0, 0]);
    let grip = rig.at("inspector/Screen/width");
    rig.click_at(grip, MouseButton::Left, 0);
    rig.button(MouseButton::Left, true);
    [-10.0, -40.0].into_iter().for_each(|x| rig.move_to(grip + Vec2::X * x));
    assert!(rig.rect("viewport/flat/note").min.x > before.min.x && rig.project().history().done() == 0);
}

#[test]
fn a_long_screen_scrolls_to_the_selected_widget() {
    let widget =
        |name: &str, fields: &str| format!("[entities.{name}]\nparent = 'note'\nWidget = {{ {fields} }}\n");
    let widgets = [
        widget("first", "text = 'A'"),
        widget("gap", "kind = 'space', height = 3000"),
        widget("last", "text = 'Z'"),
    ];
    let (_folder, mut rig) = open(&format!("[entities.note]\nScreen = {{}}\n{}", widgets.concat()));
    for (selected, wanted) in [("note", [true, false]), ("last", [false, true])] {
        rig.click(&format!("hierarchy/entity/{selected}"));
        assert_eq!(["viewport/flat/first", "viewport/flat/last"].map(|it| rig.sees(it)), wanted);
    }
}

#[test]
fn a_picture_that_is_dropped_on_an_image_widget_is_shown_there() {
    let (folder, mut rig) =
        open("[entities.note]\nScreen = {}\n[entities.art]\nparent = 'note'\nWidget = { kind = 'image' }\n");
    rig.resize([1000, 640], 1.0);
    Image::from_fn([8, 8], |_, _| [0, 255, 0, 255]).save_png(folder.path().join("green.png")).unwrap();
    rig.drop_file(&folder.path().join("green.png"));
    wait_for(&mut rig, "assets/assets/green.png/8 × 8");
    rig.click("hierarchy/entity/note");
    rig.drag(rig.at("assets/assets/green.png"), rig.at("viewport/flat/art"));
    let (middle, picture) = (rig.at("viewport/flat/art").as_uvec2(), rig.capture().unwrap());
    assert_eq!(picture.bytes()[4 * (middle.y * 1000 + middle.x) as usize..][..3], [0, 255, 0]);
}

#[test]
fn menus_the_hud_and_a_sign_are_previewed_and_only_the_sign_has_a_place() {
    let (_folder, mut rig) = open("");
    click(&mut rig, &["hierarchy/add", "add/screens", "add/menus"]);
    assert!(rig.sees("viewport/text/Test") && rig.sees("viewport/text/Play"));
    click(&mut rig, &["viewport/page", "choice/Pause menu"]);
    assert!(rig.sees("viewport/text/Resume") && !rig.sees("viewport/text/Play"));
    click(&mut rig, &["hierarchy/add", "add/hud", "add/hearts", "add/hearts/"]);
    assert!(
        rig.sees("viewport/flat/hearts")
            && !has_gizmo(&rig)
            && text(&rig, LEVEL).contains("meter = \"hearts\"")
    );
    click(&mut rig, &["hierarchy/add", "add/hud", "add/sign"]);
    assert!(has_gizmo(&rig) && rig.at("viewport/flat/sign").y < rig.at("viewport/entity/sign").y);
    rig.click("viewport/flat/hearts");
    assert!(rig.sees("viewport/selected/hearts"));
}
