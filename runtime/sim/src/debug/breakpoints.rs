//! Where to stop, and whether to.

use std::sync::Arc;

use wirework_ecs::{Text, Type, Value};
use wirework_graph::debug::{Inquiry, NodeAt, Scope, Station};
use wirework_graph::model::Graph;
use wirework_graph::{Interface, Linked, Program, choose, suggest};

use super::guide::{Guide, Inspected};
use super::lookout::{Due, Noticed};
use super::{Debugger, Halt, Moment, Side, Spot};
use crate::features::names::EntityName;
use crate::{Error, Game};

/// A node of a graph's file, which is found again after the file has been edited.
#[derive(Clone, Debug)]
pub struct Bookmark {
    /// The file.
    pub file: Text,
    key: Text,
    graph: Arc<Graph>,
}

impl Bookmark {
    /// The node that has a key in a graph.
    pub fn new(file: &str, graph: Arc<Graph>, key: &str) -> Bookmark {
        Bookmark { file: file.into(), key: key.into(), graph }
    }

    /// The node's key in the graph that it was marked in.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The same node in another reading of its file, unless it is gone.
    pub fn moved_to(&self, graph: &Arc<Graph>) -> Option<Bookmark> {
        if Arc::ptr_eq(graph, &self.graph) {
            return Some(self.clone());
        }
        Some(Bookmark::new(&self.file, graph.clone(), graph.keys_since(&self.graph).get(&*self.key)?))
    }

    pub(super) fn find(&self, linked: &Linked) -> Option<NodeAt> {
        let (program, place) = linked.programs().iter().zip(0..).find(|(it, _)| *it.path() == self.file)?;
        let key = self.moved_to(program.source()?)?.key;
        Some(NodeAt { program: place, node: program.nodes().iter().position(|node| node.key == key)? as u32 })
    }
}

/// Somewhere to stop.
#[derive(Clone, Debug)]
pub struct Breakpoint {
    /// What its owner knows it by.
    pub number: u32,
    /// A step, the head of a handler or a function, or a state. With none, it stops at any node that is about to fault.
    pub node: Option<Bookmark>,
    /// An expression that has to be true, unless it is empty.
    pub condition: String,
    /// The name that the graph's entity has to have, unless it is empty.
    pub entity: String,
    /// The first of its hits that stops the game, counted from 1.
    pub from_hit: u64,
    /// Whether it is in use.
    pub is_enabled: bool,
}

impl Breakpoint {
    /// One that always stops.
    pub fn new(number: u32, node: Option<Bookmark>) -> Breakpoint {
        Breakpoint {
            number,
            node,
            condition: String::new(),
            entity: String::new(),
            from_hit: 1,
            is_enabled: true,
        }
    }
}

pub(super) struct Armed {
    pub breakpoint: Breakpoint,
    hits: u64,
    /// The latest hit that has been counted, so that running the past again counts none twice.
    counted: Option<Moment>,
    /// The hit from which it stops.
    first: Option<Moment>,
}

impl Armed {
    /// Counts a hit, and says whether it is one to stop at.
    fn count(&mut self, moment: Moment) -> bool {
        if self.counted < Some(moment) {
            (self.hits, self.counted) = (self.hits + 1, Some(moment));
            self.first = self.first.or((self.hits >= self.breakpoint.from_hit).then_some(moment));
        }
        self.breakpoint.from_hit <= 1 || self.first.is_some_and(|first| first <= moment)
    }
}

fn condition(
    guide: &mut Guide,
    inspected: &dyn Inspected,
    text: &str,
    scope: &Scope,
) -> Result<Inquiry, Error> {
    match guide.expression(inspected, text, scope)? {
        inquiry if *inquiry.ty() == Type::Bool => Ok(inquiry),
        other => Err(Error(format!("a condition is true or false, but this is of the type {}", other.ty()))),
    }
}

impl Breakpoint {
    fn holds(&self, guide: &mut Guide, inspected: &mut dyn Inspected, scope: &Scope) -> Result<bool, Error> {
        let entity = self.entity.trim();
        if !entity.is_empty()
            && inspected
                .owner_name(scope.owner)
                .is_none_or(|name| name.to_lowercase() != entity.to_lowercase())
        {
            return Ok(false);
        } else if self.condition.trim().is_empty() {
            return Ok(true);
        }
        let inquiry = condition(guide, inspected, &self.condition, scope)?;
        Ok(inspected.answer(&inquiry, scope).map_err(|refusal| Error(refusal.0))? == Value::Bool(true))
    }
}

impl Game {
    fn graphs_with_text(&self) -> impl Iterator<Item = &Program> {
        self.linked
            .programs()
            .iter()
            .chain(self.controls.linked.programs())
            .filter(|it| it.source().is_some())
    }

    /// The file of the graph that a user means, who may leave out its folder and its ending.
    pub fn graph_named(&self, typed: &str) -> Result<&Text, Error> {
        let paths: Vec<Text> = self.graphs_with_text().map(|it| it.path().clone()).collect();
        let names: Vec<Text> = paths.iter().map(|path| Interface::name_of(path)).collect();
        // A game's own graph comes before a behaviour of its name.
        let name = Interface::name_of(&typed.trim().replace('\\', "/")).to_lowercase();
        let found = choose(typed, &paths).or_else(|| names.iter().position(|it| it.to_lowercase() == name));
        let program = found.and_then(|place| self.graphs_with_text().nth(place));
        program
            .map(Program::path)
            .ok_or_else(|| Error(format!("there is no graph `{typed}`; {}", suggest(typed, &names))))
    }

