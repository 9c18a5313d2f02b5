//! The made-up game: a world with a `Health` component, a few events and variables, and a log.

use std::sync::Arc;

use wirework_ecs::{Entity, FieldInfo, Registry, Transform, Type, Value, World};
use wirework_graph::{
    Diagnostic, Environment, Event, EventId, Host, Library, Linked, Machine, Program, Recipient, Severity,
    Shown, compile, nodes, parse,
};

#[derive(Clone)]
pub(crate) struct Stage {
    pub world: World,
    pub log: Vec<String>,
}

impl Host for Stage {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

pub(crate) fn library() -> Library<Stage> {
    let mut library = Library::<Stage>::gameplay();
    nodes! { library, "Tests", call;
        /// Logs a value.
        Step log(value: Shown) { call.host.log.push(value.0.to_string()) }
        /// Spawns an entity with a Transform.
        Step make() -> Entity { call.host.world.spawn((Transform::IDENTITY,)) }
        /// Logs that it was evaluated.
        Pure noisy(value: i32) -> i32 { call.host.log.push(format!("noisy {value}")); value }
        /// Two outputs from a step.
        Step split(value: i32) => (tens: i32, ones: i32) { (value / 10, value % 10) }
    }
    library
}

pub(crate) struct Setting {
    pub environment: Environment,
    pub tick: EventId,
    pub ping: EventId,
}

pub(crate) fn setting() -> Setting {
    let mut registry = Registry::new();
    let fields = vec![
        FieldInfo::new("points", Type::Int, Value::Int(3)),
        FieldInfo::new("title", Type::Text, Value::Text("".into())),
    ];
    registry.declare("Health", "", fields).unwrap();
    let mut environment = Environment::new(Arc::new(registry));
    let mut event = |name: &str, outputs: &[(&str, Type)], sendable| {
        let outputs = outputs.iter().map(|(pin, ty)| ((*pin).into(), ty.clone())).collect();
        environment.add_event(Event { name: name.into(), description: "".into(), outputs, sendable })
    };
    let tick = event("tick", &[], false);
    let ping = event("ping", &[], true);
    event("alarm", &[("level", Type::Float), ("reason", Type::Text)], true);
    environment.add_variable("game.score", Type::Int, Value::Int(0));
    environment.add_variable("game.title", Type::Text, Value::Text("Test".into()));
    environment.add_reading("dt", Type::Float, "");
    environment.set_assets("sound", Some(vec!["impact".into(), "sounds/Creak.wav".into()]));
    Setting { environment, tick, ping }
}

/// Parses and compiles, and returns the warnings beside the program.
pub(crate) fn check(path: &str, source: &str) -> (Option<Program>, Vec<Diagnostic>) {
    let library = library();
    match parse(source, library.catalog()) {
        Err(errors) => (None, errors),
        Ok(graph) => {
            let compiled = compile(path, &graph, library.catalog(), &setting().environment);
            let errors = compiled.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
            assert_eq!(compiled.program.is_none(), errors);
            (compiled.program, compiled.diagnostics)
        }
    }
}

pub(crate) struct Game {
    pub library: Library<Stage>,
    pub setting: Setting,
    pub linked: Arc<Linked>,
    pub machine: Machine,
    pub stage: Stage,
}

impl Game {
    pub(crate) fn new(sources: &[&str]) -> Game {
        let compiled = |(index, source): (usize, &&str)| match check(&format!("{index}.wire"), source) {
            (Some(program), _) => program,
            (None, errors) => panic!("{errors:#?}"),
        };
        Game::of(sources.iter().enumerate().map(compiled).collect())
    }

    pub(crate) fn of(programs: Vec<Program>) -> Game {
        let (library, setting) = (library(), setting());
        let linked = Arc::new(Linked::new(programs, library.catalog(), &setting.environment).unwrap());
        let stage = Stage { world: World::new(setting.environment.registry().clone()), log: Vec::new() };
        Game { library, setting, machine: Machine::new(linked.clone(), 1), linked, stage }
    }

    /// Spawns an entity with a Transform, Health and one graph.
    pub(crate) fn spawn(&mut self, program: usize) -> Entity {
        let entity = self.stage.world.spawn((Transform::IDENTITY,));
        let health = self.stage.world.registry().find("Health").unwrap();
        self.stage.world.insert_values(entity, health, &[Value::Int(3), Value::Text("".into())]).unwrap();
        self.machine.attach(program, entity, &[]).unwrap();
        entity
    }

    pub(crate) fn begin_tick(&mut self) {
        self.machine.begin_tick();
        self.machine.wake();
        self.machine.post(self.setting.tick, Recipient::Everyone, Vec::new());
        self.machine.watch();
    }

    /// Runs ticks, and returns what was logged, with each tick's faults after it.
    pub(crate) fn run(&mut self, ticks: u32) -> Vec<String> {
        for _ in 0..ticks {
            self.begin_tick();
            self.machine.run(&self.library, &mut self.stage);
            let faults = self.machine.take_faults().into_iter();
            self.stage
                .log
                .extend(faults.map(|fault| format!("fault at `{}`: {}", fault.node, fault.message)));
        }
        std::mem::take(&mut self.stage.log)
    }

    pub(crate) fn state(&self) -> (Vec<u8>, u64) {
        (postcard::to_stdvec(&self.machine.snapshot()).unwrap(), self.stage.world.hash())
    }
}
