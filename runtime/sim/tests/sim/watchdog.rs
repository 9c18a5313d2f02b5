use wirework_ecs::Vec3;

use crate::fixture::*;

#[test]
fn it_names_a_body_in_a_wall_or_under_the_floor_and_a_camera_in_a_wall() {
    let thing = |name: &str, at: [f32; 3], size: f32, motion: &str| {
        format!(
            "[entities.{name}]\nTransform.position = {at:?}\nShape.box = {size}\nBody.motion = '{motion}'\n"
        )
    };
    let sound = [
        FLOOR.to_owned(),
        thing("wall", [9.0, 2.0, 0.0], 4.0, "static"),
        thing("good", [0.0, 0.5, 0.0], 1.0, "dynamic"),
    ];
    let mut session = level(&sound.concat(), "");
    run(&mut session, 30);
    assert_eq!(session.simulation().watchdog(Vec3::Y * 3.0).count(), 0);

    let strays = [("stuck", [7.0, 2.0, 0.0]), ("sunk", [0.0, -3.0, 0.0]), ("lost", [99.0, -50.0, 0.0])];
    let mut session =
        level(&(sound.concat() + &strays.map(|(name, at)| thing(name, at, 1.0, "dynamic")).concat()), "");
    run(&mut session, 1);
    let warnings: Vec<String> = session.simulation().watchdog(Vec3::new(9.0, 3.0, 0.0)).collect();
    let wanted = [
        "the camera is inside `wall` at (9.0, 3.0, 0.0)",
        "`stuck` is 0.50 m inside `wall` at",
        "`sunk` is 2.00 m under `floor` at (0.0, -3.0, 0.0)",
        "`lost` has fallen out of the level at (99.0, -50.0, 0.0)",
    ];
    assert!(
        warnings.len() == 4 && warnings.iter().zip(wanted).all(|(it, wanted)| it.starts_with(wanted)),
        "{warnings:#?}"
    );
    let census = session.simulation().census();
    assert_eq!((census.entities, census.bodies, census.awake, census.graphs), (6, 6, 4, 1));
}
