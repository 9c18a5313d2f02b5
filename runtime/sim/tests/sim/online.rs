//! Playing online, over a network that is in memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use wirework_ecs::Vec2;
use wirework_graph::nodes;
use wirework_sim::{
    Choice, Command, CueKind, DeviceEvent, Driver, Engine, Game, Key, Link, LinkEvent, MOST_GUESSED, Meeting,
    Network, PretendNetwork, Replay, Session, Side, Start, Wish,
};

use crate::fixture::{CONTROLS, FLOOR, SETTINGS, block, click, said, shown, source, value};

const RULES: &str = "on player_joined(player) {
  let hero = spawn(\"prefabs/hero.toml\", at: vec3(player * 2, 1, 0))
  set_player(hero, player)
}
on player_left(player) { destroy(find_player(number: player)) }
on pressed interact(player) { game.score += 1; play_sound(\"coin\"); log(\"pressed by {player}\") }
on pressed save { save_game() }
on pressed load { load_game() }
on tick { game.score += drift() }
";
const HERO: &str = "[entities.hero]\nModel = {}\nCharacter = {}\ngraphs = 'behaviours/third_person.wire'
[entities.eye]\nparent = 'hero'\nCamera.follow = 'hero'
[entities.name]\nparent = 'hero'\nLabel.text = '=\"I am {player_of(self)}\"'";

thread_local! {
    /// What `drift` gives. It stands for a node that is not deterministic.
    static DRIFT: Cell<i32> = const { Cell::new(0) };
}

fn game_with(settings: &str, rules: &str) -> Arc<Game> {
    let mut engine = Engine::new();
    let library = &mut engine.nodes;
    nodes! { library, "Test", _call;
        /// See above.
        Pure drift() -> i32 { DRIFT.get() }
    }
    let crates = (0..6).map(|nth| {
        block(&format!("crate_{nth}"), [nth as f32 * 1.5, 0.5, -2.0], [1.0; 3])
            .replace("motion = 'static'", "mass = 9")
    });
    let level = format!("graphs = 'graphs/main.wire'\n{FLOOR}{}", String::from_iter(crates));
    let files = [
        ("game.toml", settings),
        ("controls.wire", CONTROLS),
        ("levels/main.toml", &level),
        ("graphs/main.wire", rules),
        ("prefabs/hero.toml", HERO),
    ];
    let loaded = Game::load(engine.into(), &source(&files));
    loaded.game.unwrap_or_else(|| panic!("{:?}", loaded.problems))
}

/// What is done to each message that a machine sends. With `None` it is lost.
type Meddling = Rc<RefCell<Box<dyn FnMut(Vec<u8>) -> Option<Vec<u8>>>>>;

/// A network or one of its links, and the replays that it has been given.
struct Meddled<T>(T, Meddling, Rc<RefCell<Vec<Replay>>>);

impl Network for Meddled<PretendNetwork> {
    fn open(&mut self, meeting: &Meeting, hosts: bool) -> Box<dyn Link> {
        Box::new(Meddled(self.0.open(meeting, hosts), self.1.clone(), self.2.clone()))
    }

    fn keep_replay(&mut self, tick: u64, bytes: &[u8]) -> String {
        self.2.borrow_mut().push(Replay::from_bytes(bytes).unwrap());
        format!("kept {tick}")
    }
}

impl Link for Meddled<Box<dyn Link>> {
    fn poll(&mut self) -> Option<LinkEvent> {
        self.0.poll()
    }

    fn send(&mut self, peer: u64, bytes: Vec<u8>, surely: bool) {
        self.1.borrow_mut()(bytes).into_iter().for_each(|it| self.0.send(peer, it, surely));
    }

    fn close(&mut self, peer: u64, reason: &str) {
        self.0.close(peer, reason);
    }

    fn round_trip(&self, peer: u64) -> f32 {
        self.0.round_trip(peer)
    }
}

struct Machine {
    session: Session,
    meddling: Meddling,
    drift: i32,
    said: Vec<String>,
    coins: usize,
}

struct Party {
    game: Arc<Game>,
    network: PretendNetwork,
    /// The host's is the first.
    machines: Vec<Machine>,
    replays: Rc<RefCell<Vec<Replay>>>,
    random: fastrand::Rng,
}

impl Party {
    fn empty(game: Arc<Game>) -> Party {
        let network = PretendNetwork::default();
        network.set_weather(0.15, 0.05);
        Party {
            game,
            network,
            machines: Vec::new(),
            replays: Rc::default(),
            random: fastrand::Rng::with_seed(14),
        }
    }

    /// Under way, with so many machines.
    fn of(count: u8) -> Party {
        let mut party = Party::empty(game_with(SETTINGS, RULES));
        party.add(party.game.clone()).grant(&Wish::Host(Meeting::default(), count)).unwrap();
        (1..count).for_each(|_| party.join(party.game.clone()));
        party.pass(60);
        party
    }

    fn add(&mut self, game: Arc<Game>) -> &mut Session {
        let meddling: Meddling = Rc::new(RefCell::new(Box::new(Some)));
        let network = Meddled(self.network.clone(), meddling.clone(), self.replays.clone());
        let session = Session::new(game, &Start::default(), Driver::Devices).unwrap().with_network(network);
        &mut self
            .machines
            .push_mut(Machine { session, meddling, drift: 0, said: Vec::new(), coins: 0 })
            .session
    }

    fn join(&mut self, game: Arc<Game>) {
        self.add(game).grant(&Wish::Join(Meeting::default())).unwrap();
        self.pass(40);
    }

    fn meddle(&self, machine: usize, meddling: impl FnMut(Vec<u8>) -> Option<Vec<u8>> + 'static) {
        *self.machines[machine].meddling.borrow_mut() = Box::new(meddling);
    }

    fn frame(&mut self, last_tick: u64) {
        self.network.pass(1.0 / 60.0);
        for Machine { session, drift, said, coins, .. } in &mut self.machines {
            DRIFT.set(*drift);
            session.advance(1.0 / 60.0, last_tick, |_| ());
            for cue in session.take_cues() {
                match cue.kind {
                    CueKind::Log(line) | CueKind::Notice(line) => said.push(line.to_string()),
                    CueKind::Fault { message, .. } => said.push(format!("fault: {message}")),
                    CueKind::Sound { name, .. } => *coins += usize::from(name.as_str() == "coin"),
                    _ => {}
                }
            }
        }
    }

    fn pass(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.frame(u64::MAX));
    }

    /// With every stick moved every few frames.
    fn romp(&mut self, frames: u32) {
        for _ in 0..frames {
            for machine in self.machines.iter_mut() {
                if self.random.u8(..6) == 0 {
                    let stick = Vec2::new(self.random.f32(), self.random.f32()) * 2.0 - 1.0;
                    machine.session.device_event(DeviceEvent::PadStick(Side::Left, stick));
                }
            }
            self.pass(1);
        }
    }

    fn tap(&mut self, machine: usize, key: Key) {
        for is_down in [true, false] {
            self.machines[machine].session.device_event(DeviceEvent::Key(key, is_down));
            self.romp(4);
        }
    }

    fn ticks(&self, machine: usize) -> u64 {
        self.machines[machine].session.simulation().ticks()
    }

    /// Brings all who are online to one tick, and says how many they are.
    #[track_caller]
    fn agree(&mut self) -> usize {
        let last = self.ticks(0) + 2 * MOST_GUESSED;
        (0..120).for_each(|_| self.frame(last));
        let online: Vec<&Session> =
            self.machines.iter().map(|it| &it.session).filter(|it| it.standing().is_some()).collect();
        for session in &online {
            assert!(session.has_reached(last), "{:?}", session.standing());
            assert_eq!(session.simulation().hash(), online[0].simulation().hash());
        }
        online.len()
    }

    fn value(&mut self, machine: usize, expression: &str) -> String {
        value(&mut self.machines[machine].session, expression)
    }

    #[track_caller]
    fn assert_said(&self, machine: usize, words: &str) {
        assert!(
            self.machines[machine].said.iter().any(|it| it.contains(words)),
            "{:?}",
            self.machines[machine].said
        );
    }
}

#[test]
fn four_play_through_delay_and_loss_while_one_comes_late_and_one_falls_silent() {
    let mut party = Party::of(3);
    party.romp(600);
    party.join(party.game.clone());
    let before = party.ticks(0);
    party.romp(600);
    assert!(
        party.ticks(0) > before + 570,
        "the game hardly waits: {:?}",
        party.machines[0].session.standing()
    );
    assert_eq!((party.agree(), party.value(3, "players()").as_str()), (4, "[1, 2, 3, 4]"));
    let (_killed, before) = (party.machines.remove(1), party.ticks(0));
    party.romp(1300);
    assert!(party.ticks(0) > before + 1200);
    assert_eq!(
        (party.agree(), party.value(2, "[players(), [count(all_with(\"Player\"))]]").as_str()),
        (3, "[[1, 3, 4], [3]]")
    );
    party.assert_said(0, "player 2 has left: the guest stopped answering");
    for Machine { session, .. } in &party.machines {
        assert!(
            session.standing().is_some_and(|it| it.repeated > 1000 && it.mismatches == 0),
            "{:?}",
            session.standing()
        );
    }
    let replay = party.machines[0].session.recording().unwrap();
    let mut again = Session::new(party.game.clone(), &Start::default(), Driver::Replay(replay)).unwrap();
    (0..party.ticks(0)).for_each(|_| again.tick());
    assert_eq!(
        again.simulation().hash(),
        party.machines[2].session.simulation().hash(),
        "the host's replay is everyone's game"
    );
}

#[test]
fn each_press_is_heard_and_logged_once_everywhere() {
    let mut party = Party::of(3);
    for press in 0..30 {
        party.tap(press % 3, Key::E);
        party.romp(press as u32 % 7 * 4);
    }
    party.agree();
    for Machine { session, said, coins, .. } in &mut party.machines {
        let logged = said.iter().filter(|it| it.starts_with("pressed by")).count();
        assert_eq!((value(session, "game.score").as_str(), *coins, logged), ("30", 30, 30));
    }
}

#[test]
fn each_machine_has_its_own_view_hud_and_devices() {
    let mut party = Party::of(2);
    party.machines[1].session.device_event(DeviceEvent::Key(Key::S, true));
    assert!(shown(&party.machines[1].session).contains("You are player 2"));
    party.pass(300);
    assert_eq!([0, 1].map(|it| shown(&party.machines[it].session)), ["I am 1", "I am 2"]);
    assert_eq!(
        party.value(
            0,
            "[position_of(find_player(number: 1)).z < 0.1, position_of(find_player(number: 2)).z > 2]"
        ),
        "[true, true]"
    );
    let [host, guest] = [0, 1].map(|it| party.machines[it].session.viewpoint().position);
    assert!(guest.z > host.z + 2.0, "{host} {guest}");
}

#[test]
fn the_game_waits_for_its_players_and_never_guesses_more_than_twelve_ticks() {
    let mut party = Party::empty(game_with(SETTINGS, RULES));
    party.add(party.game.clone()).grant(&Wish::Host(Meeting::default(), 3)).unwrap();
    party.join(party.game.clone());
    party.pass(60);
    assert_eq!((party.ticks(0), party.ticks(1)), (0, 0));
    assert!((0..2).all(|it| shown(&party.machines[it].session).contains("Waiting for players|2 / 3")));
    party.join(party.game.clone());
    party.pass(60);
    party.meddle(0, |_| None);
    party.pass(60);
    let standing = party.machines[1].session.standing().unwrap();
    assert!(party.ticks(1) == standing.settled + MOST_GUESSED && standing.stalled > 0.5, "{standing:?}");
    party.meddle(0, Some);
    party.romp(120);
    assert_eq!(party.agree(), 3);
}

#[test]
fn a_machine_that_drifts_is_reported_with_a_replay_and_put_right() {
    let mut party = Party::of(3);
    party.machines[2].drift = 1;
    party.romp(3);
    party.machines[2].drift = 0;
    party.romp(150);
    party.assert_said(0, "the game of player 3 differed from the host's at tick");
    let ticks: Vec<u64> = party.replays.borrow().iter().map(Replay::ticks).collect();
    assert!(matches!(ticks[..], [tick] if tick > 0 && tick % 30 == 0), "{ticks:?}");
    party.assert_said(0, &format!("kept {}", ticks[0]));
    assert_eq!((party.agree(), party.value(2, "game.score").as_str()), (3, "0"));

    party.machines[2].drift = 1;
    party.romp(400);
    assert_eq!(party.machines[2].session.trouble(), Some("the guest's game keeps differing from the host's"));
    assert_eq!(party.agree(), 2);
}

#[test]
fn another_game_or_version_and_a_fifth_player_are_refused_by_name() {
    let mut party = Party::of(4);
    for (game, cause) in [
        (
            game_with(&SETTINGS.replace("Test", "Other"), RULES),
            "the host has the game `Test`, and the guest has `Other`",
        ),
        (game_with(&format!("version = '2.0'\n{SETTINGS}"), RULES), "and the guest has `2.0`"),
        (game_with(SETTINGS, &RULES.replace("player * 2", "player * 3")), "its files differ"),
        (party.game.clone(), "the game is full: it is for 4"),
    ] {
        party.join(game);
        let session = &party.machines.last().unwrap().session;
        assert!(session.trouble().is_some_and(|it| it.contains(cause)), "{:?}", session.trouble());
        assert!(shown(session).contains(&cause[1..]), "{}", shown(session));
    }
    assert_eq!(party.agree(), 4);
    assert!(shown(&party.machines[0].session).contains("A guest was turned away: the game is full"));
    let alone = party.add(game_with(SETTINGS, "")).grant(&Wish::Host(Meeting::default(), 2));
    assert!(alone.unwrap_err().to_string().contains("this game is for one player"));
}

/// A guest's batch of frames, as it is on the wire.
type Inputs<'a> = (u8, u32, u64, bool, u64, &'a [u8]);

