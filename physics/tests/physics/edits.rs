//! Bad input and stale handles.

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{
    BodyDef, Error, JointDef, JointKind, JointSettings, MAX_SPEED, Motor, Pose, Shape, WORLD_LIMIT, World,
};

use crate::scene::*;

#[test]
fn bad_values_are_named_and_change_nothing() {
    let mut scene = Scene::on_floor();
    let id = scene.tower(1)[0];
    scene.run(60);
    let (before, plain) = (scene.hash(), BodyDef::default);
    let refused = |what: &str, result: Result<(), Error>| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(what), "{message}");
    };
    for bad in [f32::NAN, f32::INFINITY, -1e20] {
        let (vector, rotation) = (Vec3::new(0.0, bad, 0.0), Quat::from_xyzw(bad, 0.0, 0.0, 1.0));
        for (what, def) in [
            ("half extent", BodyDef { shape: Shape::Box { half_extents: Vec3::ONE + vector }, ..plain() }),
            ("radius", ball(bad, 0.0, 0.0, 0.0)),
            ("radius", ball(0.0, 0.0, 0.0, 0.0)),
            ("mass", ball(9e4, 0.0, 0.0, 0.0)),
            ("half height", BodyDef { shape: Shape::Capsule { radius: 1.0, half_height: bad }, ..plain() }),
            ("position", cube(0.0, 0.0, bad)),
            ("rotation", BodyDef { pose: Pose { rotation, ..Pose::default() }, ..plain() }),
            ("velocity", BodyDef { velocity: vector, ..plain() }),
            ("angular velocity", BodyDef { angular_velocity: vector, ..plain() }),
            ("density", BodyDef { density: bad, ..plain() }),
            ("friction", BodyDef { friction: bad, ..plain() }),
            ("bounce", BodyDef { bounce: bad, ..plain() }),
            ("mass", BodyDef { mass: Some(bad), ..plain() }),
            ("rolling resistance", BodyDef { rolling_resistance: bad, ..plain() }),
            ("linear damping", BodyDef { linear_damping: bad, ..plain() }),
            ("angular damping", BodyDef { angular_damping: bad, ..plain() }),
            ("gravity scale", BodyDef { gravity_scale: bad, ..plain() }),
        ] {
            refused(what, scene.add(&def).map(drop));
            refused(what, scene.redefine(id, &def));
        }
        refused("position", scene.teleport(id, Pose::at(vector)));
        refused("position", scene.move_to(id, Pose::at(vector)));
        refused("velocity", scene.set_velocity(id, vector));
        refused("angular velocity", scene.set_angular_velocity(id, vector));
        refused("impulse", scene.apply_impulse(id, vector, None));
        refused("point", scene.apply_impulse(id, Vec3::X, Some(vector)));
        refused("force", scene.apply_force(id, vector, None));
        refused("torque", scene.apply_torque(id, vector));
        refused("angular impulse", scene.apply_angular_impulse(id, vector));
        let hinge = joint(JointKind::Hinge);
        for (what, settings) in [
            ("position", JointSettings { frames: [Pose::at(vector); 2], ..hinge }),
            ("limit", JointSettings { limits: Some([bad, 0.0]), ..hinge }),
            ("above its upper", JointSettings { limits: Some([1.0, 0.0]), ..hinge }),
            ("swing", joint(JointKind::Ball { swing: Some(bad) })),
            ("speed", JointSettings { motor: Motor::Speed { speed: bad, strength: 1.0 }, ..hinge }),
            (
                "strength",
                JointSettings { motor: Motor::Target { position: 0.0, speed: 1.0, strength: bad }, ..hinge },
            ),
            (
                "frequency",
                JointSettings {
                    motor: Motor::Spring { position: 0.0, frequency: bad, damping_ratio: 1.0 },
                    ..hinge
                },
            ),
            ("friction", JointSettings { friction: bad, ..hinge }),
            ("breaking", JointSettings { breaking_force: Some(bad), ..hinge }),
        ] {
            refused(what, scene.add_joint(&JointDef { body: id, other: None, settings }).map(drop));
        }
        refused(
            "itself",
            scene.add_joint(&JointDef { body: id, other: Some(id), settings: hinge }).map(drop),
        );
        refused("layer", scene.set_layers_meet(0, 32, false));
        refused("gravity", scene.set_gravity(vector));
    }
    refused("kinematic", scene.move_to(id, Pose::default()));
    [0.0, -1.0, f32::NAN].into_iter().for_each(|dt| scene.step(dt));
    assert_eq!(scene.hash(), before);
}

