//! States as cards, and the transitions between them.

use glam::Vec2;
use lucide_icons::Icon;
use wirework_graph::model::{Flow, Fork, Kind, NodeId, pin};
use wirework_graph::{Phrasing, Role};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::card::{Card, Socket};
use crate::lettering::{Label, Paragraph, Weight};
use crate::port::{Port, Slot};
use crate::sheet::Sheet;
use crate::style::{self, GRID, HEADER, LINE, MARGIN, Tone};

const NARROWEST: f32 = 152.0;
const WIDEST_LINE: f32 = 190.0;
/// A card lists no more of what is in its state.
const MOST_LINES: usize = 6;

/// One `go`.
#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub go: NodeId,
    /// The states that its handler is in, and those that it leads into, outermost first.
    pub from: Vec<NodeId>,
    pub to: Vec<NodeId>,
    /// The event or the condition.
    pub cause: String,
}

impl Sheet {
    pub(crate) fn find_transitions(&self) -> Vec<Transition> {
        let steps = self.index.sections.iter().flat_map(|section| &section.steps);
        let transition = |&go: &NodeId| {
            let Kind::Go(name) = &self.graph[go].kind else { return None };
            let head = self.index.head(go).filter(|&head| self.graph[head].kind.manner().is_some())?;
            let (_, to) = self.graph.states().find(|(state, _)| state == name)?;
            let cause = match (self.trigger(head), self.last_hurdle(go)) {
                (trigger, Some(hurdle)) if trigger == "on enter" => hurdle,
                (trigger, Some(hurdle)) => format!("{trigger}, {hurdle}"),
                (trigger, None) => trigger,
            };
            Some(Transition { go, from: self.path_to(self.level_of(go)), to: self.path_to(Some(to)), cause })
        };
        steps.filter_map(transition).collect()
    }

    /// An input as the text has it, whichever parts of it have cards.
    fn spelt(&self, id: NodeId, pin: &str) -> String {
        let name = |reader: NodeId, pin: &str| {
            let (from, output) = self.source(&Slot(reader, pin.to_owned()))?;
            self.output_name(from, output)
        };
        Phrasing { graph: &self.graph, catalog: self.catalog(), name }.input(id, pin)
    }

    /// What starts a handler.
    fn trigger(&self, head: NodeId) -> String {
        match &self.graph[head].kind {
            Kind::Event { name, .. } => format!("on {name}"),
            Kind::Every(_) => format!("every {} s", self.spelt(head, pin::SECONDS)),
            _ => format!("when {}", self.spelt(head, pin::CONDITION)),
        }
    }

    /// The nearest branch or wait that a step comes after.
    fn last_hurdle(&self, step: NodeId) -> Option<String> {
        let only_way = |id: NodeId| if let &[way] = self.index.before(id) { Some(way) } else { None };
        let mut ways =
            std::iter::successors(only_way(step), |&(id, _)| only_way(id)).take(self.index.keys.len());
        ways.find_map(|(id, flow)| match &self.graph[id].kind {
            Kind::If if flow == Flow::Body => Some(format!("if {}", self.spelt(id, pin::CONDITION))),
            Kind::If => Some(format!("unless {}", self.spelt(id, pin::CONDITION))),
            Kind::Call(name) if name == "wait" => Some(format!("after {} s", self.spelt(id, pin::SECONDS))),
            Kind::Call(name) if name == "wait_for" => Some(format!("after {}", self.spelt(id, "event"))),
            Kind::Call(name) if name == "wait_until" => {
                Some(format!("once {}", self.spelt(id, pin::CONDITION)))
            }
            Kind::Fork(Fork::Race, _) if flow == Flow::Next => Some("after a race".to_owned()),
            Kind::Fork(Fork::All, _) if flow == Flow::Next => Some("after all its branches".to_owned()),
            Kind::Fork(Fork::Choose, _) if flow == Flow::Next => Some("after a choice".to_owned()),
            Kind::Call(_) if self.declaration(id).is_some_and(|it| it.role == Role::Lasting) => {
                Some(format!("after {}", self.title(id)))
            }
            _ => None,
        })
    }

    /// The handler that does nothing but this `go`, if there is such.
    pub(crate) fn bare_handler(&self, go: NodeId) -> Option<NodeId> {
        let section = self.index.section(go)?;
        (section.steps == [go] && self.index.before(go).len() == 1).then_some(section.item.node())
    }

    /// The condition of the `when` that a transition's `go` is in.
    pub fn guard(&self, go: NodeId) -> Option<Slot> {
        let head = self.index.head(go).filter(|&head| matches!(self.graph[head].kind, Kind::When(_)))?;
        Some(Slot(head, pin::CONDITION.to_owned()))
    }

