//! A game that is open for editing, with no window.

mod edit;
mod files;
mod history;
mod kind;
mod levels;
mod models;
mod project;
mod saving;
mod scene;
mod settings;
mod staged;
mod tables;
mod textures;
mod toml_text;
mod typed;
mod uses;

pub use crate::edit::{Edit, Place, Refusal, Symbol};
pub use crate::history::History;
pub use crate::kind::{FileKind, short_name};
pub use crate::project::Project;
pub use crate::saving::{Conflict, SaveError, Settlement};
pub use crate::scene::{Attached, Holder, NewEntity, Override, Scene};
pub use crate::settings::{Declaration, Table};
pub use crate::toml_text::angles_of;
pub use crate::uses::{Role, Use};
