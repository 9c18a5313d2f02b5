//! What saving does to the bytes on disk, and what other programs' changes do to the open game.

use std::fs;

use wirework_project::{Project, SaveError, Settlement, Symbol};

use crate::folder::{Folder, MIXED, PLAIN, UTF_16, WINDOWS, replace, set_text, template_files, wait};

const LEVEL: &str = "levels/main.toml";

#[test]
fn opening_and_saving_touches_nothing() {
    for style in [PLAIN, WINDOWS, UTF_16, MIXED] {
        let folder = Folder::of("crates", style);
        let modified = |name: &String| folder.path(name).metadata().unwrap().modified().unwrap();
        let state = || (folder.bytes(), folder.bytes().keys().map(modified).collect::<Vec<_>>());
        let (before, mut project) = (state(), folder.open());
        assert!(project.loaded().problems.is_empty());
        assert!(!wait(&mut project));
        project.save().unwrap();
        assert!(state() == before);
        assert!(folder.recovery_files().is_empty() && project.take_notices().is_empty());
    }
}

#[test]
fn new_lines_and_renamed_files_follow_the_file_s_own_style() {
    for style in [PLAIN, WINDOWS, UTF_16] {
        let folder = Folder::of("empty", style);
        let mut project = folder.open();
        replace(&mut project, LEVEL, "[entities.help]", "[entities.'één']\n\n[entities.help]");
        project.apply(project.rename(&Symbol::File("graphs/walker.wire".into()), "new/runner").unwrap());
        project.save().unwrap();
        assert!(folder.bytes()[LEVEL] == style(project.text(LEVEL).unwrap()));
        assert!(
            folder.bytes()["graphs/new/runner.wire"] == style(&template_files("empty")["graphs/walker.wire"])
        );
        project.go_to_step(0);
        project.save().unwrap();
        assert!(!folder.path("graphs/new").exists());
    }
}

#[test]
fn untouched_lines_keep_their_bytes() {
    let folder = Folder::of("empty", PLAIN);
    folder.write("notes.txt", "one\r\ncafe\u{301}\nthree\rfour\r\nfive\r\nend");
    let mut project = folder.open();
    project.apply(set_text("notes.txt", "one\nnew\ncafé\nthree\nFOUR\nfive\nend".to_owned()));
    project.save().unwrap();
    assert_eq!(folder.read("notes.txt"), "one\r\nnew\r\ncafe\u{301}\nthree\rFOUR\r\nfive\r\nend");
}

#[test]
fn whatever_is_saved_reads_back_as_the_same_text() {
    let (folder, mut random) = (Folder::of("empty", PLAIN), fastrand::Rng::with_seed(1));
    let mut text =
        |pieces: &[&str]| (0..random.usize(..9)).map(|_| *random.choice(pieces).unwrap()).collect();
    for _ in 0..60 {
        folder.write("notes.txt", text(&["a", "e\u{301}", "\r", "\n", "\r\n"]));
        let (mut project, new): (_, String) = (folder.open(), text(&["a", "é", "\n", "\n"]));
        project.apply(set_text("notes.txt", new.clone()));
        project.save().unwrap();
        assert_eq!(**folder.open().text("notes.txt").unwrap(), new);
    }
}

#[test]
fn names_in_another_letter_case_or_with_decomposed_accents_are_kept() {
    let folder = Folder::of("empty", PLAIN);
    folder.write("graphs/Cafe\u{301}.WIRE", "var a = 1\n");
    for (from, to) in [("game.toml", "Game.TOML"), ("controls.wire", "Controls.wire"), ("graphs", "Graphs")] {
        fs::rename(folder.path(from), folder.path(to)).unwrap();
    }
    let mut project = folder.open();
    assert_eq!((project.settings_name(), project.controls_name()), ("Game.TOML", "Controls.wire"));
    project
        .apply(project.rename(&Symbol::GraphVariable("Graphs/Café.WIRE".into(), "a".into()), "b").unwrap());
    project.apply(project.rename(&Symbol::File("Graphs/rules.wire".into()), "Rules").unwrap());
    project.save().unwrap();
    assert_eq!(folder.read("Graphs/Cafe\u{301}.WIRE"), "var b = 1\n");
    assert!(folder.read(LEVEL).contains("Graphs/Rules.wire"));
    assert!(folder.open().loaded().game.is_some());
}

