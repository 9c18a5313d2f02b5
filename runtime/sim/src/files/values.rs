//! The file form of each type.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};
use wirework_ecs::{Entity, Text, Type, Value, Vec2, Vec3};
use wirework_graph::{Environment, from_angles, is_name, suggest};

use super::document::{Document, Key, Node, Problems, entries};
use crate::features::spawning::stand_in;
use crate::game::Names;
use crate::problem::TextFile;

/// Reads values in one file.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub document: &'a Document<'a>,
    pub environment: &'a Environment,
    /// The file's entities, by name, with their places among its parts.
    pub entities: &'a BTreeMap<&'a str, usize>,
}

impl Values<'_> {
    pub(super) fn read(&self, node: &Node<'_>, ty: &Type) -> Option<Value> {
        let document = self.document;
        match (ty, node.get_ref()) {
            (Type::Bool, _) => document.truth(node).map(Value::Bool),
            (Type::Int, _) => document.whole(node).map(Value::Int),
            (Type::Float, _) => document.number(node).map(Value::Float),
            (Type::Vec2, _) => {
                document.numbers(node, "[1, 2]").map(|numbers| Value::Vec2(Vec2::from(numbers)))
            }
            (Type::Vec3, _) => {
                document.numbers(node, "[1, 2, 0.5]").map(|numbers| Value::Vec3(Vec3::from(numbers)))
            }
            (Type::Rotation, DeValue::Array(_)) => document
                .numbers(node, "[0, 90, 0]")
                .map(|degrees| Value::Rotation(from_angles(Vec3::from(degrees)))),
            (Type::Rotation, _) => document.mistyped(node, "degrees about X, Y and Z", "[0, 90, 0]"),
            (Type::Entity, _) => {
                self.entity(node).map(|part| Value::Entity(part.map_or(Entity::NONE, stand_in)))
            }
            (Type::List(item), DeValue::Array(items)) => {
                let items: Vec<Option<Value>> = items.iter().map(|node| self.read(node, item)).collect();
                items.into_iter().collect::<Option<_>>().map(|items| Value::List(Arc::new(items)))
            }
            (Type::List(_), _) => document.mistyped(node, &format!("a {ty}"), "[..., ...]"),
            (Type::Record(_), _) => self.fields(node, ty, &self.environment.default_of(ty)),
            (Type::Map(types), DeValue::Table(table)) => self.map(table, types),
            (Type::Map(_), _) => document.mistyped(node, &format!("a {ty}"), "{ key = value }"),
            (Type::Asset(_), DeValue::String(text)) if text.is_empty() => Some(ty.default_value()),
            (Type::Text, DeValue::String(text)) => {
                if let Some((message, help)) = super::slips::misspelt_action(text, self.environment) {
                    document.warn(node.span(), message, help);
                }
                Some(Value::Text(text.as_ref().into()))
            }
            (_, DeValue::String(text)) if let Some(spelt) = self.environment.spell(text, ty) => {
                spelt.map_or_else(|(message, help)| document.error(node.span(), message, help), Some)
            }
            (Type::Color, _) => document.mistyped(node, "a colour", "\"#ff8800\""),
            (Type::Enum(choices), _) => {
                document.mistyped(node, "a choice in quotes", &format!("\"{}\"", choices.variants[0]))
            }
            _ => document.mistyped(node, "text", "\"in quotes\""),
        }
    }

    /// A record, which has its `defaults` wherever the table gives no value that can be read.
    pub(super) fn fields(&self, node: &Node<'_>, ty: &Type, defaults: &Value) -> Option<Value> {
        let (Type::Record(record), Value::Record(defaults)) = (ty, defaults) else { return None };
        let mut values = defaults.to_vec();
        for (key, node) in entries(self.document.table(node)?) {
            match record.fields.iter().position(|(name, _)| **name == **key.get_ref()) {
                Some(index) => self.read(node, &record.fields[index].1).map(|value| values[index] = value),
                None => {
                    let known = record.fields.iter().map(|(name, _)| name);
                    self.document.unknown(key, format!("`{ty}` has no field `{key}`"), known)
                }
            };
        }
        Some(Value::Record(values.into()))
    }

    fn map(&self, table: &DeTable<'_>, [key_type, item]: &[Type; 2]) -> Option<Value> {
        let entry = |(key, node): (&Key<'_>, &Node<'_>)| {
            let (read, item) = (self.key(key, key_type), self.read(node, item));
            Some((read?, item?, key.span()))
        };
        let read: Vec<_> = entries(table).into_iter().map(entry).collect();
        let mut read: Vec<_> = read.into_iter().collect::<Option<_>>()?;
        read.sort_by(|a, b| a.0.key_order(&b.0));
        match read.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                self.document.error(pair[1].2.clone(), "the map has this key twice", "remove one of the two")
            }
            None => Some(Value::map(read.into_iter().map(|(key, item, _)| (key, item)))),
        }
    }

    /// TOML's keys are all text, whatever a map's are.
    fn key(&self, key: &Key<'_>, ty: &Type) -> Option<Value> {
        let text = key.get_ref();
        let (value, wanted) = match ty {
            Type::Int => (text.parse().ok().map(Value::Int), "a whole number"),
            Type::Bool => (text.parse().ok().map(Value::Bool), "`true` or `false`"),
            _ => return self.read(&Node::new(key.span(), DeValue::String(text.clone())), ty),
        };
        value.or_else(|| {
            self.document.error(
                key.span(),
                format!("`{key}` cannot be a key of this map"),
                format!("write {wanted}"),
            )
        })
    }

    /// The part that a name refers to; the empty name is none.
    pub(super) fn entity(&self, node: &Node<'_>) -> Option<Option<usize>> {
        let name = self.document.text(node)?;
        match self.entities.get(name) {
            None if name.is_empty() => Some(None),
            None if self.document.problems.is_full() => None,
            None => self.document.error(
                node.span(),
                format!("this file has no entity `{name}`"),
                suggest(name, self.entities.keys()),
            ),
            found => Some(found.copied()),
        }
    }

    /// A declaration: a first value that shows its type, or `{ type = "...", value = ... }`.
    pub(super) fn declared(&self, node: &Node<'_>) -> Option<(Type, Value)> {
        let ty = match node.get_ref() {
            DeValue::Boolean(_) => Type::Bool,
            DeValue::Integer(_) => Type::Int,
            DeValue::Float(_) => Type::Float,
            DeValue::String(text) => {
                if self.environment.parse_type(text).is_ok() {
                    let help = format!(
                        "for the type, write {{ type = \"{text}\" }}; if the text is meant, {{ type = \"text\", value = \"{text}\" }}"
                    );
                    self.document.warn(node.span(), format!("this declares a text that says `{text}`"), help);
                }
                Type::Text
            }
            DeValue::Array(items) if items.len() == 2 && !items[0].get_ref().is_str() => Type::Vec2,
            DeValue::Array(items) if items.len() == 3 && !items[0].get_ref().is_str() => Type::Vec3,
            DeValue::Table(table) if let Some(written) = table.get("type") => {
                self.document.only_keys(table, "a declaration", &["type", "value"]);
                let ty = self.type_named(written)?;
                let value = table.get("value").and_then(|value| self.read(value, &ty));
                return Some((ty.clone(), value.unwrap_or_else(|| self.environment.default_of(&ty))));
            }
            _ => {
                return self.document.error(
                    node.span(),
                    "this value does not show its type",
                    "write it like this: { type = \"list<int>\", value = [1, 2] }",
                );
            }
        };
        let value = self.read(node, &ty).unwrap_or_else(|| ty.default_value());
        Some((ty, value))
    }

    pub(super) fn type_named(&self, node: &Node<'_>) -> Option<Type> {
        let name = self.document.text(node)?;
        self.environment.parse_type(name).map_or_else(
            |help| self.document.error(node.span(), format!("there is no type `{name}`"), help),
            Some,
        )
    }
}

