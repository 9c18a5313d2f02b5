//! Collisions, fast and deep.

use fastrand::Rng;
use glam::Vec3;
use wirework_physics::{BodyDef, Shape};

use crate::scene::*;

#[test]
fn a_head_on_hit_shares_speed_by_mass_and_bounce() {
    for bounce in [0.0, 0.5, 1.0] {
        let mut scene = Scene::weightless();
        let a = scene.put(BodyDef { velocity: Vec3::X * 8.0, bounce, ..ball(0.5, -3.0, 0.0, 0.0) });
        let b = scene.put(BodyDef { density: 3000.0, ..ball(0.5, 0.0, 0.0, 0.0) });
        scene.run(60);
        assert_near(scene.get(a).velocity().x, 2.0 - 6.0 * bounce, 0.01);
        assert_near(scene.get(b).velocity().x, 2.0 + 2.0 * bounce, 0.01);
    }
}

#[test]
fn any_collision_conserves_momentum() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let mut scene = Scene::weightless();
        let ids = [-1.0, 1.0].map(|side| {
            let mut pose = random_pose(&mut rng, 0.1);
            pose.position.x += 2.0 * side;
            let (shape, velocity) = (random_solid(&mut rng), Vec3::X * -side * (2.0 + 20.0 * rng.f32()));
            scene.put(BodyDef { shape, pose, velocity, bounce: rng.f32(), ..BodyDef::default() })
        });
        let momenta = |scene: &Scene| ids.map(|id| scene.get(id).velocity() * scene.get(id).mass());
        let energy = |scene: &Scene| {
            ids.iter().zip(momenta(scene)).map(|(&id, p)| p.dot(scene.get(id).velocity())).sum::<f32>()
        };
        let ([a, b], energy_before) = (momenta(&scene), energy(&scene));
        scene.run(60);
        let [c, d] = momenta(&scene);
        assert!(!scene.log.is_empty());
        assert!((a + b).distance(c + d) < 1e-4 * (a.length() + b.length()));
        assert!(energy(&scene) < energy_before * 1.01);
    }
}

#[test]
fn a_fast_body_stops_at_a_thin_pane() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let mut scene = Scene::weightless().with(slab(Vec3::new(0.04, 50.0, 50.0), Vec3::ZERO));
        let mut pose = random_pose(&mut rng, 2.0);
        pose.position.x -= 10.0;
        let velocity = Vec3::X * 240.0 + random_vector(&mut rng, 20.0);
        let id = scene.put(BodyDef { shape: random_solid(&mut rng), pose, velocity, ..BodyDef::default() });
        scene.run(8);
        assert!(scene.position(id).x < 0.0, "{:?}", scene.get(id));
    }
}

#[test]
fn a_fast_ball_that_misses_is_not_deflected() {
    for start in 0..20 {
        let mut scene = Scene::weightless().with(cube(0.0, 0.0, 0.0));
        let velocity = Vec3::X * 40.0;
        let id = scene.put(BodyDef { velocity, ..ball(0.3, -3.0 - start as f32 / 30.0, 0.83, 0.0) });
        scene.run(20);
        assert_eq!((scene.get(id).velocity(), scene.log.len()), (velocity, 0));
    }
}

#[test]
fn a_crate_slides_over_the_seam_between_flush_tiles() {
    let mut scene = Scene::sleepless();
    for tile in 0..10 {
        scene.put(slab(Vec3::ONE, Vec3::new(2.0 * tile as f32, -1.0, 0.0)));
    }
    let id = scene.put(BodyDef { velocity: Vec3::X * 5.0, friction: 0.0, ..cube(0.0, 0.5, 0.0) });
    scene.run(180);
    assert_near(scene.position(id).distance(Vec3::new(15.0, 0.5, 0.0)), 0.0, 0.01);
}

