//! Values as a person would write them.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};
use wirework_ecs::{Color, Entity, Quat, Type, Value, Vec2, Vec3};
use wirework_graph::{from_angles, show, to_angles};

use crate::Refusal;

pub(crate) fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

fn number(value: f32) -> String {
    // Adding zero takes the sign off a negative zero. TOML's whole numbers end at 64 bits.
    if value.abs() < 1e15 { (value + 0.0).to_string() } else { format!("{value:e}") }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

fn table(entries: impl IntoIterator<Item = (String, String)>) -> String {
    let entries: Vec<String> =
        entries.into_iter().map(|(key, value)| format!("{} = {value}", key.to_toml_key())).collect();
    if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", entries.join(", ")) }
}

/// A rotation's degrees about X, Y and Z as a file has them: to a thousandth, and with as few turns as will do.
pub fn angles_of(rotation: Quat) -> Vec3 {
    let tidy = |angles: Vec3| {
        angles.map(|angle| match ((angle + 180.0).rem_euclid(360.0) * 1000.0).round() as i32 - 180_000 {
            -180_000 => 180.0,
            thousandths => thousandths as f32 / 1000.0,
        })
    };
    let angles = to_angles(rotation);
    let (upright, over) =
        (tidy(angles), tidy(Vec3::new(180.0 - angles.x, angles.y + 180.0, angles.z + 180.0)));
    // Straight up or down, yaw and roll turn about one axis, and only their sum is known.
    let locked = tidy(Vec3::new(90f32.copysign(angles.x), angles.y - angles.z * angles.x.signum(), 0.0));
    match upright {
        _ if angles.x.abs() > 89.9
            && same(&Value::Rotation(from_angles(locked)), &Value::Rotation(rotation)) =>
        {
            locked
        }
        _ if over.z == 0.0 && upright.z != 0.0 => over,
        _ => upright,
    }
}

/// The TOML for a value.
pub(crate) fn written(value: &Value, ty: &Type, name_of: &dyn Fn(Entity) -> String) -> String {
    match (value, ty) {
        (Value::Bool(value), _) => value.to_string(),
        (Value::Int(value), _) => value.to_string(),
        (Value::Float(value), _) => number(*value),
        (Value::Vec2(value), _) => list(value.to_array().map(number)),
        (Value::Vec3(value), _) => list(value.to_array().map(number)),
        (Value::Rotation(value), _) => list(angles_of(*value).to_array().map(number)),
        (Value::Color(value), _) => quoted(&value.to_hex()),
        (Value::Text(value), _) => quoted(value),
        (Value::Entity(Entity::NONE), _) => quoted(""),
        (Value::Entity(entity), _) => quoted(&name_of(*entity)),
        (Value::Enum(index), Type::Enum(choices)) => quoted(&choices.variants[*index as usize]),
        (Value::Enum(index), _) => index.to_string(),
        (Value::List(items), Type::List(item)) => {
            let items = || items.iter().map(|value| written(value, item, name_of));
            // Many texts, such as a terrain's strokes, have a line each, so that a diff shows the one that has changed.
            match list(items()) {
                line if **item != Type::Text || line.len() <= 80 => line,
                _ => format!("[\n{}]", items().map(|it| format!("  {it},\n")).collect::<String>()),
            }
        }
        (Value::Record(values), Type::Record(record)) => table(
            std::iter::zip(&record.fields, values.iter())
                .map(|((name, ty), value)| (name.to_string(), written(value, ty, name_of))),
        ),
        (Value::Map(entries), Type::Map(types)) => table(
            entries
                .chunks_exact(2)
                .map(|entry| (show(&entry[0], &types[0], name_of), written(&entry[1], &types[1], name_of))),
        ),
        (Value::List(items) | Value::Record(items) | Value::Map(items), _) => {
            list(items.iter().map(|value| written(value, ty, name_of)))
        }
    }
}

/// The same in a component's field, where one `=` would start a formula.
pub(crate) fn written_field(value: &Value, ty: &Type, name_of: &dyn Fn(Entity) -> String) -> String {
    match value {
        Value::Text(text) if *ty == Type::Text && text.starts_with('=') => quoted(&format!("={text}")),
        _ => written(value, ty, name_of),
    }
}

/// A formula that has texts in it is easier to read between single quotes.
pub(crate) fn written_formula(formula: &str) -> String {
    let text = format!("={formula}");
    let literal = TomlStringBuilder::new(&text).as_literal().filter(|_| text.contains(['"', '\\']));
    literal.map_or_else(|| quoted(&text), |literal| literal.to_toml_value())
}

/// Whether a file could not tell two values apart.
pub(crate) fn same(a: &Value, b: &Value) -> bool {
    /// What a thousandth of a degree changes a quaternion's parts by, and a little less.
    const TURN: f32 = 8e-6;
    match (a, b) {
        (Value::Rotation(a), Value::Rotation(b)) => a.abs_diff_eq(*b, TURN) || a.abs_diff_eq(-*b, TURN),
        (Value::Color(a), Value::Color(b)) => a.to_hex() == b.to_hex(),
        _ => a == b,
    }
}

/// A value that takes the place of `old`: in range, and with the noise of arithmetic rounded from what differs.
pub(crate) fn tidied(
    value: &Value,
    old: &Value,
    ty: &Type,
    range: Option<(f32, f32)>,
) -> Result<Value, Refusal> {
    if !ty.admits(value) {
        return Err(Refusal(format!("That value is not of the type {ty}.")));
    }
    let (least, most) = range.unwrap_or((f32::MIN, f32::MAX));
    let tidy = |new: f32, old: f32| match new {
        _ if !new.is_finite() => Err(Refusal("That is not a finite number.".to_owned())),
        _ if new == old => Ok(old),
        _ => Ok(format!("{new:.5e}").parse().unwrap_or(new).clamp(least, most)),
    };
    let old = if ty.admits(old) { old } else { &ty.default_value() };
    Ok(match (value, old, ty) {
        (&Value::Int(new), ..) => Value::Int(new.clamp(least as i32, most as i32)),
        (&Value::Float(new), &Value::Float(old), _) => Value::Float(tidy(new, old)?),
        (Value::Vec2(new), Value::Vec2(old), _) => {
            Value::Vec2(Vec2::new(tidy(new.x, old.x)?, tidy(new.y, old.y)?))
        }
        (Value::Vec3(new), Value::Vec3(old), _) => {
            Value::Vec3(Vec3::new(tidy(new.x, old.x)?, tidy(new.y, old.y)?, tidy(new.z, old.z)?))
        }
        (Value::Rotation(new), ..) => {
            tidy(new.length_recip() + new.length(), 2.0)?;
            if same(value, old) { old.clone() } else { Value::Rotation(new.normalize()) }
        }
        (Value::Color(new), ..) => Value::Color(Color::from_hex(&new.to_hex()).unwrap_or(*new)),
        (Value::List(items), _, Type::List(item)) => {
            let items = items.iter().map(|value| tidied(value, value, item, range));
            Value::List(items.collect::<Result<Vec<_>, _>>()?.into())
        }
        (Value::Record(values), Value::Record(old), Type::Record(record)) => {
            let fields = record.fields.iter().zip(values.iter().zip(old.iter()));
            let values = fields.map(|((_, ty), (value, old))| tidied(value, old, ty, None));
            Value::Record(values.collect::<Result<Vec<_>, _>>()?.into())
        }
        (Value::Map(entries), _, Type::Map(types)) => {
            let entry = |pair: &[Value]| Ok((pair[0].clone(), tidied(&pair[1], &pair[1], &types[1], range)?));
            match Value::map(entries.chunks_exact(2).map(entry).collect::<Result<Vec<_>, Refusal>>()?) {
                Value::Map(kept) if kept.len() < entries.len() => {
                    return Err(Refusal("The map has that key already.".to_owned()));
                }
                map => map,
            }
        }
        _ => value.clone(),
    })
}
