//! Materials, as the renderer has them.

use std::rc::Rc;

use glam::{Affine2, Mat2, Vec2};
use wirework_assets::model::{Picture, SharedPicture, Wrap};
use wirework_assets::texture::{Design, Recipe};
use wirework_render_vk::{self as render, Map, Renderer, Surface, SurfaceId};
use wirework_sim::{Blending, Edges, Looks, MadeTexture, Material, Pattern, Shape};

use super::linear;

/// Textures that have been made, each with its normals.
pub(super) type Made = Vec<(Recipe, [SharedPicture; 2])>;

/// Each surface and made texture is made when it is first needed, and is freed once nothing holds it.
#[derive(Default)]
pub(crate) struct Surfaces {
    stored: Vec<(Surface, Rc<SurfaceId>)>,
    made: Made,
}

pub(super) fn of_shape(shape: &Shape) -> render::Material {
    let pattern = match shape.pattern {
        Pattern::Plain => render::Pattern::Plain,
        Pattern::Crate => render::Pattern::Crate,
        Pattern::Stone => render::Pattern::Stone,
        Pattern::Bricks => render::Pattern::Bricks,
        Pattern::Grid => render::Pattern::Grid,
    };
    let Shape { metallic, roughness, glow, .. } = *shape;
    render::Material {
        color: render::Color { alpha: 1.0, ..linear(shape.color) },
        opacity: shape.color.a.clamp(0.0, 1.0),
        metallic,
        roughness,
        glow,
        pattern,
        ..render::Material::default()
    }
}

fn recipe(it: &Material) -> Option<Recipe> {
    let design = match it.texture {
        MadeTexture::Pictures => return None,
        MadeTexture::Checker => Design::Checker,
        MadeTexture::Grid => Design::Grid,
        MadeTexture::Bricks => Design::Bricks,
        MadeTexture::Planks => Design::Planks,
        MadeTexture::Tiles => Design::Tiles,
        MadeTexture::Noise => Design::Noise,
        MadeTexture::Gradient => Design::Gradient,
    };
    let (colors, count, side) =
        ([it.first_color, it.second_color].map(linear), it.count.max(0) as u32, it.resolution.max(0) as u32);
    Some(Recipe { design, colors, count, gap: it.gap, variation: it.variation, side })
}

impl Surfaces {
    /// A material for the renderer, and what keeps its surface there.
    pub(crate) fn of(
        &mut self,
        renderer: &mut Renderer,
        looks: &Looks,
        it: &Material,
    ) -> render::Result<(render::Material, Rc<SurfaceId>)> {
        let surface = self.surface(looks, it);
        let held = match self.stored.iter().rfind(|stored| stored.0 == surface) {
            Some(stored) => stored.1.clone(),
            None => {
                let id = renderer.add_surface(&surface)?;
                self.stored.push_mut((surface, id.into())).1.clone()
            }
        };
        let (color, blends) = (linear(it.color), !matches!(it.blending, Blending::Opaque | Blending::Cutout));
        let material = render::Material {
            color,
            metallic: it.metallic,
            roughness: it.roughness,
            glow: it.glow,
            surface: Some(*held),
            laying: Affine2::from_mat2_translation(
                Mat2::from_diagonal(it.tiling) * Mat2::from_angle(it.rotation.to_radians()),
                it.offset,
            ),
            opacity: if blends { it.opacity * color.alpha } else { 1.0 },
            pattern: render::Pattern::Plain,
        };
        Ok((material, held))
    }

    fn surface(&mut self, looks: &Looks, it: &Material) -> Surface {
        let wrap = match it.edges {
            Edges::Repeat => Wrap::Repeat,
            Edges::Mirror => Wrap::Mirror,
            Edges::Stretch => Wrap::Clamp,
        };
        let laid = |picture: SharedPicture| Map { picture, wrap: [wrap; 2], pixelated: it.pixelated };
        let map = |name: &str| looks.picture(name).map(laid);
        let plain = Surface {
            opacity: map(&it.opacity_map).filter(|_| it.blending != Blending::Opaque),
            bumps: Vec2::splat(it.bumps),
            glow_color: linear(it.glow_color).rgb,
            blending: match it.blending {
                Blending::Opaque => render::Blending::Opaque,
                Blending::Cutout => render::Blending::Cutout(it.cutoff),
                Blending::Alpha => render::Blending::Alpha,
                Blending::Additive => render::Blending::Additive,
                Blending::Subtractive => render::Blending::Subtractive,
                Blending::Average => render::Blending::Average,
            },
            double_sided: it.double_sided,
            unlit: it.unlit,
            by_size: it.by_size,
            reflection: looks.picture(&it.reflection).map(|picture| (picture, it.reflection_strength)),
            ..Surface::default()
        };
        if let Some(recipe) = recipe(it) {
            let [color, normal] = self.made(recipe).map(laid).map(Some);
            return Surface { color, normal: normal.filter(|_| it.bumps != 0.0), ..plain };
        }
        let [occlusion, roughness, metallic] = [&it.occlusion_map, &it.roughness_map, &it.metallic_map]
            .map(|own| map(own).or_else(|| map(&it.packed_map)));
        Surface {
            color: map(&it.color_map),
            normal: map(&it.normal_map),
            glow: map(&it.glow_map),
            occlusion,
            roughness,
            metallic,
            bumps: Vec2::new(1.0, if it.flip_green { -1.0 } else { 1.0 }) * it.bumps,
            occlusion_strength: it.occlusion,
            ..plain
        }
    }

    fn made(&mut self, recipe: Recipe) -> [SharedPicture; 2] {
        match self.made.iter().find(|it| it.0 == recipe) {
            Some(made) => made.1.clone(),
            None => self.made.push_mut((recipe, recipe.make().map(|it| Picture::from(it).into()))).1.clone(),
        }
    }

    /// Those of some materials, for another thread to [take in](Surfaces::take_in).
    pub(super) fn make_textures(materials: &[Material]) -> Made {
        let mut own = Surfaces::default();
        materials.iter().filter_map(recipe).for_each(|it| drop(own.made(it)));
        own.made
    }

    pub(super) fn take_in(&mut self, textures: &Made) {
        for new in textures {
            self.made.extend(self.made.iter().all(|it| it.0 != new.0).then(|| new.clone()));
        }
    }

    pub(crate) fn sweep(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        self.stored
            .extract_if(.., |it| Rc::strong_count(&it.1) == 1)
            .try_for_each(|it| renderer.remove_surface(*it.1))?;
        // One copy of each is the one here.
        self.made.retain(|it| it.1[0].owner().strong_count() > 1);
        Ok(())
    }
}
