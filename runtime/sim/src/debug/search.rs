//! Looking back for a breakpoint or a change. The past is run forwards from one keyframe after another, latest first,
//! until a stretch has what is sought.

use std::sync::Arc;

use wirework_ecs::{Type, Value};
use wirework_graph::Linked;
use wirework_graph::debug::{Inquiry, Scope};

use super::guide::Inspected;
use super::lookout::Errand;
use super::running::Goal;
use super::ticking::{Pace, Stride};
use super::{Debugger, Halt, Moment, Side, Spot, Vantage};
use crate::Error;
use crate::simulation::GRAPHS;

/// What changed a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Writer {
    /// A step, on the entity of this name. It is the next to run.
    Node(Spot, Option<String>),
    /// A part of the tick, which comes after the present step.
    System(&'static str),
    /// An assignment in the debugger, at this moment.
    Hand,
}

/// The last change of a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The expression that was asked about.
    pub expression: String,
    /// What changed it.
    pub writer: Writer,
    /// Its value before, if it had one.
    pub before: Option<String>,
    /// Its value after.
    pub after: Option<String>,
}

struct Followed {
    text: String,
    /// The programs that it was asked of, and the scope that it has there.
    asked: (Arc<Linked>, Scope),
    /// The same for the programs that are running, with the compiled text.
    compiled: Option<(Arc<Linked>, Scope, Option<Inquiry>)>,
    value: Option<(Value, Type)>,
}

pub(super) struct Search {
    pub origin: Moment,
    /// With none, it is breakpoints that are sought.
    followed: Option<Followed>,
    /// The stretch in hand, and the last find in it.
    from: u64,
    until: Moment,
    found: Option<(Moment, Halt)>,
}

impl Debugger {
    /// Sets off backwards, to the last breakpoint before the present or else to the beginning.
    pub fn reverse(&mut self) {
        self.pause();
        if self.has_breakpoints() { self.begin_search(None) } else { self.goto(Moment::default()) }
    }

    /// Sets off backwards, to whatever last changed the value of an expression.
    pub fn find_change(&mut self, text: &str, vantage: Vantage) -> Result<(), Error> {
        self.pause();
        let (side, full) = self.scope(vantage)?;
        let (inspected, guide, _) = self.parts(side);
        if side == Side::Controls {
            return Err(Error(
                "the controls graph runs outside the tick, and has no past to look through".to_owned(),
            ));
        } else if guide.expression(inspected, text, &full)?.is_local() {
            return Err(Error(format!(
                "`{}` lasts only as long as its run; step back to see where it comes from",
                text.trim()
            )));
        }
        // What needs no instance can be followed to before this one began.
        let mut without_instance = full.clone();
        without_instance.instance = None;
        let scope = if guide.expression(inspected, text, &without_instance).is_ok() {
            without_instance
        } else {
            full
        };
        let asked = (guide.linked.clone(), scope);
        self.begin_search(Some(Followed {
            text: text.trim().to_owned(),
            asked,
            compiled: None,
            value: None,
        }));
        Ok(())
    }

    /// The tick that a search has got back to, if one is under way.
    pub fn searching(&self) -> Option<u64> {
        if let Ok(Goal::Search(search)) = &self.state { Some(search.from) } else { None }
    }

    fn begin_search(&mut self, followed: Option<Followed>) {
        self.finish_controls();
        let mut search = Box::new(Search { origin: self.at, followed, from: 0, until: self.at, found: None });
        self.begin_stretch(&mut search);
        self.state = Ok(Goal::Search(search));
    }

    fn begin_stretch(&mut self, search: &mut Search) {
        let cues = std::mem::take(&mut self.session.simulation.stage.cues);
        self.restore(search.until.tick_under_way().saturating_sub(1));
        (search.from, self.session.simulation.stage.cues) = (self.at.tick, cues);
        search.followed.iter_mut().for_each(|followed| _ = self.read(followed));
        let minds_writes = search.followed.is_some();
        self.lookout().errand = Errand {
            until: Some(search.until),
            minds_breakpoints: !minds_writes,
            minds_writes,
            ..Errand::default()
        };
    }

