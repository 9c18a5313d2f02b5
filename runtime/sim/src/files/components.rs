//! The file form of a component, which its declaration gives.

use wirework_ecs::{ComponentId, ComponentInfo, FieldInfo, Type, Value};

use super::document::{Node, entries};
use super::values::Values;
use crate::features::spawning::Part;

/// Reads a component's fields on top of those that the part has from its prefab, or else the defaults.
pub(super) fn read_component(values: Values<'_>, id: ComponentId, node: &Node<'_>, part: &mut Part) {
    let info = values.environment.registry().info(id);
    let fields = part.components.entry(id).or_insert_with(|| info.defaults());
    let mut given = Vec::new();
    for (key, node) in values.document.table(node).map(entries).unwrap_or_default() {
        let named = info.fields.iter().position(|field| *field.name == **key.get_ref());
        let index = match (named, shorthands(info).find(|shorthand| shorthand.key == key.get_ref())) {
            (Some(index), _) => index,
            (None, Some(Shorthand { field, choice, variant, .. })) => {
                fields[choice] = Value::Enum(variant);
                part.formulas.remove(&(id, choice));
                field
            }
            (None, None) => {
                let known = info
                    .fields
                    .iter()
                    .map(|field| field.name.as_str())
                    .chain(shorthands(info).map(|shorthand| shorthand.key));
                values.document.unknown::<(), _>(key, format!("`{}` has no field `{key}`", info.name), known);
                continue;
            }
        };
        if given.contains(&index) {
            values.document.error::<()>(
                key.span(),
                format!("this gives `{}` its `{}` a second time", info.name, info.fields[index].name),
                "remove one of the two",
            );
        }
        given.push(index);
        if let Some(formula) = formula_in(node) {
            part.formulas.insert((id, index), formula.into());
            fields[index] = info.fields[index].default.clone();
        } else if let Some(value) = read_field(values, &info.fields[index], node) {
            part.formulas.remove(&(id, index));
            fields[index] = value;
        }
    }
}

/// What follows the `=` that a field's text starts with. Two of them stand for one that is only text.
pub(super) fn formula_in<'n>(node: &'n Node<'_>) -> Option<&'n str> {
    node.get_ref().as_str()?.strip_prefix('=').filter(|rest| !rest.starts_with('='))
}

fn read_field(values: Values<'_>, field: &FieldInfo, node: &Node<'_>) -> Option<Value> {
    let value = values.read(node, &field.ty)?;
    if let Value::Text(text) = &value
        && let Some((message, help)) = super::slips::unfilled_gap(text, values.environment)
    {
        values.document.warn(node.span(), message, help);
    }
    let numbers = match value {
        Value::Text(text) if text.starts_with("==") => return Some(Value::Text(text[1..].into())),
        Value::Float(number) => vec![number],
        Value::Int(number) => vec![number as f32],
        Value::Vec3(numbers) => numbers.to_array().to_vec(),
        _ => Vec::new(),
    };
    match field.range {
        Some((least, most)) if numbers.iter().any(|number| !(least..=most).contains(number)) => {
            values.document.error(
                node.span(),
                format!("`{}` is out of range", field.name),
                format!("keep it from {least} to {most}"),
            )
        }
        _ => Some(value),
    }
}

/// A key that sets an enum field and another together, as `box = [4, 3, 1]` does.
struct Shorthand<'a> {
    key: &'a str,
    field: usize,
    choice: usize,
    variant: u32,
}

fn shorthands(info: &ComponentInfo) -> impl Iterator<Item = Shorthand<'_>> {
    let keyed = info.fields.iter().enumerate().filter_map(|(field, keyed)| {
        let choice = info.fields.iter().position(|other| Some(&other.name) == keyed.keyed_by.as_ref())?;
        let Type::Enum(choices) = &info.fields[choice].ty else { return None };
        Some(choices.variants.iter().zip(0..).map(move |(key, variant)| Shorthand {
            key,
            field,
            choice,
            variant,
        }))
    });
    keyed.flatten()
}
