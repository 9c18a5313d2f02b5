//! Tabs that edit a file as plain text, which is how one that cannot be parsed is mended.

use std::sync::Arc;

use glam::Vec2;
use imgui::{
    InputTextCallbackHandler, InputTextMultilineCallback, Key, StyleColor, StyleVar, TextCallbackData, Ui,
    WindowFlags,
};
use wirework_assets::normalize_text;
use wirework_project::{Edit, Place, Project};
use wirework_render_vk::Rect;
use wirework_sim::Problem;

use crate::landmark::landmark_at;
use crate::reports::{Line, lines};
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, px};
use crate::widgets::{empty_state, file_icon, labelled};
use crate::{dock, internals, paint};

/// How many problems are in view at once, under the text.
const PROBLEM_ROWS: usize = 3;
/// imgui's tabs take this many frames to appear and come to the front.
const FRAMES_TO_FRONT: u8 = 3;

#[derive(Default)]
pub(crate) struct TextTabs(Vec<TextTab>);

#[derive(Default)]
pub(crate) struct TextTab {
    file: String,
    /// What the field holds, and the project's text when the two last agreed.
    typed: String,
    agreed: Option<Arc<str>>,
    line_count: usize,
    /// The longest line's length, in characters.
    widest: usize,
    /// In bytes.
    cursor: usize,
    /// The line that was last gone to, counted from 1.
    marked: Option<usize>,
    /// For how many more frames it asks to be in front, and to show that line.
    arriving: u8,
}

impl TextTabs {
    /// Brings a file's tab to the front, at a line counted from 1.
    pub(crate) fn open(&mut self, file: &str, line: Option<usize>) {
        let tab = match self.0.iter().position(|tab| tab.file == file) {
            Some(index) => &mut self.0[index],
            None => self.0.push_mut(TextTab::new(file)),
        };
        (tab.marked, tab.arriving) = (line, FRAMES_TO_FRONT);
        paint::again();
    }

    /// New tabs go in the dock's node `centre`. That of a file which has gone closes.
    pub(crate) fn show(&mut self, ui: &Ui, centre: u32, project: &Project, requests: &mut Vec<Request>) {
        self.0.retain_mut(|tab| {
            let (file, mut open) = (tab.file.clone(), true);
            if !project.names().any(|name| name == file) {
                return false;
            }
            let label = labelled(Icon::FileText, file.rsplit('/').next().unwrap_or_default());
            let title = format!("{label}###text {}", file.replace('#', "\u{1}"));
            let mut flags = WindowFlags::NO_SAVED_SETTINGS | WindowFlags::NO_SCROLLBAR;
            flags.set(WindowFlags::UNSAVED_DOCUMENT, project.is_dirty(&file));
            internals::dock_next_window(ui, centre);
            let fill = || tab.show(ui, project, requests);
            dock::tab(ui, &format!("text/{file}"), &title, flags, Some(&mut open), fill);
            if tab.arriving > 0 {
                tab.arriving -= 1;
                internals::focus_window(ui, &title);
                paint::again();
            }
            open
        });
    }
}

fn looks(problem: &Problem) -> (Icon, Rgba) {
    if problem.is_error() { (Icon::CircleAlert, theme::ERROR) } else { (Icon::TriangleAlert, theme::WARNING) }
}

fn line_of(problem: &Problem) -> Option<usize> {
    problem.place.as_ref().map(|place| place.line)
}

impl TextTab {
    pub(crate) fn new(file: &str) -> TextTab {
        TextTab { file: file.to_owned(), ..TextTab::default() }
    }

    /// Marks a line, counted from 1, and scrolls to it.
    pub(crate) fn go_to(&mut self, line: usize) {
        (self.marked, self.arriving) = (Some(line), FRAMES_TO_FRONT);
    }

    /// Shows the text in some other window than a tab of its own.
    pub(crate) fn show_inside(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        self.show(ui, project, requests);
        if self.arriving > 0 {
            self.arriving -= 1;
            paint::again();
        }
    }

    fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        let Some(text) = project.text(&self.file) else {
            let words = match project.read_error(&self.file) {
                Some(error) => format!(
                    "{} cannot be read: {error}. It is left as it is. Mend it in another program, and it will show here.",
                    self.file
                ),
                None => format!("{} is not text, so it cannot be edited here.", self.file),
            };
            return empty_state(ui, file_icon(&self.file), &words);
        };
        let is_here = |problem: &&Problem| problem.path.as_os_str() == self.file.as_str();
        let problems: Vec<&Problem> = project.loaded().problems.iter().filter(is_here).collect();
        let below = problems.len().clamp(1, PROBLEM_ROWS) as f32 * Line::height() + px(5.0);
        if let Some(_page) = ui.child_window("page").size([0.0, -below]).horizontal_scrollbar(true).begin() {
            self.page(ui, text, &problems, requests);
        }
        let Some(_list) = ui.child_window("problems").begin() else { return };
        if problems.is_empty() {
            let line = Line::new(Icon::CircleCheck, theme::GOOD, "No problems in this file");
            Line { color: theme::DIM, place: &self.file, ..line }.show(ui, "text/sound");
        }
        lines(ui, problems.len(), |index| {
            let (problem, (icon, color)) = (problems[index], looks(problems[index]));
            let place = &line_of(problem).map(|line| format!("line {line}")).unwrap_or_default();
            let line = Line { aside: &problem.help, place, ..Line::new(icon, color, &problem.message) };
            if line.show(ui, format_args!("text/problem/{index}")) {
                (self.marked, self.arriving) = (line_of(problem), FRAMES_TO_FRONT);
            }
        });
    }

    /// The field is as large as its text, and the page scrolls, so that the margin can keep in step with it.
    fn page(&mut self, ui: &Ui, text: &Arc<str>, problems: &[&Problem], requests: &mut Vec<Request>) {
        struct Cursor<'a>(&'a mut usize);
        impl InputTextCallbackHandler for Cursor<'_> {
            fn on_always(&mut self, data: TextCallbackData) {
                *self.0 = data.cursor_pos();
            }
        }

        self.agree_with(ui, text);
        let _font = theme::font(ui, Font::Mono);
        let (pitch, [left, top], room) =
            (ui.text_line_height(), ui.cursor_screen_pos(), ui.content_region_avail());
        let margin = ui.calc_text_size(self.line_count.max(100).to_string())[0] + px(14.0);
        self.margin(ui, [left, top], margin, problems);

        ui.set_cursor_screen_pos([left + margin, top]);
        let _clear = ui.push_style_color(StyleColor::FrameBg, theme::CLEAR);
        let _flush = ui.push_style_var(StyleVar::FramePadding([px(4.0), 0.0]));
        let advance = ui.calc_text_size("m".repeat(100))[0] / 100.0;
        let size = [
            ((self.widest + 3) as f32 * advance).max(room[0] - margin),
            ((self.line_count + 2) as f32 * pitch).max(room[1]),
        ];
        let before = self.cursor;
        let changed = ui
            .input_text_multiline("##text", &mut self.typed, size)
            .allow_tab_input(true)
            .callback(InputTextMultilineCallback::ALWAYS, Cursor(&mut self.cursor))
            .build();
        let (corner, view) = (Vec2::from(ui.window_pos()), Vec2::from(room));
        landmark_at(Rect { min: corner, max: corner + view }, "text/field");
        if changed && ui.is_key_down(Key::Escape) {
            // imgui has put back what the field held when it was entered, but Escape should only leave it.
            self.typed = text.to_string();
        } else if changed {
            requests.push(Request::Edit(Edit {
                label: format!("Type in {}", self.file),
                place: Place::Line(self.file.clone(), self.lines_above_cursor() + 1),
                files: vec![(self.file.clone(), Some(self.typed.clone()))],
                joins: true,
                moves: Vec::new(),
            }));
            self.marked = None;
        }
        if let Some(line) = self.marked.filter(|_| self.arriving > 0) {
            ui.set_scroll_y((line as f32 * pitch - view.y / 3.0).max(0.0));
            ui.set_scroll_x(0.0);
        } else if changed || self.cursor != before {
            let y = self.lines_above_cursor() as f32 * pitch;
            ui.set_scroll_y(ui.scroll_y().max(y + 2.0 * pitch - view.y).min(y));
            let line = self.typed.get(..self.cursor).and_then(|above| above.rsplit('\n').next());
            let x = line.map_or(0.0, |line| ui.calc_text_size(line)[0]);
            ui.set_scroll_x(ui.scroll_x().max(x + margin + 3.0 * advance - view.x).min(x));
            paint::again();
        }
    }

    fn lines_above_cursor(&self) -> usize {
        self.typed.bytes().take(self.cursor).filter(|&byte| byte == b'\n').count()
    }

    /// Takes in a change that came from anywhere but the field.
    fn agree_with(&mut self, ui: &Ui, text: &Arc<str>) {
        if self.agreed.replace(text.clone()).is_some_and(|agreed| Arc::ptr_eq(&agreed, text)) {
            return;
        }
        self.line_count = text.matches('\n').count() + 1;
        let width = |line: &str| line.chars().count() + 3 * line.matches('\t').count();
        self.widest = text.lines().map(width).max().unwrap_or(0);
        if normalize_text(self.typed.clone()) != **text {
            self.typed = text.to_string();
            // A field that is being typed in keeps a copy of its own.
            if internals::is_active(ui, "##text") {
                internals::leave_field(ui);
            }
        }
    }

    /// Numbers the lines that are in view, and tints those that have a problem or were gone to.
    fn margin(&self, ui: &Ui, [left, top]: [f32; 2], width: f32, problems: &[&Problem]) {
        let (list, pitch) = (ui.get_window_draw_list(), ui.text_line_height());
        let first = (ui.scroll_y() / pitch) as usize + 1;
        for line in first..=self.line_count.min(first + (ui.window_size()[1] / pitch) as usize + 1) {
            let here = problems.iter().filter(|problem| line_of(problem) == Some(line));
            let color = here.max_by_key(|problem| problem.is_error()).map(|problem| looks(problem).1);
            let color = color.or((self.marked == Some(line)).then_some(theme::ACCENT));
            let (y, number) = (top + (line - 1) as f32 * pitch, line.to_string());
            if let Some(color) = color {
                let corner = [ui.window_pos()[0] + ui.window_size()[0], y + pitch];
                list.add_rect([left, y], corner, theme::mix(theme::PANEL, color, 0.16)).filled(true).build();
            }
            let x = left + width - px(10.0) - ui.calc_text_size(&number)[0];
            list.add_text([x, y], color.unwrap_or(theme::mix(theme::PANEL, theme::DIM, 0.7)), number);
        }
    }
}
