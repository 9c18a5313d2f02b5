//! Writes the difference between two states of an entity into its file.

use std::collections::BTreeSet;

use wirework_ecs::{ComponentId, ComponentInfo, Entity, Text, Type, Value};
use wirework_graph::choose;
use wirework_sim::{Attachment, Groups, Name, Part};

use super::graphs::{Attached, given};
use super::index_of;
use super::overrides::belongs_to_copy;
use crate::staged::Staged;
use crate::toml_text::{TomlText, join, quoted, same, strings, written, written_field, written_formula};

/// The order of an entity's keys. Other components go where `Body` is, after it.
const ORDER: [&str; 12] = [
    "prefab",
    "parent",
    "without",
    "Transform",
    "Shape",
    "Model",
    "Material",
    "Collider",
    "Body",
    "groups",
    "graphs",
    "children",
];
/// Keys that are given one number when all three are alike.
const UNIFORM: [&str; 2] = ["sphere", "scale"];

/// An old value that no field can have, so that the new one is written whatever it is.
pub(super) const UNKNOWN: Value = Value::Enum(u32::MAX);

/// Which of an entity's keys come after `key`.
pub(crate) fn after(key: &str) -> impl Fn(&str) -> bool {
    let rank = |key: &str| ORDER.iter().position(|known| *known == key).map_or(17, |place| place * 2);
    move |other| rank(other) > rank(key)
}

/// The path of the table that describes the part with these keys.
pub(crate) fn table_of<S: AsRef<str>>(keys: &[S]) -> Vec<&str> {
    let tables = ["entities"].into_iter().chain(std::iter::repeat("children"));
    tables.zip(keys).flat_map(|(table, key)| [table, key.as_ref()]).collect()
}

pub(crate) struct Writer<'w, 't> {
    toml: &'w mut TomlText<'t>,
    files: &'w Staged,
    /// What the entities in values refer to.
    parts: &'w [Part],
}

impl<'w, 't> Writer<'w, 't> {
    pub(crate) fn new(toml: &'w mut TomlText<'t>, files: &'w Staged, parts: &'w [Part]) -> Self {
        Writer { toml, files, parts }
    }

    fn text(&self, value: &Value, ty: &Type) -> String {
        written(value, ty, &|entity| self.name(entity))
    }

    fn name(&self, entity: Entity) -> String {
        self.parts[index_of(entity)].path.to_string()
    }

    /// Writes what differs between `old` and `new`. A value that `base`, from its prefab, has anyway is left out.
    pub(crate) fn entity(&mut self, old: &Part, new: &Part, base: Option<&Part>) {
        if (old.parent, &old.components, &old.formulas, &old.graphs)
            == (new.parent, &new.components, &new.formulas, &new.graphs)
        {
            return;
        }
        let (table, registry) = (table_of(&new.keys), self.files.registry());
        self.toml.open(&table);
        match (new.parent, join(&table, &["parent"])) {
            _ if old.parent == new.parent || new.keys.len() > 1 => {}
            (Some(parent), path) => {
                self.toml.set_before(&path, &quoted(&self.parts[parent].path), &after("parent"))
            }
            (None, path) => self.toml.remove(&path),
        }
        let ids: BTreeSet<ComponentId> =
            old.components.keys().chain(new.components.keys()).copied().collect();
        for id in ids.into_iter().filter(|&id| Some(id) != registry.id::<Name>()) {
            let [was, is] = [old, new].map(|part| part.components.get(&id).map(Vec::as_slice));
            let inherited = base.and_then(|base| base.components.get(&id)).map(Vec::as_slice);
            match is {
                _ if was == is && formulas(old, id).eq(formulas(new, id)) => {}
                _ if Some(id) == registry.id::<Groups>() => self.groups(&table, is, inherited),
                None if id != ComponentId::TRANSFORM => {
                    self.toml.remove(&join(&table, &[&registry.info(id).name]));
                    self.leave_out(&table, &registry.info(id).name, inherited.is_some());
                }
                _ => self.component(old, new, base, id),
            }
        }
        self.graphs(&table, &old.graphs, &new.graphs, base.map_or(&[], |base| &base.graphs));
        for length in (3..=table.len()).rev() {
            self.toml.remove_if_empty(&table[..length]);
        }
    }

    /// Where a table's `without` names a component or a graph.
    fn left_out(&self, table: &[&str], name: &str) -> Option<usize> {
        let names = self.toml.texts(&join(table, &["without"]));
        names.iter().position(|listed| choose(listed, &[name.into()]).is_some())
    }

    pub(crate) fn leave_out(&mut self, table: &[&str], name: &str, wanted: bool) {
        let path = join(table, &["without"]);
        match (self.left_out(table, name), wanted) {
            (None, true) => self.toml.push(&path, name, "", &after("without")),
            (Some(index), false) => {
                self.toml.listify(&path);
                self.toml.remove(&join(&path, &[&index.to_string()]));
                self.toml.remove_if_empty(&path);
            }
            _ => {}
        }
    }

