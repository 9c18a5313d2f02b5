//! The game's own types: the enums and records of `game.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wirework_ecs::{EnumType, RecordType, Text, Type, Value};
use wirework_graph::Environment;

use super::document::{Document, Key, Node, entries};
use super::values::Values;

/// How many values one record may be, with those of the records in it. A few records that each hold several of the next
/// would otherwise fill the memory.
const MAX_VALUES: usize = 4096;

type Entry<'n, 't> = (&'n Key<'t>, &'n Node<'t>);

/// Adds the enums, and then the records, each after those that it holds.
pub(super) fn declare_types(document: &Document<'_>, environment: &mut Environment) {
    for (key, node) in document.section(&document.root, "enums") {
        if let (Some(name), Some(variants)) = (type_name(document, key, environment), choices(document, node))
        {
            environment.add_type(Type::Enum(Arc::new(EnumType { name, variants })), Value::Enum(0));
        }
    }
    let waiting = document.section(&document.root, "records");
    let mut records = Records { document, waiting, open: Vec::new() };
    while !records.waiting.is_empty() {
        records.declare(0, environment);
    }
}

/// The engine's types and nodes are in small letters, so none that it gains can take a game's name.
fn type_name(document: &Document<'_>, key: &Key<'_>, environment: &Environment) -> Option<Text> {
    let name = document.name_in(key)?;
    if name.starts_with(|first: char| first.is_ascii_lowercase()) {
        let help = format!("write `{}{}`", name[..1].to_ascii_uppercase(), &name[1..]);
        document.error(key.span(), "the name of a type starts with a capital letter", help)
    } else if environment.parse_type(name).is_ok() {
        document.error(key.span(), format!("there is already a type `{name}`"), "choose another name")
    } else {
        Some(name.into())
    }
}

fn choices(document: &Document<'_>, node: &Node<'_>) -> Option<Vec<Text>> {
    let Some(items) = node.get_ref().as_array().filter(|items| !items.is_empty()) else {
        return document.mistyped(node, "a list of one or more choices", "[\"calm\", \"angry\"]");
    };
    let mut seen = BTreeSet::new();
    let choice = |item: &Node<'_>| match document.text(item)? {
        name if name.trim().is_empty() => {
            document.error(item.span(), "this choice has no name", "give it one")
        }
        // Wherever a choice is written, its letter case does not matter.
        name if !seen.insert(name.trim().to_lowercase()) => {
            document.error(item.span(), format!("`{name}` is a choice twice"), "remove one of the two")
        }
        name => Some(Text::from(name)),
    };
    Some(items.iter().filter_map(choice).collect::<Vec<_>>()).filter(|names| !names.is_empty())
}

struct Records<'n, 't> {
    document: &'n Document<'t>,
    waiting: Vec<Entry<'n, 't>>,
    /// The records being declared, outermost first, each with the field in hand.
    open: Vec<(&'n str, &'n str)>,
}

impl Records<'_, '_> {
    fn declare(&mut self, index: usize, environment: &mut Environment) {
        let (document, (key, node)) = (self.document, self.waiting.remove(index));
        let mut fields = document.table(node).map(entries).unwrap_or_default();
        fields.retain(|&(field, node)| {
            self.open.push((key.get_ref(), field.get_ref()));
            let is_sound = self.declare_held(node, environment).is_some();
            self.open.pop();
            is_sound
        });
        if let Some(name) = type_name(document, key, environment) {
            let (ty, default) = record(document, name, &fields, environment);
            environment.add_type(ty, default);
        }
    }

    /// Declares the record that a field's type names, if that is yet to be done.
    fn declare_held(&mut self, field: &Node<'_>, environment: &mut Environment) -> Option<()> {
        let Some(written) = field.get_ref().get("type") else { return Some(()) };
        for word in written.get_ref().as_str().unwrap_or_default().split(['<', '>', ',']).map(str::trim) {
            if let Some(first) = self.open.iter().position(|(name, _)| *name == word) {
                let path: Vec<String> =
                    self.open[first..].iter().map(|(of, it)| format!("`{of}.{it}`")).collect();
                let message = format!("`{word}` would hold itself, through {}", path.join(" and "));
                return self.document.error(
                    written.span(),
                    message,
                    "hold an entity, or a name to look up, instead",
                );
            }
            match self.waiting.iter().position(|(key, _)| key.get_ref() == word) {
                Some(_) if self.open.len() >= Environment::MAX_NESTING => {
                    return too_deep(self.document, written);
                }
                Some(index) => self.declare(index, environment),
                None => {}
            }
        }
        Some(())
    }
}

/// A record of these fields, with its defaults. A field that has an error is left out.
pub(super) fn record(
    document: &Document<'_>,
    name: Text,
    fields: &[Entry<'_, '_>],
    environment: &Environment,
) -> (Type, Value) {
    let (values, mut total) = (Values { document, environment, entities: &BTreeMap::new() }, 0);
    let field = |&(key, node): &Entry<'_, '_>| {
        let (field, (ty, default)) = (document.name_in(key)?, values.declared(node)?);
        if depth(&ty) >= Environment::MAX_NESTING {
            return too_deep(document, node);
        } else if total + size(&ty) > MAX_VALUES {
            let message = format!("this makes `{name}` more than {MAX_VALUES} values");
            return document.error(
                key.span(),
                message,
                "use fewer fields, here or in the records that it holds",
            );
        }
        total += size(&ty);
        Some(((Text::from(field), ty), default))
    };
    let (fields, defaults): (_, Vec<Value>) = fields.iter().filter_map(field).unzip();
    (Type::Record(Arc::new(RecordType { name, fields })), Value::Record(defaults.into()))
}

fn too_deep<T>(document: &Document<'_>, node: &Node<'_>) -> Option<T> {
    let message = format!("lists, maps and records nest at most {} deep", Environment::MAX_NESTING);
    document.error(node.span(), message, "use fewer levels")
}

fn inner(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::List(item) => vec![item],
        Type::Map(types) => vec![&types[1]],
        Type::Record(record) => record.fields.iter().map(|(_, ty)| ty).collect(),
        _ => Vec::new(),
    }
}

fn depth(ty: &Type) -> usize {
    inner(ty).into_iter().map(|ty| 1 + depth(ty)).max().unwrap_or(0)
}

fn size(ty: &Type) -> usize {
    1 + inner(ty).into_iter().map(size).sum::<usize>()
}
