//! Meshes and height fields, and the seams in floors of any kind.

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{
    BodyDef, Compound, ContactKind, Filter, HeightField, Hull, Locks, Mesh, Motion, Part, Pose, Settings,
    Shape,
};

use crate::scene::*;

/// Level floors that reach from x = -20 to 20, and are full of seams.
fn seamed_floors() -> Vec<(&'static str, Vec<BodyDef>)> {
    let [field, mesh] = grounds(40, 1.0, |_, _| 0.0);
    let tiles =
        || (0..20).map(|i| slab(Vec3::new(1.0, 0.5, 20.0), Vec3::new(2.0 * i as f32 - 19.0, -0.5, 0.0)));
    let compound =
        Compound::new(tiles().map(|tile| Part { pose: tile.pose, ..Part::new(tile.shape) })).unwrap();
    let [_, patch] = grounds(2, 2.0, |_, _| 0.0);
    let patches = (0..30).map(|i| BodyDef {
        pose: Pose::at(Vec3::new(4.0 * (i / 3) as f32 - 18.0, 0.0, 4.0 * (i % 3 - 1) as f32)),
        ..fixed(patch.clone())
    });
    vec![
        ("flush boxes", tiles().collect()),
        ("a mesh", vec![fixed(mesh)]),
        ("a height field", vec![fixed(field)]),
        ("a compound", vec![fixed(Shape::Compound(compound))]),
        ("separate meshes", patches.collect()),
    ]
}

#[test]
fn a_small_ball_rolls_over_seams_and_rises_under_two_millimetres() {
    for (name, floor) in seamed_floors() {
        for (speed, start) in
            [0.5, 2.0, 5.0, 20.0].into_iter().flat_map(|speed| (0..6).map(move |start| (speed, start as f32)))
        {
            let mut scene = floor.iter().cloned().fold(Scene::sleepless(), Scene::with);
            let velocity = Quat::from_rotation_y(0.02 * start) * Vec3::X * speed;
            let rolling = BodyDef {
                velocity,
                angular_velocity: Vec3::Y.cross(velocity) / 0.1,
                ..ball(0.1, 0.013 * start - 18.5, 0.1, 0.0)
            };
            let id = scene.put(rolling);
            for _ in 0..100 {
                scene.tick();
                assert!(
                    (scene.position(id).y - 0.1).abs() < 0.002,
                    "on {name} at {speed}: {}",
                    scene.position(id)
                );
            }
            assert!(
                scene.get(id).velocity().distance(velocity) < 0.01 * speed,
                "on {name} at {speed}: {:?}",
                scene.get(id).velocity()
            );
        }
    }
}

#[test]
fn every_shape_slides_over_seams_without_a_bump() {
    let prism: Vec<_> = (0..12)
        .map(|i| Quat::from_rotation_y(1.047 * (i / 2) as f32) * Vec3::new(0.5, (i % 2) as f32 - 0.5, 0.0))
        .collect();
    let shapes = [
        BodyDef::default().shape,
        Shape::Capsule { radius: 0.3, half_height: 0.2 },
        Shape::Cylinder { radius: 0.5, half_height: 0.5 },
        Shape::Cone { radius: 0.5, half_height: 0.5 },
        Shape::Hull(Hull::new(&prism).unwrap()),
    ];
    for (name, floor) in seamed_floors() {
        for (shape, speed) in shapes.iter().flat_map(|shape| [0.3, 8.0].map(|speed| (shape, speed))) {
            let mut scene = floor.iter().cloned().fold(Scene::sleepless(), Scene::with);
            let (pose, velocity) = (
                Pose { position: Vec3::new(-16.7, 0.5, 0.3), rotation: Quat::from_rotation_y(0.3) },
                Vec3::X * speed,
            );
            let locks =
                if matches!(shape, Shape::Capsule { .. }) { Locks::UPRIGHT } else { Locks::default() };
            let id = scene.put(BodyDef {
                shape: shape.clone(),
                pose,
                velocity,
                friction: 0.0,
                locks,
                ..BodyDef::default()
            });
            scene.run(180);
            let off = scene.get(id).pose().position.distance(pose.position + velocity * 3.0);
            assert!(
                off < 0.01 && scene.get(id).velocity().distance(velocity) < 0.01,
                "{shape:?} on {name} at {speed}: {off}"
            );
        }
    }
}

#[test]
fn a_ball_rolls_down_a_sloping_surface_at_five_sevenths_g_sine() {
    for ground in grounds(40, 0.7, |x, _| -0.3 * x) {
        let mut scene = Scene::sleepless().with(fixed(ground));
        let at = Vec3::new(0.3, 1.0, 0.0).normalize() * 0.5;
        let id = scene.put(ball(0.5, at.x, at.y, 0.1));
        scene.run(120);
        assert_agrees(scene.get(id).velocity().length(), 5.0 / 7.0 * G * 0.3_f32.atan().sin() * 2.0);
    }
}

