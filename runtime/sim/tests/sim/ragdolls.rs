//! People who go limp and get up, and what snapshots, saves and packs make of animation.

use wirework_sim::{Driver, Engine, Key, Pack, Session, Simulation, Snapshot, Start};

use crate::animation::{bone, person, vector};
use crate::fixture::*;

const BONES: [&str; 7] = ["head", "hips", "left_hand", "right_hand", "left_foot", "right_foot", "spine"];

fn faller(velocity: &str) -> Session {
    let graph = format!(
        "on start {{ wait(0.2); go_limp(find(\"player\"), velocity: vec3({velocity})) }}\n\
         on pressed interact {{ get_up(find(\"player\")); log(\"up\") }}"
    );
    playable(&person("third_person", ""), &graph)
}

#[test]
fn a_ragdoll_falls_lies_still_and_gets_up_where_it_lies() {
    for velocity in ["0, 2, 6", "0, 2, -6", "5, 0, 0", "0, 0, 0"] {
        let mut game = faller(velocity);
        assert_eq!(run(&mut game, 300), [""; 0]);
        let lying = BONES.map(|it| bone(&mut game, it));
        run(&mut game, 30);
        for (name, was) in BONES.into_iter().zip(lying) {
            assert!(
                bone(&mut game, name).distance(was) < 0.02 && (0.0..0.75).contains(&was.y),
                "{velocity}: {name} at {was}"
            );
            assert!(was.distance(lying[1]) < 1.25, "{velocity}: {name} has come off");
        }
        let (mut said, mut heads) = (hold(&mut game, &[Key::E], 1), vec![lying[0]]);
        while said.is_empty() && heads.len() < 240 {
            said = run(&mut game, 1);
            heads.push(bone(&mut game, "head"));
        }
        let fastest = heads.windows(2).map(|it| it[0].distance(it[1])).fold(0.0, f32::max);
        run(&mut game, 20);
        let (head, hips) = (bone(&mut game, "head"), bone(&mut game, "hips"));
        let moved = hips.with_y(0.0).distance(lying[1].with_y(0.0));
        println!(
            "{velocity}: up in {} ticks, {moved:.2} m away, its head at most {fastest:.3} m a tick",
            heads.len()
        );
        assert!(
            said == ["up"] && head.y > 1.45 && moved < 0.6 && fastest < 0.15,
            "{velocity}: {said:?} {head} {moved} {fastest}"
        );
        hold(&mut game, &[Key::W], 60);
        assert!(bone(&mut game, "hips").z < hips.z - 3.0, "{velocity}: it walks again");
        assert_eq!(value(&mut game, "is_limp(find(\"player\"))"), "false");
    }
}

#[test]
fn limbs_go_with_their_owner_and_are_known_to_be_its() {
    let graph = "on start { go_limp(find(\"player\")) }\non pressed interact { destroy(find(\"player\")) }";
    let mut game = playable(&person("third_person", ""), graph);
    let before = game.simulation().world().len();
    run(&mut game, 200);
    let from = bone(&mut game, "spine") + wirework_ecs::Vec3::Y * 2.0;
    let hit =
        format!("raycast(from: vec3({}, {}, {}), direction: vec3(0, -1, 0)).entity", from.x, from.y, from.z);
    assert_eq!(
        value(&mut game, &format!("whole_of({hit}) == find(\"player\") and {hit} != find(\"player\")")),
        "true"
    );
    assert!(game.simulation().world().len() >= before + 10);
    assert_eq!(hold(&mut game, &[Key::E], 3), [""; 0]);
    assert_eq!(game.simulation().world().len(), before - 1);
}

#[test]
fn health_lets_a_person_fall_and_a_respawn_stands_them_up() {
    let health =
        "'behaviours/third_person.wire', { use = 'behaviours/health.wire', at_zero = 'respawn', delay = 3 }";
    let entities = person("third_person", "").replace("'behaviours/third_person.wire'", health);
    let mut game = playable(
        &entities,
        "on start { send(damage, to: find(\"player\"), amount: 9, by: none) }\non died(who) { go_limp(who) }",
    );
    assert_eq!(run(&mut game, 170), [""; 0]);
    assert!(bone(&mut game, "head").y < 0.75);
    assert_eq!(run(&mut game, 40), [""; 0]);
    assert!(
        bone(&mut game, "head").y > 1.45
            && vector(&mut game, "position_of(find(\"player\"))").with_y(0.0).length() < 0.01
    );
}

/// It walks, waves, lunges, falls and gets up.
fn busy() -> Session {
    let graph = "on start { let it = find(\"player\"); play_clip(it, \"wave\", bone: \"spine\"); wait(0.5); play_clip_and_wait(it, \"lunge\")\n\
                 go_limp(it, velocity: vec3(1, 3, 2)); wait(2); get_up(it); log(\"up\") }";
    playable(&person("third_person", "feet_on_ground = true"), graph)
}

#[test]
fn a_snapshot_of_any_moment_goes_on_the_same() {
    let (mut plain, mut restored) = (busy(), busy());
    for tick in 0..360 {
        let (game, bytes) =
            (restored.simulation().game().clone(), restored.simulation_mut().snapshot().unwrap().to_bytes());
        *restored.simulation_mut() =
            Simulation::restore(game, Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        let [plain, restored] =
            [&mut plain, &mut restored].map(|it| (run(it, 1), it.simulation().hash(), bone(it, "left_hand")));
        assert_eq!(plain, restored, "at {tick}");
    }
}

#[test]
fn a_save_of_any_moment_has_the_pose_and_goes_on_to_stand() {
    for tick in [20, 50, 100, 180, 220] {
        let mut game = busy();
        run(&mut game, tick);
        hold(&mut game, &[Key::Digit1], 1);
        let saved = BONES.map(|it| bone(&mut game, it));
        run(&mut game, 400);
        hold(&mut game, &[Key::Digit2], 2);
        let worst = BONES
            .iter()
            .zip(saved)
            .map(|(name, was)| bone(&mut game, name).distance(was))
            .fold(0.0, f32::max);
        assert!(worst < 0.15, "at {tick}, a bone is {worst} m out");
        assert_eq!(run(&mut game, 400), ["up"], "at {tick}");
        assert!(bone(&mut game, "head").y > 1.45);
    }
}

#[test]
fn a_packed_game_animates_the_same() {
    let mut plain = busy();
    let bytes = crate::packs::pack(plain.simulation().game().clone()).to_bytes().unwrap();
    let game = Pack::from_bytes(Engine::new().into(), &bytes).unwrap().game;
    let mut packed = Session::new(game, &Start::default(), Driver::Devices).unwrap();
    let [plain, packed] = [&mut plain, &mut packed].map(|it| (run(it, 400), it.simulation().hash()));
    assert_eq!((plain.0, plain.1), (vec!["up".to_owned()], packed.1));
}
