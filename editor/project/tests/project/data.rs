//! Edits of types, constants, data tables and formulas, and copies of behaviours.

use wirework_ecs::{Type, Value, Vec3};
use wirework_project::{Holder, Symbol, Table};

use crate::yard::{LEVEL, SETTINGS, Yard, field, named};

const WEAPONS: &str = "tables/weapons.toml";
const GRAPH: &str = "graphs/spin.wire";

fn quests() -> Yard {
    let types = r#"
[constants]
top = 3
[enums]
Mood = ["calm", "angry"]
[records.Quest]
stage = 1
mood = { type = "Mood" }
giver = { type = "entity" }
[components.Diary]
entries = { type = "map<Mood, Quest>" }
"#;
    let level = r#"[entities.a]
Diary = { entries = { angry = { stage = 2, mood = "angry", giver = "a" } } }
Shape = { glow = '=game.top + tables.weapons["axe"].damage + find("a").Health.points' }
Health = {}
"#;
    let graph = r#"var quest: Quest = Quest(stage: 2, mood: "angry")
fn power(weapon: WeaponsRow, of: Quest) -> int {
  return weapon.damage * of.stage
}
on start {
  log(power(tables.weapons["axe"], quest) + quest.stage)
}
"#;
    let table = "[columns]\ndamage = 1\nmood = { type = \"Mood\" }\n\n[rows]\naxe = { damage = 3, mood = \"angry\" } # heavy\nbow = {}\n";
    Yard::with(&[
        ("game.toml", &format!("{SETTINGS}{types}")),
        (LEVEL, level),
        (GRAPH, graph),
        (WEAPONS, table),
    ])
}

fn all_text(yard: &Yard) -> String {
    ["game.toml", LEVEL, GRAPH].map(|file| yard.text(file)).concat()
        + yard.0.text(WEAPONS).map_or("", |text| text)
}

