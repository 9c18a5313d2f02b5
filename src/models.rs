//! `inspect`, and `screenshot` of a model.

use std::path::Path;
use std::sync::Arc;

use anstream::{eprintln, println};
use serde_json::json;
use wirework_assets::model::{Import, Model, Pose};
use wirework_graph::suggest;
use wirework_import::{Cache, is_model, read_image};
use wirework_player::Studio;
use wirework_sim::{Engine, Game, Models, Rig};

use crate::arguments::{Moment, Screenshot};
use crate::run::game_around;
use crate::{Failure, counted};

/// Whether a path is that of a model's file, or the name of a built-in one.
pub(crate) fn names_model(path: &Path) -> bool {
    let name = path.to_string_lossy();
    is_model(&name) && !path.is_dir() || Models::is_built_in(&name) && !path.exists()
}

/// A model, with what was left out of it. One in a game's `assets` has the settings that the game gives it.
fn open(engine: &Arc<Engine>, path: &Path) -> Result<(Arc<Rig>, Vec<String>), Failure> {
    let failure = |cause: &str| Failure::Cause(format!("{} cannot be imported: {cause}", path.display()));
    let whole = std::path::absolute(path)?;
    let in_game = game_around(&whole).and_then(|(folder, source)| {
        let name = whole
            .strip_prefix(folder)
            .ok()?
            .iter()
            .map(|it| it.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        let names = Game::load(engine.clone(), &source).draft.names.clone();
        names.models().settings(&name).is_some().then_some((name, names))
    });
    let (name, models) = match (&in_game, path.to_string_lossy()) {
        (Some((name, names)), _) => (name.clone(), names.models()),
        (None, name) if Models::is_built_in(&name) => (name.into_owned(), &Models::built_in()),
        (None, _) => {
            let (folder, name) =
                (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy());
            let imported = Cache::for_user().import(
                &Path::new(".").join(folder),
                &name,
                Model::LARGEST_TEXTURE,
                &|_| (),
            );
            (name.to_string(), &Models::only(&name, imported.map_err(|cause| failure(&cause))?))
        }
    };
    match (models.import(&name), models.get(&name)) {
        (Some(Import::Done(imported)), Some(rig)) => {
            Ok((rig.clone(), [&imported.warnings[..], rig.faults()].concat()))
        }
        (Some(Import::Failed(cause)), _) => Err(failure(cause)),
        _ => Err(failure("it is not there")),
    }
}

fn warn(path: &Path, warnings: &[String]) {
    warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", path.display()));
}

/// Each with its start and its duration. The last are those of the file that move nothing, which a game does not list.
fn clips(rig: &Rig) -> Vec<(&str, f32, f32)> {
    let still = rig
        .model()
        .clips
        .iter()
        .filter(|it| rig.clip(&it.name).is_none())
        .map(|it| (it.name.as_str(), it.start, 0.0));
    rig.clips().iter().map(|it| (it.name.as_str(), it.start(), it.duration)).chain(still).collect()
}

fn pose(rig: &Rig, path: &Path, Moment { clip, time }: &Moment) -> Result<Pose, Failure> {
    let lacks = |what: String| Failure::Cause(format!("{} has no {what}", path.display()));
    let names: Vec<&str> = clips(rig).into_iter().map(|it| it.0).collect();
    let clip = match (clip, time) {
        (None, None) => None,
        _ if names.is_empty() => return Err(lacks("clips to pose it by".to_owned())),
        (Some(name), _) if !names.iter().any(|it| it.eq_ignore_ascii_case(name.trim())) => {
            return Err(lacks(format!("clip `{name}`; {}", suggest(name, names))));
        }
        (Some(name), _) => rig.clip(name),
        (None, Some(_)) => rig.clips().first(),
    };
    let mut pose = Pose::default();
    rig.pose(clip, clip.zip(*time).map_or(0.0, |(clip, time)| time - clip.start()), &mut pose);
    Ok(pose)
}

pub(crate) fn screenshot(engine: &Arc<Engine>, arguments: &Screenshot) -> Result<(), Failure> {
    let (rig, warnings) = open(engine, &arguments.path)?;
    warn(&arguments.path, &warnings);
    let pose = pose(&rig, &arguments.path, &arguments.moment)?;
    Ok(Studio::new(arguments.size)?.draw(&rig, &pose)?.save_png(&arguments.output)?)
}

pub(crate) fn inspect(engine: &Arc<Engine>, path: &Path, moment: &Moment, json: bool) -> Result<(), Failure> {
    if !names_model(path) {
        let [width, height] = read_image(path)
            .map_err(|cause| Failure::Cause(format!("{} cannot be imported: {cause}", path.display())))?
            .size();
        match json {
            true => println!("{:#}", json!({ "width": width, "height": height })),
            false => println!("an image of {width} x {height} pixels"),
        }
        return Ok(());
    }
    let (rig, warnings) = open(engine, path)?;
    let (model, pose) = (rig.model(), pose(&rig, path, moment)?);
    let [min, max] = rig.bounds_in(&pose);
    let materials: Vec<&str> = model.materials.iter().map(|it| it.name.as_str()).collect();
    let textures: Vec<[u32; 2]> = model.pictures.iter().map(|it| it.size).collect();
    if json {
        let clips = clips(&rig)
            .into_iter()
            .map(|(name, start, duration)| json!({ "name": name, "start": start, "duration": duration }));
        let description = json!({
            "triangles": model.triangles(),
            "splats": model.splats.len(),
            "bounds": { "min": min.to_array(), "max": max.to_array() },
            "materials": materials.iter().map(|name| json!({ "name": name })).collect::<Vec<_>>(),
            "animations": clips.collect::<Vec<_>>(),
            "skins": model.skins.iter().map(|it| json!({ "joints": it.joints.len() })).collect::<Vec<_>>(),
            "textures": textures.iter().map(|[width, height]| json!({ "width": width, "height": height })).collect::<Vec<_>>(),
            "parts": rig.part_names(),
            "is_humanoid": rig.is_humanoid(),
            "is_car": rig.is_car(),
            "warnings": warnings,
        });
        println!("{description:#}");
        return Ok(());
    }
    warn(path, &warnings);
    let size = max - min;
    println!(
        "{}, {:.3} x {:.3} x {:.3} m",
        counted(model.amount().0, model.amount().1),
        size.x,
        size.y,
        size.z
    );
    println!("from {min:.3} to {max:.3}");
    let list = |noun: &str, items: Vec<String>| {
        if !items.is_empty() {
            println!("{}: {}", counted(items.len(), noun), items.join(", "));
        }
    };
    list(
        "material",
        materials.iter().map(|&name| if name.is_empty() { "(no name)" } else { name }.to_owned()).collect(),
    );
    list("texture", textures.iter().map(|[width, height]| format!("{width} x {height}")).collect());
    let mut moving = clips(&rig);
    let still = moving.split_off(rig.clips().len());
    list("clip", moving.iter().map(|(name, _, duration)| format!("{name} ({duration:.2} s)")).collect());
    list("empty clip", still.iter().map(|it| it.0.to_owned()).collect());
    list("skin", model.skins.iter().map(|it| counted(it.joints.len(), "joint")).collect());
    list("part", rig.part_names());
    let findings =
        [(rig.is_humanoid(), "its skeleton is a person's"), (rig.is_car(), "it has wheels to drive on")];
    findings.iter().filter(|it| it.0).for_each(|it| println!("{}", it.1));
    if let Some(units) = rig.likely_units() {
        println!("it seems to be in {}: `scale = {}` in its settings would mend that", units.0, units.1);
    }
    Ok(())
}
