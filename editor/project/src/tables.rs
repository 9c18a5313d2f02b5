//! Edits of the rows of a data table. Its columns are [declared](Project::declare) as a record's fields are.

use wirework_ecs::{Type, Value};
use wirework_sim::TableFile;

use crate::staged::Staged;
use crate::toml_text::{TomlText, join, same, tidied, written};
use crate::{Edit, FileKind, Place, Project, Refusal, short_name};

const ROWS: &str = "rows";

impl Project {
    /// Makes a table with no columns yet, whose rows will have names.
    pub fn new_table(&self, typed: &str) -> Result<Edit, Refusal> {
        let (made, mut files) =
            (self.new_file(FileKind::Table, typed, "[columns]\n\n[rows]\n")?, Staged::of(self));
        files.take(made.clone());
        files.checked(&Staged::of(self)).map(|_| made)
    }

    /// The table in a file, unless it cannot be read.
    pub fn table(&self, file: &str) -> Option<&TableFile> {
        self.loaded().draft.tables.iter().find(|table| *table.file == *file)
    }

    /// `change` is given the key of each row: its name, or its index.
    fn change_rows(
        &self,
        file: &str,
        verb: &str,
        change: impl FnOnce(&mut TomlText<'_>, &TableFile, &[String]) -> Result<(), Refusal>,
    ) -> Result<Edit, Refusal> {
        let table = self.table(file).ok_or_else(|| Refusal(format!("{file} cannot be read as a table.")))?;
        let mut files = Staged::of(self);
        files.change(file, |toml, _| {
            let keys = toml.keys(&[ROWS]);
            change(toml, table, &keys)
        })?;
        Ok(files.into_edit(format!("{verb} {}", short_name(file)), Place::File(file.to_owned())))
    }

    /// Sets a cell, which is named by the places of its row and its column.
    pub fn set_cell(&self, file: &str, row: usize, column: usize, value: &Value) -> Result<Edit, Refusal> {
        self.change_rows(file, "Set a cell of", |toml, table, keys| {
            let found = || {
                let (Type::Record(columns), Value::Record(defaults), Value::Record(cells)) =
                    (&table.row, &table.defaults, &table.rows.get(row)?.1)
                else {
                    return None;
                };
                Some((keys.get(row)?, columns.fields.get(column)?, &defaults[column], &cells[column]))
            };
            let (key, (name, ty), default, old) = found().ok_or_else(no_such_row)?;
            match (tidied(value, old, ty, None)?, [ROWS, key, name]) {
                (value, path) if same(&value, default) && !same(&value, old) => toml.remove(&path),
                (value, _) if same(&value, old) => {}
                (value, path) => {
                    let later = columns(table).skip(column + 1).collect::<Vec<_>>();
                    toml.set_before(&path, &written(&value, ty, &|_| String::new()), &|other| {
                        later.contains(&other)
                    });
                }
            }
            Ok(())
        })
    }

    /// Adds a last row: one of the columns' defaults, or a copy of another.
    pub fn add_row(&self, file: &str, like: Option<usize>) -> Result<Edit, Refusal> {
        self.change_rows(file, "Add a row to", |toml, table, keys| {
            let like = like.map(|row| keys.get(row).ok_or_else(no_such_row)).transpose()?;
            let key = if table.has_names {
                let stem = like.map_or("row", |name| crate::staged::stem(name));
                let names = (1 + usize::from(like.is_some())..).map(|number| format!("{stem}_{number}"));
                let name = names.into_iter().find(|name| !keys.contains(name)).unwrap_or_default();
                if keys.last().is_some_and(|last| !toml.is_inline(&[ROWS, last])) {
                    toml.open(&[ROWS, &name]);
                } else {
                    toml.open(&[ROWS]);
                    toml.set(&[ROWS, &name], "{}");
                }
                name
            } else {
                toml.push_table(&[ROWS], "{}")
            };
            like.inspect(|like| put_cells(toml, table, &key, &cells(toml, table, like)));
            Ok(())
        })
    }

    /// Deletes a row.
    pub fn delete_row(&self, file: &str, row: usize) -> Result<Edit, Refusal> {
        self.change_rows(file, "Delete a row of", |toml, table, keys| {
            toml.delete(&[ROWS, keys.get(row).ok_or_else(no_such_row)?]);
            if !table.has_names && !toml.has(&[ROWS]) {
                toml.set(&[ROWS], "[]");
            }
            Ok(())
        })
    }

    /// Exchanges the cells of two rows.
    pub fn swap_rows(&self, file: &str, rows: [usize; 2]) -> Result<Edit, Refusal> {
        self.change_rows(file, "Move a row of", |toml, table, keys| {
            let (a, b) = keys.get(rows[0]).zip(keys.get(rows[1])).ok_or_else(no_such_row)?;
            let (of_a, of_b) = (cells(toml, table, a), cells(toml, table, b));
            put_cells(toml, table, a, &of_b);
            put_cells(toml, table, b, &of_a);
            Ok(())
        })
    }

    /// Gives the rows names, which makes the table a map; or takes them away, which makes it a list.
    pub fn name_rows(&self, file: &str, has_names: bool) -> Result<Edit, Refusal> {
        let verb = if has_names { "Name the rows of" } else { "Number the rows of" };
        self.change_rows(file, verb, |toml, table, keys| {
            if table.has_names == has_names {
                return Ok(());
            }
            let rows: Vec<String> = keys.iter().filter_map(|key| toml.get(&[ROWS, key])).collect();
            toml.remove(&[ROWS]);
            if has_names {
                toml.open(&[ROWS])
            } else {
                toml.set(&[ROWS], "[]")
            }
            for (row, number) in rows.iter().zip(1..) {
                match has_names {
                    true => toml.set(&[ROWS, &format!("row_{number}")], row),
                    false => _ = toml.push_table(&[ROWS], row),
                }
            }
            Ok(())
        })
    }
}

fn no_such_row() -> Refusal {
    Refusal("The table no longer has that row or column.".to_owned())
}

fn columns(table: &TableFile) -> impl Iterator<Item = &str> {
    let fields = if let Type::Record(record) = &table.row { &record.fields[..] } else { &[] };
    fields.iter().map(|(name, _)| name.as_str())
}

/// What a row has written for each column.
fn cells(toml: &TomlText<'_>, table: &TableFile, row: &str) -> Vec<Option<String>> {
    columns(table).map(|column| toml.get(&[ROWS, row, column])).collect()
}

fn put_cells(toml: &mut TomlText<'_>, table: &TableFile, row: &str, cells: &[Option<String>]) {
    for (index, (column, cell)) in columns(table).zip(cells).enumerate() {
        let (path, is_later) = (join(&[ROWS, row], &[column]), |other: &str| {
            columns(table).skip(index + 1).any(|it| it == other)
        });
        match cell {
            Some(cell) => toml.set_before(&path, cell, &is_later),
            None => toml.remove(&path),
        }
    }
}
