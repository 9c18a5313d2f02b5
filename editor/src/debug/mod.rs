//! The debugger's panels, its buttons and timeline, and what it shows on the canvas. All that they show is asked of
//! `wirework_sim::debug` in each frame; what is kept here outlasts a play.

mod breakpoints;
mod live;
mod overview;
mod panel;
mod profiler;
mod steps;
mod timeline;
mod trace;
mod values;

use wirework_ecs::Entity;
use wirework_project::{FileKind, Place};
use wirework_sim::debug::{Moment, Motion, Spot, Vantage};

pub(crate) use self::breakpoints::Breakpoints;
pub(crate) use self::live::Overlay;
pub(crate) use self::overview::Overview;
pub(crate) use self::panel::DebugPanel;
pub(crate) use self::profiler::Profiler;
pub(crate) use self::steps::{REPLAYS, debug_menu, step_buttons, step_shortcut};
pub(crate) use self::timeline::timeline;
pub(crate) use self::trace::TracePanel;
use crate::play::Script;

/// What the user asks of the debugger.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    Go(Motion),
    Back,
    /// Back to the last breakpoint.
    Reverse,
    /// To a moment, and to the node there if there is one.
    Goto(Moment, Option<Spot>),
    /// Has the devices play on from here.
    TakeOver,
    Assign(String, Vantage),
    FindChange(String, Reader),
    Watch(String, Reader),
    Inspect(Entity),
    /// Shows only this entity's runs on the canvas, or with `None` everyone's.
    Single(Option<Entity>),
    /// By a graph's file and a node's key.
    ToggleBreakpoint(String, String),
    ToggleFaults,
    SaveReplay,
    SaveScenario,
    /// Plays this from its beginning.
    Open(Script),
}

/// From where an expression is read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reader {
    At(Vantage),
    /// The graph in this file: in the call that has stopped if that is in it, and else on the entity that is shown.
    Graph(String),
}

/// Where the editor shows a node. A derived field has only a line.
pub(crate) fn place_of(spot: &Spot) -> Place {
    match FileKind::of(&spot.file) {
        FileKind::Level | FileKind::Prefab => Place::Line(spot.file.to_string(), spot.line as usize),
        _ => Place::Nodes(spot.file.to_string(), vec![spot.key.to_string()]),
    }
}

/// A node's key, for a user.
fn title(key: &str) -> String {
    key.replace('/', " › ")
}

/// `creature, on rat`.
fn whereabouts(spot: &Spot, owner: Option<&String>) -> String {
    let graph = wirework_graph::Interface::name_of(&spot.file);
    owner.filter(|name| **name != *graph).map_or(graph.to_string(), |name| format!("{graph}, on {name}"))
}
