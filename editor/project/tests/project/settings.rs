//! Edits of `game.toml`, and of the list of levels.

use wirework_ecs::{Color, Type, Value};
use wirework_project::{Project, Scene, Symbol, Table};

use crate::folder::{ENGINE, template_files};
use crate::yard::{LEVEL, SETTINGS, Yard};

#[test]
fn variables_events_and_components_are_declared_in_their_shortest_form() {
    let mut yard = Yard::new("");
    let alarm = Table::Event("alarm".into());
    yard.make(|project| project.set_game_name("L'été \"2\""));
    yard.make(|project| project.declare(&Table::Variables, "speed", &Type::Float));
    yard.make(|project| project.add_table(&alarm));
    yard.make(|project| project.declare(&alarm, "at", &Type::Vec3));
    yard.make(|project| project.declare(&Table::Variables, "tint", &Type::Color));
    yard.make(|project| project.set_declared(&Table::Variables, "speed", &Value::Float(3.0)));
    let text =
        yard.make(|project| project.set_declared(&Table::Variables, "tint", &Value::Color(Color::BLACK)));
    let added = "\n[variables]\nspeed = 3.0\ntint = { type = \"color\", value = \"#000000\" }\n\n[events.alarm]\nat = \"vec3\"\n";
    assert_eq!(text, SETTINGS.replace("Yard", "L'été \\\"2\\\"") + added);
    assert_eq!(yard.0.tables(), [alarm, Table::Component("Health".into())]);
    for name in ["speed", "", "two words", "if"] {
        assert!(yard.0.declare(&Table::Variables, name, &Type::Int).is_err(), "{name}");
    }
    for table in
        [Table::Event("tick".into()), Table::Component("Shape".into()), Table::Component("parent".into())]
    {
        assert!(yard.0.add_table(&table).is_err(), "{table:?}");
    }
}

#[test]
fn a_new_type_keeps_what_it_can_of_the_value() {
    let mut yard = Yard::with(&[("game.toml", &format!("{SETTINGS}[variables]\nn = 5 # lives\n"))]);
    let steps = [
        (Type::Text, "\"5\""),
        (Type::list(Type::Text), "{ type = \"list<text>\", value = [\"5\"] }"),
        (Type::Float, "5.0"),
        (Type::Vec2, "[5, 5]"),
        (Type::Color, "{ type = \"color\" }"),
    ];
    for (ty, written) in steps {
        let text = yard.make(|project| project.retype(&Table::Variables, "n", &ty));
        assert!(text.ends_with(&format!("\nn = {written} # lives\n")), "{text}");
    }
}

#[test]
fn entities_follow_their_component_s_fields() {
    let mut yard = Yard::new("[entities.a]\nHealth = { points = 3, ally = \"a\" }\n");
    let health = Table::Component("Health".into());
    yard.make(|project| project.retype(&health, "points", &Type::Text));
    yard.make(|project| project.undeclare(&health, "ally"));
    assert_eq!(yard.text(LEVEL), "[entities.a]\nHealth = { points = \"3\" }\n");
    assert_eq!(
        yard.make(|project| project.remove_table(&health)),
        "format = 1\nname = \"Yard\"\nstart = \"main\"\n"
    );
    assert_eq!(yard.text(LEVEL), "[entities.a]\n");
}

#[test]
fn levels_are_added_ordered_and_deleted() {
    let mut yard = Yard::new("");
    assert_eq!(yard.make(|project| project.add_level("next")), SETTINGS, "their names give this order");
    yard.make(|project| project.add_level("boss"));
    yard.make(|project| project.duplicate_level(LEVEL));
    yard.make(|project| project.move_level("levels/boss.toml", 0));
    yard.make(|project| project.set_start_level("levels/next.toml"));
    let text = yard.make(|project| project.delete_level("levels/next.toml"));
    assert_eq!(text, SETTINGS.replace("\"main\"\n", "\"boss\"\nlevels = [\"boss\", \"main\", \"main_2\"]\n"));
    assert!(yard.0.add_level("BOSS").is_err());
    assert!(Yard::new("").0.delete_level(LEVEL).is_err());
}

#[test]
fn a_new_level_plays_as_the_first_does() {
    let mut yard = Yard(Project::in_memory(ENGINE.clone(), template_files("empty")));
    yard.make(|project| project.add_level("two"));
    let (first, second) = (yard.scene(), Scene::new(&yard.0, "levels/two.toml"));
    assert_eq!(second.blueprint().graphs, first.blueprint().graphs);
    for name in ["floor", "player", "camera"] {
        let [old, new] = [&first, &second].map(|scene| scene.part(scene.find(name).unwrap()));
        assert_eq!((old.components.len(), &old.graphs), (new.components.len(), &new.graphs), "{name}");
    }
}

#[test]
fn a_layer_is_renamed_everywhere_and_removed_once_nothing_is_on_it() {
    let (settings, graph) = (
        format!("{SETTINGS}[layers]\nghosts = 'walls'\nwalls = []\n"),
        "on start { set_layers_collide(\"walls\", \"ghosts\") }\n",
    );
    let level = "[entities.wall]\nShape = {}\nBody = { layer = 'walls' }\n";
    let mut yard = Yard::with(&[("game.toml", &settings), (LEVEL, level), ("graphs/a.wire", graph)]);
    let walls = Symbol::Layer("walls".into());
    for taken in ["ghosts", "Default"] {
        assert!(yard.0.rename(&walls, taken).is_err() && yard.0.add_layer(taken).is_err(), "{taken}");
    }
    assert!(yard.0.remove_layer("walls").unwrap_err().0.contains("still in use"));
    yard.make(|project| project.rename(&walls, "stone"));
    for (file, old) in [("game.toml", &*settings), (LEVEL, level), ("graphs/a.wire", graph)] {
        assert_eq!(yard.text(file).replace('\'', "\""), old.replace("walls", "stone").replace('\'', "\""));
    }
    yard.make(|project| project.add_layer("mist"));
    yard.make(|project| project.set_layers_collide(["ghosts", "mist"], false));
    assert!(!yard.0.layers().collide("mist", "ghosts"));
    yard.make(|project| project.remove_layer("mist"));
    assert_eq!((yard.0.layers().names().len(), yard.0.layers().collide("stone", "ghosts")), (3, false));
}
