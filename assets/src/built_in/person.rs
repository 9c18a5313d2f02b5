//! A person, 1.8 m tall, in a jacket and boots.

use glam::{Affine3, Vec3};

use super::moves;
use super::sculptor::{Paint, Ring, Sculptor};
use crate::model::{Model, Skin};

pub(super) const HIPS: usize = 0;
pub(super) const SPINE: usize = 1;
pub(super) const CHEST: usize = 2;
pub(super) const NECK: usize = 3;
pub(super) const HEAD: usize = 4;
/// The left and the right. Each is followed by the two bones below it.
pub(super) const ARMS: [usize; 2] = [5, 8];
pub(super) const THIGHS: [usize; 2] = [11, 14];

/// Each bone's name, its parent, and where it starts. None is turned at rest.
const BONES: [(&str, Option<usize>, [f32; 3]); 17] = [
    ("hips", None, [0.0, 0.94, 0.0]),
    ("spine", Some(HIPS), [0.0, 1.03, 0.0]),
    ("chest", Some(SPINE), [0.0, 1.19, 0.0]),
    ("neck", Some(CHEST), [0.0, 1.42, 0.0]),
    ("head", Some(NECK), [0.0, 1.49, 0.0]),
    ("left_arm", Some(CHEST), [0.225, 1.355, 0.0]),
    ("left_forearm", Some(5), [0.265, 1.1, -0.01]),
    ("left_hand", Some(6), [0.29, 0.87, 0.0]),
    ("right_arm", Some(CHEST), [-0.225, 1.355, 0.0]),
    ("right_forearm", Some(8), [-0.265, 1.1, -0.01]),
    ("right_hand", Some(9), [-0.29, 0.87, 0.0]),
    ("left_thigh", Some(HIPS), [0.1, 0.9, 0.0]),
    ("left_shin", Some(11), [0.108, 0.5, 0.015]),
    ("left_foot", Some(12), [0.115, 0.1, -0.01]),
    ("right_thigh", Some(HIPS), [-0.1, 0.9, 0.0]),
    ("right_shin", Some(14), [-0.108, 0.5, 0.015]),
    ("right_foot", Some(15), [-0.115, 0.1, -0.01]),
];

pub(super) fn person() -> Model {
    let mut it = Sculptor::new(&[
        Paint("jacket", 0xf08a24, 0.7, 0.0, 0.0),
        Paint("trousers", 0x2f4668, 0.85, 0.0, 0.0),
        Paint("skin", 0xe0a87c, 0.7, 0.0, 0.0),
        Paint("hair", 0x4a2c1c, 0.8, 0.0, 0.0),
        Paint("boots", 0x3a2f2b, 0.6, 0.0, 0.0),
        Paint("trim", 0xf4ead5, 0.7, 0.0, 0.0),
        Paint("eyes", 0x1d2027, 0.3, 0.0, 0.0),
    ]);
    for (name, parent, at) in BONES {
        it.node(name, parent, Vec3::from(at) - parent.map_or(Vec3::ZERO, |parent| BONES[parent].2.into()));
    }
    it.node("body", None, Vec3::ZERO);
    trunk(&mut it);
    head(&mut it);
    for side in 0..2 {
        it.place = Affine3::from_scale(Vec3::new([1.0, -1.0][side], 1.0, 1.0));
        arm(&mut it, ARMS[side]);
        leg(&mut it, THIGHS[side]);
        it.block("eyes", [0.052, 1.635, 0.124], [0.016, 0.024, 0.008], HEAD);
        it.block("hair", [0.054, 1.682, 0.124], [0.028, 0.007, 0.008], HEAD);
        it.block("skin", [0.132, 1.615, -0.005], [0.016, 0.03, 0.022], HEAD);
        it.block("boots", [0.11, 1.3, -0.01], [0.022, 0.125, 0.132], CHEST);
    }
    let mut model = it.model;
    let joints = (0..).zip(BONES).map(|(node, bone)| (node, Affine3::from_translation(-Vec3::from(bone.2))));
    model.skins.push(Skin { name: "person".to_owned(), joints: joints.collect() });
    model.nodes[BONES.len()].skin = Some(0);
    model.clips = moves::clips(&model);
    model
}

fn ring(y: f32, wide: f32, deep: f32) -> Ring {
    Ring::slab([0.0, y, 0.0], [wide, deep], 0.55)
}

