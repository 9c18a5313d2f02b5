//! Translations.

use wirework_sim::{DeviceEvent, Driver, Engine, Game, Key, Pack, Session, Start, open_folder};

use crate::fixture::*;
use crate::packs::pack;

const FRENCH: &str = r#"[texts]
Key = "Clé"
Play = "Jouer"
Name = "Nom"
"{who} has {n} of {what}" = "{what} : {n} pour {who}"
"[jump] Jump" = "Sauter [jump]"
Later = ""
"#;
const LEVEL: &str = r#"graphs = "graphs/main.wire"
[entities.line]
Label = {}
[entities.hint]
Label = { text = "[jump] Jump", caption = "Later" }
[entities.card]
Screen = { open = true, pauses = false }
[entities.name]
parent = "card"
Widget = { kind = "field", text = "Name" }"#;
const GRAPH: &str = r#"var things = ["Key"]
fn tell(who: text, n: int, what: text) { find("line").Label.text = "{who} has {n} of {what}" }
on tick { tell(find("name").Widget.typed, game.score, things[0]); log("not for players") }"#;

fn files(french: &str) -> [(&str, &str); 4] {
    [
        ("controls.wire", "action jump = key(\"J\")"),
        ("levels/main.toml", LEVEL),
        ("graphs/main.wire", GRAPH),
        ("languages/fr.toml", french),
    ]
}

#[test]
fn texts_are_translated_with_their_gaps_and_what_a_player_types_stays_as_it_is() {
    let shipped =
        Pack::from_bytes(Engine::new().into(), &pack(game(&files(FRENCH))).to_bytes().unwrap()).unwrap().game;
    for name in ["{score}", "{game.score}", "Play", "I [jump]", "A has 9 of B", "\\n%s"] {
        let [mut english, mut french] = ["de", "fr-CA"].map(|code| {
            let mut game = Session::new(shipped.clone(), &Start::default(), Driver::Devices).unwrap();
            game.set_system_languages(vec![code.into()]);
            run(&mut game, 1);
            after(&mut game, name.chars().map(DeviceEvent::Text));
            game
        });
        assert_eq!(shown(&english), format!("{name} has 0 of Key|Later|J|Jump|Name|{name}"));
        assert_eq!(shown(&french), format!("Clé : 0 pour {name}|Later|Sauter [J]|Nom|{name}"));
        assert_eq!(strike(&mut english, &[Key::Enter]), strike(&mut french, &[Key::Enter]));
        assert_eq!(english.simulation().hash(), french.simulation().hash(), "no tick knows the language");
    }
}

#[test]
fn the_players_choice_comes_before_the_systems_and_is_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        let mut game = kept_in(folder.path(), &files(FRENCH)).with_title();
        game.set_system_languages(vec!["xx".into(), "FR_fr".into()]);
        game
    };
    let mut game = open();
    assert_eq!(shown(&game), "Test|Jouer|Settings|Quit");
    click(&mut game, &["Settings", "Language"]);
    assert_eq!(shown(&open()), "Test|Play|Settings|Quit");
}

#[test]
fn every_text_that_a_player_can_see_is_listed_and_no_other() {
    let texts = game(&files(FRENCH)).texts();
    let own: Vec<String> =
        texts.iter().filter(|it| it.file.is_some()).map(|it| it.phrase.to_string()).collect();
    assert_eq!(own, ["Test", "[jump] Jump", "Later", "Name", "Key", "{who} has {n} of {what}", "Jump"]);
    assert!(texts.iter().any(|it| it.file.is_none() && it.phrase.to_string() == "Play again"));
}

#[test]
fn the_explorer_has_nothing_left_to_translate_and_its_pages_are_mirrored() {
    let source =
        open_folder(format!("{}/../../templates/explorer", env!("CARGO_MANIFEST_DIR")).as_ref()).unwrap();
    let game = Game::load(Engine::new().into(), &source).game.unwrap();
    let (texts, book) = (game.texts(), &game.names().languages()[1].book);
    let left: Vec<_> = texts.iter().filter(|it| book.entry(&it.phrase).is_none()).collect();
    assert!(left.is_empty() && book.entries().count() == texts.len(), "{left:?}");
    let crosses = ["en", "ar"].map(|code| {
        let mut game = Session::new(game.clone(), &Start::default(), Driver::Devices).unwrap();
        game.set_language(Some(code.into()));
        strike(&mut game, &[Key::Tab]);
        place_of(&mut game, "×").x
    });
    assert!(crosses[0] > 0.6 && (crosses[0] + crosses[1] - 1.0).abs() < 0.01, "{crosses:?}");
}

#[test]
fn a_mistake_in_a_translation_is_named_and_the_original_is_shown() {
    for (french, cause, plays) in [
        ("[texts]\n'{who} has {n} of {what}' = '{qui} a {n}'", "the original has no gap `{qui}`", true),
        ("[texts]\nName = 'Nom {'", "a `{` opens a gap that no `}` closes", true),
        ("[texts]\n'[jump] Jump' = '[sauter] Sauter'", "the original has no `[sauter]`", true),
        ("Name = 'Nom'", "a language has no setting `Name`", false),
        ("\nfont = 'assets/none.ttf'", "there is no font `assets/none.ttf`", false),
    ] {
        let loaded = load(&files(french));
        let told = loaded.problems[0].to_string();
        assert!(
            told.contains(cause) && told.contains("languages/fr.toml:") && loaded.game.is_some() == plays,
            "{told}"
        );
    }
}