    /// What is amiss with the entity that a breakpoint is for, if no level or prefab has one of that name.
    pub fn doubt_about(&self, Breakpoint { entity, .. }: &Breakpoint) -> Option<String> {
        let (names, typed) = (self.names.environment.assets(EntityName::KIND), entity.trim());
        let is_known = typed.is_empty() || names.iter().any(|it| it.to_lowercase() == typed.to_lowercase());
        (!is_known).then(|| format!("no entity is called `{typed}`; {}", suggest(typed, names)))
    }

    /// The first step, or else head or state, on a line of a graph, or on the next line that has one.
    pub fn bookmark(&self, graph: &str, line: u32) -> Result<(Bookmark, Spot), Error> {
        let file = self.graph_named(graph)?;
        let found = self.graphs_with_text().find(|it| it.path() == file).and_then(|program| {
            let is_head = |node| program.stations().any(|other| other == (node, Station::Head));
            let stations = program.stations().filter(|&(node, it)| it != Station::Step || !is_head(node));
            let later = stations
                .map(|(node, it)| (&program.nodes()[node as usize], it))
                .filter(|(it, _)| it.line >= line);
            let (node, _) = later.min_by_key(|&(node, station)| (node.line, station))?;
            let spot = Spot { file: file.clone(), line: node.line, key: node.key.clone() };
            Some((Bookmark::new(file, program.source()?.clone(), &node.key), spot))
        });
        found.ok_or_else(|| Error(format!("{file} has no node on line {line} or after it")))
    }
}

impl Debugger {
    /// Replaces the breakpoints. One that has the number of an old one keeps its count of hits.
    pub fn set_breakpoints(&mut self, breakpoints: &[Breakpoint]) {
        let armed = |breakpoint: &Breakpoint| {
            let old = self.breakpoints.iter().find(|old| old.breakpoint.number == breakpoint.number);
            let first =
                old.filter(|old| old.breakpoint.from_hit == breakpoint.from_hit).and_then(|old| old.first);
            let (hits, counted) = old.map_or((0, None), |old| (old.hits, old.counted));
            Armed { breakpoint: breakpoint.clone(), hits, counted, first }
        };
        self.breakpoints = breakpoints.iter().map(armed).collect();
        self.brief_lookouts();
    }

    /// Where a breakpoint's node is in the game as it now runs.
    pub fn spot_of(&self, breakpoint: &Breakpoint) -> Option<Spot> {
        let node = breakpoint.node.as_ref()?;
        self.guides.iter().find_map(|guide| Some(Spot::of(&guide.linked, node.find(&guide.linked)?)))
    }

    /// How often a breakpoint has been met with its condition true.
    pub fn hits(&self, number: u32) -> u64 {
        self.breakpoints.iter().find(|it| it.breakpoint.number == number).map_or(0, |it| it.hits)
    }

    /// Whether a breakpoint's condition makes sense at its node.
    pub fn check_condition(&mut self, breakpoint: &Breakpoint) -> Result<(), Error> {
        for side in
            [Side::Game, Side::Controls].into_iter().filter(|_| !breakpoint.condition.trim().is_empty())
        {
            let (inspected, guide, _) = self.parts(side);
            if let Some(node) = breakpoint.node.as_ref().and_then(|node| node.find(&guide.linked)) {
                let scope = Scope::at_node(&guide.linked.programs()[node.program as usize], node);
                condition(guide, inspected, &breakpoint.condition, &scope)?;
            }
        }
        Ok(())
    }

    pub(super) fn has_breakpoints(&self) -> bool {
        self.breakpoints.iter().any(|it| it.breakpoint.is_enabled)
    }

    /// What the future held has changed, so its hits are yet to be counted.
    pub(super) fn forget_hits(&mut self) {
        for armed in &mut self.breakpoints {
            (armed.counted, armed.first) =
                (armed.counted.min(Some(self.at)), armed.first.filter(|&it| it <= self.at));
        }
    }

    /// Judges all that a side's lookout has noticed. Gives the first reason to stop, and the moment to stop at.
    pub(super) fn hit(&mut self, side: Side) -> Option<(Moment, Halt)> {
        let now = if side == Side::Game { self.at } else { self.lookouts[side as usize].asked };
        let mut breakpoints = std::mem::take(&mut self.breakpoints);
        let (inspected, guide, lookout) = self.parts(side);
        let mut stop = None;
        for Due { node, subject, what, moment } in std::mem::take(&mut lookout.due) {
            let scope = match what {
                Noticed::Step => inspected.machine().call_stack().next(),
                _ => inspected.machine().scope_of(subject.instance),
            };
            let (scope, moment) = (scope.unwrap_or(Scope::of_entity(subject.owner)), moment.unwrap_or(now));
            for (place, armed) in breakpoints.iter_mut().enumerate() {
                let (breakpoint, number) = (&armed.breakpoint, armed.breakpoint.number);
                let is_here = match what {
                    Noticed::Fault(_) => breakpoint.is_enabled && breakpoint.node.is_none(),
                    _ => guide.stops.contains(&(node, place)),
                };
                let halt = match is_here.then(|| breakpoint.holds(guide, inspected, &scope)) {
                    Some(Err(error)) => Halt::BadCondition(number, error.to_string()),
                    Some(Ok(true)) if armed.count(moment) => match &what {
                        Noticed::Step => Halt::Breakpoint(number),
                        Noticed::State => Halt::State(
                            number,
                            Spot::of(&guide.linked, node),
                            inspected.owner_name(subject.owner),
                        ),
                        Noticed::Fault(message) => Halt::Fault(message.clone()),
                    },
                    _ => continue,
                };
                stop.get_or_insert((moment, halt));
            }
        }
        self.breakpoints = breakpoints;
        stop
    }
}
