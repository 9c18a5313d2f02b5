//! A graph's tab: its popups, keys, drops, text and inspector.

use glam::Vec2;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const GRAPH: &str = "graphs/door.wire";
const LAYOUT: &str = "graphs/door.wire.layout";

fn open(graph: &str) -> Rig {
    open_beside(graph, &[])
}

fn open_beside(graph: &str, others: &[(&str, &str)]) -> Rig {
    let files = [
        ("game.toml", "format = 1\nname = 'Test'\nstart = 'main'\n\n[variables]\nscore = 0\n"),
        ("controls.wire", "action jump = key(\"Space\")\n"),
        (
            "levels/main.toml",
            "[entities.door]\nShape = {}\nBody = {}\ngraphs = ['graphs/door.wire']\n\n[entities.lamp]\n",
        ),
        (GRAPH, graph),
    ];
    let mut rig = Rig::editing(Project::in_memory(
        Engine::new().into(),
        files.iter().chain(others).map(|&(name, text)| (name.into(), text.into())),
    ));
    rig.resize([1920, 1080], 1.0);
    rig.double_click("files/graphs/door.wire");
    rig.wait(5);
    rig
}

fn text(rig: &Rig, file: &str) -> String {
    rig.project().text(file).map(|text| text.to_string()).unwrap_or_default()
}

fn answer(rig: &mut Rig, typed: &str) {
    rig.type_text(typed);
    rig.press(&[Key::Enter]);
}

#[test]
fn a_pin_takes_a_formula_with_completion_keeps_it_on_a_click_away_and_drops_it_on_escape() {
    let mut rig = open("on hit {\n  wait(1)\n}\n");
    let field = "node/on hit/wait/field/seconds";
    rig.click(field);
    rig.type_text("game.sc");
    rig.press(&[Key::Tab]);
    answer(&mut rig, " * 2");
    assert_eq!(text(&rig, GRAPH), "on hit {\n  wait(game.score * 2)\n}\n");
    assert!(rig.project().text(LAYOUT).is_none());

    rig.click(field);
    answer(&mut rig, "1 +");
    assert!(rig.sees("entry/field"), "what is not a formula stays open");
    rig.press(&[Key::Escape]);
    assert!(!rig.sees("entry/field") && text(&rig, GRAPH).contains("game.score * 2"));

    rig.click(field);
    rig.type_text("3");
    rig.click_at(rig.at("graph/board"), MouseButton::Left, 1);
    assert_eq!(text(&rig, GRAPH), "on hit {\n  wait(3)\n}\n");
}

#[test]
fn pins_have_a_switch_a_colour_picker_a_list_and_a_key_to_press() {
    let mut rig = open(
        "on start {\n  self.Shape.visible = true\n  self.Shape.color = \"#ffffff\"\n  self.Body.motion = \"static\"\n}\n",
    );
    rig.click("node/on start/set/field/value");
    rig.click("node/on start/set 2/field/value");
    rig.click("entry/colour");
    rig.press(&[Key::Enter]);
    rig.click("node/on start/set 3/field/value");
    rig.click("entry/kinematic");
    let graph = text(&rig, GRAPH);
    assert!(graph.contains("visible = false") && graph.contains("motion = \"kinematic\""), "{graph}");
    assert!(graph.contains("color = \"#") && !graph.contains("#ffffff"), "{graph}");

    rig.click("toolbar/controls");
    rig.wait(5);
    rig.click("node/action jump/key/field/key");
    rig.strike(wirework_sim::Key::LeftShift);
    assert_eq!(text(&rig, "controls.wire"), "action jump = key(\"LeftShift\")\n");
}

#[test]
fn entities_and_variables_are_dragged_in() {
    let mut rig = open("param delay = 1.0\n\non start {\n  destroy(self)\n}\n");
    rig.drag(rig.at("hierarchy/entity/lamp"), rig.at("node/on start/destroy/field/entity"));
    assert!(text(&rig, GRAPH).contains("destroy(find(\"lamp\"))"));
    rig.click("card/on start");
    rig.drag(rig.at("graph/declared/delay"), rig.at("graph/board"));
    rig.click("graph/menu/Set delay");
    answer(&mut rig, "2");
    assert!(text(&rig, GRAPH).ends_with("loose {\n  delay = 2\n}\n"), "{}", text(&rig, GRAPH));
}

