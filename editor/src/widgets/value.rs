//! The editor for a value of any type.

use std::sync::Arc;

use imgui::Ui;
use wirework_ecs::{EnumType, Type, Value};
use wirework_project::name_in_fields;

use super::fields::text_editor;
use super::folded::folded;
use super::{button, color, icon_button, icon_toggle, labelled, numbers, picker};
use crate::dragged::{Dragged, drop_target};
use crate::landmark::landmark;
use crate::theme::{self, Icon, px};
use crate::{hearing, keyboard};

/// What the user has made of a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edited {
    /// A drag or typing is under way, and this is reported every frame: preview it, or ignore it.
    Changing(Value),
    /// It is done: make it one undo step.
    Finished(Value),
}

impl Edited {
    pub(crate) fn map(self, change: impl FnOnce(Value) -> Value) -> Edited {
        match self {
            Edited::Changing(value) => Edited::Changing(change(value)),
            Edited::Finished(value) => Edited::Finished(change(value)),
        }
    }
}

/// What a type does not say.
#[derive(Clone, Copy)]
pub(crate) struct Hints<'a> {
    /// Where dragging a number stops.
    pub range: Option<(f32, f32)>,
    /// The names that an entity or an asset of a type may have. It is asked only while a list is open, or something is
    /// dragged over the field.
    pub choices: &'a dyn Fn(&Type) -> Vec<String>,
    /// What a new item of a type is.
    pub default: &'a dyn Fn(&Type) -> Value,
    /// Whether a list has to fit on one line, as a map and a record always do.
    pub folds_lists: bool,
    /// What a name that is empty stands for, if it is more than none.
    pub unchosen: &'a str,
}

impl Default for Hints<'_> {
    fn default() -> Self {
        Hints {
            range: None,
            choices: &|_| Vec::new(),
            default: &Type::default_value,
            folds_lists: false,
            unchosen: "",
        }
    }
}

/// Shows a value for editing, at the width that was set for the next item.
///
/// As in a file, an entity is given and returned by name, in a `Value::Text` that is empty for none. A rotation may be
/// a `Value::Vec3` of degrees, and then comes back as one. The value need not follow the changes that are reported.
pub(crate) fn value(ui: &Ui, name: &str, ty: &Type, value: &Value, hints: Hints<'_>) -> Option<Edited> {
    let width = ui.calc_item_width();
    let (id, group) = (ui.push_id(name), ui.begin_group());
    ui.set_next_item_width(width);
    let edited = match (ty, value) {
        (Type::Bool, _) => switch(ui, *value == Value::Bool(true)),
        (Type::Int, _) => numbers::int(ui, value, hints.range),
        (Type::Float, _) => numbers::float(ui, value, hints.range),
        (Type::Vec2 | Type::Vec3, _) => numbers::plain_vector(ui, name, value),
        (Type::Rotation, _) => numbers::rotation(ui, name, value),
        (Type::Color, _) => color::color(ui, name, value),
        (Type::Text, _) => text_editor(ui, value, ""),
        (Type::Entity | Type::Asset(_), _) => reference(ui, name, ty, value, hints),
        (Type::Enum(choices), &Value::Enum(index)) => variant(ui, name, choices, index as usize),
        (Type::List(item), Value::List(items)) if !hints.folds_lists => list(ui, name, item, items, hints),
        (Type::List(_), Value::List(_))
        | (Type::Record(_), Value::Record(_))
        | (Type::Map(_), Value::Map(_)) => folded(ui, name, ty, value, hints),
        (Type::Enum(_) | Type::List(_) | Type::Record(_) | Type::Map(_), _) => {
            ui.text_colored(theme::ERROR, format!("not a {ty}"));
            None
        }
    };
    group.end();
    id.end();
    landmark(ui, name);
    edited
}

fn switch(ui: &Ui, on: bool) -> Option<Edited> {
    let [left, top] = ui.cursor_screen_pos();
    let (width, radius, middle) = (px(32.0), px(9.0), top + (ui.frame_height() / 2.0).round());
    let clicked = ui.invisible_button("switch", [width, ui.frame_height()]);
    let track = if on { theme::ACCENT } else { theme::BORDER };
    let track = theme::mix(track, theme::TEXT, if ui.is_item_hovered() { 0.12 } else { 0.0 });
    let (knob, color) = if on { (left + width - radius, theme::TEXT) } else { (left + radius, theme::DIM) };
    let [track, color] = [track, color].map(|color| theme::unless_greyed(ui, color));
    let list = ui.get_window_draw_list();
    list.add_rect([left, middle - radius], [left + width, middle + radius], track)
        .filled(true)
        .rounding(radius)
        .build();
    list.add_circle([knob, middle], radius - px(3.0), color).filled(true).build();
    clicked.then_some(Edited::Finished(Value::Bool(!on)))
}

