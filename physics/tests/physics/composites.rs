//! Hulls, compounds, and meshes that move.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{BodyDef, Compound, ContactKind, Filter, Hull, Motion, Part, Pose, Shape};

use crate::scene::*;

fn block(half_extents: Vec3, position: Vec3) -> Part {
    Part { pose: Pose::at(position), ..Part::new(Shape::Box { half_extents }) }
}

fn compound(parts: impl IntoIterator<Item = Part>) -> Shape {
    Shape::Compound(Compound::new(parts).unwrap())
}

fn corners(half: Vec3) -> Vec<Vec3> {
    (0..8)
        .map(|i| half * Vec3::select([i & 1 > 0, i & 2 > 0, i & 4 > 0].into(), Vec3::ONE, Vec3::NEG_ONE))
        .collect()
}

/// A ring about Y, 2.6 m across with a hole of 1.4 m.
fn ring() -> Shape {
    let at = |around: usize, over: usize| {
        let (sin, cos) = (TAU * (over % 8) as f32 / 8.0).sin_cos();
        Quat::from_rotation_y(TAU * (around % 16) as f32 / 16.0) * Vec3::new(1.0 + 0.3 * cos, 0.3 * sin, 0.0)
    };
    let quads = (0..128).map(|i| (i / 8, i % 8));
    soup(quads.flat_map(|(a, o)| {
        [[at(a, o), at(a + 1, o), at(a, o + 1)], [at(a + 1, o), at(a + 1, o + 1), at(a, o + 1)]]
    }))
}

#[test]
fn a_box_has_the_same_mass_inertia_and_surface_as_a_hull_a_compound_or_a_mesh() {
    let (half, offset, turn) =
        (Vec3::new(0.3, 0.5, 0.9), Vec3::new(2.0, -1.0, 0.5), Quat::from_rotation_x(0.7));
    let place = Pose { position: offset, rotation: turn };
    let inner = corners(half).into_iter().chain([Vec3::ZERO, Vec3::X * 0.3]).map(|it| place.point(it) / 2.0);
    let hull = Hull::new(&inner.collect::<Vec<_>>()).unwrap().scaled(Vec3::splat(2.0)).unwrap();
    assert_eq!(hull.faces().map(|face| face.len()).collect::<Vec<_>>(), [4; 6]);
    let mesh = soup(hull.faces().flat_map(|face| [[face[0], face[1], face[2]], [face[0], face[2], face[3]]]));
    let eighths = compound(corners(half / 2.0).into_iter().map(|at| block(half / 2.0, at)));
    let measure = |shape: Shape, pose: Pose| {
        let mut scene = Scene::weightless();
        let id = scene.put(BodyDef { shape, pose, ..BodyDef::default() });
        scene.apply_impulse(id, Vec3::new(100.0, 200.0, 0.0), Some(Vec3::Z)).unwrap();
        let (body, hit) = (scene.get(id), scene.cast_ray(Vec3::ZERO, offset, 9.0, Filter::SOLID).unwrap());
        [body.centre_of_mass(), body.velocity(), body.angular_velocity(), hit.point, hit.normal]
    };
    let expected = measure(Shape::Box { half_extents: half }, place);
    for shape in [Shape::Hull(hull), compound([Part { pose: place, ..Part::new(eighths) }]), mesh] {
        let found = measure(shape.clone(), Pose::default());
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.distance(b) < 0.01 * b.length()),
            "{shape:?}: {found:?}, {expected:?}"
        );
    }
}

#[test]
fn a_hull_of_many_points_keeps_most_of_its_volume() {
    let mut rng = Rng::with_seed(1);
    let points: Vec<_> = (0..5000).map(|_| random_vector(&mut rng, 1.0).normalize()).collect();
    let mut scene = Scene::weightless();
    let id = scene.put(BodyDef { shape: Shape::Hull(Hull::new(&points).unwrap()), ..BodyDef::default() });
    assert!((0.87..1.0).contains(&(scene.get(id).mass() / 4189.0)));
}

#[test]
fn hulls_stack_as_boxes_do_and_a_heap_of_them_sleeps() {
    let (mut rng, mut scene) = (Rng::with_seed(2), Scene::on_floor());
    let brick = Shape::Hull(Hull::new(&corners(Vec3::splat(0.5))).unwrap());
    let place = |level: usize| Pose {
        position: Vec3::new(20.0, 0.5 + level as f32, 0.0),
        rotation: Quat::from_rotation_y(0.3 * (level / 2) as f32),
    };
    let tower: Vec<_> = (0..8)
        .map(|level| scene.put(BodyDef { shape: brick.clone(), pose: place(level), ..BodyDef::default() }))
        .collect();
    for level in 0..60 {
        let pose = Pose {
            position: random_vector(&mut rng, 1.5).with_y(1.0 + 0.6 * level as f32),
            ..random_pose(&mut rng, 0.0)
        };
        scene.put(BodyDef {
            shape: random_hull(&mut rng, 0.6),
            pose,
            angular_damping: 0.5,
            ..BodyDef::default()
        });
    }
    scene.run(900);
    assert_near(scene.position(tower[7]).distance(place(7).position), 0.0, 0.01);
    assert!(scene.bodies().skip(1).all(|body| body.is_asleep() && body.centre_of_mass().y > 0.05));
}

