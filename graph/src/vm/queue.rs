//! The one queue of jobs, and how each job becomes runs of handlers.
//!
//! An event goes handler by handler: programs in their order, handlers in file order, instances in
//! table order. It reaches only the instances that existed when it was queued, so `start` is always first.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Value};

use super::interpreter::Exit;
use super::{Fault, Frame, Host, InstanceId, Machine, Progress, Seat};
use crate::environment::EventId;
use crate::library::{Library, Refusal};
use crate::model::Policy;
use crate::program::Trigger;
use crate::verify::Linked;

/// How many handler runs and destroys graphs may queue in one tick. It ends a storm of events that send each other.
const MAX_QUEUED: usize = 1_000_000;
/// How many graph instances a game may have.
const MAX_INSTANCES: usize = 1_000_000;

/// Who an event is for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Recipient {
    /// Every graph.
    Everyone,
    /// The graphs on one entity.
    Entity(Entity),
    /// The graphs on each of these.
    Entities(Vec<Entity>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Job {
    /// Computes a new instance's variables, but for those that were `given`, and then runs its `start`.
    Start {
        instance: InstanceId,
        given: Vec<u32>,
    },
    Actions(InstanceId),
    Event {
        event: EventId,
        to: Recipient,
        values: Arc<Vec<Value>>,
        before: InstanceId,
    },
    /// Resumes every run that is due.
    Wake,
    Destroy(Entity),
}

/// One handler, to be run for some rows of its table.
#[derive(Clone)]
pub(super) struct Sweep {
    program: u32,
    handler: u32,
    rows: Range<u32>,
    before: InstanceId,
}

/// A handler that is running for one instance.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub seat: Seat,
    pub handler: u32,
    /// The next instruction.
    pub at: u32,
}

impl Machine {
    /// Puts a graph on an entity, or with [`Entity::NONE`] on the level, and queues its `start`. `given`
    /// holds values for variables, by their place among the program's.
    pub fn attach(
        &mut self,
        program: usize,
        owner: Entity,
        given: &[(usize, Value)],
    ) -> Result<InstanceId, Refusal> {
        if self.instances.len() >= MAX_INSTANCES {
            return Err(Refusal(format!("the game has reached its limit of {MAX_INSTANCES} running graphs")));
        }
        let found =
            self.linked.programs.get(program).ok_or_else(|| Refusal("there is no such graph".to_owned()))?;
        let instance = self.instances.add(program as u32, found, owner, given);
        self.queue.push_back(Job::Start {
            instance,
            given: given.iter().map(|&(index, _)| index as u32).collect(),
        });
        Ok(instance)
    }

    /// Queues an event, with a value for each of its outputs.
    pub fn post(&mut self, event: EventId, to: Recipient, values: Vec<Value>) {
        self.queue.push_back(Job::Event { event, to, values: Arc::new(values), before: self.instances.next });
    }

    /// Whether any graph on an entity has a handler for an event.
    pub fn listens(&self, entity: Entity, event: EventId) -> bool {
        let listeners = &self.linked.listeners[event.0 as usize];
        let mut seats = self.instances.owned_by(entity).filter_map(|id| self.instances.seat(id));
        !listeners.is_empty()
            && seats.any(|seat| listeners.iter().any(|&(program, _)| program == seat.program))
    }

    /// Queues the waking of every run whose wait is over.
    pub fn wake(&mut self) {
        self.queue.push_back(Job::Wake);
    }

    /// Queues the evaluation of an instance's actions.
    pub fn refresh_actions(&mut self, instance: InstanceId) {
        self.queue.push_back(Job::Actions(instance));
    }

    /// Queues the end of an entity and its descendants, with their graphs and all that those wait for.
    pub fn destroy(&mut self, entity: Entity) -> Result<(), Refusal> {
        self.count_queued(1)?;
        self.queue.push_back(Job::Destroy(entity));
        Ok(())
    }

    /// Queues an event for a graph. If that is one too many, those of its kind that are still queued are dropped.
    pub(super) fn send(&mut self, event: EventId, to: Recipient, values: Vec<Value>) -> Result<(), Refusal> {
        let listeners = self.linked.listeners[event.0 as usize].iter();
        let runs = match &to {
            Recipient::Everyone => {
                listeners.map(|&(program, _)| self.instances.tables[program as usize].ids.len()).sum()
            }
            Recipient::Entity(_) => 1,
            Recipient::Entities(entities) => entities.len(),
        };
        let counted = self.count_queued(runs.max(1));
        if counted.is_ok() {
            self.post(event, to, values);
        } else if !self.storming.contains(&event) {
            self.storming.push(event);
        }
        counted
    }

    fn count_queued(&mut self, runs: usize) -> Result<(), Refusal> {
        self.queued = self.queued.saturating_add(runs);
        if self.queued > MAX_QUEUED {
            return Err(Refusal(format!(
                "graphs have queued {MAX_QUEUED} events in one tick; do two handlers send to each other?"
            )));
        }
        Ok(())
    }

    pub(super) fn work<H: Host, const COUNTED: bool>(
        &mut self,
        library: &Library<H>,
        host: &mut H,
        steps: &mut u64,
    ) -> Progress {
        let linked = self.linked.clone();
        let mut frame = std::mem::take(&mut self.frame);
        while let Some(mut run) = self.suspended.take().or_else(|| self.next_run(&linked, host, &mut frame)) {
            match self.execute::<H, COUNTED>(&linked, library, host, &mut run, &mut frame, steps) {
                Ok(Exit::Ended) => {}
                Ok(Exit::Suspended) => {
                    self.suspended = Some(run);
                    break;
                }
                Err(Refusal(message)) => self.fault(run, message),
            }
        }
        self.frame = frame;
        if self.suspended.is_some() { Progress::Suspended } else { Progress::Done }
    }

