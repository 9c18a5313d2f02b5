use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use wirework_assets::Image;
use wirework_render_vk::{Align, CanvasVertex, Color, Quality, Rect, TextStyle};

use crate::stage::*;

const EVERYWHERE: Rect = Rect { min: Vec2::ZERO, max: Vec2::splat(1000.0) };

/// An empty viewport leaves the picture black.
fn blank() -> Stage {
    let mut stage = Stage::new(Quality::Low);
    stage.viewport = Some(Rect::new(0.0, 0.0, 0.0, 0.0));
    stage
}

/// How many pixels' worth of white light the picture holds.
fn area(shot: &Shot) -> f32 {
    shot.pixels().map(|pixel| Color::from_srgb8([pixel[0] as u8; 4]).rgb.x).sum()
}

/// The box around every pixel that is not black.
fn inked(shot: &Shot) -> Rect {
    let places = (0..).zip(shot.pixels()).filter(|(_, pixel)| *pixel != [0; 3]);
    let places = places.map(|(at, _)| Vec2::new((at % SIZE[0]) as f32, (at / SIZE[0]) as f32));
    places.fold(Rect { min: Vec2::MAX, max: Vec2::MIN }, |all, at| Rect {
        min: all.min.min(at),
        max: all.max.max(at + 1.0),
    })
}

#[test]
fn opaque_colours_are_exact_and_fill_their_pixels() {
    let mut stage = blank();
    stage.canvas.rect(Rect::new(10.0, 20.0, 30.0, 40.0), 0.0, Color::hex(0x3c78f0));
    let shot = stage.shoot();
    assert_eq!(inked(&shot), Rect::new(10.0, 20.0, 30.0, 40.0));
    assert_eq!(shot.pixels().filter(|&pixel| pixel == [0x3c, 0x78, 0xf0]).count(), 30 * 40);
}

#[test]
fn blending_is_in_linear_light() {
    let mut stage = blank();
    let (under, over) = (Color::hex(0x0040ff), Color::hex(0xff8000));
    stage.canvas.rect(EVERYWHERE, 0.0, under);
    stage.canvas.rect(EVERYWHERE, 0.0, over.with_alpha(0.4));
    let [red, green, blue, _] =
        Color { rgb: under.rgb.lerp(over.rgb, 0.4), alpha: 1.0 }.to_srgb8().map(i32::from);
    assert_near(stage.shoot().pixel(50, 50), [red, green, blue], 1);
}

#[test]
fn smooth_shapes_cover_their_true_area() {
    let mut stage = blank();
    let (middle, white, rect) = (Vec2::new(90.3, 60.6), Color::WHITE, Rect::new(10.5, 10.25, 100.0, 60.0));
    let mut check = |expected: f32, draw: &dyn Fn(&mut wirework_render_vk::Canvas)| {
        stage.canvas.clear();
        draw(&mut stage.canvas);
        let shot = stage.shoot();
        assert!((area(&shot) / expected - 1.0).abs() < 0.03, "{} is not {expected}", area(&shot));
        assert!(shot.pixels().filter(|pixel| (30..225).contains(&pixel[0])).count() > 30);
    };
    check(PI * 900.0, &|canvas| canvas.circle(middle, 30.0, white));
    check(PI * (900.0 - 729.0), &|canvas| canvas.ring(middle, 30.0, 3.0, white));
    check(6000.0 - 900.0 * (4.0 - PI), &|canvas| canvas.rect(rect, 99.0, white));
    check(6000.0 - 96.0 * 56.0, &|canvas| canvas.rect_outline(rect, 0.0, 2.0, white));
    check(200.0 + 4.0 * PI, &|canvas| canvas.line(middle, middle + Vec2::new(30.0, 40.0), 4.0, white));
    check(25.0, &|canvas| canvas.line(middle, middle + Vec2::new(30.0, 40.0), 0.5, white));
}

#[test]
fn a_clip_rectangle_holds_until_it_is_changed() {
    let mut stage = blank();
    stage.canvas.set_clip(Some(Rect::new(-5.0, 100.0, 25.0, 500.0)));
    stage.canvas.rect(EVERYWHERE, 0.0, Color::WHITE);
    stage.canvas.set_clip(Some(Rect::new(500.0, 0.0, 10.0, 10.0)));
    stage.canvas.rect(EVERYWHERE, 0.0, Color::WHITE);
    assert_eq!(inked(&stage.shoot()), Rect::new(0.0, 100.0, 20.0, 28.0));
    stage.canvas.set_clip(None);
    stage.canvas.rect(EVERYWHERE, 0.0, Color::WHITE);
    assert_eq!(stage.shoot().pixel(191, 0), [255; 3]);
}

