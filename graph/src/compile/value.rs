//! Compiles what an input reads: a literal, a step's output or a pure node.

use std::collections::BTreeSet;

use wirework_ecs::{Type, Value};

use super::{Code, Compiler, Outputs, article};
use crate::bytecode::{Instruction, Typed};
use crate::catalog::Role;
use crate::diagnostic::suggest;
use crate::model::{Kind, Literal, Node, NodeId, Source, pin};

/// How many pure nodes may stand in a row, each reading the next.
const MAX_DEPTH: usize = 256;

impl Compiler<'_> {
    /// Reads an input. `wanted` only guides what a literal means; the result may have another type.
    pub(super) fn read(&mut self, id: NodeId, pin: &str, wanted: Option<&Type>) -> Option<Typed> {
        self.note_wanted(id, pin, wanted);
        let value = match self.source(id, pin)? {
            Source::Literal(literal) => self.literal(id, pin, literal, wanted),
            Source::Wire(from, output) => self.wire(id, pin, *from, output, wanted),
        };
        self.at(id);
        value
    }

    pub(super) fn read_as(&mut self, id: NodeId, pin: &str, ty: &Type) -> Option<Typed> {
        let value = self.read(id, pin, Some(ty))?;
        self.convert(id, pin, value, ty)
    }

    pub(super) fn convert(&mut self, id: NodeId, pin: &str, value: Typed, ty: &Type) -> Option<Typed> {
        let help = match (&value.ty, ty) {
            (found, wanted) if found == wanted => return Some(value),
            (Type::Int, Type::Float) => return Some(self.widen(value)),
            (Type::Float, Type::Int) => {
                "make it whole with `round(...)` or `floor(...)`, or declare a float: `0.0`".to_owned()
            }
            (Type::Int | Type::Float, Type::Bool) => "compare it: `value > 0`".to_owned(),
            _ if let Some(call) = self.conversion(id, pin, &value.ty, ty) => format!("write `{call}`"),
            (Type::Text, Type::Int | Type::Float | Type::Bool) if self.is_quoted_value(id, pin) => {
                "write it without quotes".to_owned()
            }
            (_, Type::Text) => "put it in text: \"{value}\"".to_owned(),
            (_, Type::Vec2) => "build one with `vec2(x, y)`".to_owned(),
            (_, Type::Vec3) => "build one with `vec3(x, y, z)`".to_owned(),
            (_, Type::Rotation) => "build one with `rotation(yaw: 90)`".to_owned(),
            (_, Type::Color) => "write a colour as \"#ff8800\"".to_owned(),
            (_, Type::Enum(choices)) => {
                suggest("", choices.variants.iter().map(|variant| format!("\"{variant}\"")))
            }
            _ => format!("give it {}", article(ty)),
        };
        let message = format!(
            "{} needs {}, but this is {}",
            self.what_is_filled(id, pin),
            article(ty),
            article(&value.ty)
        );
        self.input_error(id, pin, message, help)
    }

    /// Whether a number or a bool is typed on a pin as text.
    fn is_quoted_value(&self, id: NodeId, pin: &str) -> bool {
        matches!(self.graph[id].input(pin).map(|input| &input.source), Some(Source::Literal(Literal::Text(text))) if text.parse::<f32>().is_ok() || text.parse::<bool>().is_ok())
    }

    /// The call that turns an entity, or the text that is typed on a pin, into what is wanted.
    fn conversion(&self, id: NodeId, pin: &str, from: &Type, to: &Type) -> Option<String> {
        match &self.graph[id].input(pin)?.source {
            Source::Literal(Literal::Text(text)) => self.lookup(text, Some(to)),
            _ => self
                .catalog
                .converter(|ty| ty == from && *ty == Type::Entity, Some(to))
                .map(|node| format!("{node}(...)")),
        }
    }

    /// The call of a node that takes `name` as the name of something, such as `key("A")`.
    pub(super) fn lookup(&self, name: &str, result: Option<&Type>) -> Option<String> {
        let node = self.catalog.converter(|ty| self.environment.names(name, ty), result)?;
        Some(format!("{node}(\"{name}\")"))
    }

    /// What a user would call an input: the variable or field that it sets, or else the pin.
    fn what_is_filled(&self, id: NodeId, pin: &str) -> String {
        let node = &self.graph[id];
        let name = match (&node.kind, node.input(pin::TARGET).map(|target| &target.source)) {
            (Kind::Variable { name, .. }, _) => name,
            (Kind::Local(_), _) if let Some(name) = &node.name => name,
            (Kind::Assign(_), Some(&Source::Wire(target, _))) => match &self.graph[target] {
                Node { name: Some(name), .. } | Node { kind: Kind::Get(name) | Kind::Field(name), .. } => {
                    name
                }
                _ => return "the item".to_owned(),
            },
            (Kind::Binary(operator), _) => operator.symbol(),
            (Kind::Not, _) => "not",
            (Kind::List(_), _) => return "each item of this list".to_owned(),
            (Kind::Map(_), _) => return "this place in the map".to_owned(),
            (Kind::Select, _) if pin != pin::CONDITION => return "each side of this choice".to_owned(),
            (Kind::Return, _) if pin == pin::RESULT => return "the function's result".to_owned(),
            _ => pin,
        };
        format!("`{name}`")
    }

    /// An int as a float; anything else as it is.
    pub(super) fn widen(&mut self, value: Typed) -> Typed {
        if value.ty != Type::Int {
            return value;
        }
        let float = self.code.temporary(&Type::Float);
        self.code.emit(Instruction::IntToFloat { to: float.reg(), from: value.reg() });
        float
    }

    pub(super) fn input_error<T>(
        &mut self,
        id: NodeId,
        pin: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        let node = &self.graph[id];
        self.error_at(id, node.input(pin).map_or(node.span, |input| input.span), message, help)
    }

    fn literal(&mut self, id: NodeId, pin: &str, literal: &Literal, wanted: Option<&Type>) -> Option<Typed> {
        let (value, ty) = match (literal, wanted) {
            (&Literal::Bool(value), _) => (Value::Bool(value), Type::Bool),
            (&Literal::Int(value), Some(Type::Float)) => (Value::Float(value as f32), Type::Float),
            (&Literal::Int(value), _) => (Value::Int(value), Type::Int),
            (&Literal::Float(value), _) => (Value::Float(value), Type::Float),
            (Literal::Text(text), Some(ty)) if let Some(spelt) = self.environment.spell(text, ty) => {
                match spelt {
                    Ok(value) => (value, ty.clone()),
                    Err((message, help)) => return self.input_error(id, pin, message, help),
                }
            }
            (Literal::Text(text), _) => (Value::Text(text.as_str().into()), Type::Text),
        };
        Some(self.code.constant(&value, &ty))
    }

    pub(super) fn wire(
        &mut self,
        id: NodeId,
        pin: &str,
        from: NodeId,
        output: &str,
        wanted: Option<&Type>,
    ) -> Option<Typed> {
        let node = &self.graph[from];
        let is_step = self.steps.contains(&from) || node.kind.is_statement() || node.kind.is_root();
        if !is_step && !self.known.contains_key(&from) {
            let outputs = self.within(from, |compiler| compiler.evaluate(from, wanted));
            // A named literal means what each reader wants it to: `def red = "#f00"`.
            if node.kind == Kind::Value && node.sources().next().is_none() {
                self.note_outputs(from, &outputs);
                return Some(outputs?.pop()?.1);
            }
            self.learn(from, outputs);
        }
        let name = node.name.as_deref().unwrap_or(output);
        let Some(outputs) = self
            .known
            .get(&from)
            .filter(|outputs| !node.kind.is_loop() || outputs.as_ref().is_none_or(|pins| !pins.is_empty()))
        else {
            let help = "set it before the branch or loop that it is in, or keep it in a `var`";
            return self.input_error(
                id,
                pin,
                format!("`{name}` may have no value here, as its step may not have run"),
                help,
            );
        };
        let outputs = outputs.as_ref()?;
        if let Some((_, value)) = outputs.iter().find(|(pin, _)| pin == output) {
            return Some(value.clone());
        }
        let title = if let Kind::Call(title) = &node.kind { title } else { name };
        let pins = outputs.iter().map(|(pin, _)| pin);
        let (message, help) = match &self.graph[id].kind {
            _ if outputs.is_empty() => {
                (format!("`{title}` gives no value"), "use it as a step of its own".to_owned())
            }
            Kind::Field(field) if output == pin::RESULT => {
                (format!("`{title}` has no output `{field}`"), suggest(field, pins))
            }
            _ if output == pin::RESULT => {
                (format!("`{title}` has several outputs"), format!("pick one, as in `.{}`", outputs[0].0))
            }
            _ => (format!("`{title}` has no output `{output}`"), suggest(output, pins)),
        };
        self.input_error(id, pin, message, help)
    }

    /// Evaluates the latches under a node first, so that they see every change, whatever `and`, `or` and `if` skip.
    pub(super) fn evaluate_latches(&mut self, id: NodeId) {
        let mut below = BTreeSet::new();
        self.graph.reach(&mut below, [id], true);
        for latch in below {
            if let Kind::Call(name) = &self.graph[latch].kind
                && self.catalog.find(name).is_some_and(|found| found.role == Role::Latch)
                && !self.known.contains_key(&latch)
            {
                let outputs = self.within(latch, |compiler| compiler.evaluate(latch, None));
                self.learn(latch, outputs);
            }
        }
    }

    /// Runs `inside` for a pure node, unless that node is waiting on itself or lies too deep.
    pub(super) fn within<T>(&mut self, id: NodeId, inside: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.code.is_full() {
            return None;
        } else if self.evaluating.contains(&id) {
            return self.error(
                id,
                "this value depends on itself",
                "break the circle of wires; a `var` keeps an earlier value",
            );
        } else if self.evaluating.len() == MAX_DEPTH {
            return self.error(
                id,
                format!("this formula is more than {MAX_DEPTH} nodes deep"),
                "keep a part of it with `let`",
            );
        }
        self.evaluating.push(id);
        self.at(id);
        let result = inside(self);
        self.evaluating.pop();
        result
    }

    pub(super) fn evaluate(&mut self, id: NodeId, wanted: Option<&Type>) -> Outputs {
        let value = match &self.graph[id].kind {
            Kind::Call(name) => return self.call(id, name, false),
            Kind::Get(name)
                if !self.is_defined(name) && wanted.is_some_and(|ty| self.environment.names(name, ty)) =>
            {
                self.error(id, format!("nothing is called `{name}`"), format!("put it in quotes: \"{name}\""))
            }
            Kind::Get(_) | Kind::Field(_) | Kind::Index => {
                let place = self.place(id)?;
                self.load(id, place)
            }
            Kind::Negate => self.negate(id),
            Kind::Not => self.not(id),
            Kind::Binary(operator) => self.binary(id, *operator),
            Kind::Select => self.select(id, wanted),
            Kind::List(count) => self.list(id, *count, wanted),
            Kind::Map(count) => self.map(id, *count, wanted),
            Kind::Format(pieces) => self.format(id, pieces),
            _ => self.read(id, pin::VALUE, wanted),
        };
        Some(vec![(pin::RESULT.to_owned(), value?)])
    }

    /// Makes sure that a value's floats are finite. What is in a kept register was checked on its way there.
    pub(super) fn check_finite(&mut self, value: &Typed) {
        if is_floats(&value.ty) && value.reg().0 >= Code::TEMPORARY {
            self.check_floats(value);
        }
    }

    pub(super) fn check_floats(&mut self, value: &Typed) {
        let words = if is_floats(&value.ty) { value.ty.words() } else { 0 };
        let whole = if words >= 3 { 3 } else { 0 };
        if whole > 0 {
            self.code.check_vector(value.reg());
        }
        (whole..words)
            .for_each(|word| self.code.emit(Instruction::CheckFinite { value: value.reg().plus(word) }));
    }
}

impl<'a> Compiler<'a> {
    /// What fills an input that must be filled.
    pub(super) fn source(&mut self, id: NodeId, pin: &str) -> Option<&'a Source> {
        match self.graph[id].input(pin) {
            Some(input) => Some(&input.source),
            None => {
                let help = match self.graph[id].kind {
                    Kind::Return if pin == pin::RESULT => "give it a value: `return ...`".to_owned(),
                    Kind::Call(_) | Kind::Return => format!("give it a value: `{pin}: ...`"),
                    _ => "give it a value, where the text has `_`".to_owned(),
                };
                self.error(id, format!("the input `{pin}` is empty"), help)
            }
        }
    }
}

/// Whether every word of the type is a float.
pub(super) fn is_floats(ty: &Type) -> bool {
    matches!(ty, Type::Float | Type::Vec2 | Type::Vec3 | Type::Rotation | Type::Color)
}
