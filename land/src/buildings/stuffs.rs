//! A building's materials. Their textures are grey, so that each is made once and serves for every colour.

use std::sync::OnceLock;

use glam::{Affine2, Vec2, Vec3};
use wirework_assets::Color;
use wirework_assets::model::{Alpha, Material, Model, Picture, Slot, Texture};
use wirework_assets::texture::{Design, Recipe};

use super::Plan;

/// A material, by its place in the model.
#[derive(Clone, Copy)]
pub(super) enum Stuff {
    Walls,
    Lining,
    Boards,
    Tiles,
    Trim,
    Glass,
}

/// A design, its count, its gap and its variation, the grey between its faces, and the metres that one repeat covers.
type Weave = (Design, u32, f32, f32, f32, [f32; 2]);

/// Those of each kind of wall; and then of floors, and of roofs.
const WEAVES: [Weave; 6] = [
    (Design::Noise, 6, 0.0, 0.06, 0.72, [2.0, 2.0]),
    (Design::Bricks, 10, 0.12, 0.4, 0.42, [1.5, 1.2]),
    (Design::Planks, 8, 0.08, 0.35, 0.2, [3.0, 1.8]),
    (Design::Bricks, 6, 0.06, 0.45, 0.35, [2.4, 2.2]),
    (Design::Planks, 8, 0.04, 0.3, 0.3, [3.0, 1.4]),
    (Design::Bricks, 8, 0.12, 0.35, 0.35, [1.3, 2.6]),
];
/// The linear grey of the faces, which leaves room for some to be lighter.
const GREY: f32 = 0.8;

fn pictures(weave: usize) -> [Picture; 2] {
    static MADE: [OnceLock<[Picture; 2]>; WEAVES.len()] = [const { OnceLock::new() }; WEAVES.len()];
    let (design, count, gap, variation, between, _) = WEAVES[weave];
    let colors = [GREY, between].map(|it| Color::linear(it, it, it));
    let side = if matches!(weave, 1..=3) { 256 } else { 128 };
    MADE[weave]
        .get_or_init(|| Recipe { design, colors, count, gap, variation, side }.make().map(Picture::from))
        .clone()
}

/// A model that has only a plan's materials.
pub(super) fn furnish(plan: &Plan) -> Model {
    let (mut model, [walls, lining, boards, tiles, trim]) = (Model::default(), plan.colors);
    let plain = |name: &str, color: Vec3| Material {
        name: name.to_owned(),
        color: color.extend(1.0),
        roughness: 0.85,
        ..Material::default()
    };
    let mut woven = |name: &str, color: Vec3, weave: usize| {
        let (mut material, transform) = (
            plain(name, (color / GREY).min(Vec3::ONE)),
            Affine2::from_scale(Vec2::from(WEAVES[weave].5).recip()),
        );
        material.bumps = if WEAVES[weave].0 == Design::Noise { 0.35 } else { 1.0 };
        for (slot, picture) in [Slot::Color, Slot::Normal].into_iter().zip(pictures(weave)) {
            material.textures[slot as usize] =
                Some(Texture { transform, ..Texture::of(model.pictures.len() as u32) });
            model.pictures.push(picture);
        }
        material
    };
    let glass = Material {
        color: [0.25, 0.35, 0.4, 0.3].into(),
        roughness: 0.05,
        alpha: Alpha::Blend,
        ..plain("glass", Vec3::ONE)
    };
    model.materials = vec![
        woven("walls", walls, plan.walls as usize),
        plain("lining", lining),
        woven("boards", boards, 4),
        woven("tiles", tiles, 5),
        plain("trim", trim),
        glass,
    ];
    model
}