#[test]
fn undo_opens_the_graph_and_shows_the_node() {
    let mut rig = open("on start {\n  wait(1)\n}\n");
    let was = rig.at("card/on start/wait");
    rig.drag(was, was + Vec2::new(160.0, 80.0));
    assert_eq!(rig.at("card/on start/wait"), was + Vec2::new(160.0, 80.0));
    assert!(text(&rig, LAYOUT).contains("\"on start/wait\""));
    rig.click("tab/Viewport");
    rig.press(&[Key::ModCtrl, Key::Z]);
    rig.wait(60);
    assert!(rig.sees("selected/on start/wait") && !rig.project().has_unsaved_work());
    assert_eq!(rig.at("card/on start/wait"), was);
}

#[test]
fn the_text_edits_the_same_graph_and_cards_keep_their_places_through_its_errors() {
    let mut rig = open("on start {\n  wait(1)\n}\n");
    let was = rig.at("card/on start/wait");
    rig.drag(was, was + Vec2::new(0.0, 80.0));
    rig.click("graph/text");
    rig.wait(60);
    let placed = rig.at("card/on start/wait");
    rig.click("text/field");
    rig.press(&[Key::ModCtrl, Key::End]);
    rig.type_text("on tick {");
    assert!(rig.sees("graph/banner") && !rig.sees("card/on tick"));
    rig.type_text(" log(1) }");
    assert!(rig.sees("card/on tick/log") && text(&rig, LAYOUT).contains("\"on tick\""));
    assert_eq!(rig.at("card/on start/wait"), placed);

    rig.click("node/on start/wait/field/seconds");
    answer(&mut rig, "2");
    assert_eq!(text(&rig, GRAPH), "on start {\n  wait(2)\n}\non tick { log(1) }\n");
}

#[test]
fn a_graph_that_cannot_be_read_opens_as_text_and_is_left_as_it_is() {
    let mut rig = open("on start {\n  wait(");
    assert!(rig.sees("text/field") && rig.sees("text/problem/0") && !rig.sees("graph/board"));
    rig.click("graph/tidy");
    assert!(!rig.project().has_unsaved_work());
}

#[test]
fn steps_are_cut_pasted_framed_and_renamed_with_the_keys() {
    let mut rig = open("var hits = 0\n\non start {\n  hits += 1\n  log(1)\n}\n");
    rig.click("card/on start/set");
    rig.press(&[Key::ModCtrl, Key::X]);
    assert_eq!(text(&rig, GRAPH), "var hits = 0\n\non start {\n  log(1)\n}\n");
    rig.move_to(rig.at("graph/board"));
    rig.press(&[Key::ModCtrl, Key::V]);
    rig.drag(rig.at("node/on start/log/out"), rig.at("card/loose/set"));
    rig.press(&[Key::C]);
    answer(&mut rig, "Count them");
    assert!(text(&rig, LAYOUT).contains("\"Count them\""));

    rig.click("card/var hits");
    rig.press(&[Key::F2]);
    answer(&mut rig, "knocks");
    assert_eq!(text(&rig, GRAPH), "var knocks = 0\n\non start {\n  log(1)\n  knocks += 1\n}\n");
    assert!(rig.sees("card/var knocks") && rig.sees("graph/declared/knocks"));
}

#[test]
fn a_parameter_is_made_and_retyped_in_the_inspector_and_a_problem_leads_to_its_node() {
    let mut rig = open("on start {\n  wait(pause)\n  log(nothing)\n}\n");
    rig.fill("graph/new parameter", "door colour");
    rig.click("graph/node/Type");
    rig.click("choice/color");
    assert!(text(&rig, GRAPH).starts_with("param door_colour: color\n"), "{}", text(&rig, GRAPH));

    rig.click("graph/fix/1");
    assert!(text(&rig, GRAPH).contains("\nparam pause = 0.0\n"));
    rig.click("tab/Viewport");
    rig.click("console/0");
    rig.wait(5);
    assert!(rig.sees("selected/on start/log"));
}

#[test]
fn the_divider_beside_the_text_drags() {
    let mut rig = open("on start {}\n");
    rig.click("graph/text");
    let (from, edge) = (rig.at("graph/divider"), rig.rect("graph/board").max.x);
    rig.drag(from, from - Vec2::X * 200.0);
    assert!((rig.rect("graph/board").max.x - (edge - 200.0)).abs() <= 1.0);
}

#[test]
fn a_refusal_is_said_once_and_not_kept_in_the_console() {
    let mut rig = open("on hit {\n  wait(1)\n}\n");
    rig.drag(rig.at("node/on hit/pin/other"), rig.at("node/on hit/wait/pin/seconds"));
    assert!(rig.sees("toast/`seconds` takes float, and this is entity.") && rig.sees("console/empty"));
}

