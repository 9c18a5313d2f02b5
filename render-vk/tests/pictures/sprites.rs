//! Sprites in each of their forms, and decals.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3, Quat, Vec2, Vec3};
use wirework_assets::texture::SpriteShape;
use wirework_render_vk::{Camera, Color, Decal, Figure, Form, Quality, Sprite};

use crate::stage::*;

const QUARTERS: Figure = Figure::Picture(0, [Vec2::ZERO, Vec2::ONE]);
const SQUARE: Figure = Figure::Shape(SpriteShape::Square);
const RED: Color = Color::linear(1.0, 0.0, 0.0);

fn dark(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    (stage.sky, stage.pictures) = (even_sky(0.0), vec![quarters()]);
    stage
}

fn facing(position: Vec3, size: f32) -> Form {
    Form::Facing { position, size, angle: 0.0 }
}

fn shining(form: Form, figure: Figure) -> Sprite {
    Sprite { form, figure, colors: [Color::WHITE; 2], glow: 0.7 }
}

fn smoke(form: Form, color: Color) -> Sprite {
    Sprite { form, figure: SQUARE, colors: [color; 2], glow: 0.0 }
}

/// The hues at the top left, top right, bottom left and bottom right of a point.
fn corners(shot: &Shot, middle: Vec3, right: Vec3, up: Vec3) -> String {
    [up - right, up + right, -up - right, right - up].map(|it| hue(shot.at(middle + it))).iter().collect()
}

#[test]
fn a_billboard_faces_any_camera_at_its_size_and_spins() {
    for quality in QUALITIES {
        let mut stage = dark(quality);
        for (eye, angle, expected) in [
            (Vec3::Z * 5.0, 0.0, "RGBW"),
            (Vec3::new(-3.0, 3.0, -2.0), 0.0, "RGBW"),
            (Vec3::X * 5.0, FRAC_PI_2, "GWRB"),
        ] {
            stage.camera = Camera::looking_at(eye, Vec3::ZERO);
            stage.sprites = vec![shining(Form::Facing { position: Vec3::ZERO, size: 2.0, angle }, QUARTERS)];
            let (shot, [right, up]) =
                (stage.shoot(), [Vec3::X, Vec3::Y].map(|it| stage.camera.rotation * it));
            assert_eq!(corners(&shot, Vec3::ZERO, right * 0.9, up * 0.9), expected);
            assert_eq!(corners(&shot, Vec3::ZERO, right * 1.1, up * 0.9), "KKKK");
        }
    }
}

#[test]
fn a_flipbook_shows_one_frame_and_each_shape_is_its_own() {
    use SpriteShape::*;
    let mut stage = dark(Quality::Low);
    for (corner, expected) in
        [(Vec2::ZERO, "RRRR"), (Vec2::X, "GGGG"), (Vec2::Y, "BBBB"), (Vec2::ONE, "WWWW")]
    {
        stage.sprites =
            vec![shining(facing(Vec3::ZERO, 2.0), Figure::Picture(0, [corner / 2.0, corner / 2.0 + 0.5]))];
        assert_eq!(corners(&stage.shoot(), Vec3::ZERO, Vec3::X * 0.7, Vec3::Y * 0.7), expected);
    }
    let shots = [Glow, Ring, Square, Puff, Flame, Star, Splat, Band].map(|shape| {
        stage.sprites = vec![shining(facing(Vec3::ZERO, 3.0), Figure::Shape(shape))];
        stage.shoot()
    });
    let middle_and_corner = |shot: &Shot| [Vec3::ZERO, Vec3::new(1.2, 1.2, 0.0)].map(|it| hue(shot.at(it)));
    assert_eq!([0, 1, 2].map(|nth| middle_and_corner(&shots[nth])), [['W', 'K'], ['K', 'K'], ['W', 'W']]);
    for (nth, shot) in shots.iter().enumerate() {
        assert!(shots[..nth].iter().all(|other| shot.changes(other, 20) > 200), "{nth}");
    }
}

