//! What the tiles of sounds, sound files and fonts show.

use imgui::Ui;
use wirework_project::{FileKind, Project, name_in_fields, short_name};
use wirework_render_vk::{Align, Rect};
use wirework_ship::size_in_words;

use super::sounds::sort_of;
use super::tile::{State, paint_icon, short};
use crate::bars::counted;
use crate::hearing;
use crate::landmark::landmark_at;
use crate::theme::{self, Icon, px};
use crate::widgets::{shaped_as, with_font};

pub(super) fn state(project: &Project, file: &str) -> State {
    let (media, sound) = (project.loaded().draft.names.media(), project.sound(file));
    let tip = "Click to hear it, and double-click to change it. Drag it on to an entity, the ground, the sky or a graph";
    let (words, tip) = match (media.file(sound.as_ref().map_or(file, |it| &it.file)), &sound) {
        (Some(Err(cause)), _) => {
            return (
                short(Icon::CircleAlert, "Cannot be used", theme::ERROR),
                format!("It cannot be used: {cause}"),
            );
        }
        (_, None) => {
            ("font".to_owned(), "Drag it into the level, to set that level's screens and labels in it")
        }
        _ if FileKind::of(file) == FileKind::SoundFile => ("sound file".to_owned(), tip),
        (_, Some(sound)) if project.is_built_in_sound(file) => {
            (sort_of(sound.chosen_bus()).1.to_owned(), tip)
        }
        (_, Some(sound)) if sound.file.is_empty() => (format!("made from {}", sound.kind.name()), tip),
        (_, Some(sound)) => (format!("plays {}", short_name(&sound.file)), tip),
    };
    ((words, theme::DIM), tip.to_owned())
}

/// Where it comes from and how much it is used, unless there is only the second to say.
pub(super) fn facts(project: &Project, file: &str, uses: usize) -> Option<String> {
    let origin = match project.size_of_asset(file) {
        _ if project.is_built_in_sound(file) => "built in".to_owned(),
        _ if project.stands_in_for_built_in(file) => "changed".to_owned(),
        size => size_in_words(size?),
    };
    Some(match uses {
        // Behaviours and menus play a built-in sound without any file of the game naming it.
        0 if FileKind::of(file) == FileKind::Sound => origin,
        0 => format!("{origin} · unused"),
        _ => format!("{origin} · {}", counted(uses, "use")),
    })
}

/// Fills the picture of the last widget, a tile, if that is of a sound or of a font that can be read; and says whether it is.
pub(super) fn paint(ui: &Ui, project: &Project, file: &str, picture: Rect) -> bool {
    let font =
        project.loaded().draft.names.media().file(file).filter(|_| FileKind::of(file) == FileKind::Font);
    if let Some(Ok(font)) = font {
        with_font(Some(font.clone()), || shaped_as(ui, picture, "Aa", theme::TEXT, (32.0, Align::Center)));
        return true;
    }
    let Some(sound) = project.sound(file) else { return false };
    let (heard, sort) = (hearing::progress(name_in_fields(file)), sort_of(sound.chosen_bus()).0);
    let (icon, color) = match heard {
        Some(_) => (Icon::Square, theme::SELECTION),
        None if ui.is_item_hovered() => (Icon::Play, theme::TEXT),
        None if project.is_built_in_sound(file) => (sort, theme::DIM),
        None => (if sound.file.is_empty() { sort } else { Icon::FileMusic }, theme::ACCENT),
    };
    paint_icon(ui, picture, icon, color);
    if let Some(share) = heard {
        let (start, end) =
            (picture.min.with_y(picture.max.y - px(3.0)), picture.min.lerp(picture.max, share));
        ui.get_window_draw_list()
            .add_rect(start.to_array(), [end.x, picture.max.y], theme::SELECTION)
            .filled(true)
            .build();
        landmark_at(picture, format_args!("hearing/{}", name_in_fields(file)));
    }
    true
}
