//! What is kept of a value when its type changes.

use wirework_ecs::{Entity, Type, Value, Vec2, Vec3};
use wirework_graph::{Environment, show};

/// The value of type `to` that is most like `value`, if any is like it at all.
pub(super) fn converted(value: &Value, from: &Type, to: &Type, environment: &Environment) -> Option<Value> {
    let convert = |value: &Value, from: &Type, to: &Type| converted(value, from, to, environment);
    let number = match value {
        Value::Bool(value) => Some(f32::from(*value)),
        Value::Int(value) => Some(*value as f32),
        Value::Float(value) => Some(*value),
        Value::Vec2(value) => Some(value.x),
        Value::Vec3(value) => Some(value.x),
        Value::Text(text) => text.trim().parse().ok().filter(|number: &f32| number.is_finite()),
        _ => None,
    };
    match (value, from, to) {
        _ if from == to => Some(value.clone()),
        (Value::List(items), Type::List(from), Type::List(to)) => Some(Value::List(
            items.iter().filter_map(|item| convert(item, from, to)).collect::<Vec<_>>().into(),
        )),
        (Value::Map(entries), Type::Map(from), Type::Map(to)) => {
            Some(Value::map((entries.chunks_exact(2)).filter_map(|entry| {
                convert(&entry[0], &from[0], &to[0]).zip(convert(&entry[1], &from[1], &to[1]))
            })))
        }
        (Value::List(items), Type::List(from), _) => convert(items.first()?, from, to),
        (_, _, Type::List(item)) => {
            let kept = convert(value, from, item).filter(|_| *value != from.default_value());
            kept.map(|item| Value::List(vec![item].into()))
        }
        (Value::Entity(_), ..) => None,
        (Value::Text(text), _, Type::Int) if let Ok(whole) = text.trim().parse() => Some(Value::Int(whole)),
        (Value::Text(text), _, Type::Bool) if let Ok(truth) = text.trim().parse() => Some(Value::Bool(truth)),
        (Value::Text(text), _, Type::Color | Type::Asset(_) | Type::Enum(_)) => {
            environment.spell(text, to)?.ok()
        }
        (Value::Enum(_), _, Type::Enum(_)) => {
            environment.spell(&show(value, from, &|_| String::new()), to)?.ok()
        }
        (Value::Vec2(value), _, Type::Vec3) => Some(Value::Vec3(value.extend(0.0))),
        (Value::Vec3(value), _, Type::Vec2) => Some(Value::Vec2(value.truncate())),
        (_, _, Type::Text) => Some(Value::Text(show(value, from, &|_: Entity| String::new()).into())),
        (_, _, Type::Bool) => Some(Value::Bool(number? != 0.0)),
        (_, _, Type::Int) => Some(Value::Int(number?.round() as i32)),
        (_, _, Type::Float) => Some(Value::Float(number?)),
        (_, _, Type::Vec2) => Some(Value::Vec2(Vec2::splat(number?))),
        (_, _, Type::Vec3) => Some(Value::Vec3(Vec3::splat(number?))),
        _ => None,
    }
}
