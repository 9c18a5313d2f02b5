//! What posing a crowd costs beside a step of `physics/pile-1000`, and what the cache saves. It reads the corpus.

mod turns;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use wirework_benches::graphs::load;
use wirework_benches::physics::Wirework;
use wirework_cases::{Physics, Scene};
use wirework_ecs::Entity;
use wirework_import::{Cache, Library};
use wirework_sim::{Driver, Model, Poser, Session, Shown, Source, Start};

use crate::turns::{mean, take_turns};

const CROWD: usize = 200;
const KNIGHT: &str = "gltf/KayKitKnight/Knight.glb";
const IMPORTED: [&str; 6] = [
    KNIGHT,
    "gltf/CesiumMan/glTF-Draco/CesiumMan.gltf",
    "gltf/WaterBottle/glTF/WaterBottle.gltf",
    "gltf/KenneyTruck/vehicle-truck-yellow.glb",
    "fbx/ufbx/maya_kenney_character_7700_binary.fbx",
    "obj/assimp/spider.obj",
];

struct Crowd {
    session: Session,
    poser: Poser,
    joints: Vec<glam::Affine3>,
}

impl Crowd {
    /// Each goes at a speed of its own, from a stroll to a run, so that many blend two clips.
    fn of(game: &Path, model: &str) -> Crowd {
        let walker = |nth: usize| {
            let speed = 0.3 + 4.0 * nth as f32 / CROWD as f32;
            format!(
                "[entities.p{nth}]\nTransform.position = '=vec3({nth}, 0, time * -{speed:.2})'\nModel.file = '{model}'\nAnimator = {{}}\n"
            )
        };
        let level: String = (0..CROWD).map(walker).collect();
        let source = Source::memory(
            "crowd",
            [("game.toml", "format = 1\nname = 'Crowd'\nstart = 'main'"), ("levels/main.toml", &level)],
        );
        let game = load(&source.with_importer(Some(Arc::new(Library::new(game, Cache::none())))));
        let session = Session::new(game, &Start::default(), Driver::Devices).expect("its level opens");
        Crowd { session, poser: Poser::default(), joints: Vec::new() }
    }

    /// A tick, and then each pose between two ticks, as far as the matrices that skin it.
    fn step(&mut self) {
        self.session.tick();
        self.joints.clear();
        let simulation = self.session.simulation();
        for (entity, _) in simulation.world().query::<(Entity, &Model)>() {
            let shown = Shown::of(simulation.world(), simulation.game().names().models(), entity)
                .expect("it is imported");
            let pose = simulation.pose(&shown, 0.5, &|it| simulation.drawn(it), &mut self.poser);
            self.joints.extend(pose.joints(shown.rig.model(), 0));
        }
    }
}

/// The best milliseconds of some tries.
fn best(work: impl Fn(usize)) -> f64 {
    let time = |nth: usize| {
        let start = Instant::now();
        work(nth);
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..9).map(time).fold(f64::INFINITY, f64::min)
}

fn main() -> std::io::Result<()> {
    let corpus =
        PathBuf::from(std::env::var_os("WIREWORK_CORPUS").expect("WIREWORK_CORPUS names the corpus"));
    let game = tempfile::tempdir()?;
    std::fs::create_dir(game.path().join("assets"))?;
    std::fs::copy(corpus.join(KNIGHT), game.path().join("assets/knight.glb"))?;
    for model in ["models/person", "assets/knight.glb"] {
        let make = || (Crowd::of(game.path(), model), Wirework::new(&Scene::pile([10; 3], 1)));
        let differ = |(crowd, _): &(Crowd, Wirework)| {
            assert_ne!(crowd.joints[crowd.joints.len() / 2 - 1], crowd.joints[crowd.joints.len() - 1])
        };
        let [posing, step] =
            take_turns(make, [|it| it.0.step(), |it| it.1.step()], differ).map(|it| mean(&it));
        println!(
            "posing {CROWD} of {model}: {posing:.3} ms, {:.2} of a step of pile-1000 at {step:.3} ms",
            posing / step
        );
    }
    for name in IMPORTED {
        let import = |cache: usize| {
            let cache = Cache::at(game.path().join(format!("cache/{cache}")));
            drop(black_box(cache.import(&corpus, name, 2048, &|_| ()).expect("it imports")));
        };
        // Each try has a cache of its own, which is empty the first time.
        let [first, again] = [best(import), best(import)];
        std::fs::remove_dir_all(game.path().join("cache"))?;
        println!(
            "{name}: {first:.2} ms to import, {again:.2} ms from the cache, {:.1} times as fast",
            first / again
        );
    }
    Ok(())
}
