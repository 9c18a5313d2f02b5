//! The entries that depend on a graph's own functions, states and locals, and on the game's other graphs.

use wirework_ecs::Type;
use wirework_graph::model::{Kind, Literal, NodeId};
use wirework_graph::{Declaration, PinType, Role, VariableKind, is_name};

use super::stock::place;
use super::{Entry, Part};
use crate::port::Port;
use crate::sheet::Sheet;
use crate::style::titled;

pub(super) const OTHER_GRAPHS: &str = "Other graphs";

pub(super) fn offers(sheet: &Sheet, from: Option<&Port>) -> Vec<Entry> {
    let mut entries = functions(sheet, from);
    entries.extend(locals(sheet, from).into_iter().chain(records(sheet)));
    if !sheet.words.environment.has_actions() {
        entries.extend(states(sheet).into_iter().chain(time(sheet)).chain(other_graphs(sheet, from)));
    }
    entries
}

/// A function that changes nothing is a value, except at the end of a flow wire.
fn call(
    category: &'static str,
    title: String,
    text: String,
    declaration: &Declaration,
    from: Option<&Port>,
) -> Entry {
    let is_value = declaration.role == Role::Either && !from.is_some_and(Port::is_flow);
    let description =
        if declaration.description.is_empty() { "Calls this function." } else { &declaration.description };
    let known = |ty: &PinType| if let PinType::Is(ty) = ty { Some(ty.clone()) } else { None };
    Entry {
        takes: declaration.inputs.iter().map(|pin| Some(pin.ty.clone())).collect(),
        gives: declaration.outputs.iter().map(|pin| known(&pin.ty)).collect(),
        ..Entry::new(
            if is_value { Part::Value } else { Part::Step },
            category,
            title,
            text,
            "call",
            description,
        )
    }
}

fn functions(sheet: &Sheet, from: Option<&Port>) -> Vec<Entry> {
    let own = sheet.survey.functions.iter().map(|function| &function.declaration);
    let mut entries: Vec<Entry> =
        own.map(|it| call("Functions", titled(&it.name), format!("{}()", it.name), it, from)).collect();
    entries.push(Entry::new(
        Part::Event,
        "Functions",
        "New function".to_owned(),
        "fn new_function() {}".to_owned(),
        "fn define method procedure macro",
        "Steps or a formula with a name, which this graph and others can call.",
    ));
    entries
}

fn other_graphs(sheet: &Sheet, from: Option<&Port>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for graph in sheet.words.environment.graphs().iter().filter(|graph| is_name(&graph.name)) {
        for function in &graph.functions {
            let (declaration, of) =
                (graph.declaration(function), if function.needs_instance { "self." } else { "" });
            let title = format!("{} ({})", titled(&function.declaration.name), graph.name);
            let shown = if function.needs_instance { &declaration } else { &function.declaration };
            entries.push(call(OTHER_GRAPHS, title, format!("{of}{}()", declaration.name), shown, from));
        }
        for variable in &graph.variables {
            let name = format!("{}.{}", graph.name, variable.name);
            let description =
                format!("Of an entity that has the graph {}, and of the type {}.", graph.name, variable.ty);
            let is_writable = variable.kind != VariableKind::State;
            entries.extend(place(
                OTHER_GRAPHS,
                (&name, &format!("self.{name}")),
                &variable.ty,
                is_writable,
                &description,
            ));
        }
    }
    entries
}

fn records(sheet: &Sheet) -> Vec<Entry> {
    let mut entries = Vec::new();
    for ty in sheet.words.environment.types() {
        let Type::Record(record) = &ty else { continue };
        let (name, description) = (&record.name, "Makes one of the game's own records.");
        let make = Entry::new(
            Part::Value,
            "Records",
            format!("Make {name}"),
            format!("{name}()"),
            "new struct",
            description,
        );
        entries.push(make.taking(record.fields.iter().map(|(_, ty)| ty.clone())).giving([ty.clone()]));
        entries.extend(record.fields.iter().map(|(field, its)| {
            let (title, description) = (format!("Part {field} of {name}"), "One field of a record.");
            Entry::new(Part::Value, "Records", title, format!("_.{field}"), "split break get", description)
                .taking([ty.clone()])
                .giving([its.clone()])
        }));
    }
    entries
}

