//! A graph with its layout, and all that is drawn of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use wirework_graph::model::{Graph, NodeId};
use wirework_graph::{Catalog, Diagnostic, Environment, Severity, Span, Survey, Verdict, parse, survey};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::arrow::Arrow;
use crate::card::{Card, Problem};
use crate::index::Index;
use crate::layout::{Frame, Layout, REACH, members};
use crate::lettering::{Label, Paragraph, Weight};
use crate::levels::Level;
use crate::live::Live;
use crate::placing::Newcomers;
use crate::port::{Piece, Selection};
use crate::states::Transition;
use crate::style;
use crate::wire::Wire;

/// The most nodes that are drawn. A larger graph is edited as text.
const MAX_NODES: usize = 50_000;

/// What a graph can use.
pub struct Vocabulary {
    /// Its nodes.
    pub catalog: Catalog,
    /// Its events, variables, components and assets.
    pub environment: Environment,
}

/// A graph as cards and wires.
#[derive(Clone)]
pub struct Sheet {
    pub(crate) words: Arc<Vocabulary>,
    pub(crate) graph: Graph,
    pub(crate) layout: Layout,
    /// The file as it is, and as `fmt` would have it.
    pub(crate) text: String,
    pub(crate) canonical: String,
    pub(crate) index: Index,
    pub(crate) survey: Survey,
    /// The catalog, if the graph's functions hide some of it.
    pub(crate) reduced_catalog: Option<Arc<Catalog>>,
    pub(crate) transitions: Vec<Transition>,
    pub(crate) verdicts: Vec<Verdict>,
    pub(crate) live: Live,
    /// Those of the level in view.
    pub(crate) cards: BTreeMap<NodeId, Card>,
    pub(crate) wires: Vec<Wire>,
    pub(crate) arrows: Vec<Arrow>,
    pub(crate) out_of_view: BTreeMap<Level, BTreeMap<NodeId, Card>>,
    /// The graph's description, above everything else.
    pub(crate) heading: Vec<Label>,
    pub(crate) bounds: Rect,
    complaint: Option<String>,
    layout_is_newer: bool,
}

impl Sheet {
    /// Reads a graph, and its layout file, which may be empty. Only text that is no graph at all is an error.
    pub fn read(words: Arc<Vocabulary>, text: &str, layout: &str) -> Result<Sheet, Vec<Diagnostic>> {
        let mut sheet = Sheet::parse(words, text)?;
        let reading = Layout::read(layout, &sheet.index.keys);
        (sheet.layout, sheet.complaint, sheet.layout_is_newer) =
            (reading.layout, reading.complaint, reading.is_newer);
        sheet.lay_out_as_read();
        Ok(sheet)
    }

    /// This graph after its text was changed elsewhere. Cards keep their places, even if their keys have changed.
    pub fn follow(&self, text: &str) -> Result<Sheet, Vec<Diagnostic>> {
        let mut sheet = Sheet::parse(self.words.clone(), text)?;
        let (renamed, now) = (sheet.graph.keys_since(&self.graph), &sheet.index.keys);
        let by_key: BTreeMap<&String, NodeId> = now.iter().map(|(&id, key)| (key, id)).collect();
        let map: BTreeMap<NodeId, NodeId> = self
            .index
            .keys
            .iter()
            .filter_map(|(&old, key)| Some((old, *by_key.get(renamed.get(key)?)?)))
            .collect();
        let mut layout = self.layout.clone();
        layout.turn_to(None);
        sheet.layout.take_over(&layout, &map, Vec2::ZERO);
        sheet.layout.tidy = self.layout.tidy.iter().filter_map(|id| map.get(id).copied()).collect();
        (sheet.layout.frames, sheet.layout_is_newer) = (layout.frames, self.layout_is_newer);
        sheet.lay_out_as_read();
        sheet.look_as(self);
        Ok(sheet)
    }

    /// Checks the graph again, after something else in the game has changed.
    pub fn set_vocabulary(&mut self, words: Arc<Vocabulary>) {
        self.words = words;
        let fresh = self.resolve_calls();
        self.reindex();
        self.lay_out(fresh.into_iter().collect());
    }

