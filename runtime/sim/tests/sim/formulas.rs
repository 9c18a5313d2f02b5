//! Derived fields.

use wirework_ecs::{ComponentId, Value, Vec3};
use wirework_sim::{Engine, Game, Input, Simulation, Start};

use crate::data::errors;
use crate::fixture::{SETTINGS, assert_near, game, level, load, run, session, source, value};

/// Each comes before what it reads.
const SKY: &str = r#"
[entities.flag]
Transform = { position = '=position_of(find("pole")) + vec3(0, 1, 0)' }

[entities.pole]
parent = "moon"

[entities.moon]
Transform = { position = '=find("planet").Transform.position + vec3(0, 0, 2)' }

[entities.planet]
Transform = { position = "=vec3(time * 60 + 5, game.score, 0)", scale = "=2 + time * 60" }
"#;

#[test]
fn a_formula_sees_this_tick_s_value_of_all_that_it_reads() {
    let mut session = level(SKY, "on tick { game.score += 10 }");
    assert_eq!(value(&mut session, "position_of(find(\"flag\"))"), "(5, 1, 2)", "before the first tick");
    assert_eq!(run(&mut session, 3), [""; 0]);
    assert_eq!(value(&mut session, "position_of(find(\"flag\"))"), "(8, 31, 2)");
    assert_eq!(value(&mut session, "find(\"planet\").Transform.scale"), "(5, 5, 5)");
}

#[test]
fn entities_that_share_a_formula_follow_one_another_in_order() {
    let settings = format!("{SETTINGS}[components.Link]\nto = {{ type = 'entity' }}");
    let link =
        |n: usize| format!("[entities.l{n}]\nprefab = 'prefabs/link.toml'\nLink = {{ to = 'l{}' }}\n", n + 1);
    let chain =
        (0..50).map(link).collect::<String>() + "[entities.l50]\nTransform = { position = '=time * 60' }";
    let prefab = "[entities.link]\nLink = {}\nTransform = { position = '=self.Link.to.Transform.position + vec3(1, 0, 0)' }";
    let mut session =
        session(&[("game.toml", &settings), ("levels/main.toml", &chain), ("prefabs/link.toml", prefab)]);
    assert_eq!(run(&mut session, 2), [""; 0]);
    assert_eq!(value(&mut session, "position_of(find(\"l0\"))"), "(52, 2, 2)");
}

#[test]
fn a_formula_that_reads_an_entity_which_play_chooses_comes_after_the_rest() {
    let settings = format!("{SETTINGS}target = {{ type = 'entity' }}");
    let entities = format!(
        "graphs = 'graphs/main.wire'\n[entities.a]\nTransform = {{ position = '=position_of(game.target)' }}\n{SKY}"
    );
    let graph = "on start { game.target = find(\"flag\") }";
    let mut session =
        session(&[("game.toml", &settings), ("levels/main.toml", &entities), ("graphs/main.wire", graph)]);
    assert_eq!(run(&mut session, 2), [""; 0]);
    assert_eq!(value(&mut session, "position_of(find(\"a\"))"), "(7, 1, 2)");
}

#[test]
fn copies_inherit_override_and_drop_formulas_and_spawned_ones_have_them_at_once() {
    let prefab = "[entities.lamp]\n[entities.bulb]\nparent = 'lamp'\nShape = { glow = '=find(\"planet\").Transform.position.x / 10' }";
    let copy = |name: &str, bulb: &str| {
        format!("[entities.{name}]\nprefab = 'prefabs/lamp.toml'\nchildren.bulb = {{ {bulb} }}\n")
    };
    let copies = [
        ("a", ""),
        ("b", "Shape.glow = 3"),
        ("c", "Shape.glow = '=game.score + 2'"),
        ("d", "without = 'Shape'"),
    ];
    let entities =
        format!("graphs = 'graphs/main.wire'\n{SKY}{}", copies.map(|(name, bulb)| copy(name, bulb)).concat());
    let graph = "on start { wait(0.05); spawn(\"prefabs/lamp.toml\", at: vec3(0, 0, 0)) }";
    let mut session = session(&[
        ("prefabs/lamp.toml", prefab),
        ("levels/main.toml", &entities),
        ("graphs/main.wire", graph),
    ]);
    assert_eq!(run(&mut session, 4), [""; 0]);
    for (name, glow) in [("a", 0.9), ("b", 3.0), ("c", 2.0), ("lamp", 0.9)] {
        assert_near(&mut session, &format!("children_of(find(\"{name}\"))[0].Shape.glow"), glow, 1e-3);
    }
}

