//! The menus of cards, pins, wires and frames.

use glam::Vec2;
use imgui::Ui;
use wirework_canvas::{Alignment, Command, End, Hit, Piece, Port, Sheet, Slot, cards_in};
use wirework_graph::model::{Flow, Kind, Manner, NodeId, Operator, Policy};

use super::constructs;
use super::entry::Ask;
use super::search::Search;
use super::tab::{Popup, Tab, Wish};
use crate::keyboard::Command as Edit;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::Icon;
use crate::widgets::{labelled, menu_item};

pub(super) const POLICIES: [(Policy, &str); 3] =
    [(Policy::Overlap, "Run beside it"), (Policy::Ignore, "Ignore it"), (Policy::Restart, "Start again")];
const ALIGNMENTS: [(Alignment, Icon, &str); 6] = [
    (Alignment::Top, Icon::AlignStartHorizontal, "Tops"),
    (Alignment::Bottom, Icon::AlignEndHorizontal, "Bottoms"),
    (Alignment::Left, Icon::AlignStartVertical, "Left sides"),
    (Alignment::Right, Icon::AlignEndVertical, "Right sides"),
    (Alignment::SpreadAcross, Icon::AlignHorizontalDistributeCenter, "Even gaps across"),
    (Alignment::SpreadDown, Icon::AlignVerticalDistributeCenter, "Even gaps down"),
];

enum Subject {
    Hit(Hit),
    /// What something that was dropped could become: a label, and the text to insert.
    Choices(Vec<(String, String)>),
}

pub(super) struct Menu {
    subject: Subject,
    /// On the sheet.
    at: Vec2,
    opened: bool,
}

/// The lines of a menu, and what the one that was chosen does.
pub(super) struct Lines<'a> {
    ui: &'a Ui,
    chosen: Option<Wish>,
}

impl Lines<'_> {
    pub(super) fn item(
        &mut self,
        icon: Icon,
        label: &str,
        shortcut: &str,
        wish: impl FnOnce() -> Option<Wish>,
    ) {
        if menu_item(self.ui, &format!("graph/menu/{label}"), icon, label, shortcut) {
            self.chosen = wish();
        }
    }

    pub(super) fn run(&mut self, icon: Icon, label: &str, shortcut: &str, command: Command) {
        self.item(icon, label, shortcut, || Some(Wish::Run(command)));
    }

    pub(super) fn ask(&mut self, icon: Icon, label: &str, ask: Ask) {
        self.item(icon, label, "", || Some(Wish::Ask(ask)));
    }

    pub(super) fn submenu(&mut self, icon: Icon, label: &str, fill: impl FnOnce(&mut Self)) {
        let ui = self.ui;
        ui.menu(labelled(icon, label), || fill(self));
        landmark(ui, format_args!("graph/menu/{label}"));
    }

    /// Offers other kinds for a node, with a tick at the one that it is.
    pub(super) fn kinds(
        &mut self,
        sheet: &Sheet,
        id: NodeId,
        label: &str,
        kinds: impl IntoIterator<Item = (String, Kind)>,
    ) {
        self.submenu(Icon::Replace, label, |lines| {
            for (name, kind) in kinds {
                lines.run(
                    if kind == sheet.graph()[id].kind { Icon::Check } else { Icon::Dot },
                    &name,
                    "",
                    Command::Reshape(id, kind),
                );
            }
        });
    }
}

impl Menu {
    pub(super) fn of(hit: Hit, at: Vec2) -> Menu {
        Menu { subject: Subject::Hit(hit), at, opened: false }
    }

    pub(super) fn choose(choices: Vec<(String, String)>, at: Vec2) -> Menu {
        Menu { subject: Subject::Choices(choices), at, opened: false }
    }