#[test]
fn a_state_machine_is_made_with_the_mouse_and_opens_into_its_handlers() {
    let mut rig = open("state shut {\n}\n");
    let pin = rig.at("node/state shut/out");
    rig.drag(pin, pin + Vec2::X * 300.0);
    rig.click("search/New state");
    answer(&mut rig, "open");
    answer(&mut rig, "game.score > 2");
    rig.drag(rig.at("node/state open/out"), rig.at("card/state shut"));
    answer(&mut rig, "time > 9");
    assert_eq!(
        text(&rig, GRAPH),
        "state shut {\n  when game.score > 2 {\n    go open\n  }\n}\n\nstate open {\n  when time > 9 {\n    go shut\n  }\n}\n"
    );

    rig.double_click("card/state open");
    assert!(rig.sees("card/state open/when/go shut") && !rig.sees("card/state shut"));
    rig.right_click("card/state open/when/go shut");
    rig.click("graph/menu/Rename shut everywhere");
    answer(&mut rig, "closed");
    assert!(rig.sees("card/state open/when/go closed"));
    rig.click("graph/trail/");
    rig.click("arrow/state open/when/go closed");
    rig.press(&[Key::Delete]);
    assert!(text(&rig, GRAPH).ends_with("state open {\n}\n"));
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert!(text(&rig, GRAPH).contains("go closed"));
}

#[test]
fn a_signature_changes_in_every_graph_as_one_step() {
    let own = "fn slam(force: float, times: int) {\n  log(times)\n}\n\non hit(other) {\n  other.door.slam(1, 2)\n}\n";
    let caller =
        "on hit(other, speed) {\n  other.door.slam(speed,   3)  # hard\n  door.slam(1, times: 4)\n}\n";
    let mut rig = open_beside(own, &[("graphs/wind.wire", caller)]);
    rig.click("graph/function/slam");
    rig.fill("graph/input/times/name", "how often");
    rig.click("graph/input/force/delete");
    assert_eq!(
        text(&rig, GRAPH),
        "fn slam(how_often: int) {\n  log(how_often)\n}\n\non hit(other) {\n  other.door.slam(2)\n}\n"
    );
    assert_eq!(
        text(&rig, "graphs/wind.wire"),
        "on hit(other) {\n  other.door.slam(3)  # hard\n  door.slam(how_often: 4)\n}\n"
    );
    assert!(rig.sees("node/on hit/door.slam/field/how_often"));
    rig.press(&[Key::ModCtrl, Key::Z]);
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert_eq!([GRAPH, "graphs/wind.wire"].map(|file| text(&rig, file)), [own, caller]);
}

#[test]
fn a_step_becomes_a_function_and_is_expanded_again() {
    let graph = "on hit(speed) {\n  wait(speed)\n}\n";
    let mut rig = open(graph);
    rig.right_click("card/on hit/wait");
    rig.click("graph/menu/Make a function");
    answer(&mut rig, "rest");
    assert_eq!(
        text(&rig, GRAPH),
        "on hit(speed) {\n  rest(speed)\n}\n\nfn rest(speed: float) {\n  wait(speed)\n}\n"
    );
    rig.right_click("card/on hit/rest");
    rig.click("graph/menu/Expand the call in place");
    assert!(text(&rig, GRAPH).starts_with(graph));
}

#[test]
fn a_handler_that_is_not_batched_leads_to_the_node_that_prevents_it() {
    let mut rig = open("on tick {\n  self.Transform.position.y += dt\n  play_sound(\"impact\")\n}\n");
    rig.click("batching/on tick");
    assert!(rig.sees("selected/on tick/play_sound"));
    rig.press(&[Key::Delete]);
    rig.click("card/on tick");
    assert!(rig.sees("batching/on tick") && !rig.sees("graph/node/obstacle"));
}

#[test]
fn a_built_in_behaviour_is_read_only_until_it_is_copied() {
    let mut rig = open("on start {\n  self.health.set_points(1)\n}\n");
    rig.double_click("card/on start/health.set_points");
    rig.wait(30);
    assert!(rig.sees("selected/fn set_points"));
    rig.press(&[Key::Delete]);
    assert!(rig.sees("card/fn set_points") && !rig.project().has_unsaved_work());
    rig.click("graph/fix/0");
    rig.wait(5);
    assert!(text(&rig, "graphs/health.wire").contains("fn set_points") && rig.sees("graph/text"));
}
