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
