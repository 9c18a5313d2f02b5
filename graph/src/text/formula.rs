//! Writes pure nodes as expressions, and wires as names.

use super::printer::{Named, Need, Printer};
use super::{Binding, PRINTED_NESTING};
use crate::model::{Kind, Literal, NodeId, Notes, Source, pin};

impl Printer<'_> {
    pub(super) fn is_pure(&self, id: NodeId) -> bool {
        !self.outline.steps.contains(&id) && !self.graph[id].kind.is_root()
    }

    /// Whether a node is written inside the one node that reads it.
    pub(super) fn nests(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        let plain = node.name.is_none() && node.kind != Kind::Value && node.notes == Notes::default();
        self.is_pure(id) && plain && self.reads.get(&id) == Some(&1)
    }

    pub(super) fn value(&mut self, id: NodeId, pin: &str) -> String {
        self.operand(id, pin, Binding::Select, 0)
    }

    /// What fills an input, in brackets unless it binds at least as tightly as `least`.
    pub(super) fn operand(&mut self, id: NodeId, pin: &str, least: Binding, depth: usize) -> String {
        let (text, binding) = match self.graph[id].input(pin).map(|input| &input.source) {
            None => ("_".to_owned(), Binding::Atom),
            Some(Source::Literal(literal)) => write_literal(literal),
            Some(Source::Wire(from, output)) => {
                // `def a = b` would name the nested node itself, not the one that passes it through.
                let renames = self.graph[id].kind == Kind::Value && output == pin::RESULT;
                let nested = self.nests(*from) && depth < PRINTED_NESTING && !renames;
                // Only once, or a circle of wires would be followed for ever.
                if depth == PRINTED_NESTING
                    && self.nests(*from)
                    && self.needs.insert(Need::Name(*from, pin::RESULT.to_owned()))
                {
                    self.too_deep.push(*from);
                }
                let (text, binding) = if nested {
                    self.formula(*from, depth + 1)
                } else {
                    (self.reference(*from, output), Binding::Atom)
                };
                let whole = output == pin::RESULT || matches!(self.graph[*from].kind, Kind::Event { .. });
                (if whole { text } else { format!("{text}.{output}") }, binding)
            }
        };
        if binding < least { format!("({text})") } else { text }
    }

    /// A node as an expression.
    pub(super) fn formula(&mut self, id: NodeId, depth: usize) -> (String, Binding) {
        let graph = self.graph;
        let mut at = |pin: &str, least: Binding| self.operand(id, pin, least, depth);
        let atom = match &graph[id].kind {
            Kind::Binary(operator) => {
                let [own, left, right] = Binding::of(*operator);
                return (format!("{} {} {}", at(pin::A, left), operator.symbol(), at(pin::B, right)), own);
            }
            Kind::Select => {
                let [condition, a] = [pin::CONDITION, pin::A].map(|pin| at(pin, Binding::Or));
                return (
                    format!("if {condition} then {a} else {}", at(pin::B, Binding::Select)),
                    Binding::Select,
                );
            }
            Kind::Not => return (format!("not {}", at(pin::VALUE, Binding::Not)), Binding::Not),
            Kind::Negate => return (format!("-{}", at(pin::VALUE, Binding::Atom)), Binding::Negate),
            Kind::Field(name) => format!("{}.{name}", at(pin::OF, Binding::Atom)),
            Kind::Index => format!("{}[{}]", at(pin::LIST, Binding::Atom), at(pin::INDEX, Binding::Select)),
            Kind::List(count) => {
                let items: Vec<String> =
                    (0..*count).map(|index| at(&pin::numbered(index), Binding::Select)).collect();
                format!("[{}]", items.join(", "))
            }
            Kind::Format(pieces) => {
                let mut text = String::new();
                for (index, piece) in pieces.iter().enumerate() {
                    if index > 0 {
                        text += &format!("{{{}}}", at(&pin::numbered(index - 1), Binding::Select));
                    }
                    text += &escape(piece);
                }
                format!("\"{text}\"")
            }
            Kind::Call(name) => self.call(id, name, depth),
            Kind::Get(name) => {
                let captor = self.meaning(name).cloned();
                self.needs.extend(captor.map(|(node, pin)| Need::Name(node, pin)));
                name.clone()
            }
            _ => return (at(pin::VALUE, Binding::Select), Binding::Select),
        };
        (atom, Binding::Atom)
    }

    /// Inputs go in the order of their declaration, the leading ones unnamed where it says so.
    fn call(&mut self, id: NodeId, name: &str, depth: usize) -> String {
        let declaration = self.catalog.find(name);
        let declared = declaration.map_or(&[][..], |declaration| &declaration.inputs);
        let mut pins: Vec<&str> = self.graph[id].inputs.iter().map(|input| input.pin.as_str()).collect();
        pins.sort_by_key(|&pin| {
            let numbered = pin.parse::<usize>().unwrap_or(usize::MAX);
            (declared.iter().position(|input| input.name == pin).unwrap_or(usize::MAX), numbered)
        });
        let unnamed = declaration.map_or(usize::MAX, |declaration| declaration.unnamed);
        let mut leading = true;
        let mut inputs = Vec::new();
        for (index, pin) in pins.into_iter().enumerate() {
            leading &= index < unnamed && pin == self.catalog.input_at(name, index);
            let value = self.operand(id, pin, Binding::Select, depth);
            inputs.push(if leading { value } else { format!("{pin}: {value}") });
        }
        format!("{name}({})", inputs.join(", "))
    }

    fn meaning(&self, name: &str) -> Option<&Named> {
        self.local.get(name).or(self.shared.get(name))
    }

    /// The name that leads to an output from here.
    fn reference(&mut self, from: NodeId, output: &str) -> String {
        let node = &self.graph[from];
        let (name, pin) = match &node.kind {
            Kind::Event { outputs, .. } => {
                (outputs.iter().rfind(|(pin, _)| pin == output).map(|(_, name)| name), output)
            }
            _ => (node.name.as_ref(), pin::RESULT),
        };
        match name {
            Some(name) if self.meaning(name).is_some_and(|meant| meant.0 == from && meant.1 == pin) => {
                name.clone()
            }
            Some(name) if self.definitions[name.as_str()] == 1 => format!("@{name}"),
            _ => {
                self.needs.insert(Need::Name(from, pin.to_owned()));
                String::new()
            }
        }
    }
}

/// Numbers bind like a negation, so that `-(3)` and `(3).x` keep their brackets.
fn write_literal(literal: &Literal) -> (String, Binding) {
    match literal {
        Literal::Bool(value) => (value.to_string(), Binding::Atom),
        Literal::Int(value) => (value.to_string(), Binding::Negate),
        Literal::Float(value) => (format!("{value:?}"), Binding::Negate),
        Literal::Text(text) => (format!("\"{}\"", escape(text)), Binding::Atom),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\n' => escaped += "\\n",
            '\r' => escaped += "\\r",
            '\t' => escaped += "\\t",
            '"' | '\\' | '{' | '}' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
