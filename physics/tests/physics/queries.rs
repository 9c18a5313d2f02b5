//! Shape casts, overlaps, nearest points and sliding.

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{BodyDef, Filter, Pose, Shape};

use crate::scene::*;

const PILL: Shape = Shape::Capsule { radius: 0.4, half_height: 0.5 };

#[test]
fn a_cast_ball_stops_at_a_face_an_edge_and_a_corner() {
    let scene = Scene::weightless().with(slab(Vec3::ONE, Vec3::ZERO));
    for (y, z) in [(0.0_f32, 0.0_f32), (1.3, 0.0), (1.3, 1.2)] {
        let hit = scene
            .cast_shape(
                &Shape::Sphere { radius: 0.5 },
                Pose::at(Vec3::new(-9.0, y, z)),
                Vec3::X,
                99.0,
                Filter::SOLID,
            )
            .unwrap()
            .unwrap();
        let (point, over) =
            (Vec3::new(-1.0, y.min(1.0), z.min(1.0)), Vec3::new(0.0, y - y.min(1.0), z - z.min(1.0)));
        let short = (0.25 - over.length_squared()).sqrt();
        assert_near(hit.distance, 8.0 - short, 0.001);
        assert!(
            hit.point.distance(point) < 0.002 && hit.normal.distance(over.with_x(-short) * 2.0) < 0.005,
            "{hit:?}"
        );
    }
}

#[test]
fn a_cast_of_any_shape_stops_just_where_an_overlap_begins() {
    let (mut rng, mut scene, mut hits) = (Rng::with_seed(1), Scene::weightless(), 0);
    scene.put(fixed(grounds(20, 1.0, |x, z| (x * z).sin() * 0.3)[1].clone()));
    for _ in 0..40 {
        scene.put(BodyDef { pose: random_pose(&mut rng, 5.0), ..fixed(random_body(&mut rng)) });
    }
    for _ in 0..400 {
        let (shape, pose, way) =
            (random_body(&mut rng), random_pose(&mut rng, 5.0), random_vector(&mut rng, 1.0).normalize());
        let at = |distance: f32| {
            scene
                .overlapping(&shape, Pose { position: pose.position + way * distance, ..pose }, Filter::SOLID)
                .unwrap()
        };
        if at(0.0).is_empty() {
            let hit = scene.cast_shape(&shape, pose, way, 6.0, Filter::SOLID).unwrap();
            let reach = hit.map_or(6.0, |hit| hit.distance);
            assert!((0..=12).all(|i| at(reach * i as f32 / 12.0).iter().all(|it| it.distance > -0.003)));
            if let Some(hit) = hit {
                hits += 1;
                assert!(at(reach + 0.02).iter().any(|it| it.body == hit.body), "{shape:?}: {hit:?}");
                assert!(
                    scene.nearest_point(hit.point, 0.01, Filter::SOLID).is_some()
                        && hit.normal.dot(way) < 0.0,
                    "{shape:?}: {hit:?}"
                );
            }
        }
    }
    assert!(hits > 100);
}

#[test]
fn an_overlap_gives_each_body_once_with_its_depth() {
    let scene = Scene::on_floor().with(cube(1.0, 0.5, 0.0)).with(cube(-1.3, 0.5, 0.0));
    let hits =
        scene.overlapping(&Shape::Sphere { radius: 0.7 }, Pose::at(Vec3::Y * 0.6), Filter::SOLID).unwrap();
    assert_eq!(hits.iter().map(|hit| hit.user).collect::<Vec<_>>(), [0, 1]);
    for (hit, (depth, normal)) in hits.iter().zip([(0.1, Vec3::Y), (0.2, Vec3::NEG_X)]) {
        assert!((hit.distance + depth).abs() < 0.001 && hit.normal.distance(normal) < 0.001, "{hit:?}");
    }
    assert!(scene.overlapping(&Shape::Sphere { radius: f32::NAN }, Pose::default(), Filter::SOLID).is_err());
}

#[test]
fn no_ray_finds_anything_nearer_than_the_nearest_point() {
    let (mut rng, mut scene) = (Rng::with_seed(2), Scene::weightless());
    scene.put(fixed(grounds(20, 1.0, |x, z| (x * z).sin() * 0.3)[0].clone()));
    for _ in 0..20 {
        scene.put(BodyDef { pose: random_pose(&mut rng, 5.0), ..fixed(random_body(&mut rng)) });
    }
    for _ in 0..300 {
        let from = random_pose(&mut rng, 8.0).position;
        let nearest = scene.nearest_point(from, f32::INFINITY, Filter::SOLID).unwrap();
        assert_near(nearest.point.distance(from), nearest.distance, 0.005);
        let ray = |way| scene.cast_ray(from, way, 99.0, Filter::SOLID).map_or(99.0, |hit| hit.distance);
        assert!((0..50).all(|_| ray(random_vector(&mut rng, 1.0)) > nearest.distance - 0.005));
        assert!(scene.nearest_point(nearest.point, 0.005, Filter::SOLID).is_some(), "{nearest:?}");
        assert!(
            nearest.distance < 0.02
                || scene.nearest_point(from, nearest.distance - 0.01, Filter::SOLID).is_none()
        );
    }
    assert_eq!(scene.nearest_point(Vec3::NAN, 9.0, Filter::SOLID), None);
    assert_eq!(Scene::weightless().nearest_point(Vec3::ZERO, f32::INFINITY, Filter::SOLID), None);
}

