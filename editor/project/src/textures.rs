//! Materials from elsewhere: from pictures whose names say what each is for, and from a model.

use wirework_assets::model::{Alpha, Slot, Wrap};
use wirework_assets::skeleton::words;
use wirework_assets::{readable_name, write_file};
use wirework_ecs::{Color, Text, Vec2, Vec3};
use wirework_sim::{Blending, Edges, MadeTexture, Material};

use crate::{Project, Refusal, short_name};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Color,
    Normal,
    Roughness,
    Metallic,
    Occlusion,
    Packed,
    Glow,
    Opacity,
    /// One that belongs to a set, but that no material has.
    Unused,
}

/// What a picture's name ends in, as one word.
const ROLES: [(Role, &str); 9] = [
    (Role::Color, "basecolor basecolour color colour col albedo diffuse diff d bc"),
    (Role::Normal, "normal normals nor nrm norm n"),
    (Role::Roughness, "roughness rough rgh r"),
    (Role::Metallic, "metallic metalness metal mtl m"),
    (Role::Occlusion, "ambientocclusion occlusion ao"),
    (Role::Packed, "occlusionroughnessmetallic metallicroughness metalroughness arm orm"),
    (Role::Glow, "emissive emission emit glow e"),
    (Role::Opacity, "opacity alpha mask"),
    (Role::Unused, "displacement disp height bump specular spec gloss glossiness"),
];
/// Words that may follow that.
const AFTERTHOUGHTS: [&str; 10] = ["gl", "open", "opengl", "dx", "direct", "directx", "x", "k", "map", "px"];

struct Member<'a> {
    name: &'a Text,
    /// Its folder, and the words that come before its role.
    set: (&'a str, Vec<String>),
    role: Role,
    is_direct_x: bool,
}

impl<'a> Member<'a> {
    fn of(name: &'a Text) -> Member<'a> {
        let (folder, all) = (name.rsplit_once('/').map_or("", |it| it.0), words(short_name(name)));
        let is_afterthought = |word: &String| {
            AFTERTHOUGHTS.contains(&word.as_str()) || word.trim_end_matches('k').parse::<u32>().is_ok()
        };
        let end = all.iter().rposition(|word| !is_afterthought(word)).map_or(0, |last| last + 1);
        let role_from = |start: usize| {
            ROLES
                .iter()
                .find(|it| it.1.split(' ').any(|word| word == all[start..end].concat()))
                .map(|it| (start, it.0))
        };
        let (start, role) = (end.saturating_sub(3)..end).find_map(role_from).unwrap_or((end, Role::Color));
        Member {
            name,
            set: (folder, all[..start].to_vec()),
            role,
            is_direct_x: all[end..].iter().any(|it| it.starts_with('d')),
        }
    }
}

/// A material with a picture and the others of its set. A picture that is in no set gives its colours. On a shape, a set keeps
/// its real size, which is taken to be 2 m.
pub(crate) fn with_textures<'a>(
    old: Material,
    picture: &str,
    all: impl Iterator<Item = &'a Text>,
    is_on_shape: bool,
) -> Material {
    let (picture, mut members) = (Text::from(picture), all.map(Member::of).collect::<Vec<_>>());
    let set = Member::of(&picture).set;
    members.retain(|it| it.set == set);
    members.sort_by_key(|it| (*it.name != picture, it.is_direct_x));
    let is_set = members.iter().any(|it| it.role != members[0].role);
    let find = |role: Role| members.iter().find(|it| is_set && it.role == role);
    let map = |role: Role| find(role).map(|it| it.name.clone()).unwrap_or_default();
    let has = |role: Role| find(role).is_some();
    let is_laid = old.texture == MadeTexture::Pictures && !old.color_map.is_empty();
    Material {
        texture: MadeTexture::Pictures,
        color: Color::WHITE,
        color_map: if is_set { map(Role::Color) } else { picture.clone() },
        normal_map: map(Role::Normal),
        flip_green: find(Role::Normal).is_some_and(|it| it.is_direct_x),
        roughness_map: map(Role::Roughness),
        metallic_map: map(Role::Metallic),
        occlusion_map: map(Role::Occlusion),
        packed_map: map(Role::Packed),
        glow_map: map(Role::Glow),
        opacity_map: map(Role::Opacity),
        roughness: if has(Role::Roughness) || has(Role::Packed) {
            1.0
        } else {
            Material::default().roughness
        },
        metallic: f32::from(has(Role::Metallic) || has(Role::Packed)),
        glow: f32::from(has(Role::Glow)),
        blending: if has(Role::Opacity) && old.blending == Blending::Opaque {
            Blending::Cutout
        } else {
            old.blending
        },
        by_size: if is_laid { old.by_size } else { is_set && is_on_shape },
        tiling: if is_laid { old.tiling } else { Vec2::splat(if is_set && is_on_shape { 0.5 } else { 1.0 }) },
        ..old
    }
}

