//! Contact events and triggers.

use fastrand::Rng;
use glam::Vec3;
use wirework_physics::ContactKind::{Began, Ended};
use wirework_physics::{BodyDef, Motion, Pose};

use crate::scene::*;

fn zone(position: Vec3) -> BodyDef {
    BodyDef { trigger: true, ..slab(Vec3::ONE, position) }
}

#[test]
fn a_landing_is_reported_in_the_step_it_happens() {
    for tenths in 5..40 {
        let (mut scene, drop) = (Scene::on_floor(), tenths as f32 / 10.0);
        let id = scene.put(cube(2.0, 0.5 + drop, 0.0));
        while scene.log.is_empty() {
            assert!(scene.position(id).y > 0.5);
            scene.tick();
        }
        assert_near(scene.position(id).y, 0.5, 0.004);
        let event = scene.log[0];
        assert_near(event.speed, (2.0 * G * drop).sqrt(), 1.1 * G * DT);
        assert!(
            event.point.distance(Vec3::X * 2.0) < 0.03 && event.normal.distance(Vec3::Y) < 1e-3,
            "{event:?}"
        );
        scene.run(120);
        assert_eq!(scene.history([0, 1]), [Began]);
    }
}

#[test]
fn a_bounce_within_one_step_gives_its_true_speed() {
    for start in 0..40 {
        let thrown = BodyDef {
            velocity: Vec3::X * 40.0,
            bounce: 0.9,
            ..ball(0.3, -3.0 - start as f32 / 60.0, 0.0, 0.0)
        };
        let mut scene = Scene::weightless().with(thrown).with(slab(Vec3::ONE, Vec3::X));
        scene.run(20);
        assert_eq!(scene.history([0, 1]), [Began, Ended]);
        let hit = scene.log[0];
        assert_near(hit.speed, 40.0, 0.01);
        assert!(hit.point.length() < 0.02 && hit.normal.distance(Vec3::X) < 1e-3 && !hit.trigger, "{hit:?}");
    }
}

#[test]
fn bodies_a_centimetre_apart_do_not_touch() {
    let mut scene = Scene::on_floor().with(cube(0.0, 0.5, 0.0)).with(cube(1.01, 0.5, 0.0));
    scene.run(60);
    assert_eq!((scene.history([0, 1]), scene.history([1, 2])), (vec![Began], vec![]));
}

#[test]
fn a_resting_pile_is_silent() {
    let (mut rng, mut scene) = (Rng::with_seed(3), Scene::sleepless().with(floor()));
    for _ in 0..80 {
        scene.put(BodyDef { pose: random_pose(&mut rng, 2.5), ..BodyDef::default() });
    }
    scene.run(600);
    assert!(scene.log.len() > 80);
    scene.log.clear();
    scene.run(300);
    assert_eq!(scene.log, []);
}

#[test]
fn a_crate_that_sleeps_and_wakes_in_a_trigger_enters_once() {
    let mut scene = Scene::on_floor().with(zone(Vec3::Y));
    let id = scene.put(cube(0.0, 3.0, 0.0));
    scene.run(120);
    assert!(scene.get(id).is_asleep());
    scene.set_velocity(id, Vec3::Y).unwrap();
    scene.run(120);
    assert_eq!(scene.history([1, 2]), [Began]);
    assert!(scene.log[0].trigger);
    scene.set_velocity(id, Vec3::X * 8.0).unwrap();
    scene.run(60);
    assert_eq!(scene.history([1, 2]), [Began, Ended]);
    assert_eq!(scene.history([0, 1]), []);
}

#[test]
fn a_trigger_notices_a_sleeper_without_waking_it() {
    let mut scene = Scene::on_floor();
    let sleeper = scene.tower(1)[0];
    scene.run(60);
    let trigger =
        scene.put(BodyDef { motion: Motion::Kinematic, velocity: Vec3::X * 6.0, ..zone(Vec3::X * -3.0) });
    scene.run(60);
    scene.teleport(trigger, Pose::default()).unwrap();
    scene.run(1);
    scene.remove(trigger).unwrap();
    scene.run(1);
    assert_eq!(scene.history([1, 2]), [Began, Ended, Began, Ended]);
    assert!(scene.get(sleeper).is_asleep());
}