#[test]
fn a_rename_reaches_every_file_and_formula() {
    for symbol in [
        Symbol::GameVariable("top".into()),
        Symbol::Type("Quest".into()),
        Symbol::Type("Mood".into()),
        Symbol::RecordField("Quest".into(), "stage".into()),
        Symbol::Choice("Mood".into(), "angry".into()),
        Symbol::Column(WEAPONS.into(), "damage".into()),
        Symbol::Row(WEAPONS.into(), "axe".into()),
        Symbol::Field("Health".into(), "points".into()),
    ] {
        let mut yard = quests();
        let wanted = all_text(&yard).replace(symbol.name(), "Other");
        yard.make(|project| project.rename(&symbol, "Other"));
        assert_eq!(all_text(&yard), wanted, "{symbol:?}");
    }
    let mut yard = quests();
    yard.make(|project| project.rename(&Symbol::File(WEAPONS.into()), "small arms"));
    yard.make(|project| project.rename(&Symbol::Entity(LEVEL.into(), "a".into()), "b"));
    assert!(yard.text(GRAPH).contains("weapon: SmallArmsRow"));
    assert!(yard.text(LEVEL).contains(r#"tables.small_arms["axe"].damage + find("b")"#));
    assert!(yard.text(LEVEL).contains(r#"giver = "b""#));
    assert!(yard.0.rename(&Symbol::Type("Mood".into()), "mood").is_err());
    assert!(yard.0.rename(&Symbol::Type("Mood".into()), "Quest").is_err());
}

#[test]
fn values_follow_their_record_s_fields_and_a_choice_in_use_stays() {
    let (mut yard, quest, mood) = (quests(), Table::Record("Quest".into()), Table::Enum("Mood".into()));
    assert!(yard.0.undeclare(&mood, "angry").is_err());
    assert!(yard.0.remove_table(&quest).is_err());
    assert!(
        yard.0.retype(&quest, "stage", &yard.0.type_of(&quest).unwrap()).is_err(),
        "it would hold itself"
    );
    yard.make(|project| project.declare(&mood, "sly", &Type::Int));
    assert!(yard.make(|project| project.undeclare(&mood, "calm")).contains(r#"Mood = ["angry", "sly"]"#));
    yard.make(|project| project.retype(&quest, "mood", &Type::Text));
    yard.edit(|scene| scene.duplicate(&named(scene, ["a"])));
    assert!(
        yard.text(LEVEL).contains(r#"{ stage = 2, mood = "angry", giver = "a_2" }"#),
        "{}",
        yard.text(LEVEL)
    );
    yard.make(|project| project.undeclare(&quest, "giver"));
    assert_eq!(yard.text(LEVEL).matches(r#"{ angry = { stage = 2, mood = "angry" } }"#).count(), 2);
}

#[test]
fn an_edit_of_a_table_changes_only_its_own_line_in_every_style() {
    let columns = "[columns]\ncount = 1\nname = \"\"\n";
    for (before, after) in [
        (
            format!("{columns}[rows]\na = {{ name = 'x' }} # hard\n"),
            format!("{columns}[rows]\na = {{ count = 5, name = 'x' }} # hard\nrow_1 = {{}}\n"),
        ),
        (
            format!("{columns}[rows.a]\nname = 'x'\n"),
            format!("{columns}[rows.a]\ncount = 5\nname = 'x'\n\n[rows.row_1]\n"),
        ),
        (
            format!("{columns}[[rows]]\nname = 'x'\n"),
            format!("{columns}[[rows]]\ncount = 5\nname = 'x'\n\n[[rows]]\n"),
        ),
        (
            format!("rows = [\n  {{ name = 'x' }},\n]\n{columns}"),
            format!("rows = [\n  {{ count = 5, name = 'x' }},\n  {{}},\n]\n{columns}"),
        ),
    ] {
        let mut yard = Yard::with(&[(WEAPONS, &before)]);
        yard.make(|project| project.set_cell(WEAPONS, 0, 0, &Value::Int(5)));
        yard.make(|project| project.add_row(WEAPONS, None));
        assert_eq!(yard.text(WEAPONS), after);

        let rows = |yard: &Yard| {
            yard.0.table(WEAPONS).unwrap().rows.iter().map(|(_, row)| row.clone()).collect::<Vec<_>>()
        };
        let (first, had_names) = (rows(&yard), yard.0.table(WEAPONS).unwrap().has_names);
        yard.make(|project| project.add_row(WEAPONS, Some(0)));
        yard.make(|project| project.swap_rows(WEAPONS, [0, 1]));
        for has_names in [!had_names, had_names] {
            assert_eq!(rows(&yard), [1, 0, 0].map(|row| first[row].clone()), "{}", yard.text(WEAPONS));
            yard.make(|project| project.name_rows(WEAPONS, has_names));
        }
        (0..3).for_each(|_| _ = yard.make(|project| project.delete_row(WEAPONS, 0)));
        assert_eq!((rows(&yard).len(), yard.0.table(WEAPONS).unwrap().has_names), (0, had_names));
    }
}

#[test]
fn cells_follow_their_column() {
    let mut yard = Yard::with(&[(WEAPONS, "[columns]\na = 1\nb = 2\n\n[rows]\nx = { a = 3, b = 4 }\n")]);
    yard.make(|project| project.retype(&Table::Columns(WEAPONS.into()), "a", &Type::Text));
    yard.make(|project| project.undeclare(&Table::Columns(WEAPONS.into()), "b"));
    assert_eq!(yard.text(WEAPONS), "[columns]\na = \"1\"\n\n[rows]\nx = { a = \"3\" }\n");
    assert!(yard.0.new_table("2nd").is_err());
}

#[test]
fn only_a_formula_is_saved_and_its_first_value_is_shown() {
    let mut yard = Yard::new("[entities.a]\nTransform = { position = [1, 2, 3] }\nLabel = {}\n");
    let derive = |yard: &mut Yard, formula| {
        yard.edit(|scene| {
            let (component, field) = field(scene, "Transform.position");
            scene.set_formula(component, field, &named(scene, ["a"]), formula)
        })
        .to_owned()
    };
    assert!(derive(&mut yard, None).contains("position = \"=vec3(1, 2, 3)\""));
    derive(&mut yard, Some("= 4 + time"));
    let scene = yard.scene();
    let ([a], mut place) = (named(&scene, ["a"]), scene.world_transform(scene.find("a").unwrap()));
    assert_eq!(place.position, Vec3::splat(4.0));
    place.position.x = 9.0;
    assert!(scene.set_transforms("Move", &[(a, place)]).is_err());
    yard.set("a", "Label.text", Value::Text("=5".into()));
    assert_eq!(
        yard.set("a", "Transform.scale", Value::Vec3(Vec3::splat(2.0))),
        "[entities.a]\nTransform = { position = \"=4 + time\", scale = 2 }\nLabel = { text = \"==5\" }\n"
    );
    assert!(derive(&mut yard, Some("")).contains("position = [4, 4, 4]"));
}

#[test]
fn a_formula_is_an_override_and_survives_making_and_unlinking_a_prefab() {
    let mut yard = Yard::new("[entities.a]\nprefab = \"prefabs/car.toml\"\n");
    let glow = field(&yard.scene(), "Shape.glow");
    yard.edit(|scene| scene.set_formula(glow.0, glow.1, &named(scene, ["a/wheel"]), Some("time")));
    let text = yard.edit(|scene| scene.apply(&scene.overrides_of_copy(scene.find("a").unwrap())));
    assert_eq!(text, "[entities.a]\nprefab = \"prefabs/car.toml\"\n");
    assert!(yard.text("prefabs/car.toml").contains("glow = \"=time\""));
    assert!(
        yard.set("a/wheel", "Shape.glow", Value::Float(0.0)).contains("glow = 0"),
        "though that is its value"
    );
    yard.edit(|scene| scene.revert(&scene.overrides_of_copy(scene.find("a").unwrap())));
    assert!(yard.edit(|scene| scene.unlink(&named(scene, ["a"]))).contains("glow = \"=time\""));
    yard.make(|project| {
        let scene = wirework_project::Scene::new(project, LEVEL);
        scene.make_prefab(project, scene.find("a").unwrap(), "again")
    });
    assert!(
        yard.text("prefabs/again.toml").contains("glow = \"=time\"") && !yard.text(LEVEL).contains("glow")
    );
}

#[test]
fn a_copy_of_a_behaviour_takes_its_place_everywhere_in_one_step() {
    let level =
        "[entities.a]\ngraphs = [{ use = \"behaviours/rotator.wire\", spin = [9, 0, 0] }]\n\n[entities.b]\n";
    let mut yard = Yard::new(level);
    let before = yard
        .edit(|scene| Holder::Entities(scene, &named(scene, ["b"])).attach("behaviours/rotator.wire"))
        .to_owned();
    yard.make(|project| project.copy_behaviour("behaviours/rotator.wire"));
    assert_eq!(yard.text(LEVEL), before.replace("behaviours/", "graphs/"));
    assert!(yard.0.copy_behaviour("behaviours/rotator.wire").is_err());
    yard.0.undo();
    assert_eq!((yard.text(LEVEL), yard.0.text("graphs/rotator.wire")), (&*before, None));
}