    /// Whether a state is the one that its level starts in.
    pub fn is_first(&self, state: NodeId) -> bool {
        let level = self.graph[state].within;
        self.graph
            .states()
            .find(|&(_, other)| self.graph[other].within == level)
            .is_some_and(|(_, first)| first == state)
    }

    /// What a state's card says: its handlers and inner states, and the transitions that its level has no arrow for.
    fn summary(&self, state: NodeId) -> Vec<(Icon, String)> {
        let (path, mut lines) = (self.path_to(Some(state)), Vec::new());
        let around = &path[..path.len() - 1];
        let own = || {
            self.index.sections.iter().filter(|section| self.graph[section.item.node()].within == Some(state))
        };
        let inner: Vec<String> =
            own().map(|it| it.item.node()).filter(|&id| self.is_state(id)).map(|id| self.title(id)).collect();
        lines.extend((!inner.is_empty()).then(|| (Icon::Workflow, inner.join(", "))));
        for section in own().filter(|section| self.graph[section.item.node()].kind.manner().is_some()) {
            let is_arrow =
                matches!(section.steps[..], [only] if matches!(self.graph[only].kind, Kind::Go(_)));
            // A comment says what a state does better than the names of its handlers.
            if !is_arrow && self.comment(state).is_empty() {
                lines.push((Icon::Zap, self.trigger(section.item.node())));
            }
        }
        for Transition { from, to, cause, .. } in &self.transitions {
            let is_beside = |states: &[NodeId]| states.len() > around.len() && states.starts_with(around);
            if from.starts_with(&path) && !is_beside(to) {
                lines.push((Icon::LogOut, format!("to {} {cause}", self.title(to[to.len() - 1]))));
            } else if to.starts_with(&path) && !is_beside(from) {
                let origin =
                    from.last().filter(|_| from != around).map_or("any".to_owned(), |&id| self.title(id));
                lines.push((Icon::LogIn, format!("from {origin} {cause}")));
            }
        }
        if lines.len() > MOST_LINES {
            let more = lines.split_off(MOST_LINES - 1).len();
            lines.push((Icon::Ellipsis, format!("{more} more")));
        }
        lines
    }

    pub(crate) fn state_card(&self, id: NodeId) -> Card {
        const INDENT: f32 = MARGIN + 20.0;
        let small = |text: String, color| Label::new(text, Weight::Plain, style::SMALL_TEXT, color);
        let icon = |icon: Icon, color, y: f32| Label {
            at: Vec2::new(MARGIN, y),
            ..Label::new(char::from(icon), Weight::Icons, 13.0, color)
        };
        let is_first = self.is_first(id);
        let mut title = vec![Label::new(self.title(id), Weight::Bold, 14.0, 0xffffff)];
        title.extend(is_first.then(|| small("   first".to_owned(), style::INK)));
        let title = Paragraph::new(&title, 320.0, 1);
        let (mut width, mut bottom) = (title.size.x, HEADER + 6.0);
        let mut labels =
            vec![icon(if is_first { Icon::CirclePlay } else { Icon::Circle }, 0xffffff, HEADER / 2.0)];
        labels.extend(title.placed(Vec2::new(INDENT, (HEADER - LINE) / 2.0)));
        let comment = Some(self.comment(id).replace('\n', " ")).filter(|comment| !comment.is_empty());
        let lines = self.summary(id).into_iter().map(|(mark, words)| (mark, small(words, style::LABEL), 2));
        for (mark, words, most) in comment
            .map(|words| (Icon::MessageSquareText, small(words, style::COMMENT), 3))
            .into_iter()
            .chain(lines)
        {
            let words = Paragraph::new(&[words], WIDEST_LINE, most);
            let top = bottom;
            (width, bottom) = (width.max(words.size.x), bottom + words.size.y + 2.0);
            labels.push(icon(mark, style::DIM, top + LINE / 2.0));
            labels.extend(words.placed(Vec2::new(INDENT, top)));
        }
        let width = ((INDENT + width + MARGIN).max(NARROWEST) / GRID).ceil() * GRID;
        let exit =
            Socket { at: Vec2::new(width, HEADER / 2.0), ..self.socket(Port::Exit(id, Flow::Next), None) };
        Card {
            rect: Rect::at(Vec2::ZERO, Vec2::new(width, bottom.max(HEADER + LINE) + 4.0)),
            sockets: vec![exit],
            problem: None,
            fold: None,
            header: HEADER,
            tone: Tone::State,
            labels,
            is_loose: false,
        }
    }
}