#[test]
fn a_struck_crate_is_not_driven_into_the_next() {
    for start in 0..20 {
        let mut scene = Scene::weightless();
        let small = |x| BodyDef {
            shape: Shape::Box { half_extents: Vec3::splat(0.25) },
            density: 150.0,
            ..cube(x, 0.0, 0.0)
        };
        let row = [0.0, 0.6, 1.2].map(|x| scene.put(small(x)));
        scene.put(BodyDef {
            velocity: Vec3::X * 40.0,
            density: 4000.0,
            ..ball(0.3, -2.0 - start as f32 / 30.0, 0.0, 0.0)
        });
        for _ in 0..8 {
            scene.run(1);
            let [a, b, c] = row.map(|id| scene.position(id));
            assert!(a.distance(b).min(b.distance(c)) > 0.35, "{a} {b} {c}");
        }
    }
}

#[test]
fn heavy_balls_scatter_a_wall_and_nothing_goes_through_anything() {
    for seed in 0..6 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::on_floor());
        let side = if seed % 2 == 0 { 0.5 } else { 1.0 };
        let brick = |i: usize| BodyDef {
            shape: Shape::Box { half_extents: Vec3::splat(side / 2.0) },
            density: 150.0,
            ..cube(
                (i % 6) as f32 * side * 1.04,
                ((i / 18) as f32 + 0.5) * side,
                (i / 6 % 3) as f32 * side * 1.1,
            )
        };
        let mut ids: Vec<_> = (0..108).map(|i| scene.put(brick(i))).collect();
        scene.run(60);
        assert!(ids.iter().all(|&id| scene.get(id).is_asleep()));
        let mut deepest = 0.0_f32;
        for _ in 0..4 {
            let aim = Vec3::new(2.5, 1.5, 0.0) * side + random_vector(&mut rng, side);
            let velocity = (aim - Vec3::new(2.0, 4.0, -10.0)).normalize() * (25.0 + 15.0 * rng.f32());
            let heavy = BodyDef {
                density: 4000.0,
                linear_damping: 0.3,
                angular_damping: 2.0,
                ..ball(0.3, 2.0, 4.0, -10.0)
            };
            let shot = scene.put(BodyDef { velocity, ..heavy });
            for _ in 0..45 {
                scene.tick();
                for &id in &ids[..108] {
                    let pose = scene.get(id).pose();
                    let local = pose.rotation.inverse() * (scene.position(shot) - pose.position);
                    deepest = deepest.max(0.3 - (local.abs() - side / 2.0).max(Vec3::ZERO).length());
                    assert!(pose.position.y > 0.0);
                }
            }
            ids.push(shot);
        }

        assert!(deepest < 0.25, "a ball went {deepest} m into a crate");
        scene.run(900);
        for id in ids {
            assert!(scene.get(id).is_asleep() && scene.position(id).y > 0.245, "{:?}", scene.get(id));
        }
    }
}

#[test]
fn a_body_spawned_deep_inside_another_leaves_gently() {
    for def in [cube(0.1, 0.0, 0.0), cube(0.0, 0.0, 0.0), ball(0.4, 0.0, 0.0, 0.0), capsule(0.0, 0.0, 0.0)] {
        let mut scene = Scene::weightless().with(slab(Vec3::ONE, Vec3::ZERO));
        let id = scene.put(def);
        for _ in 0..120 {
            let before = scene.position(id);
            scene.tick();
            assert!(scene.position(id).distance(before) < 3.5 * DT);
        }
        assert!(scene.position(id).abs().max_element() > 1.29, "{:?}", scene.get(id));
        assert!(scene.get(id).velocity().length() < 0.2, "{:?}", scene.get(id));
    }
}

#[test]
fn what_has_no_bounce_hardly_leaves_the_ground_after_a_hard_flat_landing() {
    for drop in 0..30 {
        let mut scene = Scene::on_floor();
        scene.tower(2);
        let id =
            scene.put(BodyDef { velocity: Vec3::Y * -10.0, ..cube(0.0, 3.0 + drop as f32 / 170.0, 0.0) });
        for _ in 0..30 {
            scene.tick();
            assert!(scene.get(id).velocity().y < 2.0, "{drop}: {}", scene.get(id).velocity());
        }
    }
}
