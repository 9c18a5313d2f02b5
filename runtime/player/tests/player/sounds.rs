//! What a game sounds like, in rendered samples.

use std::collections::BTreeMap;

use wirework_player::Soundtrack;
use wirework_sim::{DeviceEvent, Driver, Engine, Game, Key, Pack, Session, Source, Start};

struct Hearing(Session, Soundtrack);

impl Hearing {
    /// A shipped game whose camera looks along -Z from the origin. Its sound `own` is a hum an octave up.
    fn of(entities: &str, graph: &str) -> Hearing {
        let level = format!("graphs = 'graphs/main.wire'\n[entities.eye]\nCamera = {{}}\n{entities}");
        let files = [
            ("game.toml", "format = 1\nname = 'Test'\nstart = 'main'"),
            ("levels/main.toml", &level),
            ("graphs/main.wire", graph),
            ("sounds/own.toml", "kind = 'hum'\npitch = 2"),
        ];
        let loaded = Game::load(Engine::new().into(), &Source::memory("game", BTreeMap::from(files)));
        let game = loaded.game.unwrap_or_else(|| panic!("{}", loaded.problems[0]));
        let pack = Pack { game, icon: wirework_assets::Image::from_fn([1, 1], |_, _| [0; 4]) };
        let game = Pack::from_bytes(Engine::new().into(), &pack.to_bytes().unwrap()).unwrap().game;
        Hearing(Session::new(game, &Start::default(), Driver::Devices).unwrap(), Soundtrack::default())
    }

    /// The left and the right channel of some ticks more.
    fn samples(&mut self, ticks: u32) -> [Vec<f32>; 2] {
        let start = self.1.samples().len();
        for _ in 0..ticks {
            self.0.tick();
            let cues = self.0.take_cues();
            self.1.add_tick(&self.0, &cues);
        }
        [0, 1].map(|side| self.1.samples()[start + side..].iter().step_by(2).copied().collect())
    }

    /// How loud each is.
    fn levels(&mut self, ticks: u32) -> [f32; 2] {
        self.samples(ticks).map(|all| (all.iter().map(|it| it * it).sum::<f32>() / all.len() as f32).sqrt())
    }

    /// The frequency about which the next half second's power lies, in no particular unit.
    fn pitch(&mut self) -> f32 {
        let [all, _] = self.samples(30);
        (all.windows(2).map(|it| (it[1] - it[0]).powi(2)).sum::<f32>()
            / all.iter().map(|it| it * it).sum::<f32>())
        .sqrt()
    }

    fn strike(&mut self, keys: &[Key]) {
        for &key in keys {
            [true, false].into_iter().for_each(|down| self.0.device_event(DeviceEvent::Key(key, down)));
        }
        self.samples(20);
    }
}

fn speaker(sound: &str, x: f32) -> String {
    format!(
        "[entities.radio]\nTransform = {{ position = [{x}, 0, -1] }}\nSpeaker = {{ sound = '{sound}', range = 30 }}"
    )
}

#[test]
fn a_speaker_is_heard_from_its_side_and_within_its_range_until_it_is_switched_off() {
    let [near, far, gone] = [3.0, 20.0, 40.0].map(|x| Hearing::of(&speaker("hum", x), "").levels(30));
    assert!(
        near[1] > 1.5 * near[0] && near[1] > 2.0 * far[1] && far[1] > 0.0 && gone == [0.0; 2],
        "{near:?} {far:?} {gone:?}"
    );
    let mut game =
        Hearing::of(&speaker("hum", 3.0), "on start { wait(0.3); find(\"radio\").Speaker.on = false }");
    assert!(game.levels(40)[1] > 0.01 && game.levels(5) == [0.0; 2]);
}

#[test]
fn a_games_own_sound_is_shipped_with_its_settings() {
    let [usual, own] = ["hum", "own"].map(|name| Hearing::of(&speaker(name, 0.0), "").pitch());
    assert!((own / usual - 2.0).abs() < 0.15, "{usual} {own}");
}

#[test]
fn a_pause_is_silent_and_the_players_settings_turn_the_sound_off() {
    let mut game = Hearing::of(
        &format!("{}\nSoundscape = {{ music = 'calm_music', fade = 0 }}", speaker("hum", 0.0)),
        "",
    );
    assert!(game.levels(20)[0] > 0.01);
    game.strike(&[Key::Escape]);
    assert_eq!(game.levels(30), [0.0; 2]);
    game.strike(&[Key::Escape]);
    assert!(game.levels(10)[0] > 0.01);
    // Settings, Sound, Mute, and back to the game.
    game.strike(&[
        Key::Escape,
        Key::Down,
        Key::Enter,
        Key::Enter,
        Key::Up,
        Key::Up,
        Key::Enter,
        Key::Escape,
        Key::Escape,
        Key::Escape,
    ]);
    assert!(game.levels(10) == [0.0; 2] && !game.0.needs_pointer());
}

#[test]
fn a_room_rings_on_and_music_fades_from_one_to_another() {
    let tail = |graph| {
        let mut game = Hearing::of("", graph);
        game.samples(30);
        game.levels(10)[0]
    };
    assert_eq!(tail("on start { play_sound(\"click\") }"), 0.0);
    assert!(tail("on start { set_room(\"cathedral\"); play_sound(\"click\") }") > 1e-5);

    let mut game = Hearing::of(
        "",
        "on start { play_music(\"hum\", fade: 0); wait(0.5); play_music(\"own\", fade: 0.5); wait(1); stop_music(fade: 0.2) }",
    );
    let [before, during, after] = [(); 3].map(|()| game.pitch());
    assert!(1.15 * before < during && 1.15 * during < after, "{before} {during} {after}");
    game.samples(20);
    assert_eq!(game.levels(5), [0.0; 2]);
}

#[test]
fn an_engine_rises_with_its_revs_and_a_crash_is_heard() {
    let car = |more: &str| {
        format!(
            "[entities.floor]\nTransform = {{ position = [0, -1.5, 0] }}\nShape = {{ box = [99, 1, 99] }}\nBody = {{ motion = 'static' }}
            [entities.wall]\nTransform = {{ position = [0, 0, -14] }}\nShape = {{ box = [20, 4, 1] }}\nBody = {{ motion = 'static' }}
            [entities.car]\nShape = {{ box = [1.7, 0.6, 4] }}\nVehicle = {{ {more} }}"
        )
    };
    let graph = "on tick { drive(find(\"car\"), throttle: if time > 0.5 then 1 else 0) }";
    let mut game = Hearing::of(&car("tyre_volume = 0"), graph);
    let [idling, _, pulling] = [(); 3].map(|()| game.pitch());
    assert!(pulling > 1.3 * idling, "{idling} {pulling}");

    let mut game = Hearing::of(&car("engine_volume = 0, tyre_volume = 0"), graph);
    assert!(game.levels(90) == [0.0; 2] && game.levels(150)[0] > 0.005);
}
