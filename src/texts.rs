//! `wirework texts`: what a player can see, and what is left to translate.

use std::path::Path;
use std::sync::Arc;

use anstream::{eprintln, print, println};
use toml_writer::ToTomlKey;
use wirework_sim::{Engine, Language, PlayerText, is_language_code};

use crate::Failure;
use crate::run::{load, source};

fn is_left(text: &PlayerText, language: Option<&Language>) -> bool {
    language.is_none_or(|it| it.book.entry(&text.phrase).is_none())
}

pub(crate) fn texts(engine: &Arc<Engine>, folder: &Path, code: Option<&str>) -> Result<(), Failure> {
    let game = load(engine, &source(folder)?)?;
    let (all, languages) = (game.texts(), game.names().languages());
    let Some(code) = code else {
        println!("{} texts, written in {}", all.len(), languages[0].code);
        for language in &languages[1..] {
            let left = all.iter().filter(|it| is_left(it, Some(language))).count();
            println!("{}: {left} left to translate", language.code);
            for [original, _] in language.book.entries() {
                if all.iter().all(|it| it.phrase.pieces != original.pieces) {
                    println!("  the game has no text {:?}", original.to_string());
                }
            }
        }
        return Ok(());
    };
    if !is_language_code(code) {
        return Err(Failure::Cause(format!(
            "`{code}` is not a language's code\n  = help: write one such as fr or pt-BR"
        )));
    }
    // A game's own words need no translation into its own language, though the engine's may.
    let (language, is_own) = (languages.iter().find(|it| it.is(code)), languages[0].is(code));
    let left: Vec<&PlayerText> =
        all.iter().filter(|it| is_left(it, language) && !(is_own && it.file.is_some())).collect();
    println!("[texts]");
    for group in left.chunk_by(|a, b| a.file == b.file) {
        print!("\n# {}\n", group[0].file.as_deref().unwrap_or("Menus"));
        group.iter().for_each(|text| println!("{} = \"\"", text.phrase.to_string().to_toml_key()));
    }
    if language.is_none() {
        eprintln!("the game has no such language yet; save this as languages/{code}.toml");
    }
    eprintln!("{} of {} left to translate", left.len(), all.len());
    Ok(())
}
