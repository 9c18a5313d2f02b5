//! Each mistake gives its file, its line, its cause and a suggestion.

use wirework_sim::{Problem, Scenario};

use crate::fixture::{SETTINGS, load, source};

fn brief(problem: &Problem) -> String {
    let line = problem.place.as_ref().map_or(0, |place| place.line);
    format!(
        "{}:{line}: {} ({})",
        problem.path.strip_prefix("game").unwrap().display(),
        problem.message,
        problem.help
    )
}

#[track_caller]
fn check(files: &[(&str, &str)], wanted: &[&str]) {
    let loaded = load(files);
    assert_eq!(loaded.problems.iter().map(brief).collect::<Vec<_>>(), wanted);
    assert!(loaded.game.is_none());
}

/// Checks a file in which each wrong line ends with `#! cause (help)`, beside some other files.
#[track_caller]
fn check_inline(name: &str, text: &str, others: &[(&str, &str)]) {
    let marked = text
        .lines()
        .zip(1..)
        .filter_map(|(line, at)| Some(format!("{name}:{at}: {}", line.split_once("#! ")?.1)));
    let files = [&[(name, text)], others].concat();
    let loaded = load(&files);
    let scenarios = loaded.names.iter().flat_map(|names| Scenario::all(&source(&files), names));
    let problems =
        loaded.problems.iter().cloned().chain(scenarios.filter_map(|(_, scenario)| scenario.err()).flatten());
    let (found, wanted) =
        (problems.map(|problem| brief(&problem)).collect::<Vec<_>>(), marked.collect::<Vec<_>>());
    assert!(found == wanted, "found\n{}\nwanted\n{}", found.join("\n"), wanted.join("\n"));
}

#[test]
fn mistakes_in_a_level() {
    let level = r##"
gravty = [0, 0, 0]  #! a level has no setting `gravty` (did you mean `gravity`?)
[entities.gate]
transform = {}  #! there is no component `transform` (did you mean `Transform`?)
position = [1, 2, 3]  #! `position` is not a component (it is a field of one: `Transform = { position = ... }`)
Transform.positon = [1, 2, 3]  #! `Transform` has no field `positon` (did you mean `position`?)
Transform.position = [1, 2]  #! this should be 3 numbers, but is a list of 2 (write it like this: [1, 2, 0.5])
Transform.rotation = 90  #! this should be degrees about X, Y and Z, but is a whole number (write it like this: [0, 90, 0])
Transform.scale = [1, nan, 1]  #! this is not a finite number (use one nearer to zero)
Shape.shpere = 1  #! `Shape` has no field `shpere` (did you mean `sphere`?)
Shape.box = [1, 0, 1]  #! `size` is out of range (keep it from 0.001 to 100000)
Shape.capsule = 1  #! this gives `Shape` its `size` a second time (remove one of the two)
Shape.color = "brown"  #! `brown` is not a colour (write red, green and blue in hex: "#ff8800")
Body.motion = "statik"  #! there is no motion `statik` (did you mean `static`?)
Body.friction = "0.5"  #! this should be a number, but is text (write it like this: 1.5)
Body.trigger = 1  #! this should be true or false, but is a whole number (write it like this: true)
Camera = { follow = "gat" }  #! this file has no entity `gat` (did you mean `gate`?)
prefab = "prefabs/dor.toml"  #! there is no prefab `prefabs/dor.toml` (did you mean `prefabs/door.toml`?)
graphs = [
  "graphs/gaet.wire",  #! there is no graph `graphs/gaet.wire` (did you mean `graphs/gate.wire`?)
  { use = "graphs/gate.wire", need = 3 },  #! `graphs/gate.wire` has no parameter `need` (did you mean `needs`?)
  { use = "graphs/gate.wire", needs = 2.5 },  #! this should be a whole number, but is a number with a fraction (write it like this: 3)
  { use = "graphs/gate.wire", open = true },  #! `open` is a `var` of `graphs/gate.wire`, and only a `param` can be set here (declare it with `param`)
  { needs = 3 },  #! this does not say which graph to use (write it like this: { use = "graphs/door.wire", speed = 2 })
]
"##;
    check_inline(
        "levels/main.toml",
        level,
        &[
            ("graphs/gate.wire", "param needs = 1\nvar open = false"),
            ("prefabs/door.toml", "[entities.door]"),
        ],
    );
}

