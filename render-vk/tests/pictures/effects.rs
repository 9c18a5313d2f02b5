//! What is done to the picture of a scene, and how what is held fares under that.

use glam::{Affine3, Vec3, Vec4};
use wirework_assets::model;
use wirework_render_vk::{Bloom, Camera, Color, Focus, Grade, Look, Material, Occlusion, Quality, Surface};

use crate::models;
use crate::stage::*;

const UNCHANGED: Grade = Grade { contrast: 0.0, saturation: 0.0, tint: Vec3::ONE };
/// Blur is a share of the picture's height, and needs this much to be some pixels wide.
const TALL: [u32; 2] = [128, 384];

/// How many pixels it takes to go most of the way from light to dark across the top edge of something, which is at a point.
fn edge_width(shot: &Shot, camera: &Camera, point: Vec3) -> usize {
    let at = camera.project(point, TALL).unwrap().as_uvec2();
    let column: Vec<i32> = (at.y - 10..=at.y + 10).map(|y| shot.pixel(at.x, y)[1]).collect();
    assert!(column[0] > column[20] + 80, "{column:?}");
    column.iter().filter(|it| (column[20] + 30..column[0] - 30).contains(it)).count()
}

/// A square of 10 cm that is held at a point.
fn shoot_held(stage: &mut Stage, color: Vec4, at: Vec3, nearness: f32) -> Shot {
    let square = models::square(model::Material { unlit: true, ..models::plain(color) }, &[]);
    let place = Affine3::from_translation(at) * Affine3::from_scale(Vec3::splat(0.1));
    models::shoot(stage, &square, Look { nearness, ..Look::at(place) }, |_| ())
}

#[test]
fn only_what_is_past_the_threshold_blooms_and_in_its_own_colour() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.0);
        stage.add_box(Vec3::X * -2.0, Vec3::new(0.8, 0.8, 0.01), glowing(Vec3::X * 8.0));
        stage.add_box(Vec3::X * 2.0, Vec3::new(0.8, 0.8, 0.01), glowing(Vec3::Y * 0.7));
        let mut halo = |bloom| {
            stage.effects.bloom = bloom;
            let shot = stage.shoot();
            assert!(shot.at(Vec3::new(2.0, 0.55, 0.0))[1] <= 3);
            [0.55, 0.85].map(|y| shot.at(Vec3::new(-2.0, y, 0.0)))
        };
        let bloom = Bloom { threshold: 1.0, strength: 0.3, spread: 0.5 };
        assert_near(halo(None)[0], [0; 3], 2);
        let [near, far] = halo(Some(bloom));
        assert!(hue(near) == 'R' && near[0] > far[0] + 20, "{near:?} {far:?}");
        assert!(halo(Some(Bloom { strength: 1.0, ..bloom }))[0][0] > near[0] + 20);
        assert!(halo(Some(Bloom { spread: 1.0, ..bloom }))[1][0] > far[0] + 3, "{quality:?}");
        assert_near(halo(Some(Bloom { threshold: 20.0, ..bloom }))[0], [0; 3], 2);
    }
}

#[test]
fn occlusion_darkens_a_corner_as_far_and_as_much_as_it_is_told() {
    let mut stage = Stage::new(Quality::High);
    (stage.sky, stage.camera) = (even_sky(0.6), Camera::looking_at(Vec3::new(0.0, 6.0, 7.0), Vec3::Z));
    stage.add_floor(matt(0xffffff));
    stage.add_wall(matt(0xffffff));
    let [off, usual, weak, narrow] = [None, Some((1.5, 1.0)), Some((1.5, 0.3)), Some((0.3, 1.0))].map(|it| {
        stage.effects.occlusion = it.map(|(radius, strength)| Occlusion { radius, strength });
        let shot = stage.shoot();
        [0.1, 0.45, 3.0].map(|z| shot.at(Vec3::Z * z)[0])
    });
    assert!(spread(off) <= 2 && (usual[2] - off[2]).abs() <= 2, "{off:?} {usual:?}");
    assert!(usual[0] + 10 < weak[0] && weak[0] + 5 < off[0], "{usual:?} {weak:?}");
    assert!(usual[1] + 6 < off[1] && (narrow[1] - off[1]).abs() <= 2, "{usual:?} {narrow:?}");
}

#[test]
fn only_what_is_nearer_or_farther_than_the_focus_is_blurred() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.renderer.resize(TALL);
        (stage.sky, stage.camera) = (even_sky(0.6), Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z));
        let edges = [(0.3, 1.5), (0.0, 6.0), (-0.3, 40.0)].map(|(y, far)| Vec3::new(0.0, y, -1.0) * far);
        for edge in edges {
            stage.add_box(edge + Vec3::Y * edge.z * 0.05, Vec3::new(1.0, 0.1, 0.001) * -edge.z, matt(0));
        }
        for (distance, expected) in
            [(None, [false; 3]), (Some(6.0), [true, false, true]), (Some(1.5), [false, true, true])]
        {
            stage.effects.focus = distance.map(|distance| Focus { distance, range: 0.5, blur: 1.0 });
            let shot = stage.shoot();
            let widths = edges.map(|it| edge_width(&shot, &stage.camera, it));
            assert!(
                widths.iter().zip(expected).all(|(&it, is_blurred)| if is_blurred {
                    it >= 5
                } else {
                    it <= 2
                }),
                "{quality:?} {distance:?} {widths:?}"
            );
        }
    }
}

