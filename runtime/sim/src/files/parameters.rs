//! What a graph says of itself and of its parameters.

use wirework_ecs::{Text, Type, Value, Vec2, Vec3};
use wirework_graph::model::{Graph, Kind, Literal, Node, Source, pin};
use wirework_graph::{Compiled, Environment, VariableKind, from_angles};

use crate::draft::{GraphFile, Parameter};

pub(super) fn describe(
    file: &Text,
    read: Option<&(Graph, Compiled)>,
    environment: &Environment,
) -> GraphFile {
    let Some((graph, compiled)) = read else {
        return GraphFile { file: file.clone(), description: Text::default(), parameters: Vec::new() };
    };
    let variables = compiled.variables.iter().enumerate();
    let parameters = variables.filter(|(_, variable)| variable.kind == VariableKind::Parameter).filter_map(
        |(index, variable)| {
            let mut roots = graph.items.iter().map(|item| &graph[item.node()]);
            let node = roots
                .find(|node| matches!(&node.kind, Kind::Variable { name, .. } if **name == *variable.name))?;
            Some(Parameter {
                index,
                name: variable.name.clone(),
                description: description(&node.notes.above),
                ty: variable.ty.clone(),
                default: Constants { graph, environment }.input(node, pin::VALUE, &variable.ty),
            })
        },
    );
    GraphFile {
        file: file.clone(),
        description: description(&graph.header),
        parameters: parameters.collect(),
    }
}

fn description(comments: &[String]) -> Text {
    let lines = comments.iter().filter_map(|line| line.strip_prefix("##")).map(str::trim);
    lines.collect::<Vec<_>>().join(" ").into()
}

/// Works out values that are written as plain numbers, text, vectors, rotations and lists.
struct Constants<'a> {
    graph: &'a Graph,
    environment: &'a Environment,
}

impl Constants<'_> {
    fn input(&self, node: &Node, pin: &str, ty: &Type) -> Option<Value> {
        let Some(input) = node.input(pin) else { return Some(ty.default_value()) };
        match (&input.source, ty) {
            (&Source::Literal(Literal::Bool(value)), Type::Bool) => Some(Value::Bool(value)),
            (&Source::Literal(Literal::Int(value)), Type::Int) => Some(Value::Int(value)),
            (&Source::Literal(Literal::Int(value)), Type::Float) => Some(Value::Float(value as f32)),
            (&Source::Literal(Literal::Float(value)), Type::Float) => Some(Value::Float(value)),
            (Source::Literal(Literal::Text(text)), _) => self.environment.spell(text, ty)?.ok(),
            (&Source::Wire(from, _), _) => self.made(&self.graph[from], ty),
            _ => None,
        }
    }

    /// Each step down is to a smaller type, so wires in a circle cannot make this go on for ever.
    fn made(&self, node: &Node, ty: &Type) -> Option<Value> {
        let number = |pin| match self.input(node, pin, &Type::Float)? {
            Value::Float(number) => Some(number),
            _ => None,
        };
        match (&node.kind, ty) {
            (Kind::Call(name), Type::Vec2) if name == "vec2" => {
                Some(Value::Vec2(Vec2::new(number("x")?, number("y")?)))
            }
            (Kind::Call(name), Type::Vec3) if name == "vec3" => {
                Some(Value::Vec3(Vec3::new(number("x")?, number("y")?, number("z")?)))
            }
            (Kind::Call(name), Type::Rotation) if name == "rotation" => Some(Value::Rotation(from_angles(
                Vec3::new(number("pitch")?, number("yaw")?, number("roll")?),
            ))),
            (&Kind::List(length), Type::List(item)) => {
                let items = (0..length).map(|index| self.input(node, &pin::numbered(index), item));
                Some(Value::List(items.collect::<Option<Vec<_>>>()?.into()))
            }
            _ => None,
        }
    }
}
