//! The labelled arrows between the states of a level.

use std::collections::BTreeMap;

use glam::Vec2;
use wirework_graph::model::NodeId;
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::lettering::{Label, Paragraph, Weight};
use crate::sheet::Sheet;
use crate::states::Transition;
use crate::style;
use crate::wire::sample;

const LABEL_WIDTH: f32 = 150.0;
/// Between a label's edge and its words.
pub(crate) const INSET: Vec2 = Vec2::new(7.0, 2.0);
const SAMPLES: usize = 96;
/// An arrow tries bows that differ by this much, this many times, to keep clear of cards and labels.
const BOW_STEP: f32 = 32.0;
const TRIES: usize = 14;
/// With more arrows than this on a level, each takes its first try.
const MOST_ROUTED: usize = 100;

/// Every transition from one state to one other.
#[derive(Clone, Debug)]
pub(crate) struct Arrow {
    pub states: [NodeId; 2],
    /// Each `go`, and what causes it.
    pub labels: Vec<(NodeId, Paragraph)>,
    /// How far its middle is to the left of the straight way.
    bow: f32,
}

/// Where an arrow runs, and where each of its labels is.
pub(crate) struct Course {
    pub points: Vec<Vec2>,
    pub plates: Vec<Rect>,
}

impl Arrow {
    fn plate_sizes(&self) -> impl Iterator<Item = Vec2> {
        self.labels.iter().map(|(_, words)| words.size + 2.0 * INSET)
    }

    fn label_size(&self) -> Vec2 {
        self.plate_sizes().fold(Vec2::ZERO, |all, size| Vec2::new(all.x.max(size.x), all.y + size.y + 2.0))
    }

    pub(crate) fn course(&self, [from, to]: [Rect; 2]) -> Course {
        let (start, end, mut points) = (from.centre(), to.centre(), Vec::new());
        let curve = if self.states[0] == self.states[1] {
            let rise = (from.size().y / 2.0 + 24.0 + self.label_size().y / 2.0 + self.bow.abs()) / 0.75;
            [
                start - Vec2::X * 24.0,
                start + Vec2::new(-160.0, -rise),
                start + Vec2::new(160.0, -rise),
                start + Vec2::X * 24.0,
            ]
        } else {
            let aside = -(end - start).normalize_or_zero().perp() * self.bow / 0.75;
            [start, start.lerp(end, 0.3) + aside, start.lerp(end, 0.7) + aside, end]
        };
        sample(curve, SAMPLES, &mut points);
        points.retain(|&point| !from.grown(1.0).holds(point) && !to.grown(3.0).holds(point));
        let middle = points.get(points.len() / 2).copied().unwrap_or(start.midpoint(end));
        let mut top = middle.y - self.label_size().y / 2.0;
        let plate = |size: Vec2| {
            top += size.y + 2.0;
            Rect::at(Vec2::new(middle.x - size.x / 2.0, top - size.y - 1.0).round(), size)
        };
        Course { plates: self.plate_sizes().map(plate).collect(), points }
    }
}

impl Sheet {
    pub(crate) fn build_arrows(&self) -> Vec<Arrow> {
        let around = self.path_to(self.level());
        let mut groups: BTreeMap<[&str; 2], Arrow> = BTreeMap::new();
        for Transition { go, from, to, cause } in &self.transitions {
            let here = |path: &[NodeId]| path.strip_prefix(&around[..])?.first().copied();
            let Some(states) = here(from).zip(here(to)).map(<[NodeId; 2]>::from) else { continue };
            let inner = to.last().filter(|&&last| last != states[1]);
            // What stays inside a state is drawn there.
            if states[0] == states[1] && inner.is_some() {
                continue;
            }
            let words = inner.map_or(cause.clone(), |&inner| format!("{cause}: to {}", self.title(inner)));
            let words = Paragraph::new(
                &[Label::new(words, Weight::Plain, style::SMALL_TEXT, style::INK)],
                LABEL_WIDTH,
                3,
            );
            let key = states.map(|state| self.key(state).unwrap_or_default());
            groups
                .entry(key)
                .or_insert(Arrow { states, labels: Vec::new(), bow: 0.0 })
                .labels
                .push((*go, words));
        }
        let (mut arrows, mut plates) = (Vec::new(), Vec::new());
        for (&[from, to], arrow) in &groups {
            let tries = if groups.len() > MOST_ROUTED { 1 } else { TRIES };
            let arrow = self.routed(arrow, from != to && groups.contains_key(&[to, from]), tries, &plates);
            plates.extend(self.course(&arrow).plates);
            arrows.push(arrow);
        }
        arrows
    }

    /// The arrow with the least bow that keeps it clear. One that has an `opposite` keeps to its own side.
    fn routed(&self, arrow: &Arrow, opposite: bool, tries: usize, plates: &[Rect]) -> Arrow {
        let [from, to] = arrow.states.map(|state| self.cards[&state].rect.centre());
        let least = (to - from).normalize_or_zero().perp().abs().dot(arrow.label_size()) / 2.0 + 8.0;
        let attempt = |number: usize| {
            let bow = match number {
                _ if opposite => least + number as f32 * BOW_STEP / 2.0,
                _ => number.div_ceil(2) as f32 * if number % 2 == 1 { BOW_STEP } else { -BOW_STEP },
            };
            Arrow { bow, ..arrow.clone() }
        };
        let clashes = |arrow: &Arrow| {
            let course = self.course(arrow);
            let others =
                self.cards.iter().filter(|(id, _)| !arrow.states.contains(id)).map(|(_, card)| card.rect);
            let is_crossed = |rect: &Rect| course.points.iter().any(|&point| rect.grown(6.0).holds(point));
            let is_covered = |rect: &Rect| course.plates.iter().any(|plate| plate.overlaps(rect.grown(2.0)));
            // A label that cannot be read is worse than any number of crossings.
            let covered =
                self.cards.values().map(|card| card.rect).chain(plates.iter().copied()).filter(is_covered);
            (covered.count(), others.chain(plates.iter().copied()).filter(is_crossed).count())
        };
        let mut best = ((usize::MAX, 0), arrow.clone());
        for arrow in (0..tries).map(attempt) {
            match if tries > 1 { clashes(&arrow) } else { (0, 0) } {
                (0, 0) => return arrow,
                count if count < best.0 => best = (count, arrow),
                _ => {}
            }
        }
        best.1
    }

    pub(crate) fn course(&self, arrow: &Arrow) -> Course {
        arrow.course(arrow.states.map(|state| self.cards[&state].rect))
    }

    /// The transitions that are drawn as arrows: each `go`, and where its label is.
    pub fn arrow_labels(&self) -> impl Iterator<Item = (NodeId, Rect)> {
        self.arrows
            .iter()
            .flat_map(|arrow| arrow.labels.iter().map(|&(go, _)| go).zip(self.course(arrow).plates))
    }

    /// What an arrow's label says, in full.
    pub fn cause(&self, go: NodeId) -> Option<&str> {
        self.transitions
            .iter()
            .find(|transition| transition.go == go)
            .map(|transition| transition.cause.as_str())
    }

    pub(crate) fn arrow_at(&self, point: Vec2, reach: f32) -> Option<NodeId> {
        let on_line = || {
            let is_near =
                |arrow: &&Arrow| self.course(arrow).points.iter().any(|on| on.distance(point) <= reach);
            self.arrows.iter().find(is_near).map(|arrow| arrow.labels[0].0)
        };
        self.arrow_labels().find(|(_, plate)| plate.holds(point)).map(|(go, _)| go).or_else(on_line)
    }
}
