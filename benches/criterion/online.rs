//! What it costs to roll the party template back twelve ticks, with four players among its crates, and what one who joins is sent.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use wirework_benches::graphs::load;
use wirework_ecs::Vec2;
use wirework_sim::{Choice, Command, Input, MOST_GUESSED, PlayerInput, Simulation, Start, open_folder};

const TICKS: u64 = 3600;
/// Each moment counts with its best of so many.
const ROUNDS: u32 = 3;

/// Each player runs in loops, and shoves every two seconds.
fn input(tick: u64) -> Input {
    let player = |nth: u64| {
        let way = Vec2::from_angle(tick as f32 * 0.006 * (nth + 2) as f32 + nth as f32 * 1.6);
        let shoves = Vec2::X * f32::from((tick + nth * 30).is_multiple_of(120));
        PlayerInput { actions: vec![way, Vec2::ZERO, shoves], ..PlayerInput::default() }
    };
    let joining =
        (2..=4).filter(|_| tick == 0).map(|player| Command::Choice { player, choice: Choice::Join });
    Input { players: (0..4).map(player).collect(), commands: joining.collect() }
}

/// The milliseconds that it takes to copy a play after a tick, and to run the copy on.
fn roll_back(settled: &Simulation, tick: u64) -> f64 {
    let (began, mut shown) = (Instant::now(), settled.clone());
    (1..=MOST_GUESSED).for_each(|ahead| shown.tick(&input(tick + ahead)));
    drop(black_box(shown));
    began.elapsed().as_secs_f64() * 1e3
}

fn main() {
    let game = load(
        &open_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../templates/party")).expect("it is there"),
    );
    let (mut settled, mut times) =
        (Simulation::new(game, &Start::default()).expect("its level opens"), Vec::new());
    for tick in 0..TICKS {
        settled.tick(&input(tick));
        settled.take_cues();
        if tick % 10 == 9 {
            times.extend((0..ROUNDS).map(|_| roll_back(&settled, tick)).reduce(f64::min));
        }
    }
    times.sort_by(f64::total_cmp);
    let at = |share: usize| times[(times.len() - 1) * share / 100];
    println!(
        "rolling party back {MOST_GUESSED} ticks: median {:.2} ms, 99th percentile {:.2}, worst {:.2}",
        at(50),
        at(99),
        at(100)
    );
    let players = settled.evaluate("count(players())").expect("it is an expression");
    println!(
        "{players} players; a snapshot is {} bytes before it is compressed",
        settled.snapshot().expect("it is between ticks").to_bytes().len()
    );
}
