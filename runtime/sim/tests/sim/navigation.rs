//! Characters that find their own way.

use wirework_sim::{Session, Simulation};

use crate::fixture::{FLOOR, assert_near, block, level, playable, run, session, value};

pub(crate) fn walker(name: &str, [x, y, z]: [f32; 3], width: f32) -> String {
    let y = y + 0.9;
    format!(
        "[entities.{name}]\nTransform.position = [{x}, {y}, {z}]\nShape.capsule = [{width}, 1.8, {width}]\nCharacter = {{}}\n"
    )
}

/// A wall across the whole floor at z = -5, but for a gap round x = 6.
fn wall(gap: f32) -> String {
    block("west", [-294.0 - gap / 2.0, 1.5, -5.0], [600.0, 3.0, 0.2])
        + &block("east", [306.0 + gap / 2.0, 1.5, -5.0], [600.0, 3.0, 0.2])
}

/// A storey at a height of 3 m over x from -4 to 4, with stairs up to it from the east.
fn storey() -> String {
    let step = |nth: i32| {
        let height = 0.25 * nth as f32;
        block(&format!("step{nth}"), [4.15 + 0.3 * (12 - nth) as f32, height / 2.0, 0.0], [0.3, height, 1.4])
    };
    block("storey", [0.0, 2.9, 0.0], [8.0, 0.2, 8.0]) + &(1..=12).map(step).collect::<String>()
}

fn yard(entities: &[&str], graph: &str) -> Session {
    level(&format!("{FLOOR}{}", entities.concat()), &format!("def it = find(\"it\")\n{graph}"))
}

fn going_to(point: &str) -> String {
    format!("on start {{ let trip = walk_to(it, vec3({point})); log(\"{{trip.arrived}}\") }}")
}

/// What is first said, and after how many ticks.
fn outcome(game: &mut Session) -> (String, u32) {
    (1..3000).find_map(|tick| Some((run(game, 1).pop()?, tick))).expect("it never ends")
}

#[test]
fn it_goes_through_the_gap_in_a_wall_by_the_shortest_way_at_full_speed() {
    let mut game = yard(&[&wall(1.0), &walker("it", [0.0; 3], 0.6)], &going_to("0, 0, -10"));
    assert_near(&mut game, "path_to(find(\"it\"), vec3(0, 0, -10)).length", 15.9, 0.4);
    let (said, ticks) = outcome(&mut game);
    assert!(said == "true" && ticks < 215, "{said} after {ticks} ticks");
    assert_near(&mut game, "distance(flat(position_of(find(\"it\"))), vec3(0, 0, -10))", 0.0, 0.35);
}

#[test]
fn each_size_has_its_own_mesh() {
    let all = [wall(1.0), walker("it", [0.0; 3], 0.6), walker("wide", [3.0, 0.0, 0.0], 1.1)];
    let mut game = yard(
        &[&all.concat()],
        "on start { let trip = walk_to(find(\"wide\"), vec3(3, 0, -10)); log(\"{trip.arrived}\") }",
    );
    assert_eq!(
        value(
            &mut game,
            "[can_reach(find(\"it\"), vec3(0, 0, -9)), can_reach(find(\"wide\"), vec3(0, 0, -9))]"
        ),
        "[true, false]"
    );
    assert_eq!(outcome(&mut game).0, "false");
    assert_near(&mut game, "position_of(find(\"wide\")).z", -4.3, 0.4);

    let beam = block("beam", [6.0, 2.2, -5.0], [2.0, 1.6, 0.2]);
    let mut game = yard(
        &[&wall(1.0), &beam, &walker("it", [0.0; 3], 0.6)],
        "on start { log(can_reach(it, vec3(0, 0, -9))); it.Character.crouching = true; wait(0.1); log(can_reach(it, vec3(0, 0, -9))) }",
    );
    assert_eq!(run(&mut game, 10), ["false", "true"]);
}

