//! Carries a change of a graph over to its file, leaving the lines that did not change as they were written.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices};
use wirework_graph::{Catalog, parse};

/// `written` is a file whose canonical form is `before`. Gives a file whose canonical form is `after`.
pub(crate) fn preserve(written: &str, before: &str, after: &str, catalog: &Catalog) -> String {
    if before == after {
        return written.to_owned();
    } else if written == before {
        return after.to_owned();
    }
    let means_the_same =
        |text: &String| parse(text, catalog).is_ok_and(|graph| graph.to_text(catalog) == after);
    Some(merge(written, before, after, catalog)).filter(means_the_same).unwrap_or_else(|| after.to_owned())
}

/// The stretches of lines of `canonical`, each with the lines of `written` that say the same.
fn stretches(canonical: &str, written: &str, catalog: &Catalog) -> Vec<(Range<usize>, Range<usize>)> {
    let lines_of_nodes = |text: &str| -> BTreeMap<String, usize> {
        let Ok(graph) = parse(text, catalog) else { return BTreeMap::new() };
        graph
            .keys()
            .into_iter()
            .map(|(id, key)| (key, (graph[id].span.line as usize).saturating_sub(1)))
            .collect()
    };
    let bare =
        |text: &str| text.lines().map(|line| line.split_whitespace().collect()).collect::<Vec<String>>();
    let (old, new, in_written) = (bare(canonical), bare(written), lines_of_nodes(written));
    // The lines on which one node is in both keep the comparison of the rest from straying.
    let mut cuts: Vec<(usize, usize)> = lines_of_nodes(canonical)
        .iter()
        .filter_map(|(key, &line)| Some((line, *in_written.get(key)?)))
        .collect();
    cuts.sort_unstable();
    let (mut stretches, mut from) = (Vec::new(), (0, 0));
    for to in cuts.into_iter().chain([(old.len() + 1, new.len() + 1)]) {
        if to.0 <= from.0 || to.1 <= from.1 {
            continue;
        }
        for op in capture_diff_slices(
            Algorithm::Myers,
            &old[from.0..to.0.min(old.len())],
            &new[from.1..to.1.min(new.len())],
        ) {
            let moved = |range: Range<usize>, by: usize| range.start + by..range.end + by;
            match (moved(op.old_range(), from.0), moved(op.new_range(), from.1)) {
                (old, new) if old.len() == new.len() => {
                    stretches.extend(old.zip(new).map(|(old, new)| (old..old + 1, new..new + 1)))
                }
                stretch => stretches.push(stretch),
            }
        }
        from = to;
    }
    stretches
}

fn merge(written: &str, before: &str, after: &str, catalog: &Catalog) -> String {
    let lines = |text: &str| text.lines().map(|line| format!("{line}\n")).collect::<Vec<_>>();
    let (written_lines, after_lines) = (lines(written), lines(after));

    // Where each line of `before` has gone, if it is unchanged.
    let mut kept = vec![None; before.lines().count()];
    for op in TextDiff::from_lines(before, after).ops().iter().filter(|op| op.tag() == DiffTag::Equal) {
        op.old_range().zip(op.new_range()).for_each(|(old, new)| kept[old] = Some(new));
    }
    let (mut text, mut done) = (String::new(), 0);
    for (old, new) in stretches(before, written, catalog) {
        let start = if old.is_empty() { Some(done) } else { kept[old.start] };
        if let Some(start) =
            start.filter(|&start| old.clone().zip(start..).all(|(line, place)| kept[line] == Some(place)))
        {
            text.extend(after_lines[done..start].iter().chain(&written_lines[new]).map(String::as_str));
            done = start + old.len();
        }
    }
    text + &after_lines[done..].concat()
}
