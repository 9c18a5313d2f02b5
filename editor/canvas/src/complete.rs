//! Suggests how a formula that is being typed might go on.

use wirework_ecs::Type;
use wirework_graph::model::NodeId;
use wirework_graph::{Declaration, Function, PinType, VariableKind, is_name};

use crate::fuzzy::{score, words};
use crate::port::Slot;
use crate::sheet::Sheet;

const MOST: usize = 200;

/// What could take the place of the end of some text.
#[derive(Clone, Debug, Default)]
pub struct Completion {
    /// The byte at which the part to be replaced starts.
    pub from: usize,
    /// Best first.
    pub suggestions: Vec<Suggestion>,
}

/// One way to go on.
#[derive(Clone, Debug)]
pub struct Suggestion {
    /// What is written.
    pub text: String,
    /// Its type, if it is a value.
    pub ty: Option<Type>,
    /// Whether more has to follow it: it ends in a point or a bracket.
    pub is_partial: bool,
}

fn value(text: impl ToString, ty: &Type) -> Suggestion {
    Suggestion { text: text.to_string(), ty: Some(ty.clone()), is_partial: false }
}

fn word(text: &str) -> Suggestion {
    Suggestion { text: text.to_owned(), ty: None, is_partial: false }
}

fn partial(text: String, ty: Option<Type>) -> Suggestion {
    Suggestion { text, ty, is_partial: true }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl Sheet {
    /// Completes what has been typed on an input, up to the cursor. Before anything is, it lists what fits.
    pub fn complete_input(&self, slot: &Slot, typed: &str) -> Completion {
        let wanted = self.wanted(slot);
        if self.takes_words(slot) && !typed.starts_with('=') {
            let gap = typed.rfind('{').filter(|&open| !typed[open..].contains('}'));
            return gap
                .map(|open| shifted(self.complete(Some(slot.0), &typed[open + 1..]), open + 1))
                .unwrap_or_default();
        } else if typed.contains(['(', '"'])
            || typed.contains('.') && self.choices(wanted.as_ref()).is_empty()
        {
            return self.complete(Some(slot.0), typed);
        }
        let mut whole = self.choices_for(slot, wanted.as_ref());
        if !whole.is_empty() || typed.is_empty() {
            let fits = |found: &Suggestion| {
                found
                    .ty
                    .as_ref()
                    .zip(wanted.as_ref())
                    .is_some_and(|(ty, wanted)| !found.is_partial && wanted.admits(ty))
            };
            let globals = self
                .words
                .environment
                .globals()
                .iter()
                .filter(|global| global.path.contains('.'))
                .map(|global| value(&global.path, &global.ty));
            let named = self.first_words(Some(slot.0)).into_iter().chain(globals).filter(fits);
            let at = if matches!(wanted, Some(PinType::Is(Type::Entity) | PinType::Entities)) {
                0
            } else {
                whole.len()
            };
            whole.splice(at..at, named);
            if let found @ [_, ..] = &ranked(whole, typed)[..] {
                return Completion { from: 0, suggestions: found.to_vec() };
            }
        }
        self.complete(Some(slot.0), typed)
    }

    /// A `wait_for` hears more events than a `send` can send, and a pin that is changed takes only what can be set.
    fn choices_for(&self, slot: &Slot, wanted: Option<&PinType>) -> Vec<Suggestion> {
        if wanted == Some(&PinType::Event) && self.inputs(slot.0).len() == 1 {
            self.words.environment.events().iter().map(|event| word(&event.name)).collect()
        } else if self.is_changed(slot) && wanted.is_none() {
            let own = self.survey.variables.iter().filter(|it| it.kind != VariableKind::State);
            own.map(|it| value(&it.name, &it.ty)).chain([partial("self.".to_owned(), None)]).collect()
        } else {
            self.choices(wanted)
        }
    }

    /// The words that stand for a whole value on a pin.
    fn choices(&self, wanted: Option<&PinType>) -> Vec<Suggestion> {
        let environment = &self.words.environment;
        match wanted {
            Some(PinType::Is(ty @ Type::Enum(choices))) => {
                choices.variants.iter().map(|name| value(name, ty)).collect()
            }
            Some(PinType::Is(ty @ Type::Asset(kind))) => {
                environment.assets(kind).iter().map(|name| value(name, ty)).collect()
            }
            Some(PinType::Is(Type::Entity) | PinType::Entities) => {
                environment.assets("name").iter().map(|name| value(name, &Type::Entity)).collect()
            }
            Some(PinType::Event) => {
                let own = environment.events().iter().filter(|event| event.sendable);
                own.map(|event| word(&event.name)).collect()
            }
            Some(PinType::State) => self.graph.states().map(|(name, _)| word(name)).collect(),
            _ => Vec::new(),
        }
    }

    /// Completes a formula up to the cursor. The names in scope are those of the node `at`.
    pub fn complete(&self, at: Option<NodeId>, typed: &str) -> Completion {
        if typed.matches('"').count() % 2 == 1 && !typed[typed.rfind('"').unwrap_or(0)..].contains('{') {
            let open = typed.rfind('"').unwrap_or(0);
            let call = typed[..open]
                .strip_suffix('(')
                .map(|before| &before[before.trim_end_matches(is_word).len()..]);
            let pin = call.and_then(|name| self.declared(name)?.inputs.first());
            let names = ranked(self.choices(pin.map(|pin| &pin.ty)), &typed[open + 1..]).into_iter();
            return Completion {
                from: open + 1,
                suggestions: names.map(|name| Suggestion { text: name.text + "\"", ..name }).collect(),
            };
        }
        let from = typed.trim_end_matches(is_word).len();
        let (before, word) = typed.split_at(from);
        let candidates = match before.strip_suffix('.') {
            Some(path) => self.after_path(at, path),
            None if word.starts_with(|c: char| !c.is_ascii_digit()) => self.first_words(at),
            None => Vec::new(),
        };
        Completion { from, suggestions: ranked(candidates, word) }
    }

    fn first_words(&self, at: Option<NodeId>) -> Vec<Suggestion> {
        let (environment, scope) = (&self.words.environment, at.map(|at| self.scope(at)).unwrap_or_default());
        let mut found: Vec<Suggestion> = Vec::new();
        found.extend(scope.into_iter().map(|(text, (from, output))| Suggestion {
            text,
            ty: self.output_type(from, &output),
            is_partial: false,
        }));
        found.extend((!environment.has_actions()).then(|| value("self", &Type::Entity)));
        found.extend(self.survey.variables.iter().map(|variable| value(&variable.name, &variable.ty)));
        found.extend(environment.first_names().map(|name| match environment.global(name) {
            Some((_, global)) => value(name, &global.ty),
            None => partial(format!("{name}."), None),
        }));
        found.extend([value("true", &Type::Bool), value("false", &Type::Bool), value("none", &Type::Entity)]);
        found.extend(calls(&self.survey.functions, at));
        for ty in environment.types().filter(|ty| matches!(ty, Type::Record(_))) {
            found.push(partial(format!("{ty}("), Some(ty)));
        }
        found.extend(self.graph_names());
        for declaration in self
            .catalog()
            .declarations()
            .iter()
            .filter(|declaration| at.is_none() || !declaration.role.is_step())
        {
            if found.iter().all(|other| other.text.strip_suffix('(') != Some(&declaration.name)) {
                found.push(partial(format!("{}(", declaration.name), self.result_of(&declaration.name)));
            }
        }
        found
    }

    fn graph_names(&self) -> impl Iterator<Item = Suggestion> {
        let graphs = self.words.environment.graphs().iter().filter(|graph| is_name(&graph.name));
        let useful = graphs.filter(|graph| !graph.variables.is_empty() || !graph.functions.is_empty());
        useful.map(|graph| partial(format!("{}.", graph.name), None))
    }

    fn declared(&self, call: &str) -> Option<&Declaration> {
        self.function(call).map(|(_, function)| &function.declaration).or_else(|| self.catalog().find(call))
    }

    fn result_of(&self, call: &str) -> Option<Type> {
        sole_output(self.declared(call)?)
    }

    /// What can follow the point after a path such as `self.Transform`, or after a call.
    fn after_path(&self, at: Option<NodeId>, text: &str) -> Vec<Suggestion> {
        let start = text.trim_end_matches(|c| is_word(c) || c == '.').len();
        let mut parts = text[start..].split('.');
        let mut next = match (parts.next(), text[..start].ends_with(')')) {
            (Some(""), true) => {
                let mut depth = 0;
                let opens = |c: char| {
                    depth += i32::from(c == ')') - i32::from(c == '(');
                    depth == 0
                };
                let before = &text[..text[..start].rfind(opens).unwrap_or(0)];
                let path = &before[before.trim_end_matches(|c| is_word(c) || c == '.').len()..];
                let call = path.rmatch_indices('.').nth(1).map_or(path, |(point, _)| &path[point + 1..]);
                let outputs = self.declared(call).into_iter().flat_map(|found| &found.outputs);
                let outputs = outputs.filter_map(|pin| {
                    if let PinType::Is(ty) = &pin.ty { Some(value(&pin.name, ty)) } else { None }
                });
                self.result_of(call).map_or_else(|| outputs.collect(), |ty| self.parts_of(&ty))
            }
            (Some(first), _) => self.inside(&self.first_words(at), first, at),
            (None, _) => Vec::new(),
        };
        for part in parts {
            next = self.inside(&next, part, at);
        }
        next
    }

    fn inside(&self, candidates: &[Suggestion], name: &str, at: Option<NodeId>) -> Vec<Suggestion> {
        let environment = &self.words.environment;
        match candidates.iter().find(|found| found.text.trim_end_matches('.') == name) {
            Some(Suggestion { ty: Some(ty), .. }) => self.parts_of(ty),
            Some(_) if let Some(component) = environment.registry().find(name) => environment
                .registry()
                .info(component)
                .fields
                .iter()
                .map(|field| value(&field.name, &field.ty))
                .collect(),
            Some(_) if let Some(graph) = self.other_graph(name).filter(|_| !self.is_declared(name)) => graph
                .variables
                .iter()
                .map(|it| value(&it.name, &it.ty))
                .chain(calls(&graph.functions, at))
                .collect(),
            Some(_) => {
                let within = |global: &wirework_graph::Global| {
                    Some(value(global.path.strip_prefix(name)?.strip_prefix('.')?, &global.ty))
                };
                environment.globals().iter().filter_map(within).collect()
            }
            None => Vec::new(),
        }
    }

    fn parts_of(&self, ty: &Type) -> Vec<Suggestion> {
        let parts = match ty {
            Type::Entity => {
                return self
                    .words
                    .environment
                    .registry()
                    .iter()
                    .map(|(_, info)| partial(format!("{}.", info.name), None))
                    .chain(self.graph_names())
                    .collect();
            }
            Type::Record(record) => return record.fields.iter().map(|(name, ty)| value(name, ty)).collect(),
            Type::Vec2 => "xy",
            Type::Vec3 => "xyz",
            Type::Color => "rgba",
            _ => "",
        };
        parts.chars().map(|part| value(part, &Type::Float)).collect()
    }
}

fn sole_output(declaration: &Declaration) -> Option<Type> {
    if let [wirework_graph::Pin { ty: PinType::Is(ty), .. }] = &declaration.outputs[..] {
        Some(ty.clone())
    } else {
        None
    }
}

/// A formula, which is `at` some node, can call only the functions that change nothing.
fn calls(functions: &[Function], at: Option<NodeId>) -> impl Iterator<Item = Suggestion> {
    let usable =
        functions.iter().map(|it| &it.declaration).filter(move |it| at.is_none() || !it.role.is_step());
    usable.map(|it| partial(format!("{}(", it.name), sole_output(it)))
}

fn shifted(completion: Completion, by: usize) -> Completion {
    Completion { from: completion.from + by, ..completion }
}

fn ranked(mut candidates: Vec<Suggestion>, typed: &str) -> Vec<Suggestion> {
    let (whole, parts) = (typed.to_lowercase(), words(typed));
    if !typed.is_empty() {
        let rank = |found: &Suggestion| {
            let (text, its_words) = (found.text.to_lowercase(), words(&found.text));
            let by_words = parts.iter().map(|part| score(part, &its_words)).min().unwrap_or(0);
            if text == whole {
                300
            } else if text.starts_with(&whole) {
                200
            } else {
                by_words
            }
        };
        candidates.retain(|found| rank(found) > 0);
        candidates.sort_by_cached_key(|found| std::cmp::Reverse(rank(found)));
    }
    candidates.truncate(MOST);
    candidates
}
