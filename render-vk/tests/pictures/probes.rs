//! Rooms that are lit by, and mirror, their own insides.

use glam::{Quat, Vec3};
use wirework_render_vk::{Camera, Lamp, Material, Probe, Quality};

use crate::stage::*;

const PROBE: Probe = Probe {
    id: 1,
    position: Vec3::ZERO,
    rotation: Quat::IDENTITY,
    size: Vec3::splat(6.0),
    strength: 1.0,
    revision: 0,
};
/// The front of a white cube that is low in the room.
const FRONT: Vec3 = Vec3::new(0.0, -1.0, -0.5);

/// A closed room of 6 m round the origin under a blue sky, seen from inside. Its walls are +X, -X, +Y, -Y, +Z and -Z.
fn room(quality: Quality, walls: [Material; 6]) -> Stage {
    let mut stage = Stage::new(quality);
    (stage.sky, stage.effects.occlusion) = (pictured_sky(panorama(|_| Vec3::Z * 0.6)), None);
    stage.camera = Camera::looking_at(Vec3::Z * 2.5, FRONT);
    for (way, material) in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).zip(walls) {
        stage.add_box(way * 3.25, 7.0 - way.abs() * 6.5, material);
    }
    stage.add_box(FRONT - Vec3::Z * 0.5, Vec3::ONE, matt(0xffffff));
    stage
}

#[test]
fn a_closed_room_is_lit_by_its_walls_and_not_by_the_sky() {
    for quality in QUALITIES {
        let mut stage = room(quality, [Material { glow: 2.0, ..matt(0x800000) }; 6]);
        assert_eq!(hue(stage.shoot().at(FRONT)), 'B');
        stage.probes.push(PROBE);
        let shot = stage.shoot();
        let (cube, wall) = (shot.light(FRONT), shot.light(Vec3::new(1.5, 0.0, -3.0)));
        assert!(wall.x > 0.45 && wall.z < 0.01, "{wall}");
        assert_light(cube, wall, 0.06);

        stage.probes[0].strength = 0.5;
        assert_light(stage.shoot().light(FRONT), cube * 0.5, 0.04);
        stage.camera = Camera::looking_at(Vec3::Z * 12.0, Vec3::ZERO);
        stage.instances[4].material = matt(0xffffff);
        assert_light(stage.shoot().light(Vec3::Z * 3.5), Vec3::Z * 0.6, 0.03);
    }
}

#[test]
fn a_mirror_floor_shows_each_wall_where_it_stands() {
    let [red, green, blue] = Vec3::AXES.map(|it| glowing(it * 0.3));
    for quality in QUALITIES {
        let mut stage = room(quality, [red, green, matt(0), mirror(), matt(0), blue]);
        stage.sky = even_sky(0.5);
        stage.instances.pop();
        stage.camera = Camera {
            vertical_fov: 1.5,
            ..Camera::looking_at(Vec3::new(2.0, -1.0, 2.5), Vec3::new(0.0, -3.0, -2.0))
        };
        // Points on each side of the two far corners, as the floor's plane mirrors them.
        let images =
            [(3.0, -2.4), (2.4, -3.0), (-2.4, -3.0), (-3.0, -2.4)].map(|(x, z)| Vec3::new(x, -5.0, z));
        let hues = |shot: Shot| String::from_iter(images.map(|it| hue(shot.at(it))));
        assert_eq!(hues(stage.shoot()), "WWWW");
        stage.probes.push(PROBE);
        assert_eq!(hues(stage.shoot()), "RBBG");
        stage.probes[0].rotation = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        assert_eq!(hues(stage.shoot()), "RBBG");
    }
}

#[test]
fn a_probe_is_caught_again_when_a_lamp_or_its_revision_changes_and_not_otherwise() {
    let mut stage = room(Quality::Low, [matt(0xc0c0c0); 6]);
    stage.probes.push(PROBE);
    // It is behind the cube, so only what bounces reaches the front of that.
    stage.lamps.push(lamp(Vec3::new(0.0, 1.5, -1.5), Vec3::X * 5.0, 20.0));
    assert_eq!(hue(stage.shoot().at(FRONT)), 'R');

    stage.lamps[0].color = Vec3::Y * 5.0;
    stage.draw();
    stage.lamps[0].color = Vec3::Z * 5.0;
    stage.draw();
    assert!(!stage.renderer.is_settled(), "it rests between catches");
    (0..12).for_each(|_| stage.draw());
    assert!(stage.renderer.is_settled());
    assert_eq!(hue(stage.shoot().at(FRONT)), 'B');

    let lit = stage.lamps[0];
    for dimmed in [Lamp { range: Some(1.0), ..lit }, Lamp { cone: Some([1.0, 0.99]), ..lit }] {
        let hues = [dimmed, lit].map(|lamp| {
            stage.lamps[0] = lamp;
            hue(stage.shoot().at(FRONT))
        });
        assert_eq!(hues, ['K', 'B'], "{dimmed:?}");
    }

    stage.instances[4].material = glowing(Vec3::X);
    assert_eq!(hue(stage.shoot().at(FRONT)), 'B');
    stage.probes[0].revision += 1;
    assert!(stage.shoot().at(FRONT)[0] > 150);
}
