//! Carries a change of a graph over to its file, leaving the lines that did not change as they were written.

use similar::{DiffTag, TextDiff};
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
    Some(merge(written, before, after)).filter(means_the_same).unwrap_or_else(|| after.to_owned())
}

fn merge(written: &str, before: &str, after: &str) -> String {
    let lines = |text: &str| text.lines().map(|line| format!("{line}\n")).collect::<Vec<_>>();
    let bare = |text: &str| {
        text.lines().map(|line| line.split_whitespace().chain(["\n"]).collect::<String>()).collect::<String>()
    };
    let (written_lines, after_lines) = (lines(written), lines(after));

    // Where each line of `before` has gone, if it is unchanged.
    let mut kept = vec![None; before.lines().count()];
    for op in TextDiff::from_lines(before, after).ops().iter().filter(|op| op.tag() == DiffTag::Equal) {
        op.old_range().zip(op.new_range()).for_each(|(old, new)| kept[old] = Some(new));
    }
    // The stretches of `before`, each with the lines that it was written as.
    let mut stretches = Vec::new();
    for op in TextDiff::from_lines(bare(before), bare(written)).ops() {
        match (op.old_range(), op.new_range()) {
            (old, new) if old.len() == new.len() => {
                stretches.extend(old.zip(new).map(|(old, new)| (old..old + 1, new..new + 1)))
            }
            stretch => stretches.push(stretch),
        }
    }
    let (mut text, mut done) = (String::new(), 0);
    for (old, new) in stretches {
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