#[test]
fn entities_that_could_not_be_built() {
    let level = r##"
graphs = "graphs/main.wire"
[entities.ghost]  #! this entity has a `Body` but no `Shape` (give it one: `Shape = { box = [1, 1, 1] }`)
Body = {}
[entities.far]  #! this entity cannot be a body: position is 1000000, but must be from -100000 to 100000 (check its size, scale, position and density)
Transform = { position = [1e6, 0, 0] }
Shape = {}
Body = {}
"##;
    check_inline("levels/main.toml", level, &[]);
    let circle = "[entities.a]  #! this entity's parents go round in a circle, or are more than 1000 deep (remove one `parent`)\nparent = \"b\"\n[entities.b]\nparent = \"a\"";
    check_inline("levels/main.toml", circle, &[]);
    let inside = "[entities.a]\nprefab = \"prefabs/a.toml\"  #! `prefabs/a.toml` would contain itself (spawn it from a graph instead)";
    check_inline("prefabs/a.toml", inside, &[]);
    let two = "[entities.a]\n[entities.b]  #! a prefab has one entity without a parent, and this is a second (add `parent = \"a\"`)";
    check_inline("prefabs/a.toml", two, &[]);
}

#[test]
fn what_would_run_but_not_as_meant_is_a_warning() {
    let level = r##"
graphs = ["graphs/main.wire"]  #! `graphs/main.wire` uses `self`, but here it is on no entity (move it to the `graphs` of an entity)
[entities.coin]  #! this trigger is dynamic, so it will fall through everything (give its Body `motion = "static"`, or `"kinematic"` if a graph moves it)
Shape = {}
Body = { trigger = true }
[entities.ghost]  #! `graphs/main.wire` listens for contacts, but this entity has no `Body` (give it one, such as `Body = { motion = "static", trigger = true }`)
graphs = ["graphs/main.wire"]
"##;
    check_inline("levels/main.toml", level, &[("graphs/main.wire", "on hit { destroy(self) }")]);
    let loaded = load(&[("graphs/spare.wire", "")]);
    assert!(loaded.game.is_some());
    assert_eq!(
        loaded.problems.iter().map(|problem| &problem.message).collect::<Vec<_>>(),
        ["nothing uses this graph, so it never runs"]
    );
    let settings = format!(
        "{SETTINGS}stage = 'int'\n[constants]\nprices = {{ type = 'map<text, int>', value = {{ sword = 3 }} }}"
    );
    let graph = "on start { log(game.prices[\"swrod\"] + game.prices[\"sword\"]) }";
    let loaded = load(&[("game.toml", &settings), ("graphs/main.wire", graph)]);
    let [declared, looked_up] = &loaded.problems.iter().map(brief).collect::<Vec<_>>()[..] else { panic!() };
    assert!(
        declared.starts_with("game.toml:6: this declares a text that says `int`") && loaded.game.is_some()
    );
    assert_eq!(looked_up, "graphs/main.wire:1: `game.prices` has no `swrod` (did you mean `sword`?)");
}

#[test]
fn no_number_of_warnings_hides_an_error() {
    let unread: String = (0..600).map(|n| format!("def a{n} = 1\n")).collect();
    let loaded = load(&[("graphs/main.wire", &unread), ("levels/main.toml", "[entities.a]\nShap = {}")]);
    assert!(loaded.game.is_none());
    assert_eq!(
        (loaded.problems.len(), loaded.problems[500].message.as_str()),
        (501, "there is no component `Shap`")
    );
}

#[test]
fn mistakes_in_the_settings() {
    let settings = r##"
format = 1
name = "Test"
start = "mian"  #! there is no level `mian` (did you mean `main`?)
varaibles = {}  #! a game has no setting `varaibles` (did you mean `variables`?)
[variables]
high-score = 0  #! graphs cannot use `high-score` as a name (use letters, digits and `_`, starting with a letter, and no word of the language such as `if`)
many = [1]  #! this value does not show its type (write it like this: { type = "list<int>", value = [1, 2] })
huge = 99999999999  #! this number is out of range (use one nearer to zero)
[events]
tick = {}  #! the engine already has an event `tick` (choose another name)
alarm = { at = "vector3" }  #! there is no type `vector3` (the nearest of 26 choices are `vec3`, `vec2`, `picture`)
[components.Body]  #! there is already a component named `Body` (choose another name)
"##;
    check_inline("game.toml", settings, &[]);
    let newer = SETTINGS.replace("format = 1", "format = 2");
    check(
        &[("game.toml", &newer)],
        &[
            "game.toml:1: the game is in format 2, and this Wirework reads format 1 (open it with a newer Wirework)",
        ],
    );
}