#[test]
fn a_lit_sprite_takes_light_and_hides_while_a_glowing_one_adds() {
    let mut stage = dark(Quality::High);
    let (left, right) = (Vec3::X * -1.5, Vec3::X * 1.5);
    stage.sprites =
        vec![smoke(facing(left, 1.0), RED), Sprite { glow: 0.3, ..smoke(facing(right, 1.0), RED) }];
    for level in [0.0, 0.4] {
        stage.sky = even_sky(level);
        let shot = stage.shoot();
        assert_light(shot.light(left), Vec3::X * level, 0.03);
        assert_light(shot.light(right), Vec3::X * 0.3 + level, 0.03);
    }
    stage.sky = even_sky(0.0);
    stage.lamps.push(lamp(left + Vec3::Z, Vec3::ONE, 10.0));
    assert_eq!(hue(stage.shoot().at(left)), 'R');

    stage.lamps.clear();
    (stage.sky.sun_direction, stage.sky.sun_strength, stage.sky.ground) = (Vec3::Y, 1.0, Color::BLACK);
    assert_eq!(hue(stage.shoot().at(left)), 'R');
    stage.add_box(left + Vec3::Y * 6.0, Vec3::splat(3.0), matt(0));
    assert_eq!(hue(stage.shoot().at(left)), 'K');
}

#[test]
fn sprites_are_sorted_hidden_by_what_is_in_front_and_fade_into_what_is_just_behind() {
    for quality in QUALITIES {
        let mut stage = dark(quality);
        stage.sky = even_sky(0.6);
        stage.sprites =
            vec![smoke(facing(Vec3::Z, 0.6), RED), smoke(facing(Vec3::ZERO, 4.0), Color::hex(0x00ff00))];
        stage.add_box(Vec3::new(-1.2, 0.0, 0.5), Vec3::new(0.6, 0.6, 0.01), matt(0x0000ff));
        stage.add_box(Vec3::new(1.2, 0.0, -0.5), Vec3::new(0.6, 0.6, 0.01), matt(0x0000ff));
        let shot = stage.shoot();
        assert_eq!([Vec3::Z, Vec3::Y, Vec3::new(-1.2, 0.0, 0.5)].map(|it| hue(shot.at(it))), ['R', 'G', 'B']);
        assert_eq!(hue(shot.at(Vec3::new(1.2, 0.0, -0.5))), 'C');
        stage.sprites.reverse();
        assert_eq!(stage.shoot().image, shot.image);
    }
}

#[test]
fn a_strip_turns_about_its_length_tapers_fades_and_joins_the_next() {
    let mut stage = dark(Quality::High);
    let strip = |ends, tangents, widths| Form::Strip { ends, tangents, widths };
    stage.sprites = vec![shining(strip([Vec3::X * -2.0, Vec3::X * 2.0], [Vec3::X; 2], [1.0; 2]), QUARTERS)];
    for (eye, up) in [(Vec3::new(0.0, 5.0, 0.01), Vec3::NEG_Z), (Vec3::Z * 5.0, Vec3::Y)] {
        stage.camera = Camera::looking_at(eye, Vec3::ZERO);
        let shot = stage.shoot();
        assert_eq!(
            [0.4, 0.6].map(|half| corners(&shot, Vec3::ZERO, Vec3::X * 1.8, up * half)),
            ["RGBW", "KKKK"]
        );
    }

    let white = Figure::Picture(0, [Vec2::splat(0.75); 2]);
    let form = strip([Vec3::X * -2.0, Vec3::X * 2.0], [Vec3::X; 2], [2.0, 0.0]);
    stage.sprites =
        vec![Sprite { colors: [Color::WHITE, Color::WHITE.with_alpha(0.0)], ..shining(form, white) }];
    let shot = stage.shoot();
    assert_eq!(corners(&shot, Vec3::ZERO, Vec3::X, Vec3::Y * 0.5), "WKWK");
    [(-1.0, 0.75), (1.0, 0.25)]
        .into_iter()
        .for_each(|(x, share)| assert_light(shot.light(Vec3::X * x), Vec3::splat(0.7 * share), 0.06));

    let (left, right) = (Vec3::new(-2.0, -1.5, 0.0), Vec3::new(2.0, -1.5, 0.0));
    let bend = [
        strip([left, Vec3::ZERO], [-left, Vec3::X], [1.0; 2]),
        strip([Vec3::ZERO, right], [Vec3::X, right], [1.0; 2]),
    ];
    stage.sprites = bend.map(|it| Sprite { glow: 0.3, ..shining(it, white) }).into();
    let shot = stage.shoot();
    for (x, y) in (-3..=3).flat_map(|x| [(x, 0.35), (x, -0.35)]) {
        assert_light(shot.light(Vec3::new(x as f32 * 0.03, y, 0.0)), Vec3::splat(0.3), 0.03);
    }
}

