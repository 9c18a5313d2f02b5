//! What a graph does to a game's looks reaches its picture.

use wirework_assets::Image;
use wirework_player::{Between, Flourishes, Scenery, camera};
use wirework_render_vk::{Options, Renderer};
use wirework_sim::{CueKind, Driver, Engine, Game, Session, Source, Start};

const SIZE: [u32; 2] = [128, 72];
const LEVEL: &str = r##"graphs = "graphs/main.wire"
[entities]
camera = { Transform = { position = [0, 2, 6], rotation = [-12, 0, 0] }, Camera = {} }
sky = { Sky = { wind = 0 }, Effects = {} }
floor = { Transform.position = [0, -0.5, 0], Shape = { box = [60, 1, 60], color = "#808080" }, Body.motion = "static" }
wall = { Transform.position = [-3, 1, 0], Shape.box = [2, 2, 0.4], Material.file = "materials/bricks.toml", Detail = {} }
knob = { parent = "wall", Transform.position = [0, 1.3, 0], Shape = { sphere = 0.6, color = "#20c020" } }
person = { Transform.position = [3, 0, 0], Model.file = "models/person", Animator = {} }
coat = { parent = "person", ModelPart = { part = "jacket", surface = "plain", color = "#ff0000" } }
lamp = { Transform.position = [0, 1, 1], Light = { on = false, color = "#ff0000" } }
room = { Transform.position = [0, 1, 0], Probe = { size = [0.1, 0.1, 0.1], strength = 0 } }
smoke = { Particles = { on = false, preset = "smoke", tint = "#0000ff", amount = 4 } }
comet = { Transform.position = [0, 1, 0], Trail = { color = "#00ff00", life = 2, width = 1 }, Beam = { on = false, to = "wall", width = 0.6 } }
stain = { Transform.position = [0, 0, 1], Decal = { size = [3, 0.4, 3], color = "#0000ff" }, Hidden = {} }
"##;

struct Screen {
    renderer: Renderer,
    /// How many meshes of land the last play has made.
    meshes: u64,
}

impl Screen {
    fn new() -> Screen {
        Screen {
            renderer: Renderer::offscreen(SIZE, Options { validate: true, ..Options::default() }).unwrap(),
            meshes: 0,
        }
    }

    /// The picture 0.4 s after some steps have begun, from scenery that has followed every tick; and from one that has seen only the last.
    fn after(&mut self, steps: &str) -> [Image; 2] {
        let graph = format!("on start {{\nwait(0.05)\n{steps}\n}}");
        let files = [
            ("game.toml", "format = 1\nname = 'Test'\nstart = 'main'"),
            ("levels/main.toml", LEVEL),
            ("graphs/main.wire", &graph),
            ("materials/bricks.toml", "texture = 'bricks'\nresolution = 64"),
            ("materials/blue.toml", "color = '#0000ff'"),
            (
                "prefabs/pole.toml",
                "entities.pole = { Model.file = 'models/pine', Held = { position = [0, -0.5, -2], rotation = [-60, 0, 0] } }",
            ),
            (
                "prefabs/torch.toml",
                "entities.torch.Light = { kind = 'spot', color = '#ff0000', brightness = 40, range = 20 }",
            ),
            (
                "prefabs/land.toml",
                "entities.land.Terrain = { kind = 'field', size = 60, height = 0, cells = 256, grass = '#00c000', path = '#c00000' }",
            ),
            (
                "prefabs/pond.toml",
                "entities.pond.Water = { area = [3, 3], color = '#0000c0', clarity = 0.1 }",
            ),
            (
                "prefabs/wood.toml",
                "entities.wood.Scatter = { area = [3, 3], count = 6, spacing = 0, smallest = 0.4, largest = 0.4, color = '#ff0000' }",
            ),
            ("prefabs/car.toml", "entities.car = { Model.file = 'models/car', Vehicle = {} }"),
            ("prefabs/ball.toml", "entities.ball.Shape = { sphere = 2, color = '#ff0000' }"),
        ];
        let loaded = Game::load(Engine::new().into(), &Source::memory("game", files));
        let game = loaded.game.unwrap_or_else(|| panic!("{}", loaded.problems[0]));
        let mut session = Session::new(game, &Start::default(), Driver::Devices).unwrap();
        let (mut flourishes, mut sceneries) =
            (Flourishes::default(), [Scenery::default(), Scenery::default()]);
        for tick in (0..27).rev() {
            session.tick();
            let cues = session.take_cues();
            assert!(!cues.iter().any(|it| matches!(it.kind, CueKind::Fault { .. })), "{steps}: {cues:?}");
            flourishes.after_tick(session.simulation(), &cues);
            for scenery in &mut sceneries[..if tick == 0 { 2 } else { 1 }] {
                let between = Between {
                    place: &|it| session.simulation().drawn(it),
                    share: 1.0,
                    flourishes: &flourishes,
                };
                scenery
                    .gather_game(
                        &mut self.renderer,
                        session.simulation(),
                        between,
                        Some(session.viewpoint()),
                        &[],
                    )
                    .unwrap();
            }
        }
        self.meshes = sceneries[0].meshes_of_land();
        let pictures =
            sceneries.map(|it| self.renderer.capture(&it.frame(camera(session.viewpoint()))).unwrap());
        assert_eq!(self.renderer.validation().unwrap().take_messages(), [""; 0], "{steps}");
        pictures
    }
}

