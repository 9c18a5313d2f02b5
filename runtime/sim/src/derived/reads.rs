//! What a formula reads, and of whom, as far as its nodes show.

use wirework_ecs::{Text, Type, Value};
use wirework_graph::model::{Graph, Kind, Literal, Node, NodeId, Source, pin};
use wirework_graph::{Catalog, Environment};

use super::Field;
use crate::features::names::EntityName;

/// The nodes that give a `Transform`'s fields in the world, in the order of those.
const IN_WORLD: [&str; 2] = ["position_of", "rotation_of"];

/// An entity, as a formula comes by it.
pub(super) enum Whom {
    Itself,
    Named(Text),
    ParentOf(Box<Whom>),
    HeldIn(Box<Whom>, Field),
    /// Only play will tell.
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) enum What {
    Field(Field),
    /// A field of the `Transform`, and what the entity's parents add to it.
    InWorld(usize),
    /// Whatever some node or function chooses to.
    Anything,
}

pub(crate) struct Read(pub(super) Whom, pub(super) What);

pub(super) fn reads(graph: &Graph, catalog: &Catalog, environment: &Environment) -> Vec<Read> {
    let formula = Formula { graph, environment };
    let of_node = |(id, node): (NodeId, &Node)| match &node.kind {
        Kind::Field(_) => {
            Vec::from_iter(formula.field(id).map(|(whom, field)| Read(whom, What::Field(field))))
        }
        Kind::Call(name) if let Some(field) = IN_WORLD.iter().position(|known| known == name) => {
            vec![Read(formula.whom(node.sources().next()), What::InWorld(field))]
        }
        Kind::Call(name) if ["find", "parent_of"].contains(&name.as_str()) => Vec::new(),
        Kind::Call(name) if catalog.find(name).map_or(name.contains('.'), |node| node.reads != Some("")) => {
            let given = node.sources().map(|source| formula.whom(Some(source)));
            let mut known: Vec<Whom> = given.filter(|whom| !matches!(whom, Whom::Unknown)).collect();
            known.extend(known.is_empty().then_some(Whom::Unknown));
            known.into_iter().map(|whom| Read(whom, What::Anything)).collect()
        }
        _ => Vec::new(),
    };
    graph.nodes().flat_map(of_node).collect()
}

struct Formula<'a> {
    graph: &'a Graph,
    environment: &'a Environment,
}

impl Formula<'_> {
    /// What a node reads, if it is the end of `entity.Component.field`.
    fn field(&self, id: NodeId) -> Option<(Whom, Field)> {
        let step = |id: NodeId| match (&self.graph[id].kind, &self.graph[id].input(pin::OF)?.source) {
            (Kind::Field(name), &Source::Wire(of, _)) => Some((name, of)),
            _ => None,
        };
        let (registry, (field, of)) = (self.environment.registry(), step(id)?);
        let (component, entity) = step(of).and_then(|(name, entity)| Some((registry.find(name)?, entity)))?;
        let field = registry.info(component).fields.iter().position(|known| *known.name == **field)?;
        Some((self.whom(Some(entity)), (component, field)))
    }

    fn whom(&self, id: Option<NodeId>) -> Whom {
        let Some((id, node)) = id.map(|id| (id, &self.graph[id])) else { return Whom::Unknown };
        match (&node.kind, node.inputs.first().map(|input| &input.source)) {
            (Kind::Get(name), _) if name == "self" => Whom::Itself,
            (Kind::Call(name), Some(Source::Literal(Literal::Text(text))))
                if name == "find"
                    && let Some(Ok(Value::Text(name))) =
                        self.environment.spell(text, &Type::Asset(EntityName::KIND.into())) =>
            {
                Whom::Named(name)
            }
            (Kind::Call(name), _) if name == "parent_of" => {
                Whom::ParentOf(self.whom(node.sources().next()).into())
            }
            (Kind::Field(_), _)
                if let Some((whom, (component, field))) = self.field(id)
                    && self.environment.registry().info(component).fields[field].ty == Type::Entity =>
            {
                Whom::HeldIn(whom.into(), (component, field))
            }
            _ => Whom::Unknown,
        }
    }
}