    #[cold]
    fn fault(&mut self, run: Run, message: String) {
        let program = &self.linked.programs[run.seat.program as usize];
        let index = program.handlers[run.handler as usize].origins[run.at as usize - 1];
        let (origin, owner) = (&program.origins[index as usize], self.owner(run.seat));
        match self.faults.iter_mut().rfind(|(node, _)| *node == (run.seat.program, index)) {
            Some((_, first)) => first.count += 1,
            None => {
                let fault = Fault {
                    path: program.path.clone(),
                    line: origin.line,
                    node: origin.key.clone(),
                    owner,
                    message,
                    count: 1,
                };
                self.faults.push(((run.seat.program, index), fault));
            }
        }
    }

    /// Finds the next handler to run, and fills its registers.
    #[inline]
    fn next_run<H: Host>(&mut self, linked: &Linked, host: &mut H, frame: &mut Frame) -> Option<Run> {
        loop {
            while let Some(sweep) = self.sweeps.front_mut() {
                let Some(row) = sweep.rows.next() else {
                    self.sweeps.pop_front();
                    continue;
                };
                let run = Run { seat: Seat { program: sweep.program, row }, handler: sweep.handler, at: 0 };
                let id = self.instances.table(run.seat).ids[run.seat.row()];
                let handler = &linked.programs[run.seat.program as usize].handlers[run.handler as usize];
                match handler.policy {
                    _ if id >= sweep.before => continue,
                    Policy::Ignore if self.timers.is_waiting(id, run.handler) => continue,
                    Policy::Restart => self.timers.cancel(id, run.handler..=run.handler),
                    _ => {}
                }
                frame.reset(handler);
                handler
                    .arguments
                    .iter()
                    .zip(self.arguments.iter())
                    .for_each(|(&slot, value)| frame.put(slot, value.clone()));
                return Some(run);
            }
            let job = self.queue.pop_front()?;
            if let Some(run) = self.open(job, linked, host, frame) {
                return Some(run);
            }
        }
    }

    /// Turns a job into sweeps, or into the one run that it resumes.
    fn open<H: Host>(&mut self, job: Job, linked: &Linked, host: &mut H, frame: &mut Frame) -> Option<Run> {
        match job {
            Job::Start { instance, given } => {
                self.sweep_instance(linked, instance, |trigger| match trigger {
                    Trigger::FirstValue(variable) => !given.contains(&variable),
                    trigger => trigger == Trigger::Event(EventId::START),
                })
            }
            Job::Actions(instance) => {
                self.sweep_instance(linked, instance, |trigger| trigger == Trigger::Action)
            }
            Job::Event { event, .. } if self.storming.contains(&event) => {}
            Job::Event { event, to, values, before } => {
                self.arguments = values;
                self.sweep_listeners(&linked.listeners[event.0 as usize], &to, before);
            }
            Job::Destroy(entity) => self.destroy_now(entity, host),
            Job::Wake => {
                let due = self.timers.take_due()?;
                self.queue.push_front(Job::Wake);
                let seat = self.instances.seat(due.instance)?;
                frame.restore(
                    &linked.programs[seat.program as usize].handlers[due.handler as usize],
                    due.saved,
                );
                return Some(Run { seat, handler: due.handler, at: due.at });
            }
        }
        None
    }

    fn sweep_instance(&mut self, linked: &Linked, instance: InstanceId, wanted: impl Fn(Trigger) -> bool) {
        let Some(Seat { program, row }) = self.instances.seat(instance) else { return };
        let handlers = linked.programs[program as usize]
            .handlers
            .iter()
            .zip(0..)
            .filter(|(handler, _)| wanted(handler.trigger));
        let before = self.instances.next;
        self.sweeps.extend(handlers.map(|(_, handler)| Sweep {
            program,
            handler,
            rows: row..row + 1,
            before,
        }));
    }

    fn sweep_listeners(&mut self, listeners: &[(u32, u32)], to: &Recipient, before: InstanceId) {
        let Self { instances, sweeps, .. } = self;
        let entities = match to {
            Recipient::Entity(entity) => std::slice::from_ref(entity),
            Recipient::Entities(entities) => entities,
            Recipient::Everyone => {
                let rows = |program: u32| 0..instances.tables[program as usize].ids.len() as u32;
                return sweeps.extend(listeners.iter().map(|&(program, handler)| Sweep {
                    program,
                    handler,
                    rows: rows(program),
                    before,
                }));
            }
        };
        let owned = entities
            .iter()
            .filter(|&&entity| entity != Entity::NONE)
            .flat_map(|&entity| instances.owned_by(entity));
        for Seat { program, row } in owned.filter_map(|id| instances.seat(id)) {
            let handlers = listeners.iter().filter(|listener| listener.0 == program);
            sweeps.extend(handlers.map(|&(_, handler)| Sweep {
                program,
                handler,
                rows: row..row + 1,
                before,
            }));
        }
        sweeps.make_contiguous().sort_by_key(|sweep| (sweep.program, sweep.handler, sweep.rows.start));
    }

    fn destroy_now<H: Host>(&mut self, entity: Entity, host: &mut H) {
        if entity == Entity::NONE {
            return;
        }
        let mut doomed = vec![entity];
        while let Some(next) = doomed.pop() {
            doomed.extend(host.world().children(next));
            for id in self.instances.owned_by(next).collect::<Vec<_>>() {
                self.timers.cancel(id, 0..=u32::MAX);
                self.instances.remove(id);
            }
        }
        host.world_mut().despawn(entity);
    }
}
