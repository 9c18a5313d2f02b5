//! Writes pure nodes as expressions.

use super::Binding;
use crate::catalog::Catalog;
use crate::model::{Graph, Kind, Literal, NodeId, Source, pin};

/// Writes expressions. Whoever implements it decides which wires are names.
pub(super) trait Formula<'a> {
    fn parts(&self) -> (&'a Graph, &'a Catalog);

    /// What a reader's pin calls an output, or `None` if the output's node is written there.
    fn wire(&mut self, reader: (NodeId, &str), from: NodeId, output: &str, depth: usize) -> Option<String>;

    /// How a variable's name is written here.
    fn mention(&mut self, name: &str) -> String {
        name.to_owned()
    }

    /// What fills an input, in brackets unless it binds at least as tightly as `least`.
    fn operand(&mut self, id: NodeId, pin: &str, least: Binding, depth: usize) -> String {
        let (text, binding) = match self.parts().0[id].input(pin).map(|input| &input.source) {
            None => ("_".to_owned(), Binding::Atom),
            Some(Source::Literal(literal)) => write_literal(literal),
            Some(Source::Wire(from, output)) => match self.wire((id, pin), *from, output, depth) {
                Some(name) => (name, Binding::Atom),
                None => {
                    let (text, binding) = self.formula(*from, depth + 1);
                    (if output == pin::RESULT { text } else { format!("{text}.{output}") }, binding)
                }
            },
        };
        if binding < least { format!("({text})") } else { text }
    }

    /// A node as an expression.
    fn formula(&mut self, id: NodeId, depth: usize) -> (String, Binding) {
        let graph = self.parts().0;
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
            Kind::Map(count) => {
                let mut part = |index: usize| at(&pin::numbered(index), Binding::Select);
                let entries: Vec<String> = (0..*count)
                    .map(|entry| format!("{}: {}", part(2 * entry), part(2 * entry + 1)))
                    .collect();
                format!("[{}]", entries.join(", "))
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
            Kind::Get(name) => self.mention(name),
            _ => return (at(pin::VALUE, Binding::Select), Binding::Select),
        };
        (atom, Binding::Atom)
    }

    /// Inputs go in the order of their declaration, the leading ones unnamed where it says so.
    fn call(&mut self, id: NodeId, name: &str, depth: usize) -> String {
        let (graph, catalog) = self.parts();
        let declaration = catalog.find(name);
        let declared: Vec<&str> = match declaration {
            Some(declaration) => declaration.inputs.iter().map(|input| input.name.as_str()).collect(),
            None => graph[id].unnamed.iter().map(String::as_str).collect(),
        };
        let mut pins: Vec<&str> = graph[id].inputs.iter().map(|input| input.pin.as_str()).collect();
        let entity = pins.extract_if(.., |pin| *pin == pin::SELF && name.contains('.')).next();
        let entity = entity.map(|pin| self.operand(id, pin, Binding::Atom, depth) + ".").unwrap_or_default();
        pins.sort_by_key(|&pin| {
            (
                declared.iter().position(|&input| input == pin).unwrap_or(usize::MAX),
                pin.parse().unwrap_or(usize::MAX),
            )
        });
        let unnamed = declaration.map_or(usize::MAX, |declaration| declaration.unnamed);
        let mut leading = true;
        let mut inputs = Vec::new();
        for (index, pin) in pins.into_iter().enumerate() {
            leading &= index < unnamed
                && declared.get(index).map_or_else(|| pin == pin::numbered(index), |&input| pin == input);
            let value = self.operand(id, pin, Binding::Select, depth);
            inputs.push(if leading { value } else { format!("{pin}: {value}") });
        }
        format!("{entity}{name}({})", inputs.join(", "))
    }
}

/// Writes formulas for an editor, which says what each wire is called.
pub struct Phrasing<'a, F> {
    /// The graph.
    pub graph: &'a Graph,
    /// Its nodes' declarations, [without](Catalog::without) those that its own functions hide.
    pub catalog: &'a Catalog,
    /// Given a reader and its pin, the name of the wire there; or `None` to write the wire's source in its place.
    pub name: F,
}

impl<F: FnMut(NodeId, &str) -> Option<String>> Phrasing<'_, F> {
    /// What fills an input.
    pub fn input(&mut self, id: NodeId, pin: &str) -> String {
        self.operand(id, pin, Binding::Select, 0)
    }

    /// A pure node.
    pub fn node(&mut self, id: NodeId) -> String {
        self.formula(id, 0).0
    }
}

impl<'a, F: FnMut(NodeId, &str) -> Option<String>> Formula<'a> for Phrasing<'a, F> {
    fn parts(&self) -> (&'a Graph, &'a Catalog) {
        (self.graph, self.catalog)
    }

    fn wire(&mut self, (reader, pin): (NodeId, &str), _: NodeId, _: &str, _: usize) -> Option<String> {
        (self.name)(reader, pin)
    }
}

impl std::fmt::Display for Literal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&write_literal(self).0)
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
