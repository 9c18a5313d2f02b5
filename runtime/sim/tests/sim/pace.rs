use wirework_sim::Key;

use crate::fixture::FLOOR;
use crate::twins::Twins;

const BALL: &str =
    "[entities.ball]\nTransform = { position = [0, 50, 0] }\nShape = { sphere = 1 }\nBody = {}\n";
const HEIGHT: &str = "position_of(find(\"ball\")).y";

#[test]
fn a_second_of_the_game_is_the_same_fall_at_any_speed() {
    for (speed, ticks) in [(0.25, 240), (1.0, 60), (2.5, 24), (10.0, 6)] {
        let graph = format!("var sum = 0.0\non start {{ set_game_speed({speed}) }}\non tick {{ sum += dt }}");
        let mut game = Twins::level(BALL, &graph);
        game.pass(1 + ticks);
        let seconds = 61.0 / 60.0;
        game.near("time", seconds, 1e-3);
        game.near("main.sum", seconds, 1e-3);
        game.near(HEIGHT, 50.0 - 9.81 * seconds * seconds / 2.0, 0.1);
    }
}

#[test]
fn at_the_highest_speed_a_trigger_that_is_crossed_within_a_tick_reports_both() {
    let level = format!(
        "graphs = \"graphs/main.wire\"\ngravity = [0, 0, 0]\n{BALL}[entities.gate]\nTransform = {{ position = [5, 50, 0] }}\n\
         Shape = {{ box = [0.2, 4, 4] }}\nBody = {{ motion = \"static\", trigger = true }}\ngraphs = \"graphs/gate.wire\""
    );
    let mut game = Twins::new(&[
        ("levels/main.toml", &level),
        (
            "graphs/main.wire",
            "on start { set_game_speed(10); wait(0); set_velocity(find(\"ball\"), vec3(60, 0, 0)) }",
        ),
        ("graphs/gate.wire", "on trigger_enter { log(\"in\") }\non trigger_exit { log(\"out\") }"),
    ]);
    assert_eq!(game.run(2), ["in", "out"]);
    game.pass(3);
}

#[test]
fn a_fast_game_s_lift_carries_its_load_and_does_not_throw_it() {
    let entities = format!(
        "{}[entities.load]\nTransform = {{ position = [0, 0.5, 0] }}\nShape = {{ box = 1 }}\nBody = {{}}",
        FLOOR.replace("static", "kinematic")
    );
    let mut game = Twins::level(
        &entities,
        "on start { set_game_speed(8) }\non tick { find(\"floor\").Transform.position.y += dt }",
    );
    for _ in 0..30 {
        game.pass(1);
        game.near("position_of(find(\"load\")).y - time", 0.5, 0.02);
    }
}

#[test]
fn a_pause_stops_time_and_bodies_but_not_the_handlers_that_ask_and_a_restart_ends_it() {
    let graph = "on pressed menu even_while_paused { if is_paused() { resume() } else { pause(); set_game_speed(2) } }\n\
        on pressed again even_while_paused { restart() }\non pressed jump { log(\"jump\") }\n\
        on tick even_while_paused { if input.jump { game.score += 1 } }\non start { wait(0.5); log(\"late\") }";
    let mut game = Twins::new(&[
        ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"\n{BALL}")),
        ("graphs/main.wire", graph),
        ("controls.wire", "action menu = key(\"P\")\naction again = key(\"R\")\naction jump = key(\"J\")"),
    ]);
    game.pass(9);
    game.tap(Key::P);
    game.pass(1);
    let before = game.value(&format!("[time, {HEIGHT}]"));
    game.key(Key::J, true);
    game.pass(60);
    assert_eq!(game.value(&format!("[time, {HEIGHT}]")), before);
    assert_eq!(game.value("[dt, game.score]"), "[0, 60]");
    assert!(game.simulation().has_started());

    game.tap(Key::P);
    game.pass(10);
    assert_eq!(game.run(2), ["late"]);
    game.tap(Key::P);
    game.pass(2);
    game.tap(Key::R);
    game.pass(2);
    assert_eq!(game.value("\"{is_paused()} {game_speed()} {round(dt * 600)}\""), "false 1 10");
}

#[test]
fn a_contact_is_not_reported_again_during_a_pause() {
    let level = format!("{FLOOR}graphs = \"graphs/main.wire\"\n{}", BALL.replace("50", "0.6"));
    let mut game = Twins::new(&[
        ("levels/main.toml", &level),
        ("graphs/main.wire", "on hit even_while_paused { log(\"hit\"); pause() }"),
    ]);
    assert_eq!(game.run(40), ["hit"]);
}
