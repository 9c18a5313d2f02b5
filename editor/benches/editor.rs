//! The processor's time to build one whole frame of the editor at 1920x1080: every panel, the triangles of the
//! overlay, and the scene's list of instances. Nothing is drawn, but a Vulkan driver is needed to hold the meshes.

use std::fmt::Write;

use criterion::Criterion;
use wirework_editor::Rig;
use wirework_project::Project;
use wirework_sim::Engine;

const ENTITIES: usize = 10_000;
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
}

criterion::criterion_group!(benches, large_level);
criterion::criterion_main!(benches);
