//! Values that are written out in full, and so are known without running anything.

use wirework_ecs::{Entity, Type, Value, Vec2, Vec3};

use crate::environment::Environment;
use crate::model::{Graph, Kind, Literal, Node, NodeId, Source, pin};
use crate::nodes::from_angles;

impl Graph {
    /// What is on an input, if it is a number, text, vector, rotation, list, map or record that is written plainly.
    /// An empty input has the type's default.
    pub fn constant(&self, id: NodeId, pin: &str, ty: &Type, environment: &Environment) -> Option<Value> {
        let Some(input) = self[id].input(pin) else { return Some(environment.default_of(ty)) };
        match (&input.source, ty) {
            (&Source::Literal(Literal::Bool(value)), Type::Bool) => Some(Value::Bool(value)),
            (&Source::Literal(Literal::Int(value)), Type::Int) => Some(Value::Int(value)),
            (&Source::Literal(Literal::Int(value)), Type::Float) => Some(Value::Float(value as f32)),
            (&Source::Literal(Literal::Float(value)), Type::Float) => Some(Value::Float(value)),
            (Source::Literal(Literal::Text(text)), _) => environment.spell(text, ty)?.ok(),
            (&Source::Wire(from, _), _) if self[from].name.is_none() => self.made(from, ty, environment),
            _ => None,
        }
    }

    /// Each step down is to a smaller type, so wires in a circle cannot make this go on for ever.
    fn made(&self, id: NodeId, ty: &Type, environment: &Environment) -> Option<Value> {
        let (Node { kind, inputs, .. }, part) =
            (&self[id], |pin: &str, ty| self.constant(id, pin, ty, environment));
        let number =
            |pin| if let Value::Float(number) = part(pin, &Type::Float)? { Some(number) } else { None };
        let is_call = |of: &str, pins: &[&str]| {
            matches!(kind, Kind::Call(name) if name == of)
                && inputs.iter().all(|input| pins.contains(&input.pin.as_str()))
        };
        Some(match (kind, ty) {
            (Kind::Get(name), Type::Entity) if name == "none" => Value::Entity(Entity::NONE),
            (_, Type::Vec2) if is_call("vec2", &["x", "y"]) => {
                Value::Vec2(Vec2::new(number("x")?, number("y")?))
            }
            (_, Type::Vec3) if is_call("vec3", &["x", "y", "z"]) => {
                Value::Vec3(Vec3::new(number("x")?, number("y")?, number("z")?))
            }
            (_, Type::Rotation) if is_call("rotation", &["pitch", "yaw", "roll"]) => {
                Value::Rotation(from_angles(Vec3::new(number("pitch")?, number("yaw")?, number("roll")?)))
            }
            (&Kind::List(length), Type::List(item)) => Value::List(
                (0..length)
                    .map(|index| part(&pin::numbered(index), item))
                    .collect::<Option<Vec<_>>>()?
                    .into(),
            ),
            (Kind::List(0), Type::Map(_)) => ty.default_value(),
            (&Kind::Map(length), Type::Map(types)) => {
                let entry = |index: usize| {
                    part(&pin::numbered(2 * index), &types[0])
                        .zip(part(&pin::numbered(2 * index + 1), &types[1]))
                };
                Value::map((0..length).map(entry).collect::<Option<Vec<_>>>()?)
            }
            (_, Type::Record(record))
                if is_call(
                    &record.name,
                    &record.fields.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>(),
                ) && let Value::Record(defaults) = environment.default_of(ty) =>
            {
                let fields = record.fields.iter().zip(defaults.iter());
                let values = fields.map(|((name, ty), default)| {
                    if self[id].input(name).is_some() { part(name, ty) } else { Some(default.clone()) }
                });
                Value::Record(values.collect::<Option<Vec<_>>>()?.into())
            }
            _ => return None,
        })
    }
}
