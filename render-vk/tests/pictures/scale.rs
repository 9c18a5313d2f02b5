//! What keeps large scenes cheap: levels of detail, culling, instancing and streaming; and the qualities.

use glam::{Affine3, Mat4, Vec2, Vec3};
use wirework_assets::model::Wrap;
use wirework_assets::texture::SpriteShape;
use wirework_render_vk::{
    Blending, Bloom, Camera, Color, Decal, Effects, Figure, Focus, Fog, Form, Grade, Lamp, Map, Material,
    Pattern, Probe, Quality, Sprite, Surface,
};

use crate::stage::*;

const TINTS: [(u32, char); 3] = [(0xff2020, 'R'), (0x20ff20, 'G'), (0x2020ff, 'B')];

fn triangles(stage: &mut Stage) -> u64 {
    stage.draw();
    stage.renderer.statistics().triangles
}

fn crate_place(nth: usize) -> Vec3 {
    Vec3::new((nth % 100) as f32 * 1.5 - 75.0, 0.5, (nth / 100) as f32 * -1.5)
}

/// No two have quite the same colour.
fn add_ten_thousand_crates(stage: &mut Stage) {
    for nth in 0..10_000 {
        let mut material = Material { pattern: Pattern::Crate, ..matt(TINTS[nth % 3].0) };
        material.color.rgb *= 1.0 - nth as f32 * 2e-5;
        stage.add_box(crate_place(nth), Vec3::ONE, material).seed = nth as u32;
    }
}

#[test]
fn a_far_sphere_has_fewer_triangles_and_looks_the_same() {
    let mut stage = Stage::new(Quality::High);
    stage.add(stage.sphere, Vec3::ZERO, Vec3::ONE, matt(0xff2020));
    (stage.sky.sun_strength, stage.sky.haze_distance) = (0.0, f32::INFINITY);
    stage.draw();
    let counts = [2.5, 15.0, 80.0].map(|distance| {
        stage.camera = Camera::looking_at(Vec3::Z * distance, Vec3::ZERO);
        let [(full, most), (simpler, count)] = [1e4, 1.0].map(|fineness| {
            stage.instances[0].detail.fineness = fineness;
            (stage.shoot(), stage.renderer.statistics().triangles)
        });
        assert_eq!(hue(simpler.at(Vec3::ZERO)), 'R');
        // Its outline may stray by part of a pixel.
        assert!(simpler.changes(&full, 60) <= 12, "{distance}: {}", simpler.changes(&full, 60));
        count as f32 / most as f32
    });
    assert!(counts[0] == 1.0 && counts[1] < 0.5 && counts[2] < counts[1] / 2.0, "{counts:?}");
}

#[test]
fn past_its_own_draw_distance_an_instance_and_its_shadow_are_gone() {
    let mut stage = Stage::new(Quality::Low);
    stage.camera = Camera::looking_at(Vec3::new(0.0, 6.0, 8.0), Vec3::ZERO);
    stage.add_floor(matt(0xa0a0a0));
    stage.add_box(Vec3::new(3.0, 0.5, 0.0), Vec3::ONE, matt(0x00ff00));
    let without = stage.shoot();
    stage.add_box(Vec3::Y * 0.5, Vec3::ONE, matt(0xff0000));
    let with = stage.shoot();
    assert!(with.changes(&without, 20) > 200);
    for (draw_distance, expected) in [(10.0, with), (8.0, without)] {
        stage.instances[2].detail.draw_distance = draw_distance;
        assert_eq!(stage.shoot().changes(&expected, 1), 0, "{draw_distance}");
    }
}

