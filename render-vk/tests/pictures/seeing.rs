//! Orthographic views, and seeing through things and through haze.

use glam::Vec3;
use wirework_render_vk::{Camera, Color, Line, Material, Quality};

use crate::stage::*;

fn is_red([red, green, _]: [i32; 3]) -> bool {
    red > green + 60
}

#[test]
fn an_orthographic_view_draws_near_and_far_alike_and_hides_lines_behind_them() {
    for quality in [Quality::Low, Quality::High] {
        let mut stage = Stage::new(quality);
        stage.camera = Camera { parallel: Some(8.0), ..Camera::looking_at(Vec3::Z * 8.0, Vec3::ZERO) };
        let places = [Vec3::new(-2.0, 0.0, 12.0), Vec3::new(2.0, 0.0, -30.0)];
        places.iter().for_each(|&at| _ = stage.add_box(at, Vec3::splat(2.0), matt(0xd02020)));
        let line = |y: f32, z: f32| Line {
            ends: [1.2, 2.8].map(|x| Vec3::new(x, y, z)),
            colors: [Color::WHITE; 2],
            width: 4.0,
            hidden: 0.0,
        };
        stage.lines = vec![line(0.5, -28.9), line(-0.5, -29.5)];
        let shot = stage.shoot();
        for at in places {
            assert_eq!(
                [0.9, 1.1].map(|side| is_red(shot.at(at + Vec3::X * side))),
                [true, false],
                "{quality:?} {at}"
            );
        }
        assert_eq!(
            [0.5, -0.5].map(|y| is_red(shot.at(Vec3::new(2.0, y, 0.0)))),
            [false, true],
            "{quality:?}"
        );
    }
}

#[test]
fn what_is_see_through_shows_what_is_behind_it_and_keeps_its_shadow() {
    for quality in [Quality::Low, Quality::High] {
        let mut stage = Stage::new(quality);
        (stage.camera, stage.sky.sun_direction) =
            (Camera::looking_at(Vec3::new(0.0, 3.0, 9.0), Vec3::Y * 2.0), Vec3::new(1.0, 1.0, 0.1));
        stage.add_floor(matt(0xffffff));
        stage.add_box(Vec3::new(0.0, 2.0, -3.0), Vec3::ONE, matt(0xd02020));
        let bare = stage.shoot();
        stage.add_box(Vec3::Y * 2.0, Vec3::splat(2.0), matt(0x2020d0));
        let [solid, faint, gone] = [1.0, 0.3, 0.0].map(|opacity| {
            stage.instances[2].material = Material { opacity, ..matt(0x2020d0) };
            stage.shoot()
        });
        let (behind, shadow) = (Vec3::new(0.0, 2.0, -2.5), Vec3::new(-2.2, 0.0, -0.2));
        let reds = [&solid, &faint, &gone].map(|shot| shot.at(behind)[0]);
        assert!(
            reds[0] + 30 < reds[1] && reds[1] + 8 < reds[2] && gap(gone.at(behind), bare.at(behind)) < 3,
            "{quality:?} {reds:?}"
        );
        assert!(
            gap(gone.at(shadow), solid.at(shadow)) < 10 && gone.at(shadow)[0] + 30 < bare.at(shadow)[0],
            "{quality:?}"
        );
    }
}

#[test]
fn haze_hides_what_is_far_along_the_ground_but_not_what_is_as_far_below() {
    let mut stage = Stage::new(Quality::Low);
    stage.add_box(Vec3::ZERO, Vec3::splat(100.0), matt(0xd02020));
    let is_clear = [Vec3::new(0.0, 2.0, 600.0), Vec3::new(0.0, 360.0, 480.0)].map(|eye| {
        stage.camera = Camera::looking_at(eye, Vec3::ZERO);
        is_red(stage.shoot().at(Vec3::ZERO))
    });
    assert_eq!(is_clear, [false, true]);
}
