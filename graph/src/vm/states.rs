//! Changes of state.

use wirework_ecs::Bits;

use super::strands::Key;
use super::tasks::Task;
use super::{Machine, Seat};
use crate::bytecode::StateId;
use crate::program::{Program, Routine, Trigger};
use crate::verify::Linked;

impl Machine {
    /// The innermost state that is active.
    #[inline]
    pub(super) fn active(&self, program: &Program, seat: Seat) -> Option<StateId> {
        let states = &program.states;
        let word = self.instances.table(seat).words.get(states.column.index() + 1)?[seat.row()];
        word.checked_sub(1).map(StateId).filter(|state| state.index() < states.list.len())
    }

    fn set_active(&mut self, program: &Program, seat: Seat, state: StateId) {
        self.instances.table_mut(seat).set_bits(
            seat.row(),
            program.states.column,
            2,
            Bits([state.0, state.0 + 1, 0, 0]),
        );
    }

    /// Whether a routine of a state is to run. A state does not hear the event that led to it, or two states that go to
    /// each other on one key would never rest.
    pub(super) fn hears_in(&self, program: &Program, routine: &Routine, seat: Seat, state: StateId) -> bool {
        let is_new =
            || self.entered.get(&seat).is_some_and(|&entered| program.states.contains(entered, state));
        self.active(program, seat).is_some_and(|active| program.states.contains(state, active))
            && (matches!(routine.trigger, Trigger::Enter | Trigger::Exit | Trigger::Repeat) || !is_new())
    }

    pub(super) fn begin_states(&mut self, linked: &Linked, seat: Seat) {
        let program = &linked.programs[seat.program as usize];
        if !program.states.list.is_empty() && self.active(program, seat).is_none() {
            self.tasks.push_front(Task::Enter(seat, None, StateId(0)));
        }
    }

    /// Leaves every state that is not around `to`, innermost first, and enters those down to it. A state that is
    /// active already is left and entered again.
    pub(super) fn go(&mut self, linked: &Linked, seat: Seat, to: StateId) {
        let program = &linked.programs[seat.program as usize];
        // An `on enter` that goes elsewhere ends the change that it was part of.
        let is_outdated = |task: &mut Task| match *task {
            Task::Enter(other, ..) => other == seat,
            Task::Sweep(ref sweep) => {
                let is_entry = |routine: &Routine| {
                    routine.state.is_some() && matches!(routine.trigger, Trigger::Enter | Trigger::Repeat)
                };
                (sweep.program, sweep.rows.start) == (seat.program, seat.row)
                    && is_entry(&program.routines[sweep.routine as usize])
            }
            _ => false,
        };
        while self.tasks.pop_front_if(is_outdated).is_some() {}
        let (states, active) = (&program.states, self.active(program, seat));
        let kept = states.outwards(active).find(|&state| state != to && states.contains(state, to));
        self.tasks.push_front(Task::Enter(seat, kept, to));
        for (place, state) in states.outwards(active).take_while(|&state| Some(state) != kept).enumerate() {
            self.tasks.insert(place, Task::Exit(seat, state));
        }
    }

    pub(super) fn exit_state(&mut self, linked: &Linked, seat: Seat, state: StateId) {
        let (program, instance) = (&linked.programs[seat.program as usize], self.instances.id(seat));
        self.set_active(program, seat, state);
        for (_, handler) in program
            .routines
            .iter()
            .zip(0..)
            .filter(|(routine, _)| routine.waits && routine.state == Some(state))
        {
            self.strands.cancel(Key::of_handlers(instance, handler..=handler));
        }
        Task::sweeps(linked, seat, Some(state), |trigger| trigger == Trigger::Exit)
            .rev()
            .for_each(|task| self.tasks.push_front(task));
    }

    /// Gives the node of the state that it enters, if there is one.
    pub(super) fn enter_state(
        &mut self,
        linked: &Linked,
        seat: Seat,
        from: Option<StateId>,
        to: StateId,
    ) -> Option<u32> {
        let program = &linked.programs[seat.program as usize];
        let states = &program.states;
        let is_next =
            |state: &StateId| states.list.get(state.index()).is_some_and(|state| state.parent == from);
        let state = states.outwards(Some(to)).chain(from.map(|from| StateId(from.0 + 1))).find(is_next)?;
        self.set_active(program, seat, state);
        for &latch in &states.list[state.index()].latches {
            self.instances.table_mut(seat).set_bits(seat.row(), latch, 1, Bits::default());
        }
        let outermost = self.entered.entry(seat).or_insert(state);
        if !states.contains(*outermost, state) {
            *outermost = state;
        }
        self.tasks.push_front(Task::Enter(seat, Some(state), to));
        let entries = Task::sweeps(linked, seat, Some(state), |trigger| {
            matches!(trigger, Trigger::Enter | Trigger::Repeat)
        });
        entries.rev().for_each(|task| self.tasks.push_front(task));
        Some(states.list[state.index()].node)
    }
}
