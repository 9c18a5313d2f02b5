use glam::Vec3;
use wirework_render_vk::{Backdrop, Camera, Color, Material, Pattern, Quality};

use crate::stage::*;

fn patterned(pattern: Pattern) -> Material {
    Material { pattern, ..matt(0xc08c52) }
}

#[test]
fn a_crate_has_a_light_frame_keeps_its_tint_and_varies_by_seed() {
    let mut stage = Stage::new(Quality::High);
    stage.add_box(Vec3::ZERO, Vec3::splat(3.0), patterned(Pattern::Crate));
    let first = stage.shoot();
    let (frame, plank) = (first.at(Vec3::new(0.6, 1.3, 1.5)), first.at(Vec3::new(0.0, 0.85, 1.5)));
    assert!(frame[0] > plank[0] + 20 && plank[0] > plank[1] && plank[1] > plank[2], "{frame:?} {plank:?}");
    assert_eq!(stage.shoot().image, first.image);
    stage.instances[0].seed = 1;
    assert!(stage.shoot().pixels().zip(first.pixels()).filter(|&(a, b)| gap(a, b) > 8).count() > 2000);
}

#[test]
fn relief_is_lit_from_the_side_that_the_sun_is_on() {
    let mut stage = Stage::new(Quality::High);
    stage.camera = Camera { vertical_fov: 0.25, ..stage.camera };
    // An atmosphere would dim the sun where it is on the horizon.
    let grey = Color::linear(0.25, 0.25, 0.25);
    stage.sky.backdrop = Backdrop::Colors { zenith: grey, horizon: grey };
    for (seed, mirror) in [(0, 1.0), (1, 1.0), (2, -1.0), (3, 1.0), (4, -1.0)] {
        stage.instances.clear();
        stage.add_box(Vec3::Z * -0.5, Vec3::new(1.0, mirror, 1.0), patterned(Pattern::Crate)).seed = seed;
        // The inner edges of the frame: that of the board further from the sun faces it.
        for (towards, along) in [(Vec3::Y, Vec3::X), (Vec3::X, Vec3::Y)] {
            stage.sky.sun_direction = Vec3::Z + towards;
            let shot = stage.shoot();
            let [facing, away] = [-0.377, 0.377].map(|side| shot.at(towards * side + along * 0.1)[0]);
            assert!(facing > away + 30, "{seed} {towards}: {facing} {away}");
        }
    }
}

#[test]
fn masonry_keeps_its_size_however_large_the_wall() {
    for (pattern, course) in [(Pattern::Stone, 0.5), (Pattern::Bricks, 1.0 / 12.0)] {
        let mut stage = Stage::new(Quality::High);
        stage.sky = even_sky(0.8);
        stage.camera = Camera::looking_at(Vec3::Z * course * 4.0, Vec3::ZERO);
        for side in [6.0, 30.0] {
            stage.instances.clear();
            stage.add_box(Vec3::Z * -0.5, Vec3::new(side, side, 1.0), patterned(pattern));
            let shot = stage.shoot();
            let row = |courses: f32| {
                (-20..20).map(|x| shot.at(Vec3::new(x as f32 / 10.0, courses, 0.0) * course)[0]).sum::<i32>()
                    / 40
            };
            let (joints, faces) = ([-1.0, 0.0, 1.0].map(row), [-0.5, 0.5].map(row));
            assert!(joints.iter().max().unwrap() + 15 < *faces.iter().min().unwrap(), "{joints:?} {faces:?}");
        }
    }
}

#[test]
fn the_grid_has_a_line_each_metre_and_no_moire_in_the_distance() {
    let mut stage = Stage::new(Quality::Low);
    (stage.sky, stage.camera) =
        (even_sky(0.8), Camera::looking_at(Vec3::new(7.3, 1.5, 2.0), Vec3::new(7.0, 0.0, 0.5)));
    stage.add_floor(patterned(Pattern::Grid));
    let shot = stage.shoot();
    let red = |x: f32| shot.at(Vec3::new(x, 0.0, 0.5))[0];
    assert!([6.0, 7.0, 8.0].map(red).iter().all(|&line| line < red(7.5) - 8));
    assert!((red(6.5) - red(7.5)).abs() <= 1);

    stage.camera = Camera::looking_at(Vec3::Y * 2.0, Vec3::new(30.0, 2.0, -100.0));
    let shot = stage.shoot();
    assert!((65..69).all(|y| spread((0..192).map(|x| shot.pixel(x, y)[0])) <= 2));
}

#[test]
fn a_bevel_catches_the_light_and_keeps_its_width_on_a_large_box() {
    let mut stage = Stage::new(Quality::High);
    stage.sky.sun_direction = Vec3::new(0.0, 1.0, 0.2);
    stage.camera = Camera::looking_at(Vec3::new(0.0, -0.1, 0.5), Vec3::Y * -0.1);
    for side in [1.0, 50.0] {
        stage.instances.clear();
        stage.add_box(Vec3::new(0.0, -side / 2.0, -side / 2.0), Vec3::splat(side), matt(0x808080));
        let shot = stage.shoot();
        let [edge, near, far] = [0.008, 0.05, 0.2].map(|below| shot.at(Vec3::Y * -below)[0]);
        assert!(edge > near + 25 && (near - far).abs() <= 3, "{edge} {near} {far}");
    }
}
