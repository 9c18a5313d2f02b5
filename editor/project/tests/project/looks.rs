//! Skies, shared materials and pictures.

use wirework_assets::Image;
use wirework_ecs::Value;
use wirework_project::{Scene, Symbol};
use wirework_sim::SkyPreset;

use crate::folder::{Folder, PLAIN};
use crate::models::settle;
use crate::yard::*;

const OAK: &str = "materials/oak.toml";

#[test]
fn a_preset_adds_a_sky_and_the_next_changes_only_what_differs() {
    let mut yard = Yard::new("");
    let mut choose = |preset| yard.edit(|scene| scene.change_sky(|sky| sky.with_preset(preset))).to_owned();
    assert_eq!(
        choose(SkyPreset::Night),
        "[entities.sky]\nSky = { hour = 21.5, clouds = 0.3 }\nEffects = {}\n"
    );
    assert_eq!(choose(SkyPreset::Day), "[entities.sky]\nSky = {}\nEffects = {}\n");
}

#[test]
fn a_material_is_shared_overridden_applied_and_unlinked() {
    let mut yard = Yard::new("[entities.a]\nShape = { roughness = 0.5 }\n\n[entities.b]\nShape = {}\n");
    let lines = |text: &str| {
        text.lines().filter_map(|it| it.strip_prefix("Material = ")).collect::<Vec<_>>().join("\n")
    };
    yard.edit(|scene| scene.add_component(&named(scene, ["a"]), component(scene, "Material")));
    yard.set("a", "Material.color", Value::Color(wirework_ecs::Color::WHITE));
    yard.set("a", "Material.glow", Value::Float(2.0));
    yard.make(|project| {
        let scene = Scene::new(project, LEVEL);
        scene.share_material(project, named(&scene, ["a"])[0], "oak")
    });
    assert_eq!(yard.text(OAK), "roughness = 0.5\nglow = 2\n");
    let shared = "{ file = \"materials/oak.toml\" }";
    assert_eq!(
        lines(yard.edit(|scene| scene.cover(&named(scene, ["b"]), OAK))),
        format!("{shared}\n{shared}")
    );

    // The default is a value of its own, where the file has another.
    assert_eq!(
        lines(yard.set("b", "Material.glow", Value::Float(0.0))),
        format!("{shared}\n{{ file = \"materials/oak.toml\", glow = 0 }}")
    );
    assert_eq!(named(&yard.scene(), ["a", "b"]).map(|it| yard.scene().overrides_material(it)), [false, true]);
    assert_eq!(
        lines(yard.edit(|scene| scene.apply_material(named(scene, ["b"])[0]))),
        format!("{shared}\n{shared}")
    );
    assert_eq!(yard.text(OAK), "roughness = 0.5\n");
    assert_eq!(
        lines(yard.set("a", "Material.file", Value::Text("".into()))),
        format!("{{ roughness = 0.5 }}\n{shared}")
    );

    yard.make(|project| project.rename(&Symbol::File(OAK.to_owned()), "woods/ash"));
    assert!(yard.text(LEVEL).contains("\"materials/woods/ash.toml\""));
}

#[test]
fn a_copy_with_another_file_takes_nothing_from_its_prefab_s_material() {
    let wall = "[entities.wall]\nShape = {}\nMaterial = { file = \"materials/oak.toml\", glow = 3 }\n";
    let level = "[entities.a]\nprefab = \"prefabs/wall.toml\"\n";
    let mut yard = Yard::with(&[
        (LEVEL, level),
        ("prefabs/wall.toml", wall),
        (OAK, "metallic = 1\n"),
        ("materials/ash.toml", ""),
    ]);
    let mut cover = |file| yard.edit(|scene| scene.cover(&named(scene, ["a"]), file)).replace(level, "");
    assert_eq!(cover("materials/ash.toml"), "Material = { file = \"materials/ash.toml\" }\n");
    assert_eq!(cover(OAK), "Material = { glow = 0 }\n");
    assert_eq!(
        yard.set("a", "Material.file", Value::Text("".into())).replace(level, ""),
        "Material = { file = \"\", metallic = 1 }\n"
    );
}

#[test]
fn a_model_s_material_comes_with_its_pictures_which_can_be_renamed_and_are_not_removed_with_it() {
    let folder = Folder::of("empty", PLAIN);
    folder.write(
        "assets/sign/sign.obj",
        "mtllib sign.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
    );
    folder.write("assets/sign/sign.mtl", "newmtl a\nmap_Kd face.png\n");
    Image::from_fn([4, 4], |_, _| [255, 0, 0, 255]).save_png(folder.path("assets/sign/face.png")).unwrap();
    let (mut project, model, own, copy) =
        (folder.open(), "assets/sign/sign.obj", "assets/sign/face.png", "assets/textures/sign/1_color.png");
    settle(&mut project);
    let material = project.material_of_model(model, 0).unwrap();
    assert_eq!(&*material.color_map, copy);
    let scene = Scene::new(&project, LEVEL);
    project.apply(scene.set_component("Cover", &named(&scene, ["floor"]), |_| material.clone()).unwrap());
    project.apply(project.rename(&Symbol::File(copy.to_owned()), "red").unwrap());
    assert!(
        folder.read(LEVEL).contains("assets/textures/sign/red.png")
            && folder.path("assets/textures/sign/red.png").exists()
    );

    settle(&mut project);
    assert!(project.rename(&Symbol::File(own.to_owned()), "other").unwrap_err().0.contains(model));
    let scene = Scene::new(&project, LEVEL);
    project.apply(scene.cover(&named(&scene, ["floor"]), own).unwrap());
    settle(&mut project);
    project.apply(project.remove_models(&[model.to_owned()]).unwrap());
    assert_eq!([model, own].map(|it| folder.path(it).exists()), [false, true]);
}
