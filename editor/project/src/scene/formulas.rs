//! Making a field a formula, and a plain value again.

use wirework_ecs::{ComponentId, Entity, Text, Type, Value};
use wirework_graph::show;

use super::Scene;
use crate::toml_text::{angles_of, tidied};
use crate::{Edit, Refusal};

impl Scene {
    /// The formula of an entity's field, without its `=`, if the field is derived.
    pub fn formula(&self, entity: Entity, component: ComponentId, field: usize) -> Option<&Text> {
        self.part(entity).formulas.get(&(component, field))
    }

    /// Gives a field of several entities a formula, which may be wrong: the draft will then say why. With `None`,
    /// each gets one that spells the value that it has.
    pub fn set_formula(
        &self,
        component: ComponentId,
        field: usize,
        entities: &[Entity],
        formula: Option<&str>,
    ) -> Result<Edit, Refusal> {
        let typed =
            formula.map(|typed| typed.trim_start_matches(|c: char| c == '=' || c.is_whitespace()).trim_end());
        if typed == Some("") {
            return self.drop_formula(component, field, entities);
        }
        let info = &self.world.registry().info(component).fields[field];
        let files = self.rewritten(entities, |_, part, _| {
            if let Some(values) = self.values(part, component) {
                let own = part.formulas.get(&(component, field)).cloned();
                let formula = typed
                    .map(Text::from)
                    .or(own)
                    .unwrap_or_else(|| self.spelt(&values[field], &info.ty).into());
                part.formulas.insert((component, field), formula);
                part.components.insert(component, values);
            }
            Ok(())
        })?;
        Ok(self.edit(files, &format!("Derive {} of", info.name.replace('_', " ")), entities))
    }

    /// Gives a derived field of several entities the value that its formula starts at, in place of the formula.
    pub fn drop_formula(
        &self,
        component: ComponentId,
        field: usize,
        entities: &[Entity],
    ) -> Result<Edit, Refusal> {
        let info = &self.world.registry().info(component).fields[field];
        let derived = entities.iter().filter(|&&entity| self.formula(entity, component, field).is_some());
        // A formula can go out of range, which a file may not.
        let plain = |&entity: &Entity| {
            let value = self.field(entity, component, field).unwrap_or_else(|| info.default.clone());
            Ok((entity, tidied(&value, &info.default, &info.ty, info.range)?))
        };
        self.set_field(component, field, &derived.map(plain).collect::<Result<Vec<_>, Refusal>>()?)
    }

    /// A value as a graph would write it.
    fn spelt(&self, value: &Value, ty: &Type) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        let numbers =
            |numbers: &[f32]| joined(numbers.iter().map(|number| (number + 0.0).to_string()).collect());
        match (value, ty) {
            (Value::Bool(_) | Value::Int(_), _) => show(value, ty, &|_| String::new()),
            (&Value::Float(number), _) => numbers(&[number]),
            (Value::Vec2(vector), _) => format!("vec2({})", numbers(&vector.to_array())),
            (Value::Vec3(vector), _) => format!("vec3({})", numbers(&vector.to_array())),
            (&Value::Rotation(rotation), _) => {
                let [pitch, yaw, roll] = angles_of(rotation).to_array();
                format!("rotation(pitch: {pitch}, yaw: {yaw}, roll: {roll})")
            }
            (Value::Entity(Entity::NONE), _) => "none".to_owned(),
            (&Value::Entity(entity), _) => {
                format!("find({})", in_quotes(self.part(entity).keys.last().map_or("", |name| name)))
            }
            (Value::List(items), Type::List(item)) => {
                format!("[{}]", joined(items.iter().map(|value| self.spelt(value, item)).collect()))
            }
            (Value::Map(entries), Type::Map(types)) => {
                let entry = |pair: &[Value]| {
                    format!("{}: {}", self.spelt(&pair[0], &types[0]), self.spelt(&pair[1], &types[1]))
                };
                format!("[{}]", joined(entries.chunks_exact(2).map(entry).collect()))
            }
            (Value::Record(values), Type::Record(record)) => {
                let fields = record.fields.iter().zip(values.iter());
                format!(
                    "{ty}({})",
                    joined(
                        fields
                            .map(|((name, ty), value)| format!("{name}: {}", self.spelt(value, ty)))
                            .collect()
                    )
                )
            }
            _ => in_quotes(&show(value, ty, &|_| String::new())),
        }
    }
}

fn in_quotes(text: &str) -> String {
    let escaped = text.chars().flat_map(|c| "\"\\{}".contains(c).then_some('\\').into_iter().chain([c]));
    format!("\"{}\"", escaped.collect::<String>().replace('\n', "\\n"))
}
