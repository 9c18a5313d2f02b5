//! One labelled value, which may be shared by several entities, differ from a prefab's, be reset, or be a formula.

use std::collections::BTreeSet;

use imgui::{MouseButton, Ui};
use wirework_assets::capitalized;
use wirework_assets::model::AssetKind;
use wirework_ecs::{Entity, Type, Value, Vec2, Vec3};
use wirework_graph::{from_angles, show};
use wirework_project::{Scene, angles_of};
use wirework_sim::{Blueprint, Draft, Rig};

use crate::landmark::landmark;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    Edited, Hints, elided, marked, menu_item, popup, property_among, text_field, tooltip, value,
};

/// `field_of_view` as `Field of view`.
pub(crate) fn title(name: &str) -> String {
    capitalized(&name.replace('_', " "))
}

pub(super) fn widest_label<'a>(ui: &Ui, names: impl Iterator<Item = &'a str>) -> f32 {
    names.map(|name| ui.calc_text_size(title(name))[0]).fold(0.0, f32::max)
}

/// What the entities and assets in values are called.
#[derive(Clone, Copy)]
pub(crate) struct Naming<'a> {
    pub draft: &'a Draft,
    /// `None` where a value can name no entity.
    pub scene: Option<&'a Scene>,
    /// The model whose clips, bones and parts are meant. With none, they are those of any.
    pub rig: Option<&'a Rig>,
    /// The level whose entities are meant by a `name`. With none, they are those of any.
    pub level: Option<&'a Blueprint>,
}

impl<'a> Naming<'a> {
    pub(crate) fn of(draft: &'a Draft, scene: Option<&'a Scene>) -> Naming<'a> {
        Naming { draft, scene, rig: None, level: None }
    }

    /// Shows a value's editor, and gives the user's changes in the form that the editor works in.
    fn edit(self, ui: &Ui, name: &str, ty: &Type, shown: &Value, hints: Hints<'_>) -> Option<Edited> {
        let choices = |ty: &Type| match ty {
            Type::Asset(kind) if Rig::KINDS.contains(&kind.as_str()) => self
                .rig
                .map_or_else(|| self.draft.names.models().names_within(kind), |rig| rig.names_of(kind)),
            Type::Asset(kind) if let ("name", Some(level)) = (kind.as_str(), self.level) => {
                BTreeSet::from_iter(level.names()).into_iter().map(str::to_owned).collect()
            }
            Type::Asset(kind) if kind == "sound_file" => {
                self.draft.names.media().files(AssetKind::Sound).map(ToString::to_string).collect()
            }
            Type::Asset(kind) => {
                self.draft.names.environment().assets(kind).iter().map(ToString::to_string).collect()
            }
            _ => self
                .scene
                .into_iter()
                .flat_map(|scene| scene.entities().map(|it| scene.name(it).to_owned()))
                .collect(),
        };
        let default = |ty: &Type| self.to_form(&self.draft.names.environment().default_of(ty));
        value(ui, name, ty, &self.to_form(shown), Hints { choices: &choices, default: &default, ..hints })
    }

    /// Entities by name, and rotations in degrees.
    fn to_form(self, value: &Value) -> Value {
        let each =
            |values: &[Value]| values.iter().map(|value| self.to_form(value)).collect::<Vec<_>>().into();
        match value {
            &Value::Entity(entity) => {
                let scene = self.scene.filter(|scene| scene.world().contains(entity));
                Value::Text(scene.map_or("", |scene| scene.name(entity)).into())
            }
            &Value::Rotation(rotation) => Value::Vec3(angles_of(rotation)),
            Value::List(items) => Value::List(each(items)),
            Value::Map(entries) => Value::Map(each(entries)),
            Value::Record(fields) => Value::Record(each(fields)),
            _ => value.clone(),
        }
    }

    fn to_value(self, form: &Value, ty: &Type) -> Value {
        let each = |forms: &[Value], types: Vec<&Type>| {
            forms
                .iter()
                .zip(types.iter().cycle())
                .map(|(form, ty)| self.to_value(form, ty))
                .collect::<Vec<_>>()
                .into()
        };
        match (form, ty) {
            (Value::Text(name), Type::Entity) => {
                Value::Entity(self.scene.and_then(|scene| scene.find(name)).unwrap_or(Entity::NONE))
            }
            (&Value::Vec3(degrees), Type::Rotation) => Value::Rotation(from_angles(degrees)),
            (Value::List(items), Type::List(ty)) => Value::List(each(items, vec![ty])),
            (Value::Map(entries), Type::Map(types)) => Value::Map(each(entries, types.iter().collect())),
            (Value::Record(fields), Type::Record(record)) => {
                Value::Record(each(fields, record.fields.iter().map(|(_, ty)| ty).collect()))
            }
            _ => form.clone(),
        }
    }

    /// Shows a value's editor at the width that was set, and gives the new value once the user has finished.
    pub(crate) fn finished(self, ui: &Ui, name: &str, ty: &Type, shown: &Value) -> Option<Value> {
        self.settled(self.edit(ui, name, ty, shown, Hints::default())?, ty)
    }

    /// The same, where even a list has only one line.
    pub(crate) fn on_one_line(self, ui: &Ui, name: &str, ty: &Type, shown: &Value) -> Option<Value> {
        self.settled(self.edit(ui, name, ty, shown, Hints { folds_lists: true, ..Hints::default() })?, ty)
    }

    fn settled(self, edited: Edited, ty: &Type) -> Option<Value> {
        match edited {
            Edited::Finished(form) => Some(self.to_value(&form, ty)),
            Edited::Changing(_) => None,
        }
    }
}

