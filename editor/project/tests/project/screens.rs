//! Adding screens, widgets and the HUD; the order of siblings; and the names that screens use.

use wirework_project::{Placeless, Scene, Symbol, Way};
use wirework_sim::{Meter, Theme, WidgetKind};

use crate::yard::*;

fn children(yard: &Yard, parent: &str) -> Vec<String> {
    let scene = yard.scene();
    let below = scene.find(parent).map_or(scene.roots(), |parent| scene.world().children(parent));
    below.iter().map(|&entity| scene.name(entity).to_owned()).collect()
}

fn add<'a>(yard: &'a mut Yard, what: Placeless, near: &str) -> &'a str {
    yard.edit(|scene| scene.add_placeless(&what, scene.find(near)))
}

fn reorder<'a, const N: usize>(yard: &'a mut Yard, names: [&str; N], way: Way) -> &'a str {
    yard.edit(|scene| scene.reorder(&named(scene, names), way))
}

#[test]
fn a_widget_goes_into_a_screen_or_a_row_or_after_its_neighbour_and_close_stays_last() {
    let mut yard = Yard::new("");
    let screen = "[entities.screen]\nScreen = { title = \"Title\" }\n\n[entities.screen_close]\nparent = \"screen\"\n\
                  Widget = { kind = \"button\", text = \"Close\", does = \"close\" }\n";
    assert_eq!(add(&mut yard, Placeless::Screen, ""), screen);
    for (kind, near) in [
        (WidgetKind::Text, "screen"),
        (WidgetKind::Row, "screen"),
        (WidgetKind::Slider, "text"),
        (WidgetKind::Button, "row"),
        (WidgetKind::Button, "button"),
    ] {
        add(&mut yard, Placeless::Widget(kind), near);
    }
    assert_eq!(children(&yard, "screen"), ["text", "slider", "row", "screen_close"]);
    assert_eq!(children(&yard, "row"), ["button", "button_2"]);
    assert_eq!(yard.0.history().done(), 6);
    WidgetKind::ALL.iter().for_each(|&kind| _ = add(&mut yard, Placeless::Widget(kind), "screen"));
    let refusal = yard.scene().add_placeless(&Placeless::Widget(WidgetKind::Text), None).unwrap_err();
    assert_eq!(refusal.0, "First select the screen that it is to go on.");
}

#[test]
fn a_screen_in_a_prefab_hangs_on_its_root_and_its_copies_follow_its_order() {
    let (mut yard, car) = (Yard::new("[entities.mine]\nprefab = 'prefabs/car.toml'\n"), "prefabs/car.toml");
    yard.make(|project| Scene::new(project, car).add_placeless(&Placeless::Screen, None));
    yard.make(|project| {
        let prefab = Scene::new(project, car);
        prefab.reorder(&named(&prefab, ["screen"]), Way::Up)
    });
    assert_eq!(children(&yard, "mine"), ["mine/screen", "mine/wheel"]);
    assert_eq!(children(&yard, "mine/screen"), ["mine/screen_close"]);
}

#[test]
fn the_hud_and_an_inventory_follow_the_games_variables() {
    let settings = format!("{SETTINGS}[variables]\nhit_points = 5\nbag = {{ type = 'list<text>' }}\n");
    let mut yard = Yard::with(&[("game.toml", &settings)]);
    for meter in [Meter::None, Meter::Hearts] {
        add(&mut yard, Placeless::Gauge(meter, Some("hit_points".to_owned())), "");
    }
    let level = add(&mut yard, Placeless::Inventory, "");
    for wanted in [
        "[entities.hit_points_number]\nLabel = { text = '=\"{game.hit_points}\"', caption = \"Hit points\" }",
        "meter = \"hearts\", value = \"=game.hit_points\", most = 5,",
        "items = \"=game.bag\", slots = 12",
    ] {
        assert!(level.contains(wanted), "{level}");
    }
}

#[test]
fn a_new_level_has_the_theme_and_the_hud_of_the_first_but_not_its_signs() {
    let mut yard = Yard::new("[entities.eye]\nCamera = {}\n[entities.sign]\nLabel = { in_world = true }\n");
    add(&mut yard, Placeless::Theme(Theme { corners: 3.0, ..Theme::default() }), "");
    add(&mut yard, Placeless::Label, "");
    yard.make(|project| project.add_level("second"));
    let second = Scene::new(&yard.0, "levels/second.toml");
    assert_eq!(["theme", "label", "sign"].map(|name| second.find(name).is_some()), [true, true, false]);
}

