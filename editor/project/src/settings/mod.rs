//! What `game.toml` declares: the game's name, variables, events and components.

mod retyping;

use wirework_ecs::{Text, Type, Value};
use wirework_sim::Part;

use self::retyping::converted;
use crate::scene::{Writer, table_of};
use crate::staged::Staged;
use crate::toml_text::{TomlText, join, quoted, tidied, written};
use crate::{Edit, Place, Project, Refusal};

/// The order of the keys at the top of `game.toml`.
const ORDER: [&str; 5] = ["format", "name", "start", "levels", "graphs"];

/// Which of those come after `key`.
pub(crate) fn after(key: &str) -> impl Fn(&str) -> bool {
    move |other| ORDER.iter().skip_while(|known| **known != key).any(|later| *later == other)
}

/// A table of `game.toml` that declares names with types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Table {
    /// The game's variables.
    Variables,
    /// The outputs of this event.
    Event(String),
    /// The fields of this component.
    Component(String),
}

/// A variable, an event's output or a component's field.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// Its name.
    pub name: Text,
    /// Its type.
    pub ty: Type,
    /// What it starts as. An event's output has none.
    pub value: Option<Value>,
}

impl Table {
    fn path(&self) -> Vec<&str> {
        match self {
            Table::Variables => vec!["variables"],
            Table::Event(name) => vec!["events", name],
            Table::Component(name) => vec!["components", name],
        }
    }

    /// What it declares, in a sentence.
    pub fn noun(&self) -> &'static str {
        match self {
            Table::Variables => "variable",
            Table::Event(_) => "output",
            Table::Component(_) => "field",
        }
    }

    fn label(&self, verb: &str, name: &str) -> String {
        format!("{verb} {} {name}", self.noun())
    }
}

/// A declaration in its shortest form: the value alone, where that shows its type.
fn declaration(table: &Table, ty: &Type, value: &Value) -> String {
    let (text, name) = (written(value, ty, &|_| String::new()), quoted(&ty.to_string()));
    match ty {
        _ if matches!(table, Table::Event(_)) => name,
        Type::Float if !text.contains(['.', 'e']) => format!("{text}.0"),
        Type::Bool | Type::Int | Type::Float | Type::Text | Type::Vec2 | Type::Vec3 => text,
        _ if *value == ty.default_value() => format!("{{ type = {name} }}"),
        _ => format!("{{ type = {name}, value = {text} }}"),
    }
}

impl Project {
    /// The events that the game declares, and then its components, each in file order.
    pub fn tables(&self) -> Vec<Table> {
        let environment = self.loaded().draft.names.environment();
        let events = environment.events().iter().filter(|event| event.sendable);
        let components = environment.registry().iter().skip(self.engine().components.iter().len());
        let events = events.map(|event| Table::Event(event.name.to_string()));
        events.chain(components.map(|(_, info)| Table::Component(info.name.to_string()))).collect()
    }

    /// What a table declares, in file order.
    pub fn declarations(&self, table: &Table) -> Vec<Declaration> {
        let environment = self.loaded().draft.names.environment();
        let declared = |name: &str, ty: &Type, value: Option<&Value>| Declaration {
            name: name.into(),
            ty: ty.clone(),
            value: value.cloned(),
        };
        match table {
            Table::Variables => (environment.globals().iter())
                .filter_map(|global| {
                    Some(declared(global.path.strip_prefix("game.")?, &global.ty, Some(&global.first)))
                })
                .collect(),
            Table::Event(name) => (environment.events().iter().filter(|event| *event.name == **name))
                .flat_map(|event| event.outputs.iter().map(|(name, ty)| declared(name, ty, None)))
                .collect(),
            Table::Component(name) => (environment.registry().find(name).into_iter())
                .flat_map(|id| &environment.registry().info(id).fields)
                .map(|field| declared(&field.name, &field.ty, Some(&field.default)))
                .collect(),
        }
    }

    fn declaration(&self, table: &Table, name: &str) -> Result<Declaration, Refusal> {
        let found = self.declarations(table).into_iter().find(|declared| *declared.name == *name);
        found.ok_or_else(|| Refusal(format!("There is no {} `{name}`.", table.noun())))
    }

