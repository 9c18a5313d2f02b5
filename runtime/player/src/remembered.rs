//! Where a game keeps what is the player's, and the settings of its window there.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use wirework_assets::{escaped_name, read_text, write_file};
use wirework_render_vk::Quality;

const FILE: &str = "window.toml";
const FORMAT: u32 = 1;
/// The least and the most pixels on a side that a window opens with.
const SIDES: [u32; 2] = [200, 16_384];

/// The folder that the system gives this user for a game's saves, settings and crash reports. It may not exist yet.
pub fn data_folder(game: &str) -> Option<PathBuf> {
    let name =
        Some(escaped_name(game.trim())).filter(|name| !name.is_empty()).unwrap_or_else(|| "_".to_owned());
    Some(dirs::data_dir()?.join("wirework").join("games").join(name))
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WindowSettings {
    format: u32,
    /// `None` until the player has chosen.
    pub fullscreen: Option<bool>,
    pub vsync: bool,
    /// `None` is the one that suits the computer.
    #[serde(deserialize_with = "quality")]
    pub quality: Option<Quality>,
    pub maximized: bool,
    /// While it is neither, in pixels before the desktop's scaling.
    pub size: [u32; 2],
}

fn quality<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Quality>, D::Error> {
    crate::command::wish(&String::deserialize(from)?).map_err(serde::de::Error::custom)
}

impl Default for WindowSettings {
    fn default() -> WindowSettings {
        WindowSettings {
            format: FORMAT,
            fullscreen: None,
            vsync: true,
            quality: None,
            maximized: false,
            size: [1280, 720],
        }
    }
}

impl WindowSettings {
    /// Where there are none, the defaults. An error names the file and what is wrong in it.
    pub(crate) fn read(folder: &Path) -> Result<WindowSettings, String> {
        let path = folder.join(FILE);
        let read = match read_text(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(WindowSettings::default()),
            read => read
                .map_err(|it| it.to_string())
                .and_then(|text| toml::from_str(&text).map_err(|it| it.to_string())),
        };
        let checked = read.and_then(|settings| match settings.format {
            FORMAT => Ok(WindowSettings {
                size: settings.size.map(|side| side.clamp(SIDES[0], SIDES[1])),
                ..settings
            }),
            found => Err(format!("it is of format {found}, and this game reads format {FORMAT}")),
        });
        checked.map_err(|cause| format!("{}: {}", path.display(), cause.trim_end()))
    }

    pub(crate) fn write(self, folder: &Path) -> io::Result<()> {
        let WindowSettings { format, fullscreen, vsync, quality, maximized, size } = self;
        let quality = quality.map_or("auto", Quality::name);
        let fullscreen = fullscreen.map(|on| format!("fullscreen = {on}\n")).unwrap_or_default();
        let text = format!(
            "format = {format}\n{fullscreen}vsync = {vsync}\nquality = \"{quality}\"\nmaximized = {maximized}\nsize = {size:?}\n"
        );
        std::fs::create_dir_all(folder)?;
        write_file(&folder.join(FILE), text.as_bytes())
    }
}
