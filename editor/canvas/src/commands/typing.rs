//! What is typed: values, formulas, names and comments.

use wirework_ecs::Type;
use wirework_graph::model::{Flow, Graph, Kind, Literal, Node, NodeId, Source, pin};
use wirework_graph::{PinType, choose, is_name, parse_expression};

use super::fragments::{refusal, transplant};
use super::{Change, Refusal};
use crate::port::Slot;
use crate::sheet::Sheet;

impl Sheet {
    /// The formula that is meant by what was typed on an input. It undoes [`Sheet::typed`].
    fn meant(&self, slot: &Slot, typed: &str) -> String {
        if self.takes_words(slot) {
            return typed.strip_prefix('=').map_or_else(|| quoted(typed), str::to_owned);
        }
        let (typed, wanted, environment) = (typed.trim(), self.wanted(slot), &self.words.environment);
        let literal = |text: &str| Literal::Text(text.to_owned()).to_string();
        let is_known = self.is_declared(typed) || self.scope(slot.0).contains_key(typed);
        let parses = parse_expression(typed, self.catalog()).is_ok();
        let chosen = |names: &[wirework_ecs::Text]| choose(typed, names).map(|index| literal(&names[index]));
        let found = match &wanted {
            Some(PinType::Is(Type::Enum(choices))) if typed == "none" => chosen(&choices.variants),
            _ if is_known => None,
            Some(PinType::Is(Type::Enum(choices))) => {
                chosen(&choices.variants).or_else(|| is_name(typed).then(|| literal(typed)))
            }
            Some(PinType::Is(Type::Asset(kind))) => {
                chosen(environment.assets(kind)).or_else(|| is_name(typed).then(|| literal(typed)))
            }
            Some(PinType::Event) if self.spells(wanted.as_ref(), typed) => Some(literal(typed)),
            Some(PinType::Is(Type::Color)) if typed.starts_with('#') => Some(literal(typed)),
            Some(PinType::Is(Type::Entity) | PinType::Entities) => {
                chosen(environment.assets("name")).map(|name| format!("find({name})"))
            }
            // A pin that takes either a point or an entity wants neither until it is filled.
            None if is_name(typed)
                && self.accepts(slot, &Type::Entity).is_ok()
                && self.accepts(slot, &Type::Bool).is_err() =>
            {
                chosen(environment.assets("name")).map(|name| format!("find({name})"))
            }
            Some(PinType::Is(Type::Vec3)) if is_name(typed) => {
                chosen(environment.assets("name")).map(|name| match self.accepts(slot, &Type::Entity) {
                    Ok(()) => format!("find({name})"),
                    Err(_) => format!("position_of(find({name}))"),
                })
            }
            _ if !parses && let Ok(list) = parse_expression(&format!("[{typed}]"), self.catalog()) => {
                let count = |node: &Node| if let Kind::List(count) = node.kind { Some(count) } else { None };
                let count = list.nodes().filter_map(|(_, node)| count(node)).last();
                count.filter(|count| (2..=3).contains(count)).map(|count| format!("vec{count}({typed})"))
            }
            // A variable without a written type would turn into an int.
            Some(PinType::Is(Type::Float))
                if matches!(self.graph[slot.0].kind, Kind::Variable { .. })
                    && typed.parse::<i32>().is_ok() =>
            {
                Some(format!("{typed}.0"))
            }
            _ => None,
        };
        found.unwrap_or_else(|| typed.to_owned())
    }

    /// Why something cannot be typed on an input, if it is not a formula at all.
    pub fn can_fill(&self, slot: &Slot, typed: &str) -> Result<(), Refusal> {
        match typed.rfind('{').filter(|_| self.takes_words(slot)) {
            Some(open) if !typed[open..].contains('}') && !typed[..open].ends_with('\\') => {
                Err(Refusal("End the formula with }, or type \\{ for the character itself.".to_owned()))
            }
            _ if typed.trim().is_empty() => Ok(()),
            _ => self.can_retype(&self.meant(slot, typed)),
        }
    }