    pub(crate) fn parse(words: Arc<Vocabulary>, text: &str) -> Result<Sheet, Vec<Diagnostic>> {
        let mut graph = parse(text, &words.catalog)?;
        if graph.nodes().count() > MAX_NODES {
            return Err(vec![Diagnostic {
                span: Span { start: 0, end: 0, line: 1 },
                severity: Severity::Warning,
                message: format!("this graph has more than {MAX_NODES} nodes, which is too many to draw"),
                help: "split it into several".to_owned(),
                node: None,
            }]);
        }
        graph.resolve_calls(&words.catalog, &words.environment);
        let canonical = graph.settle(&words.catalog);
        let (layout, index, survey, cards, wires, heading) = Default::default();
        let (reduced_catalog, transitions, verdicts, arrows, out_of_view) = Default::default();
        let (text, bounds) = (text.to_owned(), Rect::new(0.0, 0.0, 0.0, 0.0));
        let mut sheet = Sheet {
            words,
            graph,
            layout,
            text,
            canonical,
            index,
            survey,
            reduced_catalog,
            transitions,
            verdicts,
            live: Live::default(),
            cards,
            wires,
            arrows,
            out_of_view,
            heading,
            bounds,
            complaint: None,
            layout_is_newer: false,
        };
        sheet.reindex();
        Ok(sheet)
    }

    pub(crate) fn reindex(&mut self) {
        self.reduce_catalog();
        self.index = Index::new(&self.graph);
        self.survey = survey(&self.graph, &self.words.catalog, &self.words.environment);
    }

    /// A section that the layout says nothing of arranges itself. A step that it has missed is new, with all on it.
    fn lay_out_as_read(&mut self) {
        let mut fresh = BTreeSet::new();
        for section in &self.index.sections {
            let first = section.item.node();
            if members(section).all(|id| !self.layout.spots.contains_key(&id)) {
                self.layout.tidy.insert(first);
            }
            let is_new = |id: &NodeId| {
                self.index.step_of(*id).is_some_and(|step| {
                    self.index.head(step) == Some(first) && !self.layout.spots.contains_key(&step)
                })
            };
            fresh.extend(members(section).filter(is_new));
        }
        self.lay_out(fresh);
    }

    /// Makes the cards and wires. `fresh` nodes have their cards and links chosen.
    pub(crate) fn lay_out(&mut self, fresh: BTreeSet<NodeId>) {
        self.lay_out_with(fresh, &BTreeSet::new(), BTreeMap::new());
    }

    /// The same, with cards for the `carded` nodes too, and `wishes` for where new cards go.
    pub(crate) fn lay_out_with(
        &mut self,
        mut fresh: BTreeSet<NodeId>,
        carded: &BTreeSet<NodeId>,
        wishes: BTreeMap<NodeId, Vec2>,
    ) {
        let Sheet { layout, index, .. } = self;
        layout.tidy.retain(|&id| index.head(id) == Some(id));
        let anchors = layout.tidy.iter().filter_map(|id| Some((*id, *layout.spots.get(id)?))).collect();
        let free = index.sections.iter().filter(|section| layout.tidy.contains(&section.item.node()));
        let free: BTreeSet<NodeId> = free.flat_map(members).collect();
        layout.retain(|id| index.keys.contains_key(&id) && !free.contains(&id));
        fresh.extend(free);
        let mut unplaced: BTreeSet<NodeId> =
            carded.iter().filter(|&&id| !self.is_card(id)).chain(wishes.keys()).copied().collect();
        unplaced.iter().for_each(|&id| self.give_card(id));
        unplaced.extend(self.plan(&fresh));
        self.transitions = self.find_transitions();
        let card = |(&id, &at): (&NodeId, &Vec2)| {
            let card = self.build_card(id);
            (id, Card { rect: card.rect.moved(at), ..card })
        };
        self.cards = self.layout.spots.iter().map(card).collect();
        self.mark_problems();
        self.place_levels(Newcomers { cards: unplaced, wishes, anchors });
    }

