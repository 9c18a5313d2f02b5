//! Every node that a graph could have, and searching among them. Each is the text that inserts it.

mod offers;
mod stock;

use wirework_ecs::Type;
use wirework_graph::PinType;
use wirework_graph::model::Operator;

use crate::commands::{Refusal, fragment};
use crate::fuzzy::{score, words};
use crate::port::Port;
use crate::sheet::Sheet;
use crate::style::category_icon;

/// The categories that come first while nothing is typed. The others follow in the library's order.
const FIRST: [&str; 9] =
    ["Events", "Input", "Devices", "Flow", "Variables", "Functions", "States", "Entities", "Game"];

/// One thing that can be added.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What it is called.
    pub title: String,
    /// The group that it is listed under.
    pub category: &'static str,
    /// What it does.
    pub description: String,
    /// The text for [`Command::Insert`](crate::Command::Insert).
    pub text: String,
    /// The words of its title, its synonyms, and its category and description.
    words: [Vec<String>; 3],
    role: Part,
    /// `None` is any type.
    takes: Vec<Option<PinType>>,
    gives: Vec<Option<Type>>,
    operator: Option<Operator>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Event,
    Step,
    /// A step that flow never leaves.
    Last,
    Value,
    State,
}

impl Entry {
    fn new(
        role: Part,
        category: &'static str,
        title: String,
        text: String,
        synonyms: &str,
        description: &str,
    ) -> Entry {
        let words = [words(&title), words(synonyms), words(&format!("{category} {description}"))];
        Entry {
            title,
            category,
            description: description.to_owned(),
            text,
            words,
            role,
            takes: Vec::new(),
            gives: Vec::new(),
            operator: None,
        }
    }

    fn taking(self, takes: impl IntoIterator<Item = Type>) -> Entry {
        Entry { takes: takes.into_iter().map(|ty| Some(PinType::Is(ty))).collect(), ..self }
    }

    fn giving(self, gives: impl IntoIterator<Item = Type>) -> Entry {
        Entry { gives: gives.into_iter().map(Some).collect(), ..self }
    }

    /// Its icon, in the Lucide font.
    pub fn icon(&self) -> char {
        category_icon(self.category).into()
    }

    /// The colour of its kind of card, lightened for an icon, as `0xRRGGBB` in sRGB.
    pub fn color(&self) -> u32 {
        match (self.role, self.category) {
            (_, "States") => crate::style::TRANSITION,
            (Part::Event, _) => 0xf08791,
            (Part::Value, _) => 0x6fcfa8,
            (_, "Variables" | "Components") => 0xb79cf2,
            _ => 0x7db0ff,
        }
    }

    fn fits(&self, sheet: &Sheet, port: &Port) -> bool {
        match port {
            _ if sheet.is_state(port.node()) => self.role == Part::State,
            Port::Exit(..) => matches!(self.role, Part::Step | Part::Last),
            Port::Entry(_) => matches!(self.role, Part::Step | Part::Event),
            Port::Input(slot) => {
                self.role != Part::Event
                    && self
                        .gives
                        .iter()
                        .any(|ty| ty.as_ref().is_none_or(|ty| sheet.accepts(slot, ty).is_ok()))
            }
            Port::Output(id, pin) => match (sheet.output_type(*id, pin), self.operator) {
                (Some(ty), Some(operator)) => {
                    operator.combines(&ty, &ty) || operator.combines(&ty, &Type::Float)
                }
                (ty, _) => self
                    .takes
                    .iter()
                    .any(|pin| pin.as_ref().zip(ty.as_ref()).is_none_or(|(pin, ty)| pin.admits(ty))),
            },
        }
    }

    /// How many of the typed words it matches, and how well.
    fn score(&self, typed: &[String]) -> (usize, u32) {
        let [title, synonyms, rest] = &self.words;
        let of_word = |word: &String| {
            let loosely = Some(score(word, rest)).filter(|&score| score >= 70).map_or(0, |score| score * 3);
            (score(word, title) * 10)
                .max(Some(score(word, synonyms)).filter(|&score| score > 25).map_or(0, |score| score * 8))
                .max(loosely)
        };
        let scores = typed.iter().map(of_word).filter(|&score| score > 0);
        let (matched, total) = scores.fold((0, 0), |(matched, total), score| (matched + 1, total + score));
        // Every game has the behaviours, whose names must not hide the nodes that those are other words for.
        let total = if self.category == offers::OTHER_GRAPHS { total * 7 / 10 } else { total };
        // Of two that match alike, the one that says less else is nearer.
        (matched, total + 60 - 10 * title.len().min(6) as u32)
    }
}

/// The nodes on offer for one search.
pub struct Palette {
    entries: Vec<Entry>,
}

impl Palette {
    /// All that a sheet can use or, for a wire that was pulled `from` a port, all that fits that.
    pub fn new(sheet: &Sheet, from: Option<&Port>) -> Palette {
        let mut entries = stock::stock(sheet);
        entries.extend(offers::offers(sheet, from));
        entries.retain(|entry| from.is_none_or(|port| entry.fits(sheet, port)));
        let mut order: Vec<&str> =
            FIRST.into_iter().chain(entries.iter().map(|entry| entry.category)).collect();
        order.retain(|&category| category != "Components");
        entries.sort_by_key(|entry| {
            order.iter().position(|&category| category == entry.category).unwrap_or(usize::MAX)
        });
        Palette { entries }
    }

    /// The entries that match the most of some words, best first; for none, all of them by category.
    pub fn search(&self, typed: &str) -> Vec<&Entry> {
        let typed = words(typed);
        let mut found: Vec<_> = self.entries.iter().map(|entry| (entry.score(&typed), entry)).collect();
        if !typed.is_empty() {
            let most = found.iter().map(|&((matched, _), _)| matched).fold(1, usize::max);
            found.retain(|&((matched, _), _)| matched == most);
            found.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        }
        found.into_iter().map(|(_, entry)| entry).collect()
    }

    /// `None` if what was typed is only words to search for; else whether it can be inserted as it stands.
    pub fn statement(sheet: &Sheet, typed: &str) -> Option<Result<(), Refusal>> {
        let typed = typed.trim();
        let parsed = fragment(typed, sheet.catalog());
        let has_marks = typed.contains(|c: char| c.is_alphanumeric())
            && typed.contains(|c: char| "=()[]{}\"<>+*/%-".contains(c));
        let starts_with_name = typed.split_once(' ').is_some_and(|(word, rest)| {
            ["if", "while", "var", "param"].contains(&word) && rest.starts_with(|c: char| c.is_alphanumeric())
                || ["every", "return"].contains(&word) && rest.starts_with(|c: char| c.is_ascii_digit())
        });
        let is_path =
            typed.split_once('.').is_some_and(|(first, _)| sheet.is_declared(first)) && parsed.is_ok();
        (has_marks || starts_with_name || is_path || typed.parse::<f32>().is_ok_and(f32::is_finite))
            .then(|| parsed.map(drop))
    }
}
