//! Runs every file in `tests/programs`, each of which says in comments what it should give.
//!
//! | Written | Is |
//! | --- | --- |
//! | `#> text` | The next line of the log, with each tick's faults after it, over two seconds |
//! | `#! cause (help)` | A diagnostic on the comment's own line |
//! | `#^ cause (help)` | A diagnostic on the line before |
//! | `#~ handler: verdict` | The next of the graph's verdicts on batching, if it lists any |
//! | `#= name.wire` | The start of another graph. The first is `test.wire` |
//! | `#: entities 9`, `#: level` | What this graph is on. By default the first is on one entity, and the others on nothing |
//! | `#: controls`, `#: bare` | That graphs may have actions; that the game has no events but `start` |
//! | `«300×text»` | So many copies of the text, in each of which `$` is its number |

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use wirework_ecs::Entity;
use wirework_graph::{Batching, Environment, Program, Verdict, parse};

use crate::game::{COMPONENTS, Checked, Game, check, check_all, library, setting};

/// The graphs of one case, each as its path and its text.
pub(crate) type Files = Vec<(String, String)>;

pub(crate) struct Outcome {
    pub name: String,
    pub checked: Checked,
    /// Every diagnostic, verdict, fault and line of the log, if they were as the case says.
    pub said: Result<Vec<String>, String>,
}

pub(crate) static OUTCOMES: LazyLock<Vec<Outcome>> = LazyLock::new(|| {
    let outcome = |(name, source): (String, String)| {
        let (files, mut setting) = (files(&source), setting());
        match marked(&source, "#: ").next() {
            Some("controls") => setting.environment.allow_actions(),
            Some("bare") => setting.environment = Environment::new(setting.environment.registry().clone()),
            _ => {}
        }
        let checked = check_all(&files, setting);
        Outcome { name, said: run(&files, &checked), checked }
    };
    cases().into_iter().map(outcome).collect()
});

fn marked<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().flat_map(move |line| line.split(mark).skip(1)).map(str::trim)
}

fn cases() -> Vec<(String, String)> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let paths: BTreeSet<_> = entries(&root).flat_map(|folder| entries(&folder)).collect();
    assert!(paths.len() > 10);
    let case = |path: &Path| {
        (path.strip_prefix(&root).unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    paths.iter().map(|path| case(path)).collect()
}

fn expand(text: &str) -> String {
    let Some((before, rest)) = text.split_once('«') else { return text.to_owned() };
    let ((count, copied), after) =
        rest.split_once('»').map(|(it, after)| (it.split_once('×').unwrap(), after)).unwrap();
    let copies = match count.parse().unwrap() {
        count if copied.contains('$') => {
            (0..count).map(|number| copied.replace('$', &number.to_string())).collect()
        }
        count => copied.repeat(count),
    };
    format!("{before}{copies}{}", expand(after))
}

fn files(source: &str) -> Files {
    let whole = format!("test.wire\n{}", expand(source));
    whole
        .split("\n#= ")
        .map(|file| file.split_once('\n').unwrap())
        .map(|(path, text)| (path.to_owned(), text.to_owned()))
        .collect()
}

pub(crate) fn sources() -> Vec<Files> {
    cases().iter().map(|(_, source)| files(source)).collect()
}

fn compare(what: &str, found: Vec<String>, wanted: Vec<impl AsRef<str>>) -> Result<Vec<String>, String> {
    let wanted: Vec<&str> = wanted.iter().map(AsRef::as_ref).collect();
    if found == wanted {
        return Ok(found);
    }
    Err(format!("wanted\n  {}\n{what}\n  {}", wanted.join("\n  "), found.join("\n  ")))
}

fn play(files: &Files, checked: &Checked, batching: Batching) -> Vec<String> {
    let Some(mut game) = Game::of(checked) else { return Vec::new() };
    let mut entities = Vec::new();
    game.machine.set_batching(batching);
    for (program, (_, text)) in files.iter().enumerate() {
        let owners = match marked(text, "#: ").next() {
            Some("level") => &[Entity::NONE],
            words => {
                let written = words.and_then(|words| words.strip_prefix("entities ")?.parse().ok());
                let count = written.unwrap_or(usize::from(program == 0));
                entities.resize_with(count.max(entities.len()), || game.stage.spawn(&COMPONENTS));
                &entities[..count]
            }
        };
        for &owner in owners {
            let instance = game.machine.attach(program, owner, &[]).unwrap();
            game.machine.refresh_actions(instance);
        }
    }
    let log = game.run(120);
    let should_batch =
        marked(&files[0].1, "#~ ").any(|verdict| verdict.ends_with("batched")) && entities.len() >= 8;
    assert!(game.machine.batched_runs() > 0 || !should_batch || batching == Batching::Never);
    log
}

fn run(files: &Files, checked: &Checked) -> Result<Vec<String>, String> {
    let (library, mut said) = (library(), Vec::new());
    let programs: Vec<Option<&Program>> = checked.programs.iter().map(Option::as_ref).collect();
    for (((path, text), diagnostics), program) in files.iter().zip(&checked.diagnostics).zip(&programs) {
        let found =
            diagnostics.iter().map(|it| format!("{path}:{}: {} ({})", it.span.line, it.message, it.help));
        let wanted = text.lines().zip(1..).flat_map(|(line, at)| {
            let (before, own) = (
                marked(line, "#^ ").map(move |it| (at - 1, it)),
                marked(line, "#! ").map(move |it| (at, it)),
            );
            before.chain(own).map(move |(at, it)| format!("{path}:{at}: {it}"))
        });
        said.extend(compare("found", found.collect(), wanted.collect())?);

        let wanted: Vec<&str> = marked(text, "#~ ").collect();
        let judged = program.iter().filter(|_| !wanted.is_empty());
        let verdicts =
            judged.flat_map(|it| it.verdicts(&programs, library.catalog(), &checked.setting.environment));
        let words = |Verdict { handler, obstacle }| match obstacle {
            Some(obstacle) => format!("{handler}: `{}` {}", obstacle.node, obstacle.reason),
            None => format!("{handler}: batched"),
        };
        said.extend(compare("judged", verdicts.map(words).collect(), wanted)?);
    }
    let wanted: Vec<&str> = files.iter().flat_map(|(_, text)| marked(text, "#> ")).collect();
    if marked(&files[0].1, "#~ ").next().is_some() {
        compare("logged singly", play(files, checked, Batching::Never), wanted.clone())?;
    }
    said.extend(compare("logged", play(files, checked, Batching::Auto), wanted)?);
    if said.is_empty() { Err("it expects nothing".to_owned()) } else { Ok(said) }
}

#[test]
fn each_program_gives_what_it_says() {
    let failures = OUTCOMES
        .iter()
        .filter_map(|outcome| Some(format!("{}: {}", outcome.name, outcome.said.as_ref().err()?)));
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn each_program_is_in_canonical_form() {
    let (library, mut failures) = (library(), Vec::new());
    for (name, source) in cases().iter().filter(|(_, source)| !source.contains('«')) {
        for (_, text) in files(source) {
            let formatted = parse(&text, library.catalog())
                .map_or(text.clone(), |graph| graph.to_text(library.catalog()));
            let mut lines = formatted.lines().chain([""]).zip(text.lines().chain([""]));
            failures.extend(
                lines.find(|(a, b)| a != b).map(|(formatted, line)| format!("{name}:\n{line}\n{formatted}")),
            );
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn a_program_cut_off_anywhere_is_checked_without_a_panic_and_errors_have_a_line_and_help() {
    for (name, source) in cases() {
        for (end, _) in source.char_indices().step_by(31) {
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
