//! The one queue of jobs, and how each job becomes tasks.
//!
//! An event goes handler by handler: programs in their order, handlers in file order, instances in
//! table order. It reaches only the instances that existed when it was queued, so `start` is always first.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Value};

use super::clock::span_of;
use super::strands::Key;
use super::tasks::{Sweep, Task};
use super::{Host, InstanceId, Machine, Seat};
use crate::environment::EventId;
use crate::library::Refusal;
use crate::program::Trigger;
use crate::verify::Linked;

/// How many handler runs, changes of state and destroys graphs may queue in one tick. It ends a storm of events that
/// send each other.
pub(super) const MAX_QUEUED: usize = 1_000_000;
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

/// Who an event is for, and whether the graphs on no entity overhear it.
type Hearers<'a> = (&'a Recipient, bool);

/// An event that a graph has sent.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Letter {
    pub event: EventId,
    pub to: Recipient,
    pub values: Vec<Value>,
    /// The program, the instruction and the owner, for a fault to name.
    pub sender: (u32, u32, Entity),
    pub from: InstanceId,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Job {
    /// Computes a new instance's variables, unless that has been done, runs its `start`, and enters its first state.
    Start(InstanceId),
    Actions(InstanceId),
    /// After an edit: computes the variables that are new, runs these routines, and enters the first state of the active
    /// one, or of the graph, if it is due.
    Renew(InstanceId, Vec<u32>),
    /// One that was `sent` by a graph is heard while the game is paused.
    Event {
        event: EventId,
        to: Recipient,
        values: Vec<Value>,
        before: InstanceId,
        sent: bool,
    },
    /// Resumes every run that is due.
    Wake,
    /// Tests every `when`.
    Watch {
        before: InstanceId,
    },
    Destroy(Entity),
    Detach(InstanceId),
}

