//! The Hierarchy panel: the entities of the open level or prefab, as a tree.

mod menus;
mod presets;
mod tree;

use imgui::{Key, ListClipper, MouseButton, StyleVar, Ui};
use wirework_ecs::{Entity, Vec3};
use wirework_project::{FileKind, Holder, NewEntity, Place, Scene, name_in_fields, short_name};

pub(crate) use self::menus::{
    add_menu, carry_out, edit_and_select, entity_icon, entity_menu, looks_icon, reorder_by_keys, submenu,
};
use self::tree::{Row, Tree};
use crate::dragged::{Dragged, drag_source, drop_target};
use crate::keyboard::{self, Command, Shortcut};
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    button, elided, empty_state, file_icon, labelled, list_row, menu_item, popup, popup_below, search_box,
    tooltip,
};

/// How far each parent indents a row, and the room for the arrow that folds it, before scaling.
const INDENT: f32 = 14.0;
const ARROW: f32 = 18.0;

#[derive(Default)]
pub(crate) struct Hierarchy {
    search: String,
    tree: Tree,
}

/// What the panel's parts share during one frame.
#[derive(Clone, Copy)]
struct Shown<'a> {
    ui: &'a Ui,
    scene: &'a Scene,
    ground: &'a dyn Fn() -> Vec3,
}

