//! Overrides of a copy's children, and what is known of a game that has errors.

use wirework_ecs::{Value, Vec3};
use wirework_sim::Shape;

use crate::fixture::{SETTINGS, load, run, session, value};

const CAR: &str = r#"
[entities.car]
Shape = { box = [2, 1, 4] }
Body = {}
graphs = ["graphs/say.wire"]
[entities.wheel]
parent = "car"
Shape = { sphere = 0.5 }
graphs = ["graphs/say.wire"]
"#;
const GARAGE: &str =
    "[entities.garage]\n[entities.parked]\nparent = \"garage\"\nprefab = \"prefabs/car.toml\"";
const SAY: &str = "param word = \"hi\"\non start { log(\"{self} {word} {self.Shape.size.x}\") }";

fn with_prefabs(level: &str) -> [(&str, &str); 4] {
    [
        ("levels/main.toml", level),
        ("prefabs/car.toml", CAR),
        ("prefabs/garage.toml", GARAGE),
        ("graphs/say.wire", SAY),
    ]
}

#[test]
fn a_copy_overrides_its_children_at_any_depth_and_leaves_things_out() {
    let level = r#"
        [entities.flag]
        parent = "home/parked/wheel"
        [entities.home]
        prefab = "prefabs/garage.toml"
        [entities.home.children.parked]
        without = ["Body", "graphs/say.wire"]
        [entities.home.children.parked.children.wheel]
        Shape = { size = 3 }
        groups = ["spares"]
        graphs = [{ use = "graphs/say.wire", word = "flat" }]
    "#;
    let mut game = session(&with_prefabs(level));
    assert_eq!(run(&mut game, 30), ["wheel flat 3"]);
    assert_eq!(value(&mut game, "parent_of(find(\"flag\")) == group(\"spares\")[0]"), "true");
    assert_eq!(value(&mut game, "position_of(find(\"parked\"))"), "(0, 0, 0)", "it has no body to fall with");
}

#[test]
fn mistakes_in_a_copy_are_named() {
    let level = r#"
        [entities.a]
        prefab = "prefabs/car.toml"
        without = ["Bdy", "Transform"]
        children.weel = {}
        children.wheel = { parent = "b" }
        [entities.b]
        children = {}
    "#;
    let problems = load(&with_prefabs(level)).problems;
    let said: Vec<String> = problems.iter().map(|it| format!("{} ({})", it.message, it.help)).collect();
    let wanted = [
        "there is no component or graph `Bdy` (did you mean `Body`?)",
        "every entity has a `Transform` (remove this)",
        "`a` has no child `weel` from its prefab (did you mean `wheel`?)",
        "a copy cannot change the `parent` of one of its children (change it in the prefab)",
        "only a copy of a prefab has `children` (to make a child, give an entity a `parent`)",
    ];
    assert_eq!(said, wanted);
}

#[test]
fn a_level_with_errors_still_has_all_that_could_be_read() {
    let level = "gravity = 3\n[entities.a]\nparent = \"b\"\nShape = { box = [2, 2, 2], color = 7 }\n\
        graphs = [\"graphs/main.wire\"]\n[entities.b]\nparent = \"a\"\nprefab = \"prefabs/car.toml\"";
    for settings in [SETTINGS, "not TOML"] {
        let broken =
            [("game.toml", settings), ("graphs/main.wire", "on {"), ("levels/cut.toml", "[entities")];
        let loaded = load(&[&with_prefabs(level)[..], &broken].concat());
        assert!(loaded.game.is_none() && loaded.draft.levels[0].blueprint.is_none());
        let main = loaded.draft.levels[1].blueprint.as_ref().unwrap();
        assert_eq!(
            main.parts.iter().map(|part| part.path.as_str()).collect::<Vec<_>>(),
            ["a", "b", "b/wheel"]
        );
        assert_eq!((main.whole, main.parts[0].graphs.len()), (false, 1));
        let world = main.to_world(loaded.draft.names.environment().registry().clone());
        assert_eq!(world.query::<&Shape>().filter(|shape| shape.size == Vec3::splat(2.0)).count(), 1);
    }
}

#[test]
fn graphs_see_an_action_that_is_not_yet_wired_and_are_not_blamed_for_it() {
    let controls = ("controls.wire", "action jump = key(\"Space\")\naction move = nothing");
    let loaded = load(&[controls, ("graphs/main.wire", "on pressed move { log(input.move.x) }")]);
    assert!(loaded.problems.iter().all(|problem| problem.path.ends_with("controls.wire")));
    let events = loaded.names.unwrap().environment().events().to_vec();
    assert!(
        ["pressed jump", "pressed move"].iter().all(|name| events.iter().any(|event| *event.name == **name))
    );
}

#[test]
fn parameters_have_their_descriptions_and_their_constant_defaults() {
    let graph = "## Opens.\n\nvar open = false\n## How fast,\n## in m/s.\nparam speed: float = -2\n\
        param to = vec3(0, -1.5, 0)\nparam late = time + 1\nparam who: entity\non start { nonsense() }";
    let loaded = load(&[("graphs/main.wire", graph)]);
    let graph = &loaded.draft.graphs[0];
    let found: Vec<_> =
        graph.parameters.iter().map(|it| (it.index, it.description.as_str(), it.default.clone())).collect();
    let wanted = [
        (1, "How fast, in m/s.", Some(Value::Float(-2.0))),
        (2, "", Some(Value::Vec3(Vec3::new(0.0, -1.5, 0.0)))),
        (3, "", None),
        (4, "", Some(Value::Entity(Default::default()))),
    ];
    assert_eq!((graph.description.as_str(), &found[..]), ("Opens.", &wanted[..]));
}

#[test]
fn listed_levels_come_first_and_the_rest_by_name() {
    let settings = format!("levels = [\"Z\", \"main\"]\n{SETTINGS}");
    let loaded = load(&[
        ("game.toml", &settings),
        ("levels/z.toml", ""),
        ("levels/b.toml", ""),
        ("levels/a.toml", ""),
    ]);
    assert!(loaded.game.is_some());
    assert_eq!(
        loaded.draft.levels.iter().map(|level| level.level_name()).collect::<Vec<_>>(),
        ["z", "main", "a", "b"]
    );
}
