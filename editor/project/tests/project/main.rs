//! The open game, without a window.

mod entities;
mod folder;
mod history;
mod prefabs;
mod random_edits;
mod random_levels;
mod recovery;
mod renames;
mod saving;
mod settings;
mod yard;
