//! What a graph still lacks: values on pins, and declarations for the names that it uses.

use wirework_ecs::Type;
use wirework_graph::PinType;
use wirework_graph::model::{Item, Kind, NodeId, pin};

use crate::port::{Piece, Port, Selection, Slot, cards_in};
use crate::sheet::Sheet;

/// A name that is used and not declared, with the type that its use suggests.
#[derive(Clone, Debug, PartialEq)]
pub enum Missing {
    /// A variable of the game, without its `game.`.
    GameVariable(String, Type),
    /// A variable or a parameter of the graph.
    Variable(String, Type),
    /// An event of the game.
    Event(String),
    /// A state of the graph.
    State(String),
}

/// The text that declares a variable or a parameter of a type.
pub fn declaration(parameter: bool, name: &str, ty: &Type) -> String {
    let word = if parameter { "param" } else { "var" };
    match ty {
        Type::Bool => format!("{word} {name} = false"),
        Type::Int => format!("{word} {name} = 0"),
        Type::Float => format!("{word} {name} = 0.0"),
        _ => format!("{word} {name}: {ty}"),
    }
}

impl Sheet {
    /// The first input of some cards that must be filled and is more likely to be typed on than wired.
    pub fn first_blank(&self, cards: &Selection) -> Option<Slot> {
        if let Some(&Piece::Arrow(go)) = cards.last() {
            return self.guard(go);
        }
        let sockets =
            cards_in(cards).filter(|&id| !self.can_be_formula(id)).flat_map(|id| &self.cards[&id].sockets);
        sockets.filter(|socket| socket.field.as_ref().is_some_and(|field| field.is_missing)).find_map(
            |socket| {
                if let Port::Input(slot) = &socket.port { Some(slot.clone()) } else { None }
            },
        )
    }

    /// A declaration that would mend an error: one on a selected card, if there is such.
    pub fn missing(&self, selection: &Selection) -> Option<Missing> {
        let found = self.survey.diagnostics.iter().take(100).filter_map(|diagnostic| {
            let id = diagnostic.node?;
            Some((!selection.contains(&Piece::Card(self.card_of(id)?)), self.lacks(id)?))
        });
        found.min_by_key(|&(unselected, _)| unselected).map(|(_, missing)| missing)
    }

    fn lacks(&self, id: NodeId) -> Option<Missing> {
        let environment = &self.words.environment;
        let read = |slot: Slot| {
            if let Kind::Get(name) = &self.graph[self.source(&slot)?.0].kind { Some(name) } else { None }
        };
        let event = |name: &String| {
            (environment.event(name).is_none() && !name.contains(' ') && !environment.has_actions())
                .then(|| Missing::Event(name.clone()))
        };
        match &self.graph[id].kind {
            Kind::Event { name, .. } => event(name).filter(|_| !["enter", "exit"].contains(&name.as_str())),
            Kind::Go(name) => {
                self.graph.states().all(|(state, _)| state != name).then(|| Missing::State(name.clone()))
            }
            Kind::Call(_) => event(read(
                self.rows(id).into_iter().find(|slot| self.wanted(slot) == Some(PinType::Event))?,
            )?),
            Kind::Field(name)
                if read(Slot(id, pin::OF.to_owned()))? == "game" && self.is_declared("game") =>
            {
                environment
                    .global(&format!("game.{name}"))
                    .is_none()
                    .then(|| Missing::GameVariable(name.clone(), self.type_by_use(id)))
            }
            // In a loose node, a name may be waiting for the handler that has it.
            Kind::Get(name)
                if !self.is_declared(name) && !matches!(self.index.section(id)?.item, Item::Loose(_)) =>
            {
                Some(Missing::Variable(name.clone(), self.type_by_use(id)))
            }
            _ => None,
        }
    }

    fn type_by_use(&self, id: NodeId) -> Type {
        let Some(slot @ Slot(reader, name)) = self.index.readers(id).first() else { return Type::Int };
        let other = match name.as_str() {
            pin::TARGET => self.given_type(&Slot(*reader, pin::VALUE.to_owned())),
            pin::A | pin::B => {
                self.given_type(&Slot(*reader, if name == pin::A { pin::B } else { pin::A }.to_owned()))
            }
            _ => None,
        };
        if let Some(PinType::Is(ty)) = self.wanted(slot) { ty } else { other.unwrap_or(Type::Int) }
    }
}
