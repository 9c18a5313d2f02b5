//! The manual's page of nodes and components.

use serde_json::{Value, json};

use crate::program::{Scratch, repository};

#[test]
fn the_reference_page_is_what_the_declarations_give() {
    let page = std::fs::read_to_string(repository("docs/reference.md")).unwrap();
    let is_current = page == Scratch::new().run("nodes --markdown").ok();
    assert!(is_current, "run `wirework nodes --markdown > docs/reference.md`");
}

#[test]
fn every_node_s_example_uses_it_and_compiles() {
    let scratch = Scratch::with("empty");
    let reference: Value = serde_json::from_str(&scratch.run("nodes --json").ok()).unwrap();
    let mut game = "var numbers: list<int>\nvar prices: map<text, int>\nstate idle {}\n".to_owned();
    let mut controls = scratch.read("game/controls.wire");
    let nodes = reference["nodes"].as_array().unwrap();
    for (index, node) in nodes.iter().enumerate() {
        let [name, example] = ["name", "example"].map(|key| node[key].as_str().unwrap());
        assert!(example.contains(&format!("{name}(")), "{name}: {example}");
        let is_formula = node["kind"] == "pure" && example.starts_with(&format!("{name}("));
        match (is_formula, node["graphs"] == json!(["controls"])) {
            (true, true) => controls += &format!("action example_{index} = {example}\n"),
            (false, true) => controls += &format!("on frame {{ {example} }}\n"),
            (true, false) => game += &format!("on tick {{ log({example}) }}\n"),
            (false, false) => game += &format!("on tick {{ {example} }}\n"),
        }
    }
    assert!(nodes.len() > 150);
    scratch.write("game/controls.wire", controls);
    scratch.write("game/graphs/examples.wire", game);
    scratch.write(
        "game/game.toml",
        "format = 1\nname = 'Examples'\nstart = 'main'\nvariables.score = 0\nevents.alarm = {}\n",
    );
    scratch.write(
        "game/prefabs/coin.toml",
        "[entities.coin]\ngroups = ['guards']\nShape = {}\nBody = {}\ngraphs = ['graphs/examples.wire']\n",
    );
    scratch.write("game/materials/gold.toml", "metallic = 1\n");
    assert_eq!(scratch.run("check game").ok(), "0 errors, 0 warnings\n");
}
