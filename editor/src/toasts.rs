//! Short messages that go away by themselves.

use glam::Vec2;
use imgui::Ui;
use wirework_render_vk::Rect;

use crate::landmark::landmark_at;
use crate::paint;
use crate::theme::{self, Icon, Rgba, px};
use crate::widgets::{draw_marked, unmarked, wrapped};

/// A toast stays this many seconds, and longer by the time that it takes to read.
const SHORTEST_STAY: f64 = 2.0;
const LETTERS_A_SECOND: f64 = 25.0;
const MOST_AT_ONCE: usize = 3;
const WIDEST: f32 = 520.0;
/// Left free under them, for the viewport's hints and a graph's banner.
const CLEARANCE: f32 = 44.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Notice,
    Saved,
    Undone,
    Redone,
    Failure,
}

impl Tone {
    fn looks(self) -> (Icon, Rgba) {
        match self {
            Tone::Notice => (Icon::Info, theme::WARNING),
            Tone::Saved => (Icon::Check, theme::GOOD),
            Tone::Undone => (Icon::Undo2, theme::ACCENT),
            Tone::Redone => (Icon::Redo2, theme::ACCENT),
            Tone::Failure => (Icon::CircleAlert, theme::ERROR),
        }
    }

    /// Whether it only confirms what the user just did, so that the next such replaces it.
    fn confirms(self) -> bool {
        matches!(self, Tone::Saved | Tone::Undone | Tone::Redone)
    }
}

struct Toast {
    tone: Tone,
    text: String,
    /// By imgui's clock, from when it is first shown.
    until: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Toasts(Vec<Toast>);

impl Toasts {
    pub(crate) fn say(&mut self, tone: Tone, text: String) {
        self.0.retain(|old| old.text != text && !(old.tone.confirms() && tone.confirms()));
        self.0.drain(..self.0.len().saturating_sub(MOST_AT_ONCE - 1));
        self.0.push(Toast { tone, text, until: None });
        paint::again();
    }

    /// Stacks them above a point. They take no clicks. Each has the landmark `toast/TEXT`.
    pub(crate) fn show(&mut self, ui: &Ui, foot: [f32; 2]) {
        let now = ui.time();
        self.0.retain(|toast| toast.until.is_none_or(|until| now < until));
        let (list, padding, mut bottom) =
            (ui.get_foreground_draw_list(), Vec2::new(px(12.0), px(8.0)), foot[1] - px(CLEARANCE));
        for toast in self.0.iter_mut().rev() {
            let until =
                *toast.until.get_or_insert(now + SHORTEST_STAY + toast.text.len() as f64 / LETTERS_A_SECOND);
            paint::again_in((until - now) as f32);
            let lines = wrapped(ui, &toast.text, px(WIDEST)).join("\n");
            let size = Vec2::from(ui.calc_text_size(unmarked(&lines))) + padding * 2.0 + Vec2::X * px(24.0);
            let min = Vec2::new((foot[0] - size.x / 2.0).max(0.0), bottom - px(10.0) - size.y).round();
            let ((icon, color), max) = (toast.tone.looks(), min + size);
            for (fill, filled) in [(theme::RAISED, true), (theme::mix(theme::BORDER, color, 0.35), false)] {
                list.add_rect(min.to_array(), max.to_array(), fill).filled(filled).rounding(px(8.0)).build();
            }
            list.add_text((min + padding).to_array(), color, icon.unicode().to_string());
            draw_marked(ui, &list, (min + padding + Vec2::X * px(24.0)).to_array(), theme::TEXT, &lines);
            landmark_at(Rect { min, max }, format_args!("toast/{}", toast.text));
            bottom = min.y + px(4.0);
        }
    }
}
