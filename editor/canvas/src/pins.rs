//! Which pins a node has, of what types, and whether two of them can be wired together.

use std::collections::BTreeSet;

use wirework_ecs::Type;
use wirework_graph::model::{Kind, Literal, NodeId, Operator, Source, pin};
use wirework_graph::{Event, Fallback, PinType};

use crate::commands::Refusal;
use crate::port::{Port, Slot};
use crate::sheet::Sheet;

pub(crate) struct InputPin {
    pub name: String,
    /// `None` if it takes several types.
    pub ty: Option<PinType>,
    pub fallback: Fallback,
}

impl Sheet {
    /// Whether a node has flow pins.
    pub(crate) fn is_step(&self, id: NodeId) -> bool {
        match &self.graph[id].kind {
            Kind::Call(name) if let Some(found) = self.catalog().find(name) => {
                found.role.is_step() || self.index.steps.contains(&id)
            }
            Kind::Call(_) => self.index.steps.contains(&id),
            kind => kind.is_statement(),
        }
    }

    pub(crate) fn inputs(&self, id: NodeId) -> Vec<InputPin> {
        let node = &self.graph[id];
        let pin = |name: &str, ty: Option<Type>| InputPin {
            name: name.to_owned(),
            ty: ty.map(PinType::Is),
            fallback: Fallback::Required,
        };
        let open = |name: &str| pin(name, self.survey.wanted.get(&(id, name.to_owned())).cloned());
        let numbered = |count: usize| (0..count).map(|index| open(&pin::numbered(index))).collect();
        let condition = || pin(pin::CONDITION, Some(Type::Bool));
        let mut pins = match &node.kind {
            Kind::Call(_) => self.call_inputs(id),
            Kind::Function { inputs, .. } => inputs
                .iter()
                .map(|(name, ty)| InputPin {
                    fallback: Fallback::Optional,
                    ..pin(name, self.written_type(ty))
                })
                .collect(),
            Kind::Return => match self.function_around(id).map(|head| &self.graph[head].kind) {
                Some(Kind::Function { outputs, .. }) => {
                    outputs.iter().map(|(name, ty)| pin(name, self.written_type(ty))).collect()
                }
                _ => Vec::new(),
            },
            Kind::Local(Some(ty)) => {
                vec![InputPin { fallback: Fallback::Optional, ..pin(pin::VALUE, self.written_type(ty)) }]
            }
            Kind::Every(_) => vec![pin(pin::SECONDS, Some(Type::Float))],
            Kind::Map(count) => numbered(2 * count),
            Kind::Variable { .. } => {
                vec![InputPin { fallback: Fallback::Optional, ..pin(pin::VALUE, self.variable_type(id)) }]
            }
            Kind::If | Kind::While | Kind::When(_) => vec![condition()],
            Kind::ForEach => vec![InputPin { ty: Some(PinType::AnyList), ..open(pin::LIST) }],
            Kind::ForRange => vec![pin(pin::FROM, Some(Type::Int)), pin(pin::TO, Some(Type::Int))],
            Kind::Assign(_) => {
                let target = Slot(id, pin::TARGET.to_owned());
                vec![pin(pin::TARGET, None), pin(pin::VALUE, self.given_type(&target))]
            }
            Kind::Action(_) | Kind::Let | Kind::Local(None) | Kind::Value | Kind::Negate => {
                vec![pin(pin::VALUE, None)]
            }
            Kind::Not => vec![pin(pin::VALUE, Some(Type::Bool))],
            Kind::Field(name) => vec![pin(pin::OF, self.is_component(name).then_some(Type::Entity))],
            Kind::Index if let Some(Type::Map(types)) = self.given_type(&Slot(id, pin::LIST.to_owned())) => {
                vec![
                    InputPin { ty: Some(PinType::AnyMap), ..open(pin::LIST) },
                    pin(pin::INDEX, Some(types[0].clone())),
                ]
            }
            Kind::Index => vec![
                InputPin { ty: Some(PinType::AnyList), ..open(pin::LIST) },
                pin(pin::INDEX, Some(Type::Int)),
            ],
            Kind::Binary(Operator::And | Operator::Or) => {
                [pin::A, pin::B].map(|name| pin(name, Some(Type::Bool))).into()
            }
            Kind::Binary(_) => vec![open(pin::A), open(pin::B)],
            Kind::Select => vec![condition(), open(pin::A), open(pin::B)],
            Kind::List(count) => numbered(*count),
            Kind::Format(pieces) => numbered(pieces.len().saturating_sub(1)),
            Kind::Event { .. }
            | Kind::State(_)
            | Kind::Go(_)
            | Kind::Fork(..)
            | Kind::Loop
            | Kind::Break
            | Kind::Continue
            | Kind::Stop
            | Kind::Get(_) => Vec::new(),
        };
        // Pins that the node does not have stay in sight, so that their wires can be moved.
        let known: BTreeSet<String> = pins.iter().map(|known| known.name.clone()).collect();
        pins.extend(
            node.inputs.iter().filter(|input| !known.contains(&input.pin)).map(|input| pin(&input.pin, None)),
        );
        pins
    }

