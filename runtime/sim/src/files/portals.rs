//! Portals that lead nowhere, which only all the levels together can tell.

use wirework_ecs::Value;
use wirework_graph::suggest;

use super::document::Problems;
use super::formulas::Reading;
use crate::draft::Draft;
use crate::features::spawning::Attachment;

const PORTAL: &str = "behaviours/portal.wire";

/// What is wrong with one, and how to mend it.
fn fault(draft: &Draft, portal: &Attachment) -> Option<(String, String)> {
    let given = |name: &str| {
        let index = draft.graphs[portal.program].parameters.iter().find(|it| it.name == name)?.index;
        match &portal.given.iter().find(|it| it.0 == index)?.1 {
            Value::Text(text) => Some(text.trim()).filter(|it| !it.is_empty()),
            _ => None,
        }
    };
    let Some(to) = given("to") else {
        return Some(("this portal leads nowhere".to_owned(), "set its `to` to a level".to_owned()));
    };
    let (at, level) =
        (given("at")?, draft.levels.iter().find(|it| it.level_name() == to)?.blueprint.as_ref()?);
    let message = format!("this portal comes out at `{at}`, and the level `{to}` has no such entity");
    level.names().all(|it| it != at).then(|| (message, suggest(at, level.names())))
}

pub(super) fn check_portals<'a>(
    draft: &Draft,
    levels: impl Iterator<Item = Reading<'a>>,
    problems: &Problems,
) {
    let is_portal = |it: &&Attachment| draft.graphs.get(it.program).is_some_and(|it| it.file == PORTAL);
    for (file, level) in levels.filter_map(|it| it.file.zip(it.read.blueprint.as_ref())) {
        for part in &level.parts {
            for (message, help) in part.graphs.iter().filter(is_portal).filter_map(|it| fault(draft, it)) {
                let header = format!("[entities.{}]", part.keys[0]);
                let span = file.text.find(&header).map_or(0..0, |at| at..at + header.len());
                problems.add(file.error(span, message, help).into_warning());
            }
        }
    }
}
