//! The atmosphere, panoramas and their light, fog and the draw distance.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};
use wirework_assets::model::SharedPicture;
use wirework_render_vk::{Backdrop, Camera, Color, Fog, Material, Quality, Sky};

use crate::stage::*;

/// The directions of a cubemap's faces, in the order of a strip, and the hue that the tests give each.
const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::Z];
const HUES: &str = "RCGMBY";
const COLORS: [[u8; 4]; 6] = [
    [200, 0, 0, 255],
    [0, 200, 200, 255],
    [0, 200, 0, 255],
    [200, 0, 200, 255],
    [0, 0, 200, 255],
    [200, 200, 0, 255],
];

fn look(stage: &mut Stage, direction: Vec3) -> Shot {
    stage.camera = Camera::looking_at(Vec3::Y * 2.0, Vec3::Y * 2.0 + direction);
    stage.shoot()
}

fn six_colors() -> SharedPicture {
    panorama(|way| {
        let face = (0..6).max_by(|&a, &b| FACES[a].dot(way).total_cmp(&FACES[b].dot(way))).unwrap();
        Color::from_srgb8(COLORS[face]).rgb
    })
}

#[test]
fn the_air_is_blue_by_day_and_red_near_a_setting_sun() {
    let mut stage = Stage::new(Quality::High);
    stage.add(stage.sphere, Vec3::new(0.0, 2.0, 5.0), Vec3::ONE, matt(0x909090));
    let [day, dusk] = [1.5, 0.02].map(|height| {
        stage.sky.sun_direction = Vec3::new(0.0, height, -1.0);
        let shot = look(&mut stage, Vec3::new(0.0, 0.3, -1.0));
        let [low, high] = [0.06, 0.8].map(|up| shot.towards(Vec3::new(0.25, up, -1.0)));
        [low, high, look(&mut stage, Vec3::Z).at(Vec3::new(0.0, 2.5, 4.13))]
    });
    let ([low, high, lit], [glow, overhead, reddened]) = (day, dusk);
    assert!(high[2] > high[0] + 40 && low[2] >= low[0], "{day:?}");
    assert!(glow[0] > glow[2] + 30 && overhead[0] - overhead[2] < glow[0] - glow[2] - 30, "{dusk:?}");
    assert!(reddened[0] - reddened[2] > lit[0] - lit[2] + 15, "{lit:?} {reddened:?}");
}

#[test]
fn the_night_is_dark_with_stars_and_a_moon_that_casts_shadows() {
    let mut stage = Stage::new(Quality::High);
    let stars = |shot: &Shot| {
        let is_star = |x, y| [x - 2, x + 2].iter().all(|&by| shot.pixel(x, y)[1] > shot.pixel(by, y)[1] + 8);
        (0..128).flat_map(|y| (2..190).map(move |x| (x, y))).filter(|&(x, y)| is_star(x, y)).count()
    };
    assert_eq!(stars(&look(&mut stage, Vec3::new(1.0, 1.0, -1.0))), 0);
    stage.sky.sun_direction = Vec3::new(-0.8, -0.6, 0.0);
    let night = look(&mut stage, Vec3::new(-1.0, 1.0, 0.0));
    assert!(stars(&night) > 10, "{}", stars(&night));
    assert!(night.pixels().filter(|it| it[1] > 70).count() < 500);

    // The moon is opposite the sun, and somewhat higher.
    let moonward = look(&mut stage, Vec3::new(0.8, 0.8, 0.0));
    let moon = moonward.pixels().filter(|it| it.iter().all(|&channel| channel > 150)).count();
    assert!((15..400).contains(&moon), "{moon}");

    stage.camera = Camera::looking_at(Vec3::new(0.0, 6.0, 6.0), Vec3::ZERO);
    stage.add_floor(matt(0xffffff));
    stage.add_box(Vec3::Y, Vec3::splat(2.0), matt(0xffffff));
    let shot = stage.shoot();
    let [shaded, lit] = [-1.8, 2.5].map(|x| shot.at(Vec3::X * x));
    assert!(lit[1] > shaded[1] + 15 && lit[1] < 170, "{shaded:?} {lit:?}");
}

#[test]
fn a_panorama_lies_the_right_way_round_and_can_be_turned_and_dimmed() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky = pictured_sky(six_colors());
    assert_eq!(String::from_iter(FACES.map(|way| hue(look(&mut stage, way).towards(way)))), HUES);

    stage.sky.backdrop = Backdrop::Panorama { picture: six_colors(), turn: FRAC_PI_2, strength: 0.5 };
    let middle = light_of(look(&mut stage, Vec3::NEG_X).towards(Vec3::NEG_X));
    assert_light(middle, Color::from_srgb8(COLORS[4]).rgb * 0.5, 0.03);
}

