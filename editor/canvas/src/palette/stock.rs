//! The entries that any graph of a game has: events, the language, variables, the library and components' fields.

use wirework_ecs::Type;
use wirework_graph::model::{Fork, Kind, Literal, Operator};
use wirework_graph::{Declaration, Fallback, PinType, VariableKind};

use super::{Entry, Part};
use crate::face::{BUILT_IN, assignment_title, event_title};
use crate::sheet::Sheet;
use crate::style::titled;

/// A level may have thousands of entities; past this many, they are reached through Find.
const MOST_NAMES: usize = 300;
/// What other engines call some fields.
const FIELD_SYNONYMS: [(&str, &str); 3] = [
    ("Transform.position", "location"),
    ("Transform.rotation", "orientation"),
    ("Shape.visible", "hidden visibility"),
];
const OPERATORS: [(&str, &str); 13] = [
    ("either any", "True if either side is."),
    ("both all", "True if both sides are."),
    ("is same compare equals", "Whether two values are the same."),
    ("different compare", "Whether two values differ."),
    ("smaller below under compare", "Whether a number is below another."),
    ("less equal compare", "Whether a number is below another, or the same."),
    ("bigger above over more compare", "Whether a number is above another."),
    ("greater equal compare", "Whether a number is above another, or the same."),
    ("plus sum", "Adds two numbers or vectors."),
    ("minus difference", "Takes one number or vector from another."),
    ("times scale product", "Multiplies numbers, scales a vector, or turns it by a rotation."),
    ("over ratio", "Divides a number or a vector by a number."),
    ("modulo wrap", "What is left over after a division. It is never negative."),
];

pub(super) fn stock(sheet: &Sheet) -> Vec<Entry> {
    let mut entries = events(sheet);
    entries.extend(language(sheet).chain(variables(sheet)).chain(library(sheet)).chain(fields(sheet)));
    entries
}

fn events(sheet: &Sheet) -> Vec<Entry> {
    let environment = &sheet.words.environment;
    let mut entries = Vec::new();
    for event in environment.events() {
        let (name, types) = (event.name.as_str(), || event.outputs.iter().map(|(_, ty)| ty.clone()));
        let description =
            if event.sendable { "When a graph sends this event of the game's." } else { &event.description };
        let synonyms = format!(
            "when {} {}",
            environment.event_synonyms(name),
            if name.contains(' ') { "key button input" } else { "" }
        );
        entries.push(
            Entry::new(
                Part::Event,
                "Events",
                event_title(name),
                format!("on {name} {{}}"),
                &synonyms,
                description,
            )
            .giving(types()),
        );
        if event.sendable {
            let description = "Sends this event of the game's, to everyone or to some entities.";
            let send = Entry::new(
                Part::Step,
                "Flow",
                format!("Send {name}"),
                format!("send({name})"),
                "emit broadcast signal",
                description,
            );
            entries.push(send.taking(types().chain([Type::Entity, Type::list(Type::Entity)])));
        }
    }
    if environment.has_actions() {
        let (text, description) = (
            format!("action {} = _", sheet.unused_name("new_action")),
            "A named action, for the game's graphs to listen to. Wire a key or a button to it.",
        );
        entries.push(
            Entry::new(Part::Value, "Input", "Action".to_owned(), text, "new bind control", description)
                .taking([Type::Bool, Type::Float, Type::Vec2]),
        );
    }
    entries
}

