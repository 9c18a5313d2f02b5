//! Finding uses, and renaming.

use std::collections::{BTreeMap, BTreeSet};

use wirework_project::{FileKind, Place, Project, Role, Symbol};
use wirework_sim::{Driver, Scenario, Session};

use crate::folder::{ENGINE, template_files, texts};

const SETTINGS: &str = "format = 1\nname = 'Test'\nstart = 'main'\n";

/// A game of these files, in which `«` and `»` are round each name that a rename should change.
fn marked(files: &[(&str, &str)], spell: impl Fn(&str) -> String) -> BTreeMap<String, String> {
    let unmark = |text: &str| -> String {
        let pieces = text.split(['«', '»']).enumerate();
        pieces.map(|(index, piece)| if index % 2 == 1 { spell(piece) } else { piece.to_owned() }).collect()
    };
    let mut game =
        BTreeMap::from([("game.toml".into(), SETTINGS.into()), ("levels/main.toml".into(), "".into())]);
    game.extend(
        files.iter().map(|(name, text)| (unmark(name), unmark(&text.replace("SETTINGS\n", SETTINGS)))),
    );
    game
}

pub(crate) fn game(files: &[(&str, &str)]) -> Project {
    Project::in_memory(ENGINE.clone(), marked(files, str::to_owned))
}

fn errors(project: &Project) -> Vec<String> {
    project.loaded().problems.iter().filter(|problem| problem.is_error()).map(ToString::to_string).collect()
}

/// Renames something to `fresh`: what is marked changes, as one step, and nothing else does.
#[track_caller]
pub(crate) fn check(symbol: Symbol, files: &[(&str, &str)]) {
    let mut project = game(files);
    assert_eq!(errors(&project), [""; 0]);
    project.apply(project.rename(&symbol, "fresh").unwrap());
    assert_eq!(texts(&project), marked(files, |_| "fresh".to_owned()));
    assert_eq!((errors(&project), project.history().done()), (vec![], 1));
}

#[test]
fn a_graph_s_variable_is_renamed_but_not_what_shadows_it() {
    let graph = r#"param   «speed»: float = 1 # speed
var twice=«speed»*2
def alias = «speed»
on hit(speed) { log("speed {speed}") }
on start {
  log("speed {«speed»} {alias} {game.speed}"); send(speed)
  let speed = «speed» + 1
  log(speed)
}"#;
    check(
        Symbol::GraphVariable("graphs/a.wire".into(), "speed".into()),
        &[
            (
                "game.toml",
                "SETTINGS\ngraphs = { use = 'graphs/a.wire', «speed» = 2 }\nvariables.speed = 0\n[events.speed]",
            ),
            ("graphs/a.wire", graph),
            (
                "graphs/a.wire.layout",
                "node 1 2 \"param «speed»\"\nnode 3 4 \"on start/speed\"\nnode 5 6 \"var twice/get «speed»\"\n",
            ),
            ("graphs/b.wire", "param speed = 1"),
            (
                "levels/main.toml",
                "graphs = [{ use = 'GRAPHS/A.wire', «speed» = 2 }, { use = 'graphs/b.wire', speed = 3 }]",
            ),
            ("prefabs/p.toml", "[[entities.p.graphs]]\nuse = 'graphs/a.wire'\n«speed» = 4"),
        ],
    );
}

