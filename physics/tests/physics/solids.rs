//! Cylinders, cones and ramps, against their formulas.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Mat3, Quat, Vec3};
use wirework_physics::{BodyDef, ContactKind, Filter, Locks, Motion, Pose, Shape};

use crate::scene::*;

const CYLINDER: Shape = Shape::Cylinder { radius: 0.5, half_height: 0.6 };
const CONE: Shape = Shape::Cone { radius: 0.5, half_height: 0.6 };
const WEDGE: Shape = Shape::Ramp { half_extents: Vec3::new(0.5, 0.3, 0.9) };
const SLOPE: f32 = 20.0 * PI / 180.0;

/// With the middle of the box that holds it at `middle`.
fn solid(shape: Shape, middle: Vec3, rotation: Quat) -> BodyDef {
    let pose = Pose { position: middle, rotation };
    BodyDef { shape, pose, ..BodyDef::default() }
}

/// It rises from z = 0 to z = -20.
fn ramp() -> BodyDef {
    let half_extents = Vec3::new(3.0, 10.0 * SLOPE.tan(), 10.0);
    let middle = Vec3::new(0.0, half_extents.y, -10.0);
    BodyDef { motion: Motion::Static, ..solid(Shape::Ramp { half_extents }, middle, Quat::IDENTITY) }
}

/// `height` above the ramp's slope, `along` metres up from its toe.
fn on_ramp(along: f32, height: f32) -> Pose {
    let rotation = Quat::from_rotation_x(SLOPE);
    Pose { position: rotation * Vec3::new(0.0, height, -along), rotation }
}

/// Whether a point, measured from the middle of the box that holds the shape, is in it.
fn holds(shape: &Shape, at: Vec3) -> bool {
    let out = at.x.hypot(at.z);
    match *shape {
        Shape::Cylinder { radius, half_height } => out <= radius && at.y.abs() <= half_height,
        Shape::Cone { radius, half_height } => {
            at.y >= -half_height && out <= radius * (0.5 - 0.5 * at.y / half_height)
        }
        Shape::Ramp { half_extents: half } => {
            at.abs().cmple(half).all() && at.y / half.y + at.z / half.z <= 0.0
        }
        _ => unreachable!("only these are tested here"),
    }
}

#[test]
fn mass_and_inertia_agree_with_a_sum_over_random_grains() {
    const GRAINS: usize = 1_000_000;
    let mut rng = Rng::with_seed(2);
    for shape in [CYLINDER, CONE, WEDGE] {
        let places = (0..GRAINS).map(|_| random_vector(&mut rng, 1.0));
        let inside: Vec<_> = places.filter(|&at| holds(&shape, at)).map(Vec3::as_dvec3).collect();
        let centre = inside.iter().sum::<glam::DVec3>() / inside.len() as f64;
        assert_near(shape.centre_of_mass().distance(centre.as_vec3()), 0.0, 0.01);

        let (mut scene, each) = (Scene::weightless(), 8000.0 / GRAINS as f32);
        let id = scene.put(solid(shape.clone(), -shape.centre_of_mass(), Quat::IDENTITY));
        scene.apply_impulse(id, Vec3::X * 100.0, Some(Vec3::Y)).unwrap();
        let spin = scene.get(id).angular_velocity().as_dvec3();
        let momentum =
            inside.iter().map(|at| (at - centre).cross(spin.cross(at - centre))).sum::<glam::DVec3>();
        assert_near(scene.get(id).mass() / (inside.len() as f32 * each), 1.0, 0.02);
        assert_near((momentum.as_vec3() * each).distance(Vec3::Z * -100.0), 0.0, 2.0);
    }
}

#[test]
fn each_stands_on_its_base_and_falls_asleep_where_it_was_put() {
    for (shape, half_height) in [(CYLINDER, 0.6), (CONE, 0.6), (WEDGE, 0.3)] {
        let mut scene = Scene::on_floor();
        let def = solid(shape.clone(), Vec3::new(61.3, half_height + 0.3, -47.0), Quat::from_rotation_y(0.4));
        let id = scene.put(def.clone());
        scene.run(120);
        assert_near(scene.get(id).pose().position.y, def.pose.position.y - 0.3, 0.001);
        assert_near(scene.get(id).pose().position.distance(def.pose.position - Vec3::Y * 0.3), 0.0, 0.01);
        assert!(scene.get(id).is_asleep(), "{shape:?}");
    }
}