#[test]
fn a_sibling_moves_with_its_comments_and_its_children_and_moving_back_restores_the_text() {
    let level = "# Top.\n\n[entities.a]\n\n# About b.\n[entities.b] # Beside.\n[entities.b.Shape]\nglow = 1\n\n\
                 [entities.kid]\nparent = 'b'\n\n[entities.c]\nprefab = 'prefabs/car.toml'\n";
    let mut yard = Yard::new(level);
    let moved = "# Top.\n\n# About b.\n[entities.b] # Beside.\n[entities.b.Shape]\nglow = 1\n\n[entities.kid]\nparent = 'b'\n\n\
                 [entities.a]\n\n[entities.c]\nprefab = 'prefabs/car.toml'\n";
    assert_eq!(reorder(&mut yard, ["b"], Way::Up), moved);
    assert_eq!(reorder(&mut yard, ["b"], Way::Up), moved);
    assert_eq!(reorder(&mut yard, ["b"], Way::Down), level);
    reorder(&mut yard, ["a", "b"], Way::Down);
    assert_eq!(children(&yard, ""), ["c", "a", "b"]);
    reorder(&mut yard, ["c", "b"], Way::Up);
    assert_eq!((children(&yard, ""), yard.0.history().done()), (["c", "b", "a"].map(String::from).into(), 4));
    let scene = yard.scene();
    assert!(!scene.can_reorder(&named(&scene, ["c"]), Way::Up));
    assert!(
        scene.reorder(&named(&scene, ["c/wheel"]), Way::Up).unwrap_err().0.contains("comes with its prefab")
    );
}

#[test]
fn keys_under_one_header_change_places_and_a_mix_of_styles_is_refused() {
    let mut yard =
        Yard::new("[entities]\na = {}\nb.Shape = {}\nb.groups = ['x']\n\n[entities.c]\nShape = {}");
    let moved = "[entities]\nb.Shape = {}\nb.groups = ['x']\na = {}\n\n[entities.c]\nShape = {}";
    assert_eq!(reorder(&mut yard, ["b"], Way::Up), moved);
    let scene = yard.scene();
    assert!(scene.reorder(&named(&scene, ["c"]), Way::Up).unwrap_err().0.contains("different styles"));
}

#[test]
fn renaming_follows_actions_tables_rows_and_screens_into_widgets_texts_and_scenarios() {
    let files = |[action, table, row, screen]: [&str; 4]| {
        let level = format!(
            "[entities.{screen}]\nScreen = {{ action = '{action}', title = '[{action}] shuts [bag_2]' }}\n\
             [entities.list]\nparent = '{screen}'\nWidget = {{ kind = 'list', table = 'tables/{table}.toml', items = ['{row}', 'x'] }}\n\
             [entities.go]\nparent = '{screen}'\n\
             Widget = {{ kind = 'button', does = 'open', opens = '{screen}', action = '{action}', text = '=\"{{time}} [{action}]\"' }}\n"
        );
        let graph = format!(
            "# \"[bag]\"\non tick {{\n  let bag = 0\n  show_prompt(\"\\\"[{action}] {{[1][bag]}} [{action}]\")\n  log([1][bag])\n}}\n"
        );
        [
            ("game.toml".to_owned(), format!("{SETTINGS}[variables]\nhint = 'Press [{action}]'\n")),
            (LEVEL.to_owned(), level),
            ("controls.wire".to_owned(), format!("action {action} = key(\"I\")\n")),
            ("graphs/spin.wire".to_owned(), graph),
            (
                format!("tables/{table}.toml"),
                format!("[columns]\nlabel = ''\n[rows]\n{row} = {{ label = 'Not [{action}]' }}\n"),
            ),
            (
                "languages/fr.toml".to_owned(),
                format!("[texts]\n'Press [{action}]' = \"Appuie sur [{action}]\"\n"),
            ),
            (
                "tests/a.toml".to_owned(),
                format!(
                    "steps = [{{ at = 1, actions = {{ {action} = true }}, choices = ['close {screen}#0', 'answer shop'] }}]\n"
                ),
            ),
        ]
    };
    let before = files(["bag", "wares", "sword", "shop"]);
    let mut yard = Yard::with(&before.each_ref().map(|(name, text)| (name.as_str(), text.as_str())));
    for (symbol, new) in [
        (Symbol::Action("bag".to_owned()), "pack"),
        (Symbol::Row("tables/wares.toml".to_owned(), "sword".to_owned()), "blade"),
        (Symbol::File("tables/wares.toml".to_owned()), "goods"),
        (Symbol::Entity(LEVEL.to_owned(), "shop".to_owned()), "stall"),
    ] {
        yard.make(|project| project.rename(&symbol, new));
    }
    for (name, text) in files(["pack", "goods", "blade", "stall"]) {
        assert_eq!(yard.text(&name), text);
    }
}
