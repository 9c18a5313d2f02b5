//! Games as they are shipped.

use std::sync::Arc;

use wirework_assets::Image;
use wirework_ecs::component;
use wirework_graph::nodes;
use wirework_sim::{Driver, Engine, Game, Pack, Scenario, Session, Start, open_folder};

use crate::fixture::*;

pub(crate) fn pack(game: Arc<Game>) -> Pack {
    Pack { game, icon: Image::from_fn([2, 2], |x, y| [x as u8, y as u8, 0, 255]) }
}

/// What a compressed file holds, between its header and its checksum.
pub(crate) fn inflated(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(&bytes[8..bytes.len() - 8]).unwrap()
}

fn start(game: Arc<Game>) -> Session {
    Session::new(game, &Start::default(), Driver::Devices).unwrap()
}

#[test]
fn a_packed_game_passes_its_scenarios_with_the_same_hashes() {
    for folder in [
        "templates/collector",
        "templates/crates",
        "templates/empty",
        "templates/explorer",
        "templates/physics-yard",
        "templates/platformer",
        "templates/racing",
        "templates/stealth",
        "examples/bank",
    ] {
        let source = open_folder(format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR")).as_ref()).unwrap();
        let read = || Game::load(Engine::new().into(), &source).game.unwrap();
        let bytes = pack(read()).to_bytes().unwrap();
        assert!(bytes == pack(read()).to_bytes().unwrap(), "{folder} gives other bytes the second time");
        let games = [read(), Pack::from_bytes(Engine::new().into(), &bytes).unwrap().game];
        let [plain, packed] = games.map(|game| {
            let play = |(_, scenario): (_, Result<Scenario, _>)| {
                let scenario = scenario.unwrap();
                let ticks = scenario.ticks().min(600) as u32;
                let mut session =
                    Session::new(game.clone(), &scenario.start.clone(), Driver::Scenario(scenario)).unwrap();
                (run(&mut session, ticks), session.failures().len(), session.simulation().hash())
            };
            Scenario::all(&source, game.names()).into_iter().map(play).collect::<Vec<_>>()
        });
        assert!(!plain.is_empty() && plain == packed, "{folder}: {plain:?} {packed:?}");
    }
}

#[test]
fn a_pack_holds_only_what_the_game_can_reach() {
    let settings =
        "format = 1\nname = 'Test'\nstart = 'main'\n[constants]\nbonus = { type = 'level', value = 'bonus' }";
    let files = [
        ("game.toml", settings),
        (
            "graphs/main.wire",
            "# secret remark\n## secret doc\nfn f() { tools.greet() }\non start { f(); go_to_level(\"cave\") }",
        ),
        ("graphs/tools.wire", "fn greet() { log(\"hello\") }"),
        (
            "levels/cave.toml",
            "[entities.nest]\ngraphs = [{ use = 'graphs/nest.wire', egg = 'prefabs/egg.toml' }]",
        ),
        (
            "graphs/nest.wire",
            "param egg: prefab\non start { let it = spawn(egg, at: vec3(0, 0, 0)); add_graph(it, \"chick\") }",
        ),
        ("prefabs/egg.toml", "[entities.egg]\nShape = { glow = '=time' }"),
        ("graphs/chick.wire", "on start { log(\"cheep\"); go_to_level(game.bonus) }"),
        ("levels/bonus.toml", "[entities.prize]"),
        (
            "levels/secret.toml",
            "[entities.secret]\ngroups = 'secrets'\ngraphs = 'graphs/secret.wire'\nShape = { glow = '=time * 2' }",
        ),
        (
            "graphs/secret.wire",
            "var n = 1\non start { log(\"secret\"); spawn(\"prefabs/secret.toml\", at: vec3(0, 0, 0)) }",
        ),
        ("prefabs/secret.toml", "[entities.secret]"),
    ];
    let pack = pack(game(&files));
    assert_eq!(pack.unreached_levels(), ["secret"]);
    let bytes = pack.to_bytes().unwrap();
    let text = String::from_utf8_lossy(&inflated(&bytes)).into_owned();
    assert!(text.contains("cheep") && !text.contains("secret") && !text.contains("health.wire"), "{text}");
    let [mut plain, mut packed] =
        [pack.game, Pack::from_bytes(Engine::new().into(), &bytes).unwrap().game].map(start);
    assert_eq!([run(&mut plain, 5), run(&mut packed, 5)], [["hello", "cheep"]; 2]);
    assert_eq!(
        (packed.simulation().hash(), packed.simulation().level().as_str()),
        (plain.simulation().hash(), "bonus")
    );

    let ordered = [&files[..], &[("graphs/tools.wire", "fn greet() { log(has_next_level()) }")]].concat();
    assert!(self::pack(game(&ordered)).unreached_levels().is_empty());
}

component! {
    /// A tank.
    pub(crate) struct Tank {
        /// What it holds.
        litres: f32 = 2.0,
    }
}

fn engine_with(tank: bool, node: bool) -> Arc<Engine> {
    let mut engine = Engine::new();
    let library = &mut engine.nodes;
    if tank {
        nodes! { library, "Tests", call;
            /// Shifts the other node's number.
            Pure before() -> i32 { 0 }
        }
        engine.components.register::<Tank>().unwrap();
    }
    if node {
        nodes! { library, "Tests", call;
            /// Twice a number.
            Pure twice(n: i32) -> i32 { n * 2 }
        }
    }
    engine.into()
}

#[test]
fn a_pack_opens_in_a_player_that_has_more_and_names_what_one_with_less_lacks() {
    let packed = |engine, entity: &str, graph: &str| {
        let settings = format!("{SETTINGS}[components.Own]\nsize = 4");
        let level = format!("graphs = 'graphs/main.wire'\n[entities.it]\nOwn = {{}}\n{entity}");
        let source =
            source(&[("game.toml", &settings), ("levels/main.toml", &level), ("graphs/main.wire", graph)]);
        pack(Game::load(engine, &source).game.unwrap()).to_bytes().unwrap()
    };
    let calls = packed(engine_with(false, true), "", "on start { log(twice(find(\"it\").Own.size)) }");
    assert_eq!(run(&mut start(Pack::from_bytes(engine_with(true, true), &calls).unwrap().game), 1), ["8"]);
    let refusal = |bytes: &[u8]| Pack::from_bytes(Engine::new().into(), bytes).err().unwrap().to_string();
    let needs = "this game was made for another player: it needs the";
    assert_eq!(refusal(&calls), format!("{needs} node `twice(n: int) -> (result: int)`"));
    assert_eq!(
        refusal(&packed(engine_with(true, false), "Tank = {}", "")),
        format!("{needs} component `Tank` as it was")
    );
}
