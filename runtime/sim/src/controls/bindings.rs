//! Which buttons feed which actions, as far as a controls graph spells them out. Prompts, rebinding and touch all come from this.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wirework_assets::capitalized;
use wirework_ecs::{Reflect, Text};
use wirework_graph::Environment;
use wirework_graph::model::{Graph, Kind, Literal, NodeId, Source};

use super::buttons::Button;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Binding {
    /// It is empty for a button that only a handler reads.
    pub action: Text,
    /// Which way it pushes that action, if it is one of several: `up`, say, or `+`.
    pub way: Text,
    pub button: Button,
}

impl Binding {
    /// Whether it is the left stick, or one of four keys that stand for a stick.
    pub(crate) fn is_of_stick(&self) -> bool {
        self.button == Button::Stick(super::Side::Left)
            || ["up", "down", "left", "right"].contains(&&*self.way)
    }

    /// What a player sees it called: "Move left".
    pub(crate) fn label(&self) -> String {
        capitalized(format!("{} {}", self.action.replace('_', " "), self.way).trim())
    }
}

/// In the order of the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bindings(pub Vec<Binding>);

impl Bindings {
    pub(crate) fn of(graph: &Graph, environment: &Environment) -> Bindings {
        let mut all = Vec::new();
        for item in &graph.items {
            let Kind::Action(action) = &graph[item.node()].kind else { continue };
            let (mut left, mut seen) = (vec![(item.node(), "")], BTreeSet::new());
            while let Some((id, way)) = left.pop() {
                if !seen.insert((id, way)) {
                    continue;
                }
                for (pin, button) in buttons(graph, id, environment) {
                    let binding = Binding { action: action.into(), way: pin.unwrap_or(way).into(), button };
                    all.extend((!all.contains(&binding)).then_some(binding));
                }
                left.extend(graph[id].inputs.iter().rev().filter_map(|input| {
                    match (&input.source, &*input.pin) {
                        (Source::Wire(from, _), "negative") => Some((*from, "−")),
                        (Source::Wire(from, _), "positive") => Some((*from, "+")),
                        (Source::Wire(from, _), _) => Some((*from, way)),
                        (Source::Literal(_), _) => None,
                    }
                }));
            }
        }
        for (_, button) in graph.nodes().flat_map(|(id, _)| buttons(graph, id, environment)) {
            if all.iter().all(|it| it.button != button) {
                all.push(Binding { action: Text::default(), way: Text::default(), button });
            }
        }
        Bindings(all)
    }

    /// Whether the graph names a button anywhere.
    pub(crate) fn uses(&self, button: Button) -> bool {
        self.0.iter().any(|it| it.button == button)
    }

    pub(crate) fn of_action<'a>(&'a self, action: &'a str) -> impl Iterator<Item = &'a Binding> + Clone {
        self.0.iter().filter(move |it| !action.is_empty() && *it.action == *action)
    }

    /// Those that a player can change on one kind of device, in groups that have one label.
    pub(crate) fn rows(&self, on_pad: bool) -> Vec<(String, Vec<Button>)> {
        let mut rows: Vec<(String, Vec<Button>)> = Vec::new();
        let is_listed = |it: &&Binding| {
            !it.action.is_empty() && it.button.is_on_pad() == on_pad && !matches!(it.button, Button::Stick(_))
        };
        for binding in self.0.iter().filter(is_listed) {
            match rows.iter_mut().find(|row| row.0 == binding.label()) {
                Some(row) => row.1.push(binding.button),
                None => rows.push((binding.label(), vec![binding.button])),
            }
        }
        rows
    }
}

/// Those that one node names. A stick of keys also gives the way of each.
fn buttons<'a>(
    graph: &'a Graph,
    id: NodeId,
    environment: &'a Environment,
) -> impl Iterator<Item = (Option<&'a str>, Button)> {
    fn spelt<T: Reflect>(name: &str, environment: &Environment) -> Option<T> {
        T::from_value(&environment.spell(name, &T::ty())?.ok()?)
    }
    graph[id].inputs.iter().filter_map(move |input| {
        let (Kind::Call(node), Source::Literal(Literal::Text(name))) = (&graph[id].kind, &input.source)
        else {
            return None;
        };
        let button = match node.as_str() {
            "key" | "key_stick" => Button::Key(spelt(name, environment)?),
            "mouse_button" => Button::Mouse(spelt(name, environment)?),
            "pad_button" => Button::Pad(spelt(name, environment)?),
            "pad_trigger" => Button::Trigger(spelt(name, environment)?),
            "pad_stick" => Button::Stick(spelt(name, environment)?),
            _ => return None,
        };
        Some(((node == "key_stick").then_some(input.pin.as_str()), button))
    })
}
