//! What the editor remembers of its user, outside any game.

use std::io;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};
use wirework_assets::{read_text, write_file};
use wirework_render_vk::Quality;

use crate::dock::{Arrangement, Panel};

const FILE: &str = "editor.toml";
/// imgui's own record of the dock.
const LAYOUT: &str = "layout.ini";
const MOST_RECENT: usize = 8;
/// The zooms that Ctrl and + or - step through.
const ZOOMS: [f32; 9] = [0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];

#[derive(Clone, PartialEq)]
pub(crate) struct Preferences {
    pub zoom: f32,
    /// With `None`, the one that suits the device.
    pub quality: Option<Quality>,
    /// Games' folders, the latest first.
    pub recent: Vec<PathBuf>,
    pub arrangement: Arrangement,
    pub layout: String,
}

impl Default for Preferences {
    fn default() -> Preferences {
        Preferences {
            zoom: 1.0,
            quality: None,
            recent: Vec::new(),
            arrangement: Arrangement::default(),
            layout: String::new(),
        }
    }
}

impl Preferences {
    /// Whatever is missing or makes no sense takes its default.
    pub(crate) fn read(folder: &Path) -> Preferences {
        let text = |name| read_text(&folder.join(name)).unwrap_or_default();
        let file: DocumentMut = text(FILE).parse().unwrap_or_default();
        let factor = |key, range: std::ops::RangeInclusive<f32>| {
            let number = file.get(key).and_then(|item| item.as_float());
            number.map(|number| number as f32).filter(|number| range.contains(number)).unwrap_or(1.0)
        };
        let list = |key| {
            file.get(key)
                .and_then(|item| item.as_array())
                .into_iter()
                .flatten()
                .filter_map(|item| item.as_str())
        };
        let closed = Panel::ALL.into_iter().filter(|panel| list("closed").any(|name| name == panel.name()));
        Preferences {
            zoom: factor("zoom", ZOOMS[0]..=ZOOMS[ZOOMS.len() - 1]),
            quality: file.get("quality").and_then(|item| Quality::named(item.as_str()?)),
            recent: list("recent").take(MOST_RECENT).map(PathBuf::from).collect(),
            arrangement: Arrangement { closed: closed.collect(), scale: factor("layout_scale", 0.25..=16.0) },
            layout: text(LAYOUT),
        }
    }

    pub(crate) fn write(&self, folder: &Path) -> io::Result<()> {
        let short = |number: f32| value((f64::from(number) * 1000.0).round() / 1000.0);
        let mut file = DocumentMut::new();
        file["zoom"] = short(self.zoom);
        file["quality"] = value(self.quality.map_or("automatic", Quality::name));
        file["recent"] = value(self.recent.iter().filter_map(|game| game.to_str()).collect::<Array>());
        file["closed"] = value(self.arrangement.closed.iter().map(|panel| panel.name()).collect::<Array>());
        file["layout_scale"] = short(self.arrangement.scale);
        std::fs::create_dir_all(folder)?;
        write_file(&folder.join(LAYOUT), self.layout.as_bytes())?;
        write_file(&folder.join(FILE), file.to_string().as_bytes())
    }

    pub(crate) fn opened(&mut self, game: &Path) {
        self.recent.retain(|recent| recent != game);
        self.recent.insert(0, game.to_owned());
        self.recent.truncate(MOST_RECENT);
    }

    /// One step larger or smaller, or with 0 back to the natural size.
    pub(crate) fn step_zoom(&mut self, step: isize) {
        let at = ZOOMS.partition_point(|&zoom| zoom < self.zoom).saturating_add_signed(step);
        self.zoom = if step == 0 { 1.0 } else { ZOOMS[at.min(ZOOMS.len() - 1)] };
    }
}
