//! A graph as the editor shows it: cards, wires and frames, with no window.
//!
//! A [`Sheet`] is read from a graph's text and its layout file. A [`Command`] makes a new sheet from it, which has
//! new text for both. It shows one level of the graph at a time: the top, or the inside of a state.
//! [`Gestures`] turn the mouse into commands, [`Palette`] finds nodes, and [`paint`] draws.
//!
//! ```
//! use std::sync::Arc;
//! use wirework_canvas::{Command, Port, Sheet, Vocabulary};
//! use wirework_graph::model::Flow;
//!
//! let engine = wirework_sim::Engine::new();
//! let words = Arc::new(Vocabulary { catalog: engine.nodes.catalog().clone(), environment: engine.environment() });
//! let sheet = Sheet::read(words, "on start {\n}\n", "").unwrap();
//!
//! let from = Some(Port::Exit(sheet.node("on start").unwrap(), Flow::Next));
//! let changed = sheet.apply(Command::Insert { text: "wait(2)".into(), at: [200.0, 0.0].into(), from })?;
//! assert_eq!(changed.sheet.text(), "on start {\n  wait(2)\n}\n");
//! # Ok::<(), wirework_canvas::Refusal>(())
//! ```

mod area;
mod arrange;
mod arrow;
mod batching;
mod calls;
mod camera;
mod card;
mod commands;
mod complete;
mod diagram;
mod face;
mod fuzzy;
mod gestures;
mod hit;
mod index;
mod layout;
mod lettering;
mod levels;
mod live;
mod missing;
mod paint;
mod palette;
mod phrase;
mod pins;
mod placing;
mod plan;
mod port;
mod preserve;
mod scope;
mod sheet;
mod states;
mod style;
mod wire;

pub use crate::area::Area;
pub use crate::camera::Camera;
pub use crate::card::{Card, Field, Problem, Socket};
pub use crate::commands::{Alignment, Amendment, Changed, Command, PinChange, Refusal, Side};
pub use crate::complete::{Completion, Suggestion};
pub use crate::gestures::{Gestures, Intent, Mouse};
pub use crate::hit::Hit;
pub use crate::layout::Frame;
pub use crate::live::{Dot, Live, Runs};
pub use crate::missing::{Missing, declaration};
pub use crate::paint::{paint, picture};
pub use crate::palette::{Entry, Palette};
pub use crate::port::{End, Piece, Port, Selection, Slot, cards_in};
pub use crate::sheet::{Sheet, Vocabulary};
pub use crate::style::{BACKGROUND, type_color};