    /// Why some text is not a formula, if it is not.
    pub fn can_retype(&self, typed: &str) -> Result<(), Refusal> {
        parse_expression(typed, self.catalog()).map(drop).map_err(refusal)
    }

    /// The text of a formula card, or what an assignment sets; `None` for any other card.
    pub fn retypable(&self, id: NodeId) -> Option<String> {
        match self.graph[id].kind {
            Kind::Assign(_) => Some(self.input_phrase(&Slot(id, pin::TARGET.to_owned())).text),
            _ => self.is_formula(id).then(|| self.node_phrase(id).text),
        }
    }

    /// Whether a node gives a result that can be named.
    pub fn can_name(&self, id: NodeId) -> bool {
        !self.graph[id].kind.is_root() && !self.outputs(id).is_empty()
    }

    /// `stem`, or that with a number after it, so that it means nothing else in this graph.
    pub fn unused_name(&self, stem: &str) -> String {
        let is_taken = |name: &String| {
            self.is_declared(name)
                || self.is_called(name)
                || self.graph.states().any(|(state, _)| state == name)
                || self.graph.nodes().any(|(_, node)| node.name.as_ref() == Some(name))
        };
        [stem.to_owned()]
            .into_iter()
            .chain((2..).map(|count| format!("{stem}_{count}")))
            .find(|name| !is_taken(name))
            .unwrap_or_default()
    }
}

pub(super) fn not_a_name(name: &str) -> Refusal {
    let rule = "A name has letters, digits and _, starts with a letter, and is not a word of the language such as `if`.";
    Refusal(format!("`{name}` cannot be a name. {rule}"))
}

/// Words in quotes. Quotes among them are escaped, except in the formula of a `{gap}`.
fn quoted(words: &str) -> String {
    let (mut text, mut gaps, mut escaped) = (String::from('"'), 0_usize, false);
    for c in words.chars() {
        match c {
            _ if escaped => {}
            '{' => gaps += 1,
            '}' => gaps = gaps.saturating_sub(1),
            '"' if gaps == 0 => text.push('\\'),
            _ => {}
        }
        escaped = c == '\\' && !escaped;
        text.push(c);
    }
    text + "\""
}

fn marked(text: &str, mark: &str) -> Vec<String> {
    text.trim().lines().map(|line| format!("{mark} {}", line.trim()).trim_end().to_owned()).collect()
}

