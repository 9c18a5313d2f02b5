//! Resolves names and field paths to the places that they read and write.

use wirework_ecs::{ComponentId, Entity, FieldId, Type, Value};

use super::{Compiler, Typed, article};
use crate::bytecode::{Instruction, Lane, Reg, Slot};
use crate::diagnostic::suggest;
use crate::environment::GlobalId;
use crate::model::{Kind, NodeId, Source, pin};
use crate::program::{Store, VariableKind};

/// What a path such as `self.Transform.position.y` has reached.
#[derive(Clone)]
pub(super) enum Place {
    /// Something computed, which can only be read.
    Value(Typed),
    Variable(usize),
    Global(GlobalId),
    /// The first half of a dotted global.
    Scope(String),
    Component(Reg, ComponentId),
    Field(Reg, FieldId, Type),
    /// One float of a vector or a colour.
    Part(Box<Place>, Lane),
    Item(Box<Place>, Reg, Type),
}

impl Compiler<'_> {
    /// The place that an input is wired to.
    pub(super) fn place_at(&mut self, id: NodeId, pin: &str) -> Option<Place> {
        let place = match *self.source(id, pin)? {
            Source::Wire(from, _) if self.is_path(from) => self.within(from, |compiler| compiler.place(from)),
            _ => self.read(id, pin, None).map(Place::Value),
        };
        self.at(id);
        place
    }

    fn is_path(&self, id: NodeId) -> bool {
        matches!(self.graph[id].kind, Kind::Get(_) | Kind::Field(_) | Kind::Index | Kind::Value)
    }

    pub(super) fn place(&mut self, id: NodeId) -> Option<Place> {
        let place = self.follow(id)?;
        if self.findings.is_some() && !matches!(place, Place::Scope(_) | Place::Component(..)) {
            let ty = self.type_of(id, &place);
            self.note_result(id, ty);
        }
        Some(place)
    }

    fn follow(&mut self, id: NodeId) -> Option<Place> {
        match &self.graph[id].kind {
            Kind::Get(name) => self.named(id, name),
            Kind::Field(name) => {
                let of = self.place_at(id, pin::OF)?;
                self.field(id, of, name)
            }
            Kind::Index => {
                let (list, index) = (self.place_at(id, pin::LIST), self.read_as(id, pin::INDEX, &Type::Int));
                let list = list?;
                match self.type_of(id, &list)? {
                    Type::List(item) => Some(Place::Item(Box::new(list), index?.reg(), (*item).clone())),
                    ty => {
                        self.error(id, format!("{} has no items", article(&ty)), "only a list takes `[...]`")
                    }
                }
            }
            _ => self.place_at(id, pin::VALUE),
        }
    }

    /// Whether a name means a variable, or something that every graph has.
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.variables.contains_key(name)
            || ["self", "none"].into_iter().chain(self.environment.first_names()).any(|taken| taken == name)
    }

    fn named(&mut self, id: NodeId, name: &str) -> Option<Place> {
        if let Some(&variable) = self.variables.get(name) {
            return variable.map(Place::Variable);
        }
        if let Some((global, _)) = self.environment.global(name) {
            return Some(Place::Global(global));
        }
        match name {
            "none" => Some(Place::Value(self.constant(&Value::Entity(Entity::NONE), &Type::Entity))),
            "self" => {
                let owner = self.code.temporary(&Type::Entity);
                self.code.emit(Instruction::Owner { to: owner.reg() });
                Some(Place::Value(owner))
            }
            _ if self.environment.is_scope(name) => Some(Place::Scope(name.to_owned())),
            _ => {
                let help = self.unknown_name_help(name);
                self.error(id, format!("nothing is called `{name}`"), help)
            }
        }
    }

    fn unknown_name_help(&self, name: &str) -> String {
        /// Each suggestion looks at the whole graph, so with this many errors they stop.
        const MOST_SUGGESTIONS: usize = 100;

        if self.diagnostics.len() > MOST_SUGGESTIONS {
            return "declare it with `var`, `let` or `def`".to_owned();
        }
        let graph = self.graph;
        let dotted = self
            .environment
            .globals()
            .iter()
            .find(|global| global.path.split_once('.').is_some_and(|(_, last)| last == name));
        if let Some(global) = dotted {
            return format!("did you mean `{}`?", global.path);
        } else if graph.items.iter().any(|item| graph[item.node()].kind.declares() == Some(name)) {
            return "move its declaration above this one".to_owned();
        } else if self.catalog.find(name).is_some() {
            return format!("the node is written with brackets: `{name}()`");
        } else if self.environment.registry().find(name).is_some() {
            return format!("say whose it is: `self.{name}`");
        } else if let Some(call) = self.lookup(name, None) {
            return format!("did you mean `{call}`?");
        }
        let mut names: Vec<&str> =
            self.variables.keys().copied().chain(self.environment.first_names()).collect();
        names.extend(["self", "none", "true", "false"]);
        for (id, node) in graph.nodes() {
            names.extend(node.name.as_deref());
            if let (Kind::Event { outputs, .. }, Some(Some(pins))) = (&node.kind, self.known.get(&id)) {
                if pins.iter().any(|(pin, _)| pin == name) {
                    return format!("list it after the event's name: `on ...({name})`");
                }
                names.extend(outputs.iter().map(|(_, name)| name.as_str()));
            }
        }
        names.retain(|&other| other != name);
        suggest(name, names)
    }

    fn field(&mut self, id: NodeId, of: Place, name: &str) -> Option<Place> {
        let environment = self.environment;
        let registry = environment.registry();
        match of {
            Place::Scope(scope) => {
                let found =
                    environment.global(&format!("{scope}.{name}")).map(|(global, _)| Place::Global(global));
                found.or_else(|| {
                    self.error(
                        id,
                        format!("`{scope}` has no `{name}`"),
                        environment.suggest_within(&scope, name),
                    )
                })
            }
            Place::Component(entity, component) => {
                let info = registry.info(component);
                let found = registry.fields(component).find(|(_, field)| *field.name == *name);
                let help = || suggest(name, info.fields.iter().map(|field| field.name.as_str()));
                let found = found.map(|(field, info)| Place::Field(entity, field, info.ty.clone()));
                found.or_else(|| self.error(id, format!("`{}` has no field `{name}`", info.name), help()))
            }
            of => match self.type_of(id, &of)? {
                Type::Entity => self.component(id, of, name),
                ty => {
                    let parts: &[&str] = match ty {
                        Type::Vec2 => &["x", "y"],
                        Type::Vec3 => &["x", "y", "z"],
                        Type::Color => &["r", "g", "b", "a"],
                        _ => &[],
                    };
                    let found = parts
                        .iter()
                        .position(|&part| part == name)
                        .map(|lane| Place::Part(Box::new(of), Lane(lane as u8)));
                    let help = match self.catalog.find(name) {
                        Some(_) => format!("that is a node: `{name}(...)`"),
                        None if ty == Type::Rotation => {
                            "turn one with `*= rotation(yaw: 1)`, and read one with `angles(...).yaw`"
                                .to_owned()
                        }
                        None => suggest(name, parts),
                    };
                    found.or_else(|| self.error(id, format!("{} has no part `{name}`", article(&ty)), help))
                }
            },
        }
    }

    fn component(&mut self, id: NodeId, entity: Place, name: &str) -> Option<Place> {
        let registry = self.environment.registry();
        if let Some(component) = registry.find(name) {
            return Some(Place::Component(self.load(id, entity)?.reg(), component));
        }
        let help = match registry.iter().find(|&(component, _)| registry.field(component, name).is_some()) {
            Some((_, info)) => format!("did you mean `{}.{name}`?", info.name),
            None => suggest(name, registry.iter().map(|(_, info)| info.name.as_str())),
        };
        self.error(id, format!("there is no component `{name}`"), help)
    }

    fn type_of(&mut self, id: NodeId, place: &Place) -> Option<Type> {
        match place {
            Place::Value(Typed { ty, .. }) | Place::Field(_, _, ty) | Place::Item(_, _, ty) => {
                Some(ty.clone())
            }
            Place::Variable(index) => Some(self.program.variables[*index].ty.clone()),
            Place::Global(global) => Some(self.environment.globals()[global.0 as usize].ty.clone()),
            Place::Part(..) => Some(Type::Float),
            Place::Scope(name) => self.error(
                id,
                format!("`{name}` is not a value by itself"),
                format!("name a part of it: `{name}.something`"),
            ),
            Place::Component(_, component) => {
                let info = self.environment.registry().info(*component);
                let help =
                    suggest("", info.fields.iter().map(|field| format!("{}.{}", info.name, field.name)));
                self.error(id, format!("`{}` is not a value by itself", info.name), help)
            }
        }
    }

    /// The place's type, if an assignment may change it.
    pub(super) fn writable(&mut self, id: NodeId, place: &Place) -> Option<Type> {
        let (message, help) = match place {
            Place::Part(whole, _) | Place::Item(whole, ..) => {
                return self.writable(id, whole).and_then(|_| self.type_of(id, place));
            }
            Place::Value(_) => (
                "this cannot be set".to_owned(),
                "only a variable or a field can; declare one with `var`, above the handler",
            ),
            Place::Variable(index) if self.program.variables[*index].kind == VariableKind::Action => {
                ("an action cannot be set".to_owned(), "its formula gives its value; read a `var` there")
            }
            Place::Global(global)
                if let global = &self.environment.globals()[global.0 as usize]
                    && !global.writable =>
            {
                (format!("`{}` can only be read", global.path), "keep a value of your own in a `var`")
            }
            _ => return self.type_of(id, place),
        };
        self.error(id, message, help)
    }

    pub(super) fn load(&mut self, id: NodeId, place: Place) -> Option<Typed> {
        let ty = self.type_of(id, &place)?;
        let place = match place {
            Place::Value(value) => return Some(value),
            Place::Item(list, index, _) => {
                let list = self.load(id, *list)?;
                return Some(self.item(&list, index, &ty));
            }
            other => other,
        };
        let value = self.code.temporary(&ty);
        let instruction = match (place, value.slot) {
            (Place::Variable(index), _) => match self.program.variables[index].store {
                Store::Plain(column) => Instruction::GetVariable { to: value.reg(), column },
                Store::Held(column) => Instruction::GetHeldVariable { to: value.held(), column },
            },
            (Place::Global(global), Slot::Plain(to)) => Instruction::GetGlobal { to, global },
            (Place::Global(global), Slot::Held(to)) => Instruction::GetHeldGlobal { to, global },
            (Place::Field(entity, field, _), Slot::Plain(to)) => Instruction::GetField { to, entity, field },
            (Place::Field(entity, field, _), Slot::Held(to)) => {
                Instruction::GetHeldField { to, entity, field }
            }
            (Place::Part(whole, lane), _) => {
                Instruction::GetLane { to: value.reg(), from: self.load(id, *whole)?.reg(), lane }
            }
            _ => return None,
        };
        self.code.emit(instruction);
        Some(value)
    }

    pub(super) fn item(&mut self, list: &Typed, index: Reg, ty: &Type) -> Typed {
        let item = self.code.temporary(ty);
        let held = if ty.is_plain() { self.code.held() } else { item.held() };
        self.code.emit(Instruction::GetItem { to: held, list: list.held(), index });
        if let Slot::Plain(to) = item.slot {
            self.code.emit(Instruction::Release { to, from: held });
        }
        item
    }

    /// Writes a value of the place's type to a place that is writable.
    pub(super) fn store(&mut self, id: NodeId, place: Place, value: Typed) -> Option<()> {
        self.check_finite(&value);
        let instruction = match (place, value.slot) {
            (Place::Variable(index), _) => match self.program.variables[index].store {
                Store::Plain(column) => Instruction::SetVariable { column, from: value.reg() },
                Store::Held(column) => Instruction::SetHeldVariable { column, from: value.held() },
            },
            (Place::Global(global), Slot::Plain(from)) => Instruction::SetGlobal { global, from },
            (Place::Global(global), Slot::Held(from)) => Instruction::SetHeldGlobal { global, from },
            (Place::Field(entity, field, _), Slot::Plain(from)) => {
                Instruction::SetField { entity, field, from }
            }
            (Place::Field(entity, field, _), Slot::Held(from)) => {
                Instruction::SetHeldField { entity, field, from }
            }
            (Place::Part(place, lane), _) => {
                let whole = self.load(id, (*place).clone())?;
                self.code.emit(Instruction::SetLane { to: whole.reg(), lane, from: value.reg() });
                return self.store(id, *place, whole);
            }
            (Place::Item(place, index, _), _) => {
                let (list, from) = (self.load(id, (*place).clone())?, self.hold(&value));
                self.code.emit(Instruction::SetItem { list: list.held(), index, from });
                return self.store(id, *place, list);
            }
            _ => return None,
        };
        self.code.emit(instruction);
        Some(())
    }
}
