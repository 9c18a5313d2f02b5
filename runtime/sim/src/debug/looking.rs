//! What can be seen of the present moment.

use wirework_ecs::{Entity, Text, Type, Value};
use wirework_graph::debug::{Awaited, Listed, NodeAt, Scope};
use wirework_graph::{InstanceId, VariableKind};

use super::{Debugger, Side, Spot};
use crate::Error;
use crate::features::bodies::Body;
use crate::features::names::Name;

/// From where an expression is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vantage {
    /// The innermost call, or between ticks the game.
    Here,
    /// A call of the [stack](Debugger::call_stack), by its place there: with its locals, variables and entity.
    Call(usize),
    /// A graph that is running: with its variables and entity.
    Instance(InstanceId),
    /// The game, with this entity or none as `self`.
    Entity(Entity),
}

impl Vantage {
    /// From the call that a user has chosen, of which the first stands for the game between ticks.
    pub fn of_call(place: usize) -> Vantage {
        if place == 0 { Vantage::Here } else { Vantage::Call(place) }
    }
}

/// A handler or a function that is under way.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Its head.
    pub head: Spot,
    /// The step that it is at.
    pub step: Spot,
    /// Its instruction, as in a [listing](Debugger::listing).
    pub at: u32,
    /// The entity that its graph is on, or none.
    pub owner: Entity,
    /// That entity's name.
    pub owner_name: Option<String>,
}

/// A run that waits.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// The head of its handler.
    pub head: Spot,
    /// The step that it waits in.
    pub step: Spot,
    /// The name of its entity.
    pub owner: Option<String>,
    /// What it waits for.
    pub until: Awaited,
}

impl Wait {
    /// What it waits for, in words.
    pub fn awaited(&self) -> String {
        match &self.until {
            Awaited::Seconds(seconds) if *seconds < 0.02 => "the next tick".to_owned(),
            Awaited::Seconds(seconds) => format!("{seconds:.2} s"),
            Awaited::Event(event) => format!("the event `{event}`"),
            Awaited::Turn => "its turn".to_owned(),
        }
    }
}

/// A value with a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The name.
    pub name: String,
    /// What reads it, from its group's vantage.
    pub expression: String,
    /// The value, as text.
    pub value: String,
    /// An expression that gives the value, to be edited and assigned. There is none if it cannot be set.
    pub source: Option<String>,
}

/// Values that belong together.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Whose they are: a graph's file, a component's name, `game` or `locals`.
    pub title: Text,
    /// From where they are read.
    pub vantage: Vantage,
    /// The values.
    pub readings: Vec<Reading>,
}

impl Debugger {
    pub(super) fn scope(&self, vantage: Vantage) -> Result<(Side, Scope), Error> {
        let (side, game) = (self.side(), &self.session.simulation.machine);
        let mut stack = self.inspected(side).machine().call_stack();
        let found = match vantage {
            Vantage::Here => Some((side, stack.next().unwrap_or(Scope::of_entity(Entity::NONE)))),
            Vantage::Call(place) => stack.nth(place).map(|scope| (side, scope)),
            Vantage::Instance(instance) => game.scope_of(instance).map(|scope| (Side::Game, scope)),
            Vantage::Entity(entity) => Some((Side::Game, Scope::of_entity(entity))),
        };
        found.ok_or_else(|| Error("that is not running at this moment".to_owned()))
    }

    /// The value of an expression, as text. Asking changes nothing.
    pub fn evaluate(&mut self, text: &str, vantage: Vantage) -> Result<String, Error> {
        let (side, scope) = self.scope(vantage)?;
        let (inspected, guide, _) = self.parts(side);
        let inquiry = guide.expression(inspected, text, &scope)?;
        let value = inspected.answer(&inquiry, &scope).map_err(|refusal| Error(refusal.0))?;
        Ok(inspected.show(&value, inquiry.ty()))
    }

