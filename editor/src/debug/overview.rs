//! Which graphs send, receive, read and write what, drawn as three columns: those that give, the things, and those that
//! take.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use imgui::Ui;
use wirework_ecs::Text;
use wirework_graph::Interface;
use wirework_project::{Place, Project};
use wirework_sim::Game;
use wirework_sim::debug::{Dealing, Shared, Verb};

use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, hex, px};
use crate::widgets::{elided, empty_state, filter_toggle, matches, search_box, tooltip};

const KINDS: [(&str, Icon, Rgba); 4] = [
    ("events", Icon::Zap, hex(0xf08791)),
    ("variables", Icon::Variable, hex(0xb79cf2)),
    ("fields", Icon::Box, hex(0x6fcfa8)),
    ("functions", Icon::SquareFunction, hex(0x7db0ff)),
];
const HEADINGS: [&str; 3] = ["Sends, writes or calls", "", "Receives or reads"];
/// A box's height and the gap below it, before scaling.
const BOX: [f32; 2] = [24.0, 5.0];

fn named(shared: &Shared) -> (usize, &str) {
    match shared {
        Shared::Event(name) => (0, name),
        Shared::Variable(name) => (1, name),
        Shared::Field(name) => (2, name),
        Shared::Function(name) => (3, name),
    }
}

/// What a box stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Giver(Text),
    Thing(Shared),
    Taker(Text),
}

impl Item {
    fn graph_of(dealing: &Dealing) -> Item {
        let file = dealing.nodes[0].file.clone();
        if matches!(dealing.verb, Verb::Receives | Verb::Reads) {
            Item::Taker(file)
        } else {
            Item::Giver(file)
        }
    }

    fn column(&self) -> usize {
        match self {
            Item::Giver(_) => 0,
            Item::Thing(_) => 1,
            Item::Taker(_) => 2,
        }
    }

    fn is_in(&self, dealing: &Dealing) -> bool {
        match self {
            Item::Thing(shared) => dealing.shared == *shared,
            Item::Giver(file) | Item::Taker(file) => dealing.nodes[0].file == *file,
        }
    }
}

#[derive(Default)]
pub(crate) struct Overview {
    read: Option<(Arc<Game>, Vec<Dealing>)>,
    filter: String,
    /// By kind.
    hidden: [bool; 4],
    pointed: Option<Item>,
    chosen: Option<Shared>,
}

/// The row of each box. A graph is as near as it can be to the middle of its things.
fn rows(dealings: &[&Dealing]) -> BTreeMap<Item, f32> {
    let mut rows: BTreeMap<Item, f32> =
        dealings.iter().map(|it| (Item::Thing(it.shared.clone()), 0.0)).collect();
    rows.values_mut().enumerate().for_each(|(nth, row)| *row = nth as f32);
    let mut sums = BTreeMap::<Item, Vec2>::new();
    for dealing in dealings {
        *sums.entry(Item::graph_of(dealing)).or_default() +=
            Vec2::new(rows[&Item::Thing(dealing.shared.clone())], 1.0);
    }
    let mut wishes: Vec<(Item, f32)> = sums.into_iter().map(|(item, sum)| (item, sum.x / sum.y)).collect();
    wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let last = rows.len() as f32;
    for side in [true, false] {
        let column: Vec<_> =
            wishes.iter().filter(|(item, _)| matches!(item, Item::Giver(_)) == side).collect();
        let mut free = 0.0;
        for (nth, (item, wish)) in column.iter().enumerate() {
            let row = wish.min(last - (column.len() - nth) as f32).max(free);
            rows.insert(item.clone(), row);
            free = row + 1.0;
        }
    }
    rows
}

impl Overview {
    pub(crate) fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        if let Some(game) = project
            .loaded()
            .game
            .as_ref()
            .filter(|&it| self.read.as_ref().is_none_or(|(read, _)| !Arc::ptr_eq(read, it)))
        {
            self.read = Some((game.clone(), game.overview()));
        }
        ui.set_next_item_width(px(240.0));
        search_box(ui, "overview/filter", &mut self.filter, "Filter");
        for ((noun, icon, _), hidden) in KINDS.into_iter().zip(&mut self.hidden) {
            filter_toggle(ui, &format!("overview/{noun}"), icon, noun, hidden);
        }
        let Some(_scrolled) = ui.child_window("diagram").begin() else { return };
        let Some((_, all)) = &self.read else {
            return empty_state(
                ui,
                Icon::Network,
                "Mend the game's errors to see how its graphs fit together.",
            );
        };
        let is_shown = |it: &&Dealing| {
            let (kind, name) = named(&it.shared);
            !self.hidden[kind] && matches(&self.filter, &format!("{name} {}", it.nodes[0].file))
        };
        let dealings: Vec<&Dealing> = all.iter().filter(is_shown).collect();
        if dealings.is_empty() {
            return empty_state(
                ui,
                Icon::Network,
                "No graph sends, receives, reads or writes anything like that.",
            );
        }
        let was_pointed = self.pointed.take();
        let lit = was_pointed
            .clone()
            .or(self.chosen.clone().map(Item::Thing))
            .filter(|lit| dealings.iter().any(|it| lit.is_in(it)));
        let (pointed, clicked) = diagram(ui, &dealings, lit.as_ref());
        if pointed != was_pointed {
            crate::paint::again();
        }
        match clicked {
            Some(Item::Thing(shared)) => {
                self.chosen = Some(shared).filter(|it| Some(it) != self.chosen.as_ref())
            }
            Some(ref item @ (Item::Giver(ref file) | Item::Taker(ref file))) => {
                let own = dealings
                    .iter()
                    .filter(|it| Item::graph_of(it) == *item && self.chosen.as_ref() == Some(&it.shared));
                requests.push(Request::Reveal(Place::Nodes(
                    file.to_string(),
                    own.flat_map(|it| &it.nodes).map(|it| it.key.to_string()).collect(),
                )));
            }
            None => {}
        }
        self.pointed = pointed;
    }
}

