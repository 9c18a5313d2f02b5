//! Gaussian splats, alone and among meshes.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::{Affine3, Quat, Vec3, Vec4};
use wirework_assets::model::{Model, Splat};
use wirework_assets::texture::SpriteShape;
use wirework_render_vk::{Camera, Color, Figure, Form, Look, Material, Quality, Sprite};

use crate::stage::*;

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const BLUE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

fn ball(z: f32, color: Vec4) -> Splat {
    Splat::new(Vec3::Z * z, Quat::IDENTITY, Vec3::splat(0.5), color)
}

fn put(stage: &mut Stage, key: u32, splats: Vec<Splat>, place: Affine3) {
    let id = stage.renderer.add_model(&Arc::new(Model { splats, ..Model::default() })).unwrap();
    stage.scene.set_splats(&stage.renderer, key, id, Look::at(place)).unwrap();
}

fn dark(quality: Quality, splats: Vec<Splat>) -> Stage {
    let mut stage = Stage::new(quality);
    stage.sky = even_sky(0.0);
    put(&mut stage, 1, splats, Affine3::IDENTITY);
    stage
}

/// The hue of the middle, from in front and from behind.
fn both_sides(stage: &mut Stage) -> String {
    let from = |z: f32| {
        stage.camera = Camera::looking_at(Vec3::Z * z, Vec3::ZERO);
        hue(stage.shoot().at(Vec3::ZERO))
    };
    [5.0, -5.0].map(from).iter().collect()
}

#[test]
fn one_has_its_own_colour_and_fades_as_a_gaussian_along_its_own_axes() {
    let (turn, color) = (Quat::from_rotation_z(FRAC_PI_4 / 2.0), Vec4::new(0.7, 0.4, 0.1, 1.0));
    for (quality, parallel) in [(Quality::High, None), (Quality::High, Some(5.0)), (Quality::Low, None)] {
        let mut stage = dark(quality, Vec::new());
        let place = Affine3::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::ZERO);
        put(&mut stage, 1, vec![Splat::new(Vec3::ZERO, turn, Vec3::new(0.5, 0.2, 0.01), color)], place);
        stage.camera.parallel = parallel;
        let shot = stage.shoot();
        assert_near(shot.at(Vec3::ZERO), [179, 102, 26], 5);
        // Low quality blends the roots of light.
        let share = (-0.5_f32).exp().powi(if quality == Quality::Low { 2 } else { 1 });
        for deviation in [Vec3::X, Vec3::Y * -0.4] {
            let found = shot.light(turn * turn * deviation).x / shot.light(Vec3::ZERO).x;
            assert!((found - share).abs() < 0.06, "{quality:?} {deviation}: {found}");
        }
    }
}

#[test]
fn the_nearest_is_seen_from_either_side_even_where_two_sets_mingle() {
    for quality in QUALITIES {
        let mut stage = dark(quality, vec![ball(1.0, RED), ball(-1.0, BLUE), ball(0.0, RED)]);
        assert_eq!(both_sides(&mut stage), "RB");
        put(
            &mut stage,
            2,
            vec![ball(0.0, Vec4::ONE), ball(1.0, Vec4::ONE)],
            Affine3::from_translation(Vec3::Z * -1.3),
        );
        assert_eq!(both_sides(&mut stage), "RW");
        stage.scene.remove(2);
        assert_eq!(both_sides(&mut stage), "RB");
    }
}

#[test]
fn they_hide_and_are_hidden_by_meshes_glass_and_particles() {
    for quality in QUALITIES {
        let (mut stage, green) = (dark(quality, vec![ball(0.0, RED)]), glowing(Vec3::Y * 0.7));
        for material in [green, Material { opacity: 0.95, ..green }] {
            stage.instances.clear();
            stage.add_box(Vec3::Z * 2.0, Vec3::splat(0.5), material);
            assert_eq!(both_sides(&mut stage), "GR");
        }
        stage.instances.clear();
        stage.sprites.push(Sprite {
            form: Form::Facing { position: Vec3::Z * 2.0, size: 0.5, angle: 0.0 },
            figure: Figure::Shape(SpriteShape::Square),
            colors: [Color::linear(0.0, 1.0, 0.0); 2],
            glow: 0.9,
        });
        // It adds its light to theirs, or in eight bits nearly covers them.
        assert_eq!(both_sides(&mut stage), if quality == Quality::Low { "GR" } else { "YR" });
    }
}

#[test]
fn many_are_put_in_order_in_the_background_and_a_final_frame_waits_for_that() {
    let mut splats = vec![Splat::new(Vec3::X * 99.0, Quat::IDENTITY, Vec3::ONE, Vec4::ZERO); 100_000];
    splats.extend([ball(1.0, RED), ball(-1.0, BLUE)]);
    let mut stage = dark(Quality::Low, splats);
    assert_eq!(both_sides(&mut stage), "RB");
    stage.camera = Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO);
    let frames = (1..1000).find(|_| {
        stage.draw();
        stage.renderer.is_settled()
    });
    assert!(frames > Some(1) && hue(stage.shoot().at(Vec3::ZERO)) == 'R', "{frames:?}");
}
