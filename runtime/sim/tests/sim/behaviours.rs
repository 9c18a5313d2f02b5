use wirework_graph::parse;
use wirework_sim::{Engine, Key, Outcome};

use crate::fixture::{FLOOR, SETTINGS, load};
use crate::twins::{Twins, causes};

/// It walks along +X at 2 m/s for as long as D is down.
const PLAYER: &str = "
[entities.player]
Transform = { position = [0, 0.5, 0] }
Shape = { sphere = 1 }
Body = { upright = true, friction = 0 }
groups = [\"heroes\"]
graphs = [\"graphs/walk.wire\", MORE]
";

/// The floor, the player with `more` graphs, and `entities`, under a level's `rules`.
fn game(more: &str, entities: &str, rules: &str) -> Twins {
    Twins::new(&[
        (
            "levels/main.toml",
            &format!("graphs = \"graphs/main.wire\"\n{FLOOR}{}{entities}", PLAYER.replace("MORE", more)),
        ),
        ("levels/next.toml", ""),
        (
            "levels/secret.toml",
            &format!("{}{}", PLAYER.replace("MORE", ""), thing("end", 0.0, "\"behaviours/level_exit.wire\"")),
        ),
        ("controls.wire", "action walk = key(\"D\")\naction interact = key(\"E\")"),
        ("graphs/walk.wire", "on tick { set_velocity(self, vec3(if input.walk then 2 else 0, 0, 0)) }"),
        ("graphs/listen.wire", "on died(who) { log(\"{self} hears of {who}\") }"),
        ("graphs/main.wire", rules),
        ("prefabs/drop.toml", "[entities.drop]\ngroups = [\"drops\"]"),
    ])
}

fn thing(name: &str, x: f32, graphs: &str) -> String {
    format!(
        "[entities.{name}]\nTransform = {{ position = [{x}, 0.5, 0] }}\nShape = {{}}\ngraphs = [{graphs}]\n"
    )
}

fn using(name: &str, parameters: &str) -> String {
    format!("{{ use = \"behaviours/{name}.wire\", {parameters} }}")
}

#[test]
fn each_is_described_canonical_and_clean_in_a_game_that_declares_nothing() {
    for behaviour in Engine::new().behaviours {
        let level = format!(
            "{}Body = {{ motion = \"static\" }}",
            thing("it", 0.0, &format!("\"{}\"", behaviour.path))
        );
        let settings = ("game.toml", "format = 1\nname = \"Bare\"\nstart = \"main\"");
        let loaded =
            load(&[settings, ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"\n{level}"))]);
        let wanted = if behaviour.path.ends_with("/portal.wire") { "this portal leads nowhere" } else { "" };
        assert_eq!(loaded.problems.iter().map(|it| &*it.message).collect::<String>(), wanted);
        let file = loaded.draft.graphs.iter().find(|it| it.file == behaviour.path).unwrap();
        let mut descriptions = file.parameters.iter().map(|it| &it.description).chain([&file.description]);
        assert!(descriptions.all(|it| it.ends_with('.')), "{}", behaviour.path);
        let printed = parse(behaviour.text, Engine::new().nodes.catalog())
            .unwrap()
            .to_text(Engine::new().nodes.catalog());
        assert_eq!(printed, behaviour.text);
    }
}

#[test]
fn a_rotator_spins_and_a_mover_goes_there_rests_and_comes_back() {
    let graphs = format!(
        "\"behaviours/rotator.wire\", {}",
        using("mover", "offset = [0, 2, 0], seconds = 1, rest = 0.5, eases = false")
    );
    let mut game = game("", &thing("it", 9.0, &graphs), "");
    game.pass(31);
    game.near("angles(rotation_of(find(\"it\"))).yaw", 46.5, 0.01);
    for (ticks, height) in [(0, 1.5), (30, 2.5), (30, 2.5), (60, 0.5), (60, 1.5)] {
        game.pass(ticks);
        game.is_at("it", [9.0, height, 0.0]);
    }
}

#[test]
fn a_coin_is_a_shape_and_one_behaviour_and_only_the_player_takes_it() {
    let entities = thing("coin", 2.0, &using("collectible", "adds_to = \"score\", amount = 5"))
        + &thing("gem", 4.0, &using("collectible", "kind = \"gem\", collected_by = \"heroes\""))
        + "Body = { motion = \"static\" }\n"
        + &thing("safe", 20.0, &using("collectible", "adds_to = \"score\""))
        + "[entities.crate]\nTransform = { position = [20, 2, 0] }\nShape = {}\nBody = {}";
    let mut game =
        game("", &entities, "on collected(item, by, kind, amount) { log(\"{item} {by} {kind} {amount}\") }");
    game.key(Key::D, true);
    assert_eq!(game.run(150), ["coin player coin 5", "gem player gem 1"]);
    assert_eq!(game.value("\"{game.score} {find(\"coin\")} {find(\"safe\")}\""), "5 none safe");
}

