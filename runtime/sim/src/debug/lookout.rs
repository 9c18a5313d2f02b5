//! Is asked before each instruction of a watched run. It numbers the moments and keeps count, and holds the machine up
//! wherever the debugger may want a look. What to do then is the debugger's to decide.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_ecs::Entity;
use wirework_graph::debug::{Cause, Followed, Gate, Happening, Next, NodeAt, Station, Subject, Watcher};
use wirework_graph::{InstanceId, Linked, Program};

use super::Watching;
use super::activity::Activity;
use super::moment::Moment;
use super::profile::NodeTimer;
use super::trace::Scribe;
use crate::controls::Devices;
use crate::stage::Stage;

/// A step that is under way.
#[derive(Clone, Copy)]
pub(super) struct Begun {
    pub moment: Moment,
    pub node: NodeAt,
    pub owner: Entity,
}

/// Something that a breakpoint may be waiting for.
pub(super) struct Due {
    pub what: Noticed,
    pub node: NodeAt,
    pub subject: Subject,
    /// The moment to stop at, if that has gone by.
    pub moment: Option<Moment>,
}

pub(super) enum Noticed {
    /// The step that is next has a breakpoint, or is the first after a head that has.
    Step,
    State,
    Fault(String),
}

/// What the debugger wants of the lookout for now.
#[derive(Default)]
pub(super) struct Errand {
    /// The first moment at which to hold the machine up in any case.
    pub until: Option<Moment>,
    pub minds_breakpoints: bool,
    /// The faults of steps up to this one have been stopped at already.
    pub faults_after: Option<Moment>,
    /// Whether to hold it up before and after each instruction that may write.
    pub minds_writes: bool,
    /// Whether to probe each run of a step, and not only its first in the tick.
    pub probes_all: bool,
    /// A run whose next step is wanted, if that is inside fewer calls than this.
    pub followed: Option<(Followed, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_head: bool,
    has_breakpoint: bool,
}

pub(super) struct Lookout {
    linked: Arc<Linked>,
    /// By program, and then by node.
    marks: Vec<Vec<Marks>>,
    is_probed: Vec<bool>,
    only: Option<Entity>,
    pub errand: Errand,
    pub activity: Activity,
    pub scribe: Option<Scribe>,
    pub timer: Option<NodeTimer>,
    /// The tick by which activity is dated.
    pub tick: u64,

    /// The moments of the last instruction that ran, and of the last that was asked about; and what that was.
    pub passed: Moment,
    pub asked: Moment,
    pub next: Option<Next>,
    /// Whether that is a further step of the node that had the last, such as a tween's in each tick. It is no new run.
    pub repeats: bool,
    /// By depth of call.
    begun: Vec<Option<Begun>>,
    /// The head of a run that has begun and has had no instruction yet.
    fresh: Option<(NodeAt, bool)>,
    /// A head with a breakpoint, whose first step is to come.
    opening: Option<NodeAt>,

    pub due: Vec<Due>,
    pub wants_probe: bool,
    /// Whether a run of a probed step has gone by without a probe in this tick.
    pub has_skipped: bool,
    has_put_down: bool,
    /// The step that may have written since the last look, and each instance's latest `go`.
    pub wrote: Option<Begun>,
    went: BTreeMap<InstanceId, Begun>,
}

impl Lookout {
    pub(super) fn new(linked: &Arc<Linked>) -> Lookout {
        let (errand, activity, scribe, timer, tick, passed, asked, next, only) = Default::default();
        let (begun, fresh, opening, due, wants_probe, has_skipped, has_put_down, wrote, went) =
            Default::default();
        let (linked, marks, is_probed) = (linked.clone(), Vec::new(), Vec::new());
        let mut lookout = Lookout {
            linked,
            marks,
            is_probed,
            only,
            errand,
            activity,
            scribe,
            timer,
            tick,
            passed,
            asked,
            next,
            repeats: false,
            begun,
            fresh,
            opening,
            due,
            wants_probe,
            has_skipped,
            has_put_down,
            wrote,
            went,
        };
        lookout.brief([].into_iter(), &Watching::default());
        lookout
    }

