//! Buildings that are made from settings.

use wirework_sim::{Session, Shown, Simulation, Snapshot};

use crate::fixture::{FLOOR, assert_near, entity, level, load, run, value};
use crate::navigation::walker;

fn town(settings: &str, others: &str, graph: &str) -> Session {
    level(&format!("{FLOOR}[entities.house]\nBuilding = {{ {settings} }}\n{others}"), graph)
}

fn parts(settings: &str) -> String {
    let mut game = town(settings, "", "");
    let (house, simulation) = (entity(&mut game, "house"), game.simulation());
    let rig = Shown::of(simulation.world(), simulation.game().names().models(), house).unwrap().rig;
    rig.model().check().unwrap();
    rig.model().nodes.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(" ")
}

/// How far a ray goes from a point, or 30 if it meets nothing.
fn reach(game: &mut Session, from: [f32; 3], way: [f32; 3]) -> f32 {
    let [from, way] = [from, way].map(|[x, y, z]| format!("vec3({x}, {y}, {z})"));
    value(game, &format!("if raycast(from: {from}, direction: {way}).hit then raycast(from: {from}, direction: {way}).distance else 30")).parse().unwrap()
}

fn warnings(entities: &str) -> String {
    let level = format!("graphs = 'graphs/main.wire'\n{entities}");
    load(&[("levels/main.toml", &level)]).problems.iter().map(ToString::to_string).collect()
}

#[test]
fn its_parts_are_named_and_follow_its_settings() {
    assert_eq!(
        parts("rooms = 2"),
        "floor_1 floor_2 stairs_1 roof wall_front frames windows wall_back wall_left wall_right inner_walls chimney"
    );
    assert_eq!(
        parts("kind = 'shop', storeys = 1, roof = 'none', windows = 'open'"),
        "floor_1 wall_front frames awning wall_back wall_left wall_right"
    );
}

#[test]
fn any_settings_make_a_sound_model_that_keeps_the_rain_out() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..60 {
        let mut pick = |all: &str| random.choice(all.split(' ').collect::<Vec<_>>()).unwrap().to_owned();
        let settings = [
            ("kind", "'house' 'hut' 'shop' 'tower'"),
            ("width", "2 3.3 6.4 9 31"),
            ("depth", "2 4.4 9 14"),
            ("storeys", "1 2 5"),
            ("storey_height", "2.5 3 10"),
            ("thickness", "0.05 0.3 2"),
            ("rooms", "1 2 8"),
            ("door", "'front' 'back' 'left' 'right' 'none'"),
            ("door_at", "-1 0 0.4 1"),
            ("roof", "'gable' 'hip'"),
            ("pitch", "5 35 70"),
        ]
        .map(|(name, all)| format!("{name} = {}", pick(all)))
        .join(", ");
        assert!(parts(&settings).contains("roof"), "{settings}");
        let mut game = town(&settings, "", "");
        assert_eq!(run(&mut game, 1), [""; 0], "{settings}");
        assert!(reach(&mut game, [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]) < 10.0, "{settings}");
    }
}

#[test]
fn doors_and_open_windows_are_holes_and_glass_and_walls_are_not() {
    let (front, right) = ([0.0, 0.0, -1.0], [1.0, 0.0, 0.0]);
    let mut game = town("storeys = 1, depth = 4, windows = 'open'", "", "");
    assert_eq!(
        [reach(&mut game, [0.0, 1.0, 0.0], front), reach(&mut game, [0.0, 1.4, 0.2], right)],
        [30.0; 2]
    );
    assert!((reach(&mut game, [0.0, 0.5, 0.0], right) - 4.25).abs() < 0.01);
    let mut game = town("storeys = 1, depth = 4, door = 'right', door_at = 1", "", "");
    assert!((reach(&mut game, [0.0, 0.5, 0.0], front) - 1.75).abs() < 0.01);
    assert_eq!(reach(&mut game, [0.0, 0.5, 1.0], right), 30.0);
    assert!((reach(&mut game, [0.0, 1.4, 0.2], [-1.0, 0.0, 0.0]) - 4.37).abs() < 0.01, "the pane");
}

