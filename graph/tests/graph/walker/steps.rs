//! Follows flow wires: branches, loops, forks, calls and waits.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use wirework_ecs::{Entity, Type};
use wirework_graph::Fault;
use wirework_graph::model::{Flow, Fork, Graph, Kind, NodeId, Source, pin};

use super::places::Place;
use super::{Asked, Datum, Job, Letter, Scene, Until, span};

pub(super) type Outputs = Vec<(String, Datum)>;

/// Why flow does not go on to the next step. A fault has been noted, and is a `Stop`.
pub(super) enum Exit {
    Break,
    Continue,
    Return(Outputs),
    Stop,
}

pub(super) type Went<T> = Result<T, Exit>;

/// A handler or a function that is under way.
pub(super) struct Frame<'s> {
    pub scene: &'s Scene,
    pub file: usize,
    pub head: NodeId,
    pub instance: u64,
    pub owner: Entity,
    run: u64,
    is_real: bool,
    caller: Option<(&'s Frame<'s>, NodeId)>,
    /// The outputs of the steps that have run, which include the run's variables.
    pub outputs: RefCell<BTreeMap<NodeId, Outputs>>,
}

/// Withdraws a wait that is over or cancelled.
struct Ticket<'s>(&'s Scene, u64);

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.waits.borrow_mut().remove(&self.1);
    }
}

impl<'s> Frame<'s> {
    pub(super) fn of(scene: &'s Scene, run: u64, instance: u64, head: NodeId) -> Frame<'s> {
        let (file, owner) = scene.instance(instance, |it| (it.graph, it.owner));
        let is_real = scene.files[file].graph[head].kind.manner().is_some_and(|manner| manner.while_paused);
        Frame { scene, file, head, instance, owner, run, is_real, caller: None, outputs: RefCell::default() }
    }

    pub(super) fn graph(&self) -> &'s Graph {
        &self.scene.files[self.file].graph
    }

    pub(super) fn now(&self) -> u64 {
        let clock = self.scene.clock.get();
        if self.is_real { clock.real } else { clock.game }
    }

    pub(super) fn fault<T>(&self, id: NodeId, message: impl Into<String>) -> Went<T> {
        let (file, mut faults) = (&self.scene.files[self.file], self.scene.faults.borrow_mut());
        let (path, node) = (file.interface.path.clone(), file.keys[&id].as_str().into());
        match faults.iter_mut().find(|fault| fault.path == path && fault.node == node) {
            Some(first) => first.count += 1,
            None => {
                let (line, owner) = (file.graph[id].span.line, self.owner);
                faults.push(Fault { path, line, node, owner, message: message.into(), count: 1 });
            }
        }
        Err(Exit::Stop)
    }

    pub(super) fn first_value(&self, id: NodeId) {
        let Kind::Variable { name, ty, .. } = &self.graph()[id].kind else { unreachable!() };
        let place = Place::Variable(self.file, self.instance, name);
        _ = self.starting_value(id, ty.as_deref()).and_then(|value| self.store(id, &place, value));
    }

    fn starting_value(&self, id: NodeId, written: Option<&str>) -> Went<Datum> {
        let environment = &self.scene.environment;
        let value = match written.map(|name| environment.parse_type(name).unwrap()) {
            Some(ty) if self.graph()[id].input(pin::VALUE).is_none() => {
                Datum(environment.default_of(&ty), ty)
            }
            ty => self.read_as(id, pin::VALUE, ty.as_ref())?,
        };
        self.finite(id, value)
    }

    /// Tests a `when`.
    pub(super) fn test(&self, id: NodeId) {
        let Ok(holds) = self.is(id, pin::CONDITION) else { return };
        if self
            .scene
            .instance(self.instance, |it| if holds { it.holding.insert(id) } else { it.holding.remove(&id) })
            && holds
        {
            self.scene.asked.borrow_mut().push(Asked::Fire(self.instance, id));
        }
    }

    pub(super) async fn handle(self, head: NodeId, is_timer: bool) {
        if is_timer {
            while self.wait_seconds(head).await.is_ok() {
                self.scene.asked.borrow_mut().push(Asked::Fire(self.instance, head));
            }
        } else {
            self.outputs.borrow_mut().insert(head, self.scene.heard.borrow().clone());
            _ = self.follow(head, Flow::Next).await;
        }
    }

