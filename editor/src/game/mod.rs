//! The Game panel: what `game.toml` holds.

mod about;
mod layers;
mod types;

use imgui::{MouseButton, StyleVar, Ui};
use wirework_project::{Declaration, Holder, Project, Symbol, Table};

pub(crate) use self::about::{name_row, shipping_rows};
pub(crate) use self::types::type_picker;
use self::types::{type_named, types};
use crate::dragged::{Dragged, drag_source};
use crate::hierarchy::submenu;
use crate::inspector::{Naming, ROW_GAP, show_graphs};
use crate::landmark::landmark;
use crate::languages::{Translations, show_languages};
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    choice_list, elided, empty_state, hint, icon_button, list_row_beside, menu_item, popup, section,
    section_button, tooltip,
};

/// The value of an expression in the game that is playing, in words.
pub(crate) type Live<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

pub(crate) fn show_game(
    ui: &Ui,
    project: &Project,
    live: Live<'_>,
    translations: &mut Translations,
    requests: &mut Vec<Request>,
) {
    if project.loaded().names.is_none() {
        return empty_state(ui, Icon::Settings, "game.toml cannot be read. The console says what to mend.");
    }
    name_row(ui, "game", project, requests);
    about::players_row(ui, project, requests);
    let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(ROW_GAP)]));

    let question = Question::Declaration(Table::Variables);
    if heading(ui, ("variable", Icon::Variable, "Variables"), question, requests) {
        let is_empty = show_declarations(ui, project, &Table::Variables, live, requests);
        is_empty.then(|| {
            hint(ui, "What the game remembers, such as a score. Add one with +, and drag it into a graph.")
        });
    }
    let tables = project.tables();
    let list = |title, question, is_listed: fn(&Table) -> bool, words: &str, requests: &mut Vec<Request>| {
        if heading(ui, title, question, requests) {
            let listed: Vec<&Table> = tables.iter().filter(|table| is_listed(table)).collect();
            listed.iter().for_each(|table| show_table(ui, project, table, requests));
            listed.is_empty().then(|| hint(ui, words));
        }
    };
    let words = "What graphs tell one another, such as an alarm.";
    list(
        ("event", Icon::Zap, "Events"),
        Question::Event,
        |it| matches!(it, Table::Event(_)),
        words,
        requests,
    );
    let (title, words) = (
        ("component", Icon::Puzzle, "Components"),
        "Values of your own for entities to carry, such as fuel.",
    );
    list(title, Question::Component(Vec::new()), |it| matches!(it, Table::Component(_)), words, requests);
    ui.dummy([0.0, 0.0]);
    show_graphs(ui, "game", project, Holder::Game(project), &[], requests);
    if heading(ui, ("constant", Icon::Pi, "Constants"), Question::Declaration(Table::Constants), requests) {
        let is_empty = show_declarations(ui, project, &Table::Constants, &mut |_| None, requests);
        is_empty.then(|| hint(ui, "Values that play never changes, such as a top speed."));
    }
    let words = "Sets of choices, such as calm and angry.";
    list(
        ("enum", Icon::ListChecks, "Enums"),
        Question::Enum,
        |it| matches!(it, Table::Enum(_)),
        words,
        requests,
    );
    let words = "Values that belong together, such as a quest's.";
    list(
        ("record", Icon::Braces, "Records"),
        Question::Record,
        |it| matches!(it, Table::Record(_)),
        words,
        requests,
    );
    if heading(ui, ("layer", Icon::Layers, "Layers"), Question::Layer, requests) {
        layers::show_layers(ui, project, requests);
    }
    ui.dummy([0.0, 0.0]);
    show_languages(ui, project, translations, requests);
    ui.dummy([0.0, 0.0]);
    if section(ui, "game/shipping", Icon::Rocket, "Shipping") && shipping_rows(ui, "game", project, requests)
    {
        requests.push(Request::ChooseIcon);
    }
}