#[test]
fn a_walker_finds_its_way_in_and_upstairs() {
    for (settings, turn, height) in [
        ("rooms = 3, width = 11", 0, 3.15),
        ("rooms = 2, door = 'back', door_at = -1, storeys = 3", 33, 6.15),
        ("kind = 'tower', width = 7, thickness = 0.5, storeys = 4, roof = 'flat'", 180, 12.15),
        ("width = 5.9, depth = 4.4, door = 'left'", 70, 3.15),
    ] {
        let others = format!("Transform.rotation = [0, {turn}, 0]\n{}", walker("it", [9.0, 0.0, 9.0], 0.8));
        let graph = format!(
            "on start {{ let trip = walk_to(find(\"it\"), to_world(find(\"house\"), vec3(-1, {height}, 0))); log(\"{{trip.arrived}}\") }}"
        );
        let mut game = town(settings, &others, &graph);
        assert_eq!((0..3000).find_map(|_| run(&mut game, 1).pop()).as_deref(), Some("true"), "{settings}");
        assert_near(&mut game, "position_of(find(\"it\")).y", height + 0.9, 0.05);
    }
}

#[test]
fn a_hidden_part_is_gone_and_one_that_is_hit_is_named() {
    let part = |name: &str, more: &str| {
        format!("[entities.{name}]\nparent = 'house'\nModelPart.part = '{name}'\n{more}\n")
    };
    let mut game = town("storeys = 1", &(part("roof", "Hidden = {}") + &part("wall_left", "")), "");
    assert_eq!(reach(&mut game, [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]), 30.0);
    assert_eq!(
        value(&mut game, "raycast(from: vec3(0, 0.5, 0), direction: vec3(-1, 0, 0)).part"),
        "wall_left"
    );
    let said = warnings(&format!("[entities.house]\nBuilding = {{}}\n{}", part("rof", "")));
    assert!(said.contains("no part `rof`") && said.contains("`roof`"), "{said}");
}

#[test]
fn a_graph_can_build_on_and_that_outlasts_a_snapshot_and_a_save() {
    let graph =
        "on start { wait(0.1); find(\"house\").Building.storeys = 3; wait(0.2); save_game(); load_game() }";
    let mut game = town("storeys = 1, roof = 'flat'", "", graph);
    let top = |game: &mut Session| 20.0 - reach(game, [0.0, 20.0, 0.0], [0.0, -1.0, 0.0]);
    assert!((top(&mut game) - 3.15).abs() < 0.01 && run(&mut game, 10).is_empty());
    let snapshot = Snapshot::from_bytes(&game.simulation().snapshot().unwrap().to_bytes()).unwrap();
    let mut twin = Simulation::restore(game.simulation().game().clone(), snapshot).unwrap();
    assert_eq!(twin.hash(), game.simulation().hash());
    assert!(
        twin.evaluate("raycast(from: vec3(0, 20, 0), direction: vec3(0, -1, 0)).distance < 11")
            .unwrap()
            .to_string()
            == "true"
    );
    assert!(run(&mut game, 20).is_empty() && (top(&mut game) - 9.15).abs() < 0.01);
}

#[test]
fn it_levels_the_ground_under_its_walls() {
    let entities = "land.Terrain = { size = 60, cells = 120 }\nhouse = { Transform.position = [5, 2, 5], Building = {}, Levelling.margin = 0.6 }";
    let mut game = level(&format!("[entities]\n{entities}"), "");
    for corner in ["0.5, 0, 1.5", "9.5, 0, 8.5"] {
        assert_near(&mut game, &format!("ground_at(vec3({corner})).height"), 1.98, 0.001);
    }
}

#[test]
fn what_it_has_no_room_for_is_said() {
    let of = |settings: &str| warnings(&format!("entities.house.Building = {{ {settings} }}"));
    assert!(
        of("width = 5").contains("its stairs need a width of 5.9 m and a depth of 3.1 m"),
        "{}",
        of("width = 5")
    );
    assert!(of("rooms = 5").contains("each of its rooms needs 2 m"));
    assert_eq!(of("width = 5, stairs = false") + &of("width = 5.9, depth = 3.1"), "");
}

#[test]
fn a_camera_stays_in_the_room_with_its_subject_from_the_first_tick() {
    let others = walker("player", [0.0, 0.15, 0.0], 0.6)
        + "[entities.camera]\nCamera = { follow = 'player', distance = 9 }";
    let mut game = town("kind = 'hut', width = 4, depth = 4, storeys = 1, windows = 'none'", &others, "");
    for _ in 0..40 {
        run(&mut game, 1);
        assert!((1.0..1.75).contains(&game.viewpoint().position.z), "{}", game.viewpoint().position);
    }
}
