//! The behaviour `guard`, state by state.

use wirework_sim::{Key, Session};

use crate::fixture::{assert_near, block, hold, playable, run, value};
use crate::navigation::walker;

const POSTS: &str = "[entities.post1]\nTransform.position = [-4, 0, 0]\ngroups = ['route']\n[entities.post2]\nTransform.position = [4, 0, 0]\ngroups = ['route']\n";

fn guard(name: &str, [x, z]: [f32; 2], settings: &str) -> String {
    let graphs = format!(
        "[{{ use = 'behaviours/guard.wire', search_seconds = 2, {settings} }}, {{ use = 'behaviours/health.wire', points = 5, at_zero = 'nothing' }}]"
    );
    walker(name, [x, 0.0, z], 0.6).replace("Character = {}", &format!("graphs = {graphs}"))
}

/// A guard at the origin, and the player far behind it. The graph's steps are run after a moment.
fn watch(settings: &str, entities: &str, steps: &str) -> Session {
    let player = walker("player", [0.0, 0.0, 40.0], 0.6)
        + "graphs = ['behaviours/third_person.wire', { use = 'behaviours/health.wire', points = 99 }]\n";
    let names = "def it = find(\"it\")\ndef me = find_player()\nfn put(x: float, z: float) { set_position(me, vec3(x, 0.9, z)) }";
    playable(
        &[&guard("it", [0.0; 2], settings), &player, POSTS, entities].concat(),
        &format!("{names}\non start {{ wait(0.2)\n{steps} }}"),
    )
}

/// The states that a guard is in from tick to tick, for some seconds.
fn states(game: &mut Session, name: &str, seconds: u32) -> String {
    let (mut all, question) = (Vec::new(), format!("find(\"{name}\").guard.state"));
    for _ in 0..seconds * 20 {
        assert_eq!(run(game, 3), [""; 0]);
        all.push(value(game, &question));
    }
    all.dedup();
    all.join(" ")
}

#[test]
fn it_chases_attacks_searches_and_goes_back_to_its_post() {
    let mut game = watch("rest = 1", "", "put(0, -8); wait(4); put(0, -14); wait(0.7); put(0, 40)");
    assert_eq!(states(&mut game, "it", 18), "guarding chasing attacking chasing searching guarding");
    assert_near(&mut game, "find_player().health.points", 97.0, 1.0);
    assert_near(&mut game, "length(flat(position_of(find(\"it\"))))", 0.0, 0.4);
    assert_near(&mut game, "forward(rotation_of(find(\"it\"))).z", -1.0, 0.01);
}

#[test]
fn it_leaves_its_patrol_for_a_noise_and_chases_whom_it_finds() {
    let mut game = watch("route = 'route'", "", "wait(4); make_noise(vec3(0, 0, -9))");
    assert_eq!(states(&mut game, "it", 11), "patrolling searching patrolling");
    let mut game = watch(
        "route = 'route'",
        &block("wall", [0.0, 1.5, -5.0], [12.0, 3.0, 0.2]),
        "put(0, -9); make_noise(vec3(0, 0, -9), range: 30)",
    );
    assert_eq!(states(&mut game, "it", 7), "patrolling searching chasing attacking");
}

#[test]
fn it_calls_the_others() {
    let others = guard("near", [8.0, 8.0], "rest = 1")
        .replace("Transform.position", "Transform.rotation = [0, 180, 0]\nTransform.position")
        + &guard("far", [30.0, 0.0], "rest = 1");
    let mut game = watch("rest = 1", &others, "put(0, -10)");
    assert!(states(&mut game, "near", 6).starts_with("guarding searching chasing"));
    assert_eq!(states(&mut game, "far", 1), "guarding");
}

#[test]
fn shot_from_behind_it_searches_and_badly_hurt_it_takes_cover() {
    let shot = |damage: i32| format!("put(0, 20); shoot(me, vec3(0, 0, -1), damage: {damage})");
    assert_eq!(states(&mut watch("cover_below = 3", "", &shot(1)), "it", 3), "guarding searching chasing");
    let mut game = watch("cover_below = 3", &block("crate", [5.0, 1.0, 2.0], [2.0, 2.0, 1.0]), &shot(3));
    assert_eq!(states(&mut game, "it", 3), "guarding taking_cover");
    assert_eq!(value(&mut game, "has_line_of_sight(find_player(), find(\"it\"))"), "false");
    assert!(states(&mut game, "it", 4).starts_with("taking_cover searching chasing"));
    assert_eq!(states(&mut watch("rest = 1", "", &shot(5)), "it", 1), "guarding dead");
}

#[test]
fn another_graph_takes_it_over_and_hands_it_back() {
    let mut game = watch("rest = 1", "", "send(take_over, to: it, seconds: 1); put(0, -8)");
    assert_eq!(states(&mut game, "it", 1), "guarding taken_over");
    assert_eq!(states(&mut game, "it", 1), "taken_over guarding chasing");
    let mut game = watch(
        "rest = 1",
        "",
        "send(take_over, to: it, seconds: 0); put(0, -1); wait(3); put(0, 40); send(hand_back, to: it)",
    );
    assert_eq!(states(&mut game, "it", 4), "guarding taken_over guarding");
    assert_eq!(value(&mut game, "find_player().health.points"), "99");
}

#[test]
fn one_with_a_gun_shoots_from_afar() {
    let gun = "[entities.gun]\nparent = 'it'\ngraphs = [{ use = 'behaviours/weapon.wire', spread = 0, seconds = 1, push = 0 }]\n";
    let mut game = watch("attacks_within = 9", gun, "put(0, -14)");
    assert_eq!(states(&mut game, "it", 5), "guarding chasing attacking");
    assert_near(&mut game, "distance_between(find(\"it\"), find_player())", 8.7, 0.4);
    assert_near(&mut game, "find_player().health.points", 96.0, 1.0);
}

#[test]
fn a_save_in_the_middle_of_a_chase_resumes_it() {
    let mut game = watch("run = 0.4", &block("fence", [0.0, 0.4, -5.0], [8.0, 0.8, 0.2]), "put(0, -12)");
    assert_eq!(states(&mut game, "it", 2), "guarding chasing");
    hold(&mut game, &[Key::Digit1], 1);
    let place = |game: &mut Session| {
        ["x", "z"]
            .map(|axis| value(game, &format!("position_of(find(\"it\")).{axis}")).parse::<f32>().unwrap())
    };
    assert_eq!(states(&mut game, "it", 2), "chasing");
    let first = place(&mut game);
    assert_eq!(states(&mut game, "it", 5), "chasing attacking");
    hold(&mut game, &[Key::Digit2], 1);
    assert_eq!(states(&mut game, "it", 2), "chasing");
    let again = place(&mut game);
    assert!(
        (first[0] - again[0]).hypot(first[1] - again[1]) < 0.2 && first[0].abs() > 4.0,
        "{first:?} {again:?}"
    );
    assert_eq!(states(&mut game, "it", 5), "chasing attacking");
}
