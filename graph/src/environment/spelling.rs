//! What the words that users type mean in a game, and what to suggest when they mean nothing.

use wirework_ecs::{Text, Type, Value};

use super::{Environment, KEY_TYPES};
use crate::diagnostic::{is_among, nearest, suggest};
use crate::model::Manner;

impl Environment {
    /// The help for an event's name that is not here.
    pub(crate) fn suggest_event(&self, typed: &str) -> String {
        let (first, second) = typed.split_once(' ').unwrap_or((typed, ""));
        let names = || self.events.iter().map(|event| event.name.as_str());
        let subjects = names().filter_map(|name| name.strip_prefix(first)?.strip_prefix(' '));
        let meant: Vec<&str> = names().filter(|name| is_among(first, self.event_synonyms(name))).collect();
        match (nearest(second, subjects), self.event_hints.iter().find(|(words, _)| is_among(first, words))) {
            _ if self.event(first).is_some() => suggest(second, Manner::words()),
            (Some(subject), _) if !second.is_empty() => format!("did you mean `{first} {subject}`?"),
            _ if !meant.is_empty() => format!("did you mean `{}`?", meant.join("`, or `")),
            (_, Some((_, help))) => (*help).to_owned(),
            _ if second.is_empty() && !self.has_actions() && nearest(typed, names()).is_none() => {
                format!("declare it in game.toml: `[events.{typed}]`")
            }
            _ => suggest(typed, names()),
        }
    }

    /// The help for a name that is not under a scope.
    pub(crate) fn suggest_within(&self, scope: &str, typed: &str) -> String {
        let inside =
            || self.globals.iter().filter_map(|global| global.path.strip_prefix(scope)?.strip_prefix('.'));
        match self.scopes.iter().find(|(name, help)| **name == *scope && !help.is_empty()) {
            Some((_, help)) if nearest(typed, inside()).is_none() => (*help).to_owned(),
            _ => suggest(typed, inside()),
        }
    }

    /// The type that is written `name`, or else a suggestion.
    pub fn parse_type(&self, name: &str) -> Result<Type, String> {
        if name.matches('<').count() > Self::MAX_NESTING {
            return Err(format!("lists and maps nest at most {} deep", Self::MAX_NESTING));
        }
        let name = name.trim();
        match name.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
            Some(("list", item)) => Ok(Type::list(self.parse_type(item)?)),
            Some(("map", both)) if let Some((key, item)) = both.split_once(',') => {
                let key = self.parse_type(key).ok().filter(Type::is_key).ok_or(KEY_TYPES)?;
                Ok(Type::map(key, self.parse_type(item)?))
            }
            _ => self.types().chain(self.choices()).find(|ty| ty.to_string() == name).ok_or_else(|| {
                suggest(
                    name,
                    self.types()
                        .map(|ty| ty.to_string())
                        .chain(["list<int>", "map<text, int>"].map(String::from)),
                )
            }),
        }
    }

    /// Lets graphs name an enum of the host's that no component has.
    pub fn add_choices(&mut self, choices: Type) {
        self.choices.push(choices);
    }

    /// Those, and the enums of components' fields. Their names are not reserved, so a game's own type of the same name comes first.
    fn choices(&self) -> impl Iterator<Item = Type> {
        let fields = self.registry().iter().flat_map(|(_, component)| &component.fields);
        fields.map(|field| &field.ty).filter(|ty| matches!(ty, Type::Enum(_))).chain(&self.choices).cloned()
    }

    /// Whether `text` is one of the choices, or known assets, of a type.
    pub(crate) fn names(&self, text: &str, ty: &Type) -> bool {
        matches!(ty, Type::Enum(_) | Type::Asset(_))
            && self.spell(text, ty).is_some_and(|spelt| spelt.is_ok())
    }

    /// The colour, choice or asset that `text` spells where a `ty` is wanted, or else a cause and a
    /// suggestion. `None` if text spells no such type. Letter case, and the way slashes lean, do not matter.
    pub fn spell(&self, text: &str, ty: &Type) -> Option<Result<Value, (String, String)>> {
        let place = |names: &[Text]| {
            choose(text, names).ok_or_else(|| {
                (
                    match spaced(&ty.to_string()).as_str() {
                        "name" => format!("there is no entity called `{text}`"),
                        kind => format!("there is no {kind} `{text}`"),
                    },
                    suggest(text, names.iter().map(Text::as_str)),
                )
            })
        };
        Some(match ty {
            Type::Text => Ok(Value::Text(text.into())),
            Type::Color => wirework_ecs::Color::from_hex(text.trim()).map(Value::Color).ok_or_else(|| {
                (
                    format!("`{text}` is not a colour"),
                    "write red, green and blue in hex: \"#ff8800\"".to_owned(),
                )
            }),
            Type::Enum(choices) => place(&choices.variants).map(|index| Value::Enum(index as u32)),
            Type::Asset(kind) => match self.assets.get(kind) {
                Some(Some(names)) => place(names).map(|index| Value::Text(names[index].clone())),
                _ => Ok(Value::Text(text.into())),
            },
            _ => return None,
        })
    }
}

/// The place of the name that `typed` means: itself, or else the only one that differs from it in nothing but
/// letter case, outer spaces and the way its slashes lean.
pub fn choose(typed: &str, names: &[Text]) -> Option<usize> {
    let fold = |name: &str| name.trim().to_lowercase().replace('\\', "/");
    names.iter().position(|name| **name == *typed).or_else(|| {
        let typed = fold(typed);
        let mut alike = (0..names.len()).filter(|&index| fold(&names[index]) == typed);
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// `PadButton` as `pad button`.
fn spaced(name: &str) -> String {
    let words =
        name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain(c.to_lowercase()));
    words.collect::<String>().trim_start().to_owned()
}
