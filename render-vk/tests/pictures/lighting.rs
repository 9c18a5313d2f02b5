use glam::{Mat4, Quat, Vec3};
use wirework_render_vk::{Backdrop, Camera, Color, Material, Quality, Sky};

use crate::stage::*;

#[test]
fn a_red_box_is_red_under_a_sky_that_is_bluer_above() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.add_box(Vec3::X, Vec3::ONE, matt(0xd02020));
        let shot = stage.shoot();
        let [red, green, blue] = shot.pixel(126, 64);
        assert!(red > 170 && green < 60 && blue < 60, "{:?}", [red, green, blue]);
        let (above, horizon) = (shot.pixel(66, 2), shot.pixel(66, 62));
        assert!(above[2] > above[1] + 30 && above[1] > above[0] + 30, "{above:?}");
        assert!(horizon[0] > above[0] + 60, "{horizon:?}");
    }
}

#[test]
fn the_nearer_of_two_boxes_hides_the_other() {
    let mut stage = Stage::new(Quality::High);
    stage.add_box(Vec3::ZERO, Vec3::ONE, matt(0x00ff00));
    // A sphere is drawn after every cube, so only depth can keep it behind.
    stage.add(stage.sphere, Vec3::Z * -4.0, Vec3::splat(2.0), matt(0xff0000));
    let shot = stage.shoot();
    assert!(shot.at(Vec3::ZERO)[1] > 200 && shot.at(Vec3::X * -0.9)[0] > 200);
}

#[test]
fn white_things_vanish_under_an_even_sky() {
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.2), (1.0, 0.1), (1.0, 0.8)] {
        let mut stage = Stage::new(Quality::Low);
        stage.sky = even_sky(0.5);
        stage.add(
            stage.sphere,
            Vec3::ZERO,
            Vec3::splat(2.0),
            Material { metallic, roughness, ..matt(0xffffff) },
        );
        let shot = stage.shoot();
        assert_near(shot.pixel(0, 0), [182; 3], 3);
        assert!(spread(shot.pixels().flatten()) <= 2);
    }
}

#[test]
fn shade_takes_the_colour_of_the_sky_above_and_the_ground_below() {
    let mut stage = Stage::new(Quality::High);
    let (yellow, red) = (Color::linear(0.6, 0.6, 0.0), Color::linear(1.0, 0.0, 0.0));
    stage.sky =
        Sky { backdrop: Backdrop::Colors { zenith: yellow, horizon: yellow }, ground: red, ..even_sky(0.0) };
    stage.add(stage.sphere, Vec3::ZERO, Vec3::ONE, matt(0xffffff));
    let shot = stage.shoot();
    let (top, bottom) = (shot.at(Vec3::new(0.0, 0.9, 0.44)), shot.at(Vec3::new(0.0, -0.9, 0.44)));
    assert!(top[1] > 180 && top[2] < 10 && bottom[0] > 180 && bottom[1] < 90, "{top:?} {bottom:?}");
}

#[test]
fn a_mirror_shows_the_sky_that_is_drawn() {
    for backdrop in [
        Backdrop::Atmosphere,
        Backdrop::Colors { zenith: Color::linear(0.6, 0.1, 0.3), horizon: Color::WHITE },
    ] {
        let mut stage = Stage::new(Quality::High);
        stage.sky.backdrop = backdrop;
        stage.camera = Camera::looking_at(Vec3::new(0.0, -2.0, 5.0), Vec3::ZERO);
        let seen = stage.shoot().at(Vec3::ZERO);
        stage.camera = Camera::looking_at(Vec3::new(0.0, 2.0, 5.0), Vec3::ZERO);
        stage.add_floor(Material { metallic: 1.0, roughness: 0.0, ..matt(0xffffff) });
        assert_near(stage.shoot().at(Vec3::ZERO), seen, 4);
    }
}

