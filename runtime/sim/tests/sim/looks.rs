//! The sky and materials as a game's state and files.

use wirework_sim::{Driver, Engine, Key, Pack, Session, Start};

use crate::fixture::*;
use crate::packs::pack;

const BRICKS: (&str, &str) = ("materials/bricks.toml", "texture = 'bricks'\nroughness = 0.25\ncount = 4\n");
const GOLD: (&str, &str) = ("materials/Gold.toml", "metallic = 1\n");

fn material(game: &mut Session, name: &str) -> String {
    let field = |field: &str| value(game, &format!("find(\"{name}\").Material.{field}"));
    ["metallic", "roughness", "count"].map(field).join(" ")
}

#[test]
fn a_day_runs_with_the_game_s_speed_and_a_level_with_no_sky_gets_one() {
    let mut game = level(
        "",
        "on start { set_hour(17, day_length: 24) }\nwhen is_night() { log(round(time)); set_game_speed(0.5) }",
    );
    assert_eq!(run(&mut game, 70), ["1"]);
    run(&mut game, 830);
    assert_near(&mut game, "hour_of_day()", 1.0, 0.03);
}

#[test]
fn the_first_sky_that_is_not_hidden_counts_and_a_preset_keeps_its_distances() {
    let skies = "[entities.one]\nSky = { hour = 8 }\n[entities.two]\nSky = { hour = 9, haze = 50 }";
    let mut game = level(
        skies,
        "on start { log(hour_of_day()); hide(find(\"one\")); log(hour_of_day()); set_sky(\"night\") }",
    );
    assert_eq!(run(&mut game, 1), ["8", "9"]);
    assert_eq!(
        ["is_night()", "find(\"two\").Sky.haze", "find(\"one\").Sky.hour"].map(|it| value(&mut game, it)),
        ["true", "50", "8"]
    );
}

#[test]
fn a_material_has_its_own_values_then_its_prefab_s_then_its_file_s() {
    let level = "graphs = 'graphs/main.wire'\n[entities]\nplain = { Shape = {}, Material.file = 'Materials/Bricks.toml' }
copy = { prefab = 'prefabs/wall.toml', Material.metallic = 0.5 }\nother = { prefab = 'prefabs/wall.toml', Material.file = 'materials/gold.toml' }
bare = { Shape = {} }";
    let wall = (
        "prefabs/wall.toml",
        "[entities.wall]\nShape = {}\nMaterial = { count = 2, file = 'materials/bricks.toml' }",
    );
    let graph = ("graphs/main.wire", "on start { set_material(find(\"bare\"), \"materials/bricks.toml\") }");
    let plain = game(&[BRICKS, GOLD, wall, graph, ("levels/main.toml", level)]);
    let shipped =
        Pack::from_bytes(Engine::new().into(), &pack(plain.clone()).to_bytes().unwrap()).unwrap().game;
    for game in [plain, shipped] {
        let mut game = Session::new(game, &Start::default(), Driver::Devices).unwrap();
        assert_eq!(run(&mut game, 1), [""; 0]);
        let found = ["plain", "copy", "other", "bare"].map(|name| material(&mut game, name));
        assert_eq!(found, ["0 0.25 4", "0.5 0.25 2", "1 0.7 8", "0 0.25 4"]);
    }
}

#[test]
fn a_saved_game_keeps_the_hour_and_what_graphs_did_to_lights_and_materials() {
    let graph = "on pressed jump { set_hour(22); find(\"lamp\").Light.on = false; find(\"lamp\").Material.count = 3 }\non pressed crouch { set_hour(3); find(\"lamp\").Light.on = true; find(\"lamp\").Material.count = 5 }";
    let mut game = playable("[entities.lamp]\nShape = {}\nLight = {}\nMaterial = {}", graph);
    for key in [Key::Space, Key::Digit1, Key::C, Key::Digit2] {
        assert_eq!([hold(&mut game, &[key], 2), run(&mut game, 3)].concat(), [""; 0]);
    }
    assert_eq!(
        ["hour_of_day()", "find(\"lamp\").Light.on", "find(\"lamp\").Material.count"]
            .map(|it| value(&mut game, it)),
        ["22", "false", "3"]
    );
}

#[test]
fn what_is_wrong_with_a_material_is_said_at_its_line() {
    for (file, text, wanted) in [
        ("materials/a.toml", "\nroughnes = 1", ["materials/a.toml:2", "`roughness`"]),
        (
            "materials/a.toml",
            "file = 'materials/a.toml'",
            ["materials/a.toml:1", "cannot be made from another"],
        ),
        ("materials/a.toml", "glow = '=time'", ["materials/a.toml:1", "cannot have a formula"]),
        ("materials/a.toml", "color_map = 'assets/gone.png'", ["materials/a.toml:1", "assets/gone.png"]),
        (
            "levels/main.toml",
            "[entities.a]\nShape = {}\nMaterial.file = 'materials/brick.toml'",
            ["main.toml:3", "materials/bricks.toml"],
        ),
        ("levels/main.toml", "[entities.a]\nMaterial = {}", ["main.toml:1", "no Shape or Model"]),
        (
            "levels/main.toml",
            "[entities.a]\nShape = {}\nMaterial.opacity = 0.2",
            ["main.toml:1", "`blending`"],
        ),
        (
            "levels/main.toml",
            "[entities.a]\nParticles = { preset = 'fire', rate = 500 }",
            ["main.toml:1", "`custom`"],
        ),
        ("levels/main.toml", "[entities.a]\nSky.kind = 'picture'", ["main.toml:1", "has no `picture`"]),
    ] {
        let said: String = load(&[BRICKS, (file, text)]).problems.iter().map(ToString::to_string).collect();
        assert!(wanted.iter().all(|it| said.contains(it)), "{text}: {said}");
    }
}
