//! The made-up game: a world with three components of its own, a few events, variables and types, and a log.

use std::sync::Arc;

use wirework_ecs::{Entity, EnumType, FieldInfo, RecordType, Registry, Transform, Type, Value, Vec3, World};
use wirework_graph::model::Graph;
use wirework_graph::{
    Diagnostic, Environment, Event, EventId, Fault, GlobalId, Host, Interface, Library, Linked, Machine,
    Program, Recipient, Severity, Shown, compile, nodes, parse,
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

    fn personal(&self, _: GlobalId, owner: Entity) -> Option<Value> {
        Some(Value::Entity(owner))
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Stage {
    pub(crate) fn new(environment: &Environment) -> Stage {
        Stage { world: World::new(environment.registry().clone()), log: Vec::new() }
    }

    /// Spawns an entity with a Transform, and these components as they are by default.
    pub(crate) fn spawn(&mut self, components: &[&str]) -> Entity {
        let (entity, registry) = (self.world.spawn((Transform::IDENTITY,)), self.world.registry().clone());
        for component in components.iter().map(|name| registry.find(name).unwrap()) {
            let values: Vec<Value> = registry.fields(component).map(|(_, it)| it.default.clone()).collect();
            self.world.insert_values(entity, component, &values).unwrap();
        }
        entity
    }

    /// The entity for a `hatch`, unless there is a crowd.
    pub(crate) fn egg(&mut self) -> Option<Entity> {
        (self.world.len() < 140).then(|| self.spawn(&COMPONENTS))
    }
}

pub(crate) const COMPONENTS: [&str; 2] = ["Health", "Motion"];

pub(crate) fn library() -> Library<Stage> {
    let mut library = Library::<Stage>::gameplay();
    nodes! { library, "Tests", call;
        /// Logs a value.
        Step log(value: Shown) { call.host.log.push(value.0.to_string()) }
        /// Spawns an entity with a Transform.
        Step make() -> Entity { call.host.spawn(&[]) }
        /// Spawns an entity with the first graph.
        Step hatch() {
            if let Some(entity) = call.host.egg() {
                call.machine.attach(0, entity, &[])?;
            }
        }
        /// Logs that it was evaluated.
        Pure noisy(value: i32) -> i32 { call.host.log.push(format!("noisy {value}")); value }
        /// Two outputs from a step.
        Step split(value: i32) => (tens: i32, ones: i32) { (value / 10, value % 10) }
        /// The height of any entity, or else zero.
        #[reads = "Transform"]
        Pure height_of(entity: Entity) -> f32 { call.host.world.get::<Transform>(entity).map_or(0.0, |it| it.position.y) }
    }
    library
}

#[derive(Clone)]
pub(crate) struct Setting {
    pub environment: Environment,
    pub tick: EventId,
    pub ping: EventId,
}

pub(crate) fn setting() -> Setting {
    let variants = ["calm", "cross", "glad"].map(Into::into).into();
    let mood = Type::Enum(Arc::new(EnumType { name: "Mood".into(), variants }));
    let fields =
        [("stage", Type::Int), ("spot", Type::Vec3), ("title", Type::Text), ("marks", Type::list(Type::Int))];
    let fields = fields.map(|(name, ty)| (name.into(), ty)).into();
    let quest = Type::Record(Arc::new(RecordType { name: "Quest".into(), fields }));
    let ints = |numbers: &[i32]| Value::List(Arc::new(numbers.iter().copied().map(Value::Int).collect()));

    let mut registry = Registry::new();
    let fields = vec![
        FieldInfo::new("points", Type::Int, Value::Int(3)),
        FieldInfo::new("title", Type::Text, Value::Text("".into())),
    ];
    registry.declare("Health", "", fields).unwrap();
    let fields = vec![
        FieldInfo::new("velocity", Type::Vec3, Value::Vec3(Vec3::X)),
        FieldInfo::new("heat", Type::Float, Value::Float(0.5)),
        FieldInfo::new("lit", Type::Bool, Value::Bool(false)),
        FieldInfo::new("mood", mood.clone(), Value::Enum(0)),
        FieldInfo::new("target", Type::Entity, Value::Entity(Entity::NONE)),
        FieldInfo::new("marks", Type::list(Type::Int), ints(&[4, 5])),
    ];
    registry.declare("Motion", "", fields).unwrap();
    registry.declare("Tag", "", Vec::new()).unwrap();

    let mut environment = Environment::new(Arc::new(registry));
    let mut event = |name: &str, outputs: &[(&str, Type)], sendable| {
        let outputs = outputs.iter().map(|(pin, ty)| ((*pin).into(), ty.clone())).collect();
        environment.add_event(Event { name: name.into(), description: "".into(), outputs, sendable })
    };
    let tick = event("tick", &[], false);
    let ping = event("ping", &[], true);
    event("pressed jump", &[], false);
    event("alarm", &[("level", Type::Float), ("reason", Type::Text)], true);
    environment.add_type(mood.clone(), Value::Enum(0));
    let first = vec![Value::Int(1), Value::Vec3(Vec3::Y), Value::Text("new".into()), ints(&[7])];
    environment.add_type(quest, Value::Record(Arc::new(first)));
    environment.add_variable("game.score", Type::Int, Value::Int(0));
    environment.add_variable("game.title", Type::Text, Value::Text("Test".into()));
    environment.add_variable("game.wind", Type::Vec3, Value::Vec3(Vec3::Z));
    environment.add_variable("game.marks", Type::list(Type::Int), ints(&[1, 2, 3]));
    environment.add_constant("const.lives", Type::Int, Value::Int(3));
    environment.add_constant("const.mood", mood, Value::Enum(2));
    environment.add_constant("const.primes", Type::list(Type::Int), ints(&[2, 3, 5]));
    environment.add_reading("dt", Type::Float, "");
    let whose = environment.add_reading("whose", Type::Entity, "");
    environment.make_personal(whose);
    environment.set_assets("sound", Some(vec!["impact".into(), "sounds/Creak.wav".into()]));
    environment.set_assets("name", Some(vec!["player".into()]));
    let mut controls = Library::<Stage>::maths();
    nodes! { controls, "Tests", call;
        /// Only another kind of graph has this.
        Pure key() -> bool { false }
    }
    environment.know_of(controls.catalog(), "the controls graph", "make an action of it");
    Setting { environment, tick, ping }
}

impl Setting {
    /// Every global that can change, by its path.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&str, GlobalId)> {
        let changing = self.environment.globals().iter().filter(|global| global.writable);
        changing.map(|global| (global.path.as_str(), self.environment.global(&global.path).unwrap().0))
    }
}

/// Some graphs that can use one another, each as far as it could be read and compiled.
pub(crate) struct Checked {
    pub setting: Setting,
    pub graphs: Vec<Option<Graph>>,
    pub programs: Vec<Option<Program>>,
    pub diagnostics: Vec<Vec<Diagnostic>>,
}

/// Parses, declares and compiles graphs, each given as its path and its text.
pub(crate) fn check_all(files: &[(impl AsRef<str>, impl AsRef<str>)], mut setting: Setting) -> Checked {
    let library = library();
    let parsed: Vec<_> = files.iter().map(|(_, text)| parse(text.as_ref(), library.catalog())).collect();
    let paths: Vec<&str> = files.iter().map(|(path, _)| path.as_ref()).collect();
    let names: Vec<_> = paths.iter().map(|path| Interface::name_of(path)).collect();
    let declared: Vec<_> =
        (0..files.len()).map(|at| (paths[at], &*names[at], parsed[at].as_ref().ok())).collect();
    setting.environment.declare_graphs(&declared, library.catalog());
    let compile = |(path, parsed): (&&str, &Result<Graph, Vec<Diagnostic>>)| match parsed {
        Err(errors) => (None, errors.clone()),
        Ok(graph) => {
            let compiled = compile(path, graph, library.catalog(), &setting.environment);
            let errors = compiled.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
            assert_eq!(compiled.program.is_none(), errors);
            (compiled.program, compiled.diagnostics)
        }
    };
    let (programs, diagnostics) = paths.iter().zip(&parsed).map(compile).unzip();
    Checked { setting, graphs: parsed.into_iter().map(Result::ok).collect(), programs, diagnostics }
}

/// Parses and compiles, and returns the warnings beside the program.
pub(crate) fn check(path: &str, source: &str) -> (Option<Program>, Vec<Diagnostic>) {
    let mut checked = check_all(&[(path, source)], setting());
    (checked.programs.remove(0), checked.diagnostics.remove(0))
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
        let files: Vec<_> =
            sources.iter().zip(0..).map(|(text, index)| (format!("{index}.wire"), text)).collect();
        let checked = check_all(&files, setting());
        Game::of(&checked).unwrap_or_else(|| panic!("{:#?}", checked.diagnostics))
    }

    /// `None` if a graph has errors.
    pub(crate) fn of(checked: &Checked) -> Option<Game> {
        let programs = checked.programs.iter().cloned().collect::<Option<_>>()?;
        Some(Game::link(programs, &checked.setting).expect("what the compiler writes verifies"))
    }

    /// `None` if the verifier refuses a program.
    pub(crate) fn link(programs: Vec<Program>, setting: &Setting) -> Option<Game> {
        let (library, setting) = (library(), setting.clone());
        let linked = Arc::new(Linked::new(programs, library.catalog(), &setting.environment).ok()?);
        let stage = Stage::new(&setting.environment);
        Some(Game { library, setting, machine: Machine::new(linked.clone(), 1), linked, stage })
    }

    /// Spawns an entity with every component and one graph.
    pub(crate) fn spawn(&mut self, program: usize) -> Entity {
        let entity = self.stage.spawn(&COMPONENTS);
        self.machine.attach(program, entity, &[]).unwrap();
        entity
    }

    pub(crate) fn begin_tick(&mut self) {
        self.machine.begin_tick();
        self.machine.wake();
        self.machine.post(self.setting.tick, Recipient::Everyone, Vec::new());
        self.machine.watch();
    }

    pub(crate) fn tick(&mut self) -> Vec<Fault> {
        self.begin_tick();
        self.machine.run(&self.library, &mut self.stage);
        self.machine.take_faults()
    }

    /// Runs ticks, and returns what was logged, with each tick's faults after it.
    pub(crate) fn run(&mut self, ticks: u32) -> Vec<String> {
        for _ in 0..ticks {
            let faults = self.tick().into_iter();
            self.stage
                .log
                .extend(faults.map(|fault| format!("fault at `{}`: {}", fault.node, fault.message)));
        }
        std::mem::take(&mut self.stage.log)
    }

    pub(crate) fn state(&self) -> (Vec<u8>, u64) {
        (postcard::to_stdvec(&self.machine.snapshot()).unwrap(), self.stage.world.hash())
    }

    /// Replaces the machine with one that is made from its bytes.
    pub(crate) fn restore(&mut self) {
        let snapshot = postcard::from_bytes(&self.state().0).unwrap();
        self.machine = Machine::restore(self.linked.clone(), snapshot).unwrap();
    }
}
