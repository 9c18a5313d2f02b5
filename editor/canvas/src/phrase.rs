//! The formula on a pin or a card, as text, and the wires that come in to it.

use wirework_ecs::Type;
use wirework_graph::model::{Kind, Literal, NodeId, Source, pin};
use wirework_graph::{Fallback, Phrasing, PinType};

use crate::port::Slot;
use crate::sheet::Sheet;

/// An output that a formula reads, in one place or several.
#[derive(Clone, Debug)]
pub(crate) struct Feed {
    pub name: String,
    pub source: (NodeId, String),
    pub slots: Vec<Slot>,
    /// Whether only its name is shown, and no wire.
    pub is_link: bool,
}

#[derive(Default)]
pub(crate) struct Phrase {
    pub text: String,
    pub feeds: Vec<Feed>,
}

impl Phrase {
    pub(crate) fn has_wires(&self) -> bool {
        self.feeds.iter().any(|feed| !feed.is_link)
    }
}

/// How an assignment's target is shown.
pub(crate) enum Target {
    /// A field of the entity on this input: `Shape.size`.
    Field(Slot, String),
    /// A variable, or any other place that needs no wire.
    Written(String),
    /// Whatever is wired to its pin.
    Wired,
}

impl Sheet {
    pub(crate) fn is_card(&self, id: NodeId) -> bool {
        self.layout.spots.contains_key(&id)
    }

    /// Whether a card shows a formula, rather than a row for each pin.
    pub fn is_formula(&self, id: NodeId) -> bool {
        self.can_be_formula(id) && !self.layout.expanded.contains(&id)
    }

    pub(crate) fn can_be_formula(&self, id: NodeId) -> bool {
        use Kind::*;
        matches!(self.graph[id].kind, Get(_) | Field(_) | Index | Negate | Not | Binary(_) | Format(_))
    }

    /// What the text of the graph calls an output, if anything.
    pub(crate) fn output_name(&self, id: NodeId, output: &str) -> Option<String> {
        let node = &self.graph[id];
        match &node.kind {
            Kind::Event { outputs, .. } => Some(
                outputs.iter().rfind(|(pin, _)| pin == output).map_or(output, |(_, name)| name).to_owned(),
            ),
            Kind::Function { .. } => Some(output.to_owned()),
            _ if output == pin::RESULT => node.name.clone(),
            _ => node.name.as_ref().map(|name| format!("{name}.{output}")),
        }
    }

    pub(crate) fn is_link(&self, slot: &Slot) -> bool {
        self.layout.links.contains(slot)
            && self.source(slot).is_some_and(|(from, output)| self.output_name(from, output).is_some())
    }

    /// Whether an input, or the formula card that it is on, shows any wire as a name.
    pub fn has_links(&self, slot: &Slot) -> bool {
        let card = self.card_of(slot.0).filter(|&card| self.is_formula(card));
        card.map_or_else(|| self.input_phrase(slot), |card| self.node_phrase(card))
            .feeds
            .iter()
            .any(|feed| feed.is_link)
    }

    /// What fills an input.
    pub(crate) fn input_phrase(&self, slot: &Slot) -> Phrase {
        self.phrase(slot.0, Some(&slot.1))
    }

    /// A pure node with all that is written in it.
    pub(crate) fn node_phrase(&self, id: NodeId) -> Phrase {
        self.phrase(id, None)
    }

