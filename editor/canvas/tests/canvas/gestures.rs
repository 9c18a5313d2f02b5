//! The mouse on a sheet.

use glam::Vec2;
use wirework_canvas::{Area, Camera, Command, Gestures, Intent, Mouse, Port, Slot};

use crate::fixture::*;

const TEXT: &str = "on hit(speed) {\n  wait(speed)\n  log(1)\n}\n";

struct Hand {
    bench: Bench,
    camera: Camera,
    gestures: Gestures,
}

impl Hand {
    fn new() -> Hand {
        let (bench, mut camera) = (Bench::new(TEXT), Camera::new(Vec2::new(1000.0, 700.0)));
        camera.pan(Vec2::splat(100.0));
        Hand { bench, camera, gestures: Gestures::default() }
    }

    fn pin(&self, port: Port) -> Vec2 {
        self.bench.0.place_of(&port).unwrap().0
    }

    /// Presses a button at one point of the sheet, and lets go at another.
    fn drag(&mut self, button: usize, from: Vec2, to: Vec2) -> Option<Intent> {
        let (from, to) = (self.camera.to_view(from), self.camera.to_view(to));
        let step = |(at, held): (Vec2, bool)| {
            let mouse = Mouse {
                at,
                is_over: true,
                down: std::array::from_fn(|index| held && index == button),
                ..Mouse::default()
            };
            self.gestures.update(&self.bench.0, &mut self.camera, mouse)
        };
        [(from, false), (from, true), (to, true), (to, false)].into_iter().filter_map(step).last()
    }

    fn drag_and_do(&mut self, from: Vec2, to: Vec2) -> &str {
        let Some(Intent::Run(command)) = self.drag(0, from, to) else { panic!("no command") };
        self.bench.run(command)
    }
}

#[test]
fn a_wire_is_moved_to_another_card_refused_with_a_reason_or_dropped_to_search() {
    let mut hand = Hand::new();
    let (seconds, log) = (
        hand.pin(hand.bench.input("on hit/wait", "seconds")),
        hand.bench.at("on hit/log") + Vec2::new(50.0, 14.0),
    );
    let other = hand.pin(hand.bench.output("on hit", "other"));
    assert!(matches!(hand.drag(0, other, seconds), Some(Intent::Refused(why)) if why.0.contains("entity")));
    assert!(
        matches!(hand.drag(0, other, Vec2::splat(400.0)), Some(Intent::Search(at, Some(_))) if at == Vec2::splat(400.0))
    );
    assert_eq!(hand.drag_and_do(seconds, log), "on hit(speed) {\n  wait()\n  log(speed)\n}\n");
}

#[test]
fn a_box_selects_and_a_drag_moves_the_selection_by_the_grid() {
    let mut hand = Hand::new();
    let (wait, log) = (hand.bench.at("on hit/wait"), hand.bench.at("on hit/log"));
    assert!(hand.drag(0, wait + Vec2::new(30.0, -40.0), log + 20.0).is_none());
    assert_eq!(hand.gestures.selection, hand.bench.select(&["on hit/wait", "on hit/log"]));
    assert_eq!(hand.drag_and_do(wait + Vec2::new(50.0, 14.0), wait + Vec2::new(67.0, 113.0)), TEXT);
    assert_eq!(hand.bench.at("on hit/log"), log + Vec2::new(16.0, 96.0));
}

#[test]
fn a_loose_step_dragged_over_a_wire_is_put_into_it() {
    let mut hand = Hand::new();
    hand.bench.run(Command::Insert { text: "quit()".into(), at: Vec2::new(0.0, 400.0), from: None });
    let onto = hand.pin(hand.bench.exit("on hit/wait")) + Vec2::X * 20.0;
    let text = hand.drag_and_do(hand.bench.at("loose/quit") + Vec2::new(40.0, 14.0), onto);
    assert_eq!(text, "on hit(speed) {\n  wait(speed)\n  quit()\n  log(1)\n}\n");
}

#[test]
fn the_right_button_pans_or_searches_and_the_wheel_keeps_the_point_under_the_pointer() {
    let (mut hand, blank) = (Hand::new(), Vec2::splat(400.0));
    assert!(matches!(hand.drag(1, blank, blank), Some(Intent::Search(_, None))));
    assert!(hand.drag(1, blank, blank + 50.0).is_none());
    assert_eq!(hand.camera.seen().min, Vec2::splat(-150.0));

    let at = hand.camera.to_view(blank);
    hand.gestures.update(
        &hand.bench.0,
        &mut hand.camera,
        Mouse { at, is_over: true, wheel: 3.0, ..Mouse::default() },
    );
    let mut frames = 0;
    while hand.camera.advance(1.0 / 60.0) {
        assert!(hand.camera.to_view(blank).distance(at) < 0.01);
        frames += 1;
    }
    assert!((5..30).contains(&frames) && (hand.camera.zoom() - 1.728).abs() < 1e-3);
    assert!(hand.camera.seen().holds(blank));
}

#[test]
fn a_card_with_many_inputs_shows_those_in_use_until_it_is_asked_for_more() {
    const TEXT: &str = "on start {\n  add_component(self, \"Character\", sprint: 2)\n}\n";
    let mut hand = Hand { bench: Bench::new(TEXT), ..Hand::new() };
    let id = hand.bench.id("on start/add_component");
    for wanted in [[true, false], [true, true], [true, false]] {
        let shows = |pin| hand.bench.0.field(&Slot(id, String::from(pin))).is_some();
        assert_eq!(["sprint", "speed"].map(shows), wanted);
        assert_reopens_the_same(&hand.bench.0);
        let card = &hand.bench.0.cards()[&id];
        let row = card.rect.min + card.fold.unwrap().centre();
        assert_eq!(hand.drag_and_do(row, row), TEXT);
    }
}
