//! A file of each binary format, and a game of the text formats, as each version wrote them.
//!
//! A released file is never written again. `WIREWORK_BLESS=1` writes those that are missing, and the snapshot, which
//! fits only the engine that took it.

use std::path::PathBuf;
use std::sync::Arc;

use wirework_assets::model::{AssetKind, Import, Importer};
use wirework_sim::{
    Driver, Engine, Game, Models, Pack, Replay, Scenario, Session, Simulation, Snapshot, Start, Storage,
    open_folder,
};

use crate::fixture::{run, shown, value};
use crate::packs::pack;

/// What the game says after the tick in which it is saved.
const STORY: [&str; 4] = [
    "twice is 40",
    "the door is at 2, and the ball falls: true",
    "alarm 3: 100, angry, 4, 2.5, none",
    "heard, with 3 litres",
];

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/formats", name].iter().collect()
}

pub(crate) fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

/// Gives the built-in cone as if it were a file of the game, so that the pack holds a model.
#[derive(Debug)]
struct Cone;

impl Importer for Cone {
    fn names(&self, kind: AssetKind) -> Vec<String> {
        Vec::from_iter((kind == AssetKind::Model).then(|| "assets/cone.obj".to_owned()))
    }

    fn bytes(&self, _: &str) -> Result<Arc<[u8]>, String> {
        Err("it is not there".to_owned())
    }

    fn import(&self, _: &str, _: u32) -> Import {
        Models::built_in().import("models/cone").unwrap().clone()
    }
}

pub(crate) fn fixture_game() -> Arc<Game> {
    let source = open_folder(&path("game")).unwrap().with_importer(Some(Arc::new(Cone)));
    let loaded = Game::load(Engine::new().into(), &source);
    assert!(loaded.problems.is_empty(), "{}", loaded.problems[0]);
    loaded.game.unwrap()
}

fn scripted(game: Arc<Game>) -> Session {
    let scenario = Scenario::open(&path("game/tests/save.toml"), game.names()).unwrap();
    Session::new(game, &Start::default(), Driver::Scenario(scenario)).unwrap()
}

#[track_caller]
fn tells_the_story(mut session: Session) {
    assert_eq!(run(&mut session, 75), [&["saved"], &STORY[..]].concat());
    assert!(session.failures().is_empty());
}

#[test]
fn the_text_formats_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut session =
        scripted(fixture_game()).with_storage(Storage::in_folder(folder.path().to_owned())).recorded();
    run(&mut session, 32);
    let snapshot = session.simulation().snapshot().unwrap().to_bytes();
    assert_eq!(run(&mut session, 43), STORY);
    if std::env::var_os("WIREWORK_BLESS").is_some() {
        let kept = |name| std::fs::read(folder.path().join(name)).unwrap();
        for (name, bytes) in [
            ("1.pack", pack(fixture_game()).to_bytes().unwrap()),
            ("1.save", kept("save.save")),
            ("1.records", kept("records")),
            ("1.replay", session.recording().unwrap().to_bytes()),
            ("1.snapshot", snapshot),
        ] {
            if name.ends_with("snapshot") || !path(name).exists() {
                std::fs::write(path(name), bytes).unwrap();
            }
        }
    }
}

#[test]
fn a_pack_opens() {
    let Pack { game, icon } = Pack::from_bytes(Engine::new().into(), &fixture("1.pack")).unwrap();
    assert_eq!(
        (game.name(), game.about().version.as_str(), icon.pixel(1, 0)),
        ("Formats", "1.0", [1, 0, 0, 255])
    );
    let rig = |name: &str| game.names().models().get(name).unwrap();
    assert!(
        rig("assets/cone.obj").bounds()[1].y == 0.7
            && rig("models/person").clip("greet").unwrap().marks == [("hello".into(), 0.8)]
    );
    assert_eq!(game.names().media().sound("chime").unwrap().pitch, 1.5);
    assert_eq!(game.names().languages()[1].book.translate("3 points", &[]), "Points : 3");
    tells_the_story(scripted(game));
}

#[test]
fn a_replay_opens() {
    let replay = Replay::from_bytes(&fixture("1.replay")).unwrap();
    tells_the_story(Session::new(fixture_game(), &Start::default(), Driver::Replay(replay)).unwrap());
}

#[test]
fn a_snapshot_opens() {
    let mut session = Session::new(fixture_game(), &Start::default(), Driver::Devices).unwrap();
    let snapshot = Snapshot::from_bytes(&fixture("1.snapshot")).unwrap();
    *session.simulation_mut() = Simulation::restore(fixture_game(), snapshot).unwrap();
    assert_eq!(run(&mut session, 43), STORY);
}

#[test]
fn a_saved_game_opens_with_every_run_still_waiting() {
    let mut session = Session::new(fixture_game(), &Start::default(), Driver::Devices).unwrap();
    let load = wirework_sim::Command::Load { slot: "save".into(), bytes: fixture("1.save") };
    session.simulation_mut().tick(&wirework_sim::Input { commands: vec![load], ..Default::default() });
    assert_eq!(run(&mut session, 43), STORY);
    assert!(
        shown(&session).contains("|Note|Ada|") && shown(&session).ends_with(" points|Continue"),
        "{}",
        shown(&session)
    );
    assert_eq!(session.simulation().soundscape().music, "chime");
}

#[test]
fn a_file_of_records_opens() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("records"), fixture("1.records")).unwrap();
    let session = Session::new(fixture_game(), &Start::default(), Driver::Devices).unwrap();
    let mut session = session.with_storage(Storage::in_folder(folder.path().to_owned()));
    run(&mut session, 1);
    assert_eq!(value(&mut session, "\"{best_score()} {furthest_level()}\""), "100 cave");
}