#[test]
fn a_game_s_variables_events_and_actions_are_renamed_everywhere() {
    check(
        Symbol::GameVariable("x".into()),
        &[
            ("game.toml", "SETTINGS\n[variables]\nhome = [0, 0, 0]\n[variables.«x»] # x\ntype = 'int'"),
            (
                "graphs/a.wire",
                "var x = 0\ndef g = game\non tick { game . «x» += x; log(\"{g.«x»} {game.home.x}\") }\nloose { game.«x» = 1 }",
            ),
            (
                "tests/t.toml",
                "[[steps]]\nat = 1\nexpect = ['game.«x» > game.home.x + game.«x»', \"\\\"{game.«x»}\\\" == \\\"x\\\"\"]",
            ),
        ],
    );
    check(
        Symbol::Event("alarm".into()),
        &[
            ("game.toml", "SETTINGS\n[events.«alarm»]\nalarm = 'int'"),
            (
                "graphs/a.wire",
                "var alarm = 0\non «alarm»(alarm: n) { send(«alarm», alarm: alarm); send(event: \"«alarm»\", alarm: n) }",
            ),
            ("graphs/a.wire.layout", "node 0 0 \"on «alarm»/send 2\"\n"),
        ],
    );
    let files = [
        ("controls.wire", "action «press» = key(\"Space\")\naction both = «press» and key(\"A\")"),
        (
            "graphs/a.wire",
            "var press = true\non pressed «press» { press = input.«press» }\non released   «press» {}",
        ),
        ("tests/t.toml", "steps = [{ at = 1, press = 'key Space', expect = 'not input.«press»' }]"),
    ];
    check(Symbol::Action("press".into()), &files);
    check(Symbol::GraphVariable("controls.wire".into(), "press".into()), &files);
}

#[test]
fn components_and_their_fields_are_told_from_their_namesakes() {
    check(
        Symbol::Component("x".into()),
        &[
            ("game.toml", "SETTINGS\n[components.«x»]\nx = [0, 0]"),
            ("graphs/a.wire", "on tick { self.«x».x.x = self.Transform.position.x }"),
            ("prefabs/p.toml", "[entities.p]\n«x» = { x = 1 }\n[entities.c]\nparent = 'p'\n«x».x = 2"),
            (
                "levels/main.toml",
                "[entities.x]\nprefab = 'prefabs/p.toml'\nwithout = ['«x»']\n[entities.x.children.c.«x»]",
            ),
        ],
    );
    check(
        Symbol::Field("Own".into(), "size".into()),
        &[
            ("game.toml", "SETTINGS\ncomponents = { Own = { «size» = 0.0 }, Other = { size = 1 } }"),
            ("graphs/a.wire", "on hit(other) { other.Own.«size» = self.Shape.size.x + self.Other.size }"),
            ("levels/main.toml", "[entities.a]\nOwn.«size» = 1\nOther.size = 2"),
        ],
    );
}

#[test]
fn an_entity_is_renamed_in_keys_parents_fields_parameters_and_finds() {
    check(
        Symbol::Entity("levels/main.toml".into(), "hero".into()),
        &[
            (
                "game.toml",
                "SETTINGS\nvariables.who = { type = 'name', value = '«hero»' }\ncomponents.Own.all.type = 'list<entity>'",
            ),
            (
                "graphs/a.wire",
                "param target: entity\nparam said = \"hero\"\nvar who: list<name> = [\"«hero»\"]\ndef n = \"«hero»\"\n\
                 on tick { log(\"hero {find(name: (\"«HERO»\"))} {find(n)} {target.Name.text == \"«hero»\"}\") }",
            ),
            (
                "levels/main.toml",
                "# hero\n[entities.«hero»] # hero\nLabel.text = 'hero'\n[entities.«hero».Transform]\n\
                 [entities.hat]\nparent = '«hero»'\nCamera = { follow = \"«hero»\" }\nOwn.all = ['hat', '«hero»']\n\
                 graphs = [{ use = 'graphs/a.wire', target = '«hero»', said = 'hero' }]",
            ),
            (
                "tests/t.toml",
                "steps = [{ at = 1, expect = ['exists(find(\"«hero»\"))', 'game.who == \"«hero»\"'] }]",
            ),
        ],
    );
}

