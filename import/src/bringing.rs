//! Copies models from elsewhere into a game, each with the files that it needs and no others.

use std::path::Path;

use wirework_assets::model::Model;
use wirework_assets::{normalize_text, readable_name, write_file};

use crate::folder::{Folder, names_in};
use crate::{Cache, ENDINGS, Outcome, is_font, is_model, is_sound, kind_of};

/// How deep, and through how many files, a folder is searched for models.
const DEEPEST: usize = 8;
const MOST_FILES: usize = 50_000;

/// Brings an asset, or all the models in a folder or failing that its other assets, into the `assets` of a game. For each it gives its name there, or its own name
/// and why it was not brought. No file of the game is replaced. `progress` is told a name, and how much of that is done.
pub fn bring(
    game: &Path,
    dropped: &Path,
    cache: &Cache,
    progress: &dyn Fn(&str, f32),
) -> Vec<Result<String, String>> {
    let own = dropped.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (dropped, assets) = (real(dropped), real(&game.join("assets")));
    let (root, names, home) = match dropped.parent() {
        _ if dropped.is_dir() => {
            let mut names: Vec<String> = names_in(&dropped, &dropped, DEEPEST).take(MOST_FILES).collect();
            let is_wanted = if names.iter().any(|name| is_model(name)) {
                is_model
            } else {
                |name: &str| kind_of(name).is_some()
            };
            names.retain(|name| is_wanted(name));
            (&*dropped, names, format!("{}/", readable_name(&own)))
        }
        parent => (
            parent.unwrap_or(&dropped),
            vec![dropped.file_name().unwrap_or_default().to_string_lossy().into_owned()],
            String::new(),
        ),
    };
    if names.is_empty() {
        return vec![Err(format!(
            "{own} has no .{} file in it, and no picture, sound or font",
            ENDINGS.join(", .")
        ))];
    }
    let one = |name: &String| {
        let place = match root.strip_prefix(&assets) {
            Ok(inside) if kind_of(name).is_some() => {
                Ok(inside.iter().map(|it| it.to_string_lossy() + "/").collect())
            }
            _ if is_sound(name) || is_font(name) => crate::whole::read(root, name).and_then(|_| {
                copy(&Folder::new(root, name), std::slice::from_ref(name), &assets, Some(&home))
            }),
            _ => cache.import(root, name, Model::LARGEST_TEXTURE, &|done| progress(name, done)).and_then(
                |imported| {
                    let is_whole = imported.needs.is_empty() && imported.warnings.is_empty();
                    copy(
                        &Folder::new(root, name),
                        &[imported.needs, vec![name.clone()]].concat(),
                        &assets,
                        Some(&*home).filter(|it| is_whole || !it.is_empty()),
                    )
                },
            ),
        };
        place
            .map(|place: String| normalize_text(format!("assets/{place}{name}")))
            .map_err(|cause| format!("{name} cannot be imported: {cause}"))
    };
    names.iter().map(one).collect()
}

/// Puts some files in the first folder, of `home` and then ones named for the model, in which none would replace another.
/// A model that needs other files has no `home` among strangers, whose textures it or they could take for their own.
fn copy(from: &Folder, names: &[String], assets: &Path, home: Option<&str>) -> Outcome<String> {
    let files = names.iter().map(|name| Ok((name, from.read(name)?))).collect::<Outcome<Vec<_>>>()?;
    let stem =
        readable_name(Path::new(from.name()).file_stem().unwrap_or_default().to_string_lossy().as_ref());
    let numbered =
        (1..1000).map(|number| if number == 1 { format!("{stem}/") } else { format!("{stem}_{number}/") });
    let fits = |place: &String| {
        let is_free = |(name, bytes): &(&String, Vec<u8>)| match std::fs::read(assets.join(place).join(name))
        {
            Ok(there) => there == *bytes,
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        };
        files.iter().all(is_free)
    };
    let place = home
        .map(str::to_owned)
        .into_iter()
        .chain(numbered)
        .find(fits)
        .ok_or("the game's `assets` folder cannot be read")?;
    for (name, bytes) in files {
        let path = assets.join(&place).join(name);
        if !path.exists() {
            let written = std::fs::create_dir_all(path.parent().unwrap_or(assets))
                .and_then(|()| write_file(&path, &bytes));
            written.map_err(|error| format!("{} cannot be written: {error}", path.display()))?;
        }
    }
    Ok(place)
}
