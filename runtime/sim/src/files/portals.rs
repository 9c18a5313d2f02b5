//! Portals that lead nowhere, which only all the levels together can tell. A portal is any graph with a parameter that is
//! [within](crate::Parameter::within) another.

use std::collections::BTreeSet;

use wirework_ecs::Value;

use super::document::Problems;
use super::formulas::Reading;
use crate::draft::{Draft, GraphFile, Parameter};
use crate::features::spawning::Attachment;

/// Those parameters, by their graphs' places and their own.
pub(super) fn arrivals(graphs: &[GraphFile]) -> BTreeSet<(usize, usize)> {
    let all = graphs
        .iter()
        .enumerate()
        .flat_map(|(place, graph)| graph.parameters.iter().map(move |it| (place, it)));
    all.filter(|it| it.1.within.is_some()).map(|(place, it)| (place, it.index)).collect()
}

/// What is wrong with where a graph leads, and how to mend it.
fn fault(draft: &Draft, portal: &Attachment, level: &Parameter, at: &Parameter) -> Option<(String, String)> {
    let [to, at] = [level, at].map(|parameter| {
        let given = portal.given.iter().find(|it| it.0 == parameter.index).map(|it| &it.1);
        if let Value::Text(text) = given.or(parameter.default.as_ref())? { Some(text) } else { None }
    });
    match to? {
        to if to.is_empty() => {
            Some(("this portal leads nowhere".to_owned(), format!("set its `{}` to a level", level.name)))
        }
        to => draft.level(to)?.blueprint.as_ref()?.check_arrival(to, at?).err(),
    }
}

pub(super) fn check_portals<'a>(
    draft: &Draft,
    levels: impl Iterator<Item = Reading<'a>>,
    problems: &Problems,
) {
    // A level that is not whole lacks the values that could not be read, which have been reported.
    for (file, level) in
        levels.filter_map(|it| it.file.zip(it.read.blueprint.as_ref())).filter(|it| it.1.whole)
    {
        for (place, part) in level.parts.iter().enumerate() {
            for portal in &part.graphs {
                let parameters = draft.graphs.get(portal.program).map_or(&[][..], |it| &it.parameters);
                let faults =
                    parameters.iter().filter_map(|at| fault(draft, portal, &parameters[at.within?], at));
                for (message, help) in faults {
                    let start = level.starts.get(part.copied.map_or(place, |it| it.root)).map_or(0, |&it| it);
                    let header = file.text[start..].lines().next().unwrap_or_default();
                    problems.add(file.error(start..start + header.len(), message, help).into_warning());
                }
            }
        }
    }
}