#[test]
fn a_spawner_keeps_to_both_its_limits() {
    let spawner = using(
        "spawner",
        "prefab = \"prefabs/drop.toml\", seconds = 0.25, at_once = 2, in_all = 3, spread = [1, 0, 0]",
    );
    let mut game = game(
        "",
        &thing("tap", 9.0, &spawner),
        "on start { wait(1.1); for drop in group(\"drops\") { destroy(drop) } }",
    );
    for (ticks, count) in [(15, "0"), (1, "1"), (48, "2"), (6, "0"), (60, "1")] {
        game.pass(ticks);
        assert_eq!(game.value("count(group(\"drops\"))"), count);
    }
    game.near("position_of(find(\"drop\")).x", 9.0, 1.0);
}

#[test]
fn a_timer_counts_in_a_variable_and_ends_once_or_again_and_again() {
    let entities = thing("once", 9.0, &using("timer", "seconds = 2, shown_in = \"score\""))
        + &thing("again", 9.0, &using("timer", "seconds = 1.25, repeats = true"));
    let mut game = game("", &entities, "on timer_done(timer) { log(\"{timer} {round(time * 60)}\") }");
    game.pass(60);
    assert_eq!(game.value("game.score"), "1");
    assert_eq!(game.run(180), ["again 75", "once 120", "again 150", "again 225"]);
    assert_eq!(game.value("game.score"), "0");
    let level = format!(
        "graphs = [\"graphs/main.wire\", {}]",
        using("timer", "seconds = 1, shown_in = \"score\", counts_up = true")
    );
    let mut game = Twins::new(&[
        ("levels/main.toml", &level),
        ("graphs/main.wire", "on timer_done { log(game.score) }"),
    ]);
    assert_eq!(game.run(90), ["1"]);
}

const REPORT: &str = "on hurt(who, amount, by) { log(\"{who} -{amount} {by}\") }\non healed(who, amount) { log(\"{who} +{amount}\") }\non died(who) { log(\"{who} died\") }\n";

#[test]
fn health_is_safe_for_a_while_heals_to_its_most_and_tells_only_its_own_entity_and_the_level() {
    let graphs = format!(
        "\"graphs/listen.wire\", {}",
        using("health", "points = 5, safe_seconds = 1, shown_in = \"score\", delay = 0.5")
    );
    let rules = format!(
        "{REPORT}fn hit(amount: int) {{ send(damage, to: find(\"it\"), amount: amount, by: find(\"player\")); wait(0.6) }}\n\
         on start {{ hit(2); hit(2); send(heal, to: find(\"it\"), amount: 9); hit(1); wait(0.6); hit(9); send(heal, to: find(\"it\"), amount: 1) }}"
    );
    let mut game = game("\"graphs/listen.wire\"", &thing("it", 9.0, &graphs), &rules);
    assert_eq!(game.run(60), ["it -2 player"]);
    assert_eq!(game.value("game.score"), "3");
    assert_eq!(game.run(100), ["it +2", "it -1 player", "it -4 player", "it hears of it", "it died"]);
    assert_eq!(game.value("find(\"it\")"), "it");
    game.pass(30);
    assert_eq!(game.value("find(\"it\")"), "none");
}

#[test]
fn what_happens_at_zero_is_chosen() {
    let question = "\"{is_hidden(find(\"player\"))} {outcome} {find(\"player\").health.points} {round(position_of(find(\"player\")).x)}\"";
    for (fate, wanted) in [
        ("nothing", "false playing 0 2"),
        ("hide", "true playing 0 2"),
        ("lose", "false lost 0 2"),
        ("respawn", "false playing 3 0"),
    ] {
        let rules = "on start { wait(1); send(damage, to: find(\"player\"), amount: 3, by: none) }";
        let mut game = game(&using("health", &format!("at_zero = \"{fate}\"")), "", rules);
        game.key(Key::D, true);
        game.pass(65);
        assert_eq!(game.value(question), wanted, "{fate}");
    }
}

#[test]
fn health_whose_points_are_set_to_nothing_dies_once() {
    let rules = "on start { wait(0.5); find(\"player\").health.points -= 9 }\non died { game.score += 1 }";
    let mut game = game(&using("health", "at_zero = \"nothing\""), "", rules);
    game.pass(65);
    assert_eq!(game.value("\"{game.score} {find(\"player\").health.points}\""), "1 0");
}