#[test]
fn it_climbs_stairs_to_the_floor_over_its_head_and_drops_from_there() {
    let graph = "on start { walk_to(it, vec3(0, 3, 0)); log(round(position_of(it).y * 10)); wait(0.1); walk_to(it, vec3(-7, 0, 0)); log(round(position_of(it).y * 10)) }";
    let mut game = yard(&[&storey(), &walker("it", [0.0; 3], 0.6)], graph);
    assert_eq!(outcome(&mut game).0, "39");
    let (said, ticks) = outcome(&mut game);
    assert!(said == "9" && ticks < 130, "{said} after {ticks} ticks");

    let careful =
        walker("it", [0.0, 3.0, 0.0], 0.6).replace("Character = {}", "Character.highest_drop = 0.5");
    let mut game = yard(&[&storey(), &careful], &going_to("-7, 0, 0"));
    let (said, ticks) = outcome(&mut game);
    assert!(said == "true" && ticks > 200, "{said} after {ticks} ticks");
}

#[test]
fn it_takes_slopes_and_ledges_that_it_can_and_no_others() {
    let reaches = |entities: &str, height: f32| {
        let top = block("top", [0.0, height / 2.0, -10.0], [4.0, height, 4.0]);
        outcome(&mut yard(
            &[&top, entities, &walker("it", [5.0, 0.0, 0.0], 0.6)],
            &going_to(&format!("0, {height}, -10")),
        ))
        .0
    };
    let ramp = |length: f32| {
        format!(
            "[entities.ramp]\nTransform.position = [0, 1, {}]\nShape.ramp = [2, 2, {length}]\nBody.motion = 'static'\n",
            length / 2.0 - 8.0
        )
    };
    assert_eq!(
        [reaches("", 0.45), reaches("", 0.6), reaches(&ramp(2.2), 2.0), reaches(&ramp(1.4), 2.0)],
        ["true", "false", "true", "false"]
    );
}