#[test]
fn what_is_out_of_view_is_drawn_only_where_its_shadow_may_matter() {
    let mut stage = Stage::new(Quality::Low);
    stage.sky.sun_direction = Vec3::Z + Vec3::Y * 0.2;
    stage.add_wall(matt(0xa0a0a0));
    let (lit, bare) = (stage.shoot().at(Vec3::ZERO), triangles(&mut stage));
    let mut cost = |at: Vec3, casts_shadow| {
        stage.add_box(at, Vec3::ONE, matt(0xff0000)).detail.casts_shadow = casts_shadow;
        let found = (triangles(&mut stage) - bare, stage.shoot().at(Vec3::ZERO)[0] < lit[0] - 50);
        stage.instances.pop();
        found
    };
    let behind = Vec3::new(0.0, 4.0, 20.0);
    assert_eq!(cost(Vec3::new(1.5, 0.0, 1.0), false), (12, false));
    assert_eq!(cost(behind, false), (0, false));
    assert_eq!(cost(behind, true), (12, true), "it is in the finest cascade alone");
    assert_eq!(cost(Vec3::X * 3000.0, true), (0, false));
}

#[test]
fn ten_thousand_crates_of_different_colours_take_under_thirty_draws() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.sky.haze_distance, stage.sky.sun_direction) = (1000.0, Vec3::new(0.3, 1.0, 0.2));
        stage.add_floor(matt(0x404040));
        add_ten_thousand_crates(&mut stage);
        stage.camera = Camera::looking_at(Vec3::new(0.0, 110.0, 70.0), Vec3::Z * -60.0);
        // The first frame also gathers the sky's light.
        stage.draw();
        let all = stage.renderer.statistics();
        println!("{quality:?}: {} draws, {} triangles", all.draws, all.triangles);
        assert!(all.draws < 30 && all.triangles > 2 * 12 * 10_000, "{all:?}");

        let middle = crate_place(5050);
        stage.camera = Camera::looking_at(middle + Vec3::new(0.0, 9.0, 3.0), middle);
        let (shot, near) = (stage.shoot(), stage.renderer.statistics());
        assert!(near.draws < 30 && near.triangles < all.triangles, "{near:?}");
        for nth in (5047..5054).chain(5147..5154) {
            assert_eq!(hue(shot.at(crate_place(nth) + Vec3::Y * 0.5)), TINTS[nth % 3].1, "{nth}");
        }
    }
}

/// Each of the two frames in flight has a buffer for what it sends, which grows to fit. So the bytes that are held tell whether
/// the second had to send the crates too.
#[test]
fn still_instances_are_sent_once_and_one_that_moves_is_sent_alone() {
    const CRATES_BYTES: u64 = 1_000_000;
    let mut stage = Stage::new(Quality::Low);
    (stage.sky, stage.camera) =
        (even_sky(0.6), Camera::looking_at(Vec3::new(0.0, 20.0, 5.0), Vec3::Y * 20.0));
    add_ten_thousand_crates(&mut stage);
    let held = |stage: &mut Stage| {
        stage.draw();
        stage.renderer.statistics().bytes
    };
    // The pattern's picture arrives first, so that its bytes are not counted.
    let crates = stage.instances.split_off(1);
    (0..4).for_each(|_| stage.draw());
    stage.instances.extend(crates);
    let first = held(&mut stage);
    (0..3).for_each(|_| stage.draw());
    for nth in [3, 9000] {
        stage.instances[nth].transform = Mat4::from_translation(Vec3::new(0.0, 20.0, nth as f32 / 9000.0));
        stage.instances[nth].material.color = Color::hex(TINTS[nth.min(4) % 3].0);
        assert_eq!(hue(stage.shoot().at(Vec3::Y * 20.0)), TINTS[nth.min(4) % 3].1);
    }
    assert!(held(&mut stage) < first + CRATES_BYTES / 4);

    for _ in 0..2 {
        stage.instances.iter_mut().for_each(|it| it.transform.w_axis.x += 0.01);
        stage.draw();
    }
    assert!(held(&mut stage) > first + CRATES_BYTES);
}

#[test]
fn a_large_picture_arrives_whole_over_several_frames() {
    let mut stage = Stage::new(Quality::Low);
    // 16 MB, whose rows go from red through green to blue.
    let picture = picture([2048; 2], |_, y| Color::hex(TINTS[y as usize * 3 / 2048].0).to_srgb8());
    let color = Some(Map { picture, wrap: [Wrap::Clamp; 2], pixelated: false });
    let material = stage.material(Surface { color, unlit: true, ..Surface::default() });
    stage.add_box(Vec3::Z * -0.5, Vec3::new(4.0, 4.0, 1.0), material);
    // A scene that is not final must not be kept.
    stage.revision = Some(1);
    let settled = [(); 5].map(|()| {
        stage.draw();
        stage.renderer.is_settled()
    });
    assert_eq!(settled, [false, false, false, true, true]);
    let shot = stage.shoot();
    assert_eq!([1.8, 0.0, -1.8].map(|y| hue(shot.at(Vec3::Y * y))), ['R', 'G', 'B']);
}