impl Hierarchy {
    /// `ground` gives the point where a new entity should stand.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        scene: Option<&Scene>,
        selection: &[String],
        ground: &dyn Fn() -> Vec3,
        requests: &mut Vec<Request>,
    ) {
        let Some(scene) = scene.filter(|scene| scene.is_readable()) else {
            return empty_state(
                ui,
                Icon::ListTree,
                "The entities of the open level are listed here, once it can be read.",
            );
        };
        let shown = Shown { ui, scene, ground };
        let add = labelled(Icon::Plus, "Add");
        ui.set_next_item_width(ui.content_region_avail()[0] - ui.calc_text_size(&add)[0] - px(30.0));
        search_box(ui, "hierarchy/search", &mut self.search, "Search");
        tooltip(ui, "Finds entities by their names and their groups", "");
        ui.same_line();
        if button(ui, "hierarchy/add", &add) {
            ui.open_popup("add");
        }
        let wanted = self.tree.update(scene, &self.search, selection);
        if let Some(_menu) = popup_below(ui, "add") {
            add_menu(ui, scene, ground, None, &self.tree.selected, requests);
        }
        self.keys(shown, requests);
        let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), 0.0]));
        self.top_row(shown, requests);
        let mut opens = None;
        if let Some(_list) = ui.child_window("rows").begin() {
            opens = self.list(shown, wanted, requests);
        }
        drop(_close);
        opens.inspect(|menu| ui.open_popup(menu));
        self.menus(shown, requests);
    }

    /// The level itself, which is what has no parent.
    fn top_row(&self, shown: Shown<'_>, requests: &mut Vec<Request>) {
        let Shown { ui, scene, .. } = shown;
        let (file, count) = (scene.file(), scene.entities().len().to_string());
        let icon = (file_icon(file), theme::ACCENT);
        if list_row(ui, "hierarchy/level", icon, short_name(file), &count, self.tree.selected.is_empty()) {
            requests.push(Request::Select(Vec::new()));
        }
        tooltip(
            ui,
            &format!("{file}, with {count} entities. Drop an entity here to take it from its parent."),
            "",
        );
        take_drop(shown, None, requests);
    }

    /// Returns the menu to open.
    fn list(
        &mut self,
        shown: Shown<'_>,
        wanted: Option<usize>,
        requests: &mut Vec<Request>,
    ) -> Option<&'static str> {
        let (ui, mut opens) = (shown.ui, None);
        let height = ui.frame_height();
        if let Some(top) = wanted.map(|row| row as f32 * height) {
            ui.set_scroll_y(ui.scroll_y().max(top + height - ui.window_size()[1]).min(top));
            crate::paint::again();
        }
        if self.tree.rows.is_empty() && !self.search.trim().is_empty() {
            empty_state(ui, Icon::Search, "No entity has that in its name or its groups.");
            return None;
        }
        for index in ListClipper::new(self.tree.rows.len() as i32).items_height(height).begin(ui).iter() {
            if self.row(shown, index as usize, requests) {
                opens = Some("entity");
            }
        }
        let [width, left] = ui.content_region_avail();
        if ui.invisible_button("rest", [width.max(1.0), left.max(1.0)]) {
            requests.push(Request::Select(Vec::new()));
        }
        landmark(ui, "hierarchy/rest");
        take_drop(shown, None, requests);
        opens.or((ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right)).then_some("rest"))
    }

    /// Returns whether its menu is wanted.
    fn row(&mut self, shown: Shown<'_>, index: usize, requests: &mut Vec<Request>) -> bool {
        let Shown { ui, scene, .. } = shown;
        let Row { entity, depth, open } = self.tree.rows[index];
        let (name, width) = (scene.name(entity), ui.content_region_avail()[0].max(1.0));
        let _id = ui.push_id(name);
        // It acts on release, so that a row can be dragged to the inspector of what is selected.
        let clicked = ui.invisible_button("row", [width, ui.frame_height()]);
        landmark(ui, format_args!("hierarchy/entity/{name}"));
        let arrow = ui.item_rect_min()[0] + px(INDENT * f32::from(depth)).min(width / 2.0);
        let (io, hovered, is_selected) = (ui.io(), ui.is_item_hovered(), self.tree.is_selected(entity));
        let tip = self.paint(shown, index, arrow);
        match open.filter(|_| (arrow..arrow + px(ARROW)).contains(&io.mouse_pos[0])) {
            Some(open) if clicked => {
                self.tree.fold(scene, entity, !open);
                crate::paint::again();
            }
            Some(_) => {}
            None if clicked => {
                requests.push(Request::Select(self.tree.click(scene, index, io.key_ctrl, io.key_shift)))
            }
            None if hovered && ui.is_mouse_double_clicked(MouseButton::Left) && !io.key_ctrl => {
                requests
                    .push(Request::Reveal(Place::Entities(scene.file().to_owned(), vec![name.to_owned()])));
            }
            None => {}
        }
        drag_source(ui, || {
            let others = self.tree.selected.iter().filter(|&&other| is_selected && other != entity);
            Dragged::Entities(
                [entity].iter().chain(others).map(|&entity| scene.name(entity).to_owned()).collect(),
            )
        });
        take_drop(shown, Some(entity), requests);
        tooltip(ui, &tip, "");
        let opens = hovered && ui.is_mouse_released(MouseButton::Right);
        if opens && !is_selected {
            requests.push(Request::Select(vec![name.to_owned()]));
        }
        opens
    }

    /// Draws a row over the last widget, and gives what its marks mean if it is hovered.
    fn paint(&self, Shown { ui, scene, .. }: Shown<'_>, index: usize, arrow: f32) -> String {
        let Row { entity, open, .. } = self.tree.rows[index];
        let (list, min, max, hovered) =
            (ui.get_window_draw_list(), ui.item_rect_min(), ui.item_rect_max(), ui.is_item_hovered());
        if let Some(fill) =
            self.tree.is_selected(entity).then_some(theme::CHOSEN).or(hovered.then_some(theme::HOVER))
        {
            list.add_rect(min, max, fill).filled(true).rounding(px(theme::ROUNDING)).build();
        }
        let glyph = |x: f32, icon: Icon, color| {
            list.add_text([x, min[1] + px(4.0)], color, icon.unicode().encode_utf8(&mut [0; 4]))
        };
        if let Some(open) = open {
            glyph(arrow + px(2.0), if open { Icon::ChevronDown } else { Icon::ChevronRight }, theme::DIM);
        }
        let ((icon, color), part) = (entity_icon(scene, entity), scene.part(entity));
        glyph(arrow + px(ARROW), icon, color);
        let (left, mut right) = (arrow + px(ARROW + 22.0), max[0] - px(4.0));
        if !part.graphs.is_empty() {
            right -= px(18.0);
            glyph(right + px(2.0), Icon::Workflow, theme::faded(theme::DIM, 0.8));
        }
        let name = part.keys.last().filter(|_| self.search.trim().is_empty()).unwrap_or(&part.path);
        let label = elided(ui, name, right - left);
        let color =
            if part.copied.is_some() { theme::mix(theme::TEXT, theme::ACCENT, 0.45) } else { theme::TEXT };
        list.add_text([left, min[1] + px(4.0)], color, &label);
        if !hovered {
            return String::new();
        }
        let copy = scene.copy_of(entity).map(|(root, file)| {
            format!(
                "{} the prefab {}",
                if root == entity { "A copy of" } else { "Comes with" },
                short_name(file)
            )
        });
        let graphs =
            part.graphs.iter().map(|graph| format!("Runs {}", scene.draft().graphs[graph.program].file));
        (*label != **name)
            .then(|| name.to_string())
            .into_iter()
            .chain(copy)
            .chain(graphs)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn menus(&self, Shown { ui, scene, ground }: Shown<'_>, requests: &mut Vec<Request>) {
        if let Some(_menu) = popup(ui, "entity") {
            if let &[parent] = &self.tree.selected[..] {
                if let Some(_inner) = submenu(ui, "entity/add child", Icon::Plus, "Add a child") {
                    add_menu(
                        ui,
                        scene,
                        &|| scene.world_transform(parent).position,
                        Some(parent),
                        &[],
                        requests,
                    );
                }
                ui.separator();
            }
            entity_menu(ui, scene, &self.tree.selected, requests);
        }
        if let Some(_menu) = popup(ui, "rest") {
            add_menu(ui, scene, ground, None, &self.tree.selected, requests);
            ui.separator();
            if menu_item(ui, "entity/paste", Icon::ClipboardPaste, "Paste", "Ctrl+V") {
                carry_out(ui, Command::Paste, scene, &[], requests);
            }
        }
    }

    fn keys(&mut self, Shown { ui, scene, .. }: Shown<'_>, requests: &mut Vec<Request>) {
        if let Some(command) = keyboard::command(ui) {
            return carry_out(ui, command, scene, &self.tree.selected, requests);
        } else if !keyboard::focused(ui) || !keyboard::free(ui) || self.tree.rows.is_empty() {
            return;
        } else if Shortcut::key(Key::Escape).pressed(ui) {
            return requests.push(Request::Select(Vec::new()));
        } else if reorder_by_keys(ui, scene, &self.tree.selected, requests) {
            return;
        }
        let keys = [Key::UpArrow, Key::DownArrow, Key::LeftArrow, Key::RightArrow, Key::F];
        let Some(key) = keys.into_iter().find(|&key| ui.is_key_pressed(key)) else { return };
        let at = self.tree.selected.last().and_then(|&last| self.tree.row_of(last));
        let next = match (key, at.map(|at| (at, self.tree.rows[at]))) {
            (Key::F, _) => {
                let names = self.tree.selected.iter().map(|&entity| scene.name(entity).to_owned());
                return requests
                    .push(Request::Reveal(Place::Entities(scene.file().to_owned(), names.collect())));
            }
            (_, None) => Some(0),
            (Key::UpArrow, Some((at, _))) => at.checked_sub(1),
            (Key::LeftArrow | Key::RightArrow, Some((_, row))) if row.open == Some(key == Key::LeftArrow) => {
                crate::paint::again();
                return self.tree.fold(scene, row.entity, key == Key::RightArrow);
            }
            (Key::LeftArrow, Some((_, row))) => {
                scene.world().parent(row.entity).and_then(|parent| self.tree.row_of(parent))
            }
            (_, Some((at, _))) => Some(at + 1).filter(|&next| next < self.tree.rows.len()),
        };
        requests
            .extend(next.map(|next| Request::Select(self.tree.click(scene, next, false, ui.io().key_shift))));
    }
}

