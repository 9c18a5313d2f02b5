//! Undo and redo.

use wirework_project::{Edit, FileKind, Place, Project};

use crate::folder::{ENGINE, replace, set_text, template_files, texts};

fn empty() -> Project {
    Project::in_memory(ENGINE.clone(), template_files("empty"))
}

#[test]
fn undoing_back_to_what_is_saved_is_not_unsaved_work() {
    let mut project = empty();
    replace(&mut project, "game.toml", "Empty", "One");
    project.save().unwrap();
    replace(&mut project, "game.toml", "One", "Two");
    assert!(project.is_dirty("game.toml"));
    assert_eq!(project.undo(), Some(("Edit game.toml".to_owned(), Place::File("game.toml".to_owned()))));
    assert!(!project.has_unsaved_work());
    project.undo();
    assert!(project.has_unsaved_work());
    assert_eq!(
        (project.history().next_undo(), project.history().next_redo()),
        (None, Some("Edit game.toml"))
    );
    project.go_to_step(2);
    assert_eq!(project.loaded().game.as_ref().unwrap().name(), "Two");
    assert_eq!(project.redo(), None);
}

#[test]
fn typing_is_one_step_until_something_else_happens() {
    let mut project = empty();
    let typed = |text: &str| Edit { joins: true, ..set_text("notes.txt", text.to_owned()) };
    ["é", "éa", "èab"].into_iter().for_each(|text| project.apply(typed(text)));
    project.save().unwrap();
    project.apply(typed("èabc"));
    assert_eq!(project.history().done(), 2);
    project.apply(typed("èab"));
    assert_eq!(project.history().done(), 1, "typing that was rubbed out again is no step");
    project.undo();
    assert_eq!(texts(&project), template_files("empty"));
}

#[test]
fn an_edit_that_changes_nothing_is_no_step() {
    let mut project = empty();
    let (revision, text) = (project.revision(), project.text("game.toml").unwrap().replace('\n', "\r\n"));
    project.apply(set_text("game.toml", text));
    assert_eq!((project.history().done(), project.revision()), (0, revision));
}

#[test]
fn a_step_in_a_huge_level_holds_only_what_changed() {
    let level: String = (0..10_000)
        .map(|n| format!("[entities.e{n}]\nTransform = {{ position = [{n}, 0, 0] }}\n\n"))
        .collect();
    let mut project = Project::in_memory(ENGINE.clone(), [("levels/a.toml".to_owned(), level.clone())]);
    let edited = level.replace("[0, 0, 0]", "[0, 1, 0]").replace("[9999, 0, 0]", "[9999, 1, 0]");
    project.apply(set_text("levels/a.toml", edited.clone()));
    assert!(project.history().stored_bytes() < 200, "{}", project.history().stored_bytes());
    project.undo();
    assert!(**project.text("levels/a.toml").unwrap() == level);
    project.redo();
    assert!(**project.text("levels/a.toml").unwrap() == edited);
}

#[test]
fn problems_name_files_as_the_game_does_and_include_scenarios() {
    let mut project = empty();
    replace(&mut project, "tests/look.toml", "view.yaw", "view.yew");
    replace(&mut project, "graphs/rules.wire", "restart()", "restrat()");
    let files: Vec<_> =
        project.loaded().problems.iter().map(|problem| problem.path.to_str().unwrap()).collect();
    assert_eq!(files, ["graphs/rules.wire", "tests/look.toml"]);
}

#[test]
fn moving_a_node_does_not_load_the_game_again() {
    let mut project = empty();
    let game = project.loaded().game.clone().unwrap();
    project.apply(set_text("graphs/rules.wire.layout", "node 0 0 \"on pressed quit\"\n".to_owned()));
    assert!(std::sync::Arc::ptr_eq(&game, project.loaded().game.as_ref().unwrap()));
}

#[test]
fn files_are_made_copied_and_deleted_with_their_layouts() {
    let mut project = empty();
    project.apply(project.new_graph(" Doors\\café ").unwrap());
    project.apply(set_text("graphs/Doors/café.wire.layout", "node 0 0 \"on start\"\n".to_owned()));
    project.apply(project.duplicate_file("graphs/Doors/café.wire").unwrap());
    project.apply(project.duplicate_file("graphs/Doors/café_2.wire").unwrap());
    project.apply(project.delete_file("graphs/Doors/café.wire").unwrap());
    project.apply(project.new_scenario("first").unwrap());
    let made: Vec<&str> = project.names().filter_map(|name| name.strip_prefix("graphs/Doors/")).collect();
    assert_eq!(made, ["café_2.wire", "café_2.wire.layout", "café_3.wire", "café_3.wire.layout"]);
    assert_eq!(project.new_file_name(FileKind::Graph, "doors/b.wire").unwrap(), "graphs/Doors/b.wire");
    assert!(project.loaded().problems.iter().all(|problem| !problem.is_error()));
    assert!(project.delete_file("game.toml").is_err());
}

#[test]
fn a_file_s_name_must_suit_every_system_and_stay_in_the_game() {
    let mut project = empty();
    let long = "n".repeat(300);
    for name in ["", "../up", "/root", "a//b", "c:d", "why?", "Nul", "com1.x", ".a", "a.", "RULES", &long] {
        assert!(project.new_graph(name).is_err(), "{name}");
    }
    assert!(project.new_graph("rules.wire/inner").is_err());
    project.apply(set_text("../outside.toml", String::new()));
    assert!(!project.has_unsaved_work());
    assert!(project.take_notices()[0].contains("../outside.toml"));
}
