//! The processor's time to build one whole frame of the editor at 1920x1080: every panel, the triangles of the
//! overlay, and the scene's list of instances. Nothing is drawn, but a Vulkan driver is needed to hold the meshes.

use std::fmt::Write;

use criterion::Criterion;
use glam::Vec2;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const ENTITIES: usize = 10_000;
const CARDS: usize = 1000;
const SETTINGS: &str = "format = 1\nname = 'Bench'\nstart = 'main'\n";

fn open(files: &[(&str, &str)]) -> Rig {
    let files = [("game.toml", SETTINGS)].iter().chain(files).map(|&(name, text)| (name.into(), text.into()));
    let project = Project::in_memory(Engine::new().into(), files);
    assert!(project.loaded().problems.is_empty(), "{}", project.loaded().problems[0]);
    let mut rig = Rig::editing(project);
    rig.resize([1920, 1080], 1.0);
    rig
}

fn large_level(criterion: &mut Criterion) {
    let mut level = String::new();
    for n in 0..ENTITIES {
        let (x, z, shape) = (n % 100 * 2, n / 100 * 2, ["box = [1, 1, 1]", "sphere = 1"][n % 2]);
        let _ = writeln!(
            level,
            "[entities.e{n}]\nTransform = {{ position = [{x}, 0.5, {z}] }}\nShape = {{ {shape} }}\nBody = {{}}\n"
        );
    }
    let mut rig = open(&[("levels/main.toml", &level)]);
    rig.click("hierarchy/entity/e1");
    assert_eq!(rig.build_frame().expect("there is a Vulkan driver"), ENTITIES);
    criterion.bench_function("editor/level-10000", |bencher| bencher.iter(|| rig.build_frame()));

    // The list of instances is kept while nothing moves, so here something does.
    rig.wait(1);
    let field = rig.at("inspector/Transform/position/x");
    rig.click_at(field, MouseButton::Left, 0);
    rig.button(MouseButton::Left, true);
    let mut offsets = (10..60).cycle();
    criterion.bench_function("editor/level-10000-dragging", |bencher| {
        bencher.iter(|| {
            rig.put_pointer(field + Vec2::X * offsets.next().unwrap_or_default() as f32);
            rig.build_frame()
        });
    });
    rig.button(MouseButton::Left, false);

    rig.click("hierarchy/entity/e2");
    rig.press(&[Key::ModCtrl, Key::A]);
    criterion.bench_function("editor/level-10000-all-selected", |bencher| bencher.iter(|| rig.build_frame()));
}

/// Every one of the nodes has a card, and is wired. The second case is the zoom at which most text is in view.
fn large_graph(criterion: &mut Criterion) {
    let handler = "on hit(other, speed) {\n  if speed > 2 {\n    destroy(other)\n    wait(0.5)\n    show_message(\"Hit\")\n  } else {\n    \
                   play_sound(\"impact\")\n    log(1)\n  }\n  wait(1)\n  restart()\n}\n\n";
    let level = "[entities.e]\nShape = {}\nBody = {}\ngraphs = ['graphs/large.wire']\n";
    let mut rig = open(&[("levels/main.toml", level), ("graphs/large.wire", &handler.repeat(CARDS / 10))]);
    rig.double_click("files/graphs/large.wire");
    rig.wait(5);
    rig.click("graph/fit");
    rig.wait(60);
    let cards = |rig: &Rig| rig.landmarks().iter().filter(|(name, _)| name.starts_with("card/")).count();
    assert_eq!(cards(&rig), CARDS);
    criterion.bench_function("editor/graph-1000", |bencher| bencher.iter(|| rig.build_frame()));

    rig.move_to(rig.at("graph/board"));
    while !rig
        .landmarks()
        .iter()
        .any(|(name, rect)| name.starts_with("card/") && rect.max.y - rect.min.y >= 10.0)
    {
        rig.scroll(0.25);
        rig.wait(60);
    }
    println!("{} cards are in view with their text", cards(&rig));
    criterion.bench_function("editor/graph-1000-with-text", |bencher| bencher.iter(|| rig.build_frame()));
}

criterion::criterion_group!(benches, large_level, large_graph);
criterion::criterion_main!(benches);
