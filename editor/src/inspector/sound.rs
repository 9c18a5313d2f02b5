//! The sound maker: one sound's waveform and settings, in place of the selection.

use glam::Vec2;
use imgui::{StyleVar, Ui};
use wirework_project::{Edit, FileKind, Place, Project, Refusal, Symbol, name_in_fields, short_name};
use wirework_sim::SoundSettings;

use super::ROW_GAP;
use super::row::{Deriving, Done, Naming, Row, widest_label};
use crate::dragged::{Dragged, drag_source};
use crate::hearing::{self, Hearing, Waveform};
use crate::landmark::landmark;
use crate::reports::Line;
use crate::request::Request;
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{
    button, elided, file_icon, heading, hint, icon_button, labelled, primary_button, section, text_field,
    tooltip,
};

/// The height of the waveform, and the width of each of its bars with its gap, before scaling.
const WAVEFORM: f32 = 76.0;
const BAR: f32 = 3.0;
/// Each section, under the first setting that is in it.
const SECTIONS: [(&str, Icon, &str); 3] = [
    ("file", Icon::AudioWaveform, "What it is"),
    ("pitch", Icon::Volume2, "How it is played"),
    ("near", Icon::Ear, "How it is heard in the world"),
];

/// `file` is that of a sound, a built-in sound or a sound file.
pub(crate) fn show_sound(
    ui: &Ui,
    project: &Project,
    file: &str,
    hearing: &mut Hearing,
    requests: &mut Vec<Request>,
) {
    let Some(settings) = project.sound(file) else { return };
    let (_id, mut maker) = (ui.push_id(file), Maker { ui, project, file, settings: &settings, requests });
    maker.head();
    maker.waveform(hearing.waveform(&settings, project.loaded().draft.names.media()));
    maker.buttons();
    maker.notes();
    if FileKind::of(file) == FileKind::Sound {
        maker.fields();
    }
}

struct Maker<'a> {
    ui: &'a Ui,
    project: &'a Project,
    file: &'a str,
    settings: &'a SoundSettings,
    requests: &'a mut Vec<Request>,
}

