//! Mentions in TOML files: the settings, levels, prefabs, data tables and scenarios.

use std::ops::Range;

use wirework_ecs::{Text, Type};
use wirework_graph::{choose, parse};
use wirework_sim::{Choice, Parameter};

use super::entities::Paths;
use super::tree::Item;
use super::{Mention, Role, Search, Spelling, is_chosen};
use crate::edit::{Place, Symbol};
use crate::kind::FileKind;

impl Search<'_> {
    /// Gives whether the file could be parsed.
    pub(super) fn table(&mut self, file: &str, text: &str) -> bool {
        // A large level is slow to check, and the game has done that already.
        let is_sound = self.draft.blueprints().any(|read| *read.file == *file && read.blueprint.is_some());
        let Some(root) = is_sound.then(|| Item::of_sound(text)).or_else(|| Item::parse(text)) else {
            return false;
        };
        let mut scan = Scan {
            search: self,
            file,
            graphs: self.draft.graphs.iter().map(|graph| graph.file.clone()).collect(),
            paths: Paths::to(&self.symbol, self.draft, file),
            entity: Vec::new(),
            found: Vec::new(),
            obstacles: Vec::new(),
        };
        match FileKind::of(file) {
            FileKind::Settings => scan.settings(&root),
            FileKind::Table => scan.data_table(&root),
            FileKind::ModelSettings => {
                scan.value(root.get("clips_from"), &Type::list(Type::Asset("model".into())))
            }
            FileKind::Material => scan.component("Material", &root),
            FileKind::Sound => scan.value(root.get("file"), &Type::Asset("sound_file".into())),
            FileKind::Language => scan.language(&root),
            FileKind::Scenario => scan.scenario(&root),
            _ => scan.blueprint(&root),
        }
        let Scan { found, obstacles, .. } = scan;
        self.found.extend(found);
        self.obstacles.extend(obstacles);
        true
    }
}

struct Scan<'a> {
    search: &'a Search<'a>,
    file: &'a str,
    graphs: Vec<Text>,
    paths: Paths,
    /// The keys of the entity that is being read, if one is.
    entity: Vec<&'a str>,
    found: Vec<Mention>,
    obstacles: Vec<String>,
}

impl<'a> Scan<'a> {
    fn settings(&mut self, root: &Item) {
        let [variables, constants, events, components, enums, records] =
            ["variables", "constants", "events", "components", "enums", "records"].map(|key| root.get(key));
        let declared = match &self.search.symbol {
            Symbol::GameVariable(name) => vec![variables.get(name), constants.get(name)],
            Symbol::Event(name) => vec![events.get(name)],
            Symbol::Layer(name) => {
                let (layers, listed) = (root.get("layers"), Type::list(Type::Asset("layer".into())));
                layers.entries.values().for_each(|others| self.value(others, &listed));
                vec![layers.get(name)]
            }
            Symbol::Component(name) => vec![components.get(name)],
            Symbol::Field(component, name) => vec![components.get(component).get(name)],
            Symbol::Type(name) => vec![enums.get(name), records.get(name)],
            Symbol::RecordField(record, name) => vec![records.get(record).get(name)],
            Symbol::Choice(of, name) => {
                let choices = enums.get(of).each().iter().filter(|item| item.as_str() == Some(name));
                choices.for_each(|item| self.whole(item, Role::Declares));
                Vec::new()
            }
            _ => Vec::new(),
        };
        declared.into_iter().for_each(|item| self.key(item, Role::Declares));
        for table in components.entries.values().chain(records.entries.values()).chain([variables, constants])
        {
            self.declarations(table);
        }
        events.entries.values().flat_map(|event| event.entries.values()).for_each(|ty| self.written_type(ty));
        root.get("levels").each().iter().chain([root.get("start")]).for_each(|item| self.level(item));
        self.attachments(root);
    }

