//! The panels' windows, and where they are docked.

use std::collections::BTreeSet;

use glam::Vec2;
use imgui::{Condition, Direction, StyleColor, StyleVar, Ui, WindowFlags};
use wirework_render_vk::Rect;

use crate::internals::{self, DockNode};
use crate::landmark::landmark_at;
use crate::theme::{self, Icon, px};
use crate::{keyboard, paint};

/// Any number would do, but a saved layout has this one.
const ROOT: DockNode = DockNode(0x57_49_52_45);

/// imgui's tabs take this many frames to appear and come to the front.
pub(crate) const FRAMES_TO_FRONT: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Panel {
    Viewport,
    Hierarchy,
    Files,
    Levels,
    Inspector,
    Game,
    Console,
    Assets,
    Uses,
    History,
    Debug,
    Trace,
    Profiler,
    Overview,
}

impl Panel {
    pub(crate) const ALL: [Panel; 14] = {
        use Panel::*;
        [
            Viewport, Hierarchy, Files, Levels, Inspector, Game, Debug, Console, Assets, Trace, Profiler,
            Uses, History, Overview,
        ]
    };

    pub(crate) fn name(self) -> &'static str {
        self.looks().0
    }

    pub(crate) fn icon(self) -> Icon {
        self.looks().1
    }

    fn looks(self) -> (&'static str, Icon) {
        match self {
            Panel::Viewport => ("Viewport", Icon::Box),
            Panel::Hierarchy => ("Hierarchy", Icon::ListTree),
            Panel::Files => ("Files", Icon::Folder),
            Panel::Levels => ("Levels", Icon::Map),
            Panel::Inspector => ("Inspector", Icon::SlidersHorizontal),
            Panel::Game => ("Game", Icon::Settings),
            Panel::Console => ("Console", Icon::Terminal),
            Panel::Assets => ("Assets", Icon::Rabbit),
            Panel::Uses => ("Uses", Icon::Search),
            Panel::History => ("History", Icon::History),
            Panel::Debug => ("Debug", Icon::Bug),
            Panel::Trace => ("Trace", Icon::ListOrdered),
            Panel::Profiler => ("Profiler", Icon::Gauge),
            Panel::Overview => ("Overview", Icon::Network),
        }
    }

    /// What imgui knows its window by, whatever its tab says.
    fn window(self) -> String {
        format!("###{}", self.name())
    }
}

/// The part of the layout that imgui does not keep.
#[derive(Clone, PartialEq)]
pub(crate) struct Arrangement {
    pub closed: BTreeSet<Panel>,
    /// The scale at which imgui's sizes were right.
    pub scale: f32,
}

impl Default for Arrangement {
    fn default() -> Arrangement {
        Arrangement { closed: BTreeSet::new(), scale: 1.0 }
    }
}

pub(crate) struct Dock {
    pub arrangement: Arrangement,
    /// Whether the panels are put away for now, so that the centre fills the screen.
    pub centre_alone: bool,
    reset: bool,
    /// Whether a panel that needs it has been given room. From then on, its height is the user's.
    has_made_room: bool,
    /// A panel to bring to the front without the keyboard.
    raised: Option<Panel>,
    /// Panels to bring to the front, once they have windows. The last gets the keyboard.
    wanted: Vec<Panel>,
    centre: DockNode,
    foot: [f32; 2],
}

impl Dock {
    pub(crate) fn new(arrangement: Arrangement) -> Dock {
        Dock {
            arrangement,
            centre_alone: false,
            reset: false,
            has_made_room: false,
            raised: None,
            wanted: vec![Panel::Viewport],
            centre: ROOT,
            foot: [0.0; 2],
        }
    }

    /// Opens a panel, brings it to the front and gives it the keyboard.
    pub(crate) fn open(&mut self, panel: Panel) {
        self.arrangement.closed.remove(&panel);
        self.centre_alone &= matches!(panel, Panel::Viewport | Panel::Overview);
        self.wanted.push(panel);
        paint::again();
    }