/// Whether a routine gives its first value to a variable that has none, in an instance that was `given` these.
fn is_lacking(trigger: Trigger, given: &Option<Vec<u32>>) -> bool {
    matches!((trigger, given), (Trigger::FirstValue(variable), Some(given)) if !given.contains(&variable))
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
        self.queue.push_back(Job::Start(instance));
        Ok(instance)
    }

    /// The graphs on an entity, or on none: each instance with its program, in order of program.
    pub fn instances_on(&self, owner: Entity) -> impl Iterator<Item = (usize, InstanceId)> {
        self.instances.owned_by(owner).map(|(program, id)| (program as usize, id))
    }

    /// Queues the end of one instance, with all that it waits for.
    pub fn detach(&mut self, instance: InstanceId) -> Result<(), Refusal> {
        self.count_queued(1, "is this in a loop that never ends?")?;
        self.queue.push_back(Job::Detach(instance));
        Ok(())
    }

    /// Between runs, ends all instances but these, with all that they wait for and the events that they have sent for later.
    pub fn keep_only(&mut self, kept: &[InstanceId]) {
        let all = self.instances.tables.iter().flat_map(|table| &table.ids);
        let ended: Vec<InstanceId> = all.copied().filter(|id| !kept.contains(id)).collect();
        ended.into_iter().for_each(|id| self.remove(id));
        self.letters.retain(|_, letter| kept.contains(&letter.from));
    }

    /// From now on, keeps a copy of each of these events as it is delivered. That is no part of the machine's state.
    pub fn observe(&mut self, events: &[EventId]) {
        events.clone_into(&mut self.observing);
    }

    /// The events that it was told to observe.
    pub fn observing(&self) -> &[EventId] {
        &self.observing
    }

    /// The events that were observed since this was last called, each with whom it was for and its values.
    pub fn take_observed(&mut self) -> Vec<(EventId, Recipient, Vec<Value>)> {
        std::mem::take(&mut self.observed)
    }

    /// Queues the end of an entity and its descendants, with their graphs and all that those wait for.
    pub fn destroy(&mut self, entity: Entity) -> Result<(), Refusal> {
        self.count_queued(1, "is this in a loop that never ends?")?;
        self.queue.push_back(Job::Destroy(entity));
        Ok(())
    }

    /// Queues one of the host's events, with a value for each of its outputs.
    pub fn post(&mut self, event: EventId, to: Recipient, values: Vec<Value>) {
        self.queue.push_back(Job::Event { event, to, values, before: self.instances.next, sent: false });
    }

    /// Queues an event for a graph. If that is one too many, those of its kind that are still queued are dropped.
    pub fn send(&mut self, event: EventId, to: Recipient, values: Vec<Value>) -> Result<(), Refusal> {
        let counted = self.count_queued(self.audience(event, &to), "do two handlers send to each other?");
        if counted.is_ok() {
            self.queue.push_back(Job::Event { event, to, values, before: self.instances.next, sent: true });
        } else if !self.storming.contains(&event) {
            self.storming.push(event);
        }
        counted
    }

    pub(super) fn send_later(&mut self, letter: Letter, seconds: f32) -> Result<(), Refusal> {
        self.check_room(1)?;
        self.count_queued(self.audience(letter.event, &letter.to), "is this in a loop that never ends?")?;
        let due = self.clock.game.saturating_add(span_of(seconds).max(1));
        self.letters.insert((due, self.strands.next_number()), letter);
        Ok(())
    }

    /// Whether any graph on an entity has a handler for an event, or is waiting for it.
    pub fn listens(&self, entity: Entity, event: EventId) -> bool {
        let listeners = &self.linked.listeners[event.0 as usize];
        let is_awaited = self.strands.listening(event, InstanceId::FIRST..=InstanceId::LAST).next().is_some();
        (is_awaited || !listeners.is_empty())
            && self.instances.owned_by(entity).any(|(program, id)| {
                listeners.iter().any(|listener| listener.0 == program)
                    || self.strands.listening(event, id..=id).next().is_some()
            })
    }

    /// Each entity that [listens](Self::listens) for an event, once and in order.
    pub fn listeners(&self, event: EventId) -> Vec<Entity> {
        let is_awaited = self.strands.listening(event, InstanceId::FIRST..=InstanceId::LAST).next().is_some();
        let handles = |program: u32| {
            self.linked.listeners[event.0 as usize].iter().any(|listener| listener.0 == program)
        };
        if !is_awaited && self.linked.listeners[event.0 as usize].is_empty() {
            return Vec::new();
        }
        let programs =
            (0..self.linked.programs().len() as u32).filter(|&program| is_awaited || handles(program));
        let owners = programs.flat_map(|program| self.instances_of_program(program)).map(|(_, owner)| owner);
        let mut all: Vec<Entity> =
            owners.filter(|&owner| !is_awaited || self.listens(owner, event)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Queues the waking of every run whose wait is over, and then the events that were sent to arrive now.
    pub fn wake(&mut self) {
        self.queue.push_back(Job::Wake);
        while let Some(first) = self.letters.first_entry().filter(|first| first.key().0 <= self.clock.game) {
            let Letter { event, to, values, sender, .. } = first.remove();
            self.send(event, to, values).unwrap_or_else(|refusal| self.note_fault(sender, refusal));
        }
    }

    /// Queues the test of every `when`.
    pub fn watch(&mut self) {
        self.queue.push_back(Job::Watch { before: self.instances.next });
    }

    /// Queues the evaluation of an instance's actions.
    pub fn refresh_actions(&mut self, instance: InstanceId) {
        self.queue.push_back(Job::Actions(instance));
    }

    /// About how many runs an event makes.
    pub(super) fn audience(&self, event: EventId, to: &Recipient) -> usize {
        let listeners = self.linked.listeners[event.0 as usize].iter();
        match to {
            Recipient::Everyone => {
                listeners.map(|&(program, _)| self.instances.tables[program as usize].ids.len()).sum()
            }
            Recipient::Entity(_) => 1,
            Recipient::Entities(entities) => entities.len(),
        }
        .max(1)
    }

    pub(super) fn count_queued(&mut self, runs: usize, help: &str) -> Result<(), Refusal> {
        self.queued = self.queued.saturating_add(runs);
        if self.queued > MAX_QUEUED {
            return Err(Refusal(format!("graphs have queued {MAX_QUEUED} events in one tick; {help}")));
        }
        Ok(())
    }

    /// Turns a job into tasks. There are none before it.
    pub(super) fn open(&mut self, job: Job, linked: &Linked, host: &mut impl Host) {
        self.entered.clear();
        match job {
            Job::Start(instance) => {
                let given = self.instances.unprepared.remove(&instance);
                let Some(seat) = self.instances.seat(instance) else { return };
                self.tasks.extend(Task::sweeps(linked, seat, None, |trigger| {
                    is_lacking(trigger, &given)
                        || matches!(trigger, Trigger::Event(EventId::START) | Trigger::Repeat)
                }));
                self.tasks.push_back(Task::Begin(seat));
            }
            Job::Actions(instance) => {
                let Some(seat) = self.instances.seat(instance) else { return };
                self.tasks.extend(Task::sweeps(linked, seat, None, |trigger| trigger == Trigger::Action));
            }
            Job::Renew(instance, routines) => {
                let given = self.instances.unprepared.remove(&instance);
                let Some(seat) = self.instances.seat(instance) else { return };
                self.tasks.extend(Task::sweeps(linked, seat, None, |trigger| is_lacking(trigger, &given)));
                let program = &linked.programs[seat.program as usize];
                let routines = routines.into_iter().filter(|&it| (it as usize) < program.routines.len());
                self.tasks.extend(routines.map(|routine| Task::sweep(seat, routine)));
                self.tasks.push_back(Task::Settle(seat));
            }
            Job::Event { event, .. } if self.storming.contains(&event) => {}
            Job::Event { event, to, values, before, sent } => {
                if self.observing.contains(&event) {
                    self.observed.push((event, to.clone(), values.clone()));
                }
                self.arguments = values;
                let is_muted = self.clock.was_paused && !sent;
                let to = (&to, linked.overheard.contains(&event));
                self.sweep_listeners(linked, &linked.listeners[event.0 as usize], to, before, is_muted);
                self.resume_listeners(linked, event, to, is_muted);
            }
            Job::Watch { before } => self.sweep_listeners(
                linked,
                &linked.watchers,
                (&Recipient::Everyone, false),
                before,
                self.clock.was_paused,
            ),
            Job::Wake => {
                let Some(key) = self.strands.first_due([false, true].map(|is_real| self.clock.read(is_real)))
                else {
                    return;
                };
                self.queue.push_front(Job::Wake);
                self.tasks.push_back(Task::Resume(key));
            }
            Job::Destroy(entity) => self.destroy_now(entity, host),
            Job::Detach(instance) => self.remove(instance),
        }
    }

    /// The instances on some entities; `None` for everyone.
    fn instances_of<'a>(
        &'a self,
        (to, is_overheard): Hearers<'a>,
    ) -> Option<impl Iterator<Item = InstanceId>> {
        let entities = match to {
            Recipient::Entity(entity) => std::slice::from_ref(entity),
            Recipient::Entities(entities) => entities,
            Recipient::Everyone => return None,
        };
        Some(
            entities
                .iter()
                .filter(|&&entity| entity != Entity::NONE)
                .chain(is_overheard.then_some(&Entity::NONE))
                .flat_map(|&entity| self.instances.owned_by(entity))
                .map(|(_, id)| id),
        )
    }

    fn sweep_listeners(
        &mut self,
        linked: &Linked,
        listeners: &[(u32, u32)],
        to: Hearers<'_>,
        before: InstanceId,
        is_muted: bool,
    ) {
        let mut tasks = std::mem::take(&mut self.tasks);
        let hears = |&&(program, routine): &&(u32, u32)| {
            !is_muted || linked.programs[program as usize].routines[routine as usize].manner.while_paused
        };
        let sweep = |&(program, routine): &(u32, u32), rows| {
            Task::Sweep(Sweep { program, routine, rows, before, ..Sweep::default() })
        };
        match self.instances_of(to) {
            None => tasks.extend(
                listeners
                    .iter()
                    .filter(hears)
                    .map(|it| sweep(it, 0..self.instances.tables[it.0 as usize].ids.len() as u32)),
            ),
            Some(instances) => {
                for Seat { program, row } in instances.filter_map(|id| self.instances.seat(id)) {
                    tasks.extend(
                        listeners
                            .iter()
                            .filter(|it| it.0 == program)
                            .filter(hears)
                            .map(|it| sweep(it, row..row + 1)),
                    );
                }
                tasks.make_contiguous().sort_unstable_by_key(|task| {
                    if let Task::Sweep(sweep) = task {
                        Some((sweep.program, sweep.routine, sweep.rows.start))
                    } else {
                        None
                    }
                });
            }
        }
        self.tasks = tasks;
    }

    /// After its handlers, an event resumes the runs that were waiting for it, in the order in which they began to.
    fn resume_listeners(&mut self, linked: &Linked, event: EventId, to: Hearers<'_>, is_muted: bool) {
        let mut all = self.strands.listening(event, InstanceId::FIRST..=InstanceId::LAST).peekable();
        let mut keys: Vec<Key> = match self.instances_of(to) {
            _ if all.peek().is_none() => return,
            Some(instances) => instances.flat_map(|id| self.strands.listening(event, id..=id)).collect(),
            None => all.by_ref().collect(),
        };
        drop(all);
        keys.retain(|key| {
            let handler = |seat: Seat| &linked.programs[seat.program as usize].routines[key.handler as usize];
            !is_muted
                || self.instances.seat(key.instance).is_some_and(|seat| handler(seat).manner.while_paused)
        });
        keys.sort_unstable_by_key(|key| key.number);
        self.queued = self.queued.saturating_add(keys.len());
        self.tasks.extend(keys.into_iter().map(Task::Resume));
    }

    /// Between runs, ends an instance, with all that it waits for.
    pub fn remove(&mut self, instance: InstanceId) {
        self.strands.cancel(Key::of_handlers(instance, 0..=u32::MAX));
        self.instances.remove(instance);
    }

    /// Between runs, ends an entity and its descendants, with their graphs.
    pub fn destroy_now(&mut self, entity: Entity, host: &mut impl Host) {
        if entity == Entity::NONE {
            return;
        }
        let mut doomed = vec![entity];
        while let Some(next) = doomed.pop() {
            doomed.extend(host.world().children(next));
            self.instances.owned_by(next).collect::<Vec<_>>().into_iter().for_each(|(_, id)| self.remove(id));
        }
        host.world_mut().despawn(entity);
    }
}
