//! Single bodies against their formulas.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use wirework_physics::{BodyDef, Locks, Motion, Pose, Settings};

use crate::scene::*;

#[test]
fn a_body_falls_half_g_t_squared() {
    let mut scene = Scene::sleepless();
    let (plain, light) =
        (scene.put(cube(0.0, 0.0, 0.0)), scene.put(BodyDef { gravity_scale: 0.5, ..cube(5.0, 0.0, 0.0) }));
    scene.run(120);
    assert_near(scene.position(plain).y, -2.0 * G, 0.05);
    assert_near(scene.get(plain).velocity().y, -2.0 * G, 1e-3);
    assert_near(scene.position(light).y, -G, 0.05);
}

#[test]
fn damping_decays_exponentially() {
    let mut scene = Scene::weightless();
    let moving = BodyDef { velocity: Vec3::X, angular_velocity: Vec3::Y, ..cube(0.0, 0.0, 0.0) };
    let id = scene.put(BodyDef { linear_damping: 1.0, angular_damping: 2.0, ..moving });
    scene.run(60);
    assert_agrees(scene.get(id).velocity().x, (-1.0_f32).exp());
    assert_agrees(scene.get(id).angular_velocity().y, (-2.0_f32).exp());
}

#[test]
fn a_spinning_body_turns_by_its_rate() {
    for rate in [0.5, 40.0] {
        let mut scene = Scene::weightless();
        let id = scene.put(BodyDef { angular_velocity: Vec3::Y * rate, ..cube(0.0, 0.0, 0.0) });
        scene.run(60);
        assert!(
            (scene.get(id).pose().rotation * Vec3::X).distance(Quat::from_rotation_y(rate) * Vec3::X) < 1e-3
        );
    }
}

#[test]
fn a_bounce_reaches_e_squared_of_the_drop() {
    for drop in [1.0, 1.37, 2.0, 2.9, 5.0] {
        for def in [ball(0.5, 0.0, 0.5 + drop, 0.0), cube(0.0, 0.5 + drop, 0.0)] {
            let mut scene = Scene::on_floor();
            let id = scene.put(BodyDef { bounce: 0.8, ..def });
            while scene.log.is_empty() || scene.get(id).velocity().y > 0.0 {
                scene.tick();
            }
            assert_agrees(scene.position(id).y - 0.5, 0.64 * drop);
            assert_near(scene.get(id).angular_velocity().length(), 0.0, 0.05);
            scene.run(900);
            assert!(scene.get(id).is_asleep());
        }
    }
}

#[test]
fn a_crate_slides_v_squared_over_two_mu_g() {
    for heading in [Vec3::X, Vec3::new(0.6, 0.0, -0.8)] {
        let mut scene = Scene::on_floor();
        let id = scene.put(BodyDef { velocity: heading * 5.0, friction: 0.15, ..cube(0.0, 0.5, 0.0) });
        scene.run(180);
        assert_agrees(scene.position(id).dot(heading), 25.0 / (2.0 * 0.3 * G));
        assert_near(scene.position(id).dot(heading.cross(Vec3::Y)), 0.0, 0.01);
    }
}

#[test]
fn sliding_starts_where_the_tangent_exceeds_mu() {
    let slid = |degrees: f32| {
        let mut scene = Scene::sleepless().with(tilted(floor(), degrees));
        let id = scene.put(tilted(cube(0.0, 0.5, 0.0), degrees));
        let start = scene.position(id);
        scene.run(300);
        scene.position(id).distance(start)
    };
    let limit = 0.6_f32.atan().to_degrees();
    assert_near(slid(limit * 0.98), 0.0, 0.005);
    assert!(slid(limit * 1.02) > 1.0);
}

#[test]
fn a_ball_rolls_at_five_sevenths_g_sine() {
    let mut scene = Scene::sleepless().with(tilted(floor(), 20.0));
    let id = scene.put(tilted(ball(0.5, 0.0, 0.5, 0.0), 20.0));
    scene.run(120);
    let speed = 5.0 / 7.0 * G * 20.0_f32.to_radians().sin() * 2.0;
    assert_agrees(scene.get(id).velocity().length(), speed);
    assert_agrees(scene.get(id).angular_velocity().z, speed / 0.5);
}

