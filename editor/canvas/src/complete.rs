//! Suggests how a formula that is being typed might go on.

use wirework_ecs::Type;
use wirework_graph::PinType;
use wirework_graph::model::NodeId;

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
        let mut whole = self.choices(wanted.as_ref());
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
                own.map(|event| Suggestion { text: event.name.to_string(), ty: None, is_partial: false })
                    .collect()
            }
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
            let pin = call.and_then(|name| self.words.catalog.find(name)?.inputs.first());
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
        for declaration in self
            .words
            .catalog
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

    fn result_of(&self, call: &str) -> Option<Type> {
        if let [wirework_graph::Pin { ty: PinType::Is(ty), .. }] = &self.words.catalog.find(call)?.outputs[..]
        {
            Some(ty.clone())
        } else {
            None
        }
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
                let call = &before[before.trim_end_matches(is_word).len()..];
                let outputs = self.words.catalog.find(call).into_iter().flat_map(|found| &found.outputs);
                let outputs = outputs.filter_map(|pin| {
                    if let PinType::Is(ty) = &pin.ty { Some(value(&pin.name, ty)) } else { None }
                });
                self.result_of(call).map_or_else(|| outputs.collect(), |ty| self.parts_of(&ty))
            }
            (Some(first), _) => self.inside(&self.first_words(at), first),
            (None, _) => Vec::new(),
        };
        for part in parts {
            next = self.inside(&next, part);
        }
        next
    }

    fn inside(&self, candidates: &[Suggestion], name: &str) -> Vec<Suggestion> {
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
                    .collect();
            }
            Type::Vec2 => "xy",
            Type::Vec3 => "xyz",
            Type::Color => "rgba",
            _ => "",
        };
        parts.chars().map(|part| value(part, &Type::Float)).collect()
    }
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