    fn phrase(&self, id: NodeId, pin: Option<&str>) -> Phrase {
        let mut feeds: Vec<Feed> = Vec::new();
        let name = |reader: NodeId, pin: &str| {
            let slot = Slot(reader, pin.to_owned());
            let (from, output) = self.source(&slot).filter(|&(from, _)| self.is_card(from))?;
            let (source, is_link) = ((from, output.to_owned()), self.is_link(&slot));
            if let Some(feed) = feeds.iter_mut().find(|feed| feed.source == source) {
                feed.is_link &= is_link;
                feed.slots.push(slot);
                return Some(feed.name.clone());
            }
            let stem = self.output_name(from, output).filter(|name| is_link || !name.contains('.'));
            let stem = stem.unwrap_or_else(|| match &self.graph[from].kind {
                _ if output != pin::RESULT => output.to_owned(),
                Kind::Call(name) | Kind::Get(name) | Kind::Field(name) => name.replace('.', "_"),
                _ => pin::VALUE.to_owned(),
            });
            let mut names = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem}_{count}")));
            let name = names.find(|name| feeds.iter().all(|feed| feed.name != *name))?;
            feeds.push(Feed { name: name.clone(), source, slots: vec![slot], is_link });
            Some(name)
        };
        let mut phrasing = Phrasing { graph: &self.graph, catalog: self.catalog(), name };
        let text = match pin {
            Some(pin) => phrasing.input(id, pin),
            None => phrasing.node(id),
        };
        Phrase { text, feeds }
    }

    /// A node and those that are written in it, readers first.
    pub(crate) fn nested(&self, id: NodeId) -> Vec<NodeId> {
        let (mut nodes, mut done) = (vec![id], 0);
        while let Some(&reader) = nodes.get(done) {
            nodes.extend(self.graph[reader].sources().filter(|&from| !self.is_card(from) && from != id));
            done += 1;
        }
        nodes
    }

    /// The card that a node is, or is written on.
    pub fn card_of(&self, id: NodeId) -> Option<NodeId> {
        let readers =
            std::iter::successors(Some(id), |&id| self.index.readers(id).first().map(|slot| slot.0));
        readers.take(self.index.keys.len() + 1).find(|&id| self.is_card(id))
    }

    /// The empty inputs of a formula card, in the order that they are read.
    pub(crate) fn blanks(&self, id: NodeId) -> Vec<Slot> {
        let backwards = |node: NodeId| self.inputs(node).into_iter().rev().map(move |pin| (node, pin));
        let (mut left, mut blanks): (Vec<_>, _) = (backwards(id).collect(), Vec::new());
        while let Some((node, pin)) = left.pop() {
            let slot = Slot(node, pin.name);
            match self.source(&slot) {
                Some((from, _)) if !self.is_card(from) && from != id => left.extend(backwards(from)),
                _ if pin.fallback == Fallback::Required && self.graph[node].input(&slot.1).is_none() => {
                    blanks.push(slot)
                }
                _ => {}
            }
        }
        blanks
    }

    pub(crate) fn target(&self, id: NodeId) -> Target {
        let whole = Slot(id, pin::TARGET.to_owned());
        let (mut slot, mut path) = (whole.clone(), Vec::new());
        while let Some((from, _)) = self.source(&slot).filter(|&(from, _)| !self.is_card(from))
            && let Kind::Field(name) = &self.graph[from].kind
        {
            path.insert(0, name.as_str());
            slot = Slot(from, pin::OF.to_owned());
            if self.is_component(name)
                || self.other_graph(name).is_some() && self.given_type(&slot) == Some(Type::Entity)
            {
                return Target::Field(slot, path.join("."));
            }
        }
        match self.input_phrase(&whole) {
            phrase if phrase.has_wires() || self.graph[id].input(pin::TARGET).is_none() => Target::Wired,
            phrase => Target::Written(phrase.text),
        }
    }

    /// The inputs that a card has rows for, unless it is a formula.
    pub(crate) fn rows(&self, id: NodeId) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.inputs(id).into_iter().map(|pin| Slot(id, pin.name)).collect();
        if matches!(self.graph[id].kind, Kind::Assign(_)) {
            match self.target(id) {
                Target::Field(entity, _) => slots[0] = entity,
                Target::Written(_) => _ = slots.remove(0),
                Target::Wired => {}
            }
        }
        slots
    }

    /// Whether what is typed on an input is taken as words, unless it starts with `=`.
    pub fn takes_words(&self, slot: &Slot) -> bool {
        matches!(self.wanted(slot), Some(PinType::Shown | PinType::Is(Type::Text)))
    }

    /// What an input holds, as a user would type it there. Words, choices and vectors go without their trappings.
    pub fn typed(&self, slot: &Slot) -> String {
        let Some(input) = self.graph[slot.0].input(&slot.1) else { return String::new() };
        let (text, wanted) = (self.input_phrase(slot).text, self.wanted(slot));
        let inner =
            self.source(slot).filter(|&(from, _)| !self.is_card(from)).map(|(from, _)| &self.graph[from]);
        let is_text = matches!(input.source, Source::Literal(Literal::Text(_)))
            || inner.is_some_and(|node| matches!(node.kind, Kind::Format(_)));
        match (&input.source, inner) {
            _ if self.takes_words(slot)
                && is_text
                && !text.starts_with("\"=")
                && text != "\"\""
                && !text.contains("\\\"") =>
            {
                text[1..text.len() - 1].to_owned()
            }
            _ if self.takes_words(slot) => format!("={text}"),
            (Source::Literal(Literal::Text(name)), _)
                if self.spells(wanted.as_ref(), name) && !self.is_declared(name) =>
            {
                name.clone()
            }
            (_, Some(node))
                if let Kind::Call(name) = &node.kind
                    && ["vec2", "vec3"].contains(&name.as_str())
                    && node.inputs.len() == usize::from(name == "vec3") + 2
                    && node.sources().next().is_none() =>
            {
                text[5..text.len() - 1].to_owned()
            }
            _ => text,
        }
    }

    /// Whether a word is a colour, a choice or an asset that a pin takes.
    pub(crate) fn spells(&self, wanted: Option<&PinType>, word: &str) -> bool {
        let environment = &self.words.environment;
        match wanted {
            Some(PinType::Event) => word.contains(' ') && environment.event(word).is_some(),
            Some(PinType::Is(Type::Asset(kind))) => {
                wirework_graph::choose(word, environment.assets(kind)).is_some()
            }
            Some(PinType::Is(ty @ (Type::Enum(_) | Type::Color))) => {
                environment.spell(word, ty).is_some_and(|spelt| spelt.is_ok())
            }
            _ => false,
        }
    }
}
