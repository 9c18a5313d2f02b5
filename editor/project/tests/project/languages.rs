//! Adding languages, and translating.

use wirework_project::{Standing, Symbol, Translation};

use crate::yard::*;

const FRENCH: &str = "languages/fr.toml";
const SIGNS: &str = "[entities.a]\nLabel = { text = \"Say \\\"hi\\\"\\n##%s\" }\n[entities.b]\nLabel = { text = '=\"Time: {time}\"' }\n";
const ODD: &str = "Say \"hi\"\n##%s";

fn line(yard: &Yard, code: &str, original: &str) -> Translation {
    let texts = yard.0.loaded().game.as_ref().unwrap().texts();
    let lines = yard.0.translations(code, &texts);
    lines.iter().find(|it| it.original == original).unwrap_or_else(|| panic!("{lines:?}")).clone()
}

#[test]
fn a_language_is_added_and_its_texts_are_translated_whatever_is_in_them() {
    let mut yard = Yard::new(SIGNS);
    yard.make(|project| project.add_language(" fr "));
    let missing = line(&yard, "fr", ODD);
    assert_eq!((missing.standing, missing.file.as_deref()), (Standing::Missing, Some(LEVEL)));
    yard.make(|project| project.translate("fr", ODD, "Dis « salut »"));
    yard.make(|project| project.translate("fr", "Play", "Jouer"));
    yard.make(|project| project.set_language_direction("fr", true));
    yard.make(|project| project.set_language_name("fr", "Québécois"));
    let french = &yard.0.languages()[1];
    assert!(french.book.translate(ODD, &[]).ends_with("Dis « salut »") && french.name == "Québécois");
    yard.make(|project| project.translate("fr", ODD, " "));
    assert_eq!(
        yard.text(FRENCH),
        "name = \"Québécois\"\nright_to_left = true\n\n[texts]\nPlay = \"Jouer\"\n"
    );
    for (code, refusal) in
        [("FR", "already has French"), ("en", "already has English"), ("../x", "not a language's code")]
    {
        assert!(yard.0.add_language(code).unwrap_err().0.contains(refusal));
    }
}

#[test]
fn a_translation_outlasts_the_names_of_its_gaps_and_a_faulty_or_unused_one_is_kept() {
    let french = "[texts]\n'Time: {t}' = 'Temps : {t}' # Short.\nGone = 'Parti'\n";
    let mut yard = Yard::with(&[(LEVEL, SIGNS), (FRENCH, french)]);
    assert_eq!(line(&yard, "fr", "Time: {time}").translated, "Temps : {time}");
    assert_eq!(line(&yard, "fr", "Gone").standing, Standing::Unused);
    yard.make(|project| project.translate("fr", "Time: {time}", "Durée : {temps}"));
    let Standing::Faulty(cause) = line(&yard, "fr", "Time: {time}").standing else { panic!() };
    assert!(cause.contains("no gap `{temps}`"));
    yard.make(|project| project.forget_translations("fr", &["Gone"]));
    assert_eq!(yard.text(FRENCH), "[texts]\n\"Time: {time}\" = \"Durée : {temps}\" # Short.\n");
}

#[test]
fn a_game_that_is_not_in_english_has_only_the_menus_to_translate_into_its_own_language() {
    let mut yard = Yard::new(SIGNS);
    yard.make(|project| project.set_game_players(3));
    let settings = yard.make(|project| project.set_game_language("de"));
    assert!(settings.contains("language = \"de\"\nplayers = 3\nstart"), "{settings}");
    assert_eq!(
        [ODD, "Play"].map(|it| line(&yard, "de", it).standing),
        [Standing::Needless, Standing::Missing]
    );
    yard.make(|project| project.translate("de", "Play", "Spielen"));
    assert_eq!(yard.text("languages/de.toml"), "[texts]\nPlay = \"Spielen\"\n");
    assert!(yard.0.set_game_players(5).is_err() && yard.0.set_game_language("German").is_err());
}

#[test]
fn renaming_a_language_needs_a_free_code_and_follows_it_into_scenarios() {
    let mut yard = Yard::with(&[(FRENCH, ""), ("tests/a.toml", "language = 'fr'\nsteps = [{ at = 1 }]\n")]);
    let french = Symbol::File(FRENCH.to_owned());
    assert!(["french!", "en"].iter().all(|code| yard.0.rename(&french, code).is_err()));
    yard.make(|project| project.rename(&french, "fr-CA"));
    assert!(yard.text("tests/a.toml").starts_with("language = 'fr-CA'") && yard.0.languages()[1].is("fr-CA"));
}
