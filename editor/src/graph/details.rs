//! What the inspector shows of a graph: its selected node, its parameters, variables, actions and functions, and its description.

use imgui::{StyleColor, Ui};
use wirework_canvas::{Command, Piece, Sheet, Slot, cards_in, declaration, type_color};
use wirework_ecs::Type;
use wirework_graph::model::{Kind, Manner, NodeId, pin};
use wirework_graph::{PinType, Severity};
use wirework_project::{Place, Project};

use super::entry::{Ask, new_action, new_name};
use super::menus::POLICIES;
use super::tab::{Tab, Wish};
use crate::dragged::{Dragged, drag_source};
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon};
use crate::widgets::{
    button, draw_marked, file_icon, heading, hint, labelled, list_row, marked, menu_item, picker, property,
    section, text_field, tooltip, wrapped,
};

/// The kinds of thing that a graph declares.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Actions,
    Parameters,
    Variables,
}

impl Family {
    fn of(kind: &Kind) -> Option<Family> {
        match kind {
            Kind::Action(_) => Some(Family::Actions),
            Kind::Variable { parameter, .. } => {
                Some(if *parameter { Family::Parameters } else { Family::Variables })
            }
            _ => None,
        }
    }

    /// Its icon, its heading, one of it, and what it is for.
    fn words(self) -> (Icon, &'static str, &'static str, &'static str) {
        match self {
            Family::Actions => {
                (Icon::Gamepad2, "Actions", "action", "What keys and buttons mean to the game's graphs.")
            }
            Family::Parameters => (
                Icon::SlidersHorizontal,
                "Parameters",
                "parameter",
                "Values that the Inspector can set for each entity with this graph.",
            ),
            Family::Variables => (
                Icon::Variable,
                "Variables",
                "variable",
                "Values that each entity with this graph remembers.",
            ),
        }
    }
}

impl Tab {
    pub(super) fn show_details(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        let (file, mut wishes) = (&self.document.file, Vec::new());
        heading(ui, &labelled(file_icon(file), super::title_of(file)));
        let Some(sheet) = self.document.editable() else {
            return hint(ui, "Its parameters and variables are listed here once its text can be read.");
        };
        let _fixed = ui.begin_disabled(self.document.is_built_in);
        if prose(ui, "graph/about", &sheet.about(), "Say what this graph does") {
            wishes.push(Wish::Ask(Ask::About));
        }
        let families = match sheet.vocabulary().environment.has_actions() {
            true => [Family::Actions, Family::Variables],
            false => [Family::Parameters, Family::Variables],
        };
        families.into_iter().for_each(|family| self.family(ui, sheet, family, &mut wishes));
        self.functions(ui, sheet, &mut wishes);
        if let Some(id) =
            cards_in(&self.gestures.selection).next().filter(|_| self.gestures.selection.len() == 1)
        {
            let _id = ui.push_id(sheet.key(id).unwrap_or_default());
            node(ui, sheet, id, &mut wishes);
        }
        self.grant(wishes, project, requests);
    }

    fn family(&self, ui: &Ui, sheet: &Sheet, family: Family, wishes: &mut Vec<Wish>) {
        let (icon, title, one, purpose) = family.words();
        if !section(ui, &format!("graph/{one}s"), icon, title) {
            return;
        }
        let members = sheet
            .graph()
            .items
            .iter()
            .map(|item| item.node())
            .filter(|&id| Family::of(&sheet.graph()[id].kind) == Some(family));
        let count = members.map(|id| self.member(ui, sheet, id, icon, wishes)).count();
        if count == 0 {
            hint(ui, purpose);
        }
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        if let Some(typed) = text_field(ui, &format!("graph/new {one}"), "", &format!("Name a new {one}")) {
            let text = match family {
                Family::Actions => new_action(sheet, &typed),
                _ => new_name(sheet, &typed)
                    .map(|name| declaration(family == Family::Parameters, &name, &Type::Float)),
            };
            wishes.push(text.map_or_else(
                |refusal| Wish::Request(Request::Notice(refusal.0)),
                |text| Wish::Run(Command::Declare(text)),
            ));
        }
    }

