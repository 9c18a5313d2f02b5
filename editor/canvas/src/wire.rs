//! The wires between cards, and their curves.

use glam::Vec2;
use wirework_graph::model::NodeId;
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::card::Socket;
use crate::port::{End, Port};
use crate::sheet::Sheet;
use crate::style::{GAP, LEADING};

/// A point on a wire, and the way that the wire runs there.
pub(crate) type Knot = (Vec2, Vec2);

#[derive(Clone, Debug)]
pub(crate) struct Wire {
    pub end: End,
    /// The port that it starts at and the one that it ends at.
    pub ports: [Port; 2],
    /// The cards that those are on.
    pub cards: [NodeId; 2],
    pub knots: [Knot; 2],
    pub bends: Vec<Vec2>,
    pub color: u32,
    /// Whether it is drawn only while one of its cards is pointed at.
    pub is_link: bool,
    /// Holds the whole curve.
    pub bounds: Rect,
}

impl Wire {
    /// How far the wire is from a point, and how many of its bends come before the nearest place.
    pub(crate) fn nearest(&self, point: Vec2) -> (f32, usize) {
        let distance = |curve: [Vec2; 4]| {
            let mut points = vec![curve[0]];
            sample(curve, 24, &mut points);
            let to_chord = |pair: &[Vec2]| {
                let along = pair[1] - pair[0];
                point.distance(
                    pair[0]
                        + along
                            * ((point - pair[0]).dot(along) / along.length_squared().max(1e-6))
                                .clamp(0.0, 1.0),
                )
            };
            points.windows(2).map(to_chord).fold(f32::INFINITY, f32::min)
        };
        segments(self.knots, &self.bends)
            .map(distance)
            .zip(0..)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    }
}

impl Sheet {
    /// The inputs of a card that wires are drawn to, each with the card and output that its wire is from.
    pub(crate) fn wired_inputs(&self, card: NodeId) -> impl Iterator<Item = (&Socket, NodeId, &str)> {
        self.cards[&card]
            .sockets
            .iter()
            .filter(|socket| socket.is_wired && socket.field.is_none())
            .filter_map(|socket| {
                let Port::Input(slot) = &socket.port else { return None };
                self.source(slot).map(|(from, output)| (socket, from, output))
            })
    }

    /// The ends of the drawn wires that pass behind a card.
    pub fn hidden_wires(&self) -> Vec<&End> {
        let is_hidden = |wire: &&Wire| {
            segments(wire.knots, &wire.bends)
                .any(|curve| self.cards.values().any(|card| passes_behind(curve, card.rect)))
        };
        self.wires.iter().filter(|wire| !wire.is_link).filter(is_hidden).map(|wire| &wire.end).collect()
    }

    pub(crate) fn build_wires(&self) -> Vec<Wire> {
        let mut wires = Vec::new();
        for (&id, card) in &self.cards {
            for socket in &card.sockets {
                if let Port::Exit(_, flow) = socket.port
                    && let Some(to) = self.graph[id].flow(flow)
                {
                    wires.extend(self.wire(
                        End::Exit(id, flow),
                        [socket.port.clone(), Port::Entry(to)],
                        [id, to],
                        false,
                    ));
                }
            }
            let drawn = self
                .wired_inputs(id)
                .map(|(socket, from, output)| (socket.port.clone(), (from, output.to_owned()), false));
            let phrases = match self.is_formula(id) {
                true => vec![(None, self.node_phrase(id))],
                false => self
                    .rows(id)
                    .into_iter()
                    .map(|slot| (Some(slot.clone()), self.input_phrase(&slot)))
                    .collect(),
            };
            let links = phrases.into_iter().flat_map(|(row, phrase)| {
                let links = phrase.feeds.into_iter().filter(|feed| feed.is_link);
                links.map(move |feed| {
                    (Port::Input(row.clone().unwrap_or(feed.slots[0].clone())), feed.source, true)
                })
            });
            for (port, (from, output), is_link) in drawn.chain(links) {
                wires.extend(
                    port.end().and_then(|end| {
                        self.wire(end, [Port::Output(from, output), port], [from, id], is_link)
                    }),
                );
            }
        }
        wires
    }

