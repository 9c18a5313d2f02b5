//! One asset: its picture, its name, and how it stands.

use glam::Vec2;
use imgui::Ui;
use wirework_assets::model::Import;
use wirework_project::{FileKind, Project, short_name};
use wirework_render_vk::Rect;
use wirework_ship::size_in_words;
use wirework_sim::MadeTexture;

use super::{Subject, Thumbnails, media, units_in_words};
use crate::bars::counted;
use crate::landmark::landmark_at;
use crate::theme::{self, Icon, Rgba, px};
use crate::widgets::{elided, file_icon};

/// Its least width and its height, and the side of its picture, before scaling.
pub(super) const TILE: Vec2 = Vec2::new(196.0, 72.0);
const PICTURE: f32 = 64.0;

pub(super) struct Tile<'a> {
    pub file: &'a str,
    pub uses: usize,
    pub is_chosen: bool,
}

impl Tile<'_> {
    /// Draws it over the last widget, and gives its tooltip.
    pub(super) fn paint(self, ui: &Ui, project: &Project, thumbnails: &mut Thumbnails) -> String {
        let (Tile { file, uses, is_chosen }, names) = (self, &project.loaded().draft.names);
        let (min, max) = (Vec2::from(ui.item_rect_min()), Vec2::from(ui.item_rect_max()));
        let inset = px((TILE.y - PICTURE) / 2.0);
        let picture = Rect::new(min.x + inset, min.y + inset, px(PICTURE), px(PICTURE));
        let mut facts = if uses == 0 { "unused".to_owned() } else { counted(uses, "use") };
        let (subject, ((state, color), tip)) = match FileKind::of(file) {
            FileKind::Material => {
                let material = names.material(file).unwrap_or_default();
                let maps = material.pictures().iter().filter(|it| !it.is_empty()).count();
                let words = match material.texture {
                    MadeTexture::Pictures if maps == 0 => "plain".to_owned(),
                    MadeTexture::Pictures => counted(maps, "map"),
                    _ => "made texture".to_owned(),
                };
                (
                    Some(Subject::Material(material.into())),
                    ((words, theme::DIM), "Drag it on to an entity".to_owned()),
                )
            }
            FileKind::Picture => {
                (names.looks().picture(file).map(Subject::Picture), picture_state(project, file))
            }
            FileKind::Sound | FileKind::SoundFile | FileKind::Font => {
                facts = media::facts(project, file, uses).unwrap_or(facts);
                (None, media::state(project, file))
            }
            _ => {
                facts = format!(
                    "{} · {facts}",
                    project.size_of_asset(file).map_or("built in".to_owned(), size_in_words)
                );
                (project.models().get(file).cloned().map(Subject::Model), model_state(project, file))
            }
        };
        // The pictures of a set differ only in how their names end.
        let (room, whole) = (max.x - picture.max.x - px(12.0), short_name(file));
        let tails = whole.char_indices().skip(2).map(|(at, _)| format!("…{}", &whole[at..]));
        let fits =
            |name: &String| FileKind::of(file) != FileKind::Picture || ui.calc_text_size(name)[0] <= room;
        let name = [whole.to_owned()].into_iter().chain(tails).find(fits).unwrap_or_default();
        {
            let list = ui.get_window_draw_list();
            if let Some(fill) =
                is_chosen.then_some(theme::CHOSEN).or(ui.is_item_hovered().then_some(theme::HOVER))
            {
                list.add_rect(min.to_array(), max.to_array(), fill)
                    .filled(true)
                    .rounding(px(theme::ROUNDING))
                    .build();
            }
            list.add_rect(picture.min.to_array(), picture.max.to_array(), theme::APP).filled(true).build();
            let left = picture.max.x + px(8.0);
            for (line, (words, color)) in
                [(&name, theme::TEXT), (&state, color), (&facts, theme::DIM)].into_iter().enumerate()
            {
                list.add_text([left, min.y + px(7.0 + 20.0 * line as f32)], color, elided(ui, words, room));
                landmark_at(picture, format_args!("assets/{file}/{words}"));
            }
        }
        if !media::paint(ui, project, file, picture) {
            paint_icon(ui, picture, file_icon(file), theme::DIM);
        }
        subject.into_iter().for_each(|subject| thumbnails.show(ui, file, subject, names, picture));
        format!("{}\n{tip}", if project.is_built_in_sound(file) { whole } else { file })
    }
}

pub(super) fn paint_icon(ui: &Ui, picture: Rect, icon: Icon, color: Rgba) {
    let corner = picture.min.midpoint(picture.max) - px(8.0);
    ui.get_window_draw_list().add_text(corner.to_array(), color, icon.unicode().to_string());
}

/// A few words with their colour, and more at length.
pub(super) type State = ((String, Rgba), String);

pub(super) fn short(icon: Icon, words: &str, color: Rgba) -> (String, Rgba) {
    (format!("{} {words}", icon.unicode()), color)
}

fn not_imported(import: Option<&Import>) -> State {
    match import {
        Some(Import::Failed(cause)) => (
            short(Icon::CircleAlert, "Not imported", theme::ERROR),
            format!("It cannot be imported: {cause}"),
        ),
        _ => (("Importing…".to_owned(), theme::ACCENT), "It is being imported".to_owned()),
    }
}

fn picture_state(project: &Project, file: &str) -> State {
    let looks = project.loaded().draft.names.looks();
    let Some(picture) = looks.picture(file) else { return not_imported(looks.import(file)) };
    let tip = match picture.layout() {
        Some(_) => "Drag it on to the sky, or on to an entity",
        None => "Drag it on to an entity. The other pictures of its set come too",
    };
    ((format!("{} × {}", picture.size[0], picture.size[1]), theme::DIM), tip.to_owned())
}

fn model_state(project: &Project, model: &str) -> State {
    match (project.models().import(model), project.models().get(model)) {
        (Some(Import::Done(imported)), Some(rig)) => {
            let ([low, high], triangles) =
                (rig.bounds(), counted(rig.model().amount().0, rig.model().amount().1));
            let (size, warnings) = (high - low, [&imported.warnings[..], rig.faults()].concat());
            let facts = format!(
                "{:.2} × {:.2} × {:.2} m, {triangles}, {}",
                size.x,
                size.y,
                size.z,
                counted(rig.clips().len(), "clip")
            );
            match units_in_words(rig) {
                _ if !warnings.is_empty() => (
                    short(Icon::TriangleAlert, &counted(warnings.len(), "warning"), theme::WARNING),
                    format!("{facts}\n{}", warnings.join("\n")),
                ),
                Some(doubt) => (
                    short(Icon::Ruler, "Wrong units?", theme::WARNING),
                    format!("{doubt} Right-click to mend that."),
                ),
                None if rig.clips().is_empty() => ((triangles, theme::DIM), facts),
                None => ((counted(rig.clips().len(), "clip"), theme::DIM), facts),
            }
        }
        (import, _) => not_imported(import),
    }
}
