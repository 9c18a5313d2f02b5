//! A game's own types, its constants and its data tables.

use wirework_sim::{Simulation, Start};

use crate::fixture::{SETTINGS, game, load, run, session, value};

const TYPES: &str = r#"
[enums]
Mood = ["calm", "angry"]

[records.Quest]
stage = 1
reward = { type = "Reward", value = { gold = 5 } }
giver = { type = "entity" }

[records.Reward]
gold = 0
mood = { type = "Mood", value = "angry" }
"#;
const WEAPONS: &str =
    "[columns]\ndamage = 1\nreach = 1.5\n\n[rows]\nsword = { damage = 3 }\naxe = { reach = 2 }\n";

/// Each error, as its file, its line and its message.
pub(crate) fn errors(files: &[(&str, &str)]) -> Vec<String> {
    let problems = load(files).problems.into_iter().filter(|problem| problem.is_error());
    let said = |problem: wirework_sim::Problem| {
        let file = problem.path.file_name().unwrap().display();
        format!("{file}:{}: {}", problem.place.map_or(0, |place| place.line), problem.message)
    };
    problems.map(said).collect()
}

#[test]
fn types_serve_variables_constants_events_components_and_parameters() {
    let settings = format!(
        "{SETTINGS}quest = {{ type = 'Quest', value = {{ stage = 2 }} }}
        [constants]
        prices = {{ type = 'map<Mood, int>', value = {{ angry = 9, calm = 4 }} }}
        [events.told]
        quest = 'Quest'
        [components.Diary]
        entries = {{ type = 'map<int, Quest>' }}
        {TYPES}"
    );
    let level = "[entities.a]\ngraphs = [{ use = 'graphs/main.wire', mood = 'angry' }]\nDiary = { entries = { 10 = {}, 9 = { stage = 7 } } }";
    let graph = r#"param mood: Mood
        on start { send(told, quest: Quest(stage: game.prices[mood])) }
        on told(quest) { log("{quest.stage} {quest.reward} {game.quest.stage} {keys(self.Diary.entries)}") }"#;
    let mut session =
        session(&[("game.toml", &settings), ("levels/main.toml", level), ("graphs/main.wire", graph)]);
    assert_eq!(run(&mut session, 1), ["9 [gold: 5, mood: angry] 2 [9, 10]"]);
}

#[test]
fn entities_in_records_and_maps_are_those_of_their_own_copy() {
    let settings =
        format!("{SETTINGS}[components.Diary]\nentries = {{ type = 'map<entity, Quest>' }}\n{TYPES}");
    let prefab = "[entities.hero]\nDiary = { entries = { pet = { giver = 'hero' } } }\ngraphs = 'graphs/hero.wire'\n[entities.pet]\nparent = 'hero'";
    let hero = r#"on start { for pet in keys(self.Diary.entries) { log("{parent_of(pet) == self} {self.Diary.entries[pet].giver == self}") } }"#;
    let mut session = session(&[
        ("game.toml", &settings),
        ("prefabs/hero.toml", prefab),
        ("graphs/hero.wire", hero),
        (
            "levels/main.toml",
            "graphs = 'graphs/main.wire'\n[entities.rock]\n[entities.one]\nprefab = 'prefabs/hero.toml'",
        ),
        ("graphs/main.wire", "on start { spawn(\"prefabs/hero.toml\", at: vec3(0, 0, 0)) }"),
    ]);
    assert_eq!(run(&mut session, 1), ["true true", "true true"]);
}

