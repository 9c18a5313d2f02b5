//! What 200 guards cost, all chasing targets that run about, beside a step of `physics/pile-1000`.

mod turns;

use std::time::Instant;

use wirework_benches::graphs::load;
use wirework_benches::physics::Wirework;
use wirework_cases::{Physics, Scene};
use wirework_sim::{Driver, Session, Source, Start};

use crate::turns::{mean, take_turns};

const GUARDS: usize = 200;
const RUNNERS: usize = 25;
/// The yard has this many fences or pillars along each side, this many metres apart.
const ROWS: usize = 10;
const PITCH: f32 = 8.0;

const RUNNER: &str = "on start { loop { let to = random_place(self, within: 30); walk_to(self, to) } }";
/// Twice a second, it adds up how many guards are chasing, and how fast everyone goes.
const CENSUS: &str = "every 0.5 {
  game.counts += 1
  for it in group(\"guards\") { if it.guard.state == \"chasing\" { game.chasing += 1 }; game.guard_speed += length(velocity_of(it)) }
  for it in group(\"runners\") { game.runner_speed += length(velocity_of(it)) }
}";

fn level() -> String {
    let side = ROWS as f32 * PITCH;
    let solid = |name: String, [x, y, z]: [f32; 3], yaw: usize, size: [f32; 3]| {
        format!(
            "{name} = {{ Transform = {{ position = [{x}, {y}, {z}], rotation = [0, {yaw}, 0] }}, Shape.box = {size:?}, Body.motion = 'static' }}\n"
        )
    };
    let place = |nth: usize, shift: f32| {
        [nth % ROWS, nth / ROWS % ROWS].map(|it| (it as f32 + shift) * PITCH - side / 2.0)
    };
    // Fences are in the way of walking; pillars are in the way of sight too.
    let obstacle = |nth: usize| {
        let ([x, z], size) = (place(nth, 0.5), if nth % 7 == 3 { [0.6, 4.0, 0.6] } else { [5.0, 1.0, 0.3] });
        solid(format!("obstacle{nth}"), [x, size[1] / 2.0, z], nth * 37 % 180, size)
    };
    let person = |name: String, [x, z]: [f32; 2], rest: &str| {
        format!(
            "{name} = {{ Transform.position = [{x}, 0, {z}], Model.file = 'models/person', Animator = {{}}, Character = {{}}, {rest} }}\n"
        )
    };
    let guard = |nth: usize| {
        let rest = "groups = ['guards'], Senses = { looks_for = 'runners', range = 40, angle = 360 }, \
            graphs = [{ use = 'behaviours/guard.wire', attacks_within = 0, run = 0.7 }, 'behaviours/health.wire']";
        person(format!("guard{nth}"), place(nth, if nth < ROWS * ROWS { 0.1 } else { 0.9 }), rest)
    };
    let runner = |nth: usize| {
        person(
            format!("runner{nth}"),
            place(4 * nth + nth / 5 % 2, 0.2),
            "groups = ['runners'], graphs = 'graphs/runner.wire'",
        )
    };
    let floor = solid("floor".to_owned(), [0.0, -0.5, 0.0], 0, [side + 4.0, 1.0, side + 4.0]);
    let all = (0..ROWS * ROWS).map(obstacle).chain((0..GUARDS).map(guard)).chain((0..RUNNERS).map(runner));
    format!("graphs = 'graphs/census.wire'\n[entities]\n{floor}{}", all.collect::<String>())
}

fn yard() -> Session {
    let settings = "format = 1\nname = 'Yard'\nstart = 'main'\n[variables]\ncounts = 0\nchasing = 0\nguard_speed = 0.0\nrunner_speed = 0.0";
    let files = [
        ("game.toml", settings),
        ("levels/main.toml", &level()),
        ("graphs/runner.wire", RUNNER),
        ("graphs/census.wire", CENSUS),
    ];
    Session::new(load(&Source::memory("yard", files)), &Start::default(), Driver::Devices)
        .expect("its level opens")
}

fn main() {
    let mut game = yard();
    let began = Instant::now();
    Session::new(game.simulation().game().clone(), &Start::default(), Driver::Devices)
        .expect("its level opens")
        .tick();
    println!(
        "opening the level, with its mesh and its first tick: {:.1} ms",
        began.elapsed().as_secs_f64() * 1e3
    );
    (0..600).for_each(|_| game.tick());
    let mut ask = |what: &str, of: usize| -> f32 {
        let found = game
            .simulation_mut()
            .evaluate(&format!("game.{what} / game.counts / {of}"))
            .expect("the census has it");
        found.to_string().parse().expect("it is a number")
    };
    let (chasing, speeds) =
        (ask("chasing", GUARDS), [ask("guard_speed", GUARDS), ask("runner_speed", RUNNERS)]);
    println!(
        "{:.1}% of the guards are chasing, at {:.1} m/s, after runners at {:.1} m/s",
        chasing * 100.0,
        speeds[0],
        speeds[1]
    );
    assert!(chasing > 0.9 && speeds.iter().all(|&it| it > 1.5), "they are not doing the work");

    let make = || {
        let mut game = yard();
        game.tick();
        (game, Wirework::new(&Scene::pile([10; 3], 1)))
    };
    let [ticks, steps] = take_turns(make, [|it| it.0.tick(), |it| it.1.step()], |it| {
        assert_eq!(it.0.simulation().ticks(), 601)
    });
    let (tick, step) = (mean(&ticks), mean(&steps));
    let (worst, when) = ticks.iter().zip(2..).max_by(|a, b| a.0.total_cmp(b.0)).expect("there are ticks");
    println!(
        "a tick of {GUARDS} guards: {tick:.3} ms, {:.2} of a step of pile-1000 at {step:.3} ms",
        tick / step
    );
    println!("the worst is tick {when}: {worst:.3} ms, {:.2} times the mean", worst / tick);
}
