//! The tools, and the row of buttons that chooses them.

use imgui::{Key, Ui};
use wirework_ecs::{Type, Value};

use super::brush::Brushes;
use super::gizmo::{Mode, Snap};
use crate::keyboard::{self, Shortcut};
use crate::theme::{self, Icon, px};
use crate::widgets::{
    Edited, Hints, button, heading, hint, icon_button, icon_toggle, labelled, property, tooltip, value,
};

/// A tool with its landmark, icon, explanation and key. The one without a mode pans.
type Tool = (Option<Mode>, &'static str, Icon, &'static str, &'static str, Key);

const TOOLS: [Tool; 4] = [
    (Some(Mode::Move), "viewport/move", Icon::Move, "Move", "G", Key::G),
    (Some(Mode::Rotate), "viewport/rotate", Icon::RotateCw, "Rotate", "R", Key::R),
    (Some(Mode::Scale), "viewport/scale", Icon::Scaling, "Scale", "S", Key::S),
    (None, "viewport/pan", Icon::Hand, "Pan with the left button", "H", Key::H),
];
const STEPS_POPUP: &str = "steps";

pub(super) struct Tools {
    /// `None` shows no gizmo, and has the left button pan.
    pub mode: Option<Mode>,
    /// Whether the gizmo lies along the selection's own axes.
    pub local: bool,
    pub grid: bool,
    pub colliders: bool,
    pub walkable: bool,
    pub brushes: Brushes,
    snaps: bool,
    steps: Snap,
}

impl Default for Tools {
    fn default() -> Tools {
        Tools {
            mode: Some(Mode::Move),
            local: false,
            grid: true,
            colliders: false,
            walkable: false,
            brushes: Brushes::default(),
            snaps: false,
            steps: Snap::USUAL,
        }
    }
}

impl Tools {
    /// The steps to go in, if any. Ctrl does the opposite of the button.
    pub(super) fn snap(&self, ui: &Ui) -> Option<Snap> {
        (self.snaps != (ui.io().key_ctrl || ui.io().key_super)).then_some(self.steps)
    }

    /// What the gizmo does, if one is shown.
    pub(super) fn gizmo_mode(&self) -> Option<Mode> {
        self.mode.filter(|_| !self.brushes.is_on)
    }

    pub(super) fn snaps(&self) -> bool {
        self.snaps
    }

    pub(super) fn take_keys(&mut self, ui: &Ui, has_terrain: bool) {
        if let Some(&(mode, ..)) = TOOLS.iter().find(|&&(.., key)| Shortcut::key(key).pressed(ui)) {
            (self.mode, self.brushes.is_on) = (mode, false);
        }
        self.brushes.is_on ^= has_terrain && Shortcut::key(Key::B).pressed(ui);
        for (key, factor) in [(Key::LeftBracket, 0.8), (Key::RightBracket, 1.25)] {
            if self.brushes.is_on && Shortcut::key(key).pressed(ui) {
                self.brushes.resize(factor);
            }
        }
    }

    /// Returns whether the user wants the selection framed. A selected terrain has a further tool.
    pub(super) fn show(&mut self, ui: &Ui, has_terrain: bool) -> bool {
        self.brushes.is_on &= has_terrain;
        for (mode, name, icon, tip, key, _) in TOOLS {
            if icon_toggle(ui, name, icon, self.mode == mode && !self.brushes.is_on, tip, key) {
                (self.mode, self.brushes.is_on) = (mode, false);
            }
            beside(ui);
        }
        if has_terrain {
            self.brushes.is_on ^= icon_toggle(
                ui,
                "viewport/brush",
                Icon::Brush,
                self.brushes.is_on,
                "Sculpt and paint the terrain",
                "B",
            );
        }
        divider(ui);
        let fixed = ui.begin_disabled(!matches!(self.mode, Some(Mode::Move | Mode::Rotate)));
        let (icon, label) = match self.local || self.mode == Some(Mode::Scale) {
            true => (Icon::Box, "Local"),
            false => (Icon::Globe, "World"),
        };
        let quiet = ui.push_style_color(imgui::StyleColor::Button, theme::CLEAR);
        self.local ^= button(ui, "viewport/space", &labelled(icon, label));
        tooltip(ui, "Whether the handles follow the world's axes or the selection's own", "");
        drop((quiet, fixed));
        divider(ui);
        let tip = "Snap to steps. Holding Ctrl does the opposite";
        self.snaps ^= icon_toggle(ui, "viewport/snap", Icon::Magnet, self.snaps, tip, "");
        beside(ui);
        if icon_button(ui, "viewport/steps", Icon::ChevronDown, "Set the steps", "") {
            ui.open_popup(STEPS_POPUP);
        }
        divider(ui);
        self.grid ^= icon_toggle(ui, "viewport/grid", Icon::Grid3x3, self.grid, "Show the grid", "");
        beside(ui);
        let tip = "Outline everything that collides, and show every joint";
        self.colliders ^= icon_toggle(ui, "viewport/colliders", Icon::SquareDashed, self.colliders, tip, "");
        beside(ui);
        let tip = "Walkable ground: where the selected character can go, or else the first that is not the player. Orange lines are drops";
        self.walkable ^= icon_toggle(ui, "viewport/walkable", Icon::Footprints, self.walkable, tip, "");
        beside(ui);
        let frames =
            icon_button(ui, "viewport/frame", Icon::Focus, "Frame the selection, or everything", "F");
        crate::internals::limit_next_window(ui, [px(230.0), 0.0], [px(230.0), f32::MAX]);
        ui.popup(STEPS_POPUP, || self.show_steps(ui));
        frames
    }

    fn show_steps(&mut self, ui: &Ui) {
        heading(ui, "Snap in steps of");
        let Snap { metres, degrees, factor } = &mut self.steps;
        for (step, label, name, range) in [
            (metres, "Metres", "viewport/steps/metres", (Snap::FINE.metres, 1000.0)),
            (degrees, "Degrees", "viewport/steps/degrees", (Snap::FINE.degrees, 180.0)),
            (factor, "Scale", "viewport/steps/scale", (Snap::FINE.factor, 10.0)),
        ] {
            property(ui, label, "");
            let hints = Hints { range: Some(range), ..Hints::default() };
            if let Some(Edited::Finished(Value::Float(new))) =
                value(ui, name, &Type::Float, &Value::Float(*step), hints)
            {
                (*step, self.snaps) = (new.max(range.0).min(range.1), true);
            }
        }
        hint(ui, "Drag a number, or click it to type.");
        if ui.is_key_pressed(Key::Escape) && !ui.io().want_text_input {
            ui.close_current_popup();
            keyboard::claim(ui);
        }
    }
}

fn beside(ui: &Ui) {
    ui.same_line_with_spacing(0.0, px(2.0));
}

pub(super) fn divider(ui: &Ui) {
    ui.same_line_with_spacing(0.0, px(6.0));
    let [x, y] = ui.cursor_screen_pos();
    let (top, bottom) = ([x, y + px(4.0)], [x + 1.0, y + ui.frame_height() - px(4.0)]);
    ui.get_window_draw_list().add_rect(top, bottom, theme::BORDER).filled(true).build();
    ui.same_line_with_spacing(0.0, px(13.0));
}
