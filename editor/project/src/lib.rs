//! A game that is open for editing, with no window.

mod edit;
mod files;
mod history;
mod kind;
mod project;
mod saving;
mod uses;

pub use crate::edit::{Edit, Place, Refusal, Symbol};
pub use crate::history::History;
pub use crate::kind::{FileKind, short_name};
pub use crate::project::Project;
pub use crate::saving::{Conflict, SaveError, Settlement};
pub use crate::uses::{Role, Use};
