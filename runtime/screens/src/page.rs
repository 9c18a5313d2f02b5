//! What is on a screen. Sizes are in pixels of a window 720 high.

use glam::Vec2;
use wirework_assets::Color;

/// Whatever number the maker of a page knows an item by.
pub type Id = usize;

/// Where a text lies. It starts on the right in a language that is read from there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each variant is its own name")]
pub enum Side {
    #[default]
    Start,
    Middle,
    End,
}

/// A card with a title and a column of items.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// It may be empty.
    pub title: String,
    /// The height of that one's letters.
    pub title_size: f32,
    /// Their colour, unless it is the style's accent.
    pub title_color: Option<Color>,
    /// Where the title lies.
    pub title_side: Side,
    /// From (0, 0) at the top left of the window to (1, 1).
    pub place: Vec2,
    /// With `None`, it fills the window.
    pub width: Option<f32>,
    /// Whether it is drawn on a plate.
    pub has_plate: bool,
    /// How much it darkens what is behind it, from 0 to 1.
    pub dims: f32,
    /// Whether it has a cross in its corner, which goes [back](crate::Answer::Back).
    pub has_cross: bool,
    /// Whether one of its items always has the focus, for keys and pads.
    pub takes_focus: bool,
    /// From the top.
    pub items: Vec<Item>,
}

impl Default for Page {
    fn default() -> Page {
        Page {
            title: String::new(),
            title_size: 30.0,
            title_color: None,
            title_side: Side::Start,
            place: Vec2::splat(0.5),
            width: Some(440.0),
            has_plate: true,
            dims: 0.0,
            has_cross: false,
            takes_focus: true,
            items: Vec::new(),
        }
    }
}

/// One thing on a page.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// What an answer calls it.
    pub id: Id,
    /// What it is.
    pub kind: Kind,
    /// What it says.
    pub text: String,
    /// What is shown by the page while it has the focus.
    pub tooltip: String,
    /// One that is not can have the focus, and nothing more.
    pub is_enabled: bool,
    /// The height of its letters.
    pub size: f32,
    /// In place of the style's.
    pub color: Option<Color>,
    /// Where a text's or a button's words lie.
    pub side: Side,
}

/// What an [`Item`] is.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Kind {
    /// Words.
    Text,
    /// A picture, by name, within some height.
    Image { picture: String, height: f32 },
    /// It is pressed.
    Button,
    /// It is pressed, and shows as on or off.
    Toggle(bool),
    /// It is slid or nudged. It stands at a share of its way, which it also shows in words.
    Slider { share: f32, shown: String },
    /// It is nudged, and shows one of several choices.
    Choice(String),
    /// It is pressed, and shows what has been typed.
    Field(String),
    /// A bar that is filled to a share, with some words at its end.
    Bar { share: f32, shown: String },
    /// So many full hearts, out of a most.
    Hearts { value: f32, most: u32 },
    /// It is pressed: one cell of a grid, or with `is_line` one line of a list.
    Tile(Tile),
    /// An empty cell of a grid.
    Slot,
    /// Items in so many equal columns.
    Grid { columns: usize, items: Vec<Item> },
    /// Nothing, of some height.
    Space(f32),
}

/// One thing of a bag or a shop.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tile {
    /// A picture's name, if it has one.
    pub picture: String,
    /// Such as its price.
    pub note: String,
    /// It is shown from two.
    pub count: usize,
    /// Whether it is a line of a list.
    pub is_line: bool,
}

impl Item {
    /// The usual height of letters.
    pub const SIZE: f32 = 20.0;

    /// One that is enabled, and of the usual size and colour.
    pub fn new(id: Id, kind: Kind, text: impl Into<String>) -> Item {
        let side = if kind == Kind::Button { Side::Middle } else { Side::Start };
        Item {
            id,
            kind,
            text: text.into(),
            tooltip: String::new(),
            is_enabled: true,
            size: Item::SIZE,
            color: None,
            side,
        }
    }

    pub(crate) fn takes_focus(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Button | Toggle(_) | Slider { .. } | Choice(_) | Field(_) | Tile(_))
    }
}

impl Page {
    /// Every item, each before those in it.
    pub fn all_items(&self) -> Vec<&Item> {
        let (mut all, mut left): (Vec<&Item>, Vec<&Item>) = (Vec::new(), self.items.iter().rev().collect());
        while let Some(item) = left.pop() {
            all.push(item);
            if let Kind::Grid { items, .. } = &item.kind {
                left.extend(items.iter().rev());
            }
        }
        all
    }
}