#[test]
fn text_fills_the_box_that_was_measured() {
    let mut stage = blank();
    for (size, align, left) in
        [(12.0, Align::Left, 0.0), (24.0, Align::Center, 0.5), (16.0, Align::Right, 1.0)]
    {
        let style =
            TextStyle { size, align, wrap: Some(size * 5.0), color: Color::hex(0xffc020), shadow: None };
        stage.canvas.clear();
        stage.canvas.text("Épée à gagner", Vec2::new(100.0, 10.0), &style);
        let (extent, shot) = (stage.canvas.measure("Épée à gagner", &style), stage.shoot());
        let (corner, ink) = (Vec2::new(100.0 - extent.x * left, 10.0), inked(&shot));
        assert_eq!(extent.y, size * 2.5);
        assert!(
            ink.min.abs_diff_eq(corner, 3.0) && ink.max.abs_diff_eq(corner + extent, 3.0),
            "{ink:?} {corner} {extent}"
        );
        assert!(shot.pixels().any(|pixel| gap(pixel, [0xff, 0xc0, 0x20]) <= 2));
    }
}

#[test]
fn text_casts_its_shadow_below() {
    let mut stage = blank();
    let style = TextStyle { size: 100.0, shadow: Some(Color::hex(0xff0000)), ..TextStyle::default() };
    stage.canvas.text("I", Vec2::new(20.0, 0.0), &style);
    let shot = stage.shoot();
    let ink = inked(&shot);
    let (x, y) = (ink.min.midpoint(ink.max).x as u32, ink.max.y as u32);
    assert_eq!([shot.pixel(x, y - 3), shot.pixel(x, y - 12)], [[255, 0, 0], [255; 3]]);
}

#[test]
fn textures_are_drawn_upright_and_can_be_replaced() {
    let mut stage = blank();
    let ramp = Image::from_fn([16, 8], |x, y| [x as u8 * 16, y as u8 * 30, 77, 255]);
    let texture = stage.renderer.add_texture(&ramp).unwrap();
    stage.canvas.image(Rect::new(4.0, 6.0, 16.0, 8.0), texture, Color::WHITE);
    assert_near(stage.shoot().pixel(4 + 11, 6 + 2), [176, 60, 77], 1);

    stage.draw();
    stage.renderer.update_texture(texture, &Image::from_fn([3, 5], |_, _| [255; 4])).unwrap();
    let corner = |x, y| CanvasVertex { position: Vec2::new(x, y), uv: Vec2::ZERO, color: [10, 200, 90, 255] };
    let corners = [corner(50.0, 50.0), corner(90.0, 50.0), corner(50.0, 90.0)];
    stage.canvas.triangles(&corners, &[0, 1, 2], texture).unwrap();
    assert!(stage.canvas.triangles(&corners, &[0, 1, 3], texture).is_err());
    let shot = stage.shoot();
    assert_eq!([shot.pixel(15, 8), shot.pixel(85, 85)], [[255; 3], [0; 3]]);
    assert_near(shot.pixel(55, 55), [10, 200, 90], 1);
}

#[test]
fn the_scene_fills_its_viewport_and_the_overlay_goes_anywhere() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.add_box(Vec3::X, Vec3::ONE, matt(0xd02020));
        stage.renderer.resize([100, 60]);
        let alone = stage.shoot();
        stage.renderer.resize(SIZE);
        stage.viewport = Some(Rect::new(80.0, 40.0, 100.0, 60.0));
        assert_eq!(Some(inked(&stage.shoot())), stage.viewport);
        stage.canvas.circle(Vec2::splat(10.0), 5.0, Color::WHITE);
        let shot = stage.shoot();
        assert_eq!(shot.pixel(10, 10), [255; 3]);
        (0..6000)
            .zip(alone.pixels())
            .for_each(|(at, pixel)| assert_near(shot.pixel(80 + at % 100, 40 + at / 100), pixel, 2));
    }
}