#[test]
fn all_shapes_come_to_rest_on_hills_and_touch_them_once() {
    let height = |x: f32, z: f32| 0.01 * (x * x + z * z) + 0.25 * (1.3 * x).sin() * (0.9 * z).cos();
    for ground in grounds(60, 0.6, height) {
        let (mut rng, mut scene) = (Rng::with_seed(2), Scene::new(Settings::default()).with(fixed(ground)));
        let mut drop = |i: usize| {
            let pose = Pose {
                position: Vec3::new((i % 7) as f32 * 3.0 - 9.0, 4.0, (i / 7) as f32 * 3.0 - 9.0),
                ..random_pose(&mut rng, 0.0)
            };
            scene.put(BodyDef {
                shape: random_body(&mut rng),
                pose,
                rolling_resistance: 0.05,
                angular_damping: 0.5,
                ..BodyDef::default()
            })
        };
        let ids: Vec<_> = (0..49).map(&mut drop).collect();
        scene.run(900);
        for id in ids {
            let (at, body) = (scene.position(id), scene.get(id));
            assert!(body.is_asleep() && at.y > height(at.x, at.z) + 0.1, "{body:?}");
            assert_eq!(scene.touching(id).filter(|&user| user == 0).count(), 1);
        }
        assert_eq!(scene.sunk(0.005).count(), 0);
    }
}

#[test]
fn a_ridge_and_a_peak_are_solid_and_a_plank_leans_past_a_border() {
    for ground in
        grounds(4, 1.0, |x, _| -x.abs()).into_iter().chain(grounds(4, 1.0, |x, z| -x.abs().max(z.abs())))
    {
        for def in [cube(0.0, 0.6, 0.0), ball(0.5, 0.0, 0.6, 0.0)] {
            let mut scene = Scene::sleepless().with(fixed(ground.clone()));
            let id = scene.put(def);
            scene.run(30);
            assert_near(scene.position(id).distance(Vec3::Y * 0.5), 0.0, 0.005);
        }
    }
    // It stands under the table's top, and leans on its edge.
    let [_, table] = grounds(8, 0.25, |_, _| 0.0);
    let mut scene = Scene::on_floor().with(BodyDef { pose: Pose::at(Vec3::Y), ..fixed(table) });
    let pose = Pose { position: Vec3::new(1.2, 0.9, 0.0), rotation: Quat::from_rotation_z(0.4) };
    let id = scene.put(BodyDef {
        shape: Shape::Box { half_extents: Vec3::new(0.05, 0.95, 0.3) },
        pose,
        ..BodyDef::default()
    });
    scene.run(120);
    assert!(
        scene.get(id).is_asleep() && scene.position(id).distance(pose.position) < 0.15,
        "{:?}",
        scene.get(id)
    );
}

#[test]
fn a_body_at_240_metres_a_second_stops_at_a_mesh_from_either_side_and_at_a_height_field() {
    let (mut rng, [field, mesh]) = (Rng::with_seed(3), grounds(60, 1.0, |x, z| 0.1 * (x + 2.0 * z).sin()));
    for (ground, side) in [(&field, 1.0), (&mesh, 1.0), (&mesh, -1.0)].repeat(40) {
        let mut scene = Scene::weightless().with(fixed(ground.clone()));
        let pose = Pose {
            position: random_vector(&mut rng, 2.0) + Vec3::Y * 9.0 * side,
            ..random_pose(&mut rng, 0.0)
        };
        let velocity = Vec3::Y * -240.0 * side + random_vector(&mut rng, 20.0);
        let id = scene.put(BodyDef { shape: random_body(&mut rng), pose, velocity, ..BodyDef::default() });
        scene.run(8);
        assert!(scene.position(id).y * side > 0.0, "{:?}", scene.get(id));
        assert_eq!(scene.history([0, 1])[0], ContactKind::Began);
    }
}

#[test]
fn a_height_field_lifts_what_is_sunk_in_it() {
    let [field, _] = grounds(8, 1.0, |_, _| 0.0);
    let mut scene = Scene::sleepless().with(fixed(field));
    let ids = [cube(-2.0, -0.3, 0.2), ball(0.5, 2.1, -0.3, 0.2)].map(|def| scene.put(def));
    scene.run(90);
    ids.into_iter().for_each(|id| assert_near(scene.position(id).y, 0.5, 0.002));
}

