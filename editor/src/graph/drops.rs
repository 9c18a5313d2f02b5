//! What is dragged in from other panels: on a pin it becomes the value, and on the board a node.

use imgui::Ui;
use wirework_canvas::{Command, Hit, Port, Sheet, Slot};
use wirework_ecs::Type;
use wirework_graph::PinType;
use wirework_graph::model::Literal;
use wirework_project::{FileKind, name_in_fields};

use super::menus::Menu;
use super::tab::{Popup, Tab, Wish};
use crate::dragged::{Dragged, drop_target};

impl Tab {
    /// The board must be the last widget.
    pub(super) fn take_drop(&self, ui: &Ui, wishes: &mut Vec<Wish>) {
        let (Some(sheet), Some(camera)) = (self.document.editable(), &self.camera) else { return };
        let Some(dropped) = drop_target(ui, |dragged| !nodes_for(sheet, dragged).is_empty()) else { return };
        let (at, mut nodes) = (self.gestures.pointer(), nodes_for(sheet, &dropped));
        wishes.push(match sheet.hit(at, camera.zoom()) {
            Hit::Field(_, slot) | Hit::Port(_, Port::Input(slot)) => {
                Wish::Run(Command::Fill(slot.clone(), typed_for(sheet, &slot, &dropped)))
            }
            _ if nodes.len() == 1 => Wish::Run(Command::Insert { text: nodes.remove(0).1, at, from: None }),
            _ => Wish::Open(Popup::Menu(Menu::choose(nodes, at))),
        });
    }
}

fn quoted(name: &str) -> String {
    Literal::Text(name.to_owned()).to_string()
}

/// A child of a placed prefab is found by its own name.
fn own_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// What it could be on the board: labels, and text to insert.
fn nodes_for(sheet: &Sheet, dragged: &Dragged) -> Vec<(String, String)> {
    let find = |path: &String| format!("find({})", quoted(own_name(path)));
    match dragged {
        Dragged::Entities(names) if let [name] = &names[..] => vec![(name.clone(), find(name))],
        Dragged::Entities(names) => {
            vec![("List".to_owned(), format!("[{}]", names.iter().map(find).collect::<Vec<_>>().join(", ")))]
        }
        Dragged::File(file) if FileKind::of(file) == FileKind::Prefab => {
            vec![("Spawn".to_owned(), format!("spawn({})", quoted(file)))]
        }
        Dragged::File(file) if FileKind::of(file).is_sound() => {
            let call = |node: &str| format!("{node}({})", quoted(name_in_fields(file)));
            vec![("Play sound".to_owned(), call("play_sound")), ("Play music".to_owned(), call("play_music"))]
        }
        Dragged::File(_) => Vec::new(),
        Dragged::Variable(path)
            if path.ends_with(')')
                || sheet
                    .vocabulary()
                    .environment
                    .global(path)
                    .is_some_and(|(_, global)| !global.writable) =>
        {
            vec![(path.clone(), path.clone())]
        }
        Dragged::Variable(path) => {
            vec![(format!("Get {path}"), path.clone()), (format!("Set {path}"), format!("{path} = _"))]
        }
        Dragged::Event(name) => vec![
            (format!("On {name}"), format!("on {name} {{}}")),
            (format!("Send {name}"), format!("send({name})")),
        ],
        Dragged::Group(name) => vec![(name.clone(), format!("group({})", quoted(name)))],
    }
}

/// What a user would have typed on an input to mean it.
fn typed_for(sheet: &Sheet, slot: &Slot, dragged: &Dragged) -> String {
    let wants_a_name = matches!(sheet.wanted(slot), Some(PinType::Is(Type::Asset(_))));
    let formula = match dragged {
        Dragged::Entities(names) if wants_a_name => quoted(own_name(&names[0])),
        Dragged::Group(name) if wants_a_name => quoted(name),
        Dragged::File(file) => quoted(name_in_fields(file)),
        Dragged::Event(name) => name.clone(),
        _ => nodes_for(sheet, dragged).swap_remove(0).1,
    };
    if sheet.takes_words(slot) { format!("={formula}") } else { formula }
}