fn trunk(it: &mut Sculptor) {
    it.loft(
        "trousers",
        &[ring(0.81, 0.07, 0.07), ring(0.88, 0.178, 0.115), ring(0.99, 0.168, 0.11)].map(|it| it.on(HIPS)),
    );
    it.loft("trim", &[ring(0.95, 0.182, 0.123), ring(0.995, 0.18, 0.122)].map(|it| it.on(HIPS)));
    it.loft(
        "jacket",
        &[
            ring(0.99, 0.176, 0.118).on(HIPS),
            ring(1.08, 0.17, 0.116).on(SPINE),
            ring(1.2, 0.19, 0.13).between(SPINE, CHEST, 0.6),
            ring(1.34, 0.21, 0.128).on(CHEST),
            ring(1.405, 0.175, 0.095).on(CHEST),
            ring(1.43, 0.08, 0.07).on(CHEST),
        ],
    );
    it.loft("trim", &[ring(1.405, 0.098, 0.098), ring(1.455, 0.088, 0.088)].map(|it| it.on(CHEST)));
    let zip = |y: f32, z: f32| Ring::slab([0.0, y, z], [0.011, 0.008], 0.2);
    let zipped =
        [zip(0.99, 0.117).on(HIPS), zip(1.08, 0.115).on(SPINE), zip(1.2, 0.129).between(SPINE, CHEST, 0.6)];
    it.loft("trim", &[&zipped[..], &[zip(1.34, 0.127).on(CHEST), zip(1.405, 0.096).on(CHEST)]].concat());
    it.block("trim", [0.0, 1.23, -0.18], [0.135, 0.15, 0.065], CHEST);
    it.block("boots", [0.0, 1.335, -0.187], [0.142, 0.055, 0.07], CHEST);
}

fn head(it: &mut Sculptor) {
    it.loft("skin", &[ring(1.42, 0.055, 0.055).on(CHEST), ring(1.52, 0.052, 0.052).on(HEAD)]);
    let round =
        |(y, z, wide, deep): (f32, f32, f32, f32)| Ring::slab([0.0, y, z], [wide, deep], 0.42).on(HEAD);
    let face = [
        (1.485, 0.03, 0.07, 0.07),
        (1.54, 0.008, 0.118, 0.114),
        (1.6, 0.0, 0.127, 0.126),
        (1.74, 0.0, 0.127, 0.126),
    ];
    it.loft("skin", &face.map(round));
    it.block("skin", [0.0, 1.592, 0.13], [0.016, 0.02, 0.018], HEAD);
    it.block("hair", [0.0, 1.548, 0.119], [0.027, 0.005, 0.007], HEAD);
    let crown = [(1.712, 0.002, 0.14, 0.142), (1.765, 0.006, 0.14, 0.148), (1.805, 0.0, 0.095, 0.1)];
    it.loft("hair", &crown.map(round));
    it.loft(
        "hair",
        &[(1.54, -0.075, 0.1, 0.05), (1.64, -0.078, 0.137, 0.064), (1.72, -0.045, 0.139, 0.097)].map(round),
    );
}

fn arm(it: &mut Sculptor, arm: usize) {
    let (forearm, hand) = (arm + 1, arm + 2);
    let ring = |x: f32, y: f32, radius: f32| Ring::slab([x, y, -0.003], [radius, radius * 1.08], 0.55);
    it.loft(
        "jacket",
        &[
            ring(0.215, 1.415, 0.036).between(CHEST, arm, 0.7),
            ring(0.228, 1.365, 0.068).on(arm),
            ring(0.256, 1.16, 0.056).on(arm),
            ring(0.265, 1.1, 0.055).between(arm, forearm, 0.5),
            ring(0.272, 1.04, 0.054).on(forearm),
            ring(0.285, 0.92, 0.048).on(forearm),
        ],
    );
    it.loft("trim", &[ring(0.284, 0.925, 0.053), ring(0.288, 0.885, 0.051)].map(|it| it.on(forearm)));
    it.loft("skin", &[ring(0.288, 0.89, 0.03).on(forearm), ring(0.291, 0.85, 0.032).on(hand)]);
    it.block("skin", [0.293, 0.815, 0.002], [0.037, 0.055, 0.05], hand);
    it.block("skin", [0.272, 0.825, 0.055], [0.018, 0.032, 0.018], hand);
}

fn leg(it: &mut Sculptor, thigh: usize) {
    let (shin, foot) = (thigh + 1, thigh + 2);
    let ring = |[x, y, z]: [f32; 3], radius: f32| Ring::slab([x, y, z], [radius, radius * 1.15], 0.55);
    it.loft(
        "trousers",
        &[
            ring([0.088, 0.94, 0.0], 0.078).between(HIPS, thigh, 0.3),
            ring([0.098, 0.82, 0.0], 0.088).on(thigh),
            ring([0.106, 0.57, 0.012], 0.072).on(thigh),
            ring([0.108, 0.5, 0.015], 0.07).between(thigh, shin, 0.5),
            ring([0.11, 0.43, 0.006], 0.068).on(shin),
            ring([0.113, 0.24, -0.005], 0.058).on(shin),
        ],
    );
    it.loft(
        "boots",
        &[
            ring([0.113, 0.26, -0.005], 0.067).on(shin),
            ring([0.115, 0.1, -0.01], 0.058).between(shin, foot, 0.6),
        ],
    );
    let frame = |(z, wide, high): (f32, f32, f32)| Ring::frame([0.115, z], wide, [0.02, high], 0.4).on(foot);
    let boot = [
        (-0.085, 0.05, 0.1),
        (-0.06, 0.063, 0.135),
        (0.04, 0.066, 0.135),
        (0.14, 0.068, 0.095),
        (0.18, 0.05, 0.07),
    ];
    it.loft("boots", &boot.map(frame));
    it.block("trim", [0.115, 0.017, 0.048], [0.071, 0.017, 0.138], foot);
}