#[test]
fn a_cross_and_a_strip_put_each_face_in_its_place_and_mirror_none() {
    // Each face has a white top left corner.
    let face = |face: usize, x: u32, y: u32| if x % 16 < 6 && y % 16 < 6 { [255; 4] } else { COLORS[face] };
    let in_cross = [[2, 2, 2, 2], [1, 4, 0, 5], [3, 3, 3, 3]];
    let cross = picture([64, 48], |x, y| face(in_cross[y as usize / 16][x as usize / 16], x, y));
    let strip = picture([96, 16], |x, y| face(x as usize / 16, x, y));
    let mut stage = Stage::new(Quality::Low);
    for picture in [cross, strip] {
        stage.sky = pictured_sky(picture);
        for (way, own) in FACES.into_iter().zip(HUES.chars()) {
            let shot = look(&mut stage, way);
            let corners = [(44, 12), (148, 12), (44, 116), (148, 116)].map(|(x, y)| hue(shot.pixel(x, y)));
            assert_eq!(corners, ['W', own, own, own], "{way}");
        }
    }
}

#[test]
fn a_panorama_lights_a_matt_surface_by_how_much_of_it_that_faces() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky =
            pictured_sky(panorama(|way| Vec3::select(way.cmpgt(Vec3::ZERO), Vec3::splat(0.7), Vec3::ZERO)));
        stage.add(stage.sphere, Vec3::ZERO, Vec3::splat(1.5), matt(0xffffff));
        let shot = stage.shoot();
        for lean in [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let normal = lean.extend(1.0).normalize();
            // Half of all round gives (1 + cosine) / 2 of its light.
            assert_light(shot.light(normal * 1.5), 0.7 * (normal + 1.0) / 2.0, 0.06);
        }
    }
}

#[test]
fn metal_mirrors_a_panorama_and_roughness_blurs_that() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = pictured_sky(six_colors());
        stage.add(stage.sphere, Vec3::ZERO, Vec3::splat(1.5), mirror());
        let facing = |way: Vec3| (way + Vec3::Z * 1.3).normalize() * 1.5;
        let sharp = stage.shoot();
        assert_eq!(
            String::from_iter([0, 1, 2, 3, 5].map(|face| hue(sharp.at(facing(FACES[face]))))),
            "RCGMY"
        );

        // Only the faces beside and behind have any blue.
        let blues = [0.0, 0.5, 1.0].map(|roughness| {
            stage.instances[0].material = Material { roughness, ..mirror() };
            stage.shoot().light(facing(Vec3::Z)).z
        });
        assert!(blues[0] < 0.01 && blues[1] > 0.025 && blues[2] > blues[1] + 0.03, "{blues:?}");
    }
}

#[test]
fn fog_thickens_with_distance_and_thins_with_height() {
    let mut stage = Stage::new(Quality::High);
    (stage.sky, stage.camera) = (even_sky(0.6), Camera::looking_at(Vec3::Z * 20.0, Vec3::ZERO));
    stage.add_wall(Material { metallic: 1.0, ..matt(0) });
    assert!(stage.shoot().light(Vec3::ZERO).x < 0.02);
    let color = Color::linear(1.0, 0.5, 0.25);
    stage.sky.fog = Some(Fog { distance: 40.0, height: 0.0, thickness: 3.0, color });
    let shot = stage.shoot();
    for point in [Vec3::ZERO, Vec3::X * 12.0, Vec3::Y * 3.0, Vec3::Y * 8.0, Vec3::Y * -3.0] {
        let density =
            (0..100).map(|step| (-point.y * (step as f32 + 0.5) / 300.0).exp()).sum::<f32>() / 100.0;
        let taken = 1.0 - (-density * point.distance(stage.camera.position) / 40.0).exp();
        assert_light(shot.light(point), color.rgb * 0.6 * taken, 0.06);
    }
}

#[test]
fn things_fade_before_the_draw_distance_and_are_not_drawn_past_it() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky = even_sky(0.5);
    stage.camera = Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z);
    let places =
        [(-0.4, 20.0), (0.0, 44.0), (0.4, 60.0)].map(|(x, far)| Vec3::new(x, 0.2, -1.0).normalize() * far);
    for place in places {
        stage.add_box(place, Vec3::new(3.0, 3.0, 0.1), matt(0xff0000));
    }
    // The first frame also gathers the sky's light.
    stage.draw();
    let [(all, every), (some, fewer)] = [f32::INFINITY, 50.0].map(|draw_distance| {
        stage.sky = Sky { draw_distance, ..even_sky(0.5) };
        let shot = stage.shoot();
        (places.map(|it| shot.light(it).y / 0.5), stage.renderer.statistics().triangles)
    });
    assert!(all.iter().all(|&green| green < 0.05), "{all:?}");
    assert!(some[0] < 0.05 && (0.35..0.7).contains(&some[1]) && some[2] > 0.97, "{some:?}");
    assert_eq!(every - fewer, 12);
}
