//! The list of shortcuts, and where the manual is.

use imgui::{Key, Ui};

use crate::theme::{self, px};
use crate::widgets::{dialog, heading, primary_button};

pub(crate) const MANUAL: &str =
    "The manual is the `docs` folder of Wirework's source. Start with `docs/tutorial.md`.";

type Group = (&'static str, &'static [(&'static str, &'static str)]);

/// Columns of groups of keys, with what each does.
const COLUMNS: [&[Group]; 3] = [
    &[
        (
            "Everywhere",
            &[
                ("Ctrl+S", "Save"),
                ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
                ("Ctrl+N, Ctrl+O", "New game, open"),
                ("F5", "Play, stop"),
                ("F6", "Pause, go on"),
                ("Ctrl+Space", "Hide the panels"),
                ("Ctrl + - 0", "Size of the editor"),
                ("Ctrl+Q", "Quit"),
            ],
        ),
        (
            "In the focused panel",
            &[
                ("Ctrl+X, C, V", "Cut, copy, paste"),
                ("Ctrl+D", "Duplicate"),
                ("Ctrl+A", "Select all"),
                ("F2", "Rename"),
                ("Delete", "Delete"),
                ("Ctrl+Up, Down", "Reorder an entity"),
            ],
        ),
    ],
    &[
        (
            "In the viewport",
            &[
                ("Drag", "Orbit"),
                ("Middle-drag", "Pan; also Space+drag"),
                ("Right-drag", "Look; fly with WASD, Q, E"),
                ("Wheel", "Zoom"),
                ("Double-click", "Go to that point"),
                ("F", "Frame the selection"),
                ("Shift+click", "Select another"),
                ("Shift+drag", "Select all in a box"),
                ("G, R, S, H", "Move, rotate, scale, pan"),
                ("B", "Sculpt and paint a terrain"),
                ("Ctrl+drag", "Snap a handle, or do not"),
                ("Esc", "Cancel, select nothing"),
                ("Right-click", "Add here, and more"),
            ],
        ),
        (
            "While the game plays",
            &[
                ("F3", "Show the physics"),
                ("F4", "Show routes, cones and walkable ground"),
                ("F7", "Run one tick; with Shift, ten"),
                ("F8", "Back; Shift, to a breakpoint"),
                ("F10, F11", "Step over, into; Shift+F11 out"),
            ],
        ),
    ],
    &[(
        "In a graph",
        &[
            ("Right-click", "Add a node; menus"),
            ("Tab", "Add the next step"),
            ("Drag a pin", "Wire it, or add what fits"),
            ("Alt+click", "Cut a wire"),
            ("Drag", "Move; select in a box"),
            ("Right-drag", "Pan; also Space+drag"),
            ("Wheel", "Zoom"),
            ("Double-click", "Retype; reroute a wire"),
            ("F", "Frame the selection"),
            ("T", "Tidy"),
            ("C", "Put in a titled frame"),
            ("Arrows", "Nudge"),
            ("F9", "Breakpoint"),
        ],
    )],
];

/// Returns whether it is still open.
pub(crate) fn list_shortcuts(ui: &Ui) -> bool {
    let closed = dialog(ui, "shortcuts", "Shortcuts", 40.0 + 325.0 * COLUMNS.len() as f32, || {
        let [left, top] = ui.cursor_pos();
        let (width, mut bottom) = (ui.content_region_avail()[0] / COLUMNS.len() as f32, top);
        for (column, groups) in COLUMNS.iter().enumerate() {
            ui.set_cursor_pos([left + (width * column as f32).round(), top]);
            ui.group(|| groups.iter().for_each(|group| show_group(ui, group)));
            bottom = bottom.max(ui.cursor_pos()[1]);
        }
        ui.set_cursor_pos([left, bottom]);
        (primary_button(ui, "shortcuts/close", "Close") || ui.is_key_pressed(Key::Escape)).then_some(())
    });
    closed.is_none()
}

fn show_group(ui: &Ui, (title, keys): &Group) {
    heading(ui, title);
    for (keys, meaning) in *keys {
        ui.text_colored(theme::ACCENT, keys);
        ui.same_line_with_pos(px(120.0));
        ui.text(meaning);
    }
    ui.dummy([0.0, px(8.0)]);
}