    fn member(&self, ui: &Ui, sheet: &Sheet, id: NodeId, icon: Icon, wishes: &mut Vec<Wish>) {
        let (name, ty) = (sheet.graph()[id].kind.declares().unwrap_or_default(), sheet.variable_type(id));
        let _id = ui.push_id(name);
        let (color, type_name) = (
            theme::hex(type_color(ty.clone().map(PinType::Is).as_ref())),
            ty.map(|ty| ty.to_string()).unwrap_or_default(),
        );
        if list_row(
            ui,
            &format!("graph/declared/{name}"),
            (icon, color),
            name,
            &type_name,
            self.gestures.selection.contains(&Piece::Card(id)),
        ) {
            wishes.push(Wish::Request(Request::Reveal(Place::Nodes(
                self.document.file.clone(),
                Vec::from_iter(sheet.key(id).map(str::to_owned)),
            ))));
        }
        tooltip(ui, "Drag it to the board or on to a pin. Right-click for more.", "");
        drag_source(ui, || Dragged::Variable(name.to_owned()));
        self.member_menu(ui, id, wishes);
    }

    /// The menu of the row that is the last widget.
    pub(super) fn member_menu(&self, ui: &Ui, id: NodeId, wishes: &mut Vec<Wish>) {
        if let (Some(_menu), Some(symbol)) = (ui.begin_popup_context_item(), self.symbol(id)) {
            if ui.is_key_pressed(imgui::Key::Escape) {
                ui.close_current_popup();
            }
            if menu_item(ui, "graph/menu/rename", Icon::TextCursorInput, "Rename everywhere", "") {
                wishes.push(Wish::Request(Request::Rename(symbol.clone())));
            }
            if menu_item(ui, "graph/menu/uses", Icon::Search, "Find uses", "") {
                wishes.push(Wish::Request(Request::FindUses(symbol)));
            }
            if menu_item(ui, "graph/menu/delete", Icon::Trash2, "Delete", "") {
                wishes.push(Wish::Run(Command::Delete([Piece::Card(id)].into())));
            }
        }
    }
}

/// Offers each type, lists of them and maps to them. Returns the one that was chosen, as it is written.
pub(super) fn type_picker(ui: &Ui, sheet: &Sheet, name: &str, now: &str) -> Option<String> {
    let types = || sheet.vocabulary().environment.types();
    let all = || {
        let keys = [Type::Text, Type::Int, Type::Entity]
            .into_iter()
            .chain(types().filter(|ty| matches!(ty, Type::Enum(_))));
        let maps = keys.flat_map(|key| types().map(move |item| Type::map(key.clone(), item)));
        types().chain(types().map(Type::list)).chain(maps).map(|ty| ty.to_string()).collect()
    };
    picker(ui, name, now, all).filter(|chosen| chosen != now)
}

fn type_row(ui: &Ui, sheet: &Sheet, id: NodeId) -> Option<String> {
    property(ui, "Type", "What it holds.");
    type_picker(
        ui,
        sheet,
        "graph/node/Type",
        &sheet.variable_type(id).map(|ty| ty.to_string()).unwrap_or_default(),
    )
}

/// A row with a button that opens a list. Returns what was chosen.
fn choice(ui: &Ui, label: &str, help: &str, chosen: &str, choices: &[String]) -> Option<String> {
    property(ui, label, help);
    picker(ui, &format!("graph/node/{label}"), chosen, || choices.to_vec()).filter(|choice| choice != chosen)
}