#[test]
fn names_in_graphs_are_checked_against_the_game() {
    let graph = r##"
on pressed jmup {  #! there is no event `pressed jmup` (did you mean `pressed jump`?)
  spawn("prefabs/bal.toml", at: vec3(0, 0, 0))  #! there is no prefab `prefabs/bal.toml` (did you mean `prefabs/ball.toml`?)
  log(find("bell"))  #! there is no entity called `bell` (did you mean `ball`?)
  log(group("bals"))  #! there is no group `bals` (did you mean `balls`?)
  log(input.jum)  #! `input` has no `jum` (did you mean `jump`?)
  log(outcome == "win")  #! there is no outcome `win` (did you mean `won`?)
  play_sound("impakt")  #! there is no sound `impakt` (did you mean `impact`?)
  log(key("A"))  #! `key` can be used only in controls.wire (declare an action there, and listen for it here: `on pressed jump`)
  log(ball.Shape)  #! nothing is called `ball` (did you mean `find("ball")`?)
  log(outcome == won)  #! nothing is called `won` (put it in quotes: "won")
}
on update {}  #! there is no event `update` (did you mean `tick`?)
on pressed Space {}  #! there is no event `pressed Space` (declare an action in controls.wire, as in `action jump = key("Space")`, and write `on pressed jump`)
"##;
    let others = [
        ("prefabs/ball.toml", "[entities.ball]\ngroups = [\"balls\"]"),
        ("controls.wire", "action jump = key(\"Space\")"),
    ];
    check_inline("graphs/main.wire", graph, &others);
    let controls = "action jump = key(\"Spcae\")  #! there is no key `Spcae` (did you mean `Space`?)\n\
        action lean = axis(\"A\", false)  #! `negative` needs a bool, but this is text (write `key(\"A\")`)\n\
        action say = \"hi\"  #! an action cannot be text (make it a bool, a float or a vec2)";
    check_inline("controls.wire", controls, &[("graphs/main.wire", "on pressed jump { log(input.jump) }")]);
}

#[test]
fn mistakes_in_a_scenario() {
    let scenario = r##"
level = "mian"  #! there is no level `mian` (did you mean `main`?)
steps = [
  { tap = "key W" },  #! this step does not say when it happens (give its time in seconds: `at = 1.5`)
  { at = -1 },  #! `at` is out of range (keep it from 0 to 86400 seconds)
  { at = 1, pres = "key W" },  #! a step has no setting `pres` (did you mean `press`?)
  { at = 1, tap = "W" },  #! this does not say which device (write it like this: "key W", "mouse left" or "pad south")
  { at = 1, tap = "pad sout" },  #! there is no pad button `sout` (did you mean `south`?)
  { at = 1, pointer = [640, 360] },  #! this is outside the window (the pointer goes from [0, 0] at the top left to [1, 1])
  { at = 1, expect = "game.scor > 1" },  #! `game` has no `scor` (did you mean `score`?)
  { at = 1, expect = "game.score" },  #! an expectation is true or false, but this is of the type int (compare it with something)
]"##;
    check_inline("tests/a.toml", scenario, &[]);
}

#[test]
fn a_file_that_is_cut_off_is_reported_once_and_not_by_the_files_that_use_it() {
    let level =
        "graphs = [{ use = \"graphs/main.wire\", speed = 2 }]\n[entities.gate]\nShape = { box = [4, 3";
    let graph = "param speed = 1\non start {\n  log(find(\"gate\"))\n";
    let whole = [format!("{level}, 1] }}"), format!("{graph}}}")];
    let cut = "the file may have been cut off: add what is missing, and close every bracket and quote";
    check(
        &[("levels/main.toml", level), ("graphs/main.wire", &whole[1])],
        &[&format!("levels/main.toml:3: this is not TOML: unclosed array, expected `]` ({cut})")],
    );
    let wanted = "graphs/main.wire:3: the file ends before the `{` of line 2 is closed (it may have been cut off: add what is missing, and close it)";
    check(&[("levels/main.toml", &whole[0]), ("graphs/main.wire", graph)], &[wanted]);
}

#[test]
fn prefabs_that_double_at_each_level_are_refused_quickly() {
    let prefab = |n| {
        format!(
            "[entities.r]\n[entities.a]\nparent = \"r\"\nprefab = \"prefabs/{n}.toml\"\n[entities.b]\nparent = \"r\"\nprefab = \"prefabs/{n}.toml\""
        )
    };
    let files: Vec<_> = (0..30)
        .map(|n| (format!("prefabs/{n}.toml"), if n == 29 { "[entities.r]".into() } else { prefab(n + 1) }))
        .collect();
    let problems = load(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>()).problems;
    assert_eq!(problems[0].message, "this makes more than 100000 entities");
}

#[test]
fn a_problem_displays_with_its_line_marked() {
    let problem = load(&[("graphs/main.wire", "on start {\n  log(\"é\"); wiat(1)\n}")]).problems.remove(0);
    let wanted = "error: there is no node `wiat`\n --> game/graphs/main.wire:2:13\n  |\n2 |   log(\"é\"); wiat(1)\n  |             ^^^^\n  |\n  = help: did you mean `wait`?";
    assert_eq!(problem.to_string(), wanted);
}