#[test]
fn a_flat_sprite_lies_whole_on_the_floor_and_does_not_turn() {
    for quality in QUALITIES {
        let mut stage = dark(quality);
        stage.add_floor(matt(0));
        stage.sprites = vec![shining(Form::Flat([Vec3::NEG_X, Vec3::X], [Vec3::NEG_Z; 2]), QUARTERS)];
        for eye in [Vec3::new(0.0, 4.0, 1.0), Vec3::new(4.0, 1.5, -1.0)] {
            stage.camera = Camera::looking_at(eye, Vec3::ZERO);
            let shot = stage.shoot();
            let hues = [0.6, 1.3].map(|half| corners(&shot, Vec3::ZERO, Vec3::X * half, Vec3::NEG_Z * half));
            assert_eq!(hues, ["RGBW", "KKKK"]);
            assert!(shot.at(Vec3::new(0.5, 0.0, 0.5))[0] > 170);
        }
    }
}

#[test]
fn a_sprite_past_the_draw_distance_leaves_no_blot_of_haze() {
    let mut stage = Stage::new(Quality::Low);
    stage.camera = Camera::looking_at(Vec3::ZERO, Vec3::new(0.0, 1.0, -1.0));
    for (draw_distance, is_drawn) in [(200.0, true), (50.0, false)] {
        (stage.sky.draw_distance, stage.sprites) = (draw_distance, Vec::new());
        let bare = stage.shoot();
        stage.sprites.push(smoke(facing(Vec3::new(0.0, 50.0, -50.0), 20.0), RED));
        assert_eq!(stage.shoot().changes(&bare, 2) > 0, is_drawn);
    }
}

fn decal(size: Vec3, figure: Figure, color: Color) -> Decal {
    Decal { place: Affine3::from_scale(size), figure, color, roughness: 1.0, glow: 0.0 }
}

#[test]
fn a_decal_wraps_on_to_what_is_in_its_box_and_nothing_else() {
    for quality in QUALITIES {
        let mut stage = dark(quality);
        (stage.sky, stage.effects.occlusion) = (even_sky(0.6), None);
        stage.add_floor(matt(0));
        // A step within the box, and a shelf above it.
        stage.add_box(Vec3::new(1.0, 0.15, -1.0), Vec3::new(1.0, 0.3, 1.0), matt(0));
        stage.add_box(Vec3::new(-1.5, 1.0, -1.5), Vec3::new(0.6, 0.1, 0.6), matt(0));
        stage.decals.push(decal(Vec3::new(4.0, 1.0, 4.0), QUARTERS, Color::WHITE));
        stage.camera = Camera::looking_at(Vec3::new(0.0, 5.0, 4.0), Vec3::ZERO);
        let shot = stage.shoot();
        let hues = [0.3, 1.8, 2.2]
            .map(|half| corners(&shot, Vec3::ZERO, Vec3::X * half, Vec3::NEG_Z * half.min(1.0 + half / 9.0)));
        assert_eq!(hues, ["RGBW", "RGBW", "KKKK"]);
        let [top, riser, shelf] =
            [Vec3::new(1.0, 0.3, -1.0), Vec3::new(1.0, 0.15, -0.5), Vec3::new(-1.5, 1.05, -1.5)];
        assert_eq!([top, riser, shelf].map(|it| hue(shot.at(it))), ['G', 'K', 'K']);

        stage.camera = Camera::looking_at(Vec3::new(-1.0, 0.4, 1.5), Vec3::new(-1.0, 0.0, 1.0));
        assert_eq!(hue(stage.shoot().at(Vec3::new(-1.0, 0.0, 1.0))), 'B', "from inside its box");
    }
}

#[test]
fn a_decal_is_lit_as_its_wall_is_and_lies_over_those_before_it() {
    let mut stage = dark(Quality::High);
    stage.add_wall(matt(0xff0000));
    stage.lamps.push(lamp(Vec3::Z * 2.0, Vec3::splat(2.5), 30.0));
    let painted = stage.shoot();
    stage.instances[0].material = matt(0x0000ff);
    let on_wall = |size: f32, color| {
        let decal = decal(Vec3::new(size, 1.0, size), SQUARE, color);
        Decal { place: Affine3::from_quat(Quat::from_rotation_x(FRAC_PI_2)) * decal.place, ..decal }
    };
    stage.decals = vec![on_wall(4.0, RED), Decal { glow: 0.5, ..on_wall(1.0, Color::hex(0x00ff00)) }];
    let shot = stage.shoot();
    [0.8, 1.5].into_iter().for_each(|x| assert_near(shot.at(Vec3::X * x), painted.at(Vec3::X * x), 3));
    assert_eq!([0.0, 2.3].map(|x| hue(shot.at(Vec3::X * x))), ['G', 'B']);

    stage.lamps.clear();
    let shot = stage.shoot();
    assert_light(shot.light(Vec3::ZERO), Vec3::Y * 0.5, 0.03);
    assert_eq!(hue(shot.at(Vec3::X)), 'K');
}