/// What the user has done to a value, which can be done to others of its type.
pub(super) struct Change<'a> {
    naming: Naming<'a>,
    ty: &'a Type,
    from: Value,
    to: Value,
    pub is_finished: bool,
}

impl Change<'_> {
    /// Of a vector or a rotation, only the parts that were touched change, so entities keep their other parts.
    pub(super) fn on(&self, own: &Value) -> Value {
        let form = match (&self.from, &self.to, self.naming.to_form(own)) {
            (Value::Vec3(from), Value::Vec3(to), Value::Vec3(own)) => {
                Value::Vec3(Vec3::select(from.cmpeq(*to), own, *to))
            }
            (Value::Vec2(from), Value::Vec2(to), Value::Vec2(own)) => {
                Value::Vec2(Vec2::select(from.cmpeq(*to), own, *to))
            }
            _ => self.to.clone(),
        };
        self.naming.to_value(&form, self.ty)
    }
}

pub(super) enum Done<'a> {
    Changed(Change<'a>),
    Reset,
    Apply,
    Revert,
    /// Makes it a formula: this one, or else one that spells its value.
    Derive(Option<String>),
    StopDeriving,
}

/// Whether a value is given by a formula.
#[derive(Clone, Copy)]
pub(super) enum Deriving<'a> {
    Never,
    NotYet,
    By {
        text: &'a str,
        error: Option<&'a str>,
        /// Whether the row's value is the formula's. It is not while the game has errors.
        has_value: bool,
    },
}

pub(super) struct Row<'a> {
    /// Its landmark.
    pub name: &'a str,
    pub label: &'a str,
    /// From [`widest_label`], for the rows that it lines up with.
    pub widest_label: f32,
    pub help: &'a str,
    pub ty: &'a Type,
    pub range: Option<(f32, f32)>,
    pub value: &'a Value,
    /// Whether others of the selected entities have other values.
    pub is_mixed: bool,
    pub is_default: bool,
    pub is_override: bool,
    pub deriving: Deriving<'a>,
}

impl<'a> Row<'a> {
    pub(super) fn show(self, ui: &Ui, naming: Naming<'a>) -> Option<Done<'a>> {
        let (_id, [left, top]) = (ui.push_id(self.name), ui.cursor_screen_pos());
        let corner = [left + ui.content_region_avail()[0], top + ui.frame_height()];
        let notes = [
            (true, self.help),
            (self.is_mixed, "The selected entities differ here. This is the last one's."),
            (self.is_override, "It differs from the prefab. Right-click to apply or revert."),
        ];
        let notes: Vec<&str> =
            notes.iter().filter(|(is_so, note)| *is_so && !note.is_empty()).map(|(_, note)| *note).collect();
        let has_three_parts = matches!(self.ty, Type::Vec3 | Type::Rotation);
        property_among(
            ui,
            &title(self.label),
            &notes.join("\n"),
            if has_three_parts { 0.0 } else { self.widest_label },
        );
        let (start, width) = (ui.cursor_screen_pos(), ui.calc_item_width());
        let is_hovered = ui.is_window_hovered() && ui.is_mouse_hovering_rect([left, top], corner);
        if is_hovered && ui.io().mouse_pos[0] < start[0] && ui.is_mouse_released(MouseButton::Right) {
            ui.open_popup("menu");
        }
        if self.is_override {
            let (from, to) = ([left - px(4.0), top + px(3.0)], [left - px(2.0), corner[1] - px(3.0)]);
            ui.get_window_draw_list().add_rect(from, to, theme::ACCENT).filled(true).build();
        }
        let mut done = self.mark(ui, start, is_hovered);
        done = self.formula_mark(ui, start, is_hovered).or(done);
        ui.set_next_item_width(width);
        let found = naming
            .rig
            .filter(|_| *self.ty == Type::Asset("clip".into()))
            .and_then(|it| it.clip_for(self.label));
        let unchosen = &found.map_or_else(String::new, |clip| format!("Auto ({})", clip.name));
        if let Deriving::By { text, error, has_value } = self.deriving {
            let value = has_value.then(|| show(&naming.to_form(self.value), self.ty, &|_| String::new()));
            done = self.formula(ui, text, error, value).or(done);
        } else if let Some(edited) = naming.edit(
            ui,
            self.name,
            self.ty,
            self.value,
            Hints { range: self.range, unchosen, ..Hints::default() },
        ) {
            let is_finished = matches!(edited, Edited::Finished(_));
            let (Edited::Changing(to) | Edited::Finished(to)) = edited;
            done = Some(Done::Changed(Change {
                naming,
                ty: self.ty,
                from: naming.to_form(self.value),
                to,
                is_finished,
            }));
        }
        self.menu(ui).or(done)
    }

    fn resets(&self) -> bool {
        self.is_override || !self.is_default || self.is_mixed
    }

    /// What a formula starts at, and under that the formula and its error, which need the whole width.
    fn formula(&self, ui: &Ui, text: &str, error: Option<&str>, value: Option<String>) -> Option<Done<'a>> {
        let words = value.map_or("A formula".to_owned(), |value| format!("Starts at {value}"));
        let words = format!("{}  {words}", Icon::SquareFunction.unicode());
        ui.align_text_to_frame_padding();
        ui.text_colored(theme::ACCENT, elided(ui, &words, ui.content_region_avail()[0]));
        tooltip(
            ui,
            &format!("={text}\nIt is worked out every tick, and can read `time`, `game`, `self` and `find`."),
            "",
        );
        let width = ui.content_region_avail()[0];
        ui.set_next_item_width(width);
        let typed = text_field(ui, &format!("{}/formula", self.name), &format!("={text}"), "A plain value");
        if let Some(error) = error {
            marked(ui, theme::ERROR, error, width);
            landmark(ui, format_args!("{}/error", self.name));
        }
        typed.map(|typed| Done::Derive(Some(typed)))
    }

