//! Seeing and hearing.

use wirework_sim::{Key, Session};

use crate::fixture::{assert_near, block, hold, playable, run, value};
use crate::navigation::walker;

const TELLING: &str = "on saw(who) { log(\"saw {who}\") }\non lost_sight(who) { log(\"lost {who}\") }\non forgot { log(\"forgot\") }
on heard(kind, by) { log(\"heard {kind}\") }\n";
const NIGHT: &str = "[entities.sky]\nSky.hour = 0\n";

/// A watcher at the origin that looks along -Z, and the player.
fn watched(senses: &str, [x, z]: [f32; 2], entities: &str, graph: &str) -> Session {
    let watcher = walker("watcher", [0.0; 3], 0.6) + &format!("Senses = {{ {senses} }}\n");
    let player = walker("player", [x, 0.0, z], 0.6) + "graphs = 'behaviours/third_person.wire'\n";
    playable(&[&watcher, &player, entities].concat(), &format!("{TELLING}{graph}"))
}

fn is_seen(place: [f32; 2], entities: &str, keys: &[Key]) -> bool {
    hold(&mut watched("", place, entities, ""), keys, 50) == ["saw player"]
}

#[test]
fn it_sees_within_its_cone_and_its_ring_and_never_through_a_wall() {
    let seen = [[0.0, -14.0], [0.0, -16.0], [8.0, -5.0], [9.5, -5.0], [0.0, 1.2], [0.0, 2.0]]
        .map(|it| is_seen(it, "", &[]));
    assert_eq!(seen, [true, false, true, false, true, false]);
    let [wall, low] = [3.0, 1.3].map(|height| block("wall", [0.0, height / 2.0, -4.0], [9.0, height, 0.1]));
    assert_eq!(
        [
            is_seen([0.0, -5.0], &wall, &[]),
            is_seen([0.0, -5.0], &low, &[]),
            is_seen([0.0, -5.0], &low, &[Key::C])
        ],
        [false, true, false]
    );
    assert!(!is_seen([0.0, -1.0], &block("wall", [0.0, 1.5, -0.5], [9.0, 3.0, 0.05]), &[]));
    assert!(is_seen([0.0, -5.0], &wall.replace("'static'", "'static', blocks_sight = false"), &[]));
    assert!(is_seen([0.0, -5.0], &walker("bystander", [0.0, 0.0, -2.0], 0.6), &[]));
}

#[test]
fn darkness_and_crouching_hide_and_a_lamp_shows() {
    let lamp = format!("{NIGHT}[entities.lamp]\nTransform.position = [2, 2, -11]\nLight = {{}}\n");
    let shaded = lamp.clone() + &block("screen", [1.0, 2.0, -11.0], [0.1, 4.0, 2.0]);
    assert_eq!(
        [NIGHT, &lamp, &shaded, &lamp.replace("{}", "{ on = false }")].map(|it| is_seen(
            [0.0, -11.0],
            it,
            &[]
        )),
        [false, true, false, false]
    );
    assert_eq!([is_seen([0.0, -4.0], NIGHT, &[]), is_seen([0.0, -4.0], NIGHT, &[Key::C])], [true, false]);
    assert_eq!([is_seen([0.0, -8.0], "", &[Key::C]), is_seen([0.0, -10.0], "", &[Key::C])], [true, false]);
    assert_near(&mut watched("", [0.0, -11.0], NIGHT, ""), "light_on(find_player())", 0.0, 0.0);
}

#[test]
fn it_takes_time_to_notice_and_remembers_where_someone_last_was() {
    let mut game = watched(
        "notice_seconds = 2, memory = 1",
        [0.0, -7.5],
        "",
        "on start { wait(2); set_position(find_player(), vec3(0, 0.9, 20)) }",
    );
    assert!(run(&mut game, 30).is_empty());
    assert_near(&mut game, "sensed(find(\"watcher\")).awareness", 0.5, 0.11);
    assert_eq!(run(&mut game, 45), ["saw player"]);
    assert_eq!(run(&mut game, 80), ["lost player"]);
    assert_near(&mut game, "sensed(find(\"watcher\")).at.z", -7.5, 0.01);
    assert_eq!(value(&mut game, "sensed(find(\"watcher\")).who"), "player");
    assert_eq!(run(&mut game, 60), ["forgot"]);
    assert_eq!(value(&mut game, "sensed(find(\"watcher\")).remembers"), "false");
}

#[test]
fn it_keeps_to_the_one_of_a_group_that_it_has_in_sight() {
    let prey = [("far", -9.0), ("near", -5.0)]
        .map(|(name, z)| walker(name, [1.0, 0.0, z], 0.6) + "groups = ['prey']\n")
        .concat();
    let graph =
        "on start { wait(1); set_position(find(\"far\"), vec3(-1, 0.9, -3)); wait(1); hide(find(\"near\")) }";
    let mut game = watched("looks_for = 'prey'", [0.0, -2.0], &prey, graph);
    assert_eq!(run(&mut game, 110), ["saw near"]);
    assert_eq!(run(&mut game, 40), ["lost near", "saw far"]);
}

#[test]
fn each_wall_halves_how_far_a_noise_carries() {
    let hears = |range: f32, walls: usize| {
        let walls: String = (0..walls)
            .map(|nth| block(&format!("wall{nth}"), [0.0, 2.0, 2.0 + nth as f32], [9.0, 4.0, 0.1]))
            .collect();
        let graph = format!("on start {{ make_noise(vec3(0, 0, 10), range: {range}, kind: \"shot\") }}");
        run(&mut watched("", [50.0, 0.0], &walls, &graph), 3) == ["heard shot"]
    };
    assert_eq!(
        [hears(11.0, 0), hears(9.0, 0), hears(21.0, 1), hears(19.0, 1), hears(41.0, 2), hears(39.0, 2)],
        [true, false].repeat(3)[..]
    );
}

#[test]
fn it_hears_running_and_not_creeping() {
    let said = |senses, keys: &[Key]| hold(&mut watched(senses, [-2.0, 5.0], "", ""), keys, 45);
    assert_eq!(said("", &[Key::D]), ["heard footsteps"; 2]);
    assert!(
        said("hears_walking = 8", &[Key::D, Key::C]).is_empty()
            && said("", &[]).is_empty()
            && said("hearing = 0", &[Key::D]).is_empty()
    );
}
