//! The tables in which a game declares names.

use std::fmt;

/// A table of `game.toml`, or of a data table's file, that declares names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Table {
    /// The game's variables.
    Variables,
    /// The game's constants.
    Constants,
    /// The outputs of this event.
    Event(String),
    /// The fields of this component.
    Component(String),
    /// The choices of this enum.
    Enum(String),
    /// The fields of this record.
    Record(String),
    /// The columns of the data table in this file.
    Columns(String),
}

impl Table {
    pub(super) fn path(&self) -> Vec<&str> {
        match self {
            Table::Variables => vec!["variables"],
            Table::Constants => vec!["constants"],
            Table::Event(name) => vec!["events", name],
            Table::Component(name) => vec!["components", name],
            Table::Enum(name) => vec!["enums", name],
            Table::Record(name) => vec!["records", name],
            Table::Columns(_) => vec!["columns"],
        }
    }

    /// What it declares, in a sentence.
    pub fn noun(&self) -> &'static str {
        match self {
            Table::Variables => "variable",
            Table::Constants => "constant",
            Table::Event(_) => "output",
            Table::Component(_) | Table::Record(_) => "field",
            Table::Enum(_) => "choice",
            Table::Columns(_) => "column",
        }
    }

    pub(super) fn label(&self, verb: &str, name: &str) -> String {
        format!("{verb} {} {name}", self.noun())
    }
}

/// As a sentence has it: `variables`, `event alarm`.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path()[..] {
            [among, name] => write!(f, "{} {name}", among.trim_end_matches('s')),
            ref path => f.write_str(path[0]),
        }
    }
}
