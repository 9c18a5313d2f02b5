//! What each function does beside giving its outputs.
//!
//! It is read off the nodes, without types, so that it is known before anything is compiled.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Catalog, PinType, Role};
use crate::environment::Environment;
use crate::interface::{Function, Interface};
use crate::model::{Flow, Graph, Kind, NodeId, Source, pin};

/// Adds to the functions' effects, and says whether there was anything to add.
pub(crate) fn find_effects(
    functions: &mut [Function],
    graph: &Graph,
    catalog: &Catalog,
    environment: &Environment,
) -> bool {
    let own: BTreeMap<&str, usize> = graph.functions().map(|(name, _)| name).zip(0..).collect();
    let variables: BTreeSet<&str> =
        graph.items.iter().filter_map(|item| graph[item.node()].kind.declares()).collect();
    let has_states = graph.states().next().is_some();
    let (mut callers, mut found) = (vec![Vec::new(); functions.len()], Vec::new());
    for (index, (_, head)) in graph.functions().enumerate() {
        let (mut steps, mut nodes) = (BTreeSet::new(), BTreeSet::new());
        graph.reach(&mut steps, graph[head].flow(Flow::Next), false);
        graph.reach(&mut nodes, steps, true);
        let [mut changes, mut waits, mut needs_instance] = [false; 3];
        for id in nodes {
            match &graph[id].kind {
                Kind::Assign(_) => changes |= !is_local(graph, id, pin::TARGET, environment),
                Kind::Stop | Kind::Go(_) => changes = true,
                Kind::Fork(..) => waits = true,
                Kind::Get(name) => {
                    needs_instance |= variables.contains(name.as_str()) || (has_states && name == "state")
                }
                Kind::Call(name) if let Some(&callee) = own.get(name.as_str()) => callers[callee].push(index),
                Kind::Call(name) if let Some((of, name)) = name.split_once('.') => {
                    for (_, callee) in
                        environment.graphs_named(of).filter_map(|(_, other)| other.function(name))
                    {
                        (changes, waits) = (changes | callee.changes, waits | callee.waits);
                    }
                }
                Kind::Call(name) if let Some(node) = catalog.find(name) => {
                    let first = node.inputs.first();
                    let changes_local = first
                        .is_some_and(|pin| pin.is_changed && is_local(graph, id, &pin.name, environment));
                    changes |= node.role != Role::Pure && !(changes_local && node.reads == Some(""));
                    waits |= node.role == Role::Lasting;
                    needs_instance |=
                        node.role == Role::Latch || first.is_some_and(|pin| pin.ty == PinType::State);
                }
                _ => {}
            }
        }
        found.push((index, [changes | waits, waits, needs_instance]));
    }
    let effects = |function: &Function| [function.changes, function.waits, function.needs_instance];
    // What is already known has to reach callers too, as `callers` is new.
    let (before, mut seen) = (functions.iter().map(effects).collect::<Vec<_>>(), BTreeSet::new());
    while let Some((index, [changes, waits, needs_instance])) = found.pop() {
        let function = &mut functions[index];
        function.changes |= changes;
        function.waits |= waits;
        function.needs_instance |= needs_instance;
        if function.changes {
            function.declaration.role = if function.waits { Role::Lasting } else { Role::Step };
        }
        if seen.insert((index, effects(function))) {
            found.extend(callers[index].iter().map(|&caller| (caller, effects(function))));
        }
    }
    !functions.iter().map(effects).eq(before)
}

/// Whether an input is wired to a variable of the run, or to a part of one that is reached through no entity.
fn is_local(graph: &Graph, id: NodeId, pin: &str, environment: &Environment) -> bool {
    let source = |id: NodeId, pin: &str| {
        if let Source::Wire(from, _) = graph[id].input(pin)?.source { Some(from) } else { None }
    };
    let (mut at, mut after, mut seen) = (source(id, pin), None, BTreeSet::new());
    while let Some(id) = at.filter(|&id| seen.insert(id)) {
        at = match &graph[id].kind {
            Kind::Local(_) => return true,
            Kind::Field(name) => {
                let has = |other: &Interface| after.and_then(|name| other.variable(name)).is_some();
                if after.is_some()
                    && (environment.registry().find(name).is_some()
                        || environment.graphs_named(name).any(|(_, other)| has(other)))
                {
                    return false;
                }
                after = Some(name);
                source(id, pin::OF)
            }
            Kind::Index => source(id, pin::LIST),
            Kind::Value => source(id, pin::VALUE),
            _ => None,
        };
    }
    false
}
