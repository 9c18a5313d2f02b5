//! A glTF file's materials and their textures.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use serde_json::Value;
use wirework_assets::model::{Alpha, Material, Slot, Texture, Wrap};

use super::buffers::{Data, fetch, name_of};
use super::{extension, item, nth, number, numbers, whole};
use crate::Outcome;
use crate::job::Job;

/// The share of an import's time that its textures are taken to be.
pub(super) const SHARE: f32 = 0.6;
const TRANSFORM: &str = "KHR_texture_transform";
/// The opacity of what lets all light through, as glass has to be seen.
const GLASS: f32 = 0.25;

/// A use of a texture: its index, its set of coordinates, and its transform.
type Reference<'a> = (usize, usize, &'a Value);

struct Reader<'a, 'j> {
    job: &'a mut Job<'j>,
    data: &'a Data<'a>,
    pictures: BTreeMap<usize, Option<u32>>,
}

macro_rules! reference {
    ($info:expr) => {
        $info.as_ref().map(|it| (it.index.value(), it.tex_coord as usize, extension!(it, TRANSFORM)))
    };
}

pub(super) fn read(job: &mut Job<'_>, data: &Data<'_>) -> Outcome<()> {
    let mut reader = Reader { job, data, pictures: BTreeMap::new() };
    for it in &data.root.materials {
        let pbr = &it.pbr_metallic_roughness;
        let strength = number(&extension!(it, "KHR_materials_emissive_strength")["emissiveStrength"], 1.0);
        let mut material = Material {
            name: it.name.clone().unwrap_or_default(),
            color: pbr.base_color_factor.0.into(),
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            emissive: Vec3::from(it.emissive_factor.0) * strength,
            bumps: it.normal_texture.as_ref().map_or(1.0, |it| it.scale),
            occlusion: it.occlusion_texture.as_ref().map_or(1.0, |it| it.strength.0),
            alpha: match it.alpha_mode {
                Checked::Valid(AlphaMode::Mask) => Alpha::Mask(it.alpha_cutoff.map_or(0.5, |it| it.0)),
                Checked::Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: it.double_sided,
            unlit: !extension!(it, "KHR_materials_unlit").is_null(),
            textures: [None; 5],
        };
        let mut references = [
            reference!(pbr.base_color_texture),
            reference!(pbr.metallic_roughness_texture),
            reference!(it.normal_texture),
            reference!(it.occlusion_texture),
            reference!(it.emissive_texture),
        ];
        let glossy = extension!(it, "KHR_materials_pbrSpecularGlossiness");
        if !glossy.is_null() && references[Slot::Color as usize].is_none() {
            let (diffuse, is_mapped) =
                (&glossy["diffuseTexture"], !glossy["specularGlossinessTexture"].is_null());
            (material.color, material.metallic) = (Vec4::from(numbers(&glossy["diffuseFactor"], 1.0)), 0.0);
            material.roughness =
                1.0 - number(&glossy["glossinessFactor"], 1.0) * if is_mapped { 0.4 } else { 1.0 };
            let set = whole(&diffuse["texCoord"]).unwrap_or(0);
            references[Slot::Color as usize] =
                whole(&diffuse["index"]).map(|it| (it, set, &diffuse["extensions"][TRANSFORM]));
        }
        let through = number(&extension!(it, "KHR_materials_transmission")["transmissionFactor"], 0.0);
        if through > 0.0 {
            (material.color.w, material.alpha) =
                (material.color.w * (1.0 - through * (1.0 - GLASS)), Alpha::Blend);
        }
        for (texture, reference) in material.textures.iter_mut().zip(references) {
            *texture = reference.map(|it| reader.texture(it)).transpose()?.flatten();
        }
        reader.job.model.materials.push(material);
    }
    Ok(())
}

impl Reader<'_, '_> {
    fn texture(&mut self, (index, set, transform): Reference<'_>) -> Outcome<Option<Texture>> {
        let root = self.data.root;
        let texture = nth(&root.textures, index, "texture")?;
        let newer = ["KHR_texture_basisu", "EXT_texture_webp"]
            .map(|name| whole(&extension!(texture, name)["source"]));
        let plain = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
        let Some(picture) = plain.or(newer[0]).or(newer[1]).map(|it| self.picture(it)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let sampler = texture.sampler.map(|it| item(&root.samplers, it, "sampler")).transpose()?;
        let wrap = |mode: Checked<WrappingMode>| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let (scale, offset) =
            (Vec2::from(numbers(&transform["scale"], 1.0)), numbers(&transform["offset"], 0.0));
        Ok(Some(Texture {
            picture,
            second_uvs: whole(&transform["texCoord"]).unwrap_or(set) > 0,
            transform: Affine2::from_scale_angle_translation(
                scale,
                -number(&transform["rotation"], 0.0),
                offset.into(),
            ),
            wrap: sampler.map_or([Wrap::Repeat; 2], |it| [it.wrap_s, it.wrap_t].map(wrap)),
            pixelated: sampler.is_some_and(|it| it.mag_filter == Some(Checked::Valid(MagFilter::Nearest))),
        }))
    }

    fn picture(&mut self, index: usize) -> Outcome<Option<u32>> {
        if let Some(&known) = self.pictures.get(&index) {
            return Ok(known);
        }
        let images = &self.data.root.images;
        let image = nth(images, index, "image")?;
        self.job.report(SHARE * self.pictures.len() as f32 / images.len() as f32);
        let name = image.uri.as_deref().and_then(name_of).map(String::from).or_else(|| image.name.clone());
        let name = name.unwrap_or_else(|| format!("image {index}"));
        let picture = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => self.job.add_picture(&name, Ok(self.data.view(view.value())?.0))?,
            (uri, None) => {
                let bytes = fetch(self.job, uri.as_deref().unwrap_or_default());
                self.job.add_picture(&name, bytes)?
            }
        };
        self.pictures.insert(index, picture);
        Ok(picture)
    }
}