#[test]
fn a_guest_who_gives_what_is_not_its_own_or_makes_no_sense_is_dropped_and_harms_nobody() {
    let with = |commands: Vec<Command>| [vec![16], postcard::to_stdvec(&commands).unwrap()].concat();
    let choice = |player, choice| with(vec![Command::Choice { player, choice }]);
    for (frames, cause) in [
        (choice(1, Choice::Click), "input that is not its own player's"),
        (choice(3, Choice::Restart), "input that is not its own player's"),
        (with(vec![Command::Close]), "input that is not its own player's"),
        (vec![2, 1, 2], "a message made no sense"),
        (vec![0; 900], "a message made no sense"),
        (choice(3, Choice::Answer("x".repeat(700).into())), "too much input"),
    ] {
        let mut party = Party::of(3);
        party.meddle(2, move |bytes| match postcard::from_bytes::<Inputs<'_>>(&bytes) {
            Ok((4, epoch, until, gap, first, _)) => {
                postcard::to_stdvec(&(4_u8, epoch, until, gap, first + 40, &frames[..])).ok()
            }
            _ => Some(bytes),
        });
        party.romp(60);
        assert!(
            party.machines[2].session.trouble().is_some_and(|it| it.contains(cause)),
            "{cause}: {:?}",
            party.machines[0].said
        );
        assert_eq!((party.agree(), party.value(1, "players()").as_str()), (2, "[1, 2]"));
    }
}