#[test]
fn every_quality_draws_every_feature_at_once_and_much_alike() {
    let mut stage = Stage::new(Quality::High);
    stage.camera = Camera::looking_at(Vec3::new(0.0, 4.0, 7.0), Vec3::ZERO);
    (stage.sky.clouds, stage.sky.fog, stage.sky.draw_distance) =
        (0.4, Some(Fog { distance: 200.0, ..Fog::default() }), 300.0);
    stage.add_floor(Material { pattern: Pattern::Grid, ..matt(0x303030) });
    let place = |nth: i32| Vec3::new(nth as f32 * 1.3, 0.0, 0.0);
    let map = Some(Map {
        picture: picture([4; 2], |_, _| [255, 0, 0, 255]),
        wrap: [Wrap::Repeat; 2],
        pixelated: true,
    });
    let cut = Surface { color: map, blending: Blending::Cutout(0.5), ..Surface::default() };
    let added = Surface { unlit: true, blending: Blending::Additive, ..Surface::default() };
    let reflecting = Surface { reflection: Some((panorama(|_| Vec3::Z), 1.0)), ..Surface::default() };
    let [cut, added, reflecting] = [cut, added, reflecting].map(|it| stage.material(it));
    for (nth, material) in [
        (-3, cut),
        (-2, Material { color: Color::hex(0x00ff00), ..added }),
        (-1, Material { roughness: 0.0, ..reflecting }),
    ] {
        stage.add_box(place(nth), Vec3::new(1.0, 0.4, 1.0), material);
    }
    let figure = Figure::Shape(SpriteShape::Square);
    let form = Form::Facing { position: place(0) + Vec3::Y * 0.2, size: 0.8, angle: 0.0 };
    stage.sprites.push(Sprite { form, figure, colors: [Color::hex(0xff00ff); 2], glow: 1.0 });
    stage.pictures.push(quarters());
    let (figure, color) = (Figure::Picture(0, [Vec2::splat(0.75); 2]), Color::hex(0xffff00));
    stage.decals.push(Decal {
        place: Affine3::from_translation(place(1)),
        figure,
        color,
        roughness: 1.0,
        glow: 0.0,
    });
    stage
        .lamps
        .push(Lamp { casts_shadows: true, ..lamp(place(3) + Vec3::Y, Vec3::new(0.0, 15.0, 15.0), 2.0) });
    let (position, size) = (Vec3::Y * 2.0, Vec3::splat(5.0));
    stage.probes.push(Probe {
        id: 1,
        position,
        rotation: Default::default(),
        size,
        strength: 1.0,
        revision: 0,
    });
    stage.effects = Effects {
        bloom: Some(Bloom { threshold: 1.0, strength: 0.1, spread: 0.5 }),
        focus: Some(Focus { distance: 8.0, range: 3.0, blur: 1.0 }),
        grade: Some(Grade { contrast: 0.1, saturation: 0.1, tint: Vec3::ONE }),
        vignette: 0.2,
        grain: 0.1,
        ..Effects::default()
    };
    let mut shots = Vec::new();
    for quality in Quality::ALL {
        stage.renderer.set_quality(Some(quality)).unwrap();
        // Frames in flight are what the synchronization checks need.
        (0..2).for_each(|_| stage.draw());
        let shot = stage.shoot();
        let hues =
            String::from_iter([-3, -2, -1, 0, 1, 3].map(|nth| hue(shot.at(place(nth) + Vec3::Y * 0.2))));
        assert_eq!(hues, "RGBMYC", "{quality:?}");
        shots.push(shot);
    }
    assert!(shots.iter().all(|it| it.changes(&shots[2], 40) < 600));
}