    /// What is under way, innermost first. Between ticks there is nothing.
    pub fn call_stack(&self) -> impl Iterator<Item = Call> {
        let inspected = self.inspected(self.side());
        let linked = inspected.machine().linked();
        inspected.machine().call_stack().filter_map(move |Scope { owner, program, at, .. }| {
            let (place, at) = program.zip(at)?;
            let program = &linked.programs()[place as usize];
            let [head, step] = [program.head_at(at), program.step_at(at)]
                .map(|node| Spot::of(linked, NodeAt { program: place, node }));
            Some(Call { head, step, at, owner, owner_name: inspected.owner_name(owner) })
        })
    }

    /// Each wired input of the step that is about to run, with the value that it will get, or why it will get none.
    pub fn inputs(&mut self) -> Vec<(Text, Result<String, String>)> {
        let Ok((side, scope)) = self.scope(Vantage::Call(0)) else { return Vec::new() };
        let (inspected, guide, _) = self.parts(side);
        let symbols = scope.program.and_then(|program| guide.symbols(inspected, program));
        let probes = symbols.iter().zip(scope.at).flat_map(|(symbols, at)| symbols.probes(at));
        let inputs = probes.filter_map(|probe| {
            let (pin, value) = (probe.input.clone()?, inspected.answer(&probe.inquiry, &scope));
            let pin = if pin == wirework_graph::model::pin::TARGET { "before".into() } else { pin };
            Some((pin, value.map(|it| inspected.show(&it, probe.inquiry.ty())).map_err(|refusal| refusal.0)))
        });
        inputs.collect()
    }

    /// The locals of a call of the stack, and its graph's variables.
    pub fn locals(&mut self, call: usize) -> Vec<Group> {
        let vantage = Vantage::Call(call);
        let Ok((side, scope)) = self.scope(vantage) else { return Vec::new() };
        let (inspected, guide, _) = self.parts(side);
        let symbols = scope.program.and_then(|program| guide.symbols(inspected, program));
        let locals = symbols.iter().flat_map(|symbols| symbols.locals(&scope));
        let readings =
            locals.map(|(name, value, ty)| self.reading(side, (name, name), &value, ty, true)).collect();
        let variables = scope.instance.and_then(|instance| self.variables(side, instance, vantage));
        let groups = [Group { title: "locals".into(), vantage, readings }].into_iter().chain(variables);
        groups.filter(|group| !group.readings.is_empty()).collect()
    }

    /// An entity's graphs and components; or with none, the game's variables and the graphs of the game and its level.
    pub fn inspect(&mut self, entity: Entity) -> Vec<Group> {
        let has_body = self.session.simulation.world().get::<Body>(entity).is_some();
        let vantage = Vantage::Entity(entity);
        let motion = ["velocity", "spin"].into_iter().filter(|_| has_body).filter_map(|name| {
            let expression = format!("{name}_of(self)");
            let value = self.evaluate(&expression, vantage).ok()?;
            Some(Reading { name: name.to_owned(), expression, value, source: None })
        });
        let mut groups = vec![Group { title: "motion".into(), vantage, readings: motion.collect() }];

        let simulation = &self.session.simulation;
        let (world, environment) = (simulation.world(), &simulation.game().names.environment);
        let globals = environment.globals().iter().filter(|it| entity == Entity::NONE && it.writable);
        let globals = globals.filter_map(|it| {
            let value = simulation.machine.global(environment.global(&it.path)?.0);
            Some(self.reading(Side::Game, (it.path.strip_prefix("game.")?, &it.path), &value, &it.ty, true))
        });
        groups.push(Group { title: "game".into(), vantage, readings: globals.collect() });
        let instances = simulation.machine.instances_on(entity);
        groups.extend(instances.filter_map(|(_, it)| self.variables(Side::Game, it, Vantage::Instance(it))));
        for component in world.components(entity) {
            let title = world.registry().info(component).name.clone();
            let readings = world.registry().fields(component).filter_map(|(id, field)| {
                let (expression, value) =
                    (format!("self.{title}.{}", field.name), world.field(entity, id).ok()?);
                Some(self.reading(Side::Game, (&field.name, &expression), &value, &field.ty, true))
            });
            groups.push(Group { readings: readings.collect(), title, vantage });
        }
        groups.retain(|group| !group.readings.is_empty());
        groups
    }

