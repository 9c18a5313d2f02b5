//! A page together with what its items do, and all that pages are made from.

use wirework_ecs::{Color, Entity, World};
use wirework_screens::{Id, Item, Kind, Page, Style};

use super::lobby::Errand;
use super::shell::{Menu, Setting};
use super::words::Words;
use crate::choice::Choice;
use crate::controls::Button;
use crate::features::menus::Theme;
use crate::game::Names;

/// What a page's cursor is kept under.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Place {
    Menu(Menu),
    Ending,
    Screen(Entity),
    /// With its words, so that the next begins at its top.
    Dialogue(u8, Vec<String>),
    Keyboard,
}

/// What an item does.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Deed {
    Nothing,
    /// It is given to the tick.
    Choose(Choice),
    /// So it is, and the menus close.
    Leave(Choice),
    Widget(Entity),
    Pick(Entity, u32),
    Open(Menu),
    /// The menu in front closes.
    Back,
    Dismiss,
    Quit,
    Set(Setting),
    Rebind(Button),
    ResetButtons {
        on_pad: bool,
    },
    /// A key of the keyboard on the screen: a character, or with `None` one less.
    Type(Option<char>),
    Shift,
    /// A field of the lobby, and a button of it.
    Fill(usize),
    Run(Errand),
    /// That keyboard closes, perhaps with Enter.
    Typed {
        enters: bool,
    },
}

pub(super) struct Sheet {
    pub place: Place,
    pub page: Page,
    /// By the id of each item.
    pub deeds: Vec<Deed>,
    /// Whose it is, or 0 if it is everyone's.
    pub player: u8,
    /// Whether it takes all of that player's input.
    pub is_modal: bool,
    /// What Esc and its cross do.
    pub back: Deed,
}

impl Sheet {
    pub(super) fn new(place: Place, page: Page) -> Sheet {
        Sheet { place, page, deeds: Vec::new(), player: 0, is_modal: true, back: Deed::Nothing }
    }

    /// An item that is yet to be put on it.
    pub(super) fn item(&mut self, kind: Kind, text: String, deed: Deed) -> Item {
        self.deeds.push(deed);
        Item::new(self.deeds.len() - 1, kind, text)
    }

    pub(super) fn add(&mut self, kind: Kind, text: String, deed: Deed) -> &mut Item {
        let item = self.item(kind, text, deed);
        self.page.items.push_mut(item)
    }

    pub(super) fn add_grid(&mut self, columns: usize, items: Vec<Item>) {
        self.add(Kind::Grid { columns, items }, String::new(), Deed::Nothing);
    }

    pub(super) fn deed(&self, id: Option<Id>) -> &Deed {
        id.and_then(|id| self.deeds.get(id)).unwrap_or(&Deed::Nothing)
    }

    pub(super) fn is_for(&self, player: u8) -> bool {
        [0, player].contains(&self.player)
    }
}

/// What pages and cards are made from, in play or in an editor.
#[derive(Clone, Copy)]
pub(super) struct Makings<'a> {
    pub world: &'a World,
    pub names: &'a Names,
    pub words: Words<'a>,
}

fn linear(color: Color) -> wirework_assets::Color {
    wirework_assets::Color::srgb(color.r, color.g, color.b).with_alpha(color.a)
}

/// White stands for the theme's.
pub(super) fn own_color(color: Color) -> Option<wirework_assets::Color> {
    (color != Color::WHITE).then(|| linear(color))
}

impl Theme {
    pub(super) fn style(&self, is_mirrored: bool) -> Style {
        let [accent, plate, ink, border] = [self.accent, self.plate, self.ink, self.border].map(linear);
        Style {
            accent,
            plate,
            ink,
            border,
            corners: self.corners.max(0.0),
            scale: self.scale.clamp(0.25, 4.0),
            is_mirrored,
        }
    }
}
