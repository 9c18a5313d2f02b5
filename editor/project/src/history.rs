//! The one list of steps that can be undone and redone. A step holds only what it changed.

use std::ops::Range;
use std::sync::Arc;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::edit::Place;

/// A changed stretch longer than this, in bytes, is searched for unchanged lines.
const LONG_STRETCH: usize = 2048;

/// A file's text, or `None` where there is no such file.
pub(crate) type Content = Option<Arc<str>>;

/// Every step made since the game was opened, oldest first.
#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    done: usize,
    /// Whether the last step may still take more typing.
    open: bool,
}

pub(crate) struct Step {
    pub label: String,
    pub place: Place,
    pub changes: Vec<Change>,
    /// Each asset's name on each [`Side`].
    pub moves: Vec<[String; 2]>,
}

/// The difference between two versions of a file. Arrays are indexed by [`Side`].
pub(crate) struct Change {
    pub file: String,
    exists: [bool; 2],
    stretches: Vec<Stretch>,
}

struct Stretch {
    /// How many unchanged bytes lie between it and the one before.
    gap: usize,
    texts: [Box<str>; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Before,
    After,
}

impl History {
    /// Each step's label and place, oldest first, with those that have been undone at the end.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (&str, &Place)> {
        self.steps.iter().map(|step| (step.label.as_str(), &step.place))
    }

    /// How many of the steps are in effect.
    pub fn done(&self) -> usize {
        self.done
    }

    /// The label of the step that Undo would take back.
    pub fn next_undo(&self) -> Option<&str> {
        Some(&self.steps[self.done.checked_sub(1)?].label)
    }

    /// The label of the step that Redo would make again.
    pub fn next_redo(&self) -> Option<&str> {
        Some(&self.steps.get(self.done)?.label)
    }

    /// How much text the steps hold, in bytes.
    pub fn stored_bytes(&self) -> usize {
        let changes = self.steps.iter().flat_map(|step| &step.changes);
        changes.flat_map(|change| &change.stretches).flat_map(|part| &part.texts).map(|text| text.len()).sum()
    }

    pub(crate) fn push(&mut self, step: Step, open: bool) {
        self.steps.truncate(self.done);
        self.steps.push(step);
        (self.done, self.open) = (self.steps.len(), open);
    }

    /// Takes out the last step, if more typing at this place belongs to it.
    pub(crate) fn reopen(&mut self, label: &str, place: &Place) -> Option<Step> {
        let open = std::mem::take(&mut self.open);
        let step = self.steps.pop_if(|last| open && last.label == label && last.place == *place)?;
        self.done = self.steps.len();
        Some(step)
    }

    /// Makes the next edit a step of its own, even if it asks to join the last.
    pub(crate) fn seal(&mut self) {
        self.open = false;
    }

    /// The next step towards that side.
    pub(crate) fn next(&self, to: Side) -> Option<&Step> {
        self.steps.get((self.done + to as usize).checked_sub(1)?)
    }

    /// Passes that step.
    pub(crate) fn travel(&mut self, to: Side) {
        self.seal();
        self.done = self.done + 2 * to as usize - 1;
    }
}

impl Change {
    pub(crate) fn between(file: String, before: Option<&str>, after: Option<&str>) -> Change {
        let (old, new) = (before.unwrap_or_default(), after.unwrap_or_default());
        let mut end = 0;
        let stretches = differences(old, new).into_iter().map(|(from, to)| Stretch {
            gap: from.start - std::mem::replace(&mut end, from.end),
            texts: [old[from].into(), new[to].into()],
        });
        Change { file, exists: [before.is_some(), after.is_some()], stretches: stretches.collect() }
    }

    /// The file on one side of the change, given its text on the other.
    pub(crate) fn toward(&self, side: Side, other: Option<&str>) -> Content {
        let (side, mut rest) = (side as usize, other.unwrap_or_default());
        let mut text = String::with_capacity(rest.len());
        for Stretch { gap, texts } in &self.stretches {
            text.extend([&rest[..*gap], &texts[side]]);
            rest = &rest[gap + texts[1 - side].len()..];
        }
        self.exists[side].then(|| (text + rest).into())
    }
}

/// The stretches in which two texts differ, as bytes of each.
fn differences(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let same = |(a, b): &(u8, u8)| a == b;
    let head = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(same).count());
    let tail = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(same).count();
    let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
    let (from, to) = (head..old.len() - tail, head..new.len() - tail);
    if from.len().min(to.len()) < LONG_STRETCH {
        return vec![(from, to)];
    }
    let lines = [&old[from], &new[to]].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut at, mut found) = ([head; 2], Vec::new());
    for op in capture_diff_slices(Algorithm::Myers, &lines[0], &lines[1]) {
        let [from, to] = [(0, op.old_range()), (1, op.new_range())].map(|(side, range)| {
            let start = at[side];
            at[side] += lines[side][range].iter().map(|line| line.len()).sum::<usize>();
            start..at[side]
        });
        if op.tag() != DiffTag::Equal {
            found.push((from, to));
        }
    }
    found
}