    /// Turns to other programs. It has to be briefed again.
    pub(super) fn follow(&mut self, linked: &Arc<Linked>) {
        self.linked = linked.clone();
        self.activity.follow(linked);
    }

    pub(super) fn brief(&mut self, stops: impl Iterator<Item = NodeAt>, watching: &Watching) {
        let marks = |program: &Program| {
            let mut marks = vec![Marks::default(); program.nodes().len()];
            program.stations().for_each(|(node, it)| marks[node as usize].is_head |= it == Station::Head);
            marks
        };
        let programs = self.linked.programs();
        self.marks = programs.iter().map(marks).collect();
        stops.for_each(|it| self.marks[it.program as usize][it.node as usize].has_breakpoint = true);
        self.is_probed = programs.iter().map(|it| watching.files.contains(it.path())).collect();
        self.only = watching.entity;
    }

    /// Readies it for the tick after a moment.
    pub(super) fn begin_tick(&mut self, at: Moment) {
        (self.passed, self.asked, self.tick, self.has_skipped) = (at, at, at.tick + 1, false);
        (self.next, self.wrote, self.opening, self.wants_probe) = (None, None, None, false);
        self.due.clear();
        self.went.clear();
    }

    pub(super) fn probes_anything(&self) -> bool {
        self.is_probed.contains(&true)
    }

    /// Whether the machine is held up at a step whose values are kept.
    pub(super) fn is_about_to_be_probed(&self) -> bool {
        self.next.is_some_and(|it| {
            it.step.is_some() && self.is_probed[it.program as usize] && self.counts(it.subject)
        })
    }

    fn marks(&self, NodeAt { program, node }: NodeAt) -> Marks {
        self.marks[program as usize][node as usize]
    }

    fn stops_at(&self, node: NodeAt) -> bool {
        self.errand.minds_breakpoints && self.marks(node).has_breakpoint
    }

    fn counts(&self, subject: Subject) -> bool {
        self.only.is_none_or(|only| only == subject.owner)
    }

    /// The innermost step that is under way.
    fn step(&self) -> Option<Begun> {
        self.begun.last().copied().flatten()
    }

    /// Takes in that a routine has been entered, left or resumed.
    fn follow_calls(&mut self, next: &Next, moment: Moment) {
        let is_call = self.fresh.is_none() && !self.begun.is_empty() && next.depth >= self.begun.len();
        self.begun.resize(next.depth + 1, None);
        if self.step().is_some() {
            return;
        }
        let program = &self.linked.programs()[next.program as usize];
        let at = |node| NodeAt { program: next.program, node };
        let head = self.fresh.take().or(is_call.then(|| (at(program.head_at(next.at)), true)));
        let node = head.map_or_else(|| at(program.step_at(next.at.saturating_sub(1))), |(head, _)| head);
        self.begun[next.depth] = Some(Begun { moment, node, owner: next.subject.owner });
        if let Some((head, true)) = head {
            self.opening = Some(head).filter(|&head| self.stops_at(head));
            if self.counts(next.subject) {
                self.activity.count(&self.linked, head, None, self.tick);
            }
        }
    }

    /// Whether the debugger may want a look before an instruction.
    fn notices(&mut self, next: &Next, moment: Moment) -> bool {
        if next.depth + 1 != self.begun.len() || self.step().is_none() {
            self.follow_calls(next, moment);
        }
        let mut looks = self.errand.until.is_some_and(|until| moment >= until);
        looks |= self.errand.minds_writes
            && (self.wrote.is_some() || self.linked.programs()[next.program as usize].may_write(next.at));
        let Some(node) = next.step.map(|node| NodeAt { program: next.program, node }) else { return looks };
        self.repeats = self.step().is_some_and(|last| last.node == node && last.moment != moment);
        let own =
            Some(node).filter(|&node| self.stops_at(node) && !self.marks(node).is_head && !self.repeats);
        for node in self.opening.take().into_iter().chain(own) {
            self.due.push(Due { what: Noticed::Step, node, subject: next.subject, moment: None });
        }
        if self.is_probed[next.program as usize] && self.counts(next.subject) {
            let is_first = self.activity.is_first_probe(&self.linked, node, self.tick);
            self.wants_probe = is_first || self.errand.probes_all || looks;
            self.has_skipped |= !self.wants_probe;
        }
        let is_followed = |(run, depth): &(Followed, usize)| run.is_in_hand() && next.depth < *depth;
        looks
            || self.wants_probe
            || !self.due.is_empty()
            || std::mem::take(&mut self.has_put_down)
            || self.errand.followed.as_ref().is_some_and(is_followed)
    }

