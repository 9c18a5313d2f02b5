//! Reads what a step expects of events.

use std::sync::Arc;

use wirework_ecs::Type;
use wirework_graph::{Event, Linked, compile_expression};

use super::{Reader, tick_at};
use crate::files::document::Node;
use crate::scenario::{Condition, ExpectedEvent};

impl Reader<'_> {
    /// An item of `expect_event`, or of `expect_no_event`, in a step at `seconds`.
    pub(super) fn expected_event(
        &self,
        node: &Node<'_>,
        is_wanted: bool,
        seconds: f32,
    ) -> Option<ExpectedEvent> {
        let (document, table) = (self.document, node.get_ref().as_table());
        let key = |name: &str| table.and_then(|table| table.get(name));
        let keys = &["event", "where", "since", "count"][..3 + usize::from(is_wanted)];
        table.inspect(|table| document.only_keys(table, "an expected event", keys));
        let Some(named) = key("event").or(table.is_none().then_some(node)) else {
            return document.error(
                node.span(),
                "this does not say which event",
                "name it: `event = \"died\"`",
            );
        };
        let (name, environment) = (document.text(named)?, &self.names.environment);
        let Some((event, declared)) = environment.event(name) else {
            let names = environment.events().iter().map(|event| event.name.as_str());
            return document.error(
                named.span(),
                format!("there is no event `{name}`"),
                wirework_graph::suggest(name, names),
            );
        };
        if name == "start" {
            return document.error(
                named.span(),
                "`start` is not sent, and so cannot be expected",
                "expect `level_started`, or what the graph does as it starts",
            );
        }
        let since = key("since").map_or(Some(0.0), |node| match document.number(node)? {
            since if (0.0..seconds).contains(&since) => Some(since),
            _ => document.error(
                node.span(),
                "`since` is out of range",
                format!("keep it from 0 to below this step's {seconds} seconds"),
            ),
        })?;
        let count = match key("count") {
            Some(node) => Some(document.whole(node)?),
            None => (!is_wanted).then_some(0),
        };
        let condition = match key("where") {
            Some(node) => Some(self.condition(node, declared)?),
            None => None,
        };
        let failure = document.file.error(node.span(), format!("this does not hold at {seconds} s"), "");
        let during = tick_at(since)..tick_at(seconds);
        Some(ExpectedEvent { event, during, condition, count, failure, tally: Default::default() })
    }

    fn condition(&self, node: &Node<'_>, event: &Event) -> Option<Condition> {
        let (text, catalog) = (self.document.text(node)?, self.names.engine.nodes.catalog());
        let mut environment = self.names.environment.clone();
        let changing = environment.globals().iter().filter(|global| !global.constant);
        let shared = changing.filter_map(|global| Some(environment.global(&global.path)?.0)).collect();
        // It runs in a machine of its own, where no graph has an instance.
        environment.declare_graphs(&[], catalog);
        let outputs =
            event.outputs.iter().map(|(name, ty)| environment.add_reading(name, ty.clone(), "")).collect();
        let to = environment.add_reading("to", Type::list(Type::Entity), "");
        let compiled = compile_expression("expression", text, catalog, &environment);
        let compiled = compiled.program.ok_or(compiled.diagnostics).map(|program| {
            let linked =
                Linked::new(vec![program], catalog, &environment).expect("the compiler's own code verifies");
            (Arc::new(linked), compiled.variables[0].ty.clone())
        });
        Some(Condition { formula: self.truth(node, text, compiled)?, shared, outputs, to })
    }
}
