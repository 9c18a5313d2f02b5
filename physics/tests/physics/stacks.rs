//! Standing, sleeping and waking.

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{BodyDef, BodyId, Pose, Settings};

use crate::scene::*;

#[test]
fn a_tower_of_thirty_stands_still() {
    let mut scene = Scene::sleepless().with(floor());
    let top = scene.tower(30)[29];
    scene.run(1800);
    let shift = scene.position(top) - Vec3::Y * 29.5;
    assert!(shift.y > -0.035 && shift.with_y(0.0).length() < 0.02, "{shift}");
    assert_near(scene.get(top).velocity().length(), 0.0, 0.005);
}

#[test]
fn an_untidy_tower_stands_and_sleeps() {
    for seed in 0..4 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::on_floor());
        let mut place = |level: usize| {
            let position = random_vector(&mut rng, 0.05).with_y(0.5 + 1.01 * level as f32);
            let pose = Pose { position, rotation: Quat::from_rotation_y(rng.f32()) };
            (scene.put(BodyDef { pose, ..BodyDef::default() }), position)
        };
        let (top, start) = (0..12).map(&mut place).collect::<Vec<_>>()[11];
        scene.run(300);
        assert!(scene.get(top).is_asleep());
        assert_near(scene.position(top).distance(start.with_y(11.5)), 0.0, 0.05);
    }
}

#[test]
fn a_crate_bears_one_a_hundred_times_heavier() {
    let mut scene = Scene::sleepless().with(floor()).with(BodyDef { density: 10.0, ..cube(0.0, 0.5, 0.0) });
    let heavy = scene.put(cube(0.0, 1.5, 0.0));
    scene.run(600);
    assert_near(scene.position(heavy).distance(Vec3::Y * 1.5), 0.0, 0.02);
    assert_near(scene.get(heavy).velocity().length(), 0.0, 0.005);
}

#[test]
fn a_raft_bears_more_crates_than_there_are_colours() {
    let mut scene = Scene::on_floor();
    scene.put(BodyDef { motion: Default::default(), ..slab(Vec3::new(8.0, 0.25, 8.0), Vec3::Y * 0.25) });
    let spot = |i: i32| Vec3::new((i % 10) as f32 * 1.5 - 6.75, 1.0, (i / 10) as f32 * 1.5 - 6.75);
    let ids: Vec<_> =
        (0..100).map(|i| scene.put(BodyDef { pose: Pose::at(spot(i)), ..BodyDef::default() })).collect();
    scene.run(120);
    for (id, i) in ids.into_iter().zip(0..) {
        assert!(scene.get(id).is_asleep() && scene.position(id).distance(spot(i)) < 0.005);
    }
}

#[test]
fn a_pile_of_every_shape_comes_to_rest() {
    let (mut rng, mut scene) = (Rng::with_seed(5), Scene::on_floor());
    let mut drop = |_| {
        let (shape, pose) = (random_solid(&mut rng), random_pose(&mut rng, 3.0));
        scene.put(BodyDef { shape, pose, angular_damping: 1.0, ..BodyDef::default() })
    };
    let ids: Vec<_> = (0..120).map(&mut drop).collect();
    scene.run(1500);
    assert!(ids.iter().all(|&id| scene.get(id).is_asleep() && scene.position(id).y > 0.1));
}

/// A sleeping tower of five on a floor, with a sleeping bystander. `disturb` gets the floor and the tower.
fn disturbed(disturb: impl FnOnce(&mut Scene, BodyId, &[BodyId])) -> (Scene, BodyId) {
    let mut scene = Scene::new(Settings::default());
    let stand = scene.put(slab(Vec3::splat(0.5), Vec3::Y * -0.5));
    let tower = scene.tower(5);
    scene.put(slab(Vec3::splat(0.5), Vec3::new(0.0, -0.5, 9.0)));
    let bystander = scene.put(cube(0.0, 0.5, 9.0));
    scene.run(90);
    assert!(scene.get(tower[4]).is_asleep() && scene.moved().count() == 0);
    disturb(&mut scene, stand, &tower);
    scene.run(20);
    assert!(!scene.get(tower[4]).is_asleep() && scene.get(bystander).is_asleep());
    assert!(scene.moved().any(|moved| moved == (5, scene.get(tower[4]).pose())));
    (scene, tower[4])
}

#[test]
fn taking_the_bottom_crate_drops_the_rest() {
    let (mut scene, top) = disturbed(|scene, _, tower| scene.remove(tower[0]).unwrap());
    scene.run(180);
    assert_near(scene.position(top).y, 3.5, 0.01);
    assert!(scene.get(top).is_asleep());
}

#[test]
fn moving_or_removing_the_stand_drops_the_tower() {
    let moved = disturbed(|scene, stand, _| scene.teleport(stand, Pose::at(Vec3::X * 9.0)).unwrap());
    let removed = disturbed(|scene, stand, _| scene.remove(stand).unwrap());
    let hollowed =
        disturbed(|scene, stand, _| scene.redefine(stand, &BodyDef { trigger: true, ..floor() }).unwrap());
    for (scene, top) in [moved, removed, hollowed] {
        assert_agrees(scene.get(top).velocity().y, -G / 3.0);
    }
}

#[test]
fn a_hit_a_push_or_an_intruder_wakes_the_whole_island() {
    disturbed(|scene, _, _| _ = scene.put(BodyDef { velocity: Vec3::X * 30.0, ..ball(0.3, -3.0, 0.7, 0.0) }));
    disturbed(|scene, _, tower| scene.apply_impulse(tower[0], Vec3::X, None).unwrap());
    disturbed(|scene, _, tower| scene.set_angular_velocity(tower[0], Vec3::Y).unwrap());
    disturbed(|scene, _, _| _ = scene.put(slab(Vec3::splat(0.5), Vec3::new(0.9, 0.5, 0.0))));
}

#[test]
fn only_a_change_of_gravity_wakes() {
    let mut scene = Scene::on_floor();
    let id = scene.tower(1)[0];
    scene.run(60);
    scene.set_gravity(Vec3::Y * -G).unwrap();
    assert!(scene.get(id).is_asleep());
    scene.set_gravity(Vec3::Y * G).unwrap();
    scene.run(60);
    assert_agrees(scene.get(id).velocity().y, G);
}