    fn call_inputs(&self, id: NodeId) -> Vec<InputPin> {
        let input = |pin: &wirework_graph::Pin| {
            let (name, fallback) = (pin.name.to_string(), pin.fallback.clone());
            let ty = match self.agreed_type(id, pin, |it| &it.inputs) {
                Some(PinType::Item | PinType::Key)
                    if let Some(ty) = self.survey.wanted.get(&(id, name.clone())) =>
                {
                    Some(PinType::Is(ty.clone()))
                }
                ty => ty,
            };
            InputPin { name, ty, fallback }
        };
        self.declaration(id).into_iter().flat_map(|found| &found.inputs).map(input).collect()
    }

    /// The event that a `send` or a `wait_for` names.
    pub fn named_event(&self, id: NodeId) -> Option<&Event> {
        let first = self.declaration(id)?.inputs.first().filter(|first| first.ty == PinType::Event)?;
        let name = match &self.graph[id].input(&first.name)?.source {
            Source::Literal(Literal::Text(name)) => name,
            Source::Wire(from, _) if let Kind::Get(name) = &self.graph[*from].kind => name,
            _ => return None,
        };
        Some(self.words.environment.event(name)?.1)
    }

    pub(crate) fn is_component(&self, name: &str) -> bool {
        self.words.environment.registry().find(name).is_some()
    }

    /// The type of the variable or action that a node declares.
    pub fn variable_type(&self, id: NodeId) -> Option<Type> {
        if let Kind::Local(written) = &self.graph[id].kind {
            return written
                .as_ref()
                .map_or_else(|| self.survey.results.get(&id).cloned(), |ty| self.written_type(ty));
        }
        let name = self.graph[id].kind.declares()?;
        self.survey
            .variables
            .iter()
            .find(|variable| *variable.name == *name)
            .map(|variable| variable.ty.clone())
    }

    pub(crate) fn outputs(&self, id: NodeId) -> Vec<(String, Option<Type>)> {
        let result = self.survey.results.get(&id).cloned();
        let mut outputs: Vec<(String, Option<Type>)> = match &self.graph[id].kind {
            Kind::Event { name, .. } => {
                let declared =
                    self.words.environment.event(name).into_iter().flat_map(|(_, event)| &event.outputs);
                declared.map(|(pin, ty)| (pin.to_string(), Some(ty.clone()))).collect()
            }
            Kind::Call(_) if let Some(found) = self.declaration(id) => {
                let typed = |pin: &wirework_graph::Pin| match self.agreed_type(id, pin, |it| &it.outputs) {
                    Some(PinType::Is(ty)) => (pin.name.to_string(), Some(ty)),
                    _ => (pin.name.to_string(), result.clone()),
                };
                found.outputs.iter().map(typed).collect()
            }
            Kind::Function { inputs, .. } => {
                inputs.iter().map(|(name, ty)| (name.clone(), self.written_type(ty))).collect()
            }
            Kind::Local(_) => vec![(pin::RESULT.to_owned(), self.variable_type(id))],
            Kind::ForRange => vec![(pin::RESULT.to_owned(), Some(Type::Int))],
            Kind::Not | Kind::Binary(Operator::And | Operator::Or) => {
                vec![(pin::RESULT.to_owned(), Some(Type::Bool))]
            }
            Kind::Binary(operator) if operator.compares() => vec![(pin::RESULT.to_owned(), Some(Type::Bool))],
            Kind::Let | Kind::ForEach => vec![(pin::RESULT.to_owned(), result)],
            kind if kind.is_root() || self.is_step(id) => Vec::new(),
            _ => vec![(pin::RESULT.to_owned(), result)],
        };
        for (_, read) in self.index.readers(id).iter().filter_map(|slot| self.source(slot)) {
            if outputs.iter().all(|(pin, _)| pin != read) {
                outputs.push((read.to_owned(), None));
            }
        }
        outputs
    }

