//! What `game.toml` declares: the game's name, variables, constants, events, components and types. A data table's columns
//! are declared in the same way.

mod layers;
mod retyping;
mod table;

use wirework_ecs::{Entity, Text, Type, Value};
use wirework_graph::Environment;
use wirework_sim::{About, Behaviour, MAX_PLAYERS, Part};

use self::retyping::converted;
pub use self::table::Table;
use crate::languages::check_code;
use crate::scene::{Writer, table_of};
use crate::staged::Staged;
use crate::toml_text::{TomlText, join, quoted, tidied, written, written_field};
use crate::typed::Walk;
use crate::{Edit, Place, Project, Refusal};

/// The order of the keys at the top of `game.toml`.
const ORDER: [&str; 10] =
    ["format", "name", "version", "icon", "fullscreen", "language", "players", "start", "levels", "graphs"];

/// Which of those come after `key`.
pub(crate) fn after(key: &str) -> impl Fn(&str) -> bool {
    move |other| ORDER.iter().skip_while(|known| **known != key).any(|later| *later == other)
}

/// One of the things that a [`Table`] declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// Its name.
    pub name: Text,
    /// Its type.
    pub ty: Type,
    /// What it starts as. An event's output and an enum's choice have none.
    pub value: Option<Value>,
}

/// A declaration in its shortest form: the value alone, where that shows its type.
fn declaration(table: &Table, ty: &Type, value: &Value, environment: &Environment) -> String {
    let (text, name) = (written(value, ty, &|_| String::new()), quoted(&ty.to_string()));
    match ty {
        _ if matches!(table, Table::Event(_)) => name,
        Type::Float if !text.contains(['.', 'e']) => format!("{text}.0"),
        Type::Bool | Type::Int | Type::Float | Type::Text | Type::Vec2 | Type::Vec3 => text,
        _ if *value == environment.default_of(ty) => format!("{{ type = {name} }}"),
        _ => format!("{{ type = {name}, value = {text} }}"),
    }
}

impl Project {
    fn environment(&self) -> &Environment {
        self.loaded().draft.names.environment()
    }

    /// The events that the game declares, its components, its enums and its records.
    pub fn tables(&self) -> Vec<Table> {
        let environment = self.environment();
        let events =
            environment.events().iter().filter(|event| event.sendable && !Behaviour::has_event(event));
        let events = events.map(|event| Table::Event(event.name.to_string()));
        let components = environment.registry().iter().skip(self.engine().components.iter().len());
        let types = environment.types().filter_map(|ty| match &ty {
            _ if self.loaded().draft.tables.iter().any(|table| table.row == ty) => None,
            Type::Enum(_) => Some(Table::Enum(ty.to_string())),
            Type::Record(_) => Some(Table::Record(ty.to_string())),
            _ => None,
        });
        events
            .chain(components.map(|(_, info)| Table::Component(info.name.to_string())))
            .chain(types)
            .collect()
    }

    /// The type that a table declares, if it is an enum, a record or a data table's columns.
    pub fn type_of(&self, table: &Table) -> Option<Type> {
        match table {
            Table::Enum(name) | Table::Record(name) => self.environment().parse_type(name).ok(),
            Table::Columns(file) => self.table(file).map(|table| table.row.clone()),
            _ => None,
        }
    }

