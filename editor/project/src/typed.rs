//! Going through the values in a game's TOML by their types, to change those of one type wherever they are.

use wirework_ecs::Type;

use crate::Refusal;
use crate::scene::{graph_of, table_of};
use crate::staged::Staged;
use crate::toml_text::{TomlText, join, strings};

/// Is given the path of a value, or of a map whose keys are what is wanted, and its type.
type Visit<'a> = &'a dyn Fn(&mut TomlText<'_>, &[&str], &Type);

pub(crate) struct Walk<'a> {
    pub wanted: &'a Type,
    pub visit: Visit<'a>,
}

impl Walk<'_> {
    /// Visits the values in the settings, tables, levels and prefabs.
    pub(crate) fn everywhere(&self, files: &mut Staged, settings: &str) -> Result<(), Refusal> {
        let draft = files.draft.clone();
        files.change(settings, |toml, files| {
            self.declarations(toml, files, &["variables"]);
            self.declarations(toml, files, &["constants"]);
            for among in ["records", "components"] {
                toml.keys(&[among]).iter().for_each(|name| self.declarations(toml, files, &[among, name]));
            }
            self.graphs(toml, files, &[]);
            Ok(())
        })?;
        for table in draft.tables.iter().filter(|table| self.is_within(&table.row)) {
            files.change(&table.file, |toml, files| {
                self.declarations(toml, files, &["columns"]);
                toml.keys(&["rows"]).iter().for_each(|row| self.value(toml, &["rows", row], &table.row));
                Ok(())
            })?;
        }
        for (file, blueprint) in draft.blueprints().filter_map(|it| Some((&it.file, it.blueprint.as_ref()?)))
        {
            files.change(file, |toml, files| {
                self.graphs(toml, files, &[]);
                for part in blueprint.parts.iter().filter(|part| part.keys.len() == 1) {
                    self.entity(toml, files, &table_of(&part.keys));
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Visits those of one entity's table, and of the children's in it.
    pub(crate) fn entity(&self, toml: &mut TomlText<'_>, files: &Staged, table: &[&str]) {
        for key in &toml.keys(table) {
            let path = join(table, &[key]);
            match (key.as_str(), files.registry().find(key)) {
                ("parent", _) => self.value(toml, &path, &Type::Entity),
                ("graphs", _) => self.graphs(toml, files, table),
                ("children", _) => {
                    toml.keys(&path).iter().for_each(|child| self.entity(toml, files, &join(&path, &[child])))
                }
                (_, Some(id)) => {
                    for field in
                        files.registry().info(id).fields.iter().filter(|field| self.is_within(&field.ty))
                    {
                        let path = join(&path, &[&field.name]);
                        if !is_formula(toml, &path) {
                            self.value(toml, &path, &field.ty);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn graphs(&self, toml: &mut TomlText<'_>, files: &Staged, table: &[&str]) {
        let path = join(table, &["graphs"]);
        // One graph can stand in the place of a list.
        let keys = if toml.has(&join(&path, &["use"])) {
            vec![None]
        } else {
            toml.keys(&path).into_iter().map(Some).collect()
        };
        for key in &keys {
            let item = join(&path, key.as_deref().as_slice());
            let graph = graph_of(toml, files, &item).map(|graph| &files.draft.graphs[graph]);
            for parameter in graph.iter().flat_map(|graph| &graph.parameters) {
                self.value(toml, &join(&item, &[&parameter.name]), &parameter.ty);
            }
        }
    }

    fn declarations(&self, toml: &mut TomlText<'_>, files: &Staged, table: &[&str]) {
        for name in &toml.keys(table) {
            let written = toml.texts(&join(table, &[name, "type"])).pop().unwrap_or_default();
            if let Ok(ty) = files.draft.names.environment().parse_type(&written) {
                self.value(toml, &join(table, &[name, "value"]), &ty);
            }
        }
    }

    fn value(&self, toml: &mut TomlText<'_>, path: &[&str], ty: &Type) {
        if !self.is_within(ty) || !toml.has(path) {
            return;
        }
        let inner = |key: &str| match ty {
            Type::List(item) => Some(&**item),
            Type::Map(types) => Some(&types[1]),
            Type::Record(record) => record.fields.iter().find(|(name, _)| *name == key).map(|(_, ty)| ty),
            _ => None,
        };
        for key in &toml.keys(path) {
            inner(key).inspect(|ty| self.value(toml, &join(path, &[key]), ty));
        }
        if ty == self.wanted || matches!(ty, Type::Map(types) if types[0] == *self.wanted) {
            (self.visit)(toml, path, ty);
        }
    }

    fn is_within(&self, ty: &Type) -> bool {
        ty == self.wanted
            || match ty {
                Type::List(item) => self.is_within(item),
                Type::Map(types) => types.iter().any(|ty| self.is_within(ty)),
                Type::Record(record) => record.fields.iter().any(|(_, ty)| self.is_within(ty)),
                _ => false,
            }
    }
}

fn is_formula(toml: &TomlText<'_>, field: &[&str]) -> bool {
    let value = toml.get(field).unwrap_or_default();
    strings(&value)
        .next()
        .is_some_and(|(place, text)| place.start == 0 && text.starts_with('=') && !text.starts_with("=="))
}
