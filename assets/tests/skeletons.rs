//! People whose bones are named, turned and sized as other tools have them.

use glam::{Quat, Vec3};
use wirework_assets::built_in::MODELS;
use wirework_assets::model::{Clip, Model, Node, Pose, Trs};
use wirework_assets::skeleton::{Bone, Humanoid, Side, retarget};

/// Of the bones in [`PLACES`], with `?` for the side.
const NAMINGS: [(&str, [&str; 2]); 5] = [
    (
        "mixamorig:Hips,mixamorig:Spine,mixamorig:Spine2,mixamorig:Neck,mixamorig:Head,mixamorig:?Shoulder,mixamorig:?Arm,mixamorig:?ForeArm,mixamorig:?Hand,mixamorig:?UpLeg,mixamorig:?Leg,mixamorig:?Foot,mixamorig:?ToeBase",
        ["Left", "Right"],
    ),
    (
        "spine,spine.001,spine.003,spine.004,spine.006,shoulder.?,upper_arm.?,forearm.?,hand.?,thigh.?,shin.?,foot.?,toe.?",
        ["L", "R"],
    ),
    (
        "DEF-hips,DEF-spine,DEF-chest,DEF-neck,DEF-head,DEF-shoulder.?,DEF-upper_arm.?,DEF-forearm.?,DEF-hand.?,DEF-thigh.?,DEF-shin.?,DEF-foot.?,DEF-toe.?",
        ["L", "R"],
    ),
    (
        "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,Bip01 Neck,Bip01 Head,Bip01 ? Clavicle,Bip01 ? UpperArm,Bip01 ? Forearm,Bip01 ? Hand,Bip01 ? Thigh,Bip01 ? Calf,Bip01 ? Foot,Bip01 ? Toe0",
        ["L", "R"],
    ),
    (
        "pelvis,spine_01,spine_03,neck_01,head,clavicle_?,upperarm_?,lowerarm_?,hand_?,thigh_?,calf_?,foot_?,ball_?",
        ["l", "r"],
    ),
];
/// Where each bone of a tall person with level arms starts: the trunk, the left arm and the left leg.
const PLACES: [[f32; 3]; 13] = [
    [0.0, 1.7, 0.0],
    [0.0, 1.9, 0.0],
    [0.0, 2.2, 0.0],
    [0.0, 2.6, 0.0],
    [0.0, 2.8, 0.0],
    [0.1, 2.5, 0.0],
    [0.3, 2.5, 0.0],
    [0.8, 2.5, -0.02],
    [1.3, 2.5, 0.0],
    [0.2, 1.7, 0.0],
    [0.2, 0.9, 0.03],
    [0.2, 0.1, 0.0],
    [0.2, 0.0, 0.3],
];

/// It is in centimetres under a root that mends that, and each bone's own axes point anywhere.
fn figure((names, sides): (&str, [&str; 2])) -> Model {
    let names: Vec<&str> = names.split(',').collect();
    let root = Node { rest: Trs { scale: Vec3::splat(0.01), ..Trs::default() }, ..Node::default() };
    let (mut model, mut frames) =
        (Model { nodes: vec![root], ..Model::default() }, vec![(Vec3::ZERO, Quat::IDENTITY)]);
    for (bones, side, from) in [(0..5, 0, 0), (5..9, 0, 3), (5..9, 1, 3), (9..13, 0, 1), (9..13, 1, 1)] {
        let mut parent = from;
        for bone in bones {
            let (count, (outer_at, outer_turn)) = (frames.len() as f32, frames[parent]);
            let at = Vec3::from(PLACES[bone]) * Vec3::new([100.0, -100.0][side], 100.0, 100.0);
            let turn = Quat::from_scaled_axis(Vec3::new(count, 2.0, 0.3 * count * count));
            let rest = Trs {
                rotation: outer_turn.inverse() * turn,
                ..Trs::at(outer_turn.inverse() * (at - outer_at))
            };
            model.nodes.push(Node {
                name: names[bone].replace('?', sides[side]),
                parent: Some(parent as u32),
                rest,
                ..Node::default()
            });
            frames.push((at, turn));
            parent = frames.len() - 1;
        }
    }
    model
}

fn posed(model: &Model, clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    pose.sample(model, clip, time);
    pose.settle(model);
    pose
}

#[test]
fn a_clip_carries_to_each_tool_s_skeleton_with_its_limbs_and_its_travel() {
    let person = MODELS.iter().find(|it| it.0 == "person").unwrap().1();
    let own = Humanoid::of(&person).unwrap();
    for naming in NAMINGS {
        let model = figure(naming);
        let body = Humanoid::of(&model).expect(naming.0);
        assert_eq!((body.members.len(), body.front), (21, Vec3::Z), "{}", naming.0);
        for clip in person.clips.iter().filter(|it| ["lunge", "wave", "run", "get_up"].contains(&&*it.name)) {
            let carried = retarget(clip, (&person, Some(&own)), (&model, Some(&body))).unwrap();
            for time in [0.0, 0.3, 0.6, 1.0].map(|share| share * clip.duration) {
                let both = [(&own, posed(&person, clip, time)), (&body, posed(&model, &carried, time))];
                let at = |bone: Bone| {
                    both.each_ref().map(|(body, pose)| pose.position(body.get(bone).unwrap().node))
                };
                for side in Side::BOTH {
                    for limb in [
                        [Bone::Arm, Bone::Forearm],
                        [Bone::Forearm, Bone::Hand],
                        [Bone::Thigh, Bone::Shin],
                        [Bone::Shin, Bone::Foot],
                    ] {
                        let [from, to] = limb.map(|bone| at(bone(side)));
                        let angle = (to[0] - from[0]).angle_between(to[1] - from[1]).to_degrees();
                        assert!(angle < 5.0, "{} at {time}: {angle} degrees, {}", clip.name, naming.0);
                    }
                }
                let [ours, theirs] = at(Bone::Hips).map(|it| it.z);
                assert!((theirs - 2.0 * ours).abs() < 0.03, "{} at {time}: {ours} and {theirs}", clip.name);
            }
        }
    }
}