    /// What a table declares, in file order.
    pub fn declarations(&self, table: &Table) -> Vec<Declaration> {
        let environment = self.environment();
        let declared = |name: &str, ty: &Type, value: Option<&Value>| Declaration {
            name: name.into(),
            ty: ty.clone(),
            value: value.cloned(),
        };
        match (table, self.type_of(table)) {
            (Table::Variables | Table::Constants, _) => (environment.globals().iter())
                .filter(|global| global.constant == (*table == Table::Constants))
                .filter_map(|global| {
                    Some(declared(global.path.strip_prefix("game.")?, &global.ty, Some(&global.first)))
                })
                .collect(),
            (Table::Event(name), _) => (environment.events().iter().filter(|event| *event.name == **name))
                .flat_map(|event| event.outputs.iter().map(|(name, ty)| declared(name, ty, None)))
                .collect(),
            (Table::Component(name), _) => (environment.registry().find(name).into_iter())
                .flat_map(|id| &environment.registry().info(id).fields)
                .map(|field| declared(&field.name, &field.ty, Some(&field.default)))
                .collect(),
            (_, Some(ref ty @ Type::Enum(ref choices))) => {
                choices.variants.iter().map(|name| declared(name, ty, None)).collect()
            }
            (_, Some(ref ty @ Type::Record(ref record)))
                if let Value::Record(values) = environment.default_of(ty) =>
            {
                let fields = record.fields.iter().zip(values.iter());
                fields.map(|((name, ty), value)| declared(name, ty, Some(value))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn declaration(&self, table: &Table, name: &str) -> Result<Declaration, Refusal> {
        let found = self.declarations(table).into_iter().find(|declared| *declared.name == *name);
        found.ok_or_else(|| Refusal(format!("There is no {} `{name}`.", table.noun())))
    }

    fn file_of<'a>(&'a self, table: &'a Table) -> &'a str {
        if let Table::Columns(file) = table { file } else { self.settings_name() }
    }

    /// The files after a change of the one that has a table.
    fn changed(
        &self,
        table: &Table,
        change: impl FnOnce(&mut TomlText<'_>) -> Result<(), Refusal>,
    ) -> Result<Staged, Refusal> {
        let mut files = Staged::of(self);
        files.change(self.file_of(table), |toml, _| change(toml))?;
        Ok(files)
    }

    fn edit_of(&self, table: &Table, files: Staged, label: String) -> Result<Edit, Refusal> {
        Ok(files.into_edit(label, Place::File(self.file_of(table).to_owned())))
    }

    /// Sets the game's name.
    pub fn set_game_name(&self, name: &str) -> Result<Edit, Refusal> {
        if name.trim().is_empty() {
            return Err(Refusal("The game needs a name.".to_owned()));
        }
        self.set_about("Name the game", "name", Some(quoted(name.trim())))
    }

    /// Sets the version that a shipped game has. An empty one is the default.
    pub fn set_game_version(&self, version: &str) -> Result<Edit, Refusal> {
        self.set_about(
            "Set the game's version",
            "version",
            Some(version.trim()).filter(|it| !it.is_empty()).map(quoted),
        )
    }

    /// Names the picture that is the game's icon. With none, it has a tile with its first letter.
    pub fn set_game_icon(&self, path: &str) -> Result<Edit, Refusal> {
        self.set_about(
            "Set the game's icon",
            "icon",
            Some(path.trim()).filter(|it| !it.is_empty()).map(quoted),
        )
    }

    /// Sets whether the game starts by filling the screen.
    pub fn set_game_fullscreen(&self, is_on: bool) -> Result<Edit, Refusal> {
        self.set_about("Set how the game opens", "fullscreen", is_on.then(|| "true".to_owned()))
    }

    /// Sets the language that the game's own texts are written in, by its code.
    pub fn set_game_language(&self, code: &str) -> Result<Edit, Refusal> {
        let code = check_code(code)?;
        let written = (*About::default().language != *code).then(|| quoted(code));
        self.set_about("Set the game's language", "language", written)
    }

    /// Sets how many can play at once.
    pub fn set_game_players(&self, count: u8) -> Result<Edit, Refusal> {
        if !(1..=MAX_PLAYERS).contains(&count) {
            return Err(Refusal(format!("A game is for 1 to {MAX_PLAYERS} players.")));
        }
        self.set_about("Set the number of players", "players", (count > 1).then(|| count.to_string()))
    }

    /// Sets a key at the top of `game.toml` to a value as it is written, or removes it.
    fn set_about(&self, label: &str, key: &str, written: Option<String>) -> Result<Edit, Refusal> {
        let mut files = Staged::of(self);
        files.change(self.settings_name(), |toml, _| {
            match &written {
                Some(written) => toml.set_before(&[key], written, &after(key)),
                None => toml.remove(&[key]),
            }
            Ok(())
        })?;
        Ok(files.into_edit(label, Place::File(self.settings_name().to_owned())))
    }

    /// Declares an event with no outputs, or a component or a record with no fields.
    pub fn add_table(&self, table: &Table) -> Result<Edit, Refusal> {
        let path = table.path();
        let files = self.changed(table, |toml| {
            unused(toml, &path)?;
            toml.open(&path);
            Ok(())
        })?;
        self.edit_of(table, files.checked(&Staged::of(self))?, format!("Add {table}"))
    }

    /// Declares an enum. Its `choices` have commas between them.
    pub fn add_enum(&self, name: &str, choices: &str) -> Result<Edit, Refusal> {
        let table = &Table::Enum(name.trim().to_owned());
        let mut choices = choices.split(',').map(str::trim).filter(|choice| !choice.is_empty()).peekable();
        choices.peek().ok_or_else(|| Refusal("Give it at least one choice.".to_owned()))?;
        let files = self.changed(table, |toml| {
            unused(toml, &table.path())?;
            toml.open(&table.path()[..1]);
            choices.for_each(|choice| toml.push(&table.path(), choice, "", &|_| false));
            Ok(())
        })?;
        self.edit_of(table, files.checked(&Staged::of(self))?, format!("Add {table}"))
    }

    /// Removes an event; a component, from every entity too; or a type that nothing is declared with. A graph that uses
    /// it gets an error.
    pub fn remove_table(&self, table: &Table) -> Result<Edit, Refusal> {
        let mut files = self.changed(table, |toml| {
            toml.delete(&table.path());
            Ok(())
        })?;
        if let Table::Component(name) = table {
            each_entity(&mut files, name, |toml, files, table, _| {
                toml.remove(&join(table, &[name]));
                Writer::new(toml, files, &[]).leave_out(table, name, false);
            })?;
        } else if let Some(ty) = self.type_of(table) {
            files = files.checked(&Staged::of(self)).map_err(|_| in_use(&ty.to_string()))?;
        }
        self.edit_of(table, files, format!("Remove {table}"))
    }

    /// Adds a name to a table. An enum's choice needs no type.
    pub fn declare(&self, table: &Table, name: &str, ty: &Type) -> Result<Edit, Refusal> {
        let (name, environment) = (name.trim(), self.environment());
        let files = self.changed(table, |toml| {
            let path = join(&table.path(), &[name]);
            if let Table::Enum(_) = table {
                toml.push(&table.path(), name, "", &|_| false);
            } else {
                unused(toml, &path)?;
                toml.open(&table.path());
                toml.set(&path, &declaration(table, ty, &environment.default_of(ty), environment));
            }
            Ok(())
        })?;
        self.edit_of(table, files.checked(&Staged::of(self))?, table.label("Add", name))
    }

    /// Sets a constant, what a variable starts as, or the default of a field or a column.
    pub fn set_declared(&self, table: &Table, name: &str, value: &Value) -> Result<Edit, Refusal> {
        let (Declaration { ty, value: old, .. }, environment) =
            (self.declaration(table, name)?, self.environment());
        let value = tidied(value, old.as_ref().unwrap_or(value), &ty, None)?;
        let files = self.changed(table, |toml| {
            let path = join(&table.path(), &[name]);
            match toml.has(&join(&path, &["type"])) {
                _ if old.as_ref() == Some(&value) => {}
                true if value == environment.default_of(&ty) => toml.remove(&join(&path, &["value"])),
                true => toml.set(&join(&path, &["value"]), &written(&value, &ty, &|_| String::new())),
                false => toml.set(&path, &declaration(table, &ty, &value, environment)),
            }
            Ok(())
        })?;
        self.edit_of(table, files, table.label("Set", name))
    }

    /// Gives a declaration another type, and keeps what can be kept of its value, and of each entity's, record's or row's.
    pub fn retype(&self, table: &Table, name: &str, ty: &Type) -> Result<Edit, Refusal> {
        let (old, environment) = (self.declaration(table, name)?, self.environment());
        let label = table.label("Change the type of", name);
        if old.ty == *ty {
            return self.edit_of(table, Staged::of(self), label);
        }
        let convert = |value: &Value| converted(value, &old.ty, ty, environment);
        let value = old.value.as_ref().and_then(convert).unwrap_or_else(|| environment.default_of(ty));
        let mut files = self.changed(table, |toml| {
            toml.set(&join(&table.path(), &[name]), &declaration(table, ty, &value, environment));
            Ok(())
        })?;
        if let Table::Component(component) = table {
            let field = self.declarations(table).iter().take_while(|field| *field.name != *name).count();
            let id = environment.registry().find(component);
            each_entity(&mut files, component, |toml, _, table, (part, parts)| {
                let path = join(table, &[component, name]);
                match id.and_then(|id| convert(&part.components.get(&id)?[field])) {
                    _ if id.is_some_and(|id| part.formulas.contains_key(&(id, field))) => {}
                    Some(value) if toml.has(&path) => {
                        let name_of = |entity: Entity| parts[entity.index() as usize].path.to_string();
                        toml.set(&path, &written_field(&value, ty, &name_of));
                    }
                    _ => toml.remove(&path),
                }
            })?;
        } else if let Some(record) = self.type_of(table) {
            let visit = |toml: &mut TomlText<'_>, path: &[&str], _: &Type| {
                let path = join(path, &[name]);
                let read =
                    toml.get(&path).and_then(|text| self.loaded().draft.names.read_value(&text, &old.ty));
                match read.as_ref().and_then(convert) {
                    Some(value) => toml.set(&path, &written(&value, ty, &|_| String::new())),
                    None => toml.remove(&path),
                }
            };
            Walk { wanted: &record, visit: &visit }.everywhere(&mut files, self.settings_name())?;
            files = files.checked(&Staged::of(self))?;
        }
        self.edit_of(table, files, label)
    }

    /// Removes a name from a table, and a field or a column from all that have it. A choice must be out of use.
    pub fn undeclare(&self, table: &Table, name: &str) -> Result<Edit, Refusal> {
        let mut files = self.changed(table, |toml| {
            let key = match (table, toml.texts(&table.path())) {
                (Table::Enum(_), choices) if choices.len() == 1 => {
                    return Err(Refusal("An enum needs at least one choice.".to_owned()));
                }
                (Table::Enum(_), choices) => {
                    choices.iter().take_while(|other| *other != name).count().to_string()
                }
                _ => name.to_owned(),
            };
            toml.delete(&join(&table.path(), &[&key]));
            Ok(())
        })?;
        match (table, self.type_of(table)) {
            (Table::Component(component), _) => each_entity(&mut files, component, |toml, _, table, _| {
                toml.remove(&join(table, &[component, name]))
            })?,
            (Table::Enum(_), _) => files = files.checked(&Staged::of(self)).map_err(|_| in_use(name))?,
            (_, Some(record)) => {
                let visit =
                    |toml: &mut TomlText<'_>, path: &[&str], _: &Type| toml.remove(&join(path, &[name]));
                Walk { wanted: &record, visit: &visit }.everywhere(&mut files, self.settings_name())?;
            }
            _ => {}
        }
        self.edit_of(table, files, table.label("Remove", name))
    }
}

fn in_use(name: &str) -> Refusal {
    Refusal(format!("`{name}` is still in use. Find uses shows where."))
}

fn unused(toml: &TomlText<'_>, path: &[&str]) -> Result<(), Refusal> {
    match path[path.len() - 1] {
        "" => Err(Refusal("Give it a name.".to_owned())),
        name if toml.has(path) => Err(Refusal(format!("The name `{name}` is taken."))),
        _ => Ok(()),
    }
}

/// Calls `change` with each entity's table, in the levels and prefabs that mention a component.
fn each_entity(
    files: &mut Staged,
    component: &str,
    change: impl Fn(&mut TomlText<'_>, &Staged, &[&str], (&Part, &[Part])),
) -> Result<(), Refusal> {
    let draft = files.draft.clone();
    for (file, blueprint) in
        draft.blueprints().filter_map(|found| Some((&found.file, found.blueprint.as_ref()?)))
    {
        files.change(file, |toml, files| {
            for part in &blueprint.parts {
                let table = table_of(&part.keys);
                if [component, "without"].iter().any(|key| toml.has(&join(&table, &[key]))) {
                    change(toml, files, &table, (part, &blueprint.parts));
                    (3..=table.len()).rev().for_each(|length| toml.remove_if_empty(&table[..length]));
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