/// How many pixels differ, from one picture to another, in a way that `is` looked for.
fn changed(from: &Image, to: &Image, is: impl Fn([i32; 3]) -> bool) -> usize {
    let pixels = from.bytes().chunks(4).zip(to.bytes().chunks(4));
    pixels
        .filter(|(from, to)| is([0, 1, 2].map(|channel| i32::from(to[channel]) - i32::from(from[channel]))))
        .count()
}

type Change = fn([i32; 3]) -> bool;
const ANY: Change = |by| by.iter().any(|it| it.abs() > 12);
const DARKER: Change = |by| by.iter().all(|&it| it < -12);
const BRIGHTER: Change = |by| by.iter().all(|&it| it > 12);
const REDDER: Change = |[r, g, b]| r > g.max(b) + 20;
const GREENER: Change = |[r, g, b]| g > r.max(b) + 20;
const BLUER: Change = |[r, g, b]| b > r.max(g) + 20;

fn check(cases: &[(&str, Change, usize)]) {
    let mut screen = Screen::new();
    let [plain, _] = screen.after("");
    let fault = |&(steps, change, least): &(&str, Change, usize)| {
        let [followed, fresh] = screen.after(steps);
        let (seen, stale) = (changed(&plain, &followed, change), changed(&fresh, &followed, ANY));
        (seen < least || stale > 0)
            .then(|| format!("{steps}: {seen} pixels show it, and {stale} are out of date"))
    };
    assert_eq!(cases.iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn skies_effects_and_lights_follow_graphs() {
    check(&[
        ("set_sky(\"night\")", DARKER, 8000),
        ("set_hour(15, day_length: 1.5)", DARKER, 8000),
        (
            "def it = find(\"sky\")\nit.Sky.fog = true\nit.Sky.fog_distance = 4\nit.Sky.fog_color = \"#ff4040\"",
            REDDER,
            4000,
        ),
        ("find(\"sky\").Effects.vignette = true", DARKER, 500),
        (
            "find(\"sky\").Effects.grade = true\nfind(\"sky\").Effects.warmth = 1",
            |[r, _, b]| r > b + 20,
            8000,
        ),
        ("find(\"sky\").Effects.grain = true\nfind(\"sky\").Effects.grain_strength = 1", ANY, 500),
        (
            "def it = find(\"sky\")\nit.Effects.depth_of_field = true\nit.Effects.focus = \"distance\"\nit.Effects.focus_distance = 1\nit.Effects.blur = 1",
            ANY,
            100,
        ),
        ("find(\"lamp\").Light.on = true", REDDER, 500),
        ("flash_light(vec3(0, 1, 1), color: \"#00ff00\", seconds: 2)", GREENER, 500),
        ("find(\"room\").Probe.size = vec3(30, 4, 30)", DARKER, 2000),
    ]);
}

#[test]
fn things_and_their_materials_follow_graphs() {
    check(&[
        ("set_material(find(\"wall\"), \"materials/blue.toml\")", BLUER, 300),
        ("set_material(find(\"person\"), \"materials/blue.toml\")", BLUER, 40),
        ("find(\"wall\").Material.offset = vec2(0.06, 0.06)", ANY, 100),
        ("find(\"wall\").Material.first_color = \"#00ff00\"", GREENER, 300),
        ("find(\"wall\").Detail.casts_shadow = false", BRIGHTER, 30),
        ("find(\"wall\").Detail.draw_distance = 2", ANY, 400),
        ("move_by(find(\"coat\"), vec3(-1, 0, 0), seconds: 0.2)", REDDER, 20),
        ("destroy(find(\"coat\"))", GREENER, 10),
        ("hide(find(\"wall\"))", ANY, 400),
        ("destroy(find(\"wall\"))\nwait(0.1)\nspawn(\"prefabs/ball.toml\", at: vec3(0, 1, 0))", REDDER, 200),
        ("move_by(find(\"wall\"), vec3(3, 0, 0), seconds: 0.2)", ANY, 700),
    ]);
}

#[test]
fn particles_and_marks_follow_graphs() {
    check(&[
        ("find(\"smoke\").Particles.on = true", BLUER, 20),
        ("burst_from(find(\"smoke\"))", BLUER, 60),
        ("wait(0.2)\nburst(\"explosion\", vec3(0, 1, 0))", BRIGHTER, 200),
        ("move_by(find(\"comet\"), vec3(3, 1, 0), seconds: 0.3)", GREENER, 60),
        ("find(\"comet\").Beam.on = true", REDDER, 60),
        (
            "flash_beam(vec3(-2, 1, 2), vec3(2, 1, 2), color: \"#00ff00\", width: 0.5, seconds: 2)",
            GREENER,
            100,
        ),
        ("ripple(vec3(0, 0.1, 0), color: \"#ff0000\", seconds: 0.8)", REDDER, 40),
        ("show(find(\"stain\"))", BLUER, 100),
        ("leave_decal(vec3(0, 0, 1), size: 3)", DARKER, 100),
    ]);
}

#[test]
fn what_lasts_a_moment_leaves_nothing_behind() {
    let mut screen = Screen::new();
    let brief = "flash_light(vec3(0, 1, 1))\nripple(vec3(0, 0.1, 0), seconds: 0.2)\nflash_beam(vec3(0, 1, 2), vec3(2, 1, 2))\nleave_decal(vec3(0, 0, 1), size: 3, seconds: 0.2)";
    assert_eq!(changed(&screen.after("")[0], &screen.after(brief)[0], ANY), 0);
}

#[test]
fn a_long_thing_that_is_held_stays_in_front_of_a_wall_at_the_eye() {
    let (mut screen, hold) = (Screen::new(), "spawn(\"prefabs/pole.toml\", at: vec3(0, 0, 0))");
    let wall = "def it = find(\"wall\")\nset_position(it, vec3(0, 2, 5.45))\nset_material(it, \"materials/blue.toml\")";
    let green = |image: &Image| {
        image.bytes().chunks(4).filter(|it| it[1] > it[0].max(it[2]).saturating_add(8)).count()
    };
    let (open, walled) = (green(&screen.after(hold)[0]), green(&screen.after(&format!("{hold}\n{wall}"))[0]));
    assert!(open > 500 && walled > open * 8 / 10, "{open} {walled}");
}

#[test]
fn a_shape_is_as_opaque_as_its_colour() {
    let mut screen = Screen::new();
    let [none, half, whole] = [0.0, 0.5, 1.0].map(|opacity| {
        screen.after(&format!("let it = spawn(\"prefabs/ball.toml\", at: vec3(0, 1, 2))\nit.Shape.color = color(1, 0, 0, {opacity})"))
    });
    let redder: Change = |by| by[0] > by[1] + 20;
    assert!(changed(&none[0], &half[0], redder) > 100 && changed(&half[0], &whole[0], redder) > 100);
}

#[test]
fn a_lamp_that_is_held_shines_from_the_eye() {
    let (mut screen, spawn) = (Screen::new(), "let it = spawn(\"prefabs/torch.toml\", at: vec3(0, 99, 0))");
    let (afar, held) = (screen.after(spawn), screen.after(&format!("{spawn}\nadd_component(it, \"Held\")")));
    assert!(changed(&afar[0], &held[0], |by| by[0] > by[2] + 8) > 100);
}

const LAND: &str = "let land = spawn(\"prefabs/land.toml\", at: vec3(7, 0.05, 7))\nwait(0.05)\n";

#[test]
fn land_is_drawn_and_follows_its_changes_with_only_the_meshes_that_they_reach() {
    let mut screen = Screen::new();
    let (bare, grass) = (screen.after(""), screen.after(LAND));
    assert!(changed(&bare[0], &grass[0], |by| by[1] > by[0] + 40) > 2000 && screen.meshes == 16);
    let kinds: [(&str, Change, u64); 5] = [
        ("sculpt(vec3(0, 0, 0), \"path\", radius: 3)", |by| by[0] > by[1] + 40, 1),
        ("spawn(\"prefabs/pond.toml\", at: vec3(0, 0.5, 2))", |by| by[2] > by[1] + 40, 1),
        ("spawn(\"prefabs/wood.toml\", at: vec3(0, 0, 1))", |by| by[0] > by[1] + 40, 0),
        ("land.Terrain.grass = \"#0000c0\"", |by| by[2] > by[1] + 40, 16),
        ("destroy(land)", |by| by[0] > by[1] + 40, 0),
    ];
    for (step, is, meshes) in kinds {
        let [followed, fresh] = screen.after(&format!("{LAND}{step}"));
        assert!(changed(&grass[0], &followed, is) > 100 && changed(&followed, &fresh, ANY) == 0, "{step}");
        assert_eq!(screen.meshes, 16 + meshes, "{step}");
    }
}

#[test]
fn plants_sway_in_the_wind_and_a_hundred_thousand_take_few_draws() {
    let (mut screen, wood) = (Screen::new(), "let it = spawn(\"prefabs/wood.toml\", at: vec3(0, 0, 1))\n");
    let [stiff, calm, blown] = [(0.0, 3), (0.3, 0), (0.3, 3)].map(|(sway, wind)| {
        screen.after(&format!(
            "{wood}it.Scatter.sway = {sway}\nfind(\"sky\").Sky.clouds = 0\nfind(\"sky\").Sky.wind = {wind}"
        ))
    });
    assert!(changed(&stiff[0], &calm[0], ANY) == 0 && changed(&stiff[0], &blown[0], ANY) > 100);

    screen.after(&format!("{LAND}{wood}it.Scatter.model = \"models/grass\"\nit.Scatter.area = vec2(60, 60)\nit.Scatter.count = 100000\nadd_component(it, \"Detail\", casts_shadow: false)"));
    screen.renderer.finish().unwrap();
    let drawn = screen.renderer.statistics();
    assert!(
        drawn.draws < 200 && drawn.triangles > 22 * 20_000,
        "{} draws of {} triangles",
        drawn.draws,
        drawn.triangles
    );
}

#[test]
fn a_sliding_car_marks_the_ground_unless_it_is_told_not_to() {
    let mut screen = Screen::new();
    let [with, without] = [true, false].map(|marks| {
        let car =
            "let car = spawn(\"prefabs/car.toml\", at: vec3(-1, 0, 0.5))\nset_velocity(car, vec3(14, 0, 0))";
        screen.after(&format!("{car}\ncar.Vehicle.skid_marks = {marks}"))
    });
    assert!(changed(&without[0], &with[0], DARKER) > 15, "{}", changed(&without[0], &with[0], DARKER));
}
