//! The built-in person's clips in a game: gaits, takes, marks, root motion, reaching and sockets.

use wirework_ecs::{Reflect, Vec2, Vec3};
use wirework_sim::{DeviceEvent, Key, Session, Side};

use crate::fixture::*;

/// A character called `player`, which has these fields in its Animator.
pub(crate) fn person(behaviour: &str, animator: &str) -> String {
    format!(
        "[entities.player]\nTransform = {{ position = [0, 0.9, 0] }}\nModel = {{ fits = true }}\nCollider = {{ capsule = [0.8, 1.8, 0.8] }}\n\
         Character = {{}}\nAnimator = {{ {animator} }}\ngraphs = ['behaviours/{behaviour}.wire']\n[entities.camera]\nCamera = {{ follow = 'player' }}\n"
    )
}

pub(crate) fn vector(game: &mut Session, expression: &str) -> Vec3 {
    Vec3::from_value(&game.simulation_mut().evaluate(expression).unwrap().value).unwrap()
}

pub(crate) fn bone(game: &mut Session, name: &str) -> Vec3 {
    vector(game, &format!("bone_place(find(\"player\"), \"{name}\").position"))
}

fn at(game: &mut Session) -> Vec3 {
    vector(game, "position_of(find(\"player\"))")
}

fn on_start(steps: &str) -> String {
    format!("on start {{ let it = find(\"player\")\n{steps} }}\n")
}

/// How fast a foot goes over the ground while it is down, as a share of how fast the body goes.
fn sliding(behaviour: &str, animator: &str, stick: Vec2) -> f32 {
    let mut game = playable(&person(behaviour, animator), "");
    run(&mut game, 30);
    let standing = bone(&mut game, "left_foot").y;
    game.device_event(DeviceEvent::PadStick(Side::Left, stick));
    run(&mut game, 60);
    let (start, mut feet) = (at(&mut game), Vec::new());
    for _ in 0..180 {
        assert_eq!(run(&mut game, 1), [""; 0]);
        feet.push(bone(&mut game, "left_foot"));
    }
    let planted = feet.windows(2).filter(|pair| pair.iter().all(|it| it.y < standing + 0.012));
    let slides: Vec<f32> = planted.map(|pair| pair[0].with_y(0.0).distance(pair[1].with_y(0.0))).collect();
    assert!(slides.len() > 15, "the foot is down for only {} ticks", slides.len());
    slides.iter().sum::<f32>() / slides.len() as f32 / (at(&mut game).distance(start) / 180.0)
}

#[test]
fn a_foot_that_is_down_hardly_slides_at_any_speed_or_in_any_direction() {
    let (forward, sideways) = (
        [0.15, 0.3, 0.6, 1.0].map(|it| Vec2::Y * it),
        [
            Vec2::NEG_Y * 0.3,
            Vec2::X * 0.3,
            Vec2::NEG_X,
            Vec2::splat(0.5),
            Vec2::new(-0.7, -0.7),
            Vec2::new(0.2, -0.25),
        ],
    );
    let shares: Vec<f32> =
        forward.into_iter().chain(sideways).map(|stick| sliding("first_person", "", stick)).collect();
    let unmatched = sliding("first_person", "matches_speed = false", Vec2::Y * 0.15);
    println!("sliding: {shares:.3?}, and unmatched {unmatched:.3}");
    assert!(shares.iter().all(|&it| it < 0.12) && unmatched > 0.3, "{shares:?} {unmatched}");
}

#[test]
fn each_foot_stands_on_its_own_step() {
    let feet = |animator: &str| {
        let steps = block("step", [-0.52, 0.1, 0.0], [1.0, 0.2, 2.0]);
        let mut game =
            playable(&(person("third_person", animator).replace("0, 0.9, 0", "0, 1.1, 0") + &steps), "");
        run(&mut game, 90);
        ["left_foot", "right_foot"].map(|it| bone(&mut game, it).y)
    };
    let mut flat = playable(&person("third_person", "feet_on_ground = true"), "");
    run(&mut flat, 90);
    let (ankle, [left, right], loose) =
        (bone(&mut flat, "left_foot").y, feet("feet_on_ground = true"), feet(""));
    println!("feet on steps: {:.4} and {:.4} m out", left - ankle - 0.2, right - ankle);
    assert!((left - ankle - 0.2).abs() < 0.01 && (right - ankle).abs() < 0.01, "{ankle} {left} {right}");
    assert!(loose[1] - ankle > 0.15, "{loose:?}");
}

