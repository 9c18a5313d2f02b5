use crate::program::Scratch;

#[test]
fn every_template_is_clean_canonical_and_passes_its_scenarios() {
    assert_eq!(
        Scratch::new().run("templates").ok(),
        "arena\ncollector\ncrates\nempty\nexplorer\nhaunted\nparty\nphysics-yard\nplatformer\nracing\nstealth\nvalley\n"
    );
    for (template, summary) in [
        ("arena", "3 passed, 0 failed\n"),
        ("collector", "5 passed, 0 failed\n"),
        ("crates", "3 passed, 0 failed\n"),
        ("empty", "2 passed, 0 failed\n"),
        ("explorer", "3 passed, 0 failed\n"),
        ("haunted", "3 passed, 0 failed\n"),
        ("party", "2 passed, 0 failed\n"),
        ("physics-yard", "3 passed, 0 failed\n"),
        ("platformer", "3 passed, 0 failed\n"),
        ("racing", "3 passed, 0 failed\n"),
        ("stealth", "9 passed, 0 failed\n"),
        ("valley", "2 passed, 0 failed\n"),
    ] {
        let scratch = Scratch::with(template);
        assert_eq!(scratch.run("check game").ok(), "0 errors, 0 warnings\n");
        assert_eq!(scratch.run("fmt game --check").ok(), "");
        assert!(scratch.run("test game").ok().ends_with(summary));
    }
}

#[test]
fn the_empty_template_s_player_rides_a_moving_platform() {
    let scratch = Scratch::with("empty");
    scratch.edit(
        "game/levels/main.toml",
        "Body = { motion = \"static\" }",
        "Body = { motion = \"kinematic\" }\ngraphs = \"graphs/slide.wire\"",
    );
    scratch.write("game/graphs/slide.wire", "on tick { self.Transform.position.x += 2 * dt }");
    scratch.write(
        "game/tests/ride.toml",
        "steps = [{ at = 3, expect = 'abs(position_of(find(\"player\")).x - 6) < 0.2' }]",
    );
    scratch.run("run game --headless --scenario tests/ride.toml").ok();
}

#[test]
fn changing_a_number_in_a_graph_changes_the_outcome() {
    let scratch = Scratch::with("crates");
    let play = "run game --headless --scenario game/tests/win.toml";
    assert!(scratch.run(play).ok().starts_with("the game is won\n"));

    scratch.edit("game/graphs/rules.wire", "param shots = 10", "param shots = 2");
    let ran = scratch.run(play);
    assert!(ran.out.starts_with("the game is lost\n"));
    let err = ran.fails(1);
    assert!(err.contains("game/tests/win.toml:13:") && err.contains("`outcome` is lost"), "{err}");
}

#[test]
fn the_impacts_of_crates_are_in_its_sound() {
    let scratch = Scratch::with("crates");
    scratch.edit("game/levels/yard.toml", "Soundscape = { ambience = \"birds\",", "Soundscape = {");
    scratch.edit("game/levels/yard.toml", "Menus = { subtitle", "Menus = { endings = false, subtitle");
    scratch.edit("game/graphs/thrower.wire", "play_sound(\"whoosh\", volume: 0.5)", "");
    // The loudest sample on each side, for each tenth of a second.
    let peaks = || {
        scratch.run("run game --headless --scenario game/tests/win.toml --sound a.wav").ok();
        let mut file = hound::WavReader::open(scratch.path("a.wav")).unwrap();
        assert_eq!((file.spec().channels, file.duration()), (2, 9 * 48_000));
        let samples: Vec<f32> =
            file.samples::<i16>().map(|sample| f32::from(sample.unwrap()).abs() / 32768.0).collect();
        let peak =
            |tenth: &[f32], side: usize| tenth[side..].iter().step_by(2).fold(0.0, |a: f32, &b| a.max(b));
        samples.chunks(2 * 4800).map(|tenth| [peak(tenth, 0), peak(tenth, 1)]).collect::<Vec<_>>()
    };
    let heard = peaks();
    // The first ball leaves at 1 s, and has 19 m to fly at 30 m/s, to the tower on the left.
    let first = heard.iter().position(|&sides| sides != [0.0; 2]).unwrap();
    assert!((15..=17).contains(&first), "the first sound is at {first} tenths");
    assert!(heard[first][0] > heard[first][1] && heard[first][0] > 0.1, "{:?}", heard[first]);
    assert!(heard[25..60].iter().all(|sides| sides[0] > 0.02), "crates clatter all through the game");
    assert!(heard.iter().flatten().all(|&peak| peak < 0.99), "nothing clips");

    scratch.edit("game/graphs/knock.wire", "softest = 1.5", "softest = 1000");
    assert!(peaks().iter().all(|&sides| sides == [0.0; 2]));
}
