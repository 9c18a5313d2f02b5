//! Models in a game's physics, and what is said of those that are at fault.

use wirework_sim::{Key, Poser, Session, Shown};

use crate::animation::vector;
use crate::fixture::*;

/// The name of what a ray along -Z meets.
fn met(game: &mut Session, x: f32, y: f32) -> String {
    let ray = format!("raycast(from: vec3({x}, {y}, 5), direction: vec3(0, 0, -1))");
    value(game, &format!("if {ray}.hit then \"{{{ray}.entity}}\" else \"nothing\"")).replace('"', "")
}

fn flag(part: &str) -> String {
    format!(
        "[entities.flag]\nModel = {{ file = 'models/flag' }}\nBody = {{ motion = 'static' }}\n[entities.cloth]\nparent = 'flag'\nModelPart = {{ part = 'Cloth', {part} }}\n"
    )
}

#[test]
fn a_part_is_in_the_body_or_left_out_or_a_box_or_a_trigger() {
    // On the pole, on the cloth, and in a corner of the cloth's box.
    for (role, wanted) in [
        ("body", [true, true, false]),
        ("left_out", [true, false, false]),
        ("own_collider", [true; 3]),
        ("trigger", [true, false, false]),
    ] {
        let mut game = level(&flag(&format!("role = '{role}'")), "");
        assert_eq!(run(&mut game, 1), [""; 0]);
        assert_eq!(
            [(0.0, 1.0), (0.5, 1.92), (0.95, 2.2)].map(|(x, y)| met(&mut game, x, y) != "nothing"),
            wanted,
            "{role}"
        );
    }
    let ball =
        "[entities.ball]\nTransform = { position = [0.6, 3, 0] }\nShape = { sphere = 0.2 }\nBody = {}\n";
    let level = flag("role = 'trigger'") + "graphs = 'graphs/main.wire'\n" + ball;
    let mut game = session(&[
        ("levels/main.toml", &level),
        ("graphs/main.wire", "on trigger_enter(other) { log(other) }"),
    ]);
    assert_eq!(run(&mut game, 60), ["ball"]);
}

#[test]
fn a_part_that_is_hidden_or_moved_takes_its_solid_along() {
    let graph =
        "on start { wait(0.1); find(\"cloth\").Transform.position.y = -1; wait(0.1); hide(find(\"cloth\")) }";
    let mut game = level(&flag("role = 'body'"), graph);
    for (ticks, wanted) in [(1, [true, false]), (8, [false, true]), (8, [false, false])] {
        assert_eq!(run(&mut game, ticks), [""; 0]);
        assert_eq!([1.92, 0.92].map(|y| met(&mut game, 0.5, y) != "nothing"), wanted);
    }
}

#[test]
fn a_dynamic_model_rests_on_its_hull_at_any_scale() {
    for scale in [0.3, 1.0, 4.0] {
        let barrel = format!(
            "[entities.it]\nTransform = {{ position = [0, 0.5, 0] }}\nModel = {{ file = 'models/barrel', scale = {scale} }}\nBody = {{}}\n"
        );
        let mut game = level(&(FLOOR.to_owned() + &barrel), "");
        run(&mut game, 120);
        assert_near(&mut game, "position_of(find(\"it\")).y", 0.0, 0.01);
        assert_eq!([0.9, 1.1].map(|share| met(&mut game, 0.0, share * scale)), ["it", "nothing"]);
    }
}

#[test]
fn the_car_drives_forward_on_its_own_wheels_which_turn() {
    let car = "[entities.player]\nModel = { file = 'models/car' }\nVehicle = {}\ngraphs = 'behaviours/driver.wire'\n";
    let mut game = playable(car, "");
    run(&mut game, 30);
    assert_eq!(hold(&mut game, &[Key::W], 180), [""; 0]);
    let place = vector(&mut game, "position_of(find(\"player\"))");
    assert!(place.z < -15.0 && place.x.abs() < 0.3 && place.y.abs() < 0.12, "{place}");
    let spoke = |game: &mut Session| {
        let (car, simulation, mut poser) = (entity(game, "player"), game.simulation(), Poser::default());
        let shown = Shown::of(simulation.world(), simulation.game().names().models(), car).unwrap();
        let wheel = shown.rig.model().nodes.iter().position(|it| it.name == "wheel_front_left").unwrap();
        let own = shown.frame()
            * simulation.pose(&shown, 1.0, &|it| simulation.drawn(it), &mut poser).places[wheel];
        assert!(own.translation.x < -0.7 && own.translation.z < -1.0, "{own}");
        own.matrix3.y_axis
    };
    let before = spoke(&mut game);
    run(&mut game, 1);
    assert!(spoke(&mut game).distance(before) > 0.3);
}

#[test]
fn what_names_nothing_in_a_model_is_reported_with_the_nearest_name() {
    let person = "[entities.it]\nModel = {}\n";
    for (level, settings, wanted) in [
        ("[entities.it]\nModel = { file = 'models/persn' }".to_owned(), "", "`models/person`"),
        (format!("{person}Animator = {{ walk = 'wlak' }}"), "", "has no clip `wlak`"),
        (
            format!("{person}[entities.b]\nparent = 'it'\nSocket = {{ bone = 'right_hnd' }}"),
            "",
            "`right_hand`",
        ),
        (format!("{person}[entities.b]\nparent = 'it'\nModelPart = {{ part = 'jackit' }}"), "", "`jacket`"),
        ("[entities.it]\nAnimator = {}".to_owned(), "", "has no Model"),
        (person.to_owned(), "scale = 0", "person.toml:1:9"),
        (person.to_owned(), "clips_from = 'assets/gone.fbx'", "assets/gone.fbx"),
        (person.to_owned(), "[clips.a]\nof = 'wave'\nfrom = 90", "would last no time"),
        (person.to_owned(), "clips_from = 'models/rock'", "no clips come from `models/rock`"),
    ] {
        let level = format!("graphs = 'graphs/main.wire'\n{level}");
        let problems =
            load(&[("levels/main.toml", &level), ("assets/models/person.toml", settings)]).problems;
        let said: Vec<String> = problems.iter().map(ToString::to_string).collect();
        assert!(said.len() == 1 && said[0].contains(wanted), "{wanted}: {said:?}");
    }
}

#[test]
fn a_clip_that_no_model_has_is_a_warning_where_a_graph_names_it() {
    let level = "[entities.it]\nModel = {}\ngraphs = 'graphs/main.wire'";
    let graph = "on start {\n play_clip(self, \"WAVE\")\n play_clip_and_wait(self, \"wvae\")\n}";
    let loaded = load(&[("levels/main.toml", level), ("graphs/main.wire", graph)]);
    let said: Vec<String> = loaded.problems.iter().map(ToString::to_string).collect();
    assert!(
        loaded.game.is_some()
            && matches!(&said[..], [only] if only.contains("main.wire:3") && only.contains("`wave`?")),
        "{said:?}"
    );
}
