//! The materials of an OBJ file.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3};
use wirework_assets::model::{Material, Texture, Wrap};

use super::{numbers, statements};
use crate::Outcome;
use crate::job::{Job, text_of};
use crate::maps::{Maps, roughness_of};

/// Adds the materials of the file that an `mtllib` line names; or if there is none, of each of its words.
pub(super) fn read(job: &mut Job<'_>, named: &str, places: &mut BTreeMap<String, u32>) -> Outcome<()> {
    let named = named.trim_matches('"');
    let are_several = named.split_whitespace().all(|word| word.to_lowercase().ends_with(".mtl"));
    for name in if are_several { named.split_whitespace().collect() } else { vec![named] } {
        match job.fetch(name) {
            Ok(bytes) => {
                read_one(job, &text_of(&bytes), places).map_err(|cause| format!("in `{name}`, {cause}"))?
            }
            Err(cause) => job.warn(format!("the materials in `{name}` are left out: {cause}")),
        }
    }
    Ok(())
}

fn read_one(job: &mut Job<'_>, text: &str, places: &mut BTreeMap<String, u32>) -> Outcome<()> {
    let mut all: Vec<(Material, Maps)> = Vec::new();
    statements(text, |word, rest| {
        let word = word.to_lowercase();
        if word == "newmtl" {
            job.spend(1, size_of::<(Material, Maps)>())?;
            all.push((Material { name: rest.to_owned(), ..Material::default() }, Maps::default()));
        }
        let Some((material, maps)) = all.last_mut() else { return Ok(()) };
        let number = || numbers::<1>(rest.trim_start_matches("-halo"), 1).map(|it| it.0[0]);
        let color = || {
            numbers::<3>(rest, 1).map(|(it, count)| if count < 3 { Vec3::splat(it[0]) } else { it.into() })
        };
        match word.as_str() {
            "kd" => material.color = color()?.extend(material.color.w),
            "ke" => material.emissive = color()?,
            "ns" => material.roughness = roughness_of(number()?),
            "pr" => material.roughness = number()?,
            "pm" => material.metallic = number()?,
            "d" => material.color.w = number()?,
            // Some tools write `Tr 1` for what is solid, and nobody means a surface that cannot be seen.
            "tr" if number()? < 1.0 => material.color.w = 1.0 - number()?,
            "map_kd" => maps.color = texture(job, rest)?,
            "map_d" => maps.opacity = texture(job, rest)?,
            "map_pr" => maps.roughness = texture(job, rest)?,
            "map_pm" => maps.metal = texture(job, rest)?,
            "map_ke" => maps.emissive = texture(job, rest)?,
            "norm" | "bump" | "map_bump" => maps.bumps = texture(job, rest)?,
            _ => {}
        }
        Ok(())
    })?;
    for (material, maps) in all {
        places.insert(material.name.clone(), job.add_material(material, maps)?);
    }
    Ok(())
}

/// Options come first, and all the rest is the name of a file, which may have spaces.
fn texture(job: &mut Job<'_>, mut rest: &str) -> Outcome<Option<Texture>> {
    let (mut offset, mut scale, mut wrap) = (Vec2::ZERO, Vec2::ONE, Wrap::Repeat);
    let split =
        |text| str::split_once(text, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
    while let Some((option, after)) = split(rest).filter(|it| it.0.starts_with('-')) {
        let mut values = Vec::new();
        rest = after;
        while let Some((value, after)) =
            split(rest).filter(|it| values.is_empty() || it.0.parse::<f32>().is_ok())
        {
            values.push(value);
            rest = after;
        }
        let pair = |missing: f32| {
            Vec2::from([0, 1].map(|it| values.get(it).and_then(|it| it.parse().ok()).unwrap_or(missing)))
        };
        match option {
            "-o" => offset = pair(0.0),
            "-s" => scale = pair(1.0),
            "-clamp" if values == ["on"] => wrap = Wrap::Clamp,
            _ => {}
        }
    }
    let (name, shift) = (rest.trim_matches('"'), Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    if name.is_empty() {
        return Ok(None);
    }
    let (bytes, transform) = (job.fetch(name), Affine2::from_scale_angle_translation(scale, 0.0, shift));
    Ok(job.add_picture(name, bytes)?.map(|picture| Texture {
        transform,
        wrap: [wrap; 2],
        ..Texture::of(picture)
    }))
}
