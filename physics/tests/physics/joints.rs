//! What each joint holds and allows, and chains of them.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{
    BodyDef, BodyId, Error, JointDef, JointId, JointKind, JointSettings, Locks, Motion, Motor, Pose,
    Settings, Shape,
};

use crate::scene::*;

/// The mean time between the moments at which `measure` rises through zero.
pub(crate) fn period(scene: &mut Scene, steps: usize, measure: impl Fn(&Scene) -> f32) -> f32 {
    let mut crossings = Vec::new();
    for step in 0..steps {
        let before = measure(scene);
        scene.tick();
        if before < 0.0 && measure(scene) >= 0.0 {
            crossings.push((step as f32 + before / (before - measure(scene))) * DT);
        }
    }
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32
}

fn gap(scene: &Scene, id: JointId) -> f32 {
    let [own, other] = scene.joint(id).unwrap().frames;
    own.position.distance(other.position)
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing_on_any_joint() {
    for kind in [JointKind::Hinge, BALL, JointKind::Distance] {
        let mut scene = Scene::sleepless();
        let bob = scene.put(tilted(ball(0.1, 0.0, -2.0, 0.0), 8.0));
        match kind {
            JointKind::Distance => scene.rope(bob, None, Vec3::ZERO, 2.0),
            _ => scene.join(bob, None, frame(Vec3::ZERO, Vec3::Z), joint(kind)),
        };
        let swing = |scene: &Scene| scene.energy() / scene.get(bob).mass() + 2.0 * G;
        let before = swing(&scene);
        assert_agrees(period(&mut scene, 900, |scene| scene.position(bob).x), TAU * (2.0 / G).sqrt());
        assert_near(swing(&scene) / before, 1.0, 0.03);
    }
}

#[test]
fn what_is_whirled_round_keeps_its_speed_and_pulls_m_v_squared_over_r() {
    for kind in [JointKind::Hinge, JointKind::Distance] {
        let mut scene = Scene::weightless();
        let bob = scene.put(BodyDef {
            velocity: Vec3::Y * 10.0,
            angular_velocity: Vec3::Z * 10.0,
            ..ball(0.1, 1.0, 0.0, 0.0)
        });
        let id = if kind == JointKind::Hinge {
            scene.join(bob, None, frame(Vec3::ZERO, Vec3::Z), joint(kind))
        } else {
            scene.rope(bob, None, Vec3::ZERO, 1.0)
        };
        scene.run(300);
        assert_agrees(scene.get(bob).velocity().length(), 10.0);
        assert_agrees(scene.joint(id).unwrap().force, scene.get(bob).mass() * 100.0);
    }
}

#[test]
fn each_kind_allows_only_its_own_movements_between_two_tumbling_bodies() {
    let mut rng = Rng::with_seed(1);
    for kind in [JointKind::Fixed, JointKind::Hinge, JointKind::Slider, BALL].repeat(5) {
        let mut scene = Scene::weightless();
        let [a, b] = [0; 2].map(|_| {
            let (velocity, angular_velocity) = (random_vector(&mut rng, 2.0), random_vector(&mut rng, 4.0));
            scene.put(BodyDef {
                shape: random_body(&mut rng),
                pose: random_pose(&mut rng, 1.0),
                velocity,
                angular_velocity,
                ..BodyDef::default()
            })
        });
        let id = scene.join(a, Some(b), random_pose(&mut rng, 1.0), joint(kind));
        let momentum = |scene: &Scene| scene.bodies().map(|it| it.velocity() * it.mass()).sum::<Vec3>();
        let (before, mut most) = (momentum(&scene), [0.0_f32; 4]);
        for _ in 0..120 {
            scene.tick();
            let [own, other] = scene.joint(id).unwrap().frames;
            let Pose { position, rotation } = other.relative(own);
            let moves = [
                position.x.abs(),
                position.with_x(0.0).length(),
                rotation.x.abs(),
                rotation.xyz().with_x(0.0).length(),
            ];
            most = std::array::from_fn(|i| most[i].max(moves[i]));
        }
        let allowed =
            [kind == JointKind::Slider, false, kind == JointKind::Hinge || kind == BALL, kind == BALL];
        assert_eq!(most.map(|it| it > 0.001), allowed, "{kind:?}: {most:?}");
        assert!(momentum(&scene).distance(before) < 1e-3 * before.length());
        assert_eq!(scene.log, []);
    }
}

/// Twenty links of 25 cm and a weight, from the origin along `way`. Returns the weight and the joints.
fn chain(scene: &mut Scene, way: Vec3, ratio: f32, kind: JointKind) -> (BodyId, Vec<JointId>) {
    let (mut last, mut joints, rotation) = (None, Vec::new(), Quat::from_rotation_arc(Vec3::Y, way));
    for index in 0..21 {
        let shape = if index < 20 {
            Shape::Capsule { radius: 0.03, half_height: 0.09 }
        } else {
            Shape::Sphere { radius: 0.125 }
        };
        let (pose, mass) = (
            Pose { position: way * (0.125 + 0.25 * index as f32), rotation },
            Some(if index < 20 { 1.0 } else { ratio }),
        );
        let link = scene.put(BodyDef { shape, pose, mass, ..BodyDef::default() });
        joints.push(match kind {
            JointKind::Distance => scene.rope(link, last, Vec3::ZERO, if index == 0 { 0.125 } else { 0.25 }),
            _ => scene.join(link, last, frame(way * 0.25 * index as f32, Vec3::Z), joint(kind)),
        });
        last = Some(link);
    }
    (last.unwrap(), joints)
}

#[test]
fn a_chain_with_a_heavy_end_stretches_under_two_percent_even_when_dropped_from_level() {
    for kind in [BALL, JointKind::Hinge, JointKind::Distance] {
        for (way, ratio) in [(Vec3::NEG_Y, 50.0), (Vec3::X, 50.0), (Vec3::X, 1000.0)] {
            let mut scene = Scene::sleepless();
            let (weight, joints) = chain(&mut scene, way, ratio, kind);
            let (energy, mut stretch, mut farthest) = (scene.energy(), 0.0_f32, 0.0_f32);
            for _ in 0..400 {
                scene.tick();
                let slack = |id| scene.joint(id).unwrap().settings.limits.map_or(0.0, |limits| limits[1]);
                stretch = stretch
                    .max(joints.iter().map(|&id| (gap(&scene, id) - slack(id)).max(0.0)).sum::<f32>() / 5.0);
                farthest = farthest.min(scene.position(weight).x);
                assert!(scene.energy() < energy + 0.01 * ratio * G * 5.0, "{kind:?} at {ratio}");
            }
            assert!(stretch < 0.02, "{kind:?} at {ratio}: {stretch}");
            assert!(way != Vec3::X || farthest < -4.5, "{kind:?} at {ratio} swung only to {farthest}");
        }
    }
}

#[test]
fn a_slack_chain_catches_a_falling_weight() {
    let mut scene = Scene::sleepless();
    let (weight, joints) = chain(&mut scene, Vec3::new(0.3, 1.0, 0.1).normalize(), 200.0, BALL);
    let energy = scene.energy();
    for _ in 0..600 {
        scene.tick();
        assert!(scene.position(weight).length() < 5.125 * 1.03 && scene.energy() < energy * 1.01);
    }
    assert!(joints.iter().all(|&id| gap(&scene, id) < 0.005));
}

#[test]
fn a_taut_bridge_bears_a_heavy_crate_and_sleeps() {
    let mut scene = Scene::new(Settings::default());
    let (mut last, mut joints) = (None, Vec::new());
    for index in 0..16 {
        let plank = slab(Vec3::new(0.24, 0.04, 0.8), Vec3::X * (0.25 + 0.5 * index as f32));
        let plank = scene.put(BodyDef {
            motion: Motion::Dynamic,
            density: 600.0,
            angular_damping: 1.0,
            linear_damping: 0.5,
            ..plank
        });
        joints.push(scene.join(
            plank,
            last,
            frame(Vec3::X * 0.5 * index as f32, Vec3::Z),
            joint(JointKind::Hinge),
        ));
        last = Some(plank);
    }
    joints.push(scene.join(last.unwrap(), None, frame(Vec3::X * 8.0, Vec3::Z), joint(JointKind::Hinge)));
    let load = scene.put(cube(4.0, 1.0, 0.0));
    scene.run(600);
    assert!(scene.get(load).is_asleep() && scene.position(load).y > 0.3, "{:?}", scene.get(load));
    assert!(joints.iter().all(|&id| gap(&scene, id) < 0.002));
}

#[test]
fn a_net_of_rings_holds_together() {
    let (mut scene, mut knots, mut joints) = (Scene::sleepless(), Vec::new(), Vec::new());
    for (x, z) in (0..64_usize).map(|i| (i % 8, i / 8)) {
        let at = Vec3::new(x as f32, 0.0, z as f32) * 0.4;
        let knot = scene.put(BodyDef { linear_damping: 1.0, ..ball(0.15, at.x, 0.0, at.z) });
        for (back, way) in
            [(x > 0).then_some((1, Vec3::X)), (z > 0).then_some((8, Vec3::Z))].into_iter().flatten()
        {
            joints.push(scene.join(
                knot,
                Some(knots[knots.len() - back]),
                Pose::at(at - way * 0.2),
                joint(BALL),
            ));
        }
        if z == 0 && x % 7 == 0 {
            joints.push(scene.join(knot, None, Pose::at(at), joint(BALL)));
        }
        knots.push(knot);
    }
    scene.run(600);
    assert!(joints.iter().all(|&id| gap(&scene, id) < 0.01));
    assert!(
        knots.iter().all(|&id| scene.get(id).velocity().length() < 0.2) && scene.position(knots[60]).y < -2.5
    );
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_never_pushes() {
    let mut scene = Scene::sleepless();
    let bob = scene.put(ball(0.1, 0.0, -1.0, 0.0));
    let id = scene.rope(bob, None, Vec3::ZERO, 3.0);
    scene.run(30);
    assert_agrees(scene.get(bob).velocity().y, -G / 2.0);
    assert_eq!(scene.joint(id).unwrap().force, 0.0);
    scene.run(60);
    assert_near(scene.position(bob).y, -3.0, 0.001);
    assert_agrees(scene.joint(id).unwrap().force, scene.get(bob).mass() * G);
    scene.set_velocity(bob, Vec3::Y * 3.0).unwrap();
    scene.run(12);
    assert_agrees(scene.get(bob).velocity().y, 3.0 - 0.2 * G);
}

#[test]
fn a_rope_breaks_at_its_set_force_and_a_shelf_at_its_set_torque() {
    for (margin, breaks) in [(0.98, true), (1.02, false)] {
        let mut scene = Scene::new(Settings::default());
        let bob = scene.put(BodyDef { mass: Some(50.0), ..ball(0.1, 0.0, -3.0, 0.0) });
        let rope = scene.rope(bob, None, Vec3::ZERO, 3.0);
        scene.change(rope, |it| (it.breaking_force, it.user) = (Some(50.0 * G * margin), 7));
        let shelf = scene.put(cube(5.0, 0.0, 0.0));
        let breaking_torque = Some(1000.0 * G * 2.0 * margin);
        scene.join(
            shelf,
            None,
            Pose::at(Vec3::X * 3.0),
            JointSettings { breaking_torque, user: 8, ..joint(JointKind::Fixed) },
        );
        scene.run(60);
        assert_eq!([bob, shelf].map(|id| scene.get(id).velocity().y < -9.0), [breaks; 2]);
        assert_eq!(
            scene.broken.iter().map(|it| it.user).collect::<Vec<_>>(),
            if breaks { &[7, 8][..] } else { &[] }
        );
        assert_eq!(scene.remove_joint(rope), if breaks { Err(Error::NoSuchJoint) } else { Ok(()) });
        scene.broken.first().into_iter().for_each(|it| assert_agrees(it.force, 50.0 * G));
    }
}

#[test]
fn only_the_weakest_link_breaks_and_a_weak_joint_does_not_stop_what_breaks_it() {
    let mut scene = Scene::sleepless();
    let (_, joints) = chain(&mut scene, Vec3::NEG_Y, 1000.0, BALL);
    for (&id, user) in joints.iter().zip(0..) {
        scene.change(id, |it| {
            (it.breaking_force, it.user) = (Some(if user == 9 { 3000.0 } else { 6000.0 }), user)
        });
    }
    scene.run(30);
    assert_eq!(scene.broken.iter().map(|it| it.user).collect::<Vec<_>>(), [9]);

    let mut scene = Scene::weightless();
    let pane = scene.put(BodyDef { mass: Some(10.0), ..cube(0.0, 0.0, 0.0) });
    scene.join(
        pane,
        None,
        Pose::default(),
        JointSettings { breaking_force: Some(1000.0), ..joint(JointKind::Fixed) },
    );
    let shot = scene.put(BodyDef { velocity: Vec3::X * 10.0, ..ball(0.5, -3.0, 0.0, 0.0) });
    scene.run(30);
    assert!(scene.broken.len() == 1 && scene.get(shot).velocity().x > 9.3);
}

#[test]
fn a_spring_swings_at_its_frequency_and_dies_away_by_its_damping() {
    let spring = |damping_ratio| Motor::Spring { position: 2.0, frequency: 1.0, damping_ratio };
    let mut scene = Scene::weightless();
    let [a, b] = [(0.0, 1000.0), (2.5, 300.0)]
        .map(|(x, density)| scene.put(BodyDef { density, ..ball(0.3, x, 0.0, 0.0) }));
    let settings = JointSettings { motor: spring(0.0), ..joint(JointKind::Distance) };
    let id = scene.add_joint(&JointDef { body: a, other: Some(b), settings }).unwrap();
    let mut damped = scene.clone();
    assert_agrees(period(&mut scene, 300, |scene| scene.joint(id).unwrap().position - 2.0), 1.0);

    damped.change(id, |it| it.motor = spring(1.0));
    damped.run(30);
    assert_near(
        damped.joint(id).unwrap().position - 2.0,
        0.5 * (1.0 + TAU / 2.0) * (-TAU / 2.0).exp(),
        0.005,
    );
}

#[test]
fn joined_bodies_pass_through_each_other_unless_they_collide_or_are_parted() {
    let mut scene = Scene::on_floor();
    let [base, top] = [0.5, 1.6].map(|y| scene.put(cube(0.0, y, 0.0)));
    let id = scene.join(
        top,
        Some(base),
        frame(Vec3::ZERO, Vec3::Y),
        JointSettings { collides: true, ..joint(JointKind::Slider) },
    );
    scene.run(90);
    assert_near(scene.position(top).y, 1.5, 0.002);
    scene.change(id, |it| it.collides = false);
    scene.run(90);
    assert_near(scene.position(top).y, 0.5, 0.002);
    scene.remove_joint(id).unwrap();
    scene.run(120);
    assert!(scene.position(top).distance(scene.position(base)) > 0.99);
}

#[test]
fn a_chain_sleeps_as_one_and_wakes_when_it_is_pulled_cut_or_carried() {
    let hung = || {
        let mut scene = Scene::new(Settings::default());
        let hook = scene.put(BodyDef { motion: Motion::Kinematic, ..ball(0.1, 0.0, 0.0, 0.0) });
        let [upper, lower] = [-2.0, -4.0].map(|y| scene.put(cube(0.0, y, 0.0)));
        let joints = [(upper, hook), (lower, upper)]
            .map(|(body, other)| scene.rope(body, Some(other), Vec3::ZERO, 2.0));
        scene.run(60);
        assert!(scene.get(upper).is_asleep() && scene.get(lower).is_asleep());
        (scene, [hook, upper, lower], joints)
    };
    let (mut scene, [hook, _, lower], _) = hung();
    scene.set_velocity(hook, Vec3::Y * 0.01).unwrap();
    scene.run(300);
    assert_near(scene.position(lower).y, -3.95, 0.002);
    for cut in 0..2 {
        let (mut scene, [hook, _, lower], joints) = hung();
        if cut == 0 { scene.remove(hook) } else { scene.remove_joint(joints[0]) }.unwrap();
        scene.run(30);
        assert_agrees(scene.get(lower).velocity().y, -G / 2.0);
        assert_eq!(joints.map(|id| scene.joint(id).is_some()), [false, true]);
    }
}

#[test]
fn a_joint_that_is_torn_apart_comes_back_without_a_fling() {
    let mut scene = Scene::weightless();
    let id = scene.put(cube(0.0, 0.0, 0.0));
    let weld = scene.join(id, None, Pose::at(Vec3::X), joint(JointKind::Fixed));
    scene.teleport(id, Pose { position: Vec3::Y * 5.0, rotation: Quat::from_rotation_x(FRAC_PI_2) }).unwrap();
    scene.run(180);
    assert!(
        gap(&scene, weld) < 0.001
            && scene.position(id).length() < 0.001
            && scene.get(id).velocity().length() < 0.01
    );
}

#[test]
fn a_chain_that_is_pulled_from_both_ends_stays_calm_and_recovers() {
    let mut scene = Scene::sleepless();
    let (weight, joints) = chain(&mut scene, Vec3::X, 1.0, BALL);
    let hand =
        scene.put(BodyDef { motion: Motion::Kinematic, velocity: Vec3::X, ..ball(0.1, 5.25, 0.0, 0.0) });
    scene.join(weight, Some(hand), Pose::at(Vec3::X * 5.25), joint(BALL));
    for speed in [1.0, -1.5] {
        scene.set_velocity(hand, Vec3::X * speed).unwrap();
        for _ in 0..60 {
            scene.tick();
            assert!(scene.bodies().all(|it| it.centre_of_mass().with_x(0.0).length() < 1.5 && it.velocity().length() < 30.0));
        }
    }
    assert!(joints.iter().all(|&id| gap(&scene, id) < 0.002));
}

#[test]
fn a_hinge_works_on_a_body_with_locked_axes() {
    let mut scene = Scene::sleepless();
    let locks = Locks { movement: [false, false, true], turning: [true, true, false] };
    let bob = scene.put(BodyDef { locks, ..tilted(ball(0.1, 0.0, -2.0, 0.0), 8.0) });
    scene.join(bob, None, frame(Vec3::ZERO, Vec3::Z), joint(JointKind::Hinge));
    assert_agrees(period(&mut scene, 600, |scene| scene.position(bob).x), TAU * (2.0 / G).sqrt());
}
