use glam::{Mat4, Quat, Vec3};
use wirework_render_vk::{Camera, Quality};

use crate::stage::*;

const GREY: u32 = 0xa0a0a0;

#[test]
fn a_shadow_falls_where_geometry_says_in_every_cascade() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.sky.sun_direction, stage.sky.haze_distance) = (Vec3::new(-1.0, 1.0, 0.0), f32::INFINITY);
        for scale in [0.4, 1.0, 3.0, 8.0] {
            stage.camera = Camera::looking_at(Vec3::new(3.0, 5.0, 9.0) * scale, Vec3::X * 3.0 * scale);
            stage.instances.clear();
            stage.add_floor(matt(GREY));
            let bare = stage.shoot();
            // Its shadow covers x from 2 to 6 and z from -1 to 1, times the scale.
            stage.add_box(Vec3::Y * 4.0 * scale, Vec3::splat(2.0 * scale), matt(GREY));
            let shot = stage.shoot();
            let strength = std::mem::take(&mut stage.sky.sun_strength);
            let sunless = stage.shoot();
            stage.sky.sun_strength = strength;
            let on_floor = |(x, z): (f32, f32)| Vec3::new(x, 0.0, z) * scale;
            for inside in [(2.3, 0.0), (5.7, 0.0), (4.0, 0.6), (4.0, -0.6)].map(on_floor) {
                assert_near(shot.at(inside), sunless.at(inside), 4);
                assert!(shot.at(inside)[0] < bare.at(inside)[0] - 80);
            }
            for outside in [(1.7, 0.0), (6.3, 0.0), (4.0, 1.4), (4.0, -1.5)].map(on_floor) {
                assert_near(shot.at(outside), bare.at(outside), 3);
            }
        }
    }
}

#[test]
fn what_is_out_of_view_is_not_drawn_but_casts_its_shadow() {
    let mut stage = Stage::new(Quality::High);
    stage.camera = Camera::looking_at(Vec3::new(0.0, 4.0, 4.0), Vec3::ZERO);
    stage.add_floor(matt(GREY));
    let lit = stage.shoot().at(Vec3::ZERO);
    stage.add_box(stage.sky.sun_direction * 80.0, Vec3::ONE, matt(0xff0000));
    let shot = stage.shoot();
    assert!(shot.at(Vec3::ZERO)[0] < lit[0] - 80);
    assert!(shot.pixels().all(|[red, green, _]| red < green + 30));
}

#[test]
fn a_bare_floor_has_no_acne_at_any_height_of_the_sun() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.camera = Camera::looking_at(Vec3::Y * 3.0, Vec3::new(0.0, 0.0, -6.0));
        stage.add_floor(matt(GREY));
        for height in [0.07, 0.3, 1.0, 100.0] {
            let sun = Vec3::new(0.8, height, 0.6).normalize();
            stage.sky = even_sky(0.0);
            (stage.sky.sun_direction, stage.sky.sun_strength) = (sun, 1.0 / sun.y);
            let shot = stage.shoot();
            // Gloss changes it slowly across the picture; acne would from pixel to pixel.
            for (x, y) in (2..126).flat_map(|y| (0..191).map(move |x| (x, y))) {
                assert!(shot.pixel(x, y)[0] > 130, "{quality:?} {height} {x} {y}");
                assert_near(shot.pixel(x, y), shot.pixel(x + 1, y), 3);
            }
        }
    }
}

#[test]
fn a_shadow_has_a_soft_edge_and_touches_its_caster() {
    let mut stage = Stage::new(Quality::High);
    stage.sky.sun_direction = Vec3::new(-1.0, 1.0, 0.0);
    stage.camera =
        Camera { vertical_fov: 0.2, ..Camera::looking_at(Vec3::new(2.0, 6.0, 0.0), Vec3::X * 1.5) };
    stage.add_floor(matt(GREY));
    stage.add_box(Vec3::Y * 0.5, Vec3::ONE, matt(GREY));
    let edge = stage.shoot();
    let (dark, lit) = (edge.at(Vec3::X * 1.3)[0], edge.at(Vec3::X * 1.7)[0]);
    assert!(edge.pixels().filter(|pixel| (dark + 15..lit - 15).contains(&pixel[0])).count() > 50);

    stage.camera = Camera::looking_at(Vec3::new(1.0, 1.0, 0.0), Vec3::X * 0.5);
    let foot = stage.shoot().at(Vec3::X * 0.52)[0];
    assert!(foot <= dark, "{foot} {dark}");
}

