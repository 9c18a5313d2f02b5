//! A level that a portal leads to is ready when the player gets there.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use wirework_player::{Between, Flourishes, Scenery};
use wirework_render_vk::{Options, Renderer};
use wirework_sim::{DeviceEvent, Driver, Engine, Game, Key, Session, Source, Start};

const PLAYER: &str = "[entities]\ncamera.Camera.follow = 'player'
player = { Model = {}, Character = {}, graphs = 'behaviours/third_person.wire' }\n";

/// Walks through a door that has a behaviour. It gives the meshes that were then made, the seconds that this thread spent on that
/// frame, and how many ticks the game was behind after it.
fn cross(behaviour: &str, seed: u32) -> (u64, f64, i64) {
    let main = format!(
        "{PLAYER}floor = {{ Transform.position = [0, -0.5, 0], Shape.box = [20, 1, 20], Body.motion = 'static' }}
door = {{ Transform.position = [0, 1, -2], Shape.box = 2, graphs = [{{ use = 'behaviours/{behaviour}.wire', to = 'far' }}] }}"
    );
    let far = format!(
        "{PLAYER}land.Terrain = {{ kind = 'valley', size = 400, cells = 512, seed = {seed} }}
river = {{ Transform.position = [0, -1, 0], Water = {{}} }}
wood.Scatter = {{ area = [400, 400], count = 2000, solid = true }}
house = {{ Transform.position = [20, 0, 0], Building.width = {seed}, Levelling = {{}} }}
wall = {{ Transform.position = [5, 0, 0], Shape.box = 1, Material = {{ texture = 'bricks' }} }}"
    );
    let files = [
        ("game.toml", "format = 1\nname = 'Test'\nstart = 'main'"),
        ("controls.wire", "action move = key_stick(up: \"W\", left: \"A\", down: \"S\", right: \"D\")"),
        ("levels/main.toml", &main),
        ("levels/far.toml", &far),
    ];
    let loaded = Game::load(Engine::new().into(), &Source::memory("game", files));
    let game = loaded.game.unwrap_or_else(|| panic!("{}", loaded.problems[0]));
    let mut session = Session::new(game, &Start::default(), Driver::Devices).unwrap();
    let mut renderer = Renderer::offscreen([64, 64], Options::default()).unwrap();
    let (mut scenery, flourishes, began) = (Scenery::default(), Flourishes::default(), Instant::now());
    let mut seconds = 0.0;
    while session.simulation().level().as_str() == "main" {
        let start = ThreadTime::now();
        session.tick();
        let between =
            Between { place: &|it| session.simulation().drawn(it), share: 1.0, flourishes: &flourishes };
        scenery
            .gather_game(&mut renderer, session.simulation(), between, Some(session.viewpoint()), &[])
            .unwrap();
        seconds = start.elapsed().as_secs_f64();
        session.device_event(DeviceEvent::Key(Key::W, scenery.has_preloaded()));
        std::thread::sleep(Duration::from_millis(if scenery.has_preloaded() { 0 } else { 5 }));
        assert!(began.elapsed() < Duration::from_secs(60));
    }
    let before = session.simulation().ticks();
    session.advance(seconds, u64::MAX, |_| ());
    (
        scenery.meshes_of_land(),
        seconds,
        (seconds * 60.0) as i64 - (session.simulation().ticks() - before) as i64,
    )
}

#[test]
fn a_portal_drops_no_tick_and_leaves_no_land_to_be_made() {
    let (plain, ready) = (cross("level_exit", 10), cross("portal", 11));
    println!("meshes, seconds and lost ticks: {plain:?} by an exit, and {ready:?} by a portal");
    assert!(plain.0 > 16 && (ready.0, ready.2) == (0, 0) && ready.1 < plain.1 / 3.0);
}