    /// Runs the steps after a flow output, to their end.
    fn follow(&self, from: NodeId, flow: Flow) -> Pin<Box<dyn Future<Output = Went<()>> + '_>> {
        Box::pin(async move {
            let mut next = self.graph()[from].flow(flow);
            while let Some(id) = next {
                let is_taken = self.graph()[id].kind == Kind::If && self.is(id, pin::CONDITION)?;
                let outputs = self.step(id).await?;
                self.outputs.borrow_mut().insert(id, outputs);
                next = self.graph()[id].flow(if is_taken { Flow::Body } else { Flow::Next });
            }
            Ok(())
        })
    }

    async fn step(&self, id: NodeId) -> Went<Outputs> {
        match &self.graph()[id].kind {
            Kind::If => {}
            Kind::Let => return self.starting_value(id, None).map(result),
            Kind::Local(ty) => return self.starting_value(id, ty.as_deref()).map(result),
            Kind::Assign(operator) => self.assign(id, *operator)?,
            Kind::Call(name) => return self.call(id, name).await,
            Kind::Loop => while self.pass(id, None).await? {},
            Kind::While => while self.is(id, pin::CONDITION)? && self.pass(id, None).await? {},
            Kind::ForRange => {
                let numbers = self.read(id, pin::FROM)?.int()..self.read(id, pin::TO)?.int();
                self.for_each(id, numbers.map(Datum::of).collect()).await?;
            }
            Kind::ForEach => self.for_each(id, self.read(id, pin::LIST)?.items()).await?,
            &Kind::Fork(Fork::Race, count) => self.fork(id, count, 1).await?,
            &Kind::Fork(Fork::All, count) => self.fork(id, count, count).await?,
            &Kind::Fork(Fork::Choose, count) => self.choose(id, count).await?,
            Kind::Return => {
                let Kind::Function { outputs, .. } = &self.graph()[self.head].kind else { unreachable!() };
                let output = |(pin, ty): &(String, String)| {
                    let value = self.read_as(id, pin, self.scene.environment.parse_type(ty).ok().as_ref())?;
                    Ok((pin.clone(), self.finite(id, value)?))
                };
                return Err(Exit::Return(outputs.iter().map(output).collect::<Went<_>>()?));
            }
            Kind::Go(state) => {
                self.scene.asked.borrow_mut().push(Asked::Go(self.instance, state.clone()));
                return Err(Exit::Stop);
            }
            Kind::Break => return Err(Exit::Break),
            Kind::Continue => return Err(Exit::Continue),
            Kind::Stop => return Err(Exit::Stop),
            other => unreachable!("{other:?} is no step"),
        }
        Ok(Vec::new())
    }

    /// Runs a loop's body, and says whether the loop goes on.
    async fn pass(&self, id: NodeId, item: Option<Datum>) -> Went<bool> {
        self.outputs.borrow_mut().extend(item.map(|item| (id, result(item))));
        match self.follow(id, Flow::Body).await {
            Ok(()) | Err(Exit::Continue) => Ok(true),
            Err(Exit::Break) => Ok(false),
            Err(exit) => Err(exit),
        }
    }

    async fn for_each(&self, id: NodeId, items: Vec<Datum>) -> Went<()> {
        for item in items {
            if !self.pass(id, Some(item)).await? {
                break;
            }
        }
        Ok(())
    }

    /// Follows the branch whose first step ends first.
    async fn choose(&self, id: NodeId, count: u8) -> Went<()> {
        let firsts = (0..count).map(|branch| self.graph()[id].flow(Flow::Branch(branch)).unwrap());
        let mut waits: Vec<_> = firsts.map(|first| (first, Box::pin(self.step(first)))).collect();
        let (first, outputs) = std::future::poll_fn(move |context| {
            let mut polled =
                waits.iter_mut().map(|(first, wait)| wait.as_mut().poll(context).map(|it| (*first, it)));
            polled.find(Poll::is_ready).unwrap_or(Poll::Pending)
        })
        .await;
        self.outputs.borrow_mut().insert(first, outputs?);
        self.follow(first, Flow::Next).await
    }

    /// Goes on when `needed` of the branches have ended.
    async fn fork(&self, id: NodeId, count: u8, mut needed: u8) -> Went<()> {
        let mut branches: Vec<_> =
            (0..count).map(|branch| Some(self.follow(id, Flow::Branch(branch)))).collect();
        std::future::poll_fn(move |context| {
            for branch in &mut branches {
                if let Some(Poll::Ready(ended)) = branch.as_mut().map(|branch| branch.as_mut().poll(context))
                {
                    (*branch, needed) = (None, needed - 1);
                    if needed == 0 || ended.is_err() {
                        return Poll::Ready(ended);
                    }
                }
            }
            Poll::Pending
        })
        .await
    }

    async fn wait(&self, until: Until) -> Went<()> {
        let (scene, ticket) = (self.scene, Ticket(self.scene, self.scene.number()));
        scene.waits.borrow_mut().insert(ticket.1, (self.run, until));
        std::future::poll_fn(|_| if scene.woken.get() == ticket.1 { Poll::Ready(()) } else { Poll::Pending })
            .await;
        let frames = std::iter::successors(Some(self), |frame| Some(frame.caller?.0));
        match frames.filter(|frame| !scene.instances.borrow().contains_key(&frame.instance)).last() {
            Some(Frame { caller: Some((caller, call)), .. }) => caller
                .fault(*call, "this function's graph was removed, or its entity destroyed, while it waited"),
            _ => Ok(()),
        }
    }

    async fn sleep(&self, time: u64) -> Went<()> {
        self.wait(Until::Time { is_real: self.is_real, due: self.now().saturating_add(time.max(1)) }).await
    }

    async fn wait_seconds(&self, id: NodeId) -> Went<()> {
        let seconds = self.read(id, pin::SECONDS)?;
        self.sleep(span(self.finite_input(id, pin::SECONDS, seconds)?.float())).await
    }

    /// The name that is written on an input.
    pub(super) fn word(&self, id: NodeId, pin: &str) -> &'s str {
        match self.graph()[id].input(pin).unwrap().source {
            Source::Wire(from, _) if let Kind::Get(name) = &self.graph()[from].kind => name,
            _ => unreachable!(),
        }
    }

    async fn call(&self, id: NodeId, name: &str) -> Went<Outputs> {
        match name {
            "wait" => self.wait_seconds(id).await?,
            "wait_until" => {
                while !self.is(id, pin::CONDITION)? {
                    self.sleep(0).await?;
                }
            }
            "wait_for" => {
                self.wait(Until::Event { name: self.word(id, "event").to_owned(), hearer: self.instance })
                    .await?;
                return Ok(self.scene.heard.borrow().clone());
            }
            "tween" => self.tween(id).await?,
            "send" => self.send(id)?,
            _ if let Some((file, head)) = self.function(self.file, name) => {
                return self.invoke(id, name, file, head).await;
            }
            _ => return self.node(id, name),
        }
        Ok(Vec::new())
    }

    /// A call within a formula, which cannot wait.
    pub(super) fn call_at_once(&self, id: NodeId, name: &str) -> Went<Outputs> {
        match pin!(self.call(id, name)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outputs) => outputs,
            Poll::Pending => panic!("`{name}` waits in a formula"),
        }
    }

    /// A linear one, of a float.
    async fn tween(&self, id: NodeId) -> Went<()> {
        let (place, to, seconds) =
            (self.place(id, "what")?, self.read(id, "to")?, self.read(id, pin::SECONDS)?);
        let (from, began) = (self.load(id, &place)?.float(), self.now());
        let to = self.finite_input(id, "to", to)?.float();
        let whole = span(self.finite_input(id, pin::SECONDS, seconds)?.float());
        loop {
            let fraction = ((self.now() - began) as f64 / whole as f64) as f32;
            let value = self.finite_result(
                id,
                Datum::of(if fraction < 1.0 { from + (to - from) * fraction } else { to }),
            )?;
            self.store(id, &place, value)?;
            if self.now() - began >= whole {
                return Ok(());
            }
            self.sleep(0).await?;
        }
    }

    fn send(&self, id: NodeId) -> Went<()> {
        let (scene, event) = (self.scene, self.word(id, "event"));
        let given = |pin| self.graph()[id].input(pin).map(|_| self.read(id, pin)).transpose();
        let (to, after) = (given("to")?, given("after")?);
        let pins = &scene.environment.event(event).unwrap().1.outputs;
        let values = pins.iter().map(|(pin, ty)| Ok((pin.to_string(), self.read_as(id, pin, Some(ty))?)));
        let values: Outputs = values.collect::<Went<_>>()?;
        let after = after.map(|after| self.finite_input(id, "after", after)).transpose()?;
        values.iter().try_for_each(|(_, value)| self.finite(id, value.clone()).map(drop))?;
        let to = to.map(|to| if to.1 == Type::Entity { vec![to] } else { to.items() });
        let letter = Letter {
            event: event.to_owned(),
            to: to.map(|to| to.iter().map(Datum::entity).collect()),
            values,
        };
        match after.map(|after| scene.clock.get().game.saturating_add(span(after.float()).max(1))) {
            Some(due) => _ = scene.letters.borrow_mut().insert((due, scene.number()), letter),
            None => scene.push(Job::Event(letter, scene.number())),
        }
        Ok(())
    }

    /// The function that a name means in a file.
    fn function(&self, file: usize, name: &str) -> Option<(usize, NodeId)> {
        let (file, name) = name
            .split_once('.')
            .map_or((file, name), |(graph, name)| (self.scene.graph_named(graph).unwrap(), name));
        Some((file, self.scene.files[file].graph.functions().find(|&(other, _)| other == name)?.1))
    }

    /// Whether a function, or one of its graph that it calls, uses what an instance keeps.
    fn needs_instance(&self, file: usize, head: NodeId) -> bool {
        let (graph, variables) = (&self.scene.files[file].graph, &self.scene.files[file].interface.variables);
        let (mut seen, mut stack) = (BTreeSet::new(), vec![head]);
        while let Some(id) = stack.pop() {
            match &graph[id].kind {
                _ if !seen.insert(id) => continue,
                Kind::Get(name) if variables.iter().any(|variable| variable.name == name.as_str()) => {
                    return true;
                }
                Kind::Call(name) if ["once", "cooldown", "in_state"].contains(&name.as_str()) => return true,
                Kind::Call(name) if !name.contains('.') => {
                    stack.extend(self.function(file, name).map(|found| found.1))
                }
                _ => {}
            }
            stack.extend(graph[id].successors().chain(graph[id].sources()));
        }
        false
    }

    async fn invoke(&self, id: NodeId, name: &str, file: usize, head: NodeId) -> Went<Outputs> {
        let (scene, graph) = (self.scene, &self.scene.files[file].graph);
        let Kind::Function { inputs, .. } = &graph[head].kind else { unreachable!() };
        let entity = self.graph()[id].input(pin::SELF).map(|_| self.read(id, pin::SELF)).transpose()?;
        let mut callee = Frame { file, head, caller: Some((self, id)), outputs: RefCell::default(), ..*self };
        let input = |(pin, ty): &(String, String)| {
            let (reader, at) =
                if self.graph()[id].input(pin).is_some() { (self, id) } else { (&callee, head) };
            Ok((pin.clone(), reader.read_as(at, pin, scene.environment.parse_type(ty).ok().as_ref())?))
        };
        let values: Outputs = inputs.iter().map(input).collect::<Went<_>>()?;
        values.iter().try_for_each(|(_, value)| self.finite(id, value.clone()).map(drop))?;
        if entity.is_some() || (name.contains('.') && self.needs_instance(file, head)) {
            callee.instance = self.find(id, file, entity.as_ref().map(Datum::entity))?;
            callee.owner = scene.instance(callee.instance, |it| it.owner);
        }
        callee.outputs.borrow_mut().insert(head, values);
        let ended = callee.follow(head, Flow::Next).await;
        match ended {
            Ok(()) => Ok(Vec::new()),
            Err(Exit::Return(outputs)) => Ok(outputs),
            Err(exit) => Err(exit),
        }
    }
}

pub(super) fn result(value: Datum) -> Outputs {
    vec![(pin::RESULT.to_owned(), value)]
}