fn language(sheet: &Sheet) -> impl Iterator<Item = Entry> {
    let has_answers = sheet.catalog().find("answer").is_some();
    let offered =
        BUILT_IN.into_iter().filter(move |it| has_answers || !matches!(it.0, Kind::Fork(Fork::Choose, _)));
    let built_in = offered.map(|(kind, text, title, synonyms, description)| {
        let role = if kind.starts_flow() {
            Part::Event
        } else if !kind.is_statement() {
            Part::Value
        } else if kind.flows().is_empty() {
            Part::Last
        } else {
            Part::Step
        };
        let category = match kind {
            Kind::Let | Kind::Local(_) | Kind::Assign(_) | Kind::Value => "Variables",
            Kind::When(_) | Kind::Every(_) => "Events",
            Kind::Return => "Functions",
            Kind::Map(_) => "Maps",
            Kind::Index | Kind::List(_) => "Lists",
            _ if role == Part::Value => "Operators",
            _ => "Flow",
        };
        let is = |ty| Some(PinType::Is(ty));
        let (takes, gives) = match kind {
            Kind::If | Kind::While | Kind::When(_) => (vec![is(Type::Bool)], vec![]),
            Kind::Index => (vec![Some(PinType::AnyList), Some(PinType::AnyMap)], vec![None]),
            Kind::ForEach => (vec![Some(PinType::AnyList)], vec![None]),
            Kind::ForRange => (vec![is(Type::Int)], vec![Some(Type::Int)]),
            Kind::Not => (vec![is(Type::Bool)], vec![Some(Type::Bool)]),
            Kind::Negate => (
                [Type::Float, Type::Vec2, Type::Vec3].map(is).into(),
                [Type::Int, Type::Vec2, Type::Vec3].map(Some).into(),
            ),
            Kind::Assign(_) | Kind::Local(_) | Kind::Map(_) => (vec![None], vec![]),
            Kind::Let | Kind::Select | Kind::Value => (vec![None], vec![None]),
            Kind::List(_) => (vec![None], vec![Some(Type::list(Type::Entity))]),
            _ => Default::default(),
        };
        Entry {
            takes,
            gives,
            ..Entry::new(role, category, title.to_owned(), text.to_owned(), synonyms, description)
        }
    });
    let operators = Operator::ALL.into_iter().zip(OPERATORS).map(|(operator, (synonyms, description))| {
        let (name, symbol) = (titled(operator.name()), operator.symbol());
        let title = if operator.name() == symbol { name } else { format!("{name}  {symbol}") };
        let is_test = operator.compares() || matches!(operator, Operator::And | Operator::Or);
        let gives = if is_test { vec![Type::Bool] } else { vec![Type::Int, Type::Vec2, Type::Vec3] };
        let entry =
            Entry::new(Part::Value, "Operators", title, format!("_ {symbol} _"), synonyms, description)
                .giving(gives);
        Entry { operator: Some(operator), takes: vec![None], ..entry }
    });
    built_in.chain(operators)
}

/// Reading a place and, if it is `writable`, setting it and adding to it.
pub(super) fn place(
    category: &'static str,
    (name, path): (&str, &str),
    ty: &Type,
    writable: bool,
    description: &str,
) -> Vec<Entry> {
    let also = FIELD_SYNONYMS.iter().find(|(field, _)| *field == name).map_or("", |(_, words)| words);
    let entry = |role, title, text, synonyms: &str| {
        // Hiding is something done, so it finds only the step.
        let verbs = if role == Part::Step && name == "Shape.visible" { "hide show" } else { "" };
        Entry::new(role, category, title, text, &format!("{synonyms} {also} {verbs}"), description)
    };
    let of = || path.starts_with("self.").then_some(Type::Entity);
    let mut entries = vec![
        entry(Part::Value, format!("Get {name}"), path.to_owned(), "read").taking(of()).giving([ty.clone()]),
    ];
    if writable {
        let first = if *ty == Type::Bool { "true" } else { "_" };
        entries.push(
            entry(Part::Step, assignment_title(None, name), format!("{path} = {first}"), "change assign")
                .taking(of().into_iter().chain([ty.clone()])),
        );
    }
    if writable
        && (matches!(ty, Type::Int | Type::Float) && category == "Variables" || name == "Transform.position")
    {
        let (title, amount) =
            (assignment_title(Some(Operator::Add), name), if *ty == Type::Vec3 { "_" } else { "1" });
        let synonyms = if *ty == Type::Vec3 { "move translate" } else { "increase increment count" };
        entries.push(
            entry(Part::Step, title, format!("{path} += {amount}"), synonyms)
                .taking(of().into_iter().chain([ty.clone()])),
        );
    }
    entries.extend(super::offers::tween(category, (name, path), ty, description).filter(|_| writable));
    entries
}