#[test]
fn broken_files_and_assets_are_listed_and_left_as_they_are() {
    let folder = Folder::of("empty", PLAIN);
    folder.write("graphs/latin.wire", b"# caf\xe9\non pressed jump {}\n");
    folder.write("levels/cut.toml", "[entities.a]\r\nShape = { box = [1,");
    folder.write("assets/tone.wav", [0xff, 0, 0xfe]);
    let (before, mut project) = (folder.bytes(), folder.open());
    assert!(project.names().eq(before.keys()));
    assert!(project.text("graphs/latin.wire").is_none() && project.text("assets/tone.wav").is_none());
    let problems = &project.loaded().problems;
    assert!(problems.iter().any(|problem| problem.message.contains("line 1 is not UTF-8")));
    assert!(problems.iter().any(|problem| problem.path.ends_with("cut.toml")));

    project.apply(set_text("graphs/latin.wire", String::new()));
    project.apply(set_text("assets/tone.wav", String::new()));
    assert!(!project.has_unsaved_work());
    assert!(project.delete_file("graphs/latin.wire").is_err() && project.new_graph("latin").is_err());
    assert!(
        project.rename(&Symbol::Action("jump".into()), "hop").unwrap_err().0.contains("graphs/latin.wire")
    );
    replace(&mut project, "game.toml", "Empty", "Mine");
    project.save().unwrap();
    assert!(folder.bytes().into_iter().all(|(name, bytes)| name == "game.toml" || before[&name] == bytes));

    folder.write("graphs/latin.wire", "# café\n");
    wait(&mut project);
    assert_eq!(&**project.text("graphs/latin.wire").unwrap(), "# café\n");
}

#[test]
fn a_failed_save_says_why_and_loses_nothing() {
    let folder = Folder::of("empty", PLAIN);
    let mut project = folder.open();
    let writable = folder.path(LEVEL).metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(folder.path(LEVEL), read_only).unwrap();
    project.apply(project.rename(&Symbol::File("graphs/walker.wire".into()), "runner").unwrap());
    let error = project.save().unwrap_err();
    assert_eq!(error, SaveError::Failed { file: LEVEL.into(), cause: "it is read-only".into() });
    assert!(folder.path("graphs/walker.wire").exists(), "the level on disk still needs it");

    drop(project);
    fs::set_permissions(folder.path(LEVEL), writable).unwrap();
    folder.open().save().unwrap();
    assert!(folder.read(LEVEL).contains("runner") && !folder.path("graphs/walker.wire").exists());
}

#[test]
fn outside_changes_to_clean_files_are_one_step_and_not_unsaved_work() {
    let folder = Folder::of("empty", PLAIN);
    let (before, mut project) = (folder.bytes(), folder.open());
    folder.replace("game.toml", "Empty", "Theirs");
    folder.write("graphs/added.wire", "on start {}\n");
    fs::remove_file(folder.path("tests/look.toml")).unwrap();
    assert!(wait(&mut project));
    assert_eq!(project.loaded().game.as_ref().unwrap().name(), "Theirs");
    assert!(project.text("graphs/added.wire").is_some() && project.text("tests/look.toml").is_none());
    assert!(!project.has_unsaved_work());
    assert_eq!(project.take_notices(), ["Reloaded game.toml and 2 other files, changed outside the editor."]);
    project.undo();
    project.save().unwrap();
    assert!(folder.bytes() == before);
}

/// The level, changed in the editor at the floor, and on disk as given.
fn in_conflict(from: &str, to: &str) -> (Folder, Project) {
    let folder = Folder::of("empty", PLAIN);
    let mut project = folder.open();
    replace(&mut project, LEVEL, "#a39f96", "#111111");
    // Neither the size nor the time gives this away.
    let time = folder.path(LEVEL).metadata().unwrap().modified().unwrap();
    folder.replace(LEVEL, from, to);
    fs::File::options().write(true).open(folder.path(LEVEL)).unwrap().set_modified(time).unwrap();
    assert_eq!(project.save(), Err(SaveError::Conflicts(vec![LEVEL.into()])));
    assert!(!folder.read(LEVEL).contains("#111111"));
    (folder, project)
}

#[test]
fn a_file_changed_on_both_sides_waits_for_the_user() {
    for (how, kept) in [
        (Settlement::KeepMine, [true, false]),
        (Settlement::TakeTheirs, [false, true]),
        (Settlement::Merge, [true, true]),
    ] {
        let (folder, mut project) = in_conflict("Right-drag to look", "#222222");
        project.settle(LEVEL, how);
        project.save().unwrap();
        assert_eq!(["#111111", "#222222"].map(|color| folder.read(LEVEL).contains(color)), kept);
    }
}

#[test]
fn changes_to_one_line_cannot_be_merged_and_the_conflict_outlives_the_editor() {
    let (folder, mut project) = in_conflict("#a39f96", "#222222");
    project.settle(LEVEL, Settlement::Merge);
    drop(project);
    let mut project = folder.open();
    assert_eq!(project.conflicts().next().unwrap().merged(), None);
    project.settle(LEVEL, Settlement::TakeTheirs);
    assert!(!project.has_unsaved_work());
    project.undo();
    assert!(project.text(LEVEL).unwrap().contains("#111111"));
}

#[test]
fn a_new_file_does_not_overwrite_one_that_came_from_outside() {
    let folder = Folder::of("empty", PLAIN);
    let mut project = folder.open();
    project.apply(project.new_graph("door").unwrap());
    folder.write("graphs/door.wire", "# Theirs\n");
    assert!(project.save().is_err());
    assert_eq!(folder.read("graphs/door.wire"), "# Theirs\n");
}
