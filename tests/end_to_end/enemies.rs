//! The templates that have enemies: under random play, in the debugger, and through a saved game.

use std::collections::BTreeMap;

use fastrand::Rng;
use wirework_ecs::{Entity, List, Reflect, Transform, Vec2, Vec3, World};
use wirework_sim::debug::{Debugger, Moment, Motion};
use wirework_sim::{Body, DeviceEvent, Driver, PadButton, Scenario, Session, Shape, ShapeKind, Side, Start};

use crate::program::{Scratch, load, play_of};

/// `BUSY` says whether `it` should be getting somewhere.
const CENSUS: &str = "
fn those(are_busy: bool) -> list<entity> {
  var found: list<entity>
  for it in all_with(\"Senses\") {
    if (if are_busy then BUSY else sensed(it).sees) { add_item(found, it) }
  }
  return found
}
fn way_to(goal: vec3) -> vec3 {
  for corner in path_to(find_player(), goal).corners {
    let way = flat(corner - position_of(find_player()))
    if length(way) > 0.4 { return rotation(yaw: -view.yaw) * way }
  }
  return vec3(0, 0, 0)
}
on tick { if has_graph(find_player(), \"health\") { find_player().health.points = 99 } }
";
const BUSY_GUARD: &str = r#"contains(["patrolling", "searching", "chasing", "taking_cover"], "{it.guard.state}")
    or it.guard.state == "guarding" and length(flat(position_of(it) - it.guard.post)) > 1"#;

fn ask<T: Reflect>(session: &mut Session, formula: &str) -> T {
    T::from_value(&session.simulation_mut().evaluate(formula).unwrap().value).unwrap()
}

/// A template whose player cannot die, and which never ends.
fn endless(template: &str, busy: &str, edits: &[[&str; 3]]) -> Session {
    let scratch = Scratch::with(template);
    scratch.write("game/graphs/census.wire", CENSUS.replace("BUSY", &busy.replace('\n', "")));
    let level = scratch.path("game/levels").read_dir().unwrap().next().unwrap().unwrap().path();
    let level = level.to_str().unwrap();
    scratch.write(level, scratch.read(level) + "\n[entities.census]\ngraphs = 'graphs/census.wire'\n");
    edits.iter().for_each(|[graph, from, to]| scratch.edit(&format!("game/graphs/{graph}.wire"), from, to));
    Session::new(load(&scratch.path("game")), &Start::default(), Driver::Devices).unwrap()
}

/// The static boxes that block sight, each with half of its size. They are shrunk a little, so that a glance past an edge is no fault.
fn walls(world: &World) -> Vec<(Transform, Vec3)> {
    let is_wall = |(_, shape, body): &(Entity, &Shape, &Body)| {
        shape.kind == ShapeKind::Box
            && body.motion == wirework_sim::Motion::Static
            && body.blocks_sight
            && !body.trigger
    };
    let wall = |(entity, shape, _): (Entity, &Shape, &Body)| {
        let place = world.world_transform(entity).unwrap();
        (place, shape.size * place.scale / 2.0 - 0.02)
    };
    world.query::<(Entity, &Shape, &Body)>().filter(is_wall).map(wall).collect()
}

/// Whether one wall is across every line from where a watcher's eyes could be to where the player could be. It asks the engine nothing.
fn is_walled(walls: &[(Transform, Vec3)], watcher: Vec3, player: Vec3) -> bool {
    walls.iter().any(|&(place, half)| {
        [[1.0, 0.0], [1.0, 1.7], [2.3, 0.0], [2.3, 1.7]].into_iter().all(|[eyes, head]| {
            let [from, to] = [watcher + Vec3::Y * eyes, player + Vec3::Y * head]
                .map(|it| place.rotation.inverse() * (it - place.position));
            let [a, b] = [-half, half].map(|face| (face - from) / (to - from));
            a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
        })
    })
}

/// Ten minutes with a gamepad: towards random places between two corners, or in random directions, and with random buttons.
fn play_at_random(mut session: Session, [low, high]: [Vec3; 2], buttons: &[PadButton]) {
    const TICKS: u32 = 10 * 60 * 60;
    /// Senses look in every sixth tick.
    const LOOK: u32 = 6;
    const PATIENCE: u32 = 20 * 60;
    session.tick();
    let (mut random, mut goal) = (Rng::with_seed(1), None);
    let (player, walls) = (ask::<Entity>(&mut session, "find_player()"), walls(session.simulation().world()));
    // For each that sees, the ticks that it has been behind a wall; for each that is busy, where it has been since when.
    let (mut walled, mut anchors) = (BTreeMap::<Entity, u32>::new(), BTreeMap::<Entity, (Vec3, u32)>::new());
    let (mut looks, mut lost_behind_walls, mut metres) = (0, 0, 0);
    for tick in 0..TICKS {
        if tick % 420 == 0 {
            let place = low + (high - low) * Vec3::new(random.f32(), random.f32(), random.f32());
            goal = (random.u8(..4) > 0).then_some(place);
        }
        if tick % 15 == 0 {
            let way = goal
                .map_or(Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5), |Vec3 { x, y, z }| {
                    ask(&mut session, &format!("census.way_to(vec3({x:.2}, {y:.2}, {z:.2}))"))
                });
            session.device_event(DeviceEvent::PadStick(
                Side::Left,
                Vec2::new(way.x, -way.z).normalize_or_zero(),
            ));
            session
                .device_event(DeviceEvent::PadButton(*random.choice(buttons).unwrap(), random.u8(..4) == 0));
        }
        session.tick();
        let faults = session
            .take_cues()
            .into_iter()
            .filter(|it| matches!(it.kind, wirework_sim::CueKind::Fault { .. }));
        assert_eq!(faults.map(|it| format!("{it:?}")).next(), None);
        let place = |session: &Session, it| {
            session.simulation().world().world_transform(it).map_or(Vec3::ZERO, |it| it.position)
        };
        for (&it, ticks) in &mut walled {
            *ticks =
                if is_walled(&walls, place(&session, it), place(&session, player)) { *ticks + 1 } else { 0 };
        }
        if tick % LOOK == 0 {
            let seeing: List<Entity> = ask(&mut session, "census.those(false)");
            lost_behind_walls += walled
                .extract_if(.., |it, _| !seeing.iter().any(|other| other == *it))
                .filter(|it| it.1 > 0)
                .count();
            for it in seeing.iter() {
                looks += 1;
                assert!(
                    *walled.entry(it).or_default() <= LOOK,
                    "at tick {tick}, one at {} sees through a wall",
                    place(&session, it)
                );
            }
        }
        if tick % 60 == 0 {
            let busy: List<Entity> = ask(&mut session, "census.those(true)");
            anchors.retain(|&it, _| busy.iter().any(|other| other == it));
            for (it, here) in busy.iter().map(|it| (it, place(&session, it))) {
                let anchor = anchors.entry(it).or_insert((here, tick));
                if anchor.0.distance(here) > 1.0 {
                    (*anchor, metres) = ((here, tick), metres + 1);
                }
                assert!(tick - anchor.1 < PATIENCE, "at tick {tick}, one is stuck at {here}");
            }
        }
    }
    println!("{looks} looks, {lost_behind_walls} lost behind walls, {metres} metres");
    assert!(ask::<bool>(&mut session, "outcome == \"playing\" and time > 590"));
    assert!(looks > 300 && lost_behind_walls > 5 && metres > 200, "the play was too tame to show anything");
}

#[test]
fn in_ten_minutes_of_stealth_nobody_sees_through_a_wall_or_is_stuck() {
    let session = endless("stealth", BUSY_GUARD, &[["way_out", "win(", "log("]]);
    let buttons = [PadButton::East, PadButton::West, PadButton::RightBumper];
    play_at_random(session, [Vec3::new(-16.0, 0.0, -22.0), Vec3::new(16.0, 0.0, 16.0)], &buttons);
}

#[test]
fn in_ten_minutes_of_arena_nobody_sees_through_a_wall_or_is_stuck() {
    // The last wave has every kind of enemy, and comes at once.
    let session =
        endless("arena", BUSY_GUARD, &[["waves", "    send_in(wave)", "    send_in(tables.waves[3])"]]);
    let buttons = [PadButton::South, PadButton::East, PadButton::LeftStick];
    play_at_random(session, [Vec3::new(-19.0, 0.0, -19.0), Vec3::new(19.0, 4.0, 19.0)], &buttons);
}

#[test]
fn in_ten_minutes_of_haunted_the_thing_neither_sees_through_a_wall_nor_is_stuck() {
    let edits = [
        ["thing", "on ready_or_not {", "on enter { find(\"cellar_door\").door.locked = false"],
        ["thing", "send(caught)\n      go finished", "go searching"],
    ];
    let session = endless(
        "haunted",
        "it.thing.state != \"finished\" and sensed(it).distance > 1.5 or not sensed(it).remembers",
        &edits,
    );
    play_at_random(
        session,
        [Vec3::new(-6.0, 0.0, -6.0), Vec3::new(6.0, 4.0, 5.0)],
        &[PadButton::RightBumper, PadButton::LeftBumper],
    );
}

#[test]
fn the_debugger_rewinds_each_to_the_hashes_of_a_plain_play() {
    for (template, scenario) in [("arena", "weapons"), ("haunted", "lose"), ("stealth", "fight")] {
        let session = || {
            let (game, scenario) = play_of(template, scenario);
            Session::new(game, &scenario.start.clone(), Driver::Scenario(scenario)).unwrap()
        };
        let (mut plain, mut debugger, mut random) = (session(), Debugger::new(session()), Rng::with_seed(2));
        let length = plain.length().unwrap();
        let hashes: Vec<u64> = (0..length).map(|_| (plain.simulation().hash(), plain.tick()).0).collect();
        let arrive = |debugger: &mut Debugger| {
            while debugger.halt().is_none() {
                debugger.work();
            }
            debugger.session().simulation().hash()
        };
        for tick in
            std::iter::once(length - 1).chain(std::iter::repeat_with(|| random.u64(..length - 30)).take(12))
        {
            debugger.goto(Moment::after(tick));
            assert_eq!(arrive(&mut debugger), hashes[tick as usize], "{template}, tick {tick}");
            let steps = if tick + 1 < length { 25 } else { 0 };
            for _ in 0..steps {
                debugger.go(Motion::Into);
                arrive(&mut debugger);
            }
            debugger.back(steps);
            assert_eq!(arrive(&mut debugger), hashes[tick as usize], "{template}, steps from tick {tick}");
        }
    }
}

#[test]
fn a_game_that_is_saved_and_loaded_all_through_a_chase_goes_on_with_it() {
    for (template, graph, scenario, is_chase) in [
        ("stealth", "rules", "chase", r#"find("sentry").guard.state == "chasing""#),
        ("haunted", "rules", "lose", r#"find("thing").thing.state == "chasing""#),
    ] {
        let (scratch, file) = (Scratch::with(template), format!("game/graphs/{graph}.wire"));
        let saving = format!(
            "every 0.5 {{ if {is_chase} {{ save_game(); load_game() }} }}\non game_loaded {{ log({is_chase}) }}"
        );
        scratch.write(&file, scratch.read(&file) + &saving);
        let game = load(&scratch.path("game"));
        let scenario =
            Scenario::open(&scratch.path(&format!("game/tests/{scenario}.toml")), game.names()).unwrap();
        let mut session = Session::new(game, &scenario.start.clone(), Driver::Scenario(scenario)).unwrap();
        (0..session.length().unwrap()).for_each(|_| session.tick());
        let said = session
            .take_cues()
            .into_iter()
            .filter(|it| matches!(&it.kind, wirework_sim::CueKind::Log(text) if text == "true"));
        assert!(said.count() > 1 && session.failures().is_empty(), "{template}: {:?}", session.failures());
    }
}
