//! Blending, texture maps and how they are laid, and mirrored panoramas.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Vec2, Vec3};
use wirework_assets::model::{SharedPicture, Wrap};
use wirework_render_vk::{Blending, Camera, Color, Map, Material, Quality, Surface};

use crate::stage::*;

const LEFT: Vec3 = Vec3::new(-1.0, 0.0, 0.0);
const RIGHT: Vec3 = Vec3::X;

fn map(picture: SharedPicture) -> Option<Map> {
    Some(Map { picture, wrap: [Wrap::Repeat; 2], pixelated: false })
}

fn halves(left: [u8; 4], right: [u8; 4]) -> Option<Map> {
    map(picture([16, 1], |x, _| if x < 8 { left } else { right }))
}

fn unlit(color: Option<Map>) -> Surface {
    Surface { color, unlit: true, ..Surface::default() }
}

/// Shows a square of 4 m whose front is at Z = 0, in front of what the stage has.
fn shoot_panel(stage: &mut Stage, material: Material) -> Shot {
    stage.add_box(Vec3::Z * -0.005, Vec3::new(4.0, 4.0, 0.01), material);
    let shot = stage.shoot();
    stage.instances.pop();
    shot
}

/// The hues of the middles of a square's cells, in rows from the top.
fn cells(shot: &Shot, side: f32, count: u32) -> String {
    let middle = |nth: u32| ((nth as f32 + 0.5) / count as f32 - 0.5) * side;
    (0..count * count)
        .map(|at| hue(shot.at(Vec3::new(middle(at % count), -middle(at / count), 0.0))))
        .collect()
}

#[test]
fn each_blending_meets_what_is_behind_by_its_own_sum() {
    let (behind, own) = (Vec3::splat(0.4), Vec3::new(0.3, 0.1, 0.0));
    let mut stage = Stage::new(Quality::High);
    stage.sky = even_sky(0.4);
    for (blending, opacity, expected) in [
        (Blending::Opaque, 1.0, own),
        (Blending::Additive, 1.0, behind + own),
        (Blending::Additive, 0.5, behind + own / 2.0),
        (Blending::Subtractive, 1.0, behind - own),
        (Blending::Average, 1.0, behind.midpoint(own)),
        (Blending::Alpha, 0.25, behind.lerp(own, 0.25)),
    ] {
        let material = stage.material(Surface { blending, ..unlit(None) });
        let material = Material { color: Color::linear(own.x, own.y, own.z), opacity, ..material };
        assert_light(shoot_panel(&mut stage, material).light(Vec3::ZERO), expected, 0.03);
    }
}

#[test]
fn the_lowest_quality_blends_in_the_same_directions() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky = even_sky(0.3);
    let [added, taken, mean] =
        [Blending::Additive, Blending::Subtractive, Blending::Average].map(|blending| {
            let material = stage.material(Surface { blending, ..unlit(None) });
            shoot_panel(&mut stage, Material { color: Color::linear(0.15, 0.0, 0.0), ..material })
                .light(Vec3::ZERO)
        });
    assert!(added.x > 0.42 && (added.y - 0.3).abs() < 0.02, "{added}");
    assert!(taken.x < 0.18 && (taken.y - 0.3).abs() < 0.03, "{taken}");
    assert!((0.15..0.28).contains(&mean.x) && (0.05..0.18).contains(&mean.y), "{mean}");
}

#[test]
fn a_cutout_has_holes_and_so_has_its_shadow_while_what_blends_has_none() {
    let mut stage = Stage::new(Quality::Low);
    (stage.sky, stage.camera) =
        (even_sky(0.0), Camera::looking_at(Vec3::new(0.0, -2.0, 14.0), Vec3::Y * -2.0));
    (stage.sky.sun_direction, stage.sky.sun_strength) = (Vec3::new(0.0, 1.0, 1.0), 1.0);
    stage.sky.ground = Color::BLACK;
    stage.add_box(Vec3::Z * -5.5, Vec3::new(50.0, 50.0, 1.0), matt(0x0000ff));
    let shadow = Vec3::new(0.0, -5.0, -5.0);
    let color = map(picture([1, 16], |_, y| [255, 0, 0, if y < 8 { 230 } else { 40 }]));
    for (blending, expected) in [
        (Blending::Opaque, "RRKK"),
        (Blending::Cutout(0.5), "RBKB"),
        (Blending::Cutout(0.1), "RRKK"),
        (Blending::Cutout(0.95), "BBBB"),
        (Blending::Alpha, "RBBB"),
    ] {
        let material = stage.material(Surface { blending, ..unlit(color.clone()) });
        let shot = shoot_panel(&mut stage, material);
        let hues = [Vec3::Y, Vec3::NEG_Y, shadow + Vec3::Y, shadow - Vec3::Y].map(|it| hue(shot.at(it)));
        assert_eq!(String::from_iter(hues), expected, "{blending:?}");
    }
}

#[test]
fn a_picture_is_tiled_shifted_turned_and_wrapped() {
    let mut stage = Stage::new(Quality::Low);
    let twice = Affine2::from_scale(Vec2::splat(2.0));
    for (laying, wrap, expected) in [
        (Affine2::IDENTITY, [Wrap::Repeat; 2], "RRGG RRGG BBWW BBWW"),
        (twice, [Wrap::Repeat; 2], "RGRG BWBW RGRG BWBW"),
        (twice, [Wrap::Mirror, Wrap::Clamp], "RGGR BWWB BWWB BWWB"),
        (Affine2::from_translation(Vec2::X * 0.25), [Wrap::Repeat; 2], "RGGR RGGR BWWB BWWB"),
        (Affine2::from_angle(FRAC_PI_2), [Wrap::Repeat; 2], "GGWW GGWW RRBB RRBB"),
    ] {
        let material = stage.material(unlit(Some(Map { picture: quarters(), wrap, pixelated: false })));
        let shot = shoot_panel(&mut stage, Material { laying, ..material });
        assert_eq!(cells(&shot, 4.0, 4), expected.replace(' ', ""), "{laying} {wrap:?}");
    }
}

