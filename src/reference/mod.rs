//! `nodes`: the reference, made from the declarations.

mod examples;
mod listing;
mod page;

use std::collections::BTreeMap;
use std::sync::Arc;

use anstream::println;
use serde_json::{Value as Json, json};
use wirework_assets::Source;
use wirework_ecs::{ComponentInfo, Type, Value};
use wirework_graph::{
    Catalog, Declaration, Environment, Fallback, Interface, Pin, PinType, Role, show, suggest,
};
use wirework_sim::{Engine, Game, GraphFile};

use crate::Failure;

pub(crate) fn print(
    engine: &Arc<Engine>,
    word: Option<&str>,
    json: bool,
    markdown: bool,
) -> Result<(), Failure> {
    let (game, controls) = (engine.environment(), engine.control_environment());
    let mut reference = json!({
        "nodes": nodes(engine.nodes.catalog(), engine.control_catalog()),
        "events": events(&game, &controls),
        "values": game.globals().iter().map(|global| typed(&global.path, &global.ty, json!({ "description": global.description }))).collect::<Json>(),
        "components": engine.components.iter().map(|(_, info)| component(info)).collect::<Json>(),
        "behaviours": behaviours(engine),
    });
    if let Some(word) = word {
        narrow(&mut reference, word)?;
    }
    if json {
        println!("{reference:#}");
    } else if markdown {
        page::print(&reference);
    } else {
        listing::print(&reference);
    }
    Ok(())
}

/// Keeps the entries that have a word in their name, category or synonyms.
fn narrow(reference: &mut Json, word: &str) -> Result<(), Failure> {
    let (typed, mut names, mut found) = (word.to_lowercase(), Vec::new(), 0);
    for list in reference
        .as_object_mut()
        .into_iter()
        .flat_map(|lists| lists.values_mut())
        .filter_map(Json::as_array_mut)
    {
        names.extend(list.iter().map(|entry| text(&entry["name"]).to_owned()));
        list.retain(|entry| {
            ["name", "category", "synonyms"]
                .iter()
                .any(|&key| !entry[key].is_null() && entry[key].to_string().to_lowercase().contains(&typed))
        });
        found += list.len();
    }
    if found == 0 {
        Err(Failure::Cause(format!("nothing is called `{word}`; {}", suggest(word, names))))
    } else {
        Ok(())
    }
}

/// Where something can be used.
fn graphs(game: bool, controls: bool) -> Json {
    [(game, "game"), (controls, "controls")]
        .into_iter()
        .filter_map(|(usable, name)| usable.then_some(name))
        .collect()
}

fn nodes(game: &Catalog, controls: &Catalog) -> Json {
    let only_in_controls = controls.declarations().iter().filter(|node| game.find(&node.name).is_none());
    let describe = |node: &Declaration| {
        json!({
            "name": node.name,
            "category": node.category,
            "description": node.description,
            "synonyms": node.synonyms.split_whitespace().collect::<Json>(),
            "kind": if node.role.is_step() { "step" } else { "pure" },
            "waits": node.role == Role::Lasting,
            "example": examples::of(game.find(&node.name).or(controls.find(&node.name)).unwrap_or(node)),
            "graphs": graphs(game.find(&node.name).is_some(), controls.find(&node.name).is_some()),
            "inputs": node.inputs.iter().map(pin).collect::<Json>(),
            "outputs": node.outputs.iter().map(pin).collect::<Json>(),
        })
    };
    game.declarations().iter().chain(only_in_controls).map(describe).collect()
}

fn pin(pin: &Pin) -> Json {
    match (&pin.ty, &pin.fallback) {
        (PinType::Is(ty), Fallback::Value(value)) => {
            typed(&pin.name, ty, json!({ "default": written(value, ty) }))
        }
        (PinType::Is(ty), Fallback::Optional) => typed(&pin.name, ty, json!({ "optional": true })),
        (PinType::Is(ty), Fallback::Required) => typed(&pin.name, ty, json!({})),
        (ty, Fallback::Optional) => json!({ "name": pin.name, "type": ty.to_string(), "optional": true }),
        (ty, _) => json!({ "name": pin.name, "type": ty.to_string() }),
    }
}

