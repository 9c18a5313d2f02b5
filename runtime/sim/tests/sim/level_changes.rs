use wirework_sim::{Key, Outcome};

use crate::twins::{Twins, causes};

const SETTINGS: &str = "format = 1\nname = \"Test\"\nstart = \"main\"\nlevels = [\"main\", \"cave\"]\ngraphs = [\"graphs/story.wire\"]\n\
    [variables]\nscore = 0\nkept = { type = \"entity\" }\n[events.ping]\nfrom = \"text\"";

fn game(story: &str, main: &str) -> Twins {
    Twins::new(&[
        ("game.toml", SETTINGS),
        ("controls.wire", "action again = key(\"R\")"),
        (
            "levels/main.toml",
            "graphs = \"graphs/main.wire\"\n[entities.a]\n[entities.b]\nparent = \"a\"\nShape = {}\nBody = { motion = \"static\" }\n[entities.c]",
        ),
        (
            "levels/cave.toml",
            "gravity = [0, 2, 0]\n[entities.x]\ngroups = [\"g\"]\n[entities.y]\ngroups = [\"g\"]\n[entities.bubble]\ngroups = [\"g\"]\nShape = {}\nBody = {}",
        ),
        ("levels/attic.toml", ""),
        ("graphs/story.wire", story),
        ("graphs/main.wire", main),
    ])
}

#[test]
fn the_game_s_graphs_and_variables_outlive_a_level_and_its_own_do_not() {
    let story = r#"var visits = 0
on start { send(ping, after: 1, from: "game") }
on level_started { visits += 1; log("{current_level()} {visits} {game.score} {state}") }
on ping(from) { log(from) }
state before { on tick { go after } }
state after { on enter { wait(1.5); log("waited") } }"#;
    let main = r#"on start {
  game.score = 5; game.kept = find("a")
  send(ping, after: 1, from: "level")
  wait(0.5)
  go_to_level("cave")
  log("still {current_level()} with {find("a")}")
  wait(0.1)
  log("never")
}"#;
    let mut game = game(story, main);
    assert_eq!(game.run(31), ["main 1 5 before", "still main with a"]);
    assert_eq!((game.simulation().level().as_str(), game.simulation().has_started()), ("cave", false));
    assert_eq!(game.run(60), ["cave 2 5 after", "game", "waited"]);
    assert_eq!(
        game.value("\"{exists(game.kept)} {find(\"a\")} {group(\"g\")} {round(time * 60)}\""),
        "false none [x, y, bubble] 91"
    );
    game.near("position_of(find(\"bubble\")).y", 1.0, 0.03);
}

#[test]
fn next_level_follows_the_game_s_order_and_says_when_there_is_none() {
    let mut game =
        game("on level_started { log(\"{current_level()} {has_next_level()}\"); next_level() }", "");
    assert_eq!(
        causes(game.run(5)),
        ["main true", "cave true", "attic false", "`attic` is the last level; ask `has_next_level()` first"]
    );
}

#[test]
fn restart_level_keeps_the_variables_and_clears_the_outcome_and_the_pause() {
    let main = "on start { game.score += 1; find(\"c\").Transform.position.x += 1; if game.score == 1 { lose(); pause(); set_game_speed(3) } }\n\
        on pressed again even_while_paused { restart_level() }";
    let mut game = game("", main);
    game.pass(5);
    assert_eq!(game.simulation().outcome().0, Outcome::Lost);
    game.key(Key::R, true);
    game.pass(5);
    assert_eq!(game.value("\"{game.score} {outcome} {is_paused()} {game_speed()}\""), "2 playing false 1");
    game.is_at("c", [1.0, 0.0, 0.0]);
}

#[test]
fn restart_goes_back_to_the_first_level_with_everything_as_it_was() {
    let story = "var visits = 0\non level_started { visits += 1; game.score += 1; log(\"{current_level()} {visits} {game.score}\") }\non pressed again { restart() }";
    let mut game = game(story, "on start { wait(0.1); next_level() }");
    assert_eq!(game.run(20), ["main 1 1", "cave 2 2"]);
    game.tap(Key::R);
    assert_eq!(game.run(3), ["main 1 1"]);
}
