//! What the debugger costs. It plays ten minutes of a game, so it does without criterion. The plays that are compared
//! take turns a second at a time, so that the machine's moods fall on all alike.

use std::fmt::Write;
use std::sync::Arc;

use cpu_time::ProcessTime;
use wirework_benches::graphs::{STEER, load, source};
use wirework_sim::debug::{Debugger, Moment, Motion, Watching};
use wirework_sim::{Driver, Game, Session, Source, Start};

const SECOND: u64 = 60;
const TEN_MINUTES: u64 = 600 * SECOND;

/// A pile of 1,000 crates in a pen. Each hops now and then, which keeps all of them awake.
fn crates() -> Source {
    let mut level = String::new();
    let pen = [
        ([0, -1, 0], [40, 2, 40]),
        ([-9, 10, 0], [2, 20, 20]),
        ([9, 10, 0], [2, 20, 20]),
        ([0, 10, -9], [20, 20, 2]),
        ([0, 10, 9], [20, 20, 2]),
    ];
    for (nth, (at, size)) in pen.into_iter().enumerate() {
        _ = writeln!(
            level,
            "[entities.pen{nth}]\nTransform.position = {at:?}\nShape.box = {size:?}\nBody.motion = 'static'"
        );
    }
    for nth in 0..1000 {
        let (at, turn) =
            ([nth % 10, nth / 100 + 6, nth / 10 % 10].map(|it| it as f32 * 1.5 - 6.75), nth * 37 % 90);
        _ = writeln!(
            level,
            "[entities.crate{nth}]\nTransform = {{ position = {at:?}, rotation = [{turn}, {turn}, 0] }}"
        );
        _ = writeln!(level, "Shape.box = 1\nBody = {{}}\ngraphs = 'graphs/a.wire'");
    }
    let hop = "on start { loop { let pause = random(0.2, 0.4); wait(pause); apply_impulse(self, vec3(0, 300, 0)) } }";
    let settings = "format = 1\nname = 'Crates'\nstart = 'main'";
    Source::memory("crates", [("game.toml", settings), ("levels/main.toml", &level), ("graphs/a.wire", hop)])
}

fn session(game: &Arc<Game>) -> Session {
    Session::new(game.clone(), &Start::default(), Driver::Devices).expect("its level opens")
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = ProcessTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Plays a game plainly and in a debugger. Gives the milliseconds of a tick in each, and the debugger.
fn compare(game: &Arc<Game>, watching: Watching, ticks: u64) -> ([f64; 2], Debugger) {
    let (mut plain, mut debugger, mut times) = (session(game), Debugger::new(session(game)), [0.0; 2]);
    debugger.watch(watching);
    debugger.go(Motion::Continue);
    for _ in 0..ticks / SECOND {
        times[0] += milliseconds(|| (0..SECOND).for_each(|_| plain.tick()));
        times[1] += milliseconds(|| (0..SECOND).for_each(|_| debugger.work()));
    }
    assert_eq!(plain.simulation().hash(), debugger.session().simulation().hash());
    (times.map(|time| time / ticks as f64), debugger)
}

fn report(name: &str, [plain, debugged]: [f64; 2]) {
    println!(
        "{name}: {plain:.3} ms a tick, and {debugged:.3} in the debugger ({:+.1}%)",
        (debugged / plain - 1.0) * 100.0
    );
}

/// The worst of a step back from each of some moments.
fn step_back(debugger: &mut Debugger, moments: impl IntoIterator<Item = u64>) -> f64 {
    let timed = |tick| {
        debugger.goto(Moment::after(tick));
        milliseconds(|| debugger.back(1))
    };
    moments.into_iter().map(timed).fold(0.0, f64::max)
}

fn main() {
    let resident = || memory_stats::memory_stats().map_or(0, |it| it.physical_mem / 1_000_000);
    let (game, before) = (load(&crates()), resident());
    let (times, mut debugger) = compare(&game, Watching::default(), TEN_MINUTES);
    assert_eq!(debugger.session().simulation().census().awake, 1000);
    report("1,000 awake crates, recording", times);
    println!("ten minutes of them: {} MB", resident() - before);

    let recent = step_back(&mut debugger, (TEN_MINUTES - 10 * SECOND..TEN_MINUTES).rev().step_by(5));
    println!("the worst step back in the last ten seconds: {:.1} ticks", recent / times[0]);
    let places = [31_999, 20_480, 12_345, 777];
    let seeks = places
        .map(|tick| [milliseconds(|| debugger.goto(Moment::after(tick))), step_back(&mut debugger, [tick])]);
    let [seek, back] = [0, 1].map(|part| seeks.iter().map(|it| it[part]).fold(0.0, f64::max));
    println!(
        "the worst of four seeks far back: {seek:.0} ms; of the step back after each: {:.1} ticks",
        back / times[0]
    );
    drop(debugger);

    let watching = || Watching { files: vec!["graphs/a.wire".into()], traces: true, ..Watching::default() };
    report("1,000 awake crates, with their graph open", compare(&game, watching(), 20 * SECOND).0);
    let grid: Vec<[f32; 3]> = (0..10_000).map(|nth| [(nth % 100) as f32, 0.0, (nth / 100) as f32]).collect();
    let game = load(&source(STEER, &grid, [3.0, 4.0, 5.0]));
    report("10,000 steering, recording", compare(&game, Watching::default(), 60 * SECOND).0);
    report("10,000 steering, with their graph open", compare(&game, watching(), 5 * SECOND).0);
}