    /// Runs a tick of the search.
    pub(super) fn search(&mut self) {
        let Ok(Goal::Search(mut search)) = std::mem::replace(&mut self.state, Err(Halt::Paused)) else {
            return;
        };
        let (cues, tick) = (std::mem::take(&mut self.session.simulation.stage.cues), self.at.tick);
        while self.at < search.until && self.at.tick == tick {
            let stride = self.stride(Pace { is_counted: true, ..Pace::default() });
            let found = match &mut search.followed {
                Some(followed) => self.change(followed, stride),
                None if matches!(stride, Stride::Phase(_)) => None,
                None => self.hit(Side::Game),
            };
            search.found = found.filter(|&(moment, _)| moment < search.origin).or(search.found.take());
        }
        self.session.simulation.stage.cues = cues;
        if self.at >= search.until {
            let nothing = match &search.followed {
                Some(followed) => (search.origin, Halt::Unchanged(followed.text.clone())),
                None => (Moment::default(), Halt::Beginning),
            };
            if let Some((moment, halt)) = search.found.take().or((search.from == 0).then_some(nothing)) {
                self.seek(moment);
                return self.stop(halt);
            }
            search.until = Moment::after(search.from);
            self.begin_stretch(&mut search);
        }
        self.state = Ok(Goal::Search(search));
    }

    /// Reads the value again, and gives the one before if it differs.
    fn read(&mut self, followed: &mut Followed) -> Option<Option<(Value, Type)>> {
        let (inspected, guide, _) = self.parts(Side::Game);
        let was_compiled = followed.compiled.take().filter(|(linked, ..)| Arc::ptr_eq(linked, &guide.linked));
        let is_comparable = was_compiled.is_some();
        let (_, scope, inquiry) = followed.compiled.insert(was_compiled.unwrap_or_else(|| {
            let (linked, asked) = &followed.asked;
            let elsewhere = || {
                asked
                    .instance
                    .and_then(|it| inspected.machine().scope_of(it))
                    .unwrap_or(Scope::of_entity(asked.owner))
            };
            let scope = if Arc::ptr_eq(linked, &guide.linked) { asked.clone() } else { elsewhere() };
            let inquiry = guide.expression(inspected, &followed.text, &scope).ok();
            (guide.linked.clone(), scope, inquiry)
        }));
        let now = inquiry.as_ref().and_then(|it| Some((inspected.answer(it, scope).ok()?, it.ty().clone())));
        let before = std::mem::replace(&mut followed.value, now);
        (is_comparable && before != followed.value).then_some(before)
    }

    /// The change that a stride has made, and the moment to go to for it.
    fn change(&mut self, followed: &mut Followed, stride: Stride) -> Option<(Moment, Halt)> {
        let (wrote, last_step) =
            (self.lookout().wrote.take(), Moment { instruction: 0, ..self.lookout().passed });
        let (before, simulation) = (self.read(followed)?, &self.session.simulation);
        let is_by_hand =
            !matches!(stride, Stride::Phase(_)) && self.history.assignments.contains_key(&self.at);
        let (moment, writer) = match (wrote, stride) {
            _ if is_by_hand => (self.at, Writer::Hand),
            (Some(it), _) => (
                it.moment,
                Writer::Node(Spot::of(simulation.machine.linked(), it.node), simulation.owner_name(it.owner)),
            ),
            (None, Stride::Instruction | Stride::Phase(GRAPHS)) => {
                (last_step, Writer::System("start or end of an entity or a graph"))
            }
            (None, Stride::Phase(name) | Stride::Tick(name)) => (last_step, Writer::System(name)),
        };
        let [before, after] =
            [&before, &followed.value].map(|it| it.as_ref().map(|(value, ty)| simulation.show(value, ty)));
        Some((
            moment,
            Halt::Change(Box::new(Change { expression: followed.text.clone(), writer, before, after })),
        ))
    }
}