#[test]
fn root_motion_takes_the_entity_as_far_as_its_clip_goes_and_a_wall_stops_it() {
    let lunge = |entities: &str| {
        let mut game =
            playable(entities, &on_start("wait(0.3); play_clip_and_wait(it, \"lunge\"); log(\"done\")"));
        assert_eq!(run(&mut game, 120), ["done"]);
        let (place, hips) = (at(&mut game), bone(&mut game, "hips"));
        assert!(place.with_y(0.0).distance(hips.with_y(0.0)) < 0.05, "{place} {hips}");
        -place.z
    };
    let plain = "[entities.player]\nModel = {}\nTransform = { scale = 2 }\n";
    let distances =
        [person("third_person", ""), plain.to_owned(), person("third_person", "root_motion = false")]
            .map(|it| lunge(&it));
    println!("root motion: {distances:.4?}");
    assert!(
        distances.iter().zip([1.0, 2.0, 0.0]).all(|(found, wanted)| (found - wanted).abs() < 0.03),
        "{distances:?}"
    );
    assert!(
        (lunge(&(person("third_person", "") + &block("wall", [0.0, 1.0, -1.3], [4.0, 2.0, 1.0]))) - 0.4)
            .abs()
            < 0.03
    );
}

#[test]
fn a_clip_plays_once_loops_or_holds_and_says_what_it_comes_to() {
    let heard =
        "on clip_mark(clip, mark) { log(\"{clip} {mark}\") }\non clip_ended(clip) { log(\"{clip} ended\") }";
    let play = |call: &str| {
        let mut game = playable(&person("third_person", ""), &(on_start(call) + heard));
        (run(&mut game, 150), bone(&mut game, "head").y)
    };
    assert_eq!(play("play_clip(it, \"ATTACK\")").0, ["attack hit", "attack ended"]);
    let (looped, _) = play("play_clip(it, \"attack\", mode: \"loop\")");
    assert!(looped.len() >= 3 && looped.iter().all(|it| it == "attack hit"), "{looped:?}");
    assert!(
        play("play_clip(it, \"collapse\", mode: \"hold\")").1 < 0.4
            && play("play_clip(it, \"collapse\")").1 > 1.4
    );
    assert!(play("play_clip(it, \"collapse\", mode: \"hold\"); wait(1.5); stop_clip(it)").1 > 1.4);
    let (said, _) = play("play_clip(it, \"atack\")");
    assert!(said[0].contains("there is no clip `atack`") && said[0].contains("`attack`"), "{said:?}");

    let mut game = playable(&person("third_person", ""), heard);
    let steps = hold(&mut game, &[Key::W], 180);
    assert!((7..=13).contains(&steps.len()) && steps.iter().all(|it| it.ends_with(" step")), "{steps:?}");
}

#[test]
fn a_fade_that_is_interrupted_never_jumps() {
    let fastest = |fade: f32| {
        let calls = ["crouch", "wave", "aim", "crouch", "idle"]
            .map(|it| format!("play_clip(it, \"{it}\", mode: \"loop\", fade: {fade}); wait(0.15)"));
        let mut game = playable(&person("third_person", ""), &on_start(&calls.join("\n")));
        let hands: Vec<Vec3> = (0..90).map(|_| (game.tick(), bone(&mut game, "right_hand")).1).collect();
        hands.windows(2).map(|it| it[0].distance(it[1])).fold(0.0, f32::max)
    };
    assert!(fastest(0.5) < 0.09 && fastest(0.0) > 0.4, "{} {}", fastest(0.5), fastest(0.0));
}

