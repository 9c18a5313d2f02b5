//! Resolves names and field paths to the places that they read and write.

use wirework_ecs::{ComponentId, Entity, FieldId, Type, Value};

use super::{Compiler, article};
use crate::bytecode::{Key, Reg, Typed, Whose};
use crate::callables::word;
use crate::diagnostic::suggest;
use crate::environment::GlobalId;
use crate::model::{Kind, NodeId, Source, pin};
use crate::program::VariableKind;

/// What a path such as `self.Transform.position.y` has reached. An entity that is `None` is `self`.
#[derive(Clone)]
pub(super) enum Place {
    /// Something computed, which can only be read.
    Value(Typed),
    Owner,
    /// A variable of the run.
    Local(Typed),
    Variable(usize),
    Global(GlobalId),
    /// The first half of a dotted global.
    Scope(String),
    Graph(Whose),
    /// A variable of another graph.
    Foreign(Whose, usize),
    Component(Option<Reg>, ComponentId),
    Field(Option<Reg>, FieldId, Type),
    /// One float of a vector or a colour.
    Part(Box<Place>, usize),
    /// An item of a list or a map, or a field of a record.
    Item(Box<Place>, Key, Type),
}

impl Compiler<'_> {
    /// The place that an input is wired to.
    pub(super) fn place_at(&mut self, id: NodeId, pin: &str) -> Option<Place> {
        let place = match *self.source(id, pin)? {
            Source::Wire(from, _) if self.is_path(from) => self.within(from, |compiler| compiler.place(from)),
            Source::Wire(from, _) if matches!(self.graph[from].kind, Kind::Local(_)) => {
                self.read(id, pin, None).map(Place::Local)
            }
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
        if self.findings.is_some()
            && !matches!(place, Place::Scope(_) | Place::Graph(_) | Place::Component(..))
        {
            let ty = self.type_of(id, &place);
            self.note_result(id, ty);
        }
        Some(place)
    }

    fn follow(&mut self, id: NodeId) -> Option<Place> {
        match &self.graph[id].kind {
            Kind::Get(name) => self.place_named(id, name),
            // The outputs of a step that has several are named after it.
            Kind::Field(name)
                if !self.locals.is_empty()
                    && let Some(step) = word(self.graph, id, pin::OF)
                    && let Some(&local) = self.locals.get(&*format!("{step}.{name}")) =>
            {
                Some(Place::Local(local.clone()))
            }
            Kind::Field(name) => {
                let of = self.place_at(id, pin::OF)?;
                self.field(id, of, name)
            }
            Kind::Index => {
                let list = self.place_at(id, pin::LIST);
                let ty = list.as_ref().and_then(|list| self.type_of(id, list));
                let (key, item) = match ty {
                    Some(Type::List(item)) => {
                        (Key::Index(self.read_as(id, pin::INDEX, &Type::Int)?.reg()), (*item).clone())
                    }
                    Some(Type::Map(types)) => {
                        list.iter().for_each(|map| self.check_key(id, map));
                        (Key::Entry(self.read_as(id, pin::INDEX, &types[0])?), types[1].clone())
                    }
                    _ => {
                        // The index may have errors of its own.
                        self.read(id, pin::INDEX, None);
                        return self.error(
                            id,
                            format!("{} has no items", article(&ty?)),
                            "only a list or a map takes `[...]`",
                        );
                    }
                };
                Some(Place::Item(Box::new(list?), key, item))
            }
            _ => self.place_at(id, pin::VALUE),
        }
    }

    /// Whether a name means a variable, or something that every graph has.
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.variables.contains_key(name)
            || self.locals.contains_key(name)
            || ["self", "none"].contains(&name)
            || self.environment.is_scope(name)
            || self.environment.global(name).is_some()
    }

    fn place_named(&mut self, id: NodeId, name: &str) -> Option<Place> {
        if let Some(&local) = self.locals.get(name) {
            return Some(Place::Local(local.clone()));
        }
        if let Some(&variable) = self.variables.get(name) {
            return variable.map(Place::Variable);
        }
        if let Some((global, _)) = self.environment.global(name) {
            return Some(Place::Global(global));
        }
        match name {
            "none" => Some(Place::Value(self.code.constant(&Value::Entity(Entity::NONE), &Type::Entity))),
            "self" => Some(Place::Owner),
            _ if self.environment.is_scope(name) => Some(Place::Scope(name.to_owned())),
            // A graph is only ever named before a point.
            _ if self.environment.graphs_named(name).next().is_some() && self.is_before_point(id) => {
                Some(Place::Graph(Whose { program: self.graph_named(id, name)?, entity: None }))
            }
            _ => {
                let help = self.unknown_name_help(name);
                self.error(id, format!("nothing is called `{name}`"), help)
            }
        }
    }

    fn is_before_point(&self, id: NodeId) -> bool {
        matches!(self.evaluating[..], [.., reader, own] if own == id && matches!(self.graph[reader].kind, Kind::Field(_)))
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
            Place::Graph(whose) => self.foreign(id, whose, name),
            Place::Component(entity, component) => {
                let info = registry.info(component);
                let found = registry.fields(component).find(|(_, field)| *field.name == *name);
                let help = || suggest(name, info.fields.iter().map(|field| field.name.as_str()));
                let found = found.map(|(field, info)| Place::Field(entity, field, info.ty.clone()));
                found.or_else(|| self.error(id, format!("`{}` has no field `{name}`", info.name), help()))
            }
            of => match self.type_of(id, &of)? {
                Type::Entity => self.component(id, of, name),
                Type::Record(record) => {
                    match record.fields.iter().zip(0..).find(|((field, _), _)| *field == name) {
                        Some(((_, ty), index)) => {
                            Some(Place::Item(Box::new(of), Key::Field(index), ty.clone()))
                        }
                        None => {
                            let help = suggest(name, record.fields.iter().map(|(field, _)| field));
                            self.error(id, format!("`{}` has no field `{name}`", record.name), help)
                        }
                    }
                }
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
                        .map(|lane| Place::Part(Box::new(of), lane));
                    let help = match self.catalog.find(name) {
                        _ if matches!(ty, Type::List(_))
                            && self.catalog.meant(name).any(|it| it == "count") =>
                        {
                            "that is a node: `count(...)`".to_owned()
                        }
                        Some(_) => format!("that is a node: `{name}(...)`"),
                        None if matches!(ty, Type::Map(_)) => {
                            format!("a map's key goes in brackets: `[\"{name}\"]`")
                        }
                        None if ty == Type::Rotation => {
                            "turn one with `*= rotation(yaw: 1)`, and read one with `angles(...).yaw`"
                                .to_owned()
                        }
                        None if parts.is_empty() => {
                            "only a vector, a colour, a record or an entity has parts".to_owned()
                        }
                        None => format!("its parts are `{}`", parts.join("`, `")),
                    };
                    found.or_else(|| self.error(id, format!("{} has no part `{name}`", article(&ty)), help))
                }
            },
        }
    }

    fn component(&mut self, id: NodeId, entity: Place, name: &str) -> Option<Place> {
        let environment = self.environment;
        let registry = environment.registry();
        if let Some(component) = registry.find(name) {
            let entity =
                if matches!(entity, Place::Owner) { None } else { Some(self.load(id, entity)?.reg()) };
            return Some(Place::Component(entity, component));
        } else if environment.graphs_named(name).next().is_some() {
            let entity = Some(self.load(id, entity)?.reg());
            return Some(Place::Graph(Whose { program: self.graph_named(id, name)?, entity }));
        }
        let component = registry.iter().find(|&(component, _)| registry.field(component, name).is_some());
        let graph = environment
            .graphs()
            .iter()
            .find(|graph| graph.variables.iter().any(|variable| variable.name == name));
        let help = match component.map(|(_, info)| &info.name).or(graph.map(|graph| &graph.name)) {
            Some(owner) => format!("did you mean `{owner}.{name}`?"),
            None => suggest(
                name,
                registry
                    .iter()
                    .map(|(_, info)| &info.name)
                    .chain(environment.graphs().iter().map(|graph| &graph.name)),
            ),
        };
        self.error(id, format!("there is no component `{name}`"), help)
    }

    /// The place among the game's graphs of the one that a name means.
    pub(super) fn graph_named(&mut self, id: NodeId, name: &str) -> Option<u32> {
        let environment = self.environment;
        match environment.graphs_named(name).collect::<Vec<_>>()[..] {
            [(program, _)] => Some(program as u32),
            [(_, a), (_, b), ..] => self.error(
                id,
                format!("`{name}` could be `{}` or `{}`", a.path, b.path),
                "rename one of the files",
            ),
            [] => self.error(
                id,
                format!("there is no graph `{name}`"),
                suggest(name, environment.graphs().iter().map(|graph| &graph.name)),
            ),
        }
    }

    fn foreign(&mut self, id: NodeId, whose: Whose, name: &str) -> Option<Place> {
        let graph = &self.environment.graphs()[whose.program as usize];
        let help = match graph.variable(name) {
            Some(index) => return Some(Place::Foreign(whose, index)),
            None if graph.function(name).is_some() => {
                format!("a function is written with brackets: `{name}()`")
            }
            None if graph.is_whole => suggest(name, graph.variables.iter().map(|variable| &variable.name)),
            None => format!(
                "first mend the errors of `{}`; if variables of two graphs start from each other, write their types",
                graph.path
            ),
        };
        self.error(id, format!("`{}` has no variable `{name}`", graph.name), help)
    }

    pub(super) fn type_of(&mut self, id: NodeId, place: &Place) -> Option<Type> {
        let (name, help) = match place {
            Place::Value(Typed { ty, .. })
            | Place::Local(Typed { ty, .. })
            | Place::Field(_, _, ty)
            | Place::Item(_, _, ty) => {
                return Some(ty.clone());
            }
            Place::Owner => return Some(Type::Entity),
            Place::Variable(index) => return Some(self.program.variables[*index].ty.clone()),
            Place::Foreign(whose, index) => {
                return Some(self.environment.graphs()[whose.program as usize].variables[*index].ty.clone());
            }
            Place::Global(global) => return Some(self.environment.globals()[global.0 as usize].ty.clone()),
            Place::Part(..) => return Some(Type::Float),
            Place::Scope(name) => (name.as_str(), format!("name a part of it: `{name}.something`")),
            Place::Graph(whose) => {
                let name = self.environment.graphs()[whose.program as usize].name.as_str();
                (
                    name,
                    format!(
                        "it is a graph; name one of its variables, `{name}.something`, or declare a variable `{name}`"
                    ),
                )
            }
            Place::Component(_, component) => {
                let info = self.environment.registry().info(*component);
                (
                    info.name.as_str(),
                    suggest("", info.fields.iter().map(|field| format!("{}.{}", info.name, field.name))),
                )
            }
        };
        self.error(id, format!("`{name}` is not a value by itself"), help)
    }

    /// The place's type, if an assignment may change it.
    pub(super) fn writable(&mut self, id: NodeId, place: &Place) -> Option<Type> {
        let kind = match place {
            Place::Variable(index) => Some(self.program.variables[*index].kind),
            Place::Foreign(whose, index) => {
                Some(self.environment.graphs()[whose.program as usize].variables[*index].kind)
            }
            _ => None,
        };
        let (message, help) = match place {
            Place::Part(whole, _) | Place::Item(whole, ..) => {
                return self.writable(id, whole).and_then(|_| self.type_of(id, place));
            }
            Place::Value(_) | Place::Owner => (
                "this cannot be set".to_owned(),
                "only a variable or a field can; copy a `let`, an input or a loop's item to a `var` to change it",
            ),
            _ if kind == Some(VariableKind::State) => {
                ("`state` cannot be set".to_owned(), "a graph changes its own state with `go`")
            }
            _ if kind == Some(VariableKind::Action) => {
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
}
