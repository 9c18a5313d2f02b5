//! What a graph says of itself and of its parameters.

use wirework_ecs::Text;
use wirework_graph::model::{Graph, Kind, pin};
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
            })
        },
    );
    GraphFile {
        file: file.clone(),
        description: description(&graph.header),
        parameters: parameters.collect(),
        ..GraphFile::default()
    }
}

fn description(comments: &[String]) -> Text {
    let lines = comments.iter().filter_map(|line| line.strip_prefix("##")).map(str::trim);
    lines.collect::<Vec<_>>().join(" ").into()
}
