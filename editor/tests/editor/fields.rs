//! The fields that edit a value of each type, as a game's variables show them.

use glam::Vec2;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const FIELD: &str = "game/variable/it/value";

/// A way of leaving a field.
type Ending = fn(&mut Rig);

/// A game with one variable, `it`, whose field is in view.
fn open(declaration: &str) -> Rig {
    let settings = format!("format = 1\nname = 'Test'\nstart = 'main'\n\n[variables]\nit = {declaration}\n");
    let mut files = vec![("game.toml".to_owned(), settings), ("levels/main.toml".to_owned(), String::new())];
    files.extend((0..12).map(|n| (format!("prefabs/p{n}.toml"), "[entities.root]\n".to_owned())));
    let mut rig = Rig::editing(Project::in_memory(Engine::new().into(), files));
    rig.click("tab/Game");
    rig
}

fn written(rig: &Rig) -> &str {
    rig.project().text("game.toml").unwrap().split_once("it = ").unwrap().1.trim()
}

fn part(name: &str) -> String {
    format!("{FIELD}/{name}")
}

#[test]
fn a_drag_is_one_step_made_when_it_ends_and_its_number_is_short() {
    let mut rig = open("1.0");
    let from = rig.at(FIELD);
    rig.move_to(from);
    rig.button(MouseButton::Left, true);
    (1..=5).for_each(|step| rig.move_to(from + Vec2::X * 7.0 * step as f32));
    assert_eq!(written(&rig), "1.0");
    rig.button(MouseButton::Left, false);
    assert_eq!((written(&rig), rig.project().history().done()), ("1.7", 1));
}

#[test]
fn what_is_typed_is_kept_by_enter_by_a_click_elsewhere_and_by_saving_and_dropped_by_escape() {
    for (first, typed, shown) in
        [("1.0", "0.12345", "0.12345"), ("1", "-7", "-7"), ("\"a\"", "é ## 5%s", "\"é ## 5%s\"")]
    {
        let endings: [(Ending, &str); 4] = [
            (|rig| rig.press(&[Key::Enter]), shown),
            (|rig| rig.click("tab/History"), shown),
            (|rig| rig.press(&[Key::ModCtrl, Key::S]), shown),
            (|rig| rig.press(&[Key::Escape]), first),
        ];
        for (index, (end, expected)) in endings.into_iter().enumerate() {
            let mut rig = open(first);
            rig.click(FIELD);
            rig.type_text(typed);
            end(&mut rig);
            assert_eq!(written(&rig), expected, "ending {index}");
            assert_eq!(rig.project().has_unsaved_work(), index < 2, "ending {index}");
        }
    }
}

#[test]
fn what_is_typed_is_kept_when_another_tab_hides_its_field() {
    let mut rig = open("1");
    rig.click(FIELD);
    rig.type_text("5");
    rig.click("tab/Inspector");
    assert_eq!(written(&rig), "5");
}

#[test]
fn what_is_no_value_of_the_type_changes_nothing() {
    let color = "{ type = 'color', value = '#102030' }";
    for (first, field, typed) in
        [("1.5", FIELD, "1e99"), ("1.5", FIELD, "much"), (color, &part("hex"), "#12")]
    {
        let mut rig = open(first);
        rig.click(field);
        rig.type_text(typed);
        rig.press(&[Key::Enter]);
        assert_eq!(written(&rig), first, "{typed}");
    }
}

#[test]
fn tab_goes_through_a_vector_s_parts() {
    let mut rig = open("[0, 0, 0]");
    rig.click(&part("x"));
    for (typed, key) in [("1", Key::Tab), ("2", Key::Tab), ("3", Key::Enter)] {
        rig.type_text(typed);
        rig.press(&[key]);
    }
    assert_eq!(written(&rig), "[1, 2, 3]");
}

#[test]
fn a_colour_is_typed_or_picked_and_keeps_its_hue_through_black() {
    let mut rig = open("{ type = 'color', value = '#102030' }");
    rig.fill(&part("hex"), " 0F0");
    assert!(written(&rig).contains("#00ff00"), "{}", written(&rig));
    rig.click(&part("swatch"));
    let (middle, shades) = (rig.at("color/shade"), rig.rect("color/shade"));
    rig.drag(middle, shades.max + 30.0);
    assert!(written(&rig).contains("#000000"), "{}", written(&rig));
    rig.drag(middle, Vec2::new(shades.max.x + 5.0, shades.min.y - 5.0));
    assert!(written(&rig).contains("#00ff00") && rig.project().history().done() == 3, "{}", written(&rig));
}

#[test]
fn a_file_is_searched_for_or_dropped_and_only_one_of_the_right_kind() {
    let mut rig = open("{ type = 'prefab', value = 'prefabs/p0.toml' }");
    rig.click(FIELD);
    rig.type_text("P11");
    rig.press(&[Key::Enter]);
    assert!(written(&rig).contains("prefabs/p11.toml"), "{}", written(&rig));
    rig.drag(rig.at("files/levels/main.toml"), rig.at(FIELD));
    assert!(written(&rig).contains("prefabs/p11.toml"), "{}", written(&rig));
    rig.drag(rig.at("files/prefabs/p1.toml"), rig.at(FIELD));
    assert!(written(&rig).contains("prefabs/p1.toml"), "{}", written(&rig));
}

#[test]
fn a_list_s_items_are_added_changed_and_removed() {
    let mut rig = open("{ type = 'list<int>', value = [1, 2] }");
    rig.click(&part("add"));
    rig.fill(&part("2"), "9");
    rig.click(&part("0/remove"));
    assert!(written(&rig).contains("[2, 9]"), "{}", written(&rig));
}

wirework_ecs::component! {
    /// A component from outside the engine.
    pub struct Hotkey {
        /// What works it.
        key: wirework_sim::Key = wirework_sim::Key::A,
    }
}

#[test]
fn a_key_is_set_by_pressing_it() {
    let mut engine = Engine::new();
    engine.components.register::<Hotkey>().unwrap();
    let files =
        [("game.toml", "format = 1\nstart = 'main'\n"), ("levels/main.toml", "[entities.a]\nHotkey = {}\n")];
    let mut rig =
        Rig::editing(Project::in_memory(engine.into(), files.map(|(name, text)| (name.into(), text.into()))));
    rig.click("hierarchy/entity/a");
    rig.click("inspector/Hotkey/key/capture");
    rig.strike(wirework_sim::Key::Escape);
    let level = rig.project().text("levels/main.toml").unwrap();
    assert!(level.contains("key = \"Escape\"") && !rig.sees("press a key"), "{level}");
}
