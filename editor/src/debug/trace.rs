//! The panel of what has happened, newest first. A click goes to the moment and the node.

use imgui::Ui;
use wirework_sim::debug::{Debugger, Entry, EntryKind};

use super::{Order, title, whereabouts};
use crate::reports::{Line, lines};
use crate::request::Request;
use crate::theme::{self, Icon, Rgba, px};
use crate::widgets::{empty_state, filter_toggle, matches, search_box};

const KINDS: [(EntryKind, &str); 5] = [
    (EntryKind::Handler, "handlers"),
    (EntryKind::Event, "events"),
    (EntryKind::State, "states"),
    (EntryKind::Log, "logs"),
    (EntryKind::Fault, "faults"),
];

pub(super) fn looks(kind: EntryKind) -> (Icon, Rgba) {
    match kind {
        EntryKind::Handler => (Icon::Zap, theme::DIM),
        EntryKind::Event => (Icon::Send, theme::SELECTION),
        EntryKind::State => (Icon::CircleDot, theme::GOOD),
        EntryKind::Log => (Icon::MessageSquare, theme::ACCENT),
        EntryKind::Fault => (Icon::CircleAlert, theme::ERROR),
    }
}

#[derive(Default)]
pub(crate) struct TracePanel {
    filter: String,
    /// By kind.
    hidden: [bool; 5],
    /// Whether it has been in view since this was last taken.
    pub was_shown: bool,
}

fn origin(entry: &Entry) -> String {
    entry
        .node
        .as_ref()
        .map_or(entry.owner.clone().unwrap_or_default(), |it| whereabouts(it, entry.owner.as_ref()))
}

impl TracePanel {
    pub(crate) fn show(&mut self, ui: &Ui, debugger: Option<&Debugger>, requests: &mut Vec<Request>) {
        self.was_shown = true;
        let buttons = KINDS.len() as f32 * (ui.frame_height() + px(6.0));
        ui.set_next_item_width((ui.content_region_avail()[0] - buttons).clamp(px(60.0), px(280.0)));
        search_box(ui, "trace/filter", &mut self.filter, "Filter");
        for (kind, noun) in KINDS {
            filter_toggle(ui, &format!("trace/{noun}"), looks(kind).0, noun, &mut self.hidden[kind as usize]);
        }
        let Some(_list) = ui.child_window("lines").begin() else { return };
        let Some(debugger) = debugger else {
            return empty_state(
                ui,
                Icon::ListOrdered,
                "Play the game, and what happens in it is listed here.",
            );
        };
        let shown = debugger.trace().rev().filter(|it| !self.hidden[it.kind as usize]);
        let listed: Vec<&Entry> = shown
            .filter(|it| {
                self.filter.is_empty() || matches(&self.filter, &format!("{} {}", it.text, origin(it)))
            })
            .collect();
        lines(ui, listed.len(), |index| {
            let (entry, now) = (listed[index], debugger.moment());
            let is_key = matches!(entry.kind, EntryKind::Handler | EntryKind::State);
            let (text, (icon, color)) =
                (if is_key { title(&entry.text) } else { entry.text.clone() }, looks(entry.kind));
            let line = Line {
                color: if entry.moment > now { theme::DIM } else { theme::TEXT },
                aside: &origin(entry),
                place: &format!("tick {}", entry.moment.tick_under_way()),
                chosen: entry.moment == now,
                ..Line::new(icon, color, &text)
            };
            if line.show(ui, format_args!("trace/{}", entry.text)) {
                requests.push(Request::Debug(Order::Goto(entry.moment, entry.node.clone())));
            }
        });
    }
}