#[test]
fn friction_stops_a_spin() {
    let mut scene = Scene::on_floor();
    let id = scene.put(BodyDef { angular_velocity: Vec3::Y * 10.0, ..cube(0.0, 0.5, 0.0) });
    scene.run(12);
    // The weight is on the corners, and the moment of inertia is m / 6.
    assert_agrees(10.0 - scene.get(id).angular_velocity().y, 0.6 * G * 0.5_f32.sqrt() * 6.0 * 0.2);
}

#[test]
fn a_crate_tips_only_with_its_centre_past_the_ledge() {
    for (overhang, falls) in [(-0.03, false), (0.03, true)] {
        let mut scene =
            Scene::new(Settings::default()).with(slab(Vec3::splat(2.0), Vec3::new(-2.0, -2.0, 0.0)));
        let id = scene.put(cube(overhang, 0.5, 0.0));
        scene.run(180);
        assert_eq!(scene.position(id).y < -1.0, falls);
        assert_eq!(scene.get(id).is_asleep(), !falls);
    }
}

#[test]
fn mass_and_inertia_follow_the_shape() {
    // The capsule's inertia across its axis is summed over thin discs.
    let disc = |y: f32| 0.09 - (y.abs() - 0.7).max(0.0).powi(2);
    let slices = || (0..2000).map(|i| (i as f32 + 0.5) / 1000.0 - 1.0);
    let capsule_mass = slices().map(|y| PI * disc(y)).sum();
    let capsule_inertia = slices().map(|y| PI * disc(y) * (disc(y) / 4.0 + y * y)).sum();
    let ball_mass = 1000.0 * PI / 6.0;
    for (def, mass, inertia) in [
        (cube(0.0, 0.0, 0.0), 1000.0, 1000.0 / 6.0),
        (ball(0.5, 0.0, 0.0, 0.0), ball_mass, 0.1 * ball_mass),
        (capsule(0.0, 0.0, 0.0), capsule_mass, capsule_inertia),
    ] {
        let mut scene = Scene::weightless();
        let id = scene.put(def);
        scene.apply_impulse(id, Vec3::X * 100.0, Some(Vec3::Y * 0.5)).unwrap();
        assert_near(scene.get(id).mass() / mass, 1.0, 1e-3);
        assert_near(scene.get(id).velocity().x * mass, 100.0, 0.1);
        assert_near(scene.get(id).angular_velocity().z * inertia, -50.0, 0.05);
    }
}

#[test]
fn a_capsule_topples_and_lies_still_unless_upright() {
    for (upright, height) in [(false, 0.3), (true, 0.3 + 0.7 * 0.3_f32.cos())] {
        let mut scene = Scene::on_floor();
        let pose = Pose { position: Vec3::Y * 1.5, rotation: Quat::from_rotation_z(0.3) };
        let id = scene.put(BodyDef {
            pose,
            locks: if upright { Locks::UPRIGHT } else { Locks::default() },
            ..capsule(0.0, 0.0, 0.0)
        });
        scene.run(300);
        assert_near(scene.position(id).y, height, 0.002);
        assert!(scene.get(id).is_asleep());
        assert_eq!(scene.get(id).pose().rotation == pose.rotation, upright);
    }
}

#[test]
fn a_capsule_rests_across_two_others() {
    let mut scene = Scene::on_floor();
    let lying = |position, rotation| BodyDef { pose: Pose { position, rotation }, ..capsule(0.0, 0.0, 0.0) };
    for x in [-0.5, 0.5] {
        scene.put(lying(Vec3::new(x, 0.3, 0.0), Quat::from_rotation_x(PI / 2.0)));
    }
    let top = scene.put(lying(Vec3::Y, Quat::from_rotation_z(PI / 2.0)));
    scene.run(180);
    assert_near(scene.position(top).y, 0.9, 0.003);
    assert!(scene.get(top).is_asleep());
}