    /// Finds the wires and the bounds, once the cards are in their places.
    pub(crate) fn trace(&mut self) {
        self.wires = self.build_wires();
        let drawn: BTreeSet<_> =
            self.wires.iter().filter(|wire| !wire.is_link).map(|wire| &wire.end).collect();
        let mut bends = std::mem::take(&mut self.layout.bends);
        bends.retain(|end, points| (drawn.contains(end) || !self.is_in_view(end)) && !points.is_empty());
        self.layout.bends = bends;
        self.arrows = self.build_arrows();
        let wired: BTreeSet<_> =
            self.layout.links.iter().filter(|slot| self.is_link(slot)).cloned().collect();
        self.layout.links = wired;
        let rects = self
            .cards
            .values()
            .map(|card| card.rect)
            .chain(self.layout.frames.iter().map(|frame| frame.rect));
        let bends = self.wires.iter().flat_map(|wire| &wire.bends).map(|&point| Rect::at(point, Vec2::ZERO));
        let labels = self.arrow_labels().map(|(_, plate)| plate);
        self.bounds = Rect::around(rects.chain(bends).chain(labels)).unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0));
        let about = self
            .level()
            .filter(|&state| self.is_state(state))
            .map_or_else(|| self.about(), |state| self.comment(state));
        let about = Paragraph::new(&[Label::new(about, Weight::Plain, 15.0, style::COMMENT)], 900.0, 6);
        if !about.labels.is_empty() {
            self.bounds.min.y -= about.size.y + 20.0;
            self.bounds.max.x = self.bounds.max.x.max(self.bounds.min.x + about.size.x);
        }
        self.heading = about.placed(self.bounds.min).collect();
    }

    /// A problem is marked on its card, and on those of the states that it is in.
    fn mark_problems(&mut self) {
        for Diagnostic { severity, message, help, node, .. } in &self.survey.diagnostics {
            let Some(node) = *node else { continue };
            for id in self.card_of(node).into_iter().chain(self.path_to(self.level_of(node))) {
                if let Some(card) = self.cards.get_mut(&id)
                    && card.problem.as_ref().is_none_or(|worst| *severity < worst.severity)
                {
                    card.problem = Some(Problem {
                        severity: *severity,
                        message: message.clone(),
                        help: help.clone(),
                        node,
                    });
                }
            }
        }
    }

    /// Marks the cards that faulted in play, by their nodes' keys and with the messages, in place of any earlier such
    /// marks. They last until the cards are next made.
    pub fn mark_faults(&mut self, faults: &[(&str, &str)]) {
        self.cards.values_mut().for_each(|card| card.problem = None);
        self.mark_problems();
        for &(key, message) in faults {
            if let Some(node) = self.node(key)
                && let Some(card) = self.card_of(node).and_then(|card| self.cards.get_mut(&card))
            {
                let help = "The fault stopped that run of the handler, and the game went on.".to_owned();
                card.problem = Some(Problem {
                    severity: Severity::Error,
                    message: format!("in play, {message}"),
                    help,
                    node,
                });
            }
        }
    }

    pub(crate) fn set_spot(&mut self, id: NodeId, at: Vec2) {
        let at = at.round().clamp(Vec2::splat(-REACH), Vec2::splat(REACH));
        self.layout.spots.insert(id, at);
        if let Some(card) = self.cards.get_mut(&id) {
            card.rect = Rect::at(at, card.rect.size());
        }
    }

    /// The text of the `.wire` file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of the layout file; `None` if a later Wirework wrote that, so that it must be left alone.
    pub fn layout_text(&self) -> Option<String> {
        (!self.layout_is_newer).then(|| self.layout.write(&self.index.sections, &self.index.keys))
    }

    /// Whether nothing has been placed by hand, but perhaps whole handlers.
    pub fn arranges_itself(&self) -> bool {
        self.layout.tidy.len() == self.index.sections.len()
            && self.layout.other_frames.values().chain([&self.layout.frames]).all(Vec::is_empty)
    }

    /// What was wrong with the layout file, if anything.
    pub fn complaint(&self) -> Option<&str> {
        self.complaint.as_deref()
    }

    /// The graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// What the graph can use.
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.words
    }

    /// The cards of the level in view, by their nodes.
    pub fn cards(&self) -> &BTreeMap<NodeId, Card> {
        &self.cards
    }

    /// The frames, from the back.
    pub fn frames(&self) -> &[Frame] {
        &self.layout.frames
    }

    /// What holds everything on the sheet.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// What holds the selected pieces, if there are any.
    pub fn bounds_of(&self, selection: &Selection) -> Option<Rect> {
        Rect::around(selection.iter().filter_map(|piece| match piece {
            Piece::Card(id) => self.cards.get(id).map(|card| card.rect),
            Piece::Frame(index) => self.layout.frames.get(*index).map(|frame| frame.rect),
            Piece::Arrow(go) => self.arrow_labels().find(|(id, _)| id == go).map(|(_, plate)| plate),
            Piece::Bend(end, index) => Some(Rect::at(*self.layout.bends.get(end)?.get(*index)?, Vec2::ZERO)),
        }))
    }

    /// A node's key, which outlasts this sheet.
    pub fn key(&self, id: NodeId) -> Option<&str> {
        self.index.keys.get(&id).map(String::as_str)
    }

    /// The node with a key.
    pub fn node(&self, key: &str) -> Option<NodeId> {
        self.index.keys.iter().find(|(_, other)| *other == key).map(|(&id, _)| id)
    }

    /// The cards that a line of the file, counted from 1, is written on.
    pub fn cards_on_line(&self, line: usize) -> Selection {
        // Commands leave the nodes' own spans behind.
        let Ok(mut graph) = parse(&self.text, &self.words.catalog) else { return Selection::new() };
        graph.resolve_calls(&self.words.catalog, &self.words.environment);
        let keys = graph.keys().into_iter().filter(|&(id, _)| graph[id].span.line as usize == line);
        keys.filter_map(|(_, key)| self.card_of(self.node(&key)?)).map(Piece::Card).collect()
    }
}
