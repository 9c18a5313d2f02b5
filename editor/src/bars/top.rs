//! The menus, and the tools beside them.

use std::path::PathBuf;

use imgui::{Key, StyleColor, StyleVar, Ui};
use wirework_project::{Project, language_in_english};
use wirework_render_vk::Quality;

use super::{Action, Destination, Mode, TOP};
use crate::debug::{debug_menu, step_buttons};
use crate::dock::{Dock, Panel};
use crate::hierarchy::submenu;
use crate::inspector::title;
use crate::keyboard::Command;
use crate::landmark::landmark;
use crate::play::Opening;
use crate::shipping::Product;
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{
    button, icon_button, icon_toggle, labelled, marked, menu_item, popup_below, tinted_icon_button, tooltip,
};

pub(crate) struct TopBar<'a> {
    pub project: &'a Project,
    pub dock: &'a Dock,
    pub recent: &'a [PathBuf],
    pub mode: Mode,
    /// Whether a game is playing in the debugger.
    pub can_step: bool,
    pub stops_at_faults: bool,
    pub plays_with_saves: bool,
    pub opening: &'a Opening,
    pub quality: Option<Quality>,
}

impl TopBar<'_> {
    pub(crate) fn show(&self, ui: &Ui, actions: &mut Vec<Action>) {
        let tall =
            ui.push_style_var(StyleVar::FramePadding([px(8.0), (px(TOP) - ui.text_line_height()) / 2.0]));
        let edge = [StyleVar::WindowBorderSize(0.0), StyleVar::WindowRounding(0.0)]
            .map(|look| ui.push_style_var(look));
        let bar = ui.begin_main_menu_bar();
        drop(edge);
        if bar.is_none() {
            return;
        }
        let spacing = ui.push_style_var(StyleVar::ItemSpacing([px(9.0), px(8.0)]));
        let padding = ui.push_style_var(StyleVar::WindowPadding([px(12.0), px(10.0)]));
        ui.text_colored(theme::ACCENT, format!(" {}", Icon::Workflow.unicode()));
        let open = [
            menu(ui, "File", || self.file_menu(ui, actions)),
            menu(ui, "Edit", || self.edit_menu(ui, actions)),
            menu(ui, "Debug", || debug_menu(ui, self.project, self.can_step, self.stops_at_faults, actions)),
            menu(ui, "Window", || self.window_menu(ui, actions)),
            menu(ui, "Help", || {
                if menu_item(ui, "menu/shortcuts", Icon::Keyboard, "Shortcuts", "F1") {
                    actions.push(Action::ListShortcuts);
                }
                ui.separator();
                marked(ui, theme::DIM, crate::help::MANUAL, px(260.0));
            }),
        ];
        // They close after the panels have been shown, so that none of those takes the key as its own.
        actions
            .extend((open.contains(&true) && ui.is_key_pressed(Key::Escape)).then_some(Action::CloseMenus));
        drop((padding, spacing, tall));
        self.tools(ui, actions);
    }

    fn file_menu(&self, ui: &Ui, actions: &mut Vec<Action>) {
        let tick = if self.plays_with_saves { Icon::Check.unicode().to_string() } else { String::new() };
        let mut item = |name, icon, label, keys, action| {
            actions.extend(menu_item(ui, name, icon, label, keys).then_some(action))
        };
        item("menu/new", Icon::FilePlus, "New game…", "Ctrl+N", Action::Leave(Destination::Chooser));
        item("menu/open", Icon::FolderOpen, "Open a game…", "Ctrl+O", Action::Leave(Destination::Browser));
        ui.separator();
        item("menu/save", Icon::Save, "Save", "Ctrl+S", Action::Save);
        item("menu/import", Icon::Import, "Import assets…", "", Action::Import);
        item("menu/ship", Icon::Rocket, "Ship the game…", "", Action::Ship(None));
        item("menu/export", Icon::FileArchive, "Export its source…", "", Action::Ship(Some(Product::Source)));
        ui.separator();
        item("menu/use saves", Icon::HardDrive, "Play with its saved games", &tick, Action::ToggleSaves);
        item("menu/delete saves", Icon::Trash2, "Delete its saved games…", "", Action::DeleteSaves);
        // The first is the open game.
        for (index, game) in self.recent.iter().enumerate().skip(1) {
            if index == 1 {
                ui.separator();
            }
            let name = game.file_name().unwrap_or_default().to_string_lossy();
            if menu_item(ui, &format!("menu/recent/{index}"), Icon::Clock, &name, "") {
                actions.push(Action::Leave(Destination::Game(game.clone())));
            }
            tooltip(ui, &game.to_string_lossy(), "");
        }
        ui.separator();
        if menu_item(ui, "menu/quit", Icon::LogOut, "Quit", "Ctrl+Q") {
            actions.push(Action::Leave(Destination::Quit));
        }
    }

    /// Undo and redo: landmark, icon, words, keys, whether it can be done, and the action.
    fn steps(&self) -> [(&str, Icon, String, &str, bool, Action); 2] {
        let history = self.project.history();
        let words =
            |verb: &str, step: Option<&str>| step.map_or(verb.to_owned(), |step| format!("{verb}: {step}"));
        let (undo, redo) = (history.next_undo(), history.next_redo());
        [
            ("undo", Icon::Undo2, words("Undo", undo), "Ctrl+Z", undo.is_some(), Action::Undo),
            ("redo", Icon::Redo2, words("Redo", redo), "Ctrl+Y", redo.is_some(), Action::Redo),
        ]
    }

    fn edit_menu(&self, ui: &Ui, actions: &mut Vec<Action>) {
        for (name, icon, words, keys, possible, action) in self.steps() {
            let _greyed = ui.begin_disabled(!possible);
            actions.extend(menu_item(ui, &format!("menu/{name}"), icon, &words, keys).then_some(action));
        }
        ui.separator();
        for (command, label, keys, _) in Command::ALL {
            if menu_item(ui, &format!("menu/{}", label.to_lowercase()), command.icon(), label, keys) {
                command.send(ui);
            }
        }
    }

    fn window_menu(&self, ui: &Ui, actions: &mut Vec<Action>) {
        for panel in Panel::ALL.into_iter().filter(|&panel| panel != Panel::Viewport) {
            let open = self.dock.is_open(panel);
            let tick = if open { Icon::Check.unicode().to_string() } else { String::new() };
            if menu_item(ui, &format!("menu/{}", panel.name()), panel.icon(), panel.name(), &tick) {
                actions.push(if open { Action::Close(panel) } else { Action::Open(panel) });
            }
        }
        actions.extend(
            menu_item(ui, "menu/Languages", Icon::Languages, "Languages", "")
                .then_some(Action::OpenLanguages),
        );
        ui.separator();
        if let Some(_menu) = submenu(ui, "menu/quality", Icon::Gauge, "Picture quality") {
            for quality in [None].into_iter().chain(Quality::ALL.map(Some)) {
                let (name, icon) = (
                    quality.map_or("automatic", Quality::name),
                    if quality == self.quality { Icon::CircleDot } else { Icon::Circle },
                );
                actions.extend(
                    menu_item(ui, &format!("menu/quality/{name}"), icon, &title(name), "")
                        .then_some(Action::Quality(quality)),
                );
            }
        }
        for (name, icon, label, keys, action) in [
            ("menu/panels", Icon::Maximize2, self.panels_words(), "Ctrl+Space", Action::TogglePanels),
            ("menu/larger", Icon::ZoomIn, "Larger", "Ctrl++", Action::Zoom(1)),
            ("menu/smaller", Icon::ZoomOut, "Smaller", "Ctrl+-", Action::Zoom(-1)),
            ("menu/natural size", Icon::Scan, "Natural size", "Ctrl+0", Action::Zoom(0)),
            ("menu/reset layout", Icon::PanelsTopLeft, "Reset the layout", "", Action::ResetLayout),
        ] {
            actions.extend(menu_item(ui, name, icon, label, keys).then_some(action));
        }
    }

    fn panels_words(&self) -> &'static str {
        if self.dock.centre_alone { "Bring the panels back" } else { "Hide the panels" }
    }

    /// A button, and its menu of how a play begins.
    fn opening_menu(&self, ui: &Ui, actions: &mut Vec<Action>) {
        if icon_button(
            ui,
            "toolbar/opening",
            Icon::ChevronDown,
            "Playing online, how a play begins, and its language",
            "",
        ) {
            ui.open_popup("opening");
        }
        let _padding = ui.push_style_var(StyleVar::WindowPadding([px(12.0), px(10.0)]));
        let Some(_menu) = popup_below(ui, "opening") else { return };
        actions.extend(
            menu_item(ui, "opening/online", Icon::Users, "Play online, as two players", "")
                .then_some(Action::PlayOnline),
        );
        tooltip(ui, "A host and a guest side by side, with the delay and the loss that you choose", "");
        ui.separator();
        let tick = if self.opening.has_title { Icon::Check.unicode().to_string() } else { String::new() };
        let toggles = menu_item(ui, "opening/title", Icon::SquareMenu, "Start at the title screen", &tick);
        actions.extend(toggles.then_some(Action::ToggleTitle));
        tooltip(ui, "As a shipped game does, unless the level's Menus has no title", "");
        ui.separator();
        let languages = self.project.languages();
        let chosen = languages.iter().position(|it| it.is(&self.opening.language)).unwrap_or(0);
        for (place, code) in languages.iter().map(|it| it.code.as_str()).enumerate() {
            let icon = if place == chosen { Icon::CircleDot } else { Icon::Circle };
            if menu_item(
                ui,
                &format!("opening/language/{code}"),
                icon,
                &format!("Play in {}", language_in_english(code)),
                "",
            ) {
                actions.push(Action::ShowIn(code.to_owned()));
            }
        }
    }

    fn tools(&self, ui: &Ui, actions: &mut Vec<Action>) {
        let (width, step) = (ui.window_size()[0], ui.frame_height() + px(4.0));
        let put = |x: f32| ui.set_cursor_pos([x.round(), ((px(TOP) - ui.frame_height()) / 2.0).round()]);
        let mut x = ui.cursor_pos()[0] + px(14.0);
        put(x);
        let color = if self.project.has_unsaved_work() { theme::SELECTION } else { theme::DIM };
        actions.extend(
            tinted_icon_button(ui, "toolbar/save", Icon::Save, color, "Save", "Ctrl+S")
                .then_some(Action::Save),
        );
        for (name, icon, words, keys, possible, action) in self.steps() {
            x += step;
            put(x);
            let _greyed = ui.begin_disabled(!possible);
            actions.extend(icon_button(ui, &format!("toolbar/{name}"), icon, &words, keys).then_some(action));
        }

        x = (width / 2.0 - px(70.0)).max(x + step * 2.0);
        put(x);
        let playing = self.mode != Mode::Editing;
        let (name, icon, label, color, tip, action) = match playing {
            false => ("toolbar/play", Icon::Play, "Play", theme::GOOD, "Play the open level", Action::Play),
            true => (
                "toolbar/stop",
                Icon::Square,
                "Stop",
                theme::ERROR,
                "Stop, and put everything back",
                Action::Stop,
            ),
        };
        let colors = [
            (StyleColor::Text, color),
            (StyleColor::Button, theme::mix(theme::APP, color, 0.16)),
            (StyleColor::ButtonHovered, theme::mix(theme::APP, color, 0.28)),
        ]
        .map(|(part, color)| ui.push_style_color(part, color));
        let font = theme::font(ui, Font::Strong);
        actions.extend(button(ui, name, &labelled(icon, label)).then_some(action));
        drop((font, colors));
        tooltip(ui, tip, "F5");
        x += px(79.0);
        put(x);
        self.opening_menu(ui, actions);
        x += step;
        put(x);
        let greyed = ui.begin_disabled(!playing);
        let (paused, tip) =
            (self.mode == Mode::Paused, if self.mode == Mode::Paused { "Go on" } else { "Pause" });
        if icon_toggle(ui, "toolbar/pause", Icon::Pause, paused, tip, "F6") {
            actions.push(if paused { Action::Play } else { Action::Pause });
        }
        greyed.end();

        let (label, ship) = (labelled(Icon::Gamepad2, "Controls"), labelled(Icon::Rocket, "Ship"));
        let ship_width = ui.calc_text_size(&ship)[0] + px(30.0);
        let controls = width - step - ui.calc_text_size(&label)[0] - px(34.0);
        x += if playing { px(10.0) } else { 0.0 };
        let next_place = || {
            let fits = self.can_step && x + 2.0 * step < controls;
            x += if fits { step } else { 0.0 };
            put(x);
            fits
        };
        step_buttons(ui, next_place, actions);
        put(width - step - px(4.0));
        let (alone, tip) = (self.dock.centre_alone, self.panels_words());
        if icon_toggle(ui, "toolbar/panels", Icon::Maximize2, alone, tip, "Ctrl+Space") {
            actions.push(Action::TogglePanels);
        }
        put(controls.max(x + step));
        let _quiet = ui.push_style_color(StyleColor::Button, theme::PANEL);
        actions.extend(button(ui, "toolbar/controls", &label).then_some(Action::OpenControls));
        tooltip(ui, "Open the graph that turns keys, the mouse and pads into actions", "");
        // While the game plays, the buttons that step it need the room.
        if !playing && controls - ship_width > x + step {
            put(controls - ship_width);
            actions.extend(button(ui, "toolbar/ship", &ship).then_some(Action::Ship(None)));
            tooltip(ui, "Make the game into one program that anyone can run", "");
        }
    }
}

/// Returns whether it is open.
fn menu(ui: &Ui, name: &str, items: impl FnOnce()) -> bool {
    let _lit = ui.push_style_color(StyleColor::Header, theme::HOVER);
    let is_open = ui.begin_menu(name).map(|_menu| items()).is_some();
    landmark(ui, format_args!("menu/{name}"));
    is_open
}