    /// Brings a panel's tab to the front if it has one, and leaves the keyboard where it is.
    pub(crate) fn raise(&mut self, panel: Panel) {
        self.raised = Some(panel);
    }

    /// The same, and opens it if it is closed.
    pub(crate) fn bring_forward(&mut self, panel: Panel) {
        self.arrangement.closed.remove(&panel);
        self.raise(panel);
    }

    pub(crate) fn is_open(&self, panel: Panel) -> bool {
        !self.arrangement.closed.contains(&panel)
    }

    pub(crate) fn close(&mut self, panel: Panel) {
        self.arrangement.closed.insert(panel);
    }

    pub(crate) fn reset(&mut self) {
        (self.reset, self.centre_alone) = (true, false);
    }

    /// The node that holds the viewport, and the tabs of graphs and texts.
    pub(crate) fn centre(&self) -> u32 {
        self.centre.0
    }

    /// The middle of the centre's bottom edge.
    pub(crate) fn foot(&self) -> [f32; 2] {
        self.foot
    }

    /// Lays the dock over the screen between two heights. It comes before any panel.
    pub(crate) fn begin(&mut self, ui: &Ui, top: f32, bottom: f32) {
        let size = [ui.io().display_size[0], (bottom - top).max(1.0)];
        if std::mem::take(&mut self.reset) || !ROOT.exists(ui) {
            self.lay_out(ui, size);
        } else if self.arrangement.scale != theme::scale() {
            ROOT.scale(ui, theme::scale() / self.arrangement.scale);
        }
        self.arrangement.scale = theme::scale();
        // The scene is drawn under everything, so nothing may cover the screen.
        let flags = WindowFlags::NO_DECORATION
            | WindowFlags::NO_BACKGROUND
            | WindowFlags::NO_MOVE
            | WindowFlags::NO_DOCKING
            | WindowFlags::NO_BRING_TO_FRONT_ON_FOCUS
            | WindowFlags::NO_NAV_FOCUS
            | WindowFlags::NO_SAVED_SETTINGS;
        let _look = [
            StyleVar::WindowPadding([0.0; 2]),
            StyleVar::WindowRounding(0.0),
            StyleVar::WindowBorderSize(0.0),
            tab_padding(),
        ]
        .map(|look| ui.push_style_var(look));
        let _seams = ui.push_style_color(StyleColor::Separator, theme::APP);
        let host = ui.window("dock").flags(flags).position([0.0, top], Condition::Always);
        host.size(size, Condition::Always).build(|| (self.centre, self.foot) = ROOT.show(ui));
    }

    /// Comes after every panel.
    pub(crate) fn end(&mut self, ui: &Ui) {
        if let Some(panel) =
            self.raised.take().filter(|panel| internals::is_behind_a_tab(ui, &panel.window()))
        {
            internals::raise_tab(ui, &panel.window());
            paint::again();
        }
        // A tab comes to the front by having the focus as a frame begins, so they take turns.
        if !self.wanted.is_empty() {
            internals::focus_window(ui, &self.wanted.remove(0).window());
            paint::again();
        }
    }

    fn lay_out(&mut self, ui: &Ui, [width, height]: [f32; 2]) {
        let left = (width * 0.17).clamp(px(232.0), px(300.0)).min(width * 0.25);
        let right = (width * 0.21).clamp(px(312.0), px(380.0)).min(width * 0.3);
        let low = (height * 0.19).clamp(px(124.0), px(176.0)).min(height * 0.3);
        ROOT.clear(ui, [width, height]);
        let mut centre = ROOT;
        let mut upper_left = centre.cut(ui, Direction::Left, left / width);
        let lower_left = upper_left.cut(ui, Direction::Down, 0.47);
        let right = centre.cut(ui, Direction::Right, right / (width - left));
        let low = centre.cut(ui, Direction::Down, low / height);
        for panel in Panel::ALL {
            let node = match panel {
                Panel::Viewport | Panel::Overview => centre,
                Panel::Hierarchy => upper_left,
                Panel::Files | Panel::Levels => lower_left,
                Panel::Inspector | Panel::Game | Panel::Debug => right,
                Panel::Console
                | Panel::Assets
                | Panel::Trace
                | Panel::Profiler
                | Panel::Uses
                | Panel::History => low,
            };
            node.put(ui, &panel.window());
        }
        ROOT.finish(ui);
        self.arrangement.closed = [Panel::Overview].into();
        self.wanted = vec![Panel::Files, Panel::Inspector, Panel::Console, Panel::Viewport];
    }

