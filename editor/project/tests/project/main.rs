//! The open game, without a window.

mod data;
mod entities;
mod folder;
mod history;
mod languages;
mod looks;
mod members;
mod models;
mod prefabs;
mod random_edits;
mod random_levels;
mod recovery;
mod renames;
mod saving;
mod screens;
mod settings;
mod sounds;
mod yard;
