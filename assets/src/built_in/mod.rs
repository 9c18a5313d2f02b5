//! The models that every game has. They are made here, when they are first asked for, and face +Z as glTF has it.

mod car;
mod moves;
mod person;
mod props;
mod sculptor;

use crate::model::Model;

/// What makes one.
pub type Maker = fn() -> Model;

/// Each one's name, and its maker.
pub const MODELS: [(&str, Maker); 13] = [
    ("barrel", props::barrel),
    ("blaster", props::blaster),
    ("bush", props::bush),
    ("car", car::car),
    ("coin", props::coin),
    ("cone", props::cone),
    ("flag", props::flag),
    ("flowers", props::flowers),
    ("grass", props::grass),
    ("person", person::person),
    ("pine", props::pine),
    ("rock", props::rock),
    ("tree", props::tree),
];