    fn pass(&mut self, next: &Next, moment: Moment) {
        self.passed = moment;
        if let Some(node) = next.step.map(|node| NodeAt { program: next.program, node }) {
            let before = self.begun[next.depth].replace(Begun { moment, node, owner: next.subject.owner });
            if !self.marks(node).is_head && !self.repeats && self.counts(next.subject) {
                self.activity.count(&self.linked, node, before.map(|it| it.node.node), self.tick);
            }
        }
        let step = self.step();
        if let Some(timer) = &mut self.timer {
            timer.charge(step.map(|it| it.node));
        }
        if self.errand.minds_writes {
            let program = &self.linked.programs()[next.program as usize];
            self.wrote = step.filter(|_| program.may_write(next.at));
            self.went.extend(
                step.filter(|_| program.changes_state(next.at)).map(|it| (next.subject.instance, it)),
            );
        }
    }

    fn note(&mut self, happening: &Happening<'_>) {
        let followed = self.errand.followed.as_mut().map(|(run, _)| run);
        self.has_put_down |=
            matches!(happening, Happening::PutDown) && followed.as_ref().is_some_and(|it| it.is_in_hand());
        followed.into_iter().for_each(|run| run.hear(happening));
        match *happening {
            Happening::Began(head, _, cause) => self.fresh = Some((head, !matches!(cause, Cause::Upkeep))),
            Happening::PutDown => {
                self.begun.clear();
                self.opening = None;
                self.timer.iter_mut().for_each(|timer| timer.charge(None));
            }
            Happening::Entered(node, subject) => {
                self.wrote = self.went.get(&subject.instance).copied().or(self.wrote);
                if self.counts(subject) {
                    self.activity.count(&self.linked, node, None, self.tick);
                }
                let due = Due { what: Noticed::State, node, subject, moment: None };
                self.due.extend(self.stops_at(node).then_some(due));
            }
            Happening::Faulted(node, subject, message) => {
                let moment = self.step().map(|it| it.moment);
                if self.errand.minds_breakpoints && moment > self.errand.faults_after {
                    self.due.push(Due { what: Noticed::Fault(message.to_owned()), node, subject, moment });
                }
            }
            Happening::Resumed(_) | Happening::Acted { .. } => {}
        }
    }

    /// Forgets the run in hand, which has been finished or replaced out of its sight.
    pub(super) fn lose_run(&mut self) {
        self.begun.clear();
        (self.fresh, self.next) = (None, None);
    }
}

impl Gate for Lookout {
    fn admits(&mut self, next: &Next) -> bool {
        let moment =
            if next.step.is_some() { self.passed.next_step() } else { self.passed.next_instruction() };
        if self.next.take().is_none() && self.notices(next, moment) {
            (self.asked, self.next) = (moment, Some(*next));
            self.timer.iter_mut().for_each(|timer| timer.charge(None));
            return false;
        }
        self.pass(next, moment);
        true
    }
}

impl Watcher<Devices> for Lookout {
    fn hear(&mut self, happening: Happening<'_>, _: &Devices) {
        self.note(&happening);
    }
}

impl Watcher<Stage> for Lookout {
    fn hear(&mut self, happening: Happening<'_>, stage: &Stage) {
        let (step, coming) = (self.step(), self.passed.next_step());
        if let Some(scribe) = &mut self.scribe {
            scribe.hear(&happening, step, coming, &self.linked, stage);
        }
        self.note(&happening);
    }
}
