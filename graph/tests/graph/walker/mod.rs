//! A plain interpreter that walks the graph model, for the compiler and the VM to be held to.
//!
//! It does what the manual says in the shortest way, and uses nothing of theirs but the variables' types.
//! A run is a future, a wait is a ticket that the future is pending on, and cancelling is dropping. It has no limits,
//! and only some of the nodes.

mod datum;
mod formulas;
mod nodes;
mod places;
mod schedule;
mod steps;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wirework_ecs::{Entity, Value};
use wirework_graph::model::{Graph, Kind, NodeId};
use wirework_graph::{Environment, Fault, Interface};

use self::datum::Datum;
pub(crate) use self::schedule::Walker;
use self::steps::Frame;
use crate::game::{Checked, Stage, library};

/// The units of time in a tick.
const TICK: u64 = 1 << 16;

fn span(seconds: f32) -> u64 {
    ((f64::from(seconds) * 60.0).round() as u64).saturating_mul(TICK)
}

struct File {
    interface: Interface,
    graph: Graph,
    keys: BTreeMap<NodeId, String>,
}

pub(crate) struct Instance {
    pub graph: usize,
    pub owner: Entity,
    pub variables: BTreeMap<String, Value>,
    /// Until its variables have their first values: the ones that it was given.
    given: Option<Vec<String>>,
    state: Option<NodeId>,
    /// The `when`s whose conditions held the last time.
    holding: BTreeSet<NodeId>,
    /// When each `once` and `cooldown` is next true.
    ready: BTreeMap<NodeId, u64>,
}

struct Letter {
    event: String,
    /// `None` is everyone.
    to: Option<Vec<Entity>>,
    values: Vec<(String, Datum)>,
}

/// Events and tests reach only the instances whose numbers are below theirs.
enum Job {
    Start(u64),
    Wake,
    Event(Letter, u64),
    Watch(u64),
    Destroy(Entity),
}

enum Until {
    Time { is_real: bool, due: u64 },
    Event { name: String, hearer: u64 },
}

/// What a run leaves for the schedule to do, for an instance.
enum Asked {
    Go(u64, String),
    Fire(u64, NodeId),
}

#[derive(Clone, Copy)]
struct Clock {
    real: u64,
    game: u64,
    speed: f32,
    is_paused: bool,
    was_paused: bool,
}

/// All that runs can reach.
pub(crate) struct Scene {
    files: Vec<File>,
    environment: Environment,
    pub stage: RefCell<Stage>,
    pub globals: RefCell<BTreeMap<String, Value>>,
    /// By number, which counts up.
    pub instances: RefCell<BTreeMap<u64, Instance>>,
    pub faults: RefCell<Vec<Fault>>,
    /// By graph, its instances in the order in which they run.
    tables: RefCell<Vec<Vec<u64>>>,
    count: Cell<u64>,
    clock: Cell<Clock>,
    queue: RefCell<VecDeque<Job>>,
    letters: RefCell<BTreeMap<(u64, u64), Letter>>,
    /// By ticket: the run, and what it waits for.
    waits: RefCell<BTreeMap<u64, (u64, Until)>>,
    woken: Cell<u64>,
    /// The values of the event in hand.
    heard: RefCell<Vec<(String, Datum)>>,
    asked: RefCell<Vec<Asked>>,
}

impl Scene {
    pub(crate) fn new(checked: &Checked, stage: Stage) -> Scene {
        let (environment, library) = (checked.setting.environment.clone(), library());
        let file = |(graph, interface): (&Graph, &Interface)| {
            let mut graph = graph.clone();
            graph.resolve_calls(library.catalog(), &environment);
            File { interface: interface.clone(), keys: graph.keys(), graph }
        };
        let files: Vec<File> = checked.graphs.iter().flatten().zip(environment.graphs()).map(file).collect();
        let globals =
            environment.globals().iter().map(|global| (global.path.to_string(), global.first.clone()));
        Scene {
            tables: RefCell::new(vec![Vec::new(); files.len()]),
            globals: RefCell::new(globals.collect()),
            files,
            environment,
            stage: RefCell::new(stage),
            instances: RefCell::default(),
            faults: RefCell::default(),
            count: Cell::new(0),
            clock: Cell::new(Clock { real: 0, game: 0, speed: 1.0, is_paused: false, was_paused: false }),
            queue: RefCell::default(),
            letters: RefCell::default(),
            waits: RefCell::default(),
            woken: Cell::new(0),
            heard: RefCell::default(),
            asked: RefCell::default(),
        }
    }

    /// A number above all before it.
    fn number(&self) -> u64 {
        self.count.set(self.count.get() + 1);
        self.count.get()
    }

    fn push(&self, job: Job) {
        self.queue.borrow_mut().push_back(job);
    }

    /// `given` has variables by their places.
    pub(crate) fn attach(&self, graph: usize, owner: Entity, given: &[(usize, Value)]) {
        let (number, declared) = (self.number(), &self.files[graph].interface.variables);
        let given = given.iter().map(|(place, value)| (declared[*place].name.to_string(), value.clone()));
        let defaults = declared.iter().map(|it| (it.name.to_string(), it.ty.default_value()));
        let variables = defaults.chain(given.clone()).collect();
        let (given, (state, holding, ready)) =
            (Some(given.map(|(name, _)| name).collect()), Default::default());
        self.instances
            .borrow_mut()
            .insert(number, Instance { graph, owner, variables, given, state, holding, ready });
        self.tables.borrow_mut()[graph].push(number);
        self.push(Job::Start(number));
    }

    /// Gives an instance's variables their first values, unless they have them.
    fn prepare(&self, instance: u64) {
        let (Some(given), graph) = (self.instance(instance, |it| it.given.take()), self.graph_of(instance))
        else {
            return;
        };
        for id in graph.items.iter().map(|item| item.node()) {
            if graph[id].kind.declares().is_some_and(|name| !given.iter().any(|other| other == name)) {
                Frame::of(self, 0, instance, id).first_value(id);
            }
        }
    }

    /// How many runs and branches wait.
    pub(crate) fn waiting(&self) -> usize {
        self.waits.borrow().len()
    }

    fn instance<T>(&self, number: u64, work: impl FnOnce(&mut Instance) -> T) -> T {
        work(self.instances.borrow_mut().get_mut(&number).unwrap())
    }

    fn graph_of(&self, instance: u64) -> &Graph {
        &self.files[self.instance(instance, |it| it.graph)].graph
    }

    /// An instance's active states, innermost first.
    fn active(&self, instance: u64) -> Vec<NodeId> {
        let graph = self.graph_of(instance);
        std::iter::successors(self.instance(instance, |it| it.state), |&state| graph[state].within).collect()
    }

    fn graph_named(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.interface.name == name)
    }
}

fn state_named(graph: &Graph, name: &str) -> NodeId {
    graph.states().find(|&(other, _)| other == name).unwrap().1
}

fn handles(kind: &Kind, event: &str) -> bool {
    matches!(kind, Kind::Event { name, .. } if name == event)
}