#[test]
fn a_tower_of_cylinders_holds_a_cone() {
    let mut scene = Scene::on_floor();
    for level in 0..4 {
        let turn = Quat::from_rotation_y(level as f32);
        scene.put(solid(CYLINDER, Vec3::new(0.03 * level as f32, 0.6 + 1.2 * level as f32, 0.0), turn));
    }
    let def = solid(CONE, Vec3::Y * 5.4, Quat::IDENTITY);
    let top = scene.put(def.clone());
    scene.run(180);
    assert_near(scene.get(top).pose().position.distance(def.pose.position), 0.0, 0.01);
    assert!(scene.get(top).is_asleep());
}

#[test]
fn a_cone_rests_on_its_flank() {
    let mut scene = Scene::on_floor();
    let id = scene.put(BodyDef { angular_damping: 1.0, ..solid(CONE, Vec3::Y, Quat::from_rotation_z(1.8)) });
    scene.run(400);
    // Its centre is three quarters of its height from the tip, along an axis that leans by half the tip's angle.
    assert_near(scene.position(id).y, 0.9 * 0.5 / 1.3, 0.002);
    assert!(scene.get(id).is_asleep());
}

#[test]
fn a_cylinder_rolls_down_a_ramp_at_two_thirds_g_sine_and_on_across_the_floor() {
    let mut scene = Scene::on_floor().with(ramp());
    let Pose { position, rotation } = on_ramp(8.0, 0.5);
    let id = scene.put(solid(CYLINDER, position, rotation * Quat::from_rotation_z(FRAC_PI_2)));
    scene.run(120);
    let speed = 2.0 / 3.0 * G * SLOPE.sin() * 2.0;
    assert_agrees(scene.get(id).velocity().length(), speed);
    assert_agrees(scene.get(id).angular_velocity().x, speed / 0.5);
    scene.run(120);
    assert!(scene.position(id).z > 4.0);
    assert_near(scene.position(id).x, 0.0, 0.05);
    assert_near(scene.position(id).y, 0.5, 0.003);
}

#[test]
fn a_box_slides_on_a_ramp_as_friction_allows() {
    for friction in [0.1, 0.6] {
        let mut scene = Scene::sleepless().with(BodyDef { friction, ..ramp() });
        let id = scene.put(BodyDef { pose: on_ramp(18.0, 0.5), friction, ..BodyDef::default() });
        scene.run(120);
        let speed = 2.0 * G * (SLOPE.sin() - friction * SLOPE.cos()).max(0.0);
        assert_near(scene.get(id).velocity().length(), speed, 0.02 * speed + 0.002);
    }
}

#[test]
fn the_toe_of_a_ramp_stops_nothing_that_slides_or_rolls_at_it() {
    let lying = solid(CYLINDER, Vec3::new(0.0, 0.5, 2.0), Quat::from_rotation_z(FRAC_PI_2));
    let walker = BodyDef { locks: Locks::UPRIGHT, ..capsule(0.0, 1.0, 2.0) };
    for def in [cube(0.0, 0.5, 2.0), ball(0.5, 0.0, 0.5, 2.0), walker, lying] {
        for speed in [1.0, 7.0] {
            let mut scene = Scene::on_floor().with(ramp());
            let id = scene.put(BodyDef { velocity: Vec3::Z * -speed, friction: 0.0, ..def.clone() });
            let climb = (0..180).fold(0.0_f32, |highest, _| {
                scene.tick();
                highest.max(scene.position(id).y - def.pose.position.y)
            });
            let unhindered = speed * speed / (2.0 * G);
            assert!((0.6..1.05).contains(&(climb / unhindered)), "{:?} at {speed}: {climb}", def.shape);
        }
    }
}