#[test]
fn a_grade_tints_and_changes_saturation_and_contrast() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        let unlit = stage.material(Surface { unlit: true, ..Surface::default() });
        let patches = [(-2.0, 0x505050), (0.0, 0xb08060), (2.0, 0xc8c8c8)];
        for (x, rgb) in patches {
            stage.add_box(Vec3::X * x, Vec3::ONE, Material { color: Color::hex(rgb), ..unlit });
        }
        let mut graded = |grade| {
            stage.effects.grade = grade;
            let shot = stage.shoot();
            patches.map(|it| shot.at(Vec3::X * it.0))
        };
        let [dark, brown, light] = graded(None);
        assert_near(graded(Some(UNCHANGED))[1], brown, 2);
        assert!(spread(graded(Some(Grade { saturation: -1.0, ..UNCHANGED }))[1]) <= 1);
        assert!(spread(graded(Some(Grade { saturation: 0.6, ..UNCHANGED }))[1]) > spread(brown) + 25);
        for sign in [1, -1] {
            let [low, _, high] = graded(Some(Grade { contrast: sign as f32, ..UNCHANGED }));
            assert!((dark[0] - low[0]) * sign > 15 && (high[0] - light[0]) * sign > 15, "{low:?} {high:?}");
        }
        let tinted = graded(Some(Grade { tint: Vec3::new(1.0, 0.5, 0.0), ..UNCHANGED }))[2];
        assert_near(tinted, [light[0], light[1] * 73 / 100, 0], 3);
    }
}

#[test]
fn a_vignette_darkens_the_corners_and_grain_speckles_without_darkening() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.sky = even_sky(0.4);
        let plain = stage.shoot();
        let level = plain.pixel(96, 64)[0];
        assert!(spread(plain.pixels().flatten()) <= 3);
        let [weak, strong] = [0.3, 0.8].map(|vignette| {
            stage.effects.vignette = vignette;
            let shot = stage.shoot();
            assert!(spread([(0, 0), (191, 0), (0, 127), (191, 127)].map(|(x, y)| shot.pixel(x, y)[0])) <= 3);
            [(96, 64), (0, 64), (0, 0)].map(|(x, y)| shot.pixel(x, y)[0])
        });
        assert!(
            (strong[0] - level).abs() <= 2 && strong.array_windows().all(|[a, b]| *a > b + 30),
            "{strong:?}"
        );
        assert!(weak[2] < level - 30 && weak[2] > strong[2] + 30, "{weak:?}");

        (stage.effects.vignette, stage.effects.grain) = (0.0, 0.5);
        let grainy = stage.shoot();
        let mean = |shot: &Shot| shot.pixels().map(|it| it[0] as f32).sum::<f32>() / (192.0 * 128.0);
        assert!(grainy.changes(&plain, 4) > 10_000 && (mean(&grainy) - mean(&plain)).abs() < 1.0);
        assert_eq!(stage.shoot().image, grainy.image);
        stage.effects.grain_seed = 1;
        assert!(stage.shoot().changes(&grainy, 4) > 10_000);
    }
}

#[test]
fn what_is_held_is_graded_with_the_world_and_stays_in_front_of_a_wall_that_it_reaches_into() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.sky, stage.camera) = (even_sky(0.6), Camera::looking_at(Vec3::Z * 0.3, Vec3::ZERO));
        stage.add_wall(matt(0x00ff00));
        let (red, at) = (Vec4::new(0.6, 0.0, 0.0, 1.0), Vec3::Z * -0.5);
        let hues = |shot: Shot| [at, Vec3::X * 0.15].map(|it| hue(shot.at(it)));
        assert_eq!(hues(shoot_held(&mut stage, red, at, 1.0)), ['G', 'G']);
        assert_eq!(hues(shoot_held(&mut stage, red, at, 0.3)), ['R', 'G']);
        stage.effects.grade = Some(Grade { saturation: -1.0, ..UNCHANGED });
        assert_eq!(hues(shoot_held(&mut stage, red, at, 0.3)), ['W', 'W']);
    }
}

#[test]
fn what_is_held_is_never_blurred() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.renderer.resize(TALL);
        (stage.sky, stage.camera) = (even_sky(0.6), Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z));
        stage.effects.focus = Some(Focus { distance: 20.0, range: 1.0, blur: 1.0 });
        // The last is the tip of something long.
        for ahead in [0.3, 1.5] {
            let at = Vec3::NEG_Z * ahead;
            let shots = [1.0, 0.3].map(|nearness| shoot_held(&mut stage, Vec4::W, at, nearness));
            let widths = shots.map(|it| edge_width(&it, &stage.camera, at + Vec3::Y * 0.05));
            assert!(widths[0] >= 5 && widths[1] <= 2, "{quality:?} {ahead}: {widths:?}");
        }
    }
}