    /// Returns whether it is still open.
    pub(super) fn show(&mut self, ui: &Ui, tab: &mut Tab, wishes: &mut Vec<Wish>) -> bool {
        if !std::mem::replace(&mut self.opened, true) {
            ui.open_popup("menu");
        }
        let (Some(_popup), Some(sheet)) = (ui.begin_popup("menu"), &tab.document.sheet) else { return false };
        let (mut lines, at) = (Lines { ui, chosen: None }, self.at);
        match &self.subject {
            Subject::Choices(choices) => {
                choices.iter().for_each(|(label, text)| {
                    lines.run(Icon::Plus, label, "", Command::Insert { text: text.clone(), at, from: None })
                });
            }
            Subject::Hit(Hit::Wire(end)) => wire(&mut lines, sheet, end, at),
            Subject::Hit(Hit::Field(_, slot) | Hit::Port(_, Port::Input(slot))) => {
                tab.debug_input(&mut lines, sheet, &Port::Input(slot.clone()));
                input(&mut lines, sheet, slot)
            }
            Subject::Hit(Hit::Port(_, port)) => {
                lines.run(Icon::Scissors, "Cut its wires", "Alt+click", Command::Cut(port.clone()));
                if let &Port::Exit(id, Flow::Branch(branch)) = port {
                    constructs::branch(&mut lines, sheet, id, branch, "Remove this branch");
                }
            }
            &Subject::Hit(Hit::Piece(Piece::Arrow(go))) => constructs::arrow(&mut lines, sheet, go),
            Subject::Hit(_) => pieces(&mut lines, tab),
        }
        wishes.extend(lines.chosen);
        if ui.is_key_pressed(imgui::Key::Escape) {
            ui.close_current_popup();
        }
        true
    }
}

fn wire(lines: &mut Lines<'_>, sheet: &Sheet, end: &End, at: Vec2) {
    match end {
        End::Exit(..) => lines.item(Icon::Plus, "Add a step here", "", || {
            Some(Wish::Open(Popup::Search(Search::new(sheet, at, Some(end.clone().port())))))
        }),
        End::Input(slot) => lines.run(Icon::Link, "Show as a name", "", Command::Link(slot.clone(), true)),
    }
    lines.run(Icon::Spline, "Reroute", "Double-click", Command::Bend(end.clone(), at));
    lines.run(Icon::Scissors, "Cut", "Alt+click", Command::Cut(end.clone().port()));
}

fn input(lines: &mut Lines<'_>, sheet: &Sheet, slot: &Slot) {
    if sheet.field(slot).is_none() {
        lines.run(Icon::Link, "Show as a name", "", Command::Link(slot.clone(), true));
        return lines.run(
            Icon::Scissors,
            "Cut its wire",
            "Alt+click",
            Command::Cut(Port::Input(slot.clone())),
        );
    }
    lines.ask(Icon::PenLine, "Type a value or a formula", Ask::Fill(slot.clone()));
    if sheet.has_links(slot) {
        lines.run(Icon::Spline, "Show names as wires", "", Command::Link(slot.clone(), false));
    }
    lines.run(Icon::Eraser, "Empty it", "", Command::Fill(slot.clone(), String::new()));
}

