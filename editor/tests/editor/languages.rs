//! The table of translations, and seeing and playing a game in another language.

use wirework_editor::{Key, Rig};

use crate::models::{open, text};
use crate::screens::click;

const FRENCH: &str = "languages/fr.toml";
const NOTE: &str = "[entities.note]\nScreen = { title = 'Hello' }\n\n[entities.words]\nparent = 'note'\nWidget = { text = \"a###b\\nc\" }\n";

fn left(rig: &Rig) -> usize {
    rig.landmarks()
        .iter()
        .find_map(|(name, _)| name.strip_prefix("languages/left/"))
        .unwrap()
        .parse()
        .unwrap()
}

fn with_french() -> (tempfile::TempDir, Rig) {
    let (folder, mut rig) = open(NOTE);
    click(&mut rig, &["tab/Game", "game/add language"]);
    rig.type_text("fren");
    rig.press(&[Key::Enter]);
    rig.wait(4);
    (folder, rig)
}

#[test]
fn the_table_counts_and_filters_what_is_left_and_marks_what_is_faulty_or_unused() {
    let (_folder, mut rig) = with_french();
    let all = left(&rig);
    rig.fill("languages/text/Hello", "Bonjour");
    rig.fill("languages/text/a###b\nc", "x\\ny");
    rig.fill("languages/text/Test", "{oops}");
    assert_eq!(
        text(&rig, FRENCH),
        "[texts]\nHello = \"Bonjour\"\n\"a###b\\nc\" = \"x\\ny\"\nTest = \"{oops}\"\n"
    );
    assert!(
        left(&rig) == all - 2 && rig.sees("languages/text/Test/fault") && rig.sees("languages/foot/Test")
    );
    click(&mut rig, &["languages/filter", "choice/Left to translate"]);
    assert!(!rig.sees("languages/text/Hello") && rig.sees("languages/text/Test"));

    rig.click("hierarchy/entity/note");
    rig.fill("inspector/Screen/title", "Hi");
    click(&mut rig, &["languages/filter", "choice/No longer used"]);
    assert!(rig.sees("languages/text/Hello/remove") && !rig.sees("languages/text/Hi"));
    rig.click("languages/remove unused");
    assert!(!text(&rig, FRENCH).contains("Bonjour"));
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert!(rig.sees("languages/text/Hello"));

    click(&mut rig, &["languages/add", "choice/Another, by its code…"]);
    rig.type_text("cy");
    rig.press(&[Key::Enter]);
    assert!(left(&rig) == all && rig.project().languages().len() == 3);
}

#[test]
fn tab_goes_down_the_table_as_its_lines_are_filtered_away() {
    let (_folder, mut rig) = with_french();
    rig.resize([1280, 500], 1.0);
    let all = left(&rig);
    click(&mut rig, &["languages/filter", "choice/Left to translate", "languages/text/Test"]);
    for _ in 0..10 {
        rig.type_text("x");
        rig.press(&[Key::Tab]);
    }
    assert_eq!(left(&rig), all - 10);
}

#[test]
fn a_preview_and_a_play_are_in_the_chosen_language_and_a_play_can_start_at_the_title() {
    let (_folder, mut rig) = with_french();
    rig.fill("languages/text/Hello", "Bonjour");
    click(&mut rig, &["game/players", "choice/Up to 2", "tab/Viewport", "hierarchy/entity/note"]);
    assert!(rig.sees("viewport/text/Hello") && text(&rig, "game.toml").contains("players = 2"));
    click(&mut rig, &["viewport/language", "choice/French (fr)"]);
    assert!(rig.sees("viewport/text/Bonjour"));
    rig.click("toolbar/play");
    assert!(rig.sees("play/language/fr") && !rig.sees("play/in a menu"));
    click(
        &mut rig,
        &[
            "toolbar/stop",
            "toolbar/opening",
            "opening/title",
            "toolbar/opening",
            "opening/language/en",
            "toolbar/play",
        ],
    );
    assert!(rig.sees("play/language/en") && rig.sees("play/in a menu"));
}

#[test]
fn letters_that_imgui_lacks_are_drawn_from_the_side_that_they_are_read_from() {
    let (_folder, mut rig) = with_french();
    rig.resize([1000, 640], 1.0);
    rig.fill("languages/text/Hello", "שלום");
    let (cell, picture) = (rig.rect("languages/text/Hello"), rig.capture().unwrap());
    let has_ink = |left: f32| {
        let mut pixels =
            (0..30).flat_map(|x| (4..20).map(move |y| (cell.min.y as usize + y) * 1000 + left as usize + x));
        pixels.any(|pixel| picture.bytes()[4 * pixel] > 128)
    };
    assert_eq!([cell.min.x + 8.0, cell.max.x - 38.0].map(has_ink), [false, true]);
}
