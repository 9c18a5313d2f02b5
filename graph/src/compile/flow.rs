//! Lays out the steps of a handler, a function, a loop's body or a fork's branch.
//!
//! Steps are compiled down the dominator tree, so that at each one the compiler knows exactly which
//! others have certainly run, and whose outputs may therefore be read.

use std::collections::BTreeMap;

use super::Compiler;
use super::code::Label;
use crate::bytecode::Instruction;
use crate::model::{Flow, Kind, NodeId};

/// How deeply loops and forks may nest.
const MAX_LOOP_NESTING: usize = 64;

/// A loop or a fork, whose inside is being compiled.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub node: NodeId,
    /// For a loop: where `continue` goes, and where `break` does.
    pub exits: Option<[Label; 2]>,
}

/// Where a step's flow outputs go.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub body: Label,
    pub next: Label,
    /// What is compiled right after the step, and so needs no jump.
    pub following: Label,
}

impl Compiler<'_> {
    /// Compiles all that flow reaches from `first`. Unwired outputs go to `end`, which must be placed next.
    pub(super) fn region(&mut self, first: Option<NodeId>, end: Label) {
        let Some(order) = first.and_then(|first| self.dominator_order(first)) else { return };
        let labels: BTreeMap<NodeId, Label> = order.iter().map(|&(id, _)| (id, self.code.label())).collect();
        let label = |to: Option<NodeId>| to.and_then(|to| labels.get(&to).copied()).unwrap_or(end);
        let base = self.learnt.len();
        for (index, &(id, depth)) in order.iter().enumerate() {
            if self.code.is_full() {
                break;
            }
            self.forget_since(base + depth);
            self.code.place(labels[&id]);
            let node = &self.graph[id];
            let following = label(order.get(index + 1).map(|&(id, _)| id));
            let outputs = self.step(
                id,
                Exits { body: label(node.flow(Flow::Body)), next: label(node.flow(Flow::Next)), following },
            );
            self.forget_since(base + depth);
            self.learn(id, outputs);
        }
        self.forget_since(base);
    }

    /// Compiles a loop's body or a fork's branch, and places `end` after it.
    pub(super) fn inside(&mut self, inner: Around, flow: Flow, end: Label) {
        if self.around.iter().any(|outer| outer.node == inner.node) {
            self.cycle(inner.node);
        } else if self.around.len() == MAX_LOOP_NESTING {
            self.error::<()>(
                inner.node,
                format!("loops and branches nest more than {MAX_LOOP_NESTING} deep"),
                "use fewer",
            );
        } else {
            self.around.push(inner);
            self.region(self.graph[inner.node].flow(flow), end);
            self.around.pop();
        }
        self.code.place(end);
        self.at(inner.node);
    }

    pub(super) fn go(&mut self, to: Label, exits: Exits) {
        if to != exits.following {
            self.code.emit(Instruction::Jump { to: to.into() });
        }
    }

    fn cycle(&mut self, id: NodeId) {
        self.error::<()>(
            id,
            "flow comes back to this step",
            "flow wires cannot form a circle; repeat with `loop`, `while` or `for`",
        );
    }

    /// The steps that follow one within its region. A loop's body and a fork's branches are regions of their own.
    fn onward(&self, id: NodeId) -> Vec<NodeId> {
        let node = &self.graph[id];
        let flows = node.kind.flows().into_iter().filter(|&flow| flow == Flow::Next || node.kind == Kind::If);
        flows.filter_map(|flow| node.flow(flow)).collect()
    }

    /// The region's steps, each after all that lead to it; `None` if they form a circle.
    fn topological_order(&mut self, first: NodeId) -> Option<Vec<NodeId>> {
        let mut finished: BTreeMap<NodeId, bool> = BTreeMap::from([(first, false)]);
        let mut order = Vec::new();
        let mut stack = vec![(first, self.onward(first))];
        while let Some((id, onward)) = stack.last_mut() {
            match onward.pop().map(|next| (next, finished.get(&next))) {
                None => {
                    finished.insert(*id, true);
                    order.push(*id);
                    stack.pop();
                }
                Some((_, Some(true))) => {}
                Some((next, Some(false))) => {
                    self.cycle(next);
                    return None;
                }
                Some((next, None)) => {
                    finished.insert(next, false);
                    stack.push((next, self.onward(next)));
                }
            }
        }
        order.reverse();
        Some(order)
    }

    /// The region's steps in preorder of the dominator tree, each with its depth there. That is a
    /// topological order too, so every jump within a region goes forward.
    fn dominator_order(&mut self, first: NodeId) -> Option<Vec<(NodeId, usize)>> {
        let order = self.topological_order(first)?;
        let rank: BTreeMap<NodeId, usize> = order.iter().enumerate().map(|(rank, &id)| (id, rank)).collect();
        let mut dominator: Vec<Option<usize>> = vec![None; order.len()];
        for (from, &id) in order.iter().enumerate() {
            for to in self.onward(id).into_iter().map(|to| rank[&to]) {
                let (mut a, mut b) = (from, dominator[to].unwrap_or(from));
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = dominator[*later].unwrap_or(0);
                }
                dominator[to] = Some(a);
            }
        }
        let mut children = vec![Vec::new(); order.len()];
        for (child, parent) in
            dominator.iter().enumerate().filter_map(|(child, parent)| Some((child, (*parent)?)))
        {
            children[parent].push(child);
        }
        let (mut preorder, mut stack) = (Vec::new(), vec![(0, 0)]);
        while let Some((rank, depth)) = stack.pop() {
            preorder.push((order[rank], depth));
            stack.extend(children[rank].iter().rev().map(|&child| (child, depth + 1)));
        }
        Some(preorder)
    }
}
