//! Checks a library node's inputs against its declaration, and compiles the call.

use wirework_ecs::Type;

use super::{Compiler, Outputs, Typed, article};
use crate::bytecode::{CallIndex, Column, Instruction};
use crate::catalog::{Declaration, Fallback, Pin, PinType, Role};
use crate::diagnostic::suggest;
use crate::environment::{Event, EventId};
use crate::model::{Kind, Literal, NodeId, Source};
use crate::program::CallSite;

impl<'a> Compiler<'a> {
    /// `in_flow` says whether flow reaches the node, or an input reads it.
    pub(super) fn call(&mut self, id: NodeId, name: &str, in_flow: bool) -> Outputs {
        let catalog = self.catalog;
        let Some(first) = catalog.find(name) else {
            return match self.environment.elsewhere.get(name) {
                Some([place, help]) => self.error(id, format!("`{name}` can be used only in {place}"), *help),
                None => self.error(id, format!("there is no node `{name}`"), catalog.suggest(name)),
            };
        };
        match (first.role.is_step(), in_flow) {
            (true, false) if first.outputs.is_empty() => {
                return self.error(id, format!("`{name}` gives no value"), "use it as a step of its own");
            }
            (true, false) => {
                let help = format!("run it first and name its result: `let value = {name}(...)`");
                return self.error(
                    id,
                    format!("`{name}` is a step, so it cannot stand inside a formula"),
                    help,
                );
            }
            (false, true) => {
                return self.error(
                    id,
                    format!("`{name}` only gives a value, and nothing uses it"),
                    format!("keep it: `let value = {name}(...)`"),
                );
            }
            _ if first.role == Role::Send => return self.send(id, first),
            _ => {}
        }
        self.only_inputs(id, name, &first.inputs.iter().map(|input| input.name).collect::<Vec<_>>())?;
        let (index, inputs) = self.overload(id, catalog.overloads(name))?;
        let declaration = &catalog.declarations()[index];
        if declaration.role == Role::Wait {
            self.code.emit(Instruction::Wait { seconds: inputs.first()?.as_ref()?.reg() });
            return Some(Vec::new());
        }
        let typed = declaration
            .outputs
            .iter()
            .filter_map(|pin| if let PinType::Is(ty) = &pin.ty { Some((pin.name, ty)) } else { None });
        let outputs: Vec<(String, Typed)> = typed
            .map(|(name, ty)| {
                (name.to_owned(), if in_flow { self.code.kept(ty) } else { self.code.temporary(ty) })
            })
            .collect();
        let site = CallSite {
            declaration: index as u32,
            name: name.into(),
            inputs: inputs.into_iter().map(|input| input.map(|input| (input.slot, input.ty))).collect(),
            outputs: outputs.iter().map(|(_, output)| output.slot).collect(),
            memory: (declaration.role == Role::Latch).then(|| self.memory(id)),
        };
        self.code.emit(Instruction::Call { call: CallIndex(self.code.handler.calls.len() as u32) });
        self.code.handler.calls.push(site);
        Some(outputs)
    }

    /// A latch has one memory, however many steps read it.
    fn memory(&mut self, id: NodeId) -> Column {
        let column = self.memories.get(&id).copied().unwrap_or_else(|| self.column());
        self.memories.insert(id, column);
        column
    }

    fn only_inputs(&mut self, id: NodeId, name: &str, known: &[&str]) -> Option<()> {
        let mut result = Some(());
        for input in self.graph[id].inputs.iter().filter(|input| !known.contains(&input.pin.as_str())) {
            let (message, help) = match input.pin.parse::<usize>() {
                Ok(_) if known.is_empty() => {
                    (format!("`{name}` takes no inputs"), "leave its brackets empty".to_owned())
                }
                Ok(_) => (
                    format!("`{name}` has too many inputs here"),
                    format!("it takes `{}`", known.join("`, `")),
                ),
                Err(_) => (format!("`{name}` has no input `{}`", input.pin), suggest(&input.pin, known)),
            };
            result = self.error_at(id, input.span, message, help);
        }
        result
    }

