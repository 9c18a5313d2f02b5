//! Point and spot lights, many at once, and their shadows.

use glam::{Vec2, Vec3};
use wirework_render_vk::{Camera, Lamp, Quality};

use crate::stage::*;

/// A white wall in the dark.
fn dark_wall(quality: Quality) -> Stage {
    let mut stage = Stage::new(quality);
    (stage.sky, stage.effects.occlusion) = (even_sky(0.0), None);
    stage.add_wall(matt(0xffffff));
    stage
}

#[test]
fn a_point_light_falls_with_the_square_of_distance_and_ends_at_its_range() {
    let color = Vec3::new(0.6, 0.3, 0.15);
    for quality in QUALITIES {
        let mut stage = dark_wall(quality);
        assert_near(stage.shoot().at(Vec3::ZERO), [0; 3], 1);
        for height in [1.0, 2.0, 3.0] {
            stage.lamps = vec![lamp(Vec3::Z * height, color, 100.0)];
            let shot = stage.shoot();
            for point in [Vec3::ZERO, Vec3::X * 1.5] {
                let distance = point.distance(Vec3::Z * height);
                assert_light(shot.light(point), color * height / distance.powi(3), 0.06);
            }
        }
        let [short, long] = [2.0, 100.0].map(|range| {
            stage.lamps = vec![lamp(Vec3::Z, Vec3::ONE, range)];
            let shot = stage.shoot();
            [0.5, 1.8].map(|x| shot.at(Vec3::X * x)[0])
        });
        assert!(short[0] > 150 && short[1] <= 1 && long[1] > 70, "{short:?} {long:?}");
    }
}

#[test]
fn a_spot_light_is_whole_within_its_cone_and_fades_to_its_edge() {
    let mut stage = dark_wall(Quality::High);
    stage.lamps = vec![lamp(Vec3::Z * 2.0, Vec3::splat(2.5), 50.0)];
    let point = stage.shoot();
    let at = |angle: f32| Vec3::X * 2.0 * angle.tan();
    for aim in [0.0_f32, 0.4] {
        stage.lamps[0].direction = Vec3::new(aim.sin(), 0.0, -aim.cos());
        stage.lamps[0].cone = Some([0.2, 0.5].map(f32::cos));
        let spot = stage.shoot();
        let shares = [0.0, 0.17, -0.17, -0.35, 0.54, -0.54]
            .map(|off| spot.light(at(aim + off)).x / point.light(at(aim + off)).x);
        assert!(shares[..3].iter().all(|it| (it - 1.0).abs() < 0.03), "{shares:?}");
        assert!((0.15..0.7).contains(&shares[3]) && shares[4].max(shares[5]) < 0.04, "{shares:?}");
    }
}

#[test]
fn each_of_five_hundred_lamps_lights_its_own_spot() {
    let mut stage = dark_wall(Quality::Low);
    stage.renderer.resize([384, 256]);
    let spots = (0..500)
        .map(|nth| (Vec2::new((nth % 25) as f32 - 12.0, (nth / 25) as f32 - 9.5).extend(0.0), nth % 3));
    stage
        .lamps
        .extend(spots.clone().map(|(at, channel)| lamp(at + Vec3::Z * 0.3, Vec3::AXES[channel] * 0.07, 0.6)));
    let head_on = Camera::looking_at(Vec3::Z * 23.0, Vec3::ZERO);
    let slanted = Camera::looking_at(Vec3::new(-16.0, 0.0, 24.0), Vec3::X * -2.0);
    for camera in [head_on, slanted, Camera { parallel: Some(23.0), ..slanted }] {
        stage.camera = camera;
        let shot = stage.shoot();
        for (at, channel) in spots.clone() {
            assert_eq!(hue(shot.at(at)), ['R', 'G', 'B'][channel], "{at}");
            assert_eq!(hue(shot.at(at + Vec3::new(0.5, 0.5, 0.0))), 'K', "{at}");
        }
    }
}

#[test]
fn a_lamp_that_is_behind_the_camera_or_beside_the_view_lights_all_of_it() {
    let mut stage = dark_wall(Quality::Low);
    for position in [Vec3::Z * 8.0, Vec3::new(9.0, 0.0, 6.0), Vec3::new(0.0, -8.0, 5.0)] {
        stage.lamps = vec![lamp(position, Vec3::splat(25.0), 60.0)];
        let shot = stage.shoot();
        for point in (0..35).map(|nth| Vec3::new((nth % 7 - 3) as f32, (nth / 7 - 2) as f32, 0.0)) {
            assert_light(
                shot.light(point),
                Vec3::splat(25.0 * position.z / point.distance(position).powi(3)),
                0.06,
            );
        }
    }
}

#[test]
fn a_lamp_casts_shadows_every_way_and_leaves_no_acne() {
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        (stage.sky, stage.effects.occlusion) = (even_sky(0.0), None);
        for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let (side, up) = way.any_orthonormal_pair();
            stage.instances.clear();
            stage.add_box(way * 4.5, way.abs() + (1.0 - way.abs()) * 40.0, matt(0xffffff));
            // It is off the middle, so that a view from the lamp which was mirrored or turned would show.
            let (blocker, shadow) = (way * 2.0 + side * 0.8 + up * 0.4, way * 4.0 + side * 1.6 + up * 0.8);
            stage.add_box(blocker, Vec3::splat(0.4), matt(0xffffff));
            stage.camera = Camera { vertical_fov: 1.6, ..Camera::looking_at(side * -2.0, way * 4.0) };
            let cone = (way.z > 0.0).then_some([0.6, 0.5]);
            let [plain, casting] = [false, true].map(|casts_shadows| {
                stage.lamps = vec![Lamp {
                    casts_shadows,
                    cone,
                    direction: way,
                    ..lamp(Vec3::ZERO, Vec3::splat(10.0), 30.0)
                }];
                stage.shoot()
            });
            assert!(plain.at(shadow)[0] > 140 && casting.at(shadow)[0] < 10, "{quality:?} {way}");
            assert!(casting.changes(&plain, 6) < 400, "{quality:?} {way} {}", casting.changes(&plain, 6));
        }
    }
}

#[test]
fn only_the_nearest_lamps_cast_shadows_as_far_as_the_quality_allows() {
    for (quality, most) in [(Quality::Low, 2), (Quality::High, 4)] {
        let mut stage = dark_wall(quality);
        stage.camera = Camera { parallel: Some(12.0), ..Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO) };
        stage.camera.position.x = -0.5;
        // From the nearest, each 2 m further than the last.
        let spots = [0.5, -4.1, 5.2, -8.3].map(|x| Vec3::X * x);
        for spot in spots.into_iter().rev() {
            stage
                .lamps
                .push(Lamp { casts_shadows: true, ..lamp(spot + Vec3::new(0.0, 1.0, 1.0), Vec3::ONE, 2.5) });
            stage.add_box(spot + Vec3::new(0.0, 0.5, 0.5), Vec3::splat(0.3), matt(0xffffff));
        }
        for asked in [0, 1, 3, 4] {
            stage.effects.casting_lamps = asked;
            let shot = stage.shoot();
            let shaded = spots.map(|it| shot.at(it)[0] < 60);
            assert_eq!(shaded, [0, 1, 2, 3].map(|nth| nth < asked.min(most)), "{quality:?} {asked}");
        }
    }
}
