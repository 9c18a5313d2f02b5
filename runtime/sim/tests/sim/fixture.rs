//! A small game, with some of its files replaced.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use wirework_ecs::{Entity, Reflect, Transform, Vec2};
use wirework_sim::{
    CueKind, DeviceEvent, Driver, Engine, Game, Key, Loaded, MouseButton, PadButton, Session, Source, Start,
    Storage,
};

pub(crate) const SETTINGS: &str = "format = 1\nname = \"Test\"\nstart = \"main\"\n[variables]\nscore = 0\n";
pub(crate) const FLOOR: &str = "
[entities.floor]
Transform = { position = [0, -0.5, 0] }
Shape = { box = [100, 1, 100] }
Body = { motion = \"static\" }
";

pub(crate) fn source(files: &[(&str, &str)]) -> Source {
    let level = "graphs = \"graphs/main.wire\"";
    let defaults = [("game.toml", SETTINGS), ("levels/main.toml", level), ("graphs/main.wire", "")];
    Source::memory("game", defaults.iter().chain(files).copied().collect::<BTreeMap<_, _>>())
}

pub(crate) fn load(files: &[(&str, &str)]) -> Loaded {
    Game::load(Engine::new().into(), &source(files))
}

pub(crate) fn game(files: &[(&str, &str)]) -> Arc<Game> {
    let Loaded { game, problems, .. } = load(files);
    assert!(game.is_some(), "{}", problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
    game.unwrap()
}

pub(crate) fn session(files: &[(&str, &str)]) -> Session {
    Session::new(game(files), &Start::default(), Driver::Devices).unwrap()
}

/// A level with these entities and one graph.
pub(crate) fn level(entities: &str, graph: &str) -> Session {
    session(&[
        ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"\n{entities}")),
        ("graphs/main.wire", graph),
    ])
}

/// A session whose saved games are in a folder.
pub(crate) fn kept_in(folder: &Path, files: &[(&str, &str)]) -> Session {
    session(files).with_storage(Storage::in_folder(folder.to_owned()))
}

/// What has been logged or noticed, and what has faulted.
pub(crate) fn said(session: &mut Session) -> Vec<String> {
    let lines = session.take_cues().into_iter().filter_map(|cue| match cue.kind {
        CueKind::Log(line) | CueKind::Notice(line) => Some(line.to_string()),
        CueKind::Fault { place, message, .. } => Some(format!("{place}: {message}")),
        _ => None,
    });
    lines.collect()
}

pub(crate) fn run(session: &mut Session, ticks: u32) -> Vec<String> {
    (0..ticks).for_each(|_| session.tick());
    said(session)
}

pub(crate) fn value(session: &mut Session, expression: &str) -> String {
    session.simulation_mut().evaluate(expression).unwrap().to_string()
}

#[track_caller]
pub(crate) fn assert_near(session: &mut Session, expression: &str, wanted: f32, tolerance: f32) {
    let found: f32 = value(session, expression).parse().unwrap();
    assert!((found - wanted).abs() <= tolerance, "{expression} is {found}, not {wanted}");
}

/// Controls for walking and driving, with 1 and 2 to save and load. The mouse turns the view a degree a pixel.
pub(crate) const CONTROLS: &str = "action move = key_stick(up: \"W\", left: \"A\", down: \"S\", right: \"D\") + pad_stick(\"left\")
action jump = key(\"Space\")\naction sprint = key(\"LeftShift\")\naction crouch = key(\"C\")\naction interact = key(\"E\")
action save = key(\"1\")\naction load = key(\"2\")
on frame(seconds, mouse, wheel) { turn_view(mouse); zoom_view(wheel); move_view(right: pad_stick(\"right\").x * seconds, forward: pad_stick(\"right\").y * seconds) }";

/// A level with those controls, a floor, these entities and one graph.
pub(crate) fn playable(entities: &str, graph: &str) -> Session {
    session(&[
        ("controls.wire", CONTROLS),
        (
            "levels/main.toml",
            &format!(
                "graphs = \"graphs/main.wire\"\n{}{entities}",
                FLOOR.replace("100, 1, 100", "900, 1, 900")
            ),
        ),
        (
            "graphs/main.wire",
            &format!("on pressed save {{ save_game() }}\non pressed load {{ load_game() }}\n{graph}"),
        ),
    ])
}

/// Holds keys down for some ticks, and gives what was said.
pub(crate) fn hold(session: &mut Session, keys: &[Key], ticks: u32) -> Vec<String> {
    keys.iter().for_each(|&key| session.device_event(DeviceEvent::Key(key, true)));
    let said = run(session, ticks);
    keys.iter().for_each(|&key| session.device_event(DeviceEvent::Key(key, false)));
    said
}

pub(crate) fn entity(session: &mut Session, name: &str) -> Entity {
    Entity::from_value(&session.simulation_mut().evaluate(&format!("find(\"{name}\")")).unwrap().value)
        .unwrap()
}

pub(crate) fn drawn(session: &mut Session, name: &str) -> Transform {
    let entity = entity(session, name);
    session.simulation().drawn(entity).unwrap()
}

/// A static box.
pub(crate) fn block(name: &str, [x, y, z]: [f32; 3], size: [f32; 3]) -> String {
    format!(
        "[entities.{name}]\nTransform = {{ position = [{x}, {y}, {z}] }}\nShape = {{ box = {size:?} }}\nBody = {{ motion = 'static' }}\n"
    )
}

/// Gives some events, and what is said in the next two ticks.
pub(crate) fn after(session: &mut Session, events: impl IntoIterator<Item = DeviceEvent>) -> Vec<String> {
    events.into_iter().for_each(|event| session.device_event(event));
    run(session, 2)
}

/// Presses each key in turn.
pub(crate) fn strike(session: &mut Session, keys: &[Key]) -> Vec<String> {
    keys.iter()
        .flat_map(|&key| after(session, [true, false].map(|down| DeviceEvent::Key(key, down))))
        .collect()
}

/// The same on a gamepad.
pub(crate) fn thumb(session: &mut Session, pad: u32, buttons: &[PadButton]) -> Vec<String> {
    let press = |&button: &PadButton| {
        [true, false]
            .into_iter()
            .for_each(|down| session.pad_event(pad, DeviceEvent::PadButton(button, down)));
        run(session, 2)
    };
    buttons.iter().flat_map(press).collect()
}

pub(crate) fn click_at(session: &mut Session, at: Vec2) -> Vec<String> {
    let [down, up] = [true, false].map(|down| DeviceEvent::MouseButton(MouseButton::Left, down));
    after(session, [DeviceEvent::PointerAt(at), down, up])
}

#[track_caller]
pub(crate) fn place_of(session: &mut Session, words: &str) -> Vec2 {
    session.place_of(words).unwrap_or_else(|| panic!("{words} is not among {:?}", session.shown_texts()))
}

/// Clicks what has each of some words, in turn.
#[track_caller]
pub(crate) fn click(session: &mut Session, all: &[&str]) -> Vec<String> {
    let mut said = Vec::new();
    for words in all {
        let at = place_of(session, words);
        said.extend(click_at(session, at));
    }
    said
}

/// All that is in the window, with `|` between its texts.
pub(crate) fn shown(session: &Session) -> String {
    session.shown_texts().join("|")
}
