//! The person's clips. Each says where the hips and feet are, and the legs follow, so a planted foot stays put.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use super::person::{ARMS, CHEST, HEAD, HIPS, NECK, SPINE, THIGHS};
use super::sculptor::turn;
use crate::model::{Clip, Interpolation, Model, Pose, Property, Track};

/// Keys a second.
const RATE: f32 = 60.0;
const SIGNS: [f32; 2] = [1.0, -1.0];

/// How the body stands, from its rest. Angles are degrees about X (bowing), Y and Z; pairs are left and right.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Stance {
    hips: [f32; 3],
    pelvis: [f32; 3],
    back: [f32; 3],
    head: [f32; 3],
    /// How far it is swung forward, raised aside, turned inward, and bent at the elbow.
    arms: [[f32; 4]; 2],
    /// How far the ankle is moved, and how far the toes point down.
    feet: [[f32; 4]; 2],
}

const STAND: Stance = Stance {
    hips: [0.0, -0.012, 0.0],
    pelvis: [0.0; 3],
    back: [0.0; 3],
    head: [0.0; 3],
    arms: [[-2.0, 1.0, 0.0, 14.0]; 2],
    feet: [[0.01, 0.0, 0.03, 0.0], [-0.01, 0.0, -0.02, 0.0]],
};
const CROUCH: Stance = Stance {
    hips: [0.0, -0.46, -0.14],
    pelvis: [30.0, 0.0, 0.0],
    back: [24.0, 0.0, 0.0],
    head: [-44.0, 0.0, 0.0],
    arms: [[48.0, 12.0, 0.0, 70.0]; 2],
    feet: [[0.05, 0.0, 0.1, 0.0], [-0.05, 0.0, -0.1, 0.0]],
};
const ON_BACK: Stance = Stance {
    hips: [0.0, -0.79, 0.0],
    pelvis: [-84.0, 0.0, 0.0],
    back: [0.0; 3],
    head: [-10.0, 15.0, 0.0],
    arms: [[-10.0, 35.0, 0.0, 10.0]; 2],
    feet: [[0.06, 0.0, 0.8, -70.0], [-0.08, 0.0, 0.74, -60.0]],
};
const SITTING: Stance = Stance {
    hips: [0.0, -0.8, 0.0],
    pelvis: [-25.0, 0.0, 0.0],
    back: [30.0, 0.0, 0.0],
    head: [5.0, 0.0, 0.0],
    arms: [[-25.0, 15.0, 0.0, 10.0], [45.0, 10.0, 0.0, 40.0]],
    feet: [[0.04, 0.0, 0.4, 0.0], [-0.04, 0.0, 0.48, 0.0]],
};
const ON_FRONT: Stance = Stance {
    hips: [0.0, -0.8, 0.0],
    pelvis: [88.0, 0.0, 0.0],
    back: [-6.0, 0.0, 0.0],
    head: [-25.0, 0.0, 0.0],
    arms: [[-35.0, 40.0, 0.0, 125.0]; 2],
    feet: [[0.04, 0.06, -0.8, 115.0], [-0.04, 0.06, -0.8, 115.0]],
};
const KNEELING: Stance = Stance {
    hips: [0.0, -0.47, -0.14],
    pelvis: [75.0, 0.0, 0.0],
    back: [8.0, 0.0, 0.0],
    head: [-40.0, 0.0, 0.0],
    arms: [[85.0, 8.0, 0.0, 8.0]; 2],
    feet: [[0.04, 0.08, -0.45, 75.0], [-0.04, 0.08, -0.55, 80.0]],
};

impl Stance {
    fn mix(self, other: Stance, share: f32) -> Stance {
        let [from, to]: [[f32; 28]; 2] = [self, other].map(bytemuck::cast);
        bytemuck::cast::<[f32; 28], _>(std::array::from_fn(|it| from[it] + (to[it] - from[it]) * share))
    }