    fn variables(&self, side: Side, instance: InstanceId, vantage: Vantage) -> Option<Group> {
        let machine = self.inspected(side).machine();
        let program = &machine.linked().programs()[machine.scope_of(instance)?.program? as usize];
        let readings = program.variables().iter().enumerate().filter_map(|(place, it)| {
            let can_be_set = matches!(it.kind, VariableKind::Variable | VariableKind::Parameter);
            Some(self.reading(
                side,
                (&it.name, &it.name),
                &machine.variable(instance, place)?,
                &it.ty,
                can_be_set,
            ))
        });
        Some(Group { title: program.path().clone(), vantage, readings: readings.collect() })
    }

    fn reading(
        &self,
        side: Side,
        (name, expression): (&str, &str),
        value: &Value,
        ty: &Type,
        can_be_set: bool,
    ) -> Reading {
        let inspected = self.inspected(side);
        let source = can_be_set.then(|| super::saving::source_of(value, ty, &|it| inspected.name_of(it)));
        Reading {
            name: name.to_owned(),
            expression: expression.to_owned(),
            value: inspected.show(value, ty),
            source,
        }
    }

    /// Each register of a call of the stack, with what is in it.
    pub fn registers(&self, call: usize) -> Vec<(String, String)> {
        let Ok((side, scope)) = self.scope(Vantage::Call(call)) else { return Vec::new() };
        let show = |value: &Value| self.inspected(side).show(value, &Type::Text);
        scope.registers().map(|(name, contents)| (name, contents.unwrap_or_else(show))).collect()
    }

    /// The bytecode of a call of the stack, each instruction with the step that it is part of.
    pub fn listing(&self, call: usize) -> Vec<(Spot, Listed)> {
        let Ok((side, Scope { program: Some(program), at: Some(at), .. })) = self.scope(Vantage::Call(call))
        else {
            return Vec::new();
        };
        let linked = self.inspected(side).machine().linked();
        linked
            .listing(program, at)
            .into_iter()
            .map(|it| (Spot::of(linked, NodeAt { program, node: it.step }), it))
            .collect()
    }

    /// Every run of the game's graphs that waits.
    pub fn waiting(&self) -> impl Iterator<Item = Wait> {
        let inspected = self.inspected(Side::Game);
        let spot = |node| Spot::of(inspected.machine().linked(), node);
        inspected.machine().waiting().map(move |it| Wait {
            head: spot(it.head),
            step: spot(it.node),
            owner: inspected.owner_name(it.owner),
            until: it.until,
        })
    }

    /// Each running instance of a graph, with its entity, which may be none, and that entity's name.
    pub fn instances_of(&self, file: &str) -> impl Iterator<Item = (InstanceId, Entity, Option<String>)> {
        let inspected = self.inspected(Side::Game);
        let place = inspected.machine().linked().programs().iter().position(|it| **it.path() == *file);
        let instances =
            place.into_iter().flat_map(|place| inspected.machine().instances_of_program(place as u32));
        instances.map(|(instance, owner)| (instance, owner, inspected.owner_name(owner)))
    }

    /// How many instances of graphs there are.
    pub fn graphs_running(&self) -> usize {
        self.session.simulation.machine.census().0
    }

    /// The name of an entity that is alive.
    pub fn name_of(&self, entity: Entity) -> Option<String> {
        self.session.simulation.world().contains(entity).then(|| self.inspected(Side::Game).name_of(entity))
    }

    /// The first entity that has a name, in any letter case.
    pub fn entity_named(&self, name: &str) -> Option<Entity> {
        let (named, name) =
            (self.session.simulation.world().query::<(Entity, &Name)>(), name.trim().to_lowercase());
        named.filter(|(_, it)| it.text.to_lowercase() == name).map(|(entity, _)| entity).min()
    }
}