fn walk(scene: &Scene, shape: &Shape, mut at: Vec3, stride: Vec3, steps: usize) -> Vec3 {
    for _ in 0..steps {
        at = scene.slide(shape, Pose::at(at), stride, |_| false, Filter::SOLID).unwrap().position;
        assert_eq!(scene.overlapping(shape, Pose::at(at), Filter::SOLID).unwrap(), []);
    }
    at
}

#[test]
fn a_sliding_shape_loses_nothing_over_seams_and_only_what_a_wall_takes() {
    let tiles = (0..10).map(|i| slab(Vec3::new(1.0, 0.5, 9.0), Vec3::new(2.0 * i as f32 - 9.0, -0.5, 0.0)));
    let floors = grounds(20, 1.0, |_, _| 0.0).map(|it| vec![fixed(it)]).into_iter().chain([tiles.collect()]);
    for floor in floors {
        let scene = floor
            .into_iter()
            .fold(Scene::weightless(), Scene::with)
            .with(slab(Vec3::new(20.0, 2.0, 0.5), Vec3::Z * 2.5));
        for shape in [
            PILL,
            Shape::Box { half_extents: Vec3::new(0.4, 0.9, 0.4) },
            Shape::Cylinder { radius: 0.4, half_height: 0.9 },
        ] {
            let end = walk(&scene, &shape, Vec3::new(-8.0, 0.9, 0.0), Vec3::new(0.1, -0.05, 0.03), 150);
            assert!(end.distance(Vec3::new(7.0, 0.904, 1.596)) < 0.005, "{shape:?}: {end}");
            let hits =
                scene.slide(&shape, Pose::at(end), Vec3::Y * -0.01, |_| false, Filter::SOLID).unwrap().hits;
            assert!(hits.len() == 1 && hits[0].normal.y > 0.999, "{hits:?}");
        }
    }
}

#[test]
fn a_sliding_shape_stops_in_a_wedge_leaves_an_overlap_and_cannot_jump_a_pane() {
    let wall = |side: f32| BodyDef {
        pose: Pose { position: Vec3::ZERO, rotation: Quat::from_rotation_y(0.4 * side) },
        ..slab(Vec3::new(9.0, 9.0, 0.04), Vec3::ZERO)
    };
    let scene = Scene::weightless().with(wall(1.0)).with(wall(-1.0));
    let stuck = walk(&scene, &PILL, Vec3::new(-6.0, 0.0, 0.5), Vec3::new(0.2, 0.01, 0.0), 100);
    assert!(stuck.distance(Vec3::new(-0.444 / 0.4_f32.sin(), 1.0, 0.0)) < 0.02, "{stuck}");
    assert!(walk(&scene, &PILL, Vec3::new(-6.0, 0.0, 0.0), Vec3::X * 500.0, 2).x < 0.0);
    assert_near(walk(&Scene::on_floor(), &PILL, Vec3::Y * 0.3, Vec3::ZERO, 1).y, 0.904, 0.001);
}

#[test]
fn a_cast_gives_the_same_bits_after_a_restore_has_rebuilt_the_tree() {
    let (mut rng, mut scene) = (Rng::with_seed(3), Scene::on_floor());
    for _ in 0..150 {
        let at = random_vector(&mut rng, 5.0);
        scene.put(cube(at.x, 6.0 + at.y, at.z));
    }
    for _ in 0..6 {
        scene.run(20);
        let seed = rng.u64(..);
        let casts = |scene: &Scene| {
            let mut rng = Rng::with_seed(seed);
            Vec::from_iter((0..2000).map(|_| {
                let from = Pose::at(random_vector(&mut rng, 6.0) * Vec3::new(1.0, 0.2, 1.0) + Vec3::Y * 1.6);
                let way = random_vector(&mut rng, 1.0) - Vec3::Y;
                scene.cast_shape(&Shape::Sphere { radius: 0.3 }, from, way, 2.0, Filter::SOLID).unwrap()
            }))
        };
        let before = casts(&scene);
        scene.go_through_bytes();
        let changed = before.iter().zip(casts(&scene)).filter(|(old, new)| *old != new).count();
        assert_eq!(changed, 0);
        assert!(before.iter().flatten().count() > 500);
    }
}