    fn pose(&self, model: &Model, rest: &Pose) -> Pose {
        let mut pose = rest.clone();
        pose.locals[HIPS].translation += Vec3::from(self.hips);
        pose.locals[HIPS].rotation = turn(self.pelvis);
        for (node, angles) in [(SPINE, self.back), (CHEST, self.back), (NECK, self.head), (HEAD, self.head)] {
            pose.locals[node].rotation = turn(angles.map(|it| it / 2.0));
        }
        for (side, [swing, aside, inward, elbow]) in self.arms.into_iter().enumerate() {
            let raised = turn([-swing, 0.0, aside * SIGNS[side]]);
            pose.locals[ARMS[side]].rotation = raised * turn([0.0, -inward * SIGNS[side], 0.0]);
            pose.locals[ARMS[side] + 1].rotation = turn([-elbow, 0.0, 0.0]);
        }
        pose.settle(model);
        for (thigh, [x, y, z, pitch]) in THIGHS.into_iter().zip(self.feet) {
            let (ankle, forward) =
                (rest.position(thigh + 2) + Vec3::new(x, y, z), turn(self.pelvis) * Vec3::Z);
            pose.reach(model, [thigh, thigh + 1], pose.position(thigh + 2), ankle, forward * 5.0);
            pose.set_turn(model, thigh + 2, turn([pitch, self.pelvis[1] * 0.8, 0.0]));
        }
        pose
    }
}

