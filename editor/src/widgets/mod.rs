//! The widgets that panels share. Where one takes a `name`, that is both its imgui ID and its landmark.

mod buttons;
mod color;
mod dialog;
mod fields;
mod folded;
mod marked;
mod numbers;
mod picker;
mod popups;
mod rows;
mod shaped;
mod text;
mod value;

pub(crate) use self::buttons::{
    button, filter_toggle, icon_button, icon_toggle, menu_item, primary_button, tinted_icon_button,
};
pub(crate) use self::dialog::{Answer, closing_buttons, dialog, dialog_buttons};
pub(crate) use self::fields::{search_box, text_field};
pub(crate) use self::marked::{draw_marked, marked, unmarked};
pub(crate) use self::picker::{choice_list, picker};
pub(crate) use self::popups::{list_popup, popup, popup_below};
pub(crate) use self::rows::{
    folded_section, list_row, list_row_beside, property, property_among, section, section_button,
};
pub(crate) use self::shaped::{needs_shaping, paint_shaped, shaped, shaped_as, shaped_block, with_font};
pub(crate) use self::text::{
    elided, empty_state, file_icon, heading, hint, labelled, literal, matches, tooltip, wrapped,
};
pub(crate) use self::value::{Edited, Hints, value};