    fn settings(
        &self,
        change: impl FnOnce(&mut TomlText<'_>) -> Result<(), Refusal>,
    ) -> Result<Staged, Refusal> {
        let mut files = Staged::of(self);
        files.change(self.settings_name(), |toml, _| change(toml))?;
        Ok(files)
    }

    fn settings_edit(&self, files: Staged, label: String) -> Result<Edit, Refusal> {
        Ok(files.into_edit(label, Place::File(self.settings_name().to_owned())))
    }

    /// Sets the game's name.
    pub fn set_game_name(&self, name: &str) -> Result<Edit, Refusal> {
        if name.trim().is_empty() {
            return Err(Refusal("The game needs a name.".to_owned()));
        }
        let files = self.settings(|toml| {
            toml.set_before(&["name"], &quoted(name.trim()), &after("name"));
            Ok(())
        })?;
        self.settings_edit(files, "Name the game".to_owned())
    }

    /// Declares an event with no outputs, or a component with no fields.
    pub fn add_table(&self, table: &Table) -> Result<Edit, Refusal> {
        let path = table.path();
        let files = self.settings(|toml| {
            unused(toml, &path)?;
            toml.open(&path);
            Ok(())
        })?;
        let label = format!("Add {} {}", path[0].trim_end_matches('s'), path[path.len() - 1]);
        self.settings_edit(files.checked(&Staged::of(self))?, label)
    }

    /// Removes an event, or a component from the game and from every entity. A graph that uses it gets an error.
    pub fn remove_table(&self, table: &Table) -> Result<Edit, Refusal> {
        let path = table.path();
        let mut files = self.settings(|toml| {
            toml.delete(&path);
            Ok(())
        })?;
        if let Table::Component(name) = table {
            each_entity(&mut files, name, |toml, files, table, _| {
                toml.remove(&join(table, &[name]));
                Writer::new(toml, files, &[]).leave_out(table, name, false);
            })?;
        }
        self.settings_edit(
            files,
            format!("Remove {} {}", path[0].trim_end_matches('s'), path[path.len() - 1]),
        )
    }

    /// Adds a variable, an output or a field.
    pub fn declare(&self, table: &Table, name: &str, ty: &Type) -> Result<Edit, Refusal> {
        let name = name.trim();
        let files = self.settings(|toml| {
            let path = join(&table.path(), &[name]);
            unused(toml, &path)?;
            toml.open(&table.path());
            toml.set(&path, &declaration(table, ty, &ty.default_value()));
            Ok(())
        })?;
        self.settings_edit(files.checked(&Staged::of(self))?, table.label("Add", name))
    }

    /// Sets what a variable starts as, or a field's default.
    pub fn set_declared(&self, table: &Table, name: &str, value: &Value) -> Result<Edit, Refusal> {
        let Declaration { ty, value: old, .. } = self.declaration(table, name)?;
        let value = tidied(value, old.as_ref().unwrap_or(value), &ty, None)?;
        let files = self.settings(|toml| {
            let path = join(&table.path(), &[name]);
            match toml.has(&join(&path, &["type"])) {
                _ if old.as_ref() == Some(&value) => {}
                true if value == ty.default_value() => toml.remove(&join(&path, &["value"])),
                true => toml.set(&join(&path, &["value"]), &written(&value, &ty, &|_| String::new())),
                false => toml.set(&path, &declaration(table, &ty, &value)),
            }
            Ok(())
        })?;
        self.settings_edit(files, table.label("Set", name))
    }

    /// Gives a declaration another type, and keeps what can be kept of its value, and of each entity's.
    pub fn retype(&self, table: &Table, name: &str, ty: &Type) -> Result<Edit, Refusal> {
        let old = self.declaration(table, name)?;
        let environment = self.loaded().draft.names.environment();
        let convert = |value: &Value| converted(value, &old.ty, ty, environment);
        let value = old.value.as_ref().and_then(convert).unwrap_or_else(|| ty.default_value());
        let mut files = self.settings(|toml| {
            if old.ty != *ty {
                toml.set(&join(&table.path(), &[name]), &declaration(table, ty, &value));
            }
            Ok(())
        })?;
        if let (Table::Component(component), true) = (table, old.ty != *ty) {
            let field = self.declarations(table).iter().take_while(|field| *field.name != *name).count();
            let id = environment.registry().find(component);
            each_entity(&mut files, component, |toml, _, table, (part, parts)| {
                let path = join(table, &[component, name]);
                match id.and_then(|id| convert(&part.components.get(&id)?[field])) {
                    Some(value) if toml.has(&path) => {
                        toml.set(
                            &path,
                            &written(&value, ty, &|entity| parts[entity.index() as usize].path.to_string()),
                        );
                    }
                    _ => toml.remove(&path),
                }
            })?;
        }
        self.settings_edit(files, table.label("Change the type of", name))
    }

    /// Removes a variable, an output, or a field from its component and from every entity.
    pub fn undeclare(&self, table: &Table, name: &str) -> Result<Edit, Refusal> {
        let mut files = self.settings(|toml| {
            toml.delete(&join(&table.path(), &[name]));
            Ok(())
        })?;
        if let Table::Component(component) = table {
            each_entity(&mut files, component, |toml, _, table, _| {
                toml.remove(&join(table, &[component, name]))
            })?;
        }
        self.settings_edit(files, table.label("Remove", name))
    }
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
