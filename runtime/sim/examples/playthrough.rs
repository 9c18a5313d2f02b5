//! Plays a game with a gamepad by following a plan, and prints what it pressed as a scenario: `playthrough GAME PLAN`.
//!
//! A scenario that plays a whole game is fixed input, so any change to the physics or the level sends it astray. This makes it
//! again. A plan has `steps`, each a table of formulas: `stick` gives the left stick, `until` ends the step, and `south` and
//! `east` hold those buttons. `$name` stands for another of the step's formulas, or one of the plan's `names`.

use std::path::PathBuf;

use toml::{Table, Value as Toml};
use wirework_ecs::{Reflect, Vec2};
use wirework_sim::{
    DeviceEvent, Driver, Engine, Game, PadButton, Session, Side, Start, TICKS_PER_SECOND, open_folder,
};

/// A step that takes more ticks than this has failed.
const PATIENCE: u64 = 200 * TICKS_PER_SECOND as u64;

struct Player {
    session: Session,
    /// The stick moves only in every so many ticks, and in tenths, which keeps the scenario short.
    every: u64,
    stick: Vec2,
    held: [bool; 2],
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
            let mut changes: [Vec<String>; 2] = Default::default();
            for (index, (name, button)) in
                [("south", PadButton::South), ("east", PadButton::East)].into_iter().enumerate()
            {
                let is_down = self.ask(step, name).unwrap_or_default();
                if std::mem::replace(&mut self.held[index], is_down) != is_down {
                    self.session.device_event(DeviceEvent::PadButton(button, is_down));
                    changes[usize::from(is_down)].push(format!("pad {name}"));
                }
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
}

fn main() {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game, plan] = &paths[..] else { panic!("give a game's folder and a plan's file") };
    let source = open_folder(game).unwrap_or_else(|problem| panic!("{problem}"));
    let game = Game::load(Engine::new().into(), &source).game.expect("the game has no errors");
    let plan: Table =
        std::fs::read_to_string(plan).expect("the plan can be read").parse().expect("it is TOML");
    let mut session = Session::new(game, &Start::default(), Driver::Devices).expect("its level opens");
    session.tick();
    let every = plan["every"].as_integer().expect("`every` is a number of ticks") as u64;
    let mut player = Player { session, every, stick: Vec2::ZERO, held: [false; 2] };
    println!("# {}\nsteps = [", plan["about"].as_str().unwrap_or_default());
    for step in plan["steps"].as_array().into_iter().flatten().filter_map(Toml::as_table) {
        let mut names = plan["names"].as_table().cloned().unwrap_or_default();
        names.extend(step.clone());
        player.play(&names);
    }
    let expected = plan["expect"].as_array().into_iter().flatten().filter_map(Toml::as_str);
    println!(
        "  {{ at = {}, expect = [{}] }},\n]",
        player.seconds(),
        expected.map(|it| format!("'{it}'")).collect::<Vec<_>>().join(", ")
    );
}