    /// Shows a panel's window, and calls `fill` if the inside of that can be seen.
    pub(crate) fn panel(&mut self, ui: &Ui, panel: Panel, fill: impl FnOnce()) {
        let (is_central, mut is_open) = (panel == Panel::Overview, true);
        if self.is_open(panel) && (is_central || !self.centre_alone) {
            let title = format!("{}  {}{}", panel.icon().unicode(), panel.name(), panel.window());
            tab(ui, panel.name(), &title, WindowFlags::empty(), is_central.then_some(&mut is_open), || {
                let needs_room = matches!(panel, Panel::Assets | Panel::Trace | Panel::Profiler);
                if needs_room && !std::mem::replace(&mut self.has_made_room, true) {
                    internals::heighten_dock(ui, px(230.0).min(ui.io().display_size[1] * 0.3));
                    paint::again();
                }
                fill();
            });
        }
        if !is_open {
            self.close(panel);
        }
    }

    /// The scene fills this window, which so needs no background.
    pub(crate) fn viewport(&mut self, ui: &Ui, title: &str, unsaved: bool, fill: impl FnOnce()) {
        let mut flags =
            WindowFlags::NO_BACKGROUND | WindowFlags::NO_SCROLLBAR | WindowFlags::NO_SCROLL_WITH_MOUSE;
        flags.set(WindowFlags::UNSAVED_DOCUMENT, unsaved);
        let mut unpadded = Some(ui.push_style_var(StyleVar::WindowPadding([0.0; 2])));
        tab(ui, "Viewport", &format!("{title}{}", Panel::Viewport.window()), flags, None, || {
            unpadded = None;
            fill();
        });
    }
}

fn tab_padding() -> StyleVar {
    StyleVar::FramePadding([px(10.0), px(6.0)])
}

/// Shows a dockable window whose tab has the landmark `tab/NAME`, and calls `fill` if its inside can be seen. With
/// `open`, the tab has a button that sets it to false.
pub(crate) fn tab(
    ui: &Ui,
    name: &str,
    title: &str,
    flags: WindowFlags,
    open: Option<&mut bool>,
    fill: impl FnOnce(),
) {
    let padding = ui.push_style_var(tab_padding());
    let words = if internals::is_behind_a_tab(ui, title) { theme::DIM } else { theme::TEXT };
    let words = ui.push_style_color(StyleColor::Text, words);
    let flags = flags | WindowFlags::NO_COLLAPSE | WindowFlags::NO_FOCUS_ON_APPEARING;
    let window = ui.window(title).flags(flags).size([px(320.0), px(400.0)], Condition::FirstUseEver);
    let shown = match open {
        Some(open) => window.opened(open).begin(),
        None => window.begin(),
    };
    drop((words, padding));
    if let Some([min, max]) = internals::tab_of(ui, title) {
        landmark_at(Rect { min: min.into(), max: max.into() }, format_args!("tab/{name}"));
        if shown.is_some() && keyboard::focused(ui) {
            let (list, inset) = (ui.get_window_draw_list(), px(6.0));
            let (from, to) = ([min[0] + inset, max[1] - px(2.0)], [max[0] - inset, max[1]]);
            list.with_clip_rect(from, to, || list.add_rect(from, to, theme::ACCENT).filled(true).build());
        }
    }
    if shown.is_some() {
        let min = Vec2::from(ui.window_pos());
        landmark_at(Rect { min, max: min + Vec2::from(ui.window_size()) }, format_args!("panel/{name}"));
        fill();
    }
}
