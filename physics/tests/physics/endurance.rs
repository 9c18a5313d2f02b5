//! Long runs of random scenes, and what a step costs once it is warm.

use fastrand::Rng;
use glam::Vec3;
use wirework_physics::{BodyDef, JointKind, JointSettings, Pose, Shape};

use crate::scene::*;

/// Any joint that does no work, and that is within its limits where it is made.
pub(crate) fn random_joint(rng: &mut Rng) -> JointSettings {
    let swing = rng.bool().then(|| 0.2 + rng.f32());
    let kind = [
        JointKind::Fixed,
        JointKind::Hinge,
        JointKind::Slider,
        JointKind::Ball { swing },
        JointKind::Distance,
    ][rng.usize(0..5)];
    let is_limited = rng.bool() || matches!(kind, JointKind::Slider | JointKind::Distance);
    JointSettings {
        limits: is_limited.then(|| [-rng.f32(), rng.f32()]),
        friction: (rng.f32() - 0.7).max(0.0) * 1000.0,
        ..joint(kind)
    }
}

/// Forty bodies of every shape, some joined, thrown into a walled yard whose floor is no higher than y = 0.
fn yard(seed: u64) -> Scene {
    let (mut rng, [field, mesh]) =
        (Rng::with_seed(seed), grounds(14, 1.0, |x, z| 0.2 * ((x + 0.5 * z).sin() - 1.0)));
    let floor = [slab(Vec3::new(7.0, 0.04, 7.0), Vec3::Y * -0.04), fixed(field), fixed(mesh)];
    let mut scene = Scene::sleepless().with(floor[seed as usize % 3].clone());
    for way in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        scene.put(slab(Vec3::new(9.0, 60.0, 9.0) - way.abs() * 8.0, way * 6.0));
    }
    let mut last = None;
    for i in 0..40 {
        let position =
            Vec3::new((i % 2) as f32 - 0.5, 1.0 + (i / 4) as f32, ((i + 1) / 2 % 2) as f32 - 0.5) * 2.6;
        let id = scene.put(BodyDef {
            shape: random_body(&mut rng),
            pose: Pose { position, ..random_pose(&mut rng, 0.0) },
            velocity: random_vector(&mut rng, 8.0),
            angular_velocity: random_vector(&mut rng, 5.0),
            density: 200.0 * 20.0_f32.powf(rng.f32()),
            friction: rng.f32(),
            bounce: (1.4 * rng.f32() - 0.7).max(0.0),
            ..BodyDef::default()
        });
        if let Some(other) = last.replace(id).filter(|_| rng.u8(0..3) == 0) {
            let at =
                Pose { position: position.midpoint(scene.position(other)), ..random_pose(&mut rng, 0.0) };
            scene.join(id, Some(other), at, random_joint(&mut rng));
        }
    }
    scene
}

/// `WIREWORK_FUZZ_ROUNDS=100` is a long run.
#[test]
fn random_scenes_run_for_ten_thousand_steps_and_gain_no_energy_and_lose_nothing() {
    for seed in 0..std::env::var("WIREWORK_FUZZ_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap()) {
        let (mut scene, mut rng) = (yard(seed), Rng::with_seed(seed));
        let weight: f32 = scene.bodies().map(|body| body.mass() * G).sum();
        let (mut thrown, mut least) = (scene.energy(), scene.energy());
        for step in 1..=10_000 {
            scene.tick();
            // Each is a height that all the bodies could be lifted by. A hit can give back a little of what it took.
            let (gain, regain) = ((scene.energy() - thrown) / weight, (scene.energy() - least) / weight);
            assert!(
                gain < 0.001 && regain < 0.02 * thrown / weight,
                "seed {seed}, step {step}: {gain}, {regain}"
            );
            least = least.min(scene.energy());
            for body in scene.bodies().skip(5) {
                let at = body.centre_of_mass();
                assert!(
                    at.y > -0.4 && at.with_y(0.0).abs().max_element() < 5.5,
                    "seed {seed}, step {step}: {body:?}"
                );
            }
            if step % 1000 == 0 {
                scene.validate().unwrap();
                let ids: Vec<_> = scene.bodies().skip(5).map(|body| body.id()).collect();
                ids.into_iter().for_each(|id| {
                    scene.set_velocity(id, random_vector(&mut rng, 6.0) + Vec3::Y * 8.0).unwrap()
                });
                (thrown, least) = (scene.energy(), scene.energy());
            }
        }
    }
}

#[test]
fn a_warm_step_allocates_nothing() {
    let (mut rng, [_, mesh]) = (Rng::with_seed(1), grounds(20, 1.0, |_, _| 0.0));
    let mut scene =
        Scene::on_floor().with(BodyDef { pose: Pose::at(Vec3::new(30.0, 1.0, 0.0)), ..fixed(mesh) });
    scene.put(BodyDef { trigger: true, ..slab(Vec3::new(9.0, 0.1, 9.0), Vec3::Y * 3.0) });
    let place = |i: usize| Vec3::new((i % 4) as f32, 3.0 + (i / 16) as f32, (i / 4 % 4) as f32) * 1.8;
    let mut starts: Vec<_> =
        (0..96).map(|i| Pose { position: place(i), ..random_pose(&mut rng, 0.0) }).collect();
    starts.extend((0..4).map(|i| Pose::at(Vec3::new(25.0 + 2.0 * i as f32, 2.0, 0.0))));
    let shape = |i: usize| if i % 8 == 7 { Shape::Sphere { radius: 0.5 } } else { BodyDef::default().shape };
    let ids: Vec<_> = (0..100)
        .map(|i| scene.put(BodyDef { shape: shape(i), pose: starts[i], ..BodyDef::default() }))
        .collect();
    (0..8).for_each(|i| _ = scene.join(ids[i], Some(ids[i + 16]), starts[i], random_joint(&mut rng)));
    let fall = |world: &mut wirework_physics::World| {
        for (&id, &pose) in ids.iter().zip(&starts) {
            world
                .teleport(id, pose)
                .and(world.set_velocity(id, Vec3::ZERO))
                .and(world.set_angular_velocity(id, Vec3::ZERO))
                .unwrap();
        }
        (0..200).filter(|_| allocation_counter::measure(|| world.step(DT)).count_total > 0).count()
    };
    let counts: Vec<_> = (0..12).map(|_| fall(&mut scene.world)).collect();
    // No two falls are alike, and now and then one has a list longer than any before.
    assert!(counts[0] > 20 && counts[8..].iter().sum::<usize>() < 10, "{counts:?}");
    scene.run(600);
    let (driven, motor) =
        (scene.put(cube(0.0, 0.5, 50.0)), wirework_physics::Motor::Speed { speed: 1.0, strength: 1e6 });
    scene.put(cube(0.0, 1.5, 50.0));
    scene.join(
        driven,
        None,
        frame(Vec3::new(3.0, 0.5, 50.0), Vec3::Y),
        JointSettings { motor, ..joint(JointKind::Hinge) },
    );
    scene.run(180);
    let allocating: Vec<_> =
        (0..600).filter(|_| allocation_counter::measure(|| scene.world.step(DT)).count_total > 0).collect();
    assert_eq!(allocating, [0; 0]);
}
