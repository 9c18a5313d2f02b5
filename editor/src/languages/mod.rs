//! The game's languages: their list in the Game panel, and the tab in which texts are translated.

mod tab;

use std::collections::BTreeMap;

use imgui::Ui;
use wirework_project::{FileKind, Project, Translation, language_in_english};
use wirework_sim::{KNOWN_LANGUAGES, Language, PlayerText};

pub(crate) use self::tab::LanguagesTab;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    choice_list, hint, list_popup, list_row, picker, property, section, section_button, text_field, tooltip,
};

const BY_CODE: &str = "Another, by its code…";

/// Each language's translations, worked out when they are first asked for after an edit.
#[derive(Default)]
pub(crate) struct Translations {
    /// The texts of the game when it last had no errors.
    texts: Option<Vec<PlayerText>>,
    by_code: BTreeMap<String, Vec<Translation>>,
    revision: Option<u64>,
}

impl Translations {
    /// `None` until the game has been without errors.
    fn of(&mut self, project: &Project, code: &str) -> Option<&[Translation]> {
        if self.revision.replace(project.revision()) != Some(project.revision()) {
            self.texts = project.loaded().game.as_ref().map(|game| game.texts()).or(self.texts.take());
            self.by_code.clear();
        }
        let texts = self.texts.as_ref()?;
        Some(self.by_code.entry(code.to_owned()).or_insert_with(|| project.translations(code, texts)))
    }
}

fn count_left(lines: &[Translation]) -> usize {
    lines.iter().filter(|line| line.standing.is_left()).count()
}

/// A field that picks one of some languages, and gives its code. One that is not among them stands for the first.
pub(crate) fn language_picker(ui: &Ui, name: &str, all: &[Language], chosen: &str) -> Option<String> {
    let words = |language: &Language| language_in_english(&language.code);
    let chosen = all.iter().find(|it| it.is(chosen)).unwrap_or(&all[0]);
    let picked = picker(ui, name, &words(chosen), || all.iter().map(words).collect())?;
    all.iter().find(|it| words(it) == picked).map(|it| it.code.to_string())
}

/// The known languages that `is_offered` lets through, in the order of their English names.
fn known(is_offered: impl Fn(&str) -> bool) -> Vec<String> {
    let mut all: Vec<String> =
        KNOWN_LANGUAGES.iter().filter(|it| is_offered(it.0)).map(|it| language_in_english(it.0)).collect();
    all.sort();
    all
}

fn code_of(words: &str) -> Option<&'static str> {
    KNOWN_LANGUAGES.iter().map(|it| it.0).find(|code| language_in_english(code) == words)
}

/// A list at the last widget, of the languages that the game could have too.
fn offer_languages(ui: &Ui, opens: bool, project: &Project, requests: &mut Vec<Request>) {
    if opens {
        ui.open_popup("add language");
    }
    let Some(_list) = list_popup(ui, "add language") else { return };
    let mut choices = known(|code| project.languages().iter().all(|it| !it.is(code)));
    choices.insert(0, BY_CODE.to_owned());
    match choice_list(ui, "", &choices).as_deref().map(code_of) {
        Some(Some(code)) => requests.extend(Request::new_file(project.add_language(code))),
        Some(None) => requests.push(Request::NewFile(FileKind::Language, String::new())),
        None => {}
    }
}

/// A section of the Game panel.
pub(crate) fn show_languages(
    ui: &Ui,
    project: &Project,
    translations: &mut Translations,
    requests: &mut Vec<Request>,
) {
    let is_open = section(ui, "game/languages", Icon::Languages, "Languages");
    let adds = section_button(ui, "game/add language", Icon::Plus, "Add a language", 0);
    offer_languages(ui, adds, project, requests);
    if !is_open {
        return;
    }
    let (languages, own) = (project.languages(), project.languages()[0].code.as_str());
    property(ui, "Written in", "The language that the game's own texts are in");
    ui.set_next_item_width(ui.calc_item_width() - px(62.0));
    let picked = picker(ui, "game/written in", &language_in_english(own), || known(|_| true));
    ui.same_line();
    ui.set_next_item_width(px(56.0));
    let typed = text_field(ui, "game/written in/code", own, "en");
    tooltip(ui, "Its code, which can be that of any language", "");
    let code = picked.as_deref().and_then(code_of).or(typed.as_deref());
    requests.extend(code.map(|code| project.set_game_language(code).into()));
    // The engine's own words are English, so a game in English has nothing to translate into that.
    let listed = languages.iter().filter(|it| it.file.is_some() || !it.is("en"));
    for Language { code, .. } in listed.clone() {
        let (icon, detail) = match translations.of(project, code).map(count_left) {
            None => ((Icon::Languages, theme::DIM), String::new()),
            Some(0) => ((Icon::CircleCheck, theme::GOOD), "done".to_owned()),
            Some(left) => ((Icon::Languages, theme::WARNING), format!("{left} left")),
        };
        if list_row(ui, &format!("game/language/{code}"), icon, &language_in_english(code), &detail, false) {
            requests.push(Request::Translate(code.to_string()));
        }
        tooltip(ui, "Translate the game's texts", "");
    }
    if listed.count() == 0 {
        hint(ui, "Add one with +, and translate the game's texts in a table.");
    }
}