    fn groups(&mut self, table: &[&str], new: Option<&[Value]>, inherited: Option<&[Value]>) {
        let ty = Type::list(Type::Text);
        let [new, inherited] =
            [new, inherited].map(|values| values.map_or(ty.default_value(), |all| all[0].clone()));
        self.toml.remove(&join(table, &["Groups"]));
        self.leave_out(table, "Groups", false);
        match join(table, &["groups"]) {
            path if new == inherited => self.toml.remove(&path),
            path => self.toml.set_before(&path, &self.text(&new, &ty), &after("groups")),
        }
    }

    fn component(&mut self, before: &Part, part: &Part, base: Option<&Part>, id: ComponentId) {
        let [old, inherited] = [Some(before), base].map(|part| part?.components.get(&id).map(Vec::as_slice));
        let (table, info) = (table_of(&part.keys), self.files.registry().info(id));
        let defaults: Vec<Value> = info.defaults();
        let (path, new) = (join(&table, &[&info.name]), part.components.get(&id).unwrap_or(&defaults));
        if old.is_none() {
            self.leave_out(&table, &info.name, false);
        }
        let inherited = inherited.filter(|_| self.left_out(&table, &info.name).is_none());
        let old = old.or((id == ComponentId::TRANSFORM).then_some(&defaults));
        if !self.toml.has(&path) {
            self.toml.set_before(&path, "{}", &after(&info.name));
        }
        let differs = |other: Option<&Part>, values: &[Value], field: usize| match [Some(part), other]
            .map(|part| part?.formulas.get(&(id, field)))
        {
            [None, None] => !same(&new[field], &values[field]),
            [own, others] => own != others,
        };
        // A Material that has another file than its prefab's takes nothing from that prefab.
        let shared = new.first().and_then(|file| self.files.shared_material(id, file));
        let old = old.filter(|old| shared.is_none() || old[0] == new[0]);
        let shared = shared.filter(|_| inherited.unwrap_or(&defaults)[0] != new[0]);
        let needs = |field: usize| {
            if let Some(shared) = &shared {
                return field == 0 || differs(None, shared, field);
            }
            let is_plain = !part.formulas.contains_key(&(id, field));
            let keeps = is_plain && belongs_to_copy(part, id, field) && !same(&new[field], &defaults[field]);
            keeps || differs(inherited.and(base), inherited.unwrap_or(&defaults), field)
        };
        let mut changed: Vec<usize> =
            (0..new.len()).filter(|&field| old.is_none_or(|old| differs(Some(before), old, field))).collect();
        for (field, choice, variants) in shorthands(info) {
            if !changed.contains(&field) && !changed.contains(&choice) {
                continue;
            }
            let keys = self.toml.keys(&path);
            let short = variants.iter().find(|variant| keys.iter().any(|key| key == *variant));
            let is_spelt_out =
                [field, choice].iter().any(|&at| keys.iter().any(|key| **key == *info.fields[at].name));
            let shortens = match inherited {
                _ if part.formulas.contains_key(&(id, choice)) => false,
                None => short.is_some() || !is_spelt_out,
                Some(_) => needs(field) && (short.is_some() || (needs(choice) && !is_spelt_out)),
            };
            changed.retain(|&other| other != field && other != choice);
            if let (true, &Value::Enum(chosen)) = (shortens, &new[choice]) {
                let key = variants[chosen as usize];
                short.inspect(|&&short| self.toml.rename(&join(&path, &[short]), key));
                self.toml.remove(&join(&path, &[&info.fields[choice].name]));
                self.field(&path, key, part, (id, field), &new[field]);
            } else {
                short.inspect(|&&short| self.toml.remove(&join(&path, &[short])));
                changed.extend([choice, field]);
            }
        }
        for field in changed {
            match info.fields[field].name.as_str() {
                key if needs(field) => self.field(&path, key, part, (id, field), &new[field]),
                key => self.toml.remove(&join(&path, &[key])),
            }
        }
        if inherited.is_some() || id == ComponentId::TRANSFORM {
            self.toml.remove_if_empty(&path);
        }
    }

    fn field(
        &mut self,
        component: &[&str],
        key: &str,
        part: &Part,
        (id, field): (ComponentId, usize),
        value: &Value,
    ) {
        let info = self.files.registry().info(id);
        let text = match value {
            _ if let Some(formula) = part.formulas.get(&(id, field)) => written_formula(formula),
            Value::Vec3(size) if UNIFORM.contains(&key) && size.min_element() == size.max_element() => {
                self.text(&Value::Float(size.x), &Type::Float)
            }
            _ => written_field(value, &info.fields[field].ty, &|entity| self.name(entity)),
        };
        let is_later = |other: &str| info.fields[field + 1..].iter().any(|later| *later.name == *other);
        self.toml.set_before(&join(component, &[key]), &text, &is_later);
    }

