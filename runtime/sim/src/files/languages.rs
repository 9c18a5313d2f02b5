//! `languages/*.toml`: one language's translations, each under the text that it is of.

use wirework_ecs::{Text, Type, Value};
use wirework_graph::Environment;
use wirework_screens::{Phrase, Phrasebook};

use super::document::{Document, Key, Node};
use super::slips::bracketed;
use super::values::Values;
use crate::features::menus::FontName;
use crate::languages::{Language, is_language_code};
use crate::problem::Problem;

/// The game's own language comes first.
pub(super) fn read_languages(
    own: &str,
    files: &[Text],
    documents: &[Option<Document<'_>>],
    environment: &Environment,
) -> Vec<Language> {
    let mut all = vec![Language::of(own)];
    for (file, document) in files.iter().zip(documents).filter_map(|(file, it)| Some((file, it.as_ref()?))) {
        let code = super::stem(file);
        let (message, help) = match all.iter().position(|it| it.is(code)) {
            _ if !is_language_code(code) => (
                format!("`{code}` is not a language's code"),
                "name the file as in `fr.toml` or `pt-BR.toml`",
            ),
            Some(place) if let Some(other) = &all[place].file => {
                (format!("`{other}` is of the same language"), "remove one of the two")
            }
            place => {
                let language =
                    Language { file: Some(file.clone()), ..read_language(code, document, environment) };
                match place {
                    Some(place) => all[place] = language,
                    None => all.push(language),
                }
                continue;
            }
        };
        document.problems.add(Problem::in_file(document.file.path.clone(), message, help));
    }
    all
}

fn read_language(code: &str, document: &Document<'_>, environment: &Environment) -> Language {
    let (root, usual) = (&document.root, Language::of(code));
    for (key, _) in root
        .iter()
        .filter(|(key, _)| !["name", "right_to_left", "font", "texts"].contains(&key.get_ref().as_ref()))
    {
        let help = "a language has a `name`, a `font` and `right_to_left`; translations go under `[texts]`";
        document.error::<()>(key.span(), format!("a language has no setting `{key}`"), help);
    }
    let values = Values { document, environment, entities: &Default::default() };
    let font = root.get("font").and_then(|node| values.read(node, &Type::Asset(FontName::KIND.into())));
    let is_right_to_left = root
        .get("right_to_left")
        .and_then(|node| document.truth(node))
        .unwrap_or(usual.book.is_right_to_left());
    let entries =
        document.section(root, "texts").into_iter().filter_map(|(key, node)| read_entry(key, node, document));
    Language {
        name: root.get("name").and_then(|node| document.text(node)).map_or(usual.name.clone(), Text::from),
        font: if let Some(Value::Text(font)) = font { font } else { Text::default() },
        book: Phrasebook::new(entries, is_right_to_left),
        ..usual
    }
}

/// An empty translation is one that is still to be made. A mistake in one is only a warning, as the original can be shown.
fn read_entry(key: &Key<'_>, node: &Node<'_>, document: &Document<'_>) -> Option<[Phrase; 2]> {
    let text = document.text(node).filter(|it| !it.trim().is_empty())?;
    let parse = |text: &str, span| {
        Phrase::parse(text)
            .map_err(|cause| {
                document.warn(span, cause, "close it, or write `\\{` in single quotes for a brace")
            })
            .ok()
    };
    let (original, translation) = (parse(key.get_ref(), key.span())?, parse(text, node.span())?);
    if let Some(gap) = original.stranger(&translation) {
        let help = match original.gaps.join("}, {") {
            gaps if gaps.is_empty() => "take it out".to_owned(),
            gaps => format!("leave gaps as they are: {{{gaps}}}"),
        };
        document.warn(
            node.span(),
            format!("the original has no gap `{{{gap}}}`, so this translation is not used"),
            help,
        );
        return None;
    }
    let own: Vec<&str> = original.pieces.iter().flat_map(|it| bracketed(it)).collect();
    let strange = translation.pieces.iter().flat_map(|it| bracketed(it)).find(|it| !own.contains(it));
    if let Some(word) = strange.filter(|_| !own.is_empty()) {
        let help = format!("leave the names of actions as they are: [{}]", own.join("], ["));
        document.warn(
            node.span(),
            format!("the original has no `[{word}]`, so no button is shown there"),
            help,
        );
    }
    Some([original, translation])
}