#[test]
fn a_prefab_s_child_is_renamed_in_every_copy_however_deep() {
    let files = [
        ("prefabs/car.toml", "[entities.car]\n[entities.«wheel»]\nparent = 'car'"),
        ("prefabs/cart.toml", "[entities.cart]\n[entities.wheel]\nparent = 'cart'"),
        (
            "prefabs/ferry.toml",
            "[entities.ferry]\n[entities.load]\nparent = 'ferry'\nprefab = 'prefabs/car.toml'\nchildren.«wheel».groups = 'a'",
        ),
        (
            "levels/main.toml",
            "[entities.a]\nprefab = 'prefabs/ferry.toml'\n[entities.a.children.load.children.«wheel»]\n\
             [entities.b]\nprefab = 'prefabs/cart.toml'\n[entities.b.children.wheel]\n\
             [entities.wheel]\nparent = 'a/load/«wheel»'\nCamera.follow = 'b/wheel'",
        ),
    ];
    check(Symbol::Entity("prefabs/car.toml".into(), "wheel".into()), &files);
    check(Symbol::Entity("levels/main.toml".into(), "a/load/wheel".into()), &files);
}

#[test]
fn a_find_follows_only_where_it_can_mean_no_other_entity() {
    let files = [
        ("levels/main.toml", "graphs = ['graphs/here.wire', 'graphs/both.wire']\n[entities.«door»]"),
        ("levels/next.toml", "graphs = ['graphs/there.wire', 'graphs/both.wire']\n[entities.door]"),
        ("prefabs/door.toml", "[entities.door]"),
        ("graphs/here.wire", "on start { destroy(find(\"«door»\")) }"),
        ("graphs/there.wire", "on start { destroy(find(\"door\")) }"),
        ("graphs/both.wire", "\non start {\n  destroy(find(\"door\"))\n}"),
        ("tests/here.toml", "steps = [{ at = 1, expect = 'exists(find(\"«door»\"))' }]"),
        ("tests/there.toml", "level = 'next'\nsteps = [{ at = 1, expect = 'exists(find(\"door\"))' }]"),
    ];
    let door = Symbol::Entity("levels/main.toml".into(), "door".into());
    let uses = game(&files).uses(&door);
    let roles: Vec<_> = uses.iter().map(|found| found.role).collect();
    assert_eq!(roles, [Role::Shared, Role::Refers, Role::Declares, Role::Refers]);
    assert_eq!(uses[0].place, Place::Nodes("graphs/both.wire".into(), vec!["on start/find".into()]));
    assert_eq!((uses[0].line, uses[0].text.as_str()), (3, "destroy(find(\"door\"))"));
    check(door, &files);
}

#[test]
fn a_portal_follows_the_entity_of_the_level_that_it_leads_to() {
    let door = |name: &str, to: &str, at: &str| {
        format!(
            "[entities.{name}]\ngraphs = [{{ use = 'behaviours/portal.wire', to = '{to}', at = '{at}' }}]"
        )
    };
    let graph = "on start { go_to_level(\"cave\", at: \"«door»\"); go_to_level(\"main\", at: \"door\") }";
    check(
        Symbol::Entity("levels/cave.toml".into(), "door".into()),
        &[
            ("levels/main.toml", &format!("graphs = 'graphs/main.wire'\n{}", door("door", "cave", "«door»"))),
            ("levels/cave.toml", &door("«door»", "main", "door")),
            ("graphs/main.wire", graph),
        ],
    );
}

