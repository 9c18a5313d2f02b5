//! The breakpoints, which follow their nodes through edits and outlast each play.

use std::collections::BTreeMap;
use std::sync::Arc;

use imgui::Ui;
use wirework_canvas::Dot;
use wirework_graph::model::Graph;
use wirework_graph::{Interface, parse};
use wirework_project::{Place, Project};
use wirework_sim::Game;
use wirework_sim::debug::{Bookmark, Breakpoint, Debugger};

use super::title;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    hint, icon_button, icon_toggle, list_row_beside, marked, property, section, section_button, text_field,
};

#[derive(Default)]
pub(crate) struct Breakpoints {
    list: Vec<Breakpoint>,
    numbered: u32,
    /// The numbers of those whose node is gone. An undo may bring it back.
    lost: Vec<u32>,
    /// The project's revision that their keys are of.
    revision: u64,
    /// Whether the debugger has them as they are.
    is_armed: bool,
    /// The one whose settings are shown.
    opened: Option<u32>,
    /// The project's game, unless it has errors.
    game: Option<Arc<Game>>,
}

fn read(project: &Project, file: &str) -> Option<Arc<Graph>> {
    let built_in = || Some(project.engine().behaviours.iter().find(|it| it.path == file)?.text);
    parse(project.text(file).map(|text| &**text).or_else(built_in)?, project.catalog(file)).ok().map(Arc::new)
}

impl Breakpoints {
    pub(crate) fn toggle(&mut self, project: &Project, file: &str, key: &str) {
        self.follow(project);
        let is_it = |it: &Breakpoint| it.node.as_ref().is_some_and(|it| *it.file == *file && it.key() == key);
        match self.list.iter().position(|it| is_it(it) && !self.lost.contains(&it.number)) {
            Some(place) => _ = self.list.remove(place),
            None => read(project, file)
                .into_iter()
                .for_each(|graph| self.add(Some(Bookmark::new(file, graph, key)))),
        }
        self.is_armed = false;
    }

    fn add(&mut self, node: Option<Bookmark>) {
        self.numbered += 1;
        self.list.push(Breakpoint::new(self.numbered, node));
    }

    pub(crate) fn stops_at_faults(&self) -> bool {
        self.list.iter().any(|it| it.node.is_none())
    }

    pub(crate) fn toggle_faults(&mut self) {
        if self.list.extract_if(.., |it| it.node.is_none()).count() == 0 {
            self.add(None);
        }
        self.is_armed = false;
    }

    /// Finds each one's node in the project's present text.
    pub(crate) fn follow(&mut self, project: &Project) {
        self.game.clone_from(&project.loaded().game);
        if std::mem::replace(&mut self.revision, project.revision()) == project.revision() {
            return;
        }
        let mut graphs = BTreeMap::new();
        self.lost.clear();
        for (number, node) in self.list.iter_mut().filter_map(|it| Some((it.number, it.node.as_mut()?))) {
            let graph = graphs.entry(node.file.clone()).or_insert_with(|| read(project, &node.file));
            match graph.as_ref().and_then(|graph| node.moved_to(graph)) {
                Some(moved) => *node = moved,
                None => self.lost.push(number),
            }
        }
        self.is_armed &= self.list.is_empty();
    }

    pub(crate) fn follow_file(&mut self, gone: &str, successor: Option<&String>) {
        let nodes = self.list.iter_mut().filter_map(|it| it.node.as_mut()).filter(|it| *it.file == *gone);
        nodes.zip(successor.into_iter().cycle()).for_each(|(node, file)| node.file = file.as_str().into());
    }

    /// Gives them to a debugger, if it is `new` or they have changed.
    pub(crate) fn arm(&mut self, debugger: &mut Debugger, is_new: bool) {
        if !std::mem::replace(&mut self.is_armed, true) || is_new {
            debugger.set_breakpoints(&self.list);
        }
    }

    /// Those of one graph, by their nodes' keys.
    pub(crate) fn dots(&self, file: &str) -> impl Iterator<Item = (&str, Dot)> {
        self.list.iter().filter(|it| !self.lost.contains(&it.number)).filter_map(move |it| {
            let dot = match it {
                Breakpoint { is_enabled: false, .. } => Dot::Off,
                _ if it.condition.is_empty() && it.entity.is_empty() && it.from_hit == 1 => Dot::Plain,
                _ => Dot::Conditional,
            };
            Some((it.node.as_ref().filter(|node| *node.file == *file)?.key(), dot))
        })
    }

