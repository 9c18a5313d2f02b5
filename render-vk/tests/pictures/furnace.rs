//! The white furnace: a white surface that gets the same light from all round must send back just that light.

use glam::{Mat4, Vec2, Vec3};
use wirework_render_vk::{Camera, Lamp, Material, Quality};

use crate::stage::*;

const LIGHT: f32 = 0.65;
const TOLERANCE: f32 = 0.03;
/// The picture's side and the sphere's radius, in pixels.
const SIDE: u32 = 128;
const RADIUS: f32 = 62.0;

fn furnace(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    stage.renderer.resize([SIDE; 2]);
    let distance = SIDE as f32 / 2.0 / RADIUS / (stage.camera.vertical_fov / 2.0).tan();
    (stage.camera, stage.effects.occlusion) = (Camera { parallel: Some(distance), ..stage.camera }, None);
    stage.add(stage.sphere, Vec3::ZERO, Vec3::ONE, matt(0xffffff)).detail.fineness = 100.0;
    stage
}

/// Checks the mean of each ring of pixels, which is one angle of view, from the middle to within 12 degrees of grazing.
fn assert_holds_energy(stage: &mut Stage, roughnesses: &[f32]) {
    let mut errors = Vec::new();
    for (metallic, &roughness) in roughnesses.iter().flat_map(|it| [(0.0, it), (1.0, it)]) {
        stage.instances[0].material = Material { metallic, roughness, ..matt(0xffffff) };
        let mut rings = [(Vec3::ZERO, 0.0); RADIUS as usize - 1];
        for (at, pixel) in (0..).zip(stage.shoot().pixels()) {
            let place = Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) - (SIDE - 1) as f32 / 2.0;
            if let Some((sum, count)) = rings.get_mut(place.length() as usize) {
                (*sum, *count) = (*sum + light_of(pixel), *count + 1.0);
            }
        }
        for (ring, (sum, count)) in rings.into_iter().enumerate() {
            errors.push(((sum / count / LIGHT - 1.0).abs().max_element(), metallic, roughness, ring));
        }
    }
    let (error, metallic, roughness, ring) = errors.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!(
        "worst: {:.2}% with metallic {metallic} and roughness {roughness}, in ring {ring}",
        error * 100.0
    );
    assert!(error <= TOLERANCE);
}

#[test]
fn white_spheres_equal_an_even_sky_within_three_percent() {
    for (quality, sky) in
        QUALITIES.into_iter().zip([even_sky(LIGHT), pictured_sky(panorama(|_| Vec3::splat(LIGHT)))])
    {
        let mut stage = furnace(quality);
        stage.sky = sky;
        assert_holds_energy(&mut stage, &[0.0, 0.25, 0.5, 0.75, 1.0]);

        stage.instances[0].material = matt(0x808080);
        let grey = stage.shoot();
        assert_light(light_of(grey.pixel(0, 0)), Vec3::splat(LIGHT), 0.015);
        assert!(grey.light(Vec3::Z).x < LIGHT / 2.0, "the sphere is drawn");
    }
}

/// The sky's light is shared out by a fit of the highlight's integral, and so adds up whatever that fit's error. Lamps do the
/// integral itself. They are too few to stand for an even light in a smoother surface.
#[test]
fn white_spheres_hold_the_energy_of_lamps_all_round_within_three_percent() {
    const LAMPS: f32 = 512.0;
    let mut stage = furnace(Quality::High);
    stage.sky = even_sky(0.0);
    stage.lamps.extend((0..LAMPS as u32).map(|nth| {
        let up = 1.0 - (2.0 * nth as f32 + 1.0) / LAMPS;
        let direction = (Vec2::from_angle(nth as f32 * 2.399_963) * (1.0 - up * up).sqrt()).extend(up);
        Lamp { direction, range: None, ..lamp(Vec3::ZERO, Vec3::splat(4.0 * LIGHT / LAMPS), 1.0) }
    }));
    assert_holds_energy(&mut stage, &[0.45, 0.6, 0.8, 1.0]);

    // A sphere has too few pixels at the last degrees, so a slab takes its place.
    stage.renderer.resize([8; 2]);
    stage.instances[0].mesh = stage.cube;
    for (cosine, roughness) in [0.06_f32, 0.1].into_iter().flat_map(|it| [(it, 0.5), (it, 0.75), (it, 1.0)]) {
        stage.instances[0].transform =
            Mat4::from_rotation_y(cosine.acos()) * Mat4::from_scale(Vec3::new(100.0, 100.0, 0.001));
        for metallic in [0.0, 1.0] {
            stage.instances[0].material = Material { metallic, roughness, ..matt(0xffffff) };
            let mean = stage.shoot().pixels().map(light_of).sum::<Vec3>() / 64.0;
            println!(
                "{:.2}% with metallic {metallic} and roughness {roughness}, at {cosine}",
                mean.x / LIGHT * 100.0 - 100.0
            );
            assert!((mean / LIGHT).abs_diff_eq(Vec3::ONE, TOLERANCE));
        }
    }
}