fn eased(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// `stance` is given the share of the clip that has gone.
fn bake(
    model: &Model,
    name: &str,
    duration: f32,
    marks: &[(&str, f32)],
    stance: impl Fn(f32) -> Stance,
) -> Arc<Clip> {
    let (last, rest, mut clip) =
        ((duration * RATE).round() as usize, Pose::rest(model), Clip::new(name, duration));
    let shares = (0..=last).map(|key| key as f32 / last as f32);
    let (times, poses): (Vec<f32>, Vec<Pose>) =
        shares.map(|it| (it * duration, stance(it).pose(model, &rest))).unzip();
    let track = |node: usize, property, values| Track {
        node: node as u32,
        property,
        interpolation: Interpolation::Linear,
        values,
    };
    let places = poses.iter().flat_map(|it| it.locals[HIPS].translation.to_array());
    clip.add(model, &times, track(HIPS, Property::Translation, places.collect()));
    for node in 0..model.nodes.len() {
        let turns = poses.iter().flat_map(|it| it.locals[node].rotation.to_array());
        clip.add(model, &times, track(node, Property::Rotation, turns.collect()));
    }
    clip.marks = marks.iter().map(|&(name, time)| (name.to_owned(), time)).collect();
    Arc::new(clip)
}

/// A clip that eases through some stances, each at its time in seconds.
fn keyed(model: &Model, name: &str, marks: &[(&str, f32)], keys: &[(f32, Stance)]) -> Arc<Clip> {
    let duration = keys[keys.len() - 1].0;
    bake(model, name, duration, marks, |share| {
        let next = keys.partition_point(|key| key.0 <= share * duration).min(keys.len() - 1);
        let ((from, first), (to, second)) = (keys[next - 1], keys[next]);
        first.mix(second, eased((share * duration - from) / (to - from)))
    })
}

/// A way of going. Lengths are metres, and angles degrees.
#[derive(Clone, Copy)]
struct Gait {
    base: Stance,
    speed: f32,
    /// The seconds of two steps, and the share of them for which each foot is down.
    cycle: f32,
    down: f32,
    lift: f32,
    /// How much higher the hips are over a planted foot than between two.
    bob: f32,
    swing: f32,
}

impl Gait {
    /// The left foot is amid its time on the ground at the start.
    fn stance(&self, way: Vec3, share: f32) -> Stance {
        let (mut it, sway) = (self.base, libm::sinf(TAU * share));
        let (reach, aside) = (self.speed * self.cycle * self.down, 55.0 * way.x);
        for (side, sign) in SIGNS.into_iter().enumerate() {
            let own = (share + self.down / 2.0 + side as f32 / 2.0).fract();
            let up = ((own - self.down) / (1.0 - self.down)).max(0.0);
            // It leaves the ground and meets it at some of the ground's own speed.
            let follow = (1.0 - self.down) / self.down * up * (1.0 - up) * (1.0 - 2.0 * up);
            let along =
                if up > 0.0 { eased(up) - 0.5 - follow.clamp(-0.12, 0.12) } else { 0.5 - own / self.down };
            let (arc, wide) = (libm::sinf(PI * up), Vec3::X * 0.11 * sign);
            let at = way * along * reach + Quat::from_rotation_y(aside.to_radians()) * wide * 0.85 - wide;
            let pitch = arc * (0.75 - up) * 260.0 * self.lift.min(0.3);
            it.feet[side] = [at.x + it.feet[side][0], arc * (1.3 - 0.7 * up) * self.lift, at.z, pitch];
            let forward = sway * sign * self.swing * way.z.signum();
            it.arms[side][0] += forward;
            it.arms[side][3] += 0.35 * forward;
        }
        it.hips[1] += self.bob / 2.0 * libm::cosf(2.0 * TAU * share);
        let twist = 0.18 * self.swing * sway * way.z;
        (it.pelvis[1], it.back[1], it.head[1]) =
            (aside + twist, -0.7 * aside - 2.0 * twist, twist - 0.3 * aside);
        if self.base.hips[1] > CROUCH.hips[1] / 2.0 {
            [it.pelvis[0], it.back[0], it.head[0]] =
                [it.pelvis[0], it.back[0], it.head[0]].map(|it| it * way.z.max(0.0));
        }
        it
    }
}

fn gaits(model: &Model) -> Vec<Arc<Clip>> {
    let leaning = |drop: f32, lean: f32, arms: [f32; 4]| Stance {
        hips: [0.0, -drop, 0.0],
        pelvis: [lean, 0.0, 0.0],
        back: [lean * 0.6, 0.0, 0.0],
        head: [-lean * 1.2, 0.0, 0.0],
        arms: [arms; 2],
        feet: [[0.0; 4]; 2],
    };
    let (upright, forward) =
        (leaning(0.05, 2.0, [-2.0, 2.0, 0.0, 20.0]), leaning(0.085, 10.0, [-6.0, 8.0, 12.0, 85.0]));
    let walk =
        Gait { base: upright, speed: 1.4, cycle: 0.9, down: 0.52, lift: 0.09, bob: 0.055, swing: 22.0 };
    let run = Gait { base: forward, speed: 4.5, cycle: 0.6, down: 0.26, lift: 0.3, bob: -0.06, swing: 48.0 };
    let low = Stance { hips: [0.0, -0.38, -0.08], ..CROUCH };
    let creep = Gait { base: low, speed: 1.8, cycle: 0.7, down: 0.5, lift: 0.08, bob: 0.02, swing: 16.0 };
    let ways = [("", Vec3::Z), ("_back", Vec3::NEG_Z), ("_left", Vec3::X), ("_right", Vec3::NEG_X)];
    let all = [("walk", walk), ("run", run)].into_iter().flat_map(|gait| ways.map(|way| (gait, way)));
    let clip = |((name, gait), (ending, way)): ((&str, Gait), (&str, Vec3))| {
        let steps = [0.5, 1.0].map(|it| ("step", (it - gait.down / 2.0) * gait.cycle));
        bake(model, &[name, ending].concat(), gait.cycle, &steps, |share| gait.stance(way, share))
    };
    all.chain([(("crouch_walk", creep), ways[0])]).map(clip).collect()
}

fn in_the_air(model: &Model) -> [Arc<Clip>; 2] {
    let leap = Stance {
        back: [6.0, -10.0, 0.0],
        arms: [[-35.0, 25.0, 0.0, 45.0], [75.0, 15.0, 0.0, 70.0]],
        feet: [[0.0, 0.36, 0.16, 25.0], [0.0, 0.14, -0.26, 55.0]],
        ..STAND
    };
    let push = Stance { feet: [[0.0, 0.1, 0.04, 30.0], [0.0, 0.04, -0.1, 45.0]], ..STAND.mix(leap, 0.5) };
    let drop = |flail: f32| Stance {
        back: [4.0, 0.0, 0.0],
        head: [12.0, 0.0, 0.0],
        arms: [[15.0 + 14.0 * flail, 68.0, 0.0, 35.0], [15.0 - 14.0 * flail, 68.0, 0.0, 35.0]],
        feet: [[0.03, 0.16 + 0.04 * flail, 0.1, 20.0], [-0.03, 0.09 - 0.04 * flail, -0.1, 30.0]],
        ..STAND
    };
    [
        keyed(model, "jump", &[], &[(0.0, push), (0.2, leap)]),
        bake(model, "fall", 0.7, &[], |it| drop(libm::sinf(TAU * it))),
    ]
}

fn blows(model: &Model) -> [Arc<Clip>; 3] {
    let braced = Stance { hips: [0.0, -0.06, 0.0], ..STAND };
    let wound = Stance {
        pelvis: [0.0, -15.0, 0.0],
        back: [-2.0, -28.0, 0.0],
        head: [0.0, 38.0, 0.0],
        arms: [[55.0, 5.0, 20.0, 95.0], [-35.0, 25.0, 0.0, 120.0]],
        ..braced
    };
    let struck = Stance {
        hips: [0.0, -0.07, 0.07],
        pelvis: [6.0, 14.0, 0.0],
        back: [10.0, 30.0, 0.0],
        head: [-10.0, -38.0, 0.0],
        arms: [[-15.0, 20.0, 0.0, 115.0], [102.0, 32.0, 0.0, 4.0]],
        ..braced
    };
    let reeling = Stance {
        hips: [0.0, -0.07, -0.1],
        back: [-22.0, 10.0, 0.0],
        head: [-16.0, 0.0, 0.0],
        arms: [[35.0, 30.0, 0.0, 60.0]; 2],
        ..STAND
    };
    // The hips and the two feet, each so many metres ahead and the feet so high.
    let ahead = |mut it: Stance, hips: f32, feet: [[f32; 2]; 2]| {
        it.hips[2] += hips;
        it.feet.iter_mut().zip(feet).for_each(|(foot, [z, y])| (foot[1], foot[2]) = (y, foot[2] + z));
        it
    };
    let deep = Stance { hips: [0.0, -0.24, 0.0], ..struck };
    let lunge = [
        (0.0, STAND),
        (0.15, ahead(wound, 0.12, [[0.35, 0.16], [0.0, 0.0]])),
        (0.33, ahead(deep, 0.55, [[1.0, 0.0], [0.0, 0.0]])),
        (0.58, ahead(braced, 0.85, [[1.0, 0.0], [0.55, 0.14]])),
        (0.8, ahead(STAND, 1.0, [[1.0, 0.0], [1.0, 0.0]])),
    ];
    [
        keyed(
            model,
            "attack",
            &[("hit", 0.25)],
            &[(0.0, STAND), (0.14, wound), (0.25, struck), (0.33, struck), (0.6, STAND)],
        ),
        keyed(model, "hit", &[], &[(0.0, STAND), (0.1, reeling), (0.5, STAND)]),
        keyed(model, "lunge", &[("hit", 0.33)], &lunge),
    ]
}

pub(super) fn clips(model: &Model) -> Vec<Arc<Clip>> {
    let breathing = |base: Stance| {
        move |share: f32| {
            let (mut it, breath) = (base, libm::sinf(TAU * share));
            (it.hips[1], it.back[0], it.head[0]) =
                (it.hips[1] + 0.005 * breath, it.back[0] - 1.6 * breath, it.head[0] + breath);
            it.arms
                .iter_mut()
                .for_each(|arm| (arm[1], arm[3]) = (arm[1] + 1.2 * breath, arm[3] + 2.0 * breath));
            it
        }
    };
    let aiming = Stance { arms: [[62.0, -22.0, 25.0, 48.0], [88.0, -12.0, 0.0, 4.0]], ..STAND };
    let waving = |out: f32| Stance {
        head: [0.0, 0.0, 6.0],
        arms: [STAND.arms[0], [0.0, 100.0, -90.0, 65.0 + out]],
        ..STAND
    };
    let wave = [
        (0.0, STAND),
        (0.3, waving(25.0)),
        (0.55, waving(-25.0)),
        (0.8, waving(25.0)),
        (1.05, waving(-25.0)),
        (1.4, STAND),
    ];
    let others = [
        bake(model, "crouch", 3.0, &[], breathing(CROUCH)),
        bake(model, "aim", 3.0, &[], breathing(aiming)),
        keyed(model, "wave", &[], &wave),
        keyed(
            model,
            "collapse",
            &[],
            &[(0.0, STAND), (0.3, STAND.mix(SITTING, 0.35)), (0.55, SITTING), (0.85, ON_BACK)],
        ),
        keyed(
            model,
            "get_up",
            &[],
            &[(0.0, ON_BACK), (0.15, ON_BACK), (0.6, SITTING), (1.05, CROUCH), (1.5, STAND)],
        ),
        keyed(
            model,
            "get_up_front",
            &[],
            &[(0.0, ON_FRONT), (0.15, ON_FRONT), (0.6, KNEELING), (1.05, CROUCH), (1.5, STAND)],
        ),
    ];
    let idle = bake(model, "idle", 3.0, &[], breathing(STAND));
    [idle]
        .into_iter()
        .chain(gaits(model))
        .chain(in_the_air(model))
        .chain(blows(model))
        .chain(others)
        .collect()
}
