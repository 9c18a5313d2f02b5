//! The pointer in the world, the wheel, and double taps.

use wirework_ecs::Vec2;
use wirework_sim::{DeviceEvent, Key};

use crate::fixture::*;

#[test]
fn an_entity_hears_the_pointer_come_click_and_go_and_a_tap_is_a_click() {
    let graph = r#"on pointer_entered(what) { log("over {what}") }
        on pointer_left(what) { log("off {what}") }
        on clicked(what, point) { log("{what} at {round(point.z)}") }"#;
    let mut game = level(
        &format!("[entities.eye]\nCamera = {{}}\n{}", block("chest", [0.0, 0.0, -5.0], [2.0; 3])),
        graph,
    );
    after(&mut game, [DeviceEvent::PointerAt(Vec2::ZERO)]);
    assert_eq!(after(&mut game, [DeviceEvent::PointerAt(Vec2::splat(0.5))]), ["over chest"]);
    assert_eq!(value(&mut game, "\"{pointed_at().entity} {pointed_at().normal}\""), "chest (0, 0, 1)");
    assert_eq!(click_at(&mut game, Vec2::splat(0.5)), ["chest at -4"]);
    assert_eq!(click_at(&mut game, Vec2::splat(0.1)), ["off chest"]);
    let mut tapped = after(&mut game, [Some(Vec2::splat(0.5)), None].map(|at| DeviceEvent::Touch(1, at)));
    tapped.sort();
    assert_eq!(tapped, ["chest at -4", "over chest"]);
}

#[test]
fn a_notch_of_the_wheel_is_a_press_and_a_double_tap_has_to_be_quick() {
    let controls = "action next = mouse_button(\"wheel_up\")\naction dash = double_tap(key(\"W\"))";
    let mut game = session(&[
        ("controls.wire", controls),
        ("graphs/main.wire", "on pressed next { log(\"next\") }\non pressed dash { log(\"dash\") }"),
    ]);
    assert_eq!(
        [-1.0, 0.6, 0.6, 0.6].map(|notches| after(&mut game, [DeviceEvent::Wheel(notches)]).len()),
        [0, 0, 1, 0]
    );
    strike(&mut game, &[Key::W]);
    run(&mut game, 30);
    assert_eq!([(); 3].map(|()| strike(&mut game, &[Key::W]).len()), [0, 1, 0]);
}
