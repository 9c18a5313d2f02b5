//! A sports car, 4.1 m long, standing on its wheels.

use glam::{Affine3, Vec3};

use super::sculptor::{Paint, Ring, Sculptor};
use crate::model::Model;

const WHEEL_RADIUS: f32 = 0.36;
/// From the middle of the car, across and along.
const WHEEL_PLACE: [f32; 2] = [0.86, 1.3];

pub(super) fn car() -> Model {
    let mut it = Sculptor::new(&[
        Paint("paint", 0xe8453c, 0.3, 0.0, 0.0),
        Paint("glass", 0x16212e, 0.12, 0.0, 0.0),
        Paint("rubber", 0x22252b, 0.9, 0.0, 0.0),
        Paint("chrome", 0xd5d8de, 0.35, 0.6, 0.0),
        Paint("stripes", 0xf4f1ea, 0.4, 0.0, 0.0),
        Paint("headlamps", 0xfff4d6, 0.3, 0.0, 1.0),
        Paint("tail_lamps", 0xff3020, 0.3, 0.0, 1.2),
    ]);
    it.node("body", None, Vec3::ZERO);
    let section = |(z, wide, low, high): (f32, f32, f32, f32)| Ring::frame([0.0, z], wide, [low, high], 0.4);
    let hull = [
        (2.08, 0.68, 0.36, 0.58),
        (1.85, 0.8, 0.3, 0.7),
        (1.3, 0.86, 0.28, 0.83),
        (0.7, 0.84, 0.28, 0.88),
        (-1.3, 0.86, 0.28, 0.93),
        (-1.85, 0.82, 0.34, 0.91),
        (-2.0, 0.76, 0.44, 0.86),
    ];
    it.loft("paint", &hull.map(section));
    let level = |(y, z, wide, long): (f32, f32, f32, f32)| Ring::slab([0.0, y, z], [wide, long], 0.22);
    it.loft("glass", &[(0.84, -0.3, 0.73, 1.15), (1.26, -0.38, 0.58, 0.5)].map(level));
    it.loft("paint", &[(1.255, -0.38, 0.6, 0.53), (1.3, -0.38, 0.54, 0.45)].map(level));
    it.block("rubber", [0.0, 0.46, 2.07], [0.36, 0.06, 0.03], 0);
    it.block("rubber", [0.0, 0.32, 1.92], [0.76, 0.03, 0.18], 0);
    it.block("rubber", [0.0, 0.45, -1.95], [0.72, 0.07, 0.09], 0);
    it.block("stripes", [0.0, 1.2, -1.84], [0.86, 0.028, 0.2], 0);
    for side in [1.0, -1.0] {
        it.place = Affine3::from_scale(Vec3::new(side, 1.0, 1.0));
        let stripe = |&(z, _, _, high): &(f32, f32, f32, f32)| {
            Ring::frame([0.13, z], 0.075, [high - 0.02, high + 0.004], 0.1)
        };
        it.loft("stripes", &hull.iter().map(stripe).collect::<Vec<_>>());
        it.block("stripes", [0.13, 1.294, -0.38], [0.075, 0.01, 0.45], 0);
        it.block("headlamps", [0.52, 0.53, 2.04], [0.14, 0.045, 0.055], 0);
        it.block("tail_lamps", [0.48, 0.73, -1.99], [0.2, 0.05, 0.03], 0);
        it.block("rubber", [0.55, 1.04, -1.8], [0.025, 0.15, 0.08], 0);
        it.block("rubber", [0.83, 0.33, 0.0], [0.04, 0.055, 0.85], 0);
        it.block("paint", [0.8, 0.95, 0.5], [0.08, 0.045, 0.035], 0);
        for along in [1.0, -1.0] {
            it.put([0.0, WHEEL_RADIUS + 0.04, along * WHEEL_PLACE[1]], [0.0, 0.0, -90.0 * side]);
            let arch = |(y, radius): (f32, f32)| {
                let mut ring = Ring::round(y, radius, 14);
                ring.points.iter_mut().for_each(|it| it.x = (it.x * side).min(0.11) * side);
                ring
            };
            it.loft("rubber", &[(0.7, 0.44), (0.875, 0.43)].map(arch));
        }
    }
    for (name, across, along) in [
        ("front_left", 1.0, 1.0),
        ("front_right", -1.0, 1.0),
        ("rear_left", 1.0, -1.0),
        ("rear_right", -1.0, -1.0),
    ] {
        it.node(
            &format!("wheel_{name}"),
            None,
            Vec3::new(across * WHEEL_PLACE[0], WHEEL_RADIUS, along * WHEEL_PLACE[1]),
        );
        it.put([0.0; 3], [0.0, 0.0, -90.0 * across]);
        it.lathe(
            "rubber",
            16,
            &[
                (-0.15, 0.31),
                (-0.11, WHEEL_RADIUS),
                (0.11, WHEEL_RADIUS),
                (0.15, 0.31),
                (0.15, 0.24),
                (0.1, 0.23),
            ],
        );
        it.lathe("chrome", 10, &[(0.1, 0.08), (0.148, 0.06)]);
        let wheel = it.place;
        for spoke in 0..5 {
            it.place = wheel * Affine3::from_rotation_y((72.0 * spoke as f32).to_radians());
            it.block("chrome", [0.0, 0.12, 0.13], [0.036, 0.022, 0.115], 0);
        }
    }
    it.model
}
