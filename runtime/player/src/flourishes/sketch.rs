//! One frame's sprites and decals.

use glam::{Affine3, Vec2, Vec3};
use wirework_assets::Color;
use wirework_assets::model::SharedPicture;
use wirework_assets::texture::SpriteShape;
use wirework_ecs::Transform;
use wirework_render_vk::{self as render, Figure, Form, Sprite};
use wirework_sim::{Beam, Decal, Looks, ParticleShape};

use crate::scenery::linear;

/// A beam is drawn in pieces of about this many metres, so that each is sorted and hazed as what is round it.
const BEAM_PIECE: f32 = 4.0;
const MOST_PIECES: f32 = 64.0;

#[derive(Default)]
pub(crate) struct Sketch {
    pub sprites: Vec<Sprite>,
    pub decals: Vec<render::Decal>,
    pub pictures: Vec<SharedPicture>,
}

pub(super) fn faded(color: Color, share: f32) -> Color {
    color.with_alpha(color.alpha * share)
}

impl Sketch {
    pub(super) fn clear(&mut self) {
        self.sprites.clear();
        self.decals.clear();
        self.pictures.clear();
    }

    /// All of a picture if there is one of that name, or else a shape.
    pub(super) fn figure(&mut self, looks: &Looks, picture: &str, shape: ParticleShape) -> Figure {
        let Some(picture) = looks.picture(picture) else {
            return Figure::Shape(match shape {
                ParticleShape::Glow => SpriteShape::Glow,
                ParticleShape::Puff => SpriteShape::Puff,
                ParticleShape::Flame => SpriteShape::Flame,
                ParticleShape::Ring => SpriteShape::Ring,
                ParticleShape::Square => SpriteShape::Square,
                ParticleShape::Star => SpriteShape::Star,
                ParticleShape::Splat => SpriteShape::Splat,
            });
        };
        let index = self.pictures.iter().position(|it| *it == picture).unwrap_or(self.pictures.len());
        self.pictures.extend((index == self.pictures.len()).then_some(picture));
        Figure::Picture(index, [Vec2::ZERO, Vec2::ONE])
    }

    /// With a `share` of its opacity, as are the rest.
    pub(super) fn decal(&mut self, looks: &Looks, it: &Decal, place: Transform, share: f32) {
        let (figure, color) = (self.figure(looks, &it.picture, it.shape), faded(linear(it.color), share));
        let place =
            Affine3::from_scale_rotation_translation(it.size * place.scale, place.rotation, place.position);
        self.decals.push(render::Decal { place, figure, color, roughness: it.roughness, glow: it.glow });
    }

    pub(super) fn beam(&mut self, it: &Beam, [from, to]: [Vec3; 2], share: f32) {
        let (pieces, colors) =
            ((from.distance(to) / BEAM_PIECE).ceil().min(MOST_PIECES), [faded(linear(it.color), share); 2]);
        self.sprites.extend((0..pieces as u32).map(|nth| {
            let ends = [nth, nth + 1].map(|end| from.lerp(to, end as f32 / pieces));
            let form = Form::Strip { ends, tangents: [to - from; 2], widths: [it.width; 2] };
            Sprite { form, figure: Figure::Shape(SpriteShape::Band), colors, glow: it.glow }
        }));
    }

    pub(super) fn ring(
        &mut self,
        at: Vec3,
        normal: Vec3,
        radius: f32,
        color: wirework_ecs::Color,
        share: f32,
    ) {
        /// A ring fills this share of its square.
        const FILLED: f32 = 0.88;
        let (along, across) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        let form = Form::Flat(
            [-1.0, 1.0].map(|side| at + along * side * radius / FILLED),
            [across * radius / FILLED; 2],
        );
        self.sprites.push(Sprite {
            form,
            figure: Figure::Shape(SpriteShape::Ring),
            colors: [faded(linear(color), share); 2],
            glow: 2.5,
        });
    }
}
