//! Turns glTF, FBX, OBJ and STL files and Gaussian splats into [models](wirework_assets::model), and image files into pictures. It is apart from the rest, so that a shipped game
//! carries none of it. A [`Library`] imports a game's models as they are asked for, through a [`Cache`]; [`Background`]
//! does the same on a thread of its own, and again when a file changes.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("tile.obj"), "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 4 3 2 1")?;
//! let imported = wirework_import::import(folder.path(), "tile.obj", 2048)?;
//! assert_eq!(imported.model.triangles(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod background;
mod bringing;
mod cache;
mod fbx;
mod folder;
mod gltf;
mod job;
mod library;
mod maps;
mod obj;
mod pictures;
mod polygons;
mod simplifying;
mod splats;
mod stl;
mod surfaces;
mod whole;

use wirework_assets::model::AssetKind;

use std::path::Path;

use wirework_assets::model::Imported;

pub use crate::background::{Background, Progress};
pub use crate::bringing::bring;
pub use crate::cache::Cache;
pub use crate::folder::LARGEST_FILE;
pub use crate::library::Library;
pub use crate::pictures::read_image;
pub use crate::whole::{is_font, is_sound};

/// The endings of the files that can be imported as models.
pub const ENDINGS: [&str; 8] = ["glb", "gltf", "fbx", "obj", "stl", "spz", "ply", "splat"];

/// Those of the files that can be imported as pictures.
pub const PICTURE_ENDINGS: [&str; 8] = ["png", "jpg", "jpeg", "webp", "tga", "gif", "hdr", "ktx2"];

/// A cause, in words that follow the name of the file.
type Outcome<T> = Result<T, String>;

/// Whether a file's name is that of a model.
pub fn is_model(name: &str) -> bool {
    ENDINGS.contains(&folder::ending(name).as_str())
}

/// Whether it is that of a picture.
pub fn is_picture(name: &str) -> bool {
    PICTURE_ENDINGS.contains(&folder::ending(name).as_str())
}

/// Imports the file that has a `name` in a folder, with no cache, or says why it cannot. Nothing outside that folder is
/// read, and no side of a texture is left longer than `largest_texture` pixels.
pub fn import(folder: &Path, name: &str, largest_texture: u32) -> Result<Imported, String> {
    Cache::none().import(folder, name, largest_texture, &|_| ())
}

/// What a file is by its name, if it is an asset at all.
pub fn kind_of(name: &str) -> Option<AssetKind> {
    let kinds = [
        (is_model(name), AssetKind::Model),
        (is_picture(name), AssetKind::Picture),
        (is_sound(name), AssetKind::Sound),
        (is_font(name), AssetKind::Font),
    ];
    kinds.into_iter().find(|it| it.0).map(|it| it.1)
}