fn reference(ui: &Ui, name: &str, ty: &Type, value: &Value, hints: Hints<'_>) -> Option<Edited> {
    let chosen = if let Value::Text(text) = value { text.as_str() } else { "" };
    let choices = || (hints.choices)(ty);
    let is_sound = matches!(ty, Type::Asset(kind) if ["sound", "sound_file"].contains(&kind.as_str()));
    if is_sound {
        ui.set_next_item_width(ui.calc_item_width() - ui.frame_height() - px(3.0));
    }
    let picked =
        picker(ui, &format!("{name}/pick"), if chosen.is_empty() { hints.unchosen } else { chosen }, || {
            [String::new()]
                .into_iter()
                .chain(choices().into_iter().filter(|choice| !choice.is_empty()))
                .collect()
        });
    let named = |dragged: &Dragged| match dragged {
        Dragged::Entities(names) => names.first().cloned(),
        Dragged::File(file) => Some(name_in_fields(file).to_owned()),
        Dragged::Group(name) | Dragged::Event(name) => Some(name.clone()),
        Dragged::Variable(_) => None,
    };
    let dropped = drop_target(ui, |dragged| named(dragged).is_some_and(|name| choices().contains(&name)));
    if is_sound {
        ui.same_line_with_spacing(0.0, px(3.0));
        hearing::button(ui, &format!("{name}/hear"), chosen);
    }
    picked.or_else(|| named(&dropped?)).map(|name| Edited::Finished(Value::Text(name.into())))
}

fn variant(ui: &Ui, name: &str, ty: &EnumType, index: usize) -> Option<Edited> {
    let is_key = ty.name == "Key";
    if is_key {
        ui.set_next_item_width(ui.calc_item_width() - ui.frame_height() - px(3.0));
    }
    let chosen = ty.variants.get(index).map_or("", |variant| variant.as_str());
    let choices = || ty.variants.iter().map(ToString::to_string).collect();
    let picked = picker(ui, &format!("{name}/pick"), chosen, choices);
    let struck = is_key.then(|| capture(ui, name)).flatten();
    let picked = picked.and_then(|picked| ty.variants.iter().position(|variant| *variant == *picked));
    picked.or(struck).map(|index| Edited::Finished(Value::Enum(index as u32)))
}

/// A button that listens for the next key, and gives its place among the keys. A click elsewhere gives up.
fn capture(ui: &Ui, name: &str) -> Option<usize> {
    ui.same_line_with_spacing(0.0, px(3.0));
    let listening = crate::internals::popup_is_open(ui, "listening");
    if icon_toggle(ui, &format!("{name}/capture"), Icon::Keyboard, listening, "Press the key to use", "") {
        ui.open_popup("listening");
    }
    let _popup = ui.begin_popup("listening")?;
    keyboard::claim(ui);
    ui.text(labelled(Icon::Keyboard, "Press a key…"));
    landmark(ui, "press a key");
    let struck = keyboard::struck_key()?;
    ui.close_current_popup();
    wirework_sim::Key::ALL.iter().position(|&key| key == struck)
}

/// The items' landmarks are `name/0` and so on.
pub(super) fn list(ui: &Ui, name: &str, ty: &Type, items: &[Value], hints: Hints<'_>) -> Option<Edited> {
    let width = ui.calc_item_width() - ui.frame_height() - px(3.0);
    let with = |at: std::ops::Range<usize>, new: Option<Value>| {
        let mut items = items.to_vec();
        items.splice(at, new);
        Value::List(Arc::new(items))
    };
    let mut edited = None;
    for (at, item) in items.iter().enumerate() {
        ui.set_next_item_width(width);
        if let Some(item) = value(ui, &format!("{name}/{at}"), ty, item, hints) {
            edited = Some(item.map(|item| with(at..at + 1, Some(item))));
        }
        ui.same_line_with_spacing(0.0, px(3.0));
        if icon_button(ui, &format!("{name}/{at}/remove"), Icon::X, "Remove this item", "") {
            edited = Some(Edited::Finished(with(at..at + 1, None)));
        }
    }
    if button(ui, &format!("{name}/add"), &labelled(Icon::Plus, "Add")) {
        edited = Some(Edited::Finished(with(items.len()..items.len(), Some(first_item(ty, hints)))));
    }
    edited
}

pub(super) fn first_item(ty: &Type, hints: Hints<'_>) -> Value {
    match ty {
        Type::Entity => Value::Text("".into()),
        Type::Asset(_) => Value::Text((hints.choices)(ty).into_iter().next().unwrap_or_default().into()),
        _ => (hints.default)(ty),
    }
}
