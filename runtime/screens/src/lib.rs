//! What a player reads and presses, with no game, window or GPU. A [`Page`] of [`Item`]s, or a [`Card`] of the HUD, is laid out by a
//! [`Pen`] into [`Mark`]s for someone else to paint. A [`Cursor`] turns [`Gesture`]s on a page into [`Answer`]s, and a [`Phrasebook`]
//! translates.
//!
//! ```
//! use glam::Vec2;
//! use wirework_assets::Typesetter;
//! use wirework_screens::{Answer, Area, Cursor, Gesture, Item, Kind, Page, Pen, Style};
//!
//! let items = vec![Item::new(0, Kind::Button, "Play"), Item::new(1, Kind::Button, "Quit")];
//! let (page, mut cursor, mut typesetter) = (Page { items, ..Page::default() }, Cursor::default(), Typesetter::default());
//! let laid = Pen::new(&mut typesetter, Style::default(), Area::of(Vec2::new(1280.0, 720.0))).page(&page, &cursor);
//! cursor.respond(Gesture::Step(Vec2::Y), &laid);
//! assert_eq!(cursor.respond(Gesture::Accept, &laid), Some(Answer::Pressed(1)));
//! ```

mod area;
mod cards;
mod cursor;
mod items;
mod layout;
mod page;
mod pen;
mod phrasebook;
mod shapes;

pub use crate::area::Area;
pub use crate::cards::{Card, Gauge};
pub use crate::cursor::{Answer, Cursor, Gesture};
pub use crate::layout::{Laid, Spot};
pub use crate::page::{Id, Item, Kind, Page, Side, Tile};
pub use crate::pen::{Mark, Pen, Style};
pub use crate::phrasebook::{Phrase, Phrasebook};
pub use crate::shapes::Crosshair;
