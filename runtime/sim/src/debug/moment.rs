//! When something happens, and at which node.

use std::fmt;

use wirework_ecs::Text;
use wirework_graph::Linked;
use wirework_graph::debug::NodeAt;

/// A point in a play, which is reached again by running from a keyframe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// How many ticks have been finished.
    pub tick: u64,
    /// Which step of the next tick is about to run, from 1; or 0 before the first.
    pub step: u64,
    /// How many instructions have run since that step began.
    pub instruction: u32,
}

impl Moment {
    /// When so many ticks have been finished, and the next has not begun.
    pub fn after(tick: u64) -> Moment {
        Moment { tick, ..Moment::default() }
    }

    /// Whether no tick is under way.
    pub fn is_between_ticks(self) -> bool {
        self == Moment::after(self.tick)
    }

    /// The tick that is under way, counted from 1; or else the one that has just ended.
    pub fn tick_under_way(self) -> u64 {
        self.tick + u64::from(!self.is_between_ticks())
    }

    pub(super) fn next_step(self) -> Moment {
        Moment { step: self.step + 1, instruction: 0, ..self }
    }

    pub(super) fn next_instruction(self) -> Moment {
        Moment { instruction: self.instruction + 1, ..self }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Moment { tick, step: 0, instruction: 0 } => write!(f, "after tick {tick}"),
            Moment { tick, step, instruction: 0 } => write!(f, "tick {}, step {step}", tick + 1),
            Moment { tick, step, instruction } => write!(f, "tick {}, step {step}+{instruction}", tick + 1),
        }
    }
}

/// A node, as the game that was being played had it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// Its graph's file; or for a derived field, its level's or prefab's.
    pub file: Text,
    /// Its line there.
    pub line: u32,
    /// Its key; or for a derived field, the field and its formula.
    pub key: Text,
}

impl Spot {
    pub(super) fn of(linked: &Linked, NodeAt { program, node }: NodeAt) -> Spot {
        let program = &linked.programs()[program as usize];
        let (node, label) = (&program.nodes()[node as usize], program.label());
        let key = if label.is_empty() { &node.key } else { label };
        Spot { file: program.path().clone(), line: node.line, key: key.clone() }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}, node `{}`", self.file, self.line, self.key)
    }
}
