//! Models: skins and morphs with their shadows, material slots, alpha modes and lamps.

use glam::{Affine3, Vec3, Vec4};
use wirework_assets::model::{
    Alpha, Corner, Delta, Light, Material, Model, Morph, Node, Picture, Pose, Primitive, Skin, Slot, Texture,
    Topology,
};
use wirework_render_vk::{Camera, Lamp, Look, Quality};

use crate::stage::*;

const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);

/// A square of 1 m round the origin that faces +Z. Its textures' left half is at its left.
pub(crate) fn square(material: Material, pictures: &[[[u8; 4]; 2]]) -> Model {
    let corner = |[x, y]: [f32; 2]| {
        let mut it = Corner::at(Vec3::new(x - 0.5, y - 0.5, 0.0));
        (it.normal, it.tangent, it.uvs[0]) = (Vec3::Z, [1.0, 0.0, 0.0, 1.0], [x, 1.0 - y].into());
        it.bind(&mut [(0, 1.0)]);
        it
    };
    let (corners, indices) =
        ([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner).into(), vec![0, 1, 2, 0, 2, 3]);
    let picture = |halves: &[[u8; 4]; 2]| Picture {
        size: [8, 1],
        pixels: halves.map(|it| it.repeat(4)).concat(),
        ..Picture::default()
    };
    Model {
        nodes: vec![Node { primitives: 0..1, ..Node::default() }, Node::default()],
        primitives: vec![Primitive {
            corners,
            indices,
            topology: Topology::Triangles,
            material: Some(0),
            ..Primitive::default()
        }],
        materials: vec![material],
        pictures: pictures.iter().map(picture).collect(),
        ..Model::default()
    }
}

pub(crate) fn plain(color: Vec4) -> Material {
    Material { color, metallic: 0.0, roughness: 1.0, ..Material::default() }
}

pub(crate) fn shoot(stage: &mut Stage, model: &Model, look: Look, change: impl FnOnce(&mut Pose)) -> Shot {
    let (id, mut pose) = (stage.renderer.add_model(&model.clone().into()).unwrap(), Pose::rest(model));
    change(&mut pose);
    pose.settle(model);
    stage.scene.set_model(&stage.renderer, 1, (id, model, &pose), |_, _| Some(look)).unwrap();
    stage.lamps = Lamp::of_model(model, &pose, look.place).collect();
    let shot = stage.shoot();
    stage.scene.remove(1);
    stage.renderer.remove_model(id).unwrap();
    shot
}

fn is_red([red, green, blue]: [i32; 3]) -> bool {
    red > green + 60 && red > blue + 60
}

/// The colours of its two halves.
fn halves(stage: &mut Stage, model: &Model) -> [[i32; 3]; 2] {
    let shot = shoot(stage, model, Look::at(Affine3::from_scale(Vec3::splat(3.0))), |_| ());
    [-0.7, 0.7].map(|x| shot.at(Vec3::X * x))
}

#[test]
fn a_joint_or_a_morph_moves_a_model_and_its_shadow() {
    let [mut skinned, mut morphed] = [(); 2].map(|()| square(plain(RED), &[]));
    (skinned.skins, skinned.nodes[0].skin) =
        (vec![Skin { name: String::new(), joints: vec![(1, Affine3::IDENTITY)] }], Some(0));
    let deltas = vec![Delta { position: Vec3::X * 4.0, normal: Vec3::ZERO }; 4];
    (morphed.primitives[0].morphs, morphed.weights, morphed.nodes[0].weights) =
        (vec![Morph { name: String::new(), deltas }], vec![0.0], 0..1);
    for quality in QUALITIES {
        let mut stage = Stage::new(quality);
        stage.add_floor(matt(0xcccccc));
        (stage.camera, stage.sky.sun_direction) =
            (Camera::looking_at(Vec3::new(1.0, 5.0, 5.0), Vec3::X), Vec3::new(0.0, 1.0, -1.0));
        for model in [&skinned, &morphed] {
            let shot = shoot(&mut stage, model, Look::at(Affine3::from_translation(Vec3::Y)), |pose| {
                pose.locals[1].translation.x = 2.0;
                pose.weights.fill(0.5);
            });
            assert_eq!([0.0, 2.0].map(|x| is_red(shot.at(Vec3::new(x, 1.0, 0.0)))), [false, true]);
            assert!(shot.at(Vec3::Z)[0] > shot.at(Vec3::new(2.0, 0.0, 1.0))[0] + 30);
        }
    }
}

