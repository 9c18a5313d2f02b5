//! The debugger's core.

mod breakpoints;
mod editing;
mod looking;
mod travel;

use wirework_sim::debug::{Breakpoint, Debugger, Halt, Motion, Vantage};

use crate::fixture::*;

fn debug(entities: &str, graph: &str) -> Debugger {
    Debugger::new(level(entities, graph))
}

/// A level with these entities, each of which has the graph `thing`.
fn debug_things(names: &[&str], graph: &str) -> Debugger {
    let level: String =
        names.iter().map(|name| format!("[entities.{name}]\ngraphs = 'graphs/thing.wire'\n")).collect();
    Debugger::new(session(&[("levels/main.toml", &level), ("graphs/thing.wire", graph)]))
}

#[track_caller]
fn finish(debugger: &mut Debugger) -> Halt {
    for _ in 0..20_000 {
        if let Some(halt) = debugger.halt() {
            return halt.clone();
        }
        debugger.work();
    }
    panic!("it is still going at {}", debugger.moment());
}

#[track_caller]
fn go(debugger: &mut Debugger, motion: Motion) -> Halt {
    debugger.go(motion);
    finish(debugger)
}

#[track_caller]
fn print(debugger: &mut Debugger, expression: &str) -> String {
    debugger.evaluate(expression, Vantage::Here).unwrap()
}

/// The key of the next step, and its entity.
fn here(debugger: &Debugger) -> String {
    let call = debugger.call_stack().next();
    call.map(|it| {
        format!("{}{}", it.step.key, it.owner_name.map(|name| format!(" @{name}")).unwrap_or_default())
    })
    .unwrap_or_default()
}

fn breakpoint(debugger: &Debugger, graph: &str, line: u32) -> Breakpoint {
    Breakpoint::new(line, Some(debugger.session().simulation().game().bookmark(graph, line).unwrap().0))
}

fn hash(debugger: &Debugger) -> u64 {
    debugger.session().simulation().hash()
}
