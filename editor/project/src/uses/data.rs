//! Mentions in graphs and formulas of the game's types and data tables, and of their fields, choices, columns and rows.

use std::ops::Range;

use wirework_ecs::{Text, Type};
use wirework_graph::model::{Kind, NodeId, Source, pin};
use wirework_graph::{Interface, PinType, is_name};
use wirework_sim::TableFile;

use super::graphs::{Hit, MAX_PATH, Reached, Scan};
use super::{Role, Search, Spelling, is_chosen};
use crate::edit::{Refusal, Symbol};
use crate::kind::FileKind;

impl Search<'_> {
    /// The file, if the symbol is a data table.
    pub(super) fn table_file(&self) -> Option<&str> {
        if let Symbol::File(file) = &self.symbol {
            Some(file.as_str()).filter(|file| FileKind::of(file) == FileKind::Table)
        } else {
            None
        }
    }

    /// The name of the type that the symbol is or gives its name to, and how that follows from a new name.
    pub(super) fn type_name(&self) -> Option<(Text, Spelling)> {
        match &self.symbol {
            Symbol::Type(name) => Some((name.as_str().into(), Spelling::Bare)),
            _ => self
                .table_file()
                .map(|file| (TableFile::row_name(file), Spelling::MadeBy(TableFile::row_name))),
        }
    }

    /// The name of the record that the symbol is a field of. A column is a field of its table's rows.
    pub(super) fn record_name(&self) -> Option<Text> {
        match &self.symbol {
            Symbol::RecordField(record, _) => Some(record.as_str().into()),
            Symbol::Column(file, _) => Some(TableFile::row_name(file)),
            _ => None,
        }
    }

    /// Where the symbol is in a type as it is written, or in a declaration of several.
    pub(super) fn in_types(&self, text: &str) -> Vec<(Range<usize>, Spelling)> {
        let Some((name, _)) = self.type_name() else { return Vec::new() };
        let is_type = |&at: &usize| {
            let (before, after) = (text[..at].trim_end(), &text[at + name.len()..]);
            (before.is_empty() || before.ends_with([':', '<', ',', '>']))
                && !after.starts_with(|c: char| c.is_alphanumeric() || "_(:".contains(c))
        };
        let starts = text.match_indices(name.as_str()).map(|(at, _)| at).filter(is_type);
        starts.filter_map(|at| Some((at..at + name.len(), self.type_name()?.1))).collect()
    }

    /// Whether a text, where a `ty` is wanted, is the choice that is sought.
    pub(super) fn is_choice(&self, text: &str, ty: &Type) -> bool {
        matches!((&self.symbol, ty), (Symbol::Choice(of, name), Type::Enum(choices))
            if *choices.name == **of && is_chosen(text, &choices.variants, name))
    }

    /// Why a new name cannot be given to a type or a choice.
    pub(super) fn why_not_in_data(&self, new: &str) -> Option<String> {
        match &self.symbol {
            Symbol::Type(_) if new.starts_with(|first: char| first.is_ascii_lowercase()) => {
                Some("The name of a type starts with a capital letter.".to_owned())
            }
            Symbol::Type(_) => {
                self.environment().parse_type(new).ok().map(|_| format!("There is already a type `{new}`."))
            }
            Symbol::Choice(of, old) => {
                let Ok(Type::Enum(choices)) = self.environment().parse_type(of) else { return None };
                let is_alike =
                    |other: &&Text| ***other != **old && other.to_lowercase() == new.to_lowercase();
                choices.variants.iter().find(is_alike).map(|other| format!("`{of}` already has `{other}`."))
            }
            _ => None,
        }
    }

    /// Refuses a new file for a data table, if graphs could not name that.
    pub(super) fn check_table_name(&self, new: &str) -> Result<(), Refusal> {
        let row = TableFile::row_name(new);
        match self.table_file() {
            Some(_) if !is_name(&Interface::name_of(new)) => Err(Refusal(
                "Graphs need a name of letters, digits and `_` that starts with a letter.".to_owned(),
            )),
            Some(old) if TableFile::row_name(old) != row && self.environment().parse_type(&row).is_ok() => {
                Err(Refusal(format!("Its rows would be of the type `{row}`, and the game already has one.")))
            }
            _ => Ok(()),
        }
    }
}