fn node(ui: &Ui, sheet: &Sheet, id: NodeId, wishes: &mut Vec<Wish>) {
    if !section(ui, "graph/node", Icon::MousePointer2, &sheet.title(id)) {
        return;
    }
    hint(ui, sheet.description(id));
    if let Some(problem) = &sheet.cards()[&id].problem {
        let color = if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING };
        marked(ui, color, &problem.message, ui.content_region_avail()[0]);
        marked(ui, theme::TEXT, &problem.help, ui.content_region_avail()[0]);
    }
    let mut run = |command: Option<Command>| wishes.extend(command.map(Wish::Run));
    match sheet.graph()[id].kind.clone() {
        Kind::Variable { name, ty, parameter } => {
            run(type_row(ui, sheet, id).map(|ty| {
                Command::Reshape(id, Kind::Variable { name: name.clone(), ty: Some(ty), parameter })
            }));
            let roles = ["Variable".to_owned(), "Parameter".to_owned()];
            let swapped = choice(
                ui,
                "Kind",
                "The Inspector can set a parameter for each entity.",
                &roles[usize::from(parameter)],
                &roles,
            );
            run(swapped.map(|_| Command::Reshape(id, Kind::Variable { name, ty, parameter: !parameter })));
            let slot = Slot(id, pin::VALUE.to_owned());
            property(ui, "Value", "What it starts as: a value or a formula.");
            run(text_field(ui, "graph/node/value", &sheet.typed(&slot), "")
                .map(|text| Command::Fill(slot, text)));
        }
        kind if let Some(manner) = kind.manner() => {
            let (labels, help) = (
                POLICIES.map(|(_, label)| label.to_owned()),
                "What happens if the event comes again while this handler is waiting.",
            );
            let chosen = choice(ui, "If repeated", help, &labels[manner.policy as usize], &labels);
            let policy = POLICIES.into_iter().find(|(_, label)| Some(*label) == chosen.as_deref());
            run(policy.map(|(policy, _)| {
                Command::Reshape(id, kind.clone().with_manner(Manner { policy, ..manner }))
            }));
            let (ways, help) = (
                ["Does not run".to_owned(), "Runs".to_owned()],
                "Whether this handler runs while the game is paused. Its waits are then in real time.",
            );
            let switched = kind.with_manner(Manner { while_paused: !manner.while_paused, ..manner });
            run(choice(ui, "While paused", help, &ways[usize::from(manner.while_paused)], &ways)
                .map(|_| Command::Reshape(id, switched)));
        }
        kind if sheet.can_name(id) => {
            if matches!(kind, Kind::Local(_)) {
                run(type_row(ui, sheet, id).map(|ty| Command::Reshape(id, Kind::Local(Some(ty)))));
            }
            property(ui, "Name", "A name by which formulas can read its result.");
            run(text_field(ui, "graph/node/name", sheet.given_name(id), "None")
                .map(|name| Command::Name(id, name)));
        }
        _ => {}
    }
    if let Some(sentence) = sheet.batching(id) {
        hint(ui, &sentence);
        wishes.extend(
            sheet
                .obstacle(id)
                .filter(|_| button(ui, "graph/node/obstacle", "Show that node"))
                .map(Wish::Show),
        );
    }
    if prose(ui, "graph/node/comment", &sheet.comment(id), "Add a comment") {
        wishes.push(Wish::Ask(Ask::Comment(id)));
    }
}

/// Wrapped words that look like a field. True when they are clicked, to be changed.
fn prose(ui: &Ui, name: &str, text: &str, placeholder: &str) -> bool {
    let (width, [left, top], inset) =
        (ui.content_region_avail()[0].max(1.0), ui.cursor_screen_pos(), ui.clone_style().frame_padding);
    let (words, color) = if text.is_empty() { (placeholder, theme::DIM) } else { (text, theme::TEXT) };
    let lines = wrapped(ui, &words.replace('\n', " "), width - 2.0 * inset[0]).join("\n");
    let _ground = ui.push_style_color(StyleColor::Button, ui.style_color(StyleColor::FrameBg));
    let clicked =
        ui.button_with_size(format!("##{name}"), [width, ui.calc_text_size(&lines)[1] + 2.0 * inset[1]]);
    landmark(ui, name);
    draw_marked(ui, &ui.get_window_draw_list(), [left + inset[0], top + inset[1]], color, &lines);
    clicked
}