    /// Reads the inputs, and picks the first declaration that they fit.
    fn overload(&mut self, id: NodeId, overloads: &[usize]) -> Option<(usize, Vec<Option<Typed>>)> {
        let declarations = self.catalog.declarations();
        let first = &declarations[overloads[0]];
        let mut given = Vec::new();
        for (place, pin) in first.inputs.iter().enumerate() {
            let agreed = overloads.iter().all(|&other| declarations[other].inputs[place].ty == pin.ty);
            let wanted = if let (PinType::Is(ty), true) = (&pin.ty, agreed) { Some(ty) } else { None };
            let filled = self.graph[id].input(pin.name).is_some() || pin.fallback == Fallback::Required;
            given.push(if filled { self.read(id, pin.name, wanted).map(Some) } else { Some(None) });
        }
        let given: Vec<Option<Typed>> = given.into_iter().collect::<Option<_>>()?;
        let misfits = |&&index: &&usize| {
            let pins = declarations[index].inputs.iter().zip(&given);
            pins.filter(|(pin, value)| value.as_ref().is_some_and(|value| !pin.ty.admits(&value.ty))).count()
        };
        let index = *overloads.iter().min_by_key(misfits)?;
        let inputs: Vec<Option<Option<Typed>>> = declarations[index]
            .inputs
            .iter()
            .zip(given)
            .map(|(pin, value)| self.argument(id, pin, value))
            .collect();
        Some((index, inputs.into_iter().collect::<Option<_>>()?))
    }

    /// What a node is handed for one pin. The outer `None` is an error; the inner is an optional input left empty.
    fn argument(&mut self, id: NodeId, pin: &Pin, value: Option<Typed>) -> Option<Option<Typed>> {
        Some(Some(match (value, &pin.ty, &pin.fallback) {
            (None, PinType::Is(ty), Fallback::Value(value)) => self.constant(value, ty),
            (None, ..) => return Some(None),
            (Some(value), PinType::Is(ty), _) => self.convert(id, pin.name, value, ty)?,
            (Some(value), PinType::Shown, _) if value.ty != Type::Text => self.text(&[value]),
            (Some(value), ty, _) if ty.admits(&value.ty) => value,
            (Some(value), ty, _) => {
                let message = format!("`{}` cannot take {}", pin.name, article(&value.ty));
                return self.input_error(id, pin.name, message, format!("it takes: {ty}"));
            }
        }))
    }

    fn send(&mut self, id: NodeId, declaration: &Declaration) -> Outputs {
        let [name, to] = &declaration.inputs[..] else { return None };
        let (event, declared) = self.event_named(id, name.name)?;
        let pins = declared.outputs.iter().map(|(pin, _)| pin.as_str());
        self.only_inputs(
            id,
            &declared.name,
            &[name.name, to.name].into_iter().chain(pins).collect::<Vec<_>>(),
        )?;
        let everyone = self.graph[id].input(to.name).is_none();
        let mut values = Vec::new();
        if !everyone {
            values.push(self.read(id, to.name, None).and_then(|value| self.argument(id, to, Some(value))?));
        }
        values.extend(declared.outputs.iter().map(|(pin, ty)| self.read_as(id, pin, ty)));
        let values = self.gather(&values.into_iter().collect::<Option<Vec<_>>>()?);
        self.code.emit(Instruction::Send { event, everyone, values });
        Some(Vec::new())
    }

    fn event_named(&mut self, id: NodeId, pin: &str) -> Option<(EventId, &'a Event)> {
        let name = match self.source(id, pin)? {
            Source::Literal(Literal::Text(name)) => name,
            Source::Wire(from, _) if let Kind::Get(name) = &self.graph[*from].kind => name,
            _ => {
                return self.input_error(
                    id,
                    pin,
                    "this is not an event's name",
                    "write it as game.toml declares it: `send(alarm)`",
                );
            }
        };
        let own: Vec<&str> = self
            .environment
            .events()
            .iter()
            .filter(|event| event.sendable)
            .map(|event| &*event.name)
            .collect();
        let declare = format!("declare it in game.toml: `[events.{name}]`");
        match self.environment.event(name) {
            Some(found) if found.1.sendable => Some(found),
            Some(_) => self.input_error(
                id,
                pin,
                format!("only the engine sends `{name}`"),
                "declare an event of your own in game.toml",
            ),
            None if own.is_empty() => {
                self.input_error(id, pin, format!("there is no event `{name}`"), declare)
            }
            None => self.input_error(id, pin, format!("there is no event `{name}`"), suggest(name, own)),
        }
    }
}