impl Project {
    /// One of a model's materials, by its place there. Its pictures are written to `assets/textures`, beside any others.
    pub fn material_of_model(&mut self, model: &str, index: usize) -> Result<Material, Refusal> {
        let rig = self
            .models()
            .get(model)
            .cloned()
            .ok_or_else(|| Refusal(format!("{model} has not been imported.")))?;
        let from =
            rig.model().materials.get(index).ok_or_else(|| Refusal(format!("{model} has changed.")))?;
        let mut maps = [const { String::new() }; 5];
        for (slot, role) in
            Slot::ALL.into_iter().zip(["color", "metal_roughness", "normal", "ao", "emissive"])
        {
            if let Some(texture) = from.textures[slot as usize] {
                let stem =
                    format!("assets/textures/{}/{}_{role}", readable_name(short_name(model)), index + 1);
                maps[slot as usize] =
                    self.keep_picture(&stem, rig.model().pictures[texture.picture as usize].to_file())?;
            }
        }
        self.look_at_folder();
        let ([color_map, finish, normal_map, occlusion_map, glow_map], laid) =
            (maps.map(Text::from), from.textures.iter().flatten().next());
        let (tiling, angle, offset) =
            laid.map(|it| it.transform).unwrap_or_default().to_scale_angle_translation();
        let glow = from.emissive.max_element();
        Ok(Material {
            color: encoded(from.color.truncate()),
            opacity: from.color.w,
            metallic: from.metallic,
            roughness: from.roughness,
            glow,
            glow_color: encoded(if glow > 0.0 { from.emissive / glow } else { Vec3::ONE }),
            blending: match from.alpha {
                Alpha::Opaque => Blending::Opaque,
                Alpha::Mask(_) => Blending::Cutout,
                Alpha::Blend => Blending::Alpha,
            },
            cutoff: if let Alpha::Mask(cutoff) = from.alpha { cutoff } else { Material::default().cutoff },
            color_map,
            normal_map,
            roughness_map: finish.clone(),
            metallic_map: finish,
            occlusion_map,
            glow_map,
            occlusion: from.occlusion,
            bumps: from.bumps,
            tiling,
            offset,
            rotation: angle.to_degrees(),
            edges: match laid.map(|it| it.wrap[0]) {
                Some(Wrap::Mirror) => Edges::Mirror,
                Some(Wrap::Clamp) => Edges::Stretch,
                _ => Edges::Repeat,
            },
            pixelated: laid.is_some_and(|it| it.pixelated),
            unlit: from.unlit,
            double_sided: from.double_sided,
            ..Material::default()
        })
    }

    /// Gives the name of a file that has these bytes, and replaces none.
    fn keep_picture(&self, stem: &str, (bytes, ending): (Vec<u8>, &str)) -> Result<String, Refusal> {
        let root = self
            .folder()
            .ok_or_else(|| Refusal("This game has no folder to keep pictures in.".to_owned()))?;
        let mut names = (1..).map(|number| {
            if number == 1 { format!("{stem}.{ending}") } else { format!("{stem}_{number}.{ending}") }
        });
        let name = names
            .find(|name| std::fs::read(root.join(name)).map_or(true, |there| there == bytes))
            .unwrap_or_default();
        let path = root.join(&name);
        let written =
            std::fs::create_dir_all(path.parent().unwrap_or(root)).and_then(|()| write_file(&path, &bytes));
        written.map(|()| name.clone()).map_err(|error| Refusal(format!("{name} cannot be written: {error}.")))
    }
}

fn encoded(linear: Vec3) -> Color {
    let [r, g, b, _] = wirework_assets::Color::linear(linear.x, linear.y, linear.z)
        .to_srgb8()
        .map(|it| f32::from(it) / 255.0);
    Color::rgb(r, g, b)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn maps(picture: &str, all: &str) -> (String, bool) {
        let all: Vec<Text> = all.split(' ').map(|it| format!("assets/{it}.png").into()).collect();
        let it = with_textures(Material::default(), &format!("assets/{picture}.png"), all.iter(), true);
        let maps = [
            &it.color_map,
            &it.normal_map,
            &it.roughness_map,
            &it.metallic_map,
            &it.occlusion_map,
            &it.packed_map,
        ];
        (maps.map(|it| short_name(it)).join("|"), it.flip_green)
    }

    #[test]
    fn sets_are_found_as_their_makers_name_them() {
        let haven = "metal_plate_diff_1k metal_plate_nor_dx_1k metal_plate_nor_gl_1k metal_plate_arm_1k metal_plate_disp_1k moss_diff_1k";
        assert_eq!(
            maps("metal_plate_disp_1k", haven),
            ("metal_plate_diff_1k|metal_plate_nor_gl_1k||||metal_plate_arm_1k".into(), false)
        );
        let ambient = "B07_1K-JPG_Color B07_1K-JPG_NormalDX B07_1K-JPG_Roughness B07_1K-JPG_AmbientOcclusion B08_1K-JPG_Metalness";
        let found = "B07_1K-JPG_Color|B07_1K-JPG_NormalDX|B07_1K-JPG_Roughness||B07_1K-JPG_AmbientOcclusion|";
        assert_eq!(maps("B07_1K-JPG_Color", ambient), (found.into(), true));
        let painter = "T_Crate_BaseColor T_Crate_N T_Crate_OcclusionRoughnessMetallic old/T_Crate_R";
        assert_eq!(
            maps("T_Crate_N", painter).0,
            "T_Crate_BaseColor|T_Crate_N||||T_Crate_OcclusionRoughnessMetallic"
        );
        assert_eq!(maps("wall", "wall wall_normal").0, "wall|wall_normal||||");
    }

    #[test]
    fn a_picture_in_no_set_gives_its_colours_whatever_its_name() {
        assert_eq!(maps("rusty_metal", "rusty_metal sign").0, "rusty_metal|||||");
        assert_eq!(maps("poster_2", "poster_1 poster_2").0, "poster_2|||||");
    }
}
