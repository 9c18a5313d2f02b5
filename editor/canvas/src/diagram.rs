//! Where a level's states go when they arrange themselves.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};
use wirework_graph::model::NodeId;
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::arrange::Arrangement;
use crate::sheet::Sheet;

/// Between one state and the next, which leaves room for an arrow's label.
const SPACING: Vec2 = Vec2::new(184.0, 88.0);
/// More states than this stay in the order in which they lead to one another.
const MOST_UNTANGLED: usize = 12;

impl Sheet {
    /// Lays states of one level out on a grid, so that their arrows are short and seldom cross.
    pub(crate) fn arrange_states(&self, states: &[NodeId]) -> Arrangement {
        let onward = |state: NodeId| {
            let leaving = self.transitions.iter().filter(move |it| it.from.contains(&state));
            leaving.flat_map(|it| &it.to).copied().filter(|to| states.contains(to))
        };
        let (mut order, mut stack): (Vec<NodeId>, Vec<NodeId>) =
            (Vec::new(), states.iter().rev().copied().collect());
        while let Some(state) = stack.pop() {
            if !order.contains(&state) {
                order.push(state);
                stack.extend(onward(state).rev());
            }
        }
        let across = if order.len() <= 2 { 2 } else { (order.len() - 1).isqrt() + 1 };
        let to_and_fro = |nth: usize| {
            let (row, place) = (nth / across, nth % across);
            IVec2::new(if row % 2 == 0 { place } else { across - 1 - place } as i32, row as i32)
        };
        let mut cells: Vec<IVec2> = (0..order.len().next_multiple_of(across)).map(to_and_fro).collect();
        if order.len() <= MOST_UNTANGLED {
            let mut arrows = BTreeSet::new();
            for (from, &state) in order.iter().enumerate() {
                let ends = onward(state).filter_map(|to| order.iter().position(|&it| it == to));
                arrows.extend(ends.filter(|&to| to != from).map(|to| [from.min(to), from.max(to)]));
            }
            cells = untangled(&cells, order.len(), &Vec::from_iter(arrows));
            // It is read from the left.
            if 2 * cells[0].x >= across as i32 {
                cells.iter_mut().for_each(|it| it.x = -it.x);
            }
        }
        let size = |id: &NodeId| self.cards[id].rect.size();
        let cell = order.iter().map(size).fold(Vec2::ZERO, Vec2::max);
        let corner = cells[..order.len()].iter().copied().fold(IVec2::MAX, IVec2::min);
        let mut arrangement = Arrangement::default();
        for (id, &at) in order.iter().zip(&cells) {
            let at = (at - corner).as_vec2() * (cell + SPACING) + (cell - size(id)) / 2.0;
            arrangement.rects.insert(*id, Rect::at(at.round(), size(id)));
        }
        arrangement
    }

    /// What holds the level's states and their arrows' labels, if there are enough of them to be its gist.
    pub fn diagram(&self) -> Option<Rect> {
        let states: Vec<Rect> =
            self.cards.iter().filter(|it| self.is_state(*it.0)).map(|it| it.1.rect).collect();
        let labels = self.arrow_labels().map(|(_, plate)| plate);
        Rect::around(states.iter().copied().chain(labels)).filter(|_| states.len() > 2)
    }
}

/// Swaps cells for as long as that helps, from several starts. The first `count` are those of states.
fn untangled(cells: &[IVec2], count: usize, arrows: &[[usize; 2]]) -> Vec<IVec2> {
    let pairs = || (0..count).flat_map(|a| (a + 1..cells.len()).map(move |b| (a, b)));
    let improved = |turn: usize| {
        let mut cells = cells.to_vec();
        cells.rotate_left(turn);
        let (mut least, mut before) = (tangle(&cells[..count], arrows), i32::MAX);
        while std::mem::replace(&mut before, least) > least {
            for (a, b) in pairs() {
                cells.swap(a, b);
                match tangle(&cells[..count], arrows) {
                    less if less < least => least = less,
                    _ => cells.swap(a, b),
                }
            }
        }
        (least, cells)
    };
    (0..cells.len()).map(improved).min_by_key(|it| it.0).map_or(Vec::new(), |it| it.1)
}

/// How hard a diagram is to read: by its arrows' lengths, their crossings, the states in their way, and how far in its first state is.
fn tangle(cells: &[IVec2], arrows: &[[usize; 2]]) -> i32 {
    let side = |[a, b]: [IVec2; 2], point: IVec2| (b - a).perp_dot(point - a).signum();
    let splits = |line: [IVec2; 2], [a, b]: [IVec2; 2]| side(line, a) * side(line, b) < 0;
    let mut sum = cells[0].element_sum();
    for (nth, arrow) in arrows.iter().enumerate() {
        let line @ [a, b] = arrow.map(|it| cells[it]);
        let earlier = arrows[..nth].iter().map(|other| other.map(|it| cells[it]));
        let crossings = earlier.filter(|&other| splits(line, other) && splits(other, line)).count();
        let in_way = cells.iter().filter(|&&it| side(line, it) == 0 && (it - a).dot(it - b) < 0).count();
        sum += 2 * a.distance_squared(b) + 12 * (crossings + in_way) as i32;
    }
    sum
}
