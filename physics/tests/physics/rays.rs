//! Ray casts.

use fastrand::Rng;
use glam::Vec3;
use wirework_physics::{BodyDef, Filter, Lanes, Motion, Pose, World};

use crate::scene::*;

#[test]
fn a_ray_meets_each_shape_at_its_surface() {
    for (def, top) in
        [(cube(0.0, 0.0, 0.0), 0.5), (ball(0.7, 0.0, 0.0, 0.0), 0.7), (capsule(0.0, 0.0, 0.0), 1.0)]
    {
        let mut scene = Scene::weightless();
        let id = scene.put(def);
        let hit = scene.cast_ray(Vec3::Y * 5.0, Vec3::Y * -3.0, f32::INFINITY, Filter::SOLID).unwrap();
        assert_near(hit.distance, 5.0 - top, 1e-4);
        assert!(
            hit.body == id && hit.point.distance(Vec3::Y * top) < 1e-4 && hit.normal.distance(Vec3::Y) < 1e-3
        );
        assert_eq!(scene.cast_ray(Vec3::Y * 5.0, -Vec3::Y, 4.99 - top, Filter::SOLID), None);
        let inside = scene.cast_ray(Vec3::X * 0.1, Vec3::Z, 1.0, Filter::SOLID).unwrap();
        assert_eq!((inside.distance, inside.normal), (0.0, -Vec3::Z));
    }
}

#[test]
fn a_ray_skips_triggers_and_what_is_filtered_and_sees_edits_at_once() {
    let mut scene = Scene::weightless().with(BodyDef { trigger: true, ..cube(2.0, 0.0, 0.0) });
    let (near, far) = (scene.put(cube(4.0, 0.0, 0.0)), scene.put(cube(6.0, 0.0, 0.0)));
    let first = |scene: &Scene, skip| {
        scene
            .cast_ray(Vec3::ZERO, Vec3::X, 99.0, Filter::only(&|body| body.user() != skip))
            .map(|hit| hit.user)
    };
    assert_eq!((first(&scene, 9), first(&scene, 1)), (Some(1), Some(2)));
    scene.teleport(near, Pose::at(Vec3::X * 50.0)).unwrap();
    assert_eq!((first(&scene, 9), first(&scene, 2)), (Some(2), Some(1)));
    scene.remove(far).unwrap();
    assert_eq!(first(&scene, 1), None);
}

#[test]
fn a_nonsense_ray_hits_nothing() {
    let scene = Scene::on_floor();
    for (origin, direction, reach) in [
        (Vec3::NAN, -Vec3::Y, 9.0),
        (Vec3::Y, Vec3::ZERO, 9.0),
        (Vec3::Y, Vec3::NAN, 9.0),
        (Vec3::Y, -Vec3::Y, f32::NAN),
    ] {
        assert_eq!(scene.cast_ray(origin, direction, reach, Filter::SOLID), None);
    }
    assert_eq!(World::default().cast_ray(Vec3::ZERO, Vec3::X, 9.0, Filter::SOLID), None);
}

#[test]
fn the_tree_finds_what_trying_every_body_finds() {
    let (mut rng, mut scene) = (Rng::with_seed(4), Scene::weightless());
    let mut bodies = Vec::new();
    for _ in 0..300 {
        let (shape, pose, velocity) =
            (random_body(&mut rng), random_pose(&mut rng, 8.0), random_vector(&mut rng, 9.0));
        let def = BodyDef { shape, pose, velocity, motion: Motion::Kinematic, ..BodyDef::default() };
        bodies.push((scene.put(def.clone()), def));
    }
    scene.run(20);
    let alone = |(id, def): &(_, BodyDef)| {
        Scene::weightless().with(BodyDef { pose: scene.get(*id).pose(), ..def.clone() })
    };
    let singles: Vec<_> = bodies.iter().map(alone).collect();
    let mut hits = 0;
    for i in 0..600 {
        let origin = random_pose(&mut rng, 10.0).position;
        let direction = if i % 4 == 0 { -Vec3::AXES[i % 3] } else { random_vector(&mut rng, 1.0) };
        let distance =
            |world: &World| world.cast_ray(origin, direction, 15.0, Filter::SOLID).map(|hit| hit.distance);
        let expected = singles.iter().filter_map(|single| distance(single)).min_by(f32::total_cmp);
        hits += usize::from(expected.is_some());
        for lanes in Lanes::available() {
            scene.set_lanes(lanes);
            assert_near(distance(&scene).unwrap_or(-1.0), expected.unwrap_or(-1.0), 0.002);
        }
    }
    assert!(hits > 100);
}