fn mutate(random: &mut fastrand::Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    let at = random.usize(..bytes.len());
    match random.u8(..6) {
        0 => bytes.truncate(at),
        1 => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        2 => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01])),
        3 => bytes[at] = random.u8(..),
        _ => bytes[at] = bytes[at].wrapping_add_signed(random.i8(-2..=2)),
    }
    bytes
}

/// `WIREWORK_FUZZ_ROUNDS` makes a longer run.
#[test]
fn altered_messages_from_either_side_put_out_at_most_the_guest_that_they_concern() {
    let (mut party, mut dropped) = (Party::of(2), [0; 2]);
    party.network.set_weather(0.02, 0.0);
    for seed in 0..std::env::var("WIREWORK_FUZZ_ROUNDS").map_or(1500, |it| it.parse().unwrap()) / 5 {
        let (mut random, sender) = (fastrand::Rng::with_seed(seed), seed as usize % 2);
        party.meddle(sender, move |bytes| {
            Some(if random.u8(..3) == 0 { mutate(&mut random, bytes) } else { bytes })
        });
        if party.machines[1].session.standing().is_none() {
            party.machines[1].session.grant(&Wish::Join(Meeting::default())).unwrap();
        }
        party.romp(14);
        party.meddle(sender, Some);
        dropped[sender] += usize::from(party.machines[1].session.standing().is_none());
    }
    party.machines[1].session.grant(&Wish::Leave).unwrap();
    party.join(party.game.clone());
    party.romp(60);
    assert!(party.agree() == 2 && dropped.iter().all(|&it| it > 20), "{dropped:?}");
}

