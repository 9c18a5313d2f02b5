//! Several processes play together on the loopback.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use wirework_sim::{Driver, Engine, Game, Meeting, PretendNetwork, Session, Start, Wish, open_folder};

use crate::program::Scratch;

/// It is killed if it is dropped.
struct Process(Child, BufReader<std::io::PipeReader>, String);

impl Process {
    fn start(mut command: Command) -> Process {
        let (reader, writer) = std::io::pipe().unwrap();
        let child =
            command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Process(child, BufReader::new(reader), String::new())
    }

    /// Waits for it to say some words, and gives the rest of their line.
    #[track_caller]
    fn hear(&mut self, words: &str) -> String {
        while !self.2.contains(words) {
            assert!(self.1.read_line(&mut self.2).unwrap() > 0, "it never said `{words}`:\n{}", self.2);
        }
        self.2.split_once(words).unwrap().1.lines().next().unwrap().trim().to_owned()
    }

    /// Waits for its end, and gives all that it said.
    #[track_caller]
    fn finish(&mut self, status: i32) -> String {
        self.1.read_to_string(&mut self.2).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(status), "{}", self.2);
        self.2.clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn wirework(scratch: &Scratch, arguments: &str) -> Process {
    Process::start(scratch.command(env!("CARGO_BIN_EXE_wirework"), arguments))
}

/// A scenario that moves the stick ten times a second, and jumps and shoves.
fn romp(seconds: u64, seed: u64) -> String {
    let (mut random, mut text, mut angle) =
        (fastrand::Rng::with_seed(seed), "steps = [\n".to_owned(), 0.0_f32);
    for tenth in 0..seconds * 10 {
        angle += random.f32() * 2.0 - 1.0;
        let tap =
            ["", ", tap = 'pad south'", ", tap = 'pad west'"][usize::from(random.u8(..12).saturating_sub(9))];
        writeln!(
            text,
            "{{ at = {}.{}, left_stick = [{:.2}, {:.2}]{tap} }},",
            tenth / 10,
            tenth % 10,
            angle.cos(),
            angle.sin()
        )
        .unwrap();
    }
    text + "]"
}

/// `WIREWORK_ONLINE_SECONDS` makes a longer game.
fn four_play_party(through_a_relay: bool) {
    let (scratch, seconds) = (
        Scratch::with("party"),
        std::env::var("WIREWORK_ONLINE_SECONDS").map_or(10, |it| it.parse().unwrap()),
    );
    let mut relay = through_a_relay.then(|| wirework(&scratch, "relay --port 127.0.0.1:0"));
    let way = relay.as_mut().map_or(String::new(), |it| format!(" --relay {}", it.hear("relaying at")));
    let play = |seed: u64, flags: &str| {
        scratch.write(&format!("{seed}.toml"), romp(seconds, seed));
        wirework(
            &scratch,
            &format!(
                "run game --headless --scenario {seed}.toml --ticks {} --password pw{way} {flags}",
                seconds * 60
            ),
        )
    };
    let mut host = play(1, "--host 127.0.0.1:0 --players 3");
    let join = format!(
        "--lag 150 --loss 5 --join {}",
        host.hear(if through_a_relay { "hosting at room" } else { "hosting at address" })
    );
    let (mut stays, killed) = (play(2, &join), play(3, &join));
    ["player 2 has joined", "player 3 has joined"].into_iter().for_each(|it| drop(host.hear(it)));
    std::thread::sleep(Duration::from_secs(seconds) / 5);
    let mut late = play(4, &join);
    assert!(late.hear("joined as player 4, at tick").parse::<u64>().unwrap() > 0);
    std::thread::sleep(Duration::from_secs(seconds) / 5);
    drop(killed);

    let said = [&mut host, &mut stays, &mut late].map(|it| it.finish(0));
    println!("{}", said.join("\n"));
    let last = said[0].lines().last().unwrap();
    assert!(
        last.starts_with(&format!("tick {} hash ", seconds * 60))
            && said.iter().all(|it| it.lines().last() == Some(last))
    );
    assert!(
        said[0].contains("has left") && said[0].contains("mismatches 0") && !said.concat().contains("fault")
    );
    for guest in [&mut stays, &mut late] {
        let rates: Vec<u32> =
            guest.hear("bytes a second").split(' ').filter_map(|it| it.parse().ok()).collect();
        assert!(rates.len() == 2 && rates.iter().all(|it| (100..5000).contains(it)), "{rates:?}");
        assert!(!guest.hear("run again").starts_with("0 "));
    }
}

#[test]
fn four_play_party_over_a_bad_network_while_one_comes_late_and_one_is_killed() {
    four_play_party(false);
}

#[test]
fn four_do_the_same_through_a_relay() {
    four_play_party(true);
}

#[test]
fn a_shipped_race_takes_a_guest_who_has_the_password_and_the_same_game() {
    let (scratch, other) = (Scratch::with("racing"), Scratch::with("party"));
    scratch.ship("out").ok();
    scratch.write("a.toml", "steps = [{ at = 5, expect = ['gauges(find(\"green\")).speed > 20', 'gauges(find(\"player\")).speed < 1'] }]");
    scratch.write(
        "b.toml",
        "steps = [{ at = 0, press = 'key W' }, { at = 5, expect = 'player_of(find(\"green\")) == 2' }]",
    );
    let shipped = |flags: &str| {
        Process::start(scratch.command(scratch.path("out/game"), &format!("--headless --ticks 330 {flags}")))
    };
    let mut host = shipped("--scenario a.toml --host 127.0.0.1:0 --password right");
    let join = format!("--join {}", host.hear("hosting at address"));
    assert!(shipped(&format!("{join} --password wrong")).finish(1).contains("the password is wrong"));
    other.edit("game/game.toml", "name = \"game\"", "name = \"Party\"");
    let refusal =
        wirework(&other, &format!("run game --headless --ticks 9 {join} --password right")).finish(1);
    assert!(refusal.contains("the host has the game `game`, and the guest has `Party`"), "{refusal}");
    let guest = shipped(&format!("--scenario b.toml {join} --password right")).finish(0);
    assert_eq!(guest.lines().last(), host.finish(0).lines().last());
}

/// A race of one lap between a host and a guest, in which the computer drives for the first so many players. It is played
/// until they have finished.
fn race(drivers: u8) -> (PretendNetwork, [Session; 2]) {
    let scratch = Scratch::with("racing");
    scratch.edit(
        "game/levels/circuit.toml",
        "checkpoints = \"checkpoints\"",
        "checkpoints = \"checkpoints\", laps = 1",
    );
    let hands_over = format!(
        "on player_joined(player) {{ wait(0.1); if player <= {drivers} {{ \
         remove_graph(cars[player - 1], \"driver\"); add_graph(cars[player - 1], \"rival\") }} }}\non crashed"
    );
    scratch.edit("game/graphs/rules.wire", "on crashed", &hands_over);
    let game = Game::load(Engine::new().into(), &open_folder(&scratch.path("game")).unwrap()).game.unwrap();
    let network = PretendNetwork::default();
    network.set_weather(0.15, 0.05);
    let mut both = [Wish::Host(Meeting::default(), 2), Wish::Join(Meeting::default())].map(|wish| {
        let session = Session::new(game.clone(), &Start::default(), Driver::Devices).unwrap();
        let mut session = session.with_network(network.clone());
        session.grant(&wish).unwrap();
        session
    });
    for _ in 0..100 {
        play_a_second(&network, &mut both);
        if (1..=drivers)
            .all(|it| holds(&mut both[0], &format!("find_player(number: {it}).racer.has_finished")))
        {
            play_a_second(&network, &mut both);
            return (network, both);
        }
    }
    panic!("the race has not ended");
}

fn play_a_second(network: &PretendNetwork, both: &mut [Session; 2]) {
    for _ in 0..60 {
        network.pass(1.0 / 60.0);
        both.iter_mut().for_each(Session::tick);
    }
}

fn holds(session: &mut Session, expression: &str) -> bool {
    session.simulation_mut().evaluate(expression).is_ok_and(|it| it.to_string() == "true")
}

#[test]
fn a_race_ends_on_both_machines_as_the_last_player_comes_in() {
    for mut session in race(2).1 {
        assert!(holds(&mut session, "outcome == \"won\""));
        assert_eq!(session.standing().unwrap().mismatches, 0);
    }
}

#[test]
fn a_race_ends_when_the_last_who_is_still_out_leaves() {
    let (network, mut both) = race(1);
    assert!(holds(&mut both[0], "outcome == \"playing\""));
    both[1].grant(&Wish::Leave).unwrap();
    play_a_second(&network, &mut both);
    assert!(holds(&mut both[0], "outcome == \"won\""));
}
