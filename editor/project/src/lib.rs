//! A game that is open for editing, with no window.

mod edit;

pub use crate::edit::{Edit, Place, Refusal, Symbol};