#[test]
fn a_log_rests_in_the_groove_between_two_others() {
    let mut scene = Scene::on_floor();
    let log = |x, y| solid(CYLINDER, Vec3::new(x, y, 0.0), Quat::from_rotation_x(FRAC_PI_2));
    for x in [-0.6, 0.6] {
        scene.put(BodyDef { motion: Motion::Static, ..log(x, 0.5) });
    }
    let top = scene.put(log(0.0, 1.5));
    scene.run(180);
    assert_near(scene.position(top).distance(Vec3::Y * 1.3), 0.0, 0.005);
    assert!(scene.get(top).is_asleep());
}

#[test]
fn a_heap_of_every_shape_settles_above_a_thin_floor() {
    let mut rng = Rng::with_seed(11);
    let mut scene = Scene::sleepless().with(slab(Vec3::new(300.0, 0.01, 300.0), Vec3::Y * -0.01));
    let heap: Vec<_> = (0..48)
        .map(|level| {
            let (shape, mut pose) = (random_solid(&mut rng), random_pose(&mut rng, 1.0));
            pose.position.y = 1.0 + 0.8 * level as f32;
            scene.put(BodyDef { shape, pose, angular_damping: 2.0, ..BodyDef::default() })
        })
        .collect();
    scene.run(900);
    for id in heap {
        let (body, position) = (scene.get(id), scene.position(id));
        assert!(position.y > 0.08 && position.length() < 30.0, "{body:?}");
        assert!(body.velocity().length() < 0.1, "{body:?}");
    }
}

#[test]
fn rays_and_triggers_find_the_true_surface() {
    let mut rng = Rng::with_seed(5);
    for shape in [CYLINDER, CONE, WEDGE] {
        let def = BodyDef { motion: Motion::Static, ..solid(shape.clone(), Vec3::ZERO, Quat::IDENTITY) };
        let scene = Scene::weightless().with(def.clone());
        for _ in 0..200 {
            let origin = random_vector(&mut rng, 1.0).normalize() * 40.0;
            let way = (shape.centre_of_mass() + random_vector(&mut rng, 0.1) - origin).normalize();
            let hit = scene.cast_ray(origin, way, 99.0, Filter::SOLID).unwrap();
            let crosses = holds(&shape, hit.point + way * 0.005) && !holds(&shape, hit.point - way * 0.005);
            assert!(crosses && !holds(&shape, hit.point + hit.normal * 0.005), "{shape:?}: {hit:?}");

            for (gap, history) in [(-0.004, &[ContactKind::Began][..]), (0.004, &[])] {
                let mut zone = Scene::weightless().with(BodyDef { trigger: true, ..def.clone() });
                let at = hit.point + hit.normal * (0.2 + gap);
                zone.put(ball(0.2, at.x, at.y, at.z));
                zone.run(2);
                assert_eq!(zone.history([0, 1]), history, "{shape:?}: {hit:?}");
            }
        }
        let past = Mat3::from_rotation_y(0.3) * Vec3::X;
        assert_eq!(scene.cast_ray(Vec3::Y * 0.61 - past * 5.0, past, 99.0, Filter::SOLID), None);
    }
}

#[test]
fn a_fast_solid_stops_at_a_thin_pane_and_a_fast_ball_at_a_solid() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..300 {
        let (shape, rotation) = (random_solid(&mut rng), random_pose(&mut rng, 0.0).rotation);
        let (start, velocity) = (Vec3::X * (-6.0 - 4.0 * rng.f32()), Vec3::X * (10.0 + 110.0 * rng.f32()));
        let mut scene = Scene::weightless().with(slab(Vec3::new(0.04, 200.0, 200.0), Vec3::ZERO));
        let pose = Pose { position: start, rotation };
        let id = scene.put(BodyDef { shape: shape.clone(), pose, velocity, ..BodyDef::default() });
        scene.run(70);
        assert!(scene.position(id).x < 0.0, "{shape:?} at {velocity}");

        let pose = Pose { position: rotation * -shape.centre_of_mass(), rotation };
        let mut scene = Scene::weightless().with(BodyDef {
            shape: shape.clone(),
            pose,
            motion: Motion::Static,
            ..BodyDef::default()
        });
        let id = scene.put(BodyDef { velocity, ..ball(0.05, start.x, 0.0, 0.0) });
        scene.run(70);
        assert!(scene.get(id).velocity().distance(velocity) > 1.0, "{shape:?} at {velocity}");
    }
}
