//! FBX materials: Lambert and Phong, and the physical ones of Blender, Maya and 3ds Max.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3};
use wirework_assets::model::{Material, Texture, Wrap};

use super::objects::{Link, Objects, name_of};
use super::tree::{Record, is_called};
use crate::Outcome;
use crate::job::Job;
use crate::maps::{Maps, roughness_of};

pub(super) struct Materials<'a> {
    objects: &'a Objects<'a>,
    places: BTreeMap<i64, u32>,
    /// The images that the file holds, by the names of their files. One that is used twice is stored once.
    embedded: BTreeMap<String, &'a [u8]>,
}

fn file_of(record: &Record) -> String {
    let names = ["RelativeFilename", "FileName", "Filename"].map(|name| record.text_of(name));
    names.into_iter().find(|name| !name.is_empty()).unwrap_or_default()
}

fn content(video: &Record) -> Option<&[u8]> {
    Some(video.child("Content")?.bytes(0)).filter(|bytes| !bytes.is_empty())
}

impl<'a> Materials<'a> {
    pub(super) fn new(objects: &'a Objects<'a>) -> Materials<'a> {
        let embedded = objects
            .all
            .iter()
            .filter(|it| it.name == "Video")
            .filter_map(|it| Some((file_of(it), content(it)?)));
        Materials { objects, places: BTreeMap::new(), embedded: embedded.collect() }
    }

    /// A material's place in the model. `sets` names the texture coordinates of a mesh that has it.
    pub(super) fn place(&mut self, job: &mut Job<'_>, link: Link<'_>, sets: &[String]) -> Outcome<u32> {
        if !self.places.contains_key(&link.id) {
            let maps = self.maps(job, link.id, sets)?;
            self.places.insert(link.id, job.add_material(self.material(link.record), maps)?);
        }
        Ok(self.places[&link.id])
    }

    fn material(&self, it: &Record) -> Material {
        let number = |names: &[&str]| names.iter().find_map(|name| it.number(name));
        let tinted = |color: &str, factor: &str| Some(it.vector(color)? * it.number(factor).unwrap_or(1.0));
        let color =
            it.vector("base_color").or(it.vector("baseColor")).or(tinted("DiffuseColor", "DiffuseFactor"));
        let through = it.vector("TransparentColor").map_or(0.0, |color| color.element_sum() / 3.0);
        let (is_blender, clear) =
            (self.objects.is_from_blender(), it.number("TransparencyFactor").unwrap_or(0.0));
        let opacity = it.number("Opacity").unwrap_or(1.0 - clear * if is_blender { 1.0 } else { through });
        let from_shine =
            |shine: f32| if is_blender { 1.0 - shine.max(0.0).sqrt() / 10.0 } else { roughness_of(shine) };
        let roughness =
            number(&["roughness", "specularRoughness"])
                .or(number(&["ShininessExponent", "Shininess"]).map(from_shine));
        let metal =
            number(&["metallic", "metalness"]).or(it.number("ReflectionFactor").filter(|_| is_blender));
        Material {
            name: name_of(it),
            // Nobody means a surface that cannot be seen.
            color: color.unwrap_or(Vec3::splat(0.8)).extend(if opacity > 0.0 {
                opacity.min(1.0)
            } else {
                1.0
            }),
            emissive: tinted("EmissiveColor", "EmissiveFactor").unwrap_or_default(),
            roughness: roughness.unwrap_or(0.8),
            metallic: metal.unwrap_or(0.0),
            ..Material::default()
        }
    }

    fn maps(&self, job: &mut Job<'_>, id: i64, sets: &[String]) -> Outcome<Maps> {
        let objects = self.objects;
        let layered = objects.under(id, "LayeredTexture");
        let lowest = layered
            .filter_map(|it| Some(Link { property: it.property, ..objects.under(it.id, "Texture").next()? }));
        let textures: Vec<Link<'_>> = objects.under(id, "Texture").chain(lowest).collect();
        let mut map = |names: &[&str]| {
            let found = names.iter().find_map(|name| textures.iter().find(|it| is_called(it.property, name)));
            found.map_or(Ok(None), |&link| self.texture(job, link, sets))
        };
        let of_blender = |name| if objects.is_from_blender() { name } else { "-" };
        Ok(Maps {
            color: map(&["TEX_color_map", "baseColor", "base_color_map", "DiffuseColor"])?,
            opacity: map(&[
                "opacity",
                "cutout_map",
                "opacity_map",
                "TransparentColor",
                "TransparencyFactor",
            ])?,
            roughness: map(&[
                "TEX_roughness_map",
                "specularRoughness",
                "roughness_map",
                of_blender("ShininessExponent"),
            ])?,
            metal: map(&["TEX_metallic_map", "metalness", "metalness_map", of_blender("ReflectionFactor")])?,
            bumps: map(&["TEX_normal_map", "normalCamera", "norm_map", "bump_map", "NormalMap", "Bump"])?,
            occlusion: map(&["TEX_ao_map", "ao_map"])?,
            emissive: map(&["TEX_emissive_map", "emissionColor", "emit_color_map", "EmissiveColor"])?,
        })
    }

    fn texture(&self, job: &mut Job<'_>, link: Link<'_>, sets: &[String]) -> Outcome<Option<Texture>> {
        let (it, video) = (link.record, self.objects.under(link.id, "Video").next().map(|it| it.record));
        let name =
            Some(file_of(it)).filter(|name| !name.is_empty()).or(video.map(file_of)).unwrap_or_default();
        let picture = match video.and_then(content).or_else(|| self.embedded.get(&name).copied()) {
            Some(bytes) => job.add_picture(&name, Ok(bytes))?,
            None if name.is_empty() => None,
            None => {
                let bytes = job.fetch(&name);
                job.add_picture(&name, bytes)?
            }
        };
        let pair = |name: &str| it.vector(name).map(Vec3::truncate);
        let angle = it.vector("Rotation").map_or(0.0, |degrees| degrees.z.to_radians());
        let laid = Affine2::from_scale_angle_translation(
            pair("Scaling").unwrap_or(Vec2::ONE),
            angle,
            pair("Translation").unwrap_or_default(),
        );
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let wrap = |name: &str| if it.number(name) == Some(1.0) { Wrap::Clamp } else { Wrap::Repeat };
        let set = it.property("UVSet").and_then(|it| sets.iter().position(|name| *name == it.text(4)));
        let (transform, wrap, second_uvs) =
            (flip * laid * flip, ["WrapModeU", "WrapModeV"].map(wrap), set == Some(1));
        Ok(picture.map(|picture| Texture { transform, wrap, second_uvs, ..Texture::of(picture) }))
    }
}