    fn declarations(&mut self, table: &Item) {
        for declaration in table.entries.values() {
            let written = declaration.get("type");
            declaration.each().iter().for_each(|plain| self.value(plain, &Type::Text));
            self.written_type(written);
            if let Some(Ok(ty)) = written.as_str().map(|ty| self.search.environment().parse_type(ty)) {
                self.value(declaration.get("value"), &ty);
            }
        }
    }

    fn written_type(&mut self, item: &Item) {
        let found = self.search.in_types(item.as_str().unwrap_or_default());
        if !found.is_empty() {
            self.parts(item, found, Role::Refers);
        }
    }

    fn data_table(&mut self, root: &Item) {
        let [columns, rows] = ["columns", "rows"].map(|key| root.get(key));
        match &self.search.symbol {
            Symbol::Column(file, name) if file == self.file => self.key(columns.get(name), Role::Declares),
            Symbol::Row(file, name) if file == self.file => self.key(rows.get(name), Role::Declares),
            _ => {}
        }
        self.declarations(columns);
        match self.search.project.table(self.file) {
            Some(table) if table.has_names => {
                rows.entries.values().for_each(|row| self.value(row, &table.row))
            }
            Some(table) => rows.each().iter().for_each(|row| self.value(row, &table.row)),
            None => {}
        }
    }

    /// A text that is an expression of a type after its first `skipped` bytes.
    fn expression(&mut self, item: &Item, skipped: usize, ty: &Type) {
        let Some(text) = item
            .as_str()
            .map(|text| &text[skipped..])
            .filter(|text| self.search.is_spelt_in(text) || text.contains('\\'))
        else {
            return;
        };
        match self.search.expression(self.file, text, ty) {
            Some(hits) if let Some(&(.., role)) = hits.first() => {
                let moved = hits
                    .into_iter()
                    .map(|(span, spelling, _)| (span.start + skipped..span.end + skipped, spelling));
                self.parts(item, moved.collect(), role);
            }
            None if self.search.is_spelt_in(text) => self.obstacles.push(self.file.to_owned()),
            _ => {}
        }
    }

    fn scenario(&mut self, root: &Item) {
        self.level(root.get("level"));
        let language = root.get("language").as_str().and_then(|code| self.search.draft.names.language(code));
        if language
            .and_then(|it| it.file.as_ref())
            .is_some_and(|it| self.search.symbol == Symbol::File(it.to_string()))
        {
            self.whole(root.get("language"), Role::Refers);
        }
        for step in root.get("steps").each() {
            step.get("expect").each().iter().for_each(|item| self.expression(item, 0, &Type::Bool));
            step.get("choices").each().iter().for_each(|item| self.choice(item));
            if let Symbol::Action(action) = &self.search.symbol {
                self.key(step.get("actions").get(action), Role::Refers);
            }
        }
    }

    /// What a scenario does on a screen, such as `press start#0`.
    fn choice(&mut self, item: &Item) {
        if let (Symbol::Entity(home, name), Some(text)) = (&self.search.symbol, item.as_str())
            && let Ok(Choice::Use(named, _)) = text.parse()
            && *named.name == **name
            && let Some(role) = self.search.role_of_find(self.file, home, name)
        {
            let end = text.strip_suffix(&format!("#{}", named.nth)).unwrap_or(text).len();
            let start = text[..end].strip_suffix(name).map(str::len);
            start.inspect(|&start| self.parts(item, vec![(start..end, Spelling::Bare)], role));
        }
    }

    /// An original that names an action changes with it, or its translation would be lost.
    fn language(&mut self, root: &Item) {
        self.value(root.get("font"), &Type::Asset("font".into()));
        for (original, translation) in &root.get("texts").entries {
            let names_it = !self.search.prompts_in(original).is_empty();
            for key in translation.keys.iter().filter(|_| names_it) {
                self.note(
                    key.clone(),
                    Spelling::Within(original.clone(), self.prompts(original)),
                    Role::Refers,
                );
            }
            self.value(translation, &Type::Text);
        }
    }

