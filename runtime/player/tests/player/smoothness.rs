//! What is drawn from frame to frame, at frame rates that are not the ticks'.

use std::path::Path;

use wirework_ecs::{Entity, Reflect, Vec3};
use wirework_player::Playback;
use wirework_sim::{DeviceEvent, Driver, Engine, Game, Key, Session, Start, open_folder};

/// For each frame of a second: its time, the camera's place, and the player's as the camera sees it.
fn frames(template: &str, keys: &[Key], from: f64, rate: f64) -> Vec<(f32, Vec3, Vec3)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../templates").join(template);
    let game = Game::load(Engine::new().into(), &open_folder(&folder).unwrap()).game.unwrap();
    let mut session = Session::new(game, &Start::default(), Driver::Devices).unwrap();
    let player =
        Entity::from_value(&session.simulation_mut().evaluate("find_player()").unwrap().value).unwrap();
    let (mut playback, mut time, mut frames) = (Playback::new(&session), 0.0, Vec::new());
    keys.iter().for_each(|&key| session.device_event(DeviceEvent::Key(key, true)));
    for unevenness in [1.0, 0.8, 1.3, 0.9].into_iter().cycle() {
        time += unevenness / rate;
        playback.advance(&mut session, unevenness / rate, u64::MAX, &mut |_| ());
        let (view, place) =
            (playback.viewpoint(&session), playback.place(&session, player).unwrap().position);
        frames.extend((time > from).then(|| {
            ((time - from) as f32, view.position, view.rotation.inverse() * (place - view.position))
        }));
        if time > from + 1.0 {
            break;
        }
    }
    frames
}

/// The farthest that a frame lies off the straight line between its neighbours.
fn jitter(frames: &[(f32, Vec3, Vec3)], of: fn(&(f32, Vec3, Vec3)) -> Vec3) -> f32 {
    let off = |it: &[(f32, Vec3, Vec3)]| {
        of(&it[0]).lerp(of(&it[2]), (it[1].0 - it[0].0) / (it[2].0 - it[0].0)).distance(of(&it[1]))
    };
    frames.windows(3).map(off).fold(0.0, f32::max)
}

/// A frame that was a tick out would be 8 cm off for the walker, and 20 cm for the car.
#[test]
fn a_walker_a_car_and_their_cameras_move_evenly_at_30_and_at_144_uneven_frames_a_second() {
    // The platformer's hero runs up its stairs, so its true path is curved.
    for (template, keys, from, slack) in [
        ("empty", &[Key::W, Key::D][..], 1.0, 1.0),
        ("platformer", &[Key::W], 1.0, 2.5),
        ("racing", &[Key::W], 4.5, 1.0),
    ] {
        for (rate, most) in [(30.0, 0.008 * slack), (144.0, 0.002 * slack)] {
            let frames = frames(template, keys, from, rate);
            assert!(frames[0].1.distance(frames[frames.len() - 1].1) > 4.0);
            let (camera, player) = (jitter(&frames, |it| it.1), jitter(&frames, |it| it.2));
            assert!(camera < most && player < most, "{template} at {rate}: {camera} {player}");
        }
    }
}
