//! Lays a group of cards out by their wiring.
//!
//! Flow runs from left to right along the headers. A branch's false side goes below its true side, a loop's body
//! hangs under the loop, the branches of a `race` or an `all` are stacked under its flow,
//! and the values that a step reads are tucked in on its left, under the flow.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use wirework_graph::model::{Flow, Kind, NodeId};
use wirework_render_vk::Rect;

use crate::area::{Area, clear_below};
use crate::port::{End, Port};
use crate::sheet::Sheet;
use crate::style::{GAP, HEADER, LEADING};
use crate::wire::{passes_behind, segments, way_round};

/// Steps go on in a new row past this, unless their own row is still shorter than `SHORTEST_ROW`.
const RIGHT_EDGE: f32 = 1300.0;
const SHORTEST_ROW: f32 = 700.0;
/// How far a loop's body, or a new row, is set in.
const INDENT: f32 = 56.0;
/// Between a row of steps and the next.
const ROW_GAP: f32 = 24.0;
/// A value that other cards push further down than this is too far from its reader.
const FURTHEST_DROP: f32 = 240.0;
/// How many places further right a step tries, for its values to have room.
const MOST_RETRIES: usize = 6;

/// Places for cards and bends, with the first card's top at zero and nothing left of zero.
#[derive(Default)]
pub(crate) struct Arrangement {
    pub rects: BTreeMap<NodeId, Rect>,
    pub bends: Vec<(End, Vec<Vec2>)>,
}

impl Arrangement {
    pub(crate) fn bounds(&self) -> Rect {
        let bends =
            self.bends.iter().flat_map(|(_, points)| points).map(|&point| Rect::at(point, Vec2::ZERO));
        Rect::around(self.rects.values().copied().chain(bends)).unwrap_or(Rect::new(0.0, 0.0, 0.0, 0.0))
    }
}

/// A flow wire that is yet to be followed.
struct Lead {
    from: NodeId,
    flow: Flow,
    /// Where its row starts.
    left: f32,
    /// How many cards had been placed before its step and that step's values.
    since: usize,
}

struct Arranger<'a> {
    sheet: &'a Sheet,
    group: &'a BTreeSet<NodeId>,
    done: Arrangement,
    /// The rectangles of `done`, oldest first.
    order: Vec<Rect>,
    /// For a step that several wires lead to, those that have been followed, and where each would have it.
    arrivals: BTreeMap<NodeId, Vec<(Lead, Vec2)>>,
    leads: Vec<Lead>,
    /// The curves of the wires that carry values between the cards of `done`.
    curves: Vec<(Option<End>, [Vec2; 4])>,
}

/// Arranges the cards of `group` that `first` leads to or reads.
pub(crate) fn arrange(sheet: &Sheet, first: NodeId, group: &BTreeSet<NodeId>) -> Arrangement {
    let (done, order, arrivals, leads, curves) = Default::default();
    let mut arranger = Arranger { sheet, group, done, order, arrivals, leads, curves };
    arranger.step(first, Vec2::ZERO, 0.0);
    loop {
        while let Some(lead) = arranger.leads.pop() {
            arranger.follow(lead);
        }
        // What is left waits for a wire that never comes: it is in a circle, or the wire is from outside.
        let Some((id, arrivals)) = arranger.arrivals.pop_first() else { break };
        arranger.join(id, arrivals);
    }
    let Arranger { mut done, order, curves, .. } = arranger;
    done.bends.extend(curves.into_iter().filter_map(|(end, curve)| Some((end?, way_round(curve, &order)?))));
    done
}

