//! What a graph says of itself and of its parameters.

use wirework_ecs::Text;
use wirework_graph::model::{Graph, Input, Kind, Node, Source, pin};
use wirework_graph::{Compiled, Environment, VariableKind};

use crate::draft::{GraphFile, Parameter};

pub(super) fn describe(
    file: &Text,
    read: Option<(&Graph, &Compiled)>,
    environment: &Environment,
) -> GraphFile {
    let Some((graph, compiled)) = read else {
        return GraphFile { file: file.clone(), ..GraphFile::default() };
    };
    let variables = compiled.variables.iter().enumerate();
    let parameters = variables.filter(|(_, variable)| variable.kind == VariableKind::Parameter).filter_map(
        |(index, variable)| {
            let mut roots = graph.items.iter().map(|item| item.node());
            let id = roots.find(
                |&id| matches!(&graph[id].kind, Kind::Variable { name, .. } if **name == *variable.name),
            )?;
            Some(Parameter {
                index,
                name: variable.name.clone(),
                description: description(&graph[id].notes.above),
                ty: variable.ty.clone(),
                default: graph.constant(id, pin::VALUE, &variable.ty, environment),
                within: None,
            })
        },
    );
    let mut parameters: Vec<Parameter> = parameters.collect();
    for (_, node) in graph.nodes() {
        let place = |input: &Input| match &input.source {
            Source::Wire(from, _) if let Kind::Get(name) = &graph[*from].kind => {
                parameters.iter().position(|it| *it.name == **name)
            }
            _ => None,
        };
        if let Some([Some(level), Some(at)]) = crossing(node).map(|inputs| inputs.map(place)) {
            parameters[at].within = Some(level);
        }
    }
    GraphFile {
        file: file.clone(),
        description: description(&graph.header),
        parameters,
        ..GraphFile::default()
    }
}

/// For a node that takes players to a place in another level: its inputs for the level, and for the name of an entity there.
pub fn crossing(node: &Node) -> Option<[&Input; 2]> {
    matches!(&node.kind, Kind::Call(name) if name == "go_to_level").then_some(())?;
    Some([node.input("level")?, node.input("at")?])
}

fn description(comments: &[String]) -> Text {
    let lines = comments.iter().filter_map(|line| line.strip_prefix("##")).map(str::trim);
    lines.collect::<Vec<_>>().join(" ").into()
}
