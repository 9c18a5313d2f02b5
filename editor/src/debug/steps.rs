//! The ways to step, as buttons, keys and a menu.

use std::path::PathBuf;

use imgui::{Key, Ui};
use wirework_project::{FileKind, Project, short_name};
use wirework_sim::debug::Motion;

use super::Order;
use crate::bars::Action;
use crate::dock::Panel;
use crate::keyboard::Shortcut;
use crate::landmark::landmark;
use crate::play::Script;
use crate::theme::{self, Icon};
use crate::widgets::{icon_button, labelled, menu_item};

/// The folder of a game that replays are saved in.
pub(crate) const REPLAYS: &str = "replays";

/// Its landmark, icon, words, keys in words, keys and order.
type Step = (&'static str, Icon, &'static str, &'static str, Shortcut, Order);

const STEPS: [Step; 8] = [
    (
        "reverse",
        Icon::Rewind,
        "Back to the last breakpoint",
        "Shift+F8",
        Shortcut::key(Key::F8).shift(),
        Order::Reverse,
    ),
    ("back", Icon::StepBack, "Step back", "F8", Shortcut::key(Key::F8), Order::Back),
    (
        "into",
        Icon::ArrowDownToDot,
        "Step to the very next node",
        "F11",
        Shortcut::key(Key::F11),
        Order::Go(Motion::Into),
    ),
    (
        "over",
        Icon::RedoDot,
        "Step over calls and waits",
        "F10",
        Shortcut::key(Key::F10),
        Order::Go(Motion::Over),
    ),
    (
        "out",
        Icon::ArrowUpFromDot,
        "Step out",
        "Shift+F11",
        Shortcut::key(Key::F11).shift(),
        Order::Go(Motion::Out),
    ),
    (
        "instruction",
        Icon::Cpu,
        "Run one instruction",
        "Ctrl+F11",
        Shortcut::ctrl(Key::F11),
        Order::Go(Motion::Instruction),
    ),
    (
        "tick",
        Icon::StepForward,
        "Run to the end of the tick",
        "F7",
        Shortcut::key(Key::F7),
        Order::Go(Motion::Ticks(1)),
    ),
    (
        "ten ticks",
        Icon::FastForward,
        "Run ten ticks",
        "Shift+F7",
        Shortcut::key(Key::F7).shift(),
        Order::Go(Motion::Ticks(10)),
    ),
];

pub(crate) fn step_shortcut(ui: &Ui) -> Option<Action> {
    STEPS.into_iter().find(|step| step.4.struck(ui)).map(|step| Action::Debug(step.5))
}

/// As many as `put` finds a place for.
pub(crate) fn step_buttons(ui: &Ui, mut put: impl FnMut() -> bool, actions: &mut Vec<Action>) {
    for (name, icon, words, keys, _, order) in STEPS.into_iter().take_while(|_| put()) {
        actions.extend(
            icon_button(ui, &format!("toolbar/{name}"), icon, words, keys).then_some(Action::Debug(order)),
        );
    }
}

fn replays(project: &Project) -> Vec<PathBuf> {
    let entries =
        project.folder().and_then(|folder| folder.join(REPLAYS).read_dir().ok()).into_iter().flatten();
    let mut paths: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}

pub(crate) fn debug_menu(
    ui: &Ui,
    project: &Project,
    can_step: bool,
    stops_at_faults: bool,
    actions: &mut Vec<Action>,
) {
    let mut item = |name: &str, icon, words: &str, keys: &str, action| {
        actions.extend(menu_item(ui, &format!("menu/debug/{name}"), icon, words, keys).then_some(action));
    };
    let greyed = ui.begin_disabled(!can_step);
    for (name, icon, words, keys, _, order) in STEPS {
        item(name, icon, words, keys, Action::Debug(order));
    }
    ui.separator();
    item("save replay", Icon::Film, "Save the play as a replay", "", Action::Debug(Order::SaveReplay));
    item("save test", Icon::FlaskConical, "Save the play as a test", "", Action::Debug(Order::SaveScenario));
    greyed.end();
    let mut submenu = |name: &str, icon, words, if_none, scripts: &dyn Fn() -> Vec<(String, Script)>| {
        ui.menu(labelled(icon, words), || {
            let scripts = scripts();
            scripts.is_empty().then(|| ui.text_colored(theme::DIM, if_none));
            scripts.into_iter().for_each(|(it, script)| {
                item(&format!("{name}/{it}"), Icon::Play, &it, "", Action::Debug(Order::Open(script)))
            });
        });
        landmark(ui, format_args!("menu/debug/{name}"));
    };
    let stem = |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    submenu("open replay", Icon::Film, "Open a replay", "The game's folder replays has none.", &|| {
        replays(project).into_iter().map(|path| (stem(&path), Script::Replay(path))).collect()
    });
    submenu("open test", Icon::FlaskConical, "Play a test", "The game has no tests.", &|| {
        let files = project.names_of(FileKind::Scenario);
        files.map(|file| (short_name(file).to_owned(), Script::Scenario(file.to_owned()))).collect()
    });
    ui.separator();
    let tick = if stops_at_faults { Icon::Check.unicode().to_string() } else { String::new() };
    item("faults", Icon::CircleAlert, "Stop before any fault", &tick, Action::Debug(Order::ToggleFaults));
    item("overview", Panel::Overview.icon(), "Overview of the graphs", "", Action::Open(Panel::Overview));
}