/// Lets entities, a prefab, a graph, a material, a picture, a sound or a group be dropped on the last widget, which stands for `target` or the level.
fn take_drop(Shown { ui, scene, ground }: Shown<'_>, target: Option<Entity>, requests: &mut Vec<Request>) {
    let is_cover = |file: &str| matches!(FileKind::of(file), FileKind::Material | FileKind::Picture);
    let dropped = drop_target(ui, |dragged| match dragged {
        Dragged::Entities(names) => {
            target.is_none_or(|target| names.iter().all(|name| name != scene.name(target)))
        }
        Dragged::File(file) if is_cover(file) => target.is_some(),
        Dragged::File(file) => {
            matches!(FileKind::of(file), FileKind::Prefab | FileKind::Graph) || FileKind::of(file).is_sound()
        }
        Dragged::Group(_) => target.is_some(),
        Dragged::Variable(_) | Dragged::Event(_) => false,
    });
    let made = match dropped {
        Some(Dragged::Entities(names)) => scene.reparent(&scene.find_all(&names), target),
        Some(Dragged::File(file)) if FileKind::of(&file) == FileKind::Prefab => {
            let at = target.map_or_else(ground, |parent| scene.world_transform(parent).position);
            scene.add(&NewEntity::Prefab(file), at, target)
        }
        Some(Dragged::File(file)) if FileKind::of(&file).is_sound() => match target {
            Some(target) => scene.give_sound(&[target], &file),
            None => scene.add(&NewEntity::Speaker(name_in_fields(&file).to_owned()), ground(), None),
        },
        Some(Dragged::File(file)) if is_cover(&file) => scene.cover(target.as_slice(), &file),
        Some(Dragged::File(file)) if target.is_none() => Holder::Level(scene).attach(&file),
        Some(Dragged::File(file)) => Holder::Entities(scene, target.as_slice()).attach(&file),
        Some(Dragged::Group(group)) => scene.set_in_group(target.as_slice(), &group, true),
        _ => return,
    };
    edit_and_select(made, requests);
}