#[test]
fn a_clip_on_a_bone_leaves_the_legs_to_the_gait() {
    let [mut plain, mut layered] = ["", "play_clip(it, \"aim\", mode: \"loop\", bone: \"spine\")"]
        .map(|it| playable(&person("third_person", ""), &on_start(it)));
    [&mut plain, &mut layered].into_iter().for_each(|game| assert_eq!(hold(game, &[Key::W], 50), [""; 0]));
    assert_eq!(bone(&mut plain, "left_foot"), bone(&mut layered, "left_foot"));
    assert!(bone(&mut plain, "right_hand").distance(bone(&mut layered, "right_hand")) > 0.2);
}

#[test]
fn a_states_clip_ends_with_the_state() {
    let graph = "state low {\n on enter { keep_playing(find(\"player\"), \"crouch\") }\n on pressed interact { go high }\n }\nstate high {\n }";
    let mut game = playable(&person("third_person", ""), graph);
    run(&mut game, 200);
    assert!(bone(&mut game, "head").y < 1.2);
    assert_eq!(hold(&mut game, &[Key::E], 30), [""; 0]);
    assert!(bone(&mut game, "head").y > 1.4);
}

#[test]
fn the_head_turns_to_what_it_looks_at() {
    let target = "[entities.bird]\nTransform = { position = [3, 2.5, -4] }\n";
    let mut game = playable(&(person("third_person", "looks_at = 'bird'") + target), "");
    run(&mut game, 90);
    let wanted = (Vec3::new(3.0, 2.5, -4.0) - bone(&mut game, "head")).normalize();
    let facing = vector(&mut game, "bone_place(find(\"player\"), \"head\").rotation * vec3(0, 0, -1)");
    assert!(facing.distance(wanted) < 0.08, "{facing} {wanted}");
}

#[test]
fn what_is_attached_rides_on_its_bone() {
    let things = "[entities.gun]\nparent = 'player'\nModel = { file = 'models/blaster' }\nSocket = {}\n[entities.hat]\n";
    let graph = on_start("attach_to_bone(find(\"hat\"), it, \"head\"); play_clip(it, \"wave\")");
    let mut game = playable(&(person("third_person", "") + things), &graph);
    assert_eq!(hold(&mut game, &[Key::D], 30), [""; 0]);
    for (name, on) in [("gun", "right_hand"), ("hat", "head")] {
        assert!(drawn(&mut game, name).position.distance(bone(&mut game, on)) < 1e-4, "{name}");
    }
}

#[test]
fn clips_are_cut_marked_and_borrowed_in_the_file_beside_their_model() {
    let settings = "[clips.Swing]\nof = 'attack'\nfrom = 0.1\nto = 0.5\nmarks = { whoosh = [0.05, 0.35] }\n";
    let graph = on_start("play_clip(it, \"swing\"); log(clip_state(it, \"swing\").length)")
        + "on clip_mark(mark) { log(mark) }";
    let level = "graphs = 'graphs/main.wire'\n[entities.player]\nModel = {}";
    let mut game = session(&[
        ("assets/models/person.toml", settings),
        ("graphs/main.wire", &graph),
        ("levels/main.toml", level),
    ]);
    assert_eq!(run(&mut game, 60), ["0.4", "whoosh", "hit", "whoosh"]);
}

#[test]
fn plain_shapes_wobble_only_in_the_picture() {
    let walker = crate::characters::player("third_person", "") + "Wobble = {}\n";
    let mut game = playable(&walker, "");
    game.device_event(DeviceEvent::Key(Key::W, true));
    run(&mut game, 30);
    let rises: Vec<f32> =
        (0..40).map(|_| (game.tick(), drawn(&mut game, "player").position.y - at(&mut game).y).1).collect();
    assert!(
        rises.iter().fold(0.0, |a: f32, b| a.max(*b)) - rises.iter().fold(1.0, |a: f32, b| a.min(*b)) > 0.02,
        "{rises:?}"
    );
    assert!((at(&mut game).y - 0.9).abs() < 0.02);
}
