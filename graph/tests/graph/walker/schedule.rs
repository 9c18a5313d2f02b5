//! The order of things: the queue, handlers and their policies, and changes of state.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;
use std::task::{Context, Waker};

use wirework_ecs::{Entity, Value};
use wirework_graph::model::{Kind, NodeId, Policy};

use super::steps::Frame;
use super::{Asked, Clock, Job, Letter, Scene, TICK, Until, handles, state_named};

struct Run<'s> {
    instance: u64,
    head: NodeId,
    /// Whether it is the timer of an `every`, which no policy applies to.
    is_timer: bool,
    future: Pin<Box<dyn Future<Output = ()> + 's>>,
}

pub(crate) struct Walker<'s> {
    scene: &'s Scene,
    runs: BTreeMap<u64, Run<'s>>,
    /// The states that instances have entered during the job in hand.
    entered: BTreeSet<(u64, NodeId)>,
}

impl<'s> Walker<'s> {
    pub(crate) fn new(scene: &'s Scene) -> Walker<'s> {
        Walker { scene, runs: BTreeMap::new(), entered: BTreeSet::new() }
    }

    pub(crate) fn tick(&mut self) {
        let (scene, clock) = (self.scene, self.scene.clock.get());
        let game = clock.game + if clock.is_paused { 0 } else { (clock.speed * TICK as f32).round() as u64 };
        scene.clock.set(Clock { real: clock.real + TICK, game, was_paused: clock.is_paused, ..clock });
        scene.push(Job::Wake);
        for (_, letter) in scene.letters.borrow_mut().extract_if(.., |&(due, _), _| due <= game) {
            scene.push(Job::Event(letter, scene.number()));
        }
        scene.push(Job::Event(
            Letter { event: "tick".to_owned(), to: None, values: Vec::new() },
            scene.number(),
        ));
        scene.push(Job::Watch(scene.number()));
        let next = || scene.queue.borrow_mut().pop_front();
        while let Some(job) = next() {
            self.entered.clear();
            match job {
                Job::Start(instance) => self.start(instance),
                Job::Wake => self.wake(),
                Job::Event(letter, before) => self.deliver(letter, before),
                Job::Watch(before) => self.watch(before),
                Job::Destroy(entity) => self.destroy(entity),
            }
        }
    }

    fn items(&self, graph: usize) -> impl Iterator<Item = (NodeId, &'s Kind)> + use<'s> {
        let graph = &self.scene.files[graph].graph;
        graph.items.iter().map(|item| (item.node(), &graph[item.node()].kind))
    }

    fn items_within(&self, instance: u64, state: Option<NodeId>) -> Vec<(NodeId, &'s Kind)> {
        let (graph, items) =
            (self.scene.graph_of(instance), self.items(self.scene.instance(instance, |it| it.graph)));
        items.filter(|&(id, _)| graph[id].within == state).collect()
    }

    fn start(&mut self, instance: u64) {
        if !self.scene.instances.borrow().contains_key(&instance) {
            return;
        }
        self.scene.prepare(instance);
        for (id, kind) in self.items_within(instance, None) {
            self.begin(instance, id, kind, "start");
            self.do_what_was_asked();
        }
        let first = self.scene.graph_of(instance).states().next();
        if let Some((name, _)) = first.filter(|_| self.scene.active(instance).is_empty()) {
            self.go(instance, name);
        }
    }

    /// Starts an item if it is a timer, or a handler of `event`.
    fn begin(&mut self, instance: u64, head: NodeId, kind: &Kind, event: &str) {
        if handles(kind, event) || matches!(kind, Kind::Every(_)) {
            self.run(instance, head, matches!(kind, Kind::Every(_)));
        }
    }

    fn run(&mut self, instance: u64, head: NodeId, is_timer: bool) {
        let (scene, number) = (self.scene, self.scene.number());
        let is_same = |run: &Run<'_>| (run.instance, run.head, run.is_timer) == (instance, head, false);
        match scene.graph_of(instance)[head].kind.manner().unwrap().policy {
            _ if is_timer => {}
            Policy::Ignore if self.runs.values().any(is_same) => return,
            Policy::Restart => self.runs.retain(|_, run| !is_same(run)),
            _ => {}
        }
        let future = Box::pin(Frame::of(scene, number, instance, head).handle(head, is_timer));
        self.runs.insert(number, Run { instance, head, is_timer, future });
        self.poll(number);
    }

    fn poll(&mut self, run: u64) {
        let future = self.runs.get_mut(&run).unwrap().future.as_mut();
        if future.poll(&mut Context::from_waker(Waker::noop())).is_ready() {
            self.runs.remove(&run);
        }
    }

    /// Ends a wait, unless it has been cancelled.
    fn resume(&mut self, ticket: u64) {
        let Some(run) = self.scene.waits.borrow().get(&ticket).map(|&(run, _)| run) else { return };
        self.scene.woken.set(ticket);
        self.poll(run);
        self.do_what_was_asked();
    }

    fn wake(&mut self) {
        let clock = self.scene.clock.get();
        let mut over = Vec::new();
        for (&ticket, (_, until)) in self.scene.waits.borrow().iter() {
            if let Until::Time { is_real, due } = *until
                && due <= if is_real { clock.real } else { clock.game }
            {
                over.push((is_real, due, ticket));
            }
        }
        over.sort_unstable();
        for (.., ticket) in over {
            self.entered.clear();
            self.resume(ticket);
        }
    }

    fn is_awake(&self, instance: u64, head: NodeId) -> bool {
        !self.scene.clock.get().was_paused
            || self.scene.graph_of(instance)[head].kind.manner().unwrap().while_paused
    }

    /// Whether a handler's state is active, and was before the job in hand.
    fn hears(&self, instance: u64, head: NodeId) -> bool {
        self.scene.graph_of(instance)[head].within.is_none_or(|state| {
            self.scene.active(instance).contains(&state) && !self.entered.contains(&(instance, state))
        })
    }

    fn deliver(&mut self, Letter { event, to, values }: Letter, before: u64) {
        let (scene, is_sent) = (self.scene, event != "tick");
        scene.heard.replace(values);
        let times_addressed = |instance: u64| {
            let owner = scene.instances.borrow().get(&instance).map_or(Entity::NONE, |it| it.owner);
            to.as_ref().map_or(1, |to| to.iter().filter(|&&to| to == owner && to != Entity::NONE).count())
        };
        let waits_for_it = |(_, (run, until)): &(&u64, &(u64, Until))| {
            matches!(until, Until::Event { name, hearer } if *name == event && times_addressed(*hearer) > 0)
                && (is_sent || self.is_awake(self.runs[run].instance, self.runs[run].head))
        };
        let waiting: Vec<u64> =
            scene.waits.borrow().iter().filter(waits_for_it).map(|(&ticket, _)| ticket).collect();
        let tables = scene.tables.borrow().clone();
        for (graph, table) in tables.iter().enumerate() {
            for (head, _) in self.items(graph).filter(|(_, kind)| handles(kind, &event)) {
                for instance in table.iter().flat_map(|&it| std::iter::repeat_n(it, times_addressed(it))) {
                    if instance < before
                        && self.hears(instance, head)
                        && (is_sent || self.is_awake(instance, head))
                    {
                        self.run(instance, head, false);
                    }
                    if to.is_some() {
                        self.do_what_was_asked();
                    }
                }
                self.do_what_was_asked();
            }
        }
        waiting.into_iter().for_each(|ticket| self.resume(ticket));
    }

    fn watch(&mut self, before: u64) {
        let (scene, tables) = (self.scene, self.scene.tables.borrow().clone());
        for (graph, table) in tables.iter().enumerate() {
            for (head, _) in self.items(graph).filter(|(_, kind)| matches!(kind, Kind::When(_))) {
                for &instance in table {
                    if instance < before && self.hears(instance, head) && self.is_awake(instance, head) {
                        Frame::of(scene, 0, instance, head).test(head);
                    }
                }
                self.do_what_was_asked();
            }
        }
    }

    fn destroy(&mut self, entity: Entity) {
        let (mut instances, mut tables) = (self.scene.instances.borrow_mut(), self.scene.tables.borrow_mut());
        for (number, instance) in
            instances.extract_if(.., |_, it| it.owner == entity && entity != Entity::NONE)
        {
            let table = &mut tables[instance.graph];
            let row = table.iter().position(|&other| other == number).unwrap();
            table.swap_remove(row);
            self.runs.retain(|_, run| run.instance != number);
        }
        self.scene.stage.borrow_mut().world.despawn(entity);
    }

    /// Says whether there was anything.
    fn do_what_was_asked(&mut self) -> bool {
        let asked = self.scene.asked.take();
        for asked in &asked {
            match *asked {
                Asked::Go(instance, ref state) => self.go(instance, state),
                Asked::Fire(instance, head) => {
                    self.run(instance, head, false);
                    self.do_what_was_asked();
                }
            }
        }
        !asked.is_empty()
    }

    fn set_state(&self, instance: u64, state: NodeId) {
        let index = self.scene.graph_of(instance).states().position(|(_, other)| other == state).unwrap();
        self.scene.instance(instance, |it| {
            it.state = Some(state);
            it.variables.insert("state".to_owned(), Value::Enum(index as u32));
        });
    }

    fn go(&mut self, instance: u64, name: &str) {
        let (scene, graph) = (self.scene, self.scene.graph_of(instance));
        let (target, active) = (state_named(graph, name), scene.active(instance));
        let around: Vec<NodeId> = graph.states_around(target).collect();
        for &state in active.iter().filter(|state| !around.contains(state)) {
            self.set_state(instance, state);
            self.runs.retain(|_, run| run.instance != instance || graph[run.head].within != Some(state));
            for (head, _) in
                self.items_within(instance, Some(state)).into_iter().filter(|it| handles(it.1, "exit"))
            {
                self.run(instance, head, false);
            }
        }
        let first_in =
            |&outer: &NodeId| graph.states().map(|(_, id)| id).find(|&id| graph[id].within == Some(outer));
        let down_to_it = around.iter().rev().copied().filter(|state| !active.contains(state));
        for state in down_to_it.chain(std::iter::successors(Some(target), first_in)) {
            self.set_state(instance, state);
            self.entered.insert((instance, state));
            scene.instance(instance, |it| it.holding.retain(|&when| graph[when].within != Some(state)));
            for (head, kind) in self.items_within(instance, Some(state)) {
                self.begin(instance, head, kind, "enter");
                if self.do_what_was_asked() {
                    return;
                }
            }
        }
    }
}