impl Change<'_> {
    pub(super) fn fill(&mut self, slot: &Slot, typed: &str) -> Result<(), Refusal> {
        let formula = if typed.trim().is_empty() { "_".to_owned() } else { self.old.meant(slot, typed) };
        self.write(slot, &formula)
    }

    fn write(&mut self, slot: &Slot, formula: &str) -> Result<(), Refusal> {
        let source = self.graft(parse_expression(formula, self.old.catalog()).map_err(refusal)?);
        self.feeds = self.old.input_phrase(slot).feeds;
        self.empty(slot);
        source.into_iter().for_each(|source| self.sheet.graph[slot.0].set_input(&slot.1, source));
        self.touched.push(slot.0);
        // Another event takes other values.
        if self.old.wanted(slot) == Some(PinType::Event) {
            let payload = self.old.named_event(slot.0).into_iter().flat_map(|event| &event.outputs);
            for (pin, _) in payload {
                if self
                    .sheet
                    .named_event(slot.0)
                    .is_none_or(|event| event.outputs.iter().all(|(new, _)| new != pin))
                {
                    self.empty(&Slot(slot.0, pin.to_string()));
                }
            }
        }
        Ok(())
    }

    /// Adds a parsed formula's nodes, and returns what it puts on a pin.
    fn graft(&mut self, mut formula: Graph) -> Option<Source> {
        let holder = formula.items.first()?.node();
        let source = formula.remove(holder)?.input(pin::VALUE)?.source.clone();
        let ids: Vec<NodeId> = formula.nodes().map(|(id, _)| id).collect();
        let map = transplant(&formula, &ids, &mut self.sheet.graph, |_, _, _| None);
        self.typed.extend(map.values());
        self.fresh.extend(map.values());
        Some(if let Source::Wire(from, output) = source { Source::Wire(map[&from], output) } else { source })
    }

    pub(super) fn retype(&mut self, id: NodeId, typed: &str) -> Result<(), Refusal> {
        if matches!(self.old.graph[id].kind, Kind::Assign(_)) {
            return self.write(&Slot(id, pin::TARGET.to_owned()), typed);
        }
        let source = self.graft(parse_expression(typed, self.old.catalog()).map_err(refusal)?);
        self.feeds = self.old.node_phrase(id).feeds;
        self.old.graph[id].inputs.iter().for_each(|input| self.empty(&Slot(id, input.pin.clone())));
        // The node stays, so that its readers, name, comment and place do.
        let graph = &mut self.sheet.graph;
        match source {
            Some(Source::Wire(root, output))
                if output == pin::RESULT
                    && let Some(root) = graph.remove(root) =>
            {
                (graph[id].kind, graph[id].inputs) = (root.kind, root.inputs);
            }
            other => {
                graph[id].kind = Kind::Value;
                other.into_iter().for_each(|source| graph[id].set_input(pin::VALUE, source));
            }
        }
        self.typed.push(id);
        self.touched.push(id);
        Ok(())
    }

    pub(super) fn reshape(&mut self, id: NodeId, kind: Kind) {
        match (&self.old.graph[id].kind, &kind) {
            (Kind::List(was), Kind::List(count)) => {
                (*count..*was).for_each(|index| self.empty(&Slot(id, pin::numbered(index))))
            }
            (Kind::Map(was), Kind::Map(count)) => {
                (2 * count..2 * was).for_each(|index| self.empty(&Slot(id, pin::numbered(index))))
            }
            (Kind::Fork(_, was), Kind::Fork(_, count)) => {
                (*count..*was).for_each(|branch| self.lead(id, Flow::Branch(branch), None))
            }
            (Kind::Variable { ty: was, .. }, Kind::Variable { ty: Some(ty), .. })
            | (Kind::Local(was), Kind::Local(Some(ty)))
                if was.as_ref() != Some(ty) =>
            {
                let slot = Slot(id, pin::VALUE.to_owned());
                let both = self.old.words.environment.parse_type(ty).ok().zip(self.old.variable_type(id));
                if !both.is_some_and(|(ty, given)| PinType::Is(ty).admits(&given)) {
                    self.empty(&slot);
                }
            }
            _ => {}
        }
        self.sheet.graph[id].kind = kind;
        self.touched.push(id);
    }

    pub(super) fn name(&mut self, id: NodeId, name: &str) -> Result<(), Refusal> {
        if !name.is_empty() && !is_name(name) {
            return Err(not_a_name(name));
        } else if self.old.is_declared(name) {
            return Err(Refusal(format!("`{name}` already means something in this graph.")));
        }
        self.sheet.graph[id].name = Some(name.to_owned()).filter(|name| !name.is_empty());
        self.touched.push(id);
        Ok(())
    }

    pub(super) fn comment(&mut self, id: NodeId, text: &str) {
        let node = &mut self.sheet.graph[id];
        let describes = node.kind.is_root() || self.old.index.head(id) == Some(id) && !self.old.is_step(id);
        let (notes, mut lines) = (&mut node.notes, marked(text, if describes { "##" } else { "#" }));
        let was_beside = notes.beside.take().is_some() && notes.above.iter().all(String::is_empty);
        if was_beside && lines.len() == 1 {
            notes.beside = lines.pop();
        }
        notes.above.truncate(usize::from(notes.above.first().is_some_and(String::is_empty)));
        notes.above.extend(lines);
        self.touched.push(id);
    }

    pub(super) fn describe(&mut self, text: &str) {
        self.sheet.graph.header = marked(text, "##");
    }
}
