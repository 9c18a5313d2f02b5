//! Where cards go by themselves, and the layout file.

use glam::Vec2;
use wirework_canvas::{Alignment, Area, Command, End, Piece, Port, Sheet};
use wirework_graph::model::{Flow, Source};

use crate::fixture::*;

const TWO: &str = "on start {\n  wait(1)\n  log(\"a\")\n}\n\non tick {\n  log(\"b\")\n}\n";

#[test]
fn template_graphs_have_no_overlap_no_backward_value_and_fit_a_window_legibly() {
    let mut too_large = Vec::new();
    for (name, sheet) in template_sheets() {
        assert_no_overlap(&name, &sheet);
        assert_reopens_the_same(&sheet);
        for card in sheet.cards().values() {
            for socket in card.sockets.iter().filter(|socket| socket.field.is_none()) {
                if let Port::Input(slot) = &socket.port
                    && let Source::Wire(from, _) = &sheet.graph()[slot.0].input(&slot.1).unwrap().source
                {
                    assert!(
                        sheet.cards()[from].rect.max.x < card.rect.min.x,
                        "{name}: {:?}",
                        sheet.key(*from)
                    );
                }
            }
        }
        let zoom = (Vec2::new(1920.0, 1080.0) / sheet.bounds().size()).min_element();
        // The graphs that a beginner starts from are the short ones.
        let least = match &*name {
            _ if name.starts_with("crates/") || name.starts_with("empty/") => 0.9,
            // These two are read a function at a time. The guard's diagram has a test of its own.
            "behaviours/guard.wire" | "behaviours/weapon.wire" => 0.35,
            _ => 0.6,
        };
        too_large.extend((zoom <= least).then(|| format!("{name} needs a zoom of {zoom}")));
    }
    assert_eq!(too_large, [""; 0]);
}

#[test]
fn odd_and_broken_graphs_are_laid_out_with_no_overlap() {
    let (words, mut drawn) = (words("crates", ""), 0);
    let folders = ["language", "errors"].map(|folder| repository("graph/tests/programs").join(folder));
    for file in
        folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path())
    {
        if let Ok(sheet) = Sheet::read(words.clone(), &std::fs::read_to_string(&file).unwrap(), "") {
            assert_no_overlap(&file.to_string_lossy(), &sheet);
            assert_reopens_the_same(&sheet);
            drawn += 1;
        }
    }
    assert!(drawn > 12);
}

#[test]
fn very_long_and_deep_graphs_are_drawn_and_a_huge_one_is_refused() {
    let sum = format!("on start {{\n  log({}1)\n}}\n", "1 + ".repeat(3000));
    let chain = format!("on start {{\n{}}}\n", "  if time > 1 { wait(1) }\n".repeat(500));
    for text in [sum, chain] {
        assert_no_overlap("it", &Bench::new(&text).0);
    }
    let huge = format!("on start {{\n{}}}\n", "  wait(1)\n".repeat(50_000));
    assert!(
        Sheet::read(words("crates", ""), &huge, "").err().unwrap()[0].message.contains("too many to draw")
    );
}

#[test]
fn moving_a_card_changes_only_its_handler_in_only_the_layout() {
    let mut bench = Bench::new(TWO);
    let (before, tick) = (bench.at("on start/log"), bench.at("on tick/log"));
    let selection = bench.select(&["on start/log"]);
    assert_eq!(bench.run(Command::Move { selection, by: Vec2::new(80.0, 8.0), onto: None }), TWO);
    assert_eq!([bench.at("on start/log"), bench.at("on tick/log")], [before + Vec2::new(80.0, 8.0), tick]);
    let layout = bench.0.layout_text().unwrap();
    let kinds: Vec<&str> = layout.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(kinds, ["layout", "", "node", "node", "node", "", "tidy"]);
}

