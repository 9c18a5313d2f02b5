use wirework_sim::{Driver, Session, Start};

use crate::fixture::{SETTINGS, game, run, session, value};

const DOOR: &str = r##"
[entities.knob]
parent = "door"
Transform = { position = [1, 0, 0] }

[entities.door]
parent = ""
Transform = { rotation = [0, 90, 0] }
Shape = { box = [2, 3, 0.2], color = "#8a5a2b" }
groups = "doors"
graphs = [{ use = "graphs/door.wire", needs = 2, handle = "knob" }]
"##;
const DOOR_GRAPH: &str = "param needs = 1\nparam word = \"none\"\nparam handle: entity\n\
    on start { log(\"{self} {needs} {word} {position_of(handle)} {self.Shape.size} {self.Shape.color}\") }";

#[test]
fn a_placed_prefab_keeps_all_that_it_does_not_override_and_its_own_parts() {
    let level = r##"
        [entities.front]
        prefab = "prefabs/door.toml"
        [entities.back]
        prefab = "Prefabs\\Door.toml"
        Transform = { position = [0, 0, 10] }
        Shape = { color = "#FFFFFF" }
        graphs = [{ use = "graphs/door.wire", word = "open" }]
        [entities.house]
        prefab = "prefabs/house.toml"
    "##;
    let house = "[entities.house]\nTransform = { position = [0, 5, 0] }\n[entities.side]\nparent = \"house\"\nprefab = \"prefabs/door.toml\"";
    let mut game = session(&[
        ("levels/main.toml", level),
        ("prefabs/door.toml", DOOR),
        ("prefabs/house.toml", house),
        ("graphs/door.wire", DOOR_GRAPH),
    ]);
    let wanted = [
        "front 2 none (0, 0, -1) (2, 3, 0.2) #8a5a2b",
        "back 2 open (0, 0, 9) (2, 3, 0.2) #ffffff",
        "side 2 none (0, 5, -1) (2, 3, 0.2) #8a5a2b",
    ];
    assert_eq!(run(&mut game, 1), wanted);
    assert_eq!(value(&mut game, "group(\"doors\")"), "[front, back, side]");
    assert_eq!(value(&mut game, "[parent_of(find(\"side\")), parent_of(find(\"house\"))]"), "[house, none]");
}

#[test]
fn a_spawned_prefab_is_there_at_once_starts_afterwards_and_goes_with_its_children() {
    let graph = "on start {
        let door = spawn(\"prefabs/door.toml\", at: vec3(1, 2, 3), rotation: rotation())
        door.Shape.size.x = 7
        log(in_group(door, \"doors\"))
        wait(0)
        destroy(door)
    }";
    let mut game = session(&[
        ("graphs/main.wire", graph),
        ("prefabs/door.toml", DOOR),
        ("graphs/door.wire", DOOR_GRAPH),
    ]);
    assert_eq!(run(&mut game, 1), ["true", "door 2 none (2, 2, 3) (7, 3, 0.2) #8a5a2b"]);
    assert_eq!(game.simulation().world().len(), 2);
    run(&mut game, 1);
    assert_eq!(game.simulation().world().len(), 0);
}

#[test]
fn a_game_declares_components_variables_events_and_graphs_of_its_own() {
    let settings = r##"
        format = 1
        name = "Test"
        start = "levels/main.toml"
        graphs = ["graphs/game.wire"]
        [variables]
        home = [1, 2, 3]
        tint = { type = "color", value = "#f00" }
        names = { type = "list<text>", value = ["zoë"] }
        [events.hurt]
        amount = "int"
        [components.Health]
        points = 10
        friend = { type = "entity" }
        title = "nobody"
    "##;
    let level = "graphs = \"graphs/main.wire\"\n[entities.a]\nHealth = { friend = \"b\" }\n[entities.b]\nHealth = { points = 3, title = \"boss\" }";
    let graph = "on hurt(amount) { def it = find(\"a\").Health.friend.Health; it.points -= amount; log(\"{it.title} {it.points}\") }";
    let own = "on start { log(\"{game.home} {game.tint} {game.names}\"); send(hurt, amount: 2) }";
    let mut game = session(&[
        ("game.toml", settings),
        ("levels/main.toml", level),
        ("graphs/main.wire", graph),
        ("graphs/game.wire", own),
    ]);
    assert_eq!(run(&mut game, 1), ["(1, 2, 3) #ff0000 [zoë]", "boss 1"]);
}

#[test]
fn a_level_is_chosen_by_its_name_or_its_file_in_any_letter_case() {
    let game = game(&[("game.toml", SETTINGS), ("Levels/Grüne Höhle.TOML", "[entities.bat]")]);
    let entities = |level: &str| {
        let session =
            Session::new(game.clone(), &Start { level: Some(level.into()), seed: 0 }, Driver::Devices);
        session.map(|session| session.simulation().world().len()).map_err(|error| error.to_string())
    };
    assert_eq!(entities("main"), Ok(0));
    assert_eq!(entities("grüne höhle"), Ok(1));
    assert_eq!(entities("levels\\Grüne Höhle.toml"), Ok(1));
    assert_eq!(entities("mian"), Err("there is no level `mian`; did you mean `main`?".into()));
}
