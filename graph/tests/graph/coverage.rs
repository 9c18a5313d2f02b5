//! Holds `tests/programs` to having a program for every kind of node, every node of the library and every message.

use std::collections::BTreeSet;
use std::path::Path;

use wirework_graph::model::{Kind, Operator};

use crate::game::library;
use crate::programs::OUTCOMES;

/// The text of a file under `src`, or of each in a folder there, without comments, attributes or tests.
fn code(path: &Path) -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path);
    if let Ok(folder) = std::fs::read_dir(&path) {
        return folder.flat_map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.lines().map(str::trim).take_while(|&line| line != "#[cfg(test)]");
    lines.filter(|line| !line.starts_with("//") && !line.starts_with("#[")).map(str::to_owned).collect()
}

/// The kinds of the nodes in the programs that run.
fn kinds() -> impl Iterator<Item = &'static Kind> {
    let running = OUTCOMES.iter().filter(|outcome| outcome.checked.programs.iter().all(Option::is_some));
    running
        .flat_map(|outcome| outcome.checked.graphs.iter().flatten())
        .flat_map(|graph| graph.nodes())
        .map(|(_, node)| &node.kind)
}

#[test]
fn every_kind_of_node_and_every_operator_is_in_a_program_that_runs() {
    let variant = |text: &str| text.split(|c: char| !c.is_alphabetic()).next().unwrap().to_owned();
    let lines = code(Path::new("model/kind.rs"));
    let declared =
        lines.iter().skip_while(|line| *line != "pub enum Kind {").take_while(|line| *line != "impl Kind {");
    let mut unseen: BTreeSet<String> =
        declared.filter(|line| line.starts_with(char::is_uppercase)).map(|line| variant(line)).collect();
    assert!(unseen.len() > 30);
    unseen.extend(Operator::ALL.map(|operator| format!("{:?}", Kind::Binary(operator))));
    for kind in kinds().map(|kind| format!("{kind:?}")) {
        unseen.retain(|other| *other != kind && *other != variant(&kind));
    }
    assert_eq!(unseen, BTreeSet::new());
}

#[test]
fn every_node_of_the_library_is_in_a_program_that_runs() {
    let library = library();
    let own = library.catalog().declarations().iter().filter(|declaration| declaration.category != "Tests");
    let unseen: BTreeSet<&str> = own
        .map(|it| it.name.as_str())
        .filter(|&name| !kinds().any(|kind| *kind == Kind::Call(name.to_owned())))
        .collect();
    assert_eq!(unseen, BTreeSet::new());
}

/// The string literals on a line of Rust.
fn literals(line: &str) -> Vec<String> {
    let line = line.replace("'\"'", "").replace("\\\\", "\u{1}").replace("\\\"", "\u{2}");
    line.split('"')
        .skip(1)
        .step_by(2)
        .map(|text| text.replace('\u{1}', "\\").replace('\u{2}', "\""))
        .collect()
}

/// Whether a text has the pieces of a format in order, with anything in its gaps.
fn fits(format: &str, text: &str) -> bool {
    let mut pieces = format
        .split('{')
        .map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest.trim_matches('}')));
    pieces.try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// A message is any string of three words or more in the code that reads, checks and runs graphs.
#[test]
fn every_message_is_given_by_a_program() {
    let said: Vec<&String> = OUTCOMES.iter().flat_map(|outcome| &outcome.said).flatten().collect();
    let is_for_users = |line: &String| {
        let is_panic =
            line.contains("unreachable!") || (line.contains(".expect(\"") && !line.contains("tokens"));
        !is_panic && [".doc(", ".also(", ".example("].iter().all(|setter| !line.contains(setter))
    };
    let paths = ["text", "compile", "vm", "nodes", "library", "environment", "diagnostic.rs"];
    let lines = paths.into_iter().flat_map(|path| code(Path::new(path))).filter(is_for_users);
    let is_sentence =
        |text: &String| text.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count() >= 3;
    let messages: BTreeSet<String> = lines.flat_map(|line| literals(&line)).filter(is_sentence).collect();
    assert!(messages.len() > 250);
    let excused: Vec<String> =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/unsaid.txt"))
            .unwrap()
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(str::to_owned)
            .collect();
    let unsaid = messages.into_iter().filter(|message| !said.iter().any(|text| fits(message, text)));
    let unsaid: Vec<String> =
        unsaid.filter(|message| !excused.iter().any(|start| message.starts_with(start))).collect();
    assert!(
        unsaid.is_empty(),
        "no program gives these, and `unsaid.txt` does not say why:\n{}",
        unsaid.join("\n")
    );
}