#[test]
fn the_host_saves_loads_and_restarts_for_everyone_and_plays_on_when_they_have_gone() {
    let mut party = Party::of(3);
    for (machine, key) in [(1, Key::E), (0, Key::Digit1), (2, Key::E), (2, Key::E), (0, Key::Digit2)] {
        party.tap(machine, key);
        party.romp(40);
    }
    assert_eq!(
        (party.agree(), party.value(2, "[game.score, count(all_with(\"Player\"))]").as_str()),
        (3, "[1, 3]")
    );
    (0..2).for_each(|it| party.tap(it, Key::Escape));
    let before = party.ticks(2);
    party.pass(30);
    assert!(party.ticks(2) > before + 25, "a menu stops nobody");
    assert!(
        !shown(&party.machines[1].session).contains("Restart")
            && shown(&party.machines[0].session).contains("Restart")
    );
    click(&mut party.machines[1].session, &["Drop out"]);
    party.pass(40);
    assert_eq!((party.agree(), party.value(2, "players()").as_str()), (2, "[1, 3]"));
    click(&mut party.machines[0].session, &["Restart game", "Yes"]);
    party.pass(40);
    assert_eq!(
        (party.agree(), party.value(2, "[game.score, count(all_with(\"Player\"))]").as_str()),
        (2, "[0, 2]")
    );
    party.tap(0, Key::Escape);
    click(&mut party.machines[0].session, &["Stop hosting"]);
    party.pass(40);
    assert_eq!(party.machines[2].session.trouble(), Some("the host has left"));
    party.tap(0, Key::Escape);
    assert!(shown(&party.machines[0].session).contains("Play online"));
    assert_eq!(party.value(0, "count(all_with(\"Player\"))"), "1");
}