#[test]
fn wrong_declarations_are_named() {
    for (declared, error) in [
        ("[enums]\nmood = ['a']", "7: the name of a type starts with a capital letter"),
        ("[enums]\nMood = []", "7: this should be a list of one or more choices, but is a list of 0"),
        ("[enums]\nMood = ['a', 'A']", "7: `A` is a choice twice"),
        ("[enums]\nA = ['a']\n[records.A]", "8: there is already a type `A`"),
        (
            "[records.A]\nb = { type = 'B' }\n[records.B]\nall = { type = 'list<A>' }",
            "9: `A` would hold itself, through `A.b` and `B.all`",
        ),
        ("[constants]\nscore = 1", "7: `score` is also a variable"),
        ("[events.ring]\nafter = 'int'", "7: `after` is already an input of `send`"),
        ("a = { type = 'A', value = { y = 1 } }\n[records.A]\nx = 0", "6: `A` has no field `y`"),
        ("a = { type = 'map<int, int>', value = { one = 1 } }", "6: `one` cannot be a key of this map"),
        ("a = { type = 'map<int, int>', value = { 1 = 1, 01 = 2 } }", "6: the map has this key twice"),
    ] {
        assert_eq!(
            errors(&[("game.toml", &format!("{SETTINGS}{declared}"))]),
            [format!("game.toml:{error}")]
        );
    }
    let files = [
        ("game.toml", &*format!("{SETTINGS}[constants]\ntop = 3")),
        ("graphs/main.wire", "on start { game.top = 4 }"),
    ];
    assert_eq!(errors(&files), ["main.wire:1: `game.top` can only be read"]);
}

#[test]
fn records_that_would_fill_the_memory_or_the_stack_meet_a_limit() {
    for (fields, count, limit) in [(9, 14, "more than 4096 values"), (1, 200, "nest at most 16 deep")] {
        let record = |number: usize| {
            let fields = (0..fields).map(|field| format!("f{field} = {{ type = 'R{}' }}\n", number + 1));
            format!("[records.R{number}]\n{}", fields.collect::<String>())
        };
        let settings = format!("{SETTINGS}{}[records.R{count}]", (0..count).map(record).collect::<String>());
        assert!(errors(&[("game.toml", &settings)]).iter().any(|error| error.contains(limit)), "{limit}");
    }
}

#[test]
fn a_table_is_a_map_if_its_rows_have_names_and_else_a_list() {
    let waves = "[columns]\ncount = 2\nwhat = { type = 'prefab' }\n[[rows]]\ncount = 9\n[[rows]]\n";
    let graph = "fn power(weapon: WeaponsRow) -> float { return weapon.damage * weapon.reach }
        on start { for wave in tables.enemy_waves { log(wave.count) }; log(power(tables.weapons[\"sword\"])) }";
    let mut session = session(&[
        ("tables/weapons.toml", WEAPONS),
        ("tables/enemy-waves.toml", waves),
        ("graphs/main.wire", graph),
    ]);
    assert_eq!(run(&mut session, 1), ["9", "2", "4.5"]);
    assert_eq!(value(&mut session, "tables.weapons[\"axe\"]"), "[damage: 1, reach: 2]");
}

#[test]
fn wrong_tables_are_named_and_hide_the_errors_that_follow_from_them() {
    let graph = ("graphs/main.wire", "on start { log(tables.weapons[\"axe\"].reach) }");
    for (table, error) in [
        (WEAPONS.replace("damage = 3", "damge = 3"), "weapons.toml:6: `WeaponsRow` has no field `damge`"),
        (WEAPONS.replace("= 3", "= 0.5"), "weapons.toml:6: this should be a whole number"),
        (WEAPONS.replace("[rows]", "[rows"), "weapons.toml:5: this is not TOML"),
    ] {
        let found = errors(&[("tables/weapons.toml", &table), graph]);
        assert!(found.len() == 1 && found[0].starts_with(error), "{found:?}");
    }
    assert_eq!(
        errors(&[("tables/a/loot.toml", ""), ("tables/loot.toml", ""), ("tables/2nd.toml", "")]),
        [
            "2nd.toml:0: graphs cannot call this table `2nd`",
            "loot.toml:0: graphs could not tell this table from `tables/a/loot.toml`"
        ]
    );
}

#[test]
fn a_snapshot_fits_only_the_tables_that_it_was_taken_with() {
    let with = |table: &str| game(&[("tables/weapons.toml", table)]);
    let snapshot = || Simulation::new(with(WEAPONS), &Start::default()).unwrap().snapshot().unwrap();
    assert!(Simulation::restore(with(WEAPONS), snapshot()).is_ok());
    assert!(Simulation::restore(with(&WEAPONS.replace('3', "4")), snapshot()).is_err());
}
