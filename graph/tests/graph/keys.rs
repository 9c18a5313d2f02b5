use wirework_graph::parse;

use crate::game::library;

fn keys(source: &str) -> Vec<String> {
    let mut keys: Vec<String> = parse(source, library().catalog()).unwrap().keys().into_values().collect();
    keys.sort();
    keys
}

#[test]
fn a_key_is_the_item_then_the_name_or_kind_then_the_ordinal() {
    let found =
        keys("param n = 1\non tick { log(n); let ball = make(); log(n + 1) }\non tick {}\nloose { wait(1) }");
    let wanted = [
        "loose/wait",
        "on tick",
        "on tick 2",
        "on tick/add",
        "on tick/ball",
        "on tick/get n",
        "on tick/get n 2",
        "on tick/log",
        "on tick/log 2",
        "param n",
    ];
    assert_eq!(found, wanted);
}

#[test]
fn an_edit_to_one_handler_changes_no_key_of_another() {
    let before = keys("on start { log(1) }\non tick { log(2); wait(1) }");
    let after =
        keys("var x = 1\n# why\non start { wait(x); log(0); log(1) }\n\n\non tick {\n  log(2)\n  wait(1)\n}");
    let of_tick =
        |keys: Vec<String>| keys.into_iter().filter(|key| key.starts_with("on tick")).collect::<Vec<_>>();
    assert_eq!(of_tick(before), of_tick(after));
}

#[test]
fn nodes_are_found_again_after_an_outside_edit() {
    let graph = |source| parse(source, library().catalog()).unwrap();
    let old = graph(
        "on tick { log(1); wait(1); log(dt * 2); wait(1); log(3) }\non start { wait(5); destroy(self) }",
    );
    let new = graph("on start { destroy(self) }");
    let found = new.keys_since(&old);
    assert_eq!(found["on start/get self"], "on start/get self");
    assert!(!found.contains_key("on start/wait"));

    let new = graph("on start { wait(5) }\non tick { log(0); log(7); log(dt * 2); wait(1); log(dt + 4) }");
    let found = new.keys_since(&old);
    let now = |key: &str| found.get(&format!("on tick/{key}")).map(|key| &key["on tick/".len()..]);
    assert_eq!(now("log 2"), Some("log 3"), "unchanged, but after new steps");
    assert_eq!(now("multiply"), Some("multiply"));
    assert_eq!(
        (now("wait"), now("wait 2")),
        (None, Some("wait")),
        "of two alike, the one whose neighbour is left"
    );
    assert_eq!(now("log 3"), Some("log 4"), "changed in place");

    let new = graph("on tick { make() }\non tick { log(1); wait(1); log(dt * 2); wait(1); log(3) }");
    assert_eq!(
        new.keys_since(&old)["on tick/wait 2"],
        "on tick 2/wait 2",
        "a handler of the same event was put first"
    );
}
