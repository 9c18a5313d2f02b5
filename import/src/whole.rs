//! Sounds and fonts, which a game keeps as their tools wrote them.

use std::path::Path;
use std::sync::Arc;

use crate::Outcome;
use crate::folder::{Folder, ending};

/// `opus` is here so that such a file gets its answer by name.
const SOUNDS: [&str; 9] = ["wav", "wave", "ogg", "oga", "mp3", "flac", "m4a", "aac", "opus"];
const FONTS: [&str; 3] = ["ttf", "otf", "ttc"];

/// Whether a file is named as a sound.
pub fn is_sound(name: &str) -> bool {
    SOUNDS.contains(&&*ending(name))
}

/// Whether a file is named as a font.
pub fn is_font(name: &str) -> bool {
    FONTS.contains(&&*ending(name))
}

/// The bytes of a sound or a font in a folder, if they begin as one should.
pub(crate) fn read(folder: &Path, name: &str) -> Outcome<Arc<[u8]>> {
    let bytes: Arc<[u8]> = Folder::new(folder, name).read(name)?.into();
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(crate::job::LFS_POINTER.to_owned());
    } else if is_sound(name) {
        wirework_audio::describe(bytes.clone(), false).map_err(|error| error.to_string())?;
    } else if !wirework_assets::is_font(&bytes) {
        return Err("it is not a TrueType or OpenType font".to_owned());
    }
    Ok(bytes)
}