fn events(game: &Environment, controls: &Environment) -> Json {
    let has =
        |environment: &Environment, name: &str| environment.events().iter().any(|event| *event.name == *name);
    let all = game.events().iter().chain(controls.events().iter().filter(|event| !has(game, &event.name)));
    all.map(|event| {
        json!({
            "name": event.name,
            "description": event.description,
            "graphs": graphs(has(game, &event.name), has(controls, &event.name)),
            "outputs": event.outputs.iter().map(|(name, ty)| typed(name, ty, json!({}))).collect::<Json>(),
        })
    })
    .collect()
}

fn component(info: &ComponentInfo) -> Json {
    let fields = info.fields.iter().map(|field| {
        typed(&field.name, &field.ty, json!({ "description": field.doc, "default": written(&field.default, &field.ty), "range": field.range }))
    });
    json!({ "name": info.name, "description": info.doc, "fields": fields.collect::<Json>() })
}

/// As a game with no files of its own has them.
fn behaviours(engine: &Arc<Engine>) -> Json {
    let draft = Game::load(engine.clone(), &Source::memory("", [("game.toml", "")])).draft;
    let describe = |graph: &GraphFile| {
        let fields = graph.parameters.iter().map(|it| {
            let default = it.default.as_ref().map(|value| written(value, &it.ty));
            typed(
                &it.name,
                &it.ty,
                json!({ "description": it.description.replace('\n', " "), "default": default }),
            )
        });
        json!({ "name": Interface::name_of(&graph.file), "description": graph.description.replace('\n', " "), "fields": fields.collect::<Json>() })
    };
    draft.graphs.iter().map(describe).collect()
}

/// `more`, with a name and a type.
fn typed(name: &str, ty: &Type, mut more: Json) -> Json {
    (more["name"], more["type"]) = (name.into(), ty.to_string().into());
    if let Type::Enum(choices) = ty {
        more["choices"] = json!(choices.variants);
    }
    more
}

/// A value much as a user would type it.
fn written(value: &Value, ty: &Type) -> String {
    let shown = show(value, ty, &|entity| entity.to_string());
    if matches!(value, Value::Text(_) | Value::Enum(_) | Value::Color(_)) {
        format!("\"{shown}\"")
    } else {
        shown
    }
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// `name: type = default`, with `?` after a name that may be left out.
fn signature(pin: &Json) -> String {
    let optional = if pin["optional"] == true { "?" } else { "" };
    let default = pin["default"].as_str().map(|default| format!(" = {default}")).unwrap_or_default();
    format!("{}{optional}: {}{default}", text(&pin["name"]), text(&pin["type"]))
}

fn signatures(pins: &Json) -> String {
    items(pins).iter().map(signature).collect::<Vec<_>>().join(", ")
}

fn described(entry: &Json) -> String {
    let place = if entry["graphs"] == json!(["controls"]) { " (Controls graph only.)" } else { "" };
    format!("{}{place}", text(&entry["description"]))
}

/// What a node's signature ends in.
fn gives(node: &Json) -> String {
    match items(&node["outputs"]) {
        [] => String::new(),
        [one] => format!(" -> {}", text(&one["type"])),
        _ => format!(" -> ({})", signatures(&node["outputs"])),
    }
}

/// Each type of choice, with its words.
fn choices(reference: &Json) -> BTreeMap<&str, String> {
    let lists = [("nodes", "inputs"), ("components", "fields"), ("behaviours", "fields")];
    let pins = lists
        .into_iter()
        .flat_map(|(list, pins)| items(&reference[list]).iter().flat_map(move |entry| items(&entry[pins])));
    let words = |pin: &Json| items(&pin["choices"]).iter().map(text).collect::<Vec<_>>().join(", ");
    pins.filter(|pin| pin["choices"].is_array()).map(|pin| (text(&pin["type"]), words(pin))).collect()
}
