//! `check` and `fmt`.

use std::path::Path;
use std::sync::Arc;

use anstream::println;
use serde_json::json;
use wirework_assets::write_file;
use wirework_player::command::report;
use wirework_sim::{Engine, Game, Loaded, Problem, Scenario, reformat};

use crate::run::{open, source};
use crate::{Failure, counted};

pub(crate) fn check(engine: &Arc<Engine>, folder: &Path, json: bool) -> Result<(), Failure> {
    let problems = problems(engine, folder);
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let warnings = problems.len() - errors;
    if json {
        let problems: Vec<_> = problems.iter().map(to_json).collect();
        println!("{:#}", json!({ "errors": errors, "warnings": warnings, "problems": problems }));
    } else {
        report(&problems);
        println!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
    }
    Failure::unless(errors == 0)
}

fn problems(engine: &Arc<Engine>, folder: &Path) -> Vec<Problem> {
    let source = match open(folder) {
        Ok(source) => source,
        Err(problem) => return vec![*problem],
    };
    let Loaded { mut problems, names, game, .. } = Game::load(engine.clone(), &source);
    problems.extend(game.and_then(|game| wirework_ship::icon(folder, &game).err()).map(|problem| *problem));
    if let Some(names) = names {
        problems.extend(
            Scenario::all(&source, &names).into_iter().filter_map(|(_, scenario)| scenario.err()).flatten(),
        );
    }
    problems
}

fn to_json(problem: &Problem) -> serde_json::Value {
    json!({
        "severity": if problem.is_error() { "error" } else { "warning" },
        "file": problem.path.to_string_lossy(),
        "line": problem.place.as_ref().map(|place| place.line),
        "column": problem.place.as_ref().map(|place| place.column),
        "message": problem.message,
        "help": problem.help,
    })
}

pub(crate) fn format(engine: &Engine, folder: &Path, only_check: bool) -> Result<(), Failure> {
    let (changes, problems) = reformat(engine, &source(folder)?);
    for change in &changes {
        if !only_check {
            write_file(&change.path, change.text.as_bytes()).map_err(Failure::at(&change.path))?;
        }
        println!("{} {}", if only_check { "would format" } else { "formatted" }, change.path.display());
    }
    report(&problems);
    Failure::unless(problems.is_empty() && (changes.is_empty() || !only_check))
}