#[test]
fn a_kinematic_body_enters_a_static_trigger() {
    let mut scene = Scene::weightless().with(zone(Vec3::ZERO));
    let walker = scene.put(BodyDef { motion: Motion::Kinematic, ..capsule(-5.0, 0.0, 0.0) });
    for (x, history) in [(-1.31, &[][..]), (-1.29, &[Began]), (0.0, &[Began]), (5.0, &[Began, Ended])] {
        scene.move_to(walker, Pose::at(Vec3::X * x)).unwrap();
        scene.run(2);
        assert_eq!(scene.history([0, 1]), history);
    }
}

#[test]
fn a_dynamic_trigger_falls_through_what_it_notices() {
    let mut scene = Scene::on_floor().with(cube(0.0, 0.5, 0.0));
    let ghost = scene.put(BodyDef { trigger: true, ..ball(0.5, 0.0, 3.0, 0.0) });
    scene.run(90);
    assert_eq!(scene.history([1, 2]), [Began, Ended]);
    assert_agrees(scene.get(ghost).velocity().y, -1.5 * G);
}

#[test]
fn redefining_in_place_keeps_a_touch() {
    let mut scene = Scene::on_floor();
    let id = scene.tower(1)[0];
    scene.run(60);
    scene.redefine(id, &BodyDef { user: 1, ..ball(0.5, 0.0, 0.5, 0.0) }).unwrap();
    assert!(!scene.get(id).is_asleep());
    scene.run(60);
    assert_eq!(scene.history([0, 1]), [Began]);
    scene.redefine(id, &BodyDef { user: 1, motion: Motion::Static, ..cube(0.0, 0.5, 0.0) }).unwrap();
    scene.run(1);
    assert_eq!(scene.history([0, 1]), [Began, Ended]);
}

#[test]
fn a_body_at_240_metres_a_second_enters_and_leaves_a_thin_trigger_and_no_trigger_beside_its_path() {
    let mut rng = Rng::with_seed(4);
    for round in 0..100 {
        let gate = |y| BodyDef { trigger: true, ..slab(Vec3::new(0.01, 2.0, 2.0), Vec3::Y * y) };
        let mut scene = Scene::weightless().with(gate(0.0)).with(gate(4.0));
        let pose = Pose { position: Vec3::X * (-6.0 - 4.0 * rng.f32()), ..random_pose(&mut rng, 0.0) };
        let motion = if round % 2 == 0 { Motion::Dynamic } else { Motion::Kinematic };
        scene.put(BodyDef {
            shape: random_body(&mut rng),
            pose,
            motion,
            velocity: Vec3::X * 240.0,
            ..BodyDef::default()
        });
        scene.run(6);
        assert_eq!((scene.history([0, 2]), scene.history([1, 2])), (vec![Began, Ended], vec![]));
        assert!(
            scene.log[0].point.x.abs() < 0.03 && (scene.log[0].speed - 240.0).abs() < 5.0,
            "{:?}",
            scene.log[0]
        );
    }
}

#[test]
fn a_fast_trigger_notices_what_it_passes_but_not_what_is_behind_a_wall_that_stops_a_body() {
    let mut scene = Scene::weightless().with(ball(0.1, 0.0, 0.0, 0.0));
    scene.put(BodyDef { trigger: true, velocity: Vec3::X * 240.0, ..ball(0.05, -5.0, 0.0, 0.0) });
    scene.run(4);
    assert_eq!(scene.history([0, 1]), [Began, Ended]);

    let mut scene =
        Scene::weightless().with(zone(Vec3::X * 1.2)).with(slab(Vec3::new(0.04, 9.0, 9.0), Vec3::ZERO));
    scene.put(BodyDef { velocity: Vec3::X * 240.0, ..ball(0.1, -5.0, 0.0, 0.0) });
    scene.run(4);
    assert_eq!((scene.history([0, 2]), scene.history([1, 2])), (vec![], vec![Began]));
}
