//! A game's models: importing, their settings, renaming and removing.

use std::time::{Duration, Instant};

use wirework_ecs::Vec3;
use wirework_project::{NewEntity, Project, Scene, Symbol};
use wirework_sim::ClipSettings;

use crate::folder::*;

const LEVEL: &str = "levels/main.toml";
const TILE: &str = "assets/kit/tile.obj";

fn tile(size: u32, materials: &str) -> String {
    format!("mtllib {materials}\nv 0 -1 0\nv {size} 0 0\nv 0 1 0\nf 1 2 3\n")
}

/// A model with one clip, which is called `mixamo.com` as those of a single file often are.
const DANCE: &str = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "barrel" }],
  "animations": [{ "name": "mixamo.com", "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }], "samplers": [{ "input": 0, "output": 1 }] }],
  "accessors": [{ "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1] },
    { "bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3" }],
  "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
  "buffers": [{ "byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }] }"#;

/// Waits until every model is imported.
pub(crate) fn settle(project: &mut Project) {
    let start = Instant::now();
    loop {
        project.look_at_folder();
        project.models().names().for_each(|name| _ = project.models().get(name));
        if project.importing().is_none() && !project.take_imports() {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The tile is in the level, in a graph and in the settings of the game.
fn furnished() -> (Folder, Project) {
    let folder = Folder::of("empty", PLAIN);
    for (name, text) in [
        (TILE, tile(2, "shared.mtl")),
        ("assets/kit/tile.obj.toml", "scale = 2 # Twice.\n".to_owned()),
        ("assets/kit/spare.obj", tile(3, "shared.mtl")),
        ("assets/kit/odd.obj", tile(4, "own.mtl")),
        ("assets/kit/shared.mtl", "newmtl a\n".to_owned()),
        ("assets/kit/own.mtl", "newmtl b\n".to_owned()),
        ("assets/dance.gltf", DANCE.to_owned()),
        ("assets/models/barrel.toml", "clips_from = [\"assets/dance.gltf\"]\n".to_owned()),
        (
            "graphs/rules.wire",
            "on start {\n  find(\"tile\").Model.file = \"Assets/Kit/Tile.obj\"\n}\n".to_owned(),
        ),
    ] {
        folder.write(name, text);
    }
    let more = "\n[entities.keg]\nModel = { file = \"models/barrel\" }\nAnimator = { idle = \"dance\" }\n";
    folder.write(LEVEL, folder.read(LEVEL) + more);
    let mut project = folder.open();
    settle(&mut project);
    project.apply(
        Scene::new(&project, LEVEL).add(&NewEntity::Model(TILE.to_owned()), Vec3::ZERO, None).unwrap(),
    );
    project.save().unwrap();
    assert_sound(&mut project);
    (folder, project)
}

#[track_caller]
fn assert_sound(project: &mut Project) {
    settle(project);
    assert_eq!(project.loaded().problems.iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    assert!(project.loaded().game.is_some() && !project.has_unsaved_work());
}

#[test]
fn a_model_stands_on_the_ground_and_is_imported_again_when_it_changes() {
    let (folder, mut project) = furnished();
    let added = "[entities.tile]\nTransform = { position = [0, 2, 0] }\nModel = { file = \"assets/kit/tile.obj\" }\nBody = { motion = \"static\" }\n";
    assert!(folder.read(LEVEL).ends_with(added), "{}", folder.read(LEVEL));
    let mut scene = Scene::new(&project, LEVEL);
    folder.write(TILE, tile(10, "shared.mtl"));
    assert_sound(&mut project);
    scene.refresh(&project);
    assert_eq!(scene.models().get(TILE).unwrap().bounds()[1].x, 20.0);
    folder.write(TILE, "f 1 2 3");
    settle(&mut project);
    assert!(project.loaded().problems[0].message.contains("cannot be imported: line 1"));
}

#[test]
fn a_rename_changes_every_use_saves_and_is_undone_whole() {
    let (folder, mut project) = furnished();
    let (before, symbol) = (folder.bytes(), Symbol::File(TILE.to_owned()));
    assert_eq!(project.uses(&symbol).len(), 2);
    for (typed, why) in [("Spare", "already"), ("a/b", "slash"), ("what?", "`?`"), ("", "name")] {
        assert!(project.rename(&symbol, typed).unwrap_err().0.contains(why), "{typed}");
    }
    project.apply(project.rename(&symbol, "Zoë's floor.obj").unwrap());
    assert_sound(&mut project);
    assert_eq!(folder.read("assets/kit/Zoë's floor.obj.toml"), "scale = 2 # Twice.\n");
    assert!(
        !folder.path(TILE).exists()
            && folder.read("graphs/rules.wire").contains("\"assets/kit/Zoë's floor.obj\"")
    );

    folder.write(TILE, "another");
    assert!(project.undo().is_none() && project.take_notices().concat().contains("already a file"));
    assert_eq!(folder.read(TILE), "another");
    std::fs::remove_file(folder.path(TILE)).unwrap();
    project.undo().unwrap();
    assert_sound(&mut project);
    assert!(folder.bytes() == before);
    project.redo().unwrap();
    assert_sound(&mut project);
}

#[test]
fn a_clip_that_is_called_after_its_file_keeps_its_name_when_that_is_renamed() {
    let (folder, mut project) = furnished();
    project.apply(project.rename(&Symbol::File("assets/dance.gltf".to_owned()), "jig").unwrap());
    assert_sound(&mut project);
    assert_eq!(
        folder.read("assets/models/barrel.toml"),
        "clips_from = [\"assets/jig.gltf\"]\n\n[clips.dance]\nof = \"jig\"\n"
    );
}

#[test]
fn unused_models_go_with_what_only_they_need_and_come_back() {
    let (folder, mut project) = furnished();
    let (before, unused) = (folder.bytes(), project.unused_models().unwrap());
    assert_eq!(unused, ["assets/kit/odd.obj", "assets/kit/spare.obj"]);
    project.apply(project.remove_models(&unused).unwrap());
    assert_sound(&mut project);
    let gone: Vec<String> = folder.bytes().into_keys().filter(|name| !before.contains_key(name)).collect();
    assert_eq!(gone, ["odd.obj", "own.mtl", "spare.obj"].map(|it| format!(".removed/1/assets/kit/{it}")));
    project.undo().unwrap();
    assert!(folder.bytes() == before);

    folder.write("graphs/broken.wire", "on start { \"assets/kit/odd.obj\" (");
    settle(&mut project);
    assert!(project.unused_models().unwrap_err().0.contains("graphs/broken.wire"));
}

#[test]
fn settings_are_written_as_few_lines_and_read_back() {
    let mut project = Project::in_memory(ENGINE.clone(), template_files("empty"));
    let (person, file, mut clip) = ("models/person", "assets/models/person.toml", ClipSettings::default());
    (clip.name, clip.of, clip.to) = ("half a wave".into(), Some("wave".into()), Some(0.5));
    clip.marks = vec![("up".into(), 0.1), ("up".into(), 0.25), ("down".into(), 0.4)];
    project.apply(project.change_model(person, "Cut", |it| it.clips.push(clip.clone())).unwrap());
    project.apply(project.change_model(person, "Scale", |it| it.scale = 0.01).unwrap());
    let settings = project.models().settings(person).unwrap();
    assert_eq!(
        (settings.scale, settings.clips[0].marks.len(), settings.clips[0].to),
        (0.01, 3, Some(0.5)),
        "{:?}",
        project.text(file)
    );
    project.apply(project.change_model(person, "Reset", |it| *it = Default::default()).unwrap());
    assert_eq!(project.text(file), None);
}