#[test]
fn a_formula_wins_over_a_graph_goes_on_while_paused_and_is_not_a_text_with_two_signs() {
    let entities =
        "[entities.a]\nLabel = { text = '=\"Score {game.score}\"' }\n[entities.b]\nLabel = { text = '== 5' }";
    let graph = "on start { pause() }\non tick even_while_paused { game.score += 1; find(\"a\").Label.text = \"mine\" }";
    let mut session = level(entities, graph);
    run(&mut session, 3);
    assert_eq!(value(&mut session, "[find(\"a\").Label.text, find(\"b\").Label.text]"), "[Score 3, = 5]");
}

#[test]
fn a_kinematic_body_starts_where_its_formula_does_and_carries_what_is_on_it() {
    let entities = "[entities.lift]\nTransform = { position = '=vec3(0, 20 + time, 0)' }\nShape = { box = [4, 1, 4] }\nBody = { motion = 'kinematic' }
        [entities.load]\nTransform = { position = [0, 21, 0] }\nShape = { box = 1 }\nBody = {}";
    let mut session = level(entities, "");
    run(&mut session, 120);
    assert_near(&mut session, "position_of(find(\"load\")).y", 23.0, 0.1);
}

#[test]
fn errors_and_faults_have_the_line_of_the_formula() {
    let wrong = SKY.replace("game.score", "game.scor");
    assert_eq!(errors(&[("levels/main.toml", &wrong)]), ["main.toml:12: `game` has no `scor`"]);
    let prefab = "[entities.a]\n\nShape = { glow = '=\"bright\"' }";
    let found = errors(&[
        ("prefabs/a.toml", prefab),
        ("levels/main.toml", "[entities.a]\nprefab = 'prefabs/a.toml'"),
    ]);
    assert!(found.len() == 1 && found[0].starts_with("a.toml:3: "), "{found:?}");
    for formula in ["=", "=_", "=1 +", "=random(0, 1)", "=1 } on tick {"] {
        let found =
            errors(&[("levels/main.toml", &format!("[entities.a]\nShape = {{ glow = '{formula}' }}"))]);
        assert!(found.len() == 1 && found[0].starts_with("main.toml:2: "), "{formula}: {found:?}");
    }
    let said = run(&mut level("[entities.a]\nShape = { glow = '=1 / game.score' }", ""), 1);
    assert!(said.len() == 1 && said[0].starts_with("levels/main.toml:3"), "{said:?}");
}

#[test]
fn a_cycle_names_every_field_in_it() {
    let circle = SKY.replace("time * 60 + 5", "find(\\\"flag\\\").Transform.position.x");
    let names = "`flag.Transform.position` reads `moon.Transform.position`, which reads `planet.Transform.position`, which reads `flag.Transform.position`";
    assert_eq!(
        errors(&[("levels/main.toml", &circle)]),
        [format!("main.toml:3: these formulas go round in a circle: {names}")]
    );
    let prefab = "[entities.a]\nTransform = { scale = '=self.Transform.scale * 2' }";
    assert_eq!(
        errors(&[
            ("prefabs/a.toml", prefab),
            ("levels/main.toml", "[entities.b]\nprefab = 'prefabs/a.toml'")
        ]),
        ["a.toml:2: the formula of `a.Transform.scale` reads itself"]
    );
}

#[test]
fn reading_a_level_again_keeps_lines_and_first_values_right() {
    let first = load(&[("levels/main.toml", SKY)]);
    let again = |level: &str| {
        Game::reload(Engine::new().into(), &source(&[("levels/main.toml", level)]), &first.draft)
    };
    let moved = again(&SKY.replace("+ 5", "+ 6"));
    let flag = &moved.draft.levels[0].blueprint.as_ref().unwrap().parts[0];
    assert_eq!(flag.components[&ComponentId::TRANSFORM][0], Value::Vec3(Vec3::new(6.0, 1.0, 2.0)));
    let wrong = SKY.replace("game.score", "scor");
    assert_eq!(again(&wrong).problems, load(&[("levels/main.toml", &wrong)]).problems);
}

#[test]
fn formulas_survive_a_snapshot() {
    let game = game(&[("levels/main.toml", SKY)]);
    let mut first = Simulation::new(game.clone(), &Start::default()).unwrap();
    (0..5).for_each(|_| first.tick(&Input::default()));
    let mut second = Simulation::restore(game, first.snapshot().unwrap()).unwrap();
    [&mut first, &mut second].into_iter().for_each(|simulation| simulation.tick(&Input::default()));
    assert_eq!(first.hash(), second.hash());
    assert_eq!(second.evaluate("position_of(find(\"flag\")).x").unwrap().to_string(), "11");
}
