//! `screenshot` of a graph.

use std::path::Path;
use std::sync::Arc;

use anstream::eprintln;
use wirework_assets::read_text;
use wirework_canvas::{Sheet, Vocabulary, picture};
use wirework_sim::{Engine, Game};

use crate::Failure;
use crate::arguments::Screenshot;
use crate::run::game_around;

/// A graph in a game's folder is drawn with that game's events and variables, and any other with the engine's.
pub(crate) fn screenshot(engine: &Arc<Engine>, arguments: &Screenshot) -> Result<(), Failure> {
    let path = &arguments.path;
    let text = read_text(path).map_err(Failure::at(path))?;
    let whole = std::path::absolute(path)?;
    let names =
        game_around(&whole).map(|(_, source)| Game::load(engine.clone(), &source).draft.names.clone());
    let is_controls = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("controls.wire"));
    let (catalog, environment) = match names {
        _ if is_controls => (engine.control_catalog(), engine.control_environment()),
        Some(names) => (engine.nodes.catalog(), names.environment().clone()),
        None => (engine.nodes.catalog(), engine.environment()),
    };
    let beside = path.with_added_extension("layout");
    let layout =
        if beside.exists() { read_text(&beside).map_err(Failure::at(&beside))? } else { String::new() };
    let words = Arc::new(Vocabulary { catalog: catalog.clone(), environment });
    let sheet = Sheet::read(words, &text, &layout).map_err(|errors| {
        let first = &errors[0];
        Failure::Cause(format!(
            "{}:{}: {}\n  = help: {}",
            path.display(),
            first.span.line,
            first.message,
            first.help
        ))
    })?;
    if let Some(complaint) = sheet.complaint() {
        eprintln!("warning: {}: {complaint}", beside.display());
    }
    Ok(picture(&sheet, arguments.size)?.save_png(&arguments.output)?)
}

pub(crate) fn is_graph(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wire")) && !path.is_dir()
}