/// A section with a button that asks `question`. True while it is open.
fn heading(
    ui: &Ui,
    (noun, icon, title): (&str, Icon, &str),
    question: Question,
    requests: &mut Vec<Request>,
) -> bool {
    ui.dummy([0.0, 0.0]);
    let open = section(ui, &format!("game/{noun}s"), icon, title);
    if section_button(ui, &format!("game/add {noun}"), Icon::Plus, &format!("New {noun}"), 0) {
        requests.push(Request::Ask(question));
    }
    open
}

/// An event, a component or a type, with what it declares.
fn show_table(ui: &Ui, project: &Project, table: &Table, requests: &mut Vec<Request>) {
    let (name, icon, symbol) = match table {
        Table::Event(name) => (name, Icon::Zap, Symbol::Event(name.clone())),
        Table::Component(name) => (name, Icon::Puzzle, Symbol::Component(name.clone())),
        Table::Enum(name) => (name, Icon::ListChecks, Symbol::Type(name.clone())),
        Table::Record(name) => (name, Icon::Braces, Symbol::Type(name.clone())),
        Table::Variables | Table::Constants | Table::Columns(_) => return,
    };
    let landmark = landmark_of(table);
    let _id = ui.push_id(&landmark);
    list_row_beside(ui, &landmark, (icon, theme::DIM), name, "", false, 2);
    let mut opens = ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right);
    if let Table::Event(name) = table {
        drag_source(ui, || Dragged::Event(name.clone()));
        tooltip(ui, "Drag it into a graph, to send it or to listen for it", "");
    }
    ui.same_line_with_spacing(0.0, 0.0);
    if icon_button(ui, &format!("{landmark}/add"), Icon::Plus, &format!("New {}", table.noun()), "") {
        requests.push(Request::Ask(Question::Declaration(table.clone())));
    }
    ui.same_line_with_spacing(0.0, 0.0);
    opens |= icon_button(ui, &format!("{landmark}/more"), Icon::Ellipsis, "Rename, find uses or remove", "");
    if opens {
        ui.open_popup("menu");
    }
    if let Some(_menu) = popup(ui, "menu") {
        symbol_items(ui, symbol, requests);
        if menu_item(ui, "declared/remove", Icon::Trash2, "Remove", "") {
            requests.push(project.remove_table(table).into());
        }
    }
    ui.indent_by(px(22.0));
    show_declarations(ui, project, table, &mut |_| None, requests);
    ui.unindent_by(px(22.0));
}

/// `game/variable`, `game/event/alarm`.
fn landmark_of(table: &Table) -> String {
    match table {
        Table::Variables | Table::Constants => format!("game/{}", table.noun()),
        _ => format!("game/{}", table.to_string().replace(' ', "/")),
    }
}

fn symbol_items(ui: &Ui, symbol: Symbol, requests: &mut Vec<Request>) {
    if menu_item(ui, "declared/rename", Icon::Pencil, "Rename…", "") {
        requests.push(Request::Rename(symbol.clone()));
    }
    if menu_item(ui, "declared/uses", Icon::Search, "Find uses", "") {
        requests.push(Request::FindUses(symbol));
    }
}

/// Returns whether there are none.
fn show_declarations(
    ui: &Ui,
    project: &Project,
    table: &Table,
    live: Live<'_>,
    requests: &mut Vec<Request>,
) -> bool {
    let declarations = project.declarations(table);
    for declared in &declarations {
        let Declaration { name, ty, value } = declared;
        let row = format!("{}/{name}", landmark_of(table));
        let _id = ui.push_id(&row);
        let mut opens = show_label(ui, &row, table, declared);
        let (left, width) = (ui.cursor_pos(), ui.content_region_avail()[0] - ui.frame_height());
        ui.set_cursor_pos([left[0] + width, left[1]]);
        opens |=
            icon_button(ui, &format!("{row}/more"), Icon::Ellipsis, "Rename, change the type or remove", "");
        ui.same_line();
        ui.set_cursor_pos(left);
        ui.set_next_item_width(width - px(2.0));
        let naming = Naming::of(&project.loaded().draft, None);
        let made = match (live(&format!("game.{name}")), value) {
            (Some(now), _) => {
                ui.align_text_to_frame_padding();
                ui.text_colored(theme::GOOD, elided(ui, &now, width));
                landmark(ui, format_args!("{row}/now/{now}"));
                tooltip(ui, &format!("{now}\nIts value in the game that is playing"), "");
                None
            }
            (None, Some(value)) => naming
                .finished(ui, &format!("{row}/value"), ty, value)
                .map(|new| project.set_declared(table, name, &new)),
            (None, None) if matches!(table, Table::Enum(_)) => {
                ui.dummy([0.0, ui.frame_height()]);
                None
            }
            (None, None) => type_picker(ui, &format!("{row}/type"), project, ty)
                .map(|ty| project.retype(table, name, &ty)),
        };
        requests.extend(made.map(Request::from));
        if opens {
            ui.open_popup("menu");
        }
        if let Some(_menu) = popup(ui, "menu") {
            declaration_menu(ui, project, table, declared, requests);
        }
    }
    declarations.is_empty()
}