    fn wire(&self, end: End, ports: [Port; 2], cards: [NodeId; 2], is_link: bool) -> Option<Wire> {
        let [from, to] = [self.cards.get(&cards[0])?, self.cards.get(&cards[1])?];
        let start = from.socket(&ports[0])?;
        let arrival = to.socket(&ports[1]).map_or(Vec2::Y * to.header / 2.0, |socket| socket.at);
        let knots = [(from.rect.min + start.at, start.facing), (to.rect.min + arrival, Vec2::X)];
        let bends = self.layout.bends.get(&end).filter(|_| !is_link).cloned().unwrap_or_default();
        let corners = segments(knots, &bends).flatten().map(|point| Rect::at(point, Vec2::ZERO));
        let bounds = Rect::around(corners)?;
        Some(Wire { end, ports, cards, knots, bends, color: start.color, is_link, bounds })
    }
}

/// The cubic curves of a wire: one, and one more for each bend.
pub(crate) fn segments([start, finish]: [Knot; 2], bends: &[Vec2]) -> impl Iterator<Item = [Vec2; 4]> {
    let point = move |index: usize| {
        index.checked_sub(1).map_or(start.0, |bend| bends.get(bend).copied().unwrap_or(finish.0))
    };
    let knot = move |index: usize| match index {
        0 => start,
        _ if index > bends.len() => finish,
        _ => (point(index), Vec2::X * (point(index + 1).x - point(index - 1).x).signum()),
    };
    (0..=bends.len()).map(move |index| {
        let ((from, out), (to, into)) = (knot(index), knot(index + 1));
        let span = (to - from).abs();
        let reach = match (out.y > 0.0, (to - from).dot(out) > 0.0 && out == into) {
            (true, _) => [(span.y * 0.9).max(16.0), (span.x * 0.9).clamp(16.0, 80.0)],
            (_, true) => [(span.x / 2.0).max((span.y * 0.25).min(28.0)); 2],
            (_, false) if out != into => [36.0; 2],
            (_, false) => [(40.0 + span.x * 0.2 + span.y * 0.1).min(160.0); 2],
        };
        [from, from + out * reach[0], to - into * reach[1], to]
    })
}

/// Whether a curve goes into a card, by more than it must to reach a pin on the card's edge.
pub(crate) fn passes_behind(curve: [Vec2; 4], card: Rect) -> bool {
    let inside = card.grown(-2.0);
    Rect::around(curve.map(|point| Rect::at(point, Vec2::ZERO))).is_some_and(|hull| hull.overlaps(inside))
        && {
            let mut points = Vec::new();
            sample(curve, 32, &mut points);
            points.into_iter().any(|point| inside.holds(point))
        }
}

/// Bends that lead a wire along a level lane, clear of every card; `None` if it needs none, or no lane is clear.
pub(crate) fn way_round(curve: [Vec2; 4], cards: &[Rect]) -> Option<Vec<Vec2>> {
    /// Only the lanes nearest to the wire are tried.
    const MOST_LANES: usize = 12;
    let blocked = Rect::around(cards.iter().copied().filter(|&card| passes_behind(curve, card)))?;
    let [start, .., finish] = curve;
    let between: Vec<Rect> =
        cards.iter().copied().filter(|card| card.max.x > start.x && card.min.x < finish.x).collect();
    let edges = between.iter().flat_map(|card| [card.min.y - LEADING / 2.0, card.max.y + LEADING / 2.0]);
    let mut lanes: Vec<f32> = [start.y, finish.y].into_iter().chain(edges).map(f32::round).collect();
    let detour = |lane: &f32| (lane - start.y).abs() + (lane - finish.y).abs();
    lanes.sort_by(|a, b| detour(a).total_cmp(&detour(b)));
    let spans = [[blocked.min.x, blocked.max.x], [start.x + GAP, finish.x - GAP]];
    let mut ways = lanes.into_iter().take(MOST_LANES).flat_map(|lane| {
        let spans =
            spans.into_iter().filter(|&[left, right]| start.x < left && left < right && right < finish.x);
        spans.map(move |[left, right]| {
            let bends = [(left, start.y), (right, finish.y)].into_iter().filter(|&(_, y)| y.round() != lane);
            bends.map(|(x, _)| Vec2::new(x, lane)).collect::<Vec<_>>()
        })
    });
    ways.find(|bends| {
        segments([(start, Vec2::X), (finish, Vec2::X)], bends)
            .all(|curve| between.iter().all(|&card| !passes_behind(curve, card)))
    })
}

/// Appends a curve's points, after its first, at `steps` even steps.
pub(crate) fn sample([a, b, c, d]: [Vec2; 4], steps: usize, points: &mut Vec<Vec2>) {
    points.extend((1..=steps).map(|step| {
        let (t, s) = (step as f32 / steps as f32, 1.0 - step as f32 / steps as f32);
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    }));
}
