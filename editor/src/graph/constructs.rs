//! What the menus offer for states, transitions, functions, forks and maps.

use wirework_canvas::{Command, Piece, Selection, Sheet};
use wirework_graph::model::{Fork, Kind, Manner, NodeId};

use super::entry::Ask;
use super::menus::Lines;
use super::tab::Wish;
use crate::request::Request;
use crate::theme::Icon;

pub(super) fn card(lines: &mut Lines<'_>, sheet: &Sheet, id: NodeId) {
    let reshape = |lines: &mut Lines<'_>, icon, label: &str, kind| {
        lines.run(icon, label, "", Command::Reshape(id, kind))
    };
    match &sheet.graph()[id].kind {
        Kind::State(_) => {
            lines.item(Icon::LogIn, "Go into it", "Double-click", || Some(Wish::Look(Some(id))));
            if !sheet.is_first(id) {
                lines.run(Icon::CirclePlay, "Make it the first", "", Command::MakeFirst(id));
            }
        }
        Kind::Go(_) => {
            let states = sheet.graph().states().map(|(name, _)| (name.to_owned(), Kind::Go(name.to_owned())));
            lines.kinds(sheet, id, "State", states);
        }
        &Kind::Fork(fork, count) => {
            if count < Kind::MAX_BRANCHES {
                reshape(lines, Icon::Plus, "Add a branch", Kind::Fork(fork, count + 1));
            }
            branch(lines, sheet, id, count - 1, "Remove the last branch");
            let ways = [
                ("One branch has ended", Fork::Race),
                ("All have ended", Fork::All),
                ("The chosen one has ended", Fork::Choose),
            ];
            lines.kinds(
                sheet,
                id,
                "Go on when",
                ways.map(|(label, fork)| (label.to_owned(), Kind::Fork(fork, count))),
            );
        }
        &Kind::Map(count) => {
            reshape(lines, Icon::Plus, "Add an entry", Kind::Map(count + 1));
            if count > 1 {
                reshape(lines, Icon::Minus, "Remove the last entry", Kind::Map(count - 1));
            }
        }
        Kind::Call(_) if let Some(head) = sheet.callee(id) => {
            lines.item(Icon::SquareFunction, "Go to the function", "Double-click", || Some(Wish::Show(head)));
            lines.run(Icon::Ungroup, "Expand the call in place", "", Command::Inline(id));
        }
        kind if let Some(manner) = kind.manner() => {
            let switched = kind.clone().with_manner(Manner { while_paused: !manner.while_paused, ..manner });
            reshape(
                lines,
                if manner.while_paused { Icon::SquareCheck } else { Icon::Square },
                "Run even while paused",
                switched,
            );
        }
        _ => {}
    }
}

/// Offers to take a branch out of a fork that has another.
pub(super) fn branch(lines: &mut Lines<'_>, sheet: &Sheet, id: NodeId, branch: u8, label: &str) {
    if matches!(sheet.graph()[id].kind, Kind::Fork(_, 2..)) {
        lines.run(Icon::Minus, label, "", Command::DropBranch(id, branch));
    }
}

pub(super) fn arrow(lines: &mut Lines<'_>, sheet: &Sheet, go: NodeId) {
    if let Some(slot) = sheet.guard(go) {
        lines.ask(Icon::PenLine, "Change the condition", Ask::Fill(slot));
    }
    lines.item(Icon::LogIn, "Go to its handler", "", || Some(Wish::Show(go)));
    lines.run(Icon::Trash2, "Delete", "Delete", Command::Delete([Piece::Arrow(go)].into()));
}

pub(super) fn selection(lines: &mut Lines<'_>, sheet: &Sheet, selection: &Selection) {
    if wirework_canvas::cards_in(selection).any(|id| !sheet.graph()[id].kind.is_root()) {
        lines.item(Icon::SquareFunction, "Make a function", "", || {
            Some(match sheet.can_make_function(selection) {
                Ok(()) => Wish::Ask(Ask::Function(selection.clone())),
                Err(refusal) => Wish::Request(Request::Notice(refusal.0)),
            })
        });
    }
    let items = sheet.movable_items(selection);
    let levels = [None].into_iter().chain(sheet.graph().states().map(|(_, id)| Some(id)));
    let is_open = |level: &Option<NodeId>| {
        *level != sheet.level() && sheet.path_to(*level).iter().all(|state| !items.contains(state))
    };
    let levels: Vec<Option<NodeId>> = levels.filter(is_open).collect();
    if !items.is_empty() && !levels.is_empty() {
        lines.submenu(Icon::Workflow, "Move to a state", |lines| {
            for level in levels {
                let label = level.map_or("Outside every state".to_owned(), |state| sheet.title(state));
                lines.run(Icon::Dot, &label, "", Command::MoveToLevel(selection.clone(), level));
            }
        });
    }
}
