//! Small things. Each stands on its origin, but for the coin, which is round it, and the blaster, which is held there.

use glam::{Affine3, Vec3};

use super::sculptor::{Paint, Ring, Sculptor};
use crate::model::Model;

fn prop(name: &str, paints: &[Paint], sculpt: impl FnOnce(&mut Sculptor)) -> Model {
    let mut it = Sculptor::new(paints);
    it.node(name, None, Vec3::ZERO);
    sculpt(&mut it);
    it.model
}

/// An uneven ball, by its middle and half its size. Each `seed` gives another.
fn lump(it: &mut Sculptor, paint: &str, middle: [f32; 3], half: [f32; 3], seed: u32) {
    let ring = |(row, (y, radius)): (u32, (f32, f32))| {
        let mut ring = Ring::round(y, radius, 7);
        for (column, point) in (0..).zip(&mut ring.points) {
            let noise = ((seed * 64 + row * 8 + column + 1).wrapping_mul(0x9e37_79b9) >> 24) as f32 / 255.0;
            *point =
                Vec3::from(middle) + *point * Vec3::from(half) * Vec3::splat(0.88 + 0.24 * noise).with_y(1.0);
        }
        ring
    };
    let rows = [(-1.0, 0.45), (-0.5, 0.92), (0.15, 1.0), (0.7, 0.72), (1.0, 0.3)];
    it.loft(paint, &(0..).zip(rows).map(ring).collect::<Vec<_>>());
}

pub(super) fn barrel() -> Model {
    prop(
        "barrel",
        &[Paint("wood", 0xa9743f, 0.8, 0.0, 0.0), Paint("hoops", 0x4b5059, 0.45, 0.7, 0.0)],
        |it| {
            it.lathe(
                "wood",
                12,
                &[(0.0, 0.29), (0.3, 0.37), (0.7, 0.37), (1.0, 0.29), (1.0, 0.255), (0.96, 0.25)],
            );
            for (y, radii) in
                [(0.08, [0.325, 0.342]), (0.31, [0.382; 2]), (0.63, [0.382; 2]), (0.86, [0.342, 0.325])]
            {
                it.lathe("hoops", 12, &[(y, radii[0]), (y + 0.06, radii[1])]);
            }
        },
    )
}

pub(super) fn blaster() -> Model {
    let paints = [
        Paint("shell", 0xeef0f2, 0.4, 0.0, 0.0),
        Paint("frame", 0x2b303a, 0.5, 0.3, 0.0),
        Paint("paint", 0xf08a24, 0.4, 0.0, 0.0),
        Paint("charge", 0x38e1ff, 0.3, 0.0, 1.5),
    ];
    prop("blaster", &paints, |it| {
        let section =
            |(z, wide, low, high): (f32, f32, f32, f32)| Ring::frame([0.0, z], wide, [low, high], 0.45);
        let shell = [
            (-0.08, 0.018, 0.06, 0.1),
            (-0.05, 0.03, 0.045, 0.125),
            (0.1, 0.032, 0.04, 0.125),
            (0.17, 0.025, 0.055, 0.112),
        ];
        it.loft("shell", &shell.map(section));
        it.block("paint", [0.0, 0.128, 0.02], [0.014, 0.009, 0.07], 0);
        it.block("charge", [0.0, 0.085, 0.045], [0.034, 0.009, 0.045], 0);
        it.block("frame", [0.0, 0.02, 0.045], [0.005, 0.022, 0.006], 0);
        it.put([0.0; 3], [14.0, 0.0, 0.0]);
        it.block("frame", [0.0, -0.005, -0.01], [0.019, 0.065, 0.028], 0);
        it.put([0.0, 0.084, 0.0], [90.0, 0.0, 0.0]);
        it.lathe("frame", 10, &[(0.16, 0.018), (0.27, 0.018)]);
        it.lathe("paint", 10, &[(0.25, 0.022), (0.265, 0.03), (0.3, 0.027), (0.3, 0.015), (0.28, 0.014)]);
        [0.185, 0.215].into_iter().for_each(|y| it.lathe("charge", 10, &[(y, 0.025), (y + 0.012, 0.025)]));
    })
}

pub(super) fn coin() -> Model {
    prop("coin", &[Paint("gold", 0xffc933, 0.3, 0.4, 0.3)], |it| {
        it.put([0.0; 3], [90.0, 0.0, 0.0]);
        let face = [(0.025, 0.26), (0.05, 0.28), (0.05, 0.33), (0.03, 0.35)];
        let both: Vec<(f32, f32)> =
            face.iter().map(|&(y, radius)| (-y, radius)).chain(face.into_iter().rev()).collect();
        it.lathe("gold", 16, &both);
        it.put([0.0; 3], [0.0, 0.0, 45.0]);
        it.block("gold", [0.0; 3], [0.12, 0.12, 0.055], 0);
    })
}