    fn prompts(&self, text: &str) -> Vec<(Range<usize>, Spelling)> {
        self.search.prompts_in(text).into_iter().map(|span| (span, Spelling::Bare)).collect()
    }

    fn blueprint(&mut self, root: &'a Item) {
        self.attachments(root);
        for (key, entity) in &root.get("entities").entries {
            self.entity(key, entity);
        }
    }

    fn entity(&mut self, key: &'a str, entity: &'a Item) {
        self.entity.push(key);
        match &self.search.symbol {
            Symbol::Entity(home, name) if self.entity.len() == 1 && home == self.file && name == key => {
                self.key(entity, Role::Declares)
            }
            _ if self.entity.len() > 1 && self.paths.ends_in_it(&self.entity) => {
                self.key(entity, Role::Refers)
            }
            _ => {}
        }
        self.attachments(entity);
        for (key, item) in &entity.entries {
            match key.as_str() {
                "parent" => self.value(item, &Type::Entity),
                "prefab" => self.value(item, &Type::Asset("prefab".into())),
                "groups" => self.groups(item),
                "without" => item.each().iter().for_each(|item| self.left_out(item)),
                "children" => item.entries.iter().for_each(|(key, child)| self.entity(key, child)),
                component => self.component(component, item),
            }
        }
        self.entity.pop();
    }

    /// An entity's own groups are taken to the letter.
    fn groups(&mut self, list: &Item) {
        let Symbol::Group(group) = &self.search.symbol else { return };
        for item in list.each().iter().filter(|item| item.as_str() == Some(group)) {
            self.whole(item, Role::Declares);
        }
    }

    fn left_out(&mut self, item: &Item) {
        let is_it = match &self.search.symbol {
            Symbol::Component(name) => item.as_str() == Some(name),
            Symbol::File(file) => self.graph_named(item).is_some_and(|index| *self.graphs[index] == **file),
            _ => false,
        };
        if is_it {
            self.whole(item, Role::Refers);
        }
    }

    fn component(&mut self, name: &str, table: &Item) {
        match &self.search.symbol {
            Symbol::Component(component) if component == name => self.key(table, Role::Refers),
            Symbol::Field(component, field) if component == name => self.key(table.get(field), Role::Refers),
            Symbol::Group(_) if name == "Groups" => return self.groups(table.get("names")),
            Symbol::Row(file, row) if name == "Widget" => {
                let tables = self.search.environment().assets("table");
                if table.get("table").as_str().is_some_and(|typed| is_chosen(typed, tables, file)) {
                    let items = table.get("items").each().iter().filter(|item| item.as_str() == Some(row));
                    items.for_each(|item| self.whole(item, Role::Refers));
                }
            }
            _ => {}
        }
        let registry = self.search.environment().registry();
        let fields = registry.find(name).map_or(&[][..], |id| &registry.info(id).fields);
        for (key, item) in &table.entries {
            match (item.is_formula(), fields.iter().find(|field| *field.name == **key)) {
                (true, field) => self.expression(item, 1, field.map_or(&Type::Text, |field| &field.ty)),
                (false, Some(field)) => self.value(item, &field.ty),
                (false, None) => {}
            }
        }
    }

    fn attachments(&mut self, owner: &Item) {
        for attachment in owner.get("graphs").each() {
            let path = attachment.entries.get("use").unwrap_or(attachment);
            let Some(graph) = self.graph_named(path).map(|index| &self.search.draft.graphs[index]) else {
                continue;
            };
            match &self.search.symbol {
                Symbol::File(file) if **file == *graph.file => self.whole(path, Role::Refers),
                Symbol::GraphVariable(file, name) if **file == *graph.file && name != "use" => {
                    self.key(attachment.get(name), Role::Refers)
                }
                _ => {}
            }
            for (key, given) in attachment.entries.iter().filter(|(key, _)| *key != "use") {
                match graph.parameters.iter().find(|parameter| *parameter.name == **key) {
                    Some(Parameter { within: Some(level), .. })
                        if let Some(level) = attachment.get(&graph.parameters[*level].name).as_str() =>
                    {
                        let role = given.as_str().and_then(|text| self.search.role_of_arrival(level, text));
                        role.into_iter().for_each(|role| self.whole(given, role));
                    }
                    Some(parameter) => self.value(given, &parameter.ty),
                    None => self.untyped(given, &graph.file),
                }
            }
        }
    }