    /// The output that an input is wired to.
    pub(crate) fn source(&self, Slot(id, pin): &Slot) -> Option<(NodeId, &str)> {
        if let Source::Wire(from, output) = &self.graph.get(*id)?.input(pin)?.source {
            Some((*from, output))
        } else {
            None
        }
    }

    pub(crate) fn output_type(&self, id: NodeId, pin: &str) -> Option<Type> {
        self.outputs(id).into_iter().find(|(name, _)| name == pin)?.1
    }

    /// The type of what fills an input.
    pub(crate) fn given_type(&self, slot: &Slot) -> Option<Type> {
        match &self.graph[slot.0].input(&slot.1)?.source {
            Source::Wire(from, output) => self.output_type(*from, output),
            Source::Literal(Literal::Bool(_)) => Some(Type::Bool),
            Source::Literal(Literal::Int(_)) => Some(Type::Int),
            Source::Literal(Literal::Float(_)) => Some(Type::Float),
            Source::Literal(Literal::Text(_)) => Some(Type::Text),
        }
    }

    /// What an input is meant to take, where that is one thing.
    pub fn wanted(&self, slot: &Slot) -> Option<PinType> {
        self.inputs(slot.0).into_iter().find(|pin| pin.name == slot.1)?.ty
    }

    /// Whether an input can take a type, or else why not.
    pub(crate) fn accepts(&self, slot: &Slot, ty: &Type) -> Result<(), Refusal> {
        let (Slot(id, name), wanted) = (slot, self.wanted(slot));
        let takes: Vec<PinType> = match &self.graph[*id].kind {
            Kind::Binary(operator) => {
                let other =
                    self.given_type(&Slot(*id, if name == pin::A { pin::B } else { pin::A }.to_owned()));
                let combines = |other: &Type| {
                    if name == pin::A { operator.combines(ty, other) } else { operator.combines(other, ty) }
                };
                return match other {
                    Some(other) if other != Type::Text && !combines(&other) => {
                        Err(Refusal(format!("`{}` cannot combine {ty} with {other}.", operator.symbol())))
                    }
                    None if !combines(ty) && !combines(&Type::Float) => {
                        Err(Refusal(format!("`{}` does not work on {ty}.", operator.symbol())))
                    }
                    _ => Ok(()),
                };
            }
            Kind::Assign(Some(operator))
                if let Some(PinType::Is(target)) = &wanted
                    && *target != Type::Int
                    && operator.combines(target, ty) =>
            {
                return Ok(());
            }
            Kind::Call(call) if wanted.is_none() => {
                let pins = self.catalog().all(call).flat_map(|declaration| &declaration.inputs);
                pins.filter(|pin| *pin.name == **name).map(|pin| pin.ty.clone()).collect()
            }
            Kind::Action(_) => [Type::Bool, Type::Float, Type::Vec2].map(PinType::Is).into(),
            Kind::Negate => [Type::Float, Type::Vec2, Type::Vec3].map(PinType::Is).into(),
            Kind::Index if name == pin::LIST => vec![PinType::AnyList, PinType::AnyMap],
            Kind::Variable { ty: None, .. } | Kind::Format(_) | Kind::List(_) | Kind::Map(_) => Vec::new(),
            Kind::Select if name != pin::CONDITION => Vec::new(),
            _ => wanted.into_iter().collect(),
        };
        if takes.is_empty() || takes.iter().any(|wanted| wanted.admits(ty)) {
            return Ok(());
        }
        let help = match (ty, &takes[0]) {
            (Type::Float, PinType::Is(Type::Int)) => " Put a Round node between them.",
            (Type::Int | Type::Float, PinType::Is(Type::Bool)) => " Compare it with something first.",
            (Type::Entity, PinType::Is(Type::Vec3)) => " Put a Position of node between them.",
            (_, PinType::Is(Type::Text)) => " Type its name in the text, between { and }.",
            _ => "",
        };
        let takes: Vec<String> = takes.iter().map(PinType::to_string).collect();
        let label = self.input_label(*id, slot);
        let name = if label.is_empty() { name } else { &label };
        Err(Refusal(format!("`{name}` takes {}, and this is {ty}.{help}", takes.join(" or "))))
    }