impl Scan<'_> {
    fn wired(&self, id: NodeId, pin: &str) -> Option<NodeId> {
        if let Source::Wire(from, _) = self.graph[id].input(pin)?.source { Some(from) } else { None }
    }

    /// Whether a node is the end of `tables.NAME`, for the table in a file.
    fn is_table(&self, id: NodeId, file: &str) -> bool {
        matches!(&self.graph[id].kind, Kind::Field(name) if **name == *Interface::name_of(file))
            && self.owner(id, MAX_PATH) == Reached::Name("tables")
    }

    /// The type on an input.
    fn type_on(&self, id: NodeId, pin: &str) -> Option<&Type> {
        let Source::Wire(from, output) = &self.graph[id].input(pin)?.source else { return None };
        let environment = self.search.environment();
        let declared = || match &self.graph[*from].kind {
            Kind::Event { name, .. } => {
                environment.event(name)?.1.outputs.iter().find(|(pin, _)| **pin == **output).map(|(_, ty)| ty)
            }
            kind => {
                let pins = match kind {
                    Kind::Function { name, .. } => {
                        &self
                            .survey
                            .functions
                            .iter()
                            .find(|it| *it.declaration.name == **name)?
                            .declaration
                            .inputs
                    }
                    _ => &self.declaration(*from)?.outputs,
                };
                if let PinType::Is(ty) = &pins.iter().find(|pin| *pin.name == **output)?.ty {
                    Some(ty)
                } else {
                    None
                }
            }
        };
        self.survey.results.get(from).filter(|_| output == pin::RESULT).or_else(declared)
    }

    pub(super) fn data(&self, id: NodeId) -> Vec<Hit> {
        let (search, node) = (self.search, &self.graph[id]);
        let (name, start) = (search.symbol.name(), node.span.start);
        let at =
            |start: usize, length: usize, spelling| vec![(start..start + length, spelling, Role::Refers)];
        let is_record = |found: &str| search.record_name().is_some_and(|record| record == found);
        match &node.kind {
            Kind::Variable { ty: Some(_), .. } | Kind::Local(Some(_)) | Kind::Function { .. } => {
                let ends: &[char] =
                    if node.kind.starts_flow() { &['{'] } else { &['=', '\n', ';', '}', '#'] };
                let head = self.text[start..].split(ends).next().unwrap_or_default();
                let found = search.in_types(head).into_iter().filter(|(span, _)| span.start > 0);
                found.flat_map(|(span, spelling)| at(start + span.start, span.len(), spelling)).collect()
            }
            Kind::Call(found)
                if let Some((ty, spelling)) = search.type_name().filter(|(ty, _)| **ty == **found) =>
            {
                at(start, ty.len(), spelling)
            }
            Kind::Call(found)
                if is_record(found)
                    && let Some(input) = node.input(name).filter(|it| {
                        self.text[it.span.start..]
                            .strip_prefix(name)
                            .is_some_and(|rest| rest.trim_start().starts_with(':'))
                    }) =>
            {
                at(input.span.start, name.len(), Spelling::Bare)
            }
            Kind::Field(found)
                if found == name
                    && self.type_on(id, pin::OF).is_some_and(|ty| is_record(&ty.to_string())) =>
            {
                at(start, name.len(), Spelling::Bare)
            }
            Kind::Field(found) if search.table_file().is_some_and(|file| self.is_table(id, file)) => {
                at(start, found.len(), Spelling::MadeBy(Interface::name_of))
            }
            _ => Vec::new(),
        }
    }

    /// Whether a text on a pin is the row that is sought, as in `tables.weapons["sword"]`.
    pub(super) fn names_the_row(&self, id: NodeId, text: &str) -> bool {
        matches!(&self.search.symbol, Symbol::Row(file, name)
            if name == text && self.wired(id, pin::LIST).is_some_and(|list| self.is_table(list, file)))
    }
}