#[test]
fn doors_and_what_is_put_down_in_play_open_and_close_the_way() {
    let door = block("door", [6.0, 1.5, -5.0], [1.2, 3.0, 0.1]).replace("static", "kinematic");
    let graph = "fn ask() { wait(0.3); log(can_reach(it, vec3(0, 0, -9))) }
fn put(motion: Motion, mass: float) {
  let thing = spawn_empty(at: vec3(6, 0.5, -5))
  add_component(thing, \"Shape\"); add_component(thing, \"Body\")
  thing.Body.motion = motion; thing.Body.mass = mass
  log(can_reach(it, vec3(0, 0, -9))); destroy(thing)
}
on start {
  ask(); move_by(find(\"door\"), vec3(0, 3, 0), seconds: 0.2)
  ask(); put(\"static\", 0); ask(); put(\"dynamic\", 100); ask(); put(\"dynamic\", 5)
  move_by(find(\"door\"), vec3(0, -3, 0), seconds: 0.2); ask()
  find(\"door\").Body.blocks_paths = false; ask()
}";
    let said = run(&mut yard(&[&wall(1.2), &door, &walker("it", [0.0; 3], 0.6)], graph), 200);
    assert_eq!(said.join(" "), "false true false true false true true false true");
}

#[test]
fn it_goes_another_way_when_its_own_is_shut_and_opens_a_door_that_is_for_it() {
    let pillar = block("pillar", [0.0, 9.0, -10.0], [9.0, 2.0, 0.5]);
    let graph = going_to("0, 0, -20") + "\non start { wait(1); find(\"pillar\").Transform.position.y = 1 }";
    let (said, ticks) = outcome(&mut yard(&[&pillar, &walker("it", [0.0; 3], 0.6)], &graph));
    assert!(said == "true" && ticks < 310, "{said} after {ticks} ticks");

    for (is_locked, arrives) in [(false, "true"), (true, "false")] {
        let door = block("door", [6.0, 1.5, -5.0], [1.2, 3.0, 0.1]).replace("static", "kinematic")
            + &format!(
                "graphs = [{{ use = 'behaviours/door.wire', opened_by = 'staff', locked = {is_locked} }}]\n"
            );
        let staff = walker("it", [0.0; 3], 0.6) + "groups = ['staff']\n";
        let mut game = playable(
            &[wall(1.2), door, staff].concat(),
            &format!("def it = find(\"it\")\n{}", going_to("0, 0, -10").replace("{ let", "{ wait(0.5); let")),
        );
        assert_eq!(outcome(&mut game).0, arrives);
    }
}

#[test]
fn walkers_that_cross_do_not_touch_and_two_crowds_get_through_one_door() {
    let ring = |nth: usize| [(nth as f32 * 0.785).sin() * 8.0, 0.0, (nth as f32 * 0.785).cos() * 8.0];
    let all: String = (0..8)
        .map(|nth| walker(&format!("w{nth}"), ring(nth), 0.6) + "graphs = 'graphs/cross.wire'\n")
        .collect();
    let graph = "on start { let trip = walk_to(self, -flat(position_of(self)), pace: 0.5); log(\"{trip.arrived}\") }\non hit(other, speed) { if has_component(other, \"Character\") and speed > 1.5 { log(\"bump\") } }";
    let mut game = session(&[("levels/main.toml", &format!("{FLOOR}{all}")), ("graphs/cross.wire", graph)]);
    assert_eq!(run(&mut game, 700), ["true"; 8]);

    let place =
        |nth: usize| [3.0 + (nth / 2) as f32 * 1.5, 0.0, if nth.is_multiple_of(2) { 0.0 } else { -10.0 }];
    let all: String = (0..10)
        .map(|nth| walker(&format!("w{nth}"), place(nth), 0.6) + "graphs = 'graphs/cross.wire'\n")
        .collect();
    let graph = "on start { let to = vec3(position_of(self).x, 0, -10 - position_of(self).z)\nloop { let trip = walk_to(self, to, pace: 0.6); if trip.arrived { break } }\nlog(\"there\") }";
    let mut game =
        session(&[("levels/main.toml", &format!("{FLOOR}{}{all}", wall(1.1))), ("graphs/cross.wire", graph)]);
    assert_eq!(run(&mut game, 1800), ["there"; 10]);
}

#[test]
fn it_follows_flees_wanders_and_hides() {
    let pair = [wall(1.2), walker("it", [0.0; 3], 0.6), walker("other", [0.0, 0.0, -8.0], 0.6)].concat();
    let gap = "distance_between(find(\"it\"), find(\"other\"))";
    let mut game = yard(
        &[&pair],
        "on start { follow(it, find(\"other\"), distance: 2) }\non start { wait(4); walk_to(find(\"other\"), vec3(-9, 0, -20), pace: 0.5) }",
    );
    assert!(run(&mut game, 235).is_empty());
    assert_near(&mut game, gap, 2.5, 0.4);
    assert_near(&mut game, "position_of(find(\"it\")).z", -7.0, 1.6);
    run(&mut game, 500);
    assert_near(&mut game, gap, 2.7, 0.6);

    let mut game = yard(
        &[&pair],
        "on start { let trip = flee(it, vec3(0, 0, 1), distance: 15); log(\"{trip.escaped}\") }",
    );
    let (said, ticks) = outcome(&mut game);
    assert!(said == "true" && ticks < 260, "{said} after {ticks} ticks");

    let graph = "on start { for _ in 0..40 { let place = random_place(it, within: 7); log(\"{place.x} {place.z}\") } }";
    let mut places = run(&mut yard(&[&pair], graph), 1);
    for place in &places {
        let [x, z]: [f32; 2] =
            place.split(' ').map(|it| it.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap();
        assert!(x.hypot(z) <= 7.0 && z > -4.7, "{place}");
    }
    places.sort();
    places.dedup();
    assert!(places.len() > 30);

    let graph = "on start { let cover = find_cover(it, find(\"other\")); walk_to(it, cover.point); log(\"{cover.found} {has_line_of_sight(find(\"other\"), it)}\") }";
    let both = [walker("it", [0.0; 3], 0.6), walker("other", [0.0, 0.0, -8.0], 0.6)].concat();
    for x in [5.0, 9.0] {
        assert_eq!(
            outcome(&mut yard(&[&both, &block("crate", [x, 1.0, 0.0], [2.0, 2.0, 1.0])], graph)).0,
            "true false"
        );
    }
    assert_eq!(outcome(&mut yard(&[&both], graph)).0, "false true");
}

#[test]
fn a_game_that_has_measured_nothing_goes_on_as_one_that_has() {
    let graph = "on start { loop { let to = random_place(it, within: 20); walk_to(it, to) } }
every 1 { turn_by(find(\"door\"), yaw: 90, seconds: 0.3); let to = random_point(vec3(-9, 1, -9), vec3(9, 1, 9)); set_position(find(\"crate\"), to) }";
    let things = [
        block("door", [6.0, 1.5, -5.0], [3.0, 3.0, 0.1]).replace("static", "kinematic"),
        block("crate", [-6.0, 1.0, 3.0], [3.0, 2.0, 3.0]),
    ];
    let mut game = yard(&[&wall(3.0), &storey(), &things.concat(), &walker("it", [0.0; 3], 0.6)], graph);
    for _ in 0..8 {
        let bytes = game.simulation().snapshot().unwrap().to_bytes();
        let snapshot = wirework_sim::Snapshot::from_bytes(&bytes).unwrap();
        let (mut cold, mut warm) = (
            Simulation::restore(game.simulation().game().clone(), snapshot).unwrap(),
            game.simulation().clone(),
        );
        (0..90).for_each(|_| [&mut cold, &mut warm].into_iter().for_each(|it| it.tick(&Default::default())));
        assert_eq!(cold.hash(), warm.hash());
        assert!(run(&mut game, 77).is_empty());
    }
}

#[test]
fn what_cannot_walk_is_told_so() {
    let said = run(&mut yard(&[&block("it", [0.0; 3], [1.0; 3])], &going_to("0, 0, 5")), 2);
    assert!(said.concat().contains("`it` has no `Character`"), "{said:?}");
}

#[test]
fn the_behaviours_follow_and_patrol() {
    let posts: String = [(10, 0.0), (9, 8.0), (1, 4.0)]
        .map(|(name, x)| {
            format!("[entities.post{name}]\nTransform.position = [{x}, 0, -9]\ngroups = ['route']\n")
        })
        .concat();
    let visits = "on tick { let post = nearest(it, \"route\", within: 1.1); if exists(post) and post != last { last = post; log(post) } }\nvar last: entity";
    for (turns_back, order) in
        [(false, "post1 post9 post1 post10 post1"), (true, "post1 post9 post1 post10 post1 post9")]
    {
        let it = walker("it", [0.0; 3], 0.6)
            + &format!(
                "graphs = [{{ use = 'behaviours/patrol.wire', route = 'route', pace = 1, rest = 0, turns_back = {turns_back} }}]\n"
            );
        let said = run(&mut yard(&[&wall(1.2), &posts, &it], visits), 500).join(" ");
        assert!(said.starts_with(order), "{said}");
    }
    let dog = walker("it", [0.0; 3], 0.6).replace("Character = {}", "graphs = 'behaviours/follower.wire'");
    let mut game = yard(&[&wall(1.2), &dog, &walker("player", [0.0, 0.0, -10.0], 0.6)], "");
    assert!(run(&mut game, 300).is_empty());
    assert_near(&mut game, "distance_between(find(\"it\"), find_player())", 2.0, 0.3);
}

#[test]
fn among_random_solids_a_way_is_about_as_long_in_each_direction_and_can_be_walked() {
    let (mut random, mut detours) = (fastrand::Rng::with_seed(12), Vec::new());
    for _ in 0..6 {
        let mut solid = |nth: usize| {
            let [x, z, yaw, long] = [24.0, 24.0, 360.0, 6.0].map(|most| (random.f32() - 0.5) * most);
            let shape = [
                format!("box = [{}, 2, 0.3]", 4.0 + long),
                "cylinder = [1.5, 2, 1.5]".to_owned(),
                "box = [2, 0.6, 2]".to_owned(),
            ];
            format!(
                "[entities.s{nth}]\nTransform = {{ position = [{x}, 0, {z}], rotation = [0, {yaw}, 0] }}\nShape.{}\nBody.motion = 'static'\n",
                shape[nth % 4 % 3]
            )
        };
        let solids: String = (0..45).map(&mut solid).collect();
        let graph = "on start { for _ in 0..6 {
  let to = random_place(it, within: 25, around: vec3(0, 0, 14))
  let there = path_to(it, to).length; let back = path_to(to, position_of(it)).length; let began = time
  let trip = walk_to(it, to); log(\"{trip.arrived} {there} {back} {time - began}\")
} }";
        let mut game = yard(&[&solids, &walker("it", [0.0, 0.0, -17.0], 0.7)], graph);
        for said in (0..6).map(|_| outcome(&mut game).0) {
            let numbers: Vec<f32> = said.split(' ').filter_map(|it| it.parse().ok()).collect();
            assert!(said.starts_with("true") && numbers[2] < numbers[0] / 5.0 * 1.15 + 0.5, "{said}");
            detours.push(numbers[0].max(numbers[1]) / numbers[0].min(numbers[1]));
        }
    }
    assert!(detours.iter().sum::<f32>() / 36.0 < 1.04 && detours.iter().all(|&it| it < 1.3), "{detours:?}");
}