/// Returns the box that is pointed at, and the one that is clicked.
fn diagram(ui: &Ui, dealings: &[&Dealing], lit: Option<&Item>) -> (Option<Item>, Option<Item>) {
    let (corner, room, rows) =
        (Vec2::from(ui.cursor_screen_pos()), ui.content_region_avail()[0], rows(dealings));
    let widths = [0.2, 0.3, 0.2].map(|share| (room * share).min(px(900.0) * share).round());
    let lefts = [0.0, ((room - widths[1]) / 2.0).round(), room - widths[2]];
    let place = |item: &Item| {
        let column = item.column();
        let min = (corner + Vec2::new(lefts[column], px(24.0) + rows[item] * px(BOX[0] + BOX[1]))).round();
        (min, Vec2::new(widths[column], px(BOX[0])))
    };
    let is_lit = |dealing: &Dealing| lit.is_none_or(|lit| lit.is_in(dealing));
    let (list, font) = (ui.get_window_draw_list(), theme::font(ui, Font::Small));
    HEADINGS.into_iter().zip(lefts).for_each(|(words, left)| {
        list.add_text([corner.x + left + px(2.0), corner.y + px(2.0)], theme::DIM, words)
    });
    font.pop();
    let (bright, faint): (Vec<&&Dealing>, Vec<_>) = dealings.iter().partition(|it| is_lit(it));
    for dealing in faint.into_iter().chain(bright) {
        let mut ends = [Item::graph_of(dealing), Item::Thing(dealing.shared.clone())];
        ends.sort();
        let [(from, size), (to, _)] = ends.each_ref().map(place);
        let (from, to) = (from + size * Vec2::new(1.0, 0.5), to + Vec2::Y * size.y / 2.0);
        let strength = if !is_lit(dealing) {
            0.1
        } else if lit.is_some() {
            1.0
        } else {
            0.55
        };
        let (color, bend) = (
            theme::mix(theme::PANEL, KINDS[named(&dealing.shared).0].2, strength),
            Vec2::X * (to.x - from.x) / 2.0,
        );
        let [a, b, c, d] = [from, from + bend, to - bend, to].map(|it| it.to_array());
        list.add_bezier_curve(a, b, c, d, color).thickness(px(1.5)).build();
        list.add_triangle(d, [to.x - px(7.0), to.y - px(3.5)], [to.x - px(7.0), to.y + px(3.5)], color)
            .filled(true)
            .build();
    }
    drop(list);

    let (mut pointed, mut clicked) = (None, None);
    for (nth, item) in rows.keys().enumerate() {
        let ((min, size), _id) = (place(item), ui.push_id_usize(nth));
        let (name, (_, icon, color), tip) = match item {
            Item::Thing(shared) => {
                (named(shared).1.to_owned(), KINDS[named(shared).0], "Click to keep its graphs lit.")
            }
            Item::Giver(file) | Item::Taker(file) => {
                let looks = ("graphs", Icon::Workflow, theme::ACCENT);
                (
                    Interface::name_of(file).to_string(),
                    looks,
                    "Click to open it, at the nodes that use what is lit.",
                )
            }
        };
        ui.set_cursor_screen_pos(min.to_array());
        clicked = clicked.or(ui.invisible_button("box", size.to_array()).then(|| item.clone()));
        pointed = pointed.or(ui.is_item_hovered().then(|| item.clone()));
        landmark(ui, format_args!("overview/{}/{name}", item.column()));
        tooltip(ui, tip, "");
        let is_linked = |it: &&Dealing| {
            is_lit(it) && (Item::graph_of(it) == *item || matches!(item, Item::Thing(_)) && item.is_in(it))
        };
        let fade =
            |color| theme::mix(theme::PANEL, color, if dealings.iter().any(is_linked) { 1.0 } else { 0.35 });
        let (list, fill) =
            (ui.get_window_draw_list(), if lit == Some(item) { theme::CHOSEN } else { theme::HOVER });
        list.add_rect(min.to_array(), (min + size).to_array(), fade(fill))
            .filled(true)
            .rounding(px(theme::ROUNDING))
            .build();
        list.add_text([min.x + px(6.0), min.y + px(3.0)], fade(color), icon.unicode().to_string());
        list.add_text(
            [min.x + px(27.0), min.y + px(3.0)],
            fade(theme::TEXT),
            elided(ui, &name, size.x - px(31.0)),
        );
    }
    (pointed, clicked)
}
