//! Forces, torques, explosions, and kinematic bodies that push.

use glam::Vec3;
use wirework_physics::{Blast, BodyDef, Filter, Motion};

use crate::scene::*;

#[test]
fn a_force_lasts_one_step_and_one_off_centre_also_turns() {
    let mut scene = Scene::weightless();
    let id = scene.put(cube(0.0, 0.0, 0.0));
    (0..2).for_each(|_| scene.apply_force(id, Vec3::X * 3000.0, Some(Vec3::Y * 0.5)).unwrap());
    scene.apply_torque(id, Vec3::Y * 1000.0).unwrap();
    scene.step_keeping_forces(DT);
    scene.run(10);
    assert_agrees(scene.get(id).velocity().x, 6.0 * 2.0 * DT);
    assert!(scene.get(id).angular_velocity().distance(Vec3::new(0.0, 6.0, -18.0) * 2.0 * DT) < 0.001);
    scene.apply_angular_impulse(id, Vec3::Z * 100.0).unwrap();
    assert_near(scene.get(id).angular_velocity().z, 0.0, 0.001);
}

#[test]
fn a_force_equal_to_its_weight_holds_a_body_still_and_awake() {
    let mut scene = Scene::on_floor();
    let id = scene.put(cube(0.0, 3.0, 0.0));
    for _ in 0..120 {
        scene.apply_force(id, Vec3::Y * 1000.0 * G, None).unwrap();
        scene.run(1);
    }
    assert_near(scene.position(id).y, 3.0, 0.001);
    scene.run(90);
    assert_near(scene.position(id).y, 0.5, 0.002);
}

#[test]
fn a_blast_fades_with_distance_spares_the_heavy_and_wakes_what_it_reaches() {
    let mut scene = Scene::on_floor();
    let heavy = BodyDef { density: 4000.0, ..cube(0.0, 0.5, 2.5) };
    let ids = [cube(2.5, 0.5, 0.0), cube(-4.5, 0.5, 0.0), heavy, cube(0.0, 0.5, -5.6), cube(0.0, 0.5, -2.5)]
        .map(|def| scene.put(def));
    scene.run(60);
    let blast = Blast { centre: Vec3::Y * 0.5, radius: 5.0, speed: 10.0, heaviest: 1000.0 };
    assert_eq!(scene.explode(blast, Filter::only(&|body| body.id() != ids[4])).unwrap(), ids[..3]);
    for (id, velocity) in
        ids.into_iter().zip([Vec3::X * 6.0, Vec3::X * -2.0, Vec3::Z * 1.5, Vec3::ZERO, Vec3::ZERO])
    {
        assert!(
            scene.get(id).velocity().distance(velocity) < 0.01
                && scene.get(id).is_asleep() == (velocity == Vec3::ZERO)
        );
    }
    assert!(scene.explode(Blast { radius: f32::NAN, ..blast }, Filter::SOLID).is_err());
}

#[test]
fn a_kinematic_body_pushes_a_sleeping_row_at_its_own_speed() {
    let mut scene = Scene::on_floor();
    let row = [1.0, 2.2, 3.4].map(|x| scene.put(cube(x, 0.5, 0.0)));
    scene.run(60);
    let ram =
        scene.put(BodyDef { motion: Motion::Kinematic, velocity: Vec3::X * 2.0, ..cube(-1.0, 0.55, 0.0) });
    scene.run(180);
    assert_near(scene.position(ram).x, 5.0, 0.001);
    assert_near(scene.position(row[2]).distance(Vec3::new(8.0, 0.5, 0.0)), 0.0, 0.02);
}