/// A declaration's name, which a variable is dragged by. Returns whether its menu is wanted.
fn show_label(ui: &Ui, row: &str, table: &Table, Declaration { name, ty, .. }: &Declaration) -> bool {
    let share = if matches!(table, Table::Enum(_)) { 0.8 } else { 0.34 };
    let ([left, top], width) = (ui.cursor_screen_pos(), (ui.content_region_avail()[0] * share).round());
    let is_variable = matches!(table, Table::Variables | Table::Constants);
    ui.invisible_button("label", [width.max(1.0), ui.frame_height()]);
    landmark(ui, row);
    {
        let (list, inset) = (ui.get_window_draw_list(), px(if is_variable { 16.0 } else { 6.0 }));
        if is_variable && ui.is_item_hovered() {
            list.add_rect([left, top], ui.item_rect_max(), theme::HOVER)
                .filled(true)
                .rounding(px(theme::ROUNDING))
                .build();
        }
        if is_variable {
            list.add_text([left, top + px(4.0)], theme::DIM, Icon::GripVertical.unicode().to_string());
        }
        let color = if is_variable { theme::TEXT } else { theme::mix(theme::DIM, theme::TEXT, 0.35) };
        list.add_text([left + inset, top + px(4.0)], color, elided(ui, name, width - inset));
    }
    let opens = ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right);
    if is_variable {
        drag_source(ui, || Dragged::Variable(format!("game.{name}")));
        let or_set = if *table == Table::Variables { " or to set it" } else { "" };
        tooltip(ui, &format!("game.{name}: {ty}\nDrag it into a graph, to read it{or_set}"), "");
    } else {
        tooltip(ui, &format!("{name}: {ty}"), "");
    }
    ui.same_line_with_spacing(0.0, px(2.0));
    opens
}

pub(crate) fn declaration_menu(
    ui: &Ui,
    project: &Project,
    table: &Table,
    declared: &Declaration,
    requests: &mut Vec<Request>,
) {
    let name = declared.name.to_string();
    let symbol = match table.clone() {
        Table::Variables | Table::Constants => Some(Symbol::GameVariable(name.clone())),
        Table::Component(of) => Some(Symbol::Field(of, name.clone())),
        Table::Enum(of) => Some(Symbol::Choice(of, name.clone())),
        Table::Record(of) => Some(Symbol::RecordField(of, name.clone())),
        Table::Columns(file) => Some(Symbol::Column(file, name.clone())),
        Table::Event(_) => None,
    };
    symbol.into_iter().for_each(|symbol| symbol_items(ui, symbol, requests));
    let mut picked = None;
    if !matches!(table, Table::Enum(_))
        && let Some(_types) = submenu(ui, "declared/type", Icon::Shapes, &format!("Type: {}", declared.ty))
    {
        ui.dummy([px(200.0), 0.0]);
        picked = choice_list(ui, &declared.ty.to_string(), &types(project));
    }
    requests.extend(
        picked.and_then(|ty| type_named(project, &ty)).map(|ty| project.retype(table, &name, &ty).into()),
    );
    if menu_item(ui, "declared/remove", Icon::Trash2, "Remove", "") {
        requests.push(project.undeclare(table, &name).into());
    }
}
