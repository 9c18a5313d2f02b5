//! Renaming what graphs use of one another.

use wirework_project::Symbol;

use crate::renames::{check, game};

#[test]
fn a_function_is_renamed_in_every_graph_that_calls_it() {
    check(
        Symbol::Function("graphs/health.wire".into(), "hurt".into()),
        &[
            (
                "graphs/health.wire",
                "var hurt = 0\nfn «hurt»(by: int) { hurt += by }\non hit(other) { «hurt»(1); other.health.«hurt»(2) }",
            ),
            ("graphs/health.wire.layout", "node 1 2 \"fn «hurt»/set\"\nnode 3 4 \"on hit/health.«hurt»\"\n"),
            ("graphs/b.wire", "fn hurt() {}\non hit(other) { hurt(); other.health . «hurt»(by: 1) }"),
        ],
    );
}

#[test]
fn a_state_is_renamed_wherever_it_is_gone_to_or_tested() {
    check(
        Symbol::State("graphs/guard.wire".into(), "idle".into()),
        &[
            (
                "graphs/guard.wire",
                "var idle = 0\nstate «idle» { on hit { go  «idle» } }\non tick { log(\"idle\"); log(in_state(«idle») and state == \"«idle»\" and idle > 0) }",
            ),
            (
                "graphs/guard.wire.layout",
                "tidy 1 2 \"state «idle»/on hit\"\nframe 0 0 99 99 \"idle\" state «idle»\n",
            ),
            (
                "graphs/b.wire",
                "state idle {}\non hit(other) { log(other.guard.state == \"«idle»\" or state == \"idle\") }",
            ),
        ],
    );
}

#[test]
fn a_variable_is_renamed_where_other_graphs_read_it_or_give_it() {
    check(
        Symbol::GraphVariable("graphs/life.wire".into(), "points".into()),
        &[
            ("graphs/life.wire", "param «points» = 3"),
            ("prefabs/p.toml", "[entities.p]\ngraphs = ['graphs/life.wire']"),
            (
                "graphs/b.wire",
                "var points = 0\non hit(other) { other.life.«points» -= points + life.«points» + self.b.points\n\
                 add_graph(other, \"life\", «points»: 1); spawn(\"prefabs/p.toml\", at: vec3(0, 0, 0), «points»: (2)) }",
            ),
        ],
    );
}

#[test]
fn graphs_levels_events_and_actions_are_renamed_where_nodes_name_them() {
    let user = "on hit(other) { if has_graph(other, \"«life»\") { other.«life».heal(«life».points); log(other.«life».points) }; log(\"life\") }";
    let life = ("graphs/«life».wire", "var points = 3\nfn heal(by: int) { points += by }");
    check(Symbol::File("graphs/life.wire".into()), &[life, ("graphs/b.wire", user)]);
    let refusal = game(&[life, ("graphs/b.wire", user)])
        .rename(&Symbol::File("graphs/life.wire".into()), "game")
        .unwrap_err();
    assert_eq!(refusal.0, "graphs/b.wire uses this graph by name, and `game` already means something else.");

    check(
        Symbol::File("levels/two.toml".into()),
        &[("levels/«two».toml", ""), ("graphs/a.wire", "on start { go_to_level(\"«two»\") }")],
    );
    check(
        Symbol::Event("ring".into()),
        &[("game.toml", "SETTINGS\n[events.«ring»]"), ("graphs/a.wire", "on start { wait_for(«ring») }")],
    );
    check(
        Symbol::Action("jump".into()),
        &[
            ("controls.wire", "action «jump» = key(\"Space\")"),
            ("graphs/a.wire", "on start { wait_for(\"pressed «jump»\") }"),
        ],
    );
}
