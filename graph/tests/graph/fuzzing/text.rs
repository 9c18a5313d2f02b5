//! Splices the words and lines of sound graphs, and takes the result through all that an editor does with a file.

use fastrand::Rng;
use wirework_graph::{Diagnostic, Program, compile_expression, parse, survey};

use crate::game::{Game, check_all, library, setting};
use crate::programs::sources;
use crate::trials::for_seeds;
use crate::well_typed::Case;

const MUTANTS_PER_SEED: u64 = 40;
const ODDITIES: [&str; 24] = [
    "\u{feff}", "\r", "\0", "é", "𝄞", "\\", "\"", "{", "}", "(", "[", "@", "@.", "_", "#", "\n", ";", "1e39",
    "-", "..", "state", "label", "self", "result",
];

/// Names, numbers and single characters.
fn words(text: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let cuts = text.match_indices(|c| !is_in_word(c)).flat_map(|(at, found)| [at, at + found.len()]);
    let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).filter(|word| !word.is_empty()).collect()
}

fn mutate(text: &str, donor: &str, rng: &mut Rng) -> String {
    let by_line = rng.u32(..3) == 0;
    let [mut pieces, spares] =
        [text, donor].map(|text| if by_line { text.split_inclusive('\n').collect() } else { words(text) });
    if pieces.is_empty() {
        return donor.to_owned();
    }
    let ([here, there], spare) =
        ([(); 2].map(|()| rng.usize(..pieces.len())), spares[rng.usize(..spares.len())]);
    let is_name = |piece: &&str| piece.starts_with(char::is_alphanumeric);
    match rng.u32(..12) {
        0 => drop(pieces.remove(here)),
        1 => pieces.insert(here, spare),
        2 => pieces.insert(here, ODDITIES[rng.usize(..ODDITIES.len())]),
        3 => pieces.swap(here, there),
        4 => {
            drop(pieces.splice(
                here..here,
                pieces[there..].iter().take(rng.usize(..12)).copied().collect::<Vec<_>>(),
            ))
        }
        // One name for another mostly still parses, and so reaches the checker.
        choice => {
            let from = if choice < 9 { &pieces[there..] } else { &spares[rng.usize(..spares.len())..] };
            let name = from.iter().copied().find(is_name).unwrap_or(spare);
            pieces[here..]
                .iter_mut()
                .filter(|piece| by_line || is_name(piece))
                .take(1)
                .for_each(|piece| *piece = name);
        }
    }
    pieces.concat()
}

fn check_places(text: &str, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let is_placed =
            text.get(diagnostic.span.start..diagnostic.span.end).is_some() && diagnostic.span.line > 0;
        assert!(is_placed && !diagnostic.help.is_empty(), "{text}\n{diagnostic:?}");
    }
}

/// Shows the text that was in hand at a panic.
struct InHand<'a>(&'a str);

impl Drop for InHand<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the text was:\n{}", self.0);
        }
    }
}

#[test]
fn any_text_is_refused_with_a_place_or_is_formatted_surveyed_compiled_and_run() {
    let (library, setting, mut corpus) = (library(), setting(), sources());
    corpus.retain(|files| files.iter().all(|(_, text)| text.len() < 10_000));
    let (catalog, mut parsed, mut compiled) = (library.catalog(), 0, 0);
    let seeds = for_seeds(40, |seed| {
        let mut rng = Rng::with_seed(seed);
        let generated = (seed % 8 == 0).then(|| Case::new(seed).files);
        for _ in 0..MUTANTS_PER_SEED {
            let mut files =
                generated.as_ref().filter(|_| rng.u32(..4) == 0).or(rng.choice(&corpus)).unwrap().clone();
            let (victim, donor) = (rng.usize(..files.len()), &rng.choice(&corpus).unwrap()[0].1);
            // What is said in comments would take most of the changes.
            if rng.u32(..4) > 0 {
                files[victim].1 = files[victim]
                    .1
                    .lines()
                    .flat_map(|line| [line.split("  #").next().unwrap(), "\n"])
                    .collect();
            }
            for _ in 0..rng.u32(1..4) {
                files[victim].1 = mutate(&files[victim].1, donor, &mut rng);
            }
            let in_hand = InHand(&files[victim].1);
            let (text, checked) = (in_hand.0, check_all(&files, setting.clone()));
            let environment = &checked.setting.environment;
            check_places(text, &checked.diagnostics[victim]);
            let formula = rng.choice(text.split(['=', '\n']).collect::<Vec<_>>()).unwrap();
            check_places(formula, &compile_expression("formula", formula, catalog, environment).diagnostics);

            let Some(graph) = &checked.graphs[victim] else { continue };
            parsed += 1;
            survey(graph, catalog, environment);
            let formatted = graph.to_text(catalog);
            let again = parse(&formatted, catalog).unwrap_or_else(|errors| panic!("{formatted}\n{errors:?}"));
            assert_eq!((again.to_text(catalog), again.nodes().count()), (formatted, graph.nodes().count()));
            again.keys_since(graph);

            let Some(mut game) = Game::of(&checked) else { continue };
            compiled += 1;
            let programs: Vec<Option<&Program>> = checked.programs.iter().map(Option::as_ref).collect();
            game.linked.programs()[victim].verdicts(&programs, catalog, environment);
            game.spawn(victim);
            // The limits have tests of their own, and meeting them again and again would only slow this down.
            let mut steps = 2000;
            for _ in 0..3 {
                game.begin_tick();
                game.machine.run_watched(&game.library, &mut game.stage, &mut steps);
            }
        }
    });
    println!("{} texts: {parsed} parsed, {compiled} compiled and run", seeds * MUTANTS_PER_SEED);
    assert!(parsed > 10 * seeds && compiled > seeds, "{parsed} parsed, {compiled} compiled");
}