#[test]
fn a_layout_file_reads_the_same_however_it_was_saved_and_bad_lines_are_named() {
    let read = |layout: &str| Sheet::read(words("crates", ""), TWO, layout).unwrap();
    let clean = "layout 1\nnode 8 16 \"on start\"\nnode 300 16 \"on start/wait\"\nnode 600 40 \"on start/log\"\nnode 0 0 \"gone\"\n";
    let (plain, typed) = (read(clean), read(&clean.replace('\n', " \r\n").replace("node ", "  NODE   ")));
    assert_eq!((places(&typed), typed.complaint()), (places(&plain), None));
    assert_eq!(places(&plain)[1].1[..2], [600, 40]);

    for bad in ["<<<<<<< HEAD", "node NaN 0 \"on start\"", "node 1e30 0 \"on start\"", "node 1 \"on start\""]
    {
        let sheet = read(&format!("{clean}{bad}\n"));
        assert_eq!(
            (places(&sheet), sheet.complaint()),
            (places(&plain), Some("line 6 is not a position, a link, a bend or a frame"))
        );
    }
    let newer = read("layout 2\n");
    assert_eq!(
        (newer.layout_text(), newer.complaint()),
        (None, Some("it is in format 2, and this Wirework reads format 1"))
    );
}

#[test]
fn cards_keep_their_places_when_the_text_gains_a_node_of_their_kind() {
    let mut bench = Bench::new(TWO);
    bench.run(Command::Move {
        selection: bench.select(&["on start/log"]),
        by: Vec2::new(400.0, 0.0),
        onto: None,
    });
    let was = bench.at("on start/log");
    let after = Bench(bench.0.follow(&TWO.replace("  log(\"a\")", "  log(\"new\")\n  log(\"a\")")).unwrap());
    assert_eq!(after.at("on start/log 2"), was);
    assert!(after.at("on start/wait").x < after.at("on start/log").x && after.at("on start/log").x < was.x);
    assert_no_overlap("it", &after.0);
}

#[test]
fn tidying_a_selection_leaves_the_rest_and_tidying_all_gives_the_first_layout() {
    let mut bench = Bench::new(TWO);
    let first = places(&bench.0);
    for (key, by) in [("on start/log", [300.0, 400.0]), ("on tick/log", [96.0, 40.0])] {
        bench.run(Command::Move { selection: bench.select(&[key]), by: by.into(), onto: None });
    }
    let other = bench.at("on tick/log");
    bench.run(Command::Tidy(bench.select(&["on start/wait", "on start/log"])));
    assert_eq!((bench.at("on start/log").y, bench.at("on tick/log")), (bench.at("on start/wait").y, other));
    bench.run(Command::Align(bench.select(&["on tick", "on tick/log"]), Alignment::Top));
    assert_eq!(bench.at("on tick/log"), other.with_y(bench.at("on tick").y));
    bench.run(Command::Tidy([].into()));
    assert_eq!(places(&bench.0), first);
}

#[test]
fn a_frame_carries_its_cards_and_their_reroutes() {
    let mut bench = Bench::new(TWO);
    let (wire, bend) =
        (End::Exit(bench.id("on tick"), Flow::Next), bench.at("on tick/log") + Vec2::new(-20.0, 30.0));
    bench.run(Command::Bend(wire.clone(), bend));
    let frame = bench.0.frame_around(&bench.select(&["on tick", "on tick/log"]), Vec2::ZERO, "Say \"b\"\n#1");
    bench.run(Command::Frame(None, frame));
    let (start, tick, by) = (bench.at("on start"), bench.at("on tick"), Vec2::new(16.0, 800.0));
    assert_eq!(bench.run(Command::Move { selection: [Piece::Frame(0)].into(), by, onto: None }), TWO);
    assert_eq!([bench.at("on start"), bench.at("on tick")], [start, tick + by]);
    assert_eq!(bench.0.bounds_of(&[Piece::Bend(wire, 0)].into()).unwrap().min, bend + by);
    assert_eq!(bench.0.frames()[0].title, "Say \"b\" #1");
}

