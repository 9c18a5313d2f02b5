//! `templates` and `new`: the games that are embedded in the program.

use std::path::Path;

use anstream::println;
use include_dir::{Dir, File, include_dir};
use wirework_assets::write_file;

use crate::Failure;

static TEMPLATES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Each line of a layout stands alone, so git can keep the lines of both sides and never needs to ask.
const GIT_ATTRIBUTES: &str = "*.wire.layout merge=union\n";

pub(crate) fn names() -> Vec<&'static str> {
    let mut names: Vec<&str> = TEMPLATES.dirs().filter_map(|template| template.path().to_str()).collect();
    names.sort_unstable();
    names
}

/// A template's files, by their names within it.
fn files(template: &str) -> Vec<(String, &'static [u8])> {
    let (mut folders, mut files) =
        (Vec::from_iter(TEMPLATES.get_dir(template)), Vec::<&File<'static>>::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files());
    }
    let name = |file: &File<'_>| {
        file.path().iter().skip(1).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    files.into_iter().map(|file| (name(file), file.contents())).collect()
}

/// A template's picture or its description, which lie beside its folder so that a new game does not get them.
#[cfg(feature = "editor")]
pub(crate) fn companion(template: &str, ending: &str) -> &'static [u8] {
    TEMPLATES.get_file(format!("{template}.{ending}")).map_or(&[], File::contents)
}

pub(crate) fn list() -> Result<(), Failure> {
    names().into_iter().for_each(|name| println!("{name}"));
    Ok(())
}

pub(crate) fn new(folder: &Path, template: &str) -> Result<(), Failure> {
    let template = template.to_lowercase();
    create(folder, &template)?;
    println!(
        "made {} from the template `{template}`; give that folder to `wirework edit` or `wirework run`",
        folder.display()
    );
    Ok(())
}

pub(crate) fn create(folder: &Path, template: &str) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(Failure::at(folder))?;
    // A fresh checkout's `.git` is no reason to refuse.
    let mut entries = folder.read_dir().map_err(Failure::at(folder))?.flatten();
    if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        return Err(Failure::at(folder)("this folder is not empty; choose a new name"));
    }
    let whole = folder.canonicalize().map_err(Failure::at(folder))?;
    let name = whole.file_name().map_or(template.into(), |name| name.to_string_lossy());
    for (file, bytes) in files(template) {
        let path = folder.join(&file);
        let bytes = if file == "game.toml" {
            &renamed(&String::from_utf8_lossy(bytes), &name).into_bytes()
        } else {
            bytes
        };
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| write_file(&path, bytes))
            .map_err(Failure::at(&path))?;
    }
    let attributes = folder.join(".gitattributes");
    if !attributes.exists() {
        write_file(&attributes, GIT_ATTRIBUTES.as_bytes()).map_err(Failure::at(&attributes))?;
    }
    Ok(())
}

/// The game's own name comes first. A variable may be called `name` too.
fn renamed(settings: &str, name: &str) -> String {
    use toml_writer::ToTomlValue;

    let old = settings.lines().find(|line| line.starts_with("name = ")).unwrap_or_default();
    settings.replacen(old, &format!("name = {}", name.to_toml_value()), 1)
}
