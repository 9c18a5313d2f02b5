//! Reads the input that a step gives past the controls graph.

use std::borrow::Cow;

use toml::de::DeTable;
use wirework_ecs::{Type, Vec2, Vec3};
use wirework_graph::suggest;

use super::Reader;
use crate::files::document::{Node, entries, one_or_many};
use crate::input::PlayerInput;
use crate::scenario::Given;

impl Reader<'_> {
    pub(super) fn given(&self, step: &DeTable<'_>) -> Given {
        let document = self.document;
        let actions =
            step.get("actions").and_then(|node| document.table(node)).map(entries).unwrap_or_default();
        let action = |(key, node): (&toml::Spanned<Cow<'_, str>>, &Node<'_>)| {
            let name: &str = key.get_ref();
            let Some((_, action)) = self.names.environment.global(&format!("input.{name}")) else {
                let known =
                    self.names.environment.globals().iter().filter_map(|it| it.path.strip_prefix("input."));
                return document.error(
                    key.span(),
                    format!("there is no action `{name}`"),
                    suggest(name, known),
                );
            };
            Some((name.into(), self.action(node, &action.ty)?))
        };
        let view = step.get("view").and_then(|node| document.numbers(node, "[90, -10]"));
        Given {
            actions: actions.into_iter().filter_map(action).collect(),
            view: view.map(|view| (Vec2::from(view) * PlayerInput::PER_DEGREE).round().as_i16vec2().into()),
            aim: step.get("aim").and_then(|node| self.aim(node)),
        }
    }

    fn action(&self, node: &Node<'_>, ty: &Type) -> Option<Vec2> {
        match (ty, node.get_ref().as_bool()) {
            (Type::Bool, Some(is_down)) => Some(Vec2::X * f32::from(u8::from(is_down))),
            (Type::Bool, None) => self.document.mistyped(node, "true or false", "true"),
            (Type::Float, _) => Some(Vec2::new(self.document.number(node)?, 0.0)),
            _ => self.document.numbers(node, "[0, 1]").map(Vec2::from),
        }
    }

    fn aim(&self, node: &Node<'_>) -> Option<[Vec3; 2]> {
        let [from, direction] = one_or_many(node) else {
            return self.document.mistyped(node, "a point and a direction", "[[0, 2, 5], [0, 0, -1]]");
        };
        let [from, direction] = [from, direction].map(|node| self.document.numbers(node, "[0, 0, -1]"));
        Some([from?.into(), direction?.into()])
    }
}