#[test]
fn a_kinematic_mesh_carries_a_crate() {
    let [_, deck] = grounds(6, 1.0, |_, _| 0.0);
    let mut scene = Scene::new(Settings::default());
    let deck = scene.put(BodyDef { motion: Motion::Kinematic, ..fixed(deck) });
    let rider = scene.put(cube(1.0, 0.5, 0.0));
    for step in 1..=120 {
        let along = (step as f32 * DT).powi(2);
        scene
            .move_to(
                deck,
                Pose {
                    position: Vec3::new(0.5, 0.25, 0.0) * along,
                    rotation: Quat::from_rotation_y(0.2 * along),
                },
            )
            .unwrap();
        scene.run(1);
    }
    assert_near(
        scene.position(rider).distance(scene.get(deck).pose().point(Vec3::new(1.0, 0.5, 0.0))),
        0.0,
        0.02,
    );
}

#[test]
fn rays_and_casts_find_the_same_on_a_height_field_as_on_its_mesh_and_never_slip_through() {
    let (mut rng, mut hits) = (Rng::with_seed(4), 0);
    let pose = Pose { position: Vec3::X, rotation: Quat::from_rotation_y(0.0) };
    let scenes = grounds(16, 0.8, |x, z| (0.7 * x).sin() + (0.5 * z).cos())
        .map(|it| Scene::weightless().with(BodyDef { pose, ..fixed(it) }));
    for round in 0..2000 {
        let (origin, way) = match round % 4 {
            0 => (
                Vec3::new(1.0 + 0.4 * rng.i32(-15..15) as f32, 5.0, 0.4 * rng.i32(-15..15) as f32),
                Vec3::NEG_Y,
            ),
            1 => (random_vector(&mut rng, 9.0) * Vec3::new(1.0, 0.2, 1.0), Vec3::AXES[2 * rng.usize(0..2)]),
            _ => (random_vector(&mut rng, 8.0) + Vec3::Y * 11.0, random_vector(&mut rng, 1.0) - Vec3::Y),
        };
        let [a, b] = scenes.each_ref().map(|scene| match round % 4 {
            3 => scene
                .cast_shape(
                    &Shape::Sphere { radius: 0.7 },
                    Pose::at(origin),
                    way,
                    f32::INFINITY,
                    Filter::SOLID,
                )
                .unwrap(),
            _ => scene.cast_ray(origin, way, f32::INFINITY, Filter::SOLID),
        });
        assert_near(a.map_or(-1.0, |hit| hit.distance), b.map_or(-1.0, |hit| hit.distance), 0.002);
        assert!(round % 4 > 0 || a.is_some_and(|hit| hit.normal.y > 0.5));
        hits += usize::from(a.is_some());
    }
    assert!((900..1900).contains(&hits), "{hits}");
}

#[test]
fn a_snapshot_is_no_larger_for_a_large_mesh_and_needs_the_same_one_back() {
    let scenes =
        [2, 200].map(|cells| Scene::weightless().with(fixed(grounds(cells, 1.0, |_, _| 0.0)[1].clone())));
    let [small, large] = scenes.each_ref().map(|scene| postcard::to_stdvec(&scene.world).unwrap());
    assert!(large.len() < small.len() + 8);
    for (given, fits) in
        [(None, false), (Some(&scenes[0].shapes[0]), false), (Some(&scenes[1].shapes[0]), true)]
    {
        let mut world: wirework_physics::World = postcard::from_bytes(&large).unwrap();
        assert!(world.validate().is_err());
        assert_eq!(world.restore(|_| given.cloned()).is_ok(), fits);
    }
}

#[test]
fn bad_surfaces_and_hulls_are_refused_with_the_cause() {
    let (square, [field, flat]) =
        ([Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z], grounds(2, 1.0, |_, _| 0.0));
    let add = |def| Scene::weightless().add(&def).map(drop);
    for (cause, result) in [
        ("highest corner", Mesh::new(&square, &[[0, 1, 4]]).map(drop)),
        ("number of a mesh's triangles", Mesh::new(&square, &[]).map(drop)),
        ("any area", Mesh::new(&square, &[[0, 1, 1]]).map(drop)),
        ("NaN", Mesh::new(&[Vec3::NAN; 3], &[[0, 1, 2]]).map(drop)),
        ("equally long", HeightField::new(2, vec![0.0; 5]).map(drop)),
        ("rows", HeightField::new(2, vec![0.0; 2]).map(drop)),
        ("enclose a solid", Hull::new(&square).map(drop)),
        ("enclose a solid", Hull::new(&square.map(|it| Quat::from_rotation_x(0.5) * it)).map(drop)),
        ("enclose a solid", Hull::new(&[0.0, 1.0, 2.0, 3.0].map(Vec3::splat)).map(drop)),
        ("parts", Compound::new([]).map(drop)),
        ("cannot be dynamic", add(BodyDef { shape: field, ..BodyDef::default() })),
        ("thickness", add(BodyDef { shape: flat, ..BodyDef::default() })),
    ] {
        assert!(result.clone().unwrap_err().to_string().contains(cause), "{cause}: {result:?}");
    }
}
