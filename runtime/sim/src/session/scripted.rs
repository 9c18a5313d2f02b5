//! What a scenario does to a session, beside giving it input.

use super::{Driver, Session};
use crate::controls::{DeviceEvent, MouseButton};
use crate::input::Command;
use crate::interface::SCENARIO_WINDOW;
use crate::problem::Problem;
use crate::scenario::{Act, Step};
use crate::simulation::DT;

impl Session {
    fn due_steps(&self) -> &[Step] {
        if let Driver::Scenario(scenario) = &self.driver {
            scenario.steps_at(self.simulation.ticks())
        } else {
            &[]
        }
    }

    /// Gives the devices what a scenario does before the next tick.
    pub(crate) fn feed_controls(&mut self) {
        if !matches!(self.driver, Driver::Scenario(_)) || !self.is_scripted() {
            return;
        }
        self.interface.size = SCENARIO_WINDOW;
        for (pad, act) in self
            .due_steps()
            .iter()
            .flat_map(|step| step.acts.iter().map(|act| (step.pad, act.clone())))
            .collect::<Vec<_>>()
        {
            match act {
                Act::Device(event) => self.route(pad, event),
                Act::Press { words, by_touch, failure } => self.press(&words, by_touch, *failure),
                Act::Choose(..) => {}
            }
        }
        self.frame(DT);
    }

    /// Moves the mouse or a finger to where some words are drawn, and presses there.
    fn press(&mut self, words: &str, by_touch: bool, failure: Problem) {
        let player = self.mouse_player();
        let captures_pointer = self.controls_of(player).captures_pointer();
        let events = match self.interface.find(words, player, &self.simulation.stage, captures_pointer) {
            Some(at) if by_touch => {
                vec![DeviceEvent::Touch(u64::MAX, Some(at)), DeviceEvent::Touch(u64::MAX, None)]
            }
            Some(at) => [DeviceEvent::PointerAt(at)]
                .into_iter()
                .chain([true, false].map(|down| DeviceEvent::MouseButton(MouseButton::Left, down)))
                .collect(),
            None => return self.fail(failure),
        };
        events.into_iter().for_each(|event| self.route(0, event));
    }

    /// What it gives the next tick past the menus.
    pub(super) fn scripted_choices(&self) -> Vec<Command> {
        let acts = self.due_steps().iter().flat_map(|step| &step.acts);
        acts.filter_map(|act| {
            if let Act::Choose(player, choice) = act {
                Some(Command::Choice { player: *player, choice: choice.clone() })
            } else {
                None
            }
        })
        .collect()
    }

    pub(super) fn check_texts(&mut self) {
        let expected: Vec<_> = self.due_steps().iter().flat_map(|step| step.texts.clone()).collect();
        let shown = if expected.is_empty() { Vec::new() } else { self.shown_texts() };
        for (words, is_wanted, failure) in expected {
            if shown.iter().any(|text| text.contains(&words)) != is_wanted {
                self.fail(failure);
            }
        }
    }

    fn fail(&mut self, failure: Problem) {
        let shown: Vec<String> = self.shown_texts().iter().map(|it| format!("{it:?}")).collect();
        let help = if shown.is_empty() {
            "the window has no words".to_owned()
        } else {
            format!("the window has {}", shown.join(", "))
        };
        self.failures.push(Problem { help, ..failure });
    }
}