impl Names {
    /// The value of a type that some TOML spells, as it would stand after an `=`. It can name no entity.
    pub fn read_value(&self, toml: &str, ty: &Type) -> Option<Value> {
        let (file, problems) =
            (TextFile::new("".into(), Ok(format!("value = {toml}"))).ok()?, Problems::default());
        let document = Document::parse(&file, &problems)?;
        let values =
            Values { document: &document, environment: &self.environment, entities: &BTreeMap::new() };
        values.read(document.root.get("value")?, ty).filter(|_| !problems.has_errors())
    }
}

impl Document<'_> {
    /// A key that graphs will have to write.
    pub(super) fn name_in<'k>(&self, key: &'k Key<'_>) -> Option<&'k str> {
        let name: &str = key.get_ref();
        let help =
            "use letters, digits and `_`, starting with a letter, and no word of the language such as `if`";
        Some(name)
            .filter(|name| is_name(name))
            .or_else(|| self.error(key.span(), format!("graphs cannot use `{name}` as a name"), help))
    }

    pub(super) fn level(&self, node: &Node<'_>, names: &Names) -> Option<Text> {
        let typed = self.text(node)?;
        names
            .level(typed)
            .map_or_else(|help| self.error(node.span(), format!("there is no level `{typed}`"), help), Some)
    }

    pub(super) fn whole<T: TryFrom<i128>>(&self, node: &Node<'_>) -> Option<T> {
        let DeValue::Integer(digits) = node.get_ref() else {
            return self.mistyped(node, "a whole number", "3");
        };
        let value = i128::from_str_radix(digits.as_str(), digits.radix())
            .ok()
            .and_then(|value| value.try_into().ok());
        value.or_else(|| self.error(node.span(), "this number is out of range", "use one nearer to zero"))
    }

    pub(super) fn number(&self, node: &Node<'_>) -> Option<f32> {
        let value = match node.get_ref() {
            DeValue::Integer(_) => Some(self.whole::<i128>(node)? as f32),
            DeValue::Float(digits) => digits.as_str().parse().ok(),
            _ => return self.mistyped(node, "a number", "1.5"),
        };
        value
            .filter(|value: &f32| value.is_finite())
            .or_else(|| self.error(node.span(), "this is not a finite number", "use one nearer to zero"))
    }

    /// A list of `N` numbers; one number stands for that many alike.
    pub(super) fn numbers<const N: usize>(&self, node: &Node<'_>, example: &str) -> Option<[f32; N]> {
        match node.get_ref() {
            DeValue::Integer(_) | DeValue::Float(_) => self.number(node).map(|value| [value; N]),
            DeValue::Array(items) if items.len() == N => {
                items.iter().map(|item| self.number(item)).collect::<Option<Vec<_>>>()?.try_into().ok()
            }
            _ => self.mistyped(node, &format!("{N} numbers"), example),
        }
    }
}