pub(super) fn cone() -> Model {
    prop("cone", &[Paint("paint", 0xff6a1f, 0.5, 0.0, 0.0), Paint("band", 0xf4f1ea, 0.4, 0.0, 0.0)], |it| {
        it.block("paint", [0.0, 0.025, 0.0], [0.22, 0.025, 0.22], 0);
        it.lathe("paint", 12, &[(0.04, 0.165), (0.7, 0.033)]);
        it.lathe("band", 12, &[(0.32, 0.113), (0.48, 0.081)]);
    })
}

pub(super) fn flag() -> Model {
    prop("flag", &[Paint("pole", 0xe9e4d8, 0.4, 0.3, 0.0), Paint("cloth", 0xe8453c, 0.8, 0.0, 0.0)], |it| {
        it.lathe(
            "pole",
            8,
            &[(0.0, 0.22), (0.08, 0.2), (0.12, 0.04), (2.3, 0.035), (2.36, 0.08), (2.44, 0.03)],
        );
        let fold =
            |(x, z, half): (f32, f32, f32)| Ring::frame([z, x], 0.012, [1.92 - half, 1.92 + half], 0.3);
        it.put([0.0; 3], [0.0, 90.0, 0.0]);
        it.loft(
            "cloth",
            &[(0.03, 0.0, 0.32), (0.35, 0.06, 0.24), (0.7, -0.05, 0.14), (1.05, 0.03, 0.02)].map(fold),
        );
    })
}

pub(super) fn pine() -> Model {
    prop("pine", &[Paint("bark", 0x6b4a2f, 0.9, 0.0, 0.0), Paint("leaves", 0x2f7048, 0.9, 0.0, 0.0)], |it| {
        it.lathe("bark", 6, &[(0.0, 0.26), (0.3, 0.19), (1.4, 0.16)]);
        for (y, radius) in [(0.9, 1.35), (1.8, 1.1), (2.65, 0.85), (3.45, 0.58)] {
            it.place = Affine3::from_rotation_y(y * 2.0);
            it.lathe("leaves", 8, &[(y, radius * 0.85), (y + 0.12, radius), (y + 1.0 + radius * 0.5, 0.02)]);
        }
    })
}

pub(super) fn rock() -> Model {
    prop("rock", &[Paint("stone", 0x8d9099, 0.9, 0.0, 0.0)], |it| {
        lump(it, "stone", [0.0, 0.38, 0.0], [0.7, 0.42, 0.55], 3);
        lump(it, "stone", [0.55, 0.17, 0.35], [0.32, 0.2, 0.3], 5);
    })
}

pub(super) fn tree() -> Model {
    prop("tree", &[Paint("bark", 0x7a5535, 0.9, 0.0, 0.0), Paint("leaves", 0x5aa647, 0.9, 0.0, 0.0)], |it| {
        it.lathe("bark", 6, &[(0.0, 0.3), (0.35, 0.19), (2.2, 0.14)]);
        lump(it, "leaves", [0.0, 2.85, 0.0], [1.2, 1.0, 1.2], 1);
        lump(it, "leaves", [0.8, 2.2, 0.35], [0.75, 0.6, 0.75], 2);
        lump(it, "leaves", [-0.7, 2.3, -0.4], [0.8, 0.62, 0.8], 7);
    })
}

pub(super) fn bush() -> Model {
    prop("bush", &[Paint("leaves", 0x4c8f3e, 0.9, 0.0, 0.0)], |it| {
        lump(it, "leaves", [0.0, 0.42, 0.0], [0.62, 0.5, 0.62], 4);
        lump(it, "leaves", [0.5, 0.26, 0.25], [0.4, 0.32, 0.4], 6);
    })
}

/// Thin stalks that lean out from round the origin. `tip` adds what is on the end of one, which is at the origin by then.
fn tuft(it: &mut Sculptor, count: usize, [wide, tall]: [f32; 2], tip: impl Fn(&mut Sculptor, usize)) {
    for nth in 0..count {
        let (around, out) = (nth as f32 * 2.4, (nth as f32 + 0.5) / count as f32);
        let (height, foot) = (tall * (1.0 - 0.09 * (nth * 3 % 5) as f32), Vec3::new(0.3 * out, -0.03, 0.0));
        it.place = Affine3::from_rotation_y(around)
            * Affine3::from_translation(foot)
            * Affine3::from_rotation_z(-0.45 * out);
        it.blade("leaves", wide, height);
        it.place *= Affine3::from_translation(Vec3::Y * height);
        tip(it, nth);
    }
}

pub(super) fn grass() -> Model {
    prop("grass", &[Paint("leaves", 0x76a343, 0.9, 0.0, 0.0)], |it| tuft(it, 11, [0.035, 0.48], |_, _| {}))
}

pub(super) fn flowers() -> Model {
    let paints = [
        Paint("leaves", 0x5d9440, 0.9, 0.0, 0.0),
        Paint("petals", 0xfaf4e6, 0.8, 0.0, 0.0),
        Paint("gold", 0xf5c93a, 0.8, 0.0, 0.0),
    ];
    prop("flowers", &paints, |it| {
        tuft(it, 5, [0.018, 0.45], |it, nth| {
            it.lathe(["petals", "gold"][nth % 2], 5, &[(-0.05, 0.005), (0.0, 0.055)])
        });
    })
}
