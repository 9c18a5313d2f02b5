//! The panel of where time goes: a chart of the last ticks, what is slowest in them, and what drawing costs.

use std::time::Duration;

use glam::Vec2;
use imgui::Ui;
use wirework_graph::Interface;
use wirework_project::Place;
use wirework_render_vk::{Renderer, Statistics};
use wirework_sim::debug::{Debugger, Profile, Ranked, Spot, TickTimes};

use super::{place_of, title};
use crate::landmark::landmark;
use crate::reports::{Line, lines};
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, hex, px};
use crate::widgets::{empty_state, icon_button, icon_toggle, picker};

/// The colours of the slowest few in the chart. The rest are grey.
const INKS: [Rgba; 5] = [hex(0xff7a3c), hex(0x5b9cff), hex(0x62d196), hex(0xb79cf2), hex(0xf2c14e)];

#[derive(Clone, Copy, Default, PartialEq)]
enum By {
    #[default]
    System,
    Graph,
    Node,
}

const BYS: [(By, &str); 3] = [(By::System, "By system"), (By::Graph, "By graph"), (By::Node, "By node")];

pub(super) fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    if milliseconds < 0.1 {
        format!("{:.1} µs", milliseconds * 1e3)
    } else {
        format!("{milliseconds:.2} ms")
    }
}

#[derive(Default)]
pub(crate) struct Profiler {
    by: By,
    frozen: Option<Profile>,
    drawing: Statistics,
    /// The steps by their time, while they are listed.
    pub heat: Vec<Ranked<Spot>>,
    /// Whether it is in view in this frame, and whether it was in the last.
    is_shown: [bool; 2],
}

impl Profiler {
    /// Comes before the panels are shown. Returns whether it was in view, and whether nodes are to be timed.
    pub(crate) fn begin_step(&mut self) -> (bool, bool) {
        self.is_shown = [false, self.is_shown[0]];
        let times_nodes = self.is_shown[1] && self.by == By::Node;
        if !times_nodes {
            self.heat.clear();
        }
        (self.is_shown[1], times_nodes)
    }

    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) {
        renderer.time_passes(self.is_shown[0]);
        if self.is_shown[0] && self.frozen.is_none() {
            self.drawing = renderer.statistics();
        }
    }

    pub(crate) fn show(&mut self, ui: &Ui, debugger: Option<&mut Debugger>, requests: &mut Vec<Request>) {
        self.is_shown[0] = true;
        let Some(debugger) = debugger else {
            (self.frozen, self.heat) = (None, Vec::new());
            return empty_state(ui, Icon::Gauge, "Play the game to see where its time goes.");
        };
        let [width, height] = ui.content_region_avail();
        let (chart, facts) = ((width * 0.3).floor().max(px(170.0)), (width * 0.26).min(px(250.0)).floor());
        let Some(left) = ui.child_window("chart").size([chart, height]).begin() else { return };
        self.tools(ui, debugger);
        let profile = self.frozen.as_ref().unwrap_or(debugger.profile());
        let rows = match self.by {
            By::System => show_chart(ui, profile, |it| &it.systems, |name| ((*name).to_owned(), None)).1,
            By::Graph => {
                let row = |file: &wirework_ecs::Text| {
                    (Interface::name_of(file).to_string(), Some(Place::File(file.to_string())))
                };
                show_chart(ui, profile, |it| &it.graphs, row).1
            }
            By::Node => {
                let row = |it: &Spot| {
                    (format!("{}: {}", Interface::name_of(&it.file), title(&it.key)), Some(place_of(it)))
                };
                let rows;
                (self.heat, rows) = show_chart(ui, profile, |it| &it.nodes, row);
                rows
            }
        };
        left.end();
        ui.same_line();
        ui.child_window("slowest").size([(width - chart - facts - px(16.0)).max(1.0), height]).build(|| {
            lines(ui, rows.len(), |nth| {
                let Ranked { what: (name, place), mean, worst } = &rows[nth];
                let (aside, color) =
                    (format!("worst {}", milliseconds(*worst)), INKS.get(nth).copied().unwrap_or(theme::DIM));
                let line = Line {
                    aside: if ui.window_size()[0] > px(380.0) { &aside } else { "" },
                    place: &milliseconds(*mean),
                    ..Line::new(Icon::Square, color, name)
                };
                let is_clicked = line.show(ui, format_args!("profiler/{nth}/{name}"));
                requests.extend(place.clone().filter(|_| is_clicked).map(Request::Reveal));
            });
        });
        ui.same_line();
        ui.child_window("facts").size([0.0, height]).build(|| {
            let (_font, _close) = (
                theme::font(ui, Font::Small),
                ui.push_style_var(imgui::StyleVar::ItemSpacing([0.0, px(2.0)])),
            );
            wirework_player::counts(debugger.session().simulation().census(), &self.drawing)
                .iter()
                .for_each(|it| ui.text_wrapped(it));
            ui.text_colored(theme::ACCENT, "On the GPU");
            for (pass, time) in &self.drawing.passes {
                ui.text_colored(theme::DIM, format!("{pass} {}", milliseconds(*time)));
                landmark(ui, format_args!("profiler/pass/{pass}"));
            }
        });
    }

    fn tools(&mut self, ui: &Ui, debugger: &mut Debugger) {
        ui.set_next_item_width(
            (ui.content_region_avail()[0] - 2.0 * (ui.frame_height() + px(6.0))).min(px(140.0)),
        );
        let chosen = picker(ui, "profiler/by", BYS[self.by as usize].1, || {
            BYS.map(|(_, name)| name.to_owned()).into()
        });
        let by =
            BYS.into_iter().find(|(_, name)| Some(*name) == chosen.as_deref()).map_or(self.by, |(by, _)| by);
        // Timing nodes slows the graphs, so such ticks are not mixed with others.
        let is_mixed = (std::mem::replace(&mut self.by, by) == By::Node) != (by == By::Node);
        ui.same_line();
        if icon_toggle(
            ui,
            "profiler/freeze",
            Icon::Snowflake,
            self.frozen.is_some(),
            "Keep the chart still",
            "",
        ) {
            self.frozen = self.frozen.is_none().then(|| debugger.profile().clone());
        }
        ui.same_line();
        if icon_button(ui, "profiler/reset", Icon::Eraser, "Start the chart again", "") || is_mixed {
            self.frozen = None;
            debugger.clear_profile();
        }
    }
}