#[test]
fn a_handle_stays_stale_when_its_slot_is_reused() {
    let mut scene = Scene::on_floor();
    let old = scene.tower(1)[0];
    scene.remove(old).unwrap();
    let new = scene.tower(1)[0];
    assert!(scene.body(old).is_none() && scene.get(new).user() == 2);
    assert_eq!(scene.remove(old), Err(Error::NoSuchBody));
    assert_eq!(World::default().set_velocity(new, Vec3::X), Err(Error::NoSuchBody));
}

#[test]
fn a_runaway_body_stops_at_the_edge_of_the_world() {
    let mut scene = Scene::new(Default::default());
    let id = scene.put(cube(0.0, 2000.0 - WORLD_LIMIT, 0.0));
    scene.apply_impulse(id, Vec3::Y * -1e12, Some(Vec3::X)).unwrap();
    assert_eq!(scene.get(id).velocity().y, -MAX_SPEED);
    scene.run(200);
    assert_eq!(scene.position(id).y, -WORLD_LIMIT);
    assert!(scene.get(id).is_asleep());
}

#[test]
fn a_damaged_snapshot_is_refused_or_harmless() {
    let mut scene = Scene::on_floor().with(ball(0.5, 0.0, 2.5, 0.0)).with(capsule(0.8, 1.0, 0.0));
    let tower = scene.tower(2);
    scene.join(tower[0], Some(tower[1]), Pose::default(), joint(JointKind::Hinge));
    scene.put(BodyDef {
        pose: Pose::at(Vec3::new(5.0, 0.6, 0.0)),
        shape: random_hull(&mut Rng::with_seed(1), 0.6),
        ..BodyDef::default()
    });
    scene.run(10);
    let bytes = postcard::to_stdvec(&scene.world).unwrap();
    let mut refused = 0;
    for (index, flip) in (0..bytes.len()).flat_map(|index| [(index, 0x01), (index, 0x40)]) {
        let mut bytes = bytes.clone();
        bytes[index] ^= flip;
        let Ok(mut world) = postcard::from_bytes::<World>(&bytes) else { continue };
        if world.restore(|user| scene.shapes.get(user as usize).cloned()).is_ok() {
            (0..3).for_each(|_| world.step(DT));
        } else {
            refused += 1;
        }
    }
    assert!(refused > 100);
}

#[test]
fn the_wildest_legal_values_never_damage_the_world() {
    for seed in 0..150 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::on_floor());
        for _ in 0..12 {
            let mut decades = |low: f32, high: f32| 10.0_f32.powf(low + (high - low) * rng.f32());
            let size = Vec3::new(decades(-2.6, 2.0), decades(-2.6, 2.0), decades(-2.6, 2.0));
            let (density, friction, speed) = (decades(1.5, 5.0), decades(-3.0, 3.0), decades(-1.0, 2.69));
            let capsule = Shape::Capsule { radius: size.x, half_height: size.y };
            let shapes = [Shape::Box { half_extents: size }, Shape::Sphere { radius: size.x }, capsule];
            scene.put(BodyDef {
                shape: shapes[rng.usize(0..3)].clone(),
                pose: random_pose(&mut rng, 1.0),
                velocity: random_vector(&mut rng, 2.0 * speed),
                angular_velocity: random_vector(&mut rng, speed),
                density,
                friction,
                bounce: rng.f32(),
                ..BodyDef::default()
            });
        }
        let ids: Vec<_> = scene.bodies().map(|body| body.id()).collect();
        for _ in 0..seed % 3 * 8 {
            let ([a, b], mut settings) =
                ([0; 2].map(|_| ids[rng.usize(0..ids.len())]), crate::endurance::random_joint(&mut rng));
            settings.frames = [random_pose(&mut rng, 2.0), random_pose(&mut rng, 2.0)];
            settings.motor = if rng.bool() {
                settings.motor
            } else {
                Motor::Speed { speed: 900.0 * rng.f32(), strength: 1e14 }
            };
            scene.add_joint(&JointDef { body: a, other: (a != b).then_some(b), settings }).unwrap();
        }
        for _ in 0..40 {
            scene.step([1e-5, DT, DT, DT, 5.0][rng.usize(0..5)]);
            assert_eq!(scene.validate(), Ok(()), "seed {seed}");
        }
    }
}