    /// Writes what differs between two lists of graphs, of which `inherited` are there without being written.
    pub(crate) fn graphs(
        &mut self,
        table: &[&str],
        old: &[Attachment],
        new: &[Attachment],
        inherited: &[Attachment],
    ) {
        if old == new {
            return;
        }
        let (path, draft) = (join(table, &["graphs"]), &self.files.draft);
        self.toml.listify(&path);
        let mut unmatched: Vec<(Attached, &Attachment)> = Attached::all(old).collect();
        let mut kept = Vec::new();
        for (which, graph) in Attached::all(new) {
            // Of two uses of one graph, the one that is as it was is the one that stays.
            let alike = unmatched.iter().position(|(_, old)| new_is_shorter(old, graph, new, &unmatched));
            let found = alike.or_else(|| unmatched.iter().position(|(old, _)| old.graph == which.graph));
            kept.push((found.map(|index| unmatched.remove(index).1), which, graph));
        }
        for (which, _) in unmatched.into_iter().rev() {
            if let Some(item) = self.item(&path, which) {
                self.toml.remove(&join(&path, &[&item]));
            }
            self.leave_out(table, &draft.graphs[which.graph].file, which.find(inherited).is_some());
        }
        for (was, which, graph) in kept.into_iter().filter(|(was, _, graph)| *was != Some(*graph)) {
            let file = &draft.graphs[which.graph];
            if was.is_none() {
                self.leave_out(table, &file.file, false);
            }
            let base = which.find(inherited).filter(|_| self.left_out(table, &file.file).is_none());
            if self.item(&path, which).is_none() {
                self.toml.push(&path, &file.file, "use", &after("graphs"));
            }
            let Some(index) = self.item(&path, which) else { continue };
            let item = join(&path, &[&index]);
            let bare = self.toml.get(&item).filter(|text| !text.starts_with('{'));
            bare.inspect(|name| self.toml.set(&item, &format!("{{ use = {name} }}")));
            for parameter in &file.parameters {
                let (value, key) = (given(graph, parameter.index), join(&item, &[&parameter.name]));
                match value {
                    _ if was.is_some_and(|was| given(was, parameter.index) == value) => {}
                    Some(value) if base.and_then(|base| given(base, parameter.index)) != Some(value) => {
                        self.toml.set(&key, &self.text(value, &parameter.ty));
                    }
                    _ => self.toml.remove(&key),
                }
            }
            match self.toml.get(&join(&item, &["use"])) {
                _ if self.toml.keys(&item).len() > 1 => {}
                _ if base.is_some() => self.toml.remove(&item),
                Some(name) if self.toml.is_inline(&item) => self.toml.set(&item, &name),
                _ => {}
            }
        }
        self.toml.remove_if_empty(&path);
    }

    /// The index at which a list of graphs has a use of one.
    fn item(&self, list: &[&str], which: Attached) -> Option<String> {
        let mut items = self.toml.keys(list).into_iter();
        let is_use =
            |item: &String| graph_of(self.toml, self.files, &join(list, &[item])) == Some(which.graph);
        items.by_ref().filter(is_use).nth(which.nth)
    }
}

/// A part's formulas for the fields of one component.
pub(super) fn formulas(part: &Part, id: ComponentId) -> impl Iterator<Item = ((ComponentId, usize), Text)> {
    part.formulas.range((id, 0)..(id, usize::MAX)).map(|(&field, formula)| (field, formula.clone()))
}

/// Whether `old` is just `graph`, in a list that has lost a use of that graph.
fn new_is_shorter(
    old: &Attachment,
    graph: &Attachment,
    new: &[Attachment],
    was: &[(Attached, &Attachment)],
) -> bool {
    let uses = |attachment: &&Attachment| attachment.program == graph.program;
    old == graph && new.iter().filter(uses).count() < was.iter().map(|(_, old)| *old).filter(uses).count()
}

/// The graph that an item of a list of graphs names.
pub(crate) fn graph_of(toml: &TomlText<'_>, files: &Staged, item: &[&str]) -> Option<usize> {
    let (_, name) = strings(&toml.get(&join(item, &["use"])).or_else(|| toml.get(item))?).next()?;
    choose(&name, &files.draft.graphs.iter().map(|graph| graph.file.clone()).collect::<Vec<_>>())
}

/// Each field that a choice's name can stand for, as in `box = [1, 2, 3]`, with that choice's field and names.
fn shorthands(info: &ComponentInfo) -> impl Iterator<Item = (usize, usize, Vec<&str>)> {
    info.fields.iter().enumerate().filter_map(|(field, keyed)| {
        let choice = info.fields.iter().position(|other| Some(&other.name) == keyed.keyed_by.as_ref())?;
        let Type::Enum(choices) = &info.fields[choice].ty else { return None };
        Some((field, choice, choices.variants.iter().map(|variant| variant.as_str()).collect()))
    })
}
