//! What a scenario expects of the events that have been sent.

use std::ops::Range;
use std::sync::Arc;

use wirework_ecs::{Entity, Value};
use wirework_graph::{EventId, GlobalId, Linked, Machine, Recipient};

use crate::problem::Problem;
use crate::simulation::Simulation;

/// An event as the graphs got it.
pub(crate) type Observed = (EventId, Recipient, Vec<Value>);

#[derive(Clone)]
pub(crate) struct ExpectedEvent {
    pub event: EventId,
    /// The ticks that count, as how many had run before each.
    pub during: Range<u64>,
    pub condition: Option<Condition>,
    /// How many there have to be; `None` is at least one.
    pub count: Option<u64>,
    /// What to report, but for its help.
    pub failure: Problem,
    pub tally: Tally,
}

/// A formula over an event's values.
#[derive(Clone)]
pub(crate) struct Condition {
    pub formula: Arc<Linked>,
    /// Its globals that are the game's own.
    pub shared: Vec<GlobalId>,
    /// Those that stand for the event's values, and for `to`.
    pub outputs: Vec<GlobalId>,
    pub to: GlobalId,
}

#[derive(Clone, Default)]
pub(crate) struct Tally {
    sent: u64,
    fitting: u64,
    /// Why the condition could not be worked out, the first time.
    fault: Option<String>,
}

impl Condition {
    fn holds(&self, (_, to, values): &Observed, simulation: &mut Simulation) -> Result<bool, String> {
        let mut machine = Machine::new(self.formula.clone(), 0);
        self.shared.iter().for_each(|&global| machine.set_global(global, simulation.machine.global(global)));
        self.outputs
            .iter()
            .zip(values)
            .for_each(|(&global, value)| machine.set_global(global, value.clone()));
        let to: &[Entity] = match to {
            Recipient::Everyone => &[],
            Recipient::Entity(entity) => std::slice::from_ref(entity),
            Recipient::Entities(entities) => entities,
        };
        machine.set_global(self.to, Value::List(Arc::new(to.iter().copied().map(Value::Entity).collect())));
        let game = simulation.game().clone();
        let value = machine.evaluate(&self.formula, &game.names.engine.nodes, &mut simulation.stage);
        value.map(|value| value == Value::Bool(true)).map_err(|refusal| refusal.0)
    }
}

impl ExpectedEvent {
    /// Counts the events of the tick that has just run, and gives a failure if that was the last that counts.
    pub(crate) fn after_tick(
        &mut self,
        observed: &[Observed],
        simulation: &mut Simulation,
    ) -> Option<Problem> {
        let ticks = simulation.ticks();
        if ticks.checked_sub(1).is_some_and(|before| self.during.contains(&before)) {
            for event in observed.iter().filter(|it| it.0 == self.event) {
                self.tally.sent += 1;
                match self.condition.as_ref().map_or(Ok(true), |it| it.holds(event, simulation)) {
                    Ok(holds) => self.tally.fitting += u64::from(holds),
                    Err(fault) => _ = self.tally.fault.get_or_insert(fault),
                }
            }
        }
        let help = (ticks == self.during.end).then(|| self.shortfall()).flatten()?;
        Some(Problem { help, ..self.failure.clone() })
    }

    fn shortfall(&self) -> Option<String> {
        let Tally { sent, fitting, fault } = &self.tally;
        let times = if *sent == 1 { "once".to_owned() } else { format!("{sent} times") };
        match fault {
            Some(fault) => Some(format!("`where` cannot be worked out: {fault}")),
            None if self.count.map_or(*fitting > 0, |count| count == *fitting) => None,
            None if *sent == 0 => Some("it was never sent".to_owned()),
            None if sent == fitting => Some(format!("it was sent {times}")),
            None => Some(format!("it was sent {times}, and `where` held for {fitting}")),
        }
    }
}