#[test]
fn a_table_stands_on_its_legs_over_a_ball_and_says_which_part_is_hit() {
    let legs = corners(Vec3::new(0.9, 0.0, 0.9)).into_iter().filter(|it| it.y.is_sign_positive());
    let legs =
        legs.map(|at| Part { user: Some(100), ..block(Vec3::new(0.05, 0.5, 0.05), at + Vec3::Y * 0.5) });
    let top = Part { user: Some(200), ..block(Vec3::new(1.0, 0.05, 1.0), Vec3::Y * 1.05) };
    let mut scene = Scene::on_floor();
    let table = scene.put(BodyDef { shape: compound(legs.chain([top])), ..cube(0.0, 0.1, 0.0) });
    let under = scene.put(BodyDef { velocity: Vec3::X * 4.0, ..ball(0.3, -3.0, 0.3, 0.0) });
    let on = scene.put(BodyDef { density: 100.0, ..cube(0.2, 2.0, 0.0) });
    scene.run(180);
    assert!(scene.get(table).is_asleep() && scene.position(under).x > 3.0);
    assert_near(scene.get(table).pose().position.length(), 0.0, 0.003);
    assert_near(scene.position(on).y, 1.6, 0.005);
    let parts = |users| {
        scene.log.iter().filter(|event| event.users == users).map(|event| event.parts).collect::<Vec<_>>()
    };
    assert_eq!([[0, 1], [1, 2], [1, 3]].map(parts), [vec![[0, 100]], vec![], vec![[200, 3]]]);
    assert_eq!(
        scene
            .cast_ray(Vec3::new(0.9, 0.5, 5.0), Vec3::NEG_Z, 9.0, Filter::SOLID)
            .map(|hit| (hit.user, hit.part)),
        Some((1, 100))
    );
}

#[test]
fn a_heavy_part_draws_the_centre_of_mass_and_rights_a_tumbler() {
    let keel = Part { weight: 50.0, ..block(Vec3::splat(0.1), Vec3::Y * -0.3) };
    let shape = compound([Part::new(Shape::Sphere { radius: 0.5 }), keel]);
    assert_agrees(shape.centre_of_mass().y, -0.3 * 0.4 / (0.4 + std::f32::consts::FRAC_PI_6));
    let mut scene = Scene::on_floor();
    let pose = Pose { position: Vec3::Y * 0.5, rotation: Quat::from_rotation_z(2.0) };
    let id = scene.put(BodyDef { shape, pose, angular_damping: 4.0, ..BodyDef::default() });
    scene.run(600);
    assert!((scene.get(id).pose().rotation * Vec3::Y).y > 0.999);
}

#[test]
fn a_dynamic_ring_keeps_its_hole() {
    let mut scene = Scene::on_floor().with(slab(Vec3::new(0.2, 1.0, 0.2), Vec3::Y));
    let shape = ring();
    let rings = [2.5, 3.5].map(|y| scene.put(BodyDef { shape: shape.clone(), ..cube(0.1, y, 0.0) }));
    scene.run(300);
    assert_near(scene.get(rings[0]).mass(), 1560.0, 300.0);
    assert_near(scene.position(rings[0]).y, 0.3, 0.01);
    assert_near(scene.position(rings[1]).y, 0.9, 0.08);
    assert!(
        rings.iter().all(|&id| scene.get(id).is_asleep() && scene.position(id).with_y(0.0).length() < 0.7)
    );
}

#[test]
fn a_mesh_that_is_a_trigger_has_an_inside_and_a_hole() {
    let mut scene = Scene::sleepless().with(BodyDef { trigger: true, ..fixed(ring()) });
    scene.put(ball(0.3, 0.0, 2.0, 0.0));
    scene.put(BodyDef { motion: Motion::Kinematic, ..ball(0.05, 1.0, 0.0, 0.0) });
    scene.run(60);
    assert_eq!([scene.history([0, 1]), scene.history([0, 2])], [vec![], vec![ContactKind::Began]]);
}

#[test]
fn the_lines_that_trace_a_shape_lie_on_it() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..60 {
        let (shape, pose, mut ends) = (
            if rng.bool() { random_solid(&mut rng) } else { random_hull(&mut rng, 1.0) },
            random_pose(&mut rng, 3.0),
            Vec::new(),
        );
        shape.trace(pose, Vec3::ZERO, 99.0, &mut |line| ends.extend(line));
        assert!(ends.len() >= 18);
        for end in ends {
            let outwards = (end - pose.point(shape.centre_of_mass())).normalize();
            assert_near(shape.cast_ray(pose, end + outwards, -outwards).unwrap().0, 1.0, 0.005);
        }
    }
}
