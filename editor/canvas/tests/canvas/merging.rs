//! Edits to two handlers, on two branches of a real git repository.

use std::path::Path;

use glam::Vec2;
use wirework_canvas::{Command, Sheet};

use crate::fixture::*;

fn git(folder: &Path, arguments: &str) {
    let mut git = std::process::Command::new("git");
    git.current_dir(folder).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", folder.join("none"));
    let ran = git
        .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
        .args(arguments.split(' '))
        .output()
        .expect("git is installed");
    assert!(ran.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&ran.stdout));
}

fn commit(folder: &Path, sheet: &Sheet, with_layout: bool) {
    std::fs::write(folder.join("a.wire"), sheet.text()).unwrap();
    if with_layout {
        std::fs::write(folder.join("a.wire.layout"), sheet.layout_text().unwrap()).unwrap();
    }
    git(folder, "add .");
    git(folder, "commit -m change");
}

/// Adds a step to a handler, and moves it.
fn extend(base: &Sheet, handler: &str, last: &str) -> Bench {
    let mut bench = Bench(base.clone());
    bench.insert("log(7)", Some(bench.exit(&format!("{handler}/{last}"))));
    bench.run(Command::Move {
        selection: bench.select(&[&format!("{handler}/log")]),
        by: Vec2::X * 48.0,
        onto: None,
    });
    bench
}

#[test]
fn edits_to_neighbouring_handlers_merge_cleanly_with_their_layout() {
    let base =
        Bench::new(&std::fs::read_to_string(repository("templates/crates/graphs/rules.wire")).unwrap()).0;
    let (ours, theirs) = (extend(&base, "on pressed restart", "restart"), extend(&base, "on thrown", "lose"));
    // Either the layout file was there already, or both branches make it and a new game's attribute merges them.
    for had_layout in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        git(folder, "init --initial-branch=ours");
        if !had_layout {
            std::fs::write(folder.join(".gitattributes"), "*.wire.layout merge=union\n").unwrap();
        }
        commit(folder, &base, had_layout);
        git(folder, "branch theirs");
        commit(folder, &ours.0, true);
        git(folder, "switch theirs");
        commit(folder, &theirs.0, true);
        git(folder, "merge --no-edit ours");

        let [text, layout] =
            ["a.wire", "a.wire.layout"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap());
        let merged = Bench(Sheet::read(base.vocabulary().clone(), &text, &layout).unwrap());
        assert_eq!(merged.0.complaint(), None);
        assert_eq!(merged.at("on pressed restart/log"), ours.at("on pressed restart/log"), "{layout}");
        assert_eq!(merged.at("on thrown/log"), theirs.at("on thrown/log"), "{layout}");
    }
}