#[test]
fn groups_and_files_are_renamed_where_their_type_is_wanted() {
    check(
        Symbol::Group("foes".into()),
        &[
            (
                "graphs/a.wire",
                "param side: group = \"«foes»\"\non tick { log(\"foes {in_group(self, \"«foes»\")} {side == \"«foes»\"}\") }",
            ),
            (
                "levels/main.toml",
                "[entities.foes]\ngroups = ['all', '«foes»']\ngraphs = { use = 'graphs/a.wire', side = '«foes»' }\n[entities.b]\nGroups.names = ['«foes»']",
            ),
        ],
    );
    check(
        Symbol::File("prefabs/coin.toml".into()),
        &[
            ("prefabs/«coin».toml", "[entities.coin]"),
            (
                "graphs/a.wire",
                "on start { spawn(\"prefabs/«coin».toml\", at: vec3(0, 0, 0)); log(\"prefabs/coin.toml\") }",
            ),
            ("levels/main.toml", "entities.coin.prefab = 'prefabs/«Coin».toml'"),
        ],
    );
    check(
        Symbol::File("graphs/a.wire".into()),
        &[
            ("graphs/«a».wire", "param n = 1"),
            ("graphs/«a».wire.layout", "node 0 0 \"param n\"\n"),
            ("prefabs/p.toml", "entities.p.graphs = ['graphs/«a».wire']"),
            (
                "levels/main.toml",
                "graphs = [{ use = 'graphs/«a».wire' }]\nentities.p = { prefab = 'prefabs/p.toml', without = 'graphs/«a».wire' }",
            ),
        ],
    );
    check(
        Symbol::File("levels/cave.toml".into()),
        &[
            (
                "game.toml",
                "format = 1\nname = 'cave'\nstart = '«cave»'\nlevels = ['main', '«levels/Cave.toml»']",
            ),
            ("levels/«cave».toml", ""),
            ("tests/t.toml", "level = '«cave»'\nsteps = [{ at = 1 }]"),
        ],
    );
}

#[test]
fn a_name_may_hold_anything_that_a_user_types() {
    let mut project = Project::in_memory(ENGINE.clone(), template_files("empty"));
    let mut name = "player";
    for new in ["Zoë's \"best\" {hero} \\ #1.5 %s", "it's", "player"] {
        project.apply(project.rename(&Symbol::Entity("levels/main.toml".into(), name.into()), new).unwrap());
        assert_eq!(errors(&project), [""; 0]);
        name = new;
        assert_eq!(project.uses(&Symbol::Entity("levels/main.toml".into(), name.into())).len(), 6);
    }
}

#[test]
fn a_name_that_is_taken_invalid_or_would_be_captured_is_refused() {
    let project = game(&[
        (
            "game.toml",
            "SETTINGS\nvariables = { a = 0, b = 0 }\nevents.ring = {}\ncomponents.Own = { a = 0, b = 0 }",
        ),
        ("controls.wire", "var held = true\naction jump = held"),
        (
            "graphs/a.wire",
            "param p = 1\nvar q = 1\ndef d = 2\non pressed jump { let near = d; log(p + near); send(ring) }",
        ),
        ("graphs/cut.wire", "on tick { game.b +="),
        ("prefabs/car.toml", "[entities.car]\n[entities.wheel]\nparent = 'car'"),
        ("prefabs/van.toml", "[entities.van]\nprefab = 'prefabs/car.toml'\n[entities.roof]\nparent = 'van'"),
        ("levels/main.toml", "entities = { one.groups = 'red', two.groups = 'blue' }"),
    ]);
    let entity = |file: &str, name: &str| Symbol::Entity(file.into(), name.into());
    let cases: [(Symbol, &[&str]); 10] = [
        (
            Symbol::GraphVariable("graphs/a.wire".into(), "p".into()),
            &["q", "d", "near", "time", "self", "use", "if", "2p", ""],
        ),
        (Symbol::GameVariable("a".into()), &["b", "a b"]),
        (Symbol::Event("ring".into()), &["hit", "pressed", "near"]),
        (Symbol::Action("jump".into()), &["held", "ignore_while_running"]),
        (Symbol::Component("Own".into()), &["Body", "parent"]),
        (Symbol::Component("Body".into()), &["Mine"]),
        (entity("levels/main.toml", "one"), &["two", "a/b", " ", "a\nb"]),
        (entity("prefabs/car.toml", "wheel"), &["roof"]),
        (Symbol::Group("red".into()), &["blue"]),
        (Symbol::File("graphs/a.wire".into()), &["Cut", "../a"]),
    ];
    for (symbol, names) in cases {
        names.iter().for_each(|name| assert!(project.rename(&symbol, name).is_err(), "{symbol:?} as {name}"));
    }
    assert!(project.rename(&Symbol::GameVariable("a".into()), "c").is_ok());
    assert!(
        project.rename(&Symbol::GameVariable("b".into()), "c").unwrap_err().0.contains("graphs/cut.wire")
    );
}

