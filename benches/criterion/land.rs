//! How long land takes to make: a terrain with its body and its meshes, a further stroke, and a hundred thousand plants. And what it adds to a snapshot.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use wirework_benches::graphs::load;
use wirework_sim::{Lands, Plot, Simulation, Source, Start, Terrain, open_folder};

const ROUNDS: u32 = 5;

/// The game of a level, and what it is read and opened in, in milliseconds.
fn open(entities: &str) -> (Simulation, f64) {
    let (began, settings) = (Instant::now(), "format = 1\nname = 'Land'\nstart = 'main'");
    let game = load(&Source::memory(
        "land",
        [("game.toml", settings), ("levels/main.toml", &format!("[entities]\n{entities}"))],
    ));
    let mut simulation = Simulation::new(game, &Start::default()).expect("its level opens");
    simulation.tick(&Default::default());
    (simulation, began.elapsed().as_secs_f64() * 1e3)
}

fn lands(simulation: &Simulation) -> Lands<'_> {
    Lands::of(simulation.world(), simulation.game().names())
}

/// Makes the meshes of those chunks that another terrain lacks, and gives how many they are and the milliseconds.
fn meshes(Plot { land, zones, .. }: &Plot, known: Option<&Plot>) -> (usize, f64) {
    let (known, began) = (known.map(|it| it.land.ground.chunks()).unwrap_or_default(), Instant::now());
    let new: Vec<_> = land.ground.chunks().into_iter().filter(|it| !known.contains(it)).collect();
    new.iter().for_each(|it| drop(black_box(land.ground.mesh(it, zones, &Terrain::default().palette()))));
    (new.len(), began.elapsed().as_secs_f64() * 1e3)
}

/// The bytes of a snapshot of the valley template after a second, with some changes to the text of its level.
fn snapshot(changes: &[(&str, &str)]) -> usize {
    let own =
        open_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../templates/valley")).expect("it is there");
    let changed = |name: &str| {
        changes.iter().fold(own.text(name).expect("it is text"), |text, (old, new)| text.replace(old, new))
    };
    let source = Source::memory("valley", own.names().map(|name| (name, changed(name))));
    let mut simulation = Simulation::new(load(&source), &Start::default()).expect("its level opens");
    (0..60).for_each(|_| simulation.tick(&Default::default()));
    simulation.snapshot().expect("it is between ticks").to_bytes().len()
}

fn main() {
    let more = [
        ("cells = 512", "cells = 2048"),
        ("count = 40000", "count = 400000"),
        ("count = 1100", "count = 2200"),
    ];
    let less =
        [("cells = 512", "cells = 128"), ("count = 40000", "count = 4"), ("count = 1100", "count = 11")];
    let [less, usual, more] = [&less[..], &[], &more].map(snapshot);
    println!(
        "a snapshot of the valley: {usual} bytes; {less} with fewer cells and plants, and {more} with more"
    );
    for cells in [1024, 2048] {
        let (mut best, mut counts) = ([f64::INFINITY; 5], [0; 3]);
        // Each round has a seed of its own, so that nothing is remembered from the last.
        for seed in 0..ROUNDS {
            let land = |strokes: &str| {
                format!(
                    "land.Terrain = {{ kind = 'valley', size = 1000, height = 120, cells = {cells}, seed = {seed}, strokes = [{strokes}] }}\n"
                )
            };
            let (plain, opening) = open(&land(""));
            let (brushed, brushing) = open(&land("'raise 10 2: 20 20, 40 30'"));
            let (wood, sowing) =
                open(&(land("") + "wood.Scatter = { count = 100000, area = [1000, 1000], spacing = 1 }"));
            let [plain, brushed] = [&plain, &brushed].map(|it| lands(it).plots().remove(0));
            let ((all, meshing), (some, mending)) = (meshes(&plain, None), meshes(&brushed, Some(&plain)));
            let mut plants = wood
                .world()
                .query::<wirework_ecs::Entity>()
                .filter_map(|it| lands(&wood).thicket(it, std::slice::from_ref(&plain)));
            counts = [all, some, plants.next().map_or(0, |it| it.plants.len())];
            best =
                std::array::from_fn(|nth| best[nth].min([opening, meshing, brushing, mending, sowing][nth]));
        }
        let ([opening, meshing, brushing, mending, sowing], [all, some, plants]) = (best, counts);
        println!(
            "{cells} cells: {opening:.0} ms for its heights and its body, and {meshing:.0} ms for {all} meshes"
        );
        println!("  a stroke: {brushing:.1} ms, and {mending:.1} ms for {some} of the meshes");
        println!("  {plants} plants: {sowing:.0} ms");
    }
}