fn variables(sheet: &Sheet) -> Vec<Entry> {
    let (environment, mut entries) = (&sheet.words.environment, Vec::new());
    for variable in &sheet.survey.variables {
        let writable = !matches!(variable.kind, VariableKind::Action | VariableKind::State);
        entries.extend(place(
            "Variables",
            (&variable.name, &variable.name),
            &variable.ty,
            writable,
            &format!("Of this graph, and of the type {}.", variable.ty),
        ));
    }
    for global in environment.globals() {
        let own = format!("A variable of the game, of the type {}.", global.ty);
        let category = if global.writable || global.constant {
            "Variables"
        } else if global.path.contains('.') {
            "Input"
        } else {
            "Game"
        };
        entries.extend(place(
            category,
            (&global.path, &global.path),
            &global.ty,
            global.writable,
            if global.writable {
                &own
            } else if global.constant {
                "A constant of the game."
            } else {
                &global.description
            },
        ));
    }
    if !environment.has_actions() {
        let entity = |title: &str, text: String, synonyms, description| {
            Entry::new(Part::Value, "Entities", title.to_owned(), text, synonyms, description)
                .giving([Type::Entity])
        };
        entries.push(entity("Self", "self".to_owned(), "me this owner", "The entity that this graph is on."));
        let names = environment.assets("name").iter().take(MOST_NAMES);
        entries.extend(names.map(|name| Entry {
            category: "Named entities",
            ..entity(
                name,
                format!("find({})", Literal::Text(name.to_string())),
                "",
                "The entity of this name.",
            )
        }));
    }
    entries
}

fn library(sheet: &Sheet) -> impl Iterator<Item = Entry> {
    let catalog = sheet.catalog();
    let firsts = catalog.declarations().iter().filter(|declaration| {
        catalog.find(&declaration.name).is_some_and(|first| std::ptr::eq(first, *declaration))
    });
    firsts.map(|Declaration { name, category, description, synonyms, role, inputs, .. }| {
        let own = inputs
            .first()
            .filter(|pin| pin.ty == PinType::Is(Type::Entity) && pin.fallback == Fallback::Required);
        let text = format!("{name}({})", own.map_or("", |_| "self"));
        let part = if role.is_step() { Part::Step } else { Part::Value };
        let takes = catalog
            .all(name)
            .flat_map(|overload| &overload.inputs)
            .filter(|_| inputs.iter().all(|pin| pin.ty != PinType::Event))
            .map(|pin| Some(pin.ty.clone()));
        let gives = catalog
            .all(name)
            .flat_map(|overload| &overload.outputs)
            .map(|pin| if let PinType::Is(ty) = &pin.ty { Some(ty.clone()) } else { None });
        Entry {
            takes: takes.collect(),
            gives: gives.collect(),
            ..Entry::new(part, category, titled(name), text, synonyms, description)
        }
    })
}

fn fields(sheet: &Sheet) -> Vec<Entry> {
    let (environment, mut entries) = (&sheet.words.environment, Vec::new());
    for (_, component) in environment.registry().iter().filter(|_| !environment.has_actions()) {
        for field in &component.fields {
            let name = format!("{}.{}", component.name, field.name);
            entries.extend(place(
                "Components",
                (&name, &format!("self.{name}")),
                &field.ty,
                true,
                if field.doc.is_empty() {
                    "A field of one of the game's own components."
                } else {
                    &field.doc
                },
            ));
        }
    }
    for part in ["x", "y", "z"] {
        let entry = Entry::new(
            Part::Value,
            "Vectors",
            format!("Part {part}"),
            format!("_.{part}"),
            "split break component",
            "One number of a vector.",
        );
        entries.push(
            entry
                .taking([Type::Vec3].into_iter().chain((part != "z").then_some(Type::Vec2)))
                .giving([Type::Float]),
        );
    }
    entries
}