type Row = Ranked<(String, Option<Place>)>;

/// Fills the rest of the window with a bar for each tick. Returns what is in them, slowest first, and the same as rows.
fn show_chart<T: Ord + Clone>(
    ui: &Ui,
    profile: &Profile,
    pick: impl Fn(&TickTimes) -> &[(T, Duration)],
    row: impl Fn(&T) -> (String, Option<Place>),
) -> (Vec<Ranked<T>>, Vec<Row>) {
    let (ranking, corner, size) =
        (profile.ranking(&pick), Vec2::from(ui.cursor_screen_pos()), Vec2::from(ui.content_region_avail()));
    let total = |tick: &TickTimes| pick(tick).iter().map(|(_, time)| *time).sum::<Duration>();
    // One stall must not flatten all the rest.
    let mut totals: Vec<Duration> = profile.ticks.iter().map(total).collect();
    totals.sort();
    let top = totals
        .get(totals.len() * 97 / 100)
        .copied()
        .unwrap_or_default()
        .mul_f32(1.4)
        .max(Duration::from_micros(1));

    let (list, width) = (ui.get_window_draw_list(), size.x / Profile::TICKS as f32);
    list.add_rect(corner.to_array(), (corner + size).to_array(), theme::APP)
        .filled(true)
        .rounding(px(3.0))
        .build();
    for (nth, tick) in profile.ticks.iter().rev().enumerate() {
        let time_of = |ranked: &Ranked<T>| {
            pick(tick).iter().find(|(it, _)| *it == ranked.what).map_or(Duration::ZERO, |it| it.1)
        };
        let (right, mut below) = (corner.x + size.x - width * nth as f32, Duration::ZERO);
        let y = |time: Duration| corner.y + size.y * (1.0 - time.div_duration_f32(top).min(1.0));
        for (time, color) in ranking.iter().map(time_of).zip(INKS).chain([(Duration::MAX, theme::BORDER)]) {
            let above = below.saturating_add(time).min(total(tick));
            list.add_rect([right - width, y(above)], [right, y(std::mem::replace(&mut below, above))], color)
                .filled(true)
                .build();
        }
    }
    let _font = theme::font(ui, Font::Small);
    let words = if totals.is_empty() {
        "No tick has been timed yet".to_owned()
    } else {
        format!("{} a tick", milliseconds(top))
    };
    let plate = corner + Vec2::from(ui.calc_text_size(&words)) + Vec2::new(px(10.0), px(4.0));
    list.add_rect(corner.to_array(), plate.to_array(), theme::APP).filled(true).rounding(px(3.0)).build();
    list.add_text((corner + Vec2::new(px(5.0), px(2.0))).to_array(), theme::DIM, words);
    let rows =
        ranking.iter().map(|it| Ranked { what: row(&it.what), mean: it.mean, worst: it.worst }).collect();
    (ranking, rows)
}
