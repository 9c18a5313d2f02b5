//! The panels that list what is wrong, what uses a name, and what has been done. Each line leads somewhere.

mod console;
mod history;
mod line;
mod uses;

pub(crate) use self::console::{Console, Fault};
pub(crate) use self::history::HistoryPanel;
pub(crate) use self::line::{Line, lines};
pub(crate) use self::uses::{UsesPanel, use_line};