#[test]
fn a_game_is_hosted_and_joined_from_the_lobby_and_from_nodes() {
    let rules = format!(
        "{RULES}on pressed jump {{ open_lobby() }}\non pressed crouch {{ join_game(\"here:1\") }}
        on pressed sprint {{ leave_game() }}"
    );
    let mut party = Party::empty(game_with(SETTINGS, &rules));
    (0..3).for_each(|_| _ = party.add(party.game.clone()));
    (0..2).for_each(|it| party.tap(it, Key::Space));
    click(&mut party.machines[1].session, &["Join"]);
    assert!(shown(&party.machines[1].session).contains("Type the host's address"));
    click(&mut party.machines[0].session, &["Host"]);
    click(&mut party.machines[1].session, &["Password"]);
    "qé".chars().for_each(|it| party.machines[1].session.device_event(DeviceEvent::Text(it)));
    party.pass(1);
    let lobby = shown(&party.machines[1].session);
    assert!(lobby.contains("••") && !lobby.contains('é'), "{lobby}");
    click(&mut party.machines[1].session, &["Address"]);
    party.machines[1].session.device_event(DeviceEvent::Text('x'));
    click(&mut party.machines[1].session, &["Join"]);
    party.tap(2, Key::C);
    party.pass(90);
    assert!(shown(&party.machines[2].session).contains("3 / 4"), "{}", shown(&party.machines[2].session));
    let is_told = [0, 2].map(|it| shown(&party.machines[it].session).contains("when the host starts it"));
    assert_eq!(is_told, [false, true]);
    click(&mut party.machines[0].session, &["Start now"]);
    party.romp(60);
    assert_eq!((party.agree(), party.value(1, "players()").as_str()), (3, "[1, 2, 3]"));
    party.tap(1, Key::LeftShift);
    party.pass(60);
    assert!(party.machines.iter().all(|it| it.session.standing().is_none()));

    let mut offline = Session::new(
        game_with(SETTINGS, &format!("{RULES}on start {{ host_game() }}")),
        &Start::default(),
        Driver::Devices,
    )
    .unwrap();
    offline.tick();
    assert!(said(&mut offline).concat().contains("this play has no network"));
}
