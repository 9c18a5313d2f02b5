//! Changing the game, or its state, as it is played. An edit is part of the history, and the future is made again from it.

use std::sync::Arc;

use wirework_graph::debug::Inquiry;

use super::history::Assignment;
use super::{Debugger, Halt, Side, Vantage};
use crate::{Driver, Error, Game};

impl Debugger {
    /// Carries out an assignment such as `game.score = 10`, and gives the new value.
    pub fn assign(&mut self, text: &str, vantage: Vantage) -> Result<String, Error> {
        self.leave_search();
        let (side, _) = self.scope(vantage)?;
        let assignment = Assignment { text: text.to_owned(), vantage };
        let value = self.carry_out(&assignment)?;
        if side == Side::Game {
            self.rewrite_future();
            self.history.assignments.entry(self.at).or_default().push(assignment);
        }
        self.lookouts[side as usize].wants_probe = self.lookouts[side as usize].is_about_to_be_probed();
        self.probe(side);
        Ok(value)
    }

    fn carry_out(&mut self, Assignment { text, vantage }: &Assignment) -> Result<String, Error> {
        let (side, scope) = self.scope(*vantage)?;
        let (inspected, guide, _) = self.parts(side);
        let inquiry = guide.compile(inspected, &scope, |around| Inquiry::assignment(text, around))?;
        let value = inspected.answer(&inquiry, &scope).map_err(|refusal| Error(refusal.0))?;
        let shown = inspected.show(&value, inquiry.ty());
        if self.at.is_between_ticks() {
            self.session.simulation.stage.settle();
        }
        Ok(shown)
    }

    /// Carries out again what was assigned at the present moment.
    pub(super) fn repeat_assignments(&mut self) {
        for assignment in self.history.assignments.get(&self.at).cloned().unwrap_or_default() {
            let again = self.carry_out(&assignment);
            debug_assert!(again.is_ok(), "it was carried out in this very state before");
        }
    }

    /// Has an edited game take over from the next tick, with the variables and states that it still has. In the past, the
    /// recorded inputs are then played over it.
    pub fn reload(&mut self, game: &Arc<Game>) -> Result<(), Error> {
        if game.is_same_as(&self.latest) {
            return Ok(());
        }
        game.check_succeeds(&self.latest)?;
        self.leave_search();
        if self.side() == Side::Controls && self.halt().is_some() {
            self.state = Err(Halt::Paused);
        }
        self.latest = game.clone();
        self.finish_controls();
        self.session.all_controls().for_each(|controls| controls.adopt(game));
        if let Driver::Scenario(scenario) = &mut self.session.driver {
            scenario.forget_expectations();
        }
        self.follow_programs();
        self.rewrite_future();
        Ok(())
    }

    /// Whether the game that runs, or that will from the next tick, is the one that was last given.
    pub fn plays_latest(&self) -> bool {
        let next = self.history.reloads.get(&self.at.tick_under_way());
        Arc::ptr_eq(next.unwrap_or(self.session.simulation.game()), &self.latest)
    }

    /// Forgets the recorded future, and any scenario or replay, so that the devices play on from here.
    pub fn take_over(&mut self) {
        self.leave_search();
        self.finish_controls();
        self.history.inputs.truncate(self.at.tick_under_way());
        self.session.all_controls().for_each(|controls| controls.keep_recalled());
        (self.session.driver, self.is_fed) = (Driver::Devices, false);
        self.rewrite_future();
    }

    /// Whether the state or the game has been changed by hand, so that the inputs alone would not give this play.
    pub fn is_edited(&self) -> bool {
        !self.history.assignments.is_empty() || !self.history.reloads.is_empty()
    }

    fn leave_search(&mut self) {
        if self.searching().is_some() {
            self.pause();
        }
    }

    /// Forgets all that followed from the present as it was, and has the latest game take over at the next tick.
    pub(super) fn rewrite_future(&mut self) {
        self.history.forget_after(self.at);
        self.trace.forget_from(self.at.tick);
        self.forget_hits();
        if !self.plays_latest() {
            self.history.reloads.insert(self.at.tick_under_way(), self.latest.clone());
        }
    }
}
