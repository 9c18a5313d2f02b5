//! What sleeping bodies, joints and the rest of a game's tick cost beside a bare step.

mod turns;

use std::fmt::Write;

use glam::{EulerRot, Quat, Vec3};
use wirework_benches::graphs::load;
use wirework_benches::physics::Wirework;
use wirework_cases::{Physics, Scene};
use wirework_ecs::Transform;
use wirework_physics::{BodyDef, JointDef, JointKind, JointSettings, Motion, Pose, Settings, Shape, World};
use wirework_sim::{Body, Driver, Session, Source, Start};

use crate::turns::{mean, take_turns};

/// What each crate of the template does.
const KNOCK: &str = "on hit(point, speed) ignore_while_running {
  if speed > 1.5 { play_sound(\"impact\", at: point, volume: min(speed / 12, 1)); wait(0.08) }
}";

fn add(world: &mut World, def: BodyDef) -> wirework_physics::BodyId {
    world.add(&def).expect("it is within the world's limits")
}

/// 2,500 stacks of four that have gone to sleep, and a crate that slides on ice.
fn sleepers() -> World {
    let mut world = World::new(Settings::default());
    let floor = Shape::Box { half_extents: Vec3::new(200.0, 1.0, 200.0) };
    add(
        &mut world,
        BodyDef { shape: floor, motion: Motion::Static, pose: Pose::at(-Vec3::Y), ..BodyDef::default() },
    );
    for nth in 0..10_000 {
        let at = Vec3::new((nth / 4 % 50) as f32 * 1.5, 0.5 + (nth % 4) as f32, (nth / 200) as f32 * 1.5);
        add(&mut world, BodyDef { pose: Pose::at(at), ..BodyDef::default() });
    }
    (0..120).for_each(|_| world.step(Scene::STEP));
    let pose = Pose::at(Vec3::new(0.0, 0.5, -1.1));
    add(&mut world, BodyDef { pose, velocity: Vec3::X * 5.0, friction: 0.0, ..BodyDef::default() });
    world
}

/// `pile-1000` as a game, and as a bare world that has the very same numbers.
fn pile(graph: Option<&str>) -> (Session, World) {
    let scene = Scene::pile([10; 3], 1);
    let floor = scene.floor.expect("a pile has a floor");
    let (at, size) = (floor.position, floor.half_extents.map(|half| 2.0 * half));
    let mut level = format!(
        "[entities.floor]\nTransform.position = {at:?}\nShape.box = {size:?}\nBody.motion = 'static'\n"
    );
    for (nth, it) in scene.crates.iter().enumerate() {
        let (yaw, pitch, roll) = Quat::from_array(it.rotation).to_euler(EulerRot::YXZ);
        let (at, turn) = (it.position, [pitch, yaw, roll].map(f32::to_degrees));
        _ = writeln!(
            level,
            "[entities.c{nth}]\nTransform = {{ position = {at:?}, rotation = {turn:?} }}\nShape.box = 1\nBody = {{}}"
        );
        level.extend(graph.map(|_| "graphs = 'graphs/a.wire'\n"));
    }
    let settings = "format = 1\nname = 'Pile'\nstart = 'main'";
    let files =
        [("game.toml", settings), ("levels/main.toml", &level), ("graphs/a.wire", graph.unwrap_or_default())];
    let session = Session::new(load(&Source::memory("pile", files)), &Start::default(), Driver::Devices)
        .expect("its level opens");
    let mut world = World::new(Settings::default());
    for (place, shape, body) in in_order(&session) {
        let motion =
            if body.motion == wirework_sim::Motion::Static { Motion::Static } else { Motion::Dynamic };
        let (shape, pose) = (
            Shape::Box { half_extents: shape.size / 2.0 },
            Pose { position: place.position, rotation: place.rotation },
        );
        add(&mut world, BodyDef { shape, pose, motion, friction: body.friction, ..BodyDef::default() });
    }
    (session, world)
}

fn in_order(session: &Session) -> Vec<(&Transform, &wirework_sim::Shape, &Body)> {
    let mut all: Vec<_> = session
        .simulation()
        .world()
        .query::<(wirework_ecs::Entity, &Transform, &wirework_sim::Shape, &Body)>()
        .collect();
    all.sort_by_key(|it| it.0);
    all.into_iter().map(|(_, place, shape, body)| (place, shape, body)).collect()
}

/// Ten chains of twenty links, which swing down from level.
fn chains() -> World {
    let (mut world, mut other) = (World::new(Settings { sleeping: false, ..Settings::default() }), None);
    for nth in 0..200 {
        let at = Vec3::new(0.5 + (nth % 20) as f32, 0.0, (nth / 20) as f32 * 3.0);
        let body = add(
            &mut world,
            BodyDef { shape: Shape::Sphere { radius: 0.3 }, pose: Pose::at(at), ..BodyDef::default() },
        );
        let other = other.replace(body).filter(|_| nth % 20 > 0);
        let frames =
            [-Vec3::X / 2.0, if other.is_some() { Vec3::X / 2.0 } else { at.with_x(0.0) }].map(Pose::at);
        let settings =
            JointSettings { kind: JointKind::Ball { swing: None }, frames, ..JointSettings::default() };
        world.add_joint(&JointDef { body, other, settings }).expect("it is within the world's limits");
    }
    world
}

fn main() {
    let make = || (Wirework::new(&Scene::pile([10; 3], 1)), sleepers());
    let is_one_awake = |(_, world): &(Wirework, World)| assert_eq!(world.moved().count(), 1);
    let [whole, asleep] =
        take_turns(make, [|it| it.0.step(), |it| it.1.step(Scene::STEP)], is_one_awake).map(|it| mean(&it));
    println!(
        "10,000 asleep and one awake: {asleep:.4} ms, {:.2}% of pile-1000 at {whole:.3} ms",
        100.0 * asleep / whole
    );

    for (name, graph) in [("no graphs", None), ("a graph on each that hears hits", Some(KNOCK))] {
        let tick = |(session, _): &mut (Session, World)| {
            session.tick();
            session.take_cues();
        };
        let end_alike = |(session, world): &(Session, World)| {
            assert!(
                in_order(session)
                    .into_iter()
                    .zip(world.bodies())
                    .all(|((place, ..), body)| place.position == body.pose().position)
            );
        };
        let [tick, step] =
            take_turns(|| pile(graph), [tick, |it| it.1.step(Scene::STEP)], end_alike).map(|it| mean(&it));
        println!(
            "a tick of 1,000 crates with {name}: {tick:.3} ms, {:.3} of the bare step at {step:.3} ms",
            tick / step
        );
    }

    let has_swung = |world: &World| assert!(world.bodies().any(|body| body.pose().position.y < -1.0));
    let [step, _] =
        take_turns(chains, [|world| world.step(Scene::STEP), |_| {}], has_swung).map(|it| mean(&it));
    println!("200 ball joints in chains: {step:.3} ms, {:.1} µs each", step * 1e3 / 200.0);
}