#[test]
fn each_texture_slot_changes_the_picture() {
    let mut stage = Stage::new(Quality::High);
    for (slot, pixels) in [
        (Slot::Color, [[255; 4], [60, 60, 60, 255]]),
        (Slot::Finish, [[0, 255, 0, 255], [0, 40, 255, 255]]),
        (Slot::Normal, [[40, 128, 220, 255], [215, 128, 220, 255]]),
        (Slot::Occlusion, [[255; 4], [0, 0, 0, 255]]),
        (Slot::Emissive, [[255; 4], [0, 0, 0, 255]]),
    ] {
        let mut material = Material {
            metallic: f32::from(slot == Slot::Finish),
            emissive: Vec3::splat(f32::from(slot == Slot::Emissive)),
            ..plain(Vec4::splat(0.5))
        };
        let [left, right] = halves(&mut stage, &square(material.clone(), &[]));
        material.textures[slot as usize] = Some(Texture::of(0));
        let [bright, dark] = halves(&mut stage, &square(material, &[pixels]));
        assert!(
            gap(left, right) < 5 && bright[0] > dark[0] + 12,
            "{slot:?}: {left:?} {right:?} {bright:?} {dark:?}"
        );
    }
}

#[test]
fn opacity_is_ignored_or_cuts_or_blends() {
    let mut stage = Stage::new(Quality::Low);
    stage.add_box(Vec3::NEG_Z, Vec3::new(9.0, 9.0, 0.1), matt(0x000000));
    let [opaque, mask, blend] = [Alpha::Opaque, Alpha::Mask(0.5), Alpha::Blend].map(|alpha| {
        let mut material = Material { alpha, unlit: true, ..plain(RED) };
        material.textures[Slot::Color as usize] = Some(Texture::of(0));
        halves(&mut stage, &square(material, &[[[255, 255, 255, 200], [255, 255, 255, 60]]])).map(|it| it[0])
    });
    assert!(opaque[0] == opaque[1] && (mask[0] - opaque[0]).abs() < 3 && mask[1] < 70, "{opaque:?} {mask:?}");
    assert!(opaque[0] > blend[0] && blend[0] > blend[1] && blend[1] > mask[1] + 30, "{blend:?}");
}

#[test]
fn a_back_is_drawn_only_if_asked_and_a_mirror_keeps_the_front() {
    let mut stage = Stage::new(Quality::Low);
    for (scale, double_sided, wanted) in [
        (Vec3::new(-1.0, 1.0, -1.0), false, false),
        (Vec3::new(-1.0, 1.0, -1.0), true, true),
        (Vec3::new(-1.0, 1.0, 1.0), false, true),
    ] {
        let shot = shoot(
            &mut stage,
            &square(Material { double_sided, ..plain(RED) }, &[]),
            Look::at(Affine3::from_scale(scale)),
            |_| (),
        );
        assert_eq!(is_red(shot.at(Vec3::ZERO)), wanted, "{scale} {double_sided}");
    }
}

#[test]
fn what_is_held_shows_through_a_wall_and_a_lamp_lights_that_wall() {
    let (mut stage, mut model) = (Stage::new(Quality::Low), square(plain(RED), &[]));
    stage.add_box(Vec3::Z, Vec3::new(9.0, 9.0, 0.1), matt(0x808080));
    let [hidden, held] = [1.0, 0.3]
        .map(|nearness| shoot(&mut stage, &model, Look { nearness, ..Look::at(Affine3::IDENTITY) }, |_| ()));
    assert_eq!(
        [(&hidden, 0.0), (&held, 0.0), (&held, 0.7)].map(|(shot, x)| is_red(shot.at(Vec3::X * x))),
        [false, true, false]
    );
    model.lights.push(Light { node: 1, color: Vec3::Y * 5.0, range: None, cone: None });
    let lit =
        shoot(&mut stage, &model, Look::at(Affine3::IDENTITY), |pose| pose.locals[1].translation.z = 2.0);
    assert!(lit.at(Vec3::Z)[1] > hidden.at(Vec3::Z)[1] + 30);
}
