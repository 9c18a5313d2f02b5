//! Compiled graphs with all that they were compiled against, to be run where there is no source.
//!
//! Bytecode numbers the nodes, fields, events and globals that it uses. An archive names them too, so it opens with any
//! library and environment that have them, in whatever order, and says which is missing otherwise.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wirework_ecs::{FieldId, Text, Type, Value};

use crate::bytecode::{NodeKind, Operand, Operation, Part};
use crate::catalog::{Catalog, Declaration};
use crate::environment::{Environment, Event, EventId, Global, GlobalId};
use crate::interface::Interface;
use crate::program::{Program, Trigger};
use crate::verify::Linked;

/// Programs, and what a game had declared for them. It holds no comments.
#[derive(Serialize, Deserialize)]
pub struct Archive {
    types: Vec<(Type, Value)>,
    globals: Vec<Global>,
    events: Vec<Event>,
    overheard: Vec<EventId>,
    assets: BTreeMap<Text, Option<Vec<Text>>>,
    interfaces: Vec<Interface>,
    /// Each node that is called, as its name and its pins.
    nodes: BTreeMap<NodeKind, String>,
    /// Each field that is used: its component's name, its own, and its type.
    fields: BTreeMap<FieldId, (Text, Text, Type)>,
    programs: Vec<Program>,
}

/// Why an [`Archive`] cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum InvalidArchive {
    /// The library or the environment lacks this.
    #[error("it needs {0}")]
    Needs(String),
    /// No game could have given it.
    #[error("its compiled graphs are damaged")]
    Damaged,
}

use InvalidArchive::{Damaged, Needs};

/// What a program can lead to.
#[derive(Default)]
pub struct Mentions<'a> {
    /// The programs whose functions and variables it uses.
    pub programs: Vec<usize>,
    /// The names of the library's nodes that it calls.
    pub nodes: Vec<&'a Text>,
    /// Its constants that are not plain.
    pub values: Vec<&'a Value>,
}

impl Program {
    /// What it can lead to.
    pub fn mentions(&self) -> Mentions<'_> {
        let values = self.variables.iter().filter_map(|variable| variable.first.as_ref()).collect();
        let mut mentions = Mentions { values, ..Mentions::default() };
        for operation in &self.operations {
            match operation {
                Operation::Constant { value, .. } => mentions.values.push(value),
                Operation::Call { call } | Operation::Change { call, .. } => mentions.nodes.push(&call.name),
                Operation::InvokeFar { program: Some(program), .. } => {
                    mentions.programs.push(*program as usize)
                }
                Operation::GetForeign { of, .. } | Operation::SetForeign { of, .. } => {
                    mentions.programs.push(of.program as usize)
                }
                _ => {}
            }
        }
        mentions
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(Part<'_>)) {
        self.code.visit(visitor);
        self.operations.visit(visitor);
        for routine in &mut self.routines {
            if let Trigger::Event(event) = &mut routine.trigger {
                event.visit(visitor);
            }
        }
    }
}

fn signature(declaration: &Declaration) -> String {
    let [inputs, outputs] = [&declaration.inputs, &declaration.outputs].map(|pins| {
        pins.iter().map(|pin| format!("{}: {}", pin.name, pin.ty)).collect::<Vec<_>>().join(", ")
    });
    format!("{}({inputs}) -> ({outputs})", declaration.name)
}