impl Arranger<'_> {
    fn size(&self, id: NodeId) -> Vec2 {
        self.sheet.cards[&id].rect.size()
    }

    fn pin(&self, card: NodeId, port: &Port) -> Vec2 {
        self.sheet.cards[&card].socket(port).map_or(Vec2::Y * HEADER / 2.0, |socket| socket.at)
    }

    fn is_open(&self, id: NodeId) -> bool {
        self.group.contains(&id) && !self.done.rects.contains_key(&id)
    }

    fn put(&mut self, id: NodeId, corner: Vec2) -> Rect {
        let rect = clear_below(Rect::at(corner.round(), self.size(id)), self.order.iter().copied(), LEADING);
        self.done.rects.insert(id, rect);
        self.order.push(rect);
        rect
    }

    fn follow(&mut self, lead: Lead) {
        let (node, from) = (&self.sheet.graph[lead.from], self.done.rects[&lead.from]);
        let Some(to) = node.flow(lead.flow).filter(|&to| self.is_open(to)) else { return };
        let since = Rect::around(self.order[lead.since..].iter().copied()).unwrap_or(from);
        let exit = from.min + self.pin(lead.from, &Port::Exit(lead.from, lead.flow));
        let level = Vec2::new(from.max.x + GAP, exit.y - HEADER / 2.0);
        let inside =
            self.sheet.index.before(to).iter().filter(|(before, _)| self.group.contains(before)).count();
        if inside > 1 {
            let arrivals = self.arrivals.entry(to).or_default();
            arrivals.push((lead, level));
            if let Some(arrivals) = (arrivals.len() == inside).then(|| self.arrivals.remove(&to)).flatten() {
                self.join(to, arrivals);
            }
            return;
        }
        let under = |left: f32| {
            self.order.iter().filter(|rect| rect.max.x > left).map(|rect| rect.max.y).fold(0.0, f32::max)
        };
        match (&node.kind, lead.flow) {
            (Kind::If, Flow::Next) if node.flow(Flow::Body).is_some() => {
                self.step(to, level.with_y((under(level.x) + ROW_GAP).max(level.y)), from.min.x);
                // If its values have pushed it along, the wire comes down before the true side and runs over them.
                let entry = self.done.rects[&to].min + Vec2::Y * HEADER / 2.0;
                let bend = (entry.x > level.x + GAP).then(|| vec![entry.with_x(level.x)]);
                self.done.bends.extend(bend.map(|bend| (End::Exit(lead.from, lead.flow), bend)));
            }
            (Kind::If, _) => self.step(to, level, level.x),
            (_, Flow::Body) => {
                let left = from.min.x + INDENT;
                self.step(to, Vec2::new(left, under(left) + ROW_GAP), left);
            }
            (_, Flow::Branch(_)) => {
                let top = self.order[lead.since..]
                    .iter()
                    .filter(|rect| rect.min.x > from.max.x)
                    .map(|rect| rect.max.y + ROW_GAP);
                self.step(to, level.with_y(top.fold(level.y, f32::max)), level.x);
            }
            (kind, _) if kind.is_loop() || kind.is_fork() => {
                self.step(to, level.with_x(since.max.x + GAP), since.max.x + GAP)
            }
            _ if self
                .starts_a_row(to, level.x + self.size(to).x - RIGHT_EDGE.max(lead.left + SHORTEST_ROW)) =>
            {
                let (left, lane) = (lead.left + INDENT, under(lead.left) + ROW_GAP);
                self.step(to, Vec2::new(left, lane + ROW_GAP), lead.left);
                let bends = vec![
                    Vec2::new(from.max.x - 8.0, lane),
                    Vec2::new(self.done.rects[&to].min.x + 8.0, lane),
                ];
                self.done.bends.push((End::Exit(lead.from, lead.flow), bends));
            }
            _ => self.step(to, level, lead.left),
        }
    }

    /// Places a step after all the branches that meet at it, and leads their wires round what is in the way.
    fn join(&mut self, id: NodeId, arrivals: Vec<(Lead, Vec2)>) {
        let since = arrivals.iter().map(|(lead, _)| lead.since).min().unwrap_or(0);
        let right = self.order[since..].iter().map(|rect| rect.max.x + GAP + 8.0).fold(0.0, f32::max);
        let top = arrivals.iter().map(|(_, wish)| wish.y).fold(f32::INFINITY, f32::min);
        self.step(id, Vec2::new(right, top), right);
        for (Lead { from, flow, .. }, wish) in arrivals {
            let way = Rect::at(
                Vec2::new(wish.x, wish.y + HEADER / 2.0),
                Vec2::new(right - GAP - 8.0 - wish.x, 0.0),
            );
            let mut bends = Vec::new();
            if way.size().x > 0.0 {
                let lane = clear_below(way, self.order.iter().copied(), LEADING);
                bends = if lane == way { vec![lane.max] } else { vec![lane.min, lane.max] };
            }
            // It rises to the step's header before the step's values, which are under that.
            let entry = self.done.rects[&id].min + Vec2::Y * HEADER / 2.0;
            let has_to_rise = bends.last().unwrap_or(&way.min).y > entry.y + HEADER / 2.0;
            bends.extend((entry.x > right + GAP && has_to_rise).then_some(entry.with_x(right)));
            self.done.bends.extend((!bends.is_empty()).then_some((End::Exit(from, flow), bends)));
        }
    }

    /// Whether a step that would reach `past` its row's end starts a new one. Never if a wire would have to run
    /// backwards to it, and less readily if it would be alone there.
    fn starts_a_row(&self, id: NodeId, past: f32) -> bool {
        let is_fed = |card: &NodeId| {
            self.sheet.wired_inputs(*card).any(|(_, from, _)| self.done.rects.contains_key(&from))
        };
        let allowed =
            if self.sheet.graph[id].successors().next().is_some() { 0.0 } else { SHORTEST_ROW / 2.0 };
        past > allowed && !self.values(id).iter().any(is_fed)
    }

    /// A card and the values under it that are yet to be placed, each after those that it reads.
    fn values(&self, id: NodeId) -> Vec<NodeId> {
        let (mut order, mut seen, mut stack) = (Vec::new(), BTreeSet::new(), vec![(id, false)]);
        while let Some((card, finished)) = stack.pop() {
            if finished {
                order.push(card);
            } else if seen.insert(card) {
                stack.push((card, true));
                let sources = self.sheet.wired_inputs(card).map(|(_, from, _)| from);
                stack.extend(
                    sources
                        .filter(|&from| self.is_open(from) && !self.sheet.index.steps.contains(&from))
                        .map(|from| (from, false)),
                );
            }
        }
        order
    }

    /// Places a step and its values. It goes further right than `wish` if that keeps wires from behind cards, and
    /// values near their readers.
    fn step(&mut self, id: NodeId, wish: Vec2, left: f32) {
        let (since, curves, values) = (self.order.len(), self.curves.len(), self.values(id));
        let mut best = (self.try_step(&values, wish, left), left);
        if best.0 > 0 && values.len() > 1 {
            let in_the_way = self.order[..since].iter().filter(|rect| rect.max.y > wish.y + HEADER);
            let mut edges: Vec<f32> =
                in_the_way.map(|rect| rect.max.x + LEADING).filter(|&x| x > left).collect();
            edges.sort_by(f32::total_cmp);
            let mut attempt = |left: f32| {
                self.order.truncate(since);
                self.curves.truncate(curves);
                values.iter().for_each(|card| _ = self.done.rects.remove(card));
                self.try_step(&values, wish, left)
            };
            for &edge in &edges[edges.len().saturating_sub(MOST_RETRIES)..] {
                best = std::cmp::min_by_key(best, (attempt(edge), edge), |&(flaws, _)| flaws);
            }
            attempt(best.1);
        }
        let flows = self.sheet.graph[id].kind.flows().into_iter().rev();
        self.leads.extend(flows.map(|flow| Lead { from: id, flow, left, since }));
    }

    /// Places the step that is the last of `values` as near `wish` as leaves room for the others, none of which goes
    /// left of `left`. Returns how many wires that hides, and how many values are far from their readers.
    fn try_step(&mut self, values: &[NodeId], wish: Vec2, left: f32) -> usize {
        let (sheet, since, id, mut far) = (self.sheet, self.order.len(), values[values.len() - 1], 0);
        let mut earliest: BTreeMap<NodeId, f32> = BTreeMap::new();
        for &card in values {
            let rights = sheet.wired_inputs(card).filter_map(|(_, from, _)| {
                let placed = self.done.rects.get(&from).map(|rect| rect.max.x);
                placed.or_else(|| Some(earliest.get(&from)? + self.size(from).x))
            });
            earliest.insert(card, rights.map(|right| right + GAP).fold(left, f32::max));
        }
        let rect = self.put(id, wish.with_x(wish.x.max(earliest[&id])));
        let ceiling = rect.min.y + if sheet.is_step(id) { HEADER + 4.0 } else { 0.0 };
        // Readers first, so that each value ends left of all that read it, level with the first.
        let mut wishes: BTreeMap<NodeId, Vec2> = BTreeMap::new();
        for &card in values.iter().rev() {
            let reader = match wishes.get(&card) {
                Some(&wish) if card != id => self.put(card, wish.with_y(wish.y.max(ceiling))),
                _ => rect,
            };
            far += usize::from(wishes.get(&card).is_some_and(|wish| reader.min.y - wish.y > FURTHEST_DROP));
            for (socket, from, output) in
                sheet.wired_inputs(card).filter(|(_, from, _)| earliest.contains_key(from))
            {
                let output = self.pin(from, &Port::Output(from, output.to_owned()));
                let wish = reader.min + Vec2::new(-GAP - self.size(from).x, socket.at.y - output.y);
                wishes.entry(from).and_modify(|first| first.x = first.x.min(wish.x)).or_insert(wish);
            }
        }
        let older = self.curves.len();
        for &card in values {
            for (socket, from, output) in sheet.wired_inputs(card) {
                let Some(source) = self.done.rects.get(&from) else { continue };
                let start = source.min + self.pin(from, &Port::Output(from, output.to_owned()));
                let knots = [(start, Vec2::X), (self.done.rects[&card].min + socket.at, Vec2::X)];
                self.curves.extend(segments(knots, &[]).map(|curve| (socket.port.end(), curve)));
            }
        }
        let is_hidden = |&(index, (_, curve)): &(usize, &(_, [Vec2; 4]))| {
            self.order[if index < older { since } else { 0 }..]
                .iter()
                .any(|&rect| passes_behind(*curve, rect))
        };
        far + self.curves.iter().enumerate().filter(is_hidden).count()
    }
}
