//! The rows that say how the game presents itself, which the Game panel and the Ship dialog both have.

use imgui::Ui;
use wirework_ecs::{Type, Value};
use wirework_project::Project;
use wirework_sim::MAX_PLAYERS;

use crate::request::Request;
use crate::theme::{Icon, px};
use crate::widgets::{Edited, Hints, icon_button, picker, property, text_field, value};

pub(crate) fn name_row(ui: &Ui, place: &str, project: &Project, requests: &mut Vec<Request>) {
    property(
        ui,
        "Name",
        "The title of the game's window, and the name of its program. Saved games are kept under it",
    );
    let name = project.loaded().draft.name.as_deref().unwrap_or_default();
    requests.extend(
        text_field(ui, &format!("{place}/name"), name, "Name").map(|it| project.set_game_name(&it).into()),
    );
}

pub(super) fn players_row(ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
    property(ui, "Players", "How many can play at once on one machine, each with a gamepad or the keyboard");
    let words = |count: u8| if count == 1 { "1".to_owned() } else { format!("Up to {count}") };
    let picked = picker(ui, "game/players", &words(project.loaded().draft.about.players), || {
        (1..=MAX_PLAYERS).map(words).collect()
    });
    let count = picked.and_then(|picked| (1..=MAX_PLAYERS).find(|&count| words(count) == picked));
    requests.extend(count.map(|count| project.set_game_players(count).into()));
}

/// True if the user wants to look for an icon.
pub(crate) fn shipping_rows(ui: &Ui, place: &str, project: &Project, requests: &mut Vec<Request>) -> bool {
    let about = &project.loaded().draft.about;
    property(ui, "Version", "Any text. It is in the name of the zip, and in the program's properties");
    let version = text_field(ui, &format!("{place}/version"), &about.version, "1.0");
    requests.extend(version.map(|it| project.set_game_version(&it).into()));

    property(
        ui,
        "Icon",
        "A PNG file in the game's folder, such as assets/icon.png. With none, it is the name's first letter",
    );
    ui.set_next_item_width(ui.calc_item_width() - ui.frame_height() - px(6.0));
    let icon = text_field(
        ui,
        &format!("{place}/icon"),
        about.icon.as_deref().unwrap_or_default(),
        "Its first letter",
    );
    requests.extend(icon.map(|it| project.set_game_icon(&it).into()));
    ui.same_line();
    let wants_icon = icon_button(ui, &format!("{place}/choose icon"), Icon::Image, "Choose a picture", "");

    property(
        ui,
        "Full screen",
        "Whether the game fills the screen until its player chooses otherwise, with F11",
    );
    let edited = value(
        ui,
        &format!("{place}/fullscreen"),
        &Type::Bool,
        &Value::Bool(about.fullscreen),
        Hints::default(),
    );
    if let Some(Edited::Finished(Value::Bool(is_on))) = edited {
        requests.push(project.set_game_fullscreen(is_on).into());
    }
    wants_icon
}