#[test]
fn a_picture_that_is_laid_by_size_repeats_each_metre_however_large_the_box() {
    let mut stage = Stage::new(Quality::Low);
    let material = stage.material(Surface { by_size: true, ..unlit(map(quarters())) });
    for size in [Vec3::new(2.0, 2.0, 1.0), Vec3::new(12.0, 4.0, 1.0)] {
        stage.instances.clear();
        stage.add_box(Vec3::Z * -0.5, size, material);
        assert_eq!(cells(&stage.shoot(), 2.0, 4), "RGRGBWBWRGRGBWBW", "{size}");
    }
}

#[test]
fn pixels_stay_square_only_if_asked() {
    let mut stage = Stage::new(Quality::Low);
    let picture = picture([2, 1], |x, _| [200 * x as u8, 0, 0, 255]);
    let [smooth, square] = [false, true].map(|pixelated| {
        let map = Map { picture: picture.clone(), wrap: [Wrap::Clamp; 2], pixelated };
        let material = stage.material(unlit(Some(map)));
        let shot = shoot_panel(&mut stage, material);
        [-1.5, -0.4, 0.4, 1.5].map(|x| shot.at(Vec3::X * x)[0])
    });
    assert!(smooth.array_windows().all(|[a, b]| a + 20 < *b), "{smooth:?}");
    assert_eq!(square, [smooth[0], smooth[0], smooth[3], smooth[3]]);
}

#[test]
fn each_map_multiplies_its_own_number_by_its_own_channel() {
    let mut stage = Stage::new(Quality::High);
    // A patch of light behind the camera, for roughness to blur.
    stage.sky = pictured_sky(panorama(|way| Vec3::splat(if way.z > 0.85 { 0.7 } else { 0.15 })));
    let plain = Surface::default;
    let none_of =
        |channel: usize| halves([255; 4], std::array::from_fn(|it| if it == channel { 0 } else { 255 }));
    let (rough, smooth) = (Material { roughness: 1.0, ..mirror() }, mirror());
    let lit = Material { glow: 0.3, ..matt(0xffffff) };
    // Each left half is as it is with no map, and each right half as with another material.
    for (name, surface, left, right) in [
        ("roughness", Surface { roughness: none_of(1), ..plain() }, rough, smooth),
        (
            "metallic",
            Surface { metallic: none_of(2), ..plain() },
            smooth,
            Material { metallic: 0.0, ..smooth },
        ),
        (
            "occlusion",
            Surface { occlusion: none_of(0), ..plain() },
            matt(0xffffff),
            Material { metallic: 1.0, ..matt(0) },
        ),
        ("glow", Surface { glow: halves([255; 4], [0, 0, 0, 255]), ..plain() }, lit, matt(0xffffff)),
        (
            "green opacity",
            Surface { opacity: none_of(1), blending: Blending::Alpha, ..plain() },
            lit,
            Material { opacity: 0.0, ..lit },
        ),
        (
            "own opacity",
            Surface { opacity: none_of(3), blending: Blending::Cutout(0.5), ..plain() },
            lit,
            Material { opacity: 0.0, ..lit },
        ),
    ] {
        let surface = stage.material(surface).surface;
        let [mapped, whole, without] =
            [Material { surface, ..left }, left, right].map(|it| shoot_panel(&mut stage, it));
        assert!(gap(whole.at(RIGHT), without.at(RIGHT)) > 20, "{name}");
        assert!(gap(mapped.at(LEFT), whole.at(LEFT)) <= 3, "{name}");
        assert!(gap(mapped.at(RIGHT), without.at(RIGHT)) <= 10, "{name}");
    }
}

#[test]
fn a_normal_map_leans_right_by_red_and_up_by_green_and_turns_with_its_picture() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky = even_sky(0.0);
    (stage.sky.sun_strength, stage.sky.ground) = (0.7, Color::BLACK);
    for (pixel, laying, lean) in [
        ([218, 128, 218, 255], Affine2::IDENTITY, Vec3::X),
        ([128, 218, 218, 255], Affine2::IDENTITY, Vec3::Y),
        ([218, 128, 218, 255], Affine2::from_angle(FRAC_PI_2), Vec3::Y),
    ] {
        let material = stage.material(Surface { normal: halves(pixel, pixel), ..Surface::default() });
        stage.sky.sun_direction = Vec3::Z + lean;
        // It faces the sun, from which the panel is turned by 45 degrees.
        assert_light(
            shoot_panel(&mut stage, Material { laying, ..material }).light(Vec3::ZERO),
            Vec3::splat(0.7),
            0.05,
        );
    }
}

#[test]
fn a_surface_mirrors_its_own_panorama_in_place_of_the_sky() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.5);
        let own = panorama(|way| if way.x < 0.0 { Vec3::X * 0.6 } else { Vec3::Y * 0.6 });
        for strength in [None, Some(0.4), Some(1.0)] {
            let material = stage
                .material(Surface { reflection: strength.map(|it| (own.clone(), it)), ..Surface::default() });
            let shot = shoot_panel(&mut stage, Material { color: Color::BLACK, roughness: 0.0, ..material });
            for (point, color) in [(LEFT, Vec3::X), (RIGHT, Vec3::Y)] {
                let expected =
                    strength.map_or(Vec3::splat(0.5 * 0.04), |it| color * 0.6 * (0.04 + 0.96 * it));
                assert_light(shot.light(point), expected, 0.05);
            }
        }
    }
}
