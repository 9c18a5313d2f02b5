//! The tab in which a language's texts are translated.

use glam::Vec2;
use imgui::{ListClipper, StyleVar, Ui, WindowFlags};
use wirework_ecs::{Type, Value};
use wirework_project::{FileKind, Place, Project, Standing, Translation, language_in_english, short_name};
use wirework_render_vk::Rect;
use wirework_sim::Language;

use super::{Translations, count_left, language_picker, offer_languages};
use crate::inspector::Naming;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{
    button, elided, empty_state, file_icon, hint, labelled, list_row, marked, matches, needs_shaping, picker,
    search_box, shaped, shaped_block, text_field, tooltip, with_font,
};
use crate::{dock, internals, paint};

/// The space between cells, and the width of the column that says where a text is used, before scaling.
const GAP: f32 = 3.0;
const USED_IN: f32 = 150.0;
/// The height of the foot, which has the whole of one original.
const FOOT: f32 = 40.0;

type Filter = (&'static str, fn(&Standing) -> bool);

const FILTERS: [Filter; 3] = [
    ("All texts", |_| true),
    ("Left to translate", Standing::is_left),
    ("No longer used", |standing| *standing == Standing::Unused),
];

#[derive(Default)]
pub(crate) struct LanguagesTab {
    /// That of the language which it shows, while it is open.
    code: Option<String>,
    /// For how many more frames it asks to be in front.
    arriving: u8,
    search: String,
    /// Its place among the `FILTERS`.
    filter: usize,
    /// The original of the line that was last typed in.
    chosen: Option<String>,
}

impl LanguagesTab {
    pub(crate) fn open(&mut self, code: &str) {
        (self.code, self.arriving) = (Some(code.to_owned()), dock::FRAMES_TO_FRONT);
        paint::again();
    }

    /// Stays with a language whose file has been renamed.
    pub(crate) fn follow_file(&mut self, gone: &str, successor: Option<&String>) {
        let is_shown =
            FileKind::of(gone) == FileKind::Language && self.code.as_deref() == Some(short_name(gone));
        if let Some(file) = successor.filter(|_| is_shown) {
            self.code = Some(short_name(file).to_owned());
        }
    }

    /// It goes in the dock's node `centre`.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        centre: u32,
        project: &Project,
        translations: &mut Translations,
        requests: &mut Vec<Request>,
    ) {
        let (Some(code), all) = (&self.code, project.languages()) else { return };
        let language = all.iter().find(|it| it.is(code)).unwrap_or(&all[all.len() - 1]);
        let title = format!("{}###languages", labelled(Icon::Languages, "Languages"));
        let (mut flags, mut is_open) = (WindowFlags::NO_SAVED_SETTINGS | WindowFlags::NO_SCROLLBAR, true);
        flags.set(
            WindowFlags::UNSAVED_DOCUMENT,
            language.file.as_ref().is_some_and(|it| project.is_dirty(it)),
        );
        internals::dock_next_window(ui, centre);
        dock::tab(ui, "Languages", &title, flags, Some(&mut is_open), || {
            // What is being typed does not pass to another language.
            let _id = ui.push_id(language.code.as_str());
            let font =
                project.loaded().draft.names.media().file(&language.font).and_then(|it| it.clone().ok());
            with_font(font, || {
                let mut table = Table { ui, project, language, requests };
                self.code = table.settings().or(self.code.take());
                match translations.of(project, &language.code) {
                    _ if language.file.is_none() && language.is("en") => empty_state(
                        ui,
                        Icon::Languages,
                        "The game and its menus are written in English. Add another language, and translate their texts here.",
                    ),
                    Some(lines) => self.show_lines(&mut table, lines),
                    None => empty_state(
                        ui,
                        Icon::Languages,
                        "The game's texts are listed here once its errors are mended.",
                    ),
                }
            });
        });
        if self.arriving > 0 {
            self.arriving -= 1;
            internals::focus_window(ui, &title);
            paint::again();
        }
        self.code.take_if(|_| !is_open);
    }

    fn show_lines(&mut self, table: &mut Table<'_>, lines: &[Translation]) {
        let ui = table.ui;
        ui.set_next_item_width(px(160.0));
        let picked = picker(ui, "languages/filter", FILTERS[self.filter].0, || {
            FILTERS.map(|it| it.0.to_owned()).into()
        });
        self.filter = FILTERS.iter().position(|it| Some(it.0) == picked.as_deref()).unwrap_or(self.filter);
        ui.same_line();
        ui.set_next_item_width(px(150.0));
        search_box(ui, "languages/search", &mut self.search, "Search");
        table.tally(lines);
        let is_found = |line: &&Translation| {
            FILTERS[self.filter].1(&line.standing)
                && [&line.original, &line.translated].iter().any(|text| matches(&self.search, text))
        };
        let found: Vec<&Translation> = lines.iter().filter(is_found).collect();
        match (found.is_empty(), self.search.trim().is_empty()) {
            (false, _) => {
                self.chosen = table.rows(&found).map(|line| line.original.clone()).or(self.chosen.take());
                show_foot(ui, lines.iter().find(|line| Some(&line.original) == self.chosen.as_ref()));
            }
            (true, true) => empty_state(ui, Icon::CircleCheck, "There are none."),
            (true, false) => empty_state(ui, Icon::Search, "No text has that in it."),
        }
    }
}

