//! A tab's part in debugging: its live marks, whose they are, and what can be asked of a card.

use imgui::Ui;
use wirework_canvas::{Port, Sheet};
use wirework_graph::model::{Kind, NodeId};
use wirework_project::Project;

use super::menus::Lines;
use super::tab::{Tab, Wish};
use crate::debug::{Order, Overlay, Reader};
use crate::request::Request;
use crate::theme::{Icon, px};
use crate::widgets::{picker, tooltip};

const EVERYONE: &str = "Every entity";
/// The most entities that are offered.
const MOST_OWNERS: usize = 2_000;

fn order(order: Order) -> Option<Wish> {
    Some(Wish::Request(Request::Debug(order)))
}

impl Tab {
    pub(super) fn mark_live(&mut self, project: &Project, overlay: Overlay<'_>) {
        self.is_live = overlay.debugger.is_some();
        if let Some(sheet) = &mut self.document.sheet {
            sheet.set_live(overlay.live(&self.document.file, sheet, project));
        }
    }

    /// At the right of the toolbar, while the graph runs on several entities.
    pub(super) fn entity_picker(&self, ui: &Ui, overlay: Overlay<'_>, wishes: &mut Vec<Wish>) {
        let Some(debugger) = overlay.debugger else { return };
        let owners =
            || debugger.instances_of(&self.document.file).filter_map(|(_, owner, name)| Some((owner, name?)));
        let right = ui.window_content_region_max()[0] - ui.frame_height() - px(6.0);
        let width = (right - (ui.item_rect_max()[0] - ui.window_pos()[0]) - px(6.0)).min(px(150.0));
        if owners().nth(1).is_none() && overlay.single.is_none() || width < px(40.0) {
            return;
        }
        // Copies of a prefab have one name, so each has its number.
        let numbered = || {
            let mut counts = std::collections::BTreeMap::<String, usize>::new();
            owners().take(MOST_OWNERS).map(move |(owner, name)| {
                let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                (owner, if *count == 1 { name } else { format!("{name} ({count})") })
            })
        };
        let chosen = overlay.single.map_or(Some(EVERYONE.to_owned()), |single| debugger.name_of(single));
        ui.same_line_with_pos(right - width);
        ui.set_next_item_width(width);
        let choices = || [EVERYONE.to_owned()].into_iter().chain(numbered().map(|(_, name)| name)).collect();
        let picked = picker(ui, "graph/entity", chosen.as_deref().unwrap_or("One that is gone"), choices);
        tooltip(ui, "Whose runs, values and states are shown", "");
        wishes.extend(
            picked.and_then(|name| order(Order::Single(numbered().find(|it| it.1 == name).map(|it| it.0)))),
        );
    }

    pub(super) fn toggle_breakpoint(&self, id: NodeId) -> Option<Wish> {
        let sheet = self.document.editable().filter(|sheet| sheet.takes_breakpoint(id))?;
        order(Order::ToggleBreakpoint(self.document.file.clone(), sheet.key(id)?.to_owned()))
    }

    /// A card's lines of its menu.
    pub(super) fn debug_card(&self, lines: &mut Lines<'_>, sheet: &Sheet, id: NodeId) {
        if sheet.takes_breakpoint(id) {
            let label = if sheet.live().dots.contains_key(&id) {
                "Remove its breakpoint"
            } else {
                "Add a breakpoint"
            };
            lines.item(Icon::CircleDot, label, "F9", || self.toggle_breakpoint(id));
        }
        let expression = match &sheet.graph()[id].kind {
            Kind::State(_) => Some("state".to_owned()),
            kind => kind.declares().map(str::to_owned).or_else(|| sheet.retypable(id)),
        };
        self.debug_value(lines, expression);
    }

    /// The same for an input that has a formula.
    pub(super) fn debug_input(&self, lines: &mut Lines<'_>, sheet: &Sheet, port: &Port) {
        let Port::Input(slot) = port else { return };
        let typed = sheet.value_on(port).and(sheet.field(slot)).map(|_| sheet.typed(slot));
        self.debug_value(lines, typed.map(|typed| typed.trim_start_matches('=').to_owned()));
    }

    fn debug_value(&self, lines: &mut Lines<'_>, expression: Option<String>) {
        let Some(expression) = expression.filter(|_| self.is_live) else { return };
        let reader = || Reader::Graph(self.document.file.clone());
        lines.item(Icon::History, "What changed this?", "", || {
            order(Order::FindChange(expression.clone(), reader()))
        });
        lines.item(Icon::Eye, "Watch it", "", || order(Order::Watch(expression, reader())));
    }
}
