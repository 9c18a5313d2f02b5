//! A game that is open for editing, with no window.

mod edit;
mod files;
mod history;
mod kind;
mod languages;
mod levels;
mod models;
mod project;
mod saving;
mod scene;
mod settings;
mod sounds;
mod staged;
mod tables;
mod textures;
mod toml_text;
mod typed;
mod uses;

pub use crate::edit::{Edit, Place, Refusal, Symbol};
pub use crate::history::History;
pub use crate::kind::{FileKind, name_in_fields, short_name};
pub use crate::languages::{Standing, Translation, language_in_english};
pub use crate::project::Project;
pub use crate::saving::{Conflict, SaveError, Settlement};
pub use crate::scene::{Attached, Holder, NewEntity, NewLand, Override, Placeless, Scene, Way};
pub use crate::settings::{Declaration, Table};
pub use crate::toml_text::angles_of;
pub use crate::uses::{Role, Use};
