//! Asking a machine things, in the words of its graphs.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_ecs::{Entity, Type, Value};
use wirework_graph::debug::{Inquiry, NodeAt, Scope, Surroundings, Symbols};
use wirework_graph::{Catalog, Diagnostic, Environment, Host, Linked, Machine, Refusal, show};

use super::breakpoints::Armed;
use crate::controls::Controls;
use crate::{Error, Simulation};

/// The most characters that a value is shown in.
const LONGEST_VALUE: usize = 2_000;

/// A machine with its host.
pub(super) trait Inspected {
    fn machine(&self) -> &Machine;
    fn words(&self) -> (&Catalog, &Environment);
    fn answer(&mut self, inquiry: &Inquiry, scope: &Scope) -> Result<Value, Refusal>;
    fn name_of(&self, entity: Entity) -> String;

    fn show(&self, value: &Value, ty: &Type) -> String {
        shown(value, ty, &|entity| self.name_of(entity))
    }

    /// The name of an entity that is not none.
    fn owner_name(&self, entity: Entity) -> Option<String> {
        (entity != Entity::NONE).then(|| self.name_of(entity))
    }
}

/// A value as a graph's text would show it, but that text has quotes.
pub(super) fn shown(value: &Value, ty: &Type, name_of: &dyn Fn(Entity) -> String) -> String {
    let mut text = match value {
        Value::Text(text) => format!("{:?}", text.as_str()),
        _ => show(value, ty, name_of),
    };
    if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(end.., "…");
    }
    text
}

impl Inspected for Simulation {
    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn words(&self) -> (&Catalog, &Environment) {
        let names = &self.stage.game.names;
        (names.engine.nodes.catalog(), &names.environment)
    }

    fn answer(&mut self, inquiry: &Inquiry, scope: &Scope) -> Result<Value, Refusal> {
        let engine = self.stage.game.names.engine.clone();
        self.stage.is_inquired = true;
        let answer = self.machine.answer(inquiry, scope, &engine.nodes, &mut self.stage);
        self.stage.is_inquired = false;
        answer
    }

    fn name_of(&self, entity: Entity) -> String {
        self.stage.name_of(entity)
    }
}

impl Inspected for Controls {
    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn words(&self) -> (&Catalog, &Environment) {
        (self.game.names.engine.control_catalog(), &self.game.names.control_environment)
    }

    fn answer(&mut self, inquiry: &Inquiry, scope: &Scope) -> Result<Value, Refusal> {
        self.machine.answer(inquiry, scope, &self.game.names.engine.control_nodes, &mut self.devices)
    }

    fn name_of(&self, entity: Entity) -> String {
        entity.to_string()
    }
}

/// What is known of one set of programs.
pub(super) struct Guide {
    pub linked: Arc<Linked>,
    /// By program, once they have been needed.
    symbols: BTreeMap<u32, Option<Arc<Symbols>>>,
    /// Each node that has a breakpoint, with that one's place among the debugger's.
    pub stops: Vec<(NodeAt, usize)>,
    /// By text, program and instruction, and whether there are variables.
    expressions: BTreeMap<(String, Option<u32>, Option<u32>, bool), Inquiry>,
}

impl Guide {
    pub(super) fn new(linked: &Arc<Linked>) -> Guide {
        Guide {
            linked: linked.clone(),
            symbols: BTreeMap::new(),
            stops: Vec::new(),
            expressions: BTreeMap::new(),
        }
    }

    pub(super) fn place(&mut self, breakpoints: &[Armed]) {
        let enabled = breakpoints.iter().enumerate().filter(|(_, armed)| armed.breakpoint.is_enabled);
        let placed =
            enabled.filter_map(|(place, it)| Some((it.breakpoint.node.as_ref()?.find(&self.linked)?, place)));
        self.stops = placed.collect();
    }

    pub(super) fn symbols(&mut self, inspected: &dyn Inspected, program: u32) -> Option<Arc<Symbols>> {
        let (catalog, environment) = inspected.words();
        let new =
            || Symbols::new(self.linked.programs().get(program as usize)?, program, catalog, environment);
        self.symbols.entry(program).or_insert_with(|| new().map(Arc::new)).clone()
    }

    pub(super) fn compile(
        &mut self,
        inspected: &dyn Inspected,
        scope: &Scope,
        compile: impl FnOnce(Surroundings<'_>) -> Result<Inquiry, Diagnostic>,
    ) -> Result<Inquiry, Error> {
        let (symbols, (catalog, environment)) =
            (scope.program.and_then(|it| self.symbols(inspected, it)), inspected.words());
        compile(Surroundings { scope, symbols: symbols.as_deref(), catalog, environment })
            .map_err(|error| Error(format!("{}; {}", error.message, error.help)))
    }

    /// Conditions and watches are asked again and again, so they are compiled once.
    pub(super) fn expression(
        &mut self,
        inspected: &dyn Inspected,
        text: &str,
        scope: &Scope,
    ) -> Result<Inquiry, Error> {
        const MOST_KEPT: usize = 1_000;
        let key = (text.to_owned(), scope.program, scope.at, scope.instance.is_some());
        if let Some(inquiry) = self.expressions.get(&key) {
            return Ok(inquiry.clone());
        }
        let inquiry = self.compile(inspected, scope, |around| Inquiry::expression(text, around))?;
        if self.expressions.len() >= MOST_KEPT {
            self.expressions.clear();
        }
        self.expressions.insert(key, inquiry.clone());
        Ok(inquiry)
    }
}