/// Everything in a game that has a name of the user's, among some that only look so.
pub(crate) fn candidates(project: &Project) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for (file, text) in texts(project) {
        let mut words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        words.sort_unstable();
        words.dedup();
        for word in words.iter().map(|word| word.to_string()) {
            let has = |before: &[&str]| before.iter().any(|before| text.contains(&format!("{before}{word}")));
            symbols.extend(match FileKind::of(&file) {
                FileKind::Settings => vec![
                    Symbol::GameVariable(word.clone()),
                    Symbol::Event(word.clone()),
                    Symbol::Component(word.clone()),
                ],
                FileKind::Controls if has(&["action "]) => vec![Symbol::Action(word)],
                FileKind::Graph if has(&["var ", "param "]) => {
                    vec![Symbol::GraphVariable(file.clone(), word)]
                }
                FileKind::Level | FileKind::Prefab if has(&["entities."]) || has(&["groups = [\""]) => {
                    vec![Symbol::Entity(file.clone(), word.clone()), Symbol::Group(word)]
                }
                _ => Vec::new(),
            });
        }
    }
    let registry = project.loaded().draft.names.environment().registry();
    for (_, own) in registry.iter().filter(|(_, info)| ENGINE.components.find(&info.name).is_none()) {
        symbols.extend(
            own.fields.iter().map(|field| Symbol::Field(own.name.to_string(), field.name.to_string())),
        );
    }
    symbols.extend(
        project
            .names()
            .filter(|name| FileKind::of(name).home().is_some())
            .map(|name| Symbol::File(name.into())),
    );
    symbols
}

/// Plays each scenario, and gives where everything is at its end.
fn play(project: &Project) -> BTreeSet<String> {
    let game = project.loaded().game.clone().unwrap();
    let play = |(name, scenario): (String, Result<Scenario, _>)| {
        let scenario = scenario.unwrap();
        let (start, ticks) = (scenario.start.clone(), scenario.ticks());
        let mut session = Session::new(game.clone(), &start, Driver::Scenario(scenario)).unwrap();
        (0..ticks).for_each(|_| session.tick());
        assert_eq!(session.failures(), [], "{name}");
        format!("{:?}", session.simulation().world().query::<&wirework_ecs::Transform>().collect::<Vec<_>>())
    };
    Scenario::all(&project.source(), game.names()).into_iter().map(play).collect()
}

#[test]
fn a_template_with_everything_renamed_plays_just_the_same() {
    for (template, least) in [("empty", 16), ("crates", 45)] {
        let mut project = Project::in_memory(ENGINE.clone(), template_files(template));
        let (before, mut symbols) = (play(&project), candidates(&project));
        let is_declared = |symbol: &Symbol| project.uses(symbol).iter().any(|it| it.role == Role::Declares);
        symbols.retain(|symbol| matches!(symbol, Symbol::File(_)) || is_declared(symbol));
        assert!(symbols.len() >= least, "{template} has {}", symbols.len());
        // A field is known by its component, and much else by its file. An ending keeps the graphs in order.
        symbols.sort_by_key(|symbol| matches!(symbol, Symbol::File(_) | Symbol::Component(_)));
        for symbol in &symbols {
            project.apply(project.rename(symbol, &format!("{}_é", symbol.name())).unwrap());
            assert_eq!(project.loaded().problems, [], "{symbol:?}");
        }
        assert_eq!(project.history().done(), symbols.len());
        assert!(play(&project) == before);
    }
}