#[test]
fn a_damager_hurts_for_as_long_as_it_touches_and_a_bullet_once() {
    let zone = "Body = { motion = \"static\", trigger = true }\n";
    let entities = thing("lava", 2.0, &using("damager", "seconds = 0.4, hurts = \"heroes\""))
        + zone
        + &thing("weedkiller", 2.0, &using("damager", "hurts = \"drops\""))
        + zone
        + &thing("mine", 6.0, &using("damager", "amount = 4, single_use = true"))
        + zone;
    let mut game = game(&using("health", "points = 20, safe_seconds = 0"), &entities, REPORT);
    game.key(Key::D, true);
    assert_eq!(game.run(240), ["player -1 lava", "player -1 lava", "player -1 lava", "player -4 mine"]);
    assert_eq!(game.value("find(\"mine\")"), "none");
}

#[test]
fn a_level_exit_leads_on_or_where_it_says_and_the_last_wins() {
    for (graph, level, outcome) in [
        ("\"behaviours/level_exit.wire\"".to_owned(), "next", Outcome::Playing),
        (using("level_exit", "to = \"secret\""), "secret", Outcome::Won),
    ] {
        let mut game = game("", &thing("exit", 2.0, &graph), "");
        game.pass(20);
        assert_eq!(game.simulation().level(), "main");
        game.key(Key::D, true);
        game.pass(45);
        assert_eq!((game.simulation().level().as_str(), game.simulation().outcome().0), (level, outcome));
    }
}

#[test]
fn only_the_nearest_interactable_in_reach_prompts_and_answers() {
    let entities = thing("lever", 3.0, &using("interactable", "prompt = \"Pull\""))
        + &thing("bell", 4.0, &using("interactable", "prompt = \"Ring\""));
    let mut game = game("", &entities, "on interact(who, what) { log(\"{who} {what}\") }");
    for (walk, prompt, said) in [
        (0, None, &[][..]),
        (60, Some("Pull"), &["player lever"]),
        (60, Some("Ring"), &["player bell"]),
        (90, None, &[]),
    ] {
        game.key(Key::D, true);
        game.pass(walk);
        game.key(Key::D, false);
        game.key(Key::E, true);
        assert_eq!(game.run(3), said);
        assert_eq!(game.simulation().prompt().map(|it| it.as_str()), prompt);
        game.key(Key::E, false);
    }
}

#[test]
fn an_interactable_gives_way_to_one_in_front_and_not_to_one_out_of_reach_or_sight() {
    let switch = |name: &str, z: f32, settings: &str| {
        let graph = using("interactable", &format!("prompt = '{name}', {settings}"));
        format!("[entities.{name}]\nTransform.position = [0, 0.5, {z}]\ngraphs = [{graph}]\n")
    };
    let wall = crate::fixture::block("wall", [0.0, 1.0, -1.0], [4.0, 4.0, 0.1]);
    for (settings, wanted) in [("reach = 3", "front"), ("reach = 1", "back"), ("needs_sight = true", "back")]
    {
        let mut game =
            game("", &(switch("front", -2.0, settings) + &switch("back", 1.5, "reach = 3") + &wall), "");
        game.pass(2);
        assert_eq!(game.simulation().prompt().unwrap(), wanted, "{settings}");
    }
}

#[test]
fn an_interactable_says_which_action_it_lacks() {
    let mut game = game("", &thing("lever", 1.0, &using("interactable", "button = \"use\"")), "");
    assert_eq!(
        causes(game.run(1)),
        ["there is no action `use`; add it to the controls graph, as in `action use = key(\"E\")`"]
    );
}

#[test]
fn a_door_is_a_shape_and_one_behaviour() {
    let mut game = game("", &thing("gate", 2.0, "\"behaviours/door.wire\""), "");
    game.pass(2);
    for place in [[1.5, 0.5, -0.5], [2.0, 0.5, 0.0]] {
        game.tap(Key::E);
        game.pass(10);
        game.tap(Key::E);
        game.pass(40);
        game.is_at("gate", place);
    }
}

#[test]
fn a_game_s_own_event_takes_the_place_of_the_engine_s() {
    let settings = format!("{SETTINGS}[events.hurt]\nwords = \"text\"");
    let graph = "on start { send(hurt, words: \"ouch\") }\non hurt(words) { log(words) }";
    assert_eq!(Twins::new(&[("game.toml", &settings), ("graphs/main.wire", graph)]).run(1), ["ouch"]);
}
