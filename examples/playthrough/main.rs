//! Plays a game by following a plan, and prints what it pressed as a scenario: `playthrough GAME PLAN`.
//!
//! A scenario that plays a whole game is fixed input, so any change to the physics or the level sends it astray. This makes it
//! again. A plan has `steps`, each a table of formulas on top of the plan's `names`: `until` ends the step; `stick` gives the left
//! stick and `mouse` a movement in pixels; a button's name, such as `"key E"` or `"pad south"`, holds that down; and `watch` is shown
//! on standard error twice a second. `$name` stands for another formula. `expect`, `expect_event`, `expect_no_event` and
//! `expect_text` are copied to the end of their step, or of the plan, under the comment that it `shows`.

use std::path::PathBuf;
use std::sync::Arc;

use toml::{Table, Value as Toml};
use wirework_ecs::{Reflect, Text, Vec2};
use wirework_import::{Cache, Library};
use wirework_sim::{
    DeviceEvent, Driver, Engine, Game, Key, MouseButton, PadButton, Session, Side, Start, TICKS_PER_SECOND,
    open_folder,
};

/// A step that takes more ticks than this has failed.
const PATIENCE: u64 = 200 * TICKS_PER_SECOND as u64;

struct Player {
    session: Session,
    /// The stick and the mouse move only in every so many ticks, and by round amounts, which keeps the scenario short.
    every: u64,
    stick: Vec2,
    held: Vec<String>,
}

fn button(name: &str, is_down: bool) -> Option<DeviceEvent> {
    fn named<T: Copy>(all: &[T], name: fn(T) -> &'static str, wanted: &str) -> T {
        *all.iter().find(|&&it| name(it) == wanted).unwrap_or_else(|| panic!("there is no button {wanted}"))
    }
    Some(match name.split_once(' ')? {
        ("key", key) => DeviceEvent::Key(named(Key::ALL, Key::name, key), is_down),
        ("mouse", it) => DeviceEvent::MouseButton(named(MouseButton::ALL, MouseButton::name, it), is_down),
        (_, it) => DeviceEvent::PadButton(named(PadButton::ALL, PadButton::name, it), is_down),
    })
}

/// A plan's value as a scenario has it.
fn written(value: &Toml) -> String {
    match value {
        Toml::Array(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
        Toml::Table(keys) => {
            format!(
                "{{ {} }}",
                keys.iter()
                    .map(|(key, it)| format!("{key} = {}", written(it)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        Toml::Integer(number) => number.to_string(),
        text => format!("'{}'", text.as_str().expect("an expectation is text")),
    }
}

impl Player {
    fn ask<T: Reflect>(&mut self, names: &Table, name: &str) -> Option<T> {
        let mut formula = names.get(name)?.as_str()?.to_owned();
        while let Some((before, after)) = formula.split_once('$') {
            let (name, rest) =
                after.split_at(after.find(|it: char| !it.is_alphabetic()).unwrap_or(after.len()));
            formula = format!("{before}({}){rest}", names[name].as_str()?);
        }
        let found = self.session.simulation_mut().evaluate(&formula);
        T::from_value(&found.unwrap_or_else(|error| panic!("{formula}: {error}")).value)
    }

    fn seconds(&self) -> f64 {
        (self.session.simulation().ticks() as f64 * 1000.0 / f64::from(TICKS_PER_SECOND)).round() / 1000.0
    }

    fn play(&mut self, step: &Table) {
        for tick in 0.. {
            if self.ask(step, "until").expect("a step has an `until`") {
                return;
            }
            assert!(tick < PATIENCE, "the step until {:?} never ends", step["until"]);
            let mut done = String::new();
            let stick = (self.ask::<Vec2>(step, "stick").unwrap_or_default() * 10.0).round() / 10.0 + 0.0;
            if tick % self.every == 0 && std::mem::replace(&mut self.stick, stick) != stick {
                self.session.device_event(DeviceEvent::PadStick(Side::Left, stick));
                done += &format!(", left_stick = [{}, {}]", stick.x, stick.y);
            }
            let mouse = self.ask::<Vec2>(step, "mouse").unwrap_or_default().round() + 0.0;
            if tick % self.every == 0 && mouse != Vec2::ZERO {
                self.session.device_event(DeviceEvent::MouseMoved(mouse));
                done += &format!(", mouse = [{}, {}]", mouse.x, mouse.y);
            }
            if tick % 30 == 0
                && let Some(seen) = self.ask::<Text>(step, "watch")
            {
                eprintln!("{}: {seen}", self.seconds());
            }
            let buttons = step.keys().filter(|name| button(name, true).is_some());
            let down: Vec<String> =
                buttons.filter(|name| self.ask(step, name) == Some(true)).cloned().collect();
            let before = std::mem::replace(&mut self.held, down.clone());
            let changes = [(&before, &down), (&down, &before)]
                .map(|(all, but)| all.iter().filter(|it| !but.contains(it)).cloned().collect::<Vec<_>>());
            for (names, is_down) in changes.iter().zip([false, true]) {
                names
                    .iter()
                    .filter_map(|it| button(it, is_down))
                    .for_each(|it| self.session.device_event(it));
            }
            for (key, buttons) in
                ["release", "press"].into_iter().zip(changes).filter(|(_, buttons)| !buttons.is_empty())
            {
                done += &format!(", {key} = {buttons:?}");
            }
            if !done.is_empty() {
                println!("  {{ at = {}{done} }},", self.seconds());
            }
            self.session.tick();
        }
    }

    fn expect(&self, keys: &Table) {
        keys.get("shows").and_then(Toml::as_str).into_iter().for_each(|it| println!("  # {it}"));
        let expected = keys.iter().filter(|(key, _)| key.starts_with("expect"));
        let expected: String = expected.map(|(key, value)| format!(", {key} = {}", written(value))).collect();
        if !expected.is_empty() {
            println!("  {{ at = {}{expected} }},", self.seconds());
        }
    }
}

fn main() {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game, plan] = &paths[..] else { panic!("give a game's folder and a plan's file") };
    let source = open_folder(game).unwrap_or_else(|problem| panic!("{problem}"));
    let source = source.with_importer(Some(Arc::new(Library::new(game, Cache::none()))));
    let loaded = Game::load(Engine::new().into(), &source);
    let game = loaded.game.unwrap_or_else(|| panic!("{}", loaded.problems[0]));
    let plan: Table =
        std::fs::read_to_string(plan).expect("the plan can be read").parse().expect("it is TOML");
    let mut session = Session::new(game, &Start::default(), Driver::Devices).expect("its level opens");
    session.tick();
    let every = plan["every"].as_integer().expect("`every` is a number of ticks") as u64;
    let mut player = Player { session, every, stick: Vec2::ZERO, held: Vec::new() };
    println!("# {}\nsteps = [", plan["about"].as_str().unwrap_or_default());
    for step in plan["steps"].as_array().into_iter().flatten().filter_map(Toml::as_table) {
        let mut names = plan["names"].as_table().cloned().unwrap_or_default();
        names.extend(step.clone());
        player.play(&names);
        player.expect(step);
    }
    player.expect(&plan);
    println!("]");
}
