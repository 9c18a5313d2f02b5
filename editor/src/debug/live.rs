//! Turns what the debugger knows of a graph into marks on its sheet.

use std::time::Duration;

use wirework_canvas::{Live, Runs, Sheet};
use wirework_ecs::Entity;
use wirework_project::Project;
use wirework_sim::TICKS_PER_SECOND;
use wirework_sim::debug::{Debugger, Halt, Ranked, Spot};

use super::Breakpoints;
use super::profiler::milliseconds;

/// How many ticks a wire glows for.
const AFTERGLOW: f32 = 30.0;
/// A node that takes less than this share of the slowest's time is not marked.
const COOLEST: f32 = 0.02;

/// All that graphs' tabs are told of the debugger.
#[derive(Clone, Copy)]
pub(crate) struct Overlay<'a> {
    pub breakpoints: &'a Breakpoints,
    pub debugger: Option<&'a Debugger>,
    /// The only entity whose runs are shown.
    pub single: Option<Entity>,
    /// The steps by their time, if that is wanted.
    pub heat: &'a [Ranked<Spot>],
}

impl Overlay<'_> {
    pub(crate) fn live(&self, file: &str, sheet: &Sheet, project: &Project) -> Live {
        let mut dots = self.breakpoints.dots(file).peekable();
        if self.debugger.is_none() && dots.peek().is_none() {
            return Live::default();
        }
        let nodes = sheet.nodes_by_key();
        let dots = dots.filter_map(|(key, dot)| Some((*nodes.get(key)?, dot))).collect();
        let Some((debugger, seen)) = self.debugger.and_then(|it| Some((it, it.liveness(file)?))) else {
            return Live { dots, ..Live::default() };
        };
        let is_same = project
            .loaded()
            .game
            .as_ref()
            .is_some_and(|it| it.is_same_as(debugger.session().simulation().game()));
        let renamed = (!is_same).then(|| sheet.graph().keys_since(&seen.graph));
        let node =
            |key: &str| nodes.get(renamed.as_ref().map_or(Some(key), |it| Some(it.get(key)?))?).copied();
        let of_spot = |spot: &Spot| node(&spot.key).filter(|_| *spot.file == *file);

        let is_stopped = debugger.halt().is_some();
        // While the game stands still, only what has just run is lit.
        let glow =
            |age: u64| if is_stopped { f32::from(age == 0) } else { (1.0 - age as f32 / AFTERGLOW).max(0.0) };
        let runs = seen.tallies.iter().filter_map(|(key, it)| {
            Some((
                node(key)?,
                Runs { count: it.runs, glow: glow(it.age), from: it.from.as_deref().and_then(node) },
            ))
        });
        let values = seen.pins.iter().filter_map(|((key, pin), (value, age))| {
            Some(((node(key)?, pin.to_string()), (value.clone(), glow(*age) > 0.0)))
        });
        let mut calls =
            debugger.call_stack().filter(|_| is_stopped).take(100).map(|call| of_spot(&call.step));
        let next = match debugger.halt() {
            Some(Halt::State(_, state, _)) => of_spot(state),
            _ => calls.next().flatten(),
        };
        let slowest = self.heat.first().map_or(Duration::MAX, |it| it.mean);
        let heat = self
            .heat
            .iter()
            .map(|it| (it, it.mean.div_duration_f32(slowest)))
            .take_while(|&(_, share)| share >= COOLEST);
        Live {
            dots,
            next,
            callers: calls.flatten().collect(),
            runs: runs.collect(),
            values: values.collect(),
            present: seen.present.iter().filter_map(|(key, &count)| Some((node(key)?, count))).collect(),
            heat: heat
                .filter_map(|(it, share)| Some((of_spot(&it.what)?, (share, milliseconds(it.mean)))))
                .collect(),
            clock: (debugger.moment().tick % 3600) as f32 / TICKS_PER_SECOND as f32,
        }
    }
}