    pub(super) fn show(&mut self, ui: &Ui, mut debugger: Option<&mut Debugger>, requests: &mut Vec<Request>) {
        let is_open = section(ui, "debug/breakpoints", Icon::CircleDot, "Breakpoints");
        if !self.list.is_empty()
            && section_button(ui, "debug/breakpoints/clear", Icon::Trash2, "Delete them all", 0)
        {
            (self.list, self.is_armed) = (Vec::new(), false);
        }
        if !is_open {
            return;
        }
        if self.list.iter().all(|it| it.node.is_none()) {
            hint(ui, "Click the top left corner of a node or a state to stop the game there.");
        }
        let mut deleted = None;
        for breakpoint in &mut self.list {
            let (number, _id) = (breakpoint.number, ui.push_id_int(breakpoint.number as i32));
            let (name, hits) =
                (format!("debug/breakpoint/{number}"), debugger.as_ref().map_or(0, |it| it.hits(number)));
            let label = breakpoint.node.as_ref().map_or("Any fault".to_owned(), |it| {
                format!("{}: {}", Interface::name_of(&it.file), title(it.key()))
            });
            let (color, detail) = match () {
                _ if self.lost.contains(&number) => (theme::DIM, "gone".to_owned()),
                _ => (
                    if breakpoint.is_enabled { theme::ERROR } else { theme::DIM },
                    if hits > 0 { format!("×{hits}") } else { String::new() },
                ),
            };
            let is_opened = self.opened == Some(number);
            if list_row_beside(ui, &name, (Icon::CircleDot, color), &label, &detail, is_opened, 2) {
                self.opened = (!is_opened).then_some(number);
                let place = breakpoint
                    .node
                    .as_ref()
                    .map(|it| Place::Nodes(it.file.to_string(), vec![it.key().to_owned()]));
                requests.extend(place.filter(|_| !is_opened).map(Request::Reveal));
            }
            ui.same_line_with_spacing(0.0, 0.0);
            let (is_enabled, tip) =
                (breakpoint.is_enabled, if breakpoint.is_enabled { "Switch it off" } else { "Switch it on" });
            let mut has_changed =
                icon_toggle(ui, &format!("{name}/enabled"), Icon::Power, is_enabled, tip, "");
            breakpoint.is_enabled ^= has_changed;
            ui.same_line_with_spacing(0.0, 0.0);
            deleted = deleted
                .or(icon_button(ui, &format!("{name}/delete"), Icon::X, "Delete it", "").then_some(number));
            has_changed |= self.opened == Some(number) && settings(ui, &name, breakpoint);
            let error = debugger.as_mut().and_then(|it| it.check_condition(breakpoint).err());
            let doubt = self.game.as_ref().and_then(|game| game.doubt_about(breakpoint));
            for words in error.map(|it| it.to_string()).into_iter().chain(doubt) {
                ui.group(|| marked(ui, theme::ERROR, &words, ui.content_region_avail()[0]));
                landmark(ui, format_args!("{name}/complaint/{words}"));
            }
            self.is_armed &= !has_changed && deleted.is_none();
        }
        self.list.retain(|it| Some(it.number) != deleted);
        if ui.checkbox("Stop before any fault", &mut self.stops_at_faults()) {
            self.toggle_faults();
        }
        landmark(ui, "debug/faults");
    }
}

/// Says whether one has changed.
fn settings(ui: &Ui, name: &str, breakpoint: &mut Breakpoint) -> bool {
    ui.indent_by(px(10.0));
    let field = |label: &str, help, text: &str, placeholder| {
        property(ui, label, help);
        text_field(ui, &format!("{name}/{}", label.to_lowercase()), text, placeholder)
            .map(|typed| typed.trim().to_owned())
    };
    let condition = field(
        "If",
        "A formula that has to be true. It can use the node's locals and its graph's variables.",
        &breakpoint.condition,
        "always",
    );
    let entity =
        field("On", "The name of the entity that the graph has to be on.", &breakpoint.entity, "any entity");
    let hit = field(
        "From hit",
        "The first hit that stops the game. Earlier ones are only counted.",
        &breakpoint.from_hit.to_string(),
        "1",
    );
    ui.unindent_by(px(10.0));
    let has_changed = condition.is_some() || entity.is_some() || hit.is_some();
    condition.into_iter().for_each(|typed| breakpoint.condition = typed);
    entity.into_iter().for_each(|typed| breakpoint.entity = typed);
    breakpoint.from_hit = hit.and_then(|typed| typed.parse().ok()).unwrap_or(breakpoint.from_hit).max(1);
    has_changed
}