#[test]
fn a_kinematic_platform_carries_a_crate_and_stops_with_its_targets() {
    let mut scene = Scene::new(Settings::default());
    let platform =
        scene.put(BodyDef { motion: Motion::Kinematic, ..slab(Vec3::new(3.0, 0.5, 3.0), Vec3::ZERO) });
    let rider = scene.put(cube(1.0, 1.0, 0.0));
    scene.run(60);
    assert!(scene.get(rider).is_asleep());

    let path = |t: f32| Pose {
        position: Vec3::new(0.5, 0.25, 0.0) * t * t,
        rotation: Quat::from_rotation_y(0.2 * t * t),
    };
    for step in 1..=120 {
        scene.move_to(platform, path(step as f32 * DT)).unwrap();
        scene.tick();
    }
    let end = path(2.0);
    assert_eq!(scene.get(platform).pose(), end);
    assert_agrees(scene.get(platform).velocity().x, 2.0);
    assert_agrees(scene.get(platform).angular_velocity().y, 0.8);
    assert_near(
        scene.position(rider).distance(end.position + end.rotation * Vec3::new(1.0, 1.0, 0.0)),
        0.0,
        0.02,
    );

    scene.run(1);
    assert_eq!((scene.get(platform).pose(), scene.get(platform).velocity()), (end, Vec3::ZERO));
    for _ in 0..180 {
        scene.move_to(platform, end).unwrap();
        scene.tick();
    }
    assert!(scene.get(rider).is_asleep());
}

#[test]
fn a_slow_lift_keeps_its_rider_awake() {
    let mut scene = Scene::new(Settings::default());
    scene.put(BodyDef { motion: Motion::Kinematic, velocity: Vec3::Y * -0.01, ..floor() });
    let rider = scene.put(cube(0.0, 0.5, 0.0));
    scene.run(600);
    assert_near(scene.position(rider).y, 0.4, 0.002);
}

#[test]
fn rolling_resistance_stops_a_ball_and_a_log_and_holds_them_on_a_slight_slope() {
    let log = Pose { position: Vec3::Y * 0.5, rotation: Quat::from_rotation_x(PI / 2.0) };
    let log = BodyDef {
        shape: wirework_physics::Shape::Cylinder { radius: 0.5, half_height: 0.6 },
        pose: log,
        ..BodyDef::default()
    };
    for (def, share) in [(ball(0.5, 0.0, 0.5, 0.0), 5.0 / 7.0), (log, 2.0 / 3.0)] {
        let def = BodyDef { rolling_resistance: 0.1, ..def };
        let mut scene = Scene::on_floor();
        let id =
            scene.put(BodyDef { velocity: Vec3::X * 3.0, angular_velocity: Vec3::Z * -6.0, ..def.clone() });
        scene.run(400);
        assert_agrees(scene.position(id).x, 9.0 / (2.0 * share * 0.1 * G));
        assert!(scene.get(id).is_asleep());

        let mut scene = Scene::new(Settings::default()).with(tilted(floor(), 4.0));
        let id = scene.put(tilted(def, 4.0));
        scene.run(120);
        assert!(scene.get(id).is_asleep());
    }
}

#[test]
fn locked_axes_hold_exactly_through_any_hits() {
    let mut rng = fastrand::Rng::with_seed(1);
    let flat = Locks { movement: [false, false, true], turning: [true, true, false] };
    let mut scene = Scene::on_floor();
    let mut drop = |level: usize| {
        let position = random_vector(&mut rng, 0.3).with_y(1.0 + 1.6 * level as f32);
        let def = BodyDef {
            shape: random_solid(&mut rng),
            pose: Pose::at(position),
            locks: flat,
            ..BodyDef::default()
        };
        let id = scene.put(BodyDef { velocity: Vec3::Z, angular_velocity: Vec3::ONE, ..def });
        (id, scene.position(id).z)
    };
    let bodies: Vec<_> = (0..20).map(&mut drop).collect();
    scene.run(400);
    for (id, z) in bodies {
        let body = scene.get(id);
        assert_eq!((scene.position(id).z, body.pose().rotation.x, body.pose().rotation.y), (z, 0.0, 0.0));
        assert!((0.1..6.0).contains(&scene.position(id).y) && body.velocity().length() < 15.0, "{body:?}");
    }
}

#[test]
fn a_body_that_cannot_fall_bears_a_load_and_is_not_stuck_by_a_floor_that_it_is_in() {
    let hovering = Locks { movement: [false, true, false], turning: [true; 3] };
    let mut scene = Scene::on_floor();
    let shelf = scene.put(BodyDef { locks: hovering, density: 1.0, ..cube(0.0, 3.0, 5.0) });
    let load = scene.put(cube(0.0, 4.0, 5.0));
    let puck = scene.put(BodyDef { locks: hovering, velocity: Vec3::X, ..cube(0.0, 0.49, 0.0) });
    scene.run(120);
    assert_eq!(scene.position(shelf).y, 3.0);
    assert_near(scene.position(load).y, 4.0, 0.03);
    assert_agrees(scene.position(puck).x, 2.0);
}