    /// Whether a wire can join two ports, given in either order, or else why not.
    pub fn can_connect(&self, a: &Port, b: &Port) -> Result<(), Refusal> {
        self.can_fit(a, b)?;
        let (from, to) = if a.gives() { (a.node(), b.node()) } else { (b.node(), a.node()) };
        let why = match a.is_flow() {
            true if self.leads(to, from, true) => {
                "The flow would go round in a circle. To repeat steps, use a loop."
            }
            false if self.leads(from, to, false) => {
                "This value would depend on itself. To keep an earlier value, use a variable."
            }
            false if self.crosses_handlers(from, to) => {
                "This value exists only while its own event is handled. To pass it to another handler, keep it in a variable."
            }
            _ => return Ok(()),
        };
        Err(Refusal(why.to_owned()))
    }

    /// Whether some event leads to the step that reads `to`, and not to a step that `from` needs.
    fn crosses_handlers(&self, from: NodeId, to: NodeId) -> bool {
        let events = |step: NodeId| -> BTreeSet<NodeId> {
            let firsts = self.graph.items.iter().map(|item| item.node());
            firsts
                .filter(|&first| self.graph[first].kind.is_root() && self.leads(first, step, true))
                .collect()
        };
        let Some(readers) = self.index.step_of(to).map(events) else { return false };
        let (mut seen, mut stack) = (BTreeSet::new(), vec![from]);
        while let Some(id) = stack.pop() {
            if seen.insert(id) && !self.index.steps.contains(&id) {
                stack.extend(self.graph[id].sources());
            }
        }
        let mut needed = seen.intersection(&self.index.steps).map(|&step| events(step));
        needed.any(|givers| !givers.is_empty() && !readers.is_subset(&givers))
    }

    /// The same, looking at the two ports alone.
    pub(crate) fn can_fit(&self, a: &Port, b: &Port) -> Result<(), Refusal> {
        let why = match if a.gives() { (a, b) } else { (b, a) } {
            (&Port::Exit(from, _), &Port::Entry(to)) if self.is_state(from) && self.is_state(to) => {
                return Ok(());
            }
            _ if self.is_state(a.node()) || self.is_state(b.node()) => {
                "A transition leads from a state to another state."
            }
            _ if a.is_flow() != b.is_flow() => {
                "A white arrow carries the flow, and a coloured pin carries a value. They do not mix."
            }
            (Port::Output(..), Port::Input(slot))
                if matches!(self.graph[slot.0].kind, Kind::Function { .. }) =>
            {
                "A default is a plain value. Type it."
            }
            (Port::Output(from, _), Port::Input(slot))
                if self.is_changed(slot)
                    && !matches!(
                        self.graph[*from].kind,
                        Kind::Get(_) | Kind::Field(_) | Kind::Index | Kind::Value | Kind::Local(_)
                    ) =>
            {
                "This pin changes what it is given, so it takes a variable or a field."
            }
            (Port::Output(from, output), Port::Input(slot)) => {
                return self.output_type(*from, output).map_or(Ok(()), |ty| self.accepts(slot, &ty));
            }
            (Port::Exit(..), Port::Entry(_)) => return Ok(()),
            _ if a.gives() => "Both of these are outputs. A wire ends on a card's left side.",
            _ => "Both of these are inputs. A wire starts on a card's right side.",
        };
        Err(Refusal(why.to_owned()))
    }

    /// Whether `to` is met by following `flow` forwards, or else data wires backwards.
    pub(crate) fn leads(&self, from: NodeId, to: NodeId, flow: bool) -> bool {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![from]);
        while let Some(id) = stack.pop() {
            match (seen.insert(id), flow) {
                (false, _) => {}
                (true, true) => stack.extend(self.graph[id].successors()),
                (true, false) => stack.extend(self.graph[id].sources()),
            }
        }
        seen.contains(&to)
    }
}
