//! Values as text, for `{...}` gaps and messages.

use wirework_ecs::{Entity, Type, Value};

use crate::nodes::to_angles;

/// A value as a player would read it: floats to three decimals at most, rotations as degrees about X,
/// Y and Z, entities by the name that `name_of` gives them.
pub fn show(value: &Value, ty: &Type, name_of: &dyn Fn(Entity) -> String) -> String {
    let mut text = String::new();
    show_into(&mut text, value, ty, name_of, usize::MAX);
    text
}

/// Appends a value, and gives up on a list once the text is longer than `limit`.
pub(crate) fn show_into(
    text: &mut String,
    value: &Value,
    ty: &Type,
    name_of: &dyn Fn(Entity) -> String,
    limit: usize,
) {
    let numbers =
        |numbers: &[f32]| format!("({})", numbers.iter().map(|&x| number(x)).collect::<Vec<_>>().join(", "));
    let piece = match (value, ty) {
        (Value::Bool(value), _) => value.to_string(),
        (Value::Int(value), _) => value.to_string(),
        (Value::Float(value), _) => number(*value),
        (Value::Vec2(value), _) => numbers(&value.to_array()),
        (Value::Vec3(value), _) => numbers(&value.to_array()),
        (Value::Rotation(value), _) => numbers(&to_angles(*value).to_array()),
        (Value::Color(value), _) => value.to_hex(),
        (Value::Text(value), _) => return text.push_str(value),
        (Value::Entity(Entity::NONE), _) => "none".to_owned(),
        (Value::Entity(entity), _) => name_of(*entity),
        (Value::Enum(index), Type::Enum(ty)) if let Some(name) = ty.variants.get(*index as usize) => {
            name.to_string()
        }
        (Value::Enum(index), _) => index.to_string(),
        (Value::List(items) | Value::Record(items) | Value::Map(items), _) => {
            text.push('[');
            for (index, item) in items.iter().enumerate() {
                if text.len() > limit {
                    break;
                }
                let is_keyed = matches!(value, Value::Map(_)) && index % 2 == 1;
                text.push_str(if is_keyed {
                    ": "
                } else if index == 0 {
                    ""
                } else {
                    ", "
                });
                let item_type = match ty {
                    Type::List(item) => item,
                    Type::Map(types) => &types[index % 2],
                    Type::Record(record) if let Some((name, field)) = record.fields.get(index) => {
                        text.extend([name, ": "]);
                        field
                    }
                    _ => ty,
                };
                show_into(text, item, item_type, name_of, limit);
            }
            "]".to_owned()
        }
    };
    text.push_str(&piece);
}

fn number(x: f32) -> String {
    let text = format!("{x:.3}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        short => short.to_owned(),
    }
}
