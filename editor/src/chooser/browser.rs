//! A dialog that finds a folder or a file.

use std::path::{Path, PathBuf};

use imgui::{Key, MouseButton, StyleColor, StyleVar, Ui};
use wirework_assets::model::AssetKind;
use wirework_import::kind_of;
use wirework_ship::{is_png, is_zip};

use super::folders::{expanded, is_game};
use crate::landmark::landmark;
use crate::theme::{self, Icon, px};
use crate::widgets::{Answer, dialog, dialog_buttons, empty_state, hint, icon_button, list_row};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Game,
    /// Somewhere to put a new game, or a build.
    Folder,
    Icon,
    /// One model, picture, sound or font, or a folder of them.
    Assets,
}

impl Purpose {
    /// Whether this is the file or the game that is looked for, and so not a folder to go into.
    pub(crate) fn is_met_by(self, path: &Path) -> bool {
        match self {
            Purpose::Game => is_game(path) || is_zip(path) && path.is_file(),
            Purpose::Icon => is_png(path) && path.is_file(),
            Purpose::Assets => kind_of(&path.to_string_lossy()).is_some() && path.is_file(),
            Purpose::Folder => false,
        }
    }
}

pub(crate) struct Browser {
    pub purpose: Purpose,
    folder: PathBuf,
    typed: String,
    /// The folders and the files of interest inside, each with whether it is a game; or why they cannot be listed.
    inside: Result<Vec<(PathBuf, bool)>, String>,
    chosen: Option<usize>,
}

impl Browser {
    pub(crate) fn new(purpose: Purpose, folder: &Path) -> Browser {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| dirs::home_dir().unwrap_or_default());
        let inside = folder.read_dir().map_err(|error| format!("This folder cannot be read: {error}.")).map(
            |entries| {
                let shown =
                    entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
                let mut folders: Vec<PathBuf> = shown
                    .map(|entry| entry.path())
                    .filter(|path| path.is_dir() || purpose.is_met_by(path))
                    .collect();
                folders.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
                folders
                    .into_iter()
                    .map(|path| (is_game(&path), path))
                    .map(|(game, path)| (path, game))
                    .collect()
            },
        );
        Browser { purpose, typed: folder.to_string_lossy().into_owned(), folder, inside, chosen: None }
    }

    /// Gives what was chosen, or `Some(None)` if the user gives up.
    pub(crate) fn show(&mut self, ui: &Ui) -> Option<Option<PathBuf>> {
        let (title, yes) = match self.purpose {
            Purpose::Game => ("Open a game", "Open"),
            Purpose::Folder => ("Choose where to put the game", "Choose"),
            Purpose::Icon => ("Choose a PNG file as the icon", "Choose"),
            Purpose::Assets => ("Import a model, a picture, a sound, a font, or a folder of them", "Import"),
        };
        dialog(ui, "browser", title, 560.0, || {
            let typed = self.path_row(ui);
            if let Some(folder) = typed.or_else(|| self.list(ui)) {
                if self.purpose.is_met_by(&folder) {
                    return Some(Some(folder));
                }
                *self = Browser::new(self.purpose, &folder);
                // The Enter that goes to a folder does not also import all that is in it.
                (self.purpose != Purpose::Assets).then_some(())?;
            }
            let chosen =
                self.inside.as_ref().ok().zip(self.chosen).map_or(&self.folder, |(inside, at)| &inside[at].0);
            let ready = self.purpose.is_met_by(chosen)
                || self.inside.is_ok()
                    && (self.purpose == Purpose::Folder
                        || self.purpose == Purpose::Assets && self.is_meant());
            if self.purpose == Purpose::Assets {
                hint(
                    ui,
                    "glTF, GLB, FBX, OBJ and STL files, and captures (SPZ, PLY, SPLAT), are copied into the game, each with the textures that it needs. So are pictures (PNG, JPEG, HDR), sounds (WAV, Ogg, MP3, FLAC, AAC) and fonts (TTF, OTF).",
                );
            }
            if self.purpose == Purpose::Game {
                hint(
                    ui,
                    "A game is a folder that has a game.toml in it. A zip of one is unpacked beside the zip.",
                );
            }
            let yes = if self.purpose == Purpose::Assets && chosen.is_dir() {
                "Import the whole folder"
            } else {
                yes
            };
            let answer = dialog_buttons(ui, "browser", yes, None, ready)?;
            Some((answer == Answer::Yes).then(|| chosen.clone()))
        })
    }

    /// Whether a folder has been picked or has models in it, and so is not just where the dialog happened to open.
    fn is_meant(&self) -> bool {
        self.chosen.is_some() || self.inside.iter().flatten().any(|it| self.purpose.is_met_by(&it.0))
    }

    /// Gives the folder to go to.
    fn path_row(&mut self, ui: &Ui) -> Option<PathBuf> {
        let greyed = ui.begin_disabled(self.folder.parent().is_none());
        let up = icon_button(ui, "browser/up", Icon::ArrowUp, "The folder above", "");
        greyed.end();
        ui.same_line();
        let home = icon_button(ui, "browser/home", Icon::House, "Your home folder", "");
        ui.same_line();
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        ui.input_text("##path", &mut self.typed).auto_select_all(true).build();
        landmark(ui, "browser/path");
        if ui.is_item_deactivated_after_edit() && !ui.is_key_pressed(Key::Escape) {
            return Some(expanded(&self.typed));
        }
        self.folder.parent().filter(|_| up).map(Path::to_owned).or_else(|| dirs::home_dir().filter(|_| home))
    }

    /// Gives the folder that was double-clicked.
    fn list(&mut self, ui: &Ui) -> Option<PathBuf> {
        let _fill = ui.push_style_color(StyleColor::ChildBg, theme::APP);
        let height = px(300.0).min(ui.io().display_size[1] * 0.45);
        let _id = ui.push_id(self.folder.to_string_lossy());
        let _list = ui.child_window("folders").size([0.0, height]).always_use_window_padding(true).begin()?;
        let _spacing = ui.push_style_var(StyleVar::ItemSpacing([0.0, 0.0]));
        let inside =
            self.inside.as_ref().inspect_err(|reason| empty_state(ui, Icon::FolderX, reason)).ok()?;
        if inside.is_empty() {
            empty_state(ui, Icon::Folder, "There is nothing to choose in this folder.");
        }
        let mut entered = None;
        for (index, (folder, game)) in inside.iter().enumerate() {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let (icon, detail) = if *game {
                ((Icon::Gamepad2, theme::ACCENT), "game")
            } else if is_zip(folder) {
                ((Icon::FileArchive, theme::DIM), "zip")
            } else if let Some(kind) = kind_of(&name).filter(|_| folder.is_file()) {
                let (icon, noun) = match kind {
                    AssetKind::Model => (Icon::Rabbit, "model"),
                    AssetKind::Picture => (Icon::Image, "picture"),
                    AssetKind::Sound => (Icon::FileMusic, "sound"),
                    AssetKind::Font => (Icon::CaseSensitive, "font"),
                };
                ((icon, theme::ACCENT), noun)
            } else {
                ((Icon::Folder, theme::DIM), "")
            };
            if list_row(
                ui,
                &format!("browser/folder/{name}"),
                icon,
                &name,
                detail,
                self.chosen == Some(index),
            ) {
                self.chosen = Some(index);
            }
            if ui.is_item_hovered() && ui.is_mouse_double_clicked(MouseButton::Left) {
                entered = Some(folder.clone());
            }
        }
        entered
    }
}
