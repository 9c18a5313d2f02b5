//! What a graph offers the others: its variables and its functions.
//!
//! A function's effects are read off its nodes, without types, so that they are known before anything is compiled.

use std::collections::BTreeSet;

use wirework_ecs::{Text, Type};

use crate::catalog::{Catalog, Declaration, Fallback, Pin, PinType, Role};
use crate::compile::variables_of;
use crate::environment::Environment;
use crate::model::{Flow, Graph, Kind, NodeId, Source, pin};
use crate::program::Variable;

/// A graph as the others see it.
#[derive(Clone, Debug)]
pub struct Interface {
    /// Its file.
    pub path: Text,
    /// What other graphs call it.
    pub name: Text,
    /// Its variables, as far as they could be worked out.
    pub variables: Vec<Variable>,
    /// Its functions, in file order.
    pub functions: Vec<Function>,
    /// Whether that is all of them, so that any other name is surely wrong.
    pub is_whole: bool,
}

/// A function of a graph.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its node, as its own graph uses it. A pin whose type is unknown takes anything.
    pub declaration: Declaration,
    /// Whether it changes anything but its own variables.
    pub changes: bool,
    /// Whether it may wait.
    pub waits: bool,
    /// Whether it uses its graph's variables, so that the graph has to be on something.
    pub needs_instance: bool,
}

impl Interface {
    /// What other graphs call the graph in a file: its name without folders or ending, with `_` for spaces and dashes.
    pub fn name_of(path: &str) -> Text {
        let file = path.rsplit('/').next().unwrap_or(path);
        file.rsplit_once('.').map_or(file, |(stem, _)| stem).replace([' ', '-'], "_").into()
    }

    pub(crate) fn function(&self, name: &str) -> Option<(usize, &Function)> {
        self.functions.iter().enumerate().find(|(_, function)| function.declaration.name == name)
    }

    /// The node by which another graph calls one of its functions.
    pub fn declaration(&self, function: &Function) -> Declaration {
        let entity = Pin { fallback: Fallback::Optional, ..Pin::new(pin::SELF, PinType::Is(Type::Entity)) };
        let mut declaration = function.declaration.clone();
        declaration.name = format!("{}.{}", self.name, declaration.name).into();
        declaration.inputs.insert(0, entity);
        declaration
    }
}

impl Environment {
    /// Lets graphs use one another's variables and functions. `graphs` are in the order in which they will be linked,
    /// each by its path and its [name](Interface::name_of); `None` stands for one that cannot be read.
    pub fn declare_graphs(&mut self, graphs: &[(&str, &str, Option<&Graph>)], catalog: &Catalog) {
        let interface = |&(path, name, graph): &(&str, &str, Option<&Graph>)| Interface {
            path: path.into(),
            name: name.into(),
            variables: Vec::new(),
            functions: graph.map(|graph| signatures(graph, self)).unwrap_or_default(),
            is_whole: false,
        };
        let mut interfaces: Vec<Interface> = graphs.iter().map(interface).collect();
        // Each round carries effects, and variables' types, at least one graph further.
        for _ in 0..=3 * graphs.len() {
            self.graphs = interfaces.clone().into();
            let mut has_changed = false;
            for (interface, graph) in
                interfaces.iter_mut().zip(graphs).filter_map(|(it, graph)| Some((it, graph.2?)))
            {
                has_changed |= find_effects(&mut interface.functions, graph, catalog, self);
                if !interface.is_whole {
                    let known = interface.variables.len();
                    (interface.variables, interface.is_whole) = variables_of(graph, catalog, self);
                    has_changed |= interface.variables.len() != known;
                }
            }
            if !has_changed {
                break;
            }
        }
        self.graphs = interfaces.into();
    }
}

/// A graph's own functions.
pub(crate) fn functions_of(graph: &Graph, catalog: &Catalog, environment: &Environment) -> Vec<Function> {
    let mut functions = signatures(graph, environment);
    find_effects(&mut functions, graph, catalog, environment);
    functions
}

fn signatures(graph: &Graph, environment: &Environment) -> Vec<Function> {
    let signature = |(_, id): (&str, NodeId)| {
        let Kind::Function { name, inputs, outputs } = &graph[id].kind else { return None };
        let typed = |(name, ty): &(String, String)| {
            Pin::new(name, environment.parse_type(ty).map_or(PinType::Item, PinType::Is))
        };
        let input = |listed: &(String, String)| match typed(listed) {
            Pin { name, ty: PinType::Is(ty), .. } if graph[id].input(&name).is_some() => {
                let value = graph.constant(id, &name, &ty, environment).unwrap_or_else(|| ty.default_value());
                Pin { fallback: Fallback::Value(value), ..Pin::new(&name, PinType::Is(ty)) }
            }
            pin => pin,
        };
        let lines = graph[id].notes.above.iter().filter_map(|line| line.strip_prefix("##"));
        let role = if outputs.is_empty() { Role::Step } else { Role::Either };
        let declaration = Declaration {
            inputs: inputs.iter().map(input).collect(),
            outputs: outputs.iter().map(typed).collect(),
            ..lines.fold(Declaration::new(name, "Functions", role), Declaration::doc)
        };
        Some(Function { declaration, changes: false, waits: false, needs_instance: false })
    };
    graph.functions().filter_map(signature).collect()
}

/// Adds to the functions' effects, and says whether there was anything to add.
fn find_effects(
    functions: &mut [Function],
    graph: &Graph,
    catalog: &Catalog,
    environment: &Environment,
) -> bool {
    let own: std::collections::BTreeMap<&str, usize> =
        graph.functions().map(|(name, _)| name).zip(0..).collect();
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
                Kind::Race(_) | Kind::All(_) => waits = true,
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
                let has =
                    |other: &Interface| other.variables.iter().any(|it| Some(it.name.as_str()) == after);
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