/// Its landmarks are `languages/text/ORIGINAL`, with `/fault`, `/used in` or `/remove` after that.
struct Table<'a> {
    ui: &'a Ui,
    project: &'a Project,
    language: &'a Language,
    requests: &'a mut Vec<Request>,
}

impl Table<'_> {
    /// Gives the code of another language, if the user picks one.
    fn settings(&mut self) -> Option<String> {
        let Table { ui, project, language: Language { code, name, font, book, .. }, .. } = *self;
        ui.set_next_item_width(px(160.0));
        let picked = language_picker(ui, "languages/language", project.languages(), code);
        ui.same_line();
        let adds = button(ui, "languages/add", &labelled(Icon::Plus, "Add"));
        tooltip(ui, "Add a language", "");
        offer_languages(ui, adds, project, self.requests);
        let labels = ["Name", "Font", "Right to left"];
        ui.same_line();
        let taken: f32 = labels.iter().map(|label| ui.calc_text_size(label)[0] + px(20.0)).sum();
        let width = ((ui.content_region_avail()[0] - taken - px(32.0)) / 2.0).clamp(px(48.0), px(200.0));
        let label = |nth: usize, help: &str| {
            ui.same_line_with_spacing(0.0, px(14.0));
            ui.text_colored(theme::DIM, labels[nth]);
            tooltip(ui, help, "");
            ui.same_line();
            ui.set_next_item_width(width);
        };
        label(0, "What it is called in the game's settings");
        self.requests.extend(
            text_field(ui, "languages/name", name, "").map(|it| project.set_language_name(code, &it).into()),
        );
        let naming = Naming::of(&project.loaded().draft, None);
        label(
            1,
            "A font in Assets that takes the place of the Theme's. Without one, its letters come from the player's system",
        );
        if let Some(Value::Text(new)) =
            naming.finished(ui, "languages/font", &Type::Asset("font".into()), &Value::Text(font.clone()))
        {
            self.requests.push(project.set_language_font(code, &new).into());
        }
        label(2, "Whether its screens are mirrored");
        if let Some(Value::Bool(new)) =
            naming.finished(ui, "languages/right to left", &Type::Bool, &Value::Bool(book.is_right_to_left()))
        {
            self.requests.push(project.set_language_direction(code, new).into());
        }
        picked
    }

    fn tally(&mut self, lines: &[Translation]) {
        let (ui, left) = (self.ui, count_left(lines));
        let wanted = left + lines.iter().filter(|it| it.standing == Standing::Done).count();
        let (color, words) = match left {
            0 => (theme::GOOD, "All translated".to_owned()),
            _ => (theme::WARNING, format!("{left} of {wanted} left")),
        };
        ui.same_line_with_spacing(0.0, px(14.0));
        ui.text_colored(color, words);
        landmark(ui, format_args!("languages/left/{left}"));
        let unused: Vec<&str> =
            lines.iter().filter(|it| it.standing == Standing::Unused).map(|it| &*it.original).collect();
        if !unused.is_empty() {
            ui.same_line_with_spacing(0.0, px(14.0));
            // While the game has errors its texts are those from before, which may lack some that it has now.
            let _greyed = ui.begin_disabled(self.project.loaded().game.is_none());
            if button(
                ui,
                "languages/remove unused",
                &labelled(Icon::BrushCleaning, &format!("Remove {} unused", unused.len())),
            ) {
                self.requests.push(self.project.forget_translations(&self.language.code, &unused).into());
            }
            tooltip(ui, "Removes the translations of texts that the game no longer has", "");
        }
    }

    /// Gives the line that is being typed in.
    fn rows<'l>(&mut self, lines: &[&'l Translation]) -> Option<&'l Translation> {
        let (ui, start) = (self.ui, self.ui.cursor_pos());
        let room = ui.content_region_avail()[0] - ui.clone_style().scrollbar_size - ui.frame_height();
        let half = ((room - px(USED_IN).min(room * 0.2)) / 2.0).floor().max(px(GAP) + 1.0);
        let edges = [0.0, half, 2.0 * half].map(|edge| edge + ui.frame_height());
        let name = language_in_english(&self.language.code);
        let font = theme::font(ui, Font::Strong);
        for (edge, words) in edges.into_iter().zip(["Original", &name, "Used in"]) {
            ui.set_cursor_pos([start[0] + edge + px(8.0), start[1] + px(4.0)]);
            ui.text(words);
        }
        font.pop();
        ui.separator();
        let _close = ui.push_style_var(StyleVar::ItemSpacing([px(GAP); 2]));
        let (_rows, mut typed_in) =
            (ui.child_window("rows").size([0.0, -px(FOOT + 3.0 * GAP)]).begin()?, None);
        for index in
            ListClipper::new(lines.len() as i32).items_height(ui.frame_height() + px(GAP)).begin(ui).iter()
        {
            let line = lines[index as usize];
            typed_in = self.row(line, edges).then_some(line).or(typed_in);
        }
        typed_in
    }

    /// `edges` are the left ones of the original, the translation and the file. Gives whether it is being typed in.
    fn row(
        &mut self,
        Translation { original, translated, file, standing }: &Translation,
        edges: [f32; 3],
    ) -> bool {
        let Table { ui, project, language, .. } = *self;
        let name = format!("languages/text/{original}");
        // imgui would end an ID at `###`.
        let _id = ui.push_id(name.replace('#', "\u{1}"));
        let (icon, color, note) = match standing {
            Standing::Done => (Icon::Check, theme::GOOD, ""),
            Standing::Missing => (Icon::Circle, theme::DIM, "It is still to be translated."),
            Standing::Faulty(cause) => (Icon::TriangleAlert, theme::WARNING, cause.as_str()),
            Standing::Needless => (Icon::Equal, theme::DIM, "It is in this language already."),
            Standing::Unused => (Icon::Unlink, theme::DIM, "The game no longer has this text."),
        };
        ui.invisible_button("original", [edges[1] - px(GAP), ui.frame_height()]);
        matches!(standing, Standing::Faulty(_)).then(|| landmark(ui, format_args!("{name}/fault")));
        let (min, max) = (Vec2::from(ui.item_rect_min()), Vec2::from(ui.item_rect_max()));
        let (cell, flat) = (
            Rect { min: min + Vec2::X * (edges[0] + px(8.0)), max: max - Vec2::X * px(4.0) },
            on_one_line(original),
        );
        let ink = if *standing == Standing::Unused { theme::DIM } else { theme::TEXT };
        ui.get_window_draw_list().add_text((min + px(4.0)).to_array(), color, icon.unicode().to_string());
        let shown = elided(ui, &flat, cell.max.x - cell.min.x);
        match needs_shaping(&flat) {
            true => shaped(ui, cell, &flat, ink),
            false => ui.get_window_draw_list().add_text([cell.min.x, min.y + px(4.0)], ink, &shown),
        }
        tooltip(ui, format!("{}\n{note}", if shown == *original { "" } else { original }).trim(), "");

        ui.same_line();
        ui.set_next_item_width(edges[2] - edges[1] - px(GAP));
        if let Some(typed) = text_field(ui, &name, &on_one_line(translated), "") {
            let has_breaks = original.contains('\n') || translated.contains('\n');
            let typed = if has_breaks { typed.replace("\\n", "\n") } else { typed };
            self.requests.push(project.translate(&language.code, original, &typed).into());
        }
        let is_typed_in = ui.is_item_active();
        ui.same_line();
        match file {
            Some(file) => {
                let label = short_name(file);
                if list_row(ui, &format!("{name}/used in"), (file_icon(file), theme::DIM), label, "", false) {
                    self.requests.push(Request::Reveal(Place::File(file.to_string())));
                }
                tooltip(ui, &format!("Open {file}"), "");
            }
            None if *standing == Standing::Unused => {
                if list_row(
                    ui,
                    &format!("{name}/remove"),
                    (Icon::Trash2, theme::WARNING),
                    "Not used",
                    "",
                    false,
                ) {
                    self.requests.push(project.forget_translations(&language.code, &[original]).into());
                }
                tooltip(ui, "Remove this translation", "");
            }
            None => {
                ui.set_cursor_pos([ui.cursor_pos()[0] + px(6.0), ui.cursor_pos()[1]]);
                ui.text_colored(theme::DIM, labelled(Icon::SquareMenu, "Menus"));
                tooltip(ui, "One of the words of the menus that every game has", "");
            }
        }
        is_typed_in
    }
}

/// What a line has no room for: why its translation is not used, and the whole of its original.
fn show_foot(ui: &Ui, line: Option<&Translation>) {
    ui.separator();
    let Some(_foot) = ui.child_window("foot").begin() else { return };
    let Some(Translation { original, standing, .. }) = line else {
        return hint(
            ui,
            "Leave what is in {braces} or [brackets] as it is: the game puts a value or a button there.",
        );
    };
    if let Standing::Faulty(cause) = standing {
        marked(ui, theme::WARNING, cause, ui.content_region_avail()[0]);
    }
    match needs_shaping(original) {
        true => shaped_block(ui, original, ui.content_region_avail()[0].max(1.0)),
        false => ui.text_wrapped(original),
    }
    landmark(ui, format_args!("languages/foot/{original}"));
}

/// A field has one line, so a break is written in it as `\n`.
fn on_one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}