/// Those of the handler that the wire is from, or else all that are in view.
fn locals(sheet: &Sheet, from: Option<&Port>) -> Vec<Entry> {
    let is_near =
        |id: &NodeId| from.is_none_or(|port| sheet.index.head(port.node()) == sheet.index.head(*id));
    let entries = |id: NodeId| {
        let name =
            sheet.graph[id].name.as_deref().filter(|_| matches!(sheet.graph[id].kind, Kind::Local(_)))?;
        let ty = sheet.variable_type(id)?;
        Some(place("Variables", (name, name), &ty, true, &format!("Of this run, and of the type {ty}.")))
    };
    sheet.cards.keys().copied().filter(is_near).filter_map(entries).flatten().collect()
}

fn states(sheet: &Sheet) -> Vec<Entry> {
    let entry = |part, title, text, synonyms, description| {
        Entry::new(part, "States", title, text, synonyms, description)
    };
    let mut entries = vec![entry(
        Part::State,
        "New state".to_owned(),
        "state new_state {}".to_owned(),
        "machine mode phase",
        "Holds handlers that run only while the graph is in it. A graph is in one state of each level.",
    )];
    if sheet.level().is_some() {
        entries.extend([("enter", "As this state is entered."), ("exit", "As this state is left.")].map(
            |(name, description)| {
                Entry::new(
                    Part::Event,
                    "Events",
                    format!("On {name}"),
                    format!("on {name} {{}}"),
                    "state",
                    description,
                )
            },
        ));
    }
    for (name, _) in sheet.graph.states() {
        let (go, is_in) = ("Ends this run, and changes to this state.", "Whether this state is active.");
        entries.push(entry(
            Part::Last,
            format!("Go to {name}"),
            format!("go {name}"),
            "transition change state",
            go,
        ));
        entries.push(
            entry(Part::Value, format!("Is in {name}"), format!("in_state({name})"), "active state", is_in)
                .giving([Type::Bool]),
        );
    }
    entries
}

fn time(sheet: &Sheet) -> Vec<Entry> {
    let step = |title: String, text: String, synonyms, description| {
        Entry::new(Part::Step, "Time", title, text, synonyms, description)
    };
    let mut entries = vec![
        step(
            "Do once".to_owned(),
            "if once() {}".to_owned(),
            "first time",
            "Goes the true way the first time, and the false way ever after.",
        ),
        step(
            "Do with a cooldown".to_owned(),
            "if cooldown(1) {}".to_owned(),
            "throttle rate limit reload",
            "Goes the true way, unless it did less than some seconds ago.",
        ),
    ];
    for event in sheet.words.environment.events().iter().filter(|event| event.name != "start") {
        let name = if is_name(&event.name) {
            event.name.to_string()
        } else {
            Literal::Text(event.name.to_string()).to_string()
        };
        let wait = step(
            format!("Wait for {}", event.name),
            format!("wait_for({name})"),
            "await",
            "Holds this run until this event reaches the graph.",
        );
        entries.push(wait.giving(event.outputs.iter().map(|(_, ty)| ty.clone())));
    }
    entries
}

/// The step that changes a place over time, if its type can be blended.
pub(super) fn tween(
    category: &'static str,
    (name, path): (&str, &str),
    ty: &Type,
    description: &str,
) -> Option<Entry> {
    matches!(ty, Type::Float | Type::Vec2 | Type::Vec3 | Type::Rotation | Type::Color).then(|| {
        Entry::new(
            Part::Step,
            category,
            format!("Tween {name}"),
            format!("tween({path})"),
            "animate fade",
            description,
        )
        .taking([ty.clone()])
    })
}