impl Maker<'_> {
    /// Each change is heard at once.
    fn change(&mut self, made: Result<Edit, Refusal>) {
        made.is_ok().then(|| hearing::play(name_in_fields(self.file)));
        self.requests.push(made.into());
    }

    fn head(&mut self) {
        let Maker { ui, project, file, .. } = *self;
        let end = ui.cursor_pos()[0] + ui.content_region_avail()[0] - 3.0 * ui.frame_height();
        ui.align_text_to_frame_padding();
        ui.text_colored(theme::ACCENT, file_icon(file).unicode().to_string());
        ui.same_line();
        let width = end - ui.cursor_pos()[0] - px(4.0);
        if project.is_built_in_sound(file) {
            heading(ui, &elided(ui, short_name(file), width));
        } else {
            ui.set_next_item_width(width);
            let typed = text_field(ui, "sound/name", short_name(file), "Name");
            self.requests.extend(typed.map(|it| project.rename(&Symbol::File(file.to_owned()), &it).into()));
        }
        ui.same_line();
        ui.set_cursor_pos([end, ui.cursor_pos()[1]]);
        if icon_button(ui, "sound/uses", Icon::Search, "Find uses", "") {
            self.requests.push(Request::FindUses(Symbol::File(file.to_owned())));
        }
        ui.same_line_with_spacing(0.0, 0.0);
        if icon_button(ui, "sound/copy", Icon::CopyPlus, "Make a new sound that starts as this one", "") {
            self.requests.extend(Request::new_file(project.copy_sound(file)));
        }
        ui.same_line_with_spacing(0.0, 0.0);
        if icon_button(ui, "sound/close", Icon::X, "Go back to what is selected", "") {
            self.requests.push(Request::EditSound(None));
        }
    }

    fn waveform(&self, waveform: Option<&Waveform>) {
        let (ui, name) = (self.ui, name_in_fields(self.file));
        if ui.invisible_button("waveform", [ui.content_region_avail()[0].max(1.0), px(WAVEFORM)]) {
            hearing::toggle(name);
        }
        landmark(ui, "sound/waveform");
        let (min, max, heard) =
            (Vec2::from(ui.item_rect_min()), Vec2::from(ui.item_rect_max()), hearing::progress(name));
        heard.inspect(|_| landmark(ui, format_args!("hearing/{name}")));
        {
            let (list, _font, inset) = (ui.get_window_draw_list(), theme::font(ui, Font::Small), px(8.0));
            list.add_rect(min.to_array(), max.to_array(), theme::APP)
                .filled(true)
                .rounding(px(theme::ROUNDING))
                .build();
            let (peaks, count) = (
                waveform.map_or(&[][..], |it| &it.peaks),
                ((max.x - min.x - 2.0 * inset) / px(BAR)) as usize,
            );
            let highest = peaks.iter().copied().fold(f32::EPSILON, f32::max);
            for bar in 0..count {
                let stretch = bar * peaks.len() / count..((bar + 1) * peaks.len()).div_ceil(count);
                let peak = peaks[stretch].iter().copied().fold(0.0, f32::max) / highest;
                let (x, y) = (min.x + inset + bar as f32 * px(BAR), min.y.midpoint(max.y).round());
                let reach = (peak * (px(WAVEFORM) / 2.0 - inset)).round().max(1.0);
                let is_heard = heard.is_some_and(|share| bar as f32 <= share * count as f32);
                let color = if is_heard { theme::SELECTION } else { theme::ACCENT };
                list.add_rect([x, y - reach], [x + px(BAR - 1.0), y + reach], color).filled(true).build();
            }
            let words =
                waveform.map_or("It cannot be played".to_owned(), |it| format!("{:.2} s", it.seconds));
            let corner = max - Vec2::from(ui.calc_text_size(&words)) - Vec2::new(inset, px(2.0));
            list.add_rect((corner - Vec2::X * px(4.0)).to_array(), (max - px(3.0)).to_array(), theme::APP)
                .filled(true)
                .build();
            list.add_text(
                corner.round().to_array(),
                if waveform.is_some() { theme::DIM } else { theme::ERROR },
                words,
            );
        }
        drag_source(ui, || Dragged::File(self.file.to_owned()));
        tooltip(ui, "Click to hear it, or drag it into the level or a graph", "");
    }

    fn buttons(&mut self) {
        let Maker { ui, project, file, .. } = *self;
        let is_playing = hearing::progress(name_in_fields(file)).is_some();
        let label = if is_playing { labelled(Icon::Square, "Stop") } else { labelled(Icon::Play, "Play") };
        let right = ui.cursor_pos()[0] + px(86.0);
        if primary_button(ui, "sound/play", &label) {
            hearing::toggle(name_in_fields(file));
        }
        if !self.settings.file.is_empty() {
            return;
        }
        let dice = ui.time().to_bits();
        ui.same_line_with_pos(right);
        if button(ui, "sound/vary", &labelled(Icon::Dices, "Vary")) {
            self.change(project.vary_sound(file, dice));
        }
        tooltip(ui, "Another sound of the same kind, picked at random. Undo goes back to the last", "");
        ui.same_line();
        if button(ui, "sound/tweak", &labelled(Icon::WandSparkles, "Tweak")) {
            self.change(project.tweak_sound(file, dice));
        }
        tooltip(
            ui,
            "The same sound, with its pitch, slide, length, brightness and wobble moved a little",
            "",
        );
    }

    fn notes(&mut self) {
        let Maker { ui, project, file, .. } = *self;
        if project.is_built_in_sound(file) {
            hint(
                ui,
                "Every game has this sound. A change here is this game's own, and is heard wherever it is played.",
            );
        } else if FileKind::of(file) == FileKind::SoundFile {
            hint(
                ui,
                "This file is played as it is. A sound that is made of it has a volume, a pitch and a range of its own.",
            );
            if button(ui, "sound/wrap", &labelled(Icon::AudioLines, "Make a sound of it")) {
                self.requests.extend(Request::new_file(project.copy_sound(file)));
            }
        }
        if let Some(problem) = project.loaded().problems.iter().find(|it| it.path.as_os_str() == file) {
            let color = if problem.is_error() { theme::ERROR } else { theme::WARNING };
            let line = Line { aside: &problem.help, ..Line::new(Icon::CircleAlert, color, &problem.message) };
            let place = Place::Line(file.to_owned(), problem.place.as_ref().map_or(1, |it| it.line));
            self.requests.extend(line.show(ui, "sound/problem").then_some(Request::Reveal(place)));
        }
    }

    fn fields(&mut self) {
        let Maker { ui, project, file, settings, .. } = *self;
        let (fields, naming) = (&SoundSettings::info().fields, Naming::of(&project.loaded().draft, None));
        let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(ROW_GAP)]));
        let (widest_label, mut is_open) = (widest_label(ui, fields.iter().map(|it| it.name.as_str())), true);
        for (index, (field, value)) in fields.iter().zip(settings.to_values()).enumerate() {
            if let Some((first, icon, title)) = SECTIONS.into_iter().find(|it| *it.0 == *field.name) {
                ui.dummy([0.0, 0.0]);
                is_open = section(ui, &format!("sound/section/{first}"), icon, title);
            }
            if !is_open
                || !settings.file.is_empty() && SoundSettings::ONLY_IF_MADE.contains(&field.name.as_str())
            {
                continue;
            }
            let row = Row {
                name: &format!("sound/{}", field.name),
                label: &field.name,
                widest_label,
                help: &field.doc,
                ty: &field.ty,
                range: field.range,
                value: &value,
                is_mixed: false,
                is_default: value == field.default || field.name == "kind",
                is_override: false,
                deriving: Deriving::Never,
            };
            let new = match row.show(ui, naming) {
                Some(Done::Changed(change)) if change.is_finished => change.on(&value),
                Some(Done::Reset) => field.default.clone(),
                _ => continue,
            };
            self.change(project.set_sound_field(file, index, &new));
        }
    }
}
