//! Reaching the instances of other graphs, which may not have started yet.

use super::frame::Registers;
use super::run::{Code, Run};
use super::{Host, Machine, Seat};
use crate::bytecode::Whose;
use crate::library::Refusal;
use crate::program::Trigger;

/// How many instances may be getting their first values at once, each for the one before.
const MAX_PREPARING: usize = 32;

impl Machine {
    /// The instance of another graph. If its `start` is still queued, its variables get their first values now, so that
    /// what is read of them is right, and what is written stays.
    pub(super) fn other<H: Host>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        of: &Whose,
        registers: &Registers<'_>,
    ) -> Result<Seat, Refusal> {
        let seat = self.find(of, registers, host)?;
        // Evaluating an expression changes nothing.
        if code.extra.is_none() && self.instances.unprepared.contains_key(&self.instances.id(seat)) {
            self.prepare(code, host, seat)?;
        }
        Ok(seat)
    }

    #[cold]
    fn prepare<H: Host>(&mut self, code: &Code<'_, H>, host: &mut H, seat: Seat) -> Result<(), Refusal> {
        if self.preparing == MAX_PREPARING {
            return Err(Refusal(format!(
                "the variables of more than {MAX_PREPARING} graphs start from one another in a row; set some of them in `on start`"
            )));
        }
        let given = self.instances.unprepared.remove(&self.instances.id(seat)).unwrap_or_default();
        let mut frame = self.spare_frames.pop().unwrap_or_default();
        self.preparing += 1;
        for (routine, place) in code.program(seat.program).routines.iter().zip(0..) {
            if matches!(routine.trigger, Trigger::FirstValue(variable) if !given.contains(&variable)) {
                let mut run = Run::new(seat, place, routine.code.start);
                frame.clear();
                if let Err(refusal) = self.execute::<H, false>(code, host, &mut run, &mut frame, &mut 0) {
                    self.fault(&run, refusal);
                }
            }
        }
        self.preparing -= 1;
        frame.clear();
        self.spare_frames.push(frame);
        Ok(())
    }
}
