//! Works out what was meant by a name or a key that is not there.

use wirework_ecs::{Type, Value};

use super::Compiler;
use super::place::Place;
use crate::diagnostic::suggest;
use crate::model::{Kind, Literal, NodeId, Source, pin};

impl Compiler<'_> {
    pub(super) fn unknown_name_help(&self, name: &str) -> String {
        /// Each suggestion looks at the whole graph, so with this many errors they stop.
        const MOST_SUGGESTIONS: usize = 100;

        if self.diagnostics.len() > MOST_SUGGESTIONS {
            return "declare it with `var`, `let` or `def`".to_owned();
        }
        let graph = self.graph;
        let dotted = self
            .environment
            .globals()
            .iter()
            .find(|global| global.path.split_once('.').is_some_and(|(_, last)| last == name));
        if let Some(global) = dotted {
            return format!("did you mean `{}`?", global.path);
        } else if graph.items.iter().any(|item| graph[item.node()].kind.declares() == Some(name)) {
            return "move its declaration above this one".to_owned();
        } else if self.callables.find(name).is_some() {
            return format!("the node is written with brackets: `{name}()`");
        } else if self.environment.graphs_named(name).next().is_some() {
            return format!(
                "it is a graph; name one of its variables, `{name}.something`, or declare a variable `{name}`"
            );
        } else if self.environment.registry().find(name).is_some() {
            return format!("say whose it is: `self.{name}`");
        } else if self.environment.types().any(|ty| matches!(ty, Type::Enum(it) if it.name == name)) {
            return "a choice is written by itself, in quotes".to_owned();
        } else if let Some(call) = self.lookup(name, None) {
            return format!("did you mean `{call}`?");
        }
        let mut names: Vec<&str> = self
            .variables
            .keys()
            .chain(self.locals.keys())
            .copied()
            .chain(self.environment.first_names())
            .collect();
        names.extend(["self", "none", "true", "false"]);
        for (id, node) in graph.nodes() {
            names.extend(node.name.as_deref());
            if let (Kind::Event { outputs, .. }, Some(Some(pins))) = (&node.kind, self.known.get(&id)) {
                if let Some((_, other)) = outputs.iter().find(|(pin, other)| pin == name && other != name) {
                    return format!(
                        "`{name}: {other}` renames it `{other}`; an event's values are listed without types"
                    );
                } else if pins.iter().any(|(pin, _)| pin == name) {
                    return format!("list it after the event's name: `on ...({name})`");
                }
                names.extend(outputs.iter().map(|(_, name)| name.as_str()));
            }
        }
        names.retain(|&other| other != name);
        suggest(name, names)
    }

    /// Warns of a key that is typed out and that a constant map lacks.
    pub(super) fn check_key(&mut self, id: NodeId, map: &Place) {
        if let Place::Global(global) = map
            && let global = &self.environment.globals()[global.0 as usize]
            && let (true, Value::Map(entries)) = (global.constant, &global.first)
            && let Some(Source::Literal(Literal::Text(typed))) =
                self.graph[id].input(pin::INDEX).map(|it| &it.source)
            && let Some(Value::Text(_)) = entries.first()
        {
            let keys = || {
                entries
                    .iter()
                    .step_by(2)
                    .filter_map(|it| if let Value::Text(key) = it { Some(key) } else { None })
            };
            if keys().all(|key| **key != **typed) {
                self.warn(id, &format!("`{}` has no `{typed}`", global.path), &suggest(typed, keys()));
            }
        }
    }
}
