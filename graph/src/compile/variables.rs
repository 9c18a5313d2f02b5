//! Declares a graph's variables, actions and states.

use std::sync::Arc;

use wirework_ecs::{EnumType, Type};

use super::place::Place;
use super::{Compiler, article};
use crate::bytecode::{HeldColumn, StateId, Typed};
use crate::model::{Kind, NodeId, pin};
use crate::program::{State, Store, Trigger, Variable, VariableKind};

/// The variable that says which state a graph is in.
const STATE: &str = "state";

impl<'a> Compiler<'a> {
    pub(super) fn declarations(&mut self) {
        let graph = self.graph;
        for id in graph.items.iter().map(|item| item.node()) {
            match &graph[id].kind {
                Kind::Variable { name, ty, parameter } => {
                    let kind = if *parameter { VariableKind::Parameter } else { VariableKind::Variable };
                    self.declare(id, name, ty.as_deref(), kind);
                }
                Kind::Action(name) => self.declare(id, name, None, VariableKind::Action),
                _ => {}
            }
        }
        self.declare_states();
    }

    /// Declares a variable, and compiles the small routine that gives it its value.
    fn declare(&mut self, id: NodeId, name: &'a str, written: Option<&str>, kind: VariableKind) {
        let (index, routine) = (self.program.variables.len(), self.reserve());
        self.begin(
            id,
            if kind == VariableKind::Action { Trigger::Action } else { Trigger::FirstValue(index as u32) },
        );
        self.begin_step();
        let value = match kind {
            _ if self.variables.contains_key(name) => {
                self.error(id, format!("`{name}` is declared twice"), "rename one of them")
            }
            _ if self.is_expression => self.read(id, pin::VALUE, None),
            _ if self.is_defined(name) => self.error(
                id,
                format!("`{name}` already means something in every graph"),
                "choose another name",
            ),
            VariableKind::Action => self.action(id),
            _ => self.first_value(id, name, written),
        };
        if let Some(value) = &value {
            let store = match value.ty.words() {
                0 => Store::Held(HeldColumn(self.code.count(&mut self.program.held_columns, 1))),
                words => Store::Plain(self.columns(words)),
            };
            let is_parameter = kind == VariableKind::Parameter;
            let first = is_parameter
                .then(|| self.graph.constant(id, pin::VALUE, &value.ty, self.environment))
                .flatten();
            self.program.variables.push(Variable {
                name: name.into(),
                ty: value.ty.clone(),
                kind,
                store,
                first,
            });
            self.store(id, Place::Variable(index), value.clone());
        }
        self.variables.entry(name).or_insert(value.map(|_| index));
        self.finish(id, routine);
    }

    /// What a variable of the graph, or of a run, starts as.
    pub(super) fn first_value(&mut self, id: NodeId, name: &str, written: Option<&str>) -> Option<Typed> {
        let given = self.graph[id].input(pin::VALUE).is_some();
        let ty = match written {
            Some(written) => self.written_type(id, written)?,
            None if given => return self.read(id, pin::VALUE, None),
            None => {
                return self.error(
                    id,
                    format!("`{name}` has no type"),
                    format!("write `{name}: int`, or `{name} = 0`"),
                );
            }
        };
        // A wrong first value is reported, but the variable stays usable.
        let value = if given { self.read_as(id, pin::VALUE, &ty) } else { None };
        Some(value.unwrap_or_else(|| self.code.constant(&self.environment.default_of(&ty), &ty)))
    }

    fn action(&mut self, id: NodeId) -> Option<Typed> {
        if !self.environment.has_actions() {
            return self.error(id, "only the controls graph declares actions", "move it to `controls.wire`");
        }
        self.evaluate_latches(id);
        let value = self.read(id, pin::VALUE, None)?;
        match value.ty {
            Type::Bool | Type::Float | Type::Vec2 => Some(value),
            ty => self.error(
                id,
                format!("an action cannot be {}", article(&ty)),
                "make it a bool, a float or a vec2",
            ),
        }
    }

    fn declare_states(&mut self) {
        let graph = self.graph;
        let Some((_, first)) = graph.states().next() else { return };
        for ((name, id), index) in graph.states().zip(0..) {
            if self.state_names.insert(name, StateId(index)).is_some() {
                self.error::<()>(id, format!("there are two states `{name}`"), "rename one of them");
            }
            let parent = graph[id].within.and_then(|state| self.states.get(&state).copied());
            self.at(id);
            let states = &mut self.program.states;
            states.list.push(State { node: self.code.origin, parent, end: index + 1, latches: Vec::new() });
            for outer in states.outwards(parent).collect::<Vec<_>>() {
                states.list[outer.index()].end = index + 1;
            }
            self.states.insert(id, StateId(index));
        }
        if self.variables.contains_key(STATE) {
            self.error::<()>(
                first,
                "in a graph with states, `state` says which is active",
                "rename the variable `state`",
            );
        }
        let variants = graph.states().map(|(name, _)| name.into()).collect();
        let (ty, column) = (Type::Enum(Arc::new(EnumType { name: STATE.into(), variants })), self.columns(2));
        self.variables.insert(STATE, Some(self.program.variables.len()));
        self.program.variables.push(Variable {
            name: STATE.into(),
            ty,
            kind: VariableKind::State,
            store: Store::Plain(column),
            first: None,
        });
        self.program.states.column = column;
    }
}