#[test]
fn the_sun_is_a_disc_where_its_direction_says() {
    let mut stage = Stage::new(Quality::High);
    let sun = stage.sky.sun_direction;
    stage.camera = Camera { vertical_fov: 0.4, ..Camera::looking_at(Vec3::ZERO, sun + Vec3::Y * 0.1) };
    let shot = stage.shoot();
    assert!(shot.at(sun).iter().all(|&channel| channel > 240), "{:?}", shot.at(sun));
    assert!((30..300).contains(&shot.pixels().filter(|&pixel| gap(pixel, shot.at(sun)) < 6).count()));
}

#[test]
fn clouds_whiten_part_of_the_sky() {
    let mut stage = Stage::new(Quality::High);
    stage.camera = Camera::looking_at(Vec3::ZERO, Vec3::new(1.0, 1.0, -1.0));
    let mut cloudy_pixels = |clouds| {
        stage.sky.clouds = clouds;
        stage.shoot().pixels().filter(|pixel| pixel[0] > 170).count()
    };
    let counts = [0.0, 0.5, 1.0].map(&mut cloudy_pixels);
    assert!(counts[0] == 0 && counts[1] > 1000 && counts[2] > counts[1] + 1000, "{counts:?}");
}

#[test]
fn distant_ground_fades_into_the_horizon() {
    let mut stage = Stage::new(Quality::High);
    stage.camera = Camera::looking_at(Vec3::Y * 10.0, Vec3::new(0.0, 10.0, -1.0));
    stage.add_floor(matt(0xc00000));
    let shot = stage.shoot();
    assert!(shot.pixel(96, 127)[2] < 70);
    assert_near(shot.pixel(96, 65), shot.pixel(96, 63), 4);
}

#[test]
fn brighter_light_stays_distinct_and_keeps_its_hue() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.0);
        let levels = [0.5, 1.0, 2.0, 4.0, 16.0].map(|glow| {
            stage.instances.clear();
            stage.add_box(Vec3::ZERO, Vec3::ONE, Material { glow, ..matt(0xff8020) });
            stage.shoot().at(Vec3::ZERO)
        });
        assert!(levels.is_sorted_by(|dim, bright| bright[1] > dim[1] + 5), "{levels:?}");
        assert!(
            levels[2][0] < 254 && levels[2][0] > levels[2][1] + 70 && levels[2][1] > levels[2][2] + 30,
            "{levels:?}"
        );
    }
}

#[test]
fn multisampling_gives_edges_three_shades_in_between() {
    let shades = |quality| {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.0);
        let glowing = Material { glow: 0.6, ..matt(0xffffff) };
        stage.add_box(Vec3::ZERO, Vec3::ONE, glowing).transform = Mat4::from_rotation_z(0.2);
        let mut greys: Vec<_> = stage.shoot().pixels().map(|pixel| pixel[0]).collect();
        greys.sort_unstable();
        greys.windows(2).filter(|pair| pair[1] > pair[0] + 8).count() + 1
    };
    assert_eq!(QUALITIES.map(shades), [2, 5]);
}

#[test]
fn normals_follow_uneven_and_mirroring_scales() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky = Sky {
        sun_direction: Vec3::Z,
        sun_color: Color::WHITE,
        sun_strength: 0.6,
        ground: Color::BLACK,
        ..even_sky(0.0)
    };
    let mut brightness = |scale: Vec3| {
        stage.instances.clear();
        stage.add(stage.sphere, Vec3::ZERO, scale, matt(0xffffff)).transform *=
            Mat4::from_quat(Quat::from_rotation_y(1.0));
        let shot = stage.shoot();
        [Vec3::Z * scale.z, Vec3::new(1.6, 0.0, 0.6 * scale.z)].map(|point| shot.at(point)[1])
    };
    // Near its rim a ball turns from the sun, and a lens of the same width still faces it.
    let [middle, ball] = brightness(Vec3::splat(2.0));
    assert!(middle > 180 && ball < middle - 30, "{middle} {ball}");
    for width in [2.0, -2.0] {
        let [_, lens] = brightness(Vec3::new(width, 2.0, 0.2));
        assert!((lens - middle).abs() <= 4, "{lens} {middle}");
    }
}