#[test]
fn a_card_that_grows_moves_its_neighbour_aside() {
    let mut bench = Bench::new(TWO);
    bench.run(Command::Move { selection: bench.select(&["on start"]), by: Vec2::X * -8.0, onto: None });
    bench.fill("on start/wait", "seconds", "game.score * 2 + game.shots");
    assert_no_overlap("it", &bench.0);
    assert_eq!(bench.at("on start/log").y, bench.at("on start/wait").y);
}

#[test]
fn tidying_keeps_the_cards_that_were_made_or_expanded() {
    let mut bench = Bench::new("on start {\n  destroy(_)\n  wait(time * 2 + 1)\n}\n");
    bench.insert("find(\"ground\")", Some(bench.input("on start/destroy", "entity")));
    bench.run(Command::Expand(bench.select(&["on start/wait"])));
    let sizes =
        |sheet: &Sheet| Vec::from_iter(sheet.cards().iter().map(|(&id, card)| (id, card.rect.size())));
    let before = sizes(&bench.0);
    assert_eq!(before.len(), 6);
    for selection in [bench.0.pieces_where(|_| true), [].into()] {
        bench.run(Command::Move {
            selection: bench.select(&["on start/wait"]),
            by: Vec2::Y * 400.0,
            onto: None,
        });
        bench.run(Command::Tidy(selection));
        assert_eq!(sizes(&bench.0), before);
        assert_eq!(bench.at("on start/wait").y, bench.at("on start").y);
        assert_no_overlap("it", &bench.0);
    }
}

#[test]
fn no_wire_passes_behind_a_card_in_any_template_graph_or_in_the_thrower_and_walker_expanded() {
    let mut hidden = Vec::new();
    for (name, sheet) in template_sheets() {
        let expanded = sheet.apply(Command::Expand(sheet.pieces_where(|_| true))).unwrap().sheet;
        assert_no_overlap(&name, &expanded);
        assert_reopens_the_same(&expanded);
        let is_clear = name.ends_with("thrower.wire") || name.ends_with("walker.wire");
        for (state, sheet) in
            [("as read", &sheet)].into_iter().chain(is_clear.then_some(("expanded", &expanded)))
        {
            let ends = sheet.hidden_wires().into_iter();
            hidden.extend(ends.map(|end| format!("{name}, {state}: {end:?}")));
        }
    }
    assert!(hidden.is_empty(), "{hidden:#?}");
}

#[test]
fn a_frame_keeps_the_cards_that_are_pushed_along_and_lets_go_of_one_that_is_dragged_out() {
    let mut bench = Bench::new(TWO);
    let frame =
        bench.0.frame_around(&bench.select(&["on start", "on start/wait", "on start/log"]), Vec2::ZERO, "A");
    bench.run(Command::Frame(None, frame));
    bench.insert("play_sound(\"impact\")", Some(bench.exit("on start")));
    let frame = bench.0.frames()[0].rect;
    for key in ["on start", "on start/play_sound", "on start/wait", "on start/log"] {
        let card = bench.0.cards()[&bench.id(key)].rect;
        assert!(frame.holds(card.min) && frame.holds(card.max), "{key}");
    }
    bench.run(Command::Move { selection: bench.select(&["on start/log"]), by: Vec2::X * 400.0, onto: None });
    assert_eq!(bench.0.frames()[0].rect, frame);
}

#[test]
fn a_layout_of_the_first_format_opens_whole() {
    let (text, layout) = (
        "on start {\n  wait(1)\n  def later = time + 1\n  log(later)\n  log(later)\n}\n\non tick {\n  log(2)\n}\n",
        include_str!("../layout-1.txt"),
    );
    let sheet = Sheet::read(words("crates", ""), text, layout).unwrap();
    let lines = |layout: &str| layout.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(sheet.complaint(), None);
    assert!(
        lines(&sheet.layout_text().unwrap()).is_superset(&lines(layout)),
        "{}",
        sheet.layout_text().unwrap()
    );
}