fn pieces(lines: &mut Lines<'_>, tab: &mut Tab) {
    let (Some(sheet), selection) = (&tab.document.sheet, tab.gestures.selection.clone()) else { return };
    let cards: Vec<NodeId> = cards_in(&selection).collect();
    match selection.first().filter(|_| selection.len() == 1) {
        Some(&Piece::Card(id)) => card(lines, tab, sheet, id),
        Some(&Piece::Frame(index)) => lines.ask(Icon::PenLine, "Change the title", Ask::Title(index)),
        _ => {}
    }
    if cards.iter().any(|&id| !sheet.expandable(id).is_empty()) {
        lines.run(Icon::UnfoldHorizontal, "Expand formulas to nodes", "", Command::Expand(selection.clone()));
    }
    if cards.iter().any(|&id| !sheet.collapsible(id).is_empty()) {
        lines.run(Icon::FoldHorizontal, "Collapse to a formula", "", Command::Collapse(selection.clone()));
    }
    constructs::selection(lines, sheet, &selection);
    if cards.len() > 1 {
        lines.run(Icon::WandSparkles, "Tidy", "T", Command::Tidy(selection.clone()));
        lines.submenu(Icon::AlignStartVertical, "Align", |lines| {
            ALIGNMENTS.into_iter().for_each(|(alignment, icon, label)| {
                lines.run(icon, label, "", Command::Align(selection.clone(), alignment))
            });
        });
    }
    if !cards.is_empty() {
        lines.item(Icon::SquareDashed, "Put in a frame", "C", || tab.new_frame());
        lines.ui.separator();
    }
    let ui = lines.ui;
    for (command, icon) in [
        (Edit::Cut, Icon::Scissors),
        (Edit::Copy, Icon::Copy),
        (Edit::Duplicate, Icon::CopyPlus),
        (Edit::Delete, Icon::Trash2),
    ] {
        let (_, label, shortcut, _) = Edit::ALL[command as usize];
        lines.item(icon, label, shortcut, || tab.edit_command(ui, command));
    }
}

fn card(lines: &mut Lines<'_>, tab: &Tab, sheet: &Sheet, id: NodeId) {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    let kind = &sheet.graph()[id].kind;
    tab.debug_card(lines, sheet, id);
    if sheet.retypable(id).is_some() {
        lines.ask(
            Icon::PenLine,
            if sheet.is_formula(id) { "Change the formula" } else { "Change what it sets" },
            Ask::Retype(id),
        );
    }
    match kind {
        Kind::Assign(_) => {
            let ways = [
                ("Set", None),
                ("Add", Some(Add)),
                ("Subtract", Some(Subtract)),
                ("Multiply", Some(Multiply)),
                ("Divide", Some(Divide)),
                ("Wrap", Some(Remainder)),
            ];
            lines.kinds(
                sheet,
                id,
                "Operation",
                ways.map(|(name, operator)| (name.to_owned(), Kind::Assign(operator))),
            );
        }
        Kind::Binary(_) if !sheet.is_formula(id) => {
            lines.kinds(
                sheet,
                id,
                "Operator",
                Operator::ALL.map(|operator| (operator.name().to_owned(), Kind::Binary(operator))),
            );
        }
        _ if let Some(manner) = kind.manner() => {
            let with = |(policy, label): (Policy, &str)| {
                (label.to_owned(), kind.clone().with_manner(Manner { policy, ..manner }))
            };
            lines.kinds(sheet, id, "If it comes again while waiting", POLICIES.map(with));
        }
        &Kind::List(count) => {
            lines.run(Icon::Plus, "Add an item", "", Command::Reshape(id, Kind::List(count + 1)));
            if count > 0 {
                lines.run(
                    Icon::Minus,
                    "Remove the last item",
                    "",
                    Command::Reshape(id, Kind::List(count - 1)),
                );
            }
        }
        _ => {}
    }
    constructs::card(lines, sheet, id);
    if sheet.is_formula(id) && sheet.has_links(&Slot(id, String::new())) {
        lines.run(Icon::Spline, "Show names as wires", "", Command::Link(Slot(id, String::new()), false));
    }
    if sheet.can_name(id) {
        lines.ask(
            Icon::Tag,
            if matches!(kind, Kind::Local(_)) { "Rename" } else { "Name its result" },
            Ask::Name(id),
        );
    }
    lines.ask(Icon::MessageSquareText, "Comment", Ask::Comment(id));
    if let Some(symbol) = tab.symbol(id) {
        let name = symbol.name().to_owned();
        lines.item(Icon::TextCursorInput, &format!("Rename {name} everywhere"), "", || {
            Some(Wish::Request(Request::Rename(symbol.clone())))
        });
        lines.item(Icon::Search, &format!("Find uses of {name}"), "", || {
            Some(Wish::Request(Request::FindUses(symbol)))
        });
    }
    lines.ui.separator();
}