    /// A value for a parameter that its graph does not show, perhaps because that cannot be parsed.
    fn untyped(&mut self, given: &Item, graph: &str) {
        let project = self.search.project;
        if given.each().iter().filter_map(Item::as_str).any(|text| self.search.is_spelt_in(text))
            && project.text(graph).is_none_or(|text| parse(text, project.catalog(graph)).is_err())
        {
            self.obstacles.push(graph.to_owned());
        }
    }

    fn graph_named(&self, path: &Item) -> Option<usize> {
        choose(path.as_str()?, &self.graphs)
    }

    fn level(&mut self, item: &Item) {
        let level = item.as_str().and_then(|typed| self.search.level_named(typed));
        if level.is_some_and(|level| self.search.symbol == Symbol::File(level.to_owned())) {
            self.whole(item, Role::Refers);
        }
    }

    fn value(&mut self, item: &Item, ty: &Type) {
        match (ty, item.as_str()) {
            (Type::List(ty), _) => item.each().iter().for_each(|item| self.value(item, ty)),
            (Type::Record(record), _) => {
                if self.search.record_name().as_ref() == Some(&record.name) {
                    self.key(item.get(self.search.symbol.name()), Role::Refers);
                }
                record.fields.iter().for_each(|(name, ty)| self.value(item.get(name), ty));
            }
            (Type::Map(types), _) => {
                for (key, entry) in &item.entries {
                    let is_path = types[0] == Type::Entity && self.paths.part_of(key) == Some(0..key.len());
                    if let Some(role) = is_path
                        .then_some(Role::Refers)
                        .or_else(|| self.search.role_of_asset(self.file, key, &types[0]))
                    {
                        entry.keys.iter().for_each(|span| {
                            self.note(span.clone(), Spelling::Key.for_type(&types[0]), role)
                        });
                    }
                    self.value(entry, &types[1]);
                }
            }
            (Type::Entity, Some(path)) if let Some(part) = self.paths.part_of(path) => {
                self.parts(item, vec![(part, Spelling::Bare)], Role::Refers)
            }
            (Type::Text, Some(text)) if !self.search.prompts_in(text).is_empty() => {
                self.parts(item, self.prompts(text), Role::Refers)
            }
            (_, Some(text)) if let Some(role) = self.search.role_of_asset(self.file, text, ty) => {
                self.parts(item, vec![(0..text.len(), Spelling::Bare.for_type(ty))], role)
            }
            _ => {}
        }
    }

    fn key(&mut self, item: &Item, role: Role) {
        item.keys.iter().for_each(|span| self.note(span.clone(), Spelling::Key, role));
    }

    fn whole(&mut self, item: &Item, role: Role) {
        self.parts(item, vec![(0..item.as_str().map_or(0, str::len), Spelling::Bare)], role);
    }

    fn parts(&mut self, item: &Item, parts: Vec<(Range<usize>, Spelling)>, role: Role) {
        if let Some((text, span)) = item.text.clone() {
            self.note(span, Spelling::Within(text, parts), role);
        }
    }

    fn note(&mut self, span: Range<usize>, spelling: Spelling, role: Role) {
        let place = match self.entity.is_empty() {
            true => Place::File(self.file.to_owned()),
            false => Place::Entities(self.file.to_owned(), vec![self.entity.join("/")]),
        };
        self.found.push(Mention { place, span, spelling, role });
    }
}
