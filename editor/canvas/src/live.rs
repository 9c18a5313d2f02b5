//! What a debugger has to show on a sheet. It changes nothing of the graph or its layout.

use std::collections::BTreeMap;

use glam::Vec2;
use wirework_graph::model::{Kind, NodeId};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::port::Port;
use crate::sheet::Sheet;

/// A breakpoint's dot: its middle, from the top left corner of its card, and its radius.
pub(crate) const DOT: (Vec2, f32) = (Vec2::new(-1.0, -2.0), 6.5);

/// How a breakpoint looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dot {
    /// It always stops.
    Plain,
    /// It has a condition, an entity or a count of hits.
    Conditional,
    /// It is switched off.
    Off,
}

/// How often a node has run.
#[derive(Clone, Copy, Debug)]
pub struct Runs {
    /// In all.
    pub count: u64,
    /// From 1 if it has just run, to 0 if that was long ago.
    pub glow: f32,
    /// The node that ran before it then.
    pub from: Option<NodeId>,
}

/// All of that, by node.
#[derive(Clone, Debug, Default)]
pub struct Live {
    /// The breakpoints.
    pub dots: BTreeMap<NodeId, Dot>,
    /// The step that is about to run.
    pub next: Option<NodeId>,
    /// The calls that it is inside.
    pub callers: Vec<NodeId>,
    /// The steps and heads that have run, and the states that have been entered.
    pub runs: BTreeMap<NodeId, Runs>,
    /// By node and output: its last value, and whether that is of the latest tick.
    pub values: BTreeMap<(NodeId, String), (String, bool)>,
    /// How many instances a state is active in, or how many runs wait at a step.
    pub present: BTreeMap<NodeId, usize>,
    /// A step's time, as a share of the slowest's and in words.
    pub heat: BTreeMap<NodeId, (f32, String)>,
    /// Seconds that go by while the game plays, by which pulses travel.
    pub clock: f32,
}

impl Sheet {
    /// Shows these from now on.
    pub fn set_live(&mut self, live: Live) {
        self.live = live;
    }

    /// What is shown.
    pub fn live(&self) -> &Live {
        &self.live
    }

    /// Every node that has a key, by that.
    pub fn nodes_by_key(&self) -> BTreeMap<&str, NodeId> {
        self.index.keys.iter().map(|(&id, key)| (key.as_str(), id)).collect()
    }

    /// Whether a run can be stopped at a card.
    pub fn takes_breakpoint(&self, id: NodeId) -> bool {
        self.graph.get(id).is_some_and(|node| {
            self.is_step(id)
                || node.kind.starts_flow()
                || matches!(node.kind, Kind::State(_) | Kind::Action(_))
        })
    }

    /// Where the dot of each card in view that takes one is, or would be.
    pub fn dot_places(&self) -> impl Iterator<Item = (NodeId, Rect)> {
        let cards = self.cards.iter().filter(|&(&id, _)| self.takes_breakpoint(id));
        cards.map(|(&id, card)| (id, Rect::at(card.rect.min + DOT.0, Vec2::ZERO).grown(DOT.1 + 1.0)))
    }

    /// The last value on a pin, and whether that is of the latest tick.
    pub fn value_on(&self, port: &Port) -> Option<(&str, bool)> {
        let (node, pin) = match port {
            Port::Output(node, pin) => (*node, pin.as_str()),
            Port::Input(slot) => self.source(slot)?,
            _ => return None,
        };
        self.live.values.get(&(node, pin.to_owned())).map(|(value, is_fresh)| (value.as_str(), *is_fresh))
    }
}