#[test]
fn the_floor_darkens_only_where_something_stands_on_it() {
    let mut stage = Stage::new(Quality::High);
    (stage.sky, stage.camera) = (even_sky(0.6), Camera::looking_at(Vec3::new(0.0, 4.0, 6.0), Vec3::Z * 2.0));
    stage.add_floor(matt(GREY));
    stage.add_box(Vec3::Y, Vec3::splat(2.0), matt(GREY));
    let (foot, open) = (Vec3::Z * 1.1, Vec3::Z * 3.5);
    let shot = stage.shoot();
    assert!(shot.at(foot)[0] < shot.at(open)[0] - 15, "{:?} {:?}", shot.at(foot), shot.at(open));

    // In front of the same spot on the screen, but far above the floor.
    stage.instances[1].transform = Mat4::from_translation(Vec3::new(0.0, 3.0, 3.6));
    let shot = stage.shoot();
    assert_near(shot.at(foot), shot.at(open), 2);
}

#[test]
fn a_sphere_and_a_wall_have_no_acne_under_a_grazing_sun() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.05);
        stage.sky.sun_strength = 3.0;
        for (mesh, size, sun) in [
            (stage.sphere, Vec3::splat(2.0), Vec3::new(1.0, 0.3, 0.2)),
            (stage.cube, Vec3::new(30.0, 30.0, 1.0), Vec3::new(1.0, 0.3, 0.06)),
        ] {
            stage.instances.clear();
            stage.sky.sun_direction = sun;
            stage.add(mesh, Vec3::ZERO, size, matt(GREY));
            let casting = stage.shoot();
            stage.instances[0].detail.casts_shadow = false;
            let changes = casting.changes(&stage.shoot(), 8);
            assert!(
                changes < 20 && casting.at(Vec3::new(1.0, 0.3, 1.7))[0] > 60,
                "{quality:?} {size}: {changes}"
            );
        }
    }
}

#[test]
fn a_shadows_edge_keeps_still_as_the_camera_moves_and_turns() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky = even_sky(0.1);
    (stage.sky.sun_direction, stage.sky.sun_strength) = (Vec3::new(-1.0, 1.0, 0.3), 1.0);
    stage.add_floor(matt(GREY));
    stage.add_box(Vec3::Y * 30.0 + Vec3::new(-31.0, 0.0, 9.0), Vec3::splat(2.0), matt(GREY));
    // Seen from straight above without perspective, a move of whole pixels or a quarter turn shows the same points.
    let above = Camera { parallel: Some(5.0), ..Camera::looking_at(Vec3::Y * 10.0, Vec3::ZERO) };
    let pixel = 10.0 * (above.vertical_fov / 2.0).tan() / SIZE[1] as f32;
    let points = (-50..50)
        .flat_map(|x| (-50..50).map(move |z| Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * pixel));
    stage.camera = above;
    let first = stage.shoot();
    let (dark, lit) = (first.at(Vec3::NEG_X)[0], first.at(Vec3::X * 2.0)[0]);
    assert!(points.clone().filter(|&it| (dark + 15..lit - 15).contains(&first.at(it)[0])).count() > 100);
    for (step, quarters) in [(1.0, 0.0), (3.0, 0.0), (7.0, 1.0), (-5.0, 2.0)] {
        stage.camera.position = above.position + Vec3::new(step, 0.0, -step) * pixel;
        stage.camera.rotation =
            Quat::from_rotation_y(quarters * std::f32::consts::FRAC_PI_2) * above.rotation;
        let shot = stage.shoot();
        points.clone().for_each(|it| assert_near(shot.at(it), first.at(it), 3));
    }
}

#[test]
fn shadows_reach_as_far_as_the_haze_lets_one_see() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.1);
        (stage.sky.sun_direction, stage.sky.sun_strength) = (Vec3::new(-1.0, 0.1, 1.0), 1.0);
        stage.sky.haze_distance = 1500.0;
        stage.camera = Camera { vertical_fov: 0.4, ..Camera::looking_at(Vec3::Z * 700.0, Vec3::ZERO) };
        stage.add_wall(matt(0xffffff));
        stage.add_box(stage.sky.sun_direction * 70.0, Vec3::splat(30.0), matt(GREY));
        let shot = stage.shoot();
        assert!(shot.at(Vec3::ZERO)[0] < shot.at(Vec3::X * 60.0)[0] - 60, "{quality:?}");
    }
}
