//! The Game panel: what `game.toml` holds.

use imgui::{MouseButton, StyleVar, Ui};
use wirework_ecs::Type;
use wirework_project::{Declaration, Holder, Project, Symbol, Table};

use crate::dragged::{Dragged, drag_source};
use crate::hierarchy::submenu;
use crate::inspector::{Naming, ROW_GAP, show_graphs};
use crate::landmark::landmark;
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    choice_list, elided, empty_state, hint, icon_button, list_row_beside, menu_item, picker, popup, property,
    section, section_button, text_field, tooltip,
};

/// The value of an expression in the game that is playing, in words.
pub(crate) type Live<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

fn types(project: &Project) -> Vec<String> {
    let plain = || project.loaded().draft.names.environment().types();
    plain().chain(plain().map(Type::list)).map(|ty| ty.to_string()).collect()
}

fn type_named(project: &Project, name: &str) -> Option<Type> {
    project.loaded().draft.names.environment().parse_type(name).ok()
}

pub(crate) fn type_picker(ui: &Ui, name: &str, project: &Project, ty: &Type) -> Option<Type> {
    type_named(project, &picker(ui, name, &ty.to_string(), || types(project))?)
}

pub(crate) fn show_game(ui: &Ui, project: &Project, live: Live<'_>, requests: &mut Vec<Request>) {
    if project.loaded().names.is_none() {
        return empty_state(ui, Icon::Settings, "game.toml cannot be read. The console says what to mend.");
    }
    property(ui, "Name", "The title of the game's window");
    let name = project.loaded().draft.name.as_deref().unwrap_or_default();
    requests
        .extend(text_field(ui, "game/name", name, "Name").map(|name| project.set_game_name(&name).into()));
    let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(ROW_GAP)]));

    let question = Question::Declaration(Table::Variables);
    if heading(ui, ("variable", Icon::Variable, "Variables"), question, requests) {
        let is_empty = show_declarations(ui, project, &Table::Variables, live, requests);
        is_empty.then(|| {
            hint(ui, "What the game remembers, such as a score. Add one with +, and drag it into a graph.")
        });
    }
    let (events, components): (Vec<Table>, _) =
        project.tables().into_iter().partition(|it| matches!(it, Table::Event(_)));
    if heading(ui, ("event", Icon::Zap, "Events"), Question::Event, requests) {
        events.iter().for_each(|event| show_table(ui, project, event, requests));
        events.is_empty().then(|| hint(ui, "What graphs tell one another, such as an alarm."));
    }
    if heading(ui, ("component", Icon::Puzzle, "Components"), Question::Component(Vec::new()), requests) {
        components.iter().for_each(|component| show_table(ui, project, component, requests));
        components.is_empty().then(|| hint(ui, "Values of your own for entities to carry, such as health."));
    }
    ui.dummy([0.0, 0.0]);
    show_graphs(ui, "game", Holder::Game(project), &[], requests);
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

/// An event or a component, with its outputs or its fields.
fn show_table(ui: &Ui, project: &Project, table: &Table, requests: &mut Vec<Request>) {
    let (name, icon, symbol) = match table {
        Table::Event(name) => (name, Icon::Zap, Symbol::Event(name.clone())),
        Table::Component(name) => (name, Icon::Puzzle, Symbol::Component(name.clone())),
        Table::Variables => return,
    };
    let landmark = format!("game/{}/{name}", symbol.noun());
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
        let row = match table {
            Table::Variables => format!("game/variable/{name}"),
            Table::Event(of) => format!("game/event/{of}/{name}"),
            Table::Component(of) => format!("game/component/{of}/{name}"),
        };
        let _id = ui.push_id(&row);
        let mut opens = show_label(ui, &row, table, declared);
        let (left, width) = (ui.cursor_pos(), ui.content_region_avail()[0] - ui.frame_height());
        ui.set_cursor_pos([left[0] + width, left[1]]);
        opens |=
            icon_button(ui, &format!("{row}/more"), Icon::Ellipsis, "Rename, change the type or remove", "");
        ui.same_line();
        ui.set_cursor_pos(left);
        ui.set_next_item_width(width - px(2.0));
        let naming = Naming { draft: &project.loaded().draft, scene: None };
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
    let ([left, top], width) = (ui.cursor_screen_pos(), (ui.content_region_avail()[0] * 0.34).round());
    let is_variable = *table == Table::Variables;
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
        tooltip(ui, &format!("game.{name}: {ty}\nDrag it into a graph, to read it or to set it"), "");
    } else {
        tooltip(ui, &format!("{name}: {ty}"), "");
    }
    ui.same_line_with_spacing(0.0, px(2.0));
    opens
}

fn declaration_menu(
    ui: &Ui,
    project: &Project,
    table: &Table,
    declared: &Declaration,
    requests: &mut Vec<Request>,
) {
    let name = declared.name.to_string();
    match table {
        Table::Variables => symbol_items(ui, Symbol::GameVariable(name.clone()), requests),
        Table::Component(of) => symbol_items(ui, Symbol::Field(of.clone(), name.clone()), requests),
        Table::Event(_) => {}
    }
    let mut picked = None;
    if let Some(_types) = submenu(ui, "declared/type", Icon::Shapes, &format!("Type: {}", declared.ty)) {
        ui.dummy([px(170.0), 0.0]);
        picked = choice_list(ui, &declared.ty.to_string(), &types(project));
    }
    requests.extend(
        picked.and_then(|ty| type_named(project, &ty)).map(|ty| project.retype(table, &name, &ty).into()),
    );
    if menu_item(ui, "declared/remove", Icon::Trash2, "Remove", "") {
        requests.push(project.undeclare(table, &name).into());
    }
}
