//! Runs every file in `tests/programs`, each of which says in comments what it should give.
//!
//! `#> text` is the next line of the log, after two seconds on one entity. `#! cause (help)` is a
//! diagnostic on the comment's own line; several are joined by ` #! `.

use std::path::Path;

use crate::game::{Game, check, library};

fn marked<'a>(line: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    line.split(mark).skip(1).map(str::trim)
}

fn run(source: &str) -> Result<(), String> {
    let (program, diagnostics) = check("test.wire", source);
    let found: Vec<String> =
        diagnostics.iter().map(|d| format!("{}: {} ({})", d.span.line, d.message, d.help)).collect();
    let lines = source.lines().zip(1..);
    let wanted: Vec<String> =
        lines.flat_map(|(line, at)| marked(line, "#! ").map(move |text| format!("{at}: {text}"))).collect();
    if found != wanted {
        return Err(format!("wanted\n  {}\nfound\n  {}", wanted.join("\n  "), found.join("\n  ")));
    }
    let wanted: Vec<&str> = source.lines().flat_map(|line| marked(line, "#> ")).collect();
    assert!(!wanted.is_empty() || !found.is_empty(), "the file expects nothing");
    let log = program.map_or(Vec::new(), |program| {
        let mut game = Game::of(vec![program]);
        game.spawn(0);
        game.run(120)
    });
    if log == wanted {
        Ok(())
    } else {
        Err(format!("wanted\n  {}\nlogged\n  {}", wanted.join("\n  "), log.join("\n  ")))
    }
}

fn programs() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs")).unwrap();
    let files = folder.map(|entry| entry.unwrap());
    let programs: Vec<_> = files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap()))
        .collect();
    assert!(programs.len() > 10);
    programs
}

#[test]
fn each_program_gives_what_it_says() {
    let failures: Vec<String> = programs()
        .iter()
        .filter_map(|(name, source)| Some(format!("{name}: {}", run(source).err()?)))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn each_program_is_in_canonical_form() {
    let library = library();
    for (name, source) in programs() {
        if let Ok(graph) = wirework_graph::parse(&source, library.catalog()) {
            assert_eq!(graph.to_text(library.catalog()), source, "{name}");
        }
    }
}

#[test]
fn a_program_cut_off_anywhere_is_checked_without_a_panic_and_errors_have_a_line_and_help() {
    for (name, source) in programs() {
        for (end, _) in source.char_indices().step_by(7) {
            let cut = &source[..end];
            for diagnostic in check(&name, cut).1 {
                assert!(
                    (1..=cut.lines().count() as u32).contains(&diagnostic.span.line),
                    "{cut}\n{diagnostic:?}"
                );
                assert!(
                    cut.get(diagnostic.span.start..diagnostic.span.end).is_some(),
                    "{cut}\n{diagnostic:?}"
                );
                assert!(!diagnostic.help.is_empty(), "{cut}\n{diagnostic:?}");
            }
        }
    }
}