impl Archive {
    /// Of the programs that are `kept`, by their places. `environment` gives the names of the assets and the graphs.
    pub fn new(
        linked: &Linked,
        kept: &BTreeSet<usize>,
        catalog: &Catalog,
        environment: &Environment,
    ) -> Archive {
        // One that is left out keeps its place and its empty columns, as they are part of the state's hash.
        let program = |(place, program): (usize, &Program)| match kept.contains(&place) {
            true => program.clone(),
            false => {
                Program { columns: program.columns, held_columns: program.held_columns, ..Program::default() }
            }
        };
        let interface = |(place, it): (usize, &Interface)| {
            if kept.contains(&place) { it.clone() } else { Interface::default() }
        };
        let mut programs: Vec<Program> = linked.programs.iter().enumerate().map(program).collect();
        let (mut nodes, mut fields, registry) = (BTreeMap::new(), BTreeMap::new(), &linked.registry);
        let mut name = |part: Part<'_>| match part {
            Part::NodeKind(node) => _ = nodes.insert(*node, signature(&catalog.declarations()[node.index()])),
            Part::FieldId(id) if let Some(field) = registry.field_info(*id) => {
                fields.insert(
                    *id,
                    (registry.info(id.component()).name.clone(), field.name.clone(), field.ty.clone()),
                );
            }
            _ => {}
        };
        programs.iter_mut().for_each(|program| program.visit(&mut name));
        Archive {
            types: linked.types.clone(),
            globals: linked.globals.clone(),
            events: linked.events.clone(),
            overheard: linked.overheard.clone(),
            assets: environment.assets.clone(),
            interfaces: environment.graphs().iter().enumerate().map(interface).collect(),
            nodes,
            fields,
            programs,
        }
    }

    /// Adds what the game had declared to an environment that has what its host declares, and links the programs.
    pub fn open(
        mut self,
        catalog: &Catalog,
        environment: &mut Environment,
    ) -> Result<Linked, InvalidArchive> {
        let typed = self.types.iter().map(|(ty, value)| (ty, value));
        if !typed.chain(self.globals.iter().map(|it| (&it.ty, &it.first))).all(|(ty, value)| ty.admits(value))
        {
            return Err(Damaged);
        }
        let mut mentioned = self.programs.iter().flat_map(|program| program.mentions().programs);
        if self.interfaces.len() > self.programs.len() || mentioned.any(|it| it >= self.programs.len()) {
            return Err(Damaged);
        }
        self.types.into_iter().for_each(|(ty, default)| environment.add_type(ty, default));
        environment.assets.extend(self.assets);
        environment.set_graphs(self.interfaces);
        let globals = self
            .globals
            .into_iter()
            .map(|it| adopt_global(it, environment))
            .collect::<Result<Vec<_>, _>>()?;
        let events =
            self.events.into_iter().map(|it| adopt_event(it, environment)).collect::<Result<Vec<_>, _>>()?;
        for event in self.overheard {
            environment.let_level_overhear(*events.get(event.0 as usize).ok_or(Damaged)?);
        }
        let node = |(old, wanted): (NodeKind, String)| {
            let found = catalog
                .declarations()
                .iter()
                .position(|it| wanted.starts_with(&*it.name) && signature(it) == wanted);
            Ok((old, NodeKind(found.ok_or_else(|| Needs(format!("the node `{wanted}`")))? as u32)))
        };
        let nodes = self.nodes.into_iter().map(node).collect::<Result<BTreeMap<_, _>, _>>()?;
        let registry = environment.registry();
        let field = |(old, (component, name, ty)): (FieldId, (Text, Text, Type))| {
            let mut fields = registry.find(&component).into_iter().flat_map(|id| registry.fields(id));
            let found = fields.find(|(_, field)| field.name == name && field.ty == ty);
            Ok((old, found.ok_or_else(|| Needs(format!("the field `{component}.{name}: {ty}`")))?.0))
        };
        let fields = self.fields.into_iter().map(field).collect::<Result<BTreeMap<_, _>, _>>()?;

        let mut is_named = true;
        let mut renumber = |part: Part<'_>| {
            let renumbered = match part {
                Part::GlobalId(id) => globals.get(id.0 as usize).map(|&new| *id = new),
                Part::EventId(id) => events.get(id.0 as usize).map(|&new| *id = new),
                Part::NodeKind(id) => nodes.get(id).map(|&new| *id = new),
                Part::FieldId(id) => fields.get(id).map(|&new| *id = new),
                _ => Some(()),
            };
            is_named &= renumbered.is_some();
        };
        self.programs.iter_mut().for_each(|program| program.visit(&mut renumber));
        Linked::new(self.programs, catalog, environment).ok().filter(|_| is_named).ok_or(Damaged)
    }
}

fn adopt_global(global: Global, environment: &mut Environment) -> Result<GlobalId, InvalidArchive> {
    match environment.global(&global.path) {
        Some((id, known)) if known.ty == global.ty => Ok(id),
        None if global.writable || global.constant => Ok(environment.add_global(global)),
        _ => Err(Needs(format!("the value `{}: {}`", global.path, global.ty))),
    }
}

fn adopt_event(event: Event, environment: &mut Environment) -> Result<EventId, InvalidArchive> {
    match environment.event(&event.name) {
        Some((id, known)) if !event.sendable && known.outputs.starts_with(&event.outputs) => Ok(id),
        Some(_) if !event.sendable => Err(Needs(format!("the event `{}` as it was", event.name))),
        _ => Ok(environment.add_event(event)),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use wirework_ecs::Registry;

    use super::*;
    use crate::bytecode::{Held, Reg};

    #[test]
    fn a_program_that_leads_to_one_that_is_not_there_is_refused() {
        let opens = |program: Option<u32>| {
            let (catalog, mut environment) =
                (Catalog::default(), Environment::new(Arc::new(Registry::new())));
            let call = Operation::InvokeFar { program, function: 0, of: None, window: Reg(0), held: Held(0) };
            let programs = vec![Program { operations: vec![call], ..Program::default() }];
            let linked = Linked::new(programs, &catalog, &environment).unwrap();
            Archive::new(&linked, &[0].into(), &catalog, &environment)
                .open(&catalog, &mut environment)
                .is_ok()
        };
        assert_eq!([Some(0), Some(1)].map(opens), [true, false]);
    }
}