    /// Before the other mark, while the row is hovered: a button that makes it a formula, or a plain value again.
    fn formula_mark(&self, ui: &Ui, [start, top]: [f32; 2], is_hovered: bool) -> Option<Done<'a>> {
        let (icon, tip, done) = self.switch()?;
        let left = start - px(if self.resets() { 38.0 } else { 19.0 });
        ui.set_cursor_screen_pos([left, top]);
        let clicked = ui.invisible_button("derive", [px(19.0), ui.frame_height()]);
        landmark(ui, format_args!("{}/derive", self.name));
        if is_hovered || ui.is_item_active() {
            let (list, color) =
                (ui.get_window_draw_list(), if ui.is_item_hovered() { theme::TEXT } else { theme::DIM });
            list.add_rect(ui.item_rect_min(), ui.item_rect_max(), theme::PANEL).filled(true).build();
            list.add_text([left + px(1.0), top + px(4.0)], color, icon.unicode().to_string());
        }
        tooltip(ui, tip, "");
        ui.same_line();
        ui.set_cursor_screen_pos([start, top]);
        clicked.then_some(done)
    }

    fn switch(&self) -> Option<(Icon, &'static str, Done<'a>)> {
        match self.deriving {
            Deriving::Never => None,
            Deriving::NotYet => Some((Icon::SquareFunction, "Make it a formula", Done::Derive(None))),
            Deriving::By { .. } => Some((Icon::Hash, "Make it a plain value", Done::StopDeriving)),
        }
    }

    /// At the end of the label: a button that resets the value while the row is hovered, or else a sign that it is mixed.
    fn mark(&self, ui: &Ui, [start, top]: [f32; 2], is_hovered: bool) -> Option<Done<'a>> {
        let size = [px(19.0), ui.frame_height()];
        if !self.resets() {
            return None;
        }
        ui.set_cursor_screen_pos([start - size[0], top]);
        let clicked = ui.invisible_button("reset", size);
        landmark(ui, format_args!("{}/reset", self.name));
        let shows_button = is_hovered || ui.is_item_active();
        if shows_button || self.is_mixed {
            let (icon, color) = match (shows_button, ui.is_item_hovered()) {
                (true, true) => (Icon::RotateCcw, theme::TEXT),
                (true, false) => (Icon::RotateCcw, theme::DIM),
                (false, _) => (Icon::EqualNot, theme::WARNING),
            };
            let list = ui.get_window_draw_list();
            list.add_rect(ui.item_rect_min(), ui.item_rect_max(), theme::PANEL).filled(true).build();
            list.add_text([start - px(18.0), top + px(4.0)], color, icon.unicode().to_string());
        }
        tooltip(
            ui,
            if self.is_override { "Revert to the prefab's value" } else { "Reset to the default" },
            "",
        );
        ui.same_line();
        ui.set_cursor_screen_pos([start, top]);
        clicked.then_some(if self.is_override { Done::Revert } else { Done::Reset })
    }

    fn menu(&self, ui: &Ui) -> Option<Done<'a>> {
        let _menu = popup(ui, "menu")?;
        let mut done = None;
        if self.is_override {
            done =
                menu_item(ui, "field/apply", Icon::Upload, "Apply to the prefab", "").then_some(Done::Apply);
            done = menu_item(ui, "field/revert", Icon::Undo2, "Revert to the prefab's value", "")
                .then_some(Done::Revert)
                .or(done);
        }
        if let Some((icon, label, switched)) = self.switch() {
            done = menu_item(ui, "field/formula", icon, label, "").then_some(switched).or(done);
        }
        let _greyed = ui.begin_disabled(self.is_default && !self.is_mixed);
        menu_item(ui, "field/reset", Icon::RotateCcw, "Reset to the default", "")
            .then_some(Done::Reset)
            .or(done)
    }
}
