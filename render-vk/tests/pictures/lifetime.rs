use glam::{Mat4, Vec2, Vec3};
use wirework_assets::{Image, Mesh};
use wirework_render_vk::{Color, Material, Pattern, Quality, Rect, Renderer, TextStyle};

use crate::stage::*;

#[test]
fn buffers_grow_while_frames_are_in_flight() {
    let mut stage = Stage::new(Quality::Low);
    stage.add_box(Vec3::Z * -20.0, Vec3::splat(8.0), matt(0x00ff00));
    for count in [1, 100, 3000, 20_000] {
        // Specks, all nearer than the green box, which is therefore last in the buffer.
        while stage.instances.len() < count {
            stage.add_box(Vec3::X * 2.0, Vec3::splat(0.01), matt(0xff0000));
            if stage.instances.len().is_multiple_of(20) {
                stage.canvas.circle(Vec2::splat(5.0), 1.0, Color::WHITE);
            }
        }
        stage.canvas.text(
            "grow",
            Vec2::ZERO,
            &TextStyle { size: 8.0 + (count as f32).ln(), ..TextStyle::default() },
        );
        stage.draw();
    }
    stage.canvas.rect(Rect::new(180.0, 120.0, 4.0, 4.0), 0.0, Color::hex(0xff00ff));
    let shot = stage.shoot();
    let [red, green, _] = shot.at(Vec3::ZERO);
    assert!(green > 200 && red < 80);
    assert_eq!(shot.pixel(181, 121), [255, 0, 255]);
}

#[test]
fn it_survives_resizing_to_anything_and_back() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.add_box(Vec3::ZERO, Vec3::ONE, Material { pattern: Pattern::Stone, ..matt(0xd02020) });
        let before = stage.shoot();
        for size in [[64, 300], [0, 0], [1, 1], [333, 0], [301, 17], SIZE] {
            stage.renderer.resize(size);
            (0..3).for_each(|_| stage.draw());
            let captured = stage.with_frame(Renderer::capture).ok().map(|image| image.size());
            assert_eq!(captured, (!size.contains(&0)).then_some(size));
        }
        assert_eq!(stage.shoot().image, before.image);
    }
}

#[test]
fn a_large_fast_picture_is_stretched_but_its_overlay_is_sharp() {
    let mut stage = Stage::new(Quality::Low);
    stage.renderer.resize([1280, 720]);
    stage.add_box(Vec3::new(3.0, 1.5, 0.0), Vec3::splat(0.2), matt(0xd02020));
    stage.canvas.rect(Rect::new(7.0, 7.0, 1.0, 50.0), 0.0, Color::BLACK);
    let shot = stage.shoot();
    assert!(shot.at(Vec3::new(3.0, 1.5, 0.1))[2] < 60);
    assert_eq!(shot.pixel(7, 20), [0; 3]);
    assert_near(shot.pixel(8, 20), shot.pixel(30, 20), 2);
}

#[test]
fn what_is_removed_in_flight_is_freed_safely_and_refused_afterwards() {
    let mut stage = Stage::new(Quality::Low);
    let capsule = stage.renderer.add_mesh(&Mesh::capsule(0.5, 2.0)).unwrap();
    let texture = stage.renderer.add_texture(&Image::from_fn([2, 2], |_, _| [255; 4])).unwrap();
    stage.add(capsule, Vec3::ZERO, Vec3::ONE, matt(0xffffff));
    stage.canvas.image(Rect::new(0.0, 0.0, 9.0, 9.0), texture, Color::WHITE);
    stage.draw();
    stage.renderer.remove_mesh(capsule).unwrap();
    stage.renderer.remove_texture(texture).unwrap();
    assert!(complaint(&mut stage).contains("mesh was removed"));
    stage.instances.clear();
    assert!(complaint(&mut stage).contains("texture was removed"));
    stage.canvas.clear();
    (0..3).for_each(|_| stage.draw());
}

#[test]
fn bad_input_is_named_and_drawing_goes_on() {
    let mut stage = Stage::new(Quality::High);
    let good = stage.shoot();
    let (camera, sky) = (stage.camera, stage.sky.clone());
    stage.camera.vertical_fov = 60.0;
    assert!(complaint(&mut stage).contains("field of view"));
    (stage.camera, stage.sky.sun_strength) = (camera, f32::NAN);
    assert!(complaint(&mut stage).contains("sky"));
    stage.sky = sky;
    stage.renderer.resize([1 << 20, 8]);
    assert!(complaint(&mut stage).contains("1048576x8"));
    stage.renderer.resize(SIZE);
    assert!(stage.renderer.add_mesh(&Mesh::default()).is_err());
    assert!(stage.renderer.add_texture(&Image::from_fn([0, 4], |_, _| [0; 4])).is_err());

    stage.add_box(Vec3::ZERO, Vec3::ONE, matt(0)).transform = Mat4::NAN;
    stage.add_box(Vec3::ZERO, Vec3::ZERO, matt(0));
    stage.canvas.circle(Vec2::NAN, 5.0, Color::WHITE);
    stage.canvas.rect(Rect::new(9.0, 9.0, -5.0, 5.0), f32::NAN, Color::WHITE);
    assert_eq!(stage.shoot().image, good.image);
}

fn complaint(stage: &mut Stage) -> String {
    stage.with_frame(Renderer::draw).unwrap_err().to_string()
}
